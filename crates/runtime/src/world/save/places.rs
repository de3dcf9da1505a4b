//! Where a speech is among its rule's steps, in a form that survives edits to them.
//!
//! A save has a key for each step in the list that the speech is in, and in each list around that. A load looks for the list
//! that is most like the innermost, and falls back on those around it.

use std::cmp::Reverse;
use std::ops::Range;

use quipwright_lang::facts::fold;
use quipwright_program::{Block, LineRef, Program, Rule, Step};

use super::format;
use super::restore::Restorer;
use super::rewording::owner_of;

/// Starts the key of a step that has no line. No id can start with it.
const NO_LINE: &str = " ";

/// For a step with lines or choices, it is the id of the first.
fn key(program: &Program, step: &Step) -> String {
    match step {
        _ if let Some(deck) = step.decks().next() => program.line(LineRef { deck, line: 0 }).id.to_string(),
        Step::If(fork) => format!("{NO_LINE}if {}", fork.condition),
        Step::Label(name) => format!("{NO_LINE}label {name}"),
        Step::Goto(jump) => format!("{NO_LINE}goto {}", jump.name),
        Step::Call(jump) => format!("{NO_LINE}call {}", jump.name),
        _ => format!("{NO_LINE}end"),
    }
}

fn branch_key(program: &Program, step: &Step, branch: usize) -> String {
    match step {
        Step::Choices(menu) => program.line(LineRef { deck: menu.deck, line: branch as u32 }).id.to_string(),
        _ => format!("{} {}", key(program, step), side_of_if(branch)),
    }
}

fn side_of_if(branch: usize) -> &'static str {
    if branch == 0 { "holds" } else { "fails" }
}

/// The steps of a list that lie after all that are paired with past keys, and before all that are paired with keys ahead.
fn gap_between(of_past: &[Option<usize>], of_ahead: &[Option<usize>], block: &Block) -> Range<usize> {
    let start = of_past.iter().flatten().last().map_or(0, |at| at + 1);
    start..of_ahead.iter().flatten().next().copied().unwrap_or(block.steps.len())
}

/// The branches that a position is in, and the keys of the steps before it and from it on.
pub(super) fn describe(
    program: &Program,
    rule: &Rule,
    position: usize,
) -> (Vec<format::Fork>, Vec<String>, Vec<String>) {
    let blocks = Block::all_in(&rule.steps);
    let split = |block: &Block, position: usize| {
        let (past, ahead) = block.steps.split_at(block.steps.partition_point(|at| *at < position));
        [past, ahead].map(|steps| steps.iter().map(|at| key(program, &rule.steps[*at])).collect())
    };
    let has_it = |block: &&Block| block.steps.contains(&position);
    let mut block =
        blocks.iter().find(has_it).or(blocks.iter().find(|block| block.end == position)).unwrap_or(&blocks[0]);
    let ([past, ahead], mut forks) = (split(block, position), Vec::new());
    while let Some((parent, at, branch)) = block.under {
        block = &blocks[parent];
        let [steps_past, steps_ahead] = split(block, at + 1);
        forks.insert(0, format::Fork { steps_past, steps_ahead, branch: branch_key(program, &rule.steps[at], branch) });
    }
    (forks, past, ahead)
}

/// Lines with the same words are numbered in the order written, so an edit elsewhere in the rule can change that part.
fn unnumbered(id: &str) -> &str {
    if owner_of(id).is_some() { id.rsplit_once('~').map_or(id, |(words, _)| words) } else { id }
}

