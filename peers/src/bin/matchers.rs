//! Matches the same queries against the same 10,000 rules with Quipwright, `a-tree` and `zen-engine`.
//!
//! `cargo run --release --manifest-path peers/Cargo.toml --features matchers --bin matchers`

#[expect(dead_code, reason = "the peers take only some of the workloads")]
#[path = "../../../benches/workloads/mod.rs"]
mod workloads;

use std::collections::{BTreeMap, HashMap};
use std::hint::black_box;
use std::time::Instant;

use a_tree::{ATree, AttributeDefinition};
use quipwright::{Loader, NameArg, Query, Value, World};
use serde_json::json;

use workloads::synthetic::{self, Shape};
use workloads::{Rule, Workload};

/// All that holds for one query. Neither peer keeps facts between queries, and putting them together is not timed.
type Facts = BTreeMap<String, Value>;

fn facts_of_queries(workload: &Workload) -> Vec<Facts> {
    let round = &workload.rounds[0];
    let facts = |event: &workloads::Event| {
        let state = &round.states[event.state];
        let keys = [("event", &event.on), ("speaker", &state.speaker)].into_iter();
        let keys = keys.filter_map(|(key, name)| Some((key.to_owned(), Value::Text(name.as_deref()?.into()))));
        state.facts.iter().chain(&event.facts).cloned().chain(keys).collect()
    };
    round.events.iter().map(facts).collect()
}

/// Each as a fact, a comparison and a value. A rule scores one for each.
fn terms(rule: &Rule) -> Vec<[&str; 3]> {
    let keys = [("event", &rule.on), ("speaker", &rule.who)]
        .into_iter()
        .filter_map(|(key, name)| Some([key, "==", name.as_deref()?]));
    keys.chain(rule.when.iter().map(|(text, _)| text.split(' ').collect::<Vec<_>>().try_into().expect("three words")))
        .collect()
}

fn a_tree(workload: &Workload, queries: &[Facts]) -> impl Fn(usize) -> Vec<usize> {
    let kinds: BTreeMap<_, _> = queries.iter().flatten().collect();
    let define = |(name, value): (&String, &Value)| match value {
        Value::Flag(_) => AttributeDefinition::boolean(name),
        Value::Number(_) => AttributeDefinition::integer(name),
        _ => AttributeDefinition::string(name),
    };
    let mut tree = ATree::new(&kinds.into_iter().map(define).collect::<Vec<_>>()).expect("distinct names");
    let test = |[fact, comparison, value]: [&str; 3]| match (comparison, value, value.split_once("..")) {
        (_, "true", _) => fact.to_owned(),
        (_, "false", _) => format!("(not {fact})"),
        ("==", ..) => format!("{fact} = '{value}'"),
        ("!=", ..) => format!("({fact} is null or {fact} <> '{value}')"),
        (.., Some((low, high))) => format!("{fact} >= {low} and {fact} <= {high}"),
        _ => format!("{fact} {comparison} {value}"),
    };
    for (number, rule) in workload.rules.iter().enumerate() {
        tree.insert(&number, &terms(rule).into_iter().map(test).collect::<Vec<_>>().join(" and "))
            .expect("an expression");
    }
    let event = |facts: &Facts| {
        let mut event = tree.make_event();
        for (name, value) in facts {
            let added = match value {
                Value::Flag(flag) => event.with_boolean(name, *flag),
                Value::Number(number) => event.with_integer(name, *number as i64),
                text => event.with_string(name, &text.to_string()),
            };
            added.expect("a defined attribute");
        }
        event.build().expect("an event")
    };
    let events: Vec<_> = queries.iter().map(event).collect();
    let scores: Vec<_> = workload.rules.iter().map(|rule| terms(rule).len()).collect();
    move |query| {
        let report = tree.search(&events[query]).expect("a search");
        let matches = || report.matches().iter().map(|rule| **rule);
        let best = matches().map(|rule| scores[rule]).max();
        matches().filter(|rule| Some(scores[*rule]) == best).collect()
    }
}

