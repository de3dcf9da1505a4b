//! A world's state, in its saved form. Whatever comes from a hash table is sorted.

use super::format::{self, Whole};
use super::minds;
use crate::dialogue::{Book, LineRef};
use crate::facts::{Name, Nanos, Store, Stored, Value};
use crate::world::cast::{Member, Memory};
use crate::world::state::{State, Write, by_ref};
use crate::world::talk::{Addressee, Conversation, Origin, Pending, Phase, Speech};

pub(super) fn text(name: Option<&Name>) -> Option<String> {
    name.map(Name::to_string)
}

fn texts<'a>(names: impl IntoIterator<Item = &'a Name>) -> Vec<String> {
    names.into_iter().map(Name::to_string).collect()
}

fn sorted(mut texts: Vec<String>) -> Vec<String> {
    texts.sort_unstable();
    texts
}

pub(super) fn world(book: &Book, state: &State) -> format::World {
    let id = |deck, line| book.line(LineRef { deck, line }).id.to_string();
    let dealt = state.decks.iter().flat_map(|(deck, dealt)| {
        (0..book.decks[*deck as usize].lines.len() as u32)
            .filter(|line| dealt.was_dealt(*line))
            .map(|line| id(*deck, line))
    });
    let mut conversations: Vec<_> =
        state.talk.conversations.iter().map(|(number, talk)| conversation(book, *number, talk, state.now)).collect();
    conversations.sort_by_key(|conversation| conversation.number.0);
    let queues = state.cast.departed.queues();
    let mut departed_by_kind = Vec::new();
    for (kind, names) in queues {
        if let Some(kind) = kind
            && !names.is_empty()
        {
            departed_by_kind.push((kind.to_string(), texts(names)));
        }
    }
    departed_by_kind.sort();
    format::World {
        time: Whole(state.now),
        luck: Whole(state.luck.0),
        waits_for_finished: state.waits_for_finished,
        tags_off: texts(&state.tags_off),
        memory: memory(&state.memory, state.now),
        characters: state.cast.members.iter().map(|member| character(book, member, state.now)).collect(),
        departed: queues.iter().filter(|(kind, _)| kind.is_none()).flat_map(|(_, names)| texts(names)).collect(),
        departed_by_kind,
        unforgettable: texts(state.cast.departed.unforgettable()),
        last_review: state.last_review().map(|(time, who)| (Whole(time), who.to_string())),
        dealt: sorted(dealt.collect()),
        dealt_last: sorted(state.decks.iter().filter_map(|(deck, dealt)| Some(id(*deck, dealt.last?))).collect()),
        played_by_someone: sorted(texts(state.played_by_someone.keys())),
        conversations_started: Whole(state.talk.started),
        conversations,
        deeds: state.deeds.iter().map(|deed| minds::deed(book, deed)).collect(),
        history: state.history.iter().map(super::wills::memory).collect(),
    }
}

fn fact(name: &Name, args: &[Value], value: Option<&Value>, expires: Nanos) -> format::Fact {
    let until = (expires != Nanos::MAX).then_some(Whole(expires));
    format::Fact { name: name.to_string(), args: args.to_vec(), value: value.cloned(), until, since: None, of: None }
}

fn store(store: &Store, now: Nanos) -> Vec<format::Fact> {
    let saved = |stored: &Stored| format::Fact {
        since: stored.since.map(|since| Whole(since.time())),
        ..fact(&stored.name, &stored.args, Some(&stored.value), stored.expires)
    };
    store.in_order(now, |_| true).into_iter().map(saved).collect()
}

fn memory(memory: &Memory, now: Nanos) -> format::Memory {
    format::Memory {
        facts: store(&memory.facts, now),
        rules_played: store(&memory.rules_played, now),
        lines_played: store(&memory.lines_played, now),
    }
}

