//! A save in mid-branch, under the same rules and under edited ones.

use std::time::Duration;

use quipwright::{Query, World};

use crate::support::*;

const RULES: &str = "
rules:
  - id: scene
    on: talk
    steps:
      - Hello.
      - label: hub
      - choices:
          - text: Yes.
            steps:
              - First.
              - if: not shy
                steps: [Inner one., {call: aside}, Inner two.]
              - Last of the branch.
              - goto: hub
          - text: No.
            steps: [Pity., {goto: hub}]
          - Bye.
      - After.
  - {id: aside, steps: [Aside one., Aside two.]}";

/// Saved while `Aside one.` is being said.
fn in_mid_branch() -> String {
    let mut world = world(RULES);
    talk(&mut world);
    let id = world.choices("al").unwrap().remove(0).id;
    world.choose("al", &id).unwrap();
    while !told(world.advance("al").unwrap()).contains(&"al: Aside one.".to_owned()) {}
    world.save()
}

fn after_edit(save: &str, old: &str, new: &str) -> (String, usize) {
    assert!(RULES.contains(old), "{old}");
    let mut world = world(&RULES.replace(old, new));
    let losses = world.load(save).unwrap().len();
    (heard(&mut world).replace("al: ", "").replace(" / ", " "), losses)
}

#[test]
fn a_save_in_mid_branch_survives_edits_around_it() {
    let (save, rest) = (in_mid_branch(), "Aside two. Inner two. Last of the branch. [Yes.|No.|Bye.]");
    for (old, new) in [
        ("Hello.", "Hello."),
        ("- Hello.", "- New.\n      - Newer.\n      - Hello."),
        ("      - Hello.\n", ""),
        ("- First.", "- Sooner.\n              - First."),
        ("              - First.\n", ""),
        ("Inner one.", "Inner one!"),
        ("not shy", "bold or not shy"),
        ("- Hello.", "- Hello.\n      - choices: [{text: Yes., steps: [First., Wrong.]}]"),
        ("[Inner one., ", "[{call: aside}, Inner one., "),
    ] {
        assert_eq!(after_edit(&save, old, new), (rest.to_owned(), 0), "{new}");
    }
    let (reworded, _) = after_edit(&save, "text: Yes.", "text: Certainly.");
    assert_eq!(reworded, rest.replace("Yes.", "Certainly."));
    let (added, _) = after_edit(&save, "Inner two.", "Added., Inner two.");
    assert_eq!(added, rest.replace("Inner", "Added. Inner"));
}

#[test]
fn if_its_branch_is_gone_a_speech_goes_on_after_it_and_the_load_says_so() {
    let gone = "              - if: not shy\n                steps: [Inner one., {call: aside}, Inner two.]\n";
    assert_eq!(
        after_edit(&in_mid_branch(), gone, ""),
        ("Aside two. Last of the branch. [Yes.|No.|Bye.]".to_owned(), 1)
    );
}

#[test]
fn steps_that_are_alike_are_told_apart() {
    let others = "{id: s, say: S}, {id: t, say: T}";
    for (before, after, lines_heard, rest) in [
        ("{if: true, steps: [{call: s}]}, {if: true, steps: [{call: t}]}, End", None, 2, "End"),
        ("{if: true, steps: [A]}, {if: true, steps: [A]}, {if: true, steps: [A]}", None, 2, "A"),
        ("Hm, One, Two, Hm, Bye", Some("One, Two, Hm, Bye"), 2, "Two Hm Bye"),
        ("Hm, One, Two, Bye", Some("One, Two, Bye, Hm"), 2, "Two Bye Hm"),
    ] {
        let [mut old, mut new] = [before, after.unwrap_or(before)]
            .map(|steps| world(&format!("rules: [{{id: r, on: talk, steps: [{steps}]}}, {others}]")));
        old.respond(Query::on("talk").who("al"));
        wait(&mut old, f64::from(lines_heard) - 0.5);
        assert_eq!(new.load(&old.save()).unwrap(), [""; 0], "{before}");
        assert_eq!(heard(&mut new).replace("al: ", "").replace(" / ", " "), rest, "{before}");
    }
}

