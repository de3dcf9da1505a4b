//! Carries out what a character has chosen to do, for the game and for others to see.

use quipwright_core::Engine;
use quipwright_core::changes::Act;
use quipwright_core::dialogue::{follow_ups, lines};
use quipwright_core::happening::{Happening, tell};
use quipwright_core::response::{Response, Silence};
use quipwright_core::speech_state::PendingFollowUp;
use quipwright_lang::facts::Name;
use quipwright_program::{Effects, RuleId};

use crate::event;

/// Does what a character chose to, for others to see.
pub(crate) fn perform_suggestion(
    engine: &mut Engine,
    number: u64,
    pending: &PendingFollowUp,
    rule: RuleId,
    happenings: &mut Vec<Happening>,
) -> Result<(), Silence> {
    let who = pending.issuer.as_ref();
    if !engine.state.cast.is_present(who) || !engine.state.cast.is_present(pending.from.as_ref()) {
        return Err(Silence::Absent);
    }
    let response = perform_action(engine, number, pending, rule, pending.facts.len());
    let (is_told, lasts) = (means(&response, pending.on.kind()), response.data().duration);
    tell(engine, Happening::Line(response), happenings);
    if !is_told {
        let act =
            Act { on: pending.on.clone(), from: who.cloned(), to: pending.from.clone(), facts: pending.facts.clone() };
        let earlier = lines::follow_ups_in(engine, number);
        event::perform(engine, act, number, lasts);
        lines::hold_for_finished(engine, number, earlier);
    }
    Ok(())
}

/// The action, with the first `args` of the facts, and with a line if there is one and the doer is free to speak.
pub(crate) fn perform_action(
    engine: &mut Engine,
    number: u64,
    pending: &PendingFollowUp,
    rule: RuleId,
    args: usize,
) -> Response {
    let (program, who) = (&engine.program, pending.issuer.as_ref());
    let score = program.rules[rule].base_score();
    let has_lines = pending.on.has_kind_in(&program.minds().spoken_about);
    let rng = engine.state.rng.advance();
    let line = has_lines
        .then(|| follow_ups::answer_pending(engine, number, pending, who, rng))
        .transpose()
        .unwrap_or_else(|silence| {
            engine.notes.remark(format_args!("`{}` was done without a line: {silence}", pending.on));
            None
        });
    let mut response = line.unwrap_or_else(|| engine.blank_response(rule, score));
    let data = response.data_mut();
    data.actions.add(
        &pending.on,
        pending.facts[..args].iter().filter_map(|fact| Some((fact.name.clone(), fact.value.clone()?))),
    );
    data.actions.put_last_first();
    data.who = data.who.take().or_else(|| who.cloned());
    response
}

/// Whether the line, or its rule, is itself an event of this kind.
fn means(response: &Response, kind: &Name) -> bool {
    let program = &*response.data().program;
    let is_meant = |effects: &Effects| {
        let meant = effects.mind_effects.as_ref().and_then(|mind_effects| mind_effects.means.as_ref());
        meant.is_some_and(|(event, _)| event.kind() == kind)
    };
    response.data().line.is_some_and(|line| {
        is_meant(&program.line(line).options().effects) || is_meant(&program.rules[response.data().rule].effects)
    })
}
