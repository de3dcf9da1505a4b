//! Works out all that a line says and does. Nothing changes until the plan is committed, so a
//! failure leaves nothing half written.

use quipwright_lang::facts::{Name, Nanos, Value, ValueRef};
use quipwright_lang::{Holder, Owner};
use quipwright_program::{Ask, DeckId, Due, Effects, FollowUp, LineRef, Picks, RngKey, Rule, Step};
use smallvec::SmallVec;
use unicode_normalization::UnicodeNormalization;

use super::mind::{Act, Impact};
use super::notes::Notes;
use super::response::{Doings, Said};
use super::situation::{EvalContext, Writes};
use super::state::{Whose, Write};
use super::talk::{Addressee, Origin, Pending};

/// That a rule or a line has played.
#[derive(Clone)]
pub(super) struct Play {
    pub(super) whose: Whose,
    pub(super) is_line: bool,
    pub(super) id: Name,
    pub(super) per: Option<Value>,
    pub(super) rests_until: Nanos,
    pub(super) matters_after_rest: bool,
}

#[derive(Clone, Default)]
pub(super) struct Changes {
    pub(super) writes: Writes,
    pub(super) plays: Vec<Play>,
    pub(super) impacts: Vec<Impact>,
    /// The events that saying it amounts to.
    pub(super) acts: Vec<Act>,
}

impl Changes {
    pub(super) fn clear(&mut self) {
        self.writes.clear();
        self.plays.clear();
        self.impacts.clear();
        self.acts.clear();
    }
}

/// Whose effects are meant: the rule's own, a line's, or both.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub(super) is_rule: bool,
    pub(super) line: Option<LineRef>,
}

/// One line, planned. It is large, so it lives in a box that the world uses again.
#[derive(Clone, Default)]
pub(super) struct Plan {
    pub(super) speaker: Option<Name>,
    pub(super) next_step: usize,
    pub(super) picks: Picks,
    pub(super) changes: Changes,
    /// `None` if it has no words and takes no time.
    pub(super) duration: Option<Nanos>,
    /// Each one's `due` is a delay: from now, from the line's end, and from the speech's end.
    pub(super) at_times: Vec<Pending>,
    pub(super) after_line: Vec<Pending>,
    pub(super) after_speech: Vec<Pending>,
    /// What is left for later draws.
    pub(super) luck: RngKey,
}

pub(super) type Turn = Box<Plan>;

/// About sixteen letters a second, where a Chinese or Japanese character counts as three.
fn estimate(text: &str) -> Nanos {
    const MILLISECOND: Nanos = 1_000_000;
    let letters: Nanos = if text.is_ascii() {
        text.len() as Nanos
    } else {
        text.nfc().map(|letter| if letter < '\u{2e80}' { 1 } else { 3 }).sum()
    };
    (400 + 60 * letters).max(1_000) * MILLISECOND
}

