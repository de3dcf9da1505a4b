//! `quip reach`: for each rule, prints a query that it wins, or why there is none.

use quipwright_program::{LineRef, Program, Rule};
use serde_json::json;

use super::Rules;
use super::console::{Console, Failure, counted};
use crate::prover::check::Liveness;
use crate::prover::reach::claims::requirements;
use crate::prover::reach::ground::Start;
use crate::prover::reach::{self, Prover, join_list};
use crate::prover::routes::Spot;
use crate::prover::walk::Walks;
use crate::rules::{is_conversation, is_played_anyway, opening_condition, own_rules};

/// The arguments of `quip reach`.
#[derive(clap::Args)]
pub(super) struct Reach {
    #[command(flatten)]
    rules: Rules,
    /// The id of one rule, or of one of its lines or choices. Without it, every rule under `rules`
    rule: Option<String>,
}

impl Reach {
    /// The rules to report on. If a line was named, it comes with its rule.
    fn selected_rules<'b>(&self, program: &'b Program) -> Result<Vec<(&'b Rule, Option<LineRef>)>, Failure> {
        let Some(id) = &self.rule else {
            return Ok(own_rules(program).filter(|rule| rule.is_dialogue()).map(|rule| (rule, None)).collect());
        };
        let rule = &program.rules[program.find_rule_or_owner(id).map_err(Failure::WrongCall)?];
        Ok(vec![(rule, program.line_called(id).filter(|_| program.find_rule(id).is_err()))])
    }

    pub(super) fn run(self, console: &mut Console) -> Result<(), Failure> {
        let start = Start::of(&self.rules.load(console)?);
        let (program, mut prover) = (start.program(), Prover::new(&start));
        let liveness = Liveness::new(&start, &[], &is_played_anyway, &mut prover.budget);
        let rules = self.selected_rules(program)?;
        let (mut now, mut later, mut never, mut undecided) = (0, 0, 0, 0);
        for &(rule, line) in &rules {
            let spot = match line {
                Some(line) => Spot::of(line, rule, program).filter(|_| is_conversation(rule)),
                None => Spot::all_in(rule, program).next().filter(|_| rule.is_only_jumped_to()),
            };
            let of_line = line.and_then(|line| opening_condition(rule, program.line(line), program));
            if let Some(spot) = spot.filter(|_| of_line.is_none()) {
                let is_found = report_path(spot, &mut prover, console)?;
                *if is_found { &mut now } else { &mut undecided } += 1;
                continue;
            }
            let reach = prover.reach_while(rule, of_line.map(std::slice::from_ref).unwrap_or_default());
            let (status, count) = match &reach {
                reach::Reach::Now(_) => ("wins", &mut now),
                reach::Reach::Later(_) => ("wins_later", &mut later),
                reach::Reach::Applies(_) => ("applies", &mut later),
                reach::Reach::JumpedTo => ("jumped_to", &mut later),
                reach::Reach::Contradiction(_) => ("never_matches", &mut never),
                reach::Reach::Shadowed(_) => ("shadowed", &mut never),
                reach::Reach::Undecided(_) => ("cannot_tell", &mut undecided),
            };
            *count += 1;
            let (reason, witness, mut text) = (reach.reason(), reach.witness(), format!("{}: {reach}", rule.id));
            let mut result = json!({ "rule": rule.id, "query": null, "status": status, "reason": reason });
            if let Some(witness) = witness {
                result[if reason.is_none() { "query" } else { "then" }] = witness.to_json();
            }
            let is_dead = matches!(reach, reach::Reach::Contradiction(_) | reach::Reach::Shadowed(_));
            let blocker = if is_dead || liveness.is_known_live(rule) {
                None
            } else {
                prover.budget.spend(|left| liveness.find_blocker(rule, &requirements(rule, program), left))
            };
            let unlucky = (rule.chance == Some(0.0)).then(|| "its `chance` is 0%".to_owned());
            let blocked = blocker.map(|blocker| format!("by the rules alone, {}", blocker.reason));
            if let Some(caveat) = blocked.or(unlucky).or_else(|| prover.caveat(rule, &reach)) {
                text += &format!("\n  but {caveat}");
                result["caveat"] = caveat.into();
            }
            console.result(&result, text)?;
        }
        console.flush()?;
        let rules = counted(rules.len(), "rule");
        console
            .remark(format_args!("{rules}: {now} with a query, {later} later, {never} never, {undecided} undecided"));
        Ok(())
    }
}

/// Prints the query and the choices that lead to a step. Returns whether any were found.
fn report_path(spot: Spot, prover: &mut Prover<'_>, console: &mut Console) -> Result<bool, Failure> {
    let (program, mut walks) = (prover.start.program(), Walks::new(prover.start.program()));
    walks.seek(spot, prover);
    let id = &program.rules[spot.rule].id;
    let Some(path) = walks.heard.get(&spot) else {
        let reason = "cannot tell: no choices were found that lead to it";
        let result = json!({ "rule": id, "query": null, "status": "cannot_tell", "reason": reason });
        return console.result(&result, format_args!("{id}: {reason}")).map(|()| false);
    };
    let needs =
        (!path.start.needs.is_empty()).then(|| format!("it plays only when {}", join_list(&path.start.needs, "and")));
    let jump = (path.rule != spot.rule).then(|| format!("`{}` leads to it", program.rules[path.rule].id));
    let status = if jump.is_some() {
        "jumped_to"
    } else if needs.is_some() {
        "wins_later"
    } else {
        "wins"
    };
    let reason = jump.into_iter().chain(needs).reduce(|jump, needs| format!("{jump}, and {needs}"));
    let mut text =
        format!("{id}: {}{}", reason.as_ref().map_or(String::new(), |reason| format!("{reason}; then ")), path.start);
    if !path.choices.is_empty() {
        text += &format!("\n  choose {}", path.describe_choices());
    }
    let choices: Vec<_> = path.choices.iter().map(|choice| Some(&choice.as_ref()?.id)).collect();
    let mut result = json!({ "rule": id, "query": null, "status": status, "reason": reason, "choices": choices });
    result[if reason.is_none() { "query" } else { "then" }] = path.start.to_json();
    console.result(&result, text).map(|()| true)
}
