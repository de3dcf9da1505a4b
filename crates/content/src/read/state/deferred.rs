//! Uses of names that can only be checked once everything has been read.

use std::collections::BTreeMap;

use quipwright_lang::facts::Name;
use quipwright_program::RuleId;

use crate::report::Report;
use crate::source::Place;

/// What has to be checked of a name. `checks/names.rs` does each of these.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Check {
    /// Text with no quotes, which must not be the name of a fact.
    BareWord,
    /// A fact that is read where a variable has its name, and so has to exist.
    ShadowedFact,
    /// The argument of `played(…)`, which has to be a rule's id.
    PlayedRule,
    /// The rule in `otis->played(…)`, whose plays have to be kept by speaker.
    CountedPerSpeaker,
    /// An event that a rule answers, which something should raise.
    AnsweredEvent,
    /// An event that is sent to minds, which some rule should answer.
    SentEvent,
    /// A fact under `appraise`, which some rule should read.
    AppraisedFact,
    /// A fact under `means`, which should not be a near miss of a declared one.
    MeantFact,
    /// An argument of a fact that has to name an action or a kind of action.
    ActionName,
    /// An argument of a fact that should name an outcome.
    OutcomeName,
}

/// One use of a name, with the number of the rule that it is in.
pub struct NameUse {
    pub name: Name,
    pub place: Place,
    pub rule: Option<RuleId>,
}

/// The uses of names that wait for each [`Check`], in the order in which they were read.
#[derive(Default)]
pub struct DeferredChecks(BTreeMap<Check, Vec<NameUse>>);

impl DeferredChecks {
    /// `report` says which rule is being read.
    pub fn add(&mut self, check: Check, name: &Name, place: Place, report: &Report) {
        self.0.entry(check).or_default().push(NameUse { name: name.clone(), place, rule: report.rule });
    }

    pub fn waiting_for(&self, check: Check) -> &[NameUse] {
        self.0.get(&check).map_or(&[], Vec::as_slice)
    }

    /// Excuses all but the first `count` uses from this check.
    pub fn truncate(&mut self, check: Check, count: usize) {
        self.0.entry(check).or_default().truncate(count);
    }
}
