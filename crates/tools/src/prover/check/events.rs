//! Follow-ups that nothing answers, and events that can meet with silence.

use quipwright_content::files::FileKind;
use quipwright_content::map::{Role, Space, Use};
use quipwright_lang::facts::{Name, NameMap, nearest, offer};
use quipwright_lang::solve::{Claim, solve};
use quipwright_lang::{Builtin, Owner};
use quipwright_program::Ask;

use super::{Checker, checked_rules};
use crate::prover::reach::claims::{query_names, requirements};
use crate::prover::reach::claims_of;
use crate::prover::reach::ground::{RuleGround, Scope};
use crate::rules::effects_of;

impl Checker<'_> {
    /// Whether any rule could answer the event, for this speaker if there is one.
    fn can_be_answered(&mut self, event: &Name, speaker: &[Name]) -> bool {
        let rules: Vec<_> = self.prover.answering(std::slice::from_ref(event)).collect();
        let (start, program) = (self.prover.start, self.program);
        let asked = query_names(Builtin::On, std::slice::from_ref(event), program);
        let who = if speaker.is_empty() { Claim::TRUE } else { query_names(Builtin::Who, speaker, program) };
        self.prover.budget.spend(|left| {
            rules.into_iter().any(|rule| {
                let (requirements, ground) =
                    (requirements(rule, program), RuleGround { start, rule: Some(rule), scope: Scope::Any });
                !solve(&[vec![&asked, &who], claims_of(&requirements)].concat(), &ground, left).is_impossible()
            })
        })
    }

    /// Reports follow-ups that ask a declared character about an event that only others answer.
    fn check_addressees(&mut self, followed_up: &NameMap<Vec<&Use>>, answered: &NameMap<&Use>) {
        let program = self.program;
        for rule in checked_rules(program) {
            let mut asked = Vec::new();
            for then in effects_of(rule, program).flat_map(|effects| &effects.then) {
                let Ask::One(owner) = &then.ask else { continue };
                let Owner::Character(who) = owner.source() else { continue };
                if program.vocabulary.character_index(who).is_none()
                    || !answered.contains_key(&then.on)
                    || asked.contains(&(who, &then.on))
                {
                    continue;
                }
                asked.push((who, &then.on));
                if !self.can_be_answered(&then.on, std::slice::from_ref(who)) {
                    let own = followed_up[&then.on].iter().find(|used| used.rule == Some(rule.number));
                    let place = own.map_or(self.map.rules[rule.number.index()].head, |used| used.place);
                    self.report.rule = Some(rule.number);
                    self.report
                        .warning("wrong-addressee", place, format!("no rule answers `{}` for `{who}`", then.on))
                        .advise("ask another, or `anyone`; or write a rule for that character");
                }
            }
        }
    }

    pub(super) fn check_events(&mut self) {
        const MAX_HINTS: usize = 200;
        let (program, uses) = (self.program, &self.map.uses);
        let (mut answered, mut followed_up) = (NameMap::<&Use>::default(), NameMap::<Vec<&Use>>::default());

        for used in uses {
            match used.role {
                Role::Answered if used.rule.is_some_and(|rule| program.rules[rule].is_dialogue()) => {
                    _ = answered.entry(used.name.clone()).or_insert(used)
                }
                Role::FollowedUp => followed_up.entry(used.name.clone()).or_default().push(used),
                _ => {}
            }
        }
        self.check_addressees(&followed_up, &answered);
        let mut unanswered: Vec<_> = followed_up.iter().filter(|(event, _)| !answered.contains_key(*event)).collect();
        unanswered.sort_by_key(|(_, sites)| sites[0].place);
        for (count, (event, sites)) in unanswered.into_iter().enumerate() {
            let is_open = |used: &&&Use| {
                used.place.file < program.first_pack && !self.report.allows("dangling-follow-up", used.place)
            };
            let sites: Vec<_> = sites.iter().filter(is_open).collect();
            let Some(first) = sites.first() else { continue };
            if self.can_be_answered(event, &[]) {
                continue;
            }
            let meant =
                if count < MAX_HINTS { nearest(event.as_str(), answered.keys().map(Name::as_str)) } else { None };
            let others =
                if sites.len() > 1 { format!(", which is raised in {} places", sites.len()) } else { String::new() };
            let advice = if program.minds().reacted_to.contains_key(event) {
                "only feelings and norms are `on` it, and they answer what a line `means`"
            } else {
                "write a rule that is `on` it, or take the follow-up out"
            };
            self.report.rule = first.rule;
            self.report
                .warning("dangling-follow-up", first.place, format!("no rule answers `{event}`{others}"))
                .hint(meant.map_or(advice.to_owned(), offer))
                .first_at(meant.map(|meant| answered[&Name::from(meant)].place));
        }
        self.check_fallbacks(&answered);
    }

    /// Reports events that can go unanswered. Silence is how a conversation ends, so only those from the game count.
    fn check_fallbacks(&mut self, answered: &NameMap<&Use>) {
        let (program, uses) = (self.program, &self.map.uses);
        let raises = |role| {
            matches!(role, Role::FollowedUp | Role::Named(Space::Events) | Role::Declared(_, "an action" | "a goal"))
        };
        let raised: NameMap<()> =
            uses.iter().filter(|used| raises(used.role)).map(|used| (used.name.clone(), ())).collect();
        let declared = uses.iter().filter(|used| used.role == Role::Declared(Space::Events, "an event"));
        let listed: Vec<_> = declared.filter(|used| used.place.file < program.first_pack).collect();
        let is_from_the_game = |used: &&Use| program.minds.is_none() && !raised.contains_key(&used.name);
        let mut events =
            if listed.is_empty() { answered.values().copied().filter(is_from_the_game).collect() } else { listed };
        events.sort_by_key(|used| used.place);
        let allowing =
            uses.iter().filter(|used| used.role == Role::Answered && self.report.allows("no-fallback", used.place));
        let allowed: NameMap<()> = allowing.map(|used| (used.name.clone(), ())).collect();
        for event in events {
            let is_for_minds = program.minds.as_ref().is_some_and(|minds| {
                let is_of_its_kind = |other: &Name| other.with_kinds().any(|name| *name == event.name);
                !answered.contains_key(&event.name) || minds.reacted_to.keys().any(is_of_its_kind)
            });

            let first = answered.get(&event.name).copied().unwrap_or(event);
            // A Yarn node's title is an event only as a way to start that one node.
            let is_a_title = first.rule.map(|rule| &program.rules[rule]).is_some_and(|rule| {
                rule.id == event.name && FileKind::of(&program.files[rule.file as usize]) == Some(FileKind::Yarn)
            });
            if is_for_minds || is_a_title || allowed.contains_key(&event.name) {
                continue;
            }
            let Some(silence) = self.prover.find_unanswered_query(&event.name) else { continue };
            self.report.rule = first.rule;
            let message = format!("`{}` has no fallback: the query `{silence}` gets silence", event.name);
            self.report
                .note("no-fallback", first.place, message)
                .advise("add a rule with nothing but `on`, and a line if silence is not meant")
                .shown_by(silence.to_json());
        }
    }
}
