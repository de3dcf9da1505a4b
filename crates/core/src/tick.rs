//! The passing of game time.

use std::time::Duration;

use quipwright_lang::facts::Nanos;
use quipwright_lang::{key_of, limits};

use crate::agenda::Timer;
use crate::conversations::Phase;
use crate::happening::Happening;
use crate::response::QueuedAction;
use crate::{Engine, commit};

impl Engine {
    pub fn tick_at_most(&mut self, elapsed: Duration, most_steps: usize) -> Vec<Happening> {
        self.as_one_call(|engine| engine.pass_time(elapsed, most_steps))
    }

    fn pass_time(&mut self, elapsed: Duration, most_steps: usize) -> Vec<Happening> {
        // `Nanos::MAX` means "never", so time stops short of it.
        let end = self.state.after(elapsed.as_nanos().try_into().unwrap_or(Nanos::MAX)).min(Nanos::MAX - 1);
        let mut happenings = Vec::new();
        let (mut steps, most) = (0, limits::LINES_IN_A_TICK + self.state.agenda.actions().len());
        loop {
            if steps >= most_steps {
                self.flush_actions(&mut happenings);
                commit::move_on_to(&self.program, &mut self.state, end);
                return happenings;
            }
            steps += usize::from(!self.has_queued_actions());
            let is_too_long = happenings.len().max(steps / 4) >= most;
            if !self.take_step(end, is_too_long, &mut happenings) {
                return happenings;
            }
        }
    }

    pub fn behind(&self) -> Duration {
        Duration::from_nanos(self.next_due().map_or(0, |due| self.state.now().saturating_sub(due)))
    }

    /// Does the next thing that is due by `end`, or else moves time on to it and returns false.
    /// With `must_abort`, that thing is ended instead.
    #[inline]
    pub fn step(&mut self, end: Nanos, must_abort: bool, happenings: &mut Vec<Happening>) -> bool {
        self.as_one_call(|engine| engine.take_step(end, must_abort, happenings))
    }

    #[inline]
    fn take_step(&mut self, end: Nanos, must_abort: bool, happenings: &mut Vec<Happening>) -> bool {
        if self.has_queued_actions() {
            self.flush_actions(happenings);
            return true;
        }
        let Some(due) = self.next_due().filter(|due| *due <= end) else {
            commit::move_on_to(&self.program, &mut self.state, end);
            return false;
        };
        let time = due.max(self.state.now());
        let size = self.state.size(&self.program);
        let excess = self.state.budget.begin_step(size, time).err();
        // A cycle that was only put off would use up every later tick too, so it is ended first.
        let must_abort = must_abort || (excess.is_some() && self.state.budget.is_spinning(size));
        if excess.is_none() || must_abort {
            commit::move_on_to(&self.program, &mut self.state, time);
            self.do_what_is_due(due, must_abort, excess.as_deref(), happenings);
        }
        if let Some(cause) = excess {
            self.notes.fault(format_args!("the rest of this tick was put off until the next: {cause}"));
            commit::move_on_to(&self.program, &mut self.state, end);
            return false;
        }
        true
    }

    #[inline]
    fn do_what_is_due(&mut self, due: Nanos, must_abort: bool, excess: Option<&str>, happenings: &mut Vec<Happening>) {
        let stopped = |what| match excess {
            Some(cause) => format!("{what} was stopped: it is part of a cycle, and {cause}"),
            None => format!("{what} was stopped: one tick had over {} lines", limits::LINES_IN_A_TICK),
        };
        let (extension, first) = (self.events, self.state.agenda.first().filter(|(time, _)| *time <= due));
        match (first.map(|(_, timer)| timer.clone()), extension) {
            (Some(Timer::Deadline(deadline)), Some(extension)) => {
                let unset = &deadline.unset;
                self.state.agenda.remove_first();
                if must_abort {
                    self.notes.fault(format_args!("{}", stopped(format!("`{}`", key_of(&unset.name, &unset.args)))));
                    self.write(unset);
                }
                extension.deadline_passed(self, unset);
            }
            (Some(Timer::Conversation(number)), _) => {
                if must_abort {
                    self.notes.fault(format_args!("{}", stopped("a conversation".to_owned())));
                    self.state.close(number);
                }
                self.advance_conversation(number, happenings);
                self.state.reschedule(number);
            }
            (Some(Timer::Character(_)), Some(extension)) => extension.wake_character(self, must_abort, happenings),
            (Some(_), None) => self.state.agenda.remove_first(),
            // Only a fact has expired.
            (None, _) => {}
        }
        if let Some(extension) = extension {
            extension.after_step(self);
        }
    }

    /// Hands the game the actions that are waiting.
    pub fn flush_actions(&mut self, happenings: &mut Vec<Happening>) {
        for QueuedAction { rule, score, who, actions } in self.state.agenda.take_actions() {
            if self.state.cast.is_present(who.as_ref()) {
                let mut response = self.blank_response(rule, score);
                let data = response.data_mut();
                (data.who, data.actions) = (who, actions);
                happenings.push(Happening::Line(response));
            }
        }
    }

    #[inline]
    pub fn next_due(&self) -> Option<Nanos> {
        let state = &self.state;
        let timer = state.agenda.first().map(|(time, _)| *time);
        if self.events.is_some_and(|extension| extension.watches_facts(&self.program)) {
            timer.into_iter().chain(state.agenda.next_expiry()).min()
        } else {
            timer
        }
    }

    /// Whether actions are waiting for the next tick.
    pub fn has_queued_actions(&self) -> bool {
        !self.state.agenda.actions().is_empty()
    }

    /// When a conversation next goes on.
    pub fn next_line_due(&self) -> Option<Duration> {
        let (time, _) = self.state.agenda.iter().find(|(_, timer)| matches!(timer, Timer::Conversation(_)))?;
        Some(Duration::from_nanos(*time))
    }

    pub fn awaits_choice(&self) -> bool {
        self.state.conversations.speeches().any(|speech| matches!(speech.phase, Phase::Choosing(_)))
    }

    /// Does one thing that is due in a conversation. Lines end before others start.
    fn advance_conversation(&mut self, number: u64, happenings: &mut Vec<Happening>) {
        let (now, talk) = (self.state.now(), &mut self.state.conversations);
        let ending = talk.take(number, |speech| matches!(speech.phase, Phase::Speaking(Some(end)) if end <= now));
        match ending.or_else(|| talk.take(number, |speech| speech.due().is_some_and(|due| due <= now))) {
            Some(speech) if matches!(speech.phase, Phase::Speaking(_)) => self.end_line(number, speech),
            Some(speech) if matches!(speech.phase, Phase::Pausing(_)) => {
                self.continue_speech(number, speech, false, happenings)
            }
            Some(speech) => self.time_out(number, &speech, happenings),
            None => {
                if !self.follow_up(number, happenings) {
                    self.resume(number, happenings);
                }
            }
        }
    }
}
