//! The work and the memory that one call may use.
//!
//! The other limits multiply: a formula that is within its own can be read for each of a hundred thousand bindings. So
//! all that content does is counted here, and whatever repeats asks before it goes on. Counts are the same on every
//! machine, so a game that runs out does so at the same place in a replay.

use std::cell::Cell;

use quipwright_lang::facts::{Nanos, SECOND};
use quipwright_lang::limits;

/// The work and the memory that the current call has used and may use. One unit of work is about one fact read.
#[derive(Clone, Default)]
pub struct Budget {
    /// A call is under way. Outside one, as when a tool looks at the world, each reading starts afresh.
    is_open: Cell<bool>,
    /// How many times the counts have started again.
    call: Cell<u64>,
    work: Cell<usize>,
    most_work: Cell<usize>,
    bytes: Cell<usize>,
    most_bytes: Cell<usize>,
    /// In a tick: when the current second of game time began, and the work that had been done by then.
    second: Cell<(Nanos, usize)>,
    steps_in_second: Cell<usize>,
}

impl Budget {
    /// Counts work that has to be done in any case.
    #[inline]
    pub fn count(&self, work: usize) {
        self.work.set(self.work.get().saturating_add(work));
    }

    #[inline]
    pub fn count_bytes(&self, bytes: usize) {
        self.bytes.set(self.bytes.get().saturating_add(bytes));
    }

    /// Counts work that can be left undone. The error says why it has to be.
    #[inline]
    pub fn spend(&self, work: usize) -> Result<(), String> {
        self.count(work);
        if self.work.get() <= self.most_work.get() && self.has_memory() { Ok(()) } else { Err(self.excess()) }
    }

    /// As `spend`, but leaves enough to act on whatever has been worked out so far.
    pub fn spend_sparingly(&self, work: usize) -> Result<(), String> {
        self.spend(work)?;
        if self.is_nearly_spent() { Err(self.excess()) } else { Ok(()) }
    }

    pub fn is_nearly_spent(&self) -> bool {
        self.work_left() < limits::CALL_WORK / 16
    }

    pub fn work_left(&self) -> usize {
        self.most_work.get().saturating_sub(self.work.get())
    }

    #[inline]
    fn has_memory(&self) -> bool {
        self.bytes.get() <= self.most_bytes.get()
    }

    /// Whatever spent the budget is stopped first, and plain rules go on. This says when even they have to stop.
    #[inline]
    pub fn is_overdrawn(&self) -> bool {
        self.work.get() > self.most_work.get().saturating_add(limits::CALL_WORK / 4)
    }

    #[cold]
    pub(crate) fn excess(&self) -> String {
        let what = if self.has_memory() { "work" } else { "memory" };
        format!("the call has used up its budget of {what}")
    }

    /// Starts the counts again, unless a call is under way.
    #[inline]
    pub(crate) fn renew(&self, size: WorldSize) {
        if !self.is_open.get() {
            self.call.update(|call| call + 1);
            self.work.set(0);
            self.bytes.set(0);
            self.most_work.set(size.work_allowance());
            self.most_bytes.set(size.memory_allowance());
        }
    }

    /// A number that differs from one call to the next.
    pub(crate) fn call(&self) -> u64 {
        self.call.get()
    }

    #[inline]
    pub(crate) fn is_open(&self) -> bool {
        self.is_open.get()
    }

    #[inline]
    pub(crate) fn begin_call(&self, size: WorldSize, now: Nanos) {
        self.renew(size);
        self.is_open.set(true);
        self.second.set((now, 0));
        self.steps_in_second.set(0);
    }

    #[inline]
    pub(crate) fn end_call(&self, is_outermost: bool) {
        self.is_open.set(!is_outermost);
    }

    /// Gives one step of a tick the work of a whole call. The error says why the rest of the tick has to wait.
    pub(crate) fn begin_step(&self, size: WorldSize, time: Nanos) -> Result<(), String> {
        let (work, allowance, memory) = (self.work.get(), size.work_allowance(), size.memory_allowance());
        if time.saturating_sub(self.second.get().0) >= SECOND {
            self.second.set((time, work));
            self.steps_in_second.set(0);
            let in_all = memory.saturating_mul(limits::TICK_SECONDS_OF_MEMORY);
            self.most_bytes.set(self.bytes.get().saturating_add(memory).min(in_all));
        }
        self.steps_in_second.update(|steps| steps + 1);
        self.most_work.set(work.saturating_add(allowance));
        let in_a_second = limits::TICK_WORK_FOR_A_CHARACTER.saturating_mul(size.characters).saturating_add(allowance);
        let has_work = work - self.second.get().1 <= in_a_second && work / limits::TICK_SECONDS_OF_WORK <= in_a_second;
        if has_work && self.has_memory() { Ok(()) } else { Err(self.excess()) }
    }

    /// Whether this second of the tick has had more steps than a world of this size could have cause for.
    pub(crate) fn is_spinning(&self, size: WorldSize) -> bool {
        self.steps_in_second.get() > limits::STEPS + limits::STEPS_EACH * size.characters
    }
}

/// The counts that a call's allowances grow with.
#[derive(Clone, Copy)]
pub(crate) struct WorldSize {
    pub(crate) rules: usize,
    pub(crate) characters: usize,
}

impl WorldSize {
    #[inline]
    fn work_allowance(self) -> usize {
        let for_cast = limits::CALL_WORK_FOR_A_CHARACTER.saturating_mul(self.characters);
        (limits::CALL_WORK + limits::CALL_WORK_FOR_A_RULE * self.rules).saturating_add(for_cast)
    }

    #[inline]
    fn memory_allowance(self) -> usize {
        limits::CALL_BYTES.saturating_add(limits::CALL_BYTES_FOR_A_CHARACTER.saturating_mul(self.characters))
    }
}
