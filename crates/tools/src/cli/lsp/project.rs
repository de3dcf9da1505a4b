//! One rulebook's files, and what was last found out about them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use quipwright_content::files::{self, FileKind};
use quipwright_content::report::Report;
use quipwright_content::source::Source;
use quipwright_content::{Diagnostic, Inspection, Loader};

use super::quick;
use crate::prover::check::check;
use crate::scene::read_scenes;

/// A file that the editor has open. Its lines end in `\n` alone.
pub(super) struct Document {
    pub(super) uri: String,
    pub(super) text: String,
    pub(super) version: serde_json::Value,
}

pub(super) type Documents = BTreeMap<PathBuf, Document>;

pub(super) struct Checked {
    edition: u64,
    pub(super) inspection: Inspection,
    diagnostics: Vec<Diagnostic>,
}

pub(super) struct Project {
    layers: Vec<PathBuf>,
    /// It is one file, and lasts only while that is open.
    is_alone: bool,
    /// Goes up with each change. A check that is under way stops when it does.
    edition: Arc<AtomicU64>,
    latest: Option<Rc<Checked>>,
    /// The latest in which nothing was left unread.
    whole: Option<Rc<Checked>>,
    /// For a request that came before the latest change was checked.
    surveyed: Option<Rc<Checked>>,
}

fn is_scene(path: &Path) -> bool {
    FileKind::of(&path.to_string_lossy()) == Some(FileKind::Scene)
}

impl Project {
    pub(super) fn new(layers: Vec<PathBuf>) -> Self {
        Self { layers, is_alone: false, edition: Arc::default(), latest: None, whole: None, surveyed: None }
    }

    pub(super) fn alone(path: PathBuf) -> Self {
        Self { is_alone: true, ..Self::new(vec![path]) }
    }

    /// Returns whether it ends with this file. It then holds nothing, and stays so that the others keep their numbers.
    pub(super) fn close(&mut self, path: &Path) -> bool {
        let ends = self.is_alone && self.layers == [path];
        if ends {
            *self = Self { edition: Arc::clone(&self.edition), ..Self::new(Vec::new()) };
            self.touch();
        }
        ends
    }

    pub(super) fn surrounds(&self, path: &Path) -> bool {
        self.layers.iter().any(|layer| path.starts_with(layer))
    }

