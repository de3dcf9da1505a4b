//! A saved world, fitted to today's rules. What no longer fits is listed, and set aside if it could fit again.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};

use foldhash::fast::RandomState;
use quipwright_core::response::{ActionList, QueuedAction};
use quipwright_core::write::FactOwner;
use quipwright_core::{Engine, departures};
use quipwright_lang::Score;
use quipwright_lang::facts::{Name, Nanos, Value};
use quipwright_program::{DeckId, Program, RngKey, Rule, RuleId};

use super::format;
use super::rewording::IdResolver;
use super::set_aside::SetAside;

/// Writes a save into a state, and lists what no longer fits.
pub(super) struct Restorer<'a> {
    pub(super) program: &'a Program,
    pub(super) engine: &'a mut Engine,
    pub(super) set_aside: &'a mut SetAside,
    pub(super) ids: IdResolver<'a>,
    pub(super) version: u64,
    pub(super) counted_per: HashMap<&'a str, &'a str, RandomState>,
    rules_by_deck: OnceCell<HashMap<DeckId, RuleId, RandomState>>,
    /// A save spells a name out at each mention. With this, all of them share one copy, as they did before it was made.
    names: RefCell<HashMap<String, Name, RandomState>>,
    pub(super) dropped: Vec<String>,
    reported: HashSet<String, RandomState>,
}

pub(super) fn world(
    program: &Program,
    engine: &mut Engine,
    saved: &format::World,
    version: u64,
) -> (SetAside, Vec<String>) {
    let mut set_aside = SetAside::default();
    let state = &mut engine.state;
    state.set_now(saved.time.0.min(Nanos::MAX - 1));
    state.rng = RngKey(saved.rng.0);
    state.conversations.set_waits_for_finished(saved.waits_for_finished);
    for action in &saved.awaited_actions {
        state.conversations.set_waits_for_action(action.as_str().into(), true);
    }
    state.conversations.mark_started(saved.conversations_started.0.min(u64::MAX >> 1));
    let mut restorer = Restorer::new(program, engine, &mut set_aside, &saved.outlines);
    restorer.version = version;
    restorer.counted_per = saved.counted_per.iter().map(|(rule, per)| (rule.as_str(), per.as_str())).collect();
    restorer.world(saved);
    let dropped = restorer.dropped;
    (set_aside, dropped)
}

/// Puts a character that was set aside back in the cast, if there is one of this name. Returns what no longer fits.
pub(crate) fn restore_character(
    program: &Program,
    engine: &mut Engine,
    set_aside: &mut SetAside,
    who: &Name,
) -> Vec<String> {
    let Some(saved) = set_aside.take_character(who).filter(|saved| !saved.is_removed) else { return Vec::new() };
    let mut restorer = Restorer::new(program, engine, set_aside, &[]);
    restorer.character(&format::Character { is_declared: false, conversation: format::U64AsString(0), ..saved });
    restorer.engine.state.cast.recount_mentions();
    restorer.dropped
}

impl<'a> Restorer<'a> {
    fn new(
        program: &'a Program,
        engine: &'a mut Engine,
        set_aside: &'a mut SetAside,
        outlines: &[format::Outline],
    ) -> Self {
        Self {
            program,
            engine,
            set_aside,
            ids: IdResolver::new(program, outlines),
            version: format::VERSION,
            counted_per: HashMap::default(),
            rules_by_deck: OnceCell::new(),
            names: RefCell::default(),
            dropped: Vec::new(),
            reported: HashSet::default(),
        }
    }

    /// Lists something that no longer fits, once.
    pub(super) fn report(&mut self, loss: String) {
        if self.reported.insert(loss.clone()) {
            self.dropped.push(loss);
        }
    }

