//! Turns actions and a goal into a [`Problem`], as one character believes things to be.

use hashbrown::HashTable;
use quipwright_core::eval::EvalContext;
use quipwright_core::plan::bindings::Pairs;
use quipwright_core::write::Write;
use quipwright_lang::code::{Code, CodeId, Compiled, Input, Op, Operation};
use quipwright_lang::facts::{Name, Value, ValueRef, key_hash, same_keys};
use quipwright_lang::pool::{Pooled, PooledVec};
use quipwright_lang::{Change, Condition, Effect, Facts, Function, Location, Operator, limits};
use quipwright_program::RuleId;
use quipwright_program::mind::Minds;
use quipwright_program::mind::agency::Aim;
use quipwright_program::mind::planner::{Assignment, Cost, Move, Problem, Slot};

use super::intention::Task;
use super::{profiles, tasks};

/// A step, with the way that it is hoped to go.
#[derive(Clone)]
pub(super) struct Attempt {
    pub(super) step: Task,
    pub(super) outcome: Option<usize>,
    pub(super) answer: Option<(Name, Task)>,
}

/// Builds a [`Problem`], giving one slot to each fact that an action can change.
struct Grounder<'a> {
    minds: &'a Minds,
    problem: Problem,
    /// The hash of each fact that has a slot, and which fact it is.
    slots: Pooled<HashTable<(u64, Slot, Write)>>,
    /// How many parts of conditions and values it has gone through.
    parts: usize,
}

/// A comparison and the fact that it tests count as one part, as a flag that is tested alone does.
fn is_a_part(op: &Op<Input>) -> bool {
    use Operation::{Cases, Compare, CompareKeys, OneOf, Within};
    !matches!(op, Op::Apply(Compare(_) | CompareKeys(_) | Within | OneOf | Cases))
}

