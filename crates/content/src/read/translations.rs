//! Reads `locale` and `translations`.

use quipwright_lang::facts::{Name, NameMap};
use quipwright_lang::may_have_markup;
use quipwright_lang::{Locale, Template, limits, parse_template};
use quipwright_program::{Language, LineRef};

use super::lints::check_plurals;
use super::outline::Outline;
use super::state::VariableScope;
use super::{FastMap, Reader, lines, values};
use crate::forms::{Form, keys};
use crate::map::{NAME_PREFIX, Role, Space, TranslationSite};
use crate::source::Place;
use crate::yaml::{Node, Shape};

fn read_locale(reader: &mut Reader, node: Node<'_>) -> Option<Locale> {
    let locale = Locale::parse(node.expect_text("a locale", &mut reader.report)?);
    locale.map_err(|message| _ = reader.error("bad-value", node, message)).ok()
}

pub(super) fn read_languages(reader: &mut Reader, outline: &Outline<'_>) {
    let mut first = None;
    for node in &outline.locales {
        let Some(locale) = read_locale(reader, *node) else { continue };
        let source = &mut reader.contents.languages.source;
        if first.is_some() && locale.key() != source.key() {
            let message = format!("the rules are in `{}` already, so they cannot be in `{}`", source.tag, locale.tag);
            let hint = "another language goes under `translations`";
            reader.error("conflict", *node, message).first_at(first).advise(hint);
        } else {
            (*source, first) = (locale, Some(node.place()));
        }
    }
    if outline.translations.is_empty() {
        return;
    }
    let lines: NameMap<LineRef> =
        reader.contents.all_lines().map(|at| (Name::from(&*reader.contents.line(at).id), at)).collect();
    let bound = reader.contents.rules.iter().filter(|rule| rule.variables.is_some());
    let variables: FastMap<_, _> =
        bound.flat_map(|rule| rule.decks().map(|deck| (deck, rule.parameters().to_vec()))).collect();
    // A later layer replaces a translation with no more ado, since a sheet cannot say `replace`.
    let mut seen = FastMap::<_, Place>::default();
    for (map, layer) in &outline.translations {
        for (key, entries) in values::read_pairs(reader, Some(*map), keys::TRANSLATIONS.quoted) {
            let Some(language) = find_or_add_language(reader, key) else { continue };
            for (id, entry) in values::read_pairs(reader, Some(entries), "the translations of one locale") {
                let Some(name) = id.expect_id("the id of a line", &mut reader.report).map(Name::from) else { continue };
                if let Some(first) = seen.insert((language, *layer, name.clone()), id.place()) {
                    reader.error("duplicate-key", id, format!("`{name}` is translated twice")).first_at(first);
                    continue;
                }
                let line = lines.get(&name).copied();
                reader.variables =
                    VariableScope::of(line.and_then(|at| variables.get(&at.deck).cloned()).unwrap_or_default());
                read_translation(reader, language, id, entry, line);
            }
        }
    }
    reader.variables.clear();
    let languages = &mut reader.contents.languages;
    for at in 0..languages.translations.len() {
        let locale = &languages.translations[at].locale;
        let above = if locale.key() == languages.source.key() { &[] } else { &locale.lineage[1..] };
        languages.translations[at].parent = languages.first_of(above).flatten();
    }
}

fn find_or_add_language(reader: &mut Reader, key: Node<'_>) -> Option<usize> {
    let (locale, all) = (read_locale(reader, key)?, &mut reader.contents.languages.translations);
    if let Some(known) = all.iter().position(|language| language.locale.key() == locale.key()) {
        return Some(known);
    }
    if all.len() == limits::LANGUAGES {
        reader.error("limit", key, format!("a rulebook holds at most {} languages", limits::LANGUAGES));
        return None;
    }
    all.push(Language { locale, parent: None, lines: Default::default(), names: NameMap::default() });
    Some(all.len() - 1)
}

fn read_translation(
    reader: &mut Reader,
    language: usize,
    id: Node<'_>,
    entry: Node<'_>,
    line: Option<LineRef>,
) -> Option<()> {
    let (source, words) = match entry.shape() {
        Shape::Map if !lines::report_text_taken_for_map(reader, entry, Form::Translation) => {
            let fields = reader.read_form(entry, "a translation", Form::Translation)?;
            if fields.verbatim(keys::TEXT).is_none() {
                reader.error("missing-key", entry, "a translation needs `text`");
            }
            let source = fields.verbatim(keys::SOURCE);
            let source = source.filter(|node| node.expect_text(keys::SOURCE.quoted, &mut reader.report).is_some());
            (source, fields.verbatim(keys::TEXT)?)
        }
        Shape::Map => return None,
        _ => (None, entry),
    };
    let id_text = id.text()?.trim();
    if let Some(owner) = id_text.strip_prefix(NAME_PREFIX)
        && line.is_none()
    {
        let (owner, name) = (reader.intern(owner), words.expect_text("a name", &mut reader.report)?);
        let start = id.text()?.find(NAME_PREFIX)? + NAME_PREFIX.len();
        reader.mark(Role::Named(Space::Words), &owner, id.place_of(start..start + owner.as_str().len()));
        reader.contents.languages.translations[language].names.insert(owner, name.into());
    } else if let Some(at) = line {
        // One whose line has gone is not parsed, since its facts may have gone too.
        let template = lines::read_template(reader, words)?;
        if reader.map.is_some() {
            let locale = &reader.contents.languages.translations[language].locale;
            check_plurals(&template, locale, words.place(), &mut reader.report);
        }
        let line = &mut reader.contents.decks[at.deck].lines[at.line as usize];
        line.varies |= matches!(template, Template::Pieces(_));
        line.may_have_markup |= words.text().is_some_and(may_have_markup);
        reader.contents.languages.translations[language].lines.insert(at, template);
        // So that renaming a fact does not make the translation stale.
        if let Some(node) = source {
            reader
                .mark_with(&|span| node.place_of(span), |scope| parse_template(node.text().unwrap_or_default(), scope));
        }
    }
    let locale = &reader.contents.languages.translations[language].locale;
    let sites = reader.map.as_mut()?.translations.entry(locale.key().to_owned()).or_default();
    let source = source.and_then(Node::spoken).map(Into::into);
    sites.push(TranslationSite { id: id_text.into(), place: id.place(), source, text: words.spoken()?.into() });
    Some(())
}
