//! Turns the solver's solution into a query, and into what has to happen before that query.

use quipwright_lang::facts::{Name, Value};
use quipwright_lang::solve::{Ground, Setting, Unknown, owned_key};
use quipwright_lang::{Among, Builtin, Literal, is_word};
use quipwright_runtime::world::Query;
use serde_json::{Value as Json, json};

use super::ground::RuleGround;

/// A query that shows a verdict to be true, with only the facts that differ from the starting state.
#[derive(Default)]
pub(crate) struct Witness {
    /// `on`, `who` and `from`.
    names: [Option<Name>; 3],
    facts: Vec<(String, Option<Value>)>,
    /// What no query can bring about, each as a clause.
    pub(crate) needs: Vec<String>,
    /// The characters that the game has to spawn first, each with its kind if that matters.
    pub(crate) newcomers: Vec<(Name, Option<Name>)>,
}

/// What to put before `->`: `from` if that will do, or else the name, unless that is no word and some fact holds it.
fn owner_reference<'s>(owner: &'s Name, setting: &'s Setting, ground: &RuleGround<'_>) -> &'s Name {
    let holders = setting
        .0
        .iter()
        .filter_map(|(unknown, _)| if let Unknown::Fact { name, .. } = unknown { Some(name) } else { None });
    let mut holders = holders.filter(|name| !name.is_variable() && setting.named_by(name) == Some(owner));
    holders
        .find(|name| ground.vocabulary().builtin(name) == Some(Builtin::From) || !is_word(owner.as_str()))
        .unwrap_or(owner)
}

impl Witness {
    pub(super) fn of(setting: &Setting, ground: &RuleGround<'_>) -> Self {
        let vocabulary = ground.vocabulary();
        let named = |builtin| {
            setting.named_by(vocabulary.builtin_name(builtin)).map(|name| vocabulary.as_declared(name).clone())
        };
        let mut witness = Self { names: [Builtin::On, Builtin::Who, Builtin::From].map(named), ..Self::default() };
        let who = witness.names[1].clone();
        for (unknown, state) in &setting.0 {
            let text = state.value.as_ref().and_then(Value::as_name);
            match unknown {
                Unknown::Fact { name, .. } if name.is_variable() => match (ground.among(name), text) {
                    (Some(Among::Words(_)) | None, _) | (_, None) => {}
                    (_, Some(known)) if vocabulary.character_index(known).is_some() => {}
                    (Some(Among::Kind(kind)), Some(new)) => witness.newcomers.push((new.clone(), Some(kind.clone()))),
                    (_, Some(new)) => witness.newcomers.push((new.clone(), None)),
                },
                Unknown::Fact { owner, name, args } if vocabulary.builtin(name).is_none() => {
                    let (declaration, start) =
                        (vocabulary.declaration_or_any(Some(name)), ground.start.state_of(unknown, setting));
                    let key =
                        owned_key(owner.as_ref().map(|owner| owner_reference(owner, setting, ground)), name, args);
                    if ground.start.program().purposes.of(name).source().is_some() {
                        if start.is_none_or(|start| start.value != state.value) {
                            let value =
                                state.value.as_ref().map_or("unset".to_owned(), |value| Literal(value).to_string());
                            witness.needs.push(format!("`{key}` is {value}"));
                        }
                    } else if start.as_ref() != Some(state) || declaration.is_computed() || declaration.roll.is_some() {
                        witness.facts.push((key, state.given().cloned()));
                    }
                }
                Unknown::Played { owner, rule } if state.is_true() => {
                    witness.needs.push(format!(
                        "`{rule}` has played{}",
                        owner.as_ref().map_or(String::new(), |owner| format!(" for `{owner}`"))
                    ));
                }
                Unknown::Spawned(name) if state.is_true() => witness.newcomers.push((name.clone(), None)),
                Unknown::Kind => {
                    witness.newcomers.extend(who.clone().zip(text).map(|(who, kind)| (who, Some(kind.clone()))))
                }
                _ => {}
            }
        }
        for (name, kind) in &witness.newcomers {
            witness.needs.push(format!(
                "the game has spawned `{name}`{}",
                kind.as_ref().map_or(String::new(), |kind| format!(" as a `{kind}`"))
            ));
        }
        witness
    }

    pub(super) fn sets_fact(&self, fact: &Name) -> bool {
        self.facts.iter().any(|(key, value)| value.is_some() && Name::from(key.as_str()) == *fact)
    }

    pub(super) fn as_query(&self) -> Query<'_> {
        let [on, who, from] = self.names.each_ref().map(|name| name.as_ref().map(Name::as_str));
        self.facts
            .iter()
            .fold(Query::on(on).who(who).from(from), |query, (key, value)| query.fact(key, value.as_ref()))
            .without_chance()
    }

    /// As `quip ask --batch` reads it.
    pub(crate) fn to_json(&self) -> Json {
        let names = ["on", "who", "from"]
            .into_iter()
            .zip(&self.names)
            .filter_map(|(key, name)| Some((key.to_owned(), json!(name.as_ref()?))));
        let facts = Json::Object(self.facts.iter().map(|(key, value)| (key.clone(), json!(value))).collect());
        Json::Object(names.chain([("facts".to_owned(), facts)]).collect())
    }
}

/// As the arguments of `quip ask`, safe to paste into a shell.
impl std::fmt::Display for Witness {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [on, who, from] = &self.names;
        let typed = |value: &Value| match value.as_str() {
            Some(text) if !is_word(text) || quipwright_lang::facts::FactType::Flag.read_scalar(text).is_some() => {
                format!("\"{text}\"")
            }
            _ => value.to_string(),
        };
        let flagged = [("--who", who), ("--from", from)]
            .into_iter()
            .filter_map(|(flag, name)| Some([flag.to_owned(), name.as_ref()?.to_string()]));
        let facts =
            self.facts.iter().map(|(key, value)| format!("{key}={}", value.as_ref().map(typed).unwrap_or_default()));
        for (position, word) in on.iter().map(Name::to_string).chain(flagged.flatten()).chain(facts).enumerate() {
            let is_plain = word.chars().all(|letter| letter.is_alphanumeric() || "_.=-".contains(letter));
            let word = if is_plain { word } else { format!("'{}'", word.replace('\'', "'\\''")) };
            write!(f, "{}{word}", if position == 0 { "" } else { " " })?;
        }
        Ok(())
    }
}
