//! Turns an amount of emotion into an episode, and carries that on to moods and attitudes.

use quipwright_core::eval::EvalContext;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_lang::facts::{Name, Value, ValueRef};
use quipwright_lang::pool::PooledVec;
use quipwright_program::RuleId;
use quipwright_program::mind::{EmotionId, Part, Purpose};

use super::episodes::{Episode, FAINTEST};
use crate::agent::{Addition, Agent, InheritedEffects};
use crate::effects::{MindEffect, Utility};
use crate::journal::{JournalEntry, Verb};
use crate::state::{Mind, SharedState};
use crate::{emotion, evaluate_effects};

/// An episode that is about to begin, unless it is too faint.
struct NewEpisode {
    rule: Option<RuleId>,
    emotion: EmotionId,
    intensity: f64,
    trauma: f64,
    entry: JournalEntry,
}

/// An emotion that was felt, how strongly, toward whom, and by which rule.
pub(crate) type Felt = PooledVec<(EmotionId, f64, Option<Value>, Option<RuleId>)>;

/// Applies all of the effects but their appraisals. Every intensity is worked out before any mood moves, so the order of
/// rules does not matter.
pub(crate) fn begin_emotions(
    agent: &mut Agent<'_>,
    mind_effects: &[MindEffect],
    query: &ResolvedQuery,
    inherited: InheritedEffects,
) -> Felt {
    let mut new_episodes = PooledVec::new();
    let mut felt = Felt::new();
    for effect in mind_effects {
        let counts = !effect.feel.is_empty() || !effect.recall.is_empty() || effect.attitude != 0.0;
        let novelty =
            if counts && !effect.ignores_habit && !inherited.ignores_habit { agent.novelty(query) } else { 1.0 };
        if !agent.is_off(Part::Emotions) {
            for (emotion, amount) in &effect.feel {
                let new_episode = plan_episode(agent, effect, *emotion, *amount, novelty, query);
                new_episodes.extend(
                    new_episode.map(|new_episode| NewEpisode {
                        trauma: new_episode.trauma.max(inherited.trauma),
                        ..new_episode
                    }),
                );
            }
            for (event, share) in &effect.recall {
                recall(agent, effect.rule, event, *share, novelty, &mut felt);
            }
        }
        if let Some(from) = effect.toward.as_ref().or(effect.from.as_ref())
            && effect.attitude * novelty != 0.0
            && can_warm_to(agent, from)
        {
            let entry = JournalEntry::new(Verb::Moved, &agent.minds.terms.attitude, [Value::Text(from.clone())]);
            agent.record(effect.rule, entry.with(effect.attitude * novelty, &[effect.attitude, novelty]));
            move_attitude(agent, effect.rule, from, effect.attitude * novelty);
        }
    }
    for new_episode in new_episodes {
        begin_episode(agent, new_episode, &mut felt);
    }
    felt
}

