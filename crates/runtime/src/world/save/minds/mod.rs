//! Minds, into their saved form and back.

pub(super) mod format;
mod patterns;
mod renames;
mod wills;

use quipwright_core::cast::Member;
use quipwright_core::state::State;
use quipwright_core::write::FactOwner;
use quipwright_lang::facts::{Name, Nanos, Value};
use quipwright_mind::beliefs::evidence;
use quipwright_mind::effects::Utility;
use quipwright_mind::emotion::episodes::Episode;
use quipwright_mind::expectation::store::Expectation;
use quipwright_mind::journal::{Cause, Journal, JournalEntry};
use quipwright_mind::state::{Mind, SharedState};
use quipwright_mind::will::schedule::{self, Scheduler};
use quipwright_mind::will::state::Will;
use quipwright_program::mind::{EmotionId, Purpose};
use quipwright_program::{Program, RuleId};
use wills::number;

use super::format::{U64AsString, World};
use super::restore::Restorer;
use super::set_aside::SetAside;
use super::values::text;

fn id(program: &Program, rule: Option<RuleId>) -> Option<String> {
    program.id_of(rule?)
}

fn entry(program: &Program, entry: &JournalEntry) -> format::Entry {
    format::Entry {
        time: U64AsString(entry.cause.time),
        event: text(entry.cause.event.as_ref()),
        from: text(entry.cause.from.as_ref()),
        rule: id(program, entry.rule),
        via: id(program, entry.via),
        verb: entry.verb,
        subject: entry.subject.to_string(),
        args: entry.args.to_vec(),
        value: entry.value.clone(),
        numbers: entry.numbers[..entry.verb.labels().len()].iter().copied().map(Value::Number).collect(),
        moved: entry.moved,
    }
}

/// Adds what the minds keep for the world as a whole.
pub(super) fn capture_shared<Characters>(program: &Program, state: &State, saved: &mut World<Characters>) {
    saved.last_review = schedule::round_in_progress(state).map(|(time, who)| (U64AsString(time), who.to_string()));
    saved.history = SharedState::of(state).iter().flat_map(|shared| shared.history.iter()).map(wills::memory).collect();
    saved.matches =
        SharedState::of(state).map_or_else(Vec::new, |shared| patterns::capture(program, &shared.matches, state.now()));
}

/// A character's mind, with the episodes of it that a load has set aside.
pub(super) fn capture(program: &Program, member: &Member, set_aside: &SetAside, now: Nanos) -> Option<format::Mind> {
    let mut saved = Mind::of(member).map(|own| mind(program, own, now));
    if let Some(aside) = set_aside.of(&FactOwner::of(member.name()))
        && !aside.episodes.is_empty()
    {
        saved.get_or_insert_default().episodes.extend_from_slice(&aside.episodes);
    }
    saved
}

fn mind(program: &Program, mind: &Mind, now: Nanos) -> format::Mind {
    let episode = |episode: &Episode| format::Episode {
        peak: Value::Number(episode.peak),
        since: U64AsString(episode.since),
        floor: Value::Number(episode.floor),
        entry: entry(program, &episode.entry),
    };
    let amount = |(emotion, amount): &(EmotionId, f64)| {
        (program.minds().emotions[*emotion].name.to_string(), Value::Number(*amount))
    };
    let expected = |member: &Expectation| format::Expected {
        event: member.event.to_string(),
        of: member.of.to_string(),
        until: U64AsString(member.until),
        after_line: member.after_line.map(U64AsString),
        feel: member.utility.feel.iter().map(amount).collect(),
        social: Value::Number(member.utility.social),
        rule: id(program, member.rule),
        is_onlookers: member.is_onlookers,
        came_late: member.came_late,
    };
    format::Mind {
        episodes: mind.episodes.as_slice().iter().map(episode).collect(),
        expected: mind.expectations.iter().map(expected).collect(),
        journal: mind.journal.iter().map(|own| entry(program, own)).collect(),
        memories: mind.memories.as_slice().iter().map(wills::memory).collect(),
        matches: patterns::capture(program, &mind.matches, now),
        will: program.has_goals().then(|| wills::will(program, &mind.will)),
    }
}

