//! One line that drives a world as a game would.

use std::time::Duration;

use quipwright_content::Rulebook;
use quipwright_lang::facts::did_you_mean;
use quipwright_lang::{Error, limits, parse_duration};
use quipwright_runtime::protocol::{Command as Request, OwnedEvent, OwnedQuery};
use quipwright_runtime::world::World;

pub(crate) const HELP: [(&str, &str); 19] = [
    ("raise", "raise EVENT who=NAME FACT=VALUE ..."),
    ("event", "event EVENT from=NAME to=NAME,NAME witnesses=NAME,NAME FACT=VALUE ..."),
    ("set", "set NAME->FACT=VALUE world.FACT=VALUE ..."),
    ("wait", "wait TIME"),
    ("choose", "choose NUMBER, ID or TEXT"),
    ("force", "force RULE who=NAME FACT=VALUE ..."),
    ("finished", "finished NAME"),
    ("stop", "stop NAME"),
    ("report", "report NAME ACTION done|failed|OUTCOME"),
    ("spawn", "spawn NAME KIND"),
    ("remove", "remove NAME"),
    ("present", "present NAME on|off"),
    ("mute", "mute NAME on|off"),
    ("earshot", "earshot NAME LISTENER ... (or: everyone)"),
    ("tag", "tag TAG on|off"),
    ("wait_for_finished", "wait_for_finished on|off (as a game with audio does)"),
    ("locale", "locale LOCALE (such as de or pt-BR)"),
    ("repeat", "repeat COUNT COMMAND; COMMAND ... (up to 10000 times)"),
    ("save", "save (and load again at once)"),
];

#[derive(Clone)]
pub(crate) enum Command {
    Raise(OwnedQuery),
    Event(OwnedEvent),
    Set(OwnedQuery),
    Wait(Duration),
    Choose(String),
    Force(String, OwnedQuery),
    Finished(Option<String>),
    Stop(Option<String>),
    Report([String; 3]),
    Spawn(String, Option<String>),
    Remove(String),
    Present(String, bool),
    Mute(String, bool),
    Earshot(String, Option<Vec<String>>),
    Tag(String, bool),
    WaitForFinished(bool),
    Locale(String),
    Save,
    Repeat(usize, Vec<Command>),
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

/// The first command, and those after it. A `;` inside double quotes is part of the text.
fn split_first_command(text: &str) -> (&str, &str) {
    let is_outside_quotes = |at: &usize| text[..*at].matches('"').count().is_multiple_of(2);
    match text.match_indices(';').map(|(at, _)| at).find(is_outside_quotes) {
        Some(at) => (&text[..at], &text[at + 1..]),
        None => (text, ""),
    }
}

/// An optional event, and then `FACT=VALUE` words.
pub(crate) fn parse_query(text: &str, rulebook: &Rulebook) -> Result<OwnedQuery, Error> {
    let mut words = words(text).into_iter().peekable();
    let mut query = OwnedQuery {
        on: words.next_if(|word| !word.contains('=')).map(|event| event.trim_matches('"').to_owned()),
        ..OwnedQuery::default()
    };
    words.try_for_each(|typed| query.add_typed(typed, rulebook))?;
    query.who = query.take_fact("who").flatten().map(|who| who.to_string());
    Ok(query)
}

/// `to` and `witnesses` are lists of names, with commas between.
pub(crate) fn to_event(mut query: OwnedQuery) -> OwnedEvent {
    let [to, witnesses] = ["to", "witnesses"].map(|wanted| {
        let list = query.take_fact(wanted)?.map(|list| list.to_string()).unwrap_or_default();
        Some(list.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect())
    });
    OwnedEvent { to, witnesses, query }
}

impl Command {
    /// The command that does what a request of the protocol does. A request that only asks has none.
    pub(crate) fn of(mut request: Request, world: &World) -> Result<Option<Self>, Error> {
        request.qualify_world_facts(world);
        Ok(Some(match request {
            Request::Set { who, facts } => Self::Set(OwnedQuery { facts, who, ..OwnedQuery::default() }),
            Request::Respond(query) => Self::Raise(query),
            Request::Event(event) => Self::Event(event),
            Request::Report { who, action, outcome } => {
                Self::Report([who, action, outcome.unwrap_or_else(|| "done".to_owned())])
            }
            Request::Force { id, query } => Self::Force(id, query),
            Request::Tick { seconds, .. } => Self::Wait(seconds.duration()?),
            Request::Finished { who } => Self::Finished(who),
            Request::Stop { who } => Self::Stop(who),
            Request::Choose { id, .. } => Self::Choose(id),
            Request::Spawn { who, kind } => Self::Spawn(who, kind),
            Request::Remove { who } => Self::Remove(who),
            Request::Present { who, value } => Self::Present(who, value),
            Request::Mute { who, value } => Self::Mute(who, value),
            Request::Earshot { who, listeners } => Self::Earshot(who, listeners),
            Request::Tag { tag, value } => Self::Tag(tag, value),
            Request::WaitForFinished { value } => Self::WaitForFinished(value),
            Request::Locale { locale } => Self::Locale(locale),
            Request::Load { .. } => return Err(Error::new("a scene starts from the rules, so it cannot load a save")),
            Request::Get { .. }
            | Request::Peek(_)
            | Request::Plan { .. }
            | Request::Facts { .. }
            | Request::Intents { .. }
            | Request::ExplainMind { .. }
            | Request::Explain { .. }
            | Request::Choices { .. }
            | Request::Save {} => return Ok(None),
        }))
    }

