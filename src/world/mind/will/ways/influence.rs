//! Adds up the influences on what a character might do.
//!
//! The index finds the rules whose terms about the speaker hold. The other terms are tested for up to 64 targets at
//! once, as the bits of a word, and thousands of rules have only hundreds of different terms, so each result is kept.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::Candidate;
use crate::dialogue::{Book, Rule};
use crate::facts::{Name, Value, ValueRef};
use crate::lang::{Among, Score};
use crate::limits;
use crate::matcher::{ANY, Found};
use crate::mind::{Dependence, Influence, Minds, Topic};
use crate::world::asked::Asked;
use crate::world::bind::Pairs;
use crate::world::lay::lay_speaker;
use crate::world::mind::will::Task;
use crate::world::mind::will::courses::Planning;
use crate::world::situation::Situation;
use crate::world::state::{State, Write};

const BITS: usize = u64::BITS as usize;

/// The rules that count for one option, each with what it adds, in the order written.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Tally(pub(super) Vec<(u32, Score)>);

impl Tally {
    pub(super) fn add(&mut self, rule: u32, weight: f64) {
        match self.0.last_mut() {
            _ if weight == 0.0 => {}
            Some((last, sum)) if *last == rule => sum.0 += Score::from_number(weight).0,
            _ => self.0.push((rule, Score::from_number(weight))),
        }
    }

    pub(super) fn sum(&self) -> Score {
        Score(self.0.iter().fold(0, |sum, (_, weight)| sum.saturating_add(weight.0)))
    }

    /// The weightiest first, with the rest of a long list as one.
    pub(super) fn parts(&self, book: &Book) -> Vec<(String, f64)> {
        const MOST: usize = 16;
        let mut rules = self.0.clone();
        rules.sort_by_key(|(_, weight)| std::cmp::Reverse(weight.0.abs()));
        let rest = Self(rules.split_off(MOST.min(rules.len())));
        let named = rules.iter().map(|(rule, weight)| (book.rules[*rule as usize].id.to_string(), weight.to_number()));
        named.chain(rest.0.first().map(|_| (format!("{} more", rest.0.len()), rest.sum().to_number()))).collect()
    }

    /// Adds the rules that counted in a choice, and those without which other options would have been the best.
    pub(super) fn audit(options: &[&Self], start: Score, [counted, decisive]: &mut [Vec<u32>; 2]) {
        let mut rules: Vec<u32> = options.iter().flat_map(|tally| &tally.0).map(|(rule, _)| *rule).collect();
        rules.sort_unstable();
        rules.dedup();
        let sums: Vec<_> = options.iter().map(|tally| tally.sum().0.saturating_add(start.0)).collect();
        let winners = |without: u32| {
            let own = |tally: &Self| {
                tally.0.binary_search_by_key(&without, |(rule, _)| *rule).map_or(0, |at| tally.0[at].1.0)
            };
            let sums: Vec<_> = options.iter().zip(&sums).map(|(tally, sum)| sum.saturating_sub(own(tally))).collect();
            let best = sums.iter().copied().fold(1, i64::max);
            sums.into_iter().map(|sum| sum == best).collect::<Vec<_>>()
        };
        let with_all = winners(u32::MAX);
        decisive.extend(rules.iter().filter(|rule| winners(**rule) != with_all));
        counted.append(&mut rules);
    }
}

/// A character thinking of a task that `doer` would do.
#[derive(Clone, Copy)]
pub(super) struct Question<'q> {
    pub(super) who: &'q Name,
    pub(super) doer: &'q Name,
    pub(super) task: &'q Task,
}

