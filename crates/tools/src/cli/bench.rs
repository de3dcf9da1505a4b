//! `quip bench`

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use quipwright_content::{Fact, Rulebook};
use quipwright_lang::facts::{Name, Value};
use quipwright_lang::{Comparison, Condition, Error, Expr, Vocabulary};
use quipwright_mind::will::choice::intents::form_intents;
use quipwright_program::{Program, Rule};
use quipwright_runtime::protocol::{self, OwnedQuery};
use quipwright_runtime::world::{NameArg, Query, Silence, World};

use super::Rules;
use super::console::{Console, Failure, counted};
use super::queries::Lines;
use crate::scene::{Instruction, Recorder};

const TIME_FOR_A_FIGURE: Duration = Duration::from_millis(200);

/// The arguments of `quip bench`.
#[derive(clap::Args)]
pub(super) struct Bench {
    #[command(flatten)]
    rules: Rules,
    /// A JSON query on each line. Without it, each rule's event and speaker is asked, with facts that the rule tests
    #[arg(long, value_name = "FILE")]
    queries: Option<PathBuf>,
    /// Measure the forming of every character's intents instead, beside testing each influence for each binding
    #[arg(long, conflicts_with = "queries")]
    intents: bool,
    /// Commands to run first, as in a scene, with `;` between
    #[arg(long, value_name = "COMMANDS")]
    start: Vec<String>,
}

/// A query's names, resolved once.
struct Handles {
    names: [Option<Name>; 3],
    facts: Vec<(Fact, Option<Value>)>,
}

impl Handles {
    fn new(query: &OwnedQuery, rulebook: &Rulebook) -> Result<Self, Error> {
        let resolve =
            |value: &Value| value.as_str().map_or_else(|| value.clone(), |text| Value::Text(rulebook.name(text)));
        let facts = query.facts.iter().map(|(key, value)| Ok((rulebook.fact(key)?, value.as_ref().map(resolve))));
        let names = [&query.on, &query.who, &query.from].map(|name| name.as_ref().map(|name| rulebook.name(name)));
        Ok(Self { names, facts: facts.collect::<Result<_, Error>>()? })
    }

    fn as_query(&self) -> Query<'_> {
        let [on, who, from] =
            self.names.each_ref().map(|name| name.as_ref().map_or_else(NameArg::default, NameArg::from));
        let query = Query::on(on).who(who).from(from);
        self.facts.iter().fold(query, |query, (fact, value)| query.fact(fact, value.as_ref()))
    }
}

impl Bench {
    pub(super) fn run(self, seed: u64, console: &mut Console) -> Result<(), Failure> {
        let started = Instant::now();
        let rulebook = self.rules.load(console)?;
        let load_ms = started.elapsed().as_secs_f64() * 1e3;
        let mut recorder = Recorder::new(&rulebook, seed);
        for instruction in Instruction::parse_all(&self.start, &rulebook)? {
            recorder.follow(&instruction)?;
        }
        let mut world = recorder.world;
        world.engine.attachment.clear();
        if self.intents {
            return time_intents(&world, console);
        }
        let owned = match &self.queries {
            Some(path) => read_queries(path, &mut world)?,
            None => made_up_queries(&rulebook.program, &mut world),
        };
        if owned.is_empty() {
            return Err(Failure::Failed("there are no queries to measure".to_owned()));
        }
        let handles = owned.iter().map(|query| Handles::new(query, &rulebook)).collect::<Result<Vec<_>, _>>()?;

        let by_handle: Vec<_> = handles.iter().map(Handles::as_query).collect();

        let answered = by_handle.iter().filter(|query| world.peek(*query).is_ok()).count();
        let ns = time_match(&mut world, &by_handle);
        let (whole_ns, share_answered) = time_whole_call(&world, &handles, Handles::as_query);
        let (whole_by_name_ns, _) = time_whole_call(&world, &owned, OwnedQuery::as_query);
        let (rules, queries, index_bytes) = (rulebook.rule_ids().len(), owned.len(), rulebook.index_bytes());
        console.result(
            &serde_json::json!({
                "rules": rules, "load_ms": load_ms, "index_bytes": index_bytes, "queries": queries, "answered": answered,
                "ns": ns, "whole_ns": whole_ns, "whole_by_name_ns": whole_by_name_ns, "share_answered": share_answered,
            }),
            format_args!(
                "{} loaded in {load_ms:.1} ms, with an index of {index_bytes} bytes\n\
                 {answered} of {queries} queries have an answer; the mean time for one:\n  \
                 the whole call, by handle {whole_ns:>9.0} ns\n  \
                 the whole call, by name   {whole_by_name_ns:>9.0} ns\n  \
                 the match alone           {ns:>9.0} ns",
                counted(rules, "rule"),
            ),
        )
    }
}

