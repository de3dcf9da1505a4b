//! Builds the part of a tree that follows the character's own courses, and the ways in which a step can turn out.

use hashbrown::HashMap;
use quipwright_core::write::Write;
use quipwright_lang::facts::{Name, ValueRef};
use quipwright_lang::pool::{Pooled, PooledVec};
use quipwright_program::RuleId;
use quipwright_program::mind::Recall;

use super::TreeEvaluator;
use super::node::{Ahead, Game, Node, PathState, TreeOption};
use crate::state::{Mind, SharedState};
use crate::will::branch_record::Phrase;
use crate::will::course::Course;
use crate::will::intention::Task;
use crate::will::labels::Form;
use crate::will::values::RatedValue;
use crate::will::{profiles, tasks, values};

/// Groups some of the courses by their step at `at`, in the order in which those steps first come.
fn group_by_step(courses: &[Course], among: &[usize], at: usize) -> PooledVec<PooledVec<usize>> {
    let mut groups = PooledVec::<PooledVec<usize>>::new();
    let mut places = Pooled::<HashMap<Task, usize, foldhash::fast::RandomState>>::default();
    for index in among {
        let Some(step) = courses[*index].steps.get(at) else { continue };
        let place = *places.entry(step.clone()).or_insert(groups.len());
        if place == groups.len() {
            groups.push(PooledVec::new());
        }
        groups[place].push(*index);
    }
    groups
}

impl TreeEvaluator<'_, '_> {
    pub(super) fn grow(&self, ahead: Ahead<'_>, path: PathState) -> Node {
        const WORK_OF_A_NODE: usize = 10;
        let nodes_left = &self.record.nodes_left;
        if self.now.state.budget.spend(WORK_OF_A_NODE + 4 * path.writes.len()).is_err() {
            nodes_left.set(0);
        }
        let has_room = nodes_left.replace(nodes_left.get().saturating_sub(1)) > 0;
        match ahead {
            Ahead::Courses { among, at, beyond } => self.follow_courses((among, at), beyond, has_room || at == 0, path),
            Ahead::Rounds(game, left) if left > 0 && has_room => self.play_round(game, left - 1, path),
            _ => Node::Leaf { path, is_reached: true, course: None },
        }
    }

    /// The choice among courses that share their first `at` steps.
    fn follow_courses(
        &self,
        (among, at): (&[usize], usize),
        beyond: Option<(&Game, usize)>,
        has_room: bool,
        path: PathState,
    ) -> Node {
        let aim = self
            .goal
            .map(|goal| (goal, &self.minds.agency.goals[goal.goal].aim.terms))
            .filter(|(_, terms)| !terms.is_empty());
        let holds = aim.map(|(goal, terms)| goal.read(self.now, &path.writes, |then| tasks::all_hold(then, terms)));
        let ended = among.iter().copied().find(|index| self.courses[*index].steps.len() <= at);
        let groups =
            if holds != Some(true) && has_room { group_by_step(self.courses, among, at) } else { PooledVec::new() };
        let mut choices = PooledVec::new();
        for group in groups {
            let step = &self.courses[group[0]].steps[at];
            if self.can_take(self.me, step, &path) {
                choices.push(TreeOption {
                    label: tasks::label(self.now, step),
                    ratings: self.shared_ratings(&group, at, &path),
                    course: Some(group[0]),
                    node: self.play(self.me, step, Ahead::Courses { among: &group, at: at + 1, beyond }, path.clone()),
                });
            }
        }
        let course = if holds == Some(true) { ended.or(among.first().copied()) } else { ended };
        let leaf = match beyond {
            Some((game, left)) if ended.is_some() => Node::Beyond([self.grow(Ahead::Rounds(game, left), path)].into()),
            _ => Node::Leaf { is_reached: holds.unwrap_or(ended.is_some()), course, path },
        };
        if choices.is_empty() {
            return leaf;
        } else if ended.is_some() {
            let label =
                SharedState::label(self.now, Form::Stop, (&self.minds.terms.nothing, &[]), || "(stop)".to_owned());
            choices.push(TreeOption { label, ratings: PooledVec::new(), course: ended, node: leaf })
        }
        Node::Decision(choices)
    }

    /// Whether a step's gate and what it needs would hold by then.
    pub(super) fn can_take(&self, actor: &Name, step: &Task, path: &PathState) -> bool {
        step.read_as(Some(actor), self.now, &path.writes, |then| tasks::is_open(then, step))
    }

