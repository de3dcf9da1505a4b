//! What a writer has done so far, as the steps of a scene, and what came of it.
//!
//! The same steps always give the same transcript. So rewinding, reloading and explaining are each a replay, and no past state is kept.

use std::collections::{HashSet, VecDeque};
use std::time::{Duration, Instant};

use quipwright_content::Rulebook;
use quipwright_core::tick;
use quipwright_lang::facts::{Nanos, SECOND};
use quipwright_lang::{Error, limits};
use quipwright_program::RuleId;
use quipwright_runtime::protocol::Command;
use quipwright_runtime::world::inspect::Moment;
use quipwright_runtime::world::{Tracer, World};

use super::entry::{Entry, EntryContent};
use super::series::Series;
use crate::scene::{Recorder, TranscriptEntry, command_text, parse_command};

const LONGEST: Nanos = limits::STUDIO_DAYS * 86_400 * SECOND;
/// How long the page is kept waiting for one command.
const COMMAND_TIMEOUT: Duration = Duration::from_secs(10);

/// One step of a run, which can be replayed.
#[derive(Clone)]
pub(super) enum Step {
    /// Any command but `wait`. It is kept as text, since other rules may read it another way.
    Command(String),
    Wait(Nanos),
}

/// A place in a run: after so many steps, or at a time, whichever is earlier.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub(super) steps: usize,
    pub(super) time: Nanos,
}

impl Position {
    pub(super) const START: Self = Self { steps: 0, time: 0 };
    pub(super) const END: Self = Self { steps: usize::MAX, time: Nanos::MAX };
}

/// A world, with the steps that brought it here and those that lie ahead.
pub(super) struct Run {
    pub(super) recorder: Recorder,
    pub(super) seed: u64,
    pub(super) done: Vec<Step>,
    /// What was rewound over, or is left of a scene.
    pub(super) ahead: VecDeque<Step>,
    pub(super) entries: Vec<Entry>,
    pub(super) series: Option<Series>,
    /// The ids of the rules that have played or applied.
    pub(super) played: HashSet<String>,
    /// The commands that came when all had been said, by their steps.
    after_talk: HashSet<usize>,
    /// When to give up on the command in hand. A replay has none.
    deadline: Option<Instant>,
}

impl Step {
    pub(super) fn of(command: &Command) -> Result<Self, Error> {
        Ok(match command {
            Command::Tick { seconds, most_steps: None } => Self::Wait(seconds.duration()?.as_nanos() as Nanos),
            _ => Self::Command(command_text(command)?),
        })
    }
}

impl Run {
    /// With all of the steps still ahead.
    pub(super) fn new(rulebook: &Rulebook, seed: u64, steps: impl IntoIterator<Item = Step>) -> Self {
        let (recorder, ahead) = (Recorder::new(rulebook, seed), steps.into_iter().collect());
        let (series, (done, entries, played, after_talk)) = (Some(Series::new(&recorder.world)), Default::default());
        Self { recorder, seed, done, ahead, entries, series, played, after_talk, deadline: None }
    }

    /// The same steps, from the start up to a position.
    pub(super) fn rewound(&self, position: Position) -> Self {
        let mut run = Self::new(self.world().rulebook(), self.seed, self.done.iter().chain(&self.ahead).cloned());
        run.advance(position);
        run
    }

    /// The same steps under other rules. A command that waited for the talk to end still does, even if the lines are longer now.
    pub(super) fn replayed_with(&self, rulebook: &Rulebook) -> Self {
        let mut run = Self::new(rulebook, self.seed, []);
        for (number, step) in self.done.iter().enumerate() {
            if matches!(step, Step::Command(_)) && self.after_talk.contains(&number) {
                run.wait_for_talk_to_end();
            }
            run.ahead.push_back(step.clone());
            run.advance(Position::END);
        }
        if self.is_talk_over() && !self.done.is_empty() {
            run.wait_for_talk_to_end();
        }
        run.ahead.extend(self.ahead.iter().cloned());
        run
    }

    /// No line is playing or to come, or it is the player's turn.
    fn is_talk_over(&self) -> bool {
        self.recorder.talk_due().is_none()
    }

    fn wait_for_talk_to_end(&mut self) {
        let end = self.now() + 60 * SECOND;
        while let Some(due) = self.recorder.talk_due().map(|due| due.as_nanos() as Nanos)
            && due <= end
            && !self.is_full()
        {
            self.wait_until(due);
        }
    }

    pub(super) fn world(&self) -> &World {
        &self.recorder.world
    }

