//! What keeps a rule that has won from being heard. It plans the line as the engine does, and commits nothing.

use quipwright_core::eval::EvalContext;
use quipwright_core::floor::AnswerMode;
use quipwright_core::notes::Notes;
use quipwright_core::plan::turn::{self, Planned};
use quipwright_core::plan::{bindings, blockers, speakers};
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::response::{Response, Silence};
use quipwright_lang::facts::Name;
use quipwright_program::{LineRef, Rule, Undealt};

use super::Reason;
use crate::world::World;

/// Why a winner is not heard.
pub(super) struct Hindrance {
    pub(super) reason: Reason,
    /// A clause that can follow "but".
    pub(super) text: String,
    /// It comes of the speaker or of a fault, and not of how the rule deals its lines.
    pub(super) is_obstacle: bool,
}

impl Hindrance {
    fn of_lines(reason: Reason, text: &str) -> Self {
        Self { reason, text: text.to_owned(), is_obstacle: false }
    }
}

/// Why the first deal of a step's deck passes over a line that is in it, or in one of its groups.
fn passed_over(context: &EvalContext<'_>, rule: &Rule, mut at: LineRef, wanted: LineRef) -> Option<Undealt> {
    let (program, mut rng) = (context.program, context.query.draw_rng);
    let group_of = |at: LineRef| program.line(at).options().group.as_ref().map(|(_, group)| *group);
    let leads_there =
        |at: &LineRef| *at == wanted || group_of(*at).is_some_and(|own| program.leads_to(own, wanted.deck));
    blockers::with_dealer(context, rule, |dealer| {
        loop {
            at = program.lines_in(at.deck).find(leads_there)?;
            if let Err(why) = dealer.why_not(at, &mut rng, context.query.uses_chance) {
                return Some(why);
            }
            at.deck = group_of(at)?;
        }
    })
}

impl World {
    /// That the character who is asked is not there, whatever rule would win.
    pub(super) fn absence(&self, query: &ResolvedQuery) -> Option<Hindrance> {
        let silence = self.engine.floor().obstacle(query.who.as_ref(), false)?;
        Some(self.obstacle(query.who.as_ref(), &silence))
    }

    fn obstacle(&self, who: Option<&Name>, silence: &Silence) -> Hindrance {
        let name = who.map_or("the speaker", Name::as_str);
        let text = match self.engine.floor().urgency_to_beat(who) {
            _ if self.engine.state.cast.is_removed(who) => format!("`{name}` has been removed"),
            _ if *silence != Silence::Busy => format!("`{name}` is {}", silence.reason()),
            Some(f64::MAX) => format!("`{name}` is busy with a forced line"),
            Some(urgency) => format!("`{name}` is busy, and only an urgency over {urgency} cuts in"),
            None => format!("`{name}` is busy"),
        };
        Hindrance { reason: Reason::of_silence(silence), text, is_obstacle: true }
    }

    /// What would keep a winning rule, or that line of it, from being the answer just now.
    pub(super) fn hindrance(
        &self,
        rule: &Rule,
        line: Option<LineRef>,
        query: &ResolvedQuery,
        mode: AnswerMode,
    ) -> Option<Hindrance> {
        if let Some(absence) = self.absence(query) {
            return Some(absence);
        }
        let bound = bindings::bound_query(&self.engine.context(query), rule);
        let context = self.engine.context(bound.as_ref().unwrap_or(query));
        let mut response = Response::blank(&self.rulebook.program);
        let turn = match turn::plan_turn(&context, rule, 0, None, true, response.data_mut(), &Notes::default()) {
            Ok(Planned::Line(turn)) => turn,
            Ok(Planned::Silence(why)) => {
                let (reason, text) = Reason::of_undealt(why);
                return Some(Hindrance::of_lines(reason, &format!("it says nothing: {text}")));
            }
            Ok(Planned::Stop(_)) => return None,
            Err(cause) => {
                let text = format!("`{}` is passed over, since {cause}", rule.id);
                return Some(Hindrance { reason: Reason::Fault, text, is_obstacle: true });
            }
        };
        for who in speakers::speakers_needed(&context, rule, &turn) {
            if let Err(silence) = self.engine.floor().check(std::slice::from_ref(&who), rule.urgency, mode) {
                return Some(self.obstacle(who.as_ref(), &silence));
            }
        }
        let wanted = line.filter(|line| response.data().line != Some(*line))?;
        let dealt = turn.picks.first().map(|(at, _)| *at).filter(|at| context.program.leads_to(at.deck, wanted.deck));
        let Some(dealt) = dealt else {
            return Some(Hindrance::of_lines(
                Reason::ComesLater,
                "that line is in another step or a choice, so what happens on the way decides",
            ));
        };
        let why = passed_over(&context.spoken_by(turn.speaker.as_ref()), rule, dealt, wanted);
        let (reason, text) = Reason::of_undealt(why.unwrap_or(Undealt::Outdrawn));
        Some(Hindrance::of_lines(reason, text))
    }
}
