//! Reads the keys of a rule that act on a mind, and those that only a feeling or a norm has.

use quipwright_lang::code::Compiled;
use quipwright_lang::facts::Name;
use quipwright_lang::{Comparison, Condition, Expr, FactRef, Passing, Score, is_word};
use quipwright_program::mind::{Feel, MindEffects, Prospect, Reaction};
use quipwright_program::{RuleId, Term};

use super::fields::Fields;
use super::outline::{Item, List};
use super::state::{Check, TraitRule};
use super::{Reader, arguments, conditions, facts, make, names, rules, values};
use crate::forms::{Form, keys};
use crate::map::{Role, Space};
use crate::yaml::{Node, Shape};

/// The kinds of event that happen inside one character's mind.
const INNER_KINDS: [&str; 7] = ["rewarded", "reassessed", "appraised", "felt", "met", "unmet", "progress"];

/// Which key an event that may come next is listed under.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ProspectKind {
    /// Under `expect`: another character should do it.
    Expected,
    /// Under `suggest`: this character might do it.
    Suggested,
}

fn read_feel(reader: &mut Reader, map: Option<Node<'_>>) -> Feel {
    if let Some((node, text)) = map.and_then(|node| Some((node, node.plain()?))) {
        let (emotion, amount) = text.split_once(' ').unwrap_or((text, "5"));
        let message = "`feel` should be a map of emotions and amounts, but this is text";
        reader.error("wrong-shape", node, message).hint(format!("write `{{{emotion}: {amount}}}`"));
        return Feel::default();
    }
    let mut feel = Vec::new();
    for (key, node) in values::read_pairs(reader, map, keys::FEEL.quoted) {
        let emotion = names::read_emotion_name(reader, key);
        if let Some((emotion, amount)) = emotion.zip(values::read_amount(reader, node, "an amount of emotion")) {
            facts::check_increment(reader, &Name::from(key.text().unwrap_or_default()), &amount, node);
            feel.push((emotion, amount.into()));
        }
    }
    feel.into()
}

fn read_attitude(reader: &mut Reader, node: Node<'_>) -> Option<Expr> {
    let amount = values::read_amount(reader, node, keys::ATTITUDE.quoted)?;
    facts::check_increment(reader, &Name::from("attitude"), &amount, node);
    Some(amount)
}

/// Reads the keys that act on a mind, such as `feel`. Returns `None` if there are none.
pub(super) fn read_mind_effects(reader: &mut Reader, fields: &Fields<'_>) -> Option<Box<MindEffects>> {
    let first = fields.first_of(&keys::MIND_EFFECTS)?;
    let get = |key| fields.get_if_allowed(key);
    if reader.contents.minds.is_none() && get(keys::FEEL).is_none() && !reader.files.is_incomplete() {
        let because = "acts on minds, and these rules have none; add `use: occ`, or some `feelings`";
        fields.refuse(first, because, &mut reader.report);
    }
    for (key, needed) in
        [(keys::TOWARD, &[keys::FEEL, keys::ATTITUDE][..]), (keys::TRAUMA, &[keys::FEEL, keys::APPRAISE])]
    {
        if get(key).is_some() && needed.iter().all(|needed| get(*needed).is_none()) {
            fields.refuse(key, "is about what is felt, and there is no `feel` here", &mut reader.report);
        }
    }
    Some(Box::new(MindEffects {
        feel: read_feel(reader, get(keys::FEEL)),
        toward: get(keys::TOWARD).and_then(|node| names::read_known_character_ref(reader, node, keys::TOWARD.quoted)),
        trauma: get(keys::TRAUMA)
            .and_then(|node| node.expect_chance(keys::TRAUMA.quoted, &mut reader.report))
            .unwrap_or(0.0),
        attitude: get(keys::ATTITUDE).and_then(|node| read_attitude(reader, node)).map(Compiled::from),
        appraise: read_appraisal(reader, get(keys::APPRAISE)),
        recall: get(keys::RECALL).map(|node| read_recall(reader, node)).unwrap_or_default(),
        ignores_habit: get(keys::HABITUATES)
            .and_then(|node| node.expect_flag(keys::HABITUATES.quoted, &mut reader.report))
            == Some(false),
        means: get(keys::MEANS).and_then(|node| read_means(reader, node)),
    }))
}

fn read_appraisal(reader: &mut Reader, map: Option<Node<'_>>) -> Passing {
    for (key, _) in map.into_iter().flat_map(Node::pairs) {
        let Some(name) = key.text().filter(|text| is_word(text)).map(|text| reader.intern(text)) else { continue };
        if names::emotion_id(reader, name.as_str()).is_some() {
            let message = format!("`{name}` is an emotion, and not what an event means");
            reader.error("conflict", key, message).advise("put it under `feel`");
        }
        reader.deferred.add(Check::AppraisedFact, &name, key.place(), &reader.report);
    }
    arguments::read_passed_facts(reader, map)
}

