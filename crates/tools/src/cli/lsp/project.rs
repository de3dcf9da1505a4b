//! Projects, which are the files of one rulebook with the results of checking them, and the editor's open documents.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use gen_lsp_types::{TextDocumentContentChangeEvent, TextDocumentItem, Uri};
use quipwright_content::files::{self, FileKind, Raw};
use quipwright_content::report::Report;
use quipwright_content::source::Source;
use quipwright_content::{Diagnostic, Inspection, Loader};

use super::convert::{DiagnosticsByFile, IndexedText};
use super::quick_check;
use crate::prover::check::check;
use crate::scene::read_scenes;

/// A file that the editor has open. Its lines end in `\n` alone.
pub(super) struct Document {
    pub(super) uri: Uri,
    pub(super) text: String,
    pub(super) version: i32,
}

/// Text with `\n` for every line end, as the loader reads it.
fn as_loaded(text: String) -> String {
    Source::new(0, String::new(), text).text
}

impl Document {
    pub(super) fn new(TextDocumentItem { uri, version, text, .. }: TextDocumentItem) -> Self {
        Self { uri, text: as_loaded(text), version }
    }

    pub(super) fn apply(&mut self, change: TextDocumentContentChangeEvent) {
        match change {
            TextDocumentContentChangeEvent::TextDocumentContentChangePartial(part) => {
                let indexed = IndexedText::new(&self.text);
                let (start, end) = (indexed.offset(part.range.start), indexed.offset(part.range.end));
                self.text.replace_range(start.min(end)..end, &as_loaded(part.text));
            }
            TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole) => {
                self.text = as_loaded(whole.text);
            }
        }
    }
}

/// The open documents, by the path that [`super::uri::to_path`] gives.
pub(super) type Documents = BTreeMap<PathBuf, Document>;

/// What loading one revision of a project found.
pub(super) struct Analysis {
    revision: u64,
    pub(super) inspection: Inspection,
    diagnostics: Vec<Diagnostic>,
}

/// The files that load as one rulebook, with the latest analyses of them.
#[derive(Default)]
pub(super) struct Project {
    /// The files or folders to load, each laid on top of the one before.
    layers: Vec<PathBuf>,
    /// It is one file outside the workspace, and lasts only while that is open.
    is_single_file: bool,
    /// Goes up with each change, which cancels any check that is under way.
    revision: Arc<AtomicU64>,
    /// The latest full check.
    latest: Option<Rc<Analysis>>,
    /// The latest full check that got as far as a rulebook.
    last_loadable: Option<Rc<Analysis>>,
    /// A load with no diagnostics, made for a request that came before the latest change was checked.
    unchecked_load: Option<Rc<Analysis>>,
}

fn is_scene(path: &Path) -> bool {
    FileKind::of(&path.to_string_lossy()) == Some(FileKind::Scene)
}

impl Project {
    pub(super) fn new(layers: Vec<PathBuf>) -> Self {
        Self { layers, ..Self::default() }
    }

    pub(super) fn single_file(path: PathBuf) -> Self {
        Self { is_single_file: true, ..Self::new(vec![path]) }
    }

    /// Whether the project was made for this file alone.
    pub(super) fn is_single_file(&self, path: &Path) -> bool {
        self.is_single_file && self.layers == [path]
    }

    /// Leaves the project with no files, and cancels any check of it.
    pub(super) fn clear(&mut self) {
        *self = Self { revision: Arc::clone(&self.revision), ..Self::default() };
        self.invalidate();
    }

    /// Whether the path is in or under one of the layers, even if it is hidden or of another kind.
    pub(super) fn has_root_above(&self, path: &Path) -> bool {
        self.layers.iter().any(|layer| path.starts_with(layer))
    }

    /// Whether this is one of the project's rule files, scripts or scenes. Hidden files are left out, as in a load.
    pub(super) fn contains(&self, path: &Path) -> bool {
        let is_shown = |inner: &Path| {
            !inner.iter().any(|part| part.to_string_lossy().starts_with('.'))
                && FileKind::of(&path.to_string_lossy()).is_some()
        };
        let is_beside =
            |layer: &Path| is_scene(path) && path.with_extension("").with_extension("") == layer.with_extension("");
        self.layers
            .iter()
            .any(|layer| layer == path || is_beside(layer) || path.strip_prefix(layer).is_ok_and(is_shown))
    }

    /// The files that the latest full check read.
    fn sources(&self) -> &[Source] {
        self.latest.as_ref().map_or(&[], |latest| &latest.inspection.sources)
    }

    /// Whether the path is one of the project's files, or a folder that has or had some.
    pub(super) fn depends_on(&self, path: &Path) -> bool {
        self.contains(path)
            || (path.is_dir() && self.contains(&path.join("any.yaml")))
            || self.sources().iter().any(|source| Path::new(&source.name).starts_with(path))
    }

    /// Records that a file has changed, which makes every analysis so far out of date.
    pub(super) fn invalidate(&mut self) {
        self.revision.fetch_add(1, Ordering::Relaxed);
    }

    fn is_current(&self, analysis: &Analysis) -> bool {
        analysis.revision == self.revision.load(Ordering::Relaxed)
    }

    pub(super) fn is_checked(&self) -> bool {
        self.latest.as_ref().is_some_and(|latest| self.is_current(latest))
    }

