//! Reads `locale` and `translations`.

use quipwright_lang::facts::{Name, NameMap};
use quipwright_lang::{Locale, Template, limits, parse_template};
use quipwright_program::{Language, LineRef};

use super::fields::Fields;
use super::lints::check_plurals;
use super::outline::Outline;
use super::state::VariableScope;
use super::{FastMap, Reader};
use crate::forms::{Form, keys};
use crate::map::{NAME_PREFIX, Role, Space, TranslationSite};
use crate::source::Place;
use crate::yaml::{Node, Shape};

impl Reader {
    fn read_locale(&mut self, node: Node<'_>) -> Option<Locale> {
        let locale = Locale::parse(node.expect_text("a locale", &mut self.report)?);
        locale.map_err(|message| _ = self.report.error("bad-value", node.place(), message)).ok()
    }

    pub(super) fn read_languages(&mut self, outline: &Outline<'_>) {
        let mut first = None;
        for node in &outline.locales {
            let Some(locale) = self.read_locale(*node) else { continue };
            let source = &mut self.contents.languages.source;
            if first.is_some() && locale.key() != source.key() {
                let message =
                    format!("the rules are in `{}` already, so they cannot be in `{}`", source.tag, locale.tag);
                self.report
                    .error("conflict", node.place(), message)
                    .first_at(first)
                    .advise("another language goes under `translations`");
            } else {
                (*source, first) = (locale, Some(node.place()));
            }
        }
        if outline.translations.is_empty() {
            return;
        }
        let lines: NameMap<LineRef> =
            self.contents.all_lines().map(|at| (Name::from(&*self.contents.line(at).id), at)).collect();
        let bound = self.contents.rules.iter().filter(|rule| rule.variables.is_some());
        let variables: FastMap<_, _> =
            bound.flat_map(|rule| rule.decks().map(|deck| (deck, rule.parameters().to_vec()))).collect();
        // A later layer replaces a translation with no more ado, since a sheet cannot say `replace`.
        let mut seen = FastMap::<_, Place>::default();
        for (map, layer) in &outline.translations {
            for (key, entries) in self.read_pairs(Some(*map), "`translations`") {
                let Some(language) = self.find_or_add_language(key) else { continue };
                for (id, entry) in self.read_pairs(Some(entries), "the translations of one locale") {
                    let Some(name) = id.expect_id("the id of a line", &mut self.report).map(Name::from) else {
                        continue;
                    };
                    if let Some(first) = seen.insert((language, *layer, name.clone()), id.place()) {
                        self.report
                            .error("duplicate-key", id.place(), format!("`{name}` is translated twice"))
                            .first_at(first);
                        continue;
                    }
                    let line = lines.get(&name).copied();
                    self.variables =
                        VariableScope::of(line.and_then(|at| variables.get(&at.deck).cloned()).unwrap_or_default());
                    self.read_translation(language, id, entry, line);
                }
            }
        }
        self.variables.clear();
        let languages = &mut self.contents.languages;
        for at in 0..languages.translations.len() {
            let locale = &languages.translations[at].locale;
            let above = if locale.key() == languages.source.key() { &[] } else { &locale.lineage[1..] };
            languages.translations[at].parent = languages.first_of(above).flatten();
        }
    }

    fn find_or_add_language(&mut self, key: Node<'_>) -> Option<usize> {
        let (locale, all) = (self.read_locale(key)?, &mut self.contents.languages.translations);
        if let Some(known) = all.iter().position(|language| language.locale.key() == locale.key()) {
            return Some(known);
        }
        if all.len() == limits::LANGUAGES {
            self.report.error(
                "limit",
                key.place(),
                format!("a rulebook holds at most {} languages", limits::LANGUAGES),
            );
            return None;
        }
        all.push(Language { locale, parent: None, lines: Default::default(), names: NameMap::default() });
        Some(all.len() - 1)
    }

    fn read_translation(
        &mut self,
        language: usize,
        id: Node<'_>,
        entry: Node<'_>,
        line: Option<LineRef>,
    ) -> Option<()> {
        let (source, words) = match entry.shape() {
            Shape::Map if !self.report_text_taken_for_map(entry, Form::Translation) => {
                let fields = Fields::read(entry, "a translation", Form::Translation.keys(), &mut self.report)?;
                if fields.verbatim(keys::TEXT).is_none() {
                    self.report.error("missing-key", entry.place(), "a translation needs `text`");
                }
                (
                    fields
                        .verbatim(keys::SOURCE)
                        .filter(|node| node.expect_text("`source`", &mut self.report).is_some()),
                    fields.verbatim(keys::TEXT)?,
                )
            }
            Shape::Map => return None,
            _ => (None, entry),
        };
        let id_text = id.text()?.trim();
        if let Some(owner) = id_text.strip_prefix(NAME_PREFIX)
            && line.is_none()
        {
            let (owner, name) = (self.intern(owner), words.expect_text("a name", &mut self.report)?);
            let start = id.text()?.find(NAME_PREFIX)? + NAME_PREFIX.len();
            self.mark(Role::Named(Space::Words), &owner, id.place_of(start..start + owner.as_str().len()));
            self.contents.languages.translations[language].names.insert(owner, name.into());
        } else if let Some(at) = line {
            // One whose line has gone is not parsed, since its facts may have gone too.
            let template = self.read_template(words)?;
            if self.map.is_some() {
                let locale = &self.contents.languages.translations[language].locale;
                check_plurals(&template, locale, words.place(), &mut self.report);
            }
            self.contents.decks[at.deck].lines[at.line as usize].varies |= matches!(template, Template::Pieces(_));
            self.contents.languages.translations[language].lines.insert(at, template);
            // So that renaming a fact does not make the translation stale.
            if let Some(node) = source {
                self.mark_with(&|span| node.place_of(span), |scope| {
                    parse_template(node.text().unwrap_or_default(), scope)
                });
            }
        }
        let sites = self
            .map
            .as_mut()?
            .translations
            .entry(self.contents.languages.translations[language].locale.key().to_owned())
            .or_default();
        let source = source.and_then(Node::spoken).map(Into::into);
        sites.push(TranslationSite { id: id_text.into(), place: id.place(), source, text: words.spoken()?.into() });
        Some(())
    }
}
