//! Social games, and choice on a shared scale.

use quipwright::{Event, Query, Rulebook, World};

use crate::support::*;

const CAST: &str = "characters: {ann: {}, bob: {}, cy: {}, di: {}}";

fn intents(world: &World, who: &str) -> Vec<String> {
    world.intents(who).unwrap().iter().map(ToString::to_string).collect()
}

/// What is said and done once Ann wants `act`.
fn act(world: &mut World) -> Vec<String> {
    world.set("ann", "wants.act", true).unwrap();
    wait(world, 10.0)
}

#[test]
fn every_matching_influence_adds_and_the_best_game_for_the_best_wish_is_played() {
    let mut world = world(&format!(
        "{CAST}
actions: {{nice.wave: {{args: to, duration: 1s}}, nice.hug: {{args: to, duration: 1s}}, shove: {{args: to, duration: 1s}}}}
goals:
  act: {{choose: influence, perform: [befriend, hurt]}}
  befriend: {{args: to, perform: [nice.wave(?to), nice.hug(?to)]}}
  hurt: {{args: to, perform: shove(?to)}}
influences:
  - {{id: likes, on: befriend, weight: $attitude($to)}}
  - {{id: their_friends, on: befriend, each: x, when: ?x->friend($to), weight: 0.1}}
  - {{id: some_friend, on: befriend, any: x, when: ?x->friend($to), weight: 0.2}}
  - {{id: spite, on: hurt, when: to == di, weight: 2}}
  - {{id: habit, on: nice.hug, who: ann, weight: 1}}
  - {{id: cold, on: nice, when: frosty, weight: -9}}"
    ));
    set_facts(&mut world, "ann", "attitude(bob)=2 cy->attitude(bob)=5 di->attitude(bob)=5");
    assert_eq!(
        intents(&world, "ann"),
        ["befriend(bob)  weight 2.4  <- likes 2, their_friends 0.2, some_friend 0.2", "hurt(di)  weight 2  <- spite 2"]
    );
    assert_eq!(act(&mut world), ["0 ann: [nice.hug to=bob]"]);
    assert_facts(&world, "ann", "scored(nice.hug)=3.4 scored(nice.wave)=2.4 scored(hurt)=2");
    // No game for the first wish comes to more than 0, so the next wish has its turn.
    world.set("ann", "frosty", true).unwrap();
    assert_eq!(act(&mut world), ["10 ann: [shove to=di]"]);
    world.remove("di").unwrap();
    assert_eq!(act(&mut world), [""; 0]);
    assert!(
        world.explain_decisions("ann").unwrap()[0]
            .out_of_reach
            .concat()
            .contains("no option that is left has a score, or a chance, above 0")
    );
    let explained = world.explain(Query::on("nice.hug").who("ann").fact("to", "bob")).unwrap();
    assert_eq!(
        explained.influences.iter().map(|rule| (&*rule.rule, rule.score)).collect::<Vec<_>>(),
        [("habit", 1.0), ("cold", -9.0)]
    );
}

const HEIST: &str = "
actions: {heist: {args: [driver, lookout], when: not ?driver->banned, duration: 1s}}
goals: {act: {choose: influence, perform: ['heist(anyone, anyone)', 'heist(self, anyone)']}}
influences:
  - {on: heist, weight: 1}
  - {on: heist, as: driver, weight: $drives}
  - {on: heist, as: lookout, weight: $watches}";