    /// The ratings of the steps from `at` on that all of these courses have, and of the plans that those are in.
    fn shared_ratings(&self, group: &[usize], at: usize, path: &PathState) -> PooledVec<RatedValue> {
        let course = &self.courses[group[0]];
        let is_shared = |later: &usize| {
            group.iter().all(|other| self.courses[*other].steps.get(*later) == course.steps.get(*later))
        };
        let mut ratings = PooledVec::new();
        for later in (at..course.steps.len()).take_while(is_shared) {
            ratings.append(&mut self.ratings_of(&course.steps[later], path));
            let of_plans = course.ratings.iter().filter(|(from, _)| *from == later || (*from < at && later == at));
            ratings.extend(of_plans.map(|(_, rating)| rating.clone()));
        }
        ratings
    }

    pub(super) fn ratings_of(&self, step: &Task, path: &PathState) -> PooledVec<RatedValue> {
        step.read(self.now, &path.writes, |then| values::rated_values_of(then, step, self.minds))
    }

    pub(super) fn suppose(&self, actor: &Name, step: &Task, rule: RuleId, path: &mut PathState) {
        let before = path.writes.len();
        tasks::suppose(self.now, Some(actor), rule, &step.args, path.writes.edit());
        if !self.action(step).is_secret {
            path.public.extend(path.writes[before..].iter().cloned());
        }
    }

    fn step_worth(&self, step: &Task, outcome: Option<usize>, path: &PathState) -> f64 {
        let felt = self.feelings.get(&(step.clone(), outcome)).copied().unwrap_or(0.0);
        let mind = if self.goal.is_some() { Mind::find(&self.now.state.cast, Some(self.me)) } else { None };
        let things = step.args.iter().chain(step.args.is_empty().then_some(&self.action(step).event));
        let remembered = things
            .filter_map(|thing| mind?.memories.recall(Recall::Feeling, &[ValueRef::Text(thing)], 0)?.number())
            .sum::<f64>();
        step.read(self.now, &path.writes, |then| {
            tasks::finite(then.formula_number(
                &self.minds.terms.step_worth,
                &[tasks::quantity(then, &self.action(step).cost), felt, remembered],
            ))
        })
    }

    /// The ways in which a step can turn out, each followed by what `go_on` builds. Of another's step, only the likeliest
    /// is followed. With `moved`, the action's own effects are made already, and its outcome is judged in that state.
    pub(super) fn turn_out(
        &self,
        (actor, step): (&Name, &Task),
        moved: Option<&[Write]>,
        mut before: PathState,
        go_on: &dyn Fn(PathState) -> Node,
    ) -> Node {
        let action = self.action(step);
        let open = step
            .read_as(Some(actor), self.now, moved.unwrap_or(&before.writes), |then| profiles::outcomes(then, action));
        let follow = |outcome: Option<usize>, mut path: PathState| {
            for rule in action.rules(outcome).skip(usize::from(moved.is_some())) {
                self.suppose(actor, step, rule, &mut path);
            }
            go_on(path)
        };
        if actor != self.me {
            return follow(profiles::likeliest(&open), before);
        }
        let mut outcomes: PooledVec<_> = open.into_iter().map(|(at, chance)| (Some(at), chance)).collect();
        outcomes.extend(outcomes.is_empty().then_some((None, 1.0)));
        before.share_among(&mut outcomes, &self.record.has_merged_futures);
        let paid_for =
            |outcome| PathState { worth: before.worth + self.step_worth(step, outcome, &before), ..before.clone() };
        let (reliability, mut ways) = (profiles::reliability(self.now, step), PooledVec::new());
        for (outcome, chance) in outcomes {
            let label = outcome.and_then(|at| action.outcomes[at].event.outcome()).cloned();
            ways.push((
                label.map_or(Phrase::words("works"), Phrase::from),
                chance * reliability,
                follow(outcome, paid_for(outcome)),
            ));
        }
        if reliability < 1.0 {
            let leaf = Node::Leaf { path: paid_for(Some(usize::MAX)), is_reached: false, course: None };
            ways.push((Phrase::words("fails"), 1.0 - reliability, leaf));
        }
        if ways.len() == 1 && action.outcomes.is_empty() {
            ways.edit().remove(0).2
        } else {
            Node::Chance { ways, is_hoped: false }
        }
    }
}
