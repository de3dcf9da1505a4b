//! Why an entry of the transcript came about, and why a rule did not play.

use quipwright_lang::Error;
use quipwright_lang::facts::{Name, to_seconds};
use quipwright_program::Rule;
use quipwright_runtime::analysis::{Explanation, Outcome, Verdict};
use quipwright_runtime::world::inspect::Moment;
use quipwright_runtime::world::{Decision, Query};
use serde_json::{Value as Json, json};

use super::entry::{Entry, EntryContent};
use super::rules::LoadedRules;
use super::run::Run;
use crate::scene::EntryKind;

const MOST_RIVALS: usize = 40;
/// Replays for one answer, in looking for the moment when a rule was matched.
const MOST_REVISITS: usize = 8;

/// Whose it is, and the rule that did it.
fn author<'r>(entry: &Entry, loaded: &'r LoadedRules) -> (Option<Name>, Option<&'r Rule>) {
    let (who, id) = match entry.kind() {
        Some(EntryKind::Line(line)) => (line.who(), Some(line.rule())),
        Some(EntryKind::Thought(who, trace)) => (Some(who.as_str()), trace.rules.last().map(String::as_str)),
        _ => (None, None),
    };
    (who.map(Name::from), id.and_then(|id| loaded.rule(id).ok()))
}

fn is_forced(run: &Run, number: usize) -> bool {
    let earlier = run.entries[..number].iter().rfind(|entry| !matches!(entry.kind(), Some(EntryKind::CutOff(_))));
    let is_force =
        |entry: &Entry| matches!(&entry.content, EntryContent::Command(text, None) if text.starts_with("force "));
    earlier.is_some_and(|entry| is_force(entry) && entry.step == run.entries[number].step)
}

/// Among the questions at its moment, the one that led to an entry.
fn cause_among(moments: &[Moment], entry: &Entry, loaded: &LoadedRules) -> Option<usize> {
    let (who, rule) = author(entry, loaded);
    let is_won = |moment: &Moment| {
        let rule = rule.filter(|rule| moment.was_put_to(rule));
        rule.is_some_and(|rule| moment.world.verdict_on(rule.number, &moment.asked).outcome == Outcome::Best)
    };
    let own = || moments.iter().rposition(|moment| moment.asked.who == who && is_won(moment));
    match entry.kind()? {
        // The first step of a speech may be another's.
        EntryKind::Line(_) if rule.is_some_and(|rule| rule.is_dialogue()) => {
            own().or_else(|| moments.iter().rposition(is_won))
        }
        EntryKind::Line(_) | EntryKind::Thought(..) => own(),
        EntryKind::Silence(..) => moments.len().checked_sub(1),
        EntryKind::Note { text, .. } => moments.iter().rposition(|moment| {
            !moment.is_reaction && moment.asked.on.as_ref().is_some_and(|on| text.contains(&format!("`{on}`")))
        }),
        _ => None,
    }
}

/// The questions at the moment when an entry's rule was matched, and the one that it won.
#[derive(Default)]
struct Origin {
    moments: Vec<Moment>,
    cause: Option<usize>,
    is_forced: bool,
}

/// `moments` are the entry's own. A later step of a speech, a choice, and a deed that was put off each go back to an earlier entry.
fn origin(number: usize, moments: Vec<Moment>, loaded: &LoadedRules, run: &Run) -> Origin {
    let at = |number: usize, moments: Vec<Moment>| {
        let is_forced = is_forced(run, number);
        let cause = if is_forced { None } else { cause_among(&moments, &run.entries[number], loaded) };
        Origin { cause, moments, is_forced }
    };
    let entry = &run.entries[number];
    let (Some(EntryKind::Line(line)), (who, Some(rule))) = (entry.kind(), author(entry, loaded)) else {
        return at(number, moments);
    };
    let mut entries = run.entries[..number].iter().enumerate().rev();
    if let Some(asked) = line.continues().map(|earlier| &earlier.asked) {
        let opens = |entry: &Entry| matches!(entry.kind(), Some(EntryKind::Line(first)) if first.rule() == line.rule() && first.continues().is_none());
        let mut openings = entries.filter(|(_, entry)| opens(entry)).take(MOST_REVISITS);
        let own = openings.find_map(|(earlier, entry)| {
            let origin = at(earlier, run.revisit(earlier).0);
            let theirs =
                origin.cause.map_or_else(|| author(entry, loaded).0, |cause| origin.moments[cause].asked.who.clone());
            (theirs == *asked).then_some(origin)
        });
        return own.unwrap_or_default();
    }
    let chose = |entry: &Entry| matches!(entry.kind(), Some(EntryKind::Thought(_, trace)) if trace.what == "chose" && trace.rules.last().is_some_and(|id| id == line.rule()));
    let own = at(number, moments);
    let was_put_off = own.cause.is_none() && rule.reaction.is_some() && !rule.is_task();
    if !was_put_off {
        return own;
    }
    let choice = entries.find(|(_, entry)| chose(entry) && author(entry, loaded).0 == who);
    choice.map_or(own, |(earlier, _)| at(earlier, run.revisit(earlier).0))
}

