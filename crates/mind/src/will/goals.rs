//! Keeps a character's goals: takes up new ones, and ends those that are over.

use quipwright_core::eval::EvalContext;
use quipwright_core::response::{ActionList, QueuedAction};
use quipwright_core::write::{Write, by_ref};
use quipwright_lang::facts::{Name, Nanos, SECOND, Value, ValueRef};
use quipwright_lang::{Facts, key_of, limits};
use quipwright_program::mind::agency::Goal;
use quipwright_program::mind::{GoalId, Purpose};

use super::intention::{Ending, Intention, Task};
use super::schedule::Scheduler;
use super::{tasks, values};
use crate::agent::Agent;
use crate::journal::{JournalEntry, Verb};
use crate::{beliefs, react, suggest};

/// How often a plan in the making gets more work.
pub(super) const PLANNING_SLICE: Nanos = SECOND / 50;
/// How long a need, or a state to maintain, is left alone after it could not be met.
const REST_AFTER_FAILURE: Nanos = 30 * SECOND;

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

pub(super) fn is_about_the_removed<'a>(agent: &Agent<'a>, task: &Task) -> bool {
    task.args.iter().any(|arg| agent.state.cast.is_removed(Some(arg)))
}

pub(super) fn note<'a>(agent: &mut Agent<'a>, verb: Verb, task: &Task) {
    let goal = agent.goal(task);
    // An action that is a goal by itself has a step to show for it.
    if !agent.minds.agency.is_action(task.goal) || matches!(verb, Verb::Failed | Verb::Suspended) {
        agent.record(Some(goal.rule), JournalEntry::new(verb, &goal.name, task.values()));
    }
}

/// `None` for no status. With `lasts`, it is forgotten after that time.
pub(super) fn set_status<'a>(agent: &mut Agent<'a>, task: &Task, status: Option<&Name>, lasts: Option<Nanos>) {
    let value = status.cloned().map(Value::Text);
    let write = Write::lasting(agent.who.as_ref(), &agent.goal(task).status, &task.refs(), value);
    if lasts.is_some()
        || beliefs::read_beliefs(agent, |now, _| now.read(&write.name, &task.refs()).map(ValueRef::to_value))
            != write.value
    {
        agent.write(&Write { expires: lasts.map_or(Nanos::MAX, |lasts| agent.state.after(lasts)), ..write });
    }
}

pub(super) fn review_in<'a>(agent: &mut Agent<'a>, wait: Nanos) {
    if let Some(me) = &agent.who {
        let time = agent.state.after(wait);
        Scheduler::new(agent.state, agent.program).review_by(me, time);
    }
}

/// Raises an event such as `progress.made`, from which hope and fear can be had.
pub(super) fn report_progress<'a>(agent: &mut Agent<'a>, event: &Name, task: &Task, likelihood: f64) {
    let (goal, terms, topic) = (agent.goal(task), &agent.minds.terms, event);
    if agent.is_answered(topic) && !agent.minds.agency.is_action(task.goal) {
        let stakes = beliefs::read_beliefs(agent, |now, me| {
            tasks::with_task(now, me, tasks::rule_of(now, task, agent.minds), &task.args, &[], |now| {
                tasks::quantity(now, &goal.weight)
            })
        });
        let facts = [
            (&terms.pursuit, Value::Text(goal.name.clone())),
            (&terms.odds, Value::Number(likelihood)),
            (&terms.stakes, Value::Number(stakes)),
        ];
        agent.cause.event = Some(topic.clone());
        let facts = facts.map(|(name, value)| Write::passed(name, Some(value))).into();
        react::raise_own(agent, topic, task.args.first(), facts, Some(goal.rule));
        suggest::choose(agent);
    }
}

pub(super) fn report_likelihood<'a>(agent: &mut Agent<'a>, at: usize) {
    let Intention { task, odds, steps_done, steps, .. } = agent.intention(at);
    let (task, numbers) = (task.clone(), [*odds, f64::from(*steps_done), steps.len() as f64]);
    if let Some(likelihood) =
        beliefs::read_beliefs(agent, |now, _| now.formula_number(&agent.minds.terms.likelihood, &numbers))
    {
        report_progress(agent, &agent.minds.terms.progress_made, &task, likelihood.clamp(0.0, 1.0));
    }
}

