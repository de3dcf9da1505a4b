//! Plays a scene, and says why it failed.

use quipwright_content::Rulebook;
use quipwright_core::tick;
use quipwright_lang::facts::{Value, fold};
use quipwright_runtime::protocol::Command;
use quipwright_runtime::world::{ResolvedQuery, Response, Silence, Tracer};

use super::read::{Expectation, Scene, Step};
use super::{Instruction, Recorder};

/// What came of running one scene.
pub(crate) struct SceneResult {
    pub(crate) transcript: Vec<String>,
    pub(crate) rules_played: Vec<String>,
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
        self.steps
            .iter()
            .filter_map(|(_, step)| if let Step::Do(instruction) = step { Some(instruction) } else { None })
    }

    pub(crate) fn run(&self, rulebook: &Rulebook, seed: u64) -> SceneResult {
        let mut recorder = Recorder::new(rulebook, self.seed.unwrap_or(seed));
        let mut heard = 0;
        let failure = self.steps.iter().find_map(|(line, step)| {
            let result =
                run_step(step, &mut recorder, &mut heard).and_then(|()| recorder.faults.pop().map_or(Ok(()), Err));
            result.err().map(|cause| (*line, cause))
        });
        SceneResult {
            transcript: recorder.transcript.iter().map(ToString::to_string).collect(),
            rules_played: recorder.lines.iter().map(|line| line.rule().to_owned()).chain(recorder.applied).collect(),
            failure,
        }
    }
}

