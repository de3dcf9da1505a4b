//! One open world: its rules, its run, and what each request does with them.

use quipwright_content::Severity;
use quipwright_lang::facts::{Name, Nanos};
use quipwright_lang::{Error, limits, to_nanos};
use quipwright_runtime::protocol::{self, Command};
use serde_json::{Value as Json, json};

use super::changes::Changes;
use super::controls::FactCatalogue;
use super::conversation::Conversation;
use super::file_source::FileSource;
use super::history::History;
use super::map::EventGraph;
use super::project::Project;
use super::requests::PageRequest;
use super::rules::{is_fatal, with_source};
use super::run::{Position, Run};
use super::script::{Script, Setup, Step};
use super::series::Series;
use super::summon::Summons;
use super::trial::Goal;
use super::why::Doubt;
use super::{coverage, editor, keep, minds, screenplay, why};
use crate::cli::WorldOptions;
use crate::rules::own_rules;
use crate::scene::{Instruction, command_text};

const FINDINGS_ON_A_PAGE: usize = 20;

/// An open project with its run, and the indexes that the page's views are built from.
pub(super) struct Session {
    project: Project,
    options: WorldOptions,
    pub(super) run: Run,
    history: History,
    /// The run has moved on since it was last stored.
    is_unstored: bool,
    changes: Option<Changes>,
    /// Why the scene that the run began as fails.
    scene_failure: Option<Json>,
    /// The last plots that took a replay, with whose they are and between which times.
    zoomed: Option<((Name, [Nanos; 2]), Json)>,
    catalogue: FactCatalogue,
    events: EventGraph,
}

/// With a scene's commands ahead, or with nothing. A scene says for itself what language it is in.
fn new_script(project: &Project, options: &WorldOptions, scene: Option<usize>) -> Result<Script, Error> {
    let Some(number) = scene else {
        let setup = Setup { seed: options.seed, locale: options.locale.clone(), scene: None };
        return Ok(Script::with_ahead(setup, Vec::new()));
    };
    let (_, scene) = project.scenes.get(number).ok_or_else(|| Error::new("that scene is no longer there"))?;
    let steps = scene.instructions().flat_map(Instruction::commands).take(limits::STUDIO_ENTRIES).map(Step::of);
    let setup = Setup { seed: scene.seed.unwrap_or(options.seed), locale: None, scene: Some(scene.name.clone()) };
    Ok(Script::with_ahead(setup, steps.collect::<Result<_, _>>()?))
}

fn as_time(seconds: f64) -> Result<Nanos, Error> {
    to_nanos(seconds).map_err(|cause| Error::new(format!("that time {cause}")))
}

impl Session {
    /// It goes on with the run that these rules had, with the same seed and locale.
    pub(super) fn open(source: FileSource, options: &WorldOptions) -> Result<Self, Error> {
        let locale = options.locale.as_deref().unwrap_or_default();
        let (history, stored) = History::open(&format!("{}\n{}\n{locale}", source.identity(), options.seed));
        let (project, options) = (Project::open(source)?, options.clone());
        let (catalogue, events) = (FactCatalogue::of(&project.loaded), EventGraph::of(&project.loaded));
        let script = stored.map_or_else(|| new_script(&project, &options, None), Ok)?;
        let run = Run::of(script, &project.loaded.rulebook, true);
        let (is_unstored, changes, scene_failure, zoomed) = Default::default();
        let mut session =
            Self { project, options, run, history, is_unstored, changes, scene_failure, zoomed, catalogue, events };
        session.test_scene();
        Ok(session)
    }

    fn test_scene(&mut self) {
        let scene = self.run.setup.scene.as_ref();
        self.scene_failure = scene.and_then(|name| self.project.failure_of(name, self.options.seed));
    }

