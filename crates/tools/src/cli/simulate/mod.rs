//! `quip simulate`

pub(super) mod health;
mod plot;
mod report;
mod run;
mod series;
mod stories;

use std::path::PathBuf;

use indicatif::ProgressBar;
use quipwright_content::Rulebook;
use quipwright_lang::facts::{Nanos, parse_number, rounded};
use quipwright_lang::limits::{SIMULATED_MOMENTS, SIMULATED_VALUES};
use quipwright_lang::{parse_duration, parse_key};
use quipwright_runtime::world::World;
use rayon::prelude::*;
use report::Report;
use run::{Run, Settings};
use series::Series;

use super::Rules;
use super::console::{Console, Failure};
use super::output::Writer;
use crate::scene::Instruction;
use crate::unknown::{unknown_character, unknown_fact};

/// The arguments of `quip simulate`.
#[derive(clap::Args)]
pub(super) struct Simulate {
    #[command(flatten)]
    rules: Rules,
    /// How much game time each run lasts
    #[arg(long = "for", value_name = "TIME", default_value = "1h", value_parser = parse_time)]
    length: Nanos,
    /// How many runs, with seeds that count up from --seed
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u64).range(1..=100_000))]
    seeds: u64,
    /// Commands to run first, as in a scene, with `;` between
    #[arg(long, value_name = "COMMANDS")]
    start: Vec<String>,
    /// Commands to run at each moment, in place of a game that raises events
    #[arg(long, value_name = "COMMANDS")]
    each: Vec<String>,
    /// The time between moments [default: a hundredth of --for]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    every: Option<Nanos>,
    /// A fact to read at each moment, such as 'ann->money'; may be repeated
    #[arg(long, value_name = "FACT")]
    track: Vec<String>,
    /// Run all seeds for each of several starting values, as in 'ann->care=0..1'
    #[arg(long, value_name = "FACT=LOW..HIGH", value_parser = parse_sweep)]
    sweep: Option<(String, f64, f64)>,
    /// How many values a sweep takes, with both ends
    #[arg(long, value_name = "N", default_value_t = 5, requires = "sweep", value_parser = clap::value_parser!(u32).range(2..=100))]
    points: u32,
    /// Write the tracked facts of every run to this file, or with none, the world's health
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Plot their means over time to this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Write those files though they exist
    #[arg(long)]
    force: bool,
    /// How many runs go at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

fn parse_time(text: &str) -> Result<Nanos, String> {
    parse_duration(text).and_then(|time| if time > 0 { Ok(time) } else { Err("it has to be above zero".to_owned()) })
}

fn parse_sweep(text: &str) -> Result<(String, f64, f64), String> {
    let parts = text.rsplit_once('=').and_then(|(fact, range)| Some((fact, range.split_once("..")?)));
    let sweep = parts.and_then(|(fact, (low, high))| {
        Some((fact.trim().to_owned(), parse_number(low.trim())?, parse_number(high.trim())?))
    });
    sweep.ok_or_else(|| "write a fact and a range, as in 'ann->care=0..1'".to_owned())
}

impl Simulate {
    pub(super) fn run(self, seed: u64, console: &mut Console) -> Result<(), Failure> {
        let writer = Writer::beside(&self.rules, self.force)?;
        let csv = self.csv.as_deref().map(|path| writer.file(path, &["csv"])).transpose()?;
        let svg = self.svg.as_deref().map(|path| writer.file(path, &["svg"])).transpose()?;
        let rulebook = self.rules.load(console)?;
        let (settings, values) = (self.settings(&rulebook, console)?, self.values());
        let runs: Vec<_> =
            values.iter().flat_map(|value| (0..self.seeds).map(move |at| (*value, seed.wrapping_add(at)))).collect();
        if (settings.moments() + 1).saturating_mul(runs.len()).saturating_mul(settings.columns().len())
            > SIMULATED_VALUES
        {
            let cause = format!("that would keep over {SIMULATED_VALUES} values; raise --every, or track fewer");
            return Err(Failure::WrongCall(cause));
        }
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0).into()).stack_size(8 << 20).build();
        let pool = pool.map_err(|error| Failure::Failed(format!("cannot start threads: {error}")))?;
        // It shows only on a terminal.
        let progress = ProgressBar::new((runs.len() * settings.moments()) as u64);
        let play = |(value, seed): &(Option<f64>, u64)| settings.play(*seed, *value, &|| progress.inc(1));
        let played: Vec<_> = pool.install(|| runs.par_iter().map(play).collect());
        progress.finish_and_clear();
        let runs = played.into_iter().collect::<Result<Vec<Run>, _>>()?;
        let series = Series { settings: &settings, runs: &runs, seeds: self.seeds as usize };
        if let Some(csv) = csv {
            csv.write(series.to_csv().map_err(|error| Failure::Failed(format!("cannot make the sheet: {error}")))?)?;
        }
        if let Some(svg) = svg {
            svg.write(plot::draw(&series))?;
        }
        let report = Report::new(&series);
        console.result(&report, &report)?;
        if report.has_faults() { Err(Failure::Reported) } else { Ok(()) }
    }

    /// `None` where there is no sweep.
    fn values(&self) -> Vec<Option<f64>> {
        let Some((_, low, high)) = self.sweep else { return vec![None] };
        let share = |point| f64::from(point) / f64::from(self.points - 1);
        (0..self.points).map(|point| Some(rounded(low * (1.0 - share(point)) + high * share(point)))).collect()
    }

    fn settings<'a>(&'a self, rulebook: &'a Rulebook, console: &Console) -> Result<Settings<'a>, Failure> {
        let every = self.every.unwrap_or(self.length.div_ceil(100));
        if self.length.div_ceil(every) > SIMULATED_MOMENTS {
            return Err(Failure::WrongCall(format!("--every makes over {SIMULATED_MOMENTS} moments")));
        }
        let (swept, world) = (self.sweep.as_ref().map(|(fact, ..)| fact.as_str()), World::new(rulebook, 0));
        for key in self.track.iter().map(String::as_str).chain(swept) {
            let fact = parse_key(key, &rulebook.program.vocabulary).map_err(Failure::WrongCall)?;
            let Some((who, _)) = key.split_once("->").or(fact.name.is_world_fact().then_some(("", ""))) else {
                let advice = format!("say whose `{key}` is, as in 'ann->{key}' or 'world.{key}', in quotes");
                return Err(Failure::WrongCall(advice));
            };
            let unknowns = [unknown_fact(&fact.name, &rulebook.program), unknown_character(&world, &who.trim().into())];
            for unknown in unknowns.into_iter().flatten().filter(|unknown| unknown.is_near_miss) {
                console.remark(format_args!("warning: {}", unknown.text));
            }
        }
        let [start, each] = [&self.start, &self.each].map(|texts| Instruction::parse_all(texts, rulebook));
        let tracks_health = self.track.is_empty() && (self.csv.is_some() || self.svg.is_some());
        let (length, tracked) = (self.length, &self.track);
        Ok(Settings { rulebook, length, every, start: start?, each: each?, tracked, tracks_health, swept })
    }
}
