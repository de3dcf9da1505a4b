//! A compiled pack: a rulebook and its index, in postcard.
//!
//! After the mark comes a checksum of all the rest, and then the version, the [`Texts`], the [`EagerParts`], and the bulk.

mod audit;
mod audit_ids;
#[cfg(feature = "minds")]
mod audit_minds;
mod bulk;

use std::sync::Arc;

use bulk::Bulk;
use quipwright_lang::facts::{Name, Names, packing};
use quipwright_lang::{FactRef, GameFunction, Scripts, limits};
use quipwright_matcher::{Index, Lanes, Scale};
use quipwright_program::{Contents, Deck, DeckId, IndexKind, Languages, Program, Rule};
use serde::{Deserialize, Serialize};

/// No rule file starts so, and a tool that changes line ends or high bits spoils it.
const MARK: &[u8] = b"\x89QUIP\r\n\0";
/// Raise the last part with any change to what is packed or to what it means. A test has a pack to notice that by.
const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), " (format 10)");

/// What has to be known before anything else can be read.
#[derive(Serialize, Deserialize)]
struct Texts<'a> {
    #[serde(borrow)]
    names: Vec<&'a str>,
    shared_scripts: Vec<&'a str>,
    scripts: Vec<&'a str>,
    conditions: usize,
    has_minds: bool,
}

/// What is unpacked at once. `pack` writes the same parts in the same order, borrowed.
#[derive(Deserialize)]
struct EagerParts {
    contents: Contents,
    scales: Vec<(FactRef, Scale)>,
    indexes: [Index; 4],
    tags: Vec<Name>,
    /// The rules of minds and the shared groups, which others depend on.
    reactions: Vec<Rule>,
    groups: Vec<(DeckId, Deck)>,
    rule_count: usize,
    deck_count: usize,
}

/// Why compiled rules do not load.
enum Refusal {
    /// The part that is at fault.
    Damaged(&'static str),
    /// What the rules have, and the feature that this build would need for it.
    NeedsFeature { has: &'static str, feature: &'static str },
}

impl From<&'static str> for Refusal {
    fn from(part: &'static str) -> Self {
        Self::Damaged(part)
    }
}

/// When the items of the bulk are checked.
#[derive(Clone, Copy, PartialEq)]
enum Audit {
    AtOnce,
    AtFirstUse,
}

pub fn is_compiled(bytes: &[u8]) -> bool {
    bytes.starts_with(MARK)
}

pub(super) fn is_pack(name: &str, bytes: &[u8]) -> bool {
    is_compiled(bytes) || name.to_ascii_lowercase().ends_with(".quip")
}

pub(super) fn pack(program: &Program) -> Result<Vec<u8>, String> {
    let failed = |error: postcard::Error| format!("the rules cannot be packed: {error}");
    let (vocabulary, scripts) = (&program.vocabulary, &program.scripts);
    let texts = Texts {
        names: vocabulary.names.all().iter().map(Name::as_str).collect(),
        shared_scripts: scripts.shared_sources().collect(),
        scripts: scripts.own_sources().collect(),
        conditions: vocabulary.conditions.len(),
        has_minds: program.minds.is_some(),
    };
    let mut groups: Vec<_> = program.decks.iter().flat_map(Deck::groups).collect();
    groups.sort_unstable();
    groups.dedup();
    let core = (
        &program.contents,
        program.lanes.facts(),
        [&program.index, &program.reactions, &program.influences, &program.tasks],
        &program.tags,
        program.rules.iter().filter(|rule| rule.reaction.is_some()).collect::<Vec<_>>(),
        groups.into_iter().map(|group| (group, &program.decks[group])).collect::<Vec<_>>(),
        program.rules.len(),
        program.decks.len(),
    );
    let write = || bulk::append(program, postcard::to_allocvec(&(VERSION, texts, core))?);
    let content = packing::during(vocabulary.names.all(), [0; 2], write).map_err(failed)?;
    let pack = [MARK, &adler2::adler32_slice(&content).to_le_bytes(), &content].concat();
    if pack.len() > limits::FILE_BYTES {
        return Err(format!("the pack would be over {} MB, which is too large to load", limits::FILE_BYTES >> 20));
    }
    // So that no line ships as a silence.
    let start = pack.len() - content.len() + postcard::to_allocvec(VERSION).map_err(failed)?.len();
    match read(Arc::new(pack.clone()), start, Vec::new(), Audit::AtOnce) {
        Err(Refusal::Damaged(part)) => Err(format!("the rules cannot be packed: their {part} would not load again")),
        _ => Ok(pack),
    }
}

