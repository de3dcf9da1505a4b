//! Takes each request to the gallery or to the open world.
//!
//! A request of the protocol that changes the world becomes a step of the run. One that only asks goes to the dispatcher.

use std::cell::OnceCell;

use include_dir::Dir;
use quipwright_lang::Error;
use quipwright_runtime::protocol;
use serde_json::{Value as Json, json};

use super::gallery;
use super::requests::Request;
use super::session::Session;
use super::shelf::Shelf;
use crate::cli::Outset;

pub(super) struct Desk {
    session: Option<Session>,
    examples: &'static Dir<'static>,
    has_gallery: bool,
    gallery: OnceCell<Json>,
    outset: Outset,
    version: u64,
}

impl Desk {
    /// With no shelf, it shows the gallery.
    pub(super) fn new(shelf: Option<Shelf>, examples: &'static Dir<'static>, outset: Outset) -> Result<Self, Error> {
        let session = shelf.map(|shelf| Session::open(shelf, &outset)).transpose()?;
        Ok(Self { has_gallery: session.is_none(), session, examples, gallery: OnceCell::new(), outset, version: 0 })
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

    fn serve(&mut self, request: Request) -> Result<Json, Error> {
        match (request, &mut self.session) {
            (Request::Poll, session) => {
                self.version += u64::from(session.as_mut().is_some_and(Session::follow_edits));
                // A page that outlives one studio must not take the next for the same.
                let version = format!("{}.{}", std::process::id(), self.version);
                Ok(
                    json!({ "version": version, "run": session.as_ref().map(|session| session.run.stamp()), "has_gallery": self.has_gallery }),
                )
            }
            (Request::Gallery, _) => {
                Ok(json!({ "examples": self.gallery.get_or_init(|| gallery::cards(self.examples)) }))
            }
            (Request::Open { example }, session) if self.has_gallery => {
                *session = example
                    .map(|name| Session::open(gallery::example(self.examples, &name)?, &self.outset))
                    .transpose()?;
                self.version += 1;
                Ok(json!({}))
            }
            (request, Some(session)) => session.serve(request, &self.outset),
            (_, None) => self.session().map(|_| Json::Null),
        }
    }
}
