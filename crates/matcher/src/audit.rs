//! Checks an index that was read from a file, so that no search of it can go out of bounds or run for ever.

use std::ops::Range;

use super::node::Node;
use super::{Index, Lanes, NO_LANE};
use crate::RuleId;

fn part<'a, T>(items: &'a [T], range: &Range<u32>) -> Option<&'a [T]> {
    items.get(range.start as usize..range.end as usize)
}

impl Index {
    pub fn is_sound(&self, lanes: &Lanes, is_rule: impl Fn(RuleId) -> bool) -> bool {
        const HIGHEST_RANK: u64 = i64::MAX.unsigned_abs() - (1 << 42);
        self.lanes_read <= lanes.resting.len().max(1)
            && self.entries.iter().all(|entry| {
                is_rule(entry.rule())
                    && entry.tail().end <= self.tails.len()
                    && entry.bound.unsigned_abs() < HIGHEST_RANK
            })
            && self.roots.all().all(|(_, node)| self.is_sound_node(node, lanes) == Some(true))
            && self.probes.iter().all(|lane| *lane == NO_LANE || usize::from(*lane) < lanes.resting.len())
            && self.is_sound_forest()
    }

    fn is_sound_node(&self, node: &Node, lanes: &Lanes) -> Option<bool> {
        let (entries, words) = (part(&self.entries, &node.entries)?.len(), usize::from(node.words));
        if words == 0 {
            return Some(
                entries > 0
                    && (node.bands == 0 || self.forest.bands.get(node.parts_at as usize..)?.len() >= node.bands.into()),
            );
        }
        let (end, columns) = self.columns.get(node.parts_at as usize..)?.get(..=node.columns.into())?.split_last()?;
        let (rows, blocks) = (usize::from(end.first_row), entries.div_ceil(words * 64));
        let bits = self.bits.words().get(node.bits_at as usize..)?.get(..blocks.checked_mul(rows * words)?)?;
        let has_no_strays = |(at, word): (usize, &u64)| {
            let left = entries.saturating_sub(((blocks - 1) * words + at % words) * 64);
            word.checked_shr(left.min(64) as u32).unwrap_or(0) == 0
        };
        Some(
            entries > 0
                && words == Node::words(entries)
                && !columns.is_empty()
                && !lanes.resting.is_empty()
                && columns.iter().all(|column| usize::from(column.first_row) + lanes.scale(column.lane).rows() <= rows)
                && bits[(blocks - 1) * rows * words..].iter().enumerate().all(has_no_strays),
        )
    }

    /// Each branch grows from one other at most, and comes before it.
    fn is_sound_forest(&self) -> bool {
        let (forest, mut is_taken) = (&self.forest, vec![false; self.forest.branches.len()]);
        forest.bands.iter().all(|band| (band.trunk as usize) < forest.branches.len())
            && forest.leaves.iter().all(|leaf| (leaf.entry as usize) < self.entries.len())
            && (0..).zip(&forest.branches).all(|(own, branch)| {
                let ([branches, leaves], test) = (&branch.below, branch.test);
                let rows = test.low.checked_add(test.span).map(|high| usize::from((high >> 8) - (test.low >> 8)) + 1);
                (branches.start..=own).contains(&branches.end)
                    && (!branch.is_table || rows == Some(branches.len()))
                    && part(&forest.leaves, leaves).is_some()
                    && branches.clone().all(|at| !std::mem::replace(&mut is_taken[at as usize], true))
            })
    }
}
