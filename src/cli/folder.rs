//! Writes files so that a failure leaves none half written.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::console::Failure;
use crate::content::files;

/// Refuses a place that has anything in it.
pub(super) fn require_vacant(folder: &Path, otherwise: &str) -> Result<(), Failure> {
    if folder.exists() && !fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(Failure::WrongCall(format!(
            "`{}` exists and is not an empty folder; {otherwise}",
            folder.display()
        )));
    }
    Ok(())
}

/// Writes all the files aside, and only then moves them in. Other files in the folder stay.
pub(super) fn write_all(folder: &Path, files: &[(String, String)]) -> Result<(), Failure> {
    let write = || -> io::Result<()> {
        let parent = files::folder_of(folder);
        let is_new = !folder.exists();
        fs::create_dir_all(parent)?;
        let aside = tempfile::Builder::new().prefix(".quip-").tempdir_in(if is_new { parent } else { folder })?;
        let staged = aside.path().join("files");
        fs::create_dir(&staged)?;
        for (name, text) in files {
            let mut file = fs::File::create(staged.join(name))?;
            file.write_all(text.as_bytes())?;
            file.sync_all()?;
        }
        if is_new {
            fs::rename(&staged, folder)
        } else {
            files.iter().try_for_each(|(name, _)| fs::rename(staged.join(name), folder.join(name)))
        }
    };
    write().map_err(|error| Failure::Failed(format!("cannot write to `{}`: {error}", folder.display())))
}
