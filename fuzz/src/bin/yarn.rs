//! A whole Yarn file.
#![no_main]

libfuzzer_sys::fuzz_target!(|yarn: &[u8]| quipwright_fuzz::try_file("scene.yarn", yarn));
