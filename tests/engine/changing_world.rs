//! Plans in a world that changes under them, and the formulas that say which goals go ahead.

use quipwright::{Value, World};

use crate::support::*;

fn status(world: &World, goal: &str) -> Option<String> {
    world.get("al", &format!("status.{goal}")).unwrap().as_ref().map(Value::to_string)
}

#[test]
fn a_running_step_stops_when_what_it_needs_stops_holding_whoever_has_that_fact() {
    for fact in ["dry", "world.dry", "bo->dry"] {
        for after in [0.5, 2.0, 4.9] {
            let mut world = world(&format!(
                "characters: {{al: , bo: }}
actions: {{cross: {{needs: {fact}, remember: over = true, duration: 5s}}, swim: {{cost: 9, remember: over = true}}}}
goals: {{go: {{achieve: over}}}}"
            ));
            set_facts(&mut world, "al", &format!("{fact}=true wants.go=true"));
            assert_eq!(wait(&mut world, after), ["0 al: [cross]"]);
            world.load(&world.save()).unwrap();
            world.set("al", fact, false).unwrap();
            let lines = wait(&mut world, 9.0);
            assert_eq!(lines, [format!("{after} al: [cancel action=cross]"), format!("{after} al: [swim]")]);
            assert_eq!(world.get("al", "over").unwrap(), None);
        }
    }
}

#[test]
fn a_running_step_stops_within_a_second_of_its_need_fading() {
    let mut world = world(
        "characters: {al: {facts: {breath: 8}}}
facts: {breath: {half_life: 2.5s}}
actions: {dive: {needs: breath > 2, duration: 60s}}",
    );
    world.set("al", "wants.dive", true).unwrap();
    assert_eq!(wait(&mut world, 9.0), ["0 al: [dive]", "5 al: [cancel action=dive]"]);
}

#[test]
fn a_step_that_is_not_interruptible_runs_to_its_end_whatever_happens() {
    for change in ["dry=false", "wants.go=false", "over=true", "commanded.flee=true"] {
        let mut world = world(
            "characters: {al: {facts: {dry: true}}}
actions:
  leap: {needs: dry, remember: [over = true, leapt = true], uses: legs, duration: 5s, interruptible: false}
  flee: {uses: legs, duration: 1s}
goals: {go: {achieve: over}}",
        );
        world.set("al", "wants.go", true).unwrap();
        wait(&mut world, 1.0);
        set_facts(&mut world, "al", change);
        let lines = wait(&mut world, 9.0);
        assert_eq!(lines, if change.contains("flee") { &["5 al: [flee]"][..] } else { &[] }, "{change}");
        assert_facts(&world, "al", "leapt=true");
    }
}

const DOOR: &str = "characters: {al: , bo: }
actions:
  enter: {needs: world.open, remember: inside = true, duration: 1s}
  be_let_in: {args: to, when: '?to->has_key', remember: inside = true, duration: 1s}
goals: {visit: {achieve: inside}, shelter: {who: al, when: world.storm, achieve: inside}}";

#[test]
fn a_story_with_no_plan_is_tried_again_when_the_world_changes() {
    for (start, goal) in [("wants.visit=true", "visit"), ("world.storm=true", "shelter")] {
        for change in ["world.open=true", "bo->has_key=true"] {
            let mut world = world(DOOR);
            set_facts(&mut world, "al", start);
            wait(&mut world, 3_600.0);
            set_facts(&mut world, "al", "world.open=false");
            assert_eq!((wait(&mut world, 5.0).len(), status(&world, goal).as_deref()), (0, Some("failed")));
            assert_eq!(world.explain_mind("al").unwrap().iter().filter(|trace| trace.what == "failed").count(), 1);
            world.load(&world.save()).unwrap();
            set_facts(&mut world, "al", change);
            assert_eq!((wait(&mut world, 5.0).len(), status(&world, goal).as_deref()), (1, Some("done")), "{change}");
        }
    }
}

#[test]
fn a_shelved_story_is_not_taken_up_once_it_is_no_longer_called_for() {
    for (start, end) in [("wants.visit=true", "wants.visit=false"), ("world.storm=true", "world.storm=false")] {
        let mut world = world(DOOR);
        for change in [start, end, "world.open=true"] {
            set_facts(&mut world, "al", change);
            assert_eq!(wait(&mut world, 5.0), [""; 0]);
        }
        set_facts(&mut world, "al", start);
        assert_eq!(wait(&mut world, 5.0)[0], "15 al: [enter]");
    }
}

#[test]
fn formulas_say_which_goal_comes_first_and_when_one_is_dropped_or_given_up() {
    let rules = "characters: {al: {facts: {fed: 0}}}
actions: {eat: {uses: hands, duration: 5s}, dig: {uses: hands, duration: 5s}}
goals: {hunger: {level: fed, threshold: 1, perform: eat, again: 1h}, quest: {when: true, achieve: gold, plans: [[dig]]}}";
    let run = |formula: &str, later: &str| {
        let mut world = world(&format!("{rules}\nfacts: {{{formula}}}"));
        let mut lines = wait(&mut world, 1.0);
        set_facts(&mut world, "al", later);
        lines.extend(wait(&mut world, 11.0));
        lines.join(", ").replace(" al:", "")
    };
    assert_eq!(run("", ""), "0 [dig], 5 [dig], 10 [dig]");
    let precedence = "mind.precedence: {replace: true, formula: [{if: pursuit == hunger, is: 1}, 0]}";
    assert_eq!(run(precedence, ""), "0 [eat], 5 [dig], 10 [dig]");
    let drops = "mind.drops: {replace: true, type: flag, formula: afraid and pursuit.kind == story}";
    assert_eq!(run(drops, "afraid=true"), "0 [dig], 1 [cancel action=dig], 1 [eat]");
    let gives_up = "mind.gives_up: {replace: true, type: flag, formula: pursuit.plans >= 2}";
    assert_eq!(run(gives_up, ""), "0 [dig], 5 [dig], 10 [eat]");
}

#[test]
fn a_formula_says_what_is_worth_remembering() {
    let mut world = world(
        "use: occ
facts:
  mind.importance:
    replace: true
    args: [intensity, was_news, upset_a_plan]
    formula: [{if: from == king, is: 5}, '?intensity - 3']
feelings: [{on: jostle, feel: {distress: $force}}, {on: nod, remember: nodded = true}]",
    );
    for (on, from, force) in [("jostle", "bob", 2), ("jostle", "cy", 4), ("nod", "king", 0), ("nod", "di", 0)] {
        world.event(quipwright::Event::on(on).from(from).to("al").fact("force", force)).unwrap();
    }
    assert_facts(&world, "al", "remembers(bob)=0 remembers(cy)=1 remembers(king)=1 remembers(di)=0");
}

#[test]
fn the_index_leaves_out_no_goal_or_action_whose_gate_holds_on_a_belief() {
    let mut world = world(
        "characters: {al: {kind: guard, facts: {believed.world.alarm: true, rank: 3}}, bo: {kind: guard}}
facts: {world.alarm: {type: flag, hidden: true}}
conditions: {is_alarmed: world.alarm}
actions: {run: {who: guard, when: is_alarmed and rank > 2, remember: there = true, duration: 1s}}
goals: {respond: {who: guard, when: is_alarmed or rank > 5, achieve: there}}",
    );
    assert_eq!(wait(&mut world, 2.0), ["0 al: [run]"]);
}
