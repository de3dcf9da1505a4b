use std::time::Duration;

use allocation_counter::measure;
use quipwright::{Event, Happening, Query, World};

use crate::support::*;

#[test]
fn a_query_by_handle_allocates_nothing() {
    let book = book(
        "
facts: {luck: {roll: 0..9}, weapon: {one_of: [axe, pistol]}}
characters: {mara: {kind: survivor, facts: {health: 30}}, otis: {}}
rules:
  - {on: see, who: survivor, when: distance < 20.5 and luck >= 0, say: [Look!, There!], remember: seen += 1}
  - on: see
    when: [from->weapon == axe or health < $distance, world.alarm]
    prefer: weapon == axe
    bonus: 1
    say: ['{from}, {distance} metres!', 'Hey, {from}!']
    do: {point: {at: $from, with: finger}}",
    );
    let [see, mara, otis, axe] = ["see", "mara", "otis", "axe"].map(|name| book.name(name));
    let [distance, weapon, theirs, alarm] =
        ["distance", "weapon", "from->weapon", "world.alarm"].map(|fact| book.fact(fact).unwrap());
    let mut world = World::new(&book, 1);
    let mut ask = |round: u32| {
        let query = Query::on(&see)
            .who(&mara)
            .from(&otis)
            .fact(&distance, 12.25)
            .fact(&weapon, &axe)
            .fact(&alarm, round % 2 == 1);
        let query = if round % 4 == 3 { query.fact(&theirs, &axe) } else { query };
        assert_eq!(world.best(&query).unwrap().len(), 1);
        assert_eq!(world.respond(&query).unwrap().actions().len(), usize::from(round % 4 == 3));
        world.finished(&mara).unwrap();
        world.set(&mara, &distance, round).unwrap();
    };
    // The first few grow the buffers that the rest reuse.
    (0..400).for_each(&mut ask);
    assert_eq!(measure(|| (0..400).for_each(&mut ask)).count_total, 0);
}

#[test]
fn a_warm_frame_of_events_emotions_and_follow_ups_allocates_nothing() {
    let book = book(
        "
use: manners
facts: {hunger: {range: 0..100, drains: 1}}
actions: {wait: {remember: is_served = true}}
goals: {eat: {achieve: is_served}}
feelings:
  - {on: shove, as: target, appraise: {good_for_me: -2, praise: -3}, remember: bruises($from) += $force for 5s}
  - {on: shove, as: witness, feel: {distress: 1}, do: flinch}
triggers: [{when: anger > 1 and not is_cross, remember: is_cross = true for 3s}]
rules:
  - {on: greet, say: ['Well met, {from}.', Morning!]}
  - {on: felt.anger, say: Watch it!, then: {ask: from, on: scolded, facts: {loudly: true}}}
  - {on: scolded, steps: [Sorry., from: You should be.], then: [{ask: anyone, on: overheard}, {ask: everyone, on: unanswered}]}
  - {id: soothe, on: overheard, cooldown: 2s, say: Calm down.}",
    );
    let people = ["ann", "bob", "cy", "di"].map(|name| book.name(name));
    let ([shove, encounter], force) = (["shove", "encounter"].map(|name| book.name(name)), book.fact("force").unwrap());
    let (mut world, mut happenings, mut lines) = (World::new(&book, 1), Vec::new(), 0);
    for who in &people {
        world.spawn(who, "person").unwrap();
    }
    // She has a step under way, and thinks her goal over after each event.
    world.set("ann", "wants.eat", true).unwrap();
    let mut frame = |number: usize| {
        let (doer, target) = (&people[number / 10 % 4], &people[(number / 10 + 1) % 4]);
        match number % 50 {
            0 => world.event(Event::on(&shove).from(doer).to(target).fact(&force, 2)).unwrap(),
            30 => world.event(Event::on(&encounter).from(doer).to(target).witnesses(&people)).unwrap(),
            _ => {}
        }
        world.tick_into(Duration::from_secs(number as u64 % 2 * 30), usize::MAX, &mut happenings);
        lines += happenings.len();
    };
    // Journals and memories have to fill up first.
    (0..30_000).for_each(&mut frame);
    assert_eq!(measure(|| (30_000..32_000).for_each(&mut frame)).count_total, 0);
    assert!(lines > 3_000, "{lines}");
}

