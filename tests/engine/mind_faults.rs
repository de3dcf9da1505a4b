//! Bad content for minds: at load, and in play.

use quipwright::{Event, Query};

use crate::support::*;

#[test]
fn each_fault_is_reported_once_at_its_place() {
    // The place is where the text after the last `|` starts.
    for row in [
        "unknown-emotion|feelings: [{on: a, feel: {angr: 1}}]|angr",
        "unknown-emotion|feelings: [{on: felt.angr, do: x}]|felt.angr",
        "unknown-emotion|rules: [{on: felt.angr, say: Grr.}]|felt.angr",
        "unknown-emotion|norms: [{on: a, suggest: {b: {feel: {angr: 1}}}}]|angr",
        "unknown-emotion|emotions: {awe: {pleasant: true, opposite: meh}}|meh",
        "unknown-emotion|moods: {zest: {fed_by: {angr: 1}}}|angr",
        "unknown-emotion|traits: {odd: {turns: {fear: angr}}}|angr",
        "unknown-mood|emotions: {awe: {pleasant: true, feeds: {mod: 1}}}|mod:",
        "unknown-trait|characters: {ann: {traits: grumpy}}|grumpy",
        "unknown-fact|emotions: {awe: {pleasant: true, fade: slowly}}|slowly",
        "bad-value|norms: [{on: a, suggest: {b: {attitude: .inf}}}]|.inf",
        "bad-value|norms: [{on: a, suggest: {b: {attitude: NaN}}}]|NaN",
        "bad-value|norms: [{on: a, suggest: {b: {attitude: 1e999}}}]|1e999",
        "bad-value|norms: [{on: a, suggest: {b: {feel: {joy: 1 / 0}}}}]|1 / 0",
        "bad-value|norms: [{on: a, expect: {b: {timeout: 1s, attitude: 1e300}}}]|1e300",
        "bad-value|norms: [{on: a, expect: {b: {timeout: -3s}}}]|-3s",
        "bad-value|emotions: {awe: {pleasant: true, half_life: 0s}}|0s",
        "bad-value|emotions: {awe: {pleasant: true, range: -5..5}}|-5..5",
        "bad-value|characters: {ann: {facts: {emotional: 1.5}}}|1.5",
        "bad-value|traits: {odd: {shifts: world.x += 1}}|world.x",
        "bad-value|feelings: [{on: a, as: victim}]|victim",
        "bare-word|feelings: [{on: a, feel: {joy: lots}}]|lots",
        "missing-key|norms: [{on: a, expect: {b: {attitude: 1}}}]|b:",
        "missing-key|norms: [{on: a, expect: {b: {timeout: 0s}}}]|0s",
        "missing-key|feelings: [{do: x}]|{do",
        "missing-key|emotions: {awe: {half_life: 1s}}|awe",
        "wrong-shape|feelings: [{on: a, feel: joy 3}]|joy 3",
        "duplicate-key|feelings: [{on: a, feel: {joy: 1, JOY: 2}}]|JOY",
        "duplicate-name|emotions: {joy: {pleasant: true}}|joy",
        "name-clash|characters: {hope: {}}|hope",
        "conflict|norms: [{on: felt,  expect: {b: {timeout: 1s}}}]|expect",
        "conflict|feelings: [{on: felt.joy, as: doer}]|as:",
        "conflict|feelings: [{on: a, say: Ow.}]|say",
        "conflict|feelings: [{on: a, remember: joy = 1 for 5s}]|joy =",
        "conflict|rules: [{on: a, suggest: b}]|suggest",
        "conflict|rules: [{on: a, each: x, when: has ?x}]|each",
        "wrong-arguments|rules: [{when: attitude > 0}]|attitude",
        "wrong-arguments|rules: [{when: x > pow($y)}]|pow",
        "unbound-variable|feelings: [{on: a, when: friend(?x)}]|?x",
        "unbound-variable|feelings: [{on: a, any: x, when: friend(?x), remember: ?y->told = true}]|?y",
        "unbound-variable|feelings: [{on: a, each: xx, remember: ?xx->told = true}]|xx,",
        "unbound-variable|rules: [{say: 'Hello, {?x}.'}]|?x",
        "unbound-variable|conditions: {close: friend(?x)}|?x",
        "unbound-variable|traits: {odd: {shifts: social += ?x}}|social",
        "reserved-name|feelings: [{on: a, any: x, when: has ?x, remember: ?x = ann}]|?x =",
        "unknown-event|rules: [{on: unmet.a.b}]|unmet",
        "conflict|feelings: [{on: a, recall: fear}]|fear",
        "conflict|feelings: [{on: a, appraise: {anger: 1}}]|anger",
        "bad-value|feelings: [{on: a, appraise: {likelihood: 80}}]|80",
        "bare-word|feelings: [{on: a, appraise: {praise: worth}}]|worth",
        "bare-word|feelings: [{on: a, any: '?v', when: has ?v and friend(v)}]|v)",
        "bare-word|facts: {mind.novelty: {replace: true, args: n, formula: repeets}}|repeets",
        "wrong-arguments|facts: {mind.worth: {replace: true, args: n, formula: 1}}|mind",
        "wrong-shape|feelings: [{on: a, attitude: {from: 2}}]|{from",
        "name-clash|traits: {odd: {rules: [{who: odd}]}}|odd}]",
        "conflict|traits: {brave: {}, cowed: {toward: from, excludes:  brave}}|brave}}",
        "limit|feelings: [{on: a, any: [a, b, c, d, e], when: has ?a and has ?b and has ?c and has ?d and has ?e}]|any",
        "cycle|facts: {a: {formula: $b + 1}, b: {formula: $a}}|a: {",
        "wrong-shape|rules: [{do: wave($from)}]|wave",
        "wrong-shape|goals: {a: {achieve: x}, b: {achieve: y}, g: {plans: [a, b]}}|b]",
        "wrong-type|facts: {trust: {range: 0..1, default: 30%}}|30%",
        "bare-word|actions: {hit: {args: to, remember: to->hurt = true}}|to->",
        "bare-word|actions: {buy: {args: {item: [ale]}, cost: $price($item)}}|item)",
        "bare-word|actions: {bribe: {args: {to: [guard]}}}\ncharacters: {g: {kind: guard}}|guard]",
        "conflict|rules: [{means: {tell: {believed.rich(bob): true}}}]|believed",
        "conflict|feelings: [{on: a, order: cycle}]|order",
        "cycle|traits: {odd: {when: pace > 1, shifts: pace += 1}}|odd",
    ] {
        let [code, yaml, place] = row.split('|').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let found: Vec<_> = diagnostics_of(format!("use: occ\n{yaml}"))
            .iter()
            .map(|found| (found.code().to_owned(), found.file().to_owned(), found.line(), found.column()))
            .collect();
        assert_eq!(found, [(code.to_owned(), "rules.yaml".to_owned(), 2, yaml.find(place).unwrap() + 1)], "{yaml}");
    }
    assert_eq!(
        codes_of(
            "facts: {slow: {args: t, formula: $awe2}}\nemotions: {awe: {pleasant: true, fade: slow}, awe2: {pleasant: true}}"
        ),
        ["conflict"]
    );
    assert_eq!(diagnostics_of("use: maners")[0].hint(), Some("did you mean `manners`?"));
    assert_eq!(codes_of("rules: [{on: a, attitude: 1}]"), ["conflict"]);
}

