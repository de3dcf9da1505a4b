//! Finds the facts and the events that a script names, without running it.

use std::ops::Range;

/// A call that reads or writes a fact.
pub struct Key {
    pub is_written: bool,
    /// Where the key stands, inside its quotes. With none it is worked out, and could be any fact.
    pub literal: Option<Range<usize>>,
}

pub fn keys_in(script: &str) -> impl Iterator<Item = Key> {
    calls_in(script, &[("get", false), ("has", false), ("set", true), ("forget", true)])
}

/// The events that a script raises or suggests, where it names them in quotes.
pub fn events_in(script: &str) -> impl Iterator<Item = &str> {
    calls_in(script, &[("raise", true), ("suggest", true)]).filter_map(|call| script.get(call.literal?))
}

/// Each function comes with whether it writes.
fn calls_in<'a>(script: &'a str, functions: &'static [(&str, bool)]) -> impl Iterator<Item = Key> + use<'a> {
    functions.iter().copied().flat_map(move |(verb, is_written)| {
        script.match_indices(verb).filter_map(move |(at, _)| {
            let (before, after) = (&script[..at], script[at + verb.len()..].trim_start());
            if before.ends_with(|last: char| last.is_alphanumeric() || last == '_') {
                return None;
            }
            if after.starts_with("/*") || after.starts_with("//") {
                return Some(Key { is_written, literal: None });
            }
            let Some(arguments) = after.strip_prefix('(') else {
                // A function can be reached by its name, as in `Fn("set")`.
                let is_named = before.ends_with(['"', '`']) && after.starts_with(['"', '`']);
                return is_named.then_some(Key { is_written, literal: None });
            };
            // In `key.set("a")` the key is what stands before the dot.
            let is_method = before.trim_end().ends_with('.');
            let quoted = if is_method { None } else { arguments.trim_start().strip_prefix('"') };
            let literal = quoted.and_then(|quoted| {
                let ((key, rest), start) = (quoted.split_once('"')?, script.len() - quoted.len());
                (rest.trim_start().starts_with([',', ')']) && !key.contains('\\')).then_some(start..start + key.len())
            });
            Some(Key { is_written, literal })
        })
    })
}
