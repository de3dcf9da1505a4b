//! The names that minds make out of other names, such as `met.greet` out of `greet`.

use std::borrow::Cow;

use quipwright_lang::facts::{Name, PerName};

use super::Minds;
use crate::Program;

/// The events that are named after another event.
#[derive(Clone)]
pub struct DerivedEvents {
    pub met: Name,
    pub unmet: Name,
    /// The option of doing nothing, if it is a kind.
    pub nothing: Name,
    pub failed: Name,
    /// What stands after its first dot, or else the whole.
    pub way: Name,
}

/// Those that have been asked for so far.
#[derive(Default)]
pub struct DerivedNames {
    derived_events: PerName<DerivedEvents>,
    facts: PerName<Name>,
}

impl Minds {
    pub fn derived_events(&self, event: &Name, program: &Program) -> Cow<'_, DerivedEvents> {
        let names = &program.vocabulary.names;
        self.derived_names.derived_events.get(event, names, || DerivedEvents {
            met: names.resolve(&format!("met.{event}")),
            unmet: names.resolve(&format!("unmet.{event}")),
            nothing: names.resolve(&format!("{event}.nothing")),
            failed: names.resolve(&format!("{event}.failed")),
            way: names.resolve(event.as_str().split_once('.').map_or(event.as_str(), |(_, way)| way)),
        })
    }

    /// The fact that an action's argument is passed as, which is `to` for `?to`.
    pub fn fact_for(&self, parameter: &Name, program: &Program) -> Cow<'_, Name> {
        let names = &program.vocabulary.names;
        self.derived_names.facts.get(parameter, names, || names.resolve(parameter.as_str().trim_start_matches('?')))
    }
}
