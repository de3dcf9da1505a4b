//! Takes each request to the gallery or to the open world.
//!
//! A request of the protocol that changes the world becomes a step of the run. One that only asks goes to the dispatcher.

use std::cell::OnceCell;

use include_dir::Dir;
use quipwright_lang::Error;
use quipwright_runtime::protocol;
use serde_json::{Value as Json, json};

use super::file_source::FileSource;
use super::gallery;
use super::requests::PageRequest;
use super::session::Session;
use crate::cli::WorldOptions;

/// All of the server's state: the gallery, and the open world if there is one.
pub(super) struct Router {
    session: Option<Session>,
    examples: &'static Dir<'static>,
    has_gallery: bool,
    gallery: OnceCell<Json>,
    options: WorldOptions,
    version: u64,
}

impl Router {
    /// With no files, it shows the gallery.
    pub(super) fn new(
        source: Option<FileSource>,
        examples: &'static Dir<'static>,
        options: WorldOptions,
    ) -> Result<Self, Error> {
        let session = source.map(|source| Session::open(source, &options)).transpose()?;
        Ok(Self { has_gallery: session.is_none(), session, examples, gallery: OnceCell::new(), options, version: 0 })
    }

    pub(super) fn answer(&mut self, request: &str) -> String {
        let reply =
            protocol::parse::<Json>(request).map_err(Error::new).and_then(|parsed| match parsed.get("studio") {
                Some(_) => self.serve(protocol::parse(request).map_err(Error::new)?).map(|reply| reply.to_string()),
                None => self.session()?.relay(request),
            });
        reply.unwrap_or_else(|error| json!(protocol::Reply::error(error)).to_string())
    }

    fn session(&mut self) -> Result<&mut Session, Error> {
        self.session.as_mut().ok_or_else(|| Error::new("no world is open; pick one from the gallery"))
    }

    fn serve(&mut self, request: PageRequest) -> Result<Json, Error> {
        match request {
            PageRequest::Poll => {
                self.version += u64::from(self.session.as_mut().is_some_and(Session::follow_edits));
                self.session.iter_mut().for_each(Session::store_runs);
                // A page that outlives one studio must not take the next for the same.
                let version = format!("{}.{}", std::process::id(), self.version);
                let run = self.session.as_ref().map(|session| session.run.stamp());
                Ok(json!({ "version": version, "run": run, "has_gallery": self.has_gallery }))
            }
            PageRequest::Gallery => {
                Ok(json!({ "examples": self.gallery.get_or_init(|| gallery::cards(self.examples)) }))
            }
            PageRequest::Open { example } if self.has_gallery => {
                let open = |name: String| Session::open(gallery::example(self.examples, &name)?, &self.options);
                self.session.iter_mut().for_each(Session::store_runs);
                self.session = example.map(open).transpose()?;
                self.version += 1;
                Ok(json!({}))
            }
            request => self.session()?.serve(request),
        }
    }
}
