//! Turns the solver's solution into a query, and into what has to happen before that query.

use quipwright_lang::facts::{FactType, Name, Value};
use quipwright_lang::solve::{Ground, Setting, Unknown, owned_key};
use quipwright_lang::{Among, Builtin, Literal, is_word};
use quipwright_runtime::protocol::OwnedQuery;
use serde_json::{Value as Json, json};

use super::ground::RuleGround;

/// A query that shows a verdict to be true, with only the facts that differ from the starting state.
#[derive(Clone, Default)]
pub(crate) struct Witness {
    pub(crate) query: OwnedQuery,
    /// What no query can bring about, each as a clause.
    pub(crate) needs: Vec<String>,
    /// The characters that the game has to spawn first, each with its kind if that matters.
    pub(crate) newcomers: Vec<(Name, Option<Name>)>,
}

/// What to put before `->`: `from` if that will do, or else the name, unless that is no word and some fact holds it.
fn owner_reference<'s>(owner: &'s Name, setting: &'s Setting, ground: &RuleGround<'_>) -> &'s Name {
    for (unknown, _) in &setting.0 {
        if let Unknown::Fact { name, .. } = unknown
            && !name.is_variable()
            && setting.named_by(name) == Some(owner)
            && (ground.vocabulary().builtin(name) == Some(Builtin::From) || !is_word(owner.as_str()))
        {
            return name;
        }
    }
    owner
}

impl Witness {
    pub(super) fn of(setting: &Setting, ground: &RuleGround<'_>) -> Self {
        let vocabulary = ground.vocabulary();
        let named = |builtin| Some(vocabulary.as_declared(setting.named_by(vocabulary.builtin_name(builtin))?));
        let [on, who, from] = [Builtin::On, Builtin::Who, Builtin::From].map(|part| named(part).map(Name::to_string));
        let mut witness = Self { query: OwnedQuery { on, who, from, facts: Vec::new() }, ..Self::default() };
        for (unknown, state) in &setting.0 {
            let text = state.value.as_ref().and_then(Value::as_name);
            match unknown {
                Unknown::Fact { name, .. } if name.is_variable() => match (ground.among(name), text) {
                    (Some(Among::ArgumentsOf(_)), _) => witness.needs.push(format!("a belief fits `{name}`")),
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
                        witness.query.facts.push((key, state.given().cloned()));
                    }
                }
                Unknown::Played { owner, rule } if state.is_true() => {
                    let whose = owner.as_ref().map_or(String::new(), |owner| format!(" for `{owner}`"));
                    witness.needs.push(format!("`{rule}` has played{whose}"));
                }
                Unknown::Spawned(name) if state.is_true() => witness.newcomers.push((name.clone(), None)),
                Unknown::Kind if let (Some(who), Some(kind)) = (named(Builtin::Who), text) => {
                    witness.newcomers.push((who.clone(), Some(kind.clone())))
                }
                _ => {}
            }
        }
        for (name, kind) in &witness.newcomers {
            let kind = kind.as_ref().map_or(String::new(), |kind| format!(" as a `{kind}`"));
            witness.needs.push(format!("the game has spawned `{name}`{kind}"));
        }
        witness
    }

    pub(super) fn sets_fact(&self, fact: &Name) -> bool {
        self.query.facts.iter().any(|(key, value)| value.is_some() && Name::from(key.as_str()) == *fact)
    }

    /// As `quip ask --batch` reads it.
    pub(crate) fn to_json(&self) -> Json {
        let OwnedQuery { on, who, from, facts } = &self.query;
        let mut query = json!({});
        for (key, name) in [("on", on), ("who", who), ("from", from)].into_iter().filter(|(_, name)| name.is_some()) {
            query[key] = json!(name);
        }
        query["facts"] = facts.iter().map(|(key, value)| (key, json!(value))).collect();
        query
    }
}

/// As the arguments of `quip ask`, safe to paste into a shell.
impl std::fmt::Display for Witness {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let OwnedQuery { on, who, from, facts } = &self.query;
        let typed = |value: &Value| match value.as_str() {
            Some(text) if !is_word(text) || FactType::Flag.read_scalar(text).is_some() => format!("\"{text}\""),
            _ => value.to_string(),
        };
        let quoted = |word: String| {
            let is_plain = word.chars().all(|letter| letter.is_alphanumeric() || "_.=-".contains(letter));
            if is_plain { word } else { format!("'{}'", word.replace('\'', "'\\''")) }
        };
        let mut words = Vec::from_iter(on.clone());
        words.extend(who.iter().flat_map(|who| ["--who".to_owned(), who.clone()]));
        words.extend(from.iter().flat_map(|from| ["--from".to_owned(), from.clone()]));
        words.extend(facts.iter().map(|(key, value)| format!("{key}={}", value.as_ref().map_or(String::new(), typed))));
        f.write_str(&words.into_iter().map(quoted).collect::<Vec<_>>().join(" "))
    }
}
