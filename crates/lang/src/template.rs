//! The parser of spoken text: `{fact}`, `{$gold * 2}`, `{= script}`, `{kills, plural, one {…} other {…}}`,
//! `{price, number}`, a line's `{#id}`, and `{{` for a brace.

use std::ops::Range;

use super::lexer::{Token, is_blank};
use super::locale::PLURAL_FORMS;
use super::parser::{Parsed, Parser, parse_in_play};
use super::quoting::{self, Context};
use super::{Expr, Markup, Mention, Piece, Problem, Scope, Selector, Template, Variants, Vocabulary};
use crate::facts::{FactType, Value, did_you_mean, parse_number};
use crate::limits;

/// Where a line has its id among its words, as in `Hello. {#greeting}`.
pub struct IdTag {
    /// With its braces, and the space before them.
    pub whole: Range<usize>,
    pub id: Range<usize>,
}

/// The words of a line, which can have a tag.
pub fn parse_line(source: &str, scope: &mut dyn Scope) -> Parsed<(Template, Option<IdTag>)> {
    if !source.bytes().any(|byte| byte == b'{' || byte == b'}') {
        return Ok((Template::Plain(source.into()), None));
    }
    let mut cursor = Cursor::new(source, scope);
    Ok((cursor.words(None)?, cursor.tag))
}

/// Any other text with places to fill in.
pub fn parse_template(source: &str, scope: &mut dyn Scope) -> Parsed<Template> {
    match parse_line(source, scope)? {
        (template, None) => Ok(template),
        (_, Some(tag)) => Err(Problem::new("syntax", tag.whole, "only a line has an id in braces").hint("take it out")),
    }
}

/// Whether text has a plural or other wordings in it, and so takes apostrophes as ICU does.
pub fn has_wordings(source: &str) -> bool {
    let is_selector = |part: &str| Selector::WORDS.iter().any(|(word, _)| word.eq_ignore_ascii_case(part.trim()));
    source.contains(['{', '}']) && source.split(',').any(is_selector)
}

/// Text that comes once the rules are loaded. Its scripts are left out.
pub fn parse_words(text: &str, vocabulary: &Vocabulary) -> Result<Template, String> {
    parse_in_play(vocabulary, |scope| parse_template(text, scope))
}

/// The parts of a line that a translator changes: all but its facts, the frame of its wordings, and its markup.
pub fn prose_in(text: &str, vocabulary: &Vocabulary) -> Vec<Range<usize>> {
    let mut runs = Vec::new();
    _ = parse_in_play(vocabulary, |scope| {
        let mut cursor = Cursor { runs: Some(&mut runs), ..Cursor::new(text, scope) };
        cursor.words(None)
    });
    let mut markup = Markup::default();
    markup.filled = gaps_between(&runs, text.len());
    markup.read(text);
    let mut code: Vec<_> = markup.tags().chain(markup.filled.iter().cloned()).collect();
    code.sort_by_key(|range| range.start);
    gaps_between(&code, text.len())
}

/// What the ranges leave of `0..end`. They are in order of their starts, and can overlap.
pub fn gaps_between(ranges: &[Range<usize>], end: usize) -> Vec<Range<usize>> {
    let (mut gaps, mut covered) = (Vec::new(), 0);
    for range in ranges.iter().chain([&(end..end)]) {
        if range.start > covered {
            gaps.push(covered..range.start);
        }
        covered = covered.max(range.end);
    }
    gaps
}

/// How far the parse of one template has got.
struct Cursor<'a> {
    source: &'a str,
    at: usize,
    /// How many wordings it is inside.
    depth: usize,
    has_wordings: bool,
    tag: Option<IdTag>,
    /// Gathers where the plain text is, for a caller who asks.
    runs: Option<&'a mut Vec<Range<usize>>>,
    scope: &'a mut dyn Scope,
}

fn lone_brace(source: &str, at: usize) -> Problem {
    let lone = &source[at..=at];
    Problem::new("syntax", at..at + 1, format!("this `{lone}` has no partner"))
        .hint(format!("write `{{name}}` to fill in a fact, or `{lone}{lone}` for the brace itself"))
}

impl<'a> Cursor<'a> {
    fn new(source: &'a str, scope: &'a mut dyn Scope) -> Self {
        Self { source, at: 0, depth: 0, has_wordings: has_wordings(source), tag: None, runs: None, scope }
    }

    /// Takes so many bytes as they are.
    fn take_text(&mut self, length: usize, into: &mut String) {
        into.push_str(&self.source[self.at..self.at + length]);
        if let Some(runs) = &mut self.runs
            && length > 0
        {
            runs.push(self.at..self.at + length);
        }
        self.at += length;
    }

    /// Reads `{#id}`, and takes the space before it off the `text` so far.
    fn id_tag(&mut self, text: &mut String) -> Parsed<()> {
        let (source, brace) = (self.source, self.at);
        let end = brace + source[brace..].find('}').ok_or_else(|| lone_brace(source, brace))?;
        if self.tag.is_some() || source[brace + 2..end].trim().is_empty() {
            let problem = Problem::new("syntax", brace..end + 1, "a line has one id, written as `{#greeting}`");
            return Err(problem.hint("take this out"));
        }
        let has_space = text.ends_with(' ');
        if has_space {
            text.pop();
        }
        (self.tag, self.at) =
            (Some(IdTag { whole: brace - usize::from(has_space)..end + 1, id: brace + 2..end }), end + 1);
        Ok(())
    }

