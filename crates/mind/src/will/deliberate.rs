//! Makes a plan for one goal: finds its courses, foresees what they would feel like, and chooses.

use std::cell::Cell;

use quipwright_core::Engine;
use quipwright_core::eval::EvalContext;
use quipwright_core::plan::bindings;
use quipwright_core::query::args::NameArg;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::write::Write;
use quipwright_lang::facts::{Name, Value, ValueRef};
use quipwright_lang::pool::PooledVec;
use quipwright_lang::{Error, limits};
use quipwright_program::mind::planner::Search;
use quipwright_program::{RngKey, RuleId};

use super::choice::chooser::{ChoiceRecord, Chooser};
use super::course::{Course, GoalContext};
use super::decision::{Decision, Plan};
use super::failures::PlanningFailures;
use super::intention::{Pick, Task};
use super::planner::Planner;
use super::searcher::Searcher;
use super::tasks;
use super::tree::{PredictedFeelings, TreeEvaluator, TreeRecord};
use crate::agent::{Agent, EventContext};
use crate::emotion::feel;
use crate::state::Mind;
use crate::will::branch_record::{BranchRecord, Reason};
use crate::{agent, reaction_plan};

/// The result of planning for one goal: the chosen steps, and how they were chosen.
#[derive(Default)]
pub(super) struct Deliberation {
    /// `None` if there is no way. Then `second_best` leads to the best state that there is a way to.
    pub(super) steps: Option<PooledVec<Task>>,
    pub(super) second_best: PooledVec<Task>,
    pub(super) picks: PooledVec<Pick>,
    /// For a scene or a simulation: the influences that counted, and those that settled something.
    pub(super) influences: [Vec<RuleId>; 2],
    /// A search ran out of work, and could go on.
    pub(super) is_cut_short: bool,
    pub(super) odds: f64,
    pub(super) tree: PooledVec<BranchRecord>,
    /// Each first step's score, if there were several, and the likeliest move of each other character.
    pub(super) scores: PooledVec<(Name, f64)>,
    pub(super) predictions: PooledVec<(Name, Name)>,
    pub(super) out_of_reach: PooledVec<Reason>,
}

/// One of its settings for planning, as a count.
pub(super) fn setting(agent: &Agent<'_>, name: &Name, most: usize) -> usize {
    agent.read_beliefs(|now| (now.number(name, &[]).unwrap_or(0.0) as usize).clamp(1, most))
}

pub(super) fn with_planner<'a, T: Default>(
    agent: &Agent<'a>,
    allowance: usize,
    options: usize,
    searches: &mut PooledVec<Search>,
    (earlier, rng): (&[Pick], RngKey),
    plan: impl FnOnce(Planner<'a, '_>) -> T,
) -> T {
    let (minds, most_steps) = (agent.minds, setting(agent, &agent.minds.terms.most_steps, limits::PLAN_STEPS) as u32);
    agent.read_beliefs(|now| {
        let searcher = Searcher::new(now, searches, allowance, most_steps);
        let chooser = Chooser::new(now, earlier, rng, agent.watch.is_some());
        plan(Planner { minds, now, options, expansions: 0, searcher, chooser, failures: PlanningFailures::new(now) })
    })
}

