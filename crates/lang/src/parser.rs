//! What the parsers share: the cursor over tokens, and the way they report.

use std::ops::Range;

use super::lexer::{Lexer, Token};
use super::{CustomId, Expr, FactRef, Vocabulary};
use crate::facts::{Name, with_hint};
use crate::limits;

/// A fault in a piece of text. The caller knows where that text stands, and adds the place.
#[derive(Debug)]
pub struct Problem {
    pub code: &'static str,
    pub message: String,
    pub hint: Option<String>,
    pub span: Range<usize>,
}

impl Problem {
    pub fn new(code: &'static str, span: Range<usize>, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: None, span }
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    pub(crate) fn into_line(self) -> String {
        with_hint(self.message, self.hint)
    }
}

/// How a name was used, for checks that need the whole rulebook.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mention {
    Read,
    Written,
    /// Given to a follow-up, for that query alone.
    Passed,
    /// Before `->`, where it may be a fact or a character that the game spawns.
    Owner,
    /// Text with no quotes, which must not be a fact's name.
    BareWord,
    Played,
    /// The rule in `otis->played(rule)`, which asks about one character.
    PlayedBy,
    /// A named condition, or a declared character before `->`.
    Named,
    /// In a table of rewards, where a bare name stands for the fact with any arguments.
    Valued,
}

/// What a parser needs from its caller.
pub trait Scope {
    fn vocabulary(&self) -> &Vocabulary;
    fn name(&mut self, text: &str) -> Name;
    fn mention(&mut self, _how: Mention, _name: &Name, _span: Range<usize>) {}
    /// A fact with its arguments, for checks of what those name.
    fn mention_call(&mut self, _fact: &FactRef, _span: Range<usize>) {}

    /// What a fact is compared with or set to, or one of its arguments.
    fn mention_value(&mut self, _fact: &Name, _is_argument: bool, _value: &Expr, _span: Range<usize>) {}
    /// Text that needs a language's plural forms, or its way of writing numbers.
    fn mention_locale_data(&mut self) {}
    /// A fault that does not stop the parse.
    fn report(&mut self, problem: Problem);
    /// Compiles the script at `span`, where scripts are allowed.
    fn script(&mut self, _span: Range<usize>) -> Option<CustomId> {
        None
    }
}

/// What a parser gives: the result, or the problem that stopped it.
pub(super) type Parsed<T> = Result<T, Problem>;

