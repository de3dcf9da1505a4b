use quipwright::{Outcome, Query, Value};

use crate::support::*;

const RULES: &str = "\
conditions: {hurt: health < 40}
rules:
  - {id: plain, on: see}
  - {id: urgent, on: see, when: close, priority: 1}
  - {id: brag, on: see, who: mara, when: not hurt and weapon == shotgun}
  - {id: far_off, on: see, who: otis, when: a and b}
  - {id: other, on: hear}
";

#[test]
fn an_explanation_gives_the_winner_the_runners_up_and_what_each_miss_saw() {
    let query = Query::on("see").who("mara").fact("close", true).fact("health", 20).fact("weapon", "shotgun");
    let expected = "\
Best
  urgent (rules.yaml:4), score 2, priority 1: it wins
    yes on: see
    yes when: close  <- close is true
Runners-up
  plain (rules.yaml:3), score 1: `urgent` has a higher priority, 1
Near misses
  brag (rules.yaml:5), score 4: 1 term fails
    no  when: not hurt  <- health is 20
  far_off (rules.yaml:6), score 4: 3 terms fail
    no  who: otis  <- who is mara
    no  when: a  <- a is not set
    no  when: b  <- b is not set
";
    assert_eq!(world(RULES).explain(query).unwrap().to_string(), expected);
}

#[test]
fn why_not_answers_for_one_rule() {
    let world = world(RULES);
    let query = Query::on("see").who("mara").fact("weapon", "shotgun");
    let outcomes = ["BRAG", "plain", "other"].map(|rule| world.why_not(&query, rule).unwrap());
    assert_eq!(outcomes.each_ref().map(|verdict| verdict.outcome), [Outcome::Best, Outcome::Beaten, Outcome::Failed]);
    assert_eq!(outcomes[1].because, "`brag` has a higher score, 4");
    assert_eq!(outcomes[2].terms[0].saw, [("on".to_owned(), Some(Value::Text("see".into())))]);
    assert!(world.why_not(&query, "brog").unwrap_err().to_string().contains("did you mean `brag`?"));
}

#[test]
fn why_not_shows_the_lines_and_choices_that_are_held_back() {
    let mut world = world(
        "lines: {oaths: [{id: blast, text: Blast.}]}
rules:
  - id: shop
    on: talk
    steps:
      - say: [{id: usual, text: The usual?, when: visits > 2}, {text: Damn., tags: rude}, {id: cross, lines: oaths, when: angry}, Well?]
    choices: [{id: pay, text: Pay., when: from->gold >= 5}, Leave.]
  - {id: hello, on: greet, say: [{text: New here?, once: true}]}",
    );
    world.set_tag_enabled("rude", false).unwrap();
    world.respond(Query::on("greet").who("ann")).unwrap();
    let held = |on, id| {
        let verdict = world.why_not(Query::on(on).who("ann").from("bob"), id).unwrap();
        let terms = verdict.terms.iter().filter(|term| !term.holds);
        (verdict.outcome, terms.map(|term| format!("{}: {}", term.key, term.text)).collect::<Vec<_>>())
    };
    let all = [
        "line: \"The usual?\" needs visits > 2",
        "line: \"Damn.\" has the tag `rude`, which is switched off",
        "line: `cross` needs angry",
        "choice: \"Pay.\" needs from->gold >= 5",
    ];
    assert_eq!(held("talk", "shop"), (Outcome::Best, all.map(str::to_owned).to_vec()));
    for (id, expected) in [("usual", all[0]), ("blast", all[2]), ("PAY", all[3])] {
        assert_eq!(held("talk", id).1, [expected]);
    }
    assert_eq!(held("greet", "hello").1, ["line: \"New here?\" plays once, and has played"]);
}

#[test]
fn a_rule_that_is_only_jumped_to_is_no_near_miss() {
    let world =
        world("rules: [{on: greet, steps: [call: bow]}, {id: bow, say: Sir.}, {id: shy, on: greet, when: timid}]");
    let explanation = world.explain(Query::on("greet")).unwrap().to_string();
    assert!(explanation.contains("shy") && !explanation.contains("bow ("), "{explanation}");
}
