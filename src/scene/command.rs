//! One line that drives a world as a game would, and the transcript that results.

use std::time::Duration;

use crate::content::Rulebook;
use crate::error::Error;
use crate::facts::{did_you_mean, fold};
use crate::lang::parse_duration;
use crate::protocol::OwnedQuery;
use crate::world::{Choice, Happening, Response, Silence, World};

pub(crate) const HELP: [(&str, &str); 15] = [
    ("raise", "raise EVENT who=NAME FACT=VALUE ..."),
    ("set", "set NAME->FACT=VALUE world.FACT=VALUE ..."),
    ("wait", "wait TIME"),
    ("choose", "choose NUMBER, ID or TEXT"),
    ("force", "force RULE who=NAME FACT=VALUE ..."),
    ("finished", "finished NAME"),
    ("stop", "stop NAME"),
    ("spawn", "spawn NAME KIND"),
    ("remove", "remove NAME"),
    ("present", "present NAME on|off"),
    ("mute", "mute NAME on|off"),
    ("earshot", "earshot NAME LISTENER ... (or: everyone)"),
    ("tag", "tag TAG on|off"),
    ("audio", "audio on|off (lines wait for `finished`)"),
    ("save", "save (and load again at once)"),
];

#[derive(Clone)]
pub(crate) enum Command {
    Raise(OwnedQuery),
    Set(OwnedQuery),
    Wait(Duration),
    Choose(String),
    Force(String, OwnedQuery),
    Finished(Option<String>),
    Stop(Option<String>),
    Spawn(String, Option<String>),
    Remove(String),
    Present(String, bool),
    Mute(String, bool),
    Earshot(String, Option<Vec<String>>),
    Tag(String, bool),
    Audio(bool),
    Save,
}

/// Splits at spaces, except inside double quotes and brackets.
fn words(text: &str) -> Vec<&str> {
    let (mut is_quoted, mut depth) = (false, 0);
    let is_gap = |letter: char| {
        is_quoted ^= letter == '"';
        depth += if is_quoted { 0 } else { i32::from(letter == '(') - i32::from(letter == ')') };
        letter.is_whitespace() && !is_quoted && depth <= 0
    };
    text.split(is_gap).filter(|word| !word.is_empty()).collect()
}

/// An optional event, and then `FACT=VALUE` words.
pub(crate) fn parse_query(text: &str, rulebook: &Rulebook) -> Result<OwnedQuery, Error> {
    let mut words = words(text).into_iter().peekable();
    let mut query = OwnedQuery {
        on: words.next_if(|word| !word.contains('=')).map(|event| event.trim_matches('"').to_owned()),
        ..OwnedQuery::default()
    };
    words.try_for_each(|typed| query.add_typed(typed, rulebook))?;
    let who = query.facts.iter().position(|(key, _)| key.eq_ignore_ascii_case("who"));
    query.who = who.and_then(|position| query.facts.remove(position).1).map(|who| who.to_string());
    Ok(query)
}

impl Command {
    pub(crate) fn parse(text: &str, rulebook: &Rulebook) -> Result<Self, Error> {
        let (verb, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
        let (verb, args) = (verb.to_ascii_lowercase(), words(rest));
        let owned = |word: &&str| word.trim_matches('"').to_owned();
        let is_on = |word: &str| {
            ["off", "on"].iter().position(|state| word.eq_ignore_ascii_case(state)).map(|position| position == 1)
        };
        Ok(match (verb.as_str(), &args[..]) {
            ("raise", _) => Self::Raise(parse_query(rest, rulebook)?),
            ("set", [first, ..]) if first.contains('=') => Self::Set(parse_query(rest, rulebook)?),
            ("wait", [_, ..]) => Self::Wait(Duration::from_nanos(parse_duration(rest).map_err(Error::new)?)),
            ("choose", [_, ..]) => Self::Choose(rest.trim().to_owned()),
            ("force", [id, facts @ ..]) => Self::Force(owned(id), parse_query(&facts.join(" "), rulebook)?),
            ("finished", [] | [_]) => Self::Finished(args.first().map(owned)),
            ("stop", [] | [_]) => Self::Stop(args.first().map(owned)),
            ("spawn", [who] | [who, _]) => Self::Spawn(owned(who), args.get(1).map(owned)),
            ("remove", [who]) => Self::Remove(owned(who)),
            ("present", [who, state]) if let Some(state) = is_on(state) => Self::Present(owned(who), state),
            ("mute", [who, state]) if let Some(state) = is_on(state) => Self::Mute(owned(who), state),
            ("earshot", [who, all]) if all.eq_ignore_ascii_case("everyone") => Self::Earshot(owned(who), None),
            ("earshot", [who, listeners @ ..]) => {
                Self::Earshot(owned(who), Some(listeners.iter().map(owned).collect()))
            }
            ("tag", [tag, state]) if let Some(state) = is_on(state) => Self::Tag(owned(tag), state),
            ("audio", [state]) if let Some(state) = is_on(state) => Self::Audio(state),
            ("save", []) => Self::Save,
            _ if let Some((_, usage)) = HELP.iter().find(|(name, _)| *name == verb) => {
                return Err(Error::new(format!("write it as `{usage}`")));
            }
            _ => {
                let hint = did_you_mean(&verb, HELP.map(|(name, _)| name))
                    .unwrap_or_else(|| format!("for an event, write `raise {verb}`"));
                return Err(Error::new(format!("`{verb}` is not a command; {hint}")));
            }
        })
    }
}

/// A world, with a record of what happens in it.
pub(crate) struct Stage {
    pub(crate) world: World,
    pub(crate) transcript: Vec<String>,
    pub(crate) lines: Vec<Response>,
    /// Why the last event got no answer.
    pub(crate) silence: Option<Silence>,
    pub(crate) faults: Vec<String>,
    /// The choices as they were last numbered. Others may have come to apply since.
    shown: Vec<Choice>,
    /// The latest to speak or offer last.
    speakers: Vec<Option<String>>,
}

impl Stage {
    pub(crate) fn new(rulebook: &Rulebook, seed: u64) -> Self {
        Self {
            world: World::new(rulebook, seed),
            transcript: Vec::new(),
            lines: Vec::new(),
            silence: None,
            faults: Vec::new(),
            shown: Vec::new(),
            speakers: Vec::new(),
        }
    }

