//! Who speaks each step of a rule, and whether they can.

use quipwright_lang::code::Compiled;
use quipwright_lang::facts::Name;
use quipwright_lang::{Holder, Owner};
use quipwright_program::{Rule, Say, Step};
use smallvec::SmallVec;

use crate::changes::Turn;
use crate::eval::EvalContext;

/// Who speaks or is addressed: a character, or the speaker of queries that name none.
#[derive(Clone, Copy, PartialEq)]
pub enum Speaker<'a> {
    Nameless,
    Named(&'a Name),
}

impl<'a> Speaker<'a> {
    #[inline]
    pub fn name(self) -> Option<&'a Name> {
        match self {
            Self::Nameless => None,
            Self::Named(name) => Some(name),
        }
    }
}

/// Why someone cannot speak a step.
#[derive(Clone, Copy)]
pub enum Absence {
    /// The fact that should name them does not.
    NotGiven,
    Removed,
    Away,
    Muted,
    OutOfEarshot,
}

impl Absence {
    /// The words that follow the speaker's name in a message.
    pub fn describe(self) -> &'static str {
        match self {
            Self::NotGiven => "is not given",
            Self::Removed => "has been removed",
            Self::Away => "is absent",
            Self::Muted => "is muted",
            Self::OutOfEarshot => "is out of earshot",
        }
    }
}

/// `None` if a fact that should name them does not.
pub fn resolve_owner<'b>(context: &'b EvalContext<'b>, owner: &'b Compiled<Owner>) -> Option<Speaker<'b>> {
    match owner.holder(context)? {
        Holder::Stranger(_) => None,
        Holder::Character(name) => Some(Speaker::Named(context.program.vocabulary.as_declared(name))),
        _ => Some(context.speaker.map_or(Speaker::Nameless, Speaker::Named)),
    }
}

/// The step's speaker, if that is the query's `who`, or someone else who can take part.
pub(crate) fn able_speaker<'b>(context: &'b EvalContext<'b>, step: &'b Say) -> Result<Speaker<'b>, Absence> {
    let (cast, asked) = (&context.state.cast, context.query.who.as_ref());
    if matches!(*step.who, Owner::Speaker) && context.speaker == asked {
        return Ok(context.speaker.map_or(Speaker::Nameless, Speaker::Named));
    }
    let speaker = resolve_owner(context, &step.who).ok_or(Absence::NotGiven)?;
    match speaker.name() {
        who if who == asked => Ok(speaker),
        who if !cast.is_present(who) => Err(if cast.is_removed(who) { Absence::Removed } else { Absence::Away }),
        who if cast.get(who).is_some_and(|member| member.is_muted) => Err(Absence::Muted),
        who if !cast.can_hear(who, asked) => Err(Absence::OutOfEarshot),
        _ => Ok(speaker),
    }
}

/// The position of a step that cannot be left out, and why its speaker cannot take part.
pub(crate) fn missing_speaker(context: &EvalContext<'_>, rule: &Rule, first_step: usize) -> Option<(usize, Absence)> {
    let is_needed = |step: &&Say| step.is_sure && !context.program.decks[step.deck].can_pass;
    (first_step..rule.steps.len()).find_map(|position| {
        let step = rule.steps[position].as_say().filter(is_needed)?;
        Some((position, able_speaker(context, step).err()?))
    })
}

/// As a message names whoever is to speak a step.
pub fn describe_speaker(step: &Say) -> String {
    format!("`{}`", step.who.to_string().trim_end_matches("->"))
}

/// Everyone who needs the floor for a speech that opens with this turn. If it takes no time, nobody does.
pub fn speakers_needed(context: &EvalContext<'_>, rule: &Rule, turn: &Turn) -> SmallVec<[Option<Name>; 8]> {
    let mut speakers = SmallVec::new();
    if turn.duration.is_some() || turn.next_step < rule.steps.len() || rule.has_flow {
        speakers.push(turn.speaker.clone());
        if rule.has_flow || rule.menus().next().is_some() {
            speakers.push(context.query.who.clone());
        }
        let sure = rule.steps[turn.next_step..].iter().filter_map(Step::as_say).filter(|step| step.is_sure);
        for who in sure.filter_map(|step| able_speaker(context, step).ok()) {
            if !speakers.iter().any(|known: &Option<Name>| known.as_ref() == who.name()) {
                speakers.push(who.name().cloned());
            }
        }
    }
    speakers
}
