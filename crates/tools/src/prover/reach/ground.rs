//! What the solver is told about a rulebook: its cast, its starting state and its scripts.

use std::cell::Cell;

use quipwright_content::Rulebook;
use quipwright_core::hypothetical;
use quipwright_lang::facts::{Name, NameMap, Nanos, SetBy, Value, ValueRef, parse_number};
use quipwright_lang::solve::{Ground, Setting, State, Trial, Unknown};
use quipwright_lang::{Among, Builtin, CustomId, Entries, Host, ScriptedSuggestion, Vocabulary, limits, parse_key};
use quipwright_program::{Program, Rule};
use quipwright_runtime::world::World;

/// The world that searches start from, with its declared characters by kind.
pub(crate) struct Start {
    pub(crate) world: World,
    kinds: NameMap<Vec<Name>>,
}

impl Start {
    pub(crate) fn of(rulebook: &Rulebook) -> Self {
        Self::at(World::new(rulebook, 0))
    }

    /// Starts from a world in play, so that a witness lists only the facts that differ from that world's.
    pub(crate) fn at(world: World) -> Self {
        let (program, mut kinds) = (&*world.rulebook.program, NameMap::<Vec<_>>::default());
        for (name, character) in program.vocabulary.characters.iter().zip(&program.characters) {
            if let Some(kind) = &character.kind {
                kinds.entry(kind.clone()).or_default().push(name.clone());
            }
        }
        Self { world, kinds }
    }

    pub(crate) fn program(&self) -> &Program {
        &self.world.rulebook.program
    }

    pub(crate) fn is_kind(&self, name: &Name) -> bool {
        self.kinds.contains_key(name)
    }

    /// The declared characters that `who` covers, by name or by kind. An empty list covers all.
    pub(crate) fn cast<'s>(&'s self, who: &'s [Name]) -> impl Iterator<Item = &'s Name> {
        let all = &self.program().vocabulary.characters;
        let listed = who.iter().flat_map(|name| {
            let own = self.program().vocabulary.character_index(name).map(|index| &all[index]);
            own.into_iter().chain(self.kinds.get(name).into_iter().flatten())
        });
        listed.chain(all.iter().take(if who.is_empty() { all.len() } else { 0 }))
    }

    /// The starting state of an unknown, if it is a fact.
    pub(crate) fn state_of(&self, unknown: &Unknown, setting: &Setting) -> Option<State> {
        let Unknown::Fact { owner, name, args } = unknown else { return None };
        let who = owner.as_ref().or_else(|| setting.named_by(self.program().vocabulary.builtin_name(Builtin::Who)));
        let (is_set, value) = hypothetical::reading(&self.world.engine, who, name, args);
        Some(State { value, is_set })
    }
}

/// How far from the starting state a search may go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    /// Only what a query can bring about.
    Query,
    /// Only what a query can bring about, and only for a declared speaker if there are any.
    QueryByDeclaredSpeaker,
    /// Any state, including those that take earlier plays or spawned characters.
    Any,
}

/// What the solver may assume in a search for one rule, or with no rule, for a query that nothing answers.
pub(crate) struct RuleGround<'s> {
    pub(crate) start: &'s Start,
    pub(crate) rule: Option<&'s Rule>,
    pub(crate) scope: Scope,
}

impl RuleGround<'_> {
    /// What one of the rule's variables can stand for.
    pub(crate) fn among(&self, variable: &Name) -> Option<&Among> {
        let variables = self.rule.filter(|rule| !rule.is_task())?.variables.as_ref()?;
        Some(&variables.among[variables.names.iter().position(|name| name == variable)?])
    }

    fn could_stand_for(&self, among: &Among, name: &Name) -> bool {
        match (among, self.vocabulary().character_index(name)) {
            (Among::Words(_), _) | (Among::Cast, Some(_)) => true,
            (Among::Kind(kind), Some(declared)) => self.kind_of(declared) == Some(kind),
            (Among::ArgumentsOf(_), _) | (_, None) => self.scope == Scope::Any,
        }
    }
}

