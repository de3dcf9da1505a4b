//! Writes criteria as conditions.

use std::collections::HashSet;

use quipwright_content::yaml::scalar;
use quipwright_lang::Pattern;
use quipwright_lang::facts::{Name, ValueRef, parse_number};

use super::naming::{Naming, fact_name};
use super::script::{Bound, Matcher, Script, is_numeric, number};
use super::yaml::weighted;

/// Valve reads a missing fact as 0, so a range that holds 0 is written as "not outside it".
fn bounds(fact: &str, low: Option<Bound>, high: Option<Bound>) -> String {
    let holds_zero = low.is_none_or(|low| low.value < 0.0 || (low.is_included && low.value == 0.0))
        && high.is_none_or(|high| high.value > 0.0 || (high.is_included && high.value == 0.0));
    let side = |bound: Option<Bound>, signs: [&str; 2]| {
        bound.map(|Bound { value, is_included }| format!("{fact} {} {value}", signs[usize::from(is_included)]))
    };
    let join = |sides: [Option<String>; 2], word: &str| sides.into_iter().flatten().collect::<Vec<_>>().join(word);
    match (low, high) {
        _ if holds_zero => format!("not ({})", join([side(low, ["<=", "<"]), side(high, [">=", ">"])], " or ")),
        (Some(low), Some(high)) if low.is_included && high.is_included && low.value <= high.value => {
            format!("{fact} in {}..{}", low.value, high.value)
        }
        _ => join([side(low, [">", ">="]), side(high, ["<", "<="])], " and "),
    }
}

/// Mapbase reads a missing fact as empty text, which `*` matches.
fn pattern_test(fact: &str, pattern: &Pattern, is_negated: bool) -> String {
    let test = if pattern.matches(ValueRef::Text(&Name::from(""))) {
        format!("not has {fact} or {fact} {pattern}")
    } else {
        format!("{fact} {pattern}")
    };
    if is_negated { format!("not ({test})") } else { test }
}

/// Writes criteria, and keeps track of which have to be declared.
pub(super) struct ConditionWriter<'a> {
    pub(super) script: &'a Script,
    pub(super) naming: &'a Naming,
    /// The criteria that a rule names under `when` or `prefer`.
    pub(super) criteria_used: HashSet<usize>,
}

impl ConditionWriter<'_> {
    /// How a rule refers to a criterion: by its name, or if it has none, by the condition itself.
    pub(super) fn reference(&mut self, index: usize) -> String {
        self.criteria_used.insert(index);
        self.naming.criteria[index].clone().unwrap_or_else(|| self.condition(index))
    }

    fn condition(&self, index: usize) -> String {
        let Some((key, matcher)) = &self.script.criteria[index].test else {
            let scorers = if self.script.criteria[index].members.is_empty() {
                Vec::new()
            } else {
                self.script.scoring_members(index)
            };
            if scorers.is_empty() {
                return "false".to_owned();
            }
            let members = scorers.into_iter().map(|(member, _)| match self.declared_name(member) {
                Some(name) => name.to_owned(),
                None => self.condition(member),
            });
            return members.collect::<Vec<_>>().join(" or ");
        };
        let fact = fact_name(key);
        let (operand, is_negated) = match matcher {
            Matcher::Between(low, high) => return bounds(&fact, *low, *high),
            Matcher::Pattern { pattern, is_negated } => return pattern_test(&fact, pattern, *is_negated),
            Matcher::Equals { operand, is_negated } => (operand, *is_negated),
        };
        let (sign, not) = if is_negated { ("!=", "not ") } else { ("==", "") };
        match number(operand) {
            _ if !is_numeric(operand) || fact == "on" => format!("{fact} {sign} {}", self.naming.text(operand)),
            // Valve reads text as 0, and writers use the empty matcher to catch it.
            _ if operand.is_empty() && is_negated => format!("{fact} < 0 or {fact} > 0"),
            _ if operand.is_empty() => format!("has {fact} and not ({fact} < 0 or {fact} > 0)"),
            0.0 if is_negated => format!("has {fact} and {fact} != 0"),
            value if parse_number(operand.trim()).is_some() => format!("{fact} {sign} {value}"),
            value => format!("{fact} {not}in ({value}, {})", self.naming.text(operand)),
        }
    }

    /// A criterion's name, if it is written under `conditions`. One that usually becomes an `on` or a `who` is written
    /// there only if some rule names it.
    fn declared_name(&self, index: usize) -> Option<&str> {
        let is_key = ["concept", "who"].iter().any(|key| self.script.criteria[index].required_value(key).is_some());
        if !is_key || self.criteria_used.contains(&index) { self.naming.criteria[index].as_deref() } else { None }
    }

    /// The line under `conditions`, or nothing for a criterion that needs none.
    pub(super) fn named_condition(&self, index: usize) -> String {
        let Some(name) = self.declared_name(index) else { return String::new() };
        let weight = self.script.fixed_score(index).unwrap_or(0.0);
        let condition = weighted(&self.condition(index), if weight == 1.0 { None } else { Some(weight) });
        format!("  {}: {condition}\n", scalar(name, false))
    }
}
