//! Finds the rules that match a query: the index first, then whatever it leaves open.

use quipwright_lang::facts::{Name, NameId, Nanos, ValueRef};
use quipwright_lang::pool::{Pooled, PooledVec, Reusable};
use quipwright_lang::{Error, Score, limits};
use quipwright_matcher::{Found, Frame, Index, Rank};
use quipwright_program::{Program, Rule, RuleId};
use smallvec::SmallVec;

use crate::Engine;
use crate::eval::EvalContext;
use crate::eval::seams::LinkedProgram;
use crate::notes::Notes;
use crate::plan::{bindings, blockers, speakers};
use crate::query::Query;
use crate::query::frame::{SearchKeys, load_into, load_plain_query, load_probes, load_resolved_query};
use crate::query::resolve::LazyQuery;
use crate::state::State;

/// A rule that matches a query.
///
/// ```
/// # use quipwright::*;
/// let book = Rulebook::from_yaml("rules: [{id: any, on: hit}, {id: hurt, on: hit, when: health < 40, chance: 1%}]")?;
/// let (mut world, mut query) = (World::new(&book, 1), Query::on("hit").without_chance());
/// query.add("health", 20);
/// assert!(world.best(&query)?.map(|found| found.rule()).eq(["hurt"]));
/// assert!(world.matches(&query)?.map(|found| found.score()).eq([2.0, 1.0]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Match<'w> {
    rule: &'w Name,
    score: Score,
}

impl<'w> Match<'w> {
    /// The rule's id.
    pub fn rule(&self) -> &'w str {
        self.rule.as_str()
    }

    /// Its score for this query.
    pub fn score(&self) -> f64 {
        self.score.to_number()
    }
}

pub fn best<'w>(
    engine: &'w mut Engine,
    query: &Query<'_>,
) -> Result<impl ExactSizeIterator<Item = Match<'w>> + use<'w>, Error> {
    find(engine, query, false)?;
    Ok(hits(engine))
}

pub fn matches<'w>(
    engine: &'w mut Engine,
    query: &Query<'_>,
) -> Result<impl ExactSizeIterator<Item = Match<'w>> + use<'w>, Error> {
    find(engine, query, true)?;
    engine.found.hits.sort_unstable_by_key(|(rule, rank)| (std::cmp::Reverse(*rank), *rule));
    Ok(hits(engine))
}

fn find(engine: &mut Engine, query: &Query<'_>, wants_all: bool) -> Result<(), Error> {
    let lazy = LazyQuery::new(query);
    // The index alone spends nothing, so the call's budget is only opened if a rule has to be confirmed.
    let is_outermost = !engine.state.budget.is_open();
    let selected = select(engine, &lazy, wants_all, &[]);
    if engine.state.budget.is_open() {
        engine.end_call(is_outermost);
    }
    selected
}

#[inline]
fn hits(engine: &Engine) -> impl ExactSizeIterator<Item = Match<'_>> {
    let program = &engine.program;
    let found = |(rule, rank): &(RuleId, Rank)| Match {
        rule: &program.rules[*rule].id,
        score: program.score_of_line(*rule, *rank),
    };
    engine.found.hits.iter().map(found)
}

/// Leaves the matches in `engine.found`. The `excluded` rules are passed over. It may begin a call, which the caller has to end.
#[inline(always)]
pub(crate) fn select(
    engine: &mut Engine,
    lazy: &LazyQuery<'_>,
    wants_all: bool,
    excluded: &[RuleId],
) -> Result<(), Error> {
    let Engine { program, state, found, notes, .. } = engine;
    let program = &*program;
    found.wants_all = wants_all;
    found.confirms_all = !excluded.is_empty() || !state.tags_off().is_empty();
    // Two calls, so that the quick path keeps its keys in registers.
    let loaded = if let Some(query) = lazy.unresolved() { load_plain_query(query, program, state) } else { None };
    match loaded {
        Some(keys) => search(keys, lazy, excluded, program, state, found, notes),
        None => search(
            load_resolved_query(lazy.resolve(program, state)?, program, state),
            lazy,
            excluded,
            program,
            state,
            found,
            notes,
        ),
    }
    Ok(())
}

#[inline(always)]
fn search(
    keys: SearchKeys<'_>,
    lazy: &LazyQuery<'_>,
    excluded: &[RuleId],
    program: &LinkedProgram,
    state: &mut State,
    found: &mut Found,
    notes: &Notes,
) {
    if program.index.has_probes() {
        probe(&keys, lazy, program, state);
    }
    let state = &*state;
    program.index.search(keys.roots, &state.frame, found, &mut |rule, bound| {
        program.prefetch_rule(rule);
        state.begin_call(program);
        let candidate = &program.rules[rule];
        // A `cooldown`, a `once` or a `chance` needs none of the query's facts.
        let needs_facts = candidate.has_open_terms || candidate.reads_query;
        let query = if needs_facts { lazy.resolve(program, state) } else { lazy.names_only(program, state) };
        let rank = confirm(&EvalContext::new(program, state, query.ok()?), candidate, bound, notes);
        if excluded.contains(&rule) { None } else { rank }
    });
    if found.hits.len() > 1
        && !found.wants_all
        && program.index.names_actor(keys.name)
        && program.index.names_actor(keys.kind)
    {
        break_ties_by_name(program, keys.name, found);
    }
}

