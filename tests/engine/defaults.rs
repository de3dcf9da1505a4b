//! A key that is left out means what a writer would take it to mean.

use quipwright::{Event, Loader, Query, World};

use crate::support::*;

#[test]
fn a_follow_up_to_oneself_keeps_the_partner_unless_it_names_another() {
    for (passed, partner) in [("", "wim"), (", facts: {from: $who}", "ida")] {
        let mut world = world(&format!(
            "rules:\n- {{on: hail, then: {{on: menu{passed}}}}}\n- {{on: menu, then: {{on: end}}}}\n- {{on: end, say: 'Bye, {{from}}.'}}"
        ));
        world.respond(Query::on("hail").who("ida").from("wim"));
        assert_eq!(wait(&mut world, 1.0).pop().unwrap(), format!("0 ida: Bye, {partner}."));
    }
}

#[test]
fn a_follow_up_to_oneself_keeps_the_target_with_or_without_minds() {
    for minds in ["", "use: mind"] {
        let mut world = world(&format!("{minds}\nrules: [{{on: a, then: {{on: b}}}}, {{on: b, steps: [to: Me?]}}]"));
        world.respond(Query::on("a").who("ida").from("wim").fact("to", "zoe"));
        assert_eq!(wait(&mut world, 1.0), ["0 zoe: Me?"]);
    }
}

#[test]
fn nobody_is_resented_for_waiting_their_turn_to_greet_back() {
    for (count, waits_for_finished) in [(3, false), (12, false), (4, true)] {
        let group: Vec<_> = (0..count).map(|at| format!("c{at}")).collect();
        let mut world = world("use: manners\nrules: [{on: greet, say: Good day., duration: 2s}]");
        world.set_waits_for_finished(waits_for_finished);
        world.event(group.iter().fold(Event::on("greet.wave").from("ida"), Event::to).witnesses([""; 0])).unwrap();
        for who in &group {
            wait(&mut world, 2.0);
            world.finished(who).unwrap();
        }
        wait(&mut world, 60.0);
        let attitudes: Vec<_> = group.iter().map(|who| number_of(&world, "ida", &format!("attitude({who})"))).collect();
        assert!(attitudes[..count.min(5)].iter().all(|attitude| *attitude > 0.0), "{attitudes:?}");
        assert!(attitudes.iter().all(|attitude| *attitude >= 0.0), "{attitudes:?}");
    }
}

#[test]
fn played_of_a_rule_that_the_speaker_cannot_play_asks_whether_anyone_has() {
    let mut world = world(
        "characters: {ida: {}, wim: {kind: miller}, zoe: {kind: miller}}
rules:
- {id: hint, on: hint, who: miller}
- {on: talk, say: Hm.}
- {on: talk, when: played(hint), say: So you know.}",
    );
    assert_eq!(says(&mut world, Query::on("talk").who("ida")), "Hm.");
    world.respond(Query::on("hint").who("wim")).unwrap();
    let said = ["ida", "wim", "zoe"].map(|who| says(&mut world, Query::on("talk").who(who)));
    assert_eq!(said, ["So you know.", "So you know.", "Hm."]);
}

#[test]
fn per_gives_each_its_own_deck_to_run_out_of() {
    for (per, heard) in [("", 1), ("per: world,", 1), ("per: speaker,", 2), ("per: from,", 3)] {
        let mut world = world(&format!("rules: [{{id: cry, {per} say: [Fish!], run_out: pass, duration: 0s}}]"));
        let mut lines = 0;
        for (who, from) in [("ida", "a"), ("wim", "b"), ("ida", "c"), ("wim", "a")] {
            lines += usize::from(world.respond(Query::new().who(who).from(from)).is_some());
            wait(&mut world, 1.0);
            world.load(&world.save()).unwrap();
        }
        assert_eq!(lines, heard, "{per}");
    }
}

#[test]
fn an_expectation_of_one_option_is_met_by_that_option() {
    for (deed, outcome) in [("toll.pay", "met"), ("sneeze", "unmet")] {
        let mut world = world(
            "norms: [{on: arrive, as: target, remember: 'expecting(toll.pay, $from) = true for 5s'}]
feelings: [{on: met.toll, remember: outcome = met}, {on: unmet.toll, remember: outcome = unmet}]",
        );
        befall(&mut world, "arrive", "wim", "ida");
        befall(&mut world, deed, "wim", "ida");
        wait(&mut world, 10.0);
        assert_facts(&world, "ida", &format!("outcome={outcome}"));
    }
}

#[test]
fn a_reply_that_has_gone_stale_is_dropped_with_a_note() {
    let cast: String = (0..30).map(|at| format!("c{at}: {{}}, ")).collect();
    let mut world = world(&format!(
        "characters: {{{cast}}}\nnorms: [{{on: toast, suggest: cheer}}]\nrules: [{{on: cheer, say: Cheers!, duration: 2s}}]"
    ));
    world.event(Event::on("toast").from("c0")).unwrap();
    let lines = wait(&mut world, 120.0);
    let dropped = world.take_notes().iter().filter(|note| note.to_string().contains("was dropped")).count();
    assert!((5..8).contains(&lines.len()), "{lines:?}");
    assert_eq!(lines.len() + dropped, 29);
}

#[test]
fn a_planned_suggestion_keeps_its_delay_and_its_facts() {
    let mut world = world(
        "actions: {pour: {args: to, duration: 1s}}
norms: [{on: order, as: target, suggest: {pour: {after: 3s, facts: {drink: cider}}}}]
rules: [{on: pour, say: 'One {drink}.'}]",
    );
    befall(&mut world, "order", "wim", "ida");
    assert_eq!(wait(&mut world, 10.0), ["3 ida: One cider. [pour to=wim drink=cider]"]);
}

#[test]
fn a_second_suggestion_of_one_task_does_not_erase_the_first() {
    let mut world = world(
        "actions: {pour: {duration: 1s}}
norms: [{on: order, as: target, suggest: {pour: {after: 3s, facts: {drink: $drink}}}}]",
    );
    for drink in ["cider", "tea"] {
        world.event(Event::on("order").from("wim").to("ida").fact("drink", drink)).unwrap();
    }
    assert_eq!(wait(&mut world, 10.0), ["3 ida: [pour drink=cider]"]);
    assert!(world.take_notes().iter().any(|note| note.to_string().contains("already set on pour")));
}

#[test]
fn a_layer_replaces_a_function_of_a_script() {
    let base = [("a.yaml", "script: 'fn toll() { 2 } fn twice() { 2 * toll() }'\nrules: [{say: '{= twice()}'}]")];
    let book = Loader::new().files(base).files([("mod.rhai", "fn toll() { 5 }")]).load().unwrap();
    assert_eq!(says(&mut World::new(&book, 1), Query::new()), "10");
}

#[test]
fn the_planner_knows_of_mutual_facts_and_of_traits_that_exclude_each_other() {
    let mut world = world(
        "characters: {ida: {traits: meek}, wim: {}}
facts: {allied: {type: flag, mutual: true}}
traits: {meek: {}, fierce: {excludes: meek}}
actions: {swear: {args: to, remember: 'allied(?to) = true'}, train: {remember: fierce = true}}
goals: {backed: {achieve: wim->allied(ida)}, hardened: {achieve: not meek}}",
    );
    assert_eq!(world.plan("ida", "backed").unwrap().steps, ["swear(wim)"]);
    assert_eq!(world.plan("ida", "hardened").unwrap().steps, ["train"]);
}
