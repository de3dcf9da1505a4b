//! Writes criteria as conditions.

use quipwright_content::yaml::scalar;
use quipwright_lang::Pattern;
use quipwright_lang::facts::{Name, ValueRef, fold, parse_number};

use super::naming::fact_name;
use super::script::{Bound, Criterion, Matcher, number};
use super::{Translator, round_off};

/// Valve multiplies the weight of a test of the concept by this.
pub(super) const CONCEPT_WEIGHT: f64 = 5.0;

fn own_score(criterion: &Criterion) -> f64 {
    criterion.weight * if criterion.has_key("concept") { CONCEPT_WEIGHT } else { 1.0 }
}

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

impl Translator<'_> {
    /// The plain criteria that score for this one, each with what it scores. A plain criterion is its own only member.
    pub(super) fn scoring_members(&self, index: usize) -> Vec<(usize, f64)> {
        let criterion = &self.script.criteria[index];
        if criterion.members.is_empty() {
            return vec![(index, own_score(criterion))];
        }
        // A member that scores nothing does not satisfy its group.
        let members = criterion
            .members
            .iter()
            .map(|(member, weight)| (*member, weight * own_score(&self.script.criteria[*member])));
        members.filter(|(_, score)| *score != 0.0).map(|(member, score)| (member, score * criterion.weight)).collect()
    }

    /// What a criterion scores whenever it holds. `None` for a group whose members add up.
    pub(super) fn fixed_score(&self, index: usize) -> Option<f64> {
        let scorers = self.scoring_members(index);
        let Some(&(first, score)) = scorers.first() else { return Some(0.0) };
        let key = self.script.criteria[first].test.as_ref().map_or("", |(key, _)| key);
        let mut values = std::collections::HashSet::new();
        let mut is_distinct = |value: &str| {
            values.insert(if is_numeric(value) { number(value).to_string() } else { fold(value).into_owned() })
        };
        let mut excludes_others =
            |member: usize| self.script.criteria[member].required_value(key).is_some_and(&mut is_distinct);
        let is_fixed = scorers.len() == 1
            || scorers.iter().all(|(member, other)| *other == score && (score == 0.0 || excludes_others(*member)));
        is_fixed.then_some(score)
    }

    /// How a rule refers to a criterion: by its name, or if it has none, by the condition itself.
    pub(super) fn reference(&mut self, index: usize) -> String {
        self.criteria_used.insert(index);
        self.naming.criteria[index].clone().unwrap_or_else(|| self.condition(index))
    }

    fn condition(&self, index: usize) -> String {
        let Some((key, matcher)) = &self.script.criteria[index].test else {
            let scorers =
                if self.script.criteria[index].members.is_empty() { Vec::new() } else { self.scoring_members(index) };
            if scorers.is_empty() {
                return "false".to_owned();
            }
            let members = scorers.into_iter().map(|(member, _)| match &self.naming.criteria[member] {
                Some(name) if self.is_declared(member) => name.clone(),
                _ => self.condition(member),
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

    /// Whether a criterion is written under `conditions`. One that usually becomes an `on` or a `who` is written there
    /// only if some rule names it.
    fn is_declared(&self, index: usize) -> bool {
        let is_key = ["concept", "who"].iter().any(|key| self.script.criteria[index].required_value(key).is_some());
        !is_key || self.criteria_used.contains(&index)
    }

    /// The line under `conditions`, or nothing for a criterion that needs none.
    pub(super) fn named_condition(&self, index: usize) -> String {
        let Some(name) = &self.naming.criteria[index] else { return String::new() };
        if !self.is_declared(index) {
            return String::new();
        }
        let (name, condition) = (scalar(name, false), self.condition(index));
        match self.fixed_score(index).unwrap_or(0.0) {
            1.0 => format!("  {name}: {}\n", scalar(&condition, false)),
            weight => format!("  {name}: {{if: {}, weight: {}}}\n", scalar(&condition, true), round_off(weight)),
        }
    }
}

/// Whether Valve compares with this as a number: `1st` is 1, though `0.0` is text.
fn is_numeric(operand: &str) -> bool {
    number(operand) != 0.0 || operand.bytes().all(|byte| byte == b'0')
}
