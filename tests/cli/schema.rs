//! The schema against real rule files.

use serde_json::{Value as Json, json};

use crate::support::*;

/// As much of JSON Schema as ours uses, but for patterns, of which only the one for keys is followed.
fn fits(value: &Json, schema: &Json, root: &Json) -> bool {
    let kind = match value {
        Json::Null => "null",
        Json::Bool(_) => "boolean",
        Json::Number(_) => "number",
        Json::String(_) => "string",
        Json::Array(_) => "array",
        Json::Object(_) => "object",
    };
    let Some(keywords) = schema.as_object() else { return schema == true };
    keywords.iter().all(|(keyword, rule)| match keyword.as_str() {
        "$ref" => fits(value, root.pointer(&rule.as_str().unwrap()[1..]).unwrap(), root),
        "anyOf" | "allOf" => rule.as_array().unwrap().iter().any(|option| fits(value, option, root)),
        "enum" => rule.as_array().unwrap().contains(value),
        "type" => rule == kind || rule.as_array().is_some_and(|kinds| kinds.contains(&json!(kind))),
        "items" => value.as_array().into_iter().flatten().all(|item| fits(item, rule, root)),
        "additionalProperties" => value
            .as_object()
            .into_iter()
            .flatten()
            .all(|(key, inner)| fits(inner, schema["properties"].get(key).unwrap_or(rule), root)),
        _ => true,
    })
}

fn yaml(text: &str) -> Json {
    serde_saphyr::from_str_with_options(text, serde_saphyr::options! { strict_booleans: true }).unwrap()
}

fn schema() -> Json {
    serde_json::from_str(&Desk::new(&[]).quip("schema").out).unwrap()
}

#[test]
fn every_example_world_and_pack_fits() {
    let (schema, mut open, mut files) = (schema(), vec![checkout().join("rules")], 0);
    while let Some(path) = open.pop() {
        open.extend(path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()));
        if path.extension().is_some_and(|extension| extension == "yaml")
            && !path.to_string_lossy().ends_with(".scene.yaml")
        {
            assert!(fits(&yaml(&std::fs::read_to_string(&path).unwrap()), &schema, &schema), "{}", path.display());
            files += 1;
        }
    }
    assert!(files > 40);
}

#[test]
fn slips_do_not_fit() {
    let schema = schema();
    for slip in [
        "rule: []",
        "rules: [{wen: x}]",
        "rules: [{once: maybe}]",
        "rules: [{order: first}]",
        "rules: [{then: {on: [a]}}]",
        "facts: {x: {type: int}}",
        "rules: [{expect: {}}]",
    ] {
        assert!(!fits(&yaml(slip), &schema, &schema), "{slip}");
    }
}

#[test]
fn every_key_is_described() {
    let schema = schema();
    for (name, form) in schema["definitions"].as_object().unwrap().iter().chain([(&"file".to_owned(), &schema)]) {
        for (key, about) in form["properties"].as_object().unwrap() {
            assert!(about["description"].as_str().unwrap().ends_with('.'), "{name}.{key}");
        }
    }
}

#[test]
fn every_form_that_a_key_holds_is_defined() {
    let schema = schema();
    for reference in schema.to_string().split("#/definitions/").skip(1) {
        let name = reference.split('"').next().unwrap();
        assert!(schema["definitions"].get(name).is_some(), "{name}");
    }
}
