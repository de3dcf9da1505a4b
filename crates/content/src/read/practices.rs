//! Reads `practices`. What a role is expected to do at a stage becomes a norm.

use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Declaration, FactType, Name, Nanos, SECOND, Value, did_you_mean};
use quipwright_lang::{Builtin, Comparison, Condition, FactRef, Mention, Owner, is_word};
use quipwright_program::mind::practices::{Casting, Practice, PracticeFacts, PracticeId, PracticeRole, Stage};
use quipwright_program::mind::{Purpose, Reaction};
use quipwright_program::{Contents, Rule, RuleId};

use super::fields::Fields;
use super::outline::Section;
use super::reactions::ProspectKind;
use super::{Reader, conditions, make, names, reactions, rules, values};
use crate::forms::{Form, Key, keys};
use crate::yaml::{Node, Shape};

const DEFAULT_TIMEOUT: Nanos = 30 * SECOND;

/// A practice whose facts are declared, and whose body has yet to be read.
pub(super) struct DeclaredPractice<'t> {
    name: Name,
    fields: Fields<'t>,
    facts: PracticeFacts,
    /// Each with its fact, and who gets it.
    roles: Vec<(Name, Name, Node<'t>)>,
    stages: Vec<(Name, Node<'t>)>,
}

pub(super) fn declare_practices<'t>(reader: &mut Reader, section: &Section<'t>) -> Vec<DeclaredPractice<'t>> {
    let mut declared = Vec::new();
    for (text, key, body) in section.named() {
        let id = PracticeId::new(declared.len());
        declared.extend(read_word(reader, text, key).and_then(|name| declare_practice(reader, (id, name), key, body)));
    }
    declared
}

/// The name of a practice, a role or a stage, which is one part of the names of facts and events.
fn read_word(reader: &mut Reader, text: &str, key: Node<'_>) -> Option<Name> {
    if !is_word(text) || text.contains('.') {
        reader.error("bad-value", key, format!("no rule could name `{text}`")).advise("use letters, digits and `_`");
        return None;
    }
    Some(reader.intern(text))
}

fn read_named<'t>(reader: &mut Reader, fields: &Fields<'t>, key: Key) -> Option<Vec<(Name, Node<'t>)>> {
    let map = fields.require(key, &format!("a practice needs `{key}`"), &mut reader.report)?;
    let (errors, mut named) = (reader.report.errors(), Vec::new());
    for (name, body) in values::read_pairs(reader, Some(map), key.quoted) {
        named.push((read_word(reader, name.text().unwrap_or_default(), name)?, body));
    }
    if named.is_empty() && reader.report.errors() == errors {
        reader.error("bad-value", map, format!("a practice needs at least one entry under `{key}`"));
    }
    (!named.is_empty()).then_some(named)
}

