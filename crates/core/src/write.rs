//! A checked change to one fact. Planning makes these, and `commit` applies them.

use quipwright_lang::facts::{Args, Declaration, Name, Nanos, Value, ValueRef, same_keys};
use quipwright_lang::{Holder, Location, Vocabulary};
use smallvec::SmallVec;

use quipwright_lang::pool::PooledVec;

/// Whose fact it is.
#[derive(Clone, PartialEq)]
pub enum FactOwner {
    World,
    /// In a query, whoever is asked. In the world, the speaker of queries that name none.
    Speaker,
    Character(Name),
}

impl FactOwner {
    pub fn of(who: Option<&Name>) -> Self {
        who.cloned().map_or(Self::Speaker, Self::Character)
    }

    pub fn name(&self) -> Option<&Name> {
        match self {
            Self::Character(name) => Some(name),
            _ => None,
        }
    }

    pub(crate) fn by_ref(&self) -> OwnerRef<'_> {
        if let Self::World = self { OwnerRef::World } else { OwnerRef::Character(self.name()) }
    }
}

/// Whose fact it is, once the speaker is known.
#[derive(Clone, Copy, PartialEq)]
pub enum OwnerRef<'a> {
    World,
    /// With no name, the speaker of queries that name none.
    Character(Option<&'a Name>),
}

impl<'a> OwnerRef<'a> {
    #[inline]
    pub fn name(self) -> Option<&'a Name> {
        match self {
            Self::World => None,
            Self::Character(name) => name,
        }
    }

    pub fn to_owner(self) -> FactOwner {
        match self {
            Self::World => FactOwner::World,
            Self::Character(name) => FactOwner::of(name),
        }
    }
}

/// A checked change to one fact, which cannot fail. No value unsets it.
#[derive(Clone)]
pub struct Write {
    pub whose: FactOwner,
    pub name: Name,
    pub args: Args,
    pub value: Option<Value>,
    pub expires: Nanos,
}

impl Write {
    /// A fact that is passed with one query, and is not stored.
    #[inline]
    pub fn passed(name: &Name, value: Option<Value>) -> Self {
        let whose = if name.is_world_fact() { FactOwner::World } else { FactOwner::Speaker };
        Self { whose, name: name.clone(), args: Args::default(), value, expires: Nanos::MAX }
    }

    /// A fact of `who` that does not expire.
    pub fn lasting(who: Option<&Name>, name: &Name, args: &[ValueRef<'_>], value: Option<Value>) -> Self {
        let args = args.iter().map(|arg| arg.to_value()).collect();
        Self { whose: FactOwner::of(who), name: name.clone(), args, value, expires: Nanos::MAX }
    }

    pub fn location(&self, vocabulary: &Vocabulary) -> Location<'_> {
        let holder = match &self.whose {
            FactOwner::World => Holder::World,
            FactOwner::Speaker => Holder::Speaker,
            FactOwner::Character(name) => Holder::Character(name),
        };
        Location { holder, name: &self.name, kind: vocabulary.kind_of(&self.name), args: by_ref(&self.args) }
    }

    /// The writes that come with this one: to the other half of a `mutual` fact, and to the flags that it `excludes`.
    pub fn implied_writes(&self, declaration: &Declaration) -> Writes {
        let mut implied = Writes::new();
        if declaration.is_mutual
            && let (FactOwner::Character(own), [Value::Text(other)]) = (&self.whose, &self.args[..])
        {
            let (whose, args) = (FactOwner::Character(other.clone()), Args::from_iter([Value::Text(own.clone())]));
            implied.push(Self { whose, args, ..self.clone() });
        }
        if self.value.as_ref().is_some_and(|value| value.by_ref().is_true()) {
            let unset = |name: &Name| Self { name: name.clone(), value: None, ..self.clone() };
            implied.extend(declaration.excludes.iter().map(unset));
        }
        implied
    }

    pub fn is_to_same_fact(&self, other: &Self) -> bool {
        self.whose == other.whose && self.name == other.name && same_keys(&self.args, &by_ref(&other.args))
    }
}

/// The name that a query's facts give to `fact`, if they give it one.
pub fn passed_name<'a>(facts: &'a [Write], fact: &Name) -> Option<&'a Name> {
    facts.iter().rfind(|passed| passed.name == *fact)?.value.as_ref()?.as_name()
}

#[inline]
pub fn by_ref(values: &[Value]) -> SmallVec<[ValueRef<'_>; 5]> {
    let mut refs = SmallVec::new();
    for value in values {
        refs.push(value.by_ref());
    }
    refs
}

/// Planned changes to facts. Of two for one fact, the later counts.
pub type Writes = PooledVec<Write>;
