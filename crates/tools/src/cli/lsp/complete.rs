//! What could be typed at the cursor.

use std::collections::BTreeMap;

use quipwright_content::Inspection;
use quipwright_content::forms::{self, ALLOWABLE, Holds, Key};
use quipwright_content::map::{Role, Space, Use};
use quipwright_content::packs::PACKS;
use quipwright_lang::facts::{FactType, Name, NameMap, fold};

use super::context::Context;

/// The protocol's numbers for the icons beside completions.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Icon {
    Fact = 6,
    Character = 7,
    Key = 10,
    Value = 12,
    Keyword = 14,
    Reference = 18,
    Event = 23,
}

/// By folded label: the label, its icon, and what it is.
#[derive(Default)]
pub(super) struct Offers(pub(super) BTreeMap<String, (String, Icon, &'static str)>);

fn is_in_a_word(letter: char) -> bool {
    letter.is_alphanumeric() || "_.".contains(letter)
}

/// The part of a name that has been typed. Only in a code or a pack's name is a dash part of it.
pub(super) fn stem<'t>(context: &Context<'t>) -> &'t str {
    let has_dashes = context.path.last().is_some_and(|key| ["allow", "use", "pack"].contains(&&*fold(key)));
    &context.typed
        [context.typed.trim_end_matches(|letter| is_in_a_word(letter) || (has_dashes && letter == '-')).len()..]
}

pub(super) fn keys_at(context: &Context<'_>) -> impl Iterator<Item = Key> {
    let holds = if context.could_be_key { forms::under(&context.path) } else { Vec::new() };
    holds
        .into_iter()
        .filter_map(|one| if let Holds::Form(form) = one { Some(form) } else { None })
        .flat_map(forms::keys_of)
}

struct Completer<'a> {
    inspections: &'a [&'a Inspection],
    /// A name that is used once and never declared is likely to be the half-typed one itself.
    stem: &'a str,
    offers: Offers,
}

pub(super) fn offers(context: &Context<'_>, inspections: &[&Inspection]) -> Offers {
    let mut completer = Completer { inspections, stem: stem(context), offers: Offers::default() };
    let before = &context.typed[..context.typed.len() - completer.stem.len()];
    keys_at(context).filter(|_| before.is_empty()).for_each(|key| completer.add(key.name, Icon::Key, key.meaning));
    for holds in forms::under(&context.path) {
        match holds {
            Holds::Map(sort, _) if context.could_be_key => completer.add_sort(sort, before),
            Holds::Text(sort) if context.could_be_value => completer.add_sort(sort, before),
            Holds::OneOf(words) if context.could_be_value => completer.add_words(&words, Icon::Value),
            _ => {}
        }
    }
    completer.offers
}

