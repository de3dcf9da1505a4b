//! The traits and roles that are declared.

use quipwright_lang::Condition;
use quipwright_lang::facts::{Name, NameMap};
use quipwright_program::RuleId;

use crate::source::Place;

/// A feeling, a norm or a trigger that belongs to a trait or a role.
pub struct TraitRule {
    pub rule: RuleId,
    pub owner: Name,
    pub place: Place,
}

/// Every trait and role, with the condition under which the speaker has it, and the reactions that it brings.
#[derive(Default)]
pub struct Traits {
    pub conditions: NameMap<Condition>,
    pub rules: Vec<TraitRule>,
}
