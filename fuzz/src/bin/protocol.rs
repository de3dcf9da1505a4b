//! Requests, one to a line.
#![no_main]

use std::sync::LazyLock;

use quipwright::{Rulebook, World};
use quipwright_fuzz::{example, save_and_load};

static EXAMPLES: LazyLock<[Rulebook; 2]> = LazyLock::new(|| ["survivors", "bar"].map(example));

libfuzzer_sys::fuzz_target!(|requests: &str| {
    for rulebook in EXAMPLES.iter() {
        let mut world = World::new(rulebook, 1);
        for request in requests.lines().take(20) {
            let before = world.clone();
            if world.dispatch(request).starts_with(r#"{"error""#) {
                assert_eq!(world.save(), before.save(), "a refused request changed the world");
            }
        }
        save_and_load(&world);
    }
});
