//! A character thinks its goals over: takes up new ones, ends those that are over, and settles which go ahead.

use super::values::Held;
use super::{Intention, Task};
use crate::facts::{Name, Nanos, Purpose, Value, ValueRef};
use crate::lang::{Comparison, Condition, Facts, Location};
use crate::limits;
use crate::mind::agency::{Goal, GoalKind};
use crate::mind::{Minds, Part, Topic};
use crate::world::mind::thinker::{Inherited, Thinker};
use crate::world::mind::{Entry, Verb};
use crate::world::situation::Situation;
use crate::world::state::Write;

const SECOND: Nanos = 1_000_000_000;
/// How often a plan in the making gets more work.
const PLANNING_SLICE: Nanos = SECOND / 50;
/// How long a need, or a state to maintain, is left alone after it could not be met.
const REST_AFTER_FAILURE: Nanos = 30 * SECOND;

/// What the world has to do for the character next.
pub(super) enum Next {
    Start(usize),
    /// With whether it worked.
    Finish(usize, bool),
    Conclude(usize, bool),
}

/// How an intention stands at this moment.
struct Standing {
    at: usize,
    kind: GoalKind,
    urgency: f64,
    is_met: bool,
    is_resting: bool,
    is_engaged: bool,
    /// The facts that it wants, each with its value.
    wishes: Vec<Write>,
}

impl Situation<'_> {
    /// The fact and the value that a term asks for outright.
    fn wish(&self, term: &Condition) -> Option<Write> {
        let (fact, value) = match term {
            Condition::IsTrue(fact) => (fact, Value::Flag(true)),
            Condition::Not(inner) if let Condition::IsTrue(fact) = &**inner => (fact, Value::Flag(false)),
            Condition::Compare(fact, Comparison::Equal, value) => (fact, value.evaluate(self)?.to_value()),
            _ => return None,
        };
        Some(Write { value: Some(value), ..self.plan_write(fact, None, None).ok()? })
    }

    /// How far a need is below its threshold.
    fn shortfall(&self, goal: &Goal) -> Option<f64> {
        let (level, threshold) = goal.need.as_ref()?;
        Some(self.quantity(threshold) - self.number(level, &[])?)
    }

    fn has_status(&self, goal: &Goal, task: &Task, wanted: &[&str]) -> bool {
        self.value(&Location::of(&goal.status, &task.refs()))
            .and_then(ValueRef::text)
            .is_some_and(|status| wanted.contains(&status.folded()))
    }

    fn standing(
        &self,
        at: usize,
        intention: &Intention,
        held: &[Held<'_>],
        me: &Name,
        minds: &Minds,
    ) -> Option<Standing> {
        let (task, goal) = (&intention.task, &minds.agency.goals[intention.task.goal as usize]);
        let role_weight = self.role_for(task, held, minds).flatten().map_or(1.0, |held| held.weight);
        self.imagining(me, self.rule_of(task, minds), &task.args, &[], |now| {
            let numbers = [now.quantity(&goal.weight), role_weight, now.shortfall(goal).unwrap_or(1.0)];
            Some(Standing {
                at,
                kind: if now.flag(&goal.commanded, &task.refs()) { GoalKind::Command } else { goal.kind },
                urgency: now.formula_number(&minds.terms.urgency, &numbers).unwrap_or(0.0),
                is_met: !goal.aim.terms.is_empty() && now.all_hold(&goal.aim.terms),
                is_resting: goal.is_maintained && now.has_status(goal, task, &["failed"]),
                is_engaged: !intention.is_suspended && !intention.steps.is_empty(),
                wishes: goal.aim.terms.iter().filter_map(|term| now.wish(term)).collect(),
            })
        })
    }
}

