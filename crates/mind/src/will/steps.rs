//! Hands steps to the game one at a time, and takes in how each went.

use quipwright_core::cast::Member;
use quipwright_core::dialogue::lines;
use quipwright_core::eval::EvalContext;
use quipwright_core::eval::seams::LinkedProgram;
use quipwright_core::happening::{Happening, flush_actions, tell};
use quipwright_core::notes::describe_cycle;
use quipwright_core::query::args::NameArg;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::speech_state::{Origin, PendingFollowUp};
use quipwright_core::state::State;
use quipwright_core::write::{Write, Writes};
use quipwright_core::{Engine, control};
use quipwright_lang::facts::{Name, Nanos, SECOND, Stored, Value, ValueRef};
use quipwright_lang::pool::PooledVec;
use quipwright_lang::{Error, limits};
use smallvec::SmallVec;

use super::choice::{offers, waiting};
use super::exchange::{self, MadeMove};
use super::intention::{Ending, Intention, StepResult, Task};
use super::review::ReviewAction;
use super::schedule::Scheduler;
use super::{endings, goals, review, tasks};
use crate::agent::Agent;
use crate::beliefs::findings::Finding;
use crate::beliefs::revise::Manner;
use crate::beliefs::{evidence, revise};
use crate::event::Occurrence;
use crate::journal::{Cause, Verb};
use crate::memory::{EpisodicMemory, remember};
use crate::state::Mind;
use crate::will::adopt;
use crate::{aftermath, agent, beliefs, emotion, event, perform};

/// The pause between looks at fading facts doubles from a second up to about two minutes.
const MOST_DOUBLINGS: u8 = 7;

/// A step's arguments, then any other facts that it was suggested with; and its target.
fn facts_of_intended_step(agent: &Agent<'_>, at: usize, step: &Task) -> (Writes, Option<Name>) {
    let (mut facts, target) = agent::facts_of_step(agent, step);
    let args = facts.len();
    for fact in agent.intentions().get(at).map(|own| own.facts_for(step, agent.minds)).unwrap_or_default() {
        if !facts[..args].iter().any(|arg| arg.is_to_same_fact(fact)) {
            facts.push(fact.clone());
        }
    }
    (facts, target)
}

/// Counts a step that did not work, and drops the plan.
fn note_failure(agent: &mut Agent<'_>, at: usize, step: &Task) {
    let (terms, name) = (&agent.minds.terms, &agent.goal(step).name);
    for args in [[name, step.args.first().unwrap_or(&terms.anyone)], [&terms.anyone; 2]] {
        agent.add(&terms.failures, &args.map(ValueRef::Text), 1.0);
    }
    agent.intention(at).drop_plan();
    goals::note(agent, Verb::Failed, step);
    let event = Some(agent.minds.derived_events(name, &agent.program.vocabulary.names).failed.clone());
    let details =
        agent::facts_of_step(agent, step).0.into_iter().filter_map(|fact| Some((fact.name, fact.value?))).collect();
    let cause = Cause { time: agent.state.now(), event, from: agent.who.clone() };
    remember::remember_setback(agent, EpisodicMemory { cause, details, emotion: None, feeling: 0.0, importance: 0.0 });
}

