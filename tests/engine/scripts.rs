use quipwright::{Loader, Query, Value, World};

use crate::support::*;

#[test]
fn scripts_read_write_draw_and_call_the_game() {
    let rules = r#"
rules:
  - when: {script: 'twice(get("x")) == distance(2, 4)'}
    say: '{= `${get("x") / 2} or ${pow(2, 3)}` + " or " + sqrt(4)}'
    remember: y = 1
    script: set("y", get("y") + 1, 5); set("from->die", random(1, 6)); forget("z");"#;
    let distance = |args: &[Value]| Ok(Value::Number(args.iter().filter_map(Value::as_number).sum()));
    let book = Loader::new()
        .files([("r.yaml", rules), ("lib.rhai", "fn twice(x) { x * 2 }")])
        .function("distance", distance)
        .load()
        .unwrap();
    let mut world = World::new(&book, 1);
    world.set("a", "z", 1).unwrap();
    assert!(world.respond(Query::new().who("a").from("b").fact("x", 4)).is_none());
    assert_eq!(world.respond(Query::new().who("a").from("b").fact("x", 3)).unwrap().text(), Some("1.5 or 8 or 2"));
    assert_eq!([world.get("a", "y").unwrap(), world.get("a", "z").unwrap()], [Some(Value::Number(2.0)), None]);
    assert!((1.0..=6.0).contains(&world.get("b", "die").unwrap().unwrap().as_number().unwrap()));
    wait(&mut world, 5.0);
    assert_eq!(world.get("a", "y").unwrap(), None);
}

