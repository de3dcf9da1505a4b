//! The plugin in an app with no window.

use std::fs;
use std::path::Path;
use std::time::Duration;

use bevy_app::prelude::*;
use bevy_asset::{AssetPlugin, AssetServer, Assets};
use bevy_ecs::prelude::*;
use bevy_quipwright::quipwright::{Rulebook, Silence, Value};
use bevy_quipwright::*;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy, Virtual};

const GATE: &str = include_str!("../assets/gate.yaml");
const FRAME: Duration = Duration::from_millis(100);

#[derive(Resource, Default)]
struct Heard {
    lines: Vec<Line>,
    silences: Vec<Unanswered>,
}

fn listen(mut heard: ResMut<Heard>, mut lines: MessageReader<Line>, mut silences: MessageReader<Unanswered>) {
    heard.lines.extend(lines.read().cloned());
    heard.silences.extend(silences.read().cloned());
}

struct Game(App);

impl Game {
    fn with(plugin: QuipwrightPlugin, assets: Option<&Path>) -> Self {
        let file_path = assets.map_or("assets".into(), |folder| folder.display().to_string());
        let assets =
            AssetPlugin { file_path, watch_for_changes_override: Some(assets.is_some()), ..Default::default() };
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, assets, plugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
            .init_resource::<Heard>()
            .add_systems(PostUpdate, listen.after(QuipwrightSystems));
        Self(app)
    }

    fn new(yaml: &str) -> Self {
        let mut game = Self::with(QuipwrightPlugin::new(1), None);
        game.use_rules(yaml);
        game
    }

    fn use_rules(&mut self, yaml: &str) {
        let rules = self.0.world_mut().resource_mut::<Assets<Rules>>().add(Rulebook::from_yaml(yaml).unwrap());
        self.0.insert_resource(ActiveRules(rules)).update();
    }

    fn watching(folder: &Path, file: &'static str) -> Self {
        let mut game = Self::with(QuipwrightPlugin::new(1), Some(&folder.canonicalize().unwrap()));
        let rules = game.0.world().resource::<AssetServer>().load(file);
        game.0.insert_resource(ActiveRules(rules));
        game
    }

