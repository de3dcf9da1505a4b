//! The few states of each unknown that stand for all the rest.

use super::trial::has_arithmetic;
use super::{Claim, Ground, Setting, State, Unknown};
use crate::facts::{Custom, Declaration, FactType, Name, NameMap, SetBy, Value};
use crate::{Builtin, Comparison, Condition, Expr, FactRef, Owner, reserved_because};

/// All the ways in which the claims test one fact, which decide the values that are worth trying.
#[derive(Default)]
struct Tested {
    /// What it is compared with.
    constants: Vec<Value>,
    /// It is compared with another fact, or says whose or which fact is meant.
    is_linked: bool,
    is_asked_if_set: bool,
    is_asked_if_true: bool,
    /// Its comparisons with constants, each once, and no more than one past `MOST_COMPARISONS`.
    comparisons: Vec<(Comparison, Value)>,
}

/// With two more tests, their results fill a word.
const MOST_COMPARISONS: usize = 62;

impl Tested {
    fn compare(&mut self, comparison: Comparison, against: &Expr) {
        let Some(constant) = against.constant() else { return };
        self.constants.push(constant.clone());
        if self.comparisons.len() <= MOST_COMPARISONS
            && !self.comparisons.iter().any(|(own, value)| (*own, value) == (comparison, constant))
        {
            self.comparisons.push((comparison, constant.clone()));
        }
    }

    /// How each test comes out, as a bit.
    fn results(&self, state: &State) -> u64 {
        let value = state.value.as_ref().map(Value::by_ref);
        let compared =
            self.comparisons.iter().map(|(comparison, constant)| comparison.holds(value, Some(constant.by_ref())));
        compared
            .chain([self.is_asked_if_set && state.is_set, self.is_asked_if_true && state.is_true()])
            .fold(0, |bits, holds| bits << 1 | u64::from(holds))
    }
}

/// What some claims can tell apart.
pub(super) struct Classes<'a> {
    ground: &'a dyn Ground,
    facts: NameMap<Tested>,
    /// Linked facts have to be able to meet and to pass one another, so they share all their constants.
    shared: Vec<Value>,
    links_all: bool,
    kinds: Vec<Name>,
    work: usize,
}

fn without_repeats(values: &mut Vec<Value>) {
    let mut seen = std::collections::HashSet::<_, foldhash::fast::RandomState>::default();
    match values.len() {
        0..=16 => {
            for at in (1..values.len()).rev() {
                _ = values[..at].contains(&values[at]).then(|| values.remove(at));
            }
        }
        _ => values.retain(|value| {
            seen.insert((value.as_name().cloned(), value.as_number().map(|number| (number + 0.0).to_bits())))
        }),
    }
}

/// A number between each two cuts, and one beyond each end. It is whole where it can be.
fn between(cuts: &[f64]) -> impl Iterator<Item = f64> {
    let above = |low: f64| (low.floor() + 1.0).max(low.next_up());
    let inside = cuts.windows(2).map(move |pair| {
        Some(above(pair[0])).filter(|whole| *whole < pair[1]).unwrap_or(pair[0] / 2.0 + pair[1] / 2.0)
    });
    cuts.last().map(|high| above(*high)).into_iter().chain(inside).chain(cuts.first().map(|low| -above(-low) + 0.0))
}

