//! Finds the question that led to an entry, by the rulings that the engine records in a replay.

use std::ops::Range;

use quipwright_lang::facts::{Name, Nanos};
use quipwright_program::Rule;
use quipwright_runtime::world::inspect::{Moment, Ruling};
use quipwright_runtime::world::{Response, Tracer, World};

use super::entry::{Entry, EntryContent};
use super::rules::LoadedRules;
use super::run::{Position, Run};
use crate::scene::EntryKind;

/// The most characters whose part in one question is shown.
const MOST_ASKED: usize = 40;
/// Replays for one answer, in looking for the moment when a rule was matched.
const MOST_REVISITS: usize = 8;

/// One instant of a run, replayed.
pub(super) struct Visit {
    /// The questions that were asked in it.
    pub(super) moments: Vec<Moment>,
    /// The position among those of the one that is being looked for.
    pub(super) cause: Option<usize>,
    /// There was no room to keep them all.
    pub(super) is_partial: bool,
    /// The world just after.
    pub(super) after: World,
}

/// Whose it is, and the rule that did it.
pub(super) fn author<'r>(entry: &Entry, loaded: &'r LoadedRules) -> (Option<Name>, Option<&'r Rule>) {
    let (who, id) = match entry.kind() {
        Some(EntryKind::Line(line)) => (line.who(), Some(line.rule())),
        Some(EntryKind::Thought(who, trace)) => (Some(who.as_str()), trace.rules.last().map(String::as_str)),
        _ => (None, None),
    };
    (who.map(Name::from), id.and_then(|id| loaded.rule(id).ok()))
}

/// Whether the engine played or applied the rule in answer to this question.
pub(super) fn went_to(moment: &Moment, rule: &Rule) -> bool {
    match &moment.ruling {
        Ruling::Won(own) | Ruling::Forced(own) => *own == rule.number,
        Ruling::Applied(all) => all.contains(&rule.number),
        Ruling::Ranked | Ruling::Silent(_) => false,
    }
}

/// For each character, the last time that a rule's event was put to it, whether or not anything came of that.
pub(super) fn last_chances(run: &Run, rule: &Rule) -> Vec<Moment> {
    let mut replay = run.replay(|_| None);
    replay.recorder.world.engine.trace = Some(Tracer::of_latest_for(rule.number));
    replay.advance(Position::END);
    replay.recorder.world.take_moments()
}

impl Visit {
    /// With the questions that brought about the entry of this number, if one is given.
    fn at(run: &Run, step: usize, time: Nanos, entry: Option<usize>) -> (Self, Range<usize>) {
        let mut replay = run.replay(|_| None);
        replay.advance(Position { steps: step, ..Position::END });
        if time > replay.now() {
            replay.advance(Position { steps: step + 1, time: time - 1 });
        }
        replay.recorder.world.engine.trace = Some(Tracer::default());
        replay.advance(Position { steps: step + 1, time });
        let mut after = replay.recorder.world;
        let is_partial = after.engine.trace.as_ref().is_some_and(|trace| trace.left_out > 0);
        let moments = after.take_moments();
        let own =
            entry.and_then(|number| replay.entries.get(number)).map_or(0..usize::MAX, |own| own.questions.clone());
        let own = own.start.min(moments.len())..own.end.min(moments.len());
        (Self { moments, cause: None, is_partial, after }, own)
    }

    /// The instant of an entry, with the question in it that led to the entry.
    fn of_entry(run: &Run, number: usize, loaded: &LoadedRules) -> Self {
        let entry = &run.entries[number];
        let (visit, own) = Self::at(run, entry.step, entry.time, Some(number));
        let last =
            |among: Range<usize>, fits: &dyn Fn(&Moment) -> bool| among.rev().find(|at| fits(&visit.moments[*at]));
        let cause = match (&entry.content, author(entry, loaded)) {
            (_, (who, Some(rule))) => {
                let is_theirs = |moment: &Moment| went_to(moment, rule) && moment.asked.who == who;
                // The first step of a speech may be another's.
                let is_opened = |moment: &Moment| went_to(moment, rule) && rule.is_dialogue();
                let by_own_question = last(own.clone(), &is_theirs).or_else(|| last(own.clone(), &is_opened));
                by_own_question.or_else(|| last(0..own.end, &is_theirs).filter(|_| !rule.is_dialogue()))
            }
            (EntryContent::Recorded(EntryKind::Note { is_fault: true, .. }), _) => last(own, &|own| own.mode.is_some()),
            (EntryContent::Recorded(EntryKind::Silence(..) | EntryKind::Note { .. }), _) => {
                let question = last(own, &|moment| moment.mode.is_some());
                question.filter(|at| matches!(visit.moments[*at].ruling, Ruling::Silent(_) | Ruling::Ranked))
            }
            (EntryContent::Reactions(_), _) => {
                let has_applied = |moment: &Moment| matches!(&moment.ruling, Ruling::Applied(all) if !all.is_empty());
                last(own.clone(), &has_applied).or_else(|| last(own.clone(), &is_for_target)).or(own.last())
            }
            _ => None,
        };
        Self { cause, ..visit }
    }

