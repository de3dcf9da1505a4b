//! `quip check`

use super::Rules;
use super::console::{Console, Failure, counted};
use crate::content::{Rulebook, Severity};

#[derive(clap::Args)]
pub(super) struct Check {
    #[command(flatten)]
    rules: Rules,
}

impl Check {
    pub(super) fn run(self, console: &mut Console) -> Result<(), Failure> {
        let loaded = self.rules.loader()?.load();
        let diagnostics = loaded.as_ref().map_or_else(|error| error.diagnostics(), Rulebook::warnings);
        let shown =
            diagnostics.iter().try_for_each(|diagnostic| console.result(diagnostic, format_args!("{diagnostic}\n")));
        let shown = shown.and_then(|()| console.flush());
        let errors = diagnostics.iter().filter(|diagnostic| diagnostic.severity() == Severity::Error).count();
        let tally = format!("{}, {}", counted(errors, "error"), counted(diagnostics.len() - errors, "warning"));
        // The status tells of the rules, even if nobody read to the end.
        let Ok(rulebook) = &loaded else {
            console.remark(tally);
            return Err(Failure::Reported);
        };
        console.remark(format_args!("{}, {tally}", counted(rulebook.rule_ids().len(), "rule")));
        Ok(shown?)
    }
}
