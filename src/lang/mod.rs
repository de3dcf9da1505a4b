//! Conditions, effects and text templates: their syntax, parsers and meaning. Knows nothing of
//! YAML; a problem's span counts bytes of the text that was parsed.

mod condition;
mod duration;
mod effect;
mod eval;
mod expression;
mod lexer;
mod locale;
mod parser;
mod pattern;
mod print;
mod quoting;
mod script_keys;
mod scripts;
pub(crate) mod solve;
mod syntax;
mod template;
mod vocabulary;

pub(crate) use condition::{parse_condition, parse_terms};
pub(crate) use duration::{parse_duration, to_nanos};
pub(crate) use effect::parse_effect;
pub(crate) use eval::{Facts, Holder, Location};
pub(crate) use expression::{
    parse_call, parse_expression, parse_fact, parse_family, parse_key, parse_number_expression, parse_task,
};
pub(crate) use lexer::{is_word, quote, starts_with_fact};
pub(crate) use locale::Locale;
pub(crate) use parser::{Mention, Problem, Scope};
pub(crate) use pattern::Pattern;
pub(crate) use print::{Literal, key_of};
pub(crate) use script_keys::keys_in;
pub(crate) use scripts::{GameFunction, Host, ScriptEngine, Scripts};
pub(crate) use syntax::{
    Among, Argument, Change, Comparison, Condition, Derivation, Effect, Expr, FactRef, Formula, Function, Operator,
    Owner, Piece, Score, ScriptId, Selector, Shift, Template, Variants,
};
pub(crate) use template::{parse_template, parse_words};
pub(crate) use vocabulary::{Builtin, Vocabulary, reserved_because};
