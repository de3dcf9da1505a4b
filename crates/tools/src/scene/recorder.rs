//! Gives commands to the executor, and keeps a transcript of what comes of them.

use std::time::Duration;

use quipwright_content::Rulebook;
use quipwright_core::tick;
use quipwright_lang::facts::{Name, Nanos, fold};
use quipwright_lang::{Error, limits};
use quipwright_mind::Verb;
use quipwright_mind::journal::MindLog;
use quipwright_mind::patterns::store::Match;
use quipwright_mind::will::obstacles;
use quipwright_program::RuleId;
use quipwright_program::mind::patterns::PatternId;
use quipwright_runtime::analysis::Trace;
use quipwright_runtime::protocol::{Answer, Command, Reply};
use quipwright_runtime::world::{Choice, Happening, Response, Silence, World};

use super::{EntryKind, Instruction, TranscriptEntry};
use crate::unknown::{NameKind, UnknownName, unknown_in_command};

/// What has happened since a tool last emptied this.
#[derive(Default)]
pub(crate) struct Log {
    pub(crate) transcript: Vec<TranscriptEntry>,
    pub(crate) lines: Vec<Response>,
    pub(crate) faults: Vec<String>,
    /// The answers that opened a conversation with no line.
    pub(crate) openings: Vec<Response>,
    /// The feelings and norms that have applied, and the rules that have opened with no line.
    pub(crate) applied: Vec<String>,
    /// The rules that a `goto` or a `call` has led to.
    pub(crate) jumps: Vec<String>,
    /// The influences and norms that have settled a choice.
    pub(crate) decisive: Vec<RuleId>,
    /// All that has gone on in minds since the last `event`, each with whose it was.
    pub(crate) thoughts: Vec<(String, Trace)>,
    /// Who has not taken in an event since then, and why.
    pub(crate) missed: Vec<String>,
    pub(crate) stories: Vec<(PatternId, Match)>,
}

impl Log {
    /// The ids of the rules that have played or applied.
    pub(crate) fn rules_played(&self) -> impl Iterator<Item = String> {
        self.lines.iter().map(|line| line.rule().to_owned()).chain(self.applied.iter().chain(&self.jumps).cloned())
    }
}

/// A world, with a record of what happens in it. Scenes, `play`, `simulate` and the studio all run their commands in one.
pub(crate) struct Recorder {
    pub(crate) world: World,
    pub(crate) log: Log,
    /// Why the last event got no answer.
    pub(crate) silence: Option<Silence>,
    /// If there is one, the transcript leaves out the lines that this character cannot hear.
    pub(crate) listener: Option<String>,
    last_event: Option<Name>,
    /// The choices as they were last numbered. Others may have come to apply since.
    shown: Vec<Choice>,
    /// The latest to speak or offer last.
    speakers: Vec<Option<String>>,
    /// How many questions the world's `trace` had before the thing in hand.
    earlier_questions: usize,
}

impl Recorder {
    pub(crate) fn new(rulebook: &Rulebook, seed: u64) -> Self {
        Self::of(World::new(rulebook, seed))
    }

    pub(crate) fn of(mut world: World) -> Self {
        MindLog::start(&mut world.engine);
        world.engine.jumps = Some(Vec::new());
        let (log, silence, last_event, shown, speakers, earlier_questions) = Default::default();
        Self { world, log, silence, listener: None, last_event, shown, speakers, earlier_questions }
    }

    /// A copy to try things on, with an empty log.
    pub(crate) fn fork(&self) -> Self {
        Self { shown: self.shown.clone(), speakers: self.speakers.clone(), ..Self::of(self.world.clone()) }
    }

    fn questions(&self) -> usize {
        self.world.engine.trace.as_ref().map_or(0, |trace| trace.questions.len())
    }

    fn record(&mut self, time: Duration, kind: EntryKind) {
        let questions = self.earlier_questions.min(self.questions())..self.questions();
        self.log.transcript.push(TranscriptEntry { time, kind, questions });
    }

