//! The studio's server. `studio/tests` drives its page.

mod reasons;
mod runs;
mod sweep;
mod views;
mod writing;

use serde_json::{Value, json};

use crate::browser::Studio;
use crate::support::*;

const INN: &str = "
characters: {ann: {name: Ann}, bo: {name: Bo}, cy: {}}
facts: {gold: {range: 0..9, default: 1, set_by: game}, drink: {one_of: [ale, tea], set_by: game}, guest: character, luck: {roll: 1..100}}
rules:
  - {id: hello, on: greet, say: Hello., remember: visits += 1, then: {ask: anyone, on: hear, after: 1s}}
  - {id: regular, on: greet, when: visits >= 2, say: The usual?}
  - {id: rich, on: greet, when: gold > 7 and drink == tea and luck < 5, say: [One., Two., Three.]}
  - {id: never, on: greet, when: gold > 5 and gold < 2, say: Never.}
  - {id: first, on: wake, once: true, say: Morning.}
  - {id: encore, on: wake, when: played(first) and not sleepy, say: Again.}
  - {id: echo, on: hear, who: bo, steps: [So I hear., Truly.], choices: [Yes., No.]}
  - {id: lost, on: call, say: Anyone?, then: {ask: bo, on: reply}}
  - {id: shy, on: reply, when: 'nickname == \"Big Bo\"', say: Here.}
";

fn open(desk: &Desk, rules: &str) -> Studio {
    Studio::start(&mut desk.command(&format!("studio {rules}")))
}

fn inn() -> (Desk, Studio) {
    let desk = Desk::new(&[("inn/inn.yaml", INN)]);
    let studio = open(&desk, "inn");
    (desk, studio)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("not a list: {value}"))
}

fn column<'v>(rows: &'v Value, pointer: &str) -> Vec<&'v str> {
    list(rows).iter().filter_map(|row| row.pointer(pointer)?.as_str()).collect()
}

/// The values of these keys, which have spaces between them.
fn picked(object: &Value, keys: &str) -> Value {
    keys.split(' ').map(|key| object[key].clone()).collect()
}

impl Studio {
    /// A request of the studio's own.
    fn own(&self, name: &str, mut request: Value) -> Value {
        request["studio"] = name.into();
        self.ask(request)
    }

    fn play(&self, commands: &[&str]) {
        for text in commands {
            assert_eq!(self.own("command", json!({ "text": text })), json!({}), "{text}");
        }
    }

    fn view(&self) -> Value {
        self.own("poll", json!({}));
        self.own("view", json!({}))
    }

    fn said(&self) -> Vec<String> {
        let lines = list(&self.view()["entries"]).to_vec().into_iter().filter(|entry| entry["kind"] == "line");
        lines.filter_map(|line| line["text"].as_str().map(str::to_owned)).collect()
    }

    fn why(&self, words: &str) -> Value {
        let entries = &self.view()["entries"];
        let entry = list(entries).iter().rfind(|entry| entry["text"].as_str().is_some_and(|text| text.contains(words)));
        self.own("why", json!({ "entry": entry.unwrap()["number"] }))
    }

    /// Asks about the first line that has these words, and gives the reply.
    fn about(&self, request: &str, words: &str) -> Value {
        let found = &self.own("search", json!({ "text": words }))["found"][0];
        self.own(request, json!({"rule": found["rule"]["id"], "line": found["line"]["id"], "restarts": false}))
    }

    fn keep(&self, name: &str, may_add: bool) -> Value {
        self.own("keep", json!({ "name": name, "may_add": may_add }))
    }
}

fn refusal(reply: &Value) -> &str {
    reply["error"]["message"].as_str().unwrap_or_else(|| panic!("not refused: {reply}"))
}

