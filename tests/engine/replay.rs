//! Random games of the example worlds, played through the protocol.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use quipwright::{Rulebook, World};
use serde_json::{Value, json};

static BOOK: LazyLock<Rulebook> = LazyLock::new(|| Rulebook::load("rules/survivors").unwrap());

static BAR: LazyLock<Rulebook> = LazyLock::new(|| Rulebook::load("rules/bar").unwrap());

static SOCIETIES: LazyLock<[Rulebook; 3]> =
    LazyLock::new(|| ["school", "village", "homestead"].map(|name| Rulebook::load(format!("rules/{name}")).unwrap()));

/// A world that runs by itself, for minutes at a time.
fn society(
    at: usize,
    cast: &'static [&str],
    events: &'static [&str],
    goal: &'static str,
) -> impl Strategy<Value = (&'static Rulebook, Vec<Value>)> {
    let request = prop_oneof![
        6 => (0..400).prop_map(|seconds| json!({"op": "tick", "seconds": seconds})),
        3 => (0..6).prop_map(|seconds| json!({"op": "tick", "seconds": seconds})),
        4 => (select(events), select(cast), select(cast)).prop_map(|(on, from, to)| json!({"op": "event", "on": on, "from": from, "to": to, "facts": {"good": "bread"}})),
        2 => (select(cast), select(cast)).prop_map(move |(who, whom)| json!({"op": "set", "who": who, "facts": {format!("commanded.{goal}({whom})"): true}})),
        3 => (select(&["intents", "explain_mind", "stop", "remove", "spawn"][..]), select(cast)).prop_map(|(op, who)| json!({"op": op, "who": who})),
        1 => (select(&["mute", "present"][..]), select(cast), any::<bool>()).prop_map(|(op, who, value)| json!({"op": op, "who": who, "value": value})),
    ];
    prop::collection::vec(request, 16)
        .prop_map(move |game| (&SOCIETIES[at], [vec![json!({"op": "tick", "seconds": 300})], game].concat()))
}

fn bar_request() -> impl Strategy<Value = Value> {
    let who = || select(&["player", "player", "bob", "bob", "greta", "mort", "ida", "stranger"][..]);
    let events =
        &["encounter", "encounter", "greet.wave", "greet.bow", "bump", "bite", "bark", "order", "leave", "joke"][..];
    let facts = &[
        "attitude(bob)",
        "attitude(player)",
        "mood",
        "anger",
        "joy(bob)",
        "position.x",
        "position.y",
        "off.norms",
        "humourless",
    ][..];
    let goals =
        &["wants.get_drink(greta)", "wants.talk_to(bob)", "commanded.chat_with(ida)", "chatty", "behind_glass"][..];
    prop_oneof![
        12 => (select(events), who(), prop::collection::vec(who(), 0..3)).prop_map(|(on, from, to)| json!({"op": "event", "on": on, "from": from, "to": to})),
        5 => (who(), select(goals), prop::bool::weighted(0.8)).prop_map(|(who, goal, value)| json!({"op": "set", "who": who, "facts": {goal: value}})),
        1 => (who(), select(&["walk_to", "make_drink"][..]), select(&["done", "failed"][..])).prop_map(|(who, action, outcome)| json!({"op": "report", "who": who, "action": action, "outcome": outcome})),
        2 => (who(), who()).prop_map(|(who, from)| json!({"op": "respond", "on": "tell_joke", "who": who, "from": from})),
        10 => (0..60).prop_map(|tenths| json!({"op": "tick", "seconds": f64::from(tenths) / 10.0})),
        1 => Just(json!({"op": "tick", "seconds": 2000})),
        3 => (who(), select(facts), -8..8).prop_map(|(who, fact, value)| json!({"op": "set", "who": who, "facts": {fact: value}})),
        3 => (select(&["facts", "explain_mind", "finished", "stop", "remove", "spawn"][..]), who()).prop_map(|(op, who)| json!({"op": op, "who": who})),
        1 => switch(who()),
    ]
}