    fn record_note(&mut self, text: String, is_fault: bool) {
        if is_fault {
            self.log.faults.push(text.clone());
        }
        self.record(self.world.now(), EntryKind::Note { text, is_fault });
    }

    fn record_line(&mut self, line: Response) {
        for who in line.cut_off() {
            self.record(line.time(), EntryKind::CutOff(who.to_owned()));
        }
        self.note_speaker(line.who());
        // An answer whose first step is no line only opens the conversation.
        if line.data().is_silent && line.data().program.rules[line.data().rule].has_flow {
            self.log.applied.push(line.rule().to_owned());
            return self.log.openings.push(line);
        }
        if self.listener.as_deref().zip(line.who()).is_none_or(|(listener, who)| self.world.can_hear(listener, who)) {
            self.record(line.time(), EntryKind::Line(line.clone()));
        }
        self.log.lines.push(line);
    }

    fn note_speaker(&mut self, who: Option<&str>) {
        self.speakers.retain(|earlier| earlier.as_deref() != who);
        self.speakers.push(who.map(str::to_owned));
    }

    /// Whoever most lately offered choices that are still open, and those choices.
    pub(crate) fn offer(&self) -> Option<(Option<String>, Vec<Choice>)> {
        let offers =
            self.speakers.iter().rev().filter_map(|who| Some((who.clone(), self.world.choices(who.as_deref()).ok()?)));
        offers.into_iter().find(|(_, choices)| !choices.is_empty())
    }

    /// When talk next goes on by itself. It does not once it is over, or on the player's turn.
    pub(crate) fn talk_due(&self) -> Option<Duration> {
        if tick::awaits_choice(&self.world.engine) { None } else { tick::next_line_due(&self.world.engine) }
    }

    /// A writer names a choice by its number, its words or its id, and does not say who offered it.
    pub(crate) fn resolve_choice(&self, typed: &str) -> Result<Command, Error> {
        let (who, choices) = self.offer().ok_or_else(|| Error::new("nobody is offering choices"))?;
        let numbered = if self.shown.is_empty() { &choices } else { &self.shown };
        let by_number = typed.parse::<usize>().ok().and_then(|number| numbered.get(number.checked_sub(1)?));
        // The words of a choice may have quotes of their own, so the text is tried as it stands first.
        let unquoted = typed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(typed);
        let by_text = |text: &str| {
            choices.iter().find(|choice| [&choice.text, &choice.plain_text].iter().any(|own| fold(own) == fold(text)))
        };
        let by_id = || choices.iter().find(|choice| choice.id == typed);
        let found = by_number.or_else(by_id).or_else(|| by_text(typed)).or_else(|| by_text(unquoted));
        let id = found.map_or(unquoted, |choice| &choice.id);
        Ok(Command::Choose { who, id: id.to_owned() })
    }

    /// A tick, taken one thing at a time, so that notes and thoughts fall where they belong.
    fn wait(&mut self, time: Duration) {
        let end = (self.world.now() + time).as_nanos().min(u128::from(Nanos::MAX - 1)) as Nanos;
        let is_outermost = self.world.engine.begin_call();
        for steps in 0.. {
            if !self.step(end, steps >= limits::LINES_IN_A_TICK) {
                break;
            }
        }
        self.world.engine.end_call(is_outermost);
    }

    fn step(&mut self, end: Nanos, must_abort: bool) -> bool {
        let mut happenings = Vec::new();
        self.earlier_questions = self.questions();
        let goes_on = tick::step(&mut self.world.engine, end, must_abort, &mut happenings);
        self.record_happenings(happenings);
        self.take_notes();
        goes_on
    }

    fn record_choices(&mut self, who: Option<&str>, choices: Vec<Choice>) {
        self.note_speaker(who);
        for (choice, number) in choices.iter().zip(1..) {
            let remark = if choice.is_available { "" } else { " (not available)" };
            self.record(self.world.now(), EntryKind::Choice(number, format!("{}{remark}", choice.text)));
        }
        self.shown = choices;
    }

