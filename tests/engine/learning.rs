//! Learning by somatic markers.

use quipwright::{Decision, World};

use crate::support::*;

/// `social` has three paths below it.
const DAY: &str = "
characters: {ann: {facts: {money: 30, friends: 4, uptake.good: 0.5, learning.forgets: 0}}}
actions: {wave: {duration: 1s}, call: {duration: 1s}, visit: {duration: 1s}, work: {duration: 1s}}
goals:
  be_rich: {kind: soft, level: money, range: 0..100, weight: 0.2}
  be_liked: {kind: soft, level: friends, range: 0..5, weight: 0.8}
  day: {choose: learning, perform: [mingle, work]}
  mingle: {perform: [wave, call, visit]}";

fn latest(world: &World) -> Decision {
    world.explain_decisions("ann").unwrap().pop().unwrap()
}

#[test]
fn four_markers_are_chosen_with_the_reference_chances() {
    let book = book(&format!("{DAY}\n  any: {{choose: learning, perform: [wave, call, visit, work]}}"));
    let mut counts = std::collections::BTreeMap::<String, f64>::new();
    for seed in 0..4_000 {
        let mut world = World::new(&book, seed);
        set_facts(
            &mut world,
            "ann",
            "marker(any,wave,HL)=0.9 marker(any,call,HL)=0.1 marker(any,work,HL)=-0.6 wants.any=true",
        );
        *counts.entry(wait(&mut world, 0.5).remove(0)).or_default() += 1.0 / 4_000.0;
        let chances: Vec<_> = latest(&world)
            .tree
            .iter()
            .map(|option| format!("{} {:.3}", option.label, option.probability.unwrap()))
            .collect();
        assert_eq!(chances, ["wave 0.800", "call 0.075", "visit 0.075", "work 0.050"]);
    }
    for (action, chance) in [("wave", 0.8), ("call", 0.075), ("visit", 0.075), ("work", 0.05)] {
        assert!((counts[&format!("0 ann: [{action}]")] - chance).abs() < 0.015, "{counts:?}");
    }
}

#[test]
fn one_activity_gives_the_reference_reward_marker_baseline_and_happiness() {
    let mut world = world(DAY);
    assert_facts(&world, "ann", "mind.contentment(70,100)=-0.4 mind.contentment(1,5)=0.6");
    set_facts(
        &mut world,
        "ann",
        "learning.baseline=0.1 learning.explores=0 marker(day,work,HL)=-1 marker(mingle,wave,HL)=1 wants.day=true",
    );
    assert_eq!(wait(&mut world, 1.0), ["0 ann: [wave]"]);
    assert_facts(&world, "ann", "marker(day,mingle,HL)=0.05 marker(mingle,wave,HL)=1.15 marker(day,work,HL)=-1");
    assert_facts(&world, "ann", "learning.baseline=0.13 happiness=0.2");
    let learned = world.explain_fact("ann", "marker(day, mingle, HL)").unwrap();
    assert!(
        learned[0]
            .to_string()
            .ends_with("learned marker(day, mingle, HL) = 0.05 (reward 0.4, baseline 0.1, share 0.333)")
    );
    wait(&mut world, 10.0);
    assert_facts(&world, "ann", "happiness=0.0736");
}

#[test]
fn a_bad_reward_is_felt_with_the_other_uptake_and_a_switch_stops_learning() {
    let mut world = world(DAY);
    set_facts(&mut world, "ann", "money=0 friends=0 uptake.bad=0.25 wants.day=true");
    wait(&mut world, 1.0);
    assert_facts(&world, "ann", "unhappiness=0.25 happiness=0 learning.baseline=-0.1");
    set_facts(&mut world, "ann", "off.learning=true wants.day=true");
    assert_eq!(wait(&mut world, 1.0).len(), 1);
    assert_facts(&world, "ann", "learning.baseline=-0.1");
}

#[test]
fn a_failed_plan_is_left_out_the_choice_above_it_stands_and_the_last_is_not_scored() {
    let rules = DAY.replace("{duration: 1s}", "{}");
    for seed in 0..20 {
        let mut world = World::new(&book(&rules), seed);
        set_facts(&mut world, "ann", "learning.explores=0 marker(day,work,HL)=-1 wants.day=true");
        let mut tried = Vec::new();
        for outcome in ["failed", "failed", "done"] {
            tried.push(wait(&mut world, 1.0).remove(0).split(['[', ']']).nth(1).unwrap().to_owned());
            // Were it chosen again, work would win now.
            set_facts(&mut world, "ann", "marker(day,work,HL)=9");
            world.load(&world.save()).unwrap();
            world.report("ann", tried.last().unwrap(), outcome).unwrap();
        }
        tried.sort();
        assert_eq!(tried, ["call", "visit", "wave"]);
        assert_facts(&world, "ann", "marker(mingle,wave,HL)=0 marker(mingle,call,HL)=0 marker(mingle,visit,HL)=0");
        assert_facts(&world, "ann", "marker(day,mingle,HL)=0.06667");
    }
}

#[test]
fn a_plan_that_is_chosen_twice_of_two_times_counts_once() {
    let mut world = world(&format!("{DAY}\n  party: {{choose: learning, plans: [[mingle, mingle]]}}"));
    set_facts(&mut world, "ann", "learning.explores=0 marker(mingle,wave,HL)=1 wants.party=true");
    assert_eq!(wait(&mut world, 2.0).len(), 2);
    assert_facts(&world, "ann", "marker(mingle,wave,HL)=1.2");
}

