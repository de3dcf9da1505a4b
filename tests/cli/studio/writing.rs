//! The editor's side of the server.

use super::*;

impl Studio {
    fn edit(&self, file: &str, change: impl Fn(&str) -> String) -> Value {
        let opened = self.own("read", json!({ "file": file }));
        let text = change(opened["text"].as_str().unwrap());
        self.own("write", json!({"file": file, "text": text, "version": opened["version"]}))
    }
}

#[test]
fn a_file_is_saved_in_its_own_style_and_the_run_is_replayed() {
    let as_stored = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let desk = Desk::new(&[("inn/inn.yaml", &as_stored(INN))]);
    let studio = open(&desk, "inn");
    studio.play(&["raise wake who=ann"]);
    assert_eq!(studio.why("Morning.")["place"], json!({"file": "inn/inn.yaml", "line": 9}));
    studio.edit("inn/inn.yaml", |text| text.replace("Morning.", "Dzień dobry."));
    assert_eq!(studio.said(), ["Dzień dobry."]);
    assert_eq!(desk.read("inn/inn.yaml"), as_stored(&INN.replace("Morning.", "Dzień dobry.")));
}

#[test]
fn a_change_on_disk_is_never_overwritten_and_no_other_file_is_touched() {
    let (desk, studio) = inn();
    desk.write("away.yaml", "rules: []");
    desk.write("inn/notes.txt", "Mine.");
    let version = studio.own("read", json!({"file": "inn/inn.yaml"}))["version"].clone();
    desk.write("inn/inn.yaml", "rules: []");
    let write =
        |file: &str, version: &Value| studio.own("write", json!({"file": file, "text": "#", "version": version}));
    for version in [&version, &Value::Null] {
        assert!(refusal(&write("inn/inn.yaml", version)).contains("has changed on disk"));
    }
    for file in ["away.yaml", "inn/../away.yaml", "inn/notes.txt", "inn/new.yaml"] {
        assert!(refusal(&write(file, &Value::Null)).contains("not one of the project's files"));
        assert!(refusal(&studio.own("read", json!({ "file": file }))).contains("not one of the project's files"));
    }
    assert_eq!(
        ["inn/inn.yaml", "away.yaml", "inn/notes.txt"].map(|file| desk.read(file)),
        ["rules: []", "rules: []", "Mine."]
    );
}

#[test]
fn unsaved_text_gets_findings_and_completions() {
    let (_desk, studio) = inn();
    let text = "rules:\n  - {id: é😀, sya: Hello.}";
    let finding = &studio.own("diagnose", json!({"file": "inn/inn.yaml", "text": text}))["findings"][0];
    assert_eq!(picked(finding, "code line columns"), json!(["unknown-key", 2, [14, 17]]));
    let found =
        studio.own("complete", json!({"file": "inn/inn.yaml", "before": "rules:\n  - when: drink == t", "after": ""}));
    assert_eq!((&found["prefix"], column(&found["options"], "/apply")), (&json!("t"), vec!["ale", "tea"]));
}

#[test]
fn no_rule_is_offered_for_a_speaker_who_was_only_busy() {
    let (_desk, studio) = inn();
    studio.play(&["raise greet who=ann", "raise greet who=ann"]);
    assert_eq!(studio.why("busy")["draft"], Value::Null);
}

#[test]
fn a_rule_that_is_started_from_a_silence_answers_it_whatever_the_files_are_like() {
    for (file, text) in [
        ("inn/inn.yaml", INN),
        ("inn/inn.yaml", "rules:\n# The first.\n- on: wake\n  say: Morning.\n"),
        ("inn/inn.yaml", "{rules: [{on: wake, say: Morning.}]}"),
        ("inn/inn.yarn", "title: wake\n---\nMorning.\n===\n"),
    ] {
        let desk = Desk::new(&[(file, text)]);
        let studio = open(&desk, "inn");
        studio.play(&["raise order who=bo price=2.5 dish=\"eel: pie\" paid=false"]);
        let draft = &studio.why("no answer")["draft"];
        let saved = studio.edit(draft["file"].as_str().unwrap(), |old| {
            let mut lines: Vec<_> = old.split_inclusive('\n').collect();
            lines.insert(
                draft["line"].as_u64().map_or(lines.len(), |line| line as usize - 1),
                draft["text"].as_str().unwrap(),
            );
            lines.concat()
        });
        assert_eq!(
            studio.said(),
            ["Write the line here."],
            "{draft} {saved} {}",
            studio.own("project", json!({}))["errors"]
        );
        studio.play(&["wait 9s", "raise order who=bo price=3", "raise wake who=bo"]);
        assert_eq!(studio.said()[1..], ["Morning."]);
    }
}