/// A cursor over the tokens of a condition or an effect. The grammar is in its methods in the files beside this one.
pub(super) struct Parser<'a> {
    pub(super) source: &'a str,
    pub(super) scope: &'a mut dyn Scope,
    lexer: Lexer<'a>,
    pub(super) token: Token,
    pub(super) span: Range<usize>,
    /// Where the token before this one ended.
    pub(super) last_end: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    /// Reads `source[part]`, with spans that count from the start of `source`.
    pub(super) fn new(source: &'a str, part: Range<usize>, scope: &'a mut dyn Scope) -> Self {
        let source = &source[..part.end];
        let lexer = Lexer::new(source, part.start);
        let span = part.start..part.start;
        let mut parser = Self { source, scope, lexer, token: Token::End, span, last_end: 0, depth: 0 };
        parser.advance();
        parser
    }

    pub(super) fn advance(&mut self) {
        self.last_end = self.span.end;
        (self.token, self.span) = self.lexer.next().unwrap_or((Token::End, self.last_end..self.last_end));
    }

    pub(super) fn text(&self) -> &'a str {
        &self.source[self.span.clone()]
    }

    pub(super) fn next_token(&self) -> Option<Token> {
        self.lexer.clone().next().map(|(token, _)| token)
    }

    /// Whether the bracket here opens a sum, as in `in ($a + 1)..5`, and not a list.
    pub(super) fn bracket_starts_range(&self) -> bool {
        let mut ahead = self.lexer.clone().map(|(token, _)| token);
        let mut depth = 1;
        while depth > 0 {
            match ahead.next() {
                Some(Token::Open) => depth += 1,
                Some(Token::Close) => depth -= 1,
                Some(_) => {}
                None => return false,
            }
        }
        matches!(ahead.next(), Some(Token::Dots | Token::Plus | Token::Minus | Token::Star | Token::Slash))
    }

    pub(super) fn eat(&mut self, token: Token) -> bool {
        let found = self.token == token;
        if found {
            self.advance();
        }
        found
    }

    pub(super) fn at_word(&self, word: &str) -> bool {
        self.token == Token::Word && self.text().eq_ignore_ascii_case(word)
    }

    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        self.at_word(word) && self.eat(Token::Word)
    }

    pub(super) fn at_keyword(&self) -> bool {
        ["and", "or", "not", "in", "has"].iter().any(|word| self.at_word(word))
    }

    pub(super) fn since(&self, start: usize) -> Range<usize> {
        start..self.last_end.max(start)
    }

    pub(super) fn close(&mut self, opened: Range<usize>) -> Parsed<()> {
        match self.token {
            Token::End => Err(Problem::new("syntax", opened, "this bracket is never closed").hint("add a `)`")),
            Token::Close => {
                self.advance();
                Ok(())
            }
            _ => Err(self.unexpected("`)`")),
        }
    }

    pub(super) fn finish(&self, expected: &str) -> Parsed<()> {
        if self.token == Token::End { Ok(()) } else { Err(self.unexpected(expected)) }
    }

    /// Goes a level deeper until the enclosing [`Self::nested`] ends.
    pub(super) fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth <= limits::NESTING {
            return Ok(());
        }
        let message = format!("this is nested more than {} deep", limits::NESTING);
        Err(Problem::new("limit", self.span.clone(), message).hint("split it into simpler parts"))
    }

    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let depth = self.depth;
        let parsed = parse(self);
        self.depth = depth;
        parsed
    }

    pub(super) fn unexpected(&self, expected: &str) -> Problem {
        let message = match self.token {
            Token::End => format!("expected {expected}, but the text ends here"),
            Token::Stray if let Some(unseen) = self.text().chars().find(|mark| cannot_be_seen(*mark)) => {
                format!("expected {expected}, found the invisible character U+{:04X}", u32::from(unseen))
            }
            _ => format!("expected {expected}, found `{}`", self.text()),
        };
        Problem { hint: self.likely_slip(), ..Problem::new("syntax", self.span.clone(), message) }
    }

    fn likely_slip(&self) -> Option<String> {
        let is_digit = |character: char| character.is_ascii_digit();
        let (before, after) = (&self.source[..self.span.start], &self.source[self.span.end..]);
        let hint = match self.text().to_ascii_lowercase().as_str() {
            "=>" => "write `>=`",
            "=<" => "write `<=`",
            "<>" | "!==" | "=!" => "write `!=`",
            "===" | "is" | "equals" => "write `==`",
            "&&" | "&" => "write `and`",
            "||" | "|" => "write `or`",
            "!" => "write `not`, as in `not dead`",
            "++" => "write `+= 1`",
            "..." | "..=" | "…" | "to" | "between" => "a range is written `x in 1..5`, and includes both ends",
            "[" => "a list takes round brackets, as in `x in (a, b)`",
            "{" => "braces belong in spoken text; here a fact is written `$name`",
            "\"" | "'" | "“" | "”" | "‘" | "’" => "this quote is never closed",
            ":" => "use `=` or `==` between a fact and its value",
            "," if before.ends_with(is_digit) && after.starts_with(is_digit) => {
                "numbers take a decimal point and no separators, as in `0.5` and `1000`"
            }
            "," | ";" => "join conditions with `and`, or put each item in a list on a line of its own",
            _ => return None,
        };
        Some(hint.to_owned())
    }
}

/// Rust escapes whatever has no printed form.
fn cannot_be_seen(character: char) -> bool {
    character.is_control() || (!character.is_ascii() && character.escape_debug().len() > 1)
}

/// Runs a parser on text that comes once the rules are loaded.
pub(super) fn parse_in_play<T>(
    vocabulary: &Vocabulary,
    parse: impl FnOnce(&mut dyn Scope) -> Parsed<T>,
) -> Result<T, String> {
    /// The scope of a parse while a game runs, which can add no name and keeps only the first problem.
    struct RuntimeScope<'a>(&'a Vocabulary, Option<Problem>);
    impl Scope for RuntimeScope<'_> {
        fn vocabulary(&self) -> &Vocabulary {
            self.0
        }
        fn name(&mut self, text: &str) -> Name {
            self.0.names.resolve(text)
        }
        fn report(&mut self, problem: Problem) {
            self.1.get_or_insert(problem);
        }
    }
    let mut scope = RuntimeScope(vocabulary, None);
    let parsed = parse(&mut scope);
    scope.1.map_or(parsed, Err).map_err(Problem::into_line)
}
