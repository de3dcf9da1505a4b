//! Tagging, sheets, scripts and recordings.

use serde_json::Value as Json;

use crate::support::*;

const EVERY_SHAPE: &str = r#"# A title.
characters: {ann: {name: Ann}, bob: {}}
lines:
  oaths: [Drat!, "Blast, again!"]
rules:
  - on: a
    say: Plain, with "quotes" and a \ too.   # a comment
  - id: b
    on: b
    who: ann
    say:
      - 'It''s quoted'
      - Over two
        lines, {from}.
      - text: In a map
        weight: 2
      - {text: In braces, once: true}
      - lines: oaths
      - |
        A block
          of two.
      - 007
  - on: c
    say: >-   # folded
      Folded
      text
  - {on: d, steps: [ann: Hi., {who: bob, text: Ho.}], choices: [text: Żegnaj 🙂, null]}
"#;

/// The id and the words of each line.
fn lines(desk: &Desk) -> Vec<(Json, Json)> {
    json_lines(&desk.quip("lines export r --json").out)
        .into_iter()
        .map(|line| (line["id"].clone(), line["source"].clone()))
        .collect()
}

fn is_within(old: &[u8], new: &[u8]) -> bool {
    let mut new = new.iter();
    old.iter().all(|byte| new.any(|other| other == byte))
}

#[test]
fn tagging_only_adds_and_keeps_every_id_and_word() {
    let crlf = format!("\u{feff}{}", EVERY_SHAPE.replace('\n', "\r\n"));
    let utf16: Vec<_> = crlf.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        EVERY_SHAPE.as_bytes(),
        crlf.as_bytes(),
        &utf16,
        EVERY_SHAPE.replace("    who:", "\u{a0}\u{a0}  who:").trim_end().as_bytes(),
    ] {
        let desk = Desk::new(&[]);
        desk.write("r/rules.yaml", bytes);
        let before = lines(&desk);
        assert_eq!(
            (desk.quip("lines tag r --check").status, std::fs::read(desk.path("r/rules.yaml")).unwrap()),
            (1, bytes.to_vec())
        );
        let run = desk.quip("lines tag r");
        assert_eq!((run.out.as_str(), run.err.as_str()), ("tagged 14 lines in 1 file\n", ""));
        let tagged = std::fs::read(desk.path("r/rules.yaml")).unwrap();
        let count = |bytes: &[u8], end: u8| bytes.iter().filter(|byte| **byte == end).count();
        assert!(
            is_within(bytes, &tagged) && (count(bytes, b'\r') == 0 || count(&tagged, b'\r') == count(&tagged, b'\n'))
        );
        assert_eq!((lines(&desk), desk.quip("lines tag r").out), (before, "tagged 0 lines in 0 files\n".to_owned()));
    }
}

#[test]
fn an_id_survives_a_fix_and_a_move_and_a_pasted_copy_gets_its_own() {
    let desk = Desk::new(&[("r/b.yaml", "rules:\n  - id: greet\n    say:\n      - Helo.\n")]);
    desk.quip("lines tag r");
    let (id, tagged) = (lines(&desk)[0].0.clone(), desk.read("r/b.yaml"));
    // The copy comes first, and a new line has the words that the id was made from.
    desk.write("r/a.yaml", tagged.replace("id: greet\n", "id: other\n"));
    desk.write("r/b.yaml", tagged.replace("Helo", "Hello") + "      - Helo.\n");
    assert_eq!(desk.quip("lines tag r").out, "tagged 2 lines in 2 files, of which 1 had the id of another\n");
    let after = lines(&desk);
    assert!(after[1] == (id.clone(), "Hello.".into()) && after[0].0 != id && after[2].0 != id, "{after:?}");
}

#[test]
fn tagging_writes_nothing_unless_all_is_well() {
    for fault in ["rules: [{when: '('}]", "rules:\n  - say: We are #1"] {
        let desk = Desk::new(&[("r/a.yaml", "rules: [{say: Hi.}]"), ("r/b.yaml", fault)]);
        assert_eq!((desk.quip("lines tag r").status, desk.read("r/a.yaml").as_str()), (1, "rules: [{say: Hi.}]"));
    }
    let desk = Desk::new(&[("r/a.yaml", "rules: [{on: a, say: &hi Hi.}, {on: b, say: *hi}, {on: c, say: Ho.}]")]);
    let run = desk.quip("lines tag r");
    assert!(run.out.starts_with("tagged 1 line") && run.err.contains("untagged"), "{}", run.err);
}

