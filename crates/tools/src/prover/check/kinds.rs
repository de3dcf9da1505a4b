//! Proofs take a declared character to keep its kind, but the game can remove it and spawn it again as another.

use quipwright_lang::Builtin;
use quipwright_lang::facts::Name;
use quipwright_program::{Program, Rule};

use crate::prover::reach::Reach;
use crate::prover::reach::claims::Cause;
use crate::rules::conditions_of;

/// The names that the conditions of a rule, or of its lines, compare `who` with.
fn speakers_tested<'b>(rule: &'b Rule, program: &'b Program) -> Vec<&'b Name> {
    let mut conditions: Vec<_> = conditions_of(rule, program).collect();
    let mut names = Vec::new();
    while let Some(condition) = conditions.pop() {
        conditions.extend(condition.parts());
        if let Some((fact, values)) = condition.test()
            && program.vocabulary.builtin(&fact.name) == Some(Builtin::Who)
        {
            names.extend(values.iter().filter_map(|value| value.constant()?.as_name()));
        }
    }
    names
}

/// A declared character who might play this dead rule, as another kind.
pub(super) fn rests_on_kind_of<'b>(rule: &'b Rule, reach: &Reach<'b>, program: &'b Program) -> Option<&'b Name> {
    let is_declared = |name: &Name| program.vocabulary.character_index(name).is_some();
    let depends_on_kind = |who: &[Name], name: &Name| {
        is_declared(name) && !who.contains(name) && who.iter().any(|other| !is_declared(other))
    };
    match reach {
        Reach::Contradiction(causes) => {
            let is_barred =
                |cause: &Cause<'_>, name| matches!(cause, Cause::Speaker(who) if depends_on_kind(who, name));
            let mut speakers = rule.who.iter().chain(speakers_tested(rule, program));
            speakers.find(|name| causes.iter().any(|cause| is_barred(cause, *name)))
        }
        Reach::Shadowed(by) => {
            let escapes = |better: &Rule, name: &Name| {
                let is_for_more = rule.who.is_empty() || rule.who.iter().any(|who| !better.who.contains(who));
                is_for_more && depends_on_kind(&better.who, name)
            };
            let tested: Vec<_> =
                by.iter().copied().chain([rule]).flat_map(|rule| speakers_tested(rule, program)).collect();
            let leaves_a_better_kind = |name: &&Name| by.iter().any(|better| escapes(better, name));
            let joins_its_kind = || tested.iter().copied().find(|name| depends_on_kind(&rule.who, name));
            rule.who.iter().chain(tested.iter().copied()).find(leaves_a_better_kind).or_else(joins_its_kind)
        }
        _ => None,
    }
}
