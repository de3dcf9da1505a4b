//! Who takes part in a social game: its open parts go to the most willing, and its target accepts or refuses.

use quipwright_core::Engine;
use quipwright_core::eval::EvalContext;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Name, Value, ValueRef};
use quipwright_lang::pool::PooledVec;
use quipwright_lang::{Condition, Score};

use super::candidate::best_of;
use super::chooser::{Chooser, SHOWN};
use super::influence::{InfluenceEvaluator, InfluenceQuery};
use super::tally::Tally;
use crate::agent;
use crate::journal::{JournalEntry, Verb};
use crate::state::SharedState;
use crate::will::branch_record::{BranchRecord, Phrase};
use crate::will::choice::influence;
use crate::will::course::Course;
use crate::will::intention::Task;
use crate::will::labels::Form;

/// One character in one open part, and the step as it would then be.
struct Bid {
    who: Name,
    part: usize,
    step: Task,
}

/// Fills each `anyone` among a step's arguments. Of all who could take any of them, the most willing goes first.
/// `depth` is how many choices the step lies under.
pub(in crate::will) fn fill_open_parts(
    chooser: &mut Chooser<'_>,
    open: &Task,
    course: &mut Course,
    depth: usize,
) -> Result<Task, Phrase> {
    let (now, mut step) = (chooser.now, open.clone());
    let (parameters, names) = (open.rule(now.program).parameters(), &now.program.vocabulary.names);
    let part_name = |part: usize| now.program.minds().fact_for(&parameters[part], names).into_owned();
    while let Some(first) = step.args.iter().position(|arg| *arg == now.program.minds().terms.anyone)
        && let Some(doer) = now.speaker
    {
        let mut bids = bids(now, &step);
        let queries: PooledVec<_> =
            bids.iter().map(|bid| InfluenceQuery::new(now, &bid.who, doer, &bid.step)).collect();
        let tallies = chooser.tally(&queries);
        chooser.audit(tallies.iter(), Score(0));
        let volition = |(bid, tally): (&Bid, &Tally)| {
            now.spoken_by(Some(&bid.who)).forwarding(now, |theirs| influence::volition(theirs, tally.sum()))
        };
        let sums: PooledVec<_> = bids.iter().zip(&tallies).map(volition).collect();
        let best = chooser.draw_among(best_of(&sums, 0.0));
        let best = best.ok_or_else(|| Phrase::Quoted("nobody is willing and able to be its ", part_name(first), ""))?;
        let mut ranked: PooledVec<_> = (0..bids.len()).collect();
        ranked.sort_unstable_by(|left, right| {
            sums[*right].total_cmp(&sums[*left]).then((*left != best, left).cmp(&(*right != best, right)))
        });
        course.branches.extend(ranked.into_iter().take(SHOWN).map(|at| BranchRecord {
            depth,
            label: Phrase::Joined(Some(bids[at].who.clone()), " as ", Some(part_name(bids[at].part))),
            score: Some(sums[at]),
            is_chosen: at == best,
            is_drawn: at == best && sums.iter().filter(|sum| **sum == sums[best]).count() > 1,
            parts: tallies[at].parts(now.program),
            ..BranchRecord::default()
        }));
        step = bids.edit().swap_remove(best).step;
    }
    Ok(step)
}

/// Everyone who is present, has no part yet and has a will of their own, in each open part that the gate allows them.
fn bids(now: &EvalContext<'_>, step: &Task) -> PooledVec<Bid> {
    let (rule, anyone, mut bids) = (step.rule(now.program), &now.program.minds().terms.anyone, PooledVec::new());
    let Some(variables) = &rule.variables else { return bids };
    for part in (0..step.args.len()).filter(|part| step.args[*part] == *anyone) {
        for who in now.candidates(&variables.among[part]).filter(|who| !step.args.contains(who)) {
            if !now.state.cast.is_present(Some(who)) || !agent::has_will(&now.spoken_by(Some(who))) {
                continue;
            }
            let mut step = step.clone();
            step.args[part] = who.clone();
            let is_open = |condition: &Compiled<Condition>| {
                let mut is_open = false;
                let open = || variables.names.iter().zip(&step.args).filter(|(_, arg)| *arg == anyone);
                condition.code(now).each_read(&mut |_, fact| is_open |= open().any(|(variable, _)| variable == fact));
                is_open
            };
            let gate = || rule.when.iter().map(|term| &term.condition).filter(|term| !is_open(term));
            if step.read(now, &[], |bound| gate().all(|term| term.holds(bound))) {
                bids.push(Bid { who: who.clone(), part, step });
            }
        }
    }
    bids
}

/// The outcome of an offer: the first if its target's influences add up to more than 0, and else the second.
pub(crate) fn answer_offer(engine: &mut Engine, doer: &Name, step: &Task) -> usize {
    let target = agent::with_agent(engine, doer, None, |agent| agent::facts_of_step(agent, step).1).flatten();
    let Some(who) = target else { return 1 };
    let action = engine.program.minds().agency.goals[step.goal].name.clone();
    let query =
        ResolvedQuery { on: Some(action.clone()), from: Some(doer.clone()), ..ResolvedQuery::by(Some(who.clone())) };
    let event_context = agent::event_context(engine, 0, 0);
    let Some(mut agent) = agent::agent(engine, &query, event_context) else { return 1 };
    let mut evaluator = InfluenceEvaluator::new(agent.program, agent.state);
    let offer = agent.read_facts(&query, |now| InfluenceQuery::new(now, &who, doer, step));
    let tally = evaluator.tally(&[offer]).pop().unwrap_or_default();
    if let Some(cause) = evaluator.fault {
        agent.notes.fault(format_args!("{cause}"));
    }
    let (score, mut influences) =
        (agent.read_facts(&query, |now| influence::volition(now, tally.sum())), Default::default());
    if agent.watch.is_some() {
        Tally::audit(&[&tally], Score(0), &mut influences);
    }
    agent.note_influences(influences);
    let (verb, label) = if score > 0.0 { (Verb::Accepted, "accepted") } else { (Verb::Refused, "refused") };
    let rule = agent.goal(step).rule;
    agent.record(Some(rule), JournalEntry::new(verb, &action, [Value::Text(doer.clone())]).with(score, &[]));
    let (label, parts) = (Phrase::words(label), tally.parts(agent.program));
    let answer = BranchRecord { label, score: Some(score), is_chosen: true, parts, ..BranchRecord::default() };
    let write = || format!("{action}({doer})");
    let offer =
        agent.read_facts(&query, |now| SharedState::label(now, Form::Offer, (&action, &[ValueRef::Text(doer)]), write));
    agent.keep_decision(offer.name, [answer].into(), PooledVec::new());
    usize::from(score <= 0.0)
}
