//! Reads `patterns`, and declares the facts by which conditions and lines ask about each.

use quipwright_lang::facts::{Declaration, FactType, Name, Nanos, Value, did_you_mean};
use quipwright_lang::{Builtin, Mention, is_word, limits, reserved_because};
use quipwright_program::mind::Purpose;
use quipwright_program::mind::patterns::{Citation, EventDetail, EventTest, Pattern, PatternId, PatternStep, Wanted};

use super::fields::Fields;
use super::outline::Section;
use super::state::VariableScope;
use super::{Reader, conditions, expressions, names, reactions, values, variables};
use crate::forms::{Form, Key, keys};
use crate::map::Role;
use crate::yaml::Node;

/// A pattern's `when`s, which are read once every name is declared. Each has its step, and which of that step's exceptions it is.
#[derive(Default)]
pub(super) struct PatternConditions<'t>(Vec<(PatternId, usize, Option<usize>, Node<'t>)>);

/// Reads all but the conditions.
pub(super) fn declare_patterns<'t>(reader: &mut Reader, section: &Section<'t>) -> PatternConditions<'t> {
    let mut conditions = PatternConditions::default();
    for (text, key, body) in section.named() {
        let Some(fields) = reader.read_form(body, "a pattern", Form::Pattern) else { continue };
        let Some(minds) = &reader.contents.minds else { break };
        let id = PatternId::new(minds.patterns.all.len());
        let Some(name) = names::declare_name(reader, text, key, "a pattern") else { continue };
        let pattern = read_pattern(reader, (id, name), &fields, &mut conditions);
        reader.variables.clear();
        reader.events.add_all(pattern.noticed.with_kinds().chain([&pattern.story]));
        declare_facts(reader, (id, &pattern), key);
        let Some(minds) = &mut reader.contents.minds else { break };
        for event in pattern.tests().flat_map(|(.., test)| &test.on) {
            minds.patterns.by_event.entry(event.clone()).or_default().push(id);
            minds.reacted_to.entry(event.clone()).or_default();
        }
        minds.patterns.all.push(pattern);
    }
    conditions
}

pub(super) fn read_pattern_conditions(reader: &mut Reader, pending: PatternConditions<'_>) {
    for (id, step, exception, node) in pending.0 {
        let Some(minds) = &reader.contents.minds else { return };
        let (pattern, own) = (&minds.patterns.all[id], &minds.patterns.all[id].steps[step]);
        let tests = pattern.steps[..=step].iter().map(|step| &step.test).chain(exception.map(|at| &own.exceptions[at]));
        let bound: Vec<_> = tests.flat_map(EventTest::variables).map(|at| pattern.variables[at].clone()).collect();
        reader.variables = VariableScope::of(bound);
        let when = conditions::read_condition(reader, node);
        reader.variables.clear();
        let Some(minds) = &mut reader.contents.minds else { return };
        let own = &mut minds.patterns.all[id].steps[step];
        exception.map_or(&mut own.test, |at| &mut own.exceptions[at]).when = Some(when.into());
    }
}

fn read_pattern<'t>(
    reader: &mut Reader,
    (id, name): (PatternId, Name),
    fields: &Fields<'t>,
    conditions: &mut PatternConditions<'t>,
) -> Pattern {
    let errors = reader.report.errors();
    let variables = read_variables(reader, fields.get(keys::PATTERN_ARGS));
    let mut steps = Vec::<PatternStep>::new();
    let events = fields.require(keys::PATTERN_EVENTS, "a pattern needs `events`", &mut reader.report);
    for node in events.into_iter().flat_map(Node::items) {
        let is_exception = node.verbatim(keys::UNLESS).is_some();
        let form = if is_exception { Form::PatternException } else { Form::PatternEvent };
        let Some(own) = reader.read_form(node, "an event of a pattern", form) else { continue };
        let test = read_test(reader, &own, &variables, if is_exception { keys::UNLESS } else { keys::ON });
        let exception = match steps.last_mut() {
            Some(last) if is_exception => {
                last.exceptions.push(test);
                Some(last.exceptions.len() - 1)
            }
            None if is_exception => {
                let hint = "an exception undoes the events above it, so put it after one";
                reader.error("conflict", node, "a pattern cannot start with `unless`").advise(hint);
                continue;
            }
            _ => {
                let step = read_step(reader, &own, test, &steps);
                steps.push(step);
                None
            }
        };
        conditions.0.extend(own.get(keys::WHEN).map(|when| (id, steps.len() - 1, exception, when)));
    }
    if let Some(events) = events.filter(|_| reader.report.errors() == errors) {
        check_pattern(reader, &variables, &steps, events);
    }
    Pattern {
        lasts: fields.duration(keys::LASTS, &mut reader.report).unwrap_or(Nanos::MAX),
        interest: fields.number(keys::INTEREST, 0.0..=limits::SCORE, &mut reader.report).unwrap_or(1.0),
        noticed: names::intern_event(reader, &format!("noticed.{name}")),
        story: names::intern_event(reader, &format!("story.{name}")),
        told: reader.intern(&format!("{name}.told")),
        name,
        variables,
        steps,
    }
}

