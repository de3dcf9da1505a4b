//! Makes the expressions and declarations that the reader supplies itself, where a writer has typed none.

use quipwright_lang::facts::{Declaration, FactType, Name, Names, Value};
use quipwright_lang::{Expr, FactRef, Owner};

pub(super) fn number(number: f64) -> Expr {
    Expr::Constant(Value::Number(number))
}

pub(super) fn flag(flag: bool) -> Expr {
    Expr::Constant(Value::Flag(flag))
}

pub(super) fn text(text: &Name) -> Expr {
    Expr::Constant(Value::Text(text.clone()))
}

/// The value of a variable, or of a fact of the speaker's that has no arguments.
pub(super) fn value_of(fact: &Name) -> Expr {
    Expr::Fact(Box::new(FactRef::plain(fact.clone())))
}

/// A fact of the speaker's, with these arguments.
pub(super) fn fact(name: &Name, args: impl IntoIterator<Item = Expr>) -> FactRef {
    FactRef { args: args.into_iter().collect(), ..FactRef::plain(name.clone()) }
}

/// The name of an owner, to pass as an argument. The world has none.
pub(super) fn name_of(owner: &Owner, names: &mut Names) -> Option<Expr> {
    match owner {
        Owner::World => None,
        Owner::Speaker => Some(value_of(&names.intern("who"))),
        Owner::Character(name) => Some(text(name)),
        Owner::NamedBy(fact) => Some(Expr::Fact(fact.clone())),
    }
}

/// The declaration of a fact that takes exactly this many arguments.
pub(super) fn declaration(holds: FactType, default: Option<Value>, arguments: usize) -> Declaration {
    Declaration { holds, default, arguments: Some(arguments..=arguments), ..Declaration::default() }
}
