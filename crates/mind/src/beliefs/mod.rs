//! Beliefs. What Ann believes of `bob->rich` is her fact `believed.rich(bob)`, and what she thinks
//! Cy believes of it is `believed.believed.rich(cy, bob)`. Unset, it is unknown.
//!
//! `names` gives each belief a name, under which `evidence` keeps its source and the like. `revise` puts new evidence to the
//! pack `beliefs`, and `findings` works out what the outcome of an action shows.

pub mod evidence;
pub(crate) mod findings;
pub mod names;
pub(crate) mod revise;

use quipwright_core::Engine;
use quipwright_core::eval::EvalContext;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::write::{FactOwner, OwnerRef, Write, Writes, passed_name};
use quipwright_lang::facts::{Declaration, Name, Value, ValueRef};
use quipwright_lang::pool::PooledVec;
use quipwright_lang::{Location, limits};
use quipwright_program::mind::{Minds, Part, Terms};
use smallvec::SmallVec;

use crate::agent;
use crate::viewpoint::Viewpoint;

/// How a fact appears from a viewpoint.
#[derive(PartialEq)]
pub(crate) enum Belief<'a> {
    /// The true value is seen: the fact is not hidden, or is the believer's own.
    Truth,
    Unknown,
    Believed(ValueRef<'a>),
}

/// How a fact appears from this context's viewpoint.
#[inline]
pub(crate) fn belief_in<'a>(
    context: &EvalContext<'a>,
    declaration: &Declaration,
    location: &Location<'_>,
) -> Belief<'a> {
    if !declaration.heeds_overlays {
        return Belief::Truth;
    }
    let (minds, owner) = (context.program.minds(), context.owner(location.holder));
    findings::note_read(context, location);
    let mut path = Viewpoint::of(context).believers();
    let beliefs = context.state.blackboard_of(OwnerRef::Character(path.first()));
    while let [outer @ .., last] = path {
        let name = path.iter().try_fold(location.name, |name, _| minds.beliefs.get(name));
        let about = path[1..].iter().chain(owner.name()).map(ValueRef::Text);
        let args: SmallVec<[_; 4]> = about.chain(location.args.iter().copied()).collect();
        let held = name.zip(beliefs).and_then(|(name, beliefs)| beliefs.facts().get(name, &args));
        if held.is_some() || owner.name() != Some(last) {
            return held.map_or(Belief::Unknown, |held| Belief::Believed(held.value.by_ref()));
        }
        path = outer;
    }
    Belief::Truth
}

/// One of an event's facts, with its owner. A fact with no owner in front, such as `stole=true`, is about the character
/// who did it. With no doer it is about the target, and with neither, about whoever perceives it.
pub(crate) fn with_owner(fact: &Write, query: &ResolvedQuery, terms: &Terms) -> Write {
    let about = query.from.as_ref().or_else(|| passed_name(&query.facts, &terms.to)).or(query.who.as_ref());
    if fact.whose == FactOwner::Speaker { Write { whose: FactOwner::of(about), ..fact.clone() } } else { fact.clone() }
}

/// The hidden facts that come with an event.
pub(super) fn disclosures(query: &ResolvedQuery, minds: &Minds) -> Writes {
    let hidden = query.facts.iter().filter(|fact| minds.is_hidden(&fact.name));
    hidden.map(|fact| with_owner(fact, query, &minds.terms)).filter(|fact| fact.whose != FactOwner::Speaker).collect()
}

/// The write by which `believer` comes to believe a fact.
fn belief_of(fact: &Write, believer: &Name, minds: &Minds) -> Option<Write> {
    let name = minds.beliefs.get(&fact.name)?;
    let args = fact.whose.name().cloned().map(Value::Text).into_iter().chain(fact.args.iter().cloned()).collect();
    Some(Write { args, ..Write::lasting(Some(believer), name, &[], fact.value.clone()) })
}

/// The writes by which a doer knows what it has made others believe.
pub(crate) fn knowledge_of_planted(writes: &[Write], doer: &Name, minds: &Minds) -> Writes {
    let planted = writes.iter().filter(|write| !minds.is_hidden(&write.name) && write.whose.name() != Some(doer));
    planted.filter_map(|write| belief_of(write, doer, minds)).collect()
}

/// The value that a write would replace.
fn value_before(write: &Write, context: &EvalContext<'_>) -> Option<Value> {
    context.base(&write.location(&context.program.vocabulary)).map(ValueRef::to_value)
}

/// Each who took in an event knows that the others did too, as far as its depth goes. Words that have not
/// convinced it are not taken to have changed anyone else's mind either.
pub(super) fn share_knowledge(engine: &mut Engine, facts: &[Write], present: &[Name], is_spoken: bool) {
    for me in present.iter().filter(|_| !facts.is_empty()) {
        let query = ResolvedQuery::by(Some(me.clone()));
        let context = engine.context(&query);
        let depth = context.number(&engine.program.minds().terms.depth, &[]).unwrap_or(1.0) as usize;
        let (minds, mut beliefs) = (engine.program.minds(), Writes::new());
        let is_accepted = |fact: &Write| {
            let own = if fact.whose.name() == Some(me) { Some(fact.clone()) } else { belief_of(fact, me, minds) };
            !is_spoken || own.is_some_and(|own| value_before(&own, &context) == own.value)
        };
        let mut layer: PooledVec<_> = facts.iter().map(|fact| (fact.clone(), depth > 1 && is_accepted(fact))).collect();
        for _ in 1..depth.min(limits::BELIEF_DEPTH) {
            if agent::is_off(&context, Part::Beliefs) {
                continue;
            }
            const WORK_OF_A_BELIEF: usize = 8;
            if let Err(cause) = engine.state.budget.spend(WORK_OF_A_BELIEF * layer.len() * present.len()) {
                let count = present.len();
                return engine.notes.fault(format_args!(
                    "of {count} witnesses, those from `{me}` on do not know what the others saw: {cause}"
                ));
            }
            let theirs = |(fact, is_accepted): &(Write, bool)| {
                let others = present.iter().filter(|other| Some(*other) != fact.whose.name());
                others
                    .filter_map(|other| Some((belief_of(fact, other, minds)?, *is_accepted)))
                    .collect::<PooledVec<_>>()
            };
            layer = layer.iter().flat_map(theirs).collect();
            for (fact, is_accepted) in layer.iter().filter(|(fact, _)| fact.whose.name() != Some(me)) {
                let mine = belief_of(fact, me, minds);
                beliefs.extend(mine.filter(|mine| *is_accepted || value_before(mine, &context).is_none()));
            }
        }
        drop(context);
        for belief in &beliefs {
            engine.write(belief);
        }
    }
}
