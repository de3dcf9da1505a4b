//! The store of facts and plays that each character has, and that the world has.

use quipwright_lang::facts::{Args, Name, Nanos, Store, Stored, Value};

use crate::write::{FactOwner, by_ref};

/// The facts and the plays that are stored for one character, or for the world.
#[derive(Clone, Default)]
pub struct Blackboard {
    facts: Store,
    /// Keyed by each rule's id, and the value that it counts `per`. An entry "expires" when its cooldown ends, and its
    /// value is any [`Play::count`].
    rules_played: Store,
    lines_played: Store,
}

impl Blackboard {
    #[inline]
    pub fn facts(&self) -> &Store {
        &self.facts
    }

    /// Only for `State`, which keeps the index's view of the facts and their timers in step.
    #[inline]
    pub(crate) fn facts_mut(&mut self) -> &mut Store {
        &mut self.facts
    }

    pub fn rules_played(&self) -> &Store {
        &self.rules_played
    }

    pub fn lines_played(&self) -> &Store {
        &self.lines_played
    }

    pub(crate) fn record_play(&mut self, play: &Play, now: Nanos) {
        let plays = if play.is_line { &mut self.lines_played } else { &mut self.rules_played };
        let per = by_ref(&play.per);
        plays.set(&play.id, &per, play.count.map_or(Value::Flag(true), Value::Number), play.rests_until);
        // There can be any number of values to count for.
        if !per.is_empty() && !play.matters_after_rest {
            plays.start_fading(&play.id, &per, now, now);
        }
    }

    /// Returns whether any play was forgotten.
    pub(crate) fn forget_plays(&mut self, should_forget: impl Fn(&Stored) -> bool) -> bool {
        let mut had_any = false;
        for plays in [&mut self.rules_played, &mut self.lines_played] {
            had_any |= plays.iter().any(&should_forget);
            plays.retain(|play| !should_forget(play));
        }
        had_any
    }
}

/// A record that a rule or a line has played.
#[derive(Clone)]
pub struct Play {
    pub whose: FactOwner,
    pub is_line: bool,
    pub id: Name,
    /// The value that it counts for, if any. For a line of a `fresh` rule, the speaker and the listener.
    pub per: Args,
    pub rests_until: Nanos,
    /// For a cooldown that counts in a fact, what that fact was.
    pub count: Option<f64>,
    pub matters_after_rest: bool,
}
