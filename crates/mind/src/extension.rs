//! Plugs the minds into the engine's three seams.

use quipwright_core::changes::Changes;
use quipwright_core::engine::events::{CastChange, Events};
use quipwright_core::eval::EvalContext;
use quipwright_core::eval::seams::{ComputedFacts, CustomEffects, LinkedProgram, Reading};
use quipwright_core::happening::Happening;
use quipwright_core::notes::Notes;
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::response::Silence;
use quipwright_core::speech_state::{PendingFollowUp, Speech};
use quipwright_core::state::State;
use quipwright_core::write::Write;
use quipwright_core::{Engine, commit};
use quipwright_lang::facts::{Args, Declaration, Name, Nanos, SECOND, Value, ValueRef};
use quipwright_lang::pool::PooledVec;
use quipwright_lang::{Facts, Location};
use quipwright_program::mind::Purpose;
use quipwright_program::{Effects, LineRef, Program, RngKey, Rule, RuleId};

use crate::beliefs::{Belief, evidence};
use crate::expectation::outcomes;
use crate::state::{Mind, SharedState};
use crate::will::choice::{network, quality, reassess};
use crate::will::schedule::{Change, Scheduler};
use crate::will::steps;
use crate::{aftermath, alarms, beliefs, emotion, evaluate_effects, event, expectation, patterns, perform, practices};
use quipwright_lang::code::LoadedFacts;

/// The minds, as the engine sees them.
pub struct MindExtension;

