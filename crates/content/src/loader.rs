//! Gathers layers of files, and makes a rulebook of them.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use quipwright_lang::GameFunction;
use quipwright_lang::facts::Value;

use super::files::{self, FileKind, Raw};
use super::{LoadError, Rulebook, compiled};

/// One layer of a load: a path that is read each time, or files in memory.
#[derive(Clone)]
enum Layer {
    Path(PathBuf),
    Files(Vec<Raw>),
}

/// Loads a rulebook from several layers, from memory, or with functions for its scripts.
///
/// Each call of [`path`](Self::path) or [`files`](Self::files) adds a layer. A later layer, such
/// as a mod, adds to the earlier ones, and replaces what it marks `replace: true`.
///
/// ```
/// # use quipwright::*;
/// let game = "rules: [{id: sky, on: look_up, say: Clouds.}]";
/// let a_mod = "rules: [{id: stars, on: look_up, when: {script: is_night()}, say: Stars.}]";
/// let book = Loader::new()
///     .files([("game.yaml", game)])
///     .files([("mod.yaml", a_mod)])
///     .function("is_night", |_| Ok(Value::Flag(true)))
///     .load()?;
/// assert_eq!(World::new(&book, 1).respond(Query::on("look_up")).unwrap().text(), Some("Stars."));
///
/// assert!(Loader::new().path("../../rules/survivors").load()?.warnings().is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct Loader {
    layers: Vec<Layer>,
    pub(super) functions: Vec<(String, GameFunction)>,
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
    /// a script, one in `.yarn` is Yarn, one in `.scene.yaml` is passed over, and any other holds rules. A compiled
    /// pack has to be the only file, in the only layer.
    #[must_use]
    pub fn files(mut self, files: impl IntoIterator<Item = (impl Into<String>, impl Into<Vec<u8>>)>) -> Self {
        let files = files.into_iter().map(|(name, bytes)| (name.into(), Ok(bytes.into())));
        self.layers.push(Layer::Files(files.filter(|(name, _)| FileKind::of(name) != Some(FileKind::Scene)).collect()));
        self
    }

    /// Lets scripts call `name(...)`, with up to eight arguments. An `Err` fails the script.
    ///
    /// Conditions may call it any number of times, so it should change nothing. If the rules declare it with
    /// `set_by: function`, it is as if each world had been given it by `World::set_function`.
    #[must_use]
    pub fn function(
        mut self,
        name: &str,
        function: impl Fn(&[Value]) -> Result<Value, String> + Send + Sync + 'static,
    ) -> Self {
        self.functions.push((name.to_owned(), Arc::new(function)));
        self
    }

    /// A loader with one layer for each list of files.
    #[doc(hidden)]
    pub fn of_layers(layers: Vec<Vec<Raw>>) -> Self {
        Self { layers: layers.into_iter().map(Layer::Files).collect(), functions: Vec::new() }
    }

    /// The files as they are now. A tool can compare two of these to notice an edit.
    #[doc(hidden)]
    pub fn contents(&self) -> Vec<Raw> {
        self.read_layers().into_iter().flatten().collect()
    }

    /// Reads and checks every layer, and builds the index.
    pub fn load(&self) -> Result<Rulebook, LoadError> {
        let mut layers = self.read_layers();
        if let [files] = &mut layers[..]
            && let [(name, Ok(bytes))] = &mut files[..]
            && compiled::is_pack(name, bytes)
        {
            let program = compiled::unpack(std::mem::take(bytes), self.functions.clone());
            let program = program.map_err(|cause| LoadError::of_file(name, "bad-pack", cause))?;
            return Ok(Rulebook::new(program, Vec::new()).for_play(&self.functions));
        }
        self.load_rule_files(layers).map(|rulebook| rulebook.for_play(&self.functions))
    }

    pub(super) fn read_layers(&self) -> Vec<Vec<Raw>> {
        self.layers.iter().map(Layer::read).collect()
    }

    #[cfg(not(feature = "yaml"))]
    fn load_rule_files(&self, layers: Vec<Vec<Raw>>) -> Result<Rulebook, LoadError> {
        let (name, bytes) = layers.into_iter().flatten().next().unwrap_or((String::new(), Ok(Vec::new())));
        let cause = bytes.err().unwrap_or_else(|| {
            "without the feature `yaml`, only one compiled pack can be loaded; make it with `quip build`".to_owned()
        });
        Err(LoadError::of_file(&name, "bad-pack", cause))
    }

    /// A copy with these files in place of those of the same names. Any other is added to the last layer.
    #[doc(hidden)]
    pub fn edited(&self, edits: &[(String, Vec<u8>)]) -> Self {
        let mut layers = self.read_layers();
        // An empty folder is only a fault until it is given a file.
        if !edits.is_empty() {
            for files in &mut layers {
                files.retain(|(name, _)| !Path::new(name).is_dir());
            }
        }
        for (name, bytes) in edits {
            if let Some((_, old)) = layers.iter_mut().flatten().find(|(known, _)| Path::new(known) == Path::new(name)) {
                *old = Ok(bytes.clone());
            } else if let Some(files) = layers.last_mut() {
                files.push((name.clone(), Ok(bytes.clone())));
            }
        }
        Self { functions: self.functions.clone(), ..Self::of_layers(layers) }
    }
}

impl Rulebook {
    /// Loads a rule file, every rule file in a folder and the folders below it, or a compiled pack.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Loader::new().path(path).load()
    }

    /// Loads the text of one rule file.
    #[cfg(feature = "yaml")]
    pub fn from_yaml(text: &str) -> Result<Self, LoadError> {
        Loader::new().files([("rules.yaml", text)]).load()
    }
}

impl Layer {
    fn read(&self) -> Vec<Raw> {
        match self {
            Self::Files(files) => files.clone(),
            Self::Path(path) if path.is_dir() => {
                let files = files::read_folder(path, &[FileKind::Rules, FileKind::Script, FileKind::Yarn]);
                let none = || {
                    (files::name_of(path), Err("this folder has no `.yaml`, `.yml` or `.yarn` rule files".to_owned()))
                };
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
