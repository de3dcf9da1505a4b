//! Resources, as they are declared: the lists that a Bayesian network is built from.

use serde::{Deserialize, Serialize};

use crate::facts::{Name, NameMap, Value};
use crate::lang::{Condition, Expr};

/// One item of a designer's list. It counts as 1 while its condition fails.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Multiplier {
    pub(crate) when: Condition,
    pub(crate) times: Expr,
    /// The resources that it reads.
    pub(crate) resources: Vec<u32>,
}

impl Multiplier {
    pub(crate) fn always(times: Expr) -> Self {
        Self { when: Condition::Always(true), times, resources: Vec::new() }
    }

    /// Makes a product 0 unless `needed` holds.
    pub(crate) fn requiring(needed: Condition) -> Self {
        Self { when: Condition::Not(Box::new(needed)), ..Self::always(Expr::Constant(Value::Number(0.0))) }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Resource {
    /// Also the fact that holds it.
    pub(crate) name: Name,
    /// Each state that it may be in while it is unknown, with the product that says how likely that is.
    pub(crate) states: Vec<(Value, Vec<Multiplier>)>,
    /// The resources that those products read.
    pub(crate) parents: Vec<u32>,
    /// By [`Stock`](crate::facts::Stock): what owning it adds, as a sum of products.
    pub(crate) adds: [Vec<Vec<Multiplier>>; 2],
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Resources {
    pub(crate) all: Vec<Resource>,
    pub(crate) by_name: NameMap<u32>,
    /// Actions that are worth something, and those that only get resources.
    pub(crate) activities: Vec<u32>,
    pub(crate) plans: Vec<u32>,
}

impl Resources {
    pub(crate) fn is_empty(&self) -> bool {
        self.all.is_empty() && self.activities.is_empty()
    }
}
