//! The parts of a rule that act on a mind.

use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Name, Nanos};
use quipwright_lang::{Condition, Expr, Owner, Passing};
use serde::{Deserialize, Serialize};

use super::EmotionId;
use crate::IndexKind;

/// Emotions to stir, each with its intensity.
pub type Feel = Box<[(EmotionId, Compiled<Expr>)]>;

/// What any rule or line can do to a mind.
#[derive(Default, Serialize, Deserialize)]
pub struct MindEffects {
    pub feel: Feel,
    pub toward: Option<Compiled<Owner>>,
    /// The share of what is felt that never fades.
    pub trauma: f64,
    pub attitude: Option<Compiled<Expr>>,
    pub appraise: Passing,
    /// Events whose episodes come back, each with a share of what was first felt.
    pub recall: Box<[(Name, f64)]>,
    pub ignores_habit: bool,
    /// The event that saying it is.
    pub means: Option<(Name, Passing)>,
}

/// Something that another is expected to do, or that the character might do.
#[derive(Serialize, Deserialize)]
pub struct Prospect {
    pub event: Name,
    pub when: Option<Compiled<Condition>>,
    pub feel: Feel,
    pub social: Option<Compiled<Expr>>,
    /// Who is to do it, or to whom it is done.
    pub other: Option<Compiled<Owner>>,
    /// The deadline, or the delay.
    pub time: Nanos,
    pub facts: Passing,
}

/// What makes a rule add to a character's wish to do something, or to take part in it.
#[derive(Serialize, Deserialize)]
pub struct Influence {
    pub weight: Compiled<Expr>,
    /// `doer`, `target`, or names of an action's arguments.
    pub parts: Box<[Name]>,
}

/// What makes a rule a feeling, a norm, a trigger or an influence.
#[derive(Default, Serialize, Deserialize)]
pub struct Reaction {
    /// It is neither, but stands for an action, an outcome or a goal.
    pub is_task: bool,
    pub is_norm: bool,
    pub influence: Option<Influence>,
    pub group: Option<Name>,
    pub expect: Box<[Prospect]>,
    pub suggest: Box<[Prospect]>,
}

impl Reaction {
    pub(crate) fn index_kind(&self) -> IndexKind {
        match &self.influence {
            _ if self.is_task => IndexKind::Tasks,
            Some(_) => IndexKind::Influences,
            None => IndexKind::Reactions,
        }
    }

    pub(crate) fn group(&self) -> Option<&Name> {
        self.group.as_ref()
    }
}
