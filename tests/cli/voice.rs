//! Recording scripts, and the recordings that come of them.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use crate::support::*;

/// Each take as `who key words`.
fn takes(desk: &Desk, options: &str) -> Vec<String> {
    let run = desk.quip(&format!("lines script r --json {options}"));
    assert_eq!(run.status, 0, "{}", run.err);
    json_lines(&run.out)
        .iter()
        .map(|take| format!("{} {} {}", take["who"], take["audio"], take["say"]).replace('"', ""))
        .collect()
}

/// Each take as `who key`, for rules among a cast of three.
fn casting(rules: &str) -> String {
    let cast = "characters: {ann: {facts: {gender: female}}, bob: {facts: {gender: male}}, cy: {kind: player}}\n";
    let all = takes(&Desk::new(&[("r/rules.yaml", &format!("{cast}{rules}"))]), "");
    all.iter().map(|take| take.splitn(3, ' ').take(2).collect::<Vec<_>>().join(":")).collect::<Vec<_>>().join(" ")
}

/// Silence, in one channel of 8 bits.
fn wav(milliseconds: u32) -> Vec<u8> {
    let size = 8 * milliseconds;
    let format = [16, 0x1_0001, 8_000, 8_000, 0x8_0001].map(u32::to_le_bytes).concat();
    [
        b"RIFF",
        &(36 + size).to_le_bytes()[..],
        b"WAVEfmt ",
        &format,
        b"data",
        &size.to_le_bytes(),
        &vec![128; size as usize],
    ]
    .concat()
}

#[test]
fn each_speaker_gets_a_script_and_needs_its_own_recordings() {
    let desk = Desk::new(&[(
        "r/rules.yaml",
        "characters: {ann: {kind: cook}, bob: {kind: cook}, cy: {}}\nlines: {oaths: {id: drat, text: Drat!}}\nrules:
  - {id: burn, on: burn, who: cook, say: {lines: oaths}, choices: [Sorry.]}
  - {id: chat, on: chat, who: ann, steps: [{id: a/b, text: Well?, note: icy}, cy: {text: Hm., audio: grunts/hm}, 'Oh, {from}.']}",
    )]);
    let script = json_lines(&desk.quip("lines script r --json").out);
    assert_eq!(
        script.iter().map(|line| format!("{} {}", line["who"], line["say"]).replace('"', "")).collect::<Vec<_>>(),
        ["ann Drat!", "ann Well?", "ann Oh, ‹the other person›.", "bob Drat!", "cy Hm."]
    );
    assert!(
        desk.quip("lines script r --out scripts").status == 0
            && desk.read("scripts/ann.txt").contains("a_b  Well?\n      (icy)")
    );
    ["ann/drat.ogg", "ann/a_b.WAV", "grunts/hm.ogg", "old.ogg"]
        .iter()
        .for_each(|name| desk.write(&format!("vo/{name}"), "sound"));
    desk.write("vo/bob/drat.ogg", "");
    let run = desk.quip("lines audio r vo");
    assert_eq!((run.status, run.out.as_str()), (1, "missing bob/drat  Drat!\nunused  old\n"));
    desk.write("vo/bob/drat.ogg", "sound");
    assert_eq!(desk.quip("lines audio r vo").status, 0);
}

