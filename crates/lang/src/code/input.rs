//! What code takes from a running world.

use smallvec::SmallVec;

use super::{Code, Op, Operands, Store};
use crate::facts::{Name, Value, ValueRef};
use crate::{ConditionId, CustomId, FactKind, Facts, Holder, Location, Pattern};

/// Something that only the world can give a value.
pub enum Input {
    /// A fact's value, or else its default.
    Fact(Read),
    /// Whether a fact is set.
    Has(Read),
    /// Whether the rule with this id has played.
    Played(Whose, Name),
    /// Whether its operand has this shape. It is an input since matching takes from the call's budget.
    Matches(Box<Pattern>),
    Condition(ConditionId),
    Custom(CustomId),
    /// In an effect, the value that its fact has so far.
    OldValue,
}

/// Whose fact or play is meant.
#[derive(Clone, Copy)]
pub enum Whose {
    Speaker,
    World,
    /// The first operand names the character.
    Operand,
}

/// A fact with its kind resolved. Its operands are its owner, if that is worked out, and then its arguments.
pub struct Read {
    pub name: Name,
    pub(super) kind: FactKind,
    pub(super) whose: Whose,
}

/// The facts of a world whose rulebook is fully loaded. Code is compiled for those alone, since until then a
/// declaration may still change how its fact is read.
pub trait LoadedFacts: Facts {
    /// Holds on to a value that was worked out, so that it can be lent like a stored one.
    fn keep(&self, value: Value) -> ValueRef<'_>;
}

impl Whose {
    #[inline]
    fn holder<'a>(self, operands: &mut Operands<'a, Input>, facts: &'a impl LoadedFacts) -> Option<Holder<'a>> {
        match self {
            Self::Speaker => Some(Holder::Speaker),
            Self::World => Some(Holder::World),
            Self::Operand => operands.next()?.holder(facts),
        }
    }
}

impl<'a> Code<'a, Input> {
    /// The read that it is, if it is one.
    #[inline]
    pub fn as_read(self) -> Option<&'a Read> {
        if let Op::Input(Input::Fact(read) | Input::Has(read)) = self.op() { Some(read) } else { None }
    }

    /// The fact that it reads. `None` if it is no read, an argument has no value, or the owner is not a name.
    #[inline]
    pub fn locate(self, facts: &'a impl LoadedFacts) -> Option<Location<'a>> {
        self.as_read()?.locate(self.operands(), facts)
    }

    /// Whether it tests one fact, and is not made of other conditions.
    pub fn is_one_test(self) -> bool {
        use super::Operation::{Compare, CompareKeys, OneOf, Within};
        matches!(
            self.op(),
            Op::Input(Input::Fact(_) | Input::Has(_) | Input::Matches(_))
                | Op::Apply(Compare(_) | CompareKeys(_) | Within | OneOf)
        )
    }

    /// Visits each read in it, after those that say which fact that one is of. A named condition is not opened.
    pub fn each_read(self, visit: &mut dyn FnMut(Self, &'a Name)) {
        for operand in self.operands() {
            operand.each_read(visit);
        }
        if let Some(read) = self.as_read() {
            visit(self, &read.name);
        }
    }

    /// Whom it names, where it stands before a `->`.
    #[inline]
    pub(super) fn holder(self, facts: &'a impl LoadedFacts) -> Option<Holder<'a>> {
        let bare_name = match self.as_read() {
            Some(read) if self.operands().next().is_none() => Some(&read.name),
            _ => None,
        };
        Holder::named_by(self.evaluate(facts), bare_name, facts)
    }
}

impl Read {
    #[inline]
    fn locate<'a>(&'a self, mut operands: Operands<'a, Input>, facts: &'a impl LoadedFacts) -> Option<Location<'a>> {
        let holder = self.whose.holder(&mut operands, facts)?;
        let mut args = SmallVec::new();
        for arg in operands {
            args.push(arg.evaluate(facts)?);
        }
        Some(Location { holder, name: &self.name, kind: self.kind, args })
    }
}

impl<F: LoadedFacts> Store<Input> for F {
    fn input<'a>(&'a self, input: &'a Input, mut operands: Operands<'a, Input>) -> Option<ValueRef<'a>> {
        let holds = match input {
            Input::Fact(read) => return self.value(&read.locate(operands, self)?),
            Input::Custom(id) => return Some(self.keep(self.custom_value(*id)?)),
            Input::OldValue => return None,
            Input::Has(read) => read.locate(operands, self).is_some_and(|location| self.given(&location).is_some()),
            Input::Played(whose, rule) => {
                whose.holder(&mut operands, self).is_some_and(|holder| self.has_played(holder, rule))
            }
            Input::Matches(pattern) => operands
                .next_value(self)
                .is_some_and(|value| self.afford(pattern.work_for(value)) && pattern.matches(value)),
            Input::Condition(id) => self.vocabulary().conditions[*id].condition.holds(self),
        };
        Some(ValueRef::Flag(holds))
    }
}

/// The facts that an effect runs over, with the value that it starts from.
pub(super) struct Changing<'a, F> {
    pub(super) facts: &'a F,
    pub(super) old: Option<ValueRef<'a>>,
}

impl<F: LoadedFacts> Store<Input> for Changing<'_, F> {
    fn input<'a>(&'a self, input: &'a Input, operands: Operands<'a, Input>) -> Option<ValueRef<'a>> {
        if let Input::OldValue = input { self.old } else { self.facts.input(input, operands) }
    }
}
