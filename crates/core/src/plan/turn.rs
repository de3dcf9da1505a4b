//! Works out all that a line says and does. Nothing changes until the plan is committed, so a
//! failure leaves nothing half written.

use quipwright_lang::facts::Nanos;
use quipwright_program::{DeckId, LineRef, Picks, RngKey, Rule};
use unicode_normalization::UnicodeNormalization;

use crate::changes::{Changes, Scope, Turn};
use crate::conversations::Addressee;
use crate::eval::EvalContext;
use crate::notes::Notes;
use crate::plan::speakers::Speaker;
use crate::plan::{blockers, effects, speakers, text};
use crate::response::ResponseData;

/// About sixteen letters a second, where a Chinese or Japanese character counts as three.
fn estimate_duration(text: &str) -> Nanos {
    const MILLISECOND: Nanos = 1_000_000;
    let letters: Nanos = if text.is_ascii() {
        text.len() as Nanos
    } else {
        text.nfc().map(|letter| if letter < '\u{2e80}' { 1 } else { 3 }).sum()
    };
    (400 + 60 * letters).max(1_000) * MILLISECOND
}

/// The first step from `first_step` on that has a line to give. An `opening` also has the
/// rule's own effects.
pub fn plan_turn(
    context: &EvalContext<'_>,
    rule: &Rule,
    first_step: usize,
    forced: Option<LineRef>,
    is_opening: bool,
    data: &mut ResponseData,
    notes: &Notes,
) -> Result<Option<Turn>, String> {
    let mut rng = context.query.draw_rng;
    if rule.steps.is_empty() && is_opening {
        return plan_line(context, rule, Picks::new(), 0, true, rng, data, notes).map(Some);
    }
    for (position, step) in rule.steps.iter().enumerate().skip(first_step) {
        let Some(speaker) = speakers::able_speaker(context, step) else { continue };
        let theirs = context.spoken_by(speaker.name());
        let picks = match forced {
            Some(line) => Some([(line, false)].into_iter().collect()),
            None => theirs.checked(blockers::with_dealer(&theirs, rule, |dealer| {
                dealer.deal(step.deck, &mut rng, context.query.uses_chance)
            }))?,
        };
        if let Some(picks) = picks {
            return plan_line(&theirs, rule, picks, position + 1, is_opening, rng, data, notes).map(Some);
        }
    }
    Ok(None)
}

pub(crate) fn plan_lead_in(
    context: &EvalContext<'_>,
    rule: &Rule,
    deck: DeckId,
    next_step: usize,
    data: &mut ResponseData,
    notes: &Notes,
) -> Result<Option<Turn>, String> {
    let theirs = context.spoken_by(
        rule.steps
            .get(next_step)
            .and_then(|step| speakers::able_speaker(context, step))
            .map_or(context.speaker, Speaker::name),
    );
    let mut rng = context.query.draw_rng;
    let picks = theirs.checked(blockers::with_dealer(&theirs, rule, |dealer| dealer.deal(deck, &mut rng, true)))?;
    picks.map(|picks| plan_line(&theirs, rule, picks, next_step, false, rng, data, notes)).transpose()
}

/// A choice reads and writes as the one who offered it, but is the words of `from`, who stays
/// `from` in its follow-ups.
pub(crate) fn plan_choice(
    context: &EvalContext<'_>,
    rule: &Rule,
    line: LineRef,
    data: &mut ResponseData,
    notes: &Notes,
) -> Result<Turn, String> {
    let mut turn =
        plan_line(context, rule, [(line, false)].into_iter().collect(), 0, false, context.query.draw_rng, data, notes)?;
    if rule.commits_at_end {
        effects::plan_changes(
            context,
            rule,
            Scope { is_rule: false, line: Some(line) },
            context.speaker,
            &mut turn.rng,
            &mut turn.changes,
            notes,
        )?;
    }
    for act in turn.changes.acts.iter_mut() {
        act.swap_parts();
    }
    let chooser = &context.query.from;
    for pending in turn.at_times.iter_mut().chain(turn.after_line.iter_mut()) {
        if pending.from == pending.issuer && pending.to != Addressee::One(chooser.clone()) {
            pending.from = chooser.clone();
        }
    }
    (data.who, data.duration) = (context.query.from.clone(), 0);
    Ok(turn)
}

#[expect(clippy::too_many_arguments, reason = "they are the parts of one line, and have no other use together")]
fn plan_line(
    context: &EvalContext<'_>,
    rule: &Rule,
    picks: Picks,
    next_step: usize,
    is_opening: bool,
    mut rng: RngKey,
    data: &mut ResponseData,
    notes: &Notes,
) -> Result<Turn, String> {
    let at = picks.last().map(|(line, _)| *line);
    let line = at.map(|at| context.program.line(at));
    (data.who, data.line) = (context.speaker.cloned(), at);
    if let Some(at) = at {
        text::say(context, at, &mut data.text, rule, notes);
    }
    let duration = line
        .and_then(|line| line.options().duration)
        .or(rule.duration)
        .or_else(|| (!data.text.is_empty()).then(|| estimate_duration(&data.text)));
    data.duration = duration.unwrap_or(0);

    let mut turn = Turn::default();
    // Changes that wait for the end are planned now too, so that a rule that must fail never starts.
    effects::plan_changes(
        context,
        rule,
        Scope { is_rule: is_opening, line: at },
        context.speaker,
        &mut rng,
        &mut turn.changes,
        notes,
    )?;
    if rule.commits_at_end {
        turn.changes = Changes::default();
    }
    // A line that stands for a group is not the one that plays, so its `once` is kept here.
    let above = picks.iter().rev().skip(1).filter_map(|(at, _)| context.program.line(*at).options().once.as_ref());
    for id in above {
        turn.changes.plays.push(effects::play(context, rule, id, true));
    }
    for (at, _) in picks.iter().filter(|(at, _)| rule.has_own_place_in(&context.program.decks[at.deck])) {
        turn.changes.plays.push(effects::play(context, rule, context.program.decks[at.deck].play_key(at.line), true));
    }
    (turn.speaker, turn.next_step, turn.picks, turn.duration, turn.rng) =
        (context.speaker.cloned(), next_step, picks, duration, rng);
    if is_opening {
        let own = context.spoken_by(context.query.who.as_ref());
        effects::plan_outputs(
            &own,
            &rule.effects,
            rule,
            &mut data.actions,
            [&mut turn.at_times, &mut turn.after_speech],
            notes,
        )?;
    }
    if let Some(line) = line {
        effects::plan_outputs(
            context,
            &line.options().effects,
            rule,
            &mut data.actions,
            [&mut turn.at_times, &mut turn.after_line],
            notes,
        )?;
    }
    context.checked(turn)
}