    /// As a load does, it leaves out what is hidden.
    pub(super) fn holds(&self, path: &Path) -> bool {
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

    /// Whether it is one of its files, or a folder that has or had some.
    pub(super) fn depends_on(&self, path: &Path) -> bool {
        let mut sources = self.latest.iter().flat_map(|latest| &latest.inspection.sources);
        self.holds(path)
            || (path.is_dir() && self.holds(&path.join("any.yaml")))
            || sources.any(|source| Path::new(&source.name).starts_with(path))
    }

    pub(super) fn touch(&mut self) {
        self.edition.fetch_add(1, Ordering::Relaxed);
    }

    fn is_current(&self, checked: &Checked) -> bool {
        checked.edition == self.edition.load(Ordering::Relaxed)
    }

    pub(super) fn is_checked(&self) -> bool {
        self.latest.as_ref().is_some_and(|latest| self.is_current(latest))
    }

    /// Whether a full check of each keystroke would be felt.
    pub(super) fn is_large(&self) -> bool {
        const BYTES: usize = 200_000;
        let bytes = |checked: &Rc<Checked>| {
            checked
                .inspection
                .sources
                .iter()
                .take(checked.inspection.layers.len())
                .map(|source| source.text.len())
                .sum::<usize>()
        };
        self.latest.as_ref().is_some_and(|latest| bytes(latest) > BYTES)
    }

    /// Whether it was last checked with this very text.
    pub(super) fn has_seen(&self, path: &Path, text: &str) -> bool {
        self.is_checked()
            && self
                .latest
                .iter()
                .flat_map(|latest| &latest.inspection.sources)
                .any(|source| Path::new(&source.name) == path && source.text == text)
    }

    fn open_rules<'d>(&self, documents: &'d Documents) -> BTreeMap<String, &'d str> {
        let open = documents.iter().filter(|(path, _)| self.holds(path) && !is_scene(path));
        open.map(|(path, document)| (path.display().to_string(), document.text.as_str())).collect()
    }

    /// The files on disk, with the open ones as the editor has them.
    pub(super) fn loader(&self, documents: &Documents) -> impl FnOnce() -> Loader + Send + use<> {
        let edits: Vec<_> =
            self.open_rules(documents).into_iter().map(|(name, text)| (name, text.as_bytes().to_vec())).collect();
        let on_disk = self.layers.iter().fold(Loader::new(), Loader::path);
        move || on_disk.edited(&edits)
    }

    /// The work of a full check, which can go to another thread. It gives nothing once there has been another change.
    pub(super) fn full_check(&self, documents: &Documents) -> impl FnOnce() -> Option<Checked> + Send + use<> {
        let (loader, current, edition) =
            (self.loader(documents), Arc::clone(&self.edition), self.edition.load(Ordering::Relaxed));
        move || {
            let mut inspection = loader().inspect();
            let diagnostics = check(&mut inspection, &|| current.load(Ordering::Relaxed) != edition)?;
            Some(Checked { edition, inspection, diagnostics })
        }
    }

    /// Returns whether it is of the files as they are now.
    pub(super) fn take_in(&mut self, checked: Checked) -> bool {
        let checked = Rc::new(checked);
        if self.is_current(&checked) {
            self.whole = checked.inspection.rulebook.as_ref().map(|_| Rc::clone(&checked)).or(self.whole.take());
            (self.latest, self.surveyed) = (Some(checked), None);
        }
        self.is_checked()
    }

    /// By file. Of scenes, only those that are open are looked at.
    pub(super) fn diagnostics(&self, documents: &Documents) -> BTreeMap<String, Vec<Diagnostic>> {
        let mut all: BTreeMap<_, _> = documents
            .keys()
            .filter(|path| self.holds(path))
            .map(|path| (path.display().to_string(), Vec::new()))
            .collect();
        let scenes = documents.iter().filter(|(path, _)| self.holds(path) && is_scene(path));
        let of_scenes = scenes.flat_map(|(path, document)| {
            let rulebook = self.latest.as_ref().and_then(|latest| latest.inspection.rulebook.as_ref());
            rulebook
                .and_then(|rulebook| {
                    read_scenes((path.display().to_string(), Ok(document.text.clone().into())), rulebook).err()
                })
                .unwrap_or_default()
        });
        for found in self.latest.iter().flat_map(|latest| latest.diagnostics.iter().cloned()).chain(of_scenes) {
            all.entry(found.file().to_owned()).or_default().push(found);
        }
        all.retain(|name, _| self.holds(Path::new(name)));
        all
    }

    pub(super) fn quick_diagnostics(&self, documents: &Documents) -> BTreeMap<String, Vec<Diagnostic>> {
        let base = self.whole.as_ref().or(self.latest.as_ref());
        base.map(|base| quick::diagnose(&base.inspection, &base.diagnostics, &self.open_rules(documents)))
            .unwrap_or_default()
    }

    /// Its places are right for the files as they are now.
    pub(super) fn survey(&mut self, documents: &Documents) -> Rc<Checked> {
        let current = self.latest.iter().chain(&self.surveyed).find(|checked| self.is_current(checked)).cloned();
        current.unwrap_or_else(|| {
            let (edition, inspection) = (self.edition.load(Ordering::Relaxed), self.loader(documents)().inspect());
            Rc::clone(self.surveyed.insert(Rc::new(Checked { edition, inspection, diagnostics: Vec::new() })))
        })
    }

    /// Where names can be had with no wait. While a line is half typed, its file's names are only in the earlier one.
    pub(super) fn recent(&self) -> impl Iterator<Item = &Inspection> {
        let earlier = self
            .whole
            .iter()
            .filter(|_| self.latest.as_ref().is_some_and(|latest| latest.inspection.rulebook.is_none()));
        self.latest.iter().chain(earlier).map(|checked| &checked.inspection)
    }

    /// Numbered on from `first`.
    pub(super) fn scenes(&self, documents: &Documents, first: usize) -> Vec<Source> {
        let on_disk = self.layers.iter().flat_map(|layer| files::scenes_of(layer));
        let open = documents.iter().filter(|(path, _)| self.holds(path) && is_scene(path));
        let all: BTreeMap<_, _> = on_disk
            .chain(open.map(|(path, document)| (path.display().to_string(), Ok(document.text.clone().into()))))
            .collect();
        (first..)
            .zip(all)
            .map(|(number, (name, bytes))| Source::decode(number, name, bytes, &mut Report::default()).0)
            .collect()
    }
}
