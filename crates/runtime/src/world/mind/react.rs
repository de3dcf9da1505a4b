//! Applies the feelings and the norms that match an event: all of them, but of a group only the best.

use std::cmp::Reverse;
use std::sync::Arc;

use quipwright_lang::facts::{Name, stable_hash};
use quipwright_lang::{Score, limits};
use quipwright_matcher::{ANY, Found, Rank};
use quipwright_program::mind::{Part, Topic};
use quipwright_program::{Program, Rule};
use smallvec::SmallVec;

use super::Expected;
use super::suggest::Suggestion;
use super::thinker::{Inherited, Thinker};
use crate::world::asked::ResolvedQuery;
use crate::world::bind::Binding;
use crate::world::lay::lay_asked;
use crate::world::perform::{Changes, Scope};
use crate::world::response::Doings;
use crate::world::select::confirm;
use crate::world::situation::EvalContext;
use crate::world::talk::Pending;
use crate::world::{Happening, World};

/// Actions that a feeling or a norm has taken, on their way to the game.
#[derive(Clone)]
pub(in crate::world) struct Deed {
    pub(in crate::world) rule: u32,
    pub(in crate::world) score: Score,
    pub(in crate::world) who: Option<Name>,
    pub(in crate::world) doings: Doings,
}

type Hits<'a> = SmallVec<[(&'a Rule, Rank); 8]>;

#[derive(Default)]
struct Plan {
    changes: Changes,
    /// Each rule that applies, and where its writes end.
    applied: SmallVec<[(u32, usize); 8]>,
    deeds: Vec<Deed>,
    follow_ups: Vec<Pending>,
    expected: Vec<Expected>,
    suggestions: Vec<Suggestion>,
}

fn group(rule: &Rule) -> Option<&Name> {
    rule.reaction.as_ref()?.group.as_ref()
}

impl<'a> Thinker<'a> {
    pub(super) fn react(&mut self, topic: &Topic, asked: &ResolvedQuery, inherited: Inherited) {
        self.react_with(topic, asked, inherited, None);
    }

    /// The feeling that an event would bring, by the character's own rules. Nothing changes.
    pub(super) fn foresee(&mut self, topic: &Topic, asked: &ResolvedQuery) -> f64 {
        let hits = if topic.is_in(&self.minds.reacted_to) { self.matches(topic, asked) } else { Hits::new() };
        let impacts = self.plan(&hits, asked).map(|plan| plan.changes.impacts).unwrap_or_default();
        let direct: f64 = impacts.iter().map(|impact| self.balance(&impact.feel)).sum();
        let appraisals =
            if topic.name == self.minds.terms.appraised { Vec::new() } else { self.appraisals(&impacts, asked) };
        direct + appraisals.iter().map(|(_, topic, appraised)| self.foresee(topic, appraised)).sum::<f64>()
    }

    /// `reward` is an appraisal that no rule has given. It joins the first that any does.
    pub(super) fn react_with(
        &mut self,
        topic: &Topic,
        asked: &ResolvedQuery,
        inherited: Inherited,
        reward: Option<super::Impact>,
    ) {
        if !topic.is_in(&self.minds.reacted_to) {
            return self.absorb(reward.as_slice(), asked, inherited);
        }
        self.trace.iter_mut().for_each(|trace| trace.add(self.program, self.state, asked, true));
        let hits = self.matches(topic, asked);
        self.apply(hits, asked, inherited, reward);
    }

    /// Leaves out the rules in `applied`, and adds the others that match to it.
    pub(super) fn react_once(
        &mut self,
        topic: &Topic,
        asked: &ResolvedQuery,
        inherited: Inherited,
        applied: &mut Vec<u32>,
    ) {
        let mut hits = self.matches(topic, asked);
        let is_spent = |rule: &Rule| {
            applied.iter().any(|old| {
                *old == rule.number
                    || (group(rule).is_some() && group(rule) == group(&self.program.rules[*old as usize]))
            })
        };
        hits.retain(|(rule, _)| !is_spent(rule));
        applied.extend(hits.iter().map(|(rule, _)| rule.number));
        self.apply(hits, asked, inherited, None);
    }

    fn apply(
        &mut self,
        mut hits: Hits<'_>,
        asked: &ResolvedQuery,
        inherited: Inherited,
        reward: Option<super::Impact>,
    ) {
        while !hits.is_empty() {
            match self.plan(&hits, asked) {
                Ok(mut plan) => {
                    plan.changes.impacts.extend(reward);
                    return self.commit(plan, asked, inherited);
                }
                Err((position, cause)) => {
                    let rule = self.program.describe(hits.remove(position).0);
                    self.notes.fault(format_args!("{rule} was passed over: {cause}"));
                }
            }
        }
        self.absorb(reward.as_slice(), asked, inherited);
    }

