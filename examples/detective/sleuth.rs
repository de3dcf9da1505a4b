//! Two ways to play: by asking, searching and reading the notebook, or by guessing.

use std::time::Duration;

use quipwright::Choice;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use super::game::Game;

/// Each suspect's key, and the word by which a menu names them.
pub const SUSPECTS: [(&str, &str); 6] = [
    ("bunce", "Bunce"),
    ("gideon", "Gideon"),
    ("quill", "Quill"),
    ("finch", "Finch"),
    ("pomfret", "Pomfret"),
    ("jem", "Jem"),
];
const PLACES: [&str; 9] = ["church", "manor", "lodge", "school", "fairground", "inn", "spinney", "pond", "forge"];
const WRONGS: [&str; 3] = ["rent", "notice", "insult"];
const TOOLS: [&str; 3] = ["ladder", "crowbar", "keys"];
const TRACES: [&str; 3] = ["crumbs", "peppermint", "ash"];
const LEAVE: [&str; 2] = ["That's all for now", "Carry on"];
const A_WHILE: Duration = Duration::from_secs(30);

/// A player, whose manners vary with the seed.
pub struct Sleuth<'a> {
    game: &'a mut Game,
    whims: Pcg32,
}

impl<'a> Sleuth<'a> {
    pub fn new(game: &'a mut Game, seed: u64) -> Self {
        let mut sleuth = Self { game, whims: Pcg32::seed_from_u64(seed) };
        sleuth.make_small_talk();
        sleuth
    }