    /// Loading is on other threads. The count only keeps a failure from hanging.
    fn until(&mut self, mut holds: impl FnMut(&mut Self) -> bool) {
        for _ in 0..6_000 {
            self.0.update();
            if holds(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        panic!("it never happened; the rules' errors are {:?}", self.errors());
    }

    fn errors(&self) -> Option<String> {
        let world = self.0.world();
        world.resource::<Assets<Rules>>().get(&world.resource::<ActiveRules>().0)?.rulebook().err().map(str::to_owned)
    }

    fn spawn(&mut self, character: Character) -> Entity {
        self.0.world_mut().spawn(character).id()
    }

    fn cast<const N: usize>(&mut self, names: [&str; N]) -> [Entity; N] {
        names.map(|name| self.spawn(Character::new(name)))
    }

    fn despawn(&mut self, entity: Entity) {
        assert!(self.0.world_mut().despawn(entity));
    }

    fn stage(&mut self) -> &mut Stage {
        self.0.world_mut().resource_mut::<Stage>().into_inner()
    }

    fn send(&mut self, message: impl Message) -> &mut Self {
        self.0.world_mut().write_message(message);
        self
    }

    fn lines(&mut self, frames: usize) -> Vec<Line> {
        (0..frames).for_each(|_| self.0.update());
        std::mem::take(&mut self.0.world_mut().resource_mut::<Heard>().lines)
    }

    fn run(&mut self, frames: usize) -> Vec<String> {
        self.lines(frames).iter().map(|line| line.to_string()).collect()
    }

    fn silences(&mut self) -> Vec<(Entity, Silence)> {
        self.0.world_mut().resource_mut::<Heard>().silences.drain(..).map(|it| (it.who, it.silence)).collect()
    }

    fn offer(&self, entity: Entity) -> Vec<&str> {
        let choices = self.0.world().get::<Offer>(entity).into_iter().flat_map(Offer::choices);
        choices.map(|choice| choice.id.as_str()).collect()
    }
}

#[test]
fn a_question_is_answered_in_its_frame_and_a_choice_is_followed_up() {
    let mut game = Game::new(GATE);
    let [guard, hero] = game.cast(["GUARD", "hero"]);
    let lines = game.send(Ask::new(guard, "approach").from(hero)).lines(1);
    assert_eq!((lines[0].speaker, lines[0].text()), (Some(guard), Some("Halt, Wren. The toll is two coins.")));
    game.send(Ask::new(guard, "approach")).send(Ask::new(hero, "sneeze")).run(1);
    assert_eq!(game.silences(), [(guard, Silence::Busy), (hero, Silence::NoMatch)]);
    assert!(game.offer(guard).is_empty());

    game.run(50);
    assert_eq!(game.offer(guard), ["pay", "refuse"]);
    assert!(game.send(Choose::new(guard, "bribe")).run(1).is_empty() && game.offer(guard).len() == 2);
    assert_eq!(game.send(Choose::new(guard, "pay")).run(5), ["Wren: Here you are.", "Brandt: On you go."]);
    assert!(game.offer(guard).is_empty());
}

#[test]
fn the_end_of_a_line_and_of_its_conversation_are_messages() {
    let mut game = Game::new("rules: [{say: {id: hello, text: Hello., duration: 0.25s}}]");
    let [ann] = game.cast(["ann"]);
    let line = game.send(Ask::new(ann, "greet")).lines(1).remove(0);
    assert_eq!(game.stage().under_way().lines[0].line(), Some("hello"));
    game.run(3);
    let world = game.0.world_mut();
    let ends: Vec<_> = world.resource_mut::<Messages<bevy_quipwright::LineEnded>>().drain().collect();
    assert_eq!((ends.len(), ends[0].speaker, ends[0].line()), (1, Some(ann), Some("hello")));
    let mut endings = world.resource_mut::<Messages<bevy_quipwright::ConversationEnded>>();
    assert!(endings.drain().map(|ended| ended.conversation).eq([line.conversation()]));
}

#[test]
fn an_offer_follows_the_facts_and_ends_with_a_timeout_or_its_customer() {
    let mut game = Game::new(
        "rules: [{on: talk, say: Well?, duration: 1s, timeout: 2s,
                  choices: [{id: buy, text: Buy., when: open}, {id: go, text: Bye., default: true}]}]",
    );
    let [keeper, hero] = game.cast(["keeper", "hero"]);
    game.send(Ask::new(keeper, "talk").from(hero)).run(12);
    assert_eq!(game.offer(keeper), ["go"]);
    game.stage().world().set("keeper", "open", true).unwrap();
    game.run(1);
    assert_eq!(game.offer(keeper), ["buy", "go"]);
    assert_eq!(game.run(25), ["hero: Bye."]);
    assert!(game.offer(keeper).is_empty());

    game.send(Ask::new(keeper, "talk").from(hero)).run(12);
    assert_eq!(game.offer(keeper).len(), 2);
    game.despawn(hero);
    assert!(game.run(1).is_empty() && game.offer(keeper).is_empty());
}

#[test]
fn facts_of_each_type_reach_the_rules() {
    let mut game = Game::new(
        "{facts: {count: {type: number}},
          rules: [{when: near <= 0.3 and count == 2 and armed and tool == axe, say: 'Not {victim}!'}]}",
    );
    let [ann, bob] = game.cast(["ann", "Bob"]);
    let ask = Ask::new(ann, "see").fact("near", 0.3f32).fact("armed", true).fact("tool", "axe").fact("victim", bob);
    assert!(game.send(ask.clone().fact("count", "two")).run(1).is_empty());
    assert!(matches!(&game.silences()[..], [(_, Silence::BadQuery(error))] if error.to_string().contains("count")));
    assert_eq!(game.send(ask.fact("count", 2)).run(1), ["ann: Not Bob!"]);
}

const BANTER: &str = "rules:
  - {on: joke, who: wit, say: Knock knock., duration: 1s, remember: jokes += 1, then: {ask: anyone, on: hear_joke}}
  - {on: hear_joke, say: Who is there?}
feelings:
  - {on: stab, as: witness, remember: 'saw($from, $to) = true'}";

#[test]
fn time_is_the_apps_and_stops_with_it() {
    let mut game = Game::new(BANTER);
    let (wit, _) = (game.spawn(Character::new("ann").kind("wit")), game.cast(["bob"]));
    assert_eq!(game.send(Ask::new(wit, "joke")).run(10), ["ann: Knock knock."]);
    game.0.world_mut().resource_mut::<Time<Virtual>>().pause();
    assert!(game.run(30).is_empty());
    game.0.world_mut().resource_mut::<Time<Virtual>>().unpause();
    assert_eq!(game.run(1), ["bob: Who is there?"]);
}

