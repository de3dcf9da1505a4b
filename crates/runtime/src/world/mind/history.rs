//! The world's history: who did which action to whom, and how it ended.

use quipwright_lang::facts::{Name, Recall, Value, ValueRef, to_seconds};
use quipwright_program::Program;
use quipwright_program::mind::Terms;

use super::journal::Cause;
use super::memories::EpisodicMemory;
use crate::world::eval::EvalContext;
use crate::world::query::resolved::ResolvedQuery;
use crate::world::state::State;

impl State {
    pub(super) fn add_to_history(
        &mut self,
        program: &Program,
        terms: &Terms,
        done: &ResolvedQuery,
        target: Option<&Name>,
    ) {
        let size = EvalContext::new(program, self, &ResolvedQuery::by(None))
            .number(&terms.history_size, &[])
            .unwrap_or(0.0) as usize;
        let cause = Cause { time: self.now, event: done.on.clone(), from: done.from.clone() };
        let details = Box::from_iter(target.map(|target| (terms.to.clone(), Value::Text(target.clone()))));
        self.history.push_back(EpisodicMemory { cause, details, emotion: None, feeling: 0.0, importance: 0.0 });
        self.history.drain(..self.history.len().saturating_sub(size));
    }

    /// `about` is the action or its kind, the doer, the target and the outcome. Any may be `anyone`, or be left off the end.
    pub(crate) fn look_back(&self, question: Recall, about: &[ValueRef<'_>]) -> Option<f64> {
        let mut wanted = [None; 4];
        for (room, given) in wanted.iter_mut().zip(about) {
            let is_anyone = given.text().is_some_and(|name| name.folded() == "anyone");
            *room = (!is_anyone).then_some(*given);
        }
        let [action, doer, target, outcome] = wanted;
        let fits = |entry: &&EpisodicMemory| {
            let ending = || {
                entry.cause.event.as_ref().and_then(|event| event.folded().rsplit_once('.')).map(|(_, outcome)| outcome)
            };
            doer.is_none_or(|doer| entry.is_from(doer))
                && target.is_none_or(|target| entry.details.iter().any(|(_, whom)| whom.by_ref().is_same_key(target)))
                && action.is_none_or(|action| action.text().is_some_and(|action| entry.is_of(action)))
                && outcome.is_none_or(|outcome| outcome.text().is_some_and(|name| ending() == Some(name.folded())))
        };
        let mut latest_first = self.history.iter().rev();
        match question {
            Recall::Turns => latest_first.position(|entry| fits(&entry)).map(|turns| turns as f64 + 1.0),
            Recall::Age => latest_first.find(fits).map(|entry| to_seconds(self.now.saturating_sub(entry.cause.time))),
            _ => Some(latest_first.filter(fits).count() as f64),
        }
    }
}