/// `heard` counts the lines that are dealt with: expected already, or from before the last event.
fn run_step(step: &Step, recorder: &mut Recorder, heard: &mut usize) -> Result<(), String> {
    match step {
        Step::Do(instruction) => {
            if let Instruction::Once(
                Command::Respond(_) | Command::Event(_) | Command::Force { .. } | Command::Choose { .. },
            ) = instruction
            {
                (*heard, recorder.applied_before) = (recorder.lines.len(), recorder.applied.len());
                recorder.world.engine.trace = Some(Tracer::default());
            }
            // Characters with goals need no event to act.
            recorder.world.engine.trace.get_or_insert_default();
            recorder.follow(instruction).map_err(|error| error.to_string())
        }
        Step::ExpectSilence => {
            match recorder.lines[*heard..].iter().find(|line| line.text().is_some() || line.actions().len() > 0) {
                Some(line) => Err(format!("expected silence, but heard {line:?}")),
                None => Ok(()),
            }
        }
        Step::Expect(expected) => {
            if let Some(wanted) = expected.line() {
                let line = recorder.lines.get(*heard);
                *heard += usize::from(line.is_some());
                if !line.is_some_and(|line| expected.fits(line)) {
                    let found = match (line, &recorder.silence) {
                        (Some(line), _) => format!("{line:?}"),
                        (None, Some(Silence::Busy)) => {
                            "nothing: the speaker was busy; `wait` before the `raise`".to_owned()
                        }
                        _ if tick::next_line_due(&recorder.world.engine).is_some() => {
                            "nothing yet; a later line needs a `wait`".to_owned()
                        }
                        _ => "nothing".to_owned(),
                    };
                    let why = match recorder.lines[*heard..].iter().any(|later| expected.fits(later)) {
                        true => "\nit came later; each line before it needs an `expect` of its own".to_owned(),
                        false => expected.why_it_lost(recorder),
                    };
                    return Err(format!("expected {wanted}, but heard {found}{why}"));
                }
            }
            expected.check_state(recorder)
        }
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
        let parts: Vec<_> = parts
            .iter()
            .filter(|(_, values)| !values.is_empty())
            .map(|(key, values)| format!("{key} `{}`", values.join("`, `")))
            .collect();
        (!parts.is_empty()).then(|| parts.join(" and "))
    }

    fn fits(&self, line: &Response) -> bool {
        let same = |wanted: &str, found: &str| fold(wanted) == fold(found);
        self.rule.as_ref().is_none_or(|rule| same(rule, line.rule()))
            && self
                .who
                .as_ref()
                .is_none_or(|who| [line.who(), line.speaker_name()].into_iter().flatten().any(|name| same(who, name)))
            && (self.say.is_empty() || self.say.iter().any(|text| text == line.text().unwrap_or_default()))
            && self.actions.iter().all(|wanted| {
                line.actions().any(|action| same(wanted, action.name()) || same(wanted, &action.to_string()))
            })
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

    fn check_state(&self, recorder: &Recorder) -> Result<(), String> {
        let reason = recorder.silence.as_ref().map(|silence| silence.reason());
        if let Some(wanted) = self.reason.as_ref().filter(|wanted| reason != Some(&fold(wanted))) {
            return Err(format!("expected no answer because of `{wanted}`, but got {}", reason.unwrap_or("an answer")));
        }
        for rule in &self.applies {
            let id = recorder.world.rulebook().program.rules[*rule].id.to_string();
            if !recorder.applied[recorder.applied_before..].contains(&id) {
                return Err(format!("expected `{id}` to apply\n{}", recorder.how_it_fared(*rule, None).join("\n")));
            }
        }
        for (fact, wanted) in &self.facts {
            let found = recorder.world.get(None, fact).map_err(|error| error.to_string())?;
            if !is_near(found.as_ref(), wanted.as_ref()) {
                let [wanted, found] = [wanted, &found]
                    .map(|value| value.as_ref().map_or("unset".to_owned(), |value| format!("`{value}`")));
                return Err(format!(
                    "expected `{fact}` to be {wanted}, but it is {found}{}",
                    recorder.traces_behind([fact])
                ));
            }
        }
        if let Some(term) = self
            .that
            .iter()
            .map(|term| recorder.world.report_on("that", term, &ResolvedQuery::by(None)))
            .find(|term| !term.holds)
        {
            return Err(format!("{term}{}", recorder.traces_behind(term.saw.iter().map(|(fact, _)| fact))));
        }
        let Some(wanted) = &self.choices else { return Ok(()) };
        let found = recorder.offer().map(|(_, choices)| choices).unwrap_or_default();
        if wanted.len() == found.len()
            && wanted
                .iter()
                .zip(&found)
                .all(|(wanted, choice)| *wanted == choice.text || fold(wanted) == fold(&choice.id))
        {
            return Ok(());
        }
        let program = &*recorder.world.rulebook().program;
        let mut played = recorder.lines.iter().rev().filter_map(|line| program.find_rule(line.rule()).ok());
        let offering = played.find(|rule| program.rules[*rule].choices.is_some());
        let reports = offering.into_iter().flat_map(|rule| recorder.how_it_fared(rule, None));
        Err(format!(
            "expected the choices {wanted:?}, but they are {:?}{}",
            found.iter().map(|choice| &choice.text).collect::<Vec<_>>(),
            reports.map(|report| format!("\n{report}")).collect::<String>()
        ))
    }
}

/// Numbers count as equal to four decimals, since a writer cannot type a faded feeling exactly.
fn is_near(found: Option<&Value>, wanted: Option<&Value>) -> bool {
    match (found, wanted) {
        (Some(Value::Number(found)), Some(Value::Number(wanted))) => (found - wanted).abs() <= 5e-5,
        _ => found == wanted,
    }
}

impl Recorder {
    fn traces_behind<'k>(&self, facts: impl IntoIterator<Item = &'k String>) -> String {
        let behind = |fact: &'k String| {
            let traces =
                self.world.explain_fact(None, fact).unwrap_or_default().into_iter().map(|trace| trace.to_string());
            let planner = fact
                .split_once("->")
                .filter(|(_, name)| ["status.", "scored(", "predicted("].iter().any(|start| name.starts_with(start)));
            traces.chain(planner.into_iter().flat_map(|(who, _)| self.decisions(who, None)))
        };
        facts.into_iter().flat_map(behind).map(|line| format!("\n  {line}")).collect()
    }
}
