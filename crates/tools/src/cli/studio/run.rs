//! A world with the steps that brought it here, and what came of them.
//!
//! The same steps always give the same transcript. So rewinding, reloading and explaining are each a replay, and no
//! past state is kept.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

use quipwright_content::Rulebook;
use quipwright_core::tick;
use quipwright_lang::facts::{Name, Nanos, SECOND};
use quipwright_lang::{Error, limits};
use quipwright_runtime::protocol::Command;
use quipwright_runtime::world::{Choice, Response, World};

use super::entry::{Entry, EntryContent};
use super::script::{Cue, PATIENCE, Script, Setup, Step, lasting_name};
use super::series::Series;
use crate::cli::simulate::health::Signs;
use crate::scene::{EntryKind, Recorder, TranscriptEntry, command_text, parse_command};

const LONGEST: Nanos = limits::STUDIO_DAYS * 86_400 * SECOND;
/// How long the page is kept waiting for one command.
const COMMAND_TIMEOUT: Duration = Duration::from_secs(10);

/// A place in a run: after so many steps, or at a time, whichever is earlier.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub(super) steps: usize,
    pub(super) time: Nanos,
}

impl Position {
    pub(super) const END: Self = Self { steps: usize::MAX, time: Nanos::MAX };
}

/// A world, with the steps that brought it here and those that lie ahead.
pub(super) struct Run {
    pub(super) recorder: Recorder,
    pub(super) setup: Setup,
    pub(super) done: Vec<Step>,
    pub(super) ahead: VecDeque<Step>,
    pub(super) entries: Vec<Entry>,
    /// The first answer of each rule that has played, even one with no line, each with its step.
    pub(super) openings: Vec<(usize, Response)>,
    pub(super) series: Option<Series>,
    pub(super) signs: Signs,
    /// The id of each rule that has played or applied, with the last step in which it did.
    pub(super) played: HashMap<String, usize>,
    /// When to give up on the command in hand.
    deadline: Option<Instant>,
}

impl Run {
    /// With all of the steps still ahead.
    pub(super) fn new(rulebook: &Rulebook, setup: Setup, steps: impl IntoIterator<Item = Step>) -> Self {
        let mut recorder = Recorder::new(rulebook, setup.seed);
        let refusal = setup.locale.clone().and_then(|locale| recorder.perform(&Command::Locale { locale }).err());
        let (series, ahead) = (Some(Series::new(&recorder.world)), steps.into_iter().collect());
        let (done, entries, openings, signs, played) = Default::default();
        let mut run = Self { recorder, setup, done, ahead, entries, openings, series, signs, played, deadline: None };
        if let Some(refusal) = refusal {
            run.add_entry(EntryContent::Recorded(EntryKind::Note { text: refusal.to_string(), is_fault: true }));
        }
        run
    }

    /// Does what the script had done. If that takes long and it `may_stop`, the rest is left ahead.
    pub(super) fn of(script: Script, rulebook: &Rulebook, may_stop: bool) -> Self {
        let mut run = Self::new(rulebook, script.setup, script.done);
        run.deadline = may_stop.then(|| Instant::now() + COMMAND_TIMEOUT);
        run.advance(Position::END);
        let end = run.now() + PATIENCE;
        while let Some(due) = run.talk_due().filter(|due| *due <= end)
            && script.ends_after_talk
            && run.can_go_on()
        {
            run.wait_until(due);
        }
        run.deadline = None;
        run.ahead.extend(script.ahead);
        run
    }

    pub(super) fn script(&self) -> Script {
        Script {
            setup: self.setup.clone(),
            done: self.done.clone(),
            ends_after_talk: !self.done.is_empty() && self.talk_due().is_none(),
            ahead: self.ahead.iter().cloned().collect(),
        }
    }

    /// The same steps, from the start up to a position.
    pub(super) fn rewound(&self, position: Position) -> Self {
        let steps = self.done.iter().chain(&self.ahead).cloned();
        let mut run = Self::new(self.world().rulebook(), self.setup.clone(), steps);
        run.advance(position);
        run
    }

