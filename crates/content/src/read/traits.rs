//! Reads `traits`. A trait is a flag, and its rules have that flag as one more term.

use quipwright_lang::facts::{FactType, Name, Value, did_you_mean};
use quipwright_lang::{Change, Comparison, Condition, Effect, Expr, FactRef, Formula, Mention, Operator, Owner, Shift};
use quipwright_program::Term;

use super::fields::Fields;
use super::outline::{Item, Section};
use super::state::VariableScope;
use super::{Reader, conditions, effects, expressions, facts, make, names, values};
use crate::forms::{Form, keys};
use crate::map::{Role, Space};
use crate::yaml::Node;

pub(super) fn declare_traits(reader: &mut Reader, traits: &Section<'_>) {
    for (text, key, body) in traits.named() {
        let Some(name) = names::declare_name(reader, text, key, "a trait") else { continue };
        let count = usize::from(body.get(keys::TOWARD).is_some());
        let flag = make::declaration(FactType::Flag, Some(Value::Flag(false)), count);
        reader.contents.vocabulary.declare_fact(name.clone(), flag);
        reader.traits.conditions.insert(name.clone(), Condition::IsTrue(FactRef::plain(name)));
    }
    for (text, _, body) in traits.named() {
        let own = reader.intern(text);
        for node in body.items_under(keys::EXCLUDES) {
            let Some(other) = reader.read_name_as(Role::Named(Space::Words), node, "a trait") else { continue };
            if !require_trait(reader, &other, node) || other == own {
                continue;
            }
            let vocabulary = &mut reader.contents.vocabulary;
            if vocabulary.needs_arguments(&own) != vocabulary.needs_arguments(&other) {
                let message = format!(
                    "of `{own}` and `{other}`, only one is `toward` somebody, so they cannot exclude each other"
                );
                reader.report.error("conflict", node, message);
            }
            vocabulary.declaration_mut(&own).excludes.push(other.clone());
            vocabulary.declaration_mut(&other).excludes.push(own.clone());
        }
    }
}

pub(super) fn require_trait(reader: &mut Reader, name: &Name, node: Node<'_>) -> bool {
    let is_known = reader.traits.conditions.contains_key(name);
    if !is_known && !reader.files.is_incomplete() {
        let hint = did_you_mean(name.as_str(), reader.traits.conditions.keys().map(Name::as_str));
        reader.error("unknown-trait", node, format!("there is no trait called `{name}`")).hint(hint);
    }
    is_known
}

