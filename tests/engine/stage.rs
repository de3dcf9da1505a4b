//! What a game needs to draw a conversation: happenings, `under_way`, and stepping with no clock.

use std::time::Duration;

use quipwright::{Query, World};
use serde_json::json;

use crate::support::*;

const TOLL: &str = "
characters: {al: {name: Al}}
rules:
  - on: talk
    say: {id: halt, text: 'Halt, {from}. You have {from->gold}.', remember: from->gold -= 1}
    timeout: 10s
    choices: [{id: pay, text: Pay., tags: costs, when: from->gold > 0}, {text: Run., when: nimble, default: true}]
  - {on: alarm, urgency: 5, say: {id: run, text: Run!}}
translations: {de: {halt: 'Halt, {from}. Du hast {from->gold}.', pay: Zahlen.}}";

fn at_the_gate() -> World {
    let mut world = world(TOLL);
    world.set("pat", "gold", 5).unwrap();
    world.respond(Query::on("talk").who("al").from("pat")).unwrap();
    world
}

fn tick(world: &mut World, seconds: u64) -> Vec<String> {
    told(world.tick(Duration::from_secs(seconds)))
}

#[test]
fn each_way_that_a_menu_closes_is_told() {
    type Close<'a> = &'a dyn Fn(&mut World);
    let closings: [(Close<'_>, &[&str]); 7] = [
        (&|world| _ = world.choose("al", "pay"), &["menu chosen", "end 1"]),
        (&|_| {}, &["menu timed_out", "timed out", "end 1"]),
        (
            &|world| set_facts(world, "al", "nimble=true"),
            &["now [Pay.|Run.]", "menu timed_out", "timed out, pat: Run.", "end 1"],
        ),
        (&|world| set_facts(world, "pat", "gold=0"), &["menu none_left", "end 1"]),
        (&|world| world.stop("al").unwrap(), &["menu cut_off", "end 1"]),
        (&|world| world.remove("pat").unwrap(), &["menu cut_off", "end 1"]),
        (
            &|world| _ = world.respond(Query::on("alarm").who("al")),
            &["menu cut_off", "end 1", "line finished", "end 2"],
        ),
    ];
    for (close, wanted) in closings {
        let mut world = at_the_gate();
        assert_eq!(tick(&mut world, 3), ["line finished", "[Pay.]"]);
        close(&mut world);
        assert_eq!(tick(&mut world, 60), wanted);
    }
}

#[test]
fn a_menu_changes_at_the_moment_that_a_fact_expires() {
    let mut world =
        world("rules: [{on: talk, remember: offer = true for 5s, choices: [{text: Deal., when: offer}, No.]}]");
    world.respond(Query::on("talk").who("al").from("pat"));
    assert_eq!(tick(&mut world, 60), ["[Deal.|No.]", "now [No.]"]);
}

#[test]
fn each_conversation_that_has_a_number_ends_once_and_last() {
    let mut world = world(
        "{characters: {al: {}, bo: {}, cy: {}},
          rules: [{on: talk, say: Hi., then: {ask: everyone, on: x}}, {on: x, who: bo, do: nod}, {on: x, who: cy, say: Hello.},
                  {on: shop, choices: [{text: Buy., when: rich}]}, {on: wave, do: wave}]}",
    );
    world.respond(Query::on("talk").who("al"));
    assert_eq!(tick(&mut world, 9), ["line finished", "bo: [nod]", "cy: Hello.", "line finished", "end 1"]);
    let numbers = ["shop", "wave"].map(|on| world.respond(Query::on(on).who("al")).unwrap().conversation());
    assert_eq!((numbers, tick(&mut world, 9)), ([2, 0], vec!["end 2".to_owned()]));
}

