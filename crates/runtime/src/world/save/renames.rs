//! Gives the facts and characters of a save the names that they have today, by `was`.

use quipwright_lang::facts::{FactType, Name, NameMap, Value};
use quipwright_program::Program;

use super::format;

/// Replaces the former names of facts and characters throughout a save.
struct Renamer<'a> {
    program: &'a Program,
    characters: NameMap<Name>,
}

pub(super) fn apply(program: &Program, saved: &mut format::World) {
    // In a save from after the rename, the old name is somebody else's.
    let declared = saved.characters.iter().filter(|character| character.is_declared);
    let declared: Vec<_> = declared.filter_map(|character| character.name.as_deref().map(Name::from)).collect();
    let mut characters = program.lexicon.former.characters.clone();
    characters.retain(|_, new| !declared.contains(new));
    if !characters.is_empty() || !program.lexicon.former.facts.is_empty() {
        Renamer { program, characters }.world(saved);
    }
}

impl Renamer<'_> {
    fn people<'s>(&self, names: impl IntoIterator<Item = &'s mut String>) {
        for name in names {
            if let Some(new) = self.characters.get(&Name::from(name.as_str())) {
                *name = new.to_string();
            }
        }
    }

    fn values<'s>(&self, values: impl IntoIterator<Item = &'s mut Value>) {
        for value in values {
            if let Some(new) = value.as_name().and_then(|name| self.characters.get(name)) {
                *value = Value::Text(new.clone());
            }
        }
    }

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

    /// Beliefs about a fact are renamed with it. Returns whether the name has changed.
    fn fact_name(&self, name: &mut String) -> bool {
        let own = name.trim_start_matches("believed.");
        let Some(new) = self.program.lexicon.former.facts.get(&Name::from(own)) else { return false };
        *name = format!("{}{new}", &name[..name.len() - own.len()]);
        true
    }

    /// Plain text is left as it was typed, even if it is spelled as a former name.
    fn value_of(&self, fact: &str, value: Option<&mut Value>) {
        let declaration = self.program.vocabulary.declaration_or_any(Some(&Name::from(fact)));
        if declaration.holds != FactType::Text || declaration.names_character {
            self.values(value);
        }
    }

    fn facts(&self, facts: &mut Vec<format::Fact>) {
        let (mut renamed, mut others) = (Vec::new(), Vec::new());
        for mut fact in facts.drain(..) {
            let is_renamed = self.fact_name(&mut fact.name);
            self.values(&mut fact.args);
            self.value_of(&fact.name, fact.value.as_mut());
            self.people(&mut fact.of);
            if self.program.minds.as_ref().is_some_and(|minds| minds.terms.marker.as_str() == fact.name) {
                for arg in &mut fact.args {
                    let mut label = arg.to_string();
                    self.label(&mut label);
                    *arg = Value::Text(label.as_str().into());
                }
            }
            if is_renamed { renamed.push(fact) } else { others.push(fact) }
        }
        // Where a save has a fact under both names, the newer is written last and stands.
        facts.extend(renamed.into_iter().chain(others));
    }

    fn memory(&self, memory: &mut format::Memory) {
        self.facts(&mut memory.facts);
        for play in memory.rules_played.iter_mut().chain(&mut memory.lines_played) {
            self.values(&mut play.args);
        }
    }

    fn recollections<'s>(&self, recollections: impl IntoIterator<Item = &'s mut format::Recollection>) {
        for recollection in recollections {
            self.people(&mut recollection.from);
            for (name, value) in &mut recollection.details {
                self.fact_name(name);
                self.value_of(name, Some(value));
            }
        }
    }

    fn mind(&self, mind: &mut format::Mind) {
        for entry in mind.episodes.iter_mut().map(|episode| &mut episode.entry).chain(&mut mind.journal) {
            self.people(&mut entry.from);
            self.values(&mut entry.args);
        }
        self.people(mind.expected.iter_mut().map(|member| &mut member.of));
        self.recollections(&mut mind.memories);
        let Some(will) = &mut mind.will else { return };
        self.recollections(&mut will.latest);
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

    fn follow_ups(&self, follow_ups: &mut [format::FollowUp]) {
        for follow_up in follow_ups {
            self.people([&mut follow_up.ask, &mut follow_up.issuer, &mut follow_up.from].into_iter().flatten());
            self.facts(&mut follow_up.facts);
        }
    }

    fn world(&self, world: &mut format::World) {
        self.memory(&mut world.memory);
        for character in &mut world.characters {
            self.people(character.name.iter_mut().chain(character.earshot.iter_mut().flatten()));
            self.memory(&mut character.memory);
            if let Some(mind) = &mut character.mind {
                self.mind(mind);
            }
        }
        for conversation in &mut world.conversations {
            self.follow_ups(&mut conversation.follow_ups);
            for speech in &mut conversation.speeches {
                self.people([&mut speech.who, &mut speech.from, &mut speech.speaker].into_iter().flatten());
                self.facts(&mut speech.facts);
                self.follow_ups(&mut speech.after_line);
                self.follow_ups(&mut speech.after_speech);
            }
        }
        for queued_action in &mut world.deeds {
            self.people(&mut queued_action.who);
            self.values(queued_action.actions.iter_mut().flat_map(|(_, args)| args).map(|(_, value)| value));
        }
        self.people(world.last_review.as_mut().map(|(_, who)| who));
        self.recollections(&mut world.history);
    }
}
