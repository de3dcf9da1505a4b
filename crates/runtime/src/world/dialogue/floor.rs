//! Who may speak, and who is cut off.

use std::sync::Arc;

use quipwright_lang::facts::Name;
use quipwright_lang::{Error, limits};
use quipwright_program::Rule;

use super::{Conversation, Phase, Speech};
use crate::world::World;
use crate::world::eval::EvalContext;
use crate::world::notes::Notes;
use crate::world::query::args::NameArg;
use crate::world::query::resolved::ResolvedQuery;
use crate::world::response::{Response, Silence};

/// Why a query is being answered, which decides whether the answer is committed and whom it may interrupt.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AnswerMode {
    /// Only to see what it would be.
    Peek,
    /// The game asked for it.
    Direct,
    Forced,
    /// In this conversation, where it may overlap others' lines.
    FollowUp(u64),
}

impl AnswerMode {
    fn own(self) -> u64 {
        if let Self::FollowUp(number) = self { number } else { 0 }
    }
}

impl World {
    pub(crate) fn conversation_of(&self, who: Option<&Name>) -> Option<(u64, &Conversation)> {
        let number = self.state.cast.get(&self.rulebook.program, who)?.conversation;
        Some((number, self.state.talk.conversations.get(&number)?))
    }

    /// The conversation in which this character's line is playing, or else a new one.
    pub(crate) fn conversation_for(&self, who: Option<&Name>) -> u64 {
        let current = self.conversation_of(who).filter(|(_, own)| who.is_some() && own.active().next().is_some());
        current.map_or_else(|| self.state.talk.next_number(), |(number, _)| number)
    }

    /// When to look again, if a line is playing in this conversation.
    pub(crate) fn next_line_end(&self, number: u64) -> Option<quipwright_lang::facts::Nanos> {
        const WHILE_AWAITING_FINISHED: u64 = 250_000_000;
        let end = |speech: &Speech| match speech.phase {
            Phase::Speaking(Some(end)) | Phase::Pausing(end) => Some(end.max(self.after(1))),
            Phase::Speaking(None) => Some(self.after(WHILE_AWAITING_FINISHED)),
            _ => None,
        };
        self.state.talk.conversations.get(&number)?.speeches.iter().filter_map(end).max()
    }

    pub(crate) fn is_awaiting_finished(&self, who: Option<&Name>) -> bool {
        let speeches = self.conversation_of(who).into_iter().flat_map(|(_, own)| &own.speeches);
        speeches.into_iter().any(|speech| speech.phase == Phase::Speaking(None) && speech.speaker.as_ref() == who)
    }

    /// The urgency that it takes more than, to cut in on this character. The nameless speaker is never busy.
    fn urgency_to_beat(&self, who: Option<&Name>) -> Option<f64> {
        self.conversation_of(Some(who?))?.1.active().map(|speech| speech.urgency).reduce(f64::max)
    }

    pub(crate) fn obstacle(&self, who: Option<&Name>, wants_to_speak: bool) -> Option<Silence> {
        let (program, cast) = (&*self.rulebook.program, &self.state.cast);
        if !cast.is_present(program, who) {
            return Some(Silence::Absent);
        }
        cast.get(program, who).filter(|member| wants_to_speak && member.is_muted).map(|_| Silence::Muted)
    }

    /// Whether all of `speakers` can take the floor.
    pub(crate) fn check_floor(&self, speakers: &[Option<Name>], urgency: f64, mode: AnswerMode) -> Result<(), Silence> {
        for who in speakers.iter().map(Option::as_ref).filter(|_| mode != AnswerMode::Forced) {
            self.obstacle(who, true).map_or(Ok(()), Err)?;
            let is_busy = match self.conversation_of(who) {
                Some((number, own)) if number == mode.own() => {
                    who.is_some() && own.active().any(|speech| speech.speaker.as_ref() == who)
                }
                _ => self.urgency_to_beat(who).is_some_and(|current| current >= urgency),
            };
            if is_busy {
                return Err(Silence::Busy);
            }
        }
        Ok(())
    }

