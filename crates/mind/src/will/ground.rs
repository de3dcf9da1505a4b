//! Turns actions and a goal into a [`Problem`], as one character believes things to be.

use hashbrown::HashTable;
use quipwright_core::eval::EvalContext;
use quipwright_core::eval::bindings::Pairs;
use quipwright_core::write::Write;
use quipwright_lang::facts::{Name, Value, ValueRef, key_hash, same_keys};
use quipwright_lang::{
    Change, Comparison, Condition, Effect, Expr, FactRef, Facts, Formula, Function, Location, Operator, limits,
};
use quipwright_program::RuleId;
use quipwright_program::mind::Minds;
use quipwright_program::mind::agency::Aim;
use quipwright_program::mind::planner::{Assignment, Cost, Move, Problem, Slot, Term, Test, Val};

use super::intention::Task;
use crate::will::{profiles, tasks};

/// A step, with the way that it is hoped to go.
#[derive(Clone)]
pub(super) struct Attempt {
    pub(super) step: Task,
    pub(super) outcome: Option<usize>,
    pub(super) answer: Option<Box<(Name, Task)>>,
}

/// Builds a [`Problem`], giving one slot to each fact that an action can change.
struct Grounder<'a> {
    minds: &'a Minds,
    problem: Problem,
    /// The hash of each fact that has a slot, and which fact it is.
    slots: HashTable<(u64, Slot, Write)>,
    /// Text that the rulebook has no number for.
    texts: Vec<Name>,
    parts: usize,
}

