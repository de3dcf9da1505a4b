//! Ids for rules and lines that were given none. Saves hold them, so the method must not change.
//!
//! An id is made from what was parsed, never from its place or its bytes. It survives a move to
//! another file, and changes of layout, key order, encoding and the letter case of names.

use std::fmt::Write;
use std::ops::Range;

use quipwright_lang::facts::{Name, NameMap, fold, stable_hash};
use quipwright_lang::{Argument, Piece, Template};
use quipwright_program::{Contents, Effects, Line, Rule};

use super::FastMap;
use crate::report::Report;
use crate::source::Place;

/// The first event, and a hash of the rule's events, speakers, conditions, lines and effects.
pub(super) fn generated_rule_id(rule: &Rule, contents: &Contents, first_deck: usize) -> String {
    let mut content = String::new();
    for names in [&rule.on, &rule.who] {
        for name in names {
            _ = write!(content, "{name},");
        }
        content.push('\n');
    }
    for terms in [&rule.when, &rule.prefer] {
        for term in terms {
            _ = write!(content, "{},", term.condition);
        }
        content.push('\n');
    }
    describe_effects(&rule.effects, &mut content);
    let prospects = rule.reaction.iter().flat_map(|reaction| reaction.expect.iter().chain(&reaction.suggest));
    let emotions = rule.effects.mind_effects.iter().flat_map(|mind_effects| &mind_effects.feel);
    let emotions = emotions.filter_map(|(emotion, _)| Some(&contents.minds.as_ref()?.emotions[*emotion].name));
    let appraised =
        rule.effects.mind_effects.iter().flat_map(|mind_effects| &mind_effects.appraise).map(|(fact, _)| &fact.name);
    // Amounts are left out, so that tuning them keeps the id.
    let mut stirred: Vec<_> =
        prospects.map(|prospect| &prospect.event).chain(emotions).chain(appraised).map(Name::folded).collect();
    stirred.sort_unstable();
    for name in &stirred {
        _ = writeln!(content, "{name}");
    }
    for line in contents.decks.read[first_deck..].iter().flat_map(|deck| &deck.lines) {
        _ = writeln!(content, "{:x}", line_hash(line));
    }
    let event = rule.on.first().map_or("rule", Name::folded);
    format!("{event}-{:010x}", spread(stable_hash(&fold(&content))) >> 24)
}

fn describe_effects(effects: &Effects, into: &mut String) {
    for action in &effects.actions {
        into.push_str(action.name.as_str());
        into.extend(action.command.as_ref().map(Template::to_string));
        let mut args: Vec<_> = action.args.iter().collect();
        args.sort_by_key(|(key, _)| key.folded());
        for (key, argument) in args {
            _ = match argument {
                Argument::Value(value) => write!(into, " {key}={value}"),
                Argument::Text(text) => write!(into, " {key}={text}"),
            };
        }
        into.push('\n');
    }
    for effect in effects.remember.iter() {
        _ = writeln!(into, "{effect}");
    }
    for follow_up in &effects.then {
        _ = writeln!(into, "{}", follow_up.on);
    }
}

/// A hash of the words. A line with none is known by what it does.
fn line_hash(line: &Line) -> u64 {
    let mut content = String::new();
    match &line.text {
        Some(Template::Plain(text)) => return stable_hash(text),
        Some(Template::Pieces(pieces)) => {
            for piece in pieces {
                match piece {
                    Piece::Text(text) => content.push_str(text),
                    _ => content.push_str(&fold(&Template::Pieces([piece.clone()].into()).to_string())),
                }
            }
        }
        None => {
            content.push_str(line.options().group.as_ref().map_or("", |(name, _)| name.as_str()));
            describe_effects(&line.options().effects, &mut content);
            content = fold(&content).into_owned();
        }
    }
    stable_hash(&content)
}

/// Mixes a hash. FNV's last bytes barely reach its top bits, which are the ones kept.
fn spread(hash: u64) -> u64 {
    hash.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// The ids that writers gave to lines, each with its place. No two are the same.
#[derive(Default)]
pub(super) struct LineIds(NameMap<Place>);

impl LineIds {
    /// Returns `None` if another line has the id.
    pub(super) fn claim(&mut self, id: &str, place: Place, report: &mut Report) -> Option<Box<str>> {
        let Some(first) = self.0.get(&Name::from(id)).copied() else {
            self.0.insert(Name::from(id), place);
            return Some(id.into());
        };
        let message = format!("there is already a line called `{id}`");
        let hint = "rename one of them, or let `quip lines tag` give the copy an id of its own";
        report.allowable_error("duplicate-id", place, message).first_at(first).advise(hint);
        None
    }

    /// Changes each made-up id that a writer also gave. `quip lines tag` writes made-up ids into the files, where
    /// a line keeps its id when its words change, and a new line may then have the old words.
    pub(super) fn rename_clashing_lines(&self, contents: &mut Contents) {
        if !self.0.keys().any(|id| id.as_str().contains('#')) {
            return;
        }
        for line in contents.decks.read.iter_mut().flat_map(|deck| &mut deck.lines).filter(|line| !line.is_named) {
            // No made-up id has a letter after its `~`.
            while self.0.contains_key(&Name::from(&*line.id)) {
                line.set_id(format!("{}~b", line.id).into());
            }
        }
    }
}

/// Gives each line that has no id one made from its owner's id and its words.
pub(super) fn generate_line_ids(contents: &mut Contents, owner: &str, decks: Range<usize>) {
    let decks = &mut contents.decks.read[decks];
    let is_alone = decks.iter().map(|deck| deck.lines.len()).sum::<usize>() == 1;
    let mut copies = FastMap::<u64, usize>::default();
    for line in decks.iter_mut().flat_map(|deck| &mut deck.lines).filter(|line| line.id.is_empty()) {
        let hash = spread(line_hash(line)) >> 32;
        let copy = if is_alone { 1 } else { *copies.entry(hash).and_modify(|copy| *copy += 1).or_insert(1) };
        let mut id = String::with_capacity(owner.len() + 9);
        _ = if copy == 1 { write!(id, "{owner}#{hash:08x}") } else { write!(id, "{owner}#{hash:08x}~{copy}") };
        line.set_id(id.into());
    }
}
