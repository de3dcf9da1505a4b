//! Carries a speech from its first line to its end.

use quipwright_lang::facts::{Name, Nanos};

use super::floor::AnswerMode;
use crate::changes::{Changes, Scope, Turn};
use crate::conversations::{PendingFollowUp, Phase, Speech};
use crate::happening::Happening;
use crate::query::resolved::ResolvedQuery;
use crate::response::{Continuation, Response};
use crate::{Engine, commit};

impl Engine {
    /// Commits the first turn of an answer. `speakers` is empty if it needs no floor.
    pub(crate) fn open(
        &mut self,
        query: ResolvedQuery,
        turn: Turn,
        speakers: &[Option<Name>],
        mode: AnswerMode,
        response: &mut Response,
    ) {
        let data = response.data_mut();
        let rule = &self.program.rules[data.rule];
        let urgency = if mode == AnswerMode::Forced { f64::MAX } else { rule.urgency };
        let mut speech = Speech {
            rule: data.rule,
            score: data.score,
            query,
            urgency,
            phase: Phase::Suspended,
            next_step: 0,
            line: None,
            speaker: None,
            is_leading_in: false,
            is_heard_out: false,
            after_line: Vec::new(),
            after_speech: Vec::new(),
        };
        // Most speeches never look at the query again, and its memory can serve the next one.
        if !rule.outlasts_query() && self.events.is_none() {
            self.state.recycle(std::mem::take(&mut speech.query.facts));
        }
        let number =
            if let AnswerMode::FollowUp(number) = mode { number } else { self.state.conversations.next_number() };
        self.state.conversations.mark_started(number);
        for who in speakers {
            self.join_conversation(who.as_ref(), number, urgency, &mut data.cut_off);
        }
        self.start_line(number, speech, turn);
        self.state.reschedule(number);
    }

    fn start_line(&mut self, number: u64, mut speech: Speech, mut turn: Turn) {
        commit::apply(&self.program, &mut self.state, &turn.changes);
        self.state.decks.record(&self.program, speech.rule, &turn.picks);
        let earlier = self.follow_ups_in(number);
        self.commit_custom_effects(number, &speech, &mut turn.changes, turn.duration.unwrap_or(0));
        self.schedule(number, std::mem::take(&mut turn.at_times));
        speech.after_speech.append(&mut turn.after_speech);
        speech.after_line = std::mem::take(&mut turn.after_line);
        (speech.speaker, speech.next_step, speech.query.draw_rng) = (turn.speaker.take(), turn.next_step, turn.rng);
        speech.line = turn.picks.last().map(|(line, _)| *line);
        let duration = turn.duration;
        self.state.recycle_turn(turn);
        let Some(duration) = duration else { return self.end_line(number, speech) };
        speech.phase =
            Phase::Speaking((!self.state.conversations.waits_for_finished()).then(|| self.state.after(duration)));
        self.state.conversations.start_line(number, speech);
        self.hold_for_finished(number, earlier);
    }

    #[inline]
    pub(super) fn commit_custom_effects(&mut self, number: u64, speech: &Speech, changes: &mut Changes, lasts: Nanos) {
        if let Some(extension) = self.events {
            extension.line_committed(self, number, speech, changes, lasts);
        }
    }

    /// How many follow-ups a conversation has so far, to be passed to [`Self::hold_for_finished`].
    pub fn follow_ups_in(&self, number: u64) -> Option<usize> {
        let count = || self.state.conversations.get(number).map_or(0, |own| own.follow_ups().len());
        self.state.conversations.waits_for_finished().then(count)
    }

    /// If the latest line lasts until the game calls `finished`, times the extension's follow-ups to it from that call.
    pub fn hold_for_finished(&mut self, number: u64, earlier: Option<usize>) {
        if let Some(first) = earlier {
            self.state.conversations.hold_follow_ups(number, first, self.state.now());
        }
    }

    /// Each one's `due` is a delay from now.
    pub(crate) fn schedule(&mut self, number: u64, follow_ups: impl IntoIterator<Item = PendingFollowUp>) {
        for pending in follow_ups {
            let due = self.state.after(pending.due);
            self.state.conversations.add_follow_up(number, PendingFollowUp { due, ..pending });
        }
    }

    /// Makes the changes that `commit: at_end` put off.
    fn commit_late(&mut self, number: u64, speech: &mut Speech, scope: Scope) {
        let program = &self.program;
        let rule = &program.rules[speech.rule];
        if !rule.commits_at_end {
            return;
        }
        let (mut rng, mut changes) = (speech.query.draw_rng, Changes::default());
        let speaker = speech.speaker.as_ref();
        let planned =
            self.context(&speech.query).plan_changes(rule, scope, speaker, &mut rng, &mut changes, &self.notes);
        match planned {
            Ok(()) => {
                commit::apply(&self.program, &mut self.state, &changes);
                self.commit_custom_effects(number, speech, &mut changes, 0);
            }
            Err(cause) => self.notes.fault(format_args!("{} remembered nothing: {cause}", program.describe(rule))),
        }
        speech.query.draw_rng = rng;
    }

