//! Walks over a rulebook's rules and their parts, as the prover, the studio and the reports all need to.

use quipwright_content::files::FileKind;
use quipwright_lang::code::Compiled;
use quipwright_lang::{Condition, Owner};
use quipwright_program::{DeckId, Effects, Line, Program, Rule, Step};

/// Whether it is from the writer's files, and not from a built-in pack.
pub(crate) fn is_own(rule: &Rule, program: &Program) -> bool {
    rule.file < program.first_pack
}

pub(crate) fn own_rules(program: &Program) -> impl Iterator<Item = &Rule> {
    program.rules.iter().filter(|rule| is_own(rule, program))
}

/// `when: false` is how a rule is taken out, or kept for `force` alone.
pub(crate) fn is_switched_off(rule: &Rule) -> bool {
    rule.when.iter().any(|term| matches!(term.condition.source(), Condition::Always(false)))
}

/// Whether it can play although its conditions fail.
pub(crate) fn is_played_anyway(rule: &Rule) -> bool {
    is_switched_off(rule) || rule.is_jumped_to
}

/// Whether it has any branch, jump or choice, or is part of a rule that has.
pub(crate) fn is_conversation(rule: &Rule) -> bool {
    rule.has_flow || rule.is_jumped_to || rule.menus().next().is_some()
}

/// Whether it comes from a Yarn script.
pub(crate) fn is_node(rule: &Rule, program: &Program) -> bool {
    FileKind::of(&program.files[rule.file as usize]) == Some(FileKind::Yarn)
}

/// Whether every step is spoken by whoever was asked.
pub(crate) fn has_one_speaker(rule: &Rule) -> bool {
    rule.says().all(|step| matches!(*step.who, Owner::Speaker))
}

/// Every line that a rule can say or offer. Each group counts once.
pub(crate) fn lines_of<'b>(rule: &Rule, program: &'b Program) -> impl Iterator<Item = &'b Line> + use<'b> {
    with_groups(rule.decks().collect(), program).into_iter().flat_map(|deck| &program.decks[deck].lines)
}

/// The same, for one deck.
pub(crate) fn lines_in_deck(deck: DeckId, program: &Program) -> impl Iterator<Item = &Line> {
    with_groups(vec![deck], program).into_iter().flat_map(|deck| &program.decks[deck].lines)
}

/// The decks, and then each shared group that they take lines from.
pub(crate) fn with_groups(mut decks: Vec<DeckId>, program: &Program) -> Vec<DeckId> {
    let mut next = 0;
    while let Some(&deck) = decks.get(next) {
        for group in program.decks[deck].groups() {
            if !decks.contains(&group) {
                decks.push(group);
            }
        }
        next += 1;
    }
    decks
}

/// The effects of a rule and of its lines.
pub(crate) fn effects_of<'b>(rule: &'b Rule, program: &'b Program) -> impl Iterator<Item = &'b Effects> {
    [&rule.effects]
        .into_iter()
        .chain(rule.on_leaving.as_deref())
        .chain(lines_of(rule, program).map(|line| &line.options().effects))
}

/// The `when` and the `prefer` of a rule, each `if` among its steps, and the `when` of each of its lines.
pub(crate) fn conditions_of<'b>(rule: &'b Rule, program: &'b Program) -> impl Iterator<Item = &'b Condition> {
    let terms = rule.when.iter().chain(&rule.prefer).map(|term| &*term.condition);
    let of_forks =
        rule.steps.iter().filter_map(|step| if let Step::If(fork) = step { Some(&fork.condition) } else { None });
    terms
        .chain(of_forks)
        .chain(lines_of(rule, program).filter_map(|line| line.options().when.as_deref()))
        .map(Compiled::source)
}

/// The deck of a rule's first step, if it is only ever dealt from on the facts that the rule matched on.
pub(crate) fn opening_deck(rule: &Rule) -> Option<DeckId> {
    let is_only_on_match = rule.resume.is_none() && !rule.is_jumped_to;
    rule.steps
        .first()?
        .as_say()
        .filter(|step| matches!(*step.who, Owner::Speaker) && is_only_on_match)
        .map(|step| step.deck)
}

/// A line's own condition, where the query that its rule wins also settles that.
pub(crate) fn opening_condition<'b>(rule: &Rule, line: &'b Line, program: &Program) -> Option<&'b Condition> {
    let lines = &program.decks[opening_deck(rule)?].lines;
    if lines.iter().any(|own| own.id == line.id) { line.options().when.as_deref().map(Compiled::source) } else { None }
}