pub(super) fn read_starting_traits(reader: &mut Reader, list: Option<Node<'_>>) -> Vec<FactRef> {
    let mut held: Vec<(FactRef, Node<'_>)> = Vec::new();
    for node in conditions::expression_items(reader, list) {
        let name = Name::from(node.text().and_then(|text| text.split('(').next()).unwrap_or_default().trim());
        let is_known = node.expect_text("a trait", &mut reader.report).is_some() && require_trait(reader, &name, node);
        if !is_known {
            continue;
        }
        let Some(fact) = expressions::read_fact(reader, node, "a trait", Mention::Written) else { continue };
        let excluded = &reader.contents.vocabulary.declaration_or_any(Some(&name)).excludes;
        let is_rival = |other: &FactRef| {
            excluded.contains(&other.name)
                && other.args.iter().map(Expr::constant).eq(fact.args.iter().map(Expr::constant))
        };
        if let Some((other, first)) = held.iter().find(|(other, _)| is_rival(other)) {
            let message = format!("`{fact}` and `{other}` exclude each other");
            reader.error("incompatible-traits", node, message).first_at(first.place());
        }
        if fact.args.iter().any(|arg| arg.constant().is_none()) {
            reader.error("bad-value", node, format!("`{fact}` is not a trait that a character can start with"));
        }
        held.push((fact, node));
    }
    held.into_iter().map(|(fact, _)| fact).collect()
}

/// The extra term of a rule that belongs to a trait or a role: that the speaker has it.
pub(super) fn trait_term(reader: &mut Reader, item: &Item<'_>) -> Option<Term> {
    let condition = reader.traits.conditions.get(&Name::from(item.of_trait?))?.clone();
    Some(conditions::new_term(reader, condition, None))
}

pub(super) fn read_traits(reader: &mut Reader, traits: &Section<'_>) {
    // Of two defaults for one fact, that of the trait whose name comes first has its way, whatever the order of
    // files.
    let mut traits: Vec<_> = traits.named().collect();
    traits.sort_by_key(|(text, ..)| std::cmp::Reverse(quipwright_lang::facts::fold(text)));
    for (text, _, body) in traits {
        let name = reader.intern(text);
        let Some(fields) = reader.read_form(body, "a trait", Form::Trait) else { continue };
        if !reader.traits.conditions.contains_key(&name) {
            continue;
        }
        let during = read_held_condition(reader, &name, fields.get(keys::TOWARD));
        reader.record_fact_use(&name, Mention::Read);
        let mut effects = Vec::new();
        if let Some(when) = fields.get(keys::WHEN).map(|when| conditions::read_condition(reader, when)) {
            let vocabulary = &mut reader.contents.vocabulary;
            vocabulary.derivation_mut(&name).cases.push((when, Formula::Value(make::flag(true))));
            // Nothing is written when `when` comes to hold, so what it excludes has to be shifted.
            let args = during.test().map(|(flag, _)| flag.args.clone()).unwrap_or_default();
            for other in &vocabulary.declaration_or_any(Some(&name)).excludes {
                effects.push(Effect::new(make::fact(other, args.clone()), Change::Set(make::flag(false))));
            }
        }
        add_shifts(reader, name, during, effects, &fields);
    }
}

/// The condition that the speaker has a trait or a role, toward whomever `toward` names.
pub(super) fn read_held_condition(reader: &mut Reader, name: &Name, toward: Option<Node<'_>>) -> Condition {
    let toward = toward.and_then(|node| names::read_known_character_ref(reader, node, keys::TOWARD.quoted));
    let toward = toward.and_then(|owner| make::name_of(&owner, &mut reader.contents.vocabulary.names));
    Condition::IsTrue(make::fact(name, toward))
}

/// Reads the `shifts`, `turns` and `facts` of a trait or a role, which are in force along with `more` while
/// `during` holds.
pub(super) fn add_shifts(reader: &mut Reader, name: Name, during: Condition, more: Vec<Effect>, fields: &Fields<'_>) {
    let shifts = conditions::expression_items(reader, fields.get(keys::SHIFTS));
    let mut effects: Vec<_> = shifts.filter_map(|node| read_shift(reader, node)).chain(more).collect();
    for (from, to) in values::read_pairs(reader, fields.get(keys::TURNS), keys::TURNS.quoted) {
        let (from, to) = (names::read_emotion_name(reader, from), names::read_emotion_name(reader, to));
        let (Some(from), Some(to), Some(minds)) = (from, to, &reader.contents.minds) else { continue };
        let change = Change::Set(make::text(&minds.emotions[to].name));
        effects.push(Effect::new(FactRef::plain(minds.emotions[from].felt_as.clone()), change));
    }
    for mut effect in effects {
        let during = shift_condition(reader, &during, &mut effect);
        reader.declared.imply_fact(&effect.fact.name, fields.node.place());
        add_shift(reader, during, effect);
    }
    for (fact, value, key) in facts::read_starting_facts(reader, fields.get(keys::FACTS)) {
        add_default(reader, &fact, during.clone(), Expr::Constant(value), key);
    }
    reader.traits.conditions.insert(name, during);
}

pub(super) fn add_shift(reader: &mut Reader, during: Condition, effect: Effect) {
    let derivation = reader.contents.vocabulary.derivation_mut(&effect.fact.name);
    derivation.shifts.push(Shift { during: during.into(), effect: effect.into() });
}

/// What a fact reads as while it is unset and `during` holds. It comes before the fact's own formula, and before
/// the defaults that were added earlier.
pub(super) fn add_default(reader: &mut Reader, fact: &FactRef, during: Condition, value: Expr, key: Node<'_>) {
    let spare: Vec<_> = (0..fact.args.len()).map(|at| reader.intern(&format!("?{at}"))).collect();
    reader.declared.imply_fact(&fact.name, key.place());
    let derivation = reader.contents.vocabulary.derivation_mut(&fact.name);
    let unnamed = spare.into_iter().skip(derivation.parameters.len());
    derivation.parameters = derivation.parameters.iter().cloned().chain(unnamed).collect();
    let is = |(parameter, arg): (&Name, &Expr)| {
        Condition::Compare(FactRef::plain(parameter.clone()), Comparison::Equal, arg.clone())
    };
    let when = derivation.parameters.iter().zip(&fact.args).map(is).chain([during]).collect();
    derivation.cases.insert(0, (Condition::all_of(when), Formula::Value(value)));
}

/// The order of files must not matter: `=` comes first, then sums, then products.
pub(super) fn order_shifts(reader: &mut Reader) {
    let stage = |shift: &Shift| match shift.effect.change {
        Change::Count(Operator::Multiply, _) => 2,
        Change::Count(..) => 1,
        _ => 0,
    };
    for derivation in &mut reader.contents.vocabulary.derivations {
        derivation.shifts.sort_by_cached_key(|shift| (stage(shift), shift.during.to_string().to_lowercase()));
    }
}

/// A trait that is about one character shifts a fact about that character, whoever is at hand.
fn shift_condition(reader: &mut Reader, held: &Condition, effect: &mut Effect) -> Condition {
    let Condition::IsTrue(flag) = held else { return held.clone() };
    let (Some(toward), Some(arg)) = (flag.args.first(), effect.fact.args.first_mut()) else { return held.clone() };
    if arg.to_string() == toward.to_string() {
        *arg = make::value_of(&reader.intern("?toward"));
    }
    Condition::IsTrue(FactRef { args: [arg.clone()].into(), ..flag.clone() })
}

fn read_shift(reader: &mut Reader, node: Node<'_>) -> Option<Effect> {
    // A shift binds the variables that are the arguments of its fact.
    reader.variables = VariableScope::unchecked();
    let effect = effects::read_effect(reader, node);
    reader.variables.clear();
    let effect = effect?;
    if let Some(value) = effect.change.value() {
        let bound = VariableScope::of(effect.fact.args.iter().filter_map(|arg| match arg {
            Expr::Fact(fact) => Some(fact.name.clone()),
            _ => None,
        }));
        value.each_fact(&mut |fact| {
            if fact.name.is_variable() {
                bound.check_use(&fact.name, Mention::Read, node.place(), &mut reader.report);
            }
        });
    }
    if matches!(effect.fact.owner, Owner::Speaker) && effect.lasts.is_none() && effect.change.value().is_some() {
        return Some(effect);
    }
    let message = "a trait shifts its holder's own facts, for as long as it is held";
    reader.error("bad-value", node, message).advise("write it as `fact += 1`, `fact *= 2` or `fact = value`");
    None
}
