//! Reads lines: those under `say`, the steps that have a speaker, and shared groups of lines.

use quipwright_lang::facts::{Name, did_you_mean, fold, is_slip, nearest, offer};
use quipwright_lang::{
    IdTag, Owner, Piece, Template, is_word, may_have_markup, parse_line, parse_template, starts_with_fact,
};
use quipwright_program::{Deck, DeckId, Line, LineOptions, Order, Position, Resume, RunOut};

use super::characters::character_shown_as;
use super::fields::Fields;
use super::ids::generate_line_ids;
use super::outline::Section;
use super::{Reader, conditions, effects, expressions, names, notes, values};
use crate::expansion::{Expansion, check_expansions};
use crate::forms::{Form, keys};
use crate::map::{LineSite, Role, Space};
use crate::source::Place;
use crate::wording::check_markup;
use crate::yaml::{Node, Shape, quoted_line, warn_of_lost_text};

const ORDERS: [(&str, Order); 4] =
    [("shuffle", Order::Shuffle), ("in_order", Order::Sequence), ("cycle", Order::Cycle), ("random", Order::Random)];
const RUN_OUTS: [(&str, RunOut); 3] =
    [("repeat", RunOut::Repeat), ("pass", RunOut::Pass), ("silence", RunOut::Silence)];

pub(super) fn add_deck(reader: &mut Reader, mut deck: Deck) -> DeckId {
    deck.is_ordinary = deck.lines.iter().all(Line::is_ordinary);
    deck.can_pass = can_pass(reader, &deck);
    reader.contents.decks.read.push(deck);
    DeckId::new(reader.contents.decks.len() - 1)
}

/// Whether the deck may have no line to give, so that its rule is passed over.
fn can_pass(reader: &Reader, deck: &Deck) -> bool {
    let is_sure_group =
        |(_, group): &(Name, DeckId)| reader.contents.decks.get(*group).is_some_and(|group| !group.can_pass);
    // A group that has not been read yet is taken to be able to pass, which only costs a check.
    let is_sure = |line: &Line| line.is_always_on_hand() && line.options().group.as_ref().is_none_or(is_sure_group);
    deck.run_out == RunOut::Pass || !deck.lines.iter().any(is_sure)
}

pub(super) fn check_list(reader: &mut Reader, list: Node<'_>) {
    if list.shape() == Shape::List {
        // With a map among them, the items are no sentence that has been split.
        if !list.is_flow() || list.items().all(|item| item.shape() != Shape::Map) {
            warn_of_lost_text(list, &mut reader.report);
        }
        if list.items().next().is_none() {
            reader.error("bad-value", list, "this list has no lines in it").advise("for a silence, leave the key out");
        }
    }
}

pub(super) fn read_lines(reader: &mut Reader, list: Node<'_>, form: Form) -> Deck {
    check_list(reader, list);
    Deck { lines: list.items().map(|item| read_line(reader, item, form).0).collect(), ..Deck::default() }
}

/// The lines under `say`, with the keys beside it that say how they are dealt.
pub(super) fn read_deck(reader: &mut Reader, fields: &Fields<'_>) -> Deck {
    let mut deck = fields.verbatim(keys::SAY).map(|list| read_lines(reader, list, Form::Line)).unwrap_or_default();
    let report = &mut reader.report;
    deck.order = fields.one_of(keys::ORDER, &ORDERS, report).unwrap_or_default();
    deck.run_out = fields.one_of(keys::RUN_OUT, &RUN_OUTS, report).unwrap_or_default();
    deck.silence = fields.chance(keys::SILENCE, report).unwrap_or(0.0);
    if deck.order != Order::Shuffle && deck.lines.iter().any(|line| line.options().position != Position::Anywhere) {
        fields.refuse(keys::ORDER, "has to be `shuffle` for a line's `position` to count", report);
    }
    if matches!(deck.order, Order::Sequence | Order::Cycle)
        && deck.lines.iter().any(|line| line.options().weight != 1.0)
    {
        fields.refuse(keys::ORDER, "has to be `shuffle` or `random` for a line's `weight` to count", report);
    }
    deck
}

