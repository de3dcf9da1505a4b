//! Asking for lines, and following them to their end.

use std::borrow::Borrow;

use quipwright_core::dialogue::pace::{self, Stride};
use quipwright_core::dialogue::{choices, interrupt, respond, select};
use quipwright_lang::Error;

use super::{Choice, Happening, Match, NameArg, Query, Response, Silence, World};

impl World {
    /// The options that a character is offering now, in the order written. One with `show: always` may not be available.
    pub fn choices<'a>(&self, who: impl Into<NameArg<'a>>) -> Result<Vec<Choice>, Error> {
        choices::choices(&self.engine, who.into())
    }

    /// Takes one of a character's [`choices`](Self::choices) by its id. The result is the player's
    /// own line and actions, which takes no time unless it is voiced. A line still playing counts as heard out.
    pub fn choose<'a>(&mut self, who: impl Into<NameArg<'a>>, id: &str) -> Result<Response, Error> {
        choices::choose(&mut self.engine, who.into(), id)
    }

    /// Ends the conversation that a character is in: its lines, its choices, and all that would
    /// have followed. Nothing resumes.
    pub fn stop<'a>(&mut self, who: impl Into<NameArg<'a>>) -> Result<(), Error> {
        interrupt::stop(&mut self.engine, who.into())
    }

    /// Says that a character's line has been heard to its end. With no line playing, it does nothing.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use quipwright::*;
    /// let book = Rulebook::from_yaml("rules: [{on: tale, steps: [Once., Twice., Thrice.]}, {on: fire, urgency: 1, say: Fire!}]")?;
    /// let mut world = World::new(&book, 1);
    /// world.set_waits_for_finished(true);
    /// world.respond(Query::on("tale").who("ann"));
    /// assert!(world.tick(Duration::from_secs(60)).is_empty());
    /// world.finished("ann")?;
    /// assert!(matches!(world.tick(Duration::ZERO)[..], [Happening::LineEnded(_), Happening::Line(_)]));
    ///
    /// let alarm = world.respond(Query::on("fire").who("ann")).unwrap();
    /// assert!(alarm.cut_off().eq(["ann"]));
    /// world.stop("ann")?;
    /// assert!(world.respond(Query::on("tale").who("ann")).is_some());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn finished<'a>(&mut self, who: impl Into<NameArg<'a>>) -> Result<(), Error> {
        interrupt::finished(&mut self.engine, who.into(), None)
    }

    /// As [`finished`](Self::finished), for the line with this id alone. So audio that ends late cannot end the line that
    /// has cut it off.
    ///
    /// ```
    /// # use quipwright::*;
    /// let book = Rulebook::from_yaml("rules: [{on: chat, say: {id: weather, text: Nice day.}}, {on: fire, urgency: 1, say: Fire!}]")?;
    /// let mut world = World::new(&book, 1);
    /// world.respond(Query::on("chat").who("ann"));
    /// world.respond(Query::on("fire").who("ann"));
    /// world.finished_line("ann", "weather")?;
    /// assert_eq!(world.under_way().lines[0].text(), Some("Fire!"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn finished_line<'a>(&mut self, who: impl Into<NameArg<'a>>, line: &str) -> Result<(), Error> {
        interrupt::finished(&mut self.engine, who.into(), Some(line))
    }

    /// Moves a character's conversation on to its next line, its choices or its end, with no time passing. The line that is
    /// playing counts as heard out, and pauses are cut short. With no character, it is the conversation that began last.
    ///
    /// ```
    /// # use quipwright::*;
    /// let book = Rulebook::from_yaml("rules: [{steps: [One., {wait: 5s}, Two., Three.], choices: [Again!]}]")?;
    /// let mut world = World::new(&book, 1);
    /// world.respond(Query::new().who("ann"));
    /// assert!(matches!(&world.advance("ann")?[..], [.., Happening::Line(line)] if line.text() == Some("Two.")));
    /// assert!(matches!(world.skip("ann")?[..], [.., Happening::Choices { .. }]));
    /// assert!(world.now().is_zero());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn advance<'a>(&mut self, who: impl Into<NameArg<'a>>) -> Result<Vec<Happening>, Error> {
        pace::advance(&mut self.engine, who.into(), Stride::OneLine)
    }

    /// As [`advance`](Self::advance), all the way to the next choices or the end. Every line on the way has its effects,
    /// and is among the happenings.
    pub fn skip<'a>(&mut self, who: impl Into<NameArg<'a>>) -> Result<Vec<Happening>, Error> {
        pace::advance(&mut self.engine, who.into(), Stride::AllLines)
    }

    /// What the rule that fits best says and does. The line starts now, and what follows from it
    /// comes from [`tick`](Self::tick).
    ///
    /// [`try_respond`](Self::try_respond) gives the reason when there is no answer. Here, a
    /// refused query leaves a [note](Self::take_notes).
    pub fn respond<'q>(&mut self, query: impl Borrow<Query<'q>>) -> Option<Response> {
        respond::respond(&mut self.engine, query.borrow())
    }

    /// As [`respond`](Self::respond), with the reason for a silence.
    pub fn try_respond<'q>(&mut self, query: impl Borrow<Query<'q>>) -> Result<Response, Silence> {
        respond::try_respond(&mut self.engine, query.borrow())
    }

    /// What [`try_respond`](Self::try_respond) would give now. Nothing is said or used up, so this
    /// asks whether a character has anything to say.
    ///
    /// ```
    /// # use quipwright::*;
    /// let book = Rulebook::from_yaml("rules: [{id: first, once: true, say: Morning.}]")?;
    /// let mut world = World::new(&book, 1);
    /// assert!(world.peek(Query::new()).is_ok());
    /// assert!(world.respond(Query::new()).is_some());
    /// assert!(world.peek(Query::new()).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn peek<'q>(&mut self, query: impl Borrow<Query<'q>>) -> Result<Response, Silence> {
        respond::peek(&mut self.engine, query.borrow())
    }

    /// Plays a rule or a line by its id, whatever its conditions and limits, and even if the speaker
    /// is muted or busy. Nothing but another forced line cuts it off.
    ///
    /// ```
    /// # use quipwright::*;
    /// let book = Rulebook::from_yaml("rules: [{id: farewell, when: leaving, say: Goodbye.}]")?;
    /// let line = World::new(&book, 1).force("farewell", Query::new().who("ann"))?;
    /// assert_eq!(line.text(), Some("Goodbye."));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn force<'q>(&mut self, id: &str, query: impl Borrow<Query<'q>>) -> Result<Response, Error> {
        respond::force(&mut self.engine, id, query.borrow())
    }

    /// The rules that tie for the best, in the order written. Nothing is said or used up.
    pub fn best<'q>(
        &mut self,
        query: impl Borrow<Query<'q>>,
    ) -> Result<impl ExactSizeIterator<Item = Match<'_>>, Error> {
        select::best(&mut self.engine, query.borrow())
    }

    /// Every rule that could answer, best first. Nothing is said or used up.
    pub fn matches<'q>(
        &mut self,
        query: impl Borrow<Query<'q>>,
    ) -> Result<impl ExactSizeIterator<Item = Match<'_>>, Error> {
        select::matches(&mut self.engine, query.borrow())
    }
}
