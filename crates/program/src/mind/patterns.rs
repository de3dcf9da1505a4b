//! Story patterns: events in order that share variables, with gaps and exceptions between them.

use quipwright_lang::Condition;
use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Name, NameMap, Nanos, Value};
use serde::{Deserialize, Serialize};

quipwright_lang::id_type! {
    /// A story pattern.
    PatternId for Pattern
}

/// All of a rulebook's patterns.
#[derive(Default, Serialize, Deserialize)]
pub struct Patterns {
    pub all: Vec<Pattern>,
    /// For each event or kind of event, the patterns that name it.
    pub by_event: NameMap<Vec<PatternId>>,
}

/// An entry of the section `patterns`.
#[derive(Serialize, Deserialize)]
pub struct Pattern {
    pub name: Name,
    /// Each with its `?`.
    pub variables: Box<[Name]>,
    /// There is at least one.
    pub steps: Vec<PatternStep>,
    /// How long a complete match holds.
    pub lasts: Nanos,
    /// How good a story it makes.
    pub interest: f64,
    /// The inner event of a character who sees it completed.
    pub noticed: Name,
    /// The event that asks for it to be told.
    pub story: Name,
    /// The flag by which an event passes it on from its doer to those who hear.
    pub told: Name,
}

/// One of the events that a pattern is made of.
#[derive(Serialize, Deserialize)]
pub struct PatternStep {
    pub id: Name,
    pub test: EventTest,
    /// The least and the most time since the step before.
    pub after: Nanos,
    pub within: Nanos,
    /// The facts that are kept for lines to cite.
    pub keeps: Box<[Name]>,
    /// Any of these undoes a match that has got this far and no further.
    pub exceptions: Vec<EventTest>,
}

/// What an event has to be like.
#[derive(Serialize, Deserialize)]
pub struct EventTest {
    pub on: Box<[Name]>,
    /// `from`, `to` and other facts of the event or its doer, each with what it has to be.
    pub facts: Vec<(Name, Wanted)>,
    pub when: Option<Compiled<Condition>>,
}

/// What one fact of an event has to be.
#[derive(Serialize, Deserialize)]
pub enum Wanted {
    /// The same as wherever else the variable at this position stands.
    Variable(usize),
    Constant(Value),
}

/// What a fact such as `feud.progress` reads of a pattern's matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Citation {
    IsComplete,
    Progress,
    /// What the variable at this position stands for.
    Variable(u8),
    /// Something about the event that matched the step at this position.
    Event(u8, EventDetail),
}

/// What can be cited of one event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EventDetail {
    On,
    From,
    To,
    Age,
    /// The fact at this position among those that the step keeps.
    Kept(u8),
}

impl EventTest {
    /// The positions of the variables that it binds.
    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.facts.iter().filter_map(|(_, wanted)| if let Wanted::Variable(at) = wanted { Some(*at) } else { None })
    }
}

impl Pattern {
    /// Each test, with the position of its step, and its position among that step's exceptions if it is one.
    pub fn tests(&self) -> impl Iterator<Item = (usize, Option<usize>, &EventTest)> {
        self.steps.iter().enumerate().flat_map(|(position, step)| {
            let exceptions = step.exceptions.iter().enumerate().map(move |(at, test)| (position, Some(at), test));
            [(position, None, &step.test)].into_iter().chain(exceptions)
        })
    }

    /// How long a match stays good once it has got through so many steps.
    pub fn lifetime(&self, progress: usize) -> Nanos {
        self.steps.get(progress).map_or(self.lasts, |next| next.within)
    }
}
