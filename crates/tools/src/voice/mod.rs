//! Recording: what each actor has to say, the scripts that they say it from, and what has been recorded.

mod clashes;
pub(crate) mod ledger;
pub(crate) mod page;
pub(crate) mod script;
pub(crate) mod sounds;
mod takes;
pub(crate) mod text;
pub(crate) mod workbook;

pub(crate) use clashes::report_clashes;
pub(crate) use takes::{Take, Takes};

/// Text that is safe as the name of a file, on any system.
pub(crate) fn file_name(text: &str) -> String {
    let name = text.replace(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter), "_");
    // Windows keeps these for devices, whatever extension follows.
    let is_device = match name.to_ascii_lowercase().as_bytes() {
        b"con" | b"prn" | b"aux" | b"nul" => true,
        [b'c', b'o', b'm', digit] | [b'l', b'p', b't', digit] => digit.is_ascii_digit(),
        _ => false,
    };
    if is_device { name + "_" } else { name }
}