#[test]
fn strict_rules_know_the_events_that_minds_raise() {
    let rules = |on: &str| format!("strict: true\nuse: manners\nrules: [{{on: {on}, say: Hm.}}]");
    for on in ["greet", "greet.wave", "thank", "felt", "felt.joy", "met.greet", "unmet", "encounter"] {
        assert_eq!(codes_of(&rules(on)), [""; 0], "{on}");
    }
    for on in ["gret", "unmet.gret", "greet.wav"] {
        assert_eq!(codes_of(&rules(on)), ["unknown-event"], "{on}");
    }
}

#[test]
fn feelings_that_feed_each_other_are_stopped_and_named() {
    let mut world = world(
        "use: occ\nfeelings:
- {id: start, on: slip, feel: {shame: 5}}
- {id: lash_out, on: felt.shame, feel: {anger: 5}}
- {id: regret, on: felt.anger, feel: {shame: 5, anger: -1}}",
    );
    befall(&mut world, "slip", "bob", "ann");
    let faults = faults(&mut world);
    assert!(faults.len() == 1 && faults[0].ends_with("for ever: `regret` → `lash_out` → `regret`"), "{faults:?}");
}

#[test]
fn a_choice_that_keeps_suggesting_itself_is_stopped_and_named() {
    let mut world = world(
        "use: occ\nnorms: [{id: treat, on: [slip, felt.joy], suggest: {snack: {feel: {joy: 2}}}}]\nfacts: {off.habituation: {replace: true, type: flag, default: true}}",
    );
    befall(&mut world, "slip", "bob", "ann");
    assert!(faults(&mut world)[0].ends_with("`treat` → `treat`"));
}

#[test]
fn norms_that_set_each_other_off_are_stopped_within_the_tick_and_named() {
    let mut world = world(
        "characters: {ann: {}, bob: {}, cy: {}}\nnorms:
- {id: after_you, on: insist, as: target, suggest: defer}
- {id: no_after_you, on: defer, as: target, suggest: insist}
- {id: catching, on: yawn, suggest: yawn}",
    );
    befall(&mut world, "insist", "bob", "ann");
    assert_eq!(wait(&mut world, 0.016).len(), 256);
    assert!(faults(&mut world)[0].ends_with("`after_you` → `no_after_you` → `after_you`"));
    world.event(Event::on("yawn").from("bob")).unwrap();
    assert!(wait(&mut world, 0.016).len() <= 256);
    assert!(faults(&mut world)[0].ends_with("`catching` → `catching`"));
    assert_eq!(wait(&mut world, 10.0), [""; 0]);
}

