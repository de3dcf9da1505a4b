//! `quip lsp`: a language server, on standard input and output.

mod complete;
mod context;
mod project;
mod quick;
mod requests;
mod symbols;
mod text;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value as Json, json};

use super::console::{Failure, existing};
use crate::content::Diagnostic;
use crate::content::files::FileKind;
use crate::content::source::Source;
use project::{Checked, Document, Documents, Project};
use text::{offset_of, path_of, real_path};

/// How long typing has to pause before a large project is checked in full.
const PAUSE: Duration = Duration::from_millis(300);

#[derive(clap::Args)]
pub(super) struct Lsp {
    /// Rule files or folders, each a project of its own. Without any, each folder of the editor's workspace is one
    #[arg(value_name = "RULES")]
    projects: Vec<PathBuf>,
    /// More rules to lay on top of each, such as a mod; may be repeated
    #[arg(long, value_name = "RULES", requires = "projects")]
    layer: Vec<PathBuf>,
    /// Some editors pass this
    #[arg(long, hide = true)]
    stdio: bool,
}

enum Event {
    Message(Message),
    Unreadable(String),
    Checked(usize, Box<Checked>),
    Closed,
}

#[derive(Default)]
struct Server {
    projects: Vec<Project>,
    /// The projects were named, so any other file is somebody else's.
    is_told: bool,
    documents: Documents,
    /// Files whose diagnostics are owed, whether or not those have changed.
    edited: BTreeSet<PathBuf>,
    /// Projects that have changed, and that no full check is under way for.
    unchecked: BTreeSet<usize>,
    published: BTreeMap<PathBuf, Json>,
    can_watch: bool,
    is_shut_down: bool,
}

fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

fn listen(events: &Sender<Event>) {
    let mut input = io::stdin().lock();
    let read = std::iter::from_fn(|| match Message::read(&mut input) {
        Err(error) if error.kind() == io::ErrorKind::InvalidData => Some(Event::Unreadable(error.to_string())),
        read => read.ok()?.map(Event::Message),
    });
    _ = read.chain([Event::Closed]).try_for_each(|event| events.send(event).ok());
}

impl Lsp {
    pub(super) fn run(self) -> Result<(), Failure> {
        let layers = |first: &PathBuf| {
            [first].into_iter().chain(&self.layer).map(|path| existing(path).map(real_path)).collect::<Result<_, _>>()
        };
        let projects =
            self.projects.iter().map(|path| layers(path).map(Project::new)).collect::<Result<Vec<_>, _>>()?;
        let mut server = Server { is_told: !projects.is_empty(), projects, ..Server::default() };
        let (sender, events) = mpsc::channel();
        let of_input = sender.clone();
        std::thread::spawn(move || listen(&of_input));
        loop {
            // A burst of keystrokes gets one answer.
            let event = match events.try_recv() {
                Ok(event) => event,
                Err(_) => match server
                    .diagnose()
                    .map(|()| events.recv_timeout(if server.unchecked.is_empty() { Duration::MAX } else { PAUSE }))?
                {
                    Ok(event) => event,
                    Err(RecvTimeoutError::Disconnected) => Event::Closed,
                    Err(RecvTimeoutError::Timeout) => {
                        server.check_aside(&sender);
                        continue;
                    }
                },
            };
            match event {
                Event::Message(Message::Notification(note)) if note.method == "exit" => {
                    return if server.is_shut_down { Ok(()) } else { Err(Failure::Reported) };
                }
                Event::Message(Message::Notification(note)) => server.notice(&note)?,
                Event::Message(Message::Request(request)) => {
                    server.diagnose().and_then(|()| send(server.reply(request)))?
                }
                Event::Message(Message::Response(_)) => {}
                Event::Unreadable(cause) => {
                    let reply = json!({ "jsonrpc": "2.0", "id": null, "error": { "code": ErrorCode::ParseError as i32, "message": cause } }).to_string();
                    write!(io::stdout(), "Content-Length: {}\r\n\r\n{reply}", reply.len())
                        .and_then(|()| io::stdout().flush())?;
                }
                Event::Checked(project, checked) => server.take_in(project, *checked)?,
                Event::Closed => return Ok(server.diagnose()?),
            }
        }
    }
}

impl Server {
    fn reply(&mut self, Request { id, method, params }: Request) -> Response {
        let result = match (method.as_str(), method.strip_prefix("textDocument/")) {
            _ if self.is_shut_down => Err((ErrorCode::InvalidRequest, "the server has shut down".to_owned())),
            ("initialize", _) => Ok(self.initialize(&params)),
            ("shutdown", _) => {
                self.is_shut_down = true;
                Ok(Json::Null)
            }
            (_, Some(method)) if requests::METHODS.contains(&method) => {
                self.answer(method, &params).map_err(|cause| (ErrorCode::RequestFailed, cause))
            }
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
        self.projects.extend(folders.into_iter().filter(|_| !self.is_told).map(|uri| Project::new(vec![path_of(uri)])));
        self.can_watch = params["capabilities"]["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true;
        json!({ "capabilities": requests::capabilities(), "serverInfo": { "name": "quip", "version": env!("CARGO_PKG_VERSION") } })
    }

    fn project_of(&self, path: &Path) -> Option<usize> {
        self.projects.iter().position(|project| project.holds(path))
    }

    fn uri_of(&self, path: &Path) -> String {
        self.documents.get(path).map_or_else(|| text::uri_of(path), |document| document.uri.clone())
    }

    fn touch(&mut self, path: &Path) {
        for (number, project) in self.projects.iter_mut().enumerate().filter(|(_, project)| project.holds(path)) {
            project.touch();
            self.unchecked.insert(number);
        }
    }

    fn notice(&mut self, Notification { method, params }: &Notification) -> io::Result<()> {
        let (document, uri) = (&params["textDocument"], params["textDocument"]["uri"].as_str().unwrap_or_default());
        let (path, plain) = (path_of(uri), |text: &Json| {
            Source::new(0, String::new(), text.as_str().unwrap_or_default().to_owned()).text
        });
        match method.as_str() {
            "initialized" if self.can_watch => {
                let watch = json!({ "id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": { "watchers": [{ "globPattern": "**/*.{yaml,yml,rhai}" }] } });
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
                self.projects.extend(is_alone.then(|| Project::new(vec![path.clone()])));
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
                if !path.exists() {
                    self.published.remove(&path);
                    send(Notification::new(
                        "textDocument/publishDiagnostics".to_owned(),
                        json!({ "uri": closed.uri, "diagnostics": [] }),
                    ))?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Answers the edits so far. A large project gets a first answer, and stays unchecked.
    fn diagnose(&mut self) -> io::Result<()> {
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

    fn check_aside(&mut self, events: &Sender<Event>) {
        for number in std::mem::take(&mut self.unchecked) {
            let (check, events) = (self.projects[number].full_check(&self.documents), events.clone());
            // As much room as the main thread has, which the limits on nesting count on.
            let thread = std::thread::Builder::new().stack_size(8 << 20);
            _ = thread.spawn(move || {
                check().is_some_and(|checked| events.send(Event::Checked(number, Box::new(checked))).is_ok())
            });
        }
    }

    fn take_in(&mut self, number: usize, checked: Checked) -> io::Result<()> {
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
            let diagnostics: Json = found.iter().map(|one| text::diagnostic(one, &|path| self.uri_of(path))).collect();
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
