//! Each example world runs for 100 hours of game time or more, and neither its memory nor its save keeps growing.
//!
//! `cargo test --test engine soak -- --nocapture` prints the figures.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::Duration;

use allocation_counter::measure;
use quipwright::{Event, Happening, Query, Rulebook, Value, World};
use serde_json::json;

use crate::support::*;

const VISITORS_AT_ONCE: usize = 2;

/// A game that does at random what the world's scenes do, while visitors pass through.
struct Game {
    folder: PathBuf,
    world: World,
    cues: Vec<String>,
    /// Visitors are copies of this character, and take its place in cues.
    model: &'static str,
    kind: Option<&'static str>,
    visitors: VecDeque<String>,
    minute: usize,
    dice: u64,
    lines: usize,
}

fn cues_in(folder: &Path) -> Vec<String> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let in_file = |path: &PathBuf| match path.to_str().unwrap() {
        _ if path.is_dir() => cues_in(path),
        name if name.ends_with(".scene.yaml") => {
            let text = std::fs::read_to_string(path).unwrap();
            let steps = text.lines().filter_map(|line| line.trim().strip_prefix("- "));
            let is_cue = |step: &&str| ["raise ", "event ", "set "].iter().any(|verb| step.starts_with(verb));
            steps
                .filter(is_cue)
                .filter(|step| !step.contains(['"', '#']) && !step.contains("off."))
                .map(Into::into)
                .collect()
        }
        _ => Vec::new(),
    };
    paths.iter().flat_map(in_file).collect()
}

