//! Story patterns.

use proptest::prelude::*;
use quipwright::{Event, Query, Value, World};

use crate::support::*;

const INGRATITUDE: &str = "
characters: {ann: {name: Ann}, bob: {name: Bob}, cy: {name: Cy}}
patterns:
  ingratitude:
    args: [helper, thief]
    events:
      - {id: favour, on: help, from: helper, to: thief}
      - {unless: apologise, from: thief, to: helper}
      - {id: theft, on: steal, from: thief, to: helper, within: 1h, keep: place}
rules:
  - {id: gasp, on: noticed.ingratitude, who: cy, say: '{thief}! After all that {helper} did!'}";

#[test]
fn it_holds_for_the_world_and_for_those_who_saw_all_of_it_and_can_be_cited() {
    let mut world = world(INGRATITUDE);
    befall(&mut world, "help.lend", "ann", "bob");
    assert_facts(
        &world,
        "ann",
        "ingratitude(ann,bob)=false ingratitude.progress(ann,bob)=1 ingratitude.progress(bob)=0",
    );
    wait(&mut world, 60.0);
    world.event(Event::on("steal").from("bob").to("ann").fact("place", "mill")).unwrap();
    assert_eq!(wait(&mut world, 30.0), [""; 0]);
    assert_facts(&world, "cy", "ingratitude=false world.ingratitude(ann,bob)=true world.ingratitude(bob,ann)=false");
    assert_facts(
        &world,
        "ann",
        "ingratitude(anyone,bob)=true ingratitude.thief(ann)=bob ingratitude.favour.on=help.lend ingratitude.favour.age=90 \
         ingratitude.theft.age(ann,bob)=30 ingratitude.theft.place=mill ingratitude.theft.from=bob ingratitude.theft.to=ann",
    );
}

#[test]
fn one_who_sees_it_completed_notices_once() {
    let mut world = world(INGRATITUDE);
    for (on, from, to) in [("help", "ann", "bob"), ("help", "ann", "bob"), ("steal", "bob", "ann")] {
        world.event(Event::on(on).from(from).to(to)).unwrap();
    }
    assert_eq!(heard(&mut world), "Cy: Bob! After all that Ann did!");
}

#[test]
fn variables_can_be_things_and_a_step_can_have_a_condition_and_several_targets() {
    let mut world = world(
        "patterns:
  regifted:
    args: [giver, cad, present]
    lasts: 1m
    events:
      - {on: give, from: giver, to: cad, facts: {item: '?present', wrapped: true}}
      - {on: give, from: cad, facts: {item: present}, when: 'to != ?giver and not ?cad->poor'}
      - {unless: confess, from: cad}",
    );
    let give = |world: &mut World, from, to: &[&str], item| {
        let event = Event::on("give").from(from).fact("item", item).fact("wrapped", true);
        world.event(to.iter().fold(event, |event, to| event.to(*to))).unwrap();
        world
            .get(None, "world.regifted.cad(ann, anyone, vase)")
            .unwrap()
            .filter(|_| world.get(None, "world.regifted(ann)").unwrap() == Some(Value::Flag(true)))
    };
    world.set("cy", "poor", true).unwrap();
    assert_eq!(give(&mut world, "ann", &["bob", "cy"], "vase"), None);
    assert_eq!(give(&mut world, "bob", &["dee"], "socks"), None);
    assert_eq!(give(&mut world, "bob", &["ann"], "vase"), None);
    assert_eq!(give(&mut world, "cy", &["dee"], "vase"), None);
    assert_eq!(give(&mut world, "bob", &["dee"], "vase"), Some(Value::Text("bob".into())));
    befall(&mut world, "confess", "bob", "ann");
    assert_facts(&world, "ann", "world.regifted(ann)=false world.regifted.progress(ann,bob)=0");
    assert_eq!(give(&mut world, "bob", &["dee"], "vase"), None);
    give(&mut world, "ann", &["bob"], "vase");
    give(&mut world, "bob", &["dee"], "vase").unwrap();
    wait(&mut world, 61.0);
    assert_facts(&world, "ann", "world.regifted(ann)=false");
}

