//! Finds a node by topic and actor, in one read of memory. A general hash table takes two.

use quipwright_lang::facts::NameId;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::node::Node;
use super::prefetch::prefetch;

const EMPTY: u64 = u64::MAX - 1;

/// A key and its node, aligned so that one read of memory fetches both.
#[derive(Clone)]
#[repr(align(32))]
struct Slot(u64, Node);

/// Open addressing, never more than half full.
pub(super) struct RootTable {
    slots: Box<[Slot]>,
    shift: u32,
}

pub(super) fn root_key(topic: NameId, actor: NameId) -> u64 {
    (topic.index() as u64) << 32 | actor.index() as u64
}

pub(super) fn topic_of(key: u64) -> NameId {
    NameId::new((key >> 32) as usize)
}

pub(super) fn actor_of(key: u64) -> NameId {
    NameId::new(key as u32 as usize)
}

impl RootTable {
    /// No rule is filed under [`NameId::UNKNOWN`], so no key is `EMPTY`.
    pub(super) fn with_room(roots: usize) -> Self {
        let count = (2 * roots + 2).next_power_of_two();
        Self { slots: vec![Slot(EMPTY, Node::default()); count].into(), shift: 64 - count.trailing_zeros() }
    }

    #[inline(always)]
    fn home(&self, key: u64) -> usize {
        (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> self.shift) as usize
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, topic: NameId, actor: NameId) {
        prefetch(self.slots.as_ptr().wrapping_add(self.home(root_key(topic, actor))));
    }

    /// The slot that has this key, or the empty one where it would go.
    #[inline(always)]
    fn position(&self, key: u64) -> usize {
        let mut position = self.home(key);
        while self.slots[position].0 != key && self.slots[position].0 != EMPTY {
            position = (position + 1) & (self.slots.len() - 1);
        }
        position
    }

    pub(super) fn insert(&mut self, key: u64, node: Node) {
        self.slots[self.position(key)] = Slot(key, node);
    }

    #[inline(always)]
    pub(super) fn get(&self, topic: NameId, actor: NameId) -> Option<&Node> {
        let Slot(key, node) = &self.slots[self.position(root_key(topic, actor))];
        (*key != EMPTY).then_some(node)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = (u64, &Node)> {
        self.slots.iter().filter(|slot| slot.0 != EMPTY).map(|Slot(key, node)| (*key, node))
    }

    pub(super) fn heap_bytes(&self) -> usize {
        size_of_val(&*self.slots)
    }
}

impl Default for RootTable {
    fn default() -> Self {
        Self::with_room(0)
    }
}

impl Serialize for RootTable {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.all().collect::<Vec<_>>().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for RootTable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let roots = Vec::<(u64, Node)>::deserialize(deserializer)?;
        let mut table = Self::with_room(roots.len());
        for (key, node) in roots {
            table.insert(key, node);
        }
        Ok(table)
    }
}
