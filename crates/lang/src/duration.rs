//! Stretches of game time, as writers type them.

use crate::facts::{Nanos, parse_number};
use crate::limits;

/// Reads `30s`, `500ms`, `2m`, `1.5 hours` and the like. A number alone is seconds.
pub fn parse_duration(text: &str) -> Result<Nanos, String> {
    let text = text.trim();
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = match text[number.len()..].to_ascii_lowercase().as_str() {
        "ms" => Some(0.001),
        "" | "s" | "sec" | "secs" | "second" | "seconds" => Some(1.0),
        "m" | "min" | "mins" | "minute" | "minutes" => Some(60.0),
        "h" | "hour" | "hours" => Some(3_600.0),
        "d" | "day" | "days" => Some(86_400.0),
        _ => None,
    };
    match (parse_number(number.trim_end()), unit) {
        (Some(number), Some(unit)) => to_nanos(number * unit).map_err(|cause| format!("`{text}` {cause}")),
        _ => Err(format!("`{text}` is not a time such as `500ms`, `0.5s`, `2m` or `1h`")),
    }
}

/// The error completes a sentence that starts with the value.
pub fn to_nanos(seconds: f64) -> Result<Nanos, &'static str> {
    if seconds.is_nan() {
        Err("is not a number")
    } else if seconds < 0.0 {
        Err("is below zero, and time only runs forwards")
    } else if seconds > limits::DURATION_SECONDS {
        Err("is over the limit of ten years")
    } else {
        Ok((seconds * 1e9).round() as Nanos)
    }
}
