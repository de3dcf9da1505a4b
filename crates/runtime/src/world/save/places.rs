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

/// Where the saved keys of a list stand among today's steps.
struct Pairing {
    /// For each past key, which step it is, if any.
    of_past: Vec<Option<usize>>,
    /// The steps after all that are paired with past keys, and before all that are paired with keys ahead.
    gap: Range<usize>,
}

impl Pairing {
    /// If the last of the past steps was a menu, an `if` or a call that is no longer known by its key: the new step of the
    /// same sort that stands in its place. A menu counts only if the speech `was_inside` that step.
    fn stand_in(&self, past: &[String], was_inside: bool, block: &Block, rule: &Rule) -> Option<usize> {
        if self.of_past.last()?.is_some() {
            return None;
        }
        let sort = past.last()?.strip_prefix(NO_LINE).and_then(|key| key.split(' ').next());
        self.gap.clone().find(|at| match &rule.steps[block.steps[*at]] {
            Step::Choices(_) => sort.is_none() && was_inside,
            Step::If(_) => sort == Some("if"),
            Step::Call(_) => sort == Some("call"),
            _ => false,
        })
    }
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
        let (pairing, has_lost_branch) = (self.pairing(past, ahead, block, rule), forks.len() < saved.forks.len());
        let next = match pairing.stand_in(past, has_lost_branch, block, rule) {
            Some(at) => at + 1,
            // The fork was the last of its list, so what is there now has taken its place.
            None if has_lost_branch && ahead.is_empty() && pairing.gap.start == 0 => block.steps.len(),
            None => self.next_in(&pairing, past, rule),
        };
        // Lines that have been put before an open menu are too late.
        let is_choosing = matches!(saved.phase, format::Phase::Choosing) && !has_lost_branch;
        let menus = block.steps[next..].iter().filter(|at| is_choosing && rule.steps[**at].as_menu().is_some());
        let is_later = |at: &&usize| ahead.iter().skip(1).any(|key| self.is_step(key, &rule.steps[**at]));
        let same = menus.clone().find(|at| ahead.first().is_some_and(|key| self.is_step(key, &rule.steps[**at])));
        *same.or(menus.clone().find(|at| !is_later(at))).or(block.steps.get(next)).unwrap_or(&block.end)
    }

    fn pairing(&self, past: &[String], ahead: &[String], block: &Block, rule: &Rule) -> Pairing {
        let mut of_past = self.pair_up(&[past, ahead].concat(), &block.steps, rule);
        let end = of_past.drain(past.len()..).flatten().next().unwrap_or(block.steps.len());
        let start = of_past.iter().flatten().last().map_or(0, |at| at + 1);
        Pairing { of_past, gap: start..end }
    }

    /// For each key, which of these steps it is, if any. As many as can be are paired, in order. In a tie the later keys
    /// are, so that what is still to come is not passed over.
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
            let is_needed = longest[row + 1][column] < longest[row][column];
            let found = if is_needed { (column..columns).find(is_best) } else { None };
            column = found.map_or(column, |at| at + 1);
            pairs.push(found.map(|at| head + at));
        }
        pairs.extend((steps.len() - tail..steps.len()).map(Some));
        pairs
    }

    /// Whether a branch is that of a fork's `if`, whose condition has changed.
    fn is_reworked_if(&self, fork: &format::Fork, branch: &Block, blocks: &[Block], rule: &Rule) -> bool {
        let Some((parent, at, side)) = branch.under else { return false };
        let (parent, is_same_side) = (&blocks[parent], fork.branch.ends_with(side_of_if(side)));
        let pairing = self.pairing(&fork.steps_past, &fork.steps_ahead, parent, rule);
        let stand_in = pairing.stand_in(&fork.steps_past, false, parent, rule);
        is_same_side && stand_in.is_some_and(|place| parent.steps[place] == at)
    }

    /// Whether a branch comes after another line than the fork did, as the "Yes" to another question does.
    fn has_other_cue(&self, fork: &format::Fork, branch: &Block, blocks: &[Block], rule: &Rule) -> bool {
        let Some((parent, at, _)) = branch.under else { return false };
        let Some(cue) = blocks[parent].steps.iter().rfind(|other| **other < at) else { return false };
        let is_cue = |key: &String| self.is_step(key, &rule.steps[*cue]);
        let own_cue = fork.steps_past.iter().nth_back(1);
        !own_cue.is_some_and(is_cue) && fork.steps_past.iter().chain(&fork.steps_ahead).any(is_cue)
    }

    /// The branch that has the same choice or `if`, or else most of the same lines, or any of them under an `if` in the same
    /// place. Of several, it is one that has some of the lines, and then the one with most in common, in it and around it.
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
            let (fork, count) = (forks.last()?, keys.iter().filter(is_line).count());
            let is_alike = (has_same_start? && (count == 0 || !self.has_other_cue(fork, block, blocks, rule)))
                || 2 * shared_lines > count
                || (shared_lines > 0 && self.is_reworked_if(fork, block, blocks, rule));
            is_alike.then_some((
                shared_lines > 0,
                shared + same_branches,
                inner.under.is_none(),
                Reverse(others),
                same_ids,
            ))
        };
        let likenesses = blocks.iter().rev().filter_map(|block| Some((likeness(block)?, block)));
        likenesses.max_by_key(|(likeness, _)| *likeness).map(|(_, block)| block)
    }

    /// How many of a list's steps are past. Those that have taken the place of past ones are their rewordings, and are not
    /// taken again.
    fn next_in(&mut self, pairing: &Pairing, past: &[String], rule: &Rule) -> usize {
        let Range { start: next, end: first_ahead } = pairing.gap;
        let lost = past.iter().zip(&pairing.of_past).rev().take_while(|(_, pair)| pair.is_none());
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
