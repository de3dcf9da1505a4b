//! The rules, the decks and the table of ids. They are most of a pack, and a game plays few of them in an hour, so each
//! is unpacked when it is first needed.

use std::sync::Arc;

use quipwright_lang::facts::{Name, NameMap, packing};
use quipwright_program::{Contents, Deck, DeckId, LazyVec, Program, Rule, RuleId, lazy};
use serde::de::DeserializeOwned;

use super::audit::{Bounds, require};

const OFFSET: usize = size_of::<u32>();

/// Adds where each item starts, and then the items. A rule of a mind is in the core, and takes no room here.
pub(super) fn append(program: &Program, mut content: Vec<u8>) -> postcard::Result<Vec<u8>> {
    let pack_rule = |rule: &Rule| if rule.is_dialogue() { postcard::to_allocvec(rule) } else { Ok(Vec::new()) };
    let (rules, decks) = (program.rules.iter().map(pack_rule), program.decks.iter().map(postcard::to_allocvec));
    let mut items = Vec::new();
    for item in rules.chain(decks).chain([postcard::to_allocvec(&*program.rule_by_id)]) {
        content.extend((items.len() as u32).to_le_bytes());
        items.extend(item?);
    }
    content.extend(items);
    Ok(content)
}

/// The bytes of the rules and decks that are still packed, and what it takes to unpack one.
pub(super) struct Bulk {
    bytes: Arc<Vec<u8>>,
    offsets_at: usize,
    items_at: usize,
    names: Vec<Name>,
    counts: [usize; 2],
    bounds: Bounds,
}

impl Bulk {
    pub(super) fn new(
        bytes: Arc<Vec<u8>>,
        offsets_at: usize,
        contents: &Contents,
        counts: [usize; 2],
        bounds: Bounds,
    ) -> Option<Self> {
        let items = bounds.rules.checked_add(bounds.decks)?.checked_add(1)?;
        let items_at = offsets_at.checked_add(items.checked_mul(OFFSET)?).filter(|at| *at <= bytes.len())?;
        Some(Self { bytes, offsets_at, items_at, names: contents.vocabulary.names.all().to_vec(), counts, bounds })
    }

    fn item<T: DeserializeOwned>(&self, at: usize) -> Option<T> {
        let offset = u32::from_le_bytes(*self.bytes[self.offsets_at + at * OFFSET..].first_chunk()?);
        let item = self.bytes[self.items_at..].get(offset as usize..)?;
        packing::during(&self.names, self.counts, || postcard::from_bytes(item).ok())
    }

    fn rule(&self, at: usize) -> Option<Rule> {
        let is_sound =
            |rule: &Rule| rule.number.index() == at && rule.reaction.is_none() && self.bounds.admit_rule(rule);
        self.item(at).filter(is_sound)
    }

    fn deck(&self, at: usize) -> Option<Deck> {
        self.item(self.bounds.rules + at).filter(|deck| self.bounds.admit_deck(deck))
    }

    fn ids(&self) -> Option<NameMap<RuleId>> {
        let Bounds { rules, decks, .. } = self.bounds;
        self.item(rules + decks).filter(|ids: &NameMap<RuleId>| ids.values().all(|rule| rule.index() < rules))
    }

    /// `reactions` are in order.
    pub(super) fn audit(&self, reactions: &[Rule]) -> Result<(), &'static str> {
        let is_in_core = |at: usize| reactions.binary_search_by_key(&at, |rule| rule.number.index()).is_ok();
        require((0..self.bounds.rules).all(|at| is_in_core(at) || self.rule(at).is_some()), "rules")?;
        require((0..self.bounds.decks).all(|at| self.deck(at).is_some()), "lines")?;
        require(self.ids().is_some(), "ids")
    }

    /// A pack is audited as it is built, so only a forgery can fail here. Such an item is replaced by one that does nothing.
    pub(super) fn install(
        self,
        contents: &mut Contents,
        reactions: Vec<Rule>,
        groups: Vec<(DeckId, Deck)>,
    ) -> Option<()> {
        let Bounds { rules, decks, .. } = self.bounds;
        let shared = Arc::new(self);
        let (of_rules, of_decks) = (Arc::clone(&shared), Arc::clone(&shared));
        let stand_in = |at| Rule::blank("(damaged)".into(), RuleId::new(at), 0, 0);
        contents.rules = LazyVec::packed(rules, move |at| of_rules.rule(at).unwrap_or_else(|| stand_in(at)));
        contents.decks = LazyVec::packed(decks, move |at| of_decks.deck(at).unwrap_or_default());
        contents.rule_by_id = lazy(move || shared.ids().unwrap_or_default());
        reactions.into_iter().try_for_each(|rule| contents.rules.fill(rule.number, rule))?;
        groups.into_iter().try_for_each(|(at, deck)| contents.decks.fill(at, deck))
    }
}
