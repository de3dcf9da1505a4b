//! `quip test`

use std::collections::HashSet;
use std::path::Path;

use quipwright_content::{encoding, files};
use quipwright_lang::Template;
use quipwright_program::Program;
use serde_json::json;

use super::Rules;
use super::console::{Console, Failure};
use super::output::Writer;
use crate::rules::{lines_of, own_rules};
use crate::scene::{SceneResult, read_scenes};

/// The arguments of `quip test`.
#[derive(clap::Args)]
pub(super) struct Test {
    #[command(flatten)]
    rules: Rules,
    /// Write each scene file's transcript beside it, as NAME.scene.txt, if its scenes pass. Later runs compare with it
    #[arg(long)]
    record: bool,
    /// List every rule that no scene plays, and every line that none hears
    #[arg(long)]
    coverage: bool,
    /// Also play each conversation down every path of choices, and list the steps that none comes to
    #[arg(long)]
    paths: bool,
}

/// The totals over all scene files.
#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
    rules_played: HashSet<String>,
    lines_heard: HashSet<String>,
}

impl Test {
    pub(super) fn run(self, seed: u64, console: &mut Console) -> Result<(), Failure> {
        const MOST_LISTED: usize = 10;
        let rulebook = self.rules.load(console)?;
        let mut tally = Tally::default();
        for file in self.rules.paths().flat_map(|path| files::scenes_of(path)) {
            let name = file.0.clone();
            match read_scenes(file, &rulebook) {
                Ok(scenes) => {
                    let outcomes = scenes.iter().map(|scene| (scene.name.as_str(), scene.run(&rulebook, seed)));
                    self.report_file(&name, outcomes.collect(), &mut tally, console)?;
                }
                Err(diagnostics) => {
                    console.warn_of(&diagnostics);
                    tally.failed += 1;
                }
            }
        }
        if self.paths {
            tally.failed += super::paths::walk_all(&rulebook, &mut tally.rules_played, console)?;
        }
        let Tally { passed, failed, rules_played, lines_heard } = tally;
        if passed + failed == 0 && !self.paths {
            console.remark("warning: there are no scenes; they are the files `*.scene.yaml` beside the rule files");
        }
        let own = own_rules(&rulebook.program).map(|rule| rule.id.as_str());
        let (played, unplayed): (Vec<_>, Vec<_>) = own.partition(|id| rules_played.contains(*id));
        let listed = &unplayed[..if self.coverage { unplayed.len() } else { unplayed.len().min(MOST_LISTED) }];
        let mut coverage = format!("{} of {} rules played", played.len(), played.len() + unplayed.len());
        if !listed.is_empty() {
            let more = if listed.len() < unplayed.len() { ", … (--coverage lists all)" } else { "" };
            coverage += &format!("; never played: {}{more}", listed.join(", "));
        }
        let (heard, unheard): (Vec<_>, Vec<_>) =
            worded_lines(&rulebook.program).into_iter().partition(|(id, _)| lines_heard.contains(*id));
        if self.coverage {
            coverage += &format!("\n{} of {} lines heard", heard.len(), heard.len() + unheard.len());
            for (id, words) in &unheard {
                coverage += &format!("\n  never heard: {words}  # {id}");
            }
        }
        let summary = json!({
            "passed": passed,
            "failed": failed,
            "rules_played": played.len(),
            "never_played": unplayed,
            "lines_heard": heard.len(),
            "never_heard": unheard.iter().map(|(id, _)| id).collect::<Vec<_>>(),
        });
        let shown = console.result(&summary, format_args!("{coverage}\n{passed} passed, {failed} failed"));
        if failed > 0 { Err(Failure::Reported) } else { shown }
    }

    fn report_file(
        &self,
        file: &str,
        mut outcomes: Vec<(&str, SceneResult)>,
        tally: &mut Tally,
        console: &mut Console,
    ) -> Result<(), Failure> {
        let path = Path::new(file).with_extension("txt");
        let sections: Vec<_> = outcomes.iter().map(|(name, outcome)| outcome.recording(name)).collect();
        if self.record && outcomes.iter().any(|(_, outcome)| outcome.failure.is_some()) {
            console.remark(format_args!("warning: `{}` was not written, since a scene fails", path.display()));
        } else if self.record {
            Writer::beside(&self.rules, true)?.file(&path, &["txt"])?.write(sections.concat())?;
        } else if let (_, Ok(bytes)) = files::read(&path) {
            let recorded = format!("\n{}", encoding::decode(bytes).0.replace("\r\n", "\n"));
            let mut recorded = recorded.split("\n== ").skip(1).map(|section| format!("== {section}"));
            for ((_, outcome), section) in outcomes.iter_mut().zip(&sections) {
                let difference = first_difference(&recorded.next().unwrap_or_default(), section);
                if let (None, Some(cause)) = (&outcome.failure, difference) {
                    outcome.failure = Some((1, format!("{cause}\nif that is meant, run again with --record")));
                }
            }
        }
        for (name, SceneResult { transcript, rules_played, lines, failure }) in outcomes {
            tally.lines_heard.extend(lines.iter().filter_map(|line| line.line()).map(str::to_owned));
            tally.rules_played.extend(rules_played);
            let Some((line, cause)) = failure else {
                tally.passed += 1;
                console
                    .result(&json!({ "scene": name, "file": file, "passed": true }), format_args!("ok    {name}"))?;
                continue;
            };
            tally.failed += 1;
            console.result(
                &json!({ "scene": name, "file": file, "passed": false, "line": line, "message": cause, "transcript": transcript }),
                format_args!("FAIL  {name} ({file}:{line})\n{}\n{cause}\n", transcript.join("\n")),
            )?;
        }
        Ok(())
    }
}

/// The id and the words of each line or choice in the writer's own rules. A shared line is listed once.
fn worded_lines(program: &Program) -> Vec<(&str, &Template)> {
    let mut listed = HashSet::new();
    let lines = own_rules(program).flat_map(|rule| lines_of(rule, program));
    lines.filter_map(|line| Some((&*line.id, line.text.as_ref()?))).filter(|(id, _)| listed.insert(*id)).collect()
}

fn first_difference(recorded: &str, now: &str) -> Option<String> {
    fn padded(text: &str) -> impl Iterator<Item = &str> {
        text.trim_end().lines().map(str::trim).chain(["(the end)"])
    }
    let (before, after) = padded(recorded).zip(padded(now)).find(|(before, after)| before != after)?;
    Some(format!("the transcript has changed\nrecorded: {before}\nnow:      {after}"))
}
