//! Reads `emotions` and `moods`.

use quipwright_lang::facts::{Declaration, FactType, Name, SECOND, Value, did_you_mean, fold};
use quipwright_lang::{Mention, limits};
use quipwright_program::mind::{Emotion, EmotionId, Mood, Purpose};

use super::fields::UTILITIES;
use super::outline::{Named, Outline};
use super::{Reader, facts, names, values};
use crate::forms::{Form, keys};
use crate::map::{Role, Space};
use crate::yaml::Node;

fn number(default: f64, range: Option<(f64, f64)>) -> Declaration {
    Declaration { holds: FactType::Number, default: Some(Value::Number(default)), range, ..Declaration::default() }
}

pub(super) fn declare_emotion(reader: &mut Reader, (text, key, body): Named<'_>, id: EmotionId) -> Option<Emotion> {
    let fields = reader.read_form(body, "an emotion", Form::Emotion)?;
    let name = names::declare_name(reader, text, key, "an emotion")?;
    if fields.get(keys::PLEASANT).is_none() {
        let message = format!("the emotion `{name}` needs `pleasant: true` or `pleasant: false`");
        reader.error("missing-key", key, message).advise("it says whether a character seeks it or shuns it");
    }
    let (least, most) = fields.range(keys::RANGE, &mut reader.report).unwrap_or((0.0, 10.0));
    if let Some(node) = fields.get(keys::RANGE)
        && (least != 0.0 || most > limits::UTILITY)
    {
        let message = format!("an emotion's range runs from 0 to at most {}", limits::UTILITY);
        reader.error("bad-value", node, message).advise("for the other side, give it an `opposite`");
    }
    let [threshold, felt_as] = ["threshold", "felt_as"].map(|part| reader.intern(&format!("{text}.{part}")));
    let declared = fields.utility(keys::THRESHOLD, &mut reader.report).unwrap_or(0.0);
    let felt = names::intern_event(reader, &format!("felt.{text}"));
    reader.events.add_all(felt.with_kinds());
    let own = Declaration { arguments: Some(0..=1), ..number(0.0, Some((0.0, most.max(0.0)))) };
    reader.contents.vocabulary.declare_fact(name.clone(), own);
    reader.contents.set_purpose(&name, Purpose::Emotion(id));
    // A project may declare the threshold itself, to give it a formula.
    let fact = reader.contents.vocabulary.declaration_mut(&threshold);
    (fact.holds, fact.default) = (FactType::Number, fact.default.take().or(Some(Value::Number(declared))));
    Some(Emotion {
        name,
        is_pleasant: fields.flag(keys::PLEASANT, &mut reader.report),
        opposite: None,
        most,
        half_life: fields.half_life(keys::HALF_LIFE, &mut reader.report).unwrap_or(15 * SECOND),
        fade: None,
        toward: None,
        attitude: fields.utility(keys::ATTITUDE, &mut reader.report).unwrap_or(0.0),
        feeds: Vec::new(),
        biases: Vec::new(),
        threshold,
        felt_as,
        felt,
    })
}

pub(super) fn declare_mood(reader: &mut Reader, (text, key, body): Named<'_>) -> Option<Mood> {
    let fields = reader.read_form(body, "a mood", Form::Mood)?;
    let name = names::declare_name(reader, text, key, "a mood")?;
    let range = fields.range(keys::RANGE, &mut reader.report).unwrap_or((-10.0, 10.0));
    let rest = fields.utility(keys::DEFAULT, &mut reader.report).unwrap_or(0.0_f64.clamp(range.0, range.1));
    let half_life = fields.half_life(keys::HALF_LIFE, &mut reader.report).or(Some(60 * SECOND));
    let declaration = Declaration { half_life, arguments: Some(0..=0), ..number(rest, Some(range)) };
    let node = fields.get(keys::DEFAULT);
    facts::check_range(&declaration, &name, declaration.default.as_ref(), node, &mut reader.report);
    reader.contents.vocabulary.declare_fact(name.clone(), declaration);
    Some(Mood { name })
}

/// `felt.anger` has to name an emotion, and `unmet.greet` a kind.
pub(super) fn check_inner_event(reader: &mut Reader, event: Node<'_>) {
    if reader.contents.minds.is_none() {
        return;
    }
    let Some((kind, rest)) = event.text().and_then(|text| text.split_once('.')) else { return };
    if kind.eq_ignore_ascii_case("felt") {
        names::find_emotion(reader, rest, event);
    } else if let Some((group, _)) = rest.split_once('.')
        && kind.eq_ignore_ascii_case("unmet")
    {
        let message = "an expectation goes unmet as a whole kind, and not one option at a time";
        reader.error("unknown-event", event, message).hint(format!("write `unmet.{group}`"));
    }
}

