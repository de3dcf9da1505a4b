//! Reports the rules and lines that can never play. It is conservative: it may miss a dead rule, but what it calls dead
//! is dead.

mod events;
mod kinds;
mod liveness;
mod owners;
mod values;

use std::cell::LazyCell;
use std::collections::HashSet;

pub(crate) use liveness::Liveness;
use liveness::{Blocker, Certainty};
use owners::Owners;
use quipwright_content::map::SourceMap;
use quipwright_content::report::Report;
use quipwright_content::source::Place;
use quipwright_content::{Diagnostic, Inspection};
use quipwright_lang::facts::FactType;
use quipwright_lang::solve::solve;
use quipwright_lang::{Condition, FactRef, Owner};
use quipwright_program::{DeckId, Program, Rule, Step};

use crate::prover::reach::claims::{
    Cause, Requirement, condition_requirement, requirements, requirements_except_lines, requirements_of_branch,
};
use crate::prover::reach::ground::{Scope, Start};
use crate::prover::reach::{Prover, Reach, claims_of, contradiction, describe_contradiction};
use crate::rules::{is_played_anyway, is_switched_off, opening_deck, own_rules};

/// Turns the prover's verdicts on one rulebook into diagnostics.
struct Checker<'b> {
    program: &'b Program,
    prover: Prover<'b>,
    map: &'b SourceMap,
    report: &'b mut Report,
    /// For each deck, the index of its first line among all the lines.
    first_lines: Vec<usize>,
}

/// All that `quip check` reports. It gives up early, with `None`, if it `is_outdated`.
pub(crate) fn check(inspection: &mut Inspection, is_outdated: &dyn Fn() -> bool) -> Option<Vec<Diagnostic>> {
    if let Some(rulebook) = &inspection.rulebook {
        let start = Start::of(rulebook);
        let mut checker = Checker::new(&start, &inspection.map, &mut inspection.report);
        let mut reaches = Vec::new();
        for rule in start.program().rules.iter() {
            if is_outdated() {
                return None;
            }
            reaches.push(checker.prover.reach(rule));
        }
        checker.check_rules(&reaches);
        checker.check_owners();
        checker.check_events();
        crate::voice::report_clashes(&start, checker.map, checker.report);
    }
    Some(inspection.take_diagnostics())
}

/// Checks a load of only some of a project's rules, and keeps the diagnostics that hold whatever the other rules are.
pub(crate) fn check_excerpt(inspection: &mut Inspection) -> Vec<Diagnostic> {
    const WHOLE_PROJECT_CODES: [&str; 6] =
        ["unknown-function", "unknown-rule", "unknown-event", "unread-fact", "unused-translation", "missing-on"];
    if let Some(rulebook) = &inspection.rulebook {
        let start = Start::of(rulebook);
        let mut checker = Checker::new(&start, &inspection.map, &mut inspection.report);
        for rule in checked_rules(start.program()) {
            let reach = checker.prover.reach(rule);
            checker.report_dead(rule, &reach);
        }
    }
    let mut diagnostics = inspection.take_diagnostics();
    diagnostics.retain(|diagnostic| !WHOLE_PROJECT_CODES.contains(&diagnostic.code()));
    diagnostics
}

/// The rules that are checked: those that are neither from a built-in pack nor switched off.
fn checked_rules(program: &Program) -> impl Iterator<Item = &Rule> {
    own_rules(program).filter(|rule| !is_switched_off(rule))
}

impl<'b> Checker<'b> {
    fn new(start: &'b Start, map: &'b SourceMap, report: &'b mut Report) -> Self {
        let program = start.program();
        let firsts = program.decks.iter().scan(0, |next, deck| Some(std::mem::replace(next, *next + deck.lines.len())));
        Self { program, prover: Prover::new(start), map, report, first_lines: firsts.collect() }
    }

