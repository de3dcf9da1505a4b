//! The seam for events and timers. The other two seams are in [`crate::eval::seams`].

use quipwright_lang::facts::{Name, Nanos};
use quipwright_program::{Program, RuleId};

use super::Engine;
use crate::changes::Changes;
use crate::happening::Happening;
use crate::response::Silence;
use crate::speech_state::{PendingFollowUp, Speech};
use crate::write::Write;

/// What has become of a character.
#[derive(Clone, Copy)]
pub enum CastChange {
    Joined,
    /// It is about to be removed, and all that is kept on it is still there.
    Leaving,
    Left,
    /// The game has said that it is present, or that it is away.
    Presence,
}

/// What falls due on the [`Agenda`](crate::agenda::Agenda), and what else happens that an extension may act on.
///
/// An extension implements only the methods for what it puts on the agenda.
#[expect(unused_variables, reason = "the names say what an implementation is given")]
pub trait Events: Sync {
    /// The world has begun, or has gone on with other rules.
    fn start(&self, engine: &mut Engine) {}

    fn cast_changed(&self, engine: &mut Engine, who: &Name, change: CastChange) {}

    /// A line's writes have been made. The extension makes the changes that it planned, and raises the events that it
    /// planned. The line `lasts` so long.
    fn line_committed(
        &self,
        engine: &mut Engine,
        conversation: u64,
        speech: &Speech,
        changes: &mut Changes,
        lasts: Nanos,
    ) {
    }

    /// Whether it has to hear of each change to a fact at its very moment, even of an expiry.
    fn watches_facts(&self, program: &Program) -> bool {
        false
    }

    /// A fact that has a deadline has reached it. It is still set, and `unset` is the write that clears it.
    fn deadline_passed(&self, engine: &mut Engine, unset: &Write) {}

    /// A character's timer is first on the agenda. The extension takes one such timer off, and with `must_abort`, does no more.
    fn wake_character(&self, engine: &mut Engine, must_abort: bool, happenings: &mut Vec<Happening>);

    /// One thing that was due has been done.
    fn after_step(&self, engine: &mut Engine) {}

    /// The game has ended a line that only it could end.
    fn line_finished(&self, engine: &mut Engine, speaker: Option<&Name>) {}

    /// How long one of the extension's follow-ups may stand in line behind others.
    fn patience(&self, engine: &Engine, follow_up: &PendingFollowUp) -> Option<Nanos> {
        None
    }

    /// One of the extension's actions is due, and has to wait for its turn until then.
    fn follow_up_delayed(&self, engine: &mut Engine, follow_up: &PendingFollowUp, until: Nanos) {}

    fn follow_up_dropped(&self, engine: &mut Engine, follow_up: &PendingFollowUp) {}

    /// Carries out one of the extension's actions, which `rule` has led to.
    fn perform(
        &self,
        engine: &mut Engine,
        conversation: u64,
        follow_up: &PendingFollowUp,
        rule: RuleId,
        happenings: &mut Vec<Happening>,
    ) -> Result<(), Silence> {
        Err(Silence::NoMatch)
    }
}