impl<'a> Classes<'a> {
    pub(super) fn of(claims: &[&Claim<'_>], ground: &'a dyn Ground, is_concrete: bool, budget: &mut usize) -> Self {
        let mut classes = Self {
            ground,
            facts: NameMap::default(),
            shared: Vec::new(),
            links_all: is_concrete,
            kinds: Vec::new(),
            work: 0,
        };
        for claim in claims {
            claim.each_part(&mut |part| {
                if classes.work < *budget {
                    classes.add_claim(part);
                }
            });
        }
        *budget = budget.saturating_sub(classes.work);
        let mut linked: Vec<_> = classes.facts.iter().filter(|(_, tested)| tested.is_linked || is_concrete).collect();
        linked.sort_unstable_by_key(|(name, _)| name.folded());
        let of_facts: Vec<_> =
            linked.into_iter().flat_map(|(name, tested)| classes.marks(name, &tested.constants, true)).collect();
        classes.shared.extend(of_facts);
        without_repeats(&mut classes.shared);
        classes
    }

    fn tested(&mut self, fact: &Name) -> &mut Tested {
        self.facts.entry(fact.clone()).or_default()
    }

    fn speaker(&mut self) -> &mut Tested {
        self.tested(self.ground.vocabulary().builtin_name(Builtin::Who))
    }

    fn add_claim(&mut self, claim: &Claim<'_>) {
        match claim {
            Claim::Holds(condition) => self.add_condition(condition),
            Claim::Speaker(names) => {
                self.work += names.len();
                self.speaker().constants.extend(names.iter().cloned().map(Value::Text));
                self.kinds.extend(names.iter().filter(|name| self.ground.could_be_kind(name)).cloned());
            }
            Claim::SpokenBy(owner, _) => self.add_owner(owner),
            Claim::Bound(bound, _) => self.shared.extend(bound.iter().map(|(_, name)| Value::Text(name.clone()))),
            _ => {}
        }
    }

    fn add_condition(&mut self, condition: &Condition) {
        self.work += 1;
        match condition {
            Condition::Named(_, index) => self.add_condition(&self.ground.vocabulary().conditions[*index].condition),
            Condition::Played(owner, _) => self.add_owner(owner),
            Condition::Script(script) if self.links_all => self.shared.extend(self.ground.constants_in(*script)),
            _ => {
                for part in condition.parts().iter() {
                    self.add_condition(part);
                }
            }
        }
        let Some((fact, against)) = condition.test() else { return };
        if !self.links_all && has_arithmetic(condition) {
            return;
        }
        self.work += against.len();
        self.add_fact(fact);
        for value in against.iter().filter(|value| value.constant().is_none()) {
            self.link(value);
        }
        let tested = self.tested(&fact.name);
        tested.is_linked |= against.iter().any(|value| value.constant().is_none());
        // An owner who is nobody has no defaults.
        tested.is_asked_if_set |= matches!(condition, Condition::Has(_)) || matches!(fact.owner, Owner::NamedBy(_));
        match condition {
            Condition::Compare(_, comparison, value) => tested.compare(*comparison, value),
            Condition::Within(_, ends) => {
                for (comparison, end) in [Comparison::AtLeast, Comparison::AtMost].into_iter().zip(&**ends) {
                    tested.compare(comparison, end);
                }
            }
            Condition::OneOf(_, options) => {
                for option in options.iter() {
                    tested.compare(Comparison::Equal, option);
                }
            }
            Condition::Matches(_, pattern) => tested.constants.push(pattern.example()),
            Condition::IsTrue(_) if !std::mem::replace(&mut tested.is_asked_if_true, true) => {
                tested.constants.extend([true, false].map(Value::Flag))
            }
            _ => {}
        }
    }

    fn add_fact(&mut self, fact: &FactRef) {
        self.add_owner(&fact.owner);
        for arg in fact.args.iter() {
            self.link(arg);
        }
        // A variable may stand for the speaker's own name, or for that of anyone else who matters.
        if fact.name.is_variable() || (!fact.is_plain() && self.ground.vocabulary().builtin(&fact.name).is_some()) {
            self.tested(&fact.name).is_linked = true;
        }
    }

    fn add_owner(&mut self, owner: &Owner) {
        match owner {
            Owner::Speaker | Owner::World => return,
            Owner::Character(name) => self.shared.push(Value::Text(name.clone())),
            Owner::NamedBy(fact) => {
                // While it is unset, it is taken for a character's name.
                let vocabulary = self.ground.vocabulary();
                let could_be = !fact.name.is_variable()
                    && vocabulary.builtin(&fact.name).is_none()
                    && vocabulary.declaration(&fact.name).is_none();
                self.shared.extend(could_be.then(|| Value::Text(fact.name.clone())));
                self.link_fact(fact);
            }
        }
        self.speaker().is_linked = true;
    }

    fn link_fact(&mut self, fact: &FactRef) {
        self.add_fact(fact);
        self.tested(&fact.name).is_linked = true;
    }

    fn link(&mut self, value: &Expr) {
        match value {
            Expr::Constant(constant) => self.shared.push(constant.clone()),
            Expr::Fact(fact) => self.link_fact(fact),
            Expr::Arithmetic(_, sides) => {
                for side in sides.iter() {
                    self.link(side);
                }
            }
        }
    }

    fn declaration(&self, fact: &Name) -> &'a Declaration {
        self.ground.vocabulary().declaration_or_any(Some(fact))
    }

    /// The values at which something changes for a fact. Where it is linked, its own few values matter to others too.
    fn marks(&self, fact: &Name, constants: &[Value], is_linked: bool) -> Vec<Value> {
        let (declaration, mut marks) = (self.declaration(fact), self.ground.landmarks(fact));
        marks.extend_from_slice(constants);
        let ends = declaration.range.into_iter().chain(declaration.roll.map(|(low, high)| (low as f64, high as f64)));
        marks.extend(ends.flat_map(|(low, high)| [low, high]).map(Value::Number));
        if is_linked {
            marks.extend(declaration.default.clone());
        }
        match &declaration.holds {
            FactType::OneOf(options) => marks.extend_from_slice(options),
            FactType::Flag => marks.extend([true, false].map(Value::Flag)),
            _ => {}
        }
        marks
    }

