//! One event, four survivors, and a different line for each change in the facts.

use quipwright::{Query, Rulebook, World};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let book = Rulebook::load(concat!(env!("CARGO_MANIFEST_DIR"), "/rules/survivors"))?;
    let mut world = World::new(&book, 2012);
    world.set(None, "world.place", "market")?;
    world.set("dev", "ammo", 3)?;

    // Handles are looked up once, and make a query as cheap as it can be.
    let (see_zombie, distance) = (book.name("see_zombie"), book.fact("distance")?);
    for (who, metres) in [("mara", 12), ("otis", 20), ("dev", 15), ("june", 2)] {
        if let Some(line) = world.respond(Query::on(&see_zombie).who(who).fact(&distance, metres)) {
            println!("{line}  ({})", line.rule());
        }
    }
    Ok(())
}
