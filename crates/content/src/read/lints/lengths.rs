//! Lines and translations that are longer than their `max_length`.

use quipwright_lang::facts::{Name, NameMap};

use super::LintInput;
use crate::report::Report;
use crate::wording::check_length;

pub(super) fn lint_lengths(LintInput { contents, map, .. }: &LintInput<'_>, report: &mut Report) {
    report.rule = None;
    let mut limited = NameMap::default();
    for (at, site) in contents.all_lines().zip(&map.lines) {
        let line = contents.line(at);
        if let (Some(most), Some(words), Some((_, place))) = (site.max_length, &line.text, &site.text) {
            check_length(words, most, *place, report);
            limited.insert(Name::from(&*line.id), (at, most));
        }
    }
    for language in contents.languages.translations.iter().filter(|_| !limited.is_empty()) {
        let mut unchecked = limited.clone();
        // The last layer's translation is the one that plays.
        for site in map.translations.get(language.locale.key()).into_iter().flatten().rev() {
            if let Some((at, most)) = unchecked.remove(&Name::from(&*site.id))
                && let Some(words) = language.lines.get(&at)
            {
                check_length(words, most, site.place, report);
            }
        }
    }
}
