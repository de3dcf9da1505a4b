//! Keeps a fact that drifts and its resting point in step. They are two stored facts, and a write to one can bring a
//! write to the other.

use quipwright_lang::Location;
use quipwright_lang::facts::{Declaration, Drift, Name, Nanos, Value, ValueRef, decimal_sum};

use super::EvalContext;
use crate::write::Write;

impl EvalContext<'_> {
    /// What a fact fades toward.
    #[inline]
    pub(super) fn rest_of(&self, declaration: &Declaration, location: &Location<'_>) -> f64 {
        let own = declaration.resting_point().and_then(|rest| self.base(&self.renamed(location, rest))?.number());
        own.unwrap_or_else(|| declaration.default_number())
    }

    /// Another fact of the same owner, with the same arguments.
    pub(super) fn renamed<'b>(&self, location: &'b Location<'_>, name: &'b Name) -> Location<'b> {
        Location { holder: location.holder, ..self.location(name, &location.args) }
    }

    /// The write that has to be made along with this one. To set a fact that drifts sets its resting point, unless the
    /// write `is_counting`, as `+=` is. To move a resting point moves its fact as far.
    #[inline]
    pub fn drift_write(&self, write: &Write, is_counting: bool) -> Option<Write> {
        match self.program.vocabulary.declaration(&write.name)?.drift.as_ref()? {
            Drift::Toward(_) if is_counting => None,
            Drift::Toward(rest) => Some(Write { name: rest.clone(), ..write.clone() }),
            Drift::RestOf(fact) => self.carried_along(write, fact),
        }
    }

    fn carried_along(&self, rest: &Write, fact: &Name) -> Option<Write> {
        let vocabulary = &self.program.vocabulary;
        let (rest_at, drifting) = (rest.location(vocabulary), Write { name: fact.clone(), ..rest.clone() });
        let new_rest = rest.value.as_ref().map(Value::by_ref).or_else(|| self.unset_value(&rest_at))?.number()?;
        let distance = new_rest - self.base(&rest_at)?.number()?;
        let moved = decimal_sum(self.base(&drifting.location(vocabulary))?.number()?, distance);
        let value = Some(vocabulary.fit(fact, ValueRef::Number(moved)).ok()?);
        Some(Write { value, expires: Nanos::MAX, ..drifting })
    }
}
