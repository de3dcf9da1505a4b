//! Plays a scene, and says why it failed.

use quipwright_content::Rulebook;
use quipwright_core::tick;
use quipwright_lang::facts::{Value, fold};
use quipwright_runtime::protocol::Command;
use quipwright_runtime::world::{Choice, ResolvedQuery, Response, Silence, Tracer};

use super::read::{Expectation, Scene, Step};
use super::{Instruction, Recorder};

/// What came of running one scene.
pub(crate) struct SceneResult {
    pub(crate) transcript: Vec<String>,
    pub(crate) rules_played: Vec<String>,
    pub(crate) lines: Vec<Response>,
    /// The line of the step, and the cause.
    pub(crate) failure: Option<(usize, String)>,
}

impl SceneResult {
    /// As a file of recorded transcripts has it.
    pub(crate) fn recording(&self, scene: &str) -> String {
        format!("== {scene}\n{}", self.transcript.iter().map(|line| format!("{line}\n")).collect::<String>())
    }
}

impl Scene {
    pub(crate) fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        let steps = self.steps.iter().map(|(_, step)| step);
        steps.filter_map(|step| if let Step::Do(instruction) = step { Some(instruction) } else { None })
    }

    pub(crate) fn run(&self, rulebook: &Rulebook, seed: u64) -> SceneResult {
        let recorder = Recorder::new(rulebook, self.seed.unwrap_or(seed));
        let mut runner = Runner { recorder, heard: 0, applied_before: 0 };
        let failure = self.steps.iter().find_map(|(line, step)| Some((*line, runner.run_step(step).err()?)));
        let log = runner.recorder.log;
        let transcript = log.transcript.iter().map(ToString::to_string).collect();
        SceneResult { transcript, rules_played: log.rules_played().collect(), lines: log.lines, failure }
    }
}

/// A scene in progress.
struct Runner {
    recorder: Recorder,
    /// How many lines are dealt with: expected already, or from before the last event.
    heard: usize,
    /// How many feelings and norms had applied before the last event or query.
    applied_before: usize,
}

impl Runner {
    fn run_step(&mut self, step: &Step) -> Result<(), String> {
        match step {
            Step::Do(instruction) => self.follow(instruction)?,
            Step::ExpectSilence => {
                let unheard = &self.recorder.log.lines[self.heard..];
                if let Some(line) = unheard.iter().find(|line| line.text().is_some() || line.actions().len() > 0) {
                    return Err(format!("expected silence, but heard {line:?}"));
                }
            }
            Step::Expect(expected) => {
                self.check_next_line(expected)?;
                expected.check_state(&self.recorder, self.applied_before)?;
            }
        }
        self.recorder.log.faults.pop().map_or(Ok(()), Err)
    }

    fn follow(&mut self, instruction: &Instruction) -> Result<(), String> {
        let recorder = &mut self.recorder;
        if let Instruction::Once(
            Command::Respond(_) | Command::Event(_) | Command::Force { .. } | Command::Choose { .. },
        ) = instruction
        {
            (self.heard, self.applied_before) = (recorder.log.lines.len(), recorder.log.applied.len());
            recorder.world.engine.trace = Some(Tracer::default());
        }
        // Characters with goals need no event to act.
        recorder.world.engine.trace.get_or_insert_default();
        recorder.follow(instruction).map_err(|error| error.to_string())
    }

    fn check_next_line(&mut self, expected: &Expectation) -> Result<(), String> {
        let Some(wanted) = expected.line() else { return Ok(()) };
        let (recorder, unheard) = (&self.recorder, &self.recorder.log.lines[self.heard..]);
        let found = match (unheard.first(), &recorder.silence) {
            (Some(line), _) if expected.fits(line) => {
                self.heard += 1;
                return Ok(());
            }
            (Some(line), _) => &format!("{line:?}"),
            (None, Some(Silence::Busy)) => "nothing: the speaker was busy; `wait` before the `raise`",
            _ if tick::next_line_due(&recorder.world.engine).is_some() => "nothing yet; a later line needs a `wait`",
            _ => "nothing",
        };
        let why = match unheard.iter().any(|later| expected.fits(later)) {
            true => "\nit came later; each line before it needs an `expect` of its own".to_owned(),
            false => expected.why_it_lost(recorder),
        };
        Err(format!("expected {wanted}, but heard {found}{why}"))
    }
}

impl Expectation {
    /// What it asks of the next line, if anything.
    fn line(&self) -> Option<String> {
        let parts = [
            ("rule", self.rule.as_slice()),
            ("who", self.who.as_slice()),
            ("say", &self.say),
            ("do", &self.actions),
            ("cut_off", self.cut_off.as_slice()),
        ];
        let given = parts.iter().filter(|(_, values)| !values.is_empty());
        let parts: Vec<_> = given.map(|(key, values)| format!("{key} `{}`", values.join("`, `"))).collect();
        (!parts.is_empty()).then(|| parts.join(" and "))
    }