    /// Brings `who` into a conversation, cutting off a less urgent one that it was in, even between
    /// two of that one's lines. Those who stop in mid-line are added to `cut_off`.
    pub(crate) fn join_conversation(&mut self, who: Option<&Name>, number: u64, urgency: f64, cut_off: &mut Vec<Name>) {
        let member = self.state.cast.get_or_add(&self.rulebook.program, who);
        let previous = std::mem::replace(&mut member.conversation, number);
        if who.is_none() {
            return if previous != number {
                self.leave_nameless(previous)
            };
        }
        let yields = |old: &Conversation| urgency > old.urgency || old.active().next().is_some();
        let is_cut = previous != number && self.state.talk.conversations.get(&previous).is_some_and(yields);
        let Some(old) = is_cut.then(|| self.state.talk.close(previous)).flatten() else { return };
        for pending in &old.follow_ups {
            self.notes.remark(format_args!("the follow-up `{}` was dropped: a more urgent line cut in", pending.on));
        }
        for mut speech in old.speeches {
            let was_speaking = matches!(speech.phase, Phase::Speaking(_));
            cut_off.extend(speech.speaker.clone().filter(|_| was_speaking));
            if self.rulebook.program.rules[speech.rule as usize].resume.is_some() {
                speech.next_step -= usize::from(was_speaking && !speech.is_leading_in).min(speech.next_step);
                // The line is said again, or is past; either way it is no longer the one in progress.
                (speech.phase, speech.is_leading_in) = (Phase::Suspended, was_speaking || speech.is_leading_in);
                speech.after_line.clear();
                self.state.talk.keep(number, speech);
            }
        }
        self.drop_surplus_suspended(number);
    }

    /// The game can reach only the latest of the nameless speaker's conversations, so an earlier one must not wait for it.
    fn leave_nameless(&mut self, number: u64) {
        if self.state.waits_for_finished {
            self.finish_line(number, None);
        }
        let program = &self.rulebook.program;
        let waits_for_ever = |speech: &Speech| {
            let rule = &program.rules[speech.rule as usize];
            speech.query.who.is_none() && rule.choices.is_some() && rule.timeout.is_none()
        };
        while let Some(speech) = self.state.talk.take(number, waits_for_ever) {
            let rule = program.describe(&program.rules[speech.rule as usize]);
            self.notes.remark(format_args!("{rule} withdrew its choices: another line with no speaker began"));
            self.state.talk.reschedule(number, self.state.now);
        }
    }

    /// The oldest go, so that cutting in again and again piles nothing up.
    fn drop_surplus_suspended(&mut self, number: u64) {
        let Some(Conversation { speeches, .. }) = self.state.talk.conversations.get_mut(&number) else { return };
        let program = &self.rulebook.program;
        while speeches.iter().filter(|speech| !speech.is_active()).count() > limits::SUSPENDED_SPEECHES
            && let Some(oldest) = speeches.iter().position(|speech| !speech.is_active())
        {
            let rule = program.describe(&program.rules[speeches.remove(oldest).rule as usize]);
            self.notes.remark(format_args!("{rule} will not resume: too many speeches were cut off after it"));
        }
    }

    /// Drops what this character is saying or offering. The conversation may go on without it.
    pub(crate) fn silence(&mut self, who: &Name) {
        let is_its =
            |speech: &Speech, _: &Rule| speech.speaker.as_ref() == Some(who) || speech.query.who.as_ref() == Some(who);
        self.drop_speeches(is_its, format_args!("broke off: `{who}` cannot take part"));
    }

    /// Withdraws the choices that are offered to a character who is gone.
    pub(crate) fn withdraw_offers_to(&mut self, who: &Name) {
        let is_offer = |speech: &Speech, rule: &Rule| rule.choices.is_some() && speech.query.from.as_ref() == Some(who);
        self.drop_speeches(is_offer, format_args!("withdrew its choices: `{who}` is gone"));
    }

