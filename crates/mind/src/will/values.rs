//! A character's roles, and what they make things worth.

use quipwright_core::eval::EvalContext;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::write::{Write, Writes};
use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Name, Value, ValueRef};
use quipwright_lang::pool::PooledVec;
use quipwright_lang::{FactRef, Facts};
use quipwright_program::mind::agency::{GoalKind, Rating, Role, RoleId, TraitScale};
use quipwright_program::mind::{GoalId, Minds, Purpose, VAST};
use smallvec::SmallVec;

use super::intention::Task;
use super::tasks;
use crate::agent::Agent;
use crate::beliefs;
use crate::effects::MindEffect;
use crate::viewpoint::Viewpoint;

/// A scale, with the value that a rating has on it here.
pub(super) type RatedValue = (TraitScale, f64);

/// A role that a character holds now, with its target and its weight, which is never negative.
#[derive(Clone)]
pub(super) struct HeldRole<'a> {
    pub(super) number: RoleId,
    pub(super) role: &'a Role,
    pub(super) target: Option<Name>,
    pub(super) weight: f64,
}

pub(super) fn rated_values(context: &EvalContext<'_>, ratings: &[Rating]) -> PooledVec<RatedValue> {
    ratings
        .iter()
        .filter_map(|rating| Some((rating.scale.clone(), rating.cases.iter().find(|(when, _)| when.holds(context))?.1)))
        .collect()
}

/// The ratings of an action, and of each thing among its arguments.
pub(super) fn rated_values_of(context: &EvalContext<'_>, step: &Task, minds: &Minds) -> PooledVec<RatedValue> {
    let things = step.args.iter().filter_map(|arg| minds.agency.things.get(arg)).map(|thing| &thing.ratings);
    let action = minds.agency.action(step.goal).map(|action| &action.ratings);
    action.into_iter().chain(things).flat_map(|ratings| rated_values(context, ratings)).collect()
}

pub(super) fn as_holder<T: Default>(
    context: &EvalContext<'_>,
    target: Option<&Name>,
    read: impl FnOnce(&EvalContext<'_>) -> T,
) -> T {
    let bound = target.map(|target| (&context.program.minds().terms.role_target, ValueRef::Text(target)));
    context.with_bound(bound.as_slice()).forwarding(context, read)
}

/// The roles that one character holds.
pub(super) type HeldRoles<'a> = SmallVec<[HeldRole<'a>; 8]>;

/// The other characters, and the things that the speaker has been given this role toward, in a fixed order.
fn possible_targets(context: &EvalContext<'_>, role: RoleId) -> PooledVec<Option<Name>> {
    let cast = &context.state.cast;
    let is_kind = |name: &&Name| cast.members().any(|member| member.kind() == Some(name));
    let things = cast
        .facts_of(context.speaker)
        .filter(|fact| context.program.purposes.of(&fact.name) == Purpose::Role(role))
        .filter_map(|fact| fact.args.first()?.as_name())
        .filter(|name| !is_kind(name));
    let is_here = |name: &&Name| Some(*name) != context.speaker && !cast.is_removed(Some(name));
    let mut targets: PooledVec<Name> = things.chain(cast.names()).filter(is_here).cloned().collect();
    targets.sort_by(|left, right| cast.sort_key(left).cmp(&cast.sort_key(right)));
    targets.edit().dedup();
    targets.into_iter().map(Some).collect()
}

