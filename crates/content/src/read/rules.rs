//! Reads a rule.

use quipwright_lang::facts::{FactType, Name, Nanos, Value, fold};
use quipwright_lang::{Condition, Mention, Owner, Score, Vocabulary, limits, starts_with_fact};
use quipwright_program::{Cooldown, Per, Rule, RuleId, Term};
use smallvec::SmallVec;

use super::conditions::Scoring;
use super::dependencies::asks_the_game;
use super::fields::Fields;
use super::flow::FlowReader;
use super::ids::{generate_line_ids, generated_rule_id};
use super::jumps::Jumps;
use super::outline::{Item, List, Section};
use super::state::Check;
use super::{
    Reader, choices, conditions, effects, emotions, expressions, influences, lines, names, notes, reactions, traits,
    values, variables,
};
use crate::forms::{Form, keys};
use crate::map::{Role, RuleSite, Space};
use crate::yaml::{Node, Shape};
use quipwright_lang::parse_number_expression;

/// What `priority` and `urgency` can be.
const LEVELS: std::ops::RangeInclusive<f64> = -1e15..=1e15;

const WHY_AN_ID: &str = "a save knows the rule by it, even after its words change";

pub(super) fn read_rules(reader: &mut Reader, section: &Section<'_>) {
    reader.contents.rule_by_id.reserve(section.len());
    let mut copies = quipwright_lang::facts::NameMap::<usize>::default();
    let mut jumps = Jumps::default();
    for item in &section.items {
        let position = RuleId::new(reader.contents.rules.len());
        reader.report.rule = Some(position);
        let first_deck = reader.contents.decks.len();
        let Some(mut rule) = read_rule(reader, item, section, &mut jumps) else { continue };
        if item.name.is_none() {
            let id = Name::from(generated_rule_id(&rule, &reader.contents, first_deck).as_str());
            rule.id = id.clone();
            while section.has(rule.id.as_str()) || reader.contents.rule_by_id.contains_key(&rule.id) {
                let copy = copies.entry(id.clone()).and_modify(|copy| *copy += 1).or_insert(2);
                rule.id = Name::from(format!("{id}~{copy}").as_str());
            }
        }
        // Its lines keep the ids that they had, which saves, translations and recordings know them by.
        let first_name = item.body.get(keys::WAS).and_then(|names| names.items().next()?.text());
        let decks = first_deck..reader.contents.decks.len();
        generate_line_ids(&mut reader.contents, first_name.map_or(rule.id.as_str(), str::trim), decks);
        reader.mark_items(Role::Declared(Space::Rules, "a rule"), item.name.map(|(_, id)| id));
        reader.contents.rule_by_id.insert(rule.id.clone(), position);
        add_rule(reader, rule, item.body);
    }
    jumps.resolve(reader, section);
    reader.report.rule = None;
}

pub(super) fn add_rule(reader: &mut Reader, rule: Rule, body: Node<'_>) {
    reader.contents.rules.read.push(rule);
    if let Some(map) = &mut reader.map {
        map.rules.push(RuleSite::of(body));
    }
}

