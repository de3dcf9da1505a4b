//! Which lines have been dealt from each deck.

use std::collections::HashMap;

use quipwright_program::{DeckId, DeckState, LineRef, Order, Program, RuleId};

/// The current round of each deck that every speaker shares. A deck that has never been dealt from has no entry.
#[derive(Clone, Default)]
pub struct Decks(HashMap<DeckId, DeckState, foldhash::fast::RandomState>);

impl Decks {
    #[inline]
    pub(crate) fn get(&self, deck: DeckId) -> Option<&DeckState> {
        self.0.get(&deck)
    }

    /// Uses up a line of a rule. `picks` are its place in each deck, and whether it starts a new round there.
    pub(crate) fn record(&mut self, program: &Program, rule: RuleId, picks: &[(LineRef, bool)]) {
        for (at, starts_round) in picks {
            let deck = &program.decks[at.deck];
            if deck.keeps_state() && !program.rules[rule].has_own_place_in(deck) {
                self.0.entry(at.deck).or_default().record(at.line, *starts_round);
            }
        }
    }

    /// The lines dealt in each deck's current round, in no order.
    pub fn dealt(&self, program: &Program) -> impl Iterator<Item = LineRef> {
        self.0.iter().flat_map(|(&deck, state)| {
            let lines = 0..program.decks[deck].lines.len() as u32;
            lines.filter(|line| state.was_dealt(*line)).map(move |line| LineRef { deck, line })
        })
    }

    /// The last line dealt from each deck, in no order.
    pub fn dealt_last(&self) -> impl Iterator<Item = LineRef> {
        self.0.iter().filter_map(|(&deck, state)| Some(LineRef { deck, line: state.last? }))
    }

    pub fn restore_dealt(&mut self, program: &Program, at: LineRef) {
        let deck = self.0.entry(at.deck).or_default();
        deck.mark_dealt(at.line);
        // If the last line has been reworded, a deck in order still does not start again.
        if program.decks[at.deck].order == Order::Sequence {
            deck.last = deck.last.max(Some(at.line));
        }
    }

    pub fn restore_last(&mut self, at: LineRef) {
        self.0.entry(at.deck).or_default().last = Some(at.line);
    }
}
