//! Builds a Bayesian network from the designer's lists, for one character at one moment.
//!
//! Its variables are the resources that are unknown, each threat, and each resource as a threat would leave it. A table
//! is filled in by the ordinary evaluator, with each set of states imagined in turn.

use quipwright_core::eval::EvalContext;
use quipwright_core::write::Write;
use quipwright_lang::Location;
use quipwright_lang::facts::{Name, Value, ValueRef};
use quipwright_lang::pool::PooledVec;
use quipwright_program::mind::inference::{Table, Variables, cells, total};
use quipwright_program::mind::resources::{Multiplier, ResourceId};
use quipwright_program::mind::{Minds, VAST};

use crate::will::intention::Task;
use crate::will::tasks;

/// An action that may be done to the character, and how likely that is.
pub(super) struct Threat {
    step: Task,
    doer: Name,
    chance: f64,
}

/// What an activity counts for in a character's quality of life.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum View {
    /// As far as the character is motivated to do it just now.
    Present,
    /// In full, since the hour or the season for it will come round.
    Lasting,
}

/// A Bayesian network over one character's uncertain resources and threats.
pub(super) struct Network<'s> {
    pub(super) now: &'s EvalContext<'s>,
    /// How things stand before any plan that is being imagined.
    observed: &'s EvalContext<'s>,
    pub(super) minds: &'s Minds,
    pub(super) view: View,
    /// What each variable's states stand for, and how many it has.
    states: PooledVec<PooledVec<Option<Value>>>,
    sizes: PooledVec<usize>,
    /// For each variable, its chances given those that it depends on.
    priors: PooledVec<Option<Table>>,
    /// What known resources say about unknown ones.
    evidence: PooledVec<Table>,
    /// For each resource, the variable that holds it.
    variables: PooledVec<Option<usize>>,
}

/// A threat has to be of an action.
pub(crate) fn check_threat(context: &EvalContext<'_>, location: &Location<'_>) -> Result<(), String> {
    let Minds { terms, agency, .. } = context.program.minds();
    if *location.name == terms.threat
        && !agency.resources.is_empty()
        && let Some(ValueRef::Text(action)) = location.args.first()
        && !agency.goal_by_name.get(*action).is_some_and(|goal| agency.is_action(*goal))
    {
        return Err(format!("`{action}` is no action, so it cannot be a threat"));
    }
    Ok(())
}

/// The likeliest first.
fn threats(context: &EvalContext<'_>) -> PooledVec<Threat> {
    let minds = context.program.minds();
    let (name, mut threats) = (&minds.terms.threat, PooledVec::<Threat>::new());
    let stored = context.state.cast.facts_of(context.speaker);
    let passed = context.staged.iter().chain(&context.query.facts).map(|write| (&write.name, &write.args[..]));
    for (_, args) in stored.map(|fact| (&fact.name, &fact.args[..])).chain(passed).filter(|(own, _)| *own == name) {
        let [Value::Text(action), Value::Text(doer)] = args else { continue };
        let chance = context.number(name, &[action, doer].map(ValueRef::Text)).unwrap_or(0.0).min(1.0);
        let Some(&goal) = minds.agency.goal_by_name.get(action).filter(|goal| minds.agency.is_action(**goal)) else {
            continue;
        };
        if chance > 0.0 && !threats.iter().any(|known| (known.step.goal, &known.doer) == (goal, doer)) {
            let parameters = context.program.rules[minds.agency.actions[goal].rule].parameters();
            let target =
                parameters.iter().position(|parameter| *parameter == minds.terms.target_parameter).unwrap_or(0);
            let args = (0..parameters.len())
                .map(|at| match context.speaker {
                    Some(me) if at == target => me.clone(),
                    _ => minds.terms.anyone.clone(),
                })
                .collect();
            threats.push(Threat { step: Task { goal, args }, doer: doer.clone(), chance });
        }
    }
    threats.sort_by(|left, right| {
        let [left_names, right_names] = [left, right].map(|threat| {
            (
                minds.alphabetical_rank(&minds.agency.goals[threat.step.goal].name),
                context.state.cast.sort_key(&threat.doer),
            )
        });
        right.chance.total_cmp(&left.chance).then(left_names.cmp(&right_names))
    });
    threats
}

impl<'s> Network<'s> {
    pub(super) fn new(now: &'s EvalContext<'s>, view: View) -> Self {
        Self::build(now, now, view)
    }

