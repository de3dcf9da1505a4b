//! A conversation as a graph: its steps, choices, jumps and follow-ups, with the path that the run has taken.

use std::collections::{HashMap, HashSet, VecDeque};

use quipwright_lang::Owner;
use quipwright_lang::facts::Name;
use quipwright_program::{DeckId, Effects, Jump, LineRef, Program, Rule, RuleId, Step, Target};
use quipwright_runtime::world::Response;
use serde_json::{Value as Json, json};

use super::map::EventGraph;
use super::project::Played;
use super::rules::{LoadedRules, deeds_of};
use super::run::Run;
use crate::rules::with_groups;

/// No more rules are followed once the graph has so many nodes, and no more answers to one event than so many.
const MOST_NODES: usize = 200;
const MOST_ANSWERS: usize = 6;

/// What a node stands for.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Node {
    Rule(RuleId),
    /// A turn to speak, a menu, an `if` or a `call`, by its position.
    Step(RuleId, usize),
    Choice(RuleId, LineRef),
    Event(Name),
}

/// The part of the rules that can be reached from one rule.
pub(super) struct Conversation<'b> {
    loaded: &'b LoadedRules,
    events: &'b EventGraph,
    nodes: Vec<Node>,
    numbers: HashMap<Node, usize>,
    /// Between the numbers of two nodes, with a label.
    edges: Vec<(usize, usize, &'static str)>,
    is_partial: bool,
}

fn follow_ups(effects: &Effects) -> impl Iterator<Item = (Node, &'static str)> {
    effects.then.iter().map(|then| (Node::Event(then.on.clone()), "then"))
}

fn lines_dealt_by(deck: DeckId, program: &Program) -> Vec<LineRef> {
    let all = with_groups(vec![deck], program).into_iter().flat_map(|deck| program.lines_in(deck));
    all.filter(|at| program.line(*at).options().group.is_none()).collect()
}

fn target_of(jump: &Jump, rule: &Rule, hops: usize) -> Vec<Node> {
    match jump.to {
        Target::Label(position) => nodes_at(rule, position, hops + 1),
        Target::Rule(other) => vec![Node::Rule(other)],
        Target::Best => vec![Node::Event(jump.name.clone())],
    }
}

/// What the flow comes to from a position, past labels and jumps. At the rule's end, that is its follow-ups.
fn nodes_at(rule: &Rule, position: usize, hops: usize) -> Vec<Node> {
    match rule.steps.get(position) {
        // Jumps that only lead to each other.
        _ if hops > rule.steps.len() => Vec::new(),
        Some(Step::Label(_)) => nodes_at(rule, position + 1, hops + 1),
        Some(Step::Gather(next)) => nodes_at(rule, *next, hops + 1),
        Some(Step::Goto(jump)) => target_of(jump, rule, hops),
        Some(Step::Return | Step::End) | None => follow_ups(&rule.effects).map(|(event, _)| event).collect(),
        Some(_) => vec![Node::Step(rule.number, position)],
    }
}

impl<'b> Conversation<'b> {
    pub(super) fn from(rule: &Rule, loaded: &'b LoadedRules, events: &'b EventGraph) -> Self {
        let (nodes, numbers, edges, is_partial) = Default::default();
        let mut graph = Self { loaded, events, nodes, numbers, edges, is_partial };
        graph.number_of(Node::Rule(rule.number));
        let mut next = 0;
        while let Some(node) = graph.nodes.get(next).cloned() {
            let mut successors = graph.successors(&node);
            let room = match node {
                Node::Rule(_) | Node::Event(_) if graph.nodes.len() > MOST_NODES => 0,
                _ if graph.nodes.len() > 4 * MOST_NODES => 0,
                Node::Event(_) => MOST_ANSWERS,
                _ => usize::MAX,
            };
            graph.is_partial |= successors.len() > room;
            successors.truncate(room);
            for (successor, label) in successors {
                let edge = (next, graph.number_of(successor), label);
                graph.edges.extend((!graph.edges.contains(&edge)).then_some(edge));
            }
            next += 1;
        }
        graph
    }

