//! Writes each line's id into its file. It is the id that the loader already gives the line, so saves, translations and
//! recordings still fit.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use quipwright_content::map::{LineSite, SourceMap};
use quipwright_content::source::{Place, Source};
use quipwright_content::yaml::{Shape, scalar};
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

/// The insertions that turn a line into a map with this id, or `None` if that cannot be done safely.
fn id_insertions(site: &LineSite, id: &str, source: &Source) -> Option<Vec<Edit>> {
    if site.is_yarn {
        return Some(vec![insert(site.whole.end as usize, format!(" #{id}"))]);
    }
    let (text, span, id) = (&source.text, site.whole.range(), scalar(id, true));
    let (line, written) = (source.line_around(span.start), text.get(span.clone())?);
    let before = &text[line.start..span.start];
    let word_before = before.split_whitespace().next_back().unwrap_or_default();
    match site.shape {
        Shape::Map if written.starts_with('{') => Some(vec![insert(span.start + 1, format!("id: {id}, "))]),
        Shape::Map if site.is_flow => Some(vec![insert(span.start, format!("{{id: {id}, ")), insert(span.end, "}")]),
        Shape::Map => Some(vec![insert(span.start, format!("id: {id}\n{}", " ".repeat(before.chars().count())))]),
        Shape::Block => block_id_insertions(span, &id, source),
        // An anchor or a tag before the text would come to stand for the whole map.
        _ if word_before.trim_start_matches('[').starts_with(['&', '!']) => None,
        shape => {
            let needs_quotes = shape == Shape::Plain && scalar(written, true) != written;
            let quote = if needs_quotes { "\"" } else { "" };
            let mut edits = vec![insert(span.start, format!("{{text: {quote}"))];
            if needs_quotes {
                edits.extend(written.match_indices(['"', '\\']).map(|(at, _)| insert(span.start + at, "\\")));
            }
            edits.push(insert(span.end, format!("{quote}, id: {id}}}")));
            Some(edits)
        }
    }
}

/// Text under `|` or `>` cannot stand in braces, so it moves in a level, under `text`.
fn block_id_insertions(span: std::ops::Range<usize>, id: &str, source: &Source) -> Option<Vec<Edit>> {
    let text = &source.text;
    let header = source.line_around(text[..span.start].trim_end().len());
    let owner = [": |", ": >", "- |", "- >"].iter().filter_map(|mark| text[header.clone()].find(mark)).min()?;
    let before = &text[header.start..header.start + owner];
    let column = if text[header.start + owner..].starts_with('-') {
        before.len()
    } else {
        before.len() - before.trim_start_matches([' ', '-']).len()
    };
    let indent = " ".repeat(column + 2);
    let body = header.end + 1..header.end + 1 + text.get(header.end + 1..span.end)?.trim_end().len();
    let starts = text[body.clone()].match_indices('\n').map(|(at, _)| body.start + at + 1).chain([body.start]);
    let indents = starts.filter(|start| !text[*start..].starts_with('\n')).map(|start| insert(start, "  "));
    Some(indents.chain([insert(header.start + owner + 1, format!("\n{indent}id: {id}\n{indent}text:"))]).collect())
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
            let written = if site.is_yarn { id.clone() } else { scalar(id, true).into_owned() };
            edits.entry(place.file).or_default().push((place.range(), written));
            inspection
                .report
                .warning("retagged", *place, format!("another line has the id `{old}` too, so this one gets `{id}`"))
                .advise("if this is the original, swap the two ids");
            tagged.copies += 1;
        } else if site.id.is_none() && site.text.is_some() {
            let is_shared = uses[&key(start_of(site))] > 1;
            if !is_shared && let Some(additions) = id_insertions(site, &line.id, source) {
                edits.entry(site.whole.file).or_default().extend(additions);
                tagged.lines += 1;
            } else {
                let message = "this line is shared through an anchor, so it gets no id";
                inspection.report.warning("untagged", site.whole, message).advise("put it in a group under `lines`");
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
    // In braces, text that YAML has cut or split would look as if it were meant.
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
