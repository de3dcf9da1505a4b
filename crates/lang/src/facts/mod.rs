//! Names, values, declarations and stores. Knows nothing of rules.

mod accents;
mod args;
mod decimal;
mod hints;
mod name;
mod names;
pub mod packing;
mod per_name;
mod schema;
mod shared;
mod spelling;
mod store;
mod value;

pub use accents::composed;
pub use args::Args;
pub use decimal::{decimal_remainder, decimal_result, decimal_sum};
pub use hints::{did_you_mean, is_slip, nearest, offer, with_hint};
pub use name::{Folded, Name, NameId, NameMap, OwnHash};
pub use names::Names;
pub use per_name::PerName;
pub use schema::{Custom, Declaration, Drift, FactType, SetBy, damped, share_left};
pub use spelling::{flag_word, fold, stable_hash, work_to_name};
pub use store::{Store, Stored, key_hash};
pub use value::{
    Count, Value, ValueRef, as_value, decimal_comma_hint, parse_number, rounded, same_keys, to_thousandths,
    whole_number,
};

/// Game time, or a stretch of it, in nanoseconds. Whole units add up exactly.
pub type Nanos = u64;

pub const SECOND: Nanos = 1_000_000_000;

pub fn to_seconds(time: Nanos) -> f64 {
    time as f64 / 1e9
}
