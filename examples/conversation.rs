//! A game loop: Otis starts a story, a zombie interrupts him, and he picks it up again.

use std::time::Duration;

use quipwright::{Happening, Query, Response, Rulebook, World};

const FRAME: Duration = Duration::from_millis(50);

fn play(line: &Response) {
    line.cut_off().for_each(|who| println!("       ({who} stops short)"));
    println!("{:>5.1}s {line}", line.time().as_secs_f32());
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let book = Rulebook::load(concat!(env!("CARGO_MANIFEST_DIR"), "/rules/survivors"))?;
    let mut world = World::new(&book, 2012);
    for frame in 0..600 {
        let event = match frame {
            0 => Some(Query::on("idle").who("otis")),
            120 => Some(Query::on("see_zombie").who("otis").fact("distance", 3)),
            _ => None,
        };
        event.and_then(|query| world.respond(query)).inspect(play);
        for happening in world.tick(FRAME) {
            if let Happening::Line(line) = happening {
                play(&line);
            }
        }
    }
    Ok(())
}
