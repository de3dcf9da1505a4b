//! Parses Yarn's expressions.

use quipwright_lang::limits;

use super::cursor::{Cursor, Parsed, Slip, is_in_name};
use super::syntax::{Expr, ExprKind, Operator, Word};
use crate::source::Place;

/// Each comes before any shorter one that it starts with.
const OPERATORS: [(&str, Operator); 24] = [
    ("&&", Operator::And),
    ("and", Operator::And),
    ("||", Operator::Or),
    ("or", Operator::Or),
    ("^", Operator::Xor),
    ("xor", Operator::Xor),
    ("==", Operator::Equal),
    ("is", Operator::Equal),
    ("eq", Operator::Equal),
    ("!=", Operator::NotEqual),
    ("neq", Operator::NotEqual),
    ("<=", Operator::AtMost),
    ("lte", Operator::AtMost),
    (">=", Operator::AtLeast),
    ("gte", Operator::AtLeast),
    ("<", Operator::Less),
    ("lt", Operator::Less),
    (">", Operator::Greater),
    ("gt", Operator::Greater),
    ("+", Operator::Add),
    ("-", Operator::Subtract),
    ("*", Operator::Multiply),
    ("/", Operator::Divide),
    ("%", Operator::Remainder),
];

pub(super) fn expression(cursor: &mut Cursor<'_>) -> Parsed<Expr> {
    chain(cursor, 0, 0)
}

/// `$name`, which is given without its `$`.
pub(super) fn variable(cursor: &mut Cursor<'_>) -> Parsed<Word> {
    let start = cursor.skip_space().position();
    if !cursor.eat("$") {
        return Err(cursor.unexpected("a variable").hint("a variable starts with `$`, as in `$gold`"));
    }
    Ok(Word { text: cursor.name("the name of a variable")?.text, place: cursor.since(start) })
}

fn deeper(depth: usize, place: Place) -> Parsed<usize> {
    if depth >= limits::NESTING {
        return Err(Slip::new(
            "limit",
            place,
            format!("this has more than {} parts inside one another", limits::NESTING),
        ));
    }
    Ok(depth + 1)
}

/// Values with operators between them, of this precedence or higher.
fn chain(cursor: &mut Cursor<'_>, lowest: u8, mut depth: usize) -> Parsed<Expr> {
    let start = cursor.skip_space().position();
    let mut left = operand(cursor, depth)?;
    loop {
        let mut after = cursor.clone();
        let Some(operator) = operator(&mut after).filter(|operator| operator.precedence() >= lowest) else {
            return Ok(left);
        };
        (*cursor, depth) = (after, deeper(depth, left.place)?);
        let right = chain(cursor, operator.precedence() + 1, depth)?;
        left = Expr { kind: ExprKind::Binary(operator, Box::new([left, right])), place: cursor.since(start) };
    }
}

fn operator(cursor: &mut Cursor<'_>) -> Option<Operator> {
    if cursor.is_done() || cursor.rest().starts_with(">>") {
        return None;
    }
    let mut eat = |text: &str| if text.starts_with(is_in_name) { cursor.eat_word(text) } else { cursor.eat(text) };
    OPERATORS.into_iter().find(|(text, _)| eat(text)).map(|(_, operator)| operator)
}

fn operand(cursor: &mut Cursor<'_>, depth: usize) -> Parsed<Expr> {
    let start = cursor.skip_space().position();
    let depth = deeper(depth, cursor.since(start))?;
    let kind = if cursor.eat("!") || cursor.eat_word("not") {
        ExprKind::Not(Box::new(operand(cursor, depth)?))
    } else if cursor.eat("-") {
        match operand(cursor, depth)? {
            Expr { kind: ExprKind::Number(number), .. } => ExprKind::Number(0.0 - number),
            inner => ExprKind::Negate(Box::new(inner)),
        }
    } else if cursor.eat("(") {
        let inner = chain(cursor, 0, depth)?;
        cursor.expect(")")?;
        inner.kind
    } else if cursor.rest().starts_with('$') {
        ExprKind::Variable(variable(cursor)?.text)
    } else if cursor.eat("\"") {
        ExprKind::Text(rest_of_text(cursor, start)?)
    } else if cursor.rest().trim_start_matches('.').starts_with(|first: char| first.is_ascii_digit()) {
        let number = cursor.take_while(|letter| is_in_name(letter) || letter == '.');
        let parsed = number.parse().ok().filter(|number: &f64| number.is_finite());
        ExprKind::Number(
            parsed.ok_or_else(|| Slip::new("bad-value", cursor.since(start), format!("`{number}` is not a number")))?,
        )
    } else if cursor.eat(".") {
        ExprKind::Case { of: None, name: cursor.name("a case of an enum")?.text }
    } else {
        named(cursor, depth)?
    };
    Ok(Expr { kind, place: cursor.since(start) })
}

/// What starts with a name: a flag, a call, or a case of an enum.
fn named(cursor: &mut Cursor<'_>, depth: usize) -> Parsed<ExprKind> {
    let Word { text, place } = cursor.name("a value")?;
    if text == "true" || text == "false" {
        return Ok(ExprKind::Flag(text == "true"));
    }
    if cursor.eat(".") {
        return Ok(ExprKind::Case { of: Some(text), name: cursor.name("a case of an enum")?.text });
    }
    if !cursor.eat("(") {
        let hint = match text.to_lowercase().as_str() {
            flag @ ("true" | "false") => format!("write `{flag}`"),
            _ => format!("for a variable, write `${text}`; for text, write `\"{text}\"`"),
        };
        return Err(Slip::new("bare-word", place, format!("`{text}` is not a value")).hint(hint));
    }
    let mut args = Vec::new();
    while !cursor.eat(")") {
        if !args.is_empty() && !cursor.eat(",") {
            return Err(cursor.unexpected("`,` or `)`"));
        }
        args.push(chain(cursor, 0, depth)?);
    }
    Ok(ExprKind::Call(text, args))
}

/// Text whose opening quote, at `start`, has been taken.
fn rest_of_text(cursor: &mut Cursor<'_>, start: usize) -> Parsed<String> {
    let mut text = String::new();
    loop {
        match cursor.next_letter() {
            Some('"') => return Ok(text),
            Some('\\') if cursor.rest().starts_with(['"', '\\']) => text.extend(cursor.next_letter()),
            Some(letter) => text.push(letter),
            None => return Err(Slip::new("syntax", cursor.since(start), "this text has no closing `\"`")),
        }
    }
}
