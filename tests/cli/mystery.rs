//! The Silver Goose can be solved from what a player can learn, differs by seed, and has few lines that nobody hears.
//! `cargo test --test cli mystery -- --nocapture` prints the figures.

#[path = "../../examples/detective/game.rs"]
mod game;
#[path = "../../examples/detective/sleuth.rs"]
mod sleuth;

use std::collections::HashSet;

use game::Game;
use quipwright::Rulebook;
use sleuth::{SUSPECTS, Sleuth};

use crate::support::*;

const SEEDS: usize = 200;

/// Plays every seed to its end, and gives each game with whoever was accused.
fn play_all(play: impl Fn(Sleuth<'_>) -> &'static str) -> Vec<(Game, &'static str)> {
    let rulebook = Rulebook::load(checkout().join("rules/mystery")).unwrap();
    let play_one = |seed| {
        let mut game = Game::new(&rulebook, seed);
        let accused = play(Sleuth::new(&mut game, seed));
        assert!(game.faults.is_empty() && game.verdict.is_some(), "seed {seed}: {:?}", game.faults);
        (game, accused)
    };
    (1..=SEEDS as u64).map(play_one).collect()
}

fn count(games: &[(Game, &str)], verdict: &str) -> usize {
    games.iter().filter(|(game, _)| game.verdict.as_deref() == Some(verdict)).count()
}

#[test]
fn a_detective_gets_a_confession_from_a_different_thief_each_time_and_hears_most_lines() {
    let games = play_all(|sleuth| sleuth.solve());
    let [confessed, unproved, mistaken] = ["confessed", "unproved", "mistaken"].map(|verdict| count(&games, verdict));
    let guilty = SUSPECTS.map(|(who, _)| {
        games.iter().filter(|(game, accused)| *accused == who && game.verdict.as_deref() != Some("mistaken")).count()
    });
    let mut minutes: Vec<_> = games.iter().map(|(game, _)| game.seen.last().unwrap().time().as_secs() / 60).collect();
    minutes.sort_unstable();
    println!("confessed {confessed}, unproved {unproved}, mistaken {mistaken}; guilty {guilty:?}");
    println!("minutes: least {}, median {}, most {}", minutes[0], minutes[SEEDS / 2], minutes[SEEDS - 1]);

    let desk = Desk::new(&[]);
    desk.copy("rules/mystery");
    let scenes = json_lines(&desk.quip("test rules/mystery --json").out).pop().unwrap();
    let heard: HashSet<_> = games.iter().flat_map(|(game, _)| &game.seen).filter_map(|line| line.line()).collect();
    let not_in_scenes: Vec<_> =
        scenes["never_heard"].as_array().unwrap().iter().map(|id| id.as_str().unwrap()).collect();
    let unheard: Vec<_> = not_in_scenes.iter().filter(|id| !heard.contains(**id)).collect();
    let lines = not_in_scenes.len() + scenes["lines_heard"].as_u64().unwrap() as usize;
    println!("{} of {lines} lines heard; never heard: {unheard:?}", lines - unheard.len());

    assert!(confessed * 100 >= SEEDS * 95);
    assert!(guilty.iter().filter(|times| **times * 10 >= SEEDS).count() >= 4);
    assert!(lines >= 600 && unheard.len() * 10 <= lines);
}

#[test]
fn a_guesser_is_seldom_right_and_never_gets_a_confession() {
    let games = play_all(|sleuth| sleuth.guess());
    println!("right {} times", count(&games, "unproved"));
    assert_eq!(count(&games, "confessed"), 0);
    assert!(count(&games, "mistaken") * 4 > SEEDS * 3);
}

#[test]
fn every_voice_has_a_recording_script_and_every_word_can_be_translated() {
    let desk = Desk::new(&[]);
    desk.copy("rules/mystery");
    let script = desk.quip("lines script rules/mystery").out;
    for who in SUSPECTS.map(|(who, _)| who).into_iter().chain(["tansy", "crale"]) {
        assert!(script.contains(&format!("\n== {who}: ")) || script.starts_with(&format!("== {who}: ")), "{who}");
    }
    let keys = format!("play\n{}", "1\n".repeat(9));
    let shown = desk.feed("play rules/mystery --as inspector --locale en-XA", &keys).out;
    assert!(shown.lines().count() > 30 && shown.lines().all(|line| line.ends_with('»')), "{shown}");
}
