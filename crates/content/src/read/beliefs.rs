//! Reads a fact that is given a belief by its parts, as in `belief.source(stole, bob)`.

use quipwright_lang::facts::{Name, Value, did_you_mean};
use quipwright_lang::{Expr, FactRef, key_of};
use quipwright_program::mind::{BeliefPart, Purpose};

use super::Reader;
use crate::source::Place;
use crate::yaml::Node;

/// A starting fact in the form in which it is kept, which is under the belief's name.
pub(super) fn as_stored(reader: &mut Reader, fact: FactRef, key: Node<'_>) -> FactRef {
    let parts: Vec<_> = fact.args.iter().filter_map(|arg| Some(arg.constant()?.by_ref().as_key().to_value())).collect();
    match (reader.contents.purposes.of(&fact.name), &parts[..]) {
        (Purpose::Evidence, [Value::Text(topic), rest @ ..]) if !rest.is_empty() => {
            let name = reader.intern(&key_of(topic, rest));
            FactRef { args: [Expr::Constant(Value::Text(name))].into(), ..fact }
        }
        (Purpose::OfBelief(_), _) => {
            let message = format!("`{}` is worked out from a belief, so nobody can start with it", fact.name);
            reader.error("bad-value", key, message).advise("give the belief itself, as in `believed.stole(bob): true`");
            fact
        }
        _ => fact,
    }
}

pub(super) fn check_parts(reader: &mut Reader, fact: &FactRef, place: Place) {
    let Some((problem, hint)) = problem_with_parts(reader, fact) else { return };
    reader.error("wrong-arguments", place, problem).hint(hint);
}

fn problem_with_parts(reader: &Reader, fact: &FactRef) -> Option<(String, Option<String>)> {
    let parts = match reader.contents.purposes.of(&fact.name) {
        Purpose::OfBelief(BeliefPart::HeldBy) => fact.args.get(1..)?,
        Purpose::OfBelief(_) | Purpose::Evidence => &fact.args[..],
        _ => return None,
    };
    let (minds, name) = (reader.contents.minds.as_ref()?, &fact.name);
    let word = |at: usize| parts.get(at)?.constant()?.as_name();
    let is_topic = |word: &&Name| minds.is_hidden(word);
    if let (None, Some(topic)) = (word(0).filter(is_topic), word(1).filter(is_topic)) {
        return Some((format!("`{name}` takes the hidden fact first"), Some(example(name, topic))));
    }
    // With brackets in it, it is a belief's whole name.
    let topic = word(0).filter(|word| !word.as_str().contains('('))?;
    if !minds.is_hidden(topic) {
        let hint = did_you_mean(topic.as_str(), minds.hidden.keys().map(Name::as_str));
        return Some((format!("`{topic}` is not a hidden fact, so nobody has a belief about it"), hint));
    }
    let own = reader.contents.vocabulary.declaration(topic)?.arguments.as_ref().map_or(0, |count| *count.start());
    let wanted = own + usize::from(!topic.is_world_fact());
    let problem = format!("after `{topic}`, `{name}` needs whose fact it is, if anyone's, and then its own arguments");
    (parts.len() <= wanted).then(|| (problem, (own == 0).then(|| example(name, topic))))
}

fn example(fact: &Name, topic: &Name) -> String {
    format!("write it as `{fact}({topic}, $from)`")
}