#[test]
fn an_actor_gets_only_the_lines_that_the_character_can_say() {
    let answer = "{id: answer, on: answer, say: 'Yes? {#yes}'}";
    for (rules, expected) in [
        ("{on: a, who: ann, then: {on: answer}}", "ann:yes"),
        ("{on: a, who: ann, then: {ask: bob, on: answer}}", "bob:yes"),
        ("{on: a, who: ann, then: {ask: anyone, on: answer}}", "bob:yes cy:yes"),
        ("{on: a, who: ann, steps: [{bob: {then: {on: answer}}}]}", "bob:yes"),
        ("{on: a, who: ann, steps: [{call: {on: answer}}]}", "ann:yes"),
        ("{on: a, who: ann, steps: [{ask: from, on: answer}]}", "cy:yes"),
        ("{on: a, who: ann, choices: [{text: Hi., then: {on: answer}}]}", "ann:yes"),
        ("{on: a, who: ann, then: {ask: bob, on: b}}, {on: b, then: {ask: from, on: answer}}", "ann:yes"),
        ("{on: a, who: ann, then: {ask: $friend, on: answer}}", "ann:yes bob:yes cy:yes"),
        // Nothing leads to these loops, so the game has to.
        ("{on: answer, who: ann, when: tired, then: {ask: bob, on: answer}}", "ann:yes bob:yes cy:yes"),
        ("{on: a, then: {ask: bob, on: answer}}, {on: answer, who: ann, when: tired}", "ann:yes bob:yes cy:yes"),
        ("{on: answer, when: gender == male}", "ann:yes cy:yes"),
        // Ann always has a better answer of her own, and Bob only once.
        ("{on: answer, who: ann}, {id: first, on: answer, who: bob, once: true}", "bob:yes cy:yes"),
    ] {
        assert_eq!(casting(&format!("rules: [{rules}, {answer}]")), expected, "{rules}");
    }
    let declared = format!("events: [answer]\nrules: [{{on: a, who: ann, then: {{on: answer}}}}, {answer}]");
    assert_eq!(casting(&declared), "ann:yes bob:yes cy:yes");
    let choosy =
        "rules: [{when: gender == female, say: 'A {#a}'}, {say: [{id: b, text: B, when: who == bob and hurt}]},
        {on: c, steps: [{if: gender == male, steps: ['C {#c}']}]}]";
    assert_eq!(casting(choosy), "ann:a bob:b bob:c cy:a cy:c");
    let choices = "rules: [{who: ann, choices: ['Read. {#read}', {text: 'Said. {#said}', voiced: true}]}]";
    assert_eq!(casting(choices), "cy:said");
}

#[test]
fn a_yarn_scene_has_its_own_speakers_and_a_narrator() {
    let node = "title: Start\nnote: At dusk.\n---\nRain. #line:a\nMae: Hi. #line:b\n=> Gregg: Ho. #line:c\n===\n";
    let desk = Desk::new(&[("r/a.yarn", node), ("r/cast.yaml", "characters: {mae: {name: Mae}, bea: {}}")]);
    assert_eq!(takes(&desk, ""), ["Gregg line_c Ho.", "mae line_b Hi.", "narrator line_a Rain."]);
    assert!(desk.quip("lines script r --who gregg").out.contains("\nStart\nAt dusk.\n    > Mae: Hi.\n"));
}

const BILL: &str = r#"
facts: {mood: {one_of: [glad, sad], set_by: game}}
characters: {ann: {facts: {gender: female}}}
rules:
  - on: bill
    say: "{n, plural, =0 {Free} one {A coin} other {Coins}}, {mood, select, glad {dear} sad {[i]alas[/i]} other {never}}. {#bill}"
translations:
  pl:
    bill: "{gender, select, female {Policzyłam} other {Policzyłem}}: {n, plural, one {moneta} few {monety} many {monet} other {# monety}}, {mood}."
  de: {bill: "{n, plural, one {Eine} other {Viele}} {n, plural, one {Münze} other {Münzen}}."}
"#;

#[test]
fn each_wording_is_a_take_under_the_key_that_the_game_is_given() {
    let desk = Desk::new(&[("r/rules.yaml", BILL)]);
    assert_eq!(takes(&desk, "--locale de"), ["ann bill+one+one Eine Münze.", "ann bill+other+other Viele Münzen."]);
    for (locale, count) in [("en", 6), ("pl", 4), ("de", 2)] {
        let scripted = json_lines(&desk.quip(&format!("lines script r --json --locale {locale}")).out);
        let mut heard = BTreeSet::new();
        for (n, mood) in ["0", "1", "2", "5", "1.5"].iter().flat_map(|n| [(n, "glad"), (n, "sad")]) {
            let answer = &json_lines(
                &desk.quip(&format!("ask r bill --who ann n={n} mood={mood} --json --locale {locale}")).out,
            )[0];
            let take = scripted.iter().find(|take| take["audio"] == answer["take"]).unwrap();
            assert!(answer["audio"] == "bill" && (take["say"] == answer["plain"] || locale == "pl"), "{take} {answer}");
            heard.insert(answer["take"].to_string());
        }
        assert_eq!((scripted.len(), heard.len()), (count, count), "{locale}");
    }
}