impl ComputedFacts for MindExtension {
    fn read<'a>(
        &self,
        context: &'a EvalContext<'_>,
        declaration: &Declaration,
        location: &Location<'_>,
    ) -> Reading<'a> {
        match beliefs::belief_in(context, declaration, location) {
            Belief::Truth => {}
            Belief::Unknown => return Reading::Computed(None),
            Belief::Believed(value) => return Reading::Computed(Some(value)),
        }
        let (state, args) = (context.state, &location.args[..]);
        let who = context.owner(location.holder).name();
        let mind = || Mind::find(&state.cast, who);
        let number = |compute: &dyn Fn(&EvalContext<'_>) -> Option<f64>| {
            context.spoken_by(who).forwarding(context, compute).map(ValueRef::Number)
        };
        Reading::Computed(match context.program.purposes.of(location.name) {
            Purpose::Emotion(id) => number(&|theirs| emotion::emotion(theirs, id, args.first().copied())),
            Purpose::Stock(stock) => number(&|theirs| quality::stock(theirs, stock)),
            Purpose::Memory(question) => mind().and_then(|mind| mind.memories.recall(question, args, state.now())),
            Purpose::History(question) => SharedState::of(state)
                .and_then(|shared| shared.history.recall(question, args, state.now(), &context.program.minds().terms))
                .map(ValueRef::Number),
            Purpose::Pattern(id, citation) => {
                patterns::cite(context, context.owner(location.holder), (id, citation), args)
            }
            Purpose::Evidence => return evidence::read_by_parts(context, location),
            Purpose::OfBelief(part) => {
                who.and_then(|who| evidence::read_part(context, who, part, args)).map(|value| context.keep(value))
            }
            Purpose::Expectation if mind().is_some_and(|mind| mind.expectations.has_open_option(args, state.now())) => {
                Some(ValueRef::Flag(true))
            }
            _ => return Reading::Ordinary,
        })
    }

    fn read_unset(
        &self,
        context: &EvalContext<'_>,
        declaration: &Declaration,
        location: &Location<'_>,
    ) -> Reading<'static> {
        if beliefs::belief_in(context, declaration, location) != Belief::Truth {
            return Reading::Computed(None);
        }
        // By its parts, it has been read already under the belief's name.
        if location.args.len() > 1 && context.program.purposes.of(location.name) == Purpose::Evidence {
            return Reading::Computed(None);
        }
        // A role toward a kind is held toward each of that kind.
        if let (Purpose::Role(_), [ValueRef::Text(target)]) =
            (context.program.purposes.of(location.name), &location.args[..])
            && let Some(kind) = context.state.cast.kind_of(Some(target))
            && let toward_kind = (Location { args: [ValueRef::Text(kind)].into_iter().collect(), ..*location })
            && context.given(&toward_kind).is_some_and(ValueRef::is_true)
        {
            return Reading::Computed(Some(ValueRef::Flag(true)));
        }
        Reading::Ordinary
    }

    fn check_write(&self, context: &EvalContext<'_>, location: &Location<'_>) -> Result<(), String> {
        match context.program.purposes.of(location.name).source() {
            Some(source) => Err(format!("`{}` comes of {source}, and cannot be set", location.name)),
            None => network::check_threat(context, location),
        }
    }

    fn take_write(&self, program: &LinkedProgram, state: &mut State, write: &Write) -> bool {
        match program.purposes.of(&write.name) {
            Purpose::Emotion(id) => {
                emotion::set_emotion(state, program, id, write);
                return true;
            }
            Purpose::Expectation if !write.value.as_ref().is_some_and(|value| value.by_ref().is_true()) => {
                let mind = Mind::find_mut(&mut state.cast, write.whose.name());
                if let Some(group) = mind.and_then(|mind| mind.expectations.cancel(write)) {
                    commit::write(program, state, &group);
                }
            }
            Purpose::Want(goal) if let Some(mind) = Mind::find_mut(&mut state.cast, write.whose.name()) => {
                mind.will.shelf.remove(goal, &write.args)
            }
            purpose @ (Purpose::Belief | Purpose::Evidence | Purpose::OfBelief(_)) => {
                return evidence::take_write(program, state, write, purpose);
            }
            Purpose::PracticeRole(id) if let (None, Some(who)) = (&write.value, write.whose.name()) => {
                practices::leave(program, state, id, who)
            }
            Purpose::Switch => SharedState::of_mut(state).has_switches = true,
            _ => {}
        }
        false
    }

    fn fact_changed(&self, program: &Program, state: &mut State, fact: &Name, owner: Option<&Name>) {
        let minds = program.minds();
        SharedState::recheck_triggers(state, owner, minds.guarding.facts.get(fact).copied());
        if minds.terms.is_about_attention(fact) {
            SharedState::mark_attentive(state, owner);
        }
        match (minds.agency.watched.get(fact), owner) {
            (Some(true), _) => Scheduler::new(state, program).wake_all(),
            (Some(false), Some(who)) => Scheduler::new(state, program).wake(who),
            _ => {}
        }
        for (facts, change) in [(&minds.agency.needed, Change::ToNeeds), (&minds.agency.planned_on, Change::ToPlans)] {
            if let Some(is_shared) = facts.get(fact) {
                Scheduler::new(state, program).wake_watchful(change, if *is_shared { None } else { owner });
            }
        }
    }

    /// A marker has names inside its plan or its context, as in `ask(bob, bread)` and `HL.bob`. So has a belief's name.
    fn add_inner_names(&self, program: &Program, fact: &Name, args: &Args, names: &mut PooledVec<Name>) {
        if *fact != program.minds().terms.marker && !program.purposes.of(fact).takes_beliefs() {
            return;
        }
        for label in args.names() {
            for marks in [&['(', ',', ')'][..], &['.']] {
                names.extend(label.as_str().split(marks).skip(1).map(|part| Name::from(part.trim().trim_matches('"'))));
            }
        }
    }
}

impl CustomEffects for MindExtension {
    fn plan(
        &self,
        context: &EvalContext<'_>,
        effects: &Effects,
        rule: &Rule,
        _: &mut RngKey,
        changes: &mut Changes,
        notes: &Notes,
    ) -> Result<(), String> {
        let Some(mind_effects) = &effects.mind_effects else { return Ok(()) };
        evaluate_effects::plan_mind_effects(context, mind_effects, rule, changes, notes)
    }

    fn plan_speech(
        &self,
        context: &EvalContext<'_>,
        rule: &Rule,
        line: LineRef,
        changes: &mut Changes,
        notes: &Notes,
    ) -> Result<(), String> {
        let minds = context.program.minds();
        if rule.fresh_for.is_some() {
            let id = context.program.decks[line.deck].play_key(line.line);
            for meant in changes.acts.iter_mut() {
                meant.facts.push(Write::passed(&minds.terms.spoken_line, Some(Value::Text(id.clone()))));
            }
        }
        if minds.hears_speech {
            changes.acts.push(evaluate_effects::plan_act(context, &minds.terms.speak, &[], rule, notes)?);
        }
        Ok(())
    }

