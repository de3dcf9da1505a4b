//! Practices.

use quipwright::{Event, World};

use crate::support::*;

const RULES: &str = "
characters: {ann: {}, bob: {}, cy: {}, dee: {}, ed: {}}
facts: {sulky: flag}
practices:
  round:
    on: stand
    roles: {buyer: doer, drinker: target}
    stages:
      ordering: {expect: {buyer: order}}
      toasting:
        expect: {drinker: {toast: {to: $round.buyer, attitude: 1 - 2 * $sulky}}}
        timeout: 10s
  trial:
    on: accuse
    when: not world.amnesty
    roles: {accuser: doer, accused: target, juror: witness, judge: $judge}
    stages:
      plea:
        until: {accused: plead}
        next: [{if: on == plead.guilty, is: sentence}]
      vote: {expect: {juror: vote}, next: end}
      sentence: {expect: {judge: {sentence: {to: $trial.accused}}}}
feelings:
  - {on: neglected.round, as: target, remember: let_down_by = $from}
  - {on: ended, remember: occasions += 1}
  - {on: storm_out, as: doer, remember: forget round.role}
rules:
  - {on: order, say: A round!}
  - {on: toast, say: 'To {to}!'}";

fn stand(world: &mut World, buyer: &str, drinkers: &[&str]) {
    world.event(drinkers.iter().fold(Event::on("stand").from(buyer), |event, who| event.to(*who))).unwrap();
}

fn accuse(world: &mut World) {
    world.event(Event::on("accuse").from("ann").to("bob").fact("judge", "ed")).unwrap();
}

fn assert_all_over(world: &World) {
    assert!(!world.save().contains("\"name\":\"round."), "{}", world.save());
}

#[test]
fn it_goes_through_its_stages_as_each_does_their_part_and_leaves_nothing_behind() {
    let mut world = world(RULES);
    stand(&mut world, "ann", &["bob", "cy"]);
    assert_facts(
        &world,
        "bob",
        "round.role=drinker round.stage=ordering round.buyer=ann round.with(cy)=true round.with(dee)=false",
    );
    assert_eq!(heard(&mut world), "ann: A round! [order] / bob: To ann! [toast to=ann] / cy: To ann! [toast to=ann]");
    assert_facts(&world, "cy", "occasions=1");
    assert_all_over(&world);
}

#[test]
fn it_only_suggests_and_the_others_see_who_has_not_done_their_part() {
    let mut world = world(RULES);
    world.set("cy", "sulky", true).unwrap();
    stand(&mut world, "ann", &["bob", "cy"]);
    assert_eq!(heard(&mut world), "ann: A round! [order] / bob: To ann! [toast to=ann]");
    assert_facts(&world, "bob", "let_down_by=cy occasions=1");
    assert_eq!(world.get("dee", "let_down_by").unwrap(), None);
    assert_all_over(&world);
}

#[test]
fn several_run_at_once_and_one_character_can_be_in_two_kinds() {
    let mut world = world(RULES);
    stand(&mut world, "ann", &["bob"]);
    stand(&mut world, "cy", &["bob", "dee"]);
    accuse(&mut world);
    assert_facts(&world, "bob", "round.buyer=ann trial.role=accused trial.judge=ed");
    assert_facts(&world, "dee", "round.buyer=cy round.with(bob)=false trial.role=juror");
    let heard = heard(&mut world);
    assert!(
        heard.contains("bob: To ann!") && heard.contains("dee: To cy!") && !heard.contains("bob: To cy!"),
        "{heard}"
    );
}

#[test]
fn an_event_can_end_a_stage_and_say_which_is_next() {
    for (plea, wanted) in [("plead.guilty", "ed: [sentence to=bob]"), ("plead.innocent", "cy: [vote] / dee: [vote]")] {
        let mut world = world(RULES);
        accuse(&mut world);
        befall(&mut world, "plead.guilty", "stranger", "ed");
        befall(&mut world, "plead.guilty", "cy", "ed");
        assert_facts(&world, "ed", "trial.stage=plea");
        befall(&mut world, plea, "bob", "ed");
        assert_eq!(heard(&mut world), wanted);
        assert_facts(&world, "ann", "occasions=1");
    }
}

