//! The parsed forms.

use serde::{Deserialize, Serialize};

use super::{ConditionId, Pattern};
use crate::facts::{Name, Nanos, Value, packing};

/// A score in millionths, so that sums are exact and 0.1 + 0.2 ties with 0.3.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Score(pub i64);

impl Score {
    pub const ONE: Self = Self(1_000_000);

    pub fn from_number(number: f64) -> Self {
        Self((number * 1e6).round() as i64)
    }

    pub fn to_number(self) -> f64 {
        self.0 as f64 / 1e6
    }
}

impl std::ops::Add for Score {
    type Output = Self;

    /// It stops at the ends of its range.
    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

/// A value or an effect with no name, which an extension works out. Each script is one.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct CustomId(#[serde(deserialize_with = "packing::script")] pub u32);

/// Whose fact is meant.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Owner {
    Speaker,
    World,
    Character(Name),
    /// The character that this fact names.
    NamedBy(#[serde(deserialize_with = "packing::nested")] Box<FactRef>),
}

/// A fact as a rule names it, such as `health`, `from->gold` or `attitude(otis)`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FactRef {
    pub owner: Owner,
    pub name: Name,
    pub args: Box<[Expr]>,
}

impl FactRef {
    pub fn plain(name: Name) -> Self {
        let owner = if name.is_world_fact() { Owner::World } else { Owner::Speaker };
        Self { owner, name, args: Box::default() }
    }

    /// Visits this fact, and each that it takes to say which fact this is.
    pub fn each_fact(&self, visit: &mut dyn FnMut(&Self)) {
        if let Owner::NamedBy(owner) = &self.owner {
            owner.each_fact(visit);
        }
        for arg in self.args.iter() {
            arg.each_fact(visit);
        }
        visit(self);
    }

    /// Whether the name alone says which fact this is.
    pub fn is_plain(&self) -> bool {
        matches!(self.owner, Owner::Speaker | Owner::World) && self.args.is_empty()
    }
}

/// An operation on two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Function(Function),
}

/// A function that arithmetic can call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Function {
    Min,
    Max,
    Pow,
    Bearing,
    // These take one value, and their second is a dummy.
    Abs,
    Sqrt,
    Round,
    Floor,
    Ceil,
}

impl Function {
    pub(super) const ALL: [Self; 9] =
        [Self::Min, Self::Max, Self::Pow, Self::Bearing, Self::Abs, Self::Sqrt, Self::Round, Self::Floor, Self::Ceil];

    pub(super) fn name(self) -> &'static str {
        ["min", "max", "pow", "bearing", "abs", "sqrt", "round", "floor", "ceil"][self as usize]
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        Self::ALL.into_iter().map(Self::name)
    }

    pub(super) fn takes_one(self) -> bool {
        self as usize >= Self::Abs as usize
    }
}

/// Something that has a value: a constant, a fact, or arithmetic on those.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Expr {
    Constant(Value),
    Fact(#[serde(deserialize_with = "packing::nested")] Box<FactRef>),
    Arithmetic(Operator, #[serde(deserialize_with = "packing::nested")] Box<[Expr; 2]>),
}

impl Expr {
    pub fn each_fact(&self, visit: &mut dyn FnMut(&FactRef)) {
        match self {
            Self::Constant(_) => {}
            Self::Fact(fact) => fact.each_fact(visit),
            Self::Arithmetic(_, sides) => {
                for side in sides.iter() {
                    side.each_fact(visit);
                }
            }
        }
    }

    pub fn constant(&self) -> Option<&Value> {
        match self {
            Self::Constant(value) => Some(value),
            _ => None,
        }
    }
}

/// How a fact is compared with a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    pub fn needs_order(self) -> bool {
        !matches!(self, Self::Equal | Self::NotEqual)
    }
}

/// A parsed condition, such as `health < 40 and not bragged`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Condition {
    Always(bool),
    Compare(FactRef, Comparison, Expr),
    Within(FactRef, Box<[Expr; 2]>),
    OneOf(FactRef, Box<[Expr]>),
    Has(FactRef),
    IsTrue(FactRef),
    Named(Name, #[serde(deserialize_with = "packing::condition")] ConditionId),
    Played(Owner, Name),
    Script(CustomId),
    Not(#[serde(deserialize_with = "packing::nested")] Box<Condition>),
    All(#[serde(deserialize_with = "packing::nested")] Box<[Condition]>),
    Any(#[serde(deserialize_with = "packing::nested")] Box<[Condition]>),
    Matches(FactRef, Box<Pattern>),
    /// A test as it is shown, and what it means. `armed == yes` is met by `true` as well as by the word.
    AsWritten(Box<str>, #[serde(deserialize_with = "packing::nested")] Box<Condition>),
}

impl Condition {
    pub fn all_of(mut parts: Vec<Self>) -> Self {
        if parts.len() == 1 { parts.remove(0) } else { Self::All(parts.into()) }
    }

    /// The conditions directly inside this one. A named condition is not opened.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Not(inner) | Self::AsWritten(_, inner) => std::slice::from_ref(inner),
            Self::All(parts) | Self::Any(parts) => parts,
            _ => &[],
        }
    }

    /// Visits each fact that it reads. A named condition is not opened.
    pub fn each_fact(&self, visit: &mut dyn FnMut(&FactRef)) {
        for part in self.parts().iter() {
            part.each_fact(visit);
        }
        if let Some((fact, against)) = self.test() {
            fact.each_fact(visit);
            for value in against.iter() {
                value.each_fact(visit);
            }
        } else if let Self::Played(Owner::NamedBy(owner), _) = self {
            owner.each_fact(visit);
        }
    }

    /// The fact that this tests, and what it is tested against.
    pub fn test(&self) -> Option<(&FactRef, &[Expr])> {
        match self {
            Self::Compare(fact, _, right) => Some((fact, std::slice::from_ref(right))),
            Self::Within(fact, ends) => Some((fact, &ends[..])),
            Self::OneOf(fact, options) => Some((fact, options)),
            Self::Has(fact) | Self::IsTrue(fact) | Self::Matches(fact, _) => Some((fact, &[])),
            _ => None,
        }
    }
}

/// What an [`Effect`] does to its fact.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Change {
    Set(Expr),
    /// `+=`, `-=` or `*=`.
    Count(Operator, Expr),
    Forget,
}

impl Change {
    pub fn value(&self) -> Option<&Expr> {
        match self {
            Self::Set(value) | Self::Count(_, value) => Some(value),
            Self::Forget => None,
        }
    }
}

/// A parsed change to one fact, such as `bragged = true for 30s`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Effect {
    pub fact: FactRef,
    pub change: Change,
    pub lasts: Option<Nanos>,
    /// The word that stood for true or false, such as `no`.
    pub(crate) flag_word: Option<Name>,
}

impl Effect {
    /// One that lasts.
    pub fn new(fact: FactRef, change: Change) -> Self {
        Self { fact, change, lasts: None, flag_word: None }
    }
}

/// How a derived fact's value is worked out.
#[derive(Serialize, Deserialize)]
pub enum Formula {
    Value(Expr),
    Script(CustomId),
}

/// What a variable ranges over.
#[derive(Clone, Default, Serialize, Deserialize)]
pub enum Among {
    #[default]
    Cast,
    Kind(Name),
    Words(Box<[Name]>),
    /// The first argument of each fact of this name that the speaker has. It is how a variable ranges over beliefs.
    ArgumentsOf(Name),
}

impl Among {
    pub fn is_of_characters(&self) -> bool {
        matches!(self, Self::Cast | Self::Kind(_))
    }
}