    pub(super) fn now(&self) -> Nanos {
        self.world().engine.state.now()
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

    /// Does a new thing. Setting a fact keeps what is ahead, so that a writer can see how it goes now. Any other command drops it.
    pub(super) fn take<'c>(&mut self, commands: impl IntoIterator<Item = &'c Command>) -> Result<(), Error> {
        self.deadline = Some(Instant::now() + COMMAND_TIMEOUT);
        let outcome = commands.into_iter().try_for_each(|command| {
            self.take_one(command)?;
            if self.is_late() {
                return Err(Error::new("that was taking long, so it has been stopped at this point"));
            }
            Ok(())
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
            (_, Command::Choose { id, .. }) if let Some(number) = self.recorder.number_of(id) => {
                command_text(&Command::Choose { who: None, id: number.to_string() })?
            }
            (Step::Command(text), _) => text,
        };
        if command_text(&parse_command(&text, self.world().rulebook())?)? != text {
            return Err(Error::new(format!("`{text}` would be read another way in a scene; leave out its quotes")));
        }
        self.try_command(&text)?;
        self.record_command(text, None);
        if !matches!(command, Command::Set { .. }) {
            self.ahead.clear();
        }
        Ok(())
    }

    /// Lets time pass, through any steps that are ahead.
    fn tick(&mut self, length: Nanos) {
        let end = self.now().saturating_add(length);
        self.advance(Position { time: end, ..Position::END });
        if self.ahead.is_empty() {
            self.wait_until(end);
        }
    }

    /// Goes on to the next thing that the transcript shows, if anything is due.
    pub(super) fn step(&mut self) {
        const MOST_UNSEEN: usize = 1_000;
        let before = self.entries.len();
        for _ in 0..MOST_UNSEEN {
            let due = tick::next_due(&self.world().engine).map(|due| due.saturating_sub(self.now()));
            match (self.ahead.front(), due) {
                _ if self.entries.len() > before || self.is_full() => return,
                (None, None) => return,
                (Some(Step::Command(_)), _) => self.advance(Position { steps: self.done.len() + 1, ..Position::END }),
                (Some(Step::Wait(left)), due) => {
                    let time = self.now().saturating_add(due.unwrap_or(*left).min(*left));
                    self.advance(Position { steps: self.number_of_wait() + 1, time });
                }
                (None, Some(due)) => self.tick(due),
            }
        }
    }

    /// A wait that follows a wait is part of it.
    fn number_of_wait(&self) -> usize {
        self.done.len() - usize::from(matches!(self.done.last(), Some(Step::Wait(_))))
    }

    pub(super) fn advance(&mut self, position: Position) {
        while !self.is_full()
            && let Some(step) = self.ahead.front().cloned()
        {
            match step {
                Step::Command(text) if self.done.len() < position.steps => {
                    let refusal = self.try_command(&text).err();
                    self.record_command(text, refusal);
                }
                Step::Wait(length) if self.number_of_wait() < position.steps => {
                    let end = self.now().saturating_add(length);
                    self.wait_until(end.min(position.time));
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

    fn try_command(&mut self, text: &str) -> Result<(), Error> {
        if self.is_talk_over() {
            self.after_talk.insert(self.done.len());
        } else {
            self.after_talk.remove(&self.done.len());
        }
        let outcome = parse_command(text, self.world().rulebook()).and_then(|command| self.recorder.perform(&command));
        if outcome.is_err() {
            self.recorder.log.transcript.clear();
        }
        outcome
    }

    fn record_command(&mut self, text: String, refusal: Option<Error>) {
        let content = EntryContent::Command(text.clone(), refusal);
        self.entries.push(Entry { step: self.done.len(), time: self.now(), questions: 0, content });
        self.done.push(Step::Command(text));
        self.gather(true);
    }

    /// It stops early if the run is full, or the deadline has passed.
    fn wait_until(&mut self, end: Nanos) {
        let end = end.clamp(self.now(), LONGEST);
        loop {
            let next_sample = Series::next_after(self.now());
            // A plot must not miss what flares up and fades between two samples.
            let due = if self.series.is_some() { tick::next_due(&self.world().engine).unwrap_or(end) } else { end };
            let length = end.min(next_sample).min(due).saturating_sub(self.now());
            // Waiting is never refused.
            _ = self.recorder.perform(&Command::tick(Duration::from_nanos(length)));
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
        let (log, step) = (std::mem::take(&mut self.recorder.log), self.done.len() - 1);
        self.played.extend(log.rules_played());
        for TranscriptEntry { time, kind, questions } in log.transcript {
            let content = EntryContent::Recorded(kind);
            self.entries.push(Entry { step, time: time.as_nanos() as Nanos, questions, content });
        }
        let is_due = |who: &str| samples_all || log.thoughts.iter().any(|(thinker, _)| thinker == who);
        if let Some(series) = &mut self.series {
            series.sample(&self.recorder.world, is_due);
        }
    }

    fn fresh_replay(&self) -> Self {
        Self { series: None, ..Self::new(self.world().rulebook(), self.seed, self.done.clone()) }
    }

    /// The last time that a rule's event was put to someone whom it is for, whether or not anything came of that.
    pub(super) fn last_chance_of(&self, rule: RuleId) -> Option<Moment> {
        let mut run = self.fresh_replay();
        run.recorder.world.engine.trace = Some(Tracer::of_latest_for(rule));
        run.advance(Position::END);
        run.recorder.world.take_moments(1).pop()
    }

    /// The questions that were asked at the moment of an entry and before it, and the world just after that moment.
    pub(super) fn revisit(&self, number: usize) -> (Vec<Moment>, World) {
        let Entry { step, time, .. } = self.entries[number];
        let mut run = self.fresh_replay();
        run.advance(Position { steps: step, ..Position::END });
        if time > run.now() {
            run.advance(Position { steps: step + 1, time: time - 1 });
        }
        run.recorder.world.engine.trace = Some(Tracer::default());
        run.advance(Position { steps: step + 1, time });
        let asked = run.entries.get(number).map_or(0, |entry| entry.questions);
        (run.recorder.world.take_moments(asked), run.recorder.world)
    }
}
