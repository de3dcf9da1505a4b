//! Beliefs, memories, and what characters expect of one another.

use quipwright::{Event, Rulebook, World};

use crate::support::*;

#[test]
fn unknown_is_not_false_and_a_lie_is_believed_only_by_those_who_trust() {
    let mut world = world(
        "characters: {ann: {}, bob: {}, cy: {facts: {attitude(ann): -9}}}\nfacts: {rich: {type: flag, hidden: true}}",
    );
    world.set("ann", "rich", true).unwrap();
    assert_eq!(world.get("bob", "believed.rich(ann)").unwrap(), None);
    world.event(Event::on("tell").from("ann").fact("spoken", true).fact("rich", false)).unwrap();
    assert_facts(&world, "bob", "believed.rich(ann)=false ann->rich=true");
    assert_eq!(world.get("cy", "believed.rich(ann)").unwrap(), None);
    assert_eq!(world.explain_fact("cy", "believed.rich(ann)").unwrap()[0].what, "distrusted");
    assert!(world.explain_fact("ann", "believed.rich(ann)").unwrap().is_empty());
    world.event(Event::on("pay").from("ann").fact("rich", true)).unwrap();
    assert_facts(&world, "bob", "believed.rich(ann)=true cy->believed.rich(ann)=true");
}

#[test]
fn memory_keeps_what_was_felt_and_forgets_the_least_first() {
    let mut world = world(
        "use: occ
feelings: [{on: abandon, feel: {distress: 9}}, {on: jostle, feel: {anger: 3}}]",
    );
    world.set("ann", "memory.size", 2).unwrap();
    world.event(Event::on("abandon").from("bob").to("ann").fact("place", "bridge")).unwrap();
    ["cy", "di", "ed"].iter().for_each(|who| befall(&mut world, "jostle", who, "ann"));
    befall(&mut world, "sneeze", "bob", "ann");
    assert_facts(&world, "ann", "remembers(jostle)=1 remembers(sneeze)=0 remembers(abandon,bob)=1");
    assert_facts(&world, "ann", "memory.detail(place,abandon)=bridge memory.emotion(bob)=distress");
}

fn alex_with(book: &Rulebook, set: &str) -> World {
    let mut world = World::new(book, 1);
    facts(set).iter().for_each(|(key, value)| world.set("alex", key, value).unwrap());
    world
}

fn is_silent(world: &mut World) -> bool {
    world.plan("alex", "answer_police").unwrap().steps == ["stay_silent(mark)"]
}

#[test]
fn the_switch_to_silence_is_where_the_inequality_puts_it() {
    let (book, mut counts) = (example("prisoners"), [0, 0]);
    for care in (0..=40).map(|step| f64::from(step) / 40.0) {
        for affinity in [-1.0, -0.3, 0.0, 0.2, 0.5, 0.8, 1.0] {
            for p in [0.0, 0.2, 0.5, 0.75, 1.0] {
                let margin = care * affinity * (5.0 + 4.0 * p) - (1.0 - care) * (5.0 - 4.0 * p);
                let set = format!("care={care} mind.affinity(mark)={affinity} profile.cooperation(mark)={p}");
                if margin.abs() > 1e-9 {
                    assert_eq!(is_silent(&mut alex_with(&book, &set)), margin > 0.0, "{set}");
                    counts[usize::from(margin > 0.0)] += 1;
                }
            }
        }
    }
    assert!(counts.iter().all(|count| *count > 300), "{counts:?}");
}