    /// The instant at which the rule of a later step or a choice was matched for `asked`.
    fn of_opening(run: &Run, entry: &Entry, rule: &Rule, asked: &Option<Name>) -> Option<Self> {
        let time_of = |line: &Response| line.time().as_nanos() as Nanos;
        let is_earlier = |(step, line): &&(usize, Response)| {
            let is_same_talk = entry.line().is_some_and(|own| own.conversation() == line.conversation());
            line.data().rule == rule.number && is_same_talk && (*step, time_of(line)) <= (entry.step, entry.time)
        };
        run.openings.iter().rev().filter(is_earlier).take(MOST_REVISITS).find_map(|(step, line)| {
            let visit = Self::at(run, *step, time_of(line), None).0;
            let cause = visit.moments.iter().rposition(|moment| went_to(moment, rule) && moment.asked.who == *asked)?;
            Some(Self { cause: Some(cause), ..visit })
        })
    }

    /// The instant at which a jump to an event picked the rule of a later step. That is when the rule's first line played.
    fn of_jump(run: &Run, number: usize, rule: &Rule, loaded: &LoadedRules) -> Option<Self> {
        if rule.on.is_empty() {
            return None;
        }
        let conversation = run.entries[number].line()?.conversation();
        let is_its_line = |line: &Response| line.data().rule == rule.number && line.conversation() == conversation;
        let mut earlier = (0..number).rev().filter(|at| run.entries[*at].line().is_some_and(is_its_line));
        let mut candidates: Vec<_> = earlier.by_ref().take(MOST_REVISITS).collect();
        candidates.extend(earlier.next_back());
        candidates.into_iter().map(|at| Self::of_entry(run, at, loaded)).find(|visit| visit.cause.is_some())
    }

    /// A later step of a speech, a choice, and a deed that was put off each go back to an earlier instant. `after` is
    /// always that of the entry itself.
    pub(super) fn behind(run: &Run, number: usize, loaded: &LoadedRules) -> Self {
        let (entry, own) = (&run.entries[number], Self::of_entry(run, number, loaded));
        let (Some(line), (who, Some(rule))) = (entry.line(), author(entry, loaded)) else { return own };
        let chose = |earlier: &Entry| {
            let (chooser, by) = author(earlier, loaded);
            matches!(earlier.kind(), Some(EntryKind::Thought(_, trace)) if trace.what == "chose")
                && (&chooser, by.map(|by| by.number)) == (&who, Some(rule.number))
        };
        let earlier = match line.continues() {
            Some(_) if own.cause.is_some() => return own,
            Some(speech) => {
                Self::of_opening(run, entry, rule, &speech.asked).or_else(|| Self::of_jump(run, number, rule, loaded))
            }
            None if own.cause.is_some() || rule.is_dialogue() || rule.is_task() => return own,
            None => run.entries[..number].iter().rposition(chose).map(|earlier| Self::of_entry(run, earlier, loaded)),
        };
        match earlier {
            Some(earlier) => Self { after: own.after, ..earlier },
            None => Self { cause: None, ..own },
        }
    }

    /// The cause, and then the others to whom the same question was put, as with `anyone`.
    pub(super) fn into_asked(mut moments: Vec<Moment>, cause: Option<usize>) -> Vec<Moment> {
        let shape = |own: &Moment| (own.asked.on.clone(), own.asked.from.clone(), own.mode.is_none());
        let mut found = Vec::from_iter(cause.map(|cause| moments.remove(cause)));
        for moment in moments.into_iter().rev() {
            let is_new = found.iter().all(|known| known.asked.who != moment.asked.who);
            if is_new && found.len() < MOST_ASKED && found.first().is_some_and(|first| shape(first) == shape(&moment)) {
                found.push(moment);
            }
        }
        found
    }
}

fn is_for_target(moment: &Moment) -> bool {
    let terms = &moment.world.rulebook.program.minds().terms;
    let part = moment.asked.facts.iter().rfind(|fact| fact.name == terms.part);
    part.and_then(|fact| fact.value.as_ref()?.as_name()) == Some(&terms.target)
}
