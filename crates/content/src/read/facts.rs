//! Reads what `facts` and `resources` declare.

use quipwright_lang::facts::{Custom, Declaration, Drift, FactType, Name, SetBy, Value};
use quipwright_lang::{Expr, FactRef, Mention, Owner};
use quipwright_program::mind::Purpose;

use super::fields::Fields;
use super::state::Check;
use super::{Reader, names, reactions, values};
use crate::forms::{Form, keys};
use crate::report::Report;
use crate::yaml::Node;

fn read_fact_type(reader: &mut Reader, node: Node<'_>) -> FactType {
    let (number, flag, text) = (&FactType::Number, &FactType::Flag, &FactType::Text);
    let types = [("number", number), ("flag", flag), ("text", text), ("character", text)];
    node.expect_one_of(keys::TYPE.quoted, &types, &mut reader.report).cloned().unwrap_or_default()
}

pub(super) fn read_fact_declaration(reader: &mut Reader, name: &str, body: Node<'_>) -> Declaration {
    let mut declaration = Declaration::default();
    if body.text().is_some() && !body.is_null() {
        declaration.holds = read_fact_type(reader, body);
    } else if let Some(fields) = reader.read_form(body, "a fact", Form::Fact) {
        declaration = read_fact_keys(reader, &Name::from(name), &fields);
    }
    // A function's default stands in for it, so it has one only where the writer has chosen that.
    if declaration.holds == FactType::Flag && !is_function(body) {
        declaration.default.get_or_insert(Value::Flag(false));
    }
    declaration
}

/// Whether the game works the fact out on demand.
pub(super) fn is_function(declaration: Node<'_>) -> bool {
    declaration.verbatim(keys::SET_BY).is_some_and(|setter| setter.is_word("function"))
}

/// A resource is a flag unless it says otherwise. One that is uncertain has no default, since unset is unknown.
pub(super) fn read_resource_declaration(reader: &mut Reader, name: &str, body: Node<'_>) -> Declaration {
    let fields = Fields::read_or_empty(body, "a resource", Form::Resource.keys(), &mut reader.report);
    let mut declaration = read_fact_keys(reader, &Name::from(name), &fields);
    if declaration.holds == FactType::Any {
        let is_number = matches!(declaration.default, Some(Value::Number(_)));
        declaration.holds = if is_number { FactType::Number } else { FactType::Flag };
        if declaration.default.is_some()
            && let Some(node) = fields.get(keys::DEFAULT)
        {
            declaration.default = values::read_fact_value(reader, node, &Name::from(name), &declaration.holds);
        }
    }
    fields.refuse_all(
        &[keys::ARGS, keys::MUTUAL, keys::ROLL, keys::ON_EXPIRY],
        "is not for a resource",
        &mut reader.report,
    );
    if is_function(body) {
        fields.refuse(keys::SET_BY, "cannot be `function` for a resource", &mut reader.report);
    }
    if fields.first_of(&[keys::RESOURCE_CHANCE, keys::ODDS]).is_some() {
        let because = "would make it known, and `chance` and `odds` are for while it is not";
        fields.refuse_all(&[keys::DEFAULT, keys::FORMULA], because, &mut reader.report);
    } else if declaration.holds == FactType::Flag {
        declaration.default.get_or_insert(Value::Flag(false));
    }
    Declaration { arguments: Some(0..=0), ..declaration }
}