#[test]
fn a_story_is_completed_once_by_the_events_that_it_is_made_of() {
    let mut world = world(
        "patterns:
  thrice: {args: a, events: [{on: poke, from: a}, {on: poke, from: a}, {on: poke, from: a}]}
  comforted: {args: [hurt, friend], events: [{on: trip, to: hurt}, {on: hug, from: friend, to: hurt}]}
feelings: [{on: noticed, remember: stories += 1}]",
    );
    for (on, from, times, stories) in [
        ("poke", "ann", 5, 1),
        ("poke", "ann", 1, 2),
        ("trip", "ann", 1, 2),
        ("hug", "cy", 3, 3),
        ("hug", "dee", 1, 4),
        ("trip", "ann", 1, 4),
        ("hug", "cy", 2, 5),
    ] {
        (0..times).for_each(|_| befall(&mut world, on, from, "bob"));
        assert_facts(&world, "bob", &format!("stories={stories}"));
    }
}

#[test]
fn the_world_and_the_doer_know_of_a_secret_action_and_its_target_does_not() {
    let mut world = world(
        "characters: {ann: {}, bob: {}}
actions: {pilfer: {args: to, secret: true, duration: 1s}}
patterns: {theft: {args: [thief, victim], events: [{on: pilfer, from: thief, to: victim}]}}",
    );
    world.set("ann", "wants.pilfer(bob)", true).unwrap();
    wait(&mut world, 5.0);
    assert_facts(&world, "ann", "theft(ann,bob)=true world.theft(ann,bob)=true bob->theft=false");
}

/// One event of a random history: its name, its doer and its target by position, and the seconds before it.
type Deed = (usize, usize, usize, u64);

const PEOPLE: [&str; 3] = ["ann", "bob", "cy"];

/// Tries every three events for the pattern in the test below.
fn scan(history: &[Deed], (after, within): (u64, u64), [x, y, z]: [usize; 3]) -> bool {
    let time = |at: usize| history[..=at].iter().map(|deed| deed.3).sum::<u64>();
    let is = |at: usize, wanted| (history[at].0, history[at].1, history[at].2) == wanted;
    let later = |at: usize| at + 1..history.len();
    let goes_on = |second: usize| {
        later(second).any(|third| {
            is(third, (0, z, x))
                && (after..=within).contains(&(time(third) - time(second)))
                && !(second + 1..third).any(|between| is(between, (2, x, y)))
        })
    };
    (0..history.len())
        .any(|first| is(first, (0, x, y)) && later(first).any(|second| is(second, (1, y, z)) && goes_on(second)))
}

