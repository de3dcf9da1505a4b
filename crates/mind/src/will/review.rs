//! A character thinks its goals over, and settles which go ahead.

use quipwright_core::eval::EvalContext;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::write::{Write, Writes};
use quipwright_lang::code::{Compiled, Input, Op, Operation};
use quipwright_lang::facts::{Name, Nanos, SECOND, Value};
use quipwright_lang::pool::PooledVec;
use quipwright_lang::{Comparison, Condition, limits};
use quipwright_program::mind::Part;
use quipwright_program::mind::agency::GoalKind;
use smallvec::SmallVec;

use super::branch_record::{Phrase, Reason};
use super::exchange::{self, Partner};
use super::goals::PLANNING_SLICE;
use super::intention::{Ending, Intention, StepResult};
use super::policy::PursuitFacts;
use super::values::HeldRole;
use super::{deliberate, goals, obstacles, policy, retries, tasks, values};
use crate::agent::Agent;
use crate::beliefs::revise::Manner;
use crate::beliefs::{findings, revise};
use crate::journal::{JournalEntry, Verb};
use crate::memory::remember;
use crate::will::adopt;

/// What the world has to do for the character next.
pub(super) enum ReviewAction {
    Start(usize),
    Finish(usize, StepResult),
    /// Its step and another character's end together.
    Exchange(usize, (Name, usize)),
    Conclude(usize, Ending),
}

/// Whether an intention has a next step that can be taken.
#[derive(PartialEq)]
enum Readiness {
    Ready,
    /// It is still planning, or has to wait for another review.
    Waiting,
    Over(Ending),
}

/// The urgency and the state of one intention, at the moment of a review.
struct IntentionStatus {
    at: usize,
    kind: GoalKind,
    precedence: f64,
    urgency: f64,
    bars_needs: bool,
    is_met: bool,
    is_resting: bool,
    is_engaged: bool,
    /// The facts that it wants, each with its value.
    wishes: Writes,
}

/// What a character's goals have to be ranked against, which says which formulas are worth asking.
#[derive(Clone, Copy, PartialEq)]
enum Rivals {
    None,
    WithoutNeeds,
    WithNeeds,
}

/// Some of a character's intentions.
type Statuses<'s> = SmallVec<[&'s IntentionStatus; 16]>;

/// The fact and the value that a term asks for outright.
fn wish(context: &EvalContext<'_>, term: &Compiled<Condition>) -> Option<Write> {
    let code = term.code(context);
    let operands: SmallVec<[_; 3]> = code.operands().collect();
    let (fact, value) = match (code.op(), &operands[..]) {
        (Op::Input(Input::Fact(_)), _) => (code, Value::Flag(true)),
        (Op::Apply(Operation::Not), [fact]) if let Op::Input(Input::Fact(_)) = fact.op() => (*fact, Value::Flag(false)),
        // This is `armed == yes`, which is met by the flag and by the word.
        (Op::Apply(Operation::OneOf), [fact, flag, _]) if let Op::Constant(Some(Value::Flag(flag))) = flag.op() => {
            (*fact, Value::Flag(*flag))
        }
        (
            Op::Apply(Operation::Compare(Comparison::Equal) | Operation::CompareKeys(Comparison::Equal)),
            [fact, value],
        ) => (*fact, value.evaluate(context)?.to_value()),
        _ => return None,
    };
    Some(Write { value: Some(value), ..context.write_to(fact.locate(context), None)? })
}