fn request() -> impl Strategy<Value = Value> {
    let who = || select(&["mara", "mara", "otis", "otis", "june", "dev", "guard_1"][..]);
    let events = &[
        "see_zombie",
        "idle",
        "idle",
        "idle",
        "talk",
        "arrive",
        "see_horde",
        "kill",
        "friendly_fire",
        "take_damage",
        "go_down",
        "see_item",
        "greet",
        "healed",
    ][..];
    let choices = &["ask_about_sewers", "take_sewers", "let_mara_pick"][..];
    prop_oneof![
        12 => (select(events), who(), who(), 0..50).prop_map(|(on, who, from, distance)| {
            json!({"op": "respond", "on": on, "who": who, "from": from, "facts": {"distance": distance, "item": "medkit", "headshot": true}})
        }),
        12 => (0..60).prop_map(|tenths| json!({"op": "tick", "seconds": f64::from(tenths) / 10.0})),
        2 => (who(), 0..100).prop_map(|(who, health)| json!({"op": "set", "who": who, "facts": {"health": health, "world.place": "church", "world.danger": false}})),
        2 => (select(&["finished", "finished", "stop", "remove"][..]), who()).prop_map(|(op, who)| json!({"op": op, "who": who})),
        2 => who().prop_map(|who| json!({"op": "spawn", "who": who, "kind": "guard"})),
        1 => switch(who()),
        1 => (who(), prop::option::of(prop::collection::vec(who(), 0..3))).prop_map(|(who, listeners)| json!({"op": "earshot", "who": who, "listeners": listeners})),
        1 => select(choices).prop_map(|id| json!({"op": "choose", "who": "mara", "id": id})),
        1 => who().prop_map(|who| json!({"op": "force", "id": "bee_story", "who": who})),
        1 => any::<bool>().prop_map(|enabled| json!({"op": "tag", "tag": "banter", "value": enabled})),
    ]
}

fn send(world: &mut World, request: &Value) -> Value {
    serde_json::from_str(&world.dispatch(&request.to_string())).unwrap()
}

fn switch(who: impl Strategy<Value = &'static str>) -> impl Strategy<Value = Value> {
    (select(&["mute", "present", "wait_for_finished"][..]), who, any::<bool>()).prop_map(|(op, who, value)| match op {
        "wait_for_finished" => json!({"op": op, "value": value}),
        _ => json!({"op": op, "who": who, "value": value}),
    })
}

/// A save does not hold which names have been noted, so a new world notes them again.
fn forget_typos(reply: &mut Value) {
    let reply = reply.as_object_mut().unwrap();
    let Some(Value::Array(mut notes)) = reply.shift_remove("notes") else { return };
    notes.retain(|note| !note.as_str().unwrap().starts_with("no rule knows"));
    if !notes.is_empty() {
        reply.insert("notes".to_owned(), notes.into());
    }
}

/// Every reply and happening, and then the final state.
fn transcript(book: &Rulebook, seed: u64, requests: &[Value], mut before_each: impl FnMut(&mut World)) -> Vec<Value> {
    let mut world = World::new(book, seed);
    let mut heard = Vec::new();
    for request in requests {
        before_each(&mut world);
        let mut reply = send(&mut world, request);
        forget_typos(&mut reply);
        heard.extend(reply["happenings"].as_array().cloned().unwrap_or_else(|| vec![reply]));
    }
    heard.push(json!(world.save()));
    heard
}

