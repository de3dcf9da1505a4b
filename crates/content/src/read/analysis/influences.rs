//! Packs the influences into a table, in which terms that are written alike share one test.

use quipwright_lang::facts::{Name, NameMap, Value, fold};
use quipwright_lang::{Builtin, Condition, FactRef, Owner, Score, Vocabulary};
use quipwright_program::Contents;
use quipwright_program::mind::influences::{Packed, Test, TestId, Use};
use quipwright_program::mind::{GoalId, Purpose, Purposes};

use crate::read::dependencies::each_leaf;
use crate::read::state::Tasks;
use crate::read::{FastMap, Reads};

pub fn pack_influences(contents: &mut Contents, tasks: &Tasks) {
    let Contents { minds: Some(minds), rules, vocabulary, purposes, .. } = contents else { return };

    let mut event_facts = tasks.argument_names.clone();
    let always = [vocabulary.builtin_name(Builtin::On), vocabulary.builtin_name(Builtin::From), &minds.terms.to];
    event_facts.extend(always.map(|name| (name.clone(), ())));
    let table = &mut minds.agency.influences;
    let (mut numbers, mut part_lists, mut topics) = (FastMap::default(), FastMap::default(), NameMap::default());
    for (rule, influence) in rules.iter().filter_map(|rule| Some((rule, rule.influence()?))) {
        topics.extend(rule.on.iter().map(|name| (name.clone(), ())));
        let first = table.uses.len() as u32;
        for term in &rule.when {
            let (condition, is_negated) = match term.condition.source() {
                Condition::Not(inner) => (&**inner, true),
                plain => (plain, false),
            };
            // Scripts all print alike.
            let script = vocabulary.is_scripted(condition).then_some(table.uses.len());
            let test = *numbers.entry((fold(&condition.to_string()).into_owned(), script)).or_insert_with(|| {
                let found = Test {
                    condition: condition.clone().into(),
                    on_speaker: false,
                    on_target: false,
                    on_variable: false,
                    on_more: false,
                };
                let (target, event_facts) = (&minds.terms.to, &event_facts);
                let mut finder = DependencyFinder { purposes, vocabulary, target, event_facts, variable: None, found };
                each_leaf(condition, vocabulary, &mut |leaf| finder.leaf(leaf));
                table.tests.push(finder.found);
                TestId::new(table.tests.len() - 1)
            });
            table.uses.push(Use { test, is_negated, due: Some(term.needs) });
        }
        let parts = *part_lists.entry(&influence.parts).or_insert_with(|| {
            table.parts.push(influence.parts.clone());
            table.parts.len() as u32 - 1
        });
        let weight = influence.weight.constant().and_then(Value::as_number).map(Score::from_number);
        table.rules.resize(rule.number.index(), Packed::default());
        let uses = first..table.uses.len() as u32;
        table.rules.push(Packed { uses, parts, has_variables: rule.variables.is_some(), weight });
    }
    let agency = &mut minds.agency;
    let is_wish = |goal: &GoalId| agency.goals[*goal].name.has_kind_in(&topics);
    // An action counts too, where a goal picks it with no wish between.
    let plans = agency
        .goals
        .iter()
        .filter(|goal| agency.is_chosen_by(goal, |way| way.reads_influence))
        .flat_map(|goal| &goal.methods);
    let direct = plans.filter_map(|plan| plan.steps.first()).filter(|step| step.args.is_empty()).map(|step| step.goal);
    let mut wishes: Vec<_> =
        GoalId::all().take(agency.goals.len()).skip(agency.actions.len()).chain(direct).filter(is_wish).collect();
    wishes.sort_by_key(|goal| agency.goals[*goal].name.folded());
    wishes.dedup();
    agency.wishes = wishes;
    for action in &mut agency.actions {
        action.is_game |= action.event.has_kind_in(&topics);
    }
    agency.has_games = agency.actions.iter().any(|action| action.is_game);
}

/// Works out what one term depends on: the speaker, the target, one variable, or more than those.
struct DependencyFinder<'a> {
    vocabulary: &'a Vocabulary,
    purposes: &'a Purposes,
    target: &'a Name,
    /// The facts that come with an action or a goal that is being weighed.
    event_facts: &'a NameMap<()>,
    variable: Option<Name>,
    found: Test,
}

impl DependencyFinder<'_> {
    fn leaf(&mut self, leaf: &Condition) {
        match leaf {
            Condition::Script(_) | Condition::Played(..) => self.found.on_more = true,
            _ => leaf.each_fact(&mut |fact| self.fact(fact)),
        }
    }

    fn fact(&mut self, fact: &FactRef) {
        if fact.name.is_variable() {
            self.found.on_variable = true;
            self.found.on_more |= self.variable.replace(fact.name.clone()).is_some_and(|other| other != fact.name);
        } else if fact.name == *self.target && fact.is_plain() {
            self.found.on_target = true;
        } else {
            let reads = Reads::of_fact(&fact.name, self.vocabulary);
            let is_of_event = |name: &Name| {
                self.event_facts.contains_key(name) || matches!(self.purposes.of(name), Purpose::Stock(_))
            };
            self.found.on_more |= reads.is_scripted || reads.facts.keys().any(is_of_event);
            let is_anyones = matches!(self.purposes.of(&fact.name), Purpose::History(_));
            // In a formula of the world's, bare names are the speaker's.
            let is_worked_out = matches!(fact.owner, Owner::World) && reads.facts.len() > 1;
            self.found.on_speaker |= (matches!(fact.owner, Owner::Speaker) && !is_anyones) || is_worked_out;
        }
    }
}
