//! How one rule fares against one query, term by term, with no help from the index.

use std::fmt;

use quipwright_core::dialogue::select;
use quipwright_core::eval::EvalContext;
use quipwright_core::plan::blockers::Blocker;
use quipwright_core::plan::{bindings, blockers, speakers};
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_lang::facts::{Name, Nanos, Value, as_value, to_seconds};
use quipwright_lang::{Condition, Score};
use quipwright_program::{LineRef, Rule};
use serde::Serialize;

use super::held_back::held_back;
use super::{Reason, held_back};
use crate::analysis::term_report;
use crate::analysis::term_report::TermReport;
use crate::world::World;

/// What became of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// It is the best, alone or in a tie.
    Best,
    /// It matches, but a better rule does too.
    Beaten,
    /// Its conditions hold, but it is spent, resting, unlucky or the like.
    Out,
    /// A term that has to hold does not.
    Failed,
}

/// How one rule fared, and why. It displays as text for a writer.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The rule's id.
    pub rule: String,
    /// The file that it is in.
    pub file: String,
    /// The line that it starts on.
    pub line: u32,
    /// What became of it.
    pub outcome: Outcome,
    /// The cause, for a program to test.
    pub reason: Reason,
    /// The cause, in a few words.
    pub because: String,
    /// Its priority.
    #[serde(serialize_with = "as_value")]
    pub priority: f64,
    /// Its score. For a rule that failed, the score that it would have had.
    #[serde(serialize_with = "as_value")]
    pub score: f64,
    /// Its terms.
    pub terms: Vec<TermReport>,
}

/// The reference scan's result for one rule.
#[derive(Default)]
pub(super) struct RuleStatus {
    pub(super) misses_event: bool,
    pub(super) misses_speaker: bool,
    pub(super) failed_terms: usize,
    /// Why it is out, if its conditions hold.
    pub(super) blocker: Option<(Reason, String)>,
    pub(super) score: Score,
    /// It is `fresh`, and could only repeat what was said at this time.
    pub(super) repeats: Option<Nanos>,
}

impl RuleStatus {
    pub(super) fn of(rule: &Rule, context: &EvalContext<'_>) -> Self {
        let mut status = Self {
            misses_event: !context.has_event_of(rule),
            misses_speaker: !context.is_for_speaker(rule),
            failed_terms: 0,
            blocker: None,
            score: rule.base_score(),
            repeats: None,
        };
        if status.misses_event {
            return status;
        }
        let binding = context.checked(bindings::nearest_binding(context, rule));
        let judged = binding.and_then(|binding| {
            let Some(binding) = binding else {
                return Ok(Some((Reason::MissingSpeaker, "there are too few characters for its variables".to_owned())));
            };
            bindings::with_binding(context, &binding, rule, |bound| {
                status.failed_terms = rule.when.iter().filter(|term| !term.condition.interpret(bound)).count();
                status.score.0 += bindings::preferred(bound, rule) - select::penalty_of(bound, rule).0;
                #[cfg(feature = "minds")]
                if let Some(blocker) = status.judge_as_reaction(rule, bound) {
                    return Some(blocker);
                }
                blockers::blocker_for(bound, rule)
                    .map(|blocker| (Reason::of_blocker(&blocker), describe(&blocker, rule)))
            })
        });
        status.repeats = context.checked(select::oldest_repeat(context, rule)).unwrap_or_default();
        status.blocker =
            judged.unwrap_or_else(|cause| Some((Reason::Fault, format!("its conditions failed: {cause}"))));
        status
    }

    /// Scores an influence by its weight. Returns why it, or a feeling or a norm, is out, if that is for a reason
    /// that dialogue does not have.
    #[cfg(feature = "minds")]
    fn judge_as_reaction(&mut self, rule: &Rule, context: &EvalContext<'_>) -> Option<(Reason, String)> {
        let reaction = rule.reaction.as_ref()?;
        let Some(influence) = &reaction.influence else {
            let switch = quipwright_mind::agent::switch_against(context, reaction.is_norm)?;
            return Some((Reason::SwitchedOff, format!("`{switch}` is set")));
        };
        self.score = Score::from_number(quipwright_mind::will::tasks::quantity(context, &influence.weight));
        let has_value = influence.weight.interpret(context).and_then(|weight| weight.number()).is_some();
        (!has_value).then(|| (Reason::Fault, format!("its weight `{}` has no value", influence.weight)))
    }

    pub(super) fn has_failed(&self) -> bool {
        self.misses_event || self.misses_speaker || self.failed_terms > 0
    }