impl Grounder<'_> {
    fn slot(&mut self, location: &Location<'_>, now: &EvalContext<'_>) -> Slot {
        let owner = now.owner(location.holder).name();
        let hash =
            key_hash(location.name, location.args.iter().copied()) ^ owner.map_or(0, Name::table_hash).rotate_left(7);
        let is_it = |(_, _, fact): &(u64, Slot, Write)| {
            fact.name == *location.name && fact.whose.name() == owner && same_keys(&fact.args, &location.args)
        };
        if let Some((_, slot, _)) = self.slots.find(hash, is_it) {
            return *slot;
        }
        let slot = self.problem.add_slot(now.value(location));
        self.slots.insert_unique(
            hash,
            (hash, slot, Write::lasting(owner, location.name, &location.args, None)),
            |(hash, ..)| *hash,
        );
        slot
    }

    /// Makes the code from `start` on the operands of an operation.
    fn apply(&mut self, start: CodeId, operation: Operation) {
        self.problem.code.wrap(start, Op::Apply(operation));
    }

    /// Copies code into the problem. What an action can change becomes a slot, and any other input a constant. In an
    /// effect, `old` is the slot that it changes.
    fn copy(&mut self, code: Code<'_, Input>, old: Option<Slot>, now: &EvalContext<'_>) {
        let start = self.problem.code.end();
        self.parts += usize::from(is_a_part(code.op()));
        if let Op::Apply(operation) = code.op() {
            for operand in code.operands() {
                self.copy(operand, old, now);
            }
            return self.apply(start, *operation);
        }
        let vocabulary = &now.program.vocabulary;
        match code.op() {
            _ if self.parts > limits::PROBLEM_PARTS => self.problem.push_constant(None),
            Op::Input(Input::OldValue) if let Some(slot) = old => self.problem.code.push(Op::Input(slot)),
            Op::Input(Input::Condition(id)) => self.copy(vocabulary.conditions[*id].condition.code(now), None, now),
            Op::Input(Input::Fact(_)) => self.copy_read(code.locate(now), now),
            Op::Input(Input::Has(read)) if vocabulary.default_of(&read.name).is_none() => {
                self.copy_read(code.locate(now), now);
                self.apply(start, Operation::HasValue);
            }
            _ => self.problem.push_constant(code.evaluate(now)),
        }
    }

    /// Whose fact it is, and its arguments, are taken as they are at the start.
    fn copy_read(&mut self, location: Option<Location<'_>>, now: &EvalContext<'_>) {
        let Some(location) = location else { return self.problem.push_constant(None) };
        let (agency, vocabulary) = (&self.minds.agency, &now.program.vocabulary);
        if agency.fluents.contains_key(location.name) {
            let slot = self.slot(&location, now);
            return self.problem.code.push(Op::Input(slot));
        }
        match vocabulary.derivation(location.name) {
            Some(derivation)
                if agency.derived_fluents.contains_key(location.name) && now.given(&location).is_none() =>
            {
                let bound: Pairs<'_> = derivation.parameters.iter().zip(location.args.iter().copied()).collect();
                let start = self.problem.code.end();
                self.copy(derivation.cases.code(now), None, &now.of_holder(location.holder).with_bound(&bound));
                self.problem.push_constant(vocabulary.default_of(location.name));
                self.apply(start, Operation::FirstValue);
            }
            _ => self.problem.push_constant(now.value(&location)),
        }
    }

    fn need(&mut self, condition: &Compiled<Condition>, now: &EvalContext<'_>) -> u32 {
        let start = self.problem.code.end();
        self.copy(condition.code(now), None, now);
        self.problem.add_test(start)
    }

    /// The value of the code from `start` on, if that is a constant.
    fn constant(&self, start: CodeId) -> Option<&Option<Value>> {
        if let Op::Constant(value) = self.problem.code.code(start).op() { Some(value) } else { None }
    }

    fn assignment(&mut self, effect: &Compiled<Effect>, now: &EvalContext<'_>) -> Option<Assignment> {
        let (vocabulary, name) = (&now.program.vocabulary, &effect.fact.name);
        let (slot, start) = (self.slot(&effect.locate(now)?, now), self.problem.code.end());
        self.copy(effect.value_code(now)?, Some(slot), now);
        // Only the value that the writer gave counts as parts, and not the code that compiling put around it.
        let (added_parts, without_value) = match effect.change {
            Change::Forget => (1, vocabulary.default_of(name)),
            // Whatever is found out, it will be something.
            Change::Set(_) => (0, Some(ValueRef::Text(&self.minds.terms.unknown))),
            Change::Count(..) => (4, None),
        };
        self.parts -= added_parts;
        if let Some(known) = self.constant(start) {
            let fitted = known.as_ref().map(|known| vocabulary.fit(name, known.by_ref()).unwrap_or(known.clone()));
            self.problem.code.truncate(start);
            self.problem.push_constant(fitted.as_ref().map(Value::by_ref).or(without_value));
            return Some(Assignment { slot, value: start });
        }
        if without_value.is_some() {
            self.problem.push_constant(without_value);
            self.apply(start, Operation::FirstValue);
        }
        if let Some((low, high)) = vocabulary.declaration(name).and_then(|fact| fact.range) {
            for (function, end) in [(Function::Max, low), (Function::Min, high)] {
                self.problem.push_constant(Some(ValueRef::Number(end)));
                self.apply(start, Operation::Arithmetic(Operator::Function(function)));
            }
        }
        Some(Assignment { slot, value: start })
    }

    fn add_effects(&mut self, rule: RuleId, to: &mut Move, now: &EvalContext<'_>) {
        for effect in now.program.rules[rule].effects.remember.iter() {
            if let Some(assignment) = self.assignment(effect, now) {
                to.effects.push(assignment);
                self.add_implied_writes(effect, assignment, to, now);
            }
        }
    }

    /// What `mutual` and `excludes` add to an assignment.
    fn add_implied_writes(
        &mut self,
        effect: &Compiled<Effect>,
        assignment: Assignment,
        to: &mut Move,
        now: &EvalContext<'_>,
    ) {
        let vocabulary = &now.program.vocabulary;
        let declaration = vocabulary.declaration_or_any(Some(&effect.fact.name));
        if !declaration.is_mutual && declaration.excludes.is_empty() {
            return;
        }
        let Some(write) = now.write_to(effect.locate(now), None) else { return };
        let set = Write { value: Some(Value::Flag(true)), ..write };
        for implied in set.implied_writes(declaration) {
            let (slot, start) = (self.slot(&implied.location(vocabulary), now), self.problem.code.end());
            let unset = vocabulary.default_of(&implied.name);
            match (&implied.value, self.constant(assignment.value).cloned()) {
                (Some(_), Some(known)) => self.problem.push_constant(known.as_ref().map(Value::by_ref)),
                (Some(_), None) => self.problem.code.push(Op::Input(assignment.slot)),
                (None, Some(Some(known))) if known.by_ref().is_true() => self.problem.push_constant(unset),
                // It is unset if the other turns out true, and else stays as it is.
                (None, _) => {
                    self.problem.code.push(Op::Input(assignment.slot));
                    self.problem.push_constant(unset);
                    self.problem.push_constant(Some(ValueRef::Flag(true)));
                    self.problem.code.push(Op::Input(slot));
                    self.apply(start, Operation::Cases);
                }
            }
            to.effects.push(Assignment { slot, value: start });
        }
    }

    /// A move for each way that a step can go. An unlikely way costs what it would to try until it came.
    fn add_moves(&mut self, step: Task, reliability: f64, attempts: &mut PooledVec<Attempt>, now: &EvalContext<'_>) {
        let action = &self.minds.agency.actions[step.goal];
        let cost = tasks::quantity(now, &action.cost).max(0.0) / reliability;
        let to_cost = |chance: f64| (cost / chance * 1e6).round() as Cost;
        let mut sure = Move {
            needs: action.needs.terms.iter().map(|term| self.need(term, now)).collect(),
            cost: to_cost(1.0),
            ..Move::default()
        };
        self.add_effects(action.rule, &mut sure, now);
        if action.outcomes.is_empty() && action.answer.is_none() {
            self.problem.moves.push(sure);
            return attempts.push(Attempt { step, outcome: None, answer: None });
        }
        let outcomes = action.outcomes.iter().enumerate().map(|(at, outcome)| (Some(at), outcome.chance));
        let mut answers: PooledVec<_> = profiles::likely_answers(now, action)
            .into_iter()
            .map(|(who, answer, chance)| (Some((who, answer)), chance))
            .collect();
        answers.extend(answers.is_empty().then_some((None, 1.0)));
        for (outcome, chance) in outcomes.chain(action.outcomes.is_empty().then_some((None, 1.0))) {
            for (answer, likelihood) in answers.iter().filter(|(_, likelihood)| chance * likelihood > 1e-6) {
                let mut way = Move { cost: to_cost(chance * likelihood), ..sure.clone() };
                if let Some(rule) = outcome.map(|at| action.outcomes[at].rule) {
                    way.needs.extend(now.program.rules[rule].when.iter().map(|term| self.need(&term.condition, now)));
                    self.add_effects(rule, &mut way, now);
                }
                if let Some((who, answer)) = answer {
                    let rule = answer.rule(now.program).number;
                    answer.read_as(Some(who), now, now.staged, |theirs| self.add_effects(rule, &mut way, theirs));
                }
                self.problem.moves.push(way);
                attempts.push(Attempt { step: step.clone(), outcome, answer: answer.clone() });
            }
        }
    }
}

