//! The seeded workloads.

use std::fmt::Write;

use quipwright::Value;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use super::{Call, Event, Facts, Round, Rule, State, Workload};

const EVENTS: usize = 300;
const SPEAKERS: usize = 8;
const FACTS: usize = 400;
const STATES: usize = 256;
const EVENTS_FOR_A_STATE: usize = 16;
const FACTS_IN_AN_EVENT: usize = 10;
/// Numbers run from 0 to this.
const HIGHEST: usize = 100;
/// The things that a character can carry.
const ITEMS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Game,
    /// As `Game`, where a quarter of the rules have a `cooldown`, `once` or `chance`, and a tenth test a fact with an
    /// argument or of `from`.
    Stateful,
    /// No event or speaker to partition on.
    Flat,
    /// Flat, with an `or` in a third of the rules and a `prefer` in a third.
    Mixed,
}

impl Shape {
    pub const ALL: [(&str, Self); 4] =
        [("game", Self::Game), ("stateful", Self::Stateful), ("flat", Self::Flat), ("mixed", Self::Mixed)];

    fn is_flat(self) -> bool {
        matches!(self, Self::Flat | Self::Mixed)
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Flag,
    Symbol { values: usize },
    Number,
}

struct Generator {
    random: Pcg32,
    kinds: Vec<Kind>,
    fact_odds: Vec<f64>,
    event_odds: Vec<f64>,
}

/// Running totals of a Zipf distribution.
fn zipf(count: usize, exponent: f64) -> Vec<f64> {
    let totals = (1..=count).scan(0.0, |total, rank| {
        *total += (rank as f64).powf(-exponent);
        Some(*total)
    });
    totals.collect()
}

fn symbol(fact: usize, value: usize) -> Value {
    Value::Text(format!("v{fact}_{value}").as_str().into())
}

impl Generator {
    fn below(&mut self, count: usize) -> usize {
        self.random.next_u32() as usize % count
    }

    fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    fn draw(random: &mut Pcg32, totals: &[f64]) -> usize {
        let target = f64::from(random.next_u32()) / 2f64.powi(32) * totals[totals.len() - 1];
        totals.partition_point(|total| *total <= target)
    }

    fn fact_apart_from(&mut self, taken: &[(usize, Value)]) -> usize {
        loop {
            let fact = Self::draw(&mut self.random, &self.fact_odds);
            if taken.iter().all(|(other, _)| *other != fact) {
                return fact;
            }
        }
    }

    fn value(&mut self, fact: usize) -> Value {
        match self.kinds[fact] {
            Kind::Flag => Value::Flag(self.percent(50)),
            Kind::Symbol { values } => symbol(fact, self.below(values)),
            Kind::Number => Value::Number(self.below(HIGHEST + 1) as f64),
        }
    }

    /// A term, and a value that satisfies it.
    fn term(&mut self, fact: usize) -> (String, Value) {
        let kind = self.kinds[fact];
        match kind {
            Kind::Symbol { values } if self.percent(25) => {
                let excluded = self.below(values);
                (
                    format!("f{fact} != {}", symbol(fact, excluded)),
                    symbol(fact, (excluded + 1 + self.below(values - 1)) % values),
                )
            }
            Kind::Number => {
                let (first, second) = (1 + self.below(HIGHEST - 1), 1 + self.below(HIGHEST - 1));
                let (text, low, high) = match self.below(3) {
                    0 => (format!("f{fact} < {first}"), 0, first - 1),
                    1 => (format!("f{fact} > {first}"), first + 1, HIGHEST),
                    _ => (
                        format!("f{fact} in {}..{}", first.min(second), first.max(second)),
                        first.min(second),
                        first.max(second),
                    ),
                };
                (text, Value::Number((low + self.below(high - low + 1)) as f64))
            }
            _ => {
                let value = self.value(fact);
                (format!("f{fact} == {value}"), value)
            }
        }
    }

    /// A rule, and facts that satisfy it.
    fn rule(&mut self, number: usize, shape: Shape) -> (Rule, Vec<(usize, Value)>) {
        let is_flat = shape.is_flat();
        let on = (!is_flat).then(|| format!("e{}", Self::draw(&mut self.random, &self.event_odds)));
        let who = (!is_flat && self.percent(90)).then(|| format!("s{}", self.below(SPEAKERS)));
        let (mut when, mut witness) = (Vec::new(), Vec::new());
        for _ in 0..=self.below(10) {
            let fact = self.fact_apart_from(&witness);
            let (text, value) = self.term(fact);
            when.push((text, None));
            witness.push((fact, value));
        }
        let mut prefer = Vec::new();
        if shape == Shape::Mixed && !number.is_multiple_of(3) {
            let fact = self.fact_apart_from(&witness);
            let (other, _) = self.term(fact);
            if number % 3 == 1 {
                when[0].0 = format!("({} or {other})", when[0].0);
            } else {
                prefer.push((other, None));
            }
        }
        // These draw nothing, so the rest of each rule is what it is in `Game`.
        let mut limit = None;
        if shape == Shape::Stateful {
            limit = ["cooldown: 20s", "once: true", "chance: 50%"].get(number % 12).copied();
            let others = [
                format!("carries(item{}) == true", number / 30 % ITEMS),
                format!("liking($from) > {}", number % HIGHEST),
                format!("from->rank > {}", number % HIGHEST),
            ];
            when.extend(others.into_iter().nth(number % 30).map(|term| (term, None)));
        }
        (Rule { id: format!("r{number}"), on, who, when, prefer, bonus: 0.0, limit }, witness)
    }

