//! The language server, as an editor meets it.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value as Json, json};

use crate::editor::{Editor, uri};
use crate::support::*;

const WORLD: &str = "\
events: [увидел, greet]
facts:
  здоровье: {type: number, default: 100, set_by: game}
  weapon: {one_of: [axe, pistol], set_by: game}
characters:
  zoë: {name: Zoë, kind: survivor}
conditions:
  hurt: здоровье < 40
";

const RULES: &str = "\
rules:\r
  - id: ouch\r
    on: увидел\r
    when: \"mood == \\\"🙂🙂\\\" and zoë->здоровье > 1 and not hurt\"\r
    say: 🧟 {здоровье}!\r
    script: set(\"seen\", get(\"здоровье\"))\r
    then: {ask: zoë, on: reply}\r
  - {id: reply, on: reply, when: from == zoë or seen, say: здоровье}\r
  - {on: [увидел, greet]}\r
";

const SCENE: &str =
    "- steps:\n    - set zoë->здоровье=50\n    - raise увидел who=zoë mood=🙂🙂\n    - expect: {rule: ouch}\n";

fn start() -> (Desk, Editor) {
    let desk = Desk::new(&[("мир x/world.yaml", WORLD), ("мир x/rules.yaml", RULES), ("мир x/a.scene.yaml", SCENE)]);
    let mut editor = Editor::start(&desk.path("мир x"));
    assert_eq!(editor.open(&desk.path("мир x/rules.yaml"), RULES), [Json::Null; 0]);
    (desk, editor)
}

fn position(text: &str, offset: usize) -> Json {
    let line = text[..offset].rsplit('\n').next().unwrap();
    json!({ "line": text[..offset].matches('\n').count(), "character": line.encode_utf16().count() })
}

fn offset(text: &str, wanted: &Json) -> usize {
    (0..=text.len()).find(|at| text.is_char_boundary(*at) && position(text, *at) == *wanted).unwrap()
}

fn range(text: &str, part: &str) -> Json {
    let start = text.find(part).unwrap();
    json!({ "start": position(text, start), "end": position(text, start + part.len()) })
}

/// Sends a request with the cursor at the start of `part` in `RULES`.
fn ask(editor: &mut Editor, desk: &Desk, method: &str, part: &str, new_name: &str) -> Json {
    let document = json!({ "uri": uri(&desk.path("мир x/rules.yaml")) });
    let params = json!({ "textDocument": document, "position": range(RULES, part)["start"], "newName": new_name, "context": { "includeDeclaration": true } });
    editor.request(&format!("textDocument/{method}"), params)
}

#[test]
fn diagnostics_follow_the_typing_and_count_in_utf_16() {
    let (desk, mut editor) = start();
    let path = desk.path("мир x/rules.yaml");
    let found = editor.change(&path, json!({ "range": range(RULES, "hurt"), "text": "здаровье" }));
    assert_eq!(
        (&found[0]["code"], &found[0]["range"]),
        (&json!("unknown-fact"), &range(&RULES.replace("hurt", "здаровье"), "здаровье"))
    );
    assert_eq!(
        found[0]["relatedInformation"][0]["location"],
        json!({ "uri": uri(&desk.path("мир x/world.yaml")), "range": range(WORLD, "здоровье") })
    );
    let found = editor.change(&path, json!({ "text": RULES.replace("not hurt", "hurt and здоровье > 50") }));
    assert_eq!((&found[0]["code"], &found[0]["severity"]), (&json!("never-matches"), &json!(2)));
    assert_eq!(editor.change(&path, json!({ "text": "rules: [" }))[0]["severity"], 1);
    assert_eq!(editor.change(&path, json!({ "text": RULES })), [Json::Null; 0]);
    // An edit in one file is a fault in another, which is not open.
    editor.open(&desk.path("мир x/world.yaml"), WORLD);
    editor.notify("textDocument/didChange", json!({ "textDocument": { "uri": uri(&desk.path("мир x/world.yaml")) }, "contentChanges": [{ "text": WORLD.replace("увидел, ", "") }] }));
    assert_eq!(editor.diagnostics(&path)[0]["code"], "unknown-event");
    assert_eq!(editor.open(&desk.path("мир x/a.scene.yaml"), &SCENE.replace("ouch", "ouhc"))[0]["code"], "bad-value");
    editor.stop();
}

#[test]
fn a_name_in_a_condition_leads_to_its_declaration_and_its_uses() {
    let (desk, mut editor) = start();
    let world = uri(&desk.path("мир x/world.yaml"));
    assert_eq!(
        ask(&mut editor, &desk, "definition", "здоровье > 1", "")["result"],
        json!([{ "uri": world, "range": range(WORLD, "здоровье") }])
    );
    assert_eq!(
        ask(&mut editor, &desk, "definition", "hurt", "")["result"],
        json!([{ "uri": world, "range": range(WORLD, "hurt") }])
    );
    assert_eq!(ask(&mut editor, &desk, "definition", "zoë or", "")["result"][0]["range"], range(WORLD, "zoë"));
    assert_eq!(
        ask(&mut editor, &desk, "definition", "reply}", "")["result"][0]["range"]["start"],
        range(RULES, "reply, when")["start"]
    );
    assert_eq!(ask(&mut editor, &desk, "references", "здоровье > 1", "")["result"].as_array().unwrap().len(), 6);
    let mut hover =
        |part| ask(&mut editor, &desk, "hover", part, "")["result"]["contents"]["value"].as_str().unwrap().to_owned();
    assert!(hover("здоровье > 1").contains("default: 100") && hover("hurt").contains("здоровье < 40"));
    assert!(hover("ouch").contains("увидел --who zoë") && hover("then").contains("follow-up"));
    editor.stop();
}

#[test]
fn a_rename_reaches_conditions_text_scripts_and_scenes() {
    for (part, old, new, left) in [
        ("здоровье > 1", "здоровье", "hp", 1),
        ("zoë->", "zoë", "zed", 0),
        ("увидел", "увидел", "saw", 0),
        ("ouch", "ouch", "ow", 0),
    ] {
        let (desk, mut editor) = start();
        let changes = ask(&mut editor, &desk, "rename", part, new)["result"]["changes"].clone();
        let mut all = String::new();
        for name in ["world.yaml", "rules.yaml", "a.scene.yaml"].map(|name| format!("мир x/{name}")) {
            let mut text = desk.read(&name);
            for edit in changes[uri(&desk.path(&name))].as_array().into_iter().flatten().rev() {
                text.replace_range(
                    offset(&text, &edit["range"]["start"])..offset(&text, &edit["range"]["end"]),
                    edit["newText"].as_str().unwrap(),
                );
            }
            desk.write(&name, &text);
            all += &text;
        }
        // Spoken words stay as they are.
        assert_eq!(all.matches(old).count(), left, "{all}");
        assert!(
            desk.quip("check 'мир x'").out.is_empty()
                && desk.quip("test 'мир x'").out.ends_with("1 passed, 0 failed\n"),
            "{all}"
        );
        editor.stop();
    }
    let (desk, mut editor) = start();
    for (new, cause) in
        [("weapon", "in use"), ("two words", "not a name"), ("world.hp", "of the world"), ("not", "would not load")]
    {
        assert!(
            ask(&mut editor, &desk, "rename", "здоровье > 1", new)["error"]["message"]
                .as_str()
                .unwrap()
                .contains(cause),
            "{new}"
        );
    }
    editor.stop();
}

#[test]
fn a_label_is_completed_and_renamed_within_its_own_rule() {
    let text = "rules:
  - {id: one, on: a, steps: [{label: hub}, {choices: [{text: A, goto: hub}, B]}, {label: other}, {call: part}]}
  - id: two
    on: b
    steps:
      - label: hub
      - choices: [A, {text: B, steps: [{goto: hub}]}]
      - call: part
  - {id: part, say: C}
";
    let desk = Desk::new(&[("r/rules.yaml", text)]);
    let (mut editor, path) = (Editor::start(&desk.path("r")), desk.path("r/rules.yaml"));
    editor.open(&path, text);
    let mut ask = |method: &str, (line, character): (usize, usize), new: &str| {
        let position = json!({ "line": line, "character": character });
        let params = json!({ "textDocument": { "uri": uri(&path) }, "position": position, "newName": new });
        editor.request(&format!("textDocument/{method}"), params)
    };
    let edits = ask("rename", (5, 16), "top")["result"]["changes"][uri(&path)].clone();
    assert!(edits.as_array().unwrap().iter().map(|edit| &edit["range"]["start"]["line"]).eq([5, 6]), "{edits}");
    assert!(ask("rename", (5, 16), "part")["error"]["message"].as_str().unwrap().contains("in use"));
    let items = ask("completion", (7, 14), "")["result"]["items"].clone();
    assert!(items.as_array().unwrap().iter().map(|item| &item["label"]).eq(["hub", "one", "part", "two"]), "{items}");
    editor.stop();
}

#[test]
fn completion_knows_what_can_stand_at_the_cursor() {
    let (desk, mut editor) = start();
    let path = desk.path("мир x/rules.yaml");
    for (typed, wanted, unwanted) in [
        ("ru", "rules", "when"),
        ("rules:\n  - id: a\n    coo", "cooldown", "expect"),
        ("rules:\n- then: {ask: zoë, ", "after", "say"),
        ("rules:\n  - then:\n      - on: ув", "увидел", "здоровье"),
        ("rules:\n  - who: [zoë, ", "survivor", "hurt"),
        ("rules:\n  - when: x == \"🙂\" and зд", "здоровье", "greet"),
        ("rules:\n  - when:\n      - 'not hu", "hurt", "axe"),
        ("rules:\n  - when: weapon in (axe, ", "pistol", "hurt"),
        ("rules:\n  - when: from == ", "zoë", "weapon"),
        ("rules:\n  - remember: zoë->we", "weapon", "zoë"),
        ("rules:\n  - say:\n      - Only {зд", "здоровье", "hurt"),
        ("rules:\n  - order: ", "cycle", "order"),
        ("rules:\n  - allow: never-", "never-matches", "syntax"),
        ("goals:\n  eat:\n    plans:\n      - ", "steps", "say"),
    ] {
        editor.change(&path, json!({ "text": typed }));
        let reply = editor.request(
            "textDocument/completion",
            json!({ "textDocument": { "uri": uri(&path) }, "position": position(typed, typed.len()) }),
        );
        let item =
            |label: &str| reply["result"]["items"].as_array().unwrap().iter().find(|item| item["label"] == label);
        assert!(item(wanted).is_some() && item(unwanted).is_none(), "{typed}: {reply}");
        assert!(
            wanted.starts_with(&typed[offset(typed, &item(wanted).unwrap()["textEdit"]["range"]["start"])..]),
            "{typed}"
        );
    }
    editor.stop();
}

#[test]
fn a_bad_message_gets_an_error_and_the_server_goes_on() {
    let (desk, mut editor) = start();
    editor.send("{not json");
    assert_eq!(editor.wait_for(|message| message["error"].is_object())["error"]["code"], -32700);
    assert_eq!(editor.request("textDocument/formatting", json!({}))["error"]["code"], -32601);
    assert_eq!(editor.request("$/unknown", json!({}))["error"]["code"], -32601);
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32602);
    let shown = answers(&mut editor, "textDocument/didOpen", json!({ "textDocument": { "uri": "untitled:1" } }));
    assert_eq!(shown[0]["message"], "quip cannot read the editor's `textDocument/didOpen`: missing field `text`");
    let edit = json!({ "range": { "start": { "line": 1 }, "end": "here" }, "text": "x" });
    let document = json!({ "uri": uri(&desk.path("мир x/rules.yaml")), "version": null });
    let params = json!({ "textDocument": document, "contentChanges": [edit] });
    assert_eq!(answers(&mut editor, "textDocument/didChange", params)[0]["type"], 1);
    assert!(ask(&mut editor, &desk, "hover", "hurt", "")["result"].is_object());
    for (bad, id) in [("[]", Json::Null), (r#"{"id":5}"#, json!(5)), (r#"{"id":1.5,"method":"shutdown"}"#, json!(1.5))]
    {
        editor.send(bad);
        let reply = editor.wait_for(|message| message["error"].is_object());
        assert_eq!((&reply["id"], &reply["error"]["code"]), (&id, &json!(-32600)));
    }
    for (line, character) in (0..12).flat_map(|line| (0..70).map(move |character| (line, character))) {
        let params = json!({ "textDocument": { "uri": uri(&desk.path("мир x/rules.yaml")) }, "position": { "line": line, "character": character } });
        assert!(
            ["completion", "hover"]
                .iter()
                .all(|method| editor.request(&format!("textDocument/{method}"), params.clone())["error"].is_null())
        );
    }
    editor.stop();
}

#[test]
fn a_large_project_gets_a_first_answer_and_then_a_full_one() {
    let rules: String = (0..4_000)
        .map(|at| format!("  - id: r{at}\n    on: e{at}\n    say: Something to say, number {at}.\n\n"))
        .collect();
    let text = format!("rules:\n{rules}  - {{id: last, on: end, then: {{on: nowhere}}}}\n");
    let desk = Desk::new(&[("rules.yaml", &text)]);
    let (mut editor, path) = (Editor::start(&desk.path("")), desk.path("rules.yaml"));
    let summary = |found: Vec<Json>| {
        let mut found: Vec<_> = found
            .iter()
            .map(|one| format!("{} {}", one["range"]["start"]["line"], one["code"].as_str().unwrap()))
            .collect();
        found.sort();
        found
    };
    assert_eq!(summary(editor.open(&path, &text)), ["16001 dangling-follow-up"]);
    let end = json!({ "line": 404, "character": 0 });
    let first = editor.change(
        &path,
        json!({ "range": { "start": end, "end": end }, "text": "    when: x and not x\n    then: {on: lost}\n" }),
    );
    assert_eq!(summary(first), ["16003 dangling-follow-up", "404 never-matches"]);
    assert_eq!(
        summary(editor.diagnostics(&path)),
        ["16003 dangling-follow-up", "402 no-fallback", "404 never-matches", "405 dangling-follow-up"]
    );
    editor.stop();
}

#[test]
fn a_file_outside_the_workspace_stands_alone_though_it_is_not_saved() {
    let (desk, mut editor) = start();
    assert_eq!(
        editor.open(&desk.path("new.yaml"), "rules: [{id: ouch, when: x and not x}]")[0]["code"],
        "never-matches"
    );
    editor.stop();
}

const FAULTY: &str = "rules: [{when: x and not x}]";

fn opening(uri: &str, text: &str) -> Json {
    json!({ "textDocument": { "uri": uri, "version": 0, "text": text } })
}

/// All that the server sends in answer to a notification.
fn answers(editor: &mut Editor, method: &str, params: Json) -> Vec<Json> {
    editor.notify(method, params);
    editor.send(r#"{"id":2,"method":"$/anything"}"#);
    let all = std::iter::repeat_with(|| editor.wait_for(|_| true)).take_while(|message| message["id"] != 2);
    all.map(|message| message["params"].clone()).collect()
}

#[test]
fn nothing_is_done_before_initialize_or_after_shutdown() {
    let (mut editor, open) = (Editor::spawn(), opening("untitled:1", FAULTY));
    assert_eq!(editor.request("shutdown", Json::Null)["error"]["code"], -32002);
    assert!(answers(&mut editor, "textDocument/didOpen", open.clone()).is_empty());
    assert!(editor.request("initialize", json!({}))["result"].is_object());
    assert_eq!(editor.request("initialize", json!({}))["error"]["code"], -32600);
    editor.request("shutdown", Json::Null);
    assert!(answers(&mut editor, "textDocument/didOpen", open).is_empty());
    assert_eq!(editor.request("shutdown", Json::Null)["error"]["code"], -32600);
}

#[test]
fn the_status_says_how_it_ended() {
    for (input, status, cause) in [
        ("", 0, ""),
        ("Content-Length: 99999999999999999\r\n\r\n{", 0, ""),
        ("content-length: 17\r\nContent-Type: application/vscode-jsonrpc\r\n\r\n{\"method\":\"exit\"}", 1, ""),
        ("Content-Length: x\r\n\r\n{}", 1, "error: a message has no valid `Content-Length`\n"),
    ] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_quip"));
        let mut server = command.arg("lsp").stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        server.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = server.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(status), cause));
    }
}

