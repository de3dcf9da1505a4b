//! Reads `was`, and gathers the events and kinds that the rules know.

use quipwright_lang::facts::{Name, NameMap};
use quipwright_program::{Contents, FormerNames};

use super::outline::{Outline, Section};
use super::state::RaisedEvents;
use crate::forms::keys;
use crate::report::Report;

/// `sections` share one set of names.
fn former_names(sections: &[&Section<'_>], noun: &str, report: &mut Report) -> NameMap<Name> {
    let mut former = NameMap::default();
    for item in sections.iter().flat_map(|section| &section.items) {
        for node in item.body.items_under(keys::WAS) {
            let Some(old) = node.expect_name("a former name", report) else { continue };
            let Some((name, _)) = item.name else {
                report.error("missing-key", node, "a rule with `was` needs an `id`");
                continue;
            };
            if sections.iter().any(|section| section.has(old)) {
                let hint = "a save could not tell the two apart, so a former name cannot be used again";
                report.error("name-clash", node, format!("there is still a {noun} called `{old}`")).advise(hint);
            } else if let Some(other) = former.insert(Name::from(old), Name::from(name)) {
                report.error("duplicate-name", node, format!("`{old}` is already a former name of `{other}`"));
            }
        }
    }
    former
}

pub(super) fn gather(contents: &mut Contents, events: &RaisedEvents, report: &mut Report, outline: &Outline<'_>) {
    report.rule = None;
    let Contents { lexicon, rules, characters, vocabulary, minds, .. } = contents;
    lexicon.former = FormerNames {
        facts: former_names(&[&outline.facts, &outline.resources], "fact", report),
        rules: former_names(&[&outline.rules], "rule", report),
        characters: former_names(&[&outline.characters], "character", report),
    };
    lexicon.is_strict = !outline.strict_layers.is_empty();
    lexicon.events.extend(events.names().map(|event| (event.clone(), false)));
    let heeded = minds.iter().flat_map(|minds| minds.reacted_to.keys());
    lexicon.events.extend(heeded.map(|event| (event.clone(), true)));
    let kinds = characters.iter().filter_map(|character| character.kind.clone());
    lexicon.kinds.extend(kinds.map(|kind| (kind, ())));
    for rule in rules.iter() {
        lexicon.events.extend(rule.on.iter().map(|event| (event.clone(), true)));
        let undeclared = rule.who.iter().filter(|who| vocabulary.character_index(who).is_none());
        lexicon.kinds.extend(undeclared.map(|kind| (kind.clone(), ())));
    }
}
