//! What the editor has said so far, and the diagnostics that it is owed.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use lsp_server::{ErrorCode, Notification, Request, Response};
use quipwright_content::Diagnostic;
use quipwright_content::files::FileKind;
use quipwright_content::source::Source;
use serde_json::{Value as Json, json};

use super::client::Client;
use super::project::{Checked, Document, Documents, Project};
use super::text::{self, offset_of, path_of};
use super::wire::send;
use super::{Event, requests};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Stage {
    #[default]
    Starting,
    Running,
    ShutDown,
}

#[derive(Default)]
pub(super) struct Server {
    pub(super) projects: Vec<Project>,
    /// The projects were named, so any other file is somebody else's.
    is_told: bool,
    pub(super) documents: Documents,
    /// Files whose diagnostics are owed, whether or not those have changed.
    edited: BTreeSet<PathBuf>,
    /// Projects that have changed, and that no full check is under way for.
    pub(super) unchecked: BTreeSet<usize>,
    published: BTreeMap<PathBuf, Json>,
    pub(super) client: Client,
    pub(super) stage: Stage,
}

impl Server {
    pub(super) fn new(projects: Vec<Project>) -> Self {
        Self { is_told: !projects.is_empty(), projects, ..Self::default() }
    }

    pub(super) fn reply(&mut self, Request { id, method, params }: Request) -> Response {
        let result = match (method.as_str(), method.strip_prefix("textDocument/")) {
            _ if self.stage == Stage::ShutDown => {
                Err((ErrorCode::InvalidRequest, "the server has shut down".to_owned()))
            }
            ("initialize", _) if self.stage == Stage::Starting => Ok(self.initialize(&params)),
            ("initialize", _) => Err((ErrorCode::InvalidRequest, "`initialize` has been sent already".to_owned())),
            _ if self.stage == Stage::Starting => {
                Err((ErrorCode::ServerNotInitialized, "`initialize` has to come first".to_owned()))
            }
            ("shutdown", _) => {
                self.stage = Stage::ShutDown;
                self.unchecked.clear();
                // So that no check that is under way is published.
                self.projects.iter_mut().for_each(Project::touch);
                Ok(Json::Null)
            }
            (_, Some(method)) if requests::METHODS.contains(&method) => match requests::lacks(method, &params) {
                Some(key) => Err((ErrorCode::InvalidParams, format!("the request needs `{key}`"))),
                None => self.answer(method, &params).map_err(|cause| (ErrorCode::RequestFailed, cause)),
            },
            _ => Err((ErrorCode::MethodNotFound, format!("`{method}` is not supported"))),
        };
        match result {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        }
    }

    fn initialize(&mut self, params: &Json) -> Json {
        let mut folders: Vec<_> = params["workspaceFolders"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|folder| folder["uri"].as_str())
            .collect();
        folders.extend(params["rootUri"].as_str().filter(|_| folders.is_empty()));
        // A folder that is not on this machine cannot be read, so its files stand alone.
        let folders = folders.into_iter().map(path_of).filter(|path| !self.is_told && path.is_absolute());
        self.projects.extend(folders.map(|path| Project::new(vec![path])));
        (self.client, self.stage) = (Client::of(&params["capabilities"]), Stage::Running);
        json!({ "capabilities": requests::capabilities(&self.client), "serverInfo": { "name": "quip", "version": env!("CARGO_PKG_VERSION") } })
    }

    pub(super) fn project_of(&self, path: &Path) -> Option<usize> {
        self.projects.iter().position(|project| project.holds(path))
    }

    pub(super) fn uri_of(&self, path: &Path) -> String {
        self.documents.get(path).map_or_else(|| text::uri_of(path), |document| document.uri.clone())
    }

    fn touch(&mut self, path: &Path) {
        for (number, project) in self.projects.iter_mut().enumerate().filter(|(_, project)| project.depends_on(path)) {
            project.touch();
            self.unchecked.insert(number);
        }
    }

