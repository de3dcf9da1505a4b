//! Why an entry of the transcript came about, and why a rule did not play.

use quipwright_lang::Error;
use quipwright_lang::facts::{Name, to_seconds};
use quipwright_program::{LineRef, Rule};
use quipwright_runtime::analysis::{Explanation, Outcome, Reason, Verdict};
use quipwright_runtime::world::inspect::{AnswerMode, Moment, Ruling};
use quipwright_runtime::world::{Decision, Query, Response, Silence, World};
use serde_json::{Value as Json, json};

use super::draft::draft;
use super::entry::Entry;
use super::origin::{Visit, author, last_chances, went_to};
use super::project::Project;
use super::rules::LoadedRules;
use super::run::Run;

const MOST_RIVALS: usize = 40;

fn question_json(Moment { world, asked, .. }: &Moment) -> Json {
    let facts: Vec<_> = asked.given().into_iter().filter_map(|(key, value)| Some((key, value?.rounded()))).collect();
    json!({ "on": asked.on, "who": asked.who, "from": asked.from, "facts": facts, "time": to_seconds(world.engine.state.now()) })
}

/// What was heard of the rule that the question went to.
fn answer_to<'r>(moment: &Moment, run: &'r Run) -> Option<&'r Response> {
    let rules = &run.world().rulebook.program.rules;
    let mut since = run.lines().skip_while(|line| line.time() < moment.world.now());
    let is_theirs = |line: &Response| line.continues().map_or(&line.data().who, |own| &own.asked) == &moment.asked.who;
    let first = since.find(|line| went_to(moment, &rules[line.data().rule]))?;
    let mut at_once = std::iter::once(first).chain(since.take_while(|line| line.time() == first.time()));
    Some(at_once.find(|line| line.data().rule == first.data().rule && is_theirs(line)).unwrap_or(first))
}

/// A verdict can only say that the seed or the other characters decide. The ruling says how that went.
fn as_ruled(mut verdict: Verdict, moment: &Moment, rule: &Rule) -> Verdict {
    let rules = &moment.world.rulebook.program.rules;
    match moment.ruling {
        _ if verdict.outcome != Outcome::Best => {}
        _ if verdict.reason == Reason::Ties && went_to(moment, rule) => {
            (verdict.reason, verdict.because) = (Reason::Plays, "it tied with others, and was drawn".to_owned());
        }
        Ruling::Won(winner) if winner != rule.number && verdict.reason != Reason::Fault => {
            (verdict.reason, verdict.because) =
                (Reason::Ties, format!("it tied, and `{}` was drawn", rules[winner].id));
        }
        Ruling::Ranked if matches!(moment.mode, Some(AnswerMode::FollowUp(..))) => {
            let because = "it is this character's best, but only one answers, and another came first";
            (verdict.reason, verdict.because) = (Reason::Beaten, because.to_owned());
        }
        _ => {}
    }
    verdict
}

/// The rule that played is shown with the words that were `heard`, and any other with the first that it has.
fn verdict_json(verdict: Verdict, moment: &Moment, heard: Option<&Response>, loaded: &LoadedRules) -> Json {
    let Ok(rule) = loaded.rule(&verdict.rule) else { return json!(verdict) };
    let mut shown = json!(as_ruled(verdict, moment, rule));
    shown["words"] = match heard.filter(|heard| heard.data().rule == rule.number) {
        Some(heard) => json!(heard.text()),
        None => json!(loaded.words_of(rule)),
    };
    shown
}

