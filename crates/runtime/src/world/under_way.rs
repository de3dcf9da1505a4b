//! What is in progress, and who is there, for a game that has to draw its screen again.

use quipwright_core::dialogue::under_way;
use quipwright_lang::facts::Value;
use serde::Serialize;

use super::{Offer, Response, World};
use crate::json::as_object;

/// All that has started and has yet to end, from [`World::under_way`].
///
/// ```
/// # use quipwright::*;
/// let book = Rulebook::from_yaml("
/// rules: [{say: {id: hello, text: Hello.}}]
/// translations: {de: {hello: Hallo.}}")?;
/// let mut world = World::new(&book, 1);
/// world.respond(Query::new().who("ann"));
/// world.set_locale("de")?;
/// assert_eq!(world.under_way().lines[0].to_string(), "ann: Hallo.");
/// assert!(world.characters().eq(["ann"]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct UnderWay {
    /// The lines that are being said, in the world's language as it is now. Each has the time at which it began, and no
    /// actions, since those have been done.
    pub lines: Vec<Response>,
    /// The choices that are open.
    pub offers: Vec<Offer>,
    /// The steps of plans that characters are carrying out.
    pub steps: Vec<PlanStep>,
}

/// An action that a character has begun as a step of a plan.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PlanStep {
    /// Who is doing it.
    pub who: String,
    /// The name of the action.
    pub action: String,
    /// Its arguments, by name.
    #[serde(serialize_with = "as_object")]
    pub args: Vec<(String, Value)>,
    /// The plan goes no further until the game calls `report`.
    pub awaits_report: bool,
}

impl World {
    /// The lines, choices and steps of plans that are in progress. Call it after a load or a change of language.
    pub fn under_way(&self) -> UnderWay {
        let (lines, offers) = (under_way::lines(&self.engine), under_way::offers(&self.engine));
        UnderWay { lines, offers, steps: self.plan_steps() }
    }

    /// The names of all characters: the declared ones, and then the others in the order in which they came.
    pub fn characters(&self) -> impl Iterator<Item = &str> {
        self.cast().map(|(name, _)| name.as_str())
    }

    #[cfg(feature = "minds")]
    fn plan_steps(&self) -> Vec<PlanStep> {
        let mut steps = Vec::new();
        for (who, _) in self.cast() {
            for running in quipwright_mind::will::inspect::running_steps(&self.engine, who) {
                let (action, args) = (running.action.to_string(), running.args);
                steps.push(PlanStep { who: who.to_string(), action, args, awaits_report: running.awaits_report });
            }
        }
        steps
    }

    #[cfg(not(feature = "minds"))]
    fn plan_steps(&self) -> Vec<PlanStep> {
        Vec::new()
    }
}
