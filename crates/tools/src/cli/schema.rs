//! `quip schema`

use quipwright_content::forms::{self, ALLOWABLE, Holds};
use serde_json::{Value as Json, json};

use super::console::{Console, Failure};

/// An empty value is as good as none, so null fits everywhere.
fn schema_of(holds: &Holds) -> Json {
    let words = |words: &[&str]| json!({ "enum": words.iter().map(|word| json!(word)).chain([Json::Null]).collect::<Vec<_>>() });
    match holds {
        Holds::Text("any") => json!({}),
        Holds::Text("flag") => json!({ "enum": [true, false, "yes", "no", "on", "off", null] }),
        Holds::Text("code") => words(&ALLOWABLE),
        Holds::Text("number") => {
            json!({ "type": ["number", "string", "null"], "pattern": "^[-+−]?[0-9.][0-9.eE+-]*$" })
        }
        Holds::Text("chance") => {
            json!({ "type": ["number", "string", "null"], "minimum": 0, "maximum": 1, "pattern": "^[0-9.][0-9.eE-]* *%?$" })
        }
        Holds::Text("time") => json!({ "type": ["number", "string", "null"], "minimum": 0, "pattern": "^[0-9.]" }),
        // A line such as `007` or `No` is text here, whatever YAML takes it for.
        Holds::Text(_) => json!({ "type": ["string", "number", "boolean", "null"] }),
        Holds::OneOf(options) => words(options),
        Holds::Form(form) => json!({ "$ref": format!("#/definitions/{form}") }),
        Holds::List(inner) => json!({ "anyOf": [any_of(inner), { "type": "array", "items": any_of(inner) }] }),
        Holds::Map(_, inner) => json!({ "type": ["object", "null"], "additionalProperties": any_of(inner) }),
    }
}

fn any_of(holds: &[Holds]) -> Json {
    match holds {
        [only] => schema_of(only),
        several => json!({ "anyOf": several.iter().map(schema_of).collect::<Vec<_>>() }),
    }
}

fn form(name: &str) -> Json {
    // Beside a `$ref`, a description would be ignored.
    let properties = forms::keys_of(name)
        .map(|key| (key.name.to_owned(), json!({ "description": key.meaning, "allOf": [any_of(&key.holds)] })));
    json!({
        "type": ["object", "null"],
        "properties": Json::Object(properties.collect()),
        // Keys can be in any letter case, and `<<` merges.
        "patternProperties": { "[A-Z]|^<<$": {} },
        "additionalProperties": false,
    })
}

pub(super) fn run(console: &mut Console) -> Result<(), Failure> {
    let mut schema = json!({ "$schema": "http://json-schema.org/draft-07/schema#", "title": "Quipwright rule file" });
    form("file").as_object().into_iter().flatten().for_each(|(key, value)| schema[key] = value.clone());
    schema["definitions"] =
        Json::Object(forms::names().filter(|name| *name != "file").map(|name| (name.to_owned(), form(name))).collect());
    Ok(console.result(&schema, format_args!("{schema:#}"))?)
}
