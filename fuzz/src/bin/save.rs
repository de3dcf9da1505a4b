//! A save, whose checksum is not checked in a build for fuzzing.
#![no_main]

use std::sync::LazyLock;

use quipwright::{Rulebook, World};
use quipwright_fuzz::{example, play, save_and_load};

static EXAMPLES: LazyLock<[Rulebook; 3]> = LazyLock::new(|| ["survivors", "bar", "village"].map(example));

libfuzzer_sys::fuzz_target!(|save: &str| {
    for rulebook in EXAMPLES.iter() {
        let mut world = World::new(rulebook, 1);
        if world.load(save).is_err() {
            return;
        }
        play(&mut world);
        save_and_load(&world);
    }
});
