//! `quip lines audio`: compares the lines with a folder of recordings, and keeps what those say and how long they are.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use quipwright_content::files;
use quipwright_lang::Locale;
use serde_json::json;

use super::inspection::{Project, home_of, require_no_errors};
use super::script::remark_on_inner_events;
use crate::catalogue::{Catalogue, Entry};
use crate::cli::console::{Console, Failure, counted, existing};
use crate::cli::{Rules, folder};
use crate::voice::ledger::{self, Kept, Ledger, Slot};
use crate::voice::sounds::{Sounds, checksum_of, length_of, stem_for};
use crate::voice::{Takes, workbook};

/// The arguments of `quip lines audio`.
#[derive(clap::Args)]
pub(in crate::cli) struct Audio {
    #[command(flatten)]
    rules: Rules,
    /// The folder of recordings: SPEAKER/KEY.ogg, or KEY.ogg for all speakers, in any sound format
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Keep the words and the length of each new recording beside the rules
    #[arg(long)]
    keep: bool,
    /// Take the words of new recordings from the workbook that they were recorded from, and not from the lines as they are now
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Keep them though most of the files have changed, and there is no --script
    #[arg(long)]
    force: bool,
}

/// One take that a speaker has to record, or has recorded.
struct Wanted<'a> {
    entry: &'a Entry<'a>,
    who: &'a str,
    /// The one that has a file, or else the best.
    slot: Slot,
    file: Option<PathBuf>,
}

/// Also counts the takes that need no recording and have none, since their words vary in play.
fn match_files<'a>(catalogue: &'a Catalogue<'a>, locale: &Locale, sounds: &mut Sounds) -> (Vec<Wanted<'a>>, usize) {
    let (program, mut wanted, mut varying) = (catalogue.program, Vec::new(), HashSet::new());
    let maker = Takes::new(program, locale);
    for (entry, who) in catalogue.entries.iter().flat_map(|entry| entry.speakers.iter().map(move |who| (entry, who))) {
        let takes = maker.of(entry, who);
        for take in &takes {
            let slots = Slot::all_for(take, &takes, who, entry, program).into_iter();
            let mut slots: Vec<_> = slots.map(|slot| (sounds.claim(&slot), slot)).collect();
            let (file, slot) = slots.swap_remove(slots.iter().position(|(file, _)| file.is_some()).unwrap_or(0));
            if file.is_some() || entry.needs_recording(take.varies, program) {
                wanted.push(Wanted { entry, who, slot, file });
            } else if entry.is_voiced {
                varying.insert(&entry.id);
            }
        }
    }
    (wanted, varying.len())
}

fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    std::fs::read(path).map_err(|error| Failure::Failed(format!("cannot read `{}`: {error}", path.display())))
}

/// What to keep of a file, unless it is as it was. `script` has the words that the actors were given.
fn note_recording(own: &Wanted<'_>, bytes: &[u8], old: Option<&Kept>, script: Option<&Ledger>) -> Option<Kept> {
    let (Slot { who, key, words: today }, checksum) = (&own.slot, Some(checksum_of(bytes)));
    if old.is_some_and(|old| old.checksum == checksum) {
        return None;
    }
    let words = match script {
        // A file that was not in the script has only been processed again.
        Some(script) => script.find(Some(own.who), key).or(old).map_or(today, |kept| &kept.words),
        None => today,
    };
    // If it is still a pickup, the script may be the wrong one. The file then stays new, for the right one to settle.
    let checksum = old.filter(|old| old.says(words) && !old.says(today)).map_or(checksum, |old| old.checksum.clone());
    Some(Kept { who: who.clone(), key: key.clone(), words: words.clone(), length: length_of(bytes), checksum })
        .filter(|kept| old != Some(kept))
}

impl Audio {
    fn read_script(&self, locale: &Locale) -> Result<Option<Ledger>, Failure> {
        let Some(path) = &self.script else { return Ok(None) };
        let words = workbook::words_in(&read(existing(path)?)?, locale);
        words.map(Some).map_err(|cause| Failure::Failed(format!("{}: {cause}", path.display())))
    }

