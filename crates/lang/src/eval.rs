//! What conditions and values mean, read straight from their parsed form.
//!
//! This is the reference that the index and the compiled code have to agree with. Explanations and the prover use it.

use smallvec::SmallVec;

use super::syntax::{Function, Operator};
use super::{Comparison, Condition, CustomId, Expr, FactKind, FactRef, Owner, Vocabulary};
use crate::facts::{Name, Value, ValueRef, decimal_remainder, decimal_result, decimal_sum};

/// Whose fact it is, once any `->` has been followed.
#[derive(Clone, Copy)]
pub enum Holder<'a> {
    Speaker,
    World,
    Character(&'a Name),
    /// What stood before `->` is neither a set fact nor anyone's name. A query can still give facts for that name.
    Stranger(&'a Name),
}

impl<'a> Holder<'a> {
    /// The name that it goes by, unless it is the speaker or the world.
    pub fn name(self) -> Option<&'a Name> {
        if let Self::Character(name) | Self::Stranger(name) = self { Some(name) } else { None }
    }

    /// Whom the value before a `->` names. `bare_name` is of the fact that was read for it,
    /// if that has no owner or arguments.
    pub(crate) fn named_by(
        value: Option<ValueRef<'a>>,
        bare_name: Option<&'a Name>,
        facts: &'a impl Facts,
    ) -> Option<Self> {
        match (value, bare_name) {
            (Some(ValueRef::Number(number)), _) => facts.character_numbered(number).map(Self::Character),
            (Some(value), _) => value.text().map(Self::Character),
            // A character spawned in play is unknown at load, so its name parses as a fact.
            (None, Some(name)) if !name.is_variable() => {
                Some(if facts.is_character(name) { Self::Character(name) } else { Self::Stranger(name) })
            }
            (None, _) => None,
        }
    }
}

/// Exactly which fact is meant.
pub struct Location<'a> {
    pub holder: Holder<'a>,
    pub name: &'a Name,
    pub kind: FactKind,
    pub args: SmallVec<[ValueRef<'a>; 5]>,
}

impl<'a> Location<'a> {
    #[inline]
    pub fn has_unknown_owner(&self) -> bool {
        matches!(self.holder, Holder::Stranger(_))
    }

    /// The speaker's fact of this name, or the world's.
    #[inline]
    pub fn of(vocabulary: &Vocabulary, name: &'a Name, args: &[ValueRef<'a>]) -> Self {
        let holder = if name.is_world_fact() { Holder::World } else { Holder::Speaker };
        Self { holder, name, kind: vocabulary.kind_of(name), args: SmallVec::from_slice(args) }
    }
}

