//! Parses one row of a node's body. `parse` puts the rows together into blocks.

use super::LINE_ID_PREFIX;
use super::cursor::{Cursor, Parsed, Slip, is_in_name};
use super::expression::{expression, variable};
use super::syntax::{Atom, Expr, ExprKind, Guard, Kind, Line, Operator, Word, Words};

/// The letters that a backslash can stand before.
pub(super) const ESCAPES: [char; 10] = ['\\', '<', '>', '{', '}', '#', '/', '[', ']', ':'];

/// What one row is.
pub(super) enum Row {
    Whole(Kind),
    Option(Line),
    GroupLine(Line),
    If(Guard),
    ElseIf(Guard),
    Else,
    Once(Guard),
    Enum(Word),
    Case(Word, Option<Expr>),
    /// `endif`, `endonce` or `endenum`.
    End(&'static str),
}

/// Takes what the row starts with. More may follow a command.
pub(super) fn row(cursor: &mut Cursor<'_>) -> Parsed<Row> {
    if cursor.eat("->") {
        Ok(Row::Option(line(cursor)?))
    } else if cursor.eat("=>") {
        Ok(Row::GroupLine(line(cursor)?))
    } else if cursor.eat("<<") {
        let row = command(cursor)?;
        close_command(cursor)?;
        hashtags(cursor);
        Ok(row)
    } else {
        Ok(Row::Whole(Kind::Line(line(cursor)?)))
    }
}

fn close_command(cursor: &mut Cursor<'_>) -> Parsed<()> {
    if cursor.is_done() {
        return Err(cursor.unexpected("`>>`").hint("a command ends with `>>`, on the line that it starts on"));
    }
    cursor.expect(">>")
}

fn command(cursor: &mut Cursor<'_>) -> Parsed<Row> {
    let (start, mut after) = (cursor.skip_space().position(), cursor.clone());
    let keyword = after.take_while(is_in_name);
    // A value can be filled in to the middle of a command's name.
    let keyword = if after.rest().starts_with(['{', '-', '.']) { "" } else { keyword };
    let before = std::mem::replace(cursor, after);
    let test = |cursor: &mut Cursor<'_>| {
        let test = Some(expression(cursor)?);
        Ok(Guard { is_once: false, test, place: cursor.since(start) })
    };
    Ok(match keyword {
        "if" => Row::If(test(cursor)?),
        "elseif" => Row::ElseIf(test(cursor)?),
        "else" if cursor.eat_word("if") => {
            return Err(Slip::new("syntax", cursor.since(start), "`else if` is one word").hint("write `elseif`"));
        }
        "end" if cursor.clone().eat_word("if") => {
            return Err(Slip::new("syntax", cursor.since(start), "`end if` is one word").hint("write `endif`"));
        }
        "else" => Row::Else,
        "once" => Row::Once(rest_of_once(cursor, start)?),
        "enum" => Row::Enum(cursor.name("the name of the enum")?),
        "case" => {
            let name = cursor.name("the name of the case")?;
            Row::Case(name, if cursor.eat("=") { Some(expression(cursor)?) } else { None })
        }
        "endif" => Row::End("endif"),
        "endonce" => Row::End("endonce"),
        "endenum" => Row::End("endenum"),
        "set" => Row::Whole(set(cursor)?),
        "declare" => Row::Whole(declare(cursor)?),
        "jump" | "detour" => Row::Whole(Kind::Jump { to: destination(cursor)?, is_detour: keyword == "detour" }),
        "return" => Row::Whole(Kind::Return),
        "stop" => Row::Whole(Kind::Stop),
        "call" => Row::Whole(Kind::Call(expression(cursor)?)),
        "wait" if cursor.eat("{") => Row::Whole(Kind::Wait(rest_of_value(cursor)?)),
        "wait" => Row::Whole(Kind::Wait(expression(cursor)?)),
        _ => {
            *cursor = before;
            Row::Whole(Kind::Command(words(cursor, &[">>"], &[])?))
        }
    })
}

/// What follows the word `once`, which is at `start`.
pub(super) fn rest_of_once(cursor: &mut Cursor<'_>, start: usize) -> Parsed<Guard> {
    let test = if cursor.eat_word("if") { Some(expression(cursor)?) } else { None };
    Ok(Guard { is_once: true, test, place: cursor.since(start) })
}

fn set(cursor: &mut Cursor<'_>) -> Parsed<Kind> {
    const COUNTING: [Operator; 5] =
        [Operator::Add, Operator::Subtract, Operator::Multiply, Operator::Divide, Operator::Remainder];
    let (start, variable) = (cursor.skip_space().position(), variable(cursor)?);
    let Some(operator) = COUNTING.into_iter().find(|operator| cursor.eat(&format!("{}=", operator.symbol()))) else {
        return Ok(Kind::Set { value: assigned(cursor)?, variable });
    };
    let old = Expr { kind: ExprKind::Variable(variable.text.clone()), place: variable.place };
    let kind = ExprKind::Binary(operator, Box::new([old, expression(cursor)?]));
    Ok(Kind::Set { variable, value: Expr { kind, place: cursor.since(start) } })
}

