//! The top level of all files, merged: each section's items, with replacements made.

use std::borrow::Cow;

use quipwright_lang::facts::fold;
use quipwright_lang::limits;
use quipwright_program::RuleId;

use super::FastMap;
use super::allow::read_allowances;
use super::fields::Fields;
use crate::forms::{Form, Key, keys};
use crate::packs;
use crate::report::Report;
use crate::source::Place;
use crate::yaml::{Node, Shape, Tree};

/// The lists that a rule can stand in.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum List {
    #[default]
    Rules,
    Feelings,
    Norms,
    Triggers,
    Influences,
}

const LISTS: [(Key, List); 5] = [
    (keys::RULES, List::Rules),
    (keys::FEELINGS, List::Feelings),
    (keys::NORMS, List::Norms),
    (keys::TRIGGERS, List::Triggers),
    (keys::INFLUENCES, List::Influences),
];

/// One rule or definition of a section, which has not been read yet.
#[derive(Clone, Copy)]
pub(super) struct Item<'t> {
    /// Absent for a rule with no id.
    pub(super) name: Option<(&'t str, Node<'t>)>,
    pub(super) body: Node<'t>,
    layer: usize,
    /// For a rule: its list, and the trait that the list belongs to.
    pub(super) list: List,
    pub(super) of_trait: Option<&'t str>,
    /// For a rule: the innermost of the section's `groups` that it is in.
    pub(super) group: Option<u32>,
    /// For a rule in an arc.
    pub(super) beat: Option<Beat<'t>>,
}

/// A rule's place in an arc.
#[derive(Clone, Copy)]
pub(super) struct Beat<'t> {
    /// The id of the rule before it.
    pub(super) previous: Option<Node<'t>>,
}

/// Rules that share keys.
pub(super) struct Group<'t> {
    pub(super) shared: Fields<'t>,
    parent: Option<u32>,
}

impl<'t> Item<'t> {
    fn new(name: Option<(&'t str, Node<'t>)>, body: Node<'t>, layer: usize) -> Self {
        Self { name, body, layer, list: List::Rules, of_trait: None, group: None, beat: None }
    }
}

/// A definition: its name, the node of that name, and its body.
pub(super) type Named<'t> = (&'t str, Node<'t>, Node<'t>);

/// The items of one section, from all files. No two have the same name.
#[derive(Default)]
pub(super) struct Section<'t> {
    pub(super) items: Vec<Item<'t>>,
    by_name: FastMap<Cow<'t, str>, usize>,
    groups: Vec<Group<'t>>,
}

