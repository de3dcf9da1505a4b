//! Finds the rules that match a query: the index first, then whatever it leaves open.

use std::borrow::{Borrow, Cow};
use std::cell::OnceCell;

use quipwright_lang::Error;
use quipwright_lang::facts::{Name, Nanos, stable_hash};
use quipwright_matcher::{Found, Rank};
use quipwright_program::mind::Topic;
use quipwright_program::{Dealer, DeckId, DeckState, LineRef, Program, Rule, Step};
use smallvec::SmallVec;

use super::asked::ResolvedQuery;
use super::lay::{Keys, lay_asked, lay_plain_query};
use super::notes::Notes;
use super::situation::EvalContext;
use super::state::State;
use super::talk::{Phase, Speech};
use super::{Query, World};

/// A rule that matches a query.
///
/// ```
/// # use quipwright::*;
/// let book = Rulebook::from_yaml("rules: [{id: any, on: hit}, {id: hurt, on: hit, when: health < 40, chance: 1%}]")?;
/// let (mut world, mut query) = (World::new(&book, 1), Query::on("hit").without_chance());
/// query.add("health", 20);
/// assert!(world.best(&query)?.map(|found| found.rule()).eq(["hurt"]));
/// assert!(world.matches(&query)?.map(|found| found.score()).eq([2.0, 1.0]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
        Program::score_of(self.rank).to_number()
    }
}

/// Why a rule whose conditions hold is out all the same.
pub(crate) enum Bar {
    Spent,
    Resting { left: Nanos },
    Playing,
    Unlucky,
    NoLine,
    SwitchedOff(Name),
    Missing(String),
}

/// A query that is only resolved in full if something beyond the index needs it.
pub(super) struct Question<'a> {
    query: Option<&'a Query<'a>>,
    asked: OnceCell<Result<ResolvedQuery, Error>>,
    /// With its names alone.
    outline: OnceCell<Result<ResolvedQuery, Error>>,
}

impl<'a> Question<'a> {
    #[inline(always)]
    pub(super) fn new(query: &'a Query<'a>) -> Self {
        Self { query: Some(query), asked: OnceCell::new(), outline: OnceCell::new() }
    }

    pub(super) fn resolved(asked: ResolvedQuery) -> Self {
        Self { query: None, asked: OnceCell::from(Ok(asked)), outline: OnceCell::new() }
    }

    pub(super) fn take(&mut self) -> Option<ResolvedQuery> {
        self.asked.take().or_else(|| self.outline.take())?.ok()
    }

    /// After a search, which has checked the facts: the query with at least its names.
    #[inline]
    pub(super) fn outline(&self, program: &Program, state: &State) -> Result<&ResolvedQuery, Error> {
        match self.query.filter(|_| self.asked.get().is_none()) {
            Some(query) => self
                .outline
                .get_or_init(|| ResolvedQuery::without_facts(query, program, state))
                .as_ref()
                .map_err(Error::clone),
            None => self.asked(program, state),
        }
    }

    pub(super) fn asked(&self, program: &Program, state: &State) -> Result<&ResolvedQuery, Error> {
        let resolve = || {
            self.query.map_or_else(|| Ok(ResolvedQuery::by(None)), |query| ResolvedQuery::new(query, program, state))
        };
        self.asked.get_or_init(resolve).as_ref().map_err(Error::clone)
    }

    #[inline(always)]
    pub(super) fn recycle(&mut self, state: &mut State) {
        if self.asked.get().is_some() {
            state.recycle(self.take().map(|asked| asked.facts).unwrap_or_default());
        }
    }
}

impl EvalContext<'_> {
    /// Whether the rule's `on` holds. A feeling or a norm also takes an event of that kind.
    pub(crate) fn has_event_of(&self, rule: &Rule) -> bool {
        let by_kind = |event: &Name| {
            rule.reaction.is_some()
                && Topic::new(event.clone(), &self.program.vocabulary.names).names().any(|name| rule.on.contains(name))
        };
        rule.on.is_empty() || self.asked.on.as_ref().is_some_and(|event| rule.on.contains(event) || by_kind(event))
    }

    /// Whether the rule's `who` holds.
    pub(crate) fn suits(&self, rule: &Rule) -> bool {
        rule.is_for(self.speaker, self.kind())
    }
}

