//! The steps of a rule. However deeply they are nested as written, they are one flat list, with jumps.

use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Name, Nanos};
use quipwright_lang::{Condition, Owner};
use serde::{Deserialize, Serialize};

use crate::{Deck, DeckId, RuleId};

/// One step of a speech. `say` is a speech of one step. A `usize` in it is a position among the same rule's steps.
#[derive(Serialize, Deserialize)]
pub enum Step {
    Say(Say),
    Choices(Box<Menu>),
    If(Box<Fork>),
    /// Ends a branch, and goes on where the flow gathers.
    Gather(usize),
    Label(Name),
    Goto(Jump),
    Call(Jump),
    /// Ends this rule or this `call`, and goes back to whatever called it.
    Return,
    /// Ends this rule, and all that called it.
    End,
}

/// A turn to speak. A step that only waits, asks, does or remembers is a line with no words.
#[derive(Serialize, Deserialize)]
pub struct Say {
    pub who: Compiled<Owner>,
    pub deck: DeckId,
    /// It is in no branch and after no jump, so the rule needs its speaker.
    pub is_sure: bool,
    /// The speech goes on only when this line's follow-ups have been answered.
    pub awaits_answer: bool,
}

/// What the player can answer.
#[derive(Serialize, Deserialize)]
pub struct Menu {
    /// Its lines are the choices.
    pub deck: DeckId,
    /// One for each of those lines.
    pub options: Box<[MenuOption]>,
    pub timeout: Option<Nanos>,
    /// Where the flow gathers.
    pub end: usize,
    /// It is written beside `say` or `steps`, so the rule has been heard out when it opens.
    pub follows_speech: bool,
}

/// What a choice has besides its line.
#[derive(Serialize, Deserialize)]
pub struct MenuOption {
    /// The first step of its branch.
    pub branch: usize,
    /// A deck of one line, to list in place of the words that the player says.
    pub label: Option<DeckId>,
    /// The player's line takes time.
    pub is_voiced: bool,
    pub is_always_shown: bool,
}

/// An `if`. The steps for when it holds come next.
#[derive(Serialize, Deserialize)]
pub struct Fork {
    pub condition: Compiled<Condition>,
    pub otherwise: usize,
    /// Where the flow gathers.
    pub end: usize,
}

/// Where a `goto` or a `call` leads, with the name that the writer gave for it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Jump {
    pub name: Name,
    pub to: Target,
    /// It ends all that has called its rule, so that the talk never comes back there.
    pub unwinds: bool,
    /// It frees those who have spoken so far, apart from the one who was asked and `from`.
    pub releases: bool,
}

/// A label in the same rule, or the start of any rule.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Target {
    Label(usize),
    Rule(RuleId),
    /// The rule that best answers the event which is the jump's name.
    Best,
}

impl Menu {
    /// Whether the flow can go on with nothing chosen. `deck` is its own.
    pub fn can_be_passed(&self, deck: &Deck) -> bool {
        let has_sure_default = deck.lines.iter().any(|line| line.options().is_default && line.is_always_on_hand());
        deck.can_pass || (self.timeout.is_some() && !has_sure_default)
    }
}

impl Step {
    #[inline]
    pub fn as_say(&self) -> Option<&Say> {
        if let Self::Say(say) = self { Some(say) } else { None }
    }

    #[inline]
    pub fn as_menu(&self) -> Option<&Menu> {
        if let Self::Choices(menu) = self { Some(menu) } else { None }
    }

    /// Whether it is the `choices` beside a rule's `say` or `steps`.
    #[inline]
    pub fn is_own_menu(&self) -> bool {
        self.as_menu().is_some_and(|menu| menu.follows_speech)
    }

    pub fn as_jump(&self) -> Option<&Jump> {
        if let Self::Goto(jump) | Self::Call(jump) = self { Some(jump) } else { None }
    }

    /// The decks that are written in it, less those of its branches.
    pub fn decks(&self) -> impl Iterator<Item = DeckId> {
        let labels = self.as_menu().into_iter().flat_map(|menu| &menu.options).filter_map(|option| option.label);
        self.as_say().map(|say| say.deck).or(self.as_menu().map(|menu| menu.deck)).into_iter().chain(labels)
    }

    /// The position of the step that is written after it, past any branches of its own. `at` is its own.
    pub fn position_after(&self, at: usize) -> usize {
        match self {
            Self::Choices(menu) => menu.end,
            Self::If(fork) => fork.end,
            Self::Gather(end) => *end,
            _ => at + 1,
        }
    }

    /// Where each of its branches starts. `at` is its own position.
    pub fn branches(&self, at: usize) -> Vec<usize> {
        match self {
            Self::Choices(menu) => menu.options.iter().map(|option| option.branch).collect(),
            Self::If(fork) => vec![at + 1, fork.otherwise],
            _ => Vec::new(),
        }
    }
}

/// Steps that are written in one list: those of the rule, or of one branch.
pub struct Block {
    /// Its parent among the rule's blocks, the position of the step that branches, and which of that step's branches it is.
    pub under: Option<(usize, usize, usize)>,
    /// The position of each.
    pub steps: Vec<usize>,
    /// The position that follows the last.
    pub end: usize,
}

impl Block {
    /// The rule's own list comes first, and each branch comes after its parent.
    pub fn all_in(steps: &[Step]) -> Vec<Self> {
        let block = |under, start: usize| {
            let (mut own, mut end) = (Vec::new(), start);
            while let Some(step) = steps.get(end).filter(|step| !matches!(step, Step::Gather(_))) {
                own.push(end);
                end = step.position_after(end);
            }
            Self { under, steps: own, end }
        };
        let (mut blocks, mut parent) = (vec![block(None, 0)], 0);
        while parent < blocks.len() {
            for at in blocks[parent].steps.clone() {
                let starts = steps[at].branches(at).into_iter().enumerate();
                blocks.extend(starts.map(|(branch, start)| block(Some((parent, at, branch)), start)));
            }
            parent += 1;
        }
        blocks
    }
}