/// Reads a map as `form` if it has a `say`. With none, it is a line and not a deck.
fn read_form_with_say<'t>(reader: &mut Reader, node: Node<'t>, what: &str, form: Form) -> Option<Fields<'t>> {
    node.verbatim(keys::SAY)?;
    reader.read_form(node, what, form)
}

/// A step that is a line or a deck, and who speaks it.
pub(super) fn read_spoken_step(reader: &mut Reader, node: Node<'_>) -> (Owner, Deck) {
    let (who, deck) = if let Some((speaker, lines)) = as_screenplay(reader, node) {
        (Some(speaker), read_lines(reader, lines, Form::Line))
    } else if let Some(fields) = read_form_with_say(reader, node, "a step with `say`", Form::VariedStep) {
        (fields.get(keys::WHO), read_deck(reader, &fields))
    } else if report_mistyped_speaker(reader, node) {
        (None, Deck { lines: [Line::default()].into(), ..Deck::default() })
    } else {
        check_for_speaker_in_text(reader, node);
        let (mut line, fields) = read_line(reader, node, Form::Step);
        let who = fields.and_then(|fields| fields.get(keys::WHO));
        let shown = [keys::TEXT, keys::LINES, keys::ID, keys::AUDIO, keys::TAGS, keys::DURATION, keys::MEANS];
        line.is_silent = node.shape() == Shape::Map && shown.iter().all(|key| node.verbatim(*key).is_none());
        (who, Deck { lines: [line].into(), ..Deck::default() })
    };
    let who = who.and_then(|who| names::read_character_ref(reader, who, keys::WHO.quoted)).unwrap_or(Owner::Speaker);
    (who, deck)
}

/// The speaker that a word before a colon is, or is a typo for.
fn speaker_meant_by(reader: &Reader, word: &str) -> Option<String> {
    let speakers = reader.contents.vocabulary.characters.iter().map(Name::as_str).chain(["from"]);
    let by_shown_name = character_shown_as(&reader.contents, word).map(Name::as_str);
    by_shown_name.or_else(|| nearest(word, speakers)).map(str::to_owned)
}

/// Reports a step such as `- wrne: Hello`, and returns whether it did. Quotes would not be the cure here.
fn report_mistyped_speaker(reader: &mut Reader, step: Node<'_>) -> bool {
    let Some((key, words)) = step.only_pair() else { return false };
    let word = key.text().unwrap_or_default();
    if words.is_missing() || Form::Step.keys().iter().any(|known| known.name.eq_ignore_ascii_case(word)) {
        return false;
    }
    let Some(meant) = speaker_meant_by(reader, word) else { return false };
    reader.error("unknown-character", key, format!("no declared character is called `{word}`")).hint(offer(&meant));
    true
}

/// Warns of `- "wren: Hello"` and `- wren:Hello`, which the rule's own speaker would say, name and all.
fn check_for_speaker_in_text(reader: &mut Reader, step: Node<'_>) {
    let Some((word, words)) = step.text().and_then(|text| text.split_once([':', '：'])) else { return };
    let speaker = speaker_meant_by(reader, word.trim());
    let is_surely_a_name = |meant: &String| {
        character_shown_as(&reader.contents, word.trim()).is_some()
            || fold(word.trim()) == fold(meant)
            || is_slip(&fold(word), &fold(meant))
    };
    if let Some(meant) = speaker.filter(is_surely_a_name) {
        reader
            .warning("speaker-in-text", step, format!("`{word}:` would be said aloud, as part of the line"))
            .hint(format!("for `{meant}` to speak, write: - {meant}: {}", words.trim()));
    }
}

