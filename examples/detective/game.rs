//! The Silver Goose as a player has it: a map, a menu, a notebook, and the words that can be heard.
//! The world is private to this file, so a detective cannot read what the player could not.

use std::time::Duration;

use quipwright::{Choice, Happening, Query, Response, Rulebook, World};

const STEP: Duration = Duration::from_millis(500);
const WALK: Duration = Duration::from_secs(3);
const PLAYER: &str = "inspector";
const COMPANION: &str = "tansy";

/// One game, from the inspector's arrival.
pub struct Game {
    world: World,
    /// The number of the conversation that the player is in, and who offers its open menu.
    dialogue: Option<u64>,
    offered_by: Option<String>,
    /// Each line that the player has heard, said or read in the notebook.
    pub seen: Vec<Response>,
    /// How the game ended, once it has.
    pub verdict: Option<String>,
    /// What went wrong in the rules.
    pub faults: Vec<String>,
}

impl Game {
    /// Runs the evening unseen, and starts the first scene.
    pub fn new(rulebook: &Rulebook, seed: u64) -> Self {
        let mut world = World::new(rulebook, seed);
        let evening = world.get(None, "world.evening_seconds").ok().flatten().and_then(|value| value.as_number());
        world.tick(Duration::from_secs_f64(evening.expect("the rules say how long the evening is")));
        let mut game =
            Self { world, dialogue: None, offered_by: None, seen: Vec::new(), verdict: None, faults: Vec::new() };
        game.start("begin", COMPANION);
        game
    }

    /// Where the map shows someone to be.
    pub fn place_of(&self, who: &str) -> String {
        self.world.get(who, "place").ok().flatten().map(|place| place.to_string()).unwrap_or_default()
    }

    pub fn go_to(&mut self, place: &str) {
        if self.place_of(PLAYER) != place {
            self.wait(WALK);
            self.world.set(PLAYER, "place", place).expect("it is on the map");
            let remark = self.world.respond(Query::on("arrive").who(COMPANION).from(PLAYER));
            self.hear(remark);
            self.wait(WALK);
        }
    }

    /// Follows someone until they stand still, and starts talking.
    pub fn talk_to(&mut self, who: &str) {
        while self.place_of(PLAYER) != self.place_of(who) {
            self.go_to(&self.place_of(who));
        }
        self.start("talk", who);
    }

    pub fn search(&mut self, place: &str) {
        self.go_to(place);
        self.start("search", COMPANION);
    }

    pub fn consult(&mut self) {
        self.start("consult", COMPANION);
    }

    pub fn wait(&mut self, time: Duration) {
        let end = self.world.now() + time;
        while self.world.now() < end {
            self.step();
        }
    }

    /// The choices that can be taken now. There are none once the talk is over.
    pub fn menu(&self) -> Vec<Choice> {
        let mut choices = self.offered_by.as_deref().and_then(|who| self.world.choices(who).ok()).unwrap_or_default();
        choices.retain(|choice| choice.is_available);
        choices
    }

    /// Takes a choice, and listens until the next menu or the end of the talk.
    pub fn choose(&mut self, choice: &Choice) {
        let who = self.offered_by.take().expect("a menu is open");
        let said = self.world.choose(who.as_str(), &choice.id).expect("the choice is in the menu");
        self.hear(Some(said));
        self.listen();
    }

    /// One entry of the notebook, such as `page.alibi`, or no text if it is blank.
    pub fn note(&mut self, entry: &str, about: &str) -> String {
        let Ok(note) = self.world.peek(Query::on(entry).who("notebook").from(about)) else { return String::new() };
        let words = note.plain_text().unwrap_or_default().to_owned();
        if !self.seen.iter().any(|earlier| earlier.line() == note.line() && earlier.text() == note.text()) {
            self.seen.push(note);
        }
        words
    }

    fn start(&mut self, event: &str, who: &str) {
        let first = loop {
            match self.world.try_respond(Query::on(event).who(who).from(PLAYER)) {
                Ok(first) => break first,
                Err(quipwright::Silence::Busy) => self.step(),
                Err(silence) => panic!("`{event}` got no answer from {who}: {silence}"),
            }
        };
        self.dialogue = Some(first.conversation());
        self.hear(Some(first));
        self.listen();
    }

    fn listen(&mut self) {
        while self.dialogue.is_some() && self.offered_by.is_none() {
            self.step();
        }
    }

    fn step(&mut self) {
        for happening in self.world.tick(STEP) {
            match happening {
                Happening::Line(line) => self.hear(Some(line)),
                Happening::Choices { who, .. } => self.offered_by = who,
                Happening::ChoicesClosed { .. } => self.offered_by = None,
                Happening::ConversationEnded { conversation, .. } if Some(conversation) == self.dialogue => {
                    self.dialogue = None;
                }
                _ => {}
            }
        }
        self.faults.extend(self.world.take_notes().iter().filter(|note| note.is_fault()).map(ToString::to_string));
    }

    fn hear(&mut self, line: Option<Response>) {
        let Some(line) = line else { return };
        if let Some(ending) = line.actions().find(|action| action.name() == "end_game") {
            self.verdict = ending.arg("verdict").map(ToString::to_string);
        }
        if line.text().is_some() && line.who().is_none_or(|who| self.world.can_hear(PLAYER, who)) {
            self.seen.push(line);
        }
    }
}
