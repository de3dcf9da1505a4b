//! The one way in which each form is written out. Made-up ids hash this text, so it must not change.

use std::fmt::{self, Display, Formatter};

use super::syntax::Operator;
use super::{
    Change, Comparison, Condition, Effect, Expr, FactRef, Owner, Piece, Selector, Template, is_word, quote,
    reserved_because,
};
use crate::facts::{Name, Value};

/// A value as a condition would spell it.
pub struct Literal<'a>(pub &'a Value);

impl Display for Literal<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            Value::Text(text)
                if !is_word(text.as_str()) || (reserved_because(text).is_some() && text.folded() != "anyone") =>
            {
                f.write_str(&quote(text.as_str()))
            }
            value => value.fmt(f),
        }
    }
}

/// A fact with these arguments, as a game would name it.
pub fn key_of(name: &Name, args: &[Value]) -> String {
    FactRef { args: args.iter().cloned().map(Expr::Constant).collect(), ..FactRef::plain(name.clone()) }.to_string()
}

fn join<T>(
    f: &mut Formatter<'_>,
    items: &[T],
    between: &str,
    write: fn(&T, &mut Formatter<'_>) -> fmt::Result,
) -> fmt::Result {
    for (position, item) in items.iter().enumerate() {
        f.write_str(if position == 0 { "" } else { between })?;
        write(item, f)?;
    }
    Ok(())
}

fn list(f: &mut Formatter<'_>, items: &[Expr]) -> fmt::Result {
    f.write_str("(")?;
    join(f, items, ", ", Expr::fmt)?;
    f.write_str(")")
}

impl Display for Owner {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Speaker | Self::World => Ok(()),
            Self::Character(name) => write!(f, "{name}->"),
            Self::NamedBy(fact) => write!(f, "{fact}->"),
        }
    }
}

impl Display for FactRef {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.owner, self.name)?;
        if self.args.is_empty() { Ok(()) } else { list(f, &self.args) }
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Constant(value) => Literal(value).fmt(f),
            Self::Fact(fact) => {
                let text = fact.to_string();
                write!(f, "{}{text}", if text.starts_with('?') { "" } else { "$" })
            }
            Self::Arithmetic(Operator::Function(function), sides) => {
                f.write_str(function.name())?;
                list(f, &sides[..if function.takes_one() { 1 } else { 2 }])
            }
            Self::Arithmetic(operator, sides) => join(f, &sides[..], &format!(" {operator} "), |side, f| match side {
                Self::Arithmetic(operator, _) if !matches!(operator, Operator::Function(_)) => write!(f, "({side})"),
                _ => side.fmt(f),
            }),
        }
    }
}

impl Display for Operator {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::Function(function) => function.name(),
        })
    }
}

impl Display for Comparison {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
        })
    }
}

impl Condition {
    fn is_written_as_comparison(&self) -> bool {
        match self {
            Self::AsWritten(text, _) => text.contains(" == ") || text.contains(" != "),
            _ => matches!(self, Self::Compare(..) | Self::Matches(..)),
        }
    }
}

impl Display for Condition {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let part = |part: &Self, f: &mut Formatter<'_>| match part {
            Self::All(_) | Self::Any(_) => write!(f, "({part})"),
            _ => part.fmt(f),
        };
        match self {
            Self::Always(holds) => holds.fmt(f),
            Self::Compare(fact, comparison, right) => write!(f, "{fact} {comparison} {right}"),
            Self::Within(fact, ends) => write!(f, "{fact} in {}..{}", ends[0], ends[1]),
            Self::OneOf(fact, options) => write!(f, "{fact} in ").and_then(|()| list(f, options)),
            Self::Has(fact) => write!(f, "has {fact}"),
            Self::IsTrue(fact) => fact.fmt(f),
            Self::Named(name, _) => name.fmt(f),
            Self::Played(owner, rule) => write!(f, "{owner}played({rule})"),
            Self::Script(_) => f.write_str("script"),
            Self::Matches(fact, pattern) => write!(f, "{fact} {pattern}"),
            Self::AsWritten(text, _) => f.write_str(text),
            Self::Not(inner) if inner.is_written_as_comparison() => write!(f, "not ({inner})"),
            Self::Not(inner) => f.write_str("not ").and_then(|()| part(inner, f)),
            Self::All(parts) => join(f, parts, " and ", part),
            Self::Any(parts) => join(f, parts, " or ", part),
        }
    }
}

impl Display for Effect {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.change {
            Change::Set(_) if let Some(word) = &self.flag_word => write!(f, "{} = {word}", self.fact),
            Change::Set(value) => write!(f, "{} = {value}", self.fact),
            Change::Count(operator, amount) => write!(f, "{} {operator}= {amount}", self.fact),
            Change::Forget => write!(f, "forget {}", self.fact),
        }
    }
}

impl Display for Template {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(text) => f.write_str(text),
            Self::Pieces(pieces) => join(f, pieces, "", |piece, f| match piece {
                Piece::Text(text) | Piece::Quoted { for_id: text, .. } => f.write_str(text),
                Piece::Value(value) if let Expr::Fact(fact) = value.source() => write!(f, "{{{fact}}}"),
                Piece::Value(value) => write!(f, "{{{value}}}"),
                Piece::Number(value) => write!(f, "{{{value}, number}}"),
                Piece::Custom(_) => f.write_str("{= script}"),
                Piece::Variants(variants) => {
                    write!(f, "{{{}, {},", variants.value, Selector::WORDS[variants.selector as usize].0)?;
                    variants.cases.iter().try_for_each(|(key, words)| write!(f, " {key} {{{words}}}"))?;
                    write!(f, " other {{{}}}}}", variants.other)
                }
            }),
        }
    }
}
