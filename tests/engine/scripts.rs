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
    for script in
        ["eval(\"1\")", "import \"x\" as x;", "let f = |x| x;", "2.0 ** 0.5", "fn f() { this }", "Fn(\"f\").curry(1)"]
    {
        assert_eq!(codes_of(&format!("rules:\n  - script: |\n      {script}")), ["script"], "{script}");
    }
}
