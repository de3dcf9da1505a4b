//! The features of the protocol that the editor supports, and those that this server offers.

use gen_lsp_types::{
    CompletionItemKind, CompletionOptions, DidChangeWatchedFilesRegistrationOptions, FileSystemWatcher,
    LspNotificationMethod, MarkupContent, MarkupKind, Registration, RenameOptions, ServerCapabilities,
    TextDocumentSyncKind, TextDocumentSyncOptions, WatchKind,
};
use serde_json::Value as Json;

use super::params::part;

/// The optional features that the editor supports. One that it does not mention counts as unsupported.
#[derive(Default)]
pub(super) struct ClientFeatures {
    pub(super) watches_files: bool,
    pub(super) shows_related_information: bool,
    pub(super) shows_markdown: bool,
    prepares_renames: bool,
    accepts_any_completion_kind: bool,
}

impl ClientFeatures {
    /// Reads each feature of `initialize` by itself, so that a malformed capability hides no other.
    pub(super) fn new(params: &Json) -> Self {
        let of_documents = |path: &str| format!("/capabilities/textDocument/{path}");
        let formats: Option<Vec<MarkupKind>> = part(params, &of_documents("hover/contentFormat"));
        let kinds: Option<Vec<CompletionItemKind>> =
            part(params, &of_documents("completion/completionItemKind/valueSet"));
        let is_on = |path: &str| part(params, path) == Some(true);
        Self {
            watches_files: is_on("/capabilities/workspace/didChangeWatchedFiles/dynamicRegistration"),
            shows_related_information: is_on(&of_documents("publishDiagnostics/relatedInformation")),
            shows_markdown: formats.is_some_and(|formats| formats.contains(&MarkupKind::Markdown)),
            prepares_renames: is_on(&of_documents("rename/prepareSupport")),
            // The protocol requires an editor that lists its kinds to accept unknown ones too.
            accepts_any_completion_kind: kinds.is_some(),
        }
    }

    pub(super) fn markup(&self, value: String) -> MarkupContent {
        MarkupContent { kind: if self.shows_markdown { MarkupKind::Markdown } else { MarkupKind::PlainText }, value }
    }

    /// The nearest kind that the editor accepts. In the first version of the protocol, the kinds end at `Reference`.
    pub(super) fn completion_kind(&self, kind: CompletionItemKind) -> CompletionItemKind {
        let is_in_first_version = u32::from(kind) <= u32::from(CompletionItemKind::Reference);
        if is_in_first_version || self.accepts_any_completion_kind { kind } else { CompletionItemKind::Reference }
    }
}

pub(super) fn server_capabilities(client: &ClientFeatures) -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::Incremental),
        save: Some(true.into()),
        ..Default::default()
    };
    let trigger_characters = Some(["$", ">", "{", "(", "."].map(String::from).into());
    let rename = RenameOptions { prepare_provider: Some(true), ..Default::default() };
    ServerCapabilities {
        text_document_sync: Some(sync.into()),
        completion_provider: Some(CompletionOptions { trigger_characters, ..Default::default() }),
        hover_provider: Some(true.into()),
        definition_provider: Some(true.into()),
        references_provider: Some(true.into()),
        rename_provider: Some(if client.prepares_renames { rename.into() } else { true.into() }),
        ..Default::default()
    }
}

/// Asks the editor to report changes to files on disk.
pub(super) fn file_watchers() -> serde_json::Result<Registration> {
    let watcher = |pattern: &str, kind| FileSystemWatcher { glob_pattern: pattern.to_owned().into(), kind };
    let watchers = vec![
        watcher("**/*.{yaml,yml,rhai,yarn}", None),
        // When a folder is created or deleted, an editor may report the folder and none of its files.
        watcher("**/*", Some(WatchKind::Create | WatchKind::Delete)),
    ];
    Ok(Registration {
        id: "files".to_owned(),
        method: LspNotificationMethod::WorkspaceDidChangeWatchedFiles.into(),
        register_options: Some(serde_json::to_value(DidChangeWatchedFilesRegistrationOptions { watchers })?),
    })
}
