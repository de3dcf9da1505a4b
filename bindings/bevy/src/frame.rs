//! The work of one frame, in the order that it is done.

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
    mut stage: ResMut<Stage>,
    (time, settings): (Res<Time>, Res<Settings>),
    mut lines: MessageWriter<Line>,
    (mut line_ends, mut endings): (MessageWriter<LineEnded>, MessageWriter<ConversationEnded>),
) {
    for happening in stage.world().tick_at_most(time.delta(), settings.0.most_steps) {
        match happening {
            Happening::Line(response) => _ = lines.write(line(&stage, response)),
            Happening::LineEnded(end) => {
                _ = line_ends.write(LineEnded { speaker: end.who().and_then(|who| stage.entity(who)), end })
            }
            Happening::ConversationEnded { conversation, .. } => _ = endings.write(ConversationEnded { conversation }),
            Happening::Choices { who, .. } => {
                let entity = who.and_then(|who| stage.entity(&who));
                stage.may_offer.extend(entity);
            }
            Happening::TimedOut { who, chosen, .. } => {
                if let Some(entity) = who.and_then(|who| stage.entity(&who)) {
                    commands.entity(entity).try_remove::<Offer>();
                }
                lines.write_batch(chosen.map(|response| line(&stage, response)));
            }
            _ => {}
        }
    }
}

/// An offer can end in many ways, and its choices can change, so each open one is looked at again.
pub(crate) fn show_offers(mut commands: Commands, mut stage: ResMut<Stage>, offers: Query<(Entity, &Offer)>) {
    let Stage { world, cast, may_offer } = &mut *stage;
    may_offer.extend(offers.iter().map(|(entity, _)| entity));
    may_offer.sort_unstable();
    may_offer.dedup();
    for entity in may_offer.drain(..) {
        let choices = cast.name_if_here(entity).and_then(|name| world.get().choices(name).ok()).unwrap_or_default();
        if offers.get(entity).map_or(&[][..], |(_, offer)| offer.choices()) == choices {
            continue;
        }
        if choices.is_empty() {
            commands.entity(entity).try_remove::<Offer>();
        } else {
            commands.entity(entity).try_insert(Offer(choices));
        }
    }
}

pub(crate) fn choose(
    mut commands: Commands,
    mut stage: ResMut<Stage>,
    mut choices: MessageReader<Choose>,
    mut lines: MessageWriter<Line>,
) {
    for Choose { who, id } in choices.read() {
        let Stage { world, cast, .. } = &mut *stage;
        match cast.name_if_here(*who).map(|name| world.get().choose(name, id)) {
            Some(Ok(response)) => {
                commands.entity(*who).try_remove::<Offer>();
                lines.write(line(&stage, response));
            }
            Some(Err(error)) => warn!("the choice `{id}` was not taken: {error}"),
            None => debug!("the choice `{id}` was not taken: {who} is not a character"),
        }
    }
}

pub(crate) fn raise(mut stage: ResMut<Stage>, mut occurrences: MessageReader<Occurrence>) {
    let Stage { world, cast, .. } = &mut *stage;
    for Occurrence { on, from, to, witnesses, facts } in occurrences.read() {
        let name = |entity: &Entity| cast.name(*entity);
        let event = quipwright::Event::on(on).from(from.as_ref().and_then(name));
        let event = to.iter().filter_map(name).fold(event, quipwright::Event::to);
        let event = witnesses.iter().fold(event, |event, all| event.witnesses(all.iter().filter_map(name)));
        let event = facts.iter().fold(event, |event, (fact, value)| event.fact(fact, value.to_arg(cast)));
        if let Err(error) = world.get().event(event) {
            warn!("the event `{on}` was refused: {error}");
        }
    }
}

pub(crate) fn ask(
    mut stage: ResMut<Stage>,
    mut questions: MessageReader<Ask>,
    mut lines: MessageWriter<Line>,
    mut silences: MessageWriter<Unanswered>,
) {
    for Ask { who, on, from, facts } in questions.read() {
        let Stage { world, cast, .. } = &mut *stage;
        let answer = cast.name_if_here(*who).ok_or(Silence::Absent).and_then(|name| {
            let mut query = quipwright::Query::on(on).who(name).from(from.and_then(|from| cast.name(from)));
            facts.iter().for_each(|(fact, value)| query.add(fact, value.to_arg(cast)));
            world.get().try_respond(query)
        });
        match answer {
            Ok(response) => _ = lines.write(line(&stage, response)),
            Err(silence) => {
                if let Silence::BadQuery(error) = &silence {
                    warn!("asking about `{on}` was refused: {error}");
                }
                silences.write(Unanswered { who: *who, on: on.clone(), silence });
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
