//! The names that planning goes by, such as `ask(bob, bread)`. Random draws and a learner's markers are keyed on their
//! text, so each is written and read once, and after that is found by what it was written from.

use std::cell::RefCell;

use hashbrown::HashTable;
use quipwright_lang::facts::{Args, Name, NameMap, Value, ValueRef, key_hash, stable_hash};
use quipwright_lang::limits;
use quipwright_program::Program;
use smallvec::SmallVec;

/// A name that the engine has written.
#[derive(Clone)]
pub(crate) struct Label {
    pub(crate) name: Name,
    /// Unlike the name's own hash, it tells letter cases apart.
    pub(crate) draw_key: u64,
}

/// Tells labels apart that are written differently from the same parts.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Task,
    /// An authored plan with its first step.
    PlanAndStep,
    /// An action with the one who offers it.
    Offer,
    /// What a learner tells an occasion apart by.
    Context,
    /// The option of taking no more steps.
    Stop,
    /// One of a rule's terms.
    Term,
    Belief,
}

/// One label, with what it was written from.
#[derive(Clone)]
struct Entry {
    hash: u64,
    form: Form,
    subject: Name,
    parts: SmallVec<[Value; 2]>,
    label: Label,
}

/// The labels that have been written lately. It only saves work, so it can be emptied at any time.
#[derive(Clone, Default)]
pub(crate) struct Labels {
    entries: RefCell<HashTable<Entry>>,
    /// What the names of beliefs have been read as.
    parts: RefCell<NameMap<(Name, Args)>>,
}

fn is_written_alike(kept: &Value, given: &ValueRef<'_>) -> bool {
    match (kept.by_ref(), *given) {
        (ValueRef::Text(kept), ValueRef::Text(given)) => kept.is_spelled_as(given),
        (ValueRef::Flag(kept), ValueRef::Flag(given)) => kept == given,
        (ValueRef::Number(kept), ValueRef::Number(given)) => kept == given,
        _ => false,
    }
}

impl Label {
    pub(crate) fn new(text: &str, program: &Program) -> Self {
        Self { name: program.vocabulary.names.resolve(text), draw_key: stable_hash(text) }
    }
}

impl Labels {
    /// `write` gives the label, if it is not kept yet.
    pub(crate) fn get(
        &self,
        form: Form,
        subject: &Name,
        parts: &[ValueRef<'_>],
        write: impl FnOnce() -> Label,
    ) -> Label {
        let (hash, mut entries) = (key_hash(subject, parts.iter().copied()), self.entries.borrow_mut());
        let is_it = |entry: &Entry| {
            (entry.form, entry.parts.len()) == (form, parts.len())
                && entry.subject.is_spelled_as(subject)
                && entry.parts.iter().zip(parts).all(|(kept, given)| is_written_alike(kept, given))
        };
        if let Some(entry) = entries.find(hash, is_it) {
            return entry.label.clone();
        }
        if entries.len() >= limits::KEPT_LABELS {
            entries.clear();
        }
        let (subject, parts, label) = (subject.clone(), parts.iter().map(|part| part.to_value()).collect(), write());
        entries.insert_unique(hash, Entry { hash, form, subject, parts, label: label.clone() }, |entry| entry.hash);
        label
    }

    /// `read` gives the parts of a label, if they are not kept yet.
    pub(crate) fn parts_of(&self, label: &Name, read: impl FnOnce() -> Option<(Name, Args)>) -> Option<(Name, Args)> {
        let mut kept = self.parts.borrow_mut();
        if !kept.contains_key(label) {
            if kept.len() >= limits::KEPT_LABELS {
                kept.clear();
            }
            kept.insert(label.clone(), read()?);
        }
        kept.get(label).cloned()
    }

    /// Lets go of the names of characters who have left.
    pub(crate) fn clear(&mut self) {
        *self = Self::default();
    }
}