fn read_rule<'t>(reader: &mut Reader, item: &Item<'t>, section: &Section<'t>, jumps: &mut Jumps<'t>) -> Option<Rule> {
    let position = reader.report.rule.take();
    if item.body.is_null() {
        reader.error("wrong-shape", item.body, "this item has no rule in it").advise("take out the `-`");
        return None;
    }
    item.body.expect_map("a rule", &mut reader.report)?;
    reader.report.rule = position;
    let is_influence = item.list == List::Influences;
    let (what, form) = if is_influence { ("an influence", Form::Influence) } else { ("a rule", Form::Rule) };
    let mut fields = reader.read_form(item.body, what, form)?;
    for group in section.groups_of(item) {
        fields.inherit(&group.shared, &keys::CUMULATIVE);
    }
    let (errors, variables) = (reader.report.errors(), variables::read_variables(reader, &fields));
    let mut when = Vec::from_iter(traits::trait_term(reader, item));
    when.extend(reactions::read_event_part(reader, item, &fields));
    when.extend(
        fields.all(keys::WHEN).flat_map(|own| conditions::read_terms(reader, Some(own), Scoring::EachConjunct)),
    );
    let previous = item.beat.and_then(|beat| beat.previous?.text()).map(|id| reader.intern(id.trim()));
    if let Some(previous) = &previous {
        when.push(conditions::new_term(reader, Condition::Played(Owner::Speaker, previous.clone()), Some(Score(0))));
    }
    variables::link_terms_to_variables(reader, &mut when, variables.as_deref(), &fields, errors);
    let (id, number) = (Name::from(item.name.map_or("", |(id, _)| id)), RuleId::new(reader.contents.rules.len()));
    let blank = Rule::blank(id, number, item.body.place().file, item.body.line());
    let mut rule = Rule { when: when.into(), variables, ..blank };
    if is_influence {
        return Some(influences::read_influence(reader, rule, &fields, errors));
    }
    put_costly_terms_last(&mut rule, &reader.contents.vocabulary);
    let per = fields.get(keys::PER).and_then(|node| read_per(reader, node));
    let commits = [("at_start", false), ("at_end", true)];
    let mut flow = FlowReader::new(number);
    let mut rule = Rule {
        on: if item.list == List::Triggers {
            read_trigger_event(reader, &fields)
        } else {
            read_answered_events(reader, fields.get(keys::ON))
        },
        who: names::read_speakers(reader, fields.get(keys::WHO)),
        prefer: fields
            .all(keys::PREFER)
            .flat_map(|own| conditions::read_terms(reader, Some(own), Scoring::WholeItem))
            .collect(),
        reaction: reactions::read_reaction(reader, item, &fields),
        bonus: fields.score(keys::BONUS, &mut reader.report).unwrap_or_default(),
        penalty: fields.get(keys::PENALTY).and_then(|node| {
            Some(Box::new(expressions::parse(reader, node, keys::PENALTY.quoted, parse_number_expression)?.into()))
        }),
        on_leaving: fields.get(keys::ON_LEAVING).map(|list| Box::new(effects::read_remembered(reader, list))),
        priority: fields.number(keys::PRIORITY, LEVELS, &mut reader.report).unwrap_or(0.0),
        once: fields.flag(keys::ONCE, &mut reader.report) || item.beat.is_some(),
        cooldown: fields.get(keys::COOLDOWN).and_then(|node| read_cooldown(reader, node)),
        follows: previous.and_then(|id| reader.contents.rule_by_id.get(&id).copied()),
        chance: fields.chance(keys::CHANCE, &mut reader.report),
        deals_apart: !matches!(per, None | Some(Per::World | Per::Earshot)),
        per: per.unwrap_or_default(),
        fresh_for: fields.get(keys::FRESH).and_then(|node| read_fresh(reader, node)),
        tags: read_tags(reader, &fields),
        commits_at_end: fields.one_of(keys::COMMIT, &commits, &mut reader.report) == Some(true),
        urgency: fields.number(keys::URGENCY, LEVELS, &mut reader.report).unwrap_or(0.0),
        duration: fields.duration(keys::DURATION, &mut reader.report),
        ..rule
    };
    let first_line = notes::lines_so_far(reader);
    // Made-up ids depend on this order.
    flow.read_speech(reader, &fields);
    rule.effects = effects::read_effects(reader, &fields);
    rule.resume = lines::read_resume(reader, &fields);
    choices::read_menu(reader, &mut flow, &fields, true);
    flow.finish(reader, &mut rule, jumps);
    notes::read_notes_of_rule(reader, number, &fields, first_line);
    reader.variables.clear();
    if item.beat.is_some() && item.body.get(keys::ID).is_none() {
        reader.error("missing-key", item.body, "a rule in an arc needs an `id`").advise(WHY_AN_ID);
    }
    check_rule(reader, &rule, &fields);
    Some(rule)
}

fn check_rule(reader: &mut Reader, rule: &Rule, fields: &Fields<'_>) {
    for (key, is_used) in [(keys::ONCE, rule.once), (keys::COOLDOWN, rule.cooldown.is_some())] {
        if let Some(place) = fields.key_place(key)
            && is_used
            && fields.node.get(keys::ID).is_none()
        {
            reader.error("missing-key", place, format!("a rule with `{key}` needs an `id`")).advise(WHY_AN_ID);
        }
    }
    if fields.get(keys::CHOICES).is_none() {
        fields.refuse(keys::TIMEOUT, "is how long `choices` stay open, and this rule has none", &mut reader.report);
    }
    if rule.says().next().is_none() && fields.node.get(keys::FRESH).is_some() && rule.is_dialogue() {
        fields.refuse(keys::FRESH, "is about the lines of this rule, and it has none of its own", &mut reader.report);
    }
    let size = |terms: &[Term]| terms.iter().map(|term| term.weight.0.abs()).fold(0, i64::saturating_add);
    let total = size(&rule.when).saturating_add(size(&rule.prefer)).saturating_add(rule.bonus.0.abs());
    if total > 2 * Score::from_number(limits::SCORE).0 {
        reader.error("limit", fields.node, format!("this rule's weights add up to over {}", 2.0 * limits::SCORE));
    }
    let before = reader.listed_pairs;
    reader.listed_pairs += rule.on.len().max(1) * rule.who.len().max(1) - 1;
    if before <= limits::LISTED_PAIRS && reader.listed_pairs > limits::LISTED_PAIRS {
        let message = format!("the lists under `on` and `who` make over {} pairs in all", limits::LISTED_PAIRS);
        reader.error("limit", fields.node, message).advise("give the characters a `kind`, and name that");
    }
}

