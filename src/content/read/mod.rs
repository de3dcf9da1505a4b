//! Reads the rule format. Declarations from all files come first, so their order never matters,
//! and reading goes on after an error, so that one run reports them all.

mod conditions;
mod declarations;
mod effects;
mod ids;
mod lines;
mod links;
mod outline;
mod rules;
mod scope;

use super::report::Report;
use super::source::{Place, Source};
use super::yaml::Tree;
use crate::dialogue::{Contents, DeckId};
use crate::facts::{Name, NameMap};
use crate::lang::{Mention, Vocabulary};
use crate::script::{GameFunction, Scripts};
use outline::Outline;

pub(super) struct File {
    pub(super) layer: usize,
    pub(super) is_script: bool,
    pub(super) is_readable: bool,
}

/// A use of a name that can only be judged once everything is read.
struct Deferred {
    name: Name,
    place: Place,
    rule: Option<u32>,
}

struct Reader {
    contents: Contents,
    report: Report,
    /// Whether each file's layer is `strict`.
    strict_files: Vec<bool>,
    /// A file could not be read, so a name that seems unknown may well be declared in it.
    is_incomplete: bool,
    /// By the number of the name: whether it is read as a fact, and whether it is written.
    fact_uses: Vec<[bool; 2]>,
    bare_words: Vec<Deferred>,
    played: Vec<Deferred>,
    /// Events that `strict` rules answer.
    answered: Vec<Deferred>,
    raised: NameMap<()>,
    groups: NameMap<DeckId>,
    /// Where each id that a writer gave to a line stands.
    line_ids: NameMap<Place>,
    listed_pairs: usize,
}

/// The contents are fit for use only if the report has no errors.
pub(super) fn read_book(
    sources: &[Source],
    files: &[File],
    functions: Vec<(String, GameFunction)>,
    mut report: Report,
) -> (Contents, Report) {
    let is_yaml = |(_, file): &(&Source, &File)| file.is_readable && !file.is_script;
    let parsed: Vec<_> = sources
        .iter()
        .zip(files)
        .filter(is_yaml)
        .map(|(source, file)| (Tree::parse(source, &mut report), file.layer))
        .collect();
    let is_incomplete = files.iter().any(|file| !file.is_readable) || parsed.iter().any(|(tree, _)| tree.is_none());
    let outline = Outline::read(parsed.iter().filter_map(|(tree, layer)| Some((tree.as_ref()?, *layer))), &mut report);
    let mut reader = Reader {
        contents: Contents {
            vocabulary: Vocabulary::new(),
            files: sources.iter().map(|source| source.name.as_str().into()).collect(),
            characters: Vec::new(),
            rules: Vec::with_capacity(outline.rules.len()),
            rule_by_id: NameMap::default(),
            decks: Vec::with_capacity(outline.rules.len()),
            scripts: Scripts::new(functions),
            facts_read: NameMap::default(),
        },
        report,
        strict_files: files.iter().map(|file| outline.strict_layers.contains(&file.layer)).collect(),
        is_incomplete,
        fact_uses: Vec::new(),
        bare_words: Vec::new(),
        played: Vec::new(),
        answered: Vec::new(),
        raised: NameMap::default(),
        groups: NameMap::default(),
        line_ids: NameMap::default(),
        listed_pairs: 0,
    };
    for (source, _) in sources.iter().zip(files).filter(|(_, file)| file.is_readable && file.is_script) {
        if let Err(problem) = reader.contents.scripts.share(&source.text) {
            reader.report.error(problem.code, source.place(problem.span), problem.message).hint(problem.hint);
        }
    }
    reader.declarations(&outline);
    reader.named_conditions(&outline.conditions);
    reader.groups_of_lines(&outline.groups);
    reader.rules(&outline.rules);
    reader.check_links();
    (reader.contents, reader.report)
}

impl Reader {
    fn intern(&mut self, text: &str) -> Name {
        self.contents.vocabulary.names.intern(text)
    }

    fn is_strict(&self, place: Place) -> bool {
        self.strict_files[place.file as usize] && !self.is_incomplete
    }

    fn deferred(&self, name: &Name, place: Place) -> Deferred {
        Deferred { name: name.clone(), place, rule: self.report.rule }
    }

    fn note_use(&mut self, name: &Name, how: Mention) {
        let Some(id) = self.contents.vocabulary.names.id(name) else { return };
        self.fact_uses.resize(self.fact_uses.len().max(id as usize + 1), [false; 2]);
        self.fact_uses[id as usize][usize::from(how != Mention::Read)] = true;
    }
}
