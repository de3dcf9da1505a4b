//! Adds up the influences on what a character might do.
//!
//! The index finds the rules whose terms about the speaker hold. The other terms are tested for up to 64 targets at
//! once, as the bits of a word, and thousands of rules have only hundreds of different terms, so each result is kept.

use std::cell::OnceCell;

use quipwright_core::eval::EvalContext;
use quipwright_core::eval::seams::LinkedProgram;
use quipwright_core::plan::bindings::Pairs;
use quipwright_core::query::frame::frame_for_speaker;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::state::State;
use quipwright_core::write::Write;
use quipwright_lang::facts::{Name, NameId, Value, ValueRef};
use quipwright_lang::{Among, Score, limits};
use quipwright_matcher::Found;
use quipwright_program::RuleId;
use quipwright_program::mind::Minds;
use quipwright_program::mind::influences::{Packed, Test, Use};
use smallvec::SmallVec;

use super::candidate::Candidate;
use super::fact_cache::{CachingContext, FactCache};
use super::tally::Tally;
use crate::will::intention::Task;
use crate::will::tasks;

const BITS: usize = u64::BITS as usize;

/// Asks how much `who` favours a task that `doer` would do.
#[derive(Clone, Copy)]
pub(super) struct InfluenceQuery<'q> {
    pub(super) who: &'q Name,
    pub(super) doer: &'q Name,
    pub(super) task: &'q Task,
}

impl InfluenceQuery<'_> {
    /// As for a feeling, the arguments are facts, the doer is `from` and the target `to`. Also gives the speaker's parts.
    pub(super) fn resolve(&self, now: &EvalContext<'_>, minds: &Minds) -> (ResolvedQuery, Vec<Name>) {
        let (mut facts, target) = tasks::facts_of_task(now, self.task, Some(self.doer));
        let is_me = |fact: &&Write| fact.value.as_ref().and_then(Value::as_name) == Some(self.who);
        let mut parts: Vec<_> = facts.iter().filter(is_me).map(|fact| fact.name.clone()).collect();
        parts.extend((self.who == self.doer).then(|| minds.terms.doer.clone()));
        parts.extend((target.as_ref() == Some(self.who)).then(|| minds.terms.target.clone()));
        facts.extend(target.map(|target| Write::passed(&minds.terms.to, Some(Value::Text(target)))));
        let (on, from) = (Some(minds.agency.goals[self.task.goal].name.clone()), Some(self.doer.clone()));
        (ResolvedQuery { on, from, facts, ..ResolvedQuery::by(Some(self.who.clone())) }, parts)
    }
}

/// The targets for which a term has been tested, and those for which it holds.
#[derive(Clone, Copy, Default)]
struct TestBits {
    tested: u64,
    holds: u64,
}

/// What is known of one test, for the latest speaker and word of targets as far as those matter to it.
#[derive(Clone, Default)]
struct TestCache {
    places: (u32, u32),
    /// By the place in the cast of whoever its variable stands for.
    known: SmallVec<[TestBits; 1]>,
}

/// Sums influences, and caches the results of their tests. It borrows the state, so the cache cannot go stale.
pub(super) struct InfluenceEvaluator<'s> {
    program: &'s LinkedProgram,
    state: &'s State,
    minds: &'s Minds,
    results: Vec<TestCache>,
    fact_cache: FactCache,

    /// Why a rule was passed over.
    pub(super) fault: Option<String>,
}

/// Queries to one character about one task, which differ in their target at most.
struct Batch<'q> {
    /// The speaker's place in the cast, and the word that the targets' places are in. `None` for a stranger.
    places: Option<(u32, u32)>,
    parts: Vec<Name>,
    /// By the target's bit: the query's position, the event, and the target.
    queries: Vec<Option<(usize, &'q ResolvedQuery, Option<&'q Name>)>>,
    speaker: &'q Name,
    all: u64,
}

