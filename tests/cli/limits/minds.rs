use super::Aim::*;
use super::*;

const POKE: &str = "{'op': 'event', 'on': 'poke', 'to': 'ann'}\n";
const POKED: &str = "patterns: {poked: {args: by, events: [{on: poke, from: by}]}}";
const JOY: &str = "emotions: {joy: {pleasant: true, range: 0..100000, half_life: 1d, toward: from}}\n";

fn fact_after(yaml: &str, requests: &str, fact: &str) -> Value {
    last_reply(yaml, &format!("{requests}{{'op': 'get', 'who': 'ann', 'fact': '{fact}'}}"))["value"].take()
}

fn pokes(count: usize) -> String {
    each(count, "{'op': 'event', 'on': 'poke', 'from': 'c#', 'to': 'ann', 'witnesses': []}\n")
}

fn enjoys_pokes() -> String {
    format!("{JOY}feelings: [{{on: poke, feel: {{joy: 1}}}}]")
}

pub const PROBES: &[Probe] = &[
    ("events of a pattern, or facts that one of them keeps", Exact, |count| {
        let pattern = |events: String| is_refused(&format!("patterns: {{long: {{events: [{events}]}}}}"));
        let [long, wide] = [each(count, "{on: e#}, "), format!("{{on: e, keep: {}}}", words(count))].map(pattern);
        assert_eq!(long, wide);
        long
    }),
    ("characters in one practice", Exact, |count| {
        let practice = "practices: {party: {on: poke, roles: {guest: witness}, stages: {mingling: {}}}}";
        let yaml = format!("characters: {{{} ann: {{}}}}\n{practice}", each(count - 1, "c#: {}, "));
        fact_after(&yaml, "{'op': 'event', 'on': 'poke'}\n", "party.role").is_null()
    }),
    ("actions of feelings and norms that wait for a tick", Exact, |count| {
        let yaml = format!("characters: {{{}}}\nfeelings: [{{on: poke, do: jump}}]", each(1_000, "c#: {}, "));
        has_fault("are waiting", &yaml, &each(count.div_ceil(1_000), "{'op': 'event', 'on': 'poke'}\n"))
    }),
    ("bytes in a kind of event, such as `greet` in `greet.wave`", Exact, |count| {
        let kind = "k".repeat(count);
        fact_after(&enjoys_pokes().replace("poke", &kind), &POKE.replace("poke", &format!("{kind}.hard")), "joy") != 1
    }),
    ("inner events in a chain", Exact, |count| {
        let again = format!("{{on: [poke, felt], when: joy < {count}, feel: {{joy: 1}}, habituates: false}}");
        has_fault("was stopped", &format!("{JOY}feelings: [{again}]"), POKE)
    }),
    ("inner events of one event, in one character", Exact, |count| {
        let many = format!("{{on: poke, each: {{x: {}}}, feel: {{joy: 1}}, toward: '?x'}}", words(count));
        has_fault("was stopped", &format!("{JOY}feelings: [{many}, {{on: felt, remember: n += 1}}]"), POKE)
    }),
    ("effects of one event, in one character", Exact, |count| {
        has_fault(
            "effects",
            &format!("feelings: [{{on: poke, each: {{x: {}}}, remember: saw(?x) = true}}]", words(count)),
            POKE,
        )
    }),
    ("rounds of changes to resources after an event", Exact, |count| {
        let hoard = format!("{{on: [poke, reassessed], when: gold < {count}, remember: gold += 1}}");
        has_fault("stopped", &format!("resources: {{gold: {{default: 0, worth: 1}}}}\nfeelings: [{hoard}]"), POKE)
    }),
    ("`mind.episodes`", Exact, |count| fact_after(&enjoys_pokes(), &pokes(count), "joy") != count),
    ("`memory.size`", Exact, |count| fact_after(&enjoys_pokes(), &pokes(count), "remembers(poke)") != count),
    ("`patterns.size`", Exact, |count| fact_after(POKED, &pokes(count), "poked(c0)") == false),
    ("`world.patterns.size`", Exact, |count| fact_after(POKED, &pokes(count), "world.poked(c0)") == false),
    ("`world.journal.size`", Exact, |count| {
        let yaml = "feelings: [{on: poke, remember: n += 1}]";
        let reply = last_reply(yaml, &(pokes(count) + "{'op': 'explain_mind', 'who': 'ann'}"));
        reply["traces"].as_array().unwrap().len() < count
    }),
    ("`world.history.size`", Exact, |count| {
        let yaml = "actions: {poke: {args: to}}";
        fact_after(yaml, &each(count, "{'op': 'event', 'on': 'poke', 'from': 'ann'}\n"), "history.count(poke)") != count
    }),
];

#[test]
fn each_is_where_the_manual_says() {
    probe(PROBES);
}
