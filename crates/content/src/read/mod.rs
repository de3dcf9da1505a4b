//! Reads the rule format. Declarations from all files come first, so their order never matters,
//! and reading goes on after an error, so that one run reports them all.

mod actions;
mod agency;
mod allow;
mod characters;
mod clashes;
mod conditions;
mod declarations;
mod effects;
mod emotions;
mod facts;
mod fields;
mod formulas;
mod goals;
mod ids;
mod influences;
mod lexicon;
mod lines;
mod links;
mod lints;
mod marks;
mod network;
mod outline;
mod reactions;
mod reads;
mod resources;
mod roles;
mod rules;
mod scope;
mod slips;
mod survey;
mod things;
mod traits;
mod translations;
mod values;
mod variables;
mod ways;

use outline::Outline;
use quipwright_lang::facts::{Name, NameMap};
use quipwright_lang::{Condition, GameFunction, Locale, Mention, Scripts, Vocabulary};
use quipwright_program::{Contents, DeckId, Languages, LazyVec, Lexicon};
use quipwright_script::Rhai;
pub use reads::Reads;

use super::map::SourceMap;
use super::packs;
use super::report::Report;
use super::source::{Place, Source};
use super::yaml::Tree;

pub(super) struct File {
    pub(super) layer: usize,
    pub(super) is_script: bool,
    pub(super) is_readable: bool,
}

/// A use of a name that can only be judged once everything is read.
struct Deferred {
    name: Name,
    place: Place,
    rule: Option<u32>,
}