impl Question<'_> {
    /// As for a feeling, the arguments are facts, the doer is `from` and the target `to`. Also gives the speaker's parts.
    pub(super) fn ask(&self, now: &Situation<'_>, minds: &Minds) -> (Asked, Vec<Name>) {
        let (mut facts, target) = now.facts_of_task(self.task, Some(self.doer), minds);
        let is_me = |fact: &&Write| fact.value.as_ref().and_then(Value::as_name) == Some(self.who);
        let mut parts: Vec<_> = facts.iter().filter(is_me).map(|fact| fact.name.clone()).collect();
        parts.extend((self.who == self.doer).then(|| minds.terms.doer.clone()));
        parts.extend((target.as_ref() == Some(self.who)).then(|| minds.terms.target.clone()));
        facts.extend(target.map(|target| Write::passed(&minds.terms.to, Some(Value::Text(target)))));
        let (on, from) = (Some(minds.agency.goals[self.task.goal as usize].name.clone()), Some(self.doer.clone()));
        (Asked { on, from, facts, ..Asked::by(Some(self.who.clone())) }, parts)
    }
}

/// A term, and as far as they matter to it: the speaker's place in the cast, the word that targets are bits of, and
/// what its variable stands for.
type Key<'s> = (u32, u32, u32, Option<&'s Name>);

/// The targets for which a term has been tested, and those for which it holds.
#[derive(Clone, Copy, Default)]
struct Known {
    tested: u64,
    holds: u64,
}

/// What it keeps is good while the world does not change, which its borrow of the world sees to.
pub(super) struct Weigher<'s> {
    book: &'s Book,
    state: &'s State,
    minds: &'s Minds,
    known: HashMap<Key<'s>, Known, ahash::RandomState>,
    /// Why a rule was passed over.
    pub(super) fault: Option<String>,
}

/// Questions to one character about one task, which differ in their target at most.
struct Batch<'q> {
    /// The speaker's place in the cast, and the word that the targets' places are in. `None` for a stranger.
    places: Option<(u32, u32)>,
    parts: Vec<Name>,
    /// By the target's bit: the question's position, and the event.
    questions: Vec<Option<(usize, &'q Asked)>>,
    all: u64,
}

fn each_bit(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || (bits != 0).then(|| bits.trailing_zeros() as usize).inspect(|_| bits &= bits - 1))
}

impl<'s> Weigher<'s> {
    pub(super) fn new(book: &'s Book, state: &'s State, minds: &'s Minds) -> Self {
        Self { book, state, minds, known: HashMap::default(), fault: None }
    }

