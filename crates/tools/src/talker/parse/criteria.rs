//! Reads criteria and their matchers.

use std::collections::BTreeMap;

use quipwright_lang::Pattern;

use super::Parser;
use crate::talker::script::{Bound, Criterion, Matcher, number};
use crate::talker::tokens::{Token, Tokens};

/// The largest of Valve's 16-bit weights.
const MAX_WEIGHT: f64 = 65_504.0;

impl Parser {
    pub(super) fn named_criterion(&mut self, name: Token, tokens: &mut Tokens<'_>) {
        let criterion = self.criterion(&name, tokens);
        if self.criteria.contains_key(&name.key()) {
            return self.dropped(&name, format!("the criterion `{}` is defined again; the first stays", name.text));
        }
        self.criteria.insert(name.key(), self.script.criteria.len());
        self.script.criteria.push(Criterion { name: Some(name.text), ..criterion });
    }

    pub(super) fn criterion(&mut self, at: &Token, tokens: &mut Tokens<'_>) -> Criterion {
        let mut criterion = Criterion { place: at.place, weight: 1.0, ..Criterion::default() };
        let mut members = None;
        while tokens.has_more_on_line() || (criterion.test.is_none() && members.is_none()) {
            let Some(word) = tokens.next_if(|word| !word.starts_item() && !word.is("}")) else { break };
            if word.is("{") {
                self.members(tokens, members.get_or_insert_default());
            } else if word.is("required") {
                criterion.is_required = true;
            } else if word.is("weight") {
                criterion.weight = tokens.next().map_or(1.0, |weight| self.weight(&weight));
            } else if let Some(matcher) = tokens.next() {
                if let Some((key, _)) = &criterion.test {
                    let message =
                        format!("Valve takes `{}` for a new key, which replaces the test of `{key}`", word.text);
                    self.dropped(&word, message);
                }
                criterion.test = Some((word.text, self.matcher(&matcher)));
            }
        }
        criterion.members = members.into_iter().flatten().collect();
        if !criterion.members.is_empty() {
            criterion.test = None;
        }
        criterion
    }

    fn weight(&mut self, token: &Token) -> f64 {
        let weight = number(&token.text).clamp(-MAX_WEIGHT, MAX_WEIGHT);
        if weight.to_bits().trailing_zeros() < 42 {
            self.changed(token, format!("Valve rounds this weight down to 16 bits; here it is exactly {weight}"));
        }
        weight
    }

    fn members(&mut self, tokens: &mut Tokens<'_>, members: &mut BTreeMap<usize, f64>) {
        while let Some(name) = tokens.next().filter(|name| !name.is("}")) {
            let Some(&index) = self.criteria.get(&name.key()) else {
                self.dropped(&name, format!("there is no criterion `{}`, so the group leaves it out", name.text));
                continue;
            };
            let member = &self.script.criteria[index];
            if member.members.is_empty() {
                *members.entry(index).or_default() += 1.0;
            }
            for (inner, weight) in &member.members {
                *members.entry(*inner).or_default() += weight * member.weight;
            }
        }
    }

    fn matcher(&mut self, token: &Token) -> Matcher {
        // A regular expression may have commas and signs of its own.
        let unsigned = token.text.trim_start_matches(['!', '=']);
        if let Some(expression) = unsigned.strip_prefix("@/") {
            return self.pattern(token, Pattern::regex(expression), token.text.starts_with('!'));
        }
        let (mut low, mut high, mut equality) = (None, None, None);
        for part in token.text.split(',') {
            let mut operand = part.replace(['<', '>', '=', '!'], "");
            // Every symbol's key starts with `[`.
            if let Some(value) = self.symbols.get(&operand.to_ascii_lowercase()) {
                operand = format!("{value:.6}");
            } else if operand.starts_with('[') {
                self.changed(token, format!("no enumeration has `{operand}`, so it is compared as it stands"));
            }
            let bound = Some(Bound { value: number(&operand), is_included: part.contains('=') });
            if part.contains('>') {
                low = bound;
            } else if part.contains('<') {
                high = bound;
            } else if equality.replace((operand, part.contains('!'))).is_some() {
                self.dropped(token, "Valve compares only the last of several values");
            }
        }
        match equality {
            Some((operand, is_negated)) if low.is_none() && high.is_none() => {
                if let Some(bits) = operand.strip_prefix(['&', '~']) {
                    self.pattern(token, Pattern::bits(bits.trim()), is_negated || operand.starts_with('~'))
                } else if operand.contains(['*', '?']) {
                    self.pattern(token, Pattern::wildcard(&operand), is_negated)
                } else {
                    Matcher::Equals { operand, is_negated }
                }
            }
            _ => Matcher::Between(low, high),
        }
    }

    fn pattern(&mut self, token: &Token, pattern: Result<Pattern, String>, is_negated: bool) -> Matcher {
        match pattern {
            Ok(pattern) => Matcher::Pattern { pattern, is_negated },
            Err(cause) => {
                self.changed(token, format!("{cause}, so it is compared as plain text"));
                Matcher::Equals { operand: token.text.trim_start_matches(['!', '=']).to_owned(), is_negated }
            }
        }
    }
}