    /// The `when` of each line of a deck that has one, and where it is written.
    fn line_conditions(&self, deck: DeckId) -> impl Iterator<Item = (&'b Condition, Place)> + use<'b> {
        let lines = self.program.decks[deck].lines.iter().zip(&self.map.lines[self.first_lines[deck.index()]..]);
        lines.filter_map(|(line, site)| Some((line.options().when.as_ref()?.source(), site.when.unwrap_or(site.whole))))
    }

    fn check_owners(&mut self) {
        let program = self.program;
        let owners = LazyCell::new(|| Owners::of(program));
        for rule in checked_rules(program) {
            for step in rule.says().filter(|step| !matches!(*step.who, Owner::Speaker)) {
                for (when, place) in self.line_conditions(step.deck) {
                    let Some((fact, owner)) = owners.find_wrong_owner(when, step, rule) else { continue };
                    let speaker = step.who.to_string();
                    let message =
                        format!("this reads the `{fact}` of `{}`, who never has one", speaker.trim_end_matches("->"));
                    self.report.rule = Some(rule.number);
                    self.report.warning("wrong-owner", place, message).hint(format!(
                        "in a step, a bare name is its own speaker's fact; did you mean `{owner}->{fact}`?"
                    ));
                }
            }
        }
    }

    fn check_rules(&mut self, reaches: &[Reach<'b>]) {
        let (program, map) = (self.program, self.map);
        let is_forced = |rule: &Rule| {
            is_played_anyway(rule) || self.report.allows("never-matches", map.rules[rule.number.index()].head)
        };
        let liveness = Liveness::new(self.prover.start, reaches, &is_forced, &mut self.prover.budget);
        for rule in checked_rules(program) {
            let reach = &reaches[rule.number.index()];
            let subject = format!("`{}`", rule.id);
            let place = map.rules[rule.number.index()].conditions();
            if self.report_dead(rule, reach)
                || (!liveness.is_known_live(rule)
                    && self.report_blocked(&liveness, &subject, rule, &requirements(rule, program), place))
            {
                continue;
            }
            let doubt =
                if let Reach::Undecided(why) = reach { Some(why.clone()) } else { self.prover.caveat(rule, reach) };
            if rule.chance == Some(0.0) {
                self.report.warning("never-matches", place, format!("{subject} never plays: its `chance` is 0%"));
            } else if let Some(why) = doubt {
                self.report.note("cannot-tell", place, format!("cannot tell whether {subject} can play: {why}"));
            }

            for deck in rule.decks() {
                for (when, place) in self.line_conditions(deck) {
                    let is_opening = opening_deck(rule) == Some(deck);
                    let given = if is_opening { requirements_except_lines(rule, program) } else { Vec::new() };
                    // A later step may be another's, who has other facts.
                    let has_known_facts = is_opening || rule.who.is_empty();
                    self.check_condition("this line", (when, place), rule, given, has_known_facts.then_some(&liveness));
                }
            }
            let places = map.steps.get(&rule.number).into_iter().flatten();
            for (position, (step, place)) in rule.steps.iter().zip(places).enumerate() {
                if let Step::If(fork) = step {
                    let (given, liveness) =
                        (requirements_of_branch(rule, position), (!rule.is_jumped_to).then_some(&liveness));
                    self.check_condition("this branch", (&fork.condition, *place), rule, given, liveness);
                }
            }
        }
    }

    /// Reports a rule that never matches or never wins, and returns whether it is one.
    fn report_dead(&mut self, rule: &Rule, reach: &Reach<'_>) -> bool {
        let site = self.map.rules[rule.number.index()];
        self.report.rule = Some(rule.number);
        let (subject, reason) = (format!("`{}`", rule.id), || reach.reason().unwrap_or_default());
        match reach {
            _ if let Some(who) = kinds::rests_on_kind_of(rule, reach, self.program) => {
                let message = format!(
                    "{subject} plays only if `{who}` is spawned again as another kind; until then, {}",
                    reason()
                );
                self.report.note("cannot-tell", site.head, message);
            }
            Reach::Contradiction(causes) => self.report_contradiction(&subject, causes, site.conditions()),
            Reach::Shadowed(by) => {
                self.report
                    .warning("shadowed", site.head, format!("{subject} never wins: {}", reason()))
                    .first_at(by.first().map(|better| self.map.rules[better.number.index()].head))
                    .hint(by.first().map(|better| explain_advantage(better, rule)));
            }
            _ => return false,
        }
        true
    }

    /// Reports a condition that cannot hold along with `requirements`, or with `liveness`, that no rule brings about.
    fn check_condition(
        &mut self,
        subject: &str,
        (when, place): (&'b Condition, Place),
        rule: &'b Rule,
        mut requirements: Vec<Requirement<'b>>,
        liveness: Option<&Liveness<'_>>,
    ) {
        let terms = if let Condition::All(parts) = when { &parts[..] } else { std::slice::from_ref(when) };
        requirements.extend(terms.iter().map(condition_requirement));
        let ground = self.prover.ground(Some(rule), Scope::Any);
        let causes = self.prover.budget.spend(|left| {
            let is_impossible = solve(&claims_of(&requirements), &ground, left).is_impossible();
            is_impossible.then(|| contradiction(requirements.clone(), &ground, left))
        });

        match causes {
            _ if matches!(when, Condition::Always(false)) => {}
            Some(causes) => self.report_contradiction(subject, &causes, place),
            None if let Some(liveness) = liveness => {
                _ = self.report_blocked(liveness, subject, rule, &requirements, place)
            }
            None => {}
        }
    }

    fn report_contradiction(&mut self, subject: &str, causes: &[Cause<'_>], place: Place) {
        let message = format!("{subject} never matches: {}", describe_contradiction(causes));
        self.report.warning("never-matches", place, message).hint(explain_contradiction(causes, self.program));
    }

    /// Reports requirements that no rule can bring about, and returns whether these are such.
    fn report_blocked(
        &mut self,
        liveness: &Liveness<'_>,
        subject: &str,
        rule: &Rule,
        requirements: &[Requirement<'_>],
        place: Place,
    ) -> bool {
        let blocker = self.prover.budget.spend(|left| liveness.find_blocker(rule, requirements, left));
        let Some(Blocker { certainty, reason, hint }) = blocker else { return false };
        let finding = match certainty {
            Certainty::Proven => {
                self.report.warning("never-matches", place, format!("{subject} never matches: {reason}"))
            }
            Certainty::Undeclared => {
                let message = format!("{subject} can never start, unless the game steps in: {reason}");
                self.report.warning("unset-counter", place, message)
            }
            Certainty::Scripted => {
                let message = format!("cannot tell whether {subject} can play: {reason}, unless a script steps in");
                self.report.note("cannot-tell", place, message)
            }
        };
        finding.hint(hint);
        true
    }
}

/// A hint that says why `better` outranks `rule`.
fn explain_advantage(better: &Rule, rule: &Rule) -> String {
    let id = &better.id;
    if better.priority > rule.priority {
        return format!("`{id}` has priority {}, and this {}", better.priority, rule.priority);
    }
    let (theirs, ours) = (better.base_score().to_number(), rule.base_score().to_number());
    format!("`{id}` scores {theirs} before any `prefer`, and this {ours}; add a term, a `bonus` or a `priority`")
}

/// A hint that says what the declarations and the named conditions have to do with a contradiction.
fn explain_contradiction(causes: &[Cause<'_>], program: &Program) -> Option<String> {
    fn add(condition: &Condition, program: &Program, notes: &mut Vec<String>) {
        if let Condition::Named(name, index) = condition {
            notes.push(format!("`{name}` is `{}`", program.vocabulary.conditions[*index].condition));
        }
        for part in condition.parts() {
            add(part, program, notes);
        }
        let Some((FactRef { name, .. }, _)) = condition.test() else { return };
        let Some(fact) = program.vocabulary.declaration(name) else { return };
        notes.extend(fact.range.map(|(low, high)| format!("`{name}` runs from {low} to {high}")));
        notes.extend(fact.roll.map(|(low, high)| format!("`{name}` is a whole number from {low} to {high}")));
        if let Some(default) = &fact.default
            && fact.holds != FactType::Flag
        {
            notes.push(format!("`{name}` is {default} while it is unset"));
        }
    }
    let mut notes = Vec::new();
    for cause in causes {
        if let Cause::Term(condition) = cause {
            add(condition, program, &mut notes);
        }
    }
    let mut seen = HashSet::new();
    notes.truncate(8);
    notes.retain(|note| seen.insert(note.clone()));
    (!notes.is_empty()).then(|| notes.join("; "))
}