#[test]
fn open_parts_go_to_the_most_willing_and_the_doer_weighs_each_part_for_itself() {
    for (start, played) in [
        // Bob would sooner watch than drive, and is keener on that than anyone is on anything.
        ("drives=-1 bob->drives=4 bob->watches=5 cy->drives=2 di->watches=3", "driver=cy lookout=bob"),
        ("drives=-1 bob->drives=4 bob->watches=1 bob->banned=true cy->drives=2", "driver=cy lookout=bob"),
        ("drives=1 bob->drives=4 di->watches=3", "driver=ann lookout=di"),
        ("drives=1 di->watches=3 di->off.goals=true cy->watches=1", "driver=ann lookout=cy"),
        ("drives=-0.5 di->watches=3", "driver=ann lookout=di"),
    ] {
        let mut world = world(&format!("{CAST}{HEIST}"));
        set_facts(&mut world, "ann", start);
        assert_eq!(act(&mut world), [format!("0 ann: [heist {played}]")], "{start}");
    }
    let mut world = world(&format!("{CAST}{HEIST}"));
    assert_eq!(act(&mut world), [""; 0]);
    assert!(
        world.explain_decisions("ann").unwrap()[0]
            .out_of_reach
            .concat()
            .contains("nobody is willing and able to be its `lookout`")
    );
}

const DATING: &str = "
facts: {dating: {type: flag, mutual: true}}
actions: {ask_out: {args: to, offer: true, duration: 2s, outcomes: {accepted: {remember: dating(?to) = true}}}}
influences:
  - {id: fond, on: ask_out, as: target, weight: $attitude($from)}
  - {id: keen, on: ask_out, weight: 9}
triggers:
  - {id: shunned, each: x, when: '?x->cheat and not shuns(?x)', remember: shuns(?x) = true}
  - {id: cheat, any: [x, y], when: dating(?x) and dating(?y), remember: [cheat = true, offences += 1]}
rules:
  - {on: ask_out, say: 'Well, {to}?'}
  - {on: ask_out.accepted, say: 'Yes, {from}.'}
  - {on: ask_out.refused, say: No.}";

#[test]
fn an_offer_is_answered_by_its_targets_own_rules_and_triggers_follow_from_the_new_state() {
    let mut world = world(&format!("{CAST}{DATING}"));
    set_facts(&mut world, "bob", "attitude(di)=1 cy->attitude(di)=2");
    let ask = |world: &mut World, whom: &str| {
        world.set("di", &format!("wants.ask_out({whom})"), true).unwrap();
        wait(world, 10.0).pop().unwrap()
    };
    assert_eq!([ask(&mut world, "ann"), ask(&mut world, "bob")], ["2 ann: No.", "12 bob: Yes, di."]);
    assert_eq!(world.get("di", "cheat").unwrap(), None);
    ask(&mut world, "cy");
    // Ann comes before Di, and still learns of it at once.
    assert_facts(&world, "di", "cheat=true offences=1 ann->shuns(di)=true");
    assert_eq!(
        world.explain_decisions("cy").unwrap()[0].to_string(),
        "22.0s  ask_out(di)\n  * accepted  score 2  <- fond 2"
    );
    // The game can answer for its player.
    world.set("di", "wants.ask_out(ann)", true).unwrap();
    wait(&mut world, 1.5);
    world.report("di", "ask_out", "accepted").unwrap();
    assert_facts(&world, "ann", "dating(di)=true");
}

#[test]
fn a_script_can_replace_what_a_sum_comes_to() {
    let formula = "facts: {mind.volition: {replace: true, args: sum, formula: {script: 'get(\"?sum\") + (get(\"tipsy\") ?? 0.0)'}}}";
    let mut world = world(&format!("{CAST}{HEIST}\n{formula}"));
    set_facts(&mut world, "ann", "drives=-5 tipsy=-1");
    assert_eq!(act(&mut world), [""; 0]);
    set_facts(&mut world, "ann", "tipsy=1 bob->tipsy=1 bob->drives=1 di->tipsy=1");
    assert_eq!(act(&mut world), ["10 ann: [heist driver=bob lookout=di]"]);
}

#[test]
fn nobody_is_in_two_games_at_once_so_no_line_is_lost() {
    let mut world = world(&format!("{CAST}{DATING}"));
    set_facts(&mut world, "ann", "wants.ask_out(di)=true bob->wants.ask_out(di)=true di->wants.ask_out(cy)=true");
    let lines = wait(&mut world, 20.0);
    assert_eq!(
        lines.iter().map(|line| line.ends_with("No.")).collect::<Vec<_>>(),
        [false, true].repeat(3),
        "{lines:?}"
    );
    assert_eq!(world.take_notes(), []);
}

