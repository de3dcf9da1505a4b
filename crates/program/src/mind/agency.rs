//! Actions, goals and roles, as they are declared. An action, an outcome and a goal are each a
//! rule too, which holds their variables, their `when` and their effects.

use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Name, NameMap, Nanos};
use quipwright_lang::{Condition, Expr, FactRef, Owner};
use serde::{Deserialize, Serialize};

use super::influences::Influences;
use super::resources::{Multiplier, Resource, ResourceId};
use crate::RuleId;

quipwright_lang::id_type! {
    /// A goal. The first goals are the actions, so an action has the same id as the goal of doing it.
    GoalId for Goal, Action
}

quipwright_lang::id_type! {
    /// A declared role.
    RoleId for Role
}

/// A place on one of the scales that characters' traits are on.
#[derive(Serialize, Deserialize)]
pub struct Rating {
    pub scale: TraitScale,
    /// The first that holds counts.
    pub cases: Vec<(Compiled<Condition>, f64)>,
}

/// A trait that things are rated on.
#[derive(Clone, Serialize, Deserialize)]
pub struct TraitScale {
    pub name: Name,
    /// The facts that hold how much that trait counts, and what it is thought to be in another.
    pub weight: Name,
    pub profile: Name,
    /// Its ends.
    pub range: (f64, f64),
}

impl TraitScale {
    /// A place on it, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        (value - self.range.0) / (self.range.1 - self.range.0)
    }
}

/// An object or a place that can be an action's argument.
#[derive(Serialize, Deserialize)]
pub struct Thing {
    pub shown_as: Option<Box<str>>,
    pub ratings: Vec<Rating>,
}

/// One way in which an [`Action`] can turn out. Its effects are those of its rule.
#[derive(Serialize, Deserialize)]
pub struct Outcome {
    pub event: Name,
    pub rule: RuleId,
    pub chance: f64,
    /// What its chance is multiplied by.
    pub odds: Vec<Multiplier>,
}

/// Who moves after an [`Action`] or along with it, and the actions that they might take.
#[derive(Serialize, Deserialize)]
pub struct Answer {
    pub by: Compiled<Owner>,
    pub with: Vec<GoalId>,
    /// Neither sees the other's move, and the outcomes of both follow once both are made.
    pub is_simultaneous: bool,
}

/// Something that a character can plan to do.
#[derive(Serialize, Deserialize)]
pub struct Action {
    pub event: Name,
    /// Its `when` is the gate, which no plan tries to bring about.
    pub rule: RuleId,
    pub needs: Aim,
    pub cost: Compiled<Expr>,
    pub ratings: Vec<Rating>,
    pub outcomes: Vec<Outcome>,
    pub answer: Option<Answer>,
    pub uses: Vec<Name>,
    pub duration: Option<Nanos>,
    pub until: Option<Compiled<Condition>>,
    pub is_secret: bool,
    /// If not, it runs to its end once it has begun.
    pub is_interruptible: bool,
    /// What it needs can stop holding with no write.
    pub needs_fade: bool,
    /// Its target accepts or refuses it. Those are its two outcomes, in that order.
    pub is_offer: bool,
    /// It is an offer, or some influence is on it. Nobody is in two at once.
    pub is_game: bool,
    /// For an activity: its worth, what it needs and the motivation for it, as one product.
    pub worth: Vec<Multiplier>,
    /// How many of those, at the end, are the motivation.
    pub motives: usize,
    /// The resources that its cost and the chances of its outcomes depend on.
    pub resources: Vec<ResourceId>,
}

impl Action {
    /// Whether only the game can say that it has ended.
    pub fn awaits_report(&self) -> bool {
        self.duration.is_none() && self.until.is_none()
    }

    pub fn is_simultaneous(&self) -> bool {
        self.answer.as_ref().is_some_and(|answer| answer.is_simultaneous)
    }

    /// Whether it has to be answered without having been seen.
    pub fn is_unseen(&self) -> bool {
        self.is_secret || self.is_simultaneous()
    }

    /// The actions that can answer it.
    pub fn answers(&self) -> &[GoalId] {
        self.answer.as_ref().map_or(&[], |answer| &answer.with)
    }

    /// Whether it is stopped if what it needs stops holding while it runs.
    pub fn relies_on_needs(&self) -> bool {
        self.is_interruptible && !self.needs.terms.is_empty()
    }