#[test]
fn a_cycle_through_tiny_deadlines_is_stopped_too() {
    let mut world = world(
        "norms:
- {id: waits, on: knock, expect: {answer: {timeout: 0.001ms}}}
- {id: tries_again, on: unmet.answer, suggest: knock}",
    );
    befall(&mut world, "knock", "bob", "ann");
    wait(&mut world, 1.0);
    assert!(faults(&mut world)[0].contains("was stopped"));
    assert_eq!(wait(&mut world, 10.0), [""; 0]);
}

#[test]
fn a_rule_that_fails_is_passed_over_whole_and_the_next_of_its_group_applies() {
    let mut world = world(
        "use: occ\nfeelings:
- {id: broken, on: gift, group: g, bonus: 1, remember: touched = true, feel: {joy: 5, pride: $worth / $nothing}}
- {id: plain, on: gift, group: g, feel: {joy: 1}}
- {id: other, on: gift, remember: gifts += 1}",
    );
    befall(&mut world, "gift", "bob", "ann");
    assert_facts(&world, "ann", "joy=1 gifts=1");
    assert_eq!(world.get("ann", "touched").unwrap(), None);
    assert_eq!(
        faults(&mut world),
        ["rule `broken` (rules.yaml:3) was passed over: `$worth / $nothing` is not a number"]
    );
}

#[test]
fn variables_that_range_too_widely_are_bounded() {
    let mut world = world("rules: [{on: go, any: [a, b, c], when: has ?a and has ?b and ?c->odd}, {id: safe, on: go}]");
    (0..100).for_each(|number| world.spawn(&format!("extra_{number}"), "extra").unwrap());
    assert_eq!(world.respond(Query::on("go")).unwrap().rule(), "safe");
    assert!(faults(&mut world)[0].contains("more than 100000 choices"));
}

#[test]
fn a_formula_with_no_value_is_reported_and_nothing_is_felt() {
    let mut world = world(
        "use: occ\nfacts: {mind.intensity: {replace: true, args: [a, b, c, d, e], formula: ?a / ?e}}\nfeelings: [{on: gift, feel: {joy: 1}}]",
    );
    befall(&mut world, "gift", "bob", "ann");
    assert_facts(&world, "ann", "joy=0 mood=0");
    assert_eq!(faults(&mut world), ["a formula failed for `ann`: `mind.intensity` has no value"]);
}

#[test]
fn rules_that_would_silently_do_nothing_get_a_warning() {
    for (yaml, code, hint) in [
        ("feelings: [{on: a, appraise: {good_for_em: 1}}]", "unknown-fact", "did you mean `good_for_me`?"),
        ("feelings: [{on: a, remember: off.norm = true}]", "unknown-fact", "did you mean `off.norms`?"),
        ("traits: {odd: {shifts: anger.treshold -= 1}}", "unknown-fact", "did you mean `anger.threshold`?"),
        ("feelings: [{on: feel.anger, do: x}]", "unknown-event", "did you mean `felt.anger`?"),
        (
            "norms: [{on: a, expect: {sorry: {timeout: 1s}}}, {on: unmet.sory, do: x}]",
            "unknown-event",
            "did you mean `unmet.sorry`?",
        ),
        ("feelings: [{on: insult, do: x}]\nrules: [{means: insullt}]", "unknown-event", "did you mean `insult`?"),
        ("feelings: [{on: bite, do: x}, {on: bark, recall: bit}]", "unknown-event", "did you mean `bite`?"),
        ("feelings: [{on: steal, do: x}]\nrules: [{when: remembers(stael)}]", "unknown-event", "did you mean `steal`?"),
        ("feelings: [{on: a, feel: {anger: 1}, toward: form}]", "unknown-character", "did you mean `from`?"),
    ] {
        let found = book(&format!("use: occ\n{yaml}")).warnings().to_vec();
        assert_eq!(
            found.iter().map(|found| (found.code(), found.hint())).collect::<Vec<_>>(),
            [(code, Some(hint))],
            "{yaml}"
        );
    }
    assert_eq!(codes_of("use: perception\nrules: [{when: position.z > 0 and world.offer and food}]"), [""; 0]);
}

#[test]
fn an_appraisal_with_a_gap_is_a_fault_and_not_another_emotion() {
    let mut world = world("use: occ\nfeelings: [{on: hit, appraise: {good_for_me: -$harm, praise: -4}}]");
    befall(&mut world, "hit", "bob", "ann");
    assert_facts(&world, "ann", "reproach=0 anger=0");
    assert_eq!(faults(&mut world).len(), 1);
    befall(&mut world, "hti", "bob", "ann");
    assert!(world.take_notes()[0].to_string().starts_with("the event `hti` did nothing"));
}

#[test]
fn a_rule_with_too_many_effects_is_passed_over() {
    let mut world = world(
        "feelings: [{on: party, each: [a, b], when: has ?a and has ?b, remember: 'met(?a, ?b) += 1'}, {on: party, remember: went = true}]",
    );
    (0..100).for_each(|number| world.spawn(&format!("guest_{number}"), "guest").unwrap());
    befall(&mut world, "party", "bob", "ann");
    assert_facts(&world, "ann", "went=true");
    assert!(faults(&mut world)[0].contains("over 5000 effects"));
}
