//! A rule: when it applies, and what it says and does.

use std::fmt;
use std::sync::Arc;

use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Name, Nanos};
use quipwright_lang::{Among, Condition, Expr, FactRef, Score};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Deck, DeckId, Menu, Say, Step};
use crate::RuleId;
use crate::effects::Effects;
use crate::index_kind::IndexKind;
use crate::mind::Reaction;

/// One part of a rule's `when` or `prefer`, which adds its weight to the score.
#[derive(Serialize, Deserialize)]
pub struct Term {
    /// Terms that are written alike share it.
    pub condition: Arc<Compiled<Condition>>,
    pub weight: Score,
    /// The index settles it, so a match need not test it again.
    pub is_indexed: bool,
    /// It can be tested once this many of the rule's variables are bound.
    pub needs: u8,
}

/// Variables that range over the cast.
#[derive(Clone, Serialize, Deserialize)]
pub struct Variables {
    /// Those under `each` come first, and then those under `any`.
    pub names: Box<[Name]>,
    pub among: Box<[Among]>,
    pub each: usize,
}

/// For whom the plays of a rule are counted.
#[derive(Default, Serialize, Deserialize)]
pub enum Per {
    #[default]
    Speaker,
    /// For the speaker, and for everyone who can hear.
    Earshot,
    World,
    ValueOf(Box<Compiled<FactRef>>),
}

impl fmt::Display for Per {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Speaker => f.write_str("speaker"),
            Self::Earshot => f.write_str("earshot"),
            Self::World => f.write_str("world"),
            Self::ValueOf(fact) => write!(f, "${fact}"),
        }
    }
}

/// How long a rule rests after it has played.
#[derive(Serialize, Deserialize)]
pub enum Cooldown {
    Time(Nanos),
    /// Until this fact has risen by so much.
    Count(Box<Compiled<FactRef>>, f64),
}

/// How a speech picks up again after being cut off.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Resume {
    /// The lines that lead back in, if it has any.
    pub lead_in: Option<DeckId>,
}

/// A rule as it is once loaded. Dialogue, feelings, norms, influences, actions and goals all have one.
#[derive(Serialize, Deserialize)]
pub struct Rule {
    pub id: Name,
    /// Its position among the rules.
    pub number: RuleId,
    pub file: u32,
    pub line: u32,

    pub on: SmallVec<[Name; 1]>,
    pub who: SmallVec<[Name; 1]>,
    /// Scripted terms come last.
    pub when: Box<[Term]>,
    pub prefer: Box<[Term]>,
    pub variables: Option<Box<Variables>>,
    /// Present for a feeling or a norm, which no query is answered with.
    pub reaction: Option<Box<Reaction>>,
    pub bonus: Score,
    /// It is taken off the score, where it is above 0.
    pub penalty: Option<Box<Compiled<Expr>>>,
    pub priority: f64,

    pub once: bool,
    pub cooldown: Option<Cooldown>,
    /// The rule before it in an arc, whose rest it waits out too.
    pub follows: Option<RuleId>,
    /// Some `goto` or `call` leads to it.
    pub is_jumped_to: bool,
    pub chance: Option<f64>,
    pub per: Per,
    /// It has a `per` written out, other than `world`. So each speaker or value uses up its lines separately.
    pub deals_apart: bool,
    /// With `fresh`: how long a speaker remembers having said one of its lines to a listener.
    pub fresh_for: Option<Nanos>,
    /// Some condition asks whether it was `played`.
    pub is_watched: bool,
    /// Performing it may read a fact that came with the query. If not, those are never copied.
    pub reads_query: bool,
    /// The index does not settle all of its terms.
    pub has_open_terms: bool,
    /// How many of the rulebook's priorities are lower than this rule's.
    pub level: u32,
    pub tags: Box<[Name]>,

    pub steps: SmallVec<[Step; 1]>,
    /// Its steps are more than lines in a row and plain choices at the end.
    pub has_flow: bool,
    pub effects: Effects,
    /// What is remembered when its steps are over. It has only `remember`.
    pub on_leaving: Option<Box<Effects>>,
    pub commits_at_end: bool,
    /// What follows it in a conversation depends on its effects, so those cannot wait for the conversation's end.
    pub commits_when_heard: bool,
    pub urgency: f64,
    pub duration: Option<Nanos>,
    /// Present if the speech picks up again after being cut off.
    pub resume: Option<Resume>,
}

impl Rule {
    /// A rule of dialogue with no conditions, no lines and no effects.
    pub fn blank(id: Name, number: RuleId, file: u32, line: u32) -> Self {
        Self {
            id,
            number,
            file,
            line,
            on: SmallVec::new(),
            who: SmallVec::new(),
            when: Box::default(),
            prefer: Box::default(),
            variables: None,
            reaction: None,
            bonus: Score::default(),
            priority: 0.0,
            once: false,
            cooldown: None,
            follows: None,
            is_jumped_to: false,
            chance: None,
            per: Per::Speaker,
            deals_apart: false,
            fresh_for: None,
            penalty: None,
            on_leaving: None,
            is_watched: false,
            reads_query: true,
            has_open_terms: true,
            level: 0,
            tags: Box::default(),
            steps: SmallVec::new(),
            effects: Effects::default(),
            has_flow: false,
            commits_at_end: false,
            commits_when_heard: false,
            urgency: 0.0,
            duration: None,
            resume: None,
        }
    }

