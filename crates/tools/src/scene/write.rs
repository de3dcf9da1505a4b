//! Writes commands and scenes as a writer would type them.

use std::fmt::{self, Display, Formatter};

use quipwright_content::yaml::{double_quoted, scalar};
use quipwright_lang::facts::{FactType, Nanos, Value, to_seconds};
use quipwright_lang::is_word;
use quipwright_runtime::protocol::OwnedQuery;
use quipwright_runtime::world::{Response, Silence};

use super::Command;

fn word(text: &str) -> String {
    if is_word(text) && FactType::Flag.read_scalar(text).is_none() { text.to_owned() } else { format!("\"{text}\"") }
}

fn write_query(f: &mut Formatter<'_>, query: &OwnedQuery) -> fmt::Result {
    query.on.iter().try_for_each(|on| write!(f, " {}", word(on)))?;
    for (key, name) in [("who", &query.who), ("from", &query.from)] {
        name.iter().try_for_each(|name| write!(f, " {key}={}", word(name)))?;
    }
    query.facts.iter().try_for_each(|(key, value)| match value {
        Some(Value::Text(text)) => write!(f, " {key}={}", word(text.as_str())),
        Some(value) => write!(f, " {key}={value}"),
        None => write!(f, " {key}="),
    })
}

fn write_words<'w>(f: &mut Formatter<'_>, verb: &str, words: impl IntoIterator<Item = &'w String>) -> fmt::Result {
    f.write_str(verb)?;
    words.into_iter().try_for_each(|text| write!(f, " {}", word(text)))
}

impl Display for Command {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let state = |is_on: &bool| if *is_on { "on" } else { "off" };
        match self {
            Self::Raise(query) => f.write_str("raise").and_then(|()| write_query(f, query)),
            Self::Set(query) => f.write_str("set").and_then(|()| write_query(f, query)),
            Self::Force(id, query) => write_words(f, "force", [id]).and_then(|()| write_query(f, query)),
            Self::Event(event) => {
                f.write_str("event").and_then(|()| write_query(f, &event.query))?;
                for (key, names) in [("to", &event.to), ("witnesses", &event.witnesses)] {
                    match names {
                        Some(names) if names.iter().all(|name| is_word(name)) => {
                            write!(f, " {key}={}", names.join(","))?
                        }
                        Some(names) => write!(f, " {key}=\"{}\"", names.join(","))?,
                        None => {}
                    }
                }
                Ok(())
            }
            Self::Wait(time) => write!(f, "wait {}s", to_seconds(time.as_nanos() as Nanos)),
            Self::Choose(choice) => write!(f, "choose {choice}"),
            Self::Finished(who) => write_words(f, "finished", who),
            Self::Stop(who) => write_words(f, "stop", who),
            Self::Report(words) => write_words(f, "report", words),
            Self::Spawn(who, kind) => write_words(f, "spawn", [who].into_iter().chain(kind)),
            Self::Remove(who) => write_words(f, "remove", [who]),
            Self::Present(who, is_on) => write!(f, "present {} {}", word(who), state(is_on)),
            Self::Mute(who, is_on) => write!(f, "mute {} {}", word(who), state(is_on)),
            Self::Tag(tag, is_on) => write!(f, "tag {} {}", word(tag), state(is_on)),
            Self::Earshot(who, None) => write!(f, "earshot {} everyone", word(who)),
            Self::Earshot(who, Some(listeners)) => write_words(f, "earshot", [who].into_iter().chain(listeners)),
            Self::WaitForFinished(is_on) => write!(f, "wait_for_finished {}", state(is_on)),
            Self::Locale(locale) => write!(f, "locale {locale}"),
            Self::Save => f.write_str("save"),
            Self::Repeat(count, commands) => {
                write!(f, "repeat {count} {}", commands.iter().map(Self::to_string).collect::<Vec<_>>().join("; "))
            }
        }
    }
}

/// A scene file with one scene, which grows a step at a time.
pub(crate) struct SceneText(String);

impl SceneText {
    pub(crate) fn new(name: &str, seed: u64) -> Self {
        Self(format!("- name: {}\n  seed: {seed}\n  steps:\n", scalar(name, false)))
    }

    pub(crate) fn command(&mut self, command: &str) {
        self.0 += &format!("    - {}\n", scalar(command, false));
    }

    /// A rule with no id of its own is not named, since any edit would change that.
    pub(crate) fn expect_line(&mut self, line: &Response, names_rule: bool) {
        let actions: Vec<_> = line.actions().map(|action| scalar(&action.to_string(), true).into_owned()).collect();
        let is_blank = line.who().is_none() && line.text().is_none() && actions.is_empty();
        let parts = [
            line.who().map(|who| format!("who: {}", scalar(who, true))),
            (names_rule || is_blank).then(|| format!("rule: {}", scalar(line.rule(), true))),
            line.text().map(|text| format!("say: {}", double_quoted(text))),
            (!actions.is_empty()).then(|| format!("do: [{}]", actions.join(", "))),
        ];
        self.0 += &format!("    - expect: {{{}}}\n", parts.into_iter().flatten().collect::<Vec<_>>().join(", "));
    }

    pub(crate) fn expect_no_answer(&mut self, silence: &Silence) {
        self.0 += &format!("    - expect: {{reason: {}}}\n", silence.reason());
    }

    pub(crate) fn finish(self) -> String {
        self.0 + "    - expect: silence\n"
    }
}
