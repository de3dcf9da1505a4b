//! The matches of story patterns, whole and partial, that one character or the world knows of.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use quipwright_lang::facts::{Name, Nanos, Value, ValueRef, key_hash};
use quipwright_lang::limits;
use quipwright_program::mind::patterns::{Pattern, PatternId};
use smallvec::SmallVec;

/// For each of a pattern's variables, what it stands for, if that is known.
pub type Bindings = SmallVec<[Option<Value>; 2]>;

/// The same, to look matches up by. One that is left open fits any value.
pub(crate) type Probe<'a> = SmallVec<[Option<ValueRef<'a>>; limits::VARIABLES]>;

/// What is kept of an event that has matched a step. All who perceived it share it.
pub struct MatchedEvent {
    pub time: Nanos,
    pub on: Name,
    pub from: Option<Name>,
    pub to: Option<Name>,
    pub kept: Vec<(Name, Value)>,
}

/// The events that have matched a pattern's first steps, or all of them. There is at least one.
#[derive(Clone)]
pub struct Match {
    pub bindings: Bindings,
    pub events: SmallVec<[Arc<MatchedEvent>; 2]>,
    /// Whether its first event has happened again since it was completed, so that it can be completed anew.
    pub has_restarted: bool,
    /// Whether an `unless` has undone it. It is then kept only so that stale gossip cannot bring it back.
    pub is_undone: bool,
}

impl Match {
    /// When its latest event was.
    pub fn time(&self) -> Nanos {
        self.events.last().map_or(0, |event| event.time)
    }

    pub(crate) fn probe(&self) -> Probe<'_> {
        probe_of(&self.bindings)
    }

    fn is_live(&self, pattern: &Pattern, now: Nanos) -> bool {
        now <= self.time().saturating_add(pattern.lifetime(self.events.len()))
    }

    fn fits(&self, probe: &[Option<ValueRef<'_>>]) -> bool {
        self.probe()
            .iter()
            .zip(probe)
            .all(|(own, wanted)| own.zip(*wanted).is_none_or(|(own, wanted)| own.is_same_key(wanted)))
    }

    /// The keys that it is filed under: one for each of its values, and one for all of them together.
    fn keys(&self, pattern: &Pattern) -> impl Iterator<Item = u64> {
        let values = self.probe().into_iter().flatten();
        values.clone().map(|value| key(pattern, [value])).chain([key(pattern, values)])
    }
}

pub(crate) fn probe_of(bindings: &Bindings) -> Probe<'_> {
    bindings.iter().map(|value| value.as_ref().map(Value::by_ref)).collect()
}

fn key<'a>(pattern: &Pattern, values: impl IntoIterator<Item = ValueRef<'a>>) -> u64 {
    key_hash(&pattern.name, values.into_iter())
}

/// The matches of one pattern that have got equally far, and so have bound the same variables. They are numbered by
/// the time of their latest event, which is the order in which they lapse.
#[derive(Clone, Default)]
struct Level {
    by_number: BTreeMap<u64, Match>,
    /// Pairs of a key and a number.
    index: BTreeSet<(u64, u64)>,
}

impl Level {
    /// Those that fit, the latest first. Only those that share a value with the probe are looked at.
    fn fitting<'s>(
        &'s self,
        pattern: &Pattern,
        probe: &[Option<ValueRef<'_>>],
    ) -> impl Iterator<Item = (u64, &'s Match)> {
        let sample = self.by_number.values().next().map(Match::probe).unwrap_or_default();
        let bound = || (0..sample.len()).filter(|at| sample[*at].is_some());
        let given: SmallVec<[_; limits::VARIABLES]> = bound().filter_map(|at| *probe.get(at)?).collect();
        let wanted = match given[..] {
            [] => None,
            [first, ..] if given.len() < bound().count() => Some(key(pattern, [first])),
            _ => Some(key(pattern, given)),
        };
        let filed = wanted.into_iter().flat_map(|key| self.index.range((key, 0)..=(key, u64::MAX)).rev());
        let all = wanted.is_none().then(|| self.by_number.keys().rev()).into_iter().flatten();
        let numbers = filed.map(|(_, number)| number).chain(all);
        numbers.filter_map(|number| Some((*number, self.by_number.get(number)?))).filter(|(_, found)| found.fits(probe))
    }

    fn push(&mut self, pattern: &Pattern, new: Match) {
        let mut number = new.time();
        match self.by_number.last_key_value() {
            Some((last, latest)) if latest.time() <= new.time() => number = number.max(last.saturating_add(1)),
            // Hearsay can be older than what is known.
            _ => {
                while self.by_number.contains_key(&number) {
                    number = number.wrapping_add(1);
                }
            }
        }
        self.index.extend(new.keys(pattern).map(|key| (key, number)));
        self.by_number.insert(number, new);
    }

    fn remove(&mut self, pattern: &Pattern, number: u64) -> Option<Match> {
        let removed = self.by_number.remove(&number)?;
        for key in removed.keys(pattern) {
            self.index.remove(&(key, number));
        }
        Some(removed)
    }
}

/// Every match that one character, or the world, knows of. They are kept by pattern, by how many steps have matched, and by
/// whether they are undone.
#[derive(Clone, Default)]
pub struct Matches(Option<Box<Levels>>);

