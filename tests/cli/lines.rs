//! Tagging lines with their ids.

use serde_json::Value as Json;

use crate::sheets::{GREETINGS, translated_desk};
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

#[test]
fn a_tagged_line_looks_like_a_line_and_is_as_safe_to_edit() {
    let rules = "characters: {wren: {}}\nrules:\n  - id: inn\n    steps:\n      - wren: One night was enough.\n";
    let desk = Desk::new(&[("r/a.yaml", rules)]);
    desk.quip("lines tag r");
    let (id, tagged) = (lines(&desk)[0].0.clone(), desk.read("r/a.yaml"));
    assert_eq!(tagged, rules.replace("enough.", &format!("enough. {{#{}}}", id.as_str().unwrap())));
    for (edited, words) in [
        (tagged.replace("night was", "night, [frankly], was"), "One night, [frankly], was enough."),
        (tagged.replace("}\n", "} Too much.\n").replace("{}} Too much.", "{}}"), "One night was enough. Too much."),
        (
            tagged.replace("One", "A {n, plural, one {#th} other {# x}}"),
            "A {n, plural, one {#th} other {# x}} night was enough.",
        ),
    ] {
        desk.write("r/a.yaml", edited);
        assert_eq!(lines(&desk), [(id.clone(), words.into())]);
    }
    desk.write("r/a.yaml", tagged);
    assert_eq!(desk.quip("ask r any --who wren").out, "wren: One night was enough.\n");
}

#[test]
fn a_tag_holds_any_id_that_a_rule_can_have() {
    let says = ["Plain.", "'Single.'", "\"Double.\"", "[In a list.]"];
    for id in [r#""it's: #1 \"x\" \\""#, "ночь"] {
        let rules = says
            .iter()
            .enumerate()
            .map(|(at, say)| format!("  - id: {}\n    say: {say}\n", id.replacen(['i', 'н'], &at.to_string(), 1)));
        let desk = Desk::new(&[("r/a.yaml", &format!("rules:\n{}", rules.collect::<String>()))]);
        let before = lines(&desk);
        assert_eq!((desk.quip("lines tag r").out.as_str(), lines(&desk)), ("tagged 4 lines in 1 file\n", before));
    }
}

#[test]
fn a_tag_in_the_wrong_place_is_an_error() {
    for (rules, cause) in [
        ("rules: [{say: 'Hi. {#a} {#b}'}]", "a line has one id"),
        ("rules: [{say: {id: a, text: 'Hi. {#b}'}}]", "in its words already"),
        ("rules: [{say: ['Hi. {#a}', 'Ho. {#A}']}]", "already a line called"),
        ("rules: [{do: {wave: {at: 'you {#a}'}}}]", "only a line has an id"),
        ("{rules: [{say: 'Hi. {#a}'}], translations: {de: {a: 'Hallo. {#a}'}}}", "needs no tag"),
    ] {
        let run = Desk::new(&[("a.yaml", rules)]).quip("check a.yaml");
        assert!(run.status == 1 && run.out.contains(cause), "{rules}: {}", run.out);
    }
}

#[test]
fn the_lead_in_of_a_group_of_rules_is_one_line() {
    let rules = "rules:\n  - resume: As I was saying.\n    rules: [{on: a, say: One.}, {on: b, say: Two.}]\n";
    let desk = Desk::new(&[("r/a.yaml", rules)]);
    let run = desk.quip("lines tag r");
    assert_eq!((run.out.as_str(), run.err.as_str(), lines(&desk).len()), ("tagged 3 lines in 1 file\n", "", 3));
}
