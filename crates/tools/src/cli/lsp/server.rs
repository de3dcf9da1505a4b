//! The server's state: it follows the editor's notifications, and publishes diagnostics as files change.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use gen_lsp_types::{
    DidChangeTextDocumentParams, DidChangeWatchedFilesParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    DidSaveTextDocumentParams, InitializeResult, LspNotificationMethod, MessageType, PublishDiagnosticsNotification,
    PublishDiagnosticsParams, RegistrationParams, RegistrationRequest, ServerInfo, ShowMessageNotification,
    ShowMessageParams, Uri,
};
use lsp_server::{Message, Notification};
use quipwright_content::files::{self, FileKind};
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::capabilities::{self, ClientFeatures};
use super::convert::DiagnosticsByFile;
use super::project::{Analysis, Document, Documents, Project};
use super::transport::{InvalidMessage, send_notification, send_request};
use super::{convert, params, uri};

/// How far the session has got. Only `initialize` and `shutdown` move it on.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Lifecycle {
    #[default]
    Starting,
    Running,
    ShutDown,
}

/// All that is known in one session with an editor. Projects are never removed, so an index always names the same one.
#[derive(Default)]
pub(super) struct Server {
    pub(super) projects: Vec<Project>,
    pub(super) documents: Documents,
    pub(super) client: ClientFeatures,
    pub(super) lifecycle: Lifecycle,
    /// The command line named the projects, so any other file is ignored.
    has_fixed_projects: bool,
    /// Files whose diagnostics have to be published again, whether or not those have changed.
    edited: BTreeSet<PathBuf>,
    /// Projects that have changed, and that no full check is under way for.
    unchecked: BTreeSet<usize>,
    /// The diagnostics that were last sent for each file.
    published: BTreeMap<PathBuf, Vec<gen_lsp_types::Diagnostic>>,
}

impl Server {
    pub(super) fn new(projects: Vec<Project>) -> Self {
        Self { has_fixed_projects: !projects.is_empty(), projects, ..Self::default() }
    }

    pub(super) fn initialize(&mut self, params: &Json) -> InitializeResult {
        if !self.has_fixed_projects {
            let folders = params::workspace_folders(params);
            // A folder that is not on this machine cannot be read, so each of its files becomes a project when opened.
            let local = folders.iter().map(uri::to_path).filter(|path| path.is_absolute());
            self.projects.extend(local.map(|path| Project::new(vec![path])));
        }
        self.client = ClientFeatures::new(params);
        self.lifecycle = Lifecycle::Running;
        let info = ServerInfo { name: "quip".to_owned(), version: Some(env!("CARGO_PKG_VERSION").to_owned()) };
        InitializeResult { capabilities: capabilities::server_capabilities(&self.client), server_info: Some(info) }
    }

    pub(super) fn shut_down(&mut self) {
        self.lifecycle = Lifecycle::ShutDown;
        self.unchecked.clear();
        // This cancels the background checks, so that nothing more is published.
        for project in &mut self.projects {
            project.invalidate();
        }
    }

    /// The index of the first project that has this file.
    pub(super) fn project_of(&self, path: &Path) -> Option<usize> {
        self.projects.iter().position(|project| project.contains(path))
    }

    /// A file's URI, spelled as the editor spells it if the file is open.
    pub(super) fn uri_of(&self, path: &Path) -> Uri {
        self.documents.get(path).map_or_else(|| uri::from_path(path), |document| document.uri.clone())
    }

    pub(super) fn has_unchecked_projects(&self) -> bool {
        !self.unchecked.is_empty()
    }

    pub(super) fn handle_notification(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        if self.lifecycle != Lifecycle::Running {
            return Ok(());
        }
        match LspNotificationMethod::from(method.as_str()) {
            LspNotificationMethod::Initialized if self.client.watches_files => {
                let registrations = vec![capabilities::file_watchers()?];
                send_request::<RegistrationRequest>(RegistrationParams { registrations })
            }
            LspNotificationMethod::WorkspaceDidChangeWatchedFiles => self.on(&method, params, Self::did_change_files),
            LspNotificationMethod::TextDocumentDidOpen => self.on(&method, params, Self::did_open),
            LspNotificationMethod::TextDocumentDidChange => self.on(&method, params, Self::did_change),
            LspNotificationMethod::TextDocumentDidSave => self.on(&method, params, Self::did_save),
            LspNotificationMethod::TextDocumentDidClose => self.on(&method, params, Self::did_close),
            _ => Ok(()),
        }
    }

    /// A notification gets no reply, so the writer is told of one that cannot be read.
    fn on<P: DeserializeOwned>(
        &mut self,
        method: &str,
        params: Json,
        handle: fn(&mut Self, P) -> io::Result<()>,
    ) -> io::Result<()> {
        match params::read(params) {
            Ok(params) => handle(self, params),
            Err(error) => send_notification::<ShowMessageNotification>(ShowMessageParams {
                kind: MessageType::Error,
                message: format!("quip cannot read the editor's `{method}`: {error}"),
            }),
        }
    }

    fn did_change_files(&mut self, params: DidChangeWatchedFilesParams) -> io::Result<()> {
        for change in params.changes {
            self.invalidate(&uri::to_path(&change.uri));
        }
        Ok(())
    }

    fn did_save(&mut self, params: DidSaveTextDocumentParams) -> io::Result<()> {
        self.invalidate(&uri::to_path(&params.text_document.uri));
        Ok(())
    }

