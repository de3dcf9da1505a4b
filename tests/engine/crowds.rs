#[path = "../../examples/crowd/town.rs"]
mod town;

use std::time::Duration;

use quipwright::{Event, Happening, Query, Rulebook, Value, World};
use town::{TICKS_IN_A_SECOND, Town};

use crate::support::*;

const FRAME: Duration = Duration::from_millis(10);

fn town(size: usize) -> Town {
    Town::new(&Rulebook::load(concat!(env!("CARGO_MANIFEST_DIR"), "/rules/town")).unwrap(), size, 1).unwrap()
}

fn speakers(happenings: Vec<Happening>) -> Vec<String> {
    let who = |happening| if let Happening::Line(line) = happening { line.who().map(str::to_owned) } else { None };
    happenings.into_iter().filter_map(who).collect()
}

#[test]
fn under_a_cap_all_is_done_in_the_end_and_the_oldest_first() {
    let mut world = world(
        "
rules: [{on: nudge, then: {ask: self, on: speak}}, {on: speak, do: wave}]
actions: {bow: {duration: 1h}}",
    );
    let people: Vec<_> = (0..30).rev().map(|number| format!("p{number:02}")).collect();
    people.iter().for_each(|who| world.spawn(who, "extra").unwrap());
    world.tick(FRAME);
    // Follow-ups and plans take turns, and later names come first, so that no order but that of time would give this.
    for (at, who) in people.iter().enumerate() {
        if at % 2 == 0 {
            world.respond(Query::on("nudge").who(who)).unwrap();
        } else {
            world.set(who, "wants.bow", true).unwrap();
        }
        assert!(world.tick_at_most(FRAME, 0).is_empty());
    }
    assert_eq!((world.now(), world.behind()), (31 * FRAME, 30 * FRAME));
    let mut done = Vec::new();
    for (turn, who) in people.iter().enumerate() {
        done.extend(speakers(world.tick_at_most(Duration::ZERO, 1)));
        let has_begun = done.contains(who) || world.get(who, "status.bow").unwrap().is_some();
        assert!(has_begun && done.len() == turn / 2 + 1, "{who} after {done:?}");
    }
    done.extend(speakers(world.tick(FRAME)));
    done.sort_by(|left, right| right.cmp(left));
    assert_eq!((done, world.behind()), (people, Duration::ZERO));
}

#[test]
fn a_cap_that_is_never_reached_changes_nothing() {
    let (mut capped, mut free) = (town(40), town(40));
    for _ in 0..5 * TICKS_IN_A_SECOND {
        assert_eq!(format!("{:?}", capped.tick(1_000).unwrap()), format!("{:?}", free.tick(usize::MAX).unwrap()));
    }
    assert!(capped.world.save() == free.world.save() && !capped.world.save().contains("put_off"));
}

#[test]
fn worlds_that_share_a_rulebook_play_on_threads_as_they_do_alone() {
    let play =
        |mut town: Town| (0..5 * TICKS_IN_A_SECOND).flat_map(|_| speakers(town.tick(50).unwrap())).collect::<Vec<_>>();
    let (start, alone) = (town(40), play(town(40)));
    assert!(alone.len() > 40);
    for thread in [start.clone(), start].map(|town| std::thread::spawn(move || play(town))) {
        assert_eq!(thread.join().unwrap(), alone);
    }
}

#[test]
fn a_character_in_the_town_takes_under_sixteen_kilobytes() {
    // Enough of them that what a world has only once, such as its pools, counts for little.
    const SIZE: usize = 240;
    let mut town = town(SIZE);
    let run = || {
        for _ in 0..300 * TICKS_IN_A_SECOND {
            town.tick(usize::MAX).unwrap();
            town.world.take_notes();
        }
    };
    let bytes = allocation_counter::measure(run).bytes_current;
    assert!(bytes as usize / SIZE < 16 << 10, "{} bytes", bytes as usize / SIZE);
}

/// With a cap of no steps, a world is behind exactly if somebody has been given cause to think.
fn wakes_anyone(world: &mut World, change: impl FnOnce(&mut World)) -> bool {
    world.tick(Duration::from_secs(1_000));
    change(world);
    world.tick_at_most(FRAME, 0);
    !world.behind().is_zero()
}