#[test]
fn a_tick_that_makes_a_plan_allocates_nothing() {
    let book = book(
        "
characters: {ann: {}, bob: {}}
facts: {coins: {range: 0..9, default: 0}, has_bread: flag, is_fed: flag, place: text}
actions:
  work: {remember: [coins += 1, place = yard], duration: 2s}
  buy: {needs: coins >= 2, remember: [coins -= 2, has_bread = true], duration: 1s}
  beg: {args: to, cost: 3, duration: 1s, outcomes: {fed: {chance: 30%, remember: has_bread = true}, spurned: {chance: 70%}}}
  eat: {needs: has_bread, remember: [has_bread = false, is_fed = true for 9s], feel: {happiness: 2}, duration: 1s}
  sing: {duration: 1s}
  doze: {duration: 1s}
goals:
  dine: {when: not is_fed, again: 0s, achieve: is_fed}
  rest: {when: true, again: 5s, plans: [{steps: [sing, doze]}, {steps: [doze]}]}
  idle: {when: true, again: 5s, choose: fit, perform: [sing, doze]}
  play: {when: true, again: 5s, choose: learning, perform: [sing, doze]}",
    );
    let (mut world, mut happenings, mut meals) = (World::new(&book, 1), Vec::new(), 0);
    let mut frame = |_| {
        world.tick_into(Duration::from_secs(1), usize::MAX, &mut happenings);
        meals += happenings
            .iter()
            .filter(|one| matches!(one, Happening::Line(line) if line.actions().any(|it| it.name() == "eat")))
            .count();
    };
    (0..20_000).for_each(&mut frame);
    assert_eq!(measure(|| (0..1_000).for_each(&mut frame)).count_total, 0);
    assert!(meals > 1_000, "{meals}");
}

#[test]
fn an_answer_allocates_nothing_while_the_game_still_holds_the_last_ticks_lines() {
    let book = book("rules: [{on: hail, say: Hey, then: {on: back}}, {on: back, say: What}]");
    let hail = book.name("hail");
    // Some of these would fill a table of conversations to the brim.
    for size in [1, 14, 28, 30, 50, 56, 100] {
        let people = Vec::from_iter((0..size).map(|number| book.name(&format!("p{number}"))));
        let (mut world, mut happenings) = (World::new(&book, 1), Vec::new());
        let mut frame = |_| {
            for who in &people {
                assert!(world.respond(Query::on(&hail).who(who)).is_some());
            }
            world.tick_into(Duration::from_secs(9), usize::MAX, &mut happenings);
            assert_eq!(happenings.iter().filter(|one| matches!(one, Happening::Line(_))).count(), people.len());
        };
        (0..10).for_each(&mut frame);
        assert_eq!(measure(|| (0..500).for_each(&mut frame)).count_total, 0, "with {size} people");
    }
}

#[test]
fn a_characters_memory_follows_the_facts_that_it_has() {
    let bytes_for_a_character = |facts: usize| {
        let rules: String = (0..facts).map(|fact| format!("  - when: f{fact} == 1\n")).collect();
        let mut world = world(&format!("rules:\n{rules}"));
        let last = format!("f{}", facts - 1);
        measure(|| (0..1_000).for_each(|guard| world.set(&format!("guard_{guard}"), &last, 1).unwrap())).bytes_current
            / 1_000
    };
    let (few, many) = (bytes_for_a_character(10), bytes_for_a_character(20_000));
    assert!(many <= few + 64 && many < 1_000, "{few} bytes among 10 facts, {many} among 20,000");
}

#[test]
fn a_loaded_world_keeps_one_copy_of_a_name_that_many_facts_have() {
    let book = book("facts: {met: {args: [whom, place]}}\ncharacters: {mara: {}}");
    let bytes_to_load = |whom: &str| {
        let mut world = World::new(&book, 0);
        for place in 0..1_000 {
            world.set("mara", &format!("met({whom}, {place})"), true).unwrap();
        }
        let (save, mut loaded) = (world.save(), World::new(&book, 0));
        measure(|| assert_eq!(loaded.load(&save).unwrap(), [""; 0])).bytes_current
    };
    // The rules have `mara` already, so that name costs nothing.
    let [_, other, known] = ["warming_up", "stranger", "mara"].map(bytes_to_load);
    assert!(other < known + 1_000, "{other} against {known}");
}