impl World {
    /// The rules that tie for the best, in the order written. Nothing is said or used up.
    pub fn best<'q>(
        &mut self,
        query: impl Borrow<Query<'q>>,
    ) -> Result<impl ExactSizeIterator<Item = Match<'_>>, Error> {
        self.find(query.borrow(), false)?;
        Ok(self.hits())
    }

    /// Every rule that could answer, best first. Nothing is said or used up.
    pub fn matches<'q>(
        &mut self,
        query: impl Borrow<Query<'q>>,
    ) -> Result<impl ExactSizeIterator<Item = Match<'_>>, Error> {
        self.find(query.borrow(), true)?;
        self.found.hits.sort_unstable_by_key(|(rule, rank)| (std::cmp::Reverse(*rank), *rule));
        Ok(self.hits())
    }

    fn find(&mut self, query: &Query<'_>, wants_all: bool) -> Result<(), Error> {
        let mut question = Question::new(query);
        let is_outermost = self.begin_call();
        let selected = self.select(&question, wants_all, &[]);
        self.end_call(is_outermost);
        selected?;
        question.recycle(&mut self.state);
        Ok(())
    }

    #[inline]
    fn hits(&self) -> impl ExactSizeIterator<Item = Match<'_>> {
        self.found
            .hits
            .iter()
            .map(|(rule, rank)| Match { rule: &self.rulebook.program.rules[*rule as usize].id, rank: *rank })
    }

    /// Leaves the matches in `self.found`. The `excluded` rules are passed over.
    #[inline(always)]
    pub(super) fn select(&mut self, question: &Question<'_>, wants_all: bool, excluded: &[u32]) -> Result<(), Error> {
        let Self { rulebook, state, found, notes, .. } = self;
        let program = &*rulebook.program;
        found.wants_all = wants_all;
        found.confirms_all = !excluded.is_empty() || !state.tags_off.is_empty();
        // Two calls, so that the quick path keeps its keys in registers.
        let laid = if let Some(query) = question.query { lay_plain_query(query, program, state) } else { None };
        match laid {
            Some(keys) => search(keys, question, excluded, program, state, found, notes),
            None => search(
                lay_asked(question.asked(program, state)?, program, state),
                question,
                excluded,
                program,
                state,
                found,
                notes,
            ),
        }
        Ok(())
    }
}

#[inline(always)]
fn search(
    keys: Keys<'_>,
    question: &Question<'_>,
    excluded: &[u32],
    program: &Program,
    state: &State,
    found: &mut Found,
    notes: &Notes,
) {
    program.index.search(keys.roots, &state.frame, found, &mut |rule, bound| {
        let situation = EvalContext::new(program, state, question.asked(program, state).ok()?);
        confirm(&situation, &program.rules[rule as usize], bound, notes).filter(|_| !excluded.contains(&rule))
    });
    if found.hits.len() > 1
        && !found.wants_all
        && program.index.names_actor(keys.name)
        && program.index.names_actor(keys.kind)
    {
        break_ties_by_name(program, keys.name, found);
    }
}

#[inline(never)]
fn break_ties_by_name(program: &Program, who: u32, found: &mut Found) {
    let who = program.vocabulary.names.all().get(who as usize);
    keep_named_over_kinds(&mut found.hits, |hit| &program.rules[hit.0 as usize], who);
}

/// Among rules that tie, one for the speaker's name beats one for its kind. A rule for anyone ties with both.
pub(crate) fn keep_named_over_kinds<'r, T>(
    tied: &mut SmallVec<[T; 4]>,
    rule_of: impl Fn(&T) -> &'r Rule,
    who: Option<&Name>,
) {
    let is_by_name = |rule: &Rule| who.is_some_and(|who| rule.who.contains(who));
    if tied.iter().any(|item| is_by_name(rule_of(item))) {
        tied.retain(|item| rule_of(item).who.is_empty() || is_by_name(rule_of(item)));
    }
}

/// The rule's true rank, if what the index left open holds. A rule whose script fails is passed over.
pub(super) fn confirm(situation: &EvalContext<'_>, rule: &Rule, bound: Rank, notes: &Notes) -> Option<Rank> {
    if situation.state.budget.is_overdrawn() {
        return None;
    }
    let preferred = match &rule.variables {
        Some(variables) => situation.bindings(rule, variables).iter().map(|binding| binding.preferred).max(),
        None => (situation.limit_on(rule).is_none()
            && rule.when.iter().all(|term| term.is_indexed || term.condition.holds(situation))
            && situation.lack_of(rule).is_none())
        .then(|| {
            let left = rule.prefer.iter().filter(|term| !term.is_indexed && term.condition.holds(situation));
            left.map(|term| term.weight.0).sum()
        }),
    };
    let rank = preferred.map(|preferred| bound - rule.most_left_to_prefer() + preferred);
    situation.checked(rank).unwrap_or_else(|cause| {
        notes.fault(format_args!(
            "{} was passed over: its conditions failed: {cause}",
            situation.program.describe(rule)
        ));
        None
    })
}

