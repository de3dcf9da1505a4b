//! Facts and values: the two sides of a comparison.

use std::ops::Range;

use super::lexer::{Token, quote, unquote};
use super::parser::{Parsed, Parser, parse_in_play};
use super::syntax::{Function, Operator};
use super::{Builtin, Expr, FactRef, Mention, Owner, Problem, Scope, Vocabulary, is_word, reserved_because};
use crate::facts::{Args, FactType, Name, Value, parse_number};
use crate::limits;

/// A value standing alone, such as `$gold * 2`.
pub fn parse_expression(source: &str, scope: &mut dyn Scope) -> Parsed<Expr> {
    let mut parser = Parser::new(source, 0..source.len(), scope);
    let expression = parser.expression()?;
    parser.finish("the end of the value")?;
    Ok(expression)
}

/// As [`parse_expression`], for a value that has to be a number.
pub fn parse_number_expression(source: &str, scope: &mut dyn Scope) -> Parsed<Expr> {
    let mut parser = Parser::new(source, 0..source.len(), scope);
    let expression = parser.number()?;
    parser.finish("the end of the number")?;
    Ok(expression)
}

/// The name of an action or a goal, and any arguments: `walk_to($bar)`.
pub fn parse_call(source: &str, scope: &mut dyn Scope) -> Parsed<(Name, Box<[Expr]>)> {
    let mut parser = Parser::new(source, 0..source.len(), scope);
    let name = Name::from(parser.text());
    if !parser.eat(Token::Word) {
        return Err(parser.unexpected("the name of an action or a goal"));
    }
    let args = if parser.token == Token::Open { parser.list(|_, _, _| {})? } else { Box::default() };
    parser.finish("the end of the step").map(|()| (name, args))
}

/// An action or a goal as a game names it, with names for its arguments.
pub fn parse_task(text: &str, vocabulary: &Vocabulary) -> Result<(Name, Vec<Name>), String> {
    if !text.contains('(') {
        return Ok((vocabulary.names.resolve(text.trim()), Vec::new()));
    }
    let (name, args) = parse_in_play(vocabulary, |scope| parse_call(text, scope))?;
    let args = args.iter().map(|arg| arg.constant()?.as_name().map(|name| vocabulary.as_declared(name).clone()));
    Ok((name, args.collect::<Option<_>>().ok_or_else(|| format!("the arguments of `{text}` should be names"))?))
}

/// Reads what [`key_of`](crate::key_of) has written, whether or not that is a fact which takes such arguments.
pub fn parse_key_as_written(text: &str, vocabulary: &Vocabulary) -> Option<(Name, Args)> {
    let (name, args) = parse_in_play(vocabulary, |scope| parse_call(text, scope)).ok()?;
    Some((
        vocabulary.names.resolve(name.as_str()),
        args.iter().map(|arg| arg.constant().cloned()).collect::<Option<_>>()?,
    ))
}

/// A fact standing alone, with or without its `$`.
pub fn parse_fact(source: &str, how: Mention, scope: &mut dyn Scope) -> Parsed<FactRef> {
    let mut parser = Parser::new(source, 0..source.len(), scope);
    let fact = parser.fact(how)?;
    parser.finish("the end of the fact's name")?;
    Ok(fact)
}

/// A fact as a game names it. Any text is a name, unless it has `->` or arguments.
pub fn parse_key(key: &str, vocabulary: &Vocabulary) -> Result<FactRef, String> {
    let fact = if key.contains('(') || key.contains("->") {
        parse_in_play(vocabulary, |scope| parse_fact(key, Mention::Read, scope))
    } else {
        let fact = FactRef::plain(vocabulary.names.resolve(key));
        vocabulary.check_arguments(&fact).map(|()| fact)
    };
    fact.map_err(|cause| format!("`{key}` is not a fact's name: {cause}"))
}

/// A fact with its arguments left off, which stands for it with any.
pub fn parse_family(key: &str, vocabulary: &Vocabulary) -> Option<FactRef> {
    parse_in_play(vocabulary, |scope| parse_fact(key, Mention::Valued, scope)).ok()
}

