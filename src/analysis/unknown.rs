//! The parts of a query that no rule knows, and that are likely to be slips.

use std::borrow::Borrow;

use crate::dialogue::Book;
use crate::error::Error;
use crate::facts::{Name, did_you_mean};
use crate::mind::Topic;
use crate::world::{Asked, Query, World};

impl World {
    /// An event that nothing answers, an unknown character, or a fact that nothing reads.
    pub(crate) fn unknown_in<'q>(&self, query: impl Borrow<Query<'q>>) -> Result<Vec<String>, Error> {
        let (book, query) = (&*self.rulebook.book, query.borrow());
        let asked = Asked::new(query, book, &self.state)?;
        let mut slips = Vec::from_iter(asked.on.as_ref().and_then(|event| unknown_event(event, book)));
        slips.extend(asked.who.as_ref().and_then(|who| self.stranger(who)));
        slips.extend(
            asked.from.as_ref().and_then(|from| self.stranger(from)).filter(|slip| slip.contains("did you mean")),
        );
        for (key, _) in query.facts() {
            slips.extend(unknown_fact(&key.to_ref(book)?.name, book));
        }
        Ok(slips)
    }

    pub(crate) fn stranger(&self, who: &Name) -> Option<String> {
        let book = &*self.rulebook.book;
        let speakers = book.vocabulary.characters.iter().chain(book.rules.iter().flat_map(|rule| &rule.who));
        let is_stranger =
            !book.characters.is_empty() && !self.has_character(who) && self.require_not_removed(Some(who)).is_ok();
        is_stranger.then(|| unknown(who, speakers, "there is no character called")).flatten()
    }
}

fn unknown_event(event: &Name, book: &Book) -> Option<String> {
    match book.minds.as_ref().filter(|minds| Topic::new(event.clone(), &book.vocabulary.names).is_in(&minds.reacted_to))
    {
        Some(minds) if minds.spoken_about.contains_key(event) => None,
        Some(_) => Some(format!(
            "only feelings and norms are `on` `{event}`, and they answer an event: use `event`, or `ask --to`"
        )),
        None => unknown(event, book.rules.iter().flat_map(|rule| &rule.on), "no rule is `on` the event"),
    }
}

pub(crate) fn unknown_fact(name: &Name, book: &Book) -> Option<String> {
    let is_in_script = || book.scripts.sources().any(|script| crate::facts::fold(script).contains(name.folded()));
    let is_known = |name: &&Name| {
        book.facts_read.contains_key(*name)
            || book.vocabulary.builtin(name).is_some()
            || (book.minds.is_some() && book.knows_fact(name))
    };
    unknown(name, book.vocabulary.names.all().iter().filter(is_known), "no rule reads the fact")
        .filter(|_| !is_in_script())
}

fn unknown<'a>(name: &Name, known: impl Iterator<Item = &'a Name> + Clone, cause: &str) -> Option<String> {
    if known.clone().any(|known| known == name) {
        return None;
    }
    // `alarm` for `world.alarm` is a likelier slip than its spelling suggests.
    let on_world = Name::from(format!("world.{name}").as_str());
    let word = if known.clone().any(|known| *known == on_world) { &on_world } else { name };
    let hint = did_you_mean(word.as_str(), known.map(Name::as_str));
    Some(format!("{cause} `{name}`{}", hint.map_or(String::new(), |hint| format!("; {hint}"))))
}
