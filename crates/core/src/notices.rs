//! What has ended since the last tick. The next one tells the game.

use std::collections::VecDeque;

use quipwright_lang::facts::{Name, Nanos};
use quipwright_lang::limits;
use quipwright_program::LineRef;

use crate::speech_state::Speech;

/// Why a line or a menu is over. Saves and the protocol hold these by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ending {
    /// The line was heard to its end.
    Finished,
    /// A more urgent line cut in, the game stopped the conversation, or someone in it has left.
    CutOff,
    /// The player took one of the choices.
    Chosen,
    /// The player did not choose in time.
    TimedOut,
    /// None of the choices applies any more.
    NoneLeft,
}

/// One thing that has ended, in the conversation of this number.
#[derive(Clone)]
pub struct Notice {
    pub conversation: u64,
    pub about: Ended,
}

/// What a [`Notice`] is about.
#[derive(Clone)]
pub enum Ended {
    Line { who: Option<Name>, line: Option<LineRef>, time: Nanos, how: Ending },
    Choices { who: Option<Name>, how: Ending },
    Conversation,
}

/// The oldest first. A game that never ticks keeps only the latest.
#[derive(Clone, Default)]
pub struct Notices(VecDeque<Notice>);

impl Notices {
    #[inline]
    pub fn add(&mut self, conversation: u64, about: Ended) {
        self.0.push_back(Notice { conversation, about });
    }

    #[inline]
    pub(crate) fn forget_surplus(&mut self, characters: usize) {
        while self.0.len() > limits::NOTICES + limits::NOTICES_EACH * characters {
            self.0.pop_front();
        }
    }

    #[inline]
    pub(crate) fn conversation_ended(&mut self, conversation: u64) {
        self.add(conversation, Ended::Conversation);
    }

    /// Notes the end of the line that a speech is saying, or of the choices that it is offering.
    #[inline]
    pub(crate) fn speech_stopped(&mut self, conversation: u64, speech: &Speech, how: Ending, time: Nanos) {
        if speech.is_speaking() {
            self.add(conversation, Ended::Line { who: speech.speaker.clone(), line: speech.line, time, how });
        } else if speech.is_choosing() {
            self.add(conversation, Ended::Choices { who: speech.query.who.clone(), how });
        }
    }

    #[inline]
    pub(crate) fn take_first(&mut self) -> Option<Notice> {
        self.0.pop_front()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Notice> {
        self.0.iter()
    }
}
