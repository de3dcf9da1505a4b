//! What a step or a goal brings about when it ends.

use quipwright_core::changes::{Changes, Scope};
use quipwright_core::eval::EvalContext;
use quipwright_core::plan::bindings;
use quipwright_core::plan::bindings::Binding;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::response::ActionList;
use quipwright_core::speech_state::FollowUps;
use quipwright_core::write::Writes;
use quipwright_core::{Engine, plan};
use quipwright_lang::facts::Name;
use quipwright_program::RuleId;

use super::intention::{Ending, Task};
use super::{goals, profiles};
use crate::agent::{Agent, InheritedEffects};
use crate::journal::Verb;
use crate::state::SharedState;
use crate::will::adopt;
use crate::will::choice::reinforce;
use crate::{aftermath, agent, react};

/// The effects of an action, an outcome or a goal. If any fails, there are none.
pub(super) fn plan_effects(
    agent: &mut Agent<'_>,
    rules: &[RuleId],
    task: &Task,
    query: &ResolvedQuery,
) -> (Changes, FollowUps) {
    let (mut changes, mut rng, mut follow_ups) =
        (Changes::default(), query.draw_rng, [FollowUps::new(), FollowUps::new()]);
    for rule in rules.iter().map(|rule| &agent.program.rules[*rule]) {
        let binding = Binding { characters: task.args.clone(), preferred: 0 };
        let planned =
            bindings::with_binding(&EvalContext::new(agent.program, agent.state, query), &binding, rule, |bound| {
                plan::effects::plan_changes(
                    bound,
                    rule,
                    Scope { is_rule: true, line: None },
                    bound.speaker,
                    &mut rng,
                    &mut changes,
                    agent.notes,
                )?;
                plan::effects::plan_outputs(
                    bound,
                    &rule.effects,
                    rule,
                    &mut ActionList::default(),
                    follow_ups.each_mut(),
                    agent.notes,
                )
            });
        if let Some(watch) = &mut agent.watch {
            watch.applied.push(rule.number);
        }
        if let Err(cause) = planned.flatten() {
            agent.notes.fault(format_args!("{} had no effects: {cause}", agent.program.describe(rule)));
            return Default::default();
        }
    }
    (changes, follow_ups.into_iter().flatten().collect())
}

pub(super) fn commit_effects(
    agent: &mut Agent<'_>,
    rule: RuleId,
    (mut changes, follow_ups): (Changes, FollowUps),
    query: &ResolvedQuery,
) {
    agent.commit(&mut changes);
    agent.record_writes(Some(rule), &changes.writes);
    for pending in follow_ups {
        agent.schedule(pending);
    }
    react::apply_effects(agent, crate::effects::planned(&changes), query, InheritedEffects::default());
    adopt::choose_suggestions(agent);
}

pub(super) fn draw_outcome(agent: &Agent<'_>, step: &Task, query: &ResolvedQuery) -> Option<usize> {
    let action = &agent.minds.agency.actions[step.goal];
    let open = agent.read_facts(query, |truth| step.read(truth, &[], |truth| profiles::outcomes(truth, action)));
    query.rng.among(open.iter().map(|(_, chance)| *chance)).map(|at| open[at].0)
}

fn conclude_goal(agent: &mut Agent<'_>, at: usize, ending: Ending) {
    let is_achieved = ending == Ending::Achieved;
    let picks = agent.intention(at).take_learned_picks(is_achieved);
    let task = goals::end(agent, at, ending);
    let goal = agent.goal(&task);
    goals::note(agent, if is_achieved { Verb::Achieved } else { Verb::Failed }, &task);
    if is_achieved && !agent.minds.agency.is_action(task.goal) {
        let query = agent.own_event(Some(&goal.name), task.args.first(), Writes::new());
        let effects = plan_effects(agent, &[goal.rule], &task, &query);
        commit_effects(agent, goal.rule, effects, &query);
    }
    if let Some(picks) = picks {
        reinforce::learn(agent, &task, &picks);
    }
    let terms = &agent.minds.terms;
    adopt::report_progress(
        agent,
        if is_achieved { &terms.progress_done } else { &terms.progress_failed },
        &task,
        f64::from(is_achieved),
    );
}

pub(super) fn conclude(engine: &mut Engine, who: &Name, cause: Option<&Name>, at: usize, ending: Ending) {
    let is_achieved = ending == Ending::Achieved;
    let ended = agent::with_agent(engine, who, cause, |agent| {
        let task = agent.intention(at).task.clone();
        conclude_goal(agent, at, ending);
        let (goal, is_action) = (agent.goal(&task), agent.minds.agency.is_action(task.goal));
        let effects = &agent.program.rules[goal.rule].effects;
        let has_written = is_achieved && !is_action && (!effects.remember.is_empty() || effects.script.is_some());
        (has_written || SharedState::has_aftermath(agent.state)).then(|| goal.name.clone())
    });
    if let Some(goal) = ended.flatten() {
        aftermath::settle_aftermath(engine, Some(&goal), Some(who));
    }
}
