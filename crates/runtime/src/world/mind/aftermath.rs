//! What follows once an event's changes are made: triggers, and each character's view of its lot.

use quipwright_lang::facts::{Name, Nanos};
use quipwright_lang::limits;
use quipwright_program::mind::Topic;

use super::thinker::Inherited;
use crate::world::World;
use crate::world::asked::ResolvedQuery;

impl World {
    /// `on` and `from` are the event's.
    pub(in crate::world) fn aftermath(
        &mut self,
        on: Option<&Name>,
        from: Option<&Name>,
        conversation: u64,
        lasts: Nanos,
    ) {
        let event = ResolvedQuery { on: on.cloned(), from: from.cloned(), ..ResolvedQuery::by(None) };
        self.pull_triggers(&event, conversation, lasts);
        // Coping can change a resource in turn.
        for _ in 0..limits::INNER_DEPTH {
            if self.state.shaken.is_empty() {
                return;
            }
            self.reassess(&event, conversation, lasts);
        }
        self.state.shaken.clear();
        self.notes.fault(format_args!("rules on `reassessed` were stopped: they may change resources for ever"));
    }

    /// For changes that no line came with.
    pub(in crate::world) fn settle_aftermath(&mut self, on: Option<&Name>, from: Option<&Name>) {
        let conversation = self.conversation_for(from);
        self.aftermath(on, from, conversation, 0);
        self.state.talk.settle(conversation, self.state.now);
    }

    /// The same, only if a resource has changed that nobody has yet taken stock of.
    #[inline]
    pub(in crate::world) fn settle_shaken(&mut self, on: Option<&Name>, from: Option<&Name>) {
        if !self.state.shaken.is_empty() {
            self.settle_aftermath(on, from);
        }
    }

    /// Round after round, since one can set off another. Each applies at most once to a character, so it ends.
    fn pull_triggers(&mut self, event: &ResolvedQuery, conversation: u64, lasts: Nanos) {
        let program = &*self.rulebook.program;
        let Some(minds) = program.minds.as_ref().filter(|minds| minds.reacted_to.contains_key(&minds.terms.aftermath))
        else {
            return;
        };
        let topic = Topic::new(minds.terms.aftermath.clone(), &program.vocabulary.names);
        let mut everyone: Vec<_> = self.state.cast.names().map(|who| (who.clone(), Vec::new())).collect();
        let occasion = self.occasion(conversation, lasts);
        loop {
            let mut has_applied = false;
            for (who, applied) in &mut everyone {
                self.state.budget.count(1 + applied.len());
                let Some(mut thinker) =
                    self.thinker(&ResolvedQuery { who: Some(who.clone()), ..event.clone() }, occasion)
                else {
                    continue;
                };
                let (earlier, asked) =
                    (applied.len(), thinker.own_event(Some(&topic.name), event.from.as_ref(), Vec::new()));
                thinker.react_once(&topic, &asked, Inherited::default(), applied);
                thinker.choose();
                has_applied |= applied.len() > earlier;
            }
            if !has_applied || self.state.budget.is_overdrawn() {
                return;
            }
        }
    }
}
