//! What a world remembers, and the one way in which a fact is changed.

use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};

use quipwright_lang::facts::{Declaration, Name, NameMap, Nanos, Purpose, Value, ValueRef, same_keys};
use quipwright_lang::{Holder, Location};
use quipwright_matcher::Frame;
use quipwright_program::{DeckId, DeckState, LanguageId, LineRef, Program, RngKey};
use smallvec::SmallVec;

use super::budget::Budget;
use super::cast::{Cast, Memory};
use super::dialogue::Conversations;
use super::dialogue::turn::{Changes, Play, Turn};
use super::expiries::Expiries;
use super::mind::memories::EpisodicMemory;
use super::mind::react::QueuedAction;
use super::mind::will::schedule::Reviews;
use super::save::set_aside::SetAside;
use super::typos::Typos;

/// What a write takes from a call's budget. Its text is counted when that is made.
const WORK_OF_A_WRITE: usize = 4;
const BYTES_OF_A_FACT: usize = 128;

/// Whose fact it is.
#[derive(Clone, PartialEq)]
pub(crate) enum FactOwner {
    World,
    /// In a query, whoever is asked. In the world, the speaker of queries that name none.
    Speaker,
    Character(Name),
}

impl FactOwner {
    pub(crate) fn of(who: Option<&Name>) -> Self {
        who.cloned().map_or(Self::Speaker, Self::Character)
    }

    pub(crate) fn name(&self) -> Option<&Name> {
        match self {
            Self::Character(name) => Some(name),
            _ => None,
        }
    }
}

/// A checked change to one fact, which cannot fail. No value unsets it.
#[derive(Clone)]
pub(crate) struct Write {
    pub(crate) whose: FactOwner,
    pub(crate) name: Name,
    pub(crate) args: SmallVec<[Value; 1]>,
    pub(crate) value: Option<Value>,
    pub(crate) expires: Nanos,
}

impl Write {
    /// A fact that is passed with one query, and is not stored.
    pub(crate) fn passed(name: &Name, value: Option<Value>) -> Self {
        let whose = if name.is_world_fact() { FactOwner::World } else { FactOwner::Speaker };
        Self { whose, name: name.clone(), args: SmallVec::new(), value, expires: Nanos::MAX }
    }

    /// A fact of `who` that does not expire.
    pub(crate) fn lasting(who: Option<&Name>, name: &Name, args: &[ValueRef<'_>], value: Option<Value>) -> Self {
        let args = args.iter().map(|arg| arg.to_value()).collect();
        Self { whose: FactOwner::of(who), name: name.clone(), args, value, expires: Nanos::MAX }
    }

    pub(crate) fn location(&self) -> Location<'_> {
        let holder = match &self.whose {
            FactOwner::World => Holder::World,
            FactOwner::Speaker => Holder::Speaker,
            FactOwner::Character(name) => Holder::Character(name),
        };
        Location { holder, name: &self.name, args: by_ref(&self.args), is_nobodys: false }
    }

    /// The writes that come with this one: to the other half of a `mutual` fact, and to the flags that it `excludes`.
    pub(crate) fn ties(&self, declaration: &Declaration) -> Vec<Self> {
        let mut ties = Vec::new();
        if declaration.is_mutual
            && let (FactOwner::Character(own), [Value::Text(other)]) = (&self.whose, &self.args[..])
        {
            let (whose, args) = (FactOwner::Character(other.clone()), [Value::Text(own.clone())].into());
            ties.push(Self { whose, args, ..self.clone() });
        }
        if self.value.as_ref().is_some_and(|value| value.by_ref().is_true()) {
            let unset = |name: &Name| Self { name: name.clone(), value: None, ..self.clone() };
            ties.extend(declaration.excludes.iter().map(unset));
        }
        ties
    }

    pub(crate) fn is_to_same_fact(&self, other: &Self) -> bool {
        self.whose == other.whose && self.name == other.name && same_keys(&self.args, &by_ref(&other.args))
    }
}

pub(crate) fn by_ref(values: &[Value]) -> SmallVec<[ValueRef<'_>; 2]> {
    values.iter().map(Value::by_ref).collect()
}

