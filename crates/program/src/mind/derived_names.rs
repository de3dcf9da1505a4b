//! The names that minds make out of other names, such as `met.greet` out of `greet`.

use quipwright_lang::facts::{Name, PerName};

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
    pub(super) derived_events: PerName<DerivedEvents>,
    pub(super) facts: PerName<Name>,
}
