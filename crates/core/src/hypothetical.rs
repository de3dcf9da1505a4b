//! Asks the matcher about a state of things that is only supposed.

use quipwright_lang::facts::{Name, Value};
use quipwright_lang::solve::{Setting, Unknown};
use quipwright_lang::{Builtin, Facts, Location, Owner};
use quipwright_matcher::Rank;
use quipwright_program::{Program, Rule, RuleId};

use crate::blackboard::Play;
use crate::changes::Changes;
use crate::dialogue::{respond, select};
use crate::plan::{bindings, effects};
use crate::query::Query;
use crate::query::resolve::LazyQuery;
use crate::resolved_query::ResolvedQuery;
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
            let passed = Write { args: args.iter().cloned().collect(), ..Write::passed(name, state.given().cloned()) };
            Some(Write { whose: owner.clone().map_or(passed.whose, FactOwner::Character), ..passed })
        }
        _ => None,
    });
    ResolvedQuery { on, from, facts: facts.collect(), ..ResolvedQuery::by(who) }
}

/// Those who are sure to speak in a rule, but cannot hear the one who is asked in this setting.
pub fn out_of_earshot<'r>(engine: &Engine, setting: &Setting, rule: &'r Rule) -> Vec<&'r Name> {
    let asked = setting.named_by(engine.program.vocabulary.builtin_name(Builtin::Who));
    let mut missing = Vec::new();
    for step in rule.says().filter(|step| step.is_sure) {
        if let Owner::Character(who) = &*step.who
            && !engine.state.cast.can_hear(Some(who), asked)
            && !missing.contains(&who)
        {
            missing.push(who);
        }
    }
    missing
}

/// A copy of this world in which these characters have come, all are in one place, and the setting's rules have played.
pub fn supposing(engine: &Engine, setting: &Setting, newcomers: &[(Name, Option<Name>)]) -> Engine {
    let (mut world, program, query) = (engine.clone(), &engine.program, supposed_query(engine, setting));
    world.state.cast.ignore_places();
    for (name, kind) in newcomers {
        world.state.cast.set_kind(Some(name), kind.clone(), program);
    }
    let plays = setting.0.iter().filter_map(|(unknown, state)| {
        let Unknown::Played { owner, rule } = unknown else { return None };
        if !state.is_true() {
            return None;
        }
        let rule = &program.rules[*program.rule_by_id.get(rule)?];
        let query = ResolvedQuery { who: owner.clone().or(query.who.clone()), ..query.clone() };
        let play = effects::play(&world.context(&query), rule, &rule.id, false);
        // The next rule in an arc plays once this one's rest is over.
        Some(if rule.once { Play { rests_until: world.state.now(), count: None, ..play } } else { play })
    });
    let changes = Changes { plays: plays.collect(), ..Changes::default() };
    commit::apply(&world.program, &mut world.state, &changes);
    world
}

/// The rules that keep `own` from winning, or with no `own`, all that match. `None` if `own` does not match.
pub fn rivals(engine: &mut Engine, setting: &Setting, own: Option<RuleId>) -> Option<Vec<Rival>> {
    engine.as_one_call(|engine| find_rivals(engine, supposed_query(engine, setting), own))
}

/// Whether no rule beats this one for a game's query, and its first line could be played. Unlike a `peek`, it takes
/// no longer where thousands of rules tie.
pub fn could_answer(engine: &mut Engine, rule: RuleId, query: &Query<'_>) -> bool {
    engine.as_one_call(|engine| {
        engine.resolve(query).is_ok_and(|query| {
            find_rivals(engine, query.clone(), Some(rule)).is_some_and(|rivals| rivals.is_empty())
                && respond::can_open(engine, rule, query)
        })
    })
}

fn find_rivals(engine: &mut Engine, query: ResolvedQuery, own: Option<RuleId>) -> Option<Vec<Rival>> {
    let lazy = LazyQuery::resolved(query);
    let query = lazy.resolve(&engine.program, &engine.state).ok()?;
    let is_by_name = |rule: &Rule| rule.names_speaker(query.who.as_ref());
    let mut own_rank = Rank::MIN;
    // Any number of rules may tie with this one, so the search passes over ties, unless one could win by its `who`.
    if let Some(own) = own.map(|own| &engine.program.rules[own]) {
        own_rank = rank_of(engine, query, own)?;
        let can_lose_a_tie = !own.who.is_empty() && !is_by_name(own);
        engine.found.least_rank = Some(if can_lose_a_tie { own_rank } else { own_rank + 1 });
    }
    let selected = select::select(engine, &lazy, true, &[]);
    engine.found.least_rank = None;
    selected.ok()?;
    let (program, context) = (&engine.program, engine.context(query));
    let beats_own = |(rule, rank): &&(RuleId, Rank)| *rank > own_rank || is_by_name(&program.rules[*rule]);
    let mut better: Vec<_> = engine.found.hits.iter().filter(beats_own).collect();
    better.sort_unstable_by_key(|(rule, rank)| (std::cmp::Reverse(*rank), *rule));
    let bound = |rule: RuleId| {
        bindings::nearest_binding(&context, &program.rules[rule]).unwrap_or_default().characters.into_vec()
    };
    Some(better.into_iter().map(|(rule, _)| Rival { rule: *rule, bound: bound(*rule) }).collect())
}

/// The rank of one rule, if it matches, found without a search.
fn rank_of(engine: &Engine, query: &ResolvedQuery, rule: &Rule) -> Option<Rank> {
    let context = engine.context(query);
    let is_match = context.has_event_of(rule)
        && context.is_for_speaker(rule)
        && rule.when.iter().all(|term| !term.is_indexed || term.condition.holds(&context));
    if !is_match {
        return None;
    }
    let preferred = rule.prefer.iter().filter(|term| term.is_indexed && term.condition.holds(&context));
    let bound = Program::rank_bound(rule) + preferred.map(|term| term.weight.0).sum::<Rank>();
    select::confirm(&context, rule, bound, &engine.notes)
}
