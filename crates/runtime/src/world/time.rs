//! The passing of game time.

use std::time::Duration;

use quipwright_core::tick;

use super::{Happening, World};

impl World {
    /// Game time since the world began.
    pub fn now(&self) -> Duration {
        Duration::from_nanos(self.engine.state.now())
    }

    /// Moves game time on, and returns what has ended since the last tick and what fell due, in order. Each thing happens at its own
    /// moment, so the way that time is cut into ticks changes nothing.
    pub fn tick(&mut self, elapsed: Duration) -> Vec<Happening> {
        self.tick_at_most(elapsed, usize::MAX)
    }

    /// As [`tick`](Self::tick), with a cap on its work. A step is a line that starts or ends, a deadline that passes, or
    /// one character thinking its goals over.
    ///
    /// Time moves on in full. What is left over happens late, in the next ticks, and what has waited longest goes first.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use quipwright::{Rulebook, World};
    /// let book = Rulebook::from_yaml("
    /// characters: {ann: {}, bob: {}, cy: {}}
    /// actions: {wake: {remember: awake = true, duration: 1s}}
    /// goals: {rise: {when: not awake, achieve: awake}}")?;
    /// let (mut world, frame) = (World::new(&book, 1), Duration::from_millis(16));
    /// assert!(world.tick_at_most(frame, 1).is_empty());
    /// assert_eq!(world.behind(), frame);
    /// assert_eq!(world.tick_at_most(frame, 100).len(), 3);
    /// assert_eq!(world.behind(), Duration::ZERO);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn tick_at_most(&mut self, elapsed: Duration, most_steps: usize) -> Vec<Happening> {
        let mut happenings = Vec::new();
        self.tick_into(elapsed, most_steps, &mut happenings);
        happenings
    }

    /// As [`tick_at_most`](Self::tick_at_most), and replaces what is in `happenings` with what fell due. A game that keeps
    /// one list for this allocates nothing for it.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use quipwright::*;
    /// let book = Rulebook::from_yaml("rules: [{on: tale, steps: [Once., Twice.]}]")?;
    /// let (mut world, mut happenings) = (World::new(&book, 1), Vec::new());
    /// world.respond(Query::on("tale").who("ann"));
    /// world.tick_into(Duration::from_secs(5), usize::MAX, &mut happenings);
    /// assert!(matches!(happenings[..], [Happening::LineEnded(_), Happening::Line(_), ..]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn tick_into(&mut self, elapsed: Duration, most_steps: usize, happenings: &mut Vec<Happening>) {
        tick::tick(&mut self.engine, elapsed, most_steps, happenings);
    }

    /// How long the oldest thing that [`tick_at_most`](Self::tick_at_most) has put off has been waiting. If this keeps
    /// growing, the cap is too low.
    pub fn behind(&self) -> Duration {
        tick::behind(&self.engine)
    }
}
