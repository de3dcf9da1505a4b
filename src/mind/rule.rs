//! The parts of a rule that act on a mind.

use serde::{Deserialize, Serialize};

use super::EmotionId;
use crate::facts::{Name, NameMap, Names, Nanos};
use crate::lang::{Argument, Condition, Expr, FactRef, Owner};

/// An event's name, and its kind: the part before the first dot. `greet.wave` is a `greet`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Topic {
    pub(crate) name: Name,
    /// For `met.greet.wave`, `met.greet`. Only those that the rulebook knows.
    between: Vec<Name>,
    pub(crate) kind: Name,
}

impl Topic {
    pub(crate) fn new(name: Name, names: &Names) -> Self {
        const MOST_PARTS: usize = 8;
        let mut prefixes = name.as_str().match_indices('.').map(|(at, _)| &name.as_str()[..at]).take(MOST_PARTS);
        let kind = prefixes.next().map_or_else(|| name.clone(), |kind| names.resolve(kind));
        let between = prefixes.filter_map(|prefix| names.get(prefix)).cloned().collect();
        Self { name, between, kind }
    }

    /// All that a rule for it can be `on`, the most exact first.
    pub(crate) fn names(&self) -> impl Iterator<Item = &Name> {
        std::iter::once(&self.name)
            .chain(self.between.iter().rev())
            .chain((self.kind != self.name).then_some(&self.kind))
    }

    pub(crate) fn is_in(&self, events: &NameMap<()>) -> bool {
        self.names().any(|name| events.contains_key(name))
    }

    /// The part after the dot, or else the whole.
    pub(crate) fn way(&self) -> &str {
        self.name.as_str().split_once('.').map_or(self.name.as_str(), |(_, way)| way)
    }

    /// Whether it is a kind's do-nothing option.
    pub(crate) fn is_nothing(&self) -> bool {
        self.way().eq_ignore_ascii_case("nothing")
    }
}

pub(crate) type Feel = Box<[(EmotionId, Expr)]>;

/// Facts for another event.
pub(crate) type Passing = Box<[(FactRef, Argument)]>;

/// What any rule or line can do to a mind.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Stirring {
    pub(crate) feel: Feel,
    pub(crate) toward: Option<Owner>,
    /// The share of what is felt that never fades.
    pub(crate) trauma: f64,
    pub(crate) attitude: Option<Expr>,
    pub(crate) appraise: Passing,
    /// Events whose episodes come back, each with a share of what was first felt.
    pub(crate) recall: Box<[(Name, f64)]>,
    pub(crate) ignores_habit: bool,
    /// The event that saying it is.
    pub(crate) means: Option<(Name, Passing)>,
}

/// Something that another is expected to do, or that the character might do.
#[derive(Serialize, Deserialize)]
pub(crate) struct Prospect {
    pub(crate) event: Topic,
    pub(crate) when: Option<Condition>,
    pub(crate) feel: Feel,
    pub(crate) social: Option<Expr>,
    /// Who is to do it, or to whom it is done.
    pub(crate) other: Option<Owner>,
    /// The deadline, or the delay.
    pub(crate) time: Nanos,
    pub(crate) facts: Passing,
}

/// What makes a rule add to a character's wish to do something, or to take part in it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Influence {
    pub(crate) weight: Expr,
    /// `doer`, `target`, or names of an action's arguments.
    pub(crate) parts: Box<[Name]>,
}

/// What makes a rule a feeling, a norm, a trigger or an influence.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Reaction {
    /// It is neither, but stands for an action, an outcome or a goal, and is in no index.
    pub(crate) is_task: bool,
    pub(crate) is_norm: bool,
    pub(crate) influence: Option<Influence>,
    pub(crate) group: Option<Name>,
    pub(crate) expect: Box<[Prospect]>,
    pub(crate) suggest: Box<[Prospect]>,
}
