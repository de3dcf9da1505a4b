//! A rulebook's scripts, and the two traits that keep them apart from the engine that runs them.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;

use super::{CustomId, FactRef, Problem, Vocabulary, keys_in, parse_key};
use crate::code::Compiled;
use crate::facts::{Name, Nanos, Value};

/// A function that the game gives to scripts.
pub type GameFunction = Arc<dyn Fn(&[Value]) -> Result<Value, String> + Send + Sync>;

/// A script can put this before the name of a game's function, where the name alone is a word of rhai's, such as `print`.
pub const GAME_FUNCTION_PREFIX: &str = "game_";

/// What the game and scripts call the function that works out this fact.
pub fn function_name(fact: &Name) -> &str {
    if fact.is_world_fact() { fact.as_str().get("world.".len()..).unwrap_or_default() } else { fact.as_str() }
}

/// The world, as one run of a script sees it. Keys are written as in a query.
pub trait Host {
    /// Takes work, in units of about one fact read, from what the whole call may do.
    fn spend(&self, work: usize) -> Result<(), String>;
    fn get(&self, key: &str) -> Result<Option<Value>, String>;
    fn has(&self, key: &str) -> Result<bool, String>;
    /// No value forgets the fact.
    fn set(&self, key: &str, value: Option<Value>, lasts: Option<Nanos>) -> Result<(), String>;
    /// A fraction, or with `range` a whole number, both ends included.
    fn random(&self, range: Option<(i64, i64)>) -> Result<f64, String>;
    /// The characters, or those of one kind, by seniority.
    fn cast(&self, kind: Option<&str>) -> Result<Vec<Name>, String>;
    /// The ids of the rules that match a query, the best first.
    fn matches(&self, event: &str, facts: &Entries) -> Result<Vec<Name>, String>;
    fn raise(&self, event: &str, facts: &Entries) -> Result<(), String>;
    fn suggest(&self, option: &str, suggestion: &ScriptedSuggestion) -> Result<(), String>;
}

/// A map that a script has given, in the order of its keys.
pub type Entries = [(String, Option<Value>)];

/// What a script says of an option that it suggests, by the keys that `suggest` has in a rule.
#[derive(Default)]
pub struct ScriptedSuggestion {
    pub to: Option<Value>,
    pub after: Nanos,
    pub attitude: f64,
    pub feel: Vec<(String, Option<Value>)>,
    pub facts: Vec<(String, Option<Value>)>,
}

/// Compiles and runs scripts. A script reaches the world through a [`Host`] and in no other way.
pub trait ScriptEngine: Send + Sync {
    /// Scripts are numbered from 0, in the order in which they compile.
    fn compile(&mut self, source: &str) -> Result<CustomId, Problem>;
    /// Adds functions that every script can call. They replace any of the same name from an earlier layer.
    fn share(&mut self, source: &str, layer: usize) -> Result<(), Problem>;
    /// Lets scripts read this fact by calling its function. It comes before any script is compiled.
    fn declare_function(&mut self, fact: &Name);
    /// Whether a shared script or the game defines this function.
    fn has_function(&self, name: &str) -> bool;
    /// The script's value, which is `None` for `()`, or why it failed.
    fn run(&self, script: CustomId, host: &dyn Host) -> Result<Option<Value>, String>;
}

/// The scripts of one rulebook: their text, and the engine that has compiled them. The default has no engine, and
/// refuses every script.
#[derive(Default)]
pub struct Scripts {
    engine: Option<Box<dyn ScriptEngine>>,
    own_sources: Vec<Box<str>>,
    shared_sources: Vec<Box<str>>,
    /// The facts that they name in quotes.
    facts: OnceLock<HashMap<Box<str>, Compiled<FactRef>, foldhash::fast::RandomState>>,
}

impl Scripts {
    pub fn new(engine: impl ScriptEngine + 'static) -> Self {
        Self { engine: Some(Box::new(engine)), ..Self::default() }
    }

    fn engine(&mut self) -> Result<&mut Box<dyn ScriptEngine>, Problem> {
        self.engine.as_mut().ok_or_else(|| Problem::new("script", 0..0, "this build cannot run scripts"))
    }

    /// See [`ScriptEngine::compile`].
    pub fn compile(&mut self, source: &str) -> Result<CustomId, Problem> {
        let script = self.engine()?.compile(source)?;
        self.own_sources.push(source.into());
        Ok(script)
    }

    /// See [`ScriptEngine::share`].
    pub fn share(&mut self, source: &str, layer: usize) -> Result<(), Problem> {
        self.engine()?.share(source, layer)?;
        self.shared_sources.push(source.into());
        Ok(())
    }

    /// See [`ScriptEngine::declare_function`].
    pub fn declare_functions(&mut self, vocabulary: &Vocabulary) {
        if let Some(engine) = &mut self.engine {
            for fact in &vocabulary.functions {
                engine.declare_function(fact);
            }
        }
    }

    /// See [`ScriptEngine::has_function`].
    pub fn has_function(&self, name: &str) -> bool {
        self.engine.as_ref().is_some_and(|engine| engine.has_function(name))
    }

    /// See [`ScriptEngine::run`].
    pub fn run(&self, script: CustomId, host: &dyn Host) -> Result<Option<Value>, String> {
        self.engine.as_ref().ok_or("there is no such script")?.run(script, host)
    }

    /// The fact that a script asks for. Only a key that the script has put together itself is parsed at each call.
    pub fn fact(&self, key: &str, vocabulary: &Vocabulary) -> Result<Cow<'_, Compiled<FactRef>>, String> {
        let compile = |key: &str| parse_key(key, vocabulary).map(Compiled::from);
        let facts = self.facts.get_or_init(|| {
            let keys = self.sources().flat_map(|script| keys_in(script).filter_map(|key| script.get(key.literal?)));
            keys.filter_map(|key| Some((key.into(), compile(key).ok()?))).collect()
        });
        facts.get(key).map_or_else(|| compile(key).map(Cow::Owned), |fact| Ok(Cow::Borrowed(fact)))
    }

    pub fn source(&self, script: CustomId) -> &str {
        &self.own_sources[script.0 as usize]
    }

    pub fn sources(&self) -> impl Iterator<Item = &str> {
        self.own_sources().chain(self.shared_sources())
    }

    /// The scripts in conditions, effects and text, in the order of their ids.
    pub fn own_sources(&self) -> impl Iterator<Item = &str> {
        self.own_sources.iter().map(|source| &**source)
    }

    /// The files and sections that define functions.
    pub fn shared_sources(&self) -> impl Iterator<Item = &str> {
        self.shared_sources.iter().map(|source| &**source)
    }
}