fn declare_practice<'t>(
    reader: &mut Reader,
    (id, name): (PracticeId, Name),
    key: Node<'t>,
    body: Node<'t>,
) -> Option<DeclaredPractice<'t>> {
    let fields = reader.read_form(body, "a practice", Form::Practice)?;
    let (roles, stages) =
        read_named(reader, &fields, keys::PRACTICE_ROLES).zip(read_named(reader, &fields, keys::STAGES))?;
    let mut declare = |word: &str, declaration: Declaration| {
        let fact = names::declare_part(reader, &format!("{name}.{word}"), key, "a fact of a practice")?;
        reader.contents.vocabulary.declare_fact(fact.clone(), declaration);
        Some(fact)
    };
    let one_of = |named: &[(Name, Node<'_>)]| {
        make::declaration(FactType::OneOf(named.iter().map(|(name, _)| Value::Text(name.clone())).collect()), None, 0)
    };
    let flag = |arguments| make::declaration(FactType::Flag, Some(Value::Flag(false)), arguments);
    let facts = PracticeFacts {
        role: declare("role", one_of(&roles))?,
        stage: declare("stage", one_of(&stages))?,
        with: declare("with", Declaration { is_mutual: true, ..flag(1) })?,
        is_due: declare("is_due", flag(0))?,
    };
    let character = Declaration { names_character: true, ..make::declaration(FactType::Text, None, 0) };
    let with_fact =
        |(role, node): (Name, Node<'t>)| Some((role.clone(), declare(role.as_str(), character.clone())?, node));
    let roles = roles.into_iter().map(with_fact).collect::<Option<_>>()?;
    reader.contents.set_purpose(&facts.role, Purpose::PracticeRole(id));
    reader.contents.set_purpose(&facts.stage, Purpose::PracticeStage(id));
    Some(DeclaredPractice { name, fields, facts, roles, stages })
}

fn raised_event(reader: &mut Reader, text: &str) -> Name {
    let event = names::intern_event(reader, text);
    reader.events.add_all(event.with_kinds());
    event
}

pub(super) fn read_practices(reader: &mut Reader, declared: Vec<DeclaredPractice<'_>>) {
    for own in declared {
        let on = own.fields.require(keys::ON, "a practice needs `on`, the event that starts it", &mut reader.report);
        let mut roles = Vec::new();
        for (name, fact, node) in &own.roles {
            roles.extend(read_casting(reader, *node).map(|casting| PracticeRole {
                name: name.clone(),
                fact: fact.clone(),
                casting,
            }));
        }
        let practice = Practice {
            on: reactions::read_outer_events(reader, on),
            when: own.fields.get(keys::WHEN).map(|when| conditions::read_condition(reader, when).into()),
            roles,
            stages: own.stages.iter().map(|(name, body)| read_stage(reader, &own, name, *body)).collect(),
            ended: raised_event(reader, &format!("ended.{}", own.name)),
            neglected: raised_event(reader, &format!("neglected.{}", own.name)),
            name: own.name,
            facts: own.facts,
        };
        let Contents { minds: Some(minds), rules, .. } = &mut reader.contents else { return };
        let duties = practice.stages.iter().flat_map(|stage| &stage.duties);
        let options = duties.flat_map(|(_, norm)| &rules[*norm].reaction).flat_map(|reaction| &reaction.suggest);
        let ends = practice.stages.iter().flat_map(|stage| &stage.until).map(|(_, event)| event);
        for event in practice.on.iter().chain(ends).chain(options.map(|option| &option.event)) {
            minds.practices.by_event.entry(event.clone()).or_default().push(PracticeId::new(minds.practices.all.len()));
            minds.reacted_to.entry(event.clone()).or_default();
        }
        minds.practices.all.push(practice);
    }
}

fn read_casting(reader: &mut Reader, node: Node<'_>) -> Option<Casting> {
    if node.is_word("doer") {
        let from = reader.contents.vocabulary.builtin_name(Builtin::From).clone();
        Some(Casting::One(Owner::NamedBy(Box::new(FactRef::plain(from))).into()))
    } else if node.is_word("target") {
        Some(Casting::Targets)
    } else if node.is_word("witness") {
        Some(Casting::Witnesses)
    } else if let Some(hint) = node.plain().and_then(|word| did_you_mean(word, ["doer", "target", "witness"])) {
        reader
            .error("bad-value", node, "a role goes to the `doer`, each `target`, each `witness`, a name or a `$fact`")
            .hint(hint);
        None
    } else {
        names::read_known_character_ref(reader, node, "whoever gets a role").map(Casting::One)
    }
}

fn read_stage(reader: &mut Reader, practice: &DeclaredPractice<'_>, name: &Name, body: Node<'_>) -> Stage {
    let fields = Fields::read_or_empty(body, "a stage", Form::Stage.keys(), &mut reader.report);
    let event = raised_event(reader, &format!("stage.{}.{name}", practice.name));
    let mut duties = Vec::new();
    for (key, options) in values::read_pairs(reader, fields.get(keys::STAGE_EXPECT), keys::STAGE_EXPECT.quoted) {
        if let Some(role) = read_role(reader, practice, key) {
            duties.push((role.clone(), add_duty(reader, &event, (&practice.facts.role, role), options)));
        }
    }
    let timeout = fields.duration(keys::STAGE_TIMEOUT, &mut reader.report).unwrap_or(DEFAULT_TIMEOUT);
    if timeout == 0 {
        fields.refuse(keys::STAGE_TIMEOUT, "has to be above zero", &mut reader.report);
    }
    let next = fields.items(keys::NEXT).filter_map(|case| read_next(reader, practice, case)).collect();
    let until = fields.get(keys::STAGE_UNTIL).map(|node| read_until(reader, practice, node)).unwrap_or_default();
    Stage { name: name.clone(), event, duties, until, timeout, next }
}

fn read_role<'p>(reader: &mut Reader, practice: &'p DeclaredPractice<'_>, node: Node<'_>) -> Option<&'p Name> {
    let roles = practice.roles.iter().map(|(role, ..)| role);
    position_among(reader, node, roles, "role").map(|at| &practice.roles[at].0)
}

