//! Gathers the diagnostics of one load.

use super::diagnostic::{Diagnostic, Excerpt, Severity};
use super::source::{Place, Source};
use crate::limits;

/// A diagnostic whose place is not yet turned into a line and a column.
#[derive(Default)]
pub(crate) struct Finding {
    is_error: bool,
    code: &'static str,
    message: String,
    place: Place,
    hint: Option<String>,
    first: Option<Place>,
    rule: Option<u32>,
}

impl Finding {
    pub(crate) fn hint(&mut self, hint: impl Into<Option<String>>) -> &mut Self {
        self.hint = hint.into();
        self
    }

    pub(crate) fn advise(&mut self, hint: &str) -> &mut Self {
        self.hint(hint.to_owned())
    }

    pub(crate) fn first_at(&mut self, place: Place) -> &mut Self {
        self.first = Some(place);
        self
    }
}

#[derive(Default)]
pub(crate) struct Report {
    findings: Vec<Finding>,
    /// Takes the hints of findings that are past the limit.
    overflow: Finding,
    errors: usize,
    warnings: usize,
    keeps_all_warnings: bool,
    /// The position of the rule that is being read.
    pub(crate) rule: Option<u32>,
}

impl Report {
    /// For an import, which has to account for everything that it drops or changes.
    pub(crate) fn unlimited() -> Self {
        Self { keeps_all_warnings: true, ..Self::default() }
    }

    pub(crate) fn error(&mut self, code: &'static str, place: Place, message: impl Into<String>) -> &mut Finding {
        self.errors += 1;
        self.add(true, code, place, message.into())
    }

    pub(crate) fn warning(&mut self, code: &'static str, place: Place, message: impl Into<String>) -> &mut Finding {
        self.warnings += usize::from(!self.keeps_all_warnings);
        self.add(false, code, place, message.into())
    }

    /// Errors and warnings are limited apart, so that warnings cannot crowd out an error.
    fn add(&mut self, is_error: bool, code: &'static str, place: Place, message: String) -> &mut Finding {
        if if is_error { self.errors } else { self.warnings } > limits::DIAGNOSTICS {
            return &mut self.overflow;
        }
        self.findings.push_mut(Finding { is_error, code, message, place, rule: self.rule, ..Finding::default() })
    }

    /// Drops what was found in files from this number on, if an earlier file has an error. A fault
    /// in a pack only ever follows from one in the project.
    pub(crate) fn prefer_files_before(&mut self, file: u32) {
        if self.findings.iter().any(|finding| finding.is_error && finding.place.file < file) {
            self.findings.retain(|finding| finding.place.file < file);
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.errors + self.warnings
    }

    pub(crate) fn errors(&self) -> usize {
        self.errors
    }

    /// Whether a hint that takes a search would still be shown.
    pub(crate) fn wants_hints(&self) -> bool {
        self.errors < limits::DIAGNOSTICS
    }

    /// Whether a warning that takes a search would still be shown.
    pub(crate) fn wants_warnings(&self) -> bool {
        self.warnings < limits::DIAGNOSTICS
    }

    pub(crate) fn finish(mut self, sources: &[Source], rule_id: impl Fn(u32) -> Option<String>) -> Vec<Diagnostic> {
        self.findings.sort_by_key(|finding| finding.place);
        // An alias brings the same fault to each place where it is used.
        self.findings.dedup_by(|later, earlier| later.place == earlier.place && later.message == earlier.message);
        let excerpt = |place: Place| {
            sources.get(place.file as usize).map_or_else(Excerpt::default, |source| source.excerpt(place))
        };
        let severity = |is_error| if is_error { Severity::Error } else { Severity::Warning };
        let mut diagnostics: Vec<_> = self
            .findings
            .into_iter()
            .map(|finding| Diagnostic {
                severity: severity(finding.is_error),
                code: finding.code,
                message: shorten(finding.message),
                at: excerpt(finding.place),
                rule: finding.rule.and_then(&rule_id),
                hint: finding.hint.map(shorten),
                first: finding.first.map(excerpt),
            })
            .collect();
        for (is_error, count, noun) in [(true, self.errors, "errors"), (false, self.warnings, "warnings")] {
            if count > limits::DIAGNOSTICS {
                let message = format!("{} more {noun} are not shown", count - limits::DIAGNOSTICS);
                let at = excerpt(Place::whole_file(0));
                let severity = severity(is_error);
                diagnostics.push(Diagnostic {
                    severity,
                    code: "limit",
                    message,
                    at,
                    rule: None,
                    hint: None,
                    first: None,
                });
            }
        }
        diagnostics
    }
}

/// A message quotes the writer's text, which can be any length.
fn shorten(mut text: String) -> String {
    const LONGEST: usize = 1_000;
    if text.len() > LONGEST {
        text.replace_range(
            text.floor_char_boundary(LONGEST / 2)..text.ceil_char_boundary(text.len() - LONGEST / 2),
            "…",
        );
    }
    text
}
