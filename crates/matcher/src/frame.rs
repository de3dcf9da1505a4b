//! The codes that a search reads, and the codes that each character keeps.

use super::test::{NO_LANE, UNSET};
use super::{ClassCode, LaneId, Lanes, Test};

/// One character's codes. It is a list until the character has enough facts to pay for a full
/// row, so its size follows the facts that it has.
#[derive(Clone)]
pub enum Row {
    Sparse(Vec<(LaneId, ClassCode)>),
    Dense(Box<[ClassCode]>),
}

impl Default for Row {
    fn default() -> Self {
        Self::Sparse(Vec::new())
    }
}

impl Row {
    const LANES_PAID_BY_A_FACT: usize = 32;
    /// A row this short costs about what a few facts do.
    const FREE_LANES: usize = 192;

    pub fn set(&mut self, lane: LaneId, code: ClassCode, lanes: &Lanes) {
        match self {
            Self::Dense(codes) => codes[usize::from(lane)] = code,
            Self::Sparse(known) => {
                match known.binary_search_by_key(&lane, |(lane, _)| *lane) {
                    Ok(position) => known[position].1 = code,
                    Err(position) => known.insert(position, (lane, code)),
                }
                if Self::FREE_LANES + known.len() * Self::LANES_PAID_BY_A_FACT >= lanes.speaker_lanes {
                    let mut codes: Box<[ClassCode]> = lanes.resting[..lanes.speaker_lanes].into();
                    for (lane, code) in known.iter() {
                        codes[usize::from(*lane)] = *code;
                    }
                    *self = Self::Dense(codes);
                }
            }
        }
    }
}

/// Every lane's code in one array: the world's for good, the speaker's and the query's until the
/// next search.
#[derive(Clone, Default)]
pub struct Frame {
    /// One for each lane, and at least one.
    codes: Box<[ClassCode]>,
    /// The codes that `lay` covered.
    covered: Vec<(LaneId, ClassCode)>,
    /// Lanes below this hold a dense row, which the next row replaces whole.
    overwritten: usize,
    /// The processor has the wider vectors that a search can use.
    is_wide: bool,
}

impl Frame {
    pub fn new(lanes: &Lanes) -> Self {
        let mut codes = lanes.resting.clone();
        codes.resize(codes.len().max(1), UNSET);
        Self { codes: codes.into(), covered: Vec::new(), overwritten: 0, is_wide: has_wide_vectors() }
    }

    /// As `clone`, into the memory that this one has.
    pub fn copy_from(&mut self, other: &Self) {
        self.codes.clone_from(&other.codes);
        self.covered.clone_from(&other.covered);
        (self.overwritten, self.is_wide) = (other.overwritten, other.is_wide);
    }

    pub fn forgo_wide_vectors(&mut self) {
        self.is_wide = false;
    }

    pub(super) fn is_wide(&self) -> bool {
        self.is_wide
    }

    pub fn set_for_world(&mut self, lane: LaneId, code: ClassCode) {
        self.uncover();
        self.codes[usize::from(lane)] = code;
    }

    #[inline(always)]
    fn uncover(&mut self) {
        for (lane, code) in self.covered.iter().rev() {
            self.codes[usize::from(*lane)] = *code;
        }
        self.covered.clear();
    }

    /// Starts a search: clears the last query away, and brings in the speaker.
    #[inline(always)]
    pub fn begin(&mut self, speaker: &Row, lanes: &Lanes) {
        self.uncover();
        match speaker {
            Row::Dense(codes) => {
                self.codes[..codes.len()].copy_from_slice(codes);
                self.overwritten = codes.len();
            }
            Row::Sparse(known) => {
                if self.overwritten > 0 {
                    self.codes[..self.overwritten].copy_from_slice(&lanes.resting[..self.overwritten]);
                    self.overwritten = 0;
                }
                self.lay_all(known);
            }
        }
    }

    /// Sets a lane for this search alone.
    #[inline(always)]
    pub fn lay(&mut self, lane: LaneId, code: ClassCode) {
        self.lay_all(&[(lane, code)]);
    }

    /// It passes over those that have [`NO_LANE`].
    #[inline(always)]
    pub fn lay_all(&mut self, coded: &[(LaneId, ClassCode)]) {
        let (row, rest) = self.codes.split_at_mut(self.overwritten);
        for (lane, code) in coded.iter().copied() {
            // Most are the speaker's, and those need no undoing while a dense row is in.
            match row.get_mut(usize::from(lane)) {
                Some(room) => *room = code,
                None if lane == NO_LANE => {}
                None => self.covered.push((lane, std::mem::replace(&mut rest[usize::from(lane) - row.len()], code))),
            }
        }
    }

    #[inline]
    pub fn lay_if_unset(&mut self, lane: LaneId, code: ClassCode) {
        if self.codes[usize::from(lane)] == UNSET {
            self.lay(lane, code);
        }
    }

    /// For an index that reads this many lanes.
    #[inline(always)]
    pub(super) fn codes(&self, lanes: usize) -> Codes<'_> {
        Codes(&self.codes[..lanes])
    }
}

/// A code for every lane that one index reads.
#[derive(Clone, Copy)]
pub(super) struct Codes<'a>(&'a [ClassCode]);

impl Codes<'_> {
    /// `lane` has to come from that index.
    #[inline(always)]
    pub(super) fn of(self, lane: LaneId) -> ClassCode {
        debug_assert!(usize::from(lane) < self.0.len());
        #[expect(unsafe_code, reason = "a check on each read keeps an entry's tests out of vector registers")]
        // SAFETY: `Index::finish` counts the lanes that the index reads, and `Frame::codes` has checked that count.
        unsafe {
            *self.0.get_unchecked(usize::from(lane))
        }
    }

    #[inline(always)]
    pub(super) fn pass(self, test: &Test) -> bool {
        test.accepts(self.of(test.lane))
    }
}

fn has_wide_vectors() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2");
    #[cfg(not(target_arch = "x86_64"))]
    false
}
