//! A whole rule file.
#![no_main]

libfuzzer_sys::fuzz_target!(|yaml: &[u8]| quipwright_fuzz::try_file("rules.yaml", yaml));
