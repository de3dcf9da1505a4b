//! The player's choices: offering them, keeping the game up to date with them, and taking one.

use std::time::Duration;

use quipwright_lang::Error;
use quipwright_lang::facts::{Name, fold};
use quipwright_program::{LineRef, Menu};

use crate::Engine;
use crate::changes::Turn;
use crate::dialogue::{endings, interrupt, lines};
use crate::floor::AnswerMode;
use crate::happening::{Choice, Happening, tell};
use crate::notes::Notes;
use crate::notices::Ending;
use crate::plan::menu::{self, Listed};
use crate::plan::{flow, turn};
use crate::query::args::NameArg;
use crate::response::Response;
use crate::speech_state::{Phase, Speech};

/// The menu that a speech is at or is about to come to, with its position. Choices can be taken as soon as the last line
/// before them has started.
fn menu_of<'a>(engine: &'a Engine, speech: &Speech) -> Option<(usize, &'a Menu)> {
    let rule = &engine.program.rules[speech.rule];
    let position = flow::next_stop(&engine.context(&speech.query), rule, speech.next_step, &mut 0).ok()?;
    Some((position, rule.steps.get(position)?.as_menu()?))
}

fn is_offering(engine: &Engine, speech: &Speech, who: Option<&Name>) -> bool {
    let has_player = || speech.query.from.is_none() || engine.state.cast.is_present(speech.query.from.as_ref());
    speech.is_playing() && speech.query.who.as_ref() == who && has_player() && menu_of(engine, speech).is_some()
}

/// The number of the conversation in which a character offers choices, and the position of that speech.
fn offer_by(engine: &Engine, who: Option<&Name>) -> Option<(u64, usize)> {
    let (number, conversation) = engine.floor().conversation_of(who).filter(|(_, own)| own.is_going_on())?;
    Some((number, conversation.speeches.iter().rposition(|speech| is_offering(engine, speech, who))?))
}

fn listed(engine: &Engine, speech: &Speech, notes: &Notes) -> Listed {
    let rule = &engine.program.rules[speech.rule];
    let list = |(_, own)| menu::list(&engine.context(&speech.query), rule, own, notes);
    menu_of(engine, speech).map(list).unwrap_or_default()
}

/// As the game is shown them. With none that can be taken, there are none.
pub(crate) fn shown(engine: &Engine, speech: &Speech) -> Vec<Choice> {
    to_choices(engine, speech, &listed(engine, speech, &engine.notes))
}

fn to_choices(engine: &Engine, speech: &Speech, listed: &Listed) -> Vec<Choice> {
    if listed.can_be_taken() { listed.to_choices(&engine.context(&speech.query)) } else { Vec::new() }
}

/// The same, for telling the game. The speech keeps their fingerprint.
fn show(engine: &Engine, speech: &mut Speech) -> Vec<Choice> {
    let listed = listed(engine, speech, &engine.notes);
    speech.shown_choices = listed.fingerprint();
    to_choices(engine, speech, &listed)
}

pub fn choices(engine: &Engine, who: NameArg<'_>) -> Result<Vec<Choice>, Error> {
    let who = who.to_speaker(&engine.program, &engine.state.cast)?;
    let speech = |(number, position): (u64, usize)| engine.state.conversations.get(number)?.speeches.get(position);
    Ok(offer_by(engine, who.as_ref()).and_then(speech).map(|speech| shown(engine, speech)).unwrap_or_default())
}

pub fn choose(engine: &mut Engine, who: NameArg<'_>, id: &str) -> Result<Response, Error> {
    let who = who.to_speaker(&engine.program, &engine.state.cast)?;
    engine.as_one_call(|engine| take_choice(engine, who, id)).map_err(Error::new)
}

fn take_choice(engine: &mut Engine, who: Option<Name>, id: &str) -> Result<Response, String> {
    let (number, position) = offer_by(engine, who.as_ref()).ok_or("this character is offering no choices")?;
    let offer = engine.state.conversations.open(number).speeches[position].clone();
    let listed = listed(engine, &offer, &engine.notes);
    let line = match listed.iter().find(|choice| fold(&engine.program.line(choice.line).id) == fold(id)) {
        Some(choice) if choice.is_available => choice.line,
        Some(_) => return Err(format!("the choice `{id}` is shown, but is not available")),
        None => return Err(format!("`{id}` is not among the choices")),
    };
    // Tried first, so that a choice whose effects fail changes nothing.
    plan_choice(engine, number, &offer, line)?;
    let mut speech = engine.state.conversations.open(number).take_speech(position);
    if speech.is_speaking() {
        endings::end_line(engine, number, speech);
        let is_it = |own: &Speech| own.is_playing() && (own.rule, own.next_step) == (offer.rule, offer.next_step);
        speech = engine.state.conversations.take(number, is_it).unwrap_or(offer);
    }
    let picked = pick(engine, number, speech, line, Ending::Chosen);
    engine.state.reschedule(number);
    picked
}

fn plan_choice(engine: &mut Engine, number: u64, speech: &Speech, line: LineRef) -> Result<(Response, Turn), String> {
    let mut response = lines::continuation(engine, number, speech);
    let (context, rule) = (engine.context(&speech.query), &engine.program.rules[speech.rule]);
    let option = rule.menu_of(line.deck).and_then(|menu| menu.options.get(line.line as usize));
    let option = option.ok_or("its rule has no such choice")?;
    let turn = turn::plan_choice(&context, rule, line, option, response.data_mut(), &engine.notes)?;
    Ok((response, turn))
}

