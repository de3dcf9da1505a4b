//! Who may speak.

use quipwright_lang::facts::Name;

use crate::cast::Cast;
use crate::conversation::Conversation;
use crate::conversations::Conversations;
use crate::response::Silence;
use crate::speech_state::{Phase, Thread};

/// Why a query is being answered, which decides whether the answer is committed and whom it may interrupt.
#[derive(Clone, Copy)]
pub enum AnswerMode {
    /// Only to see what it would be.
    Peek,
    /// The game asked for it.
    Direct,
    Forced,
    /// In this conversation, where it may overlap others' lines.
    FollowUp(u64, Thread),
}

impl AnswerMode {
    /// The conversation that the answer is part of, unless it starts one.
    #[inline]
    pub(crate) fn conversation(self) -> Option<u64> {
        if let Self::FollowUp(number, _) = self { Some(number) } else { None }
    }

    #[inline]
    pub(crate) fn thread(self) -> Thread {
        if let Self::FollowUp(_, thread) = self { thread } else { Thread::NEW }
    }
}

/// A read-only view of who is in which conversation, and so of who is free to speak.
#[derive(Clone, Copy)]
pub struct Floor<'a> {
    cast: &'a Cast,
    conversations: &'a Conversations,
}

impl<'a> Floor<'a> {
    #[inline]
    pub(crate) fn new(cast: &'a Cast, conversations: &'a Conversations) -> Self {
        Self { cast, conversations }
    }

    pub(crate) fn conversation_of(&self, who: Option<&Name>) -> Option<(u64, &'a Conversation)> {
        let number = self.cast.get(who)?.conversation;
        Some((number, self.conversations.get(number)?))
    }

    /// The conversation in which this character's line is playing, or else a new one.
    pub fn conversation_for(&self, who: Option<&Name>) -> u64 {
        let current = self.conversation_of(who).filter(|(_, own)| who.is_some() && own.active().next().is_some());
        current.map_or_else(|| self.conversations.next_number(), |(number, _)| number)
    }

    pub fn is_awaiting_finished(&self, who: Option<&Name>) -> bool {
        let mut speeches = self.conversation_of(who).into_iter().flat_map(|(_, own)| &own.speeches);
        speeches.any(|speech| speech.phase == Phase::Speaking(None) && speech.speaker.as_ref() == who)
    }

    /// The urgency that it takes more than, to cut in on this character. The nameless speaker is never busy.
    pub fn urgency_to_beat(&self, who: Option<&Name>) -> Option<f64> {
        self.conversation_of(Some(who?))?.1.active().map(|speech| speech.urgency).reduce(f64::max)
    }

    pub fn obstacle(&self, who: Option<&Name>, wants_to_speak: bool) -> Option<Silence> {
        if !self.cast.is_present(who) {
            return Some(Silence::Absent);
        }
        let is_muted = wants_to_speak && self.cast.get(who).is_some_and(|member| member.is_muted);
        is_muted.then_some(Silence::Muted)
    }

    /// Whether all of `speakers` can take the floor.
    pub fn check(&self, speakers: &[Option<Name>], urgency: f64, mode: AnswerMode) -> Result<(), Silence> {
        if let AnswerMode::Forced = mode {
            return Ok(());
        }
        for who in speakers.iter().map(Option::as_ref) {
            if let Some(silence) = self.obstacle(who, true) {
                return Err(silence);
            }
            let is_busy = match self.conversation_of(who) {
                Some((number, own)) if Some(number) == mode.conversation() => who.is_some() && own.is_speaking(who),
                _ => self.urgency_to_beat(who).is_some_and(|current| current >= urgency.max(mode.thread().urgency)),
            };
            if is_busy {
                return Err(Silence::Busy);
            }
        }
        Ok(())
    }
}
