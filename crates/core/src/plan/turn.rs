//! Works out all that a line says and does. Nothing changes until the plan is committed, so a
//! failure leaves nothing half written.

use quipwright_lang::code::Compiled;
use quipwright_lang::facts::{Name, Nanos, ValueRef};
use quipwright_lang::{Holder, Owner};
use quipwright_program::{Ask, DeckId, Due, Effects, FollowUp, LineRef, Picks, RngKey, Rule, Step};
use smallvec::SmallVec;
use unicode_normalization::UnicodeNormalization;

use crate::blackboard::Play;
use crate::changes::{Changes, Scope, Turn};
use crate::conversations::{Addressee, Origin, PendingFollowUp};
use crate::eval::EvalContext;
use crate::notes::Notes;
use crate::response::{ActionList, ResponseData};
use crate::write::Write;

/// About sixteen letters a second, where a Chinese or Japanese character counts as three.
fn estimate_duration(text: &str) -> Nanos {
    const MILLISECOND: Nanos = 1_000_000;
    let letters: Nanos = if text.is_ascii() {
        text.len() as Nanos
    } else {
        text.nfc().map(|letter| if letter < '\u{2e80}' { 1 } else { 3 }).sum()
    };
    (400 + 60 * letters).max(1_000) * MILLISECOND
}

/// Who speaks or is addressed: a character, or the speaker of queries that name none.
#[derive(Clone, Copy, PartialEq)]
pub enum Speaker<'a> {
    Nameless,
    Named(&'a Name),
}

impl<'a> Speaker<'a> {
    #[inline]
    pub fn name(self) -> Option<&'a Name> {
        match self {
            Self::Nameless => None,
            Self::Named(name) => Some(name),
        }
    }
}

