//! What the game tells the world about its characters, and its control over cut scenes.

use quipwright_lang::facts::{Name, NameMap, did_you_mean, with_hint};
use quipwright_lang::{Error, Locale};

use super::World;
use super::cast::Member;
use super::query::args::NameArg;
use super::save::restore::restore_character;
use super::typos::Sort;

impl World {
    fn character(&self, who: NameArg<'_>) -> Result<Name, Error> {
        who.to_speaker(&self.rulebook.program)?.ok_or_else(|| Error::new("this needs the name of a character"))
    }

    #[doc(hidden)]
    pub fn require_not_removed(&self, who: Option<&Name>) -> Result<(), Error> {
        match who {
            Some(name) if self.state.cast.is_removed(&self.rulebook.program, who) => {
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
        Ok(self.state.cast.get_or_add(&self.rulebook.program, Some(&name)))
    }

    /// Adds a character, for whom rules with `who: KIND` speak. A declared character that was
    /// removed comes back with its starting facts, and keeps its own kind if `kind` is `None`.
    /// One that a [`load`](Self::load) set aside, since it is no longer declared, comes back as it was saved.
    ///
    /// ```
    /// # use quipwright::*;
    /// let book = Rulebook::from_yaml("rules: [{on: alarm, who: guard, say: Halt!}]")?;
    /// let mut world = World::new(&book, 1);
    /// world.spawn("guard_17", "guard")?;
    /// assert!(world.respond(Query::on("alarm").who("guard_17")).is_some());
    /// world.remove("guard_17")?;
    /// assert!(!world.has_character("guard_17"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn spawn<'a>(&mut self, who: impl Into<NameArg<'a>>, kind: impl Into<NameArg<'a>>) -> Result<(), Error> {
        let name = self.character(who.into())?;
        let (program, cast) = (&*self.rulebook.program, &mut self.state.cast);
        let declared = program.vocabulary.character_index(&name);
        if program.vocabulary.declaration(&name).is_some() || program.vocabulary.condition_index(&name).is_some() {
            return Err(Error::new(format!("no character can be called `{name}`: a fact or a condition is")));
        }
        if cast
            .get(program, Some(&name))
            .is_some_and(|member| !member.is_removed() && (member.kind().is_some() || declared.is_some()))
        {
            return Err(Error::new(format!("there is already a character called `{name}`")));
        }
        cast.departed.take_back(&name);
        for loss in restore_character(program, &mut self.state, &name) {
            self.notes.remark(format_args!("`{name}` is back from a save, without {loss}"));
        }
        let member = self.state.cast.spawn(program, &name);
        if let Some(kind) = kind.into().to_name(program) {
            member.set_kind(Some(Name::clone(&kind)), program);
            if program.vocabulary.names.id(&kind).is_none() {
                self.state.typos.suspect(Sort::Kind, kind.as_str());
            }
        }
        if let Some(index) = declared {
            self.state.give_starting_facts(program, index);
        }
        self.state.scheduler(program).wake_for_cast_change(&name);
        Ok(())
    }

    /// Takes a character out, with all that is remembered on it. Its line stops, and it answers
    /// nothing until it is spawned again.
    ///
    /// For a name that never joined the cast, such as the doer of an event, it clears the facts about that name.
    pub fn remove<'a>(&mut self, who: impl Into<NameArg<'a>>) -> Result<(), Error> {
        let name = self.character(who.into())?;
        if !self.has_character(&name) {
            let is_stranger = self.require_not_removed(Some(&name)).is_ok();
            let stranger = NameMap::from_iter([(name.clone(), ())]);
            if is_stranger && self.state.forget_facts_about(&self.rulebook.program, &stranger) {
                return Ok(());
            }
            return Err(Error::new(format!("there is no character called `{name}`")));
        }
        self.silence(&name);
        self.withdraw_offers_to(&name);
        let program = &*self.rulebook.program;
        let kind = self.state.cast.kind_of(program, Some(&name)).cloned();
        self.state.remove(program, &name);
        if program.vocabulary.character_index(&name).is_none() {
            self.state.note_departure(program, &name, kind.as_ref(), &self.notes);
        }
        self.state.scheduler(program).wake_for_cast_change(&name);
        Ok(())
    }

