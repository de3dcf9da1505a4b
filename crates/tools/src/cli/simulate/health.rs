//! The signs that a world has gone stale.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use quipwright_core::hypothetical;
use quipwright_lang::facts::{Name, Nanos, SECOND, to_seconds, to_thousandths};
use quipwright_mind::state::Mind;
use quipwright_runtime::world::{Response, World};
use serde::Serialize;

use super::series::unit_of;

/// The shares that are plotted over time, in the order of [`Signs::close_moment`].
pub(super) const PLOTTED: [&str; 4] =
    ["attitudes at their ends", "lines that were new", "the commonest action", "idle characters"];

/// An attitude is at an end when it is within this share of its range from it.
const NEAR_AN_END: f64 = 0.05;

/// What one run has shown so far.
#[derive(Default)]
pub(in crate::cli) struct Signs {
    /// A number for each line that has been said.
    lines: BTreeMap<String, usize>,
    last_new_line: Nanos,
    listeners: BTreeMap<String, Hearing>,
    /// When each character last said or did anything.
    last_active: BTreeMap<String, Nanos>,
    actions: BTreeMap<String, usize>,
    moment: Moment,
}

/// What one character has heard.
#[derive(Default)]
struct Hearing {
    times: usize,
    lines: BTreeSet<usize>,
}

/// What has been said since the last moment, and when that was.
#[derive(Default)]
struct Moment {
    began: Nanos,
    lines: usize,
    new_lines: usize,
}

/// What a run has come to.
#[derive(Default)]
pub(in crate::cli) struct Outcome {
    attitudes_at_ends: Option<f64>,
    last_new_line: Option<f64>,
    repeats: BTreeMap<String, f64>,
    actions: BTreeMap<String, usize>,
    idle: Vec<String>,
}

/// The health of several runs. A figure is null where there is nothing to measure.
#[derive(Serialize)]
pub(in crate::cli) struct Health<'a> {
    attitudes_at_ends: Option<f64>,
    /// In seconds.
    last_new_line: Option<f64>,
    /// For each character, the share of what it heard that it had heard before.
    repeats: BTreeMap<&'a str, f64>,
    commonest_action: Option<Commonest<'a>>,
    /// For each character, in how many runs it did nothing in the last fifth.
    idle: BTreeMap<&'a str, usize>,
    never_fired: Vec<&'a str>,
}

#[derive(Serialize)]
struct Commonest<'a> {
    action: &'a str,
    share: f64,
}

fn share(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

fn mean(numbers: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = numbers.fold((0.0, 0), |(sum, count), number| (sum + number, count + 1));
    (count > 0).then(|| to_thousandths(sum / f64::from(count)))
}

/// Of the attitudes that anyone has, the share that are at either end of the range.
fn attitudes_at_ends(world: &World) -> Option<f64> {
    let (program, cast) = (&world.rulebook.program, &world.engine.state.cast);
    let attitude = &program.minds.as_ref()?.terms.attitude;
    let (low, high) = program.vocabulary.declaration(attitude)?.range?;
    let (mut at_ends, mut all) = (0, 0);
    for who in cast.names() {
        for fact in cast.facts_of(Some(who)).filter(|fact| fact.name == *attitude) {
            let (_, value) = hypothetical::reading(&world.engine, Some(who), attitude, &fact.args);
            let Some(number) = value.and_then(|value| value.as_number()) else { continue };
            at_ends += usize::from((number - low).min(high - number) <= NEAR_AN_END * (high - low));
            all += 1;
        }
    }
    share(at_ends, all)
}

impl Signs {
    pub(in crate::cli) fn note(&mut self, line: &Response, world: &World) {
        let (now, speaker) = (world.engine.state.now(), line.data().who.as_ref());
        self.last_active.extend(line.who().map(|who| (who.to_owned(), now)));
        for action in line.actions() {
            *self.actions.entry(action.name().to_owned()).or_default() += 1;
        }
        let Some(id) = line.line().filter(|_| line.text().is_some()) else { return };
        let known = self.lines.len();
        let number = *self.lines.entry(id.to_owned()).or_insert(known);
        self.moment.lines += 1;
        if number == known {
            self.moment.new_lines += 1;
            self.last_new_line = now;
        }
        for listener in world.engine.state.cast.listeners(speaker).iter() {
            let hearing = self.listeners.entry(listener.to_string()).or_default();
            hearing.times += 1;
            hearing.lines.insert(number);
        }
    }

    fn idle_since<'w>(&self, time: Nanos, world: &'w World) -> impl Iterator<Item = &'w Name> {
        let cast = &world.engine.state.cast;
        let is_idle = move |who: &&Name| self.last_active.get(who.as_str()).is_none_or(|last| *last < time);
        let is_busy = |who| {
            Mind::find(cast, Some(who)).is_some_and(|mind| mind.will.intentions.iter().any(|own| own.running.is_some()))
        };
        cast.names().filter(move |who| cast.is_present(Some(who)) && !is_busy(who)).filter(is_idle)
    }

    /// Gives the shares of [`PLOTTED`]. The lines and the idle are those since the moment before.
    pub(super) fn close_moment(&mut self, world: &World) -> [Option<f64>; 4] {
        let next = Moment { began: world.engine.state.now(), ..Moment::default() };
        let Moment { began, lines, new_lines } = std::mem::replace(&mut self.moment, next);
        [
            attitudes_at_ends(world),
            share(new_lines, lines),
            self.actions.values().max().and_then(|most| share(*most, self.actions.values().sum())),
            share(self.idle_since(began, world).count(), world.engine.state.cast.names().count())
                .filter(|_| began < self.moment.began),
        ]
    }

    /// The run has lasted from `start` until now.
    pub(in crate::cli) fn finish(&self, world: &World, start: Nanos) -> Outcome {
        let now = world.engine.state.now();
        let repeats = |(who, hearing): (&String, &Hearing)| {
            Some((who.clone(), share(hearing.times - hearing.lines.len(), hearing.times)?))
        };
        let seconds = to_seconds(self.last_new_line.saturating_sub(start));
        Outcome {
            attitudes_at_ends: attitudes_at_ends(world),
            last_new_line: (!self.lines.is_empty()).then_some(seconds),
            repeats: self.listeners.iter().filter_map(repeats).collect(),
            idle: self.idle_since(now - (now - start) / 5, world).map(Name::to_string).collect(),
            actions: self.actions.clone(),
        }
    }
}

