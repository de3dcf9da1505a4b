use quipwright::Severity;

use crate::support::*;

/// A rule's keys, with `⟦` where the caret goes; the code; and a part of the message or the hint.
const SLIPS: &[(&str, &str, &str)] = &[
    ("say: ⟦We are #1", "cut-line", r#"say: "We are #1""#),
    ("say: ⟦[Hello, friend]", "split-line", r#"say: "Hello, friend""#),
    ("say: ⟦[sighs]", "split-line", r#"say: "[sighs]""#),
    ("say: ⟦&c. and so on", "cut-line", r#"say: "&c. and so on""#),
    ("say:\n      - ⟦One\n        - Two", "joined-lines", "line up"),
    ("say: ⟦Listen: run", "needs-quotes", r#"say: "Listen: run""#),
    ("say: ⟦{name} is down", "needs-quotes", r#"say: "{name} is down""#),
    ("say: ⟦{name}", "needs-quotes", r#"say: "{name}""#),
    ("say: ⟦{text}", "needs-quotes", r#"say: "{text}""#),
    ("say: ⟦*sigh*", "needs-quotes", r#"say: "*sigh*""#),
    ("say: ⟦*sigh* Fine.", "needs-quotes", r#"say: "*sigh* Fine.""#),
    ("say: ⟦[laughs] Good one", "needs-quotes", r#"say: "[laughs] Good one""#),
    (r#"say: ⟦"Hi," he said"#, "needs-quotes", r#"say: "\"Hi,\" he said""#),
    ("say: ⟦'Tis the season\n  - say: Don't", "needs-quotes", r#"say: "'Tis the season""#),
    ("say: ⟦\"Unclosed", "needs-quotes", r#"say: "Unclosed""#),
    ("say: ⟦!Hola amigo", "needs-quotes", r#"say: "!Hola amigo""#),
    ("say: ⟦@you there", "needs-quotes", r#"say: "@you there""#),
    ("say: ⟦- and then", "needs-quotes", r#"say: "- and then""#),
    ("say:\n      - Fine\n      - ⟦Warning: zombies", "needs-quotes", r#"- "Warning: zombies""#),
    ("say: {text: ⟦Hello, friend}", "needs-quotes", r#"{text: "Hello, friend"}"#),
    ("say:\n⟦\t- Hello", "tab", "  - Hello"),
    ("say: Hello ⟦{from", "syntax", "`{{`"),
    ("say: Hi {⟦}", "syntax", "`{{`"),
    ("when: {if: ⟦x in (a, b), weight: 2}", "needs-quotes", r#"{if: "x in (a, b)", weight: 2}"#),
    ("when: [y, ⟦x in (a, b)]", "needs-quotes", r#"[y, "x in (a, b)"]"#),
    ("when: gold >= ⟦price", "bare-word", "`$price`"),
    ("when: target == ⟦from", "bare-word", "`$from`"),
    ("when: target == ⟦leader and has leader", "bare-word", "`\"leader\"`"),
    ("when: target in (a, ⟦health)", "bare-word", "`$health`"),
    ("when: map == ⟦c1-hotel", "bare-word", "`\"c1-hotel\"`"),
    ("remember: best = ⟦health", "bare-word", "`$health`"),
    ("when: ⟦!dead", "syntax", "`not dead`"),
    ("when: ⟦!dead and x > 1", "syntax", "`not dead and x > 1`"),
    ("when: x and ⟦!dead", "syntax", "`not`"),
    ("when: health < 0⟦,5", "syntax", "decimal point"),
    ("when: health ⟦=> 5", "syntax", "`>=`"),
    ("when: a ⟦&& b", "syntax", "`and`"),
    ("when: ⟦“health < 5”", "syntax", "take off the quotes"),
    ("when: ⟦5 < health", "syntax", "the fact goes first"),
    ("when: x in ⟦5..1", "bad-value", "`1..5`"),
    ("when: x in ⟦[a, b]", "syntax", "round brackets"),
    ("when: x == big ⟦gun", "syntax", "\"big gun\""),
    ("when: ⟦(a or b", "syntax", "never closed"),
    ("when: x ==⟦", "syntax", "ends here"),
    ("when: weapon == ⟦shotgnu", "wrong-type", "did you mean `shotgun`?"),
    ("when: ⟦weapon > 3", "wrong-type", "no order"),
    ("when: health == ⟦low", "wrong-type", "holds a number"),
    ("when: ⟦hurt == true", "name-clash", "named condition"),
    ("when: ⟦mara", "name-clash", "`who == mara`"),
    ("when: played(⟦frist)", "unknown-rule", "did you mean `first`?"),
    ("when: 生命 < 5 and 武器 ⟦=> 斧", "syntax", "`>=`"),
    (r#"when: "x == \"a\" and é ⟦=> 1""#, "syntax", "`>=`"),
    ("when: 'x == ''a'' and y ⟦=> 1'", "syntax", "`>=`"),
    ("when: >\n      a and\n      y ⟦=> 1", "syntax", "`>=`"),
    ("when: a and\n      y ⟦=> 1", "syntax", "`>=`"),
    ("⟦wen: x", "unknown-key", "did you mean `when`?"),
    ("on: ⟦a, b", "bad-value", "`[a, b]`"),
    ("on: ⟦“go”", "bad-value", "curly"),
    ("on: ⟦[]", "bad-value", "leave the key out"),
    ("who: ⟦anyone", "reserved-name", "leave out `who`"),
    ("⟦once: true", "missing-key", "needs an `id`"),
    ("id: a\n    cooldown: ⟦-1s", "bad-value", "below zero"),
    ("id: a\n    cooldown: ⟦soon", "bad-value", "not a time"),
    ("chance: ⟦30", "bad-value", "`100%`"),
    ("bonus: ⟦0,5", "bad-value", "decimal point"),
    ("bonus: ⟦.nan", "bad-value", "should be a number"),
    ("per: ⟦wrold", "bad-value", "did you mean `world`?"),
    ("commit: ⟦later", "bad-value", "`at_end`"),
    ("say: a\n    ⟦steps: [b.]", "conflict", "does not go with `say`"),
    ("say: {lines: ⟦nowhere}", "unknown-lines", "`nowhere`"),
    ("remember: ⟦{seen: true}", "wrong-shape", "`seen = true`"),
    ("remember: seen⟦", "syntax", "`seen = true`"),
    ("remember: ⟦weapon += 1", "wrong-type", "cannot count"),
    ("remember: x = 1 for ⟦ever", "bad-value", "not a time"),
    ("remember: ⟦from = 1", "reserved-name", "cannot be set"),
    ("then: ⟦{ask: anyone}", "missing-key", "needs `on`"),
    ("then: {on: a, ⟦after: 1s, at: 1s}", "conflict", "does not go with `at`"),
    ("then: {ask: ⟦health, on: a}", "bare-word", "`$health`"),
    ("do: {give: {to: ⟦from}}", "bare-word", "`$from`"),
    ("then: {ask: ⟦marra, on: a}", "unknown-character", "did you mean `mara`?"),
    ("script: let x = ⟦;", "script", "does not compile"),
    ("script: |\n      let a = 1;\n      a + ⟦health", "script", "`get(\"health\")`"),
    ("say: You owe {= 1 + ⟦)}", "script", "does not compile"),
];

const HEADER: &str = "\
facts: {health: number, weapon: {one_of: [pistol, shotgun]}}
characters: {mara: {}}
conditions: {hurt: health < 40}
rules:
  - id: first
  - ";

/// Checks that `marked` gets exactly one diagnostic, at its `⟦`.
fn expect(marked: &str, code: &str, advice: &str) -> Result<(), String> {
    let before = marked.split('⟦').next().unwrap();
    let place = (before.split('\n').count(), before.rsplit('\n').next().unwrap().chars().count() + 1);
    let found = diagnostics_of(marked.replace('⟦', ""));
    match &found[..] {
        [only]
            if only.code() == code
                && (only.line(), only.column()) == place
                && [only.message(), only.hint().unwrap_or_default()].concat().contains(advice) =>
        {
            Ok(())
        }
        _ => Err(format!(
            "expected {code} at {place:?} with {advice}, but got:\n{}",
            found.iter().map(|found| format!("{found}\n")).collect::<String>()
        )),
    }
}

fn expect_all(cases: impl Iterator<Item = (String, &'static str, &'static str)>) {
    let failures: Vec<_> = cases.filter_map(|(marked, code, advice)| expect(&marked, code, advice).err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn each_slip_in_a_rule_gets_its_place_cause_and_cure() {
    expect_all(SLIPS.iter().map(|(keys, code, advice)| (format!("{HEADER}{keys}\n"), *code, *advice)));
}

#[test]
fn each_slip_in_a_declaration_gets_its_place_cause_and_cure() {
    let cases = [
        ("⟦```yaml\nrules: []\n```", "yaml", "Markdown"),
        ("⟦rule: []", "unknown-key", "did you mean `rules`?"),
        ("⟦- say: hi", "wrong-shape", "`rules:`"),
        ("rules:\n  ⟦say: hi", "wrong-shape", "`- `"),
        ("facts: {⟦world: flag}", "reserved-name", "`world`"),
        ("characters: {⟦Self: {}}", "reserved-name", "`Self`"),
        ("characters: {mara: {}}\nconditions: {⟦Mara: x}", "name-clash", "both a character and a named condition"),
        ("facts: {x: flag, ⟦X: flag}", "duplicate-name", "already"),
        ("facts: {x: {type: ⟦numbr}}", "bad-value", "did you mean `number`?"),
        ("facts: {x: {type: number, default: ⟦lots}}", "wrong-type", "holds a number"),
        ("facts: {x: {roll: ⟦9..1}}", "bad-value", "`0..100`"),
        ("facts: {x: {one_of: [a]}}\ncharacters: {mara: {facts: {x: ⟦b}}}", "wrong-type", "one of `a`"),
        ("conditions: {⟦a: b, b: not a}", "cycle", "a → b → a"),
        ("lines: {⟦a: [{lines: a}]}", "cycle", "a → a"),
        (
            "strict: true\nfacts: {health: number}\nrules: [{when: ⟦helth < 5}]",
            "unknown-fact",
            "did you mean `health`?",
        ),
        ("strict: true\nrules: [{say: 'Hi {⟦name}'}]", "unknown-fact", "declare it"),
        ("strict: true\nevents: [greet]\nrules: [{on: [greet, ⟦gret]}]", "unknown-event", "did you mean `greet`?"),
    ];
    expect_all(cases.into_iter().map(|(yaml, code, advice)| (yaml.to_owned(), code, advice)));
}

#[test]
fn only_lost_text_is_a_warning() {
    assert_eq!(diagnostics_of("rules: [{say: [Hello, friend]}]")[0].severity(), Severity::Warning);
    assert_eq!(
        codes_of(
            "rules:\n  - say: Hi # a comment\n  - say: [Hi!, 'Well, now', Bye]\n  - say: &same Hi\n  - say: *same"
        ),
        [""; 0]
    );
}

#[test]
fn a_repeated_key_or_id_shows_both_places() {
    for (yaml, code) in
        [("rules:\n  - say: a\n    SAY: b", "duplicate-key"), ("rules:\n  - id: a\n  - id: A", "duplicate-id")]
    {
        let json = serde_json::to_value(&diagnostics_of(yaml)[0]).unwrap();
        assert_eq!(
            (json["code"].as_str(), json["line"].as_u64(), json["first"]["line"].as_u64()),
            (Some(code), Some(3), Some(2))
        );
    }
}

#[test]
fn one_run_reports_every_error_with_its_rule() {
    let found = diagnostics_of(
        "rules:
  - id: a
    say: Listen: run
    when: x => 1
  - id: b
    say: *sigh*
    wen: y
    prefer: [y == from, z <]",
    );
    let summary: Vec<_> = found.iter().map(|found| (found.line(), found.code())).collect();
    assert_eq!(
        summary,
        [(3, "needs-quotes"), (4, "syntax"), (6, "needs-quotes"), (7, "unknown-key"), (8, "bare-word"), (8, "syntax")]
    );
    assert_eq!([found[1].rule(), found[4].rule()], [Some("a"), Some("b")]);
}

#[test]
fn the_caret_lines_up_under_wide_letters() {
    let shown = diagnostics_of("rules:\n  - when: 生命e\u{301} => 5")[0].to_string();
    // Each Chinese letter takes two columns, and the accent takes none.
    assert!(shown.contains("2 |   - when: 生命e\u{301} => 5\n  |                 ^^\n"), "{shown}");
}

#[test]
fn an_error_in_a_formula_is_not_put_down_to_a_rule_that_has_one_of_its_own() {
    let found = diagnostics_of("facts: {a: {formula: $a + 1}}\nrules: [{id: other, when: played(nope)}]");
    assert_eq!(found.iter().find(|found| found.code() == "cycle").unwrap().rule(), None);
}