#[test]
fn only_its_own_page_is_answered() {
    let (desk, studio) = inn();
    let (host, port) = (studio.host.as_str(), studio.host.strip_prefix("127.0.0.1:").unwrap());
    let greet = r#"{"op": "respond", "on": "greet", "who": "ann"}"#;
    let secret = &studio.secret;
    let post = |headers: String, body: &str| {
        studio.send(&format!("POST /{secret}/ask HTTP/1.1\r\n{headers}\r\nContent-Type: application/json"), body).0
    };
    for foreign in [
        format!("elsewhere.example:{port}"),
        format!("localhost.example:{port}"),
        "127.0.0.1:1".to_owned(),
        "localhost".to_owned(),
    ] {
        assert_eq!(post(format!("Host: {foreign}"), greet), 403, "{foreign}");
        assert_eq!(post(format!("Host: {host}\r\nOrigin: http://{foreign}"), greet), 403, "{foreign}");
        assert_eq!(studio.send(&format!("GET /{secret}/ HTTP/1.1\r\nHost: {foreign}"), "").0, 403);
    }
    assert_eq!(post(format!("Host: {host}\r\nOrigin: null"), greet), 403);
    assert_eq!(studio.send(&format!("GET /{secret}/ HTTP/1.0"), "").0, 403);
    assert_eq!(
        studio.send(&format!("POST /{secret}/ask HTTP/1.1\r\nHost: {host}\r\nContent-Type: text/plain"), greet).0,
        415
    );
    let other = open(&desk, "inn").secret.clone();
    for start in [String::new(), format!("/{other}"), format!("/{}", &secret[1..])] {
        let head = format!("POST {start}/ask HTTP/1.1\r\nHost: {host}\r\nContent-Type: application/json");
        assert_eq!(studio.send(&head, greet).0, 403);
        assert_eq!(studio.send(&format!("GET {start}/ HTTP/1.1\r\nHost: {host}"), "").0, 403);
    }
    assert_eq!(studio.view()["total"], 0);

    assert_eq!(post(format!("Host: localhost:{port}\r\nOrigin: http://localhost:{port}"), greet), 200);
    assert_eq!(studio.said(), ["Hello."]);
    let get = |path: &str| studio.send(&format!("GET /{secret}{path} HTTP/1.1\r\nHost: {host}"), "");
    assert!(get("/").1.contains("frame-ancestors 'none'") && get("/main.js").1.contains("text/javascript"));
    assert_eq!(["/inn.yaml", "/inn/inn.yaml", "/../package.json"].map(|path| get(path).0), [404; 3]);
}

#[test]
fn a_wrong_call_says_why() {
    let (desk, studio) = inn();
    let taken = desk.quip(&format!("studio inn --port {}", studio.host.split(':').nth(1).unwrap()));
    assert!(taken.status == 1 && taken.err.contains("cannot listen on port"), "{}", taken.err);
    assert_eq!(desk.quip("studio nowhere").status, 2);
    for request in [
        json!({"studio": "why", "entry": 0}),
        json!({"studio": "restart", "scene": 3}),
        json!({"studio": "rewind", "time": -1}),
        json!({"studio": "open", "example": "bar"}),
        json!({"studio": "mind", "who": "nobody"}),
        json!({"studio": "command", "text": "dance"}),
        json!({"op": "set", "who": "ann", "facts": {"gold": 10}}),
        json!({"op": "set", "who": "ann", "facts": {"motto": "a\" b=\"c"}}),
        json!({"op": "load", "save": {}}),
        json!([]),
    ] {
        assert!(!refusal(&studio.ask(request)).is_empty());
    }
    assert_eq!(studio.view()["total"], 0);
}

#[cfg(unix)]
#[test]
fn no_link_is_followed_out_of_the_rule_folder() {
    let desk =
        Desk::new(&[("inn/inn.yaml", INN), ("away/more.yaml", "rules: [{say: Secret.}]"), ("away/run.yaml", "")]);
    for (target, link) in [
        ("away", "folder"),
        ("away/more.yaml", "file.yaml"),
        ("away/run.yaml", "run.scene.yaml"),
        ("away/new.yaml", "new.scene.yaml"),
    ] {
        std::os::unix::fs::symlink(desk.path(target), desk.path("inn").join(link)).unwrap();
    }
    let studio = open(&desk, "inn");
    assert_eq!(list(&studio.own("project", json!({}))["unread"]).len(), 4);
    assert_eq!(studio.own("search", json!({"text": "secret"}))["total"], 0);
    studio.play(&["raise greet who=ann"]);
    for name in ["run", "new"] {
        assert!(refusal(&studio.keep(name, true)).contains("leads out"));
    }
    assert_eq!(studio.keep("../../away/up", false)["file"], "inn/away-up.scene.yaml");
    assert_eq!((desk.read("away/run.yaml"), desk.path("away").read_dir().unwrap().count()), (String::new(), 2));
}