impl<'a> Thinker<'a> {
    pub(super) fn goal(&self, task: &Task) -> &'a Goal {
        &self.minds.agency.goals[task.goal as usize]
    }

    pub(super) fn intention(&mut self, at: usize) -> &mut Intention {
        &mut self.mind().will.intentions[at]
    }

    fn intentions(&self) -> &[Intention] {
        self.state.mind_of(self.book, self.who.as_ref()).map_or(&[], |mind| &mind.will.intentions)
    }

    pub(super) fn note(&mut self, verb: Verb, task: &Task) {
        let goal = self.goal(task);
        // An action that is a goal by itself has a step to show for it.
        if !self.minds.agency.is_action(task.goal) || matches!(verb, Verb::Failed | Verb::Suspended) {
            self.record(Some(goal.rule), Entry::new(verb, &goal.name, task.values()));
        }
    }

    /// `None` for no status. With `lasts`, it is forgotten after that time.
    fn set_status(&mut self, task: &Task, status: Option<&str>, lasts: Option<Nanos>) {
        let value = status.map(|status| Value::Text(self.book.vocabulary.names.resolve(status)));
        let write = Write::lasting(self.who.as_ref(), &self.goal(task).status, &task.refs(), value);
        if lasts.is_some()
            || self.believing(|now, _| now.read(&write.name, &task.refs()).map(ValueRef::to_value)) != write.value
        {
            self.state.write(
                self.book,
                &Write { expires: lasts.map_or(Nanos::MAX, |lasts| self.state.now.saturating_add(lasts)), ..write },
            );
        }
    }

    pub(super) fn review_in(&mut self, wait: Nanos) {
        if let Some(me) = &self.who {
            self.state.review_by(self.book, me, self.state.now.saturating_add(wait));
        }
    }

    /// Raises `progress.WORD`, from which hope and fear can be had.
    pub(super) fn report_progress(&mut self, word: &str, task: &Task, likelihood: f64) {
        let (goal, terms, names) = (self.goal(task), &self.minds.terms, &self.book.vocabulary.names);
        let topic = Topic::new(names.resolve(&format!("progress.{word}")), names);
        if self.is_answered(&topic) && !self.minds.agency.is_action(task.goal) {
            let stakes = self.believing(|now, me| {
                now.imagining(me, now.rule_of(task, self.minds), &task.args, &[], |now| now.quantity(&goal.weight))
            });
            let facts = [
                (&terms.pursuit, Value::Text(goal.name.clone())),
                (&terms.odds, Value::Number(likelihood)),
                (&terms.stakes, Value::Number(stakes)),
            ];
            self.cause.event = Some(topic.name.clone());
            let asked = self.own_event(
                Some(&topic.name),
                task.args.first(),
                facts.map(|(name, value)| Write::passed(name, Some(value))).into(),
            );
            self.raise(&topic, asked, Some(goal.rule), Inherited { trauma: 0.0, ignores_habit: true });
            self.choose();
        }
    }

    pub(super) fn report_likelihood(&mut self, at: usize) {
        let Intention { task, odds, steps_done, steps, .. } = self.intention(at);
        let (task, numbers) = (task.clone(), [*odds, f64::from(*steps_done), steps.len() as f64]);
        if let Some(likelihood) = self.believing(|now, _| now.formula_number(&self.minds.terms.likelihood, &numbers)) {
            self.report_progress("made", &task, likelihood.clamp(0.0, 1.0));
        }
    }

    /// Has the character want each goal that starts itself, and whose time has come.
    fn take_up_goals(&mut self) {
        let minds = self.minds;
        let (mut wanted, mut unwatched, mut wait) = (Vec::new(), Vec::new(), Nanos::MAX);
        self.believing(|now, me| {
            let held = now.roles(minds);
            for (number, goal) in (0..).zip(&minds.agency.goals).filter(|(_, goal)| goal.starts_itself) {
                let rule = &self.book.rules[goal.rule as usize];
                for task in now.fitting(rule).into_iter().map(|binding| Task { goal: number, args: binding.characters })
                {
                    if now.role_for(&task, &held, minds).is_none()
                        || now.flag(&goal.wanted, &task.refs())
                        || now.has_status(goal, &task, &["done", "failed"])
                    {
                        continue;
                    }
                    let shortfall = now.imagining(me, rule, &task.args, &[], |now| now.shortfall(goal));
                    let Some(((level, _), ahead)) =
                        goal.need.as_ref().zip(shortfall.map(|shortfall| -shortfall).filter(|ahead| *ahead >= 0.0))
                    else {
                        wanted.extend((goal.need.is_none() || shortfall.is_some()).then_some(task));
                        continue;
                    };
                    let drain = self
                        .book
                        .vocabulary
                        .declaration(level)
                        .and_then(|level| now.number(level.drain.as_ref()?, &[]));
                    if let Some(rate) = drain.filter(|rate| *rate > 0.0) {
                        wait = wait.min(((ahead / rate * 3.6e12) as Nanos).saturating_add(PLANNING_SLICE));
                        unwatched.extend(now.given(&Location::of(level, &[])).is_none().then_some(level));
                    }
                }
            }
        });
        // A level drains from when it was last written.
        unwatched.into_iter().for_each(|level| _ = self.add(level, &[], 0.0));
        wanted.iter().for_each(|task| self.set(&self.goal(task).wanted, &task.refs(), ValueRef::Flag(true)));
        self.review_in(wait);
    }

    /// Makes the intentions agree with the `wants` and `commanded` facts.
    fn follow_wants(&mut self) {
        let (book, minds) = (self.book, self.minds);
        let facts =
            self.state.memory_of(book, false, self.who.as_ref()).into_iter().flat_map(|memory| memory.facts.iter());
        let task = |fact: &crate::facts::Stored| match book.vocabulary.declaration(&fact.name)?.purpose {
            Purpose::Want(goal) if fact.value.by_ref().is_true() => {
                let args = fact.args.iter().map(|arg| {
                    arg.as_name().map_or_else(
                        || Name::from(arg.to_string().as_str()),
                        |name| book.vocabulary.as_declared(name).clone(),
                    )
                });
                Some(Task { goal, args: args.collect() })
            }
            _ => None,
        };
        let mut wanted: Vec<_> = facts.filter_map(task).collect();
        wanted.sort_by_cached_key(|task| task.label(minds).to_lowercase());
        let held = self.believing(|now, _| now.roles(minds));
        while let Some(at) = self.intentions().iter().position(|own| {
            let lacks_role = || {
                self.believing(|now, _| {
                    now.role_for(&own.task, &held, minds).is_none()
                        && !now.flag(&self.goal(&own.task).commanded, &own.task.refs())
                })
            };
            !wanted.contains(&own.task) || lacks_role()
        }) {
            let task = self.end(at, None);
            self.note(Verb::Dropped, &task);
            wanted.retain(|other| *other != task);
        }
        for task in wanted {
            let is_twin =
                |own: &Intention| own.task == task || (own.task.goal == task.goal && self.goal(&task).is_unique);
            if self.intentions().len() < limits::INTENTIONS && !self.intentions().iter().any(is_twin) {
                self.mind().will.intentions.push(Intention::new(task.clone()));
                self.set_status(&task, Some("pursuing"), None);
                self.note(Verb::Adopted, &task);
                self.report_progress("begun", &task, 0.5);
            }
        }
    }

    /// Ends an intention, with whether it was achieved if it came to that. A state to maintain only rests.
    pub(super) fn end(&mut self, at: usize, is_achieved: Option<bool>) -> Task {
        self.cancel(at);
        let task = self.intention(at).task.clone();
        let goal = self.goal(&task);
        let status = is_achieved.map(|is_achieved| if is_achieved { "done" } else { "failed" });
        let recurs = goal.is_maintained || goal.need.is_some();
        let rest = goal.again.or(recurs.then_some(if is_achieved == Some(true) { 0 } else { REST_AFTER_FAILURE }));
        self.set_status(&task, status, rest);
        if goal.is_maintained && is_achieved.is_some() {
            *self.intention(at) = Intention::new(task.clone());
        } else {
            self.mind().will.intentions.remove(at);
            for fact in [&goal.wanted, &goal.commanded] {
                self.state.write(self.book, &Write::lasting(self.who.as_ref(), fact, &task.refs(), None));
            }
        }
        task
    }

    fn suspend(&mut self, at: usize, is_suspended: bool) {
        if std::mem::replace(&mut self.intention(at).is_suspended, is_suspended) != is_suspended {
            let task = self.intention(at).task.clone();
            self.set_status(&task, Some(if is_suspended { "suspended" } else { "pursuing" }), None);
            self.note(if is_suspended { Verb::Suspended } else { Verb::Resumed }, &task);
        }
        if is_suspended {
            self.cancel(at);
        }
    }

    /// Sees that an intention has a next step that can be taken. `Ok(false)` if it is still planning, and `Err` if there is no way.
    fn make_ready(&mut self, at: usize) -> Result<bool, ()> {
        let (terms, now) = (&self.minds.terms, self.state.now);
        if self.intention(at).running.is_some() || self.check_next_step(at) {
            return Ok(true);
        }
        let [budget, pace] = [&terms.budget, &terms.pace].map(|setting| self.setting(setting, limits::PLANNING_WORK));
        let intention = self.intention(at);
        if intention.granted > 0 && now < intention.next_grant {
            let wait = intention.next_grant - now;
            self.review_in(wait);
            return Ok(false);
        } else if intention.plans_made >= limits::ATTEMPTS {
            return Err(());
        }
        (intention.granted, intention.next_grant) =
            ((intention.granted + pace).min(budget), now.saturating_add(PLANNING_SLICE));
        let (task, granted, mut searches) =
            (intention.task.clone(), intention.granted, std::mem::take(&mut intention.searches));
        let mut made = self.deliberate(&task, granted, &mut searches, true);
        if made.is_cut_short && granted < budget {
            self.intention(at).searches = searches;
            self.review_in(PLANNING_SLICE);
            return Ok(false);
        }
        self.note_decision(&task, &mut made);
        let goal = self.goal(&task);
        let settled = Some(std::mem::take(&mut made.second_best)).filter(|_| goal.settles);
        let Some(steps) = made.steps.or(settled).filter(|steps| !steps.is_empty()) else {
            self.notes.remark(format_args!("`{}` found no plan for {}", self.name(), made.out_of_reach.join("; ")));
            return Err(());
        };
        let entry = Entry::new(Verb::Planned, &goal.name, task.values())
            .with(self.cost_of(&steps), &[steps.len() as f64, made.odds]);
        self.record(Some(goal.rule), entry);
        let intention = self.intention(at);
        (intention.steps, intention.odds, intention.granted, intention.plans_made) =
            (steps, made.odds, 0, intention.plans_made + 1);
        self.report_likelihood(at);
        self.review_in(0);
        Ok(false)
    }

    pub(super) fn review(&mut self) -> Option<Next> {
        if self.is_off(Part::Goals) {
            return None;
        }
        self.take_up_goals();
        self.follow_wants();
        if let Some(next) = (0..self.intentions().len()).find_map(|at| self.check_running(at)) {
            return Some(next);
        }
        let minds = self.minds;
        let mut standings: Vec<_> = self.believing(|now, me| {
            let held = now.roles(minds);
            self.intentions()
                .iter()
                .enumerate()
                .filter_map(|(at, own)| now.standing(at, own, &held, me, minds))
                .collect()
        });
        let is_dormant = |own: &Standing, intention: &Intention| {
            own.is_resting || (own.is_met && intention.plans_made == 0 && self.goal(&intention.task).is_maintained)
        };
        let dormant: Vec<_> =
            standings.iter().filter(|own| is_dormant(own, &self.intentions()[own.at])).map(|own| own.at).collect();
        if let Some(met) = standings.iter().find(|own| own.is_met && !dormant.contains(&own.at)) {
            return Some(Next::Conclude(met.at, true));
        }
        // A need that is being met keeps its place among needs, so that nobody dithers between two.
        let class = |own: &Standing| {
            (own.kind == GoalKind::Command, own.kind != GoalKind::Need, own.kind == GoalKind::Need && own.is_engaged)
        };
        standings.sort_by(|left, right| {
            class(right)
                .cmp(&class(left))
                .then(right.urgency.total_cmp(&left.urgency))
                .then(right.is_engaged.cmp(&left.is_engaged))
        });
        self.allot(&standings, &dormant)
    }

    /// Lets each intention go ahead, the most urgent first, unless it needs something that one before it has.
    fn allot(&mut self, standings: &[Standing], dormant: &[usize]) -> Option<Next> {
        let agency = &self.minds.agency;
        let live: Vec<_> = standings
            .iter()
            .filter(|own| !dormant.contains(&own.at))
            .map(|own| (self.intentions()[own.at].task.goal, own.kind))
            .collect();
        let mut are_needs_barred = live.iter().any(|(goal, kind)| *kind != GoalKind::Need && !agency.is_action(*goal));
        let (mut taken, mut wished, mut next) = (Vec::<&Name>::new(), Vec::<&Write>::new(), None);
        for Standing { at, kind, wishes, .. } in standings {
            let task = self.intention(*at).task.clone();
            let goal = self.goal(&task);
            let is_barred = live.iter().any(|(other, _)| agency.goals[*other as usize].inhibits.contains(&task.goal))
                || (*kind == GoalKind::Need && are_needs_barred)
                || goal.uses.iter().any(|thing| taken.contains(&thing))
                || wishes
                    .iter()
                    .any(|wish| wished.iter().any(|other| other.is_to_same_fact(wish) && other.value != wish.value));
            if dormant.contains(at) {
                wished.extend(wishes.iter().filter(|_| !is_barred));
                continue;
            }
            let Ok(is_ready) = (if is_barred { Ok(false) } else { self.make_ready(*at) }) else {
                return Some(Next::Conclude(*at, false));
            };
            let step = self.intention(*at).steps.first().map(|step| &agency.actions[step.goal as usize]);
            let uses = step.into_iter().flat_map(|action| &action.uses);
            let is_barred = is_barred || uses.clone().any(|thing| taken.contains(&thing));
            self.suspend(*at, is_barred);
            if !is_barred {
                taken.extend(goal.uses.iter().chain(uses));
                wished.extend(wishes);
                are_needs_barred |= *kind == GoalKind::Need;
                next = next.or((is_ready && self.intention(*at).running.is_none()).then_some(Next::Start(*at)));
            }
        }
        next
    }
}
