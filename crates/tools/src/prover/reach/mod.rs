//! For a rule, a query that it wins, or the reason that there is none.
//!
//! The solver proposes a state in which the rule matches. The real matcher names the rules that beat it there, and the
//! solver is asked again, to avoid those too. This ends in a query that the matcher has confirmed, or in a set of rules
//! that cannot all be avoided.

pub(crate) mod claims;
pub(crate) mod ground;
mod search;
mod witness;

use std::collections::{BTreeSet, HashMap};

use claims::{Cause, Requirement, is_set, query_names, requirements, rolls_read_by};
use ground::{RuleGround, Scope, Start};
use quipwright_core::hypothetical;
use quipwright_lang::facts::{Name, NameMap};
use quipwright_lang::solve::{Claim, Ground, solve};
use quipwright_lang::{Builtin, Condition, limits};
use quipwright_program::{Program, Rule};
use quipwright_runtime::world::World;
use search::SearchOutcome;
pub(crate) use witness::Witness;

/// The most items that a message lists in full.
const MAX_LISTED: usize = 6;

/// The verdict on whether one rule can win.
pub(crate) enum Reach<'b> {
    /// It wins or ties this query, from the starting state.
    Now(Witness),
    /// It wins or ties this query, once the witness's needs are met.
    Later(Witness),
    /// It is not dialogue, and its conditions hold for this query.
    Applies(Witness),
    /// It answers no query, and plays where another rule jumps to it.
    JumpedTo,
    /// These parts of the rule cannot all hold, and each has a share in that.
    Contradiction(Vec<Cause<'b>>),
    /// Whenever it matches, one of these does too, and is better.
    Shadowed(Vec<&'b Rule>),
    /// The solver could not tell, for this reason.
    Undecided(String),
}

/// The solver's allowance of work: each search gets a fixed amount, and can draw on a reserve that all share, so that
/// one hard rule cannot use up the work of the rest.
pub(crate) struct Budget {
    reserve: usize,
}

impl Budget {
    /// Runs one search, which counts down the allowance that it is given.
    pub(crate) fn spend<T>(&mut self, work: impl FnOnce(&mut usize) -> T) -> T {
        let extra = self.reserve.min(limits::REASONING_MOST - limits::REASONING_EACH);
        let mut left = limits::REASONING_EACH + extra;
        let result = work(&mut left);
        self.reserve -= extra.saturating_sub(left);
        result
    }
}

pub(crate) fn claims_of<'c, 'b>(requirements: &'c [Requirement<'b>]) -> Vec<&'c Claim<'b>> {
    requirements.iter().map(|requirement| &requirement.claim).collect()
}

/// Of `items`, which cannot all hold along with `given`, a subset that still cannot, and from which none can be left
/// out. It may be larger if the budget runs out.
fn minimal_core<'b, T>(
    mut items: Vec<T>,
    claim_of: fn(&T) -> &Claim<'b>,
    given: &[&Claim<'b>],
    ground: &dyn Ground,
    budget: &mut usize,
) -> Vec<T> {
    for at in (0..items.len()).rev() {
        let others = items.iter().enumerate().filter(|(other, _)| *other != at).map(|(_, item)| claim_of(item));
        let claims: Vec<_> = given.iter().copied().chain(others).collect();
        if *budget > 0 && solve(&claims, ground, budget).is_impossible() {
            items.remove(at);
        }
    }
    items
}

/// The parts of a rule that make these requirements impossible.
pub(crate) fn contradiction<'b>(
    requirements: Vec<Requirement<'b>>,
    ground: &dyn Ground,
    budget: &mut usize,
) -> Vec<Cause<'b>> {
    let core = minimal_core(requirements, |requirement| &requirement.claim, &[], ground, budget);
    core.iter().map(|requirement| requirement.cause).collect()
}

/// The dialogue rules that answer one event.
#[derive(Default)]
struct EventRules<'b> {
    rules: Vec<&'b Rule>,
    /// The rolled facts that they read.
    rolls: NameMap<()>,
}

/// Searches one rulebook for the queries that its rules win, with one budget for all the searches.
pub(crate) struct Prover<'b> {
    pub(crate) start: &'b Start,
    pub(crate) budget: Budget,
    /// A copy of the starting world, since a query needs mutable scratch space. Its facts never change.
    world: World,
    /// The feelings and norms of each group.
    groups: NameMap<Vec<&'b Rule>>,
    /// The dialogue for each event, and under `None`, that for any.
    by_event: HashMap<Option<Name>, EventRules<'b>, foldhash::fast::RandomState>,
}

