//! Expected quality of life: what it is, what a change in it means, and the choices that follow from it.

use quipwright_core::eval::EvalContext;
use quipwright_core::write::Writes;
use quipwright_lang::facts::{Name, Value, ValueRef};
use quipwright_lang::limits;
use quipwright_lang::pool::PooledVec;
use quipwright_program::RuleId;
use quipwright_program::mind::{Emotion, Stock, VAST};

use super::candidate::Candidate;
use super::network::{Network, View};
use crate::viewpoint::Viewpoint;
use crate::will::branch_record::Phrase;
use crate::will::intention::Task;
use crate::will::{profiles, tasks};

/// Runs `weigh` on what the speaker believes.
pub(super) fn with_sum<T: Default>(
    context: &EvalContext<'_>,
    stock: Stock,
    weigh: impl FnOnce(&EvalContext<'_>) -> T,
) -> T {
    match Viewpoint::of(context).inside_sum(stock, context.speaker) {
        Some(viewpoint) => viewpoint.read(context, weigh),
        None => T::default(),
    }
}

pub(crate) fn stock(context: &EvalContext<'_>, stock: Stock) -> Option<f64> {
    with_sum(context, stock, |now| {
        let network = Network::new(now, View::Present);
        Some(if stock == Stock::Quality { network.quality() } else { network.owned(stock) })
    })
}

/// By the character's liking for it, and for each kind that it is of.
fn preference(context: &EvalContext<'_>, on: &Name) -> f64 {
    on.with_kinds()
        .map(|name| context.number(&context.program.minds().terms.preference, &[ValueRef::Text(name)]).unwrap_or(1.0))
        .product()
}

/// The plans for getting resources that could be tried now.
fn ready_plans(context: &EvalContext<'_>) -> PooledVec<Task> {
    let steps = context.program.minds().agency.resources.plans.iter().flat_map(|plan| tasks::tasks_of(context, *plan));
    steps.filter(|step| tasks::is_ready_for(context, step)).collect()
}

fn lookahead(context: &EvalContext<'_>) -> usize {
    (context.number(&context.program.minds().terms.lookahead, &[]).unwrap_or(1.0) as usize).clamp(1, limits::LOOKAHEAD)
}

impl Network<'_> {
    fn owned(&self, stock: Stock) -> f64 {
        let resources = self.minds.agency.resources.all.iter().filter(|own| !own.adds[stock as usize].is_empty());
        let worth = |resource: &quipwright_program::mind::resources::Resource| {
            let liking = self.now.number(&self.minds.terms.preference, &[ValueRef::Text(&resource.name)]);
            let liking = if stock == Stock::Quality { liking.unwrap_or(1.0) } else { 1.0 };
            liking * resource.adds[stock as usize].iter().map(|product| self.expect_list(product, None)).sum::<f64>()
        };
        (resources.map(worth).sum::<f64>() + 0.0).clamp(-VAST, VAST)
    }

    fn worth(&self, activity: &Task) -> f64 {
        let action = &self.minds.agency.actions[activity.goal];
        let left_out = if self.view == View::Lasting { action.motives } else { 0 };
        (self.expect_list(&action.worth[..action.worth.len() - left_out], Some(activity))
            * preference(self.now, &action.event))
        .clamp(-VAST, VAST)
    }

    pub(super) fn quality(&self) -> f64 {
        let activities =
            self.minds.agency.resources.activities.iter().flat_map(|activity| tasks::tasks_of(self.now, *activity));
        let best = activities.map(|activity| self.worth(&activity)).fold(0.0, f64::max);
        self.now.formula_number(&self.minds.terms.whole_quality, &[best, self.owned(Stock::Quality)]).unwrap_or(0.0)
    }

    /// The quality that trying a plan leads to, less its inconvenience. With more `steps`, the plan that looks best after
    /// each outcome is followed too.
    fn prospect(&self, plan: &Task, steps: usize) -> f64 {
        let (now, minds) = (self.now, self.minds);
        let (action, Some(_)) = (&minds.agency.actions[plan.goal], now.speaker) else { return 0.0 };
        let expect = |value: &dyn Fn(&EvalContext<'_>) -> f64| {
            self.expect(&[self.table(&action.resources, |then| self.within(then, Some(plan), value))])
        };
        let chance = |at: usize| {
            expect(&|then| {
                profiles::outcomes(then, action).iter().find(|(own, _)| *own == at).map_or(0.0, |(_, chance)| *chance)
            })
        };
        let mut ways: PooledVec<_> =
            action.outcomes.iter().enumerate().map(|(at, outcome)| (Some(outcome.rule), chance(at))).collect();
        ways.push((None, 1.0 - ways.iter().map(|(_, chance)| chance).sum::<f64>()));
        let quality_after = |outcome: Option<RuleId>| {
            let mut writes = Writes::from(now.staged);
            for rule in [action.rule].into_iter().chain(outcome) {
                tasks::suppose(now, now.speaker, rule, &plan.args, writes.edit());
            }
            now.after(&writes).forwarding(now, |then| self.after(then).best_from_here(steps - 1))
        };
        let quality = ways
            .into_iter()
            .filter(|(_, chance)| *chance > 1e-9)
            .map(|(outcome, chance)| chance * quality_after(outcome))
            .sum();
        now.formula_number(&minds.terms.prospect, &[quality, expect(&|then| tasks::quantity(then, &action.cost))])
            .unwrap_or(0.0)
    }

    fn best_from_here(&self, steps: usize) -> f64 {
        let has_work = self.now.state.budget.work_left() > 0;
        let plans = if steps > 0 && has_work { ready_plans(self.now) } else { PooledVec::new() };
        let next =
            plans.iter().map(|plan| (self.prospect(plan, 1), plan)).max_by(|left, right| left.0.total_cmp(&right.0));
        next.map_or(f64::MIN, |(first, plan)| if steps > 1 { self.prospect(plan, steps) } else { first })
            .max(self.quality())
    }

    /// How much of a loss the best plan would win back. What a plan offered before the loss does not count.
    pub(super) fn regained(&self, before: &Network<'_>, qualities: [f64; 2]) -> f64 {
        let (steps, earlier) = (lookahead(self.now), ready_plans(before.now));
        let gain = |plan: &Task| {
            let anyway = if earlier.contains(plan) { before.prospect(plan, steps) - qualities[0] } else { 0.0 };
            self.prospect(plan, steps) - qualities[1] - anyway.max(0.0)
        };
        ready_plans(self.now).iter().map(gain).fold(0.0, f64::max)
    }
}

