//! Writes each line's id into its file. It is the id that the loader already gives the line, so saves, translations and
//! recordings still fit.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use quipwright_content::map::{LineSite, SourceMap};
use quipwright_content::source::{Place, Source};
use quipwright_content::yaml::{Shape, double_quoted, scalar};
use quipwright_content::yarn;
use quipwright_content::{Diagnostic, Inspection, Loader, Severity, files};
use quipwright_lang::facts::{Name, NameMap, stable_hash};
use quipwright_program::Program;

use super::splice::{Edit, splice};

/// The result of tagging, which has been checked to load and is not written yet.
#[derive(Default)]
pub(crate) struct Tagged {
    /// Each file that changes, with its new bytes.
    pub(crate) files: Vec<(String, Vec<u8>)>,
    /// How many lines had no id.
    pub(crate) lines: usize,
    /// How many lines had the id of another.
    pub(crate) copies: usize,
    pub(crate) warnings: Vec<Diagnostic>,
}

/// Why no file can be tagged.
pub(crate) enum TagError {
    Faults(Vec<Diagnostic>),
    Other(String),
}

fn insert(at: usize, text: impl Into<String>) -> Edit {
    (at..at, text.into())
}

/// Text as it has to be written inside these quotes.
fn escaped(text: &str, quote: Option<char>) -> String {
    match quote {
        Some('"') => {
            let quoted = double_quoted(text);
            quoted[1..quoted.len() - 1].to_owned()
        }
        Some(_) => text.replace('\'', "''"),
        None => text.to_owned(),
    }
}

/// The quote that a line's words are written in, if they are.
fn quote_of(site: &LineSite, source: &Source) -> Option<char> {
    let (_, place) = site.text.as_ref().filter(|_| site.shape == Shape::Quoted)?;
    source.text[place.range()].chars().next()
}

/// The insertions that put a tag at the end of a line's words, or `None` if no tag can hold this id.
fn id_insertions(site: &LineSite, id: &str, source: &Source) -> Option<Vec<Edit>> {
    if site.is_yarn {
        return Some(vec![insert(site.whole.end as usize, format!(" #{id}"))]);
    }
    if id.contains(|letter: char| letter.is_control() || letter == '}') {
        return None;
    }
    let (span, tag) = (site.text.as_ref()?.1.range(), format!(" {{#{id}}}"));
    let written = source.text.get(span.clone())?;
    Some(match site.shape {
        Shape::Quoted => vec![insert(span.end - 1, escaped(&tag, quote_of(site, source)))],
        // Inside brackets, YAML would take the tag for a map.
        Shape::Plain if site.is_flow || id.contains(": ") || id.contains(" #") => {
            let escapes = written.match_indices(['"', '\\']).map(|(at, _)| insert(span.start + at, "\\"));
            let end = insert(span.end, format!("{}\"", escaped(&tag, Some('"'))));
            [insert(span.start, "\"")].into_iter().chain(escapes).chain([end]).collect()
        }
        _ => vec![insert(span.start + written.trim_end().len(), tag)],
    })
}

/// For each line, the id of the rule that it is written in.
fn owning_rules(program: &Program) -> Vec<&str> {
    let mut of_deck = vec!["lines"; program.decks.len()];
    for rule in program.rules.iter() {
        for deck in rule.decks() {
            of_deck[deck.index()] = rule.id.as_str();
        }
    }
    program.all_lines().map(|at| of_deck[at.deck.index()]).collect()
}

/// How strong a line's claim is to an id that another line has too. Earlier fields count for more.
#[derive(PartialEq, PartialOrd)]
struct ClaimToId {
    /// A translation under the id was made from this line's words.
    is_translated: bool,
    /// The id starts with that of the rule that this line is in.
    is_in_original_rule: bool,
    /// This is the later line, its words differ from the other's, and its loaded id still starts with the written one.
    is_reworded: bool,
}

/// New ids for the lines that share an id with another, by the index of the line. Of two such lines, the one with the
/// stronger [`ClaimToId`] keeps it.
fn retag_duplicates(map: &SourceMap, program: &Program) -> BTreeMap<usize, String> {
    let sites = &map.lines;
    let (lines, owners): (Vec<_>, _) =
        (program.all_lines().map(|at| program.line(at)).collect(), owning_rules(program));
    let mut taken: NameMap<()> = lines.iter().map(|line| (Name::from(&*line.id), ())).collect();
    let (mut keepers, mut copies) = (NameMap::default(), BTreeMap::new());
    for (at, (id, _)) in sites.iter().enumerate().filter_map(|(at, site)| Some((at, site.id.as_ref()?))) {
        let keeper = keepers.entry(Name::from(&**id)).or_insert(at);
        let words = |at: usize| sites[at].text.as_ref().map_or("", |(words, _)| words);
        let translations = || map.translations.values().flatten().filter(|site| site.id == *id);
        let claim = |at: usize| ClaimToId {
            is_translated: translations().any(|site| site.source.as_deref() == Some(words(at))),
            is_in_original_rule: id.strip_prefix(owners[at]).is_some_and(|rest| rest.starts_with('#')),
            is_reworded: at != *keeper && lines[at].id.starts_with(&**id) && words(at) != words(*keeper),
        };
        if *keeper != at && sites[*keeper].whole != sites[at].whole {
            let copy = if claim(at) > claim(*keeper) { std::mem::replace(keeper, at) } else { at };
            let mut ids = (0..).map(|count: u32| {
                let hash = stable_hash(&format!("{count} {}", words(copy)));
                if sites[copy].is_yarn { yarn::line_id(hash) } else { format!("{}#{:08x}", owners[copy], hash as u32) }
            });
            copies.extend(ids.find(|id| taken.insert(Name::from(id.as_str()), ()).is_none()).map(|id| (copy, id)));
        }
    }
    copies
}

