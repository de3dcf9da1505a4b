//! Tells a writer what keeps a character from a goal.

use quipwright_core::Engine;
use quipwright_core::eval::EvalContext;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Declaration, Name, NameMap, ValueRef};
use quipwright_lang::{Condition, Facts, Location};
use quipwright_program::mind::agency::{Action, Aim};

use super::branch_record::Phrase;
use super::choice::waiting;
use super::intention::{Intention, Task};
use super::{profiles, tasks, values};
use crate::beliefs::Belief;
use crate::state::{Mind, SharedState};
use crate::viewpoint::Viewpoint;
use crate::will::labels::Form;
use crate::{agent, beliefs};

/// The gate that keeps the speaker from a step, if one does.
pub(super) fn gate_against(context: &EvalContext<'_>, step: &Task) -> Option<Phrase> {
    let (rule, cast) = (step.rule(context.program), &context.state.cast);
    if let Some(gone) = step.args.iter().find(|arg| cast.is_removed(Some(arg))) {
        return Some(Phrase::Quoted("", gone.clone(), " is gone"));
    }
    if context.program.minds().agency.actions[step.goal].is_game
        && let Some(away) = step.args.iter().find(|arg| !cast.is_present(Some(arg)))
    {
        return Some(Phrase::Quoted("", away.clone(), " is not present"));
    }
    step.read(context, &[], |bound| match rule.when.iter().position(|term| !term.condition.holds(bound)) {
        _ if !bound.is_for_speaker(rule) => Some("it is for someone else".into()),
        Some(at) => {
            let write = || rule.when[at].condition.to_string();
            let term = SharedState::label(context, Form::Term, (&rule.id, &[ValueRef::Number(at as f64)]), write);
            Some(Phrase::Quoted("", term.name, " does not hold"))
        }
        None => (profiles::reliability(bound, step) == 0.0).then(|| "it keeps failing".into()),
    })
}

fn is_unknown(context: &EvalContext<'_>, location: &Location<'_>) -> bool {
    let declaration = context.vocabulary().declaration_or_any(Some(location.name));
    beliefs::belief_in(context, declaration, location) == Belief::Unknown
}

/// The actions that would help but are ruled out, and the hidden facts that are needed but unknown, in brackets.
pub(super) fn obstacles(context: &EvalContext<'_>, aim: &Aim, present: &EvalContext<'_>) -> String {
    let minds = context.program.minds();
    const SHOWN: usize = 4;
    let actions = aim.means.iter().map(|number| &minds.agency.actions[*number]);
    let rules = actions.flat_map(Action::all_rules);
    let effects = rules.flat_map(|rule| context.program.rules[rule].effects.remember.iter());
    let written: NameMap<()> = effects.map(|effect| (effect.fact.name.clone(), ())).collect();
    // What a formula, a belief or a named condition comes of is not looked into.
    let is_changeable = |term: &Compiled<Condition>| {
        let code = term.code(context);
        let mut is_changeable = !code.is_one_test();
        code.each_read(&mut |_, fact| {
            is_changeable |= written.contains_key(fact)
                || minds.is_hidden(fact)
                || context.vocabulary().declaration(fact).is_some_and(Declaration::is_computed);
        });
        is_changeable
    };
    let mut found = Vec::new();
    for number in &aim.means {
        let action = &minds.agency.actions[*number];
        let (rule, name) = (&context.program.rules[action.rule], &action.event);
        let tasks: Vec<_> = tasks::tasks_of(present, *number).collect();
        let never_holds = |term: &&Compiled<Condition>| {
            let holds = |task: &Task| task.read(present, &[], |then| term.holds(then));
            !is_changeable(term) && !tasks.iter().any(holds)
        };
        if tasks.is_empty() && present.is_for_speaker(rule) && !rule.when.is_empty() {
            let terms: Vec<_> = rule.when.iter().map(|term| term.condition.to_string()).collect();
            found.push(format!("`{name}` is ruled out by `when: {}`", terms.join(" and ")));
        } else if tasks.is_empty() {
            found.push(format!("`{name}` is ruled out by its `who` or `args`"));
        } else if tasks.iter().any(|task| profiles::reliability(present, task) == 0.0) {
            found.push(format!("`{name}` keeps failing"));
        } else if let Some(term) = action.needs.terms.iter().find(never_holds) {
            found.push(format!("`{name}` needs `{term}`, which no action brings about"));
        }
    }
    let needs = aim.means.iter().flat_map(|number| &minds.agency.actions[*number].needs.terms);
    for term in aim.terms.iter().chain(needs) {
        // The parsed form has the same facts in the same order, and is only for the words.
        let mut are_unknown = Vec::new();
        term.code(context).each_read(&mut |read, fact| {
            are_unknown.push(minds.is_hidden(fact) && read.locate(context).is_some_and(|at| is_unknown(context, &at)));
        });
        let mut are_unknown = are_unknown.into_iter();
        term.each_fact(&mut |fact| {
            if are_unknown.next() == Some(true) {
                let text = format!("nothing is known of `{fact}`");
                if !found.contains(&text) {
                    found.push(text);
                }
            }
        });
    }
    found.truncate(SHOWN);
    if found.is_empty() { String::new() } else { format!(" ({})", found.join("; ")) }
}

