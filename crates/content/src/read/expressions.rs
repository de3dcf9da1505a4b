//! Runs the language's parsers on a YAML value, and gives their problems a place.

use std::ops::Range;

use quipwright_lang::facts::{Name, Value, did_you_mean, nearest, offer};
use quipwright_lang::{CustomId, Expr, FactRef, Mention, Problem, Scope, Vocabulary, parse_fact};
use quipwright_program::mind::{Purpose, Recall};

use super::lints::arrow_hint;
use super::outline::Outline;
use super::state::Check;
use super::{File, Reader, variables};
use crate::files::FileKind;
use crate::forms::keys;
use crate::source::{Place, Source};
use crate::yaml::Node;

/// A parser's scope for the text of one node. It checks each name that the parser meets, and reports at that node.
struct NodeScope<'a, 't> {
    reader: &'a mut Reader,
    node: Node<'t>,
}

/// Runs one of the language's parsers on the text of a node, which messages call `what`.
pub(super) fn parse<T>(
    reader: &mut Reader,
    node: Node<'_>,
    what: &str,
    parse: impl FnOnce(&str, &mut dyn Scope) -> Result<T, Problem>,
) -> Option<T> {
    let text = node.expect_text(what, &mut reader.report)?;
    let mut scope = NodeScope { reader, node };
    parse(text, &mut scope).map_err(|problem| scope.report(problem)).ok()
}

/// One fact, with its owner and its arguments.
pub(super) fn read_fact(reader: &mut Reader, node: Node<'_>, what: &str, how: Mention) -> Option<FactRef> {
    parse(reader, node, what, |text, scope| parse_fact(text, how, scope))
}

pub(super) fn read_script(reader: &mut Reader, node: Node<'_>) -> Option<CustomId> {
    parse(reader, node, keys::FILE_SCRIPT.quoted, |text, scope| Ok(scope.script(0..text.len())))?
}

/// Compiles the functions that every script can call. It goes layer by layer, so that a later one can replace a
/// function.
pub(super) fn read_shared_scripts(reader: &mut Reader, outline: &Outline<'_>, sources: &[Source], files: &[File]) {
    let last_layer = files.iter().map(|file| file.layer + 1).max().unwrap_or(0);
    for layer in 0..=last_layer {
        for (source, file) in sources.iter().zip(files) {
            if file.is_readable && file.kind == FileKind::Script && file.layer + 1 == layer {
                read_script_file(reader, source, layer);
            }
        }
        for (node, _) in outline.scripts.iter().filter(|(_, own)| *own == layer) {
            read_script_section(reader, *node, layer);
        }
    }
}

fn read_script_file(reader: &mut Reader, source: &Source, layer: usize) {
    if let Err(problem) = reader.contents.scripts.share(&source.text, layer) {
        reader.error(problem.code, source.place(problem.span), problem.message).hint(problem.hint);
    }
    reader.mark_script(&source.text, &|span| source.place(span));
}

fn read_script_section(reader: &mut Reader, node: Node<'_>, layer: usize) {
    let shared = node
        .expect_text(keys::FILE_SCRIPT.quoted, &mut reader.report)
        .map(|text| reader.contents.scripts.share(text, layer));
    reader.mark_script(node.text().unwrap_or_default(), &|span| node.place_of(span));
    if let Some(Err(problem)) = shared {
        NodeScope { reader, node }.report(problem);
    }
}

/// For a strict file, or a name that can only be a slip.
fn report_undeclared_fact(reader: &mut Reader, name: &Name, place: Place) {
    let vocabulary = &reader.contents.vocabulary;
    let known = (vocabulary.facts.iter().map(|(name, _)| name))
        .chain(vocabulary.conditions.iter().map(|named| &named.name))
        .chain(&vocabulary.characters);
    let near = if reader.report.wants_hints() { nearest(name.as_str(), known.map(Name::as_str)) } else { None };
    let hint = match name.folded().strip_prefix("believed.") {
        Some(fact) if reader.declared.contains(&Name::from(fact)) => {
            format!("for there to be beliefs about `{fact}`, declare it with `hidden: true`")
        }
        _ if let Some(pattern) = pattern_cited(reader, name) => {
            let rest = format!("to cite a fact of one of the events of `{pattern}`, list it under that event's `keep`");
            near.map_or(rest.clone(), |near| format!("{rest}\nor else, {}", offer(near)))
        }
        _ if let Some(hint) = arrow_hint(vocabulary, name) => hint,
        _ => near.map_or("declare it under `facts`, as `strict` requires".to_owned(), offer),
    };
    let first = near.and_then(|near| reader.declared.place(&Name::from(near)));
    let message = format!("`{name}` is not a declared fact");
    reader.report.allowable_error("unknown-fact", place, message).hint(hint).first_at(first);
}

/// The number that this would be the resting point of, if that drifted.
fn without_drift<'n>(reader: &Reader, name: &'n Name) -> Option<&'n str> {
    let fact = name.as_str().strip_suffix(".rest")?;
    reader.contents.vocabulary.declaration(&fact.into())?.range.and(Some(fact))
}

/// The pattern whose facts start as this name does. All of those are declared.
fn pattern_cited<'r>(reader: &'r Reader, name: &Name) -> Option<&'r Name> {
    let own = name.folded().trim_start_matches("world.");
    let mut patterns = reader.contents.minds.as_ref()?.patterns.all.iter().map(|pattern| &pattern.name);
    patterns.find(|pattern| own.strip_prefix(pattern.folded()).is_some_and(|rest| rest.starts_with('.')))
}