/// With `must_abort`, the character is left alone until something changes for it.
pub(crate) fn review_next(engine: &mut Engine, must_abort: bool, happenings: &mut Vec<Happening>) {
    let (program, now) = (&engine.program, engine.state.now());
    let Some(who) = Scheduler::new(&mut engine.state, program).take_next() else { return };
    let cast = engine.state.cast.size();
    let will = &mut Mind::find_or_add(&mut engine.state.cast, Some(&who)).will;
    let count = will.pace.count_at(now);
    // It may have something to do about everyone.
    let most = limits::REVIEWS.max(limits::REVIEWS_EACH * cast.max(will.intentions.len()));
    if must_abort || count >= most {
        will.pace.count_review();
        if must_abort || count == most {
            engine.notes.fault(format_args!(
                "`{who}` was stopped for a while: these goals may set each other off for ever: {}",
                describe_cycle(will.decisions.goals())
            ));
        }
        let later = (!must_abort).then_some(will.pace.next_second());
        return Scheduler::new(&mut engine.state, program).set_review(&who, later);
    }
    // What fades changes with no write, so it is looked at again, ever more seldom.
    let doublings = will.pace.back_off();
    if program.minds().agency.is_timed
        && (doublings <= MOST_DOUBLINGS || has_something_fading(program, &engine.state, &who))
    {
        Scheduler::new(&mut engine.state, program)
            .review_by(&who, now.saturating_add(SECOND << doublings.min(MOST_DOUBLINGS)));
    }
    let next = agent::with_agent(engine, &who, None, review::review).flatten();
    // A review that others' doings called for, and that came to nothing, is no sign of a cycle.
    let will = &mut Mind::find_or_add(&mut engine.state.cast, Some(&who)).will;
    if next.is_some() || will.review_at == Some(now) {
        will.pace.count_review();
    }
    match next {
        Some(ReviewAction::Start(at)) => start_step(engine, &who, at, happenings),
        Some(ReviewAction::Finish(at, result)) => finish_step(engine, &who, at, (result, None), 0),
        Some(ReviewAction::Exchange(at, other)) => finish_both(engine, [(who, at), other]),
        Some(ReviewAction::Conclude(at, ending)) => {
            endings::conclude(engine, &who, None, at, ending);
            Scheduler::new(&mut engine.state, &engine.program).wake(&who);
        }
        None => {}
    }
}

fn start_step(engine: &mut Engine, who: &Name, at: usize, happenings: &mut Vec<Happening>) {
    let (program, now) = (&*engine.program.shared().clone(), engine.state.now());
    let minds = program.minds();
    if let Some((quiet, _)) = waiting::wait_to_start(engine, who, at) {
        return Scheduler::new(&mut engine.state, program).review_by(who, quiet);
    }
    // Any step that this one displaces is cancelled first.
    flush_actions(engine, happenings);
    let Some((step, (mut facts, target))) = agent::with_agent(engine, who, None, |agent| {
        let step = agent.intention(at).steps[0].clone();
        (step.clone(), facts_of_intended_step(agent, at, &step))
    }) else {
        return;
    };
    let (action, number, args) =
        (&minds.agency.actions[step.goal], engine.state.conversations.next_number(), facts.len());
    facts.push(Write::passed(&minds.terms.to, target.clone().map(Value::Text)));
    let origin = Origin::Action(action.rule);
    let pending = PendingFollowUp::own(Some(who.clone()), action.event.clone(), target, facts, now, origin);
    let mut response = perform::perform_action(engine, number, &pending, action.rule, args);
    let data = response.data_mut();
    data.awaits_report = action.awaits_report();
    let lasts = data.duration;
    tell(engine, Happening::Line(response), happenings);
    Mind::find_or_add(&mut engine.state.cast, Some(who)).will.intentions[at].running =
        Some(action.duration.map_or(Nanos::MAX, |duration| now.saturating_add(duration)));
    if action.relies_on_needs() {
        Scheduler::new(&mut engine.state, program).mark_watchful(Some(who));
    }
    Scheduler::new(&mut engine.state, program).wake(who);
    if action.duration == Some(0) && action.until.is_none() && !action.is_simultaneous() {
        finish_step(engine, who, at, (StepResult::Done, None), lasts);
    }
}

fn finish_both(engine: &mut Engine, pair: [(Name, usize); 2]) {
    for MadeMove { who, task, writes, outcome } in exchange::make_moves(engine, pair).into_iter().flatten() {
        // What has come of the first move may have ended the second's goal.
        let is_it = |own: &Intention| own.task == task && own.running.is_some();
        if let Some(at) =
            Mind::find(&engine.state.cast, Some(&who)).and_then(|mind| mind.will.intentions.iter().position(is_it))
        {
            finish_step(engine, &who, at, (outcome.map_or(StepResult::Done, StepResult::Outcome), Some(writes)), 0);
        }
    }
}

