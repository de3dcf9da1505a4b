//! The tools, on Yarn scripts.

use crate::support::*;

const INN: &str = "title: Inn\r\n---\r\n<<declare $gold = 2>>\r\nMae: Evening. // warm\r\n-> A bed. <<if $gold > 1>> #calm\r\n    \
    Mae: {$gold} coins, then. #line:price\r\n-> Nothing.\r\n    Mae: Evening. #shadow:bye\r\nMae: Evening. #line:bye\r\n===\r\n";

#[test]
fn tagging_adds_yarns_own_tags_and_keeps_the_ids() {
    let desk = Desk::new(&[("inn.yarn", INN)]);
    let before = desk.quip("lines export . --locale de").out;
    assert_eq!(desk.quip("lines tag .").out, "tagged 3 lines in 1 file\n");
    let tagged = desk.read("inn.yarn");
    let rows: Vec<_> = tagged.split("\r\n").collect();
    assert!(rows[3].starts_with("Mae: Evening. #line:") && rows[3].ends_with(" // warm"), "{tagged}");
    assert!(
        rows[4].starts_with("-> A bed. <<if $gold > 1>> #calm #line:") && rows[7].ends_with("#shadow:bye"),
        "{tagged}"
    );
    assert_eq!((desk.quip("lines export . --locale de").out, desk.quip("lines tag . --check").status), (before, 0));
}

#[test]
fn a_string_table_comes_in_with_its_values_plurals_names_and_stale_marks() {
    let table = "\u{feff}language,id,text,file,node,lineNumber,lock,comment\r\n\
        pl,line:price,\"Maja: [plural value={0} one=\"\"moneta\"\" few=\"\"% monety\"\" other=\"\"% monet\"\"/], więc.\",a.yarn,Inn,6,1,\r\n\
        pl,line:bye,(NEEDS UPDATE) Maja：Dobranoc.,a.yarn,Inn,9,2,\r\n";
    let desk = Desk::new(&[("inn.yarn", INN), ("pl.csv", table)]);
    let run = desk.quip("lines import . pl.csv");
    assert!(run.out.ends_with("3 lines changed, 3 to translate, 1 stale\n"), "{}{}", run.out, run.err);
    assert!(desk.feed("play . --locale pl", "raise Inn who=host\nchoose 1\n").out.contains("Maja: 2 monety, więc."));
    assert!(desk.read("translations/pl.yaml").contains("text: Dobranoc."));
    desk.write("pl.csv", table.replace("{0}", "{1}"));
    let run = desk.quip("lines import . pl.csv");
    assert!(
        run.status != 0 && run.err.contains("the line has no value `{1}`") && run.err.contains("pl.csv:2"),
        "{}",
        run.err
    );
}

#[test]
fn a_string_table_that_names_a_speaker_in_two_ways_is_warned_of_and_the_base_table_changes_nothing() {
    let table = |language: &str, hot: &str, hi: &str| {
        format!(
            "language,id,text,file,node,lineNumber,lock,comment\n{language},line:hot,{hot},,,,,\n{language},line:hi,{hi},,,,,\n"
        )
    };
    let desk = Desk::new(&[
        ("inn.yarn", "title: Inn\n---\nAda: Warning: hot. #line:hot\nAda: Hi. #line:hi\n===\n"),
        ("cast.yaml", "characters: {ada: {name: Ada}}"),
        ("en.csv", &table("en", "Ada: Warning: hot.", "Ada: Hi.")),
        ("pl.csv", &table("pl", "Uwaga: gorące.", "Adela: Cześć.")),
    ]);
    assert!(desk.quip("lines import . en.csv").out.contains("0 lines changed") && !desk.path("translations").exists());
    assert!(desk.quip("lines import . pl.csv").err.contains("`ada` is called `Adela` here, and `Uwaga` before"));
}

#[test]
fn a_line_goes_to_the_actor_that_it_names_and_a_variable_can_be_set_as_yarn_writes_it() {
    let desk = Desk::new(&[("inn.yarn", INN), ("cast.yaml", "characters: {ivo: {}}")]);
    let script = desk.quip("lines script .").out;
    assert!(script.starts_with("== Mae: 3 lines") && !script.contains("ivo"), "{script}");
    assert_eq!(desk.feed("play .", "set $gold=7\nget $gold\nget world.gold\n").out, "7\n7\n");
}

#[test]
fn check_reach_why_and_scenes_point_into_the_script() {
    let yarn = "title: Gate\nwhen: $gold > 5 and $gold < 3\n---\nNever.\n===\ntitle: Gate\nsubtitle: rich\nwhen: $gold > 10\n---\n\
        <<declare $gold = 0>>\n-> Pay.\n    Pass. #line:pass\n===\n";
    let scene = "- name: A poor man\n  steps: [raise Gate who=guard, {expect: {rule: Gate.rich}}]";
    let desk = Desk::new(&[("gate.yarn", yarn), ("gate.scene.yaml", scene)]);
    let found = json_lines(&desk.quip("check . --json").out);
    assert!(
        found.iter().any(|one| one["line"] == 2
            && one["severity"] == "warning"
            && one["file"].as_str().unwrap().ends_with("gate.yarn")),
        "{found:?}"
    );
    assert_eq!(found.iter().filter(|one| one["severity"] == "warning").count(), 1, "{found:?}");
    let reach = desk.quip("reach . line:pass").out;
    assert!(reach.contains("world.gold=11") && reach.contains("Pay."), "{reach}");
    for words in ["ask . Gate --why-not Gate.rich", "test ."] {
        let told = desk.quip(words).out;
        assert!(told.contains("gate.yarn:6") && told.contains("world.gold is 0"), "{told}");
    }
}

#[test]
fn a_node_for_one_speaker_needs_no_fallback_and_a_group_does() {
    let solo = "title: Solo\nwho: mae\n---\nLa.\n===\n";
    let group = "title: Gate\nsubtitle: rich\nwhen: $gold > 1\n---\n<<declare $gold = 0>>\nPass.\n===\n";
    let desk = Desk::new(&[("cast.yaml", "characters: {mae: {}, ivo: {}}"), ("solo.yarn", solo), ("gate.yarn", group)]);
    let notes = desk.quip("check . --fallbacks").out;
    assert!(notes.contains("`Gate` has no fallback") && !notes.contains("Solo"), "{notes}");
}
