//! What the names in one rulebook stand for.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Condition, FactRef, Score};
use crate::code::Compiled;
use crate::facts::{Declaration, FactType, Name, NameId, Names, Value, ValueRef};
use crate::id::ConditionId;
use crate::syntax::{Among, Effect, Formula};

crate::id_type! {
    /// A declared fact.
    FactId for (Name, Declaration)
}

/// The facts that every query has. They are numbered first, in this order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Builtin {
    On,
    Who,
    From,
}

const BUILTINS: [(Builtin, &str); 3] = [(Builtin::On, "on"), (Builtin::Who, "who"), (Builtin::From, "from")];

impl Builtin {
    #[inline]
    pub fn is_numbered(name: NameId) -> bool {
        name.index() < BUILTINS.len()
    }
}

/// How a fact is read, which is settled before any code runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FactKind {
    /// One such as `?friend`, which stands for whatever it is bound to.
    Variable,
    Builtin(Builtin),
    Undeclared,
    /// It is what was last written, or else its default.
    Stored(FactId),
    /// It fades, is rolled, has a formula or a shift, or an extension has a say in it.
    Computed(FactId),
}

/// Why no fact, condition or character may be called this.
pub fn reserved_because(name: &Name) -> Option<&'static str> {
    match name.folded() {
        "self" | "anyone" | "everyone" | "world" => Some("it has a meaning of its own in rules"),
        "and" | "or" | "not" | "in" | "has" | "true" | "false" => Some("it is a word of the condition language"),
        "on" | "who" | "from" => Some("every query has a fact of that name"),
        _ => None,
    }
}

/// An entry of the section `conditions`, which other conditions can use by its name.
#[derive(Serialize, Deserialize)]
pub struct NamedCondition {
    pub name: Name,
    pub condition: Compiled<Condition>,
    pub weight: Score,
}

impl std::ops::Index<ConditionId> for Vec<NamedCondition> {
    type Output = NamedCondition;

    #[inline]
    fn index(&self, id: ConditionId) -> &NamedCondition {
        &self[id.index()]
    }
}

/// What a name is declared as, with its position in that list of the [`Vocabulary`].
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
enum Meaning {
    #[default]
    Nothing,
    Fact(FactId),
    Condition(ConditionId),
}

/// Every name that one rulebook knows, and the facts, conditions and characters that it declares.
#[derive(Serialize, Deserialize)]
pub struct Vocabulary {
    /// A compiled pack has these before all else.
    #[serde(skip, default = "Names::new")]
    pub names: Names,
    /// By the number of the name. Later names mean nothing.
    meanings: Vec<Meaning>,
    pub facts: Vec<(Name, Declaration)>,
    pub derivations: Vec<Derivation>,
    /// The facts that are declared with `drains`, and have to be set going.
    pub draining: Vec<Name>,
    /// The facts that are declared with `set_by: function`.
    pub functions: Vec<Name>,
    pub conditions: Vec<NamedCondition>,
    pub characters: Vec<Name>,
}

impl Default for Vocabulary {
    /// One that knows only the built-in facts.
    fn default() -> Self {
        let names = Names::of(&BUILTINS.map(|(_, name)| name));
        let (meanings, facts, derivations, draining, functions, conditions, characters) = Default::default();
        Self { names, meanings, facts, derivations, draining, functions, conditions, characters }
    }
}

impl Vocabulary {
    /// Whether each number in it is of something that is there.
    pub fn is_sound(&self) -> bool {
        let is_there = |meaning: &Meaning| match meaning {
            Meaning::Nothing => true,
            Meaning::Fact(index) => index.index() < self.facts.len(),
            Meaning::Condition(index) => index.index() < self.conditions.len(),
        };
        let first = BUILTINS.map(|(_, name)| name).into_iter().chain(self.characters.iter().map(Name::as_str));
        self.meanings.iter().all(is_there)
            && NameId::all().zip(first).all(|(id, name)| self.names.number(name) == Some(id))
    }

    fn define(&mut self, name: &Name, meaning: Meaning) {
        let Some(id) = self.names.id(name) else { return };
        self.meanings.resize(self.meanings.len().max(id.index() + 1), Meaning::Nothing);
        self.meanings[id.index()] = meaning;
    }

