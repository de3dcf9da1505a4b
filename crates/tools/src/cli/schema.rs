//! `quip schema`: the rule format as a JSON Schema.

use quipwright_content::forms::{self, ALLOWABLE, Form, ValueShape, sorts};
use serde_json::{Map, Value as Json, json};

use super::console::{Console, Failure};

/// An empty value is as good as none, so null fits everywhere.
fn schema_of(holds: &ValueShape) -> Json {
    match *holds {
        ValueShape::Text(sorts::ANYTHING) => json!({}),
        ValueShape::Text(sorts::FLAG) => json!({ "enum": [true, false, "yes", "no", "on", "off", null] }),
        ValueShape::Text(sorts::DIAGNOSTIC_CODE) => one_of(&ALLOWABLE),
        ValueShape::Text(sorts::NUMBER) => {
            json!({ "type": ["number", "string", "null"], "pattern": "^[-+−]?[0-9.][0-9.eE+-]*$" })
        }
        ValueShape::Text(sorts::PROBABILITY) => {
            json!({ "type": ["number", "string", "null"], "minimum": 0, "maximum": 1, "pattern": "^[0-9.][0-9.eE-]* *%?$" })
        }
        ValueShape::Text(sorts::TIME) => {
            json!({ "type": ["number", "string", "null"], "minimum": 0, "pattern": "^[0-9.]" })
        }
        // A line such as `007` or `No` is text here, whatever YAML takes it for.
        ValueShape::Text(_) => json!({ "type": ["string", "number", "boolean", "null"] }),
        ValueShape::OneOf(words) => one_of(words),
        ValueShape::Form(form) => json!({ "$ref": format!("#/definitions/{}", form.name()) }),
        ValueShape::List(item) => json!({ "anyOf": [schema_of(item), { "type": "array", "items": schema_of(item) }] }),
        ValueShape::Map(_, values) => json!({ "type": ["object", "null"], "additionalProperties": schema_of(values) }),
        ValueShape::Either(alternatives) => json!({ "anyOf": alternatives.iter().map(schema_of).collect::<Vec<_>>() }),
    }
}

fn one_of(words: &[&str]) -> Json {
    json!({ "enum": words.iter().map(|word| json!(word)).chain([Json::Null]).collect::<Vec<_>>() })
}

fn definition_of(form: Form) -> Json {
    // Beside a `$ref`, a description would be ignored.
    let properties = forms::keys_of(form)
        .map(|key| (key.name.to_owned(), json!({ "description": key.meaning, "allOf": [schema_of(key.holds)] })));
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
    for (keyword, value) in definition_of(Form::File).as_object().into_iter().flatten() {
        schema[keyword] = value.clone();
    }
    let mut definitions = Map::new();
    for &form in Form::ALL {
        // No key refers to these: a file is the root, and the other two are covered by `term` and by `do`.
        if !matches!(form, Form::File | Form::UnscoredTerm | Form::GameAction) {
            definitions.insert(form.name().to_owned(), definition_of(form));
        }
    }
    schema["definitions"] = Json::Object(definitions);
    console.result(&schema, format_args!("{schema:#}"))
}
