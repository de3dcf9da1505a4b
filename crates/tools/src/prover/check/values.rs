//! Which values the rules can bring about, for the facts that only they set.
//!
//! It starts from the defaults and the starting facts. A rule that can match on those adds what it writes, and so on
//! until nothing changes. It ignores whose fact it is and the order of events, so it can only ever allow too much.

use std::cell::RefCell;
use std::collections::HashMap;

use quipwright_lang::facts::{Name, NameMap, SetBy, Value};
use quipwright_lang::solve::{Ground, Setting, State, Trial, Unknown, solve};
use quipwright_lang::{Argument, Change, CustomId, Effect, Expr, Operator, Vocabulary, keys_in, parse_key};
use quipwright_program::{Program, Rule};

use crate::prover::reach::claims::{Requirement, requirements};
use crate::prover::reach::ground::{RuleGround, Scope, Start};
use crate::prover::reach::{Budget, claims_of, join_list};
use crate::rules::effects_of;

/// A fact that can have more values than this is taken to have any.
const MAX_VALUES: usize = 1_000;

/// What rules can give one fact.
#[derive(Clone, Default, PartialEq)]
struct WrittenValues {
    values: Vec<Value>,
    /// The least that is ever added to it, and the least that is taken from it.
    steps: [Option<f64>; 2],
    can_be_anything: bool,
    can_be_unset: bool,
}

/// What a rule can be waiting for: a new value of a fact, or a play of another rule.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Dependency {
    Fact(Name),
    Play(Name),
}

/// The fixed point of the analysis: at least every value that rules can give the tracked facts, and every rule that can
/// play.
pub(crate) struct ReachableValues<'b> {
    start: &'b Start,
    /// The facts that only rules set.
    facts: NameMap<WrittenValues>,
    /// The values that characters start with in each of those.
    starting: NameMap<Vec<Value>>,
    /// For each rule, whether it may be able to play.
    is_live: Vec<bool>,
}

/// The declared facts that nothing but a rule's own words can set.
pub(crate) fn facts_set_only_by_rules(program: &Program) -> Vec<Name> {
    let parameters = program.rules.iter().filter(|rule| rule.is_task()).flat_map(Rule::parameters);
    let arguments: NameMap<()> = parameters.map(|name| (name.as_str()[1..].into(), ())).collect();
    let kept = program.vocabulary.facts.iter().filter(|(name, fact)| {
        let is_set_by_engine = arguments.contains_key(name)
            || program.minds().agency.resources.by_name.contains_key(name)
            || program.minds.as_ref().is_some_and(|minds| minds.terms.includes(name));
        fact.set_by == SetBy::Rules
            && fact.custom.is_none()
            && fact.roll.is_none()
            && !program.minds().is_hidden(name)
            && !fact.is_computed()
            && !is_set_by_engine
    });
    kept.map(|(name, _)| name.clone()).collect()
}

impl<'b> ReachableValues<'b> {
    /// A rule that is `forced` counts as able to play, whatever its conditions. One that is `dead` never does.
    pub(crate) fn new(
        start: &'b Start,
        facts: &[Name],
        is_forced: impl Fn(&Rule) -> bool,
        is_dead: impl Fn(&Rule) -> bool,
        budget: &mut Budget,
    ) -> Self {
        let program = start.program();
        let facts = facts.iter().map(|name| (name.clone(), WrittenValues::default())).collect();
        let mut reachable =
            Self { start, facts, starting: NameMap::default(), is_live: vec![false; program.rules.len()] };
        for (fact, value) in program.characters.iter().flat_map(|character| &character.facts) {
            let values = reachable.starting.entry(fact.name.clone()).or_default();
            match reachable.facts.get_mut(&fact.name) {
                Some(written) if values.len() == MAX_VALUES => written.add(None),
                Some(_) if !values.contains(value) => values.push(value.clone()),
                _ => {}
            }
        }
        for script in program.scripts.shared_sources() {
            reachable.add_script(script);
        }
        let mut waiting = HashMap::<Dependency, Vec<&Rule>, foldhash::fast::RandomState>::default();
        let has_nothing_to_track = reachable.facts.is_empty() && !program.rules.iter().any(|rule| rule.is_watched);
        let mut open: Vec<_> = program.rules.iter().rev().collect();
        while let Some(rule) = open.pop() {
            // The game can report an action that no character would have chosen.
            let is_sure = has_nothing_to_track || rule.is_task() || is_forced(rule);
            if reachable.is_live[rule.number.index()] || (!is_sure && is_dead(rule)) {
                continue;
            }
            if !is_sure
                && let Some(unmet) =
                    budget.spend(|left| reachable.unmet_dependencies(rule, &requirements(rule, program), None, left))
            {
                for dependency in unmet {
                    waiting.entry(dependency).or_default().push(rule);
                }
            } else {
                open.extend(reachable.add_rule(rule).iter().filter_map(|met| waiting.remove(met)).flatten());
            }
        }
        reachable
    }

