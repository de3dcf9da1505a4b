//! Events, and who perceives them.

use quipwright_core::Engine;
use quipwright_core::changes::{Act, Changes};
use quipwright_core::query::Query;
use quipwright_core::query::args::{FactArg, NameArg, NameList, ValueArg, check_character_name};
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::speech_state::Speech;
use quipwright_core::state::State;
use quipwright_core::write::{OwnerRef, Write, Writes, passed_name};
use quipwright_lang::Error;
use quipwright_lang::facts::{Name, Nanos, Value, ValueRef};
use quipwright_lang::pool::PooledVec;
use quipwright_program::mind::{GoalId, Part, Participation, Terms};

use crate::agent::{EventContext, InheritedEffects};
use crate::audience::{self, Audience};
use crate::beliefs::findings::Finding;
use crate::beliefs::revise::Manner;
use crate::beliefs::{disclosures, evidence, revise};
use crate::expectation::outcomes;
use crate::journal::{Cause, JournalEntry, MindLog, Verb};
use crate::memory::remember;
use crate::patterns::advance::{self, Completed, Sighting};
use crate::patterns::hearsay::{self, Told};
use crate::practices::{self, Occasion};
use crate::state::SharedState;
use crate::will::{adopt, goals, profiles, values};
use crate::{aftermath, agent, beliefs, effects, react};

/// Something that happened, for characters to have feelings about.
///
/// ```
/// # use quipwright::{Event, Rulebook, Value, World};
/// let book = Rulebook::from_yaml("
/// emotions: {anger: {pleasant: false, toward: from}}
/// feelings: [{on: shove, as: target, feel: {anger: $force}}]")?;
/// let mut world = World::new(&book, 1);
/// world.event(Event::on("shove").from("bob").to("ann").fact("force", 4))?;
/// assert_eq!(world.get("ann", "anger(bob)")?, Some(Value::Number(4.0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Event<'a> {
    query: Query<'a>,
    targets: NameList<'a>,
    witnesses: Option<NameList<'a>>,
}

impl<'a> Event<'a> {
    /// An event with no doer and no target.
    pub fn on(event: impl Into<NameArg<'a>>) -> Self {
        Self::of(Query::on(event))
    }

    #[doc(hidden)]
    pub fn of(query: Query<'a>) -> Self {
        Self { query, targets: NameList::default(), witnesses: None }
    }

    /// Who did it.
    pub fn from(self, doer: impl Into<NameArg<'a>>) -> Self {
        Self { query: self.query.from(doer), ..self }
    }

    /// Adds someone that it was done to.
    pub fn to(mut self, target: impl Into<NameArg<'a>>) -> Self {
        self.targets.push(target.into());
        self
    }

    /// Who else perceived it, which may be nobody. Without this, it is everyone in earshot of the
    /// doer, and with the `perception` pack only those of them who see or sense it.
    ///
    /// ```
    /// # use quipwright::*;
    /// let book = Rulebook::from_yaml("{characters: {ann: {}, bob: {}}, feelings: [{on: crash, remember: startled = true}]}")?;
    /// let mut world = World::new(&book, 1);
    /// world.event(Event::on("crash").witnesses(["bob"]))?;
    /// assert_eq!([world.get("ann", "startled")?, world.get("bob", "startled")?], [None, Some(Value::Flag(true))]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn witnesses(self, witnesses: impl IntoIterator<Item = impl Into<NameArg<'a>>>) -> Self {
        Self { witnesses: Some(witnesses.into_iter().map(Into::into).collect()), ..self }
    }

    /// A fact that lies over the stored ones of each who perceives it.
    pub fn fact(self, fact: impl Into<FactArg<'a>>, value: impl Into<ValueArg<'a>>) -> Self {
        Self { query: self.query.fact(fact, value), ..self }
    }
}

