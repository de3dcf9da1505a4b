//! Finds courses of action that reach a goal: its authored plans, and else forward search.

use quipwright_core::eval::EvalContext;
use quipwright_lang::limits;
use quipwright_lang::pool::PooledVec;
use quipwright_program::mind::Minds;
use quipwright_program::mind::agency::{Aim, Call, ChoiceMethod, Method, WayId};

use super::choice::candidate::Candidate;
use super::choice::chooser::Chooser;
use super::choice::offers;
use super::course::{Course, GoalContext};
use super::failures::PlanningFailures;
use super::intention::Task;
use super::searcher::{SearchRequest, Searcher};
use super::values::RatedValue;
use super::{obstacles, recombine, tasks, values};

/// What looking at a goal or a step takes from the call's budget.
const WORK_OF_AN_EXPANSION: usize = 10;
const TOO_DEEP: &str = "its plans run too deep or too long";

/// One attempt to find courses of action for one character, within a budget of work.
pub(super) struct Planner<'a, 's> {
    pub(super) minds: &'a Minds,
    /// The present, as the character believes it to be.
    pub(super) now: &'s EvalContext<'s>,
    /// How many ways to a goal a search is to find.
    pub(super) options: usize,
    pub(super) expansions: usize,
    pub(super) searcher: Searcher<'s>,
    pub(super) chooser: Chooser<'s>,
    pub(super) failures: PlanningFailures<'s>,
}