    /// Says whether any file has changed.
    pub(super) fn follow_edits(&mut self) -> bool {
        let Some(is_reloaded) = self.project.refresh() else { return false };
        if is_reloaded {
            let loaded = &self.project.loaded;
            let run = Run::of(self.run.script(), &loaded.rulebook, false);
            (self.changes, self.zoomed) = (Some(Changes::between(&self.run, &run)), None);
            (self.run, self.catalogue, self.events) = (run, FactCatalogue::of(loaded), EventGraph::of(loaded));
        }
        self.test_scene();
        true
    }

    pub(super) fn store_runs(&mut self) {
        if std::mem::take(&mut self.is_unstored) {
            self.history.store(self.run.script());
        }
    }

    /// The page sends many ticks a second, so the passing of time alone is stored only when it next polls.
    fn note_change(&mut self, is_tick: bool) {
        // That an edit has changed nothing is known only of the run as far as it had got.
        self.changes.take_if(|changes| changes.is_empty());
        self.is_unstored = true;
        if !is_tick {
            self.store_runs();
        }
    }

    /// Where the commands drop steps that are ahead, the run as it was can be brought back.
    fn take(&mut self, commands: &[&Command]) -> Result<(), Error> {
        let before = commands.iter().any(|command| self.run.departs_with(command)).then(|| self.run.script());
        let outcome = self.run.take(commands.iter().copied());
        if let Some(before) = before.filter(|_| self.run.ahead.is_empty()) {
            self.history.put_aside(before);
            (self.run.setup.scene, self.scene_failure) = (None, None);
        }
        self.note_change(commands.iter().all(|command| matches!(command, Command::Tick { .. })));
        outcome
    }

    /// Answers a request of the protocol. One that changes the world becomes a step of the run.
    pub(super) fn relay(&mut self, request: &str) -> Result<String, Error> {
        let mut command: Command = protocol::parse(request).map_err(Error::new)?;
        if command.only_asks() {
            return Ok(self.run.world().clone().dispatch(request));
        }
        command.qualify_world_facts(self.run.world());
        self.take(&[&command])?;
        Ok("{}".to_owned())
    }

    fn replace_run(&mut self, run: Run) {
        (self.run, self.changes, self.zoomed) = (run, None, None);
        self.note_change(false);
    }

    fn resume(&mut self, script: Script) {
        self.replace_run(Run::of(script, &self.project.loaded.rulebook, false));
        self.test_scene();
    }

    fn restart(&mut self, scene: Option<usize>) -> Result<(), Error> {
        let script = new_script(&self.project, &self.options, scene)?;
        self.history.put_aside(self.run.script());
        self.resume(script);
        Ok(())
    }

    /// Answers a request that changes nothing, and hands any other on.
    pub(super) fn serve(&mut self, request: PageRequest) -> Result<Json, Error> {
        let (project, run) = (&self.project, &self.run);
        let (loaded, by_scenes) = (&project.loaded, || project.played_by_scenes(self.options.seed));
        Ok(match request {
            PageRequest::Project => self.outline(),
            PageRequest::View { until } => self.view(until),
            PageRequest::Keep { name, may_add } => keep::keep(project, run, &name, may_add)?,
            PageRequest::Controls { parts, on, filter } => {
                self.catalogue.controls(run.world(), &parts, on.as_deref(), &filter)
            }
            PageRequest::Why { entry, asked } => why::why(project, run, entry, asked.as_deref())?,
            PageRequest::WhyNot { rule, line, entry, asked, who } => {
                let (rule, [asked, speaker]) =
                    (loaded.rule(&rule)?, [asked, who].map(|name| name.as_deref().map(Name::from)));
                Doubt { rule, line: loaded.line_of(rule, line.as_deref()), entry, asked, speaker }
                    .answer(loaded, run)?
            }
            PageRequest::Search { text } => loaded.search(&text),
            PageRequest::Map(view) => {
                self.events.around(loaded, &view, |id| run.played.contains_key(id) || by_scenes().rules.contains(id))
            }
            PageRequest::Conversation { rule } => {
                Conversation::from(loaded.rule(&rule)?, loaded, &self.events).to_json(run, by_scenes())
            }
            PageRequest::Coverage(view) => coverage::table(loaded, &self.events, &view),
            PageRequest::Findings { page } => self.findings(page),
            PageRequest::Read { file } => editor::open(project, &file)?,
            PageRequest::Diagnose { file, text } => editor::diagnose(project, &file, &text),
            PageRequest::Complete { file, before, after } => editor::complete(project, &file, &before, &after),
            request => self.serve_change(request)?,
        })
    }

