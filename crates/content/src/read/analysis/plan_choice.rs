//! Works out what goals need in order to choose among their plans.

use quipwright_program::Contents;
use quipwright_program::mind::GoalId;
use quipwright_program::mind::agency::Goal;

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
    for way in &mut agency.ways {
        let mut reads = Reads::of_fact(&way.score, vocabulary);
        for formula in way.group.iter().chain(&way.chance) {
            reads.named(formula, false);
        }
        let (terms, is_read) = (&minds.terms, |fact| reads.may_read(fact, scripts));
        (way.reads_influence, way.reads_misfit) = (is_read(&terms.option_influence), is_read(&terms.option_misfit));
        way.reads_quality = is_read(&terms.option_worth) || is_read(&terms.option_appeal);
        way.reads_step = [&terms.option_action, &terms.option_target, &terms.option_cost].into_iter().any(is_read);
    }
    let learns = |goal: &&Goal| agency.is_chosen_by(goal, |way| way.learns);
    for goal in agency.goals.iter().filter(|goal| learns(goal) && agency.soft_goals.is_empty()) {
        report.rule = Some(goal.rule);
        let place = tasks.place(goal.rule);
        let message = "this way of choosing learns, and has nothing to learn from";
        report.warning("missing-key", place, message).advise("add a goal with `kind: soft`");
    }
    report.rule = None;
}
