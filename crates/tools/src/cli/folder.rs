//! Writes files so that a failure leaves none half written.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use quipwright_content::files;

use super::console::Failure;

/// Fails unless the folder is absent or empty. `otherwise` is the advice that ends the message.
pub(super) fn require_vacant(folder: &Path, otherwise: &str) -> Result<(), Failure> {
    if folder.exists() && !fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none()) {
        let folder = folder.display();
        return Err(Failure::WrongCall(format!("`{folder}` exists and is not an empty folder; {otherwise}")));
    }
    Ok(())
}

/// Writes files into a folder. A new folder appears whole or not at all. In one that exists, other files stay.
pub(super) fn write_all(folder: &Path, files: &[(String, String)]) -> Result<(), Failure> {
    let write_in =
        |folder: &Path| replace_all(&files.iter().map(|(name, text)| (folder.join(name), text)).collect::<Vec<_>>());
    if folder.exists() {
        return write_in(folder);
    }
    let failed = |error: io::Error| Failure::Failed(format!("cannot write to `{}`: {error}", folder.display()));
    let temporary =
        tempfile::Builder::new().prefix(".quip-").tempdir_in(nearest_existing_folder(folder)).map_err(failed)?;
    let staged = temporary.path().join("files");
    fs::create_dir(&staged).map_err(failed)?;
    write_in(&staged)?;
    fs::create_dir_all(files::folder_of(folder)).and_then(|()| fs::rename(&staged, folder)).map_err(failed)
}

/// Where to put temporary files, so that a failure leaves no new folder behind.
fn nearest_existing_folder(path: &Path) -> &Path {
    path.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(Path::new("."))
}

/// Writes every file under a temporary name, and only then moves them over the old ones, whose links and permissions
/// stay.
pub(super) fn replace_all(files: &[(impl AsRef<Path>, impl AsRef<[u8]>)]) -> Result<(), Failure> {
    write_atomically(files, true)
}

/// Writes a new file. It fails if the file is there, even if it has only just appeared.
pub(super) fn create(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
    write_atomically(&[(path, bytes)], false)
}

fn write_atomically(files: &[(impl AsRef<Path>, impl AsRef<[u8]>)], may_replace: bool) -> Result<(), Failure> {
    let failed = |path: &Path, error: io::Error| Failure::Failed(format!("cannot write `{}`: {error}", path.display()));
    let stage = |path: &Path, bytes: &[u8]| -> io::Result<_> {
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let permissions = fs::metadata(&path).ok().map(|old| old.permissions());
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) || (path.exists() && !path.is_file()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only, or not a plain file"));
        }
        // The usual way of making a temporary file would keep it from other users.
        let mut temporary = tempfile::Builder::new()
            .prefix(".quip-")
            .make_in(nearest_existing_folder(&path), |path| fs::File::create_new(path))?;
        temporary.write_all(bytes)?;
        if let Some(permissions) = permissions {
            temporary.as_file().set_permissions(permissions)?;
        }
        temporary.as_file().sync_all()?;
        Ok((temporary.into_temp_path(), path))
    };
    let staged = files
        .iter()
        .map(|(path, bytes)| stage(path.as_ref(), bytes.as_ref()).map_err(|error| failed(path.as_ref(), error)));
    for (temporary, path) in staged.collect::<Result<Vec<_>, _>>()? {
        fs::create_dir_all(files::folder_of(&path)).map_err(|error| failed(&path, error))?;
        let moved = if may_replace { temporary.persist(&path) } else { temporary.persist_noclobber(&path) };
        moved.map_err(|error| failed(&path, error.error))?;
    }
    Ok(())
}