fn read_fact_keys(reader: &mut Reader, name: &Name, fields: &Fields<'_>) -> Declaration {
    super::notes::read_note_of(reader, name, fields);
    let mut holds = fields.get(keys::TYPE).map(|node| read_fact_type(reader, node)).unwrap_or_default();
    if let Some(list) = fields.get(keys::ONE_OF) {
        let mut options = Vec::new();
        for option in list.items() {
            if option.expect_name("an option", &mut reader.report).is_some() {
                options.extend(values::read_literal_value(reader, option, name, &holds));
            }
        }
        holds = FactType::OneOf(options);
        if list.items().next().is_none() {
            reader.error("bad-value", list, "`one_of` needs at least one option");
        }
    }
    if let Some(kind) = fields.get(keys::FACT_KIND) {
        fields.refuse_all(&[keys::TYPE, keys::ONE_OF], "does not go with `kind`", &mut reader.report);
        holds = super::things::read_kind_as_type(reader, kind).unwrap_or_default();
    }
    let setters = [("game", SetBy::Game), ("rules", SetBy::Rules), ("function", SetBy::Game)];
    let set_by = fields.one_of(keys::SET_BY, &setters, &mut reader.report);
    let is_function = is_function(fields.node);
    if is_function {
        let others =
            [keys::FORMULA, keys::ROLL, keys::HALF_LIFE, keys::DRIFTS, keys::DRAINS, keys::MUTUAL, keys::ON_EXPIRY];
        fields.refuse_all(&others, "does not go with `set_by: function`", &mut reader.report);
    }
    let roll = fields.whole_range(keys::ROLL, &mut reader.report);
    if roll.is_some() {
        fields.refuse(keys::DEFAULT, "does not go with `roll`", &mut reader.report);
        if !matches!(holds, FactType::Any | FactType::Number) {
            fields.refuse(keys::ROLL, "gives a number, which this fact does not hold", &mut reader.report);
        }
    }
    let range = fields.range(keys::RANGE, &mut reader.report);
    let half_life = fields.half_life(fields.first_of(&[keys::DRIFTS]).unwrap_or(keys::HALF_LIFE), &mut reader.report);
    let drift = fields.get(keys::DRIFTS).map(|_| Drift::Toward(reader.intern(&format!("{name}.rest"))));
    for key in
        [keys::RANGE, keys::HALF_LIFE, keys::DRAINS, keys::DRIFTS].into_iter().filter(|key| fields.get(*key).is_some())
    {
        match holds {
            FactType::Any | FactType::Number => holds = FactType::Number,
            _ => fields.refuse(key, "is for a number, which this fact does not hold", &mut reader.report),
        }
    }
    let default = fields.get(keys::DEFAULT).and_then(|node| values::read_fact_value(reader, node, name, &holds));
    let is_mutual = fields.flag(keys::MUTUAL, &mut reader.report);
    let is_hidden = fields.flag(keys::HIDDEN, &mut reader.report);
    let drain = fields.get(keys::DRAINS).map(|_| Name::from(format!("{name}.drain").as_str()));
    for (key, other) in [
        (keys::DRAINS, keys::HALF_LIFE),
        (keys::ON_EXPIRY, keys::HALF_LIFE),
        (keys::ON_EXPIRY, keys::DRAINS),
        (keys::ON_EXPIRY, keys::DRIFTS),
        (keys::ON_EXPIRY, keys::ARGS),
        (keys::ON_EXPIRY, keys::MUTUAL),
        (keys::DRIFTS, keys::HALF_LIFE),
        (keys::DRIFTS, keys::DRAINS),
        (keys::DRIFTS, keys::MUTUAL),
        (keys::DRIFTS, keys::ROLL),
        (keys::HIDDEN, keys::FORMULA),
        (keys::HIDDEN, keys::ROLL),
        (keys::DRAINS, keys::ARGS),
    ] {
        if fields.get(other).is_some() {
            fields.refuse(key, &format!("does not go with `{other}`"), &mut reader.report);
        }
    }
    let arguments = fields.get(keys::ARGS).map(super::variables::count_variables);
    let arguments = arguments.or(is_mutual.then_some(1)).or(is_function.then_some(0));
    if is_mutual && (arguments != Some(1) || name.is_world_fact()) {
        let because = "is for a character's fact about one other, as in `dating($from)`";
        fields.refuse(keys::MUTUAL, because, &mut reader.report);
    }
    let limits_earshot = fields.flag(keys::LIMITS_EARSHOT, &mut reader.report);
    if limits_earshot {
        let others = [keys::ARGS, keys::MUTUAL, keys::FORMULA, keys::ROLL, keys::HALF_LIFE, keys::DRIFTS, keys::DRAINS];
        fields.refuse_all(&others, "does not go with `limits_earshot`", &mut reader.report);
        if is_function || name.is_world_fact() {
            let because = "is for a fact that each character holds, such as the room that it is in";
            fields.refuse(keys::LIMITS_EARSHOT, because, &mut reader.report);
        }
    }
    if roll.is_some() {
        fields.refuse(keys::FORMULA, "does not go with `roll`", &mut reader.report);
    }
    // A fact that drains starts full.
    let full = if drain.is_some() { range.map(|(_, top)| Value::Number(top)) } else { None };
    let default = default.or(half_life.map(|_| Value::Number(0.0))).or(full);
    let arguments = arguments.map(|count| count..=count);
    let declaration = Declaration {
        holds,
        default,
        roll,
        range,
        half_life,
        drift,
        drain,
        heeds_overlays: is_hidden,
        arguments,
        is_mutual,
        limits_earshot,
        set_by: set_by.unwrap_or_default(),
        custom: is_function.then_some(Custom::Computed),
        ..Declaration::default()
    };
    let node = fields.get(keys::DEFAULT).or(fields.get(keys::RANGE));
    check_range(&declaration, name, declaration.default.as_ref(), node, &mut reader.report);
    declaration
}

