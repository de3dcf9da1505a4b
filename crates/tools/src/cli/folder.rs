//! Writes files so that a failure leaves none half written.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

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
pub(super) fn write_all(folder: &Path, files: &[(String, impl AsRef<[u8]>)]) -> Result<(), Failure> {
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
    let failed = |path: &Path, error: io::Error| format!("cannot write `{}`: {error}", path.display());
    let mut staged = Vec::new();
    for (path, bytes) in files.iter().map(|(path, bytes)| (path.as_ref(), bytes.as_ref())) {
        let new = Staged::new(path, bytes).map_err(|error| Failure::Failed(failed(path, error)))?;
        let old = (files.len() > 1 && path.exists()).then(|| fs::read(path));
        staged.push((path, new, old.transpose().map_err(|error| Failure::Failed(failed(path, error)))?));
    }
    // A move can still fail, as it does on Windows when another program has the file open. The earlier ones are then undone.
    let mut moved: Vec<(&Path, Option<Vec<u8>>)> = Vec::new();
    for (path, new, old) in staged {
        if let Err(error) = new.move_into_place(may_replace) {
            let mut message = failed(path, error);
            for (path, old) in moved {
                let put_back = |old: Vec<u8>| Staged::new(path, &old)?.move_into_place(true);
                if old.map_or_else(|| fs::remove_file(path), put_back).is_err() {
                    message += &format!("; `{}` was written, and could not be put back", path.display());
                }
            }
            return Err(Failure::Failed(message));
        }
        moved.push((path, old));
    }
    Ok(())
}

/// A file under a temporary name, which is deleted unless it is moved into place.
struct Staged {
    temporary: tempfile::TempPath,
    /// With links followed.
    destination: PathBuf,
}

impl Staged {
    fn new(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        let destination = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let permissions = fs::metadata(&destination).ok().map(|old| old.permissions());
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) || (path.exists() && !path.is_file()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only, or not a plain file"));
        }
        let folder = nearest_existing_folder(&destination);
        // An administrator could write there all the same. On Windows, the flag means nothing for a folder.
        if cfg!(unix) && fs::metadata(folder).is_ok_and(|folder| folder.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "its folder is read-only"));
        }
        // The usual way of making a temporary file would keep it from other users.
        let mut temporary =
            tempfile::Builder::new().prefix(".quip-").make_in(folder, |path| fs::File::create_new(path))?;
        temporary.write_all(bytes)?;
        if let Some(permissions) = permissions {
            temporary.as_file().set_permissions(permissions)?;
        }
        temporary.as_file().sync_all()?;
        Ok(Self { temporary: temporary.into_temp_path(), destination })
    }

    fn move_into_place(self, may_replace: bool) -> io::Result<()> {
        let Self { temporary, destination } = self;
        fs::create_dir_all(files::folder_of(&destination))?;
        Ok(if may_replace { temporary.persist(destination) } else { temporary.persist_noclobber(destination) }?)
    }
}
