//! Looks for values of facts under which some conditions all hold.

use std::cell::RefCell;

use super::{Condition, Expr, Facts, Holder, Location, ScriptId, Vocabulary, key_of};
use crate::facts::{FactType, Name, Value, ValueRef};

/// Facts by key, each with its value or none.
pub(crate) type Setting = Vec<(String, Option<Value>)>;

/// The facts that have been given a value so far. Asking for any other is noted.
struct Trial<'a> {
    vocabulary: &'a Vocabulary,
    setting: Setting,
    wanted: RefCell<Option<(String, Name)>>,
}

impl Facts for Trial<'_> {
    fn vocabulary(&self) -> &Vocabulary {
        self.vocabulary
    }

    fn given(&self, location: &Location<'_>) -> Option<ValueRef<'_>> {
        let mut key = key_of(location.name, &location.args.iter().map(|arg| arg.to_value()).collect::<Vec<_>>());
        if let Holder::Character(owner) = location.holder {
            key = format!("{owner}->{key}");
        }
        let known = self.setting.iter().find(|(known, _)| Name::from(known.as_str()) == Name::from(key.as_str()));
        if known.is_none() {
            self.wanted.borrow_mut().get_or_insert((key, location.name.clone()));
        }
        known?.1.as_ref().map(Value::by_ref)
    }

    fn value(&self, location: &Location<'_>) -> Option<ValueRef<'_>> {
        self.given(location).or_else(|| self.vocabulary.default_of(location.name))
    }

    fn is_character(&self, _: &Name) -> bool {
        true
    }

    fn has_played(&self, _: Holder<'_>, _: &Name) -> bool {
        true
    }

    fn run_script(&self, _: ScriptId) -> Option<Value> {
        Some(Value::Flag(true))
    }
}

fn constants_for(fact: &Name, condition: &Condition, vocabulary: &Vocabulary, found: &mut Vec<Value>) {
    if let Condition::Named(_, index) = condition {
        constants_for(fact, &vocabulary.conditions[*index as usize].condition, vocabulary, found);
    }
    condition.parts().iter().for_each(|part| constants_for(fact, part, vocabulary, found));
    let against = condition.test().filter(|(tested, _)| tested.name == *fact).map_or(&[][..], |(_, against)| against);
    found.extend(against.iter().filter_map(Expr::constant).cloned());
}

/// A value on each side of every constant that the fact is compared with, as far as it can hold them.
fn candidates(fact: &Name, conditions: &[&Condition], vocabulary: &Vocabulary) -> Vec<Value> {
    let holds = vocabulary.type_of(fact);
    if let FactType::OneOf(options) = holds {
        return options.clone();
    }
    let mut values = vec![Value::Flag(true), Value::Flag(false), Value::Text("someone".into())];
    conditions.iter().for_each(|condition| constants_for(fact, condition, vocabulary, &mut values));
    let mut cuts: Vec<_> = values.iter().filter_map(Value::as_number).collect();
    cuts.sort_by(f64::total_cmp);
    cuts.dedup();
    let between = cuts.windows(2).map(|pair| pair[0] / 2.0 + pair[1] / 2.0);
    values.extend(cuts.iter().flat_map(|cut| [*cut, cut + 1.0, cut - 1.0]).chain(between).map(Value::Number));
    let mut fitting = Vec::new();
    for value in values.iter().filter_map(|value| vocabulary.fit(fact, value.by_ref()).ok()) {
        fitting.extend((!fitting.contains(&value)).then_some(value));
    }
    fitting
}

/// It tries at most `budget` settings, so `None` is no proof. Scripts and `played` are taken to hold.
pub(crate) fn find_setting(conditions: &[&Condition], vocabulary: &Vocabulary, budget: &mut usize) -> Option<Setting> {
    let mut open = vec![Setting::new()];
    while *budget > 0 {
        *budget -= 1;
        let trial = Trial { vocabulary, setting: open.pop()?, wanted: RefCell::new(None) };
        let is_false = |condition: &&Condition| {
            let earlier = trial.wanted.take();
            let is_false = !condition.holds(&trial) && trial.wanted.borrow().is_none();
            if earlier.is_some() {
                trial.wanted.replace(earlier);
            }
            is_false
        };
        if conditions.iter().any(is_false) {
            continue;
        }
        let Some((key, fact)) = trial.wanted.take() else { return Some(trial.setting) };
        let values = candidates(&fact, conditions, vocabulary).into_iter().map(Some).chain([None]).rev();
        open.extend(values.map(|value| [&trial.setting[..], &[(key.clone(), value)]].concat()));
    }
    None
}
