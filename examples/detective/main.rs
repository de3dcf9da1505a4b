//! Solves one game of The Silver Goose, and prints all that the player would hear and read.
//! Give it a seed, as in `cargo run --example detective -- 7`.

mod game;
mod sleuth;

use game::Game;
use quipwright::Rulebook;
use sleuth::Sleuth;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let seed = arguments.next().map_or(Ok(1), |seed| seed.parse())?;
    let mut game = Game::new(&Rulebook::load(concat!(env!("CARGO_MANIFEST_DIR"), "/rules/mystery"))?, seed);
    let sleuth = Sleuth::new(&mut game, seed);
    let accused = if arguments.any(|flag| flag == "--guess") { sleuth.guess() } else { sleuth.solve() };
    for line in &game.seen {
        let (seconds, speaker) = (line.time().as_secs(), line.speaker_name().unwrap_or_default());
        println!("{:3}:{:02}  {speaker}: {}", seconds / 60, seconds % 60, line.plain_text().unwrap_or_default());
    }
    game.faults.iter().for_each(|fault| eprintln!("fault: {fault}"));
    println!("The detective accused {accused}. The verdict: {}.", game.verdict.as_deref().unwrap_or("none"));
    Ok(())
}
