//! `quip reach`

use quipwright_lang::Condition;
use quipwright_lang::facts::fold;
use quipwright_program::{Program, Rule};
use serde_json::json;

use super::Rules;
use super::console::{Console, Failure, counted};
use crate::prover::check::{Starvation, is_switched_off, opening_condition};
use crate::prover::reach::claims::{demands, lines_of};
use crate::prover::reach::ground::Start;
use crate::prover::reach::{self, Prover};

#[derive(clap::Args)]
pub(super) struct Reach {
    #[command(flatten)]
    rules: Rules,
    /// The id of one rule, or of one of its lines. Without it, every rule under `rules`
    rule: Option<String>,
}

impl Reach {
    /// Each with the condition of the line that was named, where the query settles that.
    fn wanted<'b>(&self, program: &'b Program) -> Result<Vec<(&'b Rule, Option<&'b Condition>)>, Failure> {
        let Some(id) = &self.rule else {
            return Ok(program
                .rules
                .iter()
                .filter(|rule| rule.reaction.is_none() && rule.file < program.first_pack)
                .map(|rule| (rule, None))
                .collect());
        };
        let by_line = || {
            let (rule, line) = program.rules.iter().find_map(|rule| {
                Some((rule, lines_of(rule, program).into_iter().find(|line| fold(&line.id) == fold(id))?))
            })?;
            Some((rule, opening_condition(rule, line, program)))
        };
        let found = program
            .find_rule(id)
            .map(|rule| (&program.rules[rule as usize], None))
            .or_else(|error| by_line().ok_or(error));
        Ok(vec![found.map_err(Failure::WrongCall)?])
    }

    pub(super) fn run(self, console: &mut Console) -> Result<(), Failure> {
        let start = Start::of(&self.rules.load(console)?);
        let (program, mut prover) = (start.program(), Prover::new(&start));
        let starvation = Starvation::new(&start, &[], &is_switched_off, &mut prover.budget);
        let (rules, mut counts) = (self.wanted(program)?, [0; 4]);
        for (rule, of_line) in &rules {
            let reach = prover.reach_while(rule, *of_line);
            let (status, tally) = match &reach {
                reach::Reach::Now(_) => ("wins", 0),
                reach::Reach::Later(_) => ("wins_later", 1),
                reach::Reach::Applies(_) => ("applies", 1),
                reach::Reach::Contradiction(_) => ("never_matches", 2),
                reach::Reach::Shadowed(_) => ("shadowed", 2),
                reach::Reach::Undecided(_) => ("cannot_tell", 3),
            };
            counts[tally] += 1;
            let (reason, witness, mut text) = (reach.reason(), reach.witness(), format!("{}: {reach}", rule.id));
            let mut result = json!({ "rule": rule.id, "query": null, "status": status, "reason": reason });
            witness.inspect(|witness| result[if reason.is_none() { "query" } else { "then" }] = witness.to_json());
            let is_in_doubt = tally != 2 && !starvation.is_fed(rule);
            let starved = is_in_doubt
                .then(|| prover.budget.spend(|left| starvation.of(rule, &demands(rule, program), left)))
                .flatten();
            let unlucky = (rule.chance == Some(0.0)).then(|| "its `chance` is 0%".to_owned());
            if let Some(caveat) = starved
                .map(|starved| format!("by the rules alone, {}", starved.why))
                .or(unlucky)
                .or_else(|| prover.caveat(rule, &reach))
            {
                text += &format!("\n  but {caveat}");
                result["caveat"] = caveat.into();
            }
            console.result(&result, text)?;
        }
        console.flush()?;
        let [now, later, never, undecided] = counts;
        console.remark(format_args!(
            "{}: {now} with a query, {later} later, {never} never, {undecided} undecided",
            counted(rules.len(), "rule")
        ));
        Ok(())
    }
}