impl<'a> Planner<'a, '_> {
    /// The ways of going on from `course` that get a task done.
    pub(super) fn expand(&mut self, task: &Task, mut course: Course, above: GoalContext) -> PooledVec<Course> {
        let (now, minds) = (self.now, self.minds);
        self.expansions += 1;
        if self.expansions > limits::EXPANSIONS {
            self.failures.overflow(|| format!("it looked at over {} goals and steps", limits::EXPANSIONS));
        }
        if let Err(cause) = now.state.budget.spend(WORK_OF_AN_EXPANSION + course.steps.len() + course.writes.len()) {
            self.failures.overflow(|| cause.clone());
            return self.failures.give_up(task, cause);
        }
        let is_too_long = course.steps.len() >= self.searcher.most_steps as usize;
        if above.depth > limits::GOAL_DEPTH || self.expansions > limits::EXPANSIONS || is_too_long {
            return self.failures.give_up(task, TOO_DEEP);
        }
        course.apply_pending_effects(now);
        if minds.agency.is_action(task.goal) {
            return match offers::fill_open_parts(&mut self.chooser, task, &mut course, above.forks) {
                Ok(step) => self.expand_action(&step, course),
                Err(because) => self.failures.give_up(task, because),
            };
        }
        let goal = &minds.agency.goals[task.goal];
        if !now.is_for_speaker(task.rule(now.program)) {
            return self.failures.give_up(task, "it is for someone else");
        }
        if !goal.methods.is_empty() && !goal.aim.terms.is_empty() && course.meets(task, now) {
            return PooledVec::from([course]);
        }
        let below = GoalContext { depth: above.depth + 1, way: goal.way.unwrap_or(above.way), ..above };
        let found = match below.way {
            ChoiceMethod::Tree => self.every_plan(task, &course, below),
            ChoiceMethod::Way(way) => self.choose_plan(task, &course, way, below),
        };
        let found: PooledVec<_> = found.into_iter().map(|course| self.complete(&goal.aim, task, course)).collect();
        match (found.is_empty(), goal.aim.terms.is_empty()) {
            (true, false) => {
                let request = SearchRequest { aim: &goal.aim, task, ways: self.options, is_top: above.depth == 0 };
                let mut found = self.searcher.reach(request, &course, &mut self.failures);
                if self.options > 1 && !minds.agency.valued.is_empty() {
                    found.append(&mut recombine::better_mixes(now, task, &course, &found));
                }
                found
            }
            (true, true) if self.failures.is_empty() => self.failures.give_up(task, "none of its plans applies"),
            _ => found,
        }
    }

    /// What the action needs is searched for first, if it does not hold.
    fn expand_action(&mut self, step: &Task, course: Course) -> PooledVec<Course> {
        let (now, action) = (self.now, &self.minds.agency.actions[step.goal]);
        if let Some(gate) = obstacles::gate_against(now, step) {
            return self.failures.give_up(step, gate);
        }
        let is_ready = now.after(&course.writes).forwarding(now, |then| tasks::is_ready_for(then, step));
        let mut courses =
            if is_ready { PooledVec::from([course]) } else { self.cheapest_way(&action.needs, step, &course) };
        for course in courses.iter_mut() {
            course.apply_pending_effects(now);
            course.add_step(step, now);
        }
        courses
    }

    fn cheapest_way(&mut self, aim: &Aim, task: &Task, course: &Course) -> PooledVec<Course> {
        self.searcher.reach(SearchRequest { aim, task, ways: 1, is_top: false }, course, &mut self.failures)
    }

    /// Adds steps where an authored plan falls short of its aim. If there are none, the game may yet bring the rest about.
    fn complete(&mut self, aim: &Aim, task: &Task, mut course: Course) -> Course {
        if course.meets(task, self.now) {
            course
        } else {
            self.cheapest_way(aim, task, &course).pop().unwrap_or(course)
        }
    }

    /// Gathers the courses from each of several starts. Each may search as far as the first, so its place does not matter.
    fn gather<T>(
        &mut self,
        task: &Task,
        starts: impl IntoIterator<Item = T>,
        mut go_on: impl FnMut(&mut Self, T) -> PooledVec<Course>,
    ) -> PooledVec<Course> {
        let allowance = self.searcher.allowance;
        let (mut found, mut least_left) = (PooledVec::new(), allowance);
        for start in starts {
            self.searcher.allowance = allowance;
            found.append(&mut go_on(self, start));
            least_left = least_left.min(self.searcher.allowance);
            if found.len() > limits::CANDIDATES {
                break;
            }
        }
        self.searcher.allowance = least_left;
        self.failures.keep_within_limit(task, &mut found);
        found
    }

    /// The ratings of an authored plan, if it applies.
    fn applies(&self, plan: &'a Method, task: &Task, course: &Course) -> Option<PooledVec<RatedValue>> {
        task.read(self.now, &course.writes, |then| {
            plan.when.as_ref().is_none_or(|when| when.holds(then)).then(|| values::rated_values(then, &plan.ratings))
        })
    }

    fn every_plan(&mut self, task: &Task, course: &Course, below: GoalContext) -> PooledVec<Course> {
        self.gather(task, &self.minds.agency.goals[task.goal].methods, |planner, plan| {
            let Some(ratings) = planner.applies(plan, task, course) else { return PooledVec::new() };
            planner.follow_all(&plan.steps, task, PooledVec::from([course.with_ratings(&ratings)]), below)
        })
    }

    fn follow_all(
        &mut self,
        calls: &'a [Call],
        caller: &Task,
        courses: PooledVec<Course>,
        above: GoalContext,
    ) -> PooledVec<Course> {
        calls.iter().fold(courses, |courses, call| {
            self.gather(caller, courses, |planner, course| planner.follow(call, caller, course, above))
        })
    }

    fn follow(&mut self, call: &Call, caller: &Task, mut course: Course, above: GoalContext) -> PooledVec<Course> {
        course.apply_pending_effects(self.now);
        match self.tasks_for(call, caller, &course) {
            Err(because) => self.failures.give_up(&Task::bare(call.goal), because),
            Ok(tasks) if tasks.len() == 1 => self.expand(&tasks[0], course, above),
            Ok(tasks) if let ChoiceMethod::Way(way) = above.way => {
                let candidate = |step| Candidate::new(None, Some(step), PooledVec::new(), self.now);
                self.choose(caller, tasks.into_iter().map(candidate).collect(), &course, way, above)
            }
            Ok(tasks) => self.gather(caller, &tasks, |planner, task| planner.expand(task, course.clone(), above)),
        }
    }

    /// What a step of an authored plan can stand for: itself, or with no arguments given, each set that fits.
    fn tasks_for(&mut self, call: &Call, caller: &Task, course: &Course) -> Result<PooledVec<Task>, &'static str> {
        let (now, rule) = (self.now, Task::bare(call.goal).rule(self.now.program));
        if let Some(variables) = rule.variables.as_ref().filter(|variables| call.args.len() < variables.names.len()) {
            if self.expansions > limits::EXPANSIONS {
                return Err(TOO_DEEP);
            }
            let tries =
                variables.among.iter().map(|among| now.candidates(among).count()).fold(1, usize::saturating_mul);
            self.expansions += tries.min(limits::BINDINGS) / limits::BINDINGS_IN_AN_EXPANSION;
            let tasks: PooledVec<_> = tasks::tasks_of(now, call.goal).collect();
            return if tasks.is_empty() { Err("nothing fits its `args`") } else { Ok(tasks) };
        }
        let task = tasks::task_of_call(now, call, caller, &course.writes);
        task.map(|task| PooledVec::from([task])).ok_or("an argument is not a name")
    }

    /// A learner picks a plan, and then its arguments. The other ways weigh a plan by its first step, with each set of
    /// arguments that fits.
    fn choose_plan(&mut self, task: &Task, course: &Course, way: WayId, above: GoalContext) -> PooledVec<Course> {
        let (now, mut candidates) = (self.now, PooledVec::new());
        for (at, plan) in self.minds.agency.goals[task.goal].methods.iter().enumerate() {
            let number = (task.goal, at);
            let Some((ratings, first)) = self.applies(plan, task, course).zip(plan.steps.first()) else { continue };
            let steps = self.tasks_for(first, task, course);
            let mut steps = steps.unwrap_or_else(|because| self.failures.give_up(&Task::bare(first.goal), because));
            if !self.minds.agency.ways[way].learns {
                steps.retain(|step| self.passes_gate(step));
                let candidate = |step| Candidate::new(Some(number), Some(step), ratings.clone(), now);
                candidates.extend(steps.into_iter().map(candidate));
            } else if steps.iter().any(|step| self.may_start(step, course, above.depth)) {
                candidates.push(Candidate::new(Some(number), None, ratings, now));
            }
            if candidates.len() > limits::CANDIDATES {
                break;
            }
        }
        self.choose(task, candidates, course, way, above)
    }

    /// One option is drawn and followed. If it leads nowhere, the draw is made again without it.
    fn choose(
        &mut self,
        task: &Task,
        candidates: PooledVec<Candidate>,
        course: &Course,
        way: WayId,
        above: GoalContext,
    ) -> PooledVec<Course> {
        if candidates.len() > limits::CANDIDATES {
            let because = format!("it has over {} options; narrow their `args`", limits::CANDIDATES);
            return self.failures.give_up(task, because);
        }
        let mut choice = self.chooser.weigh(task, candidates, course, way, above);
        while self.expansions <= limits::EXPANSIONS
            && let Some(drawn) = self.chooser.draw(&mut choice)
        {
            let (candidate, below) = choice.option(drawn);
            let start = course.with_ratings(&candidate.ratings);
            let (starts, steps_taken) = match &candidate.step {
                Some(step) => (self.expand(step, start, below), 1),
                None => (PooledVec::from([start]), 0),
            };
            let calls = candidate.plan(self.minds).map_or(&[][..], |plan| &plan.steps[steps_taken..]);
            let mut courses = self.follow_all(calls, task, starts, below);
            if !courses.is_empty() {
                self.chooser.settle(choice, drawn, course, &mut courses);
                return courses;
            }
            choice.rule_out(drawn);
        }
        let has_options = choice.has_options();
        self.chooser.abandon(choice);
        if has_options {
            self.failures.give_up(task, "no option that is left has a score, or a chance, above 0")
        } else {
            PooledVec::new()
        }
    }

    /// Whether some way of doing it has a first step that can be taken. A plan that cannot start must not shift a learner's mean.
    fn may_start(&mut self, task: &Task, course: &Course, depth: usize) -> bool {
        let (now, minds) = (self.now, self.minds);
        let goal = &minds.agency.goals[task.goal];
        let is_ready =
            || task.args.contains(&minds.terms.anyone) || tasks::is_ready_for(&now.after(&course.writes), task);
        let is_too_deep = depth > limits::GOAL_DEPTH || self.expansions > limits::EXPANSIONS / 2;
        if is_too_deep || (minds.agency.is_action(task.goal) && is_ready()) {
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
        if is_whole && let Some(gate) = obstacles::gate_against(self.now, step) {
            self.failures.give_up::<()>(step, gate);
            return false;
        }
        true
    }
}