/// The edits for each file, by its number. They are counted in `tagged`.
fn plan_edits(inspection: &mut Inspection, program: &Program, tagged: &mut Tagged) -> BTreeMap<u32, Vec<Edit>> {
    let (sites, mut edits) = (&inspection.map.lines, BTreeMap::<_, Vec<_>>::new());
    let (copies, mut uses) = (retag_duplicates(&inspection.map, program), HashMap::<(u32, u32), usize>::new());
    let start_of = |site: &LineSite| site.text.as_ref().map_or(site.whole, |(_, place)| *place);
    let key = |place: Place| (place.file, place.start);
    for site in sites {
        *uses.entry(key(start_of(site))).or_default() += 1;
    }
    let lines = program.all_lines().zip(sites).enumerate();
    for (position, (at, site)) in lines.filter(|(_, (_, site))| site.whole.file < program.first_pack) {
        let (line, source) = (program.line(at), &inspection.sources[site.whole.file as usize]);
        if let Some(((old, place), id)) = site.id.as_ref().zip(copies.get(&position)) {
            let is_tag = site.text.as_ref().is_some_and(|(_, words)| words.range().contains(&(place.start as usize)));
            let written = if site.is_yarn || is_tag {
                escaped(id, quote_of(site, source))
            } else {
                scalar(id, true).into_owned()
            };
            edits.entry(place.file).or_default().push((place.range(), written));
            inspection
                .report
                .warning("retagged", *place, format!("another line has the id `{old}` too, so this one gets `{id}`"))
                .advise("if this is the original, swap the two ids");
            tagged.copies += 1;
        } else if site.id.is_none() && site.text.is_some() {
            if uses[&key(start_of(site))] > 1 {
                let message = "this line is shared through an anchor, so it gets no id";
                inspection.report.warning("untagged", site.whole, message).advise("put it in a group under `lines`");
            } else if let Some(additions) = id_insertions(site, &line.id, source) {
                edits.entry(site.whole.file).or_default().extend(additions);
                tagged.lines += 1;
            } else {
                let message = format!("a tag cannot hold the id `{}`", line.id);
                inspection.report.warning("untagged", site.whole, message).advise("give the line an `id` yourself");
            }
        }
    }
    edits
}

fn words_of(inspection: &Inspection) -> Vec<Option<&str>> {
    inspection.map.lines.iter().map(|site| site.text.as_ref().map(|(words, _)| &**words)).collect()
}

/// Gives every line an id of its own. The edited files are loaded before they are returned, and have to hold the same
/// lines.
pub(crate) fn tag(loader: &Loader) -> Result<Tagged, TagError> {
    let (mut before, mut tagged) = (loader.inspect(), Tagged::default());
    let Some(rulebook) = before.rulebook.clone() else { return Err(TagError::Faults(before.take_diagnostics())) };
    let edits = plan_edits(&mut before, &rulebook.program, &mut tagged);
    let mut warnings = before.take_diagnostics();
    // With a tag after it, text that YAML has cut or split would look as if it were meant.
    let is_lost = |diagnostic: &&Diagnostic| ["cut-line", "split-line", "joined-lines"].contains(&diagnostic.code());
    let lost: Vec<_> = warnings.iter().filter(is_lost).cloned().collect();
    if !lost.is_empty() {
        return Err(TagError::Faults(lost));
    }
    warnings.retain(|diagnostic| ["untagged", "retagged"].contains(&diagnostic.code()));
    for (file, edits) in edits {
        let source = &before.sources[file as usize];
        let bytes = files::read(Path::new(&source.name)).1.ok().and_then(|bytes| splice(&bytes, &source.text, edits));
        let changed = || TagError::Other(format!("`{}` changed while it was being tagged", source.name));
        tagged.files.push((source.name.clone(), bytes.ok_or_else(changed)?));
    }
    let mut after = loader.edited(&tagged.files).inspect();
    let errors: Vec<_> =
        after.take_diagnostics().into_iter().filter(|diagnostic| diagnostic.severity() == Severity::Error).collect();
    if !errors.is_empty() {
        return Err(TagError::Faults(errors));
    }
    if words_of(&before) != words_of(&after)
        || !after.rulebook.is_some_and(|edited| edited.rule_ids().eq(rulebook.rule_ids()))
    {
        return Err(TagError::Other("tagging would change what some line says".to_owned()));
    }
    Ok(Tagged { warnings, ..tagged })
}
