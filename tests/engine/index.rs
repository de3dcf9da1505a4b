//! The index against the plain scan, on random rules with every kind of term.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use quipwright::{Query, Value, World};

use crate::support::*;

const FACTS: &[&str] = &[
    "a",
    "b",
    "c",
    "d",
    "wide",
    "word",
    "world.e",
    "world.f",
    "from->a",
    "otis->b",
    "c($from)",
    "c(otis)",
    "world.e(1)",
    "luck",
];
const NAMES: &[&str] = &["mara", "otis", "survivor", "stranger"];
const DECLARATIONS: &str = "
facts: {b: {default: 1}, d: {default: red}, world.f: {default: false}, luck: {roll: 0..3}, heat: {half_life: 4s}}
characters: {mara: {kind: survivor}, otis: {kind: survivor, facts: {b: 2}}}
";

fn number() -> impl Strategy<Value = String> {
    prop_oneof![4 => (-1..4).prop_map(|whole: i32| whole.to_string()), 1 => Just("0.5".to_owned()), 1 => (0..300).prop_map(|whole: i32| whole.to_string())]
}

fn constant() -> impl Strategy<Value = String> {
    prop_oneof![3 => number(), 2 => select(&["red", "Blue", "mara", "true", "false"][..]).prop_map(String::from)]
}

fn test(named: &'static [&'static str]) -> impl Strategy<Value = String> {
    let fact = || select(FACTS);
    let order = || select(&["<", "<=", ">", ">="][..]);
    prop_oneof![
        4 => (fact(), select(&["==", "!="][..]), constant()).prop_map(|(fact, sign, value)| format!("{fact} {sign} {value}")),
        3 => (fact(), order(), number()).prop_map(|(fact, sign, value)| format!("{fact} {sign} {value}")),
        3 => (0..20).prop_map(|word: i32| format!("word == w{word}")),
        1 => (select(&["heat", "from->heat"][..]), order(), 0..4).prop_map(|(fact, sign, value)| format!("{fact} {sign} {value}")),
        2 => (order(), 0..300).prop_map(|(sign, value)| format!("wide {sign} {value}")),
        1 => (fact(), -1..3, 0..3).prop_map(|(fact, low, width): (_, i32, i32)| format!("{fact} in {low}..{}", low + width)),
        1 => (fact(), constant(), constant(), constant()).prop_map(|(fact, a, b, c)| format!("{fact} in ({a}, {b}, {c})")),
        1 => (fact(), order(), fact()).prop_map(|(fact, sign, other)| format!("{fact} {sign} ${other} + 1")),
        1 => (select(&["who", "from", "on"][..]), select(&["==", "!="][..]), select(&["mara", "go"][..])).prop_map(|(fact, sign, name)| format!("{fact} {sign} {name}")),
        1 => fact().prop_map(|fact| format!("has {fact}")),
        2 => fact().prop_map(String::from),
        1 => select(named).prop_map(String::from),
    ]
}

fn condition(named: &'static [&'static str]) -> impl Strategy<Value = String> {
    // Several tests of one fact fold into one set of codes, so that case is made common.
    let of_one_fact = (select(FACTS), number(), select(&["and", "or"][..]), constant());
    let of_one_fact =
        of_one_fact.prop_map(|(fact, low, join, value)| format!("({fact} > {low} {join} not {fact} == {value})"));
    prop_oneof![8 => test(named), 1 => of_one_fact].prop_recursive(2, 4, 2, |inner| {
        let joined = (inner.clone(), select(&["and", "or"][..]), inner.clone())
            .prop_map(|(left, join, right)| format!("({left} {join} {right})"));
        prop_oneof![inner.prop_map(|inner| format!("not {inner}")), joined]
    })
}

fn rule(is_keyed: bool) -> impl Strategy<Value = String> {
    const NAMED: &[&str] = &["plain", "heavy", "played(r0)"];
    let item = || {
        (condition(NAMED), prop::option::weighted(0.15, -2..4)).prop_map(|(condition, weight): (_, Option<i32>)| {
            match weight {
                Some(weight) => format!("{{if: '{condition}', weight: {weight}}}"),
                None => format!("'{condition}'"),
            }
        })
    };
    let on = select(if is_keyed { &["", "on: go", "on: go", "on: [go, stop]"][..] } else { &[""] });
    let who = select(if is_keyed {
        &["", "", "who: mara", "who: survivor", "who: [mara, survivor]", "who: [otis, stranger]"][..]
    } else {
        &[""]
    });
    let extra = select(
        &["", "", "", "", "", "priority: -1", "bonus: 1", "chance: 50%", "once: true", "say: {text: hi, when: a}"][..],
    );
    let prefer = prop_oneof![5 => Just(Vec::new()), 1 => prop::collection::vec(item(), 1..3)];
    let word = prop::option::weighted(0.7, 0..20)
        .prop_map(|word| word.map_or(String::new(), |word| format!("word == w{word}, ")));
    (on, who, word, prop::collection::vec(item(), 0..11), 0..4usize, prefer, extra).prop_map(
        move |(on, who, word, mut when, most, prefer, extra)| {
            when.truncate([1, 2, 3, 10][most]);
            let word = if is_keyed { "" } else { &word };
            format!(
                "    {on}\n    {who}\n    when: [{word}{}]\n    prefer: [{}]\n    {extra}\n",
                when.join(", "),
                prefer.join(", ")
            )
        },
    )
}

