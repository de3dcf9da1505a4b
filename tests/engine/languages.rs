//! Locales, plurals and wordings while a world runs.

use quipwright::{Loader, Query, World};

use crate::support::*;

const COUNTING: &str = "
characters: {ann: {name: Ann, facts: {gender: female}}, bob: {name: Bob}}
rules:
  - {on: count, say: {id: count, text: '{n, plural, =0 {no coins} one {a coin} other {# coins}}'}}
  - {on: place, say: {id: place, text: '{n, selectordinal, one {#st} two {#nd} few {#rd} other {#th}}'}}
  - {on: done, tags: chore, say: {id: done, text: Done., tags: [short, chore]}, remember: 'last = $who', do: {note: {by: '{who}'}}}
  - {on: colour, say: {id: colour, text: Color., audio: vo/colour}}
translations:
  pl:
    count: '{n, plural, one {moneta} few {# monety} many {# monet} other {# monety!}}'
    done: '{gender, select, female {Zrobiłam} other {Zrobiłem}}, {from}.'
    name:ann: Ania
  ar:
    count: '{n, plural, zero {zero} one {one} two {two} few {few} many {many} other {other}}'
  no: {done: Ferdig.}
  en-GB: {colour: Colour.}
  es: {done: Hecho., colour: Color!}
  es-419: {done: Listo.}
  zh-Hant: {done: 好了。}
";

fn speaking(locale: &str) -> World {
    let mut world = world(COUNTING);
    world.set_locale(locale).unwrap();
    world
}

fn counts(locale: &str, event: &str, numbers: &[f64]) -> String {
    let mut world = speaking(locale);
    numbers.iter().map(|number| says(&mut world, Query::on(event).fact("n", *number))).collect::<Vec<_>>().join("; ")
}

#[test]
fn plurals_follow_the_language_of_the_words() {
    assert_eq!(counts("en", "count", &[0.0, 1.0, 2.0, 1.5, -1.0]), "no coins; a coin; 2 coins; 1.5 coins; a coin");
    assert_eq!(
        counts("pl", "count", &[1.0, 2.0, 5.0, 12.0, 22.0, 0.0, 1.5]),
        "moneta; 2 monety; 5 monet; 12 monet; 22 monety; 0 monet; 1.5 monety!"
    );
    assert_eq!(
        counts("ar", "count", &[0.0, 1.0, 2.0, 3.0, 11.0, 100.0, 103.0, 111.0]),
        "zero; one; two; few; many; other; few; many"
    );
    // Not translated, so it counts as English does.
    assert_eq!(counts("pl", "place", &[1.0, 2.0, 3.0, 11.0, 22.0]), "1st; 2nd; 3rd; 11th; 22nd");
}

#[test]
fn a_locale_falls_back_line_by_line() {
    for (locale, expected) in [
        ("en-AU", "Done. Color."),
        ("en_gb", "Done. Colour."),
        ("es-MX", "Listo. Color!"),
        ("es-ES", "Hecho. Color!"),
        ("no", "Ferdig. Color."),
        ("nb-NO", "Ferdig. Color."),
        ("zh-TW", "好了。 Color."),
        ("zh-CN", "Done. Color."),
    ] {
        let mut world = speaking(locale);
        assert_eq!(
            ["done", "colour"].map(|event| says(&mut world, Query::on(event).who("bob"))).join(" "),
            expected,
            "{locale}"
        );
    }
    assert!(speaking("fi").take_notes()[0].to_string().contains("nothing is translated for `fi`"));
    assert!(world(COUNTING).set_locale("not a locale").is_err());
    assert_eq!(
        book(COUNTING).locales().collect::<Vec<_>>(),
        ["en", "pl", "ar", "no", "en-GB", "es", "es-419", "zh-Hant"]
    );
}

#[test]
fn a_language_counts_alike_in_any_script_and_under_an_old_code() {
    let forms = "{n, plural, zero {zero} one {one} two {two} few {few} many {many} other {other}}";
    for (locales, numbers, expected) in [
        ("sr sr-Latn sr-ME sh bs-Cyrl", &[1.0, 2.0, 5.0, 21.0][..], "one few other one"),
        ("en uz-Cyrl pa-Arab no nb", &[1.0, 0.999_999_9, -1.0, 2.0, 1e21], "one one one other other"),
        ("pt pt-BR", &[0.0, 1.5, 1e6], "one one many"),
        ("pt-PT pt-AO", &[0.0, 1.5, 1e6], "other other many"),
        ("he iw", &[1.0, 2.0], "one two"),
        ("ro mo", &[1.0, 2.0, 20.0], "one few other"),
    ] {
        for locale in locales.split(' ') {
            let mut world = world(&format!("locale: {locale}\nrules: [{{say: '{forms}'}}]"));
            let found: Vec<_> =
                numbers.iter().map(|number| says(&mut world, Query::new().fact("n", *number))).collect();
            assert_eq!(found.join(" "), expected, "{locale}");
        }
    }
}

