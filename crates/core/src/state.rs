//! What a world remembers. It joins the parts, and keeps the index's view of the facts and their timers in step.

use std::cell::Cell;

use quipwright_lang::facts::{Declaration, Name, NameMap, Nanos, Value, ValueRef};
use quipwright_matcher::Frame;
use quipwright_program::{LanguageId, Program, RngKey};

use crate::agenda::Agenda;
use crate::attachment::Attachment;
use crate::blackboard::{Blackboard, Play};
use crate::budget::{Budget, WorldSize};
use crate::cast::{Cast, CharacterId};
use crate::conversations::Conversations;
use crate::decks::Decks;
use crate::functions::Answers;
use crate::typos::Typos;
use crate::write::{FactOwner, OwnerRef, Write, by_ref};

/// What a write takes from a call's budget. Its text is counted when that is made.
const WORK_OF_A_WRITE: usize = 4;
const BYTES_OF_A_FACT: usize = 128;

/// Everything about a world that changes in play. Cloning it gives an independent snapshot.
#[derive(Clone)]
#[repr(C)]
pub struct State {
    /// The index's view of the world's facts, which `store` keeps in step.
    pub(crate) frame: Frame,
    tags_off: Vec<Name>,
    pub budget: Budget,
    pub cast: Cast,
    blackboard: Blackboard,
    pub decks: Decks,
    /// The ids of rules, which outlast the removal of whoever played them.
    played_by_someone: NameMap<()>,
    /// The random key for the next query.
    pub rng: RngKey,
    now: Cell<Nanos>,
    pub agenda: Agenda,
    /// What the extension keeps for the world as a whole.
    pub attachment: Attachment,
    pub conversations: Conversations,
    /// About the game and not the world, so a save does not hold it.
    pub typos: Typos,
    pub(crate) language: LanguageId,
    pub(crate) answers: Answers,
}

impl State {
    /// The declared characters, with no facts yet.
    pub(crate) fn new(program: &Program, rng: RngKey) -> Self {
        Self {
            frame: Frame::new(&program.lanes),
            cast: Cast::new(program),
            blackboard: Blackboard::default(),
            decks: Decks::default(),
            played_by_someone: NameMap::default(),
            rng,
            now: Cell::new(0),
            agenda: Agenda::default(),
            attachment: Attachment::default(),
            conversations: Conversations::default(),
            typos: Typos::default(),
            tags_off: Vec::new(),
            budget: Budget::default(),
            language: None,
            answers: Answers::default(),
        }
    }

    #[inline]
    pub fn now(&self) -> Nanos {
        self.now.get()
    }

    /// The moment that is so long from now. `Nanos::MAX` is never.
    #[inline]
    pub fn after(&self, delay: Nanos) -> Nanos {
        self.now().saturating_add(delay)
    }

    /// Nothing expires or falls due by this.
    pub fn set_now(&mut self, time: Nanos) {
        self.now.set(time);
    }

    /// Runs `read` as if it were this time, with nothing having happened since. Only what fades is different then.
    pub fn supposing_time<T>(&self, time: Nanos, read: impl FnOnce() -> T) -> T {
        let now = self.now.replace(time);
        let result = read();
        self.now.set(now);
        result
    }

    pub fn language(&self) -> LanguageId {
        self.language
    }

    #[inline]
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// Has the matcher use only the instructions that every processor has.
    pub fn forgo_wide_vectors(&mut self) {
        self.frame.forgo_wide_vectors();
    }

    /// The world's own facts and plays.
    #[inline]
    pub fn blackboard(&self) -> &Blackboard {
        &self.blackboard
    }

    pub fn played_by_someone(&self) -> &NameMap<()> {
        &self.played_by_someone
    }

    pub fn mark_played_by_someone(&mut self, rule: Name) {
        self.played_by_someone.insert(rule, ());
    }

    /// Stores a fact from a save even if its deadline has passed, as it can have under a cap on ticks. It still has to lapse.
    pub fn store_overdue(&mut self, program: &Program, write: &Write, declaration: &Declaration) {
        let now = self.now.take();
        self.store(program, write, Some(declaration), now);
        self.now.set(now);
    }

    /// A copy to look at later, when the call that it was taken in is over.
    pub(crate) fn snapshot(&self) -> Self {
        Self { budget: Budget::default(), answers: Answers::default(), ..self.clone() }
    }

    #[inline]
    pub(crate) fn size(&self, program: &Program) -> WorldSize {
        WorldSize { rules: program.rules.len(), characters: self.cast.size() }
    }