type Assignments = Vec<(&'static str, Option<Value>)>;

fn assignments() -> impl Strategy<Value = Assignments> {
    let value = prop_oneof![
        4 => (-2..5).prop_map(|whole: i32| Some(Value::Number(whole.into()))),
        2 => (-2..640).prop_map(|half: i32| Some(Value::Number(f64::from(half) / 2.0))),
        1 => any::<bool>().prop_map(|flag| Some(Value::Flag(flag))),
        2 => select(&["RED", "blue", "mara", "never_named"][..]).prop_map(|text| Some(Value::Text(text.into()))),
        1 => Just(None),
    ];
    let facts = select(
        &[
            "a",
            "b",
            "c",
            "d",
            "wide",
            "world.e",
            "world.f",
            "mara->a",
            "otis->a",
            "c(otis)",
            "otis->c(otis)",
            "world.e(1)",
            "luck",
            "pad0",
        ][..],
    );
    let word = (0..21).prop_map(|word: i32| ("word", Some(Value::Text(format!("w{word}").as_str().into()))));
    let heat = (0..8).prop_map(|heat: i32| ("heat", Some(Value::Number(heat.into()))));
    prop::collection::vec(prop_oneof![12 => (facts, value), 2 => word, 1 => heat], 0..20)
}

type Step = (Option<&'static str>, Option<&'static str>, Option<&'static str>, Assignments, Assignments);

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let name = || prop::option::of(select(NAMES));
    prop::collection::vec(
        (prop::option::of(select(&["go", "stop", "other"][..])), name(), name(), assignments(), assignments()),
        24,
    )
}

/// This many rules are given a large index to be in, which is where trees grow.
const FOR_TREES: usize = 5_000;

/// With `padding`, there are so many facts that characters keep sparse rows.
fn check(named: [String; 2], rules: &[String], padding: usize, steps: &[Step]) {
    let mut yaml = format!(
        "{DECLARATIONS}conditions:\n  plain: '{}'\n  heavy: {{if: '{}', weight: 3}}\nrules:\n",
        named[0], named[1]
    );
    yaml.extend(rules.iter().enumerate().map(|(number, rule)| format!("  - id: r{number}\n{rule}")));
    yaml.extend((0..padding).map(|number| format!("  - {{on: pad, when: pad{number}}}\n")));
    if rules.len() >= FOR_TREES {
        let names: Vec<_> = (0..200).map(|number| format!("n{number}")).collect();
        yaml += &format!("  - {{on: [{0}], who: [{0}]}}\n", names.join(", "));
    }
    let book = book(&yaml);
    let mut world = World::new(&book, 7);
    // Going through a compiled pack changes nothing, and nor do the processor's vectors.
    let mut other = World::new(&unpacked(book.compile().unwrap()).unwrap(), 7);
    quipwright_tools::use_portable_search(&mut other);
    for (on, who, from, stored, passed) in steps {
        for world in [&mut world, &mut other] {
            world.tick(std::time::Duration::from_secs(1));
            stored.iter().take(4).for_each(|(fact, value)| world.set(*who, *fact, value.as_ref()).unwrap());
        }
        let by_name = passed
            .iter()
            .fold(Query::on(*on).who(*who).from(*from), |query, (fact, value)| query.fact(*fact, value.as_ref()));
        let resolve = |value: &Value| value.as_str().map_or(value.clone(), |text| Value::Text(book.name(text)));
        let handles: Vec<_> =
            passed.iter().map(|(fact, value)| (book.fact(fact).unwrap(), value.as_ref().map(resolve))).collect();
        let names = [on, who, from].map(|name| name.map(|name| book.name(name)));
        let [on, who, from] = names.each_ref().map(|name| name.as_ref().map_or(None.into(), quipwright::NameArg::from));
        let by_handle = handles
            .iter()
            .fold(Query::on(on).who(who).from(from), |query, (fact, value)| query.fact(fact, value.as_ref()));

        let scan = world.explain(&by_name).unwrap();
        let ids = |verdicts: &[quipwright::Verdict]| {
            verdicts.iter().map(|verdict| (verdict.rule.clone(), verdict.score)).collect::<Vec<_>>()
        };
        let mut all = [ids(&scan.best), ids(&scan.runners_up)].concat();
        all.sort_by(|left, right| left.0.cmp(&right.0));
        for (query, is_other) in [(&by_name, false), (&by_handle, false), (&by_name, true), (&by_handle, true)] {
            let world = if is_other { &mut other } else { &mut world };
            let pair = |found: quipwright::Match<'_>| (found.rule().to_owned(), found.score());
            assert_eq!(world.best(query).unwrap().map(pair).collect::<Vec<_>>(), ids(&scan.best), "{query:?}");
            let mut found: Vec<_> = world.matches(query).unwrap().map(pair).collect();
            found.sort_by(|left, right| left.0.cmp(&right.0));
            assert_eq!(found, all, "{query:?}");
        }
        assert_eq!(format!("{:?}", world.respond(&by_handle)), format!("{:?}", other.respond(&by_handle)));
    }
}

pub fn config(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2012),
        failure_persistence: None,
        max_shrink_iters: 300,
        ..Config::default()
    }
}

