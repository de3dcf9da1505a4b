//! One open world: its rules, its run, and what each request does with them.

use quipwright_content::Severity;
use quipwright_lang::facts::{Name, Nanos};
use quipwright_lang::{Error, limits, to_nanos};
use quipwright_runtime::protocol::{self, Command};
use quipwright_runtime::world::World;
use serde_json::{Value as Json, json};

use super::changes::Changes;
use super::controls::FactCatalogue;
use super::file_source::FileSource;
use super::map::EventGraph;
use super::project::Project;
use super::requests::PageRequest;
use super::rules::with_source;
use super::run::{Position, Run, Step};
use super::summon::summon;
use super::{keep, minds, screenplay, why};
use crate::cli::WorldOptions;
use crate::rules::own_rules;
use crate::scene::{Instruction, command_text};

const FINDINGS_ON_A_PAGE: usize = 20;

/// An open project with its run, and the indexes that the page's views are built from.
pub(super) struct Session {
    project: Project,
    options: WorldOptions,
    pub(super) run: Run,
    /// The one before the last restart.
    earlier_run: Option<Run>,
    changes: Option<Changes>,
    catalogue: FactCatalogue,
    events: EventGraph,
}

fn new_run(project: &Project, options: &WorldOptions, scene: Option<usize>) -> Result<Run, Error> {
    let missing = || Error::new("that scene is no longer there");
    let scene = scene.map(|number| project.scenes.get(number).ok_or_else(missing)).transpose()?;
    let locale = options.locale.clone().map(|locale| Command::Locale { locale });
    let steps: Result<Vec<_>, _> = match scene {
        Some(scene) => {
            scene.instructions().flat_map(Instruction::commands).take(limits::STUDIO_ENTRIES).map(Step::of).collect()
        }
        None => locale.iter().map(Step::of).collect(),
    };
    let seed = scene.and_then(|scene| scene.seed).unwrap_or(options.seed);
    let mut run = Run::new(&project.loaded.rulebook, seed, steps?);
    run.advance(if scene.is_some() { Position::START } else { Position::END });
    Ok(run)
}

impl Session {
    pub(super) fn open(source: FileSource, options: &WorldOptions) -> Result<Self, Error> {
        let project = Project::open(source)?;
        let (catalogue, events) = (FactCatalogue::of(&project.loaded), EventGraph::of(&project.loaded));
        let run = new_run(&project, options, None)?;
        Ok(Self { project, options: options.clone(), run, earlier_run: None, changes: None, catalogue, events })
    }

