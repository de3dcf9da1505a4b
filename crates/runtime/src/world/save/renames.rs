//! Gives the facts and characters of a save the names that they have today, by `was`.

use quipwright_lang::facts::{FactType, Name, NameMap, Value};
use quipwright_program::{Per, Program};

use super::format;
use super::rewording::owner_of;

/// Replaces the former names of facts and characters throughout a save.
pub(super) struct Renamer<'a> {
    pub(super) program: &'a Program,
    pub(super) characters: NameMap<Name>,
    /// The ids of the rules whose plays are counted for each value of a fact of plain text, and of their lines.
    counted_per_text: NameMap<()>,
}

pub(super) fn apply(program: &Program, saved: &mut format::World) {
    // In a save from after the rename, the old name is somebody else's.
    let declared = saved.characters.iter().filter(|character| character.is_declared);
    let declared: Vec<_> = declared.filter_map(|character| character.name.as_deref().map(Name::from)).collect();
    let mut characters = program.lexicon.former.characters.clone();
    characters.retain(|_, new| !declared.contains(new));
    if !characters.is_empty() || !program.lexicon.former.facts.is_empty() {
        Renamer { program, characters, counted_per_text: counted_per_text(program) }.world(saved);
    }
}

fn holds_plain_text(program: &Program, fact: &Name) -> bool {
    let declaration = program.vocabulary.declaration_or_any(Some(fact));
    declaration.holds == FactType::Text && !declaration.names_character
}

fn counted_per_text(program: &Program) -> NameMap<()> {
    let mut ids = NameMap::default();
    for rule in program.rules.iter() {
        if matches!(&rule.per, Per::ValueOf(fact) if holds_plain_text(program, &fact.name)) {
            ids.extend(program.lines_of(rule).map(|at| (Name::from(&*program.line(at).id), ())));
            ids.insert(rule.id.clone(), ());
        }
    }
    ids
}

impl Renamer<'_> {
    pub(super) fn people<'s>(&self, names: impl IntoIterator<Item = &'s mut String>) {
        for name in names {
            if let Some(new) = self.characters.get(&Name::from(name.as_str())) {
                *name = new.to_string();
            }
        }
    }

    pub(super) fn values<'s>(&self, values: impl IntoIterator<Item = &'s mut Value>) {
        for value in values {
            if let Some(new) = value.as_name().and_then(|name| self.characters.get(name)) {
                *value = Value::Text(new.clone());
            }
        }
    }

    /// Beliefs about a fact are renamed with it, as is its resting point. Returns whether the name has changed.
    pub(super) fn fact_name(&self, name: &mut String) -> bool {
        let (own, former) = (name.trim_start_matches("believed."), &self.program.lexicon.former.facts);
        let resting_point = || {
            let drifting = former.get(&Name::from(own.strip_suffix(".rest")?))?;
            self.program.vocabulary.declaration(drifting)?.resting_point()
        };
        let Some(new) = former.get(&Name::from(own)).or_else(resting_point) else { return false };
        *name = format!("{}{new}", &name[..name.len() - own.len()]);
        true
    }

    /// Plain text is left as it was typed, even if it is spelled as a former name.
    pub(super) fn value_of(&self, fact: &str, value: Option<&mut Value>) {
        if !holds_plain_text(self.program, &Name::from(fact)) {
            self.values(value);
        }
    }

    pub(super) fn facts(&self, facts: &mut Vec<format::Fact>) {
        let (mut renamed, mut others) = (Vec::new(), Vec::new());
        for mut fact in facts.drain(..) {
            let is_renamed = self.fact_name(&mut fact.name);
            self.values(&mut fact.args);
            self.value_of(&fact.name, fact.value.as_mut());
            self.people(&mut fact.of);
            #[cfg(feature = "minds")]
            self.labels(&mut fact);
            if is_renamed { renamed.push(fact) } else { others.push(fact) }
        }
        // Where a save has a fact under both names, the newer is written last and stands.
        facts.extend(renamed.into_iter().chain(others));
    }

    fn memory(&self, memory: &mut format::Memory) {
        self.facts(&mut memory.facts);
        for play in memory.rules_played.iter_mut().chain(&mut memory.lines_played) {
            let id = Name::from(owner_of(&play.name).unwrap_or(&play.name));
            if !self.counted_per_text.contains_key(self.program.lexicon.former.rule_today(&id)) {
                self.values(&mut play.args);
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
            #[cfg(feature = "minds")]
            if let Some(mind) = &mut character.mind {
                self.mind(mind);
            }
        }
        for conversation in &mut world.conversations {
            self.follow_ups(&mut conversation.follow_ups);
            for speech in &mut conversation.speeches {
                self.people([&mut speech.who, &mut speech.from, &mut speech.speaker].into_iter().flatten());
                self.facts(&mut speech.facts);
                self.facts(&mut speech.facts_before);
                self.follow_ups(&mut speech.after_line);
                self.follow_ups(&mut speech.after_speech);
            }
        }
        self.people(world.ended.iter_mut().filter_map(|notice| notice.who.as_mut()));
        for queued_action in &mut world.queued_actions {
            self.people(&mut queued_action.who);
            self.values(queued_action.actions.iter_mut().flat_map(|(_, args)| args).map(|(_, value)| value));
        }
        self.people(world.last_review.as_mut().map(|(_, who)| who));
        #[cfg(feature = "minds")]
        self.recollections(&mut world.history);
        #[cfg(feature = "minds")]
        self.matches(&mut world.matches);
    }
}
