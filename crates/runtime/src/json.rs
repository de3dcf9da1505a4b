//! JSON that both the protocol and explanations write.

use serde::{Serialize, Serializer};

/// Writes pairs as an object, in their order.
pub(crate) fn as_object<S: Serializer>(pairs: &[(String, impl Serialize)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}
