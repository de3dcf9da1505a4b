//! The text spelling of commands, which scenes, `quip play` and the studio share: how it is read, and how it is written.

use std::time::Duration;

use quipwright_content::Rulebook;
use quipwright_lang::facts::{FactType, Nanos, Value, did_you_mean, to_seconds};
use quipwright_lang::{Error, is_word, limits, parse_duration};
use quipwright_runtime::protocol::{Command, OwnedEvent, OwnedQuery};

/// Each verb, with how to use it.
pub(crate) const HELP: [(&str, &str); 21] = [
    ("raise", "raise EVENT who=NAME FACT=VALUE ..."),
    ("event", "event EVENT from=NAME to=NAME,NAME witnesses=NAME,NAME FACT=VALUE ..."),
    ("set", "set NAME->FACT=VALUE world.FACT=VALUE ..."),
    ("wait", "wait TIME"),
    ("choose", "choose NUMBER, ID or TEXT"),
    ("force", "force RULE who=NAME FACT=VALUE ..."),
    ("finished", "finished NAME, or finished NAME LINE"),
    ("advance", "advance NAME (to the next line, with no time passing)"),
    ("skip", "skip NAME (to the next choices, with no time passing)"),
    ("stop", "stop NAME"),
    ("report", "report NAME ACTION done|failed|OUTCOME"),
    ("spawn", "spawn NAME KIND"),
    ("remove", "remove NAME"),
    ("present", "present NAME on|off"),
    ("mute", "mute NAME on|off"),
    ("earshot", "earshot NAME LISTENER ... (or: everyone)"),
    ("tag", "tag TAG on|off"),
    ("wait_for_finished", "wait_for_finished on|off [ACTION] (as a game with audio does)"),
    ("locale", "locale LOCALE (such as de or pt-BR)"),
    ("repeat", "repeat COUNT COMMAND; COMMAND ... (up to 10000 times)"),
    ("save", "save (and load again at once)"),
];

/// What a writer types as one step: a command, or a `repeat` of some.
pub(crate) enum Instruction {
    Once(Command),
    Repeat(usize, Vec<Command>),
}

impl Instruction {
    pub(crate) fn parse(text: &str, rulebook: &Rulebook) -> Result<Self, Error> {
        let (verb, rest) = split_verb(text);
        if verb == "repeat"
            && let [written, _, ..] = words(rest)[..]
            && let Ok(count @ 0..=limits::REPEATS) = written.parse()
        {
            return Ok(Self::Repeat(count, parse_repeated(&rest.trim_start()[written.len()..], rulebook)?));
        }
        parse_command(text, rulebook).map(Self::Once)
    }

    /// Each text is commands with `;` between. A `repeat` takes all that follow it there.
    pub(crate) fn parse_all(texts: &[String], rulebook: &Rulebook) -> Result<Vec<Self>, Error> {
        let mut instructions = Vec::new();
        for mut text in texts.iter().map(|text| text.trim()) {
            while !text.is_empty() {
                let (first, rest) = if is_repeat(text) { (text, "") } else { split_first_command(text) };
                instructions.push(Self::parse(first, rulebook)?);
                text = rest.trim();
            }
        }
        Ok(instructions)
    }

    /// With a `repeat` written out.
    pub(crate) fn commands(&self) -> impl Iterator<Item = &Command> {
        let (count, commands) = match self {
            Self::Once(command) => (1, std::slice::from_ref(command)),
            Self::Repeat(count, commands) => (*count, &commands[..]),
        };
        (0..count).flat_map(move |_| commands)
    }
}

fn is_repeat(text: &str) -> bool {
    split_verb(text).0 == "repeat"
}

fn parse_repeated(mut text: &str, rulebook: &Rulebook) -> Result<Vec<Command>, Error> {
    let mut commands = Vec::new();
    while !text.trim().is_empty() {
        let (first, rest) = split_first_command(text);
        if is_repeat(first) {
            return Err(Error::new("a `repeat` cannot hold another"));
        }
        commands.push(parse_command(first, rulebook)?);
        text = rest;
    }
    Ok(commands)
}