#[test]
fn a_scene_file_is_only_added_to_and_only_when_asked() {
    let old = "[{name: Old, steps: [raise wake who=ann]}] # kept";
    let desk = Desk::new(&[("inn.yaml", INN), ("inn.scene.yaml", old)]);
    desk.quip("test inn.yaml --record");
    let studio = open(&desk, "inn.yaml --seed 7");
    studio.play(&[
        "raise greet who=ann",
        "raise greet who=ann",
        "wait 9s",
        "choose 2",
        "set bo->nickname=\"no: #1, [x]\"",
    ]);
    assert_eq!(studio.keep("Twice: a test", false), json!({"file": "inn.scene.yaml", "exists": true}));
    assert_eq!(desk.read("inn.scene.yaml"), old);
    let recording = desk.read("inn.scene.txt");
    desk.write("inn.scene.txt", format!("{recording}== Since deleted\n"));
    assert!(refusal(&studio.keep("Twice: a test", true)).contains("out of date"));
    desk.write("inn.scene.txt", recording);
    assert_eq!(studio.keep("Twice: a test", true), json!({"file": "inn.scene.yaml", "has_layers": false}));
    let text = desk.read("inn.scene.yaml");
    assert!(text.starts_with(old) && text.contains("seed: 7") && text.contains("reason: busy"), "{text}");
    assert!(desk.quip("test inn.yaml").out.ends_with("2 passed, 0 failed\n"));
    desk.write("inn.yaml", INN.replace("Truly.", "Really."));
    assert!(desk.quip("test inn.yaml").out.contains("say `Truly.`"));

    studio.play(&["raise gret who=ann"]);
    assert!(refusal(&studio.keep("Slip", true)).contains("did you mean"));
    assert_eq!(desk.read("inn.scene.yaml"), text);
}

#[test]
fn rewinding_keeps_what_is_ahead_until_a_new_cue() {
    let (_desk, studio) = inn();
    studio.play(&["raise greet who=ann", "wait 9s", "choose 1", "wait 1s", "raise greet who=ann"]);
    let whole = studio.view();
    studio.own("rewind", json!({"time": 2.5}));
    assert_eq!(
        (studio.said(), &studio.view()["end"]),
        (vec!["Hello.".to_owned(), "So I hear.".to_owned()], &json!(10.0))
    );
    for _ in 0..9 {
        studio.own("step", json!({}));
    }
    assert_eq!(studio.view()["entries"].as_array().unwrap()[..list(&whole["entries"]).len()], *list(&whole["entries"]));

    studio.own("rewind", json!({"steps": 3}));
    studio.ask(json!({"op": "set", "who": "ann", "facts": {"visits": 5}}));
    studio.ask(json!({"op": "tick", "seconds": 1}));
    assert_eq!(studio.said().last().unwrap(), "The usual?");
    assert_eq!(studio.ask(json!({"op": "get", "who": "ann", "fact": "visits"})), json!({"value": 5}));
    studio.own("rewind", json!({"steps": 0}));
    studio.play(&["raise wake who=ann", "wait 20s"]);
    assert_eq!(studio.said(), ["Morning."]);
}

#[test]
fn a_run_has_an_end() {
    let desk = Desk::new(&[("loop.yaml", "rules: [{on: tick, say: Tick., then: {on: tick}}]")]);
    let studio = open(&desk, "loop.yaml");
    studio.play(&["raise tick"]);
    // In short waits, since the studio gives up on a command that takes long.
    for _ in 0..100 {
        if studio.view()["is_full"] != false {
            break;
        }
        studio.play(&["wait 1h"]);
    }
    let view = studio.view();
    assert!(view["is_full"] == true && (50_000..51_000).contains(&view["total"].as_u64().unwrap()));
    assert_eq!(list(&view["entries"]).len(), 200);
    assert!(refusal(&studio.ask(json!({"op": "tick", "seconds": 1}))).contains("rewind"));
    studio.own("restart", json!({}));
    studio.play(&["wait 3000d"]);
    assert_eq!(studio.view()["time"], 30.0 * 86_400.0);
}

