//! Answers a query: picks the winner, plans its first line, and only then commits.

use quipwright_lang::facts::Name;
use quipwright_lang::{Error, Score};
use quipwright_program::{LineRef, RuleId, Step};

use crate::Engine;
use crate::changes::Turn;
use crate::dialogue::{lines, select};
use crate::floor::AnswerMode;
use crate::plan::turn::Planned;
use crate::plan::{bindings, speakers, turn};
use crate::query::Query;
use crate::query::resolve::LazyQuery;
use crate::resolved_query::ResolvedQuery;
use crate::response::{Response, ResponseData, Silence};
use crate::tracer::Ruling;

/// Why a rule that has won does not play.
enum Refusal {
    Silence(Silence),
    /// Its line or an effect cannot be worked out, so the next best rule is tried.
    Fault(String),
}

pub fn respond(engine: &mut Engine, query: &Query<'_>) -> Option<Response> {
    let answer = try_respond(engine, query);
    if let Err(Silence::BadQuery(error)) = &answer {
        engine.notes.fault(format_args!("a query was refused: {error}"));
    }
    answer.ok()
}

pub fn try_respond(engine: &mut Engine, query: &Query<'_>) -> Result<Response, Silence> {
    let answer = engine.as_one_call(|engine| answer(engine, LazyQuery::new(query), AnswerMode::Direct));
    if !matches!(answer, Err(Silence::BadQuery(_))) {
        engine.state.rng.advance();
    }
    if let Ok(response) = &answer {
        engine.keep_response(response.clone());
    }
    answer
}

pub fn peek(engine: &mut Engine, query: &Query<'_>) -> Result<Response, Silence> {
    let response = engine.as_one_call(|engine| answer(engine, LazyQuery::new(query), AnswerMode::Peek))?;
    engine.keep_response(response.clone());
    Ok(response)
}

pub fn force(engine: &mut Engine, id: &str, query: &Query<'_>) -> Result<Response, Error> {
    engine.as_one_call(|engine| play_by_id(engine, id, query))
}

fn play_by_id(engine: &mut Engine, id: &str, query: &Query<'_>) -> Result<Response, Error> {
    let program = &engine.program;
    let (rule, line) = match program.find_line(id) {
        Some((rule, step, line)) if !program.rule_by_id.contains_key(&Name::from(id)) => (rule, Some((step, line))),
        _ => (program.find_rule(id).map_err(Error::new)?, None),
    };
    if !program.rules[rule].is_dialogue() {
        return Err(Error::new(format!("`{id}` is not dialogue, so it cannot be forced")));
    }
    let resolved = engine.resolve(query)?;
    let bound = bindings::bound_query(&engine.context(&resolved), &program.rules[rule]);
    let resolved = bound.unwrap_or(resolved);
    engine.state.cast.require_not_removed(resolved.who.as_ref())?;
    let score = program.rules[rule].base_score();
    let mut response = engine.blank_response(rule, score);
    let data = response.data_mut();
    let turn = plan_opening(engine, &resolved, line, data).map_err(Error::new)?;
    if let Some(trace) = engine.trace.as_mut().filter(|trace| !trace.follows_one_rule()) {
        trace.add(&engine.program, &engine.state, &resolved, Some(AnswerMode::Forced));
        trace.decide(Ruling::Forced(rule));
    }
    engine.state.rng.advance();
    if let Some(turn) = turn {
        let speakers = speakers::speakers_needed(&engine.context(&resolved), &engine.program.rules[rule], &turn);
        lines::open(engine, resolved, turn, &speakers, AnswerMode::Forced, data);
    }
    Ok(response)
}

pub(crate) fn answer(engine: &mut Engine, mut lazy: LazyQuery<'_>, mode: AnswerMode) -> Result<Response, Silence> {
    note_for_trace(engine, &lazy, mode);
    let mut excluded = Vec::new();
    loop {
        let (rule, score) = choose_winner(engine, &mut lazy, &excluded).map_err(|silence| silent(engine, silence))?;
        if let Some(trace) = &mut engine.trace {
            trace.decide(Ruling::Won(rule));
        }
        let mut response = engine.spare_response();
        let data = response.data_mut();
        data.reset(rule, score, engine.state.now(), engine.state.language);
        let Err(refusal) = play_winner(engine, &mut lazy, mode, data) else { return Ok(response) };
        engine.keep_response(response);
        let cause = match refusal {
            Refusal::Silence(silence) => return Err(silent(engine, silence)),
            Refusal::Fault(cause) => cause,
        };
        let program = &engine.program;
        engine.notes.fault(format_args!("{} was passed over: {cause}", program.describe(&program.rules[rule])));
        excluded.push(rule);
        engine.state.budget.count(excluded.len());
    }
}

