//! A run is never changed or lost behind the writer's back.

use super::*;

const FORK: &str = "rules: [{on: ask, say: Which way?, choices: [The streets., The sewers.]}]";

#[test]
fn a_choice_stays_the_same_when_another_is_added_above_it() {
    let desk = Desk::new(&[("inn/inn.yaml", FORK)]);
    let studio = open(&desk, "inn");
    studio.play(&["raise ask who=ann", "wait 5s", "choose 2"]);
    studio.keep("Down", false);
    desk.write("inn/inn.yaml", FORK.replace("[The streets.", "[The roofs., The streets."));
    assert_eq!(studio.said(), ["Which way?", "The sewers."]);
    assert!(desk.quip("test inn").out.ends_with("1 passed, 0 failed\n"));
    desk.write("inn/inn.yaml", FORK.replace("The sewers.", "The river., The roofs."));
    assert_eq!(studio.said(), ["Which way?"]);
    assert_eq!(column(&studio.view()["entries"], "/refusal").len(), 1);
}

#[test]
fn a_cue_that_is_ahead_waits_again_after_an_edit_or_a_change_of_fact() {
    let rules = "
rules:
  - {on: thank, say: Ta., duration: 1s}
  - {on: thank, when: gushing, say: A thousand thanks., duration: 20s}
  - {on: wave, say: Bye.}";
    let desk = Desk::new(&[("inn.yaml", rules)]);
    let studio = open(&desk, "inn.yaml");
    studio.play(&["raise thank who=ann", "wait 2s", "raise wave who=ann"]);
    studio.own("rewind", json!({"steps": 0}));
    desk.write("inn.yaml", rules.replace("1s", "9s"));
    assert_eq!(studio.view()["changes"]["added"], 0);
    studio.play(&["wait 1m"]);
    assert_eq!((studio.said(), &studio.view()["changes"]), (vec!["Ta.".into(), "Bye.".into()], &Value::Null));
    studio.own("rewind", json!({"steps": 0}));
    studio.play(&["set ann->gushing=true"]);
    for _ in 0..4 {
        studio.own("step", json!({}));
    }
    assert_eq!(studio.said(), ["A thousand thanks.", "Bye."]);
}

#[test]
fn runs_that_are_put_aside_can_be_undone_and_outlast_the_studio() {
    let (desk, studio) = inn();
    desk.write("inn/inn.scene.yaml", "- steps: [raise call who=ann]\n- steps: [raise greet who=ann]");
    studio.play(&["raise wake who=ann"]);
    for scene in 0..2 {
        studio.view();
        studio.own("restart", json!({ "scene": scene }));
        studio.own("rewind", json!({}));
    }
    studio.own("rewind", json!({"steps": 0}));
    studio.play(&["raise reply who=bo"]);
    drop(studio);
    let studio = open(&desk, "inn");
    assert_eq!(studio.view()["entries"][0]["text"], "raise reply who=bo");
    let after = |request: &str| {
        studio.own(request, json!({}));
        studio.own("rewind", json!({}));
        studio.said().concat()
    };
    assert_eq!(["undo", "undo", "undo", "redo"].map(after), ["Hello.", "Anyone?", "Morning.", "Anyone?"]);
    assert_eq!(open(&desk, "inn --seed 4").view()["total"], 0);
}

#[test]
fn two_studios_on_the_same_rules_lose_neither_run() {
    let (desk, first) = inn();
    let second = open(&desk, "inn");
    for _ in 0..3 {
        first.play(&["raise wake who=ann", "wait 9s"]);
        first.view();
        second.play(&["raise greet who=ann", "wait 9s"]);
        second.view();
    }
    let runs = [first.said(), second.said()];
    drop((first, second));
    let studio = open(&desk, "inn");
    assert_eq!(studio.said(), runs[1]);
    studio.own("undo", json!({}));
    assert_eq!((studio.said(), &studio.view()["can_undo"]), (runs[0].clone(), &json!(false)));
}

#[test]
fn an_example_keeps_its_run_while_the_gallery_is_shown() {
    let desk = Desk::new(&[]);
    let studio = open(&desk, "");
    studio.own("open", json!({"example": "survivors"}));
    studio.play(&["raise arrive who=mara world.place=pier"]);
    let said = studio.said();
    studio.own("open", json!({}));
    studio.own("open", json!({"example": "survivors"}));
    assert!(said.len() == 1 && studio.said() == said);
}