/// Warns of a name with a dot that is nearly one of a mind's facts, such as `off.norm`.
fn check_for_mistyped_mind_fact(reader: &mut Reader, name: &Name, place: Place) {
    if reader.contents.minds.is_none()
        || !name.as_str().contains('.')
        || (name.is_world_fact() && !name.folded().starts_with("world.off"))
        || !reader.report.wants_warnings()
        || reader.files.is_in_pack(place)
        || reader.files.is_incomplete()
    {
        return;
    }
    let is_candidate = |known: &&Name| {
        known.folded().split('.').next() == name.folded().split('.').next()
            && reader.declared.place(known).is_none_or(|place| reader.files.is_in_pack(place))
            && strsim::osa_distance(known.folded(), name.folded()) <= 2
            && known.folded().len() > name.folded().rfind('.').unwrap_or(0) + 2
    };
    let candidates = reader.contents.vocabulary.facts.iter().map(|(known, _)| known).filter(is_candidate);
    if let Some(hint) = did_you_mean(name.as_str(), candidates.map(Name::as_str)) {
        reader.warning("unknown-fact", place, format!("`{name}` is not a declared fact")).hint(hint);
    }
}

/// Some of a mind's facts take an event, an action or an outcome as an argument.
fn defer_argument_checks(reader: &mut Reader, fact: &FactRef, place: Place) {
    let Some(minds) = &reader.contents.minds else { return };
    let purpose = reader.contents.purposes.of(&fact.name);
    if purpose == Purpose::Memory(Recall::Count)
        && let Some(Expr::Constant(Value::Text(event))) = fact.args.first()
        && reader.contents.vocabulary.character_index(event).is_none()
    {
        reader.deferred.add(Check::SentEvent, event, place, &reader.report);
    } else if matches!(purpose, Purpose::History(_))
        || (fact.name == minds.terms.threat && reader.declared.has_quality())
    {
        for (position, check) in [(0, Check::ActionName), (3, Check::OutcomeName)] {
            if let Some(word) = fact.args.get(position).and_then(|arg| arg.constant()?.as_name())
                && *word != minds.terms.anyone
            {
                reader.deferred.add(check, word, place, &reader.report);
            }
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
                return reader.variables.check_use(name, how, place, &mut reader.report);
            }
            Mention::BareWord => return variables::check_bare_word(reader, name, place),
            Mention::Played => return reader.deferred.add(Check::PlayedRule, name, place, &reader.report),
            Mention::PlayedBy => {
                reader.deferred.add(Check::PlayedRule, name, place, &reader.report);
                return reader.deferred.add(Check::CountedPerSpeaker, name, place, &reader.report);
            }
            Mention::Read | Mention::Written | Mention::Passed => reader.record_fact_use(name, how),
            Mention::Valued => reader.record_fact_use(name, Mention::Read),
            Mention::Owner => _ = reader.contents.facts_read.insert(name.clone(), ()),
        }
        if matches!(how, Mention::Read | Mention::Owner) && reader.variables.called(name).is_some() {
            reader.deferred.add(Check::ShadowedFact, name, place, &reader.report);
        }
        match reader.contents.vocabulary.declaration(name) {
            None if !reader.files.is_strict(place)
                && let Some(still) = without_drift(reader, name) =>
            {
                let hint = format!("declare `{still}` with `drifts`; for `attitude`, add `use: relationships`");
                reader
                    .warning("unknown-fact", place, format!("`{still}` does not drift, so it has no resting point"))
                    .hint(hint);
            }
            None if pattern_cited(reader, name).is_some() => report_undeclared_fact(reader, name, place),
            None if reader.files.is_strict(place) && !reader.tasks.argument_names.contains_key(name) => {
                report_undeclared_fact(reader, name, place);
            }
            None => check_for_mistyped_mind_fact(reader, name, place),
            Some(fact) if how == Mention::Written => {
                if let Some(source) = reader.contents.purposes.of(name).source() {
                    reader.error("conflict", place, format!("`{name}` comes of {source}, so a rule cannot set it"));
                } else if reader.contents.vocabulary.functions.contains(name) {
                    reader.error("conflict", place, format!("the game works out `{name}`, so a rule cannot set it"));
                } else if fact.roll.is_some() {
                    let message = format!("`{name}` is rolled for each query, so a rule cannot set it");
                    reader.error("conflict", place, message);
                }
            }
            Some(_) => {}
        }
    }

    fn mention_call(&mut self, fact: &FactRef, span: Range<usize>) {
        defer_argument_checks(self.reader, fact, self.node.place_of(span.clone()));
        super::beliefs::check_parts(self.reader, fact, self.node.place_of(span.clone()));
        let before = self.node.text().and_then(|text| text.get(..span.start)).unwrap_or_default();
        let start = before.rfind(fact.name.as_str()).unwrap_or(span.start);
        self.reader.mark_call(fact, self.node.place_of(start..span.end));
    }

    fn mention_locale_data(&mut self) {
        self.reader.contents.languages.needs_locale_data = true;
    }

    fn mention_value(&mut self, fact: &Name, is_argument: bool, value: &Expr, span: Range<usize>) {
        self.reader.mark_value(fact, is_argument, value, self.node, span);
    }

    fn report(&mut self, problem: Problem) {
        self.reader.error(problem.code, self.node.place_of(problem.span), problem.message).hint(problem.hint);
    }

    fn script(&mut self, span: Range<usize>) -> Option<CustomId> {
        let compiled = self.reader.contents.scripts.compile(self.node.text()?.get(span.clone())?);
        let shift = |inner: Range<usize>| span.start + inner.start..span.start + inner.end;
        let node = self.node;
        self.reader.mark_script(node.text()?.get(span.clone())?, &|inner| node.place_of(shift(inner)));
        compiled.map_err(|problem| self.report(Problem { span: shift(problem.span.clone()), ..problem })).ok()
    }
}
