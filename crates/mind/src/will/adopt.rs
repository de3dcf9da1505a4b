//! Takes up what is suggested and what is wanted. Taking up a goal is an inner event, which may suggest more.

use quipwright_core::write::{Write, by_ref};
use quipwright_lang::facts::{Name, Value, ValueRef};
use quipwright_lang::pool::PooledVec;
use quipwright_lang::{key_of, limits};
use quipwright_program::mind::{Part, Purpose};

use crate::agent::Agent;
use crate::journal::Verb;
use crate::memory::reserve_one;
use crate::suggestion::Suggestion;
use crate::will::branch_record::Reason;
use crate::will::intention::{Ending, Intention, Task};
use crate::will::joint_plans::PlanPart;
use crate::will::policy::PursuitFacts;
use crate::will::{deliberate, goals, joint_plans, tasks, values};
use crate::{ranking, react};

/// Takes the best of each group of suggestions that can be done. One that is an action or a goal goes to the planner.
pub(crate) fn choose_suggestions(agent: &mut Agent<'_>) {
    let mut taken = PooledVec::new();
    while let Some(ranking) = ranking::next_ranking(agent) {
        let mut adoption = Adoption::NotATask;
        let best = ranking.options().position(|option| {
            adoption = adopt_suggestion(agent, option, &mut taken);
            adoption != Adoption::OutOfReach
        });
        ranking.take(agent, best.unwrap_or(0), adoption != Adoption::NotATask);
    }
}

/// What came of handing a suggestion to the planner.
#[derive(PartialEq)]
pub(crate) enum Adoption {
    /// It names no action or goal, so there is nothing to plan.
    NotATask,
    Planned,
    OutOfReach,
}

/// Adopts what a suggestion names, if there is a way to do it along with those in `taken`.
pub(crate) fn adopt_suggestion(
    agent: &mut Agent<'_>,
    suggestion: &Suggestion,
    taken: &mut PooledVec<Task>,
) -> Adoption {
    let Some(&goal) = agent.minds.agency.goal_by_name.get(&suggestion.event) else { return Adoption::NotATask };
    let to = suggestion.to.as_ref();
    let rule = &agent.program.rules[agent.minds.agency.goals[goal].rule];
    // A fact of the suggestion that has an argument's name says what that argument is.
    let agrees = |(parameter, arg): (&Name, &Name)| {
        let name = agent.minds.fact_for(parameter, &agent.program.vocabulary.names);
        let given = suggestion.facts.iter().rfind(|fact| fact.name == *name);
        given.is_none_or(|fact| fact.value.as_ref().and_then(Value::as_name) == Some(arg))
    };
    let fits = |args: &[Name]| args.first() == to && rule.parameters().iter().zip(args).all(agrees);
    let args = match rule.parameters().len() {
        0 => Some(Default::default()),
        1 => to.map(|to| [to.clone()].into_iter().collect()),
        _ => agent.read_beliefs(|now| {
            tasks::fitting(now, rule).into_iter().map(|binding| binding.characters).find(|args| fits(args))
        }),
    };
    let Some(task) = args.map(|args| Task { goal, args }) else { return Adoption::OutOfReach };
    let budget = deliberate::setting(agent, &agent.minds.terms.budget, limits::PLANNING_WORK);
    let mut made = deliberate::deliberate(agent, &task, budget, &mut PooledVec::new(), &[], false);
    let parts = made.steps.is_some().then(|| joint_plans::plan_jointly(agent, &task, taken, budget)).flatten();
    match &parts {
        Some(parts) => {
            agent.set(&agent.goal(&task).wanted, &task.refs(), ValueRef::Flag(true));
            assign_joint_plan(agent, taken, parts);
            copy_suggestion_facts(agent, suggestion, &task);
        }
        None => {
            if made.steps.is_some() {
                let others: Vec<_> = taken.iter().map(|other| other.describe(agent.minds)).collect();
                let because = format!("no one plan also reaches {}", others.join(" and ")).into();
                made.out_of_reach.push(Reason { task: Some(agent.label(&task).name), because });
            }
            deliberate::note_decision(agent, &task, &mut made);
        }
    }
    goals::review_after_event(agent);
    if parts.is_some() { Adoption::Planned } else { Adoption::OutOfReach }
}

/// Gives the intention that a suggestion has led to its `after` and its `facts`.
fn copy_suggestion_facts(agent: &mut Agent<'_>, suggestion: &Suggestion, task: &Task) {
    if (suggestion.delay == 0 && suggestion.facts.is_empty()) || agent.is_off(Part::Goals) {
        return;
    }
    sync_intentions(agent);
    let not_before = agent.state.after(agent.event_context.lasts).saturating_add(suggestion.delay);
    let Some(intention) = agent.mind().will.intentions.iter_mut().find(|own| own.task == *task) else { return };
    let values = |facts: &[Write]| facts.iter().map(|fact| fact.value.clone()).collect::<Vec<_>>();
    if intention.not_before == 0 && intention.facts.is_empty() {
        (intention.not_before, intention.facts) = (not_before, suggestion.facts.clone());
    } else if values(&intention.facts) != values(&suggestion.facts) {
        agent.notes.remark(format_args!(
            "`{}` is already set on {}, so it is not done again with other facts; give it `args` that tell the two apart",
            agent.name(),
            task.describe(agent.minds)
        ));
    }
}

