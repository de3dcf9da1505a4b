use allocation_counter::measure;
use quipwright::{Query, World};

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
    (0..40).for_each(&mut ask);
    assert_eq!(measure(|| (0..400).for_each(&mut ask)).count_total, 0);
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