fn declare(cursor: &mut Cursor<'_>) -> Parsed<Kind> {
    let (variable, value) = (variable(cursor)?, assigned(cursor)?);
    let type_name = if cursor.eat_word("as") { Some(cursor.name("the name of a type")?) } else { None };
    Ok(Kind::Declare { variable, value, type_name })
}

fn assigned(cursor: &mut Cursor<'_>) -> Parsed<Expr> {
    if !cursor.eat("=") && !cursor.eat_word("to") {
        return Err(cursor.unexpected("`=` or `to`").hint("give the variable a value, as in `$gold = 0`"));
    }
    expression(cursor)
}

fn destination(cursor: &mut Cursor<'_>) -> Parsed<Expr> {
    if cursor.eat("{") {
        return rest_of_value(cursor);
    }
    let start = cursor.position();
    match cursor.take_while(|letter| is_in_name(letter) || ".-".contains(letter)) {
        "" => Err(cursor
            .unexpected("the title of a node")
            .hint("write `<<jump Shop>>`, or for a variable, `<<jump {$next}>>`")),
        title => Ok(Expr { kind: ExprKind::Text(title.to_owned()), place: cursor.since(start) }),
    }
}

/// What follows a `{`.
fn rest_of_value(cursor: &mut Cursor<'_>) -> Parsed<Expr> {
    let value = expression(cursor)?;
    cursor.expect("}").map_err(|slip| slip.hint("for a brace in the text, write `\\{`"))?;
    Ok(value)
}

/// Text up to any of the `ends`, or to the end of the row.
fn words(cursor: &mut Cursor<'_>, ends: &[&str], escapes: &[char]) -> Parsed<Words> {
    let (start, mut atoms, mut values) = (cursor.skip_space().position(), Vec::new(), Vec::new());
    while !ends.iter().any(|end| cursor.rest().starts_with(end))
        && let Some(letter) = cursor.next_letter()
    {
        match letter {
            '\\' if cursor.rest().starts_with(escapes) => atoms.extend(cursor.next_letter().map(Atom::Escaped)),
            '{' => {
                atoms.push(Atom::Value(values.len()));
                values.push(rest_of_value(cursor)?);
            }
            _ => atoms.push(Atom::Letter(letter)),
        }
    }
    while atoms.pop_if(|last| matches!(last, Atom::Letter(letter) if letter.is_whitespace())).is_some() {}
    Ok(Words { atoms, values, place: cursor.since(start) })
}

fn line(cursor: &mut Cursor<'_>) -> Parsed<Line> {
    let start = cursor.skip_space().position();
    let words = words(cursor, &["<<", "#", "//"], &ESCAPES)?;
    if words.atoms.is_empty() {
        return Err(cursor.unexpected("some words").hint("for a `#` or a `/` in the text, put a backslash before it"));
    }
    let guard = if cursor.eat("<<") { Some(guard(cursor)?) } else { None };
    let mut tags = hashtags(cursor);
    let place = cursor.since(start);
    if !cursor.is_done() {
        let hint = "a condition comes before any hashtags; for a `#` in the text, write `\\#`";
        return Err(cursor.unexpected("a hashtag or the end of the line").hint(hint));
    }
    let mut take = |prefix: &str| tags.extract_if(.., |tag| tag.text.starts_with(prefix)).collect::<Vec<_>>();
    let (mut ids, mut shadows) = (take(LINE_ID_PREFIX), take("shadow:"));
    if let Some(second) = ids.iter().chain(&shadows).nth(1) {
        return Err(Slip::new("conflict", second.place, "a line can have only one `#line:` or `#shadow:`"));
    }
    let id =
        ids.pop().unwrap_or(Word { text: String::new(), place: crate::source::Place { start: place.end, ..place } });
    let shadow_of = shadows.pop().map(|tag| Word { text: tag.text.replacen("shadow:", LINE_ID_PREFIX, 1), ..tag });
    Ok(Line { words, guard, tags, id, shadow_of, place })
}

/// What follows the `<<` at the end of a line.
fn guard(cursor: &mut Cursor<'_>) -> Parsed<Guard> {
    let start = cursor.skip_space().position();
    let guard = if cursor.eat_word("once") {
        rest_of_once(cursor, start)?
    } else if cursor.eat_word("if") {
        Guard { is_once: false, test: Some(expression(cursor)?), place: cursor.since(start) }
    } else {
        return Err(cursor.unexpected("`if` or `once`").hint("any other command goes on a line of its own"));
    };
    close_command(cursor).map(|()| guard)
}

/// Each without its `#`.
fn hashtags(cursor: &mut Cursor<'_>) -> Vec<Word> {
    let mut tags = Vec::new();
    while cursor.eat("#") {
        let start = cursor.skip_space().position();
        while !cursor.rest().starts_with("//")
            && cursor.rest().starts_with(|next: char| !next.is_whitespace() && !"#<".contains(next))
        {
            cursor.next_letter();
        }
        tags.extend(cursor.word_since(start));
    }
    tags
}
