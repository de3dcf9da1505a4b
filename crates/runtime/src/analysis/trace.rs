//! Traces a feeling or a choice back to the event, the rules and the numbers.

use std::fmt;

use quipwright_core::eval::EvalContext;
use quipwright_core::plan::speakers;
use quipwright_core::plan::speakers::Speaker;
use quipwright_core::query::args::{FactArg, NameArg};
use quipwright_core::resolved_query::ResolvedQuery;
use quipwright_core::write::OwnerRef;
use quipwright_core::write::by_ref;
use quipwright_lang::facts::{Name, Value, as_value, rounded, to_seconds, to_thousandths};
use quipwright_lang::{Error, FactRef, Formula, Literal, key_of, parse_family, parse_key};
use quipwright_mind::beliefs::evidence::{self, Link};
use quipwright_mind::emotion;
use quipwright_mind::journal::{JournalEntry, Verb};
use quipwright_mind::patterns::{self, store::Match};
use quipwright_program::Program;
use quipwright_program::mind::Purpose;
use quipwright_program::mind::patterns::Pattern;
use serde::{Serialize, Serializer};

use super::Verdict;
use crate::world::World;

/// One thing that went on in a mind, and why. It displays as a line for a writer.
///
/// ```
/// # use quipwright::*;
/// let book = Rulebook::from_yaml("{use: occ, feelings: [{id: bitten, on: bite, feel: {fear: 4}}]}")?;
/// let mut world = World::new(&book, 1);
/// world.event(Event::on("bite").from("rex").to("ann"))?;
///
/// let trace = &world.explain_fact("ann", "fear")?[0];
/// assert_eq!((trace.what, &*trace.subject, &*trace.rules[0]), ("felt", "fear(rex)", "bitten"));
/// assert!(world.explain_mind("ann")?.contains(trace));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Trace {
    /// In seconds of game time.
    #[serde(serialize_with = "as_value")]
    pub time: f64,
    /// The event that it goes back to. There is none if the game set the value.
    pub event: Option<String>,
    /// The doer of that event.
    pub from: Option<String>,
    /// The rule that did it, after the one that led to that.
    pub rules: Vec<String>,
    /// What happened, such as `felt`, `chose` or `unmet`.
    pub what: &'static str,
    /// The fact, the emotion or the option, with whom it is about: `anger(bob)`.
    pub subject: String,
    /// The intensity of a feeling, the worth of an option, the new value of a fact, or how far one moved.
    pub value: Option<Value>,
    /// What that was worked out from.
    #[serde(serialize_with = "as_map")]
    pub numbers: Vec<(&'static str, f64)>,
}