/// `made` has the writes of the action itself, if those are made already and its outcome is settled.
fn finish_step(engine: &mut Engine, who: &Name, at: usize, (result, made): (StepResult, Option<Writes>), lasts: Nanos) {
    let program = &*engine.program.shared().clone();
    let minds = program.minds();
    let intention = &mut Mind::find_or_add(&mut engine.state.cast, Some(who)).will.intentions[at];
    let has_worked = result != StepResult::Failed;
    let step = if has_worked { intention.take_step() } else { intention.steps[0].clone() };
    let (is_last, task) = (intention.steps.is_empty(), intention.task.clone());
    (intention.running, intention.steps_done) = (None, intention.steps_done + u32::from(has_worked));
    let (action, goal) = (&minds.agency.actions[step.goal], &minds.agency.goals[intention.task.goal]);
    Scheduler::new(&mut engine.state, program).wake(who);
    let outcome = match result {
        StepResult::Outcome(outcome) => Some(outcome),
        StepResult::Done => None,
        StepResult::Failed => {
            agent::with_agent(engine, who, Some(&action.event), |agent| note_failure(agent, at, &step));
            return;
        }
    };
    let answer = (action.is_offer && outcome.is_none()).then(|| offers::answer_offer(engine, who, &step));
    let Some((event, query, target, mut effects, findings)) =
        agent::with_agent(engine, who, Some(&action.event), |agent| {
            let (facts, target) = facts_of_intended_step(agent, at, &step);
            let query = agent.own_event(Some(&action.event), target.as_ref(), facts);
            let outcome =
                outcome.or(answer).or_else(|| made.is_none().then(|| endings::draw_outcome(agent, &step, &query))?);
            let rules: SmallVec<[_; 2]> = action.rules(outcome).skip(usize::from(made.is_some())).collect();
            let effects = endings::plan_effects(agent, &rules, &step, &query);
            let shown = |truth: &EvalContext<'_>| Some(Finding::all_of(truth, &step, action.outcomes[outcome?].rule));
            let findings = if minds.hidden.is_empty() {
                None
            } else {
                agent.read_facts(&ResolvedQuery::by(Some(who.clone())), shown)
            };
            let event = outcome.map_or(&action.event, |at| &action.outcomes[at].event).clone();
            (event, query, target, effects, findings.unwrap_or_default())
        })
    else {
        return;
    };
    // Witnesses take it in before the facts change, so that they can tell what is new.
    let is_news = |write: &&Write| minds.agency.valued.contains_key(&write.name) || minds.is_hidden(&write.name);
    let facts =
        query.facts.iter().chain(made.iter().flatten().chain(&effects.0.writes).filter(is_news)).cloned().collect();
    let (conversation, seen) = (
        engine.floor().conversation_for(Some(who)),
        ResolvedQuery { on: Some(event.clone()), from: Some(who.clone()), facts, ..ResolvedQuery::by(None) },
    );
    let earlier = lines::follow_ups_in(engine, conversation);
    let targets = if action.is_secret { &[] } else { target.as_slice() };
    let occurrence = Occurrence { targets, witnesses: action.is_secret.then(PooledVec::new), findings: Some(findings) };
    event::broadcast(engine, seen, occurrence, conversation, lasts);
    lines::hold_for_finished(engine, conversation, earlier);
    engine.state.reschedule(conversation);
    agent::with_agent(engine, who, Some(&event), |agent| {
        // What an action has its doer believe is what it has seen by doing it.
        let seen = agent.read_facts(&query, |now| evidence::take_own_beliefs(now, &mut effects.0.writes));
        revise::weigh_all(agent, &seen, Manner::Shown, &query);
        let planted = beliefs::knowledge_of_planted(&effects.0.writes, who, minds);
        endings::commit_effects(agent, action.rule, effects, &query);
        planted.iter().for_each(|belief| agent.write(belief));
    });
    // How it went is said by whoever settled that.
    if event != action.event && minds.spoken_about.contains_key(&event) {
        let (speaker, hearer) = match &target {
            Some(target) if action.is_offer => (target, Some(who)),
            _ => (who, target.as_ref()),
        };
        let event_context = agent::event_context(engine, conversation, lasts);
        if let Some(mut agent) = agent::agent(engine, &ResolvedQuery::by(Some(speaker.clone())), event_context) {
            agent.prompt(&event, hearer.cloned(), query.facts.clone(), 0, Origin::Then);
        }
    }
    aftermath::aftermath(engine, Some(&event), Some(who), conversation, lasts);
    engine.state.reschedule(conversation);
    // What came of the step may have ended the goal, or moved it.
    match Mind::find(&engine.state.cast, Some(who))
        .and_then(|mind| mind.will.intentions.iter().position(|own| own.task == task))
    {
        Some(at) if is_last && goal.aim.terms.is_empty() => {
            endings::conclude(engine, who, Some(&event), at, Ending::Achieved)
        }
        Some(at) if !is_last => {
            _ = agent::with_agent(engine, who, Some(&event), |agent| adopt::report_likelihood(agent, at))
        }
        _ => {}
    }
    aftermath::settle_if_needed(engine, Some(&event), Some(who));
}

