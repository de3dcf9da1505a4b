//! A table keyed by facts as rules name them, such as `carries(key)` or `from->gold`.

use std::collections::HashMap;

use quipwright_lang::facts::{Name, Value, key_hash};
use quipwright_lang::{Expr, FactRef, Owner};
use smallvec::SmallVec;

/// A value for each of some facts that have an owner or arguments.
pub(super) struct FactTable<V>(HashMap<u64, SmallVec<[(FactRef, V); 1]>, foldhash::fast::RandomState>);

impl<V> Default for FactTable<V> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

fn hash_of(fact: &FactRef) -> u64 {
    let owner = match &fact.owner {
        Owner::Speaker | Owner::World => 0,
        Owner::Character(name) => name.table_hash(),
        Owner::NamedBy(owner) => hash_of(owner),
    };
    key_hash(&fact.name, fact.args.iter().filter_map(Expr::constant).map(Value::by_ref)) ^ owner.rotate_left(1)
}

fn is_same_fact(left: &FactRef, right: &FactRef) -> bool {
    let is_same_owner = match (&left.owner, &right.owner) {
        (Owner::Speaker, Owner::Speaker) | (Owner::World, Owner::World) => true,
        (Owner::Character(left), Owner::Character(right)) => left == right,
        (Owner::NamedBy(left), Owner::NamedBy(right)) => is_same_fact(left, right),
        _ => false,
    };
    is_same_owner && left.name == right.name && are_same_values(&left.args, &right.args)
}

fn are_same_values(left: &[Expr], right: &[Expr]) -> bool {
    let is_same = |pair: (&Expr, &Expr)| match pair {
        (Expr::Constant(left), Expr::Constant(right)) => left.by_ref().is_same_key(right.by_ref()),
        (Expr::Fact(left), Expr::Fact(right)) => is_same_fact(left, right),
        (Expr::Arithmetic(one, left), Expr::Arithmetic(other, right)) => {
            one == other && are_same_values(&**left, &**right)
        }
        _ => false,
    };
    left.len() == right.len() && left.iter().zip(right).all(is_same)
}

impl<V> FactTable<V> {
    pub(super) fn get(&self, fact: &FactRef) -> Option<&V> {
        Some(&self.0.get(&hash_of(fact))?.iter().find(|(known, _)| is_same_fact(known, fact))?.1)
    }

    /// For the speaker's fact, or the world's, with exactly these arguments.
    #[inline]
    pub(super) fn get_by_key(&self, name: &Name, args: &[Value]) -> Option<&V> {
        let is_it = |fact: &FactRef| {
            let is_same = |(own, given): (&Expr, &Value)| {
                own.constant().is_some_and(|own| own.by_ref().is_same_key(given.by_ref()))
            };
            fact.name == *name && fact.args.len() == args.len() && fact.args.iter().zip(args).all(is_same)
        };
        if self.0.is_empty() {
            return None;
        }
        Some(&self.0.get(&key_hash(name, args.iter().map(Value::by_ref)))?.iter().find(|(known, _)| is_it(known))?.1)
    }

    /// The fact must not be there yet.
    pub(super) fn insert(&mut self, fact: FactRef, value: V) {
        self.0.entry(hash_of(&fact)).or_default().push((fact, value));
    }
}