/// Those to whom the same question was put, as with `anyone`, each with the latest time that it was.
fn same_question(moments: &[Moment], cause: usize) -> Vec<usize> {
    let shape = |Moment { asked, is_reaction, .. }: &Moment| (asked.on.clone(), asked.from.clone(), *is_reaction);
    let (mut found, wanted) = (vec![cause], shape(&moments[cause]));
    for (at, moment) in moments.iter().enumerate().rev() {
        let is_new = found.iter().all(|known| moments[*known].asked.who != moment.asked.who);
        if is_new && found.len() < MOST_RIVALS && shape(moment) == wanted {
            found.push(at);
        }
    }
    found
}

fn question_json(Moment { world, asked, .. }: &Moment) -> Json {
    let facts: Vec<_> = asked.given().into_iter().filter_map(|(key, value)| Some((key, value?.rounded()))).collect();
    json!({ "on": asked.on, "who": asked.who, "from": asked.from, "facts": facts, "time": to_seconds(world.engine.state.now()) })
}

fn verdict_json(verdict: &Verdict, loaded: &LoadedRules) -> Json {
    let mut shown = json!(verdict);
    shown["words"] = json!(loaded.rule(&verdict.rule).ok().and_then(|rule| loaded.words_of(rule)));
    shown
}

/// The rules that competed, after the one that played.
fn competing_rules(moment: &Moment, winner: Option<&Rule>, loaded: &LoadedRules) -> Json {
    let Explanation { best, runners_up, near_misses, further_misses, obstacle, mut reactions, traces, .. } =
        moment.world.explain_asked(&moment.asked);
    reactions.sort_by_key(|verdict| verdict.outcome != Outcome::Best);
    let (mut rivals, further) = match winner.and_then(|rule| rule.reaction.as_ref()) {
        Some(_) => (reactions, 0),
        None => ([best, runners_up, near_misses].concat(), further_misses),
    };
    rivals.sort_by_key(|verdict| winner.is_none_or(|rule| rule.id.as_str() != verdict.rule));
    json!({
        "question": question_json(moment),
        "rules": rivals.iter().take(MOST_RIVALS).map(|verdict| verdict_json(verdict, loaded)).collect::<Vec<_>>(),
        "more": further + rivals.len().saturating_sub(MOST_RIVALS),
        "obstacle": if winner.is_none() { obstacle } else { None },
        "traces": traces,
    })
}

/// Whether the entry's first action is one that the decision chose.
fn leads_to(decision: &Decision, entry: &Entry) -> bool {
    let Some(EntryKind::Line(line)) = entry.kind() else { return false };
    let chosen = decision.tree.iter().filter(|branch| branch.is_chosen);
    let mut words = chosen.flat_map(|branch| branch.label.split([' ', '(', ',']));
    line.actions().next().is_some_and(|action| words.any(|word| word == action.name()))
}