impl Grounder<'_> {
    fn val(&mut self, value: Option<ValueRef<'_>>, now: &EvalContext<'_>) -> Val {
        let names = &now.program.vocabulary.names;
        match value {
            Some(ValueRef::Text(text)) => Val::of_text(names.id(text).unwrap_or_else(|| {
                let known = self.texts.iter().position(|known| known == text).unwrap_or(self.texts.len());
                self.texts.extend((known == self.texts.len()).then(|| text.clone()));
                (names.all().len() + known) as u32
            })),
            _ => value.and_then(ValueRef::number).map_or(Val::UNSET, Val::of_number),
        }
    }

    fn slot(&mut self, location: &Location<'_>, now: &EvalContext<'_>) -> Slot {
        let (_, owner) = now.owner(location.holder);
        let hash =
            key_hash(location.name, location.args.iter().copied()) ^ owner.map_or(0, Name::table_hash).rotate_left(7);
        let is_it = |(_, _, fact): &(u64, Slot, Write)| {
            fact.name == *location.name && fact.whose.name() == owner && same_keys(&fact.args, &location.args)
        };
        if let Some((_, slot, _)) = self.slots.find(hash, is_it) {
            return *slot;
        }
        let value = self.val(now.value(location), now);
        let slot = self.problem.add_slot(value);
        self.slots.insert_unique(
            hash,
            (hash, slot, Write::lasting(owner, location.name, &location.args, None)),
            |(hash, ..)| *hash,
        );
        slot
    }

    /// Whose fact it is, and its arguments, are taken as they are at the start.
    fn fact(&mut self, fact: &FactRef, now: &EvalContext<'_>) -> Term {
        let Some(location) = fact.locate(now) else { return Term::Known(Val::UNSET) };
        let agency = &self.minds.agency;
        if agency.fluents.contains_key(&fact.name) {
            return Term::Slot(self.slot(&location, now));
        }
        let derivation = match now.program.vocabulary.derivation(&fact.name) {
            Some(derivation) if agency.derived_fluents.contains_key(&fact.name) && now.given(&location).is_none() => {
                derivation
            }
            _ => return Term::Known(self.val(now.value(&location), now)),
        };
        let bound: Pairs<'_> = derivation.parameters.iter().zip(location.args.iter().copied()).collect();
        let holder = now.of_holder(location.holder);
        let theirs = holder.with_bound(&bound);
        let mut cases = Vec::new();
        for (when, formula) in &derivation.cases {
            if let Formula::Value(value) = formula {
                cases.push((self.test(when, &theirs), self.term(value, &theirs)));
            }
        }
        cases.push((Test::Always(true), Term::Known(self.val(now.program.vocabulary.default_of(&fact.name), now))));
        Term::Cases(cases.into())
    }

    fn term(&mut self, value: &Expr, now: &EvalContext<'_>) -> Term {
        self.parts += 1;
        match value {
            _ if self.parts > limits::PROBLEM_PARTS => Term::Known(Val::UNSET),
            Expr::Constant(value) => Term::Known(self.val(Some(value.by_ref()), now)),
            Expr::Fact(fact) => self.fact(fact, now),
            Expr::Arithmetic(operator, sides) => {
                Term::Arithmetic(*operator, Box::new(sides.each_ref().map(|side| self.term(side, now))))
            }
        }
    }

    fn test(&mut self, condition: &Condition, now: &EvalContext<'_>) -> Test {
        self.parts += 1;
        if self.parts > limits::PROBLEM_PARTS {
            return Test::Always(false);
        }
        let mut compare =
            |fact, comparison, value| Test::Compare(self.fact(fact, now), comparison, self.term(value, now));
        match condition {
            Condition::Compare(fact, comparison, value) => compare(fact, *comparison, value),
            Condition::Within(fact, ends) => Test::All(
                [compare(fact, Comparison::AtLeast, &ends[0]), compare(fact, Comparison::AtMost, &ends[1])].into(),
            ),
            Condition::OneOf(fact, options) => {
                Test::Any(options.iter().map(|option| compare(fact, Comparison::Equal, option)).collect())
            }
            Condition::IsTrue(fact) => Test::Is(self.fact(fact, now), true),
            Condition::Has(fact) if now.program.vocabulary.default_of(&fact.name).is_none() => {
                let value = self.fact(fact, now);
                Test::Compare(value.clone(), Comparison::Equal, value)
            }
            Condition::Named(_, index) => self.test(&now.program.vocabulary.conditions[*index].condition, now),
            Condition::AsWritten(_, meant) => self.test(meant, now),
            Condition::Not(inner) => match self.test(inner, now) {
                Test::Is(term, wanted) => Test::Is(term, !wanted),
                other => Test::Not(Box::new(other)),
            },
            Condition::All(parts) => Test::All(parts.iter().map(|part| self.test(part, now)).collect()),
            Condition::Any(parts) => Test::Any(parts.iter().map(|part| self.test(part, now)).collect()),
            Condition::Always(_)
            | Condition::Has(_)
            | Condition::Matches(..)
            | Condition::Played(..)
            | Condition::Script(_) => Test::Always(condition.holds(now)),
        }
    }

    fn need(&mut self, condition: &Condition, now: &EvalContext<'_>) -> u32 {
        let test = self.test(condition, now);
        self.problem.add_test(test)
    }

    fn assignment(&mut self, Effect { fact, change, .. }: &Effect, now: &EvalContext<'_>) -> Option<Assignment> {
        let slot = self.slot(&fact.locate(now)?, now);
        let or =
            |term, other| Term::Cases([(Test::Always(true), term), (Test::Always(true), Term::Known(other))].into());
        let mut value = match change {
            Change::Forget => Term::Known(self.val(now.program.vocabulary.default_of(&fact.name), now)),
            // Whatever is found out, it will be something.
            Change::Set(value) => match self.term(value, now) {
                Term::Known(Val::UNSET) => Term::Known(self.val(Some(ValueRef::Text(&self.minds.terms.unknown)), now)),
                known @ Term::Known(_) => {
                    let fitted =
                        value.evaluate(now).and_then(|value| now.program.vocabulary.fit(&fact.name, value).ok());
                    fitted.map_or(known, |value| Term::Known(self.val(Some(value.by_ref()), now)))
                }
                term => or(term, self.val(Some(ValueRef::Text(&self.minds.terms.unknown)), now)),
            },
            Change::Count(operator, amount) => Term::Arithmetic(
                *operator,
                Box::new([or(Term::Slot(slot), Val::of_number(0.0)), self.term(amount, now)]),
            ),
        };
        if let Some((low, high)) = now.program.vocabulary.declaration(&fact.name).and_then(|fact| fact.range)
            && !matches!(value, Term::Known(_))
        {
            for (function, end) in [(Function::Max, low), (Function::Min, high)] {
                value =
                    Term::Arithmetic(Operator::Function(function), Box::new([value, Term::Known(Val::of_number(end))]));
            }
        }
        Some(Assignment { slot, value })
    }

    fn add_effects(&mut self, rule: RuleId, to: &mut Move, now: &EvalContext<'_>) {
        for effect in &now.program.rules[rule].effects.remember {
            if let Some(assignment) = self.assignment(effect, now) {
                to.effects.push(assignment.clone());
                self.add_ties(&effect.fact, &assignment, to, now);
            }
        }
    }

    /// What `mutual` and `excludes` add to an assignment.
    fn add_ties(&mut self, fact: &FactRef, assignment: &Assignment, to: &mut Move, now: &EvalContext<'_>) {
        let vocabulary = &now.program.vocabulary;
        let declaration = vocabulary.declaration_or_any(Some(&fact.name));
        if !declaration.is_mutual && declaration.excludes.is_empty() {
            return;
        }
        let Ok(write) = now.plan_write(fact, None, None) else { return };
        let set = Write { value: Some(Value::Flag(true)), ..write };
        for tied in set.ties(declaration) {
            let slot = self.slot(&tied.location(), now);
            let unset = Term::Known(self.val(vocabulary.default_of(&tied.name), now));
            let value = match (&tied.value, &assignment.value) {
                (Some(_), known @ Term::Known(_)) => known.clone(),
                (Some(_), _) => Term::Slot(assignment.slot),
                (None, Term::Known(known)) if known.is_true() => unset,
                (None, _) => {
                    let is_set = Test::Is(Term::Slot(assignment.slot), true);
                    Term::Cases([(is_set, unset), (Test::Always(true), Term::Slot(slot))].into())
                }
            };
            to.effects.push(Assignment { slot, value });
        }
    }

    /// A move for each way that a step can go. An unlikely way costs what it would to try until it came.
    fn add_moves(&mut self, step: Task, reliability: f64, attempts: &mut Vec<Attempt>, now: &EvalContext<'_>) {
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
        let mut answers: Vec<_> = profiles::likely_answers(now, action, self.minds)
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
                    let rule = tasks::rule_of(now, answer, self.minds);
                    tasks::with_task(now, who, rule, &answer.args, now.staged, |theirs| {
                        self.add_effects(rule.number, &mut way, theirs)
                    });
                }
                self.problem.moves.push(way);
                attempts.push(Attempt { step: step.clone(), outcome, answer: answer.clone().map(Box::new) });
            }
        }
    }
}

