//! Memories, goals and plans, into their saved form and back.

use quipwright_lang::facts::{Count, Name, Value};
use quipwright_lang::limits;
use quipwright_lang::pool::PooledVec;
use quipwright_mind::journal::Cause;
use quipwright_mind::memory::EpisodicMemory;
use quipwright_mind::state::Mind;
use quipwright_mind::will::intention::{Intention, Pick, Task};
use quipwright_mind::will::schedule::Scheduler;
use quipwright_mind::will::state::{DecisionLog, ReviewPace, Shelf, Will};
use quipwright_program::Program;

use super::format;
use crate::world::save::format::{Character, U64AsString};
use crate::world::save::restore::Restorer;
use crate::world::save::values::{passed, text};

pub(super) fn memory(memory: &EpisodicMemory) -> format::Recollection {
    format::Recollection {
        time: U64AsString(memory.cause.time),
        event: text(memory.cause.event.as_ref()),
        from: text(memory.cause.from.as_ref()),
        details: memory.details.iter().map(|(name, value)| (name.to_string(), value.clone())).collect(),
        emotion: text(memory.emotion.as_ref()),
        feeling: Value::Number(memory.feeling),
        importance: Value::Number(memory.importance),
    }
}

fn pick(pick: &Pick) -> format::Pick {
    format::Pick {
        goal: pick.task.to_string(),
        option: pick.option.to_string(),
        context: text(pick.context.as_ref()),
        offered: pick.offered.iter().map(Name::to_string).collect(),
        paths: Value::Number(pick.paths),
        steps_left: (Count(pick.steps.start), Count(pick.steps.end)),
        progress: pick.progress,
    }
}

pub(super) fn will(program: &Program, will: &Will) -> format::Will {
    let task = |task: &Task| {
        let goal = &program.minds().agency.goals[task.goal].name;
        [goal].into_iter().chain(&task.args).map(Name::to_string).collect()
    };
    let intention = |own: &Intention| format::Intention {
        goal: task(&own.task),
        is_suspended: own.is_suspended,
        steps: own.steps.iter().map(task).collect(),
        running: own.running.map(U64AsString),
        steps_done: own.steps_done,
        odds: Value::Number(own.odds),
        plans_made: own.plans_made,
        granted: own.granted,
        next_grant: U64AsString(own.next_grant),
        picks: own.picks.iter().map(pick).collect(),
        not_before: (own.not_before > 0).then_some(U64AsString(own.not_before)),
        facts: passed(&own.facts),
    };
    let (quiet, second, count) = will.pace.parts();
    format::Will {
        intentions: will.intentions.iter().map(intention).collect(),
        review_at: will.review_at.map(U64AsString),
        quiet,
        reviews: (U64AsString(second), Count(count)),
        conversation: U64AsString(will.conversation),
        latest: will.latest.as_ref().map(memory),
        decisions: will.decisions.to_vec(),
        shelf: (!will.shelf.tasks.is_empty() || will.shelf.not_before > 0).then(|| format::Shelf {
            goals: will.shelf.tasks.iter().map(task).collect(),
            is_due: will.shelf.is_due,
            not_before: U64AsString(will.shelf.not_before),
        }),
    }
}

