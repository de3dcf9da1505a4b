//! Emotions, moods and needs over time.

use std::ops::Range;

use quipwright_core::hypothetical;
use quipwright_lang::facts::{Name, NameMap, Nanos, SECOND, rounded, to_seconds};
use quipwright_runtime::world::World;
use serde_json::{Value as Json, json};

/// The first of the cast are sampled as a run goes on, up to this many. Any other takes a replay.
const CHARACTERS: usize = 32;
/// A run is sampled at least this often, however long it is.
const POINTS: u64 = 160;
const SHORTEST_INTERVAL: Nanos = SECOND / 10;

/// A stretch of time from its start, with the lowest and the highest of each tracked fact in it.
type Sample = (Nanos, Vec<[f64; 2]>);

/// Samples of each character's emotions, moods and needs, which are merged as the run grows.
pub(super) struct Series {
    /// Each with the plot that it goes in.
    tracked: Vec<(Name, &'static str)>,
    samples: NameMap<Vec<Sample>>,
    /// One who is sampled, wherever it comes in the cast.
    followed: Option<Name>,
    /// The only time that is sampled, and so the more finely.
    window: Range<Nanos>,
}

impl Series {
    pub(super) fn new(world: &World) -> Self {
        Self::following(world, None, 0..Nanos::MAX)
    }

    pub(super) fn following(world: &World, followed: Option<Name>, window: Range<Nanos>) -> Self {
        let mut tracked = Vec::new();
        let minds = world.rulebook.program.minds();
        tracked.extend(minds.emotions.iter().map(|emotion| (emotion.name.clone(), "emotions")));
        tracked.extend(minds.moods.iter().map(|mood| (mood.name.clone(), "moods")));
        for goal in &minds.agency.goals {
            let level = goal.need.as_ref().map(|(level, _)| level).or(goal.measure.as_ref().map(|own| &own.level));
            let level = level.filter(|level| tracked.iter().all(|(known, _)| known != *level));
            tracked.extend(level.map(|level| (level.clone(), "needs")));
        }
        let mut series = Self { tracked, samples: NameMap::default(), followed, window };
        series.sample(world, |_| true);
        series
    }

    /// Whether it has all of this character's past.
    pub(super) fn covers(&self, world: &World, who: &Name) -> bool {
        // Removing a character does not move the others up.
        let mut first = world.engine.state.cast.members().filter_map(|member| member.name()).take(CHARACTERS);
        self.followed.as_ref() == Some(who) || first.any(|name| name == who)
    }

    fn interval_at(&self, time: Nanos) -> Nanos {
        SHORTEST_INTERVAL << (time.saturating_sub(self.window.start) / POINTS / SHORTEST_INTERVAL).max(1).ilog2()
    }

    pub(super) fn next_after(&self, time: Nanos) -> Nanos {
        (time + 1).next_multiple_of(self.interval_at(time)).max(self.window.start)
    }

    fn read(&self, world: &World, who: &Name) -> Vec<[f64; 2]> {
        let value = |fact| hypothetical::reading(&world.engine, Some(who), fact, &[]).1?.as_number();
        self.tracked.iter().map(|(fact, _)| [rounded(value(fact).unwrap_or(0.0)); 2]).collect()
    }

    pub(super) fn sample(&mut self, world: &World, is_due: impl Fn(&str) -> bool) {
        let time = world.engine.state.now();
        if self.tracked.is_empty() || !self.window.contains(&time) {
            return;
        }
        let interval = self.interval_at(time);
        for (who, _) in world.cast().filter(|(who, _)| is_due(who.as_str())) {
            if !self.covers(world, who) {
                continue;
            }
            let values = self.read(world, who);
            let samples = self.samples.entry(who.clone()).or_default();
            samples.push((time, values));
            if samples.len() <= 4 * POINTS as usize && interval <= SHORTEST_INTERVAL {
                continue;
            }
            samples.dedup_by(|(later, values), (earlier, spans)| {
                let is_merged = *later / interval == *earlier / interval;
                for ([low, high], [least, most]) in spans.iter_mut().zip(&*values).filter(|_| is_merged) {
                    (*low, *high) = (low.min(*least), high.max(*most));
                }
                is_merged
            });
        }
    }

    /// Up to the present. An emotion or a mood that has never left 0 is left out.
    pub(super) fn of(&self, world: &World, who: &Name) -> Json {
        let now = world.engine.state.now();
        let present = (to_seconds(now), &self.read(world, who));
        let past = self.samples.get(who).into_iter().flatten().map(|(time, spans)| (to_seconds(*time), spans));
        let (times, rows): (Vec<_>, Vec<_>) = past.chain([present]).unzip();
        let lines = self.tracked.iter().enumerate().filter_map(|(at, (name, plot))| {
            let (lows, highs): (Vec<_>, Vec<_>) = rows.iter().map(|row| <(f64, f64)>::from(row[at])).unzip();
            let is_shown = *plot == "needs" || lows.iter().chain(&highs).any(|value| *value != 0.0);
            is_shown.then(|| json!({ "name": name, "plot": plot, "lows": lows, "highs": highs }))
        });
        json!({ "times": times, "stretch": to_seconds(self.interval_at(now)), "lines": lines.collect::<Vec<_>>() })
    }
}
