//! What a writer has done so far, as the steps of a scene, and what came of it.
//!
//! The same steps always give the same transcript. So rewinding, reloading and explaining are each a replay, and no past state is kept.

use std::collections::{HashSet, VecDeque};
use std::time::{Duration, Instant};

use quipwright_content::Rulebook;
use quipwright_lang::facts::{Nanos, SECOND};
use quipwright_lang::{Error, limits};
use quipwright_runtime::protocol::Command;
use quipwright_runtime::world::inspect::Moment;
use quipwright_runtime::world::{Tracer, World};

use super::series::Series;
use crate::scene::{Beat, Stage, command_text, parse_command};

const LONGEST: Nanos = limits::STUDIO_DAYS * 86_400 * SECOND;
/// How long the page is kept waiting for one command.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub(super) enum Step {
    /// Any command but `wait`. It is kept as text, since other rules may read it another way.
    Cue(String),
    Wait(Nanos),
}

pub(super) struct Entry {
    /// The step that it came of.
    pub(super) step: usize,
    pub(super) time: Nanos,
    pub(super) shown: Shown,
}

pub(super) enum Shown {
    /// With why it was refused, if it has stopped working since it was first done.
    Cue(String, Option<Error>),
    Beat(Beat),
}

/// A place in a run: after so many steps, or at a time, whichever is earlier.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub(super) steps: usize,
    pub(super) time: Nanos,
}

impl Mark {
    pub(super) const START: Self = Self { steps: 0, time: 0 };
    pub(super) const END: Self = Self { steps: usize::MAX, time: Nanos::MAX };
}

pub(super) struct Run {
    pub(super) stage: Stage,
    pub(super) seed: u64,
    pub(super) done: Vec<Step>,
    /// What was rewound over, or is left of a scene.
    pub(super) ahead: VecDeque<Step>,
    pub(super) entries: Vec<Entry>,
    pub(super) series: Option<Series>,
    /// The ids of the rules that have played or applied.
    pub(super) played: HashSet<String>,
    /// The cues that came when all had been said, by their steps.
    after_hush: HashSet<usize>,
    /// When to give up on the command in hand. A replay has none.
    deadline: Option<Instant>,
}

impl Step {
    pub(super) fn of(command: &Command) -> Result<Self, Error> {
        Ok(match command {
            Command::Tick { seconds, .. } => Self::Wait(seconds.duration()?.as_nanos() as Nanos),
            _ => Self::Cue(command_text(command)?),
        })
    }
}

impl Entry {
    pub(super) fn beat(&self) -> Option<&Beat> {
        if let Shown::Beat(beat) = &self.shown { Some(beat) } else { None }
    }
}

impl Run {
    /// With all of the steps still ahead.
    pub(super) fn new(rulebook: &Rulebook, seed: u64, steps: impl IntoIterator<Item = Step>) -> Self {
        let (stage, ahead) = (Stage::new(rulebook, seed), steps.into_iter().collect());
        let (series, (done, entries, played, after_hush)) = (Some(Series::new(&stage.world)), Default::default());
        Self { stage, seed, done, ahead, entries, series, played, after_hush, deadline: None }
    }

    /// The same steps, from the start up to a mark.
    pub(super) fn rewound(&self, mark: Mark) -> Self {
        let mut run = Self::new(self.world().rulebook(), self.seed, self.done.iter().chain(&self.ahead).cloned());
        run.advance(mark);
        run
    }

    /// The same steps under other rules. A cue that waited for all to be said still does, though the lines be longer now.
    pub(super) fn redone(&self, rulebook: &Rulebook) -> Self {
        let mut run = Self::new(rulebook, self.seed, []);
        for (number, step) in self.done.iter().enumerate() {
            if matches!(step, Step::Cue(_)) && self.after_hush.contains(&number) {
                run.wait_for_hush();
            }
            run.ahead.push_back(step.clone());
            run.advance(Mark::END);
        }
        if self.is_hushed() && !self.done.is_empty() {
            run.wait_for_hush();
        }
        run.ahead.extend(self.ahead.iter().cloned());
        run
    }

    /// No line is playing or to come, or it is the player's turn.
    fn is_hushed(&self) -> bool {
        self.stage.talk_due().is_none()
    }

