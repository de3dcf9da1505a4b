//! A world's state, in its saved form. Whatever comes from a hash table is sorted.

use quipwright_core::blackboard::Blackboard;
use quipwright_core::cast::Member;
use quipwright_core::response::{Action, QueuedAction};
use quipwright_core::state::State;
use quipwright_core::write::{FactOwner, by_ref};
use quipwright_lang::facts::{Name, NameMap, Nanos, Store, Stored, Value};
use quipwright_program::Program;

use super::format::U64AsString;
use super::set_aside::SetAside;
use super::values::{fact, text};
use super::{conversations, format, rewording};
use crate::world::World;

fn texts<'a>(names: impl IntoIterator<Item = &'a Name>) -> Vec<String> {
    names.into_iter().map(Name::to_string).collect()
}

fn sorted(mut texts: Vec<String>) -> Vec<String> {
    texts.sort_unstable();
    texts
}

/// Serializes as the list of characters. Each is converted and written in turn, so a crowd is never in memory twice.
pub(super) struct Characters<'a>(pub(super) &'a World);

impl Characters<'_> {
    pub(super) fn iter(&self) -> impl Iterator<Item = format::Character> {
        let members = self.0.engine.state.cast.members().map(|member| character(self.0, member));
        members.chain(self.0.set_aside.characters.iter().cloned())
    }
}

impl serde::Serialize for Characters<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

fn blackboards(state: &State) -> impl Iterator<Item = &Blackboard> {
    state.cast.members().map(|member| &member.blackboard).chain([state.blackboard()])
}

fn known_facts(program: &Program, state: &State) -> Vec<String> {
    let facts =
        blackboards(state).flat_map(|blackboard| blackboard.facts().iter()).filter(|fact| !fact.has_faded(state.now()));
    let names: NameMap<()> = facts.map(|fact| (fact.name.clone(), ())).collect();
    sorted(names.keys().filter(|name| program.knows_fact(name)).map(|name| name.folded().to_owned()).collect())
}

fn counted_per(program: &Program, state: &State, aside: &SetAside) -> Vec<(String, String)> {
    let plays = state.blackboard().rules_played().in_order(state.now(), |_| true);
    let mut all = aside.counted_per.clone();
    for rule in plays.iter().filter_map(|play| program.rule_by_id.get(&play.name)).map(|rule| &program.rules[*rule]) {
        all.push((rule.id.to_string(), rule.per.to_string()));
    }
    all.dedup();
    all
}

fn outlines(program: &Program, state: &State, aside: &SetAside) -> Vec<format::Outline> {
    let plays = blackboards(state).flat_map(|blackboard| blackboard.lines_played().iter());
    let played = plays.filter(|play| !play.has_faded(state.now())).map(|play| play.name.as_str());
    let speeches = state.conversations.speeches();
    let playing = speeches.map(|speech| &program.rules[speech.rule]).filter(|rule| rule.outlasts_query());
    let rules = blackboards(state).flat_map(|blackboard| blackboard.rules_played().iter());
    let twins = rules.map(|play| play.name.as_str()).filter(|id| rewording::twins_id(id).is_some());
    let owners = played.filter_map(rewording::owner_of).chain(playing.map(|rule| rule.id.as_str())).chain(twins);
    let mut owners = sorted(owners.map(str::to_owned).collect());
    owners.dedup();
    let mut outlines = rewording::outlines(program, &owners);
    outlines.extend_from_slice(&aside.outlines);
    outlines
}

