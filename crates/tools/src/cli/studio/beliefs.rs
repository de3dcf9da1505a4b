//! What a character believes, whether that is so, and how it came to believe it.

use quipwright_core::hypothetical;
use quipwright_lang::facts::{Name, Stored, Value};
use quipwright_lang::key_of;
use quipwright_runtime::analysis::Trace;
use quipwright_runtime::world::World;
use quipwright_runtime::world::inspect::OwnerRef;
use serde_json::{Value as Json, json};

const BELIEVED: &str = "believed.";
/// The most characters whose part in one rumour is shown.
const MOST_IN_A_RUMOUR: usize = 100;

/// A stored belief, taken apart. `believed.believed.rich(cy, bob)` is held through Cy, about Bob.
struct Belief<'w> {
    stored: &'w Stored,
    through: &'w [Value],
    /// There is none for a fact of the world.
    about: Option<&'w Value>,
    fact: Name,
    args: &'w [Value],
}

impl<'w> Belief<'w> {
    /// A `profile` is a belief about a trait.
    fn of(stored: &'w Stored) -> Option<Self> {
        let text = stored.name.as_str();
        let base = text.strip_prefix("profile.").unwrap_or_else(|| text.trim_start_matches(BELIEVED));
        let (depth, fact) = (text[..text.len() - base.len()].matches('.').count(), Name::from(base));
        let (through, rest) = stored.args.split_at_checked(depth.checked_sub(1)?)?;
        let (about, args) = rest.split_at_checked(usize::from(!fact.is_world_fact()))?;
        Some(Self { stored, through, about: about.first(), fact, args })
    }

    /// A belief about what another believes is right if the other does believe that, however the world is.
    fn truth(&self, world: &World) -> Option<Value> {
        let read = |who: Option<&Value>, name: &Name, args: &[Value]| {
            hypothetical::reading(&world.engine, who.and_then(Value::as_name), name, args).1
        };
        match (self.through, self.stored.name.as_str().strip_prefix(BELIEVED)) {
            // Everyone knows their own facts.
            ([other], _) if Some(other) == self.about => read(self.about, &self.fact, self.args),
            ([other, ..], Some(theirs)) => read(Some(other), &Name::from(theirs), &self.stored.args[1..]),
            _ => read(self.about, &self.fact, self.args),
        }
    }

    /// Text is the same in any letter case, and a flag that is not set is false. A trait is only ever estimated, so
    /// that is right if it rounds to the truth.
    fn is_wrong(&self, truth: Option<&Value>) -> bool {
        match (&self.stored.value, truth) {
            (Value::Number(estimate), Some(Value::Number(truth))) if self.stored.name.kind().folded() == "profile" => {
                (estimate - truth).abs() >= 0.5
            }
            (believed, truth) => believed.rounded() != truth.map_or(Value::Flag(false), Value::rounded),
        }
    }
}

/// Who a belief has passed through, from its holder back to where it began.
fn trail(world: &World, who: &Name, key: &str) -> Vec<Trace> {
    let mut traces = world.explain_fact(who, key).unwrap_or_default();
    traces.retain(|trace| ["holds", "does_not_hold"].contains(&trace.what));
    traces
}

/// Unless the fact is no belief.
pub(super) fn belief_json(stored: &Stored, who: &Name, world: &World) -> Option<Json> {
    let (belief, key) = (Belief::of(stored)?, key_of(&stored.name, &stored.args));
    let truth = belief.truth(world);
    Some(json!({
        "through": belief.through,
        "about": belief.about,
        "fact": key_of(&belief.fact, belief.args),
        "value": stored.value.rounded(),
        "is_wrong": belief.is_wrong(truth.as_ref()),
        "truth": truth.map(|truth| truth.rounded()),
        "origin": trail(world, who, &key).first().map(|own| json!({ "how": own.event, "from": own.from, "time": own.time })),
        "key": key,
    }))
}

/// What each character holds of the belief with this key, and from whom.
pub(super) fn spread(world: &World, key: &str) -> Vec<Json> {
    let held = world.cast().filter_map(|(who, _)| {
        let stored = world.stored(OwnerRef::Character(Some(who))).find(|own| key_of(&own.name, &own.args) == key)?;
        let mut belief = belief_json(stored, who, world)?;
        belief["who"] = json!(who);
        Some(belief)
    });
    held.take(MOST_IN_A_RUMOUR).collect()
}
