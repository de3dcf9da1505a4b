//! Writes a Yarn expression as a rule would have it. That is in the language of conditions wherever it can be, since the
//! index, the prover and explanations see into those. Anything else, such as text that is joined, is a script.

use std::collections::BTreeMap;

use quipwright_lang::{GAME_FUNCTION_PREFIX, quote};

use super::helpers::{Helper, Helpers, ROLL_SIZE};
use super::syntax::{Expr, ExprKind, Operator};
use super::template::Value;
use super::types::{Type, Types, is_built_in};
use crate::forms::keys;
use crate::source::Place;
use crate::yaml::Built;

/// Writes expressions.
pub(super) struct Coder<'a> {
    types: &'a Types<'a>,
    pub(super) helpers: Helpers,
    /// For each call that needs chance, by its place: a fact, and what to divide that by to have a random fraction.
    fractions: BTreeMap<Place, (String, u32)>,
}

/// Text as rhai writes it.
pub(super) fn rhai_text(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_control() => format!("\\u{:04x}", u32::from(letter)),
        _ => letter.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

fn random_calls<'e>(expression: &'e Expr, calls: &mut Vec<&'e Expr>) {
    if let ExprKind::Call(name, _) = &expression.kind
        && matches!(name.as_str(), "random" | "dice" | "random_range" | "random_range_float")
    {
        calls.push(expression);
    }
    for part in expression.parts() {
        random_calls(part, calls);
    }
}

/// A side of an operation, in brackets unless it is the left of a chain of that operator.
fn side(text: String, own: &Expr, chained: Option<Operator>) -> String {
    match own.kind {
        ExprKind::Binary(operator, _) if Some(operator) != chained => format!("({text})"),
        _ => text,
    }
}

impl<'a> Coder<'a> {
    pub(super) fn new(types: &'a Types<'a>) -> Self {
        Self { types, helpers: Helpers::default(), fractions: BTreeMap::new() }
    }

