//! `check` and `reach` against brute force, on small random rulebooks.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed};
use quipwright::{Query, Rulebook, World};
use serde_json::{Value as Json, json};

use crate::support::*;

const WHO: &[&[&str]] = &[&[], &[], &[], &["mara"], &["survivor"], &["otis", "stranger"]];
const DECLARATIONS: &str = "
facts:
  n: {range: 0..2, default: 1, set_by: game}
  f: {type: flag, set_by: game}
  c: {one_of: [red, blue, green], set_by: game}
  luck: {roll: 0..2}
characters: {mara: {kind: survivor, facts: {c: red}}, otis: {kind: survivor}}
";

/// Every value that a condition below could tell apart. Two numbers can be in one gap, in either order.
fn values(fact: &str) -> Vec<Json> {
    let thirds = (0..=6).map(|third| json!(f64::from(third) / 3.0));
    let mut values: Vec<_> = match fact {
        "n" => thirds.collect(),
        "u" => {
            thirds.chain([json!(-1), json!(3), json!("red"), json!("blue"), json!("green"), json!("other")]).collect()
        }
        "c" => vec![json!("red"), json!("blue"), json!("green")],
        "luck" => vec![json!(0), json!(1), json!(2)],
        "from" => {
            vec![json!("mara"), json!("otis"), json!("passer_by"), json!("bob"), json!("survivor"), json!("stranger")]
        }
        _ => vec![json!(true), json!(false)],
    };
    values.push(Json::Null);
    values
}

fn tests_of(facts: &[&'static str]) -> Vec<String> {
    let mut tests = vec!["who == mara".to_owned(), "on == go".to_owned()];
    for fact in facts {
        tests.push(format!("has {fact}"));
        match *fact {
            "c" => tests.extend(["c == red", "c != blue", "c in (red, green)", "c == green"].map(String::from)),
            "f" | "from->f" => tests.extend([fact.to_string(), fact.to_string(), format!("{fact} == false")]),
            _ => tests.extend(
                ["< 1", "<= 0", "> 1", ">= 2", "== 1", "!= 2", "in 0..1", "> 0", "> 2", "in (0, 2)"]
                    .map(|test| format!("{fact} {test}")),
            ),
        }
    }
    let pairs = [
        ("u", "u", "u"),
        ("u", "u", "u == red"),
        ("n", "u", "n < $u"),
        ("n", "u", "u == $n"),
        ("c", "u", "c != $u"),
        ("from->f", "f", "f == $from->f"),
        ("from->f", "from->f", "from == $who"),
    ];
    tests.extend(
        pairs
            .iter()
            .filter(|(one, other, _)| facts.contains(one) && facts.contains(other))
            .map(|(.., test)| test.to_string()),
    );
    tests
}

#[derive(Clone, Debug)]
struct Rule {
    who: &'static [&'static str],
    priority: i32,
    /// A key that can put it out while its conditions hold.
    lapse: &'static str,
    keys: String,
}

fn rule(tests: Vec<String>) -> impl Strategy<Value = Rule> {
    let condition = select(tests).prop_recursive(2, 3, 2, |inner| {
        let joined = (inner.clone(), select(&["and", "or", "or"][..]), inner.clone());
        prop_oneof![
            inner.prop_map(|inner| format!("not {inner}")),
            joined.prop_map(|(left, join, right)| format!("({left} {join} {right})"))
        ]
    });
    let who = select(WHO);
    let preferred = prop::option::weighted(0.25, (condition.clone(), select(&[-1, 1, 2][..])));
    let keys = (
        select(&["on: go", "on: go", "on: go", "on: [go, stop]", "on: "][..]),
        prop::collection::vec(condition.clone(), 0..3),
        preferred,
        select(&[0, 0, 0, 1, 3][..]),
        prop::option::weighted(0.1, condition),
    );
    let lapse = select(&["", "", "", "", "", "", "once: true", "cooldown: 5s", "chance: 50%"][..]);
    (who, select(&[0, 0, 0, 1][..]), lapse, keys).prop_map(
        |(who, priority, lapse, (on, when, preferred, bonus, line))| {
            let preferred = preferred
                .map_or(String::new(), |(condition, weight)| format!("{{if: '{condition}', weight: {weight}}}"));
            let line = line.map_or("hi".to_owned(), |when| format!("{{text: hi, when: '{when}'}}"));
            Rule {
                who,
                priority,
                lapse,
                keys: format!("{on}\n    when: {when:?}\n    prefer: {preferred}\n    bonus: {bonus}\n    say: {line}"),
            }
        },
    )
}

