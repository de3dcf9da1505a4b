//! Converts between the URIs by which editors name files, and paths.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use quipwright_content::files::folder_of;

/// A path with the links to its folders followed, so that one file has one name. Neither it nor its folder need exist.
pub(super) fn real_path(path: &Path) -> PathBuf {
    if path.is_dir()
        && let Ok(folder) = dunce::canonicalize(path)
    {
        return folder;
    }
    match path.file_name() {
        Some(name) => real_path(folder_of(path)).join(name),
        None => path.to_owned(),
    }
}

/// The path that identifies a document. For a buffer that is not a local file, that is the URI itself.
pub(super) fn to_path(uri: &Uri) -> PathBuf {
    match decode(uri.as_ref()) {
        Some(path) => real_path(Path::new(&path)),
        None => PathBuf::from(&uri.0),
    }
}

/// The path in a `file` URI. Only Windows has drives, and paths to other machines.
fn decode(uri: &str) -> Option<String> {
    let (_, rest) = uri.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let rest = percent_decode_str(rest).decode_utf8_lossy();
    let (host, path) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/').unwrap_or(rest.len())),
        None => ("", &*rest),
    };
    if host.is_empty() || host.eq_ignore_ascii_case("localhost") {
        let has_drive = cfg!(windows) && path.get(2..3) == Some(":");
        Some(if has_drive { path.strip_prefix('/').unwrap_or(path) } else { path }.to_owned())
    } else if cfg!(windows) {
        // Some editors put the drive where the host goes, as in `file://c:/rules`.
        Some(if host.ends_with(':') { format!("{host}{path}") } else { rest.to_string() })
    } else {
        None
    }
}

pub(super) fn from_path(path: &Path) -> Uri {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
    let mut path = path.to_string_lossy().into_owned();
    if cfg!(windows) {
        // A very long path starts with `\\?\`, and a path starts with `\\?\UNC\` if it is on another machine.
        let plain = path.replace('\\', "/").replacen("//?/UNC/", "//", 1).replacen("//?/", "", 1);
        path = plain.strip_prefix("//").map_or_else(|| format!("/{plain}"), str::to_owned);
    }
    format!("file://{}", utf8_percent_encode(&path, ESCAPED)).into()
}
