//! The rule format as data, for editors. The keys are the reader's own lists; `forms.txt` says what each holds and means.

pub use super::allow::ALLOWABLE;
use super::{
    actions, characters, conditions, effects, emotions, facts, formulas, goals, influences, lines, outline, reactions,
    resources, roles, rules, things, traits, translations,
};

/// A map with known keys: its name, its keys, and those among them that it refuses.
type Form = (&'static str, &'static [&'static str], &'static [&'static str]);

const FORMS: [Form; 32] = [
    ("file", outline::SECTIONS, &[]),
    ("rule", rules::RULE_KEYS, &reactions::REACTION_KEYS),
    ("reaction", rules::RULE_KEYS, &reactions::SPEECH_KEYS),
    ("influence", influences::INFLUENCE_KEYS, &[]),
    ("fact", facts::FACT_KEYS.split_at(facts::PLAIN_KEYS).0, &[]),
    ("resource", facts::FACT_KEYS, &[]),
    ("case", formulas::CASE_KEYS, &[]),
    ("character", characters::CHARACTER_KEYS, &[]),
    ("term", conditions::ITEM_KEYS, &[]),
    ("named_condition", conditions::NAMED_KEYS, &[]),
    ("line", lines::LINE_KEYS, &[]),
    ("step", lines::STEP_KEYS, &[]),
    ("varied_step", lines::VARIED_STEP_KEYS, &[]),
    ("choice", lines::CHOICE_KEYS, &[]),
    ("group", lines::GROUP_KEYS, &[]),
    ("translation", translations::TRANSLATION_KEYS, &[]),
    ("follow_up", effects::FOLLOW_UP_KEYS, &[]),
    ("expectation", reactions::EXPECTED_KEYS, &[]),
    ("suggestion", reactions::SUGGESTED_KEYS, &[]),
    ("emotion", emotions::EMOTION_KEYS, &[]),
    ("mood", emotions::MOOD_KEYS, &[]),
    ("trait", traits::TRAIT_KEYS, &[]),
    ("role", roles::ROLE_KEYS, &[]),
    ("role_rating", roles::RATING_KEYS, &[]),
    ("action", actions::ACTION_KEYS, &[]),
    ("outcome", actions::OUTCOME_KEYS, &[]),
    ("answer", actions::ANSWER_KEYS, &[]),
    ("goal", goals::GOAL_KEYS, &[]),
    ("plan", goals::METHOD_KEYS, &[]),
    ("thing", things::THING_KEYS, &[]),
    ("rating_case", things::CASE_KEYS, &[]),
    ("multiplier", resources::MULTIPLIER_KEYS, &[]),
];

/// One of the things that can stand under a key.
#[derive(Clone, PartialEq)]
pub enum Holds {
    /// Text of some sort, such as `condition` or `event`.
    Text(&'static str),
    OneOf(Vec<&'static str>),
    Form(&'static str),
    /// One of these, or a list of them.
    List(Vec<Holds>),
    /// Names of this sort, each with one of these.
    Map(&'static str, Vec<Holds>),
}

pub struct Key {
    pub name: &'static str,
    pub holds: Vec<Holds>,
    pub meaning: &'static str,
}

/// Reads alternatives up to a closing bracket, as the top of `forms.txt` describes them.
fn parse(rest: &mut &'static str) -> Vec<Holds> {
    let mut all = Vec::new();
    while !rest.is_empty() {
        let (word, after) = rest.split_at(rest.find(['[', ']', '{', '}', '|', ':']).unwrap_or(rest.len()));
        *rest = after.get(1..).unwrap_or_default();
        match (word.strip_prefix('@'), after.chars().next()) {
            (_, Some('[')) => all.push(Holds::List(parse(rest))),
            (_, Some('{')) => {
                let (names, values) = rest.split_once(':').unwrap_or_default();
                *rest = values;
                all.push(Holds::Map(names, parse(rest)));
            }
            (Some(form), _) => all.push(Holds::Form(form)),
            _ if word.contains('/') => all.push(Holds::OneOf(word.split('/').collect())),
            _ => all.extend((!word.is_empty()).then_some(Holds::Text(word))),
        }
        if after.starts_with([']', '}']) {
            break;
        }
    }
    all
}

fn describe(form: &str, name: &'static str) -> Key {
    let entries = include_str!("forms.txt").lines().filter_map(|line| {
        let (keys, rest) = line.split_once(' ')?;
        let (holds, meaning) = rest.trim_start().split_once(' ')?;
        let (forms, key) = keys.rsplit_once('.').unwrap_or(("", keys));
        (key == name && (forms.is_empty() || forms.split(',').any(|own| own == form))).then_some((
            forms,
            holds,
            meaning.trim(),
        ))
    });
    let (_, mut holds, meaning) = entries.max_by_key(|(forms, ..)| !forms.is_empty()).unwrap_or_default();
    Key { name, holds: parse(&mut holds), meaning }
}

pub fn names() -> impl Iterator<Item = &'static str> {
    FORMS.iter().map(|(name, ..)| *name)
}

pub fn keys_of(form: &str) -> impl Iterator<Item = Key> {
    let (_, keys, refused) = FORMS.into_iter().find(|(name, ..)| *name == form).unwrap_or_default();
    keys.iter().filter(move |key| !refused.contains(key)).map(move |key| describe(form, key))
}

fn without_lists(holds: Vec<Holds>) -> Vec<Holds> {
    holds
        .into_iter()
        .flat_map(|one| if let Holds::List(inner) = one { without_lists(inner) } else { vec![one] })
        .collect()
}

/// What can stand under these keys, from the top of a file. Lists on the way are passed through.
pub fn under(path: &[String]) -> Vec<Holds> {
    path.iter().fold(vec![Holds::Form("file")], |outer, name| {
        let keys = outer.iter().flat_map(|one| keys_of(if let Holds::Form(form) = one { form } else { "" }));
        let known: Vec<_> = keys.filter(|key| key.name.eq_ignore_ascii_case(name)).flat_map(|key| key.holds).collect();
        let named =
            outer.iter().flat_map(|one| if let Holds::Map(_, inner) = one { inner.clone() } else { Vec::new() });
        without_lists(if known.is_empty() { named.collect() } else { known })
    })
}
