//! Files and places as editors name them: by URI, and by line and UTF-16 unit.

use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use crate::content::Diagnostic;
use crate::content::files::folder_of;
use crate::content::source::{Place, Source};
use crate::content::{Excerpt, Severity};

/// With links followed, so that one file has one name. It need not exist yet.
pub(super) fn real_path(path: &Path) -> PathBuf {
    let in_real_folder = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
    path.is_dir().then(|| path.canonicalize().ok()).flatten().or_else(in_real_folder).unwrap_or_else(|| path.to_owned())
}

/// A buffer that is no file goes by its URI.
pub(super) fn path_of(uri: &str) -> PathBuf {
    let Some(rest) = uri.strip_prefix("file://") else { return uri.into() };
    let path = percent_encoding::percent_decode_str(rest.strip_prefix("localhost").unwrap_or(rest)).decode_utf8_lossy();
    let has_drive = cfg!(windows) && path.get(2..3) == Some(":");
    real_path(Path::new(&path[usize::from(has_drive)..]))
}

pub(super) fn uri_of(path: &Path) -> String {
    const ESCAPED: &percent_encoding::AsciiSet =
        &percent_encoding::NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
    let path = path.to_string_lossy();
    let path = if cfg!(windows) {
        format!("/{}", path.trim_start_matches(r"\\?\").replace('\\', "/"))
    } else {
        path.into_owned()
    };
    format!("file://{}", percent_encoding::utf8_percent_encode(&path, ESCAPED))
}

/// A position past the end of its line, or of the text, is at that end.
pub(super) fn offset_of(text: &str, position: &Json) -> usize {
    let [line, units] = ["line", "character"].map(|key| position[key].as_u64().unwrap_or(0) as usize);
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    let mut passed = 0;
    let letters = text[start..].chars().take_while(|letter| {
        passed += letter.len_utf16();
        *letter != '\n' && passed <= units
    });
    start + letters.map(char::len_utf8).sum::<usize>()
}

fn units(text: &str) -> usize {
    text.encode_utf16().count()
}

pub(super) fn range_of(source: &Source, place: Place) -> Json {
    let position = |offset: u32| {
        let offset = source.text.floor_char_boundary(offset as usize);
        json!({ "line": source.line_number(offset) - 1, "character": units(&source.text[source.line_around(offset).start..offset]) })
    };
    json!({ "start": position(place.start), "end": position(place.end) })
}

fn range_of_excerpt(at: &Excerpt) -> Json {
    let (line, marked) = (at.line.saturating_sub(1), at.text.get(at.marked.clone()).unwrap_or_default());
    // A very long line is only kept around the mark, and the rest is taken to have no wide characters.
    let start = at.column.saturating_sub(1)
        + at.text.get(..at.marked.start).map_or(0, |before| units(before) - before.chars().count());
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": start + units(marked) } })
}

pub(super) fn diagnostic(found: &Diagnostic, uri_of: &dyn Fn(&Path) -> String) -> Json {
    let severity = match found.severity {
        Severity::Error => 1,
        Severity::Warning => 2,
        Severity::Note => 3,
    };
    let message = found.hint.iter().fold(found.message.clone(), |message, hint| format!("{message}\n{hint}"));
    let related = found.first.iter().filter(|first| Path::new(&first.file).is_absolute()).map(|first| {
        json!({ "location": { "uri": uri_of(Path::new(&first.file)), "range": range_of_excerpt(first) }, "message": found.label_of_first() })
    });
    json!({
        "range": range_of_excerpt(&found.at), "severity": severity, "code": found.code, "source": "quip", "message": message,
        "relatedInformation": related.collect::<Vec<_>>(),
    })
}
