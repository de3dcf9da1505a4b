//! Reads `resources`, and the keys that make an action an activity.

use quipwright_lang::facts::{FactType, Name, Value};
use quipwright_lang::{Comparison, Condition, Expr, FactRef, limits};
use quipwright_program::mind::agency::Aim;
use quipwright_program::mind::resources::{Multiplier, Resource, ResourceId};

use super::fields::Fields;
use super::outline::Section;
use super::{Reader, conditions, make, names, tasks, traits, values};
use crate::forms::{Form, keys};
use crate::yaml::{Node, Shape};

/// A number, `{if: tired, times: 0.5}`, or a list of those.
pub(super) fn read_multipliers(reader: &mut Reader, list: Option<Node<'_>>, what: &str) -> Vec<Multiplier> {
    let items = conditions::expression_items(reader, list.filter(|list| !list.is_null()));
    items.filter_map(|item| read_multiplier(reader, item, what)).collect()
}

fn read_multiplier(reader: &mut Reader, item: Node<'_>, what: &str) -> Option<Multiplier> {
    if item.shape() != Shape::Map {
        return values::read_amount(reader, item, what).map(Multiplier::always);
    }
    let fields = reader.read_form(item, &format!("an item of {what}"), Form::Multiplier)?;
    let times = fields.require(keys::TIMES, "this needs `times`, what it multiplies by", &mut reader.report);
    let when = conditions::read_if(reader, &fields).into();
    Some(Multiplier { when, ..Multiplier::always(values::read_amount(reader, times?, keys::TIMES.quoted)?) })
}

/// The product that an activity is worth, and how much of that is its motivation. Other actions have none.
pub(super) fn read_activity(
    reader: &mut Reader,
    fields: &Fields<'_>,
    name: &Name,
    needs: &Aim,
) -> (Vec<Multiplier>, usize) {
    let Some(first) = fields.first_of(&[keys::WORTH, keys::MOTIVATION, keys::APPEAL]) else { return (Vec::new(), 0) };
    let Some(appeal) = reader.contents.minds.as_ref().map(|minds| minds.terms.appeal.clone()) else {
        return (Vec::new(), 0);
    };
    if !reader.declared.has_quality() && !reader.files.is_incomplete() {
        fields.refuse(first, "is about quality of life; add `resources`, or `use: quality`", &mut reader.report);
    } else if fields.get(keys::WORTH).is_none() {
        fields.refuse(keys::MOTIVATION, "is for an activity, which has a `worth`", &mut reader.report);
    }
    let variables = std::mem::take(&mut reader.variables);
    for (key, factor) in values::read_pairs(reader, fields.get(keys::APPEAL), keys::APPEAL.quoted) {
        let emotion = names::read_emotion_name(reader, key).and(values::read_name(reader, key, "an emotion"));
        let Some((emotion, factor)) = emotion.zip(values::read_amount(reader, factor, "an appeal")) else { continue };
        let fact = make::fact(&appeal, [name, &emotion].map(make::text));
        traits::add_default(reader, &fact, Condition::Always(true), factor, key);
        // The defaults of traits come before it.
        reader.contents.vocabulary.derivation_mut(&appeal).cases.rotate_left(1);
    }
    reader.variables = variables;
    let mut product = read_multipliers(reader, fields.get(keys::WORTH), keys::WORTH.quoted);
    if product.is_empty() {
        return (product, 0);
    }
    let motivation = read_multipliers(reader, fields.get(keys::MOTIVATION), keys::MOTIVATION.quoted);
    let motives = motivation.len();
    product.extend(needs.terms.iter().map(|term| Multiplier::requiring(term.source().clone())).chain(motivation));
    (product, motives)
}

pub(super) fn read_resources(reader: &mut Reader, section: &Section<'_>) {
    for (number, (text, key, body)) in ResourceId::all().zip(section.named()) {
        if number.index() == limits::RESOURCES {
            reader.error("limit", key, format!("a rulebook holds at most {} resources", limits::RESOURCES));
            return;
        }
        let name = reader.intern(text);
        let adds = [keys::RESOURCE_WORTH, keys::MIGHT].map(|key| {
            body.get(key).map(|node| read_resource_terms(reader, node, &name, key.quoted)).unwrap_or_default()
        });
        let states = read_states(reader, body.get(keys::RESOURCE_CHANCE), body.get(keys::ODDS), &name);
        if let Some(agency) = tasks::agency_mut(reader) {
            agency.resources.by_name.insert(name.clone(), number);
            agency.resources.all.push(Resource { name, states, parents: Vec::new(), adds });
        }
    }
}

