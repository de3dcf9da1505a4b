//! Plays a conversation down every path of choices, on copies of a world, to see which steps can be heard and how.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use quipwright_core::blackboard::Blackboard;
use quipwright_lang::facts::{NameMap, Stored};
use quipwright_lang::{Condition, Error, limits};
use quipwright_program::{LineRef, Program, Rule, RuleId};
use quipwright_runtime::protocol::OwnedQuery;
use quipwright_runtime::world::{Choice, Happening, Offer, Response, World};

use super::reach::{Prover, Witness};
use super::routes::{Spot, guards_of};

/// One way to a step: the query that starts it, and the choices to take.
#[derive(Clone)]
pub(crate) struct Path {
    pub(crate) start: Witness,
    pub(crate) rule: RuleId,
    /// `None` lets the time run out.
    pub(crate) choices: Vec<Option<Choice>>,
}

impl Path {
    /// As in `"Hello.", then "Goodbye."`.
    pub(crate) fn describe_choices(&self) -> String {
        let one = |choice: &Option<Choice>| {
            choice.as_ref().map_or("nothing in time".to_owned(), |choice| format!("\"{}\"", choice.text))
        };
        self.choices.iter().map(one).collect::<Vec<_>>().join(", then ")
    }
}

/// What has come of all the walks so far.
#[derive(Default)]
pub(crate) struct Walks {
    /// The first way that was found to each.
    pub(crate) heard: BTreeMap<Spot, Path>,
    pub(crate) faults: BTreeMap<String, Path>,
    /// How many have come to an end, or back to a state that was seen before.
    pub(crate) paths: usize,
    /// The rules whose conversations have more states than were tried.
    pub(crate) unfinished: Vec<RuleId>,
    tried: HashSet<(RuleId, String)>,
    /// The ids of the lines that play once.
    once: NameMap<()>,
}

impl Walks {
    pub(crate) fn new(program: &Program) -> Self {
        let once = program.all_lines().filter_map(|at| program.line(at).options().once.clone());
        Self { once: once.map(|id| (id, ())).collect(), ..Self::default() }
    }

    /// Walks from the start of each rule that leads to this spot, with other facts each time, until it has been heard.
    pub(crate) fn seek<'b>(&mut self, spot: Spot, prover: &mut Prover<'b>) {
        if self.heard.contains_key(&spot) {
            return;
        }
        let program = prover.start.program();
        for (rule, guards) in guards_of(spot, program) {
            // An earlier choice may be what meets a condition, so each is also left out in turn.
            let without =
                |left_out: usize| guards.iter().enumerate().filter(move |(at, _)| *at != left_out).map(|(_, own)| own);
            let subsets = (0..=guards.len()).rev().map(|left_out| without(left_out).cloned().collect());
            let last_alone = guards.last().map(|last| vec![last.clone()]);
            for conditions in [Vec::new()].into_iter().chain(subsets).chain(last_alone) {
                if self.heard.contains_key(&spot) {
                    return;
                }
                self.walk_while(rule, conditions, prover);
            }
        }
    }

    /// Walks from a query that the rule wins while these conditions hold.
    pub(crate) fn walk_while<'b>(&mut self, rule: &'b Rule, conditions: Vec<Condition>, prover: &mut Prover<'b>) {
        let reach = prover.reach_while(rule, &conditions);
        let Some(mut start) = reach.witness().cloned() else { return };
        start.query.from.get_or_insert_with(|| "player".to_owned());
        if self.tried.insert((rule.number, start.to_string())) {
            self.walk(prover.start.world.clone(), Path { start, rule: rule.number, choices: Vec::new() });
        }
    }

    fn walk(&mut self, mut world: World, start: Path) {
        let program = world.rulebook().program.clone();
        for (name, kind) in &start.start.newcomers {
            _ = world.spawn(name, kind.as_ref().map(|kind| kind.as_str()));
        }
        let query = store_facts(&mut world, &start.start.query);
        let first = world.force(program.rules[start.rule].id.as_str(), query.as_query());
        let (mut open, mut seen) = (VecDeque::new(), HashSet::new());
        open.extend(self.play_on(world, first.map(|line| vec![Happening::Line(line)]), start.clone()));
        // The shortest ways are found first. If there are many states, the rest of the allowance goes to depth.
        while let Some((world, offer, path)) =
            if seen.len() < limits::WALKED_STATES / 2 { open.pop_front() } else { open.pop_back() }
        {
            if seen.len() == limits::WALKED_STATES {
                return self.unfinished.push(start.rule);
            } else if !seen.insert(fingerprint(&world, &self.once)) {
                self.paths += 1;
                continue;
            }
            let available = offer.choices.iter().filter(|choice| choice.is_available).cloned();
            for choice in available.map(Some).chain(offer.timeout.map(|_| None)) {
                let (mut world, mut path) = (world.clone(), path.clone());
                let happenings = match &choice {
                    Some(choice) => {
                        world.choose(offer.who.as_deref(), &choice.id).map(|line| vec![Happening::Line(line)])
                    }
                    None => Ok(world.tick(offer.timeout.unwrap_or_default())),
                };
                path.choices.push(choice);
                open.extend(self.play_on(world, happenings, path));
            }
        }
    }

    /// Goes on to the next choices, and gives those back unless the conversation has ended.
    fn play_on(
        &mut self,
        mut world: World,
        so_far: Result<Vec<Happening>, Error>,
        path: Path,
    ) -> Option<(World, Offer, Path)> {
        let happenings = so_far.and_then(|so_far| Ok([so_far, world.skip(None::<&str>)?].concat()));
        let faults = world.take_notes().into_iter().filter(|note| note.is_fault()).map(|note| note.to_string());
        for fault in faults.chain(happenings.as_ref().err().map(ToString::to_string)) {
            self.faults.entry(fault).or_insert_with(|| path.clone());
        }
        for happening in happenings.iter().flatten() {
            if let Happening::Line(line) | Happening::TimedOut { chosen: Some(line), .. } = happening {
                for spot in spots_heard(line) {
                    self.heard.entry(spot).or_insert_with(|| path.clone());
                }
            }
        }
        let offer = world.under_way().offers.pop().filter(|_| happenings.is_ok());
        self.paths += usize::from(offer.is_none());
        Some((world, offer?, path))
    }
}

