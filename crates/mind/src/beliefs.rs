//! Beliefs. What Ann believes of `bob->rich` is her fact `believed.rich(bob)`, and what she thinks
//! Cy believes of it is `believed.believed.rich(cy, bob)`. Unset, it is unknown.

use quipwright_core::Engine;
use quipwright_core::eval::EvalContext;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::write::{FactOwner, OwnerRef, Write, Writes, by_ref, passed_name};
use quipwright_lang::facts::{Declaration, Name, Value, ValueRef};
use quipwright_lang::{Location, limits};
use quipwright_program::mind::{Minds, Part, Terms};
use smallvec::SmallVec;

use crate::agent;
use crate::agent::Agent;
use crate::journal::{JournalEntry, Verb};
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
fn belief_of(fact: &Write, believer: &Name, context: &EvalContext<'_>) -> Option<Write> {
    let name = context.program.minds().beliefs.get(&fact.name)?;
    let args = fact.whose.name().cloned().map(Value::Text).into_iter().chain(fact.args.iter().cloned()).collect();
    Some(Write { args, ..Write::lasting(Some(believer), name, &[], fact.value.clone()) })
}

/// Believes what is seen. What is said is believed only if the speaker is trusted, and never changes the speaker's
/// own beliefs.
pub(super) fn update_beliefs(agent: &mut Agent<'_>, facts: &[Write], query: &ResolvedQuery, is_spoken: bool) {
    if facts.is_empty() || agent.is_off(Part::Beliefs) {
        return;
    }
    let Some(me) = agent.who.clone() else { return };
    if is_spoken && query.from.as_ref() == Some(&me) {
        return;
    }
    let (news, is_trusted) = agent.read_facts(&ResolvedQuery::by(Some(me.clone())), |now| {
        let others = facts.iter().filter(|fact| fact.whose.name() != Some(&me));
        let news: Writes = others
            .filter_map(|fact| belief_of(fact, &me, now))
            .filter(|belief| now.read(&belief.name, &by_ref(&belief.args)) != belief.value.as_ref().map(Value::by_ref))
            .collect();
        let is_trusted = |from: &Name| now.flag(&agent.minds.terms.trusts, &[ValueRef::Text(from)]);
        (news, !is_spoken || query.from.as_ref().is_none_or(is_trusted))
    });
    if !is_trusted {
        for told in news {
            agent.record(None, JournalEntry::new(Verb::Distrusted, &told.name, told.args.iter().cloned()));
        }
        return;
    }
    for belief in &news {
        agent.write(belief);
    }
    agent.record_writes(None, &news);
    agent.impression.is_informative |= !news.is_empty();
}

/// Each who took in an event knows that the others did too, as far as its depth goes.
pub(super) fn share_knowledge(engine: &mut Engine, facts: &[Write], present: &[Name]) {
    for me in present {
        let query = ResolvedQuery::by(Some(me.clone()));
        let context = engine.context(&query);
        let depth = context.number(&engine.program.minds().terms.depth, &[]).unwrap_or(1.0) as usize;
        let (mut layer, mut beliefs) = (facts.iter().cloned().collect::<Writes>(), Writes::new());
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
            let theirs = |fact: &Write| {
                present
                    .iter()
                    .filter(|other| Some(*other) != fact.whose.name())
                    .filter_map(|other| belief_of(fact, other, &context))
                    .collect::<Writes>()
            };
            layer = layer.iter().flat_map(theirs).collect();
            beliefs.extend(
                layer
                    .iter()
                    .filter(|fact| fact.whose.name() != Some(me))
                    .filter_map(|fact| belief_of(fact, me, &context)),
            );
        }
        drop(context);
        for belief in &beliefs {
            engine.write(belief);
        }
    }
}