/// The rules that competed, after the `winner`.
fn contest(moment: &Moment, winner: Option<&Rule>, heard: Option<&Response>, loaded: &LoadedRules) -> Json {
    let Explanation { best, runners_up, near_misses, further_misses, obstacle, mut reactions, traces, .. } =
        moment.explain();
    reactions.sort_by_key(|verdict| verdict.outcome != Outcome::Best);
    let (mut rivals, further) = match moment.mode {
        None => (reactions, 0),
        Some(_) => ([best, runners_up, near_misses].concat(), further_misses),
    };
    rivals.sort_by_key(|verdict| winner.is_none_or(|rule| rule.id.as_str() != verdict.rule));
    let more = further + rivals.len().saturating_sub(MOST_RIVALS);
    let rivals = rivals.into_iter().take(MOST_RIVALS).map(|verdict| verdict_json(verdict, moment, heard, loaded));
    json!({
        "question": question_json(moment),
        "rules": rivals.collect::<Vec<_>>(),
        "more": more,
        "obstacle": obstacle.filter(|_| matches!(moment.ruling, Ruling::Silent(_))),
        "traces": traces,
    })
}

/// Whether the entry's first action is one that the decision chose.
fn leads_to(decision: &Decision, entry: &Entry) -> bool {
    let chosen = decision.tree.iter().filter(|branch| branch.is_chosen);
    let mut words = chosen.flat_map(|branch| branch.label.split([' ', '(', ',']));
    let action = entry.line().and_then(|line| line.actions().next());
    action.is_some_and(|action| words.any(|word| word == action.name()))
}

/// With `asked`, it is about the same question as that other character met it.
pub(super) fn why(project: &Project, run: &Run, number: usize, asked: Option<&str>) -> Result<Json, Error> {
    let loaded = &project.loaded;
    let entry = run.entries.get(number).ok_or_else(|| Error::new("that line is no longer in the transcript"))?;
    let ((who, rule), Visit { moments, cause, is_partial, after }) =
        (author(entry, loaded), Visit::behind(run, number, loaded));
    let mut all_asked = Visit::into_asked(moments, cause);
    let origin = match (all_asked.first().map(|moment| &moment.ruling), rule) {
        (Some(Ruling::Forced(_)), _) => "forced",
        (Some(_), _) => "asked",
        (None, Some(rule)) if rule.is_task() => "planned",
        (None, _) if is_partial => "crowded",
        (None, Some(rule)) if rule.is_jumped_to => "jumped",
        (None, _) => "unasked",
    };
    all_asked.retain(|_| origin == "asked");
    let other = all_asked.iter().skip(1).find(|moment| asked.is_some() && moment.asked.who == asked.map(Name::from));
    let shown = other.or(all_asked.first());
    let heard = other.map_or(entry.line(), |other| answer_to(other, run));
    let mut thoughts = who.iter().flat_map(|who| after.explain_mind(who).unwrap_or_default()).collect::<Vec<_>>();
    let latest = thoughts.last().map(|trace| trace.time);
    thoughts.retain(|trace| Some(trace.time) == latest);
    let mut decisions: Vec<_> = who.iter().flat_map(|who| after.explain_decisions(who).unwrap_or_default()).collect();
    decisions.retain(|decision| leads_to(decision, entry));
    let unanswered = shown
        .filter(|moment| rule.is_none() && matches!(moment.ruling, Ruling::Silent(Silence::NoMatch) | Ruling::Ranked));
    Ok(json!({
        "time": to_seconds(entry.time),
        "rule": rule.map(|rule| loaded.whole_card(rule)),
        "place": rule.map(|rule| loaded.place_of(rule, entry.line().and_then(|line| line.data().line))),
        "origin": origin,
        "contest": shown.map(|moment| contest(moment, rule, heard, loaded)),
        "asked": all_asked.iter().map(|moment| &moment.asked.who).collect::<Vec<_>>(),
        "thoughts": thoughts,
        "decisions": decisions,
        "draft": unanswered.and_then(|moment| draft(project, &moment.asked)),
    }))
}

/// How far a rule was from playing for the character who was asked.
fn distance(moment: &Moment, rule: &Rule) -> (bool, usize, usize) {
    let terms = moment.verdict_on(rule, None).terms;
    let fails = |key| terms.iter().filter(|term| !term.holds && term.key == key).count();
    (!went_to(moment, rule), fails("who"), fails("when"))
}