    /// Says whether any file has changed.
    pub(super) fn follow_edits(&mut self) -> bool {
        let is_reloaded = self.project.refresh();
        if is_reloaded == Some(true) {
            let loaded = &self.project.loaded;
            let run = self.run.replayed_with(&loaded.rulebook);
            self.changes = Some(Changes::between(&self.run, &run));
            (self.run, self.catalogue, self.events) = (run, FactCatalogue::of(loaded), EventGraph::of(loaded));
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

    /// Starts a new run, and keeps the old one for `Undo`.
    fn restart(&mut self, scene: Option<usize>) -> Result<(), Error> {
        self.earlier_run = Some(self.start_over(new_run(&self.project, &self.options, scene)?));
        Ok(())
    }

    pub(super) fn serve(&mut self, request: PageRequest) -> Result<Json, Error> {
        let (project, run) = (&self.project, &self.run);
        let loaded = &project.loaded;
        match request {
            PageRequest::Poll | PageRequest::Gallery | PageRequest::Open { .. } => {
                return Err(Error::new("this studio was started on rules of your own, so it has no gallery"));
            }
            PageRequest::Project => return Ok(self.outline()),
            PageRequest::View { until } => return Ok(screenplay::view(run, self.changes.as_ref(), until)),
            PageRequest::Keep { name, may_add } => return keep::keep(project, run, &name, may_add),
            PageRequest::Controls { who, on, filter } => {
                return Ok(self.catalogue.controls(run.world(), who.as_deref(), on.as_deref(), &filter));
            }
            PageRequest::Why { entry, asked } => return why::why(loaded, run, entry, asked.as_deref()),
            PageRequest::WhyNot { rule, line, entry, who } => {
                return why::why_not(loaded, run, loaded.rule(&rule)?, line.as_deref(), entry, who.as_deref());
            }
            PageRequest::Summon { rule, line, who, from, restarts } => {
                return self.summon(&rule, line.as_deref(), [who.as_deref(), from.as_deref()], restarts);
            }
            PageRequest::Search { text } => return Ok(loaded.search(&text)),
            PageRequest::Mind { who } => return minds::mind(run, &who),
            PageRequest::Map { event, page } => {
                let has_played =
                    |id: &str| run.played.contains(id) || project.played_by_scenes(self.options.seed).contains(id);
                return Ok(self.events.around(loaded, &event, page, has_played));
            }
            PageRequest::Findings { page } => {
                let mut findings: Vec<_> = project.scene_faults.iter().chain(&loaded.findings).collect();
                findings.sort_by_key(|finding| finding.severity() == Severity::Note);
                let shown = findings.iter().skip(page.saturating_mul(FINDINGS_ON_A_PAGE)).take(FINDINGS_ON_A_PAGE);
                let shown: Vec<_> = shown.map(|finding| with_source(finding, &loaded.inspection.sources)).collect();
                return Ok(json!({ "findings": shown, "pages": findings.len().div_ceil(FINDINGS_ON_A_PAGE) }));
            }
            PageRequest::Command { text } => self.run.take(Instruction::parse(&text, &loaded.rulebook)?.commands())?,
            PageRequest::Step => self.run.step(),
            PageRequest::Rewind { steps, time } => {
                let time =
                    time.map_or(Ok(Nanos::MAX), to_nanos).map_err(|cause| Error::new(format!("that time {cause}")))?;
                self.start_over(run.rewound(Position { steps: steps.unwrap_or(usize::MAX), time }));
            }
            PageRequest::Restart { scene } => self.restart(scene)?,
            PageRequest::Undo => {
                let earlier = self.earlier_run.take().ok_or_else(|| Error::new("there is no earlier run"))?;
                self.start_over(earlier.replayed_with(&loaded.rulebook));
            }
            PageRequest::DismissChanges => self.changes = None,
        }
        Ok(json!({}))
    }

    fn summon(
        &mut self,
        id: &str,
        line: Option<&str>,
        parts: [Option<&str>; 2],
        restarts: bool,
    ) -> Result<Json, Error> {
        let loaded = &self.project.loaded;
        let (rule, fresh) = (loaded.rule(id)?, World::new(&loaded.rulebook, self.options.seed));
        let summon_in = |world| summon(loaded, world, rule, line, parts);
        let recipe = match summon_in(if restarts { &fresh } else { self.run.world() }) {
            Ok(recipe) => recipe,
            Err(reason) => return Ok(json!({ "reason": reason, "can_restart": summon_in(&fresh).is_ok() })),
        };
        if restarts {
            self.restart(None)?;
        }
        for command in &recipe.commands {
            self.run.take([command])?;
        }
        let commands = recipe.commands.iter().map(command_text).collect::<Result<Vec<_>, _>>()?;
        Ok(json!({ "commands": commands, "is_forced": recipe.is_forced }))
    }

    /// What stays the same until a file changes.
    fn outline(&self) -> Json {
        let (project, program) = (&self.project, self.project.loaded.program());
        let mut speakers: Vec<_> = program.rules.iter().flat_map(|rule| &rule.who).collect();
        speakers.sort_by_key(|name| name.folded());
        speakers.dedup();
        let warnings = project.loaded.findings.iter().filter(|finding| finding.severity() != Severity::Note);
        json!({
            "name": project.source.name(),
            "rules": own_rules(program).count(),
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