#[test]
fn history_says_who_did_what_to_whom_how_it_ended_and_how_long_ago_up_to_its_cap() {
    let mut world = world(&format!("{CAST}\nactions: {{rude.jab: {{args: to, offer: true}}, wave: {{}}}}"));
    for (on, from, to) in [
        ("rude.jab.accepted", "ann", "bob"),
        ("rude.jab.refused", "cy", "bob"),
        ("sneeze", "di", "cy"),
        ("wave", "bob", "ann"),
    ] {
        world.event(Event::on(on).from(from).to(to)).unwrap();
        wait(&mut world, 1.0);
    }
    world.load(&world.save()).unwrap();
    assert_facts(
        &world,
        "di",
        "history.turns(rude,ann,bob)=3 history.turns(rude.jab)=2 history.age(anyone,anyone,bob,accepted)=4",
    );
    assert_facts(&world, "di", "history.count(anyone)=3 history.count(rude,anyone,bob)=2 history.count(rude,bob)=0");
    assert_eq!(world.get("di", "history.turns(rude, bob, ann)").unwrap(), None);
    (0..300).for_each(|_| befall(&mut world, "wave", "ann", "bob"));
    assert_facts(&world, "di", "history.count(anyone)=256 history.count(rude)=0");
    assert!(
        world.set(None, "world.history.size", 1_000_001).is_err()
            && world.set("ann", "history.count(wave)", 1).is_err()
    );
}

#[test]
fn the_lowest_need_is_weighed_against_a_story_unless_needs_wait() {
    let rules = "use: reiss
characters: {ann: {facts: {desire.eating: 1, desire.order: 1, need.order: 45}}}
actions: {eat: {remember: need.eating += 90, uses: hands}, tidy: {remember: need.order += 90, uses: hands}, write: {uses: hands}}
goals: {act: {perform: write, weight: 15}}";
    for (start, first) in [
        ("need.eating=10", "write"),
        ("need.eating=10 planning.needs_wait=false", "eat"),
        ("need.eating=40 planning.needs_wait=false", "write"),
    ] {
        let mut world = world(rules);
        set_facts(&mut world, "ann", start);
        assert_eq!(act(&mut world), [format!("0 ann: [{first}]")], "{start}");
    }
}

#[test]
fn behaviour_object_and_place_are_chosen_by_fit_alone() {
    let rules = "use: big-five
characters: {ann: {}}
things:
  attic: {kind: place, name: the attic, scales: {extraversion.gregariousness: -2}}
  fair: {kind: place, scales: {extraversion.gregariousness: 2}}
  kite: {kind: toy, scales: {openness.fantasy: 2}}
  ledger: {kind: toy, scales: {openness.fantasy: -2, conscientiousness: 1}}
actions:
  pore_over: {args: {thing: toy, where: place}, scales: {extraversion.activity: -1}, duration: 1s}
  wave_about: {args: {thing: toy, where: place}, scales: {extraversion.activity: 1}, duration: 1s}
goals: {act: {choose: fit, perform: [pore_over, wave_about]}}
rules: [{on: pore_over, say: 'Off to {where}.'}]";
    for (start, done, misfit) in [
        (
            "extraversion=-2 openness=-2 conscientiousness=1",
            "Off to the attic. [pore_over thing=ledger where=attic]",
            1.0 / 16.0,
        ),
        ("extraversion=2 openness=2", "[wave_about thing=kite where=fair]", 1.0 / 12.0),
        ("extraversion=2 extraversion.gregariousness=-2 openness=1", "[wave_about thing=kite where=attic]", 1.0 / 6.0),
    ] {
        // The tree weighs the same tags.
        for rules in [rules, &rules.replace("choose: fit, ", "")] {
            let mut world = world(rules);
            set_facts(&mut world, "ann", start);
            assert_eq!(act(&mut world), [format!("0 ann: {done}")]);
            let chosen =
                world.explain_decisions("ann").unwrap().remove(0).tree.into_iter().find(|option| option.is_chosen);
            assert!((chosen.unwrap().misfit.unwrap() - misfit).abs() < 1e-9);
        }
    }
}