/// Works out each option's expected worth, and how far what the character feels draws it to that.
pub(super) fn measure(now: &EvalContext<'_>, candidates: &mut [Candidate]) {
    let minds = now.program.minds();
    with_sum(now, Stock::Quality, |now| {
        let network = Network::new(now, View::Present);
        let felt = |emotion: &Emotion| {
            Some((emotion.name.clone(), now.number(&emotion.name, &[]).filter(|felt| *felt > 0.0)?))
        };
        let felt: PooledVec<_> = minds.emotions.iter().filter_map(felt).collect();
        for candidate in candidates {
            let Some((step, action)) = candidate.action(minds) else { continue };
            let worth = match action.worth.is_empty() {
                false => network.worth(step),
                true if tasks::is_ready_for(now, step) => {
                    network.prospect(step, lookahead(now)) * preference(now, &action.event)
                }
                true => 0.0,
            };
            let factor = |emotion| now.number(&minds.terms.appeal, &[&action.event, emotion].map(ValueRef::Text));
            let appeal = felt.iter().map(|(emotion, felt)| felt * factor(emotion).unwrap_or(0.0)).sum::<f64>() + 0.0;
            for (fact, word, number) in
                [(&minds.terms.option_worth, "worth", worth), (&minds.terms.option_appeal, "appeal", appeal)]
            {
                let number = tasks::finite(Some(number));
                candidate.tell(now, fact, Some(Value::Number(number)));
                candidate.branch.parts.push((Phrase::words(word), number));
            }
        }
    });
}
