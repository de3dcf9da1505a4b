//! The packs that come with the engine, and which of them a project brings in.

use quipwright_lang::facts::{Name, did_you_mean, fold};
pub use quipwright_packs::PACKS;

use super::forms::{Key, keys};
use super::report::Report;
use super::source::Source;
use super::yaml::{Node, Tree};

/// Every pack, numbered on from `first`. One that is not used is never parsed.
pub(super) fn sources(first: usize) -> impl Iterator<Item = Source> {
    (first..).zip(PACKS).map(|(number, (name, text))| Source::new(number, format!("std/{name}.yaml"), text.to_owned()))
}

pub(super) fn pack_name<'t>(document: Node<'t>) -> Option<&'t str> {
    document.verbatim(keys::PACK)?.text()
}

/// Where the pack that a document is, or takes the place of, stands in the list. Any other document comes after those.
pub(super) fn position(document: Node<'_>) -> usize {
    let own = pack_name(document).map(fold);
    PACKS.iter().position(|(name, _)| Some(*name) == own.as_deref()).unwrap_or(PACKS.len())
}

/// The packs whose formulas the engine calls, and cannot do without.
const CALLED_BY_ENGINE: [&str; 5] = ["mind", "beliefs", "plans", "learning", "quality"];

/// Those of them that one of these files takes the place of. They still give the facts which that file leaves out.
pub(super) fn parse_replaced<'s>(files: &[&Tree<'_>], packs: &'s [Source], report: &mut Report) -> Vec<Tree<'s>> {
    let own: Vec<_> = files.iter().flat_map(|tree| tree.documents()).filter_map(pack_name).map(fold).collect();
    let is_replaced = |name: &str| CALLED_BY_ENGINE.contains(&name) && own.iter().any(|own| own == name);
    let replaced = PACKS.iter().zip(packs).filter(|((name, _), _)| is_replaced(name));
    replaced.filter_map(|(_, source)| Tree::parse(source, report)).collect()
}

/// The packs that these files use, and that those use in turn. A file that says `pack: NAME` takes that one's place.
pub(super) fn parse_used<'s>(files: &[&Tree<'_>], packs: &'s [Source], report: &mut Report) -> Vec<Tree<'s>> {
    let documents = || files.iter().flat_map(|tree| tree.documents());
    let own: Vec<_> = documents().filter_map(pack_name).map(fold).collect();
    let mut wanted = Vec::new();
    for document in documents() {
        add_uses(document, &own, &mut wanted, report);
    }
    let mut parsed = Vec::new();
    let mut next = 0;
    while let Some(&pack) = wanted.get(next) {
        let tree = Tree::parse(&packs[pack], report);
        for document in tree.iter().flat_map(Tree::documents) {
            add_uses(document, &own, &mut wanted, report);
        }
        parsed.extend(tree.map(|tree| (pack, tree)));
        next += 1;
    }
    parsed.sort_by_key(|(pack, _)| *pack);
    parsed.into_iter().map(|(_, tree)| tree).collect()
}

/// The pack that has this among its `events`.
pub(super) fn listing(event: &Name) -> Option<&'static str> {
    with_line(|line| {
        line.strip_prefix("events:")
            .is_some_and(|list| list.split(['[', ']', ',', ' ']).any(|word| word == event.folded()))
    })
}

/// The pack that declares a fact of this name with a range.
pub(super) fn declaring_scale(fact: &Name) -> Option<&'static str> {
    let stem = fact.folded().split('.').next()?;
    with_line(|line| line.trim_start().strip_prefix(stem).is_some_and(|rest| rest.starts_with(": {range")))
}

/// The packs that are each a way of choosing of that name.
pub(super) fn ways<'a>() -> impl Iterator<Item = &'a str> {
    PACKS.iter().filter(|(name, text)| text.contains(&format!("choose.{name}.score:"))).map(|(name, _)| *name)
}

fn with_line(is_it: impl Fn(&str) -> bool) -> Option<&'static str> {
    PACKS.iter().find(|(_, text)| text.lines().any(&is_it)).map(|(name, _)| *name)
}

pub(super) fn has_minds(document: Node<'_>) -> bool {
    has_any(document, &keys::MIND_SECTIONS)
        || has_any(document, &keys::PLAN_SECTIONS)
        || [keys::HIDDEN, keys::ON_EXPIRY].into_iter().any(|key| has_fact_with(document, key))
}

fn has_fact_with(document: Node<'_>, key: Key) -> bool {
    let sections = [keys::FILE_FACTS, keys::RESOURCES].into_iter().filter_map(|section| document.verbatim(section));
    sections.flat_map(Node::pairs).any(|(_, fact)| fact.verbatim(key).is_some())
}

fn has_any(document: Node<'_>, sections: &[Key]) -> bool {
    sections.iter().any(|section| document.get(*section).is_some())
}

/// Adds to `wanted` the number of each pack that a document names or implies, unless it is among the project's `own`.
fn add_uses(document: Node<'_>, own: &[std::borrow::Cow<'_, str>], wanted: &mut Vec<usize>, report: &mut Report) {
    let mut want = |name: &str| {
        let pack = PACKS.iter().position(|(known, _)| *known == name);
        let is_own = own.iter().any(|own| own == name);
        wanted.extend(pack.filter(|pack| !is_own && !wanted.contains(pack)));
        is_own || pack.is_some()
    };
    if has_minds(document) || pack_name(document).is_some() {
        want("mind");
    }
    if has_fact_with(document, keys::HIDDEN) {
        want("beliefs");
    }
    if has_any(document, &keys::PLAN_SECTIONS) {
        want("plans");
    }
    // A way of choosing brings in the pack of its name.
    let goals = document.verbatim(keys::FILE_GOALS).into_iter().flat_map(Node::pairs);
    for way in goals.filter_map(|(_, goal)| goal.verbatim(keys::CHOOSE)?.text()) {
        if let Some(pack) = ways().find(|pack| *pack == fold(way)) {
            want(pack);
        }
    }
    if has_any(document, &[keys::RESOURCES]) {
        want("quality");
    }
    for item in document.items_under(keys::USE) {
        let Some(name) = item.expect_name("a pack", report) else { continue };
        if !want(fold(name).trim_start_matches("std/")) {
            let names = PACKS.map(|(name, _)| name);
            let hint = did_you_mean(name, names).unwrap_or_else(|| format!("the packs are: {}", names.join(", ")));
            report.error("unknown-pack", item, format!("there is no pack called `{name}`")).hint(hint);
        }
    }
}