    fn wait_for_hush(&mut self) {
        let end = self.now() + 60 * SECOND;
        while let Some(due) = self.stage.talk_due().map(|due| due.as_nanos() as Nanos)
            && due <= end
            && !self.is_full()
        {
            self.wait_until(due);
        }
    }

    pub(super) fn world(&self) -> &World {
        &self.stage.world
    }

    pub(super) fn now(&self) -> Nanos {
        self.world().now().as_nanos() as Nanos
    }

    /// It differs after any change that a page could show.
    pub(super) fn stamp(&self) -> String {
        format!("{}.{}.{}.{}", self.now(), self.entries.len(), self.done.len(), self.ahead.len())
    }

    /// When the last step ahead ends.
    pub(super) fn end(&self) -> Nanos {
        let waits = self.ahead.iter().map(|step| if let Step::Wait(time) = step { *time } else { 0 });
        waits.fold(self.now(), Nanos::saturating_add).min(LONGEST)
    }

    pub(super) fn is_full(&self) -> bool {
        self.entries.len() >= limits::STUDIO_ENTRIES || self.now() >= LONGEST
    }

    /// Does a new thing. Setting a fact keeps what is ahead, so that a writer can see how it goes now. Any other cue drops it.
    pub(super) fn take<'c>(&mut self, commands: impl IntoIterator<Item = &'c Command>) -> Result<(), Error> {
        self.deadline = Some(Instant::now() + PATIENCE);
        let outcome = commands.into_iter().try_for_each(|command| {
            self.take_one(command)?;
            if self.is_late() {
                Err(Error::new("that was taking long, so it has been stopped at this point"))
            } else {
                Ok(())
            }
        });
        self.deadline = None;
        outcome
    }

    fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() > deadline)
    }

    fn take_one(&mut self, command: &Command) -> Result<(), Error> {
        let step = Step::of(command)?;
        if self.is_full() {
            let (entries, days) = (limits::STUDIO_ENTRIES, limits::STUDIO_DAYS);
            return Err(Error::new(format!("a run holds {entries} entries or {days} days; rewind, or start again")));
        }
        let text = match (step, command) {
            (Step::Wait(length), _) => {
                self.tick(length);
                return Ok(());
            }
            (_, Command::Choose { id, .. }) if let Some(number) = self.stage.number_of(id) => {
                command_text(&Command::Choose { who: None, id: number.to_string() })?
            }
            (Step::Cue(text), _) => text,
        };
        if command_text(&parse_command(&text, self.world().rulebook())?)? != text {
            return Err(Error::new(format!("`{text}` would be read another way in a scene; leave out its quotes")));
        }
        self.try_cue(&text)?;
        self.record_cue(text, None);
        if !matches!(command, Command::Set { .. }) {
            self.ahead.clear();
        }
        Ok(())
    }

    /// Lets time pass, through any steps that are ahead.
    fn tick(&mut self, length: Nanos) {
        let end = self.now().saturating_add(length);
        self.advance(Mark { time: end, ..Mark::END });
        if self.ahead.is_empty() {
            self.wait_until(end);
        }
    }

    /// Goes on to the next thing that the transcript shows, if anything is due.
    pub(super) fn step(&mut self) {
        const MOST_UNSEEN: usize = 1_000;
        let before = self.entries.len();
        for _ in 0..MOST_UNSEEN {
            let due = self.world().next_due().map(|due| due.saturating_sub(self.now()));
            match (self.ahead.front(), due) {
                _ if self.entries.len() > before || self.is_full() => return,
                (None, None) => return,
                (Some(Step::Cue(_)), _) => self.advance(Mark { steps: self.done.len() + 1, ..Mark::END }),
                (Some(Step::Wait(left)), due) => {
                    let time = self.now().saturating_add(due.unwrap_or(*left).min(*left));
                    self.advance(Mark { steps: self.number_of_wait() + 1, time });
                }
                (None, Some(due)) => self.tick(due),
            }
        }
    }

    /// A wait that follows a wait is part of it.
    fn number_of_wait(&self) -> usize {
        self.done.len() - usize::from(matches!(self.done.last(), Some(Step::Wait(_))))
    }

    pub(super) fn advance(&mut self, mark: Mark) {
        while let Some(step) = self.ahead.front().filter(|_| !self.is_full()).cloned() {
            match step {
                Step::Cue(text) if self.done.len() < mark.steps => {
                    let refusal = self.try_cue(&text).err();
                    self.record_cue(text, refusal);
                }
                Step::Wait(length) if self.number_of_wait() < mark.steps => {
                    let end = self.now().saturating_add(length);
                    self.wait_until(end.min(mark.time));
                    if self.now() < end {
                        self.ahead[0] = Step::Wait(end - self.now());
                        return;
                    }
                }
                _ => return,
            }
            self.ahead.pop_front();
        }
    }

    fn try_cue(&mut self, text: &str) -> Result<(), Error> {
        if self.is_hushed() {
            self.after_hush.insert(self.done.len());
        } else {
            self.after_hush.remove(&self.done.len());
        }
        let outcome = parse_command(text, self.world().rulebook()).and_then(|command| self.stage.perform(&command));
        outcome.inspect_err(|_| self.stage.transcript.clear())
    }

    fn record_cue(&mut self, text: String, refusal: Option<Error>) {
        self.entries.push(Entry { step: self.done.len(), time: self.now(), shown: Shown::Cue(text.clone(), refusal) });
        self.done.push(Step::Cue(text));
        self.gather(true);
    }

    /// It stops early if the run is full, or the deadline has passed.
    fn wait_until(&mut self, end: Nanos) {
        let end = end.clamp(self.now(), LONGEST);
        loop {
            let next_sample = Series::next_after(self.now());
            // A plot must not miss what flares up and fades between two samples.
            let due = self.world().next_due().filter(|_| self.series.is_some()).unwrap_or(end);
            let length = end.min(next_sample).min(due).saturating_sub(self.now());
            // Waiting is never refused.
            _ = self.stage.perform(&Command::tick(Duration::from_nanos(length)));
            match self.done.last_mut() {
                Some(Step::Wait(so_far)) => *so_far += length,
                _ => self.done.push(Step::Wait(length)),
            }
            self.gather(self.now() == next_sample);
            if self.now() >= end || self.is_full() || self.is_late() {
                return;
            }
        }
    }

    /// Those who have had a thought are sampled in any case.
    fn gather(&mut self, samples_all: bool) {
        let (stage, step) = (&mut self.stage, self.done.len() - 1);
        let entry = |beat: Beat| Entry { step, time: beat.time.as_nanos() as Nanos, shown: Shown::Beat(beat) };
        self.entries.extend(stage.transcript.drain(..).map(entry));
        self.played.extend(stage.lines.drain(..).map(|line| line.rule().to_owned()).chain(stage.applied.drain(..)));
        let is_due = |who: &str| samples_all || stage.thoughts.iter().any(|(thinker, _)| thinker == who);
        self.series.iter_mut().for_each(|series| series.sample(&stage.world, is_due));
        stage.thoughts.clear();
        stage.decisive.clear();
        stage.missed.clear();
        stage.faults.clear();
    }

    fn to_go_over(&self) -> Self {
        Self { series: None, ..Self::new(self.world().rulebook(), self.seed, self.done.clone()) }
    }

    /// The last time that a rule's event was put to someone whom it is for, whether or not anything came of that.
    pub(super) fn last_chance_of(&self, rule: u32) -> Option<Moment> {
        let mut run = self.to_go_over();
        run.stage.world.trace = Some(Tracer { latest_for: Some(rule), ..Tracer::default() });
        run.advance(Mark::END);
        run.stage.world.take_moments(1).pop()
    }

    /// The questions that were asked at the moment of an entry and before it, and the world just after that moment.
    pub(super) fn revisit(&self, number: usize) -> (Vec<Moment>, World) {
        let Entry { step, time, .. } = self.entries[number];
        let mut run = self.to_go_over();
        run.advance(Mark { steps: step, ..Mark::END });
        if time > run.now() {
            run.advance(Mark { steps: step + 1, time: time - 1 });
        }
        run.stage.world.trace = Some(Tracer::default());
        run.advance(Mark { steps: step + 1, time });
        let asked = run.entries.get(number).and_then(Entry::beat).map_or(0, |beat| beat.questions);
        (run.stage.world.take_moments(asked), run.stage.world)
    }
}
