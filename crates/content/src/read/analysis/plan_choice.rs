//! Works out what goals need in order to choose among their plans.

use quipwright_lang::limits;
use quipwright_program::Contents;
use quipwright_program::mind::GoalId;
use quipwright_program::mind::agency::{ChoiceMethod, Goal};

use crate::read::Reads;
use crate::read::state::Tasks;
use crate::report::Report;

pub fn analyse_plan_choice(contents: &mut Contents, tasks: &Tasks, report: &mut Report) {
    let Contents { minds: Some(minds), vocabulary, scripts, .. } = contents else { return };

    let (agency, reward) = (&mut minds.agency, &minds.terms.reward);
    for (number, goal) in GoalId::all().zip(&mut agency.goals) {
        let Some(measure) = &mut goal.measure else { continue };
        measure.reads_reward = Reads::of_fact(&measure.level, vocabulary).may_read(reward, scripts);
        agency.soft_goals.push(number);
    }
    agency.soft_goals.sort_by_key(|goal| agency.goals[*goal].name.folded());
    // Level by level, so that a goal that calls itself comes to an end.
    for _ in 0..limits::GOAL_DEPTH {
        let below: Vec<f64> =
            agency.goals.iter().map(|goal| goal.methods.iter().map(|method| method.paths).sum()).collect();
        for method in agency.goals.iter_mut().flat_map(|goal| &mut goal.methods) {
            method.paths = method.steps.iter().map(|call| below[call.goal.index()].max(1.0)).product::<f64>().min(1e9);
        }
    }
    let learns = |goal: &&Goal| goal.way == Some(ChoiceMethod::Learning);
    for goal in agency.goals.iter().filter(|goal| learns(goal) && agency.soft_goals.is_empty()) {
        report.rule = Some(goal.rule);
        let place = tasks.place(goal.rule);
        let message = "`choose: learning` has nothing to learn from";
        report.warning("missing-key", place, message).advise("add a goal with `kind: soft`");
    }
    report.rule = None;
}
