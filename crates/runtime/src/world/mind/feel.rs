//! Turns an amount of emotion into an episode, and carries that on to moods and attitudes.

use quipwright_lang::Vocabulary;
use quipwright_lang::facts::{Name, Purpose, Value, ValueRef, decimal_sum};
use quipwright_program::mind::{EmotionId, Part, Topic};
use smallvec::SmallVec;

use super::episodes::FAINTEST;
use super::thinker::{Inherited, Thinker};
use super::{Entry, Episode, Impact, Utility, Verb};
use crate::world::asked::ResolvedQuery;
use crate::world::situation::EvalContext;
use crate::world::state::Write;

/// An episode that is about to begin, unless it is too faint.
struct Stir {
    rule: Option<u32>,
    emotion: EmotionId,
    intensity: f64,
    trauma: f64,
    entry: Entry,
}

/// An emotion that was felt, how strongly, toward whom, and by which rule.
type Felt = SmallVec<[(EmotionId, f64, Option<Value>, Option<u32>); 2]>;

impl Thinker<'_> {
    /// Every intensity is worked out before any mood moves, so the order of rules does not matter.
    pub(super) fn absorb(&mut self, impacts: &[Impact], asked: &ResolvedQuery, inherited: Inherited) {
        let mut stirs = SmallVec::<[Stir; 2]>::new();
        let mut felt = Felt::new();
        for impact in impacts {
            let counts = !impact.feel.is_empty() || !impact.recall.is_empty() || impact.attitude != 0.0;
            let novelty =
                if counts && !impact.ignores_habit && !inherited.ignores_habit { self.novelty(asked) } else { 1.0 };
            if !self.is_off(Part::Emotions) {
                for (emotion, amount) in &impact.feel {
                    let stir = self.stir(impact, *emotion, *amount, novelty, asked);
                    stirs.extend(stir.map(|stir| Stir { trauma: stir.trauma.max(inherited.trauma), ..stir }));
                }
                impact
                    .recall
                    .iter()
                    .for_each(|(event, share)| self.recall(impact.rule, event, *share, novelty, &mut felt));
            }
            if let Some(from) = impact.toward.as_ref().or(impact.from.as_ref())
                && self.move_attitude(from, impact.attitude * novelty)
            {
                let entry = Entry::new(Verb::Moved, &self.minds.terms.attitude, [Value::Text(from.clone())]);
                self.record(impact.rule, entry.with(impact.attitude * novelty, &[impact.attitude, novelty]));
            }
        }
        stirs.into_iter().for_each(|stir| self.begin_episode(stir, &mut felt));
        for (emotion, intensity, toward, rule) in felt {
            self.announce(emotion, intensity, toward, rule, asked);
        }
        self.appraise(impacts, asked, inherited);
    }

    /// A negative amount feeds the opposite. With none, it soothes the emotion, and nothing begins.
    fn stir(
        &mut self,
        impact: &Impact,
        id: EmotionId,
        amount: f64,
        novelty: f64,
        asked: &ResolvedQuery,
    ) -> Option<Stir> {
        let (minds, terms) = (self.minds, &self.minds.terms);
        let id = match minds.emotion(id).opposite {
            _ if amount > 0.0 => id,
            _ if amount == 0.0 => return None,
            Some(opposite) => opposite,
            None => {
                let (name, toward) = (&minds.emotion(id).name, impact.toward.as_ref().map(ValueRef::Text));
                self.add(name, toward.as_slice(), amount * novelty);
                let entry = Entry::new(Verb::Moved, name, toward.map(ValueRef::to_value));
                self.record(impact.rule, entry.with(amount * novelty, &[amount, novelty]));
                return None;
            }
        };
        self.consider(asked, |now| {
            let id = felt_as(now, &minds.emotion(id).felt_as).unwrap_or(id);
            let emotion = minds.emotion(id);
            let uptake = now.number(if emotion.is_pleasant { &terms.good_uptake } else { &terms.bad_uptake }, &[]);
            let moods =
                minds.moods.iter().zip(&emotion.biases).filter(|(_, bias)| **bias != 0.0 && !self.is_off(Part::Mood));
            let bias = moods.map(|(mood, bias)| bias * now.number(&mood.name, &[]).unwrap_or(0.0)).sum::<f64>();
            let threshold = now.number(&emotion.threshold, &[]).unwrap_or(0.0);
            let numbers = [amount.abs(), uptake.unwrap_or(1.0), bias, novelty, threshold];
            let intensity = now.formula_number(&terms.felt_intensity, &numbers)?;
            let intensity = if intensity < FAINTEST { 0.0 } else { intensity.min(emotion.most) };
            let toward = impact.toward.clone().or_else(|| now.named(emotion.toward.as_ref()));
            let entry = Entry::new(Verb::Felt, &emotion.name, toward.map(Value::Text)).with(intensity, &numbers);
            Some(Stir { rule: impact.rule, emotion: id, intensity, trauma: impact.trauma, entry })
        })
    }

    fn begin_episode(&mut self, Stir { rule, emotion, intensity, trauma, entry }: Stir, felt: &mut Felt) {
        let other = entry.args.first().and_then(Value::as_name);
        let moved = [!self.is_off(Part::Mood), other.is_some_and(|other| self.can_warm_to(other))];
        let entry = self.record(rule, Entry { moved, ..entry });
        if intensity == 0.0 {
            return;
        }
        let (program, who) = (self.program, self.who.as_ref());
        let mut episode = Episode { emotion, peak: intensity, since: self.state.now, floor: intensity * trauma, entry };
        // The same blow again deepens a trauma, and does not add a second.
        let is_same = |old: &Episode| {
            let [ours, theirs] = [&old.entry.cause, &episode.entry.cause].map(|cause| (&cause.event, &cause.from));
            (old.emotion, old.toward(), ours) == (emotion, episode.toward(), theirs)
        };
        let episodes = &mut self.state.mind_mut(program, who).episodes;
        if let Some(old) = episodes.iter_mut().find(|old| trauma > 0.0 && old.floor > 0.0 && is_same(old)) {
            old.floor = old.floor.max(std::mem::take(&mut episode.floor));
        }
        let toward = episode.toward().cloned();
        self.state.add_episode(program, who, episode);
        self.feed_moods(emotion, intensity);
        let declared = self.minds.emotion(emotion);
        self.impression.add(&declared.name, declared.is_pleasant, intensity);
        if let Some(Value::Text(other)) = &toward {
            self.move_attitude(other, self.minds.emotion(emotion).attitude * intensity);
        }
        felt.push((emotion, intensity, toward, rule));
    }

    fn feed_moods(&mut self, emotion: EmotionId, intensity: f64) {
        let minds = self.minds;
        for (mood, share) in minds.moods.iter().zip(&minds.emotion(emotion).feeds) {
            if *share != 0.0 && !self.is_off(Part::Mood) {
                self.add(&mood.name, &[], share * intensity);
            }
        }
    }

    /// Nobody has an attitude toward themselves.
    fn can_warm_to(&self, other: &Name) -> bool {
        Some(other) != self.who.as_ref() && !self.is_off(Part::Attitudes)
    }

    /// Returns whether it moves.
    fn move_attitude(&mut self, other: &Name, amount: f64) -> bool {
        let moves = amount != 0.0 && self.can_warm_to(other);
        if moves {
            self.add(&self.minds.terms.attitude, &[ValueRef::Text(other)], amount);
        }
        moves
    }

    /// Renews each episode that an event of this name or kind caused, and that has not faded away.
    fn recall(&mut self, rule: Option<u32>, event: &Name, share: f64, novelty: f64, felt: &mut Felt) {
        let names = &self.program.vocabulary.names;
        let is_its = |cause: &Name| Topic::new(cause.clone(), names).names().any(|name| name == event);
        let renewed: Vec<_> = self.consider(&ResolvedQuery::by(self.who.clone()), |now| {
            let caused =
                now.episodes().iter().enumerate().filter(|(_, old)| old.entry.cause.event.as_ref().is_some_and(is_its));
            let renew = |(at, old): (usize, &Episode)| {
                let (first, strength) = (old.entry.value.as_ref()?.as_number()?, now.strength(old));
                let peak = (first * share * novelty).min(self.minds.emotion(old.emotion).most);
                (strength > 0.0 && peak > strength).then_some((at, first, strength, peak))
            };
            caused.filter_map(renew).collect()
        });
        for (at, first, strength, peak) in renewed {
            let now = self.state.now;
            let episode = &mut self.state.mind_mut(self.program, self.who.as_ref()).episodes[at];
            (episode.peak, episode.since) = (peak, now);
            let (emotion, toward) = (episode.emotion, episode.toward().cloned());
            let entry = Entry::new(Verb::Recalled, &episode.entry.subject, toward.clone());
            self.record(rule, entry.with(peak, &[first, share, novelty]));
            self.feed_moods(emotion, peak - strength);
            felt.push((emotion, peak, toward, rule));
        }
    }

    fn announce(
        &mut self,
        emotion: EmotionId,
        intensity: f64,
        toward: Option<Value>,
        rule: Option<u32>,
        asked: &ResolvedQuery,
    ) {
        let (topic, terms) = (&self.minds.emotion(emotion).felt, &self.minds.terms);
        if self.is_answered(topic) && !self.is_off(Part::Tendencies) {
            let facts = vec![
                Write::passed(&terms.intensity, Some(Value::Number(intensity))),
                Write::passed(&terms.toward, toward),
            ];
            // Habit has had its say in the intensity.
            self.raise_own(topic, asked.from.as_ref(), facts, rule);
        }
    }

    /// Appraisals add up, unless they name different people or things. Each sum is an inner event.
    fn appraise(&mut self, impacts: &[Impact], asked: &ResolvedQuery, inherited: Inherited) {
        for impact in impacts {
            for Write { name, args, value, .. } in &impact.appraisal {
                self.record(
                    impact.rule,
                    Entry { value: value.clone(), ..Entry::new(Verb::Appraised, name, args.clone()) },
                );
            }
        }
        for (sum, topic, appraised) in self.appraisals(impacts, asked) {
            let ignores_habit = sum.ignores_habit || inherited.ignores_habit;
            self.raise(
                &topic,
                appraised,
                sum.rule,
                Inherited { trauma: sum.trauma.max(inherited.trauma), ignores_habit },
            );
        }
    }

    pub(super) fn appraisals(
        &mut self,
        impacts: &[Impact],
        asked: &ResolvedQuery,
    ) -> Vec<(Impact, Topic, ResolvedQuery)> {
        let mut sums: Vec<Impact> = Vec::new();
        for impact in impacts.iter().filter(|impact| !impact.appraisal.is_empty()) {
            match sums.iter_mut().find(|sum| sum.agrees_with(impact)) {
                Some(sum) => sum.add_appraisal(impact, &self.program.vocabulary),
                None => sums.push(impact.clone()),
            }
        }
        let terms = &self.minds.terms;
        let event = |mut sum: Impact| {
            let topic = Topic::new(terms.appraised.clone(), &self.program.vocabulary.names);
            let facts = asked
                .facts
                .iter()
                .filter(|fact| fact.name != terms.part)
                .cloned()
                .chain(sum.appraisal.drain(..))
                .collect();
            let appraised = self.own_event(Some(&topic.name), sum.from.as_ref(), facts);
            (sum, topic, appraised)
        };
        sums.into_iter().map(event).collect()
    }

    /// Above zero if the emotions are pleasant on the whole.
    pub(super) fn balance(&self, feel: &[(EmotionId, f64)]) -> f64 {
        let signed = |(emotion, amount): &(EmotionId, f64)| {
            if self.minds.emotion(*emotion).is_pleasant { *amount } else { -amount }
        };
        feel.iter().map(signed).sum::<f64>() + 0.0
    }

    /// The emotional utility, the social one, and what the two are worth to this character.
    pub(super) fn weigh(&self, utility: &Utility, other: Option<&Name>) -> (f64, [f64; 2]) {
        let parts = [self.balance(&utility.feel), utility.social];
        let asked = ResolvedQuery { from: other.cloned(), ..ResolvedQuery::by(self.who.clone()) };
        let worth = self.consider(&asked, |now| now.formula_number(&self.minds.terms.worth, &parts));
        (worth.unwrap_or(0.0), parts)
    }

    /// Feels a utility, or with a `sign` of -1 its loss, as far as the character's personality lets it.
    pub(super) fn enjoy(&mut self, utility: &Utility, sign: f64, other: Option<&Name>, rule: Option<u32>) {
        let (terms, event) = (&self.minds.terms, self.cause.event.clone());
        let asked = self.own_event(event.as_ref(), other, Vec::new());
        let [emotional, social] = self.consider(&asked, |now| {
            [&terms.emotional, &terms.social].map(|side| sign * now.number(side, &[]).unwrap_or(1.0))
        });
        let feel = utility.feel.iter().map(|(emotion, amount)| (*emotion, amount * emotional)).collect();
        let impact =
            Impact { rule, feel, attitude: utility.social * social, from: other.cloned(), ..Impact::default() };
        self.absorb(&[impact], &asked, Inherited::default());
    }
}

