//! Nobody is in two games at once. A step waits for its players, and those who have waited longest go first.

use quipwright_core::cast::Member;
use quipwright_core::eval::EvalContext;
use quipwright_core::query::args::NameArg;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::speech_state::{Addressee, PendingFollowUp};
use quipwright_core::{Engine, control};
use quipwright_lang::facts::{Name, Nanos, SECOND};
use quipwright_lang::pool::PooledVec;

use crate::state::{Mind, SharedState};
use crate::will::intention::{Intention, Task};

/// When to look again, if the doer of a step is in someone else's game, or the step is a game and one of its players
/// is taken up; and whose step comes first, unless it is a line that does. A command waits only for lines to end.
pub(crate) fn wait_for_players<'a>(engine: &'a Engine, who: &Name, at: usize) -> Option<(Nanos, Option<&'a Name>)> {
    let (program, state) = (&engine.program, &engine.state);
    let agency = &program.minds().agency;
    if !agency.has_games {
        return None;
    }
    let own = Mind::find(&state.cast, Some(who))?.will.intentions.get(at)?;
    let (step, is_game) = (own.steps.first()?, |step: &Task| agency.actions[step.goal].is_game);
    let is_player = |name: &Name| {
        name == who
            || (is_game(step) && step.args.contains(name) && control::has_character(engine, NameArg::from(name)))
    };
    let is_command = EvalContext::new(program, state, &ResolvedQuery::by(Some(who.clone())))
        .flag(&agency.goals[own.task.goal].commanded, &own.task.refs());
    let holds_it_up =
        |other: &Name, theirs: &Intention, looks_again: Option<Nanos>| match theirs.running.zip(theirs.steps.first()) {
            // A game with no set end cannot keep its players from all else.
            Some((ends, game)) if is_game(game) && (is_game(step) || ends != Nanos::MAX) => {
                (is_player(other) || game.args.iter().any(is_player)).then_some(ends)
            }
            None if is_player(other) && !theirs.is_suspended && !theirs.steps.is_empty() => {
                let seniority = |name| state.cast.seniority(Some(name));
                let is_older = (theirs.next_grant, seniority(other)) < (own.next_grant, seniority(who));
                if is_older { looks_again } else { None }
            }
            _ => None,
        };
    let players = || step.args.iter().chain([who]).filter(|name| is_player(name));
    let mut others = PooledVec::new();
    for player in players().filter(|_| !is_command) {
        others.extend(state.cast.get(Some(player)).map(Member::seniority));
        others.append(&mut SharedState::of(state)?.involving(player, &state.cast));
    }
    others.sort_unstable();
    let mut latest = None;
    for member in others.iter().filter_map(|other| state.cast.by_seniority(*other)).filter(|member| !member.is_away) {
        let Some((other, mind)) = member.name().zip(Mind::of(member)).filter(|(other, _)| *other != who) else {
            continue;
        };
        let ends = mind.will.intentions.iter().filter_map(|theirs| holds_it_up(other, theirs, mind.will.review_at));
        let soon = |ends: Nanos| ends.clamp(state.after(SECOND / 50), state.after(SECOND));
        latest = latest.into_iter().chain(ends.map(|ends| (soon(ends), other))).max_by_key(|(time, _)| *time);
    }
    let is_owed = |pending: &PendingFollowUp| {
        pending.due <= state.now() && matches!(&pending.to, Addressee::One(Some(addressee)) if is_player(addressee))
    };
    let has_answer =
        |number: &u64| state.conversations.get(*number).is_some_and(|talk| talk.follow_ups.iter().any(is_owed));
    let answers = players().flat_map(|player| state.conversations.involving(player)).filter(has_answer);
    let lines =
        step.args.iter().filter(|arg| is_player(arg)).map(|player| engine.floor().conversation_for(Some(player)));
    let line_ends =
        answers.chain(lines).filter_map(|number| engine.state.conversations.next_line_end(number, engine.state.now()));
    let (ends, first) = latest.unzip();
    line_ends.chain(ends).max().map(|time| (time, first))
}

/// When to look again, if a step cannot start yet; and whose step comes first, unless only a line does.
pub(crate) fn wait_to_start<'a>(engine: &'a Engine, who: &Name, at: usize) -> Option<(Nanos, Option<&'a Name>)> {
    let will = &Mind::find(&engine.state.cast, Some(who))?.will;
    let delay = will.intentions.get(at).map(|own| own.not_before).filter(|time| *time > engine.state.now());
    let line_ends = [will.conversation, engine.floor().conversation_for(Some(who))]
        .into_iter()
        .filter_map(|number| engine.state.conversations.next_line_end(number, engine.state.now()));
    let (time, first) = wait_for_players(engine, who, at).unzip();
    Some((line_ends.chain(time).chain(delay).max()?, first.flatten()))
}