#[test]
fn a_context_has_a_letter_for_each_soft_goal_by_name_and_then_the_goals_own_keys() {
    let mut world = world(&format!(
        "{DAY}
  a_fear: {{kind: soft, level: dread, range: 0..9, better: less, middle: 1..2}}
  unmeasured: {{kind: soft, level: luck, range: 0..1}}
  treat: {{args: {{what: [pie]}}, choose: learning, context: ['?what', $rain], perform: [wave, call]}}"
    ));
    set_facts(&mut world, "ann", "dread=3 money=50 wants.treat(pie)=true");
    wait(&mut world, 1.0);
    assert_eq!(latest(&world).tree[0].note.as_deref(), Some("neutral in HHM-.pie.-"));
    // Dread gives 1/3, friends 0.6 and money 0, and luck is left out.
    assert_facts(&world, "ann", "learning.baseline=0.04067");
}

#[test]
fn a_soft_goal_of_happiness_sees_what_the_others_are_about_to_bring() {
    let mut world = world(&format!("{DAY}\n  be_happy: {{kind: soft, level: happiness.foreseen, range: -1..1}}"));
    set_facts(&mut world, "ann", "wants.day=true");
    wait(&mut world, 1.0);
    // The others give 0.4, which would be felt as 0.2, and the mean of the two is 0.3.
    assert_facts(&world, "ann", "learning.baseline=0.03 happiness=0.15");
}

#[test]
fn a_plan_that_cannot_start_is_not_among_the_options() {
    for (key, seed) in ["when", "needs"].into_iter().cycle().zip(0..12) {
        let mut world =
            World::new(&book(&DAY.replace("{duration: 1s}, ", &format!("{{duration: 1s, {key}: awake}}, "))), seed);
        set_facts(&mut world, "ann", "wants.day=true");
        assert_eq!(wait(&mut world, 1.0), ["0 ann: [work]"]);
        assert_eq!(latest(&world).tree.len(), 1);
        assert_facts(&world, "ann", "marker(day,work,HL)=0 learning.baseline=0.04");
    }
}

#[test]
fn plans_with_a_great_many_arguments_that_lead_nowhere_are_given_up() {
    let things: String = (0..45).map(|at| format!("t{at}: {{kind: toy}}, ")).collect();
    let mut world = world(&format!(
        "things: {{{things}}}\n{}
  play: {{choose: learning, perform: [pair, work]}}
  pair: {{args: {{a: toy, b: toy}}, perform: stack}}",
        DAY.replace("actions: {", "actions: {stack: {args: {a: toy, b: toy, c: toy}, when: has likes(?c)}, ")
    ));
    set_facts(&mut world, "ann", "wants.play=true");
    assert!(!wait(&mut world, 1.0).concat().contains("stack"));
    assert_ne!(world.get("ann", "status.play").unwrap().unwrap().as_str(), Some("pursuing"));
}

#[test]
fn a_script_can_replace_a_formula() {
    let formula = "facts: {mind.reinforce: {replace: true, args: [marker, share, reward, baseline], formula: {script: 'get(\"?reward\") * 10.0'}}}";
    let mut world = world(&format!("{DAY}\n{formula}"));
    set_facts(&mut world, "ann", "learning.explores=0 marker(day,work,HL)=1 wants.day=true");
    wait(&mut world, 1.0);
    assert_facts(&world, "ann", "marker(day,work,HL)=4");
}

#[test]
fn a_traits_facts_are_defaults_that_a_character_overrides() {
    let mut world = world(
        "traits: {miser: {facts: {gold: 50, likes(pie): 2}}}
characters: {ann: {traits: miser}, bob: {traits: miser, facts: {gold: 1}}, cy: {}}
facts: {gold: {default: 5}}
rules: [{on: pay, remember: gold -= 10}]",
    );
    assert!(world.respond(quipwright::Query::on("pay").who("ann")).is_some());
    assert_facts(&world, "ann", "gold=40 likes(pie)=2 bob->gold=1 cy->gold=5");
    assert_eq!(world.get("ann", "likes(ale)").unwrap(), None);
}

#[test]
fn slips_in_learning_are_reported() {
    for (goals, code) in [
        ("g: {choose: lerning, perform: a}", "bad-value"),
        ("g: {choose: learning, perform: a}", "missing-key"),
        ("g: {choose: fit, achieve: x}", "conflict"),
        ("g: {kind: soft, level: x}", "missing-key"),
        ("g: {kind: soft, level: x, range: 0..1, perform: a}", "conflict"),
        ("g: {perform: a, ideal: 3}", "conflict"),
    ] {
        assert_eq!(codes_of(&format!("actions: {{a: {{}}}}\ngoals: {{{goals}}}")), [code], "{goals}");
    }
}

#[test]
fn a_save_of_version_1_in_the_middle_of_a_lesson_opens() {
    let mut world = world(include_str!("../fixtures/format-1/habit.yaml"));
    assert_eq!(world.load(include_str!("../fixtures/format-1/habit.json")).unwrap(), [""; 0]);
    assert_facts(&world, "ann", "marker(trade,sell,H)=1.25 history.count(sell,ann)=1");
    wait(&mut world, 10.0);
    assert_facts(&world, "ann", "marker(trade,sell,H)=1.1625 history.count(sell,ann)=2");
}
