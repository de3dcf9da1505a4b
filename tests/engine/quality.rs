//! Quality of life, and inference on resources.

use std::fmt::Write;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use quipwright::{Event, Rulebook, World};

use crate::support::*;

const FARM: &str = "
characters: {ann: {facts: {horse: true, plough: true, shovel: true, off.mood: true}}, bob: {}}
resources: {horse: {worth: 2}, plough: {worth: 1}, shovel: {}, sword: {might: 3}, money: {default: 0}}
feelings:
  - {on: theft, as: target, remember: horse = false}
  - {on: gift, as: target, remember: horse = true}
  - {on: menace, as: target, remember: 'threat(steal, $from) = 0.3'}
actions:
  steal: {args: to, remember: '?to->horse = false'}
  with_horse: {needs: horse and plough, worth: 10, duration: 1h}
  with_plough: {needs: plough, worth: 6, duration: 1h, appeal: {anger: 2, joy: -9}}
  with_shovel: {needs: shovel, worth: 3, duration: 1h}";

#[test]
fn the_farm_has_the_reference_qualities() {
    let mut world = world(FARM);
    assert_facts(&world, "ann", "quality=13");
    for (chance, quality) in [(0.3, 9.4), (0.5, 8.0), (1.0, 7.0)] {
        world.set("ann", "threat(steal, bob)", chance).unwrap();
        assert_facts(&world, "ann", &format!("quality={quality}"));
    }
    world.set("ann", "threat(steal, bob)", 0).unwrap();
    befall(&mut world, "theft", "bob", "ann");
    assert_facts(&world, "ann", "quality=7");
    assert!(world.set("ann", "quality", 1).is_err());
}

#[test]
fn two_threats_to_one_thing_are_apart_and_one_threat_to_two_is_not() {
    let mut world =
        world(&format!("{FARM}\n  raid: {{args: to, remember: ['?to->horse = false', '?to->plough = false']}}"));
    world.set("ann", "threat(raid, bob)", 0.5).unwrap();
    assert_facts(&world, "ann", "quality=6.5");
    world.set("ann", "threat(steal, cy)", 0.2).unwrap();
    assert_facts(&world, "ann", "quality=5.3");
}

#[test]
fn threats_that_take_a_part_add_up_and_find_their_victim_among_the_arguments() {
    let mut world = world(
        "characters: {ann: {}}\nresources: {money: {default: 100, worth: 1}}\nactions: {mug: {args: [helper, to], remember: '?to->money -= 10'}}",
    );
    set_facts(&mut world, "ann", "threat(mug,bob)=1 threat(mug,cy)=0.5");
    assert_facts(&world, "ann", "quality=85");
}

#[test]
fn nobody_plans_to_make_it_rain_by_buying_a_harvest() {
    let mut world = world(
        "characters: {ann: {facts: {wants.live: true}}}
resources: {world.rain: {chance: 25%, worth: 100}, harvest: {worth: 1, odds: {if: world.rain, times: 99}}}
actions: {buy: {remember: harvest = true, cost: 0}}
goals: {live: {choose: quality, perform: buy}}",
    );
    wait(&mut world, 1.0);
    assert_eq!(world.explain_decisions("ann").unwrap()[0].tree[0].score, Some(26.0));
}

#[test]
fn each_change_gives_its_emotion() {
    let fetch = format!(
        "{FARM}\n  fetch: {{cost: 1, outcomes: {{found: {{chance: 80%, remember: horse = true}}, lost: {{chance: 20%}}}}}}"
    );
    // A plan that was as good before the loss does nothing to make it good.
    let beside =
        format!("{FARM}\n  marry: {{remember: shovel = false, outcomes: {{only: {{remember: plough = true}}}}}}");
    for (rules, start, event, felt) in [
        (FARM, "horse=false", "gift", "joy=6"),
        (FARM, "", "theft", "distress=9 anger=0"),
        (&beside, "", "theft", "distress=9 anger=0"),
        (&fetch, "", "theft", "anger(bob)=5.2 distress=0"),
        (FARM, "sword=true", "menace", "anger(bob)=5.4 fear=0"),
        (FARM, "sword=true bob->sword=true", "menace", "fear(bob)=5.4 anger=0"),
        (FARM, "off.quality=true", "theft", "distress=0"),
    ] {
        let mut world = world(rules);
        set_facts(&mut world, "ann", start);
        befall(&mut world, event, "bob", "ann");
        assert_facts(&world, "ann", felt);
        assert_eq!(faults(&mut world), [""; 0]);
    }
}

