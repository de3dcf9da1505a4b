//! The parser of conditions.

use std::ops::Range;

use super::lexer::{Token, quote, unquote};
use super::parser::{Parsed, Parser, parse_in_play};
use super::{Comparison, Condition, Expr, FactRef, Mention, Owner, Pattern, Problem, Scope, Vocabulary};
use crate::facts::{FactType, Value, flag_word};

/// The outermost `and` terms of a condition. An `or`, or anything in brackets, is one term.
pub fn parse_terms(source: &str, scope: &mut dyn Scope) -> Parsed<Vec<Condition>> {
    let mut parser = Parser::new(source, 0..source.len(), scope);
    let terms = parser.terms()?;
    parser.finish("`and`, `or` or the end of the condition")?;
    Ok(terms)
}

/// A condition that a scene asks about.
pub fn parse_condition(source: &str, vocabulary: &Vocabulary) -> Result<Vec<Condition>, String> {
    parse_in_play(vocabulary, |scope| parse_terms(source, scope))
}

impl Parser<'_> {
    fn terms(&mut self) -> Parsed<Vec<Condition>> {
        let first = self.conjunction()?;
        if !self.at_word("or") {
            return Ok(first);
        }
        let mut options = vec![Condition::all_of(first)];
        while self.eat_word("or") {
            options.push(Condition::all_of(self.conjunction()?));
        }
        Ok(vec![Condition::Any(options.into())])
    }

    fn conjunction(&mut self) -> Parsed<Vec<Condition>> {
        let mut terms = vec![self.nested(Self::term)?];
        while self.eat_word("and") {
            terms.push(self.nested(Self::term)?);
        }
        Ok(terms)
    }

    fn term(&mut self) -> Parsed<Condition> {
        let span = self.span.clone();
        if self.eat_word("not") {
            self.deepen()?;
            return Ok(Condition::Not(Box::new(self.term()?)));
        }
        if self.eat(Token::Open) {
            self.deepen()?;
            let inner = Condition::all_of(self.terms()?);
            self.close(span)?;
            return Ok(inner);
        }
        if self.eat_word("has") {
            let opened = self.span.clone();
            let is_bracketed = self.eat(Token::Open);
            let fact = self.fact(Mention::Read)?;
            if is_bracketed {
                self.close(opened)?;
            }
            return Ok(Condition::Has(fact));
        }
        match self.token {
            Token::Word if self.function().is_some() => {
                Err(self.unexpected("a fact").hint("arithmetic goes on the right, as in `gold >= abs($debt)`"))
            }
            Token::Word | Token::Dollar => self.test(),
            Token::Number if self.next_token() == Some(Token::Arrow) => self.test(),
            Token::Number | Token::Minus => {
                Err(self.unexpected("a fact").hint("the fact goes first, as in `health > 5` or `health in 5..10`"))
            }
            Token::Quoted => Err(self.unexpected("a fact").hint("take off the quotes; only text to compare has them")),
            _ => Err(self.unexpected("a condition")),
        }
    }

    fn test(&mut self) -> Parsed<Condition> {
        if let Some(whole) = self.whole_condition() {
            if let Condition::Named(name, _) = &whole {
                self.scope.mention(Mention::Named, name, self.span.clone());
            }
            self.advance();
            return Ok(whole);
        }
        let start = self.span.start;
        self.eat(Token::Dollar);
        let owner = self.owner()?;
        if self.at_word("played") && self.next_token() == Some(Token::Open) {
            return self.played(owner);
        }
        let fact = self.fact_of(owner, Mention::Read)?;
        let fact_span = self.since(start);
        if let Some(comparison) = comparison_of(self.token) {
            self.advance();
            return self.compare(fact, fact_span, comparison);
        }
        if let Some(pattern) = self.pattern()? {
            return Ok(Condition::Matches(fact, Box::new(pattern)));
        }
        if self.eat_word("in") {
            return self.membership(fact, fact_span);
        }
        if self.eat_word("not") {
            if !self.eat_word("in") {
                return Err(self.unexpected("`in`").hint("to say that two values differ, write `!=`"));
            }
            return Ok(Condition::Not(Box::new(self.membership(fact, fact_span)?)));
        }
        match self.token {
            Token::Minus if self.span.start == self.last_end => {
                Err(self.unexpected("a comparison").hint("a fact's name cannot hold `-`; use `_`"))
            }
            Token::Plus | Token::Minus | Token::Star | Token::Slash | Token::Percent => {
                Err(self.unexpected("a comparison").hint("arithmetic goes on the right, as in `gold >= $price + 5`"))
            }
            _ => Ok(self.bare_test(fact)),
        }
    }

    /// Where `no` or `off` is among a fact's options, that option is false.
    fn bare_test(&self, fact: FactRef) -> Condition {
        let FactType::OneOf(options) = self.scope.vocabulary().type_of(&fact.name) else {
            return Condition::IsTrue(fact);
        };
        let is_denial = |option: &&Value| option.as_str().and_then(flag_word) == Some(false);
        let denials: Box<[_]> = options.iter().filter(is_denial).cloned().map(Expr::Constant).collect();
        if denials.is_empty() {
            return Condition::IsTrue(fact);
        }
        let is_denied = Box::new(Condition::OneOf(fact.clone(), denials));
        let meant = Condition::All([Condition::IsTrue(fact.clone()), Condition::Not(is_denied)].into());
        Condition::AsWritten(fact.to_string().into(), Box::new(meant))
    }

    /// `like "horse*"`, `matches "horse_[0-9]+"` or `& 4`, if one of those comes next.
    fn pattern(&mut self) -> Parsed<Option<Pattern>> {
        let make = match self.token {
            Token::Word if self.at_word("like") => Pattern::wildcard,
            Token::Word if self.at_word("matches") => Pattern::regex,
            Token::Ampersand if self.next_token() == Some(Token::Number) => Pattern::bits,
            _ => return Ok(None),
        };
        let wanted = if self.token == Token::Ampersand { Token::Number } else { Token::Quoted };
        self.advance();
        if self.token != wanted {
            return Err(self.unexpected("a pattern in quotes").hint("write it as in `mount like \"horse*\"`"));
        }
        let text = if wanted == Token::Quoted { unquote(self.text()) } else { self.text().to_owned() };
        let pattern = make(&text).map_err(|cause| Problem::new("bad-value", self.span.clone(), cause))?;
        self.advance();
        Ok(Some(pattern))
    }

    /// Checks a value that `fact` is to equal, and gives the values that count as equal to it.
    fn spellings_of(&mut self, fact: &FactRef, value: &Expr, span: Range<usize>) -> Vec<Expr> {
        let vocabulary = self.scope.vocabulary();
        let (is_a_name, holds) = (vocabulary.builtin(&fact.name).is_some(), vocabulary.type_of(&fact.name));
        let other = match (self.flag_meant(fact, span.clone()), value.constant()) {
            (Some(flag), _) if *holds == FactType::Flag => return vec![Expr::Constant(Value::Flag(flag))],
            (Some(flag), _) => Some(Value::Flag(flag)),
            (_, Some(Value::Number(_))) if is_a_name => Some(Value::Text(self.scope.name(&self.source[span.clone()]))),
            _ => None,
        };
        self.check_fits(fact, value, span);
        other.map(Expr::Constant).into_iter().chain([value.clone()]).collect()
    }

    /// A word that is a condition by itself.
    fn whole_condition(&mut self) -> Option<Condition> {
        if self.at_word("true") || self.at_word("false") {
            return Some(Condition::Always(self.at_word("true")));
        }
        let vocabulary = self.scope.vocabulary();
        let index = vocabulary.condition_id(vocabulary.names.get(self.text())?)?;
        let is_used_as_fact = self
            .next_token()
            .is_some_and(|next| comparison_of(next).is_some() || matches!(next, Token::Arrow | Token::Open));
        (!is_used_as_fact).then(|| Condition::Named(vocabulary.conditions[index].name.clone(), index))
    }

    fn played(&mut self, owner: Owner) -> Parsed<Condition> {
        self.advance();
        let opened = self.span.clone();
        self.advance();
        let (start, first) = (self.span.start, self.token);
        // An id is any text, so all up to the bracket is taken as it stands.
        while !matches!(self.token, Token::Close | Token::End) {
            self.advance();
        }
        let span = self.since(start);
        if span.is_empty() {
            return Err(self.unexpected("the id of a rule"));
        }
        let written = &self.source[span.clone()];
        let id = self.scope.name(&if first == Token::Quoted { unquote(written) } else { written.to_owned() });
        self.close(opened)?;
        let how = if matches!(owner, Owner::Speaker | Owner::World) { Mention::Played } else { Mention::PlayedBy };
        self.scope.mention(how, &id, span);
        Ok(Condition::Played(owner, id))
    }

    fn compare(&mut self, fact: FactRef, fact_span: Range<usize>, comparison: Comparison) -> Parsed<Condition> {
        let start = self.span.start;
        let right = if comparison.needs_order() { self.number()? } else { self.expression()? };
        let spellings = if comparison.needs_order() {
            self.require_order(&fact, fact_span)?;
            vec![right.clone()]
        } else {
            self.spellings_of(&fact, &right, self.since(start))
        };
        if comparison_of(self.token).is_some() {
            return Err(self.unexpected("`and` or `or`").hint("compare one pair at a time, or write `x in 1..5`"));
        }
        if let Expr::Constant(Value::Text(first)) = &right
            && self.token == Token::Word
            && !self.at_keyword()
        {
            let offer = quote(&format!("{first} {}", self.text()));
            return Err(self
                .unexpected("`and` or `or`")
                .hint(format!("text with spaces takes quotes, as in `{offer}`")));
        }
        if let [only] = &spellings[..] {
            return Ok(Condition::Compare(fact, comparison, only.clone()));
        }
        let written = Condition::Compare(fact.clone(), comparison, right).to_string();
        let is_equal = Condition::OneOf(fact, spellings.into());
        let meant = if comparison == Comparison::Equal { is_equal } else { Condition::Not(Box::new(is_equal)) };
        Ok(Condition::AsWritten(written.into(), Box::new(meant)))
    }

    fn require_order(&self, fact: &FactRef, span: Range<usize>) -> Parsed<()> {
        if !self.scope.vocabulary().type_of(&fact.name).is_only_text() {
            return Ok(());
        }
        Err(Problem::new("wrong-type", span, format!("`{}` holds text, which has no order", fact.name))
            .hint("use `==`, `!=` or `in (a, b)`"))
    }

    fn membership(&mut self, fact: FactRef, fact_span: Range<usize>) -> Parsed<Condition> {
        let start = self.span.start;
        if self.token == Token::Open && !self.bracket_starts_range() {
            let mut spellings = Vec::new();
            let options =
                self.list(|parser, option, span| spellings.extend(parser.spellings_of(&fact, option, span)))?;
            if spellings.len() == options.len() {
                return Ok(Condition::OneOf(fact, spellings.into()));
            }
            let written = Condition::OneOf(fact.clone(), options).to_string();
            return Ok(Condition::AsWritten(written.into(), Box::new(Condition::OneOf(fact, spellings.into()))));
        }
        let low = self.expression()?;
        let low_span = self.since(start);
        if !self.eat(Token::Dots) {
            let mut problem = self.unexpected("`..`");
            if self.token != Token::Stray {
                problem = problem.hint("write a range as `in 1..5`, and a list as `in (a, b)`");
            }
            return Err(problem);
        }
        self.require_number(&low, low_span)?;
        let high = self.number()?;
        self.require_order(&fact, fact_span)?;
        if let [Some(from), Some(to)] = [&low, &high].map(|end| end.constant().and_then(Value::as_number))
            && from > to
        {
            return Err(Problem::new("bad-value", self.since(start), "this range runs backwards, so nothing is in it")
                .hint(format!("write `{to}..{from}`")));
        }
        Ok(Condition::Within(fact, Box::new([low, high])))
    }
}

fn comparison_of(token: Token) -> Option<Comparison> {
    Some(match token {
        Token::Equals | Token::DoubleEquals => Comparison::Equal,
        Token::NotEquals => Comparison::NotEqual,
        Token::Less => Comparison::Less,
        Token::AtMost => Comparison::AtMost,
        Token::Greater => Comparison::Greater,
        Token::AtLeast => Comparison::AtLeast,
        _ => return None,
    })
}
