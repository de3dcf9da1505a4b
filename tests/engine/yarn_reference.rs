//! Yarn Spinner's own test cases, and real games. They are not ours to ship, so these tests skip unless they are in
//! `../shared/yarn`.

use std::collections::VecDeque;
use std::io::Write;
use std::path::{Path, PathBuf};

use quipwright::{Choice, Happening, LoadError, Loader, Query, Response, Rulebook, Severity, Value, World};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use crate::support::*;

fn shared(part: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/yarn").join(part);
    if !path.exists() {
        // Written directly, since the test runner hides what a passing test prints.
        _ = writeln!(std::io::stderr(), "skipped: `{part}` is not in ../shared/yarn");
    }
    path.exists().then_some(path)
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// What a script gives the game, in the terms of Yarn's plans.
#[derive(Debug, PartialEq)]
enum Given {
    Line(String),
    Command(Vec<String>),
    /// Each with whether it is available.
    Options(Vec<(String, bool)>),
}

/// Plays a talk, one thing at a time.
struct Runner {
    world: World,
    queue: VecDeque<Given>,
    choices: Vec<Choice>,
    is_talking: bool,
    /// Whether to go on in a world that is loaded from a save, after every line.
    reloads: bool,
}

/// Yarn strips `[markup]`, and leaves `<rich text>` to the game.
fn without_markup(text: &str) -> String {
    let (mut plain, mut letters) = (String::new(), text.chars().peekable());
    while let Some(letter) = letters.next() {
        match letter {
            '\\' if let Some(bracket) = letters.next_if(|next| "[]".contains(*next)) => plain.push(bracket),
            '[' => _ = letters.find(|own| *own == ']'),
            _ => plain.push(letter),
        }
    }
    plain
}

fn command(text: &str) -> Given {
    Given::Command(if text.contains('"') {
        shlex::split(text).unwrap()
    } else {
        text.split_whitespace().map(str::to_owned).collect()
    })
}

impl Runner {
    fn new(book: &Rulebook, seed: u64) -> Self {
        Self {
            world: World::new(book, seed),
            queue: VecDeque::new(),
            choices: Vec::new(),
            is_talking: false,
            reloads: false,
        }
    }

    fn start(&mut self, node: &str) {
        if let Some(first) = self.world.respond(Query::on(node).who("narrator")) {
            self.is_talking = first.conversation() != 0;
            self.hear(&first);
        }
    }

    fn hear(&mut self, line: &Response) {
        if let Some(text) = line.text() {
            let name = line.speaker_name().filter(|name| *name != "narrator").map(|name| format!("{name}: "));
            self.queue.push_back(Given::Line(format!("{}{}", name.unwrap_or_default(), without_markup(text))));
        }
        for action in line.actions() {
            let args = action.args().map(|(_, value)| value.to_string());
            self.queue.push_back(Given::Command([action.name().to_owned()].into_iter().chain(args).collect()));
        }
    }

    /// `None` at the end of the talk, or at a menu that has been given already.
    fn next(&mut self) -> Option<Given> {
        while self.queue.is_empty() && self.is_talking && self.choices.is_empty() {
            if self.reloads {
                let save = self.world.save();
                self.world = World::new(self.world.rulebook(), 999);
                assert_eq!((self.world.load(&save).unwrap(), self.world.save()), (vec![], save));
            }
            let happenings = self.world.advance("narrator").unwrap_or_default();
            self.is_talking = !happenings.is_empty();
            for happening in happenings {
                match happening {
                    Happening::Line(line) => self.hear(&line),
                    Happening::Choices { choices, .. } => {
                        let shown = choices.iter().map(|own| (without_markup(&own.text), own.is_available));
                        self.queue.push_back(Given::Options(shown.collect()));
                        self.choices = choices;
                    }
                    Happening::ConversationEnded { .. } => self.is_talking = false,
                    _ => {}
                }
            }
        }
        self.queue.pop_front()
    }

    fn select(&mut self, position: usize) {
        let choice = std::mem::take(&mut self.choices).swap_remove(position);
        self.world.choose("narrator", &choice.id).unwrap();
    }
}

/// What the host of Yarn's tests supplies.
const HOST: &str = "
facts:
  world.add_three_operands: {type: number, args: [a, b, c], set_by: function}
  world.assert: {type: flag, args: test, set_by: function}
  world.get_quest_status: {type: text, args: quest, set_by: function}
";

fn load_case(script: &Path, saliency: &str) -> Result<Rulebook, LoadError> {
    let host = format!("saliency: {saliency}{HOST}");
    Loader::new().files([("host.yaml", host.into_bytes()), ("case.yarn", std::fs::read(script).unwrap())]).load()
}

fn give_functions(world: &mut World) {
    type Function = fn(&[Value]) -> Result<Value, String>;
    let functions: [(&str, Function); 6] = [
        ("add_three_operands", |args| Ok(Value::Number(args.iter().filter_map(Value::as_number).sum()))),
        (
            "assert",
            |args| if args == [Value::Flag(true)] { Ok(Value::Flag(true)) } else { Err("it is untrue".to_owned()) },
        ),
        ("get_quest_status", |_| Ok(Value::Text("InProgress".into()))),
        ("dummy_number", |_| Ok(Value::Number(1.0))),
        ("dummy_bool", |_| Ok(Value::Flag(true))),
        ("dummy_string", |_| Ok(Value::Text("string".into()))),
    ];
    for (name, function) in functions {
        if world.rulebook().functions().any(|declared| declared == name) {
            world.set_function(name, function).unwrap();
        }
    }
}

/// Gives the first thing that differs from the plan.
fn follow_plan(path: &Path) -> Result<(), String> {
    let plan = std::fs::read_to_string(path).unwrap();
    let rows = plan
        .trim_start_matches('\u{feff}')
        .lines()
        .map(str::trim)
        .filter(|row| !row.is_empty() && !row.starts_with('#'));
    let rows: Vec<_> =
        rows.map(|row| row.split_once(':').map_or((row, ""), |(verb, rest)| (verb, rest.trim()))).collect();
    let saliency = rows.iter().find(|(verb, _)| *verb == "saliency").map_or("first", |(_, name)| name);
    let book = load_case(&path.with_extension("yarn"), saliency).map_err(|error| error.to_string())?;
    let mut runner = Runner::new(&book, 1);
    give_functions(&mut runner.world);
    for run in rows.split(|(verb, _)| *verb == "---") {
        // A run need not go to its end.
        _ = runner.world.stop("narrator");
        let (mut node, mut options) = (Some("Start"), Vec::new());
        for (verb, rest) in run {
            let text = rest.split_once('`').and_then(|(_, rest)| rest.rsplit_once('`')).map_or("", |(text, _)| text);
            let wanted = match *verb {
                "line" => Some(Given::Line(text.to_owned())),
                "command" => Some(command(text)),
                // A menu with nothing that can be chosen is passed over, where Yarn leaves that to the game.
                "select" if *rest == "0" && options.drain(..).all(|(_, is_available): (_, bool)| !is_available) => {
                    continue;
                }
                "select" => Some(Given::Options(std::mem::take(&mut options))),
                "stop" => None,
                _ => {
                    match *verb {
                        "option" => options.push((text.to_owned(), !rest.ends_with("[disabled]"))),
                        "set" => {
                            set_facts(&mut runner.world, "narrator", &rest.replace(' ', "").replace('$', "world."))
                        }
                        "node" => node = Some(rest),
                        _ => assert_eq!(*verb, "saliency"),
                    }
                    continue;
                }
            };
            if let Some(node) = node.take() {
                runner.start(node);
            }
            let (given, faults) = (runner.next(), faults(&mut runner.world));
            if given != wanted || !faults.is_empty() {
                return Err(format!("wanted {wanted:?}, and got {given:?} {faults:?}"));
            }
            if *verb == "select" {
                runner.select(rest.parse::<usize>().unwrap() - 1);
            }
        }
    }
    Ok(())
}

#[test]
fn every_plan_of_yarns_own_tests_is_followed() {
    let Some(cases) = shared("cases") else { return };
    let plans: Vec<_> =
        entries(&cases).into_iter().filter(|path| path.extension().is_some_and(|own| own == "testplan")).collect();
    let failures = plans.iter().filter_map(|plan| Some(format!("{}: {}\n", plan.display(), follow_plan(plan).err()?)));
    assert_eq!((plans.len(), failures.collect::<String>()), (32, String::new()));
}

#[test]
fn each_script_that_yarn_refuses_is_refused_at_its_line() {
    let Some(cases) = shared("cases") else { return };
    let scripts = entries(&cases.join("ParseFailures")).into_iter().chain([cases.join("DuplicateLineTags.yarn")]);
    // In the order of the files' names.
    let lines =
        [3, 4, 20, 20, 10, 4, 6, 5, 4, 8, 5, 5, 4, 4, 9, 7, 15, 5, 1, 5, 5, 8, 6, 2, 3, 4, 3, 6, 4, 6, 6, 6, 5, 10];
    let refused_at = |script: PathBuf| {
        let error = load_case(&script, "first").expect_err(script.to_str().unwrap());
        error.diagnostics().iter().find(|own| own.severity() == Severity::Error).unwrap().line()
    };
    assert_eq!(scripts.map(refused_at).collect::<Vec<_>>(), lines);
}

#[test]
fn a_real_game_plays_as_it_does_in_another_engine() {
    let Some(games) = shared("games") else { return };
    let book = Rulebook::load(games.join("wild-space")).unwrap();
    let playthroughs = std::fs::read_to_string(games.join("wild-space.playthroughs.jsonl")).unwrap();
    assert_eq!(playthroughs.lines().count(), 200);
    for playthrough in playthroughs.lines().map(|row| serde_json::from_str::<serde_json::Value>(row).unwrap()) {
        let (mut runner, start) = (Runner::new(&book, 1), playthrough["start"].as_str().unwrap());
        runner.start(start);
        for item in playthrough["items"].as_array().unwrap() {
            let wanted = match (item["line"].as_str(), item["command"].as_str()) {
                (Some(line), _) => Given::Line(line.to_owned()),
                (_, Some(text)) if text.starts_with("wait ") => continue,
                (_, Some(text)) => command(text),
                _ => {
                    let option =
                        |own: &serde_json::Value| (own["text"].as_str().unwrap().to_owned(), own["available"] == true);
                    Given::Options(item["options"].as_array().unwrap().iter().map(option).collect())
                }
            };
            assert_eq!(runner.next(), Some(wanted), "from {start}");
            if let Some(position) = item["take"].as_u64() {
                runner.select(position as usize);
            }
        }
        if playthrough["ended"] == true {
            assert_eq!(runner.next(), None, "from {start}");
        }
    }
}

/// All that is given on the way to the end, with choices made by chance.
fn play_at_random(book: &Rulebook, node: &str, seed: u64, reloads: bool) -> Vec<Given> {
    let (mut runner, mut random, mut all) =
        (Runner { reloads, ..Runner::new(book, seed) }, Pcg32::new(seed, 1), Vec::new());
    runner.start(node);
    while let Some(given) = runner.next() {
        if let Given::Options(options) = &given {
            let open: Vec<_> = (0..options.len()).filter(|position| options[*position].1).collect();
            runner.select(open[random.next_u32() as usize % open.len()]);
        }
        assert_eq!(faults(&mut runner.world), [""; 0], "from {node}");
        all.push(given);
        assert!(all.len() < 20_000, "{node} does not end");
    }
    all
}

#[test]
fn real_games_play_to_their_ends_and_the_same_with_a_load_at_every_line() {
    let Some(games) = shared("games") else { return };
    let mut given = 0;
    for folder in
        entries(&games.join("samples")).into_iter().filter(|path| path.is_dir()).chain([games.join("wild-space")])
    {
        let book = Rulebook::load(&folder).unwrap_or_else(|error| panic!("{error}"));
        let scripts =
            entries(&folder).into_iter().flat_map(|path| if path.is_dir() { entries(&path) } else { vec![path] });
        let text: String = scripts.map(|path| std::fs::read_to_string(path).unwrap() + "\n").collect();
        let titles = text.lines().filter_map(|row| row.trim_start_matches('\u{feff}').strip_prefix("title:"));
        for (title, seed) in titles.zip(0..) {
            let plain = play_at_random(&book, title.trim(), seed, false);
            assert_eq!(plain, play_at_random(&book, title.trim(), seed, true), "from {title}");
            given += plain.len();
        }
    }
    assert!(given > 3000, "{given}");
}
