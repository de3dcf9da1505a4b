//! The functions by which a game works out facts on demand.

use std::sync::Arc;

use quipwright_content::Rulebook;
use quipwright_core::functions::FactFunction;
use quipwright_lang::facts::{Name, Value, did_you_mean};
use quipwright_lang::{Error, function_name};

use super::World;

/// For each declared function, the world's own if it has one, or else the one that the rules were loaded with.
pub(super) fn linked(rulebook: &Rulebook, own: &[(Name, FactFunction)]) -> Vec<(Name, FactFunction)> {
    let mut linked = Vec::new();
    for fact in &rulebook.program.vocabulary.functions {
        let name = Name::from(function_name(fact));
        if let Some((_, function)) = own.iter().find(|(known, _)| *known == name) {
            linked.push((fact.clone(), function.clone()));
        } else if let Some((_, function)) = rulebook.loaded_with.iter().rfind(|(known, _)| known == name.as_str()) {
            let function = function.clone();
            linked.push((fact.clone(), Arc::new(move |args: &[Value]| function(args).map(Some)) as FactFunction));
        }
    }
    linked
}

impl World {
    /// Gives the function for a fact that the rules declare with `set_by: function`.
    ///
    /// It gets the fact's arguments, after the character if the fact is a character's. It gives a [`Value`], or an
    /// `Option` of one. An `Err` or a panic is a fault, and the rule that asked is passed over. It is called only when a
    /// rule has otherwise matched, and once for the same arguments in one call of the world. Loads and reloads keep it.
    ///
    /// ```
    /// # use quipwright::*;
    /// let book = Rulebook::from_yaml("
    /// facts: {can_see: {type: flag, args: other, set_by: function}}
    /// rules: [{on: noise, when: can_see($from), say: Halt!}, {on: noise, say: Who's there?}]")?;
    /// let mut world = World::new(&book, 1);
    /// world.set_function("can_see", |args| Ok(Value::Flag(args[1].as_str() != Some("ghost"))))?;
    /// assert_eq!(world.peek(Query::on("noise").who("guard").from("hero")).unwrap().text(), Some("Halt!"));
    /// assert_eq!(world.peek(Query::on("noise").who("guard").from("ghost")).unwrap().text(), Some("Who's there?"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_function<Answer: Into<Option<Value>>>(
        &mut self,
        name: &str,
        function: impl Fn(&[Value]) -> Result<Answer, String> + Send + Sync + 'static,
    ) -> Result<(), Error> {
        let name = Name::from(function_name(&name.into()));
        if !self.rulebook.functions().any(|declared| Name::from(declared) == name) {
            let advice = "declare it under `facts`, with `set_by: function`".to_owned();
            let hint = did_you_mean(name.as_str(), self.rulebook.functions()).unwrap_or(advice);
            return Err(Error::new(format!("the rules have no function called `{name}`; {hint}")));
        }
        self.functions.retain(|(known, _)| *known != name);
        self.functions.push((name, Arc::new(move |args| function(args).map(Into::into))));
        self.engine.program.set_functions(linked(&self.rulebook, &self.functions));
        Ok(())
    }
}