#[test]
fn a_locale_in_any_spelling_finds_the_nearest_translation() {
    for (translated, asked, expected) in [
        ("de-DE", "de de-AT de-DE-u-co-phonebk", "de-DE"),
        ("de-DE de", "de de-AT", "de"),
        ("de-CH", "de de-AT", "de-CH"),
        ("es-MX", "es es-ES es-AR", "es-MX"),
        ("es-GQ es-MX", "es-AR", "es-MX"),
        ("zh-CN sr-RS hi-Latn", "zh-TW sr-Latn hi", "none"),
        ("pl", "pl_PL.UTF-8 pl_PL pl.ISO-8859-2 pl_PL@euro pl_PL.UTF-8@euro pl_PL_#u-ca-gregory", "pl"),
        ("pl", "C POSIX C.UTF-8", "none"),
        ("sr sr-Latn", "sr_RS@latin sr_RS.UTF-8@latin sr_RS_#Latn sr__#Latn", "sr-Latn"),
        ("zh-CN zh-TW", "zh zh-Hans zh-SG", "zh-CN"),
        ("zh-CN zh-TW", "zh-Hant zh-HK", "zh-TW"),
        ("pt-PT pt-BR", "pt", "pt-BR"),
        ("nb-NO nb", "no no-NO nn", "nb"),
        ("nb-NO no-NO", "no", "no-NO"),
        ("he", "iw iw-IL", "he"),
        ("in", "id", "in"),
    ] {
        let all: String = translated.split(' ').map(|locale| format!("  {locale}: {{a: {locale}}}\n")).collect();
        let rules = "rules: [{on: a, say: {id: a, text: none}}, {on: b, say: Untranslated.}]";
        let mut world = world(&format!("{rules}\ntranslations:\n{all}"));
        for locale in asked.split(' ') {
            world.set_locale(locale).unwrap();
            assert_eq!(["a", "b"].map(|on| says(&mut world, Query::on(on))), [expected, "Untranslated."], "{locale}");
        }
    }
}

#[test]
fn only_the_words_and_the_names_change() {
    let mut world = speaking("pl");
    let line = world.respond(Query::on("done").who("ann").from("ann")).unwrap();
    assert_eq!(line.to_string(), "Ania: Zrobiłam, Ania. [note by=Ann]");
    assert_eq!(
        (line.line(), line.audio(), line.tags().collect::<Vec<_>>()),
        (Some("done"), Some("done".to_owned()), vec!["chore", "short"])
    );
    // The source has no facts in it, and the translation still sees the query's.
    let mut plain = World::new(&book("rules: [{say: {id: a, text: Hi.}}]\ntranslations: {de: {a: 'Hallo {x}.'}}"), 1);
    plain.set_locale("de").unwrap();
    assert_eq!(plain.respond(Query::new().fact("x", 3)).unwrap().text(), Some("Hallo 3."));
}

#[test]
fn the_locale_outlasts_a_load_and_a_reload_and_is_in_no_save() {
    let mut world = speaking("es");
    assert_eq!(world.save(), speaking("en").save());
    world.load(&speaking("pl").save()).unwrap();
    assert_eq!(says(&mut world, Query::on("done").who("bob")), "Hecho.");
    world.reload(
        &Loader::new()
            .files([("a.yaml", COUNTING)])
            .files([("b.yaml", "translations: {es: {done: Ya.}}")])
            .load()
            .unwrap(),
    );
    assert_eq!(says(&mut world, Query::on("done").who("bob")), "Ya.");
}

#[test]
fn a_line_can_be_switched_off_by_its_tag() {
    let mut world = world("rules: [{on: a, bonus: 1, say: {text: Damn., tags: rude}}, {on: a, say: Drat.}]");
    assert_eq!(says(&mut world, Query::on("a")), "Damn.");
    world.set_tag_enabled("rude", false).unwrap();
    assert_eq!(says(&mut world, Query::on("a")), "Drat.");
}

#[test]
fn wordings_nest_and_their_slips_are_named() {
    let nested = "{n, plural, one {{g, select, f {her # \"x} other {his #}}} other {{who}: {{#}} #}}";
    let mut world = world(&format!("rules: [{{say: '{nested}'}}]").replace("{{#}}", "{{#"));
    assert_eq!(says(&mut world, Query::new().fact("n", 1).fact("g", "F")), "her 1 \"x");
    assert_eq!(says(&mut world, Query::new().who("cy").fact("n", 2)), "cy: {2 2");
    for (text, cause) in [
        ("{n, plural, one {a}}", "needs `other"),
        ("{n, plurel, other {a}}", "did you mean `plural`?"),
        ("{n, plural, eins {a} other {b}}", "not a plural form"),
        ("{n, plural, one {a} one {b} other {c}}", "twice"),
        ("{n, plural, other {a}", "no partner"),
        ("{n, plural, other {a} b}", "each wording"),
        ("{g, select, femal {a} other {b}}", "did you mean `female`?"),
        ("{g, plural, other {b}}", "no plural"),
        (&"{n, plural, other {".repeat(100), "nested"),
    ] {
        let found = diagnostics_of(format!("facts: {{g: {{one_of: [female, male]}}}}\nrules: [{{say: '{text}'}}]"));
        assert!(found[0].to_string().contains(cause), "{text}: {}", found[0]);
    }
}

#[test]
fn a_translation_can_use_the_variables_of_its_own_rule_alone() {
    let rules = "characters: {ann: {}, bob: {name: Bob, facts: {stole: true}}}
rules:
  - {on: chat, any: '?thief', when: '?thief->stole', say: {id: warn, text: 'Watch {?thief}.'}}
  - {on: greet, say: {id: hi, text: Hello.}}
translations:
  de: ";
    let mut world = world(&format!("{rules}{{warn: 'Achte auf {{?thief}}.'}}"));
    world.set_locale("de").unwrap();
    assert_eq!(says(&mut world, Query::on("chat").who("ann")), "Achte auf Bob.");
    assert_eq!(codes_of(&format!("{rules}{{hi: 'Hallo {{?thief}}.'}}")), ["unbound-variable"]);
}
