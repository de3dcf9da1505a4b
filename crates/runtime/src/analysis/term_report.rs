//! How one term of a rule fares, and the facts that it saw.

use std::fmt;

use quipwright_core::eval::EvalContext;
use quipwright_lang::facts::{Value, ValueRef, as_value};
use quipwright_lang::{Condition, FactRef, Facts, Literal};
use serde::Serialize;

use crate::json::as_object;

/// One term of a rule, and what it saw.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TermReport {
    /// The key that it stands under: `on`, `who`, `when`, `prefer` or `bonus`. Or else `line`, `choice` or `option`,
    /// for one that is held back by something of its own, which need not stop the rule.
    pub key: &'static str,
    /// The term as a writer would put it. A named condition is written out after its name.
    pub text: String,
    /// Whether it holds.
    pub holds: bool,
    /// What it scores when it holds.
    #[serde(serialize_with = "as_value")]
    pub weight: f64,
    /// Each fact that it reads, with the value or default that it had.
    #[serde(serialize_with = "as_object")]
    pub saw: Vec<(String, Option<Value>)>,
}

pub(crate) fn report(key: &'static str, condition: &Condition, context: &EvalContext<'_>) -> TermReport {
    let text = match condition {
        Condition::Named(name, index) => {
            format!("{name} ({})", context.program.vocabulary.conditions[*index].condition)
        }
        Condition::Script(script) => format!("script: {}", context.program.scripts.source(*script).trim()),
        condition => condition.to_string(),
    };
    let mut saw = Vec::new();
    collect_facts_read(condition, context, &mut saw);
    TermReport { key, text, holds: context.checked(condition.interpret(context)).unwrap_or(false), weight: 1.0, saw }
}

/// Each fact that a term read, once, with its value.
type Seen = Vec<(String, Option<Value>)>;

fn collect_facts_read(condition: &Condition, context: &EvalContext<'_>, saw: &mut Seen) {
    match condition {
        Condition::Named(_, index) => {
            collect_facts_read(&context.program.vocabulary.conditions[*index].condition, context, saw)
        }
        Condition::Has(fact) => note(fact, fact.given(context), saw),
        _ => {
            for part in condition.parts() {
                collect_facts_read(part, context, saw);
            }
        }
    }
    if condition.test().is_some() {
        condition.each_fact(&mut |fact| match fact.read(context) {
            // Before a `->`, the name of a character who came in play parses as a fact.
            None if fact.is_plain() && context.is_character(&fact.name) => {}
            value => note(fact, value, saw),
        });
    }
}

fn note(fact: &FactRef, value: Option<ValueRef<'_>>, saw: &mut Seen) {
    let fact = fact.to_string();
    if saw.iter().all(|(seen, _)| *seen != fact) {
        saw.push((fact, value.map(|value| value.to_value().rounded_unless_misleading())));
    }
}

impl fmt::Display for TermReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}: {}", if self.holds { "yes" } else { "no " }, self.key, self.text)?;
        if self.weight != 1.0 && self.key != "bonus" {
            write!(f, " (weight {})", self.weight)?;
        }
        let is_obvious = self.holds && matches!(self.key, "on" | "who");
        if is_obvious {
            return Ok(());
        }
        for (position, (fact, value)) in self.saw.iter().enumerate() {
            f.write_str(if position == 0 { "  <- " } else { ", " })?;
            match value {
                Some(value) => write!(f, "{fact} is {}", Literal(value))?,
                None => write!(f, "{fact} is not set")?,
            }
        }
        Ok(())
    }
}
