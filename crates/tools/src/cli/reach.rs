//! `quip reach`: for each rule, prints a query that it wins, or why there is none.

use quipwright_lang::Condition;
use quipwright_lang::facts::fold;
use quipwright_program::{Program, Rule};
use serde_json::json;

use super::Rules;
use super::console::{Console, Failure, counted};
use crate::prover::check::{Liveness, is_switched_off, opening_condition};
use crate::prover::reach::claims::{lines_of, requirements};
use crate::prover::reach::ground::Start;
use crate::prover::reach::{self, Prover};

/// How many rules have had each verdict, for the summary.
#[derive(Default)]
struct Tally {
    now: usize,
    later: usize,
    never: usize,
    undecided: usize,
}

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
        let found =
            program.find_rule(id).map(|rule| (&program.rules[rule], None)).or_else(|error| by_line().ok_or(error));
        Ok(vec![found.map_err(Failure::WrongCall)?])
    }

    pub(super) fn run(self, console: &mut Console) -> Result<(), Failure> {
        let start = Start::of(&self.rules.load(console)?);
        let (program, mut prover) = (start.program(), Prover::new(&start));
        let liveness = Liveness::new(&start, &[], &is_switched_off, &mut prover.budget);
        let rules = self.selected_rules(program)?;
        let mut tally = Tally::default();
        for (rule, of_line) in &rules {
            let reach = prover.reach_while(rule, *of_line);
            let (status, count) = match &reach {
                reach::Reach::Now(_) => ("wins", &mut tally.now),
                reach::Reach::Later(_) => ("wins_later", &mut tally.later),
                reach::Reach::Applies(_) => ("applies", &mut tally.later),
                reach::Reach::Contradiction(_) => ("never_matches", &mut tally.never),
                reach::Reach::Shadowed(_) => ("shadowed", &mut tally.never),
                reach::Reach::Undecided(_) => ("cannot_tell", &mut tally.undecided),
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
            if let Some(caveat) = blocker
                .map(|blocker| format!("by the rules alone, {}", blocker.reason))
                .or(unlucky)
                .or_else(|| prover.caveat(rule, &reach))
            {
                text += &format!("\n  but {caveat}");
                result["caveat"] = caveat.into();
            }
            console.result(&result, text)?;
        }
        console.flush()?;
        let Tally { now, later, never, undecided } = tally;
        console.remark(format_args!(
            "{}: {now} with a query, {later} later, {never} never, {undecided} undecided",
            counted(rules.len(), "rule")
        ));
        Ok(())
    }
}
