//! Works out who takes in an event, and spares those for whom that would do nothing.

use quipwright_core::Engine;
use quipwright_core::cast::{Member, Seniority};
use quipwright_core::state::State;
use quipwright_lang::facts::Name;
use quipwright_lang::pool::PooledVec;
use quipwright_program::Program;
use quipwright_program::mind::Participation;

use crate::state::{Mind, SharedState};

/// Whether some feeling or norm on this event could be for this character in this part.
pub(crate) fn has_rule(engine: &Engine, on: &Name, who: &Name, part: Participation) -> bool {
    engine.program.minds().rule_holders(on, part).any(|holders| {
        let has_kind = || engine.state.cast.kind_of(Some(who)).is_some_and(|kind| holders.named.contains_key(kind));
        holders.is_everyone || (!holders.named.is_empty() && (holders.named.contains_key(who) || has_kind()))
    })
}

/// Whether an event may do something to a character who has no rule for it: one with a goal thinks again, and one who
/// expects or ignores it makes a note of that.
pub(crate) fn may_be_attentive(state: &State, who: &Name) -> bool {
    let character = state.cast.seniority(Some(who));
    SharedState::of(state)
        .is_none_or(|shared| character > shared.attentive.newest() || shared.attentive.get(character).is_some())
}

/// Takes a character off the list of the attentive, if it no longer is.
pub(crate) fn review_attention(state: &mut State, program: &Program, who: &Name) {
    let Some(member) = state.cast.get(Some(who)) else { return };
    let is_attentive = Mind::of(member).is_some_and(|mind| !mind.will.intentions.is_empty())
        || member.blackboard.facts().iter().any(|fact| program.minds().terms.is_about_attention(&fact.name));
    if !is_attentive {
        let character = member.seniority();
        SharedState::of_mut(state).attentive.set(character, None);
    }
}

/// Those who are yet to take in an event, after its doer.
pub(crate) struct Audience {
    /// The targets, and then the witnesses if they are listed.
    listed: PooledVec<(Name, Participation)>,
    position: usize,
    search: Option<WitnessSearch>,
}

/// Goes through those of the whole cast who have a rule for an event or are attentive, by seniority.
struct WitnessSearch {
    doer: Option<Name>,
    with_rules: PooledVec<Seniority>,
    last: Seniority,
    /// One who has come since the event began did not perceive it.
    newest: Seniority,
}

impl Audience {
    /// With no `witnesses`, they are all who can hear the doer. With `spares`, most who have no rule can be left out.
    pub(crate) fn new<'n>(
        engine: &Engine,
        (on, doer): (&Name, Option<&Name>),
        targets: impl Iterator<Item = &'n Name>,
        witnesses: Option<PooledVec<Name>>,
        spares: bool,
    ) -> Self {
        let (cast, holders) = (&engine.state.cast, || engine.program.minds().rule_holders(on, Participation::Witness));
        let mut listed: PooledVec<_> = targets.map(|target| (target.clone(), Participation::Target)).collect();
        let reaches_everyone = witnesses.is_none() && cast.is_heard_everywhere(doer);
        let mut search = None;
        if spares && reaches_everyone && !holders().any(|holders| holders.is_everyone) {
            let names = holders().flat_map(|holders| holders.named.keys());
            let mut with_rules: PooledVec<_> = names.flat_map(|name| cast.called_or_of_kind(name)).collect();
            with_rules.sort_unstable();
            search = Some(WitnessSearch {
                doer: doer.cloned(),
                with_rules,
                last: Seniority::default(),
                newest: cast.newest(),
            });
        } else {
            let witnesses = witnesses.unwrap_or_else(|| cast.listeners(doer)).into_iter();
            listed.extend(
                witnesses.filter(|witness| Some(witness) != doer).map(|witness| (witness, Participation::Witness)),
            );
        }
        keep_first_of_each(&mut listed);
        Self { listed, position: 0, search }
    }

    pub(crate) fn next(&mut self, state: &mut State) -> Option<(Name, Participation)> {
        self.position += 1;
        if let Some(listed) = self.listed.get(self.position - 1) {
            return Some(listed.clone());
        }
        let search = self.search.as_mut()?;
        loop {
            let with_rule = search.with_rules.get(search.with_rules.partition_point(|other| *other <= search.last));
            let attentive = SharedState::of(state)?.attentive.next_after(search.last);
            search.last =
                with_rule.copied().into_iter().chain(attentive).min().filter(|next| *next <= search.newest)?;
            let Some(who) = state.cast.by_seniority(search.last).and_then(Member::name) else {
                SharedState::of_mut(state).attentive.set(search.last, None);
                continue;
            };
            if Some(who) != search.doer.as_ref() && !self.listed.iter().any(|(target, _)| target == who) {
                return Some((who.clone(), Participation::Witness));
            }
        }
    }
}

fn keep_first_of_each(audience: &mut PooledVec<(Name, Participation)>) {
    if audience.len() < 2 {
        return;
    }
    let mut places: PooledVec<usize> = (0..audience.len()).collect();
    places.sort_unstable_by_key(|place| (audience[*place].0.table_hash(), audience[*place].0.stable_hash(), *place));
    places.edit().dedup_by(|later, earlier| audience[*later].0 == audience[*earlier].0);
    if places.len() < audience.len() {
        places.sort_unstable();
        *audience = places.iter().map(|place| audience[*place].clone()).collect();
    }
}
