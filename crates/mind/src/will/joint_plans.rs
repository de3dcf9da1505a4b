//! Takes on accepted suggestions: those of one event only if a single plan reaches them all.

use quipwright_core::write::Write;
use quipwright_lang::facts::{Name, Value, ValueRef};
use quipwright_lang::limits;
use quipwright_program::mind::Part;

use super::courses::{Course, GoalContext, Planner};
use super::intention::{Pick, Task};
use super::{deliberate, goals, tasks};
use crate::agent::Agent;
use crate::beliefs;
use crate::suggestion::Suggestion;

/// What came of handing a suggestion to the planner.
#[derive(PartialEq)]
pub(crate) enum Adoption {
    /// It names no action or goal, so there is nothing to plan.
    NotATask,
    Planned,
    OutOfReach,
}

/// One task's steps in a joint plan, and the choices that led to them.
type PlanPart = (Vec<Task>, Vec<Pick>);

impl Planner<'_, '_> {
    /// The steps for each task in turn, if there is a course that leaves every aim met.
    fn join(&mut self, tasks: &[Task]) -> Option<Vec<PlanPart>> {
        let mut ways = vec![(Course::default(), Vec::new())];
        for task in tasks {
            let mut longer = Vec::new();
            for (course, parts) in ways {
                let start = course.steps.len();
                for mut course in self.expand(task, course, GoalContext { depth: 1, ..GoalContext::default() }) {
                    let part = (course.steps[start..].to_vec(), course.take_picks());
                    let parts = [&parts[..], &[part]].concat();
                    longer.push((course, parts));
                }
                if longer.len() > limits::CANDIDATES {
                    break;
                }
            }
            self.keep_within_limit(task, &mut longer);
            ways = longer;
        }
        // An aim that an authored plan leaves to the game is not held against it.
        let is_searched = |task: &&Task| self.minds.agency.goals[task.goal].methods.is_empty();
        ways.into_iter().find_map(|(mut course, parts)| {
            tasks.iter().filter(is_searched).all(|task| self.is_met_after(task, &mut course)).then_some(parts)
        })
    }
}

/// Adopts what a suggestion names, if there is a way to do it along with those in `taken`.
pub(crate) fn adopt_suggestion(agent: &mut Agent<'_>, suggestion: &Suggestion, taken: &mut Vec<Task>) -> Adoption {
    let Some(&goal) = agent.minds.agency.goal_by_name.get(&suggestion.event) else { return Adoption::NotATask };
    let to = suggestion.to.as_ref();
    let rule = &agent.program.rules[agent.minds.agency.goals[goal].rule];
    // A fact of the suggestion that has an argument's name says what that argument is.
    let agrees = |(parameter, arg): (&Name, &Name)| {
        let name = agent.minds.fact_for(parameter, agent.program);
        let given = suggestion.facts.iter().rfind(|fact| fact.name == *name);
        given.is_none_or(|fact| fact.value.as_ref().and_then(Value::as_name) == Some(arg))
    };
    let fits = |args: &[Name]| args.first() == to && rule.parameters().iter().zip(args).all(agrees);
    let args = match rule.parameters().len() {
        0 => Some(Default::default()),
        1 => to.map(|to| [to.clone()].into_iter().collect()),
        _ => beliefs::read_beliefs(agent, |now, _| {
            tasks::fitting(now, rule).into_iter().map(|binding| binding.characters).find(|args| fits(args))
        }),
    };
    let Some(task) = args.map(|args| Task { goal, args }) else { return Adoption::OutOfReach };
    let budget = deliberate::setting(agent, &agent.minds.terms.budget, limits::PLANNING_WORK);
    let mut made = deliberate::deliberate(agent, &task, budget, &mut Vec::new(), &[], false);
    let parts = made.steps.is_some().then(|| plan_jointly(agent, &task, taken, budget)).flatten();
    match &parts {
        Some(parts) => {
            agent.set(&agent.goal(&task).wanted, &task.refs(), ValueRef::Flag(true));
            assign_joint_plan(agent, taken, parts);
            copy_suggestion_facts(agent, suggestion, &task);
        }
        None => {
            let others: Vec<_> = taken.iter().map(|other| other.label(agent.minds)).collect();
            let clash = format!("{}: no one plan also reaches {}", task.label(agent.minds), others.join(" and "));
            made.out_of_reach.extend(made.steps.is_some().then_some(clash));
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
    goals::sync_intentions(agent);
    let not_before = agent.state.after(agent.event_context.lasts).saturating_add(suggestion.delay);
    let Some(intention) = agent.mind().will.intentions.iter_mut().find(|own| own.task == *task) else { return };
    let values = |facts: &[Write]| facts.iter().map(|fact| fact.value.clone()).collect::<Vec<_>>();
    if intention.not_before == 0 && intention.facts.is_empty() {
        (intention.not_before, intention.facts) = (not_before, suggestion.facts.clone());
    } else if values(&intention.facts) != values(&suggestion.facts) {
        agent.notes.remark(format_args!(
            "`{}` is already set on {}, so it is not done again with other facts; give it `args` that tell the two apart",
            agent.name(),
            task.label(agent.minds)
        ));
    }
}

/// Adds a task to `taken`, last or else first, and gives the steps of each. A lone task is left to choose its own.
fn plan_jointly(agent: &Agent<'_>, task: &Task, taken: &mut Vec<Task>, budget: usize) -> Option<Vec<PlanPart>> {
    if taken.is_empty() {
        taken.push(task.clone());
        return Some(Vec::new());
    }
    let (options, own) =
        (deliberate::setting(agent, &agent.minds.terms.branching, limits::SEARCHED_PLANS), std::slice::from_ref(task));
    let join = |order: Vec<Task>| {
        let parts =
            deliberate::with_planner(agent, budget, options, &mut Vec::new(), &[], |mut planner| planner.join(&order))?;
        Some((order, parts))
    };
    let (order, parts) = join([taken, own].concat()).or_else(|| join([own, taken].concat()))?;
    *taken = order;
    Some(parts)
}

/// Gives each task its part of a joint plan. They go last among the intentions, in the plan's order.
fn assign_joint_plan(agent: &mut Agent<'_>, tasks: &[Task], parts: &[PlanPart]) {
    if parts.is_empty() || agent.is_off(Part::Goals) {
        return;
    }
    goals::sync_intentions(agent);
    for (task, (steps, picks)) in tasks.iter().zip(parts) {
        let intentions = &mut agent.mind().will.intentions;
        if let Some(at) = intentions.iter().position(|own| own.task == *task && own.running.is_none()) {
            intentions[at].adopt(steps.clone(), picks.clone());
            intentions[at..].rotate_left(1);
        }
    }
}
