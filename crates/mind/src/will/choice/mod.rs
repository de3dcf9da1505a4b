//! The ways of choosing among a goal's plans other than the tree. Each gives every option a merit, and turns merits
//! into chances. One option is drawn and followed, and if it leads nowhere the draw is made again without it.

pub(crate) mod candidates;
pub(crate) mod fact_cache;
pub(crate) mod fit;
pub(crate) mod influence;
pub mod intents;
pub(crate) mod learning;
pub(crate) mod network;
pub(crate) mod offers;
pub(crate) mod picks;
pub(crate) mod quality;
pub(crate) mod tally;
pub(crate) mod waiting;

use influence::InfluenceEvaluator;
pub use intents::Intent;
use quipwright_core::eval::EvalContext;
use quipwright_lang::facts::Name;
use quipwright_lang::{Score, limits};
use quipwright_program::mind::Minds;
use quipwright_program::mind::agency::{ChoiceMethod, Method};
use quipwright_program::{RngKey, RuleId};
use tally::Tally;

use super::courses::{Course, GoalContext, Planner};
use super::decision::Branch;
use super::intention::{Pick, Progress, Task};
use super::values::RatedValue;

/// Options that a decision keeps of one choice.
const SHOWN: usize = 8;

/// What lasts from one choice to the next while a plan is made.
pub(super) struct ChoiceState<'s> {
    pub(super) rng: RngKey,
    /// The choices of earlier plans for the same goal.
    earlier: &'s [Pick],
    evaluator: InfluenceEvaluator<'s>,
    is_watched: bool,
    /// The options of the last choice that came to nothing.
    pub(super) failed_options: Vec<Branch>,
    pub(super) scores: Vec<(Name, f64)>,
    pub(super) influences: [Vec<RuleId>; 2],
}

impl<'s> ChoiceState<'s> {
    pub(super) fn new(
        now: &'s EvalContext<'s>,
        minds: &'s Minds,
        earlier: &'s [Pick],
        rng: RngKey,
        is_watched: bool,
    ) -> Self {
        let (failed_options, scores, influences) = Default::default();
        Self {
            rng,
            earlier,
            evaluator: InfluenceEvaluator::new(now.program, now.state, minds),
            is_watched,
            failed_options,
            scores,
            influences,
        }
    }

    /// Why an influence was passed over, if one was.
    pub(super) fn fault(&self) -> Option<&str> {
        self.evaluator.fault.as_deref()
    }
}

/// A plan, its first step with that step's arguments, or both.
struct Candidate<'a> {
    plan: Option<&'a Method>,
    step: Option<Task>,
    ratings: Vec<RatedValue<'a>>,
    /// Its label, and then what the way of choosing finds.
    branch: Branch,
    tally: Tally,
}

impl Candidate<'_> {
    fn merit(&self) -> f64 {
        self.branch.score.unwrap_or(0.0)
    }
}

/// The best share the chance equally, if they are above `floor`.
fn best_of(merits: &[f64], floor: f64) -> Vec<f64> {
    let best = merits.iter().copied().fold(floor, f64::max);
    in_proportion(merits.iter().map(|merit| f64::from(*merit > floor && best - merit < 1e-9)).collect())
}

fn in_proportion(mut weights: Vec<f64>) -> Vec<f64> {
    let total: f64 = weights.iter().sum();
    if total > 0.0 {
        for weight in &mut weights {
            *weight /= total;
        }
    }
    weights
}