    /// Nine in ten are built to satisfy some rule.
    fn event(&mut self, state: usize, speaker: &Option<String>, rules: &[(Rule, Vec<(usize, Value)>)]) -> Event {
        let (rule, witness) = loop {
            let candidate = &rules[self.below(rules.len())];
            if candidate.0.who.is_none() || candidate.0.who == *speaker {
                break candidate;
            }
        };
        let mut facts = if self.percent(90) { witness.clone() } else { Vec::new() };
        while facts.len() < FACTS_IN_AN_EVENT {
            let fact = self.fact_apart_from(&facts);
            facts.push((fact, self.value(fact)));
        }
        Event { state, on: rule.on.clone(), from: None, facts: named(facts) }
    }

    fn state(&mut self, number: usize, is_flat: bool) -> State {
        let facts = (0..FACTS)
            .filter_map(|fact| if self.percent(50) { Some((fact, self.value(fact))) } else { None })
            .collect();
        let speaker = (!is_flat).then(|| format!("s{}", number % SPEAKERS));
        State { world: 0, character: Some(format!("c{number}")), speaker, facts: named(facts) }
    }
}

fn named(facts: Vec<(usize, Value)>) -> Facts {
    facts.into_iter().map(|(fact, value)| (format!("f{fact}"), value)).collect()
}

/// Has someone prompt each event, and gives the characters the facts that only `Stateful` tests.
fn add_others(states: &mut [State], events: &mut [Event]) {
    for (number, state) in states.iter_mut().enumerate() {
        state.facts.push(("rank".to_owned(), Value::Number((number % HIGHEST) as f64)));
        let carried = (0..ITEMS).filter(|item| number >> item & 1 == 1);
        state.facts.extend(carried.map(|item| (format!("carries(item{item})"), Value::Flag(true))));
    }
    for (number, event) in events.iter_mut().enumerate() {
        let from = format!("c{}", (event.state + 1 + number / STATES) % STATES);
        states[event.state].facts.push((format!("liking({from})"), Value::Number((number * 37 % HIGHEST) as f64)));
        event.from = Some(from);
    }
}

pub fn generate(size: usize, shape: Shape) -> Workload {
    let mut generator = Generator {
        random: Pcg32::seed_from_u64(2012),
        kinds: Vec::new(),
        fact_odds: zipf(FACTS, 0.8),
        event_odds: zipf(EVENTS, 1.0),
    };
    for _ in 0..FACTS {
        let kind = match generator.below(100) {
            0..45 => Kind::Flag,
            45..70 => Kind::Symbol { values: 3 + generator.below(22) },
            _ => Kind::Number,
        };
        generator.kinds.push(kind);
    }
    let rules: Vec<_> = (0..size).map(|number| generator.rule(number, shape)).collect();
    let mut states: Vec<_> = (0..STATES).map(|number| generator.state(number, shape.is_flat())).collect();
    // Neighbouring events have different states, so that no matcher gains by staying on one.
    let mut events: Vec<_> = (0..STATES * EVENTS_FOR_A_STATE)
        .map(|number| generator.event(number % STATES, &states[number % STATES].speaker, &rules))
        .collect();
    let call = if shape == Shape::Stateful { Call::AfterAChange } else { Call::Plain };
    if shape == Shape::Stateful {
        add_others(&mut states, &mut events);
    }

    let rules: Vec<_> = rules.into_iter().map(|(rule, _)| rule).collect();
    let mut files = vec![("declarations.yaml".to_owned(), declarations(&generator.kinds, &states))];
    files.extend(rules.chunks(100_000).map(|rules| (format!("{}.yaml", rules[0].id), rule_file(rules))));
    Workload { files, rules, conditions: Default::default(), rounds: vec![Round { states, events }], call }
}

/// Flags are left undeclared, since a declared one is never unset.
fn declarations(kinds: &[Kind], states: &[State]) -> String {
    let mut yaml = "facts:\n".to_owned();
    for (fact, kind) in kinds.iter().enumerate() {
        _ = match kind {
            Kind::Flag => Ok(()),
            Kind::Number => writeln!(yaml, "  f{fact}: number"),
            Kind::Symbol { values } => {
                let options: Vec<_> = (0..*values).map(|value| symbol(fact, value).to_string()).collect();
                writeln!(yaml, "  f{fact}: {{one_of: [{}]}}", options.join(", "))
            }
        };
    }
    yaml += "characters:\n";
    for state in states {
        _ = writeln!(
            yaml,
            "  {}: {{kind: {}}}",
            state.character.as_deref().unwrap_or_default(),
            state.speaker.as_deref().unwrap_or_default()
        );
    }
    yaml
}

fn rule_file(rules: &[Rule]) -> String {
    let mut yaml = "rules:\n".to_owned();
    for Rule { id, on, who, when, prefer, limit, .. } in rules {
        _ = writeln!(yaml, "  - id: {id}");
        on.iter().for_each(|on| _ = writeln!(yaml, "    on: {on}"));
        who.iter().for_each(|who| _ = writeln!(yaml, "    who: {who}"));
        prefer.iter().for_each(|(term, _)| _ = writeln!(yaml, "    prefer: {term}"));
        limit.iter().for_each(|limit| _ = writeln!(yaml, "    {limit}"));
        let terms: Vec<_> = when.iter().map(|(text, _)| text.as_str()).collect();
        _ = writeln!(
            yaml,
            "    when: {}\n    say: [Look out!, Over here!, Get down!]\n    remember: lines_said += 1",
            terms.join(" and ")
        );
    }
    yaml
}
