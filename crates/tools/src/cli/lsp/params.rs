//! Reads the parameters of the editor's messages into the protocol's types.

use gen_lsp_types::{Range, Uri, WorkspaceFolder};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

pub(super) fn read<P: DeserializeOwned>(mut params: Json) -> serde_json::Result<P> {
    if let Some(fields) = params.as_object_mut() {
        let with_declarations = fields.get("context").is_none_or(|context| context["includeDeclaration"] != false);
        fields.insert("context".to_owned(), json!({ "includeDeclaration": with_declarations, "triggerKind": 1 }));
    }
    fit_to_protocol(&mut params)?;
    serde_json::from_value(params)
}

/// One part of `initialize`. The type for the whole would refuse all of it for one odd capability.
pub(super) fn part<P: DeserializeOwned>(params: &Json, path: &str) -> Option<P> {
    let mut part = params.pointer(path)?.clone();
    fit_to_protocol(&mut part).and_then(|()| serde_json::from_value(part)).ok()
}

/// The folders in `initialize`. Older editors send only `rootUri`.
pub(super) fn workspace_folders(params: &Json) -> Vec<Uri> {
    match part::<Vec<WorkspaceFolder>>(params, "/workspaceFolders") {
        Some(folders) if !folders.is_empty() => folders.into_iter().map(|folder| folder.uri).collect(),
        _ => part(params, "/rootUri").into_iter().collect(),
    }
}

/// Editors are loose with fields that this server never reads, and some send a huge number for "the end of the line".
fn fit_to_protocol(value: &mut Json) -> serde_json::Result<()> {
    const UNREAD: [&str; 3] = ["rangeLength", "workDoneToken", "partialResultToken"];
    match value {
        Json::Array(items) => items.iter_mut().try_for_each(fit_to_protocol)?,
        Json::Object(fields) => {
            fields.retain(|key, value| !value.is_null() && !UNREAD.contains(&key.as_str()));
            if fields.contains_key("uri") {
                let required =
                    [("languageId", json!("")), ("name", json!("")), ("type", json!(2)), ("version", json!(0))];
                for (key, default) in required {
                    fields.entry(key).or_insert(default);
                }
            }
            fields.values_mut().try_for_each(fit_to_protocol)?;
            // An edit whose range cannot be read would pass for the whole text of the document.
            fields.get("range").map(Range::deserialize).transpose()?;
        }
        Json::Number(number) => *value = (number.as_f64().unwrap_or(0.0) as i32).max(0).into(),
        _ => {}
    }
    Ok(())
}
