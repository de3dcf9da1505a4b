//! Variables that range over the cast.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use quipwright::{Event, Outcome, Query, World};

use crate::support::*;

const CAST: &str = "characters: {ann: {}, bob: {}, cy: {}, di: {}, ed: {}}\n";

#[test]
fn any_counts_once_and_each_counts_for_everyone() {
    let mut world = world(&format!(
        "{CAST}feelings:
- {{on: meet, any: '?x', when: friend(?x) and from->insulted(?x), remember: once += 1}}
- {{on: meet, each: '?x', when: friend(?x) and from->insulted(?x), remember: [every += 1, avenging(?x) = true]}}
- {{on: meet, each: '?x', any: '?y', when: friend(?x) and ?x->friend(?y), remember: sociable += 1}}"
    ));
    for fact in [
        "ann->friend(cy)",
        "ann->friend(di)",
        "ann->friend(ed)",
        "bob->insulted(cy)",
        "bob->insulted(di)",
        "cy->friend(di)",
        "cy->friend(ed)",
        "di->friend(ann)",
    ] {
        world.set(None, fact, true).unwrap();
    }
    befall(&mut world, "meet", "bob", "ann");
    assert_facts(&world, "ann", "once=1 every=2 avenging(cy)=true avenging(di)=true sociable=1");
}

#[test]
fn a_variable_lasts_through_a_speech_a_save_and_a_follow_up() {
    let book = book(&format!(
        "{CAST}rules:
- on: accuse
  any: ?thief
  when: ?thief->gold > 10
  prefer: ?thief->gold > 100
  steps:
  - It was {{?thief}}!
  - ?thief: Me? With my {{gold}} coins?
  then: {{ask: ?thief, on: flee}}
- {{on: flee, do: run}}"
    ));
    let mut world = World::new(&book, 1);
    [("ann", 999), ("bob", 50), ("cy", 500), ("di", 5)]
        .iter()
        .for_each(|(who, gold)| world.set(*who, "gold", *gold).unwrap());
    assert_eq!(world.respond(Query::on("accuse").who("ann")).unwrap().text(), Some("It was cy!"));
    world.load(&world.save()).unwrap();
    assert_eq!(wait(&mut world, 9.0), ["1 cy: Me? With my 500 coins?", "2.72 cy: [run]"]);
}

#[test]
fn a_rule_can_be_spent_for_each_character_and_ties_are_drawn() {
    let book = book(&format!(
        "{CAST}rules: [{{id: gossip, on: idle, any: x, when: has ?x, once: true, per: '?x', do: {{about: {{whom: ?x}}}}}}]"
    ));
    let order = |seed| {
        let mut world = World::new(&book, seed);
        world.remove("ed").unwrap();
        std::iter::from_fn(|| Some(world.respond(Query::on("idle").who("ann"))?.to_string())).collect::<Vec<_>>()
    };
    let mut first = order(1);
    assert!((2..20).any(|seed| order(seed) != first));
    first.sort();
    assert_eq!(first, ["bob", "cy", "di"].map(|name| format!("ann: [about whom={name}]")));
}

#[test]
fn explain_shows_the_character_who_came_nearest() {
    let mut world =
        world(&format!("{CAST}rules: [{{id: tell, on: talk, any: x, when: ?x->rich and ?x->single, say: Psst.}}]"));
    world.set("di", "rich", true).unwrap();
    let verdict = world.why_not(Query::on("talk").who("ann"), "tell").unwrap();
    assert_eq!(verdict.terms[2].to_string(), "no  when: ?x->single  <- ?x is di, ?x->single is not set");
}

fn rule() -> impl Strategy<Value = String> {
    let term = select(
        &[
            "hot",
            "not hot",
            "level > 1",
            "?x->hot",
            "likes(?x)",
            "?x->likes(?y)",
            "?y->level >= $level",
            "?x != $from",
            "not ?y->likes($from)",
            "warm",
        ][..],
    );
    let group = select(&["", "", "group: a,", "group: b,"][..]);
    (
        select(&["hit", "hit.hard", "[hit, hit.hard]", "hug"][..]),
        prop::collection::vec(term.clone(), 0..4),
        prop::option::of(term),
        group,
    )
        .prop_map(|(on, mut when, prefer, group)| {
            let all = format!("{when:?}{prefer:?}");
            let variables: Vec<_> =
                [("?x", "has ?x"), ("?y", "has ?y")].into_iter().filter(|(name, _)| all.contains(name)).collect();
            when.extend(variables.iter().map(|(_, term)| *term));
            let any: Vec<_> = variables.iter().map(|(name, _)| *name).collect();
            format!("on: {on}, any: {any:?}, when: {when:?}, prefer: {:?}, {group}", Vec::from_iter(prefer))
        })
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_index_agrees_with_testing_every_rule_on_every_binding(
        rules in prop::collection::vec(rule(), 1..25),
        facts in prop::collection::vec((select(&["ann", "bob", "cy", "di"][..]), select(&["hot", "level", "likes(ann)", "likes(bob)", "likes(cy)"][..]), 0..4), 12),
    ) {
        // Bonuses differ, so that no two rules of a group tie.
        let list = |prefix: &str, keep: &dyn Fn(&str) -> String| -> String {
            rules.iter().enumerate().map(|(at, rule)| format!("- {{id: {prefix}{at}, bonus: 0.0{at:02}, do: it, {}}}\n", keep(rule))).collect()
        };
        let ungrouped = |rule: &str| rule.split("group").next().unwrap().to_owned();
        let mut world = world(&format!("{CAST}facts: {{warm: {{type: flag, formula: level > 0 or hot}}}}\nfeelings:\n{}rules:\n{}", list("f", &str::to_owned), list("r", &ungrouped)));
        facts.iter().for_each(|(who, fact, value)| world.set(*who, *fact, *value).unwrap());
        let query = Query::on("hit.hard").who("ann").from("bob");
        best(&mut world, query.clone());
        let reactions = world.explain(&query).unwrap().reactions.into_iter();
        let mut scanned: Vec<_> = reactions.filter(|verdict| verdict.outcome == Outcome::Best).map(|verdict| verdict.rule).collect();
        world.event(Event::on("hit.hard").from("bob").to("ann").witnesses([""; 0])).unwrap();
        let rule_of = |happening| if let quipwright::Happening::Line(line) = happening { Some(line.rule().to_owned()) } else { None };
        let mut applied: Vec<_> = world.tick(Default::default()).into_iter().filter_map(rule_of).collect();
        applied.sort();
        scanned.sort();
        prop_assert_eq!(applied, scanned);
    }
}
