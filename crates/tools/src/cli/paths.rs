//! `quip test --paths`: walks every path through each conversation, and reports faults and coverage.

use std::collections::HashSet;

use quipwright_content::Rulebook;
use quipwright_lang::limits;
use serde_json::json;

use super::console::{Console, Failure, counted};
use crate::prover::reach::Prover;
use crate::prover::reach::ground::Start;
use crate::prover::routes::Spot;
use crate::prover::walk::Walks;
use crate::rules::{is_conversation, is_switched_off, own_rules};

/// Adds the id of each rule that is heard to `played`, and returns how many faults there were.
pub(super) fn walk_all(
    rulebook: &Rulebook,
    played: &mut HashSet<String>,
    console: &mut Console,
) -> Result<usize, Failure> {
    let start = Start::of(rulebook);
    let (program, mut prover, mut walks) = (start.program(), Prover::new(&start), Walks::new(start.program()));
    let rules =
        || own_rules(program).filter(|rule| is_conversation(rule) && (rule.is_jumped_to || !is_switched_off(rule)));
    for rule in rules() {
        walks.walk_while(rule, Vec::new(), &mut prover);
    }
    let mut spots: Vec<_> = rules().flat_map(|rule| Spot::all_in(rule, program)).collect();
    for spot in &spots {
        walks.seek(*spot, &mut prover);
    }
    for (fault, path) in &walks.faults {
        let (id, choices) = (&program.rules[path.rule].id, path.describe_choices());
        let way = format!("raise {}{}{choices}", path.start, if choices.is_empty() { "" } else { "; choose " });
        let result = json!({ "path": way, "rule": id, "passed": false, "message": fault });
        console.result(&result, format_args!("FAIL  a path through `{id}`\n{way}\n{fault}\n"))?;
    }
    played.extend(walks.heard.keys().map(|spot| program.rules[spot.rule].id.to_string()));
    let total = spots.len();
    spots.retain(|spot| !walks.heard.contains_key(spot));
    let mut text =
        format!("{} walked: {} of {total} steps and choices played", counted(walks.paths, "path"), total - spots.len());
    for Spot { rule, line } in &spots {
        let (rule, line) = (&program.rules[*rule].id, program.line(*line));
        text += &line.text.as_ref().map_or(format!("\n  never played in `{rule}`: {}", line.id), |words| {
            format!("\n  never played in `{rule}`: {words}")
        });
    }
    walks.unfinished.dedup();
    let unfinished: Vec<_> = walks.unfinished.iter().map(|rule| program.rules[*rule].id.as_str()).collect();
    for id in &unfinished {
        text += &format!("\n  `{id}` has over {} states, so some paths were left out", limits::WALKED_STATES);
    }
    let never_played: Vec<_> = spots.iter().map(|spot| &program.line(spot.line).id).collect();
    let result =
        json!({ "paths": walks.paths, "steps": total, "steps_never_played": never_played, "unfinished": unfinished });
    console.result(&result, text).map(|()| walks.faults.len())
}