    /// What there is to keep of the files that are new or have changed.
    fn new_recordings(
        &self,
        wanted: &[Wanted<'_>],
        ledger: &Ledger,
        locale: &Locale,
        console: &Console,
    ) -> Result<Vec<Kept>, Failure> {
        const FEW: usize = 2;
        let (script, mut seen, mut new) = (self.read_script(locale)?, HashSet::new(), Vec::new());
        let (mut known, mut changed) = (0, 0);
        for (own, file) in
            wanted.iter().filter_map(|own| Some((own, own.file.as_ref()?))).filter(|(_, file)| seen.insert(*file))
        {
            let old = ledger.get(&own.slot);
            known += usize::from(old.is_some());
            let Some(kept) = note_recording(own, &read(file)?, old, script.as_ref()) else { continue };
            changed += usize::from(old.is_some());
            if kept.length.is_none() {
                let file = file.display();
                console.remark(format_args!(
                    "warning: cannot tell how long `{file}` is, so its line's length is estimated"
                ));
            }
            new.push(kept);
        }
        if changed > FEW && changed * 2 > known && script.is_none() && !self.force {
            return Err(Failure::WrongCall(format!(
                "{changed} of the {known} recordings that are kept for `{}` have changed, so nothing was kept; for another \
                 language add --locale, for files that were only processed add --script, and otherwise add --force",
                locale.tag
            )));
        }
        Ok(new)
    }

    /// Adds the recordings to the locale's file in the last layer.
    fn write(&self, new: &[Kept], project: &Project, locale: &Locale, console: &Console) -> Result<(), Failure> {
        let (home, sources) = (home_of(&self.rules, "kept recordings")?, &project.inspection.sources);
        let sites = Ledger::sites(&project.inspection.map, locale);
        let earlier = sites
            .iter()
            .map(|site| &sources[site.place.file as usize])
            .rfind(|file| Path::new(&file.name).starts_with(home));
        let path = earlier
            .map_or(home.join("recordings").join(format!("{}.yaml", locale.tag)), |file| PathBuf::from(&file.name));
        if earlier.map_or(path.exists(), |file| !file.text.starts_with(ledger::HEADER)) {
            let path = path.display();
            return Err(Failure::Failed(format!(
                "`{path}` was not written by this command, and would be replaced; move it to another layer"
            )));
        }
        if !new.is_empty() {
            let mut in_file =
                Ledger::of(sites.iter().filter(|site| earlier.is_some_and(|file| file.number == site.place.file)));
            in_file.extend(new.iter().cloned());
            let file = [(files::name_of(&path), in_file.to_yaml(locale).into_bytes())];
            require_no_errors(self.rules.loader()?.edited(&file).inspect(), console)?;
            folder::replace_all(&file)?;
        }
        console.remark(format_args!("{}: kept {}", path.display(), counted(new.len(), "new recording")));
        Ok(())
    }

    pub(super) fn run(self, locale: Option<&Locale>, console: &mut Console) -> Result<(), Failure> {
        let project = Project::load(&self.rules, console)?;
        let catalogue = project.catalogue(locale);
        let locale = locale.unwrap_or(&catalogue.program.languages.source);
        let mut sounds = Sounds::list(existing(&self.folder)?).map_err(Failure::WrongCall)?;
        let (wanted, varying) = match_files(&catalogue, locale, &mut sounds);
        let mut ledger = Ledger::of(Ledger::sites(catalogue.map, locale));
        if self.keep || self.script.is_some() {
            let new = self.new_recordings(&wanted, &ledger, locale, console)?;
            if self.keep {
                self.write(&new, &project, locale, console)?;
                project.warn_of_untagged_lines("a recording", console);
            }
            ledger.extend(new);
        }
        let (mut missing, mut pickups, mut not_kept) = (0, HashSet::new(), HashSet::new());
        for Wanted { entry, who, slot, file } in &wanted {
            let (stem, words) = (stem_for(slot), Some(&slot.words).filter(|words| !words.is_empty()));
            let shown = words.map_or("(no words)", String::as_str);
            match (file, ledger.get(slot)) {
                (None, _) => {
                    missing += 1;
                    let result = json!({ "missing": stem, "who": who, "line": entry.id, "say": words });
                    console.result(&result, format_args!("missing {stem}  {shown}"))?;
                }
                (Some(file), None) => _ = not_kept.insert(file),
                // Several speakers can share one file.
                (Some(file), Some(kept)) if !kept.says(&slot.words) && pickups.insert(file) => {
                    let result =
                        json!({ "pickup": stem, "who": who, "line": entry.id, "say": words, "recorded": kept.words });
                    console.result(&result, format_args!("pickup  {stem}  {shown}  (recorded: {})", kept.words))?;
                }
                (Some(_), Some(_)) => {}
            }
        }
        for stem in sounds.unused() {
            console.result(&json!({ "unused": stem }), format_args!("unused  {stem}"))?;
        }
        console.flush()?;
        remark_on_inner_events(&catalogue, console);
        let stale: HashSet<_> =
            wanted.iter().filter(|own| own.entry.stale_source().is_some()).map(|own| &own.entry.id).collect();
        if !stale.is_empty() {
            let lines = counted(stale.len(), "line");
            console.remark(format_args!("warning: the translation of {lines} is stale, so more pickups may follow"));
        }
        if !not_kept.is_empty() {
            let count = counted(not_kept.len(), "recording");
            console.remark(format_args!(
                "warning: the words of {count} are not kept, so rewording would go unnoticed; add --keep"
            ));
        }
        let pickups = pickups.len();
        let (all, unused, varying) =
            (counted(wanted.len(), "recording"), sounds.unused().count(), counted(varying, "line"));
        console.remark(format_args!(
            "{missing} of {all} missing, {pickups} to record again, {unused} unused; {varying} left out for varying in play"
        ));
        if missing + pickups > 0 { Err(Failure::Reported) } else { Ok(()) }
    }
}
