//! Beliefs that rest on evidence: who is believed, what looking teaches, and how news goes round.

use std::time::Duration;

use quipwright::{Event, World};

use crate::support::*;

const THEFT: &str = "characters: {ann: {}, bob: {}, cy: {}, dee: {}}
facts: {stole: {type: flag, hidden: true}, can_swim: {type: flag, hidden: true}}\n";

fn show(world: &mut World, from: &str, to: &str, typed: &str) {
    let event = Event::on("tell").from(from).to(to).witnesses([""; 0]);
    world.event(facts(typed).iter().fold(event, |event, (key, value)| event.fact(key, value))).unwrap();
}

fn tell(world: &mut World, from: &str, to: &str, typed: &str) {
    show(world, from, to, &format!("spoken=true {typed}"));
}

#[test]
fn a_witness_is_not_talked_out_of_it_by_anyone_however_well_liked() {
    let book = book(THEFT);
    for (teller, liking) in ["bob", "cy"].into_iter().flat_map(|teller| (-10..=10).map(move |liking| (teller, liking)))
    {
        let mut world = World::new(&book, 0);
        set_facts(&mut world, "ann", &format!("attitude({teller})={liking}"));
        show(&mut world, "bob", "ann", "stole=true");
        wait(&mut world, 259_200.0);
        (0..5).for_each(|_| tell(&mut world, teller, "ann", "bob->stole=false"));
        assert_facts(&world, "ann", "believed.stole(bob)=true belief.how(stole,bob)=saw belief.age(stole,bob)=259200");
    }
}

#[test]
fn of_two_tellers_the_better_trusted_is_believed_whichever_speaks_first() {
    let book = book(THEFT);
    for (more, less) in (1..=10).flat_map(|more| (0..more).map(move |less| (more, less))) {
        for order in [[("cy", true), ("dee", false)], [("dee", false), ("cy", true)]] {
            let mut world = World::new(&book, 0);
            set_facts(&mut world, "ann", &format!("attitude(cy)={more} attitude(dee)={less}"));
            order.iter().for_each(|(teller, claim)| tell(&mut world, teller, "ann", &format!("bob->stole={claim}")));
            assert_facts(&world, "ann", "believed.stole(bob)=true belief.source(stole,bob)=cy");
        }
    }
}

#[test]
fn trust_can_depend_on_the_topic() {
    let mut world = world(&format!(
        "{THEFT}---\nfacts:\n  belief.trust: {{replace: true, type: number, args: [speaker, topic], formula: \
         [{{if: '?speaker == cy and ?topic == stole', is: 0.8}}, {{if: '?speaker == cy', is: 0.2}}, 0.5]}}"
    ));
    tell(&mut world, "cy", "ann", "bob->stole=true bob->can_swim=true");
    tell(&mut world, "dee", "ann", "bob->stole=false bob->can_swim=false");
    assert_facts(&world, "ann", "believed.stole(bob)=true believed.can_swim(bob)=false");
}

#[test]
fn a_changed_world_is_learned_by_sight_at_once_and_by_hearsay_in_time() {
    let mut world = world(THEFT);
    show(&mut world, "bob", "ann", "can_swim=false");
    show(&mut world, "bob", "cy", "can_swim=false");
    show(&mut world, "bob", "cy", "can_swim=true");
    assert_facts(&world, "cy", "believed.can_swim(bob)=true");
    world.tick(Duration::from_secs(60 * 86_400));
    assert_facts(&world, "ann", "belief.strength(can_swim,bob)=0.25");
    tell(&mut world, "dee", "ann", "bob->can_swim=true");
    assert_facts(&world, "ann", "believed.can_swim(bob)=true belief.how(can_swim,bob)=heard");
}

#[test]
fn beliefs_are_revised_though_feelings_are_off() {
    let mut world = world(THEFT);
    set_facts(&mut world, "ann", "off.feelings=true");
    tell(&mut world, "cy", "ann", "bob->stole=true");
    assert_facts(&world, "ann", "believed.stole(bob)=true");
}

#[test]
fn a_searcher_looks_in_no_place_twice_and_is_surprised_by_the_first() {
    for count in 2..=7 {
        let places: Vec<_> = (0..count).map(|at| format!("p{at}")).collect();
        let list = places.join(", ");
        let book = book(&format!(
            "characters: {{sally: {{facts: {{believed.world.marble: p0}}}}}}
facts: {{world.marble: {{one_of: [{list}], hidden: true}}}}
feelings: [{{on: belief.contradicted, when: evidence.held_how != guessed, remember: surprises += 1}}]
actions:
  look:
    args: {{place: [{list}]}}
    duration: 1s
    outcomes:
      found: {{when: world.marble == ?place, remember: has_marble = true}}
      empty: {{when: world.marble != ?place}}
goals: {{play: {{achieve: has_marble}}}}"
        ));
        for (seed, place) in (0..4).flat_map(|seed| places[1..].iter().map(move |place| (seed, place))) {
            let mut world = World::new(&book, seed);
            set_facts(&mut world, "sally", &format!("world.marble={place} wants.play=true"));
            let lines = wait(&mut world, 60.0);
            let looks: std::collections::BTreeSet<_> =
                lines.iter().map(|line| line.split_once(' ').unwrap().1).collect();
            assert!(looks.len() == lines.len() && lines[0].contains("p0"), "{lines:?}");
            assert_facts(&world, "sally", &format!("has_marble=true believed.world.marble={place} surprises=1"));
        }
    }
}