#[test]
fn a_late_finished_for_a_line_that_was_cut_off_ends_no_other() {
    let mut world = at_the_gate();
    world.set_waits_for_finished(true);
    world.respond(Query::on("alarm").who("al")).unwrap();
    world.dispatch(r#"{"op": "finished", "who": "al", "line": "halt"}"#);
    assert_eq!(tick(&mut world, 60), ["line cut_off", "end 1"]);
    world.finished_line("al", "run").unwrap();
    assert_eq!(tick(&mut world, 0), ["line finished", "end 2"]);
}

#[test]
fn what_is_under_way_comes_back_after_a_load_in_any_language() {
    let mut saved = at_the_gate();
    tick(&mut saved, 1);
    let mut world = world(TOLL);
    world.load(&saved.save()).unwrap();
    world.set_locale("de").unwrap();
    let line = world.under_way().lines.remove(0);
    assert_eq!(
        (line.to_string().as_str(), line.time(), line.conversation()),
        ("Al: Halt, pat. Du hast 5.", Duration::ZERO, 1)
    );
    tick(&mut world, 4);
    let reply: serde_json::Value = serde_json::from_str(&world.dispatch(r#"{"op": "under_way"}"#)).unwrap();
    let pay = json!({"id": "pay", "text": "Zahlen.", "available": true, "taken": false, "tags": ["costs"], "plain": "Zahlen.", "spans": []});
    assert_eq!(
        reply,
        json!({"lines": [], "offers": [{"who": "al", "choices": [pay], "timeout": 6.72, "conversation": 1}], "steps": []})
    );
}

#[test]
fn a_step_of_a_plan_is_under_way_until_it_is_reported() {
    let mut world = world(
        "{characters: {al: {}, bo: {}}, actions: {fetch: {args: to, remember: fetched = true}}, goals: {g: {who: al, when: true, achieve: fetched}}}",
    );
    tick(&mut world, 1);
    let steps = serde_json::to_value(world.under_way().steps).unwrap();
    assert_eq!(steps, json!([{"who": "al", "action": "fetch", "args": {"to": "bo"}, "awaits_report": true}]));
    world.report("al", "fetch", "done").unwrap();
    assert!(world.under_way().steps.is_empty());
}

#[test]
fn the_protocol_lists_characters_and_locales() {
    let mut world = world(TOLL);
    world.spawn("gus", "guard").unwrap();
    world.set_present("gus", false).unwrap();
    assert_eq!(
        world.dispatch(r#"{"op": "characters"}"#),
        r#"{"characters":[{"who":"al","name":"Al","kind":null,"present":true},{"who":"gus","name":"gus","kind":"guard","present":false}]}"#
    );
    assert_eq!(world.dispatch(r#"{"op": "locales"}"#), r#"{"locales":["en","de"]}"#);
}

#[test]
fn a_visual_novel_steps_and_skips_with_no_clock() {
    let long: String = (0..600).map(|_| "{on: again}, ").collect();
    let mut world = world(&format!(
        "rules: [{{on: talk, steps: [A, {{wait: 9s}}, {{do: bow}}, B], then: {{on: more, after: 1h}}}},
                 {{on: more, steps: [C, {long}{{choices: [Yes.]}}]}}, {{on: again, say: D, remember: count += 1}}]"
    ));
    world.set_waits_for_finished(true);
    world.respond(Query::on("talk").who("al").from("pat"));
    assert_eq!(told(world.advance("al").unwrap()), ["line finished", "al: [bow]", "al: B"]);
    assert_eq!(told(world.advance(None::<&str>).unwrap()), ["line finished", "al: C"]);
    assert_eq!(told(world.skip("al").unwrap()).last().unwrap(), "[Yes.]");
    assert!(world.advance("al").unwrap().is_empty() && world.now().is_zero());
    assert_facts(&world, "al", "count=600");
    assert_eq!(faults(&mut world), [""; 0]);
}

#[test]
fn a_game_that_never_ticks_keeps_only_the_latest_endings() {
    let mut world = world("rules: [{say: Hi.}]");
    for _ in 0..5_000 {
        world.respond(Query::new().who("al")).unwrap();
        world.finished("al").unwrap();
    }
    let told = tick(&mut world, 0);
    assert!(told.len() < 300 && told.last().unwrap() == "end 5000");
}