fn felt_as(situation: &EvalContext<'_>, fact: &Name) -> Option<EmotionId> {
    match situation.program.vocabulary.declaration(situation.read(fact, &[])?.text()?)?.purpose {
        Purpose::Emotion(other) => Some(other),
        _ => None,
    }
}

impl Impact {
    /// If both give one quantity, they also have to name all the same things.
    fn agrees_with(&self, other: &Self) -> bool {
        let is_text = |fact: &Write| fact.value.as_ref().is_some_and(|value| value.as_name().is_some());
        let twin = |fact: &Write, of: &Self| {
            of.appraisal.iter().find(|twin| twin.is_to_same_fact(fact)).map(|twin| twin.value == fact.value)
        };
        let share_a_quantity = other.appraisal.iter().any(|fact| !is_text(fact) && twin(fact, self).is_some());
        let names_fit = |one: &Self, another: &Self| {
            one.appraisal
                .iter()
                .filter(|fact| is_text(fact))
                .all(|fact| twin(fact, another).unwrap_or(!share_a_quantity))
        };
        self.from == other.from && names_fit(self, other) && names_fit(other, self)
    }

    /// A quantity whose default is not 0, such as a likelihood, is no sum: the later rule, which is the better, has its way.
    fn add_appraisal(&mut self, other: &Self, vocabulary: &Vocabulary) {
        let adds_up = |name| vocabulary.declaration(name).is_none_or(|fact| fact.default == Some(Value::Number(0.0)));
        (self.trauma, self.ignores_habit) = (self.trauma.max(other.trauma), self.ignores_habit || other.ignores_habit);
        for new in &other.appraisal {
            match (self.appraisal.iter_mut().find(|old| old.is_to_same_fact(new)).map(|old| &mut old.value), &new.value)
            {
                (Some(Some(Value::Number(sum))), Some(Value::Number(more))) if adds_up(&new.name) => {
                    *sum = decimal_sum(*sum, *more).clamp(f64::MIN, f64::MAX)
                }
                (Some(_), None) => {}
                (Some(old), value) => old.clone_from(value),
                (None, _) => self.appraisal.push(new.clone()),
            }
        }
    }
}
