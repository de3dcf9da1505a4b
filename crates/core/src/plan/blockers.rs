//! What keeps a rule or a line from playing although its conditions hold.

use std::borrow::Cow;

use quipwright_lang::FactRef;
use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Name, Nanos, Value, ValueRef, rounded};
use quipwright_program::{Cooldown, Dealer, DeckId, DeckState, LineRef, Per, Rule, Say};

use crate::eval::EvalContext;
use crate::plan::{repeats, speakers};
use crate::speech_state::{Phase, Speech};

/// Why a rule cannot answer although its conditions hold.
pub enum Blocker {
    AlreadyPlayed,
    CoolingDown {
        left: Nanos,
    },
    /// The fact that its cooldown counts in has yet to rise by so much.
    Counting {
        fact: Name,
        left: f64,
    },
    OnlyJumpedTo,
    Playing,
    ChanceFailed,
    NoLine,
    SwitchedOff(Name),
    /// The speaker of the step at this position cannot take part.
    Missing(usize, speakers::Absence),
}

pub fn blocker_for(context: &EvalContext<'_>, rule: &Rule) -> Option<Blocker> {
    play_limit(context, rule).or_else(|| missing_requirement(context, rule))
}

/// Whether the rule is blocked by its own tags, `once`, `cooldown` or `chance`.
///
/// The program's `needs_confirming` and the prover's `unavailability` have to know of each of these too.
pub(crate) fn play_limit(context: &EvalContext<'_>, rule: &Rule) -> Option<Blocker> {
    if let Some(tag) = context.state.switched_off(&rule.tags) {
        return Some(Blocker::SwitchedOff(tag.clone()));
    }
    if rule.is_only_jumped_to() {
        return Some(Blocker::OnlyJumpedTo);
    }
    if rule.once && context.last_play(rule, context.speaker).is_some() {
        return Some(Blocker::AlreadyPlayed);
    }
    if let Some(resting) = rest(context, rule).or_else(|| rest(context, &context.program.rules[rule.follows?])) {
        return Some(resting);
    }
    let is_it =
        |speech: &Speech| speech.rule == rule.number && (!speech.is_heard_out || speech.phase == Phase::Uncommitted);
    if rule.commits_at_end && (rule.once || rule.cooldown.is_some()) && is_playing(context, rule, is_it) {
        return Some(Blocker::Playing);
    }
    // Turned, so that a rule and a rolled fact of the same name do not share a draw.
    let draw = || context.query.rng.of(rule.id.stable_hash().rotate_left(1)).fraction();
    rule.chance.filter(|chance| context.query.uses_chance && draw() >= *chance).map(|_| Blocker::ChanceFailed)
}

/// What is left of a rule's cooldown.
#[inline]
fn rest(context: &EvalContext<'_>, rule: &Rule) -> Option<Blocker> {
    let (cooldown, now) = (rule.cooldown.as_ref()?, context.state.now());
    let play = context.last_play(rule, context.speaker)?;
    let Cooldown::Count(fact, amount) = cooldown else {
        return (play.expires > now).then(|| Blocker::CoolingDown { left: play.expires - now });
    };
    // A count that has gone back, as a day of the week does, has started again.
    let Value::Number(then) = play.value else { return None };
    let risen = rounded(count_of(context, fact) - then);
    (0.0..*amount)
        .contains(&risen)
        .then(|| Blocker::Counting { fact: fact.name.clone(), left: rounded(amount - risen) })
}

/// The fact that a cooldown counts in. Until it is set, that is 0.
pub(crate) fn count_of(context: &EvalContext<'_>, fact: &Compiled<FactRef>) -> f64 {
    if let Some(ValueRef::Number(count)) = fact.evaluate(context) { count } else { 0.0 }
}

/// Whether a line has played, as its rule counts plays.
pub(crate) fn has_played_line(context: &EvalContext<'_>, rule: &Rule, id: &Name) -> bool {
    let own = context.spoken_by(context.query.who.as_ref());
    let counter = own.counter(rule, own.speaker);
    context.blackboard_for(&counter).is_some_and(|own| own.lines_played().get(id, counter.value.as_slice()).is_some())
}

/// Whether such a speech is under way, and would count with a play of this rule.
pub(crate) fn is_playing(context: &EvalContext<'_>, rule: &Rule, is_it: impl Fn(&Speech) -> bool) -> bool {
    let ours = context.counter(rule, context.speaker);
    let speeches = context.state.conversations.speeches();
    speeches.filter(|speech| is_it(speech)).any(|speech| {
        let context = EvalContext::new(context.program, context.state, &speech.query);
        let theirs = context.counter(&context.program.rules[speech.rule], context.speaker);
        (theirs.owner, theirs.value) == (ours.owner, ours.value)
            || (matches!(rule.per, Per::Earshot) && context.state.cast.can_hear(ours.owner.name(), context.speaker))
    })
}

/// What a rule would need in order to be performed, and lacks.
pub(crate) fn missing_requirement(context: &EvalContext<'_>, rule: &Rule) -> Option<Blocker> {
    let passes = |step: &Say| {
        speakers::able_speaker(context, step).ok().is_none_or(|speaker| {
            context
                .spoken_by(speaker.name())
                .forwarding(context, |theirs| with_dealer(theirs, rule, |dealer| dealer.passes(step.deck)))
        })
    };
    let has_no_line = || !rule.has_flow && rule.says().next().is_some() && rule.says().all(passes);
    speakers::missing_speaker(context, rule, 0)
        .map(|(step, absence)| Blocker::Missing(step, absence))
        .or_else(|| has_no_line().then_some(Blocker::NoLine))
}

pub fn with_dealer<T>(context: &EvalContext<'_>, rule: &Rule, deal: impl FnOnce(&Dealer<'_>) -> T) -> T {
    let allows = |at: LineRef| {
        let line = context.program.line(at);
        let was_played = |id: &Name| {
            let is_it = |speech: &Speech| speech.line == Some(at) && speech.is_speaking();
            has_played_line(context, rule, id)
                || is_playing(&context.spoken_by(context.query.who.as_ref()), rule, is_it)
        };
        !line.options().once.as_ref().is_some_and(was_played)
            && context.state.switched_off(&line.options().tags).is_none()
            && line.options().when.as_ref().is_none_or(|when| when.holds(context))
    };
    let (decks, state_of) = (&context.program.decks, &|deck| deck_state(context, rule, deck));
    let said_at: &dyn Fn(LineRef) -> Option<Nanos> = &|line| repeats::said_at(context, line);
    deal(&Dealer { decks, state_of, allows: &allows, said_at: rule.fresh_for.and(Some(said_at)) })
}

/// What has been dealt from a deck: to anyone, and to this speaker or value if the rule counts `per` that.
fn deck_state<'a>(context: &EvalContext<'a>, rule: &Rule, id: DeckId) -> Option<Cow<'a, DeckState>> {
    let (deck, shared) = (&context.program.decks[id], context.state.decks.get(id));
    if !rule.has_own_place_in(deck) {
        return shared.map(Cow::Borrowed);
    }
    let own = context.spoken_by(context.query.who.as_ref());
    let counter = own.counter(rule, own.speaker);
    let mut state = shared.cloned().unwrap_or_default();
    if let Some(blackboard) = context.blackboard_for(&counter) {
        for place in 0..deck.lines.len() as u32 {
            if blackboard.lines_played().get(deck.play_key(place), counter.value.as_slice()).is_some() {
                state.mark_dealt(place);
                state.last = state.last.max(Some(place));
            }
        }
    }
    Some(Cow::Owned(state))
}