/// What is the same about an event for everyone who perceives it.
struct EventInfo {
    on: Name,
    sightings: Vec<Sighting>,
    told: Told,
    disclosed: Writes,
    manner: Manner,
    findings: PooledVec<Finding>,
    /// The action that it is a doing of.
    action: Option<GoalId>,
    is_valued: bool,
    /// It has no targets.
    is_for_all: bool,
    /// It could do something even to a character who does not expect it.
    matters: bool,
    /// The game has not said who saw it, so the senses of each witness decide.
    needs_senses: bool,
}

/// Whom an event is done to, and who sees it.
pub(super) struct Occurrence<'a> {
    pub(super) targets: &'a [Name],
    /// With none, they are all in earshot who notice.
    pub(super) witnesses: Option<PooledVec<Name>>,
    /// For a step of a plan, what its outcome shows. Its hidden facts are then those that it changes.
    pub(super) findings: Option<PooledVec<Finding>>,
}

/// Why an event set off no feelings or norms in a character.
#[derive(Clone, Copy, PartialEq, Eq)]
enum MissReason {
    Absent,
    Unseen,
    Ignored,
    Expected,
}

impl MissReason {
    fn describe(self, event: &Name) -> String {
        match self {
            Self::Absent => format!("missed `{event}`: it is absent, or its mind is off"),
            Self::Unseen => format!("neither saw nor sensed `{event}`"),
            Self::Ignored => format!("ignored `{event}`"),
            Self::Expected => format!("expected `{event}`, so only rules on `met.{event}` were asked"),
        }
    }
}

pub fn event(engine: &mut Engine, event: &Event<'_>) -> Result<(), Error> {
    engine.as_one_call(|engine| raise_event(engine, event))
}

fn raise_event(engine: &mut Engine, event: &Event<'_>) -> Result<(), Error> {
    let program = &engine.program;
    let query = engine.resolve(&event.query)?;
    let on = query.on.clone().ok_or_else(|| Error::new("an event needs `on`, its name"))?;
    if query.who.is_some() {
        return Err(Error::new("an event has no `who`: its doer is `from`, and its targets are `to`"));
    }
    query.from.iter().try_for_each(check_character_name)?;
    let names = |names: &NameList<'_>| names.to_speakers(program, &engine.state.cast);
    let (mut targets, witnesses) = (names(&event.targets)?, event.witnesses.as_ref().map(names).transpose()?);
    if targets.is_empty() {
        targets.extend(passed_name(&query.facts, &program.minds().terms.to).cloned());
    }
    let (conversation, from) = (engine.floor().conversation_for(query.from.as_ref()), query.from.clone());
    if !broadcast(engine, query, Occurrence { targets: &targets, witnesses, findings: None }, conversation, 0) {
        engine.notes.remark(format_args!(
            "the event `{on}` did nothing: no feeling or norm is `on` it, and nobody expected it"
        ));
    }
    aftermath::aftermath(engine, Some(&on), from.as_ref(), conversation, 0);
    engine.state.reschedule(conversation);
    Ok(())
}

/// A character's own act is an event like any other.
pub(super) fn perform(engine: &mut Engine, act: Act, conversation: u64, lasts: Nanos) {
    let event = broadcast_act(engine, act, conversation, lasts);
    aftermath::aftermath(engine, event.on.as_ref(), event.from.as_ref(), conversation, lasts);
}

/// Returns the event without its facts.
pub(super) fn broadcast_act(
    engine: &mut Engine,
    Act { on, from, to, facts }: Act,
    conversation: u64,
    lasts: Nanos,
) -> ResolvedQuery {
    let event = ResolvedQuery { on: Some(on), from, ..ResolvedQuery::by(None) };
    let occurrence = Occurrence { targets: to.as_slice(), witnesses: None, findings: None };
    broadcast(engine, ResolvedQuery { facts, ..event.clone() }, occurrence, conversation, lasts);
    event
}

