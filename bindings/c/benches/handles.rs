//! Times the C interface's direct path beside the same calls in Rust.
//!
//! Each C function is called through a pointer that the compiler cannot see through, as it is from a shared library.
//!
//! `cargo bench --manifest-path bindings/c/Cargo.toml`

#[expect(dead_code, reason = "some of it serves the matcher's baseline alone")]
#[path = "../../../benches/workloads/mod.rs"]
mod workloads;

use std::collections::HashMap;
use std::ffi::{CStr, CString};
use std::hint::black_box;
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use quipwright::{Fact, Loader, Name, NameArg, Query, Rulebook, Value, ValueArg, World};
use quipwright_c::*;

use workloads::synthetic::{self, Shape};
use workloads::{Facts, Round, Workload};

/// One side of the comparison. Its handles live until the program ends.
trait Game {
    type Name: Copy;
    type Entry;

    fn name(&mut self, text: Option<&str>) -> Self::Name;
    fn entry(&mut self, fact: &str, value: &Value) -> Self::Entry;
    fn set(&mut self, who: Self::Name, entry: &Self::Entry);
    /// Responds, gives the words to `hear`, and finishes the line.
    fn speak(&mut self, on: Self::Name, who: Self::Name, facts: &[Self::Entry], hear: impl FnOnce(&[u8]));
}

struct InRust {
    world: World,
    names: HashMap<String, &'static Name>,
    facts: HashMap<String, &'static Fact>,
}

impl InRust {
    fn new(workload: &Workload) -> Self {
        let rulebook: Rulebook = Loader::new().files(workload.files.clone()).load().expect("the workload loads");
        Self { world: World::new(&rulebook, 1), names: HashMap::new(), facts: HashMap::new() }
    }

    fn handle(&mut self, text: &str) -> &'static Name {
        self.names.entry(text.to_owned()).or_insert_with(|| Box::leak(self.world.rulebook().name(text).into()))
    }
}

impl Game for InRust {
    type Name = NameArg<'static>;
    type Entry = (&'static Fact, ValueArg<'static>);

    fn name(&mut self, text: Option<&str>) -> Self::Name {
        text.map_or_else(NameArg::default, |text| self.handle(text).into())
    }

    fn entry(&mut self, fact: &str, value: &Value) -> Self::Entry {
        let value = match value {
            Value::Flag(flag) => (*flag).into(),
            Value::Number(number) => (*number).into(),
            text => self.handle(&text.to_string()).into(),
        };
        let make = || &*Box::leak(self.world.rulebook().fact(fact).expect("a fact").into());
        (*self.facts.entry(fact.to_owned()).or_insert_with(make), value)
    }

    fn set(&mut self, who: Self::Name, (fact, value): &Self::Entry) {
        self.world.set(who, *fact, *value).expect("the fact fits");
    }

    fn speak(&mut self, on: Self::Name, who: Self::Name, facts: &[Self::Entry], hear: impl FnOnce(&[u8])) {
        let mut query = Query::on(on).who(who);
        facts.iter().for_each(|(fact, value)| query.add(*fact, *value));
        self.world.respond(&query).as_ref().and_then(|line| line.text()).map(str::as_bytes).map(hear);
        _ = self.world.finished(who);
    }
}

struct InC {
    rulebook: *mut QuipRulebook,
    world: *mut QuipWorld,
    answer: *mut QuipAnswer,
    names: HashMap<String, *mut QuipName>,
    facts: HashMap<String, *mut QuipFact>,
}

fn made<T>(make: impl FnOnce(*mut *mut T) -> QuipStatus) -> *mut T {
    let mut object = null_mut();
    assert_eq!(make(&mut object), QuipStatus::QuipOk);
    object
}

fn c_text(text: &str) -> CString {
    CString::new(text).expect("text with no NUL")
}

/// Calls a C function so that it cannot be inlined.
macro_rules! call {
    ($function:ident($($argument:expr),*)) => {{
        let pointer: unsafe extern "C" fn($(call!(@type $argument)),*) -> _ = $function;
        unsafe { black_box(pointer)($($argument),*) }
    }};
    (@type $argument:expr) => { _ };
}

impl InC {
    fn new(workload: &Workload) -> Self {
        let loader = made(|out| call!(quip_loader_new(out)));
        for (name, text) in &workload.files {
            call!(quip_loader_add_file(loader, c_text(name).as_ptr(), text.as_ptr().cast(), text.len()));
        }
        let rulebook = made(|out| call!(quip_loader_load(loader, out)));
        let (world, answer) =
            (made(|out| call!(quip_world_new(rulebook, 1, out))), made(|out| call!(quip_answer_new(out))));
        Self { rulebook, world, answer, names: HashMap::new(), facts: HashMap::new() }
    }
}

impl Game for InC {
    type Name = *const QuipName;
    type Entry = QuipEntry;

    fn name(&mut self, text: Option<&str>) -> Self::Name {
        let Some(text) = text else { return null() };
        let make = || made(|out| call!(quip_name_new(self.rulebook, c_text(text).as_ptr(), out)));
        *self.names.entry(text.to_owned()).or_insert_with(make)
    }

