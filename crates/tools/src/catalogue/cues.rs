//! Finds the lines that can be heard just before each step.

use std::collections::{HashMap, VecDeque};

use quipwright_lang::facts::Name;
use quipwright_program::{DeckId, Effects, Line, LineRef, Program, Rule, RuleId, Step, Target};

use crate::rules::with_groups;

/// Enough to show one, and to tell that there are others.
const MOST_CUES: usize = 2;

/// A point in a talk.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Point<'a> {
    /// Before the step at this position, or at the rule's end.
    Step(RuleId, usize),
    /// Before any answer to this event, and after it.
    Raised(&'a Name),
    Answered(&'a Name),
}

/// The lines that can have been heard last at each point.
#[derive(Default)]
pub(super) struct Cues<'a> {
    heard: HashMap<Point<'a>, Vec<LineRef>>,
    /// The points that each leads to with no line between.
    next: HashMap<Point<'a>, Vec<Point<'a>>>,
    /// Lines that have come to a point, and have yet to be passed on from it.
    open: VecDeque<(Point<'a>, LineRef)>,
}

/// The lines with words that a deck can give.
fn heard_in(deck: DeckId, program: &Program) -> Vec<LineRef> {
    let lines = with_groups(vec![deck], program).into_iter().flat_map(|deck| program.lines_in(deck));
    lines.filter(|at| program.line(*at).text.is_some()).take(MOST_CUES).collect()
}

impl<'a> Cues<'a> {
    pub(super) fn find(program: &'a Program) -> Self {
        let mut cues = Self::default();
        for rule in program.rules.iter().filter(|rule| rule.is_dialogue()) {
            for event in &rule.on {
                cues.link(Point::Raised(event), Point::Step(rule.number, 0));
                cues.link(Point::Step(rule.number, rule.steps.len()), Point::Answered(event));
            }
            for position in 0..rule.steps.len() {
                cues.add_step(rule, position, program);
            }
            cues.add_follow_ups(&rule.effects, Point::Step(rule.number, rule.steps.len()), &[]);
        }
        while let Some((point, line)) = cues.open.pop_front() {
            let heard = cues.heard.entry(point).or_default();
            if heard.len() < MOST_CUES && !heard.contains(&line) {
                heard.push(line);
                cues.open.extend(cues.next.get(&point).into_iter().flatten().map(|next| (*next, line)));
            }
        }
        cues
    }

    /// The one that is written first comes first.
    pub(super) fn before(&self, rule: &Rule, position: usize) -> Vec<LineRef> {
        let mut lines = self.heard.get(&Point::Step(rule.number, position)).cloned().unwrap_or_default();
        lines.sort();
        lines
    }

    fn link(&mut self, from: Point<'a>, to: Point<'a>) {
        self.next.entry(from).or_default().push(to);
    }

    /// Leads on from a point by way of these lines. With none, what was heard before still counts.
    fn lead(&mut self, from: Point<'a>, lines: &[LineRef], to: Point<'a>) {
        if lines.is_empty() {
            self.link(from, to);
        }
        self.open.extend(lines.iter().map(|line| (to, *line)));
    }

    fn add_follow_ups(&mut self, effects: &'a Effects, from: Point<'a>, lines: &[LineRef]) {
        for then in &effects.then {
            self.lead(from, lines, Point::Raised(&then.on));
        }
    }

    fn add_step(&mut self, rule: &'a Rule, position: usize, program: &'a Program) {
        let at = |position| Point::Step(rule.number, position);
        let (here, next) = (at(position), at(position + 1));
        let own_words = |line: LineRef| Vec::from_iter(program.line(line).text.as_ref().map(|_| line));
        match &rule.steps[position] {
            Step::Say(say) => {
                self.lead(here, &heard_in(say.deck, program), next);
                let can_be_skipped = |line: &Line| line.options().when.is_some() || line.options().once.is_some();
                if rule.steps.len() > 1 && program.decks[say.deck].lines.iter().all(can_be_skipped) {
                    self.link(here, next);
                }
                for line in with_groups(vec![say.deck], program).into_iter().flat_map(|deck| program.lines_in(deck)) {
                    let effects = &program.line(line).options().effects;
                    self.add_follow_ups(effects, here, &own_words(line));
                    for then in effects.then.iter().filter(|_| say.awaits_answer) {
                        self.link(Point::Answered(&then.on), next);
                    }
                }
            }
            Step::Choices(menu) => {
                for (line, option) in program.lines_in(menu.deck).zip(&menu.options) {
                    self.lead(here, &own_words(line), at(option.branch));
                    // A choice's follow-ups wait until its branch is over.
                    let (effects, mut end) = (&program.line(line).options().effects, option.branch);
                    while let Some(step) =
                        rule.steps.get(end).filter(|step| end < menu.end && !matches!(step, Step::Gather(_)))
                    {
                        end = step.position_after(end);
                    }
                    let last_words = if end == option.branch { own_words(line) } else { Vec::new() };
                    self.add_follow_ups(effects, if end == option.branch { here } else { at(end) }, &last_words);
                }
            }
            Step::If(fork) => {
                self.link(here, next);
                self.link(here, at(fork.otherwise));
            }
            Step::Gather(end) => self.link(here, at(*end)),
            Step::Label(_) => self.link(here, next),
            Step::Return => self.link(here, at(rule.steps.len())),
            Step::End => {}
            step @ (Step::Goto(jump) | Step::Call(jump)) => {
                let (start, end) = match jump.to {
                    Target::Label(label) => (at(label), at(rule.steps.len())),
                    Target::Rule(other) => {
                        (Point::Step(other, 0), Point::Step(other, program.rules[other].steps.len()))
                    }
                    Target::Best => (Point::Raised(&jump.name), Point::Answered(&jump.name)),
                };
                self.link(here, start);
                self.link(end, if matches!(step, Step::Call(_)) { next } else { at(rule.steps.len()) });
            }
        }
    }
}