fn read_queries(path: &Path, world: &mut World) -> Result<Vec<OwnedQuery>, Failure> {
    let (mut lines, mut queries) = (Lines::open(path)?, Vec::new());
    while let Some((number, line)) = lines.next()? {
        let failed = |cause: String| Failure::Failed(format!("{}:{number}: {cause}", path.display()));
        let query = line.and_then(|line| protocol::parse::<OwnedQuery>(&line)).map_err(failed)?;
        if let Err(Silence::BadQuery(error)) = world.peek(query.as_query()) {
            return Err(failed(error.to_string()));
        }
        queries.push(query);
    }
    Ok(queries)
}

/// Adds values that meet the tests of a fact against a constant in a condition.
fn add_fitting_facts(condition: &Condition, vocabulary: &Vocabulary, facts: &mut Vec<(String, Option<Value>)>) {
    let (fact, value) = match condition {
        Condition::Named(_, id) => return add_fitting_facts(&vocabulary.conditions[*id].condition, vocabulary, facts),
        Condition::All(_) | Condition::AsWritten(..) => {
            return condition.parts().iter().for_each(|part| add_fitting_facts(part, vocabulary, facts));
        }
        Condition::IsTrue(fact) => (fact, Value::Flag(true)),
        Condition::Compare(fact, comparison, Expr::Constant(value)) => match (comparison, value) {
            (Comparison::Equal | Comparison::AtLeast | Comparison::AtMost, _) => (fact, value.clone()),
            (Comparison::Less, Value::Number(number)) => (fact, Value::Number(number - 1.0)),
            (Comparison::Greater, Value::Number(number)) => (fact, Value::Number(number + 1.0)),
            _ => return,
        },
        _ => return,
    };
    facts.push((fact.to_string(), Some(value)));
}

/// Each rule's event and speaker, with facts that it tests. In a large rulebook, only a sample of the rules is taken.
fn made_up_queries(program: &Program, world: &mut World) -> Vec<OwnedQuery> {
    const MOST_MADE_UP: usize = 4_096;
    let speaker = |who: &Name| {
        let of_kind = program.characters.iter().position(|character| character.kind.as_ref() == Some(who));
        of_kind.map_or(who, |index| &program.vocabulary.characters[index]).to_string()
    };
    let query = |rule: &Rule| {
        let mut facts = Vec::new();
        for term in &rule.when {
            add_fitting_facts(&term.condition, &program.vocabulary, &mut facts);
        }
        let reads_from = facts.iter().any(|(key, _)| key.contains("from->") || key.contains("$from"));
        let from = reads_from.then(|| "stranger".to_owned());
        facts.retain(|(key, value)| world.best(Query::new().from(from.as_deref()).fact(key, value.as_ref())).is_ok());
        OwnedQuery { on: rule.on.first().map(Name::to_string), who: rule.who.first().map(speaker), from, facts }
    };
    program.rules.iter().step_by(program.rules.len().div_ceil(MOST_MADE_UP).max(1)).map(query).collect()
}

