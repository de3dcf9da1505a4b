//! Which of a program's indexes a rule is in.

/// One of a program's indexes, in the order in which they are built and packed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IndexKind {
    Dialogue,
    /// Feelings and norms.
    Reactions,
    Influences,
    /// Actions, and goals that start themselves.
    Tasks,
}

impl IndexKind {
    pub const ALL: [Self; 4] = [Self::Dialogue, Self::Reactions, Self::Influences, Self::Tasks];
}