/// Has everyone perceive an event, and then lets it start practices and move them on. Returns whether any rule is on it,
/// or anyone expected it.
pub(super) fn broadcast(
    engine: &mut Engine,
    query: ResolvedQuery,
    occurrence: Occurrence<'_>,
    conversation: u64,
    lasts: Nanos,
) -> bool {
    let minds = engine.program.minds();
    if !query.on.as_ref().is_some_and(|on| on.has_kind_in(&minds.practices.by_event)) {
        return put_to_audience(engine, query, occurrence, conversation, lasts, None);
    }
    let (targets, mut witnesses) = (occurrence.targets, PooledVec::new());
    let event = as_its_doer_has_it(&query, targets.first(), &minds.terms);
    put_to_audience(engine, query, occurrence, conversation, lasts, Some(&mut witnesses));
    practices::follow_event(engine, &Occasion { event: &event, conversation, lasts }, targets, &witnesses);
    true
}

/// The event as a query for its doer, with one of its targets as `to`.
pub(super) fn as_its_doer_has_it(event: &ResolvedQuery, to: Option<&Name>, terms: &Terms) -> ResolvedQuery {
    let mut query = ResolvedQuery { who: event.from.clone(), ..event.clone() };
    query.facts.push(Write::passed(&terms.to, to.cloned().map(Value::Text)));
    query
}

