//! What a rule would do to a mind, worked out before anything changes.

use quipwright_core::changes::Changes;
use quipwright_core::write::{Write, Writes};
use quipwright_lang::Vocabulary;
use quipwright_lang::facts::{Name, Value, decimal_sum};
use quipwright_lang::pool::PooledVec;
use quipwright_program::RuleId;
use quipwright_program::mind::EmotionId;

use crate::suggestion::Suggestion;

/// An amount for each of some emotions.
pub(super) type Amounts = PooledVec<(EmotionId, f64)>;

/// What one rule would do to one character's emotions, attitudes and appraisals, with every formula evaluated.
#[derive(Clone, Default)]
pub(crate) struct MindEffect {
    pub(super) who: Option<Name>,
    pub(super) rule: Option<RuleId>,
    pub(super) feel: Amounts,
    pub(super) toward: Option<Name>,
    pub(super) trauma: f64,
    pub(super) ignores_habit: bool,
    pub(super) attitude: f64,
    /// Whose doing it is. The appraisal is `from` them, and with no `toward`, the attitude moves toward them.
    pub(super) from: Option<Name>,
    pub(super) appraisal: Writes,
    pub(super) recall: PooledVec<(Name, f64)>,
    /// From a script.
    pub(super) suggestions: PooledVec<Suggestion>,
}

/// The effects on minds that are among a rule's planned changes.
pub(super) fn planned(changes: &Changes) -> &[MindEffect] {
    changes.custom.get()
}

pub(super) fn add_to_plan(changes: &mut Changes, effect: MindEffect) {
    changes.custom.push(effect);
}

/// What something is worth, before personality weighs it.
#[derive(Clone, Default)]
pub struct Utility {
    pub feel: Amounts,
    pub social: f64,
}

impl MindEffect {
    /// If both give one quantity, they also have to name all the same things.
    pub(super) fn agrees_with(&self, other: &Self) -> bool {
        let is_text = |fact: &Write| fact.value.as_ref().is_some_and(|value| value.as_name().is_some());
        let twin = |fact: &Write, of: &Self| {
            of.appraisal.iter().find(|twin| twin.is_to_same_fact(fact)).map(|twin| twin.value == fact.value)
        };
        let share_a_quantity = other.appraisal.iter().any(|fact| !is_text(fact) && twin(fact, self).is_some());
        let names_fit = |one: &Self, another: &Self| {
            one.appraisal
                .iter()
                .filter(|fact| is_text(fact))
                .all(|fact| twin(fact, another).unwrap_or(!share_a_quantity))
        };
        self.from == other.from && names_fit(self, other) && names_fit(other, self)
    }

    /// A quantity whose default is not 0, such as a likelihood, is no sum: the later rule, which is the better, has its way.
    pub(super) fn add_appraisal(&mut self, other: &Self, vocabulary: &Vocabulary) {
        let adds_up = |name| vocabulary.declaration(name).is_none_or(|fact| fact.default == Some(Value::Number(0.0)));
        (self.trauma, self.ignores_habit) = (self.trauma.max(other.trauma), self.ignores_habit || other.ignores_habit);
        for new in &other.appraisal {
            match (self.appraisal.iter_mut().find(|old| old.is_to_same_fact(new)).map(|old| &mut old.value), &new.value)
            {
                (Some(Some(Value::Number(sum))), Some(Value::Number(more))) if adds_up(&new.name) => {
                    *sum = decimal_sum(*sum, *more).clamp(f64::MIN, f64::MAX)
                }
                (Some(_), None) => {}
                (Some(old), value) => old.clone_from(value),
                (None, _) => self.appraisal.push(new.clone()),
            }
        }
    }
}
