//! A running world: the protocol, and the few calls that it lacks.

use std::time::Duration;

use godot::prelude::*;
use quipwright::{Happening, Value, World};
use quipwright_core::tracer::{Ruling, Tracer};
use serde_json::json;

use crate::rulebook::QuipNativeRulebook;

/// Runs one world. It is internal: use [QuipWorld].
#[derive(GodotClass)]
#[class(no_init)]
struct QuipNativeWorld {
    world: World,
}

#[godot_api]
impl QuipNativeWorld {
    /// Null if the rules have not loaded.
    #[func]
    fn create(rules: Gd<QuipNativeRulebook>, seed: i64) -> Option<Gd<Self>> {
        let world = World::new(rules.bind().rulebook.as_ref()?, seed.cast_unsigned());
        Some(Gd::from_object(Self { world }))
    }

    /// Answers one request of the JSON protocol.
    #[func]
    fn dispatch(&mut self, request: String) -> String {
        self.world.dispatch(&request)
    }

    /// Goes on with other rules, and gives what no longer fits.
    #[func]
    fn reload(&mut self, rules: Gd<QuipNativeRulebook>) -> PackedStringArray {
        let dropped = rules.bind().rulebook.as_ref().map(|rulebook| self.world.reload(rulebook));
        dropped.iter().flatten().map(GString::from).collect()
    }

    /// The world's time, in seconds.
    #[func]
    fn now(&self) -> f64 {
        self.world.now().as_secs_f64()
    }

    /// Whether a character is declared or has joined, and has not been removed.
    #[func]
    fn has_character(&self, who: String) -> bool {
        self.world.has_character(&who)
    }

    /// Whether a line of the speaker's would reach the listener.
    #[func]
    fn can_hear(&self, listener: String, speaker: String) -> bool {
        self.world.can_hear(&listener, &speaker)
    }

    /// A character's fact, or null. It is quick enough to ask in every frame.
    #[func]
    fn fact(&self, who: String, fact: String) -> Variant {
        self.world.get(&who, &fact).ok().flatten().as_ref().map(to_variant).unwrap_or_default()
    }

    /// The locale that lines are given in.
    #[func]
    fn locale(&self) -> String {
        self.world.locale().to_owned()
    }

    /// The intensity of each emotion that a character feels at all.
    #[func]
    fn emotions(&self, who: String) -> VarDictionary {
        let mut felt = VarDictionary::new();
        for emotion in self.world.rulebook().emotions() {
            if let Ok(Some(Value::Number(intensity))) = self.world.get(&who, emotion)
                && intensity > 0.0
            {
                felt.set(emotion, intensity);
            }
        }
        felt
    }

    /// Whether a menu would open as soon as this line had finished. It tries that on a copy.
    #[func]
    fn choices_follow(&self, who: String, line: String, conversation: i64) -> bool {
        let mut copy = self.world.clone();
        let is_its_menu = |happening: &Happening| matches!(happening, Happening::Choices { conversation: own, .. } if own.cast_signed() == conversation);
        let who = if who.is_empty() { None } else { Some(who.as_str()) };
        copy.finished_line(who, &line).is_ok() && copy.tick(Duration::ZERO).iter().any(is_its_menu)
    }

    /// Has `host.answer(name, args)` work out a fact. That gives an array of the value, or text for a failure. Returns
    /// why the function was refused, or no text.
    #[func]
    fn set_function(&mut self, name: String, host: Gd<Object>) -> String {
        // An object cannot go to another thread, as a world can, but its id can.
        let (host, own_name) = (host.instance_id(), name.clone());
        let function = move |args: &[Value]| {
            let mut host = Gd::<Object>::try_from_instance_id(host).map_err(|_| "its world has been freed")?;
            let args: VarArray = args.iter().map(to_variant).collect();
            let answer = host.call("answer", &[own_name.to_variant(), args.to_variant()]);
            to_value(&answer.try_to::<VarArray>().map_err(|_| answer.to_string())?.front().unwrap_or_default())
        };
        self.world.set_function(&name, function).err().map(|error| error.to_string()).unwrap_or_default()
    }

    /// Explains each query for a line since the last call of this, follow-ups included, as a JSON array. With
    /// `goes_on`, it records the next ones.
    #[func]
    fn take_explanations(&mut self, goes_on: bool) -> String {
        let moments = self.world.take_moments();
        self.world.engine.trace = goes_on.then(Tracer::default);
        let explained = moments.iter().filter(|moment| moment.mode.is_some()).map(|moment| {
            let (query, explanation) = (&moment.asked, moment.explain());
            let [on, who, from] =
                [&query.on, &query.who, &query.from].map(|name| name.as_ref().map(|own| own.as_str()));
            let best: Vec<_> = explanation.best.iter().map(|verdict| &verdict.rule).collect();
            let (time, why) = (moment.world.now().as_secs_f64(), explanation.to_string());
            let winner = match moment.ruling {
                Ruling::Won(rule) | Ruling::Forced(rule) => Some(moment.world.rulebook.program.rules[rule].id.as_str()),
                _ => None,
            };
            json!({
                "time": time, "on": on, "who": who, "from": from,
                "best": best, "winner": winner, "obstacle": explanation.obstacle, "why": why,
            })
        });
        explained.collect::<serde_json::Value>().to_string()
    }
}

fn to_variant(value: &Value) -> Variant {
    match value {
        Value::Flag(flag) => flag.to_variant(),
        Value::Number(number) => number.to_variant(),
        text => text.to_string().to_variant(),
    }
}

fn to_value(variant: &Variant) -> Result<Option<Value>, String> {
    Ok(Some(match variant.get_type() {
        VariantType::NIL => return Ok(None),
        VariantType::BOOL => Value::Flag(variant.booleanize()),
        VariantType::INT => Value::Number(variant.to::<i64>() as f64),
        VariantType::FLOAT => Value::Number(variant.to()),
        VariantType::STRING | VariantType::STRING_NAME => Value::Text(variant.to_string().as_str().into()),
        _ => return Err(format!("it gave `{variant}`, which is not a number, a bool, text, a character or null")),
    }))
}
