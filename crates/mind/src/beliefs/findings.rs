//! What the outcome of an action shows. Whoever sees that a search has missed knows that the `when` of that outcome holds.

use std::cell::RefCell;

use quipwright_core::eval::EvalContext;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::write::{Write, Writes};
use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{FactType, Name, Value, ValueRef};
use quipwright_lang::pool::PooledVec;
use quipwright_lang::{Comparison, Condition, Facts, Location};
use quipwright_program::RuleId;
use quipwright_program::mind::Part;

use super::revise::Manner;
use super::{belief_of, names, revise, value_before};
use crate::agent::Agent;
use crate::will::intention::Task;

/// An overlay that sees the truth, and lists the hidden facts that are read under it.
#[derive(Default)]
struct ReadLog(RefCell<Writes>);

pub(super) fn note_read(context: &EvalContext<'_>, location: &Location<'_>) {
    if let Some(ReadLog(log)) = context.overlay.and_then(|overlay| overlay.downcast_ref())
        && context.program.minds().is_hidden(location.name)
    {
        let fact = Write::lasting(None, location.name, &location.args, None);
        let fact = Write { whose: context.owner(location.holder).to_owner(), ..fact };
        if !log.borrow().iter().any(|known| known.is_to_same_fact(&fact)) {
            log.borrow_mut().push(fact);
        }
    }
}

/// The hidden facts that a step's term depends on, with their true values.
pub(crate) fn hidden_facts_in(truth: &EvalContext<'_>, step: &Task, term: &Compiled<Condition>) -> Writes {
    let log = ReadLog::default();
    truth.under(&log).forwarding(truth, |logged| step.read(logged, &[], |bound| term.holds(bound)));
    let true_value = |fact: Write| Write { value: value_before(&fact, truth), ..fact };
    log.0.into_inner().into_iter().map(true_value).collect()
}

/// One term of an outcome's `when`, which depends on a single hidden fact.
pub(crate) struct Finding {
    /// It has a value only if the term leaves no other.
    pub(crate) fact: Write,
    doer: Option<Name>,
    step: Task,
    term: (RuleId, usize),
}

impl Finding {
    /// What the outcome with this rule shows. A term that depends on several hidden facts shows nothing of any one.
    pub(crate) fn all_of(truth: &EvalContext<'_>, step: &Task, outcome: RuleId) -> PooledVec<Self> {
        let mut findings = PooledVec::new();
        for (at, term) in truth.program.rules[outcome].when.iter().enumerate() {
            let [fact] = &hidden_facts_in(truth, step, &term.condition)[..] else { continue };
            let mut finding =
                Self { fact: fact.clone(), doer: truth.speaker.cloned(), step: step.clone(), term: (outcome, at) };
            let values = values_of(&fact.name, truth);
            let possible: PooledVec<_> = values.iter().filter(|value| finding.allows(value, truth)).cloned().collect();
            let is_equation = matches!(term.condition.source(), Condition::Compare(_, Comparison::Equal, _));
            finding.fact.value = match &possible[..] {
                [only] => Some(only.clone()),
                [] if values.is_empty() && is_equation => fact.value.clone(),
                _ => None,
            };
            findings.push(finding);
        }
        findings
    }

    fn allows(&self, value: &Value, context: &EvalContext<'_>) -> bool {
        let (term, supposed) = (&context.program.rules[self.term.0].when[self.term.1], Some(value.clone()));
        let supposed = [Write { value: supposed, ..self.fact.clone() }];
        self.step.read_as(self.doer.as_ref(), context, &supposed, |bound| term.condition.holds(bound))
    }

    /// Where several values are left, a character who believed another gives that up, and guesses the one that has been
    /// ruled out least lately.
    pub(crate) fn show_to(&self, agent: &mut Agent<'_>, event: &ResolvedQuery) {
        if self.fact.value.is_some() {
            return revise::weigh(agent, &self.fact, Manner::Shown, event);
        }
        let Some(me) = agent.who.clone().filter(|me| self.fact.whose.name() != Some(me)) else { return };
        let Some(belief) = belief_of(&self.fact, &me, agent.minds).filter(|_| !agent.is_off(Part::Beliefs)) else {
            return;
        };
        let (ruled_out, rng) = (&agent.minds.terms.belief_ruled_out, agent.event_context.rng.advance());
        let (name, excluded, guess, is_refuted) = agent.read_facts(&ResolvedQuery::by(Some(me)), |now| {
            let (name, values) = (names::name_for(now, &self.fact), values_of(&self.fact.name, now));
            let (possible, excluded): (PooledVec<_>, PooledVec<_>) =
                values.into_iter().partition(|value| self.allows(value, now));
            let doubt = |(at, value): (usize, &Value)| {
                (now.number(ruled_out, &[ValueRef::Text(&name), value.by_ref()]).unwrap_or(0.0), rng.of(at as u64).0)
            };
            let order = |left: &(usize, &Value), right: &(usize, &Value)| {
                let (left, right) = (doubt(*left), doubt(*right));
                left.0.total_cmp(&right.0).then(left.1.cmp(&right.1))
            };
            let guess = possible.iter().enumerate().min_by(order).map(|(_, value)| value.clone());
            (name, excluded, guess, value_before(&belief, now).is_some_and(|value| !self.allows(&value, now)))
        });
        for value in &excluded {
            agent.set(ruled_out, &[ValueRef::Text(&name), value.by_ref()], ValueRef::Number(1.0));
        }
        if is_refuted {
            revise::weigh(agent, &self.fact, Manner::Shown, event);
        }
        if is_refuted && guess.is_some() {
            revise::weigh(agent, &Write { value: guess, ..self.fact.clone() }, Manner::Guessed, event);
        }
    }
}

/// All that a fact can hold, if its type lists them.
fn values_of(fact: &Name, context: &EvalContext<'_>) -> PooledVec<Value> {
    match context.vocabulary().type_of(fact) {
        FactType::Flag => [false, true].map(Value::Flag).into(),
        FactType::OneOf(values) => values[..].into(),
        _ => PooledVec::new(),
    }
}