#[inline]
fn silent(engine: &mut Engine, silence: Silence) -> Silence {
    // A query that is refused was never traced.
    if let Some(trace) = engine.trace.as_mut().filter(|_| !matches!(silence, Silence::BadQuery(_))) {
        trace.decide(Ruling::Silent(silence.clone()));
    }
    silence
}

/// Leaves the query with the winner's variables bound, and with its facts if the winner reads them.
#[inline]
fn choose_winner(
    engine: &mut Engine,
    lazy: &mut LazyQuery<'_>,
    excluded: &[RuleId],
) -> Result<(RuleId, Score), Silence> {
    select::select(engine, lazy, false, excluded)?;
    let (program, hits) = (&engine.program, &engine.found.hits);
    if let Some((rule, _)) = hits.first() {
        program.prefetch_rule(*rule);
    }
    let resolved = lazy.names_only(program, &engine.state)?;
    if let Some(silence) = engine.floor().obstacle(resolved.who.as_ref(), false) {
        return Err(silence);
    }
    let drawn = if hits.len() > 1 { resolved.rng.of(1).below(hits.len()) } else { 0 };
    let &(rule, rank) = hits.get(drawn).ok_or(Silence::NoMatch)?;
    let winner = &program.rules[rule];
    program.prefetch_parts(winner);
    if let Some(Step::Say(step)) = winner.steps.first() {
        engine.state.decks.prefetch(step.deck);
    }
    if winner.reads_query {
        let resolved = lazy.resolve(program, &engine.state)?;
        if winner.variables.is_some()
            && let Some(bound) = bindings::bound_query(&engine.context(resolved), winner)
        {
            *lazy = LazyQuery::resolved(bound);
        }
    }
    Ok((rule, program.score_of_line(rule, rank)))
}

/// Plans the first line of the rule that `data` has, and unless this is a peek, commits it.
#[inline]
fn play_winner(
    engine: &mut Engine,
    lazy: &mut LazyQuery<'_>,
    mode: AnswerMode,
    data: &mut ResponseData,
) -> Result<(), Refusal> {
    let resolved = lazy.names_only(&engine.program, &engine.state).map_err(|error| Refusal::Silence(error.into()))?;
    let turn = plan_opening(engine, resolved, None, data).map_err(Refusal::Fault)?;
    data.best.clear();
    data.best.extend(engine.found.hits.iter().map(|(rule, _)| *rule));
    let Some(turn) = turn else { return Ok(()) };
    let rule = &engine.program.rules[data.rule];
    let speakers = speakers::speakers_needed(&engine.context(resolved), rule, &turn);
    engine.floor().check(&speakers, rule.urgency, mode).map_err(Refusal::Silence)?;
    if !matches!(mode, AnswerMode::Peek)
        && let Some(resolved) = lazy.take()
    {
        lines::open(engine, resolved, turn, &speakers, mode, data);
    }
    Ok(())
}

/// Whether a rule that has won could go on to play. Nothing changes.
pub(crate) fn can_open(engine: &mut Engine, id: RuleId, resolved: ResolvedQuery) -> bool {
    let rule = &engine.program.rules[id];
    let resolved = bindings::bound_query(&engine.context(&resolved), rule).unwrap_or(resolved);
    let mut response = engine.blank_response(id, Score::default());
    engine.floor().obstacle(resolved.who.as_ref(), false).is_none()
        && play_winner(engine, &mut LazyQuery::resolved(resolved), AnswerMode::Peek, response.data_mut()).is_ok()
}

/// Plans the first line of the rule that `data` has. There is no turn if the deck stayed silent, and then the rule has
/// not played.
#[inline]
fn plan_opening(
    engine: &Engine,
    resolved: &ResolvedQuery,
    line: Option<(usize, LineRef)>,
    data: &mut ResponseData,
) -> Result<Option<Turn>, String> {
    let (rule, (first_step, forced)) = (&engine.program.rules[data.rule], line.unzip());
    match turn::plan_turn(&engine.context(resolved), rule, first_step.unwrap_or(0), forced, true, data, &engine.notes)?
    {
        Planned::Line(turn) => Ok(Some(turn)),
        _ => {
            data.who = resolved.who.clone();
            Ok(None)
        }
    }
}

#[inline]
pub(crate) fn note_for_trace(engine: &mut Engine, lazy: &LazyQuery<'_>, mode: AnswerMode) {
    if let Some(trace) = &mut engine.trace
        && let Ok(resolved) = lazy.resolve(&engine.program, &engine.state)
    {
        trace.add(&engine.program, &engine.state, resolved, Some(mode));
    }
}
