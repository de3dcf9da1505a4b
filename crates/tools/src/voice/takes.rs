//! Spells a line out as an actor says it: one take for each way that its wordings can go, with no code and no markup.

use quipwright_lang::facts::{FactType, Value, fold};
use quipwright_lang::{
    Builtin, Comparison, Condition, Expr, FactRef, Locale, Owner, Piece, Selector, Sketch, Template, Variants,
};
use quipwright_program::{LanguageId, Program};

use crate::catalogue::plain::{self, Phrasing};
use crate::catalogue::{Entry, FixedFacts, GENDER, Part};

/// Past so many combinations of values, a line is not spelt out.
const MOST_COMBINATIONS: usize = 256;

/// One recording of a line.
#[derive(Clone)]
pub(crate) struct Take {
    /// The line's key, and what its wordings add to that.
    pub(crate) key: String,
    /// A value that is filled in has its name in `‹›`.
    pub(crate) words: String,
    /// It has a value to fill in, so that no one recording has all of its words.
    pub(crate) varies: bool,
    /// Which wording it is, and what its markup asks for.
    pub(crate) directions: Vec<String>,
}

/// Makes the takes of lines in one language.
pub(crate) struct Takes<'a> {
    program: &'a Program,
    language: LanguageId,
    fixed: FixedFacts<'a>,
}

/// A value that picks wordings, with one sample of it for each way in which they can go.
struct Switch<'a> {
    /// As it is written.
    name: String,
    variants: Vec<&'a Variants>,
    samples: Vec<Option<Value>>,
}

/// What markup asks of an actor. Colours, fonts and the like are for the eye alone.
fn directions_in(sketch: &Sketch) -> Vec<String> {
    const FOR_THE_EYE: [&str; 12] =
        ["br", "color", "colour", "font", "size", "font_size", "sprite", "img", "url", "link", "center", "character"];
    let (plain, mut directions) = (sketch.plain(), Vec::new());
    for span in sketch.markup.spans(&sketch.text) {
        let (name, covered) = (span.name.to_lowercase(), plain[span.bytes.clone()].trim());
        let after = match plain[..span.bytes.start].split_whitespace().next_back() {
            Some(word) => format!("after “{word}”"),
            None => "at the start".to_owned(),
        };
        let value = span.value.iter().fold(plain::words(&name), |name, value| format!("{name} {value}"));
        directions.push(match name.as_str() {
            name if FOR_THE_EYE.contains(&name) => continue,
            "b" | "i" | "u" | "em" | "strong" => format!("stress “{covered}”"),
            "pause" => format!("pause {after}"),
            _ if covered.is_empty() => format!("{value} {after}"),
            _ => format!("{value}: “{covered}”"),
        });
    }
    directions
}

