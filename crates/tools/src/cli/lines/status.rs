//! `quip lines status`: counts how far each translation has got, in words of the original.

use quipwright_lang::{Locale, prose_in};
use quipwright_program::Program;
use serde::Serialize;
use serde_json::json;
use unicode_segmentation::UnicodeSegmentation;

use super::inspection::Project;
use crate::catalogue::Entry;
use crate::cli::Rules;
use crate::cli::console::{Console, Failure};

/// The arguments of `quip lines status`.
#[derive(clap::Args)]
pub(in crate::cli) struct Status {
    #[command(flatten)]
    rules: Rules,
}

/// A count of words or of lines, by the state of their translations.
#[derive(Default, Serialize)]
struct Tally {
    done: usize,
    stale: usize,
    missing: usize,
}

impl Tally {
    fn add(&mut self, entry: &Entry<'_>, count: usize) {
        match (entry.translation, entry.stale_source()) {
            (None, _) => self.missing += count,
            (Some(_), Some(_)) => self.stale += count,
            (Some(_), None) => self.done += count,
        }
    }
}

/// Each wording counts, and facts and markup do not. In Chinese and Japanese, each character is a word.
fn words_in(entry: &Entry<'_>, words: &str, program: &Program) -> usize {
    if entry.line.is_none() {
        return words.unicode_words().count();
    }
    prose_in(words, &program.vocabulary).into_iter().map(|prose| words[prose].unicode_words().count()).sum()
}

impl Status {
    pub(super) fn run(self, locale: Option<&Locale>, console: &mut Console) -> Result<(), Failure> {
        let project = Project::load(&self.rules, console)?;
        let mut catalogue = project.catalogue(None);
        let (program, map) = (catalogue.program, catalogue.map);
        let counts: Vec<_> = catalogue.with_words().map(|(entry, words)| words_in(entry, words, program)).collect();
        // A pseudo-locale has no translations that anyone wrote.
        let known = program.languages.translations.iter().map(|language| &language.locale);
        let mut locales: Vec<_> = known.filter(|own| map.translations.contains_key(own.key())).collect();
        locales.sort_by_key(|own| &own.tag);
        let (source, total) = (&program.languages.source.tag, counts.iter().sum::<usize>());
        if !console.is_json {
            console.text(format_args!("{total} words in {} lines, written in {source}", counts.len()))?;
        }
        for (position, locale) in locale.map_or(locales, |locale| vec![locale]).into_iter().enumerate() {
            catalogue.translate(Some(locale));
            let (mut words, mut lines) = (Tally::default(), Tally::default());
            for ((entry, _), count) in catalogue.with_words().zip(&counts) {
                words.add(entry, *count);
                lines.add(entry, 1);
            }
            if position == 0 && !console.is_json {
                console.text("locale        done    stale  missing")?;
            }
            console.result(
                &json!({ "locale": locale.tag, "words": words, "lines": lines }),
                format_args!("{:<10}{:>8} {:>8} {:>8}", locale.tag, words.done, words.stale, words.missing),
            )?;
        }
        Ok(())
    }
}
