//! Turns parsed forms into code, with each name resolved.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::input::{Changing, Input, LoadedFacts, Read, Whose};
use super::{Arena, Code, Node, Op, Operation};
use crate::facts::{Value, ValueRef};
use crate::{Change, Condition, Effect, Expr, FactRef, Formula, Holder, Location, Operator, Owner, Vocabulary};

/// A parsed form that has code.
pub trait Compile {
    /// Adds its code to the arena.
    fn compile(&self, vocabulary: &Vocabulary, arena: &mut Arena<Input>);
}

/// A parsed form with its code. A world runs the code, and tools print, prove and explain the form.
///
/// The code is made when it is first run. The index settles most of a rulebook's terms, and those never have any.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Compiled<T> {
    source: T,
    #[serde(skip)]
    code: OnceLock<Box<[Node<Input>]>>,
}

impl<T> Compiled<T> {
    pub fn source(&self) -> &T {
        &self.source
    }

    /// Where its code is, for a caller that would fetch it ahead. It is null until the code is first used.
    #[inline]
    pub fn code_address(&self) -> *const u8 {
        self.code.get().map_or(std::ptr::null(), |code| code.as_ptr().cast())
    }
}

impl<T: Compile> Compiled<T> {
    #[inline]
    pub fn code(&self, facts: &impl LoadedFacts) -> Code<'_, Input> {
        Code(self.code.get_or_init(|| self.compile(facts.vocabulary())))
    }

    #[cold]
    fn compile(&self, vocabulary: &Vocabulary) -> Box<[Node<Input>]> {
        let mut arena = Arena::default();
        self.source.compile(vocabulary, &mut arena);
        arena.0.into()
    }

    #[inline]
    pub fn holds(&self, facts: &impl LoadedFacts) -> bool {
        self.code(facts).holds(facts)
    }

    #[inline]
    pub fn evaluate<'a>(&'a self, facts: &'a impl LoadedFacts) -> Option<ValueRef<'a>> {
        self.code(facts).evaluate(facts)
    }
}

impl Compiled<Owner> {
    #[inline]
    pub fn holder<'a>(&'a self, facts: &'a impl LoadedFacts) -> Option<Holder<'a>> {
        match &self.source {
            Owner::Speaker => Some(Holder::Speaker),
            Owner::World => Some(Holder::World),
            _ => self.code(facts).holder(facts),
        }
    }
}

impl Compiled<FactRef> {
    /// See [`Code::locate`].
    pub fn locate<'a>(&'a self, facts: &'a impl LoadedFacts) -> Option<Location<'a>> {
        self.code(facts).locate(facts)
    }
}

impl Compiled<Effect> {
    /// The code that reads the fact that it changes.
    pub fn target_code(&self, facts: &impl LoadedFacts) -> Option<Code<'_, Input>> {
        self.code(facts).operands().next()
    }

    /// The fact that it changes. `None` if an argument has no value, or the owner is not a name.
    pub fn locate<'a>(&'a self, facts: &'a impl LoadedFacts) -> Option<Location<'a>> {
        self.target_code(facts)?.locate(facts)
    }

    /// The code of the value that it gives its fact.
    pub fn value_code(&self, facts: &impl LoadedFacts) -> Option<Code<'_, Input>> {
        self.code(facts).operands().nth(1)
    }

    /// The value that it gives a fact which holds `old`. `None` if it forgets the fact, or fails.
    pub fn new_value(&self, old: Option<ValueRef<'_>>, facts: &impl LoadedFacts) -> Option<Value> {
        Some(self.value_code(facts)?.evaluate(&Changing { facts, old })?.to_value())
    }
}

impl<T> From<T> for Compiled<T> {
    fn from(source: T) -> Self {
        Self { source, code: OnceLock::new() }
    }
}

impl<T: Clone> Clone for Compiled<T> {
    fn clone(&self) -> Self {
        self.source.clone().into()
    }
}

impl<T> Deref for Compiled<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.source
    }
}

impl<T> DerefMut for Compiled<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.code.take();
        &mut self.source
    }
}

impl<T: fmt::Display> fmt::Display for Compiled<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.source.fmt(f)
    }
}

impl<T: fmt::Debug> fmt::Debug for Compiled<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.source.fmt(f)
    }
}

/// Adds the operand that names the owner, if it takes one.
fn compile_owner(owner: &Owner, vocabulary: &Vocabulary, arena: &mut Arena<Input>) -> Whose {
    match owner {
        Owner::Speaker => return Whose::Speaker,
        Owner::World => return Whose::World,
        Owner::Character(name) => arena.push(Op::Constant(Some(Value::Text(name.clone())))),
        Owner::NamedBy(fact) => fact.compile(vocabulary, arena),
    }
    Whose::Operand
}

/// Adds the operands of a read, and gives the read that is to take them.
fn compile_read(fact: &FactRef, vocabulary: &Vocabulary, arena: &mut Arena<Input>) -> Read {
    let whose = compile_owner(&fact.owner, vocabulary, arena);
    for arg in &fact.args {
        arg.compile(vocabulary, arena);
    }
    Read { name: fact.name.clone(), kind: vocabulary.kind_of(&fact.name), whose }
}

impl Compile for Owner {
    fn compile(&self, vocabulary: &Vocabulary, arena: &mut Arena<Input>) {
        compile_owner(self, vocabulary, arena);
    }
}

