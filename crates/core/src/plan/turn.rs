//! Works out all that a line says and does. Nothing changes until the plan is committed, so a
//! failure leaves nothing half written.

use quipwright_lang::facts::{Nanos, composed};
use quipwright_program::{DeckId, LineRef, MenuOption, Picks, Program, RngKey, Rule, Step, Undealt};

use crate::changes::{Changes, Scope, Turn};
use crate::eval::EvalContext;
use crate::notes::Notes;
use crate::plan::speakers::Speaker;
use crate::plan::{blockers, effects, flow, repeats, speakers, text};
use crate::response::ResponseData;
use crate::speech_state::Addressee;
use crate::words::Words;

/// About sixteen letters a second, where a Chinese or Japanese character counts as three.
fn estimate_duration(text: &str) -> Nanos {
    const MILLISECOND: Nanos = 1_000_000;
    let letters: Nanos = if text.is_ascii() {
        text.len() as Nanos
    } else {
        composed(text.chars()).into_iter().map(|letter| if letter < '\u{2e80}' { 1 } else { 3 }).sum()
    };
    (400 + 60 * letters).max(1_000) * MILLISECOND
}

/// `None` if it has no words and takes no time. Markup takes none, and a pause does.
#[inline]
pub(crate) fn duration_of(program: &Program, rule: &Rule, line: Option<LineRef>, words: &Words) -> Option<Nanos> {
    let line = line.map(|line| program.line(line));
    if line.map_or(rule.has_flow, |line| line.is_silent) {
        return None;
    }
    let estimate = || {
        let speaking = if words.plain().is_empty() { 0 } else { estimate_duration(words.plain()) };
        (!words.text.is_empty()).then(|| speaking.saturating_add(words.pause()))
    };
    line.and_then(|line| line.options().duration).or(rule.duration).or(words.recorded_length).or_else(estimate)
}

/// What a speech comes to next.
pub enum Planned {
    Line(Turn),
    /// Its decks have stayed silent, so the rule does not play. The reason is the last deck's.
    Silence(Undealt),
    /// The position of a step that is no line, or of one whose speaker is missing. It may be past the last.
    Stop(usize),
}

/// The first step from `first_step` on that has a line to give. An `opening` also has the rule's own effects, and so is a
/// turn even if it comes to no line.
pub fn plan_turn(
    context: &EvalContext<'_>,
    rule: &Rule,
    first_step: usize,
    forced: Option<LineRef>,
    is_opening: bool,
    data: &mut ResponseData,
    notes: &Notes,
) -> Result<Planned, String> {
    let (mut rng, mut position, mut passed) = (context.query.draw_rng, first_step, 0);
    let mut undealt = Undealt::Barred;
    loop {
        if rule.has_flow {
            position = flow::next_stop(context, rule, position, &mut passed)?;
        }
        let Some(Step::Say(step)) = rule.steps.get(position) else { break };
        if let Ok(speaker) = speakers::able_speaker(context, step) {
            let theirs = context.spoken_by(speaker.name());
            let picks = match forced.filter(|_| position == first_step) {
                Some(line) => Ok([(line, false)].into_iter().collect()),
                None => theirs.checked(blockers::with_dealer(&theirs, rule, |dealer| {
                    dealer.deal(step.deck, &mut rng, context.query.uses_chance)
                }))?,
            };
            match picks {
                Ok(picks) => {
                    return plan_line(&theirs, rule, picks, position + 1, is_opening, rng, data, notes)
                        .map(Planned::Line);
                }
                Err(why) => undealt = why,
            }
        } else if !step.is_sure && !context.program.decks[step.deck].can_pass {
            break;
        }
        position += 1;
    }
    if !is_opening {
        return Ok(Planned::Stop(position));
    }
    let is_at_end = rule.steps.get(position).is_none_or(Step::is_own_menu);
    if is_at_end && position > 0 && rule.steps[..position].iter().all(|step| step.as_say().is_some()) {
        return Ok(Planned::Silence(undealt));
    }
    plan_line(context, rule, Picks::new(), position, true, rng, data, notes).map(Planned::Line)
}

/// In its own rule, whoever speaks next says it, unless that is the player. Otherwise the one who was asked does.
pub(crate) fn plan_lead_in(
    context: &EvalContext<'_>,
    rule: &Rule,
    deck: DeckId,
    next_step: usize,
    data: &mut ResponseData,
    notes: &Notes,
) -> Result<Planned, String> {
    let next = rule.steps.get(flow::next_stop(context, rule, next_step, &mut 0)?).and_then(Step::as_say);
    let is_own = |speaker: &Speaker<'_>| rule.lead_in() == Some(deck) && speaker.name() != context.query.from.as_ref();
    let speaker = next.and_then(|step| speakers::able_speaker(context, step).ok()).filter(is_own);
    let theirs = context.spoken_by(speaker.map_or(context.speaker, Speaker::name));
    let mut rng = context.query.draw_rng;
    let picks = theirs.checked(blockers::with_dealer(&theirs, rule, |dealer| dealer.deal(deck, &mut rng, true)))?;
    match picks {
        Ok(picks) => plan_line(&theirs, rule, picks, next_step, false, rng, data, notes).map(Planned::Line),
        Err(why) => Ok(Planned::Silence(why)),
    }
}

/// A choice reads and writes as the one who offered it, but is the words of `from`, who stays
/// `from` in its follow-ups.
pub(crate) fn plan_choice(
    context: &EvalContext<'_>,
    rule: &Rule,
    line: LineRef,
    option: &MenuOption,
    data: &mut ResponseData,
    notes: &Notes,
) -> Result<Turn, String> {
    let mut turn = plan_line(
        context,
        rule,
        [(line, false)].into_iter().collect(),
        option.branch,
        false,
        context.query.draw_rng,
        data,
        notes,
    )?;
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
    let taken = context.program.decks[line.deck].play_key(line.line);
    effects::add_play(context, rule, taken, true, &mut turn.changes);
    (turn.speaker, turn.duration) = (chooser.clone(), turn.duration.filter(|_| option.is_voiced || turn.awaits_game));
    (data.who, data.duration) = (chooser.clone(), turn.duration.unwrap_or(0));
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
        text::say(context, at, &mut data.words, rule, notes);
    }
    let duration = duration_of(context.program, rule, at, &data.words);
    data.duration = duration.unwrap_or(0);

    let mut turn = Turn { varies: line.is_some_and(|line| line.varies), ..Turn::default() };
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
        effects::add_play(context, rule, id, true, &mut turn.changes);
    }
    for (at, _) in picks.iter().filter(|(at, _)| rule.has_own_place_in(&context.program.decks[at.deck])) {
        effects::add_play(context, rule, context.program.decks[at.deck].play_key(at.line), true, &mut turn.changes);
    }
    if let (Some(lasts), Some(at)) = (rule.fresh_for, at) {
        repeats::add_hearings(context, at, lasts, &mut turn.changes);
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
    let awaited = context.state.conversations.awaited_actions();
    if !awaited.is_empty() && data.actions.has_any_of(awaited) {
        (turn.awaits_game, turn.duration) = (true, duration.or(Some(0)));
    }
    data.is_silent = duration.is_none() && line.is_none_or(|line| line.is_silent) && data.actions.iter().len() == 0;
    context.checked(turn)
}
