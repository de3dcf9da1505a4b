//! Chooses a node's columns, and fills in their bitsets.

use serde::{Deserialize, Serialize};

use super::node::Node;
use super::{ClassCode, LaneId, Lanes, RatedTest, Test};

const FEWEST_ENTRIES: usize = 8;
const MOST_COLUMNS: usize = 96;
const BYTES_FOR_AN_ENTRY: usize = 160;
/// What reading a column costs, in tests of one entry: once, and for each word.
const COLUMN_COST: f32 = 0.2;
const WORD_COST: f32 = 0.02;

/// For one lane, a bitset for each row of codes: the entries which that row does not rule out.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Column {
    pub(super) lane: LaneId,
    pub(super) first_row: u16,
}

/// The highest code in each of a lane's rows.
fn row_ends(lane: LaneId, lanes: &Lanes) -> Vec<ClassCode> {
    let scale = lanes.scale(lane);
    let (last, step) = (scale.classes() - 1, 1 << scale.shift());
    (0..=last.div_ceil(step)).map(|row| scale.code((row * step).min(last))).collect()
}

fn lets_through(test: Test, row_end: ClassCode) -> bool {
    let row_start = row_end & 0xff00;
    // Two ranges on a circle meet when one holds the start of the other.
    test.accepts(row_start) || (row_start..=row_end).contains(&test.low)
}

/// The columns that were chosen for one node, with their bitsets.
#[derive(Default)]
pub(super) struct Sieve {
    pub(super) columns: Vec<Column>,
    /// Of all columns together.
    pub(super) rows: usize,
    /// A block of entries after another: in each, every row.
    pub(super) bits: Vec<u64>,
}

/// The columns that pay for themselves.
pub(super) fn choose(entries: &[&[RatedTest]], lanes: &Lanes) -> Sieve {
    if entries.len() < FEWEST_ENTRIES {
        return Sieve::default();
    }
    let mut uses: Vec<(usize, RatedTest)> =
        entries.iter().enumerate().flat_map(|(entry, tests)| tests.iter().map(move |test| (entry, *test))).collect();
    uses.sort_by_key(|(_, rated)| rated.test.lane);

    // How likely each entry is to be reached and to get through the columns so far.
    let mut alive: Vec<f32> = (0..entries.len()).map(|entry| 1.0 - 0.9 * entry as f32 / entries.len() as f32).collect();
    let saving = |uses: &[(usize, RatedTest)], alive: &[f32]| -> f32 {
        uses.iter().map(|(entry, rated)| alive[*entry] * (1.0 - rated.chance)).sum()
    };
    let mut candidates: Vec<_> = uses
        .chunk_by(|left, right| left.1.test.lane == right.1.test.lane)
        .map(|uses| (saving(uses, &alive), uses))
        .collect();
    candidates.sort_by(|left, right| right.0.total_cmp(&left.0));

    let words = Node::words(entries.len());
    let blocks = entries.len().div_ceil(words * 64);
    let cost = blocks as f32 * (COLUMN_COST + WORD_COST * words as f32);
    let most_rows = BYTES_FOR_AN_ENTRY * entries.len() / (blocks * words * size_of::<u64>());
    let (mut chosen, mut rows) = (Vec::new(), 0);
    for (_, uses) in candidates {
        if chosen.len() == MOST_COLUMNS || saving(uses, &alive) <= cost {
            continue;
        }
        let lane = uses[0].1.test.lane;
        let ends = row_ends(lane, lanes);
        if rows + ends.len() <= most_rows {
            for (entry, rated) in uses.iter() {
                alive[*entry] *= rated.chance;
            }
            let column = Column { lane, first_row: rows as u16 };
            rows += ends.len();
            chosen.push((column, ends, uses));
        }
    }

    let word_of = |entry: usize, row: usize| (entry / (words * 64) * rows + row) * words + entry / 64 % words;
    let mut bits = vec![0; blocks * rows * words];
    for first in (0..entries.len()).step_by(64) {
        let present = u64::MAX >> (64 - (entries.len() - first).min(64));
        for row in 0..rows {
            bits[word_of(first, row)] = present;
        }
    }
    for (column, ends, uses) in &chosen {
        for (entry, rated) in *uses {
            let first_word = word_of(*entry, column.first_row.into());
            for (row, end) in ends.iter().enumerate() {
                bits[first_word + row * words] &= !(u64::from(!lets_through(rated.test, *end)) << (entry % 64));
            }
        }
    }
    Sieve { columns: chosen.into_iter().map(|(column, ..)| column).collect(), rows, bits }
}
