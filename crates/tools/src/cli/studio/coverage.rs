//! The table of events against characters: how many lines each has, and where there are holes and dead rules.

use quipwright_lang::Owner;
use quipwright_lang::facts::{Name, fold};
use quipwright_program::Rule;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::map::EventGraph;
use super::rules::LoadedRules;
use crate::rules::lines_in_deck;

const EVENTS_ON_A_PAGE: usize = 50;
const MOST_COLUMNS: usize = 40;

/// Which part of the table to show.
#[derive(Deserialize)]
pub(super) struct TableView {
    show: Filter,
    /// Part of the name of an event.
    event: String,
    /// The only character to show.
    who: Option<String>,
    page: usize,
}

/// Which events to show, by what any of their cells has.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Filter {
    All,
    /// One line or two, which a player will soon have heard.
    Few,
    Holes,
    Dead,
}

/// What one character has for one event. With no live rules and no lines, it is a hole.
#[derive(Default, Serialize)]
struct Cell {
    /// Those that this character says, in its own live rules and in others'.
    lines: usize,
    live: usize,
    dead: usize,
}

impl Filter {
    fn admits(self, cells: &[Cell]) -> bool {
        cells.iter().any(|cell| match self {
            Self::All => true,
            Self::Few => (1..=2).contains(&cell.lines),
            Self::Holes => cell.live + cell.lines == 0,
            Self::Dead => cell.dead > 0,
        })
    }
}

/// The declared characters, and then the other names and the kinds that rules are for. Rules for anyone, in a world
/// with no names, get a column with none.
fn columns(loaded: &LoadedRules) -> Vec<Option<&Name>> {
    let program = loaded.program();
    let declared = &program.vocabulary.characters;
    let is_covered = |name: &Name| declared.iter().any(|own| own == name || loaded.kind_of(own) == Some(name));
    let mut others: Vec<_> =
        program.rules.iter().filter(|rule| rule.is_dialogue()).flat_map(|rule| &rule.who).collect();
    others.sort_by_key(|name| name.folded());
    others.dedup();
    others.retain(|name| !is_covered(name));
    let names: Vec<_> = declared.iter().chain(others).map(Some).collect();
    if names.is_empty() { vec![None] } else { names }
}

fn row(rules: &[&Rule], columns: &[Option<&Name>], loaded: &LoadedRules) -> Vec<Cell> {
    let mut cells: Vec<_> = columns.iter().map(|_| Cell::default()).collect();
    for rule in rules {
        let count = |deck| lines_in_deck(deck, loaded.program()).filter(|line| line.text.is_some()).count();
        let (is_dead, steps): (_, Vec<_>) =
            (loaded.is_dead(rule), rule.says().map(|step| (&*step.who, count(step.deck))).collect());
        for (who, cell) in columns.iter().zip(&mut cells) {
            let answers = rule.is_for(*who, who.and_then(|who| loaded.kind_of(who)));
            let is_theirs = |speaker: &Owner| match speaker {
                Owner::Character(name) => Some(name) == *who,
                speaker => answers && matches!(speaker, Owner::Speaker),
            };
            if is_dead {
                cell.dead += usize::from(answers);
            } else {
                cell.live += usize::from(answers);
                cell.lines +=
                    steps.iter().filter(|(speaker, _)| is_theirs(speaker)).map(|(_, lines)| lines).sum::<usize>();
            }
        }
    }
    cells
}

pub(super) fn table(loaded: &LoadedRules, events: &EventGraph, view: &TableView) -> Json {
    let (everyone, wanted) = (columns(loaded), view.who.as_deref().map(Name::from));
    let columns: Vec<_> = everyone.iter().copied().filter(|who| wanted.is_none() || *who == wanted.as_ref()).collect();
    let mut rows = events.spoken(loaded.program());
    rows.retain(|(event, _)| event.folded().contains(&*fold(view.event.trim())));
    let rows: Vec<_> = rows.into_iter().map(|(event, rules)| (event, row(&rules, &columns, loaded))).collect();
    let admitted = |filter: Filter| rows.iter().filter(move |(_, cells)| filter.admits(cells));
    let page = admitted(view.show).skip(view.page.saturating_mul(EVENTS_ON_A_PAGE)).take(EVENTS_ON_A_PAGE);
    let shown = columns.len().min(MOST_COLUMNS);
    json!({
        "everyone": everyone,
        "columns": columns[..shown],
        "rows": page.map(|(event, cells)| json!({ "event": event, "cells": cells[..shown] })).collect::<Vec<_>>(),
        "counts": ([Filter::All, Filter::Few, Filter::Holes, Filter::Dead].map(|filter| admitted(filter).count())),
        "pages": admitted(view.show).count().div_ceil(EVENTS_ON_A_PAGE),
    })
}
