//! Finds the rules that match a query: the index first, then whatever it leaves open.

use std::borrow::Borrow;
use std::cell::OnceCell;

use smallvec::SmallVec;

use super::args::{Given, Slot, check_character_name};
use super::asked::Asked;
use super::notes::Notes;
use super::situation::Situation;
use super::state::{State, Whose};
use super::{Query, World};
use crate::dialogue::{Book, Dealer, LineRef, Luck, Rule};
use crate::error::Error;
use crate::facts::{Name, Nanos, Value, stable_hash};
use crate::matcher::{Code, Found, Rank, Row};

/// A rule that matches a query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Match<'w> {
    rule: &'w Name,
    rank: Rank,
}

impl<'w> Match<'w> {
    /// The rule's id.
    pub fn rule(&self) -> &'w str {
        self.rule.as_str()
    }

    /// Its score for this query.
    pub fn score(&self) -> f64 {
        Book::score_of(self.rank).to_number()
    }
}

/// Why a rule whose conditions hold is out all the same.
pub(crate) enum Bar {
    Spent,
    Resting { left: Nanos },
    Unlucky,
    NoLine,
}

/// A query that is only resolved in full if something beyond the index needs it.
pub(super) struct Question<'a, 'q> {
    query: Option<&'a Query<'q>>,
    asked: OnceCell<Result<Asked, Error>>,
}

impl<'a, 'q> Question<'a, 'q> {
    #[inline(always)]
    pub(super) fn new(query: &'a Query<'q>) -> Self {
        Self { query: Some(query), asked: OnceCell::new() }
    }

    pub(super) fn asked(&self, book: &Book, state: &State) -> Result<&Asked, Error> {
        let resolve = || self.query.map_or_else(|| Ok(Asked::by(None)), |query| Asked::new(query, book, state));
        self.asked.get_or_init(resolve).as_ref().map_err(Error::clone)
    }
}

/// What leads into the index.
struct Keys {
    event: Option<u32>,
    name_and_kind: [Option<u32>; 2],
}

impl World {
    /// The rules that tie for the best, in the order written. Nothing is said or used up.
    pub fn best<'q>(&mut self, query: impl Borrow<Query<'q>>) -> Result<impl ExactSizeIterator<Item = Match<'_>>, Error> {
        self.select(&Question::new(query.borrow()), false, &[])?;
        Ok(self.hits())
    }

    /// Every rule that could answer, best first. Nothing is said or used up.
    pub fn matches<'q>(&mut self, query: impl Borrow<Query<'q>>) -> Result<impl ExactSizeIterator<Item = Match<'_>>, Error> {
        self.select(&Question::new(query.borrow()), true, &[])?;
        self.found.hits.sort_unstable_by_key(|(rule, rank)| (std::cmp::Reverse(*rank), *rule));
        Ok(self.hits())
    }

    #[inline]
    fn hits(&self) -> impl ExactSizeIterator<Item = Match<'_>> {
        self.found.hits.iter().map(|(rule, rank)| Match { rule: &self.rulebook.book.rules[*rule as usize].id, rank: *rank })
    }

    /// Leaves the matches in `self.found`. The `excluded` rules are passed over.
    pub(super) fn select(&mut self, question: &Question<'_, '_>, wants_all: bool, excluded: &[u32]) -> Result<(), Error> {
        let Self { rulebook, state, found, notes, .. } = self;
        let book = &*rulebook.book;
        let keys = match question.query.and_then(|query| lay_plain_query(query, book, state)) {
            Some(keys) => keys,
            None => lay_asked(question.asked(book, state)?, book, state),
        };
        let state = &*state;
        found.wants_all = wants_all;
        found.confirms_all = !excluded.is_empty();
        book.index.search(&state.frame, keys.event, keys.name_and_kind, found, &mut |rule, bound| {
            let situation = Situation::new(book, state, question.asked(book, state).ok()?);
            confirm(&situation, &book.rules[rule as usize], bound, notes).filter(|_| !excluded.contains(&rule))
        });
        if found.hits.len() > 1 && !wants_all && keys.name_and_kind[1].is_some() {
            break_ties_by_name(book, keys.name_and_kind[0], found);
        }
        Ok(())
    }
}

#[inline(never)]
fn break_ties_by_name(book: &Book, who: Option<u32>, found: &mut Found) {
    let who = who.and_then(|id| book.vocabulary.names.all().get(id as usize));
    keep_named_over_kinds(&mut found.hits, |hit| &book.rules[hit.0 as usize], who);
}

/// Among rules that tie, one for the speaker's name beats one for its kind. A rule for anyone ties with both.
pub(crate) fn keep_named_over_kinds<'r, T>(tied: &mut SmallVec<[T; 4]>, rule_of: impl Fn(&T) -> &'r Rule, who: Option<&Name>) {
    let is_by_name = |rule: &Rule| who.is_some_and(|who| rule.who.contains(who));
    if tied.iter().any(|item| is_by_name(rule_of(item))) {
        tied.retain(|item| rule_of(item).who.is_empty() || is_by_name(rule_of(item)));
    }
}

/// Brings in the speaker, the built-in facts and the rolled ones.
#[inline(always)]
fn lay_basics(names: [Option<&Name>; 3], luck: Option<Luck>, book: &Book, state: &mut State) -> Keys {
    static NO_FACTS: Row = Row::Sparse(Vec::new());
    let id = |name: Option<&Name>| book.vocabulary.names.id(name?);
    let speaker = state.cast.get(book, names[1]);
    state.frame.begin(speaker.map_or(&NO_FACTS, |speaker| &speaker.row), &book.lanes);
    for (name, lane) in names.into_iter().zip(book.builtin_lanes) {
        if let (Some(_), Some(lane)) = (name, lane) {
            state.frame.lay(lane, book.lanes.code_of_text(lane, id(name)));
        }
    }
    if let Some(luck) = luck {
        for rolled in &book.rolled_lanes {
            let number = luck.of(rolled.salt).between(rolled.range.0, rolled.range.1) as f64;
            state.frame.lay_if_unset(rolled.lane, book.lanes.code_of_number(rolled.lane, number));
        }
    }
    Keys { event: id(names[0]), name_and_kind: [id(names[1]), speaker.and_then(|speaker| speaker.kind_id)] }
}

