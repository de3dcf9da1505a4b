//! Goals and roles in play.

use std::time::Duration;

use quipwright::{Happening, World};

use crate::support::*;

fn cast(yaml: &str) -> World {
    world(&format!("characters: {{ann: {{}}, bob: {{}}, cy: {{}}}}\n{yaml}"))
}

/// Sets facts, lets time pass, and gives the names of the actions that were started.
#[track_caller]
fn play(world: &mut World, set: &str, seconds: f64) -> String {
    facts(set).iter().for_each(|(key, value)| world.set("ann", key, value).unwrap());
    let mut names = Vec::new();
    for happening in world.tick(Duration::from_secs_f64(seconds)) {
        if let Happening::Line(line) = happening {
            names.extend(line.actions().map(|action| action.name().to_owned()));
        }
    }
    assert_eq!(faults(world), [""; 0]);
    names.join(" ")
}

const DOOR: &str = "actions:
  unlock: {remember: open = true}
  smash: {remember: open = true, cost: 100}
  enter: {needs: open, remember: inside = true}
goals: {get_in: {achieve: inside}}";

#[test]
fn steps_go_one_at_a_time_and_are_checked_before_each() {
    let mut world = cast(DOOR);
    assert_eq!(play(&mut world, "wants.get_in=true", 60.0), "unlock");
    assert!(world.report("ann", "enter", "done").is_err() && world.report("ann", "unlock", "maybe").is_err());
    world.report("ann", "unlock", "done").unwrap();
    assert_eq!(play(&mut world, "open=false", 1.0), "unlock");
    world.report("ann", "unlock", "done").unwrap();
    assert_eq!(play(&mut world, "", 1.0), "enter");
    world.report("ann", "enter", "done").unwrap();
    assert_eq!(play(&mut world, "", 1.0), "");
    assert_facts(&world, "ann", "status.get_in=done inside=true");
}

#[test]
fn what_keeps_failing_is_given_up() {
    let mut world = cast(DOOR);
    let mut tried = vec![play(&mut world, "wants.get_in=true", 1.0)];
    while let Some(action) = tried.last().filter(|action| !action.is_empty()) {
        world.report("ann", action, "failed").unwrap();
        tried.push(play(&mut world, "", 1.0));
    }
    assert_eq!(tried.join(" "), "unlock unlock unlock smash smash smash ");
    assert_facts(&world, "ann", "status.get_in=failed");
}

#[test]
fn the_game_can_pick_the_outcome() {
    let mut world = cast("actions: {bet: {outcomes: {win: {chance: 1%, remember: rich = true}, lose: {chance: 99%}}}}");
    assert_eq!(play(&mut world, "commanded.bet=true", 1.0), "bet");
    world.report("ann", "bet", "win").unwrap();
    assert_facts(&world, "ann", "rich=true");
}

const CHORES: &str = "actions:
  walk: {uses: legs, duration: 10s}
  kick: {uses: legs, duration: 2s}
  hum: {uses: voice, duration: 2s}
  light: {remember: lit = true, duration: 4s}
  douse: {remember: lit = false, duration: 4s}
goals:
  stroll: {perform: walk, weight: 2}
  score: {perform: kick, weight: 3}
  fidget: {perform: kick}
  sing: {perform: hum}
  sneak: {perform: walk, inhibits: sing}
  keep_lit: {maintain: lit, weight: 2}
  darken: {achieve: not lit}";

#[test]
fn goals_run_together_unless_they_need_the_same_thing() {
    let mut world = cast(CHORES);
    assert_eq!(play(&mut world, "wants.stroll=true wants.sing=true wants.fidget=true", 1.0), "walk hum");
    assert_facts(&world, "ann", "status.fidget=suspended");
    assert_eq!(play(&mut world, "wants.score=true", 30.0), "cancel kick walk kick");
    assert_eq!(play(&mut world, "wants.stroll=true commanded.fidget=true", 30.0), "kick walk");
    assert_eq!(play(&mut world, "wants.sing=true wants.sneak=true", 9.0), "walk");
    assert_eq!(play(&mut world, "", 9.0), "hum");
}

#[test]
fn a_maintained_state_is_restored_and_nobody_dithers_over_it() {
    let mut world = cast(CHORES);
    assert_eq!(play(&mut world, "wants.keep_lit=true", 60.0), "light");
    assert_eq!(play(&mut world, "wants.darken=true", 60.0), "");
    assert_eq!(play(&mut world, "wants.darken=false lit=false", 60.0), "light");
}

#[test]
fn a_need_drains_and_waits_for_stories() {
    let yaml = "use: reiss
actions: {eat: {remember: need.eating += 40, duration: 1m}, hike: {duration: 10h}}
goals: {quest: {perform: hike}}";
    let mut world = cast(yaml);
    assert_eq!(play(&mut world, "desire.eating=1", 4.9 * 3600.0), "");
    assert_facts(&world, "ann", "need.eating=51");
    assert_eq!(play(&mut world, "", 0.2 * 3600.0), "eat");
    assert_eq!(play(&mut world, "wants.quest=true", 9.9 * 3600.0), "hike");
    assert_eq!(play(&mut world, "", 0.2 * 3600.0), "eat eat");
}

