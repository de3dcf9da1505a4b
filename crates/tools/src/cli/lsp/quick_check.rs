//! Checks an edit in a large project quickly. It loads only the declarations and the rules near the edit, and for the
//! rest keeps the diagnostics of the last full check.

use std::collections::BTreeMap;
use std::ops::Range;

use quipwright_content::source::Source;
use quipwright_content::{Diagnostic, Inspection, Loader};

use super::convert::DiagnosticsByFile;
use crate::prover::check::check_excerpt;

/// Whether a full check after each keystroke would be noticeably slow.
pub(in crate::cli) fn is_large(inspection: &Inspection) -> bool {
    const LARGE_BYTES: usize = 200_000;
    // The built-in packs come last, and are in no layer.
    let own_sources = inspection.sources.iter().take(inspection.layers.len());
    own_sources.map(|source| source.text.len()).sum::<usize>() > LARGE_BYTES
}

/// The bytes of `old` that are not in `new`, as whole lines.
fn changed_lines(old: &Source, new: &str) -> Range<usize> {
    let same = |(first, second): &(u8, u8)| first == second;
    let start = old.text.bytes().zip(new.bytes()).take_while(same).count();
    let tail = old.text.bytes().skip(start).rev().zip(new.bytes().skip(start).rev()).take_while(same).count();
    old.line_around(start).start..old.line_around(old.text.len() - tail).end
}

/// The whole lines of each rule of this file that can be left out with no harm to the YAML around it.
fn removable_rules(base: &Inspection, source: &Source) -> Vec<Range<usize>> {
    let sites = base.map.rules.iter().map(|site| site.whole).filter(|whole| whole.file == source.number);
    let lines = sites.filter_map(|whole| {
        let start = source.line_around(whole.start as usize).start;
        let end = whole.start as usize + source.text.get(whole.range())?.trim_end().len();
        let lines = start..source.line_around(end).end;
        // Any `&` may be an anchor, which another rule needs.
        (source.text[start..whole.start as usize].trim() == "-" && !source.text[lines.clone()].contains('&'))
            .then_some(lines)
    });
    let mut lines: Vec<_> = lines.collect();
    lines.sort_by_key(|lines| lines.start);
    lines
}

/// A file's new text with the rules that the edit left alone blanked, and the old lines that are looked at anew.
fn excerpt(base: &Inspection, old: &Source, new: &str) -> (String, Range<usize>) {
    let (rules, is_edited) = (removable_rules(base, old), old.text != new);
    let mut rechecked = if is_edited { changed_lines(old, new) } else { 0..0 };
    if is_edited {
        // The rule before may have gained a line, and the one after lost its start.
        let before = rules.iter().rfind(|rule| rule.start < rechecked.start);
        let after = rules.iter().find(|rule| rule.end > rechecked.end);
        rechecked = before.map_or(rechecked.start, |rule| rule.start)..after.map_or(rechecked.end, |rule| rule.end);
    }
    let (mut text, mut next) = (String::new(), 0);
    for rule in rules.iter().filter(|rule| rule.end <= rechecked.start || rule.start >= rechecked.end) {
        let moved = |at: usize| if rule.start >= rechecked.end { at + new.len() - old.text.len() } else { at };
        text += new.get(next..moved(rule.start)).unwrap_or_default();
        if is_edited {
            text.extend(old.text[rule.clone()].matches('\n'));
        }
        next = moved(rule.end);
    }
    (text + new.get(next..).unwrap_or_default(), rechecked)
}

/// The diagnostics of each file in `texts`. `base` is the last full check's inspection, and `known` its diagnostics.
pub(in crate::cli) fn diagnose(
    base: &Inspection,
    known: &[Diagnostic],
    texts: &BTreeMap<String, &str>,
) -> DiagnosticsByFile {
    let (mut layers, mut found) = (vec![Vec::new(); base.layers.last().map_or(1, |last| last + 1)], BTreeMap::new());
    for (old, layer) in base.sources.iter().zip(&base.layers) {
        let new = texts.get(&old.name).copied().unwrap_or(&old.text);
        let (text, rechecked) = excerpt(base, old, new);
        layers[*layer].push((old.name.clone(), text));
        if texts.contains_key(&old.name) {
            let (first, last) = (old.line_number(rechecked.start), old.line_number(rechecked.end));
            let lines = if old.text == new { 0..0 } else { first..last + 1 };
            let growth = new.matches('\n').count() as isize - old.text.matches('\n').count() as isize;
            let mut kept: Vec<_> =
                known.iter().filter(|own| own.file() == old.name && !lines.contains(&own.line())).cloned().collect();
            for moved in kept.iter_mut().filter(|own| own.at.line >= lines.end) {
                moved.at.line = moved.at.line.saturating_add_signed(growth);
            }
            found.insert(old.name.clone(), kept);
        }
    }
    for (name, text) in texts.iter().filter(|(name, _)| base.sources.iter().all(|old| old.name != **name)) {
        if let Some(top) = layers.last_mut() {
            top.push((name.clone(), (*text).to_owned()));
        }
        found.insert(name.clone(), Vec::new());
    }
    for new in check_excerpt(&mut layers.into_iter().fold(Loader::new(), Loader::files).inspect()) {
        let Some(all) = found.get_mut(new.file()) else { continue };
        all.retain(|old| (old.line(), old.column(), old.code()) != (new.line(), new.column(), new.code()));
        all.push(new);
    }
    found
}