    /// A rule with no conditions and no effects, to stand for an action, an outcome or a goal.
    #[cfg(feature = "minds")]
    pub fn for_task(id: Name, number: RuleId, file: u32, line: u32) -> Self {
        let reaction = Reaction { is_task: true, ..Reaction::default() };
        Self { reaction: Some(Box::new(reaction)), ..Self::blank(id, number, file, line) }
    }

    #[cfg(feature = "minds")]
    pub fn influence(&self) -> Option<&crate::mind::Influence> {
        self.reaction.as_ref()?.influence.as_ref()
    }

    /// Whether its `who` takes in a character of this name and kind.
    pub fn is_for(&self, who: Option<&Name>, kind: Option<&Name>) -> bool {
        self.who.is_empty() || [who, kind].into_iter().flatten().any(|name| self.who.contains(name))
    }

    /// Whether a query can be answered with it.
    pub fn is_dialogue(&self) -> bool {
        self.reaction.is_none()
    }

    /// Whether it is a part of other rules' conversations, and answers no query itself.
    #[inline]
    pub fn is_only_jumped_to(&self) -> bool {
        self.is_jumped_to && self.on.is_empty() && self.when.is_empty()
    }

    /// Whether it stands for an action, an outcome or a goal.
    pub fn is_task(&self) -> bool {
        self.index_kind() == IndexKind::Tasks
    }

    /// Which index is for rules of its sort.
    pub fn index_kind(&self) -> IndexKind {
        self.reaction.as_ref().map_or(IndexKind::Dialogue, |reaction| reaction.index_kind())
    }

    /// Of the feelings or norms in one group, only the best applies.
    pub fn group(&self) -> Option<&Name> {
        self.reaction.as_ref()?.group()
    }

    /// The decks that are written in it.
    pub fn decks(&self) -> impl Iterator<Item = DeckId> {
        self.steps.iter().flat_map(Step::decks).chain(self.lead_in())
    }

    /// The steps that have a speaker, in every branch.
    #[inline]
    pub fn says(&self) -> impl Iterator<Item = &Say> + Clone {
        self.steps.iter().filter_map(Step::as_say)
    }

    pub fn menus(&self) -> impl Iterator<Item = &Menu> {
        self.steps.iter().filter_map(Step::as_menu)
    }

    /// The menu whose choices are this deck's lines.
    pub fn menu_of(&self, deck: DeckId) -> Option<&Menu> {
        self.menus().find(|menu| menu.deck == deck)
    }

    /// The lines that lead back in after an interruption.
    pub fn lead_in(&self) -> Option<DeckId> {
        self.resume?.lead_in
    }

    pub fn parameters(&self) -> &[Name] {
        self.variables.as_ref().map_or(&[], |variables| &variables.names)
    }

    /// The score when it matches and no `prefer` holds.
    pub fn base_score(&self) -> Score {
        let keys = i64::from(!self.on.is_empty()) + i64::from(!self.who.is_empty());
        Score(keys * Score::ONE.0 + self.bonus.0 + self.when.iter().map(|term| term.weight.0).sum::<i64>())
    }

    /// Whether its `who` has this speaker by name, and not only by kind.
    pub fn names_speaker(&self, who: Option<&Name>) -> bool {
        who.is_some_and(|who| self.who.contains(who))
    }

    /// Breaks ties in a group: how exactly it names the event, and whether it is for more than the character's kind.
    pub fn precision(&self, on: &Name, who: Option<&Name>) -> (usize, bool) {
        let named = on.with_kinds().find(|name| self.on.contains(name));
        (named.map_or(0, |name| name.folded().len()), self.who.is_empty() || self.names_speaker(who))
    }

    /// The most that `prefer` can add.
    pub fn most_preferred(&self) -> i64 {
        self.prefer.iter().map(|term| term.weight.0.max(0)).sum()
    }

    /// The same, for the terms that the index has not added.
    pub fn most_left_to_prefer(&self) -> i64 {
        self.prefer.iter().filter(|term| !term.is_indexed).map(|term| term.weight.0.max(0)).sum()
    }

    /// Whether it goes on using its query after its first line has started.
    pub fn outlasts_query(&self) -> bool {
        !matches!(self.steps[..], [] | [Step::Say(_)])
            || self.has_flow
            || self.on_leaving.is_some()
            || self.commits_at_end
            || self.resume.is_some()
    }

    pub fn counts_plays(&self) -> bool {
        self.cooldown.is_some() || self.remembers_playing()
    }

    /// Whether its lines in this deck are counted as its plays are, and not for all speakers together.
    pub fn has_own_place_in(&self, deck: &Deck) -> bool {
        self.deals_apart && deck.comes_to_an_end()
    }

    /// Whether a play matters once the rule's rest is over.
    pub fn remembers_playing(&self) -> bool {
        self.once || self.is_watched || matches!(self.cooldown, Some(Cooldown::Count(..)))
    }
}
