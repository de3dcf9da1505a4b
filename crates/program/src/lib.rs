//! Rules as they are once loaded: dialogue, its decks of lines, and what the rules say about minds.
//!
//! Loading builds these and a running world reads them. It knows nothing of either.

mod deck;
mod effects;
mod fact_handle;
mod flow;
mod index_kind;
mod language;
mod lazy_vec;
mod lexicon;
#[cfg_attr(not(feature = "minds"), path = "no_minds.rs")]
pub mod mind;
mod program;
mod rng;
mod rule;

pub use deck::{
    Dealer, Deck, DeckId, DeckState, Line, LineOptions, LineRef, Order, Picks, Position, Recording, RunOut, Undealt,
    safe_in_key,
};
pub use effects::{Action, Ask, Due, Effects, FollowUp};
pub use fact_handle::Fact;
pub use flow::{Block, Fork, Jump, Menu, MenuOption, Say, Step, Target};
pub use index_kind::IndexKind;
pub use language::{Language, LanguageId, Languages, TranslatedValue};
pub(crate) use lazy_vec::Lazy;
pub use lazy_vec::{LazyVec, lazy};
pub use lexicon::{FormerNames, Lexicon};
pub use program::{Character, Contents, Program};
pub use quipwright_matcher::RuleId;
pub use rng::RngKey;
pub use rule::{Cooldown, Per, Resume, Rule, Term, Variables};
