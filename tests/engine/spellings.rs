//! One idea has one key and one shape, wherever it stands.

use quipwright::Query;

use crate::support::*;

#[test]
fn an_argument_is_worked_out_however_its_sum_begins() {
    for (written, wanted) in [
        ("$k + 1", "4"),
        ("-$k", "-3"),
        ("2 * $k", "6"),
        ("6/$k", "2"),
        ("($k + 1) * 2", "8"),
        ("min(1,$k)", "1"),
        ("only $5", "only $5"),
        ("voices/$gender", "voices/$gender"),
        ("who? me", "who? me"),
        ("about {$k * 2}", "about 6"),
    ] {
        let mut world = world(&format!("rules:\n- do:\n    pay:\n      sum: {written}"));
        assert_eq!(world.respond(Query::new().fact("k", 3)).unwrap().to_string(), format!("[pay sum={wanted}]"));
    }
    assert_eq!(codes_of("rules: [{do: {pay: {sum: 'min(1, $k)'}}}]"), ["bare-word"]);
}

#[test]
fn a_fact_that_holds_a_number_takes_a_sum_in_quotes() {
    let mut world =
        world("facts: {n: number}\nrules: [{on: a, then: {on: b, facts: {n: 'min(9, $k)'}}}, {on: b, say: '{n}'}]");
    world.respond(Query::on("a").fact("k", 3));
    assert_eq!(wait(&mut world, 1.0), ["0 3"]);
}

#[test]
fn from_and_to_need_no_dollar_where_a_character_is_named() {
    let mut world = world("use: mind\nrules: [{id: a, once: true, per: from, steps: [Hi., to: Ho.]}]");
    let hail = |from: &str| format!(r#"{{"op": "respond", "who": "ann", "from": "{from}", "to": "cy"}}"#);
    assert!(world.dispatch(&hail("bob")).contains("Hi."));
    assert_eq!(wait(&mut world, 5.0), ["1 cy: Ho."]);
    assert!(world.dispatch(&hail("bob")).contains("no_match") && world.dispatch(&hail("di")).contains("Hi."));
}

#[test]
fn another_word_for_a_key_is_met_with_the_key() {
    for (yaml, key) in [
        ("rules: [{say: {text: Hi., if: x}}]", "when"),
        ("actions: {a: {takes: 1s}}", "duration"),
        ("actions: {a: {tags: {honesty: 1}}}", "scales"),
        ("roles: {a: {target: true}}", "toward"),
    ] {
        assert_eq!(diagnostics_of(yaml)[0].hint(), Some(&*format!("did you mean `{key}`?")));
    }
    let forgot =
        diagnostics_of("{strict: true, use: mind, facts: {rich: flag}, rules: [{when: believed.rich($from)}]}");
    assert!(forgot[0].hint().unwrap().contains("`hidden: true`"));
}

#[test]
fn seconds_come_back_as_they_were_written() {
    let mut world = world("rules: [{say: Hi., duration: 1.36s}]");
    assert!(world.dispatch(r#"{"op": "respond"}"#).contains(r#""duration":1.36,"#));
}
