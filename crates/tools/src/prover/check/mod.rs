//! Reports the rules and lines that can never play. It is conservative: it may miss a dead rule, but what it calls dead
//! is dead.

mod events;
mod kinds;
mod liveness;
mod owners;
mod values;

use std::cell::OnceCell;

pub(crate) use liveness::Liveness;
use owners::Owners;
use quipwright_content::map::{LineSite, SourceMap};
use quipwright_content::report::Report;
use quipwright_content::source::Place;
use quipwright_content::{Diagnostic, Inspection};
use quipwright_lang::code::Compiled;
use quipwright_lang::facts::FactType;
use quipwright_lang::solve::solve;
use quipwright_lang::{Condition, Owner};
use quipwright_program::{DeckId, Line, Program, Rule};
pub(crate) use values::effects_of;

use crate::prover::reach::claims::{
    Cause, Requirement, condition_requirement, requirements, requirements_except_lines,
};
use crate::prover::reach::ground::{Scope, Start};
use crate::prover::reach::{Prover, Reach, claims_of, contradiction, describe_contradiction};

/// Turns the prover's verdicts on one rulebook into diagnostics.
struct Checker<'b> {
    prover: Prover<'b>,
    map: &'b SourceMap,
    report: &'b mut Report,
}

/// `when: false` is how a rule is taken out, or kept for `force` alone.
pub(crate) fn is_switched_off(rule: &Rule) -> bool {
    rule.when.iter().any(|term| matches!(*term.condition, Condition::Always(false)))
}

/// The deck of a rule's first step, if it is only ever dealt from on the facts that the rule matched on.
pub(crate) fn opening_deck(rule: &Rule) -> Option<DeckId> {
    rule.steps.first().filter(|step| matches!(*step.who, Owner::Speaker) && rule.resume.is_none()).map(|step| step.deck)
}

/// A line's own condition, where the query that its rule wins also settles that.
pub(crate) fn opening_condition<'b>(rule: &Rule, line: &'b Line, program: &Program) -> Option<&'b Condition> {
    let lines = &program.decks[opening_deck(rule)?].lines;
    if lines.iter().any(|own| own.id == line.id) { line.when.as_deref().map(Compiled::source) } else { None }
}

/// All that `quip check` reports. It gives up early, with `None`, if it `is_outdated`.
pub(crate) fn check(inspection: &mut Inspection, is_outdated: &dyn Fn() -> bool) -> Option<Vec<Diagnostic>> {
    if let Some(rulebook) = &inspection.rulebook {
        let (start, Inspection { map, report, .. }) = (Start::of(rulebook), &mut *inspection);
        let mut checker = Checker { prover: Prover::new(&start), map, report };
        let reaches = start
            .program()
            .rules
            .iter()
            .map(|rule| (!is_outdated()).then(|| checker.prover.reach(rule)))
            .collect::<Option<Vec<_>>>()?;
        checker.check_rules(&reaches);
        checker.check_owners();
        checker.check_events(&map.uses);
    }
    Some(inspection.take_diagnostics())
}

/// Checks a load of only some of a project's rules, and keeps the diagnostics that hold whatever the other rules are.
pub(crate) fn check_excerpt(inspection: &mut Inspection) -> Vec<Diagnostic> {
    const WHOLE_PROJECT_CODES: [&str; 5] =
        ["unknown-function", "unknown-rule", "unknown-event", "unread-fact", "unused-translation"];
    if let Some(rulebook) = &inspection.rulebook {
        let (start, Inspection { map, report, .. }) = (Start::of(rulebook), &mut *inspection);
        let mut checker = Checker { prover: Prover::new(&start), map, report };
        for rule in own_rules(start.program()) {
            let reach = checker.prover.reach(rule);
            checker.report_dead(rule, &reach);
        }
    }
    inspection
        .take_diagnostics()
        .into_iter()
        .filter(|diagnostic| !WHOLE_PROJECT_CODES.contains(&diagnostic.code()))
        .collect()
}

/// The rules that are checked: those that are neither from a built-in pack nor switched off.
fn own_rules(program: &Program) -> impl Iterator<Item = &Rule> {
    program.rules.iter().filter(|rule| rule.file < program.first_pack && !is_switched_off(rule))
}

/// For each deck, the index of its first line among all the lines.
fn first_lines(program: &Program) -> Vec<usize> {
    program.decks.iter().scan(0, |next, deck| Some(std::mem::replace(next, *next + deck.lines.len()))).collect()
}

impl<'b> Checker<'b> {
    fn check_owners(&mut self) {
        let program = self.prover.start.program();
        let (owners, first_lines) = (OnceCell::new(), first_lines(program));
        for rule in own_rules(program) {
            for step in rule.steps.iter().filter(|step| !matches!(*step.who, Owner::Speaker)) {
                let sites = &self.map.lines[first_lines[step.deck.index()]..];
                for (line, site) in program.decks[step.deck].lines.iter().zip(sites) {
                    let wrong_owner =
                        |when| owners.get_or_init(|| Owners::of(program)).find_wrong_owner(when, step, rule, program);
                    let Some((fact, owner)) = line.when.as_deref().map(Compiled::source).and_then(wrong_owner) else {
                        continue;
                    };
                    let speaker = step.who.to_string();
                    let message =
                        format!("this reads the `{fact}` of `{}`, who never has one", speaker.trim_end_matches("->"));
                    self.report.rule = Some(rule.number);
                    self.report.warning("wrong-owner", site.when.unwrap_or(site.whole), message).hint(format!(
                        "in a step, a bare name is its own speaker's fact; did you mean `{owner}->{fact}`?"
                    ));
                }
            }
        }
    }