#[test]
fn a_rumour_goes_down_a_chain_of_any_length_and_each_link_knows_the_one_before() {
    for length in 2..=8 {
        let cast: Vec<_> = (0..length).map(|at| format!("c{at}")).collect();
        let mut world = world(&format!(
            "use: gossip\nfacts: {{stole: {{type: flag, hidden: true}}}}\ncharacters: {{bob: {{}}, {}: {{}}}}",
            cast.join(": {}, ")
        ));
        show(&mut world, "bob", "c0", "stole=true");
        for pair in cast.windows(2) {
            world.set_earshot(pair[0].as_str(), Some(&[pair[1].as_str()])).unwrap();
            befall(&mut world, "chat", &pair[0], &pair[1]);
            wait(&mut world, 5.0);
            assert_facts(&world, &pair[1], &format!("believed.stole(bob)=true belief.source(stole,bob)={}", pair[0]));
        }
        let traces = world.explain_fact(cast[length - 1].as_str(), "believed.stole(bob)").unwrap();
        assert!(traces.last().unwrap().to_string().contains("c0->believed.stole(bob) = true"), "{traces:?}");
    }
}

#[test]
fn by_consensus_the_larger_side_is_believed_in_whatever_order_they_speak() {
    let book = book(&format!("use: consensus\n{THEFT}"));
    for votes in (0..1_u32 << 5).filter(|votes| votes.count_ones() != 0) {
        let mut world = World::new(&book, 0);
        for at in 0..5 {
            let teller = format!("t{at}");
            world.spawn(teller.as_str(), None::<&str>).unwrap();
            tell(&mut world, &teller, "ann", &format!("bob->stole={}", votes >> at & 1 == 1));
        }
        assert_facts(&world, "ann", &format!("believed.stole(bob)={}", votes.count_ones() > 2));
        assert_eq!(faults(&mut world), [""; 0]);
    }
}

#[test]
fn a_belief_in_a_save_of_version_1_is_hearsay_of_unknown_source() {
    let mut world = World::new(&example("tales"), 0);
    world.load(include_str!("../fixtures/format-1/saves/tales.json")).unwrap();
    let asked = "belief.how(world.marble)=heard belief.source(world.marble)=unknown belief.age(world.marble)=0";
    assert_facts(&world, "sally", &format!("believed.world.marble=box {asked}"));
}

#[test]
fn a_save_of_version_4_opens_with_its_evidence_its_shelved_goal_and_its_onlooker() {
    let mut world = world(include_str!("../fixtures/format-4/lane.yaml"));
    assert_eq!(world.load(include_str!("../fixtures/format-4/lane.json")).unwrap(), [""; 0]);
    assert_facts(&world, "ann", "belief.source(stole,bob)=cy belief.age(stole,bob)=2 status.go_in=failed");
    world.set(None::<&str>, "world.door_open", true).unwrap();
    wait(&mut world, 20.0);
    assert_facts(&world, "ann", "status.go_in=done is_appalled=true");
}

#[test]
fn a_teller_who_has_since_changed_its_mind_is_not_said_to_have_made_it_up() {
    let mut world = world(THEFT);
    tell(&mut world, "dee", "cy", "bob->stole=true");
    tell(&mut world, "cy", "ann", "bob->stole=true");
    wait(&mut world, 60.0);
    show(&mut world, "bob", "cy", "stole=false");
    let traces = world.explain_fact("ann", "believed.stole(bob)").unwrap();
    assert!(traces.last().unwrap().to_string().contains("changed its mind"), "{traces:?}");
}

#[test]
fn gossip_keeps_the_arguments_of_a_hidden_fact() {
    let mut world = world(
        "use: gossip
characters: {ann: {}, bob: {}, cy: {facts: {attitude(bob): 9, attitude(dee): -9, 'believed.killed(bob, vic)': true}}, dee: {}}
facts: {killed: {type: flag, args: victim, hidden: true}, gossip.scandal: {replace: true, args: topic, formula: 2}}",
    );
    befall(&mut world, "chat", "cy", "ann");
    assert_eq!(wait(&mut world, 5.0), [""; 0]);
    world.event(Event::on("ask_about").from("ann").to("cy").fact("gossip.about", "bob")).unwrap();
    wait(&mut world, 5.0);
    assert_facts(&world, "ann", "believed.killed(bob,vic)=false");
}

#[test]
fn a_belief_that_is_named_wrongly_is_reported() {
    for (rule, cause) in [
        ("when: 'belief.how(stole) == saw'", "whose fact it is"),
        ("when: 'belief.how($from, stole) == saw'", "the hidden fact first"),
        ("when: 'belief.strength(stoel, $from) > 0'", "`stole`"),
        ("any: {news: beleif}, when: 'belief.value(?news)'", "`belief`"),
        ("then: {on: b, facts: {owes(jo, kit): 5}}", "splits a key at its comma"),
    ] {
        let found = diagnostics_of(format!("{THEFT}rules: [{{on: a, {rule}}}, {{on: b}}]"));
        assert!(found.len() == 1 && found[0].to_string().contains(cause), "{found:?}");
    }
}

#[test]
fn one_who_starts_as_a_witness_is_still_one_after_a_save() {
    let book = example("rumours");
    let mut loaded = World::new(&book, 0);
    assert_eq!(loaded.load(&World::new(&book, 0).save()).unwrap(), [""; 0]);
    assert_facts(&loaded, "prue", "belief.how(took_marrow,ned)=saw belief.strength(took_marrow,ned)=1");
}
