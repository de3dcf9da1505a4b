//! What `quip check` and `quip reach` make of the cases that brute force does not cover.

use serde_json::json;

use crate::support::*;

/// Rules, and the findings other than `no-fallback`.
const CASES: &[(&str, &[&str])] = &[
    // A counter with no default never starts, whether or not it is declared.
    ("facts: {n: number}\nrules: [{id: a, when: n < 3, remember: n += 1}]", &["never-matches a"]),
    ("rules: [{id: a, when: n < 3, remember: n += 1}]", &["unset-counter a"]),
    ("facts: {n: {default: 0}}\nrules: [{id: a, when: n < 3, remember: n += 1}]", &[]),
    ("facts: {n: {set_by: game}}\nrules: [{id: a, when: n < 3, remember: n += 1}]", &[]),
    (
        "facts: {x: flag, y: flag}\nrules: [{id: a, on: e, when: x, remember: y = true}, {id: b, on: f, when: y, remember: x = true}]",
        &["never-matches a", "never-matches b"],
    ),
    (
        "rules: [{id: a, on: e, when: played(b)}, {id: b, on: f, when: played(a)}]",
        &["never-matches a", "never-matches b"],
    ),
    // Every way in which a rule can bring a state about.
    ("facts: {x: flag}\nrules: [{id: a, on: e, when: x}, {on: f, then: {on: e, facts: {x: true}}}]", &[]),
    (
        "facts: {x: flag}\nrules: [{id: a, on: e, when: x}, {on: f, choices: [{text: Go., remember: from->x = true}]}]",
        &[],
    ),
    (
        "facts: {x: flag}\nlines: {g: [{text: Hi., remember: x = true}]}\nrules: [{id: a, on: e, when: x}, {on: f, say: {lines: g}}]",
        &[],
    ),
    ("facts: {x: flag}\nrules: [{id: a, on: e, when: x}, {on: f, script: 'set(\"x\", true)'}]", &[]),
    (
        "facts: {x: flag}\nrules: [{id: a, on: e, when: x}, {on: f, script: 'set(\"\" + get(\"y\"), true)'}]",
        &["cannot-tell a"],
    ),
    ("facts: {x: flag}\nrules: [{id: a, on: e, when: x}, {on: f, when: false, remember: x = true}]", &[]),
    ("facts: {x: flag}\nactions: {act: {remember: x = true}}\nrules: [{id: a, on: e, when: x}]", &[]),
    (
        "facts: {x: flag}\ncharacters: {ann: {facts: {x: true}}, bob: {}}\nrules: [{id: a, on: e, who: ann, when: x}, {id: b, on: e, who: bob, when: x}]",
        &["never-matches b"],
    ),
    (
        "facts: {x: {type: flag, mutual: true}}\ncharacters: {ann: {facts: {x(bob): true}}, bob: {}}\nrules: [{id: b, who: bob, when: x(ann)}]",
        &[],
    ),
    ("facts: {x: {type: flag, formula: y > 1}}\nrules: [{id: a, when: x and not has x}]", &["cannot-tell a"]),
    ("facts: {x: number}\ncharacters: {ann: {facts: {x(bob): 1}}}\nrules: [{who: ann, when: not has x}]", &[]),
    (
        "facts: {x: number}\ncharacters: {cook: {kind: cook, facts: {x: 1}}, zed: {kind: cook}}\nrules: [{who: cook, when: not has x and who != cook}]",
        &[],
    ),
    (
        "facts: {x: flag}\nrules: [{id: a, on: e, when: x}, {on: f, script: 'set /**/ (\"x\", true)'}]",
        &["cannot-tell a"],
    ),
    (
        "use: occ\nfacts: {intensity: {range: 0..1, replace: true}}\nfeelings: [{on: felt.joy, when: intensity > 1}]",
        &[],
    ),
    // Chance.
    ("facts: {die: {roll: 1..6}}\nrules: [{id: a, on: e, when: die > 6}]", &["never-matches a"]),
    (
        "facts: {die: {roll: 1..6}}\nrules: [{id: a, on: e, when: die > 6}, {on: f, then: {on: e, facts: {die: 9}}}]",
        &[],
    ),
    (
        "facts: {die: {roll: 1..6}}\nrules: [{on: e, when: die < 4}, {on: e, when: die > 3}, {id: a, on: e}]",
        &["cannot-tell a"],
    ),
    ("rules: [{id: a, chance: 0%}]", &["never-matches a"]),
    // What can be out shadows nothing.
    ("rules: [{id: a, on: e, bonus: 1}, {id: b, on: e}]", &["shadowed b"]),
    ("rules: [{id: a, on: e, bonus: 1, tags: t}, {id: b, on: e}]", &[]),
    ("rules: [{id: a, on: e, bonus: 1, tags: t}, {id: b, on: e, tags: t}]", &["shadowed b"]),
    ("rules: [{id: a, on: e, bonus: 1, say: Hi., run_out: pass}, {id: b, on: e}]", &[]),
    ("rules: [{id: a, on: e, bonus: 1, say: {text: Hi., once: true}}, {id: b, on: e}]", &[]),
    ("rules: [{id: a, on: e, when: not played(a)}, {id: b, on: e}]", &[]),
    ("characters: {ann: {}}\nrules: [{id: a, on: e, bonus: 1, steps: [ann: Hi.]}, {id: b, on: e}]", &[]),
    ("characters: {ann: {}, bob: {}}\nrules: [{id: a, on: e, any: x, when: has ?x}, {id: b, on: e}]", &[]),
    ("rules: [{id: a, on: e, any: {x: [p, q]}, when: has ?x}, {id: b, on: e}]", &["shadowed b"]),
    ("feelings: [{id: a, on: e, group: g, bonus: 1}, {id: b, on: e.x, group: g}, {id: c, on: e}]", &["shadowed b"]),
    ("feelings: [{id: a, on: e, when: x > 2 and x < 1}]", &["never-matches a"]),
    // Scripts and arithmetic.
    ("rules: [{id: a, on: e, when: {script: 'get(\"x\") > 5'}}, {id: b, on: e}]", &[]),
    ("rules: [{id: a, on: e, when: {script: 'false'}}]", &["cannot-tell a"]),
    ("rules: [{id: a, on: e, when: {script: 'true'}}, {id: b, on: e}]", &["cannot-tell b"]),
    ("rules: [{id: a, on: e, when: [{script: 'true'}, x > 2, x < 1]}]", &["never-matches a"]),
    ("rules: [{id: a, on: e, when: x > $y * 2 + 1 and y > 10}]", &[]),
    ("rules: [{id: a, on: e, when: x > $y + 1 and x < $y}]", &["cannot-tell a"]),
    ("rules: [{id: a, on: e, when: x > $y and y > $z and z > $x}]", &["never-matches a"]),
    (
        "rules: [{id: a, on: e, when: from == otis and grudge($from) > 2 and grudge(otis) < 1}]",
        &["never-matches a", "unknown-function a"],
    ),
    // Lines.
    ("rules: [{id: a, when: x > 5, say: [Hi., {text: Ho., when: x < 2}]}]", &["never-matches a"]),
    ("rules: [{id: a, when: x > 5, remember: x = 0, steps: [Hi., {text: Ho., when: x < 2}]}]", &[]),
    ("rules: [{when: not x, remember: x = true, resume: true, steps: [{text: Ho., when: x}, Hi.]}]", &[]),
    (
        "characters: {bob: {}}\nfacts: {world.f: {type: number, formula: $x}}\nrules: [{id: a, when: world.f == 1, steps: [{who: bob, text: Ho., when: world.f == 2}]}]",
        &["cannot-tell a"],
    ),
    // Names.
    (
        "characters: {ann: {}, bob: {}}\nrules: [{id: a, on: e, then: [{ask: ann, on: f}, {ask: bob, on: f}]}, {on: f, who: ann}]",
        &["wrong-addressee a"],
    ),
    (
        "characters: {greta: {kind: cook}}\nrules: [{id: a, on: e, when: from == gretta}, {id: b, on: f, when: from == cook}]",
        &["unknown-character a", "unknown-character b"],
    ),
    ("rules: [{id: a, on: e, then: {on: f}}, {id: b, on: g, then: {on: f}}]", &["dangling-follow-up a"]),
    ("rules: [{id: a, on: e, then: {on: f}}, {id: b, when: on == f}]", &[]),
    ("rules: [{id: a, on: e, then: {on: f}}, {id: b, when: on == g}]", &["dangling-follow-up a"]),
    ("facts: {health: {set_by: game}}\nrules: [{id: a, when: helth < 5}]", &["unknown-fact a"]),
    ("facts: {world.alarm: {set_by: game}}\nrules: [{id: a, when: alarm}]", &["unknown-fact a"]),
    ("rules: [{id: a, on: e, remember: bragged = true}, {id: b, on: f, when: braged}]", &["unknown-fact b"]),
    ("use: mind\nrules: [{id: a, when: atitude($from) > 1}]", &["unknown-fact a"]),
    ("rules: [{id: a, when: door1 and door2 and line_a and line_b and x and y}, {id: b, when: door1 and line_a}]", &[]),
    ("events: [see]\nrules: [{id: a, on: see}, {id: b, on: hear}]", &["unknown-event b"]),
    ("rules: [{id: a, on: see_zombie}, {on: see_zombie, when: x}, {id: b, on: see_zombei}]", &["unknown-event b"]),
    (
        "characters: {mara: {kind: survivor}}\nrules: [{id: a, who: survivr}, {id: b, who: guard}]",
        &["unknown-character a"],
    ),
    ("rules: [{id: a, remember: seen = true}]", &["unread-fact a"]),
    ("rules: [{id: a, remember: seen = true, say: '{= get(\"seen\")}'}]", &[]),
    (
        "rules: [{id: a, on: e, when: x and y, say: Hi.}, {id: b, when: [Y, x], on: E, say: {text: Hi., id: hi}}]",
        &["duplicate-rule b"],
    ),
    ("rules: [{id: a, on: e, say: Hi.}, {id: b, on: e, say: Ho.}]", &[]),
    // An error that leaves nothing unread does not stop the rest.
    (
        "strict: true\nrules: [{id: a, when: x > 2 and x < 1}, {id: a}]",
        &["unknown-fact a", "never-matches a", "unknown-fact a", "duplicate-id a"],
    ),
    // Allowing.
    ("rules: [{id: a, on: e, bonus: 1}, {id: b, on: e, allow: shadowed}, {id: c, on: e, say: Hi.}]", &["shadowed c"]),
    ("allow: [shadowed]\nrules: [{id: a, on: e, bonus: 1}, {id: b, on: e}]", &[]),
    ("strict: true\nrules: [{id: a, when: x, allow: unknown-fact}, {id: a, allow: duplicate-id}]", &[]),
    ("facts: {seen: {allow: unread-fact}}\nrules: [{id: a, remember: seen = true}]", &[]),
    (
        "facts: {x: flag, y: flag}\nrules: [{on: e, when: x, remember: y = true, allow: never-matches}, {on: f, when: y}]",
        &[],
    ),
    ("rules: [{id: a, allow: shadowd}]", &["bad-value -"]),
    ("rules: [{id: a, on: e, when: 'length(name) > 3'}]", &["unknown-function a"]),
    ("rules: [{id: a, on: e, when: from.hungry}]", &["unknown-fact a"]),
    ("characters: {willem: {}}\nrules: [{id: a, on: e, when: wilem->hungry}]", &["unknown-character a"]),
    ("rules: [{id: a, on: e, then: {ask: evryone, on: f}}, {on: f}]", &["unknown-character a"]),
    ("rules: [{id: a, on: e, then: {ask: form, on: f}}, {on: f}]", &["unknown-character a"]),
    ("rules: [{id: a, on: e, steps: [{who: form, text: Hi.}]}]", &["unknown-character a"]),
    ("rules: [{id: a, on: e, when: form->hungry}]", &["unknown-character a"]),
    ("rules: [{id: a, on: e, when: from->played(b)}, {id: b, on: f, once: true, per: from}]", &["played-by-anyone a"]),
    ("rules: [{id: a, on: e, when: from->played(b)}, {id: b, on: f, once: true}]", &[]),
    ("rules: [{id: a, on: e, when: played(b)}, {id: b, on: f, once: true, per: world}]", &[]),
    ("rules: [{id: a, on: e, when: from == slef}]", &["unknown-character a"]),
    (
        "rules: [{id: a, on: e, when: from == elf and not met(form), remember: met(form) = true, then: {ask: frog, on: f}}, {on: f}]",
        &[],
    ),
    (
        "use: mind\ncharacters: {willem: {}}\nrules: [{id: a, on: e, when: attitude(wilem) > 1}]",
        &["unknown-character a"],
    ),
    ("strict: true\nevents: [e]\nrules: [{id: a, on: e, who: cook}]", &["unknown-character a"]),
    ("strict: true\nevents: [e]\nkinds: [cook]\nrules: [{id: a, on: e, who: cook}]", &[]),
    ("characters: {willem: {}}\nrules: [{id: a, on: e, steps: [wilem: Hi.]}]", &["unknown-character a"]),
    ("characters: {willem: {}}\nrules: [{id: a, on: e, steps: ['wilem: Hi.']}]", &["speaker-in-text a"]),
    ("characters: {willem: {}}\nrules: [{id: a, on: e, steps: ['Listen: run.']}]", &[]),
    (
        "facts: {pride: number}\ncharacters: {ida: {facts: {pride: 3}}, wim: {}}
rules: [{id: a, on: e, who: ida, steps: [Hi., wim: {text: Ho., when: pride > 1}]}]",
        &["wrong-owner a"],
    ),
    ("rules: [{id: a, on: e}, {id: b, on: f}, {id: c, when: sad}]", &["missing-on c"]),
    (
        "facts: {x: {range: 0..9}}\nrules: [{id: a, on: e, when: x < 9 or not has x, remember: x += 30}]",
        &["out-of-range a"],
    ),
    // Neither of these is dead: the better rule's effect can fail, and a character can return as another kind.
    ("rules: [{id: a, on: e, bonus: 1, remember: 'x = $y'}, {id: b, on: e, when: x or y, bonus: -1}]", &[]),
    (
        "characters: {ida: {kind: cook}}\nrules: [{id: a, on: e, who: cook, bonus: 1}, {id: b, on: e, who: ida}]",
        &["cannot-tell b"],
    ),
];