    /// Opens the budget, and returns true, unless a call is under way.
    #[inline]
    pub(crate) fn begin_call(&self, program: &Program) -> bool {
        let is_outermost = !self.budget.is_open();
        if is_outermost {
            self.budget.begin_call(self.size(program), self.now());
        }
        is_outermost
    }

    /// Call after any change to a conversation: it updates the agenda, and closes one that is over.
    #[inline]
    pub fn reschedule(&mut self, conversation: u64) {
        self.conversations.reschedule(conversation, self.now.get(), &mut self.agenda);
        self.conversations.notices.forget_surplus(self.cast.size());
    }

    pub(crate) fn close(&mut self, conversation: u64) {
        self.conversations.close(conversation, self.now.get(), &mut self.agenda);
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

    /// One of these tags that the game has switched off.
    pub fn switched_off(&self, tags: &[Name]) -> Option<&Name> {
        self.tags_off.iter().find(|tag| tags.contains(tag))
    }

    pub fn record_play(&mut self, play: &Play, time: Nanos) {
        self.blackboard_mut(&play.whose).record_play(play, time);
        if !play.is_line && play.matters_after_rest {
            self.mark_played_by_someone(play.id.clone());
        }
    }

    /// A character that was removed and spawned again has other facts by now.
    pub fn has_expired(&self, unset: &Write) -> bool {
        self.expiry_of(unset).is_some_and(|expires| expires <= self.now())
    }

    /// The write that would undo this one.
    pub(crate) fn undoing(&self, write: &Write) -> Write {
        let stored =
            self.blackboard_of(write.whose.by_ref()).and_then(|own| own.facts().get(&write.name, &by_ref(&write.args)));
        Write { value: stored.map(|stored| stored.value.clone()), ..write.clone() }
    }

    pub fn expiry_of(&self, fact: &Write) -> Option<Nanos> {
        let blackboard = self.blackboard_of(fact.whose.by_ref())?;
        Some(blackboard.facts().get(&fact.name, &by_ref(&fact.args))?.expires)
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

    /// Changes this fact and no other. If it fades, it has been fading from `since`.
    pub fn store(&mut self, program: &Program, write: &Write, declaration: Option<&Declaration>, since: Nanos) {
        let fades_in = || declaration?.time_to_fade(write.value.as_ref()?.as_number()?);
        let fades_out = fades_in().map(|time| since.saturating_add(time));
        let expires = write.expires.min(fades_out.unwrap_or(Nanos::MAX));
        let value = if expires > self.now() { write.value.as_ref() } else { None };
        let lane = program.lanes.of_key(&write.name, &write.args, &program.vocabulary);
        let coded = lane.map(|lane| (lane, program.lanes.code(lane, value.map(Value::by_ref), &program.vocabulary)));
        let facts = if write.whose == FactOwner::World {
            if let Some((lane, code)) = coded {
                self.frame.set_for_world(lane, code);
            }
            self.blackboard.facts_mut()
        } else {
            let who = write.whose.name();
            let member = match self.cast.id_of(who) {
                Some(id) => self.cast.member_mut(id),
                None if value.is_none() || self.cast.is_removed(who) => return,
                None => self.cast.get_or_add(who),
            };
            if member.is_removed() {
                return;
            }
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
            facts.start_fading(&write.name, &args, since, self.now.get());
        } else if expired != expires {
            if expired != Nanos::MAX {
                self.agenda.cancel_end(write, expired, self.cast.seniority(write.whose.name()));
            }
            if expires != Nanos::MAX {
                let concerned = [write.whose.name(), write.args.last().and_then(Value::as_name)];
                let is_deadline = declaration.is_some_and(Declaration::has_deadline);
                self.agenda.add_end(write, expires, is_deadline.then(|| concerned.map(|who| self.cast.seniority(who))));
            }
        }
    }

    /// Changes a fact with no arguments that is set already and does not expire. Returns whether the value is a new one,
    /// or `None` for any other fact.
    #[inline]
    pub(crate) fn overwrite(
        &mut self,
        program: &Program,
        who: CharacterId,
        name: &Name,
        value: ValueRef<'_>,
    ) -> Option<bool> {
        let (member, is_worlds) = (self.cast.member_mut(who), name.is_world_fact());
        let facts = if is_worlds { self.blackboard.facts_mut() } else { member.blackboard.facts_mut() };
        let stored = facts.plain_mut(name).filter(|stored| stored.expires == Nanos::MAX)?;
        let is_new = stored.value.by_ref() != value;
        stored.value = value.to_value();
        if is_new && let Some(lane) = program.lane_of(name) {
            let code = program.lanes.code(lane, Some(value), &program.vocabulary);
            if is_worlds { self.frame.set_for_world(lane, code) } else { member.row.set(lane, code, &program.lanes) }
        }
        Some(is_new)
    }
}
