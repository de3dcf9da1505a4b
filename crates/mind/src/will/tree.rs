//! Chooses among courses of action, on a tree of decisions, chances and leaves.

use std::cell::{Cell, RefCell};

use hashbrown::HashMap;
use quipwright_core::eval::EvalContext;
use quipwright_core::write::Writes;
use quipwright_lang::facts::{Name, ValueRef};
use quipwright_lang::limits;
use quipwright_lang::pool::{IntoIter, Poolable, Pooled, PooledVec};
use quipwright_program::mind::agency::Action;
use quipwright_program::mind::{Minds, Recall, VAST};
use quipwright_program::{RngKey, RuleId};

use super::branch_record::{BranchRecord, Phrase};
use super::course::Course;
use super::intention::Task;
use super::values::{HeldRole, RatedValue, add_involved};
use super::{profiles, tasks, values};
use crate::state::{Mind, SharedState};
use crate::viewpoint::Viewpoint;
use crate::will::labels::{Form, Label};

/// Options that a decision shows of one choice, besides the one that is taken.
const SHOWN: usize = 16;

/// The feeling that each step would bring, by its outcome.
pub(super) type PredictedFeelings = Pooled<HashMap<(Task, Option<usize>), f64, foldhash::fast::RandomState>>;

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

/// What has happened on the way to a node.
#[derive(Clone, Default)]
struct PathState {
    writes: Writes,
    /// Those that others would know of.
    public: Writes,
    /// The steps' own worth: their costs, and the feelings foreseen and remembered.
    worth: f64,
    /// The futures that may still be told apart from here. With none, only the likeliest is followed.
    room: usize,
}

impl PathState {
    fn share_among<T: Poolable>(&mut self, ways: &mut PooledVec<(T, f64)>, has_merged_futures: &Cell<bool>) {
        if self.room == 0 && ways.len() > 1 {
            has_merged_futures.set(true);
            ways.sort_by(|left, right| right.1.total_cmp(&left.1));
            ways.edit().truncate(1);
            for (_, chance) in ways.iter_mut() {
                *chance = 1.0;
            }
        }
        self.room /= ways.len().max(1);
    }
}

/// A node of the decision tree.
enum Node {
    Leaf { path: PathState, is_reached: bool, course: Option<usize> },
    Chance(PooledVec<(Phrase, f64, Node)>),
    Decision(PooledVec<TreeOption>),
}

/// One option at a decision node.
struct TreeOption {
    label: Label,
    ratings: PooledVec<RatedValue>,
    /// The first of the courses that go this way.
    course: usize,
    node: Node,
}

/// The expected utility of a node, and the best course through it.
#[derive(Default)]
pub(super) struct NodeValue {
    pub(super) utility: f64,
    /// Of reaching the goal.
    pub(super) odds: f64,
    pub(super) course: Option<usize>,
    /// At a decision, the score of each option with its first course.
    pub(super) scores: PooledVec<(usize, f64)>,
    pub(super) branches: PooledVec<BranchRecord>,
}

/// Builds and evaluates the decision tree for one character.
#[derive(Clone, Copy)]
pub(super) struct TreeEvaluator<'a, 's> {
    pub(super) minds: &'a Minds,
    pub(super) me: &'s Name,
    pub(super) now: &'s EvalContext<'s>,
    pub(super) goal: Option<&'s Task>,
    /// From 2 up, others deliberate in turn.
    pub(super) depth: usize,
    pub(super) feelings: &'s PredictedFeelings,
    pub(super) nodes_left: &'s Cell<usize>,
    /// Set once only the likeliest of some outcomes has been followed.
    pub(super) has_merged_futures: &'s Cell<bool>,
    /// Gets the likeliest move of each other character.
    pub(super) predictions: &'s RefCell<PooledVec<(Name, Name)>>,
    pub(super) rng: RngKey,
    pub(super) courses: &'s [Course],
}

/// What scoring needs that is only known once the whole tree is built.
struct TreeScoring<'a, 'h> {
    on: &'h [HeldRole<'a>],
    goals_role: Option<&'h HeldRole<'a>>,
    /// Each leaf's utility, in the order met, and their least and greatest.
    leaves: IntoIter<f64>,
    range: (f64, f64),
}

impl Node {
    /// Takes the writes out of each leaf in turn, and lists its own worth and whether it reaches the goal.
    fn take_leaves(&mut self, outcomes: &mut PooledVec<Writes>, leaves: &mut PooledVec<(f64, bool)>) {
        match self {
            Self::Leaf { path, is_reached, .. } => {
                outcomes.push(path.writes.take());
                leaves.push((path.worth, *is_reached));
            }
            Self::Chance(ways) => {
                for (.., node) in ways.iter_mut() {
                    node.take_leaves(outcomes, leaves);
                }
            }
            Self::Decision(choices) => {
                for choice in choices.iter_mut() {
                    choice.node.take_leaves(outcomes, leaves);
                }
            }
        }
    }
}

