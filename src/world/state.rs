//! What a world remembers, and the one way in which a fact is changed.

use std::cell::RefCell;
use std::collections::HashMap;

use smallvec::SmallVec;

use super::asked::Asked;
use super::cast::{Cast, Memory};
use crate::dialogue::{Book, DeckId, DeckState, Luck};
use crate::facts::{Name, Nanos, Value, ValueRef};
use crate::matcher::Frame;

#[derive(Clone, PartialEq)]
pub(super) enum Whose {
    World,
    /// In a query, whoever is asked. In the world, the speaker of queries that name none.
    Speaker,
    Character(Name),
}

impl Whose {
    pub(super) fn of(who: Option<&Name>) -> Self {
        who.cloned().map_or(Self::Speaker, Self::Character)
    }

    pub(super) fn name(&self) -> Option<&Name> {
        match self {
            Self::Character(name) => Some(name),
            _ => None,
        }
    }
}

/// A checked change to one fact, which cannot fail. No value unsets it.
#[derive(Clone)]
pub(super) struct Write {
    pub(super) whose: Whose,
    pub(super) name: Name,
    pub(super) args: SmallVec<[Value; 1]>,
    pub(super) value: Option<Value>,
    pub(super) expires: Nanos,
}

pub(super) fn by_ref(values: &[Value]) -> SmallVec<[ValueRef<'_>; 2]> {
    values.iter().map(Value::by_ref).collect()
}

#[derive(Clone)]
#[repr(C)]
pub(crate) struct State {
    /// The index's view of the world's facts, which `write` keeps in step.
    pub(super) frame: Frame,
    pub(super) cast: Cast,
    pub(super) memory: Memory,
    pub(super) decks: HashMap<DeckId, DeckState, ahash::RandomState>,
    /// The luck of the next query.
    pub(super) luck: Luck,
    pub(super) now: Nanos,
    /// An empty list with room for a query's facts, so that resolving one allocates nothing.
    pub(super) spare_facts: RefCell<Vec<Write>>,
}

impl State {
    pub(super) fn new(book: &Book, mut luck: Luck) -> Self {
        let (frame, cast) = (Frame::new(&book.lanes), Cast::new(book));
        let mut state = Self {
            frame,
            cast,
            memory: Memory::default(),
            decks: HashMap::default(),
            luck: luck.next(),
            now: 0,
            spare_facts: RefCell::default(),
        };
        for index in 0..book.characters.len() {
            state.give_starting_facts(book, index);
        }
        state
    }

    #[inline(never)]
    pub(super) fn recycle(&mut self, asked: Option<Asked>) {
        if let Some(Asked { mut facts, .. }) = asked.filter(|asked| asked.facts.capacity() > 0) {
            facts.clear();
            *self.spare_facts.get_mut() = facts;
        }
    }

    pub(super) fn give_starting_facts(&mut self, book: &Book, character: usize) {
        let whose = Whose::Character(book.vocabulary.characters[character].clone());
        for (fact, value) in &book.characters[character].facts {
            let args = fact.args.iter().filter_map(|arg| arg.constant().cloned()).collect();
            let (name, value) = (fact.name.clone(), Some(value.clone()));
            self.write(book, &Write { whose: whose.clone(), name, args, value, expires: Nanos::MAX });
        }
    }

    pub(super) fn memory_of(&self, book: &Book, is_world: bool, who: Option<&Name>) -> Option<&Memory> {
        if is_world { Some(&self.memory) } else { self.cast.get(book, who).map(|member| &member.memory) }
    }

    pub(super) fn memory_mut(&mut self, book: &Book, whose: &Whose) -> &mut Memory {
        match whose {
            Whose::World => &mut self.memory,
            _ => &mut self.cast.get_or_add(book, whose.name()).memory,
        }
    }

    pub(super) fn write(&mut self, book: &Book, write: &Write) {
        let value = write.value.as_ref().filter(|_| write.expires > self.now);
        let lane = book.lane_of(&write.name).filter(|_| write.args.is_empty());
        let coded = lane.map(|lane| (lane, book.lanes.code(lane, value.map(Value::by_ref), &book.vocabulary)));
        let facts = if write.whose == Whose::World {
            coded.inspect(|(lane, code)| self.frame.set_for_world(*lane, *code));
            &mut self.memory.facts
        } else if value.is_none() && self.cast.position(book, write.whose.name()).is_none() {
            return;
        } else {
            let member = self.cast.get_or_add(book, write.whose.name());
            coded.inspect(|(lane, code)| member.row.set(*lane, *code, &book.lanes));
            &mut member.memory.facts
        };
        match value {
            Some(value) => _ = facts.set(&write.name, &by_ref(&write.args), value.clone(), write.expires),
            None => facts.remove(&write.name, &by_ref(&write.args)),
        }
    }
}