/// Everything about a world that changes in play. Cloning it gives an independent snapshot.
#[derive(Clone)]
#[repr(C)]
pub struct State {
    /// The index's view of the world's facts, which `write` keeps in step.
    pub frame: Frame,
    pub(crate) tags_off: Vec<Name>,
    pub(crate) budget: Budget,
    pub(crate) cast: Cast,
    pub(crate) memory: Memory,
    pub(crate) decks: HashMap<DeckId, DeckState, foldhash::fast::RandomState>,
    /// The ids of rules, which outlast the removal of whoever played them.
    pub(crate) played_by_someone: NameMap<()>,
    /// The random key for the next query.
    pub(crate) rng: RngKey,
    pub(crate) now: Nanos,
    pub(crate) expiries: Expiries,
    /// Of expectations, which are kept apart since their end is an event.
    pub(crate) deadlines: Expiries,
    pub(crate) reviews: Reviews,
    /// What feelings and norms have done since the last tick.
    pub(crate) deeds: Vec<QueuedAction>,
    /// The latest actions that anyone has done, the oldest first.
    pub(crate) history: VecDeque<EpisodicMemory>,
    /// The writes that would undo what rules have just done to resources and threats. It is empty between calls.
    pub(crate) resource_undo_log: Vec<Write>,
    /// Some part of some mind has been switched, so the switches have to be read.
    pub(crate) has_switches: bool,
    pub(crate) talk: Conversations,
    /// About the game and not the world, so a save does not hold it.
    pub(crate) typos: Typos,
    pub(crate) set_aside: Box<SetAside>,
    pub(crate) waits_for_finished: bool,
    pub(crate) language: LanguageId,
    /// An empty list with room for a query's facts, so that resolving one allocates nothing.
    pub(crate) spare_facts: RefCell<Vec<Write>>,
    pub(crate) spare_turn: RefCell<Option<Turn>>,
}

impl State {
    pub(crate) fn new(program: &Program, mut rng: RngKey) -> Self {
        let (frame, cast) = (Frame::new(&program.lanes), Cast::new(program));
        let mut state = Self {
            frame,
            cast,
            memory: Memory::default(),
            decks: HashMap::default(),
            played_by_someone: NameMap::default(),
            rng: rng.next(),
            now: 0,
            expiries: Expiries::default(),
            deadlines: Expiries::default(),
            reviews: Reviews::default(),
            deeds: Vec::new(),
            history: VecDeque::new(),
            resource_undo_log: Vec::new(),
            has_switches: program.minds.as_ref().is_some_and(|minds| minds.has_computed_switches),
            talk: Conversations::default(),
            typos: Typos::default(),
            set_aside: Box::default(),
            tags_off: Vec::new(),
            budget: Budget::default(),
            waits_for_finished: false,
            language: None,
            spare_facts: RefCell::default(),
            spare_turn: RefCell::default(),
        };
        for index in 0..program.characters.len() {
            state.give_starting_facts(program, index);
        }
        state.wake_all(program);
        state
    }

    /// One of these tags that the game has switched off.
    pub(crate) fn switched_off(&self, tags: &[Name]) -> Option<&Name> {
        self.tags_off.iter().find(|tag| tags.contains(tag))
    }

    #[inline(never)]
    pub(crate) fn recycle(&mut self, mut facts: Vec<Write>) {
        if facts.capacity() > self.spare_facts.get_mut().capacity() {
            facts.clear();
            *self.spare_facts.get_mut() = facts;
        }
    }

    pub(crate) fn recycle_turn(&mut self, mut turn: Turn) {
        turn.changes.clear();
        [&mut turn.at_times, &mut turn.after_line, &mut turn.after_speech].into_iter().for_each(Vec::clear);
        *self.spare_turn.get_mut() = Some(turn);
    }

    pub(crate) fn apply(&mut self, program: &Program, changes: &Changes) {
        if program.minds.as_ref().is_some_and(|minds| !minds.agency.resources.is_empty()) {
            self.log_resource_changes(program, &changes.writes);
        }
        changes.writes.iter().for_each(|write| self.write(program, write));
        for play in &changes.plays {
            if self.cast.is_removed(program, play.whose.name()) {
                continue;
            }
            self.record_play(program, play, self.now);
        }
    }

    pub(crate) fn record_play(&mut self, program: &Program, play: &Play, time: Nanos) {
        self.memory_mut(program, &play.whose).record(play, time);
        if !play.is_line && play.matters_after_rest {
            self.played_by_someone.insert(play.id.clone(), ());
        }
    }

    /// Uses up a line of a rule. `picks` are its place in each deck.
    pub(crate) fn record_picks(&mut self, program: &Program, rule: u32, picks: &[(LineRef, bool)]) {
        for (at, starts_round) in picks {
            let deck = &program.decks[at.deck as usize];
            if deck.keeps_state() && !program.rules[rule as usize].has_own_place_in(deck) {
                self.decks.entry(at.deck).or_default().record(at.line, *starts_round);
            }
        }
    }

    /// Facts whose time is up are gone before anything else happens at that moment.
    pub(crate) fn move_on_to(&mut self, program: &Program, time: Nanos) {
        self.now = time;
        while let Some(unset) = self.expiries.take_due(time) {
            if self.has_expired(program, &unset) {
                self.write(program, &unset);
            }
        }
    }

