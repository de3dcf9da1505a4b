//! Rules as they are once loaded: dialogue, its decks of lines, and what the rules say about minds.
//!
//! Loading builds these and a running world reads them. It knows nothing of either.

mod book;
mod deck;
mod language;
mod lexicon;
mod luck;
pub mod mind;
mod rule;
mod shelf;

pub use book::{Book, Character, Contents};
pub use deck::{Dealer, Deck, DeckId, DeckState, Labels, Line, LineRef, Order, Picks, Position, RunOut};
pub use language::{Language, LanguageId, Languages};
pub use lexicon::{FormerNames, Lexicon};
pub use luck::Luck;
pub use rule::{Action, Ask, Due, Effects, FollowUp, Per, Rule, Step, Term, Variables};
pub(crate) use shelf::Lazy;
pub use shelf::{Shelf, lazy};