impl Compile for FactRef {
    fn compile(&self, vocabulary: &Vocabulary, arena: &mut Arena<Input>) {
        let start = arena.end();
        let read = compile_read(self, vocabulary, arena);
        arena.wrap(start, Op::Input(Input::Fact(read)));
    }
}

impl Compile for Expr {
    fn compile(&self, vocabulary: &Vocabulary, arena: &mut Arena<Input>) {
        match self {
            Self::Constant(value) => arena.push(Op::Constant(Some(value.clone()))),
            Self::Fact(fact) => fact.compile(vocabulary, arena),
            Self::Arithmetic(operator, sides) => {
                let start = arena.end();
                for side in sides.iter() {
                    side.compile(vocabulary, arena);
                }
                arena.wrap(start, Op::Apply(Operation::Arithmetic(*operator)));
            }
        }
    }
}

impl Compile for Condition {
    fn compile(&self, vocabulary: &Vocabulary, arena: &mut Arena<Input>) {
        let start = arena.end();
        let op = match self {
            Self::IsTrue(fact) => return fact.compile(vocabulary, arena),
            Self::AsWritten(_, meant) => return meant.compile(vocabulary, arena),
            Self::Has(fact) => {
                let read = compile_read(fact, vocabulary, arena);
                return arena.wrap(start, Op::Input(Input::Has(read)));
            }
            Self::Played(owner, rule) => {
                Op::Input(Input::Played(compile_owner(owner, vocabulary, arena), rule.clone()))
            }
            Self::Always(holds) => Op::Constant(Some(Value::Flag(*holds))),
            Self::Named(_, id) => Op::Input(Input::Condition(*id)),
            Self::Script(script) => Op::Input(Input::Custom(*script)),
            Self::Matches(_, pattern) => Op::Input(Input::Matches(pattern.clone())),
            // One fact may have a character's id as a number, and the other as a name.
            Self::Compare(_, comparison, Expr::Fact(_)) if !comparison.needs_order() => {
                Op::Apply(Operation::CompareKeys(*comparison))
            }
            Self::Compare(_, comparison, _) => Op::Apply(Operation::Compare(*comparison)),
            Self::Within(..) => Op::Apply(Operation::Within),
            Self::OneOf(..) => Op::Apply(Operation::OneOf),
            Self::Not(_) => Op::Apply(Operation::Not),
            Self::All(_) => Op::Apply(Operation::All),
            Self::Any(_) => Op::Apply(Operation::Any),
        };
        if let Some((fact, against)) = self.test() {
            fact.compile(vocabulary, arena);
            for value in against {
                value.compile(vocabulary, arena);
            }
        }
        for part in self.parts() {
            part.compile(vocabulary, arena);
        }
        arena.wrap(start, op);
    }
}

/// The cases of a formula.
impl Compile for Vec<(Condition, Formula)> {
    fn compile(&self, vocabulary: &Vocabulary, arena: &mut Arena<Input>) {
        let start = arena.end();
        for (when, formula) in self {
            when.compile(vocabulary, arena);
            match formula {
                Formula::Value(value) => value.compile(vocabulary, arena),
                Formula::Script(script) => arena.push(Op::Input(Input::Custom(*script))),
            }
        }
        arena.wrap(start, Op::Apply(Operation::Cases));
    }
}

/// A fact that is not set counts from 0.
fn compile_old_value(arena: &mut Arena<Input>) {
    let start = arena.end();
    arena.push(Op::Input(Input::OldValue));
    arena.push(Op::Constant(Some(Value::Number(0.0))));
    arena.wrap(start, Op::Apply(Operation::FirstValue));
}

/// The amount that is added to a fact that drifts, or taken from it.
fn compile_damped(
    amount: &Expr,
    operator: Operator,
    (low, high): (f64, f64),
    vocabulary: &Vocabulary,
    arena: &mut Arena<Input>,
) {
    let start = arena.end();
    amount.compile(vocabulary, arena);
    compile_old_value(arena);
    // What is taken away moves it toward the other end.
    for end in if operator == Operator::Subtract { [high, low] } else { [low, high] } {
        arena.push(Op::Constant(Some(Value::Number(end))));
    }
    arena.wrap(start, Op::Apply(Operation::Damp));
}

/// Its two operands are a read of its fact, and the new value. They are run apart, and never as a whole.
impl Compile for Effect {
    fn compile(&self, vocabulary: &Vocabulary, arena: &mut Arena<Input>) {
        let start = arena.end();
        self.fact.compile(vocabulary, arena);
        match &self.change {
            Change::Forget => arena.push(Op::Constant(None)),
            Change::Set(value) => value.compile(vocabulary, arena),
            Change::Count(operator, amount) => {
                let old = arena.end();
                compile_old_value(arena);
                match vocabulary.declaration_or_any(Some(&self.fact.name)).damping_range() {
                    Some(range) if *operator != Operator::Multiply => {
                        compile_damped(amount, *operator, range, vocabulary, arena)
                    }
                    _ => amount.compile(vocabulary, arena),
                }
                arena.wrap(old, Op::Apply(Operation::Arithmetic(*operator)));
            }
        }
        arena.wrap(start, Op::Apply(Operation::All));
    }
}
