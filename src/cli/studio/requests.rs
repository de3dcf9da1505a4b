//! All that the page can ask: the requests of the protocol, and the studio's own.
//!
//! A request of the protocol that changes the world becomes a step of the run. One that only asks goes to the dispatcher.

use std::cell::OnceCell;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::changes::Changes;
use super::controls::Catalogue;
use super::map::Events;
use super::project::{Project, with_source};
use super::run::{Mark, Run, Step};
use super::shelf::Shelf;
use super::summon::summon;
use super::{gallery, keep, minds, screenplay, why};
use crate::cli::Outset;
use crate::content::Severity;
use crate::error::Error;
use crate::facts::{Name, Nanos};
use crate::lang::to_nanos;
use crate::protocol;
use crate::scene::Command;
use crate::world::World;

const FINDINGS_ON_A_PAGE: usize = 20;

#[derive(Deserialize)]
#[serde(tag = "studio", rename_all = "snake_case")]
enum Request {
    /// Looks for edits, and gives a number that changes with the files.
    Poll,
    Gallery,
    /// With no example, it goes back to the gallery.
    Open {
        example: Option<String>,
    },
    Project,
    View {
        until: Option<usize>,
    },
    Command {
        text: String,
    },
    Step,
    Rewind {
        steps: Option<usize>,
        time: Option<f64>,
    },
    /// With a scene's commands ahead, or with nothing.
    Restart {
        scene: Option<usize>,
    },
    DismissChanges,
    Keep {
        name: String,
        may_add: bool,
    },
    Controls {
        who: Option<String>,
        on: Option<String>,
        filter: String,
    },
    Why {
        entry: usize,
        asked: Option<String>,
    },
    WhyNot {
        rule: String,
        line: Option<String>,
        entry: Option<usize>,
        who: Option<String>,
    },
    Summon {
        rule: String,
        line: Option<String>,
        restarts: bool,
    },
    Search {
        text: String,
    },
    Mind {
        who: String,
    },
    Map {
        event: String,
        page: usize,
    },
    Findings {
        page: usize,
    },
}

struct Session {
    project: Project,
    run: Run,
    changes: Option<Changes>,
    catalogue: Catalogue,
    events: Events,
}

pub(super) struct Desk {
    session: Option<Session>,
    has_gallery: bool,
    gallery: OnceCell<Json>,
    outset: Outset,
    version: u64,
}

impl Desk {
    /// With no shelf, it shows the gallery.
    pub(super) fn new(shelf: Option<Shelf>, outset: Outset) -> Result<Self, Error> {
        let session = shelf.map(|shelf| Session::open(shelf, &outset)).transpose()?;
        Ok(Self { has_gallery: session.is_none(), session, gallery: OnceCell::new(), outset, version: 0 })
    }

    pub(super) fn answer(&mut self, request: &str) -> String {
        let reply =
            protocol::parse::<Json>(request).map_err(Error::new).and_then(|parsed| match parsed.get("studio") {
                Some(_) => self.serve(protocol::parse(request).map_err(Error::new)?).map(|reply| reply.to_string()),
                None => self.session()?.relay(request),
            });
        reply.unwrap_or_else(|error| protocol::error(error).to_string())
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
                Ok(json!({ "version": version, "is_open": session.is_some(), "has_gallery": self.has_gallery }))
            }
            (Request::Gallery, _) => Ok(json!({ "examples": self.gallery.get_or_init(gallery::cards) })),
            (Request::Open { example }, session) if self.has_gallery => {
                *session = example.map(|name| Session::open(gallery::example(&name)?, &self.outset)).transpose()?;
                self.version += 1;
                Ok(json!({}))
            }
            (request, Some(session)) => session.serve(request, &self.outset),
            (_, None) => self.session().map(|_| Json::Null),
        }
    }
}

fn new_run(project: &Project, outset: &Outset, scene: Option<usize>) -> Result<Run, Error> {
    let missing = || Error::new("that scene is no longer there");
    let scene = scene.map(|number| project.scenes.get(number).ok_or_else(missing)).transpose()?;
    let locale = outset.locale.clone().filter(|_| scene.is_none()).map(Command::Locale);
    let commands = locale.iter().chain(scene.iter().flat_map(|scene| scene.commands()).flat_map(Command::unrolled));
    let seed = scene.and_then(|scene| scene.seed).unwrap_or(outset.seed);
    let mut run = Run::new(&project.edition.rulebook, seed, commands.map(Step::of));
    run.advance(if scene.is_some() { Mark::START } else { Mark::END });
    Ok(run)
}

impl Session {
    fn open(shelf: Shelf, outset: &Outset) -> Result<Self, Error> {
        let project = Project::open(shelf)?;
        let (catalogue, events) = (Catalogue::of(&project.edition), Events::of(&project.edition));
        Ok(Self { run: new_run(&project, outset, None)?, project, changes: None, catalogue, events })
    }

    /// Says whether any file has changed.
    fn follow_edits(&mut self) -> bool {
        let is_reloaded = self.project.refresh();
        if is_reloaded == Some(true) {
            let edition = &self.project.edition;
            let run = self.run.replayed(&edition.rulebook, self.run.mark());
            self.changes = Some(Changes::between(&self.run, &run));
            (self.run, self.catalogue, self.events) = (run, Catalogue::of(edition), Events::of(edition));
        }
        is_reloaded.is_some()
    }