#[test]
fn a_script_that_goes_wrong_is_passed_over_with_nothing_written() {
    for (script, cause) in [
        ("loop {}", "too long"),
        ("loop { try { loop {} } catch {} }", "too long"),
        ("fn f(n) { f(n + 1) + 1 } f(0)", "too deeply"),
        (r#"let s = "x"; loop { s += s; }"#, "memory"),
        ("let a = []; a.pad(1000000000, 0)", "memory"),
        ("blob(10000000000)", "memory"),
        (r#"let m = #{}; let i = 0; loop { m["k" + i] = m; i += 1; }"#, "memory"),
        (r#"let k = ""; k.pad(8000, 'k'); let m = #{}; let i = 0; loop { m[k + i] = 1; i += 1; }"#, "memory"),
        ("let a = []; loop { a = [a]; }", "memory"),
        (r#"for i in 0..5000 { set("n" + i, i) }"#, "1000 facts"),
        ("fn f(x) { for i in 0..20000 {} } let a = []; a.pad(2000, 0); a.map(f)", "too long"),
        ("fn f(x) { loop {} } try { [1].map(f) } catch {} 1", "too long"),
        ("fn f(a, b) { loop {} } [1, 2].sort(f)", "too long"),
        (r#"fn f(a, b) { [1, 2].sort(Fn("f")) } f(1, 2)"#, "too deeply"),
        (r#"fn f(a, b) { throw "odd" } [1, 2].dedup("f")"#, "odd"),
        (r#"fn f(a, b) { "odd" } [1, 2].order_by(f)"#, "`f` has to give a number"),
        ("[1.0, 0.0 / 0.0].sort()", "cannot be put in order"),
        ("const A = [2, 1]; A.sort()", "constant"),
        ("let a = []; a.pad(4611686018427387904, [1, 2, 3])", "memory"),
        (r#"let s = "a"; s.pad(5, "")"#, "empty text"),
        (r#"let s = ""; s.pad(8000, 'x'); let a = []; a.pad(2000, s.chars()); let b = a;"#, "memory"),
        (r#"fn f(s) { s.replace("", s) } let s = ""; s.pad(8000, 'x'); loop { try { [s].map(f) } catch {} }"#, "too"),
        ("get_fn_metadata_list()", "cannot call"),
        ("sleep(100)", "`sleep`"),
        ("sleep(100.0)", "`sleep`"),
        (r#"set("health", "low")"#, "holds a number"),
        (r#"set("health", 0.0 / 0.0)"#, "finite"),
        (r#"throw "no""#, "no"),
        ("unknown()", "unknown"),
    ] {
        let yaml = format!(
            "facts: {{health: number}}\nrules:\n  - {{id: fallback, bonus: -1}}\n  - id: bad\n    once: true\n    remember: a = 1\n    script: |\n      set(\"b\", 1); {script}"
        );
        let run = move || {
            let mut world = world(&yaml);
            assert_eq!(world.respond(Query::new()).unwrap().rule(), "fallback", "{script}");
            assert!(!world.save().contains("\"value\""), "{script}");
            let note = world.take_notes()[0].to_string();
            assert!(
                note.starts_with("rule `bad` (rules.yaml:4) was passed over") && note.contains(cause),
                "{script}: {note}"
            );
        };
        std::thread::Builder::new().stack_size(1 << 20).spawn(run).unwrap().join().unwrap();
    }
}

#[test]
fn conditions_and_text_can_only_read() {
    for keys in [
        "when: {script: 'set(\"x\", 1); true'}",
        "when: not lucky",
        "say: '{= forget(\"x\")}'",
        "say: {text: a, when: lucky}",
    ] {
        let mut world = world(&format!("conditions: {{lucky: {{script: random() < 2.0}}}}\nrules: [{{{keys}}}]"));
        assert!(world.respond(Query::new()).is_none(), "{keys}");
        assert!(world.take_notes()[0].to_string().contains("cannot"), "{keys}");
    }
}

#[test]
fn ways_out_of_the_sandbox_do_not_compile() {
    for script in [
        "eval(\"1\")",
        "import \"x\" as x;",
        "let f = |x| x;",
        "2.0 ** 0.5",
        "fn f() { this }",
        "Fn(\"f\").curry(1)",
        "const A = 1; fn f() { global::A }",
    ] {
        assert_eq!(codes_of(&format!("rules:\n  - script: |\n      {script}")), ["script"], "{script}");
    }
}

/// What a script gives, or why it failed.
fn outcome(script: &str) -> String {
    let mut world =
        world(&format!("facts:\n  it:\n    formula:\n      script: |\n        {script}\nrules: [{{say: '{{it}}'}}]"));
    match world.respond(Query::new()) {
        Some(response) => response.text().unwrap().to_owned(),
        None => faults(&mut world).remove(0),
    }
}

#[test]
fn lists_and_text_are_sorted_padded_and_replaced() {
    for (script, wanted) in [
        ("let a = [2.5, 1, 3]; a.sort(); `${a}`", "[1, 2.5, 3]"),
        (r#"let a = ["b", "c", "a"]; a.sort_desc(); a[0] + a.order()[0] + a[2]"#, "caa"),
        ("fn f(a, b) { a - b } let a = [0.3, 0.1, 0.2]; a.sort(f); `${a}`", "[0.1, 0.2, 0.3]"),
        ("fn f(a, b) { a > b } `${[1, 3, 2].order(f)}`", "[3, 2, 1]"),
        (r#"fn f(a, b) { a / 10 - b / 10 } let a = [21, 12, 20, 11]; a.sort("f"); `${a}`"#, "[12, 11, 21, 20]"),
        ("fn f(a, b) { (a * 7 + b) % 3 == 0 } let a = []; for i in 0..200 { a.push(i) } a.sort(f); a.len", "200"),
        ("fn f(a, b) { b == a + 1 } let a = [1, 2, 3, 4]; a.dedup(f); `${a}`", "[1, 3]"),
        ("let a = [1]; a.pad(3, 0); a.pad(-1, 5); `${a}`", "[1, 0, 0]"),
        (r#"let s = "é"; s.pad(4, "ab"); s.replace("a", "oo"); s.replace('b', ""); s"#, "éoooo"),
    ] {
        assert_eq!(outcome(script), wanted, "{script}");
    }
}

#[test]
fn a_failure_is_told_in_a_writers_words() {
    for (script, wanted) in [
        (r#"get("a") + 1"#, "`+` cannot take an unset value and a whole number; if a fact may be unset, give it a"),
        (r#"if get("a") { 1 }"#, "it needed true or false, but had an unset value; if a fact"),
        (r#"sqrt(get("a"))"#, "it needed a number, but had an unset value; if a fact"),
        (r#"get("a").len"#, "an unset value has no `.len`; if a fact"),
        (r#"get("a")[0]"#, "`[...]` cannot look in an unset value for a whole number; if a fact"),
        ("let i = 1.0; [1, 2][i]", "it needed a whole number, but had a decimal number; `.to_int()`"),
        ("for i in 0..2.0 {}", "`..` cannot take a whole number and a decimal number; `.to_int()`"),
        (r#"shout("a", [])"#, "there is no function `shout` that takes text and a list (line 1 of the script)"),
        ("fn f(n) { 1 / n } f(0)", "division by zero: 1 / 0 (in `f`, from line 1 of the script)"),
        ("throw;", "it reached a `throw`"),
    ] {
        assert!(outcome(script).contains(wanted), "{}", outcome(script));
    }
}

#[test]
fn a_games_own_rhai_is_left_alone() {
    assert_eq!(outcome("1 + 1"), "2");
    assert_eq!(*rhai::config::hashing::get_hashing_seed(), None);
    // The game's engine has a clock, and ours does not.
    assert!(rhai::Engine::new().run("timestamp()").is_ok());
    assert!(outcome("timestamp()").contains("a script cannot call `timestamp`"));
}
