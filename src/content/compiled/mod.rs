//! A compiled pack: a rulebook and its index, in postcard.
//!
//! After the mark comes a checksum of all the rest, and then the version, the [`Texts`], the [`Core`], and the bulk.

mod audit;
mod bulk;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::dialogue::{Book, Contents, Deck, Rule};
use crate::facts::{Name, Names, packing};
use crate::limits;
use crate::matcher::{Index, Lanes, Scale};
use crate::script::{GameFunction, Scripts};
use bulk::Bulk;

/// No rule file starts so, and a tool that changes line ends or high bits spoils it.
const MARK: &[u8] = b"\x89QUIP\r\n\0";
/// Raise the last part with any change to what is packed or to what it means. A test has a pack to notice that by.
const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), " (format 1)");

/// What has to be known before anything else can be read.
#[derive(Serialize, Deserialize)]
struct Texts<'a> {
    #[serde(borrow)]
    names: Vec<&'a str>,
    shared_scripts: Vec<&'a str>,
    scripts: Vec<&'a str>,
    conditions: usize,
}

/// What is unpacked at once: the contents, the lanes, the indexes and the tags; and the rules and the decks that others
/// depend on, which are those of minds and the shared groups. Last come the counts of rules and of decks.
type Core = (Contents, Vec<(Name, Scale)>, [Index; 3], Vec<Name>, Vec<Rule>, Vec<(u32, Deck)>, [usize; 2]);

pub(super) fn is_pack(name: &str, bytes: &[u8]) -> bool {
    bytes.starts_with(MARK) || name.to_ascii_lowercase().ends_with(".quip")
}

pub(super) fn pack(book: &Book) -> Result<Vec<u8>, String> {
    let failed = |error: postcard::Error| format!("the rules cannot be packed: {error}");
    let (vocabulary, scripts) = (&book.vocabulary, &book.scripts);
    let texts = Texts {
        names: vocabulary.names.all().iter().map(Name::as_str).collect(),
        shared_scripts: scripts.shared_sources().collect(),
        scripts: scripts.own_sources().collect(),
        conditions: vocabulary.conditions.len(),
    };
    let mut groups: Vec<_> = book.decks.iter().flat_map(Deck::groups).collect();
    groups.sort_unstable();
    groups.dedup();
    let core = (
        &book.contents,
        book.lanes.facts(vocabulary),
        [&book.index, &book.reactions, &book.influences],
        &book.tags,
        book.rules.iter().filter(|rule| rule.reaction.is_some()).collect::<Vec<_>>(),
        groups.into_iter().map(|group| (group, &book.decks[group as usize])).collect::<Vec<_>>(),
        [book.rules.len(), book.decks.len()],
    );
    let write = || bulk::append(book, postcard::to_allocvec(&(VERSION, texts, core))?);
    let content = packing::during(vocabulary.names.all(), [0; 2], write).map_err(failed)?;
    let pack = [MARK, &crc32fast::hash(&content).to_le_bytes(), &content].concat();
    if pack.len() > limits::FILE_BYTES {
        return Err(format!("the pack would be over {} MB, which is too large to load", limits::FILE_BYTES >> 20));
    }
    Ok(pack)
}

pub(super) fn unpack(bytes: Vec<u8>, functions: Vec<(String, GameFunction)>) -> Result<Book, String> {
    let damaged = |cause: &str| format!("this compiled pack is damaged: {cause}; build it again with `quip build`");
    let sealed = bytes
        .strip_prefix(MARK)
        .ok_or("this is not a compiled pack, or its start is damaged; make one with `quip build`")?;
    let is_whole = |(checksum, content): &(&[u8; 4], &[u8])| crc32fast::hash(content).to_le_bytes() == **checksum;
    let (_, content) = sealed
        .split_first_chunk()
        .filter(is_whole)
        .ok_or_else(|| damaged("its content does not match its checksum"))?;
    let (version, content) = postcard::take_from_bytes::<&str>(content).map_err(|_| damaged("it has no version"))?;
    if version != VERSION {
        return Err(format!(
            "this pack was built by Quipwright {version:.40}, and this is {VERSION}; build it again with `quip build`"
        ));
    }
    let start = bytes.len() - content.len();
    read(Arc::new(bytes), start, functions).map_err(|part| damaged(&format!("its {part} are not as they should be")))
}

/// An error names the part that is at fault.
fn read(bytes: Arc<Vec<u8>>, start: usize, functions: Vec<(String, GameFunction)>) -> Result<Book, &'static str> {
    let (texts, rest) = postcard::take_from_bytes::<Texts<'_>>(&bytes[start..]).map_err(|_| "names")?;
    let (names, counts) = (Names::of(&texts.names), [texts.conditions, texts.scripts.len()]);
    let (core, rest) =
        packing::during(names.all(), counts, || postcard::take_from_bytes::<Core>(rest)).map_err(|_| "rules")?;
    let (mut contents, scales, mut indexes, tags, reactions, groups, sizes) = core;
    contents.vocabulary.names = names;
    audit::require(contents.vocabulary.conditions.len() == texts.conditions, "conditions")?;

    contents.scripts = Scripts::new(functions);
    let compiles = texts.shared_scripts.iter().all(|source| contents.scripts.share(source).is_ok())
        && texts.scripts.iter().all(|source| contents.scripts.compile(source).is_ok());
    audit::require(compiles, "scripts")?;

    let bounds = audit::contents(&contents, sizes, &reactions, &groups)?;
    let bulk = Bulk::new(Arc::clone(&bytes), bytes.len() - rest.len(), &contents, counts, bounds).ok_or("rules")?;
    // The place of each rule's index, or none for an action or a goal.
    let mut homes = vec![Some(0); sizes[0]];
    reactions.iter().for_each(|rule| homes[rule.number as usize] = (!rule.is_task()).then(|| rule.which_index()));
    bulk.shelve(&mut contents, reactions, groups).ok_or("rules")?;

    let vocabulary = &contents.vocabulary;
    let is_lane =
        |(name, scale): &(Name, Scale)| scale.is_sound(vocabulary.names.all().len()) && vocabulary.can_be_indexed(name);
    audit::require(scales.iter().all(is_lane), "facts")?;
    let lanes = Lanes::new(scales.into_iter(), vocabulary);
    for (which, index) in indexes.iter_mut().enumerate() {
        index.finish();
        audit::require(index.is_sound(&lanes, |rule| homes.get(rule as usize) == Some(&Some(which))), "indexes")?;
    }
    Ok(Book::indexed(contents, lanes, indexes, tags))
}
