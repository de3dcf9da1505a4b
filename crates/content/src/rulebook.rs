//! The loaded rules, and the ways to load them.

use std::fmt;
use std::sync::Arc;

use quipwright_lang::facts::Name;
use quipwright_lang::{Error, GameFunction, function_name};
use quipwright_matcher::Index;
use quipwright_program::{Fact, Languages, Program};

use super::{Diagnostic, compiled};

/// Rules, checked and indexed. It never changes, is cheap to clone, and can be shared by any
/// number of worlds on any threads.
#[derive(Clone)]
pub struct Rulebook {
    #[doc(hidden)]
    pub program: Arc<Program>,
    warnings: Arc<[Diagnostic]>,
    /// The functions that its loader had.
    #[doc(hidden)]
    pub loaded_with: Vec<(String, GameFunction)>,
}

impl Rulebook {
    pub(super) fn new(program: Program, warnings: Vec<Diagnostic>) -> Self {
        Self { program: Arc::new(program), warnings: warnings.into(), loaded_with: Vec::new() }
    }

    /// Keeps its names for as long as the process runs, so that threads can share them without counting references.
    pub(super) fn for_play(self, functions: &[(String, GameFunction)]) -> Self {
        self.program.vocabulary.names.make_lasting();
        Self { loaded_with: functions.to_vec(), ..self }
    }

    /// A compiled pack, as `quip build` writes it. Only this version of Quipwright loads it.
    ///
    /// ```
    /// # use quipwright::{Loader, Rulebook};
    /// let pack = Rulebook::from_yaml("rules: [{id: hello, say: Hi.}]")?.compile()?;
    /// let book = Loader::new().files([("game.quip", pack)]).load()?;
    /// assert_eq!(book.rule_ids().collect::<Vec<_>>(), ["hello"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn compile(&self) -> Result<Vec<u8>, Error> {
        compiled::pack(&self.program).map_err(Error::new)
    }

    /// What loaded, but may not mean what its writer meant.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The id of every rule, feeling and norm, in the order written. Those of any packs come first.
    pub fn rule_ids(&self) -> impl ExactSizeIterator<Item = &str> {
        self.program.rules.iter().map(|rule| rule.id.as_str())
    }

    /// The names of the emotions that characters can feel. Each is also a fact, which holds its intensity.
    ///
    /// ```
    /// let book = quipwright::Rulebook::from_yaml("emotions: {glee: {pleasant: true}}")?;
    /// assert!(book.emotions().eq(["glee"]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[cfg(feature = "minds")]
    pub fn emotions(&self) -> impl Iterator<Item = &str> {
        self.program.minds.iter().flat_map(|minds| &minds.emotions).map(|emotion| emotion.name.as_str())
    }

    /// The names of the functions that the rules want from the game, by `set_by: function`.
    ///
    /// ```
    /// let book = quipwright::Rulebook::from_yaml("facts: {world.is_raining: {type: flag, set_by: function}}")?;
    /// assert!(book.functions().eq(["is_raining"]));
    /// # Ok::<(), quipwright::LoadError>(())
    /// ```
    pub fn functions(&self) -> impl Iterator<Item = &str> {
        self.program.vocabulary.functions.iter().map(function_name)
    }

    /// The locale that the rules are written in, and then each that they are translated into.
    pub fn locales(&self) -> impl Iterator<Item = &str> {
        let Languages { source, translations, .. } = &self.program.languages;
        let others = translations.iter().map(|other| &other.locale).filter(|other| other.key() != source.key());
        std::iter::once(source).chain(others).map(|locale| locale.tag.as_str())
    }

    /// The memory that the index takes, apart from the rules themselves.
    #[doc(hidden)]
    pub fn index_bytes(&self) -> usize {
        let program = &*self.program;
        [&program.index, &program.reactions, &program.influences].map(Index::heap_bytes).iter().sum::<usize>()
            + program.lanes.heap_bytes()
    }

    /// A handle for an event, a character or a text value.
    pub fn name(&self, text: &str) -> Name {
        self.program.vocabulary.names.resolve(text)
    }

    /// A handle for a fact, such as `health`, `world.alarm`, `from->weapon` or `attitude(otis)`.
    pub fn fact(&self, key: &str) -> Result<Fact, Error> {
        Fact::new(key, &self.program)
    }
}

impl fmt::Debug for Rulebook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rulebook").field("rules", &self.program.rules.len()).finish_non_exhaustive()
    }
}