    pub(super) fn notice(&mut self, Notification { method, params }: &Notification) -> io::Result<()> {
        let (document, uri) = (&params["textDocument"], params["textDocument"]["uri"].as_str().unwrap_or_default());
        let (path, plain) = (path_of(uri), |text: &Json| {
            Source::new(0, String::new(), text.as_str().unwrap_or_default().to_owned()).text
        });
        match method.as_str() {
            _ if self.stage != Stage::Running => {}
            "initialized" if self.client.can_watch => {
                // Of a folder that comes or goes, an editor may name only the folder.
                const CREATED_OR_DELETED: u8 = 1 | 4;
                let watch = json!({ "id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": { "watchers": [{ "globPattern": "**/*.{yaml,yml,rhai}" }, { "globPattern": "**/*", "kind": CREATED_OR_DELETED }] } });
                send(Request::new(
                    0.into(),
                    "client/registerCapability".to_owned(),
                    json!({ "registrations": [watch] }),
                ))?;
            }
            "workspace/didChangeWatchedFiles" => {
                params["changes"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .filter_map(|change| change["uri"].as_str())
                    .for_each(|uri| self.touch(&path_of(uri)));
            }
            "textDocument/didOpen" => {
                let is_outside = !self.projects.iter().any(|project| project.surrounds(&path));
                let is_alone = !self.is_told
                    && is_outside
                    && !matches!(FileKind::of(uri), Some(FileKind::Scene | FileKind::Script));
                self.projects.extend(is_alone.then(|| Project::alone(path.clone())));
                let text = plain(&document["text"]);
                if !self.project_of(&path).is_some_and(|project| self.projects[project].has_seen(&path, &text)) {
                    self.touch(&path);
                }
                self.documents
                    .insert(path.clone(), Document { uri: uri.to_owned(), text, version: document["version"].clone() });
                self.edited.insert(path);
            }
            "textDocument/didChange" if let Some(open) = self.documents.get_mut(&path) => {
                for change in params["contentChanges"].as_array().into_iter().flatten() {
                    let [start, end] = ["start", "end"].map(|end| offset_of(&open.text, &change["range"][end]));
                    open.text.replace_range(
                        if change["range"].is_object() { start.min(end)..end } else { 0..open.text.len() },
                        &plain(&change["text"]),
                    );
                }
                open.version = document["version"].clone();
                self.touch(&path);
                self.edited.insert(path);
            }
            "textDocument/didSave" => self.touch(&path),
            "textDocument/didClose" if let Some(closed) = self.documents.remove(&path) => {
                self.touch(&path);
                for (number, project) in self.projects.iter_mut().enumerate() {
                    if project.close(&path) {
                        self.unchecked.remove(&number);
                    }
                }
                let is_gone = |other: &PathBuf| self.project_of(other).is_none() || (*other == path && !path.exists());
                for gone in self.published.keys().filter(|other| is_gone(other)).cloned().collect::<Vec<_>>() {
                    self.published.remove(&gone);
                    let uri = if gone == path { closed.uri.clone() } else { self.uri_of(&gone) };
                    send(Notification::new(
                        "textDocument/publishDiagnostics".to_owned(),
                        json!({ "uri": uri, "diagnostics": [] }),
                    ))?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Answers the edits so far. A large project gets a first answer, and stays unchecked.
    pub(super) fn diagnose(&mut self) -> io::Result<()> {
        for number in 0..self.projects.len() {
            let project = &self.projects[number];
            let is_edited = self.edited.iter().any(|path| project.holds(path));
            if !project.is_large() && self.unchecked.remove(&number) {
                project.full_check(&self.documents)().map_or(Ok(()), |checked| self.take_in(number, checked))?;
            } else if is_edited {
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

    pub(super) fn check_aside(&mut self, events: &Sender<Event>) {
        for number in std::mem::take(&mut self.unchecked) {
            let (check, events) = (self.projects[number].full_check(&self.documents), events.clone());
            // As much room as the main thread has, which the limits on nesting count on.
            let thread = std::thread::Builder::new().stack_size(8 << 20);
            _ = thread.spawn(move || {
                check().is_some_and(|checked| events.send(Event::Checked(number, Box::new(checked))).is_ok())
            });
        }
    }

    pub(super) fn take_in(&mut self, number: usize, checked: Checked) -> io::Result<()> {
        let project = &mut self.projects[number];
        if !project.take_in(checked) {
            return Ok(());
        }
        let mut all = project.diagnostics(&self.documents);
        self.published
            .keys()
            .filter(|path| project.holds(path))
            .for_each(|path| _ = all.entry(path.display().to_string()).or_default());
        self.publish(all)
    }

    fn publish(&mut self, all: BTreeMap<String, Vec<Diagnostic>>) -> io::Result<()> {
        for (path, found) in all.iter().map(|(name, found)| (Path::new(name), found)) {
            let diagnostics: Json =
                found.iter().map(|one| text::diagnostic(one, &self.client, &|path| self.uri_of(path))).collect();
            let is_as_before = self.published.get(path).map_or(found.is_empty(), |before| *before == diagnostics);
            if self.edited.remove(path) || !is_as_before {
                let mut params = json!({ "uri": self.uri_of(path), "diagnostics": diagnostics });
                self.documents
                    .get(path)
                    .filter(|open| open.version.is_number())
                    .inspect(|open| params["version"] = open.version.clone());
                send(Notification::new("textDocument/publishDiagnostics".to_owned(), params))?;
                self.published.insert(path.to_owned(), diagnostics);
            }
        }
        Ok(())
    }
}
