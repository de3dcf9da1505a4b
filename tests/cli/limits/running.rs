use super::Aim::*;
use super::*;

const ASK: &str = "{'op': 'respond', 'on': 'go', 'who': 'ann'}\n";

fn script_fails(words: &str, script: &str) -> bool {
    has_fault(words, &format!("rules:\n- script: |\n    {script}"), ASK)
}

/// A follow-up that asks itself, until it has been served so many times.
fn echo(count: usize, each: &str, seconds: usize) -> bool {
    let rule = format!("{{on: go, when: n < {count}, remember: n += 1, say: Hi., duration: {each}, then: {{on: go}}}}");
    let rules = format!("facts: {{n: {{default: 0}}}}\nrules: [{rule}]");
    has_fault("stopped", &rules, &format!("{ASK}{{'op': 'tick', 'seconds': {seconds}}}"))
}

pub const PROBES: &[Probe] = &[
    ("operations in a run", Near, |count| script_fails("too long", &format!("for i in 0..{count} {{}}"))),
    ("bytes handled in a run", Near, |bytes| {
        script_fails(
            "memory",
            &format!("let s = \"\"; s.pad(8000, 'x'); for i in 0..{} {{ let t = s; }}", bytes / 8_000),
        )
    }),
    ("facts written in a run", Exact, |count| {
        script_fails("wrote over", &format!("for i in 0..{count} {{ set(`n${{i}}`, i) }}"))
    }),
    ("bytes of text in a value", Exact, |bytes| {
        script_fails("memory", &format!("let s = \"\"; for i in 0..{bytes} {{ s += 'x' }}"))
    }),
    ("items in a list or a map", Exact, |count| {
        script_fails("memory", &format!("let a = []; for i in 0..{count} {{ a.push(i) }}"))
    }),
    ("levels of a value", Near, |levels| {
        script_fails("memory", &format!("let a = []; for i in 0..{levels} {{ a = [a] }}"))
    }),
    ("variables of a script", Exact, |count| script_fails("variables", &each(count, "let v# = 1; "))),
    ("calls inside one another", Exact, |count| {
        script_fails("too deeply", &format!("fn f(n) {{ if n > 1 {{ f(n - 1) }} }} f({count})"))
    }),
    ("scripted formulas inside one another", Exact, |count| {
        let formulas = each(count, "  f#: {formula: {script: get(\"f@\")}}\n");
        has_fault("too many facts", &format!("facts:\n{formulas}rules: [{{when: not f0}}]"), ASK)
    }),
    ("scripted formulas read in a run", Near, |count| {
        let rule = format!("- script: for i in 0..{count} {{ get(\"f\") }}");
        has_fault("too many facts", &format!("facts: {{f: {{formula: {{script: '1'}}}}}}\nrules:\n{rule}"), ASK)
    }),
    ("follow-ups of a conversation, in a second or waiting", Exact, |count| echo(count, "0s", 1)),
    ("lines in a tick", Near, |count| echo(count, "1s", 1_000_000)),
    ("steps of a conversation in a row that take no time", Near, |count| {
        let rules =
            format!("rules: [{{steps: [Hi., {{label: a}}, {{remember: n += 1}}, {{goto: a, when: n < {count}}}]}}]");
        has_fault("no line in it", &rules, &format!("{ASK}\n{{'op': 'tick', 'seconds': 9}}"))
    }),
    ("levels of `call` and `ask`", Exact, |count| {
        let rules =
            format!("rules: [{{steps: [Hi., {{label: a}}, {{remember: n += 1}}, {{call: a, when: n <= {count}}}]}}]");
        has_fault("calls deep", &rules, &format!("{ASK}\n{{'op': 'tick', 'seconds': 9}}"))
    }),
    ("bytes in a tag of markup", Exact, |count| {
        let reply = last_reply(&format!("rules: [{{say: '[a={}/]'}}]", "x".repeat(count - 5)), ASK);
        reply["spans"].as_array().unwrap().is_empty()
    }),
    ("tags between a tag and its partner", Near, |count| {
        last_reply(&format!("rules: [{{say: '[b]x{}[/b]'}}]", "[a/]".repeat(count)), ASK)["plain"] != "x"
    }),
    ("conversations that wait to resume after another", Exact, |count| {
        let rules = each(count + 1, "- {on: e#, urgency: #, steps: [One., Two.], resume: true}\n");
        let replies =
            serve(&format!("rules:\n{rules}"), &each(count + 1, "{'op': 'respond', 'on': 'e#', 'who': 'ann'}\n"));
        replies.iter().any(|reply| reply["notes"].to_string().contains("will not resume"))
    }),
    ("choices for the variables of a rule", Near, |count| {
        let any = format!("{{a: {}, b: {}}}", words(count / 300), words(300));
        has_fault("range over", &format!("rules: [{{any: {any}, when: 'knows(?a, ?b)'}}]"), ASK)
    }),
    ("`world.departed.size`", Exact, |count| {
        let visits = each(count, "{'op': 'spawn', 'who': 'v#'}\n{'op': 'remove', 'who': 'v#'}\n");
        let requests = format!("{{'op': 'set', 'who': 'ann', 'facts': {{'likes(v0)': 1}}}}\n{visits}");
        last_reply("", &(requests + "{'op': 'get', 'who': 'ann', 'fact': 'likes(v0)'}"))["value"].is_null()
    }),
    ("faults that wait for `take_notes`", Exact, |count| {
        let reply = last_reply(&format!("rules:\n{}", each(count, "- remember: x = $y#\n")), ASK);
        reply["faults"].to_string().contains("were not kept")
    }),
    ("names from the game that are checked for typos", Exact, |count| {
        let request = format!("{{'op': 'set', 'facts': {{{}'last': 1}}}}", each(count - 1, "'f#': 1, "));
        last_reply("", &request).get("notes").is_some()
    }),
    ("work of a call", Near, |count| {
        let any = format!("{{a: {0}, b: {0}}}", words(100));
        let influences =
            each(count / 50_000, &format!("- {{on: play, any: {any}, when: 'knows(?a, ?b)', weight: #}}\n"));
        let yaml = format!(
            "characters: {{ann: {{facts: {{wants.win: true}}}}}}\nactions: {{play: {{}}}}
goals: {{win: {{choose: influence, perform: play}}}}\ninfluences:\n{influences}"
        );
        has_fault("budget of work", &yaml, "{'op': 'tick', 'seconds': 1}")
    }),
    ("bytes of text and facts that a call makes", Near, |bytes| {
        let script = "let s = \"\"; s.pad(8000, 'x'); for i in 0..100 { set(`t${get(\"n\")}_${i}`, s + i) }";
        let yaml = format!(
            "facts: {{n: {{default: 0}}}}
rules:\n- on: go\n  when: n < {}\n  remember: n += 1\n  then: {{on: go}}\n  script: |\n    {script}",
            bytes / 800_000
        );
        has_fault("budget of memory", &yaml, &format!("{ASK}{{'op': 'tick', 'seconds': 1}}"))
    }),
    ("bytes of a line or an argument, once facts are filled in", Exact, |bytes| {
        let request = format!("{{'op': 'respond', 'facts': {{'t': '{}'}}}}", "x".repeat(bytes));
        has_fault("KiB", "rules: [{say: '{t}'}]", &request)
    }),
];

