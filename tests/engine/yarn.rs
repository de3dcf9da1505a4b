//! Yarn scripts, and the keys of rules that they are lowered to.

use std::collections::BTreeSet;
use std::time::Duration;

use quipwright::{Diagnostic, Event, Happening, Loader, Query, Rulebook, Value, World};

use crate::support::*;

fn load(yarn: impl Into<Vec<u8>>, yaml: &str) -> Result<Rulebook, quipwright::LoadError> {
    Loader::new().files([("scene.yarn", yarn.into()), ("cast.yaml", format!("allow: []\n{yaml}").into())]).load()
}

fn node(body: &str) -> String {
    format!("title: talk\n---\n{body}\n===\n")
}

fn staged(yarn: &str, yaml: &str) -> World {
    World::new(&load(yarn, yaml).unwrap_or_else(|error| panic!("{error}")), 1)
}

/// All that the node `talk` gives up to its first menu, with no names before the lines.
fn played(body: &str) -> String {
    let mut world = staged(&node(body), "");
    let all = talk(&mut world).replace("al: ", "");
    assert_eq!(faults(&mut world), [""; 0]);
    all
}

fn first_error(yarn: &str) -> Diagnostic {
    load(yarn, "").unwrap_err().diagnostics()[0].clone()
}

#[test]
fn a_declared_character_speaks_her_own_lines_and_any_other_name_is_only_shown() {
    let mut world = staged(
        &node("Mae Borowski: Hi. #warm\n[character name=\"Old Man\"]He: [/character]Eh?\nAt 12:30, then."),
        "characters: {mae: {name: Mae Borowski}}",
    );
    let first = world.respond(Query::on("talk").who("al")).unwrap();
    assert_eq!((first.who(), first.speaker_name(), first.text()), (Some("mae"), Some("Mae Borowski"), Some("Hi.")));
    assert_eq!(first.tags().collect::<Vec<_>>(), ["warm"]);
    let shown = |happening| match happening {
        Happening::Line(line) => Some(format!("{:?} {:?} {:?}", line.who()?, line.speaker_name()?, line.text()?)),
        _ => None,
    };
    let rest: Vec<_> = world.tick(Duration::from_secs(60)).into_iter().filter_map(shown).collect();
    assert_eq!(rest, [r#""al" "Old Man" "Eh?""#, r#""al" "al" "At 12:30, then.""#]);
}

#[test]
fn a_command_is_an_action_that_the_game_can_have_the_talk_wait_for() {
    let mut world = staged(&node("<<set $who = \"Mae\">>\nOne.\n<<fade {$who} \"very slowly\" 2>>\nTwo."), "");
    world.set_waits_for_action("fade", true);
    world.respond(Query::on("talk").who("al")).unwrap();
    assert_eq!(heard(&mut world), "al: One. / al: [fade 1=Mae 2=very slowly 3=2]");
    let save = world.save();
    let mut world = World::new(world.rulebook(), 2);
    world.load(&save).unwrap();
    assert_eq!(heard(&mut world), "");
    world.finished("al").unwrap();
    assert_eq!(heard(&mut world), "al: Two.");
}

#[test]
fn the_built_in_functions_give_what_yarn_documents() {
    let calls = "{round(2.6)} {round_places(1.237, 2)} {floor(-1.5)} {ceil(1.2)} {inc(1.5)} {inc(2)} {dec(1.5)} {dec(2)} {decimal(4.25)}";
    assert_eq!(played(calls), "3 1.24 -2 2 2 3 1 1 0.25");
    let calls = r#"{int(-2.7)} {number("12") + 1} {string(3) + "!"} {bool("true")} {format_invariant(1.5)} {7 % 4} {true xor true}"#;
    assert_eq!(played(calls), "-2 13 3! True 1.5 3 False");
    assert_eq!(played("<<set $a = \"Mae\">>\n{$a == \"mae\"} {$a == \"Mae\"}"), "False True");
}

#[test]
fn chance_is_drawn_afresh_from_the_seed() {
    let mut world = staged(&node("{dice(3)} {random_range(5, 6)}\n<<if random() < 2>>\nSure.\n<<endif>>"), "");
    let seen: BTreeSet<_> = (0..100).map(|_| talk(&mut world).replace("al: ", "").replace(" / Sure.", "!")).collect();
    assert_eq!(Vec::from_iter(seen), ["1 5!", "1 6!", "2 5!", "2 6!", "3 5!", "3 6!"]);
}

#[test]
fn wordings_keep_their_braces_signs_and_apostrophes() {
    let set = "<<set $n = 2>>\n<<set $g = \"f\">>\n";
    assert_eq!(
        played(&format!("{set}It's [plural value={{$n}} one=\"a pie\" other=\"% of Mae's pies \\#1\"/]!")),
        "It's 2 of Mae's pies #1!"
    );
    assert_eq!(played(&format!("{set}[select value={{$g}} f=\"% is {{$n}}\" m=\"he\"/] \\{{so\\}}")), "f is 2 {so}");
    assert_eq!(played(&format!("{set}[ordinal value={{$n + 20}} two=\"%nd\" other=\"%th\"/]")), "22nd");
}

#[test]
fn a_wait_takes_its_time_even_when_that_is_worked_out() {
    let mut world = staged(&node("<<declare $long = 2>>\n<<wait 1.5>>\nOne.\n<<wait {$long * 2}>>\nTwo."), "");
    world.respond(Query::on("talk").who("al")).unwrap();
    assert_eq!(wait(&mut world, 60.0), ["1.5 al: One.", "6.5 al: Two."]);
}

#[test]
fn a_jump_leaves_every_detour_and_one_to_nowhere_is_a_fault_only_when_taken() {
    let others = "title: aside\n---\nAside.\n<<jump {$next}>>\n===\ntitle: last\n---\nLast.\n===\n";
    let yarn = node("<<declare $next = \"last\">>\n<<detour aside>>\nNever.\n<<jump lost>>") + others;
    let mut world = staged(&yarn, "");
    assert_eq!(
        world.rulebook().warnings().iter().map(|own| (own.code(), own.line())).collect::<Vec<_>>(),
        [("yarn-slip", 6)]
    );
    assert_eq!((talk(&mut world).as_str(), faults(&mut world).len()), ("al: Aside. / al: Last.", 0));
    set_facts(&mut world, "al", "world.next=gone");
    assert_eq!(talk(&mut world), "al: Aside.");
    assert!(faults(&mut world)[0].contains("there is no node called `gone`"));
}

#[test]
fn headers_make_a_node_a_rule_that_reads_a_mind() {
    let yarn = "title: Sulk\non: talk, poke\nwho: al\ncooldown: 1h\npriority: 1\nwhen: fact(\"distress\") > 0\n---\nGo away, {fact(\"from\")}.\n===\n";
    let yaml = "use: occ\ncharacters: {al: {}, pat: {}}\nfeelings: [{on: insult, as: target, feel: {distress: 5}}]\nrules: [{on: talk, say: Hello.}]";
    let mut world = staged(yarn, yaml);
    assert_eq!(talk(&mut world), "al: Hello.");
    world.event(Event::on("insult").from("pat").to("al")).unwrap();
    assert_eq!([talk(&mut world), talk(&mut world)], ["al: Go away, pat.", "al: Hello."]);
}

#[test]
fn yarn_and_yaml_share_facts_and_call_one_another() {
    let yaml = "rules: [{id: toast, steps: [{remember: world.cups += 1}, Cheers., {call: Hic}]}]";
    let mut world =
        staged(&(node("<<declare $cups = 1>>\n<<detour toast>>\n{$cups} cups.") + "title: Hic\n---\nHic.\n==="), yaml);
    assert_eq!(talk(&mut world), "al: Cheers. / al: Hic. / al: 2 cups.");
}

#[test]
fn a_games_function_is_asked_or_stood_in_for() {
    let mut world = staged(&node("<<if luck(\"Mae\") > 2>>\nLucky.\n<<else>>\nNot.\n<<endif>>"), "");
    world.set_function("luck", |args| Ok(Value::Number(args[0].to_string().len() as f64))).unwrap();
    assert_eq!(talk(&mut world), "al: Lucky.");
    set_facts(&mut world, "al", "world.luck(Mae)=0");
    assert_eq!(talk(&mut world), "al: Not.");
}

#[test]
fn a_games_function_can_have_a_name_that_scripts_keep_for_themselves() {
    for name in ["print", "len", "get", "set", "new", "type_of", "cast"] {
        let mut world = staged(&node(&format!("<<set $a = \"x\">>\n{{{name}($a) + $a}}")), "");
        world.set_function(name, |_| Ok(Value::Text("own ".into()))).unwrap();
        assert_eq!(talk(&mut world), "al: own x", "{name}");
    }
}

#[test]
fn a_group_gives_what_has_been_seen_least_and_of_that_the_most_particular() {
    let mut world =
        staged(&node("<<declare $rich = true>>\n=> Plain.\n=> Rich. <<if $rich>>\n=> Poor. <<if not $rich>>"), "");
    let said: Vec<_> = (0..4).map(|_| talk(&mut world)).collect();
    assert_eq!(said, ["al: Rich.", "al: Plain.", "al: Rich.", "al: Plain."]);
    let mut world = staged(&node("=> One.\n=> Two. <<once>>"), "saliency: best");
    assert_eq!([talk(&mut world), talk(&mut world), talk(&mut world)], ["al: Two.", "al: One.", "al: One."]);
}

#[test]
fn a_bark_cuts_in_and_the_scene_goes_on_from_inside_a_detour() {
    let yarn = node("<<detour inner>>\nThree.") + "title: inner\n---\nOne.\nTwo.\n===\n";
    let mut world = staged(&yarn, "rules: [{on: sting, urgency: 1, say: Ow!}]");
    world.respond(Query::on("talk").who("al")).unwrap();
    assert_eq!(wait(&mut world, 1.5), ["0 al: One.", "1 al: Two."]);
    assert_eq!(world.respond(Query::on("sting").who("al")).unwrap().text(), Some("Ow!"));
    assert_eq!(heard(&mut world), "al: Two. / al: Three.");
}

#[test]
fn a_save_in_the_middle_of_a_node_outlasts_edits() {
    let mut world =
        staged(&node("<<once>>\nHello.\n<<endonce>>\n-> Ask.\n    One.\n    Two.\n    Three.\n-> Go.\nBye."), "");
    talk(&mut world);
    let (at_menu, choice) = (world.save(), world.choices("al").unwrap().remove(0));
    world.choose("al", &choice.id).unwrap();
    assert_eq!(wait(&mut world, 1.5), ["60 al: One.", "61 al: Two."]);
    let edited = "New.\n<<once>>\nAh.\nHello.\nAnd welcome.\n<<endonce>>\n-> Sing.\n-> Ask.\n\tZero.\n\tOne.\n\tTwo.\n\tAnd a half.\n\tThree.\n-> Go.\nBye.";
    let mut later = staged(&format!("title: other\n---\nElse.\n===\n{}", node(edited)), "");
    later.load(&world.save()).unwrap();
    assert_eq!(heard(&mut later), "al: And a half. / al: Three. / al: Bye.");
    assert_eq!(talk(&mut later), "al: New. / [Sing.|Ask.|Go.]");
    later.load(&at_menu).unwrap();
    assert_eq!(pick(&mut later, "Go."), "al: Bye.");
}

#[test]
fn a_once_block_that_has_lost_its_lines_still_has_its_effects() {
    let gift = "Here.\nAnd mind it.\n";
    let body = format!(
        "<<declare $coins = 0>>\nHello.\n<<once>>\n{gift}<<set $coins += 1>>\n<<endonce>>\nYou have {{$coins}}."
    );
    assert_eq!(after_editing(&node(&body), gift, ""), "You have 1.");
}

#[test]
fn a_menu_is_not_offered_again_when_the_option_that_was_taken_has_gone() {
    let options = ["-> Pay me.\n    Fine.\n    Here.\n", "-> Sing.\n    No.\n    Never.\n", "-> Go.\n"];
    let body = format!("Hello.\n{}Bye.", options.concat());
    for (taken, option) in options[..2].iter().enumerate() {
        let mut world = staged(&node(&body), "");
        talk(&mut world);
        let choice = world.choices("al").unwrap().remove(taken);
        world.choose("al", &choice.id).unwrap();
        wait(&mut world, 0.5);
        assert_eq!(after_loading_into_edit(&world, &node(&body), option, ""), "Bye.");
    }
}

/// Saves while the line `Here.` is being said, after taking the first option of each menu. It gives all that follows in the
/// edited script.
fn after_editing(yarn: &str, old: &str, new: &str) -> String {
    let mut world = staged(yarn, "");
    let mut said = world.respond(Query::on("talk").who("al")).unwrap().to_string();
    while !said.ends_with("Here.") {
        assert!(world.now() < Duration::from_secs(60), "`Here.` was never said");
        said = wait(&mut world, 0.1).concat();
        if let Some(choice) = world.choices("al").unwrap().first() {
            world.choose("al", &choice.id).unwrap();
        }
    }
    after_loading_into_edit(&world, yarn, old, new)
}

fn after_loading_into_edit(world: &World, yarn: &str, old: &str, new: &str) -> String {
    assert!(yarn.contains(old));
    let mut later = staged(&yarn.replacen(old, new, 1), "");
    later.load(&world.save()).unwrap();
    heard(&mut later).replace("al: ", "")
}

#[test]
fn a_save_never_goes_on_in_a_branch_that_was_not_taken() {
    let paid = |body: &str| node(&format!("<<declare $g = 0>>\nHi.\n{body}Paid {{$g}}."));
    let (here, other) = ("    Here.\n    <<set $g += 1>>\n", "    Other.\n    <<set $g += 100>>\n");
    let elseif = format!("<<elseif $g < 3>>\n{other}");

    let either = paid(&format!("<<if $g > 5>>\nRich.\n<<else>>\n{here}<<endif>>\n"));
    assert_eq!(after_editing(&either, "<<else>>", &format!("{elseif}<<else>>")), "Paid 1.");

    let arm = format!("<<elseif $g < 3>>\n{here}");
    let three_ways = paid(&format!("<<if $g > 5>>\nRich.\n{arm}<<else>>\n{other}<<endif>>\n"));
    assert_eq!(after_editing(&three_ways, &arm, ""), "Paid 0.");

    let tea = format!("Tea?\n-> Yes\n{here}-> No\n");
    let questions = paid(&format!("{tea}Your soul?\n-> Yes\n{other}-> No\n"));
    assert_eq!(after_editing(&questions, &tea, ""), "Your soul? / [Yes|No]");

    let group = paid(&format!("=> Here.\n{}", here.replace("    Here.\n", "")));
    assert_eq!(after_editing(&group, "=> Here.", "Well now.\n=> Or not.\n=> Here."), "Paid 1.");
}

#[test]
fn a_node_keeps_its_place_and_its_plays_when_a_twin_is_put_above_it() {
    let gate = |lines: &str| format!("title: Gate\nwhen: once\n---\n{lines}\n===\n");
    let (old, new) = (gate("Here.\nTake it."), gate("New.\nAnd more."));
    let yarn = node("Hi.\n<<detour Gate>>\nBye.") + old.as_str();
    assert_eq!(after_editing(&yarn, &old, &format!("{new}{old}")), "Take it. / Bye.");

    let (mut world, mut later) = (staged(&yarn, ""), staged(&yarn.replace(&old, &format!("{new}{old}")), ""));
    talk(&mut world);
    later.load(&world.save()).unwrap();
    assert_eq!(talk(&mut later).replace("al: ", ""), "Hi. / New. / And more. / Bye.");
}

#[test]
fn a_file_as_editors_save_it_reads_as_a_clean_one_and_compiles() {
    let clean = node("-> Café.\n    -> Deep.\n        Inside. // why\n    Back.\n-> Other.\nOut.");
    let utf16: Vec<_> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mixed = clean.replace("        ", "\t");
    let texts = [
        format!("\u{feff}// By Mae.\n\n{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace("    ", "\t"),
        mixed,
        clean.replace('\n', "  \n"),
    ];
    let books = texts.into_iter().map(String::into_bytes).chain([utf16]).map(|bytes| load(bytes, "").unwrap());
    for book in books.chain([unpacked(load(clean.as_str(), "").unwrap().compile().unwrap()).unwrap()]) {
        let mut world = World::new(&book, 1);
        let all = [talk(&mut world), pick(&mut world, "Café."), pick(&mut world, "Deep.")];
        assert_eq!(all, ["[Café.|Other.]", "[Deep.]", "al: Inside. / al: Back. / al: Out."]);
    }
}

#[test]
fn a_script_that_is_sound_has_no_warnings_and_an_empty_one_is_no_rules() {
    let files = [("a.yarn", node("=> Hi.\n=> Ho.\n<<once>>\n<<wave>>\n<<endonce>>")), ("b.yarn", String::new())];
    assert_eq!(Loader::new().files(files).load().unwrap().warnings().len(), 0);
    assert_eq!(load("// To do.", "rules: [{say: Hi.}]").unwrap().rule_ids().count(), 1);
}

#[test]
fn what_is_valid_and_probably_not_meant_is_warned_of() {
    for (yarn, line) in [
        (node("Hi.\ntitle: Next\n---\nHo."), 5),
        (node("<<Jump talk>>"), 3),
        (node("[[Go|talk]]"), 3),
        (node("<<if visited(\"tlak\")>>\nAgain.\n<<endif>>"), 3),
        (node("<<declare $gold = 1>>\n<<set $glod = 2>>"), 4),
        (node("<<declare $gold = 1>>\n<<set $glod += 2>>"), 4),
        (node("<<if facts(\"gold\") > 1>>\nRich.\n<<endif>>"), 3),
        (node("Seffa: Hi.\nSefa: Ho.\nGuard: Halt."), 3),
        (format!("fresh: true\n{}", node("Hi.")), 1),
        (format!("once: true\n{}", node("Hi.")), 1),
        (format!("cooldwon: 1h\nposition: 1,2\n{}", node("Hi.")), 1),
        (format!("priority: high\n{}", node("Hi.")), 1),
    ] {
        let book = load(yarn.as_str(), "characters: {sefa: {}}\nrules: [{on: sting, say: Ow.}]").unwrap();
        assert_eq!(
            book.warnings().iter().map(|own| (own.code(), own.line())).collect::<Vec<_>>(),
            [("yarn-slip", line)],
            "{yarn}"
        );
        assert_eq!(load(format!("allow: yarn-slip\n{yarn}"), "").unwrap().warnings().len(), 0);
    }
    assert_eq!(load(node("Hi."), "strict: true\nevents: [sting]").unwrap().warnings().len(), 0);
}

#[test]
fn a_slip_is_named_at_its_place() {
    for (body, line, words) in [
        ("Hi.\n<<if $a>>\nHo.", 4, "this has no `<<endif>>`"),
        ("<<if $a>>\n<<else if $b>>\n<<endif>>", 4, "`else if` is one word"),
        ("{fact(world.water)}", 3, "the name of a fact needs quotes"),
        ("Hi.\n<<endif>>", 4, "there is no open `<<if>>`"),
        ("<<if $a>>\n<<end if>>", 4, "`end if` is one word"),
        ("You have {$gold coins.", 3, "expected `}`"),
        ("<<set $gold = 1>>\n<<set $Gold = 2>>", 4, "letter case does not count"),
        ("<<declare $a = $b + 1>>\n<<declare $b = round($a)>>", 3, "refers to itself"),
        ("[plural one=\"a\" other=\"b\"/]", 3, "needs a value"),
    ] {
        let error = first_error(&node(body));
        assert!(error.message().contains(words) && (error.file(), error.line()) == ("scene.yarn", line), "{error}");
    }
    assert_eq!(first_error("title: A\ncooldown: soon\n---\nHi.\n===").line(), 2);
}

#[test]
fn what_is_nested_too_deep_is_refused_and_a_loop_with_no_line_is_a_fault() {
    let options: String = (0..2000).map(|depth| format!("{}-> Go.\n", " ".repeat(depth))).collect();
    let deep = [
        "<<if true>>\n".repeat(50_000),
        options,
        format!("{{{}1}}", "(".repeat(50_000)),
        format!("{{{}1}}", "1 + ".repeat(50_000)),
        format!("<<if {}true>>\n<<endif>>", "not ".repeat(50_000)),
    ];
    for body in deep {
        assert_eq!(first_error(&node(&body)).code(), "limit");
    }
    let mut world = staged(&node("<<jump talk>>"), "");
    talk(&mut world);
    assert_eq!(faults(&mut world).len(), 1);
}

#[test]
fn a_chain_of_as_many_branches_as_are_allowed_plays() {
    let branches: String = (1..127).map(|number| format!("<<elseif $n == {number}>>\nIt is {number}.\n")).collect();
    assert_eq!(played(&format!("<<set $n = 126>>\n<<if $n == 0>>\n{branches}<<endif>>")), "It is 126.");
}

#[test]
fn rules_can_use_the_keys_that_yarn_is_lowered_to() {
    let mut world = world(
        "rules:
  - {id: start, on: talk, steps: [{call: {on: remark}}, {call: aside}, Never.], on_leaving: left += 1}
  - {id: aside, steps: [{goto: last, unwind: true}]}
  - {id: last, steps: ['Left {left}.']}
  - {id: joke, on: remark, bonus: 1, penalty: 2 * $jokes, remember: jokes += 1, say: Ha.}
  - {id: plain, on: remark, say: Hm.}",
    );
    assert_eq!([talk(&mut world), talk(&mut world)], ["al: Ha. / al: Left 1.", "al: Hm. / al: Left 2."]);
    assert_eq!(best(&mut world, Query::on("remark").who("al")), "plain: 1");
}

#[test]
fn a_save_of_format_5_keeps_its_menu_its_visits_and_what_has_played_once() {
    let mut world = staged(include_str!("../fixtures/format-5/well.yarn"), "");
    assert_eq!(world.load(include_str!("../fixtures/format-5/well.json")).unwrap(), [""; 0]);
    assert_eq!(world.choices("al").unwrap().iter().map(|own| own.is_available).collect::<Vec<_>>(), [false, true]);
    assert!(pick(&mut world, "Love.").ends_with("2, and coins: 1."));
    assert!(talk(&mut world).starts_with("al: It is d"));
}
