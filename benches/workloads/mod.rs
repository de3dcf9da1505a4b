//! Rules, states and queries, in a form that favours neither matcher.

pub mod synthetic;

use std::collections::HashMap;

use quipwright::Value;

pub type Facts = Vec<(String, Value)>;

/// A condition's text, and its weight where that is not the usual one.
pub type Term = (String, Option<f64>);

#[derive(Default)]
pub struct Rule {
    pub id: String,
    pub on: Option<String>,
    pub who: Option<String>,
    pub when: Vec<Term>,
    pub prefer: Vec<Term>,
    pub bonus: f64,
    /// A line of YAML that limits its plays, such as `once: true`.
    pub limit: Option<&'static str>,
}

/// The persistent facts that one speaker sees.
pub struct State {
    /// States with the same number share a world.
    pub world: usize,
    pub character: Option<String>,
    /// What rules call the character: its name or its kind.
    pub speaker: Option<String>,
    pub facts: Facts,
}

pub struct Event {
    pub state: usize,
    pub on: Option<String>,
    pub from: Option<String>,
    pub facts: Facts,
}

/// States that are loaded together, and the events that are timed against them.
pub struct Round {
    pub states: Vec<State>,
    pub events: Vec<Event>,
}

/// How a game makes a whole call.
#[derive(Clone, Copy, PartialEq)]
pub enum Call {
    /// The state is stored, and the event's facts come with the query.
    Plain,
    /// The same, after changing one stored fact.
    AfterAChange,
    /// Nothing is stored, and the whole state comes with the query.
    PassingTheState,
}

pub struct Workload {
    /// Names and texts of the rule files.
    pub files: Vec<(String, String)>,
    /// The same rules, for the baseline.
    pub rules: Vec<Rule>,
    /// By name in lower case.
    pub conditions: HashMap<String, Term>,
    pub rounds: Vec<Round>,
    pub call: Call,
}