/// Declares the resting point of a fact, if that drifts. `key` is where the fact is declared.
pub(super) fn declare_resting_point(reader: &mut Reader, fact: &Name, key: Node<'_>) {
    let drifting = reader.contents.vocabulary.declaration_or_any(Some(fact)).clone();
    let Some(rest) = drifting.resting_point() else { return };
    let Some(rest) = names::declare_part(reader, rest.as_str(), key, "a resting point") else { return };
    let drift = Some(Drift::RestOf(fact.clone()));
    let declaration = Declaration { drift, half_life: None, heeds_overlays: false, set_by: SetBy::Anyone, ..drifting };
    reader.contents.vocabulary.declare_fact(rest, declaration);
}

/// Reads a fact's `on_expiry`.
pub(super) fn declare_alarm(reader: &mut Reader, fact: &str, body: Node<'_>) {
    let Some(node) = body.verbatim(keys::ON_EXPIRY) else { return };
    let (fact, Some(event)) = (reader.intern(fact), reactions::read_raised_event(reader, node)) else { return };
    reader.contents.set_purpose(&fact, Purpose::Alarm);
    reader.record_fact_use(&fact, Mention::Read);
    if let Some(minds) = &mut reader.contents.minds {
        minds.alarms.insert(fact, event);
    }
}

/// Reports a constant, written at `node`, that is outside the fact's range.
pub(super) fn check_range(
    declaration: &Declaration,
    fact: &Name,
    value: Option<&Value>,
    node: Option<Node<'_>>,
    report: &mut Report,
) {
    if let Some((Err(message), node)) = value.map(|value| declaration.check_range(fact, value)).zip(node) {
        report.error("bad-value", node, message);
    }
}

/// Warns of an amount to add to a fact that is more than the whole of its range.
pub(super) fn check_increment(reader: &mut Reader, fact: &Name, amount: &Expr, node: Node<'_>) {
    let range = reader.contents.vocabulary.declaration(fact).and_then(|declaration| declaration.range);
    if let Some(((low, high), amount)) = range.zip(amount.constant().and_then(Value::as_number))
        && amount.abs() > high - low
    {
        let message = format!("`{fact}` runs from {low} to {high}, so it cannot move by {amount}");
        reader.warning("out-of-range", node, message).advise("it will stop at the end of its range");
    }
}

/// The `facts` of a character or a trait, each with its value and the node of its key.
pub(super) fn read_starting_facts<'t>(reader: &mut Reader, map: Option<Node<'t>>) -> Vec<(FactRef, Value, Node<'t>)> {
    // Their arguments cannot be facts, so a word such as `horse` in `preference(horse)` is surely meant as text.
    let bare_words = reader.deferred.waiting_for(Check::BareWord).len();
    let facts = values::read_facts_map(reader, map, Mention::Written);
    reader.deferred.truncate(Check::BareWord, bare_words);
    facts
        .into_iter()
        .filter_map(|(fact, key, node)| {
            let value = read_starting_value(reader, &fact, key, node)?;
            Some((super::beliefs::as_stored(reader, fact, key), value, key))
        })
        .collect()
}

fn read_starting_value(reader: &mut Reader, fact: &FactRef, key: Node<'_>, node: Node<'_>) -> Option<Value> {
    if !matches!(fact.owner, Owner::Speaker) || fact.args.iter().any(|arg| arg.constant().is_none()) {
        let message = format!("`{fact}` is not a fact that this character can start with");
        reader.error("bad-value", key, message).advise("give it a `default` under `facts` instead");
    }
    let declaration = reader.contents.vocabulary.declaration(&fact.name).cloned().unwrap_or_default();
    let value =
        if node.is_null() { None } else { values::read_fact_value(reader, node, &fact.name, &declaration.holds) };
    check_range(&declaration, &fact.name, value.as_ref(), Some(node), &mut reader.report);
    value
}