    /// The rule of each of its outcomes, and its own.
    pub fn all_rules(&self) -> impl Iterator<Item = RuleId> {
        self.outcomes.iter().map(|outcome| outcome.rule).chain([self.rule])
    }

    /// The rules whose effects it has when it turns out this way: its own, and then the outcome's.
    pub fn rules(&self, outcome: Option<usize>) -> impl Iterator<Item = RuleId> {
        std::iter::once(self.rule).chain(outcome.map(|at| self.outcomes[at].rule))
    }
}

/// A state to reach, and the actions that could have a part in reaching it.
#[derive(Default, Serialize, Deserialize)]
pub struct Aim {
    pub terms: Vec<Compiled<Condition>>,
    pub means: Vec<GoalId>,
}

/// Why a goal is pursued, which decides what it gives way to.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum GoalKind {
    #[default]
    Story,
    Command,
    Need,
    Interest,
    Soft,
}

impl GoalKind {
    pub fn is_pursued(self) -> bool {
        !matches!(self, Self::Interest | Self::Soft)
    }
}

/// How a goal's plans are chosen among.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ChoiceMethod {
    #[default]
    Tree,
    Way(WayId),
}

quipwright_lang::id_type! {
    /// A way of choosing that some goal names.
    WayId for Way
}

/// A way of choosing, which is the facts `choose.NAME.score` and the like.
#[derive(Serialize, Deserialize)]
pub struct Way {
    pub score: Name,
    /// No option is taken unless its score is above this.
    pub floor: Name,
    /// Sorts the options into groups, which `chance` can count.
    pub group: Option<Name>,
    /// An option's weight in a draw. With none, the best score is taken.
    pub chance: Option<Name>,
    /// Its options have markers, which are reinforced.
    pub learns: bool,
    /// What its formulas read of an option. Nothing else is worked out.
    pub reads_influence: bool,
    pub reads_misfit: bool,
    pub reads_quality: bool,
    pub reads_step: bool,
}

/// What a learner measures a soft goal by.
#[derive(Serialize, Deserialize)]
pub struct Measure {
    pub level: Name,
    pub range: (f64, f64),
    pub ideal: Compiled<Expr>,
    pub is_less_better: bool,
    /// Below the first the level is low, and above the second high.
    pub middle: (f64, f64),
    /// Its level depends on the reward, and so is measured after the others.
    pub reads_reward: bool,
}

/// A step of an authored plan. With no arguments, the planner picks them.
#[derive(Serialize, Deserialize)]
pub struct Call {
    pub goal: GoalId,
    pub args: Box<[Compiled<Expr>]>,
}

/// A written way to reach a goal, as a list of actions and other goals.
#[derive(Serialize, Deserialize)]
pub struct Method {
    /// What is learned about it is kept under this.
    pub label: Name,
    pub when: Option<Compiled<Condition>>,
    pub steps: Vec<Call>,
    pub ratings: Vec<Rating>,
}

/// Something that a character can want, and the ways to it. Each action is also the goal of doing it.
#[derive(Serialize, Deserialize)]
pub struct Goal {
    pub name: Name,
    pub rule: RuleId,
    pub kind: GoalKind,
    /// The facts `wants.NAME`, `commanded.NAME` and `status.NAME`.
    pub wanted: Name,
    pub commanded: Name,
    pub status: Name,
    /// A character takes it up by itself, when its `when` holds.
    pub starts_itself: bool,
    /// Some rule suggests it.
    pub is_suggested: bool,
    /// The roles that have it. With none, it is everyone's.
    pub roles: Vec<RoleId>,
    pub weight: Compiled<Expr>,
    pub worth: Compiled<Expr>,
    pub aim: Aim,
    pub is_maintained: bool,
    /// For a need: its level, and the threshold below which it is pursued.
    pub need: Option<(Name, Compiled<Expr>)>,
    pub methods: Vec<Method>,
    /// For how many rounds of its `perform` a character looks ahead.
    pub horizon: Option<Compiled<Expr>>,
    /// With none, it is chosen as the goal above it is.
    pub way: Option<ChoiceMethod>,
    /// What else a learner tells contexts apart by.
    pub context: Vec<Compiled<Expr>>,
    pub measure: Option<Measure>,
    pub uses: Vec<Name>,
    pub inhibits: Vec<GoalId>,
    pub is_unique: bool,
    pub settles: bool,
    /// How long after it ends it can start itself again.
    pub again: Option<Nanos>,
}