/// Closes the menu, and has the player say the choice.
fn pick(engine: &mut Engine, number: u64, mut speech: Speech, line: LineRef, how: Ending) -> Result<Response, String> {
    let now = engine.state.now();
    engine.state.conversations.notices.speech_stopped(number, &speech, how, now);
    if engine.program.rules[speech.rule].menu_of(line.deck).is_some_and(|menu| menu.follows_speech) {
        endings::complete_speech(engine, number, &mut speech);
    }
    let (mut response, mut turn) = plan_choice(engine, number, &speech, line)?;
    let (player, mode) = ([turn.speaker.clone()], AnswerMode::FollowUp(number, speech.thread));
    if how == Ending::TimedOut && engine.floor().check(&player, speech.urgency, mode).is_err() {
        (turn.duration, response.data_mut().duration) = (None, 0);
    }
    if turn.duration.is_some() {
        // The player has chosen to speak, whatever else they were in the middle of.
        let cut_off = &mut response.data_mut().cut_off;
        interrupt::join_conversation(engine, turn.speaker.as_ref(), number, speech.urgency, cut_off);
    }
    engine.state.conversations.open(number).note_progress();
    lines::start_line(engine, number, Speech { is_leading_in: false, ..speech }, turn);
    Ok(response)
}

/// The speech has come to a menu. It keeps the floor if there is a choice to take, and else goes on.
pub(crate) fn offer(engine: &mut Engine, number: u64, mut speech: Speech, happenings: &mut Vec<Happening>) {
    if let Some(player) = speech.query.from.as_ref().filter(|from| !engine.state.cast.is_present(Some(from))) {
        let rule = &engine.program.rules[speech.rule];
        engine.notes.remark(format_args!("{} withdrew its choices: `{player}` is gone", engine.program.describe(rule)));
        return endings::abandon_all(engine, number);
    }
    let choices = show(engine, &mut speech);
    if choices.is_empty() {
        return pass_menu(engine, number, speech, "offered nothing: none of its choices applies");
    }
    let timeout = menu_of(engine, &speech).and_then(|(_, menu)| menu.timeout);
    speech.phase = Phase::Choosing(timeout.map(|timeout| engine.state.after(timeout)));
    let who = speech.query.who.clone();
    interrupt::join_conversation(engine, who.as_ref(), number, speech.urgency, &mut Vec::new());
    let conversation = engine.state.conversations.keep(number, speech);
    conversation.is_shown = true;
    if timeout != Some(0) {
        conversation.note_progress();
    }
    let (who, timeout) = (who.map(|who| who.to_string()), timeout.map(Duration::from_nanos));
    tell(engine, Happening::Choices { who, choices, timeout, conversation: number }, happenings);
}

/// Goes on after a menu with nothing chosen. If that is the end of the rule, a note says `why`.
fn pass_menu(engine: &mut Engine, number: u64, mut speech: Speech, why: &str) {
    let rule = &engine.program.rules[speech.rule];
    speech.next_step = menu_of(engine, &speech).map_or(rule.steps.len(), |(_, menu)| menu.end);
    if speech.next_step >= rule.steps.len() && !why.is_empty() {
        engine.notes.remark(format_args!("{} {why}", engine.program.describe(rule)));
    }
    speech.phase = Phase::Pausing(engine.state.now());
    engine.state.conversations.keep(number, speech);
}

pub(crate) fn time_out(engine: &mut Engine, number: u64, speech: Speech, happenings: &mut Vec<Happening>) {
    let (who, now) = (speech.query.who.as_ref().map(Name::to_string), engine.state.now());
    let listed = listed(engine, &speech, &engine.notes);
    let default = listed.iter().find(|own| own.is_available && engine.program.line(own.line).options().is_default);
    let picked = match default {
        Some(choice) => pick(engine, number, speech, choice.line, Ending::TimedOut).map(Some),
        None => {
            engine.state.conversations.notices.speech_stopped(number, &speech, Ending::TimedOut, now);
            pass_menu(engine, number, speech, "");
            Ok(None)
        }
    };
    let chosen = picked.unwrap_or_else(|cause| {
        engine.notes.fault(format_args!("a default choice was not taken: {cause}"));
        None
    });
    tell(engine, Happening::TimedOut { who, chosen }, happenings);
}

/// Tells the game of each open menu that is no longer as it was shown. Returns whether there was any.
pub(crate) fn refresh(engine: &mut Engine, happenings: &mut Vec<Happening>) -> bool {
    let mut has_changed = false;
    for number in engine.state.conversations.offering_choices() {
        // With no budget left, choices would seem to have gone.
        if engine.state.budget.is_nearly_spent() {
            break;
        }
        // Faults are reported when the choices are shown, and not again at each tick.
        let fingerprint = |speech: &Speech| listed(engine, speech, &Notes::default()).fingerprint();
        let is_stale = |speech: &Speech| speech.is_choosing() && speech.shown_choices != fingerprint(speech);
        let conversation = engine.state.conversations.get(number);
        let Some(position) = conversation.and_then(|own| own.speeches.iter().position(is_stale)) else { continue };
        let (mut speech, now) = (engine.state.conversations.open(number).take_speech(position), engine.state.now());
        let choices = show(engine, &mut speech);
        if choices.is_empty() {
            engine.state.conversations.notices.speech_stopped(number, &speech, Ending::NoneLeft, now);
            pass_menu(engine, number, speech, "closed its choices: none of them applies any more");
        } else {
            let who = speech.query.who.as_ref().map(Name::to_string);
            engine.state.conversations.keep(number, speech);
            tell(engine, Happening::ChoicesChanged { who, choices, conversation: number }, happenings);
        }
        engine.state.reschedule(number);
        has_changed = true;
    }
    has_changed
}
