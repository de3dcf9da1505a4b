//! Replaces rhai's maths, which comes from the platform, with maths that is the same everywhere and exact for decimals.

use quipwright_lang::facts::{Value, decimal_remainder, decimal_result, decimal_sum};
use rhai::{Dynamic, Engine};

use super::host::{Outcome, to_number};

/// A function of one number.
type Unary = fn(f64) -> f64;
/// A function of two numbers.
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

/// These give what they do in a condition.
const OPERATORS: [(&str, Binary); 5] = [
    ("+", decimal_sum),
    ("-", |left, right| decimal_sum(left, -right)),
    ("*", |left, right| decimal_result(left * right)),
    ("/", |left, right| decimal_result(left / right)),
    ("%", decimal_remainder),
];

fn register_operators(engine: &mut Engine) {
    // Otherwise rhai does not look for a replacement.
    engine.set_fast_operators(false);
    for (sign, apply) in OPERATORS {
        engine.register_fn(sign, apply);
        engine.register_fn(sign, move |left: f64, right: i64| apply(left, right as f64));
        engine.register_fn(sign, move |left: i64, right: f64| apply(left as f64, right));
        engine.register_fn(format!("{sign}="), move |left: &mut f64, right: f64| *left = apply(*left, right));
        engine.register_fn(format!("{sign}="), move |left: &mut f64, right: i64| *left = apply(*left, right as f64));
    }
}

pub(super) fn register(engine: &mut Engine) {
    register_operators(engine);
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