#[test]
fn nobody_thinks_again_for_a_change_that_cannot_matter() {
    let rules = "characters: {ann: {facts: {gold: 5}}, bob: {}}\nfeelings: [{on: ring, remember: rings += 1}]\nactions: {work: {duration: 1s}}";
    let ring = |world: &mut World| world.event(Event::on("ring").from("bob").to("ann")).unwrap();
    let leave = |world: &mut World| world.remove("bob").unwrap();
    let mut plain = world(&format!("{rules}\ngoals: {{earn: {{when: gold < 1, perform: work}}}}"));
    assert!(!wakes_anyone(&mut plain, |world| world.set("ann", "gold", 5).unwrap()));
    assert!(wakes_anyone(&mut plain, |world| world.set("ann", "gold", 4).unwrap()));
    assert!(!wakes_anyone(&mut plain, ring) && !wakes_anyone(&mut plain, leave));
    for when in ["remembers(theft)", "played(hi)", "{script: 'false'}", "history.count(work) > 0"] {
        let mut world =
            world(&format!("{rules}\nrules: [{{id: hi}}]\ngoals:\n  earn:\n    when: {when}\n    perform: work"));
        assert!(wakes_anyone(&mut world, ring), "{when}");
    }
    let mut nosy = world(&format!("{rules}\ngoals: {{earn: {{args: to, when: '?to->gold > 9', perform: work}}}}"));
    assert!(wakes_anyone(&mut nosy, leave));
}

#[test]
fn writing_over_a_fact_is_the_same_as_setting_it_afresh() {
    let book = book("
facts: {b: {range: 0..5}, c: {one_of: [Red, blue]}, d: {half_life: 1s}}
traits: {a: {}, e: {excludes: a}}
characters: {Ann: {}}
rules: [{when: a}, {when: b > 2}, {when: c == red}, {when: any == ann}, {when: world.w}, {on: go, remember: any = 1 for 1s}]");
    let given = facts(
        "a=1 a=true a=2 b=3 b=9 b=0 c=RED c=blue c=x any=ann any=1 any=true world.w=1 world.w=0 d=4 d=4 e=true a=true e=true any=Bob any=bob",
    );
    let [mut quick, mut slow] = [(); 2].map(|()| World::new(&book, 1));
    for (who, (fact, value)) in ["ann", "guard"].into_iter().flat_map(|who| given.iter().map(move |given| (who, given)))
    {
        // The protocol has no quick path.
        let reply = slow.dispatch(&serde_json::json!({"op": "set", "who": who, "facts": {fact: value}}).to_string());
        assert_eq!(quick.set(who, fact, value).is_ok(), reply == "{}");
        let [ours, theirs] = [&mut quick, &mut slow].map(|world| {
            let found = best(world, Query::new().who(who));
            (*value == Value::Flag(true)).then(|| world.respond(Query::on("go").who(who)));
            world.tick(FRAME);
            (found, world.save())
        });
        assert_eq!(ours, theirs, "{who} {fact} {value}");
    }
}

#[test]
fn a_journal_keeps_as_many_entries_as_the_world_allows() {
    for size in [0, 3, 48] {
        let mut world = world("feelings: [{on: ring, as: target, remember: rings += 1}]");
        world.set(None, "world.journal.size", size).unwrap();
        (0..60).for_each(|_| world.event(Event::on("ring").to("ann")).unwrap());
        assert_eq!(world.explain_mind("ann").unwrap().len(), size);
    }
}

#[test]
fn the_size_of_journals_can_be_a_formula() {
    let mut world = world(
        "
use: mind
facts: {world.detail: {default: 1}, world.journal.size: {replace: true, formula: 2 * $world.detail}}
feelings: [{on: ring, as: target, remember: rings += 1}]",
    );
    for detail in [1, 4] {
        world.set(None, "world.detail", detail).unwrap();
        (0..20).for_each(|_| world.event(Event::on("ring").to("ann")).unwrap());
        assert_eq!(world.explain_mind("ann").unwrap().len(), 2 * detail);
    }
}

#[test]
fn those_who_stay_keep_their_facts_and_their_order_while_others_are_removed() {
    let mut world = world("rules: [{on: greet, say: 'I am {number}.'}]");
    let mut people: Vec<_> = (0..40).map(|number| (format!("p{}", 99 - number), number)).collect();
    for (who, number) in &people {
        world.spawn(who, "extra").unwrap();
        world.set(who, "number", *number).unwrap();
    }
    while people.len() > 1 {
        let (gone, _) = people.remove(people.len() / 3);
        world.remove(&gone).unwrap();
        let mut loaded = World::new(&book("rules: [{on: greet, say: 'I am {number}.'}]"), 1);
        loaded.load(&world.save()).unwrap();
        for world in [&world, &loaded] {
            assert!(world.cast().map(|(who, _)| who.as_str()).eq(people.iter().map(|(who, _)| who.as_str())));
            assert!(people.iter().all(|(who, number)| number_of(world, who, "number") == f64::from(*number)));
        }
    }
}
