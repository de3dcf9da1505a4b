//! Which of a program's indexes a rule is in.

/// One of a program's three indexes, in the order in which they are built and packed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IndexKind {
    Dialogue,
    /// Feelings and norms.
    Reactions,
    Influences,
}
