//! For a rule, a query that it wins, or the reason that there is none.
//!
//! The solver proposes a state of things in which the rule matches. The real matcher names the rules that beat it there, and the
//! solver is asked again, to avoid those too. This ends in a query that the matcher has confirmed, or in a set of rules that
//! cannot all be avoided.

pub(crate) mod claims;
mod contest;
pub(crate) mod ground;
mod witness;

use std::collections::HashMap;

use claims::{Cause, Demand, demands, is_among, is_set, rolls_read_by, term};
use contest::Contest;
use ground::{RuleGround, Scope, Start};
use quipwright_lang::facts::{Name, NameMap};
use quipwright_lang::solve::{Claim, Ground, solve};
use quipwright_lang::{Builtin, Condition, limits};
use quipwright_program::{Program, Rule};
use quipwright_runtime::world::World;
pub(crate) use witness::Witness;

const MOST_LISTED: usize = 6;

pub(crate) enum Reach<'b> {
    /// It wins or ties this, from the starting state.
    Now(Witness),
    /// It does, once the witness's needs are met.
    Later(Witness),
    /// It is not dialogue, and its conditions hold for this.
    Applies(Witness),
    /// These cannot all hold, and each has a part in that.
    Contradiction(Vec<Cause<'b>>),
    /// Whenever it matches, one of these does too, and is better.
    Shadowed(Vec<&'b Rule>),
    Undecided(String),
}

/// Work is shared out so that one hard rule cannot starve the rest.
pub(crate) struct Budget {
    reserve: usize,
}

impl Budget {
    pub(crate) fn new() -> Self {
        Self { reserve: limits::REASONING_RESERVE }
    }

    pub(crate) fn spend<T>(&mut self, work: impl FnOnce(&mut usize) -> T) -> T {
        let extra = self.reserve.min(limits::REASONING_MOST - limits::REASONING_EACH);
        let mut left = limits::REASONING_EACH + extra;
        let result = work(&mut left);
        self.reserve -= extra.saturating_sub(left);
        result
    }
}

pub(crate) fn claims_in<'c, 'b>(demands: &'c [Demand<'b>]) -> Vec<&'c Claim<'b>> {
    demands.iter().map(|demand| &demand.claim).collect()
}

/// Of `items`, which cannot all hold along with `given`, a set from which none can be left out.
pub(crate) fn fewest<'b, T>(
    mut items: Vec<T>,
    claim_of: fn(&T) -> &Claim<'b>,
    given: &[&Claim<'b>],
    ground: &dyn Ground,
    budget: &mut usize,
) -> Vec<T> {
    for at in (0..items.len()).rev() {
        let others = items.iter().enumerate().filter(|(other, _)| *other != at).map(|(_, item)| claim_of(item));
        if *budget > 0
            && solve(&given.iter().copied().chain(others).collect::<Vec<_>>(), ground, budget).is_impossible()
        {
            items.remove(at);
        }
    }
    items
}

pub(crate) fn contradiction<'b>(demands: Vec<Demand<'b>>, ground: &dyn Ground, budget: &mut usize) -> Vec<Cause<'b>> {
    fewest(demands, |demand| &demand.claim, &[], ground, budget).iter().map(|demand| demand.cause).collect()
}

#[derive(Default)]
struct Answering<'b> {
    rules: Vec<&'b Rule>,
    /// The rolled facts that they read.
    rolls: Vec<Name>,
}

pub(crate) struct Prover<'b> {
    pub(crate) start: &'b Start,
    pub(crate) budget: Budget,
    /// Asking needs room to work in, and changes nothing.
    world: World,
    /// The feelings and norms of each group.
    groups: NameMap<Vec<&'b Rule>>,
    /// The dialogue for each event, and under `None`, that for any.
    by_event: HashMap<Option<Name>, Answering<'b>, foldhash::fast::RandomState>,
}

impl<'b> Prover<'b> {
    pub(crate) fn new(start: &'b Start) -> Self {
        let mut groups = NameMap::<Vec<_>>::default();
        for rule in start.program().rules.iter() {
            rule.reaction
                .iter()
                .filter_map(|own| own.group.clone())
                .for_each(|group| groups.entry(group).or_default().push(rule));
        }
        let (program, mut by_event) = (start.program(), HashMap::<_, Answering<'_>, _>::default());
        let has_rolls = program.vocabulary.facts.iter().any(|(_, fact)| fact.roll.is_some());
        for rule in program.rules.iter().filter(|rule| rule.reaction.is_none()) {
            let read = if has_rolls { rolls_read_by(rule, program) } else { Vec::new() };
            for event in rule.on.iter().cloned().map(Some).chain(rule.on.is_empty().then_some(None)) {
                let Answering { rules, rolls } = by_event.entry(event).or_default();
                rules.push(rule);
                read.iter().for_each(|roll| rolls.extend((!rolls.contains(roll)).then(|| roll.clone())));
            }
        }
        Self { start, budget: Budget::new(), world: start.world.clone(), groups, by_event }
    }

    fn at_events(&self, events: &[Name]) -> impl Iterator<Item = &Answering<'b>> {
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
        self.reach_while(rule, None)
    }

