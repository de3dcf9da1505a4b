//! A run, as the page shows it.

use quipwright_core::tick;
use quipwright_lang::facts::{Name, to_seconds};
use quipwright_mind::will::inspect;
use serde_json::{Value as Json, json};

use super::changes::Changes;
use super::run::Run;

const ENTRIES_ON_A_PAGE: usize = 200;
const MOST_OF_THE_CAST: usize = 200;

/// With one page of the transcript, which ends before `until`.
pub(super) fn view(run: &Run, changes: Option<&Changes>, until: Option<usize>) -> Json {
    let (world, total) = (run.world(), run.entries.len());
    let end = until.map_or(total, |until| until.max(ENTRIES_ON_A_PAGE).min(total));
    let first = end.saturating_sub(ENTRIES_ON_A_PAGE);
    let removed_before = |number| {
        let removed = changes.and_then(|changes| changes.removed.get(&number)).into_iter().flatten();
        removed.take(ENTRIES_ON_A_PAGE).collect::<Vec<_>>()
    };
    let entries = (first..end).map(|number| {
        let mut entry = run.entries[number].to_json(world);
        (entry["number"], entry["replaces"]) = (number.into(), json!(removed_before(number)));
        entry["is_new"] = changes.is_some_and(|changes| changes.added.contains(&number)).into();
        entry
    });
    let cast = || world.cast().take(MOST_OF_THE_CAST);
    let reports = cast().flat_map(|(who, _)| {
        let awaited =
            inspect::pursuits_of(&world.engine, who).into_iter().filter(|pursuit| !pursuit.outcomes.is_empty());
        awaited.map(move |pursuit| json!({ "who": who, "action": pursuit.steps.first(), "outcomes": pursuit.outcomes }))
    });
    let character = |(who, kind)| json!({ "name": who, "shown": world.rulebook.program.shown(who, None), "kind": kind as Option<&Name> });
    json!({
        "stamp": run.stamp(),
        "time": to_seconds(run.now()),
        "end": to_seconds(run.end()),
        "has_ahead": !run.ahead.is_empty(),
        "is_quiet": run.ahead.is_empty() && (tick::next_due(&world.engine).is_none() || tick::awaits_choice(&world.engine)),
        "is_full": run.is_full(),
        "total": total,
        "entries": entries.collect::<Vec<_>>(),
        "removed_last": removed_before(if end == total { total } else { usize::MAX }),
        "changes": changes.map(|Changes { added, removed }| json!({
            "added": added.len(),
            "removed": removed.values().map(Vec::len).sum::<usize>(),
            "first": added.first().into_iter().chain(removed.keys().next()).min(),
        })),
        "choices": run.recorder.offer().map(|(_, choices)| choices).unwrap_or_default(),
        "reports": reports.collect::<Vec<_>>(),
        "cast": cast().map(character).collect::<Vec<_>>(),
    })
}