    fn record(&mut self, time: Duration, entry: impl std::fmt::Display) {
        self.transcript.push(format!("{:>6.1}s  {entry}", time.as_secs_f64()));
    }

    fn hear(&mut self, line: Response) {
        line.cut_off().for_each(|who| self.record(line.time(), format_args!("({who} is cut off)")));
        self.record(line.time(), format_args!("{line}  # {}", line.rule()));
        self.note_speaker(line.who());
        self.lines.push(line);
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

    fn choose(&mut self, typed: &str) -> Result<(), Error> {
        let (who, choices) = self.offer().ok_or_else(|| Error::new("nobody is offering choices"))?;
        let numbered = if self.shown.is_empty() { &choices } else { &self.shown };
        let by_number = typed.parse::<usize>().ok().and_then(|number| numbered.get(number.checked_sub(1)?));
        let id = by_number
            .or_else(|| choices.iter().find(|choice| fold(&choice.text) == fold(typed)))
            .map_or(typed, |choice| &choice.id);
        let line = self.world.choose(who.as_deref(), id)?;
        self.shown.clear();
        self.hear(line);
        Ok(())
    }

    /// One moment at a time, so that notes fall where they belong.
    fn wait(&mut self, time: Duration) {
        let end = self.world.now() + time;
        for _ in 0..crate::limits::LINES_IN_A_TICK {
            let Some(due) = self.world.next_due().filter(|due| *due <= end) else { break };
            self.tick_to(due);
        }
        self.tick_to(end);
    }

    fn tick_to(&mut self, time: Duration) {
        for happening in self.world.tick(time.saturating_sub(self.world.now())) {
            match happening {
                Happening::Line(line) => self.hear(line),
                Happening::Choices { who, choices } => {
                    self.note_speaker(who.as_deref());
                    choices
                        .iter()
                        .zip(1..)
                        .for_each(|(choice, number)| self.record(time, format_args!("  {number}. {}", choice.text)));
                    self.shown = choices;
                }
                Happening::TimedOut { chosen, .. } => {
                    self.shown.clear();
                    self.record(time, "(time runs out)");
                    chosen.into_iter().for_each(|line| self.hear(line));
                }
            }
        }
        self.take_notes();
    }

    fn take_notes(&mut self) {
        for note in self.world.take_notes() {
            self.record(self.world.now(), format_args!("({note})"));
            self.faults.extend(note.is_fault().then(|| note.to_string()));
        }
    }

    pub(crate) fn perform(&mut self, command: &Command) -> Result<(), Error> {
        if let Command::Raise(query) = command {
            // A near miss of a known name is a slip, and would make `expect: silence` pass.
            for slip in
                self.world.unknown_in(query.as_query())?.into_iter().filter(|slip| slip.contains("did you mean"))
            {
                self.record(self.world.now(), format_args!("({slip})"));
                self.faults.extend(slip.starts_with("no rule is").then_some(slip));
            }
        }
        let world = &mut self.world;
        match command {
            Command::Raise(query) => match world.try_respond(query.as_query()) {
                Err(Silence::BadQuery(error)) => return Err(error),
                Ok(line) => {
                    self.silence = None;
                    self.hear(line);
                }
                Err(silence) => {
                    self.record(
                        self.world.now(),
                        format_args!("(no answer to `{}`: {silence})", query.on.as_deref().unwrap_or_default()),
                    );
                    self.silence = Some(silence);
                }
            },
            Command::Set(query) => world.set_all(query.who.as_deref(), &query.facts)?,
            Command::Wait(time) => self.wait(*time),
            Command::Choose(typed) => self.choose(typed)?,
            Command::Force(id, query) => world.force(id, query.as_query()).map(|line| self.hear(line))?,
            Command::Finished(who) => world.finished(who.as_deref())?,
            Command::Stop(who) => world.stop(who.as_deref())?,
            Command::Spawn(who, kind) => world.spawn(who, kind.as_deref())?,
            Command::Remove(who) => world.remove(who)?,
            Command::Present(who, state) => world.set_present(who, *state)?,
            Command::Mute(who, state) => world.set_muted(who, *state)?,
            Command::Earshot(who, listeners) => {
                let listeners: Option<Vec<_>> =
                    listeners.as_ref().map(|names| names.iter().map(String::as_str).collect());
                world.set_earshot(who, listeners.as_deref())?;
            }
            Command::Tag(tag, state) => world.set_tag_enabled(tag, *state)?,
            Command::Audio(state) => world.set_waits_for_finished(*state),
            Command::Save => _ = world.load(&world.save())?,
        }
        self.take_notes();
        Ok(())
    }
}