/// `now` has the goal's arguments bound, and the effects of any earlier steps. Gates are tested in `present`, which has neither.
/// There is no problem if it would be too large.
pub(super) fn ground(
    aim: &Aim,
    me: &Name,
    now: &EvalContext<'_>,
    present: &EvalContext<'_>,
    minds: &Minds,
) -> Option<(Problem, Vec<Attempt>)> {
    let room = aim.means.len();
    let mut grounder = Grounder {
        minds,
        problem: Problem::with_room(room),
        slots: HashTable::with_capacity(room + 4),
        texts: Vec::new(),
        parts: 0,
    };
    let mut attempts = Vec::with_capacity(room);
    grounder.problem.goal = aim.terms.iter().map(|term| grounder.need(term, now)).collect();
    let has_failed = profiles::has_failures(present, minds);
    for action in &aim.means {
        let rule = &now.program.rules[minds.agency.actions[action.index()].rule];
        for binding in tasks::fitting(present, rule) {
            let step = Task { goal: *action, args: binding.characters };
            let reliability = if has_failed { profiles::reliability(present, &step, minds) } else { 1.0 };
            if attempts.len() >= limits::MOVES || grounder.parts > limits::PROBLEM_PARTS {
                return None;
            } else if reliability > 0.0 {
                tasks::with_task(now, me, rule, &step.args.clone(), now.staged, |bound| {
                    grounder.add_moves(step, reliability, &mut attempts, bound)
                });
            }
        }
    }
    grounder.problem.size = grounder.parts + grounder.problem.links();
    (grounder.problem.size <= limits::PROBLEM_PARTS).then_some((grounder.problem, attempts))
}