    fn number_of(&mut self, node: Node) -> usize {
        *self.numbers.entry(node.clone()).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() - 1
        })
    }

    fn successors(&self, node: &Node) -> Vec<(Node, &'static str)> {
        let program = self.loaded.program();
        let on_to = |rule, position, label| nodes_at(rule, position, 0).into_iter().map(move |node| (node, label));
        let of_line = |at: LineRef| follow_ups(&program.line(at).options().effects);
        match *node {
            Node::Rule(rule) => on_to(&program.rules[rule], 0, "").collect(),
            Node::Event(ref event) => {
                let answers = self.events.answering(event, program).into_iter();
                answers.filter(|rule| program.rules[*rule].is_dialogue()).map(|rule| (Node::Rule(rule), "")).collect()
            }
            Node::Choice(rule, at) => {
                let rule = &program.rules[rule];
                let branch = rule.menu_of(at.deck).map(|menu| menu.options[at.line as usize].branch);
                branch.into_iter().flat_map(|branch| on_to(rule, branch, "")).chain(of_line(at)).collect()
            }
            Node::Step(number, position) => {
                let rule = &program.rules[number];
                let next = |label| on_to(rule, position + 1, label);
                match &rule.steps[position] {
                    Step::Say(say) => {
                        next("").chain(lines_dealt_by(say.deck, program).into_iter().flat_map(of_line)).collect()
                    }
                    Step::If(fork) => next("yes").chain(on_to(rule, fork.otherwise, "no")).collect(),
                    Step::Call(jump) => {
                        target_of(jump, rule, 0).into_iter().map(|node| (node, "")).chain(next("after")).collect()
                    }
                    Step::Choices(menu) => {
                        let passed =
                            on_to(rule, menu.end, "none").filter(|_| menu.can_be_passed(&program.decks[menu.deck]));
                        program.lines_in(menu.deck).map(|at| (Node::Choice(number, at), "")).chain(passed).collect()
                    }
                    _ => Vec::new(),
                }
            }
        }
    }

    /// The lines of which the node gives one. A step that the game is not told of has none.
    fn lines_of(&self, node: &Node) -> Vec<(RuleId, LineRef)> {
        let program = self.loaded.program();
        match *node {
            Node::Choice(rule, at) => vec![(rule, at)],
            Node::Step(rule, position) if let Step::Say(say) = &program.rules[rule].steps[position] => {
                let lines = lines_dealt_by(say.deck, program).into_iter();
                lines.filter(|at| !program.line(*at).is_silent).map(|at| (rule, at)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The edges of the shortest way between two nodes. It may pass over lines that did not play, but no choice.
    fn way(&self, from: usize, to: usize) -> Option<Vec<usize>> {
        let (mut open, mut seen) = (VecDeque::from([(from, Vec::new())]), HashSet::new());
        while let Some((node, way)) = open.pop_front() {
            for (number, (_, next, _)) in self.edges.iter().enumerate().filter(|(_, edge)| edge.0 == node) {
                let way = [&way[..], &[number]].concat();
                if *next == to {
                    return Some(way);
                }
                if !matches!(self.nodes[*next], Node::Choice(..)) && seen.insert(*next) {
                    open.push_back((*next, way));
                }
            }
        }
        None
    }

    /// The edges that the run took the last time that it was in this conversation.
    fn path(&self, run: &Run) -> HashSet<usize> {
        let lines = self
            .nodes
            .iter()
            .enumerate()
            .flat_map(|(at, node)| self.lines_of(node).into_iter().map(move |line| (line, at)));
        let nodes: HashMap<_, _> = lines.collect();
        let node_of = |line: &Response| nodes.get(&(line.data().rule, line.data().line?)).copied();
        let Node::Rule(root) = self.nodes[0] else { return HashSet::new() };
        let opening = run.openings.iter().rfind(|(_, line)| line.data().rule == root).map(|(_, line)| line);
        let is_part = |line: &&Response| {
            opening.is_some_and(|own| own.conversation() == line.conversation() && own.time() <= line.time())
        };
        let (mut visited, mut path) = (vec![0], HashSet::new());
        for node in run.lines().filter(is_part).filter_map(node_of) {
            // After a `call` or a follow-up, the talk goes on from an earlier line than the last.
            path.extend(visited.iter().rev().find_map(|earlier| self.way(*earlier, node)).unwrap_or_default());
            visited.retain(|earlier| *earlier != node);
            visited.push(node);
        }
        path
    }

    /// Its kind, what it says, and who says that.
    fn describe(&self, node: &Node) -> (&'static str, String, Option<String>) {
        let program = self.loaded.program();
        let words = |at: LineRef| {
            let line = program.line(at);
            line.text
                .as_ref()
                .map(ToString::to_string)
                .or_else(|| deeds_of(&line.options().effects))
                .unwrap_or_default()
        };
        match *node {
            Node::Rule(rule) => ("rule", program.rules[rule].id.to_string(), None),
            Node::Event(ref event) => ("event", event.to_string(), None),
            Node::Choice(_, at) => ("choice", words(at), None),
            Node::Step(rule, position) => match &program.rules[rule].steps[position] {
                Step::Say(say) if let Some((_, first)) = self.lines_of(node).first() => {
                    let who = (!matches!(*say.who, Owner::Speaker)).then(|| say.who.to_string().replace("->", ""));
                    ("line", words(*first), who)
                }
                Step::If(fork) => ("flow", format!("if {}", fork.condition.source()), None),
                Step::Call(jump) => ("flow", format!("call {}", jump.name), None),
                Step::Choices(_) => ("flow", "choices".to_owned(), None),
                _ => ("flow", "a step with no words".to_owned(), None),
            },
        }
    }

    pub(super) fn to_json(&self, run: &Run, by_scenes: &Played) -> Json {
        let (program, path) = (self.loaded.program(), self.path(run));
        let in_run: HashSet<_> = run.lines().filter_map(|line| Some((line.data().rule, line.data().line?))).collect();
        let node_json = |(number, node): (usize, &Node)| {
            let ((kind, text, who), lines) = (self.describe(node), self.lines_of(node));
            let unheard: Vec<_> =
                lines.iter().filter(|own| !in_run.contains(own) && !by_scenes.lines.contains(own)).collect();
            let rule = match node {
                Node::Rule(rule) | Node::Step(rule, _) | Node::Choice(rule, _) => Some(&program.rules[*rule].id),
                Node::Event(_) => None,
            };
            json!({
                "kind": kind,
                "text": text,
                "who": who,
                "rule": rule,
                "line": unheard.first().copied().or(lines.first()).map(|(_, at)| &program.line(*at).id),
                "lines": lines.len(),
                "unheard": unheard.len(),
                "is_taken": path.iter().any(|edge| self.edges[*edge].0 == number || self.edges[*edge].1 == number),
            })
        };
        let edges = self.edges.iter().enumerate();
        let edges = edges.map(
            |(at, (from, to, label))| json!({ "from": from, "to": to, "label": label, "is_taken": path.contains(&at) }),
        );
        json!({
            "nodes": self.nodes.iter().enumerate().map(node_json).collect::<Vec<_>>(),
            "edges": edges.collect::<Vec<_>>(),
            "is_partial": self.is_partial,
        })
    }
}