    /// What a plan brings about says nothing of what would have caused it otherwise.
    pub(super) fn after<'t>(&'t self, then: &'t EvalContext<'t>) -> Network<'t> {
        Network::build(then, self.observed, self.view)
    }

    fn build(now: &'s EvalContext<'s>, observed: &'s EvalContext<'s>, view: View) -> Self {
        let minds = now.program.minds();
        let resources = &minds.agency.resources.all;
        let (states, sizes, priors, evidence) = Default::default();
        let variables = resources.iter().map(|_| None).collect();
        let mut network = Self { now, observed, minds, view, states, sizes, priors, evidence, variables };
        let uncertain = (0..resources.len()).filter(|at| !resources[*at].states.is_empty());
        let (unknown, known): (PooledVec<_>, PooledVec<_>) =
            uncertain.partition(|at| now.read(&resources[*at].name, &[]).is_none());
        for at in &unknown {
            let resource = &resources[*at];
            network.variables[*at] =
                Some(network.add_variable(resource.states.iter().map(|(state, _)| Some(state.clone())).collect()));
        }
        for at in known {
            let resource = &resources[at];
            let state = resource
                .states
                .iter()
                .position(|(state, _)| Some(state.by_ref()) == observed.read(&resource.name, &[]));
            let table =
                network.table(&resource.parents, |then| state.map_or(1.0, |state| network.chance(then, at, state)));
            network.evidence.extend((!table.variables.is_empty()).then(|| table.scaled_to_one()));
        }
        network.add_priors(unknown.into_iter());
        // What was thought impossible says nothing about its causes.
        if !network.evidence.is_empty() && network.sum(&[]) <= 0.0 {
            network.evidence.clear();
        }
        for threat in &threats(now) {
            network.add_threat(threat);
        }
        network
    }

    fn add_variable(&mut self, states: PooledVec<Option<Value>>) -> usize {
        self.sizes.push(states.len());
        self.states.push(states);
        self.priors.push(None);
        self.sizes.len() - 1
    }

    fn chance(&self, then: &EvalContext<'_>, resource: usize, state: usize) -> f64 {
        let states = &self.minds.agency.resources.all[resource].states;
        let weights: PooledVec<_> = states.iter().map(|(_, product)| tasks::product(then, product).max(0.0)).collect();
        let total: f64 = weights.iter().sum();
        if total > 0.0 { weights[state] / total } else { 1.0 / states.len() as f64 }
    }

    fn add_priors(&mut self, unknown: impl Iterator<Item = usize>) {
        for at in unknown {
            let resource = &self.minds.agency.resources.all[at];
            let state_in = |then: &EvalContext<'_>| {
                resource.states.iter().position(|(state, _)| Some(state.by_ref()) == then.read(&resource.name, &[]))
            };
            let own_too = resource.parents.iter().copied().chain([ResourceId::new(at)]).collect::<PooledVec<_>>();
            let table = self.table(&own_too, |then| state_in(then).map_or(0.0, |state| self.chance(then, at, state)));
            if let Some(variable) = self.variables[at] {
                self.priors[variable] = Some(table);
            }
        }
    }

    /// A threat is carried out or not. Each resource that it would change gets a new variable, which follows from that.
    fn add_threat(&mut self, threat: &Threat) {
        let (now, minds) = (self.now, self.minds);
        // Every table has a place for each variable, and ordering them looks at every pair.
        if !self.take(4 * self.sizes.len()) {
            return;
        }
        let action = &minds.agency.actions[threat.step.goal];
        let carry_out = |first: Option<Write>| {
            let mut writes: PooledVec<_> = now.staged.iter().cloned().chain(first).collect();
            for rule in action.rules(if action.outcomes.is_empty() { None } else { Some(0) }) {
                tasks::suppose(now, Some(&threat.doer), rule, &threat.step.args, writes.edit());
            }
            writes.edit().drain(..now.staged.len());
            writes.retain(|write| write.name.is_world_fact() || write.whose.name() == now.speaker);
            writes
        };
        let (carried_out, chances) = (self.add_variable([None, None].into()), [1.0 - threat.chance, threat.chance]);
        self.priors[carried_out] =
            Some(Table::new([carried_out][..].into(), &self.sizes, |states| chances[states[carried_out]]));
        let mut changed: PooledVec<_> = carry_out(None)
            .iter()
            .filter_map(|write| minds.agency.resources.by_name.get(&write.name))
            .map(|at| at.index())
            .collect();
        changed.sort_unstable();
        changed.edit().dedup();
        for at in changed {
            let (name, before) = (&minds.agency.resources.all[at].name, self.variables[at]);
            let mut states = before.map_or_else(
                || [now.read(name, &[]).map(ValueRef::to_value)].into(),
                |before| self.states[before].clone(),
            );
            if !self.take(4 * states.len() * states.len()) {
                return;
            }
            // What it would do can depend on the state that it finds, as taking ten coins does.
            let mut follows = PooledVec::new();
            for state in 0..states.len() {
                let left = carry_out(Some(self.setting(at, &states[state])))
                    .iter()
                    .rfind(|write| write.name == *name)
                    .and_then(|write| write.value.clone());
                follows.push(states.iter().position(|known| *known == left).unwrap_or(states.len()));
                if follows[state] == states.len() {
                    states.push(left);
                }
            }
            let after = self.add_variable(states);
            self.priors[after] =
                Some(Table::new([after, carried_out].into_iter().chain(before).collect(), &self.sizes, |states| {
                    let was = before.map_or(0, |before| states[before]);
                    f64::from(states[after] == if states[carried_out] == 1 { follows[was] } else { was })
                }));
            self.variables[at] = Some(after);
        }
    }

    fn setting(&self, resource: usize, state: &Option<Value>) -> Write {
        let name = &self.minds.agency.resources.all[resource].name;
        let owner = if name.is_world_fact() { None } else { self.now.speaker };
        Write::lasting(owner, name, &[], state.clone())
    }

    fn take(&self, work: usize) -> bool {
        self.now.can_afford(work)
    }

    /// What `value` comes to, for each way in which these resources may stand.
    pub(super) fn table(&self, resources: &[ResourceId], value: impl Fn(&EvalContext<'_>) -> f64) -> Table {
        const WORK_OF_A_READING: usize = 8;
        let open: PooledVec<_> =
            resources.iter().filter_map(|at| Some((at.index(), self.variables[at.index()]?))).collect();
        let variables: Variables = open.iter().map(|(_, variable)| *variable).collect();
        let has_room = self.take(cells(&variables, &self.sizes).saturating_mul(WORK_OF_A_READING));
        if open.is_empty() || !has_room {
            return Table::new(Variables::new(), &[], |_| if has_room { value(self.now) } else { 0.0 });
        }
        let mut writes = PooledVec::from(self.now.staged);
        Table::new(variables, &self.sizes, |states| {
            writes.edit().truncate(self.now.staged.len());
            writes.extend(
                open.iter().map(|(at, variable)| self.setting(*at, &self.states[*variable][states[*variable]])),
            );
            self.now.after(&writes).forwarding(self.now, &value)
        })
    }

    /// A variable that nothing asked about or observed depends on sums to 1, and is left out.
    fn sum(&self, factors: &[Table]) -> f64 {
        let mut tables: PooledVec<Table> = factors.iter().chain(&self.evidence).cloned().collect();
        let (mut is_taken, mut next) = (self.sizes.iter().map(|_| false).collect::<PooledVec<_>>(), 0);
        while let Some(variables) = tables.get(next).map(|table| table.variables.clone()) {
            let new = variables.iter().filter(|variable| !std::mem::replace(&mut is_taken[**variable], true));
            tables.extend(new.filter_map(|variable| self.priors[*variable].clone()));
            next += 1;
        }
        let available = self.now.state.budget.work_left();
        let mut left = available;
        let sum = total(tables, &self.sizes, &mut left);
        self.take(if sum.is_some() { available - left } else { available + 1 });
        tasks::finite(sum)
    }

    /// The expected product of these tables.
    pub(super) fn expect(&self, factors: &[Table]) -> f64 {
        if factors.iter().all(|table| table.variables.is_empty()) {
            return factors.iter().fold(1.0, |product, table| (product * table.at(&[], &[])).clamp(-VAST, VAST));
        }
        self.sum(factors) / if self.evidence.is_empty() { 1.0 } else { self.sum(&[]).max(f64::MIN_POSITIVE) }
    }

    /// The expected product of a designer's list, whose variables are those of `step`.
    pub(super) fn expect_list(&self, multipliers: &[Multiplier], step: Option<&Task>) -> f64 {
        let table = |own: &Multiplier| {
            self.table(&own.resources, |then| {
                self.within(then, step, |then| tasks::product(then, std::slice::from_ref(own)))
            })
        };
        self.expect(&multipliers.iter().map(table).collect::<PooledVec<_>>())
    }

    pub(super) fn within<T: Default>(
        &self,
        then: &EvalContext<'_>,
        step: Option<&Task>,
        read: impl FnOnce(&EvalContext<'_>) -> T,
    ) -> T {
        match step.zip(then.speaker) {
            Some((step, _)) => step.read(then, then.staged, read),
            None => read(then),
        }
    }
}