    fn check_rules(&mut self, reaches: &[Reach<'b>]) {
        let (program, map) = (self.prover.start.program(), self.map);
        let is_forced = |rule: &Rule| {
            is_switched_off(rule) || self.report.allows("never-matches", map.rules[rule.number.index()].head)
        };
        let liveness = Liveness::new(self.prover.start, reaches, &is_forced, &mut self.prover.budget);
        let first_lines = first_lines(program);
        for rule in own_rules(program) {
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
                for (line, site) in program.decks[deck].lines.iter().zip(&map.lines[first_lines[deck.index()]..]) {
                    if let Some(when) = &line.when {
                        self.check_line(when, site, rule, opening_deck(rule) == Some(deck), &liveness);
                    }
                }
            }
        }
    }

    /// Reports a rule that never matches or never wins, and returns whether it is one.
    fn report_dead(&mut self, rule: &Rule, reach: &Reach<'_>) -> bool {
        let site = self.map.rules[rule.number.index()];
        self.report.rule = Some(rule.number);
        match reach {
            _ if let Some(who) = kinds::rests_on_kind_of(rule, reach, self.prover.start.program()) => {
                let reason = reach.reason().unwrap_or_default();
                let message = format!(
                    "`{}` plays only if `{who}` is spawned again as another kind; until then, {reason}",
                    rule.id
                );
                self.report.note("cannot-tell", site.head, message);
            }
            Reach::Contradiction(causes) => {
                self.report_contradiction(&format!("`{}`", rule.id), causes, site.conditions())
            }
            Reach::Shadowed(by) => {
                self.report
                    .warning(
                        "shadowed",
                        site.head,
                        format!("`{}` never wins: {}", rule.id, reach.reason().unwrap_or_default()),
                    )
                    .first_at(by.first().map(|better| self.map.rules[better.number.index()].head))
                    .hint(by.first().map(|better| explain_advantage(better, rule)));
            }
            _ => return false,
        }
        true
    }

    fn check_line(
        &mut self,
        when: &'b Condition,
        site: &LineSite,
        rule: &'b Rule,
        is_opening: bool,
        liveness: &Liveness<'_>,
    ) {
        let (program, place) = (self.prover.start.program(), site.when.unwrap_or(site.whole));
        let mut requirements: Vec<Requirement<'b>> =
            if is_opening { requirements_except_lines(rule, program) } else { Vec::new() };
        let terms = if let Condition::All(parts) = when { &parts[..] } else { std::slice::from_ref(when) };
        requirements.extend(terms.iter().map(condition_requirement));
        let ground = self.prover.ground(Some(rule), Scope::Any);
        let causes = self.prover.budget.spend(|left| {
            solve(&claims_of(&requirements), &ground, left)
                .is_impossible()
                .then(|| contradiction(requirements.clone(), &ground, left))
        });

        match causes {
            _ if matches!(when, Condition::Always(false)) => {}
            Some(causes) => self.report_contradiction("this line", &causes, place),
            // A later step may be another's, who has other facts.
            None if is_opening || rule.who.is_empty() => {
                _ = self.report_blocked(liveness, "this line", rule, &requirements, place)
            }
            None => {}
        }
    }

    fn report_contradiction(&mut self, subject: &str, causes: &[Cause<'_>], place: Place) {
        let message = format!("{subject} never matches: {}", describe_contradiction(causes));
        self.report
            .warning("never-matches", place, message)
            .hint(explain_contradiction(causes, self.prover.start.program()));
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
        let Some(blocker) = self.prover.budget.spend(|left| liveness.find_blocker(rule, requirements, left)) else {
            return false;
        };
        let finding = match blocker.certainty {
            liveness::Certainty::Proven => {
                self.report.warning("never-matches", place, format!("{subject} never matches: {}", blocker.reason))
            }
            liveness::Certainty::Undeclared => self.report.warning(
                "unset-counter",
                place,
                format!("{subject} can never start, unless the game steps in: {}", blocker.reason),
            ),
            liveness::Certainty::Scripted => self.report.note(
                "cannot-tell",
                place,
                format!("cannot tell whether {subject} can play: {}, unless a script steps in", blocker.reason),
            ),
        };
        finding.hint(blocker.hint);
        true
    }
}

/// A hint that says why `better` outranks `rule`.
fn explain_advantage(better: &Rule, rule: &Rule) -> String {
    match (better.base_score().to_number(), rule.base_score().to_number()) {
        _ if better.priority > rule.priority => {
            format!("`{}` has priority {}, and this {}", better.id, better.priority, rule.priority)
        }
        (theirs, ours) => format!(
            "`{}` scores {theirs} before any `prefer`, and this {ours}; add a term, a `bonus` or a `priority`",
            better.id
        ),
    }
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
        let Some((name, fact)) =
            condition.test().and_then(|(fact, _)| Some((&fact.name, program.vocabulary.declaration(&fact.name)?)))
        else {
            return;
        };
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
    let firsts: Vec<_> = notes
        .iter()
        .enumerate()
        .take(8)
        .filter(|(at, note)| !notes[..*at].contains(note))
        .map(|(_, note)| note.as_str())
        .collect();
    (!firsts.is_empty()).then(|| firsts.join("; "))
}