impl<'a> Health<'a> {
    pub(in crate::cli) fn new(runs: &[&'a Outcome], never_fired: Vec<&'a str>) -> Self {
        let (mut actions, mut idle) = (BTreeMap::<&str, usize>::new(), BTreeMap::new());
        for (action, times) in runs.iter().flat_map(|run| &run.actions) {
            *actions.entry(action).or_default() += times;
        }
        for who in runs.iter().flat_map(|run| &run.idle) {
            *idle.entry(who.as_str()).or_default() += 1;
        }
        let listeners: BTreeSet<_> = runs.iter().flat_map(|run| run.repeats.keys()).collect();
        let repeats =
            |who: &'a String| Some((who.as_str(), mean(runs.iter().filter_map(|run| run.repeats.get(who).copied()))?));
        let commonest = actions.iter().max_by_key(|(_, times)| **times).and_then(|(action, times)| {
            Some(Commonest { action, share: to_thousandths(share(*times, actions.values().sum())?) })
        });
        Self {
            attitudes_at_ends: mean(runs.iter().filter_map(|run| run.attitudes_at_ends)),
            last_new_line: mean(runs.iter().filter_map(|run| run.last_new_line)),
            repeats: listeners.into_iter().filter_map(repeats).collect(),
            commonest_action: commonest,
            idle,
            never_fired,
        }
    }

    /// Whether nobody has said or done anything.
    pub(super) fn is_still(&self) -> bool {
        self.last_new_line.is_none() && self.commonest_action.is_none()
    }

    /// One for each figure that there is.
    pub(in crate::cli) fn rows(&self) -> Vec<impl fmt::Display> {
        const NAMES_SHOWN: usize = 8;
        let percent = |share: f64| format!("{:.0}%", share * 100.0);
        let last_new_line = self.last_new_line.map(|seconds| {
            let (unit, word) = unit_of((seconds * SECOND as f64) as Nanos);
            format!("the last new line came after {:.1} {word}", seconds / (unit / SECOND) as f64)
        });
        let most_repeats = self.repeats.iter().max_by(|left, right| left.1.total_cmp(right.1));
        let repeats = mean(self.repeats.values().copied()).zip(most_repeats).map(|(mean, (who, most))| {
            format!(
                "of the lines that a character heard, {} were repeats, and at most {} ({who})",
                percent(mean),
                percent(*most)
            )
        });
        let mut idle: Vec<_> = self.idle.keys().take(NAMES_SHOWN).map(|who| (*who).to_owned()).collect();
        idle.extend((self.idle.len() > NAMES_SHOWN).then(|| format!("and {} more", self.idle.len() - NAMES_SHOWN)));
        let rows = [
            self.attitudes_at_ends.map(|share| format!("{} of attitudes are at their ends", percent(share))),
            last_new_line,
            repeats,
            self.commonest_action
                .as_ref()
                .map(|own| format!("{} is {} of all that is done", own.action, percent(own.share))),
            (!idle.is_empty()).then(|| format!("idle for the last fifth of a run: {}", idle.join(", "))),
        ];
        rows.into_iter().flatten().collect()
    }
}
