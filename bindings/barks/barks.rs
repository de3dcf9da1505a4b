//! All that a game of barks calls: it loads compiled rules, sets facts, asks for a line, lets time pass, and saves.

use std::error::Error;
use std::sync::Mutex;
use std::time::Duration;

use quipwright::{Happening, Loader, Query, World};

/// The page copies compiled rules in, and `play` leaves its answer here.
static SHARED: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// Gives the address of the bytes that are shared with the page, once there are this many.
#[unsafe(no_mangle)]
pub extern "C" fn shared_bytes(length: usize) -> *mut u8 {
    let mut shared = SHARED.lock().expect("nothing panics while it is held");
    shared.resize(length, 0);
    shared.as_mut_ptr()
}

/// Plays the rules, and returns the length of the transcript, or of the error.
#[unsafe(no_mangle)]
pub extern "C" fn play() -> usize {
    let mut shared = SHARED.lock().expect("nothing panics while it is held");
    *shared = transcript(&shared).unwrap_or_else(|error| error.to_string()).into_bytes();
    shared.len()
}

fn transcript(pack: &[u8]) -> Result<String, Box<dyn Error>> {
    let mut world = World::new(&Loader::new().files([("rules.quip", pack)]).load()?, 1);
    world.set("mara", "health", 80)?;
    let mut transcript = world.try_respond(Query::on("see_zombie").who("mara").fact("distance", 12))?.to_string();
    world.load(&world.save())?;
    for happening in world.tick(Duration::from_secs(60)) {
        if let Happening::Line(line) = happening {
            transcript += &format!("\n{line}");
        }
    }
    match world.take_notes().first() {
        Some(note) => Err(note.to_string().into()),
        None => Ok(transcript),
    }
}
