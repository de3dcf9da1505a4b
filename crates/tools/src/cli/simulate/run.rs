//! One run of a world, with the simulation standing in for the game.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use quipwright_content::Rulebook;
use quipwright_lang::facts::{Nanos, SECOND, Value};
use quipwright_lang::{Error, limits};
use quipwright_program::RngKey;
use quipwright_runtime::world::{Happening, Response};

use crate::scene::{Instruction, Stage};

/// What all runs have in common.
pub(super) struct Setting<'a> {
    pub(super) rulebook: &'a Rulebook,
    pub(super) length: Nanos,
    pub(super) every: Nanos,
    pub(super) start: Vec<Instruction>,
    pub(super) each: Vec<Instruction>,
    pub(super) tracked: &'a [String],
    pub(super) swept: Option<&'a str>,
}

#[derive(Default)]
pub(super) struct Run {
    pub(super) seed: u64,
    pub(super) swept: Option<f64>,
    /// How often each character did each action.
    pub(super) actions: BTreeMap<(String, String), u64>,
    /// By its id: how often a line was said, and its first words.
    pub(super) lines: BTreeMap<String, (u64, String)>,
    pub(super) fired: BTreeSet<u32>,
    /// Influences that settled a choice, and rules whose suggestion was taken.
    pub(super) decisive: BTreeSet<u32>,
    /// For each moment from the start, each tracked fact.
    pub(super) values: Vec<Vec<Option<Value>>>,
    pub(super) faults: BTreeSet<String>,
}

/// What a game or a player would do, a second after being asked.
enum Chore {
    Report(Option<String>, String),
    Choose(Option<String>),
}

struct Player {
    stage: Stage,
    run: Run,
    chores: VecDeque<(Nanos, Chore)>,
    luck: RngKey,
}

impl Setting<'_> {
    pub(super) fn moments(&self) -> usize {
        self.length.div_ceil(self.every) as usize
    }

    pub(super) fn time_of(&self, moment: usize) -> Nanos {
        self.every.saturating_mul(moment as u64).min(self.length)
    }

    pub(super) fn play(&self, seed: u64, swept: Option<f64>, on_moment: &dyn Fn()) -> Result<Run, Error> {
        let run = Run { seed, swept, ..Run::default() };
        let mut player =
            Player { stage: Stage::new(self.rulebook, seed), run, chores: VecDeque::new(), luck: RngKey(!seed) };
        // Before the commands, so that they see it; and after, so that it stands.
        let sweep = |player: &mut Player| {
            self.swept.zip(swept).map_or(Ok(()), |(fact, value)| player.stage.world.set(None, fact, value))
        };
        _ = sweep(&mut player);
        player.perform(&self.start)?;
        sweep(&mut player)?;
        let start = player.now();
        for moment in 0..=self.moments() {
            if moment > 0 {
                player.perform(&self.each)?;
                player.wait_until(start.saturating_add(self.time_of(moment)).min(Nanos::MAX - 1));
                on_moment();
            }
            let values =
                self.tracked.iter().map(|fact| player.stage.world.get(None, fact)).collect::<Result<Vec<_>, _>>()?;
            player.run.values.extend((!values.is_empty()).then_some(values));
        }
        Ok(player.run)
    }
}

impl Player {
    fn now(&self) -> Nanos {
        self.stage.world.now().as_nanos() as Nanos
    }

    fn put_off(&mut self, chore: Chore) {
        self.chores.push_back((self.now().saturating_add(SECOND), chore));
    }

    fn perform(&mut self, instructions: &[Instruction]) -> Result<(), Error> {
        for instruction in instructions {
            self.stage.follow(instruction)?;
            std::mem::take(&mut self.stage.lines).iter().for_each(|line| self.hear(line));
            if let Some((who, _)) = self.stage.offer() {
                self.put_off(Chore::Choose(who));
            }
            let (stage, run) = (&mut self.stage, &mut self.run);
            let program = &stage.world.rulebook.program;
            run.decisive.extend(stage.decisive.drain(..));
            run.fired.extend(stage.applied.drain(..).filter_map(|id| program.find_rule(&id).ok()));
            stage.faults.drain(..).for_each(|fault| run.note_fault(fault));
            stage.transcript.clear();
            stage.thoughts.clear();
            stage.missed.clear();
        }
        Ok(())
    }

    fn wait_until(&mut self, end: Nanos) {
        let (mut happenings, mut at_once) = (Vec::new(), (0, 0));
        loop {
            let until = self.chores.front().map_or(end, |(due, _)| end.min(*due)).max(self.now());
            // A game ticks often, so only what goes on without end at one moment is stopped.
            at_once = if at_once.0 == self.now() { (at_once.0, at_once.1 + 1) } else { (self.now(), 0) };
            let goes_on = self.stage.world.step(until, at_once.1 >= limits::LINES_IN_A_TICK, &mut happenings);
            for happening in happenings.drain(..) {
                match happening {
                    Happening::Line(line) | Happening::TimedOut { chosen: Some(line), .. } => self.hear(&line),
                    Happening::Choices { who, .. } => self.put_off(Chore::Choose(who)),
                    _ => {}
                }
            }
            let now = self.now();
            let chore = self.chores.pop_front_if(|(due, _)| !goes_on && *due <= now);
            let is_over = !goes_on && chore.is_none();
            chore.into_iter().for_each(|(_, chore)| self.attend(chore));
            self.take_notes();
            if is_over {
                return;
            }
        }
    }

    /// The step may have been cancelled meanwhile, or the choices withdrawn.
    fn attend(&mut self, chore: Chore) {
        let world = &mut self.stage.world;
        match chore {
            Chore::Report(who, action) => _ = world.report(who.as_deref(), &action, "done"),
            Chore::Choose(who) => {
                let choices = world.choices(who.as_deref()).unwrap_or_default();
                let choice = choices.get(self.luck.next().below(choices.len()));
                choice.and_then(|choice| world.choose(who.as_deref(), &choice.id).ok()).inspect(|line| self.hear(line));
            }
        }
    }

    fn hear(&mut self, line: &Response) {
        let (run, who) = (&mut self.run, line.who().unwrap_or("self"));
        run.fired.extend(self.stage.world.rulebook.program.find_rule(line.rule()).ok());
        line.actions()
            .for_each(|action| *run.actions.entry((who.to_owned(), action.name().to_owned())).or_default() += 1);
        if let Some((id, text)) = line.line().zip(line.text()) {
            run.lines.entry(id.to_owned()).or_insert_with(|| (0, text.to_owned())).0 += 1;
        }
        if let Some(step) = line.actions().next().filter(|_| line.awaits_report()) {
            let chore = Chore::Report(line.who().map(str::to_owned), step.name().to_owned());
            self.put_off(chore);
        }
    }

    fn take_notes(&mut self) {
        let (world, run) = (&mut self.stage.world, &mut self.run);
        if let Some(watch) = &mut world.watch {
            run.decisive.extend(watch.decisive.drain(..));
            run.fired.extend(watch.applied.drain(..));
            watch.entries.clear();
            watch.missed.clear();
        }
        world.take_notes().iter().filter(|note| note.is_fault()).for_each(|note| run.note_fault(note.to_string()));
    }
}

impl Run {
    fn note_fault(&mut self, fault: String) {
        if self.faults.len() < limits::NOTES {
            self.faults.insert(fault);
        }
    }
}
