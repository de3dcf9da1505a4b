//! Who is in the world, and the switches that a game has for them and for its lines.

use quipwright_core::control;
use quipwright_lang::Error;
use quipwright_lang::facts::Name;

use super::save::restore::restore_character;
use super::{NameArg, World};

impl World {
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
        let (program, set_aside) = (&self.rulebook.program, &mut self.set_aside);
        control::spawn(&mut self.engine, who.into(), kind.into(), |engine, who| {
            restore_character(program, engine, set_aside, who)
        })
    }

    /// Takes a character out, with all that is remembered on it. Its line stops, and it answers
    /// nothing until it is spawned again.
    ///
    /// For a name that never joined the cast, such as the doer of an event, it clears the facts about that name.
    pub fn remove<'a>(&mut self, who: impl Into<NameArg<'a>>) -> Result<(), Error> {
        let name = control::remove(&mut self.engine, who.into())?;
        self.set_aside.forget(&name);
        Ok(())
    }

    /// A character that is not present keeps its facts, but its line stops and it answers nothing.
    pub fn set_present<'a>(&mut self, who: impl Into<NameArg<'a>>, is_present: bool) -> Result<(), Error> {
        control::set_present(&mut self.engine, who.into(), is_present)
    }

    /// A muted character's line stops. It still acts and remembers, but speaks only when forced.
    pub fn set_muted<'a>(&mut self, who: impl Into<NameArg<'a>>, is_muted: bool) -> Result<(), Error> {
        control::set_muted(&mut self.engine, who.into(), is_muted)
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
    /// assert!(matches!(&happenings[..], [_, Happening::Line(line), ..] if line.who() == Some("cy")));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_earshot<'a>(&mut self, who: impl Into<NameArg<'a>>, listeners: Option<&[&str]>) -> Result<(), Error> {
        control::set_earshot(&mut self.engine, who.into(), listeners)
    }

    /// Whether a line of the speaker's would reach the listener, by [`set_earshot`](Self::set_earshot) and by any fact
    /// that is declared with `limits_earshot`. Use it to show the player only what can be heard.
    ///
    /// ```
    /// # use quipwright::*;
    /// let book = Rulebook::from_yaml("facts: {room: {type: text, limits_earshot: true}}")?;
    /// let mut world = World::new(&book, 1);
    /// world.set("ann", "room", "hall")?;
    /// world.set("bob", "room", "cellar")?;
    /// assert!(!world.can_hear("ann", "bob"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn can_hear(&self, listener: &str, speaker: &str) -> bool {
        let (cast, listener) = (&self.engine.state.cast, Name::from(listener));
        cast.is_present(Some(&listener)) && cast.can_hear(Some(&listener), Some(&Name::from(speaker)))
    }

    /// Switches every rule and line with this tag off, or on again.
    pub fn set_tag_enabled(&mut self, tag: &str, is_enabled: bool) -> Result<(), Error> {
        control::set_tag_enabled(&mut self.engine, tag, is_enabled)
    }

    /// For a game with audio: each line that starts from now on lasts until
    /// [`finished`](Self::finished), whatever its `duration`.
    pub fn set_waits_for_finished(&mut self, waits: bool) {
        self.engine.state.conversations.set_waits_for_finished(waits)
    }

    /// Has the talk wait at each line or step that has this action, until [`finished`](Self::finished).
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use quipwright::*;
    /// let mut world = World::new(&Rulebook::from_yaml("rules: [{steps: [{do: fade_out}, Where am I?]}]")?, 1);
    /// world.set_waits_for_action("fade_out", true);
    /// world.respond(Query::new().who("ann"));
    /// assert!(world.tick(Duration::from_secs(60)).is_empty());
    /// world.finished("ann")?;
    /// assert!(matches!(&world.tick(Duration::ZERO)[..], [_, Happening::Line(_)]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_waits_for_action(&mut self, action: &str, waits: bool) {
        self.engine.state.conversations.set_waits_for_action(action.into(), waits)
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
        control::set_locale(&mut self.engine, locale)
    }

    /// The one of [`Rulebook::locales`](quipwright_content::Rulebook::locales) that lines are given in, as for finding their recordings.
    ///
    /// ```
    /// # use quipwright::*;
    /// let mut world = World::new(&Rulebook::from_yaml("{rules: [{say: {id: hi, text: Hi.}}], translations: {es-MX: {hi: Hola.}}}")?, 1);
    /// world.set_locale("es")?;
    /// assert_eq!(world.locale(), "es-MX");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn locale(&self) -> &str {
        let languages = &self.rulebook.program.languages;
        let translation = self.engine.state.language().and_then(|at| languages.translations.get(usize::from(at)));
        &translation.map_or(&languages.source, |language| &language.locale).tag
    }

    /// Whether it is declared, spawned or has joined by speaking or being given a fact, and has not been removed.
    pub fn has_character<'a>(&self, who: impl Into<NameArg<'a>>) -> bool {
        control::has_character(&self.engine, who.into())
    }
}
