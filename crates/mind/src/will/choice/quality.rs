//! Expected quality of life: what it is, what a change in it means, and the choices that follow from it.

use quipwright_core::Engine;
use quipwright_core::eval::EvalContext;
use quipwright_core::eval::seams::LinkedProgram;
use quipwright_core::query::resolved::ResolvedQuery;
use quipwright_core::state::State;
use quipwright_core::write::{Write, by_ref};
use quipwright_lang::facts::{Name, Nanos, Value, ValueRef};
use quipwright_lang::{Facts, Location, limits};
use quipwright_program::RuleId;
use quipwright_program::mind::{Minds, Part, Stock, VAST};

use super::Candidate;
use super::network::Network;
use crate::agent::Agent;
use crate::journal::{JournalEntry, Verb};
use crate::memory::remember;
use crate::state::SharedState;
use crate::will::courses::{Course, Planner};
use crate::will::intention::Task;
use crate::will::{goals, profiles, tasks};
use crate::{agent, beliefs, react, suggest};

/// Runs `weigh` on what the speaker believes. Quality may read might, and no other sum may read a sum.
fn with_sum<T: Default>(context: &EvalContext<'_>, stock: Stock, weigh: impl FnOnce(&EvalContext<'_>) -> T) -> T {
    if context.extension_tag.is_some_and(|outer| (outer, stock) != (Stock::Quality as u32, Stock::Might)) {
        return T::default();
    }
    let believed =
        context.seen_by(if context.viewpoint.is_empty() { context.speaker.as_slice() } else { context.viewpoint });
    believed.with_extension_tag(stock as u32).forwarding(context, weigh)
}

pub(crate) fn stock(context: &EvalContext<'_>, stock: Stock) -> Option<f64> {
    let minds = context.program.minds.as_deref()?;
    with_sum(context, stock, |now| {
        let network = Network::new(now, minds);
        Some(if stock == Stock::Quality { network.quality() } else { network.owned(stock) })
    })
}

/// By the character's liking for it, and for each kind that it is of.
fn preference(context: &EvalContext<'_>, topic: &Name, minds: &Minds) -> f64 {
    topic
        .with_kinds()
        .map(|name| context.number(&minds.terms.preference, &[ValueRef::Text(name)]).unwrap_or(1.0))
        .product()
}

/// The plans for getting resources that could be tried now.
fn ready_plans(context: &EvalContext<'_>, minds: &Minds) -> Vec<Task> {
    let steps = minds.agency.resources.plans.iter().flat_map(|plan| tasks::tasks_of(context, *plan, minds));
    steps.filter(|step| tasks::is_ready_for(context, step, minds)).collect()
}

