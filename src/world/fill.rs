//! Fills facts into text and into the arguments of actions.

use std::fmt::Write as _;

use super::notes::Notes;
use super::response::Said;
use super::situation::Situation;
use crate::dialogue::{Argument, Effects, Rule};
use crate::facts::{Value, ValueRef};
use crate::lang::{Facts, Piece, Template};

impl Situation<'_> {
    /// A fact with no value leaves a gap, and a note.
    pub(super) fn fill(&self, template: &Template, into: &mut String, rule: &Rule, notes: &Notes) {
        let pieces = match template {
            Template::Plain(text) => return into.push_str(text),
            Template::Pieces(pieces) => pieces,
        };
        for piece in pieces {
            match piece {
                Piece::Text(text) => into.push_str(text),
                Piece::Script(script) => _ = self.run_script(*script).map(|value| self.show(value.by_ref(), into)),
                Piece::Value(value) => match value.evaluate(self) {
                    Some(value) => self.show(value, into),
                    None => notes.fault(format_args!(
                        "{} left a gap in its text: `{value}` has no value",
                        self.book.describe(rule)
                    )),
                },
            }
        }
    }

    fn show(&self, value: ValueRef<'_>, into: &mut String) {
        _ = match value {
            ValueRef::Text(text) => into.write_str(self.book.shown(text)),
            ValueRef::Flag(flag) => write!(into, "{flag}"),
            // Nobody says "0.30000000000000004".
            ValueRef::Number(number) if number.abs() < 1e9 => write!(into, "{}", (number * 1e6).round() / 1e6 + 0.0),
            ValueRef::Number(number) => write!(into, "{number}"),
        };
    }

    pub(super) fn argument(&self, argument: &Argument, rule: &Rule, notes: &Notes) -> Option<Value> {
        match argument {
            Argument::Value(value) => value.evaluate(self).map(ValueRef::to_value),
            Argument::Text(template) => {
                let mut text = String::new();
                self.fill(template, &mut text, rule, notes);
                Some(Value::Text(self.book.vocabulary.names.resolve(&text)))
            }
        }
    }

    pub(super) fn add_actions(&self, effects: &Effects, said: &mut Said, rule: &Rule, notes: &Notes) {
        for action in &effects.actions {
            let first = said.args.len();
            let args = action
                .args
                .iter()
                .filter_map(|(key, argument)| Some((key.clone(), self.argument(argument, rule, notes)?)));
            said.args.extend(args);
            said.actions.push((action.name.clone(), first..said.args.len()));
        }
    }
}
