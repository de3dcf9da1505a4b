//! `quip lsp`: a language server, on standard input and output.
//!
//! One thread reads messages, and the main thread handles them in order. A small project is checked after each edit. A
//! large one gets a quick check at once, and a full check on another thread when typing pauses.

mod capabilities;
pub(super) mod completion;
mod convert;
mod cursor;
mod params;
mod project;
pub(super) mod quick_check;
mod requests;
mod server;
mod symbols;
mod transport;
mod uri;

use std::io;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use gen_lsp_types::LspNotificationMethod;
use lsp_server::Message;
use project::Project;
use server::{Event, Lifecycle, Server};
use uri::real_path;

use super::console::{Failure, existing};

/// How long typing has to pause before a large project is checked in full.
const DEBOUNCE: Duration = Duration::from_millis(300);

/// The arguments of `quip lsp`.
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

impl Lsp {
    pub(super) fn run(self) -> Result<(), Failure> {
        let mut projects = Vec::new();
        for root in &self.projects {
            let layers = [root].into_iter().chain(&self.layer).map(|path| existing(path).map(real_path));
            projects.push(Project::new(layers.collect::<Result<_, _>>()?));
        }
        let mut server = Server::new(projects);
        let (sender, events) = mpsc::channel();
        let input_sender = sender.clone();
        std::thread::spawn(move || read_input(&input_sender));
        loop {
            match next_event(&mut server, &events, &sender)? {
                Event::Message(Message::Notification(notification)) => {
                    if notification.method == LspNotificationMethod::Exit.as_str() {
                        return if server.lifecycle == Lifecycle::ShutDown { Ok(()) } else { Err(Failure::Reported) };
                    }
                    server.handle_notification(notification)?;
                }
                Event::Message(Message::Request(request)) => {
                    server.update_diagnostics()?;
                    transport::send(server.handle_request(request))?;
                }
                Event::Message(Message::Response(_)) => {}
                Event::InvalidMessage(invalid) => invalid.send_error()?,
                Event::InvalidHeader(error) => return Err(error.into()),
                Event::Checked(project, analysis) => server.finish_check(project, *analysis)?,
                Event::InputClosed => return Ok(server.update_diagnostics()?),
            }
        }
    }
}

/// Waits for an event. Diagnostics are updated only when none is queued, so a burst of keystrokes is checked once.
fn next_event(server: &mut Server, events: &Receiver<Event>, sender: &Sender<Event>) -> io::Result<Event> {
    loop {
        if let Ok(event) = events.try_recv() {
            return Ok(event);
        }
        server.update_diagnostics()?;
        match events.recv_timeout(if server.has_unchecked_projects() { DEBOUNCE } else { Duration::MAX }) {
            Ok(event) => return Ok(event),
            Err(RecvTimeoutError::Disconnected) => return Ok(Event::InputClosed),
            Err(RecvTimeoutError::Timeout) => server.start_background_checks(sender),
        }
    }
}

/// Turns standard input into events, until it ends.
fn read_input(events: &Sender<Event>) {
    let mut input = io::stdin().lock();
    let last = loop {
        match transport::read_body(&mut input) {
            Ok(Some(body)) => {
                _ = events.send(transport::parse(&body).map_or_else(Event::InvalidMessage, Event::Message));
            }
            Err(error) if error.kind() == io::ErrorKind::InvalidData => break Event::InvalidHeader(error),
            _ => break Event::InputClosed,
        }
    };
    _ = events.send(last);
}