    fn fits(&self, line: &Response) -> bool {
        let same = |wanted: &str, found: &str| fold(wanted) == fold(found);
        let is_speaker = |who: &String| [line.who(), line.speaker_name()].iter().flatten().any(|name| same(who, name));
        let is_done = |wanted| line.actions().any(|own| same(wanted, own.name()) || same(wanted, &own.to_string()));
        self.rule.as_ref().is_none_or(|rule| same(rule, line.rule()))
            && self.who.as_ref().is_none_or(is_speaker)
            && (self.say.is_empty() || self.say.iter().any(|text| text == line.text().unwrap_or_default()))
            && self.actions.iter().map(String::as_str).all(is_done)
            && self.cut_off.as_ref().is_none_or(|who| line.cut_off().any(|cut| same(who, cut)))
    }

    /// How the expected rule fared when its event was last asked.
    fn why_it_lost(&self, recorder: &Recorder) -> String {
        let program = &*recorder.world.rulebook().program;
        let has_the_words =
            |at: &_| program.line(*at).text.as_ref().is_some_and(|text| self.say.contains(&text.to_string()));
        let by_words = || Some(program.owner_of(program.all_lines().find(has_the_words)?)?.0);
        let Some(index) = self.rule.as_ref().and_then(|id| program.find_rule(id).ok()).or_else(by_words) else {
            return String::new();
        };
        recorder.how_it_fared(index, self.who.as_deref()).iter().map(|report| format!("\n{report}")).collect()
    }

    fn check_state(&self, recorder: &Recorder, applied_before: usize) -> Result<(), String> {
        let reason = recorder.silence.as_ref().map(|silence| silence.reason());
        if let Some(wanted) = self.reason.as_ref().filter(|wanted| reason != Some(&fold(wanted))) {
            return Err(format!("expected no answer because of `{wanted}`, but got {}", reason.unwrap_or("an answer")));
        }
        for rule in &self.applies {
            let id = recorder.world.rulebook().program.rules[*rule].id.to_string();
            if !recorder.log.applied[applied_before..].contains(&id) {
                return Err(format!("expected `{id}` to apply\n{}", recorder.how_it_fared(*rule, None).join("\n")));
            }
        }
        for (fact, wanted) in &self.facts {
            let found = recorder.world.get(None, fact).map_err(|error| error.to_string())?;
            if !is_near(found.as_ref(), wanted.as_ref()) {
                let [wanted, found] = [wanted, &found]
                    .map(|value| value.as_ref().map_or("unset".to_owned(), |value| format!("`{value}`")));
                let traces = traces_behind([fact], recorder);
                return Err(format!("expected `{fact}` to be {wanted}, but it is {found}{traces}"));
            }
        }
        for term in &self.that {
            let term = recorder.world.report_on("that", term, &ResolvedQuery::by(None));
            if !term.holds {
                return Err(format!("{term}{}", traces_behind(term.saw.iter().map(|(fact, _)| fact), recorder)));
            }
        }
        let Some(wanted) = &self.choices else { return Ok(()) };
        let found = recorder.offer().map(|(_, choices)| choices).unwrap_or_default();
        let fits = |(wanted, choice): (&String, &Choice)| {
            *wanted == choice.text || *wanted == choice.plain_text || fold(wanted) == fold(&choice.id)
        };
        if wanted.len() == found.len() && wanted.iter().zip(&found).all(fits) {
            return Ok(());
        }
        let program = &*recorder.world.rulebook().program;
        let mut played = recorder.log.lines.iter().rev().filter_map(|line| program.find_rule(line.rule()).ok());
        let offering = played.find(|rule| program.rules[*rule].menus().next().is_some());
        let reports = offering.into_iter().flat_map(|rule| recorder.how_it_fared(rule, None));
        let reports: String = reports.map(|report| format!("\n{report}")).collect();
        let found: Vec<_> = found.iter().map(|choice| &choice.text).collect();
        Err(format!("expected the choices {wanted:?}, but they are {found:?}{reports}"))
    }
}

/// Numbers count as equal to four decimals, since a writer cannot type a faded feeling exactly.
fn is_near(found: Option<&Value>, wanted: Option<&Value>) -> bool {
    match (found, wanted) {
        (Some(Value::Number(found)), Some(Value::Number(wanted))) => (found - wanted).abs() <= 5e-5,
        _ => found == wanted,
    }
}

/// What in a mind brought these facts about, an indented line for each thing.
fn traces_behind<'k>(facts: impl IntoIterator<Item = &'k String>, recorder: &Recorder) -> String {
    let mut lines = Vec::new();
    for fact in facts {
        lines.extend(recorder.world.explain_fact(None, fact).unwrap_or_default().iter().map(ToString::to_string));
        if let Some((who, name)) = fact.split_once("->")
            && ["status.", "scored(", "predicted("].iter().any(|start| name.starts_with(start))
        {
            lines.extend(recorder.decisions(who, None));
        }
    }
    lines.iter().map(|line| format!("\n  {line}")).collect()
}
