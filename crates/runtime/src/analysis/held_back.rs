//! The lines, choices and options of a rule that are held back by something of their own.

use quipwright_core::eval::EvalContext;
use quipwright_core::plan::{blockers, speakers};
use quipwright_lang::Condition;
use quipwright_program::{DeckId, LineRef, Rule};

use super::term_report::report;
use crate::analysis::term_report::TermReport;

const MOST_SHOWN: usize = 20;
pub(super) const KEYS: [&str; 3] = [LINE, CHOICE, OPTION];
const LINE: &str = "line";
const CHOICE: &str = "choice";
const OPTION: &str = "option";

/// All of them, or what stands in the way of `only`. They are judged as things stand before the rule's own effects.
pub(super) fn held_back(rule: &Rule, only: Option<LineRef>, context: &EvalContext<'_>) -> Vec<TermReport> {
    let mut search = HeldBackSearch { rule, only, reports: Vec::new() };
    for step in rule.says() {
        if let Some(speaker) = speakers::resolve_owner(context, &step.who) {
            search.add_lines(LINE, step.deck, &context.spoken_by(speaker.name()));
        }
    }
    for menu in rule.menus() {
        search.add_lines(CHOICE, menu.deck, context);
    }
    if only.is_some() {
        search.reports.truncate(MOST_SHOWN);
        return search.reports;
    }
    #[cfg(feature = "minds")]
    for option in rule.reaction.iter().flat_map(|reaction| reaction.expect.iter().chain(&reaction.suggest)) {
        search
            .reports
            .extend(option.when.as_ref().and_then(|when| unmet(OPTION, option.event.as_str(), when, context)));
    }
    search.reports.truncate(MOST_SHOWN);
    search.reports
}

fn unmet(key: &'static str, label: &str, when: &Condition, context: &EvalContext<'_>) -> Option<TermReport> {
    let report = report(key, when, context);
    (!report.holds).then(|| TermReport { text: format!("{label} needs {}", report.text), ..report })
}

/// Collects a report for each line of a rule that cannot play, up to `MOST_SHOWN`.
struct HeldBackSearch<'a> {
    rule: &'a Rule,
    only: Option<LineRef>,
    reports: Vec<TermReport>,
}

impl HeldBackSearch<'_> {
    fn add_lines(&mut self, key: &'static str, deck: DeckId, context: &EvalContext<'_>) {
        let program = context.program;
        for (line, at) in program.decks[deck].lines.iter().zip(0..) {
            let (at, group) = (LineRef { deck, line: at }, line.options().group.as_ref().map(|(_, group)| *group));
            let leads_to = |only: LineRef| only == at || group.is_some_and(|group| program.leads_to(group, only.deck));
            if self.reports.len() == MOST_SHOWN || !self.only.is_none_or(leads_to) {
                continue;
            }
            if context.checked(blockers::with_dealer(context, self.rule, |dealer| (dealer.allows)(at))) == Ok(true) {
                if let Some(group) = group {
                    self.add_lines(key, group, context);
                }
                continue;
            }
            let label = line.text.as_ref().map_or_else(|| format!("`{}`", line.id), |text| format!("\"{text}\""));
            let spent = || {
                let text = match context.state.switched_off(&line.options().tags) {
                    Some(tag) => format!("{label} has the tag `{tag}`, which is switched off"),
                    None => format!("{label} plays once, and has played"),
                };
                TermReport { key, text, holds: false, weight: 1.0, saw: Vec::new() }
            };
            self.reports.push(
                line.options().when.as_ref().and_then(|when| unmet(key, &label, when, context)).unwrap_or_else(spent),
            );
        }
    }
}
