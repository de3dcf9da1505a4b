//! The context in which one character processes one event, and all the inner events that follow from it.

use quipwright_core::changes::Changes;
use quipwright_core::eval::EvalContext;
use quipwright_core::eval::seams::LinkedProgram;
use quipwright_core::notes::Notes;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::speech_state::{Origin, PendingFollowUp};
use quipwright_core::state::State;
use quipwright_core::tracer::Tracer;
use quipwright_core::write::{Write, Writes, passed_name};
use quipwright_core::{Engine, commit};
use quipwright_lang::facts::{Name, Nanos, ValueRef, damped, decimal_sum, to_seconds};
use quipwright_lang::limits;
use quipwright_lang::pool::PooledVec;
use quipwright_matcher::Found;
use quipwright_program::mind::agency::Goal;
use quipwright_program::mind::{Minds, Part, Purpose, Terms};
use quipwright_program::{RngKey, RuleId};
use smallvec::SmallVec;

use crate::journal::{Cause, JournalEntry, MindLog, Verb};
use crate::memory::Impression;
use crate::state::{Mind, SharedState};
use crate::suggestion::Suggestion;
use crate::viewpoint::Viewpoint;
use crate::will::branch_record::{BranchRecord, Reason};
use crate::will::intention::{Intention, Task};
use crate::will::labels::Label;
use crate::will::state::KeptDecision;
use crate::will::tasks;
use crate::will::tasks::facts_of_task;

/// The conversation, the timing and the random key that an event comes with.
#[derive(Clone, Copy)]
pub(super) struct EventContext {
    /// What is said in answer belongs to this conversation.
    pub(super) conversation: u64,
    /// How long the line that it comes with goes on for. Deadlines and delays count from its end.
    pub(super) lasts: Nanos,
    pub(super) rng: RngKey,
}

/// The settings that emotions inherit from the rule whose appraisal caused them.
#[derive(Clone, Copy, Default)]
pub(super) struct InheritedEffects {
    pub(super) trauma: f64,
    pub(super) ignores_habit: bool,
}

/// What came of adding to a fact.
pub(super) struct Addition {
    pub(super) old: f64,
    /// How much of the amount counted, which is less near the ends of a fact that drifts.
    pub(super) counted: f64,
}

/// One character's write access to the world while it processes one event. It exists only for a character who is
/// present and whose mind is switched on.
pub(super) struct Agent<'a> {
    pub(super) program: &'a LinkedProgram,
    pub(super) minds: &'a Minds,
    pub(super) state: &'a mut State,
    pub(super) notes: &'a Notes,
    /// Room for the matcher's work.
    pub(super) found: &'a mut Found,
    pub(super) watch: Option<&'a mut MindLog>,
    pub(super) trace: Option<&'a mut Tracer>,
    pub(super) who: Option<Name>,
    pub(super) cause: Cause,
    pub(super) event_context: EventContext,
    /// A bit for each [`Part`] that is switched off.
    off: u16,
    /// Computed on first use, which also counts the event as a repeat.
    novelty: Option<f64>,
    /// The rules that led to the inner event in hand.
    pub(super) chain: SmallVec<[Option<RuleId>; 8]>,
    pub(super) inner_events: usize,
    pub(super) suggestions: PooledVec<Suggestion>,
    pub(super) impression: Impression,
}

fn is_among(part: Part, parts: u16) -> bool {
    parts >> part as u16 & 1 == 1
}

/// Takes a new random key for an event.
pub(super) fn event_context(engine: &mut Engine, conversation: u64, lasts: Nanos) -> EventContext {
    let rng = engine.state.rng;
    engine.state.rng.advance();
    EventContext { conversation, lasts, rng }
}

/// `None` if the character is not there, or has no mind that is switched on.
pub(super) fn agent<'a>(
    engine: &'a mut Engine,
    query: &ResolvedQuery,
    mut event_context: EventContext,
) -> Option<Agent<'a>> {
    let Engine { program, state, notes, found, attachment, trace, .. } = engine;
    let (program, who) = (&*program, query.who.clone());
    let minds = program.minds.as_deref()?;
    if !state.cast.is_present(who.as_ref()) {
        return None;
    }
    let off = parts_off(&EvalContext::new(program, state, query));
    event_context.rng = event_context.rng.of(who.as_ref().map_or(0, |who| who.stable_hash()));
    (!is_among(Part::Mind, off)).then(|| Agent {
        cause: Cause { time: state.now(), event: query.on.clone(), from: query.from.clone() },
        program,
        minds,
        state,
        notes,
        found,
        watch: attachment.get_mut(),
        trace: trace.as_mut(),
        who,
        event_context,
        off,
        novelty: None,
        chain: SmallVec::new(),
        inner_events: 0,
        suggestions: PooledVec::new(),
        impression: Impression::default(),
    })
}