/// Each goal of a character whose next step is held up, with what for.
pub fn why_waiting(engine: &Engine, who: &str) -> Vec<(String, String)> {
    let (minds, me) = (engine.program.minds(), Name::from(who));
    let Some(mind) = Mind::find(&engine.state.cast, Some(&me)) else { return Vec::new() };
    let explain = |(at, own): (usize, &Intention)| {
        if own.is_suspended {
            return None;
        }
        let step = own.steps.first()?;
        let action = minds.agency.action(step.goal);
        let cause = match own.running {
            Some(_) if action.is_some_and(|action| action.awaits_report()) => {
                "the game to `report` it, as it has no `duration` or `until`".to_owned()
            }
            Some(_) => return None,
            None => match waiting::wait_to_start(engine, &me, at)? {
                (_, Some(other)) => format!("a step of `{other}` that has one of the same players"),
                (_, None) => "a line to end".to_owned(),
            },
        };
        Some((own.task.describe(minds), format!("{} waits for {cause}", step.describe(minds))))
    };
    mind.will.intentions.iter().enumerate().filter_map(explain).collect()
}

/// Why a character has not taken up a goal, if that is the name of one.
pub fn why_idle(engine: &Engine, who: &str, goal: &str) -> Option<String> {
    let (program, minds) = (&engine.program, engine.program.minds());
    let task = tasks::task_called(program, goal).ok()?;
    let (me, goal) = (Name::from(who), &minds.agency.goals[task.goal]);
    let query = ResolvedQuery::by(Some(program.vocabulary.as_declared(&me).clone()));
    let truth = engine.context(&query);
    let viewpoint = Viewpoint::own(truth.speaker?);
    let now = truth.under(&viewpoint);
    let rule = task.rule(now.program);
    let roles: Vec<_> = goal.roles.iter().map(|role| format!("`{}`", minds.agency.roles[*role].name)).collect();
    let reason = if !engine.state.cast.is_present(Some(&me)) {
        format!("`{who}` is not present")
    } else if !agent::has_will(&now) {
        "goals are switched off".to_owned()
    } else if !now.is_for_speaker(rule) {
        "it is for someone else".to_owned()
    } else if values::lacks_role_for(&task, &values::roles(&now, minds), minds) {
        format!("it takes the role {}, which is not held or whose `when` fails", roles.join(" or "))
    } else if now.flag(&goal.wanted, &task.refs()) || now.flag(&goal.commanded, &task.refs()) {
        "it is wanted, but holds already or waits for its turn".to_owned()
    } else if !goal.starts_itself {
        format!("it has no `when` and no role, and nothing has set `{}`", goal.wanted)
    } else if tasks::fitting(&now, rule).is_empty() {
        let terms: Vec<_> = rule.when.iter().map(|term| term.condition.to_string()).collect();
        format!("`{}` does not hold, as far as `{who}` knows", terms.join(" and "))
    } else if goal.need.is_some() {
        "its level is not below its threshold".to_owned()
    } else {
        return None;
    };
    let is_offer = minds.agency.action(task.goal).is_some_and(|action| action.is_offer);
    let unasked = if is_offer { format!("`{who}` has answered no such offer lately, and ") } else { String::new() };
    Some(format!("{unasked}no plan has been made for {}: {reason}", task.describe(minds)))
}
