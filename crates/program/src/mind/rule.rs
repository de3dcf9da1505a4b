//! The parts of a rule that act on a mind.

use quipwright_lang::facts::{Name, NameMap, Names, Nanos};
use quipwright_lang::{Argument, Condition, Expr, FactRef, Owner};
use serde::{Deserialize, Serialize};

use super::EmotionId;

/// An event's name, and its kind: the part before the first dot. `greet.wave` is a `greet`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Topic {
    pub name: Name,
    /// For `met.greet.wave`, `met.greet`. Only those that the rulebook knows.
    between: Vec<Name>,
    pub kind: Name,
}

impl Topic {
    pub fn new(name: Name, names: &Names) -> Self {
        const MOST_PARTS: usize = 8;
        let mut prefixes = name.as_str().match_indices('.').map(|(at, _)| &name.as_str()[..at]).take(MOST_PARTS);
        let kind = prefixes.next().map_or_else(|| name.clone(), |kind| names.resolve(kind));
        let between = prefixes.filter_map(|prefix| names.get(prefix)).cloned().collect();
        Self { name, between, kind }
    }

    /// All that a rule for it can be `on`, the most exact first.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        std::iter::once(&self.name)
            .chain(self.between.iter().rev())
            .chain((self.kind != self.name).then_some(&self.kind))
    }

    pub fn is_in(&self, events: &NameMap<()>) -> bool {
        self.names().any(|name| events.contains_key(name))
    }

    /// The part after the dot, or else the whole.
    pub fn way(&self) -> &str {
        self.name.as_str().split_once('.').map_or(self.name.as_str(), |(_, way)| way)
    }

    /// Whether it is a kind's do-nothing option.
    pub fn is_nothing(&self) -> bool {
        self.way().eq_ignore_ascii_case("nothing")
    }
}

/// Emotions to stir, each with its intensity.
pub type Feel = Box<[(EmotionId, Expr)]>;

/// Facts for another event.
pub type Passing = Box<[(FactRef, Argument)]>;

/// What any rule or line can do to a mind.
#[derive(Default, Serialize, Deserialize)]
pub struct Stirring {
    pub feel: Feel,
    pub toward: Option<Owner>,
    /// The share of what is felt that never fades.
    pub trauma: f64,
    pub attitude: Option<Expr>,
    pub appraise: Passing,
    /// Events whose episodes come back, each with a share of what was first felt.
    pub recall: Box<[(Name, f64)]>,
    pub ignores_habit: bool,
    /// The event that saying it is.
    pub means: Option<(Name, Passing)>,
}

/// Something that another is expected to do, or that the character might do.
#[derive(Serialize, Deserialize)]
pub struct Prospect {
    pub event: Topic,
    pub when: Option<Condition>,
    pub feel: Feel,
    pub social: Option<Expr>,
    /// Who is to do it, or to whom it is done.
    pub other: Option<Owner>,
    /// The deadline, or the delay.
    pub time: Nanos,
    pub facts: Passing,
}

/// What makes a rule add to a character's wish to do something, or to take part in it.
#[derive(Serialize, Deserialize)]
pub struct Influence {
    pub weight: Expr,
    /// `doer`, `target`, or names of an action's arguments.
    pub parts: Box<[Name]>,
}

/// What makes a rule a feeling, a norm, a trigger or an influence.
#[derive(Default, Serialize, Deserialize)]
pub struct Reaction {
    /// It is neither, but stands for an action, an outcome or a goal, and is in no index.
    pub is_task: bool,
    pub is_norm: bool,
    pub influence: Option<Influence>,
    pub group: Option<Name>,
    pub expect: Box<[Prospect]>,
    pub suggest: Box<[Prospect]>,
}