#[test]
fn diagnostics_go_with_a_lone_file_or_a_folder() {
    let desk = Desk::new(&[("w/a.yaml", "rules: [{id: a}]"), ("w/old/b.yaml", FAULTY), ("lone.yaml", FAULTY)]);
    let mut editor = Editor::start(&desk.path("w"));
    let cleared = |uri: &str| [json!({ "uri": uri, "diagnostics": [] })];
    for uri in [&*uri(&desk.path("lone.yaml")), "untitled:Untitled-1", "git:/w/a.yaml?%7B%7D"].repeat(2) {
        let opened = answers(&mut editor, "textDocument/didOpen", opening(uri, FAULTY));
        assert_eq!(opened[0]["diagnostics"][0]["code"], "never-matches");
        assert_eq!(answers(&mut editor, "textDocument/didClose", opening(uri, "")), cleared(uri));
    }
    let mut report = |name: &str, kind: u8| {
        let changes = json!({ "changes": [{ "uri": uri(&desk.path(name)), "type": kind }] });
        answers(&mut editor, "workspace/didChangeWatchedFiles", changes)
    };
    assert_eq!(report("w/old", 1)[0]["diagnostics"][0]["code"], "never-matches");
    std::fs::remove_dir_all(desk.path("w/old")).unwrap();
    assert_eq!(report("w/old", 3), cleared(&uri(&desk.path("w/old/b.yaml"))));
    editor.stop();
}