/// `now` has the goal's arguments bound, and the effects of any earlier steps. Gates are tested in `present`, which has neither.
/// There is no problem if it would be too large.
pub(super) fn ground(
    aim: &Aim,
    now: &EvalContext<'_>,
    present: &EvalContext<'_>,
) -> Option<(Problem, PooledVec<Attempt>)> {
    let minds = now.program.minds();
    let mut grounder = Grounder { minds, problem: Problem::default(), slots: Pooled::default(), parts: 0 };
    let mut attempts = PooledVec::new();
    grounder.problem.goal = aim.terms.iter().map(|term| grounder.need(term, now)).collect();
    let has_failed = profiles::has_failures(present);
    let open = tasks::open_to_speaker(present, &minds.terms.action);
    for action in aim.means.iter().filter(|action| open.binary_search(action).is_ok()) {
        let rule = &now.program.rules[minds.agency.actions[*action].rule];
        for binding in tasks::fitting(present, rule) {
            let step = Task { goal: *action, args: binding.characters };
            let reliability = if has_failed { profiles::reliability(present, &step) } else { 1.0 };
            if attempts.len() >= limits::MOVES || grounder.parts > limits::PROBLEM_PARTS {
                return None;
            } else if reliability > 0.0 {
                step.clone().read(now, now.staged, |bound| grounder.add_moves(step, reliability, &mut attempts, bound));
            }
        }
    }
    grounder.problem.size = grounder.parts + grounder.problem.links();
    (grounder.problem.size <= limits::PROBLEM_PARTS).then_some((grounder.problem, attempts))
}
