//! Emotions, moods and needs over time.

use quipwright_core::hypothetical;
use quipwright_lang::facts::{Name, NameMap, Nanos, SECOND, rounded, to_seconds};
use quipwright_runtime::world::World;
use serde_json::{Value as Json, json};

/// The first of the cast are sampled, up to this many.
const CHARACTERS: usize = 32;
/// A run is sampled at least this often, however long it is.
const POINTS: u64 = 160;

/// A stretch of time from its start, with the peak of each tracked fact in it.
type Sample = (Nanos, Vec<f64>);

/// Samples of each character's emotions, moods and needs, which are merged as the run grows.
pub(super) struct Series {
    /// Each with the plot that it goes in.
    tracked: Vec<(Name, &'static str)>,
    samples: NameMap<Vec<Sample>>,
}

fn interval_at(time: Nanos) -> Nanos {
    const SHORTEST: Nanos = SECOND / 10;
    SHORTEST << (time / POINTS / SHORTEST).max(1).ilog2()
}

impl Series {
    pub(super) fn new(world: &World) -> Self {
        let mut tracked = Vec::new();
        let minds = world.rulebook.program.minds();
        tracked.extend(minds.emotions.iter().map(|emotion| (emotion.name.clone(), "emotions")));
        tracked.extend(minds.moods.iter().map(|mood| (mood.name.clone(), "moods")));
        for goal in &minds.agency.goals {
            let level = goal.need.as_ref().map(|(level, _)| level).or(goal.measure.as_ref().map(|own| &own.level));
            let level = level.filter(|level| tracked.iter().all(|(known, _)| known != *level));
            tracked.extend(level.map(|level| (level.clone(), "needs")));
        }
        let mut series = Self { tracked, samples: NameMap::default() };
        series.sample(world, |_| true);
        series
    }

    pub(super) fn next_after(time: Nanos) -> Nanos {
        (time + 1).next_multiple_of(interval_at(time))
    }

    fn read(&self, world: &World, who: &Name) -> Vec<f64> {
        let value = |fact| hypothetical::reading(&world.engine, Some(who), fact, &[]).1?.as_number();
        self.tracked.iter().map(|(fact, _)| rounded(value(fact).unwrap_or(0.0))).collect()
    }

    /// A need peaks at its lowest, and the rest at their furthest from 0.
    pub(super) fn sample(&mut self, world: &World, is_due: impl Fn(&str) -> bool) {
        let time = world.engine.state.now();
        let cast = world.cast().take(if self.tracked.is_empty() { 0 } else { CHARACTERS });
        for (who, _) in cast.filter(|(who, _)| is_due(who.as_str())) {
            let values = self.read(world, who);
            let (samples, interval) = (self.samples.entry(who.clone()).or_default(), interval_at(time));
            samples.push((time, values));
            if samples.len() <= 4 * POINTS as usize && interval <= SECOND / 10 {
                continue;
            }
            samples.dedup_by(|(later, values), (earlier, peaks)| {
                if *later / interval != *earlier / interval {
                    return false;
                }
                for ((peak, value), (_, plot)) in peaks.iter_mut().zip(&*values).zip(&self.tracked) {
                    let is_further = if *plot == "needs" { *value < *peak } else { value.abs() > peak.abs() };
                    *peak = if is_further { *value } else { *peak };
                }
                true
            });
        }
    }

    /// Up to the present. An emotion or a mood that has never left 0 is left out.
    pub(super) fn of(&self, world: &World, who: &Name) -> Json {
        let present = (to_seconds(world.engine.state.now()), &self.read(world, who));
        let past = self.samples.get(who).into_iter().flatten().map(|(time, peaks)| (to_seconds(*time), peaks));
        let (times, rows): (Vec<_>, Vec<_>) = past.chain([present]).unzip();
        let lines = self.tracked.iter().enumerate().filter_map(|(at, (name, plot))| {
            let values: Vec<_> = rows.iter().map(|row| row[at]).collect();
            let is_shown = *plot == "needs" || values.iter().any(|value| *value != 0.0);
            is_shown.then(|| json!({ "name": name, "plot": plot, "values": values }))
        });
        json!({ "times": times, "stretch": to_seconds(interval_at(world.engine.state.now())), "lines": lines.collect::<Vec<_>>() })
    }
}