#[test]
fn every_spelling_of_a_uri_is_the_same_file() {
    let (desk, mut editor) = start();
    for scheme in ["file:", "FILE://", "file://LOCALHOST"] {
        let uri = uri(&desk.path("мир x/new.yaml")).replace("file://", scheme);
        let found = answers(&mut editor, "textDocument/didOpen", opening(&uri, "rules: [{on: gret}]"));
        assert_eq!((&found[0]["uri"], &found[0]["diagnostics"][0]["code"]), (&json!(uri), &json!("unknown-event")));
    }
    editor.stop();
}

#[test]
#[cfg(not(windows))]
fn a_file_on_another_machine_is_not_the_local_one() {
    let (desk, mut editor) = start();
    let uri = uri(&desk.path("мир x/new.yaml")).replace("file://", "file://host");
    // In the project, `gret` would be an unknown event.
    let found = answers(&mut editor, "textDocument/didOpen", opening(&uri, "rules: [{on: gret}]"));
    assert_eq!((&found[0]["uri"], &found[0]["diagnostics"]), (&json!(uri), &json!([])));
    editor.stop();
}

#[test]
fn an_edit_is_clamped_to_its_line_and_to_whole_characters() {
    let (desk, mut editor) = start();
    let path = desk.path("lone.yaml");
    let at = |line: u64, character: u64| json!({ "line": line, "character": character });
    editor.open(&path, "rules:\n  - say: 🙂🙂\n    when: x\n");
    let mut edit =
        |start, end, text| editor.change(&path, json!({ "range": { "start": start, "end": end }, "text": text }));
    assert_eq!(edit(at(1, 12), at(1, u32::MAX.into()), "!"), [Json::Null; 0]);
    assert_eq!(edit(at(2, 1 << 53), at(1 << 53, 0), " and not x")[0]["code"], "never-matches");
    editor.stop();
}

