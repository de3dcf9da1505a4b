//! Yarn's enums. A variable of one is a fact with `one_of`, which holds the names of its cases, or their raw values if it has those.

use quipwright_lang::facts::NameMap;

use super::cursor::{Parsed, Slip};
use super::syntax::{Expr, ExprKind, Kind, Statement, Word};
use super::types::Type;
use crate::report::Report;

/// One enum.
pub(super) struct Enum<'f> {
    pub(super) name: &'f Word,
    cases: &'f [(Word, Option<Expr>)],
}

impl<'f> Enum<'f> {
    pub(super) fn all_in(statements: &[&'f Statement], report: &mut Report) -> Vec<Self> {
        let mut enums = Vec::<Self>::new();
        for statement in statements {
            let Kind::Enum { name, cases } = &statement.kind else { continue };
            if let Some(first) = enums.iter().find(|known| known.name.text == name.text) {
                report
                    .error("duplicate-name", name.place, format!("there is already an enum called `{}`", name.text))
                    .first_at(first.name.place);
            } else if let Err(slip) = enums.push_mut(Self { name, cases }).check() {
                slip.report(report);
            }
        }
        enums
    }

    fn check(&self) -> Parsed<()> {
        if self.cases.is_empty() {
            return Err(Slip::new("bad-value", self.name.place, "an enum needs at least one `<<case>>`"));
        }
        let (mut names, mut values) = (NameMap::default(), NameMap::default());
        for (position, (name, value)) in self.cases.iter().enumerate() {
            if names.insert(name.text.as_str().into(), ()).is_some() {
                return Err(Slip::new(
                    "duplicate-name",
                    name.place,
                    format!("this enum already has a case `{}`", name.text),
                ));
            }
            let message = match value.as_ref().map(|value| &value.kind) {
                None if self.has_raw_values() => "if any case has a raw value, each needs one",
                Some(ExprKind::Number(_)) if self.raw_type() == Type::Text => {
                    "the first raw value is text, so all have to be"
                }
                Some(ExprKind::Text(_)) if self.raw_type() == Type::Number => {
                    "the first raw value is a number, so all have to be"
                }
                None | Some(ExprKind::Number(_) | ExprKind::Text(_)) => {
                    match values.insert(self.stored(position).as_str().into(), ()) {
                        None => continue,
                        Some(()) => "another case has this raw value",
                    }
                }
                Some(_) => "a raw value is a number or text, written out",
            };
            return Err(Slip::new("bad-value", value.as_ref().map_or(name.place, |value| value.place), message));
        }
        Ok(())
    }

    pub(super) fn has_raw_values(&self) -> bool {
        self.cases.iter().any(|(_, value)| value.is_some())
    }

    /// With no raw values written, the cases count from 0.
    pub(super) fn raw_type(&self) -> Type {
        match self.cases.iter().find_map(|(_, value)| value.as_ref()) {
            Some(Expr { kind: ExprKind::Text(_), .. }) => Type::Text,
            _ => Type::Number,
        }
    }

    /// Whether its fact holds numbers, and not text.
    pub(super) fn stores_numbers(&self) -> bool {
        self.has_raw_values() && self.raw_type() == Type::Number
    }

    pub(super) fn case_names(&self) -> impl ExactSizeIterator<Item = &'f str> + use<'f> {
        self.cases.iter().map(|(name, _)| name.text.as_str())
    }

    pub(super) fn position_of(&self, case: &str) -> Option<usize> {
        self.case_names().position(|name| name == case)
    }

    /// What its fact holds for the case at this position.
    pub(super) fn stored(&self, position: usize) -> String {
        match &self.cases[position] {
            (_, Some(Expr { kind: ExprKind::Number(number), .. })) => number.to_string(),
            (_, Some(Expr { kind: ExprKind::Text(text), .. })) => text.clone(),
            (name, _) => name.text.clone(),
        }
    }
}