    #[inline]
    fn meaning(&self, name: &Name) -> Meaning {
        self.names.id(name).and_then(|id| self.meanings.get(id.index())).copied().unwrap_or_default()
    }

    pub fn declare_fact(&mut self, name: Name, declaration: Declaration) {
        self.define(&name, Meaning::Fact(FactId::new(self.facts.len())));
        self.facts.push((name, declaration));
    }

    /// The body is filled in later, since conditions may name one another in any order.
    pub fn declare_condition(&mut self, name: Name) {
        self.define(&name, Meaning::Condition(ConditionId::new(self.conditions.len())));
        self.conditions.push(NamedCondition { name, condition: Condition::Always(true).into(), weight: Score::ONE });
    }

    /// Characters are declared before any other name is met, so their numbers follow the built-in facts'.
    pub fn declare_character(&mut self, name: Name) {
        debug_assert_eq!(self.names.id(&name), Some(self.character_ids().end));
        self.characters.push(name);
    }

    #[inline]
    pub fn builtin(&self, name: &Name) -> Option<Builtin> {
        Some(BUILTINS.get(self.names.id(name)?.index())?.0)
    }

    pub fn builtin_name(&self, builtin: Builtin) -> &Name {
        &self.names.all()[builtin as usize]
    }

    #[inline]
    pub fn fact_id(&self, name: &Name) -> Option<FactId> {
        match self.meaning(name) {
            Meaning::Fact(id) => Some(id),
            _ => None,
        }
    }

    #[inline]
    pub fn kind_of(&self, name: &Name) -> FactKind {
        match self.fact_id(name) {
            Some(id) if self.facts[id].1.is_only_stored() => FactKind::Stored(id),
            Some(id) => FactKind::Computed(id),
            None if name.is_variable() => FactKind::Variable,
            None => self.builtin(name).map_or(FactKind::Undeclared, FactKind::Builtin),
        }
    }

    #[inline]
    pub fn declaration(&self, name: &Name) -> Option<&Declaration> {
        self.fact_id(name).map(|index| &self.facts[index].1)
    }

    /// Declares the fact, if it is not declared yet.
    pub fn declaration_mut(&mut self, name: &Name) -> &mut Declaration {
        let index = self.fact_id(name).unwrap_or_else(|| {
            self.declare_fact(name.clone(), Declaration::default());
            FactId::new(self.facts.len() - 1)
        });
        &mut self.facts[index].1
    }

    pub fn derivation_mut(&mut self, name: &Name) -> &mut Derivation {
        let next = self.derivations.len();
        let index = *self.declaration_mut(name).derivation.get_or_insert(next as u32) as usize;
        self.derivations.resize_with(next.max(index + 1), Derivation::default);
        &mut self.derivations[index]
    }

    /// Whether its value at rest is all that the index would need to know.
    pub fn can_be_indexed(&self, name: &Name) -> bool {
        !name.is_variable() && !self.declaration(name).is_some_and(Declaration::is_computed)
    }

    #[inline]
    pub fn needs_arguments(&self, name: &Name) -> bool {
        self.declaration(name)
            .and_then(|declaration| declaration.arguments.as_ref())
            .is_some_and(|wanted| *wanted.start() > 0)
    }

    pub fn check_arguments(&self, fact: &FactRef) -> Result<(), String> {
        let declared = self.declaration(&fact.name).and_then(|declaration| declaration.arguments.as_ref());
        let Some(wanted) = declared.filter(|wanted| !wanted.contains(&fact.args.len())) else { return Ok(()) };
        let wanted = match (*wanted.start(), *wanted.end()) {
            (0, 0) => "no arguments".to_owned(),
            (0, 1) => "one argument at most".to_owned(),
            (0, most) => format!("{most} arguments at most"),
            (1, 1) => format!("one argument, as in `{}($from)`", fact.name),
            (least, most) if least < most => format!("{least} to {most} arguments"),
            (count, _) => format!("{count} arguments"),
        };
        Err(format!("`{}` takes {wanted}", fact.name))
    }

