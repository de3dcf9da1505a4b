//! Behaviour that the models' sources call for, over ranges of settings and seeds.

use quipwright::{Event, Rulebook, World};

use crate::support::*;

#[test]
fn the_angrier_or_the_gloomier_one_is_the_less_a_wave_is_worth() {
    let book = book("use: manners");
    for emotional in [0.3, 0.5, 1.0] {
        let worth = |set: String| {
            let mut world = World::new(&book, 1);
            set_facts(&mut world, "ann", &format!("emotional={emotional} {set}"));
            befall(&mut world, "greet.wave", "bob", "ann");
            let traces = world.explain_fact("ann", "greet").unwrap();
            traces.iter().find(|trace| trace.subject == "greet.wave(bob)").unwrap().value.clone().unwrap().as_number()
        };
        assert!((0..=10).map(|anger| worth(format!("anger(bob)={anger}"))).is_sorted_by(|calm, cross| calm > cross));
        assert!((-10..=10).map(|mood| worth(format!("mood={mood}"))).is_sorted_by(|low, high| low < high));
        assert_eq!(worth("anger(cy)=10".into()), worth(String::new()));
        assert!(worth("anger(bob)=10".into()) < Some(0.0));
    }
}

#[test]
fn a_lost_field_is_mourned_at_any_hour_in_any_season_and_however_tired() {
    let book = example("homestead");
    for time in ["morning", "afternoon", "evening"] {
        for season in ["spring", "summer", "autumn", "winter"] {
            for energy in [0, 2, 5, 10] {
                let (mut world, set) =
                    (World::new(&book, 1), format!("world.time={time} world.season={season} energy={energy}"));
                set_facts(&mut world, "tam", &set);
                world.event(Event::on("flood").to("tam")).unwrap();
                assert!(number_of(&world, "tam", "distress") > 3.0, "{set}");
            }
        }
    }
}

#[test]
fn a_markers_share_counts_the_arguments_that_are_left_open() {
    for (wares, others) in [(1, 1), (3, 1), (2, 4)] {
        let list = |stem: &str, count: usize| (0..count).map(|at| format!("{stem}{at}")).collect::<Vec<_>>().join(", ");
        let mut world = world(&format!(
            "characters: {{ann: , {}}}
actions: {{give: {{args: {{to: anyone, ware: [{}]}}, duration: 1s}}, idle: {{duration: 1s}}}}
goals: {{rich: {{kind: soft, level: coins, range: 0..1}}, live: {{choose: learning, perform: [give, idle]}}}}",
            list("friend", others),
            list("ware", wares)
        ));
        set_facts(&mut world, "ann", "coins=1 learning.explores=0 marker(live,give,H)=1 wants.live=true");
        wait(&mut world, 2.0);
        let traces = world.explain_fact("ann", "marker(live, give, H)").unwrap();
        let share = traces[0].numbers.iter().find(|(label, _)| *label == "share").unwrap().1;
        assert!((share - 1.0 / (wares * others) as f64).abs() < 1e-6, "{share}");
    }
}

#[test]
fn nobody_in_a_busy_bar_is_snubbed_by_a_greeting_that_was_returned() {
    let book = example("bar");
    for seed in 0..12 {
        let mut world = World::new(&book, seed);
        for who in ["player", "bob", "ida", "mort"] {
            world.set(who, "wants.get_drink(greta)", true).unwrap();
            wait(&mut world, seed as f64 / 4.0);
        }
        let lines = wait(&mut world, 180.0);
        for (who, name) in [("player", "Sam:"), ("bob", "Bob:"), ("ida", "Ida:"), ("mort", "Mort:")] {
            let greeted =
                lines.iter().position(|line| line.contains("Greta:") && line.contains(&format!("greet.wave to={who}")));
            let is_sulking = |line: &String| line.contains(name) && line.contains("shake_fist");
            assert!(greeted.is_some_and(|at| !lines[at..].iter().any(is_sulking)), "{who} in {lines:#?}");
        }
    }
}

#[test]
fn an_onlooker_expects_something_of_the_doer_whoever_it_is_done_to() {
    let rules = "use: occ
characters: {ann: , bob: , cy: }
norms:
  - {on: shove, as: [target, witness], expect: {apologise: {timeout: 5s, feel: {joy: 4}}}}
  - {on: unmet.apologise, remember: resents($from) = true}";
    for (apology, resentful) in [(None, [true, true]), (Some("ann"), [false, false]), (Some("cy"), [true, false])] {
        let mut world = world(rules);
        world.event(Event::on("shove").from("bob").to("ann")).unwrap();
        world.load(&world.save()).unwrap();
        if let Some(to) = apology {
            world.event(Event::on("apologise").from("bob").to(to)).unwrap();
        }
        wait(&mut world, 6.0);
        assert_eq!(["ann", "cy"].map(|who| world.get(who, "resents(bob)").unwrap().is_some()), resentful);
    }
}

#[test]
fn a_fact_with_no_owner_is_the_doers_in_a_reward_and_in_a_belief() {
    for is_hidden in [false, true] {
        let book = Rulebook::from_yaml(&format!(
            "use: occ
characters: {{ann: , bob: }}
facts: {{coins: {{type: number, default: 0, hidden: {is_hidden}}}}}
roles: {{default: {{rewards: {{coins: 1}}}}}}"
        ))
        .unwrap();
        let glad = |event: Event<'_>| {
            let mut world = World::new(&book, 1);
            world.event(event).unwrap();
            ["ann", "bob"].map(|who| number_of(&world, who, "joy") > 0.0)
        };
        assert_eq!(glad(Event::on("win").from("bob").to("ann").fact("coins", 5)), [false, true]);
        assert_eq!(glad(Event::on("win").from("bob").to("ann").fact("ann->coins", 5)), [true, false]);
        assert_eq!(glad(Event::on("win").to("ann").fact("coins", 5)), [true, false]);
    }
}
