//! Evaluation: reads facts as one query sees them, and turns effects into writes. Nothing here changes the world.

mod derived;
mod drift;
pub mod seams;

use std::any::Any;
use std::cell::{Cell, OnceCell};

use quipwright_lang::code::{Compiled, LoadedFacts};
use quipwright_lang::facts::{Declaration, Name, Nanos, Stored, Value, ValueRef, decimal_sum, same_keys};
use quipwright_lang::{
    Among, Builtin, Change, CustomId, Effect, FactKind, FactRef, Facts, Holder, Location, Owner, Vocabulary,
};
use quipwright_program::{Per, Rule};
use seams::{ComputedFacts, LinkedProgram, Reading};
use typed_arena::Arena;

use crate::blackboard::Blackboard;
use crate::resolved_query::ResolvedQuery;
use crate::state::State;
use crate::write::{FactOwner, OwnerRef, Write};

/// Variables, and what each stands for.
pub type Bound<'a> = &'a [(&'a Name, ValueRef<'a>)];

/// A read-only view of the world for one query: the stored facts, under the query's own facts and any staged writes.
pub struct EvalContext<'a> {
    pub program: &'a LinkedProgram,
    pub state: &'a State,
    pub query: &'a ResolvedQuery,
    /// Whose facts are meant by names with no owner in front: the query's `who`, or whoever speaks this step of a
    /// speech.
    pub speaker: Option<&'a Name>,
    /// Changes that are planned but not yet made, which later effects see.
    pub staged: &'a [Write],
    bound: Bound<'a>,
    /// What an extension has laid over every read, such as a point of view. The core passes it on and never looks inside.
    pub overlay: Option<&'a dyn Any>,
    /// Why a formula or an extension failed.
    failure: Cell<Option<String>>,
    /// Text that formulas have worked out, so that it can be lent like any other.
    texts: OnceCell<Box<Arena<Name>>>,
}

/// Where the plays of a rule are kept, and the value that they are counted for.
pub(crate) struct PlayCounter<'a> {
    pub(crate) owner: OwnerRef<'a>,
    pub(crate) value: Option<ValueRef<'a>>,
}

impl<'a> EvalContext<'a> {
    pub fn new(program: &'a LinkedProgram, state: &'a State, query: &'a ResolvedQuery) -> Self {
        state.budget.renew(state.size(program));
        let (failure, texts) = Default::default();
        Self {
            program,
            state,
            query,
            speaker: query.who.as_ref(),
            staged: &[],
            bound: &[],
            overlay: None,
            failure,
            texts,
        }
    }

    pub fn spoken_by<'b>(&'b self, speaker: Option<&'b Name>) -> EvalContext<'b> {
        EvalContext { speaker, failure: Cell::new(None), texts: OnceCell::new(), ..*self }
    }

    pub fn after<'b>(&'b self, staged: &'b [Write]) -> EvalContext<'b> {
        EvalContext { staged, ..self.spoken_by(self.speaker) }
    }

    pub fn with_bound<'b>(&'b self, bound: Bound<'b>) -> EvalContext<'b> {
        EvalContext { bound, ..self.spoken_by(self.speaker) }
    }

    pub fn rebind<'b>(&'b self, speaker: Option<&'b Name>, staged: &'b [Write], bound: Bound<'b>) -> EvalContext<'b> {
        EvalContext { staged, bound, ..self.spoken_by(speaker) }
    }

    pub fn under<'b>(&'b self, overlay: &'b dyn Any) -> EvalContext<'b> {
        EvalContext { overlay: Some(overlay), ..self.spoken_by(self.speaker) }
    }