    /// A character that is not present keeps its facts, but its line stops and it answers nothing.
    pub fn set_present<'a>(&mut self, who: impl Into<NameArg<'a>>, is_present: bool) -> Result<(), Error> {
        let who = who.into();
        self.member(who, !is_present)?.is_away = !is_present;
        if !is_present {
            self.withdraw_offers_to(&self.character(who)?);
        }
        let name = self.character(who)?;
        self.state.scheduler(&self.rulebook.program).wake(&name);
        Ok(())
    }

    /// A muted character's line stops. It still acts and remembers, but speaks only when forced.
    pub fn set_muted<'a>(&mut self, who: impl Into<NameArg<'a>>, is_muted: bool) -> Result<(), Error> {
        self.member(who.into(), is_muted)?.is_muted = is_muted;
        Ok(())
    }

    /// Says who can hear a character, and so who can follow up its lines. `None` is everyone.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use quipwright::*;
    /// let book = Rulebook::from_yaml("
    /// characters: {ann: {}, bob: {}, cy: {}}
    /// rules: [{on: call, say: Anyone?, then: {ask: everyone, on: hear}}, {on: hear, say: Here.}]")?;
    /// let mut world = World::new(&book, 1);
    /// world.set_earshot("ann", Some(&["cy"]))?;
    /// world.respond(Query::on("call").who("ann"));
    /// let happenings = world.tick(Duration::from_secs(5));
    /// assert!(matches!(&happenings[..], [Happening::Line(line)] if line.who() == Some("cy")));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_earshot<'a>(&mut self, who: impl Into<NameArg<'a>>, listeners: Option<&[&str]>) -> Result<(), Error> {
        let mut names = listeners
            .unwrap_or_default()
            .iter()
            .map(|name| self.character((*name).into()))
            .collect::<Result<Vec<_>, _>>()?;
        let mut seen = NameMap::default();
        names.retain(|name| seen.insert(name.clone(), ()).is_none());
        self.member(who.into(), false)?.earshot = listeners.map(|_| names.into());
        Ok(())
    }

    /// Switches every rule and line with this tag off, or on again.
    pub fn set_tag_enabled(&mut self, tag: &str, is_enabled: bool) -> Result<(), Error> {
        let (tag, tags) = (Name::from(tag), &self.rulebook.program.tags);
        if !tags.contains(&tag) {
            let hint = did_you_mean(tag.as_str(), tags.iter().map(Name::as_str));
            return Err(Error::new(with_hint(format!("no rule has the tag `{tag}`"), hint)));
        }
        self.state.set_tag_enabled(tag, is_enabled);
        Ok(())
    }

    /// For a game with audio: each line that starts from now on lasts until
    /// [`finished`](Self::finished), whatever its `duration`.
    pub fn set_waits_for_finished(&mut self, waits: bool) {
        self.state.waits_for_finished = waits;
    }

    /// Gives lines and names in this language, such as `de` or `pt-BR`, from now on. What it lacks comes from
    /// the locale above it, as `en` is above `en-AU`, and last from the rules as they are written.
    ///
    /// It is the player's setting, so a save does not hold it, and loading one does not change it.
    ///
    /// ```
    /// # use quipwright::*;
    /// let book = Rulebook::from_yaml("{rules: [{say: {id: hi, text: Hello.}}], translations: {de: {hi: Hallo.}}}")?;
    /// assert_eq!(book.locales().collect::<Vec<_>>(), ["en", "de"]);
    /// let mut world = World::new(&book, 1);
    /// world.set_locale("de-AT")?;
    /// assert_eq!(world.respond(Query::new()).unwrap().text(), Some("Hallo."));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_locale(&mut self, locale: &str) -> Result<(), Error> {
        let (locale, languages) = (Locale::parse(locale).map_err(Error::new)?, &self.rulebook.program.languages);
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

    /// Whether it is declared, spawned or has joined by speaking or being given a fact, and has not been removed.
    pub fn has_character<'a>(&self, who: impl Into<NameArg<'a>>) -> bool {
        let cast = &self.state.cast;
        // The first member is the nameless speaker.
        who.into().position(&self.rulebook.program, cast).is_some_and(|at| at > 0 && !cast.members()[at].is_removed())
    }
}
