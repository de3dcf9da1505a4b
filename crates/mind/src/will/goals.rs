//! Keeps a character's goals: takes up new ones, and ends those that are over.

use quipwright_core::eval::EvalContext;
use quipwright_core::response::{ActionList, QueuedAction};
use quipwright_core::write::Write;
use quipwright_lang::facts::{Name, Nanos, SECOND, Value, ValueRef};
use quipwright_lang::pool::PooledVec;
use quipwright_lang::{Facts, to_nanos};
use quipwright_program::mind::agency::Goal;
use smallvec::SmallVec;

use super::intention::{Ending, Intention, Task};
use super::schedule::Scheduler;
use super::{policy, tasks, values};
use crate::agent::Agent;
use crate::journal::{JournalEntry, Verb};

/// How often a plan in the making gets more work.
pub(super) const PLANNING_SLICE: Nanos = SECOND / 50;

/// How far a need is below its threshold.
pub(super) fn shortfall(context: &EvalContext<'_>, goal: &Goal) -> Option<f64> {
    let (level, threshold) = goal.need.as_ref()?;
    Some(tasks::quantity(context, threshold) - context.number(level, &[])?)
}

pub(super) fn has_status(context: &EvalContext<'_>, goal: &Goal, task: &Task, wanted: &[&Name]) -> bool {
    context
        .value(&context.location(&goal.status, &task.refs()))
        .and_then(ValueRef::text)
        .is_some_and(|status| wanted.contains(&status))
}

pub(super) fn is_about_the_removed(agent: &Agent<'_>, task: &Task) -> bool {
    task.args.iter().any(|arg| agent.state.cast.is_removed(Some(arg)))
}

pub(super) fn note(agent: &mut Agent<'_>, verb: Verb, task: &Task) {
    let goal = agent.goal(task);
    // An action that is a goal by itself has a step to show for it.
    if !agent.minds.agency.is_action(task.goal) || matches!(verb, Verb::Failed | Verb::Suspended) {
        agent.record(Some(goal.rule), JournalEntry::new(verb, &goal.name, task.values()));
    }
}

/// `None` for no status. With `lasts`, it is forgotten after that time.
pub(super) fn set_status(agent: &mut Agent<'_>, task: &Task, status: Option<&Name>, lasts: Option<Nanos>) {
    let value = status.cloned().map(Value::Text);
    let write = Write::lasting(agent.who.as_ref(), &agent.goal(task).status, &task.refs(), value);
    if lasts.is_some()
        || agent.read_beliefs(|now| now.read(&write.name, &task.refs()).map(ValueRef::to_value)) != write.value
    {
        agent.write(&Write { expires: lasts.map_or(Nanos::MAX, |lasts| agent.state.after(lasts)), ..write });
    }
}

pub(super) fn review_in(agent: &mut Agent<'_>, wait: Nanos) {
    if let Some(me) = &agent.who {
        let time = agent.state.after(wait);
        Scheduler::new(agent.state, agent.program).review_by(me, time);
    }
}

/// Has the character want each goal that starts itself, and whose time has come.
pub(super) fn activate_goals(agent: &mut Agent<'_>) {
    let minds = agent.minds;
    let (mut wanted, mut unwatched, mut wait) = (PooledVec::new(), SmallVec::<[&Name; 8]>::new(), Nanos::MAX);
    agent.read_beliefs(|now| {
        let held = values::roles(now, minds);
        for number in tasks::open_to_speaker(now, &minds.terms.pursuit) {
            let goal = &minds.agency.goals[number];
            for task in tasks::tasks_of(now, number) {
                // One that is no longer wanted is dropped first, and may then start afresh.
                if values::lacks_role_for(&task, &held, minds)
                    || now.flag(&goal.wanted, &task.refs())
                    || agent.intentions().iter().any(|own| own.task == task)
                    || has_status(now, goal, &task, &[&minds.terms.done, &minds.terms.failed])
                {
                    continue;
                }
                let shortfall = task.read(now, &[], |now| shortfall(now, goal));
                let is_dropped = || policy::holds_of(&Intention::new(task.clone()), &minds.terms.drops, now);
                let Some(((level, _), ahead)) =
                    goal.need.as_ref().zip(shortfall.map(|shortfall| -shortfall).filter(|ahead| *ahead >= 0.0))
                else {
                    if (goal.need.is_none() || shortfall.is_some()) && !is_dropped() {
                        wanted.push(task);
                    }
                    continue;
                };
                let drain = agent
                    .program
                    .vocabulary
                    .declaration(level)
                    .and_then(|level| now.number(level.drain.as_ref()?, &[]));
                if let Some(rate) = drain.filter(|rate| *rate > 0.0) {
                    wait = wait.min(((ahead / rate * 3.6e12) as Nanos).saturating_add(PLANNING_SLICE));
                    unwatched.extend(now.given(&now.location(level, &[])).is_none().then_some(level));
                }
            }
        }
    });
    // A level drains from when it was last written.
    for level in unwatched {
        agent.add(level, &[], 0.0);
    }
    for task in &wanted {
        agent.set(&agent.goal(task).wanted, &task.refs(), ValueRef::Flag(true));
    }
    review_in(agent, wait);
}

