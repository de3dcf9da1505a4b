use std::time::Duration;

use quipwright::{Event, Loader, Query, Rulebook, Value, World};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::support::*;

const MARK: usize = 8;

fn example(name: &str) -> Vec<u8> {
    Rulebook::load(format!("{}/rules/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap().compile().unwrap()
}

fn refusal(pack: Vec<u8>) -> String {
    let error = unpacked(pack).unwrap_err();
    let [only] = error.diagnostics() else { panic!("{error}") };
    assert_eq!((only.code(), only.file()), ("bad-pack", "game.quip"));
    only.message().to_owned()
}

fn resealed(mut pack: Vec<u8>) -> Vec<u8> {
    let checksum = adler2::adler32_slice(&pack[MARK + 4..]);
    pack[MARK..MARK + 4].copy_from_slice(&checksum.to_le_bytes());
    pack
}

#[test]
fn a_pack_that_is_changed_or_cut_anywhere_is_refused() {
    let pack = book("rules: [{on: go, when: a > 1, say: Hi.}]").compile().unwrap();
    for at in 0..pack.len() {
        let mut changed = pack.clone();
        changed[at] ^= 1 << (at % 8);
        for spoilt in [changed, pack[..at].to_vec(), [&pack[..], &[0]].concat()] {
            assert!(refusal(spoilt).contains("damaged"), "at {at}");
        }
    }
}

#[test]
fn a_pack_from_another_version_is_refused_with_both_versions() {
    let mut pack = book("rules: []").compile().unwrap();
    pack[MARK + 5] = b'9';
    let message = refusal(resealed(pack));
    assert!(message.contains("built by Quipwright 9") && message.contains(env!("CARGO_PKG_VERSION")), "{message}");
}

/// If this fails, raise the format's number, and then: `quip build rules/bar --out tests/fixtures/bar.quip`.
#[test]
fn the_format_has_not_changed_under_its_number() {
    let mut world = World::new(&unpacked(include_bytes!("../fixtures/bar.quip").into()).unwrap(), 1);
    world.event(Event::on("encounter").from("player").to("bob")).unwrap();
    assert_eq!(world.get("bob", "about_to_greet(player)").unwrap(), Some(Value::Flag(true)));
}

#[test]
fn the_same_rules_give_the_same_bytes() {
    ["survivors", "school"].into_iter().for_each(|name| assert!(example(name) == example(name)));
}

#[test]
fn a_pack_keeps_its_scripts_and_translations_and_takes_the_games_functions() {
    let files = [("a.yaml", "rules: [{say: '{= twice(luck())}'}]"), ("b.rhai", "fn twice(x) { 2 * x }")];
    let pack = Loader::new().files(files).load().unwrap().compile().unwrap();
    let book = Loader::new().function("luck", |_| Ok(Value::Number(21.0))).files([("any name", pack)]).load().unwrap();
    assert_eq!(says(&mut World::new(&book, 1), Query::new()), "42");

    let mut world = World::new(&unpacked(example("survivors")).unwrap(), 1);
    let query = || Query::on("see_zombie").who("mara").fact("distance", 12);
    let english = says(&mut world, query());
    world.set_locale("pl").unwrap();
    assert_ne!(says(&mut world, query()), english);
}

#[test]
fn a_pack_cannot_be_a_layer() {
    let error =
        Loader::new().files([("game.quip", example("town"))]).files([("mod.yaml", "rules: []")]).load().unwrap_err();
    assert!(error.to_string().contains("a compiled pack can only be played, and by itself"), "{error}");
}

/// A checksum is no proof against someone who works out a new one.
#[test]
fn a_forged_pack_is_refused_or_plays_without_a_panic() {
    let rounds = std::env::var("QUIP_FORGERIES").map_or(150, |rounds| rounds.parse().unwrap());
    let (mut random, mut verdicts) = (Pcg32::seed_from_u64(2012), [0; 2]);
    let casts = [
        ("survivors", ["mara", "otis"]),
        ("bar", ["bob", "player"]),
        ("school", ["nadia", "theo"]),
        ("homestead", ["tam", "grub"]),
        ("village", ["ede", "bram"]),
    ];
    for (name, [one, other]) in casts {
        let pack = example(name);
        for _ in 0..rounds {
            let (mut forged, at) = (pack.clone(), MARK + 4 + random.next_u32() as usize % (pack.len() - MARK - 4));
            forged[at] =
                [0, 1, 0x7f, pack[at].wrapping_add(1), random.next_u32() as u8][random.next_u32() as usize % 5];
            let book = unpacked(resealed(forged));
            verdicts[usize::from(book.is_ok())] += 1;
            let Ok(book) = book else { continue };
            let mut world = World::new(&book, 1);
            for on in ["see_zombie", "idle", "encounter", "bump", "menace"] {
                world.respond(Query::on(on).who(one).from(other));
                _ = world.explain(Query::on(on).who(one).from(other));
                _ = world.event(Event::on(on).from(other).to(one));
                world.tick_at_most(Duration::from_secs(5), 10);
            }
            world.save();
        }
    }
    assert!(verdicts.iter().all(|count| *count > rounds), "{verdicts:?}");
}

#[test]
fn a_rule_that_would_ship_as_a_silence_fails_the_build() {
    let mut rulebook = Rulebook::from_yaml("rules: [{say: Hi.}]").unwrap();
    assert!(rulebook.compile().is_ok());
    std::sync::Arc::get_mut(&mut rulebook.program).unwrap().contents.rules.read[0].file = u32::MAX;
    let refusal = rulebook.compile().unwrap_err().to_string();
    assert_eq!(refusal, "the rules cannot be packed: their rules would not load again");
}