    fn serve_change(&mut self, request: PageRequest) -> Result<Json, Error> {
        match request {
            PageRequest::Mind { who, zoom, rumour } => return self.mind(&Name::from(&*who), zoom, rumour.as_deref()),
            PageRequest::Write { file, text, version } => {
                return editor::save(&mut self.project, &file, &text, version);
            }
            PageRequest::Summon { rule, line, who, from, restarts } => {
                let parts = [who, from].map(|name| name.as_deref().map(Name::from));
                return self.summon(&rule, line.as_deref(), parts, restarts);
            }
            PageRequest::Command { text } => {
                let instruction = Instruction::parse(&text, &self.project.loaded.rulebook)?;
                self.take(&instruction.commands().collect::<Vec<_>>())?;
            }
            PageRequest::Step => {
                self.run.step();
                self.note_change(true);
            }
            PageRequest::Rewind { steps, time } => {
                let position =
                    Position { steps: steps.unwrap_or(usize::MAX), time: time.map_or(Ok(Nanos::MAX), as_time)? };
                self.replace_run(self.run.rewound(position));
            }
            PageRequest::Restart { scene } => self.restart(scene)?,
            PageRequest::Undo => self.history.undo(self.run.script()).map(|script| self.resume(script))?,
            PageRequest::Redo => self.history.redo(self.run.script()).map(|script| self.resume(script))?,
            PageRequest::DismissChanges => self.changes = None,
            _ => return Err(Error::new("this studio was started on rules of your own, so it has no gallery")),
        }
        Ok(json!({}))
    }

    fn view(&self, until: Option<usize>) -> Json {
        let mut view = screenplay::view(&self.run, self.changes.as_ref(), until);
        (view["can_undo"], view["can_redo"]) = (self.history.can_undo().into(), self.history.can_redo().into());
        (view["scene_failure"], view["store_fault"]) = (json!(self.scene_failure), json!(self.history.fault));
        view
    }

    /// Scenes that do not load come first, and then dead rules.
    fn findings(&self, page: usize) -> Json {
        let (project, loaded) = (&self.project, &self.project.loaded);
        let mut findings: Vec<_> = project.scene_faults.iter().chain(&loaded.findings).collect();
        findings
            .sort_by_key(|own| (own.severity() != Severity::Error, !is_fatal(own), own.severity() == Severity::Note));
        let shown = findings.iter().skip(page.saturating_mul(FINDINGS_ON_A_PAGE)).take(FINDINGS_ON_A_PAGE);
        let shown: Vec<_> = shown.map(|finding| with_source(finding, &loaded.inspection.sources)).collect();
        json!({ "findings": shown, "pages": findings.len().div_ceil(FINDINGS_ON_A_PAGE) })
    }

    /// The plots of a character who was not sampled, and those of a shorter time, each take a replay.
    fn mind(&mut self, who: &Name, zoom: Option<[f64; 2]>, rumour: Option<&str>) -> Result<Json, Error> {
        let replayed = |run: &Run, [start, end]: [Nanos; 2]| {
            let mut replay = run.replay(|world| Some(Series::following(world, Some(who.clone()), start..end)));
            replay.advance(Position { time: end, ..Position::END });
            replay
        };
        if self.run.series.as_ref().is_some_and(|series| !series.covers(self.run.world(), who)) {
            self.run.series = replayed(&self.run, [0, Nanos::MAX]).series;
        }
        let mut mind = minds::mind(&self.run, who, rumour)?;
        let Some([start, end]) = zoom else { return Ok(mind) };
        let wanted = (who.clone(), [as_time(start)?, as_time(end)?.min(self.run.now())]);
        let known = self.zoomed.take().filter(|(own, _)| *own == wanted).map(|(_, plots)| plots);
        mind["series"] = known.unwrap_or_else(|| {
            let replay = replayed(&self.run, wanted.1);
            json!(replay.series.as_ref().map(|series| series.of(replay.world(), who)))
        });
        self.zoomed = Some((wanted, mind["series"].clone()));
        Ok(mind)
    }

