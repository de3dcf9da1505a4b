//! The facts that a game sets and reads.

use quipwright_core::facts;
use quipwright_lang::Error;
use quipwright_lang::facts::Value;

use super::{FactArg, NameArg, ValueArg, World};

impl World {
    /// Sets a fact until it is set again. A value of `None` unsets it.
    ///
    /// `who` may be `None` for a fact such as `world.alarm` or `mara->health`, which says whose
    /// it is. Any other fact with no `who` is read by queries that have no `who`.
    ///
    /// ```
    /// # use quipwright::{Rulebook, Value, World};
    /// let book = Rulebook::from_yaml("facts: {health: {type: number, default: 100}}")?;
    /// let mut world = World::new(&book, 1);
    /// world.set("mara", "health", 35)?;
    /// world.set(None, "world.alarm", true)?;
    /// assert_eq!(world.get("mara", "health")?, Some(Value::Number(35.0)));
    /// assert!(world.set("mara", "health", "low").is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set<'a>(
        &mut self,
        who: impl Into<NameArg<'a>>,
        fact: impl Into<FactArg<'a>>,
        value: impl Into<ValueArg<'a>>,
    ) -> Result<(), Error> {
        facts::set(&mut self.engine, who.into(), fact.into(), value.into())
    }

    /// Reads a fact, or its default. `who` is as for [`set`](Self::set).
    pub fn get<'a>(&self, who: impl Into<NameArg<'a>>, fact: impl Into<FactArg<'a>>) -> Result<Option<Value>, Error> {
        facts::get(&self.engine, who.into(), fact.into())
    }
}
