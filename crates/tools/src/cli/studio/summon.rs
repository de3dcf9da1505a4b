//! Finds the commands that make a rule or a line play. The prover proposes facts, and a `trial` has to bear them out.

use std::borrow::Cow;

use quipwright_lang::facts::{Name, Value};
use quipwright_lang::solve::Claim;
use quipwright_lang::{Comparison, Condition, Expr, parse_key};
use quipwright_program::{LineRef, Program, Rule};
use quipwright_runtime::analysis::Reason;
use quipwright_runtime::protocol::{Command, OwnedEvent, OwnedQuery};
use quipwright_runtime::world::World;

use super::controls::parts_read_by;
use super::trial::{Goal, Trial};
use crate::prover::reach::ground::Start;
use crate::prover::reach::{Prover, Witness};
use crate::prover::routes::{Spot, guards_of};
use crate::rules::is_conversation;
use crate::scene::{Recorder, command_text};

/// How many characters are tried as the one who has a feeling.
const MOST_CAST: usize = 3;
/// How many proposals are tried in all, and how many of those for more than one round.
const MOST_PROPOSALS: usize = 24;
const MOST_REPEATED: usize = 3;

/// Commands that have been seen to make a rule or a line play.
pub(super) struct Recipe {
    pub(super) commands: Vec<Command>,
    /// The rule can win, but would not have given this line, so one of the commands forces it.
    pub(super) is_forced: bool,
}

/// A rule to start with, and a query that it wins.
struct Proposal<'b> {
    opener: &'b Rule,
    witness: Witness,
}

/// How far to go with a proposal. Each is tried only when the one before has failed.
#[derive(Clone, Copy, PartialEq)]
enum Effort {
    Once,
    Repeated,
    Forced,
}

/// The search for one recipe.
pub(super) struct Summons<'b> {
    pub(super) goal: Goal<'b>,
    pub(super) recorder: &'b Recorder,
    /// Whom the writer would have as `who` and as `from`.
    pub(super) parts: [Option<Name>; 2],
}

/// The lines on the way down from a step's deck to a line, through any shared groups.
fn way_down(step: &LineRef, wanted: LineRef, program: &Program) -> Vec<LineRef> {
    let group_of = |at: LineRef| program.line(at).options().group.as_ref().map(|(_, group)| *group);
    let leads_on = |at: &LineRef| *at == wanted || group_of(*at).is_some_and(|own| program.leads_to(own, wanted.deck));
    let first = program.lines_in(step.deck).find(leads_on);
    std::iter::successors(first, |at| program.lines_in(group_of(*at)?).find(leads_on)).collect()
}

