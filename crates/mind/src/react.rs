//! Applies the feelings and the norms that match an event: all of them, but of a group only the best.

use std::cmp::Reverse;

use quipwright_core::conversations::PendingFollowUp;
use quipwright_core::dialogue::plan::{Changes, Scope};
use quipwright_core::dialogue::select::confirm;
use quipwright_core::eval::EvalContext;
use quipwright_core::eval::bindings::Binding;
use quipwright_core::query::frame::load_resolved_query;
use quipwright_core::query::resolved::ResolvedQuery;
use quipwright_core::response::{ActionList, QueuedAction};
use quipwright_lang::limits;
use quipwright_matcher::{ANY, Found, Rank};
use quipwright_program::mind::Part;
use quipwright_program::{Program, Rule, RuleId, Topic};
use smallvec::SmallVec;

use crate::agent::{Agent, InheritedEffects};
use crate::effects;
use crate::effects::MindEffect;
use crate::expectation::store::Expectation;
use crate::suggest::Suggestion;

/// The feelings and norms that match an event, each with its rank, best first.
type Hits<'a> = SmallVec<[(&'a Rule, Rank); 8]>;

/// Everything that the matching feelings and norms would do. None of it has been applied yet.
#[derive(Default)]
struct ReactionPlan {
    changes: Changes,
    /// Each rule that applies, and where its writes end.
    applied: SmallVec<[(RuleId, usize); 8]>,
    actions: Vec<QueuedAction>,
    follow_ups: Vec<PendingFollowUp>,
    expected: Vec<Expectation>,
    suggestions: Vec<Suggestion>,
}

impl<'a> Agent<'a> {
    pub(super) fn react(&mut self, topic: &Topic, query: &ResolvedQuery, inherited: InheritedEffects) {
        self.react_with(topic, query, inherited, None);
    }

    /// The feeling that an event would bring, by the character's own rules. Nothing changes.
    pub(super) fn predict_feeling(&mut self, topic: &Topic, query: &ResolvedQuery) -> f64 {
        let hits = if topic.is_in(&self.minds.reacted_to) { self.matches(topic, query) } else { Hits::new() };
        let plan = self.plan(&hits, query).unwrap_or_default();
        let mind_effects = effects::planned(&plan.changes);
        let direct: f64 = mind_effects.iter().map(|effect| self.balance(&effect.feel)).sum();
        let appraisals =
            if topic.name == self.minds.terms.appraised { Vec::new() } else { self.appraisals(mind_effects, query) };
        direct + appraisals.iter().map(|(_, topic, appraised)| self.predict_feeling(topic, appraised)).sum::<f64>()
    }

    /// `reward` is an appraisal that no rule has given. It joins the first that any does.
    pub(super) fn react_with(
        &mut self,
        topic: &Topic,
        query: &ResolvedQuery,
        inherited: InheritedEffects,
        reward: Option<MindEffect>,
    ) {
        if !topic.is_in(&self.minds.reacted_to) {
            return self.apply_effects(reward.as_slice(), query, inherited);
        }
        if let Some(trace) = &mut self.trace {
            trace.add(self.program, self.state, query, true);
        }
        let hits = self.matches(topic, query);
        self.apply(hits, query, inherited, reward);
    }

    /// Leaves out the rules in `applied`, and adds the others that match to it.
    pub(super) fn react_once(
        &mut self,
        topic: &Topic,
        query: &ResolvedQuery,
        inherited: InheritedEffects,
        applied: &mut Vec<RuleId>,
    ) {
        let mut hits = self.matches(topic, query);
        let is_spent = |rule: &Rule| {
            applied.iter().any(|old| {
                *old == rule.number || (rule.group().is_some() && rule.group() == self.program.rules[*old].group())
            })
        };
        hits.retain(|(rule, _)| !is_spent(rule));
        applied.extend(hits.iter().map(|(rule, _)| rule.number));
        self.apply(hits, query, inherited, None);
    }

    fn apply(
        &mut self,
        mut hits: Hits<'_>,
        query: &ResolvedQuery,
        inherited: InheritedEffects,
        reward: Option<MindEffect>,
    ) {
        while !hits.is_empty() {
            match self.plan(&hits, query) {
                Ok(mut plan) => {
                    if let Some(reward) = reward {
                        effects::add_to_plan(&mut plan.changes, reward);
                    }
                    return self.commit(plan, query, inherited);
                }
                Err((position, cause)) => {
                    let rule = self.program.describe(hits.remove(position).0);
                    self.notes.fault(format_args!("{rule} was passed over: {cause}"));
                }
            }
        }
        self.apply_effects(reward.as_slice(), query, inherited);
    }

