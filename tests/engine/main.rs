//! The library, through its public interface.

mod allocation;
mod choosing;
mod conditions;
mod conversations;
mod diagnostics;
mod explaining;
mod facts;
mod files;
mod ids;
mod index;
mod layers;
mod limits;
mod replay;
mod saves;
mod scripts;
mod support;
mod variety;
