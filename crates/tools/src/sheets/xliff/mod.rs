//! Writes and reads lines as XLIFF. It writes version 1.2, which every translator's tool opens, and reads 2 as well. A
//! "mark" here is one of XLIFF's inline elements, such as `<x/>` or `<pc>`.

mod read;
mod write;

pub(super) use read::read;
pub(crate) use write::to_xliff;

/// Starts the `ctype` of a mark that stands for one character.
const CODE_POINT: &str = "x-char-";
