//! Emotions, moods and needs over time.

use serde_json::{Value as Json, json};

use crate::facts::{Name, Nanos, SECOND, rounded};
use crate::world::World;

/// The first of the cast are sampled, up to this many.
const CHARACTERS: usize = 32;
/// A run is sampled at least this often, however long it is.
const POINTS: u64 = 160;

struct Sample {
    time: Nanos,
    /// For each character, each tracked fact.
    values: Vec<(Name, Vec<f64>)>,
}

pub(super) struct Series {
    /// Each with the plot that it goes in.
    tracked: Vec<(Name, &'static str)>,
    samples: Vec<Sample>,
}

fn interval_at(time: Nanos) -> Nanos {
    const SHORTEST: Nanos = SECOND / 10;
    SHORTEST << (time / POINTS / SHORTEST).max(1).ilog2()
}

impl Series {
    pub(super) fn new(world: &World) -> Self {
        let mut tracked = Vec::new();
        if let Some(minds) = &world.rulebook.book.minds {
            tracked.extend(minds.emotions.iter().map(|emotion| (emotion.name.clone(), "emotions")));
            tracked.extend(minds.moods.iter().map(|mood| (mood.name.clone(), "moods")));
            for goal in &minds.agency.goals {
                let level = goal.need.as_ref().map(|(level, _)| level).or(goal.measure.as_ref().map(|own| &own.level));
                let level = level.filter(|level| tracked.iter().all(|(known, _)| known != *level));
                tracked.extend(level.map(|level| (level.clone(), "needs")));
            }
        }
        let mut series = Self { tracked, samples: Vec::new() };
        series.sample(world);
        series
    }

    pub(super) fn next_after(time: Nanos) -> Nanos {
        (time + 1).next_multiple_of(interval_at(time))
    }

    fn read(&self, world: &World, who: &Name) -> Vec<f64> {
        let value = |fact| world.reading(Some(who), fact, &[]).1?.as_number();
        self.tracked.iter().map(|(fact, _)| rounded(value(fact).unwrap_or(0.0))).collect()
    }

    pub(super) fn sample(&mut self, world: &World) {
        let time = world.now().as_nanos() as Nanos;
        let cast = world.cast().take(if self.tracked.is_empty() { 0 } else { CHARACTERS });
        self.samples.push(Sample { time, values: cast.map(|(who, _)| (who.clone(), self.read(world, who))).collect() });
        if self.samples.len() > 4 * POINTS as usize {
            self.samples.dedup_by_key(|sample| sample.time / interval_at(time));
        }
    }

    /// Up to the present. An emotion or a mood that has never left 0 is left out.
    pub(super) fn of(&self, world: &World, who: &Name) -> Json {
        let present = (world.now().as_secs_f64(), &self.read(world, who));
        let past = self.samples.iter().filter_map(|sample| {
            Some((sample.time as f64 / 1e9, &sample.values.iter().find(|(name, _)| name == who)?.1))
        });
        let (times, rows): (Vec<_>, Vec<_>) = past.chain([present]).unzip();
        let lines = self.tracked.iter().enumerate().filter_map(|(at, (name, plot))| {
            let values: Vec<_> = rows.iter().map(|row| row[at]).collect();
            let is_shown = *plot == "needs" || values.iter().any(|value| *value != 0.0);
            is_shown.then(|| json!({ "name": name, "plot": plot, "values": values }))
        });
        json!({ "times": times, "lines": lines.collect::<Vec<_>>() })
    }
}
