use serde_json::json;

use super::Aim::*;
use super::*;
use crate::browser::Studio;

const RULES: &str = "rules: [{on: hi, do: wave}]";

fn studio(desk: &Desk) -> Studio {
    Studio::start(&mut capped(desk, "studio r.yaml"))
}

/// Whether the run is full before the last of these commands is done.
fn fills_a_run(commands: &str) -> bool {
    let desk = Desk::new(&[("r.yaml", RULES)]);
    let studio = studio(&desk);
    commands.lines().any(|text| studio.ask(json!({ "studio": "command", "text": text })).to_string().contains("rewind"))
}

pub const PROBES: &[Probe] = &[
    ("tests of a fact that `check` or `reach` makes for a rule", Near, |tests| {
        // Each state runs the script, which holds in the last one alone.
        let facts = format!("facts: {{a: {{one_of: {}}}, b: {{one_of: {}}}}}", words(tests / 2_000 / 20), words(20));
        let last = tests / 2_000 / 20 - 1;
        let rule = format!("- {{id: r, when: {{script: 'get(\"a\") + get(\"b\") == \"w{last}w19\"'}}}}");
        run(&format!("{facts}\nrules:\n{rule}"), "reach r.yaml r", "").contains("cannot tell")
    }),
    ("states of a conversation that are walked from one start", Near, |count| {
        let menu = format!("{{choices: [{{text: More., when: n < {count}, remember: n += 1, goto: a}}]}}");
        let rules = format!("{{facts: {{n: {{default: 0}}}}, rules: [{{steps: [{{label: a}}, {menu}]}}]}}");
        Desk::new(&[("r.yaml", &rules)]).quip("test r.yaml --paths").out.contains("left out")
    }),
    ("rounds of a `repeat`", Exact, |count| {
        run(RULES, "play r.yaml", &format!("repeat {count} wait 1s")).contains("up to")
    }),
    ("questions since a scene's last event, times its characters", Near, |count| {
        let chain = each(count / 200, "- {on: e#, then: {on: e@, after: 1s}}\n");
        let last = format!("- {{id: last, on: e{}, when: ready}}", count / 200);
        let rules = format!("characters: {{{}}}\nrules:\n{chain}{last}", each(200, "c#: {}, "));
        let scene = "- steps: [raise e0 who=c0, wait 1h, expect: {rule: last}]";
        !run_at(&Desk::new(&[("r.yaml", &rules), ("r.scene.yaml", scene)]), "test r.yaml", "")
            .contains("ready is not set")
    }),
    ("moments of a simulated run", Exact, |count| {
        run(RULES, &format!("simulate r.yaml --seeds 1 --threads 1 --every 1s --for {count}s"), "").contains("moments")
    }),
    ("values that a simulation tracks", Past, |count| {
        let words =
            format!("simulate r.yaml --seeds {} --every 1s --for 99999s --track world.x", count.div_ceil(100_000));
        run(RULES, &words, "").contains("would keep over")
    }),
    ("entries in a run of the studio", Near, |count| {
        fills_a_run(&each(count / 1_000, "repeat 500 raise hi who=ann\n"))
    }),
    ("days in a run of the studio", Exact, |days| fills_a_run(&each(days, "wait 1d\n"))),
    ("bytes in a request to the studio", Exact, |bytes| {
        let desk = Desk::new(&[("r.yaml", RULES)]);
        let studio = studio(&desk);
        studio.post(&(r#"{"op": "save"}"#.to_owned() + " ".repeat(bytes - 14).as_str())).0 == 413
    }),
];

#[test]
fn each_is_where_the_manual_says() {
    probe(PROBES);
}
