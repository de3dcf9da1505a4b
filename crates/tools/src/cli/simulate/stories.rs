//! The best stories of some runs, from the patterns that were completed in them.

use std::collections::BTreeMap;
use std::fmt;

use quipwright_lang::facts::{Args, Name, to_seconds, to_thousandths};
use quipwright_lang::key_of;
use quipwright_mind::patterns::store::{Match, MatchedEvent};
use quipwright_program::mind::patterns::{Pattern, PatternId};
use quipwright_program::{Program, RuleId};
use quipwright_runtime::world::{Query, World};
use serde::Serialize;

const STORIES_SHOWN: usize = 5;

/// The stories of one run so far.
#[derive(Default)]
pub(super) struct Stories {
    /// By pattern and title: how often it has come about, and the first time that it did.
    by_cast: BTreeMap<(PatternId, String), (usize, Story)>,
}

/// One completed pattern.
#[derive(Clone, Serialize)]
struct Story {
    /// The pattern with its arguments, as in `feud(ann, bob)`.
    title: String,
    /// What a rule on `story.NAME` says of it.
    text: Option<String>,
    #[serde(skip)]
    told_by: Option<RuleId>,
    events: Vec<StoryEvent>,
}

#[derive(Clone, Serialize)]
struct StoryEvent {
    /// In seconds.
    time: f64,
    on: String,
    from: Option<String>,
    to: Option<String>,
}

/// The story that stands for one pattern.
#[derive(Serialize)]
pub(super) struct BestStory<'a> {
    pattern: &'a str,
    /// How often the pattern is completed in a mean run.
    times: f64,
    seed: u64,
    #[serde(flatten)]
    story: &'a Story,
}

impl Stories {
    pub(super) fn add(&mut self, completed: Vec<(PatternId, Match)>, world: &mut World) {
        for (id, found) in completed {
            let program = world.engine.program.shared().clone();
            let patterns = &program.minds().patterns.all;
            let title = key_of(&patterns[id].name, &found.bindings.iter().flatten().cloned().collect::<Args>());
            let first = || (0, Story::new(title.clone(), &patterns[id], &found, world));
            self.by_cast.entry((id, title.clone())).or_insert_with(first).0 += 1;
        }
    }

    /// The rules that have told any of them.
    pub(super) fn tellers(&self) -> impl Iterator<Item = RuleId> {
        self.by_cast.values().filter_map(|(_, story)| story.told_by)
    }
}

impl Story {
    fn new(title: String, pattern: &Pattern, found: &Match, world: &mut World) -> Self {
        let bound = pattern.variables.iter().zip(found.bindings.iter().flatten());
        let told = world.peek(bound.fold(Query::on(pattern.story.as_str()), |query, (variable, value)| {
            query.fact(&variable.as_str()[1..], value)
        }));
        let text = told.as_ref().ok().and_then(|line| line.text().map(str::to_owned));
        Self {
            title,
            text,
            told_by: told.ok().map(|line| line.data().rule),
            events: found.events.iter().map(|event| StoryEvent::new(event)).collect(),
        }
    }
}

impl StoryEvent {
    fn new(event: &MatchedEvent) -> Self {
        let [from, to] = [&event.from, &event.to].map(|who| who.as_ref().map(Name::to_string));
        Self { time: to_seconds(event.time), on: event.on.to_string(), from, to }
    }
}

/// One story for each pattern, with the cast that it had least often. The rarer and the more interesting a pattern is,
/// the sooner it comes. Each run is given with its seed.
pub(super) fn best<'a>(runs: &[(u64, &'a Stories)], program: &'a Program) -> Vec<BestStory<'a>> {
    let mut casts = BTreeMap::<PatternId, BTreeMap<&str, (usize, u64, &Story)>>::new();
    for (seed, stories) in runs {
        for ((id, title), (times, story)) in &stories.by_cast {
            casts.entry(*id).or_default().entry(title).or_insert((0, *seed, story)).0 += times;
        }
    }
    let mut best = Vec::new();
    for (id, casts) in casts {
        let (pattern, total) =
            (&program.minds().patterns.all[id], casts.values().map(|cast| cast.0).sum::<usize>() as f64);
        let Some((_, seed, story)) = casts.into_values().min_by_key(|(times, ..)| *times) else { continue };
        let times = to_thousandths(total / runs.len() as f64);
        if pattern.interest > 0.0 {
            best.push((pattern.interest / total, BestStory { pattern: pattern.name.as_str(), times, seed, story }));
        }
    }
    best.sort_by(|left, right| right.0.total_cmp(&left.0).then(left.1.pattern.cmp(right.1.pattern)));
    best.into_iter().take(STORIES_SHOWN).map(|(_, story)| story).collect()
}

/// The patterns that no run has completed.
pub(super) fn never_completed<'a>(runs: &[(u64, &Stories)], program: &'a Program) -> Vec<&'a str> {
    let is_told = |id| runs.iter().any(|(_, stories)| stories.by_cast.keys().any(|(own, _)| *own == id));
    let all = PatternId::all().zip(&program.minds().patterns.all);
    all.filter(|(id, _)| !is_told(*id)).map(|(_, pattern)| pattern.name.as_str()).collect()
}

impl fmt::Display for BestStory<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Story { title, text, events, .. } = self.story;
        write!(f, "{title}, with seed {} (of this pattern, a mean run has {})", self.seed, self.times)?;
        if let Some(text) = text {
            write!(f, "\n    {text}")?;
        }
        for StoryEvent { time, on, from, to } in events {
            let seconds = *time as u64;
            write!(f, "\n    {:>4}:{:02}:{:02}  {on}", seconds / 3600, seconds / 60 % 60, seconds % 60)?;
            for (part, who) in [("from", from), ("to", to)] {
                if let Some(who) = who {
                    write!(f, " {part} {who}")?;
                }
            }
        }
        Ok(())
    }
}