#[test]
fn too_many_combinations_are_reported_and_bounded() {
    let cast: String = (0..60).map(|at| format!("c{at}: {{}}, ")).collect();
    let rules = format!(
        "characters: {{{cast}}}\nactions: {{wave: {{}}}}\ngoals: {{act: {{perform: wave}}, top: {{choose: influence, perform: act}}}}
influences: [{{id: vast, on: act, each: [x, y, z], when: has ?x and has ?y and has ?z, weight: 1}}, {{id: small, on: act, weight: 2}}]"
    );
    assert_eq!(codes_of(&rules), ["too-many-combinations"]);
    let mut world = world(&rules);
    assert_eq!(intents(&world, "c1"), ["act  weight 2  <- small 2"]);
    assert!(
        faults(&mut world)[0]
            .contains("rule `vast` (rules.yaml:4) was passed over: its variables range over more than 100000")
    );
    world.set("c1", "wants.top", true).unwrap();
    assert_eq!((wait(&mut world, 1.0), faults(&mut world).len()), (vec!["0 c1: [wave]".to_owned()], 1));
}

#[test]
fn many_options_under_a_wide_rule_share_one_budget() {
    let (cast, toys): (String, String) = (
        (0..40).map(|at| format!("c{at}: {{}}, ")).collect(),
        (0..90).map(|at| format!("t{at}: {{kind: toy}}, ")).collect(),
    );
    let mut world = world(&format!(
        "characters: {{{cast}}}\nthings: {{{toys}}}\nactions: {{play: {{args: {{a: toy, b: toy}}}}}}\ngoals: {{act: {{choose: influence, perform: play}}}}
influences: [{{on: play, any: [x, y, z], when: has ?x and has ?y and ?z->tall, weight: 1}}, {{on: play, weight: 2}}]"
    ));
    world.set("c1", "wants.act", true).unwrap();
    assert_eq!(wait(&mut world, 1.0).len(), 1);
    assert!(faults(&mut world)[0].contains("budget of work"));
}

#[test]
fn a_tireless_suitor_keeps_nobody_from_their_own_business_and_asks_nobody_who_is_away() {
    let rules = DATING.replace("actions: {", "goals: {pester: {who: ann, when: true, again: 0s, choose: influence, perform: ask_out(di)}}\nactions: {flee: {duration: 1s}, ");
    for (want, line) in
        [("commanded.flee", "[flee]"), ("wants.flee", "[flee]"), ("wants.ask_out(cy)", "[ask_out to=cy]")]
    {
        let mut world = world(&format!("{CAST}{rules}"));
        wait(&mut world, 1.0);
        world.set("di", want, true).unwrap();
        assert!(wait(&mut world, 8.0).concat().contains(line), "{want}");
    }
    let mut world = world(&format!("{CAST}{}", rules.replace("again: 0s, ", "")));
    world.set_present("di", false).unwrap();
    assert_eq!(wait(&mut world, 5.0), [""; 0]);
}

#[test]
fn a_trigger_follows_what_reaching_a_goal_brings() {
    for aim in ["perform: walk", "achieve: near"] {
        let goals = format!(
            "goals: {{act: {{{aim}, remember: there = true}}}}\ntriggers: [{{when: there, remember: seen_there = true}}]"
        );
        let mut world = world(&format!("{CAST}\nactions: {{walk: {{duration: 1s, remember: near = true}}}}\n{goals}"));
        act(&mut world);
        assert_facts(&world, "ann", "seen_there=true");
    }
}

