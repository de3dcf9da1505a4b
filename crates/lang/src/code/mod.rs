//! The one compiled form of conditions, effects and formulas, and what runs it.
//!
//! Code is a flat list of nodes in prefix order: each operation is followed by its operands. All that it takes from
//! outside is an *input*, which a [`Store`] answers. A running world's inputs are facts with their names resolved, which
//! `compile` makes. The planner copies that code with slots of a search state for inputs, and runs it here too.

mod compile;
mod input;

pub use compile::{Compile, Compiled};
pub use input::{Input, LoadedFacts, Read};

use crate::facts::{Value, ValueRef, damped};
use crate::pool::{Poolable, Reusable};
use crate::{Comparison, Operator};

/// What a node does with its operands. A test gives true or false.
#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    Arithmetic(Operator),
    /// The first operand, [`damped`] for a fact that holds the second, and whose ends are the third and the fourth.
    Damp,
    Compare(Comparison),
    /// As `Compare`, where the number 17 and the name `17` are one thing.
    CompareKeys(Comparison),
    /// Whether the first lies between the other two.
    Within,
    /// Whether the first equals any of the others.
    OneOf,
    HasValue,
    Not,
    All,
    Any,
    /// The operands are pairs of a test and a value. It gives the value of the first pair whose test holds.
    Cases,
    /// The first operand that has a value.
    FirstValue,
}

/// One step of code.
#[derive(Clone, PartialEq)]
pub enum Op<I> {
    Constant(Option<Value>),
    Input(I),
    Apply(Operation),
}

/// An [`Op`] in its place in a list of code.
#[derive(Clone, PartialEq)]
struct Node<I> {
    op: Op<I>,
    /// How many nodes it takes, with its operands.
    size: u32,
}

/// What code runs over.
pub trait Store<I> {
    /// The value of an input. It is left to the store to run the input's operands.
    fn input<'a>(&'a self, input: &'a I, operands: Operands<'a, I>) -> Option<ValueRef<'a>>;
}

crate::id_type! {
    /// Where a piece of code starts in its [`Arena`].
    CodeId
}

/// Any number of pieces of code, end to end. Each is built from the bottom up: the operands first, and then what
/// takes them.
#[derive(PartialEq)]
pub struct Arena<I>(Vec<Node<I>>);

impl<I> Default for Arena<I> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<I: Clone> Clone for Arena<I> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

impl<I: Poolable> Reusable for Arena<I> {
    fn empty(&mut self) -> (usize, usize) {
        self.0.empty()
    }
}

impl<I> Arena<I> {
    /// Where the next code that is added will start.
    pub fn end(&self) -> CodeId {
        CodeId::new(self.0.len())
    }

    /// Adds a node with no operands.
    pub fn push(&mut self, op: Op<I>) {
        self.0.push(Node { op, size: 1 });
    }

    /// Adds a node whose operands are all the code that was added from `start` on. It then starts there itself.
    pub fn wrap(&mut self, start: CodeId, op: Op<I>) {
        let size = (self.0.len() - start.index() + 1) as u32;
        self.0.insert(start.index(), Node { op, size });
    }

    pub fn truncate(&mut self, start: CodeId) {
        self.0.truncate(start.index());
    }

    #[inline]
    pub fn code(&self, start: CodeId) -> Code<'_, I> {
        let nodes = &self.0[start.index()..];
        Code(&nodes[..nodes[0].size as usize])
    }
}

/// One node with its operands.
#[derive(PartialEq)]
pub struct Code<'a, I>(&'a [Node<I>]);

impl<I> Clone for Code<'_, I> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<I> Copy for Code<'_, I> {}

/// The operands of a node that are still to come.
pub struct Operands<'a, I>(&'a [Node<I>]);

impl<'a, I> Iterator for Operands<'a, I> {
    type Item = Code<'a, I>;

    #[inline]
    fn next(&mut self) -> Option<Code<'a, I>> {
        let (first, rest) = self.0.split_at_checked(self.0.first()?.size as usize)?;
        self.0 = rest;
        Some(Code(first))
    }
}

impl<'a, I> Operands<'a, I> {
    #[inline]
    fn next_value(&mut self, store: &'a impl Store<I>) -> Option<ValueRef<'a>> {
        self.next()?.evaluate(store)
    }
}

impl<'a, I> Code<'a, I> {
    #[inline]
    pub fn op(self) -> &'a Op<I> {
        &self.0[0].op
    }

    #[inline]
    pub fn operands(self) -> Operands<'a, I> {
        Operands(&self.0[1..])
    }

    /// Every input in it, at any depth.
    pub fn inputs(self) -> impl Iterator<Item = &'a I> {
        self.0.iter().filter_map(|node| if let Op::Input(input) = &node.op { Some(input) } else { None })
    }

    /// Whether it has a value other than false and 0.
    #[inline]
    pub fn holds(self, store: &'a impl Store<I>) -> bool {
        self.evaluate(store).is_some_and(ValueRef::is_true)
    }

    /// `None` for an unset fact, for arithmetic on text, and for a division by zero.
    #[inline]
    pub fn evaluate(self, store: &'a impl Store<I>) -> Option<ValueRef<'a>> {
        match self.op() {
            Op::Constant(value) => value.as_ref().map(Value::by_ref),
            Op::Input(input) => store.input(input, self.operands()),
            Op::Apply(operation) => operation.apply(self.operands(), store),
        }
    }
}

impl Operation {
    /// Operands are run from the left, and only as far as the result depends on them.
    fn apply<'a, I>(self, mut operands: Operands<'a, I>, store: &'a impl Store<I>) -> Option<ValueRef<'a>> {
        let holds = match self {
            Self::Arithmetic(operator) => {
                let left = operands.next_value(store)?.number()?;
                return operator.apply(left, operands.next_value(store)?.number()?).map(ValueRef::Number);
            }
            Self::Damp => {
                let mut next = || operands.next_value(store)?.number();
                return Some(ValueRef::Number(damped(next()?, next()?, (next()?, next()?))));
            }
            Self::Cases => loop {
                let (test, value) = (operands.next()?, operands.next()?);
                if test.holds(store) {
                    return value.evaluate(store);
                }
            },
            Self::FirstValue => return operands.find_map(|operand| operand.evaluate(store)),
            Self::Compare(comparison) => comparison.holds(operands.next_value(store), operands.next_value(store)),
            Self::CompareKeys(comparison) => {
                let left = operands.next_value(store).map(ValueRef::as_key);
                comparison.holds(left, operands.next_value(store).map(ValueRef::as_key))
            }
            Self::Within => {
                let value = operands.next_value(store);
                Comparison::AtLeast.holds(value, operands.next_value(store))
                    && Comparison::AtMost.holds(value, operands.next_value(store))
            }
            Self::OneOf => {
                let value = operands.next_value(store);
                operands.any(|option| Comparison::Equal.holds(value, option.evaluate(store)))
            }
            Self::HasValue => operands.next_value(store).is_some(),
            Self::Not => !operands.next()?.holds(store),
            Self::All => operands.all(|part| part.holds(store)),
            Self::Any => operands.any(|part| part.holds(store)),
        };
        Some(ValueRef::Flag(holds))
    }
}
