//! Reads rules and context strings.

use super::Parser;
use crate::talker::script::{Context, Rule, number};
use crate::talker::tokens::{Token, Tokens};

/// What a list of names in a rule refers to.
#[derive(Clone, Copy)]
enum Referent {
    Criterion,
    Response,
}

impl Parser {
    pub(super) fn rule(&mut self, name: Token, tokens: &mut Tokens<'_>) {
        if !self.opens_block(&name, tokens) {
            return;
        }
        let mut rule = Rule { name: name.text.clone(), place: name.place, ..Rule::default() };
        let (mut is_complete, mut writes_to_world) = (true, false);
        loop {
            let ends = |word: &Token| word.is("rule") || word.is("#include") || word.is("enumeration");
            let Some(word) = tokens.peek().filter(|word| !ends(word)) else {
                self.changed(&name, format!("the rule `{}` has no closing `}}`", name.text));
                break;
            };
            let before = tokens.clone();
            tokens.next();
            match word.key().as_str() {
                "}" => break,
                "criteria" | "criterion" => {
                    is_complete &= self.references(Referent::Criterion, &name, &mut rule.criteria, tokens)
                }
                "response" => is_complete &= self.references(Referent::Response, &name, &mut rule.groups, tokens),
                "applycontext" => {
                    rule.contexts.extend(tokens.next().map(|text| self.contexts(&text.text, &text)).unwrap_or_default())
                }
                "applycontexttoworld" => writes_to_world = true,
                "applycontexttosquad" | "applycontexttoenemy" => {
                    self.changed(&word, "there are no squads or enemies here, so the speaker remembers these contexts")
                }
                "matchonce" => rule.matches_once = true,
                "forceweight" => {
                    rule.forced_weight =
                        tokens.next().map(|weight| number(&weight.text)).filter(|weight| *weight > 0.0);
                    self.script.is_new_engine = true;
                }
                _ => {
                    if self.criteria.contains_key(&word.key()) && !is_inline_test(tokens) {
                        let message =
                            "the word `criteria` seems to be missing, so Valve reads this line as a test of a fact";
                        self.changed(&word, message);
                    }
                    *tokens = before;
                    rule.criteria.push(self.script.criteria.len());
                    let criterion = self.criterion(&word, tokens);
                    self.script.criteria.push(criterion);
                }
            }
        }
        for context in rule.contexts.iter_mut().filter(|context| writes_to_world && !context.key.starts_with('$')) {
            context.key.insert(0, '$');
        }
        if is_complete {
            self.script.rules.push(rule);
        }
    }

    /// Returns whether every name is known. Valve discards a rule with one that is not.
    fn references(&mut self, referent: Referent, rule: &Token, into: &mut Vec<usize>, tokens: &mut Tokens<'_>) -> bool {
        let mut is_complete = true;
        while let Some(name) = tokens.next_argument() {
            let (known, noun) = match referent {
                Referent::Criterion => (&self.criteria, "criterion"),
                Referent::Response => (&self.groups, "response"),
            };
            match known.get(&name.key()) {
                Some(index) => into.push(*index),
                None => {
                    let message = format!(
                        "there is no {noun} `{}`, so the rule `{}` is left out, as Valve leaves it out",
                        name.text, rule.text
                    );
                    self.report.warning("undefined", name.place, message);
                    is_complete = false;
                }
            }
        }
        is_complete
    }

    /// `key:value[:seconds]`, with commas between.
    pub(super) fn contexts(&mut self, text: &str, at: &Token) -> Vec<Context> {
        let mut contexts = Vec::new();
        let mut rest = text;
        while !rest.is_empty() {
            let Some((key, after)) = rest.split_once(':') else {
                self.dropped(at, format!("the context `{rest}` has no `:`"));
                break;
            };
            let (item, later) = after.split_once(',').unwrap_or((after, ""));
            let (value, seconds) = item.split_once(':').unwrap_or((item, "0"));
            if !seconds.starts_with(|first: char| first.is_ascii_digit()) {
                self.dropped(at, format!("Valve wants a digit to start a time, and drops `{rest}`"));
                break;
            }
            contexts.push(Context { key: key.to_owned(), value: value.to_owned(), seconds: number(seconds) });
            rest = later;
        }
        contexts
    }
}

/// Whether the rest of the line is a matcher and its options, and not more names.
fn is_inline_test(tokens: &Tokens<'_>) -> bool {
    let mut tokens = tokens.clone();
    let matcher = tokens.next_on_line();
    let is_value = matcher.is_some_and(|matcher| !matcher.text.starts_with(char::is_alphabetic));
    tokens.next_on_line().map_or(is_value, |next| next.is("required") || next.is("weight"))
}
