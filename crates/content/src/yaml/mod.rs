//! YAML, as a tree that keeps every value's text and place. No value is given a type here, so
//! `No`, `007` and `null` reach the reader as they were typed.

mod build;
mod fields;
mod mistakes;
mod node;
mod parse;
mod write;

pub(crate) use build::Built;
pub use fields::Fields;
pub(crate) use mistakes::{quoted_line, warn_of_lost_text};
pub use node::{Node, Shape, Tree};
pub use write::{double_quoted, name_scalar, scalar};
