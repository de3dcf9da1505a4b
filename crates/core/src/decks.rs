//! Which lines have been dealt from each deck.

use quipwright_matcher::prefetch_bytes;
use quipwright_program::{DeckId, DeckState, LineRef, Order, Program, RuleId};

const DECKS_IN_A_PAGE: usize = 32;

/// The current round of each deck that every speaker shares. It is kept in pages, each made when one of its decks is
/// first dealt from.
#[derive(Clone, Default)]
pub struct Decks(Vec<Option<Box<[DeckState; DECKS_IN_A_PAGE]>>>);

impl Decks {
    #[inline]
    pub(crate) fn get(&self, deck: DeckId) -> Option<&DeckState> {
        Some(&self.0.get(deck.index() / DECKS_IN_A_PAGE)?.as_ref()?[deck.index() % DECKS_IN_A_PAGE])
    }

    #[inline]
    fn get_mut(&mut self, deck: DeckId) -> &mut DeckState {
        let page = deck.index() / DECKS_IN_A_PAGE;
        if page >= self.0.len() {
            self.0.resize_with(page + 1, Option::default);
        }
        &mut self.0[page].get_or_insert_default()[deck.index() % DECKS_IN_A_PAGE]
    }

    #[inline]
    pub(crate) fn prefetch(&self, deck: DeckId) {
        if let Some(state) = self.get(deck) {
            prefetch_bytes(std::ptr::from_ref(state).cast(), size_of::<DeckState>());
        }
    }

    /// Each deck that may have been dealt from.
    fn iter(&self) -> impl Iterator<Item = (DeckId, &DeckState)> {
        let pages = self.0.iter().enumerate().filter_map(|(number, page)| Some((number, page.as_deref()?)));
        pages.flat_map(|(number, page)| (number * DECKS_IN_A_PAGE..).map(DeckId::new).zip(page))
    }

    /// Uses up a line of a rule. `picks` are its place in each deck, and whether it starts a new round there.
    pub(crate) fn record(&mut self, program: &Program, rule: RuleId, picks: &[(LineRef, bool)]) {
        for (at, starts_round) in picks {
            let deck = &program.decks[at.deck];
            if deck.keeps_state() && !program.rules[rule].has_own_place_in(deck) {
                self.get_mut(at.deck).record(at.line, *starts_round);
            }
        }
    }

    /// The lines dealt in each deck's current round.
    pub fn dealt(&self) -> impl Iterator<Item = LineRef> {
        self.iter().flat_map(|(deck, state)| state.dealt().map(move |line| LineRef { deck, line }))
    }

    /// The last line dealt from each deck.
    pub fn dealt_last(&self) -> impl Iterator<Item = LineRef> {
        self.iter().filter_map(|(deck, state)| Some(LineRef { deck, line: state.last? }))
    }

    pub fn restore_dealt(&mut self, program: &Program, at: LineRef) {
        let deck = self.get_mut(at.deck);
        deck.mark_dealt(at.line);
        // If the last line has been reworded, a deck in order still does not start again.
        if program.decks[at.deck].order == Order::Sequence {
            deck.last = deck.last.max(Some(at.line));
        }
    }

    pub fn restore_last(&mut self, at: LineRef) {
        self.get_mut(at.deck).last = Some(at.line);
    }
}
