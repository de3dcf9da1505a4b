//! Puts names, facts and conditions in plain words, for people who do not read rules.

use quipwright_lang::facts::{Name, Value};
use quipwright_lang::{Builtin, Comparison, Condition, Expr, FactRef, Operator, Owner};
use quipwright_program::Program;

/// `see_zombie` as "see zombie".
pub(crate) fn words(name: &str) -> String {
    name.trim_start_matches("world.").trim_start_matches('?').replace(['_', '.'], " ")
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

fn all_of(parts: Vec<String>, link: &str) -> Option<String> {
    if parts.is_empty() { None } else { Some(parts.join(link)) }
}

/// Words for what one line or rule mentions.
#[derive(Clone, Copy)]
pub(crate) struct Phrasing<'a> {
    pub(super) program: &'a Program,
    /// What to call the two parties to the query.
    pub(super) who: &'static str,
    pub(super) from: &'static str,
}

impl Phrasing<'_> {
    fn owner(self, own: &Owner) -> Option<String> {
        match own {
            Owner::Speaker | Owner::World => None,
            Owner::Character(name) => Some(self.program.shown(name, None).to_owned()),
            Owner::NamedBy(other) => Some(self.fact(other)),
        }
    }

    pub(crate) fn fact(self, own: &FactRef) -> String {
        let name = match self.program.vocabulary.builtin(&own.name) {
            Some(Builtin::From) => self.from.to_owned(),
            Some(Builtin::Who) => self.who.to_owned(),
            Some(Builtin::On) => "the event".to_owned(),
            None if own.name.is_variable() => format!("the {}", words(own.name.as_str())),
            None => words(own.name.as_str()),
        };
        let owner = self.owner(&own.owner).map_or(String::new(), |owner| format!("{owner}'s "));
        let arguments: Vec<_> = own.args.iter().map(|argument| self.value(argument)).collect();
        if arguments.is_empty() {
            format!("{owner}{name}")
        } else {
            format!("{owner}{name} ({})", arguments.join(", "))
        }
    }

    pub(crate) fn constant(self, own: &Value) -> String {
        match own {
            Value::Text(text) => words(self.program.shown(text, None)),
            other => other.to_string(),
        }
    }

    pub(crate) fn value(self, own: &Expr) -> String {
        match own {
            Expr::Constant(own) => self.constant(own),
            Expr::Fact(own) => self.fact(own),
            Expr::Arithmetic(operator, sides) => {
                let [left, right] = [&sides[0], &sides[1]].map(|side| self.value(side));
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

    /// What is so when the condition `holds`, or when it does not. `None` if only a programmer could tell.
    fn describe(self, own: &Condition, holds: bool) -> Option<String> {
        if own.test().is_some_and(|(fact, _)| is_bookkeeping(&fact.name)) {
            return None;
        }
        let (not, fact, value) = (if holds { "" } else { "not " }, |own| self.fact(own), |own| self.value(own));
        Some(match own {
            Condition::Always(_) | Condition::Script(_) | Condition::Matches(..) => return None,
            Condition::Not(inner) => return self.describe(inner, !holds),
            Condition::AsWritten(_, inner) => return self.describe(inner, holds),
            Condition::Compare(own, how, other) => {
                format!("{} {} {}", fact(own), comparison(*how, holds), value(other))
            }
            Condition::Within(own, ends) => {
                format!("{} is {not}from {} to {}", fact(own), value(&ends[0]), value(&ends[1]))
            }
            Condition::OneOf(own, options) => {
                format!("{} is {not}{}", fact(own), options.iter().map(value).collect::<Vec<_>>().join(" or "))
            }
            Condition::Has(own) => format!("{} is {not}known", fact(own)),
            Condition::IsTrue(own) => match self.owner(&own.owner) {
                Some(owner) => format!("{not}{} ({owner})", fact(&FactRef { owner: Owner::Speaker, ..own.clone() })),
                None => format!("{not}{}", fact(own)),
            },
            Condition::Named(name, _) => format!("{not}{}", words(name.as_str())),
            Condition::Played(_, rule) => format!("“{}” has {not}been heard", words(rule.as_str())),
            Condition::All(parts) | Condition::Any(parts) => {
                let described = parts.iter().map(|part| self.describe(part, holds));
                if matches!(own, Condition::All(_)) == holds {
                    return all_of(described.flatten().collect(), " and ");
                }
                format!("either {}", described.collect::<Option<Vec<_>>>()?.join(" or "))
            }
        })
    }

    /// What is so when all of them hold.
    pub(crate) fn conditions<'c>(self, all: impl IntoIterator<Item = &'c Condition>) -> Option<String> {
        all_of(all.into_iter().filter_map(|own| self.describe(own, true)).collect(), ", and ")
    }
}
