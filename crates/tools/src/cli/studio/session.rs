//! One open world: its rules, its run, and what each request does with them.

use quipwright_content::Severity;
use quipwright_lang::facts::{Name, Nanos};
use quipwright_lang::{Error, limits, to_nanos};
use quipwright_runtime::protocol::{self, Command};
use quipwright_runtime::world::World;
use serde_json::{Value as Json, json};

use super::changes::Changes;
use super::controls::Catalogue;
use super::map::Events;
use super::project::{Project, with_source};
use super::requests::Request;
use super::run::{Mark, Run, Step};
use super::shelf::Shelf;
use super::summon::summon;
use super::{keep, minds, screenplay, why};
use crate::cli::Outset;
use crate::scene::{Instruction, command_text};

const FINDINGS_ON_A_PAGE: usize = 20;

pub(super) struct Session {
    project: Project,
    pub(super) run: Run,
    /// The one before the last restart.
    earlier_run: Option<Run>,
    changes: Option<Changes>,
    catalogue: Catalogue,
    events: Events,
}

fn new_run(project: &Project, outset: &Outset, scene: Option<usize>) -> Result<Run, Error> {
    let missing = || Error::new("that scene is no longer there");
    let scene = scene.map(|number| project.scenes.get(number).ok_or_else(missing)).transpose()?;
    let locale = outset.locale.clone().map(|locale| Command::Locale { locale });
    let steps: Result<Vec<_>, _> = match scene {
        Some(scene) => {
            scene.instructions().flat_map(Instruction::commands).take(limits::STUDIO_ENTRIES).map(Step::of).collect()
        }
        None => locale.iter().map(Step::of).collect(),
    };
    let seed = scene.and_then(|scene| scene.seed).unwrap_or(outset.seed);
    let mut run = Run::new(&project.edition.rulebook, seed, steps?);
    run.advance(if scene.is_some() { Mark::START } else { Mark::END });
    Ok(run)
}

impl Session {
    pub(super) fn open(shelf: Shelf, outset: &Outset) -> Result<Self, Error> {
        let project = Project::open(shelf)?;
        let (catalogue, events) = (Catalogue::of(&project.edition), Events::of(&project.edition));
        Ok(Self { run: new_run(&project, outset, None)?, project, earlier_run: None, changes: None, catalogue, events })
    }

    /// Says whether any file has changed.
    pub(super) fn follow_edits(&mut self) -> bool {
        let is_reloaded = self.project.refresh();
        if is_reloaded == Some(true) {
            let edition = &self.project.edition;
            let run = self.run.redone(&edition.rulebook);
            self.changes = Some(Changes::between(&self.run, &run));
            (self.run, self.catalogue, self.events) = (run, Catalogue::of(edition), Events::of(edition));
        }
        is_reloaded.is_some()
    }

    /// Answers a request of the protocol. One that changes the world becomes a step of the run.
    pub(super) fn relay(&mut self, request: &str) -> Result<String, Error> {
        let mut command: Command = protocol::parse(request).map_err(Error::new)?;
        if command.only_asks() {
            return Ok(self.run.world().clone().dispatch(request));
        }
        command.qualify_world_facts(self.run.world());
        self.run.take([&command])?;
        Ok("{}".to_owned())
    }

    /// Gives back the run that it replaces.
    fn start_over(&mut self, run: Run) -> Run {
        self.changes = None;
        std::mem::replace(&mut self.run, run)
    }

    pub(super) fn serve(&mut self, request: Request, outset: &Outset) -> Result<Json, Error> {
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
            Request::Summon { rule, line, who, from, restarts } => {
                return self.summon((&rule, line.as_deref()), [who.as_deref(), from.as_deref()], restarts, outset);
            }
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
            Request::Command { text } => self.run.take(Instruction::parse(&text, &edition.rulebook)?.commands())?,
            Request::Step => self.run.step(),
            Request::Rewind { steps, time } => {
                let time =
                    time.map_or(Ok(Nanos::MAX), to_nanos).map_err(|cause| Error::new(format!("that time {cause}")))?;
                self.start_over(run.rewound(Mark { steps: steps.unwrap_or(usize::MAX), time }));
            }
            Request::Restart { scene } => self.earlier_run = Some(self.start_over(new_run(project, outset, scene)?)),
            Request::Undo => {
                let earlier = self.earlier_run.take().ok_or_else(|| Error::new("there is no earlier run"))?;
                self.start_over(earlier.redone(&edition.rulebook));
            }
            Request::DismissChanges => self.changes = None,
        }
        Ok(json!({}))
    }

    fn summon(
        &mut self,
        (id, line): (&str, Option<&str>),
        parts: [Option<&str>; 2],
        restarts: bool,
        outset: &Outset,
    ) -> Result<Json, Error> {
        let edition = &self.project.edition;
        let (rule, fresh) = (edition.rule(id)?, World::new(&edition.rulebook, outset.seed));
        let summons = match summon(edition, if restarts { &fresh } else { self.run.world() }, (rule, line), parts) {
            Ok(summons) => summons,
            Err(reason) => {
                return Ok(
                    json!({ "reason": reason, "can_restart": summon(edition, &fresh, (rule, line), parts).is_ok() }),
                );
            }
        };
        if restarts {
            self.earlier_run = Some(self.start_over(new_run(&self.project, outset, None)?));
        }
        for command in &summons.commands {
            self.run.take([command])?;
        }
        let commands = summons.commands.iter().map(command_text).collect::<Result<Vec<_>, _>>()?;
        Ok(json!({ "commands": commands, "is_forced": summons.is_forced }))
    }

    /// What stays the same until a file changes.
    fn outline(&self) -> Json {
        let (project, program) = (&self.project, self.project.edition.program());
        let mut speakers: Vec<_> = program.rules.iter().flat_map(|rule| &rule.who).collect();
        speakers.sort_by_key(|name| name.folded());
        speakers.dedup();
        let warnings = project.edition.findings.iter().filter(|finding| finding.severity() != Severity::Note);
        json!({
            "name": project.shelf.name(),
            "rules": program.rules.iter().filter(|rule| rule.file < program.first_pack).count(),
            "has_minds": program.minds.is_some(),
            "events": self.events.list(program),
            "speakers": speakers.into_iter().map(Name::as_str).collect::<Vec<_>>(),
            "scenes": project.scenes.iter().map(|scene| &scene.name).collect::<Vec<_>>(),
            "warnings": warnings.count() + project.scene_faults.len(),
            "errors": project.errors,
            "unread": project.files.unread,
        })
    }
}