pub(super) fn is_off(context: &EvalContext<'_>, part: Part) -> bool {
    is_among(part, parts_off(context))
}

/// Whether the speaker's mind and goals are both switched on.
pub(super) fn has_will(context: &EvalContext<'_>) -> bool {
    !is_off(context, Part::Mind) && !is_off(context, Part::Goals)
}

fn parts_off(context: &EvalContext<'_>) -> u16 {
    let is_switch = |fact: &Write| {
        context.program.vocabulary.declaration(&fact.name).is_some_and(|own| own.custom.is_some())
            && context.program.purposes.of(&fact.name) == Purpose::Switch
    };
    let may_be_off = SharedState::of(context.state).is_some_and(|shared| shared.has_switches)
        || context.query.facts.iter().any(is_switch);
    if !may_be_off {
        return 0;
    }
    let minds = context.program.minds();
    let is_off = |switches: &[Name; 2]| switches.iter().any(|switch| context.flag(switch, &[]));
    minds.terms.switches.iter().enumerate().map(|(part, switches)| u16::from(is_off(switches)) << part).sum()
}

/// The rules that revise beliefs are switched off with those, whichever list they are in.
pub(super) fn switch_for(on: Option<&Name>, is_norm: bool, terms: &Terms) -> Part {
    match is_norm {
        _ if on == Some(&terms.evidence_came) => Part::Beliefs,
        true => Part::Norms,
        false => Part::Feelings,
    }
}

/// The switch that keeps a feeling or a norm from applying, if one does.
pub fn switch_against<'a>(context: &EvalContext<'a>, is_norm: bool) -> Option<&'a Name> {
    let switches = &context.program.minds().terms.switches;
    let parts = [Part::Mind, switch_for(context.query.on.as_ref(), is_norm, &context.program.minds().terms)];
    parts.iter().flat_map(|part| &switches[*part as usize]).find(|switch| context.flag(switch, &[]))
}

impl<'a> Agent<'a> {
    pub(super) fn is_off(&self, part: Part) -> bool {
        is_among(part, self.off)
    }