#[test]
fn liking_never_lowers_care_and_the_more_he_cares_the_more_hatred_it_takes_to_betray() {
    let book = example("prisoners");
    for stranger in [-1.0, -0.4, 0.0, 0.5, 1.0] {
        let affinity = |attitude: i32| {
            let set = format!("stranger_affinity={stranger} attitude(mark)={}", f64::from(attitude) / 2.0);
            number_of(&alex_with(&book, &set), "alex", "mind.affinity(mark)")
        };
        assert!((-20..=20).map(affinity).is_sorted() && affinity(0) == stranger);
    }
    // The lowest attitude, in tenths, at which he stays silent.
    let boundary = |care: &f64| {
        let set =
            |attitude| format!("care={care} profile.cooperation(mark)=0.8 attitude(mark)={}", attitude as f64 / 10.0);
        let silent: Vec<_> = (-100..=100).map(|attitude| is_silent(&mut alex_with(&book, &set(attitude)))).collect();
        assert!(silent.is_sorted());
        silent.iter().position(|is_silent| *is_silent).map(|at| at as i32 - 100)
    };
    let found: Vec<_> = [0.1, 0.2, 0.3, 0.5, 0.7, 0.9].iter().map(boundary).collect();
    assert_eq!(found, [None, Some(-4), Some(-16), Some(-26), Some(-30), Some(-32)]);
}

#[test]
fn traits_and_weights_move_the_switch() {
    let book = example("prisoners");
    let honest = "friend_of(mark)=true mind.affinity(mark)=0.8 profile.cooperation(mark)=0.8 believed.guilty(mark)=true honesty=1";
    for (common, silent, betraying) in
        [("cooperation=0.6", "care=0.16", "care=0.14"), (honest, "conviction=1.62", "conviction=1.64")]
    {
        assert!(is_silent(&mut alex_with(&book, &format!("{common} {silent}"))));
        assert!(!is_silent(&mut alex_with(&book, &format!("{common} {betraying}"))));
    }
}

#[test]
fn the_tree_shows_what_the_profile_predicts() {
    let book = example("prisoners");
    for (set, p, utilities) in [
        ("", 0.5, [-5.5, -2.5]),
        ("profile.cooperation(mark)=0.8", 0.8, [-2.8, -1.0]),
        ("profile.cooperation(stranger)=0.8", 0.8, [-2.8, -1.0]),
        ("profile.cooperation(mark)=0.8 profile.loyalty(mark)=0.6", 0.7, [-3.7, -1.5]),
        ("profile.cooperation(mark)=0.8 mind.depth=0", 0.5, [-5.5, -2.5]),
    ] {
        let mut world = alex_with(&book, &format!("care=0 commanded.answer_police=true {set}"));
        wait(&mut world, 1.0);
        let decision = &world.explain_decisions("alex").unwrap()[0];
        let found = [
            decision.tree[1].probability.unwrap(),
            decision.tree[0].utility.unwrap(),
            decision.tree[3].utility.unwrap(),
        ];
        assert!(found.iter().zip([p, utilities[0], utilities[1]]).all(|(a, b)| (a - b).abs() < 1e-9), "{decision}");
    }
}

#[test]
fn alex_stops_trusting_a_steady_betrayer() {
    let mut world = alex_with(&example("prisoners"), "profile.cooperation(mark)=0.9");
    let mut round = || {
        let was_silent = is_silent(&mut world);
        befall(&mut world, "betray", "mark", "alex");
        was_silent
    };
    // By cooperation and loyalty together, p goes 0.9, 0.525, 0.394, and the switch is at 0.5.
    assert_eq!([(); 6].map(|()| round()), [true, true, false, false, false, false]);
}

#[test]
fn with_no_trait_to_go_by_past_categories_predict() {
    let mut world = world(
        "characters: {ann: {}, bob: {}}
actions: {ask: {args: to, answer: {by: '?to', with: [help, shove]}, duration: 0s}, help: {}, shove: {}, trip: {}}
roles: {default: {categories: {kind: help, rough: [shove, trip]}}}",
    );
    ["help", "trip", "trip"].iter().for_each(|event| befall(&mut world, event, "bob", "ann"));
    world.set("ann", "wants.ask(bob)", true).unwrap();
    wait(&mut world, 1.0);
    assert_facts(&world, "ann", "predicted(bob)=shove seen(bob,rough)=2");
}
