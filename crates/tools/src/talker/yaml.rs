//! Writes the pieces of YAML that conditions, lines and rules have in common.

use std::fmt::Write;

use quipwright_content::yaml::scalar;
use quipwright_lang::limits;

/// Writes a key of a rule or of a group, with its items, unless there are none.
pub(super) fn write_list(yaml: &mut String, key: &str, items: &[String]) {
    match items {
        [] => {}
        [only] if !only.contains('\n') => _ = writeln!(yaml, "    {key}: {only}"),
        _ => {
            _ = writeln!(yaml, "    {key}:");
            for item in items {
                _ = writeln!(yaml, "      - {}", item.trim_end().replace('\n', "\n        "));
            }
        }
    }
}

/// A condition, with its weight if that has to be given.
pub(super) fn weighted(condition: &str, weight: Option<f64>) -> String {
    match weight {
        None => scalar(condition, false).into_owned(),
        Some(weight) => format!("{{if: {}, weight: {}}}", scalar(condition, true), round_off(weight)),
    }
}

pub(super) fn seconds(seconds: f64) -> String {
    format!("{}s", round_off(seconds.clamp(0.0, limits::DURATION_SECONDS)))
}

/// Rounds to six decimal places, which hides the noise of binary fractions, and turns -0 into 0.
pub(super) fn round_off(number: f64) -> f64 {
    (number * 1e6).round() / 1e6 + 0.0
}
