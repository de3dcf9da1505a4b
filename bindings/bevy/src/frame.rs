//! The work of one frame, in the order that it is done. The systems that may ask the game's functions only read Bevy's
//! world, so that they can lend it to those. They make their changes by commands.

use std::collections::BTreeSet;

use bevy_ecs::prelude::*;
use bevy_time::Time;
use quipwright::{Happening, Response, Silence};
use tracing::{debug, warn};

use crate::{Ask, Choose, ConversationEnded, Line, LineEnded, Occurrence, Offer, Settings, Stage, Unanswered};

fn line(stage: &Stage, response: Response) -> Line {
    Line { speaker: response.who().and_then(|who| stage.entity(who)), response }
}

/// This comes first, so that a line that is asked for starts at the frame's own time.
pub(crate) fn tick(
    mut commands: Commands,
    ecs: &World,
    stage: Res<Stage>,
    (time, settings): (Res<Time>, Res<Settings>),
) {
    for happening in stage.with_functions(ecs, |world| world.tick_at_most(time.delta(), settings.0.most_steps)) {
        match happening {
            Happening::Line(response) => _ = commands.write_message(line(&stage, response)),
            Happening::LineEnded(end) => {
                commands.write_message(LineEnded { speaker: end.who().and_then(|who| stage.entity(who)), end });
            }
            Happening::ConversationEnded { conversation, .. } => {
                commands.write_message(ConversationEnded { conversation });
            }
            Happening::Choices { who, .. } => {
                let entity = who.and_then(|who| stage.entity(&who));
                commands.queue(move |ecs: &mut World| ecs.resource_mut::<Stage>().may_offer.extend(entity));
            }
            Happening::TimedOut { who, chosen, .. } => {
                if let Some(entity) = who.and_then(|who| stage.entity(&who)) {
                    commands.entity(entity).try_remove::<Offer>();
                }
                if let Some(response) = chosen {
                    commands.write_message(line(&stage, response));
                }
            }
            _ => {}
        }
    }
}

/// An offer can end in many ways, and its choices can change, so each open one is looked at again.
pub(crate) fn show_offers(mut commands: Commands, ecs: &World, stage: Res<Stage>, offers: Query<(Entity, &Offer)>) {
    let open = offers.iter().map(|(entity, _)| entity);
    for entity in open.chain(stage.may_offer.iter().copied()).collect::<BTreeSet<_>>() {
        let name = stage.cast.name_if_here(entity);
        let choices = stage.with_functions(ecs, |world| world.choices(name?).ok()).unwrap_or_default();
        if offers.get(entity).map_or(&[][..], |(_, offer)| offer.choices()) == choices {
            continue;
        }
        if choices.is_empty() {
            commands.entity(entity).try_remove::<Offer>();
        } else {
            commands.entity(entity).try_insert(Offer(choices));
        }
    }
    if !stage.may_offer.is_empty() {
        commands.queue(|ecs: &mut World| ecs.resource_mut::<Stage>().may_offer.clear());
    }
}

pub(crate) fn choose(mut commands: Commands, ecs: &World, stage: Res<Stage>, mut choices: MessageReader<Choose>) {
    for Choose { who, id } in choices.read() {
        match stage.cast.name_if_here(*who).map(|name| stage.with_functions(ecs, |world| world.choose(name, id))) {
            Some(Ok(response)) => {
                commands.entity(*who).try_remove::<Offer>();
                commands.write_message(line(&stage, response));
            }
            Some(Err(error)) => warn!("the choice `{id}` was not taken: {error}"),
            None => debug!("the choice `{id}` was not taken: {who} is not a character"),
        }
    }
}

pub(crate) fn raise(ecs: &World, stage: Res<Stage>, mut occurrences: MessageReader<Occurrence>) {
    let cast = &stage.cast;
    for Occurrence { on, from, to, witnesses, facts } in occurrences.read() {
        let name = |entity: &Entity| cast.name(*entity);
        let event = quipwright::Event::on(on).from(from.as_ref().and_then(name));
        let event = to.iter().filter_map(name).fold(event, quipwright::Event::to);
        let event = witnesses.iter().fold(event, |event, all| event.witnesses(all.iter().filter_map(name)));
        let event = facts.iter().fold(event, |event, (fact, value)| event.fact(fact, value.to_arg(cast)));
        if let Err(error) = stage.with_functions(ecs, |world| world.event(event)) {
            warn!("the event `{on}` was refused: {error}");
        }
    }
}

pub(crate) fn ask(mut commands: Commands, ecs: &World, stage: Res<Stage>, mut questions: MessageReader<Ask>) {
    let cast = &stage.cast;
    for Ask { who, on, from, facts } in questions.read() {
        let answer = cast.name_if_here(*who).ok_or(Silence::Absent).and_then(|name| {
            let mut query = quipwright::Query::on(on).who(name).from(from.and_then(|from| cast.name(from)));
            facts.iter().for_each(|(fact, value)| query.add(fact, value.to_arg(cast)));
            stage.with_functions(ecs, |world| world.try_respond(query))
        });
        match answer {
            Ok(response) => _ = commands.write_message(line(&stage, response)),
            Err(silence) => {
                if let Silence::BadQuery(error) = &silence {
                    warn!("asking about `{on}` was refused: {error}");
                }
                commands.write_message(Unanswered { who: *who, on: on.clone(), silence });
            }
        }
    }
}

pub(crate) fn end(mut stage: ResMut<Stage>) {
    stage.forget_departed();
    for note in stage.world().take_notes() {
        if note.is_fault() || note.is_typo() { warn!("{note}") } else { debug!("{note}") }
    }
}

/// With no rules yet, each message is taken out and reported, so that none plays late.
pub(crate) fn turn_away(
    mut questions: ResMut<Messages<Ask>>,
    mut occurrences: ResMut<Messages<Occurrence>>,
    mut choices: ResMut<Messages<Choose>>,
    mut silences: MessageWriter<Unanswered>,
) {
    let report = |what: &str| warn!("`{what}` was sent with no rules loaded; wait for the resource `Stage`");
    for Ask { who, on, .. } in questions.drain() {
        report(&on);
        silences.write(Unanswered { who, on, silence: Silence::Absent });
    }
    occurrences.drain().for_each(|occurrence| report(&occurrence.on));
    choices.drain().for_each(|choice| report(&choice.id));
}
