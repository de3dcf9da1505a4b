//! Makes the choices that one plan calls for, and keeps the record of them.

use quipwright_core::eval::EvalContext;
use quipwright_lang::Score;
use quipwright_lang::facts::Name;
use quipwright_lang::pool::PooledVec;
use quipwright_program::mind::agency::WayId;
use quipwright_program::{RngKey, RuleId};

use super::candidate::Candidate;
use super::influence::{InfluenceEvaluator, InfluenceQuery};
use super::scoring::Scorer;
use super::tally::Tally;
use super::{learning, measures, quality};
use crate::will::branch_record::{BranchRecord, Phrase};
use crate::will::course::{Course, GoalContext};
use crate::will::intention::{Pick, Progress, Task};
use crate::will::tasks;

/// Options that a decision keeps of one choice.
pub(super) const SHOWN: usize = 8;

/// One choice that is being made.
pub(in crate::will) struct PendingChoice {
    /// The goal, and the goal with its arguments.
    goal: Name,
    task: Name,
    above: GoalContext,
    way: WayId,
    scorer: Scorer,
    /// What a learner tells this occasion apart by.
    context: Option<Name>,
    candidates: PooledVec<Candidate>,
    /// The positions of those that have not been ruled out.
    open: PooledVec<usize>,
}

impl PendingChoice {
    /// An option, and what the steps of it inherit.
    pub(in crate::will) fn option(&self, at: usize) -> (&Candidate, GoalContext) {
        let (candidate, above) = (&self.candidates[at], self.above);
        (candidate, GoalContext { forks: above.forks + 1, wish: above.wish + candidate.tally.sum(), ..above })
    }

    pub(in crate::will) fn has_options(&self) -> bool {
        !self.open.is_empty()
    }

    pub(in crate::will) fn rule_out(&mut self, at: usize) {
        self.close(at, "it is out of reach");
    }

    fn close(&mut self, at: usize, because: &'static str) {
        self.open.retain(|open| *open != at);
        let branch = &mut self.candidates[at].branch;
        (branch.note, branch.probability) = (Some(Phrase::words(because)), None);
        branch.is_drawn = false;
    }

    /// The pick of this option among `earlier` ones, if it has come to this.
    fn earlier_pick<'p>(&self, at: usize, earlier: &'p [Pick], progress: Progress) -> Option<&'p Pick> {
        earlier.iter().find(|pick| {
            pick.progress == progress && pick.task == self.task && pick.option == self.candidates[at].label
        })
    }
}

/// What the choices of one plan came to, besides the plan.
#[derive(Default)]
pub(in crate::will) struct ChoiceRecord {
    /// The options of the last choice that came to nothing.
    pub(in crate::will) failed_options: PooledVec<BranchRecord>,
    /// The best score that each first step had.
    pub(in crate::will) scores: PooledVec<(Name, f64)>,
    /// For a scene or a simulation: the influences that counted, and those that settled something.
    pub(in crate::will) influences: [Vec<RuleId>; 2],
}

/// What lasts from one choice to the next while a plan is made.
pub(in crate::will) struct Chooser<'s> {
    pub(super) now: &'s EvalContext<'s>,
    rng: RngKey,
    /// The choices of earlier plans for the same goal.
    earlier: &'s [Pick],
    evaluator: InfluenceEvaluator<'s>,
    is_watched: bool,
    record: ChoiceRecord,
}

impl<'s> Chooser<'s> {
    pub(in crate::will) fn new(now: &'s EvalContext<'s>, earlier: &'s [Pick], rng: RngKey, is_watched: bool) -> Self {
        let evaluator = InfluenceEvaluator::new(now.program, now.state);
        Self { now, rng, earlier, evaluator, is_watched, record: ChoiceRecord::default() }
    }

    /// The record, and why an influence was passed over, if one was.
    pub(in crate::will) fn into_parts(self) -> (ChoiceRecord, Option<String>) {
        (self.record, self.evaluator.fault)
    }

    pub(super) fn tally(&mut self, queries: &[InfluenceQuery]) -> PooledVec<Tally> {
        self.evaluator.tally(queries)
    }