    /// With a `repeat` written out.
    pub(crate) fn unrolled(&self) -> impl Iterator<Item = &Self> {
        let (count, commands) = match self {
            Self::Repeat(count, commands) => (*count, &commands[..]),
            _ => (1, std::slice::from_ref(self)),
        };
        (0..count).flat_map(move |_| commands)
    }

    /// Each text is commands with `;` between. A `repeat` takes all that follow it there.
    pub(crate) fn parse_all(texts: &[String], rulebook: &Rulebook) -> Result<Vec<Self>, Error> {
        let mut commands = Vec::new();
        for mut text in texts.iter().map(|text| text.trim()) {
            while !text.is_empty() {
                let is_repeat = words(text).first().is_some_and(|verb| verb.eq_ignore_ascii_case("repeat"));
                let (first, rest) = if is_repeat { (text, "") } else { split_first_command(text) };
                commands.push(Self::parse(first, rulebook)?);
                text = rest.trim();
            }
        }
        Ok(commands)
    }

    fn parse_repeated(mut text: &str, rulebook: &Rulebook) -> Result<Vec<Self>, Error> {
        let mut commands = Vec::new();
        while !text.trim().is_empty() {
            let (first, rest) = split_first_command(text);
            if words(first).first().is_some_and(|verb| verb.eq_ignore_ascii_case("repeat")) {
                return Err(Error::new("a `repeat` cannot hold another"));
            }
            commands.push(Self::parse(first, rulebook)?);
            text = rest;
        }
        Ok(commands)
    }

    pub(crate) fn parse(text: &str, rulebook: &Rulebook) -> Result<Self, Error> {
        let (verb, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
        let (verb, args) = (verb.to_ascii_lowercase(), words(rest));
        let owned = |word: &&str| word.trim_matches('"').to_owned();
        let is_on = |word: &str| {
            ["off", "on"].iter().position(|state| word.eq_ignore_ascii_case(state)).map(|position| position == 1)
        };
        Ok(match (verb.as_str(), &args[..]) {
            ("raise", _) => Self::Raise(parse_query(rest, rulebook)?),
            ("event", [first, ..]) if !first.contains('=') => Self::Event(to_event(parse_query(rest, rulebook)?)),
            ("set", [first, ..]) if first.contains('=') => Self::Set(parse_query(rest, rulebook)?),
            ("wait", [_, ..]) => Self::Wait(Duration::from_nanos(parse_duration(rest).map_err(Error::new)?)),
            ("choose", [_, ..]) => Self::Choose(rest.trim().to_owned()),
            ("force", [id, facts @ ..]) => Self::Force(owned(id), parse_query(&facts.join(" "), rulebook)?),
            ("finished", [] | [_]) => Self::Finished(args.first().map(owned)),
            ("stop", [] | [_]) => Self::Stop(args.first().map(owned)),
            ("report", [who, action, outcome]) => Self::Report([who, action, outcome].map(owned)),
            ("spawn", [who] | [who, _]) if !args.iter().any(|word| word.contains('=') && !word.starts_with('"')) => {
                Self::Spawn(owned(who), args.get(1).map(owned))
            }
            ("remove", [who]) => Self::Remove(owned(who)),
            ("present", [who, state]) if let Some(state) = is_on(state) => Self::Present(owned(who), state),
            ("mute", [who, state]) if let Some(state) = is_on(state) => Self::Mute(owned(who), state),
            ("earshot", [who, all]) if all.eq_ignore_ascii_case("everyone") => Self::Earshot(owned(who), None),
            ("earshot", [who, listeners @ ..]) => {
                let names = listeners.iter().flat_map(|word| word.split(if word.starts_with('"') { '"' } else { ',' }));
                Self::Earshot(
                    owned(who),
                    Some(names.filter(|name| !["", ","].contains(name)).map(str::to_owned).collect()),
                )
            }
            ("tag", [tag, state]) if let Some(state) = is_on(state) => Self::Tag(owned(tag), state),
            ("wait_for_finished", [state]) if let Some(state) = is_on(state) => Self::WaitForFinished(state),
            ("locale", [locale]) => Self::Locale(owned(locale)),
            ("save", []) => Self::Save,
            ("repeat", [count, _, ..]) if let Ok(count @ 0..=limits::REPEATS) = count.parse() => {
                let commands = Self::parse_repeated(&rest.trim_start()[args[0].len()..], rulebook)?;
                Self::Repeat(count, commands)
            }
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
