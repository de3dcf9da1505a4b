//! The baseline: the design of Ruskin's GDC 2012 talk, done well. Names are interned, facts sit in
//! dense slots, a hash table on event and speaker gives rules in score order, and the search stops
//! at a rule's first failed term and below the best score. As in the engine, the least likely terms come first.
//! Never weaken it to make a ratio.

use std::collections::HashMap;
use std::ops::Range;

use crate::conditions::{Condition, Interval, Key, UNSET, Vocabulary, without_brackets};
use crate::workloads::{self, Facts, Workload};

const ANY: u32 = u32::MAX;

struct Rule {
    /// The most that it can score.
    score: f32,
    id: u32,
    terms: Range<u32>,
    /// `or` and `prefer`, which few rules have.
    extras: Option<Box<Extras>>,
}

#[derive(Default)]
struct Extras {
    required: Vec<Condition>,
    preferred: Vec<(Condition, f32)>,
}

pub struct Query {
    state: usize,
    event: u32,
    speaker: u32,
    facts: Vec<(u32, Key)>,
}

#[derive(Default)]
pub struct Partitioned {
    vocabulary: Vocabulary,
    buckets: HashMap<u64, Range<u32>, foldhash::fast::RandomState>,
    rules: Vec<Rule>,
    terms: Vec<Interval>,
    /// Whether any rule has no speaker, and whether any has no event.
    has_wildcards: [bool; 2],
    slots: usize,
    states: Vec<Key>,
    covered: Vec<Key>,
    best: Vec<u32>,
}

fn bucket_key(event: u32, speaker: u32) -> u64 {
    u64::from(event) << 32 | u64::from(speaker)
}

fn flatten(condition: Condition, terms: &mut Vec<Interval>, rest: &mut Vec<Condition>) {
    match condition {
        Condition::Test(interval) => terms.push(interval),
        Condition::All(parts) => parts.into_iter().for_each(|part| flatten(part, terms, rest)),
        Condition::Any(_) => rest.push(condition),
    }
}

/// The baseline knows one character at a time, so what concerns `from` has to come with the query.
fn facts_about_from(event: &workloads::Event, round: &workloads::Round) -> Facts {
    let Some(from) = &event.from else { return Facts::new() };
    let (own, theirs) = (&round.states[event.state], round.states.iter().find(|state| state.character == event.from));
    let argument = format!("({from})");
    let toward = own.facts.iter().filter(|(name, _)| name.ends_with(&argument));
    let toward = toward.map(|(name, value)| (name.replace(&argument, "($from)"), value.clone()));
    let theirs =
        theirs.iter().flat_map(|state| &state.facts).map(|(name, value)| (format!("from->{name}"), value.clone()));
    toward.chain(theirs).collect()
}

impl Partitioned {
    pub fn new(workload: &Workload) -> Self {
        let mut matcher = Self::default();
        matcher.vocabulary.named = workload.conditions.clone();
        let mut filed: Vec<_> =
            workload.rules.iter().zip(0..).filter_map(|(rule, id)| matcher.compile(rule, id)).collect();
        filed.sort_by(|left, right| left.0.cmp(&right.0).then(right.1.score.total_cmp(&left.1.score)));
        let mut cuts = vec![Vec::new(); matcher.vocabulary.slots.0.len()];
        for term in filed.iter().flat_map(|(.., terms)| terms) {
            cuts[term.slot as usize].extend(term.cuts());
        }
        for cuts in &mut cuts {
            cuts.sort_unstable();
            cuts.dedup();
        }
        for (key, mut rule, mut terms) in filed {
            terms.sort_by_cached_key(|term| term.chance(&cuts[term.slot as usize]).to_bits());
            let position = matcher.rules.len() as u32;
            matcher.buckets.entry(key).or_insert(position..position).end += 1;
            rule.terms = matcher.terms.len() as u32..(matcher.terms.len() + terms.len()) as u32;
            matcher.terms.extend(terms);
            matcher.rules.push(rule);
        }
        matcher.slots = matcher.vocabulary.slots.0.len();
        matcher
    }

    fn symbol(&mut self, name: Option<&String>) -> u32 {
        name.map_or(ANY, |name| self.vocabulary.symbols.id(name))
    }

