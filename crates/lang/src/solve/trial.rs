//! Evaluates a claim when only some things are settled. Each test is made by the ordinary evaluator.

use std::cell::{Cell, RefCell};

use super::{Claim, Doubt, Setting, State, Unknown};
use crate::facts::{Name, Value, ValueRef};
use crate::{Builtin, Condition, CustomId, Expr, FactKind, Facts, Holder, Location, Vocabulary};

/// The value of a claim in a state that is only partly chosen.
pub(super) enum Truth {
    Known(bool),
    /// It depends on this, which is not settled.
    Wants(Unknown),
}

/// What one evaluation read and lacked, which tells the solver where to branch and where to jump back to.
#[derive(Default)]
pub(super) struct Log {
    /// The positions in the setting that the result depends on.
    pub(super) read: RefCell<Vec<usize>>,
    wanted: RefCell<Option<Unknown>>,
    /// What arithmetic has come to, for the fact that it is compared with.
    pub(super) sums: RefCell<Vec<Value>>,
    pub(super) work: Cell<usize>,
}

/// A partly chosen state, as the ordinary evaluator reads it.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    ground: &'a dyn Ground,
    setting: &'a Setting,
    log: &'a Log,
    /// Arithmetic and scripts are worked out, and not guessed.
    is_concrete: bool,
    /// Whose facts the bare names are, if not the asked one's.
    speaker: Option<&'a Name>,
    bound: &'a [(Name, Name)],
}

impl<'a> Trial<'a> {
    pub(super) fn new(ground: &'a dyn Ground, setting: &'a Setting, log: &'a Log, is_concrete: bool) -> Self {
        Self { ground, setting, log, is_concrete, speaker: None, bound: &[] }
    }

    pub(super) fn claim(&self, claim: &Claim<'_>) -> Truth {
        match claim {
            Claim::Holds(condition) => self.condition(condition),
            Claim::Speaker(names) => self.settled(self.is_speaker_among(names)),
            Claim::Not(inner) => self.claim(inner).negated(),
            Claim::All(parts) => self.until(false, parts, |part| self.claim(part)),
            Claim::Any(parts) => self.until(true, parts, |part| self.claim(part)),
            Claim::Outweighs(parts, threshold) => self.outweighs(parts, *threshold),
            Claim::SpokenBy(owner, inner) => match (owner.interpret(self), self.settled(false)) {
                (_, wants @ Truth::Wants(_)) => wants,
                (Some(Holder::Character(name)), _) => Trial { speaker: Some(name), ..*self }.claim(inner),
                (Some(Holder::Speaker | Holder::World), _) => self.claim(inner),
                _ => Truth::Known(false),
            },
            Claim::Bound(bound, inner) => Trial { bound, ..*self }.claim(inner),
        }
    }

    fn condition(&self, condition: &Condition) -> Truth {
        match condition {
            Condition::Named(_, index) => self.condition(&self.vocabulary().conditions[*index].condition),
            Condition::Not(inner) => self.condition(inner).negated(),
            Condition::AsWritten(_, meant) => self.condition(meant),
            Condition::All(parts) => self.until(false, parts, |part| self.condition(part)),
            Condition::Any(parts) => self.until(true, parts, |part| self.condition(part)),
            Condition::Script(script) if !self.is_concrete => self.guess(Doubt::Script, script.0.to_string()),
            test if has_arithmetic(test) && !self.is_concrete => self.guess(Doubt::Arithmetic, test.to_string()),
            test => {
                let against = test.test().map_or(&[][..], |(_, against)| against);
                self.spend(1 + against.len());
                // The right side first, so that the left can be given a value on each side of it.
                for sum in against.iter().filter(|value| matches!(value, Expr::Arithmetic(..))) {
                    self.log.sums.borrow_mut().extend(sum.interpret(self).map(ValueRef::to_value));
                }
                self.settled(test.interpret(self))
            }
        }
    }

    fn spend(&self, work: usize) {
        self.log.work.set(self.log.work.get() + work);
    }

    /// A result counts only if nothing that it took was missing.
    fn settled(&self, result: bool) -> Truth {
        self.log.wanted.take().map_or(Truth::Known(result), Truth::Wants)
    }

