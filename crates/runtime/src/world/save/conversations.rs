//! Open conversations in their saved form, and fitted to today's rules again.

use quipwright_core::conversation::Conversation;
use quipwright_core::notices::{Ended, Ending, Notice};
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::speech_state::{Addressee, Origin, PendingFollowUp, Phase, Speech, Thread};
use quipwright_core::state::State;
use quipwright_lang::facts::{Name, Value};
use quipwright_lang::pool::PooledVec;
use quipwright_lang::{Score, limits};
use quipwright_program::{LineRef, Program, RngKey, Step};

use super::format::U64AsString;
use super::restore::Restorer;
use super::values::{passed, text};
use super::{format, places};

pub(super) fn conversation(program: &Program, state: &State, number: u64, talk: &Conversation) -> format::Conversation {
    format::Conversation {
        number: U64AsString(number),
        urgency: Value::Number(talk.urgency),
        served_since: U64AsString(talk.served.0),
        served: talk.served.1,
        put_off_since: state.conversations.put_off_since(number, state.now()).map(U64AsString),
        speeches: talk.speeches.iter().map(|own| speech(program, own)).collect(),
        follow_ups: follow_ups(program, &talk.follow_ups),
        suspended_since: talk.suspended_since.map(U64AsString),
        interrupted: talk.interrupted.iter().copied().map(U64AsString).collect(),
        is_unshown: !talk.is_shown,
    }
}

fn speech(program: &Program, speech: &Speech) -> format::Speech {
    let (rule, query) = (&program.rules[speech.rule], &speech.query);
    let (phase, until) = match speech.phase {
        Phase::Speaking(until) => (format::Phase::Speaking, until),
        Phase::Pausing(until) => (format::Phase::Pausing, Some(until)),
        Phase::Choosing(until) => (format::Phase::Choosing, until),
        Phase::Suspended => (format::Phase::Suspended, None),
        Phase::Calling => (format::Phase::Calling, None),
        Phase::Uncommitted => (format::Phase::Uncommitted, None),
    };
    let (forks, steps_past, steps_ahead) = places::describe(program, rule, speech.next_step);
    format::Speech {
        rule: rule.id.to_string(),
        score: Value::Number(speech.score.to_number()),
        urgency: Value::Number(speech.urgency),
        on: text(query.on.as_ref()),
        who: text(query.who.as_ref()),
        from: text(query.from.as_ref()),
        facts: passed(&query.facts),
        rng: U64AsString(query.rng.0),
        draws: U64AsString(query.draw_rng.0),
        is_chancy: query.uses_chance,
        phase,
        until: until.map(U64AsString),
        forks,
        steps_past,
        steps_ahead,
        line: speech.line.map(|line| program.line(line).id.to_string()),
        speaker: text(speech.speaker.as_ref()),
        is_leading_in: speech.is_leading_in,
        is_heard_out: speech.is_heard_out,
        after_line: follow_ups(program, &speech.after_line),
        after_speech: follow_ups(program, &speech.after_speech),
        thread: thread(program, speech.thread),
        repeated: speech.repeated.map(|line| program.line(line).id.to_string()),
        line_began: Some(U64AsString(speech.line_began)),
        facts_before: passed(&speech.facts_before),
        shown_choices: speech.is_choosing().then_some(U64AsString(speech.shown_choices)),
    }
}

fn follow_ups(program: &Program, follow_ups: &[PendingFollowUp]) -> Vec<format::FollowUp> {
    let saved = |pending: &PendingFollowUp| format::FollowUp {
        ask: match &pending.to {
            Addressee::One(who) => text(who.as_ref()),
            Addressee::Anyone => Some("anyone".to_owned()),
            Addressee::Everyone => Some("everyone".to_owned()),
        },
        on: pending.on.to_string(),
        issuer: text(pending.issuer.as_ref()),
        from: text(pending.from.as_ref()),
        facts: passed(&pending.facts),
        due: U64AsString(pending.due),
        may_overlap: pending.may_overlap,
        is_waiting: pending.is_waiting,
        is_inner: pending.origin == Origin::Inner,
        is_answered: program.lexicon.is_answered(&pending.on),
        suggested_by: match pending.origin {
            Origin::Action(rule) => program.id_of(rule),
            _ => None,
        },
        thread: thread(program, pending.thread),
    };
    follow_ups.iter().map(saved).collect()
}

