//! Tells a translator, in plain words, which facts a line can use.

use quipwright_content::map::SourceMap;
use quipwright_lang::facts::{FactType, Name, NameMap, fold};
use quipwright_lang::{Builtin, Expr, FactRef, Piece, Selector, Template};
use quipwright_program::Program;

use super::fixed::{FixedFacts, GENDER};
use super::people::PLAYER;
use super::settings::Setting;
use super::{Entry, Part, People};
use crate::prover::reach::join_list;

const MOST_LISTENERS: usize = 3;

/// Each fact in a line, and whether the line treats it as a number.
fn facts_in(words: &Template) -> Vec<(&FactRef, bool)> {
    fn add<'a>(value: &'a Expr, is_number: bool, facts: &mut Vec<(&'a FactRef, bool)>) {
        match value {
            Expr::Constant(_) => {}
            Expr::Arithmetic(_, sides) => {
                for side in sides.iter() {
                    add(side, true, facts);
                }
            }
            Expr::Fact(fact) => match facts.iter_mut().find(|(known, _)| known.to_string() == fact.to_string()) {
                Some((_, known)) => *known |= is_number,
                None => facts.push((fact, is_number)),
            },
        }
    }
    let mut facts = Vec::new();
    words.each_piece(&mut |piece| match piece {
        Piece::Value(value) => add(value, false, &mut facts),
        Piece::Number(value) => add(value, true, &mut facts),
        Piece::Variants(variants) => add(&variants.value, variants.selector != Selector::Value, &mut facts),
        _ => {}
    });
    facts
}

/// Describes the facts of lines.
pub(crate) struct FactGuide<'a> {
    program: &'a Program,
    map: &'a SourceMap,
    fixed: FixedFacts<'a>,
    /// The values of `gender`. Absent if the rules do not know that fact.
    genders: Option<People>,
    /// For each fact that lines show, the values that have rows of their own.
    values: NameMap<Vec<&'a Name>>,
}

impl<'a> FactGuide<'a> {
    pub(crate) fn new(program: &'a Program, map: &'a SourceMap) -> Self {
        let gender = Name::from(GENDER);
        let starting = program.characters.iter().flat_map(|own| &own.facts).filter(|(fact, _)| fact.name == gender);
        let genders: People = match program.vocabulary.type_of(&gender) {
            FactType::OneOf(options) => options.iter().map(ToString::to_string).collect(),
            _ => starting.map(|(_, value)| value.to_string()).collect(),
        };
        let genders = (program.knows_fact(&gender) || !genders.is_empty()).then_some(genders);
        let mut values = NameMap::<Vec<_>>::default();
        for own in &map.values {
            values.entry(own.fact.clone()).or_default().push(&own.value);
        }
        Self { program, map, fixed: FixedFacts::of(program), genders, values }
    }

    /// Whether the fact holds a character other than the two who talk.
    fn holds_third_person(&self, fact: &Name, entry: &Entry<'_>) -> bool {
        let variables = entry.setting.rule.into_iter().flat_map(|rule| &rule.variables);
        let mut variables = variables.flat_map(|own| own.names.iter().zip(&own.among));
        *fact == self.program.target_fact
            || self.program.vocabulary.declaration(fact).is_some_and(|own| own.names_character)
            || variables.any(|(own, among)| own == fact && among.is_of_characters())
    }

    fn describe_fact(&self, fact: &FactRef, is_number: bool, entry: &Entry<'_>) -> String {
        let (program, name) = (self.program, &fact.name);
        let builtin = program.vocabulary.builtin(name);
        let what = match program.vocabulary.type_of(name) {
            _ if builtin == Some(Builtin::From) && entry.setting.part.is_by_from() => "the speaker's name".to_owned(),
            _ if builtin == Some(Builtin::From) => "the listener's name".to_owned(),
            _ if builtin == Some(Builtin::Who) || self.holds_third_person(name, entry) => {
                "a character's name".to_owned()
            }
            FactType::Number => "a number".to_owned(),
            _ if is_number => "a number".to_owned(),
            FactType::Flag => "true or false".to_owned(),
            _ if let Some(values) = self.values.get(name) => {
                format!("{}, each translated in a row of its own", join_list(values, "or"))
            }
            FactType::OneOf(options) => join_list(options, "or"),
            FactType::Text => "text from the game, shown as it is".to_owned(),
            FactType::Any => "a number or a word from the game".to_owned(),
        };
        match self.map.notes.get(name) {
            Some(note) => format!("{{{fact}}} is {what} ({note})"),
            None => format!("{{{fact}}} is {what}"),
        }
    }

