//! Draws the cost of a query against the count of rules, with both axes in powers of ten.

use std::fmt::Write;

/// A workload, its count of rules, and nanoseconds for the index and for the baseline.
pub type Point = (&'static str, usize, [f64; 2]);

const TIMES: [&str; 7] = ["10 ns", "100 ns", "1 µs", "10 µs", "100 µs", "1 ms", "10 ms"];
const SIZES: [&str; 4] = ["1,000", "10,000", "100,000", "1,000,000"];

pub fn draw(points: &[Point]) -> String {
    let x = |rules: f64| 80.0 + 140.0 * (rules.log10() - 3.0);
    let y = |ns: f64| 320.0 - 50.0 * (ns.log10() - 1.0);
    let mut svg = String::from(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 660 380' font-family='sans-serif' font-size='13'>\n\
         <title>Time for one query against the count of rules</title>\n<rect width='660' height='380' fill='white'/>\n\
         <text x='290' y='368' text-anchor='middle'>rules</text>\n",
    );
    for (power, label) in (1..).zip(TIMES) {
        let y = y(10f64.powi(power));
        _ = writeln!(
            svg,
            "<path d='M80 {y:.0}H500' stroke='#ddd'/><text x='70' y='{:.0}' text-anchor='end'>{label}</text>",
            y + 4.0
        );
    }
    for (power, label) in (3..).zip(SIZES) {
        _ = writeln!(svg, "<text x='{:.0}' y='344' text-anchor='middle'>{label}</text>", x(10f64.powi(power)));
    }
    for (workload, colour, top) in [("game", "#0072b2", 200), ("flat", "#d55e00", 140)] {
        for (side, (label, dashes)) in [("Quipwright", "none"), ("baseline", "5 4")].into_iter().enumerate() {
            let own: Vec<_> = points
                .iter()
                .filter(|point| point.0 == workload)
                .map(|(_, rules, ns)| (x(*rules as f64), y(ns[side])))
                .collect();

            let path: String = own.iter().map(|(x, y)| format!("{x:.0},{y:.0} ")).collect();
            let (key, style) = (
                top - 20 * side,
                format!("fill='none' stroke='{colour}' stroke-width='2' stroke-dasharray='{dashes}'"),
            );
            _ = writeln!(svg, "<polyline points='{path}' {style}/><path d='M512 {key}h22' {style}/>");
            _ = writeln!(svg, "<text x='540' y='{}'>{workload}, {label}</text>", key + 4);
        }
    }
    svg + "</svg>\n"
}