    pub(crate) fn is_live(&self, rule: &Rule) -> bool {
        self.is_live[rule.number.index()]
    }

    /// Whether this is an undeclared fact that nothing ever gives a value.
    pub(crate) fn is_unset_counter(&self, dependency: &Dependency) -> bool {
        let Dependency::Fact(fact) = dependency else { return false };
        let is_untouched = self.facts[fact] == WrittenValues::default() && self.starting_values(fact).next().is_none();
        is_untouched && self.start.program().vocabulary.declaration(fact).is_none()
    }

    /// If the requirements cannot be met, all that the proof depended on. With `only`, everything else can be anything.
    fn unmet_dependencies(
        &self,
        rule: &Rule,
        requirements: &[Requirement<'_>],
        only: Option<&Dependency>,
        budget: &mut usize,
    ) -> Option<Vec<Dependency>> {
        let open = RuleGround { start: self.start, rule: Some(rule), scope: Scope::Any };
        let ground = ReachableGround { reachable: self, open, only, consulted: RefCell::default() };
        solve(&claims_of(requirements), &ground, budget).is_impossible().then(|| ground.consulted.into_inner())
    }

    /// The dependencies that keep these requirements from being met: just one, if one is enough.
    pub(crate) fn blocking_dependencies(
        &self,
        rule: &Rule,
        requirements: &[Requirement<'_>],
        budget: &mut usize,
    ) -> Option<Vec<Dependency>> {
        let unmet = self.unmet_dependencies(rule, requirements, None, budget)?;
        let is_enough = |only: &&Dependency| self.unmet_dependencies(rule, requirements, Some(only), budget).is_some();
        let enough = unmet.iter().find(is_enough).cloned();
        Some(enough.map_or(unmet, |dependency| vec![dependency]))
    }

    /// Marks a rule as able to play and adds what it writes. Returns what has changed.
    fn add_rule(&mut self, rule: &Rule) -> Vec<Dependency> {
        let (program, mut changed) = (self.start.program(), vec![Dependency::Play(rule.id.clone())]);
        self.is_live[rule.number.index()] = true;
        if self.facts.is_empty() {
            return changed;
        }
        let mut passed: Vec<_> =
            rule.reaction.iter().flat_map(|reaction| &reaction.suggest).map(|prospect| &prospect.facts).collect();
        // An appraisal is added to those before it, so its value is not known.
        let mut appraised = Vec::new();
        for effects in effects_of(rule, program) {
            changed.extend(effects.remember.iter().filter_map(|effect| self.add_effect(effect)));
            if let Some(script) = effects.script {
                changed.extend(self.add_script(program.scripts.source(script)));
            }
            passed.extend(effects.then.iter().map(|then| &then.facts));
            if let Some(own) = &effects.mind_effects {
                passed.extend(own.means.iter().map(|(_, facts)| facts).chain([&own.appraise]));
                appraised.extend(own.appraise.iter().map(|(fact, _)| &fact.name));
            }
        }
        for (fact, argument) in passed.into_iter().flatten() {
            let value = match argument {
                Argument::Value(value) if !appraised.contains(&&fact.name) => value.constant(),
                _ => None,
            };
            changed.extend(self.update(&fact.name, |written| written.add(value)));
        }
        changed
    }

    /// Changes what is known of a fact, and returns the fact if it is tracked and that made a difference.
    fn update(&mut self, fact: &Name, change: impl FnOnce(&mut WrittenValues)) -> Option<Dependency> {
        let written = self.facts.get_mut(fact)?;
        let before = (written.values.len(), written.steps, written.can_be_anything, written.can_be_unset);
        change(written);
        (before != (written.values.len(), written.steps, written.can_be_anything, written.can_be_unset))
            .then(|| Dependency::Fact(fact.clone()))
    }

    fn add_script(&mut self, script: &str) -> Vec<Dependency> {
        let vocabulary = &self.start.program().vocabulary;
        let keys = keys_in(script).filter(|key| key.is_written);
        let facts = keys.filter_map(|key| parse_key(&script[key.literal?], vocabulary).ok());
        facts.filter_map(|fact| self.update(&fact.name, |written| written.add(None))).collect()
    }

    fn add_effect(&mut self, effect: &Effect) -> Option<Dependency> {
        let (vocabulary, constant) = (&self.start.program().vocabulary, effect.change.value().and_then(Expr::constant));
        let value = constant.and_then(|value| vocabulary.fit(&effect.fact.name, value.by_ref()).ok());
        self.update(&effect.fact.name, |written| {
            written.can_be_unset |= effect.lasts.is_some();
            match (&effect.change, constant.and_then(Value::as_number)) {
                (Change::Forget, _) => written.can_be_unset = true,
                (Change::Set(_), _) => written.add(value.as_ref()),
                (Change::Count(operator @ (Operator::Add | Operator::Subtract), _), Some(amount)) => {
                    let step = &mut written.steps[usize::from((*operator == Operator::Subtract) == (amount >= 0.0))];
                    *step = Some(step.map_or(amount.abs(), |least| least.min(amount.abs())));
                }
                (Change::Count(..), _) => written.add(None),
            }
        })
    }

    fn starting_values(&self, fact: &Name) -> impl Iterator<Item = &Value> {
        self.starting.get(fact).into_iter().flatten()
    }

    /// What the speakers of a rule start with, if it names each one.
    fn own_starting_values(&self, fact: &Name, rule: &Rule) -> Option<Vec<Option<&'b Value>>> {
        let program = self.start.program();
        if rule.who.is_empty() || fact.is_world_fact() || rule.who.iter().any(|who| self.start.is_kind(who)) {
            return None;
        }
        let of = |who: &Name| {
            let facts = &program.characters[program.vocabulary.character_index(who)?].facts;
            Some(facts.iter().find(|(own, _)| own.name == *fact && own.args.is_empty()).map(|(_, value)| value))
        };
        rule.who.iter().map(of).collect()
    }

    /// The least number that counting up can reach, and the greatest that counting down can, if rules count that way.
    fn counter_bounds(&self, fact: &Name, written: &WrittenValues) -> [Option<f64>; 2] {
        let declaration = self.start.program().vocabulary.declaration_or_any(Some(fact));
        let (low, high) = declaration.range.unwrap_or((f64::MIN, f64::MAX));
        let rest = declaration.default.as_ref().and_then(Value::as_number).unwrap_or(0.0);
        let bases = || written.values.iter().chain(self.starting_values(fact)).filter_map(Value::as_number);
        match written.steps {
            [Some(_), Some(_)] => [Some(low), Some(high)],
            [up, down] => [
                up.map(|step| bases().fold(rest, f64::min) + step),
                down.map(|step| bases().fold(rest, f64::max) - step),
            ],
        }
        .map(|end| end.map(|end| end.clamp(low, high)))
    }

    /// What a fact can be, to complete "it is…".
    pub(crate) fn describe(&self, fact: &Name, rule: &Rule) -> String {
        let (written, vocabulary) = (&self.facts[fact], &self.start.program().vocabulary);
        let all: Vec<_> = self.starting_values(fact).collect();
        let own = self.own_starting_values(fact, rule).map(|own| own.into_iter().flatten().collect::<Vec<_>>());
        let (starting, whose) = match own {
            Some(own) if own.len() < all.len() => (own, " for its speaker"),
            _ => (all, ""),
        };
        let unset = vocabulary.default_of(fact).map_or("unset".to_owned(), |default| default.to_value().to_string());
        let [up, down] = self.counter_bounds(fact, written);
        let counted = up.map(|least| format!("{least} or more")).or(down.map(|most| format!("{most} or less")));
        let mut states = vec![unset];
        for state in starting.into_iter().chain(&written.values).map(Value::to_string).chain(counted) {
            if !states.contains(&state) {
                states.push(state);
            }
        }
        join_list(states, "or") + whose
    }
}

impl WrittenValues {
    /// Adds a value that the fact can have. `None` is one that is not known, and so could be any.
    fn add(&mut self, value: Option<&Value>) {
        self.can_be_anything |= value.is_none() || self.values.len() == MAX_VALUES;
        self.values.extend(value.filter(|value| !self.can_be_anything && !self.values.contains(value)).cloned());
    }
}

/// What the solver may assume when a fact that only rules set has only the values that they can give it.
struct ReachableGround<'s, 'b> {
    reachable: &'s ReachableValues<'b>,
    open: RuleGround<'s>,
    only: Option<&'s Dependency>,
    consulted: RefCell<Vec<Dependency>>,
}

impl ReachableGround<'_, '_> {
    /// Returns whether the limits on this dependency apply, and if so records that the proof used them.
    fn consults(&self, dependency: Dependency) -> bool {
        let (is_in_force, mut consulted) =
            (self.only.is_none_or(|only| *only == dependency), self.consulted.borrow_mut());
        if is_in_force && !consulted.contains(&dependency) {
            consulted.push(dependency);
        }
        is_in_force
    }
}

impl Ground for ReachableGround<'_, '_> {
    fn vocabulary(&self) -> &Vocabulary {
        self.open.vocabulary()
    }

