//! Stories that are passed on by word of mouth. An event that carries `NAME.told` gives its doer's match to those who believe it.

use quipwright_core::Engine;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::write::{OwnerRef, by_ref};
use quipwright_lang::facts::{Value, ValueRef};
use quipwright_program::mind::patterns::PatternId;

use super::advance::Completed;
use super::store::Match;
use crate::agent::Agent;
use crate::journal::{JournalEntry, Verb};
use crate::state::Mind;

/// The matches that an event's doer tells of.
pub(crate) type Told = Vec<(PatternId, Match)>;

/// A teller can pass on only what it knows, since a story is made of real events.
pub(crate) fn told_by(engine: &Engine, event: &ResolvedQuery) -> Told {
    let mut told = Told::new();
    for (position, pattern) in engine.program.minds().patterns.all.iter().enumerate() {
        let claims = event.facts.iter().filter(|fact| fact.name == pattern.told);
        for claim in claims.filter(|claim| claim.value == Some(Value::Flag(true))) {
            let (id, teller) = (PatternId::new(position), OwnerRef::Character(event.from.as_ref()));
            match super::furthest(&engine.context(event), teller, id, &by_ref(&claim.args)) {
                Some(known) => told.push((id, Match { has_restarted: false, ..known.clone() })),
                None => engine.notes.remark(format_args!(
                    "the story `{}` was not passed on: its teller knows of no such events",
                    pattern.name
                )),
            }
        }
    }
    told
}

/// Returns the complete stories that are news to the listener.
pub(crate) fn hear(listener: &mut Agent<'_>, told: &Told, event: &ResolvedQuery) -> Completed {
    let (minds, mut news) = (listener.minds, Completed::new());
    let Some(teller) = &event.from else { return news };
    if told.is_empty() || listener.who.as_ref() == Some(teller) {
        return news;
    }
    let is_trusted = listener.read_facts(event, |now| now.flag(&minds.terms.trusts, &[ValueRef::Text(teller)]));
    let size = listener.read_facts(event, |now| now.number(&minds.terms.patterns_size, &[])).unwrap_or(0.0);
    for (id, story) in told {
        let pattern = &minds.patterns.all[*id];
        let entry = |verb| JournalEntry::new(verb, &pattern.name, story.bindings.iter().flatten().cloned());
        let matches = &mut Mind::find_or_add(&mut listener.state.cast, listener.who.as_ref()).matches;
        if !is_trusted {
            listener.record(None, entry(Verb::Distrusted));
        } else if matches.learn((*id, pattern), story, size as usize) {
            listener.record(None, entry(Verb::Accepted));
            if story.events.len() == pattern.steps.len() {
                news.push((*id, story.clone()));
            }
        }
    }
    news
}
