//! The game's side of `rules/town`: people in streets, each of whom something befalls once a second while the street looks on.

use std::time::Duration;

use quipwright::{Error, Event, Happening, Name, NameArg, Rulebook, World};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

pub const TICKS_IN_A_SECOND: usize = 60;
const STREET: usize = 4;

#[derive(Clone)]
pub struct Town {
    pub world: World,
    people: Vec<Name>,
    events: [Name; 4],
    random: Pcg32,
    ticks: usize,
}

impl Town {
    pub fn new(rulebook: &Rulebook, size: usize, seed: u64) -> Result<Self, Error> {
        let (mut world, mut random) = (World::new(rulebook, seed), Pcg32::seed_from_u64(seed));
        let people: Vec<_> = (0..size).map(|number| rulebook.name(&format!("person_{number}"))).collect();
        for street in people.chunks(STREET) {
            let neighbours: Vec<_> = street.iter().map(Name::as_str).collect();
            for who in street {
                world.spawn(who, "townsfolk")?;
                // Without this, the whole town would hear each word.
                world.set_earshot(who, Some(&neighbours))?;
                world.set(who, "fullness", 30 + random.next_u32() % 70)?;
                world.set(who, "vigour", 30 + random.next_u32() % 70)?;
            }
        }
        let events = ["encounter", "bell", "give", "shove"].map(|event| rulebook.name(event));
        Ok(Self { world, people, events, random, ticks: 0 })
    }

    /// One frame, in which the world may take `most_steps` of its own.
    pub fn tick(&mut self, most_steps: usize) -> Result<Vec<Happening>, Error> {
        for person in (self.ticks % TICKS_IN_A_SECOND..self.people.len()).step_by(TICKS_IN_A_SECOND) {
            let draw = self.random.next_u32() as usize;
            let neighbour = person / STREET * STREET + (person + 1 + draw % (STREET - 1)) % STREET;
            let event = &self.events[[0, 0, 0, 0, 0, 0, 1, 1, 2, 3][draw / STREET % 10]];
            let doer = self
                .people
                .get(neighbour)
                .filter(|_| *event != self.events[1])
                .map_or_else(NameArg::default, NameArg::from);
            let street = self.people[person / STREET * STREET..].iter().take(STREET);
            self.world.event(Event::on(event).from(doer).to(&self.people[person]).witnesses(street))?;
        }
        self.ticks += 1;
        Ok(self.world.tick_at_most(Duration::from_secs(1) / TICKS_IN_A_SECOND as u32, most_steps))
    }
}