/// With `asked`, it is about the same question as that other character met it.
pub(super) fn why(loaded: &LoadedRules, run: &Run, number: usize, asked: Option<&str>) -> Result<Json, Error> {
    let entry = run.entries.get(number).ok_or_else(|| Error::new("that line is no longer in the transcript"))?;
    let ((who, rule), (moments, after)) = (author(entry, loaded), run.revisit(number));
    let Origin { moments, cause, is_forced } = origin(number, moments, loaded, run);
    let others = cause.map(|cause| same_question(&moments, cause)).unwrap_or_default();
    let wanted = others.iter().find(|at| asked.is_some() && moments[**at].asked.who == asked.map(Name::from));
    let mut thoughts = who.iter().flat_map(|who| after.explain_mind(who).unwrap_or_default()).collect::<Vec<_>>();
    let latest = thoughts.last().map(|trace| trace.time);
    thoughts.retain(|trace| Some(trace.time) == latest);
    let mut decisions: Vec<_> = who.iter().flat_map(|who| after.explain_decisions(who).unwrap_or_default()).collect();
    decisions.retain(|decision| leads_to(decision, entry));
    Ok(json!({
        "time": to_seconds(entry.time),
        "rule": rule.map(|rule| loaded.whole_card(rule)),
        "is_forced": is_forced,
        "contest": wanted.or(others.first()).map(|at| competing_rules(&moments[*at], rule, loaded)),
        "asked": others.iter().map(|at| &moments[*at].asked.who).collect::<Vec<_>>(),
        "thoughts": thoughts,
        "decisions": decisions,
    }))
}

/// The question behind an entry, if the rule was in the running. It is as the character who came nearest to the rule met it.
fn chance_at(number: usize, rule: &Rule, loaded: &LoadedRules, run: &Run) -> Option<Moment> {
    let Origin { mut moments, cause, .. } =
        run.entries.get(number).map(|_| origin(number, run.revisit(number).0, loaded, run))?;
    let cause = cause.filter(|cause| moments[*cause].was_put_to(rule))?;
    let nearest = same_question(&moments, cause).into_iter().min_by_key(|at| {
        let terms = moments[*at].world.verdict_on(rule.number, &moments[*at].asked).terms;
        let fails = |key| terms.iter().filter(|term| !term.holds && term.key == key).count();
        (fails("who"), fails("when"))
    });
    Some(moments.swap_remove(nearest?))
}

/// If its event has not been asked, it is as if that were asked now, of `speaker` or else of someone whom the rule is for.
pub(super) fn why_not(
    loaded: &LoadedRules,
    run: &Run,
    rule: &Rule,
    line: Option<&str>,
    entry: Option<usize>,
    speaker: Option<&str>,
) -> Result<Json, Error> {
    let supposed = || -> Result<_, Error> {
        let (world, speaker) = (run.world(), speaker.map(Name::from));
        let suits = |(name, kind): &(&Name, Option<&Name>)| rule.is_for(Some(name), *kind);
        let chosen = world.cast().filter(suits).min_by_key(|(name, _)| Some(*name) != speaker.as_ref());
        let who = chosen.map(|(name, _)| name).or(rule.who.first()).or(speaker.as_ref());
        let query = Query::on(rule.on.first().map(Name::as_str)).who(who.map(Name::as_str));
        Ok(Moment { asked: world.engine.resolve(&query)?, world: world.clone(), is_reaction: rule.reaction.is_some() })
    };
    let past =
        entry.and_then(|number| chance_at(number, rule, loaded, run)).or_else(|| run.last_chance_of(rule.number));
    let (was_asked, moment) = (past.is_some(), past.map_or_else(supposed, Ok)?);
    let (world, asked) = (&moment.world, &moment.asked);
    let (verdict, explanation) = (world.verdict_on_line(rule.number, line, asked), world.explain_asked(asked));
    let heard = entry.and_then(|number| author(run.entries.get(number)?, loaded).1);
    let winner = explanation.best.iter().min_by_key(|best| heard.is_none_or(|heard| heard.id.as_str() != best.rule));
    let (winner, obstacle) = match verdict.outcome {
        _ if rule.reaction.is_some() => (None, None),
        Outcome::Best => (None, explanation.obstacle.as_ref()),
        _ => (winner, None),
    };
    let line = loaded.line_of(rule, line);
    Ok(json!({
        "rule": loaded.whole_card(rule),
        "words": line.and_then(|line| line.text.as_ref()).map(ToString::to_string),
        "question": question_json(&moment),
        "was_asked": was_asked,
        "has_played": run.played.contains(rule.id.as_str()),
        "verdict": verdict_json(&verdict, loaded),
        "winner": winner.map(|winner| verdict_json(winner, loaded)),
        "obstacle": obstacle,
    }))
}
