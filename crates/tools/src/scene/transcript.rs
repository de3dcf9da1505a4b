//! One entry of a transcript.

use std::fmt;
use std::ops::Range;
use std::time::Duration;

use quipwright_runtime::analysis::Trace;
use quipwright_runtime::world::{Response, Silence};

/// One thing that happened, with its game time.
pub(crate) struct TranscriptEntry {
    pub(crate) time: Duration,
    pub(crate) kind: EntryKind,
    /// Those of the world's `trace` that were asked in bringing it about.
    pub(crate) questions: Range<usize>,
}

/// What a transcript entry records. It displays as a writer reads it.
pub(crate) enum EntryKind {
    /// A line was said, or an action done.
    Line(Response),
    /// With who was interrupted.
    CutOff(String),
    /// With its number.
    Choice(usize, String),
    /// The choices that follow take the place of those that were open.
    ChoicesChanged,
    /// The player did not choose in time.
    TimedOut,
    /// With whose it is.
    Thought(String, Box<Trace>),
    /// With the event that got no answer.
    Silence(String, Silence),
    /// A remark from the engine, or about a likely typo.
    Note { text: String, is_fault: bool },
}

impl EntryKind {
    /// As a game would show it to a player, who sees no rules, actions or thoughts.
    pub(crate) fn for_player(&self) -> Option<String> {
        match self {
            Self::Line(line) => {
                let words = line.plain_text().filter(|words| !words.is_empty())?;
                Some(line.speaker_name().map_or_else(|| words.to_owned(), |speaker| format!("{speaker}: {words}")))
            }
            Self::CutOff(_) | Self::Thought(..) | Self::Note { is_fault: false, .. } => None,
            _ => Some(self.to_string()),
        }
    }
}

impl fmt::Display for EntryKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "{line}  # {}", line.rule()),
            Self::CutOff(who) => write!(f, "({who} is cut off)"),
            Self::Choice(number, text) => write!(f, "  {number}. {text}"),
            Self::ChoicesChanged => f.write_str("(the choices change)"),
            Self::TimedOut => f.write_str("(time runs out)"),
            Self::Thought(who, trace) => write!(f, "({who}: {})", trace.summary()),
            Self::Silence(event, silence) => write!(f, "(no answer to `{event}`: {silence})"),
            Self::Note { text, .. } => write!(f, "({text})"),
        }
    }
}

impl fmt::Display for TranscriptEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:>6.1}s  {}", self.time.as_secs_f64(), self.kind)
    }
}
