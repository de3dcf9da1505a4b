use super::Aim::*;
use super::*;

pub const PROBES: &[Probe] = &[
    ("bytes in a file", Past, |bytes| {
        let desk = Desk::new(&[]);
        std::fs::File::create(desk.path("r.yaml")).unwrap().set_len(bytes as u64).unwrap();
        run_at(&desk, "serve r.yaml", "").contains("error[limit]")
    }),
    ("bytes that YAML aliases add to a file", Near, |bytes| {
        is_refused(&format!("events:\n- &long {}\n{}", "x".repeat(10_000), each(bytes / 10_000, "- *long\n")))
    }),
    ("rules", Past, |count| is_refused(&format!("rules:\n{}", "- {}\n".repeat(count)))),
    ("pairs that lists under `on` and `who` add", Past, |count| {
        is_refused(&format!("rules: [{{on: {}, who: {}}}]", words(count / 2_000 + 1), words(2_000)))
    }),
    ("actions, goals and roles together", Exact, |count| {
        is_refused(&format!("actions:\n{}", each(count, "  a#: {}\n")))
    }),
    ("resources", Exact, |count| is_refused(&format!("resources:\n{}", each(count, "  r#: {}\n")))),
    ("states of an uncertain resource", Exact, |count| {
        is_refused(&format!("resources: {{r: {{one_of: {}, odds: {{w0: 2}}}}}}", words(count)))
    }),
    ("languages", Exact, |count| {
        let locale = |at: usize| format!("  {}-{:03}: {{}}\n", ["de", "fr"][at % 2], 100 + at / 2);
        is_refused(&format!("translations:\n{}", (0..count).map(locale).collect::<String>()))
    }),
    ("arguments of a fact", Exact, |count| is_refused(&format!("rules:\n- when: f({}0)", each(count - 1, "#, ")))),
    ("variables of a rule", Exact, |count| {
        is_refused(&format!("rules: [{{any: {}, when: [{}]}}]", words(count), each(count, "has ?w#, ")))
    }),
    ("a weight or a bonus", Exact, |size| is_refused_as("bad-value", &format!("rules: [{{bonus: -{size}}}]"))),
    ("all the weights of a rule", Exact, |size| {
        is_refused(&format!(
            "rules: [{{when: [{}], bonus: {}}}]",
            each(2, "{if: x#, weight: 999999}, "),
            size - 1_999_998
        ))
    }),
    ("an amount of emotion, or a utility", Exact, |size| {
        is_refused_as("bad-value", &format!("use: occ\nrules: [{{feel: {{joy: {size}}}}}]"))
    }),
    ("days in a duration or a tick", Exact, |days| {
        is_refused_as("bad-value", &format!("rules: [{{duration: {days}d}}]"))
    }),
    ("bytes of a text pattern, once it is compiled", Past, |bytes| {
        is_refused_as("bad-value", &format!("rules:\n- when: x matches \"{}\"", "a".repeat(bytes)))
    }),
    ("errors shown by a load", Exact, |count| {
        run(&format!("rules:\n{}", each(count, "- {wen: x}\n")), "serve r.yaml", "").contains("not shown")
    }),
    ("levels of YAML", Exact, |levels| run(&nested(levels, "[", "", "]"), "serve r.yaml", "").contains("error[limit]")),
    ("levels of brackets and operators in a condition", Exact, |levels| {
        is_refused(&format!("rules:\n- when: {}", nested(levels, "(", "x", ")")))
    }),
    ("levels of blocks in Yarn, where each `elseif` is one", Exact, |levels| {
        let yarn = format!("title: A\n---\n{}===", nested(levels, "<<if $x>>\n", "Hi.\n", "<<endif>>\n"));
        run_at(&Desk::new(&[("r.yarn", &yarn)]), "serve r.yarn", "").contains("error[limit]")
    }),
    ("levels of wordings in a line", Exact, |levels| {
        is_refused(&format!("rules:\n- say: '{}'", nested(levels, "{x, select, other {", "x", "}}")))
    }),
    ("levels of imported includes", Exact, |levels| {
        let desk = Desk::new(&[]);
        (0..levels).for_each(|at| desk.write(&format!("{at}.txt"), format!("#include \"{}.txt\"", at + 1)));
        desk.write(&format!("{levels}.txt"), "response r { speak a }");
        run_at(&desk, "import talker 0.txt --out out", "").contains("[limit]")
    }),
    ("levels of named conditions, formulas or groups of lines", Near, |levels| {
        is_refused(&format!("conditions:\n{}", each(levels, "  c#: c@\n")))
    }),
    ("parts of one of those, written out", Near, |parts| {
        is_refused(&format!("conditions: {{few: {}a, many: {}a}}", each(100, "x# or "), each(parts / 100, "few or ")))
    }),
    ("levels of brackets in a script", Near, |levels| {
        is_refused_as("script", &format!("rules:\n- script: {}", nested(levels, "(", "1", ")")))
    }),
    ("cases that inference goes through for one worth", Near, |cases| {
        let causes = cases.ilog2() as usize - 1;
        let crop = format!("crop: {{odds: {{if: {}false, times: 2}}}}", each(causes, "r# or "));
        is_refused(&format!("resources: {{{}{crop}}}", each(causes, "r#: {chance: 50%}, ")))
    }),
    ("pairs of traits' rules that a load compares", Near, |pairs| {
        let traits = each((2 * pairs).isqrt(), "  t#: {feelings: [{on: a, feel: {joy: 1}}]}\n");
        run(&format!("use: occ\ntraits:\n{traits}"), "serve r.yaml", "").contains("too many pairs")
    }),
];

#[test]
fn each_is_where_the_manual_says() {
    probe(PROBES);
}
