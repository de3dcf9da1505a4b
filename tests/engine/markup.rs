//! Markup in lines: the plain text, the spans, and the time that it takes.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use quipwright::{Query, Response};

use crate::support::*;

fn line(text: &str, name: &str) -> Response {
    let mut world = world(&format!("rules: [{{say: {}}}]", serde_json::json!(text)));
    world.respond(Query::new().fact("name", name)).unwrap()
}

/// The plain text, and each span as `name=value:words`.
fn read(text: &str, name: &str) -> String {
    let line = line(text, name);
    let plain = line.plain_text().unwrap();
    let spans = line.spans().into_iter().map(|span| {
        let value = span.value.map_or(String::new(), |value| format!("={value}"));
        format!(" | {}{value}:{}", span.name, &plain[span.bytes])
    });
    format!("{plain}{}", spans.collect::<String>())
}

#[test]
fn tags_that_have_a_partner_count_and_prose_stays_prose() {
    for (text, wanted) in [
        ("[b]Run[/b] <I>now</i>.", "Run now. | b:Run | I:now"),
        ("<color=#f00><b>a</b>b</color>", "ab | color=#f00:ab | b:a"),
        ("[a]x[b]y[/a]z[/b]", "xyz | a:xy | b:yz"),
        ("[a][b]x[/]y", "xy | a:x | b:x"),
        ("Wait.[pause=0.6/] Go.", "Wait. Go. | pause=0.6:"),
        ("[sighs] 1 < 2 > 0 [1] <3 a[i]", "[sighs] 1 < 2 > 0 [1] <3 a[i]"),
        ("[sighs] [b]No.[/b]", "[sighs] No. | b:No."),
        ("\\[b]x\\[/b]", "[b]x[/b]"),
    ] {
        assert_eq!(read(text, ""), wanted);
        assert_eq!(line(text, "").text(), Some(text));
    }
}

#[test]
fn a_facts_value_never_becomes_markup() {
    assert_eq!(read("Hi {name}.", "[b]Al[/b]"), "Hi [b]Al[/b].");
    assert_eq!(read("[b]{name}[/b]!", "[/b][pause=9/]"), "[/b][pause=9/]! | b:[/b][pause=9/]");
    assert_eq!(read("[{name}]x[/b]", "b"), "[b]x[/b]");
    assert_eq!(read("[color={name}]x[/color]", "red]y"), "x | color=red]y:x");
}

#[test]
fn markup_takes_no_time_and_a_pause_does() {
    let millis = |text| line(text, "").duration().as_millis();
    assert_eq!(
        millis("Forty years, and <color=#ff0000><b>one</b></color> night."),
        millis("Forty years, and one night.")
    );
    assert_eq!(millis("Run.[pause=0.6/][pause=250ms/]"), millis("Run.") + 850);
}

#[test]
fn spans_count_as_each_language_does() {
    let span = line("é🥖[wave amp=50 tip=\"a b\"]🥖[/wave]", "").spans().remove(0);
    assert_eq!((span.start..span.end, span.start_utf16..span.end_utf16, span.bytes), (2..3, 3..5, 6..10));
    assert_eq!(span.attributes, [("amp", "50"), ("tip", "a b")].map(|(key, value)| (key.to_owned(), value.to_owned())));
}

#[test]
fn a_translation_and_a_choice_have_markup_of_their_own() {
    let mut world =
        world("{rules: [{on: talk, choices: [{id: go, text: Go.}]}], translations: {de: {go: '[b]Los[/b].'}}}");
    world.set_locale("de").unwrap();
    talk(&mut world);
    let choice = world.choices("al").unwrap().remove(0);
    assert_eq!((choice.plain_text.as_str(), choice.spans[0].end), ("Los.", 3));
}

proptest! {
    #![proptest_config(Config { cases: 500, rng_seed: RngSeed::Fixed(22), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_brackets_give_spans_inside_the_plain_text(
        text in r#"x(\[|\]|<|>|/|b|é|=|"| |\\\[|\[b\]|\[/b\]|\[/\]|pause|\{name\}){0,14}"#,
        name in r#"[\[\]<>/bé=" ]{1,4}"#,
    ) {
        let line = line(&text, &name);
        let plain = line.plain_text().unwrap();
        prop_assert!(plain.len() <= line.text().unwrap().len());
        for span in line.spans() {
            prop_assert_eq!(plain[span.bytes].chars().count(), span.end - span.start);
        }
    }
}