/// The doer takes it in first, then the targets, and then the witnesses. Only a doer who is also a target does so twice.
/// The witnesses who perceive it are added to `onlookers`, if that is given.
pub(super) fn put_to_audience(
    engine: &mut Engine,
    mut query: ResolvedQuery,
    Occurrence { targets, witnesses, findings }: Occurrence<'_>,
    conversation: u64,
    lasts: Nanos,
    mut onlookers: Option<&mut PooledVec<Name>>,
) -> bool {
    evidence::spell_out_claims(engine, &mut query);
    let program = &engine.program;
    let (Some(minds), Some(on)) = (&program.minds, query.on.clone()) else { return false };
    let (terms, doer) = (&minds.terms, query.from.as_ref());
    // What is said to someone who cannot hear it does not reach them.
    let is_spoken = query.facts.iter().any(|fact| fact.name == terms.spoken && fact.value == Some(Value::Flag(true)));
    let doer = doer.cloned();

    let targeted = |target| Write::lasting(None, &terms.targeted, &[ValueRef::Text(target)], Some(Value::Flag(true)));
    query.facts.extend(targets.iter().map(targeted));
    if targets.len() > 1 {
        query.facts.push(Write::passed(&terms.has_more_targets, Some(Value::Flag(true))));
    }
    let own = query.facts.len();
    query.facts.push(Write::passed(&terms.to, targets.first().cloned().map(Value::Text)));
    query.facts.push(Write::passed(&terms.part, None));

    let disclosed = disclosures(&query, minds);
    let manner = match &findings {
        _ if is_spoken => Manner::Told,
        Some(_) => Manner::Changed,
        None => Manner::Shown,
    };
    let findings = findings.unwrap_or_default();
    let tells_secrets = !disclosed.is_empty() || !findings.is_empty();
    let is_valued = query.facts.iter().any(|fact| minds.agency.valued.contains_key(&fact.name));
    let action = minds.agency.action_for(&on);
    let told = hearsay::told_by(engine, &query);
    let is_news =
        tells_secrets || !told.is_empty() || is_valued || action.is_some_and(|own| minds.agency.tells_of_doer(own));
    let mut matters = is_news || action.is_some() || on.has_kind_in(&minds.reacted_to);
    let (is_for_all, needs_senses) = (targets.is_empty(), witnesses.is_none());
    let sightings = advance::advance_world(engine, &on, &query, targets);
    let concerns_all = is_news || !sightings.is_empty() || onlookers.is_some();
    let info = EventInfo {
        on,
        sightings,
        told,
        disclosed,
        manner,
        findings,
        action,
        is_valued,
        is_for_all,
        matters,
        needs_senses,
    };
    let spares = !concerns_all && !reaches_the_idle(engine, &query, matters || is_for_all, lasts);
    let reached = targets.iter().filter(|target| !is_spoken || engine.state.cast.can_hear(Some(target), doer.as_ref()));
    let mut audience = Audience::new(engine, (&info.on, doer.as_ref()), reached, witnesses, spares);

    let State { attachment, cast, .. } = &mut engine.state;
    attachment.get_or_default::<SharedState>().attentive.add_newcomers(cast);
    let (mut present, mut doer) = (PooledVec::new(), doer.map(|doer| (doer, Participation::Doer)));
    let event_context = agent::event_context(engine, conversation, lasts);
    while let Some((who, part)) = doer.take().or_else(|| audience.next(&mut engine.state)) {
        engine.state.budget.count(1);
        if engine.state.budget.is_overdrawn() {
            break;
        }
        let has_rule = !spares || part == Participation::Target || audience::has_rule(engine, &info.on, &who, part);
        if !has_rule && !audience::may_be_attentive(&engine.state, &who) {
            continue;
        }
        let target = if part == Participation::Target { Some(&who) } else { targets.first() };
        query.facts[own].value = target.cloned().map(Value::Text);
        query.who = Some(who.clone());
        let perceived = perceive(engine, &info, &mut query, part, has_rule, event_context);
        let is_aware = matches!(perceived, Ok(()) | Err(MissReason::Expected));
        if let (Some(onlookers), Participation::Witness, true) = (&mut onlookers, part, is_aware) {
            onlookers.push(who.clone());
        }
        // Only a doer who is also a target comes twice.
        if is_aware && tells_secrets && present.first() != Some(&who) {
            present.push(who.clone());
        }
        if let Err(missed) = perceived {
            matters |= missed == MissReason::Expected;
            if let Some(watch) = MindLog::of(engine) {
                watch.missed.push(format!("{who} {}", missed.describe(&info.on)));
            }
        }
        if !has_rule && part == Participation::Witness {
            audience::review_attention(&mut engine.state, &engine.program, &who);
        }
    }
    let found: Writes =
        info.findings.iter().map(|finding| finding.fact.clone()).filter(|fact| fact.value.is_some()).collect();
    beliefs::share_knowledge(engine, &found, &present, false);
    beliefs::share_knowledge(engine, &info.disclosed, &present, is_spoken);
    if info.action.is_some() {
        let terms = &engine.program.minds().terms;
        let size = engine.context(&ResolvedQuery::by(None)).number(&terms.history_size, &[]).unwrap_or(0.0);
        let cause = Cause { time: engine.state.now(), event: query.on, from: query.from };
        SharedState::of_mut(&mut engine.state).history.add(cause, targets.first(), terms, size as usize);
    }
    matters
}

/// Whether an event has to be put even to those who have no rule for it and are not attentive.
fn reaches_the_idle(engine: &mut Engine, query: &ResolvedQuery, matters: bool, lasts: Nanos) -> bool {
    let is_watched = engine.trace.is_some() || MindLog::of(engine).is_some();
    let minds = engine.program.minds();
    // Anyone may take up a goal on hearing it, or have a step wait for the end of its line.
    let concerns_goals = matters && engine.program.has_goals() && (minds.agency.heeds_events || lasts > 0);
    let sets_attention =
        minds.has_computed_attention || query.facts.iter().any(|fact| minds.terms.is_about_attention(&fact.name));
    is_watched || concerns_goals || sets_attention
}