#[test]
fn a_command_that_a_scene_cannot_hold_whole_is_refused_and_not_cut_down() {
    let (_desk, studio) = inn();
    studio.play(&["raise greet who=ann", "wait 9s"]);
    let (choice, entries) = (studio.view()["choices"][1]["id"].clone(), studio.view()["total"].clone());
    for command in
        [json!({"op": "choose", "who": "bob", "id": choice}), json!({"op": "tick", "seconds": 1, "most_steps": 1})]
    {
        assert!(refusal(&studio.ask(command)).contains("no way to write"));
    }
    assert_eq!(studio.view()["total"], entries);
}

#[test]
fn an_edit_is_replayed_and_a_broken_one_changes_nothing() {
    let (desk, studio) = inn();
    studio.play(&["raise greet who=ann", "wait 9s"]);
    studio.ask(json!({"op": "choose", "id": studio.view()["choices"][1]["id"]}));
    desk.write("inn/inn.yaml", INN.replace("Hello.", "Well met indeed.").replace("No.]", "Nay.]"));
    let view = studio.view();
    let new: Vec<_> = list(&view["entries"]).iter().filter(|entry| entry["is_new"] == true).collect();
    assert_eq!(column(&json!(new), "/text"), ["Well met indeed.", "2. Nay.", "Nay."]);
    assert_eq!(column(&json!(new), "/replaces/0/text"), ["Hello.", "2. No.", "No."]);

    desk.write("inn/inn.yaml", INN.replace("say: Never.", "sya: Never."));
    assert_eq!(studio.view(), view);
    let error = &studio.own("project", json!({}))["errors"][0];
    assert!(error["code"] == "unknown-key" && error["source"]["lines"][2].as_str().unwrap().contains("sya"), "{error}");

    desk.write("inn/inn.yaml", INN.replace(", choices: [Yes., No.]", ""));
    assert_eq!(column(&studio.view()["entries"], "/refusal"), ["nobody is offering choices"]);
    assert_eq!(studio.own("project", json!({}))["errors"], json!([]));
}

#[test]
fn a_cue_that_waited_for_a_line_to_end_waits_for_a_longer_one() {
    let rules = "rules: [{on: thank, say: Ta., duration: 1s}, {on: wave, say: Bye.}]";
    let desk = Desk::new(&[("inn.yaml", rules)]);
    let studio = open(&desk, "inn.yaml");
    studio.play(&["raise thank who=ann", "wait 0.5s", "raise wave who=ann", "wait 0.5s", "raise wave who=ann"]);
    desk.write("inn.yaml", rules.replace("1s", "4s"));
    let view = studio.view();
    assert_eq!(
        (studio.said(), &view["time"], &view["changes"]["added"]),
        (vec!["Ta.".into(), "Bye.".into()], &json!(4.0), &json!(0))
    );
    studio.own("restart", json!({}));
    studio.own("undo", json!({}));
    assert_eq!(studio.view()["entries"], view["entries"]);
}

#[test]
fn a_run_of_many_steps_is_replayed_whole() {
    let (desk, studio) = inn();
    studio.play(&["repeat 1000 stop ann; wait 1s"; 26]);
    studio.play(&["raise wake who=ann"]);
    desk.write("inn/inn.yaml", INN.replace("Morning.", "Evening."));
    assert_eq!(studio.why("Evening.")["contest"]["rules"][0]["rule"], "first");
}