    /// Best first. On equal ranks a rule for the event's name beats one for its kind, and then one
    /// for the character's name beats one for its kind.
    fn matches(&mut self, topic: &Topic, query: &ResolvedQuery) -> Hits<'a> {
        let program = self.program;
        let keys = load_resolved_query(query, program, self.state);
        let context = EvalContext::new(program, self.state, query);
        let mut found = Found::all();
        found.confirms_all = !self.state.tags_off().is_empty();
        let mut hits = Hits::new();
        for name in topic.names() {
            let roots = program.reactions.roots(program.vocabulary.names.id(name).unwrap_or(ANY), keys.name, keys.kind);
            program.reactions.search(roots, &self.state.frame, &mut found, &mut |rule, bound| {
                confirm(&context, &program.rules[rule], bound, self.notes)
            });
            let rules = found.hits.iter().map(|(rule, rank)| (&program.rules[*rule], *rank));
            hits.extend(rules.filter(|(rule, _)| topic.names().find(|name| rule.on.contains(name)) == Some(name)));
        }
        let is_norm = |rule: &Rule| rule.reaction.as_ref().is_some_and(|reaction| reaction.is_norm);
        hits.retain(|(rule, _)| !self.is_off(if is_norm(rule) { Part::Norms } else { Part::Feelings }));
        if hits.len() > 1 {
            hits.sort_by_cached_key(|(rule, rank)| {
                let draw = rule.group().map(|_| query.rng.of(rule.id.stable_hash()).0);
                (Reverse((*rank, rule.precision(topic, query.who.as_ref()))), draw, rule.id.folded())
            });
        }
        hits
    }

    /// The best rule goes last, so that what it sets stands. An error has the position of the rule that failed.
    fn plan(&self, hits: &Hits<'_>, query: &ResolvedQuery) -> Result<ReactionPlan, (usize, String)> {
        let context = EvalContext::new(self.program, self.state, query);
        let (mut plan, mut rng) = (ReactionPlan::default(), query.draw_rng);
        for (position, (rule, rank)) in hits.iter().enumerate().rev() {
            if rule.group().is_some() && hits[..position].iter().any(|(better, _)| better.group() == rule.group()) {
                continue;
            }
            let several = rule.variables.as_ref().map(|variables| context.bindings(rule, variables));
            for binding in several.as_deref().unwrap_or(&[Binding::default()]) {
                let planned = context.with_binding(binding, rule, |bound| {
                    let scope = Scope { is_rule: true, line: None };
                    bound.plan_changes(rule, scope, bound.speaker, &mut rng, &mut plan.changes, self.notes)?;
                    self.plan_rest(bound, rule, *rank, &mut plan)
                });
                planned.flatten().map_err(|cause| (position, cause))?;
                let ReactionPlan { changes, expected, suggestions, follow_ups, .. } = &plan;
                if changes.writes.len()
                    + effects::planned(changes).len()
                    + expected.len()
                    + suggestions.len()
                    + follow_ups.len()
                    > limits::EFFECTS
                {
                    return Err((position, format!("one event had over {} effects in one character", limits::EFFECTS)));
                }
            }
            plan.applied.push((rule.number, plan.changes.writes.len()));
        }
        Ok(plan)
    }

    fn plan_rest(
        &self,
        context: &EvalContext<'_>,
        rule: &Rule,
        rank: Rank,
        plan: &mut ReactionPlan,
    ) -> Result<(), String> {
        let (mut actions, mut at_times) = (ActionList::default(), Vec::new());
        context.plan_outputs(&rule.effects, rule, &mut actions, [&mut at_times, &mut plan.follow_ups], self.notes)?;
        plan.follow_ups.append(&mut at_times);
        if actions.iter().len() > 0 {
            plan.actions.push(QueuedAction {
                rule: rule.number,
                score: Program::score_of(rank),
                who: self.who.clone(),
                actions,
            });
        }
        let Some(reaction) = &rule.reaction else { return Ok(()) };
        if !self.is_off(Part::Expectations) {
            for prospect in &reaction.expect {
                self.plan_expectation(context, prospect, rule, &mut plan.expected)?;
            }
        }
        if !self.is_off(Part::Suggestions) {
            for prospect in &reaction.suggest {
                plan.suggestions.extend(self.plan_suggestion(context, prospect, rule)?);
            }
        }
        Ok(())
    }

    fn commit(&mut self, mut plan: ReactionPlan, query: &ResolvedQuery, inherited: InheritedEffects) {
        self.state.apply(self.program, &plan.changes);
        let mut start = 0;
        for (rule, end) in plan.applied {
            self.record_writes(Some(rule), &plan.changes.writes[std::mem::replace(&mut start, end)..end]);
            if let Some(watch) = &mut self.watch {
                watch.applied.push(rule);
            }
        }
        if self.state.queued_actions.len() < limits::WAITING_ACTIONS {
            self.state.queued_actions.append(&mut plan.actions);
        } else if !plan.actions.is_empty() {
            let most = limits::WAITING_ACTIONS;
            self.notes.fault(format_args!("an action was dropped: {most} are waiting for the game to call `tick`"));
        }
        for pending in plan.follow_ups {
            self.schedule(pending);
        }
        self.suggestions.append(&mut plan.suggestions);
        self.apply_effects(effects::planned(&plan.changes), query, inherited);
        for expected in plan.expected {
            self.open(expected);
        }
    }
}
