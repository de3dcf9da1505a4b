//! A checksum only shows that a pack is as somebody wrote it. These checks hold it to what a running world takes for
//! granted: each number is of something that is there, and nothing refers to itself.

use quipwright_lang::facts::{Declaration, Drift};
use quipwright_lang::{Score, limits};
use quipwright_program::{Contents, Deck, DeckId, Rule, Step, Target};

use super::audit_ids::are_in;
#[cfg(feature = "minds")]
use super::audit_minds::MindBounds;
use crate::expansion::{self, Expansion, check_expansions};
use crate::report::Report;
use crate::source::Place;

pub(super) fn require(holds: bool, part: &'static str) -> Result<(), &'static str> {
    holds.then_some(()).ok_or(part)
}

/// What a rule or a deck may refer to.
pub(super) struct Bounds {
    pub(super) rules: usize,
    pub(super) decks: usize,
    files: usize,
    #[cfg(feature = "minds")]
    minds: MindBounds,
    /// In order.
    groups: Vec<DeckId>,
}

impl Bounds {
    pub(super) fn admit_deck(&self, deck: &Deck) -> bool {
        #[cfg(feature = "minds")]
        if !deck.lines.iter().all(|line| self.minds.admit_effects(&line.options().effects)) {
            return false;
        }
        deck.groups().all(|group| self.groups.binary_search(&group).is_ok())
    }

    /// Only a jump leads back, or out of the rule.
    fn admit_step(&self, step: &Step, at: usize, count: usize) -> bool {
        let is_ahead = |next: usize| (at + 1..=count).contains(&next);
        let is_sound = match step.as_jump().map(|jump| jump.to) {
            Some(Target::Label(position)) => position < count,
            Some(Target::Rule(rule)) => rule.index() < self.rules,
            Some(Target::Best) => true,
            None => true,
        };
        is_sound && is_ahead(step.position_after(at)) && step.branches(at).into_iter().all(is_ahead)
    }

    pub(super) fn admit_rule(&self, rule: &Rule) -> bool {
        #[cfg(feature = "minds")]
        if !self.minds.admit_rule(rule) {
            return false;
        }
        let is_score = |score: Score| score.to_number().abs() <= limits::SCORE;
        rule.number.index() < self.rules
            && (rule.file as usize) < self.files
            && rule.decks().all(|deck| deck.index() < self.decks)
            && rule.follows.is_none_or(|previous| previous.index() < self.rules)
            && rule.steps.iter().enumerate().all(|(at, step)| self.admit_step(step, at, rule.steps.len()))
            && is_score(rule.bonus)
            && rule.when.iter().chain(&rule.prefer).all(|term| is_score(term.weight))
            && rule.variables.as_ref().is_none_or(|own| {
                own.names.len() == own.among.len()
                    && own.each <= own.names.len()
                    && own.names.len() <= limits::VARIABLES
            })
    }
}

/// Checks all that is unpacked at once, and gives the bounds for the rest.
pub(super) fn contents(
    contents: &Contents,
    rules: usize,
    decks: usize,
    reactions: &[Rule],
    groups: &[(DeckId, Deck)],
) -> Result<Bounds, &'static str> {
    let Contents { vocabulary, languages, files, .. } = contents;
    let bounds = Bounds {
        rules,
        decks,
        files: files.len(),
        #[cfg(feature = "minds")]
        minds: MindBounds::of(contents, reactions, rules).ok_or("minds")?,
        groups: groups.iter().map(|(at, _)| *at).collect(),
    };
    require(vocabulary.is_sound() && vocabulary.characters.len() == contents.characters.len(), "names")?;
    require(vocabulary.facts.iter().all(|(_, fact)| is_sound_fact(fact, contents)), "facts")?;
    let is_sound = |rule: &Rule| !rule.is_dialogue() && bounds.admit_rule(rule);
    require(rules <= limits::RULES && (rules == 0 || !files.is_empty()) && reactions.iter().all(is_sound), "rules")?;
    require(bounds.groups.is_sorted() && groups.iter().all(|(_, deck)| bounds.admit_deck(deck)), "lines")?;
    let count = languages.translations.len();
    let comes_to_an_end = |first| {
        let parent = |at: &usize| Some(usize::from(languages.translations.get(*at)?.parent?));
        std::iter::successors(Some(first), parent).enumerate().all(|(depth, at)| depth < count && at < count)
    };
    require(count <= limits::LANGUAGES && (0..count).all(comes_to_an_end), "translations")?;
    require(definitions_end(contents, groups), "definitions").map(|()| bounds)
}

fn definitions_end(contents: &Contents, groups: &[(DeckId, Deck)]) -> bool {
    let mut facts = expansion::of_vocabulary(contents, |_| Place::default());
    // As when rule files are read, facts count toward the limits only where there are formulas.
    if contents.vocabulary.derivations.is_empty() {
        for fact in facts.iter_mut().skip(contents.vocabulary.conditions.len()) {
            (fact.size, fact.depth) = (0, 0);
        }
    }

    let expansion = |(_, deck): &(DeckId, Deck)| {
        let refers_to = deck.groups().map(|group| groups.partition_point(|(other, _)| *other < group)).collect();
        Expansion { name: "", place: Place::default(), size: 1, depth: 1, refers_to }
    };
    [facts, groups.iter().map(expansion).collect()]
        .iter()
        .all(|all| !check_expansions(all, &mut Report::default()).contains(&false))
}

fn is_sound_fact(fact: &Declaration, contents: &Contents) -> bool {
    let other = |name| contents.vocabulary.declaration_or_any(Some(name));
    let is_paired = match &fact.drift {
        Some(Drift::Toward(rest)) => matches!(other(rest).drift, Some(Drift::RestOf(_))),
        Some(Drift::RestOf(drifting)) => other(drifting).resting_point().is_some(),
        None => true,
    };
    is_paired
        && are_in(&contents.vocabulary.derivations, &fact.derivation)
        && fact.range.is_none_or(|(low, high)| low <= high)
}
