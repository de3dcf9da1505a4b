//! Replaces rhai's maths, which comes from the platform, with maths that is the same everywhere.

use rhai::{Dynamic, Engine};

use super::host::{Outcome, to_number};
use crate::facts::Value;

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

const UNARY: [(&str, Unary); 16] = [
    ("sin", libm::sin),
    ("cos", libm::cos),
    ("tan", libm::tan),
    ("sinh", libm::sinh),
    ("cosh", libm::cosh),
    ("tanh", libm::tanh),
    ("asin", libm::asin),
    ("acos", libm::acos),
    ("atan", libm::atan),
    ("asinh", libm::asinh),
    ("acosh", libm::acosh),
    ("atanh", libm::atanh),
    ("exp", libm::exp),
    ("ln", libm::log),
    ("log", libm::log10),
    ("sqrt", libm::sqrt),
];

const BINARY: [(&str, Binary); 4] = [
    ("atan", libm::atan2),
    ("hypot", libm::hypot),
    ("pow", libm::pow),
    ("log", |number, base| libm::log(number) / libm::log(base)),
];

pub(super) fn register(engine: &mut Engine) {
    // Each is registered for floats too, since rhai prefers an exact type to `Dynamic`.
    for (name, function) in UNARY {
        engine.register_fn(name, function);
        engine.register_fn(name, move |x: Dynamic| -> Outcome<f64> { Ok(function(to_number(&x)?)) });
    }
    for (name, function) in BINARY {
        engine.register_fn(name, function);
        engine.register_fn(name, move |x: Dynamic, y: Dynamic| -> Outcome<f64> {
            Ok(function(to_number(&x)?, to_number(&y)?))
        });
    }
    // The operator is built in and cannot be replaced.
    engine.disable_symbol("**").disable_symbol("**=");
    // A line should say "5 coins", not "5.0 coins".
    engine.register_fn("to_string", |number: f64| Value::Number(number).to_string());
}