impl Restorer<'_> {
    /// Everyone's goals, the history, and the stories in it. It comes after the facts, since writing those has woken everyone.
    pub(super) fn goals_and_history(&mut self, saved: &World) {
        if !self.program.minds().hidden.is_empty() {
            evidence::date_beliefs(self.engine);
        }
        for character in &saved.characters {
            self.will(character);
        }
        if let Some((time, who)) = &saved.last_review {
            let who = self.name(who);
            Scheduler::new(&mut self.engine.state, self.program).resume_round(time.0, &who);
        }
        SharedState::of_mut(&mut self.engine.state).history =
            saved.history.iter().map(|entry| self.recollection(entry)).collect();
        let matches = self.matches(&saved.matches);
        SharedState::of_mut(&mut self.engine.state).matches = matches;
    }

    fn rule(&self, id: Option<&String>) -> Option<RuleId> {
        self.ids.rule(id?)
    }

    fn emotion(&mut self, name: &str, who: Option<&Name>) -> Option<EmotionId> {
        if let Purpose::Emotion(emotion) = self.program.purposes.of(&Name::from(name)) {
            return Some(emotion);
        }
        self.report(format!(
            "the emotion `{name}` of `{}`: it is no longer declared",
            who.map_or("self", Name::as_str)
        ));
        None
    }

    fn entry(&self, saved: &format::Entry) -> JournalEntry {
        let cause = Cause {
            time: saved.time.0,
            event: self.optional(saved.event.as_ref()),
            from: self.optional(saved.from.as_ref()),
        };
        JournalEntry {
            cause,
            rule: self.rule(saved.rule.as_ref()),
            via: self.rule(saved.via.as_ref()),
            value: saved.value.as_ref().map(|value| self.value(value)),
            numbers: std::array::from_fn(|at| saved.numbers.get(at).map_or(0.0, number)),
            moved: saved.moved,
            ..JournalEntry::new(saved.verb, &self.name(&saved.subject), saved.args.iter().map(|arg| self.value(arg)))
        }
    }

    pub(super) fn mind(&mut self, saved: &format::Mind, who: Option<&Name>) {
        let (mut episodes, mut expectations) = (Vec::new(), Vec::new());
        for episode in &saved.episodes {
            let (peak, since, floor) = (number(&episode.peak), episode.since.0, number(&episode.floor));
            match self.emotion(&episode.entry.subject, who) {
                Some(emotion) => {
                    episodes.push(Episode { emotion, peak, since, floor, entry: self.entry(&episode.entry) })
                }
                None => self.set_aside.of_mut(&FactOwner::of(who)).episodes.push(episode.clone()),
            }
        }
        for member in &saved.expected {
            let feel = member
                .feel
                .iter()
                .filter_map(|(name, amount)| Some((self.emotion(name, who)?, number(amount))))
                .collect();
            expectations.push(Expectation {
                event: self.name(&member.event),
                of: self.name(&member.of),
                until: member.until.0,
                after_line: member.after_line.map(|time| time.0),
                utility: Utility { feel, social: number(&member.social) },
                rule: self.rule(member.rule.as_ref()),
                is_onlookers: member.is_onlookers,
                came_late: member.came_late,
            });
        }
        if self.program.minds.is_none() {
            return;
        }
        let mut journal = Journal::default();
        for entry in &saved.journal {
            journal.record(self.entry(entry), usize::MAX);
        }
        let memories = saved.memories.iter().map(|memory| self.recollection(memory)).collect();
        let matches = self.matches(&saved.matches);
        let mind = Mind::find_or_add(&mut self.engine.state.cast, who);
        mind.matches = matches;
        // Any episodes that it has by now are from starting facts that are newer than the save.
        mind.episodes.restore(episodes);
        (mind.expectations, mind.journal, mind.memories) = (expectations.into_iter().collect(), journal, memories);
        mind.will = Will { review_at: mind.will.review_at, ..Will::default() };
    }
}