    /// It claims only what the run itself then shows.
    fn summon(
        &mut self,
        id: &str,
        line: Option<&str>,
        parts: [Option<Name>; 2],
        restarts: bool,
    ) -> Result<Json, Error> {
        let (loaded, rulebook) = (&self.project.loaded, self.project.loaded.rulebook.clone());
        let rule = &rulebook.program.rules[loaded.rule(id)?.number];
        let goal = Goal { rule, line: loaded.line_of(rule, line) };
        let fresh = Run::of(new_script(&self.project, &self.options, None)?, &rulebook, false);
        let recipe_in = |run: &Run| Summons { goal, recorder: &run.recorder, parts: parts.clone() }.recipe();
        let recipe = match recipe_in(if restarts { &fresh } else { &self.run }) {
            Ok(recipe) => recipe,
            Err(reason) => {
                let can_restart = !restarts && !self.run.done.is_empty() && recipe_in(&fresh).is_ok();
                return Ok(json!({ "reason": reason, "can_restart": can_restart }));
            }
        };
        if restarts {
            self.restart(None)?;
        }
        let (first_entry, first_step) = (self.run.entries.len(), self.run.done.len());
        let outcome = self.run.insert(&recipe.commands);
        self.note_change(false);
        outcome?;
        let entries = &self.run.entries;
        let entry =
            (first_entry..entries.len()).rfind(|at| entries[*at].line().is_some_and(|line| goal.is_met_by(line)));
        let has_played = self.run.played.get(rule.id.as_str()).is_some_and(|step| *step >= first_step);
        if entry.is_none() && (goal.line.is_some() || !has_played) {
            return Ok(
                json!({ "reason": "what worked on a copy of the world did not work in the run", "can_restart": false }),
            );
        }
        let commands = recipe.commands.iter().map(command_text).collect::<Result<Vec<_>, _>>()?;
        Ok(json!({ "commands": commands, "is_forced": recipe.is_forced, "entry": entry }))
    }

    /// What stays the same until a file changes.
    fn outline(&self) -> Json {
        let (project, program) = (&self.project, self.project.loaded.program());
        let mut speakers: Vec<_> = program.rules.iter().flat_map(|rule| &rule.who).collect();
        speakers.sort_by_key(|name| name.folded());
        speakers.dedup();
        let warnings = project.loaded.findings.iter().filter(|finding| finding.severity() != Severity::Note);
        let mut broken_scenes: Vec<_> =
            project.scene_faults.iter().filter(|own| own.severity() == Severity::Error).collect();
        broken_scenes.dedup_by_key(|fault| fault.file());
        let files = project.files.layers.iter().flatten().chain(&project.files.scenes);
        json!({
            "name": project.source.name(),
            "is_example": project.source.home().is_none(),
            "rules": own_rules(program).count(),
            "has_minds": program.minds.is_some(),
            "events": self.events.list(program),
            "speakers": speakers.into_iter().map(Name::as_str).collect::<Vec<_>>(),
            "scenes": project.scenes.iter().map(|(_, scene)| &scene.name).collect::<Vec<_>>(),
            "broken_scenes": broken_scenes,
            "files": files.filter(|(_, bytes)| bytes.is_ok()).map(|(name, _)| name).collect::<Vec<_>>(),
            "warnings": warnings.count() + project.scene_faults.len(),
            "errors": project.errors,
            "unread": project.files.unread,
        })
    }
}