    /// `sums` are values that arithmetic has just come to.
    pub(super) fn states(&self, unknown: &Unknown, setting: &Setting, sums: &[Value]) -> Vec<State> {
        let name = match unknown {
            Unknown::Fact { name, .. } => name,
            Unknown::Kind => {
                let kinds = self.kinds.iter().map(|kind| State::set_to(Value::Text(kind.clone())));
                return [State { value: None, is_set: false }].into_iter().chain(kinds).collect();
            }
            _ => return [false, true].map(|flag| State::set_to(Value::Flag(flag))).into(),
        };
        let (declaration, values) = (self.declaration(name), self.values(name, setting, sums));
        let is_unbounded = self.ground.is_unbounded(name);
        let unset = |value: Option<&Value>| State { value: value.cloned(), is_set: false };
        let set = values.iter().cloned().map(State::set_to);
        if !is_unbounded && !declaration.is_computed() && declaration.custom != Some(Custom::Inferred) {
            return [unset(declaration.default.as_ref())].into_iter().chain(set).collect();
        }
        // While it is unset it may read as anything.
        let is_asked_if_set = self.links_all || self.facts.get(name).is_some_and(|tested| tested.is_asked_if_set);
        let worked_out = if is_asked_if_set { &values[..] } else { &[] }.iter().map(Some);
        set.chain(worked_out.chain((is_unbounded || declaration.default.is_none()).then_some(None)).map(unset))
            .collect()
    }

    /// Keeps the first of any states that no test tells apart.
    pub(super) fn thin_out(&self, unknown: &Unknown, states: &mut Vec<State>) {
        let Unknown::Fact { name, .. } = unknown else { return };
        let is_only_tested =
            |tested: &&Tested| !tested.is_linked && !self.links_all && self.ground.vocabulary().builtin(name).is_none();
        let Some(tested) =
            self.facts.get(name).filter(is_only_tested).filter(|tested| tested.comparisons.len() <= MOST_COMPARISONS)
        else {
            return;
        };
        let mut seen = Vec::new();
        states.retain(|state| {
            let results = tested.results(state);
            let is_new = !seen.contains(&results);
            seen.extend(is_new.then_some(results));
            is_new
        });
    }

    fn values(&self, name: &Name, setting: &Setting, sums: &[Value]) -> Vec<Value> {
        let (vocabulary, declaration) = (self.ground.vocabulary(), self.declaration(name));
        let is_linked = |name: &Name| self.links_all || self.facts.get(name).is_some_and(|tested| tested.is_linked);
        let mut values = self.marks(name, self.facts.get(name).map_or(&[], |tested| &tested.constants), false);
        if is_linked(name) {
            let settled = setting
                .0
                .iter()
                .filter(|(unknown, _)| matches!(unknown, Unknown::Fact { name, .. } if is_linked(name)));
            values.extend(
                sums.iter().chain(&self.shared).chain(settled.filter_map(|(_, state)| state.value.as_ref())).cloned(),
            );
        }
        let mut cuts: Vec<_> = values.iter().filter_map(Value::as_number).collect();
        cuts.sort_unstable_by(f64::total_cmp);
        cuts.dedup();
        values.extend(between(&cuts).chain(cuts.is_empty().then_some(1.0)).map(Value::Number));
        let is_a_name = vocabulary.builtin(name).is_some() || name.is_variable();
        if is_a_name || matches!(declaration.holds, FactType::Any | FactType::Text) {
            let stem = if is_a_name { "someone" } else { "something" };
            let is_new = |text: &Name| {
                vocabulary.names.get(text.as_str()).is_none()
                    && !values.iter().any(|value| value.as_name() == Some(text))
            };
            let mut made_up = (1..)
                .map(|count| Name::from(if count == 1 { stem.to_owned() } else { format!("{stem}_{count}") }.as_str()));
            values.extend(made_up.find(is_new).map(Value::Text));
        }
        let is_speaker = vocabulary.builtin(name) == Some(Builtin::Who);
        let is_unbounded = self.ground.is_unbounded(name);
        // Fractions are let in where a roll is linked, since the gaps between whole numbers could not be counted on.
        let could_be_rolled = |number: f64| {
            let roll = if declaration.set_by == SetBy::Game { None } else { declaration.roll };
            roll.is_none_or(|(low, high)| {
                (low as f64..=high as f64).contains(&number) && (number.fract() == 0.0 || is_linked(name))
            })
        };
        let fits = |value: &&Value| match value.as_name() {
            Some(text) => could_be_rolled(f64::NAN) && !(is_speaker && reserved_because(text).is_some()),
            None => !is_a_name && value.as_number().is_some_and(could_be_rolled),
        };
        let as_held = |value: &Value| {
            // A number fact takes 1 for true, and 0 for false.
            let value = match (&declaration.holds, value.as_number()) {
                (FactType::Number, Some(number)) => Value::Number(number),
                _ => value.clone(),
            };
            let held =
                if is_unbounded { declaration.holds.admit(value.by_ref()) } else { declaration.accept(value.by_ref()) };
            held.map(|held| held.to_value())
        };
        let mut values = values.iter().filter(fits).filter_map(as_held).collect();
        without_repeats(&mut values);
        values
    }
}
