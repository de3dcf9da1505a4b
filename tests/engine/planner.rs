//! Search and choice, through `World::plan`.

use std::collections::HashMap;
use std::fmt::Write;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::*;

fn steps(yaml: &str, set: &str, goal: &str) -> String {
    let mut world = world(&format!("characters: {{ann: {{}}, bob: {{}}}}\n{yaml}"));
    facts(set).iter().for_each(|(key, value)| world.set("ann", key, value).unwrap());
    let plan = world.plan("ann", goal).unwrap();
    assert_eq!(faults(&mut world), [""; 0]);
    [plan.steps, plan.out_of_reach].concat().join(" ")
}

/// Five flags and a count from 0 to 3.
type State = (u8, i8);

#[derive(Clone, Debug)]
struct Demand {
    flags: Vec<(u8, bool)>,
    count: i8,
}

impl Demand {
    fn holds(&self, (flags, count): State) -> bool {
        self.flags.iter().all(|(flag, is_on)| (flags >> flag & 1 == 1) == *is_on) && count >= self.count
    }

    fn text(&self) -> String {
        let flags = self.flags.iter().map(|(flag, is_on)| format!("{}f{flag} and ", if *is_on { "" } else { "not " }));
        format!("{}count >= {}", flags.collect::<String>(), self.count)
    }
}

fn flags(size: std::ops::Range<usize>) -> impl Strategy<Value = Vec<(u8, bool)>> {
    prop::collection::vec((0..5u8, prop::bool::weighted(0.75)), size)
}

fn demand(size: std::ops::Range<usize>) -> impl Strategy<Value = Demand> {
    (flags(size), -4..3i8).prop_map(|(flags, count)| Demand { flags, count: count.max(0) })
}

proptest! {
    #![proptest_config(Config { cases: 600, max_shrink_iters: 200, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_plan_works_and_costs_what_brute_force_finds(
        actions in prop::collection::vec((demand(0..3), flags(1..3), -1..2i8, 0..6u32), 4..14),
        goal in demand(1..4),
    ) {
        let mut yaml = format!("characters: {{ann: {{}}}}\nfacts: {{count: {{range: 0..3, default: 0}}}}\ngoals: {{it: {{achieve: {}}}}}\nactions:\n", goal.text());
        for (at, (needs, sets, added, cost)) in actions.iter().enumerate() {
            let sets: String = sets.iter().map(|(flag, value)| format!("f{flag} = {value}, ")).collect();
            writeln!(yaml, "  a{at}: {{needs: {}, remember: [{sets}count += {added}], cost: {cost}}}", needs.text()).unwrap();
        }
        let after = |state: State, at: usize| {
            let (needs, sets, added, _) = &actions[at];
            let flags = sets.iter().fold(state.0, |flags, (flag, value)| flags & !(1 << flag) | u8::from(*value) << flag);
            needs.holds(state).then_some((flags, (state.1 + added).clamp(0, 3)))
        };
        let (mut cheapest, mut open) = (HashMap::from([((0, 0), 0)]), vec![(0, 0)]);
        while let Some(state) = open.pop() {
            for (next, cost) in (0..actions.len()).filter_map(|at| Some((after(state, at)?, actions[at].3))) {
                let total = cheapest[&state] + cost;
                if cheapest.get(&next).is_none_or(|known| total < *known) {
                    cheapest.insert(next, total);
                    open.push(next);
                }
            }
        }
        let best = cheapest.iter().filter(|(state, _)| goal.holds(**state)).map(|(_, cost)| f64::from(*cost)).reduce(f64::min);
        let plan = world(&yaml).plan("ann", "it").unwrap();
        prop_assert_eq!(plan.out_of_reach.is_empty().then_some(plan.cost), best, "{}", yaml);
        let end = plan.steps.iter().try_fold((0, 0), |state, step| after(state, step[1..].parse().unwrap()));
        prop_assert_eq!(end.map(|end| goal.holds(end)), Some(best.is_some()));
    }
}

#[test]
fn a_gate_is_never_brought_about_but_a_need_is() {
    let yaml = "actions:
  brood: {remember: angry = true}
  draw: {remember: armed = true}
  attack: {args: to, when: angry, needs: armed, remember: '?to->hurt = true'}
goals: {revenge: {args: to, achieve: '?to->hurt'}}";
    assert_eq!(
        steps(yaml, "", "revenge(bob)"),
        "revenge(bob): `?to->hurt` cannot be brought about (`attack` is ruled out by `when: angry`)"
    );
    assert_eq!(steps(yaml, "angry=true", "revenge(bob)"), "draw attack(bob)");
}

