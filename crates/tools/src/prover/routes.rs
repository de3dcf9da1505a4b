//! Reads off a rule's steps what has to hold on the way to one of them, and which rules lead there.

use std::collections::VecDeque;

use quipwright_lang::{Condition, Owner};
use quipwright_program::{Block, LineRef, Program, Rule, RuleId, Step, Target};

/// A choice, or a step that says something. A step goes by its first line.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Spot {
    pub(crate) rule: RuleId,
    pub(crate) line: LineRef,
}

impl Spot {
    /// In the order written.
    pub(crate) fn all_in<'b>(rule: &'b Rule, program: &'b Program) -> impl Iterator<Item = Self> + 'b {
        let lines = move |step: &Step| match step {
            Step::Choices(menu) => program.lines_in(menu.deck).collect(),
            Step::Say(say) => {
                Vec::from_iter(program.lines_in(say.deck).next().filter(|first| !program.line(*first).is_silent))
            }
            _ => Vec::new(),
        };
        rule.steps.iter().flat_map(lines).map(|line| Self { rule: rule.number, line })
    }

    /// The one in this rule that a line is, or is dealt by.
    pub(crate) fn of(line: LineRef, rule: &Rule, program: &Program) -> Option<Self> {
        let is_choice = rule.menu_of(line.deck).is_some();
        Self::all_in(rule, program)
            .find(|spot| if is_choice { spot.line == line } else { program.leads_to(spot.line.deck, line.deck) })
    }
}

/// The `if`s and the choices' `when`s that a step is inside, the outermost first.
pub(crate) fn conditions_around(rule: &Rule, position: usize, program: &Program) -> Vec<Condition> {
    let (blocks, mut conditions) = (Block::all_in(&rule.steps), Vec::new());
    let mut under = blocks.iter().find(|block| block.steps.contains(&position)).and_then(|block| block.under);
    while let Some((parent, at, branch)) = under {
        conditions.extend(match &rule.steps[at] {
            Step::If(fork) if branch == 0 => Some(fork.condition.source().clone()),
            Step::If(fork) => Some(Condition::Not(Box::new(fork.condition.source().clone()))),
            Step::Choices(menu) => when_of(LineRef { deck: menu.deck, line: branch as u32 }, program),
            _ => None,
        });
        under = blocks[parent].under;
    }
    conditions.reverse();
    conditions
}

fn when_of(line: LineRef, program: &Program) -> Option<Condition> {
    Some(program.line(line).options().when.as_ref()?.source().clone())
}

/// The same, and those around the jump that leads to the nearest label before it, if only a jump does.
fn conditions_to(rule: &Rule, position: usize, program: &Program) -> Vec<Condition> {
    let is_exit = |step: &Step| matches!(step, Step::Goto(_) | Step::Return | Step::End);
    let label =
        (1..=position).rev().find(|at| matches!(rule.steps[*at], Step::Label(_)) && is_exit(&rule.steps[at - 1]));
    let leads_there =
        |step: &Step| step.as_jump().is_some_and(|jump| matches!(jump.to, Target::Label(to) if Some(to) == label));
    let jump = rule.steps.iter().position(leads_there);
    jump.into_iter().chain([position]).flat_map(|at| conditions_around(rule, at, program)).collect()
}

/// The rules that answer queries and lead to a spot, the nearest first, each with the conditions on the way.
pub(crate) fn guards_of(spot: Spot, program: &Program) -> Vec<(&Rule, Vec<Condition>)> {
    const MOST_RULES: usize = 64;
    let rule = &program.rules[spot.rule];
    let position = rule.steps.iter().position(|step| step.decks().next() == Some(spot.line.deck)).unwrap_or(0);
    let mut guards = conditions_to(rule, position, program);
    if rule.steps[position].as_say().is_none_or(|say| matches!(*say.who, Owner::Speaker)) {
        guards.extend(when_of(spot.line, program));
    }
    let (mut open, mut found) = (VecDeque::from([(rule, guards)]), Vec::<(&Rule, Vec<_>)>::new());
    while let Some((rule, guards)) = open.pop_front().filter(|_| found.len() < MOST_RULES) {
        if found.iter().any(|(known, _)| known.number == rule.number) {
            continue;
        }
        let leads_here =
            |step: &Step| step.as_jump().is_some_and(|jump| matches!(jump.to, Target::Rule(to) if to == rule.number));
        for other in program.rules.iter().filter(|other| other.has_flow && rule.is_jumped_to) {
            let jump = other.steps.iter().position(leads_here);
            open.extend(jump.map(|jump| (other, [conditions_to(other, jump, program), guards.clone()].concat())));
        }
        found.push((rule, guards));
    }
    found.retain(|(rule, _)| !rule.is_only_jumped_to());
    found
}
