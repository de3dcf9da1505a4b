//! Finds the commands that make a rule or a line play. The prover proposes, and each proposal is tried on a copy of the world.

use quipwright_lang::facts::{Name, Value};
use quipwright_lang::{Builtin, Comparison, Condition, Expr, FactRef, parse_key};
use quipwright_program::{Line, Rule};
use quipwright_runtime::protocol::{Command, OwnedEvent, OwnedQuery};
use quipwright_runtime::world::World;

use super::rules::LoadedRules;
use crate::prover::reach::Prover;
use crate::prover::reach::ground::Start;
use crate::rules::opening_condition;
use crate::scene::Recorder;

/// Commands that have been seen to make a rule play.
pub(super) struct Recipe {
    pub(super) commands: Vec<Command>,
    /// The rule can win, but luck was against it or its line.
    pub(super) is_forced: bool,
}

/// The rule or the line that is to be made to play, and the world in which.
struct Target<'e> {
    loaded: &'e LoadedRules,
    rule: &'e Rule,
    line: Option<&'e Line>,
    world: &'e World,
}

/// It keeps to `who` and `from` as far as it can. The error says why it cannot play in this world.
pub(super) fn summon(
    loaded: &LoadedRules,
    world: &World,
    rule: &Rule,
    line: Option<&str>,
    [who, from]: [Option<&str>; 2],
) -> Result<Recipe, String> {
    if rule.is_task() || rule.influence().is_some() {
        return Err("it has its say when a character plans, so no event plays it".to_owned());
    }
    let target = Target { loaded, rule, line: loaded.line_of(rule, line), world };
    let mut quiet = world.clone();
    for who in world.cast().map(|(who, _)| Some(who.as_str())).chain([None]) {
        _ = quiet.stop(who);
    }
    let vocabulary = &loaded.program().vocabulary;
    let requirement = |(builtin, name): (Builtin, Option<&str>)| {
        let (fact, name) = (FactRef::plain(vocabulary.builtin_name(builtin).clone()), loaded.rulebook.name(name?));
        Some(Condition::Compare(fact, Comparison::Equal, Expr::Constant(Value::Text(name))))
    };
    let (requirements, now): (Vec<_>, _) =
        ([(Builtin::Who, who), (Builtin::From, from)].into_iter().filter_map(requirement).collect(), Start::at(quiet));
    let found = (0..=requirements.len()).rev().find_map(|count| target.from(&now, &requirements[..count]).ok());
    // The prover takes no rule to have played yet, so it can be misled in a world where some have.
    found.map_or_else(|| target.from(&Start::of(&loaded.rulebook), &[]), Ok)
}

impl Target<'_> {
    fn from(&self, start: &Start, requirements: &[Condition]) -> Result<Recipe, String> {
        let own = self.line.and_then(|line| opening_condition(self.rule, line, self.loaded.program()));
        let terms: Vec<_> = own.into_iter().chain(requirements).cloned().collect();
        let extra = (!terms.is_empty()).then(|| Condition::all_of(terms));
        let reach = Prover::new(start).reach_while(self.rule, extra.as_slice());
        let witness = reach.witness().ok_or_else(|| reach.reason().unwrap_or_default())?;
        let query: OwnedQuery = serde_json::from_value(witness.to_json()).map_err(|error| error.to_string())?;
        let newcomers = witness.newcomers.iter().filter(|(who, _)| !self.world.has_character(who));
        let spawns: Vec<_> = newcomers
            .map(|(who, kind)| Command::Spawn { who: who.to_string(), kind: kind.as_ref().map(Name::to_string) })
            .collect();
        let (lasting, passing): (Vec<_>, _) = query.facts.iter().cloned().partition(|(key, _)| self.can_be_set(key));
        let set = if lasting.is_empty() { None } else { Some(Command::Set { who: query.who.clone(), facts: lasting }) };
        let ways = [(set, OwnedQuery { facts: passing, ..query.clone() }), (None, query.clone())];
        let stops = [None, Some(Command::Stop { who: query.who.clone() })];
        let mut attempts = ways.iter().flat_map(|way| stops.iter().map(move |stop| (stop, way)));
        let found = attempts.find_map(|(stop, (set, query))| {
            self.attempt(spawns.iter().chain(stop).chain(set).cloned().collect(), query.clone())
        });
        found.ok_or_else(|| match self.world.why_not(query.as_query(), self.rule.id.as_str()) {
            _ if witness.needs.len() > witness.newcomers.len() => {
                format!("it needs more than facts: {}", witness.needs.join(", and "))
            }
            Ok(verdict) => format!("even for `{witness}`, {}", verdict.because),
            Err(error) => error.to_string(),
        })
    }

    /// The rest come with the event: they are rolled or worked out, depend on the query, or would be every perceiver's.
    fn can_be_set(&self, key: &str) -> bool {
        let program = self.loaded.program();
        parse_key(key, &program.vocabulary).is_ok_and(|fact| {
            let declaration = program.vocabulary.declaration_or_any(Some(&fact.name));
            let is_of_event = program.minds.as_ref().is_some_and(|minds| minds.terms.comes_with_event(&fact.name));
            !key.contains("->") && !is_of_event && declaration.roll.is_none() && declaration.derivation.is_none()
        })
    }

    fn attempt(&self, mut commands: Vec<Command>, query: OwnedQuery) -> Option<Recipe> {
        let (mut recorder, id) = (Recorder::of(self.world.clone()), self.rule.id.as_str());
        for command in &commands {
            recorder.perform(command).ok()?;
        }
        if self.rule.reaction.is_some() {
            commands.push(Command::Event(as_event(query)));
            recorder.perform(commands.last()?).ok()?;
            let has_applied = recorder.log.applied.iter().any(|applied| applied == id);
            return has_applied.then_some(Recipe { commands, is_forced: false });
        }
        if !recorder.world.peek(query.as_query().without_chance()).ok()?.best().any(|best| best == id) {
            return None;
        }
        let answer = recorder.world.peek(query.as_query()).ok().filter(|answer| answer.rule() == id);
        // A later step, a choice, and a line that another rule deals too cannot be forced through this rule.
        let first = self.line.map(|line| &*line.id).filter(|line| {
            self.loaded.program().find_line(line).is_some_and(|(rule, step, _)| (rule, step) == (self.rule.number, 0))
        });
        let is_forced = answer.is_none_or(|answer| first.is_some_and(|line| answer.line() != Some(line)));
        let id = first.unwrap_or(id).to_owned();
        commands.push(if is_forced { Command::Force { id, query } } else { Command::Respond(query) });
        Some(Recipe { commands, is_forced })
    }
}

/// The event in which the query's `who` has the part that its `as` says.
fn as_event(mut query: OwnedQuery) -> OwnedEvent {
    let mut take = |key| query.take_fact(key).flatten().map(|value| value.to_string());
    let (part, to, who) = (take("as"), take("to"), query.who.take());
    let list = |name: Option<String>| name.map(|name| vec![name]);
    match part.as_deref() {
        Some("doer") => OwnedEvent { to: list(to), witnesses: None, query: OwnedQuery { from: who, ..query } },
        Some("witness") => OwnedEvent { to: list(to), witnesses: list(who), query },
        _ => OwnedEvent { to: list(who), witnesses: None, query },
    }
}
