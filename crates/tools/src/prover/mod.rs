//! Proofs about rules: which can play, and in what state of the world.

pub(crate) mod check;
pub(crate) mod reach;
pub(crate) mod routes;
pub(crate) mod walk;
