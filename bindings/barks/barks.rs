//! All that a game of barks calls: it loads compiled rules, sets facts, asks for a line, lets time pass, and saves.

use std::error::Error;
use std::sync::Mutex;
use std::time::Duration;

use quipwright::{Loader, Query, World};

static PACK: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// Makes room for the compiled rules, which the page then copies in.
#[unsafe(no_mangle)]
pub extern "C" fn room_for_pack(length: usize) -> *mut u8 {
    let mut pack = PACK.lock().expect("nothing panics while it is held");
    pack.resize(length, 0);
    pack.as_mut_ptr()
}

/// Returns how many lines were said, or -1 for an error.
#[unsafe(no_mangle)]
pub extern "C" fn play() -> i32 {
    lines_said(&PACK.lock().expect("nothing panics while it is held")).unwrap_or(-1)
}

fn lines_said(pack: &[u8]) -> Result<i32, Box<dyn Error>> {
    let mut world = World::new(&Loader::new().files([("rules.quip", pack)]).load()?, 1);
    world.set("mara", "health", 80)?;
    let first = world.try_respond(Query::on("see_zombie").who("mara").fact("distance", 12))?;
    let save = world.save();
    world.load(&save)?;
    let later = world.tick(Duration::from_secs(60));
    if let Some(note) = world.take_notes().iter().find(|note| note.is_fault()) {
        return Err(note.to_string().into());
    }
    Ok(i32::from(first.text().is_some()) + later.len() as i32)
}