fn as_map<S: Serializer>(numbers: &[(&'static str, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(numbers.iter().map(|(label, number)| (label, Value::Number(*number))))
}

impl Trace {
    #[doc(hidden)]
    pub fn of(entry: &JournalEntry, program: &Program) -> Self {
        let what = match entry.verb {
            Verb::Felt => "felt",
            Verb::Recalled => "recalled",
            Verb::Appraised => "appraised",
            Verb::Set if entry.value.is_none() => "forgot",
            Verb::Set => "set",
            Verb::Moved => "moved",
            Verb::Expected => "expected",
            Verb::Met => "met",
            Verb::Unmet => "unmet",
            Verb::Chose => "chose",
            Verb::PassedOver => "passed_over",
            Verb::Ignored => "ignored",
            Verb::OutOfReach => "could_not_reach",
            Verb::Adopted => "took_up",
            Verb::Planned => "planned",
            Verb::Suspended => "suspended",
            Verb::Resumed => "resumed",
            Verb::Achieved => "achieved",
            Verb::Failed => "failed",
            Verb::Dropped => "dropped",
            Verb::Accepted => "accepted",
            Verb::Refused => "refused",
            Verb::Learned => "learned",
            Verb::Assessed => "assessed",
            Verb::Distrusted => "distrusted",
            Verb::Damped => "damped",
        };
        Self {
            time: to_seconds(entry.cause.time),
            event: entry.cause.event.as_ref().map(Name::to_string),
            from: entry.cause.from.as_ref().map(Name::to_string),
            rules: entry.via.iter().chain(&entry.rule).map(|rule| program.rules[*rule].id.to_string()).collect(),
            what,
            subject: key_of(&entry.subject, &entry.args),
            value: entry.value.as_ref().map(Value::rounded),
            numbers: entry.verb.labels().iter().copied().zip(entry.numbers.map(rounded)).collect(),
        }
    }

    /// The `event` says how the character came by the belief.
    fn of_link(Link { belief, how, source, strength, since, has_changed }: Link) -> Self {
        let holder = belief.whose.name().map(Name::to_string).unwrap_or_default();
        Self {
            time: since,
            what: if how.is_some() { "holds" } else { "does_not_hold" },
            value: belief.value.as_ref().filter(|_| how.is_some()).map(Value::rounded),
            numbers: strength
                .filter(|_| how.is_some())
                .map(|strength| ("strength", rounded(strength)))
                .into_iter()
                .collect(),
            event: Some(
                how.as_ref().map_or(if has_changed { "changed its mind" } else { "made up" }, Name::as_str).to_owned(),
            ),
            from: source.as_ref().map(Name::to_string),
            rules: Vec::new(),
            subject: format!("{holder}->{}", key_of(&belief.name, &belief.args)),
        }
    }

    /// The event that matched one step of a pattern, counting from 0.
    fn of_matched_event(pattern: &Pattern, found: &Match, step: usize) -> Self {
        let (event, anyone) = (&found.events[step], Value::Text("anyone".into()));
        let args: Vec<_> = found.bindings.iter().map(|value| value.clone().unwrap_or(anyone.clone())).collect();
        Self {
            time: to_seconds(event.time),
            event: Some(event.on.to_string()),
            from: event.from.as_ref().map(Name::to_string),
            rules: Vec::new(),
            what: "matched",
            subject: key_of(&pattern.name, &args),
            value: None,
            numbers: [("event", (step + 1) as f64), ("of", pattern.steps.len() as f64)].into(),
        }
    }

    /// What happened, without why.
    #[doc(hidden)]
    pub fn summary(&self) -> String {
        let (what, subject) = (self.what.replace('_', " "), &self.subject);
        let Some(value) = &self.value else { return format!("{what} {subject}") };
        let value =
            if let Value::Number(number) = value { Value::Number(to_thousandths(*number)) } else { value.clone() };
        let link = match self.what {
            "felt" | "recalled" => "",
            "moved" => " by",
            "damped" => " to a move of",
            "planned" => ", at a cost of",
            "set" | "holds" | "appraised" | "learned" | "assessed" => " =",
            _ => ", worth",
        };
        format!("{what} {subject}{link} {}", Literal(&value))
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1}s  {}", self.time, self.event.as_deref().unwrap_or("directly"))?;
        self.from.iter().try_for_each(|from| write!(f, " from {from}"))?;
        self.rules.iter().try_for_each(|rule| write!(f, " > {rule}"))?;
        write!(f, ": {}", self.summary())?;
        for (position, (label, number)) in self.numbers.iter().enumerate() {
            write!(f, "{}{label} {}", if position == 0 { " (" } else { ", " }, to_thousandths(*number))?;
        }
        f.write_str(if self.numbers.is_empty() { "" } else { ")" })
    }
}

/// A fact, or a kind of event. With no arguments, any are meant.
#[derive(PartialEq)]
struct TraceFilter(Name, Vec<Value>);

impl TraceFilter {
    fn covers(&self, name: &Name, args: &[Value]) -> bool {
        self.0 == *name && (self.1.is_empty() || self.1 == args)
    }

    /// It, and the facts that its formula and its shifts read.
    fn add_to(self, all: &mut Vec<Self>, program: &Program) {
        if all.contains(&self) {
            return;
        }
        let derivation = program.vocabulary.derivation(&self.0);
        all.push(self);
        let mut add = |fact: &FactRef| Self(fact.name.clone(), Vec::new()).add_to(all, program);
        for (when, formula) in derivation.iter().flat_map(|derivation| derivation.cases.iter()) {
            when.each_fact(&mut add);
            if let Formula::Value(value) = formula {
                value.each_fact(&mut add);
            }
        }
        for shift in derivation.iter().flat_map(|derivation| &derivation.shifts) {
            shift.during.each_fact(&mut add);
        }
    }
}

/// The moods and the attitude that a felt emotion moved. They have no entries of their own.
fn side_effects(entry: &JournalEntry, program: &Program) -> Vec<JournalEntry> {
    let purpose = program.purposes.of(&entry.subject);
    let intensity = entry.value.as_ref().and_then(Value::as_number).filter(|intensity| *intensity > 0.0);
    let (Some(minds), Purpose::Emotion(id), Verb::Felt, Some(intensity)) =
        (&program.minds, purpose, entry.verb, intensity)
    else {
        return Vec::new();
    };
    let emotion = &minds.emotions[id];
    let feeds = if entry.moved[0] { &emotion.feeds[..] } else { &[] };
    let moods = minds.moods.iter().zip(feeds).map(|(mood, share)| (&mood.name, &[][..], *share));
    let attitude = entry.moved[1].then_some((&minds.terms.attitude, &entry.args[..], emotion.attitude));
    let moved = |(name, args, share): (&Name, &[Value], f64)| JournalEntry {
        cause: entry.cause.clone(),
        rule: entry.rule,
        via: entry.via,
        ..JournalEntry::new(Verb::Moved, name, args.to_vec()).with(share * intensity, &[intensity, share])
    };
    moods.chain(attitude).filter(|(.., share)| *share != 0.0).map(moved).collect()
}

impl World {
    /// What lately went on in a character's mind, the oldest first. A character keeps its latest
    /// entries, and the cause of every emotion that it still feels.
    pub fn explain_mind<'a>(&self, who: impl Into<NameArg<'a>>) -> Result<Vec<Trace>, Error> {
        let program = &*self.rulebook.program;
        let query = ResolvedQuery::by(who.into().to_speaker(program, &self.engine.state.cast)?);
        Ok(self.traces_of(&self.engine.context(&query), None))
    }

    /// The part of [`explain_mind`](Self::explain_mind) that bears on one thing: an emotion, a mood,
    /// `attitude(bob)` or any other fact, or a kind of suggestion or expectation such as `greet`.
    pub fn explain_fact<'a>(
        &self,
        who: impl Into<NameArg<'a>>,
        fact: impl Into<FactArg<'a>>,
    ) -> Result<Vec<Trace>, Error> {
        let program = &*self.rulebook.program;
        let (key, query) = (fact.into(), ResolvedQuery::by(who.into().to_speaker(program, &self.engine.state.cast)?));
        let fact = key
            .to_ref(program)
            .map(|fact| fact.source().clone())
            .or_else(|error| parse_family(key.as_str(), &program.vocabulary).ok_or(error))?;
        let owner = speakers::resolve_owner(&self.engine.context(&query), &fact.owner.clone().into())
            .and_then(Speaker::name)
            .cloned();
        let (fact, query) = (FactRef { args: fact.args, ..FactRef::plain(fact.name) }, ResolvedQuery::by(owner));
        Ok(self.traces_of(&self.engine.context(&query), Some(&[fact])))
    }

    /// Where the values that these verdicts show have come from.
    pub(super) fn traces_behind(&self, verdicts: [&[Verdict]; 3], context: &EvalContext<'_>) -> Vec<Trace> {
        let verdicts = verdicts.into_iter().flatten();
        let seen = verdicts.flat_map(|verdict| &verdict.terms).flat_map(|term| &term.saw);
        let facts: Vec<_> = seen.filter_map(|(key, _)| parse_key(key, &context.program.vocabulary).ok()).collect();
        self.traces_of(context, Some(&facts))
    }

    fn traces_of(&self, context: &EvalContext<'_>, facts: Option<&[FactRef]>) -> Vec<Trace> {
        let (program, journal) = (context.program, emotion::journal(context));
        let (Some(facts), Some(minds)) = (facts, &program.minds) else {
            return journal.into_iter().map(|entry| Trace::of(entry, program)).collect();
        };
        let mut wanted = Vec::new();
        for fact in facts {
            let owner = fact.owner.clone().into();
            if speakers::resolve_owner(context, &owner).is_none_or(|owner| owner.name() != context.speaker) {
                continue;
            }
            let mut args: Vec<_> =
                fact.args.iter().filter_map(|arg| Some(arg.interpret(context)?.to_value())).collect();
            let is_about_kind = fact.name == minds.terms.chose || fact.name == minds.terms.expecting;
            let kind = if is_about_kind { args.first().and_then(Value::as_name).cloned() } else { None };
            args.drain(..usize::from(kind.is_some()));
            TraceFilter(kind.unwrap_or_else(|| fact.name.clone()), args).add_to(&mut wanted, program);
        }
        let is_wanted = |entry: &JournalEntry| {
            let is_event = !matches!(entry.verb, Verb::Set | Verb::Moved | Verb::Damped | Verb::Appraised);
            wanted.iter().any(|wanted| {
                wanted.covers(&entry.subject, &entry.args)
                    || (is_event && wanted.covers(entry.subject.kind(), &entry.args))
            })
        };
        let bears = |entry: &JournalEntry| is_wanted(entry) || side_effects(entry, program).iter().any(is_wanted);
        let mut traces = Vec::new();
        for (position, entry) in journal.iter().enumerate() {
            let leads_on =
                matches!(entry.verb, Verb::Appraised | Verb::Assessed | Verb::Met | Verb::Unmet | Verb::Chose)
                    && journal[position..]
                        .iter()
                        .any(|later| later.cause == entry.cause && later.verb != Verb::Set && bears(later));
            traces.extend((bears(entry) || leads_on).then(|| Trace::of(entry, program)));
            for moved in side_effects(entry, program).iter().filter(|moved| is_wanted(moved)) {
                let numbers = ["intensity", "share"].into_iter().zip(moved.numbers.map(rounded)).collect();
                traces.push(Trace { numbers, ..Trace::of(moved, program) });
            }
        }
        let mut beliefs: Vec<_> = context.state.cast.facts_of(context.speaker).collect();
        beliefs.retain(|fact| wanted.iter().any(|wanted| wanted.covers(&fact.name, &fact.args)));
        beliefs.sort_by_cached_key(|fact| key_of(&fact.name, &fact.args));
        for (topic, fact) in beliefs.into_iter().filter_map(|fact| Some((minds.topics.get(&fact.name)?, fact))) {
            traces.extend(evidence::trail(context, topic, &by_ref(&fact.args)).into_iter().map(Trace::of_link));
        }
        for TraceFilter(fact, args) in &wanted {
            let Purpose::Pattern(id, _) = program.purposes.of(fact) else { continue };
            let knower = if fact.is_world_fact() { OwnerRef::World } else { OwnerRef::Character(context.speaker) };
            let Some(found) = patterns::furthest(context, knower, id, &by_ref(args)) else { continue };
            let steps =
                (0..found.events.len()).map(|step| Trace::of_matched_event(&minds.patterns.all[id], found, step));
            let new: Vec<_> = steps.filter(|trace| !traces.contains(trace)).collect();
            traces.extend(new);
        }
        traces
    }
}
