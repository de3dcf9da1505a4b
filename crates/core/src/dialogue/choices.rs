//! The player's choices.

use quipwright_lang::Error;
use quipwright_lang::facts::{Name, fold};
use quipwright_program::LineRef;

use crate::changes::Turn;
use crate::conversations::{Phase, Speech};
use crate::happening::{Choice, Happening};
use crate::query::args::NameArg;
use crate::response::{Continuation, Response};
use crate::{Engine, commit};

impl Engine {
    /// Choices can be taken as soon as the last line before them has started.
    fn is_offering(&self, speech: &Speech, who: Option<&Name>) -> bool {
        let rule = &self.program.rules[speech.rule];
        rule.choices.is_some()
            && speech.is_active()
            && speech.next_step >= rule.steps.len()
            && speech.query.who.as_ref() == who
    }

    fn offer_by(&self, who: Option<&Name>) -> Option<(u64, &Speech)> {
        let (number, conversation) = self.floor().conversation_of(who)?;
        Some((number, conversation.speeches().iter().rfind(|speech| self.is_offering(speech, who))?))
    }

    fn options(&self, speech: &Speech) -> Vec<(LineRef, Choice)> {
        let program = &self.program;
        let (rule, context) = (&program.rules[speech.rule], self.context(&speech.query));
        let lines = rule
            .choices
            .into_iter()
            .flat_map(|deck| (0..program.decks[deck].lines.len() as u32).map(move |line| LineRef { deck, line }));
        let option = |at: LineRef| {
            let (line, mut text) = (program.line(at), String::new());
            let applies = context.with_dealer(rule, |dealer| (dealer.allows)(at));
            if applies {
                context.say(at, &mut text, rule, &self.notes);
            }
            let failed =
                |cause| self.notes.fault(format_args!("a choice of {} was left out: {cause}", program.describe(rule)));
            context
                .checked(applies)
                .map_err(failed)
                .is_ok_and(|applies| applies)
                .then(|| (at, Choice { id: line.id.to_string(), text }))
        };
        lines.filter_map(option).collect()
    }

    pub fn choices(&self, who: NameArg<'_>) -> Result<Vec<Choice>, Error> {
        let who = who.to_speaker(&self.program)?;
        Ok(self
            .offer_by(who.as_ref())
            .into_iter()
            .flat_map(|(_, speech)| self.options(speech))
            .map(|(_, choice)| choice)
            .collect())
    }

    pub fn choose(&mut self, who: NameArg<'_>, id: &str) -> Result<Response, Error> {
        let who = who.to_speaker(&self.program)?;
        self.as_one_call(|engine| engine.take_choice(who, id))
    }

    fn take_choice(&mut self, who: Option<Name>, id: &str) -> Result<Response, Error> {
        let (number, speech) =
            self.offer_by(who.as_ref()).ok_or_else(|| Error::new("this character is offering no choices"))?;
        let option = self.options(speech).into_iter().find(|(_, choice)| fold(&choice.id) == fold(id));
        let (line, _) = option.ok_or_else(|| Error::new(format!("`{id}` is not among the choices")))?;
        // Tried first, so that a choice whose script fails changes nothing.
        let offer = speech.clone();
        self.plan_choice(&offer, line).map_err(Error::new)?;
        let is_offer = |speech: &Speech| speech.rule == offer.rule && speech.query.who == who;
        if let Some(speech) = self
            .state
            .conversations
            .take(number, |speech| is_offer(speech) && matches!(speech.phase, Phase::Speaking(_)))
        {
            self.end_line(number, speech);
        }
        let offer = self.state.conversations.take(number, is_offer).unwrap_or(offer);
        let picked = self.pick(number, &offer, line);
        self.state.reschedule(number);
        picked.map_err(Error::new)
    }

    fn plan_choice(&mut self, speech: &Speech, line: LineRef) -> Result<(Response, Turn), String> {
        let mut response = self.blank_response(speech.rule, speech.score);
        response.data_mut().continues = Some(Continuation { asked: speech.query.who.clone() });
        let program = &self.program;
        let context = self.context(&speech.query);
        let turn = context.plan_choice(&program.rules[speech.rule], line, response.data_mut(), &self.notes)?;
        Ok((response, turn))
    }

    fn pick(&mut self, number: u64, speech: &Speech, line: LineRef) -> Result<Response, String> {
        let (response, mut turn) = self.plan_choice(speech, line)?;
        commit::apply(&self.program, &mut self.state, &turn.changes);
        self.commit_custom_effects(number, speech, &mut turn.changes, 0);
        self.schedule(number, turn.at_times);
        self.schedule(number, turn.after_line);
        Ok(response)
    }

    /// The speech is over. It keeps the floor if it has choices to offer.
    pub(crate) fn offer(&mut self, number: u64, mut speech: Speech, happenings: &mut Vec<Happening>) {
        let choices: Vec<_> = self.options(&speech).into_iter().map(|(_, choice)| choice).collect();
        let rule = &self.program.rules[speech.rule];
        if !choices.is_empty() {
            happenings.push(Happening::Choices { who: speech.query.who.as_ref().map(Name::to_string), choices });
            (speech.phase, speech.next_step) =
                (Phase::Choosing(rule.timeout.map(|timeout| self.state.after(timeout))), rule.steps.len());
            self.state.conversations.keep(number, speech);
        } else if rule.choices.is_some() {
            self.notes
                .remark(format_args!("{} offered nothing: none of its choices applies", self.program.describe(rule)));
        }
    }

    pub(crate) fn time_out(&mut self, number: u64, speech: &Speech, happenings: &mut Vec<Happening>) {
        let default = self.options(speech).into_iter().find(|(line, _)| self.program.line(*line).is_default);
        let picked = default.map(|(line, _)| self.pick(number, speech, line)).transpose();
        let chosen = picked.unwrap_or_else(|cause| {
            self.notes.fault(format_args!("a default choice was not taken: {cause}"));
            None
        });
        happenings.push(Happening::TimedOut { who: speech.query.who.as_ref().map(Name::to_string), chosen });
    }
}
