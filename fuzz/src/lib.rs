//! What the fuzz targets share. Any panic is a fault, and so is a broken promise that is asserted here.

use std::path::Path;
use std::time::Duration;

use quipwright::{Event, Loader, Query, Rulebook, World};

/// Shows each diagnostic, as a writer would see it.
pub fn load(name: &str, bytes: &[u8]) -> Option<Rulebook> {
    let loaded = Loader::new().files([(name, bytes)]).load();
    let diagnostics = loaded.as_ref().map_or_else(|error| error.diagnostics(), Rulebook::warnings);
    diagnostics.iter().for_each(|diagnostic| assert!(!diagnostic.to_string().is_empty()));
    loaded.ok()
}

/// One of the example worlds.
pub fn example(name: &str) -> Rulebook {
    Rulebook::load(Path::new(env!("CARGO_MANIFEST_DIR")).join("../rules").join(name)).expect("an example")
}

/// Asks, stirs and runs a world a little, with the names that the examples use.
pub fn play(world: &mut World) {
    for (event, who, from) in [("greet", "ann", "bob"), ("bump", "bob", "player"), ("see_zombie", "mara", "otis")] {
        world.respond(Query::on(event).who(who).from(from).fact("count", 2));
        _ = world.event(Event::on(event).from(from).to(who));
        world.tick_at_most(Duration::from_secs(20), 100);
        _ = world.explain_mind(who).map(|traces| traces.iter().map(ToString::to_string).count());
    }
    let rulebook = world.rulebook().clone();
    rulebook.rule_ids().take(8).for_each(|rule| _ = world.force(rule, Query::new().who("ann").from("bob")));
    world.tick_at_most(Duration::from_secs(20), 100);
}

/// What a world saves has to load.
pub fn save_and_load(world: &World) {
    World::new(world.rulebook(), 0).load(&world.save()).expect("its own save");
}

/// Loads a rule file and, if it is sound, holds the index to the scan, plays it, and saves it.
pub fn try_file(name: &str, bytes: &[u8]) {
    let Some(rulebook) = load(name, bytes) else { return };
    let (mut world, query) = (World::new(&rulebook, 1), Query::on("greet").who("ann").from("bob").fact("count", 2));
    if let Ok(explanation) = world.explain(&query) {
        let best: Vec<_> = world.best(&query).expect("a query").map(|found| found.rule().to_owned()).collect();
        assert!(explanation.best.iter().map(|verdict| &verdict.rule).eq(&best), "{best:?}\n{explanation}");
    }
    play(&mut world);
    save_and_load(&world);
}

/// Tries the text as the value of each of these keys of a rule.
pub fn try_under(keys: &[&str], text: &str) {
    const DECLARED: &str = "
facts: {health: {range: 0..100, default: 50}, weapon: {one_of: [axe, pistol]}, bragged: flag, target: character}
characters: {ann: {facts: {weapon: axe, target: bob, grudge(bob): 2}}, bob: {name: Bob}}
conditions: {hurt: health < 40}";
    for key in keys {
        let rule = serde_json::json!({ "id": "tried", "on": "greet", *key: text });
        try_file("rules.yaml", format!("{DECLARED}\nrules: [{{on: greet, bonus: 1}}, {rule}]").as_bytes());
    }
}

/// Runs `quip` in a new folder that has these files. A word that starts with `/` is a path in it.
pub fn quip(files: &[(&str, &[u8])], words: &[&str]) {
    let folder = tempfile::tempdir().expect("a scratch folder");
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).expect("a scratch file"));
    let placed =
        |word: &&str| word.strip_prefix('/').map_or(word.into(), |name| folder.path().join(name).into_os_string());
    quipwright_tools::run(["quip"].iter().chain(words).map(placed), &quipwright_tools::Assets::NONE);
}
