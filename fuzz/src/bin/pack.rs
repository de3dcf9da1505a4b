//! A compiled pack, with a forged checksum.
#![no_main]

use quipwright::World;
use quipwright_fuzz::{load, play};

libfuzzer_sys::fuzz_target!(|pack: &[u8]| {
    let (Some(mark), Some(content)) = (pack.get(..8), pack.get(12..)) else { return };
    let forged = [mark, &adler2::adler32_slice(content).to_le_bytes(), content].concat();
    load("game.quip", &forged).into_iter().for_each(|rulebook| play(&mut World::new(&rulebook, 1)));
});
