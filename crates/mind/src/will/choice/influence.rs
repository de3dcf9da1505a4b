//! Adds up the influences on what a character might do.
//!
//! The index finds the rules whose terms about the speaker hold. The other terms are tested for up to 64 targets at
//! once, as the bits of a word, and thousands of rules have only hundreds of different terms, so each result is kept.

use std::cell::OnceCell;

use quipwright_core::dialogue::select;
use quipwright_core::eval::EvalContext;
use quipwright_core::eval::seams::LinkedProgram;
use quipwright_core::plan::bindings::Pairs;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::state::State;
use quipwright_core::write::{Write, passed_name};
use quipwright_lang::facts::{Name, Value, ValueRef};
use quipwright_lang::pool::PooledVec;
use quipwright_lang::{Among, Score, limits};
use quipwright_program::RuleId;
use quipwright_program::mind::influences::{Packed, Test, Use};
use quipwright_program::mind::{GoalId, Minds};
use smallvec::SmallVec;

use super::fact_cache::{CachingContext, FactCache};
use super::tally::Tally;
use crate::will::intention::Task;
use crate::will::tasks;

const BITS: usize = u64::BITS as usize;

/// Asks how much a character favours a task that `doer` would do.
pub(super) struct InfluenceQuery {
    /// As for a feeling, the arguments are facts, the doer is `from` and the target `to`.
    pub(super) event: ResolvedQuery,
    pub(super) goal: GoalId,
    target: Option<Name>,
    /// The parts that the character has in it.
    pub(super) parts: SmallVec<[Name; 3]>,
}

impl InfluenceQuery {
    pub(super) fn new(now: &EvalContext<'_>, who: &Name, doer: &Name, task: &Task) -> Self {
        let minds = now.program.minds();
        let (mut facts, target) = tasks::facts_of_task(now, task, Some(doer));
        let is_me = |fact: &&Write| fact.value.as_ref().and_then(Value::as_name) == Some(who);
        let mut parts: SmallVec<_> = facts.iter().filter(is_me).map(|fact| fact.name.clone()).collect();
        parts.extend((who == doer).then(|| minds.terms.doer.clone()));
        parts.extend((target.as_ref() == Some(who)).then(|| minds.terms.target.clone()));
        facts.extend(target.map(|target| Write::passed(&minds.terms.to, Some(Value::Text(target)))));
        let (on, from) = (Some(minds.agency.goals[task.goal].name.clone()), Some(doer.clone()));
        let target = passed_name(&facts, &minds.terms.to).cloned();
        let event = ResolvedQuery { on, from, facts, ..ResolvedQuery::by(Some(who.clone())) };
        Self { event, goal: task.goal, target, parts }
    }

    /// Whether the same rules are found for both.
    fn is_like(&self, other: &Self) -> bool {
        (&self.event.who, self.goal) == (&other.event.who, other.goal)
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
    known: PooledVec<TestBits>,
}

/// Sums influences, and caches the results of their tests. It borrows the state, so the cache cannot go stale.
pub(super) struct InfluenceEvaluator<'s> {
    program: &'s LinkedProgram,
    state: &'s State,
    minds: &'s Minds,
    results: PooledVec<TestCache>,
    fact_cache: FactCache,

    /// Why a rule was passed over.
    pub(super) fault: Option<String>,
}