fn character(book: &Book, member: &Member, now: Nanos) -> format::Character {
    let declared = member
        .name
        .as_ref()
        .and_then(|name| book.vocabulary.character_index(name))
        .map(|index| &book.characters[index]);
    let mut memory = memory(&member.memory, now);
    // Loading starts from the starting facts, so that new ones reach old saves.
    for (start, _) in declared.iter().flat_map(|declared| &declared.facts).filter(|_| !member.is_removed) {
        let args: Vec<_> = start.args.iter().filter_map(|arg| arg.constant().cloned()).collect();
        if member.memory.facts.get(&start.name, &by_ref(&args)).is_none_or(|stored| stored.has_faded(now)) {
            memory.facts.push(fact(&start.name, &args, None, Nanos::MAX));
        }
    }
    format::Character {
        name: text(member.name.as_ref()),
        is_declared: declared.is_some(),
        kind: text(member.kind.as_ref().filter(|_| declared.is_none_or(|declared| declared.kind != member.kind))),
        is_removed: member.is_removed,
        is_away: member.is_away,
        is_muted: member.is_muted,
        earshot: member.earshot.as_ref().map(texts),
        conversation: Whole(member.conversation),
        memory,
        mind: member.mind.as_ref().map(|mind| minds::mind(book, mind)),
    }
}

pub(super) fn passed(writes: &[Write]) -> Vec<format::Fact> {
    writes
        .iter()
        .map(|write| format::Fact {
            of: text(write.whose.name()),
            ..fact(&write.name, &write.args, write.value.as_ref(), Nanos::MAX)
        })
        .collect()
}

fn conversation(book: &Book, number: u64, talk: &Conversation, now: Nanos) -> format::Conversation {
    format::Conversation {
        number: Whole(number),
        urgency: Value::Number(talk.urgency),
        served_since: Whole(talk.served.0),
        served: talk.served.1,
        put_off_since: talk.wake.filter(|wake| *wake < now).map(Whole),
        speeches: talk.speeches.iter().map(|own| speech(book, own)).collect(),
        follow_ups: follow_ups(book, &talk.follow_ups),
    }
}

fn speech(book: &Book, speech: &Speech) -> format::Speech {
    let (rule, asked) = (&book.rules[speech.rule as usize], &speech.asked);
    let (phase, until) = match speech.phase {
        Phase::Speaking(until) => (format::Phase::Speaking, until),
        Phase::Pausing(until) => (format::Phase::Pausing, Some(until)),
        Phase::Choosing(until) => (format::Phase::Choosing, until),
        Phase::Suspended => (format::Phase::Suspended, None),
    };
    format::Speech {
        rule: rule.id.to_string(),
        score: Value::Number(speech.score.to_number()),
        urgency: Value::Number(speech.urgency),
        on: text(asked.on.as_ref()),
        who: text(asked.who.as_ref()),
        from: text(asked.from.as_ref()),
        facts: passed(&asked.facts),
        luck: Whole(asked.luck.0),
        draws: Whole(asked.draws.0),
        is_chancy: asked.is_chancy,
        phase,
        until: until.map(Whole),
        steps_past: rule
            .steps
            .iter()
            .take(speech.next_step)
            .map(|step| book.line(LineRef { deck: step.deck, line: 0 }).id.to_string())
            .collect(),
        line: speech.line.map(|line| book.line(line).id.to_string()),
        speaker: text(speech.speaker.as_ref()),
        is_leading_in: speech.is_leading_in,
        is_heard_out: speech.is_heard_out,
        after_line: follow_ups(book, &speech.after_line),
        after_speech: follow_ups(book, &speech.after_speech),
    }
}

fn follow_ups(book: &Book, follow_ups: &[Pending]) -> Vec<format::FollowUp> {
    let saved = |pending: &Pending| format::FollowUp {
        ask: match &pending.to {
            Addressee::One(who) => text(who.as_ref()),
            Addressee::Anyone => Some("anyone".to_owned()),
            Addressee::Everyone => Some("everyone".to_owned()),
        },
        on: pending.on.to_string(),
        issuer: text(pending.issuer.as_ref()),
        from: text(pending.from.as_ref()),
        facts: passed(&pending.facts),
        due: Whole(pending.due),
        may_overlap: pending.may_overlap,
        is_waiting: pending.is_waiting,
        is_inner: pending.origin == Origin::Inner,
        suggested_by: match pending.origin {
            Origin::Suggestion(rule) => minds::id(book, Some(rule)),
            _ => None,
        },
    };
    follow_ups.iter().map(saved).collect()
}
