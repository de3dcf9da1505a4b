//! Sheets and scripts through the programs that translators and studios use.

use std::process::{Command, Stdio};

use serde_json::Value as Json;

use crate::sheets::{AWKWARD, awkward_desk, rows, sheet, translations};
use crate::support::*;

/// CI has the programs, and sets this so that their absence fails a test.
fn has(program: &str) -> bool {
    let is_there = Command::new(program).arg("--version").output().is_ok();
    assert!(is_there || std::env::var_os("QUIP_NEEDS_PROGRAMS").is_none(), "`{program}` is missing");
    if !is_there {
        eprintln!("skipped: `{program}` is not installed");
    }
    is_there
}

fn run(desk: &Desk, words: &str) {
    let words = shlex::split(words).unwrap();
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).current_dir(desk.path("")).env("HOME", desk.path("home")).stdin(Stdio::null());
    let output = command.output().unwrap();
    assert!(output.status.success(), "{words:?}: {}", String::from_utf8_lossy(&output.stderr));
}

/// A project in which each line has itself for its Norwegian.
fn norwegian_desk() -> Desk {
    let desk = awkward_desk();
    let mut filled = rows(&desk.quip("lines export r --locale no").out);
    filled[1..].iter_mut().for_each(|row| row[5] = row[4].clone());
    desk.write("filled.csv", sheet(filled, b','));
    assert_eq!(desk.quip("lines import r filled.csv").status, 0);
    desk
}

/// Imports a file into a project that has no translations yet.
fn assert_comes_back(from: &Desk, name: &str) {
    let desk = awkward_desk();
    desk.write("sheet", std::fs::read(from.path(name)).unwrap());
    let run = desk.quip("lines import r sheet");
    assert_eq!((run.err.as_str(), translations(&desk, "no")), ("", AWKWARD.map(Json::from).to_vec()), "{name}");
}

#[test]
fn each_format_comes_back_as_it_went() {
    let desk = norwegian_desk();
    for name in ["no.xlsx", "no.csv", "no.tsv", "no.po", "no.xlf"] {
        assert_eq!(desk.quip(&format!("lines export r --locale no --out {name}")).status, 0);
        assert_comes_back(&desk, name);
    }
}

#[test]
fn libreoffice_changes_no_cell() {
    if !has("soffice") {
        return;
    }
    let desk = norwegian_desk();
    for name in ["book.xlsx", "commas.csv", "tabs.tsv"] {
        desk.quip(&format!("lines export r --locale no --out {name}"));
    }
    desk.quip("lines script r --out script.xlsx");
    // The numbers are the separator, the quote, UTF-8, the first row and the locale. Dates and formulas are recognised.
    let filter = |separator: u8| format!("'--infilter=CSV:{separator},34,76,1,,1033,false,true,,,,,true'");
    run(&desk, "soffice --headless --convert-to xlsx --outdir saved book.xlsx script.xlsx");
    run(&desk, &format!("soffice --headless {} --convert-to xlsx --outdir saved commas.csv", filter(b',')));
    let as_tabs = "'csv:Text - txt - csv (StarCalc):9,34,76'";
    run(&desk, &format!("soffice --headless {} --convert-to {as_tabs} --outdir saved tabs.tsv", filter(b'\t')));
    for name in ["saved/book.xlsx", "saved/commas.xlsx", "saved/tabs.csv"] {
        assert_comes_back(&desk, name);
    }
    (0..AWKWARD.len()).for_each(|at| desk.write(&format!("vo/l{at}.wem"), "sound"));
    let checked = desk.quip("lines audio r vo --keep --script saved/script.xlsx");
    assert_eq!((checked.status, checked.out.as_str()), (0, ""));
    assert!(desk.read("r/recordings/en.yaml").contains("words: \"=1+1\""));

    run(&desk, "soffice --headless --convert-to fods --outdir saved book.xlsx");
    let opened = desk.read("saved/book.fods");
    assert!(opened.contains(r#"table:protected="true""#) && !opened.contains("table:formula"));
    assert!(opened.contains(r#"style:cell-protect="none""#) && !opened.contains(r#"office:value-type="float""#));
}

#[test]
fn gettext_accepts_the_po_and_changes_no_message() {
    if !has("msgfmt") {
        return;
    }
    let desk = norwegian_desk();
    desk.quip("lines export r --locale no --out no.po");
    desk.quip("lines export r --out lines.pot");
    run(&desk, "msgfmt --check -o no.mo no.po");
    run(&desk, "msgunfmt -o compiled.po no.mo");
    run(&desk, "msgmerge --width=20 -o merged.po no.po lines.pot");
    assert_comes_back(&desk, "compiled.po");
    assert_comes_back(&desk, "merged.po");
}

#[test]
fn a_pseudo_translation_by_translate_toolkit_imports_and_plays() {
    if !has("podebug") {
        return;
    }
    let rules = r#"rules:
      - {on: a, say: "{from}, [b]run[/b]! <color=red>Now</color>.[pause=1/]"}
      - {on: b, say: "It's {n, plural, =0 {nothing} one {a coin} other {# coins}}, or {n, number} & more."}"#;
    let desk = Desk::new(&[("r/rules.yaml", rules)]);
    desk.quip("lines export r --locale de --out de.xlf");
    run(&desk, "podebug --progress=none --rewrite=unicode de.xlf pseudo.xlf");
    let run = desk.quip("lines import r pseudo.xlf");
    assert!(run.err.is_empty() && run.out.ends_with("2 lines changed, 0 to translate, 0 stale\n"), "{}", run.err);
    assert_eq!(desk.quip("ask r a --from Ann --locale de").out, "Ann, [b]řŭƞ[/b]! <color=red>Ƞǿẇ</color>.[pause=1/]\n");
    assert!(desk.quip("ask r b n=1234 --locale de").out.contains("1234 ƈǿīƞş, ǿř 1.234 &"));
}

#[test]
fn translate_toolkit_changes_no_message() {
    if !has("pocount") {
        return;
    }
    let desk = norwegian_desk();
    desk.quip("lines export r --locale no --out no.po");
    desk.quip("lines export r --locale no --out no.xlf");
    run(&desk, "pogrep --progress=none --regexp . no.po all.po");
    run(&desk, "pogrep --progress=none --regexp . no.xlf all.xlf");
    assert_comes_back(&desk, "all.po");
    assert_comes_back(&desk, "all.xlf");
}
