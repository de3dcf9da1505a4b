//! What is kept about a belief, such as `belief.source`. These are ordinary facts whose argument is the belief's name. A
//! character has a `belief.since` for each of its beliefs, and a variable ranges over those.

use quipwright_core::eval::EvalContext;
use quipwright_core::eval::seams::{LinkedProgram, Reading};
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::state::State;
use quipwright_core::write::{FactOwner, Write, Writes, by_ref};
use quipwright_core::{Engine, commit};
use quipwright_lang::code::LoadedFacts;
use quipwright_lang::facts::{Name, Nanos, Value, ValueRef, decimal_sum, to_seconds};
use quipwright_lang::{Facts, Location};
use quipwright_program::mind::{BeliefPart, Purpose};

use super::{belief_of, names, value_before};

/// Reads a fact that is given a belief by its parts, as in `belief.source(stole, bob)`, under the belief's name.
pub(crate) fn read_by_parts<'a>(context: &'a EvalContext<'_>, location: &Location<'_>) -> Reading<'a> {
    if location.args.len() < 2 {
        return Reading::Ordinary;
    }
    let name = names::fact_meant(context, &location.args).map(|fact| names::name_for(context, &fact));
    let Some(name) = name else { return Reading::Computed(None) };
    let named = Location { args: [ValueRef::Text(&name)].into_iter().collect(), ..*location };
    Reading::Computed(context.value(&named).map(|value| context.keep(value.to_value())))
}