/// A negative amount feeds the opposite. With none, it soothes the emotion, and nothing begins.
fn plan_episode(
    agent: &mut Agent<'_>,
    effect: &MindEffect,
    id: EmotionId,
    amount: f64,
    novelty: f64,
    query: &ResolvedQuery,
) -> Option<NewEpisode> {
    let (minds, terms) = (agent.minds, &agent.minds.terms);
    let id = match minds.emotions[id].opposite {
        _ if amount > 0.0 => id,
        _ if amount == 0.0 => return None,
        Some(opposite) => opposite,
        None => {
            let (name, toward) = (&minds.emotions[id].name, effect.toward.as_ref().map(ValueRef::Text));
            agent.add(name, toward.as_slice(), amount * novelty);
            let entry = JournalEntry::new(Verb::Moved, name, toward.map(ValueRef::to_value));
            agent.record(effect.rule, entry.with(amount * novelty, &[amount, novelty]));
            return None;
        }
    };
    agent.read_facts(query, |now| {
        let id = felt_as(now, &minds.emotions[id].felt_as).unwrap_or(id);
        let emotion = &minds.emotions[id];
        let uptake = now.number(if emotion.is_pleasant { &terms.good_uptake } else { &terms.bad_uptake }, &[]);
        let moods =
            minds.moods.iter().zip(&emotion.biases).filter(|(_, bias)| **bias != 0.0 && !agent.is_off(Part::Mood));
        let bias = moods.map(|(mood, bias)| bias * now.number(&mood.name, &[]).unwrap_or(0.0)).sum::<f64>();
        let threshold = now.number(&emotion.threshold, &[]).unwrap_or(0.0);
        let numbers = [amount.abs(), uptake.unwrap_or(1.0), bias, novelty, threshold];
        let intensity = now.formula_number(&terms.felt_intensity, &numbers)?;
        let intensity = if intensity < FAINTEST { 0.0 } else { intensity.min(emotion.most) };
        let toward = effect.toward.clone().or_else(|| evaluate_effects::named(now, emotion.toward.as_ref()));
        let entry = JournalEntry::new(Verb::Felt, &emotion.name, toward.map(Value::Text)).with(intensity, &numbers);
        Some(NewEpisode { rule: effect.rule, emotion: id, intensity, trauma: effect.trauma, entry })
    })
}

fn begin_episode(
    agent: &mut Agent<'_>,
    NewEpisode { rule, emotion, intensity, trauma, entry }: NewEpisode,
    felt: &mut Felt,
) {
    let other = entry.args.first().and_then(Value::as_name);
    let moved = [!agent.is_off(Part::Mood), other.is_some_and(|other| can_warm_to(agent, other))];
    let entry = agent.record(rule, JournalEntry { moved, ..entry });
    if intensity == 0.0 {
        return;
    }
    let (program, who) = (agent.program, agent.who.as_ref());
    let mut episode = Episode { emotion, peak: intensity, since: agent.state.now(), floor: intensity * trauma, entry };
    let episodes = &mut Mind::find_or_add(&mut agent.state.cast, who).episodes;
    if trauma > 0.0 {
        episodes.merge_trauma(&mut episode);
    }
    let toward = episode.toward().cloned();
    emotion::add_episode(agent.state, program, who, episode);
    feed_moods(agent, emotion, intensity);
    let declared = &agent.minds.emotions[emotion];
    agent.impression.add(&declared.name, declared.is_pleasant, intensity);
    if let Some(Value::Text(other)) = &toward
        && declared.attitude != 0.0
        && can_warm_to(agent, other)
    {
        move_attitude(agent, rule, other, declared.attitude * intensity);
    }
    felt.push((emotion, intensity, toward, rule));
}

fn feed_moods(agent: &mut Agent<'_>, emotion: EmotionId, intensity: f64) {
    let minds = agent.minds;
    for (mood, share) in minds.moods.iter().zip(&minds.emotions[emotion].feeds) {
        if *share != 0.0 && !agent.is_off(Part::Mood) {
            agent.add(&mood.name, &[], share * intensity);
        }
    }
}

/// Nobody has an attitude toward themselves.
fn can_warm_to(agent: &Agent<'_>, other: &Name) -> bool {
    Some(other) != agent.who.as_ref() && !agent.is_off(Part::Attitudes)
}

fn move_attitude(agent: &mut Agent<'_>, rule: Option<RuleId>, other: &Name, amount: f64) {
    let attitude = &agent.minds.terms.attitude;
    let Addition { counted, .. } = agent.add(attitude, &[ValueRef::Text(other)], amount);
    if counted != amount {
        agent.record(rule, JournalEntry::new(Verb::Damped, attitude, [Value::Text(other.clone())]).with(counted, &[]));
    }
}

