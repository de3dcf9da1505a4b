//! `quip lsp`: a language server, on standard input and output.

mod client;
mod complete;
mod context;
mod project;
mod quick;
mod requests;
mod server;
mod symbols;
mod text;
mod wire;

use std::io;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use lsp_server::Message;
use project::{Checked, Project};
use server::{Server, Stage};
use text::real_path;
use wire::{Refusal, send};

use super::console::{Failure, existing};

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
    Unreadable(Refusal),
    /// There is no telling where the next message starts.
    Broken(io::Error),
    Checked(usize, Box<Checked>),
    Closed,
}

fn listen(events: &Sender<Event>) {
    let mut input = io::stdin().lock();
    let last = loop {
        match wire::read(&mut input) {
            Ok(Some(body)) => _ = events.send(wire::parse(&body).map_or_else(Event::Unreadable, Event::Message)),
            Err(error) if error.kind() == io::ErrorKind::InvalidData => break Event::Broken(error),
            _ => break Event::Closed,
        }
    };
    _ = events.send(last);
}

impl Lsp {
    pub(super) fn run(self) -> Result<(), Failure> {
        let layers = |first: &PathBuf| {
            [first].into_iter().chain(&self.layer).map(|path| existing(path).map(real_path)).collect::<Result<_, _>>()
        };
        let projects =
            self.projects.iter().map(|path| layers(path).map(Project::new)).collect::<Result<Vec<_>, _>>()?;
        let mut server = Server::new(projects);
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
                    return if server.stage == Stage::ShutDown { Ok(()) } else { Err(Failure::Reported) };
                }
                Event::Message(Message::Notification(note)) => server.notice(&note)?,
                Event::Message(Message::Request(request)) => {
                    server.diagnose().and_then(|()| send(server.reply(request)))?
                }
                Event::Message(Message::Response(_)) => {}
                Event::Unreadable(refusal) => refusal.send()?,
                Event::Broken(error) => return Err(error.into()),
                Event::Checked(project, checked) => server.take_in(project, *checked)?,
                Event::Closed => return Ok(server.diagnose()?),
            }
        }
    }
}
