//! Answers a query.

use std::borrow::Borrow;
use std::sync::Arc;

use super::select::Question;
use super::situation::Situation;
use super::{Query, Response, Silence, World};
use crate::dialogue::Book;

impl World {
    /// What the rule that fits best says and does. [`try_respond`](Self::try_respond) gives the
    /// reason when there is none. Here, a refused query leaves a [note](Self::take_notes).
    pub fn respond<'q>(&mut self, query: impl Borrow<Query<'q>>) -> Option<Response> {
        let answer = self.try_respond(query);
        if let Err(Silence::BadQuery(error)) = &answer {
            self.notes.fault(format_args!("a query was refused: {error}"));
        }
        answer.ok()
    }

    /// As [`respond`](Self::respond), with the reason for a silence.
    pub fn try_respond<'q>(&mut self, query: impl Borrow<Query<'q>>) -> Result<Response, Silence> {
        let answer = self.peek(query);
        if !matches!(answer, Err(Silence::BadQuery(_))) {
            self.state.luck.next();
        }
        answer
    }

    /// What [`try_respond`](Self::try_respond) would give now. Nothing is said or used up.
    pub fn peek<'q>(&mut self, query: impl Borrow<Query<'q>>) -> Result<Response, Silence> {
        let mut question = Question::new(query.borrow());
        self.select(&question, false, &[])?;
        let book = &*self.rulebook.book;
        let asked = question.asked(book, &self.state)?;
        let mut luck = asked.luck.of(1);
        let hits = &self.found.hits;
        let &(index, rank) = hits.get(luck.below(hits.len())).ok_or(Silence::NoMatch)?;
        let (rule, situation) = (&book.rules[index as usize], Situation::new(book, &self.state, asked));
        let response = self.spare.get_or_insert_with(|| Response::blank(&self.rulebook));
        let said = Arc::make_mut(&mut response.0);
        (said.rule, said.score, said.who) = (index, Book::score_of(rank), asked.who.clone());
        said.best.clear();
        said.best.extend(hits.iter().map(|(rule, _)| *rule));
        said.text.clear();
        said.actions.clear();
        said.args.clear();
        let picks = rule
            .steps
            .first()
            .and_then(|step| situation.with_dealer(rule, |dealer| dealer.deal(step.deck, &mut luck, asked.is_chancy)));
        said.line = picks.and_then(|picks| Some(picks.last()?.0));
        situation.add_actions(&rule.effects, said, rule, &self.notes);
        if let Some(line) = said.line.map(|line| book.line(line)) {
            line.text.as_ref().inspect(|text| situation.fill(text, &mut said.text, rule, &self.notes));
            situation.add_actions(&line.effects, said, rule, &self.notes);
        }
        let response = response.clone();
        question.recycle(&mut self.state);
        Ok(response)
    }
}
