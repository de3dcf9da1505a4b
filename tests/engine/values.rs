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
