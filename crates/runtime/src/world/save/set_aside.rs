//! What a load could not place. It is saved again as it was, so it comes back when its rules do.

use quipwright_core::write::FactOwner;
use quipwright_lang::facts::{Name, NameMap};

use super::format;

/// What could not be placed of one character, or of the world.
#[derive(Clone, Default)]
pub(super) struct SetAsideItems {
    pub(super) memory: format::Memory,
    #[cfg(feature = "minds")]
    pub(super) episodes: Vec<format::Episode>,
}

/// The parts of a loaded save that today's rules have no place for, in their saved form.
#[derive(Clone, Default)]
pub(crate) struct SetAside {
    /// Those who are no longer declared, such as the characters of an add-on that is not installed.
    pub(super) characters: Vec<format::Character>,
    pub(super) tags_off: Vec<String>,
    pub(super) dealt: Vec<String>,
    pub(super) dealt_last: Vec<String>,
    /// What is needed to recognise the lines and facts among all this.
    pub(super) outlines: Vec<format::Outline>,
    pub(super) counted_per: Vec<(String, String)>,
    of_world: SetAsideItems,
    /// The nameless speaker's are under an empty name.
    of_characters: NameMap<SetAsideItems>,
}

impl SetAside {
    pub(super) fn of(&self, whose: &FactOwner) -> Option<&SetAsideItems> {
        match whose {
            FactOwner::World => Some(&self.of_world),
            _ if self.of_characters.is_empty() => None,
            _ => self.of_characters.get(&key_of(whose)),
        }
    }

    pub(super) fn of_mut(&mut self, whose: &FactOwner) -> &mut SetAsideItems {
        match whose {
            FactOwner::World => &mut self.of_world,
            _ => self.of_characters.entry(key_of(whose)).or_default(),
        }
    }

    /// All that is kept on a character goes when it is removed.
    pub(crate) fn forget(&mut self, who: &Name) {
        self.of_characters.remove(who);
    }

    fn place_of(&self, who: &Name) -> Option<usize> {
        self.characters.iter().position(|own| own.name.as_deref().map(Name::from).as_ref() == Some(who))
    }

    pub(super) fn has_character(&self, who: &Name) -> bool {
        self.place_of(who).is_some()
    }

    pub(super) fn take_character(&mut self, who: &Name) -> Option<format::Character> {
        Some(self.characters.remove(self.place_of(who)?))
    }
}

fn key_of(whose: &FactOwner) -> Name {
    whose.name().cloned().unwrap_or_else(|| Name::from(""))
}
