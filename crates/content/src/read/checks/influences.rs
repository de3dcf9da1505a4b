//! Checks that each influence can be weighed, and that what needs an influence has one.

use quipwright_lang::facts::{Name, NameMap, did_you_mean};
use quipwright_program::mind::{Influence, Minds};
use quipwright_program::{Contents, Rule};

use crate::read::FastSet;
use crate::read::state::Tasks;
use crate::report::Report;

/// An influence that nothing could ever weigh is an error.
pub fn check_influences(contents: &Contents, tasks: &Tasks, report: &mut Report) {
    let Some(minds) = &contents.minds else { return };
    let known: NameMap<()> =
        minds.agency.goals.iter().flat_map(|goal| goal.name.with_kinds()).map(|name| (name.clone(), ())).collect();
    let mut checked = FastSet::default();
    for (rule, influence) in contents.rules.iter().filter_map(|rule| Some((rule, rule.influence()?))) {
        let place = tasks.place(rule.number);
        report.rule = Some(rule.number);
        if let Some(name) = rule.on.iter().find(|name| !known.contains_key(*name)) {
            let answer = name.folded().rsplit_once('.').filter(|(action, _)| known.contains_key(&Name::from(*action)));
            let hint =
                if report.wants_hints() { did_you_mean(name.as_str(), known.keys().map(Name::as_str)) } else { None };
            let as_target = |(action, _)| format!("for the answer to an offer, write `on: {action}` and `as: target`");
            let hint = hint.or(answer.map(as_target));
            report.error("unknown-action", place, format!("there is no action or goal called `{name}`")).hint(hint);
        } else if !checked.contains(&(&rule.on, &influence.parts)) {
            match influence.parts.iter().find(|part| !has_part(rule, part, minds, contents)) {
                Some(part) => {
                    let message = format!("nothing that this influence is `on` has the part `{part}`");
                    let hint = "`as` is `doer`, the `target` of an action with `offer: true`, or one of its `args`";
                    report.error("bad-value", place, message).advise(hint);
                }
                None => _ = checked.insert((&rule.on, &influence.parts)),
            }
        }
    }
    report.rule = None;
}

/// Warns of an offer that is always refused, and of a wish whose influences no choice takes notice of.
pub fn check_weighing(contents: &Contents, tasks: &Tasks, report: &mut Report) {
    let Some(Minds { agency, terms, .. }) = contents.minds.as_deref() else { return };
    let [for_doers, for_targets] = [&[&terms.doer][..], &[&terms.target, &terms.to]].map(|parts| {
        let has_a_part = |influence: &Influence| influence.parts.iter().any(|part| parts.contains(&part));
        let rules = contents.rules.iter().filter(|rule| rule.influence().is_some_and(has_a_part));
        rules.flat_map(|rule| &rule.on).map(|name| (name.clone(), ())).collect::<NameMap<()>>()
    });
    let calls =
        |goal: usize| agency.goals[goal].methods.iter().flat_map(|plan| &plan.steps).map(|call| call.goal.index());
    let mut open: Vec<_> = (0..agency.goals.len())
        .filter(|goal| agency.is_chosen_by(&agency.goals[*goal], |way| way.reads_influence))
        .collect();
    let (mut is_called, mut is_weighed) = (vec![false; agency.goals.len()], vec![false; agency.goals.len()]);
    for called in (0..agency.goals.len()).flat_map(calls) {
        is_called[called] = true;
    }
    while let Some(goal) = open.pop() {
        open.extend(calls(goal).filter(|called| {
            !std::mem::replace(&mut is_weighed[*called], true) && agency.goals[*called].way.is_none()
        }));
    }
    for (number, goal) in agency.goals.iter().enumerate() {
        let name = &goal.name;
        let place = tasks.place(goal.rule);
        if agency.actions.get(number).is_some_and(|action| action.is_offer) && !name.has_kind_in(&for_targets) {
            report
                .warning("missing-key", place, format!("`{name}` is always refused, unless the game reports otherwise"))
                .hint(format!("add an influence with `on: {name}` and `as: target`"));
        } else if is_called[number] && !is_weighed[number] && name.has_kind_in(&for_doers) {
            let message = format!("the influences on `{name}` have no say in whether it is chosen");
            report.warning("missing-key", place, message).advise("give the goal that calls for it `choose: influence`");
        }
    }
}

/// Whether anything that the rule is `on` has that part.
fn has_part(rule: &Rule, part: &Name, minds: &Minds, contents: &Contents) -> bool {
    (0..).zip(&minds.agency.goals).any(|(number, goal)| {
        let is_offer = minds.agency.actions.get(number).is_some_and(|action| action.is_offer);
        let is_argument = contents.rules[goal.rule].parameters().iter().any(|own| own.folded()[1..] == *part.folded());
        let is_named = || goal.name.with_kinds().any(|name| rule.on.contains(name));
        (*part == minds.terms.doer || is_argument || (is_offer && *part == minds.terms.target)) && is_named()
    })
}
