//! One run of a world, with the simulation standing in for the game.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use quipwright_content::Rulebook;
use quipwright_core::tick;
use quipwright_lang::facts::{Nanos, SECOND, Value};
use quipwright_lang::{Error, limits};
use quipwright_mind::journal::MindLog;
use quipwright_program::{RngKey, RuleId};
use quipwright_runtime::world::{Happening, Response};

use super::health::{self, Outcome, Signs};
use super::stories::Stories;
use crate::scene::{Instruction, Recorder};

/// What all runs have in common.
pub(super) struct Settings<'a> {
    pub(super) rulebook: &'a Rulebook,
    pub(super) length: Nanos,
    pub(super) every: Nanos,
    pub(super) start: Vec<Instruction>,
    pub(super) each: Vec<Instruction>,
    pub(super) tracked: &'a [String],
    /// Whether the signs of health are kept for each moment, in place of facts.
    pub(super) tracks_health: bool,
    pub(super) swept: Option<&'a str>,
}

/// What happened in one run, with one seed and one swept value.
#[derive(Default)]
pub(super) struct Run {
    pub(super) seed: u64,
    pub(super) swept: Option<f64>,
    /// How often each character did each action.
    pub(super) actions: BTreeMap<(String, String), u64>,
    /// By its id: how often a line was said, and its first words.
    pub(super) lines: BTreeMap<String, (u64, String)>,
    pub(super) fired: BTreeSet<RuleId>,
    /// Influences that settled a choice, and rules whose suggestion was taken.
    pub(super) decisive: BTreeSet<RuleId>,
    /// For each moment from the start, each tracked fact.
    pub(super) values: Vec<Vec<Option<Value>>>,
    pub(super) faults: BTreeSet<String>,
    pub(super) health: Outcome,
    pub(super) stories: Stories,
}

/// What a game or a player would do, a second after being asked.
enum PendingInput {
    Report(Option<String>, String),
    Choose(Option<String>),
}

/// A run in progress, which answers in place of the game and the player.
struct Simulation {
    recorder: Recorder,
    run: Run,
    signs: Signs,
    pending: VecDeque<(Nanos, PendingInput)>,
    rng: RngKey,
}

impl Settings<'_> {
    /// The names of what is kept for each moment.
    pub(super) fn columns(&self) -> Vec<&str> {
        if self.tracks_health { health::PLOTTED.into() } else { self.tracked.iter().map(String::as_str).collect() }
    }

    pub(super) fn moments(&self) -> usize {
        self.length.div_ceil(self.every) as usize
    }

    pub(super) fn time_of(&self, moment: usize) -> Nanos {
        self.every.saturating_mul(moment as u64).min(self.length)
    }

    pub(super) fn play(&self, seed: u64, swept: Option<f64>, on_moment: &dyn Fn()) -> Result<Run, Error> {
        let (recorder, run) = (Recorder::new(self.rulebook, seed), Run { seed, swept, ..Run::default() });
        let mut simulation =
            Simulation { recorder, run, signs: Signs::default(), pending: VecDeque::new(), rng: RngKey(!seed) };
        // Before the commands, so that they see it; and after, so that it stands.
        let sweep = |simulation: &mut Simulation| {
            self.swept.zip(swept).map_or(Ok(()), |(fact, value)| simulation.recorder.world.set(None, fact, value))
        };
        _ = sweep(&mut simulation);
        simulation.perform(&self.start)?;
        sweep(&mut simulation)?;
        let start = simulation.now();
        for moment in 0..=self.moments() {
            if moment > 0 {
                simulation.perform(&self.each)?;
                simulation.wait_until(start.saturating_add(self.time_of(moment)).min(Nanos::MAX - 1));
                on_moment();
            }
            if self.tracks_health {
                let shares = simulation.signs.close_moment(&simulation.recorder.world);
                simulation.run.values.push(shares.map(|share| share.map(Value::Number)).into());
            } else if !self.tracked.is_empty() {
                let values = self.tracked.iter().map(|fact| simulation.recorder.world.get(None, fact));
                simulation.run.values.push(values.collect::<Result<_, _>>()?);
            }
        }
        simulation.run.fired.extend(simulation.run.stories.tellers());
        Ok(Run { health: simulation.signs.finish(&simulation.recorder.world, start), ..simulation.run })
    }
}

impl Simulation {
    fn now(&self) -> Nanos {
        self.recorder.world.engine.state.now()
    }