fn status(
    context: &EvalContext<'_>,
    at: usize,
    intention: &Intention,
    held: &[HeldRole<'_>],
    rivals: Rivals,
) -> Option<IntentionStatus> {
    let minds = context.program.minds();
    let facts = if rivals != Rivals::None { Some(PursuitFacts::of(intention, held, context)) } else { None };
    let (task, goal) = (&intention.task, &minds.agency.goals[intention.task.goal]);
    let role_weight = values::role_for(task, held, minds).map_or(1.0, |held| held.weight);
    task.read(context, &[], |now| {
        let numbers = [tasks::quantity(now, &goal.weight), role_weight, goals::shortfall(now, goal).unwrap_or(1.0)];
        Some(IntentionStatus {
            at,
            kind: policy::kind_of(intention, now),
            precedence: facts.as_ref().map_or(0.0, |facts| facts.number(&minds.terms.precedence, now)),
            bars_needs: rivals == Rivals::WithNeeds
                && facts.as_ref().is_some_and(|facts| facts.holds(&minds.terms.bars_needs, now)),
            urgency: now.formula_number(&minds.terms.urgency, &numbers).unwrap_or(0.0),
            is_met: !goal.aim.terms.is_empty()
                && !intention.is_committed(&minds.agency)
                && tasks::all_hold(now, &goal.aim.terms),
            is_resting: goal.is_maintained && goals::has_status(now, goal, task, &[&minds.terms.failed]),
            is_engaged: intention.is_under_way(),
            wishes: goal.aim.terms.iter().filter_map(|term| wish(now, term)).collect(),
        })
    })
}

pub(super) fn review(agent: &mut Agent<'_>) -> Option<ReviewAction> {
    if agent.is_off(Part::Goals) {
        return None;
    }
    retries::retry_shelved_goals(agent);
    goals::activate_goals(agent);
    adopt::sync_intentions(agent);
    if let Some(next) = (0..agent.intentions().len()).find_map(|at| check_running(agent, at)) {
        return Some(next);
    }
    let minds = agent.minds;
    let rivals = match agent.intentions() {
        [] | [_] => Rivals::None,
        all if all.iter().any(|own| agent.goal(&own.task).kind == GoalKind::Need) => Rivals::WithNeeds,
        _ => Rivals::WithoutNeeds,
    };
    let mut statuses: PooledVec<_> = agent.read_beliefs(|now| {
        let held = values::roles(now, minds);
        agent.intentions().iter().enumerate().filter_map(|(at, own)| status(now, at, own, &held, rivals)).collect()
    });
    let is_dormant = |own: &IntentionStatus, intention: &Intention| {
        own.is_resting || (own.is_met && intention.plans_made == 0 && agent.goal(&intention.task).is_maintained)
    };
    let dormant: PooledVec<_> =
        statuses.iter().filter(|own| is_dormant(own, &agent.intentions()[own.at])).map(|own| own.at).collect();
    if let Some(met) = statuses.iter().find(|own| own.is_met && !dormant.contains(&own.at)) {
        return Some(ReviewAction::Conclude(met.at, Ending::Achieved));
    }
    statuses.sort_by(|left, right| {
        (right.precedence.total_cmp(&left.precedence))
            .then(right.urgency.total_cmp(&left.urgency))
            .then(right.is_engaged.cmp(&left.is_engaged))
    });
    allocate(agent, &statuses, &dormant)
}

/// A goal that is inhibited inhibits nothing, and in a circle the most urgent goes ahead. Only a command inhibits a command.
fn uninhibited<'s>(agent: &Agent<'_>, mut open: Statuses<'s>) -> Statuses<'s> {
    let task = |own: &IntentionStatus| &agent.intentions()[own.at].task;
    let inhibits = |one: &IntentionStatus, other: &IntentionStatus| {
        agent.goal(task(one)).inhibits.contains(&task(other).goal)
            && (one.kind == GoalKind::Command || other.kind != GoalKind::Command)
    };
    let mut free = Statuses::new();
    while !open.is_empty() {
        let next = open.remove(open.iter().position(|own| !open.iter().any(|other| inhibits(other, own))).unwrap_or(0));
        open.retain(|own| !inhibits(next, own));
        free.push(next);
    }
    free
}

/// Lets each intention go ahead, the most urgent first, unless it needs something that one before it has.
fn allocate(agent: &mut Agent<'_>, statuses: &[IntentionStatus], dormant: &[usize]) -> Option<ReviewAction> {
    let agency = &agent.minds.agency;
    let live: Statuses<'_> = statuses.iter().filter(|own| !dormant.contains(&own.at)).collect();
    let free = uninhibited(agent, live);
    let (mut taken, mut wished, mut next) = (SmallVec::<[&Name; 16]>::new(), SmallVec::<[&Write; 16]>::new(), None);
    for own in agent.intentions().iter().filter(|own| own.is_committed(agency)) {
        taken.extend(own.running_action(agency).iter().flat_map(|action| &action.uses));
        taken.extend(&agent.goal(&own.task).uses);
    }
    let mut are_needs_barred = false;
    for IntentionStatus { at, kind, wishes, bars_needs, .. } in statuses {
        let is_free = free.iter().any(|own| own.at == *at);
        if agent.intentions()[*at].is_committed(agency) {
            wished.extend(wishes);
            are_needs_barred |= *bars_needs;
            continue;
        }
        let task = agent.intention(*at).task.clone();
        let goal = agent.goal(&task);
        let is_barred = !(dormant.contains(at) || is_free)
            || (*kind == GoalKind::Need && are_needs_barred)
            || goal.uses.iter().any(|thing| taken.contains(&thing))
            || wishes
                .iter()
                .any(|wish| wished.iter().any(|other| other.is_to_same_fact(wish) && other.value != wish.value));
        if dormant.contains(at) {
            if !is_barred {
                wished.extend(wishes);
            }
            continue;
        }
        let readiness = if is_barred { Readiness::Waiting } else { make_ready(agent, *at) };
        if let Readiness::Over(ending) = readiness {
            return Some(ReviewAction::Conclude(*at, ending));
        }
        let is_ready = readiness == Readiness::Ready;
        let step = agent.intention(*at).steps.first().map(|step| &agency.actions[step.goal]);
        let uses = step.into_iter().flat_map(|action| &action.uses);
        let is_barred = is_barred || uses.clone().any(|thing| taken.contains(&thing));
        suspend(agent, *at, is_barred);
        // A need that is itself waiting holds up no other.
        are_needs_barred |= *bars_needs && is_free && !(is_barred && *kind == GoalKind::Need);
        if !is_barred {
            taken.extend(goal.uses.iter().chain(uses));
            wished.extend(wishes);
            next = next.or((is_ready && agent.intention(*at).running.is_none()).then_some(ReviewAction::Start(*at)));
        }
    }
    next
}

fn suspend(agent: &mut Agent<'_>, at: usize, is_suspended: bool) {
    if std::mem::replace(&mut agent.intention(at).is_suspended, is_suspended) != is_suspended {
        let task = agent.intention(at).task.clone();
        goals::set_status(
            agent,
            &task,
            Some(if is_suspended { &agent.minds.terms.suspended } else { &agent.minds.terms.pursuing }),
            None,
        );
        goals::note(agent, if is_suspended { Verb::Suspended } else { Verb::Resumed }, &task);
    }
    if is_suspended {
        goals::cancel(agent, at);
    }
}

/// Sees that an intention has a next step that can be taken, planning one if need be.
fn make_ready(agent: &mut Agent<'_>, at: usize) -> Readiness {
    let (terms, now) = (&agent.minds.terms, agent.state.now());
    if agent.intention(at).running.is_some() || check_next_step(agent, at) {
        return Readiness::Ready;
    }
    let [budget, pace] =
        [&terms.budget, &terms.pace].map(|setting| deliberate::setting(agent, setting, limits::PLANNING_WORK));
    let intention = agent.intention(at);
    if intention.granted > 0 && now < intention.next_grant {
        let wait = intention.next_grant - now;
        goals::review_in(agent, wait);
        return Readiness::Waiting;
    }
    let plans = intention.plans_made as usize;
    if plans > 0 && agent.read_beliefs(|now| policy::holds_of(&agent.intentions()[at], &terms.gives_up, now)) {
        let goal = agent.label(&agent.intentions()[at].task).name;
        let reason = Phrase::Counted("", plans, " plans were tried, and none brought it about");
        agent.notes.remark(format_args!("`{}` gave up {goal}: {reason}", agent.name()));
        agent.mind().will.decisions.add_out_of_reach(&goal, reason);
        return Readiness::Over(Ending::Failed);
    }
    let intention = agent.intention(at);
    (intention.granted, intention.next_grant) =
        ((intention.granted + pace).min(budget), now.saturating_add(PLANNING_SLICE));
    let (task, granted, mut searches) =
        (intention.task.clone(), intention.granted, std::mem::take(&mut intention.searches));
    let earlier = intention.picks.clone();
    let mut made = deliberate::deliberate(agent, &task, granted, &mut searches, &earlier, true);
    if made.is_cut_short && granted < budget {
        agent.intention(at).searches = searches;
        goals::review_in(agent, PLANNING_SLICE);
        return Readiness::Waiting;
    }
    deliberate::note_decision(agent, &task, &mut made);
    let goal = agent.goal(&task);
    if goal.aim.terms.is_empty() && made.steps.as_deref() == Some(&[]) {
        return Readiness::Over(Ending::Achieved);
    }
    let settled = goal.settles.then_some(made.second_best);
    let Some(steps) = made.steps.or(settled).filter(|steps| !steps.is_empty()) else {
        let reasons: Vec<_> = made.out_of_reach.iter().map(Reason::to_string).collect();
        let reasons = if reasons.is_empty() { task.describe(agent.minds) } else { reasons.join("; ") };
        agent.notes.remark(format_args!("`{}` found no plan for {reasons}", agent.name()));
        return Readiness::Over(Ending::OutOfReach);
    };
    let entry = JournalEntry::new(Verb::Planned, &goal.name, task.values())
        .with(deliberate::cost_of(agent, &steps), &[steps.len() as f64, made.odds]);
    agent.record(Some(goal.rule), entry);
    let intention = agent.intention(at);
    intention.adopt(steps, made.picks);
    (intention.odds, intention.granted, intention.plans_made) = (made.odds, 0, intention.plans_made + 1);
    agent.note_involvement(at);
    adopt::report_likelihood(agent, at);
    goals::review_in(agent, 0);
    Readiness::Waiting
}

/// Whether the step that is with the game has come to an end by itself. One that has lost what it needs is stopped.
fn check_running(agent: &mut Agent<'_>, at: usize) -> Option<ReviewAction> {
    let intention = agent.intention(at);
    let (task, running) = (intention.task.clone(), intention.running.zip(intention.steps.first().cloned()));
    if goals::is_about_the_removed(agent, &task) {
        return Some(ReviewAction::Conclude(at, Ending::Failed));
    }
    let (ends, step) = running?;
    if goals::is_about_the_removed(agent, &step) {
        goals::cancel(agent, at);
        return None;
    }
    let (minds, now) = (agent.minds, agent.state.now());
    let action = &minds.agency.actions[step.goal];
    let has_come = action.until.as_ref().map(|until| agent.read_for(&step, |now| until.holds(now)));
    if has_come == Some(true) || ends <= now {
        let result = if has_come == Some(false) { StepResult::Failed } else { StepResult::Done };
        if result == StepResult::Failed || !action.is_simultaneous() {
            return Some(ReviewAction::Finish(at, result));
        }
        agent.intention(at).running = Some(ends.min(now));
        return match exchange::partner(agent, &step, ends.min(now)) {
            Partner::Ready(other, theirs) => Some(ReviewAction::Exchange(at, (other, theirs))),
            Partner::Awaited => None,
            Partner::Missing => {
                let label = agent.label(&step).name;
                agent.notes.remark(format_args!("`{}` waited in vain for the other half of {label}", agent.name()));
                Some(ReviewAction::Finish(at, StepResult::Failed))
            }
        };
    }
    if action.relies_on_needs() {
        if !agent.read_beliefs(|now| tasks::is_ready_for(now, &step)) {
            agent.notes.remark(format_args!(
                "`{}` stopped {}: what it needs no longer holds",
                agent.name(),
                agent.label(&step).name
            ));
            goals::cancel(agent, at);
            abandon_plan(agent, at);
            return None;
        } else if action.needs_fade {
            goals::review_in(agent, SECOND);
        }
    }
    goals::review_in(agent, if ends == Nanos::MAX { ends } else { ends - now });
    None
}

/// Whether there is a next step, and its conditions still hold. If they do not, the plan is dropped.
fn check_next_step(agent: &mut Agent<'_>, at: usize) -> bool {
    let Some(step) = agent.intention(at).steps.first().cloned() else { return false };
    let needs = &agent.minds.agency.actions[step.goal].needs.terms;
    if agent.read_beliefs(|now| obstacles::gate_against(now, &step).is_none() && tasks::is_ready_for(now, &step)) {
        // Trying it shows what the hidden facts that it needs really are.
        let mine = ResolvedQuery::by(agent.who.clone());
        let in_needs = |truth: &EvalContext<'_>| -> Writes {
            needs.iter().flat_map(|term| findings::hidden_facts_in(truth, &step, term)).collect()
        };
        let found = if agent.minds.hidden.is_empty() { Writes::new() } else { agent.read_facts(&mine, in_needs) };
        revise::weigh_all(agent, &found, Manner::Shown, &mine);
        adopt::choose_suggestions(agent);
        if found.is_empty() || agent.read_beliefs(|now| tasks::is_ready_for(now, &step)) {
            return true;
        }
    }
    abandon_plan(agent, at);
    false
}

/// The event that the character has just perceived is remembered for having upset the plan.
fn abandon_plan(agent: &mut Agent<'_>, at: usize) {
    agent.intention(at).drop_plan();
    let now = agent.state.now();
    if let Some(upsetting) =
        agent.mind().will.latest.take().filter(|latest| now - latest.cause.time.min(now) <= 10 * SECOND)
    {
        remember::remember_setback(agent, upsetting);
    }
}
