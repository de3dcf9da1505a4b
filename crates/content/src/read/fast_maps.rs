//! The hash maps that loading uses.

/// A hash map whose order differs from run to run, so that order must never reach a result.
pub(super) type FastMap<K, V> = std::collections::HashMap<K, V, foldhash::fast::RandomState>;

/// As [`FastMap`].
pub(super) type FastSet<T> = std::collections::HashSet<T, foldhash::fast::RandomState>;
