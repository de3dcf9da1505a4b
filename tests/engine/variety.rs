use quipwright::{Query, World};

use crate::support::*;

/// The first letter of each of `count` answers: `-` for a silence, `x` for the fallback.
fn deal(keys: &str, count: usize) -> String {
    let mut world = world(&format!("lines: {{pair: [p., q.]}}\nrules: [{{id: r, {keys}}}, {{say: x, bonus: -1}}]"));
    (0..count).map(|_| world.respond(Query::new()).unwrap().text().unwrap_or("-").chars().next().unwrap()).collect()
}

fn share(dealt: &str, letter: char) -> usize {
    dealt.matches(letter).count() * 100 / dealt.len()
}

fn sorted(letters: &[u8]) -> String {
    let mut letters = letters.to_vec();
    letters.sort_unstable();
    String::from_utf8(letters).unwrap()
}

#[test]
fn a_deck_deals_every_line_each_round_and_never_one_twice_running() {
    for keys in ["say: [a., b., c.]", "say: [{text: a, weight: 9}, b., c.]"] {
        let dealt = deal(keys, 600);
        assert!(dealt.as_bytes().chunks(3).all(|round| sorted(round) == "abc"));
        assert!(dealt.as_bytes().windows(2).all(|pair| pair[0] != pair[1]));
    }
    let rounds: std::collections::BTreeSet<_> =
        deal("say: [a., b., c.]", 600).as_bytes().chunks(3).map(<[u8]>::to_vec).collect();
    assert_eq!(rounds.len(), 6);
}

#[test]
fn two_decks_of_one_size_do_not_move_in_step() {
    let mut world: World = world("rules: [{on: a, say: [1., 2., 3., 4.]}, {on: b, say: [1., 2., 3., 4.]}]");
    let mut next = |event| world.respond(Query::on(event)).unwrap().to_string();
    let same = (0..400).filter(|_| next("a") == next("b")).count();
    assert!((60..140).contains(&same), "{same}");
}

#[test]
fn each_order_deals_as_it_says() {
    for (keys, expected) in [
        ("order: in_order, say: [a., b., c.]", "abcccc"),
        ("order: cycle, say: [a., {text: z, when: never}, b.]", "ababab"),
        ("order: in_order, run_out: pass, say: [a., b.]", "abxxxx"),
        ("order: in_order, run_out: silence, say: [a., b.]", "ab----"),
        ("say: [{text: c, position: last}, b., {text: a, position: first}]", "abcabc"),
        ("order: cycle, say: [{text: a, once: true}, b., c.]", "abcbcb"),
        ("say: {text: a, when: never}", "xxxxxx"),
        ("silence: 100%, once: true, say: a", "------"),
    ] {
        assert_eq!(deal(keys, 6), expected, "{keys}");
    }
}

#[test]
fn weights_and_chances_have_their_shares() {
    let random = deal("order: random, say: [{text: a, weight: 3}, b.]", 2_000);
    assert!((71..79).contains(&share(&random, 'a')) && random.contains("bb"));
    assert!((17..23).contains(&share(&deal("silence: 20%, say: a", 2_000), '-')));
    assert!((22..28).contains(&share(&deal("say: {text: a, chance: 25%}", 2_000), 'a')));
}

#[test]
fn rules_share_a_groups_deck() {
    let mut world = world(
        "lines: {count: {order: cycle, say: [1., 2., 3.]}}\nrules: [{on: a, say: {lines: count}}, {on: b, say: {lines: count}}]",
    );
    assert_eq!(
        ["a", "b", "b", "a"].map(|event| world.respond(Query::on(event)).unwrap().to_string()),
        ["1.", "2.", "3.", "1."]
    );
}
