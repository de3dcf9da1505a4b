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
    conditions: NameMap<Condition>,
    rules: Vec<TraitRule>,
}

impl Traits {
    pub fn set_condition(&mut self, name: Name, is_held: Condition) {
        self.conditions.insert(name, is_held);
    }

    pub fn condition(&self, name: &Name) -> Option<&Condition> {
        self.conditions.get(name)
    }

    pub fn contains(&self, name: &Name) -> bool {
        self.conditions.contains_key(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.conditions.keys().map(Name::as_str)
    }

    pub fn add_rule(&mut self, rule: RuleId, owner: &str, place: Place) {
        self.rules.push(TraitRule { rule, owner: Name::from(owner), place });
    }

    pub fn rules(&self) -> &[TraitRule] {
        &self.rules
    }
}
