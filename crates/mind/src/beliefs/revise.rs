//! Puts evidence about a hidden fact to a character. The rules of the pack `beliefs` decide what it then believes.

use quipwright_core::eval::EvalContext;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::write::{Write, Writes};
use quipwright_lang::facts::{Name, Value, ValueRef};
use quipwright_program::mind::{BeliefPart, Part};

use super::{belief_of, evidence, names, value_before};
use crate::agent::Agent;
use crate::journal::{JournalEntry, Verb};
use crate::react;

/// How a character comes by a piece of evidence.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Manner {
    /// It sees how things are.
    Shown,
    /// It sees them being changed, which contradicts nothing.
    Changed,
    Told,
    Guessed,
}

/// `event` is what the evidence came with. A fact with no value is evidence that what is believed is wrong, and no more.
pub(crate) fn weigh_all(agent: &mut Agent<'_>, facts: &[Write], manner: Manner, event: &ResolvedQuery) {
    for fact in facts {
        weigh(agent, fact, manner, event);
    }
}

pub(super) fn weigh(agent: &mut Agent<'_>, fact: &Write, manner: Manner, event: &ResolvedQuery) {
    let (minds, terms) = (agent.minds, &agent.minds.terms);
    let Some(me) = agent.who.clone().filter(|_| !agent.is_off(Part::Beliefs)) else { return };
    let (is_own, is_doer) = (fact.whose.name() == Some(&me), event.from.as_ref() == Some(&me));
    let is_told = manner == Manner::Told;
    let Some(belief) = belief_of(fact, &me, minds).filter(|_| if is_told { !is_doer } else { !is_own }) else { return };
    let mine = ResolvedQuery::by(Some(me.clone()));
    let name = agent.read_facts(&mine, |now| names::name_for(now, fact));
    let held =
        agent.read_facts(&mine, |now| evidence::read_part(now, &me, BeliefPart::Value, &[ValueRef::Text(&name)]));
    let contradicts = matches!(manner, Manner::Shown | Manner::Told) && held.is_some() && held != fact.value;
    let grounds = contradicts.then(|| agent.read_facts(&mine, |now| grounds_for(now, &me, &name, is_own)));
    let how = match manner {
        Manner::Told => &terms.heard,
        Manner::Guessed => &terms.guessed,
        Manner::Changed if is_doer => &terms.did,
        Manner::Changed | Manner::Shown => &terms.saw,
    };
    let source = if is_told { event.from.as_ref().unwrap_or(&terms.unknown) } else { &me };
    let text = |name: &Name| Some(Value::Text(name.clone()));
    let mut facts = Writes::from([
        Write::passed(&terms.evidence_belief, text(&name)),
        Write::passed(&terms.evidence_topic, text(&fact.name)),
        Write::passed(&terms.evidence_about, fact.whose.name().and_then(text)),
        Write::passed(&terms.evidence_value, fact.value.clone()),
        Write::passed(&terms.evidence_how, text(how)),
        Write::passed(&terms.evidence_source, text(source)),
    ]);
    // The weight is worked out within the event itself, so that it can depend on what that is.
    let told =
        ResolvedQuery { facts: event.facts.iter().chain(&facts).cloned().collect(), who: Some(me), ..event.clone() };
    let weight = agent.read_facts(&told, |now| now.formula_number(&terms.weight_of_evidence, &[]));
    facts.push(Write::passed(&terms.evidence_weight, Some(Value::Number(weight.unwrap_or(0.0)))));

    let mut value = held.clone();
    if !is_own {
        react::raise_own(agent, &terms.evidence_came, event.from.as_ref(), facts.clone(), None);
        value = agent.read_facts(&mine, |now| value_before(&belief, now));
    }
    if value != held {
        agent.record_writes(None, &[Write { value: value.clone(), ..belief }]);
        agent.impression.is_informative = true;
    } else if is_told && !is_own && value != fact.value {
        agent.record(None, JournalEntry::new(Verb::Distrusted, &belief.name, belief.args.iter().cloned()));
    }
    if let Some(grounds) = grounds {
        facts.push(Write::passed(&terms.evidence_prevailed, Some(Value::Flag(value != held))));
        facts.push(Write::passed(&terms.held_value, held));
        facts.extend(grounds);
        react::raise_own(agent, &terms.contradicted, event.from.as_ref(), facts, None);
    }
}

/// What a belief rests on, as facts of `belief.contradicted`. A character is sure of a fact of its own, as if it had done it.
fn grounds_for(now: &EvalContext<'_>, me: &Name, belief: &Name, is_own: bool) -> Writes {
    let terms = &now.program.minds().terms;
    let grounds = [
        (&terms.held_how, &terms.belief_how, ValueRef::Text(&terms.did)),
        (&terms.held_source, &terms.belief_source, ValueRef::Text(me)),
        (&terms.held_strength, &terms.belief_strength, ValueRef::Number(1.0)),
    ];
    let facts = grounds.map(|(passed, kept, own)| {
        let known = if is_own { Some(own) } else { now.read(kept, &[ValueRef::Text(belief)]) };
        Write::passed(passed, known.map(ValueRef::to_value))
    });
    facts.into()
}
