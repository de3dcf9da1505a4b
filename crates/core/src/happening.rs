//! What a tick gives back to the game.

use crate::response::Response;

/// Something that fell due during a `tick`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Happening {
    /// A follow-up was answered, a speech went on to its next step, or a feeling or a norm led a
    /// character to say or do something.
    Line(Response),
    /// A character has finished speaking, and waits for the player to `choose`.
    #[non_exhaustive]
    Choices {
        /// Who offers them.
        who: Option<String>,
        /// Those that apply.
        choices: Vec<Choice>,
    },
    /// The player did not choose in time.
    #[non_exhaustive]
    TimedOut {
        /// Who offered the choices.
        who: Option<String>,
        /// The `default` choice, if one was taken.
        chosen: Option<Response>,
    },
}

/// An option that the player can pick.
///
/// ```
/// # use std::time::Duration;
/// # use quipwright::*;
/// let book = Rulebook::from_yaml("rules: [{on: talk, say: Tea?, choices: [Please., Never.]}]")?;
/// let mut world = World::new(&book, 1);
/// world.respond(Query::on("talk").who("ann").from("player"));
/// assert!(matches!(world.tick(Duration::from_secs(2))[..], [Happening::Choices { .. }]));
///
/// let choices = world.choices("ann")?;
/// assert_eq!(world.choose("ann", &choices[1].id)?.to_string(), "player: Never.");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Choice {
    /// What to pass to `World::choose`.
    pub id: String,
    /// The words to show.
    pub text: String,
}