/// The speaker and the lines of a step such as `- mara: Hello`. A speaker can also be `self`, `from` or a `$fact`.
pub(super) fn as_screenplay<'t>(reader: &Reader, node: Node<'t>) -> Option<(Node<'t>, Node<'t>)> {
    node.only_pair().filter(|(key, _)| is_speaker(reader, *key))
}

pub(super) fn is_speaker(reader: &Reader, key: Node<'_>) -> bool {
    key.text().map(Name::from).is_some_and(|name| {
        matches!(name.folded(), "self" | "from")
            || names::is_target(reader, &name)
            || starts_with_fact(name.as_str())
            || reader.contents.vocabulary.character_index(&name).is_some()
    })
}

/// Reads `resume`, which is a flag or the lines that lead back in. A group's lines are read once for all of its rules, so
/// that they are translated and recorded once.
pub(super) fn read_resume(reader: &mut Reader, fields: &Fields<'_>) -> Option<Resume> {
    let node = fields.get(keys::RESUME)?;
    let is_of_group = fields.node.get(keys::RESUME).is_none();
    match node.plain().map(str::to_ascii_lowercase).as_deref() {
        Some("true" | "yes") => Some(Resume { lead_in: None }),
        Some("false" | "no") => None,
        _ if is_of_group && let Some(deck) = reader.lead_ins.get(&node.place()) => {
            Some(Resume { lead_in: Some(*deck) })
        }
        _ => {
            let deck = read_lines(reader, node, Form::Line);
            let deck = add_deck(reader, deck);
            reader.lead_ins.insert(node.place(), deck);
            Some(Resume { lead_in: Some(deck) })
        }
    }
}

/// The words of a line or of a translation, and any tag among them.
pub(super) fn read_words(reader: &mut Reader, node: Node<'_>) -> Option<(Template, Option<IdTag>)> {
    warn_of_lost_text(node, &mut reader.report);
    if node.is_missing() {
        reader.error("wrong-shape", node, "there is no line here").advise("for a silence, write `\"\"`");
        return None;
    }
    let (template, tag) =
        expressions::parse(reader, node, "a line", |text, scope| parse_line(node.spoken().unwrap_or(text), scope))?;
    template.each_piece(&mut |piece| {
        if let Piece::Quoted { shown, .. } = piece
            && shown.starts_with('{')
            && shown.ends_with('}')
        {
            reader
                .warning("bare-word", node, format!("in apostrophes `{shown}` is text, and no fact is read"))
                .hint(format!("to show the fact in apostrophes, write `''{shown}''`"));
        }
    });
    if reader.map.is_some() && node.text().is_some_and(may_have_markup) {
        check_markup(&template, node.place(), &mut reader.report);
    }
    Some((template, tag))
}

pub(super) fn is_empty(words: &Template) -> bool {
    matches!(words, Template::Plain(text) if text.is_empty())
}

fn read_line_text(reader: &mut Reader, line: &mut Line, node: Node<'_>) {
    let Some((words, tag)) = read_words(reader, node) else { return };
    line.varies = matches!(words, Template::Pieces(_));
    line.may_have_markup = node.text().is_some_and(may_have_markup);
    line.text = if is_empty(&words) { None } else { Some(words) };
    if let Some((tag, text)) = tag.zip(node.text()) {
        give_id(reader, line, text[tag.id.clone()].trim(), node.place_of(tag.id.clone()));
        if let Some(site) = reader.map.as_mut().and_then(|map| map.lines.last_mut()) {
            site.take_tag(&tag, node);
        }
    }
}

fn give_id(reader: &mut Reader, line: &mut Line, id: &str, place: Place) {
    if line.is_named {
        let message = format!("this line has the id `{}` in its words already", line.id);
        reader.error("conflict", place, message).advise("take out one of the two");
    } else if let Some(id) = reader.line_ids.claim(id, place, &mut reader.report) {
        (line.id, line.is_named) = (id, true);
    }
}