    fn before_writes(&self, program: &LinkedProgram, state: &mut State, writes: &[Write]) {
        if !program.minds().agency.resources.is_empty() {
            reassess::log_resource_changes(state, program, writes);
        }
    }
}

impl Events for MindExtension {
    fn start(&self, Engine { program, state, .. }: &mut Engine) {
        let shared = SharedState::of_mut(state);
        shared.has_switches |= program.minds().has_computed_switches;
        (shared.trigger_candidates, shared.attentive, shared.watchful) = Default::default();
        Scheduler::new(state, program).wake_all();
    }

    fn line_committed(
        &self,
        engine: &mut Engine,
        conversation: u64,
        speech: &Speech,
        changes: &mut Changes,
        lasts: Nanos,
    ) {
        event::apply_mind_effects(engine, conversation, speech, changes, lasts);
    }

    fn watches_facts(&self, program: &Program) -> bool {
        program.has_goals()
    }

    fn cast_changed(&self, Engine { program, state, .. }: &mut Engine, who: &Name, change: CastChange) {
        if let CastChange::Joined | CastChange::Left = change
            && !program.minds().triggers.is_empty()
        {
            SharedState::recheck_triggers(state, Some(who), Some(program.minds().guarding.cast));
        }
        if let CastChange::Leaving = change {
            practices::leave_all(program, state, who);
        }
        let character = state.cast.seniority(Some(who));
        let shared = SharedState::of_mut(state);
        match change {
            // It may be back from a save, with facts that no write has brought.
            CastChange::Joined => {
                shared.attentive.add(character);
                shared.watchful.add(character);
            }
            CastChange::Leaving => shared.attentive.set(character, None),
            CastChange::Left => shared.labels.clear(),
            CastChange::Presence => {}
        }
        let mut scheduler = Scheduler::new(state, program);
        match change {
            CastChange::Joined | CastChange::Left => scheduler.wake_for_cast_change(who),
            CastChange::Leaving => scheduler.forget(who),
            CastChange::Presence => scheduler.wake(who),
        }
        if let CastChange::Joined | CastChange::Presence = change {
            scheduler.wake_watchful(Change::ToPlans, None);
        }
    }

    fn deadline_passed(&self, engine: &mut Engine, unset: &Write) {
        match engine.program.purposes.of(&unset.name) {
            Purpose::PracticeStage(id) => practices::time_out(engine, id, unset),
            Purpose::Alarm => alarms::ring(engine, unset),
            _ => outcomes::expire_expectation(engine, unset),
        }
    }

    fn wake_character(&self, engine: &mut Engine, must_abort: bool, happenings: &mut Vec<Happening>) {
        steps::review_next(engine, must_abort, happenings);
    }

    fn after_step(&self, engine: &mut Engine) {
        aftermath::settle_if_needed(engine, None, None);
    }

    fn line_finished(&self, engine: &mut Engine, speaker: Option<&Name>) {
        expectation::restart_deadlines(engine, speaker, true);
    }

    fn patience(&self, engine: &Engine, follow_up: &PendingFollowUp) -> Option<Nanos> {
        let (program, query) = (&engine.program, ResolvedQuery::by(follow_up.issuer.clone()));
        let seconds = engine.context(&query).number(&program.minds().terms.patience, &[])?;
        Some((seconds * SECOND as f64) as Nanos)
    }

    fn follow_up_delayed(&self, engine: &mut Engine, follow_up: &PendingFollowUp, until: Nanos) {
        expectation::extend_deadlines_for(engine, follow_up, until);
    }

    fn follow_up_dropped(&self, engine: &mut Engine, follow_up: &PendingFollowUp) {
        expectation::stop_expecting(engine, follow_up);
    }

    fn perform(
        &self,
        engine: &mut Engine,
        conversation: u64,
        follow_up: &PendingFollowUp,
        rule: RuleId,
        happenings: &mut Vec<Happening>,
    ) -> Result<(), Silence> {
        perform::perform_suggestion(engine, conversation, follow_up, rule, happenings)
    }
}
