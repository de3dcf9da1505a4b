//! What later checks need to know of actions and goals, which are together called tasks.

use std::collections::BTreeMap;

use quipwright_lang::facts::{Name, NameMap};
use quipwright_program::mind::GoalId;
use quipwright_program::{Contents, RuleId};

use crate::report::Report;
use crate::source::Place;

/// One step of a plan that a writer gave.
struct PlanStep {
    task: GoalId,
    arguments: usize,
    place: Place,
}

/// Where each task is written, what its arguments are called, and which plans call for it.
#[derive(Default)]
pub struct Tasks {
    /// The actions are numbered first, and then the goals.
    action_count: usize,
    /// Of each action, outcome, goal and influence, by the number of its rule.
    places: BTreeMap<RuleId, Place>,
    argument_names: NameMap<()>,
    steps: Vec<PlanStep>,
}

impl Tasks {
    pub fn new(action_count: usize) -> Self {
        Self { action_count, ..Self::default() }
    }

    pub fn is_action(&self, task: GoalId) -> bool {
        task.index() < self.action_count
    }

    pub fn set_place(&mut self, rule: RuleId, place: Place) {
        self.places.insert(rule, place);
    }

    pub fn place(&self, rule: RuleId) -> Option<Place> {
        self.places.get(&rule).copied()
    }

    pub fn add_arguments<'t>(&mut self, names: impl Iterator<Item = &'t str>) {
        self.argument_names.extend(names.map(|text| (Name::from(text.trim_start_matches('?')), ())));
    }

    /// The names of all tasks' arguments. Doing an action is an event, and these come with it as facts.
    pub fn argument_names(&self) -> &NameMap<()> {
        &self.argument_names
    }

    pub fn add_step(&mut self, task: GoalId, arguments: usize, place: Place) {
        self.steps.push(PlanStep { task, arguments, place });
    }

    /// Checks that each step gives all the arguments of its task, or none.
    pub fn check_steps(&self, contents: &Contents, report: &mut Report) {
        let Some(minds) = &contents.minds else { return };
        for step in &self.steps {
            let task = &minds.agency.goals[step.task];
            let wanted = contents.rules[task.rule].parameters().len();
            if step.arguments != 0 && step.arguments != wanted {
                report
                    .error("wrong-arguments", step.place, format!("`{}` has {wanted} `args`", task.name))
                    .advise("give them all, or none for the planner to pick them");
            }
        }
    }
}