#[test]
fn looking_further_ahead_finds_a_way_to_make_a_loss_good() {
    let rules = format!(
        "{FARM}\n  earn: {{cost: 1, remember: money += 5}}\n  buy: {{cost: 1, needs: money >= 5, remember: [money -= 5, horse = true]}}"
    );
    for (steps, felt) in [(1, "distress=9"), (2, "anger=5")] {
        let mut world = world(&rules);
        world.set("ann", "quality.lookahead", steps).unwrap();
        befall(&mut world, "theft", "bob", "ann");
        assert_facts(&world, "ann", felt);
    }
}

#[test]
fn the_draw_weighs_worth_by_emotion_and_plans_by_where_they_lead() {
    let rules = format!(
        "{FARM}\n  forge: {{cost: 4, remember: sword = true}}\ngoals: {{live: {{choose: quality, perform: [with_horse, with_plough, with_shovel, forge]}}}}"
    );
    for (start, weights) in [
        ("", "with_horse 10, forge 9, with_plough 6, with_shovel 3"),
        ("anger=2", "with_plough 30, with_horse 10, forge 9, with_shovel 3"),
        ("joy=2 preference(with_shovel)=4", "with_shovel 12, with_horse 10, forge 11, with_plough 0"),
    ] {
        let mut world = world(&rules);
        set_facts(&mut world, "ann", &format!("{start} wants.live=true"));
        wait(&mut world, 1.0);
        let tree = world.explain_decisions("ann").unwrap().remove(0).tree;
        let mut found: Vec<_> =
            tree.iter().map(|option| format!("{} {}", option.label, option.score.unwrap())).collect();
        let mut weights: Vec<_> = weights.split(", ").collect();
        found.sort();
        weights.sort();
        assert_eq!(found, weights);
        let total: f64 = tree.iter().filter_map(|option| option.score).sum();
        assert!(tree.iter().all(|option| option.probability == Some(option.score.unwrap() / total)));
    }
}

#[test]
fn the_bully_and_the_pacifist_answer_the_same_theft_differently() {
    let book = Rulebook::load(concat!(env!("CARGO_MANIFEST_DIR"), "/rules/homestead")).unwrap();
    let answers = |who: &str| -> Vec<String> {
        let answer = |seed| {
            let mut world = World::new(&book, seed);
            wait(&mut world, 60.0);
            world.set("weasel", &format!("commanded.steal_horse({who})"), true).unwrap();
            let lines = wait(&mut world, 30.0).join("\n");
            assert!(number_of(&world, who, "anger(weasel)") > 3.0, "{lines}");
            lines.rsplit('[').next().unwrap().to_owned()
        };
        (0..100).map(answer).collect()
    };
    let count = |answers: &[String], action: &str| answers.iter().filter(|answer| answer.starts_with(action)).count();
    let (bully, pacifist) = (answers("grub"), answers("linnet"));

    // Over 2,000 seeds, he brawls in 82% and she walks alone in 72%.
    assert!(count(&bully, "brawl") > 50 && count(&bully, "walk_alone") == 0, "{bully:?}");
    assert!(count(&pacifist, "walk_alone") >= 40 && count(&pacifist, "brawl") == 0, "{pacifist:?}");
}

#[test]
fn a_hidden_resource_is_uncertain_until_it_is_believed() {
    let mut world = world("characters: {ann: {}}\nresources: {world.rain: {hidden: true, chance: 25%, worth: 8}}");
    world.set(None, "world.rain", true).unwrap();
    assert_facts(&world, "ann", "quality=2");
    world.event(Event::on("look_out").to("ann").fact("world.rain", true)).unwrap();
    assert_facts(&world, "ann", "quality=8");
}

