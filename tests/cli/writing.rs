//! Every command that writes a file leaves the old one whole when it is stopped, and is quiet when its reader goes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::browser::Studio;
use crate::support::*;

/// No file can grow, so the first write fails as it does on a full disk.
const FULL_DISK: &str = "trap '' XFSZ; ulimit -f 0";
/// The first write kills the program.
const KILLED: &str = "ulimit -c 0; ulimit -f 0";

const WRITERS: [&str; 12] = [
    "new fresh",
    "build r --out old.quip --force",
    "import talker root.txt --out fresh",
    "import talker root.txt --out old --force",
    "lines tag r",
    "lines export r --out old.csv --force",
    "lines export r --out old.xlf --force",
    "lines import r de.csv",
    "lines script r --out old --force",
    "test r --record",
    "simulate r --seeds 1 --track world.n --csv old.csv --force",
    "simulate r --seeds 1 --track world.n --svg old.svg --force",
];

fn desk() -> Desk {
    let desk = Desk::new(&[
        ("r/a.yaml", "rules:\n- {on: hi, who: ann, say: [Hi., {id: ho, text: Ho.}], remember: world.n += 1}\n"),
        ("r/b.yaml", "rules:\n- {on: bye, when: world.n > 0, say: Bye.}\n"),
        ("r/a.scene.yaml", "- steps: [raise hi who=ann]\n"),
        ("de.csv", "id,translation,locale\nho,Hallo.,de\n"),
        ("root.txt", "response r { speak a } criterion c concept a required rule x { criteria c response r }"),
    ]);
    for old in ["old.quip", "old.csv", "old.xlf", "old.svg", "old/root.yaml", "old/ann.txt", "r/a.scene.txt"] {
        desk.write(old, "old");
    }
    desk
}

/// With `hidden`, the files that were being written aside too. Loading passes over those.
fn contents(path: &Path, hidden: bool) -> BTreeMap<PathBuf, Vec<u8>> {
    let Ok(entries) = path.read_dir() else { return [(path.to_owned(), std::fs::read(path).unwrap())].into() };
    let entries =
        entries.map(Result::unwrap).filter(|entry| hidden || !entry.file_name().to_str().unwrap().starts_with('.'));
    entries.flat_map(|entry| contents(&entry.path(), hidden)).chain([(path.to_owned(), Vec::new())]).collect()
}

#[test]
fn a_full_disk_or_a_kill_changes_no_file() {
    for words in WRITERS {
        let desk = desk();
        let before = contents(&desk.path(""), true);
        let run = Run::of(desk.command_under(FULL_DISK, words), "");
        assert!(run.status == 1 && run.err.contains("error: cannot write"), "{words}: {}", run.err);
        assert_eq!(contents(&desk.path(""), true), before, "{words}");

        assert_eq!(desk.command_under(KILLED, words).output().unwrap().status.code(), None, "{words}");
        assert_eq!(contents(&desk.path(""), false), before, "{words}");

        let run = desk.quip(words);
        assert_eq!(run.status, 0, "{words}: {}", run.err);
        assert_ne!(contents(&desk.path(""), false), before, "{words}");
    }
}

#[test]
fn the_studio_keeps_no_half_scene_on_a_full_disk() {
    let desk = desk();
    let (before, studio) =
        (contents(&desk.path(""), true), Studio::start(&mut desk.command_under(FULL_DISK, "studio r")));
    studio.ask(json!({ "studio": "command", "text": "raise hi who=ann" }));
    let reply = studio.ask(json!({ "studio": "keep", "name": "Hello", "may_add": true }));
    assert!(reply["error"]["message"].as_str().unwrap().contains("cannot write"), "{reply}");
    assert_eq!(contents(&desk.path(""), true), before);
}

