//! Gives the facts and characters in saved minds the names that they have today.

use quipwright_lang::facts::{Name, Value};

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

    /// What a learner has marked is kept under such labels.
    pub(in crate::world::save) fn marker(&self, fact: &mut Fact) {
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

    pub(in crate::world::save) fn mind(&self, mind: &mut format::Mind) {
        for entry in mind.episodes.iter_mut().map(|episode| &mut episode.entry).chain(&mut mind.journal) {
            self.people(&mut entry.from);
            self.values(&mut entry.args);
        }
        self.people(mind.expected.iter_mut().map(|member| &mut member.of));
        self.recollections(&mut mind.memories);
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
