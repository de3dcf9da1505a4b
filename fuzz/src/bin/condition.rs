//! Conditions and effects.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| quipwright_fuzz::try_under(&["when", "remember"], text));
