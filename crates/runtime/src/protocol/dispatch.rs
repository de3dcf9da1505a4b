//! One JSON request in, one reply out. `quip serve` and the bindings all come through here.

use std::time::Duration;

use quipwright_lang::facts::{Count, Name, Value};
use quipwright_lang::{Error, to_nanos};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::answer::seconds;
use super::keys::KeyedRequest;
use super::query::{Entries, names};
use super::{Answer, OwnedEvent, OwnedQuery};
use crate::world::{Happening, Silence, Sort, World};

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", expecting = "a request such as {\"op\": \"tick\", \"seconds\": 1}")]
pub enum Request {
    Set {
        who: Option<String>,
        facts: Entries<Option<Value>>,
    },
    Get {
        who: Option<String>,
        fact: String,
    },
    Respond(OwnedQuery),
    Peek(OwnedQuery),
    Event(OwnedEvent),
    Plan {
        who: String,
        goal: String,
    },
    Report {
        who: String,
        action: String,
        outcome: Option<String>,
    },
    Facts {
        who: String,
    },
    Intents {
        who: Option<String>,
    },
    ExplainMind {
        who: String,
        fact: Option<String>,
    },
    Explain {
        rule: Option<String>,
        #[serde(flatten)]
        query: OwnedQuery,
    },
    Force {
        id: String,
        #[serde(flatten)]
        query: OwnedQuery,
    },
    Tick {
        seconds: f64,
        most_steps: Option<Count>,
    },
    Finished {
        who: Option<String>,
    },
    Stop {
        who: Option<String>,
    },
    Choices {
        who: Option<String>,
    },
    Choose {
        who: Option<String>,
        id: String,
    },
    Spawn {
        who: String,
        kind: Option<String>,
    },
    Remove {
        who: String,
    },
    Present {
        who: String,
        value: bool,
    },
    Mute {
        who: String,
        value: bool,
    },
    Earshot {
        who: String,
        #[serde(default, deserialize_with = "names")]
        listeners: Option<Vec<String>>,
    },
    Tag {
        tag: String,
        value: bool,
    },
    WaitForFinished {
        value: bool,
    },
    Locale {
        locale: String,
    },
    Save,
    Load {
        save: Json,
    },
}

/// The `seconds` of a `tick`.
pub fn elapsed(seconds: f64) -> Result<Duration, Error> {
    to_nanos(seconds).map(Duration::from_nanos).map_err(|cause| Error::new(format!("`{seconds}` {cause}")))
}

pub fn happening(happening: &Happening) -> Json {
    match happening {
        Happening::Line(response) => {
            let mut line = json!(response);
            line["kind"] = json!("line");
            line
        }
        Happening::Choices { who, choices } => json!({ "kind": "choices", "who": who, "choices": choices }),
        Happening::TimedOut { who, chosen } => json!({ "kind": "timed_out", "who": who, "chosen": chosen }),
    }
}

