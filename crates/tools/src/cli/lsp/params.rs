//! Reads the parameters of the editor's messages into the protocol's types, one field at a time.
//!
//! Deserializing a whole `…Params` type would reject a message over a field that this server never uses, such as a
//! missing `languageId`. A rejected notification gets no reply, so the editor's text and ours would silently diverge.

use gen_lsp_types::{Position, Range, Uri};
use quipwright_content::source::Source;
use serde_json::Value as Json;

/// The name of a required parameter that is absent or of the wrong type.
pub(super) struct MissingParam(pub(super) &'static str);

fn items(array: &Json) -> impl Iterator<Item = &Json> {
    array.as_array().into_iter().flatten()
}

fn uri(value: &Json) -> Option<Uri> {
    value.as_str().map(Uri::from)
}

/// Text with `\n` for every line end, as the loader reads it.
fn text(value: &Json) -> String {
    Source::new(0, String::new(), value.as_str().unwrap_or_default().to_owned()).text
}

/// A missing coordinate is 0. A huge one, which some editors send for "the end", saturates.
fn position(value: &Json) -> Position {
    let coordinate = |key: &str| u32::try_from(value[key].as_u64().unwrap_or(0)).unwrap_or(u32::MAX);
    Position { line: coordinate("line"), character: coordinate("character") }
}

/// The folders in `initialize`. Older editors send only `rootUri`.
pub(super) fn workspace_folders(params: &Json) -> Vec<Uri> {
    let mut folders: Vec<_> = items(&params["workspaceFolders"]).filter_map(|folder| uri(&folder["uri"])).collect();
    if folders.is_empty() {
        folders.extend(uri(&params["rootUri"]));
    }
    folders
}

/// The files in `workspace/didChangeWatchedFiles`.
pub(super) fn changed_files(params: &Json) -> impl Iterator<Item = Uri> {
    items(&params["changes"]).filter_map(|change| uri(&change["uri"]))
}

pub(super) fn document_uri(params: &Json) -> Uri {
    uri(&params["textDocument"]["uri"]).unwrap_or_else(|| Uri::from(""))
}

pub(super) fn document_version(params: &Json) -> Option<i32> {
    params["textDocument"]["version"].as_i64()?.try_into().ok()
}

pub(super) fn document_text(params: &Json) -> String {
    text(&params["textDocument"]["text"])
}

/// The edits in `textDocument/didChange`, in the order in which they apply. One with no range is the whole text.
pub(super) fn content_changes(params: &Json) -> impl Iterator<Item = (Option<Range>, String)> {
    items(&params["contentChanges"]).map(|change| {
        let range = &change["range"];
        let (start, end) = (position(&range["start"]), position(&range["end"]));
        (range.is_object().then_some(Range { start, end }), text(&change["text"]))
    })
}

/// The document and the cursor that a request is about.
pub(super) fn document_position(params: &Json) -> Result<(Uri, Position), MissingParam> {
    let uri = uri(&params["textDocument"]["uri"]).ok_or(MissingParam("textDocument.uri"))?;
    let cursor = &params["position"];
    if !cursor["line"].is_u64() || !cursor["character"].is_u64() {
        return Err(MissingParam("position"));
    }
    Ok((uri, position(cursor)))
}

/// Whether `textDocument/references` should list declarations too, which it does unless told not to.
pub(super) fn includes_declarations(params: &Json) -> bool {
    params["context"]["includeDeclaration"] != false
}

pub(super) fn new_name(params: &Json) -> Result<&str, MissingParam> {
    params["newName"].as_str().map(str::trim).ok_or(MissingParam("newName"))
}