    fn record_happenings(&mut self, happenings: Vec<Happening>) {
        let time = self.world.now();
        for happening in happenings {
            match happening {
                Happening::Line(line) => self.record_line(line),
                Happening::Choices { who, choices, .. } => self.record_choices(who.as_deref(), choices),
                Happening::ChoicesChanged { who, choices, .. } => {
                    self.record(time, EntryKind::ChoicesChanged);
                    self.record_choices(who.as_deref(), choices);
                }
                Happening::ChoicesClosed { .. } => self.shown.clear(),
                Happening::TimedOut { chosen, .. } => {
                    self.record(time, EntryKind::TimedOut);
                    if let Some(line) = chosen {
                        self.record_line(line);
                    }
                }
                _ => {}
            }
        }
    }

    /// How a rule has fared since the world's `trace` was started.
    pub(crate) fn how_it_fared(&self, index: RuleId, who: Option<&str>) -> Vec<String> {
        let (rule, mut reports) = (&self.world.rulebook().program.rules[index], self.world.how_it_fared(index, who));
        let id = &rule.id;
        if let (Some(_), Some(on)) = (rule.influence(), rule.on.first()) {
            return vec![format!(
                "to see its terms: quip ask RULES {on} --who NAME --from DOER to=TARGET --why-not {id}"
            )];
        }
        if reports.is_empty() {
            let is_unasked = rule.is_dialogue() && self.last_event.as_ref().is_some_and(|on| rule.on.contains(on));
            reports.push(if is_unasked {
                format!("an `event` asks nobody for a line; `raise` it, or reach `{id}` from a feeling with `then`")
            } else {
                format!("the event of `{id}` has not been asked since the last `raise` or `event`")
            });
        }
        if rule.reaction.is_some() {
            reports.extend(self.log.missed.iter().cloned());
        }
        reports
    }

    /// The tree behind a character's plan for one goal, after the influences on it; or that behind each of its latest.
    pub(crate) fn decisions(&self, who: &str, goal: Option<&str>) -> impl Iterator<Item = String> {
        let is_wanted = move |decided: &str| {
            let without_args = decided.split('(').next().unwrap_or(decided);
            goal.is_none_or(|goal| fold(decided) == fold(goal) || fold(without_args) == fold(goal))
        };
        let decisions = self.world.explain_decisions(who).unwrap_or_default().into_iter();
        let trees: Vec<_> =
            decisions.filter(|decision| is_wanted(&decision.goal)).map(|decision| decision.to_string()).collect();
        let intents = goal.and_then(|_| self.world.intents(who).ok()).into_iter().flatten();
        let intents: Vec<_> =
            intents.filter(|intent| is_wanted(&intent.wish())).map(|intent| intent.to_string()).collect();
        let idleness = match goal {
            Some(goal) if trees.is_empty() && intents.is_empty() => obstacles::why_idle(&self.world.engine, who, goal),
            _ => None,
        };
        let waits =
            obstacles::why_waiting(&self.world.engine, who).into_iter().filter(move |(goal, _)| is_wanted(goal));
        intents.into_iter().chain(trees).chain(idleness).chain(waits.map(|(_, wait)| wait))
    }

    /// All that the last `event` did in minds, and whom it missed.
    pub(crate) fn event_effects(&self) -> impl Iterator<Item = String> {
        self.log.thoughts.iter().map(|(who, trace)| format!("{who}: {trace}")).chain(self.log.missed.iter().cloned())
    }

