//! Checks the arguments of a fact that is given a belief by its parts, as in `belief.source(stole, bob)`.

use quipwright_lang::FactRef;
use quipwright_lang::facts::{Name, did_you_mean};
use quipwright_program::mind::{BeliefPart, Purpose};

use super::Reader;
use crate::source::Place;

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