#[test]
fn a_despawned_character_falls_silent_and_is_remembered_unless_temporary() {
    for is_temporary in [false, true] {
        for frames_away in [0, 30] {
            let mut game = Game::new(BANTER);
            let ann = Character::new("ann").kind("wit");
            let ann = if is_temporary { ann.temporary() } else { ann };
            let (first, _) = (game.spawn(ann.clone()), game.cast(["bob"]));
            assert_eq!(game.send(Ask::new(first, "joke")).run(2).len(), 1);
            game.despawn(first);
            assert!(game.run(frames_away).is_empty() && game.stage().entity("ann").is_none());
            assert_eq!(game.stage().world().has_character("ann"), !is_temporary || frames_away == 0);

            let second = game.spawn(ann);
            assert!(game.send(Ask::new(first, "joke")).send(Choose::new(first, "any")).run(30).is_empty());
            assert_eq!(game.silences(), [(first, Silence::Absent)]);
            assert_eq!(game.stage().world().get("ann", "jokes").unwrap().is_none(), is_temporary);
            assert_eq!(game.send(Ask::new(second, "joke")).lines(1)[0].speaker, Some(second));
        }
    }
}

#[test]
fn a_victim_despawned_in_the_frame_of_the_blow_is_still_named() {
    let mut game = Game::new(BANTER);
    let ([ann, bob, _], rat) = (game.cast(["ann", "bob", "cy"]), game.spawn(Character::new("rat")));
    game.send(Occurrence::new("stab").from(ann).to(rat).witnesses([bob])).despawn(rat);
    game.run(1);
    assert_eq!(game.stage().world().get("bob", "saw(ann, rat)").unwrap(), Some(Value::Flag(true)));
    assert_eq!(game.stage().world().get("cy", "saw(ann, rat)").unwrap(), None);
}

#[test]
fn a_character_stays_while_any_entity_has_its_name() {
    let mut game = Game::new(BANTER);
    let [old, new] = [(); 2].map(|()| game.spawn(Character::new("ann").kind("wit").temporary()));
    game.despawn(old);
    game.run(1);
    assert_eq!(game.send(Ask::new(new, "joke")).lines(1)[0].speaker, Some(new));
}

#[test]
fn a_save_keeps_a_grudge_and_an_open_offer_and_admits_new_entities() {
    let mut game = Game::new(GATE);
    let [guard, hero] = game.cast(["guard", "hero"]);
    game.send(Ask::new(guard, "approach").from(hero)).run(50);
    game.send(Occurrence::new("shove").from(hero).to(guard)).run(1);
    let save = game.stage().world().save();

    let mut later = Game::new(GATE);
    let [guard, hero, _] = later.cast(["guard", "hero", "goose"]);
    later.run(1);
    assert!(later.stage().load("{}").is_err() && later.stage().load(&save).unwrap().is_empty());
    assert!(later.run(1).is_empty() && later.stage().world().has_character("goose"));
    assert_eq!(later.offer(guard), ["pay", "refuse"]);
    later.send(Choose::new(guard, "refuse")).run(1);
    assert_eq!(later.send(Ask::new(guard, "approach").from(hero)).run(1), ["Brandt: You again. The gate is shut."]);

    later.0.world_mut().remove_resource::<Stage>();
    assert!(later.send(Ask::new(guard, "approach").from(hero)).run(1)[0].contains("Halt"));
}

#[test]
fn before_the_rules_a_question_is_turned_away_and_a_character_waits() {
    let mut game = Game::with(QuipwrightPlugin::new(1), None);
    let ann = game.spawn(Character::new("ann").kind("wit"));
    game.send(Ask::new(ann, "joke")).run(1);
    game.use_rules(BANTER);
    assert!(game.run(2).is_empty());
    assert_eq!(game.silences(), [(ann, Silence::Absent)]);
    assert_eq!(game.send(Ask::new(ann, "joke")).run(1), ["ann: Knock knock."]);
    game.use_rules("rules: [{on: joke, who: wit, say: 'That makes {jokes}.', urgency: 1}]");
    assert_eq!(game.send(Ask::new(ann, "joke")).run(1), ["ann: That makes 1."]);
}

