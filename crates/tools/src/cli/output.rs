//! The one way in which a command writes where its user has told it to.
//!
//! It keeps a file that exists unless it is forced, never replaces an input, and takes only a name whose extension
//! fits what is written.

use std::path::{Path, PathBuf};

use super::console::Failure;
use super::{Rules, folder};

/// Decides which paths a command may write, given its inputs and whether it has `--force`.
pub(super) struct Writer {
    /// The command's inputs, with links followed, so that another name for an input is still that input.
    inputs: Vec<PathBuf>,
    is_forced: bool,
}

/// A path that a [`Writer`] has approved for writing.
pub(super) struct Output<'a> {
    path: &'a Path,
    may_replace: bool,
}

impl Writer {
    pub(super) fn new(inputs: impl IntoIterator<Item = impl AsRef<Path>>, is_forced: bool) -> Self {
        Self { inputs: inputs.into_iter().filter_map(|path| path.as_ref().canonicalize().ok()).collect(), is_forced }
    }

    /// For a command whose inputs are these rules and their scenes.
    pub(super) fn beside(rules: &Rules, is_forced: bool) -> Result<Self, Failure> {
        let scenes = rules.paths().flat_map(|path| quipwright_content::files::scenes_of(path));
        Ok(Self::new(rules.loader()?.contents().into_iter().chain(scenes).map(|(name, _)| name), is_forced))
    }

    /// Approves a file for writing. Call it before the work is done, so that a refusal wastes none.
    pub(super) fn file<'a>(&self, path: &'a Path, extensions: &[&str]) -> Result<Output<'a>, Failure> {
        self.check_target(path)?;
        if !has_extension(path, extensions) {
            return Err(refusal(path, &format!("should end in `.{}`", extensions.join("` or `."))));
        }
        self.check_overwrite(path)?;
        Ok(Output { path, may_replace: self.is_forced })
    }

    /// Writes all of these files into a folder, or none. Other files there stay.
    pub(super) fn write_folder(&self, folder: &Path, files: &[(String, impl AsRef<[u8]>)]) -> Result<(), Failure> {
        for (name, bytes) in files {
            let path = folder.join(name);
            self.check_target(&path)?;
            let is_up_to_date = std::fs::read(&path).is_ok_and(|old| old == bytes.as_ref());
            if !is_up_to_date {
                self.check_overwrite(&path)?;
            }
        }
        folder::write_all(folder, files)
    }

    fn check_target(&self, path: &Path) -> Result<(), Failure> {
        if path.canonicalize().is_ok_and(|path| self.inputs.contains(&path)) {
            Err(refusal(path, "is one of this command's inputs, and is never replaced"))
        } else if path.is_dir() {
            Err(refusal(path, "is a folder, and not a file to write"))
        } else {
            Ok(())
        }
    }

    fn check_overwrite(&self, path: &Path) -> Result<(), Failure> {
        if path.exists() && !self.is_forced {
            return Err(refusal(path, "exists, and may hold somebody's work; choose another, or add --force"));
        }
        Ok(())
    }
}

impl Output<'_> {
    pub(super) fn write(&self, bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
        if self.may_replace { folder::replace_all(&[(self.path, bytes)]) } else { folder::create(self.path, bytes) }
    }
}

pub(super) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

fn refusal(path: &Path, cause: &str) -> Failure {
    Failure::WrongCall(format!("`{}` {cause}", path.display()))
}
