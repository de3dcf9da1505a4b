//! `quip play`

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use quipwright_content::Loader;
use quipwright_core::tick;
use quipwright_lang::Error;
use quipwright_lang::facts::{Name, did_you_mean, with_hint};
use quipwright_runtime::analysis::Trace;
use quipwright_runtime::protocol::{Command, OwnedQuery, Reply};
use quipwright_runtime::world::{Tracer, World};

use super::console::{Console, Failure};
use super::queries::Lines;
use super::{Rules, WorldOptions};
use crate::scene::{HELP, Instruction, Recorder, parse_query, with_yarn_variable_as_fact};

const LOOK_FOR_EDITS: Duration = Duration::from_millis(500);
const LONGEST_RUN: Duration = Duration::from_secs(120);
/// The usage of the words that only `play` has.
const OWN_HELP: &str = "get NAME->FACT, or get NAME
why, or why RULE (about the last event)
why NAME->FACT, or why NAME (about a mind)
intents NAME
quit";

/// The arguments of `quip play`.
#[derive(clap::Args)]
pub(super) struct Play {
    #[command(flatten)]
    rules: Rules,
    /// Let time pass only on `wait`, as in a scene
    #[arg(long)]
    paused: bool,
    /// Show only the words that this character can hear, as a player would have them
    #[arg(long = "as", value_name = "NAME")]
    listener: Option<String>,
}

/// The world that is being played, and what `why` needs to explain its last event.
struct Session {
    recorder: Recorder,
    /// The last event, with the world as it was before.
    last: Option<(World, OwnedQuery)>,
    is_paused: bool,
}

impl Play {
    pub(super) fn run(self, world_options: &WorldOptions, console: &mut Console) -> Result<(), Failure> {
        let loader = self.rules.loader()?;
        let mut files = loader.contents();
        let world = world_options.world(&self.rules.load(console)?, console)?;
        if let Some(listener) = self.listener.as_deref().filter(|listener| !world.has_character(*listener)) {
            let cast = world.rulebook().program.vocabulary.characters.iter().map(Name::as_str);
            let message = format!("`--as` takes a declared character, and `{listener}` is not one");
            return Err(Failure::WrongCall(with_hint(message, did_you_mean(listener, cast))));
        }
        let mut session = Session { recorder: Recorder::of(world), last: None, is_paused: self.paused };
        console.remark(match self.listener {
            Some(_) => "Type the name of an event to begin, or `quit`.",
            None => "Type `raise EVENT who=NAME`, `help` or `quit`. Saving a rule file reloads it.",
        });
        session.recorder.listener = self.listener;
        let (sender, typed) = mpsc::sync_channel(0);
        std::thread::spawn(move || {
            let mut lines = Lines::of_stdin();
            while let Ok(Some((_, line))) = lines.next() {
                if sender.send(line).is_err() {
                    break;
                }
            }
        });
        loop {
            let line = typed.recv_timeout(LOOK_FOR_EDITS);
            let latest = loader.contents();
            if latest != files {
                files = latest;
                session.reload(&loader, console);
            }
            let reply = match line {
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
                Ok(Ok(line)) if line.eq_ignore_ascii_case("quit") => return Ok(()),
                Ok(line) => line.map_err(Error::new).and_then(|line| session.run_line(&line)),
            };
            let reply = reply.map_err(|error| console.remark(format_args!("error: {error}"))).unwrap_or_default();
            for line in session.take_transcript().into_iter().chain(reply) {
                console.result(&serde_json::json!({ "text": line.trim() }), &line)?;
            }
            console.flush()?;
        }
    }
}

impl Session {
    fn take_transcript(&mut self) -> Vec<String> {
        let entries = self.recorder.log.transcript.drain(..);
        match self.recorder.listener {
            Some(_) => entries.filter_map(|entry| entry.kind.for_player()).collect(),
            None => entries.map(|entry| entry.to_string()).collect(),
        }
    }

    fn reload(&mut self, loader: &Loader, console: &Console) {
        match loader.load() {
            Ok(rulebook) => {
                console.warn_of(rulebook.warnings());
                for dropped in self.recorder.world.reload(&rulebook) {
                    console.remark(format_args!("dropped {dropped}"));
                }
                self.recorder.world.engine.trace = None;
                if let Some((before, _)) = &mut self.last {
                    before.reload(&rulebook);
                }
                console.remark("Reloaded.");
            }
            Err(error) => {
                console.warn_of(error.diagnostics());
                console.remark("The old rules stay in force.");
            }
        }
    }