#[test]
fn an_editor_that_can_watch_files_is_asked_to() {
    let mut editor = Editor::spawn();
    // A malformed capability hides no other.
    let capabilities =
        json!({ "textDocument": 7, "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } } });
    editor.request("initialize", json!({ "capabilities": capabilities }));
    let registration = &answers(&mut editor, "initialized", json!({}))[0]["registrations"][0];
    assert_eq!(registration["method"], "workspace/didChangeWatchedFiles");
    assert_eq!(
        registration["registerOptions"]["watchers"],
        json!([{ "globPattern": "**/*.{yaml,yml,rhai,yarn}" }, { "globPattern": "**/*", "kind": 5 }])
    );
    editor.stop();
}

#[test]
fn places_hold_with_any_line_end_half_a_pair_and_a_cursor_past_the_end() {
    let (desk, mut editor) = start();
    let path = desk.path("lone.yaml");
    let text = r#"# \\ud83d\r\n\rrules:\n  - {say: \ud83d\ud83d\ude42, when: x and not x}"#;
    let open = json!({ "method": "textDocument/didOpen", "params": opening(&uri(&path), "TEXT") });
    editor.send(&open.to_string().replace("TEXT", text));
    assert_eq!(editor.diagnostics(&path)[0]["range"]["start"], json!({ "line": 3, "character": 21 }));
    editor.change(&path, json!({ "text": "ru" }));
    for (line, character) in [(0, 50), (7, 0)] {
        let params =
            json!({ "textDocument": { "uri": uri(&path) }, "position": { "line": line, "character": character } });
        let reply = editor.request("textDocument/completion", params);
        assert_eq!(reply["result"]["items"][0]["textEdit"]["range"], range("ru", "ru"));
    }
    editor.stop();
}

#[test]
fn an_editor_gets_only_what_it_says_it_can_take() {
    let (desk, mut editor) = (Desk::new(&[("мир x/world.yaml", WORLD)]), Editor::spawn());
    let reply = editor.request("initialize", json!({ "rootUri": uri(&desk.path("мир x")), "capabilities": {} }));
    assert_eq!(reply["result"]["capabilities"]["renameProvider"], true);
    let path = desk.path("мир x/rules.yaml");
    editor.open(&path, RULES);
    let hover = &ask(&mut editor, &desk, "hover", "hurt", "")["result"]["contents"];
    assert!(hover["kind"] == "plaintext" && !hover["value"].to_string().contains("```"), "{hover}");
    assert_eq!(ask(&mut editor, &desk, "completion", "увидел", "")["result"]["items"][0]["kind"], 18);
    let found = editor.change(&path, json!({ "range": range(RULES, "hurt"), "text": "здаровье" }));
    assert_eq!(found[0].get("relatedInformation"), None);
    editor.stop();
}

#[test]
fn a_yarn_script_gets_diagnostics_and_answers_anywhere_in_it() {
    let yarn =
        "title: Inn\n---\n<<declare $gold = 1>>\nMaé: {$gold} coins.\n<<jump Yard>>\n===\ntitle: Yard\n---\n===\n";
    let desk = Desk::new(&[("inn/inn.yarn", yarn)]);
    let (mut editor, path) = (Editor::start(&desk.path("inn")), desk.path("inn/inn.yarn"));
    assert_eq!(editor.open(&path, yarn), [Json::Null; 0]);
    for (at, _) in yarn.char_indices() {
        let params = json!({ "textDocument": { "uri": uri(&path) }, "position": position(yarn, at) });
        for method in ["hover", "definition", "completion"] {
            assert!(editor.request(&format!("textDocument/{method}"), params.clone()).get("error").is_none());
        }
    }
    let broken = yarn.replace("jump Yard", "jump Yrad");
    let found = editor.change(&path, json!({ "text": broken }));
    assert_eq!((&found[0]["code"], &found[0]["range"]), (&json!("yarn-slip"), &range(&broken, "Yrad")));
    editor.stop();
}
