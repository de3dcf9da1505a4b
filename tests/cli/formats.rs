//! What users stored with a release opens whole.

use quipwright::{Loader, Query, Rulebook, World};
use serde_json::Value;

use crate::support::*;

const FIRST: &str = "tests/fixtures/format-1";

fn first_release() -> Desk {
    let desk = Desk::new(&[]);
    desk.copy(FIRST);
    desk
}

#[test]
fn a_rule_project_of_the_first_release_plays_as_it_was_recorded() {
    let desk = first_release();
    let run = desk.quip(&format!("test {FIRST}/ferry"));
    assert!(run.status == 0 && run.out.ends_with("4 passed, 0 failed\n"), "{}{}", run.out, run.err);
    assert_eq!(desk.quip(&format!("ask {FIRST}/ferry hail --layer {FIRST}/mod")).out, "No crossing today.\n");
}

#[test]
fn sheets_of_the_first_release_are_taken_in() {
    for sheet in ["de.csv", "de.xlf"] {
        let desk = first_release();
        let run = desk.quip(&format!("lines import {FIRST}/ferry {FIRST}/{sheet}"));
        assert_eq!((run.status, &*run.err), (0, ""));
        let said = desk.quip(&format!("ask {FIRST}/ferry hail --who oda --from wen --locale de")).out;
        assert!(said.starts_with("Oda: 6 Münzen für Aale, Wen."), "{said}");
    }
}

/// A later version may add to a save, but has to keep all that was in it.
fn keeps(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (_, Value::Object(old)) => old.iter().all(|(key, old)| keeps(&new[key], old)),
        (Value::Array(new), Value::Array(old)) => old.iter().all(|old| new.iter().any(|new| keeps(new, old))),
        _ => new == old,
    }
}

#[test]
fn a_save_of_the_first_release_from_each_example_world_loads_whole() {
    let saves: Vec<_> =
        checkout().join(FIRST).join("saves").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(saves.len(), 8);
    for path in saves {
        // A world whose lines have been rewritten since is kept as it was.
        let folders = [checkout().join(FIRST).join("worlds"), checkout().join("rules")];
        let rules = folders.map(|folder| folder.join(path.file_stem().unwrap())).into_iter().find(|own| own.exists());
        let mut world = World::new(&Rulebook::load(rules.unwrap()).unwrap(), 0);
        let save = std::fs::read_to_string(&path).unwrap();
        assert_eq!(world.load(&save).unwrap(), [""; 0], "{path:?}");
        let [new, old] = [world.save(), save].map(|save| json_lines(&save).remove(0));
        assert!(keeps(&new["world"], &old["world"]), "{path:?}");
        world.tick(std::time::Duration::from_secs(60));
        assert!(world.take_notes().iter().all(|note| !note.is_fault()), "{path:?}");
    }
}

#[test]
fn a_save_of_version_2_loads_whole_with_what_it_had_set_aside() {
    let folder = checkout().join("tests/fixtures/format-2");
    let book = Loader::new().path(folder.join("market.yaml")).path(folder.join("island.yaml")).load().unwrap();
    let mut world = World::new(&book, 0);
    assert_eq!(world.load(&std::fs::read_to_string(folder.join("market.json")).unwrap()).unwrap(), [""; 0]);

    assert_eq!(world.get("hermit", "trust").unwrap().unwrap().as_number(), Some(7.0));
    assert!(world.respond(Query::on("visit").who("hermit")).is_none());
    assert!(world.respond(Query::on("poke").who("nibbles")).is_none());
    let cries = ["zed", "abe"].map(|who| {
        let query = Query::on("cry").who(who).fact("wares", "fish").fact("stalls", 2);
        world.peek(query).unwrap().to_string()
    });
    assert_eq!(cries, ["Zed: Fresh fish!", "Abe: Fish!"]);
    world.respond(Query::on("talk").who("zed").from("abe")).unwrap();
    world.tick(std::time::Duration::from_secs(5));
    assert_eq!(world.choices("zed").unwrap().len(), 1);
}

#[test]
fn the_sheets_scripts_and_recordings_of_format_5_open() {
    let folder = "tests/fixtures/format-5/voiced";
    for sheet in ["pl.xlsx", "pl.po", "pl.xlf", "pl.tsv"] {
        let desk = Desk::new(&[]);
        desk.copy(folder);
        let run = desk.quip(&format!("lines import {folder}/rules {folder}/{sheet}"));
        assert!(run.out.ends_with("5 lines changed, 2 to translate, 0 stale\n"), "{sheet}: {}", run.err);
        let answer =
            json_lines(&desk.quip(&format!("ask {folder}/rules talk --who maud --from wren coins=1 --json")).out);
        assert_eq!(answer[0]["duration"], 0.784);
        desk.write("voice/tock/worth.wem", "sound");
        desk.quip(&format!("lines audio {folder}/rules voice --keep --script {folder}/script.xlsx"));
        assert!(desk.read(&format!("{folder}/rules/recordings/en.yaml")).contains("words: It's worth"));
    }
}
