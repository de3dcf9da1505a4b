//! Asks the matcher about a state of things that is only supposed.

use quipwright_lang::facts::{Name, Value};
use quipwright_lang::solve::{Setting, Unknown};
use quipwright_lang::{Builtin, Facts, Location};
use quipwright_program::RuleId;

use crate::changes::Changes;
use crate::dialogue::select;
use crate::plan::{bindings, effects};
use crate::query::resolve::LazyQuery;
use crate::query::resolved::ResolvedQuery;
use crate::write::{FactOwner, Write, by_ref};
use crate::{Engine, commit};

/// A rule that matches, with what its variables stand for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rival {
    pub rule: RuleId,
    pub bound: Vec<Name>,
}

/// Whether a fact of `who` is set, and what it reads as.
pub fn reading(engine: &Engine, who: Option<&Name>, name: &Name, args: &[Value]) -> (bool, Option<Value>) {
    let (query, args) = (ResolvedQuery::by(who.cloned()), by_ref(args));
    let (context, location) = (engine.context(&query), Location::of(&engine.program.vocabulary, name, &args));
    (context.given(&location).is_some(), context.value(&location).map(|value| value.to_value()))
}

fn supposed_query(engine: &Engine, setting: &Setting) -> ResolvedQuery {
    let vocabulary = &engine.program.vocabulary;
    let [on, who, from] = [Builtin::On, Builtin::Who, Builtin::From]
        .map(|builtin| setting.named_by(vocabulary.builtin_name(builtin)).cloned());
    let facts = setting.0.iter().filter_map(|(unknown, state)| match unknown {
        Unknown::Fact { owner, name, args } if vocabulary.builtin(name).is_none() && !name.is_variable() => {
            let passed = Write { args: args.clone(), ..Write::passed(name, state.given().cloned()) };
            Some(Write { whose: owner.clone().map_or(passed.whose, FactOwner::Character), ..passed })
        }
        _ => None,
    });
    ResolvedQuery { on, from, facts: facts.collect(), ..ResolvedQuery::by(who) }
}

/// A copy of this world in which these characters have come, and the setting's rules have played.
pub fn supposing(engine: &Engine, setting: &Setting, newcomers: &[(Name, Option<Name>)]) -> Engine {
    let (mut world, program, query) = (engine.clone(), &engine.program, supposed_query(engine, setting));
    for (name, kind) in newcomers {
        world.state.cast.get_or_add(Some(name)).set_kind(kind.clone(), program);
    }
    let plays = setting.0.iter().filter_map(|(unknown, state)| {
        let Unknown::Played { owner, rule } = unknown else { return None };
        if !state.is_true() {
            return None;
        }
        let rule = &program.rules[*program.rule_by_id.get(rule)?];
        let query = ResolvedQuery { who: owner.clone().or(query.who.clone()), ..query.clone() };
        Some(effects::play(&world.context(&query), rule, &rule.id, false))
    });
    let changes = Changes { plays: plays.collect(), ..Changes::default() };
    commit::apply(&world.program, &mut world.state, &changes);
    world
}

/// The rules that keep `own` from winning, or with no `own`, all that match. `None` if `own` does not match.
pub fn rivals(engine: &mut Engine, setting: &Setting, own: Option<RuleId>) -> Option<Vec<Rival>> {
    engine.as_one_call(|engine| find_rivals(engine, setting, own))
}

fn find_rivals(engine: &mut Engine, setting: &Setting, own: Option<RuleId>) -> Option<Vec<Rival>> {
    let lazy = LazyQuery::resolved(supposed_query(engine, setting));
    select::select(engine, &lazy, false, &[]).ok()?;
    if engine.found.hits.iter().any(|(rule, _)| Some(*rule) == own) {
        return Some(Vec::new());
    }
    select::select(engine, &lazy, true, &[]).ok()?;
    let (program, hits) = (&engine.program, &engine.found.hits);
    let least = own.map_or(Some(i64::MIN), |own| hits.iter().find(|(rule, _)| *rule == own).map(|(_, rank)| *rank))?;
    let context = engine.context(lazy.resolve(program, &engine.state).ok()?);
    let is_by_name = |rule: RuleId| context.speaker.is_some_and(|who| program.rules[rule].who.contains(who));
    let is_by_kind = own.is_some_and(|own| !program.rules[own].who.is_empty() && !is_by_name(own));
    let mut better: Vec<_> = hits
        .iter()
        .filter(|(rule, rank)| *rank > least || (*rank == least && is_by_kind && is_by_name(*rule)))
        .collect();
    better.sort_unstable_by_key(|(rule, rank)| (std::cmp::Reverse(*rank), *rule));
    let bound = |rule: RuleId| {
        bindings::nearest_binding(&context, &program.rules[rule]).unwrap_or_default().characters.into_vec()
    };
    Some(better.into_iter().map(|(rule, _)| Rival { rule: *rule, bound: bound(*rule) }).collect())
}
