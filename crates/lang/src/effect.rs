//! The parser of effects: `x = 1 for 30s`, `x += 1`, `forget x`.

use super::lexer::Token;
use super::parser::{Parsed, Parser};
use super::{Change, Effect, Expr, Mention, Operator, Problem, Scope, is_word, parse_duration};
use crate::facts::{FactType, Value};

pub fn parse_effect(source: &str, scope: &mut dyn Scope) -> Parsed<Effect> {
    let mut parser = Parser::new(source, 0..source.len(), scope);
    if parser.at_word("forget") && matches!(parser.next_token(), Some(Token::Word | Token::Dollar)) {
        parser.advance();
        let fact = parser.fact(Mention::Written)?;
        parser.finish("the end of the effect")?;
        return Ok(Effect::new(fact, Change::Forget));
    }
    let start = parser.span.start;
    let fact = parser.fact(Mention::Written)?;
    let fact_span = parser.since(start);
    let mut flag_word = None;
    let change = match parser.token {
        Token::Equals => {
            parser.advance();
            let start = parser.span.start;
            let mut value = parser.expression()?;
            let span = parser.since(start);
            if let Some(flag) = parser.flag_meant(&fact, span.clone()) {
                flag_word = value.constant().and_then(Value::as_name).cloned();
                value = Expr::Constant(Value::Flag(flag));
            } else if let Expr::Constant(Value::Text(word)) = &mut value
                && is_word(&source[span.clone()])
            {
                *word = parser.scope.vocabulary().as_declared(word).clone();
            }
            parser.check_fits(&fact, &value, span);
            Change::Set(value)
        }
        token @ (Token::PlusEquals | Token::MinusEquals | Token::StarEquals) => {
            let holds = parser.scope.vocabulary().type_of(&fact.name);
            if holds.is_only_text() || *holds == FactType::Flag {
                let message = format!("`{}` does not hold a number, so it cannot count", fact.name);
                return Err(Problem::new("wrong-type", fact_span, message));
            }
            parser.advance();
            let operator = match token {
                Token::PlusEquals => Operator::Add,
                Token::MinusEquals => Operator::Subtract,
                _ => Operator::Multiply,
            };
            Change::Count(operator, parser.number()?)
        }
        _ => {
            let mut problem = parser.unexpected("`=`, `+=`, `-=` or `*=`");
            problem.hint.get_or_insert_with(|| format!("write `{fact} = true`, `{fact} += 1` or `forget {fact}`"));
            return Err(problem);
        }
    };
    if parser.at_word("and") {
        return Err(parser.unexpected("the end of the effect").hint("list effects one to a line"));
    }
    if !parser.eat_word("for") {
        parser.finish("`for` or the end of the effect")?;
        return Ok(Effect { fact, change, lasts: None, flag_word });
    }
    let span = parser.span.start..source.len();
    let lasts = parse_duration(&source[span.clone()]).map_err(|cause| Problem::new("bad-value", span, cause))?;
    Ok(Effect { fact, change, lasts: Some(lasts), flag_word })
}