/// Mean nanoseconds to build a query, `respond`, and report the line `finished`. Between passes over the queries, a
/// minute goes by untimed, so that cooldowns end as they would in a game. Also returns the share that had an answer.
fn time_whole_call<T>(start: &World, queries: &[T], build: impl Fn(&T) -> Query<'_>) -> (f64, f64) {
    let (mut world, mut answers_at_first) = (start.clone(), None);
    let (started, mut spent, mut calls, mut all_answers) = (Instant::now(), Duration::ZERO, 0, 0);
    while started.elapsed() < TIME_FOR_A_FIGURE {
        let (pass, mut answers) = (Instant::now(), 0);
        for query in queries {
            if let Some(response) = world.respond(build(black_box(query))) {
                _ = world.finished(response.who());
                answers += 1;
            }
        }
        let time = pass.elapsed();
        // Silence is cheap, so once the rules are used up the pass does not count, and the world starts again.
        if answers * 10 < *answers_at_first.get_or_insert(answers) * 9 {
            world = start.clone();
            continue;
        }
        (spent, calls, all_answers) = (spent + time, calls + queries.len(), all_answers + answers);
        world.tick(Duration::from_secs(60));
    }
    (nanoseconds_each(spent, calls), all_answers as f64 / calls as f64)
}

fn nanoseconds_each(time: Duration, count: usize) -> f64 {
    (time.as_secs_f64() * 1e10 / count as f64).round() / 10.0
}

/// Nanoseconds to match one query that is built already, in the quickest of several rounds.
fn time_match(world: &mut World, queries: &[Query<'_>]) -> f64 {
    const SHORTEST_ROUND: usize = 2_000;
    let (started, mut quickest) = (Instant::now(), Duration::MAX);
    let count = queries.len() * SHORTEST_ROUND.div_ceil(queries.len());
    while started.elapsed() < TIME_FOR_A_FIGURE {
        let round = Instant::now();
        for query in queries.iter().cycle().take(count) {
            black_box(world.best(black_box(query)).map_or(0, |best| best.len()));
        }
        quickest = quickest.min(round.elapsed());
    }
    nanoseconds_each(quickest, count)
}

/// The quickest of several rounds, in which the ways take turns.
fn time_intents(world: &World, console: &mut Console) -> Result<(), Failure> {
    let (intents, cast) = (form_intents(&world.engine, None, false), &world.rulebook.program.vocabulary.characters);
    if intents.is_empty() {
        return Err(Failure::Failed("there are no intents to measure".to_owned()));
    }
    if intents != form_intents(&world.engine, None, true) {
        return Err(Failure::Failed("the intents differ from those of the plain scan".to_owned()));
    }
    let ways: [&dyn Fn() -> usize; 3] = [
        &|| form_intents(&world.engine, None, false).len(),
        &|| cast.iter().map(|who| form_intents(&world.engine, Some(who), false).len()).sum(),
        &|| form_intents(&world.engine, None, true).len(),
    ];
    let (started, mut quickest) = (Instant::now(), [f64::MAX; 3]);
    for _ in (0..20).take_while(|round| *round < 2 || started.elapsed() < Duration::from_secs(10)) {
        for (way, quickest) in ways.iter().zip(&mut quickest) {
            let round = Instant::now();
            black_box(way());
            *quickest = quickest.min(round.elapsed().as_secs_f64() * 1e3);
        }
    }
    let ([ms, one_by_one_ms, scan_ms], count) = (quickest, intents.len());
    let matches: usize = intents.iter().map(|intent| intent.influences().len()).sum();
    console.result(
        &serde_json::json!({ "intents": count, "matches": matches, "ms": ms, "one_by_one_ms": one_by_one_ms, "scan_ms": scan_ms }),
        format_args!(
            "{}, from {matches} matches of influences; the plain scan agrees\n  \
             everyone at once        {ms:>9.2} ms, {:.1} times as fast as the scan\n  \
             one character at a time {one_by_one_ms:>9.2} ms, {:.1} times\n  \
             the plain scan          {scan_ms:>9.2} ms",
            counted(count, "intent"),
            scan_ms / ms,
            scan_ms / one_by_one_ms,
        ),
    )
}
