//! What the game tells the world about its characters, and its control over cut scenes.

use quipwright_lang::facts::{Name, NameMap, did_you_mean, with_hint};
use quipwright_lang::{Error, Locale};

use crate::cast::{CharacterId, Member};
use crate::engine::events::CastChange;
use crate::query::args::NameArg;
use crate::typos::NameKind;
use crate::{Engine, commit};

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
        restore: impl FnOnce(&mut Self, &Name) -> Vec<String>,
    ) -> Result<(), Error> {
        let name = self.character(who)?;
        let (program, cast) = (&self.program, &mut self.state.cast);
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
        for loss in restore(self, &name) {
            self.notes.remark(format_args!("`{name}` is back from a save, without {loss}"));
        }
        let program = &self.program;
        let member = self.state.cast.spawn(&name);
        if let Some(kind) = kind.to_name(program) {
            member.set_kind(Some(Name::clone(&kind)), program);
            if program.vocabulary.names.id(&kind).is_none() {
                self.state.typos.suspect(NameKind::Kind, kind.as_str());
            }
        }
        if let Some(index) = declared {
            commit::give_starting_facts(program, &mut self.state, index);
        }
        self.report_cast_change(&name, CastChange::Joined);
        Ok(())
    }

    /// Returns the name as the world spells it.
    pub fn remove(&mut self, who: NameArg<'_>) -> Result<Name, Error> {
        let name = self.character(who)?;
        if !self.has_character(NameArg::from(&name)) {
            let is_stranger = self.require_not_removed(Some(&name)).is_ok();
            let stranger = NameMap::from_iter([(name.clone(), ())]);
            if is_stranger && self.forget_facts_about(&stranger) {
                return Ok(name);
            }
            return Err(Error::new(format!("there is no character called `{name}`")));
        }
        self.silence(&name);
        self.withdraw_offers_to(&name);
        let kind = self.state.cast.kind_of(Some(&name)).cloned();
        self.take_out(&name);
        if self.program.vocabulary.character_index(&name).is_none() {
            self.note_departure(&name, kind.as_ref());
        }
        self.report_cast_change(&name, CastChange::Left);
        Ok(name)
    }

    pub fn set_present(&mut self, who: NameArg<'_>, is_present: bool) -> Result<(), Error> {
        self.member(who, !is_present)?.is_away = !is_present;
        if !is_present {
            self.withdraw_offers_to(&self.character(who)?);
        }
        let name = self.character(who)?;
        self.report_cast_change(&name, CastChange::Presence);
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

    pub fn set_locale(&mut self, locale: &str) -> Result<(), Error> {
        let Locale { tag, lineage, .. } = Locale::parse(locale).map_err(Error::new)?;
        if !self.set_locales(lineage) {
            let source = &self.program.languages.source.tag;
            self.notes.remark(format_args!("nothing is translated for `{tag}`, so lines stay in `{source}`"));
        }
        Ok(())
    }

    pub fn has_character(&self, who: NameArg<'_>) -> bool {
        let cast = &self.state.cast;
        who.character_id(&self.program, cast)
            .is_some_and(|id| id != CharacterId::NAMELESS && !cast.member(id).is_removed())
    }
}