#[test]
fn a_closed_pipe_ends_any_command_quietly_and_its_files_are_still_written() {
    let readers = ["ask r hi", "ask r --batch -", "check r", "reach r", "serve r", "play r", "schema", "pack occ"];
    for words in WRITERS.iter().chain(&readers).chain(&["lines export r", "lines script r", "--help"]) {
        let (desk, (reader, writer)) = (desk(), std::io::pipe().unwrap());
        let (before, mut command) = (contents(&desk.path(""), true), desk.command(words));
        drop(reader);
        command.stdout(writer);
        let run = Run::of(
            command,
            "{\"op\": \"save\"}\nraise hi who=ann\n".lines().nth(usize::from(*words == "play r")).unwrap(),
        );
        assert!(run.status == 0 && !run.err.contains("error:") && !run.err.contains("panic"), "{words}: {}", run.err);
        assert_eq!(contents(&desk.path(""), true) != before, WRITERS.contains(words), "{words}");
    }
}

#[test]
fn a_file_that_exists_is_kept_unless_forced() {
    for words in WRITERS.iter().filter_map(|words| words.strip_suffix(" --force")) {
        let desk = desk();
        let before = contents(&desk.path(""), true);
        let run = desk.quip(words);
        assert!(run.status == 2 && run.err.contains("--force"), "{words}: {}", run.err);
        assert_eq!(contents(&desk.path(""), true), before, "{words}");
    }
}

#[test]
fn no_input_is_replaced_and_no_file_gets_another_format_than_its_name_says() {
    for words in [
        "simulate r --track world.n --csv r/a.yaml --force",
        "simulate r --track world.n --svg r/../r/b.yaml --force",
        "simulate r --track world.n --csv plot.svg",
        "build r --out r/a.yaml --force",
        "lines export r --out r/a.yaml --force",
        "lines export r --out pl.docx",
    ] {
        let desk = desk();
        let before = contents(&desk.path(""), true);
        assert_eq!(desk.quip(words).status, 2, "{words}");
        assert_eq!(contents(&desk.path(""), true), before, "{words}");
    }
}

#[test]
fn a_failed_run_is_not_recorded_over_a_good_one() {
    let desk = desk();
    assert_eq!(desk.quip("test r --record").status, 0);
    let good = desk.read("r/a.scene.txt");
    desk.write("r/a.scene.yaml", "- steps: [raise bye who=ann, expect: {say: Never.}]\n");
    assert_eq!(desk.quip("test r --record").status, 1);
    assert_eq!(desk.read("r/a.scene.txt"), good);
}

#[test]
fn a_compiled_pack_does_not_say_where_it_was_built() {
    let desk = desk();
    assert_eq!(desk.quip(&format!("build '{}' --out a.quip", desk.path("r").display())).status, 0);
    let pack = String::from_utf8_lossy(&std::fs::read(desk.path("a.quip")).unwrap()).into_owned();
    assert!(pack.contains("a.yaml") && !pack.contains(desk.path("").to_str().unwrap()));
}

#[test]
fn speakers_whose_names_make_one_file_name_get_a_script_each() {
    let desk = Desk::new(&[("r.yaml", "characters: {'guard 1': {}, guard_1: {}}\nrules: [{say: Halt!}]")]);
    assert_eq!(desk.quip("lines script r.yaml --out scripts").status, 0);
    assert_eq!(desk.path("scripts").read_dir().unwrap().count(), 2);
}

#[test]
fn an_import_keeps_comments_that_were_written_by_hand_unless_forced() {
    let (desk, by_hand) = (desk(), "translations:\n  de:\n    ho: Servus. # as agreed\n");
    desk.write("r/translations/de.yaml", by_hand);
    assert_eq!(desk.quip("lines import r de.csv").status, 2);
    assert_eq!(desk.read("r/translations/de.yaml"), by_hand);
    assert_eq!(desk.quip("lines import r de.csv --force").status, 0);
    assert!(desk.read("r/translations/de.yaml").contains("Hallo."));
}