    pub(super) fn tally(&mut self, questions: &[Question<'_>]) -> Vec<Tally> {
        let nobody = Asked::by(None);
        let now = Situation::new(self.book, self.state, &nobody);
        let asked: Vec<_> = questions.iter().map(|question| question.ask(&now, self.minds)).collect();
        let place = |who: Option<&Name>| who.and_then(|who| self.state.cast.position(self.book, Some(who)));
        let mut batches: Vec<(Question<'_>, Batch<'_>)> = Vec::new();
        for (at, (question, (asked, parts))) in questions.iter().zip(&asked).enumerate() {
            let to = asked
                .facts
                .iter()
                .rfind(|fact| fact.name == self.minds.terms.to)
                .map(|fact| fact.value.as_ref().and_then(Value::as_name));
            // No target is the place of the nameless speaker, whom nothing is done to.
            let target = to.map_or(Some(0), place);
            let places =
                place(Some(question.who)).zip(target).map(|(own, target)| (own as u32, (target / BITS) as u32));
            let bit = target.unwrap_or(0) % BITS;
            let has_room = |(first, batch): &&mut (Question<'_>, Batch<'_>)| {
                (first.who, first.task.goal, batch.places, &batch.parts)
                    == (question.who, question.task.goal, places, parts)
                    && batch.all >> bit & 1 == 0
            };
            let batch = match batches.iter_mut().rev().take(BITS).find(has_room) {
                Some((_, batch)) => batch,
                None => {
                    &mut batches
                        .push_mut((*question, Batch { places, parts: parts.clone(), questions: Vec::new(), all: 0 }))
                        .1
                }
            };
            batch.questions.resize(batch.questions.len().max(bit + 1), None);
            (batch.questions[bit], batch.all) = (Some((at, asked)), batch.all | 1 << bit);
        }
        let mut tallies = vec![Tally::default(); questions.len()];
        for alike in
            batches.chunk_by(|(left, _), (right, _)| (left.who, left.task.goal) == (right.who, right.task.goal))
        {
            let rules = self.rules_for(alike[0].0);
            for (_, batch) in alike {
                rules.iter().for_each(|rule| self.add_rule(&self.book.rules[*rule as usize], batch, &mut tallies));
            }
        }
        tallies
    }

    /// Those that are on the task or its kind, and that the index lets through for the speaker.
    fn rules_for(&self, question: Question<'_>) -> Vec<u32> {
        let (book, names) = (self.book, &self.book.vocabulary.names);
        let (frame, [name, kind]) = lay_speaker(question.who, book, self.state);
        let (mut found, mut rules) = (Found { wants_all: true, ..Found::default() }, Vec::new());
        for topic in Topic::new(self.minds.agency.goals[question.task.goal as usize].name.clone(), names).names() {
            let roots = book.influences.roots(names.id(topic).unwrap_or(ANY), name, kind);
            book.influences.search(roots, &frame, &mut found, &mut |_, bound| Some(bound));
            rules.extend(found.hits.iter().map(|(rule, _)| *rule));
        }
        rules.sort_unstable();
        rules.dedup();
        rules.retain(|rule| !self.state.tags_off.iter().any(|tag| book.rules[*rule as usize].tags.contains(tag)));
        rules
    }

    fn add_rule(&mut self, rule: &'s Rule, batch: &Batch<'_>, tallies: &mut [Tally]) {
        let Some(influence) = rule.influence().filter(|own| own.parts.iter().any(|part| batch.parts.contains(part)))
        else {
            return;
        };
        let mut walk = Walk {
            weigher: self,
            rule,
            influence,
            batch,
            tallies,
            tries_left: limits::BINDINGS,
            failure: OnceCell::new(),
        };
        walk.from(&mut Pairs::new(), batch.all);
        if let Some(cause) = walk.failure.take() {
            for (at, _) in batch.questions.iter().flatten() {
                tallies[*at].0.pop_if(|(last, _)| *last == rule.number);
            }
            self.fault.get_or_insert_with(|| format!("{} was passed over: {cause}", self.book.describe(rule)));
        }
    }
}

/// Goes through the choices for one rule's variables, with the targets that are still in question.
struct Walk<'w, 's> {
    weigher: &'w mut Weigher<'s>,
    rule: &'s Rule,
    influence: &'s Influence,
    batch: &'w Batch<'w>,
    tallies: &'w mut [Tally],
    tries_left: usize,
    failure: OnceCell<String>,
}

impl<'s> Walk<'_, 's> {
    /// Returns the targets for which the rule holds. Its weight is added once the `each` variables are bound.
    fn from(&mut self, bound: &mut Pairs<'s>, mut alive: u64) -> u64 {
        for (term, dependence) in self.rule.when.iter().zip(&self.influence.dependences) {
            if usize::from(term.needs) == bound.len() && !term.is_indexed {
                alive &= self.test(&term.condition, *dependence, bound, alive);
                if alive == 0 {
                    return 0;
                }
            }
        }
        let variables = self.rule.variables.as_deref();
        let each = variables.map_or(0, |variables| variables.each);
        if let Some((variable, among)) =
            variables.and_then(|own| own.names.get(bound.len()).zip(own.among.get(bound.len())))
        {
            alive = self.try_all(variable, among, bound, alive, bound.len() >= each);
        }
        if bound.len() == each {
            each_bit(alive).for_each(|bit| self.add_weight(bit, bound));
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
        let speaker = self.batch.questions.iter().flatten().next().and_then(|(_, asked)| asked.who.as_ref());
        let mut found = 0;
        for name in self
            .weigher
            .state
            .cast
            .candidates(among)
            .filter(|name| matches!(among, Among::Words(_)) || Some(*name) != speaker)
        {
            let Some(left) = self.tries_left.checked_sub(1) else {
                self.failure.get_or_init(|| format!("its variables range over more than {} choices", limits::BINDINGS));
                break;
            };
            self.tries_left = left;
            if matches!(among, Among::Words(_)) || bound.iter().all(|(_, taken)| *taken != ValueRef::Text(name)) {
                bound.push((variable, ValueRef::Text(name)));
                found |= self.from(bound, if is_one_enough { alive & !found } else { alive });
                bound.pop();
            }
            if is_one_enough && found == alive {
                break;
            }
        }
        found
    }

    fn reading<T: Default>(&self, bit: usize, bound: &Pairs<'s>, read: impl FnOnce(&Situation<'_>) -> T) -> T {
        let Some((_, asked)) = self.batch.questions[bit] else { return T::default() };
        let now = Situation::new(self.weigher.book, self.weigher.state, asked);
        let now = now.with_bound(bound);
        now.checked(read(&now)).unwrap_or_else(|cause| {
            self.failure.get_or_init(|| cause);
            T::default()
        })
    }

