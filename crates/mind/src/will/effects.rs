//! What a step or a goal brings about when it ends.

use quipwright_core::Engine;
use quipwright_core::conversations::PendingFollowUp;
use quipwright_core::dialogue::plan::{Changes, Scope};
use quipwright_core::eval::EvalContext;
use quipwright_core::eval::bindings::Binding;
use quipwright_core::query::resolved::ResolvedQuery;
use quipwright_core::response::ActionList;
use quipwright_lang::facts::Name;
use quipwright_program::RuleId;

use super::intention::{Ending, Task};
use crate::aftermath;
use crate::agent::{Agent, InheritedEffects};
use crate::journal::Verb;
use crate::state::SharedState;
use crate::will::{profiles, steps, tasks};

impl Agent<'_> {
    /// The effects of an action, an outcome or a goal. If any fails, there are none.
    pub(super) fn plan_effects(
        &mut self,
        rules: &[RuleId],
        task: &Task,
        query: &ResolvedQuery,
    ) -> (Changes, Vec<PendingFollowUp>) {
        let (mut changes, mut rng, mut follow_ups) = (Changes::default(), query.draw_rng, [Vec::new(), Vec::new()]);
        for rule in rules.iter().map(|rule| &self.program.rules[*rule]) {
            let binding = Binding { characters: task.args.clone(), preferred: 0 };
            let planned = EvalContext::new(self.program, self.state, query).with_binding(&binding, rule, |bound| {
                bound.plan_changes(
                    rule,
                    Scope { is_rule: true, line: None },
                    bound.speaker,
                    &mut rng,
                    &mut changes,
                    self.notes,
                )?;
                bound.plan_outputs(&rule.effects, rule, &mut ActionList::default(), follow_ups.each_mut(), self.notes)
            });
            if let Some(watch) = &mut self.watch {
                watch.applied.push(rule.number);
            }
            if let Err(cause) = planned.flatten() {
                self.notes.fault(format_args!("{} had no effects: {cause}", self.program.describe(rule)));
                return Default::default();
            }
        }
        (changes, follow_ups.concat())
    }

    pub(super) fn commit_effects(
        &mut self,
        rule: RuleId,
        (changes, follow_ups): (Changes, Vec<PendingFollowUp>),
        query: &ResolvedQuery,
    ) {
        self.state.apply(self.program, &changes);
        self.record_writes(Some(rule), &changes.writes);
        for pending in follow_ups {
            self.schedule(pending);
        }
        self.apply_effects(crate::effects::planned(&changes), query, InheritedEffects::default());
        self.choose();
    }

    pub(super) fn draw_outcome(&self, step: &Task, query: &ResolvedQuery) -> Option<usize> {
        let (minds, who) = (self.minds, self.who.as_ref()?);
        let action = &minds.agency.actions[step.goal];
        let open = self.read_facts(query, |truth| {
            tasks::with_task(truth, who, tasks::rule_of(truth, step, minds), &step.args, &[], |truth| {
                profiles::outcomes(truth, action)
            })
        });
        query.rng.among(open.iter().map(|(_, chance)| *chance)).map(|at| open[at].0)
    }

    fn conclude_goal(&mut self, at: usize, ending: Ending) {
        let is_achieved = ending == Ending::Achieved;
        let picks = self.intention(at).take_learned_picks(is_achieved);
        let task = self.end(at, ending);
        let goal = self.goal(&task);
        self.note(if is_achieved { Verb::Achieved } else { Verb::Failed }, &task);
        if is_achieved && !self.minds.agency.is_action(task.goal) {
            let query = self.own_event(Some(&goal.name), task.args.first(), Vec::new());
            let effects = self.plan_effects(&[goal.rule], &task, &query);
            self.commit_effects(goal.rule, effects, &query);
        }
        if let Some(picks) = picks {
            self.learn(&task, &picks);
        }
        let terms = &self.minds.terms;
        self.report_progress(
            if is_achieved { &terms.progress_done } else { &terms.progress_failed },
            &task,
            f64::from(is_achieved),
        );
    }
}

pub(super) fn conclude(engine: &mut Engine, who: &Name, cause: Option<&Name>, at: usize, ending: Ending) {
    let is_achieved = ending == Ending::Achieved;
    let ended = steps::with_agent(engine, who, cause, |agent| {
        let task = agent.intention(at).task.clone();
        agent.conclude_goal(at, ending);
        let (goal, is_action) = (agent.goal(&task), agent.minds.agency.is_action(task.goal));
        let effects = &agent.program.rules[goal.rule].effects;
        let has_written = is_achieved && !is_action && (!effects.remember.is_empty() || effects.script.is_some());
        (has_written || !SharedState::of(agent.state).resource_undo_log.is_empty()).then(|| goal.name.clone())
    });
    if let Some(goal) = ended.flatten() {
        aftermath::settle_aftermath(engine, Some(&goal), Some(who));
    }
}
