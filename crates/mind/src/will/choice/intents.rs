//! What characters wish for just now, and why.

use std::fmt;
use std::sync::Arc;

use quipwright_core::Engine;
use quipwright_core::eval::EvalContext;
use quipwright_core::plan::bindings;
use quipwright_core::plan::bindings::Binding;
use quipwright_core::query::args::NameArg;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_lang::facts::{Name, to_thousandths};
use quipwright_lang::pool::PooledVec;
use quipwright_lang::{Error, Score};
use quipwright_program::Program;
use quipwright_program::mind::Minds;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::influence::{InfluenceEvaluator, InfluenceQuery};
use super::tally::Tally;
use crate::will::decision::write_parts;
use crate::will::intention::Task;
use crate::will::tasks;

/// How much a character wishes for a goal, from `World::intents`. It displays as a line for a writer.
///
/// ```
/// # use quipwright::*;
/// let book = Rulebook::from_yaml("
/// characters: {ann: {facts: {attitude(bob): 4}}, bob: {}}
/// actions: {praise: {args: to}}
/// goals: {get_closer: {args: to, perform: praise(?to)}}
/// influences: [{id: likes, on: get_closer, weight: $attitude($to)}]")?;
/// let intent = &World::new(&book, 1).intents("ann")?[0];
/// assert_eq!((intent.who(), &*intent.wish(), intent.weight()), ("ann", "get_closer(bob)", 4.0));
/// assert!(intent.influences().eq([("likes", 4.0)]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Intent {
    program: Arc<Program>,
    who: Name,
    task: Task,
    tally: Tally,
}

impl Intent {
    /// Whose wish it is.
    pub fn who(&self) -> &str {
        self.who.as_str()
    }

    /// The goal with its arguments, such as `get_closer(bob)`.
    pub fn wish(&self) -> String {
        self.task.describe(self.program.minds())
    }

    /// The sum of the influences.
    pub fn weight(&self) -> f64 {
        self.tally.sum().to_number()
    }

    /// The id of each influence that counts, with what it adds, in the order written.
    pub fn influences(&self) -> impl ExactSizeIterator<Item = (&str, f64)> {
        self.tally.0.iter().map(|(rule, weight)| (self.program.rules[*rule].id.as_str(), weight.to_number()))
    }
}

impl PartialEq for Intent {
    fn eq(&self, other: &Self) -> bool {
        (self.who(), self.wish()) == (other.who(), other.wish()) && self.influences().eq(other.influences())
    }
}

impl Serialize for Intent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("who", self.who())?;
        map.serialize_entry("wish", &self.wish())?;
        map.serialize_entry("weight", &self.weight())?;
        map.serialize_entry("influences", &self.influences().collect::<Vec<_>>())?;
        map.end()
    }
}

impl fmt::Display for Intent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}  weight {}", self.wish(), to_thousandths(self.weight()))?;
        write_parts(f, self.influences())
    }
}

/// The plain scan that the [`InfluenceEvaluator`] has to agree with: each rule, for each binding.
fn scan(queries: &[InfluenceQuery], now: &EvalContext<'_>, minds: &Minds) -> PooledVec<Tally> {
    let (program, mut tallies) = (now.program, PooledVec::new());
    for alike in queries.chunk_by(|left, right| left.goal == right.goal) {
        let on = &minds.agency.goals[alike[0].goal].name;
        let rules = program.rules.iter().filter(|rule| on.with_kinds().any(|name| rule.on.contains(name)));
        let rules: Vec<_> = rules.filter_map(|rule| Some((rule, rule.influence()?))).collect();
        for InfluenceQuery { event, parts, .. } in alike {
            let (now, tally) = (EvalContext::new(program, now.state, event), tallies.edit().push_mut(Tally::default()));
            for (rule, influence) in &rules {
                let is_switched_off = now.state.switched_off(&rule.tags).is_some();
                if is_switched_off
                    || !now.is_for_speaker(rule)
                    || !influence.parts.iter().any(|part| parts.contains(part))
                {
                    continue;
                }
                let (each, mut last) = (rule.variables.as_ref().map_or(0, |variables| variables.each), None::<Binding>);
                bindings::each_whole_binding(&now, rule, &mut |bound, binding| {
                    let is_new =
                        || last.as_ref().is_none_or(|last| last.characters[..each] != binding().characters[..each]);
                    if rule.when.iter().all(|term| term.condition.holds(bound)) && is_new() {
                        tally.add(rule.number, Score::from_number(tasks::quantity(bound, &influence.weight)));
                        last = Some(binding());
                    }
                });
            }
        }
    }
    tallies
}

pub fn intents(engine: &Engine, who: NameArg<'_>) -> Result<Vec<Intent>, Error> {
    let who = who.to_speaker(&engine.program, &engine.state.cast)?;
    engine.state.cast.require_not_removed(who.as_ref())?;
    Ok(form_intents(engine, who.as_ref(), false))
}

pub fn form_intents(engine: &Engine, who: Option<&Name>, is_by_scan: bool) -> Vec<Intent> {
    let (program, mut intents) = (&engine.program, Vec::new());
    let minds = program.minds();
    let mut evaluator = InfluenceEvaluator::new(program, &engine.state);
    let characters = who.map_or_else(|| engine.state.cast.names().collect(), |who| vec![who]);
    for who in characters {
        // Each character has a budget of its own, so that everyone's wishes are what they are when asked for singly.
        let is_outermost = engine.begin_call();
        let query = ResolvedQuery::by(Some(who.clone()));
        let now = engine.context(&query);
        let tasks: Vec<_> = minds.agency.wishes.iter().flat_map(|goal| tasks::tasks_of(&now, *goal)).collect();
        let queries: Vec<_> = tasks.iter().map(|task| InfluenceQuery::new(&now, who, who, task)).collect();
        let tallies = if is_by_scan { scan(&queries, &now, minds) } else { evaluator.tally(&queries) };
        let (first, counted) = (intents.len(), tasks.into_iter().zip(tallies).filter(|(_, tally)| !tally.0.is_empty()));
        intents.extend(counted.map(|(task, tally)| Intent {
            program: engine.program.shared().clone(),
            who: who.clone(),
            task,
            tally,
        }));
        intents[first..].sort_by_cached_key(|intent| std::cmp::Reverse(intent.tally.sum()));
        let is_spent = engine.state.budget.is_nearly_spent() && !is_by_scan;
        engine.end_call(is_outermost);
        if is_spent {
            engine.notes.fault(format_args!("nobody's wishes were weighed after those of `{who}`"));
            break;
        }
    }
    if let Some(cause) = evaluator.fault {
        engine.notes.fault(format_args!("{cause}"));
    }
    intents
}