#[test]
fn a_line_is_never_explained_by_another_playing_of_its_rule() {
    let rules = "
rules:
  - {id: tale, on: tell, steps: [One., 'Two, says {who}.']}
  - {id: call, on: call, say: Anyone?, then: {ask: anyone, on: hear}}
  - {id: keen, on: hear, when: keen, say: Me.}
  - {id: heads, on: toss, say: Heads.}
  - {id: tails, on: toss, say: Tails.}
  - {id: edge, on: toss, when: lucky, say: Edge.}";
    let desk = Desk::new(&[("inn.yaml", rules)]);
    let studio = open(&desk, "inn.yaml");
    studio.play(&["raise tell who=ann", "wait 0.1s", "force tale who=cy", "raise tell who=bo", "wait 20s"]);
    assert_eq!(
        ["ann", "bo"].map(|who| studio.why(&format!("says {who}"))["contest"]["question"]["who"].clone()),
        ["ann", "bo"]
    );
    assert_eq!(studio.why("says cy")["origin"], "forced");

    studio.play(&["repeat 8 raise toss; wait 5s"]);
    let view = studio.view();
    let tosses: Vec<_> =
        list(&view["entries"]).iter().filter(|line| ["heads", "tails"].iter().any(|id| line["rule"] == *id)).collect();
    assert!(tosses.iter().any(|line| line["rule"] == "tails"));
    for line in tosses {
        assert_eq!(
            studio.own("why_not", json!({"rule": "edge", "entry": line["number"]}))["winner"]["rule"],
            line["rule"]
        );
    }

    for number in 0..200 {
        studio.play(&[&format!("spawn p{number}")]);
    }
    studio.play(&[
        "set p0->keen=true",
        "raise call who=ann",
        "wait 20s",
        "set p0->keen=false p190->keen=true",
        "raise call who=ann",
        "wait 20s",
    ]);
    assert_eq!(studio.why("Me.")["origin"], "crowded");
}

#[test]
fn a_long_plot_keeps_what_flared_up_briefly() {
    let rules = "
characters: {ann: {}}
emotions: {start: {pleasant: false, half_life: 1s}}
rules: [{on: fuse, duration: 1s, say: Hiss., then: {on: bang, after: 1234s}}, {on: bang, say: Oh!, feel: {start: 5}}]";
    let desk = Desk::new(&[("inn.yaml", rules)]);
    let studio = open(&desk, "inn.yaml");
    studio.play(&["raise fuse who=ann", "wait 2d"]);
    let series = &studio.own("mind", json!({"who": "ann"}))["series"];
    assert!(list(&series["lines"][0]["highs"]).contains(&json!(5.0)) && list(&series["times"]).len() < 400, "{series}");
}

#[test]
fn a_line_is_explained_by_the_facts_of_its_moment() {
    let (_desk, studio) = inn();
    studio.play(&["raise greet who=ann", "wait 9s", "choose 1", "set ann->visits=7", "raise call who=cy", "wait 5s"]);
    let contest = &studio.why("Hello.")["contest"];
    assert_eq!(column(&contest["rules"], "/rule"), ["hello", "never", "regular", "rich"]);
    assert_eq!(contest["rules"][2]["terms"][1]["saw"], json!({"visits": null}));
    // A later step and a choice go back to when the rule was matched, and all who were asked are there.
    for words in ["Truly.", "Yes."] {
        let why = studio.why(words);
        assert_eq!((&why["contest"]["question"]["on"], &why["asked"]), (&json!("hear"), &json!(["bo", "cy"])));
        assert_eq!(why["contest"]["question"]["time"], studio.why("So I hear.")["time"]);
    }
    assert_eq!(studio.why("got no answer")["contest"]["rules"][0]["terms"][1]["saw"], json!({"nickname": null}));

    let why_not = studio.own("why_not", json!({"rule": "regular"}));
    assert_eq!(
        [&why_not["was_asked"], &why_not["verdict"]["outcome"], &why_not["winner"]["rule"]],
        [&json!(true), &json!("failed"), &json!("hello")]
    );
    assert_eq!(studio.own("why_not", json!({"rule": "encore"}))["was_asked"], false);
    studio.play(&["force hello who=ann"]);
    assert!(studio.why("Hello.")["origin"] == "forced" && studio.why("Hello.")["contest"].is_null());
}

#[test]
fn a_line_that_a_feeling_leads_to_is_judged_after_that_feeling() {
    let rules = "
use: occ
feelings: [{on: shove, as: target, feel: {anger: 4}}]
rules: [{id: roar, on: felt.anger, when: anger > 5, say: Argh!}]
norms: [{on: felt.anger, remember: noticed = true}]";
    let scene = "- steps: [event shove from=bo to=ann, wait 1s, {expect: {rule: roar}}]";
    let desk = Desk::new(&[("row.yaml", rules), ("row.scene.yaml", scene)]);
    assert_eq!(desk.quip("test row.yaml").out.matches("asked of ann: roar").count(), 1);
    let studio = open(&desk, "row.yaml");
    studio.play(&["event shove from=bo to=ann", "wait 1m"]);
    let why_not = studio.own("why_not", json!({"rule": "roar"}));
    assert_eq!((&why_not["was_asked"], &why_not["verdict"]["terms"][1]["saw"]), (&json!(true), &json!({"anger": 4})));
}