impl<'b> Prover<'b> {
    pub(crate) fn new(start: &'b Start) -> Self {
        let (program, mut groups) = (start.program(), NameMap::<Vec<_>>::default());
        for rule in program.rules.iter() {
            if let Some(group) = rule.group() {
                groups.entry(group.clone()).or_default().push(rule);
            }
        }
        let mut by_event = HashMap::<_, EventRules<'_>, _>::default();
        let has_rolls = program.vocabulary.facts.iter().any(|(_, fact)| fact.roll.is_some());
        for rule in program.rules.iter().filter(|rule| rule.is_dialogue() && !rule.is_only_jumped_to()) {
            let read = if has_rolls { rolls_read_by(rule, program) } else { Vec::new() };
            for event in rule.on.iter().cloned().map(Some).chain(rule.on.is_empty().then_some(None)) {
                let answering = by_event.entry(event).or_default();
                answering.rules.push(rule);
                answering.rolls.extend(read.iter().map(|roll| (roll.clone(), ())));
            }
        }
        Self {
            start,
            budget: Budget { reserve: limits::REASONING_RESERVE },
            world: start.world.clone(),
            groups,
            by_event,
        }
    }

    fn at_events(&self, events: &[Name]) -> impl Iterator<Item = &EventRules<'b>> {
        events.iter().map(Some).chain([None]).filter_map(|event| self.by_event.get(&event.cloned()))
    }

    /// The dialogue for these events, and then that for any.
    pub(crate) fn answering(&self, events: &[Name]) -> impl Iterator<Item = &'b Rule> {
        self.at_events(events).flat_map(|answering| &answering.rules).copied()
    }

    fn program(&self) -> &'b Program {
        self.start.program()
    }

    pub(crate) fn ground(&self, rule: Option<&'b Rule>, scope: Scope) -> RuleGround<'b> {
        RuleGround { start: self.start, rule, scope }
    }

    fn within_budget<T>(&mut self, work: impl FnOnce(&mut Self, &mut usize) -> T) -> T {
        let mut budget = Budget { ..self.budget };
        let result = budget.spend(|left| work(self, left));
        self.budget = budget;
        result
    }

    pub(crate) fn reach(&mut self, rule: &'b Rule) -> Reach<'b> {
        self.reach_while(rule, &[])
    }

    /// Like [`Self::reach`], with more conditions that have to hold, such as that of one of the rule's lines.
    pub(crate) fn reach_while(&mut self, rule: &'b Rule, extra: &[Condition]) -> Reach<'b> {
        self.reach_given(rule, extra.iter().cloned().map(Claim::from).collect())
    }

    /// The same, for claims that can be about other speakers.
    pub(crate) fn reach_given(&mut self, rule: &'b Rule, extra: Vec<Claim<'b>>) -> Reach<'b> {
        if rule.is_only_jumped_to() {
            return Reach::JumpedTo;
        }
        self.within_budget(|prover, budget| {
            let mut requirements = requirements(rule, prover.program());
            requirements.extend(extra.into_iter().map(|claim| Requirement { claim, cause: Cause::OnTheWay }));
            let (claims, anywhere) = (claims_of(&requirements), prover.ground(Some(rule), Scope::Any));
            let outcome = match rule.reaction {
                None => prover.search_dialogue(rule, &claims, budget),
                Some(_) => prover.search_group(rule, &claims, budget),
            };
            match outcome {
                SearchOutcome::Won(witness) if rule.reaction.is_some() => Reach::Applies(*witness),
                SearchOutcome::Won(witness) if !witness.needs.is_empty() => Reach::Later(*witness),
                SearchOutcome::Won(witness) => prover.confirm(rule, *witness),
                SearchOutcome::Undecided(why) => Reach::Undecided(why),
                SearchOutcome::Lost(rivals) if rivals.is_empty() => {
                    Reach::Contradiction(contradiction(requirements, &anywhere, budget))
                }
                SearchOutcome::Lost(rivals) => {
                    let core = minimal_core(rivals, |(_, claim)| claim, &claims, &anywhere, budget);
                    let by: BTreeSet<_> = core.iter().map(|(rival, _)| rival.rule).collect();
                    Reach::Shadowed(by.into_iter().map(|rule| &prover.program().rules[rule]).collect())
                }
            }
        })
    }

    /// The rolled facts that have a say in these events. A query has to fix them, or it would win only by luck.
    fn rolls_at(&self, events: &[Name]) -> Vec<Name> {
        let mut rolls: Vec<_> = self.at_events(events).flat_map(|answering| answering.rolls.keys()).cloned().collect();
        rolls.sort_by(|left, right| left.folded().cmp(right.folded()));
        rolls.dedup();
        rolls
    }

    /// Why a rule that wins a query in a batch might not in play.
    pub(crate) fn caveat(&self, rule: &Rule, reach: &Reach<'_>) -> Option<String> {
        let Reach::Now(witness) = reach else { return None };
        let unrolled = self.rolls_at(&rule.on).into_iter().find(|roll| !witness.sets_fact(roll))?;
        Some(format!("it was found to win only where `{unrolled}` is not rolled, as in a batch"))
    }

    /// Runs the witness's query as a game would, which also tries the rule's effects.
    fn confirm(&mut self, rule: &Rule, witness: Witness) -> Reach<'b> {
        let query = witness.query.as_query().without_chance();
        if hypothetical::could_answer(&mut self.world.engine, rule.number, &query) {
            return Reach::Now(witness);
        }
        // It may yet answer, if a better rule's effects fail. If not, the notes say why.
        self.world.take_notes();
        let answer = self.world.peek(query);
        if answer.as_ref().is_ok_and(|answer| answer.best().any(|id| id == rule.id.as_str())) {
            return Reach::Now(witness);
        }
        let fault = self.world.take_notes().into_iter().find(|note| note.is_fault()).map(|note| note.to_string());
        let cause = fault.or(answer.err().map(|silence| silence.to_string())).unwrap_or_else(solver_mismatch);
        Reach::Undecided(format!("it is the best for `{witness}`, but {cause}"))
    }

    /// A query about this event that no rule answers, from the starting state.
    pub(crate) fn find_unanswered_query(&mut self, event: &Name) -> Option<Witness> {
        let events = std::slice::from_ref(event);
        let mut claims = vec![Claim::Speaker(&[]), query_names(Builtin::On, events, self.program())];
        claims.extend(self.rolls_at(events).iter().map(is_set));
        let (claims, scope) = (Vec::from_iter(&claims), Scope::QueryByDeclaredSpeaker);
        match self.within_budget(|prover, budget| prover.search(None, events, &claims, scope, budget)) {
            SearchOutcome::Won(witness) => Some(*witness),
            _ => None,
        }
    }
}

