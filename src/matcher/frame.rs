//! The codes that a search reads, and the codes that each character keeps.

use super::lanes::UNSET;
use super::{Code, LaneId, Lanes, Test};

/// One character's codes. It is a list until the character has enough facts to pay for a full
/// row, so its size follows the facts that it has.
#[derive(Clone)]
pub(crate) enum Row {
    Sparse(Vec<(LaneId, Code)>),
    /// With a stamp that no other row of its world has, and that changes when it does.
    Dense(Box<[Code]>, u64),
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

    pub(crate) fn set(&mut self, lane: LaneId, code: Code, lanes: &Lanes, frame: &mut Frame) {
        frame.stamps += 1;
        match self {
            Self::Dense(codes, stamp) => (codes[usize::from(lane)], *stamp) = (code, frame.stamps),
            Self::Sparse(known) => {
                match known.binary_search_by_key(&lane, |(lane, _)| *lane) {
                    Ok(position) => known[position].1 = code,
                    Err(position) => known.insert(position, (lane, code)),
                }
                if Self::FREE_LANES + known.len() * Self::LANES_PAID_BY_A_FACT >= lanes.speaker_lanes {
                    let mut codes: Box<[Code]> = lanes.resting[..lanes.speaker_lanes].into();
                    known.iter().for_each(|(lane, code)| codes[usize::from(*lane)] = *code);
                    *self = Self::Dense(codes, frame.stamps);
                }
            }
        }
    }
}

/// Every lane's code in one array: the world's for good, the speaker's and the query's until the
/// next search.
#[derive(Clone)]
pub(crate) struct Frame {
    /// One for each lane, and at least one.
    codes: Box<[Code]>,
    /// The codes that `lay` covered.
    covered: Vec<(LaneId, Code)>,
    /// The stamp of the dense row that it holds, or 0.
    row: u64,
    stamps: u64,
    /// The processor has the wider vectors that a search can use.
    is_wide: bool,
}

impl Frame {
    pub(crate) fn new(lanes: &Lanes) -> Self {
        let mut codes = lanes.resting.clone();
        codes.resize(codes.len().max(1), UNSET);
        Self { codes: codes.into(), covered: Vec::new(), row: 0, stamps: 0, is_wide: has_wide_vectors() }
    }

    pub(crate) fn forgo_wide_vectors(&mut self) {
        self.is_wide = false;
    }

    pub(super) fn is_wide(&self) -> bool {
        self.is_wide
    }

    pub(crate) fn set_for_world(&mut self, lane: LaneId, code: Code) {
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
    pub(crate) fn begin(&mut self, speaker: &Row, lanes: &Lanes) {
        self.uncover();
        match speaker {
            Row::Dense(_, stamp) if *stamp == self.row => {}
            Row::Dense(codes, stamp) => {
                self.codes[..codes.len()].copy_from_slice(codes);
                self.row = *stamp;
            }
            Row::Sparse(known) => {
                if std::mem::take(&mut self.row) != 0 {
                    self.codes[..lanes.speaker_lanes].copy_from_slice(&lanes.resting[..lanes.speaker_lanes]);
                }
                self.lay_all(known);
            }
        }
    }

    /// Sets a lane for this search alone.
    #[inline(always)]
    pub(crate) fn lay(&mut self, lane: LaneId, code: Code) {
        self.covered.push((lane, std::mem::replace(&mut self.codes[usize::from(lane)], code)));
    }

    #[inline(always)]
    pub(crate) fn lay_all(&mut self, coded: &[(LaneId, Code)]) {
        let codes = &mut *self.codes;
        self.covered
            .extend(coded.iter().map(|(lane, code)| (*lane, std::mem::replace(&mut codes[usize::from(*lane)], *code))));
    }

    #[inline]
    pub(crate) fn lay_if_unset(&mut self, lane: LaneId, code: Code) {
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
pub(super) struct Codes<'a>(&'a [Code]);

impl Codes<'_> {
    /// `lane` has to come from that index.
    #[inline(always)]
    pub(super) fn of(self, lane: LaneId) -> Code {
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
