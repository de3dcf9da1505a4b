//! The loaded rules, and the ways to load them.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::{self, FileKind, Raw};
use super::map::SourceMap;

use super::read::{File, Read, read_book};
use super::report::Report;
use super::source::{Place, Source};
use super::{Diagnostic, LoadError};
use crate::dialogue::{Book, Contents};
use crate::facts::{Name, Names, Value};
use crate::matcher::Index;
use crate::script::GameFunction;

/// Rules, checked and indexed. It never changes, is cheap to clone, and can be shared by any
/// number of worlds on any threads.
#[derive(Clone)]
pub struct Rulebook {
    pub(crate) book: Arc<Book>,
    warnings: Arc<[Diagnostic]>,
}

impl Rulebook {
    fn new(contents: Contents, warnings: Vec<Diagnostic>) -> Self {
        Self { book: Arc::new(Book::new(contents)), warnings: warnings.into() }
    }

    fn for_play(self) -> Self {
        let book = &*self.book;
        if std::env::var("NOLAST").is_ok() {
            return self;
        }
        Names::make_lasting(book.vocabulary.names.all().iter().filter(|name| !book.rule_by_id.contains_key(*name)));
        self
    }

    /// Loads a rule file, or every rule file in a folder and the folders below it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Loader::new().path(path).load()
    }

    /// Loads the text of one rule file.
    pub fn from_yaml(text: &str) -> Result<Self, LoadError> {
        Loader::new().files([("rules.yaml", text)]).load()
    }

    /// What loaded, but may not mean what its writer meant.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The id of every rule, feeling and norm, in the order written. Those of any packs come first.
    pub fn rule_ids(&self) -> impl ExactSizeIterator<Item = &str> {
        self.book.rules.iter().map(|rule| rule.id.as_str())
    }

    /// The locale that the rules are written in, and then each that they are translated into.
    pub fn locales(&self) -> impl Iterator<Item = &str> {
        let languages = &self.book.languages;
        let others = languages
            .translations
            .iter()
            .map(|other| &other.locale)
            .filter(|other| other.key() != languages.source.key());
        std::iter::once(&languages.source).chain(others).map(|locale| locale.tag.as_str())
    }

    /// The memory that the index takes, apart from the rules themselves.
    pub fn index_bytes(&self) -> usize {
        let book = &*self.book;
        [&book.index, &book.reactions, &book.influences].map(Index::heap_bytes).iter().sum::<usize>()
            + book.lanes.heap_bytes()
    }

    /// A handle for an event, a character or a text value.
    pub fn name(&self, text: &str) -> Name {
        self.book.vocabulary.names.resolve(text)
    }
}

impl fmt::Debug for Rulebook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rulebook").field("rules", &self.book.rules.len()).finish_non_exhaustive()
    }
}

#[derive(Clone)]
enum Layer {
    Path(PathBuf),
    Files(Vec<Raw>),
}

/// Loads a rulebook from several layers, from memory, or with functions for its scripts.
///
/// Each call of [`path`](Self::path) or [`files`](Self::files) adds a layer. A later layer, such
/// as a mod, adds to the earlier ones, and replaces what it marks `replace: true`.
#[derive(Clone, Default)]
pub struct Loader {
    layers: Vec<Layer>,
    functions: Vec<(String, GameFunction)>,
}

impl Loader {
    /// A loader with no layers.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file or a folder as a layer. It is read at each [`load`](Self::load).
    #[must_use]
    pub fn path(mut self, path: impl AsRef<Path>) -> Self {
        self.layers.push(Layer::Path(path.as_ref().to_owned()));
        self
    }

    /// Adds files in memory as a layer, each a name and its bytes. A name that ends in `.rhai` is
    /// a script, one that ends in `.scene.yaml` is passed over, and any other holds rules.
    #[must_use]
    pub fn files(mut self, files: impl IntoIterator<Item = (impl Into<String>, impl Into<Vec<u8>>)>) -> Self {
        let files = files.into_iter().map(|(name, bytes)| (name.into(), Ok(bytes.into())));
        self.layers.push(Layer::Files(files.filter(|(name, _)| FileKind::of(name) != Some(FileKind::Scene)).collect()));
        self
    }

