//! An emotion is the sum of its episodes. They are never touched as time passes: each is worked
//! out from its age when somebody asks.

use quipwright_lang::facts::{Nanos, Value, ValueRef, decimal_result};
use quipwright_program::mind::EmotionId;

use crate::journal::JournalEntry;
use crate::memory::reserve_one;

/// Below this, an episode has faded.
pub(crate) const FAINTEST: f64 = 0.01;

/// One occurrence of an emotion. Its strength fades from `peak` toward `floor`.
#[derive(Clone)]
pub struct Episode {
    pub emotion: EmotionId,
    /// Its intensity at `since`, when it was felt or last recalled.
    pub peak: f64,
    pub since: Nanos,
    /// Above zero for a trauma.
    pub floor: f64,
    /// Why it was felt, toward whom, and how strongly at first.
    pub entry: JournalEntry,
}

impl Episode {
    pub(crate) fn toward(&self) -> Option<&Value> {
        self.entry.args.first()
    }

    /// With no `toward`, every episode of the emotion is meant.
    pub(crate) fn is_of(&self, emotion: EmotionId, toward: Option<ValueRef<'_>>) -> bool {
        let is_toward = |other: ValueRef<'_>| self.toward().is_some_and(|own| own.by_ref().is_same_key(other));
        self.emotion == emotion && toward.is_none_or(is_toward)
    }
}

/// The episodes of all of a character's emotions, in no order. A faded one stays until another takes its place.
#[derive(Clone, Default)]
pub struct Episodes(Vec<Episode>);

impl Episodes {
    pub fn as_slice(&self) -> &[Episode] {
        &self.0
    }

    /// Puts episodes from a save before any that it has.
    pub fn restore(&mut self, mut saved: Vec<Episode>) {
        saved.append(&mut self.0);
        self.0 = saved;
    }

    /// `faintest` is the position and the strength of the one to replace, if that has faded or there are `most`.
    pub(crate) fn add(&mut self, episode: Episode, faintest: Option<(usize, f64)>, most: usize) {
        match faintest {
            Some((at, strength)) if strength == 0.0 || self.0.len() >= most => self.0[at] = episode,
            _ => {
                reserve_one(&mut self.0);
                self.0.push(episode);
            }
        }
    }

    /// If there is a trauma with the same cause, moves the new episode's floor to it, so that there is not a second.
    pub(crate) fn merge_trauma(&mut self, new: &mut Episode) {
        let is_same = |old: &Episode| {
            let [ours, theirs] = [&old.entry.cause, &new.entry.cause].map(|cause| (&cause.event, &cause.from));
            (old.emotion, old.toward(), ours) == (new.emotion, new.toward(), theirs)
        };
        if let Some(old) = self.0.iter_mut().find(|old| old.floor > 0.0 && is_same(old)) {
            old.floor = old.floor.max(std::mem::take(&mut new.floor));
        }
    }

    /// Has an episode fade afresh from `peak`.
    pub(crate) fn renew(&mut self, at: usize, peak: f64, now: Nanos) -> &Episode {
        let episode = &mut self.0[at];
        (episode.peak, episode.since) = (peak, now);
        episode
    }

    /// Scales the episodes of one emotion, traumas too, and drops any that are then too faint.
    pub(crate) fn scale(&mut self, emotion: EmotionId, toward: Option<ValueRef<'_>>, share: f64) {
        self.0.retain_mut(|episode| {
            if episode.is_of(emotion, toward) {
                episode.peak = decimal_result(episode.peak * share);
                episode.floor = decimal_result(episode.floor * share);
            }
            episode.peak >= FAINTEST
        });
    }
}