    /// Returns anything to show besides the transcript.
    fn run_line(&mut self, line: &str) -> Result<Option<String>, Error> {
        let (verb, rest) = line.split_once(' ').map_or((line, ""), |(verb, rest)| (verb, rest.trim()));
        let world = &self.recorder.world;
        let instruction = match verb.to_ascii_lowercase().as_str() {
            "help" => return Ok(Some(format!("{}\n{OWN_HELP}", HELP.map(|(_, usage)| usage).join("\n")))),
            "why" => return self.why(rest).map(Some),
            "get" if world.has_character(rest) => return self.ask(&Command::Facts { who: rest.to_owned() }),
            "get" => return self.ask(&Command::Get { who: None, fact: with_yarn_variable_as_fact(rest) }),
            "intents" if world.has_character(rest) => {
                return self.ask(&Command::Intents { who: Some(rest.to_owned()) });
            }
            _ if line.parse::<usize>().is_ok() => Instruction::Once(Command::Choose { who: None, id: line.to_owned() }),
            _ if self.is_bare_event(verb) => Instruction::Once(Command::Respond(parse_query(line, world.rulebook())?)),
            _ => Instruction::parse(line, world.rulebook())?,
        };
        if let Instruction::Once(Command::Respond(query)) = &instruction {
            self.recorder.world.engine.trace = None;
            self.last = Some((self.recorder.world.clone(), query.clone()));
            self.recorder.world.engine.trace = Some(Tracer::default());
        } else if let Instruction::Once(Command::Event(_)) = &instruction {
            (self.last, self.recorder.world.engine.trace) = (None, Some(Tracer::default()));
        }
        self.recorder.follow(&instruction)?;
        self.play_out()
    }

    /// An event that dialogue answers may be typed with no `raise`, unless a command has its name.
    fn is_bare_event(&self, word: &str) -> bool {
        let rules = &self.recorder.world.rulebook().program.rules;
        rules.iter().any(|rule| rule.is_dialogue() && rule.on.contains(&word.into()))
            && !HELP.iter().any(|(name, _)| *name == word)
    }

    /// Executes a command that only asks, and gives its reply as text.
    fn ask(&mut self, command: &Command) -> Result<Option<String>, Error> {
        Ok(Some(match command.execute(&mut self.recorder.world)? {
            Reply::Value { value: Some(value) } => value.rounded().to_string(),
            Reply::Value { value: None } => "(not set)".to_owned(),
            Reply::Facts { facts } => {
                listed(facts.iter().map(|(key, value)| format!("{key} = {}", value.rounded())), "(nothing is set)")
            }
            Reply::Intents { intents } => listed(intents, "(no influence counts)"),
            _ => return Ok(None),
        }))
    }

    fn why(&self, about: &str) -> Result<String, Error> {
        const NOTHING: &str = "(nothing on record)";
        let world = &self.recorder.world;
        let rule = world.rulebook().program.find_rule_or_owner(about).map_err(Error::new);
        let is_on = |query: &OwnedQuery| {
            let events = rule.as_ref().map_or(&[][..], |rule| &world.rulebook().program.rules[*rule].on);
            events.is_empty() || query.on.as_deref().is_some_and(|on| events.contains(&on.into()))
        };
        let of_mind = |traces: Vec<Trace>, who, goal| {
            listed(traces.iter().map(ToString::to_string).chain(self.recorder.decisions(who, goal)), NOTHING)
        };
        let answer = match (&self.last, about.split_once("->")) {
            (_, Some((who, goal))) if rule.is_err() => of_mind(world.explain_fact(None, about)?, who, Some(goal)),
            _ if rule.is_err() && Name::from(about).is_world_fact() => {
                listed(world.explain_fact(None, about)?, NOTHING)
            }
            _ if rule.is_err() && world.has_character(about) => of_mind(world.explain_mind(about)?, about, None),
            (Some((before, query)), _) if about.is_empty() => before.explain(query.as_query())?.to_string(),
            (Some((before, query)), _) if is_on(query) => before.why_not(query.as_query(), about)?.to_string(),
            (None, _) if world.engine.trace.is_none() => return Err(Error::new("no event has been raised yet")),
            (None, _) if about.is_empty() => listed(self.recorder.event_effects(), NOTHING),
            _ => listed(self.recorder.how_it_fared(rule?, None), NOTHING),
        };
        Ok(answer.trim_end().to_owned())
    }

    /// Lets the conversation run to its end, or until it is the player's turn. It does not wait
    /// out an expectation, so that the player can meet it.
    fn play_out(&mut self) -> Result<Option<String>, Error> {
        if !self.is_paused {
            self.recorder.perform(&Command::tick(Duration::ZERO))?;
        }
        let end = self.recorder.world.now() + LONGEST_RUN;
        while let Some(due) = self.recorder.talk_due().filter(|due| !self.is_paused && *due <= end) {
            self.recorder.perform(&Command::tick(due.saturating_sub(self.recorder.world.now())))?;
        }
        let goes_on = !self.is_paused
            && self.recorder.world.now() + LONGEST_RUN / 10 > end
            && tick::next_line_due(&self.recorder.world.engine).is_some();
        self.recorder.log.lines.clear();
        self.recorder.log.faults.clear();
        Ok(goes_on.then(|| "(still going; `wait` for more)".to_owned()))
    }
}

fn listed(lines: impl IntoIterator<Item = impl ToString>, if_none: &str) -> String {
    let lines: Vec<_> = lines.into_iter().map(|line| line.to_string()).collect();
    if lines.is_empty() { if_none.to_owned() } else { lines.join("\n") }
}
