//! Answers a query: picks the winner, plans its first line, and only then commits.

use quipwright_lang::facts::Name;
use quipwright_lang::{Error, Score};
use quipwright_program::{LineRef, Program, RuleId};
use smallvec::SmallVec;

use crate::Engine;
use crate::changes::Turn;
use crate::dialogue::{select, speech};
use crate::floor::AnswerMode;
use crate::plan::{bindings, speakers, turn};
use crate::query::Query;
use crate::query::resolve::LazyQuery;
use crate::resolved_query::ResolvedQuery;
use crate::response::{Response, Silence};

/// A first line that is planned, and everyone who needs the floor for it.
type Opening = (Response, Option<Turn>, SmallVec<[Option<Name>; 2]>);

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
    answer
}

pub fn peek(engine: &mut Engine, query: &Query<'_>) -> Result<Response, Silence> {
    engine.as_one_call(|engine| answer(engine, LazyQuery::new(query), AnswerMode::Peek))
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
    let (mut response, turn, speakers) = plan_opening(engine, rule, score, &resolved, line).map_err(Error::new)?;
    engine.state.rng.advance();
    if let Some(turn) = turn {
        speech::open(engine, resolved, turn, &speakers, AnswerMode::Forced, &mut response);
    }
    Ok(response)
}

pub(crate) fn answer(engine: &mut Engine, mut lazy: LazyQuery<'_>, mode: AnswerMode) -> Result<Response, Silence> {
    note_for_trace(engine, &lazy);
    let outcome = choose_opening(engine, &mut lazy, mode).map(|(mut response, turn, speakers)| {
        match turn {
            Some(turn)
                if mode != AnswerMode::Peek
                    && let Some(resolved) = lazy.take() =>
            {
                speech::open(engine, resolved, turn, &speakers, mode, &mut response)
            }
            Some(turn) => engine.state.recycle_turn(turn),
            None => {}
        }
        engine.keep_response(response.clone());
        response
    });
    lazy.recycle(&mut engine.state);
    outcome
}

/// A rule whose line or effect fails is passed over, and the next best is tried.
fn choose_opening(engine: &mut Engine, lazy: &mut LazyQuery<'_>, mode: AnswerMode) -> Result<Opening, Silence> {
    let mut excluded = Vec::new();
    loop {
        select::select(engine, lazy, false, &excluded)?;
        let program = &engine.program;
        if let Some((rule, _)) = engine.found.hits.first() {
            program.prefetch_rule(*rule);
        }
        let resolved = lazy.names_only(program, &engine.state)?;
        if let Some(silence) = engine.floor().obstacle(resolved.who.as_ref(), false) {
            return Err(silence);
        }
        let hits = &engine.found.hits;
        let &(rule, rank) =
            hits.get(if hits.len() > 1 { resolved.rng.of(1).below(hits.len()) } else { 0 }).ok_or(Silence::NoMatch)?;
        let winner = &program.rules[rule];
        program.prefetch_parts(winner);
        if winner.variables.is_some() {
            let bound = bindings::bound_query(&engine.context(lazy.resolve(program, &engine.state)?), winner);
            if let Some(bound) = bound {
                *lazy = LazyQuery::resolved(bound);
            }
        }
        let resolved = if winner.reads_query {
            lazy.resolve(program, &engine.state)?
        } else {
            lazy.names_only(program, &engine.state)?
        };
        match plan_opening(engine, rule, Program::score_of(rank), resolved, None) {
            Ok((mut response, turn, speakers)) => {
                let best = &mut response.data_mut().best;
                best.clear();
                best.extend(engine.found.hits.iter().map(|(rule, _)| *rule));
                if let Err(silence) = engine.floor().check(&speakers, engine.program.rules[rule].urgency, mode) {
                    engine.keep_response(response);
                    if let Some(turn) = turn {
                        engine.state.recycle_turn(turn);
                    }
                    return Err(silence);
                }
                return Ok((response, turn, speakers));
            }
            Err(cause) => {
                let program = &engine.program;
                engine.notes.fault(format_args!("{} was passed over: {cause}", program.describe(&program.rules[rule])));
                excluded.push(rule);
                engine.state.budget.count(excluded.len());
            }
        }
    }
}

/// Whether a rule that has won could go on to play. Nothing changes.
pub(crate) fn can_open(engine: &mut Engine, id: RuleId, resolved: ResolvedQuery) -> bool {
    let rule = &engine.program.rules[id];
    let (score, urgency) = (rule.base_score(), rule.urgency);
    let resolved = bindings::bound_query(&engine.context(&resolved), rule).unwrap_or(resolved);
    engine.floor().obstacle(resolved.who.as_ref(), false).is_none()
        && plan_opening(engine, id, score, &resolved, None)
            .is_ok_and(|(_, _, speakers)| engine.floor().check(&speakers, urgency, AnswerMode::Peek).is_ok())
}

/// There is no turn if the deck stayed silent, and then the rule has not played.
fn plan_opening(
    engine: &mut Engine,
    index: RuleId,
    score: Score,
    resolved: &ResolvedQuery,
    line: Option<(usize, LineRef)>,
) -> Result<Opening, String> {
    let mut response = engine.blank_response(index, score);
    let (program, data) = (&engine.program, response.data_mut());
    let (rule, context) = (&program.rules[index], engine.context(resolved));
    let turn = turn::plan_turn(
        &context,
        rule,
        line.map_or(0, |(step, _)| step),
        line.map(|(_, line)| line),
        true,
        data,
        &engine.notes,
    )?;
    let speakers = turn.as_ref().map(|turn| speakers::speakers_needed(&context, rule, turn)).unwrap_or_default();
    if turn.is_none() {
        data.who = resolved.who.clone();
    }
    Ok((response, turn, speakers))
}

#[inline]
pub(crate) fn note_for_trace(engine: &mut Engine, lazy: &LazyQuery<'_>) {
    if let Some(trace) = &mut engine.trace
        && let Ok(resolved) = lazy.resolve(&engine.program, &engine.state)
    {
        trace.add(&engine.program, &engine.state, resolved, false);
    }
}
