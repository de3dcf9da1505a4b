//! A planning problem: conditions and effects with all that no action changes worked out.

use quipwright_lang::{Comparison, Operator};
use smallvec::SmallVec;

/// The position in a state of a fact that some move changes.
pub type Slot = u32;
/// In millionths, so that sums are exact.
pub type Cost = u64;

/// A number, a numbered text, or nothing, in the bits of one float.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Val(u64);

impl Val {
    pub const UNSET: Self = Self(u64::MAX);

    pub fn of_number(number: f64) -> Self {
        Self((number + 0.0).to_bits())
    }

    pub fn of_text(id: u32) -> Self {
        Self(f64::NAN.to_bits() | u64::from(id))
    }

    pub fn is_true(self) -> bool {
        !matches!(self, Self::UNSET | Self(0))
    }

    fn number(self) -> Option<f64> {
        Some(f64::from_bits(self.0)).filter(|number| !number.is_nan())
    }
}

/// An expression with all that no move can change worked out.
#[derive(Clone, PartialEq)]
pub enum Term {
    Known(Val),
    Slot(Slot),
    Arithmetic(Operator, Box<[Term; 2]>),
    /// The first whose test holds and that has a value.
    Cases(Box<[(Test, Term)]>),
}

/// A condition with all that no move can change worked out.
#[derive(Clone, PartialEq)]
pub enum Test {
    Always(bool),
    Compare(Term, Comparison, Term),
    /// Whether it has a value other than false and 0.
    Is(Term, bool),
    Not(Box<Test>),
    All(Box<[Test]>),
    Any(Box<[Test]>),
}

impl Term {
    fn value(&self, state: &[Val]) -> Val {
        match self {
            Self::Known(value) => *value,
            Self::Slot(slot) => state[*slot as usize],
            Self::Arithmetic(operator, sides) => {
                let numbers = sides[0].value(state).number().zip(sides[1].value(state).number());
                numbers.and_then(|(left, right)| operator.apply(left, right)).map_or(Val::UNSET, Val::of_number)
            }
            Self::Cases(cases) => {
                let values = cases.iter().filter(|(test, _)| test.holds(state)).map(|(_, term)| term.value(state));
                values.into_iter().find(|value| *value != Val::UNSET).unwrap_or(Val::UNSET)
            }
        }
    }

    fn each_slot(&self, visit: &mut dyn FnMut(Slot)) {
        match self {
            Self::Known(_) => {}
            Self::Slot(slot) => visit(*slot),
            Self::Arithmetic(_, sides) => {
                for side in sides.iter() {
                    side.each_slot(visit);
                }
            }
            Self::Cases(cases) => {
                for (test, term) in cases.iter() {
                    test.each_slot(visit);
                    term.each_slot(visit);
                }
            }
        }
    }
}

impl Test {
    pub(super) fn holds(&self, state: &[Val]) -> bool {
        match self {
            Self::Always(holds) => *holds,
            Self::Is(term, wanted) => term.value(state).is_true() == *wanted,
            Self::Compare(left, comparison, right) => {
                let (left, right) = (left.value(state), right.value(state));
                match comparison {
                    Comparison::Equal => left != Val::UNSET && left == right,
                    Comparison::NotEqual => left == Val::UNSET || left != right,
                    _ => comparison.orders(left.number().zip(right.number())),
                }
            }
            Self::Not(inner) => !inner.holds(state),
            Self::All(parts) => parts.iter().all(|part| part.holds(state)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(state)),
        }
    }

    fn each_slot(&self, visit: &mut dyn FnMut(Slot)) {
        match self {
            Self::Always(_) => {}
            Self::Is(term, _) => term.each_slot(visit),
            Self::Compare(left, _, right) => {
                for side in [left, right] {
                    side.each_slot(visit);
                }
            }
            Self::Not(inner) => inner.each_slot(visit),
            Self::All(parts) | Self::Any(parts) => {
                for part in parts.iter() {
                    part.each_slot(visit);
                }
            }
        }
    }
}