    /// Reads the character's facts. A formula that fails on the way is reported.
    pub(super) fn read_facts<T>(&self, query: &ResolvedQuery, read: impl FnOnce(&EvalContext<'_>) -> T) -> T {
        let context = EvalContext::new(self.program, self.state, query);
        let result = read(&context);
        if let Err(cause) = context.checked(()) {
            self.notes.fault(format_args!("a formula failed for `{}`: {cause}", self.name()));
        }
        result
    }

    /// Reads as the character believes things to be. The nameless speaker believes nothing.
    pub(super) fn read_beliefs<T: Default>(&self, read: impl FnOnce(&EvalContext<'_>) -> T) -> T {
        let Some(me) = &self.who else { return T::default() };
        self.read_facts(&ResolvedQuery::by(Some(me.clone())), |truth| Viewpoint::own(me).read(truth, read))
    }

    /// As [`Self::read_beliefs`], with the arguments of a task bound.
    pub(super) fn read_for<T: Default>(&self, task: &Task, read: impl FnOnce(&EvalContext<'_>) -> T) -> T {
        self.read_beliefs(|now| task.read(now, &[], read))
    }

    /// Keeps a decision for `explain` to show.
    pub(super) fn keep_decision(&mut self, goal: Name, tree: PooledVec<BranchRecord>, out_of_reach: PooledVec<Reason>) {
        let time = to_seconds(self.state.now());
        self.mind().will.decisions.add(KeptDecision { goal, time, tree, out_of_reach });
    }

    pub(super) fn label(&self, task: &Task) -> Label {
        tasks::label(&EvalContext::new(self.program, self.state, &ResolvedQuery::by(None)), task)
    }

    pub(super) fn note_influences(&mut self, [mut counted, mut decisive]: [Vec<RuleId>; 2]) {
        if let Some(watch) = &mut self.watch {
            watch.applied.append(&mut counted);
            watch.decisive.append(&mut decisive);
        }
    }

    pub(super) fn write(&mut self, write: &Write) {
        commit::write(self.program, self.state, write);
    }

    /// Makes a rule's writes. The events that its script has raised wait until everyone has taken this one in.
    pub(super) fn commit(&mut self, changes: &mut Changes) {
        commit::apply(self.program, self.state, changes);
        if !changes.acts.is_empty() {
            SharedState::of_mut(self.state).raised.append(&mut changes.acts);
        }
    }

    pub(super) fn mind(&mut self) -> &mut Mind {
        Mind::find_or_add(&mut self.state.cast, self.who.as_ref())
    }

    pub(super) fn goal(&self, task: &Task) -> &'a Goal {
        &self.minds.agency.goals[task.goal]
    }

    pub(super) fn intention(&mut self, at: usize) -> &mut Intention {
        &mut self.mind().will.intentions[at]
    }

    pub(super) fn intentions(&self) -> &[Intention] {
        Mind::find(&self.state.cast, self.who.as_ref()).map_or(&[], |mind| &mind.will.intentions)
    }

    pub(super) fn expects_nothing(&self) -> bool {
        Mind::find(&self.state.cast, self.who.as_ref()).is_none_or(|mind| mind.expectations.iter().next().is_none())
    }

    /// Call it when an intention is new, or has new steps.
    pub(super) fn note_involvement(&mut self, at: usize) {
        let character = self.state.cast.seniority(self.who.as_ref());
        SharedState::mark_attentive(self.state, self.who.as_ref());
        let State { cast, attachment, .. } = &mut *self.state;
        let intention = &Mind::find_or_add(cast, self.who.as_ref()).will.intentions[at];
        attachment.get_or_default::<SharedState>().involvements.add(character, intention.names());
    }

    pub(super) fn name(&self) -> &str {
        self.who.as_ref().map_or("self", Name::as_str)
    }

    /// An event for this character alone.
    pub(super) fn own_event(&mut self, on: Option<&Name>, from: Option<&Name>, facts: Writes) -> ResolvedQuery {
        let rng = self.event_context.rng.advance();
        ResolvedQuery {
            on: on.cloned(),
            who: self.who.clone(),
            from: from.cloned(),
            facts,
            rng,
            draw_rng: rng,
            uses_chance: true,
        }
    }

    /// Sets one of the character's facts, within its range. A value that it cannot hold is reported.
    pub(super) fn set(&mut self, name: &Name, args: &[ValueRef<'_>], value: ValueRef<'_>) {
        match self.program.vocabulary.fit(name, value) {
            Ok(value) => self.write(&Write::lasting(self.who.as_ref(), name, args, Some(value))),
            Err(cause) => {
                self.notes.fault(format_args!("the mind of `{}` could not keep a value: {cause}", self.name()))
            }
        }
    }

    pub(super) fn add(&mut self, name: &Name, args: &[ValueRef<'_>], amount: f64) -> Addition {
        let query = ResolvedQuery::by(self.who.clone());
        let old = self.read_facts(&query, |now| now.base(&now.location(name, args)).and_then(ValueRef::number));
        let (old, declaration) = (old.unwrap_or(0.0), self.program.vocabulary.declaration_or_any(Some(name)));
        let amount = declaration.damping_range().map_or(amount, |range| damped(amount, old, range));
        let sum = declaration.clamp(ValueRef::Number(decimal_sum(old, amount)));
        self.set(name, args, sum);
        Addition { old, counted: amount }
    }

    /// How much the event counts for, given how often it has lately come from this doer, and how often its line has been heard.
    pub(super) fn novelty(&mut self, query: &ResolvedQuery) -> f64 {
        if self.is_off(Part::Habituation) {
            return 1.0;
        }
        let Some(event) = self.cause.event.clone() else { return 1.0 };
        if self.novelty.is_none() {
            let terms = &self.minds.terms;
            let from = self.cause.from.as_ref().unwrap_or(&terms.anyone).clone();
            let mut repeats = self.add(&terms.repeats, &[ValueRef::Text(&event), ValueRef::Text(&from)], 1.0).old;
            if let Some(line) = passed_name(&query.facts, &terms.spoken_line) {
                repeats += self.add(&terms.times_heard, &[ValueRef::Text(line)], 1.0).old;
            }
            self.novelty = self
                .read_facts(query, |now| now.formula_number(&terms.novelty, &[repeats]))
                .map_or(Some(1.0), |novelty| Some(novelty.clamp(0.0, limits::UTILITY)));
        }
        self.novelty.unwrap_or(1.0)
    }

    /// Returns the entry as it is kept.
    pub(super) fn record(&mut self, rule: Option<RuleId>, entry: JournalEntry) -> JournalEntry {
        let via = self.chain.iter().rev().flatten().next().copied();
        let entry = JournalEntry { cause: self.cause.clone(), rule, via, ..entry };
        self.record_for(self.who.clone().as_ref(), entry.clone());
        entry
    }

    /// Notes each write in the journal of the character whose fact it is.
    pub(super) fn record_writes(&mut self, rule: Option<RuleId>, writes: &[Write]) {
        // A belief has one entry, and not one for each thing that is kept about it.
        let purposes = &self.program.purposes;
        let is_told = |write: &&Write| !write.name.is_world_fact() && !purposes.of(&write.name).takes_beliefs();
        for write in writes.iter().filter(is_told) {
            let entry = JournalEntry::new(Verb::Set, &write.name, write.args.iter().cloned());
            let entry = JournalEntry { cause: self.cause.clone(), rule, value: write.value.clone(), ..entry };
            self.record_for(write.whose.name(), entry);
        }
    }

    /// Has the character asked for a line, once the one in progress and then `delay` are over.
    pub(super) fn prompt(&mut self, on: &Name, from: Option<Name>, facts: Writes, delay: Nanos, origin: Origin) {
        self.schedule(PendingFollowUp::own(self.who.clone(), on.clone(), from, facts, delay, origin));
    }

    /// Its `due` is a delay.
    pub(super) fn schedule(&mut self, pending: PendingFollowUp) {
        // Where the game says when a line ends, a follow-up waits for that instead.
        let line = if pending.may_overlap || self.state.conversations.waits_for_finished() {
            0
        } else {
            self.event_context.lasts
        };
        let due = self.state.after(line).saturating_add(pending.due);
        self.state.conversations.add_follow_up(self.event_context.conversation, PendingFollowUp { due, ..pending });
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.inner_events > limits::INNER_EVENTS
    }

    pub(super) fn is_answered(&self, on: &Name) -> bool {
        on.has_kind_in(&self.minds.reacted_to) || on.has_kind_in(&self.minds.spoken_about)
    }

    /// Adds an entry to anyone's journal.
    fn record_for(&mut self, who: Option<&Name>, entry: JournalEntry) {
        if self.state.cast.is_removed(who) {
            return;
        }
        if let Some(watch) = &mut self.watch {
            watch.entries.push((who.cloned(), entry.clone()));
        }
        let size = EvalContext::new(self.program, self.state, &ResolvedQuery::by(None))
            .number(&self.minds.terms.journal_size, &[]);
        Mind::find_or_add(&mut self.state.cast, who).journal.record(entry, size.unwrap_or(0.0) as usize);
    }
}

/// Runs `think` for a character, with `cause` as the event that it all goes back to, and settles what is said.
pub(crate) fn with_agent<T>(
    engine: &mut Engine,
    who: &Name,
    cause: Option<&Name>,
    with_agent: impl FnOnce(&mut Agent<'_>) -> T,
) -> Option<T> {
    let conversation = engine.floor().conversation_for(Some(who));
    let (query, event_context) = (
        ResolvedQuery { on: cause.cloned(), ..ResolvedQuery::by(Some(who.clone())) },
        event_context(engine, conversation, 0),
    );
    let result = agent(engine, &query, event_context).as_mut().map(with_agent);
    engine.state.reschedule(conversation);
    result
}

pub(crate) fn facts_of_step(agent: &Agent<'_>, step: &Task) -> (Writes, Option<Name>) {
    agent.read_facts(&ResolvedQuery::by(None), |now| facts_of_task(now, step, agent.who.as_ref()))
}
