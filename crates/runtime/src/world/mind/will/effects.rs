//! What a step or a goal brings about when it ends.

use quipwright_lang::facts::Name;

use super::Task;
use crate::world::World;
use crate::world::asked::ResolvedQuery;
use crate::world::bind::Binding;
use crate::world::mind::Verb;
use crate::world::mind::thinker::{Inherited, Thinker};
use crate::world::perform::{Changes, Scope};
use crate::world::response::Doings;
use crate::world::situation::EvalContext;
use crate::world::talk::Pending;

impl Thinker<'_> {
    /// The effects of an action, an outcome or a goal. If any fails, there are none.
    pub(super) fn plan_effects(
        &mut self,
        rules: &[u32],
        task: &Task,
        asked: &ResolvedQuery,
    ) -> (Changes, Vec<Pending>) {
        let (mut changes, mut luck, mut sequels) = (Changes::default(), asked.draws, [Vec::new(), Vec::new()]);
        for rule in rules.iter().map(|rule| &self.program.rules[*rule as usize]) {
            let binding = Binding { characters: task.args.clone(), preferred: 0 };
            let planned = EvalContext::new(self.program, self.state, asked).under(&binding, rule, |bound| {
                bound.plan_changes(
                    rule,
                    Scope { is_rule: true, line: None },
                    bound.speaker,
                    &mut luck,
                    &mut changes,
                    self.notes,
                )?;
                bound.plan_sequels(&rule.effects, rule, &mut Doings::default(), sequels.each_mut(), self.notes)
            });
            self.watch.iter_mut().for_each(|watch| watch.applied.push(rule.number));
            if let Err(cause) = planned.flatten() {
                self.notes.fault(format_args!("{} had no effects: {cause}", self.program.describe(rule)));
                return Default::default();
            }
        }
        (changes, sequels.concat())
    }

    pub(super) fn commit_effects(
        &mut self,
        rule: u32,
        (changes, sequels): (Changes, Vec<Pending>),
        asked: &ResolvedQuery,
    ) {
        self.state.apply(self.program, &changes);
        self.record_writes(Some(rule), &changes.writes);
        sequels.into_iter().for_each(|pending| self.schedule(pending));
        self.absorb(&changes.impacts, asked, Inherited::default());
        self.choose();
    }

    pub(super) fn draw_outcome(&self, step: &Task, asked: &ResolvedQuery) -> Option<usize> {
        let (minds, who) = (self.minds, self.who.as_ref()?);
        let action = &minds.agency.actions[step.goal as usize];
        let open = self.consider(asked, |truth| {
            truth.imagining(who, truth.rule_of(step, minds), &step.args, &[], |truth| truth.outcomes(action))
        });
        asked.luck.among(open.iter().map(|(_, chance)| *chance)).map(|at| open[at].0)
    }

    fn conclude_goal(&mut self, at: usize, is_achieved: bool) {
        let picks = self.intention(at).take_lessons(is_achieved);
        let task = self.end(at, Some(is_achieved));
        let goal = self.goal(&task);
        self.note(if is_achieved { Verb::Achieved } else { Verb::Failed }, &task);
        if is_achieved && !self.minds.agency.is_action(task.goal) {
            let asked = self.own_event(Some(&goal.name), task.args.first(), Vec::new());
            let effects = self.plan_effects(&[goal.rule], &task, &asked);
            self.commit_effects(goal.rule, effects, &asked);
        }
        picks.into_iter().for_each(|picks| self.learn(&task, &picks));
        self.report_progress(if is_achieved { "done" } else { "failed" }, &task, f64::from(is_achieved));
    }
}

impl World {
    pub(super) fn conclude(&mut self, who: &Name, cause: Option<&Name>, at: usize, is_achieved: bool) {
        let ended = self.think(who, cause, |thinker| {
            let task = thinker.intention(at).task.clone();
            thinker.conclude_goal(at, is_achieved);
            let (goal, is_action) = (thinker.goal(&task), thinker.minds.agency.is_action(task.goal));
            let effects = &thinker.program.rules[goal.rule as usize].effects;
            let has_written = is_achieved && !is_action && (!effects.remember.is_empty() || effects.script.is_some());
            (has_written || !thinker.state.shaken.is_empty()).then(|| goal.name.clone())
        });
        ended.flatten().inspect(|goal| self.settle_aftermath(Some(goal), Some(who)));
    }
}