    /// Back at the start, with what has been done ahead, and with other plots or none.
    pub(super) fn replay(&self, series: impl FnOnce(&World) -> Option<Series>) -> Self {
        let run = Self::new(self.world().rulebook(), self.setup.clone(), self.done.clone());
        Self { series: series(run.world()), ..run }
    }

    fn talk_due(&self) -> Option<Nanos> {
        self.recorder.talk_due().map(|due| due.as_nanos() as Nanos)
    }

    pub(super) fn world(&self) -> &World {
        &self.recorder.world
    }

    pub(super) fn now(&self) -> Nanos {
        self.world().engine.state.now()
    }

    /// Each line that has been heard, in order.
    pub(super) fn lines(&self) -> impl DoubleEndedIterator<Item = &Response> {
        self.entries.iter().filter_map(Entry::line)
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

    fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() > deadline)
    }

    fn can_go_on(&self) -> bool {
        !self.is_full() && !self.is_late()
    }

    /// Whether the command takes the run another way than the steps that are ahead. Setting a fact does not, so that a
    /// writer can see how the rest goes now.
    pub(super) fn departs_with(&self, command: &Command) -> bool {
        !self.ahead.is_empty() && !matches!(command, Command::Set { .. } | Command::Tick { .. })
    }

    /// Does new things. One that departs from what is ahead drops that.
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

    /// Does new things before all that is ahead, which stays.
    pub(super) fn insert(&mut self, commands: &[Command]) -> Result<(), Error> {
        let ahead = std::mem::take(&mut self.ahead);
        let outcome = self.take(commands);
        self.ahead = ahead;
        outcome
    }

    fn take_one(&mut self, command: &Command) -> Result<(), Error> {
        let step = Step::of(command)?;
        if self.is_full() {
            let (entries, days) = (limits::STUDIO_ENTRIES, limits::STUDIO_DAYS);
            return Err(Error::new(format!("a run holds {entries} entries or {days} days; rewind, or start again")));
        }
        let mut cue = match step {
            Step::Cue(cue) => cue,
            Step::Wait(length) => {
                self.tick(length);
                return Ok(());
            }
        };
        if command_text(&parse_command(&cue.text, self.world().rulebook())?)? != cue.text {
            return Err(Error::new(format!(
                "`{}` would be read another way in a scene; leave out its quotes",
                cue.text
            )));
        }
        let command = self.perform(&mut cue)?;
        if self.departs_with(&command) {
            self.ahead.clear();
        }
        self.record_cue(cue, Ok(command));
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
                (Some(Step::Cue(_)), _) => self.advance(Position { steps: self.done.len() + 1, time: self.now() }),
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
        while self.can_go_on()
            && let Some(step) = self.ahead.pop_front()
        {
            match step {
                Step::Cue(cue) if self.done.len() < position.steps => self.repeat_cue(cue),
                Step::Wait(length) if self.number_of_wait() < position.steps => {
                    let end = self.now().saturating_add(length);
                    self.wait_until(end.min(position.time));
                    if self.now() < end {
                        return self.ahead.push_front(Step::Wait(end - self.now()));
                    }
                }
                step => return self.ahead.push_front(step),
            }
        }
    }

    /// A cue that first came when all had been said is put off until that is so again.
    fn repeat_cue(&mut self, mut cue: Cue) {
        /// So that talk which takes no time uses up patience too.
        const LEAST_DELAY: Nanos = SECOND / 100;
        let delay = self.talk_due().map(|due| due.saturating_sub(self.now()));
        if let Some((delay, patience)) = delay.zip(cue.patience).filter(|(delay, patience)| delay < patience) {
            cue.patience = Some(patience.saturating_sub(delay.max(LEAST_DELAY)));
            self.ahead.push_front(Step::Cue(cue));
            self.ahead.push_front(Step::Wait(delay));
        } else {
            let outcome = self.perform(&mut cue);
            self.record_cue(cue, outcome);
        }
    }

    /// It notes in the cue what a replay has to know.
    fn perform(&mut self, cue: &mut Cue) -> Result<Command, Error> {
        let waits = self.talk_due().is_none() && cue.patience != Some(0);
        cue.patience = Some(if waits { PATIENCE } else { 0 });
        let mut command = parse_command(&cue.text, self.world().rulebook())?;
        match &mut command {
            Command::Choose { id, .. } => command = self.choice_by_name(cue, id)?,
            Command::Force { id, .. } => {
                *id = cue.forced_line(id, &self.world().rulebook.program);
                cue.text = command_text(&command)?;
            }
            _ => {}
        }
        self.recorder.perform(&command).inspect_err(|_| self.recorder.log.transcript.clear())?;
        Ok(command)
    }

    /// A number would come to mean another choice when one is added, so the cue is rewritten with a name that lasts.
    fn choice_by_name(&self, cue: &mut Cue, typed: &str) -> Result<Command, Error> {
        let choices = self.recorder.offer().map(|(_, choices)| choices).unwrap_or_default();
        let names: Vec<_> =
            choices.iter().map(|own| lasting_name(own, &choices, &self.world().rulebook.program)).collect();
        let command = self.recorder.resolve_choice(cue.reworded(typed, &names).map_or(typed, String::as_str))?;
        let is_meant = |choice: &Choice| matches!(&command, Command::Choose { id, .. } if *id == choice.id);
        let Some(position) = choices.iter().position(is_meant) else { return Ok(command) };
        let command = Command::Choose { who: None, id: names[position].clone() };
        (cue.text, cue.offered) = (command_text(&command)?, names);
        Ok(command)
    }

    fn add_entry(&mut self, content: EntryContent) {
        let step = self.done.len().saturating_sub(1);
        self.entries.push(Entry { step, time: self.now(), questions: 0..usize::MAX, content });
    }

    fn record_cue(&mut self, cue: Cue, outcome: Result<Command, Error>) {
        let event =
            if let Ok(Command::Event(event)) = &outcome { event.query.on.as_deref().map(Name::from) } else { None };
        let reactions =
            event.and_then(|event| EntryContent::reactions(&event, &self.recorder.log, &self.world().rulebook.program));
        let text = cue.text.clone();
        self.done.push(Step::Cue(cue));
        for content in [EntryContent::Command(text, outcome.err())].into_iter().chain(reactions) {
            self.add_entry(content);
        }
        self.gather(true);
    }

    /// It stops early if the run is full, or the deadline has passed.
    fn wait_until(&mut self, end: Nanos) {
        let end = end.clamp(self.now(), LONGEST);
        loop {
            let next_sample = self.series.as_ref().map_or(Nanos::MAX, |series| series.next_after(self.now()));
            // A plot must not miss what flares up and fades between two samples.
            let due = tick::next_due(&self.world().engine).unwrap_or(end);
            let length = end.min(next_sample).min(due).saturating_sub(self.now());
            // Waiting is never refused.
            _ = self.recorder.perform(&Command::tick(Duration::from_nanos(length)));
            match self.done.last_mut() {
                Some(Step::Wait(so_far)) => *so_far += length,
                _ => self.done.push(Step::Wait(length)),
            }
            self.gather(self.now() == next_sample);
            if self.now() >= end || !self.can_go_on() {
                return;
            }
        }
    }

    /// Those who have had a thought are sampled in any case.
    fn gather(&mut self, samples_all: bool) {
        let (log, step) = (std::mem::take(&mut self.recorder.log), self.done.len() - 1);
        self.played.extend(log.rules_played().map(|id| (id, step)));
        let openings = log.openings.iter().chain(&log.lines).filter(|line| line.continues().is_none());
        self.openings.extend(openings.map(|line| (step, line.clone())));
        for line in &log.lines {
            self.signs.note(line, &self.recorder.world);
        }
        for TranscriptEntry { time, kind, questions } in log.transcript {
            let content = EntryContent::Recorded(kind);
            self.entries.push(Entry { step, time: time.as_nanos() as Nanos, questions, content });
        }
        let is_due = |who: &str| samples_all || log.thoughts.iter().any(|(thinker, _)| thinker == who);
        if let Some(series) = &mut self.series {
            series.sample(&self.recorder.world, is_due);
        }
    }
}
