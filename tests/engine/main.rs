//! The library, through its public interface.

mod allocation;
mod choosing;
mod conditions;
mod diagnostics;
mod explaining;
mod facts;
mod files;
mod ids;
mod index;
mod layers;
mod limits;
mod support;
