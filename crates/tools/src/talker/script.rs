//! A talker script as it was read.

use quipwright_content::source::Place;
use quipwright_lang::Pattern;

#[derive(Default)]
pub(super) struct Script {
    pub(super) criteria: Vec<Criterion>,
    pub(super) groups: Vec<Group>,
    pub(super) rules: Vec<Rule>,
    /// It uses something that only the engine of Left 4 Dead and later games has.
    pub(super) is_new_engine: bool,
}

pub(super) struct Criterion {
    /// Absent for one written inside a rule.
    pub(super) name: Option<String>,
    pub(super) place: Place,
    pub(super) test: Option<(String, Matcher)>,
    /// For a group: the plain criteria in it at any depth, each with the weight that the groups
    /// between give it. This group's own weight and theirs are not counted in.
    pub(super) members: Vec<(usize, f64)>,
    pub(super) is_required: bool,
    pub(super) weight: f64,
}

#[derive(Clone, PartialEq)]
pub(super) enum Matcher {
    /// Each bound with whether it is included.
    Between(Option<(f64, bool)>, Option<(f64, bool)>),
    Equals {
        operand: String,
        is_negated: bool,
    },
    /// One of Mapbase's wildcards, regular expressions or bit tests.
    Pattern {
        pattern: Pattern,
        is_negated: bool,
    },
}

impl Criterion {
    pub(super) fn has_key(&self, key: &str) -> bool {
        self.test.as_ref().is_some_and(|(own, _)| own.eq_ignore_ascii_case(key))
    }

    /// The value, if this is a test that `key` equals one.
    pub(super) fn demands(&self, key: &str) -> Option<&str> {
        match &self.test {
            Some((_, Matcher::Equals { operand, is_negated: false })) if self.has_key(key) => {
                Some(operand.trim()).filter(|value| !value.is_empty())
            }
            _ => None,
        }
    }
}

pub(super) struct Group {
    pub(super) name: String,
    pub(super) place: Place,
    pub(super) entries: Vec<Entry>,
    pub(super) permits_repeats: bool,
    pub(super) is_sequential: bool,
    pub(super) never_repeats: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum EntryKind {
    Scene,
    Speak,
    Sentence,
    Print,
    Response,
    EntityIo,
    Script,
    ScriptFile,
}

pub(super) struct Entry {
    pub(super) kind: EntryKind,
    pub(super) value: String,
    pub(super) place: Place,
    pub(super) comment: Option<String>,
    /// For a `response` entry, the group that it draws from.
    pub(super) target: Option<usize>,
    pub(super) options: Options,
}

#[derive(Clone, Default)]
pub(super) struct Options {
    pub(super) weight: Option<f64>,
    pub(super) position: Option<&'static str>,
    pub(super) odds: Option<f64>,
    pub(super) delay: Option<(f64, f64)>,
    pub(super) speaks_once: bool,
    pub(super) respeak_delay: Option<(f64, f64)>,
    /// Those that only the game can act on.
    pub(super) for_the_game: Vec<(&'static str, String)>,
    pub(super) fire: Option<[String; 3]>,
    pub(super) then: Option<Then>,
}

#[derive(Clone)]
pub(super) struct Then {
    pub(super) place: Place,
    pub(super) target: String,
    pub(super) concept: String,
    pub(super) contexts: Vec<Context>,
    pub(super) delay: f64,
}

#[derive(Clone)]
pub(super) struct Context {
    pub(super) key: String,
    pub(super) value: String,
    pub(super) seconds: f64,
}

pub(super) struct Rule {
    pub(super) name: String,
    pub(super) place: Place,
    pub(super) criteria: Vec<usize>,
    pub(super) groups: Vec<usize>,
    /// A key that starts with `$` goes to the world.
    pub(super) contexts: Vec<Context>,
    pub(super) matches_once: bool,
    pub(super) forced_weight: Option<f64>,
}

impl Script {
    pub(super) fn follow_ups(&self) -> impl Iterator<Item = &Then> {
        self.groups.iter().flat_map(|group| &group.entries).filter_map(|entry| entry.options.then.as_ref())
    }
}

/// C's `atof`, for decimals only: the longest number at the start, or else 0.
pub(super) fn number(text: &str) -> f64 {
    const LONGEST: usize = 64;
    let text = text.trim_start();
    let length = text.bytes().take(LONGEST).take_while(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte)).count();
    (1..=length).rev().find_map(|end| quipwright_lang::facts::parse_number(&text[..end])).unwrap_or(0.0)
}
