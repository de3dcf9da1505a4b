//! The rules, the decks and the table of ids. They are most of a pack, and a game plays few of them in an hour, so each
//! is unpacked when it is first needed.

use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::audit::Bounds;
use crate::dialogue::{Book, Contents, Deck, Rule, Shelf, lazy};
use crate::facts::{Name, NameMap, packing};

const OFFSET: usize = size_of::<u32>();

/// Adds where each item starts, and then the items.
pub(super) fn append(book: &Book, mut content: Vec<u8>) -> postcard::Result<Vec<u8>> {
    let rules = book.rules.iter().map(postcard::to_allocvec);
    let mut items = Vec::new();
    for item in
        rules.chain(book.decks.iter().map(postcard::to_allocvec)).chain([postcard::to_allocvec(&*book.rule_by_id)])
    {
        content.extend((items.len() as u32).to_le_bytes());
        items.extend(item?);
    }
    content.extend(items);
    Ok(content)
}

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

    /// Only a forgery can pass the checksum and fail here. Such an item is replaced by one that does nothing.
    pub(super) fn shelve(self, contents: &mut Contents, reactions: Vec<Rule>, groups: Vec<(u32, Deck)>) -> Option<()> {
        let Bounds { rules, decks, .. } = self.bounds;
        let shared = Arc::new(self);
        let bulk = Arc::clone(&shared);
        contents.rules = Shelf::packed(rules, move |at| {
            let is_sound =
                |rule: &Rule| rule.number as usize == at && rule.reaction.is_none() && bulk.bounds.admit_rule(rule);
            let stand_in = || Rule { reaction: None, ..Rule::for_task("(damaged)".into(), at as u32, 0, 0) };
            bulk.item(at).filter(is_sound).unwrap_or_else(stand_in)
        });
        let bulk = Arc::clone(&shared);
        contents.decks = Shelf::packed(decks, move |at| {
            bulk.item(rules + at).filter(|deck| bulk.bounds.admit_deck(deck)).unwrap_or_default()
        });
        contents.rule_by_id = lazy(move || {
            let are_rules = |ids: &NameMap<u32>| ids.values().all(|rule| (*rule as usize) < rules);
            shared.item(rules + decks).filter(are_rules).unwrap_or_default()
        });
        reactions.into_iter().try_for_each(|rule| contents.rules.fill(rule.number as usize, rule))?;
        groups.into_iter().try_for_each(|(at, deck)| contents.decks.fill(at as usize, deck))
    }
}
