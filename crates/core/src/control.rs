//! What the game tells the world about its characters, and its control over cut scenes.

use quipwright_lang::facts::{Name, NameMap, did_you_mean, with_hint};
use quipwright_lang::{Error, Locale};

use crate::Engine;
use crate::cast::{CharacterId, Member};
use crate::extension::CastChange;
use crate::query::args::NameArg;
use crate::state::State;
use crate::typos::NameKind;

impl Engine {
    fn character(&self, who: NameArg<'_>) -> Result<Name, Error> {
        who.to_speaker(&self.program)?.ok_or_else(|| Error::new("this needs the name of a character"))
    }

    pub fn require_not_removed(&self, who: Option<&Name>) -> Result<(), Error> {
        match who {
            Some(name) if self.state.cast.is_removed(who) => {
                Err(Error::new(format!("`{name}` has been removed; spawn it again first")))
            }
            _ => Ok(()),
        }
    }

    /// With `falls_silent`, whatever it is saying stops.
    fn member(&mut self, who: NameArg<'_>, falls_silent: bool) -> Result<&mut Member, Error> {
        let name = self.character(who)?;
        self.require_not_removed(Some(&name))?;
        if falls_silent {
            self.silence(&name);
        }
        Ok(self.state.cast.get_or_add(Some(&name)))
    }

    /// `restore` puts back what a save had of the character, and lists what of that no longer fits.
    pub fn spawn(
        &mut self,
        who: NameArg<'_>,
        kind: NameArg<'_>,
        restore: impl FnOnce(&mut State, &Name) -> Vec<String>,
    ) -> Result<(), Error> {
        let name = self.character(who)?;
        let (program, cast) = (&*self.program, &mut self.state.cast);
        let declared = program.vocabulary.character_index(&name);
        if program.vocabulary.declaration(&name).is_some() || program.vocabulary.condition_id(&name).is_some() {
            return Err(Error::new(format!("no character can be called `{name}`: a fact or a condition is")));
        }
        if cast
            .get(Some(&name))
            .is_some_and(|member| !member.is_removed() && (member.kind().is_some() || declared.is_some()))
        {
            return Err(Error::new(format!("there is already a character called `{name}`")));
        }
        cast.departed.take_back(&name);
        for loss in restore(&mut self.state, &name) {
            self.notes.remark(format_args!("`{name}` is back from a save, without {loss}"));
        }
        let member = self.state.cast.spawn(&name);
        if let Some(kind) = kind.to_name(program) {
            member.set_kind(Some(Name::clone(&kind)), program);
            if program.vocabulary.names.id(&kind).is_none() {
                self.state.typos.suspect(NameKind::Kind, kind.as_str());
            }
        }
        if let Some(index) = declared {
            self.state.give_starting_facts(program, index);
        }
        self.state.report_cast_change(program, &name, CastChange::Joined);
        Ok(())
    }

    /// Returns the name as the world spells it.
    pub fn remove(&mut self, who: NameArg<'_>) -> Result<Name, Error> {
        let name = self.character(who)?;
        if !self.has_character(NameArg::from(&name)) {
            let is_stranger = self.require_not_removed(Some(&name)).is_ok();
            let stranger = NameMap::from_iter([(name.clone(), ())]);
            if is_stranger && self.state.forget_facts_about(&self.program, &stranger) {
                return Ok(name);
            }
            return Err(Error::new(format!("there is no character called `{name}`")));
        }
        self.silence(&name);
        self.withdraw_offers_to(&name);
        let program = &*self.program;
        let kind = self.state.cast.kind_of(Some(&name)).cloned();
        self.state.remove(program, &name);
        if program.vocabulary.character_index(&name).is_none() {
            self.state.note_departure(program, &name, kind.as_ref(), &self.notes);
        }
        self.state.report_cast_change(program, &name, CastChange::Left);
        Ok(name)
    }

    pub fn set_present(&mut self, who: NameArg<'_>, is_present: bool) -> Result<(), Error> {
        self.member(who, !is_present)?.is_away = !is_present;
        if !is_present {
            self.withdraw_offers_to(&self.character(who)?);
        }
        let name = self.character(who)?;
        self.state.report_cast_change(&self.program, &name, CastChange::Presence);
        Ok(())
    }

    pub fn set_muted(&mut self, who: NameArg<'_>, is_muted: bool) -> Result<(), Error> {
        self.member(who, is_muted)?.is_muted = is_muted;
        Ok(())
    }

    pub fn set_earshot(&mut self, who: NameArg<'_>, listeners: Option<&[&str]>) -> Result<(), Error> {
        let mut names = listeners
            .unwrap_or_default()
            .iter()
            .map(|name| self.character((*name).into()))
            .collect::<Result<Vec<_>, _>>()?;
        let mut seen = NameMap::default();
        names.retain(|name| seen.insert(name.clone(), ()).is_none());
        self.member(who, false)?.earshot = listeners.map(|_| names.into());
        Ok(())
    }

    pub fn set_tag_enabled(&mut self, tag: &str, is_enabled: bool) -> Result<(), Error> {
        let (tag, tags) = (Name::from(tag), &self.program.tags);
        if !tags.contains(&tag) {
            let hint = did_you_mean(tag.as_str(), tags.iter().map(Name::as_str));
            return Err(Error::new(with_hint(format!("no rule has the tag `{tag}`"), hint)));
        }
        self.state.set_tag_enabled(tag, is_enabled);
        Ok(())
    }

    pub fn set_waits_for_finished(&mut self, waits: bool) {
        self.state.waits_for_finished = waits;
    }

    pub fn set_locale(&mut self, locale: &str) -> Result<(), Error> {
        let (locale, languages) = (Locale::parse(locale).map_err(Error::new)?, &self.program.languages);
        let language = languages.first_of(&locale.lineage);
        if language.is_none() {
            self.notes.remark(format_args!(
                "nothing is translated for `{}`, so lines stay in `{}`",
                locale.tag, languages.source.tag
            ));
        }
        (self.state.language, self.locales) = (language.flatten(), locale.lineage);
        Ok(())
    }

    pub fn has_character(&self, who: NameArg<'_>) -> bool {
        let cast = &self.state.cast;
        who.character_id(&self.program, cast)
            .is_some_and(|id| id != CharacterId::NAMELESS && !cast.member(id).is_removed())
    }
}