impl World {
    /// Answers one request of the JSON protocol, which `docs/protocol.md` describes. A bad request
    /// gets `{"error": {"message": "..."}}` and changes nothing.
    ///
    /// ```
    /// # use quipwright::{Rulebook, World};
    /// let mut world = World::new(&Rulebook::from_yaml("facts: {gold: {default: 5}}")?, 1);
    /// assert_eq!(world.dispatch(r#"{"op": "get", "who": "mara", "fact": "gold"}"#), r#"{"value":5}"#);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn dispatch(&mut self, request: &str) -> String {
        let reply = super::parse(request).map_err(Error::new).and_then(|keyed: KeyedRequest<'_>| {
            for key in keyed.unknown_keys() {
                self.suspect(Sort::Key(keyed.request.keys()), key);
            }
            self.serve(keyed.request)
        });
        let mut reply = reply.unwrap_or_else(super::error);
        let (faults, remarks): (Vec<_>, Vec<_>) = self.take_notes().into_iter().partition(|note| note.is_fault());
        for (key, notes) in [("faults", faults), ("notes", remarks)].into_iter().filter(|(_, notes)| !notes.is_empty())
        {
            reply[key] = notes.iter().map(ToString::to_string).collect();
        }
        reply.to_string()
    }

    /// With no `who`, a bare name is a world fact, unless rules only know it as a speaker's.
    #[doc(hidden)]
    pub fn key_for(&self, who: Option<&String>, key: &str) -> String {
        let program = &self.rulebook.program;
        let is_known = |key: &str| program.knows_fact(&Name::from(key.split('(').next().unwrap_or(key)));
        let on_world = format!("world.{key}");
        let says_whose = who.is_some() || key.contains("->") || Name::from(key).is_world_fact();
        if says_whose || (is_known(key) && !is_known(&on_world)) { key.to_owned() } else { on_world }
    }

    fn serve(&mut self, request: Request) -> Result<Json, Error> {
        let answer = |result, query: &OwnedQuery| match result {
            Err(Silence::BadQuery(error)) => Err(error),
            result => Ok(json!(Answer::new(&result, query.who.as_deref()))),
        };
        match request {
            Request::Set { who, facts } => {
                let facts: Vec<_> =
                    facts.0.into_iter().map(|(key, value)| (self.key_for(who.as_ref(), &key), value)).collect();
                self.set_all(who.as_deref(), &facts)?;
            }
            Request::Get { who, fact } => {
                return Ok(json!({ "value": self.get(who.as_deref(), &self.key_for(who.as_ref(), &fact))? }));
            }
            Request::Respond(query) => return answer(self.try_respond(query.as_query()), &query),
            Request::Peek(query) => return answer(self.peek(query.as_query()), &query),
            Request::Event(event) => self.event(event.as_event())?,
            Request::Plan { who, goal } => return Ok(json!(self.plan(&who, &goal)?)),
            Request::Intents { who } => return Ok(json!({ "intents": self.intents(who.as_deref())? })),
            Request::Report { who, action, outcome } => {
                self.report(&who, &action, outcome.as_deref().unwrap_or("done"))?
            }
            Request::Facts { who } => {
                let facts = self.facts_of(&who)?.into_iter().map(|(key, value)| (key, json!(value)));
                return Ok(json!({ "facts": facts.collect::<serde_json::Map<_, _>>() }));
            }
            Request::ExplainMind { who, fact } => {
                let decisions = fact.is_none().then(|| self.explain_decisions(&who)).transpose()?;
                let traces = fact.map_or_else(|| self.explain_mind(&who), |fact| self.explain_fact(&who, &fact));
                let mut reply = json!({ "traces": traces? });
                decisions.into_iter().for_each(|decisions| reply["decisions"] = json!(decisions));
                return Ok(reply);
            }
            Request::Explain { rule: None, query } => return Ok(json!(self.explain(query.as_query())?)),
            Request::Explain { rule: Some(rule), query } => return Ok(json!(self.why_not(query.as_query(), &rule)?)),
            Request::Force { id, query } => return Ok(json!(self.force(&id, query.as_query())?)),
            Request::Tick { seconds: given, most_steps } => {
                let happenings = self.tick_at_most(elapsed(given)?, most_steps.map_or(usize::MAX, |most| most.0));
                let mut reply = json!({ "happenings": happenings.iter().map(happening).collect::<Vec<_>>() });
                if most_steps.is_some() {
                    reply["behind"] = json!(seconds(self.behind()));
                }
                return Ok(reply);
            }
            Request::Finished { who } => self.finished(who.as_deref())?,
            Request::Stop { who } => self.stop(who.as_deref())?,
            Request::Choices { who } => return Ok(json!({ "choices": self.choices(who.as_deref())? })),
            Request::Choose { who, id } => return Ok(json!(self.choose(who.as_deref(), &id)?)),
            Request::Spawn { who, kind } => self.spawn(&who, kind.as_deref())?,
            Request::Remove { who } => self.remove(&who)?,
            Request::Present { who, value } => self.set_present(&who, value)?,
            Request::Mute { who, value } => self.set_muted(&who, value)?,
            Request::Earshot { who, listeners } => {
                let listeners: Option<Vec<_>> =
                    listeners.as_ref().map(|names| names.iter().map(String::as_str).collect());
                self.set_earshot(&who, listeners.as_deref())?;
            }
            Request::Tag { tag, value } => self.set_tag_enabled(&tag, value)?,
            Request::WaitForFinished { value } => self.set_waits_for_finished(value),
            Request::Locale { locale } => self.set_locale(&locale)?,
            // As text, so that no JSON library on the way can round its numbers.
            Request::Save => return Ok(Json::from_iter([("save", self.save())])),
            Request::Load { save: Json::String(save) } => return Ok(json!({ "dropped": self.load(&save)? })),
            Request::Load { save } => return Ok(json!({ "dropped": self.load(&save.to_string())? })),
        }
        Ok(json!({}))
    }
}
