//! Which values the rules can bring about, for the facts that only they set.
//!
//! It starts from the defaults and the starting facts. A rule that can match on those adds what it writes, and so on until
//! nothing changes. Whose fact it is, and in what order things happen, are left out, so it only ever allows too much.

use std::cell::RefCell;

use quipwright_lang::facts::{Name, NameMap, Purpose, SetBy, Value};
use quipwright_lang::solve::{Ground, Setting, State, Trial, Unknown, solve};
use quipwright_lang::{Argument, Change, Effect, Expr, Operator, ScriptId, Vocabulary, keys_in, parse_key};
use quipwright_program::{Effects, Program, Rule};

use crate::prover::reach::claims::{Demand, demands, lines_of};
use crate::prover::reach::ground::{RuleGround, Scope, Start};
use crate::prover::reach::{Budget, claims_in, listed};

/// A fact that can have more values than this is taken to have any.
const MOST_VALUES: usize = 1_000;

/// What rules can give one fact.
#[derive(Clone, Default, PartialEq)]
struct Given {
    values: Vec<Value>,
    /// The least that is ever added to it, and the least that is taken from it.
    steps: [Option<f64>; 2],
    can_be_anything: bool,
    can_be_unset: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Lack {
    Fact(Name),
    Play(Name),
}

pub(crate) struct Supply<'b> {
    start: &'b Start,
    /// The facts that only rules set.
    facts: NameMap<Given>,
    /// The values that characters start with in each of those.
    starting: NameMap<Vec<Value>>,
    is_live: Vec<bool>,
}

/// The effects of a rule and of its lines.
pub(crate) fn effects_of<'b>(rule: &'b Rule, program: &'b Program) -> impl Iterator<Item = &'b Effects> {
    [&rule.effects].into_iter().chain(lines_of(rule, program).into_iter().map(|line| &line.effects))
}

/// The declared facts that nothing but a rule's own words can set.
pub(crate) fn kept_by_rules(program: &Program) -> Vec<Name> {
    let minds = program.minds.as_deref();
    let arguments: NameMap<()> = program
        .rules
        .iter()
        .filter(|rule| rule.is_task())
        .flat_map(Rule::parameters)
        .map(|name| (name.as_str()[1..].into(), ()))
        .collect();
    let kept = program.vocabulary.facts.iter().filter(|(name, fact)| {
        let is_the_engines = arguments.contains_key(name)
            || minds
                .is_some_and(|minds| minds.terms.includes(name) || minds.agency.resources.by_name.contains_key(name));
        fact.set_by == SetBy::Rules
            && fact.purpose == Purpose::Ordinary
            && fact.roll.is_none()
            && !fact.is_hidden
            && !fact.is_computed()
            && !is_the_engines
    });
    kept.map(|(name, _)| name.clone()).collect()
}

impl<'b> Supply<'b> {
    /// A rule that is `forced` counts as able to play, whatever its conditions. One that is `dead` never does.
    pub(crate) fn new(
        start: &'b Start,
        facts: &[Name],
        is_forced: impl Fn(&Rule) -> bool,
        is_dead: impl Fn(&Rule) -> bool,
        budget: &mut Budget,
    ) -> Self {
        let (program, facts) = (start.program(), facts.iter().map(|name| (name.clone(), Given::default())).collect());
        let mut supply =
            Self { start, facts, starting: NameMap::default(), is_live: vec![false; start.program().rules.len()] };
        for (fact, value) in program.characters.iter().flat_map(|character| &character.facts) {
            let values = supply.starting.entry(fact.name.clone()).or_default();
            match supply.facts.get_mut(&fact.name) {
                Some(given) if values.len() == MOST_VALUES => given.add(None),
                Some(_) => values.extend((!values.contains(value)).then(|| value.clone())),
                None => {}
            }
        }
        program.scripts.shared_sources().for_each(|script| _ = supply.add_script(script));
        let mut waiting = std::collections::HashMap::<Lack, Vec<&Rule>, foldhash::fast::RandomState>::default();
        let is_idle = supply.facts.is_empty() && !program.rules.iter().any(|rule| rule.is_watched);
        let mut open: Vec<_> = program.rules.iter().rev().collect();
        while let Some(rule) = open.pop() {
            // The game can report an action that no character would have chosen.
            let is_sure = is_idle || rule.is_task() || is_forced(rule);
            if supply.is_live[rule.number as usize] || (!is_sure && is_dead(rule)) {
                continue;
            }
            match (!is_sure)
                .then(|| budget.spend(|left| supply.lacks(rule, &demands(rule, program), None, left)))
                .flatten()
            {
                Some(lacks) => lacks.into_iter().for_each(|lack| waiting.entry(lack).or_default().push(rule)),
                None => open.extend(supply.add_rule(rule).iter().filter_map(|met| waiting.remove(met)).flatten()),
            }
        }
        supply
    }

    pub(crate) fn is_live(&self, rule: &Rule) -> bool {
        self.is_live[rule.number as usize]
    }