#[test]
fn stored_runs_of_the_first_format_open_and_a_file_that_cannot_be_read_is_left_alone() {
    let rules = FORK.replace("The streets., The sewers.", "'The streets. {#streets}', 'The sewers. {#sewers}'");
    let desk = Desk::new(&[("inn.yaml", &rules)]);
    open(&desk, "inn.yaml").play(&["wait 1s", "stop ann"]);
    let file = desk.path(".state/quipwright").read_dir().unwrap().next().unwrap().unwrap().path();
    std::fs::copy(checkout().join("tests/fixtures/studio-runs-1.json"), &file).unwrap();
    let studio = open(&desk, "inn.yaml");
    assert_eq!(
        (studio.said(), &studio.view()["can_undo"]),
        (vec!["Which way?".into(), "The sewers.".into()], &json!(true))
    );
    drop(studio);
    std::fs::write(&file, "{\"format\": 1, \"pres").unwrap();
    let studio = open(&desk, "inn.yaml");
    studio.play(&["raise ask"]);
    assert!(studio.view()["store_fault"].as_str().unwrap().contains("left as it is"));
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "{\"format\": 1, \"pres");
}

#[test]
fn the_locale_outlasts_a_rewind_and_is_saved_with_the_scene() {
    let desk = Desk::new(&[("inn/inn.yaml", "translations: {en-XA: pseudo}\nrules: [{on: greet, say: Hello.}]")]);
    let studio = open(&desk, "inn --locale en-XA");
    studio.play(&["raise greet"]);
    let said = studio.said();
    studio.own("rewind", json!({"steps": 0}));
    studio.play(&["raise greet"]);
    assert!(said != ["Hello."] && studio.said() == said);
    studio.keep("Abroad", false);
    assert!(desk.quip("test inn").out.ends_with("1 passed, 0 failed\n"));
}

#[test]
fn a_broken_scene_stays_in_the_menu_and_a_failed_expectation_is_shown() {
    let (desk, studio) = inn();
    desk.write("inn/a.scene.yaml", "- steps: [dance]");
    desk.write("inn/b.scene.yaml", "- name: Dawn\n  steps:\n    - raise wake who=ann\n    - expect: {say: Evening.}");
    studio.view();
    assert_eq!(column(&studio.own("project", json!({}))["broken_scenes"], "/file"), ["inn/a.scene.yaml"]);
    studio.own("restart", json!({"scene": 0}));
    assert_eq!(picked(&studio.view()["scene_failure"], "scene file line"), json!(["Dawn", "inn/b.scene.yaml", 4]));
    desk.write("inn/inn.yaml", INN.replace("Morning.", "Evening."));
    assert_eq!(studio.view()["scene_failure"], Value::Null);
}

#[test]
fn nothing_is_said_to_be_saved_once_the_folder_has_gone() {
    let (desk, studio) = inn();
    studio.play(&["raise wake who=ann"]);
    std::fs::rename(desk.path("inn"), desk.path("tavern")).unwrap();
    assert!(refusal(&studio.keep("Dawn", false)).contains("no longer there"));
    assert!(!desk.path("inn.scene.yaml").exists() && !desk.path("inn").exists());
}

#[cfg(unix)]
#[test]
fn nothing_is_saved_in_a_read_only_folder() {
    use std::os::unix::fs::PermissionsExt;
    let (desk, studio) = inn();
    let set_mode = |mode| std::fs::set_permissions(desk.path("inn"), PermissionsExt::from_mode(mode)).unwrap();
    studio.play(&["raise wake who=ann"]);
    set_mode(0o555);
    let version = studio.own("read", json!({"file": "inn/inn.yaml"}))["version"].clone();
    let replies = [
        studio.keep("Dawn", false),
        studio.own("write", json!({"file": "inn/inn.yaml", "text": "", "version": version})),
    ];
    set_mode(0o755);
    assert!(replies.iter().all(|reply| refusal(reply).contains("read-only")));
    assert_eq!((desk.path("inn").read_dir().unwrap().count(), desk.read("inn/inn.yaml")), (1, INN.to_owned()));
}