    fn compile(&mut self, rule: &workloads::Rule, id: u32) -> Option<(u64, Rule, Vec<Interval>)> {
        let mut score = rule.bonus + f64::from(rule.on.is_some()) + f64::from(rule.who.is_some());
        let (mut terms, mut extras) = (Vec::new(), Extras::default());
        for term in &rule.when {
            let (condition, weight) = self.vocabulary.term(term);
            flatten(condition, &mut terms, &mut extras.required);
            score += weight;
        }
        if extras.required.iter().any(|condition| matches!(condition, Condition::Any(options) if options.is_empty())) {
            return None;
        }
        for term in &rule.prefer {
            let (condition, weight) = self.vocabulary.term(term);
            extras.preferred.push((condition, weight as f32));
            score += weight;
        }
        self.has_wildcards[0] |= rule.who.is_none();
        self.has_wildcards[1] |= rule.on.is_none();
        let extras = (!extras.required.is_empty() || !extras.preferred.is_empty()).then(|| Box::new(extras));
        let key = bucket_key(self.symbol(rule.on.as_ref()), self.symbol(rule.who.as_ref()));
        Some((key, Rule { score: score as f32, id, terms: 0..0, extras }, terms))
    }

    /// Facts that no rule tests are left out.
    fn resolve(&mut self, facts: &Facts) -> Vec<(u32, Key)> {
        let resolve = |(name, value): &(String, _)| {
            Some((*self.vocabulary.slots.0.get(&without_brackets(name).to_lowercase())?, self.vocabulary.key(value)))
        };
        facts.iter().filter_map(resolve).collect()
    }

    /// Loads the round's states, and resolves its events.
    pub fn load(&mut self, round: &workloads::Round) -> Vec<Query> {
        self.states = vec![UNSET; round.states.len() * self.slots];
        for (number, state) in round.states.iter().enumerate() {
            let mut facts = state.facts.clone();
            facts.extend(state.speaker.as_deref().map(|who| ("who".to_owned(), quipwright::Value::Text(who.into()))));
            for (slot, key) in self.resolve(&facts) {
                self.states[number * self.slots + slot as usize] = key;
            }
        }
        let query = |event: &workloads::Event| {
            let mut facts = event.facts.clone();
            facts.extend(event.from.as_deref().map(|from| ("from".to_owned(), quipwright::Value::Text(from.into()))));
            facts.extend(facts_about_from(event, round));
            let speaker = self.symbol(round.states[event.state].speaker.as_ref());
            Query { state: event.state, event: self.symbol(event.on.as_ref()), speaker, facts: self.resolve(&facts) }
        };
        round.events.iter().map(query).collect()
    }

    /// The positions of the rules that tie for the best.
    pub fn best(&mut self, query: &Query) -> &[u32] {
        let state = &mut self.states[query.state * self.slots..][..self.slots];
        self.covered.extend(query.facts.iter().map(|(slot, key)| std::mem::replace(&mut state[*slot as usize], *key)));
        self.best.clear();
        let mut best_score = f32::MIN;
        let mut search = |event: u32, speaker: u32| {
            let Some(bucket) = self.buckets.get(&bucket_key(event, speaker)) else { return };
            for rule in &self.rules[bucket.start as usize..bucket.end as usize] {
                if rule.score < best_score {
                    break;
                }
                if !self.terms[rule.terms.start as usize..rule.terms.end as usize].iter().all(|term| term.holds(state))
                {
                    continue;
                }
                let mut score = rule.score;
                if let Some(extras) = &rule.extras {
                    score -= extras
                        .preferred
                        .iter()
                        .filter(|(term, _)| !term.holds(state))
                        .map(|(_, weight)| weight)
                        .sum::<f32>();
                    if score < best_score || !extras.required.iter().all(|term| term.holds(state)) {
                        continue;
                    }
                }
                if score > best_score {
                    best_score = score;
                    self.best.clear();
                }
                self.best.push(rule.id);
            }
        };
        for event in
            [(query.event != ANY).then_some(query.event), self.has_wildcards[1].then_some(ANY)].into_iter().flatten()
        {
            if query.speaker != ANY {
                search(event, query.speaker);
            }
            if self.has_wildcards[0] {
                search(event, ANY);
            }
        }
        query.facts.iter().zip(self.covered.drain(..)).rev().for_each(|((slot, _), key)| state[*slot as usize] = key);
        &self.best
    }
}
