//! What a rulebook says about minds, once loaded. It holds mechanism alone: every emotion, trait,
//! norm and formula comes from YAML. A running mind is in the crate `mind`.

pub mod agency;
mod concern;
mod derived_names;
mod emotion;
pub mod inference;
pub mod influences;
pub mod patterns;
pub mod planner;
pub mod practices;
mod purpose;
pub mod resources;
mod rule;
mod terms;

use std::borrow::Cow;
use std::sync::LazyLock;

pub use agency::GoalId;
pub use concern::{Concern, Guarding, Participation, RuleHolders, Trigger};
use derived_names::DerivedEvents;
pub use derived_names::DerivedNames;
pub use emotion::{Emotion, EmotionId, Mood};
pub use purpose::{BeliefPart, Purpose, Purposes, Recall, Stock};
use quipwright_lang::facts::{Name, NameMap, Names};
use quipwright_matcher::Draft;
pub use rule::{Feel, Influence, MindEffects, Prospect, Reaction};
use serde::{Deserialize, Serialize};
pub use terms::{Part, Terms};

use crate::{IndexKind, Rule};

/// What is worked out in a choice is kept within this, so that no sum or product of such numbers is infinite.
pub const VAST: f64 = 1e100;

/// Present in a rulebook that has minds.
#[derive(Serialize, Deserialize)]
pub struct Minds {
    pub terms: Terms,
    pub emotions: Vec<Emotion>,
    pub moods: Vec<Mood>,
    pub agency: agency::Agency,
    /// For each fact that has `on_expiry`, that event.
    pub alarms: NameMap<Name>,
    pub patterns: patterns::Patterns,
    pub practices: practices::Practices,
    /// The facts that characters know only by seeing them or being told.
    pub hidden: NameMap<()>,
    /// For each hidden fact, and each belief that can be believed in turn, the fact that a belief about it is kept in.
    pub beliefs: NameMap<Name>,
    /// For each `believed.x` of the first level, the hidden fact `x`.
    pub topics: NameMap<Name>,
    /// The facts whose purpose is [`Purpose::Evidence`].
    pub evidence: Vec<Name>,
    /// The events that minds heed, with whom the feelings and norms `on` them are for in each [`Participation`].
    pub reacted_to: NameMap<[RuleHolders; 3]>,
    /// The events that some dialogue rule is `on`.
    pub spoken_about: NameMap<()>,
    pub triggers: Vec<Trigger>,
    pub guarding: Guarding,
    /// Something could react to a spoken line, or be waiting for one.
    pub hears_speech: bool,
    /// A switch can be on without having been set.
    pub has_computed_switches: bool,
    /// A character can expect or ignore something with no fact set for that.
    pub has_computed_attention: bool,
    /// The place in the alphabet of each goal, each role, and the id of each feeling and norm. It breaks ties.
    pub alphabetical: NameMap<u32>,
    #[serde(skip)]
    pub derived_names: DerivedNames,
}

impl Minds {
    pub fn new(terms: Terms) -> Self {
        let (emotions, moods, agency, reacted_to, spoken_about, alphabetical, derived_names) = Default::default();
        let (hears_speech, has_computed_switches) = (false, false);
        Self {
            terms,
            emotions,
            moods,
            agency,
            alarms: NameMap::default(),
            patterns: patterns::Patterns::default(),
            practices: practices::Practices::default(),
            hidden: NameMap::default(),
            beliefs: NameMap::default(),
            topics: NameMap::default(),
            evidence: Vec::new(),
            reacted_to,
            spoken_about,
            triggers: Vec::new(),
            guarding: Guarding::default(),
            has_computed_attention: false,
            hears_speech,
            has_computed_switches,
            alphabetical,
            derived_names,
        }
    }