    /// In every conversation, since a speech that waits to resume may be in one that its speaker has left.
    fn drop_speeches(&mut self, is_meant: impl Fn(&Speech, &Rule) -> bool, because: std::fmt::Arguments<'_>) {
        let (program, talk) = (&self.rulebook.program, &mut self.state.talk);
        let is_meant = |speech: &Speech| is_meant(speech, &program.rules[speech.rule as usize]);
        let mut numbers: Vec<_> = talk
            .conversations
            .iter()
            .filter(|(_, own)| own.speeches.iter().any(is_meant))
            .map(|(number, _)| *number)
            .collect();
        numbers.sort_unstable();
        for number in numbers {
            while let Some(speech) = talk.take(number, is_meant) {
                self.notes.remark(format_args!("{} {because}", program.describe(&program.rules[speech.rule as usize])));
            }
            talk.reschedule(number, self.state.now);
        }
    }

    /// What would keep a winning rule from playing just now.
    pub(crate) fn obstacle_to(&self, rule: &Rule, query: &ResolvedQuery) -> Option<String> {
        let bound = EvalContext::new(&self.rulebook.program, &self.state, query).bound_query(rule);
        let context = EvalContext::new(&self.rulebook.program, &self.state, bound.as_ref().unwrap_or(query));
        let mut response = Response::blank(&self.rulebook);
        let turn = match context.plan_turn(rule, 0, None, true, Arc::make_mut(&mut response.0), &Notes::default()) {
            Ok(turn) => turn,
            Err(cause) => return Some(format!("`{}` is passed over, since {cause}", rule.id)),
        };
        let speakers = turn.map(|turn| context.speakers_needed(rule, &turn)).unwrap_or_default();
        let held_back = |who: &Option<Name>| {
            Some((who.clone(), self.check_floor(std::slice::from_ref(who), rule.urgency, AnswerMode::Peek).err()?))
        };
        let absent = self.obstacle(query.who.as_ref(), false).map(|silence| (query.who.clone(), silence));
        let (who, silence) = absent.or_else(|| speakers.iter().find_map(held_back))?;
        let name = who.as_ref().map_or("the speaker", Name::as_str);
        Some(match self.urgency_to_beat(who.as_ref()).filter(|_| silence == Silence::Busy) {
            Some(f64::MAX) => format!("`{name}` is busy with a forced line"),
            Some(urgency) => format!("`{name}` is busy, and only an urgency over {urgency} cuts in"),
            None => format!("`{name}` is {}", silence.reason()),
        })
    }

    /// Ends the conversation that a character is in: its lines, its choices, and all that would
    /// have followed. Nothing resumes.
    pub fn stop<'a>(&mut self, who: impl Into<NameArg<'a>>) -> Result<(), Error> {
        let who = who.into().to_speaker(&self.rulebook.program)?;
        if let Some((number, _)) = self.conversation_of(who.as_ref()) {
            self.state.talk.close(number);
        }
        Ok(())
    }

    /// Says that a character's line has been heard to its end. With no line playing, it does nothing.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use quipwright::*;
    /// let book = Rulebook::from_yaml("rules: [{on: tale, steps: [Once., Twice., Thrice.]}, {on: fire, urgency: 1, say: Fire!}]")?;
    /// let mut world = World::new(&book, 1);
    /// world.set_waits_for_finished(true);
    /// world.respond(Query::on("tale").who("ann"));
    /// assert!(world.tick(Duration::from_secs(60)).is_empty());
    /// world.finished("ann")?;
    /// assert_eq!((world.tick(Duration::ZERO).len(), world.now()), (1, Duration::from_secs(60)));
    ///
    /// let alarm = world.respond(Query::on("fire").who("ann")).unwrap();
    /// assert!(alarm.cut_off().eq(["ann"]));
    /// world.stop("ann")?;
    /// assert!(world.respond(Query::on("tale").who("ann")).is_some());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn finished<'a>(&mut self, who: impl Into<NameArg<'a>>) -> Result<(), Error> {
        let who = who.into().to_speaker(&self.rulebook.program)?;
        if let Some((number, _)) = self.conversation_of(who.as_ref()) {
            self.as_one_call(|world| world.finish_line(number, who.as_ref()));
        }
        Ok(())
    }

    fn finish_line(&mut self, number: u64, who: Option<&Name>) {
        let is_its_line =
            |speech: &Speech| matches!(speech.phase, Phase::Speaking(_)) && speech.speaker.as_ref() == who;
        if let Some(speech) = self.state.talk.take(number, is_its_line) {
            self.end_line(number, speech);
        }
        self.state.talk.reschedule(number, self.state.now);
    }
}