/// Has the character want each goal that starts itself, and whose time has come.
pub(super) fn activate_goals<'a>(agent: &mut Agent<'a>) {
    let minds = agent.minds;
    let (mut wanted, mut unwatched, mut wait) = (Vec::new(), Vec::new(), Nanos::MAX);
    beliefs::read_beliefs(agent, |now, me| {
        let held = values::roles(now, minds);
        for (number, goal) in GoalId::all().zip(&minds.agency.goals).filter(|(_, goal)| goal.starts_itself) {
            let rule = &agent.program.rules[goal.rule];
            for task in tasks::tasks_of(now, number, minds) {
                // One that is no longer wanted is dropped first, and may then start afresh.
                if values::lacks_role_for(&task, &held, minds)
                    || now.flag(&goal.wanted, &task.refs())
                    || agent.intentions().iter().any(|own| own.task == task)
                    || has_status(now, goal, &task, &[&minds.terms.done, &minds.terms.failed])
                {
                    continue;
                }
                let shortfall = tasks::with_task(now, me, rule, &task.args, &[], |now| shortfall(now, goal));
                let Some(((level, _), ahead)) =
                    goal.need.as_ref().zip(shortfall.map(|shortfall| -shortfall).filter(|ahead| *ahead >= 0.0))
                else {
                    wanted.extend((goal.need.is_none() || shortfall.is_some()).then_some(task));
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

/// Makes the intentions agree with the `wants` and `commanded` facts.
pub(super) fn sync_intentions<'a>(agent: &mut Agent<'a>) {
    let (program, minds) = (agent.program, agent.minds);
    let facts = agent.state.cast.facts_of(agent.who.as_ref());
    let (mut wanted, mut refused) = (Vec::new(), Vec::new());
    for fact in facts.filter(|fact| fact.value.by_ref().is_true()) {
        let Purpose::Want(goal) = program.purposes.of(&fact.name) else {
            continue;
        };
        match fact.args.iter().map(|arg| Some(program.vocabulary.as_declared(arg.as_name()?).clone())).collect() {
            Some(args) => wanted.push(Task { goal, args }),
            None => refused.push(Write::lasting(agent.who.as_ref(), &fact.name, &by_ref(&fact.args), None)),
        }
    }
    for want in refused {
        agent.notes.fault(format_args!("`{}` was unset: a goal's arguments are names", key_of(&want.name, &want.args)));
        agent.write(&want);
    }
    wanted.sort_by_cached_key(|task| {
        let order_of = |arg: &Name| (agent.state.cast.seniority(Some(arg)), arg.folded().to_owned());
        (agent.goal(task).name.folded(), task.args.iter().map(order_of).collect::<Vec<_>>())
    });
    let held = beliefs::read_beliefs(agent, |now, _| values::roles(now, minds));
    while let Some(at) = agent.intentions().iter().position(|own| {
        let lacks_role = || {
            beliefs::read_beliefs(agent, |now, _| {
                values::lacks_role_for(&own.task, &held, minds)
                    && !now.flag(&agent.goal(&own.task).commanded, &own.task.refs())
            })
        };
        !wanted.contains(&own.task) || lacks_role()
    }) {
        let task = end(agent, at, Ending::Dropped);
        note(agent, Verb::Dropped, &task);
        if wanted.contains(&task) {
            agent.notes.remark(format_args!(
                "`{}` dropped {}: it is for a role that is not held",
                agent.name(),
                task.label(minds)
            ));
        }
        wanted.retain(|other| *other != task);
    }
    for task in wanted {
        let is_twin = |own: &Intention| own.task == task || (own.task.goal == task.goal && agent.goal(&task).is_unique);
        if agent.intentions().iter().any(is_twin) {
            continue;
        }
        let is_command = beliefs::read_beliefs(agent, |now, _| now.flag(&agent.goal(&task).commanded, &task.refs()));
        if agent.intentions().len() + if is_command { 0 } else { limits::KEPT_FOR_COMMANDS } >= limits::INTENTIONS {
            agent.notes.fault(format_args!("`{}` has too many goals to take up {}", agent.name(), task.label(minds)));
        } else {
            agent.mind().will.intentions.push(Intention::new(task.clone()));
            set_status(agent, &task, Some(&minds.terms.pursuing), None);
            note(agent, Verb::Adopted, &task);
            report_progress(agent, &agent.minds.terms.progress_begun, &task, 0.5);
        }
    }
}

/// Ends an intention. A state to maintain only rests.
pub(super) fn end<'a>(agent: &mut Agent<'a>, at: usize, ending: Ending) -> Task {
    cancel(agent, at);
    let task = agent.intention(at).task.clone();
    let goal = agent.goal(&task);
    let status = match ending {
        Ending::Achieved => Some(&agent.minds.terms.done),
        Ending::Failed => Some(&agent.minds.terms.failed),
        Ending::Dropped => None,
    };
    let recurs = goal.is_maintained || goal.need.is_some();
    let rest = goal.again.or(recurs.then_some(if ending == Ending::Achieved { 0 } else { REST_AFTER_FAILURE }));
    // With `again: 0s`, a goal that has no plan would fail over and over in one moment.
    let rest = rest.map(|rest| if ending == Ending::Failed { rest.max(SECOND) } else { rest });
    set_status(agent, &task, status, rest);
    if goal.is_maintained && ending != Ending::Dropped && !is_about_the_removed(agent, &task) {
        *agent.intention(at) = Intention::new(task.clone());
    } else {
        agent.mind().will.intentions.remove(at);
        for fact in [&goal.wanted, &goal.commanded] {
            agent.write(&Write::lasting(agent.who.as_ref(), fact, &task.refs(), None));
        }
    }
    task
}

/// After an event, the character thinks again, and what it does next belongs to that conversation.
pub(crate) fn review_after_event<'a>(agent: &mut Agent<'a>) {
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
