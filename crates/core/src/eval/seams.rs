//! The seams for computed facts and custom effects, at which minds, scripts and a game's own functions plug in. The third
//! seam is [`Events`](crate::engine::events::Events).
//!
//! An extension holds no data. What it keeps for a character, for the world, or for a line that is being planned goes in the
//! [`Attachment`](crate::attachment::Attachment) that each of those has. It implements only the methods that it needs.

use std::ops::Deref;
use std::sync::Arc;

use quipwright_lang::facts::{Args, Declaration, Name, Value, ValueRef};
use quipwright_lang::pool::PooledVec;
use quipwright_lang::{CustomId, Location};
use quipwright_program::{Effects, LineRef, Program, RngKey, Rule};

use super::EvalContext;
use crate::changes::Changes;
use crate::functions::{FactFunction, FunctionExtension};
use crate::notes::Notes;
use crate::state::State;
use crate::write::Write;

/// A program, with the extensions that its facts and effects need.
#[derive(Clone)]
pub struct LinkedProgram {
    program: Arc<Program>,
    facts: Vec<&'static dyn ComputedFacts>,
    effects: Vec<&'static dyn CustomEffects>,
    /// Each with the fact that it works out.
    functions: Vec<(Name, FactFunction)>,
}

impl LinkedProgram {
    pub fn new(program: Arc<Program>) -> Self {
        let mut linked = Self { program, facts: Vec::new(), effects: Vec::new(), functions: Vec::new() };
        if !linked.vocabulary.functions.is_empty() {
            linked.facts.push(&FunctionExtension);
        }
        linked
    }

    pub fn set_functions(&mut self, functions: Vec<(Name, FactFunction)>) {
        self.functions = functions;
    }

    pub(crate) fn function(&self, fact: &Name) -> Option<&FactFunction> {
        self.functions.iter().find(|(own, _)| own == fact).map(|(_, function)| function)
    }

    /// Extensions are asked in the order in which they are linked.
    pub fn link(&mut self, extension: &'static (impl ComputedFacts + CustomEffects)) {
        self.facts.push(extension);
        self.effects.push(extension);
    }

    /// All the names that a fact is about.
    pub(crate) fn names_in(&self, fact: &Name, args: &Args) -> PooledVec<Name> {
        let mut names = args.names().cloned().collect();
        for extension in &self.facts {
            extension.add_inner_names(self, fact, args, &mut names);
        }
        names
    }

    pub fn shared(&self) -> &Arc<Program> {
        &self.program
    }

    #[inline]
    pub fn computed_facts(&self) -> &[&'static dyn ComputedFacts] {
        &self.facts
    }

    #[inline]
    pub(crate) fn custom_effects(&self) -> &[&'static dyn CustomEffects] {
        &self.effects
    }
}

impl Deref for LinkedProgram {
    type Target = Program;

    #[inline]
    fn deref(&self) -> &Program {
        &self.program
    }
}

/// An extension's answer to the read of a fact.
pub enum Reading<'a> {
    /// It is read as any other fact is.
    Ordinary,
    Computed(Option<ValueRef<'a>>),
}

/// Values that an extension works out, or keeps itself.
///
/// It is asked about the facts that are declared as `custom`, and under an overlay, about those that heed one.
#[expect(unused_variables, reason = "the names say what an implementation is given")]
pub trait ComputedFacts: Sync {
    /// The value that stands in for the stored one.
    fn read<'a>(
        &self,
        context: &'a EvalContext<'_>,
        declaration: &Declaration,
        location: &Location<'_>,
    ) -> Reading<'a> {
        Reading::Ordinary
    }

    /// The value that stands in for the formula or the default, while the fact is not set.
    fn read_unset(
        &self,
        context: &EvalContext<'_>,
        declaration: &Declaration,
        location: &Location<'_>,
    ) -> Reading<'static> {
        Reading::Ordinary
    }

    /// A value with no name, which stands in a condition, a formula or a line. The error says why working it out failed.
    fn evaluate(&self, context: &EvalContext<'_>, id: CustomId) -> Result<Option<Value>, String> {
        Ok(None)
    }

    /// Why a write to any fact cannot be planned.
    fn check_write(&self, context: &EvalContext<'_>, location: &Location<'_>) -> Result<(), String> {
        Ok(())
    }

    /// Sees a write to a `custom` fact. Returns true if it has kept the value itself, so that nothing is stored.
    fn take_write(&self, program: &LinkedProgram, state: &mut State, write: &Write) -> bool {
        false
    }

    fn fact_changed(&self, program: &Program, state: &mut State, fact: &Name, owner: Option<&Name>) {}

    /// Adds the names that a fact is about, although none of its arguments is that name.
    fn add_inner_names(&self, program: &Program, fact: &Name, args: &Args, names: &mut PooledVec<Name>) {}
}

/// What a rule or a line can do besides `remember`, `do` and `then`. As those are, it is planned first, and is committed
/// only if the whole plan holds.
#[expect(unused_variables, reason = "the names say what an implementation is given")]
pub trait CustomEffects: Sync {
    /// Adds the extension's part of `effects` to `changes`, which already has their `remember`.
    fn plan(
        &self,
        context: &EvalContext<'_>,
        effects: &Effects,
        rule: &Rule,
        rng: &mut RngKey,
        changes: &mut Changes,
        notes: &Notes,
    ) -> Result<(), String>;

    /// Adds what follows from the speaker's saying any words at all.
    fn plan_speech(
        &self,
        context: &EvalContext<'_>,
        rule: &Rule,
        line: LineRef,
        changes: &mut Changes,
        notes: &Notes,
    ) -> Result<(), String> {
        Ok(())
    }

    /// Sees the writes of a rule while the facts still have their old values.
    fn before_writes(&self, program: &LinkedProgram, state: &mut State, writes: &[Write]) {}
}
