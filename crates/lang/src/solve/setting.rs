//! What the solver looks for: a state for each fact that matters.

use smallvec::SmallVec;

use crate::facts::{Name, Value};
use crate::key_of;

/// Something that can be one way or another. An `owner` of `None` is the speaker, or the world.
#[derive(Clone, PartialEq)]
pub enum Unknown {
    Fact {
        owner: Option<Name>,
        name: Name,
        args: SmallVec<[Value; 1]>,
    },
    Played {
        owner: Option<Name>,
        rule: Name,
    },
    /// Whether the game has added a character of this name.
    Spawned(Name),
    /// The kind of a speaker who is not declared.
    Kind,
    /// Whether a term holds that is not looked into.
    Opaque(Doubt, String),
}

/// An unknown that is no fact is a flag, or for a kind, a name or none.
#[derive(Clone, PartialEq)]
pub struct State {
    /// What it reads as, which may be a default or come of a formula.
    pub value: Option<Value>,
    pub is_set: bool,
}

impl State {
    pub fn set_to(value: Value) -> Self {
        Self { value: Some(value), is_set: true }
    }

    /// The value that was set.
    pub fn given(&self) -> Option<&Value> {
        if self.is_set { self.value.as_ref() } else { None }
    }

    pub fn is_true(&self) -> bool {
        self.value.as_ref().is_some_and(|value| value.by_ref().is_true())
    }
}

/// All that matters, in the order settled. Whatever is not in it can be anything.
#[derive(Default)]
pub struct Setting(pub Vec<(Unknown, State)>);

impl Setting {
    /// What one of the speaker's own facts names, such as `who`.
    pub fn named_by(&self, fact: &Name) -> Option<&Name> {
        let is_it = |unknown: &Unknown| matches!(unknown, Unknown::Fact { owner: None, name, args } if name == fact && args.is_empty());
        self.0.iter().find(|(unknown, _)| is_it(unknown))?.1.value.as_ref()?.as_name()
    }

    /// Each fact that has a value, under the key that a game would name it by.
    pub fn values(&self) -> impl Iterator<Item = (String, &Value)> {
        self.0.iter().filter_map(|(unknown, state)| match unknown {
            Unknown::Fact { owner, name, args } => Some((owned_key(owner.as_ref(), name, args), state.value.as_ref()?)),
            _ => None,
        })
    }
}

pub fn owned_key(owner: Option<&Name>, name: &Name, args: &[Value]) -> String {
    owner.map_or(String::new(), |owner| format!("{owner}->")) + key_of(name, args).as_str()
}

/// Why there is neither a setting nor a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    Script,
    Arithmetic,
    Budget,
}