/// Every section of every file, merged in the order of layers.
#[derive(Default)]
pub(super) struct Outline<'t> {
    pub(super) strict_layers: Vec<usize>,
    /// A file that is a pack is in no layer of the project's, and is strict for itself alone.
    pub(super) strict_packs: Vec<u32>,
    pub(super) pack_files: Vec<u32>,
    pub(super) locales: Vec<Node<'t>>,
    /// Each with its layer.
    pub(super) translations: Vec<(Node<'t>, usize)>,
    pub(super) recordings: Vec<Node<'t>>,
    pub(super) events: Vec<Node<'t>>,
    pub(super) kinds: Vec<Node<'t>>,
    /// Each with its layer.
    pub(super) scripts: Vec<(Node<'t>, usize)>,
    pub(super) facts: Section<'t>,
    pub(super) characters: Section<'t>,
    pub(super) conditions: Section<'t>,
    pub(super) groups: Section<'t>,
    pub(super) emotions: Section<'t>,
    pub(super) moods: Section<'t>,
    pub(super) traits: Section<'t>,
    pub(super) actions: Section<'t>,
    pub(super) goals: Section<'t>,
    pub(super) roles: Section<'t>,
    pub(super) things: Section<'t>,
    pub(super) resources: Section<'t>,
    pub(super) patterns: Section<'t>,
    pub(super) practices: Section<'t>,
    pub(super) rules: Section<'t>,
    pub(super) has_minds: bool,
}

impl<'t> Outline<'t> {
    /// The `replaced` packs give only the facts that no pack among the `trees` has.
    pub(super) fn read(
        trees: impl Iterator<Item = (&'t Tree<'t>, usize)>,
        replaced: &'t [Tree<'t>],
        report: &mut Report,
    ) -> Self {
        let (mut outline, mut lists) = (Self::default(), Vec::new());
        let is_pack = |document| packs::pack_name(document).is_some();
        let documents = trees.flat_map(|(tree, layer)| {
            tree.documents().map(move |document| (document, if is_pack(document) { 0 } else { layer }))
        });
        let mut documents: Vec<_> = documents.collect();
        documents.sort_by_key(|(document, layer)| (*layer, packs::position(*document)));
        outline.add_missing_facts(replaced, &documents, report);
        for (document, layer) in documents {
            outline.has_minds |= packs::has_minds(document) || is_pack(document);
            if layer == 0 {
                outline.pack_files.push(document.place().file);
            }
            read_allowances(document, document.place(), report);
            if document.shape() == Shape::List {
                let message = "a rule file should be a map of sections, but this is a list";
                report.error("wrong-shape", document, message).advise("put `rules:` on a line above it");
            } else if let Some(fields) = Fields::read(document, "a rule file", Form::File.keys(), report) {
                outline.add(&fields, layer, report);
                let list = |(key, list)| Some(Item { list, ..Item::new(None, fields.get(key)?, layer) });
                lists.extend(LISTS.into_iter().filter_map(list));
            }
        }
        for owner in outline.traits.items.iter().chain(&outline.roles.items) {
            let list = |(key, list): (Key, List)| {
                let body = owner.body.get(key)?;
                Some(Item { list, of_trait: owner.name.map(|(name, _)| name), ..Item::new(None, body, owner.layer) })
            };
            lists.extend(LISTS.into_iter().filter_map(list));
        }
        lists.sort_by_key(|list| list.layer);
        for list in lists {
            outline.add_rules(list, &mut None, report);
        }
        outline
    }

    fn add_missing_facts(&mut self, replaced: &'t [Tree<'t>], documents: &[(Node<'t>, usize)], report: &mut Report) {
        let facts_of = |document: Node<'t>| document.verbatim(keys::FILE_FACTS).into_iter().flat_map(Node::pairs);
        let of_packs = || documents.iter().filter(|(_, layer)| *layer == 0).flat_map(|(pack, _)| facts_of(*pack));
        for document in replaced.iter().flat_map(Tree::documents) {
            self.pack_files.push(document.place().file);
            for (name, body) in facts_of(document) {
                if let Some(text) = name.text()
                    && !of_packs().any(|(own, _)| own.is_word(text))
                {
                    self.facts.add(Item::new(Some((text, name)), body, 0), "fact", report);
                }
            }
        }
    }

    fn add(&mut self, fields: &Fields<'t>, layer: usize, report: &mut Report) {
        if let Some(strict) = fields.get(keys::STRICT)
            && fields.flag(keys::STRICT, report)
        {
            if layer == 0 { self.strict_packs.push(strict.place().file) } else { self.strict_layers.push(layer) }
        }
        self.events.extend(fields.items(keys::EVENTS));
        self.kinds.extend(fields.items(keys::KINDS));
        self.scripts.extend(fields.get(keys::FILE_SCRIPT).map(|script| (script, layer)));
        self.locales.extend(fields.get(keys::LOCALE));
        self.translations.extend(fields.get(keys::TRANSLATIONS).map(|map| (map, layer)));
        self.recordings.extend(fields.get(keys::RECORDINGS));
        for (key, noun, section) in [
            (keys::FILE_FACTS, "fact", &mut self.facts),
            (keys::CHARACTERS, "character", &mut self.characters),
            (keys::CONDITIONS, "condition", &mut self.conditions),
            (keys::FILE_LINES, "group of lines", &mut self.groups),
            (keys::EMOTIONS, "named emotion", &mut self.emotions),
            (keys::MOODS, "mood", &mut self.moods),
            (keys::FILE_TRAITS, "trait", &mut self.traits),
            (keys::ACTIONS, "named action", &mut self.actions),
            (keys::FILE_GOALS, "goal", &mut self.goals),
            (keys::FILE_ROLES, "role", &mut self.roles),
            (keys::THINGS, "thing", &mut self.things),
            (keys::RESOURCES, "resource", &mut self.resources),
            (keys::PATTERNS, "pattern", &mut self.patterns),
            (keys::PRACTICES, "practice", &mut self.practices),
        ] {
            let map = fields.get(key).filter(|map| map.expect_map(key.quoted, report).is_some());
            for (name, body) in map.into_iter().flat_map(Node::pairs) {
                if let Some(text) = name.expect_name(&format!("the name of a {noun}"), report) {
                    section.add(Item::new(Some((text, name)), body, layer), noun, report);
                }
            }
        }
    }

    /// The body of `list` is a list of rules. In an arc, `beat` is the place of the next.
    fn add_rules(&mut self, list: Item<'t>, beat: &mut Option<Beat<'t>>, report: &mut Report) {
        let rules = list.body;
        if rules.shape() != Shape::List {
            let (key, _) = LISTS[list.list as usize];
            return rules.report_shape(key.quoted, "a list, with `- ` before each rule", report);
        }
        if self.rules.len() + rules.items().count() > limits::RULES {
            report.error("limit", rules, format!("a rulebook holds at most {} rules", limits::RULES));
            return;
        }
        for body in rules.items() {
            if list.list == List::Rules && body.verbatim(keys::RULES).is_some() {
                self.add_group(Item { body, ..list }, beat, report);
                continue;
            }
            let id = body.get(keys::ID);
            let name = id.and_then(|id| Some((id.expect_id(keys::ID.quoted, report)?, id)));
            self.rules.add(Item { name, body, beat: *beat, ..list }, "rule", report);
            if let Some(beat) = beat {
                beat.previous = name.map(|(_, id)| id);
            }
        }
    }

    fn add_group(&mut self, group: Item<'t>, beat: &mut Option<Beat<'t>>, report: &mut Report) {
        read_allowances(group.body, group.body.place(), report);
        let Some(shared) = Fields::read(group.body, "a group of rules", Form::RuleGroup.keys(), report) else { return };
        let Some(body) = shared.get(keys::RULES) else { return };
        let mut own_arc = shared.flag(keys::ARC, report).then_some(Beat { previous: None });
        if beat.is_some() {
            shared.refuse(keys::ARC, "cannot be inside another arc", report);
        }
        let number = Some(self.rules.groups.len() as u32);
        self.rules.groups.push(Group { shared, parent: group.group });
        self.add_rules(
            Item { body, group: number, ..group },
            if own_arc.is_some() { &mut own_arc } else { beat },
            report,
        );
    }
}

impl<'t> Section<'t> {
    pub(super) fn len(&self) -> usize {
        self.items.len()
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.by_name.contains_key(&fold(name))
    }

    /// The groups that a rule is in, the innermost first.
    pub(super) fn groups_of(&self, item: &Item<'t>) -> impl Iterator<Item = &Group<'t>> {
        let group = |number: Option<u32>| self.groups.get(number? as usize);
        std::iter::successors(group(item.group), move |inner| group(inner.parent))
    }

    /// Each item that has a name. Only a rule can lack one.
    pub(super) fn named(&self) -> impl Iterator<Item = Named<'t>> {
        self.items.iter().filter_map(|item| item.name.map(|(text, name)| (text, name, item.body)))
    }

    fn add(&mut self, mut item: Item<'t>, noun: &str, report: &mut Report) {
        // The name of a definition stands before its body.
        let whole = item.body.place();
        let start = item.name.map_or(whole.start, |(_, name)| name.place().start.min(whole.start));
        read_allowances(item.body, Place { start, ..whole }, report);
        let replace = item
            .body
            .verbatim(keys::REPLACE)
            .filter(|flag| flag.expect_flag(keys::REPLACE.quoted, report) == Some(true));
        let earlier = item.name.and_then(|(text, _)| self.by_name.get(&fold(text)).copied());
        match (earlier, item.name, replace) {
            // The packs are all in layer 0, and one of them can replace what is in one that is listed before it.
            (Some(earlier), _, Some(_)) if self.items[earlier].layer < item.layer.max(1) => {
                return self.items[earlier] = item;
            }
            (Some(earlier), Some((text, name)), _) => {
                let Item { name: first, layer, .. } = self.items[earlier];
                let message = format!("there is already a {noun} called `{text}`");
                report.rule = (noun == "rule").then_some(RuleId::new(earlier));
                let finding = match noun {
                    "rule" => report.allowable_error("duplicate-id", name.place(), message),
                    _ => report.error("duplicate-name", name, message),
                };
                let hint = if layer < item.layer { "to replace it, add `replace: true`" } else { "rename one of them" };
                finding.first_at(first.map_or(name, |(_, first)| first).place()).advise(hint);
                report.rule = None;
                // A rule is still worth checking. A second definition would only confuse the rest.
                if noun != "rule" {
                    return;
                }
                item.name = None;
            }
            (None, _, Some(replace)) => {
                let names = self.items.iter().filter_map(|item| Some(item.name?.0));
                let hint = item.name.and_then(|(text, _)| quipwright_lang::facts::did_you_mean(text, names));
                report.error("nothing-to-replace", replace, format!("no earlier layer has this {noun}")).hint(hint);
            }
            _ => {}
        }
        if let Some((text, _)) = item.name {
            self.by_name.insert(fold(text), self.items.len());
        }
        self.items.push(item);
    }
}
