//! An emotion is the sum of its episodes. They are never touched as time passes: each is worked
//! out from its age when somebody asks.

use quipwright_lang::facts::{Name, Nanos, Value, ValueRef, decimal_result, decimal_sum, share_left, to_seconds};
use quipwright_program::Program;
use quipwright_program::mind::EmotionId;

use super::journal::{Cause, JournalEntry, Verb};
use super::{Mind, reserve_one};
use crate::world::eval::EvalContext;
use crate::world::query::resolved::ResolvedQuery;
use crate::world::state::{State, Write};

/// Below this, an episode has faded.
pub(super) const FAINTEST: f64 = 0.01;

/// One occurrence of an emotion. Its strength fades from `peak` toward `floor`.
#[derive(Clone)]
pub(crate) struct Episode {
    pub(crate) emotion: EmotionId,
    /// Its intensity at `since`, when it was felt or last recalled.
    pub(crate) peak: f64,
    pub(crate) since: Nanos,
    /// Above zero for a trauma.
    pub(crate) floor: f64,
    /// Why it was felt, toward whom, and how strongly at first.
    pub(crate) entry: JournalEntry,
}

impl Episode {
    pub(super) fn toward(&self) -> Option<&Value> {
        self.entry.args.first()
    }

    /// With no `toward`, every episode of the emotion is meant.
    fn is_of(&self, emotion: EmotionId, toward: Option<ValueRef<'_>>) -> bool {
        let is_toward = |other: ValueRef<'_>| self.toward().is_some_and(|own| own.by_ref().is_same_key(other));
        self.emotion == emotion && toward.is_none_or(is_toward)
    }
}

impl<'a> EvalContext<'a> {
    pub(super) fn episodes(&self) -> &'a [Episode] {
        self.state.mind_of(self.program, self.speaker).map_or(&[], |mind| &mind.episodes)
    }

    /// Zero once it has faded.
    pub(super) fn strength(&self, episode: &Episode) -> f64 {
        let Some(emotion) = self.program.minds.as_ref().map(|minds| minds.emotion(episode.emotion)) else { return 0.0 };
        let age = self.state.now.saturating_sub(episode.since);
        let by_formula = emotion.fade.as_ref().and_then(|fade| self.number(fade, &[ValueRef::Number(to_seconds(age))]));
        let share = by_formula.map_or_else(|| share_left(age, emotion.half_life), |share| share.clamp(0.0, 1.0));
        Some(episode.floor.max(episode.peak * share)).filter(|strength| *strength >= FAINTEST).unwrap_or(0.0)
    }

    pub(super) fn has_fading_emotion(&self) -> bool {
        self.episodes().iter().any(|episode| self.strength(episode) > episode.floor)
    }

    fn total(&self, emotion: EmotionId, toward: Option<ValueRef<'_>>) -> f64 {
        self.episodes()
            .iter()
            .filter(|episode| episode.is_of(emotion, toward))
            .map(|episode| self.strength(episode))
            .fold(0.0, decimal_sum)
    }

    /// `None` while none of it is felt.
    pub(crate) fn emotion(&self, emotion: EmotionId, toward: Option<ValueRef<'_>>) -> Option<f64> {
        let most = self.program.minds.as_ref()?.emotion(emotion).most;
        Some(self.total(emotion, toward).min(most)).filter(|total| *total > 0.0)
    }

    pub(crate) fn emotions_felt(&self) -> impl Iterator<Item = (&'a Name, Option<&'a Value>)> {
        self.episodes().iter().map(|episode| (&episode.entry.subject, episode.toward()))
    }
}

impl State {
    pub(crate) fn mind_of(&self, program: &Program, who: Option<&Name>) -> Option<&Mind> {
        self.cast.get(program, who)?.mind.as_deref()
    }

    pub(crate) fn mind_mut(&mut self, program: &Program, who: Option<&Name>) -> &mut Mind {
        self.cast.get_or_add(program, who).mind.get_or_insert_default()
    }

    /// Takes the place of the faintest episode, if that has faded or there is no more room.
    pub(super) fn add_episode(&mut self, program: &Program, who: Option<&Name>, episode: Episode) {
        let query = ResolvedQuery::by(who.cloned());
        let context = EvalContext::new(program, self, &query);
        let strengths = context.episodes().iter().map(|old| (old.floor > 0.0, context.strength(old)));
        let faintest =
            strengths.enumerate().min_by(|(_, left), (_, right)| left.0.cmp(&right.0).then(left.1.total_cmp(&right.1)));
        let setting = program.minds.as_ref().and_then(|minds| context.number(&minds.terms.most_episodes, &[]));
        let most = setting.map_or(usize::MAX, |most| most as usize);
        drop(context);
        let episodes = &mut self.mind_mut(program, who).episodes;
        match faintest {
            Some((at, (_, strength))) if strength == 0.0 || episodes.len() >= most => episodes[at] = episode,
            _ => {
                reserve_one(episodes);
                episodes.push(episode)
            }
        }
    }

    /// Raising an emotion adds an episode for the difference. Lowering it scales them all, traumas too.
    pub(crate) fn set_emotion(&mut self, program: &Program, emotion: EmotionId, write: &Write) {
        let (who, toward) = (write.whose.name(), write.args.first().map(Value::by_ref));
        let wanted = write.value.as_ref().and_then(Value::as_number).unwrap_or(0.0);
        let total = EvalContext::new(program, self, &ResolvedQuery::by(who.cloned())).total(emotion, toward);
        // The sum can be over the top of the range, and counting up must not then bring it down.
        let is_at_most = program.minds.as_ref().is_some_and(|minds| wanted >= minds.emotion(emotion).most);
        let wanted = if is_at_most { wanted.max(total) } else { wanted };
        if wanted - total >= FAINTEST && !self.cast.is_removed(program, who) {
            let cause = Cause { time: self.now, ..Cause::default() };
            let entry = JournalEntry {
                cause,
                ..JournalEntry::new(Verb::Set, &write.name, write.args.clone()).with(wanted, &[])
            };
            self.add_episode(
                program,
                who,
                Episode { emotion, peak: decimal_sum(wanted, -total), since: self.now, floor: 0.0, entry },
            );
        } else if (wanted < total || wanted == 0.0) && self.mind_of(program, who).is_some() {
            let share = if wanted == 0.0 { 0.0 } else { wanted / total };
            self.mind_mut(program, who).episodes.retain_mut(|episode| {
                if episode.is_of(emotion, toward) {
                    episode.peak = decimal_result(episode.peak * share);
                    episode.floor = decimal_result(episode.floor * share);
                }
                episode.peak >= FAINTEST
            });
        }
    }
}
