//! The variables that are in scope.

use quipwright_lang::Mention;
use quipwright_lang::facts::{Name, did_you_mean};

use crate::report::Report;
use crate::source::Place;

/// The variables that the text being read may use, each with its `?`. By default there are none.
#[derive(Default)]
pub struct VariableScope {
    bound: Vec<Name>,
    allows_unbound: bool,
}

impl VariableScope {
    pub fn of(bound: impl IntoIterator<Item = Name>) -> Self {
        Self { bound: bound.into_iter().collect(), allows_unbound: false }
    }

    /// For text that binds its own variables, so that they can only be checked once it is parsed.
    pub fn unchecked() -> Self {
        Self { bound: Vec::new(), allows_unbound: true }
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// Returns false if it is bound already.
    pub fn bind(&mut self, variable: &Name) -> bool {
        let is_new = !self.bound.contains(variable);
        if is_new {
            self.bound.push(variable.clone());
        }
        is_new
    }

    /// The variable that is this word with a `?`.
    pub fn called(&self, word: &Name) -> Option<&Name> {
        self.bound.iter().find(|variable| variable.folded().strip_prefix('?') == Some(word.folded()))
    }

    /// Reports a variable that is written to, or that is not in scope.
    pub fn check_use(&self, name: &Name, how: Mention, place: Place, report: &mut Report) {
        if matches!(how, Mention::Written | Mention::Passed) {
            report.error("reserved-name", place, format!("`{name}` is a variable, and cannot be set"));
        } else if !self.allows_unbound && !self.bound.contains(name) {
            let near = did_you_mean(name.as_str(), self.bound.iter().map(Name::as_str));
            let hint = near.unwrap_or_else(|| match report.rule {
                Some(_) => format!("add `any: {name}` to apply the rule once, or `each: {name}` for everyone who fits"),
                None => "outside a rule, a variable has to be among the `args` of a fact with a `formula`".to_owned(),
            });
            report.error("unbound-variable", place, format!("nothing binds `{name}`")).hint(hint);
        }
    }
}
