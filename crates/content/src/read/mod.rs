//! Reads the rule format. Declarations from all files come first, so their order never matters,
//! and reading goes on after an error, so that one run reports them all.
//!
//! [`read_program`] goes through these stages:
//!
//! 1. `outline` merges the top level of all files.
//! 2. [`Reader`] turns each section into contents. It has a file for each section, and its bookkeeping is in `state`.
//! 3. `checks` and `analysis` go over the finished contents, and see no YAML.
//! 4. `lints` adds the warnings that only writers' tools give.

mod actions;
mod agency;
mod allow;
mod analysis;
mod arguments;
mod audio_keys;
mod beliefs;
mod characters;
mod checks;
mod choices;
mod conditions;
mod declarations;
mod dependencies;
mod effects;
mod emotions;
mod engine_facts;
mod expressions;
mod facts;
mod fast_maps;
mod fields;
mod flow;
mod formulas;
mod goals;
mod ids;
mod influences;
mod jumps;
mod lexicon;
mod lines;
mod lints;
mod make;
mod names;
mod notes;
mod outline;
mod patterns;
mod plan_choice;
mod practices;
mod pseudo;
mod reactions;
mod reader;
mod recordings;
mod resources;
mod roles;
mod rules;
mod shown_values;
mod source_map;
mod state;
mod step_slips;
mod tasks;
mod things;
mod traits;
mod translations;
mod values;
mod variables;

use crate::files::FileKind;
use crate::yarn;
use checks::NameChecker;
pub use dependencies::Reads;
use fast_maps::{FastMap, FastSet};
use lints::LintInput;
use outline::Outline;
use quipwright_lang::facts::NameMap;
use quipwright_lang::{GameFunction, Locale, Scripts, Vocabulary};
use quipwright_program::{Contents, Languages, LazyVec, Lexicon};
use quipwright_script::Rhai;
use reader::Reader;
pub(crate) use state::File;
use state::{DeclaredNames, DeferredChecks, FactUses, FileSet, Interner, RaisedEvents, Tasks, Traits, VariableScope};

use super::map::SourceMap;
use super::packs;
use super::report::Report;
use super::source::Source;
use super::yaml::Tree;

/// What came of reading the files. The contents are fit for use only if the report has no errors.
pub(super) struct ReadOutput {
    pub(super) contents: Contents,
    pub(super) report: Report,
    pub(super) map: Option<SourceMap>,
}

/// `sources` has the text of each of the `files`, and then that of each built-in pack.
pub(super) fn read_program(
    sources: &[Source],
    files: &[File],
    functions: Vec<(String, GameFunction)>,
    mut report: Report,
    mut map: Option<SourceMap>,
) -> ReadOutput {
    let mut is_incomplete = files.iter().any(|file| !file.is_readable);
    let mut own = Vec::new();
    let readable = || sources.iter().zip(files).filter(|(_, file)| file.is_readable);
    for (source, file) in readable().filter(|(_, file)| !matches!(file.kind, FileKind::Script | FileKind::Yarn)) {
        match Tree::parse(source, &mut report) {
            Some(tree) => own.push((tree, file.layer)),
            None => is_incomplete = true,
        }
    }
    let (yarn, layers): (Vec<_>, Vec<_>) =
        readable().filter(|(_, file)| file.kind == FileKind::Yarn).map(|(source, file)| (source, file.layer)).unzip();
    match yarn::lower(&yarn, &own.iter().map(|(tree, _)| tree).collect::<Vec<_>>(), &mut report) {
        Some(lowered) => {
            own.extend(lowered.trees.into_iter().zip(layers));
            if let Some(map) = &mut map {
                map.yarn_lines = lowered.values;
            }
        }
        None => is_incomplete = true,
    }
    let own_trees: Vec<_> = own.iter().map(|(tree, _)| tree).collect();
    let packs = packs::parse_used(&own_trees, &sources[files.len()..], &mut report);
    // Packs are layer 0, so that any file can replace what is in them.
    let layered = packs.iter().map(|tree| (tree, 0)).chain(own.iter().map(|(tree, layer)| (tree, layer + 1)));
    let replaced = packs::parse_replaced(&own_trees, &sources[files.len()..], &mut report);
    let outline = Outline::read(layered, &replaced, &mut report);
    let mut reader = Reader {
        contents: Contents {
            vocabulary: Vocabulary::default(),
            files: sources.iter().map(|source| source.name.as_str().into()).collect(),
            characters: Vec::new(),
            rules: LazyVec::with_capacity(outline.rules.len()),
            rule_by_id: Contents::no_ids(),
            decks: LazyVec::with_capacity(outline.rules.len()),
            scripts: Scripts::new(Rhai::new(functions)),
            languages: Languages { source: Locale::english(), translations: Vec::new(), needs_locale_data: false },
            facts_read: NameMap::default(),
            lexicon: Lexicon::default(),
            minds: None,
            purposes: Default::default(),
            first_pack: files.len() as u32,
        },
        report,
        map,
        files: FileSet::new(files, &outline, is_incomplete),
        declared: DeclaredNames::default(),
        variables: VariableScope::default(),
        deferred: DeferredChecks::default(),
        fact_uses: FactUses::default(),
        events: RaisedEvents::default(),
        traits: Traits::default(),
        tasks: Tasks::new(outline.actions.len()),
        line_ids: ids::LineIds::default(),
        term_conditions: Interner::default(),
        effect_lists: Interner::default(),
        groups: NameMap::default(),
        lead_ins: Default::default(),
        things: NameMap::default(),
        listed_pairs: 0,
    };
    read_sections(&mut reader, &outline, sources, files);
    finish(reader, &outline)
}