/// A number for each emotion. `pleasant` and `unpleasant` stand for all of those that are not named.
fn read_emotion_shares(reader: &mut Reader, map: Option<Node<'_>>, what: &str, is_pleasant: &[bool]) -> Vec<f64> {
    let (mut named, mut sides) = (vec![None; is_pleasant.len()], [0.0; 2]);
    for (key, value) in values::read_pairs(reader, map, what) {
        let share = value.expect_number("a share", UTILITIES, &mut reader.report).unwrap_or(0.0);
        let word = key.text().unwrap_or_default();
        if let Some(side) = ["unpleasant", "pleasant"].iter().position(|side| word.eq_ignore_ascii_case(side)) {
            sides[side] = share;
        } else if let Some(id) = names::read_emotion_name(reader, key) {
            named[id.index()] = Some(share);
        }
    }
    let unnamed = is_pleasant.iter().map(|is_pleasant| sides[usize::from(*is_pleasant)]);
    named.iter().zip(unnamed).map(|(named, unnamed)| named.unwrap_or(unnamed)).collect()
}

/// Reads the keys of emotions and moods that refer to other names, once all names are declared.
pub(super) fn link_emotions_and_moods(reader: &mut Reader, outline: &Outline<'_>) {
    let Some(minds) = &reader.contents.minds else { return };
    let is_pleasant: Vec<_> = minds.emotions.iter().map(|emotion| emotion.is_pleasant).collect();
    for (text, _, body) in outline.moods.named() {
        let feeds = read_emotion_shares(reader, body.verbatim(keys::FED_BY), keys::FED_BY.quoted, &is_pleasant);
        let biases = read_emotion_shares(reader, body.verbatim(keys::BIASES), keys::BIASES.quoted, &is_pleasant);
        let minds = reader.contents.minds.iter_mut().filter(|minds| minds.mood_named(&Name::from(text)).is_some());
        for (emotion, (feeds, bias)) in minds.flat_map(|minds| &mut minds.emotions).zip(feeds.into_iter().zip(biases)) {
            emotion.feeds.push(feeds);
            emotion.biases.push(bias);
        }
    }
    // By name: where two have one opposite that names neither, the order of files must not pick.
    let mut emotions: Vec<_> = outline.emotions.named().collect();
    emotions.sort_by_key(|(text, ..)| fold(text));
    for (text, _, body) in emotions {
        if let Some(id) = names::emotion_id(reader, text) {
            link_emotion(reader, id, body);
        }
    }
}

fn link_emotion(reader: &mut Reader, id: EmotionId, body: Node<'_>) {
    let opposite = body.get(keys::OPPOSITE).and_then(|node| names::read_emotion_name(reader, node));
    let toward =
        body.get(keys::TOWARD).and_then(|node| names::read_known_character_ref(reader, node, keys::TOWARD.quoted));
    let fade = body.get(keys::FADE).and_then(|node| read_fade(reader, node));
    let mut feeds = Vec::new();
    for (mood, share) in values::read_pairs(reader, body.get(keys::FEEDS), keys::FEEDS.quoted) {
        feeds.extend(read_mood_name(reader, mood).zip(share.expect_number("a share", UTILITIES, &mut reader.report)));
    }
    let Some(minds) = &mut reader.contents.minds else { return };
    let emotion = &mut minds.emotions[id];
    (emotion.opposite, emotion.toward, emotion.fade) = (opposite.or(emotion.opposite), toward, fade);
    for (mood, share) in feeds {
        emotion.feeds[mood] = share;
    }
    if let Some(other) = opposite {
        minds.emotions[other].opposite.get_or_insert(id);
    }
}

fn read_fade(reader: &mut Reader, node: Node<'_>) -> Option<Name> {
    let name = reader.read_name_as(Role::Read, node, keys::FADE.quoted)?;
    reader.record_fact_use(&name, Mention::Read);
    if reader.contents.vocabulary.declaration(&name).is_none_or(|fact| fact.arguments != Some(1..=1)) {
        let hint = format!("declare it under `facts`, as in `{name}: {{args: ?seconds, formula: 1 - ?seconds / 60}}`");
        reader.error("unknown-fact", node, format!("`{name}` is not a fact with one argument")).hint(hint);
    }
    Some(name)
}

fn read_mood_name(reader: &mut Reader, node: Node<'_>) -> Option<usize> {
    let name = reader.read_name_as(Role::Named(Space::Words), node, "a mood")?;
    let minds = reader.contents.minds.as_ref()?;
    let mood = minds.mood_named(&name);
    if mood.is_none() && !reader.files.is_incomplete() {
        let hint = did_you_mean(name.as_str(), minds.moods.iter().map(|mood| mood.name.as_str()));
        reader.error("unknown-mood", node, format!("there is no mood called `{name}`")).hint(hint);
    }
    mood
}