    /// Accuses someone at once, and returns who.
    pub fn guess(mut self) -> &'static str {
        let suspect = SUSPECTS[self.roll(SUSPECTS.len())];
        self.accuse(suspect)
    }

    /// Makes inquiries, accuses whoever the notebook points to, and returns who.
    pub fn solve(mut self) -> &'static str {
        self.take_advice();
        self.game.search("manor");
        self.game.talk_to("crale");
        for question in ["about the goose", "Where were you", "wish you ill", "with tools"] {
            self.ask(question);
        }
        self.leave();
        let first = self.roll(SUSPECTS.len());
        for (who, _) in SUSPECTS.iter().cycle().skip(first).take(SUSPECTS.len()) {
            self.question(who);
        }
        for round in 0..6 {
            self.follow_leads();
            if self.game.note("clue.goose", "tansy").contains("hidden at") && round > 0 {
                break;
            }
            self.stir_things_up(round);
        }
        self.take_advice();
        let suspect = self.likeliest();
        self.accuse(suspect)
    }

    fn question(&mut self, who: &str) {
        self.game.talk_to(who);
        for question in ["is yours", "Where were you", "Mr Crale call", "with tools", "Who told you", "people saying"] {
            self.ask(question);
        }
        if self.roll(6) == 0 && self.say("underhand") {
            let tactic = ["I know that it was you", "boring me"][self.roll(2)];
            self.say(tactic);
        }
        self.leave();
        if self.roll(2) == 0 {
            self.game.search(&self.game.place_of("inspector"));
        }
        if self.roll(3) == 0 {
            self.game.wait(A_WHILE);
        }
        self.take_advice();
    }

    /// Does whatever the notebook says is left to do.
    fn follow_leads(&mut self) {
        for (who, _) in SUSPECTS {
            if self.game.note("page.alibi", who).contains("did not see")
                || self.game.note("page.talk", who).contains("give back")
            {
                self.press(who);
            }
            for entry in ["page.alibi", "page.talk"] {
                let note = self.game.note(entry, who);
                let is_a_lead = note.contains("Search") || note.contains("rushed to");
                if let Some(place) = PLACES.iter().find(|place| is_a_lead && note.contains(&format!("the {place}"))) {
                    self.game.search(place);
                }
            }
        }
    }

    fn press(&mut self, who: &str) {
        self.game.talk_to(who);
        for question in [
            "apology",
            "is yours",
            "You weren't",
            "Think again",
            "Between friends",
            "You were seen",
            "No quarrel",
            "people saying",
            "people saying",
            "Who told you",
        ] {
            self.ask(question);
        }
        self.leave();
    }

    /// With no lead to the goose, it starts a rumour, looks for lost things, and asks round again.
    fn stir_things_up(&mut self, round: usize) {
        let (suspect, name) = self.likeliest();
        let (gossip, _) = SUSPECTS[self.roll(SUSPECTS.len())];
        self.game.talk_to(gossip);
        if gossip != suspect && self.say("underhand") && self.say("Start a rumour") {
            self.say(name);
        }
        self.leave();
        self.game.wait(A_WHILE);
        for place in PLACES.iter().skip(round % 3).step_by(3) {
            self.game.search(place);
        }
        for (who, _) in SUSPECTS {
            self.press(who);
        }
    }

    fn likeliest(&mut self) -> (&'static str, &'static str) {
        SUSPECTS.into_iter().max_by_key(|(who, _)| self.suspicion(who)).expect("there are suspects")
    }

    /// Weighs one page of the notebook against the two clues at its head.
    fn suspicion(&mut self, who: &str) -> i32 {
        let [way_in, goose, alibi, grudge, tool, habit, _] =
            ["clue.way_in", "clue.goose", "page.alibi", "page.grudge", "page.tool", "page.habit", "page.talk"]
                .map(|entry| self.game.note(entry, who));
        let share = |one: &str, other: &str, words: &[&str]| {
            words.iter().any(|word| one.contains(word) && other.contains(word))
        };
        let weights = [
            (alibi.contains("really was"), -100),
            (alibi.contains("Lied") || alibi.contains("did not see"), 10),
            (alibi.contains("Nobody has confirmed"), 6),
            (grudge.contains("from Mr Crale"), 3),
            (share(&way_in, &tool, &TOOLS), 6),
            (tool.contains("Denies it") || tool.contains("without being told"), 20),
            (tool.contains("odd job"), -20),
            (share(&goose, &habit, &TRACES), 15),
        ];
        weights.iter().filter(|(holds, _)| *holds).map(|(_, weight)| weight).sum()
    }

    fn take_advice(&mut self) {
        if self.roll(3) == 0 {
            self.game.consult();
            let question = ["do next", "do next", "about someone"][self.roll(3)];
            self.ask(question);
            self.leave();
        }
    }

    fn accuse(&mut self, (who, name): (&'static str, &str)) -> &'static str {
        let notes = ["page.grudge", "clue.way_in", "clue.goose"].map(|entry| self.game.note(entry, who)).join(" ");
        self.game.consult();
        self.say("accusation");
        self.say(name);
        // It gives the answer that its notes bear out, or else the first.
        loop {
            let menu = self.game.menu();
            let is_noted = |choice: &&Choice| {
                let words = choice.text.to_lowercase();
                [WRONGS, TOOLS, TRACES].concat().iter().any(|word| words.contains(word) && notes.contains(word))
            };
            let Some(answer) = menu.iter().find(is_noted).or(menu.first()) else { return who };
            self.game.choose(answer);
        }
    }

    /// Takes the choice that has these words, if there is one.
    fn say(&mut self, words: &str) -> bool {
        let choice = self.game.menu().into_iter().find(|choice| choice.plain_text.contains(words));
        choice.inspect(|choice| self.game.choose(choice)).is_some()
    }

    fn ask(&mut self, question: &str) {
        if self.say(question) {
            self.make_small_talk();
        }
    }

    /// Answers as the mood takes it, until it is back at a menu from which it can leave.
    fn make_small_talk(&mut self) {
        loop {
            let menu = self.game.menu();
            if menu.is_empty() || menu.iter().any(|choice| LEAVE.iter().any(|words| choice.text.contains(words))) {
                return;
            }
            let pick = self.roll(menu.len());
            self.game.choose(&menu[pick]);
        }
    }

    fn leave(&mut self) {
        for words in LEAVE {
            self.say(words);
        }
    }

    fn roll(&mut self, sides: usize) -> usize {
        self.whims.next_u32() as usize % sides
    }
}
