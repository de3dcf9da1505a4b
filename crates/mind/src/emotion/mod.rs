//! Reads and sets emotions as facts. An emotion is the sum of its episodes, whose fading can depend on a formula.

pub mod episodes;
pub(crate) mod feel;

use episodes::{Episode, FAINTEST};
use quipwright_core::eval::EvalContext;
use quipwright_core::eval::seams::LinkedProgram;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::state::State;
use quipwright_core::write::Write;
use quipwright_lang::facts::{Name, Value, ValueRef, decimal_sum, share_left, to_seconds};
use quipwright_program::mind::EmotionId;

use crate::journal::{Cause, JournalEntry, Verb};
use crate::state::{Mind, SharedState};

/// The speaker's journal, after the causes of any episodes that have outlived it.
pub fn journal<'a>(context: &EvalContext<'a>) -> Vec<&'a JournalEntry> {
    let Some(mind) = Mind::find(&context.state.cast, context.speaker) else { return Vec::new() };
    let felt = episodes(context).iter().filter(|episode| strength(context, episode) > 0.0);
    let older = felt.map(|episode| &episode.entry).filter(|entry| !mind.journal.contains(entry));
    let mut entries: Vec<_> = older.chain(mind.journal.iter()).collect();
    entries.sort_by_key(|entry| entry.cause.time);
    entries
}

pub(super) fn episodes<'a>(context: &EvalContext<'a>) -> &'a [Episode] {
    Mind::find(&context.state.cast, context.speaker).map_or(&[], |mind| mind.episodes.as_slice())
}

/// An episode's strength now, which is zero once it has faded.
pub(super) fn strength(context: &EvalContext<'_>, episode: &Episode) -> f64 {
    let emotion = &context.program.minds().emotions[episode.emotion];
    let age = context.state.now().saturating_sub(episode.since);
    let by_formula = emotion.fade.as_ref().and_then(|fade| context.number(fade, &[ValueRef::Number(to_seconds(age))]));
    let share = by_formula.map_or_else(|| share_left(age, emotion.half_life), |share| share.clamp(0.0, 1.0));
    Some(episode.floor.max(episode.peak * share)).filter(|strength| *strength >= FAINTEST).unwrap_or(0.0)
}

pub(super) fn has_fading_emotion(context: &EvalContext<'_>) -> bool {
    episodes(context).iter().any(|episode| strength(context, episode) > episode.floor)
}

fn total(context: &EvalContext<'_>, emotion: EmotionId, toward: Option<ValueRef<'_>>) -> f64 {
    episodes(context)
        .iter()
        .filter(|episode| episode.is_of(emotion, toward))
        .map(|episode| strength(context, episode))
        .fold(0.0, decimal_sum)
}

/// `None` while none of it is felt.
pub(crate) fn emotion(context: &EvalContext<'_>, emotion: EmotionId, toward: Option<ValueRef<'_>>) -> Option<f64> {
    let most = context.program.minds().emotions[emotion].most;
    Some(total(context, emotion, toward).min(most)).filter(|total| *total > 0.0)
}

pub fn emotions_felt<'a>(context: &EvalContext<'a>) -> impl Iterator<Item = (&'a Name, Option<&'a Value>)> {
    episodes(context).iter().map(|episode| (&episode.entry.subject, episode.toward()))
}

/// Takes the place of the faintest episode, if that has faded or there is no more room.
pub(super) fn add_episode(state: &mut State, program: &LinkedProgram, who: Option<&Name>, episode: Episode) {
    let query = ResolvedQuery::by(who.cloned());
    let context = EvalContext::new(program, state, &query);
    let strengths = episodes(&context).iter().map(|old| (old.floor > 0.0, strength(&context, old)));
    let faintest =
        strengths.enumerate().min_by(|(_, left), (_, right)| left.0.cmp(&right.0).then(left.1.total_cmp(&right.1)));
    let setting = context.number(&program.minds().terms.most_episodes, &[]);
    let most = setting.map_or(usize::MAX, |most| most as usize);
    drop(context);
    let faintest = faintest.map(|(at, (_, strength))| (at, strength));
    Mind::find_or_add(&mut state.cast, who).episodes.add(episode, faintest, most);
    SharedState::recheck_triggers(state, who, program.minds().guarding.emotions);
}

/// Raising an emotion adds an episode for the difference. Lowering it scales them all, traumas too.
pub(crate) fn set_emotion(state: &mut State, program: &LinkedProgram, emotion: EmotionId, write: &Write) {
    let (who, toward) = (write.whose.name(), write.args.first().map(Value::by_ref));
    let wanted = write.value.as_ref().and_then(Value::as_number).unwrap_or(0.0);
    let total = total(&EvalContext::new(program, state, &ResolvedQuery::by(who.cloned())), emotion, toward);
    // The sum can be over the top of the range, and counting up must not then bring it down.
    let wanted = if wanted >= program.minds().emotions[emotion].most { wanted.max(total) } else { wanted };
    if wanted - total >= FAINTEST && !state.cast.is_removed(who) {
        let cause = Cause { time: state.now(), ..Cause::default() };
        let entry = JournalEntry {
            cause,
            ..JournalEntry::new(Verb::Set, &write.name, write.args.iter().cloned()).with(wanted, &[])
        };
        add_episode(
            state,
            program,
            who,
            Episode { emotion, peak: decimal_sum(wanted, -total), since: state.now(), floor: 0.0, entry },
        );
    } else if (wanted < total || wanted == 0.0) && Mind::find(&state.cast, who).is_some() {
        let share = if wanted == 0.0 { 0.0 } else { wanted / total };
        Mind::find_or_add(&mut state.cast, who).episodes.scale(emotion, toward, share);
    }
}