/// Renews each episode that an event of this name or kind caused, and that has not faded away.
fn recall(agent: &mut Agent<'_>, rule: Option<RuleId>, event: &Name, share: f64, novelty: f64, felt: &mut Felt) {
    let is_its = |cause: &Name| cause.with_kinds().any(|name| name == event);
    let renewed: PooledVec<_> = agent.read_facts(&ResolvedQuery::by(agent.who.clone()), |now| {
        let caused = emotion::episodes(now)
            .iter()
            .enumerate()
            .filter(|(_, old)| old.entry.cause.event.as_ref().is_some_and(is_its));
        let renew = |(at, old): (usize, &Episode)| {
            let (first, strength) = (old.entry.value.as_ref()?.as_number()?, emotion::strength(now, old));
            let peak = (first * share * novelty).min(agent.minds.emotions[old.emotion].most);
            (strength > 0.0 && peak > strength).then_some((at, first, strength, peak))
        };
        caused.filter_map(renew).collect()
    });
    for (at, first, strength, peak) in renewed {
        let now = agent.state.now();
        let episode = Mind::find_or_add(&mut agent.state.cast, agent.who.as_ref()).episodes.renew(at, peak, now);
        let (emotion, toward) = (episode.emotion, episode.toward().cloned());
        let entry = JournalEntry::new(Verb::Recalled, &episode.entry.subject, toward.clone());
        agent.record(rule, entry.with(peak, &[first, share, novelty]));
        SharedState::recheck_triggers(agent.state, agent.who.as_ref(), agent.minds.guarding.emotions);
        feed_moods(agent, emotion, peak - strength);
        felt.push((emotion, peak, toward, rule));
    }
}

/// Appraisals add up, unless they name different people or things. Each sum is an inner event.
pub(crate) fn appraisals(
    agent: &mut Agent<'_>,
    mind_effects: &[MindEffect],
    query: &ResolvedQuery,
) -> PooledVec<(MindEffect, ResolvedQuery)> {
    let mut sums: PooledVec<MindEffect> = PooledVec::new();
    for effect in mind_effects.iter().filter(|effect| !effect.appraisal.is_empty()) {
        match sums.iter_mut().find(|sum| sum.agrees_with(effect)) {
            Some(sum) => sum.add_appraisal(effect, &agent.program.vocabulary),
            None => sums.push(effect.clone()),
        }
    }
    let terms = &agent.minds.terms;
    let event = |mut sum: MindEffect| {
        let facts =
            query.facts.iter().filter(|fact| fact.name != terms.part).cloned().chain(sum.appraisal.take()).collect();
        let appraised = agent.own_event(Some(&terms.appraised), sum.from.as_ref(), facts);
        (sum, appraised)
    };
    sums.into_iter().map(event).collect()
}

/// Above zero if the emotions are pleasant on the whole.
pub(crate) fn balance(agent: &Agent<'_>, feel: &[(EmotionId, f64)]) -> f64 {
    let signed = |(emotion, amount): &(EmotionId, f64)| {
        if agent.minds.emotions[*emotion].is_pleasant { *amount } else { -amount }
    };
    feel.iter().map(signed).sum::<f64>() + 0.0
}

/// The emotional utility, the social one, and what the two are worth to this character.
pub(crate) fn weigh(agent: &Agent<'_>, utility: &Utility, other: Option<&Name>) -> (f64, [f64; 2]) {
    let parts = [balance(agent, &utility.feel), utility.social];
    let query = ResolvedQuery { from: other.cloned(), ..ResolvedQuery::by(agent.who.clone()) };
    let worth = agent.read_facts(&query, |now| now.formula_number(&agent.minds.terms.worth, &parts));
    (worth.unwrap_or(0.0), parts)
}

fn felt_as(context: &EvalContext<'_>, fact: &Name) -> Option<EmotionId> {
    match context.program.purposes.of(context.read(fact, &[])?.text()?) {
        Purpose::Emotion(other) => Some(other),
        _ => None,
    }
}
