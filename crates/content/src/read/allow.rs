//! Reads `allow`, which silences a diagnostic within a rule, a definition or a file.

use quipwright_lang::facts::did_you_mean;

use crate::forms::{ALLOWABLE, keys};
use crate::report::Report;
use crate::source::Place;
use crate::yaml::Node;

pub(super) fn read_allowances(body: Node<'_>, within: Place, report: &mut Report) {
    for item in body.get(keys::ALLOW).into_iter().flat_map(Node::items) {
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
