//! Forward search for the steps that bring an aim about, within an allowance of work.

use quipwright_core::eval::EvalContext;
use quipwright_lang::facts::Name;
use quipwright_lang::pool::PooledVec;
use quipwright_program::mind::agency::Aim;
use quipwright_program::mind::planner::{Problem, Progress, Search};

use super::course::Course;
use super::failures::PlanningFailures;
use super::ground::{Attempt, ground};
use super::intention::Task;
use super::obstacles;
use super::substitutes::with_substitutes;

/// Searches that are kept to go on with. Any after these start again at the next try.
const KEPT_SEARCHES: usize = 64;

/// What a search is for.
#[derive(Clone, Copy)]
pub(super) struct SearchRequest<'q> {
    pub(super) aim: &'q Aim,
    pub(super) task: &'q Task,
    /// How many ways to find. The same way with another character in it does not count.
    pub(super) ways: usize,
    /// It is the goal itself, so no step follows, and the best state that can be reached is of interest.
    pub(super) is_top: bool,
}

/// The searches of one attempt at planning.
pub(super) struct Searcher<'s> {
    /// The present, as the character believes it to be.
    now: &'s EvalContext<'s>,
    /// In the order in which they are called for. Any from an earlier try go on where they stopped.
    searches: &'s mut PooledVec<Search>,
    searches_used: usize,
    pub(super) allowance: usize,
    pub(super) most_steps: u32,
    is_cut_short: bool,
    /// The way to the best state that can be reached, where a search for the goal itself falls short.
    second_best: Option<PooledVec<Task>>,
}

impl<'s> Searcher<'s> {
    pub(super) fn new(
        now: &'s EvalContext<'s>,
        searches: &'s mut PooledVec<Search>,
        allowance: usize,
        most_steps: u32,
    ) -> Self {
        Self { now, searches, searches_used: 0, allowance, most_steps, is_cut_short: false, second_best: None }
    }

    /// Whether a search ran out of work and could go on, and the steps to the second best.
    pub(super) fn into_parts(self) -> (bool, PooledVec<Task>) {
        (self.is_cut_short, self.second_best.unwrap_or_default())
    }

    fn search(&mut self, problem: Problem, wants_second_best: bool) -> (Progress, &Search) {
        let at = self.searches_used.min(KEPT_SEARCHES);
        if !self.searches.get(at).is_some_and(|search| search.problem == problem && search.is_within(self.allowance)) {
            self.searches.edit().truncate(at);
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

    /// The ways of going on from `course` that reach the aim, the cheapest first.
    pub(super) fn reach(
        &mut self,
        request: SearchRequest<'_>,
        course: &Course,
        failures: &mut PlanningFailures<'_>,
    ) -> PooledVec<Course> {
        let (now, SearchRequest { aim, task, ways, is_top }) = (self.now, request);
        if self.allowance == 0 {
            self.is_cut_short = true;
            return failures.give_up(task, "it was not reached within the budget");
        }
        let Some((mut problem, attempts)) = task.read(now, &course.writes, |then| ground(aim, then, now)) else {
            self.allowance = 0;
            let because = "its actions are too many or too intricate to search; narrow them with `using` or `args`";
            return failures.give_up(task, because);
        };
        let own_step = usize::from(now.program.minds().agency.is_action(task.goal));
        problem.most_steps = self.most_steps.saturating_sub((course.steps.len() + own_step) as u32);
        let extended = |moves: &[usize]| {
            let mut longer = course.clone();
            longer.steps.extend(moves.iter().map(|at| attempts[*at].step.clone()));
            if !is_top {
                longer.unapplied.extend(moves.iter().map(|at| attempts[*at].clone()));
            }
            longer
        };
        let spare = (ways > 1).then(|| problem.clone());
        let (progress, search) = self.search(problem, is_top);
        let best = search.plan();
        if progress != Progress::Found {
            let how = match progress {
                Progress::Unfinished if !search.is_hopeless() => "was not reached within the budget",
                _ if !search.is_hopeless() && search.ran_out_of_steps() => "was not reached within `planning.steps`",
                _ => "cannot be brought about",
            };
            let list = |then: &EvalContext<'_>| obstacles::obstacles(then, aim, now);
            let obstacles = if failures.has_room() { task.read(now, &course.writes, list) } else { String::new() };
            for at in search.unmet() {
                failures.give_up::<()>(task, format!("`{}` {how}{obstacles}", aim.terms[at]));
            }
            if is_top && self.second_best.is_none() {
                self.second_best = Some(extended(&best).steps);
            }
            return PooledVec::new();
        }
        let Some(whole) = spare else { return PooledVec::from([extended(&best)]) };
        let mut found =
            self.with_other_ways(request, best, &whole, &attempts).iter().map(|moves| extended(moves)).collect();
        failures.keep_within_limit(task, &mut found);
        found
    }

    /// The `best` moves, and then others, each found by doing without a step of one before.
    fn with_other_ways(
        &mut self,
        request: SearchRequest<'_>,
        best: PooledVec<usize>,
        whole: &Problem,
        attempts: &[Attempt],
    ) -> PooledVec<PooledVec<usize>> {
        let now = self.now;
        let is_substitutable = |name: &Name| {
            Some(name) != now.speaker && !request.task.args.contains(name) && now.state.cast.id_of(Some(name)).is_some()
        };
        let is_like = |one: &Task, other: &Task| {
            let is_alike = |(own, theirs)| own == theirs || (is_substitutable(own) && is_substitutable(theirs));
            one.goal == other.goal && one.args.iter().zip(&other.args).all(is_alike)
        };
        let step = |at: &usize| &attempts[*at].step;
        let mut found = with_substitutes(&best, attempts, whole, &is_substitutable);
        let mut bans: PooledVec<PooledVec<usize>> = best.iter().map(|at| PooledVec::from([*at])).collect();
        let (mut tried, mut ways) = (0, 1);
        while ways < request.ways
            && tried < 4 * request.ways
            && let Some(banned) = bans.get(tried).cloned()
        {
            let mut problem = whole.clone();
            let never = problem.add_impossible_test();
            for (way, attempt) in problem.moves.iter_mut().zip(attempts) {
                if banned.iter().any(|at| is_like(step(at), &attempt.step)) {
                    way.needs.push(never);
                }
            }
            if let (Progress::Found, search) = self.search(problem, false) {
                let moves = search.plan();
                bans.extend(moves.iter().map(|at| banned.iter().chain([at]).copied().collect()));
                if found.iter().all(|known| known.iter().map(step).ne(moves.iter().map(step))) {
                    found.extend(with_substitutes(&moves, attempts, whole, &is_substitutable));
                    ways += 1;
                }
            }
            tried += 1;
        }
        found
    }
}
