//! Writes criteria as conditions.

use quipwright_content::yaml::scalar;
use quipwright_lang::Pattern;
use quipwright_lang::facts::{Name, ValueRef, fold, parse_number};

use super::naming::fact_name;
use super::script::{Criterion, Matcher, number};
use super::{Translator, tidy};

/// Valve multiplies the weight of a test of the concept by this.
pub(super) const CONCEPT_WEIGHT: f64 = 5.0;

fn own_score(criterion: &Criterion) -> f64 {
    criterion.weight * if criterion.has_key("concept") { CONCEPT_WEIGHT } else { 1.0 }
}

/// Valve reads a missing fact as 0, so a range that holds 0 is written as "not outside it".
fn bounds(fact: &str, low: Option<(f64, bool)>, high: Option<(f64, bool)>) -> String {
    let holds_zero = low.is_none_or(|(low, is_included)| low < 0.0 || (is_included && low == 0.0))
        && high.is_none_or(|(high, is_included)| high > 0.0 || (is_included && high == 0.0));
    let side = |bound: Option<(f64, bool)>, signs: [&str; 2]| {
        bound.map(|(value, is_included)| format!("{fact} {} {value}", signs[usize::from(is_included)]))
    };
    let join = |sides: [Option<String>; 2], word: &str| sides.into_iter().flatten().collect::<Vec<_>>().join(word);
    match (low, high) {
        _ if holds_zero => format!("not ({})", join([side(low, ["<=", "<"]), side(high, [">=", ">"])], " or ")),
        (Some((low, true)), Some((high, true))) if low <= high => format!("{fact} in {low}..{high}"),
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
    /// The plain criteria that score for this one, each with what it scores.
    pub(super) fn scorers(&self, index: usize) -> Vec<(usize, f64)> {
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

    /// What it scores whenever it holds. `None` for a group whose members add up.
    pub(super) fn fixed_score(&self, index: usize) -> Option<f64> {
        let scorers = self.scorers(index);
        let Some(&(first, score)) = scorers.first() else { return Some(0.0) };
        let key = self.script.criteria[first].test.as_ref().map_or("", |(key, _)| key);
        let mut values = std::collections::HashSet::new();
        let mut is_distinct = |value: &str| {
            values.insert(if is_numeric(value) { number(value).to_string() } else { fold(value).into_owned() })
        };
        let mut excludes_others =
            |member: usize| self.script.criteria[member].demands(key).is_some_and(&mut is_distinct);
        let is_fixed = scorers.len() == 1
            || scorers.iter().all(|(member, other)| *other == score && (score == 0.0 || excludes_others(*member)));
        is_fixed.then_some(score)
    }

    /// Its name, or for one that has none, the condition itself.
    pub(super) fn reference(&mut self, index: usize) -> String {
        self.criteria_used.insert(index);
        self.naming.criteria[index].clone().unwrap_or_else(|| self.condition(index))
    }

    fn condition(&self, index: usize) -> String {
        let Some((key, matcher)) = &self.script.criteria[index].test else {
            let is_group = !self.script.criteria[index].members.is_empty();
            let members = self.scorers(index).into_iter().filter(|_| is_group).map(|(member, _)| {
                let is_defined = !self.is_key(member) || self.criteria_used.contains(&member);
                self.naming.criteria[member].clone().filter(|_| is_defined).unwrap_or_else(|| self.condition(member))
            });
            return Some(members.collect::<Vec<_>>().join(" or "))
                .filter(|any| !any.is_empty())
                .unwrap_or_else(|| "false".to_owned());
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

    /// Whether it usually becomes a rule's `on` or `who`.
    fn is_key(&self, index: usize) -> bool {
        ["concept", "who"].iter().any(|key| self.script.criteria[index].demands(key).is_some())
    }

    /// The line under `conditions`, or nothing for a criterion that needs none.
    pub(super) fn named_condition(&self, index: usize) -> String {
        let is_needed = !self.is_key(index) || self.criteria_used.contains(&index);
        let Some(name) = self.naming.criteria[index].as_ref().filter(|_| is_needed) else { return String::new() };
        let (name, condition) = (scalar(name, false), self.condition(index));
        match self.fixed_score(index).unwrap_or(0.0) {
            1.0 => format!("  {name}: {}\n", scalar(&condition, false)),
            weight => format!("  {name}: {{if: {}, weight: {}}}\n", scalar(&condition, true), tidy(weight)),
        }
    }
}

/// Whether Valve compares with this as a number: `1st` is 1, though `0.0` is text.
fn is_numeric(operand: &str) -> bool {
    number(operand) != 0.0 || operand.bytes().all(|byte| byte == b'0')
}
