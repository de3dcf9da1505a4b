//! The syntax tree of a talker script, in Valve's terms, and what its criteria score there.

use quipwright_content::source::Place;
use quipwright_lang::Pattern;
use quipwright_lang::facts::{fold, parse_number};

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
#[derive(Default)]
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
    /// One number or text.
    Equals { operand: String, is_negated: bool },
    /// One of Mapbase's wildcards, regular expressions or bit tests.
    Pattern { pattern: Pattern, is_negated: bool },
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
#[derive(Default)]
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
    pub(super) for_the_game: Vec<(String, String)>,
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
#[derive(Default)]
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

/// Valve multiplies the weight of a test of the concept by this.
pub(super) const CONCEPT_WEIGHT: f64 = 5.0;

fn own_score(criterion: &Criterion) -> f64 {
    criterion.weight * if criterion.has_key("concept") { CONCEPT_WEIGHT } else { 1.0 }
}

impl Script {
    /// The plain criteria that score for this one, each with what it scores. A plain criterion is its own only member.
    pub(super) fn scoring_members(&self, index: usize) -> Vec<(usize, f64)> {
        let criterion = &self.criteria[index];
        if criterion.members.is_empty() {
            return vec![(index, own_score(criterion))];
        }
        // A member that scores nothing does not satisfy its group.
        let score = |&(member, weight): &(usize, f64)| (member, weight * own_score(&self.criteria[member]));
        let members = criterion.members.iter().map(score).filter(|(_, score)| *score != 0.0);
        members.map(|(member, score)| (member, score * criterion.weight)).collect()
    }

    /// What a criterion scores whenever it holds. `None` for a group whose members add up.
    pub(super) fn fixed_score(&self, index: usize) -> Option<f64> {
        let scorers = self.scoring_members(index);
        let Some(&(first, score)) = scorers.first() else { return Some(0.0) };
        let key = self.criteria[first].test.as_ref().map_or("", |(key, _)| key);
        let mut values = std::collections::HashSet::new();
        let mut is_distinct = |value: &str| {
            values.insert(if is_numeric(value) { number(value).to_string() } else { fold(value).into_owned() })
        };
        let mut excludes_others =
            |member: usize| self.criteria[member].required_value(key).is_some_and(&mut is_distinct);
        let is_fixed = scorers.len() == 1
            || scorers.iter().all(|(member, other)| *other == score && (score == 0.0 || excludes_others(*member)));
        is_fixed.then_some(score)
    }

    pub(super) fn answered_concepts(&self) -> impl Iterator<Item = &str> {
        let scorers = self.rules.iter().flat_map(|rule| &rule.criteria).flat_map(|index| self.scoring_members(*index));
        scorers.filter_map(|(index, _)| self.criteria[index].required_value("concept"))
    }

    pub(super) fn follow_ups(&self) -> impl Iterator<Item = &FollowUp> {
        self.groups.iter().flat_map(|group| &group.entries).filter_map(|entry| entry.options.then.as_ref())
    }
}

/// C's `atof`, for decimals only: the longest number at the start, or else 0.
pub(super) fn number(text: &str) -> f64 {
    const LONGEST: usize = 64;
    let text = text.trim_start();
    let length = text.bytes().take(LONGEST).take_while(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte)).count();
    (1..=length).rev().find_map(|end| parse_number(&text[..end])).unwrap_or(0.0)
}

/// Whether Valve compares with this as a number: `1st` is 1, though `0.0` is text.
pub(super) fn is_numeric(operand: &str) -> bool {
    number(operand) != 0.0 || operand.bytes().all(|byte| byte == b'0')
}
