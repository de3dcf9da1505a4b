//! Draws the tracked facts over time: the mean of each as a line, in a band of one standard deviation.

use std::fmt::Write;

use quipwright_lang::facts::rounded;

use super::series::{Series, Spread, sweep_label, unit_of};
use crate::cli::console::counted;

const WIDTH: f64 = 720.0;
/// The edges of the area inside the axes.
const LEFT: f64 = 64.0;
const RIGHT: f64 = WIDTH - 24.0;
const TOP: f64 = 20.0;
const BOTTOM: f64 = 300.0;
const MOST_POINTS: usize = 400;
/// Okabe and Ito's, which colour-blind readers can tell apart. Past these, lines are dashed.
const COLOURS: [&str; 7] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];

/// One tracked fact over time, for one swept value.
struct Curve {
    label: String,
    /// Each time, in the axis's unit.
    points: Vec<(f64, Spread)>,
}

fn escaped(text: &str) -> String {
    crate::xml::escaped(&text.replace(char::is_control, " "))
}

/// Round numbers from at most `low` to at least `high`.
fn ticks(low: f64, high: f64) -> Vec<f64> {
    let span = Some(high - low).filter(|span| *span > 1e-5 * high.abs().max(1.0)).unwrap_or(high.abs().max(1.0));
    let power = libm::pow(10.0, libm::log10(span / 6.0).floor());
    let step =
        [1.0, 2.0, 5.0].map(|times| times * power).into_iter().find(|step| span / step <= 6.0).unwrap_or(10.0 * power);
    let first = (low / step + 1e-9).floor();
    let steps = ((high / step - 1e-9).ceil() - first).clamp(1.0, 12.0) as u32;
    (0..=steps).map(|at| (first + f64::from(at)) * step).collect()
}

fn curves(series: &Series<'_>, unit: f64) -> Vec<Curve> {
    let (settings, mut curves) = (series.settings, Vec::new());
    let moments = (0..settings.moments()).step_by(settings.moments().div_ceil(MOST_POINTS)).chain([settings.moments()]);
    for (at, fact) in settings.columns().into_iter().enumerate() {
        for runs in series.groups() {
            let with = sweep_label(settings.swept, runs[0].swept);
            let point =
                |moment| Some((settings.time_of(moment) as f64 / unit, Spread::of(runs, moment, at, settings)?));
            curves.push(Curve { label: format!("{fact}{with}"), points: moments.clone().filter_map(point).collect() });
        }
    }
    curves
}

pub(super) fn draw(series: &Series<'_>) -> String {
    let (unit, word) = unit_of(series.settings.length);
    let (curves, end) = (curves(series, unit as f64), series.settings.length as f64 / unit as f64);
    let spreads = || curves.iter().flat_map(|curve| &curve.points).map(|(_, spread)| spread);
    let edges = || spreads().flat_map(|own| [own.mean - own.deviation, own.mean + own.deviation]);
    let levels = ticks(edges().reduce(f64::min).unwrap_or(0.0), edges().reduce(f64::max).unwrap_or(1.0));
    let (low, high) = (levels[0], levels[levels.len() - 1]);
    let x = |time: f64| LEFT + time / end * (RIGHT - LEFT);
    let y = |level: f64| BOTTOM - (level - low) / (high - low) * (BOTTOM - TOP);
    let height = BOTTOM + 56.0 + 18.0 * curves.len() as f64;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {WIDTH} {height}\" width=\"{WIDTH}\" font-family=\"sans-serif\" font-size=\"12\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n"
    );
    let text = |x: f64, y: f64, anchor: &str, text: &str| {
        format!("<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\" fill=\"#333\">{}</text>\n", escaped(text))
    };
    for level in levels {
        _ = writeln!(svg, "<path d=\"M{LEFT} {:.1}H{RIGHT}\" stroke=\"#ddd\"/>", y(level));
        svg += &text(LEFT - 8.0, y(level) + 4.0, "end", &rounded(level).to_string());
    }
    for time in ticks(0.0, end).into_iter().filter(|time| *time <= end * 1.000_001) {
        svg += &text(x(time), BOTTOM + 18.0, "middle", &rounded(time).to_string());
    }
    let caption = format!("{word}; the mean of {}, and one standard deviation", counted(series.seeds, "run"));
    svg += &text(LEFT.midpoint(RIGHT), BOTTOM + 36.0, "middle", &caption);
    for (at, Curve { label, points }) in curves.iter().enumerate() {
        let (colour, dashes, row) =
            (COLOURS[at % COLOURS.len()], 4 * (at / COLOURS.len()), BOTTOM + 56.0 + 18.0 * at as f64);
        let edge = |side: f64| {
            points.iter().map(move |(time, own)| format!("{:.1},{:.1} ", x(*time), y(own.mean + side * own.deviation)))
        };
        let (band, line): (String, String) = (edge(1.0).chain(edge(-1.0).rev()).collect(), edge(0.0).collect());
        let pen = format!("fill=\"none\" stroke=\"{colour}\" stroke-width=\"2\" stroke-dasharray=\"{dashes}\"");
        _ = writeln!(svg, "<polygon points=\"{}\" fill=\"{colour}\" opacity=\"0.12\"/>", band.trim_end());
        _ = writeln!(svg, "<polyline points=\"{}\" {pen}/>", line.trim_end());
        _ = writeln!(svg, "<path d=\"M{LEFT} {:.1}h24\" {pen}/>", row - 4.0);
        svg += &text(LEFT + 32.0, row, "start", label);
    }
    svg + "</svg>\n"
}