    fn entry(&mut self, fact: &str, value: &Value) -> Self::Entry {
        let kind = match value {
            Value::Flag(_) => QUIP_FLAG,
            Value::Number(_) => QUIP_NUMBER,
            _ => QUIP_NAME,
        };
        let value =
            QuipValue { kind, number: value.as_number().unwrap_or(0.0), name: self.name(value.as_str()), text: null() };
        let make = || made(|out| call!(quip_fact_new(self.rulebook, c_text(fact).as_ptr(), out)));
        QuipEntry { fact: *self.facts.entry(fact.to_owned()).or_insert_with(make), value }
    }

    fn set(&mut self, who: Self::Name, entry: &Self::Entry) {
        assert_eq!(call!(quip_world_set(self.world, who, entry.fact, entry.value)), QuipStatus::QuipOk);
    }

    fn speak(&mut self, on: Self::Name, who: Self::Name, facts: &[Self::Entry], hear: impl FnOnce(&[u8])) {
        let query = QuipQuery { on, who, from: null(), facts: facts.as_ptr(), fact_count: facts.len() };
        assert_eq!(call!(quip_world_respond(self.world, &query, self.answer)), QuipStatus::QuipOk);
        let text = call!(quip_answer_text(self.answer));
        if !text.is_null() {
            hear(unsafe { CStr::from_ptr(text) }.to_bytes());
        }
        call!(quip_world_finished(self.world, who));
    }
}

/// An event and a speaker, and the facts of their query.
type Asked<G> = ([<G as Game>::Name; 2], Vec<<G as Game>::Entry>);

/// A round of the workload, in one side's handles.
struct Session<G: Game> {
    game: G,
    states: Vec<(G::Name, Vec<G::Entry>)>,
    events: Vec<Asked<G>>,
}

impl<G: Game> Session<G> {
    fn new(mut game: G, round: &Round) -> Self {
        let entries = |game: &mut G, facts: &Facts| facts.iter().map(|(fact, value)| game.entry(fact, value)).collect();
        let states: Vec<_> = round
            .states
            .iter()
            .map(|state| (game.name(state.character.as_deref()), entries(&mut game, &state.facts)))
            .collect();
        let events = round.events.iter();
        let events = events
            .map(|event| ([game.name(event.on.as_deref()), states[event.state].0], entries(&mut game, &event.facts)));
        Self { events: events.collect(), game, states }
    }

    /// Of the first so many characters.
    fn set(&mut self, characters: usize) {
        for (who, facts) in self.states[..characters].iter().cycle().take(self.states.len()) {
            facts.iter().for_each(|entry| self.game.set(*who, entry));
        }
    }

    /// The first so many queries, over and over.
    fn speak(&mut self, queries: usize, mut hear: impl FnMut(&[u8])) {
        for ([on, who], facts) in self.events[..queries].iter().cycle().take(self.events.len()) {
            self.game.speak(*on, *who, facts, &mut hear);
        }
    }

    fn transcript(&mut self) -> Vec<Vec<u8>> {
        let mut lines = Vec::new();
        self.set(self.states.len());
        self.speak(self.events.len(), |words| lines.push(words.to_vec()));
        lines
    }
}

/// Nanoseconds for one of `count` calls in the quickest run of each side. They take turns, so that noise falls on both.
fn race(label: &str, count: usize, mut rust: impl FnMut(), mut c: impl FnMut()) {
    let (started, mut quickest) = (Instant::now(), [f64::MAX; 2]);
    while started.elapsed() < Duration::from_secs(2) {
        for (side, quickest) in [&mut rust as &mut dyn FnMut(), &mut c].into_iter().zip(&mut quickest) {
            for _ in 0..3 {
                let run = Instant::now();
                side();
                *quickest = quickest.min(run.elapsed().as_secs_f64() * 1e9 / count as f64);
            }
        }
    }
    println!("{label:<28} {:>7.0} {:>7.0} {:>6.2}x", quickest[0], quickest[1], quickest[1] / quickest[0]);
}

fn main() {
    // `cargo test --all-targets` starts this too, without `--bench`.
    if !std::env::args().any(|arg| arg == "--bench") {
        return;
    }
    let workload = synthetic::generate(10_000, Shape::Game);
    let round = &workload.rounds[0];
    let (mut rust, mut c) = (Session::new(InRust::new(&workload), round), Session::new(InC::new(&workload), round));
    let said = rust.transcript();
    assert!(said.len() > round.events.len() / 2 && said == c.transcript(), "both sides say the same lines");

    println!("ns for one call                 Rust       C   ratio");
    // With few, all is in the cache, and the boundary is as large a share as it can be.
    for queries in [round.events.len(), 16] {
        let hear = |words: &[u8]| _ = black_box(words);
        race(
            &format!("respond, {queries} queries"),
            round.events.len(),
            || rust.speak(queries, hear),
            || c.speak(queries, hear),
        );
    }
    for characters in [round.states.len(), 1] {
        let each = round.states[..characters].iter().cycle().take(round.states.len());
        let count = each.map(|state| state.facts.len()).sum();
        race(&format!("set, {characters} characters"), count, || rust.set(characters), || c.set(characters));
    }
}