    fn did_open(&mut self, params: DidOpenTextDocumentParams) -> io::Result<()> {
        let document = Document::new(params.text_document);
        let path = uri::to_path(&document.uri);
        let is_outside = !self.projects.iter().any(|project| project.has_root_above(&path));
        let needs_rules =
            matches!(FileKind::of(document.uri.as_ref()), Some(FileKind::Scene | FileKind::Script | FileKind::Yarn));
        if is_outside && !needs_rules && !self.has_fixed_projects {
            self.projects.push(Project::single_file(path.clone()));
        }
        if !self.project_of(&path).is_some_and(|index| self.projects[index].was_checked_with(&path, &document.text)) {
            self.invalidate(&path);
        }
        self.documents.insert(path.clone(), document);
        self.edited.insert(path);
        Ok(())
    }

    fn did_change(&mut self, params: DidChangeTextDocumentParams) -> io::Result<()> {
        let path = uri::to_path(&params.text_document.text_document_identifier.uri);
        let Some(document) = self.documents.get_mut(&path) else { return Ok(()) };
        for change in params.content_changes {
            document.apply(change);
        }
        document.version = params.text_document.version;
        self.invalidate(&path);
        self.edited.insert(path);
        Ok(())
    }

    fn did_close(&mut self, params: DidCloseTextDocumentParams) -> io::Result<()> {
        let path = &*uri::to_path(&params.text_document.uri);
        let Some(closed) = self.documents.remove(path) else { return Ok(()) };
        self.invalidate(path);
        for (index, project) in self.projects.iter_mut().enumerate() {
            if project.is_single_file(path) {
                project.clear();
                self.unchecked.remove(&index);
            }
        }
        // An editor keeps showing diagnostics until they are replaced, even for a file that nothing checks any more.
        let is_gone = |file: &&PathBuf| self.project_of(file).is_none() || (*file == path && !path.exists());
        for file in self.published.keys().filter(is_gone).cloned().collect::<Vec<_>>() {
            self.published.remove(&file);
            let uri = if file == path { closed.uri.clone() } else { self.uri_of(&file) };
            let params = PublishDiagnosticsParams { uri, version: None, diagnostics: Vec::new() };
            send_notification::<PublishDiagnosticsNotification>(params)?;
        }
        Ok(())
    }

    /// Marks every project that depends on this file or folder as needing a check.
    fn invalidate(&mut self, path: &Path) {
        for (index, project) in self.projects.iter_mut().enumerate() {
            if project.depends_on(path) {
                project.invalidate();
                self.unchecked.insert(index);
            }
        }
    }

    /// Publishes diagnostics for the edits so far. A large project gets only a quick check, and stays unchecked.
    pub(super) fn update_diagnostics(&mut self) -> io::Result<()> {
        for index in 0..self.projects.len() {
            let project = &self.projects[index];
            if !project.is_large() && self.unchecked.remove(&index) {
                if let Some(analysis) = project.full_check(&self.documents)() {
                    self.finish_check(index, analysis)?;
                }
            } else if self.edited.iter().any(|path| project.contains(path)) {
                self.publish(if project.is_checked() {
                    project.diagnostics(&self.documents)
                } else {
                    project.quick_diagnostics(&self.documents)
                })?;
            }
        }
        self.edited.clear();
        Ok(())
    }

    /// Starts a full check of each unchecked project, whose result comes back as an [`Event::Checked`].
    pub(super) fn start_background_checks(&mut self, events: &Sender<Event>) {
        for index in std::mem::take(&mut self.unchecked) {
            let check = self.projects[index].full_check(&self.documents);
            let events = events.clone();
            // As much stack as the main thread has, which the limits on nesting count on.
            _ = std::thread::Builder::new().stack_size(8 << 20).spawn(move || {
                if let Some(analysis) = check() {
                    _ = events.send(Event::Checked(index, Box::new(analysis)));
                }
            });
        }
    }

    /// Stores and publishes the result of a full check, unless the project has changed since the check began.
    pub(super) fn finish_check(&mut self, index: usize, analysis: Analysis) -> io::Result<()> {
        let project = &mut self.projects[index];
        project.store_if_current(analysis);
        if !project.is_checked() {
            return Ok(());
        }
        let mut by_file = project.diagnostics(&self.documents);
        // An empty list clears the diagnostics of a file that has none left.
        for path in self.published.keys().filter(|path| project.contains(path)) {
            by_file.entry(files::name_of(path)).or_default();
        }
        self.publish(by_file)
    }

    /// Sends the diagnostics of each file that was edited, or whose diagnostics differ from those last sent.
    fn publish(&mut self, by_file: DiagnosticsByFile) -> io::Result<()> {
        for (name, found) in by_file {
            let path = PathBuf::from(name);
            let diagnostics: Vec<_> =
                found.iter().map(|one| convert::diagnostic(one, &self.client, |path| self.uri_of(path))).collect();
            let is_unchanged = self.published.get(&path).map_or(found.is_empty(), |before| *before == diagnostics);
            if self.edited.remove(&path) || !is_unchanged {
                send_notification::<PublishDiagnosticsNotification>(PublishDiagnosticsParams {
                    uri: self.uri_of(&path),
                    version: self.documents.get(&path).map(|document| document.version),
                    diagnostics: diagnostics.clone(),
                })?;
                self.published.insert(path, diagnostics);
            }
        }
        Ok(())
    }
}

/// Something that the main loop has to handle, from the editor or from a background check.
pub(super) enum Event {
    Message(Message),
    /// A body was not a message, but the next one can still be read.
    InvalidMessage(InvalidMessage),
    /// A header was malformed, so there is no telling where the next message starts.
    InvalidHeader(io::Error),
    /// The background check of the project with this index has finished.
    Checked(usize, Box<Analysis>),
    InputClosed,
}