#[test]
fn each_case_gets_its_findings() {
    let wrong = CASES.iter().filter_map(|(yaml, expected)| {
        let found: Vec<_> = findings(yaml).into_iter().filter(|found| !found.starts_with("no-fallback")).collect();
        (found != *expected).then(|| format!("{yaml}\n  gives {found:?}\n"))
    });
    assert_eq!(wrong.collect::<String>(), "");
}

#[test]
fn a_slip_names_both_places() {
    let desk = Desk::new(&[
        ("a.yaml", "facts:\n  health: {set_by: game}\nrules: [{id: x}]"),
        ("b.yaml", "strict: true\nrules:\n  - {id: x, when: helth}"),
    ]);
    let run = desk.quip("check . --json");
    let found: Vec<_> = json_lines(&run.out)
        .iter()
        .map(|one| json!([one["code"], one["file"], one["line"], one["first"]["file"], one["first"]["line"]]))
        .collect();
    assert_eq!(
        found,
        [json!(["duplicate-id", "./b.yaml", 3, "./a.yaml", 3]), json!(["unknown-fact", "./b.yaml", 3, "./a.yaml", 2])]
    );
    assert!(run.status == 1 && run.out.contains("did you mean `health`?"));
}

#[test]
fn warnings_fail_a_check_only_when_asked_to() {
    let desk = Desk::new(&[("dead.yaml", "rules: [{when: x and not x}]"), ("quiet.yaml", "rules: [{on: e, when: x}]")]);
    assert_eq!(
        ["dead.yaml", "dead.yaml --deny-warnings", "quiet.yaml --deny-warnings"]
            .map(|words| desk.quip(&format!("check {words}")).status),
        [0, 1, 0]
    );
}

