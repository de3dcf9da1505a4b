//! Asks why a line did not play, as a game's debug console might.

use quipwright::{Query, Rulebook, World};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let book = Rulebook::load(concat!(env!("CARGO_MANIFEST_DIR"), "/rules/survivors"))?;
    let mut world = World::new(&book, 2012);
    world.set("mara", "health", 35)?;

    let query = Query::on("see_zombie").who("mara").fact("distance", 12);
    println!("{}", world.explain(&query)?);
    println!("{}", world.why_not(&query, "brag")?);
    Ok(())
}
