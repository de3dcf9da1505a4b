//! Facts that are worked out as they are read: formulas, and the shifts of traits.

use quipwright_lang::code::LoadedFacts;
use quipwright_lang::facts::{Drift, Name, Value, ValueRef};
use quipwright_lang::{Derivation, FactKind, Facts, Holder, Location, Shift};
use smallvec::SmallVec;

use super::EvalContext;
use super::seams::Reading;

/// A formula's parameters and variables, each with its value.
type Pairs<'a> = SmallVec<[(&'a Name, ValueRef<'a>); 5]>;

impl EvalContext<'_> {
    /// In a formula or a shift, bare names are the facts of whoever has the fact.
    pub fn of_holder<'b>(&'b self, holder: Holder<'b>) -> EvalContext<'b> {
        self.spoken_by(holder.name().or(self.speaker))
    }

    /// What a fact reads as while it is not set: its formula, or else its default.
    pub(crate) fn unset_value(&self, location: &Location<'_>) -> Option<ValueRef<'_>> {
        let facts = &self.program.vocabulary.facts;
        let (_, declaration) = match location.kind {
            _ if location.has_unknown_owner() => return None,
            FactKind::Stored(fact) => return facts[fact].1.default.as_ref().map(Value::by_ref),
            FactKind::Computed(fact) => &facts[fact],
            _ => return None,
        };
        if let Reading::Computed(value) =
            self.ask_extensions(declaration, |own| own.read_unset(self, declaration, location))
        {
            return value;
        }
        let worked_out = self.derivation(location).and_then(|derivation| self.formula(derivation, location));
        worked_out.map(|value| self.keep(value)).or_else(|| match &declaration.drift {
            // A fact that was never set rests at its own default, which may come of a trait.
            Some(Drift::RestOf(fact)) => self.unset_value(&self.renamed(location, fact)),
            _ => declaration.default.as_ref().map(Value::by_ref),
        })
    }

    #[inline]
    fn derivation(&self, location: &Location<'_>) -> Option<&Derivation> {
        let (FactKind::Computed(fact), vocabulary) = (location.kind, &self.program.vocabulary) else { return None };
        Some(&vocabulary.derivations[vocabulary.facts[fact].1.derivation? as usize])
    }

    #[inline(never)]
    fn formula(
        &self,
        Derivation { parameters, cases, any, .. }: &Derivation,
        location: &Location<'_>,
    ) -> Option<Value> {
        let holder = self.of_holder(location.holder);
        let mut bound: Pairs<'_> = parameters.iter().zip(location.args.iter().copied()).collect();
        if let Some((variable, among)) = any {
            let fits = |candidate: &&Name| {
                let tried: Pairs<'_> = bound.iter().copied().chain([(variable, ValueRef::Text(candidate))]).collect();
                let mut tests = cases.code(self).operands().step_by(2);
                holder.with_bound(&tried).forwarding(self, |theirs| tests.any(|when| when.holds(theirs)))
            };
            let found = holder.candidates(among).take_while(|_| self.can_afford(1)).find(fits)?;
            bound.push((variable, ValueRef::Text(found)));
        }
        holder.with_bound(&bound).forwarding(self, |theirs| {
            let fitted = self.program.vocabulary.fit(location.name, cases.evaluate(theirs)?);
            fitted.map_or_else(|cause| theirs.fail(format!("a formula went wrong: {cause}")), Some)
        })
    }

    /// The value with each shift that is in force. A fact passed with the query is taken as it is.
    #[inline]
    pub fn shifted<'b>(&'b self, location: &Location<'_>, value: Option<ValueRef<'b>>) -> Option<ValueRef<'b>> {
        let shifts = self.derivation(location).map_or(&[][..], |derivation| &derivation.shifts);
        if shifts.is_empty() || self.latest(&self.query.facts, self.query.who.as_ref(), location).is_some() {
            return value;
        }
        let theirs = self.of_holder(location.holder);
        let shifted = shifts.iter().fold(value, |value, shift| {
            let new = theirs.forwarding(self, |theirs| theirs.shift(shift, location, value));
            new.map(|new| self.keep(new)).or(value)
        });
        Some(self.program.vocabulary.declaration(location.name)?.clamp(shifted?))
    }

    /// `None` if the shift is not in force, or is about other arguments. A variable there stands for any.
    fn shift(&self, shift: &Shift, location: &Location<'_>, value: Option<ValueRef<'_>>) -> Option<Value> {
        let Shift { during, effect } = shift;
        let mut bound = Pairs::new();
        if effect.fact.args.len() != location.args.len() {
            return None;
        }
        for (pattern, arg) in effect.target_code(self)?.operands().zip(&location.args) {
            match pattern.as_read() {
                Some(read) if read.name.is_variable() => bound.push((&read.name, *arg)),
                _ if pattern.evaluate(self).is_some_and(|own| own.is_same_key(*arg)) => {}
                _ => return None,
            }
        }
        self.with_bound(&bound)
            .forwarding(self, |inner| if during.holds(inner) { effect.new_value(value, inner) } else { None })
    }

    /// One of the speaker's facts, or the world's.
    pub fn read<'b>(&'b self, name: &'b Name, args: &[ValueRef<'b>]) -> Option<ValueRef<'b>> {
        self.value(&self.location(name, args))
    }

    pub fn number(&self, name: &Name, args: &[ValueRef<'_>]) -> Option<f64> {
        self.value(&self.location(name, args))?.number()
    }

    /// One of the engine's own formulas, for which having no value is a failure.
    pub fn formula_number(&self, name: &Name, args: &[f64]) -> Option<f64> {
        let args: SmallVec<[_; 5]> = args.iter().copied().map(ValueRef::Number).collect();
        let number = self
            .checked(self.number(name, &args))
            .and_then(|number| number.ok_or_else(|| format!("`{name}` has no value")));
        number.map_or_else(|cause| self.fail(cause), Some)
    }

    pub fn flag(&self, name: &Name, args: &[ValueRef<'_>]) -> bool {
        self.value(&self.location(name, args)).is_some_and(ValueRef::is_true)
    }
}
