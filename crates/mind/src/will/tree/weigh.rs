//! Works out what each node of a tree is worth, by the formulas of the pack `plans`.

use quipwright_core::write::Writes;
use quipwright_lang::limits;
use quipwright_lang::pool::{IntoIter, PooledVec};

use super::TreeEvaluator;
use super::node::{Node, NodeValue, PathState, TreeOption};
use crate::will::branch_record::{BranchRecord, Phrase};
use crate::will::intention::Task;
use crate::will::values::{HeldRole, add_involved};
use crate::will::{tasks, values};

/// Options that a decision shows of one choice, besides the one that is taken.
const SHOWN: usize = 16;

/// What scoring needs that is only known once the whole tree is built.
struct TreeScoring<'a, 'h> {
    on: &'h [HeldRole<'a>],
    goals_role: Option<&'h HeldRole<'a>>,
    /// Each leaf's utility, in the order met, and their least and greatest.
    leaves: IntoIter<f64>,
    range: (f64, f64),
}

impl<'a> TreeEvaluator<'a, '_> {
    /// Weighs the tree that `build` makes. Those whom the `steps` name are involved in the choice.
    pub(super) fn weigh_tree<'t>(
        &self,
        steps: impl Iterator<Item = &'t Task>,
        build: impl FnOnce(PathState) -> Node,
    ) -> NodeValue {
        let (now, minds) = (self.now, self.minds);
        let start =
            PathState { writes: now.staged.into(), public: now.staged.into(), worth: 0.0, room: limits::FUTURES };
        let mut root = build(start);
        let (mut outcomes, mut leaves) = (PooledVec::new(), PooledVec::new());
        let mut involved = PooledVec::from([self.me.clone()]);
        root.take_leaves(&mut outcomes, &mut leaves);
        for arg in steps.flat_map(|step| &step.args) {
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
            tasks::finite(now.formula_number(&minds.terms.leaf, &[own + if *is_reached { prize } else { 0.0 }, others]))
                + worth
        };
        let utilities: PooledVec<_> = outcomes.iter().zip(&leaves).map(utility).collect();
        let range =
            utilities.iter().fold((f64::MAX, f64::MIN), |(low, high), utility| (low.min(*utility), high.max(*utility)));
        let goals_role = self.goal.and_then(|goal| values::role_for(goal, &on, minds));
        self.weigh(
            &root,
            self.goal.and(Some(0)),
            &mut TreeScoring { on: &on, goals_role, leaves: utilities.into_iter(), range },
        )
    }

    /// `depth` is how many forks lie above it. With none, no branches are kept for a writer to see.
    fn weigh(&self, node: &Node, depth: Option<usize>, scoring: &mut TreeScoring<'a, '_>) -> NodeValue {
        match node {
            Node::Leaf { is_reached, course, .. } => NodeValue {
                utility: scoring.leaves.next().unwrap_or(0.0),
                odds: f64::from(*is_reached),
                course: *course,
                ..NodeValue::default()
            },
            Node::Chance { ways, is_hoped } => self.weigh_chance(ways, *is_hoped, depth, scoring),
            Node::Decision(choices) => self.weigh_decision(choices, depth, scoring),
            Node::Beyond(nodes) => self.weigh(&nodes[0], None, scoring),
        }
    }

    fn weigh_chance(
        &self,
        ways: &[(Phrase, f64, Node)],
        is_hoped: bool,
        depth: Option<usize>,
        scoring: &mut TreeScoring<'a, '_>,
    ) -> NodeValue {
        let deeper = depth.map(|depth| depth + 1);
        let mut below: PooledVec<_> =
            ways.iter().map(|(_, chance, node)| (*chance, self.weigh(node, deeper, scoring))).collect();
        if is_hoped {
            let best =
                below.iter().filter(|(chance, _)| *chance > 0.0).map(|(_, way)| way.utility).fold(f64::MIN, f64::max);
            let is_best = |(chance, way): &(f64, NodeValue)| *chance > 0.0 && best - way.utility < 1e-9;
            let count = below.iter().filter(|way| is_best(way)).count().max(1);
            for way in below.iter_mut() {
                way.0 = f64::from(is_best(way)) / count as f64;
            }
        }
        let expected = |of: &dyn Fn(&NodeValue) -> f64| below.iter().map(|(chance, way)| chance * of(way)).sum::<f64>();
        let mean = expected(&|way| way.utility);
        let deviation = expected(&|way| (way.utility - mean) * (way.utility - mean)).sqrt();
        let hopeful = below.iter().filter(|(_, way)| way.course.is_some());
        let likeliest = hopeful.max_by(|left, right| (left.0 * left.1.odds).total_cmp(&(right.0 * right.1.odds)));
        let mut value = NodeValue {
            utility: tasks::finite(self.now.formula_number(&self.minds.terms.gamble, &[mean, deviation])),
            odds: expected(&|way| way.odds),
            course: likeliest.and_then(|(_, way)| way.course),
            ..NodeValue::default()
        };
        let Some(depth) = depth else { return value };
        for ((label, ..), (chance, way)) in ways.iter().zip(below) {
            let (label, probability, utility) = (label.clone(), Some(chance), Some(way.utility));
            value.branches.push(BranchRecord { depth, label, probability, utility, ..BranchRecord::default() });
            value.branches.extend(way.branches);
        }
        value
    }

    fn weigh_decision(
        &self,
        choices: &[TreeOption],
        depth: Option<usize>,
        scoring: &mut TreeScoring<'a, '_>,
    ) -> NodeValue {
        let (is_fork, (low, high)) = (choices.len() > 1, scoring.range);
        let mut judged = PooledVec::new();
        for choice in choices {
            let forks = is_fork || matches!(choice.node, Node::Chance { .. });
            let below = self.weigh(&choice.node, depth.map(|depth| depth + usize::from(forks)), scoring);
            let misfit = values::misfit(self.now, &choice.ratings, scoring.goals_role, scoring.on);
            let scaled = if high > low { (below.utility - low) / (high - low) } else { 0.5 };
            judged.push((
                tasks::finite(self.now.formula_number(&self.minds.terms.score, &[scaled, misfit])),
                misfit,
                below,
            ));
        }
        let rank = |at: usize| ((judged[at].0 * 1e9).round() as i128, self.rng.of(choices[at].label.draw_key).0);
        let mut ranked: PooledVec<_> = (0..choices.len()).map(|at| (rank(at), at)).collect();
        ranked.sort_unstable();
        let (best, shown) = (ranked.last().map(|(_, at)| *at), &ranked[ranked.len().saturating_sub(SHOWN + 1)..]);
        let mut value = NodeValue::default();
        for (at, (choice, (score, misfit, below))) in choices.iter().zip(judged).enumerate() {
            let is_chosen = Some(at) == best;
            if is_chosen {
                (value.utility, value.odds, value.course) = (below.utility, below.odds, below.course.or(choice.course));
            }
            value.scores.push((choice.course.unwrap_or(at), score));
            if let Some(depth) = depth
                && shown.iter().any(|(_, own)| *own == at)
            {
                let (label, utility) = (choice.label.name.clone().into(), Some(below.utility));
                let (misfit, score) = if is_fork { (Some(misfit), Some(score)) } else { (None, None) };
                value.branches.push(BranchRecord {
                    depth,
                    label,
                    utility,
                    misfit,
                    score,
                    is_chosen,
                    ..BranchRecord::default()
                });
                value.branches.extend(below.branches);
            }
        }
        if let Some(depth) = depth
            && choices.len() > shown.len()
        {
            let label = Phrase::Counted("(", choices.len() - shown.len(), " more, with lower scores)");
            value.branches.push(BranchRecord { depth, label, ..BranchRecord::default() });
        }
        value
    }
}
