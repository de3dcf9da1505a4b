//! The roles and goals that a character has now, for writers' tools.

use quipwright_core::Engine;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_lang::facts::{Name, Nanos, Value};
use quipwright_lang::key_of;
use serde::Serialize;

use super::intention::Intention;
use super::values;
use crate::state::Mind;
use crate::viewpoint::Viewpoint;

/// One intention, as a tool shows it.
#[derive(Serialize)]
pub struct Pursuit {
    pub(crate) goal: String,
    pub(crate) is_suspended: bool,
    /// Those that are left.
    pub steps: Vec<String>,
    /// The first step has begun.
    pub(crate) is_running: bool,
    /// If it goes on until the game reports, what the game can report.
    pub outcomes: Vec<String>,
}

/// Each with its weight, the weightiest first.
pub fn roles_of(engine: &Engine, who: &Name) -> Vec<(String, f64)> {
    let (program, query) = (&engine.program, ResolvedQuery::by(Some(who.clone())));
    let (truth, viewpoint) = (engine.context(&query), Viewpoint::own(who));
    let held = values::roles(&truth.under(&viewpoint), program.minds()).into_iter();
    held.map(|held| (key_of(&held.role.name, held.target.map(Value::Text).as_slice()), held.weight)).collect()
}

pub fn pursuits_of(engine: &Engine, who: &Name) -> Vec<Pursuit> {
    let minds = engine.program.minds();
    let Some(mind) = Mind::find(&engine.state.cast, Some(who)) else { return Vec::new() };
    let pursuit = |own: &Intention| {
        let awaited = if own.running == Some(Nanos::MAX) { own.steps.first() } else { None };
        let outcomes = awaited.and_then(|step| minds.agency.action(step.goal)).map(|action| {
            let own = action.outcomes.iter().filter_map(|outcome| outcome.event.outcome()).map(Name::as_str);
            ["done", "failed"].into_iter().chain(own).map(str::to_owned).collect()
        });
        Pursuit {
            goal: own.task.describe(minds),
            is_suspended: own.is_suspended,
            steps: own.steps.iter().map(|step| step.describe(minds)).collect(),
            is_running: own.running.is_some(),
            outcomes: outcomes.unwrap_or_default(),
        }
    };
    mind.will.intentions.iter().map(pursuit).collect()
}

/// An action that has begun, and has yet to end.
pub struct RunningStep<'a> {
    pub action: &'a Name,
    pub args: Vec<(String, Value)>,
    pub awaits_report: bool,
}

pub fn running_steps<'a>(engine: &'a Engine, who: &Name) -> Vec<RunningStep<'a>> {
    let running = |own: &Intention| {
        let step = own.steps.first().filter(|_| own.running.is_some())?;
        let action = engine.program.minds().agency.action(step.goal)?;
        let arg = |(name, value): (&Name, &Name)| {
            (name.as_str().trim_start_matches('?').to_owned(), Value::Text(value.clone()))
        };
        let args = engine.program.rules[action.rule].parameters().iter().zip(step.args.iter()).map(arg).collect();
        Some(RunningStep { action: &action.event, args, awaits_report: action.awaits_report() })
    };
    Mind::find(&engine.state.cast, Some(who))
        .into_iter()
        .flat_map(|mind| &mind.will.intentions)
        .filter_map(running)
        .collect()
}