impl Ground for RuleGround<'_> {
    fn vocabulary(&self) -> &Vocabulary {
        &self.start.program().vocabulary
    }

    fn kind_of(&self, character: usize) -> Option<&Name> {
        self.start.program().characters[character].kind.as_ref()
    }

    fn could_be_kind(&self, name: &Name) -> bool {
        self.start.is_kind(name) || self.vocabulary().character_index(name).is_none()
    }

    /// The engine keeps to the ranges that its packs give, and not to those of a project that replaces them.
    fn is_unbounded(&self, fact: &Name) -> bool {
        let (Some(minds), Some(own)) = (&self.start.program().minds, self.vocabulary().declaration(fact)) else {
            return false;
        };
        self.rule.is_some_and(|rule| rule.reaction.is_some())
            && (minds.is_hidden(fact) || (own.set_by != SetBy::Anyone && minds.terms.includes(fact)))
    }

    /// A made-up name can do all that a declared one can. These are only so that a query names real characters.
    fn landmarks(&self, fact: &Name) -> Vec<Value> {
        let most = if self.scope == Scope::QueryByDeclaredSpeaker { 1_000 } else { 8 };
        let who = match (self.vocabulary().builtin(fact), self.among(fact)) {
            (Some(Builtin::Who), _) => self.rule.map_or(&[][..], |rule| &rule.who),
            (Some(Builtin::From), _) | (_, Some(Among::Cast)) => &[],
            _ if self.vocabulary().declaration(fact).is_some_and(|own| own.names_character) => &[],
            (_, Some(Among::Kind(kind))) => std::slice::from_ref(kind),
            _ => return Vec::new(),
        };
        self.start.cast(who).take(most).cloned().map(Value::Text).collect()
    }

    fn arrange(&self, unknown: &Unknown, setting: &Setting, states: &mut Vec<State>) {
        let Unknown::Fact { name, .. } = unknown else {
            if self.scope != Scope::Any && !matches!(unknown, Unknown::Opaque(..)) {
                states.truncate(1);
            }
            return;
        };
        let (vocabulary, declaration) = (self.vocabulary(), self.vocabulary().declaration_or_any(Some(name)));
        let named = |state: &State| state.value.as_ref().and_then(Value::as_name).cloned();
        let is_declared = |state: &State| named(state).is_some_and(|name| vocabulary.character_index(&name).is_some());
        if let Some(among) = self.among(name) {
            states.retain(|state| named(state).is_some_and(|name| self.could_stand_for(among, &name)));
            states.sort_by_key(|state| !is_declared(state));
        } else if vocabulary.builtin(name) == Some(Builtin::Who) {
            states.retain(|state| {
                self.scope != Scope::QueryByDeclaredSpeaker || vocabulary.characters.is_empty() || is_declared(state)
            });
            states.sort_by_key(|state| !is_declared(state));
        } else if vocabulary.builtin(name) == Some(Builtin::From) {
            // Nobody is likely to prompt itself.
            let who = setting.named_by(vocabulary.builtin_name(Builtin::Who));
            states.sort_by_key(|state| state.is_set && named(state).as_ref() == who);
        } else if declaration.roll.is_some() {
            states.sort_by_key(|state| !state.is_set);
        } else if vocabulary.builtin(name).is_none()
            && let Some(first) = self.start.state_of(unknown, setting)
        {
            // No query can give a character memories.
            let is_fixed = self.scope != Scope::Any && self.start.program().purposes.of(name).source().is_some();
            let first = match &first.value {
                Some(value) if declaration.is_computed() && !is_fixed => State::set_to(value.clone()),
                None if declaration.is_computed() && !is_fixed => return,
                _ => first,
            };
            states.retain(|state| !is_fixed && *state != first);
            states.insert(0, first);
        }
    }

    fn constants_in(&self, script: CustomId) -> Vec<Value> {
        const MAX_CONSTANTS: usize = 16;
        let scripts = &self.start.program().scripts;
        let sources = || [scripts.source(script)].into_iter().chain(scripts.shared_sources());
        let is_gap = |letter: char| !letter.is_alphanumeric() && letter != '.';
        let numbers = sources().flat_map(|source| source.split(is_gap)).filter_map(parse_number);
        let compared =
            sources().flat_map(|source| source.split("= \"").skip(1)).filter_map(|rest| rest.split('"').next());
        let mut constants = vec![Value::Flag(true), Value::Flag(false)];
        constants.extend(numbers.take(MAX_CONSTANTS).map(Value::Number));
        constants.extend(compared.take(MAX_CONSTANTS).map(|text| Value::Text(text.into())));
        constants
    }

    fn run_script(&self, script: CustomId, facts: &Trial<'_>) -> Option<Value> {
        let host = ConditionHost { facts, program: self.start.program(), work_left: Cell::new(limits::CALL_WORK / 16) };
        self.start.program().scripts.run(script, &host).ok()?
    }
}

/// The world as a script in a condition sees it, and the work that the script may still do.
struct ConditionHost<'a> {
    facts: &'a Trial<'a>,
    program: &'a Program,
    work_left: Cell<usize>,
}

impl Host for ConditionHost<'_> {
    fn spend(&self, work: usize) -> Result<(), String> {
        self.work_left.set(self.work_left.get().checked_sub(work).ok_or("it ran too long")?);
        Ok(())
    }
    fn get(&self, key: &str) -> Result<Option<Value>, String> {
        Ok(parse_key(key, &self.program.vocabulary)?.read(self.facts).map(ValueRef::to_value))
    }

    fn has(&self, key: &str) -> Result<bool, String> {
        Ok(parse_key(key, &self.program.vocabulary)?.given(self.facts).is_some())
    }

    fn set(&self, _: &str, _: Option<Value>, _: Option<Nanos>) -> Result<(), String> {
        Err("a condition cannot change a fact".to_owned())
    }

    fn random(&self, _: Option<(i64, i64)>) -> Result<f64, String> {
        Err("a condition cannot draw a number".to_owned())
    }

    /// The declared characters.
    fn cast(&self, kind: Option<&str>) -> Result<Vec<Name>, String> {
        let cast = self.program.vocabulary.characters.iter().zip(&self.program.characters);
        let fitting = cast.filter(|(_, character)| kind.is_none_or(|kind| character.kind == Some(kind.into())));
        Ok(fitting.map(|(name, _)| name.clone()).collect())
    }

    fn matches(&self, _: &str, _: &Entries) -> Result<Vec<Name>, String> {
        Err("there is no world to ask".to_owned())
    }

    fn raise(&self, _: &str, _: &Entries) -> Result<(), String> {
        Err("a condition cannot raise an event".to_owned())
    }

    fn suggest(&self, _: &str, _: &ScriptedSuggestion) -> Result<(), String> {
        Err("a condition cannot suggest".to_owned())
    }
}