    /// The genders that these people have, or else all that there are.
    fn genders_of(&self, people: &People) -> String {
        let gender = Name::from(GENDER);
        let own: Option<Vec<_>> = people.iter().map(|who| self.fixed.value(who, &gender)).collect();
        let own: People = own.into_iter().flatten().map(ToString::to_string).collect();
        match (own.only(), self.genders.as_ref().filter(|all| !all.is_empty())) {
            (Some(only), _) => format!(", here always {only}"),
            (None, Some(all)) if let Some(only) = all.only() => format!(", such as {only}"),
            (None, Some(all)) => format!(": {}", join_list(all.iter(), "or")),
            (None, None) => String::new(),
        }
    }

    /// How a translation asks for the gender of the speaker, of the listener, and of anyone whom the line names.
    fn gender_facts(&self, entry: &Entry<'_>, used: &[(&FactRef, bool)]) -> Vec<(String, String)> {
        let (of_from, setting, talk) = (format!("from->{GENDER}"), &entry.setting, &entry.setting.talk);
        let uses_own = used.iter().any(|(fact, _)| fold(&fact.to_string()) == GENDER);
        // In a line that `from` says, `who` is `from` too, so there the listener can only be named.
        let (speaker, listener) = match setting.part {
            Part::Chooser | Part::Menu if uses_own => (of_from, Some(GENDER.to_owned())),
            Part::Chooser | Part::Menu => (GENDER.to_owned(), Some(format!("who->{GENDER}"))),
            Part::From => (GENDER.to_owned(), None),
            Part::Asked | Part::Other => (GENDER.to_owned(), Some(of_from)),
        };
        let mut facts = Vec::new();
        // A name that is only shown is nobody whose facts could be read.
        if entry.line.is_some_and(|at| self.program.line(at).options().speaker.is_none()) {
            facts.push((speaker, format!("the speaker's gender{}", self.genders_of(&entry.speakers))));
        }
        let other = match setting.part {
            Part::Chooser | Part::Menu => talk.asked.clone(),
            Part::Asked | Part::Other if !talk.is_from_unknown => talk.from.clone(),
            _ => People::default(),
        };
        // A listener whom the rule names need not be the other party to the query.
        let (parties, named): (Vec<_>, Vec<_>) =
            setting.listeners.iter().partition(|name| other.contains(name) || *name == PLAYER);
        if let Some(listener) = listener.filter(|_| named.is_empty() || !parties.is_empty()) {
            let whose = if named.is_empty() { "the listener" } else { describe_listener(parties[0], setting) };
            facts.push((listener, format!("{whose}'s gender{}", self.genders_of(&other))));
        }
        let is_declared = |name: &&str| self.program.vocabulary.character_index(&(*name).into()).is_some();
        for name in named.into_iter().filter(is_declared).take(MOST_LISTENERS) {
            let whose = describe_listener(name, setting);
            facts.push((
                format!("{name}->{GENDER}"),
                format!("{whose}'s gender{}", self.genders_of(&People::one(name))),
            ));
        }
        let named = used.iter().map(|(fact, _)| *fact).filter(|fact| self.holds_third_person(&fact.name, entry));
        facts.extend(named.map(|fact| {
            let meaning = format!(
                "the gender of {}{}",
                setting.phrasing(self.program).fact(fact),
                self.genders_of(&People::default())
            );
            (format!("{fact}->{GENDER}"), meaning)
        }));
        facts
    }

    /// A sentence for each fact.
    pub(crate) fn describe(&self, entry: &Entry<'_>) -> Vec<String> {
        let Some(words) = entry.line.and_then(|at| self.program.line(at).text.as_ref()) else { return Vec::new() };
        let used = facts_in(words);
        let genders = if self.genders.is_some() { self.gender_facts(entry, &used) } else { Vec::new() };
        let others = used.iter().filter(|(fact, _)| !genders.iter().any(|(own, _)| *own == fold(&fact.to_string())));
        let others = others.map(|(fact, is_number)| self.describe_fact(fact, *is_number, entry));
        others.chain(genders.iter().map(|(fact, meaning)| format!("{{{fact}}} is {meaning}"))).collect()
    }
}

/// What a sheet calls one of a line's listeners. A guess must not read as certain, since the grammar of a translation rests on it.
fn describe_listener<'a>(name: &'a str, setting: &Setting<'_>) -> &'a str {
    match name {
        _ if setting.listeners.only().is_some() => "the listener",
        _ if setting.likely_listeners.only() == Some(name) => "the likely listener",
        PLAYER => "the player",
        _ => name,
    }
}
