//! The names of characters who have left the world.

use std::collections::VecDeque;

use quipwright_lang::facts::{Name, NameMap};

/// The characters who were spawned in play, and have been removed.
#[derive(Clone, Default)]
pub struct RemovedCharacters {
    names: NameMap<()>,
    /// Those who may yet be forgotten, the oldest first. Each kind has its own queue, so rats cannot push out a boss.
    queues: Vec<(Option<Name>, VecDeque<Name>)>,
    /// Those whom the rules or the world's facts name.
    unforgettable: Vec<Name>,
}

impl RemovedCharacters {
    pub(crate) fn contains(&self, name: &Name) -> bool {
        self.names.contains_key(name)
    }

    pub fn queues(&self) -> &[(Option<Name>, VecDeque<Name>)] {
        &self.queues
    }

    pub fn unforgettable(&self) -> &[Name] {
        &self.unforgettable
    }

    fn queue(&mut self, kind: Option<&Name>) -> &mut VecDeque<Name> {
        let place = self.queues.iter().position(|(own, _)| own.as_ref() == kind).unwrap_or(self.queues.len());
        if place == self.queues.len() {
            self.queues.push((kind.cloned(), VecDeque::new()));
        }
        &mut self.queues[place].1
    }

    pub fn add(&mut self, name: &Name, kind: Option<&Name>) {
        self.names.insert(name.clone(), ());
        self.queue(kind).push_back(name.clone());
    }

    pub fn add_unforgettable(&mut self, name: &Name) {
        self.names.insert(name.clone(), ());
        self.unforgettable.push(name.clone());
    }

    /// The character has been spawned again.
    pub(crate) fn take_back(&mut self, name: &Name) {
        if self.names.remove(name).is_some() {
            self.unforgettable.retain(|other| other != name);
            for (_, queue) in &mut self.queues {
                queue.retain(|other| other != name);
            }
        }
    }

    /// Takes out the oldest of a kind that has more than `most`. A quarter go together, since forgetting looks at all of
    /// the world's own facts.
    pub(crate) fn take_surplus(&mut self, kind: Option<&Name>, most: usize) -> Vec<Name> {
        let queue = self.queue(kind);
        let count = if queue.len() > most { queue.len() - most + (most / 4).saturating_sub(1) } else { 0 };
        let oldest: Vec<_> = queue.drain(..count).collect();
        for name in &oldest {
            self.names.remove(name);
        }
        oldest
    }
}
