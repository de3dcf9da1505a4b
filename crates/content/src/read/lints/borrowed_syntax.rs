//! Habits from other languages that happen to be valid here: `random(1, 6)` and `from.armed` are both facts.

use quipwright_lang::facts::{Name, NameMap, is_slip, offer};
use quipwright_lang::{Function, Vocabulary};

use super::LintInput;
use crate::map::{Call, Role, Space, Use};
use crate::report::Report;

/// Functions that other languages have, and that nobody would call a fact.
const WELL_KNOWN: &str = "\
    random rand randi randf randint rand_range random_range dice roll chance \
    contains includes starts_with startswith ends_with endswith len length lower upper \
    count sum avg mean clamp lerp sign sin cos log exp mod trunc \
    int float str string number bool \
    exists defined isset is_set get visited_count";

/// A fact with arguments that nothing declares or sets. The game may set it, so most get only a note.
pub(super) fn lint_calls(input: &LintInput<'_>, report: &mut Report, mistyped: &NameMap<()>) {
    let LintInput { map, tallies, .. } = input;
    let mut noted = NameMap::default();
    for Call { name, has_only_numbers, place, rule } in &map.calls {
        let is_written = tallies.get(&(Space::Words, name)).is_some_and(|tally| tally.writes > 0);
        let is_known =
            is_written || input.contents.vocabulary.declaration(name).is_some() || input.is_engine_fact(name);
        let is_reported = mistyped.contains_key(name) || input.files.is_strict(*place);
        if is_known || is_reported || input.files.is_in_pack(*place) || name.as_str().contains('.') {
            continue;
        }
        report.rule = *rule;
        let message = format!("there is no function `{name}`, so this reads a fact that nothing sets");
        let declare = format!("if the game sets it, declare `{name}` under `facts`");
        if let Some(advice) = advice_for_function(input, name, *has_only_numbers) {
            report.warning("unknown-function", *place, message).hint(format!("{advice}\n{declare}"));
        } else if noted.insert(name.clone(), ()).is_none() {
            report.note("unknown-function", *place, message).hint(declare);
        }
    }
}

/// What to write instead, if it was surely meant as a function.
fn advice_for_function(input: &LintInput<'_>, name: &Name, has_only_numbers: bool) -> Option<String> {
    let word = name.folded();
    if input.contents.scripts.has_function(name.as_str()) {
        return Some(format!("a script's function is called from a script, as in `{{script: {name}(…)}}`"));
    }
    if let Some(meant) = Function::names().chain(["played"]).find(|known| is_slip(word, known)) {
        return Some(offer(meant));
    }
    if !WELL_KNOWN.split(' ').any(|known| known == word) && !has_only_numbers {
        return None;
    }
    Some(if matches!(word, "chance" | "dice" | "roll") || word.starts_with("rand") {
        "give the rule a `chance`, or declare a fact with `roll: 1..6`".to_owned()
    } else if word == "contains" || word.ends_with("with") {
        "text is tested as in `weapon like \"*axe*\"`".to_owned()
    } else {
        format!("the functions are `{}`; a script can do more", Function::names().collect::<Vec<_>>().join("`, `"))
    })
}

pub(super) fn lint_dots(input: &LintInput<'_>, report: &mut Report, mistyped: &mut NameMap<()>) {
    let LintInput { map, tallies, .. } = input;
    for Use { name, place, rule, .. } in map.uses.iter().filter(|used| matches!(used.role, Role::Read | Role::Written))
    {
        let tally = &tallies[&(Space::Words, name)];
        // `mara.met` may be a name that the writer has chosen, if rules both set it and read it.
        let is_meant = tally.reads.min(tally.writes) > 0 && !name.folded().starts_with("from.");
        let is_declared = tally.is_declared || input.contents.vocabulary.declaration(name).is_some();
        if is_meant || is_declared || input.files.is_strict(*place) {
            continue;
        }
        if let Some(hint) = arrow_hint(&input.contents.vocabulary, name) {
            mistyped.insert(name.clone(), ());
            report.rule = *rule;
            report.warning("unknown-fact", *place, format!("`{name}` is one fact, with a dot in its name")).hint(hint);
        }
    }
}

/// How to write a fact such as `from.armed`, if what is before its dot is somebody.
pub(in crate::read) fn arrow_hint(vocabulary: &Vocabulary, fact: &Name) -> Option<String> {
    let (owner, rest) = fact.as_str().split_once('.')?;
    let owner_name = Name::from(owner);
    let is_somebody = ["from", "self", "to", "who"].contains(&owner_name.folded())
        || vocabulary.character_index(&owner_name).is_some();
    is_somebody.then(|| format!("for a fact of `{owner}`, write `{owner}->{rest}`"))
}
