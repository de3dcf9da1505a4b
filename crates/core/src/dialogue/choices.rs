//! The player's choices.

use quipwright_lang::Error;
use quipwright_lang::facts::{Name, fold};
use quipwright_program::LineRef;

use crate::changes::Turn;
use crate::conversations::{Phase, Speech};
use crate::dialogue::endings;
use crate::happening::{Choice, Happening};
use crate::plan::{blockers, text, turn};
use crate::query::args::NameArg;
use crate::response::{Continuation, Response};
use crate::{Engine, commit};

/// Choices can be taken as soon as the last line before them has started.
fn is_offering(engine: &Engine, speech: &Speech, who: Option<&Name>) -> bool {
    let rule = &engine.program.rules[speech.rule];
    rule.choices.is_some()
        && speech.is_active()
        && speech.next_step >= rule.steps.len()
        && speech.query.who.as_ref() == who
}

fn offer_by<'a>(engine: &'a Engine, who: Option<&Name>) -> Option<(u64, &'a Speech)> {
    let (number, conversation) = engine.floor().conversation_of(who)?;
    Some((number, conversation.speeches().iter().rfind(|speech| is_offering(engine, speech, who))?))
}

fn options(engine: &Engine, speech: &Speech) -> Vec<(LineRef, Choice)> {
    let program = &engine.program;
    let (rule, context) = (&program.rules[speech.rule], engine.context(&speech.query));
    let lines = rule
        .choices
        .into_iter()
        .flat_map(|deck| (0..program.decks[deck].lines.len() as u32).map(move |line| LineRef { deck, line }));
    let option = |at: LineRef| {
        let (line, mut text) = (program.line(at), String::new());
        let applies = blockers::with_dealer(&context, rule, |dealer| (dealer.allows)(at));
        if applies {
            text::say(&context, at, &mut text, rule, &engine.notes);
        }
        let failed =
            |cause| engine.notes.fault(format_args!("a choice of {} was left out: {cause}", program.describe(rule)));
        context
            .checked(applies)
            .map_err(failed)
            .is_ok_and(|applies| applies)
            .then(|| (at, Choice { id: line.id.to_string(), text }))
    };
    lines.filter_map(option).collect()
}

pub fn choices(engine: &Engine, who: NameArg<'_>) -> Result<Vec<Choice>, Error> {
    let who = who.to_speaker(&engine.program, &engine.state.cast)?;
    Ok(offer_by(engine, who.as_ref())
        .into_iter()
        .flat_map(|(_, speech)| options(engine, speech))
        .map(|(_, choice)| choice)
        .collect())
}

pub fn choose(engine: &mut Engine, who: NameArg<'_>, id: &str) -> Result<Response, Error> {
    let who = who.to_speaker(&engine.program, &engine.state.cast)?;
    engine.as_one_call(|engine| take_choice(engine, who, id))
}

fn take_choice(engine: &mut Engine, who: Option<Name>, id: &str) -> Result<Response, Error> {
    let (number, speech) =
        offer_by(engine, who.as_ref()).ok_or_else(|| Error::new("this character is offering no choices"))?;
    let option = options(engine, speech).into_iter().find(|(_, choice)| fold(&choice.id) == fold(id));
    let (line, _) = option.ok_or_else(|| Error::new(format!("`{id}` is not among the choices")))?;
    // Tried first, so that a choice whose effects fail changes nothing.
    let offer = speech.clone();
    plan_choice(engine, &offer, line).map_err(Error::new)?;
    let is_offer = |speech: &Speech| speech.rule == offer.rule && speech.query.who == who;
    if let Some(speech) =
        engine.state.conversations.take(number, |speech| is_offer(speech) && matches!(speech.phase, Phase::Speaking(_)))
    {
        endings::end_line(engine, number, speech);
    }
    let offer = engine.state.conversations.take(number, is_offer).unwrap_or(offer);
    let picked = pick(engine, number, &offer, line);
    engine.state.reschedule(number);
    picked.map_err(Error::new)
}

fn plan_choice(engine: &mut Engine, speech: &Speech, line: LineRef) -> Result<(Response, Turn), String> {
    let mut response = engine.blank_response(speech.rule, speech.score);
    response.data_mut().continues = Some(Continuation { asked: speech.query.who.clone() });
    let program = &engine.program;
    let context = engine.context(&speech.query);
    let turn = turn::plan_choice(&context, &program.rules[speech.rule], line, response.data_mut(), &engine.notes)?;
    Ok((response, turn))
}

fn pick(engine: &mut Engine, number: u64, speech: &Speech, line: LineRef) -> Result<Response, String> {
    let (response, mut turn) = plan_choice(engine, speech, line)?;
    commit::apply(&engine.program, &mut engine.state, &turn.changes);
    endings::commit_custom_effects(engine, number, speech, &mut turn.changes, 0);
    endings::schedule(engine, number, turn.at_times);
    endings::schedule(engine, number, turn.after_line);
    Ok(response)
}

/// The speech is over. It keeps the floor if it has choices to offer.
pub(crate) fn offer(engine: &mut Engine, number: u64, mut speech: Speech, happenings: &mut Vec<Happening>) {
    let choices: Vec<_> = options(engine, &speech).into_iter().map(|(_, choice)| choice).collect();
    let rule = &engine.program.rules[speech.rule];
    if !choices.is_empty() {
        happenings.push(Happening::Choices { who: speech.query.who.as_ref().map(Name::to_string), choices });
        (speech.phase, speech.next_step) =
            (Phase::Choosing(rule.timeout.map(|timeout| engine.state.after(timeout))), rule.steps.len());
        engine.state.conversations.keep(number, speech);
    } else if rule.choices.is_some() {
        engine
            .notes
            .remark(format_args!("{} offered nothing: none of its choices applies", engine.program.describe(rule)));
    }
}

pub(crate) fn time_out(engine: &mut Engine, number: u64, speech: &Speech, happenings: &mut Vec<Happening>) {
    let default = options(engine, speech).into_iter().find(|(line, _)| engine.program.line(*line).options().is_default);
    let picked = default.map(|(line, _)| pick(engine, number, speech, line)).transpose();
    let chosen = picked.unwrap_or_else(|cause| {
        engine.notes.fault(format_args!("a default choice was not taken: {cause}"));
        None
    });
    happenings.push(Happening::TimedOut { who: speech.query.who.as_ref().map(Name::to_string), chosen });
}
