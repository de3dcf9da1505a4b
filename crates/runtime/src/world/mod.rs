//! The public face: all that changes while a game runs, and the calls that change it.

mod blackboard;
mod budget;
mod cast;
mod control;
mod decks;
mod departures;
pub(crate) mod dialogue;
pub(crate) mod eval;
mod expiries;
mod hypothetical;
pub mod inspect;
pub mod mind;
pub(crate) mod notes;
mod removed;
mod write;

pub(crate) mod query;
pub(crate) mod response;
mod save;
mod state;
mod tick;
pub(crate) mod tracer;
mod typos;

use std::fmt;

pub use dialogue::choices::Choice;
use dialogue::floor::Floor;
pub use dialogue::select::Match;
use eval::EvalContext;
pub use hypothetical::Rival;
use mind::journal::MindLog;
pub use mind::{Branch, Decision, Event, Intent, Plan};
pub use notes::Note;
use notes::Notes;
pub use query::Query;
use query::args::check_character_name;
pub use query::args::{FactArg, NameArg, ValueArg};
pub use query::resolved::ResolvedQuery;
use quipwright_content::Rulebook;
use quipwright_lang::facts::{Name, Value};
use quipwright_lang::{Error, Facts, Location, key_of};
use quipwright_matcher::Found;
use quipwright_program::RngKey;
pub use response::{Action, Response, Silence};
use state::State;
pub use tick::Happening;
pub use tracer::Tracer;
pub(crate) use typos::Sort;
use write::{Write, by_ref};

/// One running game: its facts, its characters, what has been said, and its stream of chance.
///
/// It reads no clock and no global random source, so the same calls with the same seed give the
/// same results on every platform.
#[derive(Clone)]
// What a match touches comes first, in neighbouring cache lines.
#[repr(C, align(64))]
pub struct World {
    #[doc(hidden)]
    pub rulebook: Rulebook,
    found: Found,
    #[doc(hidden)]
    pub state: State,
    notes: Notes,
    /// The locale that the game asked for, and those that stand in for it.
    locales: Vec<String>,
    /// The last response. Its memory serves again if the game has dropped its copy.
    spare: Option<Response>,
    #[doc(hidden)]
    pub trace: Option<Tracer>,
    /// When present, gets what goes on in minds, for a scene's transcript and coverage.
    #[doc(hidden)]
    pub watch: Option<Box<MindLog>>,
}

impl World {
    /// A world with the declared characters, each with its starting facts.
    pub fn new(rulebook: &Rulebook, seed: u64) -> Self {
        Self {
            state: State::new(&rulebook.program, RngKey(seed)),
            rulebook: rulebook.clone(),
            found: Found::default(),
            notes: Notes::default(),
            locales: Vec::new(),
            spare: None,
            trace: None,
            watch: None,
        }
    }

    /// The rules that it runs on.
    pub fn rulebook(&self) -> &Rulebook {
        &self.rulebook
    }

