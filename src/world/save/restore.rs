//! A saved world, fitted to today's rules. What no longer fits is dropped and listed.

use std::collections::HashMap;

use super::format;
use crate::dialogue::{Book, LineRef, Luck, Order, Rule};
use crate::facts::{Name, Nanos, Purpose, Value};
use crate::lang::Score;
use crate::world::asked::Asked;
use crate::world::perform::Play;
use crate::world::state::{State, Whose, Write};
use crate::world::talk::{Addressee, Conversation, Origin, Pending, Phase, Speech};

pub(super) struct Restorer<'a> {
    pub(super) book: &'a Book,
    pub(super) state: State,
    lines: HashMap<&'a str, LineRef, ahash::RandomState>,
    pub(super) dropped: Vec<String>,
}

pub(super) fn world(book: &Book, saved: &format::World) -> (State, Vec<String>) {
    let lines = book.all_lines().map(|at| (&*book.line(at).id, at)).collect();
    let mut restorer = Restorer { book, state: State::new(book, Luck(0)), lines, dropped: Vec::new() };
    let state = &mut restorer.state;
    (state.now, state.luck, state.waits_for_finished) =
        (saved.time.0.min(Nanos::MAX - 1), Luck(saved.luck.0), saved.waits_for_finished);
    state.talk.started = saved.conversations_started.0.min(u64::MAX >> 1);
    for tag in saved.tags_off.iter().map(|tag| Name::from(tag.as_str())) {
        if book.tags.contains(&tag) {
            state.tags_off.push(tag)
        } else {
            restorer.dropped.push(format!("the switch for the tag `{tag}`, which no rule has"))
        }
    }
    restorer.gather_cast(saved);
    restorer.memory(&saved.memory, &Whose::World);
    saved.characters.iter().for_each(|character| restorer.character(character));
    restorer.departed(saved);
    // Last, since writing the facts has woken everyone.
    saved.characters.iter().for_each(|character| restorer.will(character));
    if let Some((time, who)) = &saved.last_review {
        let who = restorer.name(who);
        restorer.state.resume_reviews(book, time.0, &who);
    }
    restorer.state.played_by_someone.extend(saved.played_by_someone.iter().map(|id| (Name::from(id.as_str()), ())));
    restorer.decks(saved);
    saved.conversations.iter().for_each(|conversation| restorer.conversation(conversation));
    saved.deeds.iter().for_each(|deed| restorer.deed(deed));
    restorer.state.history = saved.history.iter().map(|entry| restorer.recollection(entry)).collect();
    (restorer.state, restorer.dropped)
}

