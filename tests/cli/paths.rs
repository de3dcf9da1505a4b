//! What `check`, `reach`, `test --paths` and `lines` make of conversations.

use crate::support::*;

fn codes(rules: &str) -> Vec<String> {
    let desk = Desk::new(&[("r.yaml", &format!("{{allow: [no-fallback, unread-fact, split-line], rules: {rules}}}"))]);
    json_lines(&desk.quip("check r.yaml --json").out)
        .iter()
        .map(|found| found["code"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn check_finds_dead_steps_and_loops_and_leaves_sound_ones_alone() {
    for (steps, wanted) in [
        ("[A, {end: true}, B, C]", &["unreachable"][..]),
        ("[{if: x, steps: [{end: true}], else: [{goto: out}]}, B, {label: out}]", &["unreachable"]),
        ("[{choices: [{text: A, steps: [{end: true}]}]}, B]", &["unreachable"]),
        ("[{choices: [{text: A, once: true, steps: [{end: true}]}]}, B]", &[]),
        ("[{if: x > 5 and x < 2, steps: [A]}]", &["never-matches"]),
        ("[{choices: [{text: A, when: x > 5 and x < 2}, B]}]", &["never-matches"]),
        ("[{if: x > 5, steps: [{if: x < 2, steps: [A]}]}]", &["never-matches"]),
        ("[{if: x > 5, steps: [{remember: x = 0}, {if: x < 2, steps: [A]}]}]", &[]),
        ("[{label: hub}, {choices: [{text: A, goto: hub}, {text: B, goto: hub}]}]", &["endless-loop"]),
        ("[{label: hub}, {choices: [{text: A, goto: hub}, B]}]", &[]),
        ("[{label: hub}, {choices: [{text: A, once: true, goto: hub}]}]", &[]),
        ("[{label: top}, {remember: n = 1}, {goto: top}]", &["silent-loop"]),
        ("[A, {call: r}]", &["endless-loop"]),
        ("[A, {call: r, when: x}]", &[]),
        ("[A, {goto: r}]", &["endless-loop"]),
        ("[{call: sub}, {end: true}, {label: sub}, A]", &[]),
        ("['[b]Open.', '[sighs] Fine.', '{n, plural, one {<i>a} other {b}}</i>']", &["markup", "markup"]),
    ] {
        assert_eq!(codes(&format!("[{{id: r, on: talk, steps: {steps}}}]")), wanted, "{steps}");
    }
    assert_eq!(codes("[{on: a, steps: [{goto: b}]}, {id: b, say: B}, {on: c, say: C}]"), [""; 0]);
    assert_eq!(codes("[{on: a, arc: true, cooldown: 1m, rules: [{id: b, say: B}, {id: c, say: B}]}]"), [""; 0]);
}

const CELLAR: &str = "
rules:
  - id: cellar
    on: talk
    who: al
    steps:
      - label: hub
      - choices:
          - {id: ask, text: Any key?, once: true, remember: from->has_key = true, goto: hub}
          - text: Open up.
            when: from->has_key and from->gold > 3
            steps: [{call: inside}]
          - {text: Bye., say: {text: Never said., when: false}}
  - id: inside
    steps:
      - timeout: 5s
        choices: [{text: Drink., say: {id: cheers, text: Cheers.}}, {text: Pour., remember: level = $missing}]";

#[test]
fn reach_gives_the_choices_that_lead_to_a_line() {
    let desk = Desk::new(&[("r.yaml", &format!("facts: {{has_key: flag}}{CELLAR}"))]);
    let found = json_lines(&desk.quip("reach r.yaml cheers --json").out).remove(0);
    let facts = found["then"]["facts"]
        .as_object()
        .unwrap()
        .iter()
        .map(|(key, value)| format!("{}={value} ", key.replace("from", "pat")));
    let choices = found["choices"].as_array().unwrap().iter().map(|id| format!("choose {}\n", id.as_str().unwrap()));
    let typed =
        format!("set {}\nraise talk who=al from=pat\n{}", facts.collect::<String>(), choices.collect::<String>());
    assert!(desk.feed("play r.yaml", &typed).out.contains("al: Cheers."), "{typed}");
    assert!(desk.quip("reach r.yaml cheers").out.contains("\"Open up.\", then \"Drink.\""));
}

#[test]
fn every_path_is_walked_and_faults_and_unplayed_steps_are_reported() {
    let run = Desk::new(&[("r.yaml", CELLAR)]).quip("test r.yaml --paths");
    assert_eq!(run.status, 1, "{}", run.out);
    assert!(run.out.contains("\"Open up.\", then \"Pour.\"\n`level = $missing` failed"), "{}", run.out);
    assert!(
        run.out.contains("5 of 7 steps and choices played\n  never played in `cellar`: Never said.\n"),
        "{}",
        run.out
    );

    let desk = Desk::new(&[]);
    desk.copy("rules");
    let run = desk.quip("test rules/inquest --paths");
    assert!(run.status == 0 && !run.out.contains("never played"), "{}", run.out);
}

#[test]
fn a_hub_with_more_states_than_are_tried_is_still_walked_to_its_end() {
    let topics: String = (0..16).map(|topic| format!("{{text: T{topic}, once: true, goto: hub}}, ")).collect();
    let rules = format!("rules: [{{id: hub, on: talk, steps: [{{label: hub}}, {{choices: [{topics}]}}, All asked.]}}]");
    let out = Desk::new(&[("r.yaml", &rules)]).quip("test r.yaml --paths").out;
    assert!(out.contains("17 of 17") && out.contains("some paths were left out"), "{out}");
}

#[test]
fn a_voiced_choice_is_in_the_players_script_and_its_label_in_the_sheet() {
    let desk = Desk::new(&[(
        "r.yaml",
        "characters: {hal: {}, dee: {}}
rules:
  - on: radio
    who: dee
    steps:
      - wait: 1s
      - choices:
          - {label: Tell her., text: He died., say: Oh.}
          - Say nothing.
      - goto: rest
  - {id: rest, say: Head north.}",
    )]);
    let script = json_lines(&desk.quip("lines script r.yaml --json").out);
    assert_eq!(
        script.iter().map(|take| [&take["who"], &take["say"]]).collect::<Vec<_>>(),
        [["dee", "Oh."], ["dee", "Head north."], ["hal", "He died."]]
    );
    assert_eq!(desk.quip("lines tag r.yaml").status, 0);
    assert_eq!(desk.read("r.yaml").matches("{#").count(), 5, "{}", desk.read("r.yaml"));
    desk.quip("lines export r.yaml --locale de --out de.csv");
    assert!(desk.read("de.csv").contains("Tell her."));
}
