//! A translator's CSV or XLIFF.
#![no_main]

const RULES: &[u8] = include_bytes!("../../inn.yaml");

libfuzzer_sys::fuzz_target!(|sheet: &[u8]| {
    let name = if sheet.starts_with(b"<") { "/sheet.xlf" } else { "/sheet.csv" };
    quipwright_fuzz::quip(
        &[("inn.yaml", RULES), (&name[1..], sheet)],
        &["lines", "import", "/", name, "--locale", "pl"],
    );
});