#[test]
fn the_writer_is_told_why_one_did_not_begin() {
    let mut world = world(RULES);
    stand(&mut world, "ann", &[]);
    world.set(None, "world.amnesty", true).unwrap();
    accuse(&mut world);
    let notes: Vec<_> = world.take_notes().iter().map(ToString::to_string).collect();
    assert_eq!(
        notes,
        [
            "the practice `round` did not begin: nobody who is present, and has no role in it yet, can be its `drinker`",
            "the practice `trial` did not begin: `not world.amnesty` does not hold"
        ]
    );
}

#[test]
fn it_goes_on_without_one_who_leaves_or_is_removed_and_through_a_save_at_any_moment() {
    for saved_after in [0.0, 0.5, 1.0, 3.0] {
        let mut world = world(RULES);
        set_facts(&mut world, "cy", "sulky=true");
        stand(&mut world, "ann", &["bob", "cy", "dee", "ed"]);
        befall(&mut world, "storm_out", "dee", "ann");
        world.remove("ed").unwrap();
        let mut lines = wait(&mut world, saved_after);
        let (save, mut world) = (world.save(), World::new(&unpacked(book(RULES).compile().unwrap()).unwrap(), 9));
        assert_eq!(world.load(&save).unwrap(), [""; 0]);
        lines.extend(wait(&mut world, 60.0));
        assert_eq!(lines, ["0 ann: A round! [order]", "1 bob: To ann! [toast to=ann]"]);
        assert_facts(&world, "ann", "let_down_by=cy occasions=1");
        assert_all_over(&world);
    }
}

#[test]
fn it_ends_with_no_blame_when_a_role_is_left_empty_and_waits_for_nobody_who_has_gone() {
    for (gone, stays) in [("ann", "bob"), ("cy", "ann")] {
        let mut world = world(RULES);
        set_facts(&mut world, "cy", "sulky=true");
        stand(&mut world, "ann", &["bob", "cy"]);
        wait(&mut world, 3.0);
        world.remove(gone).unwrap();
        wait(&mut world, 0.1);
        assert_facts(&world, stays, "occasions=1");
        assert_eq!(world.get(stays, "let_down_by").unwrap(), None);
        assert_all_over(&world);
    }
}

#[test]
fn lines_can_be_on_its_stages_and_its_end() {
    let mut world = world(&format!(
        "{RULES}
  - {{on: stage.round.toasting, when: round.role == buyer, say: Glasses up.}}
  - {{id: bye, on: ended.round, when: round.role == drinker, once: true, per: earshot, say: 'Thanks, {{round.buyer}}.'}}"
    ));
    stand(&mut world, "ann", &["bob", "cy"]);
    let heard = heard(&mut world);
    assert!(
        heard.contains("[order] / ann: Glasses up. / bob: To ann!")
            && heard.ends_with("[toast to=ann] / bob: Thanks, ann."),
        "{heard}"
    );
}

#[test]
fn stages_that_go_round_in_no_time_are_stopped() {
    let mut world = world(
        "practices: {fidget: {on: go, roles: {one: doer}, stages: {again: {expect: {one: twitch}, next: again}}}}",
    );
    befall(&mut world, "go", "ann", "bob");
    wait(&mut world, 1.0);
    assert!(faults(&mut world).iter().any(|fault| fault.contains("may set each other off for ever")));
}

#[test]
fn slips_are_reported() {
    for (old, new, message) in [
        ("{buyer: order}", "{byer: order}", "this practice has no role called `byer`"),
        ("is: sentence", "is: sentance", "this practice has no stage called `sentance`"),
        ("drinker: target", "drinker: targets", "a role goes to the `doer`"),
        ("drinker: target", "drinker: target, stage: witness", "`round.stage` is both"),
        ("    on: stand\n", "", "a practice needs `on`"),
        ("timeout: 10s", "timeout: 0s", "above zero"),
        ("{on: order,", "{on: order, when: round.stage == toast,", "holds one of"),
    ] {
        let messages: Vec<_> =
            diagnostics_of(RULES.replace(old, new)).iter().map(|own| own.message().to_owned()).collect();
        assert!(messages.iter().any(|own| own.contains(message)), "{new}: {messages:?}");
    }
}
