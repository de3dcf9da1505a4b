//! The events that a character is waiting for.

use quipwright_core::write::{Write, Writes, by_ref};
use quipwright_lang::facts::{Name, Nanos, SECOND, Value, ValueRef};
use quipwright_lang::pool::PooledVec;
use quipwright_program::RuleId;
use quipwright_program::mind::Terms;

use crate::effects::Utility;
use crate::memory::reserve_one;

/// One event that would meet an open expectation. Those of one kind and one character form a group.
#[derive(Clone)]
pub struct Expectation {
    pub event: Name,
    /// Who is to do it, which may be `anyone`.
    pub of: Name,
    pub until: Nanos,
    /// While the character is saying a line that only the game can end, how long it will wait after that.
    pub after_line: Option<Nanos>,
    pub utility: Utility,
    pub rule: Option<RuleId>,
    /// It is an onlooker's, so it is met whoever it is done to.
    pub is_onlookers: bool,
    /// It came after its deadline. That earns nothing, but its group can no longer be unmet.
    pub came_late: bool,
}

impl Expectation {
    fn is_in(&self, group: &Write) -> bool {
        group.args.iter().map(Value::as_name).eq([Some(self.event.kind()), Some(&self.of)])
    }

    /// Whether these arguments of `expecting` name this very option, as `greet.wave` does and `greet` does not.
    fn is_named_by(&self, args: &[ValueRef<'_>]) -> bool {
        let own = [&self.event, &self.of].map(ValueRef::Text);
        self.event != *self.event.kind() && matches!(args, [event, of] if own[0] == *event && own[1].is_same_key(*of))
    }

    pub(crate) fn is_open(&self, now: Nanos) -> bool {
        self.until >= now || self.after_line.is_some()
    }
}

/// The members of a character's open expectations, at most one for each event and doer. Each group of them is also an
/// `expecting` fact, and the methods here name a group by a write to that fact.
#[derive(Clone, Default)]
pub struct Expectations(Vec<Expectation>);

impl FromIterator<Expectation> for Expectations {
    fn from_iter<I: IntoIterator<Item = Expectation>>(members: I) -> Self {
        Self(Vec::from_iter(members))
    }
}

impl Expectations {
    pub fn iter(&self) -> impl Iterator<Item = &Expectation> {
        self.0.iter()
    }

    pub(crate) fn in_group(&self, group: &Write) -> impl Iterator<Item = &Expectation> {
        self.0.iter().filter(|member| member.is_in(group))
    }

    /// Whether these arguments of `expecting` name one option, and it can still be met.
    pub(crate) fn has_open_option(&self, args: &[ValueRef<'_>], now: Nanos) -> bool {
        self.0.iter().any(|member| member.is_named_by(args) && member.is_open(now))
    }

    pub(crate) fn insert(&mut self, member: Expectation) {
        self.0.retain(|old| (&old.event, &old.of) != (&member.event, &member.of));
        reserve_one(&mut self.0);
        self.0.push(member);
    }

    pub(crate) fn note_lateness(&mut self, group: &Write, event: &Name) {
        for member in self.0.iter_mut().filter(|member| member.is_in(group)) {
            member.came_late |= event.with_kinds().any(|name| *name == member.event);
        }
    }

    pub(crate) fn take_group(&mut self, group: &Write) -> PooledVec<Expectation> {
        self.0.extract_if(.., |member| member.is_in(group)).collect()
    }

    /// Drops the whole group or the one option that `unset` names. If that was the last option of a group, returns the
    /// write that closes the group.
    pub(crate) fn cancel(&mut self, unset: &Write) -> Option<Write> {
        self.0.retain(|member| !member.is_in(unset));
        let args = by_ref(&unset.args);
        let option = self.0.remove(self.0.iter().position(|member| member.is_named_by(&args))?);
        let group = Write {
            args: [option.event.kind().clone(), option.of].map(Value::Text).into_iter().collect(),
            ..unset.clone()
        };
        if self.0.iter().any(|member| member.is_in(&group)) { None } else { Some(group) }
    }

    /// Moves the deadlines in a group that have not passed to `until`, unless they are later.
    pub(crate) fn extend(&mut self, group: &Write, until: Nanos, now: Nanos) {
        for member in self.0.iter_mut().filter(|member| member.is_in(group) && member.until >= now) {
            member.until = member.until.max(until);
        }
    }

    /// Starts again each deadline that counts from the end of the character's line. Returns the writes that give their
    /// groups the new deadlines.
    pub(crate) fn restart(&mut self, who: Option<&Name>, terms: &Terms, has_line_ended: bool, now: Nanos) -> Writes {
        let mut groups = Writes::new();
        for member in &mut self.0 {
            let Some(mut wait) = member.after_line else { continue };
            if has_line_ended {
                member.after_line = None;
            } else {
                // A second at least, so that tiny deadlines cannot flood the agenda.
                wait = wait.max(SECOND);
            }
            member.until = now.saturating_add(wait).min(Nanos::MAX - 1);
            let args = [member.event.kind(), &member.of].map(ValueRef::Text);
            groups.push(Write::lasting(who, &terms.expecting, &args, Some(Value::Flag(true))));
        }
        for group in groups.iter_mut() {
            group.expires = self.in_group(group).map(|member| member.until).max().unwrap_or(now);
        }
        groups
    }
}
