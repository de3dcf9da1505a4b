//! Reads an item of `influences`.

use quipwright_program::Rule;
use quipwright_program::mind::{Influence, Reaction};

use super::fields::Fields;
use super::state::VariableScope;
use super::{Reader, names, values};
use crate::forms::keys;
use crate::map::{Role, Space};

/// Completes a rule that has its variables and terms. `errors` is the count from before those were read.
pub(super) fn read_influence(reader: &mut Reader, mut rule: Rule, fields: &Fields<'_>, errors: usize) -> Rule {
    rule.when.sort_by_key(|term| (term.needs, reader.contents.vocabulary.is_scripted(&term.condition)));
    // The weight counts once whoever stands for an `any` variable, so it cannot read one.
    reader.variables = VariableScope::of(rule.variables.iter().flat_map(|own| &own.names[..own.each]).cloned());
    let weight = values::read_amount_or(reader, fields.get(keys::WEIGHT), keys::WEIGHT.quoted, 0.0);
    reader.variables.clear();
    for (key, what) in [(keys::INFLUENCE_ON, "the goal or the action that it is about"), (keys::WEIGHT, "what it adds")]
    {
        if fields.get(key).is_none() && reader.report.errors() == errors {
            reader.error("missing-key", fields.node, format!("an influence needs `{key}`, {what}"));
        }
    }
    let mut parts = values::read_alternatives(reader, fields.get(keys::INFLUENCE_AS), "a part");
    if parts.is_empty()
        && let Some(minds) = &reader.contents.minds
    {
        parts.push(minds.terms.doer.clone());
    }
    let influence = Influence { weight: weight.into(), parts: parts.into_boxed_slice() };
    reader.mark_items(Role::Named(Space::Events), fields.get(keys::INFLUENCE_ON));
    reader.tasks.places.insert(rule.number, fields.get(keys::INFLUENCE_ON).unwrap_or(fields.node).place());
    Rule {
        on: values::read_alternatives(reader, fields.get(keys::INFLUENCE_ON), "a goal or an action"),
        who: names::read_speakers(reader, fields.get(keys::WHO)),
        tags: values::read_names(reader, fields.get(keys::TAGS), "a tag").into_boxed_slice(),
        reaction: Some(Box::new(Reaction { influence: Some(influence), ..Reaction::default() })),
        ..rule
    }
}
