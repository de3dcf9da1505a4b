//! Finds courses of action that reach a goal: its authored plans, and else forward search.

use quipwright_core::eval::EvalContext;
use quipwright_core::write::Write;
use quipwright_lang::facts::{Name, ValueRef};
use quipwright_lang::{Score, limits};
use quipwright_program::mind::Minds;
use quipwright_program::mind::agency::{Aim, Call, ChoiceMethod, Method};
use quipwright_program::mind::planner::{Problem, Progress, Search};

use super::choice::ChoiceState;
use super::decision::Branch;
use super::ground::{Attempt, ground};
use super::intention::{Pick, Task};
use super::substitutes::with_substitutes;
use super::values::RatedValue;
use super::{obstacles, profiles, tasks, values};

/// Reasons that a decision gives for what was out of reach.
const MOST_REASONS: usize = 16;
/// Searches that are kept to go on with. Any after these start again at the next try.
const KEPT_SEARCHES: usize = 64;
/// What looking at a goal or a step takes from the call's budget.
const WORK_OF_AN_EXPANSION: usize = 10;

/// A course of action: a candidate plan, with the choices that led to it and its predicted effects.
#[derive(Clone, Default)]
pub(super) struct Course<'a> {
    pub(super) steps: Vec<Task>,
    /// The ratings of authored plans, each with the step that it starts at.
    pub(super) ratings: Vec<(usize, RatedValue<'a>)>,
    /// The choices that were made on the way, and how each was weighed.
    pub(super) picks: Vec<Pick>,
    pub(super) branches: Vec<Branch>,
    /// What the steps before `unimagined` do, if they go as hoped.
    pub(super) writes: Vec<Write>,
    unapplied: Vec<Attempt>,
}

impl Course<'_> {
    pub(super) fn of(step: Task) -> Self {
        Self { steps: vec![step], ..Self::default() }
    }
}

/// What a subgoal or a step inherits from the goal that calls for it.
#[derive(Clone, Copy, Default)]
pub(super) struct GoalContext {
    pub(super) depth: usize,
    pub(super) way: ChoiceMethod,
    /// The choices that it lies under.
    pub(super) forks: usize,
    /// The sum of the influences on the wish that it serves.
    pub(super) wish: Score,
}

/// One attempt to find courses of action for one character, within a budget of work.
pub(super) struct Planner<'a, 's> {
    pub(super) minds: &'a Minds,
    pub(super) me: &'s Name,
    /// The present, as the character believes it to be.
    pub(super) now: &'s EvalContext<'s>,
    /// In the order in which they are called for. Any from an earlier try go on where they stopped.
    pub(super) searches: &'s mut Vec<Search>,
    pub(super) searches_used: usize,
    pub(super) allowance: usize,
    pub(super) is_cut_short: bool,
    pub(super) options: usize,
    pub(super) most_steps: u32,
    pub(super) expansions: usize,
    pub(super) out_of_reach: Vec<String>,
    /// Why some options were left unweighed, if a limit was passed.
    pub(super) overflow: Option<String>,
    /// The way to the best state that can be reached, where a search for the goal itself falls short.
    pub(super) second_best: Option<Course<'a>>,
    pub(super) choices: ChoiceState<'s>,
}

/// The gate that keeps the speaker from a step, if one does.
pub(super) fn gate_against(context: &EvalContext<'_>, step: &Task, me: &Name, minds: &Minds) -> Option<String> {
    let rule = tasks::rule_of(context, step, minds);
    if let Some(gone) = step.args.iter().find(|arg| context.state.cast.is_removed(Some(arg))) {
        return Some(format!("`{gone}` is gone"));
    }
    let is_away = |arg: &&Name| minds.agency.actions[step.goal].is_game && !context.state.cast.is_present(Some(arg));
    if let Some(away) = step.args.iter().find(is_away) {
        return Some(format!("`{away}` is not present"));
    }
    tasks::with_task(context, me, rule, &step.args, &[], |bound| {
        match rule.when.iter().find(|term| !term.condition.holds(bound)) {
            _ if !bound.is_for_speaker(rule) => Some("it is for someone else".to_owned()),
            Some(term) => Some(format!("`{}` does not hold", term.condition)),
            None => (profiles::reliability(bound, step, minds) == 0.0).then(|| "it keeps failing".to_owned()),
        }
    })
}