impl Restorer<'_> {
    pub(super) fn name(&self, text: &str) -> Name {
        self.book.vocabulary.as_declared(&self.book.vocabulary.names.resolve(text)).clone()
    }

    pub(super) fn optional(&self, text: Option<&String>) -> Option<Name> {
        text.map(|text| self.name(text))
    }

    pub(super) fn value(&self, value: &Value) -> Value {
        value.as_str().map_or_else(|| value.clone(), |text| Value::Text(self.book.vocabulary.names.resolve(text)))
    }

    /// `None` if the fact can no longer hold the value.
    fn write(&mut self, fact: &format::Fact, owner: &Whose) -> Option<Write> {
        let name = self.book.vocabulary.names.resolve(&fact.name);
        let value = fact
            .value
            .as_ref()
            .map(|value| self.book.vocabulary.admit(&name, self.value(value).by_ref()).map(|value| value.to_value()));
        let of = owner.name().map_or(String::new(), |who| format!(" of `{who}`"));
        let value =
            value.transpose().map_err(|cause| self.dropped.push(format!("the fact `{name}`{of}: {cause}"))).ok()?;
        let whose = if name.is_world_fact() { Whose::World } else { Whose::of(owner.name()) };
        let args = fact.args.iter().map(|arg| self.value(arg)).collect();
        Some(Write { whose, name, args, value, expires: fact.until.map_or(Nanos::MAX, |until| until.0) })
    }

    fn memory(&mut self, saved: &format::Memory, whose: &Whose) {
        for fact in &saved.facts {
            let Some(mut write) = self.write(fact, whose) else { continue };
            let declaration = self.book.vocabulary.declaration(&write.name);
            let (Some(declared), Some(value)) = (declaration, &write.value) else {
                self.state.write(self.book, &write);
                continue;
            };
            write.value = Some(declared.clamp(value.by_ref()).to_value());
            match declared.purpose {
                Purpose::Emotion(_) => self.state.write(self.book, &write),
                // A cap on ticks can leave one open past its deadline, and it still has to lapse.
                Purpose::Expectation => {
                    let now = std::mem::take(&mut self.state.now);
                    self.state.store(self.book, &write, declaration, now);
                    self.state.now = now;
                }
                // What writing it led to at the time is in the save as well.
                _ => {
                    self.state.store(self.book, &write, declaration, fact.since.map_or(self.state.now, |since| since.0))
                }
            }
        }
        for (is_line, plays) in [(false, &saved.rules_played), (true, &saved.lines_played)] {
            for play in plays {
                let id = Name::from(play.name.as_str());
                let rule = self.book.rule_by_id.get(&id).map(|index| &self.book.rules[*index as usize]);
                if if is_line { !self.lines.contains_key(id.as_str()) } else { rule.is_none() } {
                    self.dropped.push(format!(
                        "that the {} `{id}` has played: it is gone",
                        if is_line { "line" } else { "rule" }
                    ));
                    continue;
                }
                let since = play.since.map_or(self.state.now, |since| since.0);
                let play = Play {
                    whose: whose.clone(),
                    is_line,
                    id,
                    per: play.args.first().cloned(),
                    rests_until: play.until.map_or(Nanos::MAX, |until| until.0),
                    matters_after_rest: is_line || rule.is_some_and(Rule::remembers_playing),
                };
                self.state.record_play(self.book, &play, since);
            }
        }
    }

    /// Everyone joins before any fact is written, since timers are ordered by seniority.
    fn gather_cast(&mut self, saved: &format::World) {
        for character in saved.characters.iter().filter(|character| !character.is_declared) {
            let name = self.optional(character.name.as_ref());
            self.state.cast.get_or_add(self.book, name.as_ref());
        }
    }

    fn departed(&mut self, saved: &format::World) {
        let by_kind = saved.departed_by_kind.iter().map(|(kind, names)| (Some(kind), names));
        for (kind, names) in [(None, &saved.departed)].into_iter().chain(by_kind) {
            let kind = self.optional(kind);
            for name in names {
                if let Some(name) = self.keep_removed(name) {
                    self.state.cast.departed.add(&name, kind.as_ref());
                }
            }
        }
        for name in &saved.unforgettable {
            if let Some(name) = self.keep_removed(name) {
                self.state.cast.departed.add_unforgettable(&name);
            }
        }
    }

    /// A character who was removed stays so, even if it has been declared since. Gives back a name that has not been.
    fn keep_removed(&mut self, name: &str) -> Option<Name> {
        let name = self.name(name);
        self.state.remove(self.book, &name);
        self.book.vocabulary.character_index(&name).is_none().then_some(name)
    }

    fn character(&mut self, saved: &format::Character) {
        let (book, name) = (self.book, self.optional(saved.name.as_ref()));
        if let Some(name) = &name {
            let is_gone = saved.is_declared && book.vocabulary.character_index(name).is_none();
            if is_gone {
                self.dropped.push(format!("the character `{name}`, who is no longer declared"));
            }
            if is_gone {
                self.state.cast.departed.add(name, None);
            }
            if is_gone || saved.is_removed {
                return self.state.remove(book, name);
            }
        }
        let (kind, earshot) = (
            self.optional(saved.kind.as_ref()),
            saved.earshot.as_ref().map(|names| names.iter().map(|name| self.name(name)).collect()),
        );
        let member = self.state.cast.get_or_add(book, name.as_ref());
        (member.is_away, member.is_muted, member.earshot, member.conversation) =
            (saved.is_away, saved.is_muted, earshot, saved.conversation.0);
        if kind.is_some() {
            member.set_kind(kind, book);
        }
        self.memory(&saved.memory, &Whose::of(name.as_ref()));
        saved.mind.iter().for_each(|mind| self.mind(mind, name.as_ref()));
    }

    fn decks(&mut self, saved: &format::World) {
        for id in &saved.dealt {
            let Some(at) = self.lines.get(id.as_str()) else {
                self.dropped.push(format!("that the line `{id}` was dealt: it is gone or reworded"));
                continue;
            };
            let deck = self.state.decks.entry(at.deck).or_default();
            deck.mark_dealt(at.line);
            // If the last line has been reworded, a deck in order still does not start again.
            if self.book.decks[at.deck as usize].order == Order::Sequence {
                deck.last = deck.last.max(Some(at.line));
            }
        }
        for at in saved.dealt_last.iter().filter_map(|id| self.lines.get(id.as_str())) {
            self.state.decks.entry(at.deck).or_default().last = Some(at.line);
        }
    }

    pub(super) fn passed(&mut self, facts: &[format::Fact]) -> Vec<Write> {
        facts.iter().filter_map(|fact| self.write(fact, &Whose::of(self.optional(fact.of.as_ref()).as_ref()))).collect()
    }

    fn conversation(&mut self, saved: &format::Conversation) {
        let mut conversation = Conversation::default();
        conversation.speeches = saved.speeches.iter().filter_map(|speech| self.speech(speech)).collect();
        conversation.follow_ups = self.follow_ups(&saved.follow_ups);
        (conversation.urgency, conversation.served) =
            (saved.urgency.as_number().unwrap_or(0.0), (saved.served_since.0, saved.served.min(usize::MAX >> 1)));
        if conversation.speeches.len() < saved.speeches.len() || conversation.speeches.is_empty() {
            conversation.follow_ups.iter_mut().for_each(|pending| pending.is_waiting = false);
        }
        self.state.talk.conversations.entry(saved.number.0).or_insert(conversation);
        self.state
            .talk
            .settle(saved.number.0, saved.put_off_since.map_or(self.state.now, |since| since.0.min(self.state.now)));
    }

    fn speech(&mut self, saved: &format::Speech) -> Option<Speech> {
        let speaker = self.optional(saved.speaker.as_ref());
        let index = self.book.rule_by_id.get(&Name::from(saved.rule.as_str())).copied();
        let Some(index) = index.filter(|_| !self.state.cast.is_removed(self.book, speaker.as_ref())) else {
            self.dropped
                .push(format!("a speech in progress from the rule `{}`: the rule or its speaker is gone", saved.rule));
            return None;
        };
        let rule = &self.book.rules[index as usize];
        let step_of = |id: &String| {
            self.lines.get(id.as_str()).and_then(|at| rule.steps.iter().position(|step| step.deck == at.deck))
        };
        // Past steps that are no longer found were most likely reworded, and are not said again.
        let known = saved.steps_past.iter().rev().enumerate().find_map(|(since, id)| Some(step_of(id)? + 1 + since));
        let until = saved.until.map(|until| until.0);
        let [on, who, from] = [&saved.on, &saved.who, &saved.from].map(|name| self.optional(name.as_ref()));
        Some(Speech {
            rule: index,
            score: Score::from_number(saved.score.as_number().unwrap_or(0.0)),
            urgency: saved.urgency.as_number().unwrap_or(0.0),
            phase: match saved.phase {
                format::Phase::Speaking => Phase::Speaking(until),
                format::Phase::Pausing => Phase::Pausing(until.unwrap_or(0)),
                format::Phase::Choosing if rule.choices.is_some() => Phase::Choosing(until),
                format::Phase::Choosing => Phase::Pausing(0),
                format::Phase::Suspended => Phase::Suspended,
            },
            next_step: if saved.is_heard_out {
                rule.steps.len()
            } else {
                known.unwrap_or(saved.steps_past.len()).min(rule.steps.len())
            },
            line: saved.line.as_ref().and_then(|id| self.lines.get(id.as_str())).copied(),
            speaker,
            is_leading_in: saved.is_leading_in,
            is_heard_out: saved.is_heard_out,
            asked: Asked {
                on,
                who,
                from,
                facts: self.passed(&saved.facts),
                luck: Luck(saved.luck.0),
                draws: Luck(saved.draws.0),
                is_chancy: saved.is_chancy,
            },
            after_line: self.follow_ups(&saved.after_line),
            after_speech: self.follow_ups(&saved.after_speech),
        })
    }

    fn follow_ups(&mut self, saved: &[format::FollowUp]) -> Vec<Pending> {
        let pending = |saved: &format::FollowUp| {
            Some(Pending {
                to: match saved.ask.as_deref() {
                    Some("anyone") => Addressee::Anyone,
                    Some("everyone") => Addressee::Everyone,
                    _ => Addressee::One(self.optional(saved.ask.as_ref())),
                },
                on: self.name(&saved.on),
                issuer: self.optional(saved.issuer.as_ref()),
                from: self.optional(saved.from.as_ref()),
                facts: self.passed(&saved.facts),
                due: saved.due.0,
                may_overlap: saved.may_overlap,
                is_waiting: saved.is_waiting,
                origin: match &saved.suggested_by {
                    Some(id) => Origin::Suggestion(self.rule_or_drop(id, &saved.on)?),
                    None if saved.is_inner => Origin::Inner,
                    None => Origin::Then,
                },
            })
        };
        saved.iter().filter_map(pending).collect()
    }
}