    /// Best first. On equal ranks a rule for the event's name beats one for its kind, and then one
    /// for the character's name beats one for its kind.
    fn matches(&mut self, topic: &Topic, asked: &ResolvedQuery) -> Hits<'a> {
        let program = self.program;
        let keys = lay_asked(asked, program, self.state);
        let situation = EvalContext::new(program, self.state, asked);
        let mut found = Found::all();
        found.confirms_all = !self.state.tags_off.is_empty();
        let mut hits = Hits::new();
        for name in topic.names() {
            let roots = program.reactions.roots(program.vocabulary.names.id(name).unwrap_or(ANY), keys.name, keys.kind);
            program.reactions.search(roots, &self.state.frame, &mut found, &mut |rule, bound| {
                confirm(&situation, &program.rules[rule as usize], bound, self.notes)
            });
            let rules = found.hits.iter().map(|(rule, rank)| (&program.rules[*rule as usize], *rank));
            hits.extend(rules.filter(|(rule, _)| topic.names().find(|name| rule.on.contains(name)) == Some(name)));
        }
        let is_norm = |rule: &Rule| rule.reaction.as_ref().is_some_and(|reaction| reaction.is_norm);
        hits.retain(|(rule, _)| !self.is_off(if is_norm(rule) { Part::Norms } else { Part::Feelings }));
        if hits.len() > 1 {
            hits.sort_by_cached_key(|(rule, rank)| {
                let draw = group(rule).map(|_| asked.luck.of(stable_hash(rule.id.folded())).0);
                (Reverse((*rank, rule.precision(topic, asked.who.as_ref()))), draw, rule.id.folded())
            });
        }
        hits
    }

    /// The best rule goes last, so that what it sets stands. An error has the position of the rule that failed.
    fn plan(&self, hits: &Hits<'_>, asked: &ResolvedQuery) -> Result<Plan, (usize, String)> {
        let situation = EvalContext::new(self.program, self.state, asked);
        let (mut plan, mut luck) = (Plan::default(), asked.draws);
        for (position, (rule, rank)) in hits.iter().enumerate().rev() {
            if group(rule).is_some() && hits[..position].iter().any(|(better, _)| group(better) == group(rule)) {
                continue;
            }
            let several = rule.variables.as_ref().map(|variables| situation.bindings(rule, variables));
            for binding in several.as_deref().unwrap_or(&[Binding::default()]) {
                let planned = situation.under(binding, rule, |bound| {
                    let scope = Scope { is_rule: true, line: None };
                    bound.plan_changes(rule, scope, bound.speaker, &mut luck, &mut plan.changes, self.notes)?;
                    self.plan_rest(bound, rule, *rank, &mut plan)
                });
                planned.flatten().map_err(|cause| (position, cause))?;
                let Plan { changes, expected, suggestions, follow_ups, .. } = &plan;
                if changes.writes.len() + changes.impacts.len() + expected.len() + suggestions.len() + follow_ups.len()
                    > limits::EFFECTS
                {
                    return Err((position, format!("one event had over {} effects in one character", limits::EFFECTS)));
                }
            }
            plan.applied.push((rule.number, plan.changes.writes.len()));
        }
        Ok(plan)
    }

    fn plan_rest(&self, situation: &EvalContext<'_>, rule: &Rule, rank: Rank, plan: &mut Plan) -> Result<(), String> {
        let (mut doings, mut at_times) = (Doings::default(), Vec::new());
        situation.plan_sequels(&rule.effects, rule, &mut doings, [&mut at_times, &mut plan.follow_ups], self.notes)?;
        plan.follow_ups.append(&mut at_times);
        if doings.iter().len() > 0 {
            plan.deeds.push(Deed { rule: rule.number, score: Program::score_of(rank), who: self.who.clone(), doings });
        }
        let Some(reaction) = &rule.reaction else { return Ok(()) };
        for prospect in reaction.expect.iter().filter(|_| !self.is_off(Part::Expectations)) {
            self.plan_expectation(situation, prospect, rule, &mut plan.expected)?;
        }
        for prospect in reaction.suggest.iter().filter(|_| !self.is_off(Part::Suggestions)) {
            plan.suggestions.extend(self.plan_suggestion(situation, prospect, rule)?);
        }
        Ok(())
    }

    fn commit(&mut self, mut plan: Plan, asked: &ResolvedQuery, inherited: Inherited) {
        self.state.apply(self.program, &plan.changes);
        let mut start = 0;
        for (rule, end) in plan.applied {
            self.record_writes(Some(rule), &plan.changes.writes[std::mem::replace(&mut start, end)..end]);
            self.watch.iter_mut().for_each(|watch| watch.applied.push(rule));
        }
        if self.state.deeds.len() < limits::WAITING_ACTIONS {
            self.state.deeds.append(&mut plan.deeds);
        } else if !plan.deeds.is_empty() {
            let most = limits::WAITING_ACTIONS;
            self.notes.fault(format_args!("an action was dropped: {most} are waiting for the game to call `tick`"));
        }
        plan.follow_ups.into_iter().for_each(|pending| self.schedule(pending));
        self.suggestions.append(&mut plan.suggestions);
        self.absorb(&plan.changes.impacts, asked, inherited);
        plan.expected.into_iter().for_each(|expected| self.open(expected));
    }
}

impl World {
    pub(in crate::world) fn hand_over_deeds(&mut self, happenings: &mut Vec<Happening>) {
        for Deed { rule, score, who, doings } in std::mem::take(&mut self.state.deeds) {
            if self.state.cast.is_present(&self.rulebook.program, who.as_ref()) {
                let mut response = self.blank_response(rule, score);
                let said = Arc::make_mut(&mut response.0);
                (said.who, said.doings) = (who, doings);
                happenings.push(Happening::Line(response));
            }
        }
    }
}