impl Restorer<'_> {
    pub(super) fn recollection(&self, saved: &format::Recollection) -> EpisodicMemory {
        EpisodicMemory {
            cause: Cause {
                time: saved.time.0,
                event: self.optional(saved.event.as_ref()),
                from: self.optional(saved.from.as_ref()),
            },
            details: saved.details.iter().map(|(name, value)| (self.name(name), self.value(value))).collect(),
            emotion: self.optional(saved.emotion.as_ref()),
            feeling: number(&saved.feeling),
            importance: number(&saved.importance),
        }
    }

    fn pick(&self, saved: &format::Pick) -> Pick {
        let label = |text: &str| self.resolve(text);
        Pick {
            goal: label(saved.goal.split('(').next().unwrap_or_default()),
            task: label(&saved.goal),
            option: label(&saved.option),
            context: self.optional(saved.context.as_ref()),
            offered: saved.offered.iter().map(|text| label(text)).collect(),
            paths: number(&saved.paths).max(1.0),
            steps: saved.steps_left.0.0..saved.steps_left.1.0,
            progress: saved.progress,
        }
    }

    /// `None` if it is gone, or now takes other arguments.
    fn task(&self, saved: &[String], is_step: bool) -> Option<Task> {
        let (agency, (name, args)) = (&self.program.minds().agency, saved.split_first()?);
        let goal = *agency.goal_by_name.get(&Name::from(name.as_str()))?;
        let fits = self.program.rules[agency.goals[goal].rule].parameters().len() == args.len();
        (fits && (!is_step || agency.is_action(goal)))
            .then(|| Task { goal, args: args.iter().map(|arg| self.name(arg)).collect() })
    }

    pub(super) fn will(&mut self, character: &Character) {
        let (Some(who), Some(saved)) =
            (self.optional(character.name.as_ref()), character.mind.as_ref().and_then(|mind| mind.will.as_ref()))
        else {
            return;
        };
        if self.set_aside.has_character(&who) {
            return;
        }
        let (mut intentions, lost) = (Vec::new(), self.dropped.len());
        for own in saved.intentions.iter().take(limits::INTENTIONS) {
            let name = own.goal.first().map_or("", String::as_str);
            let Some(task) = self.task(&own.goal, false) else {
                self.dropped.push(format!("the goal `{name}` of `{who}`: it is gone"));
                continue;
            };
            let mut intention = Intention::new(task);
            (intention.is_suspended, intention.steps_done, intention.odds) =
                (own.is_suspended, own.steps_done.min(u32::MAX >> 1), number(&own.odds));
            (intention.plans_made, intention.granted, intention.next_grant) =
                (own.plans_made, own.granted.min(limits::PLANNING_WORK), own.next_grant.0);
            match own.steps.iter().map(|step| self.task(step, true)).collect::<Option<PooledVec<_>>>() {
                Some(steps) => {
                    if !steps.is_empty() {
                        intention.running = own.running.map(|ends| ends.0);
                    }
                    intention.steps = steps;
                }
                None => self.dropped.push(format!(
                    "the plan of `{who}` for `{name}`: one of its actions is gone, so it will plan again"
                )),
            }
            intention.picks = own.picks.iter().map(|pick| self.pick(pick)).collect();
            (intention.not_before, intention.facts) =
                (own.not_before.map_or(0, |time| time.0), self.passed(&own.facts));
            intention.shrink();
            intentions.push(intention);
        }
        if !self.program.has_goals() || self.engine.state.cast.get(Some(&who)).is_none_or(|member| member.is_removed())
        {
            return;
        }
        let latest = saved.latest.as_ref().map(|memory| self.recollection(memory));
        let shelf = saved.shelf.as_ref().map(|shelf| Shelf {
            tasks: shelf.goals.iter().filter_map(|goal| self.task(goal, false)).take(limits::INTENTIONS).collect(),
            is_due: shelf.is_due,
            not_before: shelf.not_before.0,
        });
        let will = &mut Mind::find_or_add(&mut self.engine.state.cast, Some(&who)).will;
        let (second, count) = (saved.reviews.0.0.min(u64::MAX >> 1), saved.reviews.1.0.min(usize::MAX >> 1));
        *will = Will {
            intentions,
            review_at: will.review_at,
            pace: ReviewPace::from_parts(saved.quiet, second, count),
            conversation: saved.conversation.0,
            latest,
            decisions: DecisionLog::restored(saved.decisions.clone()),
            shelf: shelf.unwrap_or_default(),
        };
        let review_at =
            if self.dropped.len() > lost { Some(self.engine.state.now()) } else { saved.review_at.map(|time| time.0) };
        let mut scheduler = Scheduler::new(&mut self.engine.state, self.program);
        scheduler.set_review(&who, review_at);
        scheduler.mark_watchful(Some(&who));
    }
}

pub(super) fn number(value: &Value) -> f64 {
    value.as_number().unwrap_or(0.0)
}
