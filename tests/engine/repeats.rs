//! `fresh`, and `per: earshot`.

use std::collections::BTreeSet;

use quipwright::{Event, Query, World};

use crate::support::*;

const TALK: &str = "
characters: {ann: {}, bob: {}, cy: {}}
lines: {weather: [Rain., Sun.]}
rules:
  - {id: news, on: talk, bonus: 1, fresh: true, say: [One., Two., {lines: weather}]}
  - {id: filler, on: talk, fresh: true, say: Well.}";

fn say_to(world: &mut World, who: &str, listener: &str) -> String {
    world.set_earshot(who, Some(&[listener])).unwrap();
    let query = || Query::on("talk").who(who).from(listener);
    let rule = best(world, query());
    let line = world.respond(query()).unwrap();
    assert_eq!(rule, format!("{}: {}", line.rule(), line.score()));
    wait(world, 10.0);
    line.text().unwrap().to_owned()
}

#[test]
fn each_listener_hears_everything_once_and_then_nothing_twice_running() {
    for seed in 0..20 {
        let mut world = World::new(&book(TALK), seed);
        let mut heard = [Vec::new(), Vec::new(), Vec::new()];
        for _ in 0..15 {
            for ((who, listener), heard) in [("ann", "bob"), ("ann", "cy"), ("cy", "bob")].into_iter().zip(&mut heard) {
                heard.push(say_to(&mut world, who, listener));
            }
            let save = world.save();
            assert_eq!(world.load(&save).unwrap(), [""; 0]);
        }
        for heard in heard {
            assert_eq!((heard[..5].iter().collect::<BTreeSet<_>>().len(), heard[4].as_str()), (5, "Well."));
            assert!(heard.windows(2).all(|pair| pair[0] != pair[1]), "{heard:?}");
            assert_eq!(heard[5..].iter().collect::<BTreeSet<_>>().len(), 5, "{heard:?}");
        }
    }
}

#[test]
fn a_rule_that_may_repeat_speaks_once_the_fresh_one_is_used_up_and_the_writer_is_told_why() {
    let mut world = world(&TALK.replace("fresh: true, say: Well.", "priority: -5, say: Well."));
    let heard: Vec<_> = (0..7).map(|_| say_to(&mut world, "ann", "bob")).collect();
    assert_eq!(heard[4..], ["Well."; 3]);
    let verdict = world.why_not(Query::on("talk").who("ann").from("bob"), "news").unwrap().to_string();
    assert!(
        verdict.contains("have all been said to this listener, and `filler` has something else to say"),
        "{verdict}"
    );
}

#[test]
fn a_line_that_was_overheard_is_not_new_to_the_overhearer() {
    let mut world = world(
        "characters: {ann: {}, bob: {}, cy: {}, dee: {}}
rules: [{on: talk, bonus: 1, fresh: true, say: News.}, {on: talk, say: Well.}]",
    );
    let mut say = |earshot: [&str; 2], listener: Option<&str>| {
        world.set_earshot("ann", Some(&earshot)).unwrap();
        wait(&mut world, 10.0);
        let query = Query::on("talk").who("ann");
        let line = world.respond(if let Some(listener) = listener { query.from(listener) } else { query });
        line.unwrap().text().unwrap().to_owned()
    };
    assert_eq!(say(["bob", "cy"], Some("dee")), "News.");
    assert_eq!(say(["bob", "cy"], Some("cy")), "Well.");
    assert_eq!(say(["cy", "dee"], None), "Well.");
    assert_eq!(say(["cy", "dee"], Some("dee")), "News.");
}

#[test]
fn with_a_time_a_line_is_new_again_after_that() {
    let mut world = world("rules: [{on: talk, bonus: 1, fresh: 1m, say: News.}, {on: talk, say: Well.}]");
    let heard: Vec<_> = (0..7).map(|_| say_to(&mut world, "ann", "bob")).collect();
    assert_eq!(heard, ["News.", "Well.", "Well.", "Well.", "Well.", "Well.", "News."]);
}

#[test]
fn a_joke_wears_thin_for_whoever_has_heard_it_from_anyone() {
    let mut world = world(
        "characters: {ann: {}, bob: {}, cy: {}}
emotions: {amusement: {pleasant: true}}
feelings: [{on: joke, feel: {amusement: 8}}]
rules:
  - {on: old, fresh: true, means: joke, say: A horse walks in.}
  - {on: new, fresh: true, means: joke, say: A horse walks out.}",
    );
    let mut laugh = |teller: &str, joke: &str| {
        wait(&mut world, 6.0 * 3600.0);
        world.respond(Query::on(joke).who(teller)).unwrap();
        number_of(&world, "cy", "amusement").round()
    };
    assert_eq!(
        [laugh("ann", "old"), laugh("ann", "old"), laugh("bob", "old"), laugh("ann", "new")],
        [8.0, 4.0, 2.0, 8.0]
    );
}

#[test]
fn of_a_crowd_one_says_it_and_so_does_one_of_another_crowd() {
    let mut world = world(
        "characters: {ann: {}, bob: {}, cy: {}, dee: {}, ed: {}}
emotions: {fear: {pleasant: false}}
feelings: [{on: bang, feel: {fear: 5}, habituates: false}]
rules: [{id: cry, on: felt.fear, cooldown: 20s, per: earshot, say: Run!}]",
    );
    for (who, others) in [("ann", ["bob", "cy"]), ("dee", ["ed", "ed"])] {
        world.set_earshot(who, Some(&others)).unwrap();
    }
    for _ in 0..2 {
        world.event(Event::on("bang")).unwrap();
        assert_eq!(heard(&mut world), "ann: Run! / dee: Run!");
    }
}
