//! One of Valve's scripts.
#![no_main]

libfuzzer_sys::fuzz_target!(|script: &[u8]| {
    quipwright_fuzz::quip(&[("root.txt", script)], &["import", "talker", "/root.txt", "--out", "/out"]);
});