    /// A character that was removed and spawned again has other facts by now.
    pub(crate) fn has_expired(&self, program: &Program, unset: &Write) -> bool {
        self.expiry_of(program, unset).is_some_and(|expires| expires <= self.now)
    }

    pub(crate) fn expiry_of(&self, program: &Program, fact: &Write) -> Option<Nanos> {
        let memory = self.memory_of(program, fact.whose == FactOwner::World, fact.whose.name())?;
        Some(memory.facts.get(&fact.name, &by_ref(&fact.args))?.expires)
    }

    pub(crate) fn give_starting_facts(&mut self, program: &Program, character: usize) {
        let whose = FactOwner::Character(program.vocabulary.characters[character].clone());
        for (fact, value) in &program.characters[character].facts {
            let args = fact.args.iter().filter_map(|arg| arg.constant().cloned()).collect();
            let (name, value) = (fact.name.clone(), Some(value.clone()));
            self.write(program, &Write { whose: whose.clone(), name, args, value, expires: Nanos::MAX });
        }
    }

    pub(crate) fn memory_of(&self, program: &Program, is_world: bool, who: Option<&Name>) -> Option<&Memory> {
        if is_world { Some(&self.memory) } else { self.cast.get(program, who).map(|member| &member.memory) }
    }

    pub(crate) fn memory_mut(&mut self, program: &Program, whose: &FactOwner) -> &mut Memory {
        match whose {
            FactOwner::World => &mut self.memory,
            _ => &mut self.cast.get_or_add(program, whose.name()).memory,
        }
    }

    pub(crate) fn write(&mut self, program: &Program, write: &Write) {
        self.change(program, write);
        self.note_change(program, &write.name, write.whose.name());
    }

    fn change(&mut self, program: &Program, write: &Write) {
        let since = self.now;
        let Some(declaration) = program.vocabulary.declaration(&write.name) else {
            return self.store(program, write, None, since);
        };
        let is_set = write.value.as_ref().is_some_and(|value| value.by_ref().is_true());
        match declaration.purpose {
            Purpose::Emotion(emotion) => return self.set_emotion(program, emotion, write),
            Purpose::Expectation if !is_set => self.cancel_expectation(program, write),
            _ => {}
        }
        self.store(program, write, Some(declaration), since);
        for tied in write.ties(declaration) {
            self.store(program, &tied, program.vocabulary.declaration(&tied.name), since);
            self.note_change(program, &tied.name, tied.whose.name());
        }
    }

    /// Changes this fact and no other. If it fades, it has been fading from `since`.
    pub(crate) fn store(&mut self, program: &Program, write: &Write, declaration: Option<&Declaration>, since: Nanos) {
        self.has_switches |= declaration.is_some_and(|declaration| declaration.purpose == Purpose::Switch);
        let fades_in = || declaration?.time_to_fade(write.value.as_ref()?.as_number()?);
        let fades_out = fades_in().map(|time| since.saturating_add(time));
        let expires = write.expires.min(fades_out.unwrap_or(Nanos::MAX));
        let value = write.value.as_ref().filter(|_| expires > self.now);
        let lane = program.lane_of(&write.name).filter(|_| write.args.is_empty());
        let coded = lane.map(|lane| (lane, program.lanes.code(lane, value.map(Value::by_ref), &program.vocabulary)));
        let facts = if write.whose == FactOwner::World {
            coded.inspect(|(lane, code)| self.frame.set_for_world(*lane, *code));
            &mut self.memory.facts
        } else if self.cast.is_removed(program, write.whose.name())
            || (value.is_none() && self.cast.position(program, write.whose.name()).is_none())
        {
            return;
        } else {
            let member = self.cast.get_or_add(program, write.whose.name());
            coded.inspect(|(lane, code)| member.row.set(*lane, *code, &program.lanes));
            &mut member.memory.facts
        };
        let (args, count_before) = (by_ref(&write.args), facts.len());
        let (expired, expires) = match value {
            Some(value) => (facts.set(&write.name, &args, value.clone(), expires), expires),
            None => (facts.remove(&write.name, &args), Nanos::MAX),
        };
        self.budget.count_bytes(facts.len().saturating_sub(count_before) * BYTES_OF_A_FACT);
        self.budget.count(WORK_OF_A_WRITE);
        if fades_out.is_some() {
            facts.start_fading(&write.name, &args, since, self.now);
        } else if expired != expires {
            let is_deadline = declaration.is_some_and(|declaration| declaration.purpose == Purpose::Expectation);
            let timers = if is_deadline { &mut self.deadlines } else { &mut self.expiries };
            timers.cancel(write, expired);
            if expires != Nanos::MAX {
                let concerned = [write.whose.name(), write.args.last().and_then(Value::as_name)];
                timers.add(write, expires, concerned.map(|who| self.cast.seniority(program, who)));
            }
        }
    }
}
