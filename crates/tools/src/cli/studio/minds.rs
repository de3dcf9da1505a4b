//! One character's mind at the present moment, and how the cast feel about one another.

use quipwright_core::hypothetical;
use quipwright_lang::facts::{Name, Nanos, Stored, Value, to_seconds, to_thousandths};
use quipwright_lang::{Error, key_of};
use quipwright_mind::will::inspect;
use quipwright_runtime::world::World;
use quipwright_runtime::world::inspect::OwnerRef;
use serde_json::{Value as Json, json};

use super::beliefs::{belief_json, spread};
use super::run::Run;
use crate::cli::simulate::health::Health;
use crate::rules::own_rules;

const MOST_IN_THE_GRAPH: usize = 12;
const MOST_BELIEFS: usize = 100;

fn sorted<'w>(facts: impl Iterator<Item = &'w Stored>) -> Vec<&'w Stored> {
    let mut facts: Vec<_> = facts.collect();
    facts.sort_by_cached_key(|fact| key_of(&fact.name, &fact.args));
    facts
}

fn expectations(world: &World, who: &Name) -> Vec<Json> {
    let vocabulary = &world.rulebook.program.vocabulary;
    let is_open = |fact: &&Stored| vocabulary.declaration_or_any(Some(&fact.name)).has_deadline();
    let group = |fact: &Stored| {
        let [Value::Text(kind), Value::Text(of)] = &fact.args[..] else { return None };
        let members = world.expected_by(who).filter(|member| (member.1, member.2) == (kind, of));
        let ways: Vec<_> =
            members.map(|(event, .., until)| json!({ "event": event, "until": to_seconds(until) })).collect();
        let until = (fact.expires != Nanos::MAX).then(|| to_seconds(fact.expires));
        Some(json!({ "kind": kind, "of": of, "until": until, "ways": ways }))
    };
    sorted(world.stored(OwnerRef::Character(Some(who))).filter(is_open)).into_iter().filter_map(group).collect()
}

/// The character, those with the strongest ties to it, and then the first of the rest.
fn liking(world: &World, who: &Name) -> Json {
    let attitude = world.rulebook.program.minds.as_ref().map(|minds| &minds.terms.attitude);
    let toward = |from: &Name, to: &Name| {
        let args = [Value::Text(to.clone())];
        let value = attitude.and_then(|attitude| hypothetical::reading(&world.engine, Some(from), attitude, &args).1);
        to_thousandths(value.and_then(|value| value.as_number()).unwrap_or(0.0))
    };
    let mut cast: Vec<_> = world.cast().map(|(name, _)| name).collect();
    if cast.len() > MOST_IN_THE_GRAPH {
        let tie = |other: &Name| ((toward(who, other).abs() + toward(other, who).abs()) * 1e3) as i64;
        cast.sort_by_cached_key(|other| (*other != who, -tie(other)));
        cast.truncate(MOST_IN_THE_GRAPH);
    }
    let pairs = cast.iter().flat_map(|from| cast.iter().map(move |to| (from, to, toward(from, to))));
    let ties = pairs.filter(|(from, to, value)| from != to && *value != 0.0);
    let ties: Vec<_> = ties.map(|(from, to, value)| json!({ "from": from, "to": to, "value": value })).collect();
    json!({ "cast": cast, "ties": ties })
}

/// The signs that the run has gone stale, as `quip simulate` gives them.
fn health(run: &Run) -> Json {
    let (program, outcome) = (&run.world().rulebook.program, run.signs.finish(run.world(), 0));
    let rules: Vec<_> = own_rules(program).filter(|rule| !rule.is_task() && rule.influence().is_none()).collect();
    let played = rules.iter().filter(|rule| run.played.contains_key(rule.id.as_str())).count();
    let signs: Vec<_> = Health::new(&[&outcome], Vec::new()).rows().iter().map(ToString::to_string).collect();
    json!({ "signs": signs, "played": played, "rules": rules.len() })
}

/// With the spread of the belief whose key is `rumour`. Its thoughts and decisions come from the protocol's `explain_mind`.
pub(super) fn mind(run: &Run, who: &Name, rumour: Option<&str>) -> Result<Json, Error> {
    let world = run.world();
    let (who, _) = (world.cast().find(|(name, _)| *name == who))
        .ok_or_else(|| Error::new(format!("there is no character called `{who}`")))?;
    let beliefs = sorted(world.stored(OwnerRef::Character(Some(who))))
        .into_iter()
        .filter_map(|fact| belief_json(fact, who, world));
    Ok(json!({
        "who": who,
        "series": run.series.as_ref().map(|series| series.of(world, who)),
        "expectations": expectations(world, who),
        "roles": inspect::roles_of(&world.engine, who),
        "goals": inspect::pursuits_of(&world.engine, who),
        "beliefs": beliefs.take(MOST_BELIEFS).collect::<Vec<_>>(),
        "spread": rumour.map(|key| spread(world, key)),
        "liking": liking(world, who),
        "health": health(run),
    }))
}
