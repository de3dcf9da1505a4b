//! For every line and every feeling of every example, what the studio claims is what happens.

use super::*;

/// Each line of the example's own rules, or each rule that has none.
fn targets(desk: &Desk, example: &str) -> Vec<Value> {
    let book = quipwright::Loader::new().path(desk.path(&format!("rules/{example}"))).load().unwrap();
    let (program, mut targets) = (&book.program, Vec::new());
    for rule in program.rules.iter().filter(|rule| rule.file < program.first_pack) {
        let mut decks: Vec<_> = rule.decks().collect();
        let groups: Vec<_> = decks.iter().flat_map(|deck| program.decks[*deck].groups()).collect();
        decks.extend(groups);
        let lines = decks.iter().flat_map(|deck| &program.decks[*deck].lines).filter(|line| line.text.is_some());
        let mut ids: Vec<_> = lines.map(|line| json!(line.id)).collect();
        if ids.is_empty() && !rule.is_task() && rule.influence().is_none() {
            ids.push(Value::Null);
        }
        targets.extend(ids.into_iter().map(|line| json!({"rule": rule.id, "line": line, "restarts": true})));
    }
    targets
}

/// Gives how many were made to play, of how many.
fn sweep(example: &str) -> (usize, usize) {
    let desk = Desk::new(&[]);
    desk.copy(&format!("rules/{example}"));
    let (studio, targets, mut scenes) = (open(&desk, &format!("rules/{example}")), targets(&desk, example), Vec::new());
    let mut played = 0;
    for target in &targets {
        let reply = studio.own("summon", target.clone());
        if let Some(reason) = reply["reason"].as_str() {
            assert!(!reason.contains("did not work in the run"), "{target}");
            println!("{example} {} {}: {reason}", target["rule"], target["line"]);
            continue;
        }
        let view = studio.own("view", json!({}));
        let heard =
            list(&view["entries"]).iter().find(|entry| entry["number"] == reply["entry"]).unwrap_or(&Value::Null);
        let why_not = studio.own("why_not", target.clone());
        assert_eq!(why_not["has_played"], true, "{target}: {reply}");
        if !target["line"].is_null() {
            assert_eq!(picked(heard, "rule line"), picked(target, "rule line"), "{reply}");
            let why = studio.own("why", json!({"entry": heard["number"]}));
            match why["origin"].as_str().unwrap() {
                "asked" => {
                    let expected = json!([target["rule"], "plays", heard["text"]]);
                    assert_eq!(picked(&why["contest"]["rules"][0], "rule reason words"), expected, "{reply}");
                }
                origin => assert!(
                    (origin == "forced" && reply["is_forced"] == true) || origin == "jumped",
                    "{target}: {origin}"
                ),
            }
        }
        // A feeling need leave no line, so a scene of the same commands has to bear the studio out.
        if why_not["rule"]["kind"] != "dialogue" {
            let check = json!({"expect": {"applies": target["rule"]}});
            scenes.push(json!({"name": target["rule"], "steps": ([list(&reply["commands"]), &[check]].concat())}));
        }
        played += 1;
    }
    desk.write(&format!("rules/{example}/sweep.scene.yaml"), json!(scenes).to_string());
    let tested = desk.quip(&format!("test rules/{example}")).out;
    // A scene also stops at a fault in any other rule, such as one that needs a fact which this event does not have.
    assert!(tested.contains(" passed, ") && !tested.contains("` to apply"), "{tested}");
    (played, targets.len())
}

#[test]
fn every_line_and_feeling_of_every_example_is_made_to_play_or_said_not_to_be() {
    let (mut played, mut all) = (0, 0);
    for folder in checkout().join("rules").read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if folder.join("README.md").exists() {
            let (own_played, own) = sweep(folder.file_name().unwrap().to_str().unwrap());
            println!("TOTAL {}: {own_played} of {own}", folder.display());
            (played, all) = (played + own_played, all + own);
        }
    }
    assert!(all > 500 && played * 10 > all * 9, "{played} of {all}");
}