/// `holder` is the character whose belief it is. It knows a fact of its own outright.
pub(crate) fn read_part(
    context: &EvalContext<'_>,
    holder: &Name,
    part: BeliefPart,
    args: &[ValueRef<'_>],
) -> Option<Value> {
    let (other, args) = args.split_at_checked(usize::from(part == BeliefPart::HeldBy))?;
    let (minds, fact) = (context.program.minds(), names::fact_meant(context, args)?);
    match part {
        BeliefPart::Name => Some(Value::Text(names::name_for(context, &fact))),
        BeliefPart::HeldBy => {
            value_before(&belief_of(&belief_of(&fact, other.first()?.text()?, minds)?, holder, minds)?, context)
        }
        BeliefPart::Topic => Some(Value::Text(fact.name)),
        BeliefPart::About => fact.whose.name().cloned().map(Value::Text),
        BeliefPart::Value if fact.whose.name() == Some(holder) => value_before(&fact, context),
        BeliefPart::Value => value_before(&belief_of(&fact, holder, minds)?, context),
        BeliefPart::Age => {
            let since =
                value_before(&about(holder, &minds.terms.belief_since, &names::name_for(context, &fact)), context)?;
            Some(Value::Number(decimal_sum(to_seconds(context.state.now()), -since.as_number()?)))
        }
    }
}

/// The write that unsets what `holder` keeps in `fact` about a belief.
pub(super) fn about(holder: &Name, fact: &Name, belief: &Name) -> Write {
    Write::lasting(Some(holder), fact, &[ValueRef::Text(belief)], None)
}

/// Makes the writes that this one stands for or calls for. Returns true if it is not to be stored itself.
pub(crate) fn take_write(program: &LinkedProgram, state: &mut State, write: &Write, purpose: Purpose) -> bool {
    let (query, is_stored) = (ResolvedQuery::by(None), purpose == Purpose::Belief);
    if purpose == Purpose::Evidence && write.args.len() < 2 {
        return false;
    }
    let context = EvalContext::new(program, state, &query);
    let writes = if is_stored { on_changing_belief(&context, write) } else { meant_by(&context, write, purpose) };
    drop(context);
    for write in writes.into_iter().flatten() {
        commit::write(program, state, &write);
    }
    !is_stored
}

/// What supported the old value says nothing for a new one.
fn on_changing_belief(context: &EvalContext<'_>, write: &Write) -> Option<Writes> {
    let (minds, holder, old) = (context.program.minds(), write.whose.name()?, value_before(write, context));
    let name = names::name_of(context, minds.topics.get(&write.name)?, &by_ref(&write.args));
    let mut writes = Writes::new();
    if old.is_some() && old != write.value {
        let kept = minds.evidence.iter().map(|fact| about(holder, fact, &name));
        writes.extend(kept.filter(|unset| context.given(&unset.location(context.vocabulary())).is_some()));
    }
    if write.value.is_some() && old != write.value {
        let now = Value::Number(to_seconds(context.state.now()));
        writes.push(Write { value: Some(now), ..about(holder, &minds.terms.belief_since, &name) });
    }
    Some(writes)
}

/// A write to `belief.value` is one to the belief, and a write to `belief.age` one to `belief.since`.
fn meant_by(context: &EvalContext<'_>, write: &Write, purpose: Purpose) -> Option<Writes> {
    let (minds, holder) = (context.program.minds(), write.whose.name()?);
    let fact = names::fact_meant(context, &by_ref(&write.args))?;
    let (name, belief) = (names::name_for(context, &fact), belief_of(&fact, holder, minds)?);
    let (target, value) = match (purpose, &write.value) {
        (Purpose::OfBelief(BeliefPart::Value), Some(value)) => {
            (belief, Some(context.vocabulary().fit(&fact.name, value.by_ref()).ok()?))
        }
        (Purpose::OfBelief(BeliefPart::Value), None) => (belief, None),
        (Purpose::OfBelief(_), age) => {
            value_before(&belief, context)?;
            let since = decimal_sum(to_seconds(context.state.now()), -age.as_ref()?.as_number()?);
            return Some(
                [Write { value: Some(Value::Number(since)), ..about(holder, &minds.terms.belief_since, &name) }].into(),
            );
        }
        (_, value) => (about(holder, &write.name, &name), value.clone()),
    };
    Some([Write { value, expires: write.expires, ..target }].into())
}

/// An event can carry any belief as `belief.value(?news)`. This puts the hidden fact itself in the place of each such fact.
pub(crate) fn spell_out_claims(engine: &Engine, query: &mut ResolvedQuery) {
    let is_claim = |fact: &&mut Write| engine.program.purposes.of(&fact.name) == Purpose::OfBelief(BeliefPart::Value);
    for claim in query.facts.iter_mut().filter(|fact| !fact.args.is_empty()).filter(is_claim) {
        let Some(fact) = names::fact_meant(&engine.context(&ResolvedQuery::by(None)), &by_ref(&claim.args)) else {
            continue;
        };
        match claim.value.as_ref().map(|value| engine.program.vocabulary.fit(&fact.name, value.by_ref())).transpose() {
            Ok(value) => *claim = Write { value, ..fact },
            Err(cause) => engine.notes.fault(format_args!("a claim was not passed on: {cause}")),
        }
    }
}

/// Takes out the writes that give the speaker a lasting belief, and returns the hidden facts that those are about.
pub(crate) fn take_own_beliefs(context: &EvalContext<'_>, writes: &mut Writes) -> Writes {
    let mut facts = Writes::new();
    writes.retain(|write| {
        let is_own = write.whose.name() == context.speaker && write.value.is_some() && write.expires == Nanos::MAX;
        let topic = context.program.minds().topics.get(&write.name).filter(|_| is_own);
        let fact = topic.and_then(|topic| names::fact_about(context, topic, &by_ref(&write.args)));
        let Some(fact) = fact.filter(|fact| fact.whose.name() != context.speaker) else { return true };
        facts.push(Write { value: write.value.clone(), ..fact });
        false
    });
    facts
}

/// Gives a date to each belief that has none, as in an old save, and takes it from each that is gone.
pub fn date_beliefs(engine: &mut Engine) {
    let (query, mut writes) = (ResolvedQuery::by(None), Writes::new());
    let (context, minds) = (engine.context(&query), engine.program.minds());
    for (holder, facts) in engine.state.cast.names().map(|who| (who, engine.state.cast.facts_of(Some(who)))) {
        for fact in facts {
            let args = by_ref(&fact.args);
            if let Some(topic) = minds.topics.get(&fact.name) {
                let since = about(holder, &minds.terms.belief_since, &names::name_of(&context, topic, &args));
                if value_before(&since, &context).is_none() {
                    writes.push(Write { value: Some(Value::Number(to_seconds(engine.state.now()))), ..since });
                }
            } else if fact.name == minds.terms.belief_since
                && let Some(hidden) = names::fact_meant(&context, &args)
                && belief_of(&hidden, holder, minds).is_some_and(|belief| value_before(&belief, &context).is_none())
            {
                writes.push(Write::lasting(Some(holder), &fact.name, &args, None));
            }
        }
    }
    drop(context);
    for write in &writes {
        engine.write(write);
    }
}

/// One character's part in passing a belief on.
pub struct Link {
    /// Whose it is, and what it holds. With no `how`, it is not what this character was heard to say.
    pub belief: Write,
    pub how: Option<Name>,
    pub source: Option<Name>,
    pub strength: Option<f64>,
    pub since: f64,
    /// It has come to its present belief after it spoke, so what it held then is not known.
    pub has_changed: bool,
}

/// Follows a belief from the speaker back through those who told it, as they hold it now.
pub fn trail(context: &EvalContext<'_>, topic: &Name, args: &[ValueRef<'_>]) -> Vec<Link> {
    let (minds, name, mut links) = (context.program.minds(), names::name_of(context, topic, args), Vec::<Link>::new());
    let (terms, mut holder) = (&minds.terms, context.speaker.cloned());
    let Some(fact) = names::fact_named(context, &name) else { return links };
    while let Some(who) = holder.take()
        && !links.iter().any(|link| link.belief.whose == FactOwner::Character(who.clone()))
        && let Some(belief) = belief_of(&fact, &who, minds)
    {
        let read = |fact| value_before(&about(&who, fact, &name), context);
        let word = |fact| read(fact)?.as_name().cloned();
        let value = read_part(context, &who, BeliefPart::Value, &[ValueRef::Text(&name)]);
        let is_as_told = links.last().is_none_or(|told| told.belief.value == value);
        let (belief, how) = if fact.whose.name() == Some(&who) {
            (fact.clone(), Some(terms.did.clone()))
        } else {
            (belief, word(&terms.belief_how))
        };
        let how = if is_as_told { how } else { None };
        if how.as_ref() == Some(&terms.heard) {
            holder = word(&terms.belief_source).filter(|source| *source != terms.unknown);
        }
        let since = read(&terms.belief_since).and_then(|since| since.as_number());
        links.push(Link {
            has_changed: !is_as_told && since.zip(links.last()).is_some_and(|(since, told)| since >= told.since),
            strength: since.and_then(|_| read(&terms.belief_strength)?.as_number()),
            since: since.or(links.last().map(|told| told.since)).unwrap_or(0.0),
            belief: Write { value, ..belief },
            source: holder.clone(),
            how,
        });
    }
    links
}
