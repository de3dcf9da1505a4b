//! What is known of the files as a whole.

use crate::files::FileKind;
use crate::read::outline::Outline;
use crate::source::Place;

/// Which files of a load are strict, which are built-in packs, and whether all could be read. It never changes.
pub struct FileSet {
    /// For each of the project's own files. The packs are numbered after these.
    is_strict: Vec<bool>,
    is_incomplete: bool,
}

impl FileSet {
    pub fn new(files: &[File], outline: &Outline<'_>, is_incomplete: bool) -> Self {
        let is_strict = |(number, file): (u32, &File)| {
            outline.strict_layers.contains(&(file.layer + 1)) || outline.strict_packs.contains(&number)
        };
        Self { is_strict: (0..).zip(files).map(is_strict).collect(), is_incomplete }
    }

    /// Whether a file could not be read, so that a name which seems unknown may well be declared in it.
    pub fn is_incomplete(&self) -> bool {
        self.is_incomplete
    }

    /// Whether a name that is used here has to be declared.
    pub fn is_strict(&self, place: Place) -> bool {
        self.is_strict.get(place.file as usize) == Some(&true) && !self.is_incomplete
    }

    /// Whether it is in a built-in pack, which the writer cannot edit.
    pub fn is_in_pack(&self, place: Place) -> bool {
        place.file as usize >= self.is_strict.len()
    }
}

/// What the loader knows of one of the project's own files, apart from its text.
pub struct File {
    pub layer: usize,
    pub kind: FileKind,
    pub is_readable: bool,
}