#[test]
fn a_line_is_made_to_play_or_the_reason_is_given() {
    let (_desk, studio) = inn();
    let summon = |words: &str, restarts: bool| {
        let found = &studio.own("search", json!({ "text": words }))["found"][0];
        studio.own("summon", json!({"rule": found["rule"]["id"], "line": found["line"]["id"], "restarts": restarts}))
    };
    summon("again", false);
    assert_eq!(studio.said(), ["Morning.", "Again."]);
    studio.own("restart", json!({}));
    for words in ["One.", "Two.", "Three.", "Here.", "The usual?", "Morning.", "Again."] {
        let reply = summon(words, false);
        assert_eq!(studio.said().last().map(String::as_str), Some(words), "{reply}");
    }
    assert_eq!(studio.ask(json!({"op": "get", "who": "ann", "fact": "drink"}))["value"], Value::Null);
    assert!(summon("never", false)["reason"].as_str().unwrap().contains("cannot both hold"));
    assert_eq!(summon("morning", false)["can_restart"], true);
    let reply = studio.own("summon", json!({"rule": "regular", "who": "cy", "from": "bo", "restarts": false}));
    assert_eq!(reply["commands"], json!(["raise greet who=cy from=bo visits=2 luck=1"]));
    summon("morning", true);
    assert_eq!(studio.said(), ["Morning."]);
}

#[test]
fn each_fact_has_the_control_that_fits_it() {
    let (_desk, studio) = inn();
    let facts = &studio.own("controls", json!({"who": "ann", "on": "wake", "filter": ""}))["facts"];
    let pairs: Vec<_> = column(facts, "/key").into_iter().zip(column(facts, "/control")).collect();
    let others = [
        ("drink", "choice"),
        ("gold", "number"),
        ("guest", "character"),
        ("luck", "number"),
        ("nickname", "any"),
        ("visits", "number"),
    ];
    assert_eq!((pairs[0], &pairs[1..]), (("sleepy", "flag"), &others[..]));
    assert_eq!(
        [&facts[2]["range"], &facts[2]["value"], &facts[5]["options"]],
        [&json!([0.0, 9.0]), &json!(1), &json!(["Big Bo"])]
    );
}

#[test]
fn the_map_marks_what_is_dead_and_what_has_never_played() {
    let (desk, studio) = inn();
    desk.write("inn/inn.scene.yaml", "- steps: [raise greet who=ann visits=3]");
    studio.view();
    studio.play(&["raise greet who=ann"]);
    let map = studio.own("map", json!({"event": "greet", "page": 0}));
    let marks: Vec<_> = list(&map["after"])
        .iter()
        .map(|one| json!(["id", "is_dead", "has_played"].map(|key| &one["rule"][key])))
        .collect();
    assert_eq!(
        json!(marks),
        json!([["never", true, false], ["hello", false, true], ["regular", false, true], ["rich", false, false]])
    );
    assert_eq!(map["after"][1]["leads"], json!([{"rules": 1, "event": "hear", "key": "then"}]));
    assert_eq!(column(&studio.own("map", json!({"event": "hear", "page": 0}))["before"], "/rule/id"), ["hello"]);
    let finding = &studio.own("findings", json!({"page": 0}))["findings"][0];
    assert!(
        finding["rule"] == "never" && finding["source"]["lines"][2].as_str().unwrap().contains("Never."),
        "{finding}"
    );
}