    /// Sets a fact until it is set again. A value of `None` unsets it.
    ///
    /// `who` may be `None` for a fact such as `world.alarm` or `mara->health`, which says whose
    /// it is. Any other fact with no `who` is read by queries that have no `who`.
    ///
    /// ```
    /// # use quipwright::{Rulebook, Value, World};
    /// let book = Rulebook::from_yaml("facts: {health: {type: number, default: 100}}")?;
    /// let mut world = World::new(&book, 1);
    /// world.set("mara", "health", 35)?;
    /// world.set(None, "world.alarm", true)?;
    /// assert_eq!(world.get("mara", "health")?, Some(Value::Number(35.0)));
    /// assert!(world.set("mara", "health", "low").is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set<'a>(
        &mut self,
        who: impl Into<NameArg<'a>>,
        fact: impl Into<FactArg<'a>>,
        value: impl Into<ValueArg<'a>>,
    ) -> Result<(), Error> {
        self.set_fact(who.into(), fact.into(), value.into())
    }

    fn set_fact(&mut self, who: NameArg<'_>, fact: FactArg<'_>, value: ValueArg<'_>) -> Result<(), Error> {
        if self.state.overwrite(&self.rulebook.program, who, fact, value).is_none() {
            let write = self.plan_write(who, fact, value)?;
            self.state.write(&self.rulebook.program, &write);
        }
        Ok(())
    }

    /// Sets all of the facts, or none.
    #[doc(hidden)]
    pub fn set_all(&mut self, who: Option<&str>, facts: &[(String, Option<Value>)]) -> Result<(), Error> {
        let writes = facts.iter().map(|(fact, value)| self.plan_write(who.into(), fact.into(), value.as_ref().into()));
        for write in &writes.collect::<Result<Vec<_>, _>>()? {
            self.state.write(&self.rulebook.program, write);
        }
        Ok(())
    }

    fn plan_write(&self, who: NameArg<'_>, fact: FactArg<'_>, value: ValueArg<'_>) -> Result<Write, Error> {
        let program = &*self.rulebook.program;
        let query = ResolvedQuery::by(who.to_speaker(program)?);
        let context = EvalContext::new(program, &self.state, &query);
        let (fact, value) = (fact.to_ref(program)?, value.to_value(program));
        if !program.knows_fact(&fact.name) {
            self.state.typos.suspect(Sort::Fact, fact.name.as_str());
        }
        if let Some((declaration, value)) = program.vocabulary.declaration(&fact.name).zip(value.as_ref()) {
            declaration.check_range(&fact.name, value).map_err(Error::new)?;
        }
        // With no `who`, `ann->gold` is Ann's, whether or not she is in the cast yet.
        let write = if query.who.is_none() {
            context.plan_passing(&fact, value)
        } else {
            context.plan_write(&fact, value, None)
        };
        let write = write.map_err(Error::new)?;
        if let Some(newcomer) = write.whose.name().filter(|name| !self.has_character(*name)) {
            check_character_name(newcomer)?;
            self.state.typos.suspect(Sort::Character, newcomer.as_str());
        }
        self.require_not_removed(write.whose.name()).map(|()| write)
    }

    /// Reads a fact, or its default. `who` is as for [`set`](Self::set).
    pub fn get<'a>(&self, who: impl Into<NameArg<'a>>, fact: impl Into<FactArg<'a>>) -> Result<Option<Value>, Error> {
        let program = &*self.rulebook.program;
        let query = ResolvedQuery::by(who.into().to_speaker(program)?);
        let context = EvalContext::new(program, &self.state, &query);
        let fact = fact.into().to_ref(program)?;
        let value = fact.read(&context).map(|value| value.to_value());
        if value.is_none() && program.vocabulary.names.id(&fact.name).is_none() {
            self.state.typos.suspect(Sort::Fact, fact.name.as_str());
        }
        context.checked(value).map_err(Error::new)
    }

    /// Every fact that is set for a character, and each emotion that it feels, sorted by key.
    #[doc(hidden)]
    pub fn facts_of(&self, who: &str) -> Result<Vec<(String, Value)>, Error> {
        let program = &*self.rulebook.program;
        let query = ResolvedQuery::by(NameArg::from(who).to_speaker(program)?);
        let context = EvalContext::new(program, &self.state, &query);
        let stored = self.state.cast.facts_of(program, query.who.as_ref());
        let mut keys: Vec<_> = stored.map(|stored| (&stored.name, stored.args.to_vec())).collect();
        for (emotion, toward) in context.emotions_felt() {
            keys.extend([(emotion, Vec::new()), (emotion, toward.cloned().into_iter().collect())]);
        }
        let fact = |(name, args): &(&Name, Vec<Value>)| {
            let location = Location::of(name, &by_ref(args));
            context.given(&location)?;
            Some((key_of(name, args), context.value(&location)?.to_value()))
        };
        let facts: std::collections::BTreeMap<_, _> = keys.iter().filter_map(fact).collect();
        Ok(facts.into_iter().collect())
    }

    /// Takes what has gone wrong since the last call, such as a script that failed. Show these to
    /// writers. The world keeps the first thousand of each kind, and counts the rest.
    pub fn take_notes(&mut self) -> Vec<Note> {
        let mut notes = self.notes.take();
        notes.extend(self.state.typos.take(&self.rulebook.program).into_iter().map(Note::typo));
        notes
    }

    /// Has a name that nothing takes reported among the notes, if it is new.
    pub(crate) fn suspect(&self, sort: Sort, name: &str) {
        self.state.typos.suspect(sort, name);
    }

    /// Returns whether this began a call, which then has to be ended. A call inside another shares its budget.
    #[inline]
    #[doc(hidden)]
    pub fn begin_call(&self) -> bool {
        self.state.budget.begin_call(self.state.size(&self.rulebook.program), self.state.now)
    }

    #[inline]
    #[doc(hidden)]
    pub fn end_call(&self, is_outermost: bool) {
        let budget = &self.state.budget;
        if is_outermost && budget.is_overdrawn() {
            self.notes.fault(format_args!("some rules and characters were passed over: {}", budget.excess()));
        }
        budget.end_call(is_outermost);
    }

    #[inline]
    pub(crate) fn as_one_call<T>(&mut self, act: impl FnOnce(&mut Self) -> T) -> T {
        let is_outermost = self.begin_call();
        let result = act(self);
        self.end_call(is_outermost);
        result
    }

    #[inline]
    pub(crate) fn floor(&self) -> Floor<'_> {
        Floor::new(&self.rulebook.program, &self.state.cast, &self.state.conversations)
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World").field("rulebook", &self.rulebook).finish_non_exhaustive()
    }
}
