use quipwright::Query;

use crate::support::*;

fn ids(yaml: &str) -> Vec<String> {
    book(yaml).rule_ids().map(String::from).collect()
}

/// Saves hold these, so the values must never change.
#[test]
fn made_up_ids_are_fixed() {
    let answer = world("rules: [{on: Greet, when: x > 1, say: 'Hello, {from}.'}]")
        .respond(Query::on("greet").fact("x", 2))
        .unwrap();
    assert_eq!(answer.line(), Some("greet-8cda6e7b53#3ea92c43"));
}

#[test]
fn a_made_up_id_follows_content_and_not_position() {
    let (a, b) = ("{on: go, say: A}", "{on: go, say: B}");
    let forwards = ids(&format!("rules: [{a}, {b}]"));
    assert_ne!(forwards[0], forwards[1]);
    assert_eq!(ids(&format!("rules: [{b}, {{say: A, ON: GO}}]")), [forwards[1].clone(), forwards[0].clone()]);
    assert_eq!(ids(&format!("rules: [{a}, {a}, {a}]")), ["", "~2", "~3"].map(|copy| format!("{}{copy}", forwards[0])));
}

#[test]
fn a_line_is_known_by_its_id_or_by_its_rule_and_text() {
    let line = |say: &str| {
        world(&format!("rules: [{{id: r, order: cycle, say: [{say}]}}]"))
            .respond(Query::new())
            .unwrap()
            .line()
            .unwrap()
            .to_owned()
    };
    assert_eq!(line("Hi., Bye."), line("{text: Hi., do: wave}"));
    assert_ne!(line("Hi."), line("Bye."));
    assert_eq!(line("{id: my line, text: Hi.}"), "my line");
    assert_eq!(codes_of("rules: [{say: {id: a, text: x}}, {say: {id: a, text: y}}]"), ["duplicate-id"]);
}
