//! Facts, events and characters that nothing declares, and that look like slips.

use std::collections::HashMap;

use quipwright_lang::facts::{Name, NameMap, nearest, offer};
use quipwright_lang::{Condition, reserved_because};

use super::neighbours::Neighbours;
use crate::map::{Role, SourceMap, Space, Use};
use crate::read::Reader;
use crate::source::Place;

/// How one name is used.
#[derive(Default)]
pub(super) struct Tally {
    /// Where it is declared, or else first used.
    pub(super) place: Place,
    pub(super) is_declared: bool,
    pub(super) reads: usize,
    pub(super) writes: usize,
    pub(super) others: usize,
}

pub(super) type Tallies<'a> = HashMap<(Space, &'a Name), Tally, foldhash::fast::RandomState>;

pub(super) fn tally(uses: &[Use]) -> Tallies<'_> {
    let mut tallies = Tallies::default();
    for Use { name, role, place, .. } in uses {
        let tally = tallies.entry((role.space(), name)).or_insert_with(|| Tally { place: *place, ..Tally::default() });
        match role {
            Role::Declared(..) if !tally.is_declared => (tally.place, tally.is_declared) = (*place, true),
            Role::Declared(..) => {}
            Role::Read | Role::Answered => tally.reads += 1,
            Role::Written | Role::FollowedUp => tally.writes += 1,
            _ => tally.others += 1,
        }
    }
    tallies
}

impl Tally {
    /// With neither name declared: this one is read and never written, and the other the reverse; or this one is far rarer.
    fn yields_to(&self, other: &Self) -> bool {
        let uses = |tally: &Self| tally.reads + tally.writes;
        (self.writes == 0 && other.reads == 0 && other.writes > 0) || (uses(self) == 1 && uses(other) > 1)
    }
}

impl Reader {
    /// Warns at each of these uses whose name `judge` has a hint for, and returns those names with the ones that were meant.
    fn warn_at<'u>(
        &mut self,
        (code, message): (&'static str, fn(&Name) -> String),
        uses: impl Iterator<Item = &'u Use>,
        tallies: &Tallies<'_>,
        mut judge: impl FnMut(&Self, &Name) -> Option<Result<Name, &'static str>>,
    ) -> NameMap<()> {
        let (mut verdicts, mut involved) = (NameMap::default(), NameMap::default());
        for used in uses.filter(|used| used.place.file < self.contents.first_pack).collect::<Vec<_>>() {
            let Some(verdict) = verdicts.entry(used.name.clone()).or_insert_with(|| judge(self, &used.name)) else {
                continue;
            };
            let meant = verdict.as_ref().ok();
            let place = meant.and_then(|meant| tallies.get(&(used.role.space(), meant))).map(|tally| tally.place);
            involved.extend(meant.into_iter().chain([&used.name]).map(|name| (name.clone(), ())));
            self.report.rule = used.rule;
            let hint = verdict.as_ref().map_or_else(|advice| (*advice).to_owned(), |meant| offer(meant.as_str()));
            self.report.warning(code, used.place, message(&used.name)).hint(hint).first_at(place);
        }
        involved
    }

    /// The facts that no named condition could stand for: they are compared or set, or a named condition reads them.
    fn surely_facts(&self, tallies: &Tallies<'_>) -> NameMap<()> {
        fn add_compared(condition: &Condition, facts: &mut NameMap<()>) {
            if condition.test().is_some() && !matches!(condition, Condition::IsTrue(fact) if fact.is_plain()) {
                condition.each_fact(&mut |fact| _ = facts.insert(fact.name.clone(), ()));
            }
            for part in condition.parts() {
                add_compared(part, facts);
            }
        }
        let written = tallies.iter().filter(|((space, _), tally)| *space == Space::Words && tally.writes > 0);
        let mut facts: NameMap<()> = written.map(|((_, name), _)| ((*name).clone(), ())).collect();
        for named in &self.contents.vocabulary.conditions {
            named.condition.each_fact(&mut |fact| _ = facts.insert(fact.name.clone(), ()));
        }
        let terms = self.contents.rules.iter().flat_map(|rule| rule.when.iter().chain(&rule.prefer));
        let of_lines = self.contents.decks.iter().flat_map(|deck| &deck.lines).filter_map(|line| line.when.as_deref());
        for condition in terms.map(|term| &term.condition).chain(of_lines) {
            add_compared(condition, &mut facts);
        }
        facts
    }

    /// A fact that is both written and read is taken to be meant.
    pub(super) fn lint_facts(&mut self, uses: &[Use], tallies: &Tallies<'_>, reported: &NameMap<()>) -> NameMap<()> {
        let surely_facts = self.surely_facts(tallies);
        let vocabulary = &self.contents.vocabulary;
        let declared =
            vocabulary.facts.iter().map(|(name, _)| name).chain(vocabulary.conditions.iter().map(|named| &named.name));
        let declared: NameMap<()> = declared.map(|name| (name.clone(), ())).collect();
        let used = tallies.iter().filter(|((space, name), tally)| {
            *space == Space::Words && tally.reads + tally.writes > 0 && !declared.contains_key(*name)
        });
        let neighbours = Neighbours::new(declared.keys().chain(used.map(|((_, name), _)| *name)));
        let is_open = |used: &&Use| {
            matches!(used.role, Role::Read | Role::Written)
                && !declared.contains_key(&used.name)
                && !reported.contains_key(&used.name)
                && !self.is_strict(used.place)
        };
        let open: Vec<_> = uses.iter().filter(is_open).collect();
        self.warn_at(
            ("unknown-fact", |name| format!("`{name}` is not a declared fact")),
            open.into_iter(),
            tallies,
            |reader, name| {
                let own = tallies
                    .get(&(Space::Words, name))
                    .filter(|own| own.reads.min(own.writes) == 0 && !reader.is_the_engines(name))?;
                let is_likelier = |other: &Name| {
                    if reader.contents.vocabulary.condition_index(other).is_some() {
                        return !surely_facts.contains_key(name);
                    }
                    declared.contains_key(other)
                        || tallies.get(&(Space::Words, other)).is_some_and(|other| own.yields_to(other))
                };
                let twin = Name::from(
                    name.as_str()
                        .get("world.".len()..)
                        .filter(|_| name.is_world_fact())
                        .map_or(format!("world.{name}"), str::to_owned)
                        .as_str(),
                );
                let twin = Some(twin).filter(|twin| is_likelier(twin) && !reader.is_the_engines(twin));
                let is_a_belief = name.folded().starts_with("believed.");
                let unhidden =
                    is_a_belief.then_some(Err("there are beliefs only about a fact that has `hidden: true`"));
                twin.or_else(|| neighbours.meant_by(name, is_likelier).cloned()).map(Ok).or(unhidden)
            },
        )
    }