#[test]
fn a_circle_and_a_network_that_is_too_large_name_the_culprit() {
    let first = |yaml: &str| {
        diagnostics_of(yaml).first().map(|first| format!("{}: {}", first.code(), first.message())).unwrap_or_default()
    };
    let circle = "resources: {hen: {odds: {if: egg, times: 2}}, egg: {odds: {if: hen, times: 2}}}";
    assert_eq!(first(circle), "cycle: `hen` refers to itself: hen → egg → hen");
    assert_eq!(
        first("resources: {pride_in_life: {worth: $quality}}"),
        "cycle: `pride_in_life` reads `quality`, which is worked out from it"
    );
    let wide = |count: usize, last: &str| {
        let all: Vec<_> = (0..count).map(|at| format!("r{at}")).collect();
        let resources: String = all.iter().map(|name| format!("  {name}: {{chance: 50%}}\n")).collect();
        first(&format!("resources:\n{resources}{}", last.replace("ALL", &all.join(" or "))))
    };
    let (child, activity) = ("  crop: {odds: {if: ALL, times: 2}}", "actions: {farm: {needs: ALL, worth: 1}}");
    assert_eq!([wide(12, child), wide(12, activity)], ["", ""]);
    assert!(wide(17, child).starts_with("limit: `crop` ties too many"));
    assert!(wide(70, activity).starts_with("limit: `farm` ties too many"));
    assert!(wide(257, "").starts_with("limit: a rulebook holds at most 256"));
}

#[test]
fn a_long_chain_is_exact_where_enumeration_would_never_end() {
    let mut rules = "characters: {ann: {}}\nresources:\n  r0: {chance: 90%}\n".to_owned();
    (1..100).for_each(|at| {
        _ = writeln!(
            rules,
            "  r{at}: {{worth: {}, odds: [{{if: r{}, times: 99}}, {{if: not r{1}, times: 1 / 99}}]}}",
            u8::from(at == 99),
            at - 1
        )
    });
    assert!((number_of(&world(&rules), "ann", "quality") - (0.5 + 0.4 * 0.98_f64.powi(99))).abs() < 1e-9);
}

#[test]
fn rules_that_read_or_shake_quality_for_ever_are_stopped() {
    let mut world = world(&format!(
        "{FARM}\n  tax: {{args: to, remember: '?to->money = $?to->quality'}}\nnorms: [{{on: reassessed, remember: horse = 1 - $horse}}]"
    ));
    world.set("ann", "threat(tax, bob)", 0.5).unwrap();
    assert_facts(&world, "ann", "quality=13");
    befall(&mut world, "theft", "bob", "ann");
    assert!(faults(&mut world)[0].contains("may change resources for ever"));
    assert!(world.set("ann", "threat(sneeze, bob)", 0.5).unwrap_err().to_string().contains("`sneeze` is no action"));
}

#[test]
fn slips_in_resources_are_reported() {
    for (rules, code) in [
        ("resources: {a: {chance: 30%, default: true}}", "conflict"),
        ("resources: {a: {type: number, chance: 30%}}", "conflict"),
        ("resources: {a: {one_of: [x, y], worth: {z: 1}}}", "wrong-type"),
        ("resources: {a: {one_of: [x, y], chance: {x: 30%, y: 30%}}}", "bad-value"),
        ("resources: {a: {worth: {if: b}}}", "missing-key"),
        ("facts: {a: {worth: 1}}", "unknown-key"),
        ("actions: {a: {worth: 1}}", "conflict"),
        ("use: quality\nactions: {a: {worth: 1, appeal: {angre: 1}}}", "unknown-emotion"),
        ("actions: {a: {}}\ngoals: {g: {perform: a}, h: {choose: quality, perform: g}}", "conflict"),
        ("actions: {a: {}}\ngoals: {g: {choose: quality, perform: a}}", "conflict"),
        (
            "use: quality\nactions: {cut: {}}\nfeelings: [{on: go, remember: 'threat(cutt, $from) = 1'}]",
            "unknown-action",
        ),
        (&format!("resources: {{a: {{one_of: {:?}, odds: {{0: 2}}}}}}", Vec::from_iter(0..33)), "limit"),
        (
            "use: quality\nactions: {cut: {}}\nfeelings: [{on: go, remember: 'threat(cut, $from) = 30% for 1h'}]",
            "syntax",
        ),
    ] {
        assert_eq!(codes_of(rules), [code], "{rules}");
    }
}

/// An item of a list: it multiplies by `.2` if resource `.0` is in state `.1`.
type Item = (usize, usize, u8);

#[derive(Debug)]
struct Resource {
    /// For each state: its odds, and the worth of owning it.
    states: Vec<(Vec<Item>, u8)>,
    known: Option<usize>,
}

fn items() -> impl Strategy<Value = Vec<Item>> {
    prop::collection::vec((0..60_usize, 0..2_usize, 1..6_u8), 0..3)
}

fn resources() -> impl Strategy<Value = Vec<Resource>> {
    let resource = (prop::collection::vec((items(), 0..4_u8), 2..4), prop::option::weighted(0.3, 0..2_usize));
    prop::collection::vec(resource.prop_map(|(states, known)| Resource { states, known }), 1..7)
}