    /// One part that is `decisive` settles the whole, which then depends on that part alone.
    fn until<T>(&self, decisive: bool, parts: &[T], truth_of: impl Fn(&T) -> Truth) -> Truth {
        let (start, mut truth) = (self.log.read.borrow().len(), Truth::Known(!decisive));
        for part in parts {
            let own = self.log.read.borrow().len();
            match truth_of(part) {
                Truth::Known(result) if result == decisive => {
                    self.log.read.borrow_mut().drain(start..own);
                    return Truth::Known(decisive);
                }
                wants @ Truth::Wants(_) if matches!(truth, Truth::Known(_)) => truth = wants,
                _ => {}
            }
        }
        truth
    }

    fn outweighs(&self, parts: &[(i64, Claim<'_>)], threshold: i64) -> Truth {
        let (mut least, mut most, mut wants) = (0, 0, None);
        for (weight, part) in parts {
            match self.claim(part) {
                Truth::Known(false) => {}
                Truth::Known(true) => (least, most) = (least + weight, most + weight),
                open => (least, most, wants) = (least + weight.min(&0), most + weight.max(&0), wants.or(Some(open))),
            }
        }
        match wants {
            Some(wants) if least <= threshold && most > threshold => wants,
            _ => Truth::Known(least > threshold),
        }
    }

    fn guess(&self, doubt: Doubt, term: String) -> Truth {
        let term = format!("{term} {:?} {:?}", self.speaker, self.bound);
        self.settled(self.look_up(Unknown::Opaque(doubt, term)).is_some_and(State::is_true))
    }

    fn look_up(&self, unknown: Unknown) -> Option<&'a State> {
        self.spend(self.setting.0.len() / 16);
        let position = self.setting.0.iter().position(|(known, _)| *known == unknown);
        match position {
            Some(position) => self.log.read.borrow_mut().push(position),
            None => _ = self.log.wanted.borrow_mut().get_or_insert(unknown),
        }
        Some(&self.setting.0[position?].1)
    }

    fn builtin(&self, builtin: Builtin) -> Option<&'a Name> {
        let name = self.ground.vocabulary().builtin_name(builtin).clone();
        self.look_up(Unknown::Fact { owner: None, name, args: Default::default() })?.value.as_ref()?.as_name()
    }

    fn is_speaker_among(&self, names: &[Name]) -> bool {
        // The speaker is read even where anybody will do, so that the solver settles who it is.
        let who = self.builtin(Builtin::Who);
        if names.is_empty() {
            return true;
        }
        let Some(who) = who else { return false };
        let kind = || match self.vocabulary().character_index(who) {
            Some(declared) => self.ground.kind_of(declared),
            None => self.look_up(Unknown::Kind)?.value.as_ref()?.as_name(),
        };
        self.spend(names.len());
        names.contains(who) || kind().is_some_and(|kind| names.contains(kind))
    }

    /// `None` for the one who is asked, by whatever name.
    fn owner(&self, holder: Holder<'_>) -> Option<Name> {
        let name = match holder {
            Holder::World => None,
            Holder::Speaker => self.speaker,
            Holder::Character(name) | Holder::Stranger(name) => Some(name),
        };
        name.filter(|name| self.builtin(Builtin::Who) != Some(name)).cloned()
    }

    fn state(&self, location: &Location<'_>) -> Option<&'a State> {
        let args = location.args.iter().map(|arg| arg.to_value()).collect();
        // In a formula of the world's, bare names are the speaker's.
        let is_worked_out =
            matches!(location.holder, Holder::World) && self.vocabulary().derivation(location.name).is_some();
        let owner = self.owner(if is_worked_out { Holder::Speaker } else { location.holder });
        self.look_up(Unknown::Fact { owner, name: location.name.clone(), args })
    }

    fn is_in_cast(&self, name: &Name) -> bool {
        let vocabulary = self.vocabulary();
        let could_be = vocabulary.builtin(name).is_none() && vocabulary.declaration(name).is_none();
        vocabulary.character_index(name).is_some()
            || (could_be && self.look_up(Unknown::Spawned(name.clone())).is_some_and(State::is_true))
    }

    fn bound_to(&self, variable: &Name) -> Option<ValueRef<'_>> {
        self.bound.iter().find(|(own, _)| own == variable).map(|(_, name)| ValueRef::Text(name))
    }