    pub(super) fn can_answer(&self) -> bool {
        !self.has_failed() && self.blocker.is_none()
    }
}

fn describe(blocker: &Blocker, rule: &Rule) -> String {
    match blocker {
        Blocker::AlreadyPlayed => "it plays once, and has played".to_owned(),
        Blocker::CoolingDown { left } => format!("it is resting for another {}s", to_seconds(*left)),
        Blocker::Counting { fact, left } => format!("it is resting until `{fact}` has risen by another {left}"),
        Blocker::OnlyJumpedTo => {
            "it has no `on` or `when`, and plays only where a `goto` or a `call` leads to it".to_owned()
        }
        Blocker::ChanceFailed => {
            format!("its {}% chance did not come up", (rule.chance.unwrap_or(0.0) * 1e8).round() / 1e6)
        }
        Blocker::Playing => "it is playing now, and will be spent or resting if it is heard out".to_owned(),
        Blocker::SwitchedOff(tag) => format!("its tag `{tag}` is switched off"),
        Blocker::Missing(step, absence) => {
            let who = rule.steps[*step].as_say().map(speakers::describe_speaker).unwrap_or_default();
            format!("{who} has a step in it, and {}", absence.describe())
        }
        Blocker::NoLine => {
            "none of its lines can play: each is used up or switched off, or its own `when` fails".to_owned()
        }
    }
}

/// For a rule with variables, under the binding that comes nearest.
pub(super) fn term_reports(rule: &Rule, line: Option<LineRef>, context: &EvalContext<'_>) -> Vec<TermReport> {
    let binding = context.checked(bindings::nearest_binding(context, rule)).ok().flatten().unwrap_or_default();
    let mut reports = Vec::new();
    _ = bindings::with_binding(context, &binding, rule, |bound| reports = bound_reports(rule, line, bound));
    reports
}

fn bound_reports(rule: &Rule, line: Option<LineRef>, context: &EvalContext<'_>) -> Vec<TermReport> {
    let list = |names: &[Name]| names.iter().map(Name::as_str).collect::<Vec<_>>().join(", ");
    let seen = |key: &str, name: Option<&Name>| (key.to_owned(), name.cloned().map(Value::Text));
    let mut reports = Vec::new();
    if !rule.on.is_empty() {
        let saw = vec![seen("on", context.query.on.as_ref())];
        reports.push(TermReport {
            key: "on",
            text: list(&rule.on),
            holds: context.has_event_of(rule),
            weight: 1.0,
            saw,
        });
    }
    if !rule.who.is_empty() {
        let saw = [Some(seen("who", context.speaker)), context.kind().map(|kind| seen("kind", Some(kind)))];
        let saw = saw.into_iter().flatten().collect();
        reports.push(TermReport {
            key: "who",
            text: list(&rule.who),
            holds: context.is_for_speaker(rule),
            weight: 1.0,
            saw,
        });
    }
    for (key, terms) in [("when", &rule.when), ("prefer", &rule.prefer)] {
        for term in terms {
            reports.push(TermReport {
                weight: term.weight.to_number(),
                ..term_report::report(key, &term.condition, context)
            });
        }
    }
    if rule.bonus != Score::default() {
        let weight = rule.bonus.to_number();
        reports.push(TermReport { key: "bonus", text: weight.to_string(), holds: true, weight, saw: Vec::new() });
    }
    if context.has_event_of(rule) && context.is_for_speaker(rule) {
        reports.extend(held_back(rule, line, context));
    }
    reports
}

impl World {
    /// How a condition that is no term of a rule fares.
    #[doc(hidden)]
    pub fn report_on(&self, key: &'static str, condition: &Condition, query: &ResolvedQuery) -> TermReport {
        term_report::report(key, condition, &self.engine.context(query))
    }
}

impl TermReport {
    pub(super) fn is_failure(&self) -> bool {
        !self.holds && self.key != "prefer" && !held_back::KEYS.contains(&self.key)
    }
}

impl Verdict {
    pub(super) fn write(&self, f: &mut fmt::Formatter<'_>, shows: fn(&TermReport) -> bool) -> fmt::Result {
        write!(f, "{} ({}:{}), score {}", self.rule, self.file, self.line, self.score)?;
        if self.priority != 0.0 {
            write!(f, ", priority {}", self.priority)?;
        }
        write!(f, ": {}", self.because)?;
        self.terms.iter().filter(|term| shows(term)).try_for_each(|term| write!(f, "\n    {term}"))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, |_| true)
    }
}
