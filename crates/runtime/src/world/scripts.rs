//! Plugs scripts, and through them a game's own functions, into the engine's seams.

use std::cell::{RefCell, RefMut};

use quipwright_core::changes::Changes;
use quipwright_core::eval::EvalContext;
use quipwright_core::eval::seams::{ComputedFacts, CustomEffects};
use quipwright_core::notes::Notes;
use quipwright_core::write::Writes;
use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Nanos, Value, ValueRef};
use quipwright_lang::{CustomId, FactRef, Facts, Host, limits};
use quipwright_program::{Effects, RngKey, Rule};

/// Scripts, as the engine sees them.
pub(super) struct ScriptExtension;

impl ComputedFacts for ScriptExtension {
    fn evaluate(&self, context: &EvalContext<'_>, script: CustomId) -> Result<Option<Value>, String> {
        context.program.scripts.run(script, &ScriptHost { context, earlier: 0, effects: None })
    }
}

impl CustomEffects for ScriptExtension {
    fn plan(
        &self,
        context: &EvalContext<'_>,
        effects: &Effects,
        _: &Rule,
        rng: &mut RngKey,
        Changes { writes, .. }: &mut Changes,
        _: &Notes,
    ) -> Result<(), String> {
        let Some(script) = effects.script else { return Ok(()) };
        let host = ScriptHost { context, earlier: writes.len(), effects: Some(RefCell::new((writes, rng))) };
        context.program.scripts.run(script, &host).map(drop).map_err(|cause| format!("its script failed: {cause}"))
    }
}

/// The facts that one run of a script can read and, in an effect, write.
struct ScriptHost<'a> {
    context: &'a EvalContext<'a>,
    /// How many writes were planned before it ran.
    earlier: usize,
    /// Absent in a condition or in text, which may only read.
    effects: Option<RefCell<(&'a mut Writes, &'a mut RngKey)>>,
}

impl<'a> ScriptHost<'a> {
    fn with_fact<T>(
        &self,
        key: &str,
        act: impl FnOnce(&Compiled<FactRef>, &EvalContext<'_>) -> T,
    ) -> Result<T, String> {
        let fact = self.context.program.scripts.fact(key, self.context.vocabulary())?;
        let effects = self.effects.as_ref().map(RefCell::borrow);
        let now = self.context.after(effects.as_ref().map_or(self.context.staged, |effects| effects.0));
        now.checked(act(&fact, &now))
    }

    fn effects(&self, verb: &str) -> Result<RefMut<'_, (&'a mut Writes, &'a mut RngKey)>, String> {
        self.effects
            .as_ref()
            .map(RefCell::borrow_mut)
            .ok_or_else(|| format!("a script in a condition or in text cannot {verb}"))
    }
}

impl Host for ScriptHost<'_> {
    fn spend(&self, work: usize) -> Result<(), String> {
        self.context.state.budget.spend(work)
    }

    fn get(&self, key: &str) -> Result<Option<Value>, String> {
        self.with_fact(key, |fact, now| fact.evaluate(now).map(ValueRef::to_value))
    }

    fn has(&self, key: &str) -> Result<bool, String> {
        self.with_fact(key, |fact, now| fact.locate(now).is_some_and(|location| now.given(&location).is_some()))
    }

    fn set(&self, key: &str, value: Option<Value>, lasts: Option<Nanos>) -> Result<(), String> {
        let text = value.as_ref().and_then(Value::as_str).unwrap_or_default();
        self.context.state.budget.count_bytes(key.len() + text.len());
        let write = self.with_fact(key, |fact, now| now.plan_write(fact, value, lasts))??;
        let (writes, _) = &mut *self.effects("change a fact")?;
        if writes.len() - self.earlier >= limits::SCRIPT_WRITES {
            return Err(format!("it wrote over {} facts", limits::SCRIPT_WRITES));
        }
        writes.push(write);
        Ok(())
    }

    fn random(&self, range: Option<(i64, i64)>) -> Result<f64, String> {
        let rng = self.effects("call `random`; use `chance` or a rolled fact")?.1.advance();
        Ok(range.map_or(rng.fraction(), |(low, high)| rng.between(low, high) as f64))
    }
}
