//! Who takes part in a social game: its open parts go to the most willing, and its target accepts or refuses.

use quipwright_lang::facts::{Name, Value};
use quipwright_lang::{Condition, Score};
use quipwright_program::mind::Part;

use super::influence::{Question, Weigher};
use super::{Branch, SHOWN, Tally, best_of};
use crate::world::World;
use crate::world::asked::ResolvedQuery;
use crate::world::mind::will::Task;
use crate::world::mind::will::courses::{Above, Course, Planning};
use crate::world::mind::{Entry, Verb};

/// One character in one open part, and the step as it would then be.
struct Bid<'s> {
    who: &'s Name,
    part: usize,
    step: Task,
}

impl<'s> Planning<'_, 's> {
    /// Fills each `anyone` among a step's arguments. Of all who could take any of them, the most willing goes first.
    pub(in crate::world::mind::will) fn negotiate(
        &mut self,
        open: &Task,
        course: &mut Course<'_>,
        above: Above,
    ) -> Option<Task> {
        let (minds, mut step) = (self.minds, open.clone());
        let parameters = self.now.rule_of(open, minds).parameters();
        while let Some(first) = step.args.iter().position(|arg| *arg == minds.terms.anyone) {
            let mut bids = self.bids(&step);
            let questions: Vec<_> =
                bids.iter().map(|bid| Question { who: bid.who, doer: self.me, task: &bid.step }).collect();
            let tallies = self.choosing.weigher.tally(&questions);
            if self.choosing.is_watched {
                Tally::audit(&tallies.iter().collect::<Vec<_>>(), Score(0), &mut self.choosing.influences);
            }
            let volition = |(bid, tally): (&Bid<'_>, &Tally)| {
                self.now.spoken_by(Some(bid.who)).forwarding(self.now, |theirs| theirs.volition(tally.sum(), minds))
            };
            let sums: Vec<_> = bids.iter().zip(&tallies).map(volition).collect();
            let Some(best) = self.choosing.luck.next().among(best_of(&sums, 0.0).into_iter()) else {
                self.give_up(
                    open,
                    &format!("nobody is willing and able to be its `{}`", &parameters[first].as_str()[1..]),
                );
                return None;
            };
            let mut ranked: Vec<_> = (0..bids.len()).collect();
            ranked.sort_by(|left, right| {
                sums[*right].total_cmp(&sums[*left]).then((*right == best).cmp(&(*left == best)))
            });
            course.branches.extend(ranked.into_iter().take(SHOWN).map(|at| Branch {
                depth: above.forks,
                label: format!("{} as {}", bids[at].who, &parameters[bids[at].part].as_str()[1..]),
                score: Some(sums[at]),
                is_chosen: at == best,
                parts: tallies[at].parts(self.now.program),
                ..Branch::default()
            }));
            step = bids.swap_remove(best).step;
        }
        Some(step)
    }

    /// Everyone who is present, has no part yet and has a will of their own, in each open part that the gate allows them.
    fn bids(&self, step: &Task) -> Vec<Bid<'s>> {
        let (now, minds) = (self.now, self.minds);
        let (rule, cast, mut bids) = (now.rule_of(step, minds), &now.state.cast, Vec::new());
        let Some(variables) = &rule.variables else { return bids };
        for part in (0..step.args.len()).filter(|part| step.args[*part] == minds.terms.anyone) {
            for who in now.candidates(&variables.among[part]).filter(|who| !step.args.contains(who)) {
                let theirs = now.spoken_by(Some(who));
                if !cast.is_present(now.program, Some(who)) || theirs.is_off(Part::Mind) || theirs.is_off(Part::Goals) {
                    continue;
                }
                let mut step = step.clone();
                step.args[part] = who.clone();
                let is_open = |condition: &Condition| {
                    let mut is_open = false;
                    let open = || variables.names.iter().zip(&step.args).filter(|(_, arg)| **arg == minds.terms.anyone);
                    condition.each_fact(&mut |fact| is_open |= open().any(|(variable, _)| *variable == fact.name));
                    is_open
                };
                let gate = || rule.when.iter().map(|term| &term.condition).filter(|term| !is_open(term));
                if now.imagining(self.me, rule, &step.args, &[], |bound| gate().all(|term| term.holds(bound))) {
                    bids.push(Bid { who, part, step });
                }
            }
        }
        bids
    }
}

impl World {
    /// The outcome of an offer: the first if its target's influences add up to more than 0, and else the second.
    pub(in crate::world::mind::will) fn answer_offer(&mut self, doer: &Name, step: &Task) -> usize {
        let target = self.think(doer, None, |thinker| thinker.facts_of_step(step).1).flatten();
        let Some((who, minds)) = target.zip(self.rulebook.program.minds.as_ref()) else { return 1 };
        let action = minds.agency.goals[step.goal as usize].name.clone();
        let (asked, occasion) = (
            ResolvedQuery {
                on: Some(action.clone()),
                from: Some(doer.clone()),
                ..ResolvedQuery::by(Some(who.clone()))
            },
            self.occasion(0, 0),
        );
        let Some(mut thinker) = self.thinker(&asked, occasion) else { return 1 };
        let mut weigher = Weigher::new(thinker.program, thinker.state, thinker.minds);
        let tally = weigher.tally(&[Question { who: &who, doer, task: step }]).pop().unwrap_or_default();
        weigher.fault.inspect(|cause| thinker.notes.fault(format_args!("{cause}")));
        let (score, mut influences) =
            (thinker.consider(&asked, |now| now.volition(tally.sum(), thinker.minds)), Default::default());
        Tally::audit(&[&tally], Score(0), &mut influences);
        thinker.note_influences(influences);
        let (verb, label) = if score > 0.0 { (Verb::Accepted, "accepted") } else { (Verb::Refused, "refused") };
        let rule = thinker.goal(step).rule;
        thinker.record(Some(rule), Entry::new(verb, &action, [Value::Text(doer.clone())]).with(score, &[]));
        let (label, parts) = (label.to_owned(), tally.parts(thinker.program));
        let answer = Branch { label, score: Some(score), is_chosen: true, parts, ..Branch::default() };
        thinker.keep_decision(format!("{action}({doer})"), vec![answer], Vec::new());
        usize::from(score <= 0.0)
    }
}
