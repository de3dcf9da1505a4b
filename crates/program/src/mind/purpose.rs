//! What minds keep in facts.

use quipwright_lang::Vocabulary;
use quipwright_lang::facts::{Custom, Name, NameMap};
use serde::{Deserialize, Serialize};

use super::EmotionId;
use super::agency::{GoalId, RoleId};
use super::patterns::{Citation, PatternId};
use super::practices::PracticeId;

/// What a mind keeps in a fact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    #[default]
    Ordinary,
    /// The sum of the episodes of this emotion.
    Emotion(EmotionId),
    /// An open expectation, which is unmet if it expires.
    Expectation,
    /// It raises an event when it expires.
    Alarm,
    Switch,
    /// That a goal is wanted, or commanded.
    Want(GoalId),
    /// That a role is held.
    Role(RoleId),
    /// A question put to a character's memories.
    Memory(Recall),
    /// One put to the world's history.
    History(Recall),
    /// An expected sum over a character's resources.
    Stock(Stock),
    /// A belief about a hidden fact, such as `believed.rich`.
    Belief,
    /// A fact whose one argument is a belief, and which is unset when that belief changes.
    Evidence,
    /// A fact that has a belief among several arguments.
    AboutBelief,
    /// What the engine can tell of a belief.
    OfBelief(BeliefPart),
    /// A question put to the matches of a story pattern.
    Pattern(PatternId, Citation),
    /// The role that a character has in a practice, which it leaves when this is unset.
    PracticeRole(PracticeId),
    /// The stage that a practice is at, which runs out when this expires.
    PracticeStage(PracticeId),
}

/// What a fact such as `belief.value` reads of the belief that is its argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BeliefPart {
    Value,
    Topic,
    About,
    Age,
    Name,
    /// What the character takes another to believe. That other is the first argument.
    HeldBy,
}

/// A total that resources add to: a character's quality of life, or its might.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stock {
    Quality,
    Might,
}

/// What a fact about a character's memories reads from them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Recall {
    Count,
    Feeling,
    Emotion,
    Age,
    Doer,
    Detail,
    /// How many actions back it was.
    Turns,
}

impl Purpose {
    /// What it comes of, if nothing can set it.
    pub fn source(self) -> Option<&'static str> {
        match self {
            Self::Memory(_) => Some("the events that a character perceives"),
            Self::History(_) => Some("the actions that have been done"),
            Self::Pattern(..) => Some("the events that match a pattern"),
            Self::Stock(_) => Some("a character's resources"),
            Self::OfBelief(BeliefPart::Topic | BeliefPart::About | BeliefPart::Name | BeliefPart::HeldBy) => {
                Some("the belief that it is about")
            }
            _ => None,
        }
    }

    /// Whether it is a belief, or part of the evidence for one.
    pub fn is_kept_of_a_belief(self) -> bool {
        matches!(self, Self::Belief | Self::Evidence)
    }

    /// Whether any of its arguments can be the name of a belief.
    pub fn takes_beliefs(self) -> bool {
        matches!(self, Self::Evidence | Self::AboutBelief | Self::OfBelief(_))
    }

    /// As much of it as the core needs to know.
    fn custom(self) -> Option<Custom> {
        match self {
            Self::Ordinary => None,
            Self::Switch | Self::Want(_) | Self::Belief | Self::AboutBelief | Self::PracticeRole(_) => {
                Some(Custom::Stored)
            }
            Self::Role(_) | Self::Evidence => Some(Custom::Inferred),
            Self::Expectation | Self::Alarm | Self::PracticeStage(_) => Some(Custom::Deadline),
            Self::Emotion(_)
            | Self::Memory(_)
            | Self::History(_)
            | Self::Stock(_)
            | Self::OfBelief(_)
            | Self::Pattern(..) => Some(Custom::Computed),
        }
    }
}

/// The purpose of each fact that has one.
#[derive(Default, Serialize, Deserialize)]
pub struct Purposes(NameMap<Purpose>);

impl Purposes {
    #[inline]
    pub fn of(&self, fact: &Name) -> Purpose {
        self.0.get(fact).copied().unwrap_or_default()
    }

    /// In no set order.
    pub fn iter(&self) -> impl Iterator<Item = Purpose> {
        self.0.values().copied()
    }

    /// Declares the fact, if it is not declared yet.
    pub fn set(&mut self, fact: &Name, purpose: Purpose, vocabulary: &mut Vocabulary) {
        vocabulary.declaration_mut(fact).custom = purpose.custom();
        self.0.insert(fact.clone(), purpose);
    }
}