/// Events from anyone, or a map of them by role.
fn read_until(reader: &mut Reader, practice: &DeclaredPractice<'_>, node: Node<'_>) -> Vec<(Option<Name>, Name)> {
    let lists: Vec<_> = if node.shape() == Shape::Map {
        node.pairs().map(|(role, events)| (read_role(reader, practice, role).cloned(), events)).collect()
    } else {
        vec![(None, node)]
    };
    let mut until = Vec::new();
    for (role, events) in lists {
        until.extend(reactions::read_outer_events(reader, Some(events)).into_iter().map(|event| (role.clone(), event)));
    }
    until
}

fn position_among<'n>(
    reader: &mut Reader,
    node: Node<'_>,
    mut known: impl Iterator<Item = &'n Name> + Clone,
    noun: &str,
) -> Option<usize> {
    let name = Name::from(node.expect_name(&format!("a {noun}"), &mut reader.report)?);
    let all: Vec<_> = known.clone().map(Name::as_str).collect();
    let position = known.position(|own| *own == name);
    if position.is_none() {
        let hint =
            did_you_mean(name.as_str(), all.iter().copied()).unwrap_or_else(|| format!("it has: {}", all.join(", ")));
        reader.error("bad-value", node, format!("this practice has no {noun} called `{name}`")).hint(hint);
    }
    position
}

/// The name of a stage or `end`, with any condition.
fn read_next(
    reader: &mut Reader,
    practice: &DeclaredPractice<'_>,
    case: Node<'_>,
) -> Option<(Compiled<Condition>, usize)> {
    let (when, stage) = if case.shape() == Shape::Map {
        let fields = reader.read_form(case, "a case of `next`", Form::RatingCase)?;
        (
            conditions::read_if(reader, &fields),
            fields.require(keys::IS, "this needs `is`, the stage", &mut reader.report)?,
        )
    } else {
        (Condition::Always(true), case)
    };
    let end = Name::from("end");
    let stages = practice.stages.iter().map(|(name, _)| name).chain([&end]);
    Some((when.into(), position_among(reader, stage, stages, "stage")?))
}

/// Adds the norm that suggests `options` to those who have a role, when a stage begins.
fn add_duty(reader: &mut Reader, stage: &Name, (fact, role): (&Name, &Name), options: Node<'_>) -> RuleId {
    let (number, id) = (RuleId::new(reader.contents.rules.len()), Name::from(format!("{stage}.{role}").as_str()));
    reader.report.rule = Some(number);
    reader.record_fact_use(fact, Mention::Read);
    let has_role = Condition::Compare(FactRef::plain(fact.clone()), Comparison::Equal, make::text(role));
    let suggest = reactions::read_prospects(reader, Some(options), ProspectKind::Suggested);
    let rule = Rule {
        on: [stage.clone()].into(),
        when: [conditions::new_term(reader, has_role, None)].into(),
        reaction: Some(Box::new(Reaction { is_norm: true, suggest, ..Reaction::default() })),
        ..Rule::blank(id.clone(), number, options.place().file, options.line())
    };
    if reader.contents.rule_by_id.insert(id.clone(), number).is_some() {
        reader.error("duplicate-id", options, format!("there is already a rule called `{id}`"));
    }
    rules::add_rule(reader, rule, options);
    reader.report.rule = None;
    number
}