    /// The result is right for the bits of `alive`.
    fn test(&mut self, condition: &crate::lang::Condition, on: Dependence, bound: &Pairs<'s>, alive: u64) -> u64 {
        let key = self.batch.places.filter(|_| !on.on_more).map(|(speaker, word)| {
            let variable = on.on_variable.and_then(|at| bound[usize::from(at)].1.text());
            (on.term, if on.on_speaker { speaker } else { 0 }, if on.on_target { word } else { 0 }, variable)
        });
        let mut known = key.and_then(|key| self.weigher.known.get(&key)).copied().unwrap_or_default();
        if alive & !known.tested == 0 {
            return known.holds;
        }
        let holds = |bit| self.reading(bit, bound, |now| condition.holds(now));
        if on.on_target || on.on_more {
            known.holds |= each_bit(alive & !known.tested).fold(0, |bits, bit| bits | u64::from(holds(bit)) << bit);
            known.tested |= alive;
        } else {
            known =
                Known { tested: u64::MAX, holds: if holds(alive.trailing_zeros() as usize) { u64::MAX } else { 0 } };
        }
        self.weigher.known.extend(key.filter(|_| self.failure.get().is_none()).map(|key| (key, known)));
        known.holds
    }

    fn add_weight(&mut self, bit: usize, bound: &Pairs<'s>) {
        let weight = &self.influence.weight;
        let weight = weight
            .constant()
            .and_then(Value::as_number)
            .unwrap_or_else(|| self.reading(bit, bound, |now| now.quantity(weight)));
        self.batch.questions[bit].inspect(|(at, _)| self.tallies[*at].add(self.rule.number, weight));
    }
}

impl Planning<'_, '_> {
    pub(super) fn tally(&mut self, questions: &[Question<'_>]) -> Vec<Tally> {
        let tallies = self.choosing.weigher.tally(questions);
        self.choosing.weigher.fault.take().into_iter().for_each(|cause| self.now.fail(cause));
        tallies
    }

    /// An option starts with the sum of the wish that it serves.
    pub(super) fn weigh_influences(&mut self, candidates: &mut [Candidate<'_>], wish: Score) {
        let (who, doer) = (self.me, self.me);
        let questions: Vec<_> =
            candidates.iter().filter_map(|own| own.step.as_ref()).map(|task| Question { who, doer, task }).collect();
        for (tally, candidate) in self.tally(&questions).into_iter().zip(candidates) {
            candidate.branch.score = Some(Score(wish.0.saturating_add(tally.sum().0)).to_number());
            candidate.tally = tally;
        }
    }
}
