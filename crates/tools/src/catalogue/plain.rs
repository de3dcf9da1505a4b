//! Puts names, facts and conditions in plain words, for people who do not read rules.

use quipwright_lang::facts::{Name, Value};
use quipwright_lang::{Builtin, Comparison, Condition, Expr, FactRef, Operator, Owner};
use quipwright_program::Program;

/// `see_zombie` as "see zombie".
pub(crate) fn words(name: &str) -> String {
    name.trim_start_matches("world.").trim_start_matches('?').replace(['_', '.'], " ")
}

fn owner(own: &Owner, program: &Program) -> Option<String> {
    match own {
        Owner::Speaker | Owner::World => None,
        Owner::Character(name) => Some(program.shown(name, None).to_owned()),
        Owner::NamedBy(other) => Some(fact(other, program)),
    }
}

pub(crate) fn fact(own: &FactRef, program: &Program) -> String {
    let name = match program.vocabulary.builtin(&own.name) {
        Some(Builtin::From) => "the other person".to_owned(),
        Some(Builtin::Who) => "the speaker".to_owned(),
        Some(Builtin::On) => "the event".to_owned(),
        None if own.name.is_variable() => format!("the {}", words(own.name.as_str())),
        None => words(own.name.as_str()),
    };
    let owner = owner(&own.owner, program).map_or(String::new(), |owner| format!("{owner}'s "));
    let arguments: Vec<_> = own.args.iter().map(|argument| value(argument, program)).collect();
    if arguments.is_empty() { format!("{owner}{name}") } else { format!("{owner}{name} ({})", arguments.join(", ")) }
}

pub(crate) fn constant(own: &Value, program: &Program) -> String {
    match own {
        Value::Text(text) => words(program.shown(text, None)),
        other => other.to_string(),
    }
}

pub(crate) fn value(own: &Expr, program: &Program) -> String {
    match own {
        Expr::Constant(own) => constant(own, program),
        Expr::Fact(own) => fact(own, program),
        Expr::Arithmetic(operator, sides) => {
            let [left, right] = [&sides[0], &sides[1]].map(|side| value(side, program));
            match operator {
                Operator::Add => format!("{left} plus {right}"),
                Operator::Subtract => format!("{left} less {right}"),
                Operator::Multiply => format!("{left} times {right}"),
                Operator::Divide => format!("{left} over {right}"),
                Operator::Remainder | Operator::Function(_) if sides[0].constant().is_some() => {
                    format!("a number from {right}")
                }
                Operator::Remainder | Operator::Function(_) => format!("a number from {left}"),
            }
        }
    }
}

fn comparison(own: Comparison, holds: bool) -> &'static str {
    match (own, holds) {
        (Comparison::Equal, true) | (Comparison::NotEqual, false) => "is",
        (Comparison::Equal, false) | (Comparison::NotEqual, true) => "is not",
        (Comparison::Less, true) | (Comparison::AtLeast, false) => "is under",
        (Comparison::Less, false) | (Comparison::AtLeast, true) => "is at least",
        (Comparison::Greater, true) | (Comparison::AtMost, false) => "is over",
        (Comparison::Greater, false) | (Comparison::AtMost, true) => "is at most",
    }
}

/// Whether it is how a Yarn script keeps its place, which says nothing of the story.
fn is_bookkeeping(fact: &Name) -> bool {
    fact.folded().starts_with("world.yarn.")
}

/// What is so when the condition `holds`, or when it does not. `None` if only a programmer could tell.
fn describe(own: &Condition, holds: bool, program: &Program) -> Option<String> {
    if own.test().is_some_and(|(fact, _)| is_bookkeeping(&fact.name)) {
        return None;
    }
    let (not, fact, value) = (if holds { "" } else { "not " }, |own| fact(own, program), |own| value(own, program));
    Some(match own {
        Condition::Always(_) | Condition::Script(_) | Condition::Matches(..) => return None,
        Condition::Not(inner) => return describe(inner, !holds, program),
        Condition::AsWritten(_, inner) => return describe(inner, holds, program),
        Condition::Compare(own, how, other) => format!("{} {} {}", fact(own), comparison(*how, holds), value(other)),
        Condition::Within(own, ends) => {
            format!("{} is {not}from {} to {}", fact(own), value(&ends[0]), value(&ends[1]))
        }
        Condition::OneOf(own, options) => {
            format!("{} is {not}{}", fact(own), options.iter().map(value).collect::<Vec<_>>().join(" or "))
        }
        Condition::Has(own) => format!("{} is {not}known", fact(own)),
        Condition::IsTrue(own) => match owner(&own.owner, program) {
            Some(owner) => format!("{not}{} ({owner})", fact(&FactRef { owner: Owner::Speaker, ..own.clone() })),
            None => format!("{not}{}", fact(own)),
        },
        Condition::Named(name, _) => format!("{not}{}", words(name.as_str())),
        Condition::Played(_, rule) => format!("“{}” has {not}been heard", words(rule.as_str())),
        Condition::All(parts) | Condition::Any(parts) => {
            let described = parts.iter().map(|part| describe(part, holds, program));
            if matches!(own, Condition::All(_)) == holds {
                return all_of(described.flatten().collect(), " and ");
            }
            format!("either {}", described.collect::<Option<Vec<_>>>()?.join(" or "))
        }
    })
}

fn all_of(parts: Vec<String>, link: &str) -> Option<String> {
    if parts.is_empty() { None } else { Some(parts.join(link)) }
}

/// What is so when all of them hold.
pub(crate) fn conditions<'c>(all: impl IntoIterator<Item = &'c Condition>, program: &Program) -> Option<String> {
    all_of(all.into_iter().filter_map(|own| describe(own, true, program)).collect(), ", and ")
}