#[test]
fn a_goal_grants_a_role_that_brings_its_parents_goals_while_its_condition_holds() {
    let yaml = "actions: {swear_in: {duration: 1s}, patrol: {duration: 1s}}
goals:
  enlist: {when: of_age, perform: swear_in, remember: captain = true}
  keep_watch: {perform: patrol, again: 1m}
roles:
  guard: {when: on_duty, goals: keep_watch}
  captain: {extends: guard}";
    let mut world = cast(yaml);
    assert_eq!(play(&mut world, "of_age=true", 100.0), "swear_in");
    assert_eq!(play(&mut world, "on_duty=true", 100.0), "patrol patrol");
    assert_facts(&world, "ann", "guard=true");
    assert_eq!(play(&mut world, "on_duty=false", 100.0), "");
}

#[test]
fn progress_brings_hope_and_the_end_brings_its_sequel() {
    let feels =
        |world: &World, name: &str| world.get("ann", name).unwrap().and_then(|value| value.as_number()) > Some(0.0);
    let mut world = cast(&format!("use: occ\n{DOOR}"));
    play(&mut world, "wants.get_in=true", 1.0);
    for (action, felt, unfelt) in [("unlock", "hope", "satisfaction"), ("enter", "satisfaction", "hope")] {
        world.report("ann", action, "done").unwrap();
        play(&mut world, "", 1.0);
        assert!(feels(&world, felt) && !feels(&world, unfelt), "{action}");
    }
}

#[test]
fn planning_is_spread_over_time_and_a_save_in_the_middle_changes_nothing() {
    let yaml = "actions: {earn: {remember: coins += 1, duration: 1s}}\ngoals: {save_up: {achieve: coins >= 12}}";
    let mut world = cast(yaml);
    assert_eq!(play(&mut world, "planning.pace=4 wants.save_up=true", 0.05), "");
    let mut copy = cast(yaml);
    copy.load(&world.save()).unwrap();
    let lines = wait(&mut world, 20.0);
    assert_eq!(lines.len(), 12);
    assert_eq!(wait(&mut copy, 20.0), lines);
}

const VISITS: &str = "actions: {walk_to: {args: to, duration: 5s}, chat: {args: to, duration: 1s}}
goals: {visit: {args: to, plans: [[walk_to(?to), chat(?to)]]}}";

#[test]
fn removing_someone_in_mid_plan_harms_nobody_else() {
    let mut world = cast(VISITS);
    let wishes = "wants.visit(bob)=true bob->wants.visit(cy)=true cy->wants.visit(ann)=true";
    assert_eq!(play(&mut world, wishes, 1.0), "walk_to walk_to walk_to");
    world.remove("bob").unwrap();
    assert_eq!(play(&mut world, "", 10.0), "cancel chat");
    assert_facts(&world, "ann", "status.visit(bob)=failed cy->status.visit(ann)=done");
}

#[test]
fn a_save_whose_action_is_gone_is_planned_anew() {
    let mut world =
        cast(&format!("{DOOR}\n").replace("actions:", "actions:\n  nap: {duration: 5s, remember: rested = true}"));
    assert_eq!(play(&mut world, "wants.get_in=true bob->wants.nap=true", 1.0), "unlock nap");
    let mut later =
        cast(&DOOR.replace("unlock: {remember: open = true}", "nap: {duration: 5s, remember: rested = true}"));
    assert!(format!("{:?}", later.load(&world.save()).unwrap()).contains("the plan of `ann` for `get_in`"));
    assert_eq!(play(&mut later, "", 10.0), "smash");
    assert_facts(&later, "bob", "rested=true");
}

#[test]
fn goals_that_set_each_other_off_are_stopped() {
    let mut world =
        cast("actions: {blink: {duration: 0s}}\ngoals: {twitch: {when: nervous, perform: blink, again: 0s}}");
    world.set("ann", "nervous", true).unwrap();
    assert!(wait(&mut world, 2.0).len() < 1000);
    assert!(faults(&mut world)[0].contains("twitch"));
}

#[test]
fn finding_out_ends_in_a_belief() {
    let yaml = "facts: {world.password: {type: text, hidden: true}}
actions: {peek: {remember: believed.world.password = $world.password, duration: 1s}}
goals: {snoop: {find_out: world.password}}";
    let mut world = cast(yaml);
    assert_eq!(play(&mut world, "world.password=plum wants.snoop=true", 5.0), "peek");
    assert_facts(&world, "ann", "believed.world.password=plum status.snoop=done");
}

#[test]
fn a_save_of_version_1_in_mid_plan_opens() {
    let mut world = World::new(&book(include_str!("../fixtures/format-1/errand.yaml")), 0);
    assert_eq!(world.load(include_str!("../fixtures/format-1/errand.json")).unwrap(), [""; 0]);
    assert_eq!(wait(&mut world, 10.0), ["5 ann: [repay to=bob]"]);
    assert_facts(&world, "ann", "status.settle_up(bob)=done believed.poor(bob)=true remembers(beg,bob)=1");
    assert_eq!(world.explain_decisions("ann").unwrap()[0].goal, "settle_up(bob)");
}