/// A compiled first-hit table with its rows in score order. It gives one of the best rules, and not all that tie.
fn zen_engine(workload: &Workload, queries: &[Facts]) -> impl Fn(usize) -> Option<usize> {
    let mut rules: Vec<_> = workload.rules.iter().map(terms).enumerate().collect();
    rules.sort_by_key(|(_, terms)| std::cmp::Reverse(terms.len()));
    let cell = |[fact, comparison, value]: [&str; 3]| {
        let test = match (comparison, value) {
            (_, "true" | "false") => value.to_owned(),
            ("==", _) => format!("'{value}'"),
            ("!=", _) => format!("!= '{value}'"),
            ("in", _) => format!("[{value}]"),
            _ => format!("{comparison} {value}"),
        };
        (fact.to_owned(), test)
    };
    let row = |(number, terms): &(usize, Vec<[&str; 3]>)| {
        terms.iter().copied().map(cell).chain([("rule".to_owned(), number.to_string())]).collect::<HashMap<_, _>>()
    };
    let mut uses = BTreeMap::new();
    rules.iter().flat_map(|(_, terms)| terms).for_each(|[fact, ..]| *uses.entry(*fact).or_insert(0) += 1);
    let mut columns: Vec<_> = uses.into_iter().collect();
    // The most used come first, so that a row fails as early as it can.
    columns.sort_by_key(|(_, uses)| std::cmp::Reverse(*uses));
    let table = json!({
        "hitPolicy": "first",
        "inputs": columns.iter().map(|(fact, _)| json!({"id": fact, "field": fact})).collect::<Vec<_>>(),
        "outputs": [{"id": "rule", "field": "rule"}],
        "rules": rules.iter().map(row).collect::<Vec<_>>(),
    });
    let graph = json!({
        "nodes": [
            {"id": "in", "name": "in", "type": "inputNode"},
            {"id": "table", "name": "table", "type": "decisionTableNode", "content": table},
            {"id": "out", "name": "out", "type": "outputNode"},
        ],
        "edges": [{"id": "a", "sourceId": "in", "targetId": "table"}, {"id": "b", "sourceId": "table", "targetId": "out"}],
    });
    let mut decision =
        zen_engine::Decision::from(serde_json::from_value::<zen_engine::model::GraphContent>(graph).expect("a graph"));
    decision.compile();
    let contexts: Vec<_> = queries.iter().map(|facts| zen_engine::Variable::from(json!(facts))).collect();
    move |query| {
        let response = pollster::block_on(decision.evaluate(contexts[query].clone())).expect("an answer");
        response.result.to_value()["rule"].as_f64().map(|rule| rule as usize)
    }
}

fn compare(label: &str, workload: &Workload) {
    let (round, facts) = (&workload.rounds[0], facts_of_queries(workload));
    let (a_tree, zen_engine) = (a_tree(workload, &facts), zen_engine(workload, &facts));

    let book = Loader::new().files(workload.files.clone()).load().expect("the workload loads");
    let mut world = World::new(&book, 1);
    for state in &round.states {
        state
            .facts
            .iter()
            .for_each(|(fact, value)| world.set(state.character.as_deref(), fact, value).expect("it fits"));
    }
    let (mut names, mut handles) = (HashMap::new(), HashMap::new());
    for event in &round.events {
        let texts = [&event.on, &round.states[event.state].character].into_iter().filter_map(Option::as_deref);
        names.extend(
            texts.chain(event.facts.iter().filter_map(|(_, value)| value.as_str())).map(|text| (text, book.name(text))),
        );
        handles.extend(event.facts.iter().map(|(fact, _)| (fact, book.fact(fact).expect("a fact's name"))));
    }
    let name = |text: &Option<String>| text.as_deref().map_or_else(NameArg::default, |text| (&names[text]).into());
    let mut queries = Vec::new();
    for event in &round.events {
        let query = queries.push_mut(Query::on(name(&event.on)).who(name(&round.states[event.state].character)));
        for (fact, value) in &event.facts {
            query.add(
                &handles[fact],
                value.as_str().map_or(value.into(), |text| quipwright::ValueArg::from(&names[text])),
            );
        }
    }

    for (number, query) in queries.iter().enumerate() {
        let ours: Vec<_> = world.best(query).expect("a good query").map(|found| found.rule()).collect();
        let (mut all, id) = (a_tree(number), |rule: usize| workload.rules[rule].id.as_str());
        all.sort_unstable();
        assert_eq!(all.into_iter().map(id).collect::<Vec<_>>(), ours, "a-tree, query {number}");
        assert!(
            zen_engine(number).map_or(ours.is_empty(), |rule| ours.contains(&id(rule))),
            "zen-engine, query {number}"
        );
    }
    let mut quickest = [f64::MAX; 3];
    // Ours is so short that it needs several runs to fill the caches that the others emptied.
    for engine in [0, 0, 0, 1, 2].repeat(3) {
        let started = Instant::now();
        for (number, query) in queries.iter().enumerate() {
            black_box(match engine {
                0 => world.best(query).map_or(0, |best| best.len()),
                1 => a_tree(number).len(),
                _ => zen_engine(number).unwrap_or(0),
            });
        }
        quickest[engine] = quickest[engine].min(started.elapsed().as_secs_f64() * 1e6 / queries.len() as f64);
    }
    let [ours, a_tree, zen_engine] = quickest;
    println!("{label:8} {ours:14.2} {a_tree:10.0} {zen_engine:14.0} {:8.0}x", a_tree.min(zen_engine) / ours);
}

fn main() {
    println!("workload  quipwright µs  a-tree µs  zen-engine µs     ratio");
    compare("game", &synthetic::generate(10_000, Shape::Game));
    compare("flat", &synthetic::generate(10_000, Shape::Flat));
}
