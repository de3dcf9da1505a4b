//! Works out what a rule would say and do. Nothing here changes the world, so a failure leaves nothing half written.

pub mod bindings;
pub mod blockers;
pub mod effects;
pub(crate) mod flow;
pub(crate) mod menu;
mod repeats;
pub mod speakers;
pub mod text;
pub mod turn;
mod voice;
