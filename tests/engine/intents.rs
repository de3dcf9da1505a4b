//! Weighing many targets at once gives what a plain scan of the influences gives.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use quipwright::{Event, Rulebook, World};
use quipwright_mind::will::choice::intents;

const START: &str = "
facts:
  likes: {type: flag, args: other}
  keen: {type: flag, formula: likes($to)}
  world.fair: {type: flag, formula: tall}
  admired: {type: flag, any: fan, formula: '?fan->likes(self)'}
conditions: {suited: likes($to) and not tall}
actions: {wave: {args: to}}
goals:
  wish.one: {args: to, perform: wave}
  wish.two: {args: {to: guard, gift: [ale, pie]}, perform: wave}
  alone: {perform: wave}
influences:
";
const TERMS: &[&str] = &[
    "tall",
    "not tall",
    "to->tall",
    "likes($to)",
    "to->likes(self)",
    "keen",
    "to->keen",
    "world.fair",
    "admired",
    "to->admired",
    "suited",
    "to == c1",
    "who != c2",
    "from->tall",
    "gift == ale",
    "on == alone",
    "c1->likes(self)",
    "history.count(wave, $to) > 0",
    "history.turns(wave, self, $to) < 3",
    "?x->tall",
    "likes(?x)",
    "?x->likes($to)",
    "?x != $to",
    "?y->likes(?x)",
    "not ?y->tall",
    "?x->keen",
    "tall or to->likes(?x)",
];

fn influence() -> impl Strategy<Value = String> {
    let (on, who) = (
        select(&["wish", "wish.one", "[wish, wish.two]", "alone"][..]),
        select(&["", "", "who: guard, ", "who: [c1, guard], "][..]),
    );
    let variables = select(&[("any", "any"), ("each", "any"), ("any", "each"), ("each", "each")][..]);
    (on, who, prop::collection::vec(select(TERMS), 0..4), variables, select(&["1", "-0.3", "$to->tall"][..])).prop_map(
        |(on, who, terms, (x, y), weight)| {
            let when = terms.iter().map(|term| format!("'{term}'")).collect::<Vec<_>>().join(", ");
            let bound = |key: &str| {
                [("?x", x), ("?y", y)]
                    .iter()
                    .filter(|(name, own)| *own == key && when.contains(name))
                    .map(|(name, _)| &name[1..])
                    .collect::<Vec<_>>()
                    .join(", ")
            };
            format!(
                "- {{on: {on}, {who}each: [{}], any: [{}], when: [{when}], weight: {weight}}}\n",
                bound("each"),
                bound("any")
            )
        },
    )
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(2012), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_weigher_agrees_with_the_scan(
        mut rules in prop::collection::vec(influence(), 1..25),
        count in prop_oneof![30 => 3..7_usize, 1 => Just(70)],
        links in prop::collection::vec((0..70_usize, 0..70_usize, 0..3), 0..60),
    ) {
        // A cast that takes two words of bits is too large for the scan to try third parties in.
        rules.retain(|rule| count < 64 || !(rule.contains('?') || rule.contains("admired")));
        let cast: String = (0..count).map(|at| format!("c{at}: {{kind: {}}}, ", ["guard", "cook"][at % 2])).collect();
        let rules = format!("characters: {{{cast}}}{START}- {{on: wish, weight: 1}}\n{}", rules.concat());
        let mut world = World::new(&Rulebook::from_yaml(&rules).unwrap(), 1);
        for (from, to, what) in links {
            let [from, to] = [from, to].map(|at| format!("c{}", at % count));
            match what {
                0 => world.set(&from, "tall", true),
                1 => world.set(&from, &format!("likes({to})"), true),
                _ => world.event(Event::on("wave").from(&from).to(&to)),
            }.unwrap();
        }
        let intents = intents::form_intents(&world.engine, None, false);
        prop_assert!(!intents.is_empty());
        prop_assert_eq!(intents, intents::form_intents(&world.engine, None, true), "{}", rules);
    }
}
