//! The matches of story patterns, into their saved form and back.

use std::sync::Arc;

use quipwright_lang::facts::{Name, Nanos};
use quipwright_mind::patterns::store::{Match, MatchedEvent, Matches};
use quipwright_program::Program;
use quipwright_program::mind::patterns::{Pattern, PatternId, PatternStep};

use super::format;
use crate::world::save::format::U64AsString;
use crate::world::save::restore::Restorer;
use crate::world::save::values::text;

pub(super) fn capture(program: &Program, matches: &Matches, now: Nanos) -> Vec<format::Match> {
    let patterns = &program.minds().patterns.all;
    let saved = |(id, found): (PatternId, &Match)| {
        let pattern = &patterns[id];
        let bound = pattern.variables.iter().zip(&found.bindings);
        let event = |(step, event): (&PatternStep, &Arc<MatchedEvent>)| format::MatchedEvent {
            step: step.id.to_string(),
            time: U64AsString(event.time),
            on: event.on.to_string(),
            from: text(event.from.as_ref()),
            to: text(event.to.as_ref()),
            kept: event.kept.iter().map(|(fact, value)| (fact.to_string(), value.clone())).collect(),
        };
        format::Match {
            pattern: pattern.name.to_string(),
            bindings: bound.filter_map(|(variable, value)| Some((variable.to_string(), value.clone()?))).collect(),
            events: pattern.steps.iter().zip(&found.events).map(event).collect(),
            has_restarted: found.has_restarted,
            is_undone: found.is_undone,
        }
    };
    matches.iter(patterns, now).map(saved).collect()
}

/// Whether the pattern still starts with the steps that have matched, and those still bind the same variables.
fn still_fits(saved: &format::Match, pattern: &Pattern) -> bool {
    let Some(steps) = pattern.steps.get(..saved.events.len()).filter(|steps| !steps.is_empty()) else { return false };
    let is_bound = |at: usize| steps.iter().flat_map(|step| step.test.variables()).any(|own| own == at);
    let is_saved = |variable: &Name| saved.bindings.iter().any(|(name, _)| Name::from(name.as_str()) == *variable);
    steps.iter().zip(&saved.events).all(|(step, event)| step.id == Name::from(event.step.as_str()))
        && pattern.variables.iter().enumerate().all(|(at, variable)| is_bound(at) == is_saved(variable))
}

impl Restorer<'_> {
    pub(super) fn matches(&mut self, saved: &[format::Match]) -> Matches {
        let (patterns, mut matches) = (&self.program.minds().patterns.all, Matches::default());
        for own in saved {
            let name = Name::from(own.pattern.as_str());
            match patterns.iter().position(|pattern| pattern.name == name && still_fits(own, pattern)) {
                Some(at) => {
                    matches.add((PatternId::new(at), &patterns[at]), self.found(own, &patterns[at]), usize::MAX)
                }
                None => self.report(format!(
                    "what had matched the pattern `{name}`: it is gone, or its events or `args` have changed"
                )),
            }
        }
        matches
    }

    fn found(&self, saved: &format::Match, pattern: &Pattern) -> Match {
        let value_of = |variable: &Name| {
            let (_, value) = saved.bindings.iter().find(|(name, _)| Name::from(name.as_str()) == *variable)?;
            Some(self.value(value))
        };
        let event = |event: &format::MatchedEvent| {
            Arc::new(MatchedEvent {
                time: event.time.0,
                on: self.name(&event.on),
                from: self.optional(event.from.as_ref()),
                to: self.optional(event.to.as_ref()),
                kept: event.kept.iter().map(|(fact, value)| (self.name(fact), self.value(value))).collect(),
            })
        };
        Match {
            bindings: pattern.variables.iter().map(value_of).collect(),
            events: saved.events.iter().map(event).collect(),
            has_restarted: saved.has_restarted,
            is_undone: saved.is_undone,
        }
    }
}
