//! Dialogue rules as they are once loaded, and the dealing of their lines. Knows nothing of YAML.

mod book;
mod deck;
mod language;
mod lexicon;
mod luck;
mod rule;
mod shelf;

pub(crate) use book::{Book, Character, Contents};
pub(crate) use deck::{Dealer, Deck, DeckId, DeckState, Labels, Line, LineRef, Order, Picks, Position, RunOut};
pub(crate) use language::{Language, LanguageId, Languages};
pub(crate) use lexicon::{FormerNames, Lexicon};
pub(crate) use luck::Luck;
pub(crate) use rule::{Action, Ask, Due, Effects, FollowUp, Per, Rule, Step, Term, Variables};
pub(crate) use shelf::{Lazy, Shelf, lazy};
