//! What the runs come to.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use quipwright_lang::facts::{SECOND, to_thousandths};
use quipwright_program::{Rule, RuleId};
use serde::Serialize;

use super::health::Health;
use super::run::Run;
use super::series::{Series, Spread, sweep_label, unit_of};
use super::stories::{self, BestStory};
use crate::cli::console::counted;
use crate::rules::own_rules;

const LINES_SHOWN: usize = 10;

/// The summary of all runs, which displays as text and serializes for `--json`.
#[derive(Serialize)]
pub(super) struct Report<'a> {
    runs: usize,
    seconds: f64,
    swept: Option<&'a str>,
    /// One for each swept value.
    groups: Vec<Group<'a>>,
    health: Health<'a>,
    stories: Vec<BestStory<'a>>,
    never_completed: Vec<&'a str>,
    never_fired: Vec<&'a str>,
    never_changed_a_choice: Vec<&'a str>,
    repeated_lines: Vec<Line<'a>>,
    faults: BTreeSet<&'a str>,
}

/// The summary of the runs that share a swept value.
#[derive(Serialize)]
struct Group<'a> {
    value: Option<f64>,
    /// For each character and action, the times in one run.
    actions: BTreeMap<&'a str, BTreeMap<&'a str, f64>>,
    at_the_end: BTreeMap<&'a str, Option<Spread>>,
}

/// A line that was said more than once in a mean run, and how often.
#[derive(Serialize)]
struct Line<'a> {
    line: &'a str,
    text: &'a str,
    times: f64,
}

impl<'a> Group<'a> {
    fn new(runs: &'a [Run], series: &Series<'a>) -> Self {
        let mut actions = BTreeMap::<_, BTreeMap<_, f64>>::new();
        for ((who, action), times) in runs.iter().flat_map(|run| &run.actions) {
            *actions.entry(who.as_str()).or_default().entry(action.as_str()).or_default() += *times as f64;
        }
        for times in actions.values_mut().flat_map(BTreeMap::values_mut) {
            *times = to_thousandths(*times / runs.len() as f64);
        }
        let last = |(at, fact): (usize, &'a String)| {
            (fact.as_str(), Spread::of(runs, series.settings.moments(), at, series.settings))
        };
        let at_the_end = series.settings.tracked.iter().enumerate().map(last).collect();
        Self { value: runs[0].swept, actions, at_the_end }
    }
}

impl<'a> Report<'a> {
    pub(super) fn new(series: &Series<'a>) -> Self {
        let (runs, program) = (series.runs, &*series.settings.rulebook.program);
        let all = |of: fn(&Run) -> &BTreeSet<RuleId>| runs.iter().flat_map(of).copied().collect::<BTreeSet<_>>();
        let (fired, decisive) = (all(|run| &run.fired), all(|run| &run.decisive));
        // A goal that only serves others never ends by itself, so goals are left out.
        let agency = &program.minds().agency;
        let goals: BTreeSet<_> = agency.goals[agency.actions.len()..].iter().map(|goal| goal.rule).collect();
        let ids = |is_meant: &dyn Fn(&Rule) -> bool| {
            let meant = own_rules(program).filter(|rule| !goals.contains(&rule.number) && is_meant(rule));
            meant.map(|rule| rule.id.as_str()).collect()
        };
        let is_for_choosing =
            |rule: &Rule| rule.reaction.as_ref().is_some_and(|own| own.influence.is_some() || !own.suggest.is_empty());
        let mut lines = BTreeMap::<&str, (u64, &str)>::new();
        for (line, (times, text)) in runs.iter().flat_map(|run| &run.lines) {
            lines.entry(line).or_insert((0, text)).0 += times;
        }
        let mut lines: Vec<_> = lines.into_iter().filter(|(_, (times, _))| *times > runs.len() as u64).collect();
        lines.sort_by_key(|(_, (times, _))| Reverse(*times));
        let line = |(line, (times, text))| Line { line, text, times: to_thousandths(times as f64 / runs.len() as f64) };
        let never_fired: Vec<_> = ids(&|rule| !fired.contains(&rule.number));
        let stories: Vec<_> = runs.iter().map(|run| (run.seed, &run.stories)).collect();
        Self {
            runs: runs.len(),
            seconds: series.settings.length as f64 / SECOND as f64,
            swept: series.settings.swept,
            groups: series.groups().map(|runs| Group::new(runs, series)).collect(),
            health: Health::new(&runs.iter().map(|run| &run.health).collect::<Vec<_>>(), never_fired.clone()),
            stories: stories::best(&stories, program),
            never_completed: stories::never_completed(&stories, program),
            never_fired,
            never_changed_a_choice: ids(&|rule| {
                is_for_choosing(rule) && fired.contains(&rule.number) && !decisive.contains(&rule.number)
            }),
            repeated_lines: lines.into_iter().take(LINES_SHOWN).map(line).collect(),
            faults: runs.iter().flat_map(|run| &run.faults).map(String::as_str).collect(),
        }
    }