#[test]
fn a_script_has_cues_and_notes_in_plain_words_and_keeps_text_as_text() {
    let rules = r#"
characters: {ann: {name: "Ann <script>", note: Gruff & <b>tall</b>.}, bob: {name: Bob}}
rules:
  - id: dark_cellar
    on: go_down
    who: ann
    when: world.lamp_oil < 2 and not from->has_key
    note: They whisper.
    tags: hushed
    steps:
      - bob: Is that [b]you[/b]?
      - {id: a, text: "<color=red>No</color>.[pause=1/] [shake]Run[/shake]!<br>=Now.", tags: very_scared, note: a lie}
      - {id: b, text: Go.}
"#;
    let desk = Desk::new(&[("r/rules.yaml", rules)]);
    assert_eq!(
        desk.quip("lines script r --who ann").out,
        "== ann: 2 lines\nGruff & <b>tall</b>.\n
Dark cellar
On “go down”, when lamp oil is under 2, and not has key (the other person).
They whisper.
    > Bob: Is that you?
  a  No. Run! =Now.
      (very scared, hushed)
      (a lie)
      (pause after “No.”)
      (shake: “Run”)
  b  Go.
      (hushed)
"
    );
    desk.quip("lines script r --out all.html");
    let page = desk.read("all.html");
    assert!(
        page.contains("<h1>Ann &lt;script&gt;</h1>")
            && page.contains("Gruff &amp; &lt;b&gt;tall")
            && page.contains("<h1>Bob")
    );
    assert_eq!(desk.quip("lines script r --out each --format xlsx").status, 0);
    assert!(desk.path("each/ann.xlsx").exists() && desk.path("each/bob.xlsx").exists());
}

const HELLO: &str = "characters: {maud: {}, tock: {}}\nrules: [{on: talk, say: 'Welcome home. {#hello}'}]\n";

#[test]
fn a_reworded_line_is_a_pickup_in_that_language_until_it_is_recorded_again() {
    let desk = Desk::new(&[("r/rules.yaml", HELLO), ("r/de.yaml", "translations: {de: {hello: Willkommen.}}")]);
    ["en/maud/hello.wav", "en/tock/hello.wav", "de/hello.wav"].iter().for_each(|name| desk.write(name, wav(500)));
    assert!(desk.quip("lines audio r en").err.contains("add --keep") && !desk.path("r/recordings").exists());
    assert_eq!(
        (desk.quip("lines audio r en --keep").status, desk.quip("lines audio r de --keep --locale de").status),
        (0, 0)
    );

    desk.write("r/rules.yaml", HELLO.replace("home.", "[b]home[/b]."));
    assert_eq!((desk.quip("lines audio r en").status, takes(&desk, "--pickups").len()), (0, 0));
    desk.write("r/rules.yaml", HELLO.replace("Welcome home", "Get out"));
    desk.write("en/tock/hello.wav", wav(700));
    let run = desk.quip("lines audio r en --keep");
    assert_eq!((run.status, run.out.as_str()), (1, "pickup  maud/hello  Get out.  (recorded: Welcome home.)\n"));
    assert_eq!(takes(&desk, "--pickups"), ["maud hello Get out."]);

    assert_eq!(desk.quip("lines audio r de --locale de").status, 0);
    desk.write("r/de.yaml", "translations: {de: {hello: Raus.}}");
    assert_eq!(desk.quip("lines audio r de --locale de").out, "pickup  hello  Raus.  (recorded: Willkommen.)\n");
}

