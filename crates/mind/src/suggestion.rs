//! What a rule proposes that a character should do.

use quipwright_core::write::Writes;
use quipwright_lang::facts::{Name, Nanos};
use quipwright_program::RuleId;

use crate::effects::Utility;

/// Something that a rule proposes for the character to do, with its utility.
pub(crate) struct Suggestion {
    pub(super) event: Name,
    pub(super) to: Option<Name>,
    pub(super) utility: Utility,
    pub(super) delay: Nanos,
    pub(super) facts: Writes,
    pub(super) rule: RuleId,
    /// Another rule that suggested the same thing.
    pub(super) seconded_by: Option<RuleId>,
}
