use quipwright::{Diagnostic, Event, Loader, Query, Rulebook, Value, World};

pub fn book(yaml: &str) -> Rulebook {
    Rulebook::from_yaml(yaml).unwrap()
}

/// One of the example worlds.
pub fn example(name: &str) -> Rulebook {
    Rulebook::load(format!("{}/rules/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn unpacked(pack: Vec<u8>) -> Result<Rulebook, quipwright::LoadError> {
    Loader::new().files([("game.quip", pack)]).load()
}

pub fn world(yaml: &str) -> World {
    World::new(&book(yaml), 1)
}

pub fn diagnostics_of(bytes: impl Into<Vec<u8>>) -> Vec<Diagnostic> {
    match Loader::new().files([("rules.yaml", bytes)]).load() {
        Ok(book) => book.warnings().to_vec(),
        Err(error) => error.diagnostics().to_vec(),
    }
}

pub fn codes_of(yaml: &str) -> Vec<String> {
    diagnostics_of(yaml).iter().map(|diagnostic| diagnostic.code().to_owned()).collect()
}

/// `a=1 b=true c=word`, where a word in quotes is always text.
pub fn facts(typed: &str) -> Vec<(String, Value)> {
    let value = |text: &str| serde_json::from_str(text).unwrap_or_else(|_| Value::Text(text.into()));
    typed
        .split_whitespace()
        .map(|pair| pair.split_once('=').unwrap())
        .map(|(key, text)| (key.to_owned(), value(text)))
        .collect()
}

pub fn with<'a>(query: Query<'a>, facts: &'a [(String, Value)]) -> Query<'a> {
    facts.iter().fold(query, |query, (key, value)| query.fact(key, value))
}

/// The best rules with their score, as `a b: 2`. The index and the scan have to agree.
pub fn best(world: &mut World, query: Query<'_>) -> String {
    let found: Vec<_> = world.best(&query).unwrap().map(|found| (found.rule().to_owned(), found.score())).collect();
    let scanned: Vec<_> =
        world.explain(&query).unwrap().best.into_iter().map(|verdict| (verdict.rule, verdict.score)).collect();
    assert_eq!(found, scanned);
    let ids: Vec<_> = found.iter().map(|(id, _)| id.as_str()).collect();
    found.first().map_or(String::new(), |(_, score)| format!("{}: {score}", ids.join(" ")))
}

pub fn says(world: &mut World, query: Query<'_>) -> String {
    world.peek(query).unwrap().text().unwrap_or_default().to_owned()
}

/// The lines of a tick, each as `2.5 mara: Hello.`
pub fn wait(world: &mut World, seconds: f64) -> Vec<String> {
    let line = |happening| match happening {
        quipwright::Happening::Line(line) => Some(format!("{} {line}", line.time().as_nanos() as f64 / 1e9)),
        _ => None,
    };
    world.tick(std::time::Duration::from_secs_f64(seconds)).into_iter().filter_map(line).collect()
}

/// An event with no witnesses.
pub fn befall(world: &mut World, on: &str, from: &str, to: &str) {
    world.event(Event::on(on).from(from).to(to).witnesses([""; 0])).unwrap();
}

/// Checks facts, written as for [`facts`], with numbers to four decimals.
#[track_caller]
pub fn assert_facts(world: &World, who: &str, typed: &str) {
    for (key, wanted) in facts(typed) {
        let found = world.get(who, &key).unwrap();
        let is_near = found
            .as_ref()
            .and_then(Value::as_number)
            .zip(wanted.as_number())
            .is_some_and(|(a, b)| (a - b).abs() < 5e-5);
        assert!(is_near || found.as_ref() == Some(&wanted), "{who}->{key} is {found:?}, not {wanted}");
    }
}

pub fn faults(world: &mut World) -> Vec<String> {
    world.take_notes().iter().filter(|note| note.is_fault()).map(ToString::to_string).collect()
}

pub fn number_of(world: &World, who: &str, fact: &str) -> f64 {
    world.get(who, fact).unwrap().unwrap().as_number().unwrap()
}

/// Sets facts, written as for [`facts`].
pub fn set_facts(world: &mut World, who: &str, typed: &str) {
    facts(typed).iter().for_each(|(key, value)| world.set(who, key, value).unwrap());
}

/// Each happening in a few words, such as `ann: Hello.`, `[Yes.|No.]` or `line cut_off`.
pub fn told(happenings: Vec<quipwright::Happening>) -> Vec<String> {
    use quipwright::Happening;
    let menu = |choices: &[quipwright::Choice]| {
        let shown =
            choices.iter().map(|own| if own.is_available { own.text.clone() } else { format!("({})", own.text) });
        format!("[{}]", shown.collect::<Vec<_>>().join("|"))
    };
    let word = |ending| serde_json::to_value(ending).unwrap().as_str().unwrap().to_owned();
    let brief = |happening| match happening {
        Happening::Line(line) => line.to_string(),
        Happening::LineEnded(end) => format!("line {}", word(end.reason())),
        Happening::Choices { choices, .. } => menu(&choices),
        Happening::ChoicesChanged { choices, .. } => format!("now {}", menu(&choices)),
        Happening::ChoicesClosed { reason, .. } => format!("menu {}", word(reason)),
        Happening::TimedOut { chosen, .. } => {
            chosen.map_or("timed out".to_owned(), |line| format!("timed out, {line}"))
        }
        Happening::ConversationEnded { conversation, .. } => format!("end {conversation}"),
        other => panic!("{other:?}"),
    };
    happenings.into_iter().map(brief).collect()
}

/// The lines and menus of the next minute, with ` / ` between.
pub fn heard(world: &mut World) -> String {
    let mut told = told(world.tick(std::time::Duration::from_secs(60)));
    told.retain(|one| !["line ", "menu ", "end "].iter().any(|start| one.starts_with(start)));
    told.join(" / ")
}

/// Has `pat` start talking to `al`, and gives all up to the first menu.
pub fn talk(world: &mut World) -> String {
    let first = world.respond(Query::on("talk").who("al").from("pat")).unwrap();
    let parts = [first.text().map(|_| first.to_string()), Some(heard(world)).filter(|rest| !rest.is_empty())];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" / ")
}

/// Takes the choice of `al`'s that has these words, and gives all that follows up to the next menu.
#[track_caller]
pub fn pick(world: &mut World, words: &str) -> String {
    let choice = world.choices("al").unwrap().into_iter().find(|choice| choice.text == words).unwrap();
    world.choose("al", &choice.id).unwrap();
    heard(world)
}