    /// What the first extension that has a say in this fact reads it as.
    #[inline]
    fn ask_extensions<'b>(
        &self,
        declaration: &Declaration,
        ask: impl Fn(&dyn ComputedFacts) -> Reading<'b>,
    ) -> Reading<'b> {
        if declaration.custom.is_some() || (declaration.heeds_overlays && self.overlay.is_some()) {
            for extension in self.program.computed_facts() {
                if let Reading::Computed(value) = ask(*extension) {
                    return Reading::Computed(value);
                }
            }
        }
        Reading::Ordinary
    }

    /// One of the speaker's facts, or the world's.
    #[inline]
    pub fn location<'b>(&self, name: &'b Name, args: &[ValueRef<'b>]) -> Location<'b> {
        Location::of(&self.program.vocabulary, name, args)
    }

    /// Fails if a read has failed since the last call.
    pub fn checked<T>(&self, result: T) -> Result<T, String> {
        self.failure.take().map_or(Ok(result), Err)
    }

    pub(crate) fn has_failed(&self) -> bool {
        let failure = self.failure.take();
        let has_failed = failure.is_some();
        self.failure.set(failure);
        has_failed
    }

    /// Runs `read` in this context, and passes any failure on to `outer`.
    pub fn forwarding<T: Default>(&self, outer: &EvalContext<'_>, read: impl FnOnce(&Self) -> T) -> T {
        self.checked(read(self)).unwrap_or_else(|cause| outer.fail(cause))
    }

    pub fn fail<T: Default>(&self, cause: String) -> T {
        self.failure.set(Some(cause));
        T::default()
    }

    /// Takes work from the call's budget, or fails and returns false.
    #[inline]
    pub fn can_afford(&self, work: usize) -> bool {
        self.state.budget.spend(work).map_or_else(|cause| self.fail(cause), |()| true)
    }

    /// Whether the rule's `on` holds. One that is not dialogue also takes an event of that kind.
    pub fn has_event_of(&self, rule: &Rule) -> bool {
        let by_kind = |event: &Name| !rule.is_dialogue() && event.with_kinds().any(|name| rule.on.contains(name));
        rule.on.is_empty() || self.query.on.as_ref().is_some_and(|event| rule.on.contains(event) || by_kind(event))
    }

    /// Whether the rule's `who` holds.
    pub fn is_for_speaker(&self, rule: &Rule) -> bool {
        rule.is_for(self.speaker, self.kind())
    }

    /// What a variable can stand for.
    pub fn candidates<'b>(&'b self, among: &'b Among) -> impl Iterator<Item = &'b Name> {
        self.state.cast.candidates(among, self.speaker).map(|(_, name)| name)
    }

    pub fn kind(&self) -> Option<&'a Name> {
        self.state.cast.kind_of(self.speaker)
    }

    pub fn owner<'b>(&'b self, holder: Holder<'b>) -> OwnerRef<'b> {
        match holder {
            Holder::World => OwnerRef::World,
            Holder::Speaker => OwnerRef::Character(self.speaker),
            Holder::Character(name) | Holder::Stranger(name) => OwnerRef::Character(Some(name)),
        }
    }

    /// The last of `writes` that is to this fact. `speaker` is who `FactOwner::Speaker` means in them.
    pub(crate) fn latest<'b>(
        &self,
        writes: &'b [Write],
        speaker: Option<&Name>,
        location: &Location<'_>,
    ) -> Option<&'b Write> {
        let owner = self.owner(location.holder);
        writes.iter().rev().find(|write| {
            write.name == *location.name
                && (owner == OwnerRef::World || write.whose.name().or(speaker) == owner.name())
                && same_keys(&write.args, &location.args)
        })
    }

    /// The value in the world, ignoring the query's facts.
    fn stored(&self, location: &Location<'_>) -> Option<ValueRef<'_>> {
        if let Some(write) = self.latest(self.staged, None, location) {
            return write.value.as_ref().map(Value::by_ref);
        }
        let owner = self.owner(location.holder);
        let find = || self.state.blackboard_of(owner)?.facts().get(location.name, &location.args);
        let FactKind::Computed(fact) = location.kind else { return Some(find()?.value.by_ref()) };
        let (_, declaration) = &self.program.vocabulary.facts[fact];
        if let Reading::Computed(value) = self.ask_extensions(declaration, |own| own.read(self, declaration, location))
        {
            return value;
        }
        let stored = find().filter(|stored| !stored.has_faded(self.state.now()))?;
        let (Some(since), Value::Number(written)) = (stored.since, &stored.value) else {
            return Some(stored.value.by_ref());
        };
        let age = self.state.now().saturating_sub(since.time());
        let rate = declaration
            .drain
            .as_ref()
            .and_then(|drain| self.spoken_by(owner.name()).forwarding(self, |theirs| theirs.number(drain, &[])));
        let drained = rate.map(|rate| decimal_sum(*written, -rate * age as f64 / 3.6e12).clamp(f64::MIN, f64::MAX));
        let faded = || declaration.faded(*written, self.rest_of(declaration, location), age);
        Some(declaration.clamp(ValueRef::Number(drained.unwrap_or_else(faded))))
    }

    /// The value that `+=` starts from. It ignores the query's facts and the shifts of traits.
    pub fn base(&self, location: &Location<'_>) -> Option<ValueRef<'_>> {
        self.stored(location).or_else(|| self.unset_value(location))
    }

    fn rolled(&self, location: &Location<'_>) -> Option<ValueRef<'static>> {
        let (FactKind::Computed(fact), true) = (location.kind, self.query.uses_chance) else { return None };
        let (low, high) = self.program.vocabulary.facts[fact].1.roll?;
        Some(ValueRef::Number(self.query.rng.of(location.name.stable_hash()).between(low, high) as f64))
    }

    pub(crate) fn counter<'b>(&'b self, rule: &'b Rule, who: Option<&'b Name>) -> PlayCounter<'b> {
        match &rule.per {
            Per::Speaker | Per::Earshot => PlayCounter { owner: OwnerRef::Character(who), value: None },
            Per::World => PlayCounter { owner: OwnerRef::World, value: None },
            Per::ValueOf(fact) => PlayCounter { owner: OwnerRef::World, value: fact.evaluate(self) },
        }
    }

    pub(crate) fn blackboard_for(&self, counter: &PlayCounter<'_>) -> Option<&'a Blackboard> {
        self.state.blackboard_of(counter.owner)
    }

    pub(crate) fn last_play(&self, rule: &Rule, who: Option<&Name>) -> Option<&'a Stored> {
        let counter = self.counter(rule, who);
        self.blackboard_for(&counter)?.rules_played().get(&rule.id, counter.value.as_slice())
    }

    /// A fact for a query, where `from->weapon` is allowed even with no `from`. A bare name is a fact of whoever is asked.
    pub fn plan_passing(&self, fact: &Compiled<FactRef>, value: Option<Value>) -> Result<Write, String> {
        let location = fact.locate(self).ok_or_else(|| no_such_fact(fact))?;
        let write = self.plan_at(&location, value, None)?;
        Ok(if matches!(fact.owner, Owner::Speaker) { Write { whose: FactOwner::Speaker, ..write } } else { write })
    }

    /// A write to wherever some code has led. `None` if that is no fact that can be set.
    pub fn write_to(&self, location: Option<Location<'_>>, value: Option<Value>) -> Option<Write> {
        self.plan_at(&location.filter(|location| !location.has_unknown_owner())?, value, None).ok()
    }

    pub fn plan_write(
        &self,
        fact: &Compiled<FactRef>,
        value: Option<Value>,
        lasts: Option<Nanos>,
    ) -> Result<Write, String> {
        self.plan_at(&require_owner(fact.locate(self), fact)?, value, lasts)
    }

    pub(crate) fn plan_at(
        &self,
        location: &Location<'_>,
        value: Option<Value>,
        lasts: Option<Nanos>,
    ) -> Result<Write, String> {
        let (vocabulary, name) = (&self.program.vocabulary, location.name);
        if let FactKind::Builtin(_) = location.kind {
            return Err(format!("`{name}` comes with the query, and cannot be set"));
        }
        for extension in self.program.computed_facts() {
            extension.check_write(self, location)?;
        }
        let owner = self.owner(location.holder);
        Ok(Write {
            whose: owner.to_owner(),
            name: name.clone(),
            args: location.args.iter().map(|arg| self.as_argument(*arg)).collect(),
            value: value.map(|value| vocabulary.fit(name, value.by_ref())).transpose()?,
            expires: lasts.map_or(Nanos::MAX, |lasts| self.state.after(lasts)),
        })
    }

    /// A number that is a character's name is kept as that name, since an extension may look for names among arguments.
    fn as_argument(&self, arg: ValueRef<'_>) -> Value {
        match arg {
            ValueRef::Number(number) if let Some(name) = self.character_numbered(number) => Value::Text(name.clone()),
            _ => arg.to_value(),
        }
    }

    /// Adds the effect to `writes`, and sees those that are there already.
    pub fn plan_effect(&self, effect: &Compiled<Effect>, writes: &mut Vec<Write>) -> Result<(), String> {
        let write = self.after(writes).plan_change(effect)?;
        let partner = self.after(writes).drift_write(&write, matches!(effect.change, Change::Count(..)));
        writes.extend(partner);
        writes.push(write);
        Ok(())
    }

    fn plan_change(&self, effect: &Compiled<Effect>) -> Result<Write, String> {
        let location = effect.locate(self);
        let old = match (&effect.change, &location) {
            (Change::Count(..), Some(location)) => self.base(location),
            _ => None,
        };
        let value = effect.new_value(old, self);
        if value.is_none()
            && let Some(cause) = self.why_no_value(effect, old)
        {
            return Err(cause);
        }
        self.checked(
            require_owner(location, &effect.fact).and_then(|location| self.plan_at(&location, value, effect.lasts)),
        )?
    }

    /// `None` if the effect is meant to give none.
    fn why_no_value(&self, effect: &Compiled<Effect>, old: Option<ValueRef<'_>>) -> Option<String> {
        let fact = &effect.fact;
        let counted = || effect.value_code(self)?.operands().last()?.evaluate(self)?.number();
        Some(match &effect.change {
            Change::Forget => return None,
            Change::Set(value) => format!("`{value}` has no value"),
            Change::Count(..) if old.and_then(ValueRef::text).is_some() => {
                format!("`{fact}` holds text, so it cannot count")
            }
            Change::Count(_, amount) if counted().is_none() => {
                format!("`{amount}` is not a number")
            }
            Change::Count(..) => format!("`{fact}` would be too large"),
        })
    }

    fn builtin(&self, builtin: Builtin, location: &Location<'_>) -> Option<&'a Name> {
        match (builtin, location.holder) {
            _ if !location.args.is_empty() => None,
            (Builtin::On, _) => self.query.on.as_ref(),
            (Builtin::From, _) => self.query.from.as_ref(),
            (Builtin::Who, Holder::Character(name) | Holder::Stranger(name)) => self.state.cast.get(Some(name))?.name(),
            (Builtin::Who, _) => self.speaker,
        }
    }
}

/// The location, if `fact` has one and is not nobody's.
fn require_owner<'a>(location: Option<Location<'a>>, fact: &FactRef) -> Result<Location<'a>, String> {
    location.filter(|location| !location.has_unknown_owner()).ok_or_else(|| no_such_fact(fact))
}