#[inline(never)]
fn probe(keys: &SearchKeys<'_>, lazy: &LazyQuery<'_>, program: &LinkedProgram, state: &mut State) {
    let mut lanes = program.index.probed_lanes(&keys.roots).peekable();
    if lanes.peek().is_some()
        && let Ok(query) = lazy.resolve(program, state)
    {
        state.begin_call(program);
        load_probes(lanes, query, program, state);
    }
}

#[inline(never)]
fn break_ties_by_name(program: &Program, who: NameId, found: &mut Found) {
    let who = program.vocabulary.names.all().get(who.index());
    keep_named_over_kinds(&mut found.hits, |hit| &program.rules[hit.0], who);
}

/// All the rules in an index that match the context's query on any of these topics, in the order written. It works on a
/// copy of the frame, so that the world need not be lent for writing.
pub fn search_apart<'n>(
    index: &Index,
    topics: impl Iterator<Item = &'n Name>,
    context: &EvalContext<'_>,
    confirm: &mut dyn FnMut(RuleId, Rank) -> Option<Rank>,
) -> PooledVec<(RuleId, Rank)> {
    let (program, mut scratch, mut hits) = (context.program, Pooled::<Scratch>::default(), PooledVec::new());
    let Scratch { frame, found } = &mut *scratch;
    frame.copy_from(&context.state.frame);
    let keys = load_into(frame, context.query, program, &context.state.cast);
    (found.wants_all, found.confirms_all) = (true, !context.state.tags_off().is_empty());
    for topic in topics {
        let roots = index.roots(program.vocabulary.names.id(topic).unwrap_or(NameId::UNKNOWN), keys.name, keys.kind);
        if index.has_probes() {
            for lane in index.probed_lanes(&roots) {
                frame.lay(lane, program.lanes.probe(lane, context));
            }
        }
        index.search(roots, frame, found, confirm);
        hits.extend(found.hits.iter().copied());
    }
    hits.sort_unstable();
    hits.edit().dedup();
    hits
}

/// The memory that one search apart needs.
#[derive(Default)]
struct Scratch {
    frame: Frame,
    found: Found,
}

impl Reusable for Scratch {
    fn empty(&mut self) -> (usize, usize) {
        (1, 0)
    }
}

/// Among rules that tie, one for the speaker's name beats one for its kind. A rule for anyone ties with both.
pub fn keep_named_over_kinds<'r, T>(tied: &mut SmallVec<[T; 4]>, rule_of: impl Fn(&T) -> &'r Rule, who: Option<&Name>) {
    if tied.iter().any(|item| rule_of(item).names_speaker(who)) {
        tied.retain(|item| rule_of(item).who.is_empty() || rule_of(item).names_speaker(who));
    }
}

/// If a `fresh` rule could only open with a repeat: when the oldest of those lines was said.
#[inline]
pub fn oldest_repeat(context: &EvalContext<'_>, rule: &Rule) -> Option<Nanos> {
    rule.fresh_for?;
    let (step, bound) = (rule.says().next()?, bindings::bound_query(context, rule));
    let own = EvalContext::new(context.program, context.state, bound.as_ref().unwrap_or(context.query));
    let theirs = own.spoken_by(speakers::able_speaker(&own, step).ok()?.name());
    theirs.forwarding(context, |theirs| blockers::with_dealer(theirs, rule, |dealer| dealer.oldest_saying(step.deck)))
}

/// What is taken off a rule's score just now. It is never below 0, since the index has to know the most that a rule can score.
#[inline]
pub fn penalty_of(context: &EvalContext<'_>, rule: &Rule) -> Score {
    let Some(penalty) = &rule.penalty else { return Score(0) };
    let amount = penalty.evaluate(context).and_then(ValueRef::number).unwrap_or(0.0);
    Score::from_number(amount.clamp(0.0, limits::SCORE))
}

/// The rule's true rank, if what the index left open holds. A rule with a term that cannot be worked out is passed over.
pub fn confirm(context: &EvalContext<'_>, rule: &Rule, bound: Rank, notes: &Notes) -> Option<Rank> {
    if context.state.budget.is_overdrawn() {
        return None;
    }
    let preferred = match &rule.variables {
        Some(variables) => bindings::bindings(context, rule, variables).iter().map(|binding| binding.preferred).max(),
        None => (blockers::play_limit(context, rule).is_none()
            && (!rule.has_open_terms || rule.when.iter().all(|term| term.is_indexed || term.condition.holds(context)))
            && blockers::missing_requirement(context, rule).is_none())
        .then(|| {
            let left = rule.prefer.iter().filter(|term| !term.is_indexed && term.condition.holds(context));
            left.map(|term| term.weight.0).sum()
        }),
    };
    let rank = preferred.map(|preferred| match oldest_repeat(context, rule) {
        Some(said_at) => Program::rank_of_repeat(said_at),
        None => bound - rule.most_left_to_prefer() + preferred - penalty_of(context, rule).0,
    });
    context.checked(rank).unwrap_or_else(|cause| {
        notes.fault(format_args!("{} was passed over: its conditions failed: {cause}", context.program.describe(rule)));
        None
    })
}
