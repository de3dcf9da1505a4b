//! Ordinary values mean what their writer meant.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use quipwright::{Query, Value};

use crate::support::*;

#[test]
fn decimals_add_up_as_on_paper() {
    for effect in [
        "remember: trust += 0.1",
        "remember: trust -= -0.1",
        "remember: trust = $trust + 0.3 / 3",
        "script: 'set(\"trust\", get(\"trust\") + 0.1)'",
        "script: 'let t = get(\"trust\"); t += 100.1 - 100; set(\"trust\", t)'",
    ] {
        let mut world = world(&format!(
            "facts: {{trust: {{default: 0}}}}\nrules:\n- on: gift\n  {effect}\n- {{on: talk, when: trust >= 1, say: Yes.}}"
        ));
        for _ in 0..10 {
            world.respond(Query::on("gift")).unwrap();
        }
        assert_eq!(says(&mut world, Query::on("talk")), "Yes.", "{effect}");
        assert_eq!(world.get(None, "trust").unwrap(), Some(Value::Number(1.0)), "{effect}");
    }
}

#[test]
fn every_operator_is_exact_for_decimals_and_leaves_other_numbers_alone() {
    for (formula, a, wanted) in [
        ("$a * 3", 0.1, 0.3),
        ("$a / 0.1", 0.3, 3.0),
        ("$a % 0.1", 0.3, 0.0),
        ("$a - 100", 100.1, 0.1),
        ("floor($a * 100)", 0.29, 29.0),
        ("pow($a, 2)", 0.1, 0.01),
        ("$a / 3", 1.0, 1.0 / 3.0),
        ("$a / 3 * 3", 1.0, 1.0),
        ("$a + 1", 9_007_199_254_740_990.0, 9_007_199_254_740_991.0),
        ("$a * 0.1", 1e-30, 1e-30 * 0.1),
    ] {
        let mut world = world(&format!("facts: {{x: {{formula: '{formula}'}}}}"));
        world.set("ann", "a", a).unwrap();
        assert_eq!(number_of(&world, "ann", "x"), wanted, "{formula}");
    }
}

#[test]
fn attitudes_and_emotions_add_up_as_on_paper() {
    let mut world = world(
        "emotions: {joy: {pleasant: true}}\nfeelings: [{on: gift, attitude: 0.1, feel: {joy: 0.1}, habituates: false}]",
    );
    for _ in 0..10 {
        befall(&mut world, "gift", "bob", "ann");
    }
    assert_eq!(["attitude(bob)", "joy"].map(|fact| number_of(&world, "ann", fact)), [1.0, 1.0]);
}

#[test]
fn an_explanation_never_shows_the_number_that_a_value_fell_short_of() {
    let world = world("rules: [{id: open, when: trust >= 1}]");
    let verdict = world.why_not(Query::new().fact("trust", 0.999_999_9), "open").unwrap();
    assert!(verdict.to_string().ends_with("trust is 0.9999999"), "{verdict}");
}

proptest! {
    #![proptest_config(Config { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_sum_of_thousandths_is_the_sum_of_their_digits(amounts in prop::collection::vec(-9_999_999..9_999_999_i64, 1..60)) {
        let mut world = world("rules: [{remember: sum += $amount}]");
        for amount in &amounts {
            world.respond(Query::new().fact("amount", *amount as f64 / 1e3)).unwrap();
        }
        prop_assert_eq!(world.get(None, "sum").unwrap(), Some(Value::Number(amounts.iter().sum::<i64>() as f64 / 1e3)));
    }
}

