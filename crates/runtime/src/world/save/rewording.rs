//! Finds today's line for a saved one whose id was made from words that have since been mended.
//!
//! A made-up id is its owner's id, a `#`, and a hash of its words. A save has an outline of each rule whose lines it
//! depends on, which says what those words were, and which of today's lines are new.

use std::collections::HashMap;

use foldhash::fast::RandomState;
use quipwright_lang::facts::Name;
use quipwright_program::{LineRef, Program, Rule, RuleId};

use super::format::Outline;

/// The share of its letters that a line keeps, if it is the same line.
const ALIKE: f64 = 0.6;
/// Comparing takes time in the square of the length.
const COMPARED_LETTERS: usize = 200;

/// The rule or the group of lines that a made-up id is of.
pub(super) fn owner_of(id: &str) -> Option<&str> {
    Some(id.rsplit_once('#')?.0)
}

fn words_of(program: &Program, at: LineRef) -> String {
    let text = program.line(at).text.as_ref().map(ToString::to_string).unwrap_or_default();
    text.chars().take(COMPARED_LETTERS).collect()
}

/// For an id that ends in a hash of so many digits: the id less the number of its copy, and what stands before the hash.
fn split_made_up(id: &str, separator: char, digits: usize) -> Option<(&str, &str)> {
    let unnumbered = id.split('~').next()?;
    let (start, hash) = unnumbered.rsplit_once(separator)?;
    (hash.len() == digits && hash.bytes().all(|digit| digit.is_ascii_hexdigit())).then_some((unnumbered, start))
}

/// The event that a rule's id starts with, if that id was made up. Any edit to such a rule changes the rest.
fn event_of_made_up(id: &str) -> Option<&str> {
    split_made_up(id, '-', 10).map(|(_, event)| event)
}

/// For a Yarn node that is known only by its title and its conditions: the id that it shares with any twins, which are
/// numbered in the order written.
pub(super) fn twins_id(id: &str) -> Option<&str> {
    split_made_up(id, '.', 6).map(|(shared, _)| shared)
}

/// The lines of `rule`, or if `owner` is no rule, those whose ids were made from it.
fn lines_owned_by(program: &Program, owner: &str, rule: Option<RuleId>) -> Vec<LineRef> {
    match rule {
        Some(rule) => program.lines_of(&program.rules[rule]).collect(),
        None => program.all_lines().filter(|at| owner_of(&program.line(*at).id) == Some(owner)).collect(),
    }
}

/// An outline for each of these owners.
pub(super) fn outlines(program: &Program, owners: &[String]) -> Vec<Outline> {
    let outline = |owner: &str| {
        let rule = program.rule_by_id.get(program.lexicon.former.rule_today(&Name::from(owner))).copied();
        let lines = lines_owned_by(program, owner, rule)
            .into_iter()
            .map(|at| (program.line(at).id.to_string(), words_of(program, at)));
        Outline { owner: owner.to_owned(), lines: lines.collect() }
    };
    owners.iter().map(String::as_str).map(outline).collect()
}

/// Today's lines and rules, by the ids that a save has for them.
pub(super) struct IdResolver<'a> {
    program: &'a Program,
    lines: HashMap<&'a str, LineRef, RandomState>,
    reworded_lines: HashMap<String, LineRef, RandomState>,
    reworded_rules: HashMap<String, RuleId, RandomState>,
}

impl<'a> IdResolver<'a> {
    pub(super) fn new(program: &'a Program, outlines: &[Outline]) -> Self {
        let lines = program.all_lines().map(|at| (&*program.line(at).id, at)).collect();
        let mut ids = Self { program, lines, reworded_lines: HashMap::default(), reworded_rules: HashMap::default() };
        for outline in outlines {
            ids.find_twin(outline);
            let is_whole = outline.lines.iter().all(|(id, _)| ids.line(id).is_some());
            if ids.rule(&outline.owner).is_none() && !outline.owner.starts_with("lines:") {
                ids.find_rule(outline, outlines);
            } else if !is_whole {
                let pairs = ids.pair_up(outline, ids.lines_of(&outline.owner));
                ids.reworded_lines.extend(pairs);
            }
        }
        ids
    }

    pub(super) fn line(&self, id: &str) -> Option<LineRef> {
        self.lines.get(id).or_else(|| self.reworded_lines.get(id)).copied()
    }

    pub(super) fn rule(&self, id: &str) -> Option<RuleId> {
        let name = Name::from(id);
        let name = self.program.lexicon.former.rule_today(&name);
        self.reworded_rules.get(id).or_else(|| self.program.rule_by_id.get(name)).copied()
    }

