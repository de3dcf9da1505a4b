//! Sheets on their way to a translator, and back.

use serde_json::Value as Json;

use crate::support::*;

pub const AWKWARD: [&str; 9] =
    ["=1+1", "+x", "- and so", "@you", "'=quoted", "007", "a \"b\", c;\td", "two\nlines & <q>", "'Tis"];

pub fn awkward_desk() -> Desk {
    let rules: String = AWKWARD
        .iter()
        .enumerate()
        .map(|(at, text)| format!("  - {{on: e{at}, say: {{id: l{at}, text: {}}}}}\n", Json::from(*text)))
        .collect();
    Desk::new(&[("r/rules.yaml", &format!("rules:\n{rules}"))])
}

pub fn rows(sheet: &str) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(sheet.as_bytes());
    reader.records().map(|record| record.unwrap().iter().map(String::from).collect()).collect()
}

pub fn sheet(rows: impl IntoIterator<Item = Vec<String>>, delimiter: u8) -> String {
    let mut writer =
        csv::WriterBuilder::new().delimiter(delimiter).terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    rows.into_iter().for_each(|row| writer.write_record(row).unwrap());
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

pub fn translations(desk: &Desk, locale: &str) -> Vec<Json> {
    json_lines(&desk.quip(&format!("lines export r --json --locale {locale}")).out)
        .iter()
        .map(|line| line["translation"].clone())
        .collect()
}

#[test]
fn awkward_text_stays_text_and_comes_back_however_the_sheet_is_saved() {
    let mut filled = rows(&awkward_desk().quip("lines export r --locale no").out);
    assert!(filled.iter().flatten().all(|cell| !cell.starts_with(['=', '+', '-', '@']) && cell != "007"));
    filled[1..].iter_mut().for_each(|row| row[5] = row[4].clone());
    let moved = filled.iter().map(|row| row.iter().rev().cloned().collect());
    let utf16 = sheet(filled.clone(), b'\t').encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved = [
        sheet(filled.clone(), b','),
        format!("\u{feff}sep=;\r\nNorwegian, final;;\r\n\r\n{};;;\r\n", sheet(filled.clone(), b';')),
        sheet(moved, b','),
        sheet(filled.iter().map(|row| row.iter().map(|cell| format!(" {cell}")).collect()), b','),
    ];
    for bytes in saved.map(String::into_bytes).into_iter().chain([utf16]) {
        let desk = awkward_desk();
        desk.write("no.csv", bytes);
        let run = desk.quip("lines import r no.csv");
        assert_eq!((run.err.as_str(), translations(&desk, "no")), ("", AWKWARD.map(Json::from).to_vec()));
        assert_eq!(desk.quip("check r").out, "");
        desk.quip("lines export r --locale no --out no.xlf");
        desk.write("nn.xlf", desk.read("no.xlf").replace("\"no\"", "\"de\""));
        assert_eq!(
            (desk.quip("lines import r nn.xlf").status, translations(&desk, "de")),
            (0, translations(&desk, "no"))
        );
    }
}

pub const GREETINGS: &str =
    "rules:\n  - {on: hi, say: {id: hi, text: 'Hello, {from}.'}}\n  - {on: bye, say: {id: bye, text: Bye.}}\n";

pub fn translated_desk() -> Desk {
    let desk =
        Desk::new(&[("r/rules.yaml", GREETINGS), ("de.csv", "id,translation\nhi,\"Hallo, {from}.\"\nbye,Tschüss.\n")]);
    assert_eq!(desk.quip("lines import r de.csv --locale de").status, 0);
    desk
}

#[test]
fn a_bad_sheet_changes_nothing() {
    let desk = translated_desk();
    let before = desk.read("r/translations/de.yaml");
    for (bad, cause) in [
        (&b"id,text\nbye,Ade."[..], "no row has"),
        (b"id,translation\nbye,Ade.\nhi,Hallo {von}.", "`von`"),
        (b"id,translation\nbye,Ade.\nhi,Hallo {from.", "no partner"),
        (b"id,translation\nbye,Ade.\nhi,{= 1 +}", "does not compile"),
        (b"id,translation\nbye,\"Ade.\nhi,Hallo.\n", "never closed"),
        (b"id,translation\nbye,\"Ade\" sagte er.", "closes before"),
        (b"id,translation\nbye,Ade, du.", "more cells"),
        (b"id,translation\nbye,Ade.\nbye,Servus.", "two translations"),
        (b"id,translation\nbye,Ade.\n,Hallo.", "no `id`"),
        (b"id,translation,translation\nbye,Ade.,Servus.", "two columns"),
        (b"id,translation,locale\nbye,Adieu.,fr", "not for `de`"),
        (b"id,translation\nbye,Tsch\xfc\xdf.", "Windows-1252"),
        (b"id,translation\nother,Ade.", "none of this"),
        (b"<xliff><file><trans-unit id='bye'><target>Ade.</target></file></xliff>", "not valid XML"),
        (b"", "no row has"),
        (b"PK\x03\x04 and no more", "as an .xlsx workbook"),
        (b"\xd0\xcf\x11\xe0", "old .xls"),
        (b"msgctxt \"bye\"\nmsgid \"Bye.\"\nmsgstr \"Ade.\n", "not valid PO"),
        (b"msgctxt \"bye\"\nmsgid \"Bye.\"\nmsgstr \"Ade\" sagte er.\n", "not valid PO"),
        (b"msgctxt \"bye\"\nmsgid \"Bye.\"\nmsgstr[9999999999] \"Ade.\"\n", "own plurals"),
        (b"msgctxt \"bye\"\nmsgid \"Bye.\"\nmsgstr \"Ade.\"\nmsgstr \"Servus.\"\n", "one `msgstr`"),
        (b"msgctxt \"hi\"\nmsgid \"Hello, {from}.\"\nmsgstr \"{von}\"\n", "bad.csv:3:1"),
    ] {
        desk.write("bad.csv", bad);
        let run = desk.quip("lines import r bad.csv --locale de");
        assert!(run.status == 1 && run.err.contains(cause), "{cause}: {}", run.err);
        assert_eq!(desk.read("r/translations/de.yaml"), before);
    }
}

#[test]
fn a_translation_is_stale_until_a_translator_deals_with_it() {
    let desk = translated_desk();
    let early = desk.quip("lines export r --locale de").out;
    desk.write("r/rules.yaml", GREETINGS.replace("Bye.", "Farewell."));
    let late = desk.quip("lines export r --locale de").out;
    assert_eq!(rows(&late)[2][4..7], ["Farewell.", "Tschüss.", "was: Bye."]);
    let xliff = desk.quip("lines export r --locale de --format xliff").out;
    let import = |sheet: &str| {
        desk.write("in.txt", sheet);
        assert_eq!(desk.quip("lines import r in.txt").status, 0);
        desk.quip("check r").out.contains("stale-translation")
    };
    assert!(import(&late) && import(&xliff) && import(&early.replace("Tschüss", "Ade")));
    assert_eq!(desk.quip("ask r bye --locale de").out, "Ade.\n");
    let latest = desk.quip("lines export r --locale de").out;
    assert!(!import(&latest.replace("Ade", "Tschüss").replace("was: Bye.", "")) && !import(&early));
    assert!(!import(&early.replace("Tschüss", "Servus")) && desk.quip("ask r bye --locale de").out == "Tschüss.\n");
    // One whose line has gone is kept.
    desk.write("r/rules.yaml", GREETINGS.replace("id: bye", "id: farewell"));
    assert!(!import(&early.replace("Hallo", "Moin")) && desk.read("r/translations/de.yaml").contains("Tschüss"));
}

#[test]
fn two_translators_can_share_one_export() {
    for format in ["csv", "tsv", "po", "xliff"] {
        let desk = translated_desk();
        let sent = desk.quip(&format!("lines export r --locale de --format {format}")).out;
        let import = |sheet: String, more: &str| {
            desk.write("in.txt", sheet);
            desk.quip(&format!("lines import r in.txt{more}"))
        };
        for sheet in [sent.replace("Hallo", "Moin"), sent.replace("Tschüss", "Ade"), sent.replace("Hallo", "Moin")] {
            assert_eq!(import(sheet, "").status, 0);
        }
        assert_eq!(translations(&desk, "de"), ["Moin, {from}.", "Ade."]);
        let run = import(sent.replace("Tschüss", "Servus"), "");
        assert!(run.status == 1 && run.err.contains("has become \"Ade.\", and here it is \"Servus.\""), "{}", run.err);
        assert_eq!(translations(&desk, "de"), ["Moin, {from}.", "Ade."]);
        assert_eq!(import(sent.replace("Tschüss", "Servus"), " --trust-sheet").status, 0);
        assert_eq!(translations(&desk, "de"), ["Moin, {from}.", "Servus."]);
    }
}

#[test]
fn a_cell_that_a_spreadsheet_has_spoilt_is_refused_by_row() {
    let import = |text: &str| {
        let desk = translated_desk();
        desk.write("in.csv", format!("id;translation\nhi;\nbye;{text}\n"));
        desk.quip("lines import r in.csv --locale de")
    };
    let formulas = ["#NAME?", "#ИМЯ?", "#DIV/0!", "#N/A", "Err:509"];
    let dates = ["05-May", "May-27", "05. Mai 27", "5/5/2027", "2027-05-05 00:00", "46512"];
    for spoilt in formulas.into_iter().chain(dates).chain(["?????? ????.", "Sprzeda?am.", "?egnaj.", "Tsch?ss."]) {
        let run = import(spoilt);
        assert!(
            run.status == 1 && run.err.contains("[damaged-cell]") && run.err.contains("in.csv:3"),
            "{spoilt}: {}",
            run.err
        );
    }
    for sound in ["Was??", "Quoi ?", "Wie?Was?", "本当?はい", "5. Mai", "#1!", "2027", "Nein-nein", "..."] {
        assert_eq!(import(sound).err, "", "{sound}");
    }
    let desk = Desk::new(&[
        ("r/rules.yaml", "rules: [{say: {id: a, text: May 5}}, {say: {id: b, text: '???'}}]"),
        ("pl.csv", "id,translation\na,Cześć\nb,???"),
    ]);
    assert_eq!(desk.quip("lines import r pl.csv --locale pl").err, "");
    assert_eq!(rows(&desk.quip("lines export r --locale pl").out)[1][4], "'May 5");
    desk.write("pl.csv", "id,translation\na,Cze??");
    assert!(desk.quip("lines import r pl.csv --locale pl").err.contains("[damaged-cell]"));
}

#[test]
fn xliff_2_is_read_with_its_segments_and_marks() {
    let desk = Desk::new(&[
        ("r/rules.yaml", GREETINGS),
        (
            "fr.xlf",
            r#"<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en" trgLang="fr"><file id="f"><unit id="hi">
<segment><source>Hello,</source><target><mrk id="m">Bonjour,</mrk></target></segment><ignorable><source> </source></ignorable>
<segment><source>{from}.</source><target><ph id="1" equiv="{from}"/>.</target></segment></unit></file></xliff>"#,
        ),
    ]);
    assert!(desk.quip("lines import r fr.xlf").out.ends_with("1 line changed, 1 to translate, 0 stale\n"));
    assert_eq!(desk.quip("ask r hi --from Zoé --locale fr-CA").out, "Bonjour, Zoé.\n");
}

/// Imports one unit for the line `hi`, and gives its translation and the messages.
fn import_unit(before: &str, unit: &str) -> (Json, String) {
    let file = format!("{before}<xliff trgLang='fr'><file><group>\n{unit}</group></file></xliff>");
    let desk = Desk::new(&[("r/rules.yaml", GREETINGS), ("fr.xlf", &file)]);
    let messages = desk.quip("lines import r fr.xlf").err;
    (translations(&desk, "fr").remove(0), messages)
}

#[test]
fn xliff_is_read_as_tools_send_it_back() {
    for unit in [
        "<trans-unit id='7' resname='hi'><target>Ho, <ph id='1'>{from}</ph>.</target></trans-unit>",
        "<trans-unit id='hi'><target>\n    Ho,\n    {from}.\n  </target><alt-trans><target>No.</target></alt-trans></trans-unit>",
        "<trans-unit id='hi'><source>Hello, <x id='1' equiv-text='{from}'/>.</source><target>Ho, <x id='1'/>.</target></trans-unit>",
        "<unit id='u1' name='hi'><originalData><data id='d'>{from}</data></originalData>
         <segment><target>H<cp hex='006F'/>, <ph id='1' dataRef='d' equiv=''/>.</target></segment></unit>",
        "<unit id='hi'><segment><target>Ho, <pc id='1' equivStart='{' equivEnd='}'>from</pc>.</target></segment></unit>",
        "<unit id='hi'><segment><target order='3'>{from}.</target></segment><ignorable><source> </source></ignorable>
         <segment><target order='1'>Ho,</target></segment><segment state='final'><target/></segment></unit>",
    ] {
        assert_eq!(
            import_unit("<!DOCTYPE xliff SYSTEM 'xliff.dtd'>", unit),
            ("Ho, {from}.".into(), String::new()),
            "{unit}"
        );
    }
    for (unit, cause) in [
        ("<unit id='hi'><segment><target>Ho, {from}.</target></segment><segment/></unit>", "only part"),
        (
            "<trans-unit id='hi'><target><mrk mtype='seg'>Ho,</mrk> <mrk mtype='seg'/></target></trans-unit>",
            "only part",
        ),
        ("<trans-unit id='hi'><target>Ho, <x id='1'/>.</target></trans-unit>", "what it stands for"),
        ("<trans-unit id='hi'><target>{von}</target></trans-unit>", "fr.xlf:5:1\n"),
        ("<trans-unit id='hi'></target>", "fr.xlf:5:21\n"),
    ] {
        let (translation, messages) = import_unit("\n\n\n<?xml version='1.0'?>", unit);
        assert!(translation.is_null() && messages.contains(cause), "{unit}: {messages}");
    }
}

#[test]
fn what_xml_would_change_comes_back_from_xliff() {
    let text = "a\u{1b}\u{1b}b\r\n  c\u{ffff}";
    let rules = r#"rules: [{say: {id: "a\tb", text: "x\e"}}]"#;
    let german = r#"translations: {de: {"a\tb": "a\e\eb\r\n  c\uffff"}}"#;
    let desk = Desk::new(&[("r/rules.yaml", rules), ("r/de.yaml", german)]);
    let xliff = desk.quip("lines export r --locale de --format xliff").out;
    desk.write("fr.xlf", xliff.replace(" target-language=\"de\"", "").replace("<target ", "<target xml:lang=\"fr\" "));
    assert!(desk.quip("lines import r fr.xlf").out.ends_with("0 to translate, 0 stale\n"));
    assert_eq!(translations(&desk, "fr"), [text]);
}

#[test]
fn a_segment_with_no_state_confirms_nothing() {
    let desk = translated_desk();
    desk.write("r/rules.yaml", GREETINGS.replace("Bye.", "Farewell."));
    for (state, stale) in [("", "1 stale\n"), ("state='reviewed'", "0 stale\n")] {
        let segment = format!("<segment {state}><source>Farewell.</source><target>Tschüss.</target></segment>");
        desk.write("de.xlf", format!("<xliff trgLang='de'><file><unit id='bye'>{segment}</unit></file></xliff>"));
        assert!(desk.quip("lines import r de.xlf").out.ends_with(stale));
    }
}

#[test]
fn po_takes_no_guess_and_marks_what_is_stale() {
    let desk = translated_desk();
    desk.write("r/rules.yaml", GREETINGS.replace("Bye.", "Farewell."));
    let sent = desk.quip("lines export r --locale de --format po").out;
    assert!(sent.contains("#, fuzzy\nmsgctxt \"bye\"") && sent.contains("#. was: Bye."), "{sent}");
    let import = |sheet: String| {
        desk.write("de.po", sheet);
        desk.quip("lines import r de.po")
    };
    let (as_sent, guessed) = (import(sent.clone()), import(sent.replace("Tschüss", "Ade")));
    assert!(as_sent.err.is_empty() && guessed.err.contains("needing work"), "{}", guessed.err);
    assert!(guessed.out.ends_with("0 lines changed, 0 to translate, 1 stale\n"));
    assert!(import(sent.replace("#, fuzzy\n", "")).out.ends_with("1 line changed, 0 to translate, 0 stale\n"));
}

#[test]
fn a_workbook_is_read_by_row_and_refuses_what_is_not_text() {
    let import = |write: &dyn Fn(&mut rust_xlsxwriter::Worksheet)| {
        let (desk, mut workbook) = (translated_desk(), rust_xlsxwriter::Workbook::new());
        workbook.add_worksheet().set_name("Read me").unwrap().write(1_000_000, 16_000, "far away").unwrap();
        let sheet = workbook.add_worksheet().set_name("German").unwrap();
        sheet
            .write(0, 0, "Second pass")
            .unwrap()
            .write_row(2, 1, ["Translation", "ID"])
            .unwrap()
            .write(5, 2, "bye")
            .unwrap();
        write(sheet);
        workbook.save(desk.path("de.xlsx")).unwrap();
        (desk.quip("lines import r de.xlsx --locale de").err, translations(&desk, "de").remove(1))
    };
    assert_eq!(
        import(&|sheet| _ = sheet.write(5, 1, "50%\n_x000D_ ").unwrap()),
        (String::new(), "50%\n_x000D_ ".into())
    );
    let date = rust_xlsxwriter::ExcelDateTime::from_ymd(2027, 5, 5).unwrap();
    let error = rust_xlsxwriter::Formula::new("=- Ade").set_result("#NAME?");
    for (messages, kept) in [
        import(&|sheet| _ = sheet.write(5, 1, 0.5).unwrap()),
        import(&|sheet| _ = sheet.write(5, 1, true).unwrap()),
        import(&|sheet| _ = sheet.write(5, 1, &date).unwrap()),
        import(&|sheet| _ = sheet.write(5, 1, error.clone()).unwrap()),
    ] {
        assert!(messages.contains("[damaged-cell]") && messages.contains("de.xlsx, sheet German:6:1"), "{messages}");
        assert_eq!(kept, "Tschüss.");
    }
}

const INN: &str = r#"
facts:
  gender: {one_of: [female, male], set_by: game}
  coins: {type: number, set_by: game, note: the price of a bed}
  world.weapon: {one_of: [harpoon, war_net], default: war_net, set_by: game}
characters:
  maud: {name: Maud, facts: {gender: female}, note: The landlady.}
  tock: {facts: {gender: male}}
  wren: {kind: player, facts: {gender: female}}
rules:
  - note: Night.
    max_length: 30
    rules:
      - id: inn
        on: talk
        who: maud
        note: She is tired.
        steps:
          - "[b]{coins, plural, one {A coin} other {# coins}}[/b], {from}. {#price}"
          - choices:
              - text: Take my {world.weapon}. {#offer}
                max_length: 20
                then: {ask: tock, on: appraise, facts: {worth: a fortune}}
  - {id: appraise, on: appraise, say: "It's worth {worth}. {#worth}"}
"#;

#[test]
fn a_row_tells_the_translator_who_speaks_to_whom_and_what_the_line_can_use() {
    let desk = Desk::new(&[("r/inn.yaml", INN)]);
    let all = rows(&desk.quip("lines export r").out);
    let cells = |id: &str, columns: &[&str]| {
        let row = all.iter().find(|row| row[0] == id).unwrap();
        columns.iter().map(|name| row[all[0].iter().position(|own| own == name).unwrap()].clone()).collect::<Vec<_>>()
    };
    assert_eq!(
        cells("price", &["speaker", "listener", "scene", "character", "limit"]),
        ["maud", "wren (the player)", "Night. She is tired.", "maud: The landlady.", "30 letters"]
    );
    assert!(cells("price", &["facts"])[0].starts_with(
        "{coins} is a number (the price of a bed). {from} is the listener's name. {gender} is the speaker's gender, here always female."
    ));
    assert_eq!(
        cells("offer", &["speaker", "listener", "limit", "facts"]),
        [
            "wren",
            "maud",
            "20 letters",
            "{world.weapon} is harpoon or war_net, each translated in a row of its own. \
             {gender} is the speaker's gender: female or male. {who->gender} is the listener's gender, here always female."
        ]
    );
    assert_eq!(
        cells("worth", &["speaker", "listener", "before"]),
        ["tock", "wren (the player)", "wren: Take my {world.weapon}."]
    );
    let ids: Vec<_> = all.iter().map(|row| row[0].as_str()).filter(|id| id.starts_with("value:")).collect();
    assert_eq!(ids, ["value:world.weapon:harpoon", "value:world.weapon:war_net", "value:worth:a fortune"]);
}

#[test]
fn what_a_row_offers_works_in_play() {
    let sheet = "id;translation\nvalue:world.weapon:war_net;sieć\nvalue:worth:a fortune;majątek\nworth;Warta {worth}.
price;{coins, number} {gender, select, female {F} other {M}}{from->gender, select, female {F} other {M}}
offer;{world.weapon} {gender, select, female {F} other {M}}{who->gender, select, female {F} other {M}} i tak dalej, i tak dalej";
    let desk = Desk::new(&[("r/inn.yaml", INN), ("pl.csv", sheet)]);
    let run = desk.quip("lines import r pl.csv --locale pl");
    assert!(
        run.status == 0 && run.err.contains("there is room for 20") && run.err.contains("pl.csv:6:1"),
        "{}",
        run.err
    );
    let played = desk
        .feed("play r --locale pl", "set wren->gender=male\nraise talk who=maud from=wren coins=12345.5\nchoose 1\n")
        .out;
    for words in ["Maud: 12\u{a0}345,5 FM", "wren: sieć MF", "tock: Warta majątek."] {
        assert!(played.contains(words), "{words}: {played}");
    }
    assert!(!desk.quip("check r").out.contains("unused-translation"));
    desk.write("r/inn.yaml", INN.replace("It's worth", "It is worth"));
    let status = &json_lines(&desk.quip("lines status r --json").out)[0];
    assert_eq!(status["words"], serde_json::json!({"done": 8, "stale": 3, "missing": 2}));
}

#[test]
fn xliff_has_a_mark_for_each_fact_and_tag() {
    let xliff = Desk::new(&[("r/inn.yaml", INN)]).quip("lines export r --format xliff").out;
    let source = xliff.lines().find(|line| line.contains("A coin")).unwrap().trim();
    assert_eq!(
        source,
        r#"<source><x id="1" equiv-text="[b]{coins, plural, one {"/>A coin<x id="2" equiv-text="} other {#"/> coins<x id="3" equiv-text="}}[/b]"/>, <x id="4" equiv-text="{from}"/>.</source>"#
    );
    assert!(xliff.contains(r#"resname="offer" maxwidth="20" size-unit="char""#));
}

#[test]
fn a_pseudo_locale_changes_all_that_a_sheet_has_and_nothing_else() {
    let desk = Desk::new(&[("r/inn.yaml", INN), ("r/pseudo.yaml", "translations: {en-XA: pseudo}")]);
    let played = desk.feed("play r --locale en-XA", "raise talk who=maud from=wren coins=1\nchoose 1\n").out;
    for words in ["«Màüd»: «[b]Å çöîñ[/b], wren.~~~»", "«Tàké mý «wàr_ñét~».~~»", "«Ît's wörth «à förtüñé~~».~~~~»"]
    {
        assert!(played.contains(words), "{words}: {played}");
    }
    assert_eq!(desk.quip("ask r appraise worth=little --locale en-GB").out, "It's worth little.\n");
}

const PARTY: &str = r#"
characters: {ida: {facts: {gender: female}}, bo: {facts: {gender: male}}, pc: {kind: player, facts: {gender: other}}}
lines: {bye: ["Bye. {#bye}"]}
rules:
  - on: talk
    who: ida
    steps:
      - Hello. {#hi}
      - from: Thanks. {#thanks}
      - choices:
          - {text: "Ready. {#ready}", when: from->gender != male, steps: ["Good. {#good}"], then: {on: remark, ask: bo}}
  - {on: remark, steps: ["Hm. {#hm}", ida: "Quite. {#quite}", call: leave]}
  - {id: leave, say: {lines: bye}}
  - {on: go, who: ida, steps: ["Go. {#go}", {lines: bye}]}
"#;

#[test]
fn a_listener_who_is_guessed_is_not_given_as_certain() {
    let cast = "characters: {odile: {facts: {gender: female}}, sefa: {facts: {gender: female}}, pc: {kind: player, facts: {gender: male}}}";
    let scene = "title: Watch\nwho: odile\n---\nOdile: You are late.\nSefa: She tells everyone that.\n-> Sorry.\n===";
    let desk = Desk::new(&[("r/cast.yaml", cast), ("r/watch.yarn", scene)]);
    let sheet = desk.quip("lines export r --locale pl").out;
    let late = sheet.lines().find(|row| row.contains("You are late.")).unwrap();
    for words in [",probably sefa; or pc,", "{from->gender} is pc's gender", "{sefa->gender} is the likely listener's"]
    {
        assert!(late.contains(words), "{late}");
    }
}

#[test]
fn the_only_gender_that_is_written_is_not_given_as_everyones() {
    let desk = Desk::new(&[(
        "r.yaml",
        "characters: {ada: {facts: {gender: female}}}\nrules: [{on: hi, who: ada, say: Hello.}]",
    )]);
    let sheet = desk.quip("lines export r.yaml --locale pl").out;
    assert!(sheet.contains("{from->gender} is the listener's gender, such as female."), "{sheet}");
}

#[test]
fn what_each_row_says_of_genders_and_the_line_before_is_so_in_play() {
    let desk = Desk::new(&[("r/rules.yaml", PARTY)]);
    let all = json_lines(&desk.quip("lines export r --json").out);
    let row = |id: &str| all.iter().find(|row| row["id"] == id).unwrap();
    assert_eq!([&row("hm")["before"], &row("bye")["before"]], [&Json::from("ida: Good."), &Json::Null]);
    assert!(row("ready")["context"].as_str().unwrap().ends_with("only when the player's gender is not male"));
    let fact = |id: &str, whose: &str| {
        let facts = row(id)["facts"].as_str().unwrap();
        let name = facts.split(&format!("}} is the {whose}'s gender")).next().unwrap().rsplit('{').next().unwrap();
        format!("{{{name}, select, female {{F}} male {{M}} other {{X}}}}")
    };
    let expected = [("hi", "FX"), ("thanks", "XF"), ("ready", "XF"), ("good", "FX"), ("hm", "MF"), ("quite", "FM")];
    // Three take part once Bo has spoken.
    let listener = |id| if ["hm", "quite"].contains(&id) { "likely listener" } else { "listener" };
    let rows = expected.map(|(id, _)| format!("{id};{id} {}{}\n", fact(id, "speaker"), fact(id, listener(id))));
    desk.write("pl.csv", format!("id;translation\n{}", rows.concat()));
    assert_eq!(desk.quip("lines import r pl.csv --locale pl").err, "");
    let played = desk.feed("play r --locale pl", "raise talk who=ida from=pc\nchoose 1\n").out;
    expected.iter().for_each(|(id, genders)| assert!(played.contains(&format!(": {id} {genders}")), "{id}: {played}"));
}