struct Reader {
    contents: Contents,
    report: Report,
    /// Present for writers' tools.
    map: Option<SourceMap>,
    /// Whether each file's layer is `strict`.
    strict_files: Vec<bool>,
    /// A file could not be read, so a name that seems unknown may well be declared in it.
    is_incomplete: bool,
    /// By the number of the name: whether it is read as a fact, and whether it is written.
    fact_uses: Vec<[bool; 2]>,
    bare_words: Vec<Deferred>,
    /// Facts that are read where a variable has their name.
    namesakes: Vec<Deferred>,
    played: Vec<Deferred>,
    /// Events that rules answer, where they are `strict` or there are minds.
    answered: Vec<Deferred>,
    /// Events that only count if a mind answers them, and facts that only count if a rule reads them.
    sent: Vec<Deferred>,
    appraised: Vec<Deferred>,
    /// Facts that a line `means`.
    meant: Vec<Deferred>,
    /// Arguments of facts that have to name an action or its kind, and those that have to name an outcome.
    named_actions: [Vec<Deferred>; 2],
    /// Those under `events`, and those that rules or the engine raise.
    listed: NameMap<()>,
    raised: NameMap<()>,
    groups: NameMap<DeckId>,
    /// Where each id that a writer gave to a line stands.
    line_ids: NameMap<Place>,
    listed_pairs: usize,
    /// Where each fact, character and named condition is declared, and what it is.
    declared: NameMap<(&'static str, Place)>,
    /// The variables that the text in hand may use. `None` allows any.
    variables: Option<Vec<Name>>,
    /// What has to hold for a character to have each trait.
    traits: NameMap<Condition>,
    /// The feelings and norms of traits, each with its trait and its place.
    trait_rules: Vec<(u32, Name, Place)>,
    /// The names of actions' arguments, which come as facts with the event that doing one is.
    step_facts: NameMap<()>,
    /// Each step of an authored plan, with how many arguments it is given.
    calls: Vec<(u32, usize, Place)>,
    /// The things of each kind.
    things: NameMap<Vec<Name>>,
    /// Where each influence, action, outcome and goal stands, by its rule's number.
    places: std::collections::BTreeMap<u32, Place>,
}

pub(super) type Read = (Contents, Report, Option<SourceMap>);

/// `sources` has the packs after the `files`. The contents are fit for use only if the report has no errors.
pub(super) fn read_program(
    sources: &[Source],
    files: &[File],
    functions: Vec<(String, GameFunction)>,
    mut report: Report,
    map: Option<SourceMap>,
) -> Read {
    let is_yaml = |(_, file): &(&Source, &File)| file.is_readable && !file.is_script;
    let parsed: Vec<_> = sources
        .iter()
        .zip(files)
        .filter(is_yaml)
        .map(|(source, file)| (Tree::parse(source, &mut report), file.layer))
        .collect();
    let is_incomplete = files.iter().any(|file| !file.is_readable) || parsed.iter().any(|(tree, _)| tree.is_none());
    let own = || parsed.iter().filter_map(|(tree, layer)| Some((tree.as_ref()?, *layer)));
    let used =
        packs::parse_used(&own().map(|(tree, _)| tree).collect::<Vec<_>>(), &sources[files.len()..], &mut report);
    // Packs are layer 0, so that any file can replace what is in them.
    let layered = used.iter().map(|tree| (tree, 0)).chain(own().map(|(tree, layer)| (tree, layer + 1)));
    let outline = Outline::read(layered, &mut report);
    let is_strict = |(number, file): (u32, &File)| {
        outline.strict_layers.contains(&(file.layer + 1)) || outline.strict_packs.contains(&number)
    };
    let mut reader = Reader {
        contents: Contents {
            vocabulary: Vocabulary::new(),
            files: sources.iter().map(|source| source.name.as_str().into()).collect(),
            characters: Vec::new(),
            rules: LazyVec::with_capacity(outline.rules.len()),
            rule_by_id: Contents::no_ids(),
            decks: LazyVec::with_capacity(outline.rules.len()),
            scripts: Scripts::new(Rhai::new(functions)),
            languages: Languages { source: Locale::english(), translations: Vec::new(), has_plurals: false },
            facts_read: NameMap::default(),
            lexicon: Lexicon::default(),
            minds: None,
            first_pack: files.len() as u32,
        },
        report,
        map,
        strict_files: (0..).zip(files).map(is_strict).collect(),
        is_incomplete,
        fact_uses: Vec::new(),
        bare_words: Vec::new(),
        namesakes: Vec::new(),
        played: Vec::new(),
        answered: Vec::new(),
        sent: Vec::new(),
        appraised: Vec::new(),
        meant: Vec::new(),
        named_actions: Default::default(),
        listed: NameMap::default(),
        raised: NameMap::default(),
        groups: NameMap::default(),
        line_ids: NameMap::default(),
        listed_pairs: 0,
        declared: NameMap::default(),
        variables: Some(Vec::new()),
        traits: NameMap::default(),
        trait_rules: Vec::new(),
        calls: Vec::new(),
        things: NameMap::default(),
        places: Default::default(),
        step_facts: NameMap::default(),
    };
    reader.declarations(&outline);
    reader.share_scripts(&outline, sources, files);
    reader.named_conditions(&outline.conditions);
    reader.formulas(&outline.facts);
    reader.formulas(&outline.resources);
    reader.emotions_and_moods(&outline);
    reader.trait_bodies(&outline.traits);
    reader.role_flags(&outline.roles);
    reader.order_shifts();
    reader.groups_of_lines(&outline.groups);
    reader.rules(&outline.rules);
    reader.agency(&outline);
    reader.resource_bodies(&outline.resources);
    reader.part_line_ids();
    reader.languages(&outline);
    reader.finish_minds();
    reader.gather_lexicon(&outline);
    reader.check_links();
    reader.check_mind_slips();
    reader.check_named_actions();
    reader.check_formulas();
    reader.check_traits();
    reader.survey_agency();
    reader.survey_ways();
    reader.survey_influences();
    reader.survey_network();
    if let Some(map) = &mut reader.map {
        map.types =
            reader.contents.vocabulary.facts.iter().map(|(name, fact)| (name.clone(), fact.holds.clone())).collect();
    }
    reader.lint(&outline);
    reader.report.prefer_files_before(reader.contents.first_pack);
    (reader.contents, reader.report, reader.map)
}

impl Reader {
    fn intern(&mut self, text: &str) -> Name {
        self.contents.vocabulary.names.intern(text)
    }

    fn is_strict(&self, place: Place) -> bool {
        self.strict_files.get(place.file as usize) == Some(&true) && !self.is_incomplete
    }

    fn is_in_pack(&self, place: Place) -> bool {
        place.file >= self.contents.first_pack
    }

    fn deferred(&self, name: &Name, place: Place) -> Deferred {
        Deferred { name: name.clone(), place, rule: self.report.rule }
    }

    fn note_use(&mut self, name: &Name, how: Mention) {
        let Some(id) = self.contents.vocabulary.names.id(name) else { return };
        self.fact_uses.resize(self.fact_uses.len().max(id as usize + 1), [false; 2]);
        self.fact_uses[id as usize][usize::from(how != Mention::Read)] = true;
    }
}