    pub(crate) fn is_untouched(&self, lack: &Lack) -> bool {
        matches!(lack, Lack::Fact(fact) if self.facts[fact] == Given::default() && self.starting_values(fact).next().is_none())
    }

    /// If the demands cannot be met, all that the proof looked at. With `only`, everything else can be anything.
    fn lacks(&self, rule: &Rule, demands: &[Demand<'_>], only: Option<&Lack>, budget: &mut usize) -> Option<Vec<Lack>> {
        let open = RuleGround { start: self.start, rule: Some(rule), scope: Scope::Any };
        let ground = Supplied { supply: self, open, only, consulted: RefCell::default() };
        solve(&claims_in(demands), &ground, budget).is_impossible().then(|| ground.consulted.into_inner())
    }

    /// What a rule waits for in vain: one thing if one is enough.
    pub(crate) fn blame(&self, rule: &Rule, demands: &[Demand<'_>], budget: &mut usize) -> Option<Vec<Lack>> {
        let lacks = self.lacks(rule, demands, None, budget)?;
        let enough = lacks.iter().find(|lack| self.lacks(rule, demands, Some(lack), budget).is_some()).cloned();
        Some(enough.map_or(lacks, |lack| vec![lack]))
    }

    /// Returns what has changed.
    fn add_rule(&mut self, rule: &Rule) -> Vec<Lack> {
        let (program, mut changed) = (self.start.program(), vec![Lack::Play(rule.id.clone())]);
        self.is_live[rule.number as usize] = true;
        let mut passed: Vec<_> =
            rule.reaction.iter().flat_map(|reaction| &reaction.suggest).map(|prospect| &prospect.facts).collect();
        for effects in effects_of(rule, program).filter(|_| !self.facts.is_empty()).collect::<Vec<_>>() {
            changed.extend(effects.remember.iter().filter_map(|effect| self.add_effect(effect)));
            changed
                .extend(effects.script.into_iter().flat_map(|script| self.add_script(program.scripts.source(script))));
            passed.extend(effects.then.iter().map(|then| &then.facts));
            passed.extend(
                effects.stirring.iter().flat_map(|own| own.means.iter().map(|(_, facts)| facts).chain([&own.appraise])),
            );
        }
        // An appraisal is added to those before it.
        let is_appraised = |fact: &Name| {
            effects_of(rule, program)
                .flat_map(|own| &own.stirring)
                .flat_map(|own| &own.appraise)
                .any(|(own, _)| own.name == *fact)
        };
        for (fact, argument) in passed.into_iter().flatten() {
            let value = if let Argument::Value(value) = argument {
                value.constant().filter(|_| !is_appraised(&fact.name))
            } else {
                None
            };
            changed.extend(self.give(&fact.name, |given| given.add(value)));
        }
        changed
    }

    fn give(&mut self, fact: &Name, change: impl FnOnce(&mut Given)) -> Option<Lack> {
        let given = self.facts.get_mut(fact)?;
        let before = (given.values.len(), given.steps, given.can_be_anything, given.can_be_unset);
        change(given);
        (before != (given.values.len(), given.steps, given.can_be_anything, given.can_be_unset))
            .then(|| Lack::Fact(fact.clone()))
    }

    fn add_script(&mut self, script: &str) -> Vec<Lack> {
        let written = keys_in(script)
            .filter(|key| key.is_written)
            .filter_map(|key| parse_key(&script[key.literal?], &self.start.program().vocabulary).ok());
        written.collect::<Vec<_>>().iter().filter_map(|fact| self.give(&fact.name, |given| given.add(None))).collect()
    }

    fn add_effect(&mut self, effect: &Effect) -> Option<Lack> {
        let fitted =
            |value: &Expr| self.start.program().vocabulary.fit(&effect.fact.name, value.constant()?.by_ref()).ok();
        let (value, amount) = (
            effect.change.value().and_then(fitted),
            effect.change.value().and_then(Expr::constant).and_then(Value::as_number),
        );
        self.give(&effect.fact.name, |given| {
            given.can_be_unset |= effect.lasts.is_some();
            match (&effect.change, amount) {
                (Change::Forget, _) => given.can_be_unset = true,
                (Change::Set(_), _) => given.add(value.as_ref()),
                (Change::Count(operator @ (Operator::Add | Operator::Subtract), _), Some(amount)) => {
                    let step = &mut given.steps[usize::from((*operator == Operator::Subtract) == (amount >= 0.0))];
                    *step = Some(step.map_or(amount.abs(), |least| least.min(amount.abs())));
                }
                (Change::Count(..), _) => given.add(None),
            }
        })
    }

    fn starting_values(&self, fact: &Name) -> impl Iterator<Item = &Value> {
        self.starting.get(fact).into_iter().flatten()
    }

    /// What the speakers of a rule start with, if it names each one.
    fn own_starting_values(&self, fact: &Name, rule: &Rule) -> Option<Vec<Option<&'b Value>>> {
        let program = self.start.program();
        let of = |who: &Name| {
            let facts = &program.characters
                [program.vocabulary.character_index(who).filter(|_| !self.start.is_kind(who))?]
            .facts;
            Some(facts.iter().find(|(own, _)| own.name == *fact && own.args.is_empty()).map(|(_, value)| value))
        };
        rule.who.iter().map(of).collect::<Option<_>>().filter(|_| !rule.who.is_empty() && !fact.is_world_fact())
    }

    /// Counting up reaches no number below the first, and counting down none above the second.
    fn counted_to(&self, fact: &Name, given: &Given) -> [Option<f64>; 2] {
        let declaration = self.start.program().vocabulary.declaration_or_any(Some(fact));
        let (low, high) = declaration.range.unwrap_or((f64::MIN, f64::MAX));
        let rest = declaration.default.as_ref().and_then(Value::as_number).unwrap_or(0.0);
        let bases = || given.values.iter().chain(self.starting_values(fact)).filter_map(Value::as_number);
        match given.steps {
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
        let (given, vocabulary) = (&self.facts[fact], &self.start.program().vocabulary);
        let own = self
            .own_starting_values(fact, rule)
            .filter(|own| own.iter().flatten().count() < self.starting_values(fact).count());
        let whose = if own.is_some() { " for its speaker" } else { "" };
        let starting = own
            .map_or_else(|| self.starting_values(fact).collect(), |own| own.into_iter().flatten().collect::<Vec<_>>());
        let unset = vocabulary.default_of(fact).map_or("unset".to_owned(), |default| default.to_value().to_string());
        let [up, down] = self.counted_to(fact, given);
        let counted = up.map(|least| format!("{least} or more")).or(down.map(|most| format!("{most} or less")));
        let mut states = vec![unset];
        for state in starting.into_iter().chain(&given.values).map(Value::to_string).chain(counted) {
            states.extend((!states.contains(&state)).then_some(state));
        }
        listed(states, "or") + whose
    }
}

impl Given {
    /// With no value, it could be any.
    fn add(&mut self, value: Option<&Value>) {
        self.can_be_anything |= value.is_none() || self.values.len() == MOST_VALUES;
        self.values.extend(value.filter(|value| !self.can_be_anything && !self.values.contains(value)).cloned());
    }
}

/// The ground on which a fact that only rules set has only the values that they can give it.
struct Supplied<'s, 'b> {
    supply: &'s Supply<'b>,
    open: RuleGround<'s>,
    only: Option<&'s Lack>,
    consulted: RefCell<Vec<Lack>>,
}

impl Supplied<'_, '_> {
    fn consults(&self, lack: Lack) -> bool {
        let (is_in_force, mut consulted) = (self.only.is_none_or(|only| *only == lack), self.consulted.borrow_mut());
        if is_in_force && !consulted.contains(&lack) {
            consulted.push(lack);
        }
        is_in_force
    }
}

impl Ground for Supplied<'_, '_> {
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
        let Some(given) = self.supply.facts.get(fact) else { return Vec::new() };
        let counted = self.supply.counted_to(fact, given).into_iter().flatten().map(Value::Number);
        given.values.iter().chain(self.supply.starting_values(fact)).cloned().chain(counted).collect()
    }

    fn arrange(&self, unknown: &Unknown, _: &Setting, states: &mut Vec<State>) {
        let (supply, program) = (self.supply, self.supply.start.program());
        let (owner, name, args) = match unknown {
            Unknown::Fact { owner, name, args } => (owner, name, args),
            Unknown::Played { rule, .. } => {
                let is_live = program.rule_by_id.get(rule).is_none_or(|rule| supply.is_live[*rule as usize]);
                return states.truncate(if !is_live && self.consults(Lack::Play(rule.clone())) { 1 } else { 2 });
            }
            _ => return,
        };
        let Some(given) =
            supply.facts.get(name).filter(|given| !given.can_be_anything && self.consults(Lack::Fact(name.clone())))
        else {
            return;
        };
        let own = self
            .open
            .rule
            .filter(|_| owner.is_none() && args.is_empty())
            .and_then(|rule| supply.own_starting_values(name, rule));
        let starts_with = |value: Option<&Value>| match &own {
            Some(own) => own.contains(&value),
            None => value.is_none_or(|value| supply.starting_values(name).any(|known| known == value)),
        };
        let [up, down] = supply.counted_to(name, given);
        let is_counted =
            |number: f64| up.is_some_and(|least| number >= least) || down.is_some_and(|most| number <= most);
        states.retain(|state| match state.given() {
            None => given.can_be_unset || starts_with(None),
            Some(value) => {
                given.values.contains(value) || starts_with(Some(value)) || value.as_number().is_some_and(is_counted)
            }
        });
    }

    fn run_script(&self, script: ScriptId, facts: &Trial<'_>) -> Option<Value> {
        self.open.run_script(script, facts)
    }
}