/// The speaker's roles whose conditions hold, the weightiest first. One that another extends is left to that one.
pub(super) fn roles<'m>(context: &EvalContext<'_>, minds: &'m Minds) -> HeldRoles<'m> {
    let mut held = HeldRoles::new();
    for (number, role) in RoleId::all().zip(&minds.agency.roles) {
        let targets = if role.is_targeted { possible_targets(context, number) } else { PooledVec::from([None]) };
        for target in targets {
            if context.flag(&role.name, target.as_ref().map(ValueRef::Text).as_slice()) {
                let weight = as_holder(context, target.as_ref(), |now| tasks::quantity(now, &role.weight)).max(0.0);
                held.push(HeldRole { number, role, target, weight });
            }
        }
    }
    if held.len() < 2 {
        return held;
    }
    let all = held.clone();
    held.retain(|own| {
        !all.iter().any(|other| other.role.ancestors.contains(&own.number) && other.target == own.target)
    });
    let place = |held: &HeldRole<'_>| minds.alphabetical_rank(&held.role.name);
    held.sort_by(|left, right| right.weight.total_cmp(&left.weight).then_with(|| place(left).cmp(&place(right))));
    held
}

/// Which fact a reward is about, if it names one outright.
fn particular(context: &EvalContext<'_>, fact: &Compiled<FactRef>, held: &HeldRole<'_>) -> Option<Write> {
    let is_general = fact.is_plain() && !fact.name.is_world_fact();
    (!is_general)
        .then(|| as_holder(context, held.target.as_ref(), |now| now.write_to(fact.locate(now), None)))
        .flatten()
}

/// How much a fact has risen. One that is unknown counts for nothing, and any text as 1.
fn increase(context: &EvalContext<'_>, after: &EvalContext<'_>, fact: &Write) -> f64 {
    let level = |now: &EvalContext<'_>| {
        now.value(&fact.location(&now.program.vocabulary)).map(|value| value.number().unwrap_or(1.0))
    };
    let before = level(context).unwrap_or(0.0);
    let is_written = after.staged.iter().any(|write| write.is_to_same_fact(fact));
    level(after).or(is_written.then_some(0.0)).map_or(0.0, |level| (level - before).clamp(-VAST, VAST))
}

/// Whether a role is on: it has no target, its target is involved, or something that it cares for outright changes.
pub(super) fn is_on(context: &EvalContext<'_>, held: &HeldRole<'_>, involved: &[Name], outcomes: &[Writes]) -> bool {
    let changes = |fact: Write| outcomes.iter().any(|writes| increase(context, &context.after(writes), &fact) != 0.0);
    held.target.as_ref().is_none_or(|target| involved.contains(target))
        || held.role.rewards.iter().filter_map(|(fact, _)| particular(context, fact, held)).any(changes)
}