/// The quick path. It gives up on anything unusual, which [`Asked::new`] then works out or refuses.
#[inline(always)]
fn lay_plain_query(query: &Query<'_>, book: &Book, state: &mut State) -> Option<Keys> {
    let (on, who, from) = (query.on.to_name(book), query.who.to_name(book), query.from.to_name(book));
    if who.as_deref().is_some_and(|who| book.vocabulary.character_index(who).is_none() && check_character_name(who).is_err()) {
        return None;
    }
    let keys = lay_basics([on.as_deref(), who.as_deref(), from.as_deref()], (!query.is_chanceless).then_some(state.luck), book, state);
    for (key, value) in &query.facts {
        let slot = key.slot(book)?;
        let code = code_if_plain(slot, value.0, book)?;
        slot.lane.inspect(|lane| state.frame.lay(*lane, code));
    }
    Some(keys)
}

#[inline(always)]
fn code_if_plain(slot: Slot, value: Given<'_>, book: &Book) -> Option<Code> {
    let (lanes, names) = (&book.lanes, &book.vocabulary.names);
    let number = |number| Some(slot.lane.map_or(0, |lane| lanes.code_of_number(lane, number)));
    let id = match value {
        Given::Flag(flag) if slot.takes_flags => return number(f64::from(flag)),
        Given::Number(given) if slot.takes_numbers && given.is_finite() => return number(given),
        Given::Handle(text) => names.id(text),
        Given::Text(text) => names.get(text).and_then(|text| names.id(text)),
        _ => return None,
    };
    Some(slot.lane.map_or(0, |lane| lanes.code_of_text(lane, id))).filter(|code| *code >= slot.takes_text_from)
}

#[inline(never)]
fn lay_asked(asked: &Asked, book: &Book, state: &mut State) -> Keys {
    let names = [asked.on.as_ref(), asked.who.as_ref(), asked.from.as_ref()];
    let keys = lay_basics(names, asked.is_chancy.then_some(asked.luck), book, state);
    for passed in &asked.facts {
        let is_at_hand = !matches!(&passed.whose, Whose::Character(name) if Some(name) != asked.who.as_ref());
        if let Some(lane) = book.lane_of(&passed.name).filter(|_| is_at_hand && passed.args.is_empty()) {
            state.frame.lay(lane, book.lanes.code(lane, passed.value.as_ref().map(Value::by_ref), &book.vocabulary));
        }
    }
    keys
}

/// The rule's true rank, if what the index left open holds. A rule whose script fails is passed over.
fn confirm(situation: &Situation<'_>, rule: &Rule, bound: Rank, notes: &Notes) -> Option<Rank> {
    let holds = situation.limit_on(rule).is_none()
        && rule.when.iter().all(|term| term.is_indexed || term.condition.holds(situation))
        && situation.lack_of(rule).is_none();
    let preferred = || rule.prefer.iter().filter(|term| term.condition.holds(situation)).map(|term| term.weight.0).sum::<i64>();
    let rank = holds.then(|| bound - rule.most_preferred() + preferred());
    situation.checked(rank).unwrap_or_else(|cause| {
        notes.fault(format_args!("{} was passed over: a script in its conditions failed: {cause}", situation.book.describe(rule)));
        None
    })
}

impl Situation<'_> {
    /// What its own `once`, `cooldown` and `chance` have against a rule.
    pub(crate) fn limit_on(&self, rule: &Rule) -> Option<Bar> {
        match (rule.once || rule.cooldown.is_some()).then(|| self.last_play(rule, self.speaker)).flatten() {
            Some(_) if rule.once => return Some(Bar::Spent),
            Some(play) if play.expires > self.state.now => return Some(Bar::Resting { left: play.expires - self.state.now }),
            _ => {}
        }
        // Turned, so that a rule and a rolled fact of the same name do not share a draw.
        let draw = || self.asked.luck.of(stable_hash(rule.id.folded()).rotate_left(1)).fraction();
        rule.chance.filter(|chance| self.asked.is_chancy && draw() >= *chance).map(|_| Bar::Unlucky)
    }

    /// What a rule would need in order to be performed, and lacks.
    pub(crate) fn lack_of(&self, rule: &Rule) -> Option<Bar> {
        let passes = |deck| self.with_dealer(rule, |dealer| dealer.passes(deck));
        (!rule.steps.is_empty() && rule.steps.iter().all(|step| passes(step.deck))).then_some(Bar::NoLine)
    }

    pub(super) fn with_dealer<T>(&self, rule: &Rule, deal: impl FnOnce(&Dealer<'_>) -> T) -> T {
        let allows = |at: LineRef| {
            let line = self.book.line(at);
            let was_played = |id: &Name| {
                let counter = self.counter(rule, self.asked.who.as_ref());
                self.memory_for(&counter).is_some_and(|memory| memory.lines_played.get(id, counter.value.as_slice()).is_some())
            };
            !line.once.as_ref().is_some_and(was_played) && line.when.as_ref().is_none_or(|when| when.holds(self))
        };
        deal(&Dealer { decks: &self.book.decks, state_of: &|deck| self.state.decks.get(&deck), allows: &allows })
    }
}