/// The last of the event's facts is `as`, which is filled in here.
fn perceive(
    engine: &mut Engine,
    info: &EventInfo,
    query: &mut ResolvedQuery,
    role: Participation,
    has_rule: bool,
    event_context: EventContext,
) -> Result<(), MissReason> {
    let on = &info.on;
    let mut agent = agent::agent(engine, query, event_context).ok_or(MissReason::Absent)?;
    let terms = &agent.minds.terms;
    let is_addressed = role == Participation::Target || (info.is_for_all && role != Participation::Doer);
    if !is_addressed && !info.matters && agent.expects_nothing() {
        return Ok(());
    }
    let part = [&terms.doer, &terms.target, &terms.witness][role as usize];
    if let Some(fact) = query.facts.last_mut() {
        fact.value = Some(Value::Text(part.clone()));
    }
    (query.rng, query.draw_rng, query.uses_chance) = (agent.event_context.rng, agent.event_context.rng, true);
    let has_senses =
        !agent.is_off(Part::Perception) && agent.program.vocabulary.declaration(&terms.perceives).is_some();
    if role == Participation::Witness
        && info.needs_senses
        && has_senses
        && !agent.read_facts(query, |now| now.flag(&terms.perceives, &[]))
    {
        return Err(MissReason::Unseen);
    }
    let is_ignored = |name: &&Name| {
        role != Participation::Doer && agent.read_facts(query, |now| now.flag(&terms.ignores, &[ValueRef::Text(name)]))
    };
    if let Some(ignored) = query.from.iter().chain(on.with_kinds()).find(is_ignored) {
        agent.record(None, JournalEntry::new(Verb::Ignored, ignored, []));
        return Err(MissReason::Ignored);
    }
    let is_second_time = role == Participation::Target && query.from == agent.who;
    let mut completed = Completed::new();
    if !is_second_time && !agent.is_off(Part::Memory) {
        let knower = OwnerRef::Character(agent.who.as_ref());
        completed = advance::advance(agent.program, agent.state, agent.notes, knower, &info.sightings, None);
        completed.extend(hearsay::hear(&mut agent, &info.told, query));
    }
    let was_expected = role != Participation::Doer && outcomes::meet_expectations(&mut agent, on, query, is_addressed);
    if has_rule && !was_expected {
        let reward = info.is_valued.then(|| values::reward_from(&mut agent, query)).flatten();
        react::react_with(&mut agent, on, query, InheritedEffects::default(), reward);
    }
    advance::notice(&mut agent, completed, query.from.as_ref());
    for finding in &info.findings {
        finding.show_to(&mut agent, query);
    }
    revise::weigh_all(&mut agent, &info.disclosed, info.manner, query);
    if let Some(action) = info.action {
        profiles::update_profile(&mut agent, action, query);
    }
    remember::remember_event(&mut agent, query);
    adopt::choose_suggestions(&mut agent);
    goals::review_after_event(&mut agent);
    if was_expected { Err(MissReason::Expected) } else { Ok(()) }
}

/// Applies what a line does to minds: its speaker's emotions, and the events that saying it raises.
pub(crate) fn apply_mind_effects(
    engine: &mut Engine,
    conversation: u64,
    speech: &Speech,
    changes: &mut Changes,
    lasts: Nanos,
) {
    let unused = EventContext { conversation, lasts, rng: speech.query.rng };
    if let Some(mut agent) = agent::agent(engine, &speech.query, unused) {
        agent.record_writes(Some(speech.rule), &changes.writes);
    }
    for mind_effects in effects::planned(changes).chunk_by(|left, right| left.who == right.who) {
        let query = ResolvedQuery { who: mind_effects[0].who.clone(), ..speech.query.clone() };
        let event_context = agent::event_context(engine, conversation, lasts);
        if let Some(mut agent) = agent::agent(engine, &query, event_context) {
            react::apply_effects(&mut agent, mind_effects, &query, InheritedEffects::default());
            remember::remember_event(&mut agent, &query);
            adopt::choose_suggestions(&mut agent);
        }
    }
    if !changes.writes.is_empty() || SharedState::has_aftermath(&engine.state) {
        aftermath::aftermath(engine, speech.query.on.as_ref(), speech.query.who.as_ref(), conversation, lasts);
    }
    for act in changes.acts.take() {
        perform(engine, act, conversation, lasts);
    }
}