/// Gives each task its part of a joint plan. They go last among the intentions, in the plan's order.
fn assign_joint_plan(agent: &mut Agent<'_>, tasks: &[Task], parts: &[PlanPart]) {
    if parts.is_empty() || agent.is_off(Part::Goals) {
        return;
    }
    sync_intentions(agent);
    for (task, (steps, picks)) in tasks.iter().zip(parts) {
        let intentions = &mut agent.mind().will.intentions;
        if let Some(at) = intentions.iter().position(|own| own.task == *task && own.running.is_none()) {
            intentions[at].adopt(steps.clone(), picks.clone());
            intentions[at..].rotate_left(1);
            let last = intentions.len() - 1;
            agent.note_involvement(last);
        }
    }
}

/// The goals that the character's facts say it wants, in a fixed order. A want that can be no goal is unset.
fn wanted_tasks(agent: &mut Agent<'_>) -> PooledVec<Task> {
    let (program, cast) = (agent.program, &agent.state.cast);
    let (mut wanted, mut refused) = (PooledVec::new(), Vec::new());
    for fact in cast.facts_of(agent.who.as_ref()).filter(|fact| fact.value.by_ref().is_true()) {
        let Purpose::Want(goal) = program.purposes.of(&fact.name) else { continue };
        match fact.args.iter().map(|arg| Some(program.vocabulary.as_declared(arg.as_name()?).clone())).collect() {
            Some(args) => wanted.push(Task { goal, args }),
            None => refused.push(Write::lasting(agent.who.as_ref(), &fact.name, &by_ref(&fact.args), None)),
        }
    }
    wanted.sort_by(|left, right| {
        let rank = |task: &Task| agent.minds.alphabetical_rank(&agent.goal(task).name);
        let [left_args, right_args] = [left, right].map(|task| task.args.iter().map(|arg| cast.sort_key(arg)));
        rank(left).cmp(&rank(right)).then_with(|| left_args.cmp(right_args))
    });
    for want in refused {
        agent.notes.fault(format_args!("`{}` was unset: a goal's arguments are names", key_of(&want.name, &want.args)));
        agent.write(&want);
    }
    wanted
}

/// Makes the intentions agree with the `wants` and `commanded` facts.
pub(crate) fn sync_intentions(agent: &mut Agent<'_>) {
    let minds = agent.minds;
    let mut wanted = wanted_tasks(agent);
    let held = agent.read_beliefs(|now| values::roles(now, minds));
    while let Some(at) = agent.intentions().iter().position(|own| {
        let is_dropped = || agent.read_beliefs(|now| PursuitFacts::of(own, &held, now).holds(&minds.terms.drops, now));
        !own.is_committed(&minds.agency) && (!wanted.contains(&own.task) || is_dropped())
    }) {
        let task = goals::end(agent, at, Ending::Dropped);
        goals::note(agent, Verb::Dropped, &task);
        if wanted.contains(&task) {
            let lacks_role = values::lacks_role_for(&task, &held, minds);
            let because = if lacks_role { "it is for a role that is not held" } else { "`mind.drops` holds" };
            agent.notes.remark(format_args!("`{}` dropped {}: {because}", agent.name(), task.describe(minds)));
        }
        wanted.edit().retain(|other| *other != task);
    }
    for task in wanted {
        let is_twin = |own: &Intention| own.task == task || (own.task.goal == task.goal && agent.goal(&task).is_unique);
        if agent.intentions().iter().any(is_twin) {
            continue;
        }
        let is_command = agent.read_beliefs(|now| now.flag(&agent.goal(&task).commanded, &task.refs()));
        if agent.intentions().len() + if is_command { 0 } else { limits::KEPT_FOR_COMMANDS } >= limits::INTENTIONS {
            agent.notes.fault(format_args!(
                "`{}` has too many goals to take up {}",
                agent.name(),
                task.describe(minds)
            ));
        } else {
            let intentions = &mut agent.mind().will.intentions;
            reserve_one(intentions);
            intentions.push(Intention::new(task.clone()));
            agent.note_involvement(agent.intentions().len() - 1);
            goals::set_status(agent, &task, Some(&minds.terms.pursuing), None);
            goals::note(agent, Verb::Adopted, &task);
            report_progress(agent, &agent.minds.terms.progress_begun, &task, 0.5);
        }
    }
}

/// Raises an event such as `progress.made`, from which hope and fear can be had.
pub(crate) fn report_progress(agent: &mut Agent<'_>, event: &Name, task: &Task, likelihood: f64) {
    let (goal, terms) = (agent.goal(task), &agent.minds.terms);
    if agent.is_answered(event) && !agent.minds.agency.is_action(task.goal) {
        let stakes = agent.read_for(task, |now| tasks::quantity(now, &goal.weight));
        let facts = [
            (&terms.pursuit, Value::Text(goal.name.clone())),
            (&terms.odds, Value::Number(likelihood)),
            (&terms.stakes, Value::Number(stakes)),
        ];
        agent.cause.event = Some(event.clone());
        let facts = facts.map(|(name, value)| Write::passed(name, Some(value))).into();
        react::raise_own(agent, event, task.args.first(), facts, Some(goal.rule));
        choose_suggestions(agent);
    }
}

pub(crate) fn report_likelihood(agent: &mut Agent<'_>, at: usize) {
    let Intention { task, odds, steps_done, steps, .. } = agent.intention(at);
    let (task, numbers) = (task.clone(), [*odds, f64::from(*steps_done), steps.len() as f64]);
    if let Some(likelihood) = agent.read_beliefs(|now| now.formula_number(&agent.minds.terms.likelihood, &numbers)) {
        report_progress(agent, &agent.minds.terms.progress_made, &task, likelihood.clamp(0.0, 1.0));
    }
}
