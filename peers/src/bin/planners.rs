//! Plans the same problems with Quipwright, `dogoap` and `goap`.
//!
//! `cargo run --release --manifest-path peers/Cargo.toml --bin planners`

use std::fmt::Write;
use std::hint::black_box;
use std::time::{Duration, Instant};

use quipwright::{Rulebook, World};

/// An action that makes one flag true.
struct Step {
    needs: Option<String>,
    gives: String,
    cost: u32,
}

struct Problem {
    steps: Vec<Step>,
    goal: Vec<String>,
}

/// Plans once, and gives the plan's cost.
type Planner = Box<dyn FnMut() -> f64>;

fn chain(name: String, length: usize, cost: u32) -> impl Iterator<Item = Step> {
    (0..length).map(move |at| Step {
        needs: at.checked_sub(1).map(|before| format!("{name}_{before}")),
        gives: format!("{name}_{at}"),
        cost,
    })
}

impl Problem {
    /// The goal is the end of each of `wanted` chains. The first `dear` steps can also be skipped to at a high price,
    /// and the `idle` chains lead nowhere.
    fn new(wanted: &[usize], dear: usize, idle: &[usize]) -> Self {
        let chains = |prefix: &str, lengths: &[usize]| -> Vec<Step> {
            lengths.iter().enumerate().flat_map(|(at, length)| chain(format!("{prefix}{at}"), *length, 1)).collect()
        };
        let mut steps = chains("part", wanted);
        let shortcuts: Vec<_> =
            steps[..dear].iter().map(|step| Step { needs: None, gives: step.gives.clone(), cost: 6 }).collect();
        steps.extend(shortcuts.into_iter().chain(chains("idle", idle)));
        Self { steps, goal: wanted.iter().enumerate().map(|(at, length)| format!("part{at}_{}", length - 1)).collect() }
    }

    fn quipwright(&self) -> Planner {
        let mut yaml =
            format!("characters: {{ann: {{}}}}\ngoals: {{all: {{achieve: {}}}}}\nactions:\n", self.goal.join(" and "));
        for (at, Step { needs, gives, cost }) in self.steps.iter().enumerate() {
            let needs = needs.as_ref().map_or(String::new(), |fact| format!(", needs: {fact}"));
            _ = writeln!(yaml, "  step_{at}: {{remember: {gives} = true, cost: {cost}{needs}}}");
        }
        let mut world = World::new(&Rulebook::from_yaml(&yaml).expect("the rules load"), 1);
        Box::new(move || world.plan("ann", "all").expect("the goal exists").cost)
    }

    fn dogoap(&self) -> Planner {
        use dogoap::prelude::{Compare, Datum, Goal, LocalState, make_plan};
        let holds = || Compare::Equals(Datum::Bool(true));
        let start =
            self.steps.iter().fold(LocalState::new(), |state, step| state.with_datum(&step.gives, Datum::Bool(false)));
        let goal = self.goal.iter().fold(Goal::new(), |goal, fact| goal.with_req(fact, holds()));
        let action = |(at, step): (usize, &Step)| {
            let action = dogoap::simple::simple_action(&format!("step_{at}"), &step.gives, Datum::Bool(true));
            step.needs
                .iter()
                .fold(action.set_cost(step.cost as usize), |action, fact| action.with_precondition(fact, holds()))
        };
        let actions: Vec<_> = self.steps.iter().enumerate().map(action).collect();
        Box::new(move || make_plan(&start, &actions, &goal).expect("there is a plan").1 as f64)
    }

    fn goap(&self) -> Planner {
        use goap::prelude::{Action, Goal, Planner, State};
        let start = self.steps.iter().fold(State::new(), |state, step| state.set(&step.gives, false)).build();
        let goal = self.goal.iter().fold(Goal::new("all"), |goal, fact| goal.requires(fact, true)).build();
        let action = |(at, step): (usize, &Step)| {
            let action = Action::new(&format!("step_{at}")).cost(f64::from(step.cost)).sets(&step.gives, true);
            step.needs.iter().fold(action, |action, fact| action.requires(fact, true)).build()
        };
        let actions: Vec<_> = self.steps.iter().enumerate().map(action).collect();
        Box::new(move || Planner::new().plan(start.clone(), &goal, &actions).expect("there is a plan").cost)
    }
}

/// Microseconds for one plan, over at least 20 ms.
fn time(planner: &mut Planner) -> f64 {
    let (start, mut plans) = (Instant::now(), 0);
    while start.elapsed() < Duration::from_millis(20) {
        black_box(planner());
        plans += 1;
    }
    start.elapsed().as_secs_f64() * 1e6 / f64::from(plans)
}

fn main() {
    println!("steps  actions  quipwright µs  dogoap µs    goap µs     ratio");
    for (length, problem) in [(5, Problem::new(&[3, 2], 2, &[2])), (12, Problem::new(&[4, 4, 4], 12, &[13, 13]))] {
        let mut planners = [problem.quipwright(), problem.dogoap(), problem.goap()];
        for planner in &mut planners {
            assert_eq!(planner(), f64::from(length), "each finds the cheapest plan");
        }
        let mut quickest = [f64::MAX; 3];
        for _ in 0..5 {
            planners.iter_mut().zip(&mut quickest).for_each(|(planner, best)| *best = best.min(time(planner)));
        }
        let ([ours, dogoap, goap], actions) = (quickest, problem.steps.len());
        println!("{length:5} {actions:8} {ours:14.1} {dogoap:10.1} {goap:10.1} {:8.1}x", dogoap.min(goap) / ours);
    }
}