    fn take_notes(&mut self) {
        let watch = MindLog::of(&mut self.world.engine).map(std::mem::take).unwrap_or_default();
        let program = self.world.rulebook().program.clone();
        self.log.decisive.extend(watch.decisive);
        self.log.stories.extend(watch.stories);
        self.log.applied.extend(watch.applied.iter().map(|rule| program.rules[*rule].id.to_string()));
        let jumps = self.world.engine.take_jumps();
        self.log.jumps.extend(jumps.iter().map(|rule| program.rules[*rule].id.to_string()));
        self.log.missed.extend(watch.missed.into_iter().filter(|missed| !missed.contains("`speak`")));
        for (who, entry) in watch.entries {
            let (name, trace) = (who.as_ref().map_or("self", Name::as_str), Trace::of(&entry, &program));
            let is_shown = match entry.verb {
                Verb::Felt | Verb::Recalled => entry.value.as_ref().is_some_and(|value| value.by_ref().is_true()),
                Verb::Chose | Verb::Met | Verb::Unmet | Verb::Ignored | Verb::Accepted | Verb::Refused => true,
                Verb::OutOfReach | Verb::Suspended | Verb::Resumed | Verb::Achieved | Verb::Failed => true,
                _ => false,
            };
            if is_shown {
                self.record(self.world.now(), EntryKind::Thought(name.to_owned(), Box::new(trace.clone())));
            }
            self.log.thoughts.push((name.to_owned(), trace));
        }
        // `perform` has reported the typos, at the command that has them.
        for note in self.world.take_notes().into_iter().filter(|note| !note.is_typo()) {
            self.record_note(note.to_string(), note.is_fault());
        }
    }

    pub(crate) fn follow(&mut self, instruction: &Instruction) -> Result<(), Error> {
        for command in instruction.commands() {
            self.perform(command)?;
        }
        if let Instruction::Repeat(..) = instruction {
            self.record_pending();
        }
        Ok(())
    }

    /// Does a command, and records all that follows from it at once.
    pub(crate) fn perform(&mut self, command: &Command) -> Result<(), Error> {
        self.earlier_questions = self.questions();
        // A near miss of a known name is likely a typo, and would make `expect: silence` pass.
        for UnknownName { text, kind, is_near_miss } in unknown_in_command(&self.world, command)? {
            if is_near_miss || kind == NameKind::Query {
                self.record_note(text, kind != NameKind::Fact);
            }
        }
        if let Command::Event(event) = command {
            self.silence = None;
            self.last_event = event.query.on.as_deref().map(Name::from);
            self.log.thoughts.clear();
            self.log.missed.clear();
        }
        match command {
            Command::Tick { seconds, most_steps: None } => self.wait(seconds.duration()?),
            Command::Choose { who: None, id } => {
                self.execute(&self.resolve_choice(id)?)?;
                self.shown.clear();
            }
            Command::Event(_) | Command::Report { .. } => {
                self.execute(command)?;
                self.take_notes();
                self.wait(Duration::ZERO);
            }
            _ => self.execute(command)?,
        }
        self.record_pending();
        Ok(())
    }

    /// Executes a command, and records its reply.
    fn execute(&mut self, command: &Command) -> Result<(), Error> {
        match (command, command.execute(&mut self.world)?) {
            (_, Reply::Line(line)) => self.record_line(line),
            (_, Reply::Happenings { happenings, .. }) => self.record_happenings(happenings),
            (_, Reply::Answer(Answer { result: Ok(line), .. })) => {
                self.silence = None;
                self.record_line(line);
            }
            (Command::Respond(query), Reply::Answer(Answer { result: Err(silence), .. })) => {
                let event = query.on.clone().unwrap_or_default();
                self.record(self.world.now(), EntryKind::Silence(event, silence.clone()));
                self.silence = Some(silence);
            }
            // A writer's `save` tests that the world goes on the same after a load.
            (_, Reply::Save { save }) => self.execute(&Command::Load { save })?,
            _ => {}
        }
        Ok(())
    }

    /// Records the notes, and the actions that a game would be given on its next tick.
    fn record_pending(&mut self) {
        self.take_notes();
        if tick::has_queued_actions(&self.world.engine) {
            self.step(0, false);
        }
    }
}