    fn kind_of(&self, character: usize) -> Option<&Name> {
        self.open.kind_of(character)
    }

    fn could_be_kind(&self, name: &Name) -> bool {
        self.open.could_be_kind(name)
    }

    fn is_unbounded(&self, fact: &Name) -> bool {
        self.open.is_unbounded(fact)
    }

    fn landmarks(&self, fact: &Name) -> Vec<Value> {
        let Some(written) = self.reachable.facts.get(fact) else { return Vec::new() };
        let counted = self.reachable.counter_bounds(fact, written).into_iter().flatten().map(Value::Number);
        written.values.iter().chain(self.reachable.starting_values(fact)).cloned().chain(counted).collect()
    }

    fn arrange(&self, unknown: &Unknown, _: &Setting, states: &mut Vec<State>) {
        let (reachable, program) = (self.reachable, self.reachable.start.program());
        let (owner, name, args) = match unknown {
            Unknown::Fact { owner, name, args } => (owner, name, args),
            Unknown::Played { rule, .. } => {
                let is_live = program.rule_by_id.get(rule).is_none_or(|rule| reachable.is_live[rule.index()]);
                return states.truncate(if !is_live && self.consults(Dependency::Play(rule.clone())) { 1 } else { 2 });
            }
            _ => return,
        };
        let Some(written) = reachable.facts.get(name) else { return };
        if written.can_be_anything || !self.consults(Dependency::Fact(name.clone())) {
            return;
        }
        let own = match self.open.rule {
            Some(rule) if owner.is_none() && args.is_empty() => reachable.own_starting_values(name, rule),
            _ => None,
        };
        let starts_with = |value: Option<&Value>| match &own {
            Some(own) => own.contains(&value),
            None => value.is_none_or(|value| reachable.starting_values(name).any(|known| known == value)),
        };
        let [up, down] = reachable.counter_bounds(name, written);
        let is_counted =
            |number: f64| up.is_some_and(|least| number >= least) || down.is_some_and(|most| number <= most);
        states.retain(|state| match state.given() {
            None => written.can_be_unset || starts_with(None),
            Some(value) => {
                written.values.contains(value) || starts_with(Some(value)) || value.as_number().is_some_and(is_counted)
            }
        });
    }

    fn run_script(&self, script: CustomId, facts: &Trial<'_>) -> Option<Value> {
        self.open.run_script(script, facts)
    }
}
