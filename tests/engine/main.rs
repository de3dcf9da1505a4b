//! The library, through its public interface.

mod allocation;
mod choosing;
mod conditions;
mod conversations;
mod diagnostics;
mod emotions;
mod events;
mod explaining;
mod facts;
mod files;
mod formulas;
mod ids;
mod index;
mod layers;
mod limits;
mod mind_faults;
mod norms;
mod packs;
mod replay;
mod saves;
mod scripts;
mod support;
mod traits;
mod variables;
mod variety;
