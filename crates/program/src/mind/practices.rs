//! Practices: occasions such as a dinner or a trial, with roles, stages, and what each role is expected to do.

use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Name, NameMap, Nanos};
use quipwright_lang::{Condition, Owner};
use serde::{Deserialize, Serialize};

use crate::RuleId;

quipwright_lang::id_type! {
    /// A practice.
    PracticeId for Practice
}

/// All of a rulebook's practices.
#[derive(Default, Serialize, Deserialize)]
pub struct Practices {
    pub all: Vec<Practice>,
    /// For each event or kind of event, the practices that it can start or move on.
    pub by_event: NameMap<Vec<PracticeId>>,
}

/// An entry of the section `practices`.
#[derive(Serialize, Deserialize)]
pub struct Practice {
    pub name: Name,
    pub on: Box<[Name]>,
    pub when: Option<Compiled<Condition>>,
    pub roles: Vec<PracticeRole>,
    /// There is at least one.
    pub stages: Vec<Stage>,
    pub facts: PracticeFacts,
    pub ended: Name,
    pub neglected: Name,
}

/// The facts that each who takes part has. A practice that is under way has no other state.
#[derive(Serialize, Deserialize)]
pub struct PracticeFacts {
    pub role: Name,
    /// It expires when the stage runs out.
    pub stage: Name,
    /// It holds for each of the others.
    pub with: Name,
    /// That the character has yet to do what this stage expects of it.
    pub is_due: Name,
}

/// A part that someone takes in a practice.
#[derive(Serialize, Deserialize)]
pub struct PracticeRole {
    pub name: Name,
    /// The fact that names the first who has it.
    pub fact: Name,
    pub casting: Casting,
}

/// Who gets a role, by the event that starts the practice.
#[derive(Serialize, Deserialize)]
pub enum Casting {
    Targets,
    Witnesses,
    One(Compiled<Owner>),
}

/// One part of a practice's course.
#[derive(Serialize, Deserialize)]
pub struct Stage {
    pub name: Name,
    /// What all who take part perceive when it begins.
    pub event: Name,
    /// Each role that is expected to do something, with the norm that suggests it.
    pub duties: Vec<(Name, RuleId)>,
    /// Any of these events ends it, if it is from someone in that role. With none, it ends when all have done their duty.
    pub until: Vec<(Option<Name>, Name)>,
    pub timeout: Nanos,
    /// The first whose condition holds gives the position of the next stage, which is past the last for the end.
    pub next: Vec<(Compiled<Condition>, usize)>,
}
