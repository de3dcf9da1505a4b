//! Rules that answer every event, where that looks like an oversight.

use quipwright_lang::{Builtin, Condition};
use quipwright_program::Rule;

use super::LintInput;
use crate::read::Reads;
use crate::report::Report;

pub(super) fn lint_missing_on(input: &LintInput<'_>, report: &mut Report) {
    let LintInput { contents, map, .. } = input;
    let vocabulary = &contents.vocabulary;
    let dialogue = || contents.rules.iter().filter(|rule| rule.is_dialogue() && rule.file < contents.first_pack);
    if dialogue().all(|rule| rule.on.is_empty()) {
        return;
    }
    let answers_everything = |rule: &&Rule| {
        let mut reads = Reads::new(vocabulary);
        reads.terms(&rule.when);
        let is_switched_off = rule.when.iter().any(|term| matches!(term.condition.source(), Condition::Always(false)));
        !is_switched_off && !reads.facts.contains_key(vocabulary.builtin_name(Builtin::On))
    };
    for rule in dialogue().filter(|rule| rule.on.is_empty() && !rule.is_only_jumped_to()).filter(answers_everything) {
        report.rule = Some(rule.number);
        let message = format!("`{}` has no `on`, so it answers every event", rule.id);
        let hint = "give it an `on`; if it is meant for every event, add `allow: missing-on`";
        report.warning("missing-on", map.rules[rule.number.index()].head, message).advise(hint);
    }
}
