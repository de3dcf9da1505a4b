//! `quip lines import`: takes a translator's sheet in.

use std::path::PathBuf;

use quipwright_content::files;
use quipwright_lang::Locale;
use serde_json::json;

use super::inspection::{Project, home_of, require_no_errors};
use crate::cli::console::{Console, Failure, counted, existing};
use crate::cli::{Rules, folder};
use crate::sheets::{Terms, has_lasting_comments, merge};

/// The arguments of `quip lines import`.
#[derive(clap::Args)]
pub(in crate::cli) struct Import {
    #[command(flatten)]
    rules: Rules,
    /// A workbook, or a CSV, TSV, PO or XLIFF file
    sheet: PathBuf,
    /// Write the file of translations anew though it has comments, which are lost
    #[arg(long)]
    force: bool,
    /// Take each changed cell, even if someone else has changed that translation too, or it looks damaged
    #[arg(long)]
    trust_sheet: bool,
}

impl Import {
    pub(super) fn run(self, locale: Option<Locale>, console: &mut Console) -> Result<(), Failure> {
        let (loader, home) = (self.rules.loader()?, home_of(&self.rules, "translations")?);
        let project = Project::load(&self.rules, console)?;
        let inspection = &project.inspection;
        let terms = Terms { locale, folder: home, is_trusted: self.trust_sheet };
        let (merged, diagnostics) =
            merge(files::read(existing(&self.sheet)?), terms, inspection, &mut project.catalogue(None));
        console.warn_of(&diagnostics);
        let merged = merged.ok_or_else(|| Failure::Failed("nothing was changed".to_owned()))?;
        let name = merged.path.display().to_string();
        let file = [(name.clone(), merged.text.into_bytes())];
        if merged.changed > 0 {
            let mut sites = inspection.map.translations.values().flatten();
            if merged.path.exists() && !sites.any(|site| inspection.sources[site.place.file as usize].name == name) {
                return Err(Failure::Failed(format!("`{name}` exists, and holds something else; nothing was changed")));
            }
            let old = inspection.sources.iter().find(|source| source.name == name);
            if !self.force && old.is_some_and(|source| has_lasting_comments(&source.text)) {
                return Err(Failure::WrongCall(format!(
                    "`{name}` has comments, which writing it anew would lose; move them elsewhere, or add --force"
                )));
            }
            require_no_errors(loader.edited(&file).inspect(), console).map_err(|_| {
                Failure::Failed("the rules would not load with this sheet, so nothing was changed".to_owned())
            })?;
            folder::replace_all(&file)?;
        }
        let (changed, stale, missing) = (merged.changed, merged.stale, merged.missing);
        console.result(
            &json!({ "locale": merged.locale, "changed": changed, "missing": missing, "stale": stale, "file": name }),
            format_args!("{name}: {} changed, {missing} to translate, {stale} stale", counted(changed, "line")),
        )
    }
}
