//! Finds whom a rule's variables can stand for.

use std::cell::Cell;

use quipwright_lang::facts::{Name, ValueRef};
use quipwright_lang::limits;
use quipwright_lang::pool::PooledVec;
use quipwright_program::{Rule, Variables};
use smallvec::SmallVec;

use crate::eval::EvalContext;
use crate::plan::blockers;
use crate::resolved_query::ResolvedQuery;
use crate::write::Write;

/// A character for each of a rule's variables, and what `prefer` then adds to its score.
#[derive(Clone, Default, PartialEq)]
pub struct Binding {
    pub characters: SmallVec<[Name; 3]>,
    pub preferred: i64,
}

/// A rule's variables, each with its value, in the order in which they were bound.
pub type Pairs<'a> = SmallVec<[(&'a Name, ValueRef<'a>); limits::VARIABLES]>;

/// Pairs a rule's variables with what they stand for.
#[inline]
pub fn pairs<'a>(rule: &'a Rule, values: &'a [Name]) -> Pairs<'a> {
    rule.parameters().iter().zip(values.iter().map(ValueRef::Text)).collect()
}

impl Binding {
    /// The query with the variables among its facts, so that they last as long as it does.
    pub(crate) fn added_to(&self, query: &ResolvedQuery, rule: &Rule) -> ResolvedQuery {
        let mut query = query.clone();
        query.facts.extend(
            pairs(rule, &self.characters)
                .iter()
                .map(|(variable, value)| Write::passed(variable, Some(value.to_value()))),
        );
        query
    }
}

/// A depth-first search through the cast for each variable in turn. It tries at most `limits::BINDINGS` choices.
struct BindingSearch<'a> {
    context: &'a EvalContext<'a>,
    variables: &'a Variables,
    tries_left: Cell<usize>,
}

impl<'a> BindingSearch<'a> {
    /// `visit` sees each binding as it grows, and says whether to go on from it.
    fn from(&self, bound: &mut Pairs<'a>, visit: &mut dyn FnMut(&EvalContext<'_>, &Pairs<'a>) -> bool) {
        let context = self.context;
        let goes_on = context.with_bound(bound).forwarding(context, |inner| visit(inner, bound));
        if !goes_on {
            return;
        }
        let Some(variable) = self.variables.names.get(bound.len()) else { return };
        let among = &self.variables.among[bound.len()];
        for name in context.candidates(among) {
            let Some(left) = self.tries_left.get().checked_sub(1) else {
                return context.fail(format!("its variables range over more than {} choices", limits::BINDINGS));
            };
            self.tries_left.set(left);
            if !context.can_afford(1) {
                return;
            }
            if !among.is_of_characters() || bound.iter().all(|(_, taken)| *taken != ValueRef::Text(name)) {
                bound.push((variable, ValueRef::Text(name)));
                self.from(bound, visit);
                bound.pop();
            }
        }
    }
}

fn characters(bound: &Pairs<'_>) -> SmallVec<[Name; 3]> {
    bound.iter().filter_map(|(_, value)| value.text().cloned()).collect()
}

fn walk(context: &EvalContext<'_>, variables: &Variables, visit: &mut dyn FnMut(&EvalContext<'_>, &Pairs<'_>) -> bool) {
    BindingSearch { context, variables, tries_left: Cell::new(limits::BINDINGS) }.from(&mut Pairs::new(), visit);
}

pub fn with_binding<T>(
    context: &EvalContext<'_>,
    binding: &Binding,
    rule: &Rule,
    act: impl FnOnce(&EvalContext<'_>) -> T,
) -> Result<T, String> {
    let pairs = pairs(rule, &binding.characters);
    let inner = context.with_bound(&pairs);
    inner.checked(act(&inner))
}

pub fn preferred(context: &EvalContext<'_>, rule: &Rule) -> i64 {
    rule.prefer.iter().filter(|term| term.condition.holds(context)).map(|term| term.weight.0).sum()
}

/// One binding for each choice of the `each` variables that fits. Its `any` variables are those
/// that `prefer` likes best, with ties drawn. Terms that the index settles are not tested again.
pub fn bindings(context: &EvalContext<'_>, rule: &Rule, variables: &Variables) -> PooledVec<Binding> {
    let mut found: PooledVec<(Binding, u64)> = PooledVec::new();
    walk(context, variables, &mut |inner, bound| {
        let mut due = rule.when.iter().filter(|term| usize::from(term.needs) == bound.len() && !term.is_indexed);
        let holds = due.all(|term| term.condition.holds(inner));
        if holds && bound.len() == variables.names.len() && blockers::blocker_for(inner, rule).is_none() {
            let binding = Binding { characters: characters(bound), preferred: preferred(inner, rule) };
            let draw = binding.characters.iter().fold(context.query.rng, |rng, name| rng.of(name.stable_hash())).0;
            let is_rival = |other: &Binding| other.characters[..variables.each] == binding.characters[..variables.each];
            match found.last_mut().filter(|(last, _)| is_rival(last)) {
                Some(last) if (last.0.preferred, last.1) < (binding.preferred, draw) => *last = (binding, draw),
                Some(_) => {}
                None => found.push((binding, draw)),
            }
        }
        holds
    });
    found.into_iter().map(|(binding, _)| binding).collect()
}

/// Whether all of the variables can be bound. `passes` sees each binding as it grows, with how many it has so far.
pub fn has_binding(
    context: &EvalContext<'_>,
    variables: &Variables,
    passes: &dyn Fn(&EvalContext<'_>, usize) -> bool,
) -> bool {
    let mut is_found = false;
    walk(context, variables, &mut |inner, bound| {
        let goes_on = !is_found && passes(inner, bound.len());
        is_found |= goes_on && bound.len() == variables.names.len();
        goes_on
    });
    is_found
}

/// Visits every way of binding all of a rule's variables, with no regard to its terms.
pub fn each_whole_binding(
    context: &EvalContext<'_>,
    rule: &Rule,
    visit: &mut dyn FnMut(&EvalContext<'_>, &dyn Fn() -> Binding),
) {
    let Some(variables) = &rule.variables else { return visit(context, &Binding::default) };
    walk(context, variables, &mut |inner, bound| {
        if bound.len() == variables.names.len() {
            visit(inner, &|| Binding { characters: characters(bound), preferred: 0 });
        }
        true
    });
}

/// The binding under which a rule comes nearest to answering, found by testing every term on
/// every one. `None` if the cast is too small.
pub fn nearest_binding(context: &EvalContext<'_>, rule: &Rule) -> Option<Binding> {
    if rule.variables.is_none() {
        return Some(Binding::default());
    }
    let mut nearest = None;
    each_whole_binding(context, rule, &mut |inner, binding| {
        let failed = rule.when.iter().filter(|term| !term.condition.holds(inner)).count();
        let distance = (failed, blockers::blocker_for(inner, rule).is_some(), -preferred(inner, rule));
        if nearest.as_ref().is_none_or(|(least, _)| distance < *least) {
            nearest = Some((distance, Binding { preferred: -distance.2, ..binding() }));
        }
    });
    nearest.map(|(_, binding)| binding)
}

/// The query as a rule that has won it will see it.
pub fn bound_query(context: &EvalContext<'_>, rule: &Rule) -> Option<ResolvedQuery> {
    let best =
        bindings(context, rule, rule.variables.as_ref()?).last().cloned().or_else(|| nearest_binding(context, rule))?;
    Some(best.added_to(context.query, rule))
}
