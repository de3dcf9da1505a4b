//! Finds the rules that match a query: the index first, then whatever it leaves open.

use std::borrow::Cow;

use quipwright_lang::Error;
use quipwright_lang::facts::{Name, Nanos};
use quipwright_matcher::{Found, Rank};
use quipwright_program::{Dealer, DeckId, DeckState, LineRef, Program, Rule, RuleId, Step};
use smallvec::SmallVec;

use crate::Engine;
use crate::conversations::{Phase, Speech};
use crate::eval::EvalContext;
use crate::eval::seams::LinkedProgram;
use crate::notes::Notes;
use crate::query::Query;
use crate::query::frame::{SearchKeys, load_plain_query, load_resolved_query};
use crate::query::resolve::LazyQuery;
use crate::state::State;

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

/// Why a rule cannot answer although its conditions hold.
pub enum Blocker {
    AlreadyPlayed,
    CoolingDown { left: Nanos },
    Playing,
    ChanceFailed,
    NoLine,
    SwitchedOff(Name),
    Missing(String),
}

impl EvalContext<'_> {
    /// Whether the rule's `on` holds. One that is not dialogue also takes an event of that kind.
    pub fn has_event_of(&self, rule: &Rule) -> bool {
        let by_kind = |event: &Name| !rule.is_dialogue() && event.with_kinds().any(|name| rule.on.contains(name));
        rule.on.is_empty() || self.query.on.as_ref().is_some_and(|event| rule.on.contains(event) || by_kind(event))
    }

    /// Whether the rule's `who` holds.
    pub fn is_for_speaker(&self, rule: &Rule) -> bool {
        rule.is_for(self.speaker, self.kind())
    }

    pub fn blocker_for(&self, rule: &Rule) -> Option<Blocker> {
        self.play_limit(rule).or_else(|| self.missing_requirement(rule))
    }

    /// Whether the rule is blocked by its own tags, `once`, `cooldown` or `chance`.
    ///
    /// The program's `needs_confirming` and the prover's `unavailability` have to know of each of these too.
    fn play_limit(&self, rule: &Rule) -> Option<Blocker> {
        if let Some(tag) = self.state.switched_off(&rule.tags) {
            return Some(Blocker::SwitchedOff(tag.clone()));
        }
        match (rule.once || rule.cooldown.is_some()).then(|| self.last_play(rule, self.speaker)).flatten() {
            Some(_) if rule.once => return Some(Blocker::AlreadyPlayed),
            Some(play) if play.expires > self.state.now() => {
                return Some(Blocker::CoolingDown { left: play.expires - self.state.now() });
            }
            _ => {}
        }
        let is_it = |speech: &Speech| !speech.is_heard_out && speech.rule == rule.number;
        if rule.commits_at_end && (rule.once || rule.cooldown.is_some()) && self.is_playing(rule, is_it) {
            return Some(Blocker::Playing);
        }
        // Turned, so that a rule and a rolled fact of the same name do not share a draw.
        let draw = || self.query.rng.of(rule.id.stable_hash().rotate_left(1)).fraction();
        rule.chance.filter(|chance| self.query.uses_chance && draw() >= *chance).map(|_| Blocker::ChanceFailed)
    }

    /// Whether such a speech is under way, and would count with a play of this rule.
    fn is_playing(&self, rule: &Rule, is_it: impl Fn(&Speech) -> bool) -> bool {
        let ours = self.counter(rule, self.speaker);
        let speeches = self.state.conversations.speeches();
        speeches.filter(|speech| is_it(speech)).any(|speech| {
            let context = EvalContext::new(self.program, self.state, &speech.query);
            let theirs = context.counter(&self.program.rules[speech.rule], context.speaker);
            (theirs.owner, theirs.value) == (ours.owner, ours.value)
        })
    }

    /// What a rule would need in order to be performed, and lacks.
    fn missing_requirement(&self, rule: &Rule) -> Option<Blocker> {
        let passes = |step: &Step| {
            self.able_speaker(step).is_none_or(|speaker| {
                self.spoken_by(speaker.name())
                    .forwarding(self, |theirs| theirs.with_dealer(rule, |dealer| dealer.passes(step.deck)))
            })
        };
        let has_no_line = || !rule.steps.is_empty() && rule.steps.iter().all(passes);
        self.missing_speaker(rule, 0).map(Blocker::Missing).or_else(|| has_no_line().then_some(Blocker::NoLine))
    }

    pub fn with_dealer<T>(&self, rule: &Rule, deal: impl FnOnce(&Dealer<'_>) -> T) -> T {
        let allows = |at: LineRef| {
            let line = self.program.line(at);
            let was_played = |id: &Name| {
                let own = self.spoken_by(self.query.who.as_ref());
                let counter = own.counter(rule, own.speaker);
                let is_it = |speech: &Speech| speech.line == Some(at) && matches!(speech.phase, Phase::Speaking(_));
                self.blackboard_for(&counter)
                    .is_some_and(|blackboard| blackboard.lines_played().get(id, counter.value.as_slice()).is_some())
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
        let (deck, shared) = (&self.program.decks[id], self.state.decks.get(id));
        if !rule.has_own_place_in(deck) {
            return shared.map(Cow::Borrowed);
        }
        let own = self.spoken_by(self.query.who.as_ref());
        let counter = own.counter(rule, own.speaker);
        let mut state = shared.cloned().unwrap_or_default();
        if let Some(blackboard) = self.blackboard_for(&counter) {
            for place in 0..deck.lines.len() as u32 {
                if blackboard.lines_played().get(deck.play_key(place), counter.value.as_slice()).is_some() {
                    state.mark_dealt(place);
                    state.last = state.last.max(Some(place));
                }
            }
        }
        Some(Cow::Owned(state))
    }
}

impl Engine {
    pub fn best<'w>(
        &'w mut self,
        query: &Query<'_>,
    ) -> Result<impl ExactSizeIterator<Item = Match<'w>> + use<'w>, Error> {
        self.find(query, false)?;
        Ok(self.hits())
    }

    pub fn matches<'w>(
        &'w mut self,
        query: &Query<'_>,
    ) -> Result<impl ExactSizeIterator<Item = Match<'w>> + use<'w>, Error> {
        self.find(query, true)?;
        self.found.hits.sort_unstable_by_key(|(rule, rank)| (std::cmp::Reverse(*rank), *rule));
        Ok(self.hits())
    }

    fn find(&mut self, query: &Query<'_>, wants_all: bool) -> Result<(), Error> {
        let mut lazy = LazyQuery::new(query);
        let is_outermost = self.begin_call();
        let selected = self.select(&lazy, wants_all, &[]);
        self.end_call(is_outermost);
        selected?;
        lazy.recycle(&mut self.state);
        Ok(())
    }

    #[inline]
    fn hits(&self) -> impl ExactSizeIterator<Item = Match<'_>> {
        self.found.hits.iter().map(|(rule, rank)| Match { rule: &self.program.rules[*rule].id, rank: *rank })
    }

    /// Leaves the matches in `self.found`. The `excluded` rules are passed over.
    #[inline(always)]
    pub(crate) fn select(&mut self, lazy: &LazyQuery<'_>, wants_all: bool, excluded: &[RuleId]) -> Result<(), Error> {
        let Self { program, state, found, notes, .. } = self;
        let program = &*program;
        found.wants_all = wants_all;
        found.confirms_all = !excluded.is_empty() || !state.tags_off().is_empty();
        // Two calls, so that the quick path keeps its keys in registers.
        let loaded = if let Some(query) = lazy.unresolved() { load_plain_query(query, program, state) } else { None };
        match loaded {
            Some(keys) => search(keys, lazy, excluded, program, state, found, notes),
            None => search(
                load_resolved_query(lazy.resolve(program, state)?, program, state),
                lazy,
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
    keys: SearchKeys<'_>,
    lazy: &LazyQuery<'_>,
    excluded: &[RuleId],
    program: &LinkedProgram,
    state: &State,
    found: &mut Found,
    notes: &Notes,
) {
    program.index.search(keys.roots, &state.frame, found, &mut |rule, bound| {
        let context = EvalContext::new(program, state, lazy.resolve(program, state).ok()?);
        let rank = confirm(&context, &program.rules[rule], bound, notes);
        if excluded.contains(&rule) { None } else { rank }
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
    keep_named_over_kinds(&mut found.hits, |hit| &program.rules[hit.0], who);
}

/// Among rules that tie, one for the speaker's name beats one for its kind. A rule for anyone ties with both.
pub fn keep_named_over_kinds<'r, T>(tied: &mut SmallVec<[T; 4]>, rule_of: impl Fn(&T) -> &'r Rule, who: Option<&Name>) {
    let is_by_name = |rule: &Rule| who.is_some_and(|who| rule.who.contains(who));
    if tied.iter().any(|item| is_by_name(rule_of(item))) {
        tied.retain(|item| rule_of(item).who.is_empty() || is_by_name(rule_of(item)));
    }
}

/// The rule's true rank, if what the index left open holds. A rule whose script fails is passed over.
pub fn confirm(context: &EvalContext<'_>, rule: &Rule, bound: Rank, notes: &Notes) -> Option<Rank> {
    if context.state.budget.is_overdrawn() {
        return None;
    }
    let preferred = match &rule.variables {
        Some(variables) => context.bindings(rule, variables).iter().map(|binding| binding.preferred).max(),
        None => (context.play_limit(rule).is_none()
            && rule.when.iter().all(|term| term.is_indexed || term.condition.holds(context))
            && context.missing_requirement(rule).is_none())
        .then(|| {
            let left = rule.prefer.iter().filter(|term| !term.is_indexed && term.condition.holds(context));
            left.map(|term| term.weight.0).sum()
        }),
    };
    let rank = preferred.map(|preferred| bound - rule.most_left_to_prefer() + preferred);
    context.checked(rank).unwrap_or_else(|cause| {
        notes.fault(format_args!("{} was passed over: its conditions failed: {cause}", context.program.describe(rule)));
        None
    })
}
