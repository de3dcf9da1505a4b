//! Answers a query: picks the winner, plans its first line, and only then commits.

use std::borrow::Borrow;
use std::sync::Arc;

use quipwright_lang::facts::Name;
use quipwright_lang::{Error, Score};
use quipwright_program::{LineRef, Program};
use smallvec::SmallVec;

use super::floor::AnswerMode;
use super::plan::Turn;
use crate::world::World;
use crate::world::eval::EvalContext;
use crate::world::query::Query;
use crate::world::query::resolve::LazyQuery;
use crate::world::query::resolved::ResolvedQuery;
use crate::world::response::{Response, Silence};

/// A first line that is planned, and everyone who needs the floor for it.
type Opening = (Response, Option<Turn>, SmallVec<[Option<Name>; 2]>);

impl World {
    /// What the rule that fits best says and does. The line starts now, and what follows from it
    /// comes from [`tick`](Self::tick).
    ///
    /// [`try_respond`](Self::try_respond) gives the reason when there is no answer. Here, a
    /// refused query leaves a [note](Self::take_notes).
    pub fn respond<'q>(&mut self, query: impl Borrow<Query<'q>>) -> Option<Response> {
        let answer = self.try_respond(query);
        if let Err(Silence::BadQuery(error)) = &answer {
            self.notes.fault(format_args!("a query was refused: {error}"));
        }
        answer.ok()
    }

    /// As [`respond`](Self::respond), with the reason for a silence.
    pub fn try_respond<'q>(&mut self, query: impl Borrow<Query<'q>>) -> Result<Response, Silence> {
        let answer = self.as_one_call(|world| world.answer(LazyQuery::new(query.borrow()), AnswerMode::Direct));
        if !matches!(answer, Err(Silence::BadQuery(_))) {
            self.state.rng.next();
        }
        answer
    }

    /// What [`try_respond`](Self::try_respond) would give now. Nothing is said or used up, so this
    /// asks whether a character has anything to say.
    ///
    /// ```
    /// # use quipwright::*;
    /// let book = Rulebook::from_yaml("rules: [{id: first, once: true, say: Morning.}]")?;
    /// let mut world = World::new(&book, 1);
    /// assert!(world.peek(Query::new()).is_ok());
    /// assert!(world.respond(Query::new()).is_some());
    /// assert!(world.peek(Query::new()).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn peek<'q>(&mut self, query: impl Borrow<Query<'q>>) -> Result<Response, Silence> {
        self.as_one_call(|world| world.answer(LazyQuery::new(query.borrow()), AnswerMode::Peek))
    }

    /// Plays a rule or a line by its id, whatever its conditions and limits, and even if the speaker
    /// is muted or busy. Nothing but another forced line cuts it off.
    ///
    /// ```
    /// # use quipwright::*;
    /// let book = Rulebook::from_yaml("rules: [{id: farewell, when: leaving, say: Goodbye.}]")?;
    /// let line = World::new(&book, 1).force("farewell", Query::new().who("ann"))?;
    /// assert_eq!(line.text(), Some("Goodbye."));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn force<'q>(&mut self, id: &str, query: impl Borrow<Query<'q>>) -> Result<Response, Error> {
        self.as_one_call(|world| world.play_by_id(id, query.borrow()))
    }

    fn play_by_id(&mut self, id: &str, query: &Query<'_>) -> Result<Response, Error> {
        let program = &*self.rulebook.program;
        let (rule, line) = match program.find_line(id) {
            Some((rule, step, line)) if !program.rule_by_id.contains_key(&Name::from(id)) => (rule, Some((step, line))),
            _ => (program.find_rule(id).map_err(Error::new)?, None),
        };
        if program.rules[rule as usize].reaction.is_some() {
            return Err(Error::new(format!("`{id}` is not dialogue, so it cannot be forced")));
        }
        let resolved = ResolvedQuery::new(query, program, &self.state)?;
        let bound = EvalContext::new(program, &self.state, &resolved).bound_query(&program.rules[rule as usize]);
        let resolved = bound.unwrap_or(resolved);
        self.require_not_removed(resolved.who.as_ref())?;
        let score = program.rules[rule as usize].base_score();
        let (mut response, turn, speakers) = self.plan_opening(rule, score, &resolved, line).map_err(Error::new)?;
        self.state.rng.next();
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
            self.spare = Some(response.clone());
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
            let program = &*self.rulebook.program;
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
            let winner = &program.rules[rule as usize];
            if winner.variables.is_some() {
                let bound =
                    EvalContext::new(program, &self.state, lazy.resolve(program, &self.state)?).bound_query(winner);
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
                    let best = &mut Arc::make_mut(&mut response.0).best;
                    best.clear();
                    best.extend(self.found.hits.iter().map(|(rule, _)| *rule));
                    if let Err(silence) =
                        self.floor().check(&speakers, self.rulebook.program.rules[rule as usize].urgency, mode)
                    {
                        self.spare = Some(response);
                        if let Some(turn) = turn {
                            self.state.recycle_turn(turn);
                        }
                        return Err(silence);
                    }
                    return Ok((response, turn, speakers));
                }
                Err(cause) => {
                    let program = &self.rulebook.program;
                    self.notes.fault(format_args!(
                        "{} was passed over: {cause}",
                        program.describe(&program.rules[rule as usize])
                    ));
                    excluded.push(rule);
                    self.state.budget.count(excluded.len());
                }
            }
        }
    }

    /// There is no turn if the deck stayed silent, and then the rule has not played.
    fn plan_opening(
        &mut self,
        index: u32,
        score: Score,
        resolved: &ResolvedQuery,
        line: Option<(usize, LineRef)>,
    ) -> Result<Opening, String> {
        let mut response = self.blank_response(index, score);
        let (program, data) = (&*self.rulebook.program, Arc::make_mut(&mut response.0));
        let (rule, context) = (&program.rules[index as usize], EvalContext::new(program, &self.state, resolved));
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

    /// Reuses the last response's memory, if the game has let go of it.
    pub(crate) fn blank_response(&mut self, rule: u32, score: Score) -> Response {
        let spare = self.spare.take().filter(|spare| Arc::strong_count(&spare.0) == 1);
        let mut response = spare.unwrap_or_else(|| Response::blank(&self.rulebook));
        Arc::make_mut(&mut response.0).reset(rule, score, self.state.now, self.state.language);
        response
    }

    #[inline]
    pub(crate) fn note_for_trace(&mut self, lazy: &LazyQuery<'_>) {
        if let Some(trace) = &mut self.trace
            && let Ok(resolved) = lazy.resolve(&self.rulebook.program, &self.state)
        {
            trace.add(&self.rulebook.program, &self.state, resolved, false);
        }
    }
}
