//! Steps that nothing leads to, and loops that have no way out or no line in them.

use std::collections::BTreeMap;

use quipwright_lang::Condition;
use quipwright_program::{Contents, Rule, RuleId, Step, Target};

use super::LintInput;
use crate::read::{FastMap, FastSet};
use crate::report::Report;

/// The steps of all rules that have flow, and where each can lead. A position past a rule's last step is its end.
struct Graph<'a> {
    contents: &'a Contents,
    nodes: Vec<(RuleId, usize)>,
    firsts: FastMap<RuleId, usize>,
}

impl<'a> Graph<'a> {
    fn of<T>(contents: &'a Contents, rules: &BTreeMap<RuleId, T>) -> Self {
        let mut graph = Self { contents, nodes: Vec::new(), firsts: FastMap::default() };
        for rule in rules.keys() {
            graph.firsts.insert(*rule, graph.nodes.len());
            graph.nodes.extend((0..=contents.rules[*rule].steps.len()).map(|position| (*rule, position)));
        }
        graph
    }

    fn step(&self, node: usize) -> Option<&'a Step> {
        let (rule, position) = self.nodes[node];
        self.contents.rules[rule].steps.get(position)
    }

    /// Where a jump leads, unless that is a rule with no flow.
    fn target(&self, node: usize) -> Option<usize> {
        match self.step(node)?.as_jump()?.to {
            Target::Label(position) => Some(node - self.nodes[node].1 + position),
            Target::Rule(rule) => self.firsts.get(&rule).copied(),
            Target::Best => None,
        }
    }

    /// With none, the rule ends there. A `call` is taken to come back.
    fn next(&self, node: usize) -> Vec<usize> {
        let (rule, position) = self.nodes[node];
        let own = match self.step(node) {
            None | Some(Step::Return | Step::End) => Vec::new(),
            Some(Step::Goto(_)) => return Vec::from_iter(self.target(node)),
            Some(Step::If(fork)) if let Condition::Always(holds) = fork.condition.source() => {
                vec![if *holds { position + 1 } else { fork.otherwise }]
            }
            Some(step @ Step::If(_)) => step.branches(position),
            Some(step @ Step::Choices(menu)) => {
                let mut next = step.branches(position);
                next.extend(menu.can_be_passed(&self.contents.decks[menu.deck]).then_some(menu.end));
                next
            }
            Some(step) => vec![step.position_after(position)],
        };
        own.into_iter().map(|position| self.firsts[&rule] + position).collect()
    }

    /// Whether a `call` leads to itself, and to no end on the way.
    fn always_comes_back_to(&self, call: usize, forward: &[Vec<usize>]) -> bool {
        let (mut seen, mut open) = (FastSet::default(), Vec::from_iter(self.target(call)));
        while let Some(node) = open.pop() {
            if forward[node].is_empty() {
                return false;
            } else if seen.insert(node) && node != call {
                open.extend(&forward[node]);
            }
        }
        seen.contains(&call)
    }

    /// Whether a line is sure to be heard there, or time to pass.
    fn takes_time(&self, node: usize) -> bool {
        match self.step(node) {
            Some(Step::Say(say)) if !say.awaits_answer => self.contents.decks[say.deck].lines.iter().any(|line| {
                let options = line.options();
                line.text.is_some() || options.group.is_some() || options.duration.is_some() || options.pause > 0
            }),
            Some(Step::Say(_) | Step::Choices(_) | Step::Call(_)) => true,
            _ => false,
        }
    }
}

/// Which nodes can be come to from `starts`.
fn flood(edges: &[Vec<usize>], starts: impl Iterator<Item = usize>) -> Vec<bool> {
    let (mut is_reached, mut open) = (vec![false; edges.len()], Vec::from_iter(starts));
    while let Some(node) = open.pop() {
        if !std::mem::replace(&mut is_reached[node], true) {
            open.extend(&edges[node]);
        }
    }
    is_reached
}

pub(super) fn lint_flow(input: &LintInput<'_>, report: &mut Report) {
    let graph = Graph::of(input.contents, &input.map.steps);
    let nodes = || 0..graph.nodes.len();
    let forward: Vec<_> = nodes().map(|node| graph.next(node)).collect();
    let mut backward = vec![Vec::new(); forward.len()];
    for (node, next) in forward.iter().enumerate() {
        for next in next {
            backward[*next].push(node);
        }
    }
    let with_calls: Vec<_> =
        nodes().map(|node| forward[node].iter().copied().chain(graph.target(node)).collect()).collect();
    let is_reached = flood(&with_calls, graph.firsts.values().copied());
    let can_end = flood(&backward, nodes().filter(|node| forward[*node].is_empty()));
    let can_go_on = flood(&backward, nodes().filter(|node| forward[*node].is_empty() || graph.takes_time(*node)));

    let (mut last_looping, mut is_after_unreached) = (None, false);
    for (node, (rule, position)) in graph.nodes.iter().copied().enumerate() {
        let Some(step) = graph.step(node).filter(|step| !matches!(step, Step::Gather(_))) else { continue };
        let (own, place): (&Rule, _) = (&input.contents.rules[rule], input.map.steps[&rule][position]);
        report.rule = Some(rule);
        if !is_reached[node] && !is_after_unreached {
            let hint = "the steps before it all jump or end; put a `label` here for one to lead to, or take it out";
            report.warning("unreachable", place, format!("nothing leads to this step of `{}`", own.id)).advise(hint);
        }
        is_after_unreached = !is_reached[node];
        if let Step::Call(jump) = step
            && is_reached[node]
            && graph.always_comes_back_to(node, &forward)
        {
            let message =
                format!("`{}` always comes back to this `call`, so the conversation has no way to end", jump.name);
            report.warning("endless-loop", place, message).advise("give the `call` a `when`");
        }
        let Step::Goto(jump) = step else { continue };
        let leads_back = graph.target(node).is_some_and(|target| target <= node);
        if !is_reached[node] || !leads_back || can_end[node] || last_looping.replace(rule) == Some(rule) {
            continue;
        }
        if can_go_on[node] {
            let message = format!("once it comes to `{}`, this conversation has no way to end", jump.name);
            report.warning("endless-loop", place, message).advise("add a choice that does not lead back, or an `end`");
        } else {
            let message = format!("the loop through `{}` has no line in it and no way out", jump.name);
            report.warning("silent-loop", place, message).advise("in play, it is a fault that stops the conversation");
        }
    }
}
