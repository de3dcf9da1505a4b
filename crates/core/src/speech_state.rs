//! The parts of a conversation: speeches that are under way, and follow-ups that are yet to be asked.

use quipwright_lang::Score;
use quipwright_lang::facts::{Name, Nanos};
use quipwright_lang::pool::PooledVec;
use quipwright_program::{LineRef, RngKey, Rule, RuleId};

use crate::resolved_query::ResolvedQuery;
use crate::write::Writes;

/// What a speech hands on to its follow-ups and to the rules that it jumps to, which makes a conversation one thing.
#[derive(Clone, Copy)]
pub struct Thread {
    /// The highest so far.
    pub urgency: f64,
    /// The latest rule that has `resume`.
    pub resumes: Option<RuleId>,
    /// How many speeches wait for this one to end.
    pub depth: u8,
    /// How many of those, the nearest first, have led to it by `call` and not by a follow-up.
    pub calls: u8,
}

impl Thread {
    /// That of a speech which nothing has led to.
    pub const NEW: Self = Self { urgency: f64::MIN, resumes: None, depth: 0, calls: 0 };

    #[inline]
    pub fn entering(self, rule: &Rule) -> Self {
        let resumes = if rule.resume.is_some() { Some(rule.number) } else { self.resumes };
        Self { urgency: self.urgency.max(rule.urgency), resumes, ..self }
    }

    pub(crate) fn deeper(self) -> Self {
        Self { depth: self.depth.saturating_add(1), ..self }
    }
}

/// What a speech is doing, and until when.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// With no time, until the game says that it has finished.
    Speaking(Option<Nanos>),
    Pausing(Nanos),
    /// With no time, until the player picks.
    Choosing(Option<Nanos>),
    /// It waits for what it has called or asked for to end.
    Calling,
    /// It was cut off, and leads back in when its conversation resumes.
    Suspended,
    /// It has been heard out, and commits when the rest of its conversation has been too.
    Uncommitted,
}

/// A rule's answer, while it plays.
#[derive(Clone)]
pub struct Speech {
    pub rule: RuleId,
    pub score: Score,
    pub query: ResolvedQuery,
    /// That of its thread, unless it was forced.
    pub urgency: f64,
    pub thread: Thread,
    pub phase: Phase,
    /// The step to go on with. While it offers choices, that is their menu.
    pub next_step: usize,
    /// The latest line, who spoke it, and when it began.
    pub line: Option<LineRef>,
    pub speaker: Option<Name>,
    pub line_began: Nanos,
    /// If that line has facts filled in, those that it has changed, as they were before.
    pub facts_before: Writes,
    /// A hash of the choices as the game was last told of them.
    pub shown_choices: u64,
    /// The line of the next step, if that was cut off. It is said again, and has no effects the second time.
    pub repeated: Option<LineRef>,
    /// The latest line leads back in after an interruption, and is not one of the steps.
    pub is_leading_in: bool,
    /// Nothing of its rule's own is left to commit or to follow up.
    pub is_heard_out: bool,
    /// Their `due` is a delay, until the line or the speech ends.
    pub after_line: FollowUps,
    pub after_speech: FollowUps,
}

impl Speech {
    /// Before its first step.
    #[inline]
    pub fn new(rule: RuleId, score: Score, query: ResolvedQuery, thread: Thread) -> Self {
        Self {
            rule,
            score,
            query,
            urgency: thread.urgency,
            thread,
            phase: Phase::Suspended,
            next_step: 0,
            line: None,
            speaker: None,
            line_began: 0,
            facts_before: Writes::new(),
            shown_choices: 0,
            repeated: None,
            is_leading_in: false,
            is_heard_out: false,
            after_line: FollowUps::new(),
            after_speech: FollowUps::new(),
        }
    }

    /// Those who speak it, and the one to whom it is said.
    pub(crate) fn names(&self) -> impl Iterator<Item = &Name> {
        [&self.speaker, &self.query.who, &self.query.from].into_iter().flatten()
    }

    /// Whether it has the floor, and is not waiting for another speech.
    #[inline]
    pub(crate) fn is_playing(&self) -> bool {
        matches!(self.phase, Phase::Speaking(_) | Phase::Pausing(_) | Phase::Choosing(_) | Phase::Suspended)
    }

    #[inline]
    pub fn is_speaking(&self) -> bool {
        matches!(self.phase, Phase::Speaking(_))
    }

    #[inline]
    pub fn is_choosing(&self) -> bool {
        matches!(self.phase, Phase::Choosing(_))
    }

    #[inline]
    pub(crate) fn due(&self, now: Nanos) -> Option<Nanos> {
        match self.phase {
            Phase::Speaking(until) | Phase::Choosing(until) => until,
            Phase::Pausing(until) => Some(until),
            Phase::Suspended => Some(now),
            Phase::Calling | Phase::Uncommitted => None,
        }
    }
}

/// Whom a follow-up is put to.
#[derive(Clone, PartialEq)]
pub enum Addressee {
    One(Option<Name>),
    Anyone,
    Everyone,
}

impl Addressee {
    pub(crate) fn name(&self) -> Option<&Name> {
        if let Self::One(who) = self { who.as_ref() } else { None }
    }
}

/// What caused a follow-up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Then,
    /// An event that the extension has raised, which a line may be `on` by its name or its kind.
    Inner,
    /// An action that this rule has led to. The extension carries it out, whether or not there is a line for it.
    Action(RuleId),
}

/// A follow-up that has yet to be asked.
#[derive(Clone)]
pub struct PendingFollowUp {
    pub to: Addressee,
    pub on: Name,
    pub issuer: Option<Name>,
    pub from: Option<Name>,
    pub facts: Writes,
    pub due: Nanos,
    /// It was timed with `at`, which is how a writer asks for lines to overlap.
    pub may_overlap: bool,
    /// It is due, and waits for a line to end.
    pub is_waiting: bool,
    pub origin: Origin,
    pub thread: Thread,
}

/// Follow-ups, in the order in which they were planned.
pub type FollowUps = PooledVec<PendingFollowUp>;

impl PendingFollowUp {
    /// A line that the extension asks a character for.
    pub fn own(who: Option<Name>, on: Name, from: Option<Name>, facts: Writes, due: Nanos, origin: Origin) -> Self {
        let (to, thread) = (Addressee::One(who.clone()), Thread::NEW);
        Self { to, on, issuer: who, from, facts, due, may_overlap: false, is_waiting: false, origin, thread }
    }

    pub(crate) fn query_for(&self, who: Option<Name>, rng: RngKey) -> ResolvedQuery {
        let rng = rng.of(who.as_ref().map_or(0, |who| who.stable_hash()));
        ResolvedQuery {
            on: Some(self.on.clone()),
            who,
            from: self.from.clone(),
            facts: self.facts.clone(),
            rng,
            draw_rng: rng,
            uses_chance: true,
        }
    }
}