/// What `writes` are worth to the speaker: for its own sake, and for the sake of the others that they are about.
pub(super) fn worth_of(
    context: &EvalContext<'_>,
    writes: &[Write],
    on: &[HeldRole<'_>],
    involved: &[Name],
) -> [f64; 2] {
    let minds = context.program.minds();
    // Each fact once, with whether it is the speaker's concern, and the weighted sums for its mean worth.
    let mut facts: PooledVec<(Write, bool, f64, f64)> = PooledVec::new();
    for held in on {
        let mut counted: Writes = PooledVec::new();
        let rewards = held.role.rewards.iter().enumerate();
        let mut rewards: PooledVec<_> = rewards.map(|(at, (fact, _))| (particular(context, fact, held), at)).collect();
        rewards.sort_by_key(|(particular, _)| particular.is_none());
        for (particular, at) in rewards {
            let (fact, worth) = &held.role.rewards[at];
            let worth = as_holder(context, held.target.as_ref(), |now| tasks::quantity(now, worth));
            let is_general = fact.is_plain() && !fact.name.is_world_fact();
            let written = writes.iter().filter(|write| is_general && write.name == fact.name).cloned();
            let is_worked_out = is_general
                && context.program.vocabulary.derivation(&fact.name).is_some()
                && !context.program.vocabulary.needs_arguments(&fact.name);
            let owners = if is_worked_out { involved } else { &[] };
            let worked_out = owners.iter().map(|who| Write::lasting(Some(who), &fact.name, &[], None));
            for key in particular.into_iter().chain(written).chain(worked_out) {
                if counted.iter().any(|known| known.is_to_same_fact(&key)) {
                    continue;
                }
                let is_own = !is_general
                    || key.whose.name() == context.speaker
                    || key.args.iter().any(|arg| arg.as_name() == context.speaker);
                let at = facts.iter().position(|(known, ..)| known.is_to_same_fact(&key)).unwrap_or(facts.len());
                facts.extend((at == facts.len()).then(|| (key.clone(), false, 0.0, 0.0)));
                let (_, own, sum, weights) = &mut facts[at];
                (*own, *sum, *weights) = (*own || is_own, *sum + worth * held.weight, *weights + held.weight);
                counted.push(key);
            }
        }
    }
    let (after, mut sums) = (context.after(writes), [0.0; 2]);
    for (fact, is_own, sum, weights) in facts.into_iter().filter(|(.., weights)| *weights > 0.0) {
        let affinity = match fact.whose.name() {
            Some(other) if !is_own => context.number(&minds.terms.affinity, &[ValueRef::Text(other)]).unwrap_or(0.0),
            _ => 1.0,
        };
        sums[usize::from(!is_own)] += increase(context, &after, &fact) * sum / weights * affinity;
    }
    sums[0] += interests(context, writes, on);
    sums
}

fn interests(context: &EvalContext<'_>, writes: &[Write], on: &[HeldRole<'_>]) -> f64 {
    let minds = context.program.minds();
    let mut sum = 0.0;
    for (number, goal) in GoalId::all().zip(&minds.agency.goals).filter(|(_, goal)| goal.kind == GoalKind::Interest) {
        for task in tasks::tasks_of(context, number) {
            let worth = |writes| {
                task.read(context, writes, |then| {
                    if tasks::all_hold(then, &goal.aim.terms) { tasks::quantity(then, &goal.worth) } else { 0.0 }
                })
            };
            sum += if lacks_role_for(&task, on, minds) { 0.0 } else { worth(writes) - worth(context.staged) };
        }
    }
    sum
}

/// The speaker's value on a scale, and how much that counts: from the goal's role, then other roles by weight, then its own.
fn trait_value(
    context: &EvalContext<'_>,
    scale: &TraitScale,
    goals_role: Option<&HeldRole<'_>>,
    on: &[HeldRole<'_>],
) -> Option<(f64, f64)> {
    let of_role = |held: &HeldRole<'_>| {
        let (_, value, weight) = held.role.traits.iter().find(|(name, ..)| *name == scale.name)?;
        Some((as_holder(context, held.target.as_ref(), |now| tasks::quantity(now, value)), weight * held.weight))
    };
    let (own, default) = (context.location(&scale.name, &[]), on.iter().find(|held| held.role.is_default));
    let weight = context.number(&scale.weight, &[]).unwrap_or(1.0);
    let by_role = goals_role.into_iter().chain(on).filter(|held| !held.role.is_default).find_map(of_role);
    let by_role = match (by_role, default) {
        (None, Some(default)) if context.given(&own).is_none() => of_role(default),
        _ => by_role,
    };
    let (value, weight) = match by_role {
        Some((value, role_weight)) => {
            (context.shifted(&own, Some(ValueRef::Number(value)))?.number()?, role_weight * weight)
        }
        None => (context.value(&own)?.number()?, weight * default.map_or(1.0, |held| held.weight)),
    };
    // Someone who is only imagined has the traits that the one imagining thinks they have.
    let thought = match (Viewpoint::of(context).believers(), context.speaker) {
        ([believer, _, ..], Some(me)) => {
            profile(&context.spoken_by(Some(believer)).under(&Viewpoint::default()), scale, me)
        }
        _ => None,
    };
    Some((thought.unwrap_or(value), weight))
}