    /// The step that draws the random numbers for these, if they need any. Conditions and text cannot draw for themselves.
    pub(super) fn draw_for<'e>(&mut self, expressions: impl IntoIterator<Item = &'e Expr>) -> Option<Built> {
        let (mut calls, mut script) = (Vec::new(), String::new());
        for expression in expressions {
            random_calls(expression, &mut calls);
        }
        for (call, number) in calls.iter().zip(1..) {
            let fact = self.helpers.fact(Helper::Draw, Some(&u32::to_string(&number)));
            script += &format!("set({}, random());", rhai_text(&fact));
            self.fractions.insert(call.place, (fact, 1));
        }
        calls.first().map(|call| Built::map(call.place).with(keys::SCRIPT, Built::quoted(script, call.place)))
    }

    /// As [`Self::draw_for`], for an expression that no step comes before. It is rolled once for a query.
    pub(super) fn roll_for(&mut self, expression: &Expr) {
        let mut calls = Vec::new();
        random_calls(expression, &mut calls);
        for call in calls {
            self.fractions.insert(call.place, (self.helpers.roll(), ROLL_SIZE));
        }
    }

    /// A term for each outermost `and`.
    pub(super) fn terms(&mut self, test: &Expr) -> Vec<Built> {
        if let ExprKind::Binary(Operator::And, sides) = &test.kind {
            return sides.iter().flat_map(|side| self.terms(side)).collect();
        }
        vec![self.condition(test).map_or_else(|| self.scripted(test), |condition| Built::plain(condition, test.place))]
    }

    /// A step that sets a fact.
    pub(super) fn assignment(&mut self, fact: &str, value: &Expr, place: Place) -> Built {
        let step = Built::map(place);
        match self.value(value) {
            Some(value) => step.with_plain(keys::REMEMBER, format!("{fact} = {value}")),
            None => step
                .with(keys::SCRIPT, Built::quoted(format!("set({}, {});", rhai_text(fact), self.script(value)), place)),
        }
    }

    pub(super) fn formula(&mut self, value: &Expr) -> Built {
        self.roll_for(value);
        let own = match self.types.of(value) {
            Type::Flag => self.condition(value),
            Type::Number => self.value(value),
            _ => None,
        };
        own.map_or_else(|| self.scripted(value), |own| Built::plain(own, value.place))
    }

    /// A value as it is filled in to a line or a command.
    pub(super) fn filled(&mut self, value: &Expr, is_selector: bool) -> Value {
        let own = self.raw_value(value).filter(|own| !own.starts_with('"') && own != "true" && own != "false");
        // A fact by itself needs no `$` there, and a number by itself needs brackets.
        let own = own.map(|own| match own.strip_prefix('$') {
            Some(fact) if self.fact(value).is_some() => fact.to_owned(),
            _ => format!("({own})"),
        });
        let shown = match (self.types.of(value), &own) {
            (Type::Flag, _) => format!("{{= if {} {{ \"True\" }} else {{ \"False\" }}}}", self.script(value)),
            (_, Some(own)) => format!("{{{own}}}"),
            (_, None) => format!("{{= {}}}", self.raw_script(value)),
        };
        let mut as_fact = || {
            let script = self.raw_script(value);
            self.helpers.formula(script, value.place)
        };
        Value { shown, selector: if is_selector { own.or_else(|| Some(as_fact())) } else { own } }
    }

    fn scripted(&mut self, expression: &Expr) -> Built {
        Built::map(expression.place).with(keys::SCRIPT, Built::quoted(self.script(expression), expression.place))
    }

    /// The fact that it is, if it is one.
    fn fact(&mut self, expression: &Expr) -> Option<String> {
        let (name, args) = match &expression.kind {
            ExprKind::Variable(name) => return Some(format!("world.{name}")),
            ExprKind::Call(name, args) => (name.as_str(), &args[..]),
            _ => return None,
        };
        match (name, args) {
            ("fact", [Expr { kind: ExprKind::Text(key), .. }]) => Some(key.clone()),
            ("visited_count", [title]) => self.visits(title),
            _ if is_built_in(name) => None,
            (_, []) => Some(format!("world.{name}")),
            _ => Some(format!(
                "world.{name}({})",
                args.iter().map(|arg| self.raw_value(arg)).collect::<Option<Vec<_>>>()?.join(", ")
            )),
        }
    }

    fn visits(&mut self, title: &Expr) -> Option<String> {
        let title = self.value(title)?;
        Some(self.helpers.fact(Helper::Visits, Some(&title)))
    }

    /// What a fact holds for a case of an enum, and whether that is a number.
    pub(super) fn stored_case(&self, case: &Expr) -> Option<(String, bool)> {
        let ExprKind::Case { name, .. } = &case.kind else { return None };
        let Type::Enum(position) = self.types.of(case) else { return Some((name.clone(), false)) };
        let own = &self.types.enums[position];
        Some((own.stored(own.position_of(name)?), own.stores_numbers()))
    }

    /// The names of its cases, if it is of an enum that is stored by those and not by its raw values.
    fn cases_by_name(&self, expression: &Expr) -> Option<Vec<String>> {
        let Type::Enum(position) = self.types.of(expression) else { return None };
        let own = &self.types.enums[position];
        (!own.has_raw_values()).then(|| own.case_names().map(rhai_text).collect())
    }

    /// As [`Self::value`], with a case of an enum as its raw value.
    fn raw_value(&mut self, expression: &Expr) -> Option<String> {
        if self.cases_by_name(expression).is_some() { None } else { self.value(expression) }
    }

    /// It as the right side of a comparison, if the language of conditions can say it.
    fn value(&mut self, expression: &Expr) -> Option<String> {
        if let Some(fact) = self.fact(expression) {
            return Some(format!("${fact}"));
        }
        Some(match &expression.kind {
            ExprKind::Number(number) => number.to_string(),
            ExprKind::Text(text) => quote(text),
            ExprKind::Flag(flag) => flag.to_string(),
            ExprKind::Case { .. } => {
                self.stored_case(expression).map(|(own, is_number)| if is_number { own } else { quote(&own) })?
            }
            ExprKind::Negate(inner) => format!("-{}", side(self.value(inner)?, inner, None)),
            ExprKind::Binary(operator, sides)
                if operator.is_arithmetic() && self.types.of(expression) == Type::Number =>
            {
                let [left, right] = &**sides;
                let (first, second) =
                    (side(self.value(left)?, left, Some(*operator)), side(self.value(right)?, right, None));
                format!("{first} {} {second}", operator.symbol())
            }
            ExprKind::Call(name, args) => {
                let args: Vec<_> = args.iter().map(|arg| self.raw_value(arg)).collect::<Option<_>>()?;
                let fraction = self.fractions.get(&expression.place).map(|(fact, size)| format!("${fact} / {size}"));
                arithmetic_for(name, &args, fraction)?
            }
            _ => return None,
        })
    }

    /// It as a condition, if the language of conditions can say it.
    fn condition(&mut self, test: &Expr) -> Option<String> {
        let (operator, [left, right]) = match &test.kind {
            ExprKind::Flag(flag) => return Some(flag.to_string()),
            ExprKind::Not(inner) => return Some(format!("not {}", side(self.condition(inner)?, inner, None))),
            ExprKind::Call(name, args) if name == "visited" => {
                return Some(format!("{} > 0", self.visits(args.first()?)?));
            }
            ExprKind::Binary(operator, sides) => (*operator, &**sides),
            _ => return self.fact(test),
        };
        let (symbol, mirrored) = match operator {
            Operator::And | Operator::Or => {
                let (first, second) =
                    (side(self.condition(left)?, left, Some(operator)), side(self.condition(right)?, right, None));
                return Some(format!("{first} {} {second}", if operator == Operator::And { "and" } else { "or" }));
            }
            // Conditions compare text in any letter case, and Yarn does not.
            _ if operator == Operator::Xor || [left, right].iter().all(|own| self.types.of(own) == Type::Text) => {
                return None;
            }
            Operator::Less => ("<", ">"),
            Operator::AtMost => ("<=", ">="),
            Operator::Greater => (">", "<"),
            Operator::AtLeast => (">=", "<="),
            _ => (operator.symbol(), operator.symbol()),
        };
        match self.fact(left) {
            Some(fact) => Some(format!("{fact} {symbol} {}", self.value(right)?)),
            None => Some(format!("{} {mirrored} {}", self.fact(right)?, self.value(left)?)),
        }
    }

    /// As [`Self::script`], with a case of an enum as its raw value.
    fn raw_script(&mut self, expression: &Expr) -> String {
        match self.cases_by_name(expression) {
            Some(cases) => format!("[{}].index_of({}).to_float()", cases.join(", "), self.script(expression)),
            None => self.script(expression),
        }
    }

    /// It in rhai.
    pub(super) fn script(&mut self, expression: &Expr) -> String {
        let number =
            |digits: String| if digits.contains('.') { format!("({digits})") } else { format!("({digits}.0)") };
        match &expression.kind {
            ExprKind::Number(own) => number(own.to_string()),
            ExprKind::Text(text) => rhai_text(text),
            ExprKind::Flag(flag) => flag.to_string(),
            ExprKind::Variable(name) => format!("get(\"world.{name}\")"),
            ExprKind::Case { .. } => match self.stored_case(expression).unwrap_or_default() {
                (digits, true) => number(digits),
                (text, false) => rhai_text(&text),
            },
            ExprKind::Not(inner) => format!("!({})", self.script(inner)),
            ExprKind::Negate(inner) => format!("-({})", self.script(inner)),
            ExprKind::Binary(operator, sides) => {
                let [left, right] = &**sides;
                let (first, second) =
                    (side(self.script(left), left, Some(*operator)), side(self.script(right), right, None));
                format!("{first} {} {second}", operator.symbol())
            }
            ExprKind::Call(name, args) => {
                let args: Vec<_> = args.iter().map(|arg| self.raw_script(arg)).collect();
                self.script_of_call(name, &args, expression.place)
            }
        }
    }

    fn script_of_call(&mut self, name: &str, args: &[String], place: Place) -> String {
        let fraction = self.fractions.get(&place).map(|(fact, size)| format!("get({}) / {size}.0", rhai_text(fact)));
        let listed = args.join(", ");
        match name {
            "fact" => format!("get({listed})"),
            "has_any_content" => format!("(matches({listed}).len() > 0)"),
            "ceil" => format!("ceiling({listed})"),
            _ if let Some(arithmetic) = arithmetic_for(name, args, fraction) => arithmetic,
            _ if is_built_in(name) => format!("{}({listed})", self.helpers.function(name)),
            _ => format!("{GAME_FUNCTION_PREFIX}{name}({listed})"),
        }
    }
}

/// One of Yarn's functions, if it is arithmetic that conditions and rhai both write in the same way.
fn arithmetic_for(name: &str, args: &[String], fraction: Option<String>) -> Option<String> {
    Some(match (name, args) {
        ("min" | "max" | "floor" | "ceil", _) => format!("{name}({})", args.join(", ")),
        ("random", []) => format!("({})", fraction?),
        ("dice", [sides]) => format!("(floor({} * ({sides})) + 1)", fraction?),
        ("random_range", [low, high]) => format!("(floor({} * (({high}) - ({low}) + 1)) + ({low}))", fraction?),
        ("random_range_float", [low, high]) => format!("({} * (({high}) - ({low})) + ({low}))", fraction?),
        _ => return None,
    })
}