fn no_such_fact(fact: &FactRef) -> String {
    format!("`{fact}` is no fact just now: part of it has no value")
}

impl LoadedFacts for EvalContext<'_> {
    fn keep(&self, value: Value) -> ValueRef<'_> {
        match value.by_ref() {
            ValueRef::Flag(flag) => ValueRef::Flag(flag),
            ValueRef::Number(number) => ValueRef::Number(number),
            ValueRef::Text(text) => {
                // Most are names that the rules or the cast can lend, and then nothing is allocated.
                let names = &self.program.vocabulary.names;
                let known = names
                    .id(text)
                    .map(|id| &names.all()[id.index()])
                    .or_else(|| self.state.cast.get(Some(text))?.name());
                let lent = known.filter(|known| known.is_spelled_as(text));
                ValueRef::Text(lent.unwrap_or_else(|| self.texts.get_or_init(Box::default).alloc(text.clone())))
            }
        }
    }
}

impl Facts for EvalContext<'_> {
    fn vocabulary(&self) -> &Vocabulary {
        &self.program.vocabulary
    }

    fn given(&self, location: &Location<'_>) -> Option<ValueRef<'_>> {
        self.state.budget.count(1 + (self.staged.len() + self.query.facts.len()) / 16);
        match location.kind {
            FactKind::Builtin(builtin) => return self.builtin(builtin, location).map(ValueRef::Text),
            FactKind::Variable if let Some((_, value)) = self.bound.iter().find(|(own, _)| *own == location.name) => {
                return Some(*value);
            }
            _ => {}
        }
        match self.latest(&self.query.facts, self.query.who.as_ref(), location) {
            Some(passed) => passed.value.as_ref().map(Value::by_ref),
            None => self.stored(location).or_else(|| self.rolled(location)),
        }
    }

    fn value(&self, location: &Location<'_>) -> Option<ValueRef<'_>> {
        let value = self.given(location).or_else(|| self.unset_value(location));
        self.shifted(location, value)
    }

    fn is_character(&self, name: &Name) -> bool {
        self.state.cast.id_of(Some(name)).is_some() || self.query.who.as_ref() == Some(name)
    }

    fn afford(&self, work: usize) -> bool {
        self.can_afford(work)
    }

    fn character_numbered(&self, number: f64) -> Option<&Name> {
        self.state.cast.name_numbered(number)
    }

    fn has_played(&self, holder: Holder<'_>, rule: &Name) -> bool {
        let rule = self.program.rule_by_id.get(rule).map(|index| &self.program.rules[*index]);
        let Some(rule) = rule else { return false };
        let is_for_others =
            matches!((holder, &rule.per), (Holder::Speaker, Per::Speaker)) && !self.is_for_speaker(rule);
        if is_for_others {
            return self.state.played_by_someone().contains_key(&rule.id);
        }
        self.last_play(rule, self.owner(holder).name()).is_some()
    }

    fn custom_value(&self, id: CustomId) -> Option<Value> {
        let ask =
            |extension: &&dyn ComputedFacts| extension.evaluate(self, id).unwrap_or_else(|cause| self.fail(cause));
        self.program.computed_facts().iter().find_map(ask)
    }
}
