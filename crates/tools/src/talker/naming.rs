//! Chooses the names in the imported rules. Valve keeps facts, criteria and characters apart, and allows any name,
//! while here they share one namespace of words.

use std::collections::{HashMap, HashSet};

use quipwright_content::report::Report;
use quipwright_content::source::Place;
use quipwright_lang::facts::{Name, flag_word, fold};
use quipwright_lang::{is_word, quote, reserved_because};

use super::script::Script;

/// Hands out names that differ in more than letter case.
#[derive(Default)]
pub(super) struct UniqueNames(HashMap<String, usize>);

impl UniqueNames {
    /// A name that is taken gets `separator` and a number from 2.
    pub(super) fn claim(&mut self, wanted: &str, separator: &str) -> String {
        let mut name = wanted.to_owned();
        while self.0.contains_key(&*fold(&name)) {
            let copies = self.0.entry(fold(wanted).into_owned()).and_modify(|copies| *copies += 1).or_insert(2);
            name = format!("{wanted}{separator}{copies}");
        }
        self.0.insert(fold(&name).into_owned(), 1);
        name
    }
}

/// The new name of everything in a script, none of which clashes with another or with a reserved word.
pub(super) struct Naming {
    /// Each fact's folded name, with whether a criterion reads it.
    facts: HashMap<String, bool>,
    /// Each character's name, with whether it is only known as the target of a follow-up.
    pub(super) characters: Vec<(String, bool)>,
    pub(super) criteria: Vec<Option<String>>,
    pub(super) groups: Vec<String>,
    pub(super) rules: Vec<String>,
    /// Some rule depends on who `from` is.
    pub(super) tests_from: bool,
}

fn as_word(text: &str) -> String {
    if is_word(text) {
        return text.to_owned();
    }
    let word = text.replace(|character: char| !is_word(&format!("a{character}")), "_");
    if is_word(&word) { word } else { format!("_{word}") }
}

fn is_reserved(text: &str) -> bool {
    reserved_because(&Name::from(text)).is_some()
}

fn or_unnamed(name: &str) -> &str {
    if name.trim().is_empty() { "unnamed" } else { name.trim() }
}

/// A key of Valve's as a fact. One that starts with `world` or `$` is the world's.
pub(super) fn fact_name(key: &str) -> String {
    let has_prefix = key.len() > 5 && key.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("world"));
    match key.strip_prefix('$').or_else(|| has_prefix.then(|| &key[5..])) {
        Some(rest) if is_word(&format!("world.{rest}")) => format!("world.{rest}"),
        Some(rest) => format!("world.{}", as_word(rest)),
        None if key.eq_ignore_ascii_case("concept") => "on".to_owned(),
        None if key.eq_ignore_ascii_case("who") || key.eq_ignore_ascii_case("from") => key.to_ascii_lowercase(),
        None if is_reserved(key) => format!("{key}_fact"),
        None => as_word(key),
    }
}

impl Naming {
    pub(super) fn new(script: &Script, report: &mut Report) -> Self {
        let mut facts = HashMap::new();
        let mut note = |key: &str, place: Place, is_read: bool| {
            let name = fact_name(key);
            let is_renamed = !key.eq_ignore_ascii_case("concept")
                && !name.replacen("world.", "world", 1).eq_ignore_ascii_case(&key.replacen('$', "world", 1));
            if is_renamed && !name.eq_ignore_ascii_case(key) && !facts.contains_key(&*fold(&name)) {
                report.warning("renamed", place, format!("the fact `{key}` is now `{name}`"));
            }
            *facts.entry(fold(&name).into_owned()).or_default() |= is_read;
        };
        for criterion in &script.criteria {
            if let Some((key, _)) = &criterion.test {
                note(key, criterion.place, true);
            }
        }
        for rule in &script.rules {
            for context in &rule.contexts {
                note(&context.key, rule.place, false);
            }
        }
        if let Some(then) = script.follow_ups().find(|then| then.target.eq_ignore_ascii_case("subject")) {
            note("subject", then.place, true);
        }

        let mut taken = UniqueNames(facts.keys().map(|fact| (fact.clone(), 1)).collect());
        let used: HashSet<_> = script.rules.iter().flat_map(|rule| &rule.criteria).collect();
        let speakers = script.criteria.iter().enumerate().filter(|(index, _)| used.contains(index));
        let speakers = speakers.filter_map(|(_, criterion)| Some((criterion.required_value("who")?, false)));
        let is_a_name = |target: &&str| !["any", "all", "subject"].iter().any(|word| target.eq_ignore_ascii_case(word));
        let targets =
            script.follow_ups().map(|then| then.target.as_str()).filter(is_a_name).map(|target| (target, true));
        let mut characters = Vec::new();
        for (name, is_entity) in speakers.chain(targets) {
            if is_word(name) && !is_reserved(name) && taken.0.insert(fold(name).into_owned(), 1).is_none() {
                characters.push((name.to_owned(), is_entity));
            }
        }

        let mut rename = |name: &str, place: Place| {
            let mut word = as_word(name).replace('.', "_");
            if is_reserved(&word) || taken.0.contains_key(&*fold(&word)) {
                word += "_check";
            }
            let word = taken.claim(&word, "_");
            if word != name {
                let message =
                    format!("the criterion `{name}` is now `{word}`, since its name is taken or is not a word");
                report.warning("renamed", place, message);
            }
            word
        };
        let criteria = script.criteria.iter().map(|own| Some(rename(own.name.as_ref()?, own.place))).collect();

        let (mut group_names, mut rule_ids) = (UniqueNames::default(), UniqueNames::default());
        let groups = script.groups.iter().map(|group| group_names.claim(or_unnamed(&group.name), "~")).collect();
        let rules = script.rules.iter().map(|rule| {
            let id = rule_ids.claim(or_unnamed(&rule.name), "~");
            if id != rule.name {
                let message = format!("another rule is called `{}`, so this one is `{id}`", rule.name);
                report.warning("repeated-name", rule.place, message);
            }
            id
        });
        let tests_from = facts.get("from") == Some(&true)
            || script.follow_ups().any(|then| then.target.eq_ignore_ascii_case("from"));
        Self { facts, characters, criteria, groups, rules: rules.collect(), tests_from }
    }

    pub(super) fn is_fact(&self, name: &str) -> bool {
        self.facts.contains_key(&*fold(name))
    }

    pub(super) fn is_read(&self, name: &str) -> bool {
        self.facts.get(&*fold(name)) == Some(&true)
    }

    /// Text as it stands in a condition or an effect.
    pub(super) fn text(&self, text: &str) -> String {
        let is_safe = is_word(text)
            && flag_word(text).is_none()
            && !is_reserved(text)
            && !self.is_fact(text)
            && !Name::from(text).is_world_fact();
        if is_safe { text.to_owned() } else { quote(text) }
    }
}
