//! Learning by somatic markers: a character comes to prefer the plans that left it better off.

use quipwright_core::eval::EvalContext;
use quipwright_core::query::resolved::ResolvedQuery;
use quipwright_core::write::Write;
use quipwright_lang::facts::{Name, Value, ValueRef};
use quipwright_program::mind::agency::{Goal, Measure};
use quipwright_program::mind::{GoalId, Minds, Part};

use super::{Candidate, in_proportion};
use crate::agent::Agent;
use crate::journal::{JournalEntry, Verb};
use crate::will::courses::{Course, Planner};
use crate::will::intention::{Pick, Progress, Task};
use crate::will::{tasks, values};
use crate::{beliefs, react, suggest};

/// Each soft goal in the order of their names, with its level if the speaker has the goal and the level a value.
fn soft_goals<'m>(context: &EvalContext<'_>, minds: &'m Minds) -> Vec<(&'m Goal, &'m Measure, Option<f64>)> {
    let held = values::roles(context, minds);
    let measured = |number: &GoalId| {
        let (goal, task) = (&minds.agency.goals[*number], Task { goal: *number, args: Default::default() });
        let is_own = !tasks::fitting(context, tasks::rule_of(context, &task, minds)).is_empty()
            && !values::lacks_role_for(&task, &held, minds);
        let measure = goal.measure.as_ref()?;
        let level = context.number(&measure.level, &[]);
        Some((goal, measure, if is_own { level } else { None }))
    };
    minds.agency.soft_goals.iter().filter_map(measured).collect()
}

/// The weighted mean of how content the speaker is with each soft goal. `None` if none counts.
fn reward(context: &EvalContext<'_>, minds: &Minds, is_estimate: bool) -> Option<f64> {
    let (mut sum, mut weights) = (0.0, 0.0);
    for (goal, measure, level) in soft_goals(context, minds) {
        if is_estimate && measure.reads_reward {
            continue;
        }
        let Some(level) = level else { continue };
        let ((low, high), weight) = (measure.range, tasks::quantity(context, &goal.weight).max(0.0));
        let short = tasks::quantity(context, &measure.ideal) - level.clamp(low, high);
        let distance = if measure.is_less_better { -short } else { short }.max(0.0);
        sum += weight * context.formula_number(&minds.terms.contentment, &[distance, high - low])?;
        weights += weight;
    }
    (weights > 0.0).then(|| context.formula_number(&minds.terms.mean_reward, &[sum, weights])).flatten()
}

impl Planner<'_, '_> {
    /// A letter for each soft goal, and then the goal's own `context`.
    pub(super) fn context(&self, task: &Task, course: &Course<'_>) -> Name {
        let (now, minds) = (self.now, self.minds);
        let letter = |(_, measure, level): (_, &Measure, Option<f64>)| match level {
            Some(level) if level < measure.middle.0 => 'L',
            Some(level) if level > measure.middle.1 => 'H',
            Some(_) => 'M',
            None => '-',
        };
        let text =
            tasks::with_task(now, self.me, tasks::rule_of(now, task, minds), &task.args, &course.writes, |then| {
                let mut text: String = soft_goals(then, minds).into_iter().map(letter).collect();
                for key in &minds.agency.goals[task.goal].context {
                    text +=
                        &key.evaluate(then).map_or(".-".to_owned(), |value| format!(".{}", value.to_value().rounded()));
                }
                text
            });
        now.program.vocabulary.names.resolve(&text)
    }

