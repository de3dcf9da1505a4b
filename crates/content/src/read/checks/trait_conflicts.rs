//! Finds traits that are at odds: in one state of the world, they raise opposite emotions.

use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Name, NameMap, Value};
use quipwright_lang::solve::{Claim, Solution, solve};
use quipwright_lang::{Argument, Expr, FactRef, Literal, Operator, limits};
use quipwright_program::mind::Minds;
use quipwright_program::{Contents, Rule};

use crate::read::FastSet;
use crate::read::state::{TraitRule, Traits};
use crate::report::Report;

/// Whether an amount is above zero, supposing that every fact in it is. `None` if that cannot be told.
fn is_positive(amount: &Expr) -> Option<bool> {
    match amount {
        Expr::Constant(value) => value.as_number().filter(|number| *number != 0.0).map(|number| number > 0.0),
        Expr::Fact(_) => Some(true),
        Expr::Arithmetic(Operator::Multiply | Operator::Divide, sides) => {
            Some(is_positive(&sides[0])? == is_positive(&sides[1])?)
        }
        Expr::Arithmetic(Operator::Subtract, sides) if sides[0].constant() == Some(&Value::Number(0.0)) => {
            is_positive(&sides[1]).map(|positive| !positive)
        }
        Expr::Arithmetic(..) => None,
    }
}

/// How two rules pull against each other, if they do.
fn opposition(first: &Rule, second: &Rule, minds: &Minds) -> Option<String> {
    let felt = |rule: &Rule| -> Vec<_> {
        let feel = rule.effects.mind_effects.iter().flat_map(|mind_effects| &mind_effects.feel);
        feel.filter_map(|(id, amount)| if is_positive(amount)? { Some(*id) } else { minds.emotions[*id].opposite })
            .collect()
    };
    let appraised = |rule: &Rule| -> Vec<_> {
        let appraise = rule.effects.mind_effects.iter().flat_map(|mind_effects| &mind_effects.appraise);
        let signed = |(fact, amount): &(Compiled<FactRef>, Argument)| match amount {
            Argument::Value(amount) => Some((fact.name.clone(), is_positive(amount)?)),
            Argument::Text(_) => None,
        };
        appraise.filter_map(signed).collect()
    };
    let (ours, theirs) = (felt(first), felt(second));
    let pairs = ours.iter().flat_map(|own| theirs.iter().map(|other| (*own, *other)));
    let mut opposites = pairs.filter(|(own, other)| {
        minds.emotions[*own].opposite == Some(*other) || minds.emotions[*other].opposite == Some(*own)
    });
    let by_emotion = opposites.next().map(|(own, other)| {
        format!("one raises `{}` and the other `{}`", minds.emotions[own].name, minds.emotions[other].name)
    });
    let theirs = appraised(second);
    let contrary =
        appraised(first).into_iter().find(|(fact, is_positive)| theirs.contains(&(fact.clone(), !is_positive)));
    by_emotion.or_else(|| contrary.map(|(fact, _)| format!("one puts `{fact}` above zero and the other below")))
}

/// An event that both rules could apply to, for one character.
fn shared_event<'r>(first: &'r Rule, second: &'r Rule, contents: &Contents) -> Option<&'r Name> {
    let suits = |rule: &Rule, index: usize| {
        rule.is_for(Some(&contents.vocabulary.characters[index]), contents.characters[index].kind.as_ref())
    };
    let share_someone = first.who.is_empty()
        || second.who.is_empty()
        || first.who.iter().any(|who| second.who.contains(who))
        || (0..contents.characters.len()).any(|index| suits(first, index) && suits(second, index));
    let answers = |rule: &Rule, event: &Name| event.with_kinds().any(|name| rule.on.contains(name));
    let event = first.on.iter().chain(&second.on).find(|event| answers(first, event) && answers(second, event));
    // Of the rules in one group, only the best applies.
    let share_a_group = first.group().is_some() && first.group() == second.group();
    if share_someone && !share_a_group { event } else { None }
}

pub fn check_traits(contents: &Contents, traits: &Traits, report: &mut Report) {
    const TESTS_IN_A_PAIR: usize = 10;
    let Some(minds) = &contents.minds else { return };
    let mut by_kind = NameMap::<Vec<usize>>::default();
    let (mut reported, mut pairs_left) = (FastSet::default(), limits::TRAIT_PAIRS);
    for (position, TraitRule { rule, owner: own, place }) in traits.rules.iter().enumerate() {
        let second = &contents.rules[*rule];
        let excluded = &contents.vocabulary.declaration_or_any(Some(own)).excludes;
        for kind in second.on.iter().map(|event| event.kind().clone()) {
            let earlier = by_kind.entry(kind).or_default();
            for TraitRule { rule, owner: other, place: first_place } in earlier.iter().map(|at| &traits.rules[*at]) {
                let Some(left) = pairs_left.checked_sub(1) else {
                    let message = "from here on, traits were not checked against one another: there are too many pairs";
                    report.warning("limit", *place, message);
                    return;
                };
                pairs_left = left;
                let first = &contents.rules[*rule];
                let is_reported = reported.contains(&(own, other)) || reported.contains(&(other, own));
                if own == other || excluded.contains(other) || is_reported {
                    continue;
                }
                let Some(how) = opposition(first, second, minds) else { continue };
                let Some(event) = shared_event(first, second, contents) else { continue };
                let claims: Vec<_> =
                    first.when.iter().chain(&second.when).map(|term| Claim::from(&*term.condition)).collect();
                let mut tests_left = limits::TRAIT_TESTS;
                let solution = solve(&Vec::from_iter(&claims), &contents.vocabulary, &mut tests_left);
                pairs_left = pairs_left.saturating_sub((limits::TRAIT_TESTS - tests_left) / TESTS_IN_A_PAIR);
                let Solution::Found(setting) = solution else { continue };
                let is_trait = |key: &str| [own, other].contains(&&Name::from(key.split('(').next().unwrap_or(key)));
                let shown = setting.values().filter(|(key, _)| !is_trait(key) && key != "as");
                let state: String =
                    shown.map(|(key, value)| format!(", with `{key}` as `{}`", Literal(value))).collect();
                report.rule = Some(second.number);
                let message = format!("`{other}` and `{own}` are incompatible: on `{event}`{state}, {how}");
                let hint = format!(
                    "if nobody should have both, give `{own}` the key `excludes: {other}`; \
                     if one should win, put the two rules in one `group`"
                );
                report.warning("incompatible-traits", *place, message).first_at(*first_place).hint(hint);
                reported.insert((own, other));
                if !report.wants_warnings() {
                    return;
                }
            }
            earlier.push(position);
        }
    }
}
