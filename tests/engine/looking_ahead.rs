//! How far characters look ahead for themselves and for one another, and moves that are made at once.

use quipwright::World;

use crate::support::*;

/// A repeated dilemma in which a round of mutual help binds both, and one who has been wronged never helps again.
fn dilemma([temptation, reward, punishment]: [u32; 3]) -> String {
    format!(
        "characters: {{ann: {{}}, bob: {{}}, cy: {{}}, di: {{}}, ed: {{}}, flo: {{}}}}
facts: {{score: {{type: number, default: 0}}, rounds: {{type: number, default: 1}}, helped: flag, wronged: flag, bound: flag}}
roles: {{default: {{rewards: {{score: 1}}}}}}
actions:
  help:
    <<: &move {{args: to, duration: 1s, cost: 0, answer: {{by: '?to', with: [help, cheat], simultaneous: true}}}}
    when: not wronged
    remember: helped = true
    outcomes:
      both: {{when: '?to->helped', remember: [score += {reward}, bound = true]}}
      alone: {{when: 'not ?to->helped', remember: wronged = true}}
  cheat:
    <<: *move
    when: not bound
    remember: helped = false
    outcomes:
      alone: {{when: '?to->helped', remember: score += {temptation}}}
      both: {{when: 'not ?to->helped', remember: score += {punishment}}}
goals: {{play: {{args: to, perform: [cheat(?to), help(?to)], horizon: $rounds}}}}"
    )
}

fn first_round(yaml: &str, seed: u64, rounds: u32) -> (World, Vec<String>) {
    let mut world = World::new(&book(yaml), seed);
    for (who, other) in [("ann", "bob"), ("bob", "ann")] {
        set_facts(&mut world, who, &format!("mind.depth=2 pragmatism=1 rounds={rounds} wants.play({other})=true"));
    }
    let moves = wait(&mut world, 1.5).iter().map(|line| line.split(['[', ' ']).nth(3).unwrap().to_owned()).collect();
    assert_eq!(faults(&mut world), [""; 0]);
    (world, moves)
}

#[test]
fn two_who_model_each_other_cheat_in_one_round_and_help_with_more_to_come() {
    for (payoffs, seed) in [[5, 3, 1], [4, 3, 1], [7, 6, 2], [10, 8, 3]].into_iter().zip(0..) {
        for (rounds, wanted, score) in
            [(1, "cheat", payoffs[2]), (3, "help", payoffs[1]), (4, "help", payoffs[1]), (64, "help", payoffs[1])]
        {
            let (world, moves) = first_round(&dilemma(payoffs), seed, rounds);
            assert_eq!(moves, [wanted; 2], "{payoffs:?} over {rounds}");
            ["ann", "bob"].iter().for_each(|who| assert_facts(&world, who, &format!("score={score}")));
        }
    }
}

#[test]
fn a_simultaneous_move_turns_out_only_when_the_other_has_moved() {
    let mut world = world(&dilemma([5, 3, 1]));
    set_facts(&mut world, "ann", "commanded.cheat(bob)=true");
    wait(&mut world, 2.0);
    assert_facts(&world, "ann", "score=0");
    set_facts(&mut world, "bob", "commanded.help(ann)=true");
    wait(&mut world, 2.0);
    assert_facts(&world, "ann", "score=5");
    assert_facts(&world, "bob", "score=0 wronged=true");
}

#[test]
fn a_horizon_is_a_whole_number_of_rounds_of_actions() {
    for goal in ["perform: a, horizon: 0", "perform: a, horizon: 1.5", "achieve: x, horizon: 2"] {
        assert_eq!(
            diagnostics_of(format!("actions: {{a: {{remember: x = true}}}}\ngoals: {{g: {{{goal}}}}}")).len(),
            1
        );
    }
}