/// The state of things, as a condition sees it. Reading changes nothing.
pub trait Facts {
    fn vocabulary(&self) -> &Vocabulary;
    /// The value that was set, never the default.
    fn given(&self, location: &Location<'_>) -> Option<ValueRef<'_>>;
    /// The value that was set, or else what the declaration says.
    fn value(&self, location: &Location<'_>) -> Option<ValueRef<'_>>;
    fn is_character(&self, name: &Name) -> bool;

    /// The character whose name is this number, as it is where a game names them by their ids.
    fn character_numbered(&self, _number: f64) -> Option<&Name> {
        None
    }
    /// Counts work that is about to be done, and says whether it may be.
    fn afford(&self, work: usize) -> bool;
    fn has_played(&self, holder: Holder<'_>, rule: &Name) -> bool;
    fn custom_value(&self, id: CustomId) -> Option<Value>;
}

impl Owner {
    pub(crate) fn interpret<'a>(&'a self, facts: &'a impl Facts) -> Option<Holder<'a>> {
        match self {
            Self::Speaker => Some(Holder::Speaker),
            Self::World => Some(Holder::World),
            Self::Character(name) => Some(Holder::Character(name)),
            Self::NamedBy(fact) => Holder::named_by(fact.read(facts), fact.is_plain().then_some(&fact.name), facts),
        }
    }
}

impl FactRef {
    /// `None` if an argument has no value, or the owner is not a name.
    pub(crate) fn locate<'a>(&'a self, facts: &'a impl Facts) -> Option<Location<'a>> {
        let holder = self.owner.interpret(facts)?;
        let mut args = SmallVec::new();
        for arg in &self.args {
            args.push(arg.interpret(facts)?);
        }
        Some(Location { holder, name: &self.name, kind: facts.vocabulary().kind_of(&self.name), args })
    }

    pub fn given<'a>(&'a self, facts: &'a impl Facts) -> Option<ValueRef<'a>> {
        facts.given(&self.locate(facts)?)
    }

    /// The value, or else the default.
    pub fn read<'a>(&'a self, facts: &'a impl Facts) -> Option<ValueRef<'a>> {
        facts.value(&self.locate(facts)?)
    }
}

impl Operator {
    #[inline]
    pub fn apply(self, left: f64, right: f64) -> Option<f64> {
        let result = match self {
            Self::Add => decimal_sum(left, right),
            Self::Subtract => decimal_sum(left, -right),
            Self::Multiply => decimal_result(left * right),
            Self::Divide => decimal_result(left / right),
            Self::Remainder => decimal_remainder(left, right),
            Self::Function(Function::Min) => left.min(right),
            Self::Function(Function::Max) => left.max(right),
            Self::Function(Function::Pow) => decimal_result(libm::pow(left, right)),
            Self::Function(Function::Bearing) => decimal_result(libm::atan2(right, left).to_degrees()),
            Self::Function(Function::Abs) => left.abs(),
            Self::Function(Function::Sqrt) => decimal_result(left.sqrt()),
            // Adding zero turns -0 into 0.
            Self::Function(Function::Round) => left.round() + 0.0,
            Self::Function(Function::Floor) => left.floor(),
            Self::Function(Function::Ceil) => left.ceil() + 0.0,
        };
        result.is_finite().then_some(result)
    }
}

impl Expr {
    /// `None` for an unset fact, for arithmetic on text, and for a division by zero.
    pub fn interpret<'a>(&'a self, facts: &'a impl Facts) -> Option<ValueRef<'a>> {
        match self {
            Self::Constant(value) => Some(value.by_ref()),
            Self::Fact(fact) => fact.read(facts),
            Self::Arithmetic(operator, sides) => {
                let number = |side: &Self| side.interpret(facts)?.number();
                operator.apply(number(&sides[0])?, number(&sides[1])?).map(ValueRef::Number)
            }
        }
    }
}

impl Comparison {
    pub(crate) fn holds(self, left: Option<ValueRef<'_>>, right: Option<ValueRef<'_>>) -> bool {
        match self {
            Self::Equal => left.is_some() && left == right,
            Self::NotEqual => left.is_none() || left != right,
            _ => self.orders(left.and_then(ValueRef::number).zip(right.and_then(ValueRef::number))),
        }
    }

    pub fn orders(self, numbers: Option<(f64, f64)>) -> bool {
        numbers.is_some_and(|(left, right)| match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Greater => left > right,
            Self::AtLeast => left >= right,
        })
    }
}

impl Condition {
    pub fn interpret(&self, facts: &impl Facts) -> bool {
        match self {
            Self::Always(holds) => *holds,
            // One fact may have a character's id as a number, and the other as a name.
            Self::Compare(fact, comparison, Expr::Fact(other)) if !comparison.needs_order() => {
                comparison.holds(fact.read(facts).map(ValueRef::as_key), other.read(facts).map(ValueRef::as_key))
            }
            Self::Compare(fact, comparison, right) => comparison.holds(fact.read(facts), right.interpret(facts)),
            Self::Matches(fact, pattern) => {
                fact.read(facts).is_some_and(|value| facts.afford(pattern.work_for(value)) && pattern.matches(value))
            }
            Self::AsWritten(_, meant) => meant.interpret(facts),
            Self::Within(fact, ends) => {
                let value = fact.read(facts);
                Comparison::AtLeast.holds(value, ends[0].interpret(facts))
                    && Comparison::AtMost.holds(value, ends[1].interpret(facts))
            }
            Self::OneOf(fact, options) => {
                let value = fact.read(facts);
                options.iter().any(|option| Comparison::Equal.holds(value, option.interpret(facts)))
            }
            Self::Has(fact) => fact.given(facts).is_some(),
            Self::IsTrue(fact) => fact.read(facts).is_some_and(ValueRef::is_true),
            Self::Named(_, index) => facts.vocabulary().conditions[*index].condition.interpret(facts),
            Self::Played(owner, rule) => owner.interpret(facts).is_some_and(|holder| facts.has_played(holder, rule)),
            Self::Script(script) => facts.custom_value(*script).is_some_and(|value| value.by_ref().is_true()),
            Self::Not(inner) => !inner.interpret(facts),
            Self::All(parts) => parts.iter().all(|part| part.interpret(facts)),
            Self::Any(parts) => parts.iter().any(|part| part.interpret(facts)),
        }
    }
}