/// Thirteen pigeons do not fit in twelve holes, and no short proof says so.
#[test]
fn a_search_that_is_too_hard_says_so_and_spares_the_other_rules() {
    let holes: Vec<_> = (0..12).map(|hole| format!("h{hole}")).collect();
    let facts: String =
        (0..13).map(|pigeon| format!("  p{pigeon}: {{one_of: {holes:?}, default: h0, set_by: game}}\n")).collect();
    let apart: Vec<_> = (0..13).flat_map(|one| (0..one).map(move |other| format!("p{one} != $p{other}"))).collect();
    let yaml = format!(
        "facts:\n{facts}rules:\n  - {{id: a, on: e, when: {apart:?}}}\n  - {{id: b, on: e, when: x and not x}}"
    );
    assert_eq!(findings(&yaml), ["no-fallback a", "cannot-tell a", "never-matches b"]);
}

#[test]
fn reach_says_what_has_to_happen_first() {
    let desk = Desk::new(&[(
        "rules.yaml",
        "use: mind\nfacts: {lit: flag}\nrules:
  - {id: first, on: a, once: true, bonus: 1}
  - {id: again, on: a, say: [Hi., {id: hello, text: Hello., when: gold > 7}]}
  - {id: after, on: b, when: played(first)}
  - {id: pair, on: c, any: {x: guard}, when: has ?x}
  - {id: grudge, on: d, when: remembers(insult)}
  - {id: lamp, on: e, when: lit}
  - {id: pay, on: f, remember: debt($from) += $price}",
    )]);
    let reaches = json_lines(&desk.quip("reach rules.yaml --json").out);
    let reasons: Vec<_> = reaches
        .iter()
        .map(|reach| reach["reason"].as_str().unwrap_or("").trim_start_matches("it wins only when "))
        .collect();
    assert_eq!(
        reasons,
        [
            "",
            "`first` is spent",
            "`first` has played",
            "the game has spawned `someone` as a `guard`",
            "`remembers(insult)` is 1",
            "",
            ""
        ]
    );
    assert_eq!(
        (&reaches[1]["query"], &reaches[1]["then"]["on"], &reaches[5]["caveat"]),
        (&json!(null), &json!("a"), &json!("by the rules alone, `lit` is only ever false"))
    );
    assert_eq!(
        json_lines(&desk.feed("ask rules.yaml --batch -", &reaches[6]["query"].to_string()).out)[0]["rule"],
        "pay"
    );
    assert!(desk.quip("reach rules.yaml hello").out.ends_with("; then a gold=8\n"));
    assert_eq!(desk.quip("reach rules.yaml agian").status, 2);
}

