//! Takes up a goal that had no plan again, once the world has changed so that it has one.

use quipwright_core::write::Write;
use quipwright_lang::facts::{SECOND, ValueRef};
use quipwright_lang::limits;
use quipwright_lang::pool::PooledVec;

use super::{deliberate, goals, tasks};
use crate::agent::Agent;
use crate::state::Mind;

/// Looks for a plan for each shelved goal, if something that plans depend on has changed. It does so once a second at most.
pub(super) fn retry_shelved_goals(agent: &mut Agent<'_>) {
    let now = agent.state.now();
    let Some(shelf) = Mind::find_mut(&mut agent.state.cast, agent.who.as_ref()).map(|mind| &mut mind.will.shelf) else {
        return;
    };
    if !shelf.is_due {
        return;
    } else if now < shelf.not_before {
        let wait = shelf.not_before - now;
        return goals::review_in(agent, wait);
    }
    (shelf.is_due, shelf.not_before) = (false, now.saturating_add(SECOND));
    let budget = deliberate::setting(agent, &agent.minds.terms.budget, limits::PLANNING_WORK);
    for task in PooledVec::from(&agent.mind().will.shelf.tasks[..]) {
        let goal = agent.goal(&task);
        let is_called_for = !goal.starts_itself
            || agent.read_beliefs(|now| tasks::tasks_of(now, task.goal).any(|fitting| fitting == task));
        if !is_called_for || goals::is_about_the_removed(agent, &task) {
            // With no status, it starts itself the next time that its `when` holds. Any write to `wants` clears the shelf.
            goals::set_status(agent, &task, None, None);
            agent.write(&Write::lasting(agent.who.as_ref(), &goal.wanted, &task.refs(), None));
        } else if deliberate::deliberate(agent, &task, budget, &mut PooledVec::new(), &[], false).steps.is_some() {
            agent.set(&goal.wanted, &task.refs(), ValueRef::Flag(true));
        }
    }
}
