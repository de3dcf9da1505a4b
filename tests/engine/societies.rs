//! The example worlds stay alive when they are left to run.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use quipwright::{Happening, Value, World};

use crate::support::*;

const SEEDS: u64 = 12;
const HOURS: usize = 120;
const PUPILS: [&str; 8] = ["nadia", "marcus", "theo", "priya", "wren", "ollie", "jun", "bea"];

/// Counts each action of the next hour.
fn pass_an_hour(world: &mut World, actions: &mut BTreeMap<String, usize>) {
    for happening in world.tick(Duration::from_secs(3600)) {
        if let Happening::Line(line) = happening {
            for action in line.actions() {
                *actions.entry(action.name().to_owned()).or_default() += 1;
            }
        }
    }
    assert_eq!(faults(world), [""; 0]);
}

fn assert_none_over_a_fifth(actions: &BTreeMap<String, usize>) {
    assert!(actions.values().max().unwrap() * 5 < actions.values().sum(), "{actions:?}");
}

#[test]
fn the_school_stays_alive() {
    let book = example("school");
    let pairs = || {
        PUPILS.iter().flat_map(|one| PUPILS.iter().map(move |other| (*one, *other))).filter(|(one, other)| one != other)
    };
    let (mut lowest, mut least_liked) = (BTreeSet::new(), BTreeSet::new());
    for seed in 0..SEEDS {
        let (mut world, mut actions, mut friendships) = (World::new(&book, seed), BTreeMap::new(), Vec::new());
        let attitude = |world: &World, (one, other): (&str, &str)| number_of(world, one, &format!("attitude({other})"));
        for _ in 0..HOURS {
            pass_an_hour(&mut world, &mut actions);
            friendships.push(pairs().filter(|pair| attitude(&world, *pair) >= 5.0).collect::<BTreeSet<_>>());
        }
        assert_none_over_a_fifth(&actions);
        assert!(pairs().filter(|pair| attitude(&world, *pair).abs() >= 9.0).count() * 5 < pairs().count());
        let mut last_day = friendships[HOURS - 25..].windows(2);
        assert!(last_day.clone().any(|hour| !hour[1].is_subset(&hour[0])), "no friendship forms with seed {seed}");
        assert!(last_day.any(|hour| !hour[0].is_subset(&hour[1])), "no friendship breaks with seed {seed}");
        let bottom = |by: &dyn Fn(&str) -> f64| PUPILS.into_iter().min_by(|one, other| by(one).total_cmp(&by(other)));
        lowest.insert(bottom(&|pupil| number_of(&world, pupil, "standing")));
        least_liked
            .insert(bottom(&|pupil| pairs().filter(|pair| pair.1 == pupil).map(|pair| attitude(&world, pair)).sum()));
    }
    assert!(lowest.len() >= 3 && least_liked.len() >= 3, "{lowest:?} {least_liked:?}");
}

#[test]
fn the_homestead_sees_theft_anger_and_grief_by_itself() {
    let book = example("homestead");
    for seed in 0..SEEDS {
        let (mut world, mut actions, mut felt) = (World::new(&book, seed), BTreeMap::new(), BTreeSet::new());
        for _ in 0..HOURS {
            pass_an_hour(&mut world, &mut actions);
            for who in ["tam", "ysolde", "grub", "linnet"] {
                let traces = world.explain_mind(who).unwrap().into_iter().filter(|trace| trace.what == "felt");
                let strong = traces.filter(|trace| trace.value.as_ref().and_then(Value::as_number) > Some(2.0));
                felt.extend(
                    strong.filter_map(|trace| {
                        ["anger", "distress"].into_iter().find(|own| trace.subject.starts_with(own))
                    }),
                );
            }
        }
        assert_none_over_a_fifth(&actions);
        assert!(actions.contains_key("steal_horse") && felt.len() == 2, "seed {seed}: {felt:?} {actions:?}");
    }
}
