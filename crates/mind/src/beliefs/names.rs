//! The name of a belief, such as `stole(bob)` or `world.marble`. It is what a variable that ranges over beliefs stands for.

use quipwright_core::eval::EvalContext;
use quipwright_core::write::{FactOwner, Write, by_ref};
use quipwright_lang::facts::{Args, Name, Value, ValueRef};
use quipwright_lang::{key_of, parse_key_as_written};
use quipwright_program::Program;

use crate::state::SharedState;
use crate::will::labels::Form;

/// `args` are those of `believed.TOPIC`: whom it is about, and then the fact's own.
pub fn name_of(context: &EvalContext<'_>, topic: &Name, args: &[ValueRef<'_>]) -> Name {
    let write = || key_of(topic, &args.iter().map(|arg| arg.as_key().to_value()).collect::<Args>());
    SharedState::label(context, Form::Belief, (topic, args), write).name
}

/// The name of the belief about a hidden fact.
pub(super) fn name_for(context: &EvalContext<'_>, fact: &Write) -> Name {
    let mut args = by_ref(&fact.args);
    args.insert_many(0, fact.whose.name().map(ValueRef::Text));
    name_of(context, &fact.name, &args)
}

/// The topic and the arguments that a name is made of.
pub fn parts_of(name: &Name, program: &Program) -> Option<(Name, Args)> {
    parse_key_as_written(name.as_str(), &program.vocabulary)
}

/// The hidden fact that a belief of this name is about.
pub(super) fn fact_named(context: &EvalContext<'_>, name: &Name) -> Option<Write> {
    let (topic, args) = SharedState::of(context.state)?.labels.parts_of(name, || parts_of(name, context.program))?;
    fact_about(context, &topic, &by_ref(&args))
}

/// The hidden fact that these arguments stand for: a belief's name, or its parts.
pub(super) fn fact_meant(context: &EvalContext<'_>, args: &[ValueRef<'_>]) -> Option<Write> {
    match args {
        [name] => fact_named(context, name.text()?),
        [topic, rest @ ..] => fact_about(context, topic.text()?, rest),
        [] => None,
    }
}

pub(super) fn fact_about(context: &EvalContext<'_>, topic: &Name, args: &[ValueRef<'_>]) -> Option<Write> {
    let (topic, _) = context.program.minds().hidden.get_key_value(topic)?;
    if topic.is_world_fact() {
        return Some(Write { whose: FactOwner::World, ..Write::lasting(None, topic, args, None) });
    }
    let (owner, rest) = args.split_first()?;
    let owner = match owner.to_value() {
        Value::Text(name) => name,
        number => context.program.vocabulary.names.resolve(&number.to_string()),
    };
    Some(Write::lasting(Some(context.program.vocabulary.as_declared(&owner)), topic, rest, None))
}