#[test]
fn a_cap_spreads_a_crowd_over_frames() {
    let mut game = Game::with(QuipwrightPlugin::new(1).most_steps(4), None);
    game.use_rules("rules: [{on: count, steps: [One., Two.], duration: 0.5s}]");
    for number in 0..20 {
        let entity = game.spawn(Character::new(format!("c{number}")));
        game.send(Ask::new(entity, "count"));
    }
    assert_eq!(game.run(1).len(), 20);
    let counts: Vec<_> = (0..40).map(|_| game.run(1).len()).collect();
    assert!(counts.iter().sum::<usize>() == 20 && counts.iter().all(|count| *count <= 4), "{counts:?}");
}

fn says(game: &mut Game, who: Entity, words: &str) -> bool {
    let lines = game.send(Ask::new(who, "greet")).lines(1);
    lines.iter().any(|line| line.text() == Some(words))
}

#[test]
fn an_edit_on_disk_is_heard_and_a_broken_one_leaves_the_last_good_rules() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    fs::create_dir(folder.path().join("talk")).unwrap();
    write("talk/all.quiplist", "\u{feff}# The game\r\nbase.yaml\r\n\r\nwords.rhai\r\n---\r\n..\\mod.yaml");
    write("talk/base.yaml", "rules: [{id: hi, on: greet, sya: Hi.}]");
    write("talk/words.rhai", "fn word() { \"Hello\" }");
    write("mod.yaml", "");
    let mut game = Game::watching(folder.path(), "talk/all.quiplist");
    let [ann] = game.cast(["ann"]);
    game.until(|game| game.errors().is_some_and(|errors| errors.contains("talk/base.yaml:1")));

    write("talk/base.yaml", "rules: [{id: hi, on: greet, say: '{= word()}.'}]");
    game.until(|game| says(game, ann, "Hello."));
    game.stage().world().set("ann", "coins", 3).unwrap();
    write("mod.yaml", "rules: [{id: hi, replace: true, on: greet, say: 'I have {coins}.'}]");
    game.until(|game| says(game, ann, "I have 3."));

    write("talk/all.quiplist", "base.yaml\nmissing.yaml\n");
    game.until(|game| game.errors().is_some_and(|errors| errors.contains("all.quiplist:2: `missing.yaml`")));
    game.until(|game| says(game, ann, "I have 3."));
}

#[test]
fn one_rule_file_or_a_pack_needs_no_list() {
    let (folder, yaml) = (tempfile::tempdir().unwrap(), "rules: [{on: greet, say: Hi.}]");
    fs::write(folder.path().join("a.yaml"), yaml).unwrap();
    fs::write(folder.path().join("a.quip"), Rulebook::from_yaml(yaml).unwrap().compile().unwrap()).unwrap();
    for file in ["a.yaml", "a.quip"] {
        let mut game = Game::watching(folder.path(), file);
        let [ann] = game.cast(["ann"]);
        game.until(|game| says(game, ann, "Hi."));
    }
}

#[test]
fn an_inspector_can_read_a_character() {
    let mut game = Game::new(GATE);
    let [guard] = game.cast(["guard"]);
    let seen = game.0.world().get_reflect(guard, std::any::TypeId::of::<Character>()).unwrap();
    let name = seen.reflect_ref().as_struct().unwrap().field("name").unwrap();
    assert_eq!(name.try_downcast_ref::<String>().unwrap(), "guard");
}

#[test]
fn a_function_reads_components_and_outlives_a_reload() {
    #[derive(Component)]
    struct Lantern;
    let rules = "
facts: {is_lit: {type: flag, set_by: function}}
rules: [{on: look, when: is_lit, say: I see., duration: 0s}, {on: look, say: Too dark., duration: 0s}]";
    let mut game = Game::with(QuipwrightPlugin::new(1), None);
    game.0.add_rules_function("is_lit", |ecs, args| {
        let who = ecs.resource::<Stage>().entity(&args[0].to_string()).ok_or("it has no entity")?;
        Ok(Value::Flag(ecs.get::<Lantern>(who).is_some()))
    });
    let ann = game.0.world_mut().spawn((Character::new("ann"), Lantern)).id();
    let bob = game.0.world_mut().spawn(Character::new("bob")).id();
    for _ in 0..2 {
        game.use_rules(rules);
        game.0.world_mut().write_message_batch([Ask::new(ann, "look"), Ask::new(bob, "look")]);
        game.0.update();
        let lines = std::mem::take(&mut game.0.world_mut().resource_mut::<Heard>().lines);
        assert_eq!(lines.iter().map(|line| line.text().unwrap()).collect::<Vec<_>>(), ["I see.", "Too dark."]);
    }
}
