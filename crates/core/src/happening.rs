//! What a tick gives back to the game.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use quipwright_lang::Span;
use quipwright_lang::facts::{Name, Nanos};
use quipwright_program::{LineRef, Program};

use crate::Engine;
use crate::notices::{Ended, Ending, Notice};
use crate::response::{QueuedAction, Response};

/// Something that fell due during a `tick`, or that has ended since the last one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Happening {
    /// A follow-up was answered, a speech went on to its next step, or a feeling or a norm led a
    /// character to say or do something.
    Line(Response),
    /// A line that took time has been heard out, or cut off.
    LineEnded(LineEnd),
    /// A character has finished speaking, and waits for the player to `choose`.
    #[non_exhaustive]
    Choices {
        /// Who offers them.
        who: Option<String>,
        /// Those that are listed. At least one is available.
        choices: Vec<Choice>,
        /// How long the player has.
        timeout: Option<Duration>,
        /// The number of the conversation.
        conversation: u64,
    },
    /// The choices that are open are no longer as they were last given.
    #[non_exhaustive]
    ChoicesChanged {
        /// Who offers them.
        who: Option<String>,
        /// All that are listed now.
        choices: Vec<Choice>,
        /// The number of the conversation.
        conversation: u64,
    },
    /// The choices that were open have closed.
    #[non_exhaustive]
    ChoicesClosed {
        /// Who offered them.
        who: Option<String>,
        /// Why they closed.
        reason: Ending,
        /// The number of the conversation.
        conversation: u64,
    },
    /// The player did not choose in time.
    #[non_exhaustive]
    TimedOut {
        /// Who offered the choices.
        who: Option<String>,
        /// The `default` choice, if one was taken.
        chosen: Option<Response>,
    },
    /// Nothing more will come of an answer. One that is cut off and will resume has not ended.
    #[non_exhaustive]
    ConversationEnded {
        /// Its number, which each of its lines has had.
        conversation: u64,
    },
}

/// The end of a line.
///
/// ```
/// # use std::time::Duration;
/// # use quipwright::*;
/// let book = Rulebook::from_yaml("rules: [{say: {id: hello, text: Hello., duration: 2s}}]")?;
/// let mut world = World::new(&book, 1);
/// let line = world.respond(Query::new().who("ann")).unwrap();
/// let Happening::LineEnded(end) = &world.tick(Duration::from_secs(5))[0] else { panic!() };
/// assert_eq!((end.who(), end.line(), end.reason()), (Some("ann"), Some("hello"), Ending::Finished));
/// assert_eq!((end.time(), end.conversation()), (Duration::from_secs(2), line.conversation()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct LineEnd {
    program: Arc<Program>,
    who: Option<Name>,
    line: Option<LineRef>,
    time: Nanos,
    reason: Ending,
    conversation: u64,
}

impl LineEnd {
    /// Who was speaking.
    pub fn who(&self) -> Option<&str> {
        self.who.as_ref().map(Name::as_str)
    }

    /// The id of the line.
    pub fn line(&self) -> Option<&str> {
        self.line.map(|line| &*self.program.line(line).id)
    }

    /// The game time at which it ended.
    pub fn time(&self) -> Duration {
        Duration::from_nanos(self.time)
    }

    /// [`Ending::Finished`] or [`Ending::CutOff`].
    pub fn reason(&self) -> Ending {
        self.reason
    }

    /// The number of its conversation.
    pub fn conversation(&self) -> u64 {
        self.conversation
    }
}

impl fmt::Debug for LineEnd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("LineEnd");
        fields
            .field("who", &self.who())
            .field("line", &self.line())
            .field("reason", &self.reason)
            .finish_non_exhaustive()
    }
}

/// An option that the player can pick.
///
/// ```
/// # use std::time::Duration;
/// # use quipwright::*;
/// let book = Rulebook::from_yaml("rules: [{on: talk, say: Tea?, choices: [Please., Never.]}]")?;
/// let mut world = World::new(&book, 1);
/// world.respond(Query::on("talk").who("ann").from("player"));
/// assert!(matches!(world.tick(Duration::from_secs(2))[..], [.., Happening::Choices { .. }]));
///
/// let choices = world.choices("ann")?;
/// assert_eq!(world.choose("ann", &choices[1].id)?.to_string(), "player: Never.");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Choice {
    /// What to pass to `World::choose`.
    pub id: String,
    /// The words to show, with any markup as it was typed.
    pub text: String,
    /// False for one with `show: always` that cannot be taken now.
    #[serde(rename = "available")]
    pub is_available: bool,
    /// The player has taken it before.
    #[serde(rename = "taken")]
    pub was_taken: bool,
    /// Its own tags.
    pub tags: Vec<String>,
    /// The words with no markup.
    #[serde(rename = "plain")]
    pub plain_text: String,
    /// Where in those the markup applies.
    pub spans: Vec<Span>,
}

/// Choices that are open.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Offer {
    /// Who offers them.
    pub who: Option<String>,
    /// Those that are listed.
    pub choices: Vec<Choice>,
    /// How long the player has left.
    pub timeout: Option<Duration>,
    /// The number of the conversation.
    pub conversation: u64,
}

/// Gives the game a happening, after all that has ended before it.
#[inline]
pub fn tell(engine: &mut Engine, happening: Happening, happenings: &mut Vec<Happening>) {
    tell_what_ended(engine, happenings);
    happenings.push(happening);
}

#[inline]
pub(crate) fn tell_what_ended(engine: &mut Engine, happenings: &mut Vec<Happening>) {
    while let Some(Notice { conversation, about }) = engine.state.conversations.notices.take_first() {
        happenings.push(match about {
            Ended::Line { who, line, time, how } => {
                let program = engine.program.shared().clone();
                Happening::LineEnded(LineEnd { program, who, line, time, reason: how, conversation })
            }
            Ended::Choices { who, how } => {
                Happening::ChoicesClosed { who: who.map(|who| who.to_string()), reason: how, conversation }
            }
            Ended::Conversation => Happening::ConversationEnded { conversation },
        });
    }
}

/// Hands the game all that is waiting for the next tick.
pub(crate) fn flush(engine: &mut Engine, happenings: &mut Vec<Happening>) {
    flush_actions(engine, happenings);
    tell_what_ended(engine, happenings);
}

/// Hands the game the actions that are waiting.
pub fn flush_actions(engine: &mut Engine, happenings: &mut Vec<Happening>) {
    for QueuedAction { rule, score, who, actions } in engine.state.agenda.take_actions() {
        if engine.state.cast.is_present(who.as_ref()) {
            let mut response = engine.blank_response(rule, score);
            let data = response.data_mut();
            (data.who, data.actions) = (who, actions);
            tell(engine, Happening::Line(response), happenings);
        }
    }
}