/// Reads one command. [`command_text`] is its inverse.
pub(crate) fn parse_command(text: &str, rulebook: &Rulebook) -> Result<Command, Error> {
    let (verb, rest) = split_verb(text);
    let args = words(rest);
    let owned = |word: &&str| word.trim_matches('"').to_owned();
    let is_on = |word: &str| match word.to_ascii_lowercase().as_str() {
        "on" => Some(true),
        "off" => Some(false),
        _ => None,
    };
    Ok(match (verb.as_str(), &args[..]) {
        ("raise", _) => Command::Respond(parse_query(rest, rulebook)?),
        ("event", [first, ..]) if !first.contains('=') => Command::Event(to_event(parse_query(rest, rulebook)?)),
        ("set", [first, ..]) if first.contains('=') => {
            let facts: Vec<_> = args.iter().map(|word| with_yarn_variable_as_fact(word)).collect();
            let OwnedQuery { who, facts, .. } = parse_query(&facts.join(" "), rulebook)?;
            Command::Set { who, facts }
        }
        ("wait", [_, ..]) => Command::tick(Duration::from_nanos(parse_duration(rest).map_err(Error::new)?)),
        ("choose", [_, ..]) => Command::Choose { who: None, id: rest.trim().to_owned() },
        ("force", [id, facts @ ..]) => {
            Command::Force { id: owned(id), query: parse_query(&facts.join(" "), rulebook)? }
        }
        ("finished", [] | [_] | [_, _]) => {
            Command::Finished { who: args.first().map(owned), line: args.get(1).map(owned) }
        }
        ("advance", [] | [_]) => Command::Advance { who: args.first().map(owned) },
        ("skip", [] | [_]) => Command::Skip { who: args.first().map(owned) },
        ("stop", [] | [_]) => Command::Stop { who: args.first().map(owned) },
        ("report", [who, action, outcome]) => {
            Command::Report { who: owned(who), action: owned(action), outcome: Some(owned(outcome)) }
        }
        ("spawn", [who] | [who, _]) if !args.iter().any(|word| word.contains('=') && !word.starts_with('"')) => {
            Command::Spawn { who: owned(who), kind: args.get(1).map(owned) }
        }
        ("remove", [who]) => Command::Remove { who: owned(who) },
        ("present", [who, state]) if let Some(value) = is_on(state) => Command::Present { who: owned(who), value },
        ("mute", [who, state]) if let Some(value) = is_on(state) => Command::Mute { who: owned(who), value },
        ("earshot", [who, all]) if all.eq_ignore_ascii_case("everyone") => {
            Command::Earshot { who: owned(who), listeners: None }
        }
        ("earshot", [who, listeners @ ..]) => {
            let names = listeners.iter().flat_map(|word| word.split(if word.starts_with('"') { '"' } else { ',' }));
            let names = names.filter(|name| !["", ","].contains(name)).map(str::to_owned).collect();
            Command::Earshot { who: owned(who), listeners: Some(names) }
        }
        ("tag", [tag, state]) if let Some(value) = is_on(state) => Command::Tag { tag: owned(tag), value },
        ("wait_for_finished", [state, action @ ..])
            if action.len() <= 1
                && let Some(value) = is_on(state) =>
        {
            Command::WaitForFinished { value, action: action.first().map(owned) }
        }
        ("locale", [locale]) => Command::Locale { locale: owned(locale) },
        ("save", []) => Command::Save {},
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

/// The first word in lower case, and the rest.
fn split_verb(text: &str) -> (String, &str) {
    let (verb, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (verb.to_ascii_lowercase(), rest)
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
    let on = words.next_if(|word| !word.contains('=')).map(|event| event.trim_matches('"').to_owned());
    let mut query = OwnedQuery { on, ..OwnedQuery::default() };
    for typed in words {
        query.add_typed(typed, rulebook)?;
    }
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

/// A command as a writer would type it, or why a scene cannot hold it.
pub(crate) fn command_text(command: &Command) -> Result<String, Error> {
    let state = |is_on: &bool| if *is_on { "on" } else { "off" };
    Ok(match command {
        Command::Respond(query) => format!("raise{}", query_text(query)),
        Command::Event(OwnedEvent { query, to, witnesses }) => {
            format!("event{}{}{}", query_text(query), list_text("to", to), list_text("witnesses", witnesses))
        }
        Command::Set { who, facts } => format!("set{}{}", name_text("who", who), facts_text(facts)),
        Command::Tick { seconds, most_steps: None } => {
            format!("wait {}s", to_seconds(seconds.duration()?.as_nanos() as Nanos))
        }
        Command::Choose { who: None, id } => format!("choose {id}"),
        Command::Force { id, query } => format!("force {}{}", word(id), query_text(query)),
        Command::Finished { who, line } if who.is_some() || line.is_none() => {
            format!("finished{}{}", words_text(who), words_text(line))
        }
        Command::Advance { who } => format!("advance{}", words_text(who)),
        Command::Skip { who } => format!("skip{}", words_text(who)),
        Command::Stop { who } => format!("stop{}", words_text(who)),
        Command::Report { who, action, outcome } => {
            format!("report {} {} {}", word(who), word(action), word(outcome.as_deref().unwrap_or("done")))
        }
        Command::Spawn { who, kind } => format!("spawn {}{}", word(who), words_text(kind)),
        Command::Remove { who } => format!("remove {}", word(who)),
        Command::Present { who, value } => format!("present {} {}", word(who), state(value)),
        Command::Mute { who, value } => format!("mute {} {}", word(who), state(value)),
        Command::Earshot { who, listeners: None } => format!("earshot {} everyone", word(who)),
        Command::Earshot { who, listeners: Some(names) } => format!("earshot {}{}", word(who), words_text(names)),
        Command::Tag { tag, value } => format!("tag {} {}", word(tag), state(value)),
        Command::WaitForFinished { value, action } => {
            format!("wait_for_finished {}{}", state(value), words_text(action.as_slice()))
        }
        Command::Locale { locale } => format!("locale {locale}"),
        Command::Save {} => "save".to_owned(),
        Command::Load { .. } => return Err(Error::new("a scene starts from the rules, so it cannot load a save")),
        _ => return Err(Error::new("a scene has no way to write that command")),
    })
}

/// In quotes, if it would otherwise be read as a flag or as several words.
fn word(text: &str) -> String {
    if is_word(text) && FactType::Flag.read_scalar(text).is_none() { text.to_owned() } else { format!("\"{text}\"") }
}

/// With a space before each word, as in the functions below.
fn words_text<'w>(words: impl IntoIterator<Item = &'w String>) -> String {
    words.into_iter().map(|text| format!(" {}", word(text))).collect()
}

fn query_text(OwnedQuery { on, who, from, facts }: &OwnedQuery) -> String {
    [words_text(on), name_text("who", who), name_text("from", from), facts_text(facts)].concat()
}

fn name_text(key: &str, name: &Option<String>) -> String {
    name.as_ref().map(|name| format!(" {key}={}", word(name))).unwrap_or_default()
}

fn list_text(key: &str, names: &Option<Vec<String>>) -> String {
    match names {
        Some(names) if names.iter().all(|name| is_word(name)) => format!(" {key}={}", names.join(",")),
        Some(names) => format!(" {key}=\"{}\"", names.join(",")),
        None => String::new(),
    }
}

fn facts_text(facts: &[(String, Option<Value>)]) -> String {
    let texts = facts.iter().map(|(key, value)| match value {
        Some(Value::Text(text)) => format!(" {key}={}", word(text.as_str())),
        Some(value) => format!(" {key}={value}"),
        None => format!(" {key}="),
    });
    texts.collect()
}

/// Yarn's `$gold` is the fact `world.gold`.
pub(crate) fn with_yarn_variable_as_fact(word: &str) -> String {
    let is_variable = |name: &&str| !name.split('=').next().unwrap_or_default().contains(['.', '>']);
    word.strip_prefix('$').filter(is_variable).map_or_else(|| word.to_owned(), |name| format!("world.{name}"))
}
