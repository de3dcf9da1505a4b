//! Files and places as editors name them: by URI, and by line and UTF-16 unit.

use std::ops::Range;
use std::path::{Path, PathBuf};

use quipwright_content::files::folder_of;
use quipwright_content::source::{Place, Source};
use quipwright_content::{Diagnostic, Excerpt, Severity};
use serde_json::{Value as Json, json};

use super::client::Client;

/// With links followed, so that one file has one name. Neither it nor its folder need exist.
pub(super) fn real_path(path: &Path) -> PathBuf {
    let in_real_folder = || path.file_name().map(|name| real_path(folder_of(path)).join(name));
    path.is_dir().then(|| path.canonicalize().ok()).flatten().or_else(in_real_folder).unwrap_or_else(|| path.to_owned())
}

/// The path in a `file` URI. Only Windows has paths to other machines.
fn decode(uri: &str, is_windows: bool) -> Option<String> {
    let (_, rest) = uri.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let rest = percent_encoding::percent_decode_str(rest).decode_utf8_lossy();
    let (host, path) =
        rest.strip_prefix("//").map_or(("", &*rest), |rest| rest.split_at(rest.find('/').unwrap_or(rest.len())));
    if !host.is_empty() && !host.eq_ignore_ascii_case("localhost") {
        return is_windows.then(|| if host.ends_with(':') { format!("{host}{path}") } else { rest.to_string() });
    }
    let has_drive = is_windows && path.get(2..3) == Some(":");
    Some(path.strip_prefix('/').filter(|_| has_drive).unwrap_or(path).to_owned())
}

fn encode(path: &str, is_windows: bool) -> String {
    const ESCAPED: &percent_encoding::AsciiSet =
        &percent_encoding::NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
    let path = if is_windows {
        let path = path.replace('\\', "/").replacen("//?/UNC/", "//", 1).replacen("//?/", "", 1);
        path.strip_prefix("//").map_or_else(|| format!("/{path}"), str::to_owned)
    } else {
        path.to_owned()
    };
    format!("file://{}", percent_encoding::utf8_percent_encode(&path, ESCAPED))
}

/// A buffer that is no file goes by its URI.
pub(super) fn path_of(uri: &str) -> PathBuf {
    decode(uri, cfg!(windows)).map_or_else(|| uri.into(), |path| real_path(Path::new(&path)))
}

pub(super) fn uri_of(path: &Path) -> String {
    encode(&path.to_string_lossy(), cfg!(windows))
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

/// Of bytes in a text that has no [`Source`].
pub(super) fn range_in(text: &str, bytes: Range<usize>) -> Json {
    let position = |before: &str| json!({ "line": before.matches('\n').count(), "character": before.rsplit('\n').next().map(units) });
    json!({ "start": position(&text[..bytes.start]), "end": position(&text[..bytes.end]) })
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

pub(super) fn diagnostic(found: &Diagnostic, client: &Client, uri_of: &dyn Fn(&Path) -> String) -> Json {
    let severity = match found.severity() {
        Severity::Error => 1,
        Severity::Warning => 2,
        _ => 3,
    };
    let message = found.hint().iter().fold(found.message().to_owned(), |message, hint| format!("{message}\n{hint}"));
    let related = found.first.iter().filter(|first| Path::new(&first.file).is_absolute()).map(|first| {
        json!({ "location": { "uri": uri_of(Path::new(&first.file)), "range": range_of_excerpt(first) }, "message": found.label_of_first() })
    });
    let mut diagnostic = json!({
        "range": range_of_excerpt(&found.at), "severity": severity, "code": found.code(), "source": "quip", "message": message,
    });
    if client.shows_related {
        diagnostic["relatedInformation"] = related.collect();
    }
    diagnostic
}

#[cfg(test)]
mod tests {
    use super::{decode, encode};

    #[test]
    fn windows_has_drives_and_shares() {
        for uri in ["file:///c%3A/a%20b", "file:///c:/a%20b", "file:/c:/a%20b", "file://c:/a%20b"] {
            assert_eq!(decode(uri, true).as_deref(), Some("c:/a b"), "{uri}");
        }
        assert_eq!(decode("file://host/share/a", true).as_deref(), Some("//host/share/a"));
        assert_eq!(decode("file://host/share/a", false), None);
        assert_eq!(encode(r"\\?\C:\a b", true), "file:///C%3A/a%20b");
        assert_eq!(encode(r"\\?\UNC\host\share\a", true), "file://host/share/a");
    }
}
