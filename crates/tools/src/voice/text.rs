//! Lays a script out as plain text.

use std::fmt::Write;

use super::script::Script;

pub(crate) fn to_text(script: &Script<'_>) -> String {
    let mut text = format!("== {}: {}\n", script.who, script.size());
    if let Some(note) = script.note {
        _ = writeln!(text, "{note}");
    }
    for scene in &script.scenes {
        _ = writeln!(text, "\n{}", scene.title);
        for line in scene.occasion.as_deref().into_iter().chain(scene.note) {
            _ = writeln!(text, "{line}");
        }
        for take in &scene.takes {
            if let Some(cue) = &take.cue {
                _ = writeln!(text, "    > {cue}");
            }
            _ = writeln!(text, "  {}  {}", take.take.key, take.words());
            let tags = (!take.tags.is_empty()).then(|| take.tags.join(", "));
            for note in tags.into_iter().chain(take.notes()).chain(take.caution.clone()) {
                _ = writeln!(text, "      ({note})");
            }
        }
    }
    text
}
