//! Plans and decisions, as a game or a writer sees them.

use std::fmt;

use quipwright_lang::facts::{as_value, to_thousandths, whole_number};
use serde::{Deserialize, Serialize};

/// What a character would do about a goal, from `World::plan`.
///
/// ```
/// # use std::time::Duration;
/// # use quipwright::*;
/// let book = Rulebook::from_yaml("
/// characters: {ann: {}}
/// actions: {fetch_key: {remember: has_key = true}, unlock: {needs: has_key, remember: inside = true}}
/// goals: {enter: {achieve: inside}}")?;
/// let mut world = World::new(&book, 1);
/// assert_eq!(world.plan("ann", "enter")?.steps, ["fetch_key", "unlock"]);
///
/// world.set("ann", "wants.enter", true)?;
/// assert!(matches!(&world.tick(Duration::ZERO)[..], [Happening::Line(step)] if step.awaits_report()));
/// world.report("ann", "fetch_key", "done")?;
/// assert_eq!(world.get("ann", "has_key")?, Some(Value::Flag(true)));
///
/// let decision = &world.explain_decisions("ann")?[0];
/// assert_eq!((&*decision.goal, &*decision.tree[0].label), ("enter", "fetch_key"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Plan {
    /// Actions with their arguments, such as `walk_to(bar)`. If part of the goal is out of reach,
    /// they lead to the best state that is not.
    pub steps: Vec<String>,
    /// The sum of their costs.
    #[serde(serialize_with = "as_value")]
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
    #[serde(deserialize_with = "whole_number")]
    pub depth: usize,
    /// An action, an outcome, or `mark: betray`.
    pub label: String,
    /// How likely it is to come about, or to be drawn.
    pub probability: Option<f64>,
    /// What it is expected to be worth, where it is weighed on a tree.
    pub utility: Option<f64>,
    /// For one of several options: how far it is from the character's traits, from 0 to 1.
    pub misfit: Option<f64>,
    /// For one of several options: what they are ranked by.
    pub score: Option<f64>,
    /// It is the option that the character takes, should it get here.
    pub is_chosen: bool,
    /// It was chosen by a draw, in which another could have come up.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_drawn: bool,
    /// What its score comes of, such as each influence with its weight.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<(String, f64)>,
    /// What else there is to say of it, such as the context in which it was learned.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

pub(super) fn write_parts<'a>(f: &mut fmt::Formatter<'_>, parts: impl Iterator<Item = (&'a str, f64)>) -> fmt::Result {
    parts.enumerate().try_for_each(|(at, (part, number))| {
        write!(f, "{}{part} {}", if at == 0 { "  <- " } else { ", " }, to_thousandths(number))
    })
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
                indent = 2 + 2 * branch.depth.min(quipwright_lang::limits::TREE_NODES)
            )?;
            let numbers = [
                ("p", branch.probability),
                ("utility", branch.utility),
                ("misfit", branch.misfit),
                ("score", branch.score),
            ];
            for (position, (label, number)) in
                numbers.iter().filter_map(|(label, number)| Some((label, (*number)?))).enumerate()
            {
                write!(f, "{}{label} {}", if position == 0 { "  " } else { ", " }, to_thousandths(number))?;
            }
            write_parts(f, branch.parts.iter().map(|(part, number)| (part.as_str(), *number)))?;
            f.write_str(if branch.is_drawn { "  (drawn by chance)" } else { "" })?;
            branch.note.iter().try_for_each(|note| write!(f, "  ({note})"))?;
        }
        self.out_of_reach.iter().try_for_each(|part| write!(f, "\n  out of reach: {part}"))
    }
}