    /// Reads to the end of the text, or up to the `}` that ends a wording. A `#` shows `count`.
    fn words(&mut self, count: Option<&Expr>) -> Parsed<Template> {
        let (source, mut pieces, mut text) = (self.source, Vec::new(), String::new());
        loop {
            let rest = &source[self.at..];
            let is_mark = |mark: char| "{}'".contains(mark) || (mark == '#' && count.is_some());
            let plain = rest.find(is_mark).unwrap_or(rest.len());
            self.take_text(plain, &mut text);
            let piece = match &rest.as_bytes()[plain..] {
                [] => break,
                [b'}', ..] if self.depth > 0 => break,
                [b'{', b'{', ..] | [b'}', b'}', ..] => {
                    text.push_str(&source[self.at..=self.at]);
                    self.at += 2;
                    continue;
                }
                [b'\'' | b'#', ..] if let Some(quoted) = self.quoted(count) => Some(quoted),
                [b'\'', ..] => {
                    self.take_text(1, &mut text);
                    continue;
                }
                [b'{', b'#', ..] if self.depth == 0 => {
                    self.id_tag(&mut text)?;
                    continue;
                }
                [b'#', ..] => {
                    self.at += 1;
                    count.cloned().map(|count| Piece::Value(count.into()))
                }
                _ => self.braced(count)?,
            };
            pieces.extend((!text.is_empty()).then(|| Piece::Text(std::mem::take(&mut text).into())));
            pieces.extend(piece);
        }
        if pieces.is_empty() {
            return Ok(Template::Plain(text.into()));
        }
        pieces.extend((!text.is_empty()).then(|| Piece::Text(text.into())));
        Ok(Template::Pieces(pieces.into()))
    }

    fn quoted(&mut self, count: Option<&Expr>) -> Option<Piece> {
        let context =
            Context { has_wordings: self.has_wordings, is_in_wording: self.depth > 0, has_count: count.is_some() };
        let (before, rest) = self.source.split_at(self.at);
        let (written, shown) = quoting::literal_at(before, rest, context)?;
        self.at += written.len();
        let for_id = match count {
            Some(count) => {
                written.replace('#', &Template::Pieces([Piece::Value(count.clone().into())].into()).to_string())
            }
            None => written.to_owned(),
        };
        Some(Piece::Quoted { shown: shown.into(), for_id: for_id.into() })
    }

    fn braced(&mut self, count: Option<&Expr>) -> Parsed<Option<Piece>> {
        let (source, brace) = (self.source, self.at);
        let head = source[brace + 1..]
            .split_once('{')
            .map(|(head, _)| head)
            .filter(|head| !head.starts_with('=') && !head.contains('}'));
        if let Some((value, word)) = head.and_then(|head| head.rsplit_once(',')?.0.rsplit_once(','))
            && source[brace..].starts_with('{')
        {
            let value = brace + 1..brace + 1 + value.len();
            let word = value.end + 1..value.end + 1 + word.len();
            return self.variants(value, word, count).map(|variants| Some(Piece::Variants(Box::new(variants))));
        }
        let end = closing_brace(source, brace).ok_or_else(|| lone_brace(source, brace))?;
        self.at = end + 1;
        if source[brace + 1..].starts_with('=') {
            return Ok(self.scope.script(brace + 2..end).map(Piece::Custom));
        }
        Ok(self.value(brace + 1..end).map_err(|problem| self.scope.report(problem)).ok())
    }

    /// Reads what is inside `{price}` or `{price, number}`.
    fn value(&mut self, inside: Range<usize>) -> Parsed<Piece> {
        let source = self.source;
        let is_number = |word: &str| word.trim_matches(is_blank).eq_ignore_ascii_case("number");
        let split = source[inside.clone()].rsplit_once(',');
        if split.is_some_and(|(before, _)| before.rsplit_once(',').is_some_and(|(_, word)| is_number(word))) {
            return Err(Problem::new("syntax", inside, "`number` takes no style")
                .hint("write `{price, number}`; for a whole number, `{round($price), number}`"));
        }
        let Some((value, _)) = split.filter(|(_, word)| is_number(word)) else {
            return Ok(Piece::Value(filling(source, inside, self.scope)?.into()));
        };
        let span = inside.start..inside.start + value.len();
        Ok(Piece::Number(self.number(span, "is no number")?.into()))
    }

    /// A value that the rules of a language are applied to. `otherwise` says what is wrong with text there.
    fn number(&mut self, span: Range<usize>, otherwise: &str) -> Parsed<Expr> {
        self.scope.mention_locale_data();
        let value = filling(self.source, span.clone(), self.scope)?;
        if let Expr::Fact(fact) = &value
            && self.scope.vocabulary().type_of(&fact.name).is_only_text()
        {
            return Err(Problem::new("wrong-type", span, format!("`{}` holds text, which {otherwise}", fact.name)));
        }
        Ok(value)
    }

