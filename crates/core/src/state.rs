//! What a world remembers, and the one way in which a fact is changed.

use std::cell::RefCell;

use quipwright_lang::facts::{Declaration, Name, NameMap, Nanos, Value, ValueRef};
use quipwright_matcher::Frame;
use quipwright_program::{LanguageId, Program, RngKey};

use crate::agenda::Agenda;
use crate::attachment::Attachment;
use crate::blackboard::{Blackboard, Play};
use crate::budget::{Budget, WorldSize};
use crate::cast::Cast;
use crate::changes::{Changes, Turn};
use crate::conversations::Conversations;
use crate::decks::Decks;
use crate::expiries::Expiries;
use crate::extension::{CastChange, Extension};
use crate::query::args::{FactArg, NameArg, PlainName, RawValue, ValueArg};
use crate::response::QueuedAction;
use crate::typos::Typos;
use crate::write::{FactOwner, OwnerRef, Write, by_ref};

/// What a write takes from a call's budget. Its text is counted when that is made.
const WORK_OF_A_WRITE: usize = 4;
const BYTES_OF_A_FACT: usize = 128;

/// Everything about a world that changes in play. Cloning it gives an independent snapshot.
#[derive(Clone)]
#[repr(C)]
pub struct State {
    /// The index's view of the world's facts, which `write` keeps in step.
    pub frame: Frame,
    tags_off: Vec<Name>,
    pub budget: Budget,
    pub cast: Cast,
    pub blackboard: Blackboard,
    pub decks: Decks,
    /// The ids of rules, which outlast the removal of whoever played them.
    pub played_by_someone: NameMap<()>,
    /// The random key for the next query.
    pub rng: RngKey,
    pub now: Nanos,
    pub(crate) expiries: Expiries,
    pub agenda: Agenda,
    /// Actions that came with no line, until the next tick hands them to the game.
    pub queued_actions: Vec<QueuedAction>,
    pub extension: Option<&'static dyn Extension>,
    /// What the extension keeps for the world as a whole.
    pub attachment: Attachment,
    pub conversations: Conversations,
    /// About the game and not the world, so a save does not hold it.
    pub typos: Typos,
    pub waits_for_finished: bool,
    pub(crate) language: LanguageId,
    /// An empty list with room for a query's facts, so that resolving one allocates nothing.
    spare_facts: RefCell<Vec<Write>>,
    spare_turn: RefCell<Option<Turn>>,
}