/// Most characters have none, so they are boxed.
#[derive(Clone, Default)]
struct Levels(BTreeMap<(PatternId, usize, bool), Level>);

impl Matches {
    /// Those that have got through exactly so many steps and that fit, the latest first, each with its number.
    pub(crate) fn fitting<'s>(
        &'s self,
        (id, pattern): (PatternId, &Pattern),
        progress: usize,
        probe: &[Option<ValueRef<'_>>],
        now: Nanos,
    ) -> impl Iterator<Item = (u64, &'s Match)> {
        let all = self
            .0
            .iter()
            .filter_map(move |levels| levels.0.get(&(id, progress, false)))
            .flat_map(move |level| level.fitting(pattern, probe));
        all.take_while(move |(_, found)| found.is_live(pattern, now))
    }

    /// Those that have not lapsed, by pattern, then by progress, and then the oldest first.
    pub fn iter<'s>(&'s self, patterns: &'s [Pattern], now: Nanos) -> impl Iterator<Item = (PatternId, &'s Match)> {
        let all = self
            .0
            .iter()
            .flat_map(|levels| &levels.0)
            .flat_map(|((id, ..), level)| level.by_number.values().map(|found| (*id, found)));
        all.filter(move |(id, found)| found.is_live(&patterns[id.index()], now))
    }

    pub(crate) fn remove(
        &mut self,
        (id, pattern): (PatternId, &Pattern),
        progress: usize,
        number: u64,
    ) -> Option<Match> {
        self.0.as_mut()?.0.get_mut(&(id, progress, false))?.remove(pattern, number)
    }

    fn has_undone(&self, (id, pattern): (PatternId, &Pattern), told: &Match) -> bool {
        let level = self.0.as_ref().and_then(|levels| levels.0.get(&(id, told.events.len(), true)));
        level.is_some_and(|level| level.fitting(pattern, &told.probe()).any(|(_, undone)| undone.time() >= told.time()))
    }

    /// Notes that a story has begun, for the complete matches that it could lead to again.
    pub(crate) fn restart(&mut self, (id, pattern): (PatternId, &Pattern), begun: &Match) {
        let Some(level) = self.0.as_mut().and_then(|levels| levels.0.get_mut(&(id, pattern.steps.len(), false))) else {
            return;
        };
        let numbers: Vec<_> = level.fitting(pattern, &begun.probe()).map(|(number, _)| number).collect();
        for number in numbers {
            level.by_number.entry(number).and_modify(|known| known.has_restarted = true);
        }
    }

    /// Adds a complete match, and returns true, unless it is only a later ending of one that is known.
    pub(crate) fn complete(&mut self, own: (PatternId, &Pattern), new: Match, size: usize) -> bool {
        let (now, steps) = (new.time(), new.events.len());
        if steps > 1 && self.fitting(own, steps, &new.probe(), now).any(|(_, known)| !known.has_restarted) {
            return false;
        }
        self.spend_partial_matches(own, &new);
        self.add(own, new, size);
        true
    }

    /// Removes those that could only lead to the same people as a complete match.
    fn spend_partial_matches(&mut self, own: (PatternId, &Pattern), whole: &Match) {
        let is_spent =
            |(_, found): &(u64, &Match)| found.time() <= whole.time() && found.bindings.iter().all(Option::is_some);
        for progress in 1..whole.events.len() {
            let probe = whole.probe();
            let fitting = self.fitting(own, progress, &probe, whole.time());
            let spent: Vec<_> = fitting.filter(is_spent).map(|(number, _)| number).collect();
            for number in spent {
                self.remove(own, progress, number);
            }
        }
    }

    /// Adds a match that has been told, and returns true, unless one as late and as far along is known, or has been undone.
    pub(crate) fn learn(&mut self, own: (PatternId, &Pattern), told: &Match, size: usize) -> bool {
        let (time, steps) = (told.time(), own.1.steps.len());
        let is_as_late = |(_, known): (u64, &Match)| known.time() >= time;
        let is_known = |progress| self.fitting(own, progress, &told.probe(), time).any(is_as_late);
        if (told.events.len()..=steps).any(is_known) || self.has_undone(own, told) {
            return false;
        }
        if told.events.len() == steps {
            self.spend_partial_matches(own, told);
        }
        self.add(own, told.clone(), size);
        true
    }

    /// Adds a match that is later than all others with the same values. No more than `size` that have got as far are kept.
    pub fn add(&mut self, (id, pattern): (PatternId, &Pattern), new: Match, size: usize) {
        let (now, next) = (new.time(), if new.is_undone { None } else { pattern.steps.get(new.events.len()) });
        let level = self.0.get_or_insert_default().0.entry((id, new.events.len(), new.is_undone)).or_default();
        // Of two with the same bindings, one is kept if it can go on whenever the other could.
        let twin = level.fitting(pattern, &new.probe()).next().map(|(number, _)| number);
        match (twin, next) {
            (Some(_), Some(next)) if next.after > 0 && next.within == Nanos::MAX => return,
            (Some(twin), _) if next.is_none_or(|next| next.after == 0) => drop(level.remove(pattern, twin)),
            _ => {}
        }
        level.push(pattern, new);
        while let Some((number, oldest)) = level.by_number.first_key_value()
            && (level.by_number.len() > size || !oldest.is_live(pattern, now))
        {
            level.remove(pattern, *number);
        }
    }
}