pub(super) fn misfit(
    context: &EvalContext<'_>,
    ratings: &[RatedValue],
    goals_role: Option<&HeldRole<'_>>,
    on: &[HeldRole<'_>],
) -> f64 {
    let gap = |(scale, value): &RatedValue| {
        let (own, weight) = trait_value(context, scale, goals_role, on)?;
        let gap = &context.program.minds().terms.gap;
        Some((context.formula_number(gap, &[own, *value].map(|value| scale.share(value)))? * weight, weight))
    };
    let (gaps, weights) =
        ratings.iter().filter_map(gap).fold((0.0, 0.0), |sums, (gap, weight)| (sums.0 + gap, sums.1 + weight));
    Some(gaps / weights).filter(|misfit| misfit.is_finite()).unwrap_or(0.5)
}

/// The role by which the speaker has a goal. For a goal that needs none, that is its default role, if it has one.
pub(super) fn role_for<'h, 'm>(task: &Task, held: &'h [HeldRole<'m>], minds: &Minds) -> Option<&'h HeldRole<'m>> {
    let is_about =
        |own: &HeldRole<'_>| own.target.is_none() || task.args.is_empty() || own.target.as_ref() == task.args.first();
    match held.iter().find(|own| own.role.goals.contains(&task.goal) && is_about(own)) {
        None if minds.agency.goals[task.goal].roles.is_empty() => held.iter().find(|own| own.role.is_default),
        found => found,
    }
}

/// Whether a goal is for certain roles, and the speaker holds none of them.
pub(super) fn lacks_role_for(task: &Task, held: &[HeldRole<'_>], minds: &Minds) -> bool {
    !minds.agency.goals[task.goal].roles.is_empty() && role_for(task, held, minds).is_none()
}

/// Adds everyone whose fact is written, or who is an argument of one.
pub(super) fn add_involved(writes: &[Write], involved: &mut PooledVec<Name>) {
    for name in writes
        .iter()
        .flat_map(|write| write.whose.name().into_iter().chain(write.args.iter().filter_map(Value::as_name)))
    {
        involved.extend((!involved.contains(name)).then(|| name.clone()));
    }
}

/// What some writes are worth to the speaker, for its own sake and for others'. The `others` are involved besides those
/// whom the writes name.
pub(super) fn reward_of<'n>(
    now: &'n EvalContext<'_>,
    writes: &Writes,
    others: impl Iterator<Item = &'n Name>,
) -> Option<f64> {
    let mut involved: PooledVec<_> = now.speaker.into_iter().chain(others).cloned().collect();
    add_involved(writes, &mut involved);
    let mut on = roles(now, now.program.minds());
    on.retain(|held| is_on(now, held, &involved, std::slice::from_ref(writes)));
    now.formula_number(&now.program.minds().terms.leaf, &worth_of(now, writes, &on, &involved))
}

/// What an event's facts are worth by the character's reward tables and interests, as an appraisal.
pub(crate) fn reward_from(agent: &mut Agent<'_>, query: &ResolvedQuery) -> Option<MindEffect> {
    let minds = agent.minds;
    let valued = query.facts.iter().filter(|fact| minds.agency.valued.contains_key(&fact.name));
    let writes: Writes = valued.map(|fact| beliefs::with_owner(fact, query, &minds.terms)).collect();
    let reward = agent.read_beliefs(|now| reward_of(now, &writes, query.from.iter()));
    let appraisal =
        [Write::passed(&minds.terms.reward, Some(Value::Number(reward.filter(|reward| *reward != 0.0)?)))].into();
    Some(MindEffect { appraisal, from: query.from.clone(), ..MindEffect::default() })
}

/// The speaker's profile of another on one scale, or else its profile of strangers.
pub(crate) fn profile(context: &EvalContext<'_>, scale: &TraitScale, other: &Name) -> Option<f64> {
    let stranger = &context.program.minds().terms.stranger;
    [other, stranger].into_iter().find_map(|whom| context.number(&scale.profile, &[ValueRef::Text(whom)]))
}