    fn lines_of(&self, owner: &str) -> Vec<LineRef> {
        lines_owned_by(self.program, owner, self.rule(owner))
    }

    /// For a save with no outlines: the only line of the same rule that plays once, if there is just one.
    pub(super) fn only_once_line_beside(&self, id: &str) -> Option<LineRef> {
        let mut lines = self.lines_of(owner_of(id)?);
        lines.retain(|at| self.program.line(*at).options().once.is_some());
        if let [only] = lines[..] { Some(only) } else { None }
    }

    /// Adding or moving a twin changes the numbers, so the right one is that with most of the same lines.
    fn find_twin(&mut self, outline: &Outline) {
        let (program, Some(shared)) = (self.program, twins_id(&outline.owner)) else { return };
        let was_there = |at: &LineRef| outline.lines.iter().any(|(id, _)| **id == *program.line(*at).id);
        let likeness =
            |rule: &Rule| (program.lines_of(rule).filter(was_there).count(), rule.id.as_str() == outline.owner);
        let twins = program.rules.iter().filter(|rule| twins_id(rule.id.as_str()) == Some(shared));
        if let Some(twin) = twins.max_by_key(|rule| likeness(rule)).filter(|rule| likeness(rule).0 > 0) {
            self.reworded_rules.insert(outline.owner.clone(), twin.number);
        }
    }

    /// A rule with no id is the one for the same event that has most of the same lines, or all of them word for word.
    /// Only in the second case can it have been given an id since.
    fn find_rule(&mut self, outline: &Outline, all: &[Outline]) {
        let (program, Some(event)) = (self.program, event_of_made_up(&outline.owner)) else { return };
        let is_new = |id: &Name| all.iter().all(|other| other.owner != id.as_str());
        let is_for_event = |rule: &Rule| rule.on.first().map_or("rule", Name::folded) == event;
        let candidates = program.rules.iter().filter(|rule| is_for_event(rule) && is_new(&rule.id));
        let mut best: Option<(RuleId, Vec<_>)> = None;
        for rule in candidates {
            let lines = self.lines_of(rule.id.as_str());
            let has_words = |words: &String| lines.iter().any(|at| words_of(program, *at) == *words);
            let has_all = outline.lines.iter().all(|(_, words)| !words.is_empty() && has_words(words));
            let (count, pairs) = (lines.len().max(outline.lines.len()), self.pair_up(outline, lines));
            let has_most = event_of_made_up(rule.id.as_str()).is_some() && 2 * pairs.len() > count;
            let most_so_far = best.as_ref().map_or(0, |(_, pairs)| pairs.len());
            if (has_all || has_most) && pairs.len() > most_so_far {
                best = Some((rule.number, pairs));
            }
        }
        if let Some((rule, pairs)) = best {
            self.reworded_rules.insert(outline.owner.clone(), rule);
            self.reworded_lines.extend(pairs);
        }
    }

    /// Pairs each line that is gone with the new one that is most like it, the closest pairs first.
    fn pair_up(&self, outline: &Outline, mut today: Vec<LineRef>) -> Vec<(String, LineRef)> {
        const MOST_PAIRS: usize = 10_000;
        today.retain(|at| outline.lines.iter().all(|(id, _)| **id != *self.program.line(*at).id));
        let gone =
            outline.lines.iter().filter(|(id, _)| owner_of(id).is_some() && !self.lines.contains_key(id.as_str()));
        let hash_of = |id: &'_ str| id.rsplit_once('#').map(|(_, hash)| hash.to_owned());
        let mut likenesses = Vec::new();
        for ((id, words), at) in gone.flat_map(|old| today.iter().map(move |at| (old, *at))).take(MOST_PAIRS) {
            let words: String = words.chars().take(COMPARED_LETTERS).collect();
            let likeness = if hash_of(id) == hash_of(&self.program.line(at).id) {
                2.0
            } else {
                strsim::normalized_damerau_levenshtein(&words, &words_of(self.program, at))
            };
            if likeness >= ALIKE {
                likenesses.push((likeness, id, at));
            }
        }
        let mut pairs = Vec::new();
        while let Some(&(_, id, at)) = likenesses.iter().min_by(|left, right| right.0.total_cmp(&left.0)) {
            pairs.push((id.clone(), at));
            likenesses.retain(|(_, other, line)| *other != id && *line != at);
        }
        pairs
    }
}