    pub(super) fn recall_markers(&self, candidates: &mut [Candidate<'_>], task: &Task, context: Option<&Name>) {
        let goal = &self.minds.agency.goals[task.goal].name;
        for (candidate, context) in candidates.iter_mut().zip(context.into_iter().cycle()) {
            let key = [goal, &Name::from(candidate.branch.label.as_str()), context];
            candidate.branch.score = self.now.number(&self.minds.terms.marker, &key.map(ValueRef::Text)).or(Some(0.0));
        }
    }

    /// The chance of each option, and the group that its marker puts it in.
    pub(super) fn chances_by_markers(&self, markers: &[f64]) -> (Vec<f64>, Vec<&'static str>) {
        const GROUPS: [&str; 3] = ["desirable", "neutral", "undesirable"];
        let (now, terms, count) = (self.now, &self.minds.terms, markers.len() as f64);
        let mean = markers.iter().sum::<f64>() / count;
        let deviation = (markers.iter().map(|marker| (marker - mean) * (marker - mean)).sum::<f64>() / count).sqrt();
        // Equal markers can differ from their mean by a rounding error.
        let group = |marker: &f64| match now.formula_number(&terms.marking, &[*marker, mean, deviation]) {
            Some(side) if side != 0.0 && deviation > 1e-12 => {
                if side > 0.0 {
                    0
                } else {
                    2
                }
            }
            _ => 1,
        };
        let groups: Vec<usize> = markers.iter().map(group).collect();
        let explores = now.number(&terms.explores, &[]).unwrap_or(0.0).clamp(0.0, 1.0);
        let defies = now.number(&terms.defies, &[]).unwrap_or(0.0).clamp(0.0, explores);
        let mut shares = [0.0; 3];
        for (chance, order) in [(1.0 - explores, [0, 1, 2]), (explores - defies, [1, 0, 2]), (defies, [2, 1, 0])] {
            if let Some(group) = order.into_iter().find(|group| groups.contains(group)) {
                shares[group] += chance;
            }
        }
        let sizes = [0, 1, 2].map(|group| groups.iter().filter(|own| **own == group).count() as f64);
        let chances = in_proportion(groups.iter().map(|group| shares[*group] / sizes[*group]).collect());
        (chances, groups.into_iter().map(|group| GROUPS[group]).collect())
    }
}

/// After a whole activity.
pub(crate) fn learn(agent: &mut Agent<'_>, task: &Task, picks: &[Pick]) {
    let (minds, terms, names) = (agent.minds, &agent.minds.terms, &agent.program.vocabulary.names);
    let Some(reward) = measure_reward(agent) else { return };
    if agent.is_off(Part::Learning) {
        return;
    }
    let (rule, baseline) =
        (agent.goal(task).rule, beliefs::read_beliefs(agent, |now, _| now.number(&terms.baseline, &[])).unwrap_or(0.0));
    agent.cause.event = Some(agent.goal(task).name.clone());
    // One that was the only option was not chosen.
    for pick in picks.iter().filter(|pick| pick.progress == Progress::Done && pick.offered.len() > 1) {
        let chances = picks.iter().filter(|other| {
            other.goal() == pick.goal() && other.offered.len() > 1 && other.offered.contains(&pick.option)
        });
        let share = 1.0 / (chances.count().max(1) as f64 * pick.paths);
        let Some(context) = &pick.context else { continue };
        let key = [&names.resolve(pick.goal()), &names.resolve(&pick.option), context];
        let key = key.map(ValueRef::Text);
        let numbers = |now: &EvalContext<'_>| [now.number(&terms.marker, &key).unwrap_or(0.0), share, reward, baseline];
        let Some(marker) = beliefs::read_beliefs(agent, |now, _| now.formula_number(&terms.reinforce, &numbers(now)))
        else {
            continue;
        };
        agent.set(&terms.marker, &key, ValueRef::Number(marker));
        let entry = JournalEntry::new(Verb::Learned, &terms.marker, key.map(ValueRef::to_value));
        agent.record(Some(rule), entry.with(marker, &[reward, baseline, share]));
    }
    let facts = vec![
        Write::passed(&terms.reward, Some(Value::Number(reward))),
        Write::passed(&terms.pursuit, Some(Value::Text(minds.agency.goals[task.goal].name.clone()))),
    ];
    react::raise_own(agent, &terms.rewarded, task.args.first(), facts, Some(rule));
    if let Some(next) =
        beliefs::read_beliefs(agent, |now, _| now.formula_number(&terms.next_baseline, &[baseline, reward]))
    {
        agent.set(&terms.baseline, &[], ValueRef::Number(next));
    }
    suggest::choose(agent);
}

/// A soft goal that depends on the reward sees an estimate of it, from the others.
fn measure_reward(agent: &Agent<'_>) -> Option<f64> {
    let (minds, me) = (agent.minds, agent.who.as_ref()?);
    let estimate = beliefs::read_beliefs(agent, |now, _| reward(now, minds, true));
    let reads_reward = |goal: &GoalId| minds.agency.goals[*goal].measure.as_ref().is_some_and(|own| own.reads_reward);
    if !minds.agency.soft_goals.iter().any(reads_reward) {
        return estimate;
    }
    let facts = vec![Write::passed(&minds.terms.reward, estimate.map(Value::Number))];
    agent.read_facts(&ResolvedQuery { facts, ..ResolvedQuery::by(Some(me.clone())) }, |truth| {
        truth.seen_by(&[me]).forwarding(truth, |now| reward(now, minds, false))
    })
}
