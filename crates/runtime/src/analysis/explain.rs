//! Why a query gets the answer that it does. This is the plain scan, every rule and every term,
//! that the index is tested against.

use std::borrow::Borrow;
use std::cmp::Reverse;
use std::fmt;

use quipwright_core::dialogue::select::keep_named_over_kinds;
use quipwright_core::eval::EvalContext;
use quipwright_core::floor::AnswerMode;
use quipwright_core::query::Query;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::tracer::{Ruling, TracedQuery, was_put_to};
use quipwright_lang::Error;
use quipwright_lang::facts::Name;
use quipwright_program::{IndexKind, LineRef, Program, Rule, RuleId};

use super::Reason;
#[cfg(feature = "minds")]
use super::trace::Trace;
use super::verdict::{Outcome, RuleStatus, Verdict, term_reports};
use crate::analysis::term_report::TermReport;
use crate::world::World;

const NEAR_MISSES: usize = 20;

/// The rules that competed for a query. It displays as text for a writer.
///
/// ```
/// # use quipwright::*;
/// let book = Rulebook::from_yaml("rules: [{id: any, on: hit}, {id: hurt, on: hit, when: health < 40}]")?;
/// let (world, query) = (World::new(&book, 1), Query::on("hit").fact("health", 80));
/// assert_eq!(world.explain(&query)?.best[0].rule, "any");
///
/// let verdict = world.why_not(&query, "hurt")?;
/// assert_eq!(verdict.outcome, Outcome::Failed);
/// assert_eq!(verdict.terms[1].to_string(), "no  when: health < 40  <- health is 80");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The rules that tie for the best.
    pub best: Vec<Verdict>,
    /// The other rules that could answer, best first.
    pub runners_up: Vec<Verdict>,
    /// Up to twenty rules for this event that cannot answer, the nearest first.
    pub near_misses: Vec<Verdict>,
    /// How many more of those there are.
    pub further_misses: usize,
    /// What keeps a winner from playing all the same, such as a busy speaker.
    pub obstacle: Option<String>,
    /// How the feelings and norms for this event would fare, were the speaker to perceive it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reactions: Vec<Verdict>,
    /// How the influences on the goal or the action of this name would fare. The `score` of each is its weight.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub influences: Vec<Verdict>,
    /// Where the speaker's inner values that these rules read have come from.
    #[cfg(feature = "minds")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub traces: Vec<Trace>,
}

/// The status of every rule for one query, found without the index.
struct Scan<'a> {
    context: EvalContext<'a>,
    statuses: Vec<(&'a Rule, RuleStatus)>,
    /// It is about feelings and norms, and not about dialogue.
    is_of_reactions: bool,
    /// Positions among the rules.
    best: Vec<usize>,
}