#[test]
fn each_is_where_the_manual_says() {
    probe(PROBES);
}

#[test]
fn many_large_patterns_do_not_fill_the_memory() {
    let desk = Desk::new(&[("r.yaml", &format!("rules:\n{}", each(10_000, "- when: x matches \"(.*o){90}#\"\n")))]);
    assert_eq!(Run::of(desk.command_under("ulimit -v 150000", "serve r.yaml"), "").status, 0);
}

#[test]
fn limits_that_multiply_end_in_a_fault() {
    let cast = format!("characters: {{{}}}", each(50, "c#: {}, "));
    let counts = "{script: 'let n = 0; for i in 0..9000 { n += i } get(\"?c->x\") == n'}";
    let deep = nested(8, "if true { ", "f#(n - 1)", " }");
    let functions = each(4, &format!("  fn f#(n) {{ if n == 0 {{ return get(\"x@\"); }} {deep} }}\n"));
    let formulas = each(4, "  x#: {formula: {script: f#(15)}}\n");
    for (cause, yaml) in [
        ("KiB", "rules: [{on: go, then: {on: go, facts: {t: '{t}-{t}'}}, say: '', duration: 0s}]".to_owned()),
        ("budget", format!("{cast}\nrules: [{{any: [a, b, c], when: [has ?a, has ?b, has ?c, {counts}]}}]")),
        ("budget", "rules:\n- script: let s = \"\"; s.pad(3000, \"Ж\"); loop { has(s) }".to_owned()),
        ("budget", format!("{cast}\nrules:\n- any: [a, b]\n  when: ?a->x or ?b->x or on matches \"(.*o){{90}}x\"")),
        ("too deeply", format!("script: |\n{functions}facts:\n{formulas}rules: [{{when: x0 > 0}}]")),
    ] {
        let requests = "{'op': 'respond', 'on': 'go', 'who': 'c0', 'facts': {'t': 'a'}}\n{'op': 'tick', 'seconds': 1}";
        assert!(has_fault(cause, &yaml, requests), "{yaml}");
    }
}