    /// Notes which influences mattered, if a tool wants to know.
    pub(super) fn audit<'t>(&mut self, options: impl Iterator<Item = &'t Tally>, start: Score) {
        if self.is_watched {
            Tally::audit(&options.collect::<Vec<_>>(), start, &mut self.record.influences);
        }
    }

    pub(super) fn draw_among(&mut self, weights: PooledVec<f64>) -> Option<usize> {
        let total: f64 = weights.iter().sum();
        self.rng.advance().among(weights.iter().map(|weight| weight / total))
    }

    /// Gives each candidate its score, and leaves out those that were tried and failed.
    pub(in crate::will) fn weigh(
        &mut self,
        task: &Task,
        mut candidates: PooledVec<Candidate>,
        course: &Course,
        way: WayId,
        above: GoalContext,
    ) -> PendingChoice {
        let (now, agency) = (self.now, &self.now.program.minds().agency);
        let (goal, own) = (agency.goals[task.goal].name.clone(), &agency.ways[way]);
        let context = now.after(&course.writes).forwarding(now, |then| {
            if own.reads_influence {
                measures::influence(&mut self.evaluator, now, &mut candidates, above.wish);
            }
            if own.reads_misfit {
                measures::misfit(now, then, &mut candidates, task);
            }
            if own.reads_quality {
                quality::measure(then, &mut candidates);
            }
            for candidate in candidates.iter_mut().filter(|_| own.reads_step) {
                measures::first_step(then, candidate);
            }
            if own.learns { Some(learning::look_up_markers(then, &mut candidates, task)) } else { None }
        });
        let mut scorer = Scorer::new(now, &goal, &course.writes);
        for candidate in candidates.iter_mut() {
            scorer.score(now, own, candidate);
        }
        let (task, count) = (tasks::label(now, task).name, candidates.len());
        let mut choice =
            PendingChoice { goal, task, above, way, scorer, context, candidates, open: (0..count).collect() };
        for at in 0..count {
            if choice.earlier_pick(at, self.earlier, Progress::Failed).is_some() {
                choice.close(at, "it was tried, and failed");
            }
        }
        choice
    }

    /// The position of the option to try next. A choice stands while only a later one under it has failed.
    pub(in crate::will) fn draw(&mut self, choice: &mut PendingChoice) -> Option<usize> {
        let PendingChoice { way, scorer, context, candidates, open, .. } = choice;
        let way = &self.now.program.minds().agency.ways[*way];
        let weights = scorer.weights(self.now, way, (candidates, open), context.as_ref());
        let kept = choice.open.iter().find(|at| choice.earlier_pick(**at, self.earlier, Progress::Open).is_some());
        if let Some(kept) = kept {
            return Some(*kept);
        }
        let is_drawn = weights.iter().filter(|weight| **weight > 0.0).count() > 1;
        let at = choice.open[self.draw_among(weights)?];
        choice.candidates[at].branch.is_drawn = is_drawn;
        Some(at)
    }

    /// Ends a choice with the option that has led from `start` to these courses, and records it in each.
    pub(in crate::will) fn settle(
        &mut self,
        choice: PendingChoice,
        chosen: usize,
        start: &Course,
        courses: &mut [Course],
    ) {
        let kept = choice.earlier_pick(chosen, self.earlier, Progress::Open);
        let (pick, depth) = (kept.cloned().unwrap_or_else(|| self.pick(&choice, chosen)), choice.above.forks);
        let branches = self.end(choice, Some(chosen), depth);
        let (up_to_chosen, after) =
            branches.split_at(branches.iter().position(|own| own.is_chosen).map_or(0, |at| at + 1));
        for course in courses {
            course
                .picks
                .edit()
                .insert(start.picks.len(), Pick { steps: start.steps.len()..course.steps.len(), ..pick.clone() });
            course.branches.extend(after.iter().cloned());
            course.branches.extend(up_to_chosen.iter().cloned());
            course.branches[start.branches.len()..].rotate_right(up_to_chosen.len());
        }
    }

    /// Ends a choice that has led nowhere.
    pub(in crate::will) fn abandon(&mut self, choice: PendingChoice) {
        self.record.failed_options = self.end(choice, None, 0);
    }

    fn pick(&self, PendingChoice { goal, task, context, candidates, open, .. }: &PendingChoice, at: usize) -> Pick {
        let (chosen, offered) = (&candidates[at], if context.is_some() { &open[..] } else { &[] });
        Pick {
            goal: goal.clone(),
            task: task.clone(),
            option: chosen.label.clone(),
            offered: offered.iter().map(|at| candidates[*at].label.clone()).collect(),
            context: context.clone(),
            paths: if context.is_some() { learning::paths_below(self.now, chosen) } else { 1.0 },
            steps: 0..0,
            progress: Progress::Open,
        }
    }

    /// Keeps the scores, for `scored`. Returns the best few options and the one that was chosen.
    fn end(
        &mut self,
        PendingChoice { above, context, candidates, open, .. }: PendingChoice,
        chosen: Option<usize>,
        depth: usize,
    ) -> PooledVec<BranchRecord> {
        let program = self.now.program;
        for candidate in candidates.iter().filter(|_| context.is_none()) {
            let Some(name) = candidate.first_goal(program.minds()).map(|goal| &program.minds().agency.goals[goal].name)
            else {
                continue;
            };
            match self.record.scores.iter_mut().find(|(known, _)| known == name) {
                Some((_, score)) => *score = score.max(candidate.score()),
                None => self.record.scores.push((name.clone(), candidate.score())),
            }
        }
        self.audit(open.iter().map(|at| &candidates[*at].tally), above.wish);
        let mut ranked: PooledVec<_> = candidates.into_iter().enumerate().collect();
        ranked.sort_unstable_by(|left, right| right.1.score().total_cmp(&left.1.score()).then(left.0.cmp(&right.0)));
        let mut branches = PooledVec::new();
        for (place, (at, Candidate { label, mut branch, tally, .. })) in ranked.into_iter().enumerate() {
            if place < SHOWN || Some(at) == chosen {
                branch.parts.extend(tally.parts(program));
                branches.push(BranchRecord { depth, label: label.into(), is_chosen: Some(at) == chosen, ..branch });
            }
        }
        branches
    }
}
