//! Reads an item of `influences`.

use quipwright_lang::facts::Name;
use quipwright_program::mind::{Influence, Reaction};
use quipwright_program::{Rule, RuleId};

use super::conditions::Scoring;
use super::fields::Fields;
use super::outline::Item;
use super::state::VariableScope;
use super::{Reader, conditions, names, traits, values, variables};
use crate::forms::keys;
use crate::map::{Role, Space};

pub(super) fn read_influence(reader: &mut Reader, item: &Item<'_>, fields: &Fields<'_>) -> Rule {
    let (number, place) = (RuleId::new(reader.contents.rules.len()), item.body.place());
    let (errors, variables) = (reader.report.errors(), variables::read_variables(reader, fields));
    let mut when: Vec<_> = traits::trait_term(reader, item)
        .into_iter()
        .chain(conditions::read_terms(reader, fields.get(keys::WHEN), Scoring::EachConjunct))
        .collect();
    variables::link_terms_to_variables(reader, &mut when, variables.as_deref(), fields, errors);
    when.sort_by_key(|term| (term.needs, reader.contents.vocabulary.is_scripted(&term.condition)));
    // The weight counts once whoever stands for an `any` variable, so it cannot read one.
    reader.variables = VariableScope::of(variables.iter().flat_map(|own| &own.names[..own.each]).cloned());
    let weight = values::read_amount_or(reader, fields.get(keys::WEIGHT), "`weight`", 0.0);
    reader.variables.clear();
    for (key, what) in [(keys::INFLUENCE_ON, "the goal or the action that it is about"), (keys::WEIGHT, "what it adds")]
    {
        if fields.get(key).is_none() && reader.report.errors() == errors {
            reader.report.error("missing-key", place, format!("an influence needs `{key}`, {what}"));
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
    reader.tasks.set_place(number, fields.get(keys::INFLUENCE_ON).map_or(place, |on| on.place()));
    let line = item.body.source().line_number(place.start as usize) as u32;
    Rule {
        on: values::read_alternatives(reader, fields.get(keys::INFLUENCE_ON), "a goal or an action"),
        who: names::read_speakers(reader, fields.get(keys::WHO)),
        when: when.into(),
        variables,
        tags: values::read_names(reader, fields.get(keys::TAGS), "a tag").into_boxed_slice(),
        reaction: Some(Box::new(Reaction { influence: Some(influence), ..Reaction::default() })),
        ..Rule::blank(Name::from(item.name.map_or("", |(id, _)| id)), number, place.file, line)
    }
}