pub(super) fn unpack(bytes: Vec<u8>, functions: Vec<(String, GameFunction)>) -> Result<Program, String> {
    let damaged = |cause: &str| format!("this compiled pack is damaged: {cause}; build it again with `quip build`");
    let Some(sealed) = bytes.strip_prefix(MARK) else {
        return Err("this is not a compiled pack, or its start is damaged; make one with `quip build`".to_owned());
    };
    let content = match sealed.split_first_chunk() {
        Some((checksum, content)) if adler2::adler32_slice(content).to_le_bytes() == *checksum => content,
        _ => return Err(damaged("its content does not match its checksum")),
    };
    let (version, content) = postcard::take_from_bytes::<&str>(content).map_err(|_| damaged("it has no version"))?;
    if version != VERSION {
        return Err(format!(
            "this pack was built by Quipwright {version:.40}, and this is {VERSION}; build it again with `quip build`"
        ));
    }
    let start = bytes.len() - content.len();
    read(Arc::new(bytes), start, functions, Audit::AtFirstUse).map_err(|refusal| match refusal {
        Refusal::Damaged(part) => damaged(&format!("its {part} are not as they should be")),
        Refusal::NeedsFeature { has, feature } => {
            format!("this pack has {has}, so the game needs Quipwright's feature `{feature}`; add it in `Cargo.toml`")
        }
    })
}

#[cfg(feature = "scripts")]
fn script_engine(functions: Vec<(String, GameFunction)>) -> Scripts {
    Scripts::new(quipwright_script::Rhai::new(functions))
}

#[cfg(not(feature = "scripts"))]
fn script_engine(_functions: Vec<(String, GameFunction)>) -> Scripts {
    Scripts::default()
}

fn require_features(texts: &Texts<'_>, languages: &Languages) -> Result<(), Refusal> {
    let has_scripts = !texts.scripts.is_empty() || !texts.shared_scripts.is_empty();
    if has_scripts && !cfg!(feature = "scripts") {
        Err(Refusal::NeedsFeature { has: "scripts", feature: "scripts" })
    } else if !languages.translations.is_empty() && !cfg!(feature = "languages") {
        Err(Refusal::NeedsFeature { has: "translations", feature: "languages" })
    } else if languages.needs_locale_data && !cfg!(feature = "languages") {
        Err(Refusal::NeedsFeature { has: "plurals or formatted numbers", feature: "languages" })
    } else {
        Ok(())
    }
}

fn read(
    bytes: Arc<Vec<u8>>,
    start: usize,
    functions: Vec<(String, GameFunction)>,
    audit: Audit,
) -> Result<Program, Refusal> {
    let (texts, rest) = postcard::take_from_bytes::<Texts<'_>>(&bytes[start..]).map_err(|_| "names")?;
    if texts.has_minds && !cfg!(feature = "minds") {
        return Err(Refusal::NeedsFeature { has: "minds", feature: "minds" });
    }
    let (names, counts) = (Names::of(&texts.names), [texts.conditions, texts.scripts.len()]);
    let (core, rest) =
        packing::during(names.all(), counts, || postcard::take_from_bytes::<EagerParts>(rest)).map_err(|_| "rules")?;
    let EagerParts { mut contents, scales, mut indexes, tags, reactions, groups, rule_count, deck_count } = core;
    contents.vocabulary.names = names;
    audit::require(contents.vocabulary.conditions.len() == texts.conditions, "conditions")?;

    require_features(&texts, &contents.languages)?;
    contents.scripts = script_engine(functions);
    contents.scripts.declare_functions(&contents.vocabulary);
    let compiles =
        texts.shared_scripts.iter().zip(0..).all(|(source, layer)| contents.scripts.share(source, layer).is_ok())
            && texts.scripts.iter().all(|source| contents.scripts.compile(source).is_ok());
    audit::require(compiles, "scripts")?;

    let bounds = audit::contents(&contents, rule_count, deck_count, &reactions, &groups)?;
    let bulk = Bulk::new(Arc::clone(&bytes), bytes.len() - rest.len(), &contents, counts, bounds).ok_or("rules")?;
    if audit == Audit::AtOnce {
        bulk.audit(&reactions)?;
    }
    let mut homes = vec![IndexKind::Dialogue; rule_count];
    for rule in reactions.iter() {
        homes[rule.number.index()] = rule.index_kind();
    }
    bulk.install(&mut contents, reactions, groups).ok_or("rules")?;

    let vocabulary = &contents.vocabulary;
    audit::require(scales.iter().all(|(_, scale)| scale.is_sound(vocabulary.names.all().len())), "facts")?;
    let lanes = Lanes::new(scales, vocabulary);
    for (index, which) in indexes.iter_mut().zip(IndexKind::ALL) {
        index.finish();
        audit::require(index.is_sound(&lanes, |rule| homes.get(rule.index()) == Some(&which)), "indexes")?;
    }
    Ok(Program::indexed(contents, lanes, indexes, tags))
}