impl<'a> Scan<'a> {
    fn new(context: EvalContext<'a>, is_of_reactions: bool) -> Self {
        let status = |rule: &'a Rule| match rule.reaction.is_some() == is_of_reactions && !rule.is_task() {
            true => (rule, RuleStatus::of(rule, &context)),
            false => (rule, RuleStatus { misses_event: true, ..RuleStatus::default() }),
        };
        let statuses = context.program.rules.iter().map(status).collect();
        let mut scan = Self { context, statuses, is_of_reactions, best: Vec::new() };
        let able = scan.able();
        if is_of_reactions {
            let topic = scan.context.query.on.as_ref();
            let precision = |at: usize| topic.map(|topic| scan.statuses[at].0.precision(topic, scan.context.speaker));
            let beats = |better: usize, at: usize| {
                scan.are_rivals(better, at) && (scan.rank(better), precision(better)) > (scan.rank(at), precision(at))
            };
            scan.best = able.iter().copied().filter(|at| !able.iter().any(|other| beats(*other, *at))).collect();
            scan.best.sort_unstable();
        } else {
            let mut tied = able.iter().copied().take_while(|at| scan.rank(*at) == scan.rank(able[0])).collect();
            keep_named_over_kinds(&mut tied, |at| scan.statuses[*at].0, scan.context.speaker);
            scan.best = tied.into_vec();
        }
        scan
    }

    /// Whether only one of the two can apply.
    fn are_rivals(&self, first: usize, second: usize) -> bool {
        let group = |at: usize| self.statuses[at].0.group();
        first == second || !self.is_of_reactions || (group(first).is_some() && group(first) == group(second))
    }

    fn best_rivals(&self, at: usize) -> impl Iterator<Item = usize> + Clone {
        self.best.iter().copied().filter(move |best| self.are_rivals(*best, at))
    }

    fn rank(&self, at: usize) -> (f64, i64) {
        let (rule, status) = &self.statuses[at];
        match status.repeats {
            Some(said_at) => (f64::MIN, Program::rank_of_repeat(said_at)),
            None => (rule.priority, status.score.0),
        }
    }

    /// The rules that can answer, best first.
    fn able(&self) -> Vec<usize> {
        let mut able: Vec<_> = (0..self.statuses.len()).filter(|at| self.statuses[*at].1.can_answer()).collect();
        able.sort_by(|left, right| {
            self.rank(*right).partial_cmp(&self.rank(*left)).unwrap_or(std::cmp::Ordering::Equal)
        });
        able
    }

    fn verdict(&self, at: usize) -> Verdict {
        let (rule, status) = &self.statuses[at];
        let terms = term_reports(rule, None, &self.context);
        let (outcome, reason, because) = match (terms.iter().filter(|term| term.is_failure()).count(), &status.blocker)
        {
            // Its facts have gone with it, so terms that fail are beside the point.
            _ if let Some(who) = self.context.speaker.filter(|who| self.context.state.cast.is_removed(Some(who))) => {
                (Outcome::Out, Reason::Absent, format!("`{who}` has been removed"))
            }
            (0, Some((reason, blocker))) => (Outcome::Out, *reason, blocker.clone()),
            #[cfg(feature = "minds")]
            (0, None) if let Some(influence) = rule.influence() => {
                let parts: Vec<_> = influence.parts.iter().map(Name::as_str).collect();
                (Outcome::Best, Reason::Plays, format!("it counts for the {}", parts.join(" or ")))
            }
            (0, None) if self.best_rivals(at).eq([at]) => {
                (Outcome::Best, Reason::Plays, if self.is_of_reactions { "it applies" } else { "it wins" }.to_owned())
            }
            (0, None) if self.best.binary_search(&at).is_ok() => {
                let tied = self.best_rivals(at).count();
                (Outcome::Best, Reason::Ties, format!("it is one of {tied} that tie, and the seed picks"))
            }
            (0, None) => (Outcome::Beaten, Reason::Beaten, self.defeat(at)),
            (failed, blocker) => {
                let failed = if failed == 1 { "1 term fails".to_owned() } else { format!("{failed} terms fail") };
                let because = blocker.iter().fold(failed, |failed, (_, blocker)| format!("{failed}, and {blocker}"));
                (Outcome::Failed, Reason::TermFails, because)
            }
        };
        let (file, score) = (self.context.program.files[rule.file as usize].to_string(), status.score.to_number());
        Verdict {
            rule: rule.id.to_string(),
            file,
            line: rule.line,
            outcome,
            reason,
            because,
            priority: rule.priority,
            score,
            terms,
        }
    }

    fn defeat(&self, at: usize) -> String {
        let mut winners = self.best_rivals(at).map(|at| &self.statuses[at]);
        let Some((winner, status)) = winners.clone().find(|(rule, _)| !rule.who.is_empty()).or_else(|| winners.next())
        else {
            return String::new();
        };
        let (priority, score) = self.rank(at);
        if self.statuses[at].1.repeats.is_some() && self.best_rivals(at).any(|best| self.rank(best) > self.rank(at)) {
            let other = if status.repeats.is_some() { "was said longer ago" } else { "has something else to say" };
            format!("it is `fresh`, its lines have all been said to this listener, and `{}` {other}", winner.id)
        } else if winner.priority > priority {
            format!("`{}` has a higher priority, {}", winner.id, winner.priority)
        } else if status.score.0 > score {
            format!("`{}` has a higher score, {}", winner.id, status.score.to_number())
        } else if self.is_of_reactions {
            format!("`{}` scores the same, and is for this very event or character, not its kind", winner.id)
        } else {
            format!("`{}` scores the same, and is for the speaker's name, not its kind", winner.id)
        }
    }
}