#[test]
fn every_example_world_is_clean_and_each_query_from_reach_wins() {
    let desk = Desk::new(&[]);
    desk.copy("rules");
    for world in checkout()
        .join("rules")
        .read_dir()
        .unwrap()
        .map(|entry| format!("rules/{}", entry.unwrap().file_name().display()))
    {
        let check = desk.quip(&format!("check {world}"));
        assert_eq!((check.status, check.out.as_str()), (0, ""), "{world}");
        let is_query = |line: &&str| {
            !["it wins only when", "leads to it", "  choose", "cannot tell"].iter().any(|other| line.contains(other))
        };
        for line in desk.quip(&format!("reach {world}")).out.lines().filter(is_query) {
            let (rule, query) = line.split_once(": ").unwrap();
            let answer = json_lines(&desk.quip(&format!("ask {world} {query} --json --why-not {rule}")).out).remove(0);
            assert!(
                answer["why_not"]["outcome"] == "best"
                    || answer["why_not"]["because"].as_str().unwrap().contains("chance"),
                "{line}: {answer}"
            );
        }
    }
}

#[test]
fn a_query_with_odd_names_can_be_typed() {
    let desk = Desk::new(&[(
        "rules.yaml",
        r#"rules: [{id: a, on: e, when: 'k("a=b") == 2 and t == "it''s 007" and t->x == "7"', say: Hi.}]"#,
    )]);
    let reach = desk.quip("reach rules.yaml").out;
    assert_eq!(desk.quip(&format!("ask rules.yaml {}", reach.strip_prefix("a: ").unwrap())).out, "Hi.\n", "{reach}");
}