    /// Whether it comes with events that the engine raises, or is one that the engine keeps.
    pub(super) fn is_the_engines(&self, fact: &Name) -> bool {
        self.step_facts.contains_key(fact)
            || self.contents.minds.as_ref().is_some_and(|minds| minds.terms.includes(fact))
    }

    /// Until a project lists its events, any could be the game's, and only a near miss is reported.
    pub(super) fn lint_events(&mut self, uses: &[Use], tallies: &Tallies<'_>) {
        const MOST_HINTS: usize = 200;
        let has_list = uses
            .iter()
            .any(|used| used.role == Role::Declared(Space::Events, "an event") && !self.is_in_pack(used.place));
        let raised = self.raised.clone();
        let named = tallies.keys().filter(|(space, _)| *space == Space::Events).map(|(_, name)| *name);
        let neighbours = Neighbours::new(named.filter(|name| !raised.contains_key(*name)).chain(raised.keys()));
        let open: Vec<_> =
            uses.iter().filter(|used| used.role == Role::Answered && !self.is_strict(used.place)).collect();
        let mut hints = 0..MOST_HINTS;
        self.warn_at(
            ("unknown-event", |name| format!("nothing raises `{name}`")),
            open.into_iter(),
            tallies,
            |reader, name| {
                let own = tallies.get(&(Space::Events, name)).filter(|_| !reader.is_raised(name))?;
                if has_list {
                    let meant =
                        hints.next().and_then(|_| nearest(name.as_str(), reader.raised.keys().map(Name::as_str)));
                    return Some(meant.map(Name::from).ok_or("if the game raises it, list it under `events`"));
                }
                let is_likelier = |other: &Name| {
                    let tally = tallies.get(&(Space::Events, other));
                    let is_unanswered = raised.contains_key(other) && tally.is_none_or(|tally| tally.reads == 0);
                    (is_unanswered && !reader.is_the_engines(other)) || tally.is_some_and(|other| own.yields_to(other))
                };
                neighbours.meant_by(name, is_likelier).cloned().map(Ok)
            },
        );
    }

    /// The game may spawn anyone, so only a near miss is reported, unless `strict` rules name a speaker.
    pub(super) fn lint_speakers(&mut self, map: &SourceMap, tallies: &Tallies<'_>) {
        let is_known = |used: &&Use| matches!(used.role, Role::Declared(_, "a character" | "a kind"));
        let known: NameMap<()> = map.uses.iter().filter(is_known).map(|used| (used.name.clone(), ())).collect();
        let neighbours = Neighbours::new(known.keys());
        let is_character = |name: &Name| self.contents.vocabulary.character_index(name).is_some();
        let is_open = |used: &&Use| match used.role {
            Role::Speaker => !known.contains_key(&used.name) && reserved_because(&used.name).is_none(),
            role => role == Role::Character && !is_character(&used.name),
        };
        let (strict, open): (Vec<_>, Vec<_>) =
            map.uses.iter().filter(is_open).partition(|used| used.role == Role::Speaker && self.is_strict(used.place));
        // An argument or an owner can be any word, so it has to be one that means nothing else.
        let means_nothing = |used: &&Use| {
            let has_a_meaning = |space| {
                tallies.get(&(space, &used.name)).is_some_and(|own| own.is_declared || own.reads + own.writes > 0)
            };
            let is_taken = self.raised.contains_key(&used.name) || reserved_because(&used.name).is_some();
            !is_taken && ![Space::Words, Space::Events].into_iter().any(has_a_meaning)
        };
        let owners =
            map.uses.iter().filter(|used| used.role == Role::Named(Space::Words) && !self.is_strict(used.place));
        let words: Vec<_> = map.arguments.iter().chain(owners).filter(means_nothing).collect();
        let problem: (_, fn(&Name) -> String) =
            ("unknown-character", |name| format!("no declared character is called `{name}`"));
        let meant = |reader: &Self, name: &Name| {
            if known.contains_key(name) {
                return Some(Err(
                    "that is a kind, which a condition cannot read; give those characters a fact, and test that",
                ));
            }
            reader.character_shown_as(name.as_str()).or_else(|| neighbours.meant_by(name, |_| true)).cloned().map(Ok)
        };
        self.warn_at(problem, open.into_iter().chain(words), tallies, meant);
        self.warn_at(problem, strict.into_iter(), tallies, |reader, name| {
            meant(reader, name).or(Some(Err("declare it under `characters`, or list it under `kinds`")))
        });
    }
}