/// A part that a character can play, with the traits, goals and rewards that come with it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Role {
    /// Also the flag that says it is held.
    pub name: Name,
    pub is_targeted: bool,
    pub is_default: bool,
    pub weight: Compiled<Expr>,
    /// Each with its value and its weight.
    pub traits: Vec<(Name, Compiled<Expr>, f64)>,
    pub goals: Vec<GoalId>,
    pub rewards: Vec<(Compiled<FactRef>, Compiled<Expr>)>,
    pub categories: Vec<(Name, Vec<GoalId>)>,
    /// All that it extends, whose tables are merged into its own.
    pub ancestors: Vec<RoleId>,
}

/// All that the rules say about acting on purpose: actions, goals, roles, things and resources.
#[derive(Default, Serialize, Deserialize)]
pub struct Agency {
    pub actions: Vec<Action>,
    pub goals: Vec<Goal>,
    pub roles: Vec<Role>,
    pub ways: Vec<Way>,
    pub goal_by_name: NameMap<GoalId>,
    pub things: NameMap<Thing>,
    pub resources: Resources,
    /// In the order of their names.
    pub soft_goals: Vec<GoalId>,
    /// The goals that some influence is `on`.
    pub wishes: Vec<GoalId>,
    pub has_games: bool,
    pub influences: Influences,
    /// Facts that actions write, and those whose formulas read such facts.
    pub fluents: NameMap<()>,
    pub derived_fluents: NameMap<()>,
    /// Facts that are worth something to some role or interest.
    pub valued: NameMap<()>,
    /// Facts that goals depend on, and whether any character's depends on another's or on the world's.
    pub watched: NameMap<bool>,
    /// In the same way, the facts that actions need, and all that can decide whether there is a plan.
    pub needed: NameMap<bool>,
    pub planned_on: NameMap<bool>,
    /// The watched facts could change when any character comes or goes.
    pub watches_cast: bool,
    /// Some of those fade, and so change with no write.
    pub is_timed: bool,
    /// A goal can start with no write to a watched fact, so even an idle character thinks again after any event.
    pub heeds_events: bool,
    /// Plans differ in nothing but cost, so the cheapest is the best.
    pub is_plain: bool,
}

impl Agency {
    pub fn action_for(&self, event: &Name) -> Option<GoalId> {
        event.with_kinds().find_map(|name| self.goal_by_name.get(name)).copied().filter(|goal| self.is_action(*goal))
    }

    /// The action or the goal that a rule stands for. Their rules are in the order of their ids.
    pub fn goal_of_rule(&self, rule: RuleId) -> Option<GoalId> {
        self.goals.binary_search_by_key(&rule, |goal| goal.rule).ok().map(GoalId::new)
    }

    /// Whether the goal has a `choose` of its own, which passes the test.
    pub fn is_chosen_by(&self, goal: &Goal, test: impl FnOnce(&Way) -> bool) -> bool {
        if let Some(ChoiceMethod::Way(way)) = goal.way { test(&self.ways[way]) } else { false }
    }

    /// `None` for a goal that is no action.
    pub fn action(&self, goal: GoalId) -> Option<&Action> {
        self.actions.get(goal.index())
    }

    pub fn is_action(&self, goal: GoalId) -> bool {
        goal.index() < self.actions.len()
    }

    /// Whether one who sees this action could learn from it what its doer is like.
    pub fn tells_of_doer(&self, action: GoalId) -> bool {
        let mut categories = self.roles.iter().flat_map(|role| &role.categories);
        !self.actions[action].ratings.is_empty()
            || !self.things.is_empty()
            || categories.any(|(_, actions)| actions.contains(&action))
    }
}

/// All resources, and the actions that use or get them.
#[derive(Default, Serialize, Deserialize)]
pub struct Resources {
    pub all: Vec<Resource>,
    pub by_name: NameMap<ResourceId>,
    /// Actions that are worth something, and those that only get resources.
    pub activities: Vec<GoalId>,
    pub plans: Vec<GoalId>,
}

impl Resources {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty() && self.activities.is_empty()
    }
}
