//! Converts Valve's talker scripts to rule files. Their quirks are translated here, and go no further.

mod criteria;
mod naming;
mod parse;
mod responses;
mod rules;
mod script;
mod tokens;
mod yaml;

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fmt::Write;
use std::path::Path;

use criteria::ConditionWriter;
use naming::{Naming, UniqueNames};
use quipwright_content::report::Report;
use quipwright_content::source::Source;
use quipwright_content::yaml::scalar;
use quipwright_content::{Diagnostic, LoadError, Loader};
use quipwright_lang::facts::fold;
use responses::{LineWriter, shared_groups};
use rules::RuleWriter;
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
    let (script, sources, mut report) = parse::parse(root);
    if report.errors() > 0 {
        return Err(LoadError::new(report.finish(&sources, |_| None)));
    }
    let naming = Naming::new(&script, &mut report);
    let mut sections = translate(&script, &naming, sources.len(), is_old_engine, &mut report);
    if let Some(root) = sections.first_mut() {
        declare(&script, &naming, root);
    }
    report_unanswered_follow_ups(&script, &mut report);
    let mut names = UniqueNames::default();
    let files: Vec<_> = sources.iter().zip(sections).map(|(source, own)| own.into_file(source, &mut names)).collect();
    // What is written has to load, whatever was read.
    let rules = Loader::new().files(files.clone()).load()?.rule_ids().len();
    let warnings = report.finish(&sources, |_| None);
    Ok(Import { files, warnings, rules, sources: sources.into_iter().map(|source| source.name).collect() })
}

/// The YAML under each top-level key of one output file.
#[derive(Clone, Default)]
struct Sections {
    facts: String,
    events: String,
    characters: String,
    conditions: String,
    lines: String,
    rules: String,
}

impl Sections {
    /// The name and the text of the file that `source` becomes.
    fn into_file(self, source: &Source, names: &mut UniqueNames) -> (String, String) {
        let path = Path::new(&source.name);
        let shown = |part: Option<&OsStr>| part.unwrap_or_default().to_string_lossy().replace(char::is_control, "_");
        let mut yaml = format!("# Imported from {}.\n", shown(path.file_name()));
        let declarations = [("facts", self.facts), ("events", self.events), ("characters", self.characters)];
        let content = [("conditions", self.conditions), ("lines", self.lines), ("rules", self.rules)];
        for (key, body) in declarations.into_iter().chain(content).filter(|(_, body)| !body.is_empty()) {
            _ = write!(yaml, "\n{key}:\n{}\n", body.trim_end());
        }
        (names.claim(&shown(path.file_stem()).replace('.', "_"), "_") + ".yaml", yaml)
    }
}

/// Writes each group, rule and criterion into the sections of the file that it came from.
fn translate(
    script: &Script,
    naming: &Naming,
    files: usize,
    is_old_engine: bool,
    report: &mut Report,
) -> Vec<Sections> {
    let (mut sections, is_shared) = (vec![Sections::default(); files], shared_groups(script));
    let mut lines = LineWriter { script, naming, report, is_old_engine };
    let say_keys: Vec<_> = script.rules.iter().map(|rule| lines.say_keys(rule, &is_shared)).collect();
    for (index, group) in script.groups.iter().enumerate().filter(|(index, _)| is_shared[*index]) {
        sections[group.place.file as usize].lines += &lines.shared_group(index);
    }
    let criteria = ConditionWriter { script, naming, criteria_used: HashSet::new() };
    let mut rules = RuleWriter { script, naming, report, is_old_engine, criteria };
    for (index, rule) in script.rules.iter().enumerate() {
        sections[rule.place.file as usize].rules += &rules.rule(index, &say_keys[index]);
    }
    for (index, criterion) in script.criteria.iter().enumerate() {
        sections[criterion.place.file as usize].conditions += &rules.criteria.named_condition(index);
    }
    sections
}

/// Declares the facts, the events and the characters.
fn declare(script: &Script, naming: &Naming, sections: &mut Sections) {
    if naming.is_fact("randomnum") {
        sections.facts += "  randomnum: {roll: 0..100}\n";
    }
    // These are the concepts that no follow-up raises. Listing them tells `check` that two which look alike are both meant.
    let mut seen: HashSet<_> = script.follow_ups().map(|then| fold(&then.concept)).collect();
    for event in script.answered_concepts().filter(|concept| seen.insert(fold(concept))) {
        _ = writeln!(sections.events, "  - {}", scalar(event, true));
    }
    for (name, is_entity) in &naming.characters {
        let name = scalar(name, true);
        // Valve gives each entity its own name as a fact, and rules for off-screen voices test that.
        let facts =
            if *is_entity && naming.is_fact("name") { format!("facts: {{name: {name}}}") } else { String::new() };
        _ = writeln!(sections.characters, "  {name}: {{{facts}}}");
    }
}

fn report_unanswered_follow_ups(script: &Script, report: &mut Report) {
    let mut known: HashSet<_> = script.answered_concepts().map(fold).collect();
    for then in script.follow_ups().filter(|then| known.insert(fold(&then.concept))) {
        report.warning("dangling-follow-up", then.place, format!("no rule answers `{}`", then.concept));
    }
}
