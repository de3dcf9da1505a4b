//! Reads `allow`, which silences a diagnostic within a rule, a definition or a file.

use quipwright_lang::facts::did_you_mean;

use crate::report::Report;
use crate::source::Place;
use crate::yaml::Node;

/// Every warning and note, and the errors that leave nothing unread.
pub const ALLOWABLE: [&str; 30] = [
    "never-matches",
    "shadowed",
    "dangling-follow-up",
    "unknown-fact",
    "duplicate-id",
    "unknown-event",
    "unread-fact",
    "no-fallback",
    "duplicate-rule",
    "unset-counter",
    "wrong-addressee",
    "cannot-tell",
    "unknown-character",
    "unknown-action",
    "out-of-range",
    "stale-translation",
    "unused-translation",
    "missing-plural",
    "cut-line",
    "split-line",
    "joined-lines",
    "bare-word",
    "too-many-combinations",
    "missing-key",
    "incompatible-traits",
    "decimal-comma",
    "unknown-function",
    "missing-on",
    "wrong-owner",
    "speaker-in-text",
];

pub(super) fn read_allowances(body: Node<'_>, within: Place, report: &mut Report) {
    for item in body.given("allow").into_iter().flat_map(Node::items) {
        let Some(text) = item.expect_name("a diagnostic's code", report) else { continue };
        match ALLOWABLE.iter().find(|code| code.eq_ignore_ascii_case(text)) {
            Some(code) => report.allow(code, within),
            None => {
                let hint =
                    did_you_mean(text, ALLOWABLE).unwrap_or_else(|| format!("these can: {}", ALLOWABLE.join(", ")));
                report
                    .error("bad-value", item.place(), format!("`{text}` is not a code that can be allowed"))
                    .hint(hint);
            }
        }
    }
}
