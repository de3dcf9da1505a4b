//! What each `lines` command starts from.

use quipwright_content::{Inspection, Rulebook, Severity};

use crate::cli::console::{Console, Failure};

/// The inspection with its rulebook, or a failure once the errors are shown. Warnings are left to `quip check`.
pub(super) fn require_no_errors(
    mut inspection: Inspection,
    console: &Console,
) -> Result<(Inspection, Rulebook), Failure> {
    if !inspection.report.stops_the_load()
        && let Some(rulebook) = inspection.rulebook.clone()
    {
        return Ok((inspection, rulebook));
    }
    let mut errors = inspection.take_diagnostics();
    errors.retain(|found| found.severity() == Severity::Error);
    console.warn_of(&errors);
    Err(Failure::Reported)
}