pub fn report(engine: &mut Engine, who: NameArg<'_>, action: &str, outcome: &str) -> Result<(), Error> {
    let (program, minds) = (&engine.program, engine.program.minds());
    let task = tasks::task_called(program, action)?;
    let who = control::character(engine, who)?;
    let is_it = |step: &Task| step.goal == task.goal && (task.args.is_empty() || step.args == task.args);
    let mind = if engine.state.cast.is_present(Some(&who)) { Mind::find(&engine.state.cast, Some(&who)) } else { None };
    let at = mind.and_then(|mind| {
        mind.will.intentions.iter().position(|own| own.running.is_some() && own.steps.first().is_some_and(is_it))
    });
    let at = at.ok_or_else(|| Error::new(format!("`{who}` is not in the middle of `{action}`")))?;
    let declared = &minds.agency.actions[task.goal];
    let named = Name::from(format!("{}.{outcome}", declared.event).as_str());
    let result = match declared.outcomes.iter().position(|outcome| outcome.event == named) {
        Some(position) => StepResult::Outcome(position),
        None if outcome.eq_ignore_ascii_case("done") => StepResult::Done,
        None if outcome.eq_ignore_ascii_case("failed") => StepResult::Failed,
        None => return Err(Error::new(format!("`{outcome}` is not `done`, `failed` or an outcome of `{action}`"))),
    };
    if result == StepResult::Done && declared.is_simultaneous() {
        let now = engine.state.now();
        Mind::find_or_add(&mut engine.state.cast, Some(&who)).will.intentions[at].running = Some(now);
        Scheduler::new(&mut engine.state, program).wake(&who);
    } else {
        engine.as_one_call(|engine| finish_step(engine, &who, at, (result, None), 0));
    }
    Ok(())
}

/// Whether a fact that goals may depend on is changing for this character with no write to it.
fn has_something_fading(program: &LinkedProgram, state: &State, who: &Name) -> bool {
    let agency = &program.minds().agency;
    let fades = |fact: &Stored| {
        let is_fading = fact.since.is_some() && fact.expires != Nanos::MAX && !fact.has_faded(state.now());
        is_fading && agency.watched.contains_key(&fact.name)
    };
    let is_changing = |member: &Member| {
        let query = ResolvedQuery::by(member.name().cloned());
        member.blackboard.facts().iter().any(fades)
            || emotion::has_fading_emotion(&EvalContext::new(program, state, &query))
    };
    state.blackboard().facts().iter().any(fades)
        || state.cast.get(Some(who)).is_some_and(is_changing)
        || (agency.watches_cast && state.cast.members().any(is_changing))
}