fn game() -> impl Strategy<Value = (&'static Rulebook, Vec<Value>)> {
    prop_oneof![
        5 => prop::collection::vec(request(), 80).prop_map(|game| (&*BOOK, game)),
        5 => prop::collection::vec(bar_request(), 60).prop_map(|game| (&*BAR, game)),
        1 => society(0, &["nadia", "marcus", "wren", "bea", "theo"], &["rude.insult", "kindly.study.accepted"], "romantic.ask_out"),
        1 => society(1, &["hanne", "silas", "bram"], &["ask", "buy"], "answer"),
        1 => society(2, &["tam", "grub", "weasel", "ironhand"], &["menace", "flood", "give_horse"], "steal_horse"),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 200, max_shrink_iters: 200, rng_seed: RngSeed::Fixed(2012), failure_persistence: None, ..Config::default() })]

    #[test]
    fn one_seed_gives_one_transcript(seed: u64, (book, game) in game()) {
        let first = transcript(book, seed, &game, |_| {});
        prop_assert_eq!(&first, &transcript(book, seed, &game, |_| {}));
        prop_assert!(first.iter().any(|reply| reply["say"].is_string()));
    }

    #[test]
    fn saving_and_loading_at_every_step_changes_nothing(seed: u64, (book, game) in game()) {
        let reloaded = transcript(book, seed, &game, |world| {
            let save = send(world, &json!({"op": "save"}))["save"].take();
            *world = World::new(book, 0);
            assert_eq!(send(world, &json!({"op": "load", "save": save})), json!({"dropped": []}));
        });
        prop_assert_eq!(reloaded, transcript(book, seed, &game, |_| {}));
    }

    #[test]
    fn a_compiled_pack_plays_as_its_rules_do(seed: u64, (book, game) in game()) {
        let packed = crate::support::unpacked(book.compile().unwrap()).unwrap();
        prop_assert_eq!(transcript(&packed, seed, &game, |_| {}), transcript(book, seed, &game, |_| {}));
    }

    #[test]
    fn what_a_cap_puts_off_keeps_its_place_through_a_save(seed: u64, (book, mut game) in game(), most in 0..4u32) {
        game.iter_mut().filter(|request| request["op"] == "tick").for_each(|tick| tick["most_steps"] = most.into());
        let reloaded = transcript(book, seed, &game[..game.len().min(30)], |world| _ = world.load(&world.save()).unwrap());
        prop_assert_eq!(reloaded, transcript(book, seed, &game[..game.len().min(30)], |_| {}));
    }

    #[test]
    fn cutting_time_into_other_ticks_changes_nothing(seed: u64, (book, game) in game(), parts in select(&[2, 5, 20][..])) {
        let cut = |request: &Value| match request["seconds"].as_f64() {
            Some(seconds) => vec![json!({"op": "tick", "seconds": seconds / f64::from(parts)}); parts as usize],
            None => vec![request.clone()],
        };
        prop_assert_eq!(transcript(book, seed, &game.iter().flat_map(cut).collect::<Vec<_>>(), |_| {}), transcript(book, seed, &game, |_| {}));
    }

    #[test]
    fn nobody_starts_a_line_over_their_own(seed: u64, (book, game) in game()) {
        let is_plain = |request: &&Value| matches!(request["op"].as_str(), Some("respond" | "event" | "tick" | "set"));
        let mut speaking_until = std::collections::HashMap::new();
        for line in transcript(book, seed, &game.iter().filter(is_plain).cloned().collect::<Vec<_>>(), |_| {}).iter().filter(|line| line["say"].is_string()) {
            line["cut_off"].as_array().into_iter().flatten().for_each(|who| _ = speaking_until.remove(who));
            let start = line["time"].as_f64().unwrap();
            let busy_until = speaking_until.insert(line["who"].clone(), start + line["duration"].as_f64().unwrap());
            prop_assert!(busy_until.is_none_or(|end| end <= start + 1e-6), "{line}");
        }
    }
}

#[test]
fn a_bad_request_is_an_error_that_changes_nothing() {
    let mut world = World::new(&BOOK, 1);
    let before = world.save();
    for request in [
        "",
        "[1]",
        r#"{"op": "dance"}"#,
        r#"{"op": "tick", "seconds": -1}"#,
        r#"{"op": "tick", "seconds": NaN}"#,
        r#"{"op": "tick", "seconds": 1e300}"#,
        r#"{"op": "set", "who": "mara", "facts": {"ammo": 1, "health": "low"}}"#,
        r#"{"op": "set", "who": "mara", "facts": {"ammo": [1]}}"#,
        r#"{"op": "respond", "on": "kill", "who": "mara", "facts": {"weapon": "spoon"}}"#,
        r#"{"op": "spawn", "who": "mara"}"#,
        r#"{"op": "spawn", "who": "everyone"}"#,
        r#"{"op": "remove", "who": "nobody"}"#,
        r#"{"op": "choose", "who": "mara", "id": "take_sewers"}"#,
        r#"{"op": "load", "save": {}}"#,
    ] {
        let reply: Value = serde_json::from_str(&world.dispatch(request)).unwrap();
        assert!(reply["error"]["message"].is_string(), "{request}");
        assert_eq!(world.save(), before, "{request}");
    }
}

#[test]
fn with_no_who_a_fact_is_the_worlds() {
    let mut world = World::new(&BOOK, 1);
    send(&mut world, &json!({"op": "set", "facts": {"brags": 3, "world.alive": 2}}));
    let values =
        ["world.brags", "alive"].map(|fact| send(&mut world, &json!({"op": "get", "fact": fact}))["value"].take());
    assert_eq!(values, [json!(3), json!(2)]);
}
