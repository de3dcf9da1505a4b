//! Reads `allow`, which silences a diagnostic within a rule, a definition or a file.

use quipwright_lang::facts::did_you_mean;

use crate::forms::{ALLOWABLE, keys};
use crate::report::Report;
use crate::source::Place;
use crate::yaml::Node;

pub(super) fn read_allowances(body: Node<'_>, within: Place, report: &mut Report) {
    for item in body.items_under(keys::ALLOW) {
        let Some(text) = item.expect_name("a diagnostic's code", report) else { continue };
        if let Some(code) = ALLOWABLE.iter().find(|code| code.eq_ignore_ascii_case(text)) {
            report.allow(code, within);
        } else {
            let hint = did_you_mean(text, ALLOWABLE).unwrap_or_else(|| format!("these can: {}", ALLOWABLE.join(", ")));
            report.error("bad-value", item, format!("`{text}` is not a code that can be allowed")).hint(hint);
        }
    }
}
