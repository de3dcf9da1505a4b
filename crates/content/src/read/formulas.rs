//! Reads the `formula` of a fact.

use quipwright_lang::facts::{FactType, Name};
use quipwright_lang::{Condition, Derivation, Expr, Formula, parse_expression, parse_number_expression};

use super::outline::Section;
use super::{Reader, conditions, expressions, make, values, variables};
use crate::forms::{Form, keys};
use crate::yaml::{Node, Shape};

pub(super) fn read_formulas(reader: &mut Reader, facts: &Section<'_>) {
    for (text, _, body) in facts.named() {
        let parameters: Vec<_> =
            variables::bind_variables(reader, body.get(keys::ARGS)).into_iter().map(|(name, _)| name).collect();
        let (name, mut any) = (reader.intern(text), variables::bind_variables(reader, body.get(keys::ANY)));
        if let Some(node) = body.get(keys::ANY)
            && (any.len() > 1 || body.get(keys::FORMULA).is_none())
        {
            reader.error("bad-value", node, "a fact can have one variable under `any`, for its `formula`");
        }
        if let Some(rate) = body.get(keys::DRAINS) {
            let drain = reader.intern(&format!("{text}.drain"));
            reader.declared.declare(&drain, "a fact", rate.place());
            reader.contents.vocabulary.declaration_mut(&drain).holds = FactType::Number;
            reader.contents.vocabulary.derivation_mut(&drain).cases =
                read_case(reader, rate, &drain).into_iter().collect::<Vec<_>>().into();
            reader.contents.vocabulary.declaration_mut(&name).drain = Some(drain);
            reader.contents.vocabulary.draining.push(name.clone());
        }
        if let Some(formula) =
            body.verbatim(keys::FORMULA).filter(|formula| conditions::check_not_split(reader, *formula))
        {
            let cases = formula.items().flat_map(|case| read_case(reader, case, &name)).collect::<Vec<_>>().into();
            *reader.contents.vocabulary.derivation_mut(&name) =
                Derivation { parameters: parameters.into(), any: any.pop(), cases, shifts: Vec::new() };
        }
        reader.variables.clear();
    }
}

/// The formula of a flag is a condition.
fn read_case(reader: &mut Reader, node: Node<'_>, fact: &Name) -> Option<(Condition, Formula)> {
    if node.shape() != Shape::Map {
        return Some(match reader.contents.vocabulary.type_of(fact) {
            FactType::Flag => (conditions::read_condition(reader, node), Formula::Value(make::flag(true))),
            _ => (Condition::Always(true), read_case_value(reader, node, fact)?),
        });
    }
    let fields = reader.read_form(node, "a case of a formula", Form::Case)?;
    let when = conditions::read_if(reader, &fields);
    if let Some(script) = fields.get(keys::SCRIPT) {
        fields.refuse(keys::IS, "does not go with `script`", &mut reader.report);
        return Some((when, Formula::Script(expressions::read_script(reader, script)?)));
    }
    let value = fields.require(keys::IS, "this needs an `is` or a `script`, to give its value", &mut reader.report)?;
    Some((when, read_case_value(reader, value, fact)?))
}

fn read_case_value(reader: &mut Reader, node: Node<'_>, fact: &Name) -> Option<Formula> {
    let holds = reader.contents.vocabulary.type_of(fact).clone();
    let is_flag_word = node.plain().is_some_and(|word| holds.flag_meant_by(word).is_some());
    let is_constant =
        is_flag_word || node.shape() == Shape::Quoted || matches!(holds, FactType::OneOf(_) | FactType::Flag);
    Some(Formula::Value(match holds {
        FactType::Number => expressions::parse(reader, node, "a formula", parse_number_expression)?,
        _ if is_constant && !node.text()?.contains(['$', '?', '(']) => {
            Expr::Constant(values::read_fact_value(reader, node, fact, &holds)?)
        }
        _ => expressions::parse(reader, node, "a formula", parse_expression)?,
    }))
}
