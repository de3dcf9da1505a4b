//! The functions through which a script sees the cast and the rules, and acts on minds.

use quipwright_lang::facts::{Name, Value, work_to_name};
use quipwright_lang::{ScriptedSuggestion, to_nanos};
use rhai::{Array, Dynamic, Engine, Map, Module};

use super::host::{Outcome, charge, to_number, to_value, with_host};

/// They are in a module of their own, so that a project's function of the same name takes the place of one.
pub(super) fn register(engine: &mut Engine) {
    let mut module = Module::new();
    module.set_native_fn("cast", || names(with_host(|host| host.cast(None))?));
    module.set_native_fn("cast", |kind: &str| names(with_host(|host| host.cast(Some(kind)))?));
    module.set_native_fn("matches", |event: &str| matches(event, Map::new()));
    module.set_native_fn("matches", matches);
    module.set_native_fn("raise", |event: &str| raise(event, Map::new()));
    module.set_native_fn("raise", raise);
    module.set_native_fn("suggest", |option: &str| suggest(option, Map::new()));
    module.set_native_fn("suggest", suggest);
    engine.register_global_module(module.into());
}

fn names(names: Vec<Name>) -> Outcome<Dynamic> {
    let list = Dynamic::from_array(names.iter().map(|name| name.as_str().into()).collect::<Array>());
    charge(&list)?;
    Ok(list)
}

fn entries(map: Map) -> Outcome<Vec<(String, Option<Value>)>> {
    let entry = |(key, value): (_, Dynamic)| {
        let key = String::from(key);
        with_host(|host| host.spend(2 * work_to_name(&key) + work_to_name(&value.to_string())))?;
        Ok((key, to_value(&value)?))
    };
    map.into_iter().map(entry).collect()
}

fn matches(event: &str, facts: Map) -> Outcome<Dynamic> {
    let facts = entries(facts)?;
    names(with_host(|host| host.matches(event, &facts))?)
}

fn raise(event: &str, facts: Map) -> Outcome<()> {
    let facts = entries(facts)?;
    with_host(|host| host.raise(event, &facts))
}

fn suggest(option: &str, keys: Map) -> Outcome<()> {
    let mut suggestion = ScriptedSuggestion::default();
    for (key, value) in keys {
        let map = |value: Dynamic| {
            entries(value.try_cast().ok_or_else(|| format!("`{key}` should be a map, as in `#{{NAME: 2}}`"))?)
        };
        match key.as_str() {
            "to" => suggestion.to = to_value(&value)?,
            "after" => suggestion.after = to_nanos(to_number(&value)?).map_err(|cause| format!("`{value}` {cause}"))?,
            "attitude" => suggestion.attitude = to_number(&value)?,
            "feel" => suggestion.feel = map(value)?,
            "facts" => suggestion.facts = map(value)?,
            _ => {
                return Err(
                    format!("a suggestion has `to`, `after`, `attitude`, `feel` and `facts`, and no `{key}`").into()
                );
            }
        }
    }
    with_host(|host| host.suggest(option, &suggestion))
}