fn read_recalled_event(reader: &mut Reader, node: Node<'_>) -> Option<Name> {
    let event = reader.read_name_as(Role::Named(Space::Events), node, "an event")?;
    if names::emotion_id(reader, event.as_str()).is_some() {
        reader.error("conflict", node, format!("`{event}` is an emotion, and `recall` takes the event that caused it"));
    } else {
        reader.deferred.add(Check::AnsweredEvent, &event, node.place(), &reader.report);
        reader.deferred.add(Check::SentEvent, &event, node.place(), &reader.report);
    }
    Some(event)
}

/// `bite`, a list of such, or `{bite: 60%}`.
fn read_recall(reader: &mut Reader, node: Node<'_>) -> Box<[(Name, f64)]> {
    if node.shape() != Shape::Map {
        return node.items().filter_map(|event| Some((read_recalled_event(reader, event)?, 1.0))).collect();
    }
    let mut recalled = Vec::new();
    for (event, share) in values::read_pairs(reader, Some(node), keys::RECALL.quoted) {
        recalled.extend(read_recalled_event(reader, event).zip(share.expect_chance("a share", &mut reader.report)));
    }
    recalled.into()
}

/// `insult`, or `{insult: {harshness: 3}}`.
fn read_means(reader: &mut Reader, node: Node<'_>) -> Option<(Name, Passing)> {
    let (event, facts) = node.only_pair().map_or((node, None), |(event, facts)| (event, Some(facts)));
    let name = read_raised_event(reader, event)?;
    reader.deferred.add(Check::SentEvent, &name, event.place(), &reader.report);
    for (key, _) in facts.into_iter().flat_map(Node::pairs) {
        if let Some(fact) = key.text().and_then(|text| text.strip_prefix("believed.")) {
            let fact = fact.split('(').next().unwrap_or(fact);
            reader
                .error("conflict", key, "a line passes a fact, and it is for those who hear it to believe it")
                .hint(format!("pass `{fact}` itself, with whose it is before a `->`"));
        }
        if let Some(text) = key.text().filter(|text| is_word(text)) {
            reader.deferred.add(Check::MeantFact, &Name::from(text), key.place(), &reader.report);
        }
    }
    Some((name, arguments::read_passed_facts(reader, facts)))
}

fn read_event(reader: &mut Reader, node: Node<'_>) -> Option<Name> {
    reader.mark_node(Role::Named(Space::Events), node);
    node.expect_name("an event", &mut reader.report).map(|text| names::intern_event(reader, text))
}

pub(super) fn read_raised_event(reader: &mut Reader, node: Node<'_>) -> Option<Name> {
    let topic = read_event(reader, node)?;
    reader.events.add_all(topic.with_kinds());
    Some(topic)
}

fn is_inner(event: Node<'_>) -> bool {
    let kind = event.text().and_then(|text| text.split('.').next());
    kind.is_some_and(|kind| INNER_KINDS.iter().any(|inner| inner.eq_ignore_ascii_case(kind)))
}

/// The events that a pattern or a practice waits for, which have to be ones that others can perceive.
pub(super) fn read_outer_events(reader: &mut Reader, list: Option<Node<'_>>) -> Box<[Name]> {
    for event in list.into_iter().flat_map(Node::items).filter(|event| is_inner(*event)) {
        let hint = "name the event that causes it, or have a rule on it `suggest` something that others can see";
        reader.error("conflict", event, format!("`{}` happens inside one character", event.written())).advise(hint);
    }
    rules::read_answered_events(reader, list).into_boxed_slice()
}

/// Notes the events that an expectation of this kind ends in.
pub(super) fn add_expectation_events(reader: &mut Reader, kind: &Name) {
    for verb in ["met", "unmet"] {
        let whole = format!("{verb}.{kind}.");
        for (end, _) in whole.match_indices('.') {
            let outcome = reader.intern(&whole[..end]);
            reader.events.add(outcome);
        }
    }
}

/// Who a feeling or a norm is for. With no `as` it is all but the doer, or with `expect` the doer.
pub(super) fn read_event_part(reader: &mut Reader, item: &Item<'_>, fields: &Fields<'_>) -> Option<Term> {
    if !matches!(item.list, List::Feelings | List::Norms) {
        return None;
    }
    let terms = &reader.contents.minds.as_ref()?.terms;
    let fact = FactRef::plain(terms.part.clone());
    let [doer, target, witness] = [&terms.doer, &terms.target, &terms.witness].map(make::text);
    let expects = fields.get(keys::EXPECT).is_some();
    let options = [("doer", &doer), ("target", &target), ("witness", &witness)];
    let parts = fields.items(keys::AS);
    let parts: Vec<_> =
        parts.filter_map(|part| part.expect_one_of(keys::AS.quoted, &options, &mut reader.report)).collect();
    let has_target = parts.iter().any(|part| part.constant() == target.constant());
    if ((expects && parts.is_empty()) || !(parts.is_empty() || has_target))
        && fields.get(keys::ON).is_some_and(|on| on.items().all(is_inner))
    {
        let because = "cannot apply: a character is only ever the target of an event that happens inside it";
        fields.refuse(if parts.is_empty() { keys::EXPECT } else { keys::AS }, because, &mut reader.report);
    }
    Some(if parts.is_empty() {
        let comparison = if expects { Comparison::Equal } else { Comparison::NotEqual };
        conditions::new_term(reader, Condition::Compare(fact, comparison, doer.clone()), Some(Score::default()))
    } else {
        conditions::new_term(reader, Condition::OneOf(fact, parts.into_iter().cloned().collect()), None)
    })
}

