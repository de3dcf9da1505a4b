//! Gives the facts and characters in saved minds the names that they have today.

use quipwright_lang::facts::{Name, Value};

use quipwright_lang::key_of;
use quipwright_mind::beliefs::names;

use super::format;
use crate::world::save::format::Fact;
use crate::world::save::renames::Renamer;

impl Renamer<'_> {
    /// A plan or a context, which has names inside it, as in `ask(bob, bread)` and `HL.bob`.
    fn label(&self, label: &mut String) {
        const MARKS: [char; 5] = ['(', ',', ' ', ')', '.'];
        let mut renamed = String::new();
        for part in label.split_inclusive(MARKS) {
            let word = part.trim_end_matches(MARKS);
            let new = if renamed.is_empty() { None } else { self.characters.get(&Name::from(word)) };
            renamed.extend([new.map_or(word, Name::as_str), &part[word.len()..]]);
        }
        *label = renamed;
    }

    /// The name of a belief has a fact and characters inside it, as in `stole(bob)`.
    fn belief(&self, name: &mut Value) {
        let Some((topic, args)) = name.as_name().and_then(|name| names::parts_of(name, self.program)) else { return };
        let (mut topic, mut args) = (topic.to_string(), args.to_vec());
        self.fact_name(&mut topic);
        self.values(&mut args);
        if self.program.minds().is_hidden(&topic.as_str().into()) {
            *name = Value::Text(key_of(&topic.as_str().into(), &args).as_str().into());
        }
    }

    /// Renames inside the labels that a learner's markers and the evidence for beliefs are kept under.
    pub(in crate::world::save) fn labels(&self, fact: &mut Fact) {
        if self.program.purposes.of(&fact.name.as_str().into()).takes_beliefs() {
            for arg in &mut fact.args {
                self.belief(arg);
            }
        }
        if self.program.minds.as_ref().is_some_and(|minds| minds.terms.marker.as_str() == fact.name) {
            for arg in &mut fact.args {
                let mut label = arg.to_string();
                self.label(&mut label);
                *arg = Value::Text(label.as_str().into());
            }
        }
    }

    pub(in crate::world::save) fn recollections<'s>(
        &self,
        recollections: impl IntoIterator<Item = &'s mut format::Recollection>,
    ) {
        for recollection in recollections {
            self.people(&mut recollection.from);
            for (name, value) in &mut recollection.details {
                self.fact_name(name);
                self.value_of(name, Some(value));
            }
        }
    }

    pub(in crate::world::save) fn matches(&self, matches: &mut [format::Match]) {
        for found in matches {
            self.values(found.bindings.iter_mut().map(|(_, value)| value));
            for event in &mut found.events {
                self.people([&mut event.from, &mut event.to].into_iter().flatten());
                for (name, value) in &mut event.kept {
                    self.fact_name(name);
                    self.value_of(name, Some(value));
                }
            }
        }
    }

    pub(in crate::world::save) fn mind(&self, mind: &mut format::Mind) {
        for entry in mind.episodes.iter_mut().map(|episode| &mut episode.entry).chain(&mut mind.journal) {
            self.people(&mut entry.from);
            self.values(&mut entry.args);
        }
        self.people(mind.expected.iter_mut().map(|member| &mut member.of));
        self.recollections(&mut mind.memories);
        self.matches(&mut mind.matches);
        let Some(will) = &mut mind.will else { return };
        self.recollections(&mut will.latest);
        for task in will.shelf.iter_mut().flat_map(|shelf| &mut shelf.goals) {
            self.people(task.iter_mut().skip(1));
        }
        for intention in &mut will.intentions {
            self.facts(&mut intention.facts);
            for task in intention.steps.iter_mut().chain([&mut intention.goal]) {
                self.people(task.iter_mut().skip(1));
            }
            for pick in &mut intention.picks {
                for label in pick.offered.iter_mut().chain([&mut pick.goal, &mut pick.option]).chain(&mut pick.context)
                {
                    self.label(label);
                }
            }
        }
    }
}