pub(super) fn world<Characters>(world: &World, characters: Characters) -> format::World<Characters> {
    let (program, state, aside) = (&*world.engine.program, &world.engine.state, &*world.set_aside);
    let id = |line| program.line(line).id.to_string();
    let (dealt, dealt_last) = (state.decks.dealt().map(id), state.decks.dealt_last().map(id));
    let open =
        state.conversations.in_order().map(|(number, talk)| conversations::conversation(program, state, number, talk));
    let queues = state.cast.departed.queues();
    let of_kind = |kind: Option<&str>| {
        let queues = queues.iter().filter(|(own, _)| own.as_ref().map(Name::as_str) == kind);
        texts(queues.flat_map(|(_, names)| names))
    };
    let kinds = sorted(texts(queues.iter().filter(|(_, names)| !names.is_empty()).flat_map(|(kind, _)| kind)));
    format::World {
        time: U64AsString(state.now()),
        rng: U64AsString(state.rng.0),
        waits_for_finished: state.conversations.waits_for_finished(),
        awaited_actions: state.conversations.awaited_actions().iter().map(Name::to_string).collect(),
        tags_off: [&texts(state.tags_off())[..], &aside.tags_off].concat(),
        memory: memory(state.blackboard(), state, aside, &FactOwner::World),
        characters,
        departed: of_kind(None),
        departed_by_kind: kinds.iter().map(|kind| (kind.clone(), of_kind(Some(kind)))).collect(),
        unforgettable: texts(state.cast.departed.unforgettable().iter().filter(|who| !aside.has_character(who))),
        last_review: None,
        dealt: sorted(dealt.chain(aside.dealt.iter().cloned()).collect()),
        dealt_last: sorted(dealt_last.chain(aside.dealt_last.iter().cloned()).collect()),
        played_by_someone: sorted(texts(state.played_by_someone().keys())),
        conversations_started: U64AsString(state.conversations.started()),
        conversations: open.collect(),
        ended: state.conversations.notices.iter().map(|notice| conversations::notice(program, notice)).collect(),
        queued_actions: state.agenda.actions().iter().map(|own| queued_action(program, own)).collect(),
        history: Vec::new(),
        matches: Vec::new(),
        known_facts: known_facts(program, state),
        counted_per: counted_per(program, state, aside),
        outlines: outlines(program, state, aside),
    }
}

fn store(store: &Store, now: Nanos) -> Vec<format::Fact> {
    let saved = |stored: &Stored| format::Fact {
        since: stored.since.map(|since| U64AsString(since.time())),
        ..fact(&stored.name, &stored.args, Some(&stored.value), stored.expires)
    };
    store.in_order(now, |_| true).into_iter().map(saved).collect()
}

/// What was set aside comes first, so that anything newer is written over it.
fn memory(blackboard: &Blackboard, state: &State, aside: &SetAside, whose: &FactOwner) -> format::Memory {
    let mut saved = aside.of(whose).map(|aside| aside.memory.clone()).unwrap_or_default();
    saved.facts.extend(store(blackboard.facts(), state.now()));
    saved.rules_played.extend(store(blackboard.rules_played(), state.now()));
    saved.lines_played.extend(store(blackboard.lines_played(), state.now()));
    saved
}

fn character(world: &World, member: &Member) -> format::Character {
    let (program, state, aside) = (&*world.engine.program, &world.engine.state, &*world.set_aside);
    let (whose, now) = (FactOwner::of(member.name()), state.now());
    let declared =
        member.name().and_then(|name| program.vocabulary.character_index(name)).map(|index| &program.characters[index]);
    let mut memory = memory(&member.blackboard, state, aside, &whose);
    // Loading starts from the starting facts, so that new ones reach old saves.
    let starting_facts = match declared {
        Some(declared) if !member.is_removed() => &declared.facts[..],
        _ => &[],
    };
    for (start, _) in starting_facts {
        let args: Vec<_> = start.args.iter().filter_map(|arg| arg.constant().cloned()).collect();
        if member.blackboard.facts().get(&start.name, &by_ref(&args)).is_none_or(|stored| stored.has_faded(now)) {
            memory.facts.push(fact(&start.name, &args, None, Nanos::MAX));
        }
    }
    format::Character {
        name: text(member.name()),
        is_declared: declared.is_some(),
        kind: if declared.is_none_or(|declared| declared.kind.as_ref() != member.kind()) {
            text(member.kind())
        } else {
            None
        },
        is_removed: member.is_removed(),
        is_away: member.is_away,
        is_muted: member.is_muted,
        earshot: member.earshot().map(texts),
        conversation: U64AsString(member.conversation),
        memory,
        #[cfg(feature = "minds")]
        mind: super::minds::capture(program, member, aside, state.now()),
        #[cfg(not(feature = "minds"))]
        mind: None,
    }
}

fn queued_action(program: &Program, queued_action: &QueuedAction) -> format::QueuedAction {
    let args = |action: Action<'_>| action.args().map(|(key, value)| (key.to_owned(), value.clone())).collect();
    format::QueuedAction {
        rule: program.rules[queued_action.rule].id.to_string(),
        score: Value::Number(queued_action.score.to_number()),
        who: text(queued_action.who.as_ref()),
        actions: queued_action.actions.iter().map(|action| (action.name().to_owned(), args(action))).collect(),
    }
}
