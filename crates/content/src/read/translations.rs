//! Reads `locale` and `translations`.

use quipwright_lang::facts::{Name, NameMap, fold};
use quipwright_lang::may_have_markup;
use quipwright_lang::{
    Builtin, Expr, FactRef, Locale, Owner, Piece, Selector, Template, Vocabulary, limits, parse_template,
};
use quipwright_program::{Language, Languages, LineRef, Rule, TranslatedValue};

use super::outline::Outline;
use super::state::VariableScope;
use super::{FastMap, FastSet, Reader, lines, pseudo, values};
use crate::forms::{Form, keys};
use crate::map::{NAME_PREFIX, Role, Space, TranslationSite, VALUE_PREFIX};
use crate::source::Place;
use crate::wording::check_plurals;
use crate::yaml::{Node, Shape};

pub(super) fn read_locale(reader: &mut Reader, node: Node<'_>) -> Option<Locale> {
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
    let menus = reader.contents.rules.iter().flat_map(Rule::menus);
    let choices: FastSet<_> =
        menus.flat_map(|menu| menu.options.iter().filter_map(|option| option.label).chain([menu.deck])).collect();
    // A later layer replaces a translation with no more ado, since a sheet cannot say `replace`.
    let mut seen = FastMap::<_, Place>::default();
    for (map, layer) in &outline.translations {
        for (key, entries) in values::read_pairs(reader, Some(*map), keys::TRANSLATIONS.quoted) {
            let Some(locale) = read_locale(reader, key) else { continue };
            let Some(language) = find_or_add_language(reader, locale, key) else { continue };
            if entries.is_word("pseudo") {
                pseudo::make_pseudo_locale(&mut reader.contents, language);
                continue;
            }
            for (id, entry) in values::read_pairs(reader, Some(entries), "the translations of one locale") {
                let Some(name) = id.expect_id("the id of a line", &mut reader.report).map(Name::from) else { continue };
                if let Some(first) = seen.insert((language, *layer, name.clone()), id.place()) {
                    reader.error("duplicate-key", id, format!("`{name}` is translated twice")).first_at(first);
                    continue;
                }
                let line = lines.get(&name).copied();
                reader.variables =
                    VariableScope::of(line.and_then(|at| variables.get(&at.deck).cloned()).unwrap_or_default());
                read_translation(reader, language, id, entry, line, line.is_some_and(|at| choices.contains(&at.deck)));
            }
        }
    }
    reader.variables.clear();
    for language in &mut reader.contents.languages.translations {
        // Of two for one value, the later stays.
        language.values.reverse();
        language.values.sort_by_key(TranslatedValue::key);
        language.values.dedup_by_key(|value| value.key());
    }
}

/// Tells each language where to look for what it lacks.
pub(super) fn link_fallbacks(languages: &mut Languages) {
    for at in 0..languages.translations.len() {
        let locale = &languages.translations[at].locale;
        let above = if locale.key() == languages.source.key() { &[] } else { &locale.lineage[1..] };
        languages.translations[at].parent = languages.first_of(above).flatten();
    }
}

pub(super) fn find_or_add_language(reader: &mut Reader, locale: Locale, key: Node<'_>) -> Option<usize> {
    let all = &mut reader.contents.languages.translations;
    if let Some(known) = all.iter().position(|language| language.locale.key() == locale.key()) {
        return Some(known);
    }
    if all.len() == limits::LANGUAGES {
        reader.error("limit", key, format!("a rulebook holds at most {} languages", limits::LANGUAGES));
        return None;
    }
    all.push(Language {
        locale,
        parent: None,
        lines: Default::default(),
        names: NameMap::default(),
        values: Vec::new(),
    });
    Some(all.len() - 1)
}

/// A choice reads the facts of the one who offers it, but it is the player who says it. So where a translation picks a
/// wording by a fact that the original has no use for, as by `gender`, that fact is the player's.
fn select_by_player(translation: &mut Template, original: Option<&Template>, vocabulary: &Vocabulary) {
    let mut of_original = Vec::new();
    if let Some(original) = original {
        original.each_fact(&mut |fact| of_original.push(fact.to_string()));
    }
    translation.each_piece_mut(&mut |piece| {
        if let Piece::Variants(variants) = piece
            && variants.selector == Selector::Value
            && let Expr::Fact(fact) = variants.value.source()
            && matches!(fact.owner, Owner::Speaker)
            && vocabulary.builtin(&fact.name).is_none()
            && !fact.name.is_variable()
            && !of_original.iter().any(|own| fold(own) == fold(&fact.to_string()))
        {
            let player = FactRef::plain(vocabulary.builtin_name(Builtin::From).clone());
            let theirs = FactRef { owner: Owner::NamedBy(player.into()), ..FactRef::clone(fact) };
            variants.value = Expr::Fact(theirs.into()).into();
        }
    });
}

fn read_translation(
    reader: &mut Reader,
    language: usize,
    id: Node<'_>,
    entry: Node<'_>,
    line: Option<LineRef>,
    is_choice: bool,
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
    } else if let Some((fact, value)) = id_text.strip_prefix(VALUE_PREFIX).and_then(|rest| rest.split_once(':'))
        && line.is_none()
    {
        let (fact, value) = (reader.intern(fact), reader.intern(value));
        let start = id.text()?.find(VALUE_PREFIX)? + VALUE_PREFIX.len();
        reader.mark(Role::Named(Space::Words), &fact, id.place_of(start..start + fact.as_str().len()));
        let text = words.expect_text("a value", &mut reader.report)?.into();
        reader.contents.languages.translations[language].values.push(TranslatedValue { fact, value, text });
    } else if let Some(at) = line {
        // One whose line has gone is not parsed, since its facts may have gone too.
        let (mut template, tag) = lines::read_words(reader, words).filter(|(words, _)| !lines::is_empty(words))?;
        if let Some(tag) = tag {
            let message = "a translation is known by the id above it, and needs no tag";
            reader.error("syntax", words.place_of(tag.id), message).advise("take it out");
        }
        if is_choice {
            select_by_player(&mut template, reader.contents.line(at).text.as_ref(), &reader.contents.vocabulary);
        }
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
