//! Exact inference on a discrete Bayesian network, by variable elimination.

use quipwright_lang::pool::PooledVec;
use smallvec::SmallVec;

/// The positions of the variables that a [`Table`] ranges over.
pub type Variables = SmallVec<[usize; 6]>;

/// A number for each way of setting some variables. The first variable changes fastest.
#[derive(Clone, Debug)]
pub struct Table {
    pub variables: Variables,
    values: PooledVec<f64>,
}

/// `sizes` has the number of states of every variable in the network.
pub fn cells(variables: &[usize], sizes: &[usize]) -> usize {
    variables.iter().fold(1, |cells, variable| cells.saturating_mul(sizes[*variable]))
}

impl Table {
    /// `value` is given the state of every variable in the network, of which only its own mean anything.
    pub fn new(variables: Variables, sizes: &[usize], mut value: impl FnMut(&mut [usize]) -> f64) -> Self {
        let mut states = sizes.iter().map(|_| 0).collect::<PooledVec<_>>();
        let at = |mut cell: usize| {
            for variable in &variables {
                (states[*variable], cell) = (cell % sizes[*variable], cell / sizes[*variable]);
            }
            value(&mut states)
        };
        Self { values: (0..cells(&variables, sizes)).map(at).collect(), variables }
    }

    pub fn at(&self, states: &[usize], sizes: &[usize]) -> f64 {
        self.values[self.variables.iter().rev().fold(0, |cell, variable| cell * sizes[*variable] + states[*variable])]
    }

    /// So that many unlikely observations do not multiply to nothing.
    pub fn scaled_to_one(mut self) -> Self {
        let most = self.values.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        for value in self.values.iter_mut() {
            *value /= most;
        }
        self
    }
}

/// The variables that share a table with this one, itself among them.
fn neighbours(variable: usize, tables: &[Variables]) -> Variables {
    let mut found: PooledVec<_> = tables.iter().filter(|table| table.contains(&variable)).flatten().copied().collect();
    found.sort_unstable();
    found.chunk_by(usize::eq).map(|same| same[0]).collect()
}

/// The order in which to sum the variables out, always the cheapest next. Each cell is taken from `work`, and the
/// error is the variable at which that runs out.
pub fn elimination_order(
    mut tables: PooledVec<Variables>,
    sizes: &[usize],
    work: &mut usize,
) -> Result<PooledVec<usize>, usize> {
    let cost = |variable: usize, tables: &[Variables]| {
        Some(neighbours(variable, tables)).filter(|around| !around.is_empty()).map(|around| cells(&around, sizes))
    };
    let mut costs: PooledVec<_> = (0..sizes.len()).map(|variable| cost(variable, &tables)).collect();
    let mut order = PooledVec::new();
    while let Some((cells, next)) =
        costs.iter().zip(0..).filter_map(|(cost, variable)| Some(((*cost)?, variable))).min()
    {
        *work = work.checked_sub(cells).ok_or(next)?;
        let around = neighbours(next, &tables);
        tables.retain(|table| !table.contains(&next));
        tables.push(around.iter().copied().filter(|variable| *variable != next).collect());
        for variable in around {
            costs[variable] = cost(variable, &tables);
        }
        order.push(next);
    }
    Ok(order)
}

/// The sum, over every way of setting their variables, of the product of the tables. `None` if `work` runs out.
pub fn total(mut tables: PooledVec<Table>, sizes: &[usize], work: &mut usize) -> Option<f64> {
    let order = elimination_order(tables.iter().map(|table| table.variables.clone()).collect(), sizes, work).ok()?;
    for variable in order {
        let joined: PooledVec<_> = tables.edit().extract_if(.., |table| table.variables.contains(&variable)).collect();
        let mut others =
            neighbours(variable, &joined.iter().map(|table| table.variables.clone()).collect::<PooledVec<_>>());
        others.retain(|other| *other != variable);
        let summed = Table::new(others, sizes, |states| {
            let product = |state| {
                states[variable] = state;
                joined.iter().map(|table| table.at(states, sizes)).product::<f64>()
            };
            (0..sizes[variable]).map(product).sum()
        });
        tables.push(summed);
    }
    Some(tables.iter().map(|table| table.values[0]).product())
}