impl Completer<'_> {
    fn add(&mut self, label: &str, icon: Icon, detail: &'static str) {
        self.offers.0.entry(fold(label).into_owned()).or_insert_with(|| (label.to_owned(), icon, detail));
    }

    fn add_words(&mut self, words: &[&str], icon: Icon) {
        words.iter().for_each(|word| self.add(word, icon, ""));
    }

    fn add_uses(&mut self, icon: Icon, is_wanted: impl Fn(Role) -> bool) {
        let uses =
            || self.inspections.iter().flat_map(|inspection| &inspection.map.uses).filter(|used| is_wanted(used.role));
        let is_half_typed = uses().filter(|used| used.name.as_str() == self.stem).count() <= self.inspections.len();
        let (declared, others): (Vec<&Use>, Vec<_>) = uses().partition(|used| used.role.is_declaration());
        let mut seen = NameMap::default();
        for used in declared
            .into_iter()
            .chain(others.into_iter().filter(|used| !is_half_typed || used.name.as_str() != self.stem))
            .collect::<Vec<_>>()
        {
            if seen.insert(used.name.clone(), ()).is_none() {
                self.add(used.name.as_str(), icon, if let Role::Declared(_, what) = used.role { what } else { "" });
            }
        }
    }

    fn add_declared(&mut self, icon: Icon, kinds: &[&str]) {
        self.add_uses(icon, |role| matches!(role, Role::Declared(_, what) if kinds.contains(&what)));
    }

    fn add_facts(&mut self) {
        let kinds = ["a fact", "a resource", "an emotion", "a mood", "a trait", "a role"];
        self.add_uses(Icon::Fact, |role| {
            matches!(role, Role::Read | Role::Written)
                || matches!(role, Role::Declared(_, what) if kinds.contains(&what))
        });
        self.inspections
            .iter()
            .flat_map(|inspection| inspection.map.types.keys())
            .for_each(|name| self.add(name.as_str(), Icon::Fact, "a fact"));
        self.add_words(&["who", "from"], Icon::Fact);
    }

    fn add_sort(&mut self, sort: &str, before: &str) {
        match sort {
            "flag" => self.add_words(&["true", "false"], Icon::Value),
            "code" => self.add_words(&ALLOWABLE, Icon::Value),
            "pack" => self.add_words(&PACKS.map(|(name, _)| name), Icon::Reference),
            "event" => self.add_uses(Icon::Event, |role| role.space() == Space::Events),
            "task" => self.add_declared(Icon::Event, &["an action", "a goal"]),
            "group" => self.add_declared(Icon::Reference, &["a group of lines"]),
            "emotion" => self.add_declared(Icon::Fact, &["an emotion"]),
            "trait" => self.add_declared(Icon::Fact, &["a trait"]),
            "role" => self.add_declared(Icon::Fact, &["a role"]),
            "who" if !before.ends_with('$') => self.add_uses(Icon::Character, |role| {
                matches!(role, Role::Speaker | Role::Declared(_, "a character" | "a kind"))
            }),
            "words" if before.rfind('{') <= before.rfind('}') => {}
            "script" if !["get", "set", "has", "forget"].iter().any(|verb| before.ends_with(&format!("{verb}(\""))) => {
            }
            "who" | "fact" | "words" | "script" | "value" => self.add_facts(),
            "condition" | "effect" => self.add_to_formula(before, sort == "condition"),
            _ => {}
        }
    }

    fn add_to_formula(&mut self, before: &str, is_condition: bool) {
        let before = before.trim_end();
        if fold(before).ends_with("played(") {
            return self.add_declared(Icon::Reference, &["a rule"]);
        }
        let list = before
            .rsplit_once('(')
            .filter(|(_, items)| !items.contains(')'))
            .and_then(|(head, _)| head.trim_end().strip_suffix(" in"));
        let compared = list.or(before
            .strip_suffix('=')
            .map(|head| head.trim_end_matches(['=', '!']))
            .filter(|head| !head.ends_with(['<', '>', '+', '-', '*'])));
        if let Some(head) =
            compared.filter(|_| !before.ends_with('$')).map(|head| head.trim_end().trim_end_matches(" not"))
        {
            return self.add_values_of(&Name::from(&head[head.trim_end_matches(is_in_a_word).len()..]));
        }
        self.add_facts();
        if !before.ends_with("->") {
            self.add_declared(Icon::Character, &["a character"]);
        }
        if is_condition && !before.ends_with("->") && !before.ends_with('$') {
            self.add_declared(Icon::Fact, &["a named condition"]);
            self.add_words(&["and", "or", "not", "in", "has", "played"], Icon::Keyword);
        }
    }

    fn add_values_of(&mut self, fact: &Name) {
        let declared = self.inspections.iter().find_map(|inspection| inspection.map.types.get(fact));
        match declared {
            _ if fact.folded() == "on" => self.add_sort("event", ""),
            Some(FactType::OneOf(options)) => {
                options.iter().for_each(|option| self.add(&option.to_string(), Icon::Value, ""))
            }
            Some(FactType::Flag) => self.add_sort("flag", ""),
            Some(FactType::Number) => {}
            _ => self.add_declared(Icon::Character, &["a character", "a thing"]),
        }
    }
}
