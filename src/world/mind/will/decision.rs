//! Plans and decisions, as a game or a writer sees them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::facts::to_thousandths;

/// What a character would do about a goal, from [`World::plan`](crate::World::plan).
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Plan {
    /// Actions with their arguments, such as `walk_to(bar)`. If part of the goal is out of reach,
    /// they lead to the best state that is not.
    pub steps: Vec<String>,
    /// The sum of their costs.
    pub cost: f64,
    /// Each part of the goal that could not be reached. It is empty for a whole plan.
    pub out_of_reach: Vec<String>,
}

/// How a character chose its plan for a goal. It displays as a tree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Decision {
    /// The goal, with its arguments.
    pub goal: String,
    /// In seconds of game time.
    pub time: f64,
    /// Each branch is followed by those that grow from it.
    pub tree: Vec<Branch>,
    /// What kept it, or some of its options, from being planned.
    pub out_of_reach: Vec<String>,
}

/// An option, an outcome, or another character's move.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Branch {
    /// How many forks lie above it.
    pub depth: usize,
    /// An action, an outcome, or `mark: betray`.
    pub label: String,
    /// How likely it is, unless it is the character's own choice.
    pub probability: Option<f64>,
    /// What it is expected to be worth.
    pub utility: f64,
    /// For one of several options: how far it is from the character's traits, from 0 to 1.
    pub misfit: Option<f64>,
    /// For one of several options: what they are ranked by.
    pub score: Option<f64>,
    /// It is the option that the character takes, should it get here.
    pub is_chosen: bool,
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1}s  {}", self.time, self.goal)?;
        for branch in &self.tree {
            let mark = if branch.is_chosen { '*' } else { '-' };
            write!(
                f,
                "\n{:indent$}{mark} {}",
                "",
                branch.label,
                indent = 2 + 2 * branch.depth.min(crate::limits::TREE_NODES)
            )?;
            let numbers = [
                ("p", branch.probability),
                ("utility", Some(branch.utility)),
                ("misfit", branch.misfit),
                ("score", branch.score),
            ];
            for (position, (label, number)) in
                numbers.iter().filter_map(|(label, number)| Some((label, (*number)?))).enumerate()
            {
                write!(f, "{}{label} {}", if position == 0 { "  " } else { ", " }, to_thousandths(number))?;
            }
        }
        self.out_of_reach.iter().try_for_each(|part| write!(f, "\n  out of reach: {part}"))
    }
}
