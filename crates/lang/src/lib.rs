//! The language that rules are written in: facts and their values, and the syntax, parsers and compiled
//! code of conditions, effects and text templates.
//!
//! It knows nothing of rules, files or YAML. A problem's span counts bytes of the text that was parsed.

pub mod code;
mod condition;
mod duration;
mod effect;
mod error;
mod eval;
mod expression;
pub mod facts;
mod id;
mod lexer;
pub mod limits;
mod locale;
mod markup;
mod parser;
mod pattern;
pub mod pool;
mod print;
mod quoting;
mod script_keys;
mod scripts;
pub mod solve;
mod syntax;
mod template;
mod template_syntax;
mod vocabulary;

pub use condition::{parse_condition, parse_terms};
pub use duration::{parse_duration, to_nanos};
pub use effect::parse_effect;
pub use error::Error;
pub use eval::{Facts, Holder, Location};
pub use expression::{
    parse_call, parse_expression, parse_fact, parse_family, parse_key, parse_key_as_written, parse_number_expression,
    parse_task,
};
pub use id::ConditionId;
pub use lexer::{is_word, quote, starts_with_fact};
pub use locale::{Locale, PluralForm, Selector};
pub use markup::{Markup, Span, may_have_markup};
pub use parser::{Mention, Problem, Scope};
pub use pattern::Pattern;
pub use print::{Literal, key_of};
pub use quoting::command_words;
pub use script_keys::{events_in, keys_in};
pub use scripts::{
    Entries, GAME_FUNCTION_PREFIX, GameFunction, Host, ScriptEngine, ScriptedSuggestion, Scripts, function_name,
};
pub use syntax::{
    Among, Change, Comparison, Condition, CustomId, Effect, Expr, FactRef, Formula, Function, Operator, Owner, Score,
};
pub use template::{IdTag, gaps_between, has_wordings, parse_line, parse_template, parse_words, prose_in};
pub use template_syntax::{Argument, Passing, Piece, Sketch, Template, Variants, Wording};
pub use vocabulary::{Builtin, Derivation, FactId, FactKind, Shift, Vocabulary, reserved_because};
