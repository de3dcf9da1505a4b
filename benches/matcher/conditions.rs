//! The baseline's own reader for the conditions that the workloads use. It shares nothing with
//! the engine, so agreeing on the winners is a check on both.

use std::collections::HashMap;
use std::iter::Peekable;

use quipwright::Value;

use crate::workloads::Term;

/// A value as the baseline holds it: unset, then numbers in order, then symbols.
pub type Key = u32;
pub const UNSET: Key = 0;
const FIRST_SYMBOL: Key = 0xff80_0001;

fn number_key(number: f64) -> Key {
    let bits = (number as f32 + 0.0).to_bits();
    if bits >> 31 == 0 { bits | 1 << 31 } else { !bits }
}

/// Passes for keys in `low..=low + span`, which may wrap round.
#[derive(Clone, Copy)]
pub struct Interval {
    pub slot: u32,
    low: Key,
    span: Key,
}

impl Interval {
    #[inline(always)]
    pub fn holds(self, state: &[Key]) -> bool {
        self.accepts(state[self.slot as usize])
    }

    #[inline(always)]
    fn accepts(self, key: Key) -> bool {
        key.wrapping_sub(self.low) <= self.span
    }

    /// The keys at which it starts to pass, and to fail.
    pub fn cuts(self) -> [Key; 2] {
        [self.low, self.low.wrapping_add(self.span).wrapping_add(1)]
    }

    /// The engine's guess at how often it passes: a fact is unset half the time, and else between any two of its `cuts`.
    pub fn chance(self, cuts: &[Key]) -> f32 {
        let accepted = cuts.iter().filter(|cut| self.accepts(**cut)).count();
        0.5 * f32::from(self.accepts(UNSET)) + 0.5 * accepted as f32 / cuts.len() as f32
    }
}

pub enum Condition {
    Test(Interval),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Condition {
    pub fn holds(&self, state: &[Key]) -> bool {
        match self {
            Self::Test(interval) => interval.holds(state),
            Self::All(parts) => parts.iter().all(|part| part.holds(state)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(state)),
        }
    }

    fn negated(self) -> Self {
        match self {
            Self::Test(Interval { slot, low, span }) => {
                Self::Test(Interval { slot, low: low.wrapping_add(span).wrapping_add(1), span: !span - 1 })
            }
            Self::All(parts) => Self::Any(parts.into_iter().map(Self::negated).collect()),
            Self::Any(parts) => Self::All(parts.into_iter().map(Self::negated).collect()),
        }
    }
}

/// A fact with an argument has a slot of its own, so `carries(key)` is the one word `carries:key`.
pub fn without_brackets(text: &str) -> String {
    match text.split_once('(') {
        Some((name, rest)) if !name.is_empty() && !name.contains(' ') => {
            format!("{name}:{}", rest.replacen(')', "", 1))
        }
        _ => text.to_owned(),
    }
}

/// Numbers names in the order met, without letter case.
#[derive(Default)]
pub struct Interner(pub HashMap<String, u32>);

impl Interner {
    pub fn id(&mut self, name: &str) -> u32 {
        let next = self.0.len() as u32;
        *self.0.entry(name.to_lowercase()).or_insert(next)
    }
}

#[derive(Default)]
pub struct Vocabulary {
    pub slots: Interner,
    pub symbols: Interner,
    pub named: HashMap<String, Term>,
}

type Words<'a> = Peekable<std::str::SplitWhitespace<'a>>;

impl Vocabulary {
    pub fn key(&mut self, value: &Value) -> Key {
        match value.as_str() {
            Some(text) => FIRST_SYMBOL + self.symbols.id(text),
            None => number_key(value.as_number().expect("not text, so a number")),
        }
    }

    /// The condition, and what it scores.
    pub fn term(&mut self, (text, weight): &Term) -> (Condition, f64) {
        let named = self.named.get(&text.to_lowercase()).and_then(|(_, weight)| *weight);
        let text = without_brackets(text);
        let spaced = text.replace('(', " ( ").replace([')', ','], " ) ");
        let mut words = spaced.split_whitespace().peekable();
        let condition = self.any(&mut words);
        assert_eq!(words.next(), None, "the baseline cannot read `{text}`");
        (condition, weight.or(named).unwrap_or(1.0))
    }

    fn any(&mut self, words: &mut Words<'_>) -> Condition {
        let mut options = vec![vec![self.single(words)]];
        while let Some(word) = words.next_if(|word| ["and", "or"].contains(word)) {
            let next = self.single(words);
            match options.last_mut() {
                Some(parts) if word == "and" => parts.push(next),
                _ => options.push(vec![next]),
            }
        }
        let mut options: Vec<_> = options
            .into_iter()
            .map(|mut parts| if parts.len() == 1 { parts.remove(0) } else { Condition::All(parts) })
            .collect();
        if options.len() == 1 { options.remove(0) } else { Condition::Any(options) }
    }

    fn single(&mut self, words: &mut Words<'_>) -> Condition {
        match words.next().expect("a condition") {
            "not" => self.single(words).negated(),
            "false" => Condition::Any(Vec::new()),
            "has" => self.between(words.next().expect("a fact"), UNSET, UNSET).negated(),
            "(" => {
                let inner = self.any(words);
                words.next();
                inner
            }
            word => match self.named.get(&word.to_lowercase()).cloned() {
                Some(term) => self.term(&term).0,
                None => self.comparison(word, words),
            },
        }
    }

    fn comparison(&mut self, fact: &str, words: &mut Words<'_>) -> Condition {
        let (sign, operand) = (words.next().expect("a sign"), words.next().expect("an operand"));
        if operand == "(" {
            // A list of two, whose comma was turned into a bracket.
            let options = [(); 2].map(|()| (self.literal(words.next().expect("an option")), words.next()).0);
            return Condition::Any(options.map(|key| self.between(fact, key, key)).into());
        }
        let (first, last) = operand.split_once("..").unwrap_or((operand, operand));
        let (low, high) = (self.literal(first), self.literal(last));
        match sign {
            "==" | "in" => self.between(fact, low, high),
            "!=" => self.between(fact, low, high).negated(),
            "<" => self.between(fact, UNSET + 1, high - 1),
            "<=" => self.between(fact, UNSET + 1, high),
            ">" => self.between(fact, low + 1, FIRST_SYMBOL - 1),
            ">=" => self.between(fact, low, FIRST_SYMBOL - 1),
            _ => panic!("the baseline does not know `{sign}`"),
        }
    }

    fn literal(&mut self, word: &str) -> Key {
        match (word, word.parse::<f64>()) {
            ("true" | "false", _) => number_key(f64::from(word == "true")),
            (_, Ok(number)) if number.is_finite() => number_key(number),
            _ => FIRST_SYMBOL + self.symbols.id(word.trim_matches('"')),
        }
    }

    fn between(&mut self, fact: &str, low: Key, high: Key) -> Condition {
        Condition::Test(Interval { slot: self.slots.id(fact), low, span: high - low })
    }
}
