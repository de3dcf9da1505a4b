//! Finds and reads content on disk.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{fs, io};

use quipwright_lang::limits;

/// A file's name, and its bytes or why there are none.
pub type Raw = (String, Result<Vec<u8>, String>);
/// Files, and folders that could not be read, each with the cause.
pub(crate) type Listing = Vec<(PathBuf, Result<(), String>)>;

/// What a file holds, going by the end of its name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    Rules,
    Scene,
    Script,
    Yarn,
}

impl FileKind {
    pub fn of(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        match name.strip_suffix(".yaml").or_else(|| name.strip_suffix(".yml")) {
            Some(stem) if stem.ends_with(".scene") => Some(Self::Scene),
            Some(_) => Some(Self::Rules),
            None if name.ends_with(".yarn") => Some(Self::Yarn),
            None => name.ends_with(".rhai").then_some(Self::Script),
        }
    }
}

/// The folder that a path is in, which is `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."))
}

/// What messages and compiled packs call a file. It has `/` on every system, so that they are the same everywhere.
pub fn name_of(path: &Path) -> String {
    let name = path.display().to_string();
    // Windows takes no `/` in a path with this prefix.
    if cfg!(windows) && !name.starts_with(r"\\?\") { name.replace('\\', "/") } else { name }
}

/// Stops just past the size limit, so that the caller can refuse a huge or endless file quickly.
pub fn read(path: &Path) -> Raw {
    let read = || -> io::Result<Vec<u8>> {
        let file = fs::File::open(path)?;
        let mut bytes = Vec::with_capacity((file.metadata()?.len() as usize).min(limits::FILE_BYTES) + 1);
        file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    (name_of(path), read().map_err(|error| format!("cannot read this file: {error}")))
}

/// The files of these kinds in a folder and those below it.
pub(crate) fn read_folder(folder: &Path, kinds: &[FileKind]) -> Vec<Raw> {
    read_listed(list_folder(folder, &mut |_| true), kinds)
}

pub fn read_listed(listing: Listing, kinds: &[FileKind]) -> Vec<Raw> {
    let is_wanted = |path: &Path| FileKind::of(&path.to_string_lossy()).is_some_and(|kind| kinds.contains(&kind));
    let read_one = |(path, listed): (PathBuf, Result<(), String>)| match listed {
        Err(cause) => Some((name_of(&path), Err(cause))),
        // A broken link is reported. A pipe would block, and is left alone.
        Ok(()) if is_wanted(&path) && (path.is_file() || !path.exists()) => Some(read(&path)),
        Ok(()) => None,
    };
    listing.into_iter().filter_map(read_one).collect()
}

/// The scenes in a folder, or for `x.yaml`, the `x.scene.yaml` beside it.
pub fn scenes_of(rules: &Path) -> Vec<Raw> {
    if rules.is_dir() {
        return read_folder(rules, &[FileKind::Scene]);
    }
    scenes_beside(rules).iter().filter(|scene| scene.exists()).map(|scene| read(scene)).collect()
}

/// Where the scenes of a lone rule file can be.
pub fn scenes_beside(rules: &Path) -> [PathBuf; 2] {
    ["scene.yaml", "scene.yml"].map(|extension| rules.with_extension(extension))
}

/// Every file in a folder and those below it, in the same order on every platform, and each folder that cannot be read.
/// Hidden files are editors' and systems' own, and are passed over, as is a file or a folder that `admits` refuses.
pub fn list_folder(folder: &Path, admits: &mut dyn FnMut(&Path) -> bool) -> Listing {
    let mut found = Vec::new();
    visit(folder, admits, &mut HashSet::new(), &mut found);
    found
}

fn visit(folder: &Path, admits: &mut dyn FnMut(&Path) -> bool, seen: &mut HashSet<PathBuf>, found: &mut Listing) {
    // A link can lead back to a folder above.
    if !seen.insert(folder.canonicalize().unwrap_or_else(|_| folder.to_owned())) {
        return;
    }
    let listing = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = match listing {
        Ok(paths) => paths,
        Err(error) => return found.push((folder.to_owned(), Err(format!("cannot read this folder: {error}")))),
    };
    paths.sort();
    paths.retain(|path| !path.file_name().unwrap_or_default().to_string_lossy().starts_with('.') && admits(path));
    for path in paths {
        if path.is_dir() { visit(&path, admits, seen, found) } else { found.push((path, Ok(()))) }
    }
}
