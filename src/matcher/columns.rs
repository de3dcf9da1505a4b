//! Chooses a node's columns, and fills in their bitsets.

use super::index::Node;
use super::{Code, LaneId, Lanes, RatedTest};

const FEWEST_ENTRIES: usize = 8;
const MOST_COLUMNS: usize = 96;
const MOST_ROWS: usize = 32;
const BYTES_FOR_AN_ENTRY: usize = 160;
/// What reading a column costs, in tests of one entry's head: once, and for each word.
const COLUMN_COST: f32 = 0.3;
const WORD_COST: f32 = 0.03;

/// For one lane, a bitset for each code: the entries which that code does not rule out.
pub(super) struct Column {
    pub(super) lane: LaneId,
    first_row: u16,
    rows: u8,
    /// A lane with many codes gives `1 << shift` neighbours one row. "Unset" keeps its own.
    shift: u8,
    round_up: u16,
}

impl Column {
    fn new(lane: LaneId, codes: usize, first_row: usize) -> Self {
        let shift = (0..16).find(|shift| (codes - 1).div_ceil(1 << shift) < MOST_ROWS).unwrap_or(15);
        let rows = (codes - 1).div_ceil(1 << shift) + 1;
        Self { lane, first_row: first_row as u16, rows: rows as u8, shift, round_up: (1 << shift) - 1 }
    }

    #[inline(always)]
    pub(super) fn row(&self, code: Code) -> usize {
        usize::from(self.first_row) + ((usize::from(code) + usize::from(self.round_up)) >> self.shift)
    }

    pub(super) fn end(&self) -> usize {
        usize::from(self.first_row) + usize::from(self.rows)
    }

    fn lets_through(&self, row: usize, rated: RatedTest) -> bool {
        let highest = (row - usize::from(self.first_row)) << self.shift;
        let lowest = highest.saturating_sub(usize::from(self.round_up));
        // Two ranges on a circle meet when one holds the start of the other.
        rated.test.accepts(lowest as Code) || (lowest..=highest).contains(&usize::from(rated.test.low))
    }

    /// Whether an entry that gets through has passed its tests on this lane.
    pub(super) fn is_exact(&self) -> bool {
        self.shift == 0
    }
}

/// The columns that pay for themselves, and their bitsets, a block of entries after another.
pub(super) fn choose(entries: &[&[RatedTest]], lanes: &Lanes) -> (Vec<Column>, Vec<u64>) {
    if entries.len() < FEWEST_ENTRIES {
        return Default::default();
    }
    let mut uses: Vec<(usize, RatedTest)> =
        entries.iter().enumerate().flat_map(|(entry, tests)| tests.iter().map(move |test| (entry, *test))).collect();
    uses.sort_by_key(|(_, rated)| rated.test.lane);

    // How likely each entry is to be reached and to get through the columns so far.
    let mut alive: Vec<f32> = (0..entries.len()).map(|entry| 1.0 - 0.9 * entry as f32 / entries.len() as f32).collect();
    let saving = |uses: &[(usize, RatedTest)], alive: &[f32]| -> f32 {
        uses.iter().map(|(entry, rated)| alive[*entry] * (1.0 - rated.chance)).sum()
    };
    let mut candidates: Vec<_> =
        uses.chunk_by(|left, right| left.1.test.lane == right.1.test.lane).map(|uses| (saving(uses, &alive), uses)).collect();
    candidates.sort_by(|left, right| right.0.total_cmp(&left.0));

    let words = Node::words(entries.len());
    let blocks = entries.len().div_ceil(words * 64);
    let cost = blocks as f32 * (COLUMN_COST + WORD_COST * words as f32);
    let most_rows = BYTES_FOR_AN_ENTRY * entries.len() / (blocks * words * size_of::<u64>());
    let (mut chosen, mut rows) = (Vec::new(), 0);
    for (_, uses) in candidates {
        let lane = uses[0].1.test.lane;
        let column = Column::new(lane, lanes.scale(lane).codes(), rows);
        if chosen.len() < MOST_COLUMNS && column.end() <= most_rows && saving(uses, &alive) > cost {
            uses.iter().for_each(|(entry, rated)| alive[*entry] *= rated.chance);
            rows = column.end();
            chosen.push((column, uses));
        }
    }

    let word_of = |entry: usize, row: usize| (entry / (words * 64) * rows + row) * words + entry / 64 % words;
    let mut bits = vec![0; blocks * rows * words];
    for first in (0..entries.len()).step_by(64) {
        let present = u64::MAX >> (64 - (entries.len() - first).min(64));
        (0..rows).for_each(|row| bits[word_of(first, row)] = present);
    }
    for (column, uses) in &chosen {
        for (entry, rated) in *uses {
            let first_word = word_of(*entry, 0);
            for row in usize::from(column.first_row)..column.end() {
                bits[first_word + row * words] &= !(u64::from(!column.lets_through(row, *rated)) << (entry % 64));
            }
        }
    }
    (chosen.into_iter().map(|(column, _)| column).collect(), bits)
}
