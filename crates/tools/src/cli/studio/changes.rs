//! How a transcript differs after the rules have been edited.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use quipwright_lang::facts::Value;
use serde_json::Value as Json;
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::entry::{Entry, EntryContent};
use super::run::Run;
use crate::scene::EntryKind;

/// The entries that an edit of the rules added to the transcript, and those that it removed.
pub(super) struct Changes {
    pub(super) added: BTreeSet<usize>,
    /// Under the number of the entry that they stood before.
    pub(super) removed: BTreeMap<usize, Vec<Json>>,
}

/// A reworded line moves all that follows it, and feelings fade a little more or less by then. Neither counts as a change.
fn comparison_key(entry: &Entry) -> String {
    match &entry.content {
        // A reworded choice has a new name, and the line that follows shows that.
        EntryContent::Command(text, None) if text.starts_with("choose ") => "choose".to_owned(),
        EntryContent::Command(text, refusal) => format!("{text} {}", refusal.is_some()),
        EntryContent::Reactions(text) => text.clone(),
        EntryContent::Recorded(EntryKind::Line(line)) => line.to_string(),
        EntryContent::Recorded(EntryKind::Thought(who, trace)) => {
            let size = trace.value.as_ref().and_then(Value::as_number).map(|size| (size * 2.0).round());
            format!("{who} {} {} {size:?}", trace.what, trace.subject)
        }
        EntryContent::Recorded(kind) => kind.to_string(),
    }
}

impl Changes {
    pub(super) fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty()
    }

    pub(super) fn between(before: &Run, after: &Run) -> Self {
        let [old, new] = [before, after].map(|run| run.entries.iter().map(comparison_key).collect::<Vec<_>>());
        let mut changes = Self { added: BTreeSet::new(), removed: BTreeMap::new() };
        // Past the deadline, the difference is still right, but no longer the shortest.
        let steps =
            capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(Instant::now() + Duration::from_secs(1)));
        for (_, old, new) in steps.iter().map(|step| step.as_tag_tuple()).filter(|(tag, ..)| *tag != DiffTag::Equal) {
            for entry in &before.entries[old] {
                changes.removed.entry(new.start).or_default().push(entry.to_json(before.world()));
            }
            changes.added.extend(new);
        }
        changes
    }
}