    /// With one more condition, such as that of one of its lines.
    pub(crate) fn reach_while(&mut self, rule: &'b Rule, extra: Option<&'b Condition>) -> Reach<'b> {
        self.within_budget(|prover, budget| {
            let demands: Vec<_> = demands(rule, prover.program()).into_iter().chain(extra.map(term)).collect();
            let (claims, anywhere) = (claims_in(&demands), prover.ground(Some(rule), Scope::Any));
            let contest = match rule.reaction {
                None => prover.contest_as_dialogue(rule, &claims, budget),
                Some(_) => prover.contest_in_group(rule, &claims, budget),
            };
            match contest {
                Contest::Won(witness) if rule.reaction.is_some() => Reach::Applies(witness),
                Contest::Won(witness) if !witness.needs.is_empty() => Reach::Later(witness),
                Contest::Won(witness) => prover.confirm(rule, witness),
                Contest::Undecided(why) => Reach::Undecided(why),
                Contest::Lost(rivals) if rivals.is_empty() => {
                    Reach::Contradiction(contradiction(demands, &anywhere, budget))
                }
                Contest::Lost(rivals) => {
                    let mut by: Vec<_> = fewest(rivals, |(_, claim)| claim, &claims, &anywhere, budget)
                        .iter()
                        .map(|(rival, _)| rival.rule)
                        .collect();
                    by.sort_unstable();
                    by.dedup();
                    Reach::Shadowed(by.into_iter().map(|rule| &prover.program().rules[rule as usize]).collect())
                }
            }
        })
    }

    /// The rolled facts that have a say in these events. A query has to fix them, or it would win only by luck.
    fn rolls_at(&self, events: &[Name]) -> Vec<Name> {
        let mut rolls: Vec<_> = self.at_events(events).flat_map(|answering| &answering.rolls).cloned().collect();
        rolls.sort_by(|left, right| left.folded().cmp(right.folded()));
        rolls.dedup();
        rolls
    }

    /// Why a rule that wins a query in a batch might not in play.
    pub(crate) fn caveat(&self, rule: &Rule, reach: &Reach<'_>) -> Option<String> {
        let Reach::Now(witness) = reach else { return None };
        let unrolled = self.rolls_at(&rule.on).into_iter().find(|roll| !witness.gives(roll))?;
        Some(format!("it was found to win only where `{unrolled}` is not rolled, as in a batch"))
    }

    /// Asks as a game would, which also tries the rule's effects.
    fn confirm(&mut self, rule: &Rule, witness: Witness) -> Reach<'b> {
        self.world.take_notes();
        let answer = self.world.peek(witness.as_query());
        if answer.as_ref().is_ok_and(|answer| answer.best().any(|id| id == rule.id.as_str())) {
            return Reach::Now(witness);
        }
        let fault = self.world.take_notes().into_iter().find(|note| note.is_fault()).map(|note| note.to_string());
        let cause = fault.or(answer.err().map(|silence| silence.to_string())).unwrap_or_else(disagreement);
        Reach::Undecided(format!("it is the best for `{witness}`, but {cause}"))
    }

    /// A query about this event that no rule answers, from the starting state.
    pub(crate) fn silence(&mut self, event: &Name) -> Option<Witness> {
        let events = std::slice::from_ref(event);
        let mut claims =
            vec![Claim::Speaker(&[]), is_among(self.program().vocabulary.builtin_name(Builtin::On), events)];
        claims.extend(self.rolls_at(events).iter().map(is_set));
        match self.within_budget(|prover, budget| {
            prover.contest(None, events, &Vec::from_iter(&claims), Scope::QueryOfTheCast, budget)
        }) {
            Contest::Won(witness) => Some(witness),
            _ => None,
        }
    }
}

fn disagreement() -> String {
    "it turns on facts that are worked out, or that depend on one another".to_owned()
}

pub(crate) fn listed(items: impl IntoIterator<Item = impl ToString>, last: &str) -> String {
    let mut items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > MOST_LISTED {
        let rest = items.drain(MOST_LISTED - 1..).count();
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
    format!("{} {verdict}", listed(causes, "and"))
}

impl Reach<'_> {
    pub(crate) fn witness(&self) -> Option<&Witness> {
        if let Self::Now(witness) | Self::Later(witness) | Self::Applies(witness) = self { Some(witness) } else { None }
    }

    /// Why there is no query that it wins from the starting state.
    pub(crate) fn reason(&self) -> Option<String> {
        Some(match self {
            Self::Now(_) => return None,
            Self::Later(witness) => format!("it wins only when {}", listed(&witness.needs, "and")),
            Self::Applies(_) => "it is not dialogue, so no query is answered with it".to_owned(),
            Self::Contradiction(causes) => describe_contradiction(causes),
            Self::Shadowed(by) => format!(
                "whenever it matches, {} does too, and is better",
                listed(by.iter().map(|rule| format!("`{}`", rule.id)), "or")
            ),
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
