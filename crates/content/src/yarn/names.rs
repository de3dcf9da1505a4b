//! The titles of nodes and the ids of lines, across all files.

use std::collections::HashSet;

use quipwright_lang::facts::{Name, NameMap, stable_hash};

use super::syntax::{File, Kind, Line, Node, Statement, Word, all_in, nodes_of};
use crate::report::Report;
use crate::source::Source;

/// Gives each line with no `#line:` an id, from its words and its node's title. Saves hold these, so the method must not change.
pub(super) fn give_line_ids(files: &mut [File<'_>]) {
    let lines = nodes_of(files).flat_map(|node| all_in(&node.body)).flat_map(Statement::lines);
    let mut ids =
        MadeUpIds { taken: lines.map(|line| Name::from(line.id.text.as_str())).collect(), copies: NameMap::default() };
    for File { source, nodes } in files {
        for Node { title, body, .. } in nodes {
            ids.give_in(body, &title.text, source);
        }
    }
}

/// The ids that are in use, and how many lines have had each title and words.
struct MadeUpIds {
    taken: HashSet<Name>,
    copies: NameMap<usize>,
}

impl MadeUpIds {
    fn give_in(&mut self, body: &mut [Statement], title: &str, source: &Source) {
        for statement in body {
            match &mut statement.kind {
                Kind::Line(line) => self.give(line, title, source),
                Kind::Options(items) | Kind::LineGroup(items) => {
                    for item in items {
                        self.give(&mut item.line, title, source);
                        self.give_in(&mut item.body, title, source);
                    }
                }
                Kind::Branch { body, otherwise, .. } => {
                    self.give_in(body, title, source);
                    self.give_in(otherwise, title, source);
                }
                _ => {}
            }
        }
    }

    fn give(&mut self, line: &mut Line, title: &str, source: &Source) {
        let content = format!("{title}\n{}", &source.text[line.words.place.range()]);
        while line.id.text.is_empty() {
            let copy = self.copies.entry(content.as_str().into()).and_modify(|copy| *copy += 1).or_default();
            let id = super::line_id(stable_hash(&format!("{copy}\n{content}")));
            if self.taken.insert(id.as_str().into()) {
                line.id.text = id;
            }
        }
    }
}

/// The nodes by title, and the lines that others shadow.
pub(super) struct Names<'f> {
    nodes: NameMap<Vec<&'f Node>>,
    /// In the order written, each once.
    pub(super) titles: Vec<&'f Word>,
    shadowed: NameMap<()>,
}

impl<'f> Names<'f> {
    pub(super) fn check(files: &'f [File<'_>], report: &mut Report) -> Self {
        let mut names = Self { nodes: NameMap::default(), titles: Vec::new(), shadowed: NameMap::default() };
        let mut subtitles = NameMap::default();
        for node in nodes_of(files).filter(|node| node.header("replace").next().is_none()) {
            let (title, namesakes) = (&node.title, names.nodes.entry(node.title.text.as_str().into()).or_default());
            match namesakes.first() {
                None => names.titles.push(title),
                Some(first) if first.title.text != title.text => {
                    let message =
                        format!("this and `{}` are one title, since letter case does not count", first.title.text);
                    report.error("duplicate-id", title.place, message).first_at(first.title.place).advise("rename one");
                }
                Some(first) if first.guards.is_empty() || node.guards.is_empty() => {
                    report
                        .error(
                            "duplicate-id",
                            title.place,
                            format!("there is already a node called `{}`", first.title.text),
                        )
                        .first_at(first.title.place)
                        .advise("rename one; or to make them a group, give each a header such as `when: always`");
                }
                Some(_) => {}
            }
            namesakes.push(node);
            if let Some(own) = node.header("subtitle").next()
                && let Some(first) = subtitles.insert(format!("{}.{}", title.text, own.text).as_str().into(), own.place)
            {
                report
                    .error("duplicate-id", own.place, format!("this group already has the subtitle `{}`", own.text))
                    .first_at(first);
            }
        }
        names.check_shadows(files, report);
        names
    }

    fn check_shadows(&mut self, files: &[File<'_>], report: &mut Report) {
        let (mut lines, mut options) = (Vec::new(), HashSet::new());
        for statement in
            nodes_of(files).flat_map(|node| all_in(&node.body)).filter(|own| matches!(own.kind, Kind::Options(_)))
        {
            options.extend(statement.lines().iter().map(|line| &line.id.text));
        }
        for file in files {
            let own = file.nodes.iter().flat_map(|node| all_in(&node.body)).flat_map(Statement::lines);
            lines.extend(own.map(|line| (line, &file.source.text[line.words.place.range()])));
        }
        let by_id: NameMap<_> =
            lines.iter().map(|(line, words)| (Name::from(line.id.text.as_str()), (line, words))).collect();
        for (line, words) in &lines {
            let Some(Word { text: id, place }) = &line.shadow_of else { continue };
            match by_id.get(&Name::from(id.as_str())) {
                None => _ = report.error("unknown-lines", *place, format!("no line has the tag `#{id}`")),
                Some((source, own)) if *own != words => {
                    report
                        .error("conflict", line.words.place, "a shadow line has to have the words of its source")
                        .first_at(source.words.place);
                }
                Some(_) if !line.words.values.is_empty() => {
                    _ = report.error("conflict", line.words.place, "a shadow line cannot fill in values")
                }
                // A choice cannot take its words from a group.
                Some(_) if options.contains(id) => {}
                Some(_) => _ = self.shadowed.insert(id.as_str().into(), ()),
            }
        }
    }

    /// One node, the members of a group, or none.
    pub(super) fn titled(&self, title: &str) -> &[&'f Node] {
        self.nodes.get(&Name::from(title)).map_or(&[], Vec::as_slice)
    }

    /// Whether the line with this id goes in a group of its own, which it and its shadows all take their words from.
    pub(super) fn is_shared(&self, id: &Word) -> bool {
        self.shadowed.contains_key(&Name::from(id.text.as_str()))
    }
}
