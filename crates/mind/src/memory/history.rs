//! The world's history: who did which action to whom, and how it ended.

use std::collections::VecDeque;

use quipwright_lang::facts::{Name, Nanos, Value, ValueRef, to_seconds};
use quipwright_program::mind::{Recall, Terms};

use super::{Details, EpisodicMemory};
use crate::journal::Cause;

/// The latest actions that anyone has done, the oldest first.
#[derive(Clone, Default)]
pub struct History(VecDeque<EpisodicMemory>);

impl FromIterator<EpisodicMemory> for History {
    fn from_iter<I: IntoIterator<Item = EpisodicMemory>>(entries: I) -> Self {
        Self(VecDeque::from_iter(entries))
    }
}

impl History {
    pub fn iter(&self) -> impl Iterator<Item = &EpisodicMemory> {
        self.0.iter()
    }

    /// Keeps only the latest `size`.
    pub(crate) fn add(&mut self, cause: Cause, target: Option<&Name>, terms: &Terms, size: usize) {
        let details = Details::from_iter(target.map(|target| (terms.to.clone(), Value::Text(target.clone()))));
        self.0.push_back(EpisodicMemory { cause, details, emotion: None, feeling: 0.0, importance: 0.0 });
        self.0.drain(..self.0.len().saturating_sub(size));
    }

    /// `about` is the action or its kind, the doer, the target and the outcome. Any may be `anyone`, or be left off the end.
    pub(crate) fn recall(&self, question: Recall, about: &[ValueRef<'_>], now: Nanos, terms: &Terms) -> Option<f64> {
        let is_anyone = |given: &ValueRef<'_>| given.text() == Some(&terms.anyone);
        let [action, doer, target, outcome] =
            std::array::from_fn(|at| about.get(at).copied().filter(|given| !is_anyone(given)));
        let fits = |entry: &&EpisodicMemory| {
            let ending = || entry.cause.event.as_ref()?.outcome().map(ValueRef::Text);
            doer.is_none_or(|doer| entry.is_from(doer))
                && target.is_none_or(|target| entry.details.iter().any(|(_, whom)| whom.by_ref().is_same_key(target)))
                && action.is_none_or(|action| action.text().is_some_and(|action| entry.is_of(action)))
                && outcome.is_none_or(|outcome| ending() == Some(outcome))
        };
        let mut latest_first = self.0.iter().rev();
        match question {
            Recall::Turns => latest_first.position(|entry| fits(&entry)).map(|turns| turns as f64 + 1.0),
            Recall::Age => latest_first.find(fits).map(|entry| to_seconds(now.saturating_sub(entry.cause.time))),
            _ => Some(latest_first.filter(fits).count() as f64),
        }
    }
}