/// With `wants_tree`, even a lone course is weighed.
pub(super) fn deliberate(
    agent: &mut Agent<'_>,
    task: &Task,
    allowance: usize,
    searches: &mut PooledVec<Search>,
    earlier: &[Pick],
    wants_tree: bool,
) -> Deliberation {
    let (minds, terms) = (agent.minds, &agent.minds.terms);
    let has_memories =
        Mind::find(&agent.state.cast, agent.who.as_ref()).is_some_and(|mind| !mind.memories.as_slice().is_empty());
    let options = if minds.agency.is_plain && !has_memories {
        1
    } else {
        setting(agent, &terms.branching, limits::SEARCHED_PLANS)
    };
    let rng = agent.event_context.rng.of(agent.label(task).draw_key);
    let (mut courses, mut result) = with_planner(agent, allowance, options, searches, (earlier, rng), |mut planner| {
        let courses = planner.expand(task, Course::default(), GoalContext::default());
        let (is_cut_short, second_best) = planner.searcher.into_parts();
        let (out_of_reach, overflow) = planner.failures.into_parts();
        let (ChoiceRecord { failed_options: tree, scores, influences }, fault) = planner.chooser.into_parts();
        if let Some(cause) = overflow {
            report_overflow(agent, task, &cause);
        }
        if let Some(cause) = fault {
            agent.notes.fault(format_args!("{cause}"));
        }
        let made = Deliberation { is_cut_short, out_of_reach, second_best, tree, scores, ..Deliberation::default() };
        (courses, Deliberation { influences, odds: 1.0, ..made })
    });
    let mut chosen = 0;
    // Of a lone course that was chosen some other way, a tree could only tell what others would do.
    let has_answer = |step: &Task| minds.agency.actions[step.goal].answer.is_some();
    let is_settled = courses.len() == 1 && !courses[0].branches.is_empty() && !courses[0].steps.iter().any(has_answer);
    result.tree.retain(|_| courses.is_empty());
    if courses.len() > usize::from(!wants_tree) && !is_settled {
        let (feelings, rng) = (predict_feelings(agent, &courses), agent.event_context.rng.advance());
        let record = TreeRecord { nodes_left: Cell::new(limits::TREE_NODES), ..TreeRecord::default() };
        let TreeRecord { nodes_left, has_merged_futures, shortened_horizon, predictions } = &record;
        let verdict = agent.read_beliefs(|now| {
            let Some(me) = now.speaker else { return Default::default() };
            let depth = (now.number(&terms.depth, &[]).unwrap_or(1.0) as usize).min(limits::BELIEF_DEPTH);
            TreeEvaluator {
                minds,
                me,
                now,
                goal: Some(task),
                depth,
                feelings: &feelings,
                record: &record,
                rng,
                courses: &courses,
            }
            .decide()
        });
        // With one course there is nothing to get wrong but the odds.
        if let Err(cause) = agent.state.budget.spend(0) {
            report_overflow(agent, task, &cause);
        } else if courses.len() > 1 && nodes_left.get() == 0 {
            report_overflow(agent, task, &format!("its tree has over {} nodes", limits::TREE_NODES));
        } else if let Some(rounds) = shortened_horizon.get() {
            agent.notes.remark(format_args!(
                "`{}` looked only {rounds} rounds ahead for {}: its horizon has over {} nodes",
                agent.name(),
                task.describe(minds),
                limits::HORIZON_NODES
            ));
        } else if has_merged_futures.get() || nodes_left.get() == 0 {
            agent.notes.remark(format_args!(
                "`{}` followed only the likeliest outcomes for {}: it can turn out in over {} ways",
                agent.name(),
                task.describe(minds),
                limits::FUTURES
            ));
        }
        let first_step = |(course, score): &(usize, f64)| {
            Some((minds.agency.goals[courses[*course].steps.first()?.goal].name.clone(), *score))
        };
        if verdict.scores.len() > 1 {
            result.scores.extend(verdict.scores.iter().filter_map(first_step));
        }
        (chosen, result.odds, result.tree, result.predictions) =
            (verdict.course.unwrap_or(0), verdict.odds, verdict.branches, predictions.take());
    }
    if let Some(mut course) = (chosen < courses.len()).then(|| courses.edit().swap_remove(chosen)) {
        result.picks = course.take_picks();
        course.branches.append(&mut result.tree);
        result.tree = course.branches;
        result.steps = Some(course.steps);
    }
    result
}

fn report_overflow(agent: &Agent<'_>, task: &Task, cause: &str) {
    let goal = task.describe(agent.minds);
    agent.notes.fault(format_args!("`{}` did not weigh all its options for {goal}: {cause}", agent.name()));
}

fn predict_feelings(agent: &mut Agent<'_>, courses: &[Course]) -> PredictedFeelings {
    let (minds, mut feelings) = (agent.minds, PredictedFeelings::default());
    for step in courses.iter().flat_map(|course| &course.steps) {
        if feelings.contains_key(&(step.clone(), None)) {
            continue;
        }
        let action = &minds.agency.actions[step.goal];
        let ways = action.outcomes.iter().enumerate().map(|(at, outcome)| (Some(at), &outcome.event));
        for (outcome, event) in ways.chain([(None, &action.event)]) {
            let (mut facts, target) = agent::facts_of_step(agent, step);
            facts.push(Write::passed(&minds.terms.to, target.map(Value::Text)));
            facts.push(Write::passed(&minds.terms.part, Some(Value::Text(minds.terms.doer.clone()))));
            let query = agent.own_event(Some(event), agent.who.clone().as_ref(), facts);
            let own: f64 = action.rules(outcome).map(|rule| feeling_in(agent, rule, step)).sum();
            feelings.insert((step.clone(), outcome), own + reaction_plan::predict_feeling(agent, event, &query));
        }
    }
    feelings
}