#[test]
fn inhibition_never_deadlocks_or_holds_up_a_command() {
    let yaml = "actions: {sit: {duration: 1s}, stand: {duration: 1s}, sip: {remember: water += 9, duration: 1s}}
goals:
  rest: {perform: sit, inhibits: work}
  work: {perform: stand, inhibits: rest, weight: 5}
  drink: {level: water, threshold: 5, inhibits: work}";
    let mut world = cast(yaml);
    assert_eq!(play(&mut world, "wants.rest=true wants.work=true", 9.0), "stand sit");
    assert_eq!(play(&mut world, "commanded.rest=true wants.work=true", 9.0), "sit stand");
    assert_eq!(play(&mut world, "water=0 wants.work=true", 9.0), "sip stand");
}

#[test]
fn a_goal_that_cannot_go_on_ends_once() {
    let yaml = "actions: {tidy: {remember: neat = true, duration: 1s}, wait_about: {duration: 1s}}
goals:
  guard: {args: whom, maintain: '?whom->safe'}
  be_neat: {achieve: neat}
  prepare: {plans: [[be_neat]]}
  get_rich: {achieve: rich, plans: [[wait_about]]}";
    let mut world = cast(yaml);
    play(&mut world, "bob->safe=true neat=true wants.guard(bob)=true wants.prepare=true", 1.0);
    world.remove("bob").unwrap();
    play(&mut world, "wants.get_rich=true", 20.0);
    assert_facts(&world, "ann", "wants.guard(bob)=false status.prepare=done status.get_rich=failed");
    assert!(world.explain_decisions("ann").unwrap().last().unwrap().to_string().contains("16 plans were tried"));
    world.set("ann", "wants.guard(3)", true).unwrap();
    assert_eq!((wait(&mut world, 60.0).len(), faults(&mut world).len()), (0, 1));
}

#[test]
fn too_many_goals_are_reported_and_leave_room_for_a_command() {
    let mut world =
        cast("actions: {nod: {duration: 1s}}\ngoals: {peace: {args: whom, when: wary, maintain: 'not ?whom->cross'}}");
    (0..510).for_each(|at| world.spawn(format!("c{at}").as_str(), None::<&str>).unwrap());
    world.set("ann", "wary", true).unwrap();
    wait(&mut world, 1.0);
    assert!(faults(&mut world)[0].contains("too many goals"));
    world.set("ann", "commanded.nod", true).unwrap();
    assert_eq!(wait(&mut world, 1.0), ["1 ann: [nod]"]);
}

#[test]
fn a_character_can_plan_to_be_believed() {
    let yaml = "facts: {stole: {type: flag, hidden: true}}
actions: {frame: {args: to, remember: '?to->believed.stole(cy) = true', secret: true, duration: 1s}}
goals: {shift_blame: {args: to, achieve: '?to->believed.stole(cy)'}}";
    let mut world = cast(yaml);
    assert_eq!(play(&mut world, "wants.shift_blame(bob)=true", 30.0), "frame");
    assert_facts(&world, "ann", "status.shift_blame(bob)=done");
}

#[test]
fn the_suggestions_of_one_event_get_one_plan() {
    let yaml = "actions:
  buy_cake: {needs: coins >= 1, remember: [coins -= 1, cake = true], duration: 1s}
  bake: {when: has_oven, remember: cake = true, cost: 5, duration: 1s}
  gift.flowers: {needs: coins >= 1, remember: coins -= 1, duration: 2s}
  gift.song: {duration: 1s}
goals: {treat: {achieve: cake}}
norms: [{on: birthday, as: target, suggest: {treat: {attitude: 1}, gift.flowers: {attitude: 2}, gift.song: {attitude: 1}}}]";
    for (means, wanted) in [
        ("coins=2", "buy_cake gift.flowers"),
        ("coins=1 has_oven=true", "bake gift.flowers"),
        ("coins=1", "gift.song buy_cake"),
    ] {
        let mut world = cast(yaml);
        play(&mut world, means, 1.0);
        befall(&mut world, "birthday", "bob", "ann");
        let mut done: Vec<_> = play(&mut world, "", 10.0).split(' ').map(str::to_owned).collect();
        done.sort_by_key(|action| wanted.find(action.as_str()));
        assert_eq!(done.join(" "), wanted);
        assert_facts(&world, "ann", "status.treat=done");
    }
}

#[test]
fn a_goal_with_no_plan_rests_between_tries_whatever_its_again() {
    let mut world = world(
        "characters: {ann: {}}\nactions: {go: {when: world.open, remember: home = true, duration: 1s}}\n\
         goals: {leave: {when: not home, achieve: home, again: 0s}}",
    );
    assert_eq!((wait(&mut world, 5.0), faults(&mut world)), (vec![], vec![]));
    world.set(None::<&str>, "world.open", true).unwrap();
    wait(&mut world, 3.0);
    assert_facts(&world, "ann", "home=true");
}
