//! Reads the `formula` of a fact.

use quipwright_lang::facts::{FactType, Name, Value};
use quipwright_lang::{Condition, Derivation, Expr, Formula, parse_expression, parse_number_expression};

use super::Reader;
use super::fields::Fields;
use super::outline::Section;
use crate::forms::{Form, keys};
use crate::yaml::{Node, Shape};

impl Reader {
    pub(super) fn read_formulas(&mut self, facts: &Section<'_>) {
        for (text, _, body) in facts.named() {
            let parameters: Vec<_> =
                self.bind_variables(body.get(keys::ARGS)).into_iter().map(|(name, _)| name).collect();
            let (name, mut any) = (self.intern(text), self.bind_variables(body.get(keys::ANY)));
            if let Some(node) = body.get(keys::ANY)
                && (any.len() > 1 || body.get(keys::FORMULA).is_none())
            {
                self.report.error(
                    "bad-value",
                    node.place(),
                    "a fact can have one variable under `any`, for its `formula`",
                );
            }
            if let Some(rate) = body.get(keys::DRAINS) {
                let drain = self.intern(&format!("{text}.drain"));
                self.declared.declare(&drain, "a fact", rate.place());
                self.contents.vocabulary.declaration_mut(&drain).holds = FactType::Number;
                self.contents.vocabulary.derivation_mut(&drain).cases =
                    self.read_case(rate, &drain).into_iter().collect::<Vec<_>>().into();
                self.contents.vocabulary.declaration_mut(&name).drain = Some(drain);
            }
            if let Some(formula) = body.verbatim(keys::FORMULA).filter(|formula| self.check_not_split(*formula)) {
                let cases = formula.items().flat_map(|case| self.read_case(case, &name)).collect::<Vec<_>>().into();
                *self.contents.vocabulary.derivation_mut(&name) =
                    Derivation { parameters: parameters.into(), any: any.pop(), cases, shifts: Vec::new() };
            }
            self.variables.clear();
        }
    }

    /// The formula of a flag is a condition.
    fn read_case(&mut self, node: Node<'_>, fact: &Name) -> Option<(Condition, Formula)> {
        if node.shape() != Shape::Map {
            return Some(match self.contents.vocabulary.type_of(fact) {
                FactType::Flag => (self.read_condition(node), Formula::Value(Expr::Constant(Value::Flag(true)))),
                _ => (Condition::Always(true), self.read_case_value(node, fact)?),
            });
        }
        let errors = self.report.errors();
        let fields = Fields::read(node, "a case of a formula", Form::Case.keys(), &mut self.report)?;
        let when = fields.get(keys::IF).map_or(Condition::Always(true), |when| self.read_condition(when));
        if let Some(script) = fields.get(keys::SCRIPT) {
            fields.refuse(keys::IS, "does not go with `script`", &mut self.report);
            return Some((when, Formula::Script(self.read_script(script)?)));
        }
        if fields.get(keys::IS).is_none() && self.report.errors() == errors {
            self.report.error("missing-key", node.place(), "this needs an `is` or a `script`, to give its value");
        }
        Some((when, self.read_case_value(fields.get(keys::IS)?, fact)?))
    }

    fn read_case_value(&mut self, node: Node<'_>, fact: &Name) -> Option<Formula> {
        let holds = self.contents.vocabulary.type_of(fact).clone();
        let is_flag_word = node.plain().is_some_and(|word| holds.flag_meant_by(word).is_some());
        let is_constant =
            is_flag_word || node.shape() == Shape::Quoted || matches!(holds, FactType::OneOf(_) | FactType::Flag);
        Some(Formula::Value(match holds {
            FactType::Number => self.parse(node, "a formula", parse_number_expression)?,
            _ if is_constant && !node.text()?.contains(['$', '?', '(']) => {
                Expr::Constant(self.read_fact_value(node, fact, &holds)?)
            }
            _ => self.parse(node, "a formula", parse_expression)?,
        }))
    }
}