/// Ends an intention. A state to maintain only rests.
pub(super) fn end(agent: &mut Agent<'_>, at: usize, ending: Ending) -> Task {
    cancel(agent, at);
    let task = agent.intention(at).task.clone();
    let goal = agent.goal(&task);
    let (terms, has_failed) = (&agent.minds.terms, matches!(ending, Ending::Failed | Ending::OutOfReach));
    let status = match ending {
        Ending::Achieved => Some(&terms.done),
        Ending::Failed | Ending::OutOfReach => Some(&terms.failed),
        Ending::Dropped => None,
    };
    let rest = match goal.again {
        // With `again: 0s`, a goal that has no plan would fail over and over in one moment.
        Some(again) => Some(if has_failed { again.max(SECOND) } else { again }),
        None if !goal.is_maintained && goal.need.is_none() => None,
        None if has_failed => agent.read_beliefs(|now| to_nanos(now.number(&terms.rest, &[])?).ok()),
        None => Some(0),
    };
    let is_shelved = ending == Ending::OutOfReach
        && rest.is_none()
        && agent.read_beliefs(|now| policy::holds_of(&agent.intentions()[at], &terms.retries, now));
    set_status(agent, &task, status, rest);
    if goal.is_maintained && ending != Ending::Dropped && !is_about_the_removed(agent, &task) {
        *agent.intention(at) = Intention::new(task.clone());
    } else {
        agent.mind().will.intentions.remove(at);
        for fact in [&goal.wanted, &goal.commanded] {
            agent.write(&Write::lasting(agent.who.as_ref(), fact, &task.refs(), None));
        }
    }
    if is_shelved {
        agent.mind().will.shelf.add(task.clone());
        Scheduler::new(agent.state, agent.program).mark_watchful(agent.who.as_ref());
    }
    task
}

/// After an event, the character thinks again, and what it does next belongs to that conversation.
pub(crate) fn review_after_event(agent: &mut Agent<'_>) {
    if !agent.program.has_goals() || agent.state.cast.id_of(agent.who.as_ref()).is_none() {
        return;
    }
    let Some(me) = agent.who.clone() else { return };
    if agent.minds.agency.heeds_events || !agent.intentions().is_empty() {
        Scheduler::new(agent.state, agent.program).wake(&me);
    }
    if agent.event_context.lasts > 0 {
        agent.mind().will.conversation = agent.event_context.conversation;
    }
}

/// Tells the game to stop the step that it has, if it has one.
pub(crate) fn cancel(agent: &mut Agent<'_>, at: usize) {
    let intention = agent.intention(at);
    let Some(step) = intention.running.take().and(intention.steps.first().cloned()) else { return };
    let (goal, terms, mut actions) = (agent.goal(&step), &agent.minds.terms, ActionList::default());
    actions.add(&terms.cancel, [(terms.action.clone(), Value::Text(goal.name.clone()))]);
    let (rule, who) = (goal.rule, agent.who.clone());
    agent.state.agenda.queue_actions([QueuedAction { rule, score: Default::default(), who, actions }]);
}