    fn schedule(&mut self, input: PendingInput) {
        self.pending.push_back((self.now().saturating_add(SECOND), input));
    }

    fn perform(&mut self, instructions: &[Instruction]) -> Result<(), Error> {
        for instruction in instructions {
            self.recorder.follow(instruction)?;
            let log = std::mem::take(&mut self.recorder.log);
            for line in &log.lines {
                self.record_line(line);
            }
            if let Some((who, _)) = self.recorder.offer() {
                self.schedule(PendingInput::Choose(who));
            }
            let program = &self.recorder.world.rulebook.program;
            self.run.fired.extend(log.applied.iter().chain(&log.jumps).filter_map(|id| program.find_rule(id).ok()));
            self.run.decisive.extend(log.decisive);
            self.run.stories.add(log.stories, &mut self.recorder.world);
            for fault in log.faults {
                self.run.note_fault(fault);
            }
        }
        Ok(())
    }

    fn wait_until(&mut self, end: Nanos) {
        let (mut happenings, mut at_once) = (Vec::new(), (0, 0));
        loop {
            let until = self.pending.front().map_or(end, |(due, _)| end.min(*due)).max(self.now());
            // A game ticks often, so only what goes on without end at one moment is stopped.
            at_once = if at_once.0 == self.now() { (at_once.0, at_once.1 + 1) } else { (self.now(), 0) };
            let must_abort = at_once.1 >= limits::LINES_IN_A_TICK;
            let goes_on = tick::step(&mut self.recorder.world.engine, until, must_abort, &mut happenings);
            for happening in happenings.drain(..) {
                match happening {
                    Happening::Line(line) | Happening::TimedOut { chosen: Some(line), .. } => self.record_line(&line),
                    Happening::Choices { who, .. } => self.schedule(PendingInput::Choose(who)),
                    _ => {}
                }
            }
            let now = self.now();
            let input = self.pending.pop_front_if(|(due, _)| !goes_on && *due <= now);
            let is_over = !goes_on && input.is_none();
            if let Some((_, input)) = input {
                self.give_input(input);
            }
            self.take_notes();
            if is_over {
                return;
            }
        }
    }

    /// The step may have been cancelled meanwhile, or the choices withdrawn.
    fn give_input(&mut self, input: PendingInput) {
        let world = &mut self.recorder.world;
        match input {
            PendingInput::Report(who, action) => _ = world.report(who.as_deref(), &action, "done"),
            PendingInput::Choose(who) => {
                let mut choices = world.choices(who.as_deref()).unwrap_or_default();
                choices.retain(|choice| choice.is_available);
                if let Some(choice) = choices.get(self.rng.advance().below(choices.len()))
                    && let Ok(line) = world.choose(who.as_deref(), &choice.id)
                {
                    self.record_line(&line);
                }
            }
        }
    }

    fn record_line(&mut self, line: &Response) {
        self.signs.note(line, &self.recorder.world);
        let (run, who) = (&mut self.run, line.who().unwrap_or("self"));
        run.fired.extend(self.recorder.world.rulebook.program.find_rule(line.rule()).ok());
        for action in line.actions() {
            *run.actions.entry((who.to_owned(), action.name().to_owned())).or_default() += 1;
        }
        // As it is written, since what is filled in differs from one time to the next.
        if let Some(own) = line.data().line.map(|at| line.data().program.line(at))
            && let Some(words) = &own.text
        {
            run.lines.entry(own.id.to_string()).or_insert_with(|| (0, words.to_string())).0 += 1;
        }
        if line.awaits_report()
            && let Some(step) = line.actions().next()
        {
            let input = PendingInput::Report(line.who().map(str::to_owned), step.name().to_owned());
            self.schedule(input);
        }
    }

    fn take_notes(&mut self) {
        let (world, run) = (&mut self.recorder.world, &mut self.run);
        let watch = MindLog::of(&mut world.engine).map(std::mem::take).unwrap_or_default();
        run.decisive.extend(watch.decisive);
        run.fired.extend(watch.applied);
        run.fired.extend(world.engine.take_jumps());
        run.stories.add(watch.stories, world);
        for note in world.take_notes().into_iter().filter(|note| note.is_fault()) {
            run.note_fault(note.to_string());
        }
    }
}

impl Run {
    fn note_fault(&mut self, fault: String) {
        if self.faults.len() < limits::NOTES {
            self.faults.insert(fault);
        }
    }
}