/// The words alone, on one line.
fn spoken(sketch: &Sketch) -> String {
    let mut words = sketch.plain().to_owned();
    for span in sketch.markup.spans(&sketch.text).iter().rev().filter(|span| span.name.eq_ignore_ascii_case("br")) {
        words.insert(span.bytes.start, ' ');
    }
    words.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

impl<'a> Takes<'a> {
    pub(crate) fn new(program: &'a Program, locale: &Locale) -> Self {
        let language = program.languages.first_of(&locale.lineage).flatten();
        Self { program, language, fixed: FixedFacts::of(program) }
    }

    /// A character's name in this language.
    pub(crate) fn name_of(&self, who: &str) -> String {
        self.program.shown(&who.into(), self.language).to_owned()
    }

    /// Whether the line has words in this language, or one that it falls back on.
    pub(crate) fn is_translated(&self, entry: &Entry<'_>) -> bool {
        let words = entry.line.and_then(|at| self.program.words_of(at, self.language));
        words.is_none_or(|(_, locale)| !std::ptr::eq(locale, &self.program.languages.source))
    }

    /// Whom an owner in the line can mean, if that is known.
    fn holders<'e>(&self, owner: &'e Owner, entry: &'e Entry<'_>, speaker: &'e str) -> Option<Vec<&'e str>> {
        let (part, talk) = (entry.setting.part, &entry.setting.talk);
        let builtin = match owner {
            Owner::World => return None,
            Owner::Character(name) => return Some(vec![name.as_str()]),
            Owner::Speaker if part == Part::Chooser => Builtin::Who,
            Owner::Speaker => return Some(vec![speaker]),
            Owner::NamedBy(fact) => self.program.vocabulary.builtin(&fact.name)?,
        };
        match builtin {
            Builtin::Who if part == Part::Chooser => Some(talk.asked.iter().collect()),
            Builtin::Who => Some(vec![speaker]),
            Builtin::From if part.is_by_from() => Some(vec![speaker]),
            Builtin::From if !talk.is_from_unknown => Some(talk.from.iter().collect()),
            Builtin::From | Builtin::On => None,
        }
    }

    /// What a fact has to be for the line to be said at all. Only a gender is sure to stay as an earlier condition found it.
    fn required_value(&self, fact: &FactRef, entry: &Entry<'_>) -> Option<Value> {
        fn required_by(condition: &Condition, fact: &FactRef) -> Option<Value> {
            match condition {
                Condition::All(parts) => parts.iter().find_map(|part| required_by(part, fact)),
                Condition::Compare(own, Comparison::Equal, value) if own.to_string() == fact.to_string() => {
                    value.constant().cloned()
                }
                _ => None,
            }
        }
        let (setting, own) = (&entry.setting, self.program.line(entry.line?).options().when.as_deref());
        let is_same_holder =
            matches!(setting.part, Part::Asked | Part::Chooser) || matches!(fact.owner, Owner::Character(_));
        let rule = setting.rule.filter(|rule| !rule.is_jumped_to).into_iter();
        let earlier = rule.flat_map(|rule| &rule.when).map(|term| term.condition.source()).chain(&setting.guards);
        let is_lasting =
            fact.name.folded() == GENDER && is_same_holder && setting.group.is_none() && !setting.is_lead_in;
        own.map(|when| when.source())
            .into_iter()
            .chain(earlier.filter(|_| is_lasting))
            .find_map(|condition| required_by(condition, fact))
    }

    /// All that a value can be when this character says the line, if those are known.
    fn known_values(&self, value: &Expr, entry: &Entry<'_>, speaker: &str) -> Option<Vec<Value>> {
        let (Expr::Fact(fact), vocabulary) = (value, &self.program.vocabulary) else { return None };
        if let Some(required) = self.required_value(fact, entry) {
            return Some(vec![required]);
        }
        let own: Option<Vec<_>> = if vocabulary.builtin(&fact.name).is_some() {
            let owner = Owner::NamedBy(fact.clone());
            let declared = |who: &str| vocabulary.character_index(&who.into()).map(|_| Value::Text(who.into()));
            self.holders(&owner, entry, speaker).and_then(|all| all.into_iter().map(declared).collect())
        } else {
            let holders = self.holders(&fact.owner, entry, speaker).filter(|_| fact.args.is_empty());
            holders.and_then(|all| all.iter().map(|who| self.fixed.value(who, &fact.name).cloned()).collect())
        };
        own.filter(|own| !own.is_empty()).or_else(|| match vocabulary.type_of(&fact.name) {
            FactType::OneOf(options) => Some(options.clone()),
            FactType::Flag => Some(vec![Value::Flag(true), Value::Flag(false)]),
            _ => None,
        })
    }

    fn switches(&self, words: &'a Template, locale: &Locale, entry: &Entry<'_>, speaker: &str) -> Vec<Switch<'a>> {
        /// Between them, these and the whole numbers up to here have each plural form of every language.
        const RARE: [f64; 2] = [1.5, 1e6];
        const SMALL: u8 = 120;
        let mut switches = Vec::<Switch<'_>>::new();
        words.each_piece(&mut |piece| {
            let Piece::Variants(variants) = piece else { return };
            let name = fold(&variants.value.to_string()).into_owned();
            match switches.iter_mut().find(|own| own.name == name) {
                Some(own) => own.variants.push(variants),
                None => switches.push(Switch { name, variants: vec![variants], samples: Vec::new() }),
            }
        });
        for Switch { variants, samples, .. } in &mut switches {
            let keys = variants.iter().flat_map(|own| own.wordings()).filter_map(|wording| wording.key.cloned());
            let values: Vec<_> = match self.known_values(&variants[0].value, entry, speaker) {
                Some(known) => known.into_iter().map(Some).collect(),
                None if variants.iter().all(|own| own.selector == Selector::Value) => {
                    keys.map(Some).chain([None]).collect()
                }
                None => {
                    let numbers = (1..=SMALL).chain([0]).map(f64::from).chain(RARE).map(Value::Number);
                    keys.filter(|key| matches!(key, Value::Number(_))).chain(numbers).map(Some).collect()
                }
            };
            let mut outcomes = Vec::new();
            for value in values {
                let picks = variants.iter().map(|own| own.pick(value.as_ref().map(Value::by_ref), locale).key);
                let picks: Vec<_> = picks.collect();
                if !outcomes.contains(&picks) {
                    outcomes.push(picks);
                    samples.push(value);
                }
            }
        }
        switches
    }

    /// The take for one sample of each switch.
    fn take(
        key: &str,
        phrasing: Phrasing<'_>,
        words: &'a Template,
        locale: &Locale,
        chosen: &[(&Switch<'a>, &Option<Value>)],
    ) -> Take {
        let (mut key, mut varies, mut conditions) = (key.to_owned(), false, Vec::new());
        let mut choose = |variants: &'a Variants| {
            let is_its =
                |(switch, _): &&(&Switch<'_>, _)| switch.variants.iter().any(|own| std::ptr::eq(*own, variants));
            let own = chosen.iter().find(is_its);
            let wording = variants.pick(own.and_then(|(_, value)| value.as_ref()).map(Value::by_ref), locale);
            wording.add_to_take(&mut key);
            if let Some((_, value)) = own.filter(|(switch, _)| switch.samples.len() > 1) {
                let subject = phrasing.value(&variants.value);
                let condition = match (value, wording.key) {
                    (Some(Value::Number(_)), Some(Value::Text(_)) | None) if variants.selector != Selector::Value => {
                        format!(
                            "when {subject} is a number such as {}",
                            value.iter().map(Value::to_string).collect::<String>()
                        )
                    }
                    (Some(value), Some(_)) => format!("when {subject} is {}", phrasing.constant(value)),
                    _ => format!("when {subject} is anything else"),
                };
                if !conditions.contains(&condition) {
                    conditions.push(condition);
                }
            }
            wording.words
        };
        let mut stand_in = |piece: &Piece| {
            varies = true;
            match piece {
                Piece::Value(value) | Piece::Number(value) => format!("‹{}›", phrasing.value(value)),
                _ => "‹words from the game›".to_owned(),
            }
        };
        let sketch = words.sketch(&mut choose, &mut stand_in);
        conditions.extend(directions_in(&sketch));
        Take { key, words: spoken(&sketch), varies, directions: conditions }
    }

    /// The takes of a line for one of its speakers. A name or a value has none.
    pub(crate) fn of(&self, entry: &Entry<'_>, speaker: &str) -> Vec<Take> {
        let Some((at, key)) = entry.line.and_then(|at| Some((at, self.program.line(at).audio()?))) else {
            return Vec::new();
        };
        let Some((words, locale)) = self.program.words_of(at, self.language) else {
            return vec![Take { key, words: String::new(), varies: false, directions: Vec::new() }];
        };
        let (switches, phrasing) = (self.switches(words, locale, entry, speaker), entry.setting.phrasing(self.program));
        let count = switches.iter().fold(1, |count, own| own.samples.len().saturating_mul(count));
        if count > MOST_COMBINATIONS {
            let directions = vec![format!("it has over {MOST_COMBINATIONS} wordings, of which this is one")];
            return vec![Take {
                key: key.clone(),
                varies: true,
                directions,
                ..Self::take(&key, phrasing, words, locale, &[])
            }];
        }
        let mut takes = Vec::<Take>::new();
        for mut combination in 0..count {
            let mut chosen = Vec::new();
            for switch in switches.iter().rev() {
                chosen.push((switch, &switch.samples[combination % switch.samples.len()]));
                combination /= switch.samples.len();
            }
            let take = Self::take(&key, phrasing, words, locale, &chosen);
            if takes.iter().all(|known| known.key != take.key) {
                takes.push(take);
            }
        }
        takes
    }
}