    /// What rules with no minds say.
    pub(crate) fn none() -> &'static Self {
        static NONE: LazyLock<Minds> = LazyLock::new(|| Minds::new(Terms::new(&mut Names::of(&[]))));
        &NONE
    }

    /// Whom the feelings and norms are for that are on this event, or on a kind that it is of.
    pub fn rule_holders(&self, on: &Name, part: Participation) -> impl Iterator<Item = &RuleHolders> {
        on.with_kinds().filter_map(move |name| Some(&self.reacted_to.get(name)?[part as usize]))
    }

    pub fn is_hidden(&self, fact: &Name) -> bool {
        self.hidden.contains_key(fact)
    }

    /// Whether it is the option of doing nothing about some kind of event, such as `greet.nothing`.
    pub fn is_nothing(&self, option: &Name) -> bool {
        *option.outcome().unwrap_or(option) == self.terms.nothing && option.with_kinds().count() <= 2
    }

    /// See [`Self::alphabetical`].
    pub fn alphabetical_rank(&self, name: &Name) -> Option<u32> {
        self.alphabetical.get(name).copied()
    }

    /// Whether minds run a formula to read the fact.
    pub(crate) fn can_fail(&self, fact: &Name, purposes: &Purposes) -> bool {
        match purposes.of(fact) {
            Purpose::Emotion(emotion) => {
                self.emotions.get(emotion.index()).is_none_or(|emotion| emotion.fade.is_some())
            }
            purpose => matches!(purpose, Purpose::Stock(_)),
        }
    }

    pub(crate) fn put_in_order(&mut self, rules: &[Rule]) {
        let reactions = rules.iter().filter(|rule| rule.index_kind() == IndexKind::Reactions).map(|rule| &rule.id);
        let (goals, roles) = (self.agency.goals.iter(), self.agency.roles.iter());
        let mut names: Vec<_> =
            reactions.chain(goals.map(|goal| &goal.name)).chain(roles.map(|role| &role.name)).collect();
        names.sort_by_key(|name| name.folded());
        self.alphabetical = names.into_iter().cloned().zip(0..).collect();
    }

    pub fn mood_named(&self, name: &Name) -> Option<usize> {
        self.moods.iter().position(|mood| mood.name == *name)
    }

    /// A thing's name as it is declared, and what a line shows for it.
    pub(crate) fn thing(&self, name: &Name) -> Option<(&Name, Option<&str>)> {
        self.agency.things.get_key_value(name).map(|(name, thing)| (name, thing.shown_as.as_deref()))
    }

    /// The index takes the terms that are about the speaker alone. The others are left to be weighed for many targets
    /// at once.
    pub(crate) fn index_influence(&mut self, rule: &Rule, draft: &mut Draft<'_, '_>) {
        let table = &mut self.agency.influences;
        let uses = &mut table.uses[table.rules[rule.number.index()].uses.start as usize..];
        for (term, own) in rule.when.iter().zip(uses) {
            own.due.take_if(|_| table.tests[own.test].is_on_speaker_alone() && draft.require(&term.condition));
        }
    }

    /// What the index files a task's rule under: one word for actions, and one for the goals that start themselves.
    pub(crate) fn topic_of_task(&self, rule: &Rule) -> Option<&Name> {
        match self.agency.goal_of_rule(rule.number)? {
            goal if self.agency.is_action(goal) => Some(&self.terms.action),
            goal if self.agency.goals[goal].starts_itself => Some(&self.terms.pursuit),
            _ => None,
        }
    }

    pub fn derived_events(&self, event: &Name, names: &Names) -> Cow<'_, DerivedEvents> {
        self.derived_names.derived_events.get(event, names, || DerivedEvents {
            met: names.resolve(&format!("met.{event}")),
            unmet: names.resolve(&format!("unmet.{event}")),
            nothing: names.resolve(&format!("{event}.nothing")),
            failed: names.resolve(&format!("{event}.failed")),
            way: names.resolve(event.as_str().split_once('.').map_or(event.as_str(), |(_, way)| way)),
        })
    }

    /// The fact that an action's argument is passed as, which is `to` for `?to`.
    pub fn fact_for(&self, parameter: &Name, names: &Names) -> Cow<'_, Name> {
        self.derived_names.facts.get(parameter, names, || names.resolve(parameter.as_str().trim_start_matches('?')))
    }
}
