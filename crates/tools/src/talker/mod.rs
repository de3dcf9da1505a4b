//! Converts Valve's talker scripts to rule files. Their quirks are translated here, and go no further.

mod criteria;
mod naming;
mod parse;
mod responses;
mod rules;
mod script;
mod tokens;

use std::collections::HashSet;
use std::fmt::Write;
use std::path::Path;

use naming::Naming;
use quipwright_content::report::Report;
use quipwright_content::source::{Place, Source};
use quipwright_content::yaml::scalar;
use quipwright_content::{Diagnostic, LoadError, Loader};
use quipwright_lang::facts::fold;
use script::Script;

/// The rule files that a set of talker scripts converts to, which are known to load.
pub(crate) struct Import {
    /// A name and the YAML for each source file.
    pub(crate) files: Vec<(String, String)>,
    /// All that was dropped or changed.
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) rules: usize,
    /// The files that were read.
    pub(crate) sources: Vec<String>,
}

/// With `is_old_engine`, a line's options apply to its whole group and `odds` is turned round.
pub(crate) fn import(root: &Path, is_old_engine: bool) -> Result<Import, LoadError> {
    let mut report = Report::unlimited();
    let (script, sources) = parse::parse(root, &mut report);
    if report.errors() > 0 {
        return Err(LoadError::new(report.finish(&sources, |_| None)));
    }
    let naming = Naming::new(&script, &mut report);
    let mut translator = Translator { script: &script, naming, report, is_old_engine, criteria_used: HashSet::new() };
    let files = translator.files(&sources);
    // What is written has to load, whatever was read.
    let rules = Loader::new().files(files.clone()).load()?.rule_ids().len();
    let warnings = translator.report.finish(&sources, |_| None);
    Ok(Import { files, warnings, rules, sources: sources.into_iter().map(|source| source.name).collect() })
}

/// The YAML under each top-level key of one output file.
#[derive(Clone, Default)]
struct Sections {
    conditions: String,
    lines: String,
    rules: String,
}

/// Writes a parsed script as YAML, and reports each place where the meaning cannot be kept.
struct Translator<'a> {
    script: &'a Script,
    naming: Naming,
    report: Report,
    is_old_engine: bool,
    /// The criteria that a rule names under `when` or `prefer`.
    criteria_used: HashSet<usize>,
}

impl Translator<'_> {
    fn changed(&mut self, place: Place, message: impl Into<String>) {
        self.report.warning("changed", place, message);
    }

    fn dropped(&mut self, place: Place, message: impl Into<String>) {
        self.report.warning("dropped", place, message);
    }

    fn files(&mut self, sources: &[Source]) -> Vec<(String, String)> {
        let script = self.script;
        let mut sections = vec![Sections::default(); sources.len()];
        let is_shared = self.shared_groups();
        for (index, rule) in script.rules.iter().enumerate() {
            sections[rule.place.file as usize].rules += &self.rule(index, &is_shared);
        }
        for (index, group) in script.groups.iter().enumerate().filter(|(index, _)| is_shared[*index]) {
            sections[group.place.file as usize].lines += &self.shared_group(index);
        }
        for (index, criterion) in script.criteria.iter().enumerate() {
            sections[criterion.place.file as usize].conditions += &self.named_condition(index);
        }
        self.report_unanswered_follow_ups();

        let mut names = naming::UniqueNames::default();
        let files = sources.iter().zip(sections).map(|(source, sections)| {
            let path = Path::new(&source.name);
            let shown = |part: Option<&std::ffi::OsStr>| {
                part.unwrap_or_default().to_string_lossy().replace(char::is_control, "_")
            };
            let mut yaml = format!("# Imported from {}.\n", shown(path.file_name()));
            if source.number == 0 {
                yaml += &self.declarations();
            }
            let Sections { conditions, lines, rules } = sections;
            for (key, body) in [("conditions", conditions), ("lines", lines), ("rules", rules)] {
                if !body.is_empty() {
                    _ = write!(yaml, "\n{key}:\n{}\n", body.trim_end());
                }
            }
            (names.claim(&shown(path.file_stem()).replace('.', "_"), "_") + ".yaml", yaml)
        });
        files.collect()
    }

    /// The concepts that no follow-up raises. Listing them tells `check` that two which look alike are both meant.
    fn game_events(&self) -> Vec<&str> {
        let mut seen: HashSet<_> = self.script.follow_ups().map(|then| fold(&then.concept)).collect();
        self.answered_concepts().filter(|concept| seen.insert(fold(concept))).collect()
    }

    fn declarations(&self) -> String {
        let mut yaml = String::new();
        if self.naming.is_fact("randomnum") {
            yaml += "\nfacts:\n  randomnum: {roll: 0..100}\n";
        }
        let events = self.game_events();
        if !events.is_empty() {
            yaml += "\nevents:\n";
        }
        for event in events {
            _ = writeln!(yaml, "  - {}", scalar(event, true));
        }
        if !self.naming.characters.is_empty() {
            yaml += "\ncharacters:\n";
        }
        for (name, is_entity) in &self.naming.characters {
            // Valve gives each entity its own name as a fact, and rules for off-screen voices test that.
            let facts =
                (*is_entity && self.naming.is_fact("name")).then(|| format!("facts: {{name: {}}}", scalar(name, true)));
            _ = writeln!(yaml, "  {}: {{{}}}", scalar(name, true), facts.unwrap_or_default());
        }
        yaml
    }
}

/// Rounds to six decimal places, which hides the noise of binary fractions, and turns -0 into 0.
fn round_off(number: f64) -> f64 {
    (number * 1e6).round() / 1e6 + 0.0
}