/// A name with no facts in it is translated as a character's is.
fn read_shown_speaker(reader: &mut Reader, node: Node<'_>) -> Option<Template> {
    let speaker = expressions::parse(reader, node, keys::SHOWN_SPEAKER.quoted, parse_template)?;
    if let (Template::Plain(text), Some(map)) = (&speaker, &mut reader.map) {
        let name = Name::from(&**text);
        if !map.names.iter().any(|(owner, ..)| *owner == name) {
            map.names.push((name, text.clone(), node.place()));
        }
    }
    Some(speaker)
}

/// `id` is the line's own, if it has one.
fn read_options(reader: &mut Reader, fields: &Fields<'_>, id: &str) -> LineOptions {
    // A line, a step and a choice each lack some of these keys.
    let optional = |key| fields.get_if_allowed(key);
    let positions = [("first", Position::First), ("last", Position::Last)];
    LineOptions {
        audio: fields
            .get(keys::AUDIO)
            .and_then(|node| node.expect_id(keys::AUDIO.quoted, &mut reader.report))
            .map(Into::into),
        recordings: Vec::new(),
        speaker: optional(keys::SHOWN_SPEAKER).and_then(|node| read_shown_speaker(reader, node)),
        tags: values::read_names(reader, fields.get(keys::TAGS), "a tag").into_boxed_slice(),
        when: fields.get(keys::WHEN).map(|when| Box::new(conditions::read_condition(reader, when).into())),
        once: fields.flag(keys::ONCE, &mut reader.report).then(|| Name::from(id)),
        effects: effects::read_effects(reader, fields),
        weight: optional(keys::LINE_WEIGHT)
            .and_then(|node| node.expect_number(keys::LINE_WEIGHT.quoted, 0.0..=1e6, &mut reader.report))
            .unwrap_or(1.0),
        chance: optional(keys::CHANCE).and_then(|node| node.expect_chance(keys::CHANCE.quoted, &mut reader.report)),
        position: optional(keys::POSITION)
            .and_then(|node| node.expect_one_of(keys::POSITION.quoted, &positions, &mut reader.report))
            .unwrap_or_default(),
        is_default: optional(keys::CHOICE_DEFAULT)
            .and_then(|node| node.expect_flag(keys::CHOICE_DEFAULT.quoted, &mut reader.report))
            .unwrap_or(false),
        duration: optional(keys::DURATION)
            .and_then(|node| node.expect_duration(keys::DURATION.quoted, &mut reader.report)),
        pause: optional(keys::PAUSE)
            .and_then(|node| node.expect_duration(keys::PAUSE.quoted, &mut reader.report))
            .unwrap_or(0),
        group: optional(keys::LINES).and_then(|group| {
            let because = "does not go with `lines`; put it on the rule, or on the lines of the group";
            fields.refuse_all(&keys::NOT_WITH_GROUP, because, &mut reader.report);
            read_group_name(reader, group)
        }),
    }
}

/// The line, and its keys if it is a map.
pub(super) fn read_line<'t>(reader: &mut Reader, node: Node<'t>, form: Form) -> (Line, Option<Fields<'t>>) {
    if let Some(map) = &mut reader.map {
        map.lines.push(LineSite::of(node));
    }
    let mut line = Line::default();
    if node.shape() != Shape::Map {
        read_line_text(reader, &mut line, node);
        return (line, None);
    }
    if report_text_taken_for_map(reader, node, form) {
        return (line, None);
    }
    let what = if form == Form::Choice { "a choice" } else { "a line" };
    let Some(fields) = reader.read_form(node, what, form) else { return (line, None) };
    if let Some(text) = fields.verbatim(keys::TEXT) {
        read_line_text(reader, &mut line, text);
    }
    if let Some(node) = fields.get(keys::ID)
        && let Some(id) = node.expect_id(keys::ID.quoted, &mut reader.report)
    {
        give_id(reader, &mut line, id, node.place());
    }
    notes::read_notes_of_line(reader, &fields);
    if form != Form::ChoiceLabel {
        *line.options_mut() = read_options(reader, &fields, &line.id);
        line.varies |= matches!(line.options().speaker, Some(Template::Pieces(_)));
    }
    (line, Some(fields))
}