/// The choice that a line is, or the steps that can have dealt it.
fn spots_heard(line: &Response) -> Vec<Spot> {
    let (program, rule): (&Program, _) = (&line.data().program, line.data().rule);
    let Some(at) = line.data().line else { return Vec::new() };
    if program.rules[rule].menu_of(at.deck).is_some() {
        return vec![Spot { rule, line: at }];
    }
    let steps = program.rules[rule].says().filter(|step| program.leads_to(step.deck, at.deck));
    steps.map(|step| Spot { rule, line: LineRef { deck: step.deck, line: 0 } }).collect()
}

/// Moves a query's facts into the world, where effects can change them and follow-ups can see them. Returns what is left.
fn store_facts(world: &mut World, query: &OwnedQuery) -> OwnedQuery {
    let mut query = query.clone();
    let (who, from) = (query.who.clone(), query.from.clone());
    query.facts.retain(|(key, value)| {
        let (owner, key) = match key.split_once("->") {
            Some(("from", key)) => (from.as_deref(), key),
            Some((owner, key)) if world.has_character(owner) => (Some(owner), key),
            Some(_) => return true,
            None => (who.as_deref(), key.as_str()),
        };
        key == "to"
            || world.set(owner, key, value.as_ref()).is_err()
            || world.get(owner, key).ok().as_ref() != Some(value)
    });
    query
}

/// The same for two worlds at a menu from which the same things can happen. Luck is left out, and so is which choices have
/// been taken, unless they play `once`.
fn fingerprint(world: &World, once: &NameMap<()>) -> u64 {
    let (state, hasher) = (&world.engine.state, FixedState::default());
    let of_blackboard = |owner: Option<&str>, own: &Blackboard| {
        let lines = own.lines_played().iter().filter(|play| once.contains_key(&play.name));
        let hash = |stored: &Stored| {
            hasher.hash_one(format!("{owner:?} {} {:?} {}", stored.name, &stored.args[..], stored.value))
        };
        own.facts().iter().chain(own.rules_played().iter()).chain(lines).map(hash).fold(0, u64::wrapping_add)
    };
    let members =
        state.cast.members().map(|member| of_blackboard(member.name().map(|name| name.as_str()), &member.blackboard));
    let speeches = state.conversations.speeches().map(|speech| hasher.hash_one((speech.rule, speech.next_step)));
    members.chain(speeches).fold(of_blackboard(Some(""), state.blackboard()), u64::wrapping_add)
}