/// Items are about the first `count` resources.
fn written(items: &[Item], count: usize) -> String {
    items
        .iter()
        .filter(|_| count > 0)
        .map(|(at, state, times)| format!(", {{if: r{} == s{state}, times: {times}}}", at % count))
        .collect()
}

fn product(items: &[Item], states: &[usize]) -> f64 {
    let applies = |(at, state, _): &&Item| !states.is_empty() && states[at % states.len()] == *state;
    items.iter().filter(applies).map(|(.., times)| f64::from(*times)).product()
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(2006), failure_persistence: None, ..Config::default() })]

    #[test]
    fn inference_equals_plain_enumeration(
        resources in resources(),
        activities in prop::collection::vec(items(), 1..4),
        threats in prop::collection::vec((items(), 0..=10_u8), 0..3),
    ) {
        let (count, mut rules) = (resources.len(), "characters: {ann: {}}\nresources:\n".to_owned());
        for (at, Resource { states, .. }) in resources.iter().enumerate() {
            let by_state = |of: &dyn Fn(usize) -> String| (0..states.len()).map(|state| format!("s{state}{}", of(state))).collect::<Vec<_>>().join(", ");
            let (odds, worth) = (by_state(&|state| format!(": [1{}]", written(&states[state].0, at))), by_state(&|state| format!(": {}", states[state].1)));
            writeln!(rules, "  r{at}: {{one_of: [{}], odds: {{{odds}}}, worth: {{{worth}}}}}", by_state(&|_| String::new())).unwrap();
        }
        rules += "actions:\n";
        activities.iter().enumerate().for_each(|(at, items)| writeln!(rules, "  a{at}: {{worth: [2{}]}}", written(items, count)).unwrap());
        for (at, (changes, _)) in threats.iter().enumerate() {
            let effects: Vec<_> = changes.iter().map(|(at, state, _)| format!("'?to->r{} = s{state}'", at % count)).collect();
            writeln!(rules, "  t{at}: {{args: to, remember: [{}]}}", effects.join(", ")).unwrap();
        }
        let mut world = world(&rules);
        for (at, state) in resources.iter().enumerate().filter_map(|(at, resource)| Some((at, resource.known?))) {
            world.set("ann", &format!("r{at}"), &format!("s{state}")).unwrap();
        }
        threats.iter().enumerate().for_each(|(at, (_, tenths))| world.set("ann", &format!("threat(t{at}, bob)"), f64::from(*tenths) / 10.0).unwrap());

        // Every whole state of the world with its probability. Of two threats to one resource, the less likely comes later.
        let mut worlds = vec![(Vec::<usize>::new(), 1.0)];
        for Resource { states, known } in &resources {
            let longer = |(earlier, chance): &(Vec<usize>, f64)| {
                let weights: Vec<_> = states.iter().map(|(odds, _)| product(odds, earlier)).collect();
                let possible = (0..states.len()).filter(|state| known.is_none_or(|known| known == *state));
                possible.map(|state| ([&earlier[..], &[state]].concat(), chance * weights[state] / weights.iter().sum::<f64>())).collect::<Vec<_>>()
            };
            worlds = worlds.iter().flat_map(longer).collect();
        }
        let mut threats = threats;
        threats.sort_by_key(|(_, tenths)| std::cmp::Reverse(*tenths));
        for (changes, tenths) in threats {
            let split = |(states, chance): (Vec<usize>, f64)| {
                let (mut changed, share) = (states.clone(), f64::from(tenths) / 10.0);
                changes.iter().for_each(|(at, state, _)| changed[at % count] = *state);
                [(states, chance * (1.0 - share)), (changed, chance * share)]
            };
            worlds = worlds.into_iter().flat_map(split).collect();
        }
        let mean = |of: &dyn Fn(&[usize]) -> f64| worlds.iter().map(|(states, chance)| chance * of(states)).sum::<f64>() / worlds.iter().map(|(_, chance)| chance).sum::<f64>();
        let best = activities.iter().map(|items| mean(&|states| 2.0 * product(items, states))).fold(0.0, f64::max);
        let owned = mean(&|states| resources.iter().zip(states).map(|(resource, state)| f64::from(resource.states[*state].1)).sum());
        let found = number_of(&world, "ann", "quality");
        prop_assert!((found - best - owned).abs() < 1e-9, "{found} is not {}\n{rules}", best + owned);
    }
}