fn check_pattern(reader: &mut Reader, variables: &[Name], steps: &[PatternStep], events: Node<'_>) {
    if !(1..=limits::PATTERN_EVENTS).contains(&steps.len()) {
        reader.error("limit", events, format!("a pattern has from 1 to {} events", limits::PATTERN_EVENTS));
    }
    for (at, variable) in variables.iter().enumerate() {
        if !steps.iter().flat_map(|step| step.test.variables()).any(|own| own == at) {
            reader
                .error("unbound-variable", events, format!("no event of this pattern says who `{variable}` is"))
                .hint(format!("give one of them `from: {variable}`, or `to: {variable}`"));
        }
    }
}

/// Each is also a fact of the events about the pattern.
fn read_variables(reader: &mut Reader, list: Option<Node<'_>>) -> Box<[Name]> {
    let variables = variables::read_parameters(reader, list).map(|variables| variables.names).unwrap_or_default();
    for node in list.into_iter().flat_map(Node::items) {
        let Some(text) = node.expect_name("a variable of a pattern", &mut reader.report) else { continue };
        let fact = reader.intern(text.trim_start_matches('?'));
        if let Some(reason) = reserved_because(&fact) {
            reader.error("reserved-name", node, format!("a variable of a pattern cannot be called `{fact}`: {reason}"));
        }
        reader.tasks.argument_names.insert(fact, ());
    }
    variables
}

fn read_step(reader: &mut Reader, fields: &Fields<'_>, test: EventTest, earlier: &[PatternStep]) -> PatternStep {
    if earlier.is_empty() {
        let because = "counts from the event before, and this is the first";
        fields.refuse_all(&[keys::GAP_AFTER, keys::WITHIN], because, &mut reader.report);
    }
    let after = fields.duration(keys::GAP_AFTER, &mut reader.report).unwrap_or(0);
    let within = fields.duration(keys::WITHIN, &mut reader.report).unwrap_or(Nanos::MAX);
    if after > within {
        fields.refuse(keys::GAP_AFTER, "is longer than `within`, so no event could come in time", &mut reader.report);
    }
    let id = fields.get(keys::EVENT_ID).and_then(|id| values::read_name(reader, id, keys::EVENT_ID.quoted));
    let id = id.unwrap_or_else(|| {
        let event = test.on.first().map_or("event", Name::as_str);
        match earlier.iter().filter(|step| step.test.on.first() == test.on.first()).count() {
            0 => event.into(),
            count => format!("{event}_{}", count + 1).as_str().into(),
        }
    });
    let keeps: Box<[_]> = fields.items(keys::KEEP).filter_map(|node| read_plain_fact(reader, node)).collect();
    if keeps.len() > limits::PATTERN_EVENTS {
        reader.error("limit", fields.node, format!("an event keeps at most {} facts", limits::PATTERN_EVENTS));
    }
    PatternStep { id, test, after, within, keeps, exceptions: Vec::new() }
}

fn read_plain_fact(reader: &mut Reader, node: Node<'_>) -> Option<Name> {
    let fact = expressions::read_fact(reader, node, "the name of a fact", Mention::Valued)?;
    if fact.name.is_variable() || !(fact.is_plain() || (fact.name.is_world_fact() && fact.args.is_empty())) {
        let hint =
            "name a fact of the event, of its doer or of the world, with no arguments; test any other under `when`";
        reader.error("bad-value", node, format!("a pattern cannot take `{fact}` here")).advise(hint);
        return None;
    }
    Some(fact.name)
}

fn read_test(reader: &mut Reader, fields: &Fields<'_>, variables: &[Name], key: Key) -> EventTest {
    let on = fields.require(key, "this needs `on`, the event, or `unless`", &mut reader.report);
    let from = reader.contents.vocabulary.builtin_name(Builtin::From).clone();
    let mut facts = Vec::new();
    for (fact, node) in [(from, fields.get(keys::EVENT_FROM)), (reader.intern("to"), fields.get(keys::EVENT_TO))] {
        facts.extend(node.and_then(|node| read_wanted(reader, node, fact, variables, Role::Speaker)));
    }
    for (key, node) in values::read_pairs(reader, fields.get(keys::FACTS), keys::FACTS.quoted) {
        facts.extend(
            read_plain_fact(reader, key).and_then(|fact| read_wanted(reader, node, fact, variables, Role::Text)),
        );
    }
    EventTest { on: reactions::read_outer_events(reader, on), facts, when: None }
}

