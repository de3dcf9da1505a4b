//! What the editor can take. Whatever it does not mention, it cannot.

use serde_json::{Value as Json, json};

use super::complete::Icon;

#[derive(Default)]
pub(super) struct Client {
    pub(super) can_watch: bool,
    pub(super) can_prepare_rename: bool,
    pub(super) shows_related: bool,
    pub(super) shows_markdown: bool,
    has_later_icons: bool,
}

impl Client {
    pub(super) fn of(capabilities: &Json) -> Self {
        let document = &capabilities["textDocument"];
        let formats = document["hover"]["contentFormat"].as_array();
        Self {
            can_watch: capabilities["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true,
            can_prepare_rename: document["rename"]["prepareSupport"] == true,
            shows_related: document["publishDiagnostics"]["relatedInformation"] == true,
            shows_markdown: formats.is_some_and(|formats| formats.iter().any(|format| format == "markdown")),
            // One that lists any has to put up with all.
            has_later_icons: document["completion"]["completionItemKind"]["valueSet"].is_array(),
        }
    }

    pub(super) fn markup(&self, text: &str) -> Json {
        json!({ "kind": if self.shows_markdown { "markdown" } else { "plaintext" }, "value": text })
    }

    /// The protocol's first icons end at `Reference`.
    pub(super) fn icon(&self, icon: Icon) -> u8 {
        if self.has_later_icons { icon as u8 } else { (icon as u8).min(Icon::Reference as u8) }
    }
}
