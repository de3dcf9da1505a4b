//! `quip reach`: for each rule, prints a query that it wins, or why there is none.

use quipwright_lang::Condition;
use quipwright_lang::facts::fold;
use quipwright_program::{Program, Rule};
use serde_json::json;

use super::Rules;
use super::console::{Console, Failure, counted};
use crate::prover::check::Liveness;
use crate::prover::reach::claims::requirements;
use crate::prover::reach::ground::Start;
use crate::prover::reach::{self, Prover};
use crate::rules::{is_switched_off, lines_of, opening_condition, own_rules};

/// The arguments of `quip reach`.
#[derive(clap::Args)]
pub(super) struct Reach {
    #[command(flatten)]
    rules: Rules,
    /// The id of one rule, or of one of its lines. Without it, every rule under `rules`
    rule: Option<String>,
}

impl Reach {
    /// The rules to report on. If a line was named, its rule comes with the line's condition, where the query settles
    /// that.
    fn selected_rules<'b>(&self, program: &'b Program) -> Result<Vec<(&'b Rule, Option<&'b Condition>)>, Failure> {
        let Some(id) = &self.rule else {
            return Ok(own_rules(program).filter(|rule| rule.is_dialogue()).map(|rule| (rule, None)).collect());
        };
        let by_line = |rule: &'b Rule| {
            let line = lines_of(rule, program).find(|line| fold(&line.id) == fold(id))?;
            Some((rule, opening_condition(rule, line, program)))
        };
        match program.find_rule(id) {
            Ok(rule) => Ok(vec![(&program.rules[rule], None)]),
            Err(error) => Ok(vec![program.rules.iter().find_map(by_line).ok_or(Failure::WrongCall(error))?]),
        }
    }

    pub(super) fn run(self, console: &mut Console) -> Result<(), Failure> {
        let start = Start::of(&self.rules.load(console)?);
        let (program, mut prover) = (start.program(), Prover::new(&start));
        let liveness = Liveness::new(&start, &[], &is_switched_off, &mut prover.budget);
        let rules = self.selected_rules(program)?;
        let (mut now, mut later, mut never, mut undecided) = (0, 0, 0, 0);
        for (rule, of_line) in &rules {
            let reach = prover.reach_while(rule, *of_line);
            let (status, count) = match &reach {
                reach::Reach::Now(_) => ("wins", &mut now),
                reach::Reach::Later(_) => ("wins_later", &mut later),
                reach::Reach::Applies(_) => ("applies", &mut later),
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