#[test]
fn an_unreachable_goal_names_its_part_and_gives_the_best_that_can_be_had() {
    let yaml = "actions: {earn: {remember: coins += 2}, wash: {remember: clean = true}}
goals: {court: {achieve: clean and noble}, odd: {achieve: coins == 7}}";
    assert_eq!(steps(yaml, "", "court"), "wash court: `noble` cannot be brought about");
    assert_eq!(steps(yaml, "planning.budget=10", "odd"), "odd: `coins == 7` was not reached within the budget");
}

#[test]
fn authored_plans_nest_and_search_fills_in_what_a_step_needs() {
    let yaml = "actions: {shop: {remember: eggs = true}, fry: {needs: eggs}, toast: {}, eat: {}}
goals:
  cook: {plans: [{when: not hurried, steps: fry}, {when: hurried, steps: toast}]}
  breakfast: {plans: [[cook, eat]]}
  for_ever: {plans: [[for_ever]]}";
    assert_eq!(steps(yaml, "", "breakfast"), "shop fry eat");
    assert_eq!(steps(yaml, "hurried=true", "breakfast"), "toast eat");
    assert!(steps(yaml, "", "for_ever").contains("too deep"));
}

#[test]
fn risk_aversion_prefers_the_sure_thing_and_a_script_can_replace_the_formula() {
    let yaml = "actions:
  work: {remember: coins += 4}
  bet: {outcomes: {win: {chance: 50%, remember: coins += 10}, lose: {chance: 50%}}}
goals: {earn: {perform: [work, bet]}}
roles: {default: {rewards: {coins: 1}}}";
    assert_eq!(steps(yaml, "", "earn"), "bet");
    assert_eq!(steps(yaml, "risk_aversion=0.19", "earn"), "bet");
    assert_eq!(steps(yaml, "risk_aversion=0.21", "earn"), "work");
    let timid = r#"
facts: {mind.gamble: {replace: true, args: [mean, deviation], formula: {script: get("?mean") - get("?deviation")}}}"#;
    assert_eq!(steps(&format!("{yaml}{timid}"), "", "earn"), "work");
}

#[test]
fn a_character_chooses_by_what_it_expects_to_feel() {
    let yaml = "use: occ
actions: {read: {cost: 2}, dance: {cost: 1}}
goals: {evening: {perform: [read, dance]}}
traits: {shy: {feelings: [{on: dance, as: doer, feel: {shame: 6}}]}}";
    assert_eq!(steps(yaml, "", "evening"), "dance");
    assert_eq!(steps(yaml, "shy=true", "evening"), "read");
}

#[test]
fn an_interest_is_never_planned_for_but_counts() {
    let yaml = "actions:
  wade: {remember: [across = true, wet = true]}
  go_round: {remember: across = true, cost: 3}
goals:
  cross: {achieve: across}
  stay_dry: {kind: interest, when: vain, maintain: not wet, worth: 5}";
    assert_eq!(steps(yaml, "", "cross"), "wade");
    assert_eq!(steps(yaml, "vain=true", "cross"), "go_round");
}

#[test]
fn bad_declarations_are_load_errors_with_their_place() {
    for (yaml, wanted) in [
        ("actions:\n  bet: {outcomes: {win: {chance: 50%}, lose: {chance: 40%}}}", "add up to 90%"),
        ("roles:\n  cook: {extends: chef}\n  chef: {extends: cook}", "cook"),
        ("actions: {walk: {}}\ngoals: {go: {perform: wlak}}", "did you mean `walk`"),
        ("actions: {walk: {}}\ngoals: {go: {perform: walk(home)}}", "has 0 `args`"),
        ("actions: {walk: {}}\ngoals: {walk: {achieve: there}}", "both an action and a goal"),
        ("goals:\n  idle: {weight: 2}", "needs `achieve`"),
        ("actions:\n  beg: {cost: -1}", "below zero"),
    ] {
        let error = quipwright::Rulebook::from_yaml(yaml).unwrap_err().to_string();
        assert!(error.contains(wanted) && (error.contains(":2:") || error.contains(":3:")), "{error}");
    }
}

#[test]
fn a_failure_to_plan_gives_its_cause() {
    let yaml = "facts: {world.ajar: {type: flag, hidden: true}}
actions: {push: {needs: world.ajar, remember: inside = true}, earn: {remember: coins += 1}, buy: {needs: coins >= 3},
  sleep: {needs: [coins > 0, has_bed], remember: rested = true}}
goals: {rest: {achieve: rested}, enter: {achieve: inside}, rule: {who: bob, perform: earn}}";
    assert!(steps(yaml, "", "enter").ends_with("(nothing is known of `world.ajar`)"));
    assert!(steps(yaml, "", "rest").ends_with("(`sleep` needs `has_bed`, which no action brings about)"));
    assert!(steps(yaml, "planning.steps=3", "buy").ends_with("within `planning.steps`"));
    assert_eq!(steps(yaml, "planning.steps=4", "buy"), "earn earn earn buy");
    assert_eq!(steps(yaml, "", "rule"), "rule: it is for someone else");
}