/// A variable, with or without its `?`, or a constant. `None` for `anyone`.
fn read_wanted(
    reader: &mut Reader,
    node: Node<'_>,
    fact: Name,
    variables: &[Name],
    role: Role,
) -> Option<(Name, Wanted)> {
    const ADVICE: &str =
        "list a variable under `args`; put quotes round a word, or the name of someone who is not declared";
    let word = node.plain().or(node.text().filter(|text| text.starts_with('?'))).unwrap_or_default();
    let variable = Name::from(format!("?{}", word.trim_start_matches('?')).as_str());
    if let Some(at) = variables.iter().position(|own| *own == variable) {
        return Some((fact, Wanted::Variable(at)));
    }
    let is_stranger = role == Role::Speaker && reader.contents.vocabulary.character_index(&word.into()).is_none();
    let near = did_you_mean(word.trim_start_matches('?'), variables.iter().map(|own| &own.as_str()[1..]));
    if node.is_word("anyone") {
        return None;
    } else if word.starts_with(['?', '$'])
        || (is_word(word) && (is_stranger || (role != Role::Speaker && near.is_some())))
    {
        let hint = near.map_or(ADVICE.to_owned(), |near| format!("{near}\n{ADVICE}"));
        reader.error("unbound-variable", node, format!("`{word}` is not one of this pattern's `args`")).hint(hint);
        return None;
    }
    let holds = reader.contents.vocabulary.type_of(&fact).clone();
    let value = values::read_fact_value(reader, node, &fact, &holds)?;
    Some((fact, Wanted::Constant(value)))
}

/// Each that cites a match has a twin that starts with `world.`, which is about what happened and not about what a character knows.
fn declare_facts(reader: &mut Reader, (id, pattern): (PatternId, &Pattern), key: Node<'_>) {
    let of_type = |holds, default| Declaration { holds, default, ..Declaration::default() };
    let character = Declaration { names_character: true, ..of_type(FactType::Text, None) };
    let range = Some((0.0, pattern.steps.len() as f64));
    let progress = Declaration { range, ..of_type(FactType::Number, Some(Value::Number(0.0))) };
    let mut facts = vec![
        (String::new(), Citation::IsComplete, of_type(FactType::Flag, Some(Value::Flag(false)))),
        (".progress".to_owned(), Citation::Progress, progress),
    ];
    for (variable, at) in pattern.variables.iter().zip(0..=u8::MAX) {
        facts.push((variable.as_str().replace('?', "."), Citation::Variable(at), Declaration::default()));
    }
    for (step, at) in pattern.steps.iter().zip(0..=u8::MAX) {
        let mut add =
            |word: &str, detail, own| facts.push((format!(".{}.{word}", step.id), Citation::Event(at, detail), own));
        add("on", EventDetail::On, of_type(FactType::Text, None));
        add("from", EventDetail::From, character.clone());
        add("to", EventDetail::To, character.clone());
        add("age", EventDetail::Age, of_type(FactType::Number, None));
        for (fact, position) in step.keeps.iter().zip(0..=u8::MAX) {
            let Declaration { holds, names_character, .. } = reader.contents.vocabulary.declaration_or_any(Some(fact));
            let own = Declaration { names_character: *names_character, ..of_type(holds.clone(), None) };
            add(fact.as_str().trim_start_matches("world."), EventDetail::Kept(position), own);
        }
    }
    let arguments = Some(0..=pattern.variables.len());
    if let Some(told) = names::declare_part(reader, pattern.told.as_str(), key, "a fact of a pattern") {
        let declaration = Declaration { arguments: arguments.clone(), ..of_type(FactType::Flag, None) };
        reader.contents.vocabulary.declare_fact(told, declaration);
    }
    for (suffix, citation, declaration) in facts {
        for prefix in ["", "world."] {
            let text = format!("{prefix}{}{suffix}", pattern.name);
            let is_the_name = prefix.is_empty() && suffix.is_empty();
            let name = if is_the_name {
                Some(pattern.name.clone())
            } else {
                names::declare_part(reader, &text, key, "a fact of a pattern")
            };
            let Some(name) = name else { return };
            let declaration = Declaration { arguments: arguments.clone(), ..declaration.clone() };
            reader.contents.vocabulary.declare_fact(name.clone(), declaration);
            reader.contents.set_purpose(&name, Purpose::Pattern(id, citation));
        }
    }
}