    /// `None` for a shared group.
    pub(super) fn rule_with_deck(&self, deck: DeckId) -> Option<&'a Rule> {
        let rules = &self.program.rules;
        let all = || rules.iter().flat_map(|rule| rule.decks().map(|deck| (deck, rule.number))).collect();
        Some(&rules[*self.rules_by_deck.get_or_init(all).get(&deck)?])
    }

    fn world(&mut self, saved: &format::World) {
        let program = self.program;
        self.tags(&saved.tags_off);
        self.gather_cast(saved);
        self.memory(&saved.memory, &FactOwner::World);
        for character in &saved.characters {
            self.character(character);
        }
        self.departed(saved);
        #[cfg(feature = "minds")]
        self.goals_and_history(saved);
        for id in &saved.played_by_someone {
            let today = self.ids.rule(id).map(|rule| program.rules[rule].id.clone());
            self.engine.state.mark_played_by_someone(today.unwrap_or_else(|| id.as_str().into()));
        }
        self.decks(saved);
        for notice in &saved.ended {
            self.notice(notice);
        }
        for conversation in &saved.conversations {
            self.conversation(conversation);
        }
        for queued_action in &saved.queued_actions {
            self.queued_action(queued_action);
        }
        self.report_unknown_facts(saved);
        self.keep_what_describes_the_missing(saved);
    }

    fn tags(&mut self, tags_off: &[String]) {
        for saved in tags_off {
            let tag = Name::from(saved.as_str());
            if self.program.tags.contains(&tag) {
                self.engine.state.set_tag_enabled(tag, false);
            } else {
                self.report(format!("the switch for the tag `{tag}`, which no rule has"));
                self.set_aside.tags_off.push(saved.clone());
            }
        }
    }

    /// When a rule that is gone comes back, its lines may have been mended, or its `per` changed.
    fn keep_what_describes_the_missing(&mut self, saved: &format::World) {
        let is_gone = |outline: &&format::Outline| {
            self.ids.rule(&outline.owner).is_none() && outline.lines.iter().all(|(id, _)| self.ids.line(id).is_none())
        };
        self.set_aside.outlines = saved.outlines.iter().filter(is_gone).cloned().collect();
        let of_gone_rules = saved.counted_per.iter().filter(|(rule, _)| self.ids.rule(rule).is_none());
        self.set_aside.counted_per = of_gone_rules.cloned().collect();
    }

    /// The name as it is spelled in the save.
    pub(super) fn resolve(&self, text: &str) -> Name {
        let mut names = self.names.borrow_mut();
        if let Some(name) = names.get(text) {
            return name.clone();
        }
        let name = self.program.vocabulary.names.resolve(text);
        names.insert(text.to_owned(), name.clone());
        name
    }

    /// The name as the rules spell it.
    pub(super) fn name(&self, text: &str) -> Name {
        self.program.vocabulary.as_declared(&self.resolve(text)).clone()
    }

    pub(super) fn optional(&self, text: Option<&String>) -> Option<Name> {
        text.map(|text| self.name(text))
    }

    pub(super) fn value(&self, value: &Value) -> Value {
        value.as_str().map_or_else(|| value.clone(), |text| Value::Text(self.resolve(text)))
    }

    /// Everyone joins before any fact is written, since timers are ordered by seniority.
    fn gather_cast(&mut self, saved: &format::World) {
        for character in saved.characters.iter().filter(|character| !character.is_declared) {
            let name = self.optional(character.name.as_ref());
            self.engine.state.cast.get_or_add(name.as_ref());
        }
    }

    fn departed(&mut self, saved: &format::World) {
        let by_kind = saved.departed_by_kind.iter().map(|(kind, names)| (Some(kind), names));
        for (kind, names) in [(None, &saved.departed)].into_iter().chain(by_kind) {
            let kind = self.optional(kind);
            for name in names {
                if let Some(name) = self.keep_removed(name) {
                    self.engine.state.cast.departed.add(&name, kind.as_ref());
                }
            }
        }
        for name in &saved.unforgettable {
            if let Some(name) = self.keep_removed(name) {
                self.engine.state.cast.departed.add_unforgettable(&name);
            }
        }
    }

    fn remove(&mut self, who: &Name) {
        departures::take_out(self.engine, who);
        self.set_aside.forget(who);
    }

    /// A character who was removed stays so, even if it has been declared since. Gives back a name that has not been.
    fn keep_removed(&mut self, name: &str) -> Option<Name> {
        let name = self.name(name);
        self.remove(&name);
        if self.program.vocabulary.character_index(&name).is_none() {
            return Some(name);
        }
        self.report(format!("the character `{name}`, who was removed in this save, and stays so until spawned"));
        None
    }

    fn character(&mut self, saved: &format::Character) {
        let (program, name) = (self.program, self.optional(saved.name.as_ref()));
        if let Some(name) = &name {
            if saved.is_declared && program.vocabulary.character_index(name).is_none() {
                self.report(format!("the character `{name}`, who is no longer declared"));
                self.engine.state.cast.departed.add_unforgettable(name);
                return self.set_aside.characters.push(saved.clone());
            }
            if saved.is_removed {
                return self.remove(name);
            }
        }
        let (kind, earshot) = (
            self.optional(saved.kind.as_ref()),
            saved.earshot.as_ref().map(|names| names.iter().map(|name| self.name(name)).collect()),
        );
        let cast = &mut self.engine.state.cast;
        let member = cast.get_or_add(name.as_ref());
        (member.is_away, member.is_muted, member.conversation) = (saved.is_away, saved.is_muted, saved.conversation.0);
        cast.set_earshot(name.as_ref(), earshot);
        if kind.is_some() {
            cast.set_kind(name.as_ref(), kind, program);
        }
        self.memory(&saved.memory, &FactOwner::of(name.as_ref()));
        #[cfg(feature = "minds")]
        if let Some(mind) = &saved.mind {
            self.mind(mind, name.as_ref());
        }
    }

    fn decks(&mut self, saved: &format::World) {
        for id in &saved.dealt {
            let Some(at) = self.ids.line(id) else {
                self.report(format!("that the line `{id}` was dealt: it is gone or reworded"));
                self.set_aside.dealt.push(id.clone());
                continue;
            };
            self.engine.state.decks.restore_dealt(self.program, at);
        }
        for id in &saved.dealt_last {
            match self.ids.line(id) {
                Some(at) => self.engine.state.decks.restore_last(at),
                None => self.set_aside.dealt_last.push(id.clone()),
            }
        }
    }

    pub(super) fn rule_or_drop(&mut self, id: &str, action: &str) -> Option<RuleId> {
        let rule = self.ids.rule(id);
        self.dropped.extend(
            rule.is_none()
                .then(|| format!("the action `{action}`, which was about to be taken: its rule `{id}` is gone")),
        );
        rule
    }

    fn queued_action(&mut self, saved: &format::QueuedAction) {
        let mut actions = ActionList::default();
        for (action, args) in &saved.actions {
            actions.add(&self.name(action), args.iter().map(|(key, value)| (self.name(key), self.value(value))));
        }
        let (score, who) =
            (Score::from_number(saved.score.as_number().unwrap_or(0.0)), self.optional(saved.who.as_ref()));
        let rule = self.rule_or_drop(&saved.rule, saved.actions.first().map_or("", |(action, _)| action));
        self.engine.state.agenda.queue_actions(rule.map(|rule| QueuedAction { rule, score, who, actions }));
    }
}
