//! The public face: all that changes while a game runs, and the calls that change it.

mod cast;
mod dialogue;
mod facts;
mod functions;
pub mod inspect;
#[cfg(feature = "minds")]
mod minds;
mod save;
#[cfg(feature = "scripts")]
mod scripts;
mod time;
mod under_way;

use std::fmt;

use quipwright_content::Rulebook;
pub use quipwright_core::dialogue::select::Match;
use quipwright_core::eval::seams::LinkedProgram;
use quipwright_core::functions::FactFunction;
pub use quipwright_core::happening::{Choice, Happening, LineEnd, Offer};
pub use quipwright_core::hypothetical::Rival;
pub use quipwright_core::notes::Note;
pub use quipwright_core::notices::Ending;
pub use quipwright_core::query::Query;
pub use quipwright_core::query::args::{FactArg, NameArg, ValueArg};
pub use quipwright_core::resolved_query::ResolvedQuery;
pub use quipwright_core::response::{Action, Response, Silence};
pub use quipwright_core::tracer::Tracer;
use quipwright_core::{Engine, commit};
use quipwright_lang::facts::Name;
#[cfg(feature = "minds")]
use quipwright_mind::extension::MindExtension;
#[cfg(feature = "minds")]
pub use quipwright_mind::{Branch, Decision, Event, Intent, Plan};
use quipwright_program::RngKey;
use save::set_aside::SetAside;
pub use under_way::{PlanStep, UnderWay};

/// A new game, with the extensions that its rules need. Rules with no minds or no scripts pay nothing for those.
#[cfg_attr(not(feature = "minds"), allow(unused_mut))]
fn new_engine(rulebook: &Rulebook, functions: &[(Name, FactFunction)], seed: u64) -> Engine {
    let (mut program, mut events) = (LinkedProgram::new(rulebook.program.clone()), None);
    program.set_functions(functions::linked(rulebook, functions));
    #[cfg(feature = "minds")]
    if program.minds.is_some() {
        program.link(&MindExtension);
        events = Some(&MindExtension as _);
    }
    #[cfg(feature = "scripts")]
    if program.scripts.sources().next().is_some() {
        program.link(&scripts::ScriptExtension);
    }
    Engine::new(program, events, RngKey(seed))
}

/// One running game: its facts, its characters, what has been said, and its stream of chance.
///
/// It reads no clock and no global random source, so the same calls with the same seed give the
/// same results on every platform.
#[derive(Clone)]
pub struct World {
    #[doc(hidden)]
    pub engine: Engine,
    #[doc(hidden)]
    pub rulebook: Rulebook,
    set_aside: Box<SetAside>,
    /// Those that the game has given, by name.
    functions: Vec<(Name, FactFunction)>,
}

impl World {
    /// A world with the declared characters, each with its starting facts.
    pub fn new(rulebook: &Rulebook, seed: u64) -> Self {
        let mut engine = new_engine(rulebook, &[], seed);
        for who in rulebook.program.vocabulary.characters.iter().map(Some).chain([None]) {
            commit::start_draining(&engine.program, &mut engine.state, who);
        }
        Self::of(engine, rulebook)
    }

    fn of(engine: Engine, rulebook: &Rulebook) -> Self {
        Self { engine, rulebook: rulebook.clone(), set_aside: Box::default(), functions: Vec::new() }
    }

    /// The rules that it runs on.
    pub fn rulebook(&self) -> &Rulebook {
        &self.rulebook
    }

    /// Takes what has gone wrong since the last call, such as a script that failed. Show these to
    /// writers. The world keeps the first thousand of each kind, and counts the rest.
    pub fn take_notes(&mut self) -> Vec<Note> {
        self.engine.take_notes()
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World").field("rulebook", &self.rulebook).finish_non_exhaustive()
    }
}