fn verdict_in(context: EvalContext<'_>, rule: RuleId) -> Verdict {
    let is_reaction = context.program.rules[rule].reaction.is_some();
    Scan::new(context, is_reaction).verdict(rule.index())
}

impl World {
    /// How a rule fared the last few times that its event was put to `who`, or to anyone, since `trace` was started.
    #[doc(hidden)]
    pub fn how_it_fared(&self, index: RuleId, who: Option<&str>) -> Vec<String> {
        const MOST_SHOWN: usize = 4;
        let (program, mut reports) = (&self.engine.program, Vec::new());
        for TracedQuery { state, query: resolved, mode, ruling } in
            self.engine.trace.iter().flat_map(|trace| &trace.questions).rev()
        {
            let (context, name) =
                (EvalContext::new(program, state, resolved), resolved.who.as_ref().map_or("nobody", Name::as_str));
            let is_wanted = who.is_none_or(|wanted| Name::from(wanted) == Name::from(name));
            let is_wanted = is_wanted && !matches!(ruling, Ruling::Forced(_));
            if is_wanted && reports.len() < MOST_SHOWN && was_put_to(&program.rules[index], &context, mode.is_none()) {
                let report = format!("asked of {name}: {}", verdict_in(context, index));
                reports.extend((!reports.contains(&report)).then_some(report));
            }
        }
        if let Some(trace) = &self.engine.trace
            && trace.left_out > 0
        {
            reports.push(format!("the last {} questions were not kept, so they are not explained", trace.left_out));
        }
        reports
    }