    fn relay(&mut self, request: &str) -> Result<String, Error> {
        match Command::of(protocol::parse(request).map_err(Error::new)?, self.run.world())? {
            Some(command) => self.run.take(&command).map(|()| "{}".to_owned()),
            None => Ok(self.run.world().clone().dispatch(request)),
        }
    }

    fn start_over(&mut self, run: Run) {
        (self.run, self.changes) = (run, None);
    }

    fn serve(&mut self, request: Request, outset: &Outset) -> Result<Json, Error> {
        let (project, run) = (&self.project, &self.run);
        let edition = &project.edition;
        match request {
            Request::Poll | Request::Gallery | Request::Open { .. } => {
                return Err(Error::new("this studio was started on rules of your own, so it has no gallery"));
            }
            Request::Project => return Ok(self.outline()),
            Request::View { until } => return Ok(screenplay::view(run, self.changes.as_ref(), until)),
            Request::Keep { name, may_add } => return keep::keep(project, run, &name, may_add),
            Request::Controls { who, on, filter } => {
                return Ok(self.catalogue.controls(run.world(), who.as_deref(), on.as_deref(), &filter));
            }
            Request::Why { entry, asked } => return why::why(edition, run, entry, asked.as_deref()),
            Request::WhyNot { rule, line, entry, who } => {
                return why::why_not(edition, run, (edition.rule(&rule)?, line.as_deref()), entry, who.as_deref());
            }
            Request::Summon { rule, line, restarts } => return self.summon(&rule, line.as_deref(), restarts, outset),
            Request::Search { text } => return Ok(edition.search(&text)),
            Request::Mind { who } => return minds::mind(run, &who),
            Request::Map { event, page } => {
                let has_played =
                    |id: &str| run.played.contains(id) || project.played_by_scenes(outset.seed).contains(id);
                return Ok(self.events.around(edition, &event, page, &has_played));
            }
            Request::Findings { page } => {
                let mut findings: Vec<_> = project.scene_faults.iter().chain(&edition.findings).collect();
                findings.sort_by_key(|finding| finding.severity() == Severity::Note);
                let shown = findings.iter().skip(page.saturating_mul(FINDINGS_ON_A_PAGE)).take(FINDINGS_ON_A_PAGE);
                let shown: Vec<_> = shown.map(|finding| with_source(finding, &edition.inspection.sources)).collect();
                return Ok(json!({ "findings": shown, "pages": findings.len().div_ceil(FINDINGS_ON_A_PAGE) }));
            }
            Request::Command { text } => {
                let command = Command::parse(&text, &edition.rulebook)?;
                command.unrolled().try_for_each(|command| self.run.take(command))?;
            }
            Request::Step => self.run.step(),
            Request::Rewind { steps, time } => {
                let time =
                    time.map_or(Ok(Nanos::MAX), to_nanos).map_err(|cause| Error::new(format!("that time {cause}")))?;
                self.start_over(run.replayed(&edition.rulebook, Mark { steps: steps.unwrap_or(usize::MAX), time }));
            }
            Request::Restart { scene } => self.start_over(new_run(project, outset, scene)?),
            Request::DismissChanges => self.changes = None,
        }
        Ok(json!({}))
    }

    fn summon(&mut self, id: &str, line: Option<&str>, restarts: bool, outset: &Outset) -> Result<Json, Error> {
        let edition = &self.project.edition;
        let (rule, fresh) = (edition.rule(id)?, World::new(&edition.rulebook, outset.seed));
        let summons = match summon(edition, if restarts { &fresh } else { self.run.world() }, rule, line) {
            Ok(summons) => summons,
            Err(reason) => {
                return Ok(json!({ "reason": reason, "can_restart": summon(edition, &fresh, rule, line).is_ok() }));
            }
        };
        if restarts {
            self.start_over(new_run(&self.project, outset, None)?);
        }
        summons.commands.iter().try_for_each(|command| self.run.take(command))?;
        let commands: Vec<_> = summons.commands.iter().map(Command::to_string).collect();
        Ok(json!({ "commands": commands, "is_forced": summons.is_forced }))
    }

    /// What stays the same until a file changes.
    fn outline(&self) -> Json {
        let (project, book) = (&self.project, self.project.edition.book());
        let mut speakers: Vec<_> = book.rules.iter().flat_map(|rule| &rule.who).collect();
        speakers.sort_by_key(|name| name.folded());
        speakers.dedup();
        let warnings = project.edition.findings.iter().filter(|finding| finding.severity() != Severity::Note);
        json!({
            "name": project.shelf.name(),
            "rules": book.rules.iter().filter(|rule| rule.file < book.first_pack).count(),
            "has_minds": book.minds.is_some(),
            "events": self.events.list(book),
            "speakers": speakers.into_iter().map(Name::as_str).collect::<Vec<_>>(),
            "scenes": project.scenes.iter().map(|scene| &scene.name).collect::<Vec<_>>(),
            "warnings": warnings.count() + project.scene_faults.len(),
            "errors": project.errors,
            "unread": project.files.unread,
        })
    }
}