#[test]
fn slips_in_games_are_reported() {
    for (rules, code) in [
        ("influences: [{on: ask_ot, weight: 1}]", "unknown-action"),
        ("influences: [{on: ask_out.accepted, weight: 1}]", "unknown-action"),
        ("influences: [{on: wave, as: target, weight: 1}]", "bad-value"),
        ("influences: [{on: ask_out, as: wingman, weight: 1}]", "bad-value"),
        ("influences: [{on: ask_out}]", "missing-key"),
        ("influences: [{on: ask_out, weight: 1, say: Hi}]", "unknown-key"),
        ("influences: [{on: ask_out, any: x, when: friend(?x), weight: $attitude(?x)}]", "unbound-variable"),
        ("triggers: [{on: ask_out, remember: a = 1}]", "conflict"),
        ("triggers: [{when: a, remember: 'b(?x) = 1'}]", "unbound-variable"),
        ("  beg: {offer: true}", "conflict"),
        ("  beg: {args: to, offer: true, outcomes: {maybe: {}}}", "bad-value"),
        ("  beg: {args: to, offer: true}", "missing-key"),
        ("goals: {g: {perform: wave}}\ninfluences: [{on: wave, weight: 1}]", "missing-key"),
        ("triggers: [{when: history.count(wav) > 1}]", "unknown-action"),
        ("triggers: [{when: 'history.turns(ask_out, self, anyone, refusd) > 1'}]", "unknown-action"),
        ("rules: [{on: ask_out.acepted}]", "unknown-event"),
        ("rules: [{on: go, means: transaction}]", "unknown-event"),
        ("use: transactions\nrules: [{on: go, means: {transaction: {adressing: child}}}]", "unknown-fact"),
        ("facts: {gold: number}\ngoals: {g: {kind: soft, level: glod, range: 0..9}}", "unknown-fact"),
        ("use: big-five\nthings: {inn: {scales: {extraversion: 3}}}", "bad-value"),
        ("things: {inn: {scales: {extraversion.warmth: 1}}}", "unknown-fact"),
        ("use: big-five\nthings: {inn: {scales: {extroversion: 1}}}", "unknown-fact"),
        ("use: big-five\nthings: {inn: {scales: {gregariousness: 1}}}", "unknown-fact"),
    ] {
        let start = "traits: {easy: {influences: [{on: ask_out, as: target, weight: 1}]}}\nactions:\n  ask_out: {args: to, offer: true}\n  wave: {}";
        assert_eq!(codes_of(&format!("{start}\n{rules}")), [code], "{rules}");
    }
}

#[test]
fn keys_that_are_merged_in_count_like_any_others() {
    let mut world =
        world("characters: {ann: {}, bob: {}}\nactions:\n  nod: &base {args: to, duration: 1s}\n  bow: {<<: *base}");
    world.set("ann", "wants.bow(bob)", true).unwrap();
    assert_eq!(wait(&mut world, 1.0), ["0 ann: [bow to=bob]"]);
}

#[test]
fn the_school_is_of_the_promised_size_and_every_game_is_played_and_spoken() {
    let book = Rulebook::load(concat!(env!("CARGO_MANIFEST_DIR"), "/rules/school")).unwrap();
    let own = book.rule_ids().filter(|id| !["occ.", "goal.", "action."].iter().any(|start| id.starts_with(start)));
    assert!(own.count() >= 150);
    let (mut games, mut players) = (std::collections::BTreeSet::new(), std::collections::BTreeSet::new());
    for seed in 0..4 {
        let mut world = World::new(&book, seed);
        for line in wait(&mut world, 8.0 * 3_600.0).iter().filter(|line| line.contains(" to=")) {
            assert!(!line.contains(": ["), "{line}");
            games.insert(line.split(['[', ']']).nth(1).unwrap().split(' ').next().unwrap().to_owned());
            players.insert(line.split([' ', ':']).nth(1).unwrap().to_owned());
        }
        let notes: Vec<_> =
            world.take_notes().iter().map(ToString::to_string).filter(|note| !note.contains("found no plan")).collect();
        assert_eq!(notes, [""; 0]);
    }
    assert_eq!((games.len(), players.len()), (13, 8), "{games:?}");
}