#[test]
fn a_cover_by_hundreds_of_rules_is_found_and_so_is_one_gap_in_it() {
    let flags = |case: u32| {
        (0..8).map(|bit| format!("{}f{bit}", if case >> bit & 1 == 1 { "" } else { "not " })).collect::<Vec<_>>()
    };
    let by_flags: Vec<_> = (0..256).map(|case| format!("{:?}", flags(case))).collect();
    let by_ranges: Vec<_> = (0..256)
        .map(|low| format!("not (x < {low} or x >= {})", low + 1))
        .chain(["x < 0 or x >= 256".to_owned()])
        .collect();
    for (cover, gap) in [(&by_flags, None), (&by_flags, Some(200)), (&by_ranges, None), (&by_ranges, Some(200))] {
        let rules: String = cover
            .iter()
            .enumerate()
            .filter(|(at, _)| Some(*at) != gap)
            .map(|(_, when)| format!("\n  - on: e\n    when: {when}"))
            .collect();
        let reach = Desk::new(&[("rules.yaml", &format!("rules:\n  - {{id: last, on: e}}{rules}"))])
            .quip("reach rules.yaml last --json");
        assert_eq!(
            json_lines(&reach.out)[0]["status"],
            if gap.is_some() { "wins" } else { "shadowed" },
            "{}",
            cover[0]
        );
    }
}

