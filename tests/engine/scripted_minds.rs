//! What scripts can do to minds, and ways of choosing that a project writes itself.

use quipwright::{Query, World};

use crate::support::*;

const CAST: &str = "use: occ\ncharacters: {ann: {}, bob: {kind: guard}, cy: {kind: guard}}\n";

#[test]
fn a_script_goes_through_the_cast_and_asks_which_rules_match() {
    let mut world = world(&format!(
        "{CAST}rules:
  - {{id: any, on: greet, say: Hi.}}
  - {{id: wet, on: greet, when: raining, say: Wet.}}
  - {{on: count, say: '{{= cast().len()}} {{= cast(\"guard\")[1]}} {{= matches(\"greet\").len()}}'}}
  - {{on: best, say: '{{= best()}}'}}
script: 'fn best() {{ matches(\"greet\", #{{raining: true}})[0] }}'"
    ));
    assert_eq!(says(&mut world, Query::on("count").who("ann")), "3 cy 1");
    assert_eq!(says(&mut world, Query::on("best").who("ann")), "wet");
}

#[test]
fn a_project_keeps_its_own_function_of_the_same_name() {
    let mut world = world("script: 'fn cast() { \"a line\" }'\nrules: [{say: '{= cast()}'}]");
    assert_eq!(says(&mut world, Query::new()), "a line");
}

#[test]
fn a_script_raises_an_event_and_suggests_a_reply() {
    let mut world = world(&format!(
        "{CAST}feelings:
  - {{on: poke, as: target, script: 'raise(\"shout\", #{{to: \"cy\", volume: 4}})'}}
  - {{on: shout, as: target, feel: {{distress: $volume}}}}
norms:
  - {{on: shout, as: target, script: 'suggest(\"hush\", #{{attitude: 1}})'}}
rules: [{{on: hush, say: 'Hush, {{to}}.'}}]"
    ));
    befall(&mut world, "poke", "bob", "ann");
    assert_facts(&world, "cy", "distress=4");
    assert!(wait(&mut world, 5.0)[0].contains("cy: Hush, ann."));
}

#[test]
fn a_script_that_fails_raises_nothing() {
    let mut world = world(&format!(
        "{CAST}feelings:
  - {{on: poke, as: target, script: 'raise(\"shout\", #{{to: \"cy\"}}); throw \"no\"'}}
  - {{on: shout, as: target, remember: heard = true}}"
    ));
    befall(&mut world, "poke", "bob", "ann");
    assert_eq!((world.get("cy", "heard").unwrap(), faults(&mut world).len()), (None, 1));
}

#[test]
fn events_that_raise_each_other_are_stopped_and_named() {
    let mut world = world(&format!(
        "{CAST}feelings: [{{on: echo, as: target, script: 'raise(\"echo\", #{{to: get(\"from\")}})'}}]"
    ));
    befall(&mut world, "echo", "bob", "ann");
    assert!(faults(&mut world).iter().any(|fault| fault.contains("`echo`")));
}

#[test]
fn rules_with_no_minds_are_told_why_they_cannot_raise() {
    let mut world = world("rules: [{say: Hi., script: 'raise(\"shout\")'}]");
    assert!(world.respond(Query::new()).is_none());
    assert!(faults(&mut world)[0].contains("minds"));
}

const DRINKS: &str = "characters: {ann: {}, bob: {}, cy: {}}
actions: {ale: {duration: 1s, cost: 3}, tea: {duration: 1s, cost: 1}, gin: {duration: 1s, cost: 5}}\n";

#[test]
fn choose_can_name_a_way_that_the_project_wrote() {
    let goal = "goals: {drink: {choose: showing_off, perform: [ale, tea, gin]}}";
    let mut world = world(&format!("{DRINKS}{goal}\nfacts: {{choose.showing_off.score: {{formula: $option.cost}}}}"));
    set_facts(&mut world, "ann", "wants.drink=true");
    assert_eq!(wait(&mut world, 0.5), ["0 ann: [gin]"]);
    assert!(diagnostics_of(format!("{DRINKS}{goal}"))[0].to_string().contains("choose.showing_off.score"));
    let misspelt = "facts: {choose.showing_off.score: {formula: 1}, choose.showing_off.chanse: {formula: 1}}";
    assert!(diagnostics_of(format!("{DRINKS}{goal}\n{misspelt}"))[0].to_string().contains("`chance`"));
}

#[test]
fn an_imitator_follows_a_friend_and_shuns_an_enemy_the_more_for_how_strongly_it_feels() {
    let book = book(&format!("{DRINKS}goals: {{drink: {{choose: imitation, perform: [ale, tea, gin]}}}}"));
    let follows = |liking: i32| {
        let orders_ale = |seed: &u64| {
            let mut world = World::new(&book, *seed);
            set_facts(&mut world, "bob", "wants.ale=true");
            wait(&mut world, 2.0);
            set_facts(&mut world, "ann", &format!("attitude(bob)={liking} wants.drink=true"));
            let order = wait(&mut world, 0.5);
            assert_eq!(faults(&mut world), [""; 0]);
            order[0].contains("ale")
        };
        (0..200).filter(orders_ale).count()
    };
    let counts = [-10, -5, -2, 2, 10].map(follows);
    assert!(counts.is_sorted() && counts[0] < 15 && counts[4] > 185, "{counts:?}");
}
