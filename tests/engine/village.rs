//! The four claims of the village, over 30 seeds. `cargo test --test engine village -- --nocapture` prints the figures.

use std::time::Duration;

use quipwright::{Happening, Rulebook, World};

use crate::support::{book, number_of};

const SEEDS: u64 = 30;
const HOURS: u64 = 12;
const VILLAGERS: [&str; 5] = ["hanne", "silas", "ede", "oda", "bram"];
const ACTIONS: [&str; 7] = ["give", "sell", "make", "use", "ask", "buy", "chat"];

#[derive(Default)]
struct Life {
    /// By third of the run, villager and action.
    done: [[[f64; 7]; 5]; 3],
    /// Each villager's mean reward after the first third.
    reward: [f64; 5],
    /// Bram's gifts and sales after the first third: when rich and lonely, and when poor and popular.
    bram: [[f64; 2]; 2],
}

fn live(book: &Rulebook, seed: u64, learns: bool) -> Life {
    let (mut world, mut life, ticks) = (World::new(book, seed), Life::default(), HOURS * 720);
    VILLAGERS.iter().filter(|_| !learns).for_each(|who| world.set(*who, "learning.step", 0).unwrap());
    for tick in 0..ticks {
        let (happenings, third) = (world.tick(Duration::from_secs(5)), (tick * 3 / ticks) as usize);
        let number = |who: &str, fact: &str| number_of(&world, who, fact);
        for happening in happenings {
            let Happening::Line(line) = happening else { continue };
            let who = VILLAGERS.iter().position(|who| line.who() == Some(who)).unwrap();
            let Some(action) = line.actions().find_map(|own| ACTIONS.iter().position(|name| *name == own.name()))
            else {
                continue;
            };
            life.done[third][who][action] += 1.0;
            let (money, friends) = (number("bram", "money") / 100.0, number("bram", "friends") / 5.0);
            let lot = [(money, friends), (friends, money)]
                .iter()
                .position(|(high, low)| *high > 2.0 / 3.0 && *low < 1.0 / 3.0);
            lot.filter(|_| who == 4 && action < 2 && third > 0).inspect(|lot| life.bram[*lot][action] += 1.0);
        }
        for (who, reward) in VILLAGERS.iter().zip(&mut life.reward).filter(|_| third > 0) {
            *reward += number(who, "learning.baseline") / (ticks * 2 / 3) as f64;
        }
    }
    assert!(world.take_notes().iter().all(|note| !note.is_fault()));
    life
}

impl Life {
    fn gifts(&self, who: usize) -> f64 {
        let [gifts, sales, ..] = self.done[2][who];
        gifts / (gifts + sales)
    }

    /// For each action, how much more of Ede's time it takes than of Oda's.
    fn twins(&self, third: usize) -> [f64; 7] {
        let share =
            |who: usize, action: usize| self.done[third][who][action] / self.done[third][who].iter().sum::<f64>();
        std::array::from_fn(|action| share(2, action) - share(3, action))
    }

    fn distance(&self) -> f64 {
        self.twins(2).iter().map(|more| more.abs()).sum::<f64>() / 2.0
    }

    /// The cosine between how the twins differ in the middle third and in the last.
    fn persistence(&self) -> f64 {
        let dot =
            |left: [f64; 7], right: [f64; 7]| left.iter().zip(right).map(|(left, right)| left * right).sum::<f64>();
        dot(self.twins(1), self.twins(2))
            / (dot(self.twins(1), self.twins(1)) * dot(self.twins(2), self.twins(2))).sqrt()
    }
}

/// Each claim has to hold by three standard errors of the difference, seed for seed.
fn assert_above(claim: &str, higher: impl Iterator<Item = f64>, lower: impl Iterator<Item = f64>) -> [f64; 2] {
    let pairs: Vec<_> = higher.zip(lower).collect();
    let mean = |of: &dyn Fn(&(f64, f64)) -> f64| pairs.iter().map(of).sum::<f64>() / pairs.len() as f64;
    let [high, low] = [mean(&|pair| pair.0), mean(&|pair| pair.1)];
    let error = (mean(&|pair| (pair.0 - pair.1 - high + low).powi(2)) / (pairs.len() - 1) as f64).sqrt();
    println!(
        "{claim}: {high:.2} against {low:.2}, error {error:.3}, in {} of {} seeds",
        pairs.iter().filter(|pair| pair.0 > pair.1).count(),
        pairs.len()
    );
    assert!(high - low > 3.0 * error, "{claim}");
    [high, low]
}

#[test]
fn the_village_shows_its_four_claims() {
    let book = &Rulebook::load(concat!(env!("CARGO_MANIFEST_DIR"), "/rules/village")).unwrap();
    let [learners, choosers] = std::thread::scope(|scope| {
        let lives = |learns| scope.spawn(move || (0..SEEDS).map(|seed| live(book, seed, learns)).collect::<Vec<_>>());
        [true, false].map(lives).map(|lives| lives.join().unwrap())
    });
    let (each, by_chance) =
        (|of: fn(&Life) -> f64| learners.iter().map(of), |of: fn(&Life) -> f64| choosers.iter().map(of));
    let [sociable, thrifty] = assert_above("1, gifts", each(|life| life.gifts(0)), each(|life| life.gifts(1)));
    assert!(sociable > 0.7 && thrifty < 0.3);
    let reward = |life: &Life| life.reward.iter().sum::<f64>() / 5.0;
    assert_above("2, reward", each(reward), by_chance(reward));
    assert_above("3, distance", each(Life::distance), by_chance(Life::distance));
    assert_above("3, persistence", each(Life::persistence), by_chance(Life::persistence));
    fn gifts([gifts, sales]: [f64; 2]) -> f64 {
        if gifts + sales > 0.0 { gifts / (gifts + sales) } else { 0.5 }
    }
    let [rich, poor] = assert_above("4, gifts", each(|life| gifts(life.bram[0])), each(|life| gifts(life.bram[1])));
    assert!(rich > 0.6 && poor < 0.4);
}

/// Slow levels are near their ideals whatever is done, so a habit that luck has formed costs more than it brings.
#[test]
fn learning_pays_however_fast_the_levels_run_down() {
    let village = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/rules/village/village.yaml")).unwrap();
    let village = village.replace(", traits: set_in_their_ways", "");
    std::thread::scope(|scope| {
        for half_life in ["5m", "20m", "30m", "1h"] {
            let book = book(&village.replace("half_life: 10m", &format!("half_life: {half_life}")));
            scope.spawn(move || {
                let rewards = |learns| {
                    let book = &book;
                    (0..8).map(move |seed| live(book, seed, learns).reward.iter().sum::<f64>() / 5.0)
                };
                assert_above(half_life, rewards(true), rewards(false));
            });
        }
    });
}
