//! Where the studio's files come from. Nothing outside the folders that it was given is read.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use include_dir::Dir;
use quipwright_content::files::{self, FileKind, Raw};
use quipwright_lang::Error;

use crate::cli::folder;

/// Where a project's files are read from.
pub(super) enum FileSource {
    /// The rules, and then each layer.
    Disk(Vec<PathBuf>),
    /// With the files of it that have been edited, which are kept in memory alone.
    Example(&'static Dir<'static>, BTreeMap<String, String>),
}

/// The contents of a project's files, kept so that an edit can be noticed.
#[derive(Default, PartialEq)]
pub(super) struct Files {
    pub(super) layers: Vec<Vec<Raw>>,
    pub(super) scenes: Vec<Raw>,
    /// Links that lead out of their folder, and so were not followed.
    pub(super) unread: Vec<String>,
}

const KINDS: [FileKind; 4] = [FileKind::Rules, FileKind::Yarn, FileKind::Script, FileKind::Scene];

/// The folder that holds a layer's files.
pub(super) fn folder_of(layer: &Path) -> &Path {
    if layer.is_dir() { layer } else { files::folder_of(layer) }
}

pub(super) fn leads_out(path: &Path, folder: &Path) -> bool {
    let is_inside = |target: PathBuf| folder.canonicalize().is_ok_and(|folder| target.starts_with(folder));
    path.is_symlink() && !path.canonicalize().is_ok_and(is_inside)
}

fn read_layer(layer: &Path, unread: &mut Vec<String>) -> Vec<Raw> {
    let mut admits = |path: &Path| {
        let is_out = leads_out(path, folder_of(layer));
        let name = files::name_of(path);
        if is_out && (path.is_dir() || FileKind::of(&name).is_some()) {
            unread.push(name);
        }
        !is_out
    };
    if layer.is_dir() {
        return files::read_listed(files::list_folder(layer, &mut admits), &KINDS);
    }
    let scenes = files::scenes_beside(layer).into_iter().filter(|scene| scene.is_file() && admits(scene));
    std::iter::once(layer.to_owned()).chain(scenes).map(|path| files::read(&path)).collect()
}

fn embedded(folder: &Dir<'_>) -> Vec<Raw> {
    let own = folder.files().map(|file| (file.path().display().to_string(), Ok(file.contents().to_vec())));
    let mut all: Vec<Raw> = own.chain(folder.dirs().flat_map(embedded)).collect();
    all.retain(|(name, _)| FileKind::of(name).is_some());
    all.sort_by(|left, right| Path::new(&left.0).cmp(Path::new(&right.0)));
    all
}

impl FileSource {
    pub(super) fn read(&self) -> Files {
        let mut files = Files::default();
        files.layers = match self {
            Self::Disk(layers) => layers.iter().map(|layer| read_layer(layer, &mut files.unread)).collect(),
            Self::Example(folder, edits) => {
                let edited = |(name, bytes): Raw| {
                    let bytes = edits.get(&name).map_or(bytes, |text| Ok(text.clone().into()));
                    (name, bytes)
                };
                vec![embedded(folder).into_iter().map(edited).collect()]
            }
        };
        for layer in &mut files.layers {
            files.scenes.extend(layer.extract_if(.., |(name, _)| FileKind::of(name) == Some(FileKind::Scene)));
        }
        files
    }

    /// `file` is the name of one of its files. One that `is_new` is never written over.
    pub(super) fn write(&mut self, file: &str, text: &str, is_new: bool) -> Result<(), Error> {
        let written = match self {
            Self::Disk(_) if is_new => folder::create(Path::new(file), text),
            Self::Disk(_) => folder::replace_all(&[(file, text)]),
            Self::Example(_, edits) => {
                edits.insert(file.to_owned(), text.to_owned());
                Ok(())
            }
        };
        written.map_err(|failure| Error::new(super::cause_of(failure)))
    }

    /// Where to start a rule in a folder that has no YAML.
    pub(super) fn new_rule_file(&self) -> Option<PathBuf> {
        self.home().filter(|home| home.is_dir()).map(|home| home.join("rules.yaml"))
    }

    /// The same each time that these files are opened, from whichever folder.
    pub(super) fn identity(&self) -> String {
        match self {
            Self::Disk(layers) => {
                let whole = |layer: &PathBuf| layer.canonicalize().unwrap_or_default().display().to_string();
                layers.iter().map(whole).collect::<Vec<_>>().join("\n")
            }
            Self::Example(..) => self.name(),
        }
    }

    /// The file or the folder that was given as the rules.
    pub(super) fn home(&self) -> Option<&Path> {
        if let Self::Disk(layers) = self { layers.first().map(PathBuf::as_path) } else { None }
    }

    pub(super) fn name(&self) -> String {
        let path = match self {
            Self::Disk(_) => self.home().and_then(|home| home.canonicalize().ok()).unwrap_or_default(),
            Self::Example(folder, _) => folder.path().to_owned(),
        };
        path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }
}
