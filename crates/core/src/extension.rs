//! The three seams at which an extension, such as the minds, plugs into the engine.
//!
//! An extension holds no data. What it keeps for a character, for the world, or for a line that is being planned goes in the
//! [`Attachment`](super::attachment::Attachment) that each of those has.

use quipwright_lang::Location;
use quipwright_lang::facts::{Declaration, Name, NameMap, Nanos, Stored, ValueRef};
use quipwright_program::{Effects, Program, Rule, RuleId};

use crate::Engine;
use crate::changes::Changes;
use crate::conversations::{PendingFollowUp, Speech};
use crate::eval::EvalContext;
use crate::happening::Happening;
use crate::notes::Notes;
use crate::response::Silence;
use crate::state::State;
use crate::write::Write;

/// Something that is built on the engine, and that the engine calls without knowing what it is.
pub trait Extension: ComputedFacts + CustomEffects + Events + Sync {}

/// An extension's answer to the read of a fact.
pub enum Reading<'a> {
    /// It is read as any other fact is.
    Ordinary,
    Computed(Option<ValueRef<'a>>),
}

/// Facts whose values an extension works out, or keeps itself.
///
/// It is asked about the facts that are declared as its own, and about every declared fact that is read from a viewpoint.
pub trait ComputedFacts {
    /// The value that stands in for the stored one.
    fn read<'a>(&self, context: &EvalContext<'a>, declaration: &Declaration, location: &Location<'_>) -> Reading<'a>;

    /// The value that stands in for the formula or the default, while the fact is not set.
    fn read_unset(
        &self,
        context: &EvalContext<'_>,
        declaration: &Declaration,
        location: &Location<'_>,
    ) -> Reading<'static>;

    /// Why a write to any fact cannot be planned.
    fn check_write(&self, context: &EvalContext<'_>, location: &Location<'_>) -> Result<(), String>;

    /// Sees a write to one of its own facts. Returns true if it has kept the value itself, so that nothing is stored.
    fn take_write(&self, program: &Program, state: &mut State, write: &Write) -> bool;

    /// Whether it needs [`Self::fact_changed`] at the very moment of each change, even of an expiry.
    fn watches_facts(&self, program: &Program) -> bool;

    fn fact_changed(&self, program: &Program, state: &mut State, fact: &Name, owner: Option<&Name>);

    /// Whether a fact is about one of these characters, although none of its arguments is that name.
    fn is_about(&self, program: &Program, fact: &Stored, characters: &NameMap<()>) -> bool;
}

/// What a rule or a line can do besides `remember`, `do` and `then`. As those are, it is planned first, and is committed
/// only if the whole plan holds.
pub trait CustomEffects {
    /// Adds the extension's part of `effects` to `changes`.
    fn plan(
        &self,
        context: &EvalContext<'_>,
        effects: &Effects,
        rule: &Rule,
        changes: &mut Changes,
        notes: &Notes,
    ) -> Result<(), String>;

    /// Adds what follows from the speaker's saying any words at all.
    fn plan_speech(
        &self,
        context: &EvalContext<'_>,
        rule: &Rule,
        changes: &mut Changes,
        notes: &Notes,
    ) -> Result<(), String>;

    /// Sees the writes of a rule while the facts still have their old values.
    fn before_writes(&self, program: &Program, state: &mut State, writes: &[Write]);

    /// Makes the planned changes, and raises the planned events, once the writes are made. The line `lasts` so long.
    fn commit(&self, engine: &mut Engine, conversation: u64, speech: &Speech, changes: &mut Changes, lasts: Nanos);
}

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

/// What falls due on the [`Agenda`](super::agenda::Agenda), and what else happens that an extension may act on.
pub trait Events {
    /// The world has begun, or has gone on with other rules.
    fn start(&self, program: &Program, state: &mut State);

    fn cast_changed(&self, program: &Program, state: &mut State, who: &Name, change: CastChange);

    /// A fact that has a deadline has reached it. It is still set, and `unset` is the write that clears it.
    fn deadline_passed(&self, engine: &mut Engine, unset: &Write);

    /// A character's timer is first on the agenda. The extension takes one such timer off, and with `must_abort`, does no more.
    fn wake_character(&self, engine: &mut Engine, must_abort: bool, happenings: &mut Vec<Happening>);

    /// One thing that was due has been done.
    fn after_step(&self, engine: &mut Engine);

    /// The game has ended a line that only it could end.
    fn line_finished(&self, engine: &mut Engine, speaker: Option<&Name>);

    /// How long one of the extension's follow-ups may stand in line behind others.
    fn patience(&self, engine: &Engine, follow_up: &PendingFollowUp) -> Option<Nanos>;

    /// One of the extension's actions is due, and has to wait for its turn until then.
    fn follow_up_delayed(&self, engine: &mut Engine, follow_up: &PendingFollowUp, until: Nanos);

    fn follow_up_dropped(&self, engine: &mut Engine, follow_up: &PendingFollowUp);

    /// Carries out one of the extension's actions, which `rule` has led to.
    fn perform(
        &self,
        engine: &mut Engine,
        conversation: u64,
        follow_up: &PendingFollowUp,
        rule: RuleId,
        happenings: &mut Vec<Happening>,
    ) -> Result<(), Silence>;
}