impl EvalContext<'_> {
    pub(crate) fn bar_on(&self, rule: &Rule) -> Option<Bar> {
        self.limit_on(rule).or_else(|| self.lack_of(rule))
    }

    /// What its own tags, `once`, `cooldown` and `chance` have against a rule.
    fn limit_on(&self, rule: &Rule) -> Option<Bar> {
        if let Some(tag) = self.state.switched_off(&rule.tags) {
            return Some(Bar::SwitchedOff(tag.clone()));
        }
        match (rule.once || rule.cooldown.is_some()).then(|| self.last_play(rule, self.speaker)).flatten() {
            Some(_) if rule.once => return Some(Bar::Spent),
            Some(play) if play.expires > self.state.now => {
                return Some(Bar::Resting { left: play.expires - self.state.now });
            }
            _ => {}
        }
        let is_it = |speech: &Speech| !speech.is_heard_out && speech.rule == rule.number;
        if rule.commits_at_end && (rule.once || rule.cooldown.is_some()) && self.is_playing(rule, is_it) {
            return Some(Bar::Playing);
        }
        // Turned, so that a rule and a rolled fact of the same name do not share a draw.
        let draw = || self.asked.luck.of(stable_hash(rule.id.folded()).rotate_left(1)).fraction();
        rule.chance.filter(|chance| self.asked.is_chancy && draw() >= *chance).map(|_| Bar::Unlucky)
    }

    /// Whether such a speech is under way, and would count with a play of this rule.
    fn is_playing(&self, rule: &Rule, is_it: impl Fn(&Speech) -> bool) -> bool {
        let ours = self.counter(rule, self.speaker);
        let speeches = self.state.talk.conversations.values().flat_map(|conversation| &conversation.speeches);
        speeches.filter(|speech| is_it(speech)).any(|speech| {
            let situation = EvalContext::new(self.program, self.state, &speech.asked);
            let theirs = situation.counter(&self.program.rules[speech.rule as usize], situation.speaker);
            (theirs.is_world, theirs.who, theirs.value) == (ours.is_world, ours.who, ours.value)
        })
    }

    /// What a rule would need in order to be performed, and lacks.
    fn lack_of(&self, rule: &Rule) -> Option<Bar> {
        let passes = |step: &Step| {
            self.able_speaker(step).is_none_or(|speaker| {
                self.spoken_by(speaker)
                    .forwarding(self, |theirs| theirs.with_dealer(rule, |dealer| dealer.passes(step.deck)))
            })
        };
        let has_no_line = || !rule.steps.is_empty() && rule.steps.iter().all(passes);
        self.missing_speaker(rule, 0).map(Bar::Missing).or_else(|| has_no_line().then_some(Bar::NoLine))
    }

    pub(crate) fn with_dealer<T>(&self, rule: &Rule, deal: impl FnOnce(&Dealer<'_>) -> T) -> T {
        let allows = |at: LineRef| {
            let line = self.program.line(at);
            let was_played = |id: &Name| {
                let own = self.spoken_by(self.asked.who.as_ref());
                let counter = own.counter(rule, own.speaker);
                let is_it = |speech: &Speech| speech.line == Some(at) && matches!(speech.phase, Phase::Speaking(_));
                self.memory_for(&counter)
                    .is_some_and(|memory| memory.lines_played.get(id, counter.value.as_slice()).is_some())
                    || own.is_playing(rule, is_it)
            };
            !line.once.as_ref().is_some_and(was_played)
                && self.state.switched_off(line.tags()).is_none()
                && line.when.as_ref().is_none_or(|when| when.holds(self))
        };
        deal(&Dealer { decks: &self.program.decks, state_of: &|deck| self.deck_state(rule, deck), allows: &allows })
    }

    /// What has been dealt from a deck: to anyone, and to this speaker or value if the rule counts `per` that.
    fn deck_state(&self, rule: &Rule, id: DeckId) -> Option<Cow<'_, DeckState>> {
        let (deck, shared) = (&self.program.decks[id as usize], self.state.decks.get(&id));
        if !rule.has_own_place_in(deck) {
            return shared.map(Cow::Borrowed);
        }
        let own = self.spoken_by(self.asked.who.as_ref());
        let counter = own.counter(rule, own.speaker);
        let mut state = shared.cloned().unwrap_or_default();
        if let Some(memory) = self.memory_for(&counter) {
            for (place, line) in (0..).zip(&deck.lines) {
                if memory.lines_played.get(&Name::from(&*line.id), counter.value.as_slice()).is_some() {
                    state.mark_dealt(place);
                    state.last = state.last.max(Some(place));
                }
            }
        }
        Some(Cow::Owned(state))
    }
}