#[test]
fn a_line_that_was_reworded_during_the_session_is_a_pickup_at_once() {
    let desk = Desk::new(&[("r/rules.yaml", HELLO)]);
    desk.quip("lines script r --out script.xlsx");
    desk.write("r/rules.yaml", HELLO.replace("Welcome home", "Get out"));
    ["en/maud/hello.wav", "en/tock/hello.wav"].iter().for_each(|name| desk.write(name, wav(500)));
    assert_eq!(desk.quip("lines audio r en --keep --script script.xlsx").out.matches("pickup").count(), 2);

    // The pickups come in with the old script at first, and then with their own.
    desk.quip("lines script r --pickups --out pickups.xlsx");
    ["en/maud/hello.wav", "en/tock/hello.wav"].iter().for_each(|name| desk.write(name, wav(600)));
    assert_eq!(desk.quip("lines audio r en --keep --script script.xlsx").status, 1);
    assert_eq!(
        (desk.quip("lines audio r en --script pickups.xlsx").status, desk.quip("lines audio r en").status),
        (0, 1)
    );
    assert_eq!(
        (desk.quip("lines audio r en --keep --script pickups.xlsx").status, desk.quip("lines audio r en").status),
        (0, 0)
    );
}

#[test]
fn the_recordings_of_one_language_are_not_kept_as_those_of_another() {
    let desk = Desk::new(&[("r/rules.yaml", "rules: [{say: ['A {#a}', 'B {#b}', 'C {#c}']}]")]);
    for key in ["a", "b", "c"] {
        desk.write(&format!("en/{key}.wav"), wav(100));
        desk.write(&format!("pl/{key}.wav"), wav(200));
    }
    desk.quip("lines audio r en --keep");
    desk.quip("lines script r --locale pl --out pl.xlsx");
    let kept = desk.read("r/recordings/en.yaml");
    for options in ["", "--script pl.xlsx"] {
        let run = desk.quip(&format!("lines audio r pl --keep {options}"));
        assert!(
            run.status != 0 && run.err.contains("--locale") && desk.read("r/recordings/en.yaml") == kept,
            "{}",
            run.err
        );
    }
}

#[test]
fn a_wording_that_the_conditions_of_its_line_rule_out_is_no_take() {
    let words = "'{from->gender, select, female {Madam} other {Sir}}. {#a}'";
    assert_eq!(casting(&format!("rules: [{{who: ann, when: from->gender == female, say: {words}}}]")), "ann:a+female");
    assert_eq!(casting(&format!("rules: [{{who: ann, say: {words}}}]")), "ann:a+female ann:a+other");
}

#[test]
fn a_line_lasts_as_long_as_the_recording_that_is_played() {
    let desk = Desk::new(&[("r/rules.yaml", BILL), ("r/hello.yaml", HELLO)]);
    for (name, length) in
        [("en/maud/hello", 4_250), ("en/hello", 300), ("en/bill+other+sad", 7_000), ("de/bill+one+one", 9_000)]
    {
        desk.write(&format!("{name}.wav"), wav(length));
    }
    desk.quip("lines audio r en --keep");
    desk.quip("lines audio r de --keep --locale de");
    desk.quip("build r --out game.quip");
    for rules in ["r", "game.quip"] {
        let heard = |query: &str| {
            let answer = json_lines(&desk.quip(&format!("ask {rules} {query} --json")).out).remove(0);
            json!([answer["duration"], answer["take"]])
        };
        assert_eq!(heard("talk --who maud"), json!([4.25, null]));
        assert_eq!(heard("talk --who tock"), json!([0.3, null]));
        assert_eq!(heard("bill --who ann n=1 mood=sad --locale de-AT"), json!([9, "bill+one+one"]));
        // Polish has subtitles alone.
        assert_eq!(heard("bill --who ann n=5 mood=sad --locale pl"), json!([7, "bill+other+sad"]));
    }
    desk.write("r/hello.yaml", HELLO.replace("on: talk,", "on: talk, duration: 2s,"));
    assert_eq!(json_lines(&desk.quip("ask r talk --who maud --json").out)[0]["duration"], 2);
}