    fn variants(&mut self, value: Range<usize>, word: Range<usize>, count: Option<&Expr>) -> Parsed<Variants> {
        let (source, brace, words) = (self.source, self.at, Selector::WORDS.map(|(word, _)| word));
        let written = source[word.clone()].trim_matches(is_blank);
        let Some((_, selector)) = Selector::WORDS.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(written))
        else {
            let problem = Problem::new("syntax", word, format!("expected `{}`, found `{written}`", words.join("`, `")));
            return Err(Problem { hint: did_you_mean(written, words), ..problem });
        };
        if self.depth == limits::NESTING {
            return Err(Problem::new(
                "limit",
                brace..brace + 1,
                format!("this is nested more than {} deep", limits::NESTING),
            ));
        }
        let value = match selector {
            Selector::Value => filling(source, value, self.scope)?,
            _ => self.number(value, "has no plural; use `select`")?,
        };
        let (mut cases, mut other) = (Vec::<(Value, _)>::new(), None);
        self.at = word.end + 1;
        loop {
            let rest = source[self.at..].trim_start_matches(is_blank);
            let (start, length) =
                (source.len() - rest.len(), rest.find(['{', '}']).ok_or_else(|| lone_brace(source, brace))?);
            self.at = start + length + 1;
            let span = start..start + rest[..length].trim_end_matches(is_blank).len();
            if rest[length..].starts_with('}') && span.is_empty() {
                break;
            } else if rest[length..].starts_with('}') || span.is_empty() {
                return Err(Problem::new(
                    "syntax",
                    start..self.at,
                    "each wording is a key and then words in braces, as in `one {a coin}`",
                ));
            }
            let key = (!source[span.clone()].eq_ignore_ascii_case("other"))
                .then(|| self.key(span.clone(), &value, selector))
                .transpose()?;
            if key.as_ref().map_or(other.is_some(), |key| cases.iter().any(|(known, _)| known == key)) {
                return Err(Problem::new("duplicate-key", span.clone(), format!("`{}` is given twice", &source[span])));
            }
            self.depth += 1;
            let words = self.words(if selector == Selector::Value { count } else { Some(&value) })?;
            if self.at == source.len() {
                return Err(lone_brace(source, start + length));
            }
            (self.depth, self.at) = (self.depth - 1, self.at + 1);
            match key {
                Some(key) => cases.push((key, words)),
                None => other = Some(words),
            }
        }
        let other = other.ok_or_else(|| {
            Problem::new("missing-key", brace..self.at, "this needs `other {…}`, for when nothing else fits")
        })?;
        Ok(Variants { value: value.into(), selector, cases, other })
    }

    fn key(&mut self, span: Range<usize>, value: &Expr, selector: Selector) -> Parsed<Value> {
        let written = &self.source[span.clone()];
        if selector != Selector::Value {
            let form = PLURAL_FORMS.into_iter().find(|form| form.eq_ignore_ascii_case(written));
            let key = written
                .strip_prefix('=')
                .and_then(parse_number)
                .map(Value::Number)
                .or(form.map(|form| Value::Text(form.into())));
            return key.ok_or_else(|| {
                Problem::new("bad-value", span, format!("`{written}` is not a plural form")).hint(format!(
                    "use {}, or a number as in `=0`; these words are not translated",
                    PLURAL_FORMS.join(", ")
                ))
            });
        }
        let Expr::Fact(fact) = value else {
            return Ok(FactType::Any.read_label(written, |text| self.scope.name(text)));
        };
        let holds = self.scope.vocabulary().type_of(&fact.name).clone();
        let key = holds.read_label(written, |text| self.scope.name(text));
        if holds.admit(key.by_ref()).is_none() {
            let misfit = holds.misfit(&fact.name, key.by_ref());
            return Err(Problem { hint: misfit.hint, ..Problem::new("wrong-type", span, misfit.message) });
        }
        self.scope.mention_value(&fact.name, false, &Expr::Constant(key.clone()), span);
        Ok(key)
    }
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

fn filling(source: &str, inside: Range<usize>, scope: &mut dyn Scope) -> Parsed<Expr> {
    let mut parser = Parser::new(source, inside, scope);
    let value = match parser.token {
        Token::Word if !parser.at_word("self") && parser.function().is_none() && !parser.text().starts_with('?') => {
            Expr::Fact(Box::new(parser.fact(Mention::Read)?))
        }
        Token::Word | Token::Dollar | Token::Open | Token::Minus => parser.expression()?,
        Token::Number if parser.next_token().is_some_and(|next| next != Token::Stray) => parser.expression()?,
        _ => return Err(parser.unexpected("the name of a fact").hint("for braces in the text, write `{{` and `}}`")),
    };
    parser.finish("`}`").map_err(|problem| {
        problem.hint("arithmetic is written `{$gold * 2}`; for braces in the text, write `{{` and `}}`")
    })?;
    Ok(value)
}