/// Reports text that YAML took for a map, as in `- Warning: zombies` or `say: {name}`, and returns whether it did.
pub(super) fn report_text_taken_for_map(reader: &mut Reader, node: Node<'_>, form: Form) -> bool {
    let names = || form.keys().iter().map(|key| key.name);
    let is_key = |key: Node<'_>| key.text() == Some("<<") || names().any(|name| key.is_word(name));
    let is_placeholder = node.pairs().all(|(_, value)| value.is_missing()) && node.is_flow();
    let mut pairs = node.pairs();
    let Some((key, _)) = pairs.next().filter(|(key, _)| is_placeholder || (!is_key(*key) && pairs.next().is_none()))
    else {
        return false;
    };
    let mut hint = quoted_line(node.source(), node.place());
    let word = key.text().unwrap_or_default();
    if let Some(near) = did_you_mean(word, names())
        && !is_placeholder
    {
        hint = format!("{hint}\nor {near}");
    } else if form.keys().contains(&keys::WHO) && !is_placeholder && is_word(word) {
        hint = format!("if `{word}` says it, declare that character; if it is all words to say, {hint}");
    } else if as_screenplay(reader, node).is_some() && !is_placeholder {
        hint += "\nor, for an exchange between characters, use `steps`";
    }
    let cause = if is_placeholder {
        "YAML takes a `{` at the start for a map"
    } else {
        "YAML takes the `:` in this text for the end of a key"
    };
    reader.error("needs-quotes", node, cause).hint(hint);
    true
}

fn read_group_name(reader: &mut Reader, node: Node<'_>) -> Option<(Name, DeckId)> {
    let name = reader.read_name_as(Role::Named(Space::Groups), node, keys::LINES.quoted)?;
    let group = reader.groups.get(&name).copied();
    if group.is_none() && !reader.files.is_incomplete() {
        let names = reader.groups.keys().map(Name::as_str);
        let hint = reader.report.suggest_name(&name, names);
        let hint = hint.unwrap_or_else(|| "define it under `lines`, at the top of a file".to_owned());
        reader.error("unknown-lines", node, format!("there is no group of lines called `{name}`")).hint(hint);
    }
    Some((name, group?))
}

/// Reads the shared groups under `lines`. They become the first decks, in the order of the section.
pub(super) fn read_line_groups(reader: &mut Reader, section: &Section<'_>) {
    reader.groups = section.named().zip(DeckId::all()).map(|((name, ..), id)| (Name::from(name), id)).collect();
    let mut expansions = Vec::new();
    for (name, key, body) in section.named() {
        reader.mark_node(Role::Declared(Space::Groups, "a group of lines"), key);
        let deck = match read_form_with_say(reader, body, "a group of lines", Form::Group) {
            Some(fields) => {
                let (first_line, deck) = (notes::lines_so_far(reader), read_deck(reader, &fields));
                notes::read_max_length(reader, &fields, first_line);
                deck
            }
            None => read_lines(reader, body, Form::Line),
        };
        let refers_to: Vec<_> =
            deck.lines.iter().filter_map(|line| Some(line.options().group.as_ref()?.1.index())).collect();
        expansions.push(Expansion { name, place: key.place(), size: 1, depth: 4, refers_to });
        let id = add_deck(reader, deck).index();
        // A rule may have the same name, and its lines must not be mistaken for these.
        generate_line_ids(&mut reader.contents, &format!("lines:{name}"), id..id + 1);
    }
    check_expansions(&expansions, &mut reader.report);
}
