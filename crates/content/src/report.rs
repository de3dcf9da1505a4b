//! Gathers the diagnostics of one load.

use std::collections::BTreeMap;

use quipwright_lang::facts::{Name, did_you_mean};
use quipwright_lang::limits;
use quipwright_program::RuleId;

use super::diagnostic::{Diagnostic, Excerpt, Severity};
use super::source::{Place, Source};

/// A diagnostic whose place is not yet turned into a line and a column.
pub struct Finding {
    severity: Severity,
    code: &'static str,
    message: String,
    place: Place,
    hint: Option<String>,
    first: Option<Place>,
    rule: Option<RuleId>,
    query: Option<serde_json::Value>,
}

impl Finding {
    /// Adds a query that reproduces the fault.
    pub fn shown_by(&mut self, query: serde_json::Value) -> &mut Self {
        self.query = Some(query);
        self
    }

    /// Adds the likely cure, if there is one.
    pub fn hint(&mut self, hint: impl Into<Option<String>>) -> &mut Self {
        self.hint = hint.into();
        self
    }

    /// As [`Self::hint`], for fixed text.
    pub fn advise(&mut self, hint: &str) -> &mut Self {
        self.hint(hint.to_owned())
    }

    /// Adds a second place, such as that of the earlier of two things that clash.
    pub fn first_at(&mut self, place: impl Into<Option<Place>>) -> &mut Self {
        self.first = place.into();
        self
    }
}

/// The diagnostics of one load so far. Past a limit, errors and warnings are counted but not kept.
#[derive(Default)]
pub struct Report {
    findings: Vec<Finding>,
    /// Stands in for a finding that is allowed or past the limit, so that the caller can still add a hint.
    discarded: Option<Finding>,
    errors: usize,
    /// Those among the errors that leave the contents whole.
    allowable_errors: usize,
    warnings: usize,
    /// For each code, where it is allowed: the start of each stretch of a file, and its end.
    allowed: BTreeMap<(&'static str, u32, u32), u32>,
    keeps_all_warnings: bool,
    /// The number of the rule that is being read or checked. New findings name that rule.
    pub rule: Option<RuleId>,
}

impl Report {
    /// For an import, which has to account for everything that it drops or changes.
    pub fn unlimited() -> Self {
        Self { keeps_all_warnings: true, ..Self::default() }
    }

    /// Lifts the limit on warnings from now on. Any that were past the limit are still counted at the end.
    pub(crate) fn keep_all_warnings(&mut self) {
        self.keeps_all_warnings = true;
    }

    /// An error that leaves a gap in the contents. It stops the load, and `allow` cannot silence it.
    pub fn error(&mut self, code: &'static str, at: impl Into<Place>, message: impl Into<String>) -> &mut Finding {
        self.errors += 1;
        let finding = self.finding(Severity::Error, code, at.into(), message.into());
        if self.errors > limits::DIAGNOSTICS {
            return self.discarded.insert(finding);
        }
        self.findings.push_mut(finding)
    }

    /// An error that leaves the contents whole, so that it can be allowed, and all other checks can still run.
    pub(crate) fn allowable_error(&mut self, code: &'static str, place: Place, message: String) -> &mut Finding {
        if self.allows(code, place) {
            return self.discarded.insert(self.finding(Severity::Error, code, place, message));
        }
        self.allowable_errors += 1;
        self.error(code, place, message)
    }

    pub fn warning(&mut self, code: &'static str, at: impl Into<Place>, message: impl Into<String>) -> &mut Finding {
        self.add_unless_allowed(self.finding(Severity::Warning, code, at.into(), message.into()))
    }

    pub fn note(&mut self, code: &'static str, at: impl Into<Place>, message: impl Into<String>) -> &mut Finding {
        self.add_unless_allowed(self.finding(Severity::Note, code, at.into(), message.into()))
    }

    fn finding(&self, severity: Severity, code: &'static str, place: Place, message: String) -> Finding {
        Finding { severity, code, message, place, hint: None, first: None, rule: self.rule, query: None }
    }

