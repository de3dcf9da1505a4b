//! Translations that no longer fit their lines.

use quipwright_lang::facts::{Name, NameMap};

use super::LintInput;
use crate::map::{NAME_PREFIX, VALUE_PREFIX};
use crate::report::Report;

pub(super) fn lint_translations(input: &LintInput<'_>, report: &mut Report) {
    let LintInput { map, .. } = input;
    if map.translations.is_empty() {
        return;
    }
    let lines = input.contents.all_lines().zip(&map.lines);
    let lines =
        lines.filter_map(|(at, site)| Some((Name::from(&*input.contents.line(at).id), &*site.text.as_ref()?.0)));
    let names =
        map.names.iter().map(|(owner, name, _)| (Name::from(format!("{NAME_PREFIX}{owner}").as_str()), &**name));
    let values = map.values.iter().map(|own| (Name::from(own.id().as_str()), own.value.as_str()));
    let words: NameMap<_> = lines.chain(names).chain(values).collect();
    report.rule = None;
    for (locale, sites) in &map.translations {
        let latest: NameMap<_> = sites.iter().map(|site| (Name::from(&*site.id), site)).collect();
        for (id, site) in &latest {
            let Some(words) = words.get(id) else {
                // The game can give a fact values that the rules do not know of.
                let fact = site.id.strip_prefix(VALUE_PREFIX).and_then(|rest| rest.split_once(':'));
                if fact.is_some_and(|(fact, _)| takes_any_text(input, &fact.into())) {
                    continue;
                }
                let hint = "take it out; or, if its line was reworded, give that line this id";
                report.warning("unused-translation", site.place, format!("no line has the id `{id}`")).advise(hint);
                continue;
            };
            if site.is_stale(words) {
                let message = format!("this `{locale}` translation is of words that have changed");
                report.warning("stale-translation", site.place, message).hint(format!("the line is now: {words}"));
            }
        }
    }
}

fn takes_any_text(input: &LintInput<'_>, fact: &Name) -> bool {
    input.contents.facts_read.contains_key(fact) && input.contents.vocabulary.type_of(fact).takes_any_text()
}
