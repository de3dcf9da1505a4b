//! Starts a rule for a question that got no answer, and finds a place for it.

use quipwright_content::files::{self, FileKind};
use quipwright_content::source::Source;
use quipwright_content::yaml::scalar;
use quipwright_lang::Literal;
use quipwright_lang::facts::{Name, Value};
use quipwright_program::{Program, Rule};
use quipwright_runtime::world::ResolvedQuery;
use serde_json::{Value as Json, json};

use super::project::Project;
use crate::rules::own_rules;

/// The editor selects this, so that typing replaces it.
const PLACEHOLDER: &str = "Write the line here.";

/// As an item of a list, with no indentation.
fn rule_text(asked: &ResolvedQuery, program: &Program) -> String {
    let comes_with_event =
        |key: &str| program.minds.as_ref().is_some_and(|minds| minds.terms.comes_with_event(&Name::from(key)));
    let term = |(key, value): (String, Option<Value>)| match value.filter(|_| !comes_with_event(&key))? {
        Value::Flag(true) => Some(key),
        Value::Flag(false) => Some(format!("not {key}")),
        value => Some(format!("{key} == {}", Literal(&value.rounded()))),
    };
    let when = asked.given().into_iter().filter_map(term).collect::<Vec<_>>().join(" and ");
    let [on, who] = [&asked.on, &asked.who].map(|name| name.as_ref().map_or("", Name::as_str));
    let keys = [("on", on), ("who", who), ("when", &when), ("say", PLACEHOLDER)];
    let lines = keys.into_iter().filter(|(_, value)| !value.is_empty());
    let lines: Vec<_> = lines.map(|(key, value)| format!("{key}: {}", scalar(value, false))).collect();
    format!("- {}\n", lines.join("\n  "))
}

/// The line above a rule and its comments, and the rule's indentation, if it is an item of a file's own `rules`.
fn gap_above<'p>(rule: &Rule, project: &'p Project) -> Option<(&'p Source, usize, usize)> {
    let inspection = &project.loaded.inspection;
    let place = inspection.map.rules.get(rule.number.index())?.whole;
    let (source, start) = (inspection.sources.get(place.file as usize)?, place.start as usize);
    let before = source.text.get(source.line_around(start).start..start)?;
    // One that is further in may be in a group, whose keys the new rule would inherit.
    let indent = ["- ", "  - "].iter().position(|dash| *dash == before)? * 2;
    let above = source.text[..start - before.len()].lines().rev();
    let comments = above.take_while(|line| line.trim_start().starts_with('#')).count();
    Some((source, source.line_number(start) - comments, indent))
}

/// The text to put in a file before a line of it, or with no line, at its end.
pub(super) fn draft(project: &Project, asked: &ResolvedQuery) -> Option<Json> {
    let (program, inspection) = (project.loaded.program(), &project.loaded.inspection);
    let indented = |indent: usize| -> String {
        rule_text(asked, program).lines().map(|line| format!("{:indent$}{line}\n", "")).collect()
    };
    let reply = |file: &str, line: Option<usize>, text| json!({ "file": file, "line": line, "text": text, "select": PLACEHOLDER });
    let is_yaml = |source: &Source| FileKind::of(&source.name) == Some(FileKind::Rules);
    let mut neighbours: Vec<_> = own_rules(program).filter(|rule| rule.is_dialogue()).collect();
    neighbours.sort_by_key(|rule| !asked.on.as_ref().is_some_and(|on| rule.on.contains(on)));
    let mut gaps = neighbours.into_iter().filter_map(|rule| gap_above(rule, project));
    if let Some((source, line, indent)) = gaps.find(|(source, ..)| is_yaml(source)) {
        return Some(reply(&source.name, Some(line), indented(indent) + "\n"));
    }
    let section = format!("rules:\n{}", indented(2));
    match inspection.sources.iter().take(inspection.layers.len()).find(|source| is_yaml(source)) {
        // A document of its own fits after a file in any style.
        Some(source) => Some(reply(&source.name, None, format!("\n---\n{section}"))),
        None => Some(reply(&files::name_of(&project.source.new_rule_file()?), None, section)),
    }
}