impl<'a> Planner<'a, '_> {
    fn choose(
        &mut self,
        task: &Task,
        mut candidates: Vec<Candidate<'a>>,
        course: &Course<'a>,
        above: GoalContext,
    ) -> Vec<Course<'a>> {
        if candidates.len() > limits::CANDIDATES {
            return self.give_up(task, &format!("it has over {} options; narrow their `args`", limits::CANDIDATES));
        }
        let (label, earlier) = (task.label(self.minds), self.choices.earlier);
        let earlier = |candidate: &Candidate<'_>, progress| {
            earlier
                .iter()
                .find(|pick| pick.progress == progress && pick.task == label && pick.option == candidate.branch.label)
        };
        let context = (above.way == ChoiceMethod::Learning).then(|| self.context(task, course));
        match above.way {
            ChoiceMethod::Influence => self.weigh_influences(&mut candidates, above.wish),
            ChoiceMethod::Learning => self.recall_markers(&mut candidates, task, context.as_ref()),
            ChoiceMethod::Quality => self.weigh_qualities(&mut candidates, course),
            ChoiceMethod::Fit | ChoiceMethod::Tree => self.weigh_fits(&mut candidates, task, course),
        }
        let mut open: Vec<_> = (0..candidates.len()).collect();
        for at in open.extract_if(.., |at| earlier(&candidates[*at], Progress::Failed).is_some()).collect::<Vec<_>>() {
            candidates[at].branch.note = Some("it was tried, and failed".to_owned());
        }
        while self.expansions <= limits::EXPANSIONS {
            let chances = self.chances(above.way, &mut candidates, &open, context.as_ref());
            // A choice stands while only a later one under it has failed.
            let kept = open
                .iter()
                .enumerate()
                .find_map(|(place, at)| Some((place, earlier(&candidates[*at], Progress::Open)?)));
            let Some(place) =
                kept.map(|(place, _)| place).or_else(|| self.choices.rng.advance().among(chances.into_iter()))
            else {
                break;
            };
            let (at, weighed) = (open[place], &candidates[open[place]]);
            let below = GoalContext {
                forks: above.forks + 1,
                wish: Score(above.wish.0.saturating_add(weighed.tally.sum().0)),
                ..above
            };
            let mut courses = self.pursue(weighed, task, course, below);
            if courses.is_empty() {
                open.remove(place);
                (candidates[at].branch.note, candidates[at].branch.probability) =
                    (Some("it is out of reach".to_owned()), None);
                continue;
            }
            let pick = kept.map_or_else(|| self.pick(task, &candidates, &open, at, context), |(_, pick)| pick.clone());
            self.note_choice(&mut candidates, &open, above);
            let (branches, after_chosen) = self.branches(candidates, Some(at), above.forks);
            for longer in &mut courses {
                longer
                    .picks
                    .insert(course.picks.len(), Pick { steps: course.steps.len()..longer.steps.len(), ..pick.clone() });
                longer.branches.extend_from_slice(&branches[after_chosen..]);
                longer
                    .branches
                    .splice(course.branches.len()..course.branches.len(), branches[..after_chosen].iter().cloned());
            }
            return courses;
        }
        self.note_choice(&mut candidates, &open, above);
        self.choices.failed_options = self.branches(candidates, None, 0).0;
        if open.is_empty() { Vec::new() } else { self.give_up(task, "no option that is left has a score above 0") }
    }

    fn chances(
        &self,
        way: ChoiceMethod,
        candidates: &mut [Candidate<'_>],
        open: &[usize],
        context: Option<&Name>,
    ) -> Vec<f64> {
        let merits: Vec<_> = open.iter().map(|at| candidates[*at].merit()).collect();
        let chances = match way {
            ChoiceMethod::Influence => return best_of(&merits, 0.0),
            ChoiceMethod::Fit | ChoiceMethod::Tree => return best_of(&merits, f64::MIN),
            ChoiceMethod::Quality => in_proportion(merits),
            ChoiceMethod::Learning => {
                let (chances, groups) = self.chances_by_markers(&merits);
                let note = |group| context.map(|context| format!("{group} in {context}"));
                for (at, group) in open.iter().zip(groups) {
                    candidates[*at].branch.note = note(group);
                }
                chances
            }
        };
        for (at, chance) in open.iter().zip(&chances) {
            candidates[*at].branch.probability = Some(*chance);
        }
        chances
    }

    fn pursue(
        &mut self,
        candidate: &Candidate<'a>,
        task: &Task,
        course: &Course<'a>,
        below: GoalContext,
    ) -> Vec<Course<'a>> {
        let mut start = course.clone();
        start.ratings.extend(candidate.ratings.iter().map(|rating| (course.steps.len(), *rating)));
        let calls = candidate.plan.map_or(&[][..], |plan| &plan.steps[usize::from(candidate.step.is_some())..]);
        let courses = match &candidate.step {
            Some(step) => self.expand(step, start, below),
            None => vec![start],
        };
        self.follow_all(calls, task, courses, below)
    }

    /// For `scored`, and for a simulation's count of the influences that matter.
    fn note_choice(&mut self, candidates: &mut [Candidate<'_>], open: &[usize], above: GoalContext) {
        for candidate in &*candidates {
            let first = candidate.step.as_ref().map(|step| step.goal).or(candidate.plan.map(|plan| plan.steps[0].goal));
            let Some(goal) = first else { continue };
            if above.way == ChoiceMethod::Learning {
                continue;
            }
            let name = &self.minds.agency.goals[goal].name;
            match self.choices.scores.iter_mut().find(|(known, _)| known == name) {
                Some((_, score)) => *score = score.max(candidate.merit()),
                None => self.choices.scores.push((name.clone(), candidate.merit())),
            }
        }
        if self.choices.is_watched {
            let tallies: Vec<_> = open.iter().map(|at| &candidates[*at].tally).collect();
            Tally::audit(&tallies, above.wish, &mut self.choices.influences);
        }
    }

    /// The best few and the one that was chosen, and how many of them come up to and with that one.
    fn branches(&self, candidates: Vec<Candidate<'_>>, chosen: Option<usize>, depth: usize) -> (Vec<Branch>, usize) {
        let mut ranked: Vec<_> = candidates.into_iter().enumerate().collect();
        ranked.sort_by(|(_, left), (_, right)| right.merit().total_cmp(&left.merit()));
        let kept = ranked.into_iter().enumerate().filter(|(place, (at, _))| *place < SHOWN || Some(*at) == chosen);
        let branch = |(_, (at, mut candidate)): (usize, (usize, Candidate<'_>))| {
            candidate.branch.parts.extend(candidate.tally.parts(self.now.program));
            Branch { depth, is_chosen: Some(at) == chosen, ..candidate.branch }
        };
        let branches: Vec<_> = kept.map(branch).collect();
        let after_chosen = branches.iter().position(|branch| branch.is_chosen).map_or(0, |place| place + 1);
        (branches, after_chosen)
    }
}
