//! Rules in, from folders or from memory, and a rulebook out.

use std::ffi::{c_char, c_void};

use quipwright::{Diagnostic, LoadError, Loader, Rulebook};

use crate::pointers::{Lent, exclusive, free, give, items, room, shared, utf8};
use crate::status::{Failure, QuipStatus, guard};

/// Rules, checked and indexed. It never changes. A world keeps its own hold on it.
pub struct QuipRulebook(pub(crate) Rulebook);

/// Gathers layers of rules. A later layer, such as a mod, adds to the earlier ones.
#[derive(Default)]
pub struct QuipLoader {
    layers: Loader,
    /// The layer that files are being added to.
    files: Vec<(String, Vec<u8>)>,
    diagnostics: Lent,
}

impl QuipLoader {
    fn end_layer(&mut self) {
        if !self.files.is_empty() {
            self.layers = std::mem::take(&mut self.layers).files(std::mem::take(&mut self.files));
        }
    }
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        Self(QuipStatus::QuipBadRules, error.to_string())
    }
}

/// Loads a rule file, a folder of them, or a compiled pack. For rules in memory, for layers and for warnings, use a loader.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_rulebook_load(path: *const c_char, rulebook: *mut *mut QuipRulebook) -> QuipStatus {
    unsafe { give(rulebook, "rulebook", || Ok(QuipRulebook(Rulebook::load(utf8(path, "path")?)?))) }
}

/// Frees a rulebook.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_rulebook_free(rulebook: *mut QuipRulebook) {
    unsafe { free(rulebook) }
}

/// Makes a loader with no layers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_loader_new(loader: *mut *mut QuipLoader) -> QuipStatus {
    unsafe { give(loader, "loader", || Ok(QuipLoader::default())) }
}

/// Adds a file or a folder as a layer of its own. It is read at each load.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_loader_add_path(loader: *mut QuipLoader, path: *const c_char) -> QuipStatus {
    guard(|| {
        let (loader, path) = unsafe { (exclusive(loader, "loader")?, utf8(path, "path")?) };
        loader.end_layer();
        loader.layers = std::mem::take(&mut loader.layers).path(path);
        Ok(())
    })
}

/// Adds a file in memory to the current layer: rules, a script whose name ends in `.rhai` or `.yarn`, or a pack by itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_loader_add_file(
    loader: *mut QuipLoader,
    name: *const c_char,
    bytes: *const c_void,
    length: usize,
) -> QuipStatus {
    guard(|| {
        let (loader, name) = unsafe { (exclusive(loader, "loader")?, utf8(name, "name")?) };
        loader.files.push((name.to_owned(), unsafe { items(bytes.cast::<u8>(), length, "bytes") }?.to_vec()));
        Ok(())
    })
}

/// Ends the current layer of files in memory, so that the next file starts another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_loader_end_layer(loader: *mut QuipLoader) -> QuipStatus {
    guard(|| unsafe { exclusive(loader, "loader") }.map(QuipLoader::end_layer))
}

/// Ends the current layer, and makes a rulebook of them all. The loader can be used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_loader_load(loader: *mut QuipLoader, rulebook: *mut *mut QuipRulebook) -> QuipStatus {
    let load = || {
        let loader = unsafe { exclusive(loader, "loader") }?;
        loader.end_layer();
        let loaded = loader.layers.load();
        let found = loaded.as_ref().map_or_else(LoadError::diagnostics, Rulebook::warnings);
        let found: Vec<_> =
            found.iter().map(|diagnostic| WithText { diagnostic, text: diagnostic.to_string() }).collect();
        // Every key is text, so this cannot fail.
        loader.diagnostics.set(&serde_json::to_string(&found).unwrap_or_default());
        Ok(QuipRulebook(loaded?))
    };
    unsafe { give(rulebook, "rulebook", load) }
}

/// A diagnostic, and how it reads to a writer.
#[derive(serde::Serialize)]
struct WithText<'a> {
    #[serde(flatten)]
    diagnostic: &'a Diagnostic,
    text: String,
}

/// The errors and warnings of the latest load, as a JSON array. Each is as `quip check --json` prints it, and has a
/// `text` to show a writer. It lasts until the next load, and is "" before the first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_loader_diagnostics(loader: *const QuipLoader, json: *mut *const c_char) -> QuipStatus {
    guard(|| unsafe {
        let json = room(json, std::ptr::null(), "json")?;
        *json = shared(loader, "loader")?.diagnostics.as_ptr();
        Ok(())
    })
}

/// Frees a loader.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn quip_loader_free(loader: *mut QuipLoader) {
    unsafe { free(loader) }
}
