//! Names that the game has used and the rules do not know.
//!
//! A call only notes such a name, once. Whether it looks like a typo is worked out when the notes are taken.

use std::cell::RefCell;
use std::collections::HashSet;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use quipwright_lang::facts::{Name, is_slip, nearest, offer, with_hint};
use quipwright_lang::limits;
use quipwright_program::Program;

/// What an unknown name was used as.
#[derive(Clone, Copy, Hash)]
pub enum NameKind {
    Fact,
    Event,
    Kind,
    Character,
    /// In a request of the protocol, which takes these.
    Key(&'static [&'static str]),
}

/// The unknown names that the game has used. Each is reported at most once.
#[derive(Clone, Default)]
pub struct Typos {
    /// A hash of each name with its sort.
    seen: RefCell<HashSet<u64, foldhash::fast::RandomState>>,
    unchecked: RefCell<Vec<(NameKind, String)>>,
}

impl Typos {
    #[cold]
    pub fn suspect(&self, sort: NameKind, name: &str) {
        const HASHER: FixedState = FixedState::with_seed(13);
        // A game may make up any number of characters, such as `guard_17`.
        if matches!(sort, NameKind::Character) && name.contains(|letter: char| letter.is_ascii_digit()) {
            return;
        }
        let mut seen = self.seen.borrow_mut();
        if seen.len() <= limits::UNKNOWN_NAMES && seen.insert(HASHER.hash_one((sort, name))) {
            self.unchecked.borrow_mut().push((sort, name.to_owned()));
        }
    }

    /// A message for each name that is new since the last call, and that looks like a typo. With `has_kinds`, a rule on
    /// `greet` can take a `greet.bow`.
    pub(crate) fn take(&mut self, program: &Program, has_kinds: bool) -> Vec<String> {
        let unchecked = self.unchecked.take();
        let is_of_kind = |(sort, name): &&(NameKind, String)| {
            has_kinds && matches!(sort, NameKind::Event) && is_of_a_known_kind(name, program)
        };
        let mut messages: Vec<_> = unchecked
            .iter()
            .filter(|name| !is_of_kind(name))
            .filter_map(|(sort, name)| typo_message(*sort, name, program))
            .collect();
        if !unchecked.is_empty() && self.seen.get_mut().len() > limits::UNKNOWN_NAMES {
            let most = limits::UNKNOWN_NAMES;
            messages.push(format!("the game has used over {most} names that no rule knows, and no more are checked"));
        }
        messages
    }
}

fn typo_message(sort: NameKind, text: &str, program: &Program) -> Option<String> {
    let (name, lexicon) = (Name::from(text), &program.lexicon);
    let (cause, known): (_, Vec<&Name>) = match sort {
        NameKind::Key(keys) => {
            let hint =
                nearest(text, keys.iter().copied()).map_or_else(|| format!("it takes `{}`", keys.join("`, `")), offer);
            return Some(format!("the key `{text}` of a request was ignored; {hint}"));
        }
        NameKind::Fact if program.may_use_fact(&name) || name == program.departed_size => return None,
        NameKind::Fact => (
            "no rule knows the fact",
            program.vocabulary.facts.iter().map(|(own, _)| own).chain(program.facts_read.keys()).collect(),
        ),
        NameKind::Event => ("no rule knows the event", lexicon.events.keys().collect()),
        NameKind::Kind => ("no rule knows the kind", lexicon.kinds.keys().collect()),
        NameKind::Character => ("no declared character is called", program.vocabulary.characters.iter().collect()),
    };
    let is_twin = |other: &Name| {
        let bare = |name: &'_ Name| name.folded().trim_start_matches("world.").to_owned();
        matches!(sort, NameKind::Fact) && bare(other) == bare(&name)
    };
    let near = known.iter().filter(|other| is_slip(name.folded(), other.folded()) || is_twin(other));
    let meant = near.map(|other| other.as_str()).min();
    let is_refused_by_strict = lexicon.is_strict && !matches!(sort, NameKind::Character);
    (meant.is_some() || is_refused_by_strict).then(|| with_hint(format!("{cause} `{text}`"), meant.map(offer)))
}

fn is_of_a_known_kind(event: &str, program: &Program) -> bool {
    let mut kinds = event.match_indices('.').map(|(end, _)| Name::from(&event[..end]));
    kinds.any(|kind| program.lexicon.events.contains_key(&kind))
}