/// The rule's event as it would be put to someone now. For a feeling, that is in whichever part suits it best.
fn supposed(world: &World, rule: &Rule, who: Option<&Name>) -> Result<Moment, Error> {
    let query = Query::on(rule.on.first().map(Name::as_str)).who(who.map(Name::as_str));
    let moment = |query: &Query<'_>, mode| -> Result<_, Error> {
        Ok(Moment { asked: world.engine.resolve(query)?, world: world.clone(), mode, ruling: Ruling::Ranked })
    };
    let in_part = |part: &'static str| moment(&query.clone().fact("as", part), None).ok();
    let parts = ["target", "doer", "witness"].into_iter().filter(|_| !rule.is_dialogue()).filter_map(in_part);
    let as_asked = || moment(&query, rule.is_dialogue().then_some(AnswerMode::Peek));
    parts.min_by_key(|moment| distance(moment, rule)).map_or_else(as_asked, Ok)
}

/// What "why not" is asked about.
pub(super) struct Doubt<'a> {
    pub(super) rule: &'a Rule,
    pub(super) line: Option<LineRef>,
    /// It is about the question behind this entry, if the rule was in the running for that.
    pub(super) entry: Option<usize>,
    /// The character that it is about. Without one, that is whoever came nearest to the rule.
    pub(super) asked: Option<Name>,
    /// Whom to suppose it of, if its event has not come up.
    pub(super) speaker: Option<Name>,
}

impl Doubt<'_> {
    fn past_moment(&self, loaded: &LoadedRules, run: &Run) -> Option<Moment> {
        let pick = |mut moments: Vec<Moment>| {
            moments.retain(|moment| moment.was_put_to(self.rule));
            moments.retain(|moment| self.asked.is_none() || moment.asked.who == self.asked);
            let latest = moments.iter().map(|moment| moment.world.now()).max()?;
            moments.retain(|moment| moment.world.now() == latest);
            moments.into_iter().min_by_key(|moment| distance(moment, self.rule))
        };
        let at_entry = self.entry.filter(|number| *number < run.entries.len()).and_then(|number| {
            let Visit { moments, cause, .. } = Visit::behind(run, number, loaded);
            pick(Visit::into_asked(moments, cause))
        });
        at_entry.or_else(|| pick(last_chances(run, self.rule).into_iter().rev().collect()))
    }

    pub(super) fn answer(&self, loaded: &LoadedRules, run: &Run) -> Result<Json, Error> {
        let (rule, world) = (self.rule, run.world());
        let suited = world.cast().filter(|(name, kind)| rule.is_for(Some(name), *kind)).map(|(name, _)| name);
        let likeliest = suited.min_by_key(|name| Some(*name) != self.speaker.as_ref());
        let who = self.asked.as_ref().or(likeliest).or(rule.who.first()).or(self.speaker.as_ref());
        let past = self.past_moment(loaded, run);
        let (was_asked, moment) = (past.is_some(), past.map_or_else(|| supposed(world, rule, who), Ok)?);
        let winner = match moment.ruling {
            Ruling::Won(winner) => Some(moment.verdict_on(&loaded.program().rules[winner], None)),
            _ if rule.is_dialogue() => moment.explain().best.into_iter().next(),
            _ => None,
        };
        let (verdict, heard) = (moment.verdict_on(rule, self.line), answer_to(&moment, run));
        let winner = winner.filter(|winner| winner.rule != verdict.rule);
        let has_played = match self.line {
            Some(line) => run.lines().any(|heard| (heard.data().rule, heard.data().line) == (rule.number, Some(line))),
            None => run.played.contains_key(rule.id.as_str()),
        };
        Ok(json!({
            "rule": loaded.whole_card(rule),
            "place": loaded.place_of(rule, self.line),
            "words": self.line.and_then(|line| loaded.program().line(line).text.as_ref()).map(ToString::to_string),
            "question": question_json(&moment),
            "was_asked": was_asked,
            "has_played": has_played,
            "verdict": verdict_json(verdict, &moment, heard, loaded),
            "winner": winner.map(|winner| verdict_json(winner, &moment, heard, loaded)),
        }))
    }
}