/// One write that a move makes.
#[derive(Clone, PartialEq)]
pub struct Assignment {
    pub slot: Slot,
    pub value: Term,
}

/// One action with its arguments, going one way.
#[derive(Clone, Default, PartialEq)]
pub struct Move {
    pub needs: SmallVec<[u32; 4]>,
    /// Each sees those before it.
    pub effects: SmallVec<[Assignment; 2]>,
    pub cost: Cost,
}

impl Move {
    pub(super) fn apply(&self, state: &mut [Val]) {
        for effect in self.effects.iter() {
            state[effect.slot as usize] = effect.value.value(state);
        }
    }
}

/// A planning problem in numbers alone: a start, the moves that there are, and a goal.
#[derive(Clone, Default, PartialEq)]
pub struct Problem {
    pub(crate) start: Vec<Val>,
    /// The distinct conditions that moves need and that the goal has.
    pub(super) tests: Vec<Test>,
    /// For each slot, the tests that read it, and whether they read nothing else.
    readers: Vec<SmallVec<[(u32, bool); 2]>>,
    pub moves: Vec<Move>,
    pub goal: SmallVec<[u32; 4]>,
    pub most_steps: u32,
    /// Its parts and links, which setting it up is charged for.
    pub size: usize,
}

impl Problem {
    pub fn with_room(moves: usize) -> Self {
        let room = moves + 4;
        let (start, tests, readers) = (Vec::with_capacity(room), Vec::with_capacity(room), Vec::with_capacity(room));
        Self { start, tests, readers, moves: Vec::with_capacity(moves), ..Self::default() }
    }

    pub fn add_slot(&mut self, value: Val) -> Slot {
        self.start.push(value);
        self.readers.push(SmallVec::new());
        self.start.len() as Slot - 1
    }

    pub fn add_test(&mut self, test: Test) -> u32 {
        let mut slots = SmallVec::<[Slot; 4]>::new();
        test.each_slot(&mut |slot| slots.extend((!slots.contains(&slot)).then_some(slot)));
        let rivals = slots.first().into_iter().flat_map(|slot| &self.readers[*slot as usize]);
        if let Some((known, _)) = rivals.into_iter().find(|(known, _)| self.tests[*known as usize] == test) {
            return *known;
        }
        for slot in slots.iter() {
            self.readers[*slot as usize].push((self.tests.len() as u32, slots.len() == 1));
        }
        self.tests.push(test);
        self.tests.len() as u32 - 1
    }

    /// Whether these moves can be made in turn, and leave the goal met.
    pub fn is_solved_by(&self, moves: &[usize]) -> bool {
        let all_hold = |tests: &[u32], state: &[Val]| tests.iter().all(|test| self.tests[*test as usize].holds(state));
        let mut state = self.start.clone();
        for way in moves.iter().map(|at| &self.moves[*at]) {
            if !all_hold(&way.needs, &state) {
                return false;
            }
            way.apply(&mut state);
        }
        all_hold(&self.goal, &state)
    }

    /// How many times an effect bears on a test.
    pub fn links(&self) -> usize {
        self.moves.iter().flat_map(|way| &way.effects).map(|effect| self.readers[effect.slot as usize].len()).sum()
    }

    /// The tests that a move might make true. `scratch` is any state.
    pub(super) fn each_gain(&self, of: &Move, scratch: &mut [Val], mut visit: impl FnMut(u32)) {
        for Assignment { slot, value } in &of.effects {
            let known = if let Term::Known(known) = value { Some(*known) } else { None };
            scratch[*slot as usize] = known.unwrap_or(Val::UNSET);
            for (test, reads_one) in &self.readers[*slot as usize] {
                if known.is_none() || !reads_one || self.tests[*test as usize].holds(scratch) {
                    visit(*test);
                }
            }
        }
    }
}
