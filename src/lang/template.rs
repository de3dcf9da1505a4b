//! The parser of spoken text: `{fact}`, `{$gold * 2}`, `{= script}`, and `{{` for a brace.

use std::ops::Range;

use super::lexer::Token;
use super::parser::{Parsed, Parser};
use super::{Expr, Mention, Piece, Problem, Scope, Template};

pub(crate) fn parse_template(source: &str, scope: &mut dyn Scope) -> Parsed<Template> {
    if !source.bytes().any(|byte| byte == b'{' || byte == b'}') {
        return Ok(Template::Plain(source.into()));
    }
    let mut pieces = Vec::new();
    let mut text = String::new();
    let mut at = 0;
    while let Some(distance) = source[at..].find(['{', '}']) {
        let brace = at + distance;
        text.push_str(&source[at..brace]);
        if source[brace..].starts_with("{{") || source[brace..].starts_with("}}") {
            text.push_str(&source[brace..=brace]);
            at = brace + 2;
            continue;
        }
        let Some(end) = closing_brace(source, brace) else {
            let lone = &source[brace..=brace];
            return Err(Problem::new("syntax", brace..brace + 1, format!("this `{lone}` has no partner"))
                .hint(format!("write `{{name}}` to fill in a fact, or `{lone}{lone}` for the brace itself")));
        };
        if !text.is_empty() {
            pieces.push(Piece::Text(std::mem::take(&mut text).into()));
        }
        match filling(source, brace + 1..end, scope) {
            Ok(piece) => pieces.extend(piece),
            Err(problem) => scope.report(problem),
        }
        at = end + 1;
    }
    text.push_str(&source[at..]);
    if pieces.is_empty() {
        return Ok(Template::Plain(text.into()));
    }
    pieces.extend((!text.is_empty()).then(|| Piece::Text(text.into())));
    Ok(Template::Pieces(pieces.into()))
}

/// Braces nest and quotes hide them, since a script may have both.
fn closing_brace(source: &str, opening: usize) -> Option<usize> {
    let (mut depth, mut is_quoted, mut is_escaped) = (0usize, false, false);
    for (at, byte) in source.bytes().enumerate().skip(opening) {
        match byte {
            _ if std::mem::take(&mut is_escaped) => {}
            b'\\' if is_quoted => is_escaped = true,
            b'"' => is_quoted = !is_quoted,
            b'{' if !is_quoted => depth += 1,
            b'}' if !is_quoted && depth == 1 => return Some(at),
            b'}' if !is_quoted => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}

fn filling(source: &str, inside: Range<usize>, scope: &mut dyn Scope) -> Parsed<Option<Piece>> {
    if source[inside.clone()].starts_with('=') {
        return Ok(scope.script(inside.start + 1..inside.end).map(Piece::Script));
    }
    let mut parser = Parser::new(source, inside, scope);
    let value = match parser.token {
        Token::Word if !parser.at_word("self") && parser.function().is_none() && !parser.text().starts_with('?') => {
            Expr::Fact(Box::new(parser.fact(Mention::Read)?))
        }
        Token::Word | Token::Dollar | Token::Open | Token::Minus => parser.expression()?,
        Token::Number if parser.next_token().is_some() => parser.expression()?,
        _ => return Err(parser.unexpected("the name of a fact").hint("for braces in the text, write `{{` and `}}`")),
    };
    parser.finish("`}`").map_err(|problem| {
        problem.hint("arithmetic is written `{$gold * 2}`; for braces in the text, write `{{` and `}}`")
    })?;
    Ok(Some(Piece::Value(value)))
}