fn finite(number: Option<f64>) -> f64 {
    number.filter(|number| !number.is_nan()).unwrap_or(0.0).clamp(-VAST, VAST)
}

impl<'a> TreeEvaluator<'a, '_> {
    pub(super) fn decide(&self) -> NodeValue {
        let (now, minds) = (self.now, self.minds);
        let start =
            PathState { writes: now.staged.into(), public: now.staged.into(), worth: 0.0, room: limits::FUTURES };
        let mut root = self.grow(&PooledVec::from_iter(0..self.courses.len()), 0, start);
        let (mut outcomes, mut leaves) = (PooledVec::new(), PooledVec::new());
        let mut involved = PooledVec::from([self.me.clone()]);
        root.take_leaves(&mut outcomes, &mut leaves);
        for arg in self.courses.iter().flat_map(|course| &course.steps).chain(self.goal).flat_map(|step| &step.args) {
            involved.extend((!involved.contains(arg)).then(|| arg.clone()));
        }
        for writes in &outcomes {
            add_involved(writes, &mut involved);
        }
        let mut on = values::roles(now, minds);
        on.retain(|held| values::is_on(now, held, &involved, &outcomes));
        let prize = self
            .goal
            .map_or(0.0, |goal| goal.read(now, &[], |now| tasks::quantity(now, &minds.agency.goals[goal.goal].worth)));
        let utility = |(writes, (worth, is_reached)): (&Writes, &(f64, bool))| {
            let [own, others] = values::worth_of(now, writes, &on, &involved);
            finite(now.formula_number(&minds.terms.leaf, &[own + if *is_reached { prize } else { 0.0 }, others]))
                + worth
        };
        let utilities: PooledVec<_> = outcomes.iter().zip(&leaves).map(utility).collect();
        let range =
            utilities.iter().fold((f64::MAX, f64::MIN), |(low, high), utility| (low.min(*utility), high.max(*utility)));
        let goals_role = self.goal.and_then(|goal| values::role_for(goal, &on, minds));
        self.weigh(&root, 0, &mut TreeScoring { on: &on, goals_role, leaves: utilities.into_iter(), range })
    }

    fn action(&self, step: &Task) -> &'a Action {
        &self.minds.agency.actions[step.goal]
    }

    /// The choice among courses that share their first `at` steps.
    fn grow(&self, among: &[usize], at: usize, path: PathState) -> Node {
        let aim = self
            .goal
            .map(|goal| (goal, &self.minds.agency.goals[goal.goal].aim.terms))
            .filter(|(_, terms)| !terms.is_empty());
        let holds = aim.map(|(goal, terms)| goal.read(self.now, &path.writes, |then| tasks::all_hold(then, terms)));
        let ended = among.iter().copied().find(|index| self.courses[*index].steps.len() <= at);
        const WORK_OF_A_NODE: usize = 10;
        if self.now.state.budget.spend(WORK_OF_A_NODE + 4 * path.writes.len()).is_err() {
            self.nodes_left.set(0);
        }
        let has_room = self.nodes_left.replace(self.nodes_left.get().saturating_sub(1)) > 0 || at == 0;
        let mut choices = PooledVec::new();
        let groups =
            if holds != Some(true) && has_room { group_by_step(self.courses, among, at) } else { PooledVec::new() };
        for group in groups {
            let (index, course) = (group[0], &self.courses[group[0]]);
            let step = &course.steps[at];
            if step.read(self.now, &path.writes, |then| tasks::all_hold(then, &self.action(step).needs.terms)) {
                let shared = (at..course.steps.len()).take_while(|later| {
                    group.iter().all(|other| self.courses[*other].steps.get(*later) == course.steps.get(*later))
                });
                let mut ratings = PooledVec::new();
                for later in shared {
                    let step = &course.steps[later];
                    ratings.append(
                        &mut step.read(self.now, &path.writes, |then| values::rated_values_of(then, step, self.minds)),
                    );
                    ratings.extend(
                        course
                            .ratings
                            .iter()
                            .filter(|(from, _)| *from == later || (*from < at && later == at))
                            .map(|(_, rating)| rating.clone()),
                    );
                }
                choices.push(TreeOption {
                    label: tasks::label(self.now, step),
                    ratings,
                    course: index,
                    node: self.act(step, &group, at, path.clone()),
                });
            }
        }
        let course = if holds == Some(true) { ended.or(among.first().copied()) } else { ended };
        let leaf = Node::Leaf { is_reached: holds.unwrap_or(ended.is_some()), course, path };
        match ended {
            _ if choices.is_empty() => return leaf,
            Some(course) => {
                let label =
                    SharedState::label(self.now, Form::Stop, (&self.minds.terms.nothing, &[]), || "(stop)".to_owned());
                choices.push(TreeOption { label, ratings: PooledVec::new(), course, node: leaf })
            }
            None => {}
        }
        Node::Decision(choices)
    }

    fn suppose(&self, actor: &Name, step: &Task, rule: RuleId, path: &mut PathState) {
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
            finite(then.formula_number(
                &self.minds.terms.step_worth,
                &[tasks::quantity(then, &self.action(step).cost), felt, remembered],
            ))
        })
    }

    fn act(&self, step: &Task, among: &[usize], at: usize, mut before: PathState) -> Node {
        let (action, reliability) = (self.action(step), profiles::reliability(self.now, step));
        let mut outcomes: PooledVec<_> = step
            .read(self.now, &before.writes, |then| profiles::outcomes(then, action))
            .into_iter()
            .map(|(at, chance)| (Some(at), chance))
            .collect();
        outcomes.extend(outcomes.is_empty().then_some((None, 1.0)));
        before.share_among(&mut outcomes, self.has_merged_futures);
        let before = &before;
        let mut ways = PooledVec::new();
        for (outcome, chance) in outcomes {
            let mut path = PathState { worth: before.worth + self.step_worth(step, outcome, before), ..before.clone() };
            for rule in action.rules(outcome) {
                self.suppose(self.me, step, rule, &mut path);
            }
            let label = outcome.and_then(|at| action.outcomes[at].event.outcome()).cloned();
            let label = label.map_or(Phrase::words("works"), Phrase::from);
            ways.push((label, chance * reliability, self.await_answer(step, among, at, path)));
        }
        if reliability < 1.0 {
            let path =
                PathState { worth: before.worth + self.step_worth(step, Some(usize::MAX), before), ..before.clone() };
            ways.push((
                Phrase::words("fails"),
                1.0 - reliability,
                Node::Leaf { path, is_reached: false, course: None },
            ));
        }
        if ways.len() == 1 && action.outcomes.is_empty() { ways.edit().remove(0).2 } else { Node::Chance(ways) }
    }

    fn await_answer(&self, step: &Task, among: &[usize], at: usize, mut path: PathState) -> Node {
        let answers = step.read(self.now, &path.writes, |then| profiles::answers(then, self.action(step)));
        let Some((other, options)) = answers.filter(|(_, options)| !options.is_empty() && self.nodes_left.get() > 0)
        else {
            return self.grow(among, at + 1, path);
        };
        let odds = self.predict(&other, &options, &path);
        let likeliest = odds
            .iter()
            .zip(&options)
            .max_by(|left, right| left.0.total_cmp(right.0))
            .map(|(_, option)| tasks::label(self.now, option).name);
        if self.goal.is_some()
            && let Some(label) = likeliest
        {
            self.predictions.borrow_mut().push((other.clone(), label));
        }
        let mut moves: PooledVec<_> = options.into_iter().zip(odds).collect();
        path.share_among(&mut moves, self.has_merged_futures);
        let way = |(option, chance): (Task, f64)| {
            let (option, mut path) = (&option, path.clone());
            let action = self.action(option);
            let outcomes =
                option.read_as(Some(&other), self.now, &path.writes, |theirs| profiles::outcomes(theirs, action));
            let likeliest = outcomes.iter().rev().max_by(|left, right| left.1.total_cmp(&right.1));
            for rule in action.rules(likeliest.map(|(at, _)| *at)) {
                self.suppose(&other, option, rule, &mut path);
            }
            (
                Phrase::Joined(Some(other.clone()), ": ", Some(tasks::label(self.now, option).name)),
                chance,
                self.grow(among, at + 1, path),
            )
        };
        Node::Chance(moves.into_iter().map(way).collect())
    }

    /// From depth 2, the other decides as this one would, on what this one believes that they believe.
    fn predict(&self, other: &Name, options: &[Task], path: &PathState) -> PooledVec<f64> {
        if self.depth < 2 {
            return self
                .now
                .after(&path.writes)
                .forwarding(self.now, |then| profiles::odds_by_profile(then, other, options));
        }
        let viewpoint = Viewpoint::of(self.now).imagining(other);
        let courses: PooledVec<_> = options.iter().map(|option| Course::of(option.clone())).collect();
        let scores = self.now.rebind(Some(other), &path.public, &[]).under(&viewpoint).forwarding(self.now, |theirs| {
            TreeEvaluator {
                me: other,
                now: theirs,
                goal: None,
                depth: self.depth - 1,
                feelings: &PredictedFeelings::default(),
                courses: &courses,
                ..*self
            }
            .decide()
            .scores
        });
        let best = scores.iter().map(|(_, score)| *score).fold(f64::MIN, f64::max);
        let taken: PooledVec<_> =
            scores.iter().filter(|(_, score)| best - score < 1e-9).map(|(course, _)| *course).collect();
        let share = |at| {
            if taken.is_empty() {
                1.0 / options.len() as f64
            } else {
                f64::from(taken.contains(&at)) / taken.len() as f64
            }
        };
        (0..options.len()).map(share).collect()
    }

    fn weigh(&self, node: &Node, depth: usize, scoring: &mut TreeScoring<'a, '_>) -> NodeValue {
        let terms = &self.minds.terms;
        let mut value = NodeValue::default();
        match node {
            Node::Leaf { is_reached, course, .. } => {
                (value.utility, value.odds, value.course) =
                    (scoring.leaves.next().unwrap_or(0.0), f64::from(*is_reached), *course)
            }
            Node::Chance(ways) => {
                let below: PooledVec<_> = ways.iter().map(|(.., node)| self.weigh(node, depth + 1, scoring)).collect();
                let expected = |of: &dyn Fn(&NodeValue) -> f64| {
                    ways.iter().zip(&below).map(|((_, chance, _), way)| chance * of(way)).sum::<f64>()
                };
                let mean = expected(&|way| way.utility);
                let deviation = expected(&|way| (way.utility - mean) * (way.utility - mean)).sqrt();
                (value.utility, value.odds) =
                    (finite(self.now.formula_number(&terms.gamble, &[mean, deviation])), expected(&|way| way.odds));
                let hopeful = ways.iter().zip(&below).filter(|(_, way)| way.course.is_some());
                value.course = hopeful
                    .max_by(|left, right| (left.0.1 * left.1.odds).total_cmp(&(right.0.1 * right.1.odds)))
                    .and_then(|(_, way)| way.course);
                for ((label, chance, _), way) in ways.iter().zip(below) {
                    value.branches.push(BranchRecord {
                        depth,
                        label: label.clone(),
                        probability: Some(*chance),
                        utility: Some(way.utility),
                        ..BranchRecord::default()
                    });
                    value.branches.extend(way.branches);
                }
            }
            Node::Decision(choices) => {
                let (is_fork, (low, high)) = (choices.len() > 1, scoring.range);
                let mut judged = PooledVec::new();
                for choice in choices {
                    let is_chance_node = matches!(choice.node, Node::Chance(_));
                    let below = self.weigh(&choice.node, depth + usize::from(is_fork || is_chance_node), scoring);
                    let misfit = values::misfit(self.now, &choice.ratings, scoring.goals_role, scoring.on);
                    let scaled = if high > low { (below.utility - low) / (high - low) } else { 0.5 };
                    judged.push((finite(self.now.formula_number(&terms.score, &[scaled, misfit])), misfit, below));
                }
                let rank =
                    |at: &usize| ((judged[*at].0 * 1e9).round() as i128, self.rng.of(choices[*at].label.draw_key).0);
                let mut ranks: PooledVec<_> = (0..choices.len()).map(|at| (rank(&at), at)).collect();
                ranks.sort_unstable();
                let ranked: PooledVec<_> = ranks.iter().map(|(_, at)| *at).collect();
                let (best, shown) = (ranked.last().copied(), &ranked[ranked.len().saturating_sub(SHOWN + 1)..]);
                for (at, (choice, (score, misfit, below))) in choices.iter().zip(judged).enumerate() {
                    if Some(at) == best {
                        (value.utility, value.odds, value.course) =
                            (below.utility, below.odds, below.course.or(Some(choice.course)));
                    }
                    value.scores.push((choice.course, score));
                    if !shown.contains(&at) {
                        continue;
                    }
                    let (label, misfit, is_chosen) =
                        (choice.label.name.clone().into(), is_fork.then_some(misfit), Some(at) == best);
                    value.branches.push(BranchRecord {
                        depth,
                        label,
                        utility: Some(below.utility),
                        misfit,
                        score: is_fork.then_some(score),
                        is_chosen,
                        ..BranchRecord::default()
                    });
                    value.branches.extend(below.branches);
                }
                if choices.len() > shown.len() {
                    let label = Phrase::Counted("(", choices.len() - shown.len(), " more, with lower scores)");
                    value.branches.push(BranchRecord { depth, label, ..BranchRecord::default() });
                }
            }
        }
        value
    }
}