impl Restorer<'_> {
    fn is_same(&self, saved: &str, today: &str) -> bool {
        let reworded = self.ids.line(saved).map_or(saved, |line| &self.program.line(line).id);
        fold(unnumbered(reworded)) == fold(unnumbered(today))
    }

    fn is_step(&self, saved: &str, step: &Step) -> bool {
        let Some(deck) = step.decks().next() else { return self.is_same(saved, &key(self.program, step)) };
        self.program.decks[deck].lines.iter().any(|line| self.is_same(saved, &line.id))
    }

    pub(super) fn next_step(&mut self, saved: &format::Speech, rule: &Rule) -> usize {
        let blocks = Block::all_in(&rule.steps);
        let is_past_menu = self.version >= 3 && saved.steps_ahead.is_empty();
        if saved.is_heard_out && (self.version < 3 || !rule.has_flow) {
            return rule.steps.iter().position(Step::is_own_menu).filter(|_| !is_past_menu).unwrap_or(rule.steps.len());
        }
        let (mut forks, mut past, mut ahead) = (&saved.forks[..], &saved.steps_past, &saved.steps_ahead);
        let block = loop {
            let Some((fork, outer)) = forks.split_last() else { break &blocks[0] };
            if let Some(block) = self.find_branch(rule, &blocks, forks, &[&past[..], ahead].concat()) {
                break block;
            }
            self.report(format!(
                "a branch of the rule `{}` that was playing: it is gone, so the talk goes on after it",
                rule.id
            ));
            (forks, past, ahead) = (outer, &fork.steps_past, &fork.steps_ahead);
        };
        let mut next = self.next_in(block, rule, past, ahead);
        // A menu is known by its first choice. If that is the one that has gone, the menu has still been answered.
        if let Some(left) = saved.forks.get(forks.len()).filter(|left| !left.branch.starts_with(NO_LINE)) {
            let menu = self.in_place_of(left, block, rule).find(|at| rule.steps[block.steps[*at]].as_menu().is_some());
            next = menu.map_or(next, |at| next.max(at + 1));
        }
        // Lines that have been put before an open menu are too late.
        let is_choosing = matches!(saved.phase, format::Phase::Choosing) && forks.len() == saved.forks.len();
        let menus = block.steps[next..].iter().filter(|at| is_choosing && rule.steps[**at].as_menu().is_some());
        let is_later = |at: &&usize| ahead.iter().skip(1).any(|key| self.is_step(key, &rule.steps[**at]));
        let same = menus.clone().find(|at| ahead.first().is_some_and(|key| self.is_step(key, &rule.steps[**at])));
        *same.or(menus.clone().find(|at| !is_later(at))).or(block.steps.get(next)).unwrap_or(&block.end)
    }

    /// For each key, which of these steps it is, if any. As many as can be are paired, in order.
    fn pair_up(&self, keys: &[String], steps: &[usize], rule: &Rule) -> Vec<Option<usize>> {
        const MOST_COMPARISONS: usize = 1 << 20;
        let is_pair = |key: usize, step: usize| self.is_step(&keys[key], &rule.steps[steps[step]]);
        let shorter = keys.len().min(steps.len());
        let head = (0..shorter).take_while(|at| is_pair(*at, *at)).count();
        let tail = (1..=shorter - head).take_while(|back| is_pair(keys.len() - back, steps.len() - back)).count();
        let (rows, mut columns) = (keys.len() - head - tail, steps.len() - head - tail);
        columns = columns.min(MOST_COMPARISONS / rows.max(1));
        // The longest common subsequence of what lies between, from each pair of starts.
        let mut longest = vec![vec![0_u32; columns + 1]; rows + 1];
        for (row, column) in (0..rows).rev().flat_map(|row| (0..columns).rev().map(move |column| (row, column))) {
            let paired = longest[row + 1][column + 1] + u32::from(is_pair(head + row, head + column));
            longest[row][column] = paired.max(longest[row + 1][column]).max(longest[row][column + 1]);
        }
        let (mut pairs, mut column) = (Vec::from_iter((0..head).map(Some)), 0);
        for row in 0..rows {
            let is_best =
                |at: &usize| longest[row + 1][at + 1] + 1 == longest[row][column] && is_pair(head + row, head + at);
            let found = (column..columns).find(is_best);
            column = found.map_or(column, |at| at + 1);
            pairs.push(found.map(|at| head + at));
        }
        pairs.extend((steps.len() - tail..steps.len()).map(Some));
        pairs
    }

    /// The new steps of a list that stand where a fork's menu or `if` did. There are none if that is still there.
    fn in_place_of(&self, fork: &format::Fork, block: &Block, rule: &Rule) -> Range<usize> {
        let pairs = self.pair_up(&[&fork.steps_past[..], &fork.steps_ahead].concat(), &block.steps, rule);
        let (of_past, of_ahead) = pairs.split_at(fork.steps_past.len());
        if of_past.last() == Some(&None) { gap_between(of_past, of_ahead, block) } else { 0..0 }
    }

    /// Whether a branch is that of a fork's `if`, whose condition has changed.
    fn is_reworked_if(&self, fork: &format::Fork, branch: &Block, blocks: &[Block], rule: &Rule) -> bool {
        let Some((parent, at, side)) = branch.under else { return false };
        let (parent, is_if) = (&blocks[parent], matches!(rule.steps[at], Step::If(_)));
        let is_same_side = fork.branch.starts_with(NO_LINE) && fork.branch.ends_with(side_of_if(side));
        is_if && is_same_side && parent.steps[self.in_place_of(fork, parent, rule)].contains(&at)
    }

    /// The branch that has the same choice or `if`, or else most of the same lines, or any of them under an `if` in the same
    /// place. Of several, it is the one with most in common, in it and around it.
    fn find_branch<'b>(
        &self,
        rule: &Rule,
        blocks: &'b [Block],
        forks: &[format::Fork],
        keys: &[String],
    ) -> Option<&'b Block> {
        let is_line = |key: &&String| !key.starts_with(NO_LINE);
        let likeness = |block: &'b Block| {
            let (mut shared, mut others, mut same_ids, mut has_same_start) = (0, 0, 0, None);
            let mut compare = |keys: &[String], steps: &[usize]| {
                let pairs = self.pair_up(keys, steps, rule);
                let count = pairs.iter().flatten().count();
                (shared, others) = (shared + count, others + steps.len() - count);
                keys.iter().zip(pairs).filter(|(key, pair)| is_line(key) && pair.is_some()).count()
            };
            let (shared_lines, mut inner, mut same_branches) = (compare(keys, &block.steps), block, 0);
            for fork in forks.iter().rev() {
                let Some((parent, at, branch)) = inner.under else { break };
                let today = branch_key(self.program, &rule.steps[at], branch);
                let is_same = self.is_same(&fork.branch, &today);
                has_same_start.get_or_insert(is_same);
                (same_branches, same_ids) =
                    (same_branches + usize::from(is_same), same_ids + usize::from(fork.branch == today));
                inner = &blocks[parent];
                let (before, after) = inner.steps.split_at(inner.steps.partition_point(|other| *other <= at));
                compare(&fork.steps_past, before);
                compare(&fork.steps_ahead, after);
            }
            let is_alike = has_same_start?
                || 2 * shared_lines > keys.iter().filter(is_line).count()
                || (shared_lines > 0 && self.is_reworked_if(forks.last()?, block, blocks, rule));
            is_alike.then_some((shared + same_branches, inner.under.is_none(), Reverse(others), same_ids))
        };
        let likenesses = blocks.iter().rev().filter_map(|block| Some((likeness(block)?, block)));
        likenesses.max_by_key(|(likeness, _)| *likeness).map(|(_, block)| block)
    }

    /// How many of a list's steps are past. Those that have taken the place of past ones are their rewordings, and are not
    /// taken again.
    fn next_in(&mut self, block: &Block, rule: &Rule, past: &[String], ahead: &[String]) -> usize {
        let pairs = self.pair_up(&[past, ahead].concat(), &block.steps, rule);
        let (of_past, of_ahead) = pairs.split_at(past.len());
        let Range { start: next, end: first_ahead } = gap_between(of_past, of_ahead, block);
        let lost = past.iter().zip(of_past).rev().take_while(|(_, pair)| pair.is_none());
        // A line with an id of its own keeps it when reworded, so it was deleted.
        let reworded = lost.filter(|(key, _)| owner_of(key).is_some() || key.starts_with(NO_LINE)).count();
        let after_reworded = (next + reworded).min(first_ahead);
        for step in next..after_reworded {
            self.report(format!(
                "step {} of the rule `{}`, which is taken to have been said in other words",
                step + 1,
                rule.id
            ));
        }
        after_reworded
    }
}
