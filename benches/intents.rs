//! Forms every intent of 18 characters under 5,000 generated influences, the size of Prom Week, beside the plain scan.
//!
//! `cargo bench --bench intents`

use std::fmt::Write;
use std::process::Command;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

const CHARACTERS: usize = 18;
const RULES: usize = 5_000;
const WISHES: usize = 12;
/// Kinds of fact: a character's, those toward another, mutual ones, measures from 0 to 100, and kinds of game.
const TRAITS: usize = 60;
const FEELINGS: usize = 16;
const BONDS: usize = 3;
const MEASURES: usize = 3;
const GAMES: usize = 12;

struct Dice(Pcg32);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0.next_u32() as usize % count
    }

    /// One test about one of `people`, or between two of them. The last is always in it.
    fn term(&mut self, people: &[&str]) -> String {
        let mut pair = [people[people.len() - 1], people[self.below(people.len() - 1)]];
        pair.rotate_left(self.below(2));
        let (owner, other) = (pair[0].trim_start_matches('$'), pair[1]);
        let not = if self.below(5) == 0 { "not " } else { "" };
        match self.below(10) {
            0..3 if people.len() > 2 => format!("{not}?x->trait_{}", self.below(TRAITS)),
            0..3 => format!("{not}{owner}->trait_{}", self.below(TRAITS)),
            3..5 => format!("{not}{owner}->feeling_{}({other})", self.below(FEELINGS)),
            5..7 => format!("{not}{owner}->bond_{}({other})", self.below(BONDS)),
            7..9 => format!(
                "{owner}->measure_{}({other}) {}",
                self.below(MEASURES),
                ["< 33", "> 66", "in 33..66"][self.below(3)]
            ),
            _ => format!(
                "history.turns(game_{}, {}, {other}) <= {}",
                self.below(GAMES),
                pair[0],
                [10, 40][self.below(2)]
            ),
        }
    }

    fn facts_of(&mut self, who: usize) -> String {
        let mut facts: Vec<_> =
            (0..TRAITS).filter(|_| self.below(7) == 0).map(|at| format!("trait_{at}: true")).collect();
        for other in (0..CHARACTERS).filter(|other| *other != who) {
            facts.extend(
                (0..FEELINGS).filter(|_| self.below(10) == 0).map(|at| format!("feeling_{at}(c{other}): true")),
            );
            facts.extend(
                (0..BONDS).filter(|_| other > who && self.below(5) == 0).map(|at| format!("bond_{at}(c{other}): true")),
            );
            facts.extend((0..MEASURES).map(|at| format!("measure_{at}(c{other}): {}", self.below(101))));
        }
        facts.join(", ")
    }
}

/// `third_parties` is how many rules in a hundred are also about a third character.
fn rules(third_parties: usize, dice: &mut Dice) -> String {
    let mut yaml = "facts:\n".to_owned();
    (0..BONDS).for_each(|at| _ = writeln!(yaml, "  bond_{at}: {{type: flag, mutual: true}}"));
    yaml += "characters:\n";
    (0..CHARACTERS).for_each(|who| _ = writeln!(yaml, "  c{who}: {{facts: {{{}}}}}", dice.facts_of(who)));
    yaml += "actions:\n";
    (0..GAMES).for_each(|at| _ = writeln!(yaml, "  game_{at}: {{args: to}}"));
    yaml += "goals:\n";
    (0..WISHES).for_each(|at| _ = writeln!(yaml, "  wish_{at}: {{args: to, perform: 'game_{}(?to)'}}", at % GAMES));
    yaml += "influences:\n";
    for at in 0..RULES {
        let has_third = dice.below(100) < third_parties;
        let count = if has_third { dice.below(2) } else { 1 + dice.below(3) };
        let mut terms: Vec<_> = (0..count).map(|_| dice.term(&["self", "$to"])).collect();
        terms.extend((0..2).filter(|_| has_third).map(|_| dice.term(&["self", "$to", "?x"])));
        let variable = if has_third { ["any: x, ", "each: x, "][dice.below(2)] } else { "" };
        let (wish, weight) = (dice.below(WISHES), dice.below(11) as i32 - 5);
        _ = writeln!(
            yaml,
            "- {{id: r{at}, on: wish_{wish}, {variable}when: '{}', weight: {weight}}}",
            terms.join(" and ")
        );
    }
    yaml
}

fn main() {
    // `cargo test --all-targets` starts this too, without `--bench`.
    if !std::env::args().any(|arg| arg == "--bench") {
        return;
    }
    let folder = tempfile::tempdir().expect("a scratch folder");
    let path = folder.path().join("social.yaml");
    for third_parties in [20, 0] {
        let mut dice = Dice(Pcg32::seed_from_u64(2012));
        std::fs::write(&path, rules(third_parties, &mut dice)).expect("the rules are written");
        let past = (0..100).map(|_| {
            format!("event game_{} from=c{} to=c{}", dice.below(GAMES), dice.below(CHARACTERS), dice.below(CHARACTERS))
        });
        let past = past.collect::<Vec<_>>().join(";");
        println!("{CHARACTERS} characters and {RULES} influences, {third_parties}% of them about a third party");
        let status = Command::new(env!("CARGO_BIN_EXE_quip"))
            .arg("bench")
            .arg(&path)
            .args(["--intents", "--start", &past])
            .status();
        assert!(status.is_ok_and(|status| status.success()));
    }
}
