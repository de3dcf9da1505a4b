//! Conditions, effects and text templates: their syntax, parsers and meaning. Knows nothing of
//! YAML; a problem's span counts bytes of the text that was parsed.

mod condition;
mod duration;
mod effect;
mod eval;
mod expression;
mod lexer;
mod parser;
mod print;
mod syntax;
mod template;
mod vocabulary;

pub(crate) use condition::parse_terms;
pub(crate) use duration::{parse_duration, to_nanos};
pub(crate) use effect::parse_effect;
pub(crate) use eval::{Facts, Holder, Location};
pub(crate) use expression::{parse_expression, parse_fact, parse_key};
pub(crate) use lexer::{is_word, quote};
pub(crate) use parser::{Mention, Problem, Scope};
pub(crate) use print::Literal;
pub(crate) use syntax::{
    Change, Comparison, Condition, Effect, Expr, FactRef, Owner, Piece, Score, ScriptId, Template,
};
pub(crate) use template::parse_template;
pub(crate) use vocabulary::{Builtin, Vocabulary, reserved_because};
