//! What later checks need to know of actions and goals, which are together called tasks.

use std::collections::BTreeMap;

use quipwright_lang::facts::NameMap;
use quipwright_program::RuleId;
use quipwright_program::mind::GoalId;

use crate::source::Place;

/// One step of a plan that a writer gave.
pub struct PlanStep {
    pub task: GoalId,
    pub arguments: usize,
    pub place: Place,
}

/// Where each task is written, what its arguments are called, and which plans call for it.
#[derive(Default)]
pub struct Tasks {
    /// The actions are numbered first, and then the goals.
    action_count: usize,
    /// Of each action, outcome, goal and influence, by the number of its rule.
    pub places: BTreeMap<RuleId, Place>,
    /// The names of all tasks' arguments. Doing an action is an event, and these come with it as facts.
    pub argument_names: NameMap<()>,
    pub steps: Vec<PlanStep>,
}

impl Tasks {
    pub fn new(action_count: usize) -> Self {
        Self { action_count, ..Self::default() }
    }

    pub fn is_action(&self, task: GoalId) -> bool {
        task.index() < self.action_count
    }

    pub fn place(&self, rule: RuleId) -> Place {
        self.places.get(&rule).copied().unwrap_or_default()
    }
}