fn to_yaml(rules: &[Rule]) -> String {
    let written = rules.iter().enumerate().map(|(at, Rule { who, priority, lapse, keys })| {
        format!(
            "  - id: r{at}\n    who: {}\n    priority: {priority}\n    {keys}\n    {lapse}\n",
            if who.is_empty() { String::new() } else { format!("{who:?}") }
        )
    });
    format!("{DECLARATIONS}rules:\n{}", written.collect::<String>())
}

type Facts = Vec<(&'static str, Option<quipwright::Value>)>;

fn every_state(facts: &[&'static str]) -> Vec<Facts> {
    let from = facts.contains(&"from->f").then_some("from");
    from.iter().chain(facts).fold(vec![Vec::new()], |states, fact| {
        let with = |state: Facts| {
            values(fact)
                .into_iter()
                .map(move |value| [&state[..], &[(*fact, serde_json::from_value(value).unwrap())]].concat())
        };
        states.into_iter().flat_map(with).collect()
    })
}

/// The rules that match some query, those that win one once all that can be out is out, and those that win one from the start.
/// With `new_kind`, the declared characters have been removed and spawned again as that.
fn brute_force(rules: &[Rule], facts: &[&'static str], new_kind: Option<&str>) -> [BTreeSet<usize>; 3] {
    let mut world = World::new(&Rulebook::from_yaml(&to_yaml(rules)).unwrap(), 0);
    world.spawn("bob", "survivor").unwrap();
    for who in ["mara", "otis"].into_iter().filter(|_| new_kind.is_some()) {
        world.remove(who).unwrap();
        world.spawn(who, new_kind).unwrap();
    }
    let [mut matching, mut live, mut winning] = [(); 3].map(|()| BTreeSet::new());
    let number = |id: &str| id[1..].parse::<usize>().unwrap();
    for state in every_state(facts) {
        for (on, who) in ["go", "stop", "other"].into_iter().flat_map(|on| {
            [Some("mara"), Some("otis"), Some("survivor"), Some("stranger"), Some("bob"), Some("passer_by"), None]
                .map(|who| (on, who))
        }) {
            let query = state.iter().fold(Query::on(on).who(who).without_chance(), |query, (fact, value)| {
                query.fact(*fact, value.as_ref())
            });
            let found: Vec<_> =
                world.matches(&query).unwrap().map(|found| (number(found.rule()), found.score())).collect();
            let is_by_name = |at: usize| who.is_some_and(|who| rules[at].who.contains(&who));
            let beats = |(better, score): (usize, f64), (at, own): (usize, f64)| {
                let (theirs, ours) = ((rules[better].priority, score), (rules[at].priority, own));
                theirs > ours || (theirs == ours && is_by_name(better) && !rules[at].who.is_empty() && !is_by_name(at))
            };
            matching.extend(found.iter().map(|(at, _)| at));
            live.extend(
                found
                    .iter()
                    .filter(|own| !found.iter().any(|other| rules[other.0].lapse.is_empty() && beats(*other, **own)))
                    .map(|(at, _)| at),
            );
            winning
                .extend(world.best(&query).unwrap().map(|found| number(found.rule())).filter(|_| who != Some("bob")));
        }
    }
    [matching, live, winning]
}

fn reported(findings: &[Json], code: &str) -> BTreeSet<usize> {
    let of_rules = findings
        .iter()
        .filter(|found| found["code"] == code && !found["message"].as_str().unwrap().starts_with("this line"));
    of_rules.map(|found| found["rule"].as_str().unwrap()[1..].parse().unwrap()).collect()
}

fn seeded(cases: u32) -> Config {
    Config {
        cases: std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    }
}

fn rulebook() -> impl Strategy<Value = (Vec<&'static str>, Vec<Rule>)> {
    subsequence(&["n", "u", "f", "c", "luck", "from->f"][..], 1..=3)
        .prop_flat_map(|facts| (Just(facts.clone()), prop::collection::vec(rule(tests_of(&facts)), 2..9)))
}

/// A rule that waits for some of four flags and a counter, and sets some.
fn link(is_monotone: bool) -> impl Strategy<Value = String> {
    let tests = [
        "world.a",
        "world.b",
        "world.c",
        "world.d",
        "(world.a or world.d)",
        "world.n >= 1",
        "not world.a",
        "not world.c",
        "world.n < 1",
        "world.n == 2",
    ];
    let effects = [
        "world.a = true",
        "world.b = true",
        "world.c = true",
        "world.d = true",
        "world.n += 1",
        "world.a = false",
        "world.n -= 2",
        "forget world.n",
    ];
    let [tests, effects] =
        if is_monotone { [&tests[..6], &effects[..5]] } else { [&tests[..], &effects[..]] }.map(<[_]>::to_vec);
    (subsequence(tests, 0..3), subsequence(effects, 0..3))
        .prop_map(|(when, remember)| format!("when: {when:?}, remember: {remember:?}"))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn dead_rules_are_exactly_those_that_brute_force_finds((facts, rules) in rulebook()) {
        let desk = Desk::new(&[("rules.yaml", &to_yaml(&rules))]);
        let [matching, live, winning] = brute_force(&rules, &facts, None);
        let (of_kinds, findings): (Vec<_>, Vec<_>) = json_lines(&desk.quip("check rules.yaml --json").out)
            .into_iter()
            .partition(|found| found["message"].as_str().unwrap().contains("spawned again"));
        let dead_for_now = reported(&of_kinds, "cannot-tell");
        let [unmatched, shadowed] = ["never-matches", "shadowed"].map(|code| reported(&findings, code));
        prop_assert!(dead_for_now.is_disjoint(&live), "{}", to_yaml(&rules));
        prop_assert_eq!(&unmatched, &(&(&(0..rules.len()).collect() - &matching) - &dead_for_now), "{}", to_yaml(&rules));
        prop_assert_eq!(&shadowed, &(&(&matching - &live) - &dead_for_now), "{}", to_yaml(&rules));
        let [_, live_as_strangers, _] = brute_force(&rules, &facts, Some("stranger"));
        prop_assert!(live_as_strangers.is_disjoint(&(&unmatched | &shadowed)), "{}", to_yaml(&rules));
        let is_doubt = |found: &&Json| found["code"] == "cannot-tell" && !found["message"].as_str().unwrap().contains("not rolled");
        prop_assert_eq!(findings.iter().find(is_doubt), None, "{}", to_yaml(&rules));

        let reaches = json_lines(&desk.quip("reach rules.yaml --json").out);
        let reached: Vec<_> = reaches.iter().enumerate().filter(|(_, reach)| !reach["query"].is_null()).collect();
        prop_assert_eq!(reached.iter().map(|(at, _)| *at).collect::<BTreeSet<_>>(), winning, "{}", to_yaml(&rules));
        let silences = findings.iter().filter(|found| found["code"] == "no-fallback");
        let cases: Vec<_> = reached.iter().map(|(_, reach)| *reach).chain(silences).collect();
        let queries: String = cases.iter().map(|case| format!("{}\n", case["query"])).collect();
        let answers = json_lines(&desk.feed("ask rules.yaml --batch -", &queries).out);
        prop_assert_eq!(answers.len(), cases.len());
        for (answer, case) in answers.iter().zip(cases) {
            let best = answer["best"].as_array().unwrap();
            prop_assert!(if case["code"].is_null() { best.contains(&case["rule"]) } else { best.is_empty() }, "{case} {answer}");
        }
    }

    /// Where facts only ever become true, nothing is missed either.
    #[test]
    fn no_rule_that_play_can_reach_is_said_to_wait_in_vain((is_monotone, links) in any::<bool>().prop_flat_map(|is| (Just(is), prop::collection::vec(link(is), 2..7)))) {
        let rules: String = links.iter().enumerate().map(|(at, link)| format!("  - {{id: r{at}, on: e{at}, {link}}}\n")).collect();
        let yaml = format!("facts: {{world.a: flag, world.b: flag, world.c: flag, world.d: flag, world.n: {{range: -3..3}}}}\nrules:\n{rules}");
        let (mut open, mut seen, mut played) = (vec![World::new(&Rulebook::from_yaml(&yaml).unwrap(), 0)], BTreeSet::new(), BTreeSet::new());
        while let Some(world) = open.pop() {
            for at in 0..links.len() {
                let mut next = world.clone();
                played.extend(next.respond(Query::on(&format!("e{at}"))).map(|_| at));
                let state = format!("{:?}", ["a", "b", "c", "d", "n"].map(|fact| next.get(None, &format!("world.{fact}"))));
                open.extend(seen.insert(state).then_some(next));
            }
        }
        let dead = reported(&json_lines(&Desk::new(&[("rules.yaml", &yaml)]).quip("check rules.yaml --json").out), "never-matches");
        prop_assert!(dead.is_disjoint(&played) && (!is_monotone || dead.len() + played.len() == links.len()), "{dead:?} {played:?}\n{yaml}");
    }
}

#[test]
fn a_rule_whose_speakers_start_in_different_rooms_is_reached_once_they_meet() {
    let rules = "facts: {room: {type: text, limits_earshot: true, set_by: game}}
characters: {ann: {facts: {room: hall}}, bob: {facts: {room: attic}}}
rules: [{id: duet, on: sing, who: ann, steps: [La., bob: La la.]}]";
    let desk = Desk::new(&[("r.yaml", rules)]);
    assert_eq!(
        desk.quip("reach r.yaml duet").out,
        "duet: it wins only when `bob` is in earshot; then sing --who ann\n"
    );
}