fn read_trigger_event(reader: &mut Reader, fields: &Fields<'_>) -> SmallVec<[Name; 1]> {
    let because = "is not for a trigger, which is tested after any event";
    fields.refuse_all(&[keys::ON, keys::AS, keys::EXPECT], because, &mut reader.report);
    reader.contents.minds.iter().map(|minds| minds.terms.aftermath.clone()).collect()
}

pub(super) fn read_answered_events(reader: &mut Reader, list: Option<Node<'_>>) -> SmallVec<[Name; 1]> {
    let Some(list) = list else { return SmallVec::new() };
    let events = values::read_alternatives(reader, Some(list), "an event");
    reader.mark_items(Role::Answered, Some(list));
    for item in list.items() {
        emotions::check_inner_event(reader, item);
    }
    let is_checked = reader.files.is_strict(list.place()) || reader.contents.minds.is_some();
    if is_checked && list.items().count() == events.len() {
        for (event, item) in events.iter().zip(list.items()) {
            reader.deferred.add(Check::AnsweredEvent, event, item.place(), &reader.report);
        }
    }
    events
}

fn read_tags(reader: &mut Reader, fields: &Fields<'_>) -> Box<[Name]> {
    let mut tags = Vec::new();
    for list in fields.all(keys::TAGS) {
        let mut own = values::read_names(reader, Some(list), "a tag");
        own.retain(|tag| !tags.contains(tag));
        tags.extend(own);
    }
    tags.into()
}

fn read_cooldown(reader: &mut Reader, node: Node<'_>) -> Option<Cooldown> {
    if node.shape() != Shape::Map {
        return node.expect_duration(keys::COOLDOWN.quoted, &mut reader.report).map(Cooldown::Time);
    }
    let fields = reader.read_form(node, "a cooldown", Form::Cooldown)?;
    let amount = fields.number(keys::COOLDOWN_FOR, 0.0..=1e15, &mut reader.report).unwrap_or(1.0);
    let node = fields.require(keys::COOLDOWN_IN, "this needs `in`, the fact to count in", &mut reader.report)?;
    let fact = expressions::read_fact(reader, node, keys::COOLDOWN_IN.quoted, Mention::Read)?;
    let holds = &reader.contents.vocabulary.declaration_or_any(Some(&fact.name)).holds;
    if matches!(holds, FactType::Flag | FactType::Text | FactType::OneOf(_)) {
        reader.error("bad-value", node, format!("a cooldown counts in a number, and `{}` is not one", fact.name));
    }
    Some(Cooldown::Count(Box::new(fact.into()), amount))
}

/// `true` is for ever.
fn read_fresh(reader: &mut Reader, node: Node<'_>) -> Option<Nanos> {
    let text = node.expect_text(keys::FRESH.quoted, &mut reader.report)?;
    if let Some(Value::Flag(is_fresh)) = FactType::Flag.read_scalar(text) {
        return is_fresh.then_some(Nanos::MAX);
    }
    node.expect_duration("`fresh`, unless it is `true`,", &mut reader.report)
}

fn read_per(reader: &mut Reader, node: Node<'_>) -> Option<Per> {
    if node.text().is_some_and(|text| starts_with_fact(text) || ["from", "to"].contains(&&*fold(text))) {
        let fact = expressions::read_fact(reader, node, keys::PER.quoted, Mention::Read)?;
        return Some(Per::ValueOf(Box::new(fact.into())));
    }
    if node.is_word("earshot") {
        return Some(Per::Earshot);
    }
    let options = [("speaker", false), ("earshot", false), ("world", true), ("$fact", false)];
    Some(if node.expect_one_of(keys::PER.quoted, &options, &mut reader.report)? { Per::World } else { Per::Speaker })
}

/// Scripts run, and the game is asked, only for a rule that has otherwise matched.
fn put_costly_terms_last(rule: &mut Rule, vocabulary: &Vocabulary) {
    let variables = rule.variables.as_ref().map_or(0, |variables| variables.names.len());
    for term in rule.when.iter_mut().filter(|term| asks_the_game(&term.condition, vocabulary)) {
        term.needs = variables as u8;
    }
    rule.when.sort_by_key(|term| vocabulary.is_scripted(&term.condition) || asks_the_game(&term.condition, vocabulary));
}
