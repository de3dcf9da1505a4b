//! What a world remembers, and the one way in which a fact is changed.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

use smallvec::SmallVec;

use super::cast::{Cast, Memory};
use super::perform::{Changes, Turn};
use super::talk::Talk;
use crate::dialogue::{Book, DeckId, DeckState, LineRef, Luck};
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
    /// The facts that expire at each time, as the writes that unset them.
    expiries: BTreeMap<Nanos, SmallVec<[Write; 1]>>,
    pub(super) talk: Talk,
    pub(super) tags_off: Vec<Name>,
    pub(super) waits_for_finished: bool,
    /// An empty list with room for a query's facts, so that resolving one allocates nothing.
    pub(super) spare_facts: RefCell<Vec<Write>>,
    pub(super) spare_turn: RefCell<Option<Turn>>,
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
            expiries: BTreeMap::new(),
            talk: Talk::default(),
            tags_off: Vec::new(),
            waits_for_finished: false,
            spare_facts: RefCell::default(),
            spare_turn: RefCell::default(),
        };
        for index in 0..book.characters.len() {
            state.give_starting_facts(book, index);
        }
        state
    }

    #[inline(never)]
    pub(super) fn recycle(&mut self, mut facts: Vec<Write>) {
        if facts.capacity() > self.spare_facts.get_mut().capacity() {
            facts.clear();
            *self.spare_facts.get_mut() = facts;
        }
    }

    pub(super) fn recycle_turn(&mut self, mut turn: Turn) {
        turn.changes.clear();
        [&mut turn.at_times, &mut turn.after_line, &mut turn.after_speech].into_iter().for_each(Vec::clear);
        *self.spare_turn.get_mut() = Some(turn);
    }

    /// Commits a line. `picks` are its place in each deck.
    pub(super) fn apply(&mut self, book: &Book, changes: &Changes, picks: &[(LineRef, bool)]) {
        changes.writes.iter().for_each(|write| self.write(book, write));
        for play in &changes.plays {
            if self.cast.is_removed(book, play.whose.name()) {
                continue;
            }
            let plays = self.memory_mut(book, &play.whose).plays(play.is_line);
            plays.set(&play.id, play.per.as_ref().map(Value::by_ref).as_slice(), Value::Flag(true), play.rests_until);
        }
        for (at, starts_round) in picks.iter().filter(|(at, _)| book.decks[at.deck as usize].keeps_state()) {
            self.decks.entry(at.deck).or_default().record(at.line, *starts_round);
        }
    }

    /// Facts whose time is up are gone before anything else happens at that moment.
    pub(super) fn move_on_to(&mut self, book: &Book, time: Nanos) {
        self.now = time;
        while let Some(due) = self.expiries.first_entry().filter(|due| *due.key() <= time) {
            for unset in due.remove() {
                // A character that was removed and spawned again has other facts by now.
                let stored = self.memory_of(book, unset.whose == Whose::World, unset.whose.name());
                if stored
                    .and_then(|memory| memory.facts.get(&unset.name, &by_ref(&unset.args)))
                    .is_some_and(|fact| fact.expires <= time)
                {
                    self.write(book, &unset);
                }
            }
        }
    }

    #[cold]
    fn move_expiry(&mut self, write: &Write, from: Nanos, to: Nanos) {
        if let Some(due) = self.expiries.get_mut(&from) {
            due.retain(|other| (&other.whose, &other.name, &other.args) != (&write.whose, &write.name, &write.args));
            if due.is_empty() {
                self.expiries.remove(&from);
            }
        }
        if to != Nanos::MAX {
            self.expiries.entry(to).or_default().push(Write { value: None, ..write.clone() });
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
        } else if self.cast.is_removed(book, write.whose.name())
            || (value.is_none() && self.cast.position(book, write.whose.name()).is_none())
        {
            return;
        } else {
            let member = self.cast.get_or_add(book, write.whose.name());
            coded.inspect(|(lane, code)| member.row.set(*lane, *code, &book.lanes));
            &mut member.memory.facts
        };
        let (expired, expires) = match value {
            Some(value) => (facts.set(&write.name, &by_ref(&write.args), value.clone(), write.expires), write.expires),
            None => (facts.remove(&write.name, &by_ref(&write.args)), Nanos::MAX),
        };
        if expired != expires {
            self.move_expiry(write, expired, expires);
        }
    }
}