#[test]
fn rules_that_are_written_alike_share_their_terms() {
    let bytes_for_a_term = |term: fn(usize) -> String| {
        let bytes = |terms: usize| {
            let when = |rule| (0..terms).map(|at| format!("f{at} < {}", term(rule))).collect::<Vec<_>>().join(", ");
            let rules: String = (0..200).map(|rule| format!("- {{id: r{rule}, when: [{}]}}\n", when(rule))).collect();
            let mut loaded = None;
            measure(|| loaded = Some(book(&format!("rules:\n{rules}")))).bytes_current
        };
        (bytes(6) - bytes(1)) / 1_000
    };
    let (alike, different) = (bytes_for_a_term(|_| "1".into()), bytes_for_a_term(|rule| rule.to_string()));
    assert!(alike * 2 < different, "{alike} and {different} bytes");
}

#[test]
fn choosing_by_influence_or_by_quality_allocates_nothing() {
    let book = book(
        "
characters: {ann: {}, bob: {}, cy: {}, di: {}}
resources: {fiddle: {type: flag, default: true, worth: 1}}
actions:
  introduce: {args: [to, other, host], when: not is_cross, duration: 1s}
  praise: {args: to, offer: true, duration: 1s, outcomes: {accepted: {remember: is_cross = false}, refused: {remember: is_cross = true for 3s}}}
  fiddle_away: {needs: fiddle, worth: 3, duration: 1s}
  doze: {worth: 1, duration: 1s}
goals:
  mingle: {when: true, again: 1s, choose: influence, perform: [introduce, praise]}
  pass_the_time: {when: true, again: 1s, choose: quality, perform: [fiddle_away, doze]}
influences:
  - {on: introduce, weight: 2}
  - {on: praise, when: 'history.turns(introduce, self) <= 3', weight: 3}
  - {on: praise, as: target, when: not is_cross, weight: 1}",
    );
    let (mut world, mut happenings, mut steps) = (World::new(&book, 1), Vec::new(), [0; 3]);
    let mut frame = |_| {
        world.tick_into(Duration::from_secs(1), usize::MAX, &mut happenings);
        for happening in &happenings {
            let Happening::Line(line) = happening else { continue };
            for (name, count) in ["introduce", "praise", "fiddle_away"].iter().zip(&mut steps) {
                *count += line.actions().filter(|action| action.name() == *name).count();
            }
        }
    };
    (0..10_000).for_each(&mut frame);
    assert_eq!(measure(|| (0..500).for_each(&mut frame)).count_total, 0);
    assert!(steps.iter().all(|count| *count > 500), "{steps:?}");
}

#[test]
fn evidence_and_contradictions_allocate_nothing() {
    let book = book("characters: {ann: {}, bob: {}, cy: {}}\nfacts: {stole: {type: flag, hidden: true}}");
    let ([frisk, ann, bob], stole) = (["frisk", "ann", "bob"].map(|name| book.name(name)), book.fact("stole").unwrap());
    let mut world = World::new(&book, 1);
    let mut frame = |number: usize| {
        world.event(Event::on(&frisk).from(&bob).to(&ann).fact(&stole, number % 2 == 1)).unwrap();
    };
    (0..2_000).for_each(&mut frame);
    assert_eq!(measure(|| (0..500).for_each(&mut frame)).count_total, 0);
    assert_facts(&world, "cy", "believed.stole(bob)=true");
}

#[test]
fn social_games_in_a_large_cast_allocate_nothing() {
    let book = book(
        "
actions: {praise: {offer: true, args: to, duration: 1s}}
goals: {mingle: {when: true, again: 1s, perform: praise($friend_to_praise)}}
influences: [{on: praise, as: target, weight: 1}]",
    );
    let (mut world, mut happenings, mut lines) = (World::new(&book, 1), Vec::new(), 0);
    for at in 0..600 {
        let who = format!("p{at}");
        world.spawn(who.as_str(), None::<&str>).unwrap();
        world.set(who.as_str(), "friend_to_praise", format!("p{}", at ^ 1).as_str()).unwrap();
        world.set_earshot(who.as_str(), Some(&[])).unwrap();
    }
    let mut frame = |_| {
        world.tick_into(Duration::from_secs(1), usize::MAX, &mut happenings);
        lines += happenings.len();
    };
    (0..300).for_each(&mut frame);
    assert_eq!(measure(|| (0..30).for_each(&mut frame)).count_total, 0);
    assert!(lines > 25_000, "{lines}");
}
