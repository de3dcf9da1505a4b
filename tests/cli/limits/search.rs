use super::Aim::*;
use super::*;

const ANN: &str = "characters: {ann: {}}\n";

fn want(seconds: usize) -> String {
    format!("{{'op': 'set', 'who': 'ann', 'facts': {{'wants.win': true}}}}\n{{'op': 'tick', 'seconds': {seconds}}}\n")
}

fn decision(yaml: &str) -> Value {
    last_reply(&format!("{ANN}{yaml}"), &(want(1) + "{'op': 'explain_mind', 'who': 'ann'}"))["decisions"][0].take()
}

fn gives_up(words: &str, yaml: &str) -> bool {
    decision(yaml)["out_of_reach"].to_string().contains(words)
}

fn refuses(setting: &str, value: usize) -> bool {
    let request = format!(r#"{{"op": "set", "who": "ann", "facts": {{"{setting}": {value}}}}}"#);
    run("resources: {gold: {}}\nactions: {wait: {}}", "serve r.yaml", &request).contains("error")
}

/// An action that turns out in one of so many ways, each as likely.
fn gamble(ways: usize) -> String {
    format!("{{outcomes: {{{}}}}}", each(ways, &format!("o#: {{chance: {}}}, ", 1.0 / ways as f64)))
}

pub const PROBES: &[Probe] = &[
    ("`planning.budget`", Exact, |value| refuses("planning.budget", value)),
    ("`planning.steps`", Exact, |value| refuses("planning.steps", value)),
    ("`mind.depth`", Exact, |value| refuses("mind.depth", value)),
    ("`quality.lookahead`", Exact, |value| refuses("quality.lookahead", value)),
    ("goals of a character", Exact, |count| {
        let yaml =
            format!("{ANN}actions: {{wait: {{}}}}\ngoals:\n{}", each(count, "  g#: {when: true, perform: wait}\n"));
        has_fault("too many goals", &yaml, "{'op': 'tick', 'seconds': 1}")
    }),
    ("plans for a goal", Exact, |count| {
        // Each step is undone behind its back, until the last.
        let undo = format!("{{when: gold > 0 and tries < {count}, remember: gold = 0}}");
        let dig = "{remember: [gold = 1, tries += 1], duration: 1s}";
        let yaml = format!("{ANN}actions: {{dig: {dig}}}\ngoals: {{win: {{achieve: gold > 0}}}}\ntriggers: [{undo}]");
        last_reply(&yaml, &want(60))["notes"].to_string().contains("plans were tried")
    }),
    ("times that a character thinks its goals over in a second", Near, |count| {
        // Each round takes two looks: to start, and to end.
        let goal = format!("{{when: not n >= {}, perform: twitch, again: 1ms}}", count / 2);
        let yaml = format!("{ANN}actions: {{twitch: {{remember: n += 1, duration: 0s}}}}\ngoals: {{win: {goal}}}");
        has_fault("stopped for a while", &yaml, "{'op': 'tick', 'seconds': 1}")
    }),
    ("ways of doing actions in a search, by arguments and outcomes", Exact, |count| {
        let try_key = format!("{{args: {{key: {}}}, remember: open = true}}", words(count));
        gives_up("too many", &format!("actions: {{try_key: {try_key}}}\ngoals: {{win: {{achieve: open}}}}"))
    }),
    ("parts of their conditions and effects", Near, |count| {
        let effects = each(100, "x# = $y, ");
        let try_key = format!("{{args: {{key: {}}}, remember: [{effects}open = true]}}", words(count / 100));
        gives_up("too intricate", &format!("actions: {{try_key: {try_key}}}\ngoals: {{win: {{achieve: open}}}}"))
    }),
    ("goals inside goals", Exact, |levels| {
        let goals = each(levels - 1, "  g#: {perform: g@}\n");
        gives_up("too deep", &format!("actions: {{g{}: {{}}}}\ngoals:\n  win: {{perform: g0}}\n{goals}", levels - 1))
    }),
    ("goals and steps looked at for a plan", Near, |count| {
        let plans = each(count / 10, &format!("[{}never], ", each(9, "walk, ")));
        let actions = "actions: {walk: {}, never: {when: false}}";
        let cast = format!("characters: {{ann: {{}}, {}}}", each(5_000, "c#: {}, "));
        has_fault("looked at over", &format!("{cast}\n{actions}\ngoals: {{win: {{plans: [{plans}]}}}}"), &want(1))
    }),
    ("futures of an option that a tree tells apart", Near, |count| {
        let (spin, toss) = (gamble(count), gamble(2));
        let yaml = format!("{ANN}actions: {{spin: {spin}, toss: {toss}}}\ngoals: {{win: {{plans: [[spin, toss]]}}}}");
        last_reply(&yaml, &want(1))["notes"].to_string().contains("only the likeliest")
    }),
    ("nodes of a tree", Near, |count| {
        // Each way that an option turns out has ten nodes.
        let options = each(10, &format!("w#: {}, ", gamble(count / 100)));
        let plans = each(10, &format!("[w#, {}], ", each(9, "walk, ")));
        let yaml = format!("{ANN}actions: {{{options}walk: {{}}}}\ngoals: {{win: {{plans: [{plans}]}}}}");
        has_fault("nodes", &yaml, &want(1))
    }),
    ("nodes of a `horizon`, after its first round", Near, |count| {
        // Each move can be followed by each.
        let moves = (count as f64).sqrt() as usize;
        let goal = format!("{{perform: [{}], horizon: 2}}", each(moves, "a#, "));
        let yaml = format!("{ANN}actions: {{{}}}\ngoals: {{win: {goal}}}", each(moves, "a#: {}, "));
        last_reply(&yaml, &want(1))["notes"].to_string().contains("rounds ahead")
    }),
    ("options of a choice", Exact, |count| {
        let pick = format!("pick: {{args: {{w: {}}}}}", words(count));
        gives_up("options", &format!("actions: {{{pick}}}\ngoals: {{win: {{choose: fit, perform: pick}}}}"))
    }),
    ("an amount that is worked out in play", Exact, |size| {
        let event = format!("{{'op': 'event', 'on': 'gift', 'to': 'ann', 'facts': {{'worth': {size}}}}}");
        has_fault("at most", "use: occ\nfeelings: [{on: gift, feel: {joy: $worth}}]", &event)
    }),
];

#[test]
fn each_is_where_the_manual_says() {
    probe(PROBES);
}