fn each_bit(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if bits == 0 {
            return None;
        }
        let lowest = bits.trailing_zeros() as usize;
        bits &= bits - 1;
        Some(lowest)
    })
}

impl<'s> InfluenceEvaluator<'s> {
    pub(super) fn new(program: &'s LinkedProgram, state: &'s State) -> Self {
        let minds = program.minds();
        Self { program, state, minds, results: Vec::new(), fact_cache: FactCache::default(), fault: None }
    }

    pub(super) fn tally(&mut self, queries: &[InfluenceQuery<'_>]) -> Vec<Tally> {
        let nobody = ResolvedQuery::by(None);
        let now = EvalContext::new(self.program, self.state, &nobody);
        let query: Vec<_> = queries.iter().map(|item| item.resolve(&now, self.minds)).collect();
        let place = |who: Option<&Name>| who.and_then(|who| self.state.cast.id_of(Some(who))).map(usize::from);
        let mut batches: Vec<(InfluenceQuery<'_>, Batch<'_>)> = Vec::new();
        for (at, (item, (query, parts))) in queries.iter().zip(&query).enumerate() {
            let to = query
                .facts
                .iter()
                .rfind(|fact| fact.name == self.minds.terms.to)
                .map(|fact| fact.value.as_ref().and_then(Value::as_name));
            // No target is the place of the nameless speaker, whom nothing is done to.
            let target = to.map_or(Some(0), place);
            let places = place(Some(item.who)).zip(target).map(|(own, target)| (own as u32, (target / BITS) as u32));
            let bit = target.unwrap_or(0) % BITS;
            let has_room = |(first, batch): &&mut (InfluenceQuery<'_>, Batch<'_>)| {
                (first.who, first.task.goal, batch.places, &batch.parts) == (item.who, item.task.goal, places, parts)
                    && batch.all >> bit & 1 == 0
            };
            let batch = match batches.iter_mut().rev().take(BITS).find(has_room) {
                Some((_, batch)) => batch,
                None => {
                    &mut batches
                        .push_mut((
                            *item,
                            Batch { places, parts: parts.clone(), queries: Vec::new(), speaker: item.who, all: 0 },
                        ))
                        .1
                }
            };
            batch.queries.resize(batch.queries.len().max(bit + 1), None);
            (batch.queries[bit], batch.all) = (Some((at, query, to.flatten())), batch.all | 1 << bit);
        }
        let mut tallies = vec![Tally::default(); queries.len()];
        self.results.resize(self.minds.agency.influences.tests.len(), TestCache::default());
        for alike in
            batches.chunk_by(|(left, _), (right, _)| (left.who, left.task.goal) == (right.who, right.task.goal))
        {
            let rules = self.rules_for(alike[0].0);
            for (_, batch) in alike {
                for rule in &rules {
                    self.add_rule(*rule, batch, &mut tallies);
                }
            }
        }
        tallies
    }

    /// Those that are on the task or its kind, and that the index lets through for the speaker.
    fn rules_for(&self, item: InfluenceQuery<'_>) -> Vec<RuleId> {
        let (program, names) = (self.program, &self.program.vocabulary.names);
        let (frame, [name, kind]) = frame_for_speaker(item.who, program, self.state);
        let (mut found, mut rules) = (Found::all(), Vec::new());
        for on in self.minds.agency.goals[item.task.goal].name.with_kinds() {
            let roots = program.influences.roots(names.id(on).unwrap_or(NameId::NONE), name, kind);
            program.influences.search(roots, &frame, &mut found, &mut |_, bound| Some(bound));
            rules.extend(found.hits.iter().map(|(rule, _)| *rule));
        }
        rules.sort_unstable();
        rules.dedup();
        rules.retain(|rule| self.state.switched_off(&program.rules[*rule].tags).is_none());
        rules
    }

    fn add_rule(&mut self, rule: RuleId, batch: &Batch<'_>, tallies: &mut [Tally]) {
        let table = &self.minds.agency.influences;
        let packed = &table.rules[rule.index()];
        if !table.parts[packed.parts as usize].iter().any(|part| batch.parts.contains(part)) {
            return;
        }
        let mut walk = RuleWalk {
            evaluator: self,
            rule,
            packed,
            batch,
            tallies,
            tries_left: limits::BINDINGS,
            failure: OnceCell::new(),
        };
        walk.from(&mut Pairs::new(), Some(0), batch.all);
        if let Some(cause) = walk.failure.take() {
            for (at, ..) in batch.queries.iter().flatten() {
                tallies[*at].0.pop_if(|(last, _)| *last == rule);
            }
            self.fault.get_or_insert_with(|| {
                format!("{} was passed over: {cause}", self.program.describe(&self.program.rules[rule]))
            });
        }
    }
}

/// Goes through the choices for one rule's variables, with the targets that are still in question.
struct RuleWalk<'w, 's> {
    evaluator: &'w mut InfluenceEvaluator<'s>,
    rule: RuleId,
    packed: &'s Packed,
    batch: &'w Batch<'w>,
    tallies: &'w mut [Tally],
    tries_left: usize,
    failure: OnceCell<String>,
}

impl<'s> RuleWalk<'_, 's> {
    /// Returns the targets for which the rule holds. Its weight is added once the `each` variables are bound.
    /// `place` is that of the last to be bound, and `None` for a word.
    fn from(&mut self, bound: &mut Pairs<'s>, place: Option<usize>, mut alive: u64) -> u64 {
        let uses = &self.evaluator.minds.agency.influences.uses
            [self.packed.uses.start as usize..self.packed.uses.end as usize];
        let depth = bound.len();
        for term in uses.iter().filter(|term| term.due.map(usize::from) == Some(depth)) {
            let holds = self.test(*term, bound, place, alive);
            alive &= if term.is_negated { !holds } else { holds };
            if alive == 0 {
                return 0;
            }
        }
        let variables =
            self.packed.has_variables.then(|| self.evaluator.program.rules[self.rule].variables.as_deref()).flatten();
        let each = variables.map_or(0, |variables| variables.each);
        if let Some((variable, among)) =
            variables.and_then(|own| own.names.get(bound.len()).zip(own.among.get(bound.len())))
        {
            alive = self.try_all(variable, among, bound, alive, bound.len() >= each);
        }
        if bound.len() == each {
            self.add_weight(alive, bound);
        }
        alive
    }