impl Parser<'_> {
    pub(super) fn fact(&mut self, how: Mention) -> Parsed<FactRef> {
        self.eat(Token::Dollar);
        let owner = self.owner()?;
        self.fact_of(owner, how)
    }

    /// Reads all up to the last `->`, which may be nothing.
    pub(super) fn owner(&mut self) -> Parsed<Owner> {
        self.nested(|parser| {
            let mut owner = Owner::Speaker;
            while matches!(parser.token, Token::Word | Token::Number) && parser.next_token() == Some(Token::Arrow) {
                parser.deepen()?;
                let name = parser.scope.name(parser.text());
                let is_first = matches!(owner, Owner::Speaker);
                if is_first && name.folded() == "self" {
                    parser.advance();
                } else if is_first && parser.token == Token::Number {
                    owner = Owner::Character(name);
                    parser.advance();
                } else if is_first && parser.scope.vocabulary().character_index(&name).is_some() {
                    parser.scope.mention(Mention::Named, &name, parser.span.clone());
                    owner = Owner::Character(name);
                    parser.advance();
                } else {
                    owner = Owner::NamedBy(Box::new(parser.fact_of(owner, Mention::Owner)?));
                }
                parser.advance();
            }
            Ok(owner)
        })
    }

    pub(super) fn fact_of(&mut self, owner: Owner, how: Mention) -> Parsed<FactRef> {
        if self.token != Token::Word || self.at_keyword() {
            return Err(self.unexpected("the name of a fact"));
        }
        let span = self.span.clone();
        let mut fact = FactRef::plain(self.scope.name(self.text()));
        match (&fact.owner, owner) {
            (_, Owner::Speaker) => {}
            (Owner::World, _) => {
                let message = format!("`{}` belongs to the world, not to a character", fact.name);
                return Err(Problem::new("syntax", span, message).hint("leave out the `->` and what is before it"));
            }
            (_, owner) => fact.owner = owner,
        }
        self.check_fact_name(&fact.name, how, span.clone());
        self.advance();
        if self.token == Token::Open {
            let start = self.span.start;
            fact.args = self.list(|parser, arg, span| parser.scope.mention_value(&fact.name, true, arg, span))?;
            if fact.args.len() > limits::FACT_ARGUMENTS {
                let message = format!("a fact takes at most {} arguments", limits::FACT_ARGUMENTS);
                return Err(Problem::new("limit", self.since(start), message));
            }
            let span = self.since(start);
            self.scope.mention_call(&fact, span);
        }
        if let Err(message) = self.scope.vocabulary().check_arguments(&fact)
            && (how != Mention::Valued || !fact.args.is_empty())
        {
            self.scope.report(Problem::new("wrong-arguments", self.since(span.start), message));
        }
        Ok(fact)
    }

    fn check_fact_name(&mut self, name: &Name, how: Mention, span: Range<usize>) {
        let vocabulary = self.scope.vocabulary();
        let clash = |is: &str| Problem::new("name-clash", span.clone(), format!("`{name}` is {is}, not a fact"));
        let problem = if vocabulary.builtin(name).is_some() {
            if how != Mention::Written && (how != Mention::Passed || vocabulary.builtin(name) == Some(Builtin::From)) {
                return;
            }
            Problem::new("reserved-name", span, format!("`{name}` comes with the query, and cannot be set"))
        } else if let Some(reason) = reserved_because(name) {
            Problem::new("reserved-name", span, format!("`{name}` cannot be a fact: {reason}"))
                .hint("the speaker's name is `who`, and a fact of the world is `world.name`")
        } else if vocabulary.condition_id(name).is_some() {
            clash("a named condition").hint(format!("test it as `{name}` or `not {name}`"))
        } else if vocabulary.character_index(name).is_some() {
            clash("a character").hint(format!("write `who == {name}`, or `{name}->fact` for one of its facts"))
        } else {
            return self.scope.mention(how, name, span);
        };
        self.scope.report(problem);
    }

    /// Values in brackets, with commas between.
    pub(super) fn list(&mut self, mut check: impl FnMut(&mut Self, &Expr, Range<usize>)) -> Parsed<Box<[Expr]>> {
        self.nested(|parser| {
            parser.deepen()?;
            let opened = parser.span.clone();
            parser.advance();
            let mut items = Vec::new();
            loop {
                let start = parser.span.start;
                let item = parser.expression()?;
                check(parser, &item, parser.since(start));
                items.push(item);
                if !parser.eat(Token::Comma) {
                    break;
                }
            }
            parser.close(opened)?;
            Ok(items.into())
        })
    }

    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        let start = self.span.start;
        let expression = self.chain(&[(Token::Plus, Operator::Add), (Token::Minus, Operator::Subtract)], |parser| {
            let products = [
                (Token::Star, Operator::Multiply),
                (Token::Slash, Operator::Divide),
                (Token::Percent, Operator::Remainder),
            ];
            parser.chain(&products, Self::operand)
        })?;
        let span = self.since(start);
        if let Expr::Constant(Value::Text(word)) = &expression
            && word.as_str() == &self.source[span.clone()]
        {
            self.scope.mention(Mention::BareWord, word, span);
        }
        Ok(expression)
    }

    /// A value that has to be a number.
    pub(super) fn number(&mut self) -> Parsed<Expr> {
        let start = self.span.start;
        let expression = self.expression()?;
        self.require_number(&expression, self.since(start))?;
        Ok(expression)
    }

    pub(super) fn require_number(&self, expression: &Expr, span: Range<usize>) -> Parsed<()> {
        let written = &self.source[span.clone()];
        match expression {
            Expr::Constant(Value::Text(_)) if written.starts_with(|first: char| first.is_ascii_digit()) => {
                Err(Problem::new("bare-word", span, format!("`{written}` is text, but a number is needed here"))
                    .hint("write the number alone, with no unit"))
            }
            Expr::Constant(Value::Text(_)) if is_word(written) => {
                Err(Problem::new("bare-word", span, format!("`{written}` is text, but a number is needed here"))
                    .hint(format!("for the fact, write `${written}`")))
            }
            Expr::Constant(Value::Text(_)) => {
                Err(Problem::new("wrong-type", span, format!("{written} is text, but a number is needed here")))
            }
            Expr::Fact(fact) if self.scope.vocabulary().type_of(&fact.name).is_only_text() => Err(Problem::new(
                "wrong-type",
                span,
                format!("`{}` holds text, but a number is needed here", fact.name),
            )),
            _ => Ok(()),
        }
    }

    fn chain(&mut self, operators: &[(Token, Operator)], side: fn(&mut Self) -> Parsed<Expr>) -> Parsed<Expr> {
        self.nested(|parser| {
            let start = parser.span.start;
            let mut left = side(parser)?;
            while let Some(&(_, operator)) = operators.iter().find(|(token, _)| *token == parser.token) {
                parser.deepen()?;
                parser.require_number(&left, parser.since(start)).map_err(|problem| parser.offer_quotes(problem))?;
                parser.advance();
                if operator == Operator::Remainder && (matches!(parser.token, Token::End) || parser.at_word("for")) {
                    return Err(Problem::new("syntax", parser.since(start), "a value cannot be a percentage")
                        .hint("write `30%` as `0.3`"));
                }
                let right_start = parser.span.start;
                let right = side(parser)?;
                parser.require_number(&right, parser.since(right_start))?;
                left = parser.arithmetic(operator, left, right, start)?;
            }
            Ok(left)
        })
    }

    /// `map == c1-hotel` is more likely a name than a sum.
    fn offer_quotes(&self, problem: Problem) -> Problem {
        let whole = self.source[problem.span.start..].split([' ', ')', ',']).next().unwrap_or_default();
        if problem.code == "bare-word" && whole.len() > problem.span.len() {
            let word = &self.source[problem.span.clone()];
            return problem.hint(format!("for text, write `{}`; for the fact, write `${word}`", quote(whole)));
        }
        problem
    }

    /// Works out constant sums now, so that the index can use them.
    fn arithmetic(&self, operator: Operator, left: Expr, right: Expr, start: usize) -> Parsed<Expr> {
        let constant = |side: &Expr| side.constant().and_then(Value::as_number);
        let (Some(first), Some(second)) = (constant(&left), constant(&right)) else {
            return Ok(Expr::Arithmetic(operator, Box::new([left, right])));
        };
        match operator.apply(first, second) {
            Some(number) => Ok(Expr::Constant(Value::Number(number))),
            None => Err(Problem::new("bad-value", self.since(start), "this divides by zero, or is no finite number")),
        }
    }

    fn operand(&mut self) -> Parsed<Expr> {
        let (span, text) = (self.span.clone(), self.text());
        let value = match self.token {
            Token::Number if self.next_token() == Some(Token::Arrow) => {
                return Ok(Expr::Fact(Box::new(self.fact(Mention::Read)?)));
            }
            Token::Number if self.scope.vocabulary().is_numeric_name(text) => Value::Text(self.scope.name(text)),
            Token::Number => Value::Number(
                parse_number(text).ok_or_else(|| Problem::new("bad-value", span, "this number is too large"))?,
            ),
            Token::Quoted => Value::Text(self.scope.name(&unquote(text))),
            Token::Minus | Token::Plus | Token::Open => return self.nested(Self::signed_or_bracketed),
            Token::Dollar => return Ok(Expr::Fact(Box::new(self.fact(Mention::Read)?))),
            Token::Word if self.at_keyword() => {
                return Err(self.unexpected("a value").hint(format!("for the text, write `{}`", quote(text))));
            }
            Token::Word if let Some(function) = self.function() => return self.call(function),
            Token::Word if text.starts_with('?') || matches!(self.next_token(), Some(Token::Arrow | Token::Open)) => {
                return Ok(Expr::Fact(Box::new(self.fact(Mention::Read)?)));
            }
            Token::Word if self.at_word("self") => {
                self.advance();
                let who = self.scope.vocabulary().builtin_name(Builtin::Who);
                return Ok(Expr::Fact(Box::new(FactRef::plain(who.clone()))));
            }
            Token::Word if self.at_word("true") || self.at_word("false") => Value::Flag(self.at_word("true")),
            Token::Word => Value::Text(self.scope.name(text)),
            _ => return Err(self.unexpected("a value")),
        };
        self.advance();
        Ok(Expr::Constant(value))
    }

    /// A declared fact of the same name comes first.
    pub(super) fn function(&self) -> Option<Function> {
        let function = Function::ALL.into_iter().find(|function| self.at_word(function.name()))?;
        let is_fact = self.scope.vocabulary().declaration(&Name::from(self.text())).is_some();
        (self.next_token() == Some(Token::Open) && !is_fact).then_some(function)
    }

    fn call(&mut self, function: Function) -> Parsed<Expr> {
        let start = self.span.start;
        self.advance();
        let mut values = Vec::from(self.list(|parser, value, span| {
            _ = parser.require_number(value, span).map_err(|problem| parser.scope.report(problem));
        })?);
        let (counts, wanted) = match function {
            Function::Min | Function::Max => (2..=limits::FACT_ARGUMENTS, "two to eight numbers"),
            _ if function.takes_one() => (1..=1, "one number"),
            _ => (2..=2, "two numbers"),
        };
        if !counts.contains(&values.len()) {
            let message = format!("`{}` takes {wanted}", function.name());
            return Err(Problem::new("wrong-arguments", self.since(start), message));
        }
        values.extend(function.takes_one().then_some(Expr::Constant(Value::Number(0.0))));
        let first = values.remove(0);
        values
            .into_iter()
            .try_fold(first, |left, right| self.arithmetic(Operator::Function(function), left, right, start))
    }

    fn signed_or_bracketed(&mut self) -> Parsed<Expr> {
        self.deepen()?;
        let (token, first) = (self.token, self.span.clone());
        self.advance();
        if token == Token::Open {
            let inner = self.expression()?;
            self.close(first)?;
            return Ok(inner);
        }
        let start = self.span.start;
        let operand = self.operand()?;
        self.require_number(&operand, self.since(start))?;
        let operator = if token == Token::Minus { Operator::Subtract } else { Operator::Add };
        self.arithmetic(operator, Expr::Constant(Value::Number(0.0)), operand, first.start)
    }

    /// The flag that the text at `span` stands for, if that is a bare `yes` or the like and `fact` can hold one.
    pub(super) fn flag_meant(&self, fact: &FactRef, span: Range<usize>) -> Option<bool> {
        let vocabulary = self.scope.vocabulary();
        let is_a_name = vocabulary.builtin(&fact.name).is_some();
        if is_a_name { None } else { vocabulary.type_of(&fact.name).flag_meant_by(&self.source[span]) }
    }

    /// Reports a value that the declared type of `fact` rules out.
    pub(super) fn check_fits(&mut self, fact: &FactRef, value: &Expr, span: Range<usize>) {
        self.scope.mention_value(&fact.name, false, value, span.clone());
        let vocabulary = self.scope.vocabulary();
        let holds = vocabulary.type_of(&fact.name);
        let is_only_numbers = |holds: &FactType| matches!(holds, FactType::Number | FactType::Flag);
        let never_equal = match value {
            Expr::Constant(value) if holds.admit(value.by_ref()).is_none() => {
                let misfit = holds.misfit(&fact.name, value.by_ref());
                let written = &self.source[span.clone()];
                let offer = (value.as_str() == Some(written)).then(|| format!("for a fact, write `${written}`"));
                let hint = misfit.hint.or(offer);
                return self.scope.report(Problem { hint, ..Problem::new("wrong-type", span, misfit.message) });
            }
            Expr::Constant(_) => false,
            Expr::Arithmetic(..) => holds.is_only_text(),
            Expr::Fact(other) => {
                let other = vocabulary.type_of(&other.name);
                (holds.is_only_text() && is_only_numbers(other)) || (is_only_numbers(holds) && other.is_only_text())
            }
        };
        if never_equal {
            let message = format!("of `{}` and `{value}`, one is text and the other is not", fact.name);
            self.scope.report(Problem::new("wrong-type", span, message));
        }
    }
}