    /// Lets scripts call `name(...)`, with up to eight arguments. An `Err` fails the script.
    ///
    /// Conditions may call it any number of times, so it should change nothing.
    #[must_use]
    pub fn function(
        mut self,
        name: &str,
        function: impl Fn(&[Value]) -> Result<Value, String> + Send + Sync + 'static,
    ) -> Self {
        self.functions.push((name.to_owned(), Arc::new(function)));
        self
    }

    /// The files as they are now, to notice an edit by.
    pub(crate) fn contents(&self) -> Vec<Raw> {
        self.layers.iter().flat_map(Layer::read).collect()
    }

    /// Reads and checks every layer, and builds the index.
    pub fn load(&self) -> Result<Rulebook, LoadError> {
        let (sources, _, (contents, report, _)) = self.read(None);
        let is_refused = report.stops_the_load();
        let diagnostics = report.finish(&sources, |rule| contents.id_of(rule));
        if is_refused {
            return Err(LoadError(diagnostics));
        }
        drop(sources);
        Ok(Rulebook::new(contents, diagnostics).for_play())
    }

    pub(crate) fn inspect(&self) -> Inspection {
        let (sources, files, (contents, report, map)) = self.read(Some(SourceMap::default()));
        let ids = contents.rules.iter().map(|rule| rule.id.clone()).collect();
        let rulebook = (report.errors() == 0).then(|| Rulebook::new(contents, Vec::new()));
        Inspection {
            sources,
            layers: files.iter().map(|file| file.layer).collect(),
            map: map.unwrap_or_default(),
            rulebook,
            report,
            ids,
        }
    }

    fn read(&self, map: Option<SourceMap>) -> (Vec<Source>, Vec<File>, Read) {
        let mut report = Report::default();
        let (mut sources, mut files) = (Vec::new(), Vec::new());
        for (layer, content) in self.layers.iter().enumerate() {
            for (name, bytes) in content.read() {
                let is_script = FileKind::of(&name) == Some(FileKind::Script);
                let (source, is_readable) = Source::decode(sources.len(), name, bytes, &mut report);
                files.push(File { layer, is_script, is_readable });
                sources.push(source);
            }
        }
        sources.extend(super::packs::sources(sources.len()));
        let read = read_book(&sources, &files, self.functions.clone(), report, map);
        (sources, files, read)
    }

    /// With these files in place of those of the same names. Any other joins the last layer.
    pub(crate) fn edited(&self, edits: &[(String, Vec<u8>)]) -> Self {
        let mut layers: Vec<_> = self.layers.iter().map(Layer::read).collect();
        // An empty folder is only a fault until it is given a file.
        layers.iter_mut().for_each(|files| files.retain(|(name, _)| edits.is_empty() || !Path::new(name).is_dir()));
        for (name, bytes) in edits {
            match layers.iter_mut().flatten().find(|(known, _)| Path::new(known) == Path::new(name)) {
                Some((_, old)) => *old = Ok(bytes.clone()),
                None => layers.last_mut().into_iter().for_each(|files| files.push((name.clone(), Ok(bytes.clone())))),
            }
        }
        Self { layers: layers.into_iter().map(Layer::Files).collect(), functions: self.functions.clone() }
    }
}

/// A load that keeps what writers' tools need, and that gets as far as it can.
pub(crate) struct Inspection {
    /// The packs come last.
    pub(crate) sources: Vec<Source>,
    /// The layer of each of the others.
    pub(crate) layers: Vec<usize>,
    pub(crate) map: SourceMap,
    /// Present unless an error left a gap in it.
    pub(crate) rulebook: Option<Rulebook>,
    pub(crate) report: Report,
    ids: Vec<Name>,
}

impl Inspection {
    pub(crate) fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.report).finish(&self.sources, |rule| Some(self.ids.get(rule as usize)?.to_string()))
    }

    pub(crate) fn is_in_pack(&self, place: Place) -> bool {
        place.file as usize >= self.layers.len()
    }
}

impl Layer {
    fn read(&self) -> Vec<Raw> {
        match self {
            Self::Files(files) => files.clone(),
            Self::Path(path) if path.is_dir() => {
                let files = files::read_folder(path, &[FileKind::Rules, FileKind::Script]);
                let none =
                    || (path.display().to_string(), Err("this folder has no `.yaml` or `.yml` rule files".to_owned()));
                if files.is_empty() { vec![none()] } else { files }
            }
            Self::Path(path) => vec![files::read(path)],
        }
    }
}

impl fmt::Debug for Loader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader").field("layers", &self.layers.len()).finish_non_exhaustive()
    }
}