impl State {
    pub fn new(program: &Program, extension: Option<&'static dyn Extension>, mut rng: RngKey) -> Self {
        let (frame, cast) = (Frame::new(&program.lanes), Cast::new(program));
        let mut state = Self {
            frame,
            cast,
            blackboard: Blackboard::default(),
            decks: Decks::default(),
            played_by_someone: NameMap::default(),
            rng: rng.advance(),
            now: 0,
            expiries: Expiries::default(),
            agenda: Agenda::default(),
            queued_actions: Vec::new(),
            extension,
            attachment: Attachment::default(),
            conversations: Conversations::default(),
            typos: Typos::default(),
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
        state.start_extension(program);
        state
    }

    pub fn start_extension(&mut self, program: &Program) {
        if let Some(extension) = self.extension {
            extension.start(program, self);
        }
    }

    /// A copy to look at later, when the call that it was taken in is over.
    pub(crate) fn snapshot(&self) -> Self {
        Self { budget: Budget::default(), ..self.clone() }
    }

    #[inline]
    pub(crate) fn size(&self, program: &Program) -> WorldSize {
        WorldSize { rules: program.rules.len(), characters: self.cast.members().len() }
    }

    /// Call after any change to a conversation: it updates the agenda, and closes one that is over.
    #[inline]
    pub fn reschedule(&mut self, conversation: u64) {
        self.conversations.reschedule(conversation, self.now, &mut self.agenda);
    }

    pub(crate) fn close(&mut self, conversation: u64) {
        self.conversations.close(conversation, &mut self.agenda);
    }

    pub(crate) fn report_cast_change(&mut self, program: &Program, who: &Name, change: CastChange) {
        if let Some(extension) = self.extension {
            extension.cast_changed(program, self, who, change);
        }
    }

    #[inline]
    pub fn tags_off(&self) -> &[Name] {
        &self.tags_off
    }

    pub fn set_tag_enabled(&mut self, tag: Name, is_enabled: bool) {
        self.tags_off.retain(|off| *off != tag);
        if !is_enabled {
            self.tags_off.push(tag);
        }
    }

    /// An empty list for a query's facts, which reuses the memory given to `recycle`.
    #[inline]
    pub(crate) fn take_spare_facts(&self) -> Vec<Write> {
        self.spare_facts.take()
    }

    /// An empty turn, which reuses the memory given to `recycle_turn`.
    #[inline]
    pub(crate) fn take_spare_turn(&self) -> Turn {
        self.spare_turn.take().unwrap_or_default()
    }

    /// One of these tags that the game has switched off.
    pub fn switched_off(&self, tags: &[Name]) -> Option<&Name> {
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
        turn.at_times.clear();
        turn.after_line.clear();
        turn.after_speech.clear();
        *self.spare_turn.get_mut() = Some(turn);
    }

    pub fn apply(&mut self, program: &Program, changes: &Changes) {
        if let Some(extension) = self.extension {
            extension.before_writes(program, self, &changes.writes);
        }
        for write in &changes.writes {
            self.write(program, write);
        }
        for play in &changes.plays {
            if self.cast.is_removed(play.whose.name()) {
                continue;
            }
            self.record_play(play, self.now);
        }
    }

    pub fn record_play(&mut self, play: &Play, time: Nanos) {
        self.blackboard_mut(&play.whose).record_play(play, time);
        if !play.is_line && play.matters_after_rest {
            self.played_by_someone.insert(play.id.clone(), ());
        }
    }

    /// Facts whose time is up are gone before anything else happens at that moment.
    pub(crate) fn move_on_to(&mut self, program: &Program, time: Nanos) {
        self.now = time;
        while let Some(unset) = self.expiries.take_due(time) {
            if self.has_expired(&unset) {
                self.write(program, &unset);
            }
        }
    }

    /// A character that was removed and spawned again has other facts by now.
    pub fn has_expired(&self, unset: &Write) -> bool {
        self.expiry_of(unset).is_some_and(|expires| expires <= self.now)
    }

    pub fn expiry_of(&self, fact: &Write) -> Option<Nanos> {
        let blackboard = self.blackboard_of(fact.whose.by_ref())?;
        Some(blackboard.facts().get(&fact.name, &by_ref(&fact.args))?.expires)
    }

    pub(crate) fn give_starting_facts(&mut self, program: &Program, character: usize) {
        let whose = FactOwner::Character(program.vocabulary.characters[character].clone());
        for (fact, value) in &program.characters[character].facts {
            let args = fact.args.iter().filter_map(|arg| arg.constant().cloned()).collect();
            let (name, value) = (fact.name.clone(), Some(value.clone()));
            self.write(program, &Write { whose: whose.clone(), name, args, value, expires: Nanos::MAX });
        }
    }

    pub fn blackboard_of(&self, owner: OwnerRef<'_>) -> Option<&Blackboard> {
        match owner {
            OwnerRef::World => Some(&self.blackboard),
            OwnerRef::Character(who) => self.cast.get(who).map(|member| &member.blackboard),
        }
    }

    pub(crate) fn blackboard_mut(&mut self, whose: &FactOwner) -> &mut Blackboard {
        match whose {
            FactOwner::World => &mut self.blackboard,
            _ => &mut self.cast.get_or_add(whose.name()).blackboard,
        }
    }

    pub fn write(&mut self, program: &Program, write: &Write) {
        self.change(program, write);
        self.report_change(program, &write.name, write.whose.name());
    }

    #[inline]
    fn report_change(&mut self, program: &Program, fact: &Name, owner: Option<&Name>) {
        if let Some(extension) = self.extension {
            extension.fact_changed(program, self, fact, owner);
        }
    }

    fn change(&mut self, program: &Program, write: &Write) {
        let since = self.now;
        let Some(declaration) = program.vocabulary.declaration(&write.name) else {
            return self.store(program, write, None, since);
        };
        if declaration.custom.is_some()
            && self.extension.is_some_and(|extension| extension.take_write(program, self, write))
        {
            return;
        }
        self.store(program, write, Some(declaration), since);
        for implied in write.implied_writes(declaration) {
            self.store(program, &implied, program.vocabulary.declaration(&implied.name), since);
            self.report_change(program, &implied.name, implied.whose.name());
        }
    }

    /// Changes this fact and no other. If it fades, it has been fading from `since`.
    pub fn store(&mut self, program: &Program, write: &Write, declaration: Option<&Declaration>, since: Nanos) {
        let fades_in = || declaration?.time_to_fade(write.value.as_ref()?.as_number()?);
        let fades_out = fades_in().map(|time| since.saturating_add(time));
        let expires = write.expires.min(fades_out.unwrap_or(Nanos::MAX));
        let value = if expires > self.now { write.value.as_ref() } else { None };
        let lane = if write.args.is_empty() { program.lane_of(&write.name) } else { None };
        let coded = lane.map(|lane| (lane, program.lanes.code(lane, value.map(Value::by_ref), &program.vocabulary)));
        let facts = if write.whose == FactOwner::World {
            if let Some((lane, code)) = coded {
                self.frame.set_for_world(lane, code);
            }
            self.blackboard.facts_mut()
        } else if self.cast.is_removed(write.whose.name())
            || (value.is_none() && self.cast.id_of(write.whose.name()).is_none())
        {
            return;
        } else {
            let member = self.cast.get_or_add(write.whose.name());
            if let Some((lane, code)) = coded {
                member.row.set(lane, code, &program.lanes);
            }
            member.blackboard.facts_mut()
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
        } else if expired != expires && declaration.is_some_and(Declaration::has_deadline) {
            self.agenda.cancel_deadline(write, expired);
            if expires != Nanos::MAX {
                let concerned = [write.whose.name(), write.args.last().and_then(Value::as_name)];
                self.agenda.add_deadline(write, expires, concerned.map(|who| self.cast.seniority(who)));
            }
        } else if expired != expires {
            self.expiries.cancel(write, expired);
            if expires != Nanos::MAX {
                self.expiries.add(write, expires);
            }
        }
    }

    /// The fast path of `set`. It gives up, with nothing changed, unless the fact is set already and has no side effects.
    #[inline]
    pub(crate) fn overwrite(
        &mut self,
        program: &Program,
        who: NameArg<'_>,
        fact: FactArg<'_>,
        value: ValueArg<'_>,
    ) -> Option<()> {
        let (vocabulary, PlainName::Known(name)) = (&program.vocabulary, fact.plain_name(program)) else { return None };
        let declaration =
            Some(vocabulary.declaration_or_any(Some(name))).filter(|declaration| declaration.stands_alone())?;
        let text;
        let value = declaration.accept(match value.0 {
            RawValue::Flag(flag) => ValueRef::Flag(flag),
            RawValue::Number(number) => ValueRef::Number(number),
            RawValue::Handle(name) => ValueRef::Text(name),
            RawValue::Text(spelling) => {
                text = vocabulary.names.resolve(spelling);
                ValueRef::Text(&text)
            }
            RawValue::Unset => return None,
        })?;
        let value = match value {
            ValueRef::Text(name) if declaration.names_character => ValueRef::Text(vocabulary.as_declared(name)),
            _ => value,
        };
        let (id, is_worlds) = (who.character_id(program, &self.cast)?, name.is_world_fact());
        let member = self.cast.member_mut(id);
        let facts = if is_worlds { self.blackboard.facts_mut() } else { member.blackboard.facts_mut() };
        let stored = facts.plain_mut(name).filter(|stored| stored.expires == Nanos::MAX)?;
        let is_same = stored.value.by_ref() == value;
        stored.value = value.to_value();
        if is_same {
            return Some(());
        }
        if let Some(lane) = program.lane_of(name) {
            let code = program.lanes.code(lane, Some(value), vocabulary);
            if is_worlds { self.frame.set_for_world(lane, code) } else { member.row.set(lane, code, &program.lanes) }
        }
        if self.extension.is_some() {
            let whose = if is_worlds { None } else { member.name().cloned() };
            self.report_change(program, name, whose.as_ref());
        }
        Some(())
    }
}