proptest! {
    #![proptest_config(crate::index::config(120))]

    #[test]
    fn matching_as_events_come_finds_what_a_scan_of_the_history_does(
        history in prop::collection::vec((0..3usize, 0..3usize, 0..3usize, 0..3u64), 40..120),
        gap in prop::sample::select(vec![(0, 8), (6, 12), (20, 1_000_000)]),
    ) {
        let within = if gap.1 > 1000 { String::new() } else { format!(", within: {}", gap.1) };
        let mut world = world(&format!("patterns:
  ring:
    args: [x, y, z]
    events:
      - {{on: e0, from: x, to: y}}
      - {{on: e1, from: y, to: z}}
      - {{unless: e2, from: x, to: y}}
      - {{on: e0, from: z, to: x, after: {}{within}}}", gap.0));
        for (at, (on, from, to, delay)) in history.iter().enumerate() {
            wait(&mut world, *delay as f64);
            befall(&mut world, &format!("e{on}"), PEOPLE[*from], PEOPLE[*to]);
            if at % 30 == 0 {
                let save = world.save();
                prop_assert!(world.load(&save).unwrap().is_empty());
            }
        }
        for cast in (0..27).map(|at| [at / 9, at / 3 % 3, at % 3]) {
            let [x, y, z] = cast.map(|at| PEOPLE[at]);
            let wanted = x != y && y != z && x != z && scan(&history, gap, cast);
            prop_assert_eq!(world.get(None, &format!("world.ring({x}, {y}, {z})")).unwrap(), Some(Value::Flag(wanted)));
        }
    }
}

#[test]
fn what_is_kept_stays_level_however_long_the_history() {
    let mut world = world(INGRATITUDE.replace(", within: 1h", "").as_str());
    world.set(None, "world.patterns.size", 50).unwrap();
    for stranger in 3000..4200 {
        let stranger = format!("x{stranger}");
        world.spawn(stranger.as_str(), "passer_by").unwrap();
        befall(&mut world, "help", "ann", "bob");
        befall(&mut world, "help", "ann", &stranger);
        world.remove(stranger.as_str()).unwrap();
    }
    // Ann's, Bob's and the world's.
    assert_eq!(world.save().matches("\"pattern\"").count(), 64 + 1 + 50);
    assert_facts(
        &world,
        "ann",
        "ingratitude.progress(ann,bob)=1 ingratitude.progress(ann,x4199)=1 ingratitude.progress(ann,x4100)=0",
    );
    assert_facts(&world, "ann", "world.ingratitude.progress(ann,x4151)=1 world.ingratitude.progress(ann,x4150)=0");
}

#[test]
fn a_match_survives_edits_that_leave_its_events_and_is_reported_if_it_does_not() {
    let mut world = world(INGRATITUDE);
    befall(&mut world, "help", "ann", "bob");
    let edited = INGRATITUDE.replace("[helper, thief]", "[thief, helper]").replace("ann: {", "anna: {was: ann, ");
    assert_eq!(world.reload(&book(&edited)), [""; 0]);
    befall(&mut world, "steal", "bob", "anna");
    assert_facts(&world, "anna", "ingratitude(bob,anna)=true");
    let dropped = world.reload(&book(&edited.replace("id: favour", "id: kindness")));
    assert!(dropped.len() == 1 && dropped[0].contains("the pattern `ingratitude`"), "{dropped:?}");
}

#[test]
fn a_compiled_pack_has_its_patterns() {
    let mut world = World::new(&unpacked(book(INGRATITUDE).compile().unwrap()).unwrap(), 1);
    befall(&mut world, "help", "ann", "bob");
    befall(&mut world, "steal", "bob", "ann");
    assert_facts(&world, "ann", "ingratitude(ann,bob)=true");
}

#[test]
fn slips_are_reported() {
    for (old, new, message) in [
        ("from: helper, to: thief}", "from: helpr, to: thief}", "`helpr` is not one of this pattern's `args`"),
        ("keep: place", "facts: {fence: theif}", "`theif` is not one of this pattern's `args`"),
        ("[helper, thief]", "[helper, thief, fence]", "no event of this pattern says who `?fence` is"),
        ("id: favour, on: help", "unless: help", "a pattern cannot start with `unless`"),
        ("on: help,", "on: help, within: 1h,", "this is the first"),
        ("on: help,", "on: felt.joy,", "happens inside one character"),
        ("within: 1h", "within: 1h, after: 2h", "no event could come in time"),
        ("id: theft", "id: favour", "is both"),
        ("{thief}!", "{ingratitude.theft.loot}", "`ingratitude.theft.loot` is not a declared fact"),
        ("who: cy", "remember: ingratitude = true", "a rule cannot set it"),
    ] {
        let messages: Vec<_> =
            diagnostics_of(INGRATITUDE.replace(old, new)).iter().map(|own| own.message().to_owned()).collect();
        assert!(messages.iter().any(|own| own.contains(message)), "{new}: {messages:?}");
    }
}

#[test]
fn a_save_of_version_5_opens_with_its_matches_its_practice_its_resting_points_and_what_was_said() {
    let mut world = world(include_str!("../fixtures/format-5/inn.yaml"));
    assert_eq!(world.load(include_str!("../fixtures/format-5/inn.json")).unwrap(), [""; 0]);
    assert_facts(
        &world,
        "ann",
        "attitude.rest(bob)=6 ingratitude.progress(ann,bob)=1 ingratitude.help.place=inn supper.stage=grace",
    );
    befall(&mut world, "steal", "bob", "ann");
    assert_eq!(says(&mut world, quipwright::Query::on("talk").who("ann").from("bob")), "Nothing more.");
    wait(&mut world, 86_400.0);
    assert_facts(&world, "ann", "ingratitude(ann,bob)=true attitude(bob)=6.4 has_supped=true");
}

fn tell(world: &mut World, teller: &str, listener: &str, story: &str) {
    world.event(Event::on("tell").from(teller).to(listener).witnesses([""; 0]).fact(story, true)).unwrap();
}

fn in_private(world: &mut World, on: &str, from: &str, to: &str) {
    world.event(Event::on(on).from(from).to(to).witnesses([""; 0]).fact("place", "mill")).unwrap();
}

#[test]
fn one_who_is_told_a_story_knows_it_notices_it_once_and_can_pass_it_on() {
    let mut world = world(INGRATITUDE);
    in_private(&mut world, "help", "ann", "bob");
    in_private(&mut world, "steal", "bob", "ann");
    wait(&mut world, 60.0);
    tell(&mut world, "ann", "cy", "ingratitude.told(ann,bob)");
    assert_eq!(heard(&mut world), "Cy: Bob! After all that Ann did!");
    assert_facts(&world, "cy", "ingratitude(ann,bob)=true ingratitude.theft.place=mill");
    assert!(number_of(&world, "cy", "ingratitude.theft.age") >= 60.0);
    tell(&mut world, "ann", "cy", "ingratitude.told");
    assert_eq!(heard(&mut world), "");
    tell(&mut world, "cy", "dee", "ingratitude.told(anyone,bob)");
    assert_facts(&world, "dee", "ingratitude(ann,bob)=true");
}

#[test]
fn a_line_can_tell_a_story() {
    let complaint = "
  - on: chat
    any: thief
    when: ingratitude(self, ?thief)
    means: {complain: {'ingratitude.told(self, ?thief)': true}}
    say: The nerve of {?thief}!";
    let mut world = world(&format!("{INGRATITUDE}{complaint}"));
    in_private(&mut world, "help", "ann", "bob");
    in_private(&mut world, "steal", "bob", "ann");
    assert_eq!(world.respond(Query::on("chat").who("ann").from("cy")).unwrap().text(), Some("The nerve of Bob!"));
    assert_eq!(heard(&mut world), "Cy: Bob! After all that Ann did!");
}

#[test]
fn a_story_is_not_taken_from_an_enemy_or_from_one_who_does_not_know_it() {
    let mut world = world(INGRATITUDE);
    in_private(&mut world, "help", "ann", "bob");
    in_private(&mut world, "steal", "bob", "ann");
    tell(&mut world, "dee", "cy", "ingratitude.told(ann,bob)");
    assert!(world.take_notes().iter().any(|note| note.to_string().contains("its teller knows of no such events")));
    world.set("cy", "attitude(ann)", -9).unwrap();
    tell(&mut world, "ann", "cy", "ingratitude.told(ann,bob)");
    assert_facts(&world, "cy", "ingratitude.progress=0");
    assert_eq!(world.explain_mind("cy").unwrap().last().unwrap().what, "distrusted");
}

#[test]
fn stale_gossip_does_not_bring_back_what_the_listener_saw_undone() {
    let mut world = world(INGRATITUDE);
    world.event(Event::on("help").from("ann").to("bob").witnesses(["cy"])).unwrap();
    in_private(&mut world, "apologise", "bob", "ann");
    let save = world.save();
    world.load(&save).unwrap();
    tell(&mut world, "cy", "ann", "ingratitude.told(ann,bob)");
    assert_facts(&world, "ann", "ingratitude.progress=0");
    assert_facts(&world, "cy", "ingratitude.progress=1");
}

#[test]
fn half_a_story_that_is_told_can_be_seen_completed_and_lapses_at_its_own_time() {
    let mut world = world(INGRATITUDE);
    in_private(&mut world, "help", "ann", "bob");
    in_private(&mut world, "help", "ann", "dee");
    wait(&mut world, 3000.0);
    in_private(&mut world, "help", "cy", "dee");
    for story in ["ingratitude.told(ann,bob)", "ingratitude.told(ann,dee)"] {
        tell(&mut world, "ann", "cy", story);
    }
    world.event(Event::on("steal").from("bob").to("ann")).unwrap();
    assert_facts(&world, "cy", "ingratitude(ann,bob)=true");
    wait(&mut world, 1000.0);
    assert_facts(&world, "cy", "ingratitude.progress(ann,dee)=0 ingratitude.progress(anyone,dee)=1");
}