fn thread(program: &Program, thread: Thread) -> Option<format::Thread> {
    let (urgency, resumes) = (Value::Number(thread.urgency), thread.resumes.and_then(|rule| program.id_of(rule)));
    (thread.urgency != Thread::NEW.urgency).then(|| format::Thread {
        urgency,
        resumes,
        depth: thread.depth.into(),
        calls: thread.calls.into(),
    })
}

pub(super) fn notice(program: &Program, Notice { conversation, about }: &Notice) -> format::Notice {
    let (reason, who, line, time) = match about {
        Ended::Line { who, line, time, how } => (Some(*how), who.as_ref(), *line, Some(U64AsString(*time))),
        Ended::Choices { who, how } => (Some(*how), who.as_ref(), None, None),
        Ended::Conversation => (None, None, None, None),
    };
    let line = line.map(|line| program.line(line).id.to_string());
    format::Notice { conversation: U64AsString(*conversation), reason, who: text(who), line, time }
}

impl Restorer<'_> {
    pub(super) fn notice(&mut self, saved: &format::Notice) {
        let (who, line) = (self.optional(saved.who.as_ref()), saved.line.as_ref().and_then(|id| self.ids.line(id)));
        let about = match (saved.reason, saved.time) {
            (Some(how), Some(time)) => Ended::Line { who, line, time: time.0, how },
            (Some(how), None) => Ended::Choices { who, how },
            (None, _) => Ended::Conversation,
        };
        self.engine.state.conversations.notices.add(saved.conversation.0, about);
    }

    pub(super) fn conversation(&mut self, saved: &format::Conversation) {
        let (number, now) = (saved.number.0, self.engine.state.now());
        let mut talk = Conversation::default();
        talk.interrupted.extend(saved.interrupted.iter().take(limits::SUSPENDED_CONVERSATIONS).map(|other| other.0));
        for saved in &saved.speeches {
            match self.speech(saved, number) {
                Some(speech) if self.version < 3 && speech.phase == Phase::Suspended => {
                    talk.interrupted.push(self.suspended_conversation(speech));
                }
                speech => talk.speeches.extend(speech),
            }
        }
        talk.follow_ups = self.follow_ups(&saved.follow_ups);
        if talk.speeches.len() < saved.speeches.len() || talk.speeches.is_empty() {
            for pending in talk.follow_ups.iter_mut() {
                pending.is_waiting = false;
            }
        }
        talk.urgency = saved.urgency.as_number().unwrap_or(0.0);
        talk.served = (saved.served_since.0, saved.served.min(usize::MAX >> 1));
        (talk.suspended_since, talk.is_shown) = (saved.suspended_since.map(|since| since.0), !saved.is_unshown);
        let state = &mut self.engine.state;
        state.conversations.restore(
            number,
            talk,
            saved.put_off_since.map_or(now, |since| since.0.min(now)),
            &mut state.agenda,
        );
    }

    /// Gives a speech that was cut off a conversation of its own, and returns the number of that.
    fn suspended_conversation(&mut self, speech: Speech) -> u64 {
        let (state, mut talk) = (&mut self.engine.state, Conversation::default());
        let (number, now) = (state.conversations.next_number(), state.now());
        (talk.urgency, talk.suspended_since, talk.is_shown) = (speech.urgency, Some(now), true);
        talk.speeches.push(speech);
        state.conversations.mark_started(number);
        state.conversations.restore(number, talk, now, &mut state.agenda);
        number
    }

    /// If a line or a menu is lost, the game is told that it has ended.
    fn speech(&mut self, saved: &format::Speech, conversation: u64) -> Option<Speech> {
        let speaker = self.optional(saved.speaker.as_ref());
        let index = self.ids.rule(&saved.rule);
        let is_speaker_gone = match saved.phase {
            format::Phase::Speaking => self.engine.state.cast.is_removed(speaker.as_ref()),
            format::Phase::Uncommitted => false,
            _ => self.engine.state.cast.is_removed(self.optional(saved.who.as_ref()).as_ref()),
        };
        let (Some(index), false) = (index, is_speaker_gone) else {
            self.dropped
                .push(format!("a speech in progress from the rule `{}`: the rule or its speaker is gone", saved.rule));
            self.cut_off(saved, conversation);
            return None;
        };
        let rule = &self.program.rules[index];
        let next_step = self.next_step(saved, rule);
        let has_menu = rule.steps.get(next_step).is_some_and(|step| step.as_menu().is_some());
        if matches!(saved.phase, format::Phase::Choosing) && !has_menu {
            self.cut_off(saved, conversation);
        }
        let (program, step) = (self.program, rule.steps.get(next_step).and_then(Step::as_say));
        let is_of_next_step = |line: &LineRef| step.is_some_and(|step| program.leads_to(step.deck, line.deck));
        let until = saved.until.map(|until| until.0);
        let [on, who, from] = [&saved.on, &saved.who, &saved.from].map(|name| self.optional(name.as_ref()));
        Some(Speech {
            rule: index,
            score: Score::from_number(saved.score.as_number().unwrap_or(0.0)),
            urgency: saved.urgency.as_number().unwrap_or(0.0),
            phase: match saved.phase {
                format::Phase::Speaking => Phase::Speaking(until),
                format::Phase::Pausing => Phase::Pausing(until.unwrap_or(0)),
                format::Phase::Choosing if has_menu => Phase::Choosing(until),
                format::Phase::Choosing => Phase::Pausing(0),
                format::Phase::Suspended => Phase::Suspended,
                format::Phase::Calling => Phase::Calling,
                format::Phase::Uncommitted => Phase::Uncommitted,
            },
            next_step,
            line: saved.line.as_ref().and_then(|id| self.ids.line(id)),
            speaker,
            is_leading_in: saved.is_leading_in,
            is_heard_out: saved.is_heard_out,
            query: ResolvedQuery {
                on,
                who,
                from,
                facts: self.passed(&saved.facts),
                rng: RngKey(saved.rng.0),
                draw_rng: RngKey(saved.draws.0),
                uses_chance: saved.is_chancy,
            },
            after_line: self.follow_ups(&saved.after_line),
            after_speech: self.follow_ups(&saved.after_speech),
            thread: self.thread(saved.thread.as_ref()).unwrap_or(Thread::NEW).entering(rule),
            repeated: saved.repeated.as_ref().and_then(|id| self.ids.line(id)).filter(is_of_next_step),
            line_began: saved.line_began.map_or(self.engine.state.now(), |time| time.0),
            facts_before: self.passed(&saved.facts_before),
            shown_choices: saved.shown_choices.map_or(0, |hash| hash.0),
        })
    }

    fn cut_off(&mut self, speech: &format::Speech, conversation: u64) {
        let (who, time) = match speech.phase {
            format::Phase::Speaking => (speech.speaker.clone(), Some(U64AsString(self.engine.state.now()))),
            format::Phase::Choosing => (speech.who.clone(), None),
            _ => return,
        };
        let (conversation, line) = (U64AsString(conversation), speech.line.clone());
        self.notice(&format::Notice { conversation, reason: Some(Ending::CutOff), who, line, time });
    }

    fn follow_ups(&mut self, saved: &[format::FollowUp]) -> PooledVec<PendingFollowUp> {
        let pending = |saved: &format::FollowUp| {
            if saved.is_answered && !self.program.lexicon.is_answered(&Name::from(saved.on.as_str())) {
                self.report(format!(
                    "the answer to the follow-up `{}`, which is waiting: no rule is `on` it",
                    saved.on
                ));
            }
            Some(PendingFollowUp {
                to: match saved.ask.as_deref() {
                    Some("anyone") => Addressee::Anyone,
                    Some("everyone") => Addressee::Everyone,
                    _ => Addressee::One(self.optional(saved.ask.as_ref())),
                },
                on: self.name(&saved.on),
                issuer: self.optional(saved.issuer.as_ref()),
                from: self.optional(saved.from.as_ref()),
                facts: self.passed(&saved.facts),
                due: saved.due.0,
                may_overlap: saved.may_overlap,
                is_waiting: saved.is_waiting,
                origin: match &saved.suggested_by {
                    Some(id) => Origin::Action(self.rule_or_drop(id, &saved.on)?),
                    None if saved.is_inner => Origin::Inner,
                    None => Origin::Then,
                },
                thread: self.thread(saved.thread.as_ref()).unwrap_or(Thread::NEW),
            })
        };
        saved.iter().filter_map(pending).collect()
    }

    fn thread(&self, saved: Option<&format::Thread>) -> Option<Thread> {
        let saved = saved?;
        let resumes = saved.resumes.as_ref().and_then(|id| self.ids.rule(id));
        let [depth, calls] = [saved.depth, saved.calls].map(|count| u8::try_from(count).unwrap_or(limits::CALLS));
        Some(Thread { urgency: saved.urgency.as_number().unwrap_or(0.0), resumes, depth, calls })
    }
}
