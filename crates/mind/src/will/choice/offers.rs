//! Who takes part in a social game: its open parts go to the most willing, and its target accepts or refuses.

use quipwright_core::Engine;
use quipwright_core::query::resolved::ResolvedQuery;
use quipwright_lang::facts::{Name, Value};
use quipwright_lang::{Condition, Score};
use quipwright_program::mind::Part;

use super::influence::{InfluenceEvaluator, InfluenceQuery};
use super::tally::Tally;
use super::{SHOWN, best_of};
use crate::agent;
use crate::journal::{JournalEntry, Verb};
use crate::will::choice::influence;
use crate::will::courses::{Course, GoalContext, Planner};
use crate::will::decision::Branch;
use crate::will::intention::Task;
use crate::will::{deliberate, tasks};

/// One character in one open part, and the step as it would then be.
struct Bid<'s> {
    who: &'s Name,
    part: usize,
    step: Task,
}

impl<'s> Planner<'_, 's> {
    /// Fills each `anyone` among a step's arguments. Of all who could take any of them, the most willing goes first.
    pub(crate) fn negotiate(&mut self, open: &Task, course: &mut Course<'_>, above: GoalContext) -> Option<Task> {
        let (minds, mut step) = (self.minds, open.clone());
        let parameters = tasks::rule_of(self.now, open, minds).parameters();
        while let Some(first) = step.args.iter().position(|arg| *arg == minds.terms.anyone) {
            let mut bids = self.bids(&step);
            let queries: Vec<_> =
                bids.iter().map(|bid| InfluenceQuery { who: bid.who, doer: self.me, task: &bid.step }).collect();
            let tallies = self.choices.evaluator.tally(&queries);
            if self.choices.is_watched {
                Tally::audit(&tallies.iter().collect::<Vec<_>>(), Score(0), &mut self.choices.influences);
            }
            let volition = |(bid, tally): (&Bid<'_>, &Tally)| {
                self.now
                    .spoken_by(Some(bid.who))
                    .forwarding(self.now, |theirs| influence::volition(theirs, tally.sum(), minds))
            };
            let sums: Vec<_> = bids.iter().zip(&tallies).map(volition).collect();
            let Some(best) = self.choices.rng.advance().among(best_of(&sums, 0.0).into_iter()) else {
                self.give_up(
                    open,
                    &format!("nobody is willing and able to be its `{}`", &parameters[first].as_str()[1..]),
                );
                return None;
            };
            let mut ranked: Vec<_> = (0..bids.len()).collect();
            ranked.sort_by(|left, right| {
                sums[*right].total_cmp(&sums[*left]).then((*right == best).cmp(&(*left == best)))
            });
            course.branches.extend(ranked.into_iter().take(SHOWN).map(|at| Branch {
                depth: above.forks,
                label: format!("{} as {}", bids[at].who, &parameters[bids[at].part].as_str()[1..]),
                score: Some(sums[at]),
                is_chosen: at == best,
                parts: tallies[at].parts(self.now.program),
                ..Branch::default()
            }));
            step = bids.swap_remove(best).step;
        }
        Some(step)
    }

    /// Everyone who is present, has no part yet and has a will of their own, in each open part that the gate allows them.
    fn bids(&self, step: &Task) -> Vec<Bid<'s>> {
        let (now, minds) = (self.now, self.minds);
        let (rule, cast, mut bids) = (tasks::rule_of(now, step, minds), &now.state.cast, Vec::new());
        let Some(variables) = &rule.variables else { return bids };
        for part in (0..step.args.len()).filter(|part| step.args[*part] == minds.terms.anyone) {
            for who in now.candidates(&variables.among[part]).filter(|who| !step.args.contains(who)) {
                let theirs = now.spoken_by(Some(who));
                if !cast.is_present(Some(who))
                    || agent::is_off(&theirs, Part::Mind)
                    || agent::is_off(&theirs, Part::Goals)
                {
                    continue;
                }
                let mut step = step.clone();
                step.args[part] = who.clone();
                let is_open = |condition: &Condition| {
                    let mut is_open = false;
                    let open = || variables.names.iter().zip(&step.args).filter(|(_, arg)| **arg == minds.terms.anyone);
                    condition.each_fact(&mut |fact| is_open |= open().any(|(variable, _)| *variable == fact.name));
                    is_open
                };
                let gate = || rule.when.iter().map(|term| &term.condition).filter(|term| !is_open(term));
                if tasks::with_task(now, self.me, rule, &step.args, &[], |bound| gate().all(|term| term.holds(bound))) {
                    bids.push(Bid { who, part, step });
                }
            }
        }
        bids
    }
}

/// The outcome of an offer: the first if its target's influences add up to more than 0, and else the second.
pub(crate) fn answer_offer(engine: &mut Engine, doer: &Name, step: &Task) -> usize {
    let target = agent::with_agent(engine, doer, None, |agent| tasks::facts_of_step(agent, step).1).flatten();
    let Some((who, minds)) = target.zip(engine.program.minds.as_ref()) else { return 1 };
    let action = minds.agency.goals[step.goal].name.clone();
    let (query, event_context) = (
        ResolvedQuery { on: Some(action.clone()), from: Some(doer.clone()), ..ResolvedQuery::by(Some(who.clone())) },
        agent::event_context(engine, 0, 0),
    );
    let Some(mut agent) = agent::agent(engine, &query, event_context) else { return 1 };
    let mut evaluator = InfluenceEvaluator::new(agent.program, agent.state, agent.minds);
    let tally = evaluator.tally(&[InfluenceQuery { who: &who, doer, task: step }]).pop().unwrap_or_default();
    if let Some(cause) = evaluator.fault {
        agent.notes.fault(format_args!("{cause}"));
    }
    let (score, mut influences) =
        (agent.read_facts(&query, |now| influence::volition(now, tally.sum(), agent.minds)), Default::default());
    Tally::audit(&[&tally], Score(0), &mut influences);
    deliberate::note_influences(&mut agent, influences);
    let (verb, label) = if score > 0.0 { (Verb::Accepted, "accepted") } else { (Verb::Refused, "refused") };
    let rule = agent.goal(step).rule;
    agent.record(Some(rule), JournalEntry::new(verb, &action, [Value::Text(doer.clone())]).with(score, &[]));
    let (label, parts) = (label.to_owned(), tally.parts(agent.program));
    let answer = Branch { label, score: Some(score), is_chosen: true, parts, ..Branch::default() };
    deliberate::keep_decision(&mut agent, format!("{action}({doer})"), vec![answer], Vec::new());
    usize::from(score <= 0.0)
}