/// For a flag, what is given is about its being true. For `one_of`, it is a map of states.
fn read_by_state<'t>(reader: &mut Reader, node: Node<'t>, name: &Name, what: &str) -> Vec<(Value, Node<'t>)> {
    let holds = reader.contents.vocabulary.type_of(name).clone();
    match holds {
        FactType::Flag => vec![(Value::Flag(true), node)],
        FactType::OneOf(_) => {
            let pairs = values::read_pairs(reader, Some(node), &format!("{what}, for a resource with `one_of`,"));
            let read_state = |(state, node)| Some((values::read_fact_value(reader, state, name, &holds)?, node));
            pairs.into_iter().filter_map(read_state).collect()
        }
        _ => {
            reader.error("conflict", node, format!("{what} needs states: make `{name}` a flag, or give it `one_of`"));
            Vec::new()
        }
    }
}

/// What owning a resource adds: in each state, or for each 1 of a number.
fn read_resource_terms(reader: &mut Reader, node: Node<'_>, name: &Name, what: &str) -> Vec<Vec<Multiplier>> {
    let fact = FactRef::plain(name.clone());
    let with = |mut product: Vec<Multiplier>, last| {
        product.push(last);
        product
    };
    if *reader.contents.vocabulary.type_of(name) == FactType::Number {
        return vec![with(read_multipliers(reader, Some(node), what), Multiplier::always(make::value_of(name)))];
    }
    let is_in =
        |state| Multiplier::requiring(Condition::Compare(fact.clone(), Comparison::Equal, Expr::Constant(state)));
    let states = read_by_state(reader, node, name, what).into_iter();
    states.map(|(state, node)| with(read_multipliers(reader, Some(node), what), is_in(state))).collect()
}

/// States with no `chance` share what is left.
fn read_states(
    reader: &mut Reader,
    chance: Option<Node<'_>>,
    odds: Option<Node<'_>>,
    name: &Name,
) -> Vec<(Value, Vec<Multiplier>)> {
    let Some(first) = chance.or(odds) else { return Vec::new() };
    let [chances, odds] = [(chance, keys::RESOURCE_CHANCE.quoted), (odds, keys::ODDS.quoted)]
        .map(|(node, what)| node.map(|node| read_by_state(reader, node, name, what)).unwrap_or_default());
    let chances: Vec<_> = chances
        .into_iter()
        .filter_map(|(state, node)| {
            Some((state, node.expect_chance(keys::RESOURCE_CHANCE.quoted, &mut reader.report)?))
        })
        .collect();
    let states = match reader.contents.vocabulary.type_of(name) {
        FactType::OneOf(options) => options.clone(),
        _ => vec![Value::Flag(false), Value::Flag(true)],
    };
    if states.len() > limits::STATES {
        let message = format!("`{name}` is uncertain, so it can have at most {} states", limits::STATES);
        reader.error("limit", first, message);
        return Vec::new();
    }
    let left = 1.0 - chances.iter().map(|(_, chance)| chance).sum::<f64>();
    let others = states.len().saturating_sub(chances.len());
    if left < -1e-3 || (others == 0 && left > 1e-3) {
        let percent = ((1.0 - left) * 1e4).round() / 1e2;
        let message = format!("the chances of the states of `{name}` add up to {percent}%, and not 100%");
        reader.error("bad-value", first, message);
    }
    let product = |state: Value| {
        let chance =
            chances.iter().find(|(own, _)| *own == state).map_or(left.max(0.0) / others as f64, |(_, chance)| *chance);
        let mut product = read_multipliers(
            reader,
            odds.iter().find(|(own, _)| *own == state).map(|(_, node)| *node),
            keys::ODDS.quoted,
        );
        product.push(Multiplier::always(make::number(chance)));
        (state, product)
    };
    states.into_iter().map(product).collect()
}
