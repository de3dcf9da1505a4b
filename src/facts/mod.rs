//! Names, values, declarations and stores. Knows nothing of rules.

mod name;
pub(crate) mod packing;
mod schema;
mod shared;
mod spelling;
mod store;
mod value;

pub use name::Name;
pub(crate) use name::{Folded, NameMap, Names, did_you_mean, nearest, offer};
pub(crate) use schema::{Declaration, FactType, Purpose, Recall, SetBy, Stock, share_left};
pub(crate) use spelling::{fold, stable_hash};
pub(crate) use store::{Store, Stored, key_hash};
pub use value::Value;
pub(crate) use value::{ValueRef, parse_number, rounded, to_thousandths};

/// Game time, or a stretch of it, in nanoseconds. Whole units add up exactly.
pub(crate) type Nanos = u64;

pub(crate) const SECOND: Nanos = 1_000_000_000;
