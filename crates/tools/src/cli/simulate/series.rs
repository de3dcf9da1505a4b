//! The tracked facts of all runs.

use quipwright_lang::facts::{Nanos, SECOND, Value};

use super::run::{Run, Settings};
use crate::sheets::guarded;

/// All finished runs, with the settings that they were made under.
pub(super) struct Series<'a> {
    pub(super) settings: &'a Settings<'a>,
    /// All seeds of one swept value, and then all of the next.
    pub(super) runs: &'a [Run],
    pub(super) seeds: usize,
}

/// The mean and the standard deviation of one fact over several runs, at one moment.
///
/// A fact that is unset counts as 0, as a counter does. Runs in which it is text are left out, as are those in which a
/// sign of health has nothing to measure.
#[derive(Clone, Copy, serde::Serialize)]
pub(super) struct Spread {
    pub(super) mean: f64,
    pub(super) deviation: f64,
    /// In how many runs it was unset.
    pub(super) unset: usize,
}

/// The largest unit that a time is at least two of.
pub(super) fn unit_of(time: Nanos) -> (Nanos, &'static str) {
    let units = [(86_400 * SECOND, "days"), (3_600 * SECOND, "hours"), (60 * SECOND, "minutes")];
    units.into_iter().find(|(unit, _)| time >= 2 * unit).unwrap_or((SECOND, "seconds"))
}

/// What follows a title to say which swept value it is for, or nothing where there is no sweep.
pub(super) fn sweep_label(fact: Option<&str>, value: Option<f64>) -> String {
    fact.zip(value).map_or(String::new(), |(fact, value)| format!(", with {fact} = {value}"))
}

impl Spread {
    pub(super) fn of(runs: &[Run], moment: usize, fact: usize, settings: &Settings<'_>) -> Option<Self> {
        let values = || runs.iter().map(|run| run.values[moment][fact].as_ref());
        let unset = if settings.tracks_health { None } else { Some(0.0) };
        let numbers: Vec<_> = values().filter_map(|value| value.map_or(unset, Value::as_number)).collect();
        let count = numbers.len() as f64;
        let mean = numbers.iter().map(|number| number / count).sum::<f64>();
        let deviation = (numbers.iter().map(|number| (number - mean) * (number - mean)).sum::<f64>() / count).sqrt();
        let unset = values().filter(Option::is_none).count();
        (count > 0.0 && deviation.is_finite()).then_some(Self { mean, deviation, unset })
    }
}

impl<'a> Series<'a> {
    pub(super) fn groups(&self) -> std::slice::Chunks<'a, Run> {
        self.runs.chunks(self.seeds)
    }

    /// A row for each moment of each run.
    pub(super) fn to_csv(&self) -> Result<Vec<u8>, csv::Error> {
        let (settings, mut sheet) = (self.settings, csv::Writer::from_writer(Vec::new()));
        let swept = settings.swept.map(|fact| format!("{fact} at the start"));
        let titles = swept.as_deref().into_iter().chain(["seed", "seconds"]);
        sheet.write_record(titles.chain(settings.columns()).map(guarded))?;
        let cell = |value: &Option<Value>| match value {
            Some(Value::Text(text)) => guarded(text.as_str()),
            value => value.as_ref().map(|value| value.rounded().to_string()).unwrap_or_default(),
        };
        for run in self.runs {
            for (moment, values) in run.values.iter().enumerate() {
                let place = [run.seed.to_string(), (settings.time_of(moment) as f64 / SECOND as f64).to_string()];
                let row = run.swept.iter().map(f64::to_string).chain(place).chain(values.iter().map(cell));
                sheet.write_record(row)?;
            }
        }
        sheet.into_inner().map_err(|error| error.into_error().into())
    }
}