    fn read_builtin(&self, builtin: Builtin, location: &Location<'_>) -> Option<ValueRef<'_>> {
        let name = match (builtin, location.holder) {
            // The name is borrowed from the setting or the cast, so that it lasts.
            (Builtin::Who, Holder::Character(name) | Holder::Stranger(name)) if self.is_in_cast(name) => {
                self.lasting(name)
            }
            (Builtin::Who, Holder::Character(_) | Holder::Stranger(_)) => None,
            (Builtin::Who, _) if self.speaker.is_some() => self.speaker,
            (builtin, _) => self.builtin(builtin),
        };
        if location.args.is_empty() { name.map(ValueRef::Text) } else { None }
    }

    fn lasting(&self, name: &Name) -> Option<&'a Name> {
        let spawned = self
            .setting
            .0
            .iter()
            .filter_map(|(unknown, _)| if let Unknown::Spawned(name) = unknown { Some(name) } else { None });
        self.ground.vocabulary().characters.iter().chain(spawned).find(|known| *known == name)
    }
}

impl Truth {
    fn negated(self) -> Self {
        if let Self::Known(result) = self { Self::Known(!result) } else { self }
    }
}

impl Facts for Trial<'_> {
    fn vocabulary(&self) -> &Vocabulary {
        self.ground.vocabulary()
    }

    fn given(&self, location: &Location<'_>) -> Option<ValueRef<'_>> {
        if let FactKind::Builtin(builtin) = location.kind {
            return self.read_builtin(builtin, location);
        }
        self.bound_to(location.name).or_else(|| Some(self.state(location)?.given()?.by_ref()))
    }

    fn value(&self, location: &Location<'_>) -> Option<ValueRef<'_>> {
        let read = || {
            Some(
                self.state(location)
                    .filter(|state| state.is_set || !location.has_unknown_owner())?
                    .value
                    .as_ref()?
                    .by_ref(),
            )
        };
        if let FactKind::Builtin(builtin) = location.kind {
            return self.read_builtin(builtin, location);
        }
        self.bound_to(location.name).or_else(read)
    }

    fn is_character(&self, name: &Name) -> bool {
        self.builtin(Builtin::Who) == Some(name) || self.is_in_cast(name)
    }

    fn has_played(&self, holder: Holder<'_>, rule: &Name) -> bool {
        // Plays may be counted `per` a fact of whoever is speaking.
        let unknown = match self.speaker {
            Some(speaker) => Unknown::Opaque(Doubt::Script, format!("{speaker} {:?} {rule}", self.owner(holder))),
            None => Unknown::Played { owner: self.owner(holder), rule: rule.clone() },
        };
        self.look_up(unknown).is_some_and(State::is_true)
    }

    fn afford(&self, work: usize) -> bool {
        self.spend(work);
        work <= crate::limits::REASONING_MOST
    }

    fn custom_value(&self, script: CustomId) -> Option<Value> {
        const TESTS_IN_A_RUN: usize = 2_000;
        self.spend(TESTS_IN_A_RUN);
        self.ground.run_script(script, self)
    }
}

/// What is known beyond the declarations.
pub trait Ground {
    fn vocabulary(&self) -> &Vocabulary;

    fn kind_of(&self, _character: usize) -> Option<&Name> {
        None
    }

    fn could_be_kind(&self, name: &Name) -> bool {
        self.vocabulary().character_index(name).is_none()
    }

    /// Whether a fact may read as nothing, or as out of its range, as a belief about it may.
    fn is_unbounded(&self, _fact: &Name) -> bool {
        false
    }

    /// Values of a fact that have to be told apart, though no claim names them.
    fn landmarks(&self, _fact: &Name) -> Vec<Value> {
        Vec::new()
    }

    /// Strikes out states, or puts the welcome ones first.
    fn arrange(&self, _unknown: &Unknown, _setting: &Setting, _states: &mut Vec<State>) {}

    /// Values that are worth giving to the facts that a script reads.
    fn constants_in(&self, _script: CustomId) -> Vec<Value> {
        Vec::new()
    }

    fn run_script(&self, _script: CustomId, _facts: &Trial<'_>) -> Option<Value> {
        Some(Value::Flag(true))
    }
}

impl Ground for Vocabulary {
    fn vocabulary(&self) -> &Vocabulary {
        self
    }
}

/// Or a pattern. Neither can be told from a few classes of values.
pub(super) fn has_arithmetic(test: &Condition) -> bool {
    let is_sum = |value: &Expr| matches!(value, Expr::Arithmetic(..));
    let mut found = matches!(test, Condition::Matches(..));
    found |= test.test().is_some_and(|(_, against)| against.iter().any(is_sum));
    test.each_fact(&mut |fact| found |= fact.args.iter().any(is_sum));
    found
}