const AWKWARD: [&str; 9] =
    ["=1+1", "+x", "- and so", "@you", "'=quoted", "007", "a \"b\", c;\td", "two\nlines & <q>", "'Tis"];

fn awkward_desk() -> Desk {
    let rules: String = AWKWARD
        .iter()
        .enumerate()
        .map(|(at, text)| format!("  - {{on: e{at}, say: {{id: l{at}, text: {}}}}}\n", Json::from(*text)))
        .collect();
    Desk::new(&[("r/rules.yaml", &format!("rules:\n{rules}"))])
}

fn rows(sheet: &str) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(sheet.as_bytes());
    reader.records().map(|record| record.unwrap().iter().map(String::from).collect()).collect()
}

fn sheet(rows: impl IntoIterator<Item = Vec<String>>, delimiter: u8) -> String {
    let mut writer =
        csv::WriterBuilder::new().delimiter(delimiter).terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    rows.into_iter().for_each(|row| writer.write_record(row).unwrap());
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

fn translations(desk: &Desk, locale: &str) -> Vec<Json> {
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

const GREETINGS: &str =
    "rules:\n  - {on: hi, say: {id: hi, text: 'Hello, {from}.'}}\n  - {on: bye, say: {id: bye, text: Bye.}}\n";

fn translated_desk() -> Desk {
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
    for format in ["csv", "xliff"] {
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
fn each_speaker_gets_a_script_and_needs_its_own_recordings() {
    let desk = Desk::new(&[(
        "r/rules.yaml",
        "characters: {ann: {kind: cook}, bob: {kind: cook}, cy: {}}\nlines: {oaths: {id: drat, text: Drat!}}\nrules:
  - {id: burn, on: burn, who: cook, say: {lines: oaths}, choices: [Sorry.]}
  - {id: chat, on: chat, who: ann, steps: [{id: a/b, text: Well?, note: icy}, cy: {text: Hm., audio: grunts/hm}, 'Oh, {from}.']}",
    )]);
    let script = json_lines(&desk.quip("lines script r --json").out);
    assert_eq!(
        script.iter().map(|line| format!("{} {}", line["who"], line["say"]).replace('"', "")).collect::<Vec<_>>(),
        ["ann Drat!", "ann Well?", "ann Oh, {from}.", "bob Drat!", "cy Hm."]
    );
    assert!(
        desk.quip("lines script r --out scripts").status == 0
            && desk.read("scripts/ann.txt").contains("a_b  Well?\n      (icy)")
    );
    ["ann/drat.ogg", "ann/a_b.WAV", "grunts/hm.ogg", "old.ogg"]
        .iter()
        .for_each(|name| desk.write(&format!("vo/{name}"), "sound"));
    desk.write("vo/bob/drat.ogg", "");
    let run = desk.quip("lines audio r vo");
    assert_eq!((run.status, run.out.as_str()), (1, "missing bob/drat  Drat!\nunused  old\n"));
    desk.write("vo/bob/drat.ogg", "sound");
    assert_eq!(desk.quip("lines audio r vo").status, 0);
}

#[test]
fn the_survivors_are_tagged_and_speak_polish_throughout() {
    let desk = Desk::new(&[]);
    desk.copy("rules/survivors");
    assert_eq!(desk.quip("lines tag rules/survivors --check").status, 0);
    let lines = json_lines(&desk.quip("lines export rules/survivors --locale pl --json").out);
    assert!(lines.len() > 100 && lines.iter().all(|line| line["translation"].is_string() && line["stale"] == false));
}

#[test]
fn of_two_lines_with_one_id_the_translated_one_keeps_it() {
    let desk = translated_desk();
    desk.write(
        "r/rules.yaml",
        GREETINGS.replace("{id: bye, text: Bye.}", "[{id: bye, text: Go away.}, {id: bye, text: Bye.}]"),
    );
    assert!(desk.quip("lines tag r").err.contains("retagged"));
    assert_eq!(lines(&desk)[2], ("bye".into(), "Bye.".into()));
}