#[test]
fn a_mind_shows_what_it_feels_expects_wants_and_believes() {
    let desk = Desk::new(&[(
        "mind.yaml",
        "
use: occ
characters: {ann: {facts: {attitude(bo): -3, cook: true}}, bo: {facts: {rich: true}}}
facts: {rich: {type: flag, hidden: true}}
roles: {cook: {goals: dine}}
actions: {stew: {remember: fed = true}}
goals: {dine: {achieve: fed}}
feelings: [{on: sell, as: doer, feel: {joy: 4}, expect: {pay: {timeout: 30s}}}]",
    )]);
    let studio = open(&desk, "mind.yaml");
    studio.play(&["wait 2s", "event sell from=ann to=bo bo->rich=false", "wait 8s"]);
    let mind = studio.own("mind", json!({"who": "ann"}));
    assert_eq!(
        mind["expectations"],
        json!([{"kind": "pay", "of": "bo", "until": 32.0, "ways": [{"event": "pay", "until": 32.0}]}])
    );
    assert_eq!(
        picked(&mind["beliefs"][0], "about fact value truth is_wrong"),
        json!(["bo", "rich", false, true, true])
    );
    assert_eq!(
        [&mind["roles"][0][0], &mind["goals"][0]["goal"], &mind["goals"][0]["steps"][0]],
        ["cook", "dine", "stew"]
    );
    assert_eq!(mind["liking"]["ties"], json!([{"from": "ann", "to": "bo", "value": -3.0}]));
    let joy = list(&mind["series"]["lines"]).iter().find(|line| line["name"] == "joy").unwrap();
    let joy: Vec<_> = list(&joy["highs"]).iter().filter_map(Value::as_f64).collect();
    let (now, peak) =
        (studio.ask(json!({"op": "get", "who": "ann", "fact": "joy"})), joy.iter().copied().fold(0.0, f64::max));
    assert!(
        joy[0] == 0.0 && peak > 3.9 && (joy[joy.len() - 1] - now["value"].as_f64().unwrap()).abs() < 1e-4,
        "{joy:?}"
    );
    assert_eq!(studio.view()["reports"], json!([{"who": "ann", "action": "stew", "outcomes": ["done", "failed"]}]));
}

#[test]
fn every_example_scene_plays_is_explained_and_saves_as_a_scene_that_passes() {
    let desk = Desk::new(&[]);
    let studio = open(&desk, "");
    let examples = &studio.own("gallery", json!({}))["examples"];
    assert_eq!(list(examples).len(), checkout().join("rules").read_dir().unwrap().count() - 1, "all but the packs");
    for example in column(examples, "/name") {
        studio.own("open", json!({ "example": example }));
        desk.copy(&format!("rules/{example}"));
        let scenes = list(&studio.own("project", json!({}))["scenes"]).len();
        for scene in 0..scenes {
            studio.own("restart", json!({ "scene": scene }));
            studio.own("rewind", json!({}));
            let lines = list(&studio.view()["entries"]).to_vec().into_iter().filter(|entry| entry["kind"] == "line");
            for line in lines.take(6) {
                let why = studio.own("why", json!({ "entry": line["number"] }));
                let first = &why["contest"]["rules"][0];
                let is_jumped_to = why["origin"] == "jumped" && why["rule"]["id"] == line["rule"];
                let has_no_contest = why["origin"] == "forced" || is_jumped_to;
                let is_explained = (first["rule"] == line["rule"] && first["outcome"] == "best") || has_no_contest;
                assert!(is_explained || why["rule"]["kind"] == "task", "{example} {scene}: {line}\n{why}");
            }
            let kept = studio.keep("Again", false);
            desk.write(
                &format!("rules/{example}/again{scene}.scene.yaml"),
                kept["text"].as_str().unwrap_or_else(|| panic!("{example} {scene}: {kept}")),
            );
        }
        let tested = desk.quip(&format!("test rules/{example}")).out;
        assert!(scenes > 0 && tested.ends_with(&format!("\n{} passed, 0 failed\n", 2 * scenes)), "{tested}");
    }
}

#[test]
fn a_yarn_script_plays_is_explained_and_reloads() {
    let yarn =
        "title: Inn\nwhen: $gold < 5\n---\n<<declare $gold = 1>>\nMae: Evening.\n-> A bed.\n    Mae: Upstairs.\n===\n";
    let desk = Desk::new(&[("inn/inn.yarn", yarn)]);
    let studio = open(&desk, "inn");
    studio.play(&["raise Inn who=host", "wait 5s", "choose 1", "wait 5s"]);
    assert_eq!(studio.said(), ["Evening.", "A bed.", "Upstairs."]);
    let why = studio.why("Evening").to_string();
    assert!(why.contains("inn.yarn") && why.contains("world.gold < 5"), "{why}");
    desk.write("inn/inn.yarn", yarn.replace("Upstairs", "In the loft"));
    assert_eq!(studio.said()[2], "In the loft.");
}