impl EvalContext<'_> {
    /// `None` if a fact that should name them does not.
    pub(crate) fn someone<'b>(&'b self, owner: &'b Owner) -> Option<Option<&'b Name>> {
        match owner.holder(self)? {
            (_, true) => None,
            (Holder::Character(name), _) => Some(Some(self.program.vocabulary.as_declared(name))),
            _ => Some(self.speaker),
        }
    }

    /// The step's speaker, if that is the asked, or someone else who can take part.
    pub(super) fn able_speaker<'b>(&'b self, step: &'b Step) -> Option<Option<&'b Name>> {
        let (program, cast, asked) = (self.program, &self.state.cast, self.asked.who.as_ref());
        let is_free = |who| {
            cast.is_present(program, who)
                && cast.get(program, who).is_none_or(|member| !member.is_muted)
                && cast.can_hear(program, who, asked)
        };
        self.someone(&step.who).filter(|who| *who == asked || is_free(*who))
    }

    /// Someone who has a step that cannot be left out, and cannot take part.
    pub(super) fn missing_speaker(&self, rule: &Rule, first_step: usize) -> Option<String> {
        let is_needed = |step: &&Step| !self.program.decks[step.deck as usize].can_pass;
        let step =
            rule.steps.iter().skip(first_step).filter(is_needed).find(|step| self.able_speaker(step).is_none())?;
        Some(format!("`{}`", step.who.to_string().trim_end_matches("->")))
    }

    /// Everyone who needs the floor for a speech that opens with this turn. If it takes no time, nobody does.
    pub(super) fn floor_takers(&self, rule: &Rule, turn: &Turn) -> SmallVec<[Option<Name>; 2]> {
        let mut speakers = SmallVec::new();
        if turn.duration.is_some() || turn.next_step < rule.steps.len() || rule.choices.is_some() {
            speakers.push(turn.speaker.clone());
            let later = rule.steps[turn.next_step..].iter().filter_map(|step| self.able_speaker(step));
            rule.choices
                .map(|_| self.asked.who.as_ref())
                .into_iter()
                .chain(later)
                .for_each(|who| speakers.push(who.cloned()));
        }
        speakers
    }

    /// The first step from `first_step` on that has a line to give. An `opening` also has the
    /// rule's own effects.
    pub(super) fn plan_turn(
        &self,
        rule: &Rule,
        first_step: usize,
        forced: Option<LineRef>,
        is_opening: bool,
        said: &mut Said,
        notes: &Notes,
    ) -> Result<Option<Turn>, String> {
        let mut luck = self.asked.draws;
        if rule.steps.is_empty() && is_opening {
            return self.plan_line(rule, Picks::new(), 0, true, luck, said, notes).map(Some);
        }
        for (position, step) in rule.steps.iter().enumerate().skip(first_step) {
            let Some(speaker) = self.able_speaker(step) else { continue };
            let theirs = self.spoken_by(speaker);
            let picks = match forced {
                Some(line) => Some([(line, false)].into_iter().collect()),
                None => theirs.checked(
                    theirs.with_dealer(rule, |dealer| dealer.deal(step.deck, &mut luck, self.asked.is_chancy)),
                )?,
            };
            if let Some(picks) = picks {
                return theirs.plan_line(rule, picks, position + 1, is_opening, luck, said, notes).map(Some);
            }
        }
        Ok(None)
    }

    pub(super) fn plan_lead_in(
        &self,
        rule: &Rule,
        deck: DeckId,
        next_step: usize,
        said: &mut Said,
        notes: &Notes,
    ) -> Result<Option<Turn>, String> {
        let theirs =
            self.spoken_by(rule.steps.get(next_step).and_then(|step| self.able_speaker(step)).unwrap_or(self.speaker));
        let mut luck = self.asked.draws;
        let picks = theirs.checked(theirs.with_dealer(rule, |dealer| dealer.deal(deck, &mut luck, true)))?;
        picks.map(|picks| theirs.plan_line(rule, picks, next_step, false, luck, said, notes)).transpose()
    }

    /// A choice reads and writes as the one who offered it, but is the words of `from`, who stays
    /// `from` in its follow-ups.
    pub(super) fn plan_choice(
        &self,
        rule: &Rule,
        line: LineRef,
        said: &mut Said,
        notes: &Notes,
    ) -> Result<Turn, String> {
        let mut turn =
            self.plan_line(rule, [(line, false)].into_iter().collect(), 0, false, self.asked.draws, said, notes)?;
        if rule.commits_at_end {
            self.plan_changes(
                rule,
                Scope { is_rule: false, line: Some(line) },
                self.speaker,
                &mut turn.luck,
                &mut turn.changes,
                notes,
            )?;
        }
        for act in &mut turn.changes.acts {
            act.swap_parts();
        }
        let chooser = &self.asked.from;
        for pending in turn.at_times.iter_mut().chain(&mut turn.after_line) {
            if pending.from == pending.issuer && pending.to != Addressee::One(chooser.clone()) {
                pending.from = chooser.clone();
            }
        }
        (said.who, said.duration) = (self.asked.from.clone(), 0);
        Ok(turn)
    }

    #[expect(clippy::too_many_arguments, reason = "they are the parts of one line, and have no other use together")]
    fn plan_line(
        &self,
        rule: &Rule,
        picks: Picks,
        next_step: usize,
        is_opening: bool,
        mut luck: RngKey,
        said: &mut Said,
        notes: &Notes,
    ) -> Result<Turn, String> {
        let at = picks.last().map(|(line, _)| *line);
        let line = at.map(|at| self.program.line(at));
        (said.who, said.line) = (self.speaker.cloned(), at);
        at.inspect(|at| self.say(*at, &mut said.text, rule, notes));
        let duration = line
            .and_then(|line| line.duration)
            .or(rule.duration)
            .or_else(|| (!said.text.is_empty()).then(|| estimate(&said.text)));
        said.duration = duration.unwrap_or(0);

        let mut turn = self.state.spare_turn.take().unwrap_or_default();
        // Changes that wait for the end are planned now too, so that a rule that must fail never starts.
        self.plan_changes(
            rule,
            Scope { is_rule: is_opening, line: at },
            self.speaker,
            &mut luck,
            &mut turn.changes,
            notes,
        )?;
        if rule.commits_at_end {
            turn.changes.clear();
        }
        // A line that stands for a group is not the one that plays, so its `once` is kept here.
        let above = picks.iter().rev().skip(1).filter_map(|(at, _)| self.program.line(*at).once.as_ref());
        above.for_each(|id| turn.changes.plays.push(self.play(rule, id, true)));
        for (at, _) in picks.iter().filter(|(at, _)| rule.has_own_place_in(&self.program.decks[at.deck as usize])) {
            turn.changes.plays.push(self.play(rule, &Name::from(&*self.program.line(*at).id), true));
        }
        (turn.speaker, turn.next_step, turn.picks, turn.duration, turn.luck) =
            (self.speaker.cloned(), next_step, picks, duration, luck);
        if is_opening {
            let own = self.spoken_by(self.asked.who.as_ref());
            own.plan_sequels(
                &rule.effects,
                rule,
                &mut said.doings,
                [&mut turn.at_times, &mut turn.after_speech],
                notes,
            )?;
        }
        if let Some(line) = line {
            self.plan_sequels(
                &line.effects,
                rule,
                &mut said.doings,
                [&mut turn.at_times, &mut turn.after_line],
                notes,
            )?;
        }
        self.checked(turn)
    }

    /// Actions, and follow-ups: those timed from the start, and those from the end.
    pub(super) fn plan_sequels(
        &self,
        effects: &Effects,
        rule: &Rule,
        doings: &mut Doings,
        [at_times, afterwards]: [&mut Vec<Pending>; 2],
        notes: &Notes,
    ) -> Result<(), String> {
        self.add_actions(effects, doings, rule, notes);
        for follow_up in &effects.then {
            if let Some(pending) = self.plan_follow_up(follow_up, rule, notes)? {
                if pending.may_overlap { &mut *at_times } else { &mut *afterwards }.push(pending);
            }
        }
        self.checked(())
    }

    /// Whom the speaker is talking to. In a step that is spoken by `from`, that is the one who was asked.
    fn partner(&self) -> Option<Name> {
        let is_from_speaking = self.asked.from.as_ref() == self.speaker && self.asked.who.is_some();
        if is_from_speaking { self.asked.who.clone() } else { self.asked.from.clone() }
    }

    /// The `to` that came with the query, if it names someone else.
    fn target_fact(&self) -> Option<&Write> {
        let fact = self.asked.facts.iter().rfind(|fact| fact.name.folded() == "to")?;
        (Some(fact.value.as_ref()?.as_name()?) != self.speaker).then_some(fact)
    }

    fn plan_follow_up(&self, follow_up: &FollowUp, rule: &Rule, notes: &Notes) -> Result<Option<Pending>, String> {
        let to = match &follow_up.ask {
            Ask::Anyone => Addressee::Anyone,
            Ask::Everyone => Addressee::Everyone,
            Ask::One(owner) if let Some(who) = self.someone(owner) => Addressee::One(who.cloned()),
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
        let mut from = if is_to_self && self.asked.from.is_some() { self.partner() } else { issuer.clone() };
        let mut facts = self.pass(&follow_up.facts, &mut from, rule, notes)?;
        if is_to_self && let Some(target) = self.target_fact() {
            facts.insert(0, target.clone());
        }
        Ok(Some(Pending { to, on, from, issuer, facts, due, may_overlap, is_waiting: false, origin: Origin::Then }))
    }

    /// `remember`, `script`, and being spent. A rule's own effects are the asked one's, and a line's are `speaker`'s.
    pub(super) fn plan_changes(
        &self,
        rule: &Rule,
        scope: Scope,
        speaker: Option<&Name>,
        luck: &mut RngKey,
        changes: &mut Changes,
        notes: &Notes,
    ) -> Result<(), String> {
        let line = scope.line.map(|at| self.program.line(at));
        let parts = [
            scope.is_rule.then_some((&rule.effects, self.asked.who.as_ref())),
            line.map(|line| (&line.effects, speaker)),
        ];
        for (effects, who) in parts.into_iter().flatten() {
            let theirs = self.spoken_by(who);
            if let Some(stirring) = &effects.stirring {
                theirs.plan_stirring(stirring, rule, changes, notes)?;
            }
            for effect in &effects.remember {
                theirs
                    .plan_effect(effect, &mut changes.writes)
                    .map_err(|cause| format!("`{effect}` failed: {cause}"))?;
            }
            if let Some(script) = effects.script {
                theirs
                    .plan_script(script, &mut changes.writes, luck)
                    .map_err(|cause| format!("its script failed: {cause}"))?;
            }
        }
        if let Some(minds) = self.program.minds.as_ref().filter(|minds| minds.hears_speech)
            && line.is_some_and(|line| line.text.is_some())
        {
            changes.acts.push(self.spoken_by(speaker).plan_act(&minds.terms.speak, &[], rule, notes)?);
        }
        if scope.is_rule && rule.counts_plays() {
            changes.plays.push(self.play(rule, &rule.id, false));
        }
        line.and_then(|line| line.once.as_ref()).inspect(|id| changes.plays.push(self.play(rule, id, true)));
        Ok(())
    }

    pub(super) fn play(&self, rule: &Rule, id: &Name, is_line: bool) -> Play {
        let own = self.spoken_by(self.asked.who.as_ref());
        let counter = own.counter(rule, own.speaker);
        let whose = if counter.is_world { Whose::World } else { Whose::of(counter.who) };
        let rests_until = self.state.now.saturating_add(rule.cooldown.unwrap_or(0));
        let (per, matters_after_rest) = (counter.value.map(ValueRef::to_value), is_line || rule.remembers_playing());
        Play { whose, is_line, id: id.clone(), per, rests_until, matters_after_rest }
    }
}