impl<'a> Planner<'a, '_> {
    pub(super) fn give_up(&mut self, task: &Task, because: &str) -> Vec<Course<'a>> {
        let reason = format!("{}: {because}", task.label(self.minds));
        if !self.out_of_reach.contains(&reason) && self.out_of_reach.len() < MOST_REASONS {
            self.out_of_reach.push(reason);
        }
        Vec::new()
    }

    pub(super) fn keep_within_limit<T>(&mut self, task: &Task, options: &mut Vec<T>) {
        if options.len() > limits::CANDIDATES {
            options.truncate(limits::CANDIDATES);
            let label = task.label(self.minds);
            self.overflow = Some(format!("{label} has over {} options; narrow their `args`", limits::CANDIDATES));
        }
    }

    /// Gathers the courses from each of several starts. Each may search as far as the first, so its place does not matter.
    fn gather<T>(
        &mut self,
        task: &Task,
        starts: impl IntoIterator<Item = T>,
        mut go_on: impl FnMut(&mut Self, T) -> Vec<Course<'a>>,
    ) -> Vec<Course<'a>> {
        let (mut found, allowance, mut least_left) = (Vec::new(), self.allowance, self.allowance);
        for start in starts {
            self.allowance = allowance;
            found.append(&mut go_on(self, start));
            least_left = least_left.min(self.allowance);
            if found.len() > limits::CANDIDATES {
                break;
            }
        }
        self.allowance = least_left;
        self.keep_within_limit(task, &mut found);
        found
    }

    /// Works out the state at the end of a course, which only a later step needs.
    pub(super) fn apply_pending_effects(&self, course: &mut Course<'_>) {
        for Attempt { step, outcome, answer } in course.unapplied.drain(..) {
            let action = &self.minds.agency.actions[step.goal];
            for rule in [Some(action.rule), outcome.map(|at| action.outcomes[at].rule)].into_iter().flatten() {
                tasks::suppose(self.now, self.me, rule, &step.args, &mut course.writes, self.minds);
            }
            if let Some((who, answer)) = answer.as_deref() {
                tasks::suppose(
                    self.now,
                    who,
                    tasks::rule_of(self.now, answer, self.minds).number,
                    &answer.args,
                    &mut course.writes,
                    self.minds,
                );
            }
        }
    }

    /// The ways of going on from `course` that get a task done.
    pub(super) fn expand(&mut self, task: &Task, mut course: Course<'a>, above: GoalContext) -> Vec<Course<'a>> {
        self.expansions += 1;
        if self.expansions > limits::EXPANSIONS {
            self.overflow.get_or_insert_with(|| format!("it looked at over {} goals and steps", limits::EXPANSIONS));
        }
        if let Err(cause) = self.now.state.budget.spend(WORK_OF_AN_EXPANSION + course.steps.len() + course.writes.len())
        {
            self.overflow.get_or_insert_with(|| cause.clone());
            return self.give_up(task, &cause);
        }
        if above.depth > limits::GOAL_DEPTH
            || self.expansions > limits::EXPANSIONS
            || course.steps.len() >= self.most_steps as usize
        {
            return self.give_up(task, "its plans run too deep or too long");
        }
        self.apply_pending_effects(&mut course);
        let (now, minds) = (self.now, self.minds);
        if minds.agency.is_action(task.goal) {
            return match task.args.contains(&minds.terms.anyone) {
                true => self
                    .negotiate(task, &mut course, above)
                    .map(|step| self.expand_action(&step, course))
                    .unwrap_or_default(),
                false => self.expand_action(task, course),
            };
        }
        let (goal, rule) = (&minds.agency.goals[task.goal], tasks::rule_of(now, task, minds));
        if !now.is_for_speaker(rule) {
            return self.give_up(task, "it is for someone else");
        }
        if !goal.methods.is_empty() && !goal.aim.terms.is_empty() && self.is_met_after(task, &mut course) {
            return vec![course];
        }
        let below = GoalContext { depth: above.depth + 1, way: goal.way.unwrap_or(above.way), ..above };
        let found = match below.way {
            ChoiceMethod::Tree => self.every_plan(task, &course, below),
            _ => self.choose_plan(task, &course, below),
        };
        let found: Vec<_> = found.into_iter().map(|course| self.complete(&goal.aim, task, course)).collect();
        match (found.is_empty(), goal.aim.terms.is_empty()) {
            (true, false) => self.reach(&goal.aim, task, course, self.options, above.depth == 0),
            (true, true) if self.out_of_reach.is_empty() => self.give_up(task, "none of its plans applies"),
            _ => found,
        }
    }

    /// The ratings of an authored plan, if it applies.
    pub(super) fn applies(&self, method: &'a Method, task: &Task, course: &Course<'_>) -> Option<Vec<RatedValue<'a>>> {
        tasks::with_task(
            self.now,
            self.me,
            tasks::rule_of(self.now, task, self.minds),
            &task.args,
            &course.writes,
            |then| {
                method
                    .when
                    .as_ref()
                    .is_none_or(|when| when.holds(then))
                    .then(|| values::rated_values(then, &method.ratings))
            },
        )
    }

    fn every_plan(&mut self, task: &Task, course: &Course<'a>, below: GoalContext) -> Vec<Course<'a>> {
        self.gather(task, &self.minds.agency.goals[task.goal].methods, |planner, method| {
            let Some(ratings) = planner.applies(method, task, course) else { return Vec::new() };
            let mut start = course.clone();
            start.ratings.extend(ratings.into_iter().map(|rating| (course.steps.len(), rating)));
            planner.follow_all(&method.steps, task, vec![start], below)
        })
    }

    pub(super) fn follow_all(
        &mut self,
        calls: &'a [Call],
        caller: &Task,
        courses: Vec<Course<'a>>,
        above: GoalContext,
    ) -> Vec<Course<'a>> {
        calls.iter().fold(courses, |courses, call| {
            self.gather(caller, courses, |planner, course| planner.follow(call, caller, course, above))
        })
    }

    pub(super) fn is_met_after(&self, task: &Task, course: &mut Course<'_>) -> bool {
        self.apply_pending_effects(course);
        let (rule, aim) = (tasks::rule_of(self.now, task, self.minds), &self.minds.agency.goals[task.goal].aim);
        tasks::with_task(self.now, self.me, rule, &task.args, &course.writes, |then| tasks::all_hold(then, &aim.terms))
    }

    /// Adds steps where an authored plan falls short of its aim. If there are none, the game may yet bring the rest about.
    fn complete(&mut self, aim: &Aim, task: &Task, mut course: Course<'a>) -> Course<'a> {
        if self.is_met_after(task, &mut course) {
            return course;
        }
        self.reach(aim, task, course.clone(), 1, false).pop().unwrap_or(course)
    }

    /// What a step of an authored plan can stand for: itself, or with no arguments given, each set that fits.
    pub(super) fn tasks_for(
        &mut self,
        call: &Call,
        caller: &Task,
        course: &Course<'_>,
    ) -> Result<Vec<Task>, &'static str> {
        let (now, task) = (self.now, |args| Task { goal: call.goal, args });
        let rule = tasks::rule_of(now, &task(Default::default()), self.minds);
        if let Some(variables) = rule.variables.as_ref().filter(|variables| call.args.len() < variables.names.len()) {
            if self.expansions > limits::EXPANSIONS {
                return Err("its plans run too deep or too long");
            }
            let tries =
                variables.among.iter().map(|among| now.candidates(among).count()).fold(1, usize::saturating_mul);
            self.expansions += tries.min(limits::BINDINGS) / limits::BINDINGS_IN_AN_EXPANSION;
            let tasks: Vec<_> = tasks::tasks_of(now, call.goal, self.minds).collect();
            return if tasks.is_empty() { Err("nothing fits its `args`") } else { Ok(tasks) };
        }
        let name = |arg: ValueRef<'_>| arg.text().cloned();
        let args = tasks::with_task(
            now,
            self.me,
            tasks::rule_of(now, caller, self.minds),
            &caller.args,
            &course.writes,
            |then| call.args.iter().map(|arg| name(arg.evaluate(then)?)).collect::<Option<_>>(),
        );
        args.map(|args| vec![task(args)]).ok_or("an argument is not a name")
    }

    fn follow(&mut self, call: &Call, caller: &Task, mut course: Course<'a>, above: GoalContext) -> Vec<Course<'a>> {
        self.apply_pending_effects(&mut course);
        match self.tasks_for(call, caller, &course) {
            Err(because) => self.give_up(&Task { goal: call.goal, args: Default::default() }, because),
            Ok(tasks) if tasks.len() == 1 => self.expand(&tasks[0], course, above),
            Ok(tasks) if above.way != ChoiceMethod::Tree => self.choose_arguments(tasks, caller, &course, above),
            Ok(tasks) => self.gather(caller, &tasks, |planner, task| planner.expand(task, course.clone(), above)),
        }
    }

    /// What the action needs is searched for first, if it does not hold.
    fn expand_action(&mut self, step: &Task, course: Course<'a>) -> Vec<Course<'a>> {
        let (now, me, minds) = (self.now, self.me, self.minds);
        if let Some(gate) = gate_against(now, step, me, minds) {
            return self.give_up(step, &gate);
        }
        let (action, rule) = (&minds.agency.actions[step.goal], tasks::rule_of(now, step, minds));
        let is_ready = now.after(&course.writes).forwarding(now, |then| tasks::is_ready_for(then, step, minds));
        let mut courses = if is_ready { vec![course] } else { self.reach(&action.needs, step, course, 1, false) };
        for course in &mut courses {
            self.apply_pending_effects(course);
            let attempt = tasks::with_task(now, me, rule, &step.args, &course.writes, |then| {
                let likeliest = profiles::likely_answers(then, action, minds)
                    .into_iter()
                    .max_by(|left, right| left.2.total_cmp(&right.2));
                (
                    profiles::outcomes(then, action).first().map(|(at, _)| *at),
                    likeliest.map(|(who, answer, _)| Box::new((who, answer))),
                )
            });
            course.steps.push(step.clone());
            course.unapplied.push(Attempt { step: step.clone(), outcome: attempt.0, answer: attempt.1 });
        }
        courses
    }

    fn search(&mut self, problem: Problem, wants_second_best: bool) -> (Progress, &Search) {
        let at = self.searches_used.min(KEPT_SEARCHES);
        if !self.searches.get(at).is_some_and(|search| search.problem == problem && search.is_within(self.allowance)) {
            self.searches.truncate(at);
            self.searches.push(Search::new(problem));
        }
        let search = &mut self.searches[at];
        let work_before = search.work;
        let progress =
            if search.is_hopeless() && !wants_second_best { Progress::Exhausted } else { search.run(self.allowance) };
        self.now.state.budget.count(search.work - work_before + search.problem.size);
        (self.searches_used, self.allowance) = (at + 1, self.allowance.saturating_sub(search.work));
        self.is_cut_short |= progress == Progress::Unfinished;
        (progress, search)
    }

    /// The cheapest way to an aim, and then others, each found by doing without a step of one before.
    /// The same way with another character in it does not count among the `wanted`.
    fn reach(&mut self, aim: &Aim, task: &Task, course: Course<'a>, wanted: usize, is_top: bool) -> Vec<Course<'a>> {
        let (now, me, minds) = (self.now, self.me, self.minds);
        if self.allowance == 0 {
            self.is_cut_short = true;
            return self.give_up(task, "it was not reached within the budget");
        }
        let rule = tasks::rule_of(now, task, minds);
        let Some((mut problem, attempts)) =
            tasks::with_task(now, me, rule, &task.args, &course.writes, |then| ground(aim, me, then, now, minds))
        else {
            self.allowance = 0;
            return self.give_up(
                task,
                "its actions are too many or too intricate to search; narrow them with `using` or `args`",
            );
        };
        let own_step = usize::from(minds.agency.is_action(task.goal));
        problem.most_steps = self.most_steps.saturating_sub((course.steps.len() + own_step) as u32);
        let extended = |moves: &[usize]| {
            let mut longer = course.clone();
            longer.steps.extend(moves.iter().map(|at| attempts[*at].step.clone()));
            if !is_top {
                longer.unapplied.extend(moves.iter().map(|at| attempts[*at].clone()));
            }
            longer
        };
        let spare = (wanted > 1).then(|| problem.clone());
        let (progress, search) = self.search(problem, is_top);
        let best = search.plan();
        if progress != Progress::Found {
            let unmet = search.unmet();
            let how = if progress == Progress::Unfinished && !search.is_hopeless() {
                "was not reached within the budget"
            } else if !search.is_hopeless() && search.ran_out_of_steps() {
                "was not reached within `planning.steps`"
            } else {
                "cannot be brought about"
            };
            let obstacles = if self.out_of_reach.len() < MOST_REASONS {
                tasks::with_task(now, me, rule, &task.args, &course.writes, |then| {
                    obstacles::obstacles(then, aim, now, minds)
                })
            } else {
                String::new()
            };
            self.second_best = self.second_best.take().or_else(|| is_top.then(|| extended(&best)));
            for at in unmet {
                self.give_up(task, &format!("`{}` {how}{obstacles}", aim.terms[at]));
            }
            return Vec::new();
        }
        let Some(whole) = spare else { return vec![extended(&best)] };
        let is_substitutable =
            |name: &Name| name != me && !task.args.contains(name) && now.state.cast.id_of(Some(name)).is_some();
        let with_others = |moves: &[usize]| with_substitutes(moves, &attempts, &whole, &is_substitutable);
        let mut found: Vec<_> = with_others(&best).iter().map(|moves| extended(moves)).collect();
        let mut bans: Vec<Vec<usize>> = best.iter().map(|at| vec![*at]).collect();
        let (mut tried, mut ways) = (0, 1);
        while ways < wanted
            && tried < 4 * wanted
            && let Some(banned) = bans.get(tried).cloned()
        {
            let mut problem = whole.clone();
            let never = problem.add_impossible_test();
            let is_like = |one: &Task, other: &Task| {
                let is_alike = |(own, theirs): (&Name, &Name)| {
                    own == theirs || (is_substitutable(own) && is_substitutable(theirs))
                };
                one.goal == other.goal && one.args.iter().zip(&other.args).all(is_alike)
            };
            let is_banned = |attempt: &Attempt| banned.iter().any(|at| is_like(&attempts[*at].step, &attempt.step));
            for (way, _) in problem.moves.iter_mut().zip(&attempts).filter(|(_, attempt)| is_banned(attempt)) {
                way.needs.push(never);
            }
            if let (Progress::Found, search) = self.search(problem, false) {
                let moves = search.plan();
                let other = extended(&moves);
                bans.extend(moves.iter().map(|at| [&banned[..], &[*at]].concat()));
                if found.iter().all(|known| known.steps != other.steps) {
                    found.extend(with_others(&moves).iter().map(|moves| extended(moves)));
                    ways += 1;
                }
            }
            tried += 1;
        }
        self.keep_within_limit(task, &mut found);
        found
    }
}
