//! Minds, into their saved form and back.

use quipwright_core::response::{ActionList, QueuedAction};
use quipwright_core::write::FactOwner;
use quipwright_lang::Score;
use quipwright_lang::facts::{Name, Purpose, Value};
use quipwright_mind::effects::Utility;
use quipwright_mind::emotion::episodes::Episode;
use quipwright_mind::expectation::store::Expectation;
use quipwright_mind::journal::{Cause, Journal, JournalEntry};
use quipwright_mind::state::Mind;
use quipwright_mind::will::state::Will;
use quipwright_program::mind::EmotionId;
use quipwright_program::{Program, RuleId, Topic};

use super::capture::text;
use super::format::Whole;
use super::restore::Restorer;
use super::{format, wills};

pub(super) fn id(program: &Program, rule: Option<RuleId>) -> Option<String> {
    rule.map(|rule| program.rules[rule].id.to_string())
}

fn entry(program: &Program, entry: &JournalEntry) -> format::Entry {
    format::Entry {
        time: Whole(entry.cause.time),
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

pub(super) fn mind(program: &Program, mind: &Mind) -> format::Mind {
    let episode = |episode: &Episode| format::Episode {
        peak: Value::Number(episode.peak),
        since: Whole(episode.since),
        floor: Value::Number(episode.floor),
        entry: entry(program, &episode.entry),
    };
    let amount = |(emotion, amount): &(EmotionId, f64)| {
        Some((program.minds.as_ref()?.emotion(*emotion).name.to_string(), Value::Number(*amount)))
    };
    let expected = |member: &Expectation| format::Expected {
        event: member.event.name.to_string(),
        of: member.of.to_string(),
        until: Whole(member.until),
        after_line: member.after_line.map(Whole),
        feel: member.utility.feel.iter().filter_map(amount).collect(),
        social: Value::Number(member.utility.social),
        rule: id(program, member.rule),
    };
    format::Mind {
        episodes: mind.episodes.as_slice().iter().map(episode).collect(),
        expected: mind.expectations.iter().map(expected).collect(),
        journal: mind.journal.iter().map(|own| entry(program, own)).collect(),
        memories: mind.memories.as_slice().iter().map(wills::memory).collect(),
        will: program.has_goals().then(|| wills::will(program, &mind.will)),
    }
}

pub(super) fn queued_action(program: &Program, queued_action: &QueuedAction) -> format::Deed {
    let args = |action: quipwright_core::response::Action<'_>| {
        action.args().map(|(key, value)| (key.to_owned(), value.clone())).collect()
    };
    format::Deed {
        rule: program.rules[queued_action.rule].id.to_string(),
        score: Value::Number(queued_action.score.to_number()),
        who: text(queued_action.who.as_ref()),
        actions: queued_action.actions.iter().map(|action| (action.name().to_owned(), args(action))).collect(),
    }
}

pub(super) fn number(value: &Value) -> f64 {
    value.as_number().unwrap_or(0.0)
}

impl Restorer<'_> {
    fn rule(&self, id: Option<&String>) -> Option<RuleId> {
        self.ids.rule(id?)
    }

    pub(super) fn rule_or_drop(&mut self, id: &String, action: &str) -> Option<RuleId> {
        let rule = self.rule(Some(id));
        self.dropped.extend(
            rule.is_none()
                .then(|| format!("the action `{action}`, which was about to be taken: its rule `{id}` is gone")),
        );
        rule
    }

    fn emotion(&mut self, name: &str, who: Option<&Name>) -> Option<EmotionId> {
        if let Some(Purpose::Emotion(emotion)) =
            self.program.vocabulary.declaration(&Name::from(name)).map(|fact| fact.purpose)
        {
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
                event: Topic::new(self.name(&member.event), &self.program.vocabulary.names),
                of: self.name(&member.of),
                until: member.until.0,
                after_line: member.after_line.map(|time| time.0),
                utility: Utility { feel, social: number(&member.social) },
                rule: self.rule(member.rule.as_ref()),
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
        let mind = Mind::find_or_add(&mut self.state.cast, self.program, who);
        // Any episodes that it has by now are from starting facts that are newer than the save.
        mind.episodes.restore(episodes);
        (mind.expectations, mind.journal, mind.memories) = (expectations.into_iter().collect(), journal, memories);
        mind.will = Will { review_at: mind.will.review_at, ..Will::default() };
    }

    pub(super) fn queued_action(&mut self, saved: &format::Deed) {
        let mut actions = ActionList::default();
        for (action, args) in &saved.actions {
            actions.add(&self.name(action), args.iter().map(|(key, value)| (self.name(key), self.value(value))));
        }
        let (score, who) = (Score::from_number(number(&saved.score)), self.optional(saved.who.as_ref()));
        let rule = self.rule_or_drop(&saved.rule, saved.actions.first().map_or("", |(action, _)| action));
        self.state.queued_actions.extend(rule.map(|rule| QueuedAction { rule, score, who, actions }));
    }
}
