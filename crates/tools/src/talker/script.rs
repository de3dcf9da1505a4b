//! The syntax tree of a talker script, in Valve's terms.

use quipwright_content::source::Place;
use quipwright_lang::Pattern;

/// All that a root script and its includes define. Items refer to one another by their index here.
#[derive(Default)]
pub(super) struct Script {
    pub(super) criteria: Vec<Criterion>,
    pub(super) groups: Vec<Group>,
    pub(super) rules: Vec<Rule>,
    /// It uses something that only the engine of Left 4 Dead and later games has.
    pub(super) is_new_engine: bool,
}

/// A weighted test of one fact, or a group of such tests, but never both.
pub(super) struct Criterion {
    /// Absent for one written inside a rule.
    pub(super) name: Option<String>,
    pub(super) place: Place,
    /// The key of the fact, and what it is compared with.
    pub(super) test: Option<(String, Matcher)>,
    /// For a group: the plain criteria in it at any depth, each with the weight that the groups
    /// between give it. This group's own weight and theirs are not counted in.
    pub(super) members: Vec<(usize, f64)>,
    pub(super) is_required: bool,
    pub(super) weight: f64,
}

/// What a criterion requires of a fact's value.
#[derive(Clone, PartialEq)]
pub(super) enum Matcher {
    /// A number between a lower bound and an upper one, either of which may be absent.
    Between(Option<Bound>, Option<Bound>),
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

/// One end of a range of numbers.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Bound {
    pub(super) value: f64,
    pub(super) is_included: bool,
}

impl Criterion {
    pub(super) fn has_key(&self, key: &str) -> bool {
        self.test.as_ref().is_some_and(|(own, _)| own.eq_ignore_ascii_case(key))
    }

    /// The value, if this is a test that `key` equals one.
    pub(super) fn required_value(&self, key: &str) -> Option<&str> {
        match &self.test {
            Some((_, Matcher::Equals { operand, is_negated: false })) if self.has_key(key) => {
                Some(operand.trim()).filter(|value| !value.is_empty())
            }
            _ => None,
        }
    }
}

/// A response group: the entries of which one is picked when a rule wins.
pub(super) struct Group {
    pub(super) name: String,
    pub(super) place: Place,
    pub(super) entries: Vec<Entry>,
    pub(super) permits_repeats: bool,
    pub(super) is_sequential: bool,
    pub(super) never_repeats: bool,
}

/// The keyword that starts an entry of a response group, which says what its value is.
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

/// One response in a group.
pub(super) struct Entry {
    pub(super) kind: EntryKind,
    pub(super) value: String,
    pub(super) place: Place,
    pub(super) comment: Option<String>,
    /// For a `response` entry, the group that it draws from.
    pub(super) target: Option<usize>,
    pub(super) options: Options,
}

/// The options of an entry, including those that it inherits from its group's header.
#[derive(Clone, Default)]
pub(super) struct Options {
    pub(super) weight: Option<f64>,
    pub(super) position: Option<&'static str>,
    pub(super) odds: Option<f64>,
    pub(super) delay: Option<(f64, f64)>,
    pub(super) speaks_once: bool,
    pub(super) respeak_delay: Option<(f64, f64)>,
    /// The options that only the game can act on.
    pub(super) for_the_game: Vec<(&'static str, String)>,
    pub(super) fire: Option<[String; 3]>,
    pub(super) then: Option<FollowUp>,
}

/// A `then` option: a concept that is put to a target after the response.
#[derive(Clone)]
pub(super) struct FollowUp {
    pub(super) place: Place,
    pub(super) target: String,
    pub(super) concept: String,
    pub(super) contexts: Vec<Context>,
    pub(super) delay: f64,
}

/// A fact to set, which expires after `seconds` unless that is 0.
#[derive(Clone)]
pub(super) struct Context {
    pub(super) key: String,
    pub(super) value: String,
    pub(super) seconds: f64,
}

/// A talker rule, all of whose criteria and response groups are defined.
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
    pub(super) fn follow_ups(&self) -> impl Iterator<Item = &FollowUp> {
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