#[test]
fn yes_and_no_are_flags_unless_the_fact_holds_text() {
    let mut world = world(
        "facts: {answer: text, vote: {one_of: [yes, no, abstain]}}
characters: {ann: {facts: {hostile: no, armed: Yes, lamp: off, answer: no, vote: no, said: 'no'}}}
rules:
- {on: calm, remember: angry = no}
- {on: arm, when: armed == yes and hostile == no and not lamp and vote == no and said == no, say: Ready.}",
    );
    world.respond(Query::on("calm").who("ann")).unwrap();
    assert_facts(&world, "ann", r#"hostile=false armed=true lamp=false angry=false answer="no" vote="no" said="no""#);
    assert_eq!(says(&mut world, Query::on("arm").who("ann")), "Ready.");
}

#[test]
fn a_decimal_comma_is_reported_wherever_it_would_become_text() {
    for yaml in [
        "characters:\n  al:\n    facts:\n      pace: 1,25",
        "rules:\n- do:\n    rest:\n      seconds: 2,5",
        "rules: [{do: {rest: {seconds: 2,5}}}]",
        "rules: [{bonus: 0,5}]",
        "use: occ\nrules: [{feel: {joy: 0,5}}]",
        "characters: {al: {facts: {pace: -1,25}}}",
        "rules:\n- on: a\n  then:\n    on: a\n    facts:\n      pace: 0,5",
    ] {
        assert_eq!(codes_of(yaml), ["decimal-comma"], "{yaml}");
    }
    assert_eq!(codes_of("characters: {al: {facts: {cell: '0,5'}}}"), [""; 0]);
}

#[test]
fn a_character_can_have_a_number_for_a_name() {
    let mut world = world(
        "rules:
- {on: greet, when: owes($from) > 0 and from == 404 and 404->gold == 2, say: Pay up.}
- {on: lend, remember: owes($from) = 3}",
    );
    world.set("404", "gold", 2).unwrap();
    world.respond(Query::on("lend").who("ann").from("404")).unwrap();
    assert_eq!(number_of(&world, "ann", "owes(404)"), 3.0);
    assert_eq!(says(&mut world, Query::on("greet").who("ann").from("404")), "Pay up.");
}

#[test]
fn a_name_with_leading_zeros_is_not_the_number() {
    let mut world = world(
        "characters: {'007': {}, '7': {}, ann: {facts: {owes(007): 1}}}
rules: [{say: Who?}, {when: from == 007 and owes($from), say: You.}, {when: from == 008, say: New.}]",
    );
    let said = ["007", "7", "008", "8"].map(|from| says(&mut world, Query::new().who("ann").from(from)));
    assert_eq!(said, ["You.", "Who?", "New.", "Who?"]);
}

#[test]
fn a_name_with_leading_zeros_is_kept_in_a_starting_fact_and_in_an_argument() {
    let mut world = world(
        "characters: {007: {name: Bond, facts: {load: 2}}, ann: {facts: {pal: 007}}}
rules: [{when: pal->load == 2, say: 'With {pal}.', do: {wave: {at: 007}}}]",
    );
    let reply = world.dispatch(r#"{"op": "respond", "who": "ann"}"#);
    assert!(reply.contains(r#""say":"With Bond.""#) && reply.contains(r#""at":"007""#), "{reply}");
}

#[test]
fn text_is_shown_as_it_was_typed_and_a_character_by_its_name() {
    let mut world = world(
        "facts: {alias: text, foe: character}
characters: {fox: {name: The Red Fox}}
rules: [{say: '{alias}, {foe}, {other}'}]",
    );
    let query = |typed| Query::new().fact("alias", typed).fact("foe", typed).fact("other", typed);
    assert_eq!(says(&mut world, query("Fox")), "Fox, The Red Fox, Fox");
    assert_eq!(says(&mut world, query("fox")), "fox, The Red Fox, The Red Fox");
}

#[test]
fn a_wording_keeps_colours_and_takes_icu_quoting() {
    for (wording, wanted) in [
        ("<color=#00ff7f># gems</color>", "<color=#00ff7f>4 gems</color>"),
        ("[color=#fc0]#[/color]", "[color=#fc0]4[/color]"),
        ("'#'1 of #", "#1 of 4"),
        ("'{'#'}'", "{4}"),
        ("it's #, it''s #", "it's 4, it's 4"),
    ] {
        let mut world = world(&format!("rules:\n- say: \"{{n, plural, other {{{wording}}}}}\""));
        assert_eq!(says(&mut world, Query::new().fact("n", 4)), wanted);
    }
}

#[test]
fn a_direction_mark_inside_braces_is_ignored() {
    let mut world = world("rules:\n- say: \"{\u{200e}n\u{200f}} {\u{2066}n, plural,\u{200f} other {#}\u{2069}}\"");
    assert_eq!(says(&mut world, Query::new().fact("n", 4)), "4 4");
}

#[test]
fn wildcards_patterns_and_bits_can_be_tested() {
    for (condition, fits, misses) in [
        ("x like \"npc_*\"", "x=NPC_Metro", "x=my_npc_1"),
        ("x like \"d?_town\"", "x=d1_town", "x=d12_town"),
        ("x matches \"(ant|bee)[0-9]+\"", "x=Bee42", "x=bee42x"),
        ("x matches \"(a)(b)(c)(d)(e){1,90}\"", "x=abcdee", "x=abcd"),
        ("x matches \"Émile\"", "x=émile", "x=emile"),
        ("x matches \"[А-Я]+\"", "x=иван", "x=ivan"),
        ("x matches \"[^É]mile\"", "x=smile", "x=Émile"),
        ("x matches \"[À-ÖØ-ö]r\"", "x=År", "x=ar"),
        ("x matches \"Straße\"", "x=STRAßE", "x=strase"),
        ("x & 6", "x=4", "x=9"),
    ] {
        let mut world = world(&format!("rules:\n- id: r\n  when: {condition}"));
        assert_eq!(best(&mut world, with(Query::new(), &facts(fits))), "r: 1", "{condition}");
        assert_eq!(best(&mut world, with(Query::new(), &facts(misses))), "", "{condition}");
        assert_eq!(best(&mut world, Query::new()), "", "{condition}");
    }
}