fn named() -> impl Strategy<Value = [String; 2]> {
    (condition(&["true"]), condition(&["plain"])).prop_map(Into::into)
}

proptest! {
    #![proptest_config(config(150))]
    #[test]
    fn the_index_equals_the_scan_on_few_rules(named in named(), rules in prop::collection::vec(rule(true), 1..40), padding in select(&[0, 300][..]), steps in steps()) {
        check(named, &rules, padding, &steps);
    }
}

proptest! {
    #![proptest_config(config(8))]
    #[test]
    fn the_index_equals_the_scan_with_columns(named in named(), rules in prop::collection::vec(rule(true), 200..2_000), steps in steps()) {
        check(named, &rules, 0, &steps);
    }
}

proptest! {
    #![proptest_config(config(2))]
    #[test]
    fn the_index_equals_the_scan_with_trees(named in named(), rules in prop::collection::vec(rule(false), FOR_TREES), steps in steps()) {
        check(named, &rules, 0, &steps);
    }
}

#[test]
fn facts_and_lists_too_large_for_the_index_are_still_tested() {
    let thresholds: String = (0..33_000).map(|number| format!("  - {{on: other, when: big > {number}}}\n")).collect();
    let evens: Vec<_> = (0..200).map(|number| (2 * number).to_string()).collect();
    let mut world = world(&format!(
        "rules:\n  - {{id: r, when: 'big < 5 and x in ({}) and x > 0'}}\n{thresholds}",
        evens.join(", ")
    ));
    for (big, x, expected) in [(4, 398, "r: 3"), (5, 398, ""), (4, 397, ""), (4, 0, "")] {
        assert_eq!(best(&mut world, Query::new().fact("big", big).fact("x", x)), expected);
    }
}

/// A rule that the index leaves open is confirmed, and confirming resolves the query, which allocates the first time.
#[test]
fn or_prefer_and_lists_of_events_are_settled_by_the_index() {
    let allocations = |rule: &str| {
        let mut world = world(&format!("rules: [{{id: r, {rule}}}, {{on: other, when: a or b or c}}]"));
        let ask =
            |world: &mut World, on| world.best(Query::on(on).fact("a", 1).fact("b", 1).fact("c", 1)).unwrap().len();
        assert_eq!(ask(&mut world, "neither"), 0);
        allocation_counter::measure(|| assert_eq!(ask(&mut world, "go"), 1)).count_total
    };
    assert_eq!(allocations("on: [go, stop], when: a == 2 or (b and not c == 2), prefer: [a, b or c == 5]"), 0);
    assert!(allocations("on: go, when: a == $b") > 0);
}

#[test]
fn an_or_or_a_prefer_too_large_for_the_index_still_counts() {
    let facts: Vec<_> = (0..40).map(|number| format!("f{number}")).collect();
    let mut world =
        world(&format!("rules: [{{id: r, when: {}, prefer: [{}]}}]", facts.join(" or "), facts[..10].join(", ")));
    for (given, expected) in [("", ""), ("f39=1", "r: 1"), ("f0=1 f9=1", "r: 3"), ("f4=1 f5=1 f6=1", "r: 4")] {
        assert_eq!(best(&mut world, with(Query::new(), &crate::support::facts(given))), expected);
    }
}