    fn try_all(
        &mut self,
        variable: &'s Name,
        among: &'s Among,
        bound: &mut Pairs<'s>,
        alive: u64,
        is_one_enough: bool,
    ) -> u64 {
        let (speaker, mut found) = (self.batch.speaker, 0);
        for (place, name) in
            self.evaluator.state.cast.candidates(among).filter(|(place, name)| place.is_none() || *name != speaker)
        {
            let Some(left) = self.tries_left.checked_sub(1) else {
                self.failure.get_or_init(|| format!("its variables range over more than {} choices", limits::BINDINGS));
                break;
            };
            self.tries_left = left;
            if !self.spend() {
                break;
            }
            if place.is_none() || bound.iter().all(|(_, taken)| *taken != ValueRef::Text(name)) {
                bound.push((variable, ValueRef::Text(name)));
                found |= self.from(bound, place, if is_one_enough { alive & !found } else { alive });
                bound.pop();
            }
            if is_one_enough && found == alive {
                break;
            }
        }
        found
    }

    fn spend(&self) -> bool {
        let spent = self.evaluator.state.budget.spend_sparingly(1);
        spent.map_err(|cause| self.failure.get_or_init(|| cause)).is_ok()
    }

    fn reading<T: Default>(&self, bit: usize, bound: &Pairs<'s>, read: impl FnOnce(&EvalContext<'_>) -> T) -> T {
        let Some((_, query, _)) = self.batch.queries[bit] else { return T::default() };
        if !self.spend() {
            return T::default();
        }
        let now = EvalContext::new(self.evaluator.program, self.evaluator.state, query);
        let now = now.with_bound(bound);
        now.checked(read(&now)).unwrap_or_else(|cause| {
            self.failure.get_or_init(|| cause);
            T::default()
        })
    }

    /// The result is right for the bits of `alive`.
    #[inline]
    fn test(&mut self, term: Use, bound: &Pairs<'s>, place: Option<usize>, alive: u64) -> u64 {
        let test = &self.evaluator.minds.agency.influences.tests[term.test];
        let (Some((speaker, word)), Some(place), false) = (self.batch.places, place, test.on_more) else {
            return self.evaluate_test(test, bound, TestBits::default(), alive).holds;
        };
        let places = (if test.on_speaker { speaker } else { 0 }, if test.on_target { word } else { 0 });
        let results = &mut self.evaluator.results[term.test.index()];
        if std::mem::replace(&mut results.places, places) != places {
            results.known.clear();
        }
        let known = results.known.get(place).copied().unwrap_or_default();
        if alive & !known.tested == 0 {
            return known.holds;
        }
        let known = self.evaluate_test(test, bound, known, alive);
        if self.failure.get().is_none() {
            let all = &mut self.evaluator.results[term.test.index()].known;
            all.resize(all.len().max(place + 1), TestBits::default());
            all[place] = known;
        }
        known.holds
    }

    #[inline(never)]
    fn evaluate_test(&self, test: &Test, bound: &Pairs<'s>, known: TestBits, alive: u64) -> TestBits {
        let (condition, fact_cache) = (&test.condition, &self.evaluator.fact_cache);
        let holds = |bit: usize| {
            let target = (&self.evaluator.minds.terms.to, self.batch.queries[bit].and_then(|(.., target)| target));
            self.reading(bit, bound, |now| {
                if test.on_more {
                    condition.holds(now)
                } else {
                    condition.holds(&CachingContext { now, fact_cache, bound, target })
                }
            })
        };
        if test.on_target || test.on_more {
            let found = each_bit(alive & !known.tested).fold(0, |bits, bit| bits | u64::from(holds(bit)) << bit);
            TestBits { tested: known.tested | alive, holds: known.holds | found }
        } else {
            TestBits { tested: u64::MAX, holds: if holds(alive.trailing_zeros() as usize) { u64::MAX } else { 0 } }
        }
    }

    fn add_weight(&mut self, targets: u64, bound: &Pairs<'s>) {
        for bit in each_bit(targets) {
            let formula = |now: &EvalContext<'_>| {
                now.program.rules[self.rule].influence().map_or(0.0, |own| tasks::quantity(now, &own.weight))
            };
            let weight = self.packed.weight.unwrap_or_else(|| Score::from_number(self.reading(bit, bound, formula)));
            if let Some((at, ..)) = self.batch.queries[bit] {
                self.tallies[at].add(self.rule, weight);
            }
        }
    }
}

pub(super) fn volition(context: &EvalContext<'_>, sum: Score) -> f64 {
    context.formula_number(&context.program.minds().terms.volition, &[sum.to_number()]).unwrap_or(0.0)
}

/// An option starts with the sum of the wish that it serves.
pub(super) fn weigh(
    evaluator: &mut InfluenceEvaluator<'_>,
    now: &EvalContext<'_>,
    candidates: &mut [Candidate],
    wish: Score,
) {
    let Some(who) = now.speaker else { return };
    let steps = candidates.iter().filter_map(|own| own.step.as_ref());
    let queries: Vec<_> = steps.map(|task| InfluenceQuery { who, doer: who, task }).collect();
    for (tally, candidate) in evaluator.tally(&queries).into_iter().zip(candidates) {
        candidate.branch.score = Some(volition(now, wish + tally.sum()));
        candidate.tally = tally;
    }
}
