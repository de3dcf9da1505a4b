//! Resources, as they are declared: the lists that a Bayesian network is built from.

use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Name, Value};
use quipwright_lang::{Condition, Expr};
use serde::{Deserialize, Serialize};

quipwright_lang::id_type! {
    /// A declared resource.
    ResourceId for Resource
}

/// One item of a designer's list. It counts as 1 while its condition fails.
#[derive(Clone, Serialize, Deserialize)]
pub struct Multiplier {
    pub when: Compiled<Condition>,
    pub times: Compiled<Expr>,
    /// The resources that it reads.
    pub resources: Vec<ResourceId>,
}

impl Multiplier {
    pub fn always(times: Expr) -> Self {
        Self { when: Condition::Always(true).into(), times: times.into(), resources: Vec::new() }
    }

    /// Makes a product 0 unless `needed` holds.
    pub fn requiring(needed: Condition) -> Self {
        Self { when: Condition::Not(Box::new(needed)).into(), ..Self::always(Expr::Constant(Value::Number(0.0))) }
    }
}

/// Something that a character can own, as a variable of a Bayesian network.
#[derive(Serialize, Deserialize)]
pub struct Resource {
    /// Also the fact that holds it.
    pub name: Name,
    /// Each state that it may be in while it is unknown, with the product that says how likely that is.
    pub states: Vec<(Value, Vec<Multiplier>)>,
    /// The resources that those products read.
    pub parents: Vec<ResourceId>,
    /// By [`Stock`](super::Stock): what owning it adds, as a sum of products.
    pub adds: [Vec<Vec<Multiplier>>; 2],
}
