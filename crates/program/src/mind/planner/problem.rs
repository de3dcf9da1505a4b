//! A planning problem: conditions and effects with all that no action changes worked out.

use quipwright_lang::code::{Arena, CodeId, Op, Operands, Store};
use quipwright_lang::facts::{Name, NameMap, Value, ValueRef};
use quipwright_lang::pool::{Pooled, PooledVec};

/// The position in a state of a fact that some move changes. These are the only inputs of a problem's code.
pub type Slot = u32;
/// In millionths, so that sums are exact.
pub type Cost = u64;

/// A number, one of the problem's texts, or nothing, in the bits of one float, so that a state is quick to hash.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct PackedValue(u64);

impl PackedValue {
    const UNSET: Self = Self(u64::MAX);
}

/// The texts that a slot can hold, numbered.
#[derive(Default, PartialEq)]
struct Texts {
    in_order: PooledVec<Name>,
    numbers: Pooled<NameMap<u32>>,
}

/// A table's own way of cloning would not keep the memory from the pool.
impl Clone for Texts {
    fn clone(&self) -> Self {
        Self { in_order: self.in_order.clone(), numbers: self.in_order.iter().cloned().zip(0..).collect() }
    }
}

impl Texts {
    fn add(&mut self, value: Option<ValueRef<'_>>) {
        if let Some(ValueRef::Text(text)) = value
            && !self.numbers.contains_key(text)
        {
            self.numbers.insert(text.clone(), self.in_order.len() as u32);
            self.in_order.push(text.clone());
        }
    }

    fn pack(&self, value: Option<ValueRef<'_>>) -> PackedValue {
        let bits = match value {
            Some(ValueRef::Text(text)) => self.numbers.get(text).map(|number| f64::NAN.to_bits() | u64::from(*number)),
            // Adding zero turns -0 into 0.
            _ => value.and_then(ValueRef::number).map(|number| (number + 0.0).to_bits()),
        };
        bits.map_or(PackedValue::UNSET, PackedValue)
    }

    #[inline]
    fn unpack(&self, PackedValue(bits): PackedValue) -> Option<ValueRef<'_>> {
        match f64::from_bits(bits) {
            number if number.is_nan() => self.in_order.get(bits as u32 as usize).map(ValueRef::Text),
            number => Some(ValueRef::Number(number)),
        }
    }
}

/// One state of a search, as code reads it.
struct SearchState<'a> {
    slots: &'a [PackedValue],
    texts: &'a Texts,
}

impl Store<Slot> for SearchState<'_> {
    #[inline]
    fn input<'a>(&'a self, slot: &Slot, _: Operands<'a, Slot>) -> Option<ValueRef<'a>> {
        self.texts.unpack(self.slots[*slot as usize])
    }
}

/// One write that a move makes.
#[derive(Clone, Copy, PartialEq)]
pub struct Assignment {
    pub slot: Slot,
    pub value: CodeId,
}

/// One action with its arguments, going one way.
#[derive(Clone, Default, PartialEq)]
pub struct Move {
    pub needs: PooledVec<u32>,
    /// Each sees those before it.
    pub effects: PooledVec<Assignment>,
    pub cost: Cost,
}

/// A planning problem that refers to no world: a start, the moves that there are, and a goal.
#[derive(Clone, Default, PartialEq)]
pub struct Problem {
    pub(super) start: Pooled<Vec<PackedValue>>,
    /// Of every test and assignment. A constant is added with [`Self::push_constant`].
    pub code: Pooled<Arena<Slot>>,
    texts: Texts,
    /// The distinct conditions that moves need and that the goal has.
    pub(super) tests: Pooled<Vec<CodeId>>,
    /// For each slot, the tests that read it, and whether they read nothing else.
    readers: PooledVec<PooledVec<(u32, bool)>>,
    pub moves: PooledVec<Move>,
    pub goal: PooledVec<u32>,
    pub most_steps: u32,
    /// Its parts and links, which setting it up is charged for.
    pub size: usize,
}

impl Problem {
    pub fn add_slot(&mut self, value: Option<ValueRef<'_>>) -> Slot {
        self.texts.add(value);
        self.start.push(self.texts.pack(value));
        self.readers.push(PooledVec::new());
        self.start.len() as Slot - 1
    }

    pub fn push_constant(&mut self, value: Option<ValueRef<'_>>) {
        self.texts.add(value);
        self.code.push(Op::Constant(value.map(ValueRef::to_value)));
    }

    /// Makes a test of the last code that was added, which begins at `start`, unless there is an equal one already.
    pub fn add_test(&mut self, start: CodeId) -> u32 {
        let (test, mut slots) = (self.code.code(start), PooledVec::<Slot>::new());
        for slot in test.inputs() {
            if !slots.contains(slot) {
                slots.push(*slot);
            }
        }
        let mut rivals = slots.first().into_iter().flat_map(|slot| &self.readers[*slot as usize]);
        if let Some(&(known, _)) = rivals.find(|(known, _)| self.code.code(self.tests[*known as usize]) == test) {
            self.code.truncate(start);
            return known;
        }
        for slot in &slots {
            self.readers[*slot as usize].push((self.tests.len() as u32, slots.len() == 1));
        }
        self.tests.push(start);
        self.tests.len() as u32 - 1
    }

    /// A test that never holds.
    pub fn add_impossible_test(&mut self) -> u32 {
        let start = self.code.end();
        self.push_constant(None);
        self.add_test(start)
    }

    #[inline]
    pub(super) fn holds(&self, test: CodeId, state: &[PackedValue]) -> bool {
        self.code.code(test).holds(&SearchState { slots: state, texts: &self.texts })
    }

    pub(super) fn apply(&self, way: &Move, state: &mut [PackedValue]) {
        for effect in &way.effects {
            let before = SearchState { slots: state, texts: &self.texts };
            state[effect.slot as usize] = self.texts.pack(self.code.code(effect.value).evaluate(&before));
        }
    }

    /// Whether these moves can be made in turn, and leave the goal met.
    pub fn is_solved_by(&self, moves: &[usize]) -> bool {
        let all_hold = |tests: &[u32], state: &[PackedValue]| {
            tests.iter().all(|test| self.holds(self.tests[*test as usize], state))
        };
        let mut state = self.start.clone();
        for way in moves.iter().map(|at| &self.moves[*at]) {
            if !all_hold(&way.needs, &state) {
                return false;
            }
            self.apply(way, &mut state);
        }
        all_hold(&self.goal, &state)
    }

    /// How many times an effect bears on a test.
    pub fn links(&self) -> usize {
        self.moves.iter().flat_map(|way| &way.effects).map(|effect| self.readers[effect.slot as usize].len()).sum()
    }

    /// The tests that a move might make true. `scratch` is any state.
    pub(super) fn each_gain(&self, of: &Move, scratch: &mut [PackedValue], mut visit: impl FnMut(u32)) {
        for Assignment { slot, value } in &of.effects {
            let known = match self.code.code(*value).op() {
                Op::Constant(known) => Some(self.texts.pack(known.as_ref().map(Value::by_ref))),
                _ => None,
            };
            scratch[*slot as usize] = known.unwrap_or(PackedValue::UNSET);
            for (test, reads_one) in &self.readers[*slot as usize] {
                if known.is_none() || !reads_one || self.holds(self.tests[*test as usize], scratch) {
                    visit(*test);
                }
            }
        }
    }
}