pub(super) fn read_reaction(reader: &mut Reader, item: &Item<'_>, fields: &Fields<'_>) -> Option<Box<Reaction>> {
    if item.list == List::Rules {
        if let Some(key) = fields.first_of(&keys::REACTION_ONLY) {
            let because = if key == keys::EACH {
                "is for feelings and norms, since only one line answers; write `any`"
            } else {
                "is for a rule under `feelings` or `norms`"
            };
            fields.refuse(key, because, &mut reader.report);
        }
        return None;
    }
    let because = "is for a rule under `rules`; from a feeling or a norm, reach that with `suggest` or `then`";
    if let Some(key) = fields.first_of(&keys::SPEECH_ONLY) {
        fields.refuse(key, because, &mut reader.report);
    }
    if fields.get(keys::ON).is_none() && item.list != List::Triggers {
        reader.error("missing-key", item.body, "a feeling or a norm needs `on`, the event that it is about");
    }
    if let Some(owner) = item.of_trait {
        let rule = RuleId::new(reader.contents.rules.len());
        reader.traits.rules.push(TraitRule { rule, owner: Name::from(owner), place: item.body.place() });
    }
    Some(Box::new(Reaction {
        is_task: false,
        influence: None,
        is_norm: item.list == List::Norms,
        group: fields.get(keys::GROUP).and_then(|node| values::read_name(reader, node, keys::GROUP.quoted)),
        expect: read_prospects(reader, fields.get(keys::EXPECT), ProspectKind::Expected),
        suggest: read_prospects(reader, fields.get(keys::SUGGEST), ProspectKind::Suggested),
    }))
}

/// A map of events, or for suggestions with nothing more to say, a name or a list of them.
pub(super) fn read_prospects(reader: &mut Reader, node: Option<Node<'_>>, kind: ProspectKind) -> Box<[Prospect]> {
    if let Some(list) = node.filter(|node| node.shape() != Shape::Map && kind == ProspectKind::Suggested) {
        return list.items().filter_map(|event| read_prospect(reader, event, None, kind)).collect();
    }
    let pairs = values::read_pairs(reader, node, keys::EXPECT.quoted).into_iter();
    pairs.filter_map(|(event, body)| read_prospect(reader, event, Some(body), kind)).collect()
}

fn read_prospect(reader: &mut Reader, key: Node<'_>, body: Option<Node<'_>>, kind: ProspectKind) -> Option<Prospect> {
    let event = match kind {
        ProspectKind::Expected => read_event(reader, key)?,
        ProspectKind::Suggested => read_raised_event(reader, key)?,
    };
    let (what, form, other, time) = match kind {
        ProspectKind::Expected => ("an expectation", Form::Expectation, keys::OF, keys::TIMEOUT),
        ProspectKind::Suggested => ("a suggestion", Form::Suggestion, keys::TO, keys::AFTER),
    };
    let fields = match body {
        Some(body) => reader.read_form(body, what, form)?,
        None => Fields::none(key, form.keys(), &reader.report),
    };
    let attitude = fields.get(keys::ATTITUDE);
    let mut prospect = Prospect {
        event,
        when: fields.get(keys::WHEN).map(|when| conditions::read_condition(reader, when).into()),
        feel: read_feel(reader, fields.get(keys::FEEL)),
        social: attitude.and_then(|node| values::read_amount(reader, node, keys::ATTITUDE.quoted)).map(Compiled::from),
        other: fields.get(other).and_then(|node| names::read_known_character_ref(reader, node, other.quoted)),
        time: fields.duration(time, &mut reader.report).unwrap_or(0),
        facts: Passing::default(),
    };
    if kind == ProspectKind::Suggested {
        prospect.facts = arguments::read_passed_facts(reader, fields.get(keys::FACTS));
    } else if prospect.time > 0 {
        add_expectation_events(reader, prospect.event.kind());
    } else if fields.is_read_whole(&reader.report) {
        let place = fields.get(keys::TIMEOUT).unwrap_or(key).place();
        reader.error("missing-key", place, "an expectation needs a deadline above zero, such as `timeout: 5s`");
    }
    Some(prospect)
}
