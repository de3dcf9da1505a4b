//! Checks that definitions which refer to one another come to an end, and soon enough.

use quipwright_lang::facts::{Drift, Name};
use quipwright_lang::{Condition, FactRef, Formula, limits};
use quipwright_program::Contents;

use super::report::Report;
use super::source::Place;

/// A definition that can refer to others, with its own size and depth. `refers_to` indexes the list that it is in.
pub(super) struct Expansion<'a> {
    pub(super) name: &'a str,
    pub(super) place: Place,
    pub(super) size: usize,
    pub(super) depth: usize,
    pub(super) refers_to: Vec<usize>,
}

/// Whether each is safe to write out: it has no cycle, and is neither too big nor too deep.
pub(super) fn check_expansions(all: &[Expansion<'_>], report: &mut Report) -> Vec<bool> {
    /// How far the depth-first walk has got with one definition.
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        Unvisited,
        Open,
        Sound { size: usize, depth: usize },
        Faulty,
    }
    let mut states = vec![State::Unvisited; all.len()];
    for root in 0..all.len() {
        if states[root] != State::Unvisited {
            continue;
        }
        // The walk keeps its own stack, since a chain may be longer than the thread's allows.
        let mut path = vec![(root, 0)];
        while let Some((current, visited)) = path.pop() {
            let Expansion { name, place, size, depth, refers_to } = &all[current];
            states[current] = State::Open;
            if let Some(&next) = refers_to.get(visited) {
                path.push((current, visited + 1));
                if states[next] == State::Unvisited {
                    path.push((next, 0));
                } else if states[next] == State::Open && report.wants_hints() {
                    let circle: Vec<_> =
                        path.iter().skip_while(|(at, _)| *at != next).map(|(at, _)| all[*at].name).collect();
                    let message = format!("`{}` refers to itself: {} → {0}", all[next].name, circle.join(" → "));
                    report.error("cycle", all[next].place, message);
                }
                continue;
            }
            let total = refers_to.iter().try_fold((*size, 0), |(size, depth), other| match states[*other] {
                State::Sound { size: more, depth: below } => Some((size + more, below.max(depth))),
                _ => None,
            });
            states[current] = match total {
                Some((size, below)) if size <= limits::EXPANDED_SIZE && depth + below <= limits::EXPANDED_DEPTH => {
                    State::Sound { size, depth: depth + below }
                }
                Some(_) => {
                    let (size, depth) = (limits::EXPANDED_SIZE, limits::EXPANDED_DEPTH);
                    let message = format!("written out in full, `{name}` has over {size} parts or {depth} levels");
                    report.error("limit", *place, message);
                    State::Faulty
                }
                None => State::Faulty,
            };
        }
    }
    states.iter().map(|state| *state != State::Faulty).collect()
}

/// Adds a condition's size and depth to `expansion`, with the named conditions that it refers to.
pub(super) fn measure(condition: &Condition, depth: usize, expansion: &mut Expansion<'_>) {
    expansion.size += 1 + condition.test().map_or(0, |(_, against)| against.len() / 8);
    expansion.depth = expansion.depth.max(depth);
    if let Condition::Named(_, index) = condition {
        expansion.refers_to.push(index.index());
    }
    for part in condition.parts() {
        measure(part, depth + 1, expansion);
    }
}

/// An expansion for each named condition, and then for each declared fact.
pub(super) fn of_vocabulary(contents: &Contents, place: impl Fn(&Name) -> Place) -> Vec<Expansion<'_>> {
    const DEPTH_OF_A_FACT: usize = 8;
    const TRIES_OF_A_VARIABLE: usize = 50;
    let vocabulary = &contents.vocabulary;
    let expansion =
        |name, depth| Expansion { name: Name::as_str(name), place: place(name), size: 1, depth, refers_to: Vec::new() };
    let position = |name: &Name| Some(vocabulary.conditions.len() + vocabulary.fact_id(name)?.index());
    let add_fact = |fact: &FactRef, into: &mut Expansion<'_>| into.refers_to.extend(position(&fact.name));
    let add_condition = |condition: &Condition, into: &mut Expansion<'_>| {
        measure(condition, 1, into);
        condition.each_fact(&mut |fact| add_fact(fact, into));
    };
    let add_case = |when: &Condition, formula: &Formula, into: &mut Expansion<'_>| {
        add_condition(when, into);
        if let Formula::Value(value) = formula {
            value.each_fact(&mut |fact| add_fact(fact, into));
        }
    };
    let mut all = Vec::new();
    for named in &vocabulary.conditions {
        add_condition(&named.condition, all.push_mut(expansion(&named.name, 0)));
    }
    for (name, declaration) in &vocabulary.facts {
        let own = all.push_mut(expansion(name, if declaration.is_computed() { DEPTH_OF_A_FACT } else { 0 }));
        #[cfg(feature = "minds")]
        if let (quipwright_program::mind::Purpose::Emotion(emotion), Some(minds)) =
            (contents.purposes.of(name), &contents.minds)
        {
            own.refers_to.extend(minds.emotions[emotion].fade.as_ref().and_then(position));
        }
        own.refers_to.extend(declaration.drain.as_ref().and_then(position));
        // A fact that drifts and its resting point each work out the other's default.
        let partner = declaration.drift.as_ref().map(|(Drift::Toward(other) | Drift::RestOf(other))| other);
        for (when, formula) in partner.and_then(|other| vocabulary.derivation(other)).iter().flat_map(|own| &*own.cases)
        {
            add_case(when, formula, own);
        }
        let Some(derivation) = vocabulary.derivation(name) else { continue };
        for (when, formula) in derivation.cases.iter() {
            add_case(when, formula, own);
        }
        if derivation.any.is_some() {
            own.refers_to = own.refers_to.repeat(TRIES_OF_A_VARIABLE);
        }
        for shift in &derivation.shifts {
            add_condition(&shift.during, own);
            let values = shift.effect.change.value().into_iter().chain(&shift.effect.fact.args);
            for value in values {
                value.each_fact(&mut |fact| add_fact(fact, own));
            }
        }
    }
    all
}
