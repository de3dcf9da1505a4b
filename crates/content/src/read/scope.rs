//! Runs the language's parsers on a YAML value, and gives their problems a place.

use std::ops::Range;

use quipwright_lang::facts::{Name, nearest, offer};
use quipwright_lang::{Expr, FactRef, Mention, Problem, Scope, ScriptId, Vocabulary};

use super::outline::Outline;
use super::{File, Reader};
use crate::source::Source;
use crate::yaml::Node;

struct NodeScope<'a, 't> {
    reader: &'a mut Reader,
    node: Node<'t>,
}

impl Reader {
    pub(super) fn parse<T>(
        &mut self,
        node: Node<'_>,
        what: &str,
        parse: impl FnOnce(&str, &mut dyn Scope) -> Result<T, Problem>,
    ) -> Option<T> {
        let text = node.expect_text(what, &mut self.report)?;
        let mut scope = NodeScope { reader: self, node };
        parse(text, &mut scope).map_err(|problem| scope.report(problem)).ok()
    }

    pub(super) fn script(&mut self, node: Node<'_>) -> Option<ScriptId> {
        self.parse(node, "`script`", |text, scope| Ok(scope.script(0..text.len())))?
    }

    /// Layer by layer, so that a later one can replace a function.
    pub(super) fn share_scripts(&mut self, outline: &Outline<'_>, sources: &[Source], files: &[File]) {
        let last_layer = files.iter().map(|file| file.layer + 1).max().unwrap_or(0);
        for layer in 0..=last_layer {
            for (source, file) in sources.iter().zip(files) {
                if file.is_readable && file.is_script && file.layer + 1 == layer {
                    self.share_file(source, layer);
                }
            }
            for (node, _) in outline.scripts.iter().filter(|(_, own)| *own == layer) {
                self.share_section(*node, layer);
            }
        }
    }

    fn share_file(&mut self, source: &Source, layer: usize) {
        if let Err(problem) = self.contents.scripts.share(&source.text, layer) {
            self.report.error(problem.code, source.place(problem.span), problem.message).hint(problem.hint);
        }
        self.mark_script(&source.text, &|span| source.place(span));
    }

    fn share_section(&mut self, node: Node<'_>, layer: usize) {
        let shared =
            node.expect_text("`script`", &mut self.report).map(|text| self.contents.scripts.share(text, layer));
        self.mark_script(node.text().unwrap_or_default(), &|span| node.place_of(span));
        if let Some(Err(problem)) = shared {
            NodeScope { reader: self, node }.report(problem);
        }
    }
}

impl Scope for NodeScope<'_, '_> {
    fn vocabulary(&self) -> &Vocabulary {
        &self.reader.contents.vocabulary
    }

    fn name(&mut self, text: &str) -> Name {
        self.reader.intern(text)
    }

    fn mention(&mut self, how: Mention, name: &Name, span: Range<usize>) {
        let place = self.node.place_of(span);
        let reader = &mut *self.reader;
        reader.mark_mention(how, name, place);
        match how {
            Mention::Named => return,
            Mention::Read | Mention::Written | Mention::Passed | Mention::Owner if name.is_variable() => {
                return reader.check_variable(name, how, place);
            }
            Mention::BareWord => return reader.note_bare_word(name, place),
            Mention::Played => return reader.played.push(reader.deferred(name, place)),
            Mention::Read | Mention::Written | Mention::Passed => reader.note_use(name, how),
            Mention::Valued => reader.note_use(name, Mention::Read),
            Mention::Owner => _ = reader.contents.facts_read.insert(name.clone(), ()),
        }
        if matches!(how, Mention::Read | Mention::Owner) && reader.variable_called(name).is_some() {
            reader.namesakes.push(reader.deferred(name, place));
        }
        let Vocabulary { facts, conditions, characters, .. } = &reader.contents.vocabulary;
        let declaration = reader.contents.vocabulary.declaration(name);
        if declaration.is_none() && reader.is_strict(place) && !reader.step_facts.contains_key(name) {
            let known =
                facts.iter().map(|(name, _)| name).chain(conditions.iter().map(|named| &named.name)).chain(characters);
            let near = reader.report.wants_hints().then(|| nearest(name.as_str(), known.map(Name::as_str))).flatten();
            let meant = near.as_ref().and_then(|near| reader.declared.get(&Name::from(*near))).map(|(_, place)| *place);
            let hint = match name
                .folded()
                .strip_prefix("believed.")
                .filter(|fact| reader.declared.contains_key(&Name::from(*fact)))
            {
                Some(fact) => format!("for there to be beliefs about `{fact}`, declare it with `hidden: true`"),
                None if let Some(hint) = reader.with_arrow(name) => hint,
                None => near.map_or("declare it under `facts`, as `strict` requires".to_owned(), offer),
            };
            let finding = reader.report.objection("unknown-fact", place, format!("`{name}` is not a declared fact"));
            finding.hint(hint).first_at(meant);
        } else if declaration.is_none() {
            reader.check_fact_slip(name, place);
        } else if let Some(source) =
            declaration.and_then(|fact| fact.purpose.source()).filter(|_| how == Mention::Written)
        {
            reader.report.error("conflict", place, format!("`{name}` comes of {source}, so a rule cannot set it"));
        } else if how == Mention::Written && declaration.is_some_and(|declaration| declaration.roll.is_some()) {
            reader.report.error(
                "conflict",
                place,
                format!("`{name}` is rolled for each query, so a rule cannot set it"),
            );
        }
    }

    fn mention_call(&mut self, fact: &FactRef, span: Range<usize>) {
        self.reader.note_call(fact, self.node.place_of(span.clone()));
        let before = self.node.text().and_then(|text| text.get(..span.start)).unwrap_or_default();
        let start = before.rfind(fact.name.as_str()).unwrap_or(span.start);
        self.reader.mark_call(fact, self.node.place_of(start..span.end));
    }

    fn mention_plural(&mut self) {
        self.reader.contents.languages.has_plurals = true;
    }

    fn mention_value(&mut self, fact: &Name, is_argument: bool, value: &Expr, span: Range<usize>) {
        self.reader.mark_value(fact, is_argument, value, self.node, span);
    }

    fn report(&mut self, problem: Problem) {
        self.reader.report.error(problem.code, self.node.place_of(problem.span), problem.message).hint(problem.hint);
    }

    fn script(&mut self, span: Range<usize>) -> Option<ScriptId> {
        let compiled = self.reader.contents.scripts.compile(self.node.text()?.get(span.clone())?);
        let shift = |inner: Range<usize>| span.start + inner.start..span.start + inner.end;
        let node = self.node;
        self.reader.mark_script(node.text()?.get(span.clone())?, &|inner| node.place_of(shift(inner)));
        compiled.map_err(|problem| self.report(Problem { span: shift(problem.span.clone()), ..problem })).ok()
    }
}