#[test]
fn a_menu_outlasts_a_load_although_an_earlier_speaker_has_been_removed() {
    let mut world = world("{characters: {bo: {}}, rules: [{on: talk, steps: [{bo: One.}, {choices: [X.]}, Two.]}]}");
    talk(&mut world);
    world.remove("bo").unwrap();
    assert_eq!(world.load(&world.save()).unwrap(), [""; 0]);
    assert_eq!(pick(&mut world, "X."), "al: Two.");
}

#[test]
fn an_open_menu_follows_its_edits() {
    let mut world = world(RULES);
    talk(&mut world);
    let save = world.save();
    assert_eq!(after_edit(&save, "- label: hub", "- label: hub\n      - Late."), (String::new(), 0));
    assert_eq!(after_edit(&save, "- Bye.", "- Bye.\n          - Wait.").0, "now [Yes.|No.|Bye.|Wait.]");
    let mut plain = crate::support::world("rules: [{id: scene, on: talk, steps: [Hello., After.]}]");
    plain.load(&save).unwrap();
    assert_eq!(told(plain.tick(Duration::ZERO)), ["menu cut_off", "al: After."]);
}

#[test]
fn a_load_or_a_compiled_pack_at_any_moment_changes_nothing() {
    let book = quipwright::Rulebook::load("rules/inquest").unwrap();
    let packed = unpacked(book.compile().unwrap()).unwrap();
    for seed in 0..6_u64 {
        let play = |reloads: bool| {
            let (mut world, mut all) = (World::new(&book, seed), Vec::new());
            for turn in 0..400 {
                let dice = ((turn + 1) * (2 * seed + 7) * 2_654_435_761) >> 9;
                let who = ["tock", "maud"][dice as usize / 64 % 2];
                match (dice % 16, world.under_way().offers.pop()) {
                    (0, _) => _ = world.respond(Query::on("bell").who(who)),
                    (1, _) => {
                        _ = world.respond(Query::on(["sleep", "accuse"][dice as usize / 16 % 2]).who(who).from("wren"))
                    }
                    (2..=4, _) => _ = world.respond(Query::on("talk").who(who).from("wren")),
                    (5..=9, Some(offer)) => {
                        _ = world
                            .choose(offer.who.as_deref(), &offer.choices[dice as usize / 16 % offer.choices.len()].id)
                    }
                    _ => all.extend(told(world.tick(Duration::from_millis(1_700)))),
                }
                if reloads {
                    let save = world.save();
                    world = World::new(&packed, 0);
                    assert_eq!(world.load(&save).unwrap(), [""; 0]);
                }
            }
            assert_eq!(faults(&mut world), [""; 0]);
            (all, world.save())
        };
        let straight = play(false);
        assert!(straight.0.len() > 100);
        assert_eq!(play(true), straight);
    }
}

#[test]
fn a_save_of_version_3_opens_with_its_call_its_interruption_and_its_count() {
    let mut world = world(include_str!("../fixtures/format-3/stall.yaml"));
    assert_eq!(world.load(include_str!("../fixtures/format-3/stall.json")).unwrap(), [""; 0]);
    assert_eq!(world.under_way().lines[0].plain_text(), Some("Mind the cart!"));
    assert_eq!(told(world.tick(Duration::ZERO)), ["line cut_off"]);
    assert_eq!(heard(&mut world), "al: Where was I? / al: Two coins each. / al: Anything else? / [Apples.|Nothing.]");
    assert!(world.choices("al").unwrap()[0].was_taken);
    assert_eq!(pick(&mut world, "Nothing."), "");
    assert!(world.respond(Query::on("talk").who("al")).is_none());
    world.set(None::<&str>, "world.day", 3).unwrap();
    assert_eq!(talk(&mut world), "al: Back again?");
}

#[test]
fn a_speech_that_was_cut_off_in_a_save_of_version_2_resumes() {
    let mut world = world(include_str!("../fixtures/format-2/story.yaml"));
    assert_eq!(world.load(include_str!("../fixtures/format-2/story.json")).unwrap(), [""; 0]);
    assert_eq!(heard(&mut world), "al: As I was saying. / al: Two. / al: Three. / [Again.]");
}