    pub(super) fn has_faults(&self) -> bool {
        !self.faults.is_empty()
    }
}

fn section(f: &mut fmt::Formatter<'_>, title: &str, rows: impl IntoIterator<Item = impl fmt::Display>) -> fmt::Result {
    let mut rows = rows.into_iter().peekable();
    if rows.peek().is_some() {
        write!(f, "\n\n{title}")?;
    }
    rows.try_for_each(|row| write!(f, "\n  {row}"))
}

fn tenths(number: f64) -> f64 {
    (number * 10.0).round().max(1.0) / 10.0
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (unit, word) = unit_of((self.seconds * SECOND as f64) as u64);
        write!(f, "{} of {} {word}", counted(self.runs, "run"), to_thousandths(self.seconds / (unit / SECOND) as f64))?;
        if self.health.is_still() {
            f.write_str("\n\nNobody did anything. Give characters goals, or raise events with --each.")?;
        }
        for Group { value, actions, at_the_end } in &self.groups {
            let with = sweep_label(self.swept, *value);
            let row = |(who, actions): (&&str, &BTreeMap<&str, f64>)| {
                let mut actions: Vec<_> = actions.iter().collect();
                actions.sort_by(|left, right| right.1.total_cmp(left.1));
                let actions: Vec<_> =
                    actions.iter().map(|(action, times)| format!("{action} {}", tenths(**times))).collect();
                format!("{who}: {}", actions.join(", "))
            };
            section(f, &format!("Who did what, in a mean run{with}"), actions.iter().map(row))?;
            let row = |(fact, spread): (&&str, &Option<Spread>)| match spread {
                Some(Spread { mean, deviation, unset }) => {
                    let unset = match *unset {
                        0 => String::new(),
                        runs => format!(" (unset, and so 0, in {})", counted(runs, "run")),
                    };
                    format!("{fact}: {} ± {}{unset}", to_thousandths(*mean), to_thousandths(*deviation))
                }
                None => format!("{fact}: not a number in any run"),
            };
            section(f, &format!("At the end{with}"), at_the_end.iter().map(row))?;
        }
        let in_rows = |ids: &[&str]| ids.chunks(6).map(|ids| ids.join(", ")).collect::<Vec<_>>();
        section(f, "Health", self.health.rows())?;
        section(f, "The best stories", &self.stories)?;
        section(f, "Patterns that were never completed", in_rows(&self.never_completed))?;
        section(f, "Never fired", in_rows(&self.never_fired))?;
        section(f, "Fired, but never changed a choice", in_rows(&self.never_changed_a_choice))?;
        let row = |Line { line, text, times }: &Line<'_>| format!("{:>6}  {text}  # {line}", tenths(*times));
        section(f, "The lines said most, in a mean run", self.repeated_lines.iter().map(row))?;
        section(f, "Faults", &self.faults)
    }
}
