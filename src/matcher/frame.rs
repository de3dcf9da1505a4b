//! The codes that a search reads, and the codes that each character keeps.

use super::lanes::UNSET;
use super::{Code, Digest, LaneId, Lanes};

/// One character's codes. It is a list until the character has enough facts to pay for a full
/// row, so its size follows the facts that it has.
#[derive(Clone)]
pub(crate) enum Row {
    Sparse(Vec<(LaneId, Code)>),
    Dense(Box<[Code]>),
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

    pub(crate) fn set(&mut self, lane: LaneId, code: Code, lanes: &Lanes) {
        match self {
            Self::Dense(codes) => codes[usize::from(lane)] = code,
            Self::Sparse(known) => {
                match known.binary_search_by_key(&lane, |(lane, _)| *lane) {
                    Ok(position) => known[position].1 = code,
                    Err(position) => known.insert(position, (lane, code)),
                }
                if Self::FREE_LANES + known.len() * Self::LANES_PAID_BY_A_FACT >= lanes.speaker_lanes {
                    let mut codes: Box<[Code]> = lanes.resting[..lanes.speaker_lanes].into();
                    known.iter().for_each(|(lane, code)| codes[usize::from(*lane)] = *code);
                    *self = Self::Dense(codes);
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
    /// Lanes below this hold a dense row, which the next row replaces whole.
    overwritten: usize,
}

impl Frame {
    pub(crate) fn new(lanes: &Lanes) -> Self {
        let mut codes = lanes.resting.clone();
        codes.resize(codes.len().max(1), UNSET);
        Self { codes: codes.into(), covered: Vec::new(), overwritten: 0 }
    }

    pub(crate) fn set_for_world(&mut self, lane: LaneId, code: Code) {
        self.uncover();
        self.codes[usize::from(lane)] = code;
    }

    #[inline]
    fn uncover(&mut self) {
        while let Some((lane, code)) = self.covered.pop() {
            self.codes[usize::from(lane)] = code;
        }
    }

    /// Starts a search: clears the last query away, and brings in the speaker.
    #[inline(always)]
    pub(crate) fn begin(&mut self, speaker: &Row, lanes: &Lanes) {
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
                known.iter().for_each(|(lane, code)| self.lay(*lane, *code));
            }
        }
    }

    /// Sets a lane for this search alone.
    #[inline(always)]
    pub(crate) fn lay(&mut self, lane: LaneId, code: Code) {
        let covered = std::mem::replace(&mut self.codes[usize::from(lane)], code);
        if usize::from(lane) >= self.overwritten {
            self.covered.push((lane, covered));
        }
    }

    /// Lays digests up to the first whose code is not ready, and returns how many that is.
    #[inline(never)]
    pub(crate) fn lay_ready(&mut self, digests: &[Digest], lanes: &Lanes) -> usize {
        // Most are the speaker's, and those need no undoing while a dense row is in.
        let row = &mut self.codes[..self.overwritten];
        let lay_in_row = |digest: &&Digest| {
            lanes
                .ready(**digest)
                .and_then(|(lane, code)| row.get_mut(usize::from(lane)).map(|room| *room = code))
                .is_some()
        };
        let laid = digests.iter().take_while(lay_in_row).count();
        laid + digests[laid..]
            .iter()
            .map_while(|digest| lanes.ready(*digest))
            .map(|(lane, code)| self.lay(lane, code))
            .count()
    }

    #[inline]
    pub(crate) fn lay_if_unset(&mut self, lane: LaneId, code: Code) {
        if self.codes[usize::from(lane)] == UNSET {
            self.lay(lane, code);
        }
    }

    pub(super) fn codes(&self) -> &[Code] {
        &self.codes
    }
}
