//! Each limit in `docs/limits.md` is where that page says, and `quip` survives content that passes it.

mod loading;
mod minds;
mod running;
mod search;
mod tools;

use std::process::Command;

use serde_json::Value;

use crate::support::*;

/// How closely a probe can find its limit.
#[derive(Clone, Copy)]
enum Aim {
    /// The figure is within the limit, and one more is not.
    Exact,
    /// Half of it is within, and a tenth more is not.
    Near,
    /// One more is past it. To run at the limit itself would take too long.
    Past,
}

/// A row of the table, and whether so much of that thing passes the limit.
type Probe = (&'static str, Aim, fn(usize) -> bool);

const SECTIONS: [&[Probe]; 5] = [loading::PROBES, running::PROBES, minds::PROBES, search::PROBES, tools::PROBES];

fn table() -> Vec<(String, usize)> {
    let page = std::fs::read_to_string(checkout().join("docs/limits.md")).unwrap();
    let row = |line: &str| {
        let [what, limit, _] = line.strip_prefix("| ")?.split(" | ").collect::<Vec<_>>()[..] else { return None };
        let mut words = limit.trim_start_matches('~').split(' ');
        let figure: usize = words.next()?.replace(',', "").parse().ok()?;
        let unit = [("KiB", 10), ("MiB", 20)]
            .into_iter()
            .find(|(unit, _)| words.clone().next().is_some_and(|word| word.starts_with(unit)));
        Some((what.to_owned(), figure << unit.map_or(0, |(_, bits)| bits)))
    };
    page.lines().filter_map(row).collect()
}

fn probe(probes: &[Probe]) {
    let (table, mut misses) = (table(), Vec::new());
    for (what, aim, is_past) in probes {
        let figure = table.iter().find(|(row, _)| row == what).unwrap_or_else(|| panic!("no row `{what}`")).1;
        let tries = match aim {
            Aim::Exact => vec![(figure, false), (figure + 1, true)],
            Aim::Near => vec![(figure / 2, false), (figure + figure.div_ceil(10), true)],
            Aim::Past => vec![(figure + 1, true)],
        };
        for (count, wanted) in tries {
            misses.extend((is_past(count) != wanted).then(|| format!("{what}: {count}")));
        }
    }
    assert_eq!(misses, [""; 0]);
}

#[test]
fn every_row_has_a_probe() {
    let mut rows: Vec<_> = table().into_iter().map(|(what, _)| what).collect();
    let mut probes: Vec<_> = SECTIONS.concat().into_iter().map(|(what, ..)| what).collect();
    rows.sort();
    probes.sort();
    assert_eq!(rows, probes);
}

fn capped(desk: &Desk, words: &str) -> Command {
    desk.command_under("ulimit -v 4194304; ulimit -s 1024; ulimit -t 60", words)
}

/// All that it prints. It may refuse, but not be killed or panic.
fn run_at(desk: &Desk, words: &str, input: &str) -> String {
    let run = Run::of(capped(desk, words), input);
    assert!((0..=2).contains(&run.status), "{}", run.err);
    run.out + run.err.as_str()
}

fn run(yaml: &str, words: &str, input: &str) -> String {
    run_at(&Desk::new(&[("r.yaml", yaml)]), words, input)
}

/// Whether loading is refused with this code. Any other error fails the test.
fn is_refused_as(code: &str, yaml: &str) -> bool {
    let printed = run(yaml, "serve r.yaml", "");
    let is_refused = printed.contains(&format!("error[{code}]"));
    assert!(is_refused || !printed.contains("error["), "{printed:.1000}");
    is_refused
}

fn is_refused(yaml: &str) -> bool {
    is_refused_as("limit", yaml)
}

/// The replies to requests, which have `'` for `"`.
fn serve(yaml: &str, requests: &str) -> Vec<Value> {
    let printed = run(yaml, "serve r.yaml", &requests.replace('\'', "\""));
    assert!(!printed.contains("error[") && !printed.contains("{\"error\""), "{printed:.1000}");
    printed.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}

fn last_reply(yaml: &str, requests: &str) -> Value {
    serve(yaml, requests).pop().unwrap()
}

/// Whether there is a fault with these words. Any other fails the test.
fn has_fault(words: &str, yaml: &str, requests: &str) -> bool {
    let replies = serve(yaml, requests);
    let faults: Vec<_> = replies.iter().filter_map(|reply| reply["faults"][0].as_str()).collect();
    assert!(faults.iter().all(|fault| fault.contains(words)), "{faults:?}");
    !faults.is_empty()
}

/// `text` so many times, with `#` as the number of each and `@` as the next.
fn each(count: usize, text: &str) -> String {
    (0..count).map(|at| text.replace('#', &at.to_string()).replace('@', &(at + 1).to_string())).collect()
}

fn nested(count: usize, open: &str, inside: &str, close: &str) -> String {
    format!("{}{inside}{}", open.repeat(count), close.repeat(count))
}

/// A list of so many words.
fn words(count: usize) -> String {
    format!("[{}]", each(count, "w#, "))
}
