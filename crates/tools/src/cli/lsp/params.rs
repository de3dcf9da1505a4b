//! Reads the parameters of the editor's messages into the protocol's types.

use gen_lsp_types::{Uri, WorkspaceFolder};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

/// What this server takes from `initialize`. The protocol's own type would refuse all of it for one odd capability.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Initialize {
    root_uri: Option<Uri>,
    workspace_folders: Option<Vec<WorkspaceFolder>>,
    #[serde(default)]
    pub(super) capabilities: Json,
}

impl Initialize {
    /// Older editors send only `rootUri`.
    pub(super) fn folders(&self) -> Vec<&Uri> {
        match &self.workspace_folders {
            Some(folders) if !folders.is_empty() => folders.iter().map(|folder| &folder.uri).collect(),
            _ => self.root_uri.iter().collect(),
        }
    }
}

pub(super) fn read<P: DeserializeOwned>(mut params: Json) -> serde_json::Result<P> {
    if let Some(fields) = params.as_object_mut() {
        fields.entry("context").or_insert(json!({ "includeDeclaration": true, "triggerKind": 1 }));
    }
    fit_to_protocol(&mut params);
    serde_json::from_value(params)
}

/// Some editors leave out fields that this server never reads, or send a huge number for "the end of the line".
fn fit_to_protocol(value: &mut Json) {
    match value {
        Json::Array(items) => items.iter_mut().for_each(fit_to_protocol),
        Json::Object(fields) => {
            if fields.contains_key("uri") {
                let unread =
                    [("languageId", json!("")), ("name", json!("")), ("type", json!(2)), ("version", json!(0))];
                for (key, default) in unread {
                    fields.entry(key).or_insert(default);
                }
            }
            fields.values_mut().for_each(fit_to_protocol);
        }
        Json::Number(number) if number.as_f64() > Some(u32::MAX.into()) => *value = u32::MAX.into(),
        _ => {}
    }
}
