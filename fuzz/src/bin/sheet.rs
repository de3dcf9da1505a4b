//! A translator's sheet, in any format.
#![no_main]

const RULES: &[u8] = include_bytes!("../../inn.yaml");

libfuzzer_sys::fuzz_target!(|sheet: &[u8]| {
    quipwright_fuzz::quip(
        &[("inn.yaml", RULES), ("sheet", sheet)],
        &["lines", "import", "/", "/sheet", "--locale", "pl"],
    );
});