/// The reason to give when the matcher disagrees with what the solver proposed.
fn solver_mismatch() -> String {
    "it turns on facts that are worked out, or that depend on one another".to_owned()
}

/// Joins items as in "a, b and c", with `last` before the last. A long list ends in a count of the rest.
pub(crate) fn join_list(items: impl IntoIterator<Item = impl ToString>, last: &str) -> String {
    let mut items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > MAX_LISTED {
        let rest = items.drain(MAX_LISTED - 1..).count();
        items.push(format!("{rest} more"));
    }
    match items.split_last() {
        Some((end, start @ [_, ..])) => format!("{} {last} {end}", start.join(", ")),
        _ => items.concat(),
    }
}

pub(crate) fn describe_contradiction(causes: &[Cause<'_>]) -> String {
    let verdict = match causes.len() {
        0 | 1 => "can never hold",
        2 => "cannot both hold",
        _ => "cannot all hold",
    };
    format!("{} {verdict}", join_list(causes, "and"))
}

impl Reach<'_> {
    pub(crate) fn witness(&self) -> Option<&Witness> {
        if let Self::Now(witness) | Self::Later(witness) | Self::Applies(witness) = self { Some(witness) } else { None }
    }

    /// Why there is no query that it wins from the starting state.
    pub(crate) fn reason(&self) -> Option<String> {
        Some(match self {
            Self::Now(_) => return None,
            Self::Later(witness) => format!("it wins only when {}", join_list(&witness.needs, "and")),
            Self::Applies(_) => "it is not dialogue, so no query is answered with it".to_owned(),
            Self::JumpedTo => "it plays only where a `goto` or a `call` leads to it".to_owned(),
            Self::Contradiction(causes) => describe_contradiction(causes),
            Self::Shadowed(by) => {
                let ids = join_list(by.iter().map(|rule| format!("`{}`", rule.id)), "or");
                format!("whenever it matches, {ids} does too, and is better")
            }
            Self::Undecided(why) => format!("cannot tell: {why}"),
        })
    }
}

impl std::fmt::Display for Reach<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let link = if matches!(self, Self::Applies(_)) { "; its conditions hold for " } else { "; then " };
        let parts: Vec<_> = self.reason().into_iter().chain(self.witness().map(Witness::to_string)).collect();
        f.write_str(&parts.join(link))
    }
}