    pub(crate) fn end_line(&mut self, number: u64, mut speech: Speech) {
        if let (Phase::Speaking(None), Some(extension)) = (speech.phase, self.events) {
            extension.line_finished(self, speech.speaker.as_ref());
        }
        let scope = Scope { is_rule: false, line: speech.line };
        self.commit_late(number, &mut speech, scope);
        self.schedule(number, std::mem::take(&mut speech.after_line));
        let program = &self.program;
        let rule = &program.rules[speech.rule];
        let pause = speech.line.map_or(0, |line| program.line(line).pause);
        let (is_last, has_choices) = (speech.next_step >= rule.steps.len(), rule.choices.is_some());
        if is_last {
            self.complete_speech(number, &mut speech);
        }
        if !is_last || has_choices || pause > 0 {
            speech.phase = Phase::Pausing(self.state.after(pause));
            self.state.conversations.keep(number, speech);
        }
    }

    pub(crate) fn complete_speech(&mut self, number: u64, speech: &mut Speech) {
        if !std::mem::replace(&mut speech.is_heard_out, true) {
            self.commit_late(number, speech, Scope { is_rule: true, line: None });
            self.schedule(number, std::mem::take(&mut speech.after_speech));
        }
    }

    /// Starts the next step that has a line, or else ends the speech. With `leads_in`, the rule's
    /// `resume` line comes first.
    pub(crate) fn continue_speech(
        &mut self,
        number: u64,
        mut speech: Speech,
        leads_in: bool,
        happenings: &mut Vec<Happening>,
    ) {
        let mut response = self.blank_response(speech.rule, speech.score);
        let data = response.data_mut();
        data.continues = Some(Continuation { asked: speech.query.who.clone() });
        let program = &self.program;
        let rule = &program.rules[speech.rule];
        let context = self.context(&speech.query);
        let lead_in = if leads_in { rule.lead_in() } else { None };
        let missing = context.missing_speaker(rule, speech.next_step);
        let planned = match (missing, lead_in) {
            (Some(who), _) => {
                return self.notes.remark(format_args!("{} broke off: {who} cannot take part", program.describe(rule)));
            }
            (None, Some(deck)) if context.with_dealer(rule, |dealer| dealer.passes(deck)) => {
                return self
                    .notes
                    .remark(format_args!("{} did not resume: no `resume` line can play", program.describe(rule)));
            }
            (None, Some(deck)) => context.plan_lead_in(rule, deck, speech.next_step, data, &self.notes),
            (None, None) => context.plan_turn(rule, speech.next_step, None, false, data, &self.notes),
        };
        drop(context);
        match planned {
            Ok(Some(turn)) => {
                // Someone who has since been drawn into another conversation is not fetched back.
                let speakers = [turn.speaker.clone()];
                let is_elsewhere =
                    self.floor().conversation_of(turn.speaker.as_ref()).is_some_and(|(other, _)| other != number);
                if is_elsewhere && self.floor().check(&speakers, speech.urgency, AnswerMode::FollowUp(number)).is_err()
                {
                    return self
                        .notes
                        .remark(format_args!("{} broke off: its next speaker is busy", program.describe(rule)));
                }
                self.join_conversation(turn.speaker.as_ref(), number, speech.urgency, &mut data.cut_off);
                speech.is_leading_in = lead_in.is_some();
                self.start_line(number, speech, turn);
                happenings.push(Happening::Line(response));
            }
            Ok(None) if lead_in.is_some() => self.continue_speech(number, speech, false, happenings),
            Ok(None) => {
                self.complete_speech(number, &mut speech);
                self.offer(number, speech, happenings);
            }
            Err(cause) => self.notes.fault(format_args!("{} broke off: {cause}", program.describe(rule))),
        }
    }

    /// Picks up the speech that was cut off last, or has it wait for whatever its speaker is in now.
    pub(crate) fn resume(&mut self, number: u64, happenings: &mut Vec<Happening>) {
        let Some(speech) = self.state.conversations.take(number, |_| true) else { return };
        let elsewhere = self
            .floor()
            .conversation_of(speech.speaker.as_ref())
            .filter(|(other, talk)| *other != number && !talk.is_over());
        match elsewhere.map(|(other, _)| other) {
            Some(other) => self.state.conversations.keep(other, speech),
            None => self.continue_speech(number, speech, true, happenings),
        }
    }
}