/// Each step may refer to what the steps before it have read.
fn read_sections(reader: &mut Reader, outline: &Outline<'_>, sources: &[Source], files: &[File]) {
    declarations::declare_names(reader, outline);
    reader.contents.scripts.declare_functions(&reader.contents.vocabulary);
    let pattern_conditions = patterns::declare_patterns(reader, &outline.patterns);
    let practices = practices::declare_practices(reader, &outline.practices);
    expressions::read_shared_scripts(reader, outline, sources, files);
    conditions::read_named_conditions(reader, &outline.conditions);
    formulas::read_formulas(reader, &outline.facts);
    formulas::read_formulas(reader, &outline.resources);
    emotions::link_emotions_and_moods(reader, outline);
    traits::read_traits(reader, &outline.traits);
    roles::read_role_conditions(reader, &outline.roles);
    traits::order_shifts(reader);
    lines::read_line_groups(reader, &outline.groups);
    rules::read_rules(reader, &outline.rules);
    patterns::read_pattern_conditions(reader, pattern_conditions);
    practices::read_practices(reader, practices);
    agency::read_tasks_and_roles(reader, outline);
    resources::read_resources(reader, &outline.resources);
    reader.line_ids.rename_clashing_lines(&mut reader.contents);
    audio_keys::separate_clashing_keys(&mut reader.contents);
    if let Some(map) = &mut reader.map {
        map.values = shown_values::shown_values(&reader.contents);
    }
    translations::read_languages(reader, outline);
    recordings::read_recordings(reader, &outline.recordings);
    translations::link_fallbacks(&mut reader.contents.languages);
}

/// Runs the passes that need all the rules.
fn finish(reader: Reader, outline: &Outline<'_>) -> ReadOutput {
    let Reader {
        mut contents, mut report, mut map, files, declared, deferred, fact_uses, events, traits, tasks, ..
    } = reader;
    analysis::record_uses(&mut contents, &fact_uses, &deferred);
    lexicon::gather(&mut contents, &events, &mut report, outline);
    NameChecker { contents: &contents, files: &files, events: &events, fact_uses: &fact_uses, report: &mut report }
        .check_all(&deferred);
    report.rule = None;
    checks::check_formulas(&contents, &declared, &mut report);

    // After an error, conditions may be broken or go round in a circle, and any name may be in the missing part.
    if report.errors() == 0 {
        checks::check_traits(&contents, &traits, &mut report);
        report.rule = None;
        analysis::analyse_planning(&mut contents);
        analysis::analyse_plan_choice(&mut contents, &tasks, &mut report);
        checks::check_influences(&contents, &tasks, &mut report);
    }
    if report.errors() == 0 {
        checks::check_weighing(&contents, &tasks, &mut report);
        analysis::analyse_commits(&mut contents);
        analysis::analyse_triggers(&mut contents);
        analysis::pack_influences(&mut contents, &tasks);
        analysis::analyse_resources(&mut contents, &declared, &tasks, &mut report);
    }
    if let Some(map) = &mut map {
        let facts = contents.vocabulary.facts.iter();
        map.types = facts.map(|(name, fact)| (name.clone(), fact.holds.clone())).collect();
        if report.errors() == 0 {
            let tallies = lints::tally(&map.uses);
            let input = LintInput { contents: &contents, files: &files, events: &events, tasks: &tasks, map, tallies };
            lints::run_all(&input, &outline.rules, &mut report);
        }
    }
    report.prefer_files_before(contents.first_pack);
    ReadOutput { contents, report, map }
}