    /// Warnings are limited apart from errors, so that they cannot crowd one out.
    fn add_unless_allowed(&mut self, finding: Finding) -> &mut Finding {
        if self.allows(finding.code, finding.place) {
            return self.discarded.insert(finding);
        }
        if !self.keeps_all_warnings {
            self.warnings += 1;
            if self.warnings > limits::DIAGNOSTICS {
                return self.discarded.insert(finding);
            }
        }
        self.findings.push_mut(finding)
    }

    /// Silences a code within a stretch of a file. An outer stretch has to be given before those inside it.
    pub(crate) fn allow(&mut self, code: &'static str, within: Place) {
        if !self.allows(code, within) {
            self.allowed.insert((code, within.file, within.start), within.end);
        }
    }

    pub fn allows(&self, code: &'static str, place: Place) -> bool {
        let nearest = self.allowed.range((code, place.file, 0)..=(code, place.file, place.start)).next_back();
        nearest.is_some_and(|(_, end)| place.start < *end)
    }

    /// Drops what was found in files from this number on, if an earlier file has an error. A fault
    /// in a pack only ever follows from one in the project.
    pub(crate) fn prefer_files_before(&mut self, file: u32) {
        if self.findings.iter().any(|finding| finding.severity == Severity::Error && finding.place.file < file) {
            self.findings.retain(|finding| finding.place.file < file);
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.errors + self.warnings
    }

    /// How many errors have left a gap in the contents. Compare two counts to tell whether something was read whole.
    pub fn errors(&self) -> usize {
        self.errors - self.allowable_errors
    }

    pub fn stops_the_load(&self) -> bool {
        self.errors > 0
    }

    /// Whether a hint that takes a search would still be shown.
    pub(crate) fn wants_hints(&self) -> bool {
        self.errors < limits::DIAGNOSTICS
    }

    /// Offers the nearest of these names, if a hint would still be shown. The order in which they come does not matter.
    pub(crate) fn suggest_name<'n>(&self, name: &Name, known: impl Iterator<Item = &'n str>) -> Option<String> {
        if !self.wants_hints() {
            return None;
        }
        let mut known: Vec<_> = known.collect();
        known.sort_unstable();
        did_you_mean(name.as_str(), known)
    }

    /// Whether a warning that takes a search would still be shown.
    pub(crate) fn wants_warnings(&self) -> bool {
        self.warnings < limits::DIAGNOSTICS
    }

    /// The diagnostics, in the order of files and lines. `rule_id` gives the id of a rule by its number.
    pub fn finish(mut self, sources: &[Source], rule_id: impl Fn(RuleId) -> Option<String>) -> Vec<Diagnostic> {
        self.findings.sort_by_key(|finding| finding.place);
        // An alias brings the same fault to each place where it is used.
        self.findings.dedup_by(|later, earlier| later.place == earlier.place && later.message == earlier.message);
        let excerpt = |place: Place| {
            sources.get(place.file as usize).map_or_else(Excerpt::default, |source| source.excerpt(place))
        };

        let diagnostic = |finding: Finding| Diagnostic {
            severity: finding.severity,
            code: finding.code,
            message: shorten(finding.message),
            at: excerpt(finding.place),
            rule: finding.rule.and_then(&rule_id),
            hint: finding.hint.map(shorten),
            first: finding.first.map(excerpt),
            query: finding.query,
        };
        let mut diagnostics: Vec<_> = self.findings.into_iter().map(diagnostic).collect();
        let totals = [(Severity::Error, self.errors, "errors"), (Severity::Warning, self.warnings, "warnings")];
        for (severity, count, noun) in totals {
            if count > limits::DIAGNOSTICS {
                let message = format!("{} more {noun} are not shown", count - limits::DIAGNOSTICS);
                diagnostics.push(Diagnostic::bare(severity, "limit", message, excerpt(Place::whole_file(0))));
            }
        }
        diagnostics
    }
}

/// A message quotes the writer's text, which can be any length.
fn shorten(mut text: String) -> String {
    const LONGEST: usize = 1_000;
    if text.len() > LONGEST {
        let middle = text.floor_char_boundary(LONGEST / 2)..text.ceil_char_boundary(text.len() - LONGEST / 2);
        text.replace_range(middle, "…");
    }
    text
}