#[test]
fn terms_that_two_rules_share_do_not_multiply_the_work() {
    let shared: Vec<_> = (0..30)
        .flat_map(|at| [format!("a{at} != 1"), format!("(b{at} < 2 or b{at} > 5)"), format!("c{at} != $d{at}")])
        .collect();
    let yaml = format!(
        "conditions: {{usual: {shared:?}}}\nrules: [{{id: a, when: usual and far < 400, bonus: 1}}, {{id: b, when: usual and far < 200}}]"
    );
    assert_eq!(findings(&yaml), ["shadowed b"]);
}

#[test]
fn slips_in_the_names_that_minds_use_are_reported() {
    for (rules, expected) in [
        ("actions: {arrest: {}}\nrules: [{id: a, on: arest}]", Some("unknown-event a")),
        ("use: mind\nrules: [{id: a, on: sneak}]", None),
        ("use: mind\nfacts: {poor: flag}\nrules: [{id: a, on: e, when: believed.poor(bob)}]", Some("unknown-fact a")),
        ("actions: {give: {scales: {honesty: 1}}, take: {scales: {honsty: 0}}}", Some("unknown-fact -")),
        ("actions: {give: {scales: {honesty: 5}}}", Some("bad-value action.give")),
        ("characters: {ann: {facts: {honesty: 1}}}\nactions: {give: {scales: {honesty: 1}}}", None),
    ] {
        let found = findings(rules).into_iter().find(|found| !found.starts_with("no-fallback"));
        assert_eq!(found.as_deref(), expected, "{rules}");
    }
}
