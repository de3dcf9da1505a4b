//! Answers a query: picks the winner, plans its first line, and only then commits.

use quipwright_lang::facts::Name;
use quipwright_lang::{Error, Score};
use quipwright_program::{LineRef, Program, RuleId};
use smallvec::SmallVec;

use super::floor::AnswerMode;
use crate::Engine;
use crate::changes::Turn;
use crate::query::Query;
use crate::query::resolve::LazyQuery;
use crate::query::resolved::ResolvedQuery;
use crate::response::{Response, Silence};

/// A first line that is planned, and everyone who needs the floor for it.
type Opening = (Response, Option<Turn>, SmallVec<[Option<Name>; 2]>);

impl Engine {
    pub fn respond(&mut self, query: &Query<'_>) -> Option<Response> {
        let answer = self.try_respond(query);
        if let Err(Silence::BadQuery(error)) = &answer {
            self.notes.fault(format_args!("a query was refused: {error}"));
        }
        answer.ok()
    }

    pub fn try_respond(&mut self, query: &Query<'_>) -> Result<Response, Silence> {
        let answer = self.as_one_call(|engine| engine.answer(LazyQuery::new(query), AnswerMode::Direct));
        if !matches!(answer, Err(Silence::BadQuery(_))) {
            self.state.rng.advance();
        }
        answer
    }

    pub fn peek(&mut self, query: &Query<'_>) -> Result<Response, Silence> {
        self.as_one_call(|engine| engine.answer(LazyQuery::new(query), AnswerMode::Peek))
    }

    pub fn force(&mut self, id: &str, query: &Query<'_>) -> Result<Response, Error> {
        self.as_one_call(|engine| engine.play_by_id(id, query))
    }

    fn play_by_id(&mut self, id: &str, query: &Query<'_>) -> Result<Response, Error> {
        let program = &self.program;
        let (rule, line) = match program.find_line(id) {
            Some((rule, step, line)) if !program.rule_by_id.contains_key(&Name::from(id)) => (rule, Some((step, line))),
            _ => (program.find_rule(id).map_err(Error::new)?, None),
        };
        if !program.rules[rule].is_dialogue() {
            return Err(Error::new(format!("`{id}` is not dialogue, so it cannot be forced")));
        }
        let resolved = self.resolve(query)?;
        let bound = self.context(&resolved).bound_query(&program.rules[rule]);
        let resolved = bound.unwrap_or(resolved);
        self.require_not_removed(resolved.who.as_ref())?;
        let score = program.rules[rule].base_score();
        let (mut response, turn, speakers) = self.plan_opening(rule, score, &resolved, line).map_err(Error::new)?;
        self.state.rng.advance();
        if let Some(turn) = turn {
            self.open(resolved, turn, &speakers, AnswerMode::Forced, &mut response);
        }
        Ok(response)
    }

    pub(crate) fn answer(&mut self, mut lazy: LazyQuery<'_>, mode: AnswerMode) -> Result<Response, Silence> {
        self.note_for_trace(&lazy);
        let outcome = self.choose_opening(&mut lazy, mode).map(|(mut response, turn, speakers)| {
            match turn {
                Some(turn)
                    if mode != AnswerMode::Peek
                        && let Some(resolved) = lazy.take() =>
                {
                    self.open(resolved, turn, &speakers, mode, &mut response)
                }
                Some(turn) => self.state.recycle_turn(turn),
                None => {}
            }
            self.keep_response(response.clone());
            response
        });
        lazy.recycle(&mut self.state);
        outcome
    }

    /// A rule whose script or effect fails is passed over, and the next best is tried.
    fn choose_opening(&mut self, lazy: &mut LazyQuery<'_>, mode: AnswerMode) -> Result<Opening, Silence> {
        let mut excluded = Vec::new();
        loop {
            self.select(lazy, false, &excluded)?;
            let program = &self.program;
            if let Some((rule, _)) = self.found.hits.first() {
                program.prefetch_rule(*rule);
            }
            let resolved = lazy.names_only(program, &self.state)?;
            if let Some(silence) = self.floor().obstacle(resolved.who.as_ref(), false) {
                return Err(silence);
            }
            let hits = &self.found.hits;
            let &(rule, rank) = hits
                .get(if hits.len() > 1 { resolved.rng.of(1).below(hits.len()) } else { 0 })
                .ok_or(Silence::NoMatch)?;
            let winner = &program.rules[rule];
            if winner.variables.is_some() {
                let bound = self.context(lazy.resolve(program, &self.state)?).bound_query(winner);
                if let Some(bound) = bound {
                    *lazy = LazyQuery::resolved(bound);
                }
            }
            let resolved = if winner.reads_query {
                lazy.resolve(program, &self.state)?
            } else {
                lazy.names_only(program, &self.state)?
            };
            match self.plan_opening(rule, Program::score_of(rank), resolved, None) {
                Ok((mut response, turn, speakers)) => {
                    let best = &mut response.data_mut().best;
                    best.clear();
                    best.extend(self.found.hits.iter().map(|(rule, _)| *rule));
                    if let Err(silence) = self.floor().check(&speakers, self.program.rules[rule].urgency, mode) {
                        self.keep_response(response);
                        if let Some(turn) = turn {
                            self.state.recycle_turn(turn);
                        }
                        return Err(silence);
                    }
                    return Ok((response, turn, speakers));
                }
                Err(cause) => {
                    let program = &self.program;
                    self.notes
                        .fault(format_args!("{} was passed over: {cause}", program.describe(&program.rules[rule])));
                    excluded.push(rule);
                    self.state.budget.count(excluded.len());
                }
            }
        }
    }

    /// There is no turn if the deck stayed silent, and then the rule has not played.
    fn plan_opening(
        &mut self,
        index: RuleId,
        score: Score,
        resolved: &ResolvedQuery,
        line: Option<(usize, LineRef)>,
    ) -> Result<Opening, String> {
        let mut response = self.blank_response(index, score);
        let (program, data) = (&self.program, response.data_mut());
        let (rule, context) = (&program.rules[index], self.context(resolved));
        let turn = context.plan_turn(
            rule,
            line.map_or(0, |(step, _)| step),
            line.map(|(_, line)| line),
            true,
            data,
            &self.notes,
        )?;
        let speakers = turn.as_ref().map(|turn| context.speakers_needed(rule, turn)).unwrap_or_default();
        if turn.is_none() {
            data.who = resolved.who.clone();
        }
        Ok((response, turn, speakers))
    }

    #[inline]
    pub(crate) fn note_for_trace(&mut self, lazy: &LazyQuery<'_>) {
        if let Some(trace) = &mut self.trace
            && let Ok(resolved) = lazy.resolve(&self.program, &self.state)
        {
            trace.add(&self.program, &self.state, resolved, false);
        }
    }
}