impl<'b> Summons<'b> {
    fn world(&self) -> &'b World {
        &self.recorder.world
    }

    fn program(&self) -> &'b Program {
        &self.world().rulebook.program
    }

    /// Who takes the choices.
    fn player(&self) -> Name {
        let player = Name::from("player");
        let declared = self.world().cast().find(|(name, kind)| **name == player || *kind == Some(&player));
        declared.map_or(player.clone(), |(name, _)| name.clone())
    }

    /// The error says why it cannot play in this world.
    pub(super) fn recipe(&self) -> Result<Recipe, String> {
        if self.goal.rule.is_task() || self.goal.rule.influence().is_some() {
            return Err("it has its say when a character plans, so no event plays it".to_owned());
        }
        if self.goal.line.is_some_and(|line| Spot::of(line, self.goal.rule, self.program()).is_none()) {
            return Err("no step says this: it is the label of a choice, or is said when the talk resumes".to_owned());
        }
        let mut quiet = self.world().clone();
        for who in self.world().cast().map(|(who, _)| Some(who.as_str())).chain([None]) {
            _ = quiet.stop(who);
        }
        let (mut tried, mut refusal) = (Vec::<Proposal<'_>>::new(), None);
        // The prover takes no rule to have played yet, so it can be misled in a world where some have.
        for start in &[Start::at(quiet), Start::of(self.world().rulebook())] {
            let mut prover = Prover::new(start);
            for (opener, claims) in self.demands() {
                let reach = prover.reach_given(opener, claims);
                let Some(mut witness) = reach.witness().cloned() else {
                    refusal = reach.reason();
                    continue;
                };
                // The prover leaves out the event of a feeling, since its terms do not turn on that.
                witness.query.on = witness.query.on.or_else(|| opener.on.first().map(Name::to_string));
                let is_same = |old: &Proposal<'_>| {
                    old.opener.number == opener.number && old.witness.to_json() == witness.to_json()
                };
                if tried.len() < MOST_PROPOSALS && !tried.iter().any(is_same) {
                    let proposal = Proposal { opener, witness };
                    if let Some(recipe) = self.attempt(&proposal, Effort::Once) {
                        return Ok(recipe);
                    }
                    tried.push(proposal);
                }
            }
        }
        let repeated =
            || tried.iter().take(MOST_REPEATED).find_map(|proposal| self.attempt(proposal, Effort::Repeated));
        let forced = || tried.iter().find_map(|proposal| self.attempt(proposal, Effort::Forced));
        repeated().or_else(forced).ok_or_else(|| match tried.first() {
            Some(proposal) => self.why_not(proposal),
            None => refusal.unwrap_or_else(|| "no rule that answers an event leads to it".to_owned()),
        })
    }

    /// Each rule that leads to the goal, with all that has to hold on the way.
    fn routes(&self) -> Vec<(&'b Rule, Vec<Claim<'b>>)> {
        let (Goal { rule, line }, program) = (self.goal, self.program());
        let spot = line.map_or_else(|| Spot::all_in(rule, program).next(), |line| Spot::of(line, rule, program));
        let Some(spot) = spot.filter(|_| line.is_some() || rule.is_only_jumped_to()) else {
            return vec![(rule, Vec::new())];
        };
        let lines = line.map_or_else(|| vec![spot.line], |line| way_down(&spot.line, line, program));
        let speaker = rule.says().find(|step| step.deck == spot.line.deck).map(|step| &*step.who);
        let whens = lines
            .iter()
            .filter_map(|at| Some(Claim::from(program.line(*at).options().when.as_ref()?.source().clone())));
        let as_spoken = |claim| match speaker {
            Some(who) => Claim::SpokenBy(Cow::Borrowed(who), Box::new(claim)),
            None => claim,
        };
        let own: Vec<_> = whens.map(as_spoken).collect();
        let routes = guards_of(Spot { line: lines.first().copied().unwrap_or(spot.line), ..spot }, program).into_iter();
        routes
            .map(|(opener, guards)| (opener, guards.into_iter().map(Claim::from).chain(own.clone()).collect()))
            .collect()
    }

    /// Who is to be `who`, `from` and `to`, the most wished for first. The last leaves it to the prover.
    fn castings(&self) -> Vec<[Option<Name>; 3]> {
        let (rule, [who, from]) = (self.goal.rule, self.parts.clone());
        let from = from.or_else(|| rule.menus().next().map(|_| self.player()));
        let mut castings = vec![[who.clone(), from, None], [who, None, None]];
        castings.retain(|[who, from, _]| who.is_some() || from.is_some());
        // The prover would have nobody feel it, or have one character play every part.
        let suited = self.world().cast().filter(|(name, kind)| !rule.is_dialogue() && rule.is_for(Some(name), *kind));
        for (name, _) in suited.take(MOST_CAST) {
            let mut others = self.world().cast().map(|(other, _)| other.clone()).filter(|other| other != name);
            let (own, first, second) = (Some(name.clone()), others.next(), others.next());
            castings.extend([[own.clone(), first, second], [own, None, None]]);
        }
        castings.push([None, None, None]);
        castings.dedup();
        castings
    }

    /// What to ask the prover for. An earlier choice or effect may be what meets a condition, so each is left out in turn.
    fn demands(&self) -> Vec<(&'b Rule, Vec<Claim<'b>>)> {
        let is_played_by = |(part, name): (&str, &Option<Name>)| {
            let fact = parse_key(part, &self.program().vocabulary).ok()?;
            Some(Claim::from(Condition::Compare(fact, Comparison::Equal, Expr::Constant(Value::Text(name.clone()?)))))
        };
        let (mut demands, castings) = (Vec::new(), self.castings());
        for (opener, claims) in self.routes() {
            let without =
                |left_out: usize| [&claims[..left_out], claims.get(left_out + 1..).unwrap_or_default()].concat();
            let subsets = (0..=claims.len()).rev().map(without).chain((claims.len() > 1).then(Vec::new));
            for subset in subsets {
                for casting in &castings {
                    let cast = ["who", "from", "to"].into_iter().zip(casting).filter_map(is_played_by);
                    demands.push((opener, subset.iter().cloned().chain(cast).collect()));
                }
            }
        }
        demands
    }

    /// The query with someone in each part that its rule reads, so that no line has a gap for a name.
    fn with_parts_filled(&self, opener: &Rule, mut query: OwnedQuery) -> OwnedQuery {
        let mut others = self.world().cast().map(|(name, _)| name.to_string()).filter(|name| {
            [&query.who, &query.from].iter().all(|taken| taken.as_deref().map(Name::from) != Some(Name::from(&**name)))
        });
        let [first, second] = [others.next(), others.next()];
        let [reads_from, reads_to] = parts_read_by([opener, self.goal.rule].into_iter(), self.program());
        let is_doer = query.facts.iter().any(|(key, value)| key == "as" && *value == Some(Value::Text("doer".into())));
        let to = if query.from.is_some() || is_doer { first.clone() } else { second };
        if query.from.is_none() && (reads_from || !opener.is_dialogue() || is_conversation(opener)) {
            query.from =
                if opener.is_dialogue() && is_conversation(opener) { Some(self.player().to_string()) } else { first };
        }
        if (reads_to || !opener.is_dialogue()) && query.facts.iter().all(|(key, _)| key != "to") {
            query.facts.extend(to.map(|to| ("to".to_owned(), Some(Value::Text(to.as_str().into())))));
        }
        query
    }

    /// Whether a fact can be stored. The rest come with the event, or are rolled or worked out.
    fn can_be_set(&self, key: &str) -> bool {
        let program = self.program();
        parse_key(key, &program.vocabulary).is_ok_and(|fact| {
            let declaration = program.vocabulary.declaration_or_any(Some(&fact.name));
            let is_of_event = program.minds.as_ref().is_some_and(|minds| minds.terms.comes_with_event(&fact.name));
            !is_of_event && declaration.roll.is_none() && declaration.derivation.is_none()
        })
    }

    /// Ways to give the facts, each as what to set first and the query. Passing them all comes first, since that leaves
    /// none behind. A trigger, and a follow-up, see only what is stored.
    fn ways(&self, query: OwnedQuery) -> Vec<(Option<Command>, OwnedQuery)> {
        let (lasting, passing): (Vec<_>, _) = query.facts.iter().cloned().partition(|(key, _)| self.can_be_set(key));
        let named = |(key, value): (String, _)| match (key.strip_prefix("from->"), &query.from) {
            (Some(key), Some(from)) => (format!("{from}->{key}"), value),
            _ => (key, value),
        };
        let facts: Vec<_> = lasting.into_iter().map(named).collect();
        let set = (!facts.is_empty()).then(|| Command::Set { who: query.who.clone(), facts });
        let stored = set.map(|set| (Some(set), OwnedQuery { facts: passing, ..query.clone() }));
        let mut ways = Vec::from_iter([(None, query)].into_iter().chain(stored));
        if self.is_trigger() {
            ways.reverse();
        }
        ways
    }

    fn is_trigger(&self) -> bool {
        self.program().minds.as_ref().is_some_and(|minds| self.goal.rule.on.contains(&minds.terms.aftermath))
    }

    fn attempt(&self, Proposal { opener, witness }: &Proposal<'_>, effort: Effort) -> Option<Recipe> {
        let mut start = Trial::of(self.recorder);
        for (who, kind) in witness.newcomers.iter().filter(|(who, _)| !self.world().has_character(who)) {
            start.then(Command::Spawn { who: who.to_string(), kind: kind.as_ref().map(Name::to_string) })?;
        }
        let queries = [self.with_parts_filled(opener, witness.query.clone()), witness.query.clone()];
        let ways: Vec<_> = queries.into_iter().flat_map(|query| self.ways(query)).collect();
        let hushed = start.hushed();
        let mut attempts = ways.iter().flat_map(|way| [Some(&start), hushed.as_ref()].map(|start| (start, way)));
        attempts.find_map(|(start, (set, query))| {
            let mut trial = start?.fork();
            set.iter().try_for_each(|set| trial.then(set.clone()))?;
            if !opener.is_dialogue() {
                trial.then(Command::Event(as_event(query.clone())))?;
                return trial.has_met(self.goal).then(|| trial.into_recipe(false));
            }
            trial.wait_out_cooldown(opener, query)?;
            if effort == Effort::Forced {
                return self.force(trial, query, opener);
            }
            let heard = trial.raise_until_heard(query, opener, self.goal, effort == Effort::Repeated);
            heard.map(|trial| trial.into_recipe(false))
        })
    }

    /// Only a rule that could win is forced. Forcing a later step skips those before it.
    fn force(&self, mut trial: Trial, query: &OwnedQuery, opener: &Rule) -> Option<Recipe> {
        let answer = trial.world().clone().peek(query.as_query().without_chance()).ok()?;
        answer.best().find(|best| *best == opener.id.as_str())?;
        let line = self.goal.line.map(|line| &*self.program().line(line).id);
        let is_forcible = |id: &&str| self.program().find_line(id).is_some_and(|(rule, ..)| rule == opener.number);
        let id = line.filter(is_forcible).unwrap_or(opener.id.as_str()).to_owned();
        trial.then(Command::Force { id, query: query.clone() })?;
        trial.play_on_to(self.goal).filter(|trial| trial.has_met(self.goal)).map(|trial| trial.into_recipe(true))
    }

    fn why_not(&self, Proposal { opener, witness }: &Proposal<'_>) -> String {
        if witness.needs.len() > witness.newcomers.len() {
            return format!(
                "no fact can stand in for what it needs, which is that {}",
                witness.needs.join(", and that ")
            );
        }
        let line = self.goal.line.filter(|_| opener.number == self.goal.rule.number);
        let id = line.map_or(opener.id.as_str(), |line| &self.program().line(line).id);
        let cue = command_text(&Command::Respond(witness.query.clone())).unwrap_or_default();
        let cue = cue.trim_start_matches("raise ");
        match self.world().why_not(witness.query.as_query(), id) {
            Err(error) => error.to_string(),
            Ok(verdict) if ![Reason::Plays, Reason::Ties, Reason::ComesLater].contains(&verdict.reason) => {
                format!("even for `{cue}`, {}", verdict.because)
            }
            Ok(_) if opener.is_dialogue() => {
                format!("`{}` can win, but no way was found from there to this line", opener.id)
            }
            Ok(_) => {
                let mut trial = Trial::of(self.recorder);
                let event = Command::Event(as_event(self.with_parts_filled(opener, witness.query.clone())));
                let fault = trial.then(event).and_then(|()| trial.fault_in(opener));
                fault.unwrap_or_else(|| {
                    format!("its conditions hold for `{cue}`, but it did not apply when that was tried")
                })
            }
        }
    }
}

/// The event in which the query's `who` has the part that its `as` says.
fn as_event(mut query: OwnedQuery) -> OwnedEvent {
    let mut take = |key| query.take_fact(key).flatten().map(|value| value.to_string());
    let (part, to, who) = (take("as"), take("to"), query.who.take());
    let list = |name: Option<String>| name.map(|name| vec![name]);
    match part.as_deref() {
        Some("doer") => OwnedEvent { to: list(to), witnesses: None, query: OwnedQuery { from: who, ..query } },
        Some("witness") => OwnedEvent { to: list(to), witnesses: list(who), query },
        _ => OwnedEvent { to: list(who), witnesses: None, query },
    }
}
