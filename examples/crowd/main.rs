//! Two towns of a thousand minds, each on its own thread, with one rulebook between them.

mod town;

use quipwright::{Error, Happening, Rulebook};
use town::{TICKS_IN_A_SECOND, Town};

fn live(rulebook: &Rulebook, seed: u64) -> Result<String, Error> {
    let mut town = Town::new(rulebook, 1_000, seed)?;
    let (mut lines, mut overheard) = (0, String::new());
    for _ in 0..10 * TICKS_IN_A_SECOND {
        for happening in town.tick(200)? {
            let Happening::Line(line) = happening else { continue };
            lines += 1;
            if line.who() == Some("person_0") {
                overheard += &format!("\n  {:4.1}s  {line}", line.time().as_secs_f64());
            }
        }
    }
    Ok(format!(
        "Town {seed} had {lines} lines and actions in ten seconds, and is {:?} behind.{overheard}",
        town.world.behind()
    ))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rulebook = &Rulebook::load("rules/town")?;
    std::thread::scope(|scope| {
        for town in [1, 2].map(|seed| scope.spawn(move || live(rulebook, seed))) {
            println!("{}", town.join().expect("a town does not panic")?);
        }
        Ok(())
    })
}