    pub(super) fn is_large(&self) -> bool {
        self.latest.as_ref().is_some_and(|latest| quick_check::is_large(&latest.inspection))
    }

    /// Whether the latest check is up to date, and read exactly this text for the file.
    pub(super) fn was_checked_with(&self, path: &Path, text: &str) -> bool {
        self.is_checked() && self.sources().iter().any(|source| Path::new(&source.name) == path && source.text == text)
    }

    /// The text of the project's open files, other than scenes, by name.
    fn open_rules<'d>(&self, documents: &'d Documents) -> BTreeMap<String, &'d str> {
        let open = documents.iter().filter(|(path, _)| self.contains(path) && !is_scene(path));
        open.map(|(path, document)| (files::name_of(path), document.text.as_str())).collect()
    }

    fn open_scenes(&self, documents: &Documents) -> impl Iterator<Item = Raw> {
        let open = documents.iter().filter(|(path, _)| self.contains(path) && is_scene(path));
        open.map(|(path, document)| (files::name_of(path), Ok(document.text.clone().into())))
    }

    /// Makes a loader of the files on disk, with the open ones as the editor has them. It can be called on any thread.
    pub(super) fn loader(&self, documents: &Documents) -> impl FnOnce() -> Loader + Send + use<> {
        let edits: Vec<_> =
            self.open_rules(documents).into_iter().map(|(name, text)| (name, text.as_bytes().to_vec())).collect();
        let on_disk = self.layers.iter().fold(Loader::new(), Loader::path);
        move || on_disk.edited(&edits)
    }

    /// The work of a full check, which can go to another thread. It gives nothing once there has been another change.
    pub(super) fn full_check(&self, documents: &Documents) -> impl FnOnce() -> Option<Analysis> + Send + use<> {
        let loader = self.loader(documents);
        let current = Arc::clone(&self.revision);
        let revision = current.load(Ordering::Relaxed);
        move || {
            let mut inspection = loader().inspect();
            let diagnostics = check(&mut inspection, &|| current.load(Ordering::Relaxed) != revision)?;
            Some(Analysis { revision, inspection, diagnostics })
        }
    }

    /// Keeps the result of a full check, unless a file has changed since it began.
    pub(super) fn store_if_current(&mut self, analysis: Analysis) {
        if !self.is_current(&analysis) {
            return;
        }
        let analysis = Rc::new(analysis);
        if analysis.inspection.rulebook.is_some() {
            self.last_loadable = Some(Rc::clone(&analysis));
        }
        self.latest = Some(analysis);
        self.unchecked_load = None;
    }

    /// The diagnostics of the latest full check, and those of the scenes that are open.
    pub(super) fn diagnostics(&self, documents: &Documents) -> DiagnosticsByFile {
        let mut all: DiagnosticsByFile = documents.keys().map(|path| (files::name_of(path), Vec::new())).collect();
        let rulebook = self.latest.as_ref().and_then(|latest| latest.inspection.rulebook.as_ref());
        let of_scenes = self.open_scenes(documents).filter_map(|scene| read_scenes(scene, rulebook?).err()).flatten();
        for found in self.latest.iter().flat_map(|latest| latest.diagnostics.iter().cloned()).chain(of_scenes) {
            all.entry(found.file().to_owned()).or_default().push(found);
        }
        all.retain(|name, _| self.contains(Path::new(name)));
        all
    }

    /// The diagnostics of the open rule files, from checking only the rules near what has changed.
    pub(super) fn quick_diagnostics(&self, documents: &Documents) -> DiagnosticsByFile {
        let base = self.last_loadable.as_ref().or(self.latest.as_ref());
        base.map(|base| quick_check::diagnose(&base.inspection, &base.diagnostics, &self.open_rules(documents)))
            .unwrap_or_default()
    }

    /// An analysis of the files as they are now, which are loaded again if need be.
    pub(super) fn current_analysis(&mut self, documents: &Documents) -> Rc<Analysis> {
        let current =
            self.latest.iter().chain(&self.unchecked_load).find(|analysis| self.is_current(analysis)).cloned();
        current.unwrap_or_else(|| {
            let (revision, inspection) = (self.revision.load(Ordering::Relaxed), self.loader(documents)().inspect());
            Rc::clone(self.unchecked_load.insert(Rc::new(Analysis { revision, inspection, diagnostics: Vec::new() })))
        })
    }

    /// The inspections that are at hand without a load, newest first.
    pub(super) fn recent_inspections(&self) -> Vec<&Inspection> {
        let Some(latest) = &self.latest else { return Vec::new() };
        match &self.last_loadable {
            // A half-typed line can break its whole file, whose names are then only in the earlier inspection.
            Some(earlier) if latest.inspection.rulebook.is_none() => vec![&latest.inspection, &earlier.inspection],
            _ => vec![&latest.inspection],
        }
    }

    /// The project's scenes, from the editor or from disk, with file numbers that start at `first`.
    pub(super) fn scenes(&self, documents: &Documents, first: usize) -> Vec<Source> {
        let on_disk = self.layers.iter().flat_map(|layer| files::scenes_of(layer));
        let all: BTreeMap<_, _> = on_disk.chain(self.open_scenes(documents)).collect();
        let decode = |(number, (name, bytes))| Source::decode(number, name, bytes, &mut Report::default()).0;
        (first..).zip(all).map(decode).collect()
    }
}
