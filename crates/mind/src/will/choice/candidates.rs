//! Gathers the options of one choice.

use quipwright_lang::limits;
use quipwright_program::mind::agency::{ChoiceMethod, Method};

use super::Candidate;
use super::tally::Tally;
use crate::will::courses::{Course, GoalContext, Planner};
use crate::will::decision::Branch;
use crate::will::intention::Task;
use crate::will::values::RatedValue;
use crate::will::{courses, tasks};

impl<'a> Planner<'a, '_> {
    /// A learner picks a plan, and then its arguments. The other ways weigh a plan by its first step, with each set of
    /// arguments that fits.
    pub(crate) fn choose_plan(&mut self, task: &Task, course: &Course<'a>, above: GoalContext) -> Vec<Course<'a>> {
        let mut candidates = Vec::new();
        for plan in &self.minds.agency.goals[task.goal].methods {
            let Some((ratings, first)) = self.applies(plan, task, course).zip(plan.steps.first()) else { continue };
            let mut steps = self.tasks_for(first, task, course).unwrap_or_else(|because| {
                self.give_up(&Task { goal: first.goal, args: Default::default() }, because);
                Vec::new()
            });
            if above.way != ChoiceMethod::Learning {
                steps.retain(|step| self.passes_gate(step));
                candidates
                    .extend(steps.into_iter().map(|step| self.candidate(Some(plan), Some(step), ratings.clone())));
            } else if steps.iter().any(|step| self.may_start(step, course, above.depth)) {
                candidates.push(self.candidate(Some(plan), None, ratings));
            }
            if candidates.len() > limits::CANDIDATES {
                break;
            }
        }
        self.choose(task, candidates, course, above)
    }

    pub(crate) fn choose_arguments(
        &mut self,
        steps: Vec<Task>,
        caller: &Task,
        course: &Course<'a>,
        above: GoalContext,
    ) -> Vec<Course<'a>> {
        let candidates = steps.into_iter().map(|step| self.candidate(None, Some(step), Vec::new())).collect();
        self.choose(caller, candidates, course, above)
    }

    /// Whether some way of doing it has a first step that can be taken. A plan that cannot start must not shift a learner's mean.
    fn may_start(&mut self, task: &Task, course: &Course<'a>, depth: usize) -> bool {
        let (now, minds) = (self.now, self.minds);
        let goal = &minds.agency.goals[task.goal];
        if depth > limits::GOAL_DEPTH || self.expansions > limits::EXPANSIONS / 2 {
            return self.passes_gate(task);
        }
        let is_ready =
            || task.args.contains(&minds.terms.anyone) || tasks::is_ready_for(&now.after(&course.writes), task, minds);
        if minds.agency.is_action(task.goal) && is_ready() {
            return self.passes_gate(task);
        }
        if goal.methods.is_empty() || !goal.aim.terms.is_empty() {
            // Only a search can tell.
            return !self.expand(task, course.clone(), GoalContext { depth, ..GoalContext::default() }).is_empty();
        }
        self.expansions += 1;
        goal.methods.iter().any(|plan| {
            let first =
                self.applies(plan, task, course).and_then(|_| self.tasks_for(plan.steps.first()?, task, course).ok());
            first.is_some_and(|steps| steps.iter().any(|step| self.may_start(step, course, depth + 1)))
        })
    }

    /// The gate of an action with open parts is tested as they are filled.
    fn passes_gate(&mut self, step: &Task) -> bool {
        let is_whole = self.minds.agency.is_action(step.goal) && !step.args.contains(&self.minds.terms.anyone);
        if is_whole && let Some(gate) = courses::gate_against(self.now, step, self.me, self.minds) {
            self.give_up(step, &gate);
            return false;
        }
        true
    }

    fn candidate(&self, plan: Option<&'a Method>, step: Option<Task>, ratings: Vec<RatedValue<'a>>) -> Candidate<'a> {
        let label = match (plan, &step) {
            (Some(plan), Some(step)) if plan.steps.len() > 1 && !step.args.is_empty() => {
                format!("{}: {}", plan.label, step.label(self.minds))
            }
            (Some(plan), Some(step)) if step.args.is_empty() => plan.label.to_string(),
            (_, Some(step)) => step.label(self.minds),
            (plan, None) => plan.map(|plan| plan.label.to_string()).unwrap_or_default(),
        };
        Candidate { plan, step, ratings, branch: Branch { label, ..Branch::default() }, tally: Tally::default() }
    }
}