    /// One that allows anything, for a fact that is not declared.
    #[inline]
    pub fn declaration_or_any(&self, name: Option<&Name>) -> &Declaration {
        static ANY: LazyLock<Declaration> = LazyLock::new(Declaration::default);
        name.and_then(|name| self.declaration(name)).unwrap_or_else(|| &ANY)
    }

    pub fn type_of(&self, name: &Name) -> &FactType {
        &self.declaration_or_any(Some(name)).holds
    }

    pub fn default_of(&self, name: &Name) -> Option<ValueRef<'_>> {
        self.declaration(name)?.default.as_ref().map(Value::by_ref)
    }

    #[inline]
    pub fn derivation(&self, name: &Name) -> Option<&Derivation> {
        Some(&self.derivations[self.declaration(name)?.derivation? as usize])
    }

    pub fn condition_id(&self, name: &Name) -> Option<ConditionId> {
        match self.meaning(name) {
            Meaning::Condition(index) => Some(index),
            _ => None,
        }
    }

    #[inline]
    pub fn character_index(&self, name: &Name) -> Option<usize> {
        self.character_numbered(self.names.id(name)?)
    }

    /// Whether this is a declared character such as `007`, whose name the number 7 would not give back.
    pub fn is_numeric_name(&self, text: &str) -> bool {
        let Some(name) = self.names.get(text) else { return false };
        crate::facts::parse_number(text).is_some()
            && name.as_whole_number().is_none()
            && self.character_index(name).is_some()
    }

    /// The ids of the names of the declared characters.
    pub fn character_ids(&self) -> std::ops::Range<NameId> {
        NameId::new(BUILTINS.len())..NameId::new(BUILTINS.len() + self.characters.len())
    }

    #[inline]
    pub fn character_numbered(&self, name: NameId) -> Option<usize> {
        Some(name.index().wrapping_sub(BUILTINS.len())).filter(|index| *index < self.characters.len())
    }

    /// The name in its declared spelling, if it is a character's.
    pub fn as_declared<'a>(&'a self, name: &'a Name) -> &'a Name {
        self.character_index(name).map_or(name, |index| &self.characters[index])
    }

    /// The value as `fact` holds it, or why it cannot.
    #[inline]
    pub fn admit<'a>(&'a self, fact: &Name, value: ValueRef<'a>) -> Result<ValueRef<'a>, String> {
        let Declaration { holds, names_character, .. } = self.declaration_or_any(Some(fact));
        match holds.admit(value) {
            Some(ValueRef::Text(text)) if *names_character => Ok(ValueRef::Text(self.as_declared(text))),
            Some(value) => Ok(value),
            None => Err(holds.misfit(fact, value).into_line()),
        }
    }

    /// As [`Self::admit`], and kept within the fact's range.
    pub fn fit(&self, fact: &Name, value: ValueRef<'_>) -> Result<Value, String> {
        let value = self.admit(fact, value)?;
        Ok(self.declaration(fact).map_or(value, |declaration| declaration.clamp(value)).to_value())
    }

    /// Whether a script runs when `condition` is tested.
    pub fn is_scripted(&self, condition: &Condition) -> bool {
        match condition {
            Condition::Script(_) => true,
            Condition::Named(_, index) => self.is_scripted(&self.conditions[*index].condition),
            _ => condition.parts().iter().any(|part| self.is_scripted(part)),
        }
    }
}

/// A change to a fact as it is read, for as long as a condition holds.
#[derive(Serialize, Deserialize)]
pub struct Shift {
    pub during: Compiled<Condition>,
    pub effect: Compiled<Effect>,
}

/// How a fact's value is worked out.
#[derive(Default, Serialize, Deserialize)]
pub struct Derivation {
    /// The variables that stand for its arguments.
    pub parameters: Box<[Name]>,
    /// One more variable, which is tried until some case holds.
    pub any: Option<(Name, Among)>,
    /// While it is unset, the first whose condition holds gives its value.
    pub cases: Compiled<Vec<(Condition, Formula)>>,
    pub shifts: Vec<Shift>,
}
