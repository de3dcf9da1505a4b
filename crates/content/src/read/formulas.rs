//! Reads the `formula` of a fact, and checks that no fact is worked out from itself.

use quipwright_lang::facts::{FactType, Name, Purpose, Value};
use quipwright_lang::{Condition, Derivation, Expr, Formula, parse_expression, parse_number_expression};

use super::Reader;
use super::fields::Fields;
use super::outline::Section;
use crate::expansion::{check_expansions, of_vocabulary};
use crate::forms::{Form, keys};
use crate::yaml::{Node, Shape};

impl Reader {
    pub(super) fn formulas(&mut self, facts: &Section<'_>) {
        for (text, _, body) in facts.named() {
            let parameters: Vec<_> =
                self.bind_variables(body.get(keys::ARGS)).into_iter().map(|(name, _)| name).collect();
            let (name, mut any) = (self.intern(text), self.bind_variables(body.get(keys::ANY)));
            if let Some(node) = body.get(keys::ANY).filter(|_| any.len() > 1 || body.get(keys::FORMULA).is_none()) {
                self.report.error(
                    "bad-value",
                    node.place(),
                    "a fact can have one variable under `any`, for its `formula`",
                );
            }
            if let Some(rate) = body.get(keys::DRAINS) {
                let drain = self.intern(&format!("{text}.drain"));
                self.declared.insert(drain.clone(), ("a fact", rate.place()));
                self.contents.vocabulary.declaration_mut(&drain).holds = FactType::Number;
                self.contents.vocabulary.derivation_mut(&drain).cases = self.cases(rate, &drain).into_iter().collect();
                self.contents.vocabulary.declaration_mut(&name).drain = Some(drain);
            }
            if let Some(formula) = body.verbatim(keys::FORMULA).filter(|formula| self.is_unsplit(*formula)) {
                let cases = formula.items().flat_map(|case| self.cases(case, &name)).collect();
                *self.contents.vocabulary.derivation_mut(&name) =
                    Derivation { parameters: parameters.into(), any: any.pop(), cases, shifts: Vec::new() };
            }
            self.variables = Some(Vec::new());
        }
    }

    /// The formula of a flag is a condition.
    fn cases(&mut self, node: Node<'_>, fact: &Name) -> Option<(Condition, Formula)> {
        if node.shape() != Shape::Map {
            return Some(match self.contents.vocabulary.type_of(fact) {
                FactType::Flag => (self.condition(node), Formula::Value(Expr::Constant(Value::Flag(true)))),
                _ => (Condition::Always(true), self.case_value(node, fact)?),
            });
        }
        let errors = self.report.errors();
        let fields = Fields::read(node, "a case of a formula", Form::Case.keys(), &mut self.report)?;
        let when = fields.get(keys::IF).map_or(Condition::Always(true), |when| self.condition(when));
        if let Some(script) = fields.get(keys::SCRIPT) {
            fields.refuse(keys::IS, "does not go with `script`", &mut self.report);
            return Some((when, Formula::Script(self.script(script)?)));
        }
        if fields.get(keys::IS).is_none() && self.report.errors() == errors {
            self.report.error("missing-key", node.place(), "this needs an `is` or a `script`, to give its value");
        }
        Some((when, self.case_value(fields.get(keys::IS)?, fact)?))
    }

    fn case_value(&mut self, node: Node<'_>, fact: &Name) -> Option<Formula> {
        let holds = self.contents.vocabulary.type_of(fact).clone();
        let is_flag_word = node.plain().is_some_and(|word| holds.flag_meant_by(word).is_some());
        let is_constant =
            is_flag_word || node.shape() == Shape::Quoted || matches!(holds, FactType::OneOf(_) | FactType::Flag);
        Some(Formula::Value(match holds {
            FactType::Number => self.parse(node, "a formula", parse_number_expression)?,
            _ if is_constant && !node.text()?.contains(['$', '?', '(']) => {
                Expr::Constant(self.value(node, fact, &holds)?)
            }
            _ => self.parse(node, "a formula", parse_expression)?,
        }))
    }

    /// Formulas, shifts and named conditions can all read one another.
    pub(super) fn check_formulas(&mut self) {
        let vocabulary = &self.contents.vocabulary;
        if vocabulary.derivations.is_empty() {
            return;
        }
        let place = |name: &Name| self.declared.get(name).map(|(_, place)| *place).unwrap_or_default();
        let all = of_vocabulary(&self.contents, place);
        let position = |name: &Name| Some(vocabulary.conditions.len() + vocabulary.fact_index(name)?);
        let is_sound = check_expansions(&all, &mut self.report);
        // A fade is worked out for each episode, so one that read emotions would multiply the work at each level.
        let is_emotion = |at: usize| {
            at.checked_sub(vocabulary.conditions.len())
                .is_some_and(|fact| matches!(vocabulary.facts[fact].1.purpose, Purpose::Emotion(_)))
        };
        let fades = self
            .contents
            .minds
            .iter()
            .flat_map(|minds| &minds.emotions)
            .filter_map(|emotion| position(emotion.fade.as_ref()?));
        for fade in fades.filter(|fade| is_sound[*fade]) {
            let mut open = vec![fade];
            while let Some(at) = open.pop() {
                if is_emotion(at) {
                    let message = format!(
                        "`{}` is how an emotion fades, so it cannot read the emotion `{}`",
                        all[fade].name, all[at].name
                    );
                    self.report.error("conflict", all[fade].place, message);
                    break;
                }
                open.extend(&all[at].refers_to);
            }
        }
    }
}
