//! Facts that the game works out on demand, which are declared with `set_by: function`.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use quipwright_lang::code::LoadedFacts;
use quipwright_lang::facts::{Args, Declaration, Name, Nanos, Store, Value, ValueRef};
use quipwright_lang::{Location, function_name};

use crate::eval::EvalContext;
use crate::eval::seams::{ComputedFacts, Reading};
use crate::write::{OwnerRef, by_ref};

/// Works out one fact. For a character's fact, its first argument is that character.
pub type FactFunction = Arc<dyn Fn(&[Value]) -> Result<Option<Value>, String> + Send + Sync>;

/// What the game has answered in the current call, so that it is asked nothing twice.
#[derive(Clone, Default)]
pub(crate) struct Answers(RefCell<Option<Box<AnswersOfCall>>>);

#[derive(Clone, Default)]
struct AnswersOfCall {
    call: u64,
    values: Store,
    /// Text for why the function failed, and false where it gave no value.
    misses: Store,
}

impl Answers {
    fn get_or_ask(
        &self,
        call: u64,
        (fact, args): (&Name, &[ValueRef<'_>]),
        ask: impl FnOnce() -> Result<Option<Value>, String>,
    ) -> Result<Option<Value>, String> {
        let mut own = self.0.borrow_mut();
        let answers = own.get_or_insert_default();
        if answers.call != call {
            **answers = AnswersOfCall { call, ..AnswersOfCall::default() };
        }
        if let Some(known) = answers.values.get(fact, args) {
            return Ok(Some(known.value.clone()));
        }
        if let Some(miss) = answers.misses.get(fact, args) {
            return miss.value.as_str().map_or(Ok(None), |cause| Err(cause.to_owned()));
        }
        let answer = ask();
        match &answer {
            Ok(Some(value)) => answers.values.set(fact, args, value.clone(), Nanos::MAX),
            Ok(None) => answers.misses.set(fact, args, Value::Flag(false), Nanos::MAX),
            Err(cause) => answers.misses.set(fact, args, Value::Text(cause.as_str().into()), Nanos::MAX),
        };
        answer
    }
}

/// The game's functions, as the engine sees them.
pub struct FunctionExtension;

impl ComputedFacts for FunctionExtension {
    fn read<'a>(
        &self,
        context: &'a EvalContext<'_>,
        declaration: &Declaration,
        location: &Location<'_>,
    ) -> Reading<'a> {
        let (fact, owner) = (location.name, context.owner(location.holder));
        if !context.program.vocabulary.functions.contains(fact) || location.has_unknown_owner() {
            return Reading::Ordinary;
        }
        // A value that has been set stands in for the function, as in a scene.
        if context.state.blackboard_of(owner).is_some_and(|own| own.facts().get(fact, &location.args).is_some()) {
            return Reading::Ordinary;
        }
        let name = function_name(fact);
        let answer = match context.program.function(fact) {
            Some(function) => ask(context, function, owner, location),
            None if declaration.default.is_some() => return Reading::Ordinary,
            None => {
                Err("the game has not given it; to stand in for it, set the fact, or give it a `default`".to_owned())
            }
        };
        let value = answer.unwrap_or_else(|cause| context.fail(format!("the function `{name}` failed: {cause}")));
        Reading::Computed(value.map(|value| context.keep(value)))
    }
}

fn ask(
    context: &EvalContext<'_>,
    function: &FactFunction,
    owner: OwnerRef<'_>,
    location: &Location<'_>,
) -> Result<Option<Value>, String> {
    let character = match owner {
        OwnerRef::Character(who) => {
            Some(Value::Text(who.cloned().ok_or("it is about a character, and the query has no `who`")?))
        }
        OwnerRef::World => None,
    };
    let args: Args = character.into_iter().chain(location.args.iter().map(|arg| arg.to_value())).collect();
    context.state.answers.get_or_ask(context.state.budget.call(), (location.name, &by_ref(&args)), || {
        let answer = catch_unwind(AssertUnwindSafe(|| function(&args))).map_err(|_| "it panicked")??;
        answer.map(|value| context.program.vocabulary.fit(location.name, value.by_ref())).transpose()
    })
}
