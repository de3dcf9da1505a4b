//! Reads an item of `influences`.

use quipwright_lang::facts::Name;
use quipwright_program::mind::{Influence, Reaction};
use quipwright_program::{Rule, RuleId};

use super::Reader;
use super::conditions::Scoring;
use super::fields::Fields;
use super::outline::Item;
use super::state::VariableScope;
use crate::forms::keys;
use crate::map::{Role, Space};

impl Reader {
    pub(super) fn read_influence(&mut self, item: &Item<'_>, fields: &Fields<'_>) -> Rule {
        let (number, place) = (RuleId::new(self.contents.rules.len()), item.body.place());
        let (errors, variables) = (self.report.errors(), self.read_variables(fields));
        let mut when: Vec<_> = self
            .trait_term(item)
            .into_iter()
            .chain(self.read_terms(fields.get(keys::WHEN), Scoring::EachConjunct))
            .collect();
        self.link_terms_to_variables(&mut when, variables.as_deref(), fields, errors);
        when.sort_by_key(|term| (term.needs, self.contents.vocabulary.is_scripted(&term.condition)));
        // The weight counts once whoever stands for an `any` variable, so it cannot read one.
        self.variables = VariableScope::of(variables.iter().flat_map(|own| &own.names[..own.each]).cloned());
        let weight = self.read_amount_or(fields.get(keys::WEIGHT), "`weight`", 0.0);
        self.variables.clear();
        for (key, what) in
            [(keys::INFLUENCE_ON, "the goal or the action that it is about"), (keys::WEIGHT, "what it adds")]
        {
            if fields.get(key).is_none() && self.report.errors() == errors {
                self.report.error("missing-key", place, format!("an influence needs `{key}`, {what}"));
            }
        }
        let mut parts = self.read_alternatives(fields.get(keys::INFLUENCE_AS), "a part");
        if parts.is_empty()
            && let Some(minds) = &self.contents.minds
        {
            parts.push(minds.terms.doer.clone());
        }
        let influence = Influence { weight: weight.into(), parts: parts.into_boxed_slice() };
        self.mark_items(Role::Named(Space::Events), fields.get(keys::INFLUENCE_ON));
        self.tasks.set_place(number, fields.get(keys::INFLUENCE_ON).map_or(place, |on| on.place()));
        let line = item.body.source().line_number(place.start as usize) as u32;
        Rule {
            on: self.read_alternatives(fields.get(keys::INFLUENCE_ON), "a goal or an action"),
            who: self.read_speakers(fields.get(keys::WHO)),
            when: when.into(),
            variables,
            tags: self.read_names(fields.get(keys::TAGS), "a tag").into_boxed_slice(),
            reaction: Some(Box::new(Reaction { influence: Some(influence), ..Reaction::default() })),
            ..Rule::for_task(Name::from(item.name.map_or("", |(id, _)| id)), number, place.file, line)
        }
    }
}
