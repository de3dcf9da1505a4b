//! Rule files as people save them.

use quipwright::{Loader, Query, Rulebook, World};

use crate::support::*;

const CLEAN: &str = "\
facts:
  weapon: {one_of: [pistol, shotgun]}
rules:
  - on: go
    when: weapon == shotgun and x > -1
    say: |
      Café ahead,
      {from}!
    then: {on: stop}
";

fn answer(bytes: impl Into<Vec<u8>>) -> String {
    let book = Loader::new().files([("rules.yaml", bytes)]).load().unwrap();
    assert!(book.warnings().is_empty());
    let query = Query::on("go").from("Otis").fact("weapon", "shotgun").fact("x", 0);
    serde_json::to_string(&World::new(&book, 1).respond(query).unwrap()).unwrap()
}

#[test]
fn the_way_a_file_is_saved_changes_nothing_not_even_ids() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let marked = format!("\u{feff}{CLEAN}");
    let texts = [
        marked.clone(),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        format!("%YAML 1.1\n---\n{CLEAN}...\n"),
        format!("# My rules\n\n\n{}\n\n", CLEAN.replace("rules:", "\n---\nrules:")),
        CLEAN.trim_end().to_owned(),
        CLEAN
            .replace("when:", "When:")
            .replace("weapon == shotgun and", "WEAPON  =  Shotgun AND")
            .replace("{from}", "{ From }"),
        CLEAN.replace("on:", "true:").replace("weaptrue", "weapon"),
        CLEAN.replace("    when: ", "\u{a0} \u{a0} when:\u{a0}").replace("- on", "-\u{a0}on"),
        CLEAN.replace("  - on: go\n", "  - <<: {on: go, when: never}\n"),
    ];
    let encoded = [utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes), utf16(CLEAN, u16::to_le_bytes)];
    let clean = answer(CLEAN);
    assert!(clean.contains(r#""say":"Café ahead,\nOtis!""#), "{clean}");
    for variant in texts.map(String::into_bytes).into_iter().chain(encoded) {
        assert_eq!(answer(variant.clone()), clean, "{}", String::from_utf8_lossy(&variant));
    }
    assert_eq!(answer(CLEAN.replace('é', "e\u{301}")).replace("e\u{301}", "é"), clean);
}

#[test]
fn an_empty_file_is_an_empty_rulebook() {
    for empty in ["", "\u{feff}", "# Soon.\n", "---\n...\n", "rules:\nfacts:\n"] {
        assert_eq!(book(empty).rule_ids().len(), 0);
    }
}

#[test]
fn an_older_encoding_is_named_and_never_garbled() {
    let found = diagnostics_of(&b"rules:\n  - say: Caf\xe9\n"[..]);
    assert_eq!((found[0].code(), found[0].line(), found[0].column()), ("encoding", 2, 13));
    assert!(found[0].message().contains("Windows-1252"));
}

#[test]
fn a_line_is_spoken_exactly_as_typed() {
    for typed in [
        "No",
        "on",
        "007",
        "1.10",
        "true",
        "null",
        "~",
        "1e3",
        "0x1F",
        "12:30",
        ".inf",
        "2001-01-01",
        "-1",
        "=1+1",
        "a\u{a0}b",
    ] {
        for form in ["say: @", "say:\n      - @", "say:\n      text: @", "steps:\n      - @"] {
            assert_eq!(says(&mut world(&format!("rules:\n  - {}", form.replace('@', typed))), Query::new()), typed);
        }
    }
}

#[test]
fn a_folder_is_read_whole_apart_from_scenes_and_hidden_files() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("more")).unwrap();
    for (name, text) in [
        ("a.yaml", "rules: [{id: a, when: hurt}]"),
        ("more/B.YML", "conditions: {hurt: health < 40}\nrules: [{id: b}]"),
        ("a.scene.yaml", "not rules"),
        ("._a.yaml", "\0\0"),
        ("notes.txt", "not rules"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path(), folder.path().join("more/loop")).unwrap();
    assert_eq!(Rulebook::load(folder.path()).unwrap().rule_ids().collect::<Vec<_>>(), ["a", "b"]);
    assert_eq!(Rulebook::load(folder.path().join("none")).unwrap_err().diagnostics()[0].code(), "unreadable");
}
