//! What can be asked of a state of things.

use std::borrow::Cow;

use crate::code::Compiled;
use crate::facts::Name;
use crate::{Condition, Owner, Vocabulary};

/// Something for the solver to make true: a condition, or a combination that no condition can express.
#[derive(Clone)]
pub enum Claim<'a> {
    Holds(Cow<'a, Condition>),
    /// The speaker has one of these names or kinds. With none, anybody will do, but it is settled who.
    Speaker(&'a [Name]),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
    /// The weights of those that hold add up to more than this.
    Outweighs(Vec<(i64, Self)>, i64),
    /// There is such a character, and it holds with that one as the speaker.
    SpokenBy(Cow<'a, Owner>, Box<Self>),
    /// It holds with these variables standing for these names.
    Bound(Vec<(Name, Name)>, Box<Self>),
}

impl<'a> Claim<'a> {
    pub const TRUE: Self = Self::All(Vec::new());

    pub fn negated(self) -> Self {
        Self::Not(Box::new(self))
    }

    /// The claims that all have to hold for this one to.
    pub fn into_terms(self, vocabulary: &'a Vocabulary) -> Vec<Self> {
        match self {
            Self::Holds(Cow::Borrowed(Condition::Named(_, index))) => {
                Self::from(&vocabulary.conditions[*index].condition).into_terms(vocabulary)
            }
            Self::Holds(Cow::Borrowed(Condition::All(parts))) => {
                parts.iter().flat_map(|part| Self::from(part).into_terms(vocabulary)).collect()
            }
            Self::All(parts) => parts.into_iter().flat_map(|part| part.into_terms(vocabulary)).collect(),
            term => vec![term],
        }
    }

    pub(super) fn each_part<'c>(&'c self, visit: &mut dyn FnMut(&'c Claim<'a>)) {
        visit(self);
        match self {
            Self::Holds(_) | Self::Speaker(_) => {}
            Self::Not(inner) | Self::SpokenBy(_, inner) | Self::Bound(_, inner) => inner.each_part(visit),
            Self::All(parts) | Self::Any(parts) => {
                for part in parts.iter() {
                    part.each_part(visit);
                }
            }
            Self::Outweighs(parts, _) => {
                for (_, part) in parts.iter() {
                    part.each_part(visit);
                }
            }
        }
    }
}

impl<'a> From<&'a Condition> for Claim<'a> {
    fn from(condition: &'a Condition) -> Self {
        Self::Holds(Cow::Borrowed(condition))
    }
}

impl From<Condition> for Claim<'_> {
    fn from(condition: Condition) -> Self {
        Self::Holds(Cow::Owned(condition))
    }
}

impl<'a> From<&'a Compiled<Condition>> for Claim<'a> {
    fn from(condition: &'a Compiled<Condition>) -> Self {
        condition.source().into()
    }
}
