//! `quip check`: prints the diagnostics of the loader and the prover.

use quipwright_content::Severity;

use super::Rules;
use super::console::{Console, Failure, counted};
use crate::prover::check::check;

/// The arguments of `quip check`.
#[derive(clap::Args)]
pub(super) struct Check {
    #[command(flatten)]
    rules: Rules,
    /// Exit with status 1 if there is a warning, as for an error
    #[arg(long)]
    deny_warnings: bool,
    /// Show every event that has no fallback, and not only the first
    #[arg(long)]
    fallbacks: bool,
}

impl Check {
    pub(super) fn run(self, console: &mut Console) -> Result<(), Failure> {
        let mut inspection = self.rules.loader()?.inspect();
        let mut diagnostics = check(&mut inspection, &|| false).unwrap_or_default();
        // Most barks are meant to go unanswered now and then, and a note for each event would bury the rest.
        let mut without_fallback = 0;
        diagnostics.retain(|diagnostic| {
            without_fallback += usize::from(diagnostic.code() == "no-fallback");
            diagnostic.code() != "no-fallback" || without_fallback == 1 || self.fallbacks
        });
        let shown =
            diagnostics.iter().try_for_each(|diagnostic| console.result(diagnostic, format_args!("{diagnostic}\n")));
        let shown = shown.and_then(|()| console.flush());
        if without_fallback > 1 && !self.fallbacks {
            let others = counted(without_fallback - 1, "other event");
            console.remark(format_args!("no fallback for {others} either; --fallbacks shows them"));
        }
        let [errors, warnings, notes] = [Severity::Error, Severity::Warning, Severity::Note]
            .map(|severity| diagnostics.iter().filter(|diagnostic| diagnostic.severity() == severity).count());
        let mut tally = vec![counted(errors, "error"), counted(warnings, "warning")];
        if errors == 0
            && let Some(rulebook) = &inspection.rulebook
        {
            tally.insert(0, counted(rulebook.rule_ids().len(), "rule"));
        }
        if notes > 0 {
            tally.push(counted(notes, "note"));
        }
        console.remark(tally.join(", "));
        // Faults in the rules decide the exit status, even if the output was closed early.
        if errors > 0 || (self.deny_warnings && warnings > 0) { Err(Failure::Reported) } else { shown }
    }
}