/// What an action or an outcome says outright that it feels like.
fn feeling_in(agent: &Agent<'_>, rule: RuleId, step: &Task) -> f64 {
    let rule = &agent.program.rules[rule];
    let feel = rule.effects.mind_effects.iter().flat_map(|mind_effects| &mind_effects.feel);
    let amounts = agent.read_beliefs(|now| {
        now.with_bound(&bindings::pairs(rule, &step.args)).forwarding(now, |now| {
            feel.map(|(emotion, amount)| (*emotion, tasks::quantity(now, amount))).collect::<PooledVec<_>>()
        })
    });
    feel::balance(agent, &amounts)
}

pub(super) fn cost_of(agent: &Agent<'_>, steps: &[Task]) -> f64 {
    let cost = |now: &EvalContext<'_>, step: &Task| tasks::quantity(now, &agent.minds.agency.actions[step.goal].cost);
    agent.read_beliefs(|now| steps.iter().map(|step| step.read(now, &[], |now| cost(now, step))).sum())
}

/// Keeps what `explain` and conditions can ask about a decision.
pub(super) fn note_decision(agent: &mut Agent<'_>, task: &Task, made: &mut Deliberation) {
    let terms = &agent.minds.terms;
    made.scores.sort_by(|left, right| left.1.total_cmp(&right.1));
    for (action, score) in &made.scores {
        agent.set(&terms.scored, &[ValueRef::Text(action)], ValueRef::Number(*score));
    }
    for (other, label) in made.predictions.iter().rev() {
        agent.set(&terms.predicted, &[ValueRef::Text(other)], ValueRef::Text(label));
    }
    agent.note_influences(std::mem::take(&mut made.influences));
    agent.keep_decision(agent.label(task).name, std::mem::take(&mut made.tree), made.out_of_reach.clone());
}

pub fn plan(engine: &mut Engine, who: NameArg<'_>, goal: &str) -> Result<Plan, Error> {
    engine.as_one_call(|engine| make_plan(engine, who, goal))
}

fn make_plan(engine: &mut Engine, who: NameArg<'_>, goal: &str) -> Result<Plan, Error> {
    let (program, task) = (&engine.program, tasks::task_called(&engine.program, goal)?);
    let wanted = task.rule(program).parameters().len();
    if task.args.len() != wanted {
        return Err(Error::new(format!(
            "`{goal}` should have {wanted} argument{}",
            if wanted == 1 { "" } else { "s" }
        )));
    }
    let query = ResolvedQuery::by(who.to_speaker(program, &engine.state.cast)?);
    let event_context = EventContext { conversation: 0, lasts: 0, rng: engine.state.rng };
    let agent = if query.who.is_some() { agent::agent(engine, &query, event_context) } else { None };
    let mut agent = agent.ok_or_else(|| Error::new("only a character who is present, and has a mind, can plan"))?;
    let budget = setting(&agent, &agent.minds.terms.budget, limits::PLANNING_WORK);
    let made = deliberate(&mut agent, &task, budget, &mut PooledVec::new(), &[], false);
    let (steps, out_of_reach) =
        made.steps.map_or((made.second_best, made.out_of_reach), |steps| (steps, PooledVec::new()));
    Ok(Plan {
        cost: cost_of(&agent, &steps),
        steps: steps.iter().map(|step| step.describe(agent.minds)).collect(),
        out_of_reach: out_of_reach.iter().map(Reason::to_string).collect(),
    })
}

pub fn explain_decisions(engine: &Engine, who: NameArg<'_>) -> Result<Vec<Decision>, Error> {
    let program = &engine.program;
    Ok(Mind::find(&engine.state.cast, who.to_speaker(program, &engine.state.cast)?.as_ref())
        .map(|mind| mind.will.decisions.to_vec())
        .unwrap_or_default())
}