impl EvalContext<'_> {
    /// `None` if a fact that should name them does not.
    pub fn resolve_owner<'b>(&'b self, owner: &'b Compiled<Owner>) -> Option<Speaker<'b>> {
        match owner.holder(self)? {
            (_, true) => None,
            (Holder::Character(name), _) => Some(Speaker::Named(self.program.vocabulary.as_declared(name))),
            _ => Some(self.speaker.map_or(Speaker::Nameless, Speaker::Named)),
        }
    }

    /// The step's speaker, if that is the query's `who`, or someone else who can take part.
    pub(crate) fn able_speaker<'b>(&'b self, step: &'b Step) -> Option<Speaker<'b>> {
        let (cast, asked) = (&self.state.cast, self.query.who.as_ref());
        let is_free = |who| {
            cast.is_present(who) && cast.get(who).is_none_or(|member| !member.is_muted) && cast.can_hear(who, asked)
        };
        self.resolve_owner(&step.who).filter(|who| who.name() == asked || is_free(who.name()))
    }

    /// Someone who has a step that cannot be left out, and cannot take part.
    pub(crate) fn missing_speaker(&self, rule: &Rule, first_step: usize) -> Option<String> {
        let is_needed = |step: &&Step| !self.program.decks[step.deck].can_pass;
        let step =
            rule.steps.iter().skip(first_step).filter(is_needed).find(|step| self.able_speaker(step).is_none())?;
        Some(format!("`{}`", step.who.to_string().trim_end_matches("->")))
    }

    /// Everyone who needs the floor for a speech that opens with this turn. If it takes no time, nobody does.
    pub fn speakers_needed(&self, rule: &Rule, turn: &Turn) -> SmallVec<[Option<Name>; 2]> {
        let mut speakers = SmallVec::new();
        if turn.duration.is_some() || turn.next_step < rule.steps.len() || rule.choices.is_some() {
            speakers.push(turn.speaker.clone());
            if rule.choices.is_some() {
                speakers.push(self.query.who.clone());
            }
            for who in rule.steps[turn.next_step..].iter().filter_map(|step| self.able_speaker(step)) {
                speakers.push(who.name().cloned());
            }
        }
        speakers
    }

    /// The first step from `first_step` on that has a line to give. An `opening` also has the
    /// rule's own effects.
    pub fn plan_turn(
        &self,
        rule: &Rule,
        first_step: usize,
        forced: Option<LineRef>,
        is_opening: bool,
        data: &mut ResponseData,
        notes: &Notes,
    ) -> Result<Option<Turn>, String> {
        let mut rng = self.query.draw_rng;
        if rule.steps.is_empty() && is_opening {
            return self.plan_line(rule, Picks::new(), 0, true, rng, data, notes).map(Some);
        }
        for (position, step) in rule.steps.iter().enumerate().skip(first_step) {
            let Some(speaker) = self.able_speaker(step) else { continue };
            let theirs = self.spoken_by(speaker.name());
            let picks = match forced {
                Some(line) => Some([(line, false)].into_iter().collect()),
                None => theirs.checked(
                    theirs.with_dealer(rule, |dealer| dealer.deal(step.deck, &mut rng, self.query.uses_chance)),
                )?,
            };
            if let Some(picks) = picks {
                return theirs.plan_line(rule, picks, position + 1, is_opening, rng, data, notes).map(Some);
            }
        }
        Ok(None)
    }

    pub(crate) fn plan_lead_in(
        &self,
        rule: &Rule,
        deck: DeckId,
        next_step: usize,
        data: &mut ResponseData,
        notes: &Notes,
    ) -> Result<Option<Turn>, String> {
        let theirs = self.spoken_by(
            rule.steps.get(next_step).and_then(|step| self.able_speaker(step)).map_or(self.speaker, Speaker::name),
        );
        let mut rng = self.query.draw_rng;
        let picks = theirs.checked(theirs.with_dealer(rule, |dealer| dealer.deal(deck, &mut rng, true)))?;
        picks.map(|picks| theirs.plan_line(rule, picks, next_step, false, rng, data, notes)).transpose()
    }

    /// A choice reads and writes as the one who offered it, but is the words of `from`, who stays
    /// `from` in its follow-ups.
    pub(crate) fn plan_choice(
        &self,
        rule: &Rule,
        line: LineRef,
        data: &mut ResponseData,
        notes: &Notes,
    ) -> Result<Turn, String> {
        let mut turn =
            self.plan_line(rule, [(line, false)].into_iter().collect(), 0, false, self.query.draw_rng, data, notes)?;
        if rule.commits_at_end {
            self.plan_changes(
                rule,
                Scope { is_rule: false, line: Some(line) },
                self.speaker,
                &mut turn.rng,
                &mut turn.changes,
                notes,
            )?;
        }
        for act in &mut turn.changes.acts {
            act.swap_parts();
        }
        let chooser = &self.query.from;
        for pending in turn.at_times.iter_mut().chain(&mut turn.after_line) {
            if pending.from == pending.issuer && pending.to != Addressee::One(chooser.clone()) {
                pending.from = chooser.clone();
            }
        }
        (data.who, data.duration) = (self.query.from.clone(), 0);
        Ok(turn)
    }

    #[expect(clippy::too_many_arguments, reason = "they are the parts of one line, and have no other use together")]
    fn plan_line(
        &self,
        rule: &Rule,
        picks: Picks,
        next_step: usize,
        is_opening: bool,
        mut rng: RngKey,
        data: &mut ResponseData,
        notes: &Notes,
    ) -> Result<Turn, String> {
        let at = picks.last().map(|(line, _)| *line);
        let line = at.map(|at| self.program.line(at));
        (data.who, data.line) = (self.speaker.cloned(), at);
        if let Some(at) = at {
            self.say(at, &mut data.text, rule, notes);
        }
        let duration = line
            .and_then(|line| line.duration)
            .or(rule.duration)
            .or_else(|| (!data.text.is_empty()).then(|| estimate_duration(&data.text)));
        data.duration = duration.unwrap_or(0);

        let mut turn = self.state.take_spare_turn();
        // Changes that wait for the end are planned now too, so that a rule that must fail never starts.
        self.plan_changes(
            rule,
            Scope { is_rule: is_opening, line: at },
            self.speaker,
            &mut rng,
            &mut turn.changes,
            notes,
        )?;
        if rule.commits_at_end {
            turn.changes.clear();
        }
        // A line that stands for a group is not the one that plays, so its `once` is kept here.
        let above = picks.iter().rev().skip(1).filter_map(|(at, _)| self.program.line(*at).once.as_ref());
        for id in above {
            turn.changes.plays.push(self.play(rule, id, true));
        }
        for (at, _) in picks.iter().filter(|(at, _)| rule.has_own_place_in(&self.program.decks[at.deck])) {
            turn.changes.plays.push(self.play(rule, self.program.decks[at.deck].play_key(at.line), true));
        }
        (turn.speaker, turn.next_step, turn.picks, turn.duration, turn.rng) =
            (self.speaker.cloned(), next_step, picks, duration, rng);
        if is_opening {
            let own = self.spoken_by(self.query.who.as_ref());
            own.plan_outputs(
                &rule.effects,
                rule,
                &mut data.actions,
                [&mut turn.at_times, &mut turn.after_speech],
                notes,
            )?;
        }
        if let Some(line) = line {
            self.plan_outputs(
                &line.effects,
                rule,
                &mut data.actions,
                [&mut turn.at_times, &mut turn.after_line],
                notes,
            )?;
        }
        self.checked(turn)
    }

    /// Actions, and follow-ups: those timed from the start, and those from the end.
    pub fn plan_outputs(
        &self,
        effects: &Effects,
        rule: &Rule,
        actions: &mut ActionList,
        [at_times, afterwards]: [&mut Vec<PendingFollowUp>; 2],
        notes: &Notes,
    ) -> Result<(), String> {
        self.add_actions(effects, actions, rule, notes);
        for follow_up in &effects.then {
            if let Some(pending) = self.plan_follow_up(follow_up, rule, notes)? {
                if pending.may_overlap { &mut *at_times } else { &mut *afterwards }.push(pending);
            }
        }
        self.checked(())
    }

    /// Whom the speaker is talking to. In a step that is spoken by `from`, that is the one who was asked.
    fn partner(&self) -> Option<Name> {
        let is_from_speaking = self.query.from.as_ref() == self.speaker && self.query.who.is_some();
        if is_from_speaking { self.query.who.clone() } else { self.query.from.clone() }
    }

    /// The `to` that came with the query, if it names someone else.
    fn target_fact(&self) -> Option<&Write> {
        let fact = self.query.facts.iter().rfind(|fact| fact.name == self.program.target_fact)?;
        (Some(fact.value.as_ref()?.as_name()?) != self.speaker).then_some(fact)
    }

    fn plan_follow_up(
        &self,
        follow_up: &FollowUp,
        rule: &Rule,
        notes: &Notes,
    ) -> Result<Option<PendingFollowUp>, String> {
        let to = match &follow_up.ask {
            Ask::Anyone => Addressee::Anyone,
            Ask::Everyone => Addressee::Everyone,
            Ask::One(owner) if let Some(who) = self.resolve_owner(owner) => Addressee::One(who.name().cloned()),
            Ask::One(owner) => {
                let fact = owner.to_string();
                notes.remark(format_args!(
                    "the follow-up `{}` was dropped: `{}` names nobody",
                    follow_up.on,
                    fact.trim_end_matches("->")
                ));
                return Ok(None);
            }
        };
        let (due, may_overlap) = match follow_up.due {
            Due::AfterEnd(delay) => (delay, false),
            Due::FromStart(delay) => (delay, true),
        };
        let (on, issuer) = (follow_up.on.clone(), self.speaker.cloned());
        // Someone who goes on by himself is still talking to the same person.
        let is_to_self = to == Addressee::One(issuer.clone());
        let mut from = if is_to_self && self.query.from.is_some() { self.partner() } else { issuer.clone() };
        let mut facts = self.pass(&follow_up.facts, &mut from, rule, notes)?;
        if is_to_self && let Some(target) = self.target_fact() {
            facts.insert(0, target.clone());
        }
        Ok(Some(PendingFollowUp {
            to,
            on,
            from,
            issuer,
            facts,
            due,
            may_overlap,
            is_waiting: false,
            origin: Origin::Then,
        }))
    }

    /// Plans `remember`, the custom effects and the record of the play. A rule's effects are for the query's `who`, and a line's for `speaker`.
    pub fn plan_changes(
        &self,
        rule: &Rule,
        scope: Scope,
        speaker: Option<&Name>,
        rng: &mut RngKey,
        changes: &mut Changes,
        notes: &Notes,
    ) -> Result<(), String> {
        let line = scope.line.map(|at| self.program.line(at));
        let parts = [
            scope.is_rule.then_some((&rule.effects, self.query.who.as_ref())),
            line.map(|line| (&line.effects, speaker)),
        ];
        for (effects, who) in parts.into_iter().flatten() {
            let theirs = self.spoken_by(who);
            for effect in &effects.remember {
                theirs
                    .plan_effect(effect, &mut changes.writes)
                    .map_err(|cause| format!("`{effect}` failed: {cause}"))?;
            }
            for extension in self.program.custom_effects() {
                extension.plan(&theirs, effects, rule, rng, changes, notes)?;
            }
        }
        if line.is_some_and(|line| line.text.is_some()) {
            for extension in self.program.custom_effects() {
                extension.plan_speech(&self.spoken_by(speaker), rule, changes, notes)?;
            }
        }
        if scope.is_rule && rule.counts_plays() {
            changes.plays.push(self.play(rule, &rule.id, false));
        }
        if let Some(id) = line.and_then(|line| line.once.as_ref()) {
            changes.plays.push(self.play(rule, id, true));
        }
        Ok(())
    }

    pub(crate) fn play(&self, rule: &Rule, id: &Name, is_line: bool) -> Play {
        let own = self.spoken_by(self.query.who.as_ref());
        let counter = own.counter(rule, own.speaker);
        let whose = counter.owner.to_owner();
        let rests_until = self.state.after(rule.cooldown.unwrap_or(0));
        let (per, matters_after_rest) = (counter.value.map(ValueRef::to_value), is_line || rule.remembers_playing());
        Play { whose, is_line, id: id.clone(), per, rests_until, matters_after_rest }
    }
}