#[test]
fn search_finishes_an_authored_plan_that_falls_short() {
    let yaml = "actions: {wash: {remember: clean = true}, dress: {remember: smart = true}}
goals: {ready: {achieve: clean and smart, plans: [[wash]]}}";
    assert_eq!(steps(yaml, "", "ready"), "wash dress");
}

#[test]
fn a_long_gamble_does_not_crowd_out_the_plan_after_it() {
    let yaml = "actions: {toss: {outcomes: {heads: {chance: 50%}, tails: {chance: 50%}}}, stroll: {cost: 0}}
goals: {pass_time: {worth: 100, plans: [[toss, toss, toss, toss, toss, toss, toss, toss, toss, toss, toss, toss, toss, toss], [stroll, stroll]]}}";
    assert_eq!(steps(yaml, "", "pass_time"), "stroll stroll");
}

#[test]
fn a_crowd_neither_hides_the_best_option_nor_makes_a_search_endless() {
    let doubling: String =
        (1..=10).map(|at| format!("  f{at}: {{type: number, formula: $f{0} + $f{0}}}\n", at - 1)).collect();
    let mut world = world(&format!(
        "facts:
  price: {{type: number, default: 9}}
  n: {{type: number, default: 0}}
  f0: {{type: number, formula: $n + 1}}
{doubling}actions:
  hire: {{args: to, cost: '?to->price'}}
  rest: {{cost: 5}}
  swell: {{args: [x, y], remember: n += $f10}}
  pair: {{args: [x, y], needs: ok}}
  allow: {{args: [x, y], needs: key, remember: ok = true}}
goals: {{help: {{perform: [hire, rest]}}, grow: {{achieve: n > 5}}, wed: {{perform: pair}}}}"
    ));
    (0..70).for_each(|at| world.spawn(format!("c{at}").as_str(), None::<&str>).unwrap());
    assert_eq!(world.plan("c0", "help").unwrap().steps, ["rest"]);
    world.set("c69", "price", 0).unwrap();
    assert_eq!(world.plan("c0", "help").unwrap().steps, ["hire(c69)"]);
    assert!(world.plan("c0", "grow").unwrap().out_of_reach[0].contains("too intricate"));
    assert!(world.plan("c0", "wed").unwrap().out_of_reach.iter().any(|part| part.contains("`ok` cannot")));
}

#[test]
fn a_plan_takes_an_effect_to_mean_what_it_does_when_it_is_carried_out() {
    let earning = "actions: {sell: {remember: coins += $price}, work: {remember: coins = 1, cost: 5}}
goals: {earn: {achieve: coins}}";
    assert_eq!(steps(earning, "price=2", "earn"), "sell");
    assert_eq!(steps(earning, "", "earn"), "work", "to add an amount that has no value brings nothing");

    let aiming = "actions: {aim: {remember: mark = $spotted}}\ngoals: {hunt: {achieve: mark == $quarry}}";
    let mut world = world(&format!("characters: {{ann: {{}}}}\n{aiming}"));
    world.set("ann", "spotted", 17).unwrap();
    world.set("ann", "quarry", "17").unwrap();
    assert_eq!(world.plan("ann", "hunt").unwrap().steps, ["aim"], "the number 17 names the character `17`");
}

#[test]
fn a_plan_takes_a_formula_to_stop_at_the_first_case_that_holds() {
    let yaml = "facts: {safety: {formula: [{if: armed, is: $power}, {is: 5}]}}
actions: {arm: {remember: armed = true}}
goals: {prepare: {achieve: armed and safety > 3}}";
    assert_eq!(steps(yaml, "power=9", "prepare"), "arm");
    let mut unarmed = world(&format!("characters: {{ann: {{}}}}\n{yaml}"));
    assert_eq!(unarmed.plan("ann", "prepare").unwrap().steps, [""; 0]);
}

#[test]
fn counting_up_weighs_no_more_on_a_problem_than_setting_does() {
    let words: Vec<_> = (0..900).map(|at| format!("w{at}")).collect();
    let counts: Vec<_> = (0..100).map(|at| format!("n{at} += 1")).collect();
    let (words, counts) = (words.join(", "), counts.join(", "));
    let yaml = format!(
        "actions: {{toil: {{args: {{with: [{words}]}}, remember: [{counts}]}}}}\ngoals: {{start: {{achieve: n0 > 0}}}}"
    );
    assert!(steps(&yaml, "", "start").starts_with("toil("));
}
