//! Tries commands on a copy of the world, and plays on through waits and choices, to see whether a line is heard.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use quipwright_core::plan::blockers::{Blocker, blocker_for};
use quipwright_lang::facts::{Nanos, SECOND};
use quipwright_program::{LineRef, Rule};
use quipwright_runtime::protocol::{Command, OwnedQuery};
use quipwright_runtime::world::{Response, World};

use super::script::lasting_name;
use super::summon::Recipe;
use crate::prover::routes::Spot;
use crate::scene::{Recorder, command_text, parse_command};

/// Limits on one search: lines between two menus, menus in all, and visits to any one of them.
const MOST_LINES: usize = 100;
const MOST_MENUS: usize = 200;
const MOST_VISITS: usize = 3;
/// How often an event is raised, in waiting for its line's turn.
const MOST_ROUNDS: usize = 12;

/// A longer cooldown is not waited out, since so much else would happen meanwhile.
const LONGEST_REST: Nanos = 600 * SECOND;

/// A rule that is to play, and perhaps the line of it that is to be heard.
#[derive(Clone, Copy)]
pub(super) struct Goal<'b> {
    pub(super) rule: &'b Rule,
    pub(super) line: Option<LineRef>,
}

impl Goal<'_> {
    pub(super) fn is_met_by(self, heard: &Response) -> bool {
        heard.data().rule == self.rule.number && (self.line.is_none() || heard.data().line == self.line)
    }

    /// Whether it is the goal's line, or another that the same step has dealt in its place.
    fn has_step_of(self, heard: &Response) -> bool {
        let spot = |line: Option<LineRef>| Spot::of(line?, self.rule, &heard.data().program);
        heard.data().rule == self.rule.number && spot(heard.data().line).is_some_and(|own| Some(own) == spot(self.line))
    }
}

/// A copy of a world, with the commands that it has been given. Its log has what came of the last of them.
pub(super) struct Trial {
    recorder: Recorder,
    commands: Vec<Command>,
}

impl Trial {
    pub(super) fn of(recorder: &Recorder) -> Self {
        Self { recorder: recorder.fork(), commands: Vec::new() }
    }

    pub(super) fn fork(&self) -> Self {
        Self { recorder: self.recorder.fork(), commands: self.commands.clone() }
    }

    pub(super) fn world(&self) -> &World {
        &self.recorder.world
    }

    pub(super) fn into_recipe(self, is_forced: bool) -> Recipe {
        Recipe { commands: self.commands, is_forced }
    }

    /// The command goes through its text, as it will in a run. `None` if it is refused.
    pub(super) fn then(&mut self, command: Command) -> Option<()> {
        let command = parse_command(&command_text(&command).ok()?, self.world().rulebook()).ok()?;
        self.recorder.log = Default::default();
        self.recorder.perform(&command).ok()?;
        if let (Some(Command::Tick { seconds: before, .. }), Command::Tick { seconds, .. }) =
            (self.commands.last(), &command)
        {
            let both = Command::tick(before.duration().ok()? + seconds.duration().ok()?);
            *self.commands.last_mut()? = both;
        } else {
            self.commands.push(command);
        }
        Some(())
    }

    /// A copy in which all talk has been stopped, unless there is none.
    pub(super) fn hushed(&self) -> Option<Self> {
        let mut trial = self.fork();
        for (who, _) in self.world().cast() {
            if trial.world().engine.floor().urgency_to_beat(Some(who)).is_some() {
                trial.then(Command::Stop { who: Some(who.to_string()) })?;
            }
        }
        (trial.commands.len() > self.commands.len()).then_some(trial)
    }

    fn has_played(&self, rule: &Rule) -> bool {
        self.recorder.log.rules_played().any(|id| id == rule.id.as_str())
    }

    /// Why the last command passed over a rule, if that was for a fault.
    pub(super) fn fault_in(&self, rule: &Rule) -> Option<String> {
        let name = self.world().rulebook.program.describe(rule).to_string();
        self.recorder.log.faults.iter().find(|fault| fault.starts_with(&name)).cloned()
    }

    /// By the last command.
    pub(super) fn has_met(&self, goal: Goal<'_>) -> bool {
        match goal.line {
            Some(_) => self.recorder.log.lines.iter().any(|heard| goal.is_met_by(heard)),
            None => self.has_played(goal.rule),
        }
    }

    fn has_reached(&self, goal: Goal<'_>) -> bool {
        self.has_met(goal) || self.recorder.log.lines.iter().any(|heard| goal.has_step_of(heard))
    }

    pub(super) fn wait_out_cooldown(&mut self, rule: &Rule, query: &OwnedQuery) -> Option<()> {
        let asked = self.world().engine.resolve(&query.as_query()).ok()?;
        match blocker_for(&self.world().engine.context(&asked), rule) {
            Some(Blocker::CoolingDown { left }) if left <= LONGEST_REST => {
                self.then(Command::tick(Duration::from_nanos(left)))
            }
            _ => Some(()),
        }
    }

    fn wait_out_talk(&mut self, is_done: impl Fn(&Self) -> bool) -> Option<()> {
        for _ in 0..MOST_LINES {
            let Some(due) = self.recorder.talk_due().filter(|_| !is_done(self)) else { break };
            self.then(Command::tick(due.saturating_sub(self.world().now())))?;
        }
        Some(())
    }

    /// Waits out the talk and tries each choice, the shortest ways first, until the goal's step has had its say.
    pub(super) fn play_on_to(self, goal: Goal<'_>) -> Option<Self> {
        let (mut open, mut visits) = (VecDeque::from([self]), HashMap::new());
        for _ in 0..MOST_MENUS {
            let mut trial = open.pop_front()?;
            trial.wait_out_talk(|trial| trial.has_reached(goal))?;
            if trial.has_reached(goal) {
                return Some(trial);
            }
            let (_, choices) = trial.recorder.offer().unwrap_or_default();
            let name = |choice| lasting_name(choice, &choices, &trial.world().rulebook.program);
            let ids: Vec<_> = choices.iter().filter(|choice| choice.is_available).map(name).collect();
            if *visits.entry(ids.clone()).and_modify(|count| *count += 1).or_insert(1) > MOST_VISITS {
                continue;
            }
            let timeout = trial.world().under_way().offers.last().and_then(|offer| offer.timeout).map(Command::tick);
            for command in ids.into_iter().map(|id| Command::Choose { who: None, id }).chain(timeout) {
                let mut branch = trial.fork();
                open.extend(branch.then(command).map(|()| branch));
            }
        }
        None
    }

    /// If it `repeats`, the query is raised again for as long as something else is heard. That gets past luck, the order
    /// of lines, and better rules that are spent or resting once they have played.
    pub(super) fn raise_until_heard(
        mut self,
        query: &OwnedQuery,
        opener: &Rule,
        goal: Goal<'_>,
        repeats: bool,
    ) -> Option<Self> {
        for _ in 0..if repeats { MOST_ROUNDS } else { 1 } {
            self.wait_out_cooldown(opener, query)?;
            self.then(Command::Respond(query.clone()))?;
            if self.has_played(opener) {
                let raised = self.fork();
                self = self.play_on_to(goal).unwrap_or(raised);
            }
            self.wait_out_talk(|trial| !repeats || trial.has_met(goal))?;
            if self.has_met(goal) {
                return Some(self);
            }
            self = self.hushed().unwrap_or(self);
        }
        None
    }
}
