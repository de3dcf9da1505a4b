//! Caches the computed facts that influences read. Many terms test one fact: against other numbers, or with the same
//! characters in other parts.

use std::cell::RefCell;

use hashbrown::HashTable;
use quipwright_core::eval::{Bound, EvalContext};
use quipwright_lang::code::LoadedFacts;
use quipwright_lang::facts::{Name, Value, ValueRef, key_hash};
use quipwright_lang::pool::Pooled;
use quipwright_lang::{Builtin, CustomId, FactKind, Facts, Holder, Location, Vocabulary};
use quipwright_program::mind::Purpose;
use smallvec::SmallVec;

/// The value of one computed fact, with its key.
struct CachedFact {
    hash: u64,
    name: Name,
    owner: Option<Name>,
    args: SmallVec<[Value; 4]>,
    /// Text is not kept, since it could not be lent.
    value: Option<ValueRef<'static>>,
}

/// The computed facts that have been read so far. It is valid only while the world does not change.
#[derive(Default)]
pub(super) struct FactCache(RefCell<Pooled<HashTable<CachedFact>>>);

/// An [`EvalContext`] that reads through the cache, for terms that read nothing of the event but its target.
pub(super) struct CachingContext<'a> {
    pub(super) now: &'a EvalContext<'a>,
    pub(super) fact_cache: &'a FactCache,
    pub(super) bound: Bound<'a>,
    /// The fact `to`, and its value.
    pub(super) target: (&'a Name, Option<&'a Name>),
}

impl CachingContext<'_> {
    fn kept(&self, location: &Location<'_>) -> Option<ValueRef<'_>> {
        if !matches!(location.kind, FactKind::Computed(fact) if self.vocabulary().facts[fact].1.is_computed()) {
            return self.now.value(location);
        }
        let is_anyones = matches!(self.now.program.purposes.of(location.name), Purpose::History(_));
        // The speaker stands in for the world, whose formulas can read the speaker's facts.
        let owner = match location.holder {
            _ if is_anyones => None,
            Holder::Character(name) | Holder::Stranger(name) => Some(name),
            _ => self.now.speaker,
        };
        let args = || location.args.iter().copied();
        let hash = key_hash(location.name, owner.map(ValueRef::Text).into_iter().chain(args()));
        let is_it = |kept: &CachedFact| {
            kept.name == *location.name
                && kept.owner.as_ref() == owner
                && kept.args.iter().map(Value::by_ref).eq(args())
        };
        if let Some(kept) = self.fact_cache.0.borrow().find(hash, is_it) {
            return kept.value;
        }
        let value = match self.now.checked(self.now.value(location)) {
            Ok(None) => None,
            Ok(Some(ValueRef::Flag(flag))) => Some(ValueRef::Flag(flag)),
            Ok(Some(ValueRef::Number(number))) => Some(ValueRef::Number(number)),
            Ok(text) => return text,
            Err(cause) => return self.now.fail(cause),
        };
        let reading = CachedFact {
            hash,
            name: location.name.clone(),
            owner: owner.cloned(),
            args: args().map(ValueRef::to_value).collect(),
            value,
        };
        self.fact_cache.0.borrow_mut().insert_unique(hash, reading, |kept| kept.hash);
        value
    }
}

impl LoadedFacts for CachingContext<'_> {
    fn keep(&self, value: Value) -> ValueRef<'_> {
        self.now.keep(value)
    }
}

impl Facts for CachingContext<'_> {
    fn vocabulary(&self) -> &Vocabulary {
        self.now.vocabulary()
    }

    fn afford(&self, work: usize) -> bool {
        self.now.afford(work)
    }

    fn given(&self, location: &Location<'_>) -> Option<ValueRef<'_>> {
        self.now.given(location)
    }

    #[inline]
    fn value(&self, location: &Location<'_>) -> Option<ValueRef<'_>> {
        let is_own = matches!(location.holder, Holder::Speaker) && location.args.is_empty();
        match self.target {
            (to, target @ Some(_)) if is_own && location.name == to => target.map(ValueRef::Text),
            _ if is_own && location.kind == FactKind::Builtin(Builtin::Who) => self.now.speaker.map(ValueRef::Text),
            _ if let Some((_, value)) = self.bound.iter().find(|(variable, _)| *variable == location.name) => {
                Some(*value)
            }
            _ if location.has_unknown_owner() => self.now.value(location),
            _ => self.kept(location),
        }
    }

    fn is_character(&self, name: &Name) -> bool {
        self.now.is_character(name)
    }

    fn has_played(&self, holder: Holder<'_>, rule: &Name) -> bool {
        self.now.has_played(holder, rule)
    }

    fn custom_value(&self, id: CustomId) -> Option<Value> {
        self.now.custom_value(id)
    }
}