    /// The winners of a query, the runners-up, and the near misses with the terms that they fail.
    /// It looks at every rule, so it is for tools and not for each frame. Nothing changes.
    pub fn explain<'q>(&self, query: impl Borrow<Query<'q>>) -> Result<Explanation, Error> {
        Ok(self.explain_asked(&self.engine.resolve(query.borrow())?, AnswerMode::Peek))
    }

    pub(crate) fn explain_asked(&self, resolved: &ResolvedQuery, mode: AnswerMode) -> Explanation {
        let program = &self.engine.program;
        let scan = Scan::new(self.engine.context(resolved), false);
        let is_miss = |at: &usize| {
            let (rule, status) = &scan.statuses[*at];
            !status.misses_event && !status.can_answer() && !rule.is_only_jumped_to()
        };
        let mut misses: Vec<_> = (0..program.rules.len()).filter(is_miss).collect();
        misses.sort_by_key(|at| {
            let status = &scan.statuses[*at].1;
            (status.misses_speaker, status.failed_terms, Reverse(status.score))
        });
        let inner = program.minds.as_ref().map(|_| Scan::new(self.engine.context(resolved), true));
        let inner_verdicts = |are_influences: bool| -> Vec<Verdict> {
            let is_meant = |(_, (rule, status)): &(usize, &(&Rule, RuleStatus))| {
                !status.misses_event && (rule.index_kind() == IndexKind::Influences) == are_influences
            };
            inner
                .iter()
                .flat_map(|inner| inner.statuses.iter().enumerate().filter(is_meant).map(|(at, _)| inner.verdict(at)))
                .collect()
        };
        let mut influences = inner_verdicts(true);
        influences.sort_by_key(|verdict| verdict.outcome != Outcome::Best);
        let mut obstacle = self.absence(resolved).map(|absence| absence.text);
        let winner = |at: &usize| {
            let mut verdict = scan.verdict(*at);
            let own = self.add_hindrance(&mut verdict, scan.statuses[*at].0, None, resolved, mode);
            obstacle = obstacle.take().or(own);
            verdict
        };
        let best = scan.best.iter().map(winner).collect();
        let explanation = Explanation {
            reactions: inner_verdicts(false),
            influences,
            #[cfg(feature = "minds")]
            traces: Vec::new(),
            best,
            runners_up: scan
                .able()
                .into_iter()
                .filter(|at| scan.best.binary_search(at).is_err())
                .map(|at| scan.verdict(at))
                .collect(),
            near_misses: misses.iter().take(NEAR_MISSES).map(|at| scan.verdict(*at)).collect(),
            obstacle,
            further_misses: misses.len().saturating_sub(NEAR_MISSES),
        };
        #[cfg(feature = "minds")]
        let explanation = Explanation {
            traces: self
                .traces_behind([&explanation.best, &explanation.runners_up, &explanation.near_misses], &scan.context),
            ..explanation
        };

        explanation
    }

    /// With a `line`, it is about that line, and shows no other that is held back.
    pub(crate) fn verdict_on(
        &self,
        rule: RuleId,
        line: Option<LineRef>,
        resolved: &ResolvedQuery,
        mode: AnswerMode,
    ) -> Verdict {
        let (mut verdict, rule) = (verdict_in(self.engine.context(resolved), rule), &self.engine.program.rules[rule]);
        if line.is_some() {
            verdict.terms = term_reports(rule, line, &self.engine.context(resolved));
        }
        if let Some(obstacle) = self.add_hindrance(&mut verdict, rule, line, resolved, mode) {
            verdict.because += &format!(", but {obstacle}");
        }
        verdict
    }

    /// Has the verdict on a winner say why it is not heard. An obstacle's words are returned, and not added.
    fn add_hindrance(
        &self,
        verdict: &mut Verdict,
        rule: &Rule,
        line: Option<LineRef>,
        query: &ResolvedQuery,
        mode: AnswerMode,
    ) -> Option<String> {
        if verdict.outcome != Outcome::Best || !rule.is_dialogue() {
            return None;
        }
        let hindrance = self.hindrance(rule, line, query, mode)?;
        verdict.reason = hindrance.reason;
        if hindrance.is_obstacle {
            return Some(hindrance.text);
        }
        verdict.because += &format!(", but {}", hindrance.text);
        None
    }

    /// How one rule fares against a query. The id of one of its lines or choices will do. Nothing changes.
    pub fn why_not<'q>(&self, query: impl Borrow<Query<'q>>, rule: &str) -> Result<Verdict, Error> {
        let program = &self.engine.program;
        let at = program.find_rule_or_owner(rule).map_err(Error::new)?;
        let resolved = self.engine.resolve(query.borrow())?;
        let line = if program.find_rule(rule).is_err() { program.line_called(rule) } else { None };
        Ok(self.verdict_on(at, line, &resolved, AnswerMode::Peek))
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let section =
            |f: &mut fmt::Formatter<'_>, title: &str, verdicts: &[Verdict], shows: fn(&TermReport) -> bool| {
                if !verdicts.is_empty() {
                    writeln!(f, "{title}")?;
                }
                verdicts.iter().try_for_each(|verdict| {
                    f.write_str("  ")?;
                    verdict.write(f, shows)?;
                    writeln!(f)
                })
            };
        section(f, "Best", &self.best, |_| true)?;
        section(f, "Runners-up", &self.runners_up, |term| !term.holds)?;
        section(f, "Near misses", &self.near_misses, |term| !term.holds && term.key != "prefer")?;
        if self.further_misses > 0 {
            writeln!(f, "  and {} more, further off", self.further_misses)?;
        }
        section(
            f,
            "Feelings and norms, which an event sets off and a query does not",
            &self.reactions,
            TermReport::is_failure,
        )?;
        section(f, "Influences, whose scores add up", &self.influences, TermReport::is_failure)?;
        #[cfg(feature = "minds")]
        if !self.traces.is_empty() {
            writeln!(f, "Behind those values")?;
            for trace in &self.traces {
                writeln!(f, "  {trace}")?;
            }
        }
        self.obstacle.iter().try_for_each(|obstacle| writeln!(f, "But {obstacle}."))?;
        if self.best.is_empty()
            && self.near_misses.is_empty()
            && self.reactions.is_empty()
            && self.influences.is_empty()
        {
            writeln!(f, "No rule is for this event.")?;
        }
        Ok(())
    }
}
