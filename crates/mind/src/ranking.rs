//! Ranks the suggestions that an event has led to, and takes one of each group.

use std::cmp::Ordering;

use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::speech_state::Origin;
use quipwright_core::write::{Write, Writes};
use quipwright_lang::facts::{Name, Value, ValueRef};
use quipwright_lang::pool::PooledVec;

use crate::agent::Agent;
use crate::effects::Utility;
use crate::emotion::feel;
use crate::journal::{JournalEntry, Verb};
use crate::react;
use crate::suggestion::Suggestion;

/// What has been suggested of one kind toward one character, the best first. Each option has its worth, and the emotional
/// and the social utility that this comes of.
pub(crate) struct Ranking(PooledVec<((f64, [f64; 2]), Suggestion)>);

/// Takes the next group out of the character's suggestions, and weighs it.
pub(crate) fn next_ranking(agent: &mut Agent<'_>) -> Option<Ranking> {
    while !agent.is_stopped()
        && let Some(first) = agent.suggestions.first()
    {
        let (kind, to) = (first.event.kind().clone(), first.to.clone());
        let mut options: PooledVec<Suggestion> = PooledVec::new();
        for mut new in agent.suggestions.edit().extract_if(.., |option| *option.event.kind() == kind && option.to == to)
        {
            let Some(old) = options.iter_mut().find(|old| old.event == new.event) else {
                options.push(new);
                continue;
            };
            old.utility.feel.append(&mut new.utility.feel);
            old.facts.append(&mut new.facts);
            (old.utility.social, old.delay) = (old.utility.social + new.utility.social, old.delay.max(new.delay));
            old.seconded_by = Some(std::mem::replace(&mut old.rule, new.rule)).filter(|earlier| *earlier != new.rule);
        }
        if options.iter().any(|option| !agent.minds.is_nothing(&option.event)) {
            return Some(rank(agent, options, &kind, to));
        }
    }
    None
}

/// Doing nothing is worth 0 unless a rule says otherwise, and loses a tie.
fn rank(agent: &mut Agent<'_>, mut options: PooledVec<Suggestion>, kind: &Name, to: Option<Name>) -> Ranking {
    if !options.iter().any(|option| agent.minds.is_nothing(&option.event)) {
        let event = agent.minds.derived_events(kind, &agent.program.vocabulary.names).nothing.clone();
        let (utility, rule) = (Utility::default(), options[0].rule);
        let (to, facts) = (to.clone(), Writes::new());
        options.push(Suggestion { event, to, utility, delay: 0, facts, rule, seconded_by: None });
    }
    let rng = agent.event_context.rng.advance();
    let mut weighed: PooledVec<_> = options.into_iter().map(|option| (urge(agent, &option), option)).collect();
    // Rounded, so that 0.1 + 0.2 ties with 0.3.
    weighed.sort_by_key(|((worth, _), option)| {
        ((-worth * 1e9).round() as i128, agent.minds.is_nothing(&option.event), rng.of(option.event.stable_hash()).0)
    });
    Ranking(weighed)
}

/// What an option is worth, as `mind.urge` sways that where the rules have such a formula.
fn urge(agent: &Agent<'_>, option: &Suggestion) -> (f64, [f64; 2]) {
    let (formula, (worth, parts)) = (&agent.minds.terms.urge, feel::weigh(agent, &option.utility, option.to.as_ref()));
    let [number, emotional, social] = [worth, parts[0], parts[1]].map(ValueRef::Number);
    let query = ResolvedQuery { from: option.to.clone(), ..ResolvedQuery::by(agent.who.clone()) };
    let args = [ValueRef::Text(&option.event), number, emotional, social];
    (agent.read_facts(&query, |now| now.number(formula, &args)).unwrap_or(worth), parts)
}

impl Ranking {
    pub(crate) fn options(&self) -> impl Iterator<Item = &Suggestion> {
        self.0.iter().map(|(_, option)| option)
    }

    /// Takes the option at `best`, and feels its utility. Unless it `is_planned`, the character is prompted to do it.
    pub(crate) fn take(self, agent: &mut Agent<'_>, best: usize, is_planned: bool) {
        let (Self(mut weighed), terms) = (self, &agent.minds.terms);
        for (place, ((worth, parts), option)) in weighed.iter().enumerate() {
            let verb = match place.cmp(&best) {
                Ordering::Less => Verb::OutOfReach,
                Ordering::Equal => Verb::Chose,
                Ordering::Greater => Verb::PassedOver,
            };
            let entry = JournalEntry::new(verb, &option.event, option.to.clone().map(Value::Text));
            agent.chain.push(option.seconded_by);
            agent.record(Some(option.rule), entry.with(*worth, parts));
            agent.chain.pop();
        }
        let Suggestion { event, to, utility, delay, mut facts, rule, seconded_by } = weighed.edit().swap_remove(best).1;
        if !agent.minds.is_nothing(&event)
            && let Some(watch) = &mut agent.watch
        {
            watch.decisive.extend(seconded_by.into_iter().chain([rule]));
        }
        agent.set(
            &terms.chose,
            &[ValueRef::Text(event.kind())],
            ValueRef::Text(&agent.minds.derived_events(&event, &agent.program.vocabulary.names).way),
        );
        if !agent.minds.is_nothing(&event) && !is_planned {
            facts.edit().insert(0, Write::passed(&terms.to, to.clone().map(Value::Text)));
            agent.prompt(&event, to.clone(), facts, delay, Origin::Action(rule));
        }
        react::feel_utility(agent, &utility, 1.0, to.as_ref(), Some(rule));
    }
}