fn lookahead(context: &EvalContext<'_>, minds: &Minds) -> usize {
    (context.number(&minds.terms.lookahead, &[]).unwrap_or(1.0) as usize).clamp(1, limits::LOOKAHEAD)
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
        (self.expect_list(&action.worth, Some(activity)) * preference(self.now, &action.event, self.minds))
            .clamp(-VAST, VAST)
    }

    fn quality(&self) -> f64 {
        let activities = self
            .minds
            .agency
            .resources
            .activities
            .iter()
            .flat_map(|activity| tasks::tasks_of(self.now, *activity, self.minds));
        let best = activities.map(|activity| self.worth(&activity)).fold(0.0, f64::max);
        self.now.formula_number(&self.minds.terms.whole_quality, &[best, self.owned(Stock::Quality)]).unwrap_or(0.0)
    }

    /// The quality that trying a plan leads to, less its inconvenience. With more `steps`, the plan that looks best after
    /// each outcome is followed too.
    fn prospect(&self, plan: &Task, steps: usize) -> f64 {
        let (now, minds) = (self.now, self.minds);
        let (action, Some(me)) = (&minds.agency.actions[plan.goal], now.speaker) else { return 0.0 };
        let expect = |value: &dyn Fn(&EvalContext<'_>) -> f64| {
            self.expect(&[self.table(&action.resources, |then| self.within(then, Some(plan), value))])
        };
        let chance = |at: usize| {
            expect(&|then| {
                profiles::outcomes(then, action).iter().find(|(own, _)| *own == at).map_or(0.0, |(_, chance)| *chance)
            })
        };
        let mut ways: Vec<_> =
            action.outcomes.iter().enumerate().map(|(at, outcome)| (Some(outcome.rule), chance(at))).collect();
        ways.push((None, 1.0 - ways.iter().map(|(_, chance)| chance).sum::<f64>()));
        let quality_after = |outcome: Option<RuleId>| {
            let mut writes = now.staged.to_vec();
            for rule in [action.rule].into_iter().chain(outcome) {
                tasks::suppose(now, me, rule, &plan.args, &mut writes, minds);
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
        let plans = if steps > 0 && has_work { ready_plans(self.now, self.minds) } else { Vec::new() };
        let next =
            plans.iter().map(|plan| (self.prospect(plan, 1), plan)).max_by(|left, right| left.0.total_cmp(&right.0));
        next.map_or(f64::MIN, |(first, plan)| if steps > 1 { self.prospect(plan, steps) } else { first })
            .max(self.quality())
    }

    /// How much of a loss the best plan would win back. What a plan offered before the loss does not count.
    fn regained(&self, before: &Network<'_>, qualities: [f64; 2]) -> f64 {
        let (steps, earlier) = (lookahead(self.now, self.minds), ready_plans(before.now, self.minds));
        let gain = |plan: &Task| {
            let anyway = if earlier.contains(plan) { before.prospect(plan, steps) - qualities[0] } else { 0.0 };
            self.prospect(plan, steps) - qualities[1] - anyway.max(0.0)
        };
        ready_plans(self.now, self.minds).iter().map(gain).fold(0.0, f64::max)
    }
}

impl Planner<'_, '_> {
    pub(super) fn weigh_qualities(&self, candidates: &mut [Candidate<'_>], course: &Course<'_>) {
        let minds = self.minds;
        self.now.after(&course.writes).forwarding(self.now, |then| {
            with_sum(then, Stock::Quality, |then| {
                let network = Network::new(then, minds);
                let felt = minds.emotions.iter().filter_map(|emotion| {
                    Some((&emotion.name, then.number(&emotion.name, &[]).filter(|felt| *felt > 0.0)?))
                });
                let felt: Vec<_> = felt.collect();
                for Candidate { step, branch, .. } in candidates {
                    let Some((step, action)) =
                        step.as_ref().and_then(|step| Some((step, minds.agency.action(step.goal)?)))
                    else {
                        continue;
                    };
                    let worth = match action.worth.is_empty() {
                        false => network.worth(step),
                        true if tasks::is_ready_for(then, step, minds) => {
                            network.prospect(step, lookahead(then, minds)) * preference(then, &action.event, minds)
                        }
                        true => 0.0,
                    };
                    let factor =
                        |emotion| then.number(&minds.terms.appeal, &[&action.event, emotion].map(ValueRef::Text));
                    let appeal =
                        felt.iter().map(|(emotion, felt)| felt * factor(emotion).unwrap_or(0.0)).sum::<f64>() + 0.0;
                    let [worth, appeal] =
                        [worth, appeal].map(|number| if number.is_nan() { 0.0 } else { number.clamp(-VAST, VAST) });
                    branch.score =
                        Some(then.formula_number(&minds.terms.pull, &[worth, appeal]).unwrap_or(0.0).clamp(0.0, 1e200));
                    branch.parts = vec![("worth".to_owned(), worth), ("appeal".to_owned(), appeal)];
                }
            })
        });
    }
}

/// Keeps what the resources and threats among these writes are now, to compare with afterwards.
pub(crate) fn log_resource_changes(state: &mut State, program: &LinkedProgram, writes: &[Write]) {
    let Some(minds) = &program.minds else { return };
    for write in writes
        .iter()
        .filter(|write| write.name == minds.terms.threat || minds.agency.resources.by_name.contains_key(&write.name))
    {
        let query = ResolvedQuery::by(write.whose.name().cloned());
        let value = EvalContext::new(program, state, &query)
            .given(&Location::of(&program.vocabulary, &write.name, &by_ref(&write.args)))
            .map(ValueRef::to_value);
        if value != write.value
            && !SharedState::of(state).resource_undo_log.iter().any(|earlier| earlier.is_to_same_fact(write))
        {
            SharedState::of_mut(state).resource_undo_log.push(Write { value, ..write.clone() });
        }
    }
}

/// Each character whose resources or threats have changed compares its quality of life with what it was.
pub(crate) fn reassess(engine: &mut Engine, event: &ResolvedQuery, conversation: u64, lasts: Nanos) {
    let undo = std::mem::take(&mut SharedState::of_mut(&mut engine.state).resource_undo_log);
    let is_affected =
        |who: &&Name| undo.iter().any(|write| write.name.is_world_fact() || write.whose.name() == Some(who));
    for who in engine.state.cast.names().filter(is_affected).cloned().collect::<Vec<_>>() {
        let event_context = agent::event_context(engine, conversation, lasts);
        if let Some(mut agent) = agent::agent(engine, &ResolvedQuery { who: Some(who), ..event.clone() }, event_context)
            .filter(|own| !own.is_off(Part::Quality))
        {
            compare_quality(&mut agent, &undo, event);
        }
    }
}

fn compare_quality(agent: &mut Agent<'_>, undo: &[Write], event: &ResolvedQuery) {
    let (minds, terms) = (agent.minds, &agent.minds.terms);
    let compare = |now: &EvalContext<'_>| {
        now.after(undo).forwarding(now, |earlier| {
            let [before, after] = [earlier, now].map(|when| Network::new(when, minds));
            let qualities = [before.quality(), after.quality()];
            let loss = qualities[0] - qualities[1];
            let difficulty =
                (loss > 1e-9).then(|| now.formula_number(&terms.hardship, &[loss, after.regained(&before, qualities)]));
            (qualities, difficulty.flatten().unwrap_or(0.0))
        })
    };
    let ([before, after], difficulty) = beliefs::read_beliefs(agent, |now, _| with_sum(now, Stock::Quality, compare));
    if (after - before).abs() <= 1e-9 {
        return;
    }
    agent.record(None, JournalEntry::new(Verb::Assessed, &terms.quality, []).with(after, &[before, difficulty]));
    // It is a threat if nothing else has changed, and then it comes from whoever would carry it out.
    let own = || undo.iter().filter(|write| write.name.is_world_fact() || write.whose.name() == agent.who.as_ref());
    let threat = if own().all(|write| write.name == terms.threat) { own().next() } else { None };
    let from = threat.and_then(|threat| threat.args.get(1)?.as_name()).or(event.from.as_ref()).cloned();
    let facts = [
        (&terms.change, Value::Number(after - before)),
        (&terms.difficulty, Value::Number(difficulty)),
        (&terms.is_threat, Value::Flag(threat.is_some())),
    ];
    let facts = facts.map(|(name, value)| Write::passed(name, Some(value))).into();
    react::raise_own(agent, &terms.reassessed, from.as_ref(), facts, None);
    remember::remember_event(agent, event);
    suggest::choose(agent);
    goals::review_after_event(agent);
}