impl Game {
    fn roll(&mut self, sides: usize) -> usize {
        self.dice = self.dice.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.dice >> 33) as usize % sides
    }

    fn swap_a_visitor(&mut self) {
        if self.visitors.len() == VISITORS_AT_ONCE {
            self.world.remove(&self.visitors.pop_front().unwrap()).unwrap();
        }
        let name = format!("visitor_{:05}", self.minute);
        self.world.spawn(&name, self.kind).unwrap();
        let facts = json!({"op": "facts", "who": self.model}).to_string();
        let starting = World::new(self.world.rulebook(), 0).dispatch(&facts);
        let set = starting.replacen('{', &format!(r#"{{"op": "set", "who": "{name}", "#), 1);
        assert!(!self.world.dispatch(&set).contains("error"), "{set}");
        self.visitors.push_back(name);
    }

    fn play_a_cue(&mut self) {
        let (cue, visitor) = (self.roll(self.cues.len()), self.roll(VISITORS_AT_ONCE + 1));
        let cue = self.cues[cue].replace(self.model, self.visitors.get(visitor).map_or(self.model, |name| name));
        let (verb, rest) = cue.split_once(' ').unwrap();
        let (on, typed) = if verb == "set" { ("", rest) } else { rest.split_once(' ').unwrap_or((rest, "")) };
        let mut given = facts(&format!("{typed} world.password=word_{:05}", self.minute));
        let mut take = |key: &str| {
            let value = given.remove(given.iter().position(|(name, _)| name == key)?).1;
            Some(value.as_str()?.to_owned())
        };
        let [who, from] = ["who", "from"].map(&mut take);
        let to = if verb == "event" { take("to") } else { None };
        take("witnesses");
        // A scene may count on a character that it has spawned, or on a value that it has set.
        match verb {
            "set" => given.iter().for_each(|(key, value)| {
                let value = Some(value).filter(|value| **value != Value::Text("".into()));
                _ = self.world.set(None::<&str>, key, value);
            }),
            "raise" => {
                let query = Query::on(on).who(who.as_deref()).from(from.as_deref());
                self.lines += usize::from(self.world.respond(with(query, &given)).is_some());
            }
            _ => {
                let event = to.iter().flat_map(|to| to.split(',')).fold(Event::on(on).from(from.as_deref()), Event::to);
                _ = self.world.event(given.iter().fold(event, |event, (key, value)| event.fact(key, value)));
            }
        }
    }

    fn play_a_minute(&mut self) {
        self.minute += 1;
        self.swap_a_visitor();
        self.world.set(self.model, "last_heard", &format!("rumour_{:05}", self.minute)).unwrap();
        self.play_a_cue();
        for happening in self.world.tick(Duration::from_secs(60)) {
            match happening {
                Happening::Choices { who, choices, .. } => _ = self.world.choose(who.as_deref(), &choices[0].id),
                _ => self.lines += 1,
            }
        }
        assert_eq!(faults(&mut self.world), [""; 0], "in minute {}", self.minute);
    }

    /// Returns the size of the save at its end.
    fn play_an_hour(&mut self, hour: usize) -> usize {
        (0..60).for_each(|_| self.play_a_minute());
        let save = self.world.save();
        match hour % 10 {
            3 => assert_eq!(self.world.reload(&Rulebook::load(&self.folder).unwrap()), [""; 0]),
            7 => {
                self.world = World::new(self.world.rulebook(), 0);
                assert_eq!(self.world.load(&save).unwrap(), [""; 0]);
                assert!(self.world.save() == save, "the save of hour {hour} changed on loading");
            }
            _ => {}
        }
        save.len()
    }
}

/// A program keeps the first 65,536 names that it loads. Until that room is used up, each reload would look like a leak.
fn use_up_the_room_for_names() {
    static DONE: std::sync::Once = std::sync::Once::new();
    DONE.call_once(|| {
        let events: String = (0..1 << 16).map(|number| format!("e{number}, ")).collect();
        Rulebook::from_yaml(&format!("events: [{events}]")).unwrap();
    });
}

fn soak(name: &str, model: &'static str, kind: Option<&'static str>, hours: usize) {
    use_up_the_room_for_names();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("rules").join(name);
    let (world, cues) = (World::new(&Rulebook::load(&folder).unwrap(), 1), cues_in(&folder));
    let mut game = Game { folder, world, cues, model, kind, visitors: VecDeque::new(), minute: 0, dice: 1, lines: 0 };
    let (mut held, mut memory, mut saves) = (0, vec![0; hours], vec![0; hours]);
    for hour in 0..hours {
        held += measure(|| saves[hour] = game.play_an_hour(hour) as i64).bytes_current;
        memory[hour] = held;
    }
    // It takes 17 hours until visitors begin to be forgotten.
    let mean = |sizes: &[i64]| sizes.iter().sum::<i64>() / (sizes.len() as i64 * 1_000);
    let means = |sizes: Vec<i64>| [hours / 5..hours * 3 / 5, hours * 3 / 5..hours].map(|span| mean(&sizes[span]));
    let (memory, saves) = (means(memory), means(saves));
    let figures = format!("{name}: {} lines; means in kB: memory {memory:?}, save {saves:?}", game.lines);
    println!("{figures}");
    assert!(game.lines > 1_000, "{figures}");
    assert!([memory, saves].iter().all(|[earlier, later]| later * 10 <= earlier * 11), "{figures}");
}

macro_rules! soaks {
    ($($world:ident: $model:literal, $kind:expr, $hours:literal;)*) => {
        $(#[test]
        fn $world() {
            soak(stringify!($world), $model, $kind, $hours);
        })*

        #[test]
        fn every_example_world_is_soaked() {
            let rules = Path::new(env!("CARGO_MANIFEST_DIR")).join("rules").read_dir().unwrap();
            for name in rules.map(|entry| entry.unwrap().file_name()) {
                assert!(["std", $(stringify!($world)),*].iter().any(|soaked| name == *soaked), "{name:?}");
            }
        }
    };
}

soaks! {
    bar: "bob", None, 100;
    homestead: "tam", Some("settler"), 100;
    inquest: "pim", None, 100;
    mystery: "gander", None, 100;
    prisoners: "mark", None, 100;
    rumours: "dot", None, 100;
    school: "ollie", None, 100;
    survivors: "june", Some("survivor"), 100;
    tales: "nora", None, 100;
    town: "tobias", Some("townsfolk"), 100;
    // Learners take 80 hours to try each plan in each context.
    village: "ede", None, 200;
}

/// Whether the second thousand rounds leave the save no larger than the first did.
fn levels_off(yaml: &str, round: impl Fn(&mut World, &str)) -> bool {
    let mut world = world(yaml);
    let [earlier, later] = [1_000..2_000, 2_000..3_000].map(|rounds| {
        rounds.for_each(|number| round(&mut world, &format!("word_{number}")));
        world.save().len()
    });
    later * 10 <= earlier * 11
}

#[test]
fn a_rest_for_each_value_is_forgotten_once_it_is_over_but_a_once_is_not() {
    let greet = |world: &mut World, from: &str| {
        assert!(world.respond(Query::new().from(from)).is_some() && world.respond(Query::new().from(from)).is_none());
        wait(world, 2.0);
    };
    assert!(levels_off("rules: [{id: hi, cooldown: 1s, per: from}]", greet));
    assert!(!levels_off("rules: [{id: hi, once: true, per: from}]", greet));
}

#[test]
fn choices_that_nobody_can_answer_any_more_do_not_pile_up() {
    assert!(levels_off("rules: [{say: Well?, choices: [Yes., No.]}]", |world, _| {
        assert!(world.respond(Query::new()).is_some());
        wait(world, 2.0);
        assert_eq!(world.choices(None::<&str>).unwrap().len(), 2);
    }));
}
