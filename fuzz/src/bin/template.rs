//! The words of a line.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| quipwright_fuzz::try_under(&["say"], text));
