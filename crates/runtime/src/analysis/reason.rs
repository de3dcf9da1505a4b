//! Why a rule or a line did or did not play, as a value that a program can test.

use quipwright_core::plan::blockers::Blocker;
use quipwright_core::response::Silence;
use quipwright_program::Undealt;
use serde::Serialize;

/// The cause of a [`Verdict`](super::Verdict). Its `because` says the same in words.
///
/// ```
/// # use quipwright::*;
/// let book = Rulebook::from_yaml("rules: [{id: shy, on: greet, silence: 100%, say: Hello.}]")?;
/// let verdict = World::new(&book, 1).why_not(Query::on("greet"), "shy")?;
/// assert_eq!((verdict.outcome, verdict.reason), (Outcome::Best, Reason::Silence));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// It wins or applies, and nothing stands in its way.
    Plays,
    /// It ties with others, and the seed picks.
    Ties,
    /// A better rule matches too.
    Beaten,
    /// A term that has to hold does not.
    TermFails,
    /// It plays once, and has played or is playing.
    Spent,
    /// Its cooldown is not over.
    Resting,
    /// It plays only where a `goto` or a `call` leads to it.
    OnlyJumpedTo,
    /// A `chance` did not come up.
    Chance,
    /// Its tag, or that part of the mind, is switched off.
    SwitchedOff,
    /// Someone who has a part in it is missing.
    MissingSpeaker,
    /// The line, or each of the rule's lines, is held back by its own `when`, `once` or tags.
    LineBarred,
    /// One of its conditions or effects cannot be worked out.
    Fault,
    /// The speaker is saying something at least as urgent.
    Busy,
    /// The speaker is muted.
    Muted,
    /// The speaker is not present, or has been removed.
    Absent,
    /// It wins, and its `silence` came up.
    Silence,
    /// It wins, and its lines are used up.
    RunOut,
    /// This listener has heard the line more lately than another.
    Stale,
    /// Another of its lines comes first in their order.
    OutOfTurn,
    /// The line has had its turn in this round of a shuffle.
    AlreadyDealt,
    /// The line was in the draw, and another came up.
    Outdrawn,
    /// The rule wins, and the line is in a later step or a choice, so what happens on the way decides.
    ComesLater,
}

impl Reason {
    pub(super) fn of_blocker(blocker: &Blocker) -> Self {
        match blocker {
            Blocker::AlreadyPlayed | Blocker::Playing => Self::Spent,
            Blocker::CoolingDown { .. } | Blocker::Counting { .. } => Self::Resting,
            Blocker::OnlyJumpedTo => Self::OnlyJumpedTo,
            Blocker::ChanceFailed => Self::Chance,
            Blocker::NoLine => Self::LineBarred,
            Blocker::SwitchedOff(_) => Self::SwitchedOff,
            Blocker::Missing(..) => Self::MissingSpeaker,
        }
    }

    pub(super) fn of_silence(silence: &Silence) -> Self {
        match silence {
            Silence::Busy => Self::Busy,
            Silence::Muted => Self::Muted,
            _ => Self::Absent,
        }
    }

    /// With the clause that says so.
    pub(super) fn of_undealt(undealt: Undealt) -> (Self, &'static str) {
        match undealt {
            Undealt::Silence => (Self::Silence, "its `silence` came up"),
            Undealt::RunOut => (Self::RunOut, "its lines have run out"),
            Undealt::Chance => (Self::Chance, "the line's `chance` did not come up"),
            Undealt::Barred => (Self::LineBarred, "the line is held back"),
            Undealt::Stale => (Self::Stale, "it is `fresh`, and this listener has heard that line"),
            Undealt::OutOfTurn => (Self::OutOfTurn, "another line comes first in their order"),
            Undealt::AlreadyDealt => (Self::AlreadyDealt, "the line has had its turn in this round of the shuffle"),
            Undealt::Outdrawn => (Self::Outdrawn, "another line was drawn"),
        }
    }
}
