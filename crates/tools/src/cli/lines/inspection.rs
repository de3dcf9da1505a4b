//! What each `lines` command starts from.

use std::path::Path;

use quipwright_content::{Inspection, Rulebook, Severity};
use quipwright_lang::Locale;

use crate::catalogue::Catalogue;
use crate::cli::Rules;
use crate::cli::console::{Console, Failure, counted, existing};
use crate::prover::reach::ground::Start;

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

/// Rules that have loaded, with all that a [`Catalogue`] is made from.
pub(super) struct Project {
    pub(super) inspection: Inspection,
    start: Start,
}

impl Project {
    pub(super) fn load(rules: &Rules, console: &Console) -> Result<Self, Failure> {
        let (inspection, rulebook) = require_no_errors(rules.loader()?.inspect(), console)?;
        Ok(Self { inspection, start: Start::of(&rulebook) })
    }

    pub(super) fn catalogue(&self, locale: Option<&Locale>) -> Catalogue<'_> {
        let mut catalogue = Catalogue::new(&self.start, &self.inspection.map);
        catalogue.translate(locale);
        catalogue
    }

    /// `loss` is what a line with no id would lose, such as "a translation".
    pub(super) fn warn_of_untagged_lines(&self, loss: &str, console: &Console) {
        let own_sites = self.inspection.map.lines.iter().filter(|site| !self.inspection.is_in_pack(site.whole));
        let untagged = own_sites.filter(|site| site.id.is_none() && site.text.is_some()).count();
        if untagged > 0 {
            let lines = counted(untagged, "line");
            console.remark(format_args!("warning: {lines} would lose {loss} if reworded; run `quip lines tag`"));
        }
    }
}

/// The folder of the last layer, where a command keeps `what` it writes.
pub(super) fn home_of<'a>(rules: &'a Rules, what: &str) -> Result<&'a Path, Failure> {
    let home = existing(rules.paths().last().unwrap_or(&rules.path))?;
    if !home.is_dir() {
        let home = home.display();
        return Err(Failure::WrongCall(format!(
            "{what} are files beside the rules, so `{home}` has to be a folder; move it into one"
        )));
    }
    Ok(home)
}