/// Queries to one character about one task, which differ in their target at most.
struct Batch {
    /// The speaker's place in the cast, and the word that the targets' places are in. `None` for a stranger.
    places: Option<(u32, u32)>,
    /// The position of its first query, and of the one for each target's bit.
    first: usize,
    queries: [u32; BITS],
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
        Self { program, state, minds, results: PooledVec::new(), fact_cache: FactCache::default(), fault: None }
    }

    fn batches(&self, queries: &[InfluenceQuery]) -> PooledVec<Batch> {
        let place = |who: Option<&Name>| self.state.cast.id_of(who).map(usize::from);
        let mut batches = PooledVec::<Batch>::new();
        for (at, query) in queries.iter().enumerate() {
            // No target has the place of the nameless speaker, whom nothing is done to.
            let (own, target) = (place(query.event.who.as_ref()), place(query.target.as_ref()));
            let places = own.zip(target).map(|(own, target)| (own as u32, (target / BITS) as u32));
            let bit = target.unwrap_or(0) % BITS;
            let has_room = |batch: &Batch| {
                let first = &queries[batch.first];
                first.is_like(query)
                    && (batch.places, &first.parts) == (places, &query.parts)
                    && batch.all >> bit & 1 == 0
            };
            let back = batches.iter().rev().take(BITS).position(has_room).unwrap_or_else(|| {
                batches.push(Batch { places, first: at, queries: [0; BITS], all: 0 });
                0
            });
            if let Some(batch) = batches.iter_mut().nth_back(back) {
                (batch.queries[bit], batch.all) = (at as u32, batch.all | 1 << bit);
            }
        }
        batches
    }

    pub(super) fn tally(&mut self, queries: &[InfluenceQuery]) -> PooledVec<Tally> {
        let mut tallies: PooledVec<_> = queries.iter().map(|_| Tally::default()).collect();
        self.results.edit().resize_with(self.minds.agency.influences.tests.len(), TestCache::default);
        for alike in self.batches(queries).chunk_by(|left, right| queries[left.first].is_like(&queries[right.first])) {
            let rules = self.rules_for(&queries[alike[0].first]);
            for batch in alike {
                for rule in &rules {
                    self.add_rule(*rule, (batch, queries), &mut tallies);
                }
            }
        }
        tallies
    }

    /// Those that are on the task or its kind, and that the index lets through for the speaker.
    fn rules_for(&self, query: &InfluenceQuery) -> PooledVec<RuleId> {
        let (program, nobody) = (self.program, ResolvedQuery::by(query.event.who.clone()));
        let (now, topics) =
            (EvalContext::new(program, self.state, &nobody), query.event.on.iter().flat_map(Name::with_kinds));
        let hits = select::search_apart(&program.influences, topics, &now, &mut |_, bound| Some(bound));
        let mut rules: PooledVec<_> = hits.iter().map(|(rule, _)| *rule).collect();
        rules.retain(|rule| self.state.switched_off(&program.rules[*rule].tags).is_none());
        rules
    }

    fn add_rule(&mut self, rule: RuleId, (batch, queries): (&Batch, &[InfluenceQuery]), tallies: &mut [Tally]) {
        let table = &self.minds.agency.influences;
        let packed = &table.rules[rule.index()];
        if !table.parts[packed.parts as usize].iter().any(|part| queries[batch.first].parts.contains(part)) {
            return;
        }
        let mut walk = RuleWalk {
            evaluator: self,
            rule,
            packed,
            batch,
            queries,
            tallies,
            tries_left: limits::BINDINGS,
            failure: OnceCell::new(),
        };
        walk.from(&mut Pairs::new(), Some(0), batch.all);
        if let Some(cause) = walk.failure.take() {
            for bit in each_bit(batch.all) {
                tallies[batch.queries[bit] as usize].0.edit().pop_if(|(last, _)| *last == rule);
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
    batch: &'w Batch,
    queries: &'w [InfluenceQuery],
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
        let (speaker, mut found) = (self.queries[self.batch.first].event.who.as_ref(), 0);
        for (place, name) in self.evaluator.state.cast.candidates(among, speaker) {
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

    fn query(&self, bit: usize) -> &InfluenceQuery {
        &self.queries[self.batch.queries[bit] as usize]
    }

    fn spend(&self) -> bool {
        let spent = self.evaluator.state.budget.spend_sparingly(1);
        spent.map_err(|cause| self.failure.get_or_init(|| cause)).is_ok()
    }

    fn reading<T: Default>(&self, bit: usize, bound: &Pairs<'s>, read: impl FnOnce(&EvalContext<'_>) -> T) -> T {
        if !self.spend() {
            return T::default();
        }
        let now = EvalContext::new(self.evaluator.program, self.evaluator.state, &self.query(bit).event);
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
            results.known.edit().clear();
        }
        let known = results.known.get(place).copied().unwrap_or_default();
        if alive & !known.tested == 0 {
            return known.holds;
        }
        let known = self.evaluate_test(test, bound, known, alive);
        if self.failure.get().is_none() {
            let all = self.evaluator.results[term.test.index()].known.edit();
            all.resize(all.len().max(place + 1), TestBits::default());
            all[place] = known;
        }
        known.holds
    }

    #[inline(never)]
    fn evaluate_test(&self, test: &Test, bound: &Pairs<'s>, known: TestBits, alive: u64) -> TestBits {
        let (condition, fact_cache) = (&test.condition, &self.evaluator.fact_cache);
        let holds = |bit: usize| {
            let target = (&self.evaluator.minds.terms.to, self.query(bit).target.as_ref());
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
            self.tallies[self.batch.queries[bit] as usize].add(self.rule, weight);
        }
    }
}

pub(super) fn volition(context: &EvalContext<'_>, sum: Score) -> f64 {
    context.formula_number(&context.program.minds().terms.volition, &[sum.to_number()]).unwrap_or(0.0)
}
