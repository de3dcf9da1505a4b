//! The lines and the choices that are in progress, for a game that has to draw them again.

use std::time::Duration;

use quipwright_lang::facts::Name;

use crate::Engine;
use crate::dialogue::choices;
use crate::happening::Offer;
use crate::plan::{text, turn};
use crate::resolved_query::ResolvedQuery;
use crate::response::Response;
use crate::speech_state::{Phase, Speech};

/// Each with the number of its conversation, in the order in which those began.
fn speeches(engine: &Engine) -> impl Iterator<Item = (u64, &Speech)> {
    let conversations = engine.state.conversations.in_order();
    conversations.flat_map(|(number, conversation)| conversation.active().map(move |speech| (number, speech)))
}

/// In the world's language as it is now. They have no actions, since those have been done.
pub fn lines(engine: &Engine) -> Vec<Response> {
    let line = |(number, speech): (u64, &Speech)| {
        let Phase::Speaking(end) = speech.phase else { return None };
        let mut response = Response::blank(engine.program.shared());
        let (data, rule) = (response.data_mut(), &engine.program.rules[speech.rule]);
        data.reset(speech.rule, speech.score, speech.line_began, engine.state.language);
        (data.who, data.line, data.conversation) = (speech.speaker.clone(), speech.line, number);
        let facts = speech.facts_before.iter().chain(&speech.query.facts).cloned().collect();
        let query = ResolvedQuery { facts, ..speech.query.clone() };
        if let Some(line) = speech.line {
            // A choice reads the facts of the one who offered it.
            let reader = if rule.menu_of(line.deck).is_some() { &query.who } else { &speech.speaker };
            text::say(&engine.context(&query).spoken_by(reader.as_ref()), line, &mut data.words, rule, &engine.notes);
        }
        let estimate = || turn::duration_of(&engine.program, rule, speech.line, &data.words).unwrap_or(0);
        data.duration = end.map_or_else(estimate, |end| end.saturating_sub(speech.line_began));
        Some(response)
    };
    speeches(engine).filter_map(line).collect()
}

pub fn offers(engine: &Engine) -> Vec<Offer> {
    let offer = |(conversation, speech): (u64, &Speech)| {
        let Phase::Choosing(end) = speech.phase else { return None };
        let timeout = end.map(|end| Duration::from_nanos(end.saturating_sub(engine.state.now())));
        let (who, choices) = (speech.query.who.as_ref().map(Name::to_string), choices::shown(engine, speech));
        if choices.is_empty() { None } else { Some(Offer { who, choices, timeout, conversation }) }
    };
    speeches(engine).filter_map(offer).collect()
}