#[test]
fn no_two_lines_share_a_key() {
    let rules =
        "rules: [{say: ['A {#shop/open}', 'B {#shop_open}', 'C {#Shop open}', 'D {#ไม่}', 'E {#ไม้}', 'F {#a/b}']}]";
    let desk = Desk::new(&[("r/rules.yaml", rules)]);
    let keys: Vec<_> = takes(&desk, "").iter().map(|take| take.split(' ').nth(1).unwrap().to_lowercase()).collect();
    assert_eq!(
        (keys.iter().collect::<BTreeSet<_>>().len(), keys[1].as_str(), keys[5].as_str()),
        (6, "shop_open", "a_b")
    );
    let named = |who: &str| {
        format!(
            "rules: [{{on: a, who: ann, say: {{text: A, audio: hi}}}}, {{on: b, who: {who}, say: {{text: B, audio: Hi}}}}]"
        )
    };
    let clashes = |who| findings(&named(who)).iter().any(|found| found.starts_with("audio-clash"));
    assert!(clashes("ann") && !clashes("bob"));
}

/// Puts each event to each character, takes choices and lets time pass. It leaves out the events that the script has said
/// come from follow-ups alone.
fn lines_heard(world: &str, seed: u64) -> Vec<(String, String)> {
    let rulebook = quipwright::Rulebook::load(checkout().join(world)).unwrap();
    let mut running = quipwright::World::new(&rulebook, seed);
    let desk = Desk::new(&[]);
    desk.copy(world);
    let remarks = desk.quip(&format!("lines script {world}")).err;
    let (cast, mut heard): (Vec<_>, _) = (running.characters().map(str::to_owned).collect(), Vec::<Json>::new());
    let queries = json_lines(&desk.quip(&format!("reach {world} --json")).out);
    let events = queries.iter().filter_map(|rule| rule["query"]["on"].as_str());
    let events: BTreeSet<_> = events.filter(|event| !remarks.contains(&format!("`{event}`"))).collect();
    for (turn, (event, who)) in events.iter().flat_map(|event| cast.iter().map(move |who| (event, who))).enumerate() {
        let player = cast.iter().find(|name| ["wren", "player"].contains(&name.as_str()));
        let from = player.unwrap_or(&cast[(turn + seed as usize) % cast.len()]);
        if from != who {
            heard.extend(
                running
                    .respond(quipwright::Query::on(*event).who(who.as_str()).from(from.as_str()))
                    .map(|line| json!(line)),
            );
        }
        for _ in 0..6 {
            heard.extend(running.tick(std::time::Duration::from_secs(10)).iter().map(|happening| json!(happening)));
            let choices = running.choices(who.as_str()).unwrap();
            if let Some(choice) =
                choices.iter().cycle().skip(turn + seed as usize).take(choices.len()).find(|own| own.is_available)
            {
                running.choose(who.as_str(), &choice.id).unwrap();
            }
        }
    }
    let spoken = heard.iter().filter(|line| line["say"].is_string());
    spoken.map(|line| (line["who"].to_string(), line.get("take").unwrap_or(&line["audio"]).to_string())).collect()
}

#[test]
fn every_line_that_is_heard_in_an_example_is_in_the_script_of_its_speaker() {
    for world in ["rules/survivors", "rules/inquest", "rules/bar", "rules/school"] {
        let desk = Desk::new(&[]);
        desk.copy(world);
        let script = json_lines(&desk.quip(&format!("lines script {world} --json")).out);
        let scripted: BTreeSet<_> =
            script.iter().map(|take| (take["who"].to_string(), take["audio"].to_string())).collect();
        let heard: BTreeSet<_> = (0..3).flat_map(|seed| lines_heard(world, seed)).collect();
        assert!(heard.len() > 20, "{world}: {}", heard.len());
        assert_eq!(heard.difference(&scripted).collect::<Vec<_>>(), Vec::<&(String, String)>::new(), "{world}");
    }
}
